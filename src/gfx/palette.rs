//! The palette. Entries 0-127 are the TED chip's colours, at luma x 16 + hue; 128-255 belong to the cart.

use crate::limits::{CART_COLOURS, PALETTE_ENTRIES};
use std::ops::{Index, IndexMut};
use std::sync::LazyLock;

pub type Rgb = [u8; 3];

/// The square of how far apart two colours are.
#[inline]
pub fn distance(a: Rgb, b: Rgb) -> u32 {
    (0..3).map(|channel| u32::from(a[channel].abs_diff(b[channel])).pow(2)).sum()
}

/// The same, weighted for the eye, which is keenest on green.
#[inline]
pub fn seen_distance(a: Rgb, b: Rgb) -> u32 {
    (0..3).map(|channel| [3, 4, 2][channel] * u32::from(a[channel].abs_diff(b[channel])).pow(2)).sum()
}

/// The first entry that a cart stores.
pub const FIRST_CART_COLOUR: usize = PALETTE_ENTRIES - CART_COLOURS;

/// Signal levels of the eight lumas, and phase angles in degrees of hues 2-15, as measured for plus4emu.
const LUMA_LEVELS: [f64; 8] = [2.42, 2.60, 2.70, 2.90, 3.35, 3.75, 4.10, 4.80];
const BLACK_LEVEL: f64 = 2.0;
const HUE_ANGLES: [u16; 14] = [103, 283, 53, 240, 347, 167, 130, 148, 195, 83, 265, 323, 3, 213];
const SATURATION: f64 = 0.19;

pub static TED: LazyLock<[Rgb; FIRST_CART_COLOUR]> = LazyLock::new(|| std::array::from_fn(ted_colour));

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Palette(pub [Rgb; PALETTE_ENTRIES]);

impl Palette {
    /// The TED colours, followed by black.
    pub fn ted() -> Palette {
        Palette(std::array::from_fn(|index| TED.get(index).copied().unwrap_or_default()))
    }

    /// The TED colours, followed by a cart's own.
    pub fn with_cart_colours(colours: &[Rgb]) -> Palette {
        let mut palette = Palette::ted();
        for (entry, colour) in palette.0[FIRST_CART_COLOUR..].iter_mut().zip(colours) {
            *entry = *colour;
        }
        palette
    }

    /// Every entry moved towards `target`: not at all at 0, and all the way at 1.
    pub fn faded(&self, target: Rgb, amount: f64) -> Palette {
        let weight = (amount.clamp(0.0, 1.0) * 256.0) as u32;
        let mix = |from: u8, to: u8| ((u32::from(from) * (256 - weight) + u32::from(to) * weight + 128) >> 8) as u8;
        Palette(self.0.map(|colour| std::array::from_fn(|channel| mix(colour[channel], target[channel]))))
    }
}

impl Index<u8> for Palette {
    type Output = Rgb;

    #[inline]
    fn index(&self, index: u8) -> &Rgb {
        &self.0[usize::from(index)]
    }
}

impl IndexMut<u8> for Palette {
    fn index_mut(&mut self, index: u8) -> &mut Rgb {
        &mut self.0[usize::from(index)]
    }
}

/// TED hues in the order of a rainbow, one for each letter of the console's name.
pub const RAINBOW: [u8; 8] = [0x2, 0x8, 0x7, 0xa, 0x5, 0x3, 0x6, 0x4];

/// The entry of one of the TED's colours.
pub const fn ted(luma: u8, hue: u8) -> u8 {
    luma * 16 + hue
}

fn ted_colour(index: usize) -> Rgb {
    let (luma, hue) = (index / 16, index % 16);
    let level = if hue == 0 { BLACK_LEVEL } else { LUMA_LEVELS[luma] };
    let y = 0.033 + 0.923 * (level - BLACK_LEVEL) / 2.8;
    let (u, v) = match hue {
        0 | 1 => (0.0, 0.0),
        _ => {
            let (sin, cos) = libm::sincos(f64::from(HUE_ANGLES[hue - 2]).to_radians());
            (SATURATION * cos, SATURATION * sin)
        }
    };
    [y + 1.140 * v, y - 0.396 * u - 0.581 * v, y + 2.029 * u].map(|channel| (channel * 255.0).round() as u8)
}

/// Names for some TED entries. Carts see them as globals.
pub mod colour {
    macro_rules! named {
        ($($name:ident = $index:expr,)*) => {
            $(pub const $name: u8 = $index;)*
            pub const NAMED: &[(&str, u8)] = &[$((stringify!($name), $name),)*];
        };
    }

    named! {
        BLACK = 0x10,
        DARK_GREY = 0x21,
        GREY = 0x41,
        LIGHT_GREY = 0x61,
        WHITE = 0x71,
        DARK_RED = 0x02,
        RED = 0x32,
        LIGHT_RED = 0x52,
        PINK = 0x6b,
        BROWN = 0x28,
        ORANGE = 0x58,
        PEACH = 0x78,
        YELLOW = 0x77,
        LIME = 0x6a,
        DARK_GREEN = 0x15,
        GREEN = 0x45,
        LIGHT_GREEN = 0x65,
        TEAL = 0x33,
        CYAN = 0x63,
        DARK_BLUE = 0x06,
        BLUE = 0x46,
        LIGHT_BLUE = 0x6d,
        PURPLE = 0x34,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::HashSet;

    #[test]
    fn ted_colours_match_the_measured_chip() {
        let palette = Palette::ted();
        assert_eq!(palette.0[..128].iter().collect::<HashSet<_>>().len(), 121);
        for (index, rgb) in [(0x00, 0x080808), (0x32, 0x8a3d3e), (0x46, 0x6d6eda), (0x71, 0xf4f4f4), (0x77, 0xffff94)] {
            assert_eq!(palette[index], u32::to_be_bytes(rgb)[1..]);
        }
    }
}
