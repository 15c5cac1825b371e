//! The broad phase: which objects are near enough to be worth testing.
//!
//! Each axis is cut into bands. A band has the set of objects that start in or before it, and the set that end in or
//! after it. An object's neighbours are then four sets ANDed together, whatever its size.

use super::pose::Edges;
use super::ranks::{Rank, Ranks};
use super::space::Bounds;

const MOST_BANDS: usize = 64;

#[derive(Clone, Debug, Default)]
pub struct Bands {
    /// For each band: those whose left and top are in or before it, and those whose right and bottom are in or after it.
    sets: Vec<[Ranks; 4]>,
    /// For each rank, the bands of its left, top, right and bottom.
    spans: Vec<[u8; 4]>,
}

impl Bands {
    pub fn clear(&mut self) {
        self.sets.clear();
        self.spans.clear();
    }

    pub fn is_filled(&self) -> bool {
        !self.sets.is_empty()
    }

    /// `areas` is by rank. The bands cover `whole`, and what is outside it goes in the first or the last. Gives the work done.
    #[inline(never)]
    pub fn fill(&mut self, areas: &[Edges], whole: Bounds) -> u64 {
        /// Adding this leaves a small float's nearest whole number in its low bits.
        const ROUNDER: f32 = (1 << 23) as f32;
        let count = areas.len().next_power_of_two().clamp(2, MOST_BANDS);
        let (last, scale) = (count as f32 - 1.0, whole.size().map(|side| (count as f32 - 1.0) / side.max(1) as f32));
        let origin = [whole.low.x, whole.low.y, -whole.low.x - 1, -whole.low.y - 1];
        let scale = [scale.x, scale.y, -scale.x, -scale.y];
        // Floats, since they can be done four at a time. Rounding is harmless: it never changes which pixel comes first.
        self.spans.resize(areas.len(), [0; 4]);
        for (span, edges) in self.spans.iter_mut().zip(areas) {
            for side in 0..4 {
                let band = (edges[side] - origin[side]) as f32 * scale[side];
                let band = if band > 0.0 { band } else { 0.0 };
                span[side] = (if band < last { band } else { last } + ROUNDER).to_bits() as u8;
            }
        }
        self.sets.resize(count, [Ranks::NONE; 4]);
        for (rank, span) in self.spans.iter().enumerate() {
            for (side, band) in span.iter().enumerate() {
                self.sets[usize::from(*band)][side].insert(rank as Rank);
            }
        }
        let mut so_far = [Ranks::NONE; 4];
        for band in 0..count {
            for (side, band) in [band, band, count - 1 - band, count - 1 - band].into_iter().enumerate() {
                so_far[side] |= self.sets[band][side];
                self.sets[band][side] = so_far[side];
            }
        }
        4 * (areas.len() + count) as u64
    }

    /// Itself too.
    #[inline(always)]
    pub fn near(&self, rank: Rank) -> Ranks {
        let [left, top, right, bottom] = self.spans[usize::from(rank)];
        let band = |band: u8| &self.sets[usize::from(band)];
        band(right)[0] & band(bottom)[1] & band(left)[2] & band(top)[3]
    }
}
