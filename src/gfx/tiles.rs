//! Tile maps, drawn as a grid or sampled along a line.

use super::geometry::{length, overlap};
use super::shapes::Line;
use super::{Canvas, Flip, Image, Rect};
use std::ops::Range;

/// Of the fixed point that textured lines step in.
const FRACTION_BITS: u32 = 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tile {
    /// Counted across the sheet and then down.
    pub number: u16,
    pub flip: Flip,
    /// Swaps x and y before the flips, which makes the quarter turns. Only square tiles can turn.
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

    #[inline]
    fn layout(&self, tile: Tile) -> Layout {
        let (part, stride) = (self.part(tile), self.sheet.width as isize);
        let (right, down) = if tile.transposed && part.width == part.height { (stride, 1) } else { (1, stride) };
        let mut layout = Layout { corner: part.y as isize * stride + part.x as isize, right, down };
        if tile.flip.x {
            (layout.corner, layout.right) = (layout.corner + right * (part.width as isize - 1), -right);
        }
        if tile.flip.y {
            (layout.corner, layout.down) = (layout.corner + down * (part.height as isize - 1), -down);
        }
        layout
    }
}

/// Where a cell's top left pixel is in the sheet, and how far away its neighbours are.
#[derive(Clone, Copy)]
struct Layout {
    corner: isize,
    right: isize,
    down: isize,
}

impl Layout {
    #[inline]
    fn sample(self, sheet: &[u8], u: i64, v: i64) -> Option<u8> {
        sheet.get((self.corner + self.right * u as isize + self.down * v as isize) as usize).copied()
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
                let (x, y) = (left + column * width, top + row * height);
                if tile.transposed {
                    self.turned_tile(map.sheet, map.layout(tile), x..x + width, y..y + height);
                } else {
                    self.placed_blit(map.sheet, map.part(tile), x, y, tile.flip);
                }
            }
        }
    }

    fn turned_tile(&mut self, sheet: &Image, layout: Layout, columns: Range<i64>, rows: Range<i64>) {
        let (left, top) = (columns.start, rows.start);
        let (columns, rows) = (overlap(columns, self.clip().columns()), overlap(rows, self.clip().rows()));
        self.work.steps += (length(&columns) * length(&rows)) as u64;
        for y in rows {
            let row = self.image.row_mut(y as usize);
            for x in columns.clone() {
                if let Some(colour) = layout.sample(&sheet.pixels, x - left, y - top) {
                    row[x as usize] = self.colours.over(colour, row[x as usize]);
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
        // A line is walked from its top, which may be the far end.
        let far_end = (line.top != from).then(|| line.steps());
        let across = Track::new(texture.start.0, texture.step.0, map.size.0, map.tile_size.0, texture.wraps);
        let down = Track::new(texture.start.1, texture.step.1, map.size.1, map.tile_size.1, texture.wraps);
        let (pixels, width, sheet) = (&mut self.image.pixels[..], self.image.width, &map.sheet.pixels[..]);
        // Neighbouring pixels mostly come from the same cell, so its tile is kept.
        let (mut cell, mut layout) = ((i64::MAX, i64::MAX), None);
        let visited = line.walk(clip, |x, y, step| {
            let step = far_end.map_or(step, |steps| steps - step);
            let ((column, u), (row, v)) = (across.at(step), down.at(step));
            if cell != (column, row) {
                cell = (column, row);
                let tile = across.inside(column).zip(down.inside(row)).and_then(|(x, y)| (map.tile_at)(x, y));
                layout = tile.map(|tile| map.layout(tile));
            }
            if let Some(colour) = layout.and_then(|layout| layout.sample(sheet, u, v)) {
                let under = &mut pixels[y as usize * width + x as usize];
                *under = self.colours.over(colour, *under);
            }
        });
        self.work.steps += 2 * visited;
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
        let fixed = |tiles: f64| (tiles * f64::from(1 << FRACTION_BITS)).ceil() as i64;
        let (cells, tile_side) = (cells as i64, tile_side.into());
        Track { start: fixed(start), step: fixed(step), cells, tile_side, wraps: wraps && cells > 0 }
    }

    /// The cell, and the pixel within it, after so many steps.
    #[inline]
    fn at(&self, steps: i64) -> (i64, i64) {
        let position = self.start.wrapping_add(self.step.wrapping_mul(steps));
        (position >> FRACTION_BITS, ((position & ((1 << FRACTION_BITS) - 1)) * self.tile_side) >> FRACTION_BITS)
    }

    /// The cell of the map that shows at `cell`, if any.
    #[inline]
    fn inside(&self, cell: i64) -> Option<usize> {
        if (0..self.cells).contains(&cell) {
            Some(cell as usize)
        } else {
            self.wraps.then(|| cell.rem_euclid(self.cells) as usize)
        }
    }
}
