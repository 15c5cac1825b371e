//! Choosing the colour to paint with, and mixing the cart's own.

use std::sync::Arc;

use super::{Easel, pixels};
use crate::cart::{Cart, Colours, hex, read_hex};
use crate::editor::kit::*;
use crate::editor::{Document, colours};
use crate::gfx::{Image, Rgb};

const SWATCH: i32 = 8;
pub const HEIGHT: i32 = ROW + (COLOUR_GRID.1 + 1) * SWATCH + 2 * GAP + 1;

const TED_PAGE: Command =
    command("", "TED colours", "c", "The machine's own: hues across, and dark to light downwards.");
const OWN_PAGE: Command = command("", "The cart's own colours", "c", "128 of any colour. Click a free one to mix it.");
const MIX: Command =
    command("settings", "Mix a colour", "shift+c", "Changes one of the cart's own, or starts one from this.");
const FREE: Command = command("", "Free", "", "Gives the entry up. Its pixels take the nearest colour that is left.");
const LIGHTER: Command = command("", "Lighter colour", "s", "");
const DARKER: Command = command("", "Darker colour", "w", "");
const NEXT_HUE: Command = command("", "Next hue", "a", "");
const PREVIOUS_HUE: Command = command("", "Previous hue", "q", "");

impl Easel {
    /// The area is 128 pixels wide and [`HEIGHT`] high. `image` gives the row of colours in use.
    pub fn show_palette(&mut self, ui: &mut Ui, mut area: Rect, document: &mut Document, image: &Image) {
        let (cart, colour) = (document.cart(), self.pen.colour);
        let wants_mixer = self.show_header(ui, area.cut_top(ROW));
        area.cut_top(GAP);
        let grid = area.cut_top(COLOUR_GRID.1 * SWATCH);
        ui.fill(grid, WELL);
        let first = if self.shows_own_colours { Colours::FIRST as u8 } else { 0 };
        let pressed = ui.colour_grid(grid, &cart, first, Some(colour));
        let is_free = |index| slot(index).is_some_and(|slot| cart.colours.0[slot].is_none());
        let step = |ui: &mut Ui, up, down| i32::from(ui.command(up)) - i32::from(ui.command(down));
        let (across, down) = (step(ui, NEXT_HUE, PREVIOUS_HUE), step(ui, LIGHTER, DARKER));
        let row = (i32::from(colour % 128 / 16) + down).clamp(0, COLOUR_GRID.1 - 1);
        let stepped = colour / 128 * 128 + (row * 16 + (i32::from(colour) + across).rem_euclid(16)) as u8;
        let chosen = pressed.or(used_colours(ui, area.cut_bottom(SWATCH), image, colour));
        match chosen.or(Some(stepped).filter(|stepped| *stepped != colour)) {
            Some(index) if !is_free(index) => self.choose_colour(index),
            Some(index) if cart.is_film_colour(index.into()) => {
                ui.warn("This entry belongs to a film. The Film editor's Quality page can give it fewer");
            }
            Some(index) if ui.clicked(grid) => self.start_colour(document, index),
            _ => {}
        }
        if wants_mixer || ui.double_clicked(grid) && self.shows_own_colours {
            let free =
                (Colours::FIRST as u8..=u8::MAX).find(|&index| is_free(index) && !cart.is_film_colour(index.into()));
            match Some(self.pen.colour).filter(|&index| slot(index).is_some()).or(free) {
                Some(index) => self.start_colour(document, index),
                None => ui.warn("All of the cart's own colours are taken. Choose one of them to change"),
            }
        }
    }

    /// A swatch that opens the colours, for when there is no room for the palette.
    pub fn show_swatch(&mut self, ui: &mut Ui, area: Rect) {
        if let Some(colour) = ui.colour_field(area, "The colour to paint with", self.pen.colour) {
            self.choose_colour(colour);
        }
    }

    /// Gives whether the mixer is asked for.
    fn show_header(&mut self, ui: &mut Ui, mut row: Rect) -> bool {
        let (swatch, colour) = (row.cut_left(2 * ROW), self.pen.colour);
        ui.hint(swatch, &format!("You are painting with colour {colour}"));
        let wants_mixer = ui.tool(row.cut_right(BUTTON), MIX, self.is_mixing);
        row.cut_right(GAP);
        let (own, ted) = (row.cut_right(31), row.cut_right(31));
        let is_own = self.shows_own_colours;
        // The key belongs to whichever page is not showing.
        let key = |is_showing: bool| if is_showing { "" } else { OWN_PAGE.key };
        self.shows_own_colours &= !ui.button_with(ted, "TED", Command { key: key(!is_own), ..TED_PAGE }, !is_own);
        self.shows_own_colours |= ui.button_with(own, "Own", Command { key: key(is_own), ..OWN_PAGE }, is_own);
        ui.label(row.moved(3, 0), &colour.to_string());
        ui.paint(|canvas| {
            canvas.rounded(swatch, SOFT);
            canvas.swatch(swatch.inset(1, 1), colour);
        });
        wants_mixer
    }

    /// Opens the mixer on an entry. A free one starts as the colour in hand.
    fn start_colour(&mut self, document: &mut Document, index: u8) {
        let start = colours::rgb(&document.cart().colours, self.pen.colour);
        if let Some(slot) = slot(index) {
            document.edit("add a colour", |cart| _ = Arc::make_mut(&mut cart.colours).0[slot].get_or_insert(start));
            self.choose_colour(index);
            self.is_mixing = true;
        }
    }

    /// The mixer, if it is open. Show it last, since it lies over everything else.
    pub fn show_mixer(&mut self, ui: &mut Ui, area: Rect, document: &mut Document) {
        let entry = slot(self.pen.colour).and_then(|slot| Some((slot, document.cart().colours.0[slot]?)));
        let Some((slot, rgb)) = entry.filter(|_| self.is_mixing) else {
            self.is_mixing = false;
            return;
        };
        let stays_open = ui.overlay(area, |ui| {
            let (mut form, mut mixed) = (area.inset(4, 4), rgb);
            for (channel, name) in mixed.iter_mut().zip(["Red", "Green", "Blue"]) {
                let row = ui.form_row(&mut form, 30, name);
                *channel = ui.slider(row, name, (*channel).into(), 0..=255).map_or(*channel, |level| level as u8);
            }
            let mut row = ui.form_row(&mut form, 30, "Hex");
            let swatch = row.cut_right(40);
            ui.paint(|canvas| canvas.swatch(swatch, self.pen.colour));
            mixed = hex_field(ui, row.cut_left(row.width - GAP), rgb).unwrap_or(mixed);
            if mixed != rgb {
                document.edit("mix a colour", |cart| Arc::make_mut(&mut cart.colours).0[slot] = Some(mixed));
            }
            let mut buttons = form.cut_bottom(BUTTON);
            if ui.button(buttons.cut_left(41), FREE) {
                document.edit("free a colour", |cart| self.pen.colour = free(cart, slot));
            }
            !ui.button_with(buttons.cut_right(41), "Done", command("", "Done", "enter", ""), true)
        });
        self.is_mixing = stays_open == Some(true);
    }
}

fn slot(index: u8) -> Option<usize> {
    usize::from(index).checked_sub(Colours::FIRST)
}

fn used_colours(ui: &mut Ui, mut row: Rect, image: &Image, current: u8) -> Option<u8> {
    let used = pixels::colours_in(image);
    let (width, mut chosen) = ((row.width / used.len().max(1) as i32).clamp(2, SWATCH), None);
    ui.fill(row, WELL);
    ui.hint(row, "The colours that are used on the canvas");
    for &colour in used.iter().take((row.width / width) as usize) {
        let cell = row.cut_left(width);
        ui.paint(|canvas| {
            canvas.swatch(cell, colour);
            if colour == current {
                canvas.fill_rect(Rect { y: cell.bottom(), height: 1, ..cell }, TEXT);
            }
        });
        chosen = chosen.or(ui.pressable(cell, &format!("Colour {colour}, used on the canvas")).then_some(colour));
    }
    chosen
}

fn hex_field(ui: &mut Ui, area: Rect, rgb: Rgb) -> Option<Rgb> {
    let typed = ui.text_field(area, "The colour as on the web", &hex(rgb))?;
    read_hex(typed.trim()).map_err(|error| ui.warn(format!("Not done: {error}"))).ok()
}

/// Frees an entry, and gives the one that has taken its place in the cart's art.
fn free(cart: &mut Cart, slot: usize) -> u8 {
    let rgb = Arc::make_mut(&mut cart.colours).0[slot].take().unwrap_or_default();
    let (old, new) = ((Colours::FIRST + slot) as u8, colours::nearest(&cart.colours, rgb));
    let repaint = |image: &mut Image| image.pixels.iter_mut().for_each(|at| *at = if *at == old { new } else { *at });
    for bank in cart.banks.iter_mut().filter(|bank| bank.image.pixels.contains(&old)) {
        repaint(&mut Arc::make_mut(bank).image);
    }
    for picture in Arc::make_mut(&mut cart.pictures).values_mut().filter(|picture| picture.pixels.contains(&old)) {
        repaint(Arc::make_mut(picture));
    }
    new
}
