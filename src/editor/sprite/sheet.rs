//! The page of sprites: choosing a bank, and the part of it to paint.

use super::{Panels, STRIP_HEIGHT, Scroll, frames, tiles};
use crate::cart::Cart;
use crate::editor::Document;
use crate::editor::easel::pixels;
use crate::editor::grid::{ARROWS, Cell};
use crate::editor::kit::*;
use crate::gfx::{Flip, Image};
use crate::limits::{BANK_CHARACTERS, BANK_SIDE, BANKS, CHARACTER_SIDE, described};

const SIDE: i32 = BANK_SIDE as i32;
const CHARACTER: i32 = CHARACTER_SIDE as i32;
const WHOLE: Rect = Rect::new(0, 0, SIDE, SIDE);
const USUAL_SIDES: [i32; 6] = [8, 16, 24, 32, 48, 64];
const FIRST_CELL: Cell = (16, 16);

const BANK: Command = command("", "Bank of sprites", "", "A cart has eight, each 256 pixels square.");
const NEXT_BANK: Command = command("", "Next bank", "pagedown", "");
const PREVIOUS_BANK: Command = command("", "Previous bank", "pageup", "");
const SIZE: Command = command("", "Size of a sprite", "z", "Drag in the strip to paint several at once.");
const BROWSE: Command = command("", "The whole bank. Double-click to browse", "shift+b", "A drag scrolls the strip.");
const STEP: Command = command("", "Next sprite (any arrow)", "right", "");

#[derive(Clone, Default)]
pub struct Sheet {
    /// What is on the easel. It is empty until the first cart has been seen.
    pub part: Rect,
    /// The size of what a click chooses.
    cell: Cell,
    scroll: Scroll,
}

/// The number of the sprite at a part's corner.
pub fn sprite_at(part: Rect) -> usize {
    (part.y / CHARACTER * (SIDE / CHARACTER) + part.x / CHARACTER) as usize
}

fn kept_inside(part: Rect) -> Rect {
    Rect { x: part.x.clamp(0, SIDE - part.width), y: part.y.clamp(0, SIDE - part.height), ..part }
}

fn characters_used(image: &Image) -> usize {
    (0..BANK_CHARACTERS).filter(|&sprite| !pixels::is_blank(image, sprite_part(sprite, (CHARACTER, CHARACTER)))).count()
}

impl Sheet {
    /// Starts on the first art there is. An empty bank starts on tile 1, since tile 0 is never drawn.
    pub fn settle(&mut self, cart: &Cart, bank: usize) {
        if self.part.is_empty() {
            let size @ (width, height) = tiles::size_in_scenes(cart, bank, 0).unwrap_or(FIRST_CELL);
            let across = SIDE / width;
            let tile = |number: i32| Rect::new(number % across * width, number / across * height, width, height);
            let mut tiles = (0..across * (SIDE / height)).map(tile);
            let drawn = tiles.find(|&tile| !pixels::is_blank(&cart.banks[bank].image, tile));
            (self.cell, self.part) = (size, drawn.unwrap_or(tile(1)));
        }
    }

    /// At the size that an object, or else a scene, shows it.
    pub fn reveal(&mut self, cart: &Cart, bank: usize, sprite: usize) {
        self.settle(cart, bank);
        let mut shown = cart.kinds.iter().flat_map(|kind| frames::all(kind));
        let size = shown.find(|frame| (frame.bank, sprite_at(frame.part)) == (bank, sprite)).map(|frame| frame.size());
        self.cell = size.or(tiles::size_in_scenes(cart, bank, 0)).unwrap_or(self.cell);
        self.part = kept_inside(sprite_part(sprite.min(BANK_CHARACTERS - 1), self.cell));
    }

    /// Without a layer to say, tiles are taken to be as large as the sprites being drawn.
    fn tile_size(&self, cart: &Cart, document: &Document) -> Cell {
        tiles::size_in_scenes(cart, document.focus.bank, document.focus.scene).unwrap_or(self.cell)
    }

    /// The tiles that are on the easel, if it holds only whole ones.
    pub fn tiles(&self, cart: &Cart, document: &Document) -> Vec<usize> {
        tiles::whole(self.part, self.tile_size(cart, document))
    }

    /// Tiles on anything that holds several, and characters otherwise.
    pub fn grid(&self, cart: &Cart, document: &Document, image: Rect) -> Cell {
        let size @ (width, height) = self.tile_size(cart, document);
        if image.width > width || image.height > height { size } else { (CHARACTER, CHARACTER) }
    }

    pub fn show(&mut self, ui: &mut Ui, document: &mut Document, panels: Panels) {
        let (cart, Panels { mut header, mut strip, details }) = (document.cart(), panels);
        let tile_size = self.tile_size(&cart, document);
        tiles::show(ui, document, details, self.part, tile_size);
        show_banks(ui, header.cut_left(46), &cart, &mut document.focus.bank);
        header.cut_left(GAP);
        self.show_sizes(ui, header.cut_left(48), &cart, tile_size);
        let (image, sprite) = (&cart.banks[document.focus.bank].image, sprite_at(self.part));
        let (across, down) = (f64::from(self.part.width) / 8.0, f64::from(self.part.height) / 8.0);
        ui.hint(header, &format!("In code: spr({sprite}, x, y, {across}, {down})"));
        ui.paint(|canvas| canvas.right_label(header, &format!("Sprite {sprite}"), SOFT));

        for (key, x, y) in ARROWS {
            let moved = self.part.moved(x * self.cell.0, y * self.cell.1);
            if ui.repeating_key(key) && moved == kept_inside(moved) {
                self.part = moved;
            }
        }
        ui.command(STEP);
        self.show_strip(ui, strip.cut_left(SIDE), document, tile_size);
        self.show_overview(ui, strip.cut_right(STRIP_HEIGHT), image, document.focus.bank);
        let used = characters_used(image);
        match used {
            0 => ui.status("Choose a colour, and draw on the chequered canvas", SOFT),
            _ if pixels::is_blank(image, self.part) => {}
            _ => ui.status("Click the strip for another sprite", FAINT),
        }
        ui.meter(described::BANK_CHARACTERS, used);
        ui.meter(described::CART_COLOURS, cart.colours.0.iter().flatten().count());
    }

    fn show_sizes(&mut self, ui: &mut Ui, area: Rect, cart: &Cart, tile_size: Cell) {
        let mut sizes: Vec<Cell> = USUAL_SIDES.iter().map(|&side| (side, side)).chain([tile_size, self.cell]).collect();
        sizes.extend(cart.kinds.iter().filter_map(|kind| Some(frames::all(kind).next()?.size())));
        sizes.sort_unstable();
        sizes.dedup();
        let name = |(width, height): Cell| format!("{width}x{height}");
        let current = if self.part == WHOLE { "All".to_owned() } else { name((self.part.width, self.part.height)) };
        let item = |&size: &Cell| Item::new(name(size)).detail(if size == tile_size { "a tile" } else { "" });
        let items = || sizes.iter().map(item).chain([Item::new("All").detail("of the bank")]);
        match ui.dropdown(area, SIZE, &current, items).map(|index| sizes.get(index)) {
            Some(Some(&size)) => {
                self.cell = size;
                self.part = self.cell_at((self.part.x, self.part.y), tile_size, false);
            }
            Some(None) => self.part = WHOLE,
            None => {}
        }
    }

    /// Sprites start on whole characters, but tiles of any size lie side by side.
    fn cell_at(&self, (x, y): Cell, tile_size: Cell, is_fine: bool) -> Rect {
        let snapped = |at: i32, side: i32| {
            let whole_characters = (side + CHARACTER - 1) / CHARACTER * CHARACTER;
            let step = if self.cell == tile_size { side } else { whole_characters };
            let step = if is_fine { step.min(CHARACTER) } else { step };
            at.clamp(0, SIDE - side) / step * step
        };
        Rect::new(snapped(x, self.cell.0), snapped(y, self.cell.1), self.cell.0, self.cell.1)
    }

    fn show_strip(&mut self, ui: &mut Ui, area: Rect, document: &Document, tile_size: Cell) {
        let (bank, part) = (&document.cart().banks[document.focus.bank], self.part);
        let turned = -ui.wheel(area) * 2 * CHARACTER;
        let chosen = if ui.held(area).is_some() { self.scroll.revealed } else { None };
        let top = self.scroll.update(turned, chosen.unwrap_or((part.y, part.bottom())), area.height, SIDE);
        let is_fine = ui.is_down(Key::Shift);
        let cell = |(x, y): Cell| self.cell_at((x - area.x, y - area.y + top), tile_size, is_fine);
        let pointed = cell(ui.mouse());
        if let Some((from, to)) = ui.drag(area).map(|drag| (cell(drag.from), cell(drag.at))) {
            let (right, bottom) = (from.right().max(to.right()) - 1, from.bottom().max(to.bottom()) - 1);
            self.part = Rect::from_corners(from.x.min(to.x), from.y.min(to.y), right, bottom);
        }
        let flags = tiles::describe(bank, pointed, tile_size);
        let is_over = ui.hint(area, &format!("Sprite {}, {flags}", sprite_at(pointed)));
        ui.cursor(area, Cursor::Hand);
        ui.clipped(area, |ui| {
            ui.paint(|canvas| {
                canvas.fill_rect(area, WELL);
                canvas.camera = (-area.x, top - area.y);
                paint_cell_corners(canvas, self.cell_at((SIDE / 2, SIDE / 2), tile_size, false), self.cell);
                canvas.art(|canvas| _ = canvas.blit(&bank.image, WHOLE, 0, 0, Flip::NONE));
                tiles::paint_marks(canvas, bank, tile_size);
                if is_over {
                    canvas.rect(pointed, SOFT);
                }
            })
        });
        let shown = part.moved(area.x, area.y - top).intersection(area);
        if !shown.is_empty() {
            ui.paint(|canvas| canvas.rect(shown.inset(-1, -1), ACCENT));
        }
    }

    /// The whole bank in small, which serves as the strip's scroll bar.
    fn show_overview(&mut self, ui: &mut Ui, area: Rect, image: &Image, bank: usize) {
        let shrink = SIDE / area.height;
        ui.hint(area, BROWSE);
        if ui.command(BROWSE) || ui.double_clicked(area) {
            ui.pick_sprite(area, bank, self.cell, sprite_at(self.part));
        }
        if let Some(sprite) = ui.chosen(area) {
            self.part = kept_inside(sprite_part(sprite, self.cell));
        }
        ui.cursor(area, Cursor::ResizeDown);
        self.scroll.offset -= ui.wheel(area) * 2 * CHARACTER;
        if let Some(drag) = ui.drag(area) {
            self.scroll.offset = ((drag.at.1 - area.y) * shrink - CHARACTER) / (2 * CHARACTER) * 2 * CHARACTER;
        }
        let seen = Rect { y: area.y + self.scroll.offset / shrink, height: STRIP_HEIGHT / shrink, ..area };
        ui.paint(|canvas| {
            canvas.fill_rect(area, WELL);
            canvas.thumbnail(area, image, WHOLE);
            canvas.rect(seen.inset(0, -1), SOFT);
        });
    }
}

/// Dots that show where the empty cells are.
fn paint_cell_corners(canvas: &mut Canvas, any_cell: Rect, (width, height): Cell) {
    for y in (any_cell.y % height..SIDE).step_by(height.max(CHARACTER) as usize) {
        for x in (any_cell.x % width..SIDE).step_by(width.max(CHARACTER) as usize) {
            canvas.set_pixel(x, y, EDGE);
        }
    }
}

fn show_banks(ui: &mut Ui, area: Rect, cart: &Cart, bank: &mut usize) {
    let item = |number: usize| {
        let detail = match characters_used(&cart.banks[number].image) {
            0 => "empty".to_owned(),
            used => format!("{}% full", (used * 100).div_ceil(BANK_CHARACTERS)),
        };
        Item::new(format!("Bank {number}")).detail(detail)
    };
    let chosen = ui.dropdown(area, BANK, &format!("Bank {bank}"), || (0..BANKS).map(item));
    let step = usize::from(ui.command(NEXT_BANK)) + (BANKS - 1) * usize::from(ui.command(PREVIOUS_BANK));
    *bank = chosen.unwrap_or((*bank + step) % BANKS);
}
