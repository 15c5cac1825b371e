//! A cart's pixels and colours.

use crate::limits::{BANK_SIDE, CART_COLOURS, MIN_TILE_SIDE, PALETTE_ENTRIES};

/// Palette indices, row by row from the top left.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Image {
    pub width: usize,
    pub height: usize,
    pub pixels: Vec<u8>,
}

impl Image {
    pub fn new(width: usize, height: usize) -> Image {
        Image { width, height, pixels: vec![0; width * height] }
    }
}

/// A sheet of sprites and tiles, with the flags of each tile.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bank {
    pub image: Image,
    /// Eight flags for each tile number.
    pub flags: [u8; Bank::TILES],
}

impl Bank {
    /// How many tiles a bank holds at the smallest tile size.
    pub const TILES: usize = (BANK_SIDE / MIN_TILE_SIDE) * (BANK_SIDE / MIN_TILE_SIDE);
}

impl Default for Bank {
    fn default() -> Bank {
        Bank { image: Image::new(BANK_SIDE, BANK_SIDE), flags: [0; Bank::TILES] }
    }
}

/// Palette entries 128-255 as red, green and blue. `None` is an entry still free for imported art.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Colours(pub [Option<[u8; 3]>; CART_COLOURS]);

impl Colours {
    /// The palette index of the first entry.
    pub const FIRST: usize = PALETTE_ENTRIES - CART_COLOURS;

    /// The entries as they are shown: a free one is black.
    pub fn rgb(&self) -> [[u8; 3]; CART_COLOURS] {
        self.0.map(Option::unwrap_or_default)
    }
}

impl Default for Colours {
    fn default() -> Colours {
        Colours([None; CART_COLOURS])
    }
}
