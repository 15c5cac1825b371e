//! The text on the screen: where each character is, the mouse, scrolling and colouring.

use std::ops::Range;

use super::checking::blamed_line;
use super::source::{KEYWORDS, Source, Token, advance};
use super::{CodeEditor, Follow, View, assist, keys, names};
use crate::cart::MAIN_FILE;
use crate::editor::Document;
use crate::editor::debugger::BREAKPOINT;
use crate::editor::kit::*;
use crate::gfx::colour;

const LINES_A_NOTCH: i32 = 3;
/// How many lines and columns stay in sight beyond the caret.
const MARGIN: (usize, usize) = (1, 4);

const KEYWORD: u8 = 0x6b;
pub const BUILT_IN: u8 = 0x63;
pub const NUMBER: u8 = 0x68;
pub const STRING: u8 = 0x6f;

const INVITATION: &str = "Write Lua here, then press Ctrl+R. Try this:\n\n\
    function _draw()\n  cls(BLUE)\n  print(\"Hello!\", 136, 96, WHITE)\nend\n\n\
    A game made of objects and events needs no code.";

const NO_CODE_YET: &str = "This game is made of objects and events:\n\n  \
    Ctrl+3  its map\n  Ctrl+5  its objects\n  Ctrl+6  its events\n\n\
    It needs no code, but Lua written here runs with it.";

pub struct Page {
    pub font: Font,
    gutter: Rect,
    pub text: Rect,
    bar: Rect,
    pub rows: usize,
    columns: usize,
}

impl Page {
    /// Where the character at an offset is, which may be out of sight.
    pub fn cell(&self, view: &View, source: &Source, offset: usize) -> Rect {
        self.cell_at(view, source.line_of(offset), source.column_of(offset))
    }

    fn cell_at(&self, view: &View, line: usize, column: usize) -> Rect {
        let x = self.text.x + 2 + (column as i32 - view.left_column as i32) * self.font.width();
        let y = self.text.y + 1 + (line as i32 - view.top_line as i32) * LINE;
        Rect::new(x, y, self.font.width(), LINE)
    }

    /// The offset nearest to a place on the screen.
    pub fn offset_at(&self, view: &View, source: &Source, (x, y): (i32, i32)) -> usize {
        let corner = self.cell_at(view, 0, 0);
        let column = (x - corner.x + corner.width / 2).max(0) / corner.width;
        match ((y - corner.y).max(0) / corner.height) as usize {
            line if line >= source.line_count() => source.text.len(),
            line => source.offset_at(line, column as usize),
        }
    }
}

impl CodeEditor {
    pub(super) fn page(&self, mut area: Rect, document: &Document) -> Page {
        let font = if document.habits.wide_font { Font::Wide } else { Font::Narrow };
        let digits = self.source().line_count().max(10).ilog10() as i32 + 1;
        let (gutter, bar) = (area.cut_left(digits * FONT.width() + 4), area.cut_right(SCROLL_BAR));
        let rows = ((area.height - 1) / LINE).max(1) as usize;
        Page { font, gutter, text: area, bar, rows, columns: columns(font, area.width - 1) }
    }

    pub(super) fn take_mouse(&mut self, ui: &mut Ui, document: &mut Document, page: &Page) {
        let source = self.source();
        self.take_breakpoints(ui, document, page);
        let area = Rect { x: page.gutter.x, width: page.gutter.width + page.text.width, ..page.text };
        self.is_typing &= !ui.mouse_moved();
        ui.cursor(page.text, if self.is_typing { Cursor::Hidden } else { Cursor::Text });
        let notches = ui.wheel(area) * LINES_A_NOTCH;
        let scrolled = if ui.is_down(Key::Shift) { &mut self.view.left_column } else { &mut self.view.top_line };
        *scrolled = scrolled.saturating_add_signed(-notches as isize);
        let menu = || keys::MENU.into_iter().chain([assist::DEFINITION, BREAKPOINT]);
        if let Some(index) = ui.chosen("code menu") {
            self.asked = menu().nth(index);
            ui.wake_in(0);
        }
        let Some(drag) = ui.drag(area).filter(|drag| !drag.ended || drag.at != drag.before) else { return };
        let offset = page.offset_at(&self.view, &source, drag.at);
        if drag.button != MouseButton::Left {
            if drag.began && drag.button == MouseButton::Right {
                if !self.view.selection.range().contains(&offset) {
                    self.view.selection = Selection::at(offset);
                }
                self.leave_find();
                ui.open("code menu", Menu::new(ui.at_mouse(), menu()));
            }
            return;
        }
        let line = source.line_around(offset);
        let pointed = match drag.clicks {
            clicks if clicks == 3 || drag.from.0 < page.text.x => line.start..(line.end + 1).min(source.text.len()),
            2 => Selection::word_at(&source.text, offset).range(),
            _ => offset..offset,
        };
        if drag.began {
            let anchor = self.view.selection.anchor;
            self.grabbed = if ui.is_down(Key::Shift) { anchor..anchor } else { pointed.clone() };
            self.leave_find();
            if ui.is_down(Key::Ctrl) {
                self.view.selection = Selection::at(offset);
                self.asked = Some(assist::DEFINITION);
            }
        }
        if !ui.is_down(Key::Ctrl) {
            let selection = match pointed.start < self.grabbed.start {
                true => Selection { anchor: self.grabbed.end, caret: pointed.start },
                false => Selection { anchor: self.grabbed.start, caret: pointed.end },
            };
            self.view.selection = selection.within(&source.text);
        }
        // A drag past an edge scrolls, at a pace that can be followed.
        if !page.text.inset(0, 2).contains(drag.at.0, drag.at.1) && drag.at != drag.from && ui.frame().is_multiple_of(3)
        {
            self.follow = Follow::Least;
        }
    }

    /// The numbers themselves select lines, so the left button has only the margin before them.
    fn take_breakpoints(&mut self, ui: &mut Ui, document: &mut Document, page: &Page) {
        let (source, margin) = (self.source(), Rect { width: 3, ..page.gutter });
        let pointed = (ui.clicked(margin) || ui.right_clicked(page.gutter))
            .then(|| page.offset_at(&self.view, &source, ui.mouse()));
        ui.hint(page.gutter, Command { name: "Right-click for a breakpoint", ..BREAKPOINT });
        if let Some(offset) = pointed.or(self.is_asked(ui, BREAKPOINT).then_some(self.view.selection.caret)) {
            document.breakpoints().toggle(&self.view.file, source.line_of(offset) + 1);
        }
    }

    fn follow_caret(&mut self, source: &Source, page: &Page) {
        let (follow, view) = (std::mem::take(&mut self.follow), &mut self.view);
        if follow == Follow::No {
            return;
        }
        let (line, column) = (source.line_of(view.selection.caret), source.column_of(view.selection.caret));
        let kept = |first: usize, at: usize, room: usize, margin: usize| {
            first.max((at + margin + 1).saturating_sub(room)).min(at.saturating_sub(margin))
        };
        let least = kept(view.top_line, line, page.rows, MARGIN.0);
        view.top_line =
            if follow == Follow::Middle && least != view.top_line { line.saturating_sub(page.rows / 3) } else { least };
        let left = if column + MARGIN.1 < page.columns { 0 } else { view.left_column };
        view.left_column = kept(left, column, page.columns, MARGIN.1);
    }

    pub(super) fn show_page(&mut self, ui: &mut Ui, document: &mut Document, area: Rect) {
        let (source, page) = (self.source(), self.page(area, document));
        self.follow_caret(&source, &page);
        ui.fill(area, WELL);
        let (mut top, lines) = (self.view.top_line as i32, source.line_count() + MARGIN.0);
        ui.scroll_bar(page.bar, &mut top, page.rows as i32, lines as i32);
        self.view.top_line = top as usize;

        let mistake =
            self.mistake_in(&self.view.file).map(|mistake| blamed_line(mistake).clamp(1, source.line_count()) - 1);
        let stopped = document.run.error.as_ref().and_then(|error| error.place.as_ref()).filter(|place| {
            let ran = document.run.machine.as_ref().map(|machine| machine.cart().code.get(&place.chunk));
            place.chunk == self.view.file && ran.is_none_or(|text| text.is_some_and(|text| *text == source.text))
        });
        let stopped = stopped.map(|place| (place.line as usize).saturating_sub(1));
        let invitation = if document.cart().kinds.is_empty() { INVITATION } else { NO_CODE_YET };
        let breakpoints = document.breakpoints();
        let has_caret = ui.is_active() && !self.is_finding();
        ui.paint(|canvas| {
            let (view, caret_line) = (&self.view, source.line_of(self.view.selection.caret));
            canvas.set_clip(area);
            for line in (view.top_line..source.line_count()).take(page.rows + 1) {
                let row = Rect { x: area.x, width: page.bar.x - area.x, ..page.cell_at(view, line, 0) };
                let number = Rect { width: page.gutter.width - 1, ..row };
                if stopped == Some(line) || (line == caret_line && view.selection.is_empty()) {
                    canvas.fill_rect(row, if stopped == Some(line) { colour::DARK_RED } else { PANEL });
                }
                let mut ink = if line == caret_line { SOFT } else { EDGE };
                if mistake == Some(line) {
                    canvas.rounded(number, colour::RED);
                    ink = TEXT;
                }
                paint_line_number(
                    canvas,
                    Rect { width: page.gutter.width, ..row },
                    line,
                    ink,
                    breakpoints.has(&view.file, line + 1),
                );
                canvas.set_clip(page.text);
                self.paint_line(canvas, &source, &page, line, mistake == Some(line));
                canvas.set_clip(area);
            }
            canvas.set_clip(page.text);
            for offset in source.bracket_pair(view.selection.caret).into_iter().flatten().filter(|_| has_caret) {
                canvas.fill_rect(page.cell(view, &source, offset).cut_bottom(1).moved(-1, 0), ACCENT);
            }
            if source.text.is_empty() {
                let module = view.file.trim_end_matches(".lua");
                let required = format!("Another file runs this one with\nrequire(\"{module}\")");
                let text = if self.files.len() == 1 || view.file == MAIN_FILE { invitation } else { &required };
                canvas.text(FONT, text, page.text.x + 12, page.text.y + 1 + 2 * LINE, FAINT);
            }
            if has_caret {
                canvas.fill_rect(page.cell(view, &source, view.selection.caret).cut_left(1).moved(-1, 0), ACCENT);
            }
        });
    }

    fn paint_line(&self, canvas: &mut Canvas, source: &Source, page: &Page, line: usize, is_wrong: bool) {
        let (view, whole) = (&self.view, source.line(line));
        let first = source.word_around(source.offset_at(line, view.left_column)).start;
        let seen = first..source.word_around(source.offset_at(line, view.left_column + page.columns + 1)).end;
        let first_column = source.column_of(first);
        let cell = |offset: usize| {
            let before = &source.text[first..offset.clamp(seen.start, seen.end)];
            page.cell_at(view, line, before.chars().fold(first_column, advance))
        };
        let span = |range: Range<usize>| {
            let (start, newline) = (cell(range.start), if range.end > whole.end { 3 } else { 0 });
            Rect { x: start.x - 1, width: cell(range.end).x - start.x + 1 + newline, ..start }
        };
        for found in self.matches_in(seen.clone()) {
            canvas.fill_rect(span(found), RAISED);
        }
        let selected = view.selection.range();
        if !selected.is_empty() && selected.start <= whole.end && selected.end > whole.start {
            canvas.fill_rect(span(selected), SELECTED);
        }
        // Each colour that the line names is shown after it.
        let mut swatch = Rect { width: 7, height: 7, ..cell(seen.end) }.moved(-5, 1);
        for (range, token) in source.tokens(seen.clone()) {
            let text = &source.text[range.clone()];
            let (ink, mut column) = (
                ink(source, range.clone(), token),
                source.text[first..range.start].chars().fold(first_column, advance),
            );
            for part in text.split('\t') {
                let at = page.cell_at(view, line, column);
                canvas.text(page.font, part, at.x, at.y + LINE - page.font.height(), ink);
                column = advance(column + part.chars().count(), '\t');
            }
            if let Some(colour) = names::colour_named(text).filter(|_| seen.end == whole.end) {
                swatch.x += swatch.width + 2;
                canvas.rounded(swatch, EDGE);
                canvas.swatch(swatch.inset(1, 1), colour);
            }
        }
        if source.offset_at(line, view.left_column + page.columns) < whole.end {
            let last = page.cell_at(view, line, view.left_column + page.columns - 1);
            canvas.fill_rect(Rect { width: page.text.right() - last.x, ..last }, RAISED);
            canvas.text(FONT, "→", last.x + (last.width - FONT.width() + 1) / 2, last.y, SOFT);
        }
        if is_wrong {
            let under = span(source.first_character(line)..whole.end).intersection(page.text);
            (under.x..under.right()).for_each(|x| canvas.set_pixel(x, under.bottom() - 1 + (x >> 1 & 1), BAD));
        }
    }
}

/// `line` counts from 0.
pub fn paint_line_number(canvas: &mut Canvas, gutter: Rect, line: usize, ink: u8, has_breakpoint: bool) {
    let number = Rect { width: gutter.width - 1, ..gutter };
    if has_breakpoint {
        canvas.rounded(number, WARNING);
    }
    canvas.right_label(number.moved(-1, 0), &(line + 1).to_string(), if has_breakpoint { WELL } else { ink });
}

pub fn ink(source: &Source, range: Range<usize>, token: Token) -> u8 {
    let text = &source.text[range.clone()];
    match token {
        Token::Comment => FAINT,
        Token::Text => STRING,
        Token::Number => NUMBER,
        Token::Mark => SOFT,
        Token::Word if matches!(text, "true" | "false" | "nil") || names::colour_named(text).is_some() => NUMBER,
        Token::Word if KEYWORDS.contains(&text) => KEYWORD,
        Token::Word if names::built_in(source.path_to(range)).is_some() => BUILT_IN,
        Token::Word => TEXT,
    }
}
