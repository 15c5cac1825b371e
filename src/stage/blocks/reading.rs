//! Finding the blocks in a scene, and refusing those that could leave a tile out of reach.

use std::sync::Arc;

use super::{Block, BlockError, Exits, Result, SIDE_NAMES, SIZES, on_side};
use crate::cart::{Bank, Scene, TileLayer};
use crate::limits::{MAP_BLOCKS, described};
use crate::stage::routes::{Terrain, UNREACHED};
use crate::stage::terrain::SOLID;

pub(super) fn blocks(scene: &Scene, banks: &[Arc<Bank>], size: usize) -> Result<Vec<Block>> {
    let refuse = |cause: String| Err(BlockError(cause));
    if !SIZES.contains(&size) {
        return refuse(format!("a block's side is from {} to {} tiles, not {size}", SIZES.start(), SIZES.end()));
    }
    let Some((marks, drawn)) = scene.layers.split_last().filter(|(_, drawn)| !drawn.is_empty()) else {
        return refuse("blocks need two layers or more: the last one marks their exits".to_owned());
    };
    let shape = |layer: &TileLayer| (layer.columns, layer.rows, layer.tile_width, layer.tile_height);
    if let Some(odd) = drawn.iter().position(|layer| shape(layer) != shape(marks)) {
        return refuse(format!("layer {odd} and the layer of marks differ in size, or in the size of their tiles"));
    }
    let (columns, rows) = (marks.columns, marks.rows);
    if columns % size != 0 || rows % size != 0 {
        return refuse(format!("its {columns}x{rows} tiles are not a whole number of {size}x{size} blocks"));
    }

    let mut blocks = Vec::new();
    for corner in (0..rows).step_by(size).flat_map(|row| (0..columns).step_by(size).map(move |column| (column, row))) {
        let square = Square { drawn, marks, banks, corner, size };
        if square.cells().any(|cell| scene.layers.iter().any(|layer| square.tile(layer, cell) != 0)) {
            blocks.push(square.block().map_err(|cause| at_block(corner, &cause))?);
        }
        if blocks.len() > MAP_BLOCKS {
            return refuse(format!("there are too many blocks: {}", described::MAP_BLOCKS));
        }
    }
    if blocks.iter().all(Block::is_rock) {
        return refuse("no block has an exit. Mark exits with any tile, in the last layer".to_owned());
    }
    for (block, side) in blocks.iter().flat_map(|block| (0..4).map(move |side| (block, side))) {
        if block.sides[side].fixed != 0 && !blocks.iter().any(|other| block.sides[side].fits(other.sides[side ^ 2])) {
            let (own, facing) = (SIDE_NAMES[side], SIDE_NAMES[side ^ 2]);
            return Err(at_block(
                block.corner,
                &format!("no block has exits on its {facing} to match this one's {own}"),
            ));
        }
    }
    Ok(blocks)
}

fn at_block((column, row): (usize, usize), cause: &str) -> BlockError {
    BlockError(format!("the block at {column},{row}: {cause}"))
}

impl Block {
    /// Solid throughout.
    pub(super) fn is_rock(&self) -> bool {
        self.sides == [Exits::default(); 4]
    }
}

struct Square<'a> {
    drawn: &'a [Arc<TileLayer>],
    marks: &'a TileLayer,
    banks: &'a [Arc<Bank>],
    corner: (usize, usize),
    size: usize,
}

impl Square<'_> {
    fn cells(&self) -> impl Iterator<Item = (usize, usize)> + use<> {
        let size = self.size;
        (0..size * size).map(move |index| (index % size, index / size))
    }

    fn tile(&self, layer: &TileLayer, (x, y): (usize, usize)) -> usize {
        layer.tiles[(self.corner.1 + y) * layer.columns + self.corner.0 + x].number()
    }

    fn is_floor(&self, cell: (usize, usize)) -> bool {
        self.drawn.iter().all(|layer| match self.tile(layer, cell) {
            0 => true,
            tile => self.banks[layer.bank].flags[tile] & SOLID == 0,
        })
    }

    fn place(&self, (x, y): (usize, usize)) -> String {
        format!("{},{}", self.corner.0 + x, self.corner.1 + y)
    }

    fn block(&self) -> std::result::Result<Block, String> {
        let mut sides = [Exits::default(); 4];
        for cell in self.cells().filter(|cell| self.tile(self.marks, *cell) != 0) {
            let mut places = (0..4).flat_map(|side| (1..self.size - 1).map(move |along| (side, along)));
            let Some((side, along)) = places.find(|(side, along)| on_side(self.size, *side, *along, 0) == cell) else {
                return Err(format!("the mark at {} must be on a side, and not in a corner", self.place(cell)));
            };
            if self.is_floor(cell) {
                sides[side].fixed |= 1 << along;
            } else if self.is_floor(on_side(self.size, side, along, 1)) {
                sides[side].optional |= 1 << along;
            } else {
                return Err(format!("the optional exit at {} has a wall just inside it", self.place(cell)));
            }
        }
        let block = Block { corner: self.corner, sides };
        let Some(first) = self.cells().find(|cell| self.is_floor(*cell)) else { return Ok(block) };
        if block.is_rock() {
            return Err("it has no exit. Mark one, or make all its tiles solid".to_owned());
        }
        let cost = |index| u8::from(self.is_floor((index % self.size, index / self.size)));
        let terrain = Terrain { columns: self.size, rows: self.size, diagonal: false, cost };
        let distances = terrain.distances(&[(first.0 as i32, first.1 as i32)], UNREACHED).distances;
        match self.cells().zip(distances).find(|(cell, distance)| self.is_floor(*cell) && *distance == UNREACHED) {
            Some((cell, _)) => {
                Err(format!("the floor at {} is cut off from that at {}", self.place(cell), self.place(first)))
            }
            None => Ok(block),
        }
    }
}
