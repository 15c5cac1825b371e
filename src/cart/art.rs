//! A cart's pixels and colours.

use std::collections::BTreeMap;

use crate::gfx::{FIRST_CART_COLOUR, Image, Rgb};
use crate::limits::{BANK_SIDE, CART_COLOURS, MIN_TILE_SIDE};

/// A sheet of sprites and tiles, with the flags of each tile.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bank {
    pub image: Image,
    /// Eight flags for each tile number.
    pub flags: [u8; Bank::TILES],
    /// For each tile that is animated, the tiles shown in its place, each with the frames it is held for.
    pub animations: TileAnimations,
}

pub type TileAnimations = BTreeMap<u16, Vec<(u16, u16)>>;

impl Bank {
    /// How many tiles a bank holds at the smallest tile size.
    pub const TILES: usize = (BANK_SIDE / MIN_TILE_SIDE) * (BANK_SIDE / MIN_TILE_SIDE);
    /// Flags 0 to 3 have these meanings for objects.
    pub const FLAG_NAMES: [&str; 8] = ["solid", "oneway", "ladder", "hazard", "flag4", "flag5", "flag6", "flag7"];
}

impl Default for Bank {
    fn default() -> Bank {
        Bank { image: Image::new(BANK_SIDE, BANK_SIDE), flags: [0; Bank::TILES], animations: BTreeMap::new() }
    }
}

/// Palette entries 128-255 as red, green and blue. `None` is an entry still free for imported art.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Colours(pub [Option<Rgb>; CART_COLOURS]);

impl Colours {
    /// The palette index of the first entry.
    pub const FIRST: usize = FIRST_CART_COLOUR;

    /// The entries as they are shown: a free one is black.
    pub fn rgb(&self) -> [Rgb; CART_COLOURS] {
        self.0.map(Option::unwrap_or_default)
    }
}

impl Default for Colours {
    fn default() -> Colours {
        Colours([None; CART_COLOURS])
    }
}
