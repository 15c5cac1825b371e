//! Tile maps, drawn as a grid or sampled along a line.

use super::geometry::{length, overlap};
use super::shapes::Line;
use super::{Canvas, Flip, Image, Rect};
use std::ops::Range;

/// 1.0 in the fixed point that textured lines step in.
const ONE: f64 = (1u64 << 24) as f64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tile {
    /// Counted across the sheet and then down.
    pub number: u16,
    pub flip: Flip,
    /// Swaps x and y before the flips, which makes the quarter turns.
    pub transposed: bool,
}

/// A view of some tile map.
pub struct TileMap<'a, F> {
    pub sheet: &'a Image,
    /// In pixels. Neither may be 0.
    pub tile_size: (u8, u8),
    /// In tiles.
    pub size: (usize, usize),
    /// The tile to draw at a column and row inside `size`, if any.
    pub tile_at: F,
}

impl<F: Fn(usize, usize) -> Option<Tile>> TileMap<'_, F> {
    #[inline]
    fn part(&self, tile: Tile) -> Rect {
        let (width, height) = (u32::from(self.tile_size.0), u32::from(self.tile_size.1));
        let (number, across) = (u32::from(tile.number), (self.sheet.width as u32 / width).max(1));
        Rect::new((number % across * width) as i32, (number / across * height) as i32, width as i32, height as i32)
    }

    /// The colour that a cell shows at `u`, `v`, given the tile's `part` of the sheet.
    #[inline]
    fn sample(&self, tile: Tile, part: Rect, u: i32, v: i32) -> Option<u8> {
        let u = if tile.flip.x { part.width - 1 - u } else { u };
        let v = if tile.flip.y { part.height - 1 - v } else { v };
        let (u, v) =
            if tile.transposed { (v * part.width / part.height, u * part.height / part.width) } else { (u, v) };
        self.sheet.get(part.x + u, part.y + v)
    }
}

/// The path that a textured line takes over a map, in tiles.
#[derive(Clone, Copy, Debug)]
pub struct Texture {
    pub start: (f64, f64),
    /// Added after each pixel.
    pub step: (f64, f64),
    /// Whether the map repeats beyond its edges.
    pub wraps: bool,
}

impl Canvas {
    /// Draws the `cells` of a map with the first one's corner at `x`, `y`.
    pub fn tile_map(&mut self, map: &TileMap<impl Fn(usize, usize) -> Option<Tile>>, cells: Rect, x: i32, y: i32) {
        let (width, height) = (i64::from(map.tile_size.0), i64::from(map.tile_size.1));
        let (x, y) = self.place(x, y);
        let (left, top) = (x - i64::from(cells.x) * width, y - i64::from(cells.y) * height);
        let visible = |clip: Range<i64>, origin: i64, side: i64, count: usize| {
            let touched = (clip.start - origin).div_euclid(side)..(clip.end - 1 - origin).div_euclid(side) + 1;
            overlap(touched, 0..count as i64)
        };
        let columns = overlap(cells.columns(), visible(self.clip().columns(), left, width, map.size.0));
        let rows = overlap(cells.rows(), visible(self.clip().rows(), top, height, map.size.1));
        self.work.steps += (length(&columns) * length(&rows)) as u64;
        for row in rows {
            for column in columns.clone() {
                let Some(tile) = (map.tile_at)(column as usize, row as usize) else { continue };
                let (part, x, y) = (map.part(tile), left + column * width, top + row * height);
                if !tile.transposed {
                    self.placed_blit(map.sheet, part, x, y, tile.flip);
                    continue;
                }
                self.work.steps += (width * height) as u64;
                for (u, v) in (0..part.height).flat_map(|v| (0..part.width).map(move |u| (u, v))) {
                    self.put_sample(x as i32 + u, y as i32 + v, map.sample(tile, part, u, v));
                }
            }
        }
    }

    /// Draws the pixels of [`Canvas::line`] in colours picked from a map.
    pub fn textured_line(
        &mut self,
        map: &TileMap<impl Fn(usize, usize) -> Option<Tile>>,
        [from, to]: [(i32, i32); 2],
        texture: Texture,
    ) {
        let (from, to) = (self.place(from.0, from.1), self.place(to.0, to.1));
        let (line, clip) = (Line::new(from, to), self.clip());
        let across = Track::new(texture.start.0, texture.step.0, map.size.0, map.tile_size.0, texture.wraps);
        let down = Track::new(texture.start.1, texture.step.1, map.size.1, map.tile_size.1, texture.wraps);
        // Neighbouring pixels mostly come from the same cell, so its tile is kept.
        let (mut cell, mut found) = (None, None);
        let visited = line.walk(clip, |x, y, step| {
            let step = if line.top == from { step } else { line.steps() - step };
            let (Some((column, u)), Some((row, v))) = (across.at(step), down.at(step)) else { return };
            if cell != Some((column, row)) {
                cell = Some((column, row));
                found = (map.tile_at)(column, row).map(|tile| (tile, map.part(tile)));
            }
            if let Some((tile, part)) = found {
                self.put_sample(x as i32, y as i32, map.sample(tile, part, u, v));
            }
        });
        self.work.steps += 2 * visited;
    }

    #[inline]
    fn put_sample(&mut self, x: i32, y: i32, colour: Option<u8>) {
        if let Some(colour) = colour.filter(|_| self.clip().contains(x, y)) {
            let under = &mut self.image.pixels[y as usize * self.image.width + x as usize];
            *under = self.colours.over(colour, *under);
        }
    }
}

/// One axis of a [`Texture`], in fixed point.
struct Track {
    start: i64,
    step: i64,
    cells: i64,
    tile_side: i64,
    wraps: bool,
}

impl Track {
    fn new(start: f64, step: f64, cells: usize, tile_side: u8, wraps: bool) -> Track {
        // Rounding up keeps a step such as 1/12 from falling just short of each pixel's edge.
        let fixed = |tiles: f64| (tiles * ONE).ceil() as i64;
        let (cells, tile_side) = (cells as i64, tile_side.into());
        Track { start: fixed(start), step: fixed(step), cells, tile_side, wraps: wraps && cells > 0 }
    }

    /// The cell, and the pixel within it, after so many steps.
    #[inline]
    fn at(&self, steps: i64) -> Option<(usize, i32)> {
        let position = self.start.wrapping_add(self.step.wrapping_mul(steps));
        let mut cell = position >> 24;
        if !(0..self.cells).contains(&cell) {
            cell = self.wraps.then(|| cell.rem_euclid(self.cells))?;
        }
        Some((cell as usize, (((position & 0xff_ffff) * self.tile_side) >> 24) as i32))
    }
}
