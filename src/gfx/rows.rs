//! The inner loops of blits. They work on fixed-size chunks, which the compiler turns into vector instructions.

use super::ColourMap;
use super::colour_map::Transfer;
#[cfg(target_arch = "x86_64")]
use super::shuffle;
#[cfg(target_feature = "simd128")]
use super::swizzle::{self, reversed};

/// Where the rows of a block lie in a buffer of pixels.
#[derive(Clone, Copy)]
pub(super) struct Rows {
    pub first: usize,
    /// Negative to go upwards, and 0 to repeat one row.
    pub stride: isize,
}

impl Rows {
    #[inline]
    fn shifted(self, columns: usize) -> Rows {
        Rows { first: self.first + columns, ..self }
    }
}

/// A block of pixels on its way from one buffer to another.
pub(super) struct Block<'a> {
    pub target: &'a mut [u8],
    pub target_rows: Rows,
    pub source: &'a [u8],
    pub source_rows: Rows,
    pub width: usize,
    pub height: usize,
}

impl Block<'_> {
    #[inline]
    pub fn draw(self, colours: &ColourMap, mirrored: bool) {
        match mirrored {
            false => self.draw_rows::<false>(colours),
            true => self.draw_rows::<true>(colours),
        }
    }

    /// Chooses the loop once for the whole block, so that no row pays for the choice.
    fn draw_rows<const MIRRORED: bool>(self, colours: &ColourMap) {
        match (colours.transfer(), self.width) {
            (Transfer::Copy, 64..) if !MIRRORED => self.each_row(<[u8]>::copy_from_slice),
            // SAFETY: the processor has the instructions. A scaled blit's few rows would not repay setting them up.
            #[cfg(target_arch = "x86_64")]
            (_, 32..) if self.height > 4 && shuffle::is_available() => unsafe {
                shuffle::draw::<32, MIRRORED>(self, colours)
            },
            (Transfer::Copy, 16..) => self.chunked::<16, MIRRORED>(|source, _| source),
            (Transfer::Copy, 8..) => self.chunked::<8, MIRRORED>(|source, _| source),
            (Transfer::SkipOne(key), 16..) => self.chunked::<16, MIRRORED>(|source, under| skip_16(source, under, key)),
            (Transfer::SkipOne(key), 8..) => {
                self.chunked::<8, MIRRORED>(|source, under| blend_8(source, source, under, key))
            }
            // SAFETY: as above, for both.
            #[cfg(target_arch = "x86_64")]
            (_, 16..) if shuffle::is_available() => unsafe { shuffle::draw::<16, MIRRORED>(self, colours) },
            #[cfg(target_arch = "x86_64")]
            (Transfer::LookUp, 8..) if shuffle::is_available() => unsafe {
                shuffle::draw::<8, MIRRORED>(self, colours)
            },
            #[cfg(target_feature = "simd128")]
            (_, 16..) => swizzle::draw::<16, MIRRORED>(self, colours),
            #[cfg(target_feature = "simd128")]
            (Transfer::LookUp, 8..) => swizzle::draw::<8, MIRRORED>(self, colours),
            (Transfer::MapSkippingOne(key), 8..) => self.chunked::<8, MIRRORED>(|source, under| {
                blend_8(source, source.map(|colour| colours.get(colour)), under, key)
            }),
            _ => self.each_row(|target, source| {
                let draw = |(under, &colour): (&mut u8, &u8)| *under = colours.over(colour, *under);
                match MIRRORED {
                    false => target.iter_mut().zip(source).for_each(draw),
                    true => target.iter_mut().zip(source.iter().rev()).for_each(draw),
                }
            }),
        }
    }

    /// Goes down strips of `N` columns, so the block must be that wide. `mix` takes a chunk of the source and what is under it.
    #[inline(always)]
    pub fn chunked<const N: usize, const MIRRORED: bool>(self, mix: impl Fn([u8; N], [u8; N]) -> [u8; N]) {
        let last = self.width - N;
        // The last strip may overlap the one before, which is harmless: drawing a pixel twice gives the same result.
        for start in (0..self.width).step_by(N).map(|start| start.min(last)) {
            let target_rows = self.target_rows.shifted(start);
            let source_rows = self.source_rows.shifted(if MIRRORED { last - start } else { start });
            Block { target: self.target, target_rows, source_rows, width: N, ..self }.each_row(|target, source| {
                let colours = if MIRRORED { reversed(chunk(source)) } else { chunk(source) };
                target.copy_from_slice(&mix(colours, chunk(target)));
            });
        }
    }

    #[inline(always)]
    fn each_row(self, draw: impl Fn(&mut [u8], &[u8])) {
        let (mut to, mut from) = (self.target_rows.first, self.source_rows.first);
        for _ in 0..self.height {
            draw(&mut self.target[to..to + self.width], &self.source[from..from + self.width]);
            to = to.wrapping_add_signed(self.target_rows.stride);
            from = from.wrapping_add_signed(self.source_rows.stride);
        }
    }
}

#[inline(always)]
fn chunk<const N: usize>(row: &[u8]) -> [u8; N] {
    let mut chunk = [0; N];
    chunk.copy_from_slice(row);
    chunk
}

#[cfg(not(target_feature = "simd128"))]
#[inline(always)]
fn reversed<const N: usize>(mut chunk: [u8; N]) -> [u8; N] {
    chunk.reverse();
    chunk
}

#[inline(always)]
fn skip_16(mut source: [u8; 16], under: [u8; 16], key: u8) -> [u8; 16] {
    for (colour, under) in source.iter_mut().zip(under) {
        let skip = u8::from(*colour == key).wrapping_neg();
        *colour = under & skip | *colour & !skip;
    }
    source
}

/// Eight pixels are too few for the compiler to vectorise reliably, but they fit in a word.
#[inline(always)]
fn blend_8(source: [u8; 8], mapped: [u8; 8], under: [u8; 8], key: u8) -> [u8; 8] {
    const LOW_BITS: u64 = u64::from_ne_bytes([0x7f; 8]);
    let (source, under) = (u64::from_ne_bytes(source), u64::from_ne_bytes(under));
    let difference = source ^ u64::from_ne_bytes([key; 8]);
    // The sum carries into a byte's top bit if any of its lower bits is set.
    let differs = (((difference & LOW_BITS) + LOW_BITS) | difference) & !LOW_BITS;
    let drawn = (differs >> 7) * 0xff;
    (u64::from_ne_bytes(mapped) & drawn | under & !drawn).to_ne_bytes()
}
