//! A panel with a few things to choose from.

use super::devices::{Command, Ui};
use super::style::{self, LINE, PANEL_TITLE_HEIGHT, SOFT_TEXT};
use crate::gfx::{Canvas, Font, Rect};

const ROW_HEIGHT: i32 = 14;
const MARGIN: i32 = 8;

pub struct Menu<T> {
    title: String,
    text: Vec<String>,
    items: Vec<(&'static str, T)>,
    selected: usize,
    width: i32,
}

impl<T: Copy> Menu<T> {
    pub fn new(title: &str, items: Vec<(&'static str, T)>) -> Menu<T> {
        Menu { title: title.to_owned(), text: Vec::new(), items, selected: 0, width: 168 }
    }

    /// Puts an explanation above the items.
    pub fn with_text(self, text: &str) -> Menu<T> {
        let width = 256;
        Menu { text: style::wrapped(text, style::columns(Font::Narrow, width - 2 * MARGIN), 10), width, ..self }
    }

    /// Gives the item that was chosen, if one was.
    pub fn step(&mut self, ui: &Ui) -> Option<T> {
        let count = self.items.len();
        let pointed = ui.pointed((0..count).map(|index| self.row(index)));
        self.selected = match ui.command() {
            Some(Command::Up) => (self.selected + count - 1) % count,
            Some(Command::Down) => (self.selected + 1) % count,
            _ => pointed.unwrap_or(self.selected),
        };
        let chosen = ui.command() == Some(Command::Confirm) || (ui.clicked() && pointed.is_some());
        chosen.then(|| self.items[self.selected].1)
    }

    /// `is_on` picks the items that are shown with a tick.
    pub fn draw(&self, canvas: &mut Canvas, is_on: impl Fn(T) -> bool) {
        let area = self.area();
        style::panel(canvas, area, &self.title);
        style::paragraph(canvas, &self.text, area.x + MARGIN, area.y + PANEL_TITLE_HEIGHT + 2, SOFT_TEXT);
        for (index, &(name, item)) in self.items.iter().enumerate() {
            let name = if is_on(item) { format!("  {name} ✓") } else { name.to_owned() };
            style::choice(canvas, self.row(index), Font::Wide, &name, index == self.selected);
        }
    }

    /// An item's row, and whether it is the selected one.
    pub fn find(&self, wanted: T) -> Option<(Rect, bool)>
    where
        T: PartialEq,
    {
        let index = self.items.iter().position(|(_, item)| *item == wanted)?;
        Some((self.row(index), index == self.selected))
    }

    fn area(&self) -> Rect {
        let text_height = if self.text.is_empty() { 0 } else { self.text.len() as i32 * LINE + MARGIN };
        style::centred(self.width, PANEL_TITLE_HEIGHT + text_height + self.items.len() as i32 * ROW_HEIGHT + 6)
    }

    fn row(&self, index: usize) -> Rect {
        let area = self.area();
        let y = area.y + area.height - 6 - (self.items.len() - index) as i32 * ROW_HEIGHT;
        Rect::new(area.x + 6, y, area.width - 12, ROW_HEIGHT)
    }
}
