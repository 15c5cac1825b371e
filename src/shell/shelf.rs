//! The shelf: every cart rides a wagon of one train, and the chosen one is shown large above it.

mod view;

use std::cell::OnceCell;

use super::devices::{Command, Pad, Ui};
use super::storage::Listing;
use super::style::{HINT_BAR, WIDTH, grown};
use super::{labels, railway, title_of};
use crate::cart::Origin;
use crate::console::Key;
use crate::gfx::{Image, Palette, Rect};

const LABEL: Rect = Rect::new(10, 22, labels::WIDTH, labels::HEIGHT);
const MENU_HINT: Rect = Rect { x: WIDTH - 56, width: 56, ..HINT_BAR };
const EDIT_HINT: Rect = Rect { x: 140, width: 42, ..HINT_BAR };
const NEW_HINT: Rect = Rect { x: 184, width: 62, ..HINT_BAR };
const RAIL_Y: i32 = 183;
const FIRST_WAGON: i32 = 12 + railway::ENGINE_WIDTH + 8;
const WAGON_PITCH: i32 = 76;
/// How much of the next wagon stays in sight, to show that the train goes on.
const LOOK_AHEAD: i32 = 36;
const PAGE: isize = 4;

pub enum Choice {
    Play(Origin),
    Edit(Origin),
    New,
    Menu,
}

#[derive(Default)]
pub struct Shelf {
    wagons: Vec<Wagon>,
    selected: usize,
    /// How far the train has moved, in pixels, and where it is heading.
    scroll: i32,
    scroll_target: i32,
    frame: u32,
}

struct Wagon {
    listing: Listing,
    title: String,
    /// Made when first seen, so that a long train costs no more to show than a short one.
    label: OnceCell<Image>,
    thumbnail: OnceCell<Image>,
}

impl Wagon {
    fn picture<'a>(&self, cell: &'a OnceCell<Image>, size: Rect) -> &'a Image {
        cell.get_or_init(|| match self.listing.header.as_ref().ok().and_then(|header| header.label.as_ref()) {
            Some(label) => labels::fitted(label, size.width, size.height, &Palette::ted()),
            None => labels::plain(&self.title, size.width, size.height),
        })
    }
}

impl Shelf {
    /// Starts on `chosen`, if it is there.
    pub fn new(listings: Vec<Listing>, chosen: Option<&Origin>) -> Shelf {
        let selected = listings.iter().position(|listing| Some(&listing.origin) == chosen).unwrap_or(0);
        let wagon = |listing: Listing| {
            let about = listing.header.as_ref().ok().map(|header| &*header.about);
            let title = title_of(about, &listing.origin);
            Wagon { listing, title, label: OnceCell::new(), thumbnail: OnceCell::new() }
        };
        let mut shelf = Shelf { wagons: listings.into_iter().map(wagon).collect(), ..Shelf::default() };
        shelf.select(selected);
        shelf.scroll = shelf.scroll_target;
        shelf
    }

    pub fn step(&mut self, ui: &Ui) -> Option<Choice> {
        self.frame = self.frame.wrapping_add(1);
        let gap = self.scroll_target - self.scroll;
        self.scroll += gap / 5 + gap.signum();

        let command = ui.command();
        if command == Some(Command::Back) || (ui.clicked() && ui.is_over(MENU_HINT)) {
            return Some(Choice::Menu);
        }
        if ui.plain(Key::N) || (ui.clicked() && ui.is_over(NEW_HINT)) {
            return Some(Choice::New);
        }
        if ui.plain(Key::E) || (ui.clicked() && ui.is_over(EDIT_HINT)) {
            return self.wagons.get(self.selected).map(|wagon| Choice::Edit(wagon.listing.origin.clone()));
        }
        let clicked_wagon = self.in_sight().find(|&index| ui.clicked() && ui.is_over(grown(self.thumbnail(index), 3)));
        let clicked_again = clicked_wagon == Some(self.selected) || (ui.clicked() && ui.is_over(LABEL));
        if command == Some(Command::Confirm) || ui.pad(Pad::Start) || clicked_again {
            return self.wagons.get(self.selected).map(|wagon| Choice::Play(wagon.listing.origin.clone()));
        }
        let steps = match command {
            Some(Command::Left) => -1,
            Some(Command::Right) => 1,
            _ if ui.plain(Key::PageUp) || ui.pad(Pad::L1) => -PAGE,
            _ if ui.plain(Key::PageDown) || ui.pad(Pad::R1) => PAGE,
            _ if ui.plain(Key::Home) => isize::MIN,
            _ if ui.plain(Key::End) => isize::MAX,
            _ => -(ui.wheel() as isize),
        };
        self.select(clicked_wagon.unwrap_or(self.selected.saturating_add_signed(steps)));
        None
    }

    /// The train moves only as far as it must, so a wagon stays under the mouse for a second click.
    fn select(&mut self, index: usize) {
        self.selected = index.min(self.wagons.len().saturating_sub(1));
        let wagon = self.thumbnail(self.selected);
        let left = wagon.x + self.scroll;
        let most = if self.selected == 0 { 0 } else { left - LOOK_AHEAD };
        self.scroll_target = self.scroll_target.max(left + wagon.width + LOOK_AHEAD - WIDTH).min(most);
    }

    /// Where a wagon's picture is on the screen.
    fn thumbnail(&self, index: usize) -> Rect {
        Rect::new(FIRST_WAGON + index as i32 * WAGON_PITCH - self.scroll, RAIL_Y - 51, 64, 40)
    }

    fn in_sight(&self) -> std::ops::Range<usize> {
        let index_at = |x: i32| ((x + self.scroll - FIRST_WAGON).max(0) / WAGON_PITCH) as usize;
        index_at(0)..(index_at(WIDTH) + 2).min(self.wagons.len())
    }
}
