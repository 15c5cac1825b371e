//! Choosing a colour or a sprite of the cart, in place or from a pop-up.

use super::command::Command;
use super::layout::Layout;
use super::paint::Paint;
use super::popup::{Id, Outcome, Popup, beside};
use super::theme::*;
use super::ui::{Cursor, Ui};
use crate::cart::{Cart, Colours};
use crate::gfx::{Flip, Rect, colour, sprite_part};
use crate::limits::{BANK_SIDE, CHARACTER_SIDE};

/// The columns and rows of half the palette: hues across and lumas down.
pub const COLOUR_GRID: (i32, i32) = (16, 8);
const SWATCH: i32 = 8;
const CELL: i32 = CHARACTER_SIDE as i32;
const SIDE: i32 = BANK_SIDE as i32;

struct ColourPicker {
    anchor: Rect,
    current: u8,
}

struct SpritePicker {
    bank: usize,
    size: (i32, i32),
    current: usize,
    scroll: i32,
}

impl Ui {
    /// The 128 colours from `first`, which is 0 or 128, filling an area. Gives the one that is pressed or dragged over.
    pub fn colour_grid(&mut self, area: Rect, cart: &Cart, first: u8, current: Option<u8>) -> Option<u8> {
        let (columns, rows) = COLOUR_GRID;
        let (width, height) = ((area.width / columns).max(1), (area.height / rows).max(1));
        let cell = |index: u8| {
            let index = i32::from(index - first);
            Rect::new(area.x + index % columns * width, area.y + index / columns * height, width, height)
        };
        let at = |(x, y): (i32, i32)| {
            first
                + (((y - area.y) / height).clamp(0, rows - 1) * columns + ((x - area.x) / width).clamp(0, columns - 1))
                    as u8
        };
        let is_free =
            |index: u8| usize::from(index).checked_sub(Colours::FIRST).is_some_and(|own| cart.colours.0[own].is_none());
        self.paint(|canvas| {
            for index in first..=first + 127 {
                match is_free(index) {
                    true => canvas.fill_rect(cell(index).middle(1, 1), EDGE),
                    false => canvas.swatch(cell(index), index),
                }
            }
            current
                .into_iter()
                .filter(|index| index & 128 == first)
                .for_each(|index| canvas.highlight(cell(index), TEXT));
        });
        if self.hover(area) {
            let index = at(self.mouse());
            let name = match colour::NAMED.iter().find(|(_, named)| *named == index) {
                Some((name, _)) => name,
                None if index == 0 => "transparent",
                None => ["", "free"][usize::from(is_free(index))],
            };
            self.hint(area, &format!("Colour {index}  {name}"));
        }
        self.cursor(area, Cursor::Hand);
        self.drag(area).map(|drag| at(drag.at))
    }

    /// A swatch that opens the palette.
    pub fn colour_field<'a>(&mut self, area: Rect, command: impl Into<Command<'a>>, current: u8) -> Option<u8> {
        let edge = if self.hover(area) { TEXT } else { EDGE };
        self.paint(|canvas| {
            canvas.rounded(area, edge);
            canvas.swatch(area.inset(1, 1), current);
        });
        if self.pressable(area, command) {
            self.open(area, ColourPicker { anchor: area, current });
        }
        self.chosen(area).map(|colour| colour as u8)
    }

    /// Opens a bank, to choose a sprite of some size in pixels. [`Ui::chosen`] gives its number.
    pub fn pick_sprite(&mut self, id: impl Into<Id>, bank: usize, size: (i32, i32), current: usize) {
        self.open(id, SpritePicker { bank, size, current, scroll: sprite_part(current, size).y - 4 * CELL });
    }
}

impl Popup for ColourPicker {
    fn show(&mut self, ui: &mut Ui, cart: &Cart) -> Outcome {
        let halves: &[u8] = if cart.colours.0.iter().any(Option::is_some) { &[0, 128] } else { &[0] };
        let (width, height) = (COLOUR_GRID.0 * SWATCH, COLOUR_GRID.1 * SWATCH);
        let area = beside(self.anchor, width + 6, (height + 3) * halves.len() as i32 + 3);
        Outcome::of_number(ui.overlay(area, |ui| {
            let grids = (0..).map(|half| Rect::new(area.x + 3, area.y + 3 + half * (height + 3), width, height));
            let picks = grids.zip(halves).map(|(grid, &first)| ui.colour_grid(grid, cart, first, Some(self.current)));
            picks.fold(None, Option::or).map(usize::from)
        }))
    }
}

impl Popup for SpritePicker {
    fn show(&mut self, ui: &mut Ui, cart: &Cart) -> Outcome {
        let Some(bank) = cart.banks.get(self.bank) else { return Outcome::Cancelled };
        let title = format!("Choose a sprite from bank {}", self.bank);
        Outcome::of_number(ui.dialog(&title, (SIDE + SCROLL_BAR, 18 * CELL), |ui, mut area| {
            self.scroll -= ui.wheel(area) * 2 * CELL;
            ui.scroll_bar(area.cut_right(SCROLL_BAR), &mut self.scroll, area.height, SIDE);
            // Sprites are usually laid out in rows of their own size. Shift reaches the places between.
            let is_fine = ui.is_down(super::Key::Shift);
            let snapped = |at: i32, side: i32| {
                let step = if is_fine { CELL } else { (side.max(1) + CELL - 1) / CELL * CELL };
                (at / step * step).min(SIDE - side).max(0) / CELL
            };
            let (x, y) = (ui.mouse().0 - area.x, ui.mouse().1 - area.y + self.scroll);
            let pointed = (snapped(y, self.size.1) * (SIDE / CELL) + snapped(x, self.size.0)) as usize;
            let is_over = ui.hint(area, &format!("Sprite {pointed}. Hold Shift to go by 8 pixels"));
            ui.clipped(area, |ui| {
                ui.paint(|canvas| {
                    canvas.camera = (-area.x, self.scroll - area.y);
                    canvas.checkers(bank.image.bounds(), CELL);
                    canvas.art(|canvas| _ = canvas.blit(&bank.image, bank.image.bounds(), 0, 0, Flip::NONE));
                    canvas.highlight(sprite_part(self.current, self.size), ACCENT);
                    if is_over {
                        canvas.highlight(sprite_part(pointed, self.size), TEXT);
                    }
                })
            });
            ui.clicked(area).then_some(pointed)
        }))
    }
}
