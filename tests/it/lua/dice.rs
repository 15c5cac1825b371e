//! Seeded choices, and which seeds a test tries.

use std::ops::Range;

use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

pub struct Dice(SplitMix64);

impl Dice {
    pub fn new(seed: u64) -> Dice {
        Dice(SplitMix64::seed_from_u64(seed))
    }

    pub fn below(&mut self, bound: usize) -> usize {
        (self.0.next_u64() % bound as u64) as usize
    }

    pub fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == 0
    }

    pub fn pick<'list, T>(&mut self, list: &'list [T]) -> &'list T {
        &list[self.below(list.len())]
    }
}

/// The seeds that `RAILCART_SEEDS` gives as `first..end`, or else a quick few.
pub fn seeds(quick: u64) -> Range<u64> {
    let Ok(range) = std::env::var("RAILCART_SEEDS") else { return 0..quick };
    let (first, end) = range.split_once("..").expect("RAILCART_SEEDS looks like 0..1000");
    first.parse().unwrap()..end.parse().unwrap()
}
