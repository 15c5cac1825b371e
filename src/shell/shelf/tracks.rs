//! Where the wagons stand: in one long train, or in the rows of the yard. Only those in sight are ever looked at.

use std::ops::Range;

use crate::console::Key;
use crate::gfx::Rect;
use crate::shell::devices::{Command, Pad, Ui};
use crate::shell::labels::Size;
use crate::shell::railway::ENGINE_WIDTH;
use crate::shell::style::{HINT_BAR, WIDTH};

pub const RAIL_Y: i32 = 183;
pub const FIRST_WAGON: i32 = 12 + ENGINE_WIDTH + 8;
/// From the top of a wagon's picture down to its rail.
pub const WAGON_HEIGHT: i32 = 51;
const WAGON_PITCH: i32 = 76;
/// How much of the next wagon stays in sight, to show that the train goes on.
const LOOK_AHEAD: i32 = 36;

pub const YARD: Rect = Rect::new(0, 15, WIDTH, HINT_BAR.y - 15);
pub const COLUMNS: usize = 4;
pub const ROWS: usize = 3;
const ROW_PITCH: i32 = 57;

#[derive(Default)]
pub struct Tracks {
    count: usize,
    selected: usize,
    is_yard: bool,
    /// How far the train has moved along, or the yard up, in pixels, and where it is heading.
    pub scroll: i32,
    target: i32,
}

impl Tracks {
    pub fn selected(&self) -> usize {
        self.selected
    }

    pub fn is_yard(&self) -> bool {
        self.is_yard
    }

    pub fn is_in_top_row(&self) -> bool {
        !self.is_yard || self.selected < COLUMNS
    }

    pub fn set_yard(&mut self, is_yard: bool) {
        if is_yard != self.is_yard {
            (self.is_yard, self.target) = (is_yard, 0);
            self.select(self.selected);
            self.arrive();
        }
    }

    /// The wagons have changed, and the chosen one now has another number. It keeps its place on the screen.
    pub fn reload(&mut self, count: usize, selected: usize) {
        let moved = self.offset(selected) - self.offset(self.selected);
        (self.count, self.scroll, self.target) = (count, (self.scroll + moved).max(0), (self.target + moved).max(0));
        self.select(selected);
    }

    /// How far along the way of scrolling a wagon is.
    fn offset(&self, index: usize) -> i32 {
        if self.is_yard { (index / COLUMNS) as i32 * ROW_PITCH } else { FIRST_WAGON + index as i32 * WAGON_PITCH }
    }

    /// The wagons move only as far as they must, so one stays under the mouse for a second click.
    pub fn select(&mut self, index: usize) {
        self.selected = index.min(self.count.saturating_sub(1));
        let offset = self.offset(self.selected);
        let (least, most) = match self.is_yard {
            true => (offset - (ROWS as i32 - 1) * ROW_PITCH, offset),
            false if self.selected == 0 => (0, 0),
            false => (offset + Size::Small.width() + LOOK_AHEAD - WIDTH, offset - LOOK_AHEAD),
        };
        self.target = self.target.max(least).min(most);
    }

    pub fn arrive(&mut self) {
        self.scroll = self.target;
    }

    /// A long way is not travelled, since every wagon that passed would have its label fetched.
    pub fn step(&mut self) {
        let gap = (self.target - self.scroll).clamp(-WIDTH, WIDTH);
        self.scroll = self.target - gap + gap / 5 + gap.signum();
    }

    pub fn steer(&mut self, ui: &Ui) {
        let (line, page) = if self.is_yard { (COLUMNS as isize, (COLUMNS * ROWS) as isize) } else { (1, 4) };
        let steps = match ui.command() {
            Some(Command::Left) => -1,
            Some(Command::Right) => 1,
            Some(Command::Up) => -line,
            Some(Command::Down) => line,
            _ if ui.repeats(Key::PageUp) || ui.pad_repeats(Pad::L1) => -page,
            _ if ui.repeats(Key::PageDown) || ui.pad_repeats(Pad::R1) => page,
            _ if ui.plain(Key::Home) => isize::MIN,
            _ if ui.plain(Key::End) => isize::MAX,
            _ => (ui.wheel() as isize).saturating_mul(-line),
        };
        self.select(self.selected.saturating_add_signed(steps));
    }

    /// Where a wagon's picture is on the screen.
    pub fn thumbnail(&self, index: usize) -> Rect {
        let along = self.offset(index) - self.scroll;
        let (x, y) = match self.is_yard {
            true => (14 + (index % COLUMNS) as i32 * WAGON_PITCH, YARD.y + 4 + along),
            false => (along, RAIL_Y - WAGON_HEIGHT),
        };
        Rect::new(x, y, Size::Small.width(), Size::Small.height())
    }

    pub fn in_sight(&self) -> Range<usize> {
        let (first, end) = if self.is_yard {
            let row_at = |y: i32| ((y + self.scroll).max(0) / ROW_PITCH) as usize;
            (row_at(0) * COLUMNS, (row_at(YARD.height - 4) + 1) * COLUMNS)
        } else {
            let index_at = |x: i32| ((x + self.scroll - FIRST_WAGON).max(0) / WAGON_PITCH) as usize;
            (index_at(0), index_at(WIDTH) + 2)
        };
        first.min(self.count)..end.min(self.count)
    }

    /// Those whose labels are worth having ready.
    pub fn nearly_in_sight(&self) -> Range<usize> {
        let Range { start, end } = self.in_sight();
        start..(end + COLUMNS).min(self.count)
    }
}
