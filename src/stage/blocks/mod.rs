//! Block maps: square blocks of tiles, drawn in a scene with their exits marked, joined into a map.
//!
//! The scene's last layer holds the marks. A mark on a block's floor is an exit that must meet another. A mark on its
//! wall is an optional exit, which is opened where the map needs it. Every block's floor is in one piece, so linking
//! all the blocks makes every tile reachable.

mod layout;
mod reading;

use std::sync::Arc;

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use crate::cart::{Bank, Placed, Scene, TileLayer};
use crate::limits::{LAYER_TILES, described};

/// The sides of a block may be this many tiles long.
pub const SIZES: std::ops::RangeInclusive<usize> = 4..=16;

/// Why blocks make no map. It names the block, by the column and row of its first tile.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct BlockError(String);

type Result<T> = std::result::Result<T, BlockError>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Plan {
    /// In blocks.
    pub columns: usize,
    pub rows: usize,
    /// The percentage of the links that are not needed but are made anyway.
    pub loops: u32,
    pub seed: u64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct BlockMap {
    /// One for each of the blocks' layers but the marks.
    pub layers: Vec<TileLayer>,
    /// Copies of the objects that stand in the blocks.
    pub objects: Vec<Placed>,
}

pub struct BlockSet<'a> {
    scene: &'a Scene,
    size: usize,
    blocks: Vec<Block>,
}

struct Block {
    /// Its first tile in the scene.
    corner: (usize, usize),
    sides: [Exits; 4],
}

/// A bit for each tile along a side, from the left or the top.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Exits {
    fixed: u16,
    optional: u16,
}

/// The order of a block's sides. The opposite of side `n` is `n ^ 2`.
const SIDE_NAMES: [&str; 4] = ["right", "bottom", "left", "top"];
const RIGHT: usize = 0;
const BOTTOM: usize = 1;

impl Exits {
    fn all(self) -> u16 {
        self.fixed | self.optional
    }

    /// Whether two sides may lie against each other.
    fn fits(self, other: Exits) -> bool {
        self.fixed & !other.all() == 0 && other.fixed & !self.all() == 0
    }

    fn links(self, other: Exits) -> bool {
        self.fits(other) && self.all() & other.all() != 0
    }
}

struct Dice(Xoshiro256PlusPlus);

impl Dice {
    fn below(&mut self, count: usize) -> usize {
        (((self.0.next_u64() >> 32) * count as u64) >> 32) as usize
    }

    fn shuffle<T>(&mut self, items: &mut [T]) {
        (1..items.len()).for_each(|last| items.swap(last, self.below(last + 1)));
    }

    /// One of the runs of set bits, so that a wide door opens whole.
    fn door(&mut self, bits: u16) -> u16 {
        let starts = bits & !(bits << 1);
        let chosen = (0..16).filter(|bit| starts >> bit & 1 == 1).nth(self.below(starts.count_ones() as usize));
        chosen.map_or(0, |start| bits & !bits.wrapping_add(1 << start))
    }
}

impl<'a> BlockSet<'a> {
    /// Cuts a scene into blocks of `size` by `size` tiles. Squares with no tiles are skipped.
    pub fn read(scene: &'a Scene, banks: &[Arc<Bank>], size: usize) -> Result<BlockSet<'a>> {
        Ok(BlockSet { scene, size, blocks: reading::blocks(scene, banks, size)? })
    }

    pub fn join(&self, plan: Plan) -> Result<BlockMap> {
        self.join_metered(plan, &mut 0)
    }

    /// `work` gains the steps that the search took, whether or not it found a map.
    pub fn join_metered(&self, plan: Plan, work: &mut u64) -> Result<BlockMap> {
        let (columns, rows) = (plan.columns.saturating_mul(self.size), plan.rows.saturating_mul(self.size));
        if columns == 0 || rows == 0 {
            return Err(BlockError("a map is at least one block wide and one high".to_owned()));
        } else if columns.saturating_mul(rows) > LAYER_TILES {
            return Err(BlockError(format!("the map is too large: {}", described::LAYER_TILES)));
        }
        let mut dice = Dice(Xoshiro256PlusPlus::seed_from_u64(plan.seed));
        let layout = layout::solve(&self.blocks, plan, &mut dice, work)?;

        let drawn = &self.scene.layers[..self.scene.layers.len() - 1];
        let blank = |layer: &Arc<TileLayer>| {
            let TileLayer { bank, tile_width, tile_height, plane, .. } = **layer;
            TileLayer { bank, tile_width, tile_height, plane, ..TileLayer::new(columns, rows) }
        };
        let mut map = BlockMap { layers: drawn.iter().map(blank).collect(), objects: Vec::new() };
        let corner = |cell: usize| (cell % plan.columns * self.size, cell / plan.columns * self.size);
        let objects: Vec<Vec<Placed>> = self.blocks.iter().map(|block| self.objects_in(block)).collect();
        let count: usize = layout.blocks.iter().map(|block| objects[*block].len()).sum();
        if count > described::PLACED_OBJECTS.max {
            return Err(BlockError(format!("the map would have {count} objects: {}", described::PLACED_OBJECTS)));
        }
        for (cell, block) in layout.blocks.iter().enumerate() {
            self.stamp(&mut map, &self.blocks[*block], &objects[*block], corner(cell));
        }
        for link in layout.links {
            let facing = [(link.cell, link.side), (link.neighbour, link.side ^ 2)];
            let [near, far] = facing.map(|(cell, side)| self.blocks[layout.blocks[cell]].sides[side]);
            let door = match near.fixed | far.fixed {
                0 if link.wanted => dice.door(near.optional & far.optional),
                fixed => fixed,
            };
            for ((cell, side), exits) in facing.into_iter().zip([near, far]) {
                self.open(&mut map, corner(cell), side, door & exits.optional);
            }
        }
        Ok(map)
    }

    /// With their positions measured from the block's corner.
    fn objects_in(&self, block: &Block) -> Vec<Placed> {
        let ((left, top), (width, height)) = (self.pixels(block.corner), self.pixels((self.size, self.size)));
        let inside =
            |object: &&Placed| (left..left + width).contains(&object.x) && (top..top + height).contains(&object.y);
        let moved = |object: &Placed| Placed { x: object.x - left, y: object.y - top, ..object.clone() };
        self.scene.objects.iter().filter(inside).map(moved).collect()
    }

    fn pixels(&self, (column, row): (usize, usize)) -> (i32, i32) {
        let layer = &self.scene.layers[0];
        ((column * layer.tile_width) as i32, (row * layer.tile_height) as i32)
    }

    fn stamp(&self, map: &mut BlockMap, block: &Block, objects: &[Placed], (left, top): (usize, usize)) {
        for (layer, source) in map.layers.iter_mut().zip(&self.scene.layers) {
            for row in 0..self.size {
                let from = (block.corner.1 + row) * source.columns + block.corner.0;
                let to = (top + row) * layer.columns + left;
                layer.tiles[to..to + self.size].copy_from_slice(&source.tiles[from..from + self.size]);
            }
        }
        let (x, y) = self.pixels((left, top));
        map.objects.extend(objects.iter().map(|object| Placed { x: object.x + x, y: object.y + y, ..object.clone() }));
    }

    /// An opened exit takes the tiles of the floor just inside it.
    fn open(&self, map: &mut BlockMap, (left, top): (usize, usize), side: usize, exits: u16) {
        for along in (0..self.size).filter(|along| exits >> along & 1 == 1) {
            for layer in &mut map.layers {
                let places = [0, 1].map(|depth| on_side(self.size, side, along, depth));
                let [wall, floor] = places.map(|(x, y)| (top + y) * layer.columns + left + x);
                layer.tiles[wall] = layer.tiles[floor];
            }
        }
    }
}

/// The column and row in a block of the tile so far `along` a side, and `depth` tiles in from it.
fn on_side(size: usize, side: usize, along: usize, depth: usize) -> (usize, usize) {
    let across = if side == RIGHT || side == BOTTOM { size - 1 - depth } else { depth };
    if side.is_multiple_of(2) { (across, along) } else { (along, across) }
}
