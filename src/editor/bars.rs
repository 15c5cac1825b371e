//! The bars above and below every editor, and the mouse cursor.

use std::ops::Range;

use super::debugger::{DEBUG, RUN_AGAIN};
use super::kit::*;
use super::workbench::{Exit, Workbench};
use crate::limits::{Limit, Unit};

pub const TAB_WIDTH: i32 = 15;
const METER_WIDTH: i32 = 22;

const RUN: Command =
    command("run", "Run", "ctrl+r", "Starts the cart afresh. A test run never touches its saved data.");
const BACK: Command = command("", "Go to the game", "escape", "It plays on from where it was, with your changes.");
const UNDO: Command = command("undo", "Undo", "ctrl+z", "Takes back the last change, in whichever editor it was made.");
const REDO: Command = command("redo", "Redo", "ctrl+y ctrl+shift+z", "Makes a change again after it was undone.");
const NEXT_TAB: Command = command("", "Next editor", "alt+right", "");
const PREVIOUS_TAB: Command = command("", "Previous editor", "alt+left", "");

impl Workbench {
    pub(super) fn show_tab_bar(&mut self) {
        let mut bar = TAB_BAR;
        self.ui.fill(bar, SHADOW);
        let menu = bar.cut_left(TAB_WIDTH);
        bar.cut_left(GAP);
        self.show_tabs(&mut bar);
        if self.ui.tool(bar.cut_right(TAB_WIDTH), RUN, false) {
            self.exit = Some(Exit::Play(None));
        }
        self.show_file_menu(menu, bar.cut_right(BUTTON));
        let [undo, redo] = self.document.history.next_steps().map(|step| step.map(str::to_owned));
        if self.history_button(bar.cut_right(BUTTON), REDO, redo) {
            self.redo();
        }
        if self.history_button(bar.cut_right(BUTTON), UNDO, undo) {
            self.undo();
        }
        if self.ui.tool(bar.cut_right(BUTTON), DEBUG, false) {
            self.exit = Some(Exit::Debug);
        }
        self.show_name(bar.inset(4, 0));
        for (command, exit) in [(BACK, Exit::Resume), (RUN_AGAIN, Exit::RunInputAgain)] {
            if self.ui.command(command) {
                self.exit = Some(exit);
            }
        }
    }

    fn show_tabs(&mut self, bar: &mut Rect) {
        let (count, mut chosen) = (self.tabs.len(), None);
        for (index, tab) in self.tabs.iter().enumerate() {
            let is_pressed = self.ui.tab(bar.cut_left(TAB_WIDTH), tab.command(), index == self.current);
            chosen = chosen.or(is_pressed.then_some(index));
        }
        let previous = self.ui.command(PREVIOUS_TAB).then_some((self.current + count - 1) % count);
        let next = self.ui.command(NEXT_TAB).then_some((self.current + 1) % count);
        if let Some(index) = chosen.or(previous).or(next) {
            self.go_to_tab(index);
        }
    }

    fn history_button(&mut self, area: Rect, command: Command, step: Option<String>) -> bool {
        let name = step.as_ref().map_or(command.name.to_owned(), |step| format!("{}: {step}", command.name));
        self.ui.enabled(step.is_some(), |ui| {
            ui.tool(area, Command { name: &name, ..command }, false) || ui.repeating_key(command.key)
        })
    }

    fn show_name(&mut self, mut area: Rect) {
        let (name, editor, is_dirty) = (self.name(), self.tab_name(), self.is_dirty());
        let unsaved = if is_dirty { ", with changes not saved" } else { "" };
        let place = self.document.path().map_or(name.clone(), |path| path.display().to_string());
        self.ui.hint(area, &format!("{}{unsaved}", tail(&place, 38)));
        self.ui.paint(|canvas| {
            let end = canvas.label(area, editor, SOFT);
            area.cut_left(end - area.x + FONT.width());
            canvas.right_label(area.cut_right(FONT.width()), if is_dirty { "•" } else { "" }, WARNING);
            // A stump of the name would only crowd the bar. The window's title and the hint have all of it.
            let mut spellings = [&name, name.trim_end_matches(".cart")].into_iter();
            canvas.right_label(area, spellings.find(|name| text_width(name) <= area.width).unwrap_or(""), FAINT);
        });
    }
}

pub fn show_hint_line(ui: &mut Ui) {
    let mut bar = HINT_BAR.inset(3, 0);
    ui.fill(HINT_BAR, SHADOW);
    let Shown { mut hint, status, stress, meters, cursor, .. } = std::mem::take(&mut ui.shown);
    let notice = ui.notice().map(|(message, colour)| (message.to_owned(), colour));
    // Words matter more than meters, when there is no room for both.
    let needed = match (&notice, &hint, &status) {
        (Some((text, _)), ..) | (_, None, Some((text, _))) => text_width(text),
        (_, Some(hint), _) => text_width(&hint.name) + text_width(&hint.key) + 8,
        _ => 0,
    };
    for (limit, used) in meters.into_iter().rev() {
        let numbers = format!("{}/{}", brief(limit, used), brief(limit, limit.max));
        let width = text_width(&numbers) + METER_WIDTH + 8;
        if width + needed <= bar.width {
            let area = bar.cut_right(width).inset(2, 0).moved(2, 0);
            ui.usage_bar(area, &numbers, limit, used);
            hint = hint.or(ui.shown.hint.take());
        }
    }
    let (mouse, has_mouse) = (ui.mouse(), ui.has_mouse());
    ui.paint(|canvas| {
        match (notice, hint, status) {
            (Some((text, colour)), ..) => show_notice(canvas, &text, colour),
            (_, Some(hint), _) => {
                let x = canvas.label(bar, &hint.name, TEXT);
                canvas.key_cap(x + 4, bar.y + 1, &hint.key);
            }
            (_, _, Some((text, colour))) => show_status(canvas, bar, &text, colour, stress),
            _ => {
                let x = canvas.key_cap(bar.x, bar.y + 1, "F1");
                canvas.text(FONT, "Help", x + 3, bar.y + 1, FAINT);
            }
        }
        if has_mouse {
            show_cursor(canvas, cursor, mouse);
        }
    });
}

/// If it is too long, it slides along to keep what is stressed in sight.
fn show_status(canvas: &mut Canvas, bar: Rect, text: &str, colour: u8, stress: Range<usize>) {
    if stress.is_empty() {
        canvas.label(bar, text, colour);
        return;
    }
    let x = bar.x - (text_width(&text[..stress.end]) + 10 - bar.width).max(0);
    let x = canvas.text(FONT, &text[..stress.start], x, bar.y + 1, colour);
    let x = canvas.text(FONT, &text[stress.clone()], x, bar.y + 1, ACCENT);
    canvas.text(FONT, &text[stress.end..], x, bar.y + 1, colour);
}

/// A long one grows upwards over the editor.
fn show_notice(canvas: &mut Canvas, text: &str, colour: u8) {
    let lines = wrapped(text, columns(FONT, SCREEN.width - 5), 4).len() as i32;
    let area = { SCREEN }.cut_bottom(lines.max(1) * LINE + 2);
    if lines > 1 {
        canvas.fill_rect(area, SHADOW);
    }
    canvas.paragraph(area.inset(3, 1), text, colour);
}

pub fn brief(limit: Limit, amount: usize) -> String {
    match limit.unit {
        Unit::Bytes if limit.max >= 10 << 10 => format!("{}K", amount.div_ceil(1 << 10)),
        _ => amount.to_string(),
    }
}

impl Ui {
    /// One of the top bar's.
    pub(super) fn tab(&mut self, area: Rect, command: Command, is_current: bool) -> bool {
        let is_lit = self.hover(area);
        self.paint(|canvas| {
            if is_current {
                canvas.rounded(Rect { height: area.height + 1, ..area }, PANEL);
            }
            canvas.icon(area, command.icon, if is_current { ACCENT } else { [FAINT, TEXT][usize::from(is_lit)] });
        });
        self.pressable(area, command)
    }

    /// Some numbers, and a bar that turns orange near a limit and red past it.
    pub(super) fn usage_bar(&mut self, mut area: Rect, numbers: &str, limit: Limit, used: usize) {
        let (name, amount, max) = (limit.name, limit.amount(used), limit.amount(limit.max));
        self.hint(area, &format!("Limit on {name}: {amount} of {max}"));
        let colour = [GOOD, WARNING, BAD][usize::from(used * 10 >= limit.max * 9) + usize::from(used > limit.max)];
        self.paint(|canvas| {
            let bar = area.cut_right(METER_WIDTH).middle(METER_WIDTH, 5);
            let filled = (used.min(limit.max) * (METER_WIDTH - 2) as usize).div_ceil(limit.max) as i32;
            canvas.rounded(bar, RAISED);
            canvas.fill_rect(Rect { width: filled, ..bar.inset(1, 1) }, colour);
            canvas.right_label(area.moved(-GAP, 0), numbers, if colour == GOOD { FAINT } else { colour });
        });
    }
}

fn show_cursor(canvas: &mut Canvas, cursor: Cursor, (x, y): (i32, i32)) {
    let (icon, point_x, point_y) = match cursor {
        Cursor::Arrow => ("cursor_arrow", 0, 0),
        Cursor::Hand => ("cursor_hand", 3, 0),
        Cursor::Text => ("cursor_text", 2, 4),
        Cursor::Cross => ("cursor_cross", 4, 4),
        Cursor::Move => ("cursor_move", 4, 4),
        Cursor::ResizeAcross => ("cursor_across", 4, 4),
        Cursor::ResizeDown => ("cursor_down", 4, 4),
        Cursor::Icon(icon, x, y) => (icon, x, y),
        Cursor::Hidden => return,
    };
    canvas.outlined_icon(x - point_x, y - point_y, icon, TEXT);
}
