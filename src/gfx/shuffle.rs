//! Blits under any colour map on x86-64, where one shuffle looks up 32 pixels in a table of sixteen.

use std::arch::x86_64::*;
use std::mem::transmute;

use super::ColourMap;
use super::colour_map::{GROUP, GROUPS};
use super::rows::Block;

#[inline]
pub(super) fn is_available() -> bool {
    is_x86_feature_detected!("avx2")
}

/// The block must be `N` wide, which is at most 32.
#[target_feature(enable = "avx2")]
pub(super) fn draw<const N: usize, const MIRRORED: bool>(block: Block, colours: &ColourMap) {
    // SAFETY: any 32 bytes are a vector, and the reverse.
    let vector = |bytes: [u8; 32]| unsafe { transmute::<[u8; 32], __m256i>(bytes) };
    let bytes = |vector| unsafe { transmute::<__m256i, [u8; 32]>(vector) };
    // SAFETY: likewise for 16.
    let table = |bytes| _mm256_broadcastsi128_si256(unsafe { transmute::<[u8; GROUP], __m128i>(bytes) });
    let each = |byte: u8| _mm256_set1_epi8(byte as i8);

    // Each group's first colour, and the bits that change in each of its colours.
    let (mut groups, mut count) = ([[_mm256_setzero_si256(); 2]; GROUPS], 0);
    let places = table(std::array::from_fn(|place| place as u8));
    for (group, (first, drawn_as)) in groups.iter_mut().zip(colours.remapped_groups()) {
        let own = _mm256_or_si256(each(first), places);
        (*group, count) = ([each(first), _mm256_xor_si256(own, table(drawn_as))], count + 1);
    }
    let (groups, [lower, upper]) = (&groups[..count], colours.skipped_bits().map(table));
    let bit_of_group = table(std::array::from_fn(|group| 1 << (group % 8)));

    block.chunked::<N, MIRRORED>(|source, under| {
        let [source, under] = [source, under].map(|pixels| {
            let mut padded = [0; 32];
            padded[..N].copy_from_slice(&pixels);
            vector(padded)
        });
        // A shuffle goes by the low four bits of an index, and gives 0 if its top bit is set.
        let mut drawn = source;
        for &[first, changes] in groups {
            let index = _mm256_adds_epu8(_mm256_xor_si256(source, first), each(0x70));
            drawn = _mm256_xor_si256(drawn, _mm256_shuffle_epi8(changes, index));
        }
        let in_upper = _mm256_xor_si256(source, each(0x80));
        let bits = _mm256_or_si256(_mm256_shuffle_epi8(lower, source), _mm256_shuffle_epi8(upper, in_upper));
        let bit = _mm256_shuffle_epi8(bit_of_group, _mm256_and_si256(_mm256_srli_epi16::<4>(source), each(0x0f)));
        let mixed = bytes(_mm256_blendv_epi8(drawn, under, _mm256_cmpeq_epi8(_mm256_and_si256(bits, bit), bit)));
        std::array::from_fn(|place| mixed[place])
    });
}
