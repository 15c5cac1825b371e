//! The running code with the next line marked, over its variables and a small picture of the game.

use std::collections::HashMap;
use std::sync::Arc;

use super::breakpoints::sheet_called;
use super::{BREAKPOINT, Debugger, Pace, Subject, View, values};
use crate::cart::Cart;
use crate::console::Machine;
use crate::editor::code::page::{ink, paint_line_number};
use crate::editor::code::source::{Source, Token};
use crate::editor::kit::*;
use crate::editor::{Document, Target};
use crate::gfx::colour;
use crate::lua::{Activation, Place};
use crate::stage::compile::{self, Compiled};

const SMALL_GAME: (i32, i32) = (116, 72);

const FILES: Command = command("", "Go to a file", "ctrl+e", "Event sheets are here too, as the Lua that they run as.");
const CALLS: Command = command("", "The calls that led here", "", "Choose one to see its line and its locals.");
const GUTTER: Command =
    command("", "Stop here, or no longer", "", "A breakpoint stops the game just before the line runs.");
const CLEAR: Command = command("debug_clear", "Remove every breakpoint", "shift+f9", "");
const WATCH: Command = command("", "Watch it happen", "enter", "Goes back two seconds, and plays them again slowly.");

#[derive(Default)]
pub struct CodeView {
    file: String,
    /// The revision that `source` is of, and its sheet if the file is one.
    cart: Arc<Cart>,
    source: Source,
    sheet: Option<Compiled>,
    list: List,
    left_column: i32,
    /// The moment and the call that it last turned to.
    followed: (u64, usize),
    /// Counted from 0. The line that was clicked or turned to.
    line: usize,
    /// The list is to scroll to that line.
    is_turning: bool,
}

fn files(cart: &Cart) -> Vec<String> {
    cart.code.keys().cloned().chain(compile::sheets(cart).map(|(scene, _)| compile::chunk_name(scene))).collect()
}

impl CodeView {
    /// False if the cart has no such file.
    fn open(&mut self, cart: &Arc<Cart>, file: &str) -> bool {
        if self.file == file && Arc::ptr_eq(&self.cart, cart) {
            return true;
        }
        let sheet = sheet_called(cart, file).map(|scene| compile::sheet(cart, scene));
        let Some(text) = sheet.as_ref().map(|sheet| sheet.source.as_str().into()).or(cart.code.get(file).cloned())
        else {
            return false;
        };
        if self.file != file {
            (self.list, self.line, self.left_column) = Default::default();
        }
        (self.file, self.cart, self.source, self.sheet) = (file.to_owned(), cart.clone(), Source::new(text), sheet);
        true
    }

    pub fn turn_to(&mut self, cart: &Arc<Cart>, place: &Place) {
        if self.open(cart, &place.chunk) {
            (self.line, self.is_turning) = ((place.line as usize).saturating_sub(1), true);
        }
    }

    /// What a breakpoint on a line goes by: its number, or its event's.
    fn number_of(&self, line: usize) -> usize {
        self.sheet.as_ref().map_or(line + 1, |sheet| sheet.event_at(line + 1))
    }

    /// A sheet's function has no name, but the event that it is at has a number.
    fn name_of(cart: &Cart, call: &Activation) -> String {
        let event = |scene| format!("event {}", compile::sheet(cart, scene).event_at(call.place.line as usize));
        sheet_called(cart, &call.place.chunk).map_or_else(|| call.name.clone(), event)
    }

    fn paint_line(&self, canvas: &mut Canvas, area: Rect, line: usize) {
        for (range, token) in self.source.tokens(self.source.line(line)) {
            let x = area.x + (self.source.column_of(range.start) as i32 - self.left_column) * FONT.width();
            if x >= area.right() {
                break;
            }
            canvas.text(
                FONT,
                self.source.text[range.clone()].replace('\t', "  "),
                x,
                area.y,
                ink(&self.source, range, token),
            );
        }
    }

    /// The name at a place in a line, with those that lead to it.
    fn path_at(&self, line: usize, column: i32) -> Option<&str> {
        let offset = self.source.offset_at(line, usize::try_from(column + self.left_column).ok()?);
        let mut tokens = self.source.tokens(self.source.line(line)).take_while(|(range, _)| range.start <= offset);
        tokens
            .find(|(range, token)| *token == Token::Word && range.contains(&offset))
            .map(|(word, _)| self.source.path_to(word))
    }
}

impl Debugger {
    /// Where Esc opens the editors: at the line on show, unless the game is.
    pub(super) fn edit_target(&self, subject: &Subject, document: &Document) -> Option<Target> {
        let code = Some(&self.code)
            .filter(|code| self.view == View::Code && !code.file.is_empty() && subject.machine().part().is_none())?;
        let number = code.number_of(code.line);
        Some(match sheet_called(subject.machine().running_cart(), &code.file) {
            Some(None) => Target::Event { scene: None, number },
            Some(Some(scene)) => Target::Event {
                scene: Some(document.cart().scenes.iter().position(|other| other.name == scene.name)?),
                number,
            },
            None => Target::Code { file: code.file.clone(), line: number },
        })
    }

    pub(super) fn show_code(&mut self, subject: &mut Subject, document: &mut Document) {
        let mut area = BODY;
        let mut strip = area.cut_top(BUTTON + 1).inset(1, 0).cut_top(BUTTON);
        self.show_line_steps(subject, &mut strip);
        let (machine, cart) = (subject.machine(), subject.machine().running_cart().clone());
        let calls =
            if machine.is_mid_frame() && self.pace != Pace::Playing { machine.vm().activations() } else { Vec::new() };
        if self.ui.tool(strip.cut_right(BUTTON), CLEAR, false) {
            document.breakpoints().clear();
        }
        self.show_choices(strip.inset(2, 1), &cart, &calls);
        let here = calls.get(self.level).map(|call| &call.place);
        if std::mem::replace(&mut self.code.followed, (self.moment, self.level)) != (self.moment, self.level) {
            let failed = self
                .failure
                .as_ref()
                .and_then(|error| error.place.as_ref())
                .filter(|place| cart.code.contains_key(&place.chunk));
            here.or(failed).into_iter().for_each(|place| self.code.turn_to(&cart, place));
        }
        let usual = [self.code.file.clone()].into_iter().chain(cart.main_file().map(|(name, _)| name.to_owned()));
        let has_file = usual.chain(files(&cart)).any(|file| self.code.open(&cart, &file));

        let mut foot = area.cut_bottom(SMALL_GAME.1 + 1).cut_top(SMALL_GAME.1);
        let small = foot.cut_right(SMALL_GAME.0);
        self.ui.paint(|canvas| self.screen.paint_small(canvas, small));
        if self.ui.pressable(small, "The game, as far as it is drawn") {
            self.view = View::Game;
        }
        foot.cut_right(1);
        self.show_values(subject, foot);
        area.cut_bottom(2);
        let is_watched = self.show_failure(&mut area);
        if has_file {
            let next = here.filter(|place| place.chunk == self.code.file).map(|place| place.line as usize - 1);
            self.show_source(area, subject, document, next);
        } else {
            self.ui.fill(area, WELL);
            self.ui.paint(|canvas| canvas.centred_label(area, "This cart has no code and no events.", FAINT));
        }
        if is_watched {
            self.watch_failure(subject);
        }
    }

    /// The file on show, and the stack.
    fn show_choices(&mut self, mut strip: Rect, cart: &Arc<Cart>, calls: &[Activation]) {
        let files = files(cart);
        let face = tail(&self.code.file, 18);
        if let Some(index) = self.ui.dropdown(strip.cut_right(106), FILES, &face, || files.iter().map(Item::new)) {
            self.code.open(cart, &files[index]);
        }
        strip.cut_right(GAP);
        let Some(call) = calls.get(self.level) else { return };
        let callers =
            calls[self.level + 1..].iter().take(3).map(|call| format!(" ← {}", CodeView::name_of(cart, call)));
        let face = CodeView::name_of(cart, call) + &callers.collect::<String>();
        let item =
            |call: &Activation| Item::new(CodeView::name_of(cart, call)).detail(tail(&call.place.to_string(), 24));
        if let Some(level) = self.ui.dropdown(strip, CALLS, &face, || calls.iter().map(item)) {
            (self.level, self.code.followed) = (level, (0, 0));
            self.ui.wake_in(0);
        }
    }

    /// Says whether the maker wants to watch it happen.
    fn show_failure(&mut self, area: &mut Rect) -> bool {
        let Some(error) = &self.failure else { return false };
        let cause = error
            .place
            .as_ref()
            .and_then(|place| error.message.strip_prefix(&format!("{place}: ")))
            .unwrap_or(&error.message);
        let button_width = text_width(WATCH.name) + 8;
        let text = error.hint.iter().fold(cause.to_owned(), |text, hint| format!("{text}\n{hint}"));
        let lines = wrapped(&text, columns(FONT, area.width - button_width - 7), 3).len().max(1) as i32;
        let mut banner = area.cut_bottom(lines * LINE + 4);
        self.ui.fill(banner, colour::DARK_RED);
        let button = banner.cut_right(button_width + 2).middle(button_width, ROW);
        self.ui.paint(|canvas| _ = canvas.paragraph(banner.inset(3, 2), &text, TEXT));
        self.ui.button(button, WATCH)
    }

    /// `next` is the line that the chosen call is at.
    fn show_source(&mut self, area: Rect, subject: &Subject, document: &mut Document, next: Option<usize>) {
        self.ui.fill(area, WELL);
        let area = Rect { y: area.y + area.height % LINE / 2, height: area.height / LINE * LINE, ..area };
        let (machine, code) = (subject.machine(), &mut self.code);
        let (count, rows) = (code.source.line_count(), (area.height / LINE) as usize);
        if std::mem::take(&mut code.is_turning) {
            let is_in_sight = (code.list.first + 1..(code.list.first + rows).saturating_sub(2)).contains(&code.line);
            code.list.first = if is_in_sight { code.list.first } else { code.line.saturating_sub(rows / 2 - 1) };
        }
        if self.ui.is_down(Key::Shift) {
            code.left_column = (code.left_column - 4 * self.ui.wheel(area)).max(0);
        }
        let part = machine.part().map(|part| &*part.name);
        let mut marks = document.breakpoints().of(part, machine.running_cart());
        let profile = self.profile.at(self.moment).filter(|_| next.is_none());
        let heat: HashMap<u32, u64> = profile.iter().flat_map(|profile| profile.tally.lines_of(&code.file)).collect();
        let paper = if self.failure.is_some() && self.level == 0 { colour::DARK_RED } else { SELECTED };
        let (mut list, mut toggled, mut pointed) = (std::mem::take(&mut code.list), None, None);
        let clicked = self.ui.list(area, &mut list, (count, LINE), None, |ui, line, mut row| {
            if next == Some(line) || code.line == line {
                ui.fill(row, if next == Some(line) { paper } else { PANEL });
            }
            let gutter = row.cut_left((count.max(10).ilog10() as i32 + 1) * FONT.width() + 4);
            let number = code.number_of(line);
            let is_marked = marks.has(&code.file, number)
                && code.sheet.as_ref().is_none_or(|sheet| sheet.actions_line(number) == Some(line + 1));
            let is_lit = ui.hover(gutter);
            toggled = toggled.or(ui.pressable(gutter, GUTTER).then_some(line));
            let arrow = row.cut_left(6);
            let share =
                heat.get(&(line as u32 + 1)).zip(profile).map(|(cycles, profile)| 100 * cycles / profile.cycles.max(1));
            let share = share
                .filter(|share| *share > 0)
                .map(|share| (row.cut_right(4 * FONT.width() + 2), format!("{share}%")));
            ui.clipped(row, |ui| ui.paint(|canvas| code.paint_line(canvas, row, line)));
            ui.paint(|canvas| {
                paint_line_number(
                    canvas,
                    gutter,
                    line,
                    if is_lit || next == Some(line) { TEXT } else { EDGE },
                    is_marked,
                );
                share.iter().for_each(|(area, share)| canvas.right_label(area.moved(-1, 0), share, WARNING));
                if next == Some(line) {
                    canvas.icon(arrow, "debug_shut", ACCENT);
                }
            });
            pointed = pointed.or(ui.hover(row).then(|| (line, (ui.mouse().0 - row.x) / FONT.width())));
        });
        (code.list, code.line) = (list, clicked.unwrap_or(code.line));
        if let Some(line) = toggled.or(self.ui.command(BREAKPOINT).then_some(code.line)) {
            marks.toggle(&code.file, code.number_of(line));
            document.breakpoints().set(part, marks);
        }
        if let Some(text) =
            pointed.and_then(|(line, column)| value_text(machine, self.level, code.path_at(line, column)?))
        {
            self.ui.hint(area, &text);
        }
    }
}

fn value_text(machine: &Machine, level: usize, path: &str) -> Option<String> {
    let item = values::find(machine, &values::everything(machine, level), path)?;
    Some(format!("{path} = {}", item.text(machine)))
}
