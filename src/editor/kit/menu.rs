//! Pop-up menus. Typing narrows any of them, and a long one shows a box to type in.

use std::sync::Arc;

use super::command::{Command, key_cap};
use super::fields::LineEdit;
use super::layout::{Layout, text_width};
use super::lists::List;
use super::paint::Paint;
use super::popup::{Outcome, Popup, beside};
use super::theme::*;
use super::ui::Ui;
use crate::cart::{Bank, Cart};
use crate::gfx::Rect;

const MOST_ROWS: usize = 13;
const WIDEST: i32 = 300;

#[derive(Clone, Debug, Default)]
pub enum Picture {
    #[default]
    None,
    Icon(&'static str),
    Sprite(Arc<Bank>, Rect),
    Colour(u8),
}

#[derive(Clone, Debug, Default)]
pub struct Item {
    pub picture: Picture,
    pub name: String,
    /// Shown faintly at the right, such as a shortcut. It is searched too.
    pub detail: String,
    /// For the hint line.
    pub help: String,
    pub is_disabled: bool,
    /// It names the items after it, and cannot be chosen.
    pub is_heading: bool,
}

impl Item {
    pub fn new(name: impl Into<String>) -> Item {
        Item { name: name.into(), ..Item::default() }
    }

    pub fn heading(name: impl Into<String>) -> Item {
        Item { is_heading: true, ..Item::new(name) }
    }

    pub fn picture(self, picture: Picture) -> Item {
        Item { picture, ..self }
    }

    pub fn detail(self, detail: impl Into<String>) -> Item {
        Item { detail: detail.into(), ..self }
    }

    pub fn help(self, help: impl Into<String>) -> Item {
        Item { help: super::plain_help(&help.into()), ..self }
    }

    pub fn enabled(self, is_enabled: bool) -> Item {
        Item { is_disabled: !is_enabled, ..self }
    }

    fn can_be_chosen(&self) -> bool {
        !self.is_disabled && !self.is_heading
    }
}

impl From<Command<'static>> for Item {
    fn from(Command { icon, name, key, help }: Command<'static>) -> Item {
        let picture = if icon.is_empty() { Picture::None } else { Picture::Icon(icon) };
        Item::new(name).picture(picture).detail(key_cap(key)).help(help)
    }
}

impl From<&str> for Item {
    fn from(name: &str) -> Item {
        Item::new(name)
    }
}

impl From<String> for Item {
    fn from(name: String) -> Item {
        Item::new(name)
    }
}

/// Its answer is the index of an item, with headings counted.
pub struct Menu {
    items: Vec<Item>,
    anchor: Rect,
    width: i32,
    has_pictures: bool,
    search: LineEdit,
    /// Indices of the items that the search leaves, and which of those is lit.
    matches: Vec<usize>,
    lit: usize,
    list: List,
}

impl Menu {
    /// It opens beside `anchor`, which may be an empty area at the mouse.
    pub fn new(anchor: Rect, items: impl IntoIterator<Item = impl Into<Item>>) -> Menu {
        let items: Vec<Item> = items.into_iter().map(Into::into).collect();
        let has_pictures = items.iter().any(|item| !matches!(item.picture, Picture::None));
        let length =
            |item: &Item| text_width(&item.name) + text_width(&item.detail) + 10 * i32::from(!item.detail.is_empty());
        let extras = 8 + BUTTON * i32::from(has_pictures) + SCROLL_BAR * i32::from(items.len() > MOST_ROWS);
        let width =
            (items.iter().map(length).max().unwrap_or(0).min(WIDEST) + extras).max(anchor.width).clamp(60, WIDEST);
        let (search, (matches, lit, list)) = (LineEdit::default().with_placeholder("Search"), Default::default());
        let mut menu = Menu { items, anchor, width, has_pictures, search, matches, lit, list };
        menu.narrow();
        menu
    }

    /// Starts with an item lit.
    pub fn at(self, index: usize) -> Menu {
        Menu { lit: if index < self.items.len() { index } else { self.lit }, ..self }
    }

    /// Keeps the items that have every word of the search, with those that start with it first.
    fn narrow(&mut self) {
        let (search, mut heading) = (self.search.text.trim().to_lowercase(), "");
        self.matches.clear();
        for (index, item) in self.items.iter().enumerate() {
            heading = if item.is_heading { &item.name } else { heading };
            let has_all = |words: String| search.split_whitespace().all(|word| words.contains(word));
            if search.is_empty()
                || (!item.is_heading && has_all([&item.name, &item.detail, heading].join(" ").to_lowercase()))
            {
                self.matches.push(index);
            }
        }
        if !search.is_empty() {
            self.matches.sort_by_cached_key(|&index| {
                let name = self.items[index].name.to_lowercase();
                (name != search, !name.starts_with(&search), !name.contains(&search))
            });
        }
        self.lit = self.matches.iter().position(|&index| self.items[index].can_be_chosen()).unwrap_or(0);
        self.list = List::default();
    }

    fn step_by_keys(&mut self, ui: &mut Ui) {
        let count = self.matches.len();
        let Some(row) = ui.list_keys(self.lit, count) else { return };
        let step = if row == (self.lit + count - 1) % count { count - 1 } else { 1 };
        let mut rows = (0..count).map(|steps| (row + steps * step) % count);
        self.lit = rows.find(|&row| self.items[self.matches[row]].can_be_chosen()).unwrap_or(self.lit);
    }

    fn show_rows(&mut self, ui: &mut Ui, area: Rect) -> Option<usize> {
        let (items, matches, list, mut pointed) = (&self.items, &self.matches, &mut self.list, None);
        let lit = Some(self.lit).filter(|&lit| matches.get(lit).is_some_and(|&index| items[index].can_be_chosen()));
        let clicked = ui.list(area, list, (matches.len(), ROW), lit, |ui, row, area| {
            let item = &items[matches[row]];
            if ui.hover(area) && ui.mouse_moved() && item.can_be_chosen() {
                pointed = Some(row);
            }
            if lit == Some(row) {
                ui.status(&item.help, SOFT);
            } else {
                ui.fill(area, WELL);
            }
            show_item(ui, area.inset(3, 0), item, self.has_pictures, lit == Some(row));
        });
        if matches.is_empty() {
            ui.paint(|canvas| canvas.centred_label(Rect { height: ROW, ..area }, "Nothing", FAINT));
        }
        self.lit = pointed.unwrap_or(self.lit);
        let row = clicked.or(ui.key("enter").then_some(self.lit))?;
        matches.get(row).copied().filter(|&index| items[index].can_be_chosen())
    }
}

fn show_item(ui: &mut Ui, mut area: Rect, item: &Item, has_pictures: bool, is_lit: bool) {
    if item.is_heading {
        return ui.heading(area, &item.name);
    }
    let ink = if item.is_disabled { EDGE } else { [SOFT, TEXT][usize::from(is_lit)] };
    ui.paint(|canvas| {
        if has_pictures {
            canvas.picture(Rect { width: ROW, ..area.cut_left(BUTTON) }.moved(-1, 0), &item.picture, ink);
        }
        let end = canvas.label(area, &item.name, ink);
        area.cut_left(end - area.x + FONT.width());
        canvas.right_label(area, &item.detail, if is_lit { SOFT } else { FAINT });
    });
}

impl Popup for Menu {
    fn show(&mut self, ui: &mut Ui, _: &Cart) -> Outcome {
        let has_box = self.items.len() > MOST_ROWS || !self.search.text.is_empty();
        let height = self.items.len().clamp(1, MOST_ROWS) as i32 * ROW + 2 + BUTTON * i32::from(has_box);
        let area = beside(self.anchor, self.width, height);
        Outcome::of_number(ui.overlay(area, |ui| {
            let mut inside = area.inset(1, 1);
            let search_box = inside.cut_top(BUTTON * i32::from(has_box));
            if ui.clipped(search_box, |ui| ui.line_edit(search_box.inset(1, 1), &mut self.search, true)) {
                self.narrow();
            }
            self.step_by_keys(ui);
            self.show_rows(ui, inside)
        }))
    }
}

impl Ui {
    /// A button that shows a choice, and opens a menu of `items` to change it.
    pub fn dropdown<'a, I: IntoIterator<Item = impl Into<Item>>>(
        &mut self,
        area: Rect,
        command: impl Into<Command<'a>>,
        current: &str,
        items: impl FnOnce() -> I,
    ) -> Option<usize> {
        let (paper, ink) = self.look(area, false, Some(RAISED));
        self.paint(|canvas| {
            let mut inside = area.inset(3, 0);
            canvas.rounded(area, paper.unwrap_or(RAISED));
            canvas.icon(inside.cut_right(6), "dropdown", ink);
            canvas.label(inside, current, if ink == SOFT { TEXT } else { ink });
        });
        if self.pressable(area, command) {
            let menu = Menu::new(area, items());
            let index = menu.items.iter().position(|item| item.name == current && !item.is_heading);
            self.open(area, menu.at(index.unwrap_or(usize::MAX)));
        }
        self.chosen(area)
    }

    /// An empty area at the mouse, for a menu to open beside.
    pub fn at_mouse(&self) -> Rect {
        Rect::new(self.mouse().0, self.mouse().1, 0, 0)
    }
}
