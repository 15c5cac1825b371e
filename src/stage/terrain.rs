//! The tiles that objects touch. A sweep looks at every cell that a box enters, so nothing tunnels at any speed.

use std::ops::RangeInclusive;

use super::Banks;
use super::space::{Axis, Bounds, Fixed, PIXEL, Pair, Pixel, Vector, pair, pixels, whole};
use crate::cart::{Bank, Scene, Tile};
use crate::limits::TILE_LAYERS;

pub const SOLID: u8 = 1;
pub const ONE_WAY: u8 = 2;
pub const LADDER: u8 = 4;
pub const HAZARD: u8 = 8;

const DEFAULT_TILE_SIDE: i32 = 16;
const RECIPROCAL_BITS: u32 = 36;

#[derive(Clone, Copy)]
struct Grid<'a> {
    layer: usize,
    tiles: &'a [Tile],
    flags: &'a [u8; Bank::TILES],
    side: Pixel,
    count: Pixel,
    /// Multiplying by these is quicker than dividing by the sides, and exact for every position.
    reciprocal: Pair<i64>,
}

impl Grid<'_> {
    /// Everything before the first cell is in cell -1.
    #[inline(always)]
    fn cell(&self, axis: Axis, pixel: i32) -> i32 {
        ((i64::from(pixel.max(-1)) * self.reciprocal[axis]) >> RECIPROCAL_BITS) as i32
    }

    /// The cells of the layer that hold the pixels from `first` to `last`.
    #[inline(always)]
    fn span(&self, axis: Axis, first: i32, last: i32) -> RangeInclusive<i32> {
        self.cell(axis, first).max(0)..=self.cell(axis, last).min(self.count[axis] - 1)
    }

    #[inline(always)]
    fn tile(&self, cell: Pixel) -> Tile {
        self.tiles[(cell.y * self.count.x + cell.x) as usize]
    }

    /// The empty tile has none, whatever its bank says.
    #[inline(always)]
    fn flags_at(&self, cell: Pixel) -> u8 {
        let number = self.tile(cell).number();
        if number == 0 { 0 } else { self.flags[number] }
    }

    /// Only the top of a ladder can be stood on.
    #[inline(always)]
    fn stops(&self, cell: Pixel, stoppers: u8) -> bool {
        let found = self.flags_at(cell) & stoppers;
        found != 0 && (found != LADDER || cell.y == 0 || self.flags_at(cell - pair(0, 1)) & LADDER == 0)
    }
}

/// A tile under some area.
#[derive(Clone, Copy, Debug)]
pub struct Found {
    pub layer: usize,
    pub cell: Pixel,
    pub bounds: Bounds,
    pub number: usize,
    pub flags: u8,
}

pub struct Terrain<'a> {
    /// Only the first `count` are layers.
    grids: [Grid<'a>; TILE_LAYERS],
    count: usize,
}

impl<'a> Terrain<'a> {
    pub fn new(scene: &'a Scene, banks: &'a Banks) -> Terrain<'a> {
        let ground = scene.layers.iter().enumerate().filter(|(_, layer)| layer.plane.is_ground());
        let nothing = pair(0, 0);
        let unused = Grid {
            layer: 0,
            tiles: &[],
            flags: &banks[0].flags,
            side: nothing,
            count: nothing,
            reciprocal: pair(0, 0),
        };
        let mut terrain = Terrain { grids: [unused; TILE_LAYERS], count: 0 };
        for (grid, (index, layer)) in terrain.grids.iter_mut().zip(ground) {
            let side = pair(layer.tile_width as i32, layer.tile_height as i32);
            let reciprocal = side.map(|side| (1u64 << RECIPROCAL_BITS).div_ceil(side as u64) as i64);
            let count = pair(layer.columns as i32, layer.rows as i32);
            *grid =
                Grid { layer: index, tiles: &layer.tiles, flags: &banks[layer.bank].flags, side, count, reciprocal };
            terrain.count += 1;
        }
        terrain
    }

    #[inline(always)]
    fn grids(&self) -> std::slice::Iter<'_, Grid<'a>> {
        self.grids[..self.count].iter()
    }

    /// The step of a grid walker.
    pub fn tile_size(&self) -> Pixel {
        self.grids().next().map_or(pair(DEFAULT_TILE_SIDE, DEFAULT_TILE_SIDE), |grid| grid.side)
    }

    /// How much of `distance` a `body` at `position` can go before a tile with one of the `stoppers` flags.
    /// Tiles that it is already in do not count, so it can always leave them. `work` gains the cells looked at.
    #[inline(always)]
    pub fn sweep(
        &self,
        axis: Axis,
        position: Vector,
        body: Bounds,
        mut distance: Fixed,
        stoppers: u8,
        work: &mut u64,
    ) -> Fixed {
        for grid in self.grids() {
            // The last pixel covered on the leading side. Chosen without a branch, since the way is hard to predict.
            let reach = if distance > 0 { pixels(body.high[axis]) - 1 } else { pixels(body.low[axis]) };
            let from = grid.cell(axis, whole(position[axis] + reach));
            let to = grid.cell(axis, whole(position[axis] + reach + distance));
            if from == to {
                continue;
            }
            let across = axis.other();
            let last = whole(position[across] + PIXEL - 1) + body.high[across] - 1;
            let beside = grid.span(across, whole(position[across]) + body.low[across], last);
            let (step, count) = ((to - from).signum(), grid.count[axis]);
            let (mut line, to) = (from.min(count), to.min(count));
            while line != to {
                line += step;
                let mut is_blocked = false;
                if (0..count).contains(&line) {
                    for other in *beside.start()..*beside.end() + 1 {
                        *work += 1;
                        is_blocked |=
                            grid.stops(if axis == Axis::X { pair(line, other) } else { pair(other, line) }, stoppers);
                    }
                }
                if is_blocked {
                    let (wall, own) = if step > 0 { (line, body.high[axis]) } else { (line + 1, body.low[axis]) };
                    distance = pixels(wall * grid.side[axis] - own) - position[axis];
                    break;
                }
            }
        }
        distance
    }

    /// A quick test with few branches, which says no whenever it is not sure: whether an area has no flagged tile.
    /// The area must not be left of the scene or above it.
    #[inline(always)]
    pub fn is_surely_open(&self, area: Bounds) -> bool {
        for grid in self.grids() {
            let cell =
                |axis: Axis, pixel: i32| ((i64::from(pixel) * grid.reciprocal[axis]) >> RECIPROCAL_BITS) as usize;
            let (left, right) = (cell(Axis::X, area.low.x), cell(Axis::X, area.high.x - 1));
            let (top, bottom) = (cell(Axis::Y, area.low.y), cell(Axis::Y, area.high.y - 1));
            let (width, down) = (grid.count.x as usize, bottom.wrapping_sub(top));
            if (right >= width) | (bottom >= grid.count.y as usize) | (right.wrapping_sub(left) | down > 1) {
                return false;
            }
            let flags = |index: usize| grid.flags[grid.tiles[index].number()];
            let (top, bottom) = (top * width, bottom * width);
            if flags(top + left) | flags(top + right) | flags(bottom + left) | flags(bottom + right) != 0 {
                return false;
            }
        }
        true
    }

    /// Every tile that an area touches, empty ones included.
    pub fn under(&self, area: Bounds) -> impl Iterator<Item = Found> {
        self.grids().flat_map(move |grid| {
            let [columns, rows] = [Axis::X, Axis::Y].map(|axis| grid.span(axis, area.low[axis], area.high[axis] - 1));
            rows.flat_map(move |row| columns.clone().map(move |column| pair(column, row))).map(|cell| Found {
                layer: grid.layer,
                cell,
                bounds: Bounds::new(cell.with(grid.side, |cell, side| cell * side), grid.side),
                number: grid.tile(cell).number(),
                flags: grid.flags_at(cell),
            })
        })
    }
}
