//! Sound from other tools: recordings, sfxr's and Bfxr's effects, and MIDI songs.

pub mod effect;
pub mod midi;
pub mod patch;
pub mod recording;
mod score;

use std::collections::BTreeMap;

use crate::cart::{Result, refuse};
use crate::limits::Limit;

/// The lowest number that nothing has.
fn free_number<T>(items: &BTreeMap<usize, T>, limit: Limit) -> Result<usize> {
    let Some(number) = (0..limit.max).find(|number| !items.contains_key(number)) else {
        refuse!("the cart has no room for it: {limit}")
    };
    Ok(number)
}
