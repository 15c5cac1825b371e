//! Scenes and their tile layers.

use std::sync::Arc;

use crate::limits::CHARACTER_SIDE;

const BLANK_SCENE_SIDE: usize = 128;

#[derive(Clone, Debug, PartialEq)]
pub struct Scene {
    pub name: String,
    /// From back to front.
    pub layers: Vec<Arc<TileLayer>>,
}

impl Scene {
    /// One empty layer of 128 by 128 characters.
    pub fn blank(name: &str) -> Scene {
        let layer = TileLayer::new(BLANK_SCENE_SIDE, BLANK_SCENE_SIDE);
        Scene { name: name.to_owned(), layers: vec![Arc::new(layer)] }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct TileLayer {
    /// The sprite bank that the tiles are cut from, counting across and then down.
    pub bank: usize,
    pub tile_width: usize,
    pub tile_height: usize,
    pub columns: usize,
    pub rows: usize,
    /// `columns * rows` of them, row by row.
    pub tiles: Vec<Tile>,
}

impl TileLayer {
    /// An empty layer of 8x8 tiles from bank 0.
    pub fn new(columns: usize, rows: usize) -> TileLayer {
        let tiles = vec![Tile::EMPTY; columns * rows];
        TileLayer { bank: 0, tile_width: CHARACTER_SIDE, tile_height: CHARACTER_SIDE, columns, rows, tiles }
    }

    /// The tile at a cell, or `None` outside the layer.
    pub fn get(&self, column: i64, row: i64) -> Option<Tile> {
        self.index(column, row).map(|index| self.tiles[index])
    }

    /// Changes a cell. Outside the layer it does nothing.
    pub fn set(&mut self, column: i64, row: i64, tile: Tile) {
        if let Some(index) = self.index(column, row) {
            self.tiles[index] = tile;
        }
    }

    fn index(&self, column: i64, row: i64) -> Option<usize> {
        let (column, row) = (usize::try_from(column).ok()?, usize::try_from(row).ok()?);
        (column < self.columns && row < self.rows).then(|| row * self.columns + column)
    }
}

/// A cell of a layer: the tile's number in bits 0-11, then the three flips. Number 0 is not drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tile(pub u16);

impl Tile {
    pub const EMPTY: Tile = Tile(0);
    pub const MAX_NUMBER: u16 = 0x0fff;
    pub const FLIP_X: u16 = 0x1000;
    pub const FLIP_Y: u16 = 0x2000;
    /// Swaps x and y before the other two flips, which makes the quarter turns.
    pub const FLIP_DIAGONAL: u16 = 0x4000;

    pub fn number(self) -> usize {
        usize::from(self.0 & Tile::MAX_NUMBER)
    }

    pub fn has(self, flip: u16) -> bool {
        self.0 & flip != 0
    }
}
