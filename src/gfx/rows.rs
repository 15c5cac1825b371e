//! The inner loops of blits. They work on fixed-size chunks, which the compiler turns into vector instructions.

use super::ColourMap;
use super::colour_map::Transfer;

/// Where the rows of a block lie in a buffer of pixels.
#[derive(Clone, Copy)]
pub(super) struct Rows {
    pub first: usize,
    /// Negative to go upwards, and 0 to repeat one row.
    pub stride: isize,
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
            (Transfer::Copy, 8..) => self.chunked::<MIRRORED>(|colour, _| colour),
            (Transfer::SkipOne(key), 8..) => self.chunked::<MIRRORED>(|colour, under| {
                let skip = u8::from(colour == key).wrapping_neg();
                under & skip | colour & !skip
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

    #[inline(always)]
    fn chunked<const MIRRORED: bool>(self, mix: impl Fn(u8, u8) -> u8 + Copy) {
        match self.width {
            8 => self.each_row(|target, source| mix_chunk::<8, MIRRORED>(target, source, 0, mix)),
            16 => self.each_row(|target, source| mix_chunk::<16, MIRRORED>(target, source, 0, mix)),
            ..16 => self.each_row(|target, source| mix_row::<8, MIRRORED>(target, source, mix)),
            _ => self.each_row(|target, source| mix_row::<16, MIRRORED>(target, source, mix)),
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

/// The last chunk overlaps the one before it, which is harmless: drawing a pixel twice gives the same result.
#[inline(always)]
fn mix_row<const N: usize, const MIRRORED: bool>(target: &mut [u8], source: &[u8], mix: impl Fn(u8, u8) -> u8 + Copy) {
    let last = target.len() - N;
    let mut start = 0;
    while start < last {
        mix_chunk::<N, MIRRORED>(target, source, start, mix);
        start += N;
    }
    mix_chunk::<N, MIRRORED>(target, source, last, mix);
}

#[inline(always)]
fn mix_chunk<const N: usize, const MIRRORED: bool>(
    target: &mut [u8],
    source: &[u8],
    start: usize,
    mix: impl Fn(u8, u8) -> u8,
) {
    let from = if MIRRORED { source.len() - start - N } else { start };
    let mut chunk = [0; N];
    chunk.copy_from_slice(&source[from..from + N]);
    if MIRRORED {
        chunk.reverse();
    }
    let target = &mut target[start..start + N];
    for i in 0..N {
        chunk[i] = mix(chunk[i], target[i]);
    }
    target.copy_from_slice(&chunk);
}
