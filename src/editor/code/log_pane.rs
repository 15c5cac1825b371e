//! What the last run traced, and the error that stopped it.

use super::CodeEditor;
use crate::console::LogLine;
use crate::editor::kit::*;
use crate::editor::{Document, Run};

const ROWS: usize = 6;
const MOST_ROWS_A_LINE: usize = 8;

pub const LOG: Command = command(
    "log",
    "Log",
    "ctrl+l",
    "What the last run wrote with trace(), and the error that stopped it. Click a line that names a place to go there.",
);

#[derive(Default)]
pub struct LogPane {
    pub is_open: bool,
    /// The run that `rows` are of.
    run: u64,
    rows: Vec<(String, u8)>,
    list: List,
}

impl LogPane {
    /// Opens on an error, and on the first traces that a cart makes.
    fn read(&mut self, run: &Run) {
        self.is_open = run.error.is_some() || (!run.log.is_empty() && (self.is_open || self.rows.is_empty()));
        self.rows.clear();
        for line in &run.log {
            match line {
                LogLine::Trace(text) => self.add(text, SOFT),
                LogLine::Notice(text) => self.add(text, WARNING),
            }
        }
        self.list.first = self.rows.len();
        if let Some(error) = &run.error {
            self.add(&error.message, BAD);
            error.hint.iter().for_each(|hint| self.add(hint, GOOD));
            error.traceback.iter().for_each(|call| self.add(call, FAINT));
        }
        self.run = run.number;
    }

    fn add(&mut self, text: &str, ink: u8) {
        let rows = wrapped(text, columns(FONT, SCREEN.width - SCROLL_BAR - 5), MOST_ROWS_A_LINE);
        self.rows.extend(rows.into_iter().map(|row| (row, ink)));
    }
}

/// The file and line that a message starts with.
fn place_in(message: &str) -> Option<(&str, usize)> {
    let (file, rest) = message.split_once(':')?;
    Some((file, rest.split_once(':')?.0.parse().ok()?))
}

impl CodeEditor {
    pub(super) fn show_log(&mut self, ui: &mut Ui, document: &Document, area: &mut Rect) {
        if self.log.run != document.run.number {
            self.log.read(&document.run);
        }
        let LogPane { is_open: true, rows, list, .. } = &mut self.log else { return };
        let mut pane = area.cut_bottom(rows.len().clamp(1, ROWS) as i32 * LINE + 3);
        pane.cut_top(3);
        let place = |row: usize| place_in(&rows[row].0).filter(|(file, _)| self.files.contains_key(*file));
        let clicked = ui.list(pane, list, (rows.len(), LINE), None, |ui, index, row| {
            ui.paint(|canvas| {
                _ = canvas.label(Rect { x: row.x + 3, width: row.width - 3, ..row }, &rows[index].0, rows[index].1)
            });
            if place(index).is_some() {
                ui.hint(row, "Go to this line");
                ui.cursor(row, Cursor::Hand);
            }
        });
        if rows.is_empty() {
            ui.paint(|canvas| _ = canvas.label(pane.inset(3, 0), "What a run writes with trace() shows here.", FAINT));
        }
        if let Some((file, line)) = clicked.and_then(place).map(|(file, line)| (file.to_owned(), line)) {
            self.go_to_line(&file, line);
        }
    }
}
