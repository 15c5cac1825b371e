//! Layers as grids of cells. A stamp, or a part cut out of a layer, is a small layer too.

use super::lens::{Point, cells, corner, minus, rect};
use crate::cart::{Bank, Plane, Tile, TileLayer};
use crate::editor::kit::{Layout, Rect};
use crate::gfx::Image;
use crate::limits::{BANK_SIDE, DIRECTIONS};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Turn {
    FlipAcross,
    FlipDown,
    Clockwise,
}

impl Turn {
    pub fn vector(self, (x, y): Point) -> Point {
        match self {
            Turn::FlipAcross => (-x, y),
            Turn::FlipDown => (x, -y),
            Turn::Clockwise => (-y, x),
        }
    }

    pub fn size(self, (width, height): Point) -> Point {
        if self == Turn::Clockwise { (height, width) } else { (width, height) }
    }

    /// Where a part goes when the whole that it is in is turned.
    pub fn part(self, part: Rect, whole: Point) -> Rect {
        match self {
            Turn::FlipAcross => Rect { x: whole.0 - part.right(), ..part },
            Turn::FlipDown => Rect { y: whole.1 - part.bottom(), ..part },
            Turn::Clockwise => Rect::new(whole.1 - part.bottom(), part.x, part.height, part.width),
        }
    }

    pub fn direction(self, direction: i32) -> i32 {
        const ROUND: i32 = DIRECTIONS as i32;
        let turned = match self {
            Turn::FlipAcross => ROUND / 2 - direction,
            Turn::FlipDown => -direction,
            Turn::Clockwise => direction - ROUND / 4,
        };
        turned.rem_euclid(ROUND)
    }

    fn tile(self, tile: Tile) -> Tile {
        let flips = match self {
            _ if tile.number() == 0 => 0,
            Turn::FlipAcross => Tile::FLIP_X,
            Turn::FlipDown => Tile::FLIP_Y,
            Turn::Clockwise if tile.has(Tile::FLIP_X) == tile.has(Tile::FLIP_Y) => Tile::FLIP_DIAGONAL | Tile::FLIP_X,
            Turn::Clockwise => Tile::FLIP_DIAGONAL | Tile::FLIP_Y,
        };
        Tile(tile.0 ^ flips)
    }
}

pub trait Cells: Sized {
    /// In pixels.
    fn tile_size(&self) -> Point;
    fn pixel_size(&self) -> Point;
    /// All its cells.
    fn bounds(&self) -> Rect;
    /// Empty outside the layer.
    fn tile(&self, cell: Point) -> Tile;
    fn put(&mut self, cell: Point, tile: Tile);
    /// The cell that holds a pixel, counted from the layer's own corner.
    fn cell_at(&self, pixel: Point) -> Point;
    fn pixels_of(&self, cells: Rect) -> Rect;
    /// An empty layer of the same bank and tile size.
    fn blank(&self, size: Point) -> Self;
    /// A copy of some cells, which may reach outside the layer.
    fn part(&self, cells: Rect) -> Self;
    /// Puts the tiles of `patch` down from a cell onwards. Its empty cells leave what is there.
    fn overlay(&mut self, patch: &Self, at: Point);
    fn can_turn(&self, turn: Turn) -> bool;
    fn turned(&self, turn: Turn) -> Self;
    /// How many of its tiles a bank holds, across and down.
    fn sheet_size(&self) -> Point;
    /// Where a tile's art is in the bank.
    fn art_of(&self, number: usize) -> Rect;
    /// A block of the bank as a stamp, in which the tiles with nothing to them are holes.
    fn stamp_of(&self, bank: &Bank, block: Rect) -> Self;
}

impl Cells for TileLayer {
    fn tile_size(&self) -> Point {
        (self.tile_width as i32, self.tile_height as i32)
    }

    fn pixel_size(&self) -> Point {
        ((self.columns * self.tile_width) as i32, (self.rows * self.tile_height) as i32)
    }

    fn bounds(&self) -> Rect {
        Rect::new(0, 0, self.columns as i32, self.rows as i32)
    }

    #[inline]
    fn tile(&self, (column, row): Point) -> Tile {
        self.get(column.into(), row.into()).unwrap_or(Tile::EMPTY)
    }

    #[inline]
    fn put(&mut self, (column, row): Point, tile: Tile) {
        self.set(column.into(), row.into(), tile);
    }

    fn cell_at(&self, (x, y): Point) -> Point {
        (x.div_euclid(self.tile_width as i32), y.div_euclid(self.tile_height as i32))
    }

    fn pixels_of(&self, cells: Rect) -> Rect {
        let (width, height) = self.tile_size();
        Rect::new(cells.x * width, cells.y * height, cells.width * width, cells.height * height)
    }

    fn blank(&self, (columns, rows): Point) -> TileLayer {
        let TileLayer { bank, tile_width, tile_height, .. } = *self;
        TileLayer { bank, tile_width, tile_height, ..TileLayer::new(columns as usize, rows as usize) }
    }

    fn part(&self, cells: Rect) -> TileLayer {
        let mut part = self.blank((cells.width, cells.height));
        part.overlay(self, (-cells.x, -cells.y));
        part
    }

    fn overlay(&mut self, patch: &TileLayer, at: Point) {
        let shared = self.bounds().intersection(patch.bounds().moved(at.0, at.1));
        let ((left, top), width) = (minus(corner(shared), at), shared.width as usize);
        for row in 0..shared.height {
            let from = &patch.tiles[(top + row) as usize * patch.columns + left as usize..][..width];
            let onto = &mut self.tiles[(shared.y + row) as usize * self.columns + shared.x as usize..][..width];
            for (under, &tile) in onto.iter_mut().zip(from) {
                *under = if tile == Tile::EMPTY { *under } else { tile };
            }
        }
    }

    fn can_turn(&self, turn: Turn) -> bool {
        turn != Turn::Clockwise || self.tile_width == self.tile_height
    }

    fn turned(&self, turn: Turn) -> TileLayer {
        let whole = (self.columns as i32, self.rows as i32);
        let mut turned = self.blank(turn.size(whole));
        for (cell, &tile) in cells(self.bounds()).zip(&self.tiles) {
            turned.put(corner(turn.part(rect(cell, (1, 1)), whole)), turn.tile(tile));
        }
        turned
    }

    fn sheet_size(&self) -> Point {
        ((BANK_SIDE / self.tile_width) as i32, (BANK_SIDE / self.tile_height) as i32)
    }

    fn art_of(&self, number: usize) -> Rect {
        let across = self.sheet_size().0;
        self.pixels_of(Rect::new(number as i32 % across, number as i32 / across, 1, 1))
    }

    fn stamp_of(&self, bank: &Bank, block: Rect) -> TileLayer {
        let tile = |(column, row): Point| {
            let number = (row * self.sheet_size().0 + column) as usize;
            let is_hole = block.width * block.height > 1 && is_unused(bank, self, number);
            if is_hole { Tile::EMPTY } else { Tile(number as u16) }
        };
        TileLayer { tiles: cells(block).map(tile).collect(), ..self.blank((block.width, block.height)) }
    }
}

/// The same layer with other cells.
pub fn reshaped(layer: &TileLayer, cells: Rect, plane: Plane) -> TileLayer {
    TileLayer { plane, ..layer.part(cells) }
}

/// The rows of a part of an image, as far as it is inside.
pub fn rows_of(image: &Image, part: Rect) -> impl Iterator<Item = &[u8]> {
    let part = part.intersection(image.bounds());
    (part.y..part.bottom()).map(move |y| &image.row(y as usize)[part.x as usize..part.right() as usize])
}

pub fn is_blank(image: &Image, part: Rect) -> bool {
    rows_of(image, part).all(|row| row.iter().all(|pixel| *pixel == 0))
}

/// Whether a tile has no art, flags or animation.
pub fn is_unused(bank: &Bank, layer: &TileLayer, number: usize) -> bool {
    bank.flags[number] == 0
        && !bank.animations.contains_key(&(number as u16))
        && is_blank(&bank.image, layer.art_of(number))
}
