//! How a stamp is laid over cells: as a pattern, at random, or as terrain whose edges follow its shape.

use super::lens::{Point, cells, minus, plus, rect};
use super::tiles::Cells;
use crate::cart::stamps::Mode;
use crate::cart::{Bank, Tile, TileLayer};
use crate::editor::kit::Rect;

#[derive(Clone, Copy)]
pub struct Brush<'a> {
    pub stamp: &'a TileLayer,
    pub mode: Mode,
    pub erases: bool,
    /// The cell that the pattern starts from.
    pub anchor: Point,
}

impl Brush<'_> {
    /// The cells that one dab covers. Dabs keep to the anchor's lattice, so that a drag repeats a stamp whole.
    pub fn dab(&self, cell: Point) -> Rect {
        if self.erases || self.mode != Mode::Pattern {
            return rect(cell, (1, 1));
        }
        let (size, from) = ((self.stamp.columns as i32, self.stamp.rows as i32), minus(cell, self.anchor));
        rect(minus(cell, (from.0.rem_euclid(size.0), from.1.rem_euclid(size.1))), size)
    }

    pub fn paint(&self, layer: &mut TileLayer, places: impl IntoIterator<Item = Point>) {
        let drawn: Vec<Tile> = self.stamp.tiles.iter().copied().filter(|tile| tile.number() != 0).collect();
        let (erases, bounds) = (self.erases || drawn.is_empty(), layer.bounds());
        let terrain = Terrain::of(self.stamp).filter(|_| self.mode == Mode::Terrain);
        let mut painted = Vec::new();
        for cell in places.into_iter().filter(|cell| bounds.contains(cell.0, cell.1)) {
            let tile = match self.mode {
                _ if erases => Tile::EMPTY,
                Mode::Terrain => drawn[0],
                Mode::Scatter => drawn[scatter(cell) as usize % drawn.len()],
                Mode::Pattern => {
                    let (x, y) = minus(cell, self.anchor);
                    self.stamp.tile((x.rem_euclid(self.stamp.columns as i32), y.rem_euclid(self.stamp.rows as i32)))
                }
            };
            if erases || tile != Tile::EMPTY {
                layer.put(cell, tile);
                painted.extend(terrain.is_some().then_some(cell));
            }
        }
        if let Some(terrain) = terrain {
            terrain.mend(layer, &painted);
        }
    }
}

/// The same for the same cell, so that going over it again changes nothing.
fn scatter((x, y): Point) -> u32 {
    let mixed = (x as u32).wrapping_mul(0x9e37_79b1) ^ (y as u32).wrapping_mul(0x85eb_ca77);
    (mixed ^ mixed >> 15).wrapping_mul(0x2c1b_3c6d) >> 12
}

/// A stamp read as the pieces of a terrain. Along each axis they are its start, middle and end, and then the piece
/// for where it is one tile thick. Two more columns hold the inner corners, drawn as if round a small hole.
pub struct Terrain<'a> {
    stamp: &'a TileLayer,
    /// Without the inner corners.
    size: Point,
    has_corners: bool,
    is_member: Vec<bool>,
}

impl<'a> Terrain<'a> {
    /// `None` unless the stamp has one of the shapes of a terrain.
    pub fn of(stamp: &'a TileLayer) -> Option<Terrain<'a>> {
        let (size, has_corners) = match (stamp.columns as i32, stamp.rows as i32) {
            (1, 1) => return None,
            size @ (1..=4, 1..=4) => (size, false),
            (columns @ 5..=6, rows @ 3..=4) => ((columns - 2, rows), true),
            _ => return None,
        };
        let mut terrain = Terrain { stamp, size, has_corners, is_member: vec![false; Bank::TILES] };
        for cell in cells(stamp.bounds()).filter(|cell| cell.0 < size.0 || cell.1 < 2) {
            terrain.is_member[stamp.tile(cell).number()] = stamp.tile(cell).number() != 0;
        }
        Some(terrain)
    }

    /// Chooses the right piece for the terrain at and around some cells.
    fn mend(&self, layer: &mut TileLayer, changed: &[Point]) {
        let mut is_near = vec![false; layer.tiles.len()];
        for &(x, y) in changed {
            let near = Rect::new(x - 1, y - 1, 3, 3).intersection(layer.bounds());
            for row in near.y..near.y + near.height {
                is_near[row as usize * layer.columns + near.x as usize..][..near.width as usize].fill(true);
            }
        }
        for (cell, is_near) in cells(layer.bounds()).zip(is_near) {
            if is_near && self.is_member[layer.tile(cell).number()] {
                let piece = self.piece(layer, cell);
                if piece.number() != 0 {
                    layer.put(cell, piece);
                }
            }
        }
    }

    fn piece(&self, layer: &TileLayer, cell: Point) -> Tile {
        // Terrain goes on past the layer's edge, as it does into the next room.
        let joins = |step: Point| {
            let (x, y) = plus(cell, step);
            let inside = (x.clamp(0, layer.columns as i32 - 1), y.clamp(0, layer.rows as i32 - 1));
            self.is_member[layer.tile(inside).number()]
        };
        let along = |pieces: i32, before: bool, after: bool, lone: i32| match (before, after) {
            (false, false) if pieces == 4 => 3,
            (false, false) => lone.min(pieces - 1),
            (false, true) => 0,
            (true, true) => 1.min(pieces - 1),
            (true, false) => 2.min(pieces - 1),
        };
        let [left, right, up, down] = [(-1, 0), (1, 0), (0, -1), (0, 1)].map(joins);
        if self.has_corners && left && right && up && down {
            let holes = [((1, 1), (0, 0)), ((-1, 1), (1, 0)), ((1, -1), (0, 1)), ((-1, -1), (1, 1))];
            if let Some((_, piece)) = holes.into_iter().find(|(step, _)| !joins(*step)) {
                return self.stamp.tile(plus(piece, (self.size.0, 0)));
            }
        }
        self.stamp.tile((along(self.size.0, left, right, 1), along(self.size.1, up, down, 0)))
    }

    /// Whether a fill that starts on one tile spreads over another: all of a terrain is one region.
    pub fn is_all_one(&self, a: Tile, b: Tile) -> bool {
        self.is_member[a.number()] && self.is_member[b.number()]
    }
}
