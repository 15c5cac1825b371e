//! The strip beside the map: the tiles that are drawn, or the kinds of object, ready to be picked up.

use std::rc::Rc;
use std::sync::Arc;

use super::lens::{Lens, Point, between, cells, size};
use super::marks::describe;
use super::tiles::{Cells, is_unused};
use super::{Here, MapEditor, render, stamps};
use crate::cart::stamps::{Mode, Stamp};
use crate::cart::{Bank, Cart, Kind, Tile, TileLayer};
use crate::editor::kit::*;
use crate::editor::object::pictures::Cut;
use crate::editor::object::transfer::cuts;
use crate::editor::{Document, Target};
use crate::gfx::colour;
use crate::limits::{BANK_SIDE, CHARACTER_SIDE};

pub const WIDTH: i32 = 20;
const CELL: i32 = 18;

pub const FLAG_COLOURS: [u8; 4] = [colour::LIGHT_BLUE, colour::LIGHT_GREEN, colour::YELLOW, colour::LIGHT_RED];
const FLAGS: [Command; 4] = [
    command(
        "map_solid",
        "Solid: this tile is a wall or a floor",
        "shift+1",
        "A flag belongs to the tile, wherever it is.",
    ),
    command("map_ledge", "One-way: this tile is jumped up through", "shift+2", ""),
    command("map_ladder", "Ladder: this tile is climbed", "shift+3", ""),
    command("map_hazard", "Hazard: events can tell it is touched", "shift+4", ""),
];
const SHEET: Command =
    command("grid", "The whole tile sheet", "tab", "Drag over several tiles there to make a stamp or a terrain.");
const STAMP_MENU: [Command; 2] = [
    command("tick", "Keep it on the shelf", "", "Otherwise it makes way for later stamps."),
    command("delete", "Take it off the shelf", "", "What was painted with it stays."),
];
const PREVIOUS: Command = command("", "Previous on the shelf", "[", "");
const NEXT: Command = command("", "Next on the shelf", "]", "");

#[derive(Default)]
pub struct Shelf {
    /// The kind that is placed, as of this pass.
    pub kind: usize,
    drawn: Option<Drawn>,
    /// For the tiles and for the kinds: the first that is shown, and the chosen one that was last scrolled to.
    scrolls: [(i32, Option<usize>); 2],
    /// What the kind whose sprite is being chosen starts as.
    pub preset: usize,
}

/// The tiles of a bank that are worth offering, and what that was worked out from.
struct Drawn {
    bank: Arc<Bank>,
    kinds: Vec<Arc<Kind>>,
    tile_size: Point,
    numbers: Rc<[u16]>,
}

impl Shelf {
    /// Those that are drawn or have flags, without the objects' own art and the later pictures of animated tiles.
    pub fn tiles(&mut self, cart: &Cart, layer: &TileLayer) -> Rc<[u16]> {
        let (bank, tile_size) = (&cart.banks[layer.bank], layer.tile_size());
        self.drawn.take_if(|old| {
            let same_kinds = old.kinds.iter().map(Arc::as_ptr).eq(cart.kinds.iter().map(Arc::as_ptr));
            !(Arc::ptr_eq(&old.bank, bank) && old.tile_size == tile_size && same_kinds)
        });
        let find = || {
            let ((across, down), mut is_taken) = (layer.sheet_size(), vec![false; Bank::TILES]);
            for Cut { part, .. } in cart.kinds.iter().flat_map(|kind| cuts(kind)).filter(|cut| cut.bank == layer.bank) {
                let covered =
                    between(layer.cell_at((part.x, part.y)), layer.cell_at((part.right() - 1, part.bottom() - 1)));
                cells(covered.intersection(Rect::new(0, 0, across, down)))
                    .for_each(|(x, y)| is_taken[(y * across + x) as usize] = true);
            }
            for (shown, _) in
                bank.animations.values().flatten().filter(|(shown, _)| !bank.animations.contains_key(shown))
            {
                is_taken[usize::from(*shown)] = true;
            }
            let is_offered =
                |number: &usize| bank.flags[*number] != 0 || !(is_taken[*number] || is_unused(bank, layer, *number));
            let numbers = (1..(across * down) as usize).filter(is_offered).map(|number| number as u16).collect();
            Drawn { bank: bank.clone(), kinds: cart.kinds.clone(), tile_size, numbers }
        };
        self.drawn.get_or_insert_with(find).numbers.clone()
    }

    /// A column of cells, with a button at each end when there are more than fit. Gives the one to choose.
    pub fn column(
        &mut self,
        ui: &mut Ui,
        (mut area, which): (Rect, usize),
        (count, chosen): (usize, Option<usize>),
        mut show: impl FnMut(&mut Ui, usize, Rect),
    ) -> Option<usize> {
        let (first, revealed) = &mut self.scrolls[which];
        ui.fill(area, WELL);
        *first -= ui.wheel(area);
        if count as i32 * CELL > area.height {
            let (ends, page) = ([area.cut_top(6), area.cut_bottom(6)], area.height / CELL);
            let buttons = [("map_go_up", -page, *first > 0), ("map_go_down", page, *first + page < count as i32)];
            for (end, (icon, step, is_enabled)) in ends.into_iter().zip(buttons) {
                let more = command(icon, "More. The wheel scrolls too", "", "");
                *first += step * i32::from(ui.enabled(is_enabled, |ui| ui.tool(end, more, false)));
            }
        }
        let page = area.height / CELL;
        if let Some(index) = chosen.filter(|_| *revealed != chosen) {
            *first = (*first).clamp(index as i32 + 1 - page, index as i32);
        }
        (*first, *revealed) = ((*first).min(count as i32 - page).max(0), chosen);
        let step = i32::from(ui.command(NEXT)) - i32::from(ui.command(PREVIOUS));
        let mut pressed =
            (step != 0 && count > 0).then(|| (chosen.unwrap_or(0) as i32 + step).rem_euclid(count as i32) as usize);
        for index in (*first as usize..count).take(page as usize) {
            let cell = area.cut_top(CELL).middle(CELL, CELL);
            show(ui, index, cell.inset(1, 1));
            if chosen == Some(index) || ui.hover(cell) {
                ui.paint(|canvas| canvas.rect(cell, if chosen == Some(index) { ACCENT } else { SOFT }));
            }
            ui.cursor(cell, Cursor::Hand);
            pressed = pressed.or(ui.clicked(cell).then_some(index));
        }
        pressed
    }
}

pub fn draw_tile(document: &mut Document, layer: &TileLayer, number: usize) {
    let (art, side) = (layer.art_of(number), CHARACTER_SIDE as i32);
    let sprite = (art.y / side * (BANK_SIDE as i32 / side) + art.x / side) as usize;
    document.reveal(Target::Sprite { bank: layer.bank, sprite: sprite.min(crate::limits::BANK_CHARACTERS - 1) });
}

/// A stamp as large as fits in an area.
pub fn paint_stamp(canvas: &mut Canvas, area: Rect, cart: &Cart, tiles: &TileLayer) {
    let (width, height) = tiles.pixel_size();
    let lens = match area.width.min(area.height) / width.max(height) {
        0 => Lens::fitting((width, height), area),
        times => Lens { scale: (times, 1), ..Lens::PLAIN }.centred(Rect::new(0, 0, width, height), area),
    };
    let outer = canvas.clip();
    canvas.set_clip(area.intersection(outer));
    canvas.art(|canvas| render::layer(canvas, lens, (0, 0), tiles, &cart.banks[tiles.bank], 0));
    canvas.set_clip(outer);
}

impl MapEditor {
    pub(super) fn show_shelf(&mut self, ui: &mut Ui, document: &mut Document, here: &Here, area: Rect) {
        match &here.layer {
            Some(layer) if !self.tool.is_for_objects() => self.show_tiles(ui, document, here, layer, area),
            _ => self.show_kinds(ui, document, here, area),
        }
    }

    fn show_tiles(&mut self, ui: &mut Ui, document: &mut Document, here: &Here, layer: &TileLayer, mut area: Rect) {
        let has_sheet = self.sheet.is_open && !self.panels.is_open;
        if ui.tool(area.cut_top(BUTTON).inset(1, 0), SHEET, has_sheet) {
            (self.sheet.is_open, self.panels.is_open) = (!has_sheet, false);
        }
        self.show_flags(ui, document, here, area.cut_bottom(WIDTH));
        let stamps: Vec<Stamp> = stamps::suiting(&here.cart, layer).cloned().collect();
        // A terrain stands for all its pieces, which would otherwise fill the shelf.
        let mut numbers = self.shelf.tiles(&here.cart, layer).to_vec();
        for terrain in stamps.iter().filter(|stamp| stamp.mode == Mode::Terrain) {
            numbers.retain(|number| terrain.numbers().all(|piece| piece != usize::from(*number)));
        }
        let stamp_at = |index: usize| match index.checked_sub(stamps.len()) {
            Some(index) => Stamp::of_tile(layer, Tile(numbers[index])),
            None => stamps[index].clone(),
        };
        let chosen = self.stamp.as_ref().and_then(|stamp| match stamp.tiles.tiles[..] {
            [tile] => numbers.binary_search(&(tile.number() as u16)).ok().map(|index| stamps.len() + index),
            _ => stamps.iter().position(|own| own.tiles == stamp.tiles),
        });
        let mut asked_about = None;
        let show = |ui: &mut Ui, index: usize, cell: Rect| {
            let stamp = stamp_at(index);
            let (number, (columns, rows)) = (stamp.tiles.tiles[0].number(), size(stamp.tiles.bounds()));
            let hint = match stamp.mode {
                _ if columns * rows == 1 => {
                    format!("{}. Double click to draw it", describe(&here.cart.banks[layer.bank], number))
                }
                Mode::Terrain => format!("Terrain of {columns}x{rows}. Right click for more"),
                Mode::Scatter => format!("Any of {columns}x{rows}, at random. Right click for more"),
                Mode::Pattern => format!("Stamp of {columns}x{rows}. Right click for more"),
            };
            ui.hint(cell.inset(-1, -1), &hint);
            ui.paint(|canvas| match stamp.mode {
                Mode::Terrain => {
                    paint_stamp(canvas, cell, &here.cart, &stamp.sample());
                    canvas.outlined_icon(cell.right() - 9, cell.bottom() - 9, "map_terrain", TEXT);
                }
                _ => paint_stamp(canvas, cell, &here.cart, &stamp.tiles),
            });
            if ui.double_clicked(cell) && columns * rows == 1 {
                draw_tile(document, layer, number);
            }
            if index < stamps.len() && ui.right_clicked(cell) {
                let [keep, remove] = STAMP_MENU.map(Item::from);
                ui.open("stamp", Menu::new(ui.at_mouse(), [keep.enabled(stamp.is_passing), remove]));
                asked_about = Some(index);
            }
        };
        let clicked = self.shelf.column(ui, (area.inset(0, 1), 0), (stamps.len() + numbers.len(), chosen), show);
        if let Some(index) = clicked.or(asked_about) {
            self.choose_stamp(stamp_at(index));
        }
        self.answer_stamp_menu(ui, document);
    }

    /// It is about the stamp in hand, which the right click took.
    fn answer_stamp_menu(&mut self, ui: &mut Ui, document: &mut Document) {
        let (Some(choice), Some(stamp)) = (ui.chosen("stamp"), &mut self.stamp) else { return };
        if choice == 0 {
            stamp.is_passing = false;
            document.edit("keep a stamp", |cart| stamps::keep(cart, stamp));
        } else {
            document
                .edit("remove a stamp", |cart| Arc::make_mut(&mut cart.stamps).retain(|own| own.tiles != stamp.tiles));
            self.stamp = None;
        }
    }

    /// The flags that objects heed, for all the tiles of the stamp.
    fn show_flags(&mut self, ui: &mut Ui, document: &mut Document, here: &Here, area: Rect) {
        let stamp = self.stamp.as_ref().filter(|stamp| stamp.numbers().next().is_some());
        for (flag, command) in (0..).zip(FLAGS) {
            let (button, bit) = (Rect::new(area.x + flag % 2 * 10, area.y + flag / 2 * 10, 10, 10), 1 << flag);
            let has = |stamp: &Stamp| {
                stamp.numbers().all(|number| here.cart.banks[stamp.tiles.bank].flags[number] & bit != 0)
            };
            let is_on = stamp.is_some_and(has);
            if let (true, Some(stamp)) = (ui.enabled(stamp.is_some(), |ui| ui.tool(button, command, is_on)), stamp) {
                document.edit("change tile flags", |cart| {
                    let flags = &mut Arc::make_mut(&mut cart.banks[stamp.tiles.bank]).flags;
                    stamp
                        .numbers()
                        .for_each(|number| flags[number] = flags[number] & !bit | if is_on { 0 } else { bit });
                });
            }
        }
    }
}
