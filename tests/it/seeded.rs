//! Property tests try the same cases on every run, and leave no files.

use proptest::test_runner::{Config, RngSeed};

pub fn seeded(cases: u32, seed: u64) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(seed), failure_persistence: None, ..Config::default() }
}
