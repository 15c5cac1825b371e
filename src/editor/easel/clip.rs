//! Pixels on the clipboard, with those of their cart's own colours that they use.

use std::collections::BTreeMap;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::{Deserialize, Serialize};

use super::pixels;
use crate::cart::Colours;
use crate::gfx::{Image, Rgb};
use crate::limits::{BANK_SIDE, PICTURE_WIDTH};

const LONGEST_SIDE: usize = if PICTURE_WIDTH > BANK_SIDE { PICTURE_WIDTH } else { BANK_SIDE };

#[derive(Serialize, Deserialize)]
pub struct Clip {
    width: usize,
    height: usize,
    colours: BTreeMap<u8, Rgb>,
    /// A byte each, in base 64.
    pixels: String,
    /// Those of the tiles that it is made of, row by row, if any has one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub flags: Vec<u8>,
}

impl Clip {
    pub fn new(image: &Image, own: &Colours, flags: &[u8]) -> Clip {
        let entry = |index: u8| Some((index, own.0[usize::from(index).checked_sub(Colours::FIRST)?]?));
        let colours = pixels::colours_in(image).into_iter().filter_map(entry).collect();
        let flags = if flags.iter().any(|flags| *flags != 0) { flags.to_vec() } else { Vec::new() };
        Clip { flags, width: image.width, height: image.height, colours, pixels: STANDARD.encode(&image.pixels) }
    }

    /// `None` if it is not what [`Clip::new`] could have made.
    pub fn open(self) -> Option<(Image, Colours)> {
        let Clip { width, height, colours, pixels, .. } = self;
        let pixels = STANDARD.decode(pixels).ok()?;
        let is_sound = [width, height].iter().all(|side| (1..=LONGEST_SIDE).contains(side));
        let own = Colours(std::array::from_fn(|slot| colours.get(&((Colours::FIRST + slot) as u8)).copied()));
        (is_sound && pixels.len() == width * height).then_some((Image { width, height, pixels }, own))
    }
}
