//! Blits in the web player, where one swizzle looks up sixteen pixels in a table of sixteen.

use std::arch::wasm32::*;
use std::mem::transmute;

use super::ColourMap;
use super::colour_map::{GROUP, GROUPS};
use super::rows::Block;

#[inline(always)]
fn vector<const N: usize>(pixels: [u8; N]) -> v128 {
    let mut padded = [0; 16];
    padded[..N].copy_from_slice(&pixels);
    // SAFETY: any sixteen bytes are a vector.
    unsafe { transmute::<[u8; 16], v128>(padded) }
}

#[inline(always)]
fn pixels<const N: usize>(vector: v128) -> [u8; N] {
    // SAFETY: a vector is sixteen bytes.
    let padded = unsafe { transmute::<v128, [u8; 16]>(vector) };
    *padded.first_chunk().expect("no more than a vector holds")
}

/// Wasm cannot swap a word's bytes, so the compiler would move them one by one.
#[inline(always)]
pub(super) fn reversed<const N: usize>(row: [u8; N]) -> [u8; N] {
    let places = u8x16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    pixels(u8x16_swizzle(vector(row), u8x16_sub(u8x16_splat(N as u8 - 1), places)))
}

/// Under any colour map. The block must be `N` wide, which is at most 16.
pub(super) fn draw<const N: usize, const MIRRORED: bool>(block: Block, colours: &ColourMap) {
    let (mut groups, mut count) = ([[u8x16_splat(0); 2]; GROUPS], 0);
    for (group, (first, drawn_as)) in groups.iter_mut().zip(colours.remapped_groups()) {
        (*group, count) = ([u8x16_splat(first), vector::<GROUP>(drawn_as)], count + 1);
    }
    let (groups, [lower, upper]) = (&groups[..count], colours.skipped_bits().map(vector));
    let bit_of_group = u8x16(1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128);

    block.chunked::<N, MIRRORED>(|source, under| {
        let source = vector(source);
        let (group, place) = (v128_and(source, u8x16_splat(0xf0)), v128_and(source, u8x16_splat(0x0f)));
        let mut drawn = source;
        for &[first, drawn_as] in groups {
            drawn = v128_bitselect(u8x16_swizzle(drawn_as, place), drawn, u8x16_eq(group, first));
        }
        let is_upper = i8x16_lt(source, i8x16_splat(0));
        let bits = v128_bitselect(u8x16_swizzle(upper, place), u8x16_swizzle(lower, place), is_upper);
        let bit = u8x16_swizzle(bit_of_group, u8x16_shr(source, 4));
        pixels(v128_bitselect(vector(under), drawn, u8x16_eq(v128_and(bits, bit), bit)))
    });
}
