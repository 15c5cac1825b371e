//! The stamp in hand, and those that the cart keeps on the shelf.

use std::sync::Arc;

use super::lens::rect;
use super::tiles::Cells;
use crate::cart::stamps::{Mode, Stamp};
use crate::cart::{Cart, Tile, TileLayer};
use crate::limits::{STAMP_TILES, STAMPS};

/// For each bank and size of tile.
const PASSING_STAMPS: usize = 8;

impl Stamp {
    pub(super) fn picked_up(tiles: TileLayer) -> Stamp {
        Stamp { tiles: Arc::new(tiles), mode: Mode::Pattern, is_passing: true }
    }

    pub(super) fn of_tile(layer: &TileLayer, tile: Tile) -> Stamp {
        Stamp::picked_up(TileLayer { tiles: vec![tile], ..layer.blank((1, 1)) })
    }

    pub(super) fn lasting(self, mode: Mode) -> Stamp {
        Stamp { mode, is_passing: false, ..self }
    }

    pub(super) fn suits(&self, layer: &TileLayer) -> bool {
        (self.tiles.bank, self.tiles.tile_size()) == (layer.bank, layer.tile_size())
    }

    /// The numbers of its tiles, without the holes.
    pub(super) fn numbers(&self) -> impl Iterator<Item = usize> {
        self.tiles.tiles.iter().map(|tile| tile.number()).filter(|number| *number != 0)
    }

    /// One tile that stands for it.
    pub(super) fn sample(&self) -> TileLayer {
        let top = (i32::from(self.mode == Mode::Terrain && self.tiles.columns > 2), 0);
        self.tiles.part(rect(top, (1, 1)))
    }
}

pub fn suiting<'a>(cart: &'a Cart, layer: &'a TileLayer) -> impl Iterator<Item = &'a Stamp> {
    cart.stamps.iter().filter(|stamp| stamp.suits(layer))
}

/// The terrain that a stamp of one tile is a piece of.
pub fn terrain_with(cart: &Cart, stamp: &Stamp) -> Option<Stamp> {
    let [tile] = stamp.tiles.tiles[..] else { return None };
    let mut terrains = suiting(cart, &stamp.tiles).filter(|own| own.mode == Mode::Terrain);
    terrains.find(|own| own.numbers().any(|number| number == tile.number())).cloned()
}

/// Puts a stamp first on the shelf, or in place of one with its tiles. Passing ones make room for it.
pub fn keep(cart: &mut Cart, stamp: &Stamp) {
    let stamps = Arc::make_mut(&mut cart.stamps);
    match stamps.iter_mut().find(|own| own.tiles == stamp.tiles) {
        Some(own) => own.clone_from(stamp),
        None => stamps.insert(0, stamp.clone()),
    }
    let mut ages = 0..;
    stamps.retain(|own| !(own.is_passing && own.suits(&stamp.tiles)) || ages.next() < Some(PASSING_STAMPS));
    if let Some(oldest) = stamps.iter().rposition(|own| own.is_passing).filter(|_| stamps.len() > STAMPS) {
        stamps.remove(oldest);
    }
}

/// Keeps a stamp that has been painted with, if it can. The painting must never be refused for its sake.
pub fn note_use(cart: &mut Cart, stamp: &Stamp) {
    let has_room = cart.stamps.len() < STAMPS || cart.stamps.iter().any(|own| own.is_passing);
    let is_new = cart.stamps.iter().all(|own| own.tiles != stamp.tiles);
    if has_room && is_new && (2..=STAMP_TILES).contains(&stamp.tiles.tiles.len()) && stamp.numbers().next().is_some() {
        keep(cart, stamp);
    }
}
