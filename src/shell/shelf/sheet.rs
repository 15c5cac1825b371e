//! A panel of rows that scrolls. It is described afresh for each frame, so it follows downloads and updates.

use crate::gfx::{Canvas, Font, Rect};
use crate::shell::devices::{Command, Ui};
use crate::shell::style::*;

const PANEL_WIDTH: i32 = 252;
const MOST_HEIGHT: i32 = 166;
const ROW_HEIGHT: i32 = 13;
const MARGIN: i32 = 10;

pub struct Sheet<T> {
    title: String,
    text: Vec<(String, u8)>,
    rows: Vec<Row<T>>,
}

struct Row<T> {
    name: String,
    /// At the right.
    detail: String,
    action: T,
}

#[derive(Clone, Copy, Default)]
pub struct Cursor {
    selected: usize,
    /// The first row in sight.
    top: usize,
}

impl Cursor {
    pub fn at(selected: usize) -> Cursor {
        Cursor { selected, top: 0 }
    }
}

pub enum Picked<T> {
    Nothing,
    Row(T),
    /// Left or right on a row, as -1 or 1.
    Turn(T, isize),
    Back,
}

impl<T> Sheet<T> {
    pub fn new(title: &str) -> Sheet<T> {
        Sheet { title: title.to_owned(), text: Vec::new(), rows: Vec::new() }
    }

    /// Adds a paragraph above the rows.
    pub fn say(&mut self, text: &str, max_lines: usize, colour: u8) {
        let lines = wrapped(text, columns(Font::Narrow, PANEL_WIDTH - 2 * MARGIN), max_lines);
        self.text.extend(lines.into_iter().map(|line| (line, colour)));
    }

    pub fn row(&mut self, name: &str, detail: impl ToString, action: T) {
        self.rows.push(Row { name: name.to_owned(), detail: detail.to_string(), action });
    }

    fn head_height(&self) -> i32 {
        PANEL_TITLE_HEIGHT + if self.text.is_empty() { 0 } else { self.text.len() as i32 * LINE + 5 }
    }

    fn rows_in_sight(&self) -> usize {
        self.rows.len().min(((MOST_HEIGHT - self.head_height() - 5) / ROW_HEIGHT).max(1) as usize)
    }

    fn area(&self) -> Rect {
        centred(PANEL_WIDTH, self.head_height() + self.rows_in_sight() as i32 * ROW_HEIGHT + 5)
    }

    fn row_area(&self, place: usize) -> Rect {
        let area = self.area();
        Rect::new(area.x + 6, area.y + self.head_height() + place as i32 * ROW_HEIGHT, area.width - 12, ROW_HEIGHT)
    }

    /// The rows may have changed since the cursor was last moved.
    fn settled(&self, Cursor { selected, top }: Cursor) -> Cursor {
        let (selected, in_sight) = (selected.min(self.rows.len().saturating_sub(1)), self.rows_in_sight());
        let top = top.max((selected + 1).saturating_sub(in_sight)).min(selected).min(self.rows.len() - in_sight);
        Cursor { selected, top }
    }

    pub fn step(mut self, cursor: &mut Cursor, ui: &Ui) -> Picked<T> {
        let (count, command) = (self.rows.len(), ui.command());
        if count == 0 || command == Some(Command::Back) || (ui.clicked() && !ui.is_over(self.area())) {
            return Picked::Back;
        }
        let Cursor { selected, top } = self.settled(*cursor);
        let pointed = ui.pointed((0..self.rows_in_sight()).map(|place| self.row_area(place))).map(|place| top + place);
        let selected = match command {
            Some(Command::Up) => (selected + count - 1) % count,
            Some(Command::Down) => (selected + 1) % count,
            _ => pointed.unwrap_or(selected.saturating_add_signed(-(ui.wheel() as isize))),
        };
        *cursor = self.settled(Cursor { selected, top });
        let row = self.row_area(cursor.selected - cursor.top);
        let Row { action, detail, .. } = self.rows.swap_remove(cursor.selected);
        let left_arrow = Rect { x: row.x + row.width - Font::Narrow.measure(&detail).0 - 8, width: 16, ..row };
        match command {
            Some(Command::Confirm) => Picked::Row(action),
            Some(Command::Left) => Picked::Turn(action, -1),
            Some(Command::Right) => Picked::Turn(action, 1),
            _ if ui.clicked() && detail.starts_with('◀') && ui.is_over(left_arrow) => Picked::Turn(action, -1),
            _ if ui.clicked() && pointed.is_some() => Picked::Row(action),
            _ => Picked::Nothing,
        }
    }

    pub fn draw(&self, canvas: &mut Canvas, cursor: Cursor) {
        let (area, Cursor { selected, top }, in_sight) = (self.area(), self.settled(cursor), self.rows_in_sight());
        panel(canvas, area, &self.title);
        for (y, (line, colour)) in (area.y + PANEL_TITLE_HEIGHT + 1..).step_by(LINE as usize).zip(&self.text) {
            canvas.text(Font::Narrow, line, area.x + MARGIN, y, *colour);
        }
        for (place, Row { name, detail, .. }) in self.rows.iter().skip(top).take(in_sight).enumerate() {
            let (row, is_lit) = (self.row_area(place), top + place == selected);
            if is_lit {
                fill_rounded(canvas, row, ACCENT);
            }
            let (width, [ink, faint]) =
                (Font::Narrow.measure(detail).0, if is_lit { [NIGHT; 2] } else { [TEXT, SOFT_TEXT] });
            canvas.text(
                Font::Narrow,
                shortened(name, columns(Font::Narrow, row.width - width - 14)),
                row.x + 4,
                row.y + 2,
                ink,
            );
            canvas.text(Font::Narrow, detail, row.x + row.width - width - 3, row.y + 2, faint);
        }
        if in_sight < self.rows.len() {
            let (first, length) = (self.row_area(0), in_sight as i32 * ROW_HEIGHT);
            let [y, height] = [top, in_sight].map(|rows| length * rows as i32 / self.rows.len() as i32);
            canvas.fill_rect(Rect::new(first.x + first.width + 1, first.y + y, 2, height.max(3)), SOFT_TEXT);
        }
    }
}
