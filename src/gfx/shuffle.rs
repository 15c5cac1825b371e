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

    let (mut groups, mut count) = ([[_mm256_setzero_si256(); 2]; GROUPS], 0);
    for (group, (first, drawn_as)) in groups.iter_mut().zip(colours.remapped_groups()) {
        (*group, count) = ([each(first), table(drawn_as)], count + 1);
    }
    let (groups, [lower, upper]) = (&groups[..count], colours.skipped_bits().map(table));
    let bit_of_group = table(std::array::from_fn(|group| 1 << (group % 8)));

    block.chunked::<N, MIRRORED>(|source, under| {
        let [source, under] = [source, under].map(|pixels| {
            let mut padded = [0; 32];
            padded[..N].copy_from_slice(&pixels);
            vector(padded)
        });
        let (group, place) = (_mm256_and_si256(source, each(0xf0)), _mm256_and_si256(source, each(0x0f)));
        let mut drawn = source;
        for &[first, drawn_as] in groups {
            drawn = _mm256_blendv_epi8(drawn, _mm256_shuffle_epi8(drawn_as, place), _mm256_cmpeq_epi8(group, first));
        }
        // A shuffle goes by the low four bits of an index, and gives 0 if its top bit is set.
        let in_upper = _mm256_xor_si256(source, each(0x80));
        let bits = _mm256_or_si256(_mm256_shuffle_epi8(lower, source), _mm256_shuffle_epi8(upper, in_upper));
        let bit = _mm256_shuffle_epi8(bit_of_group, _mm256_srli_epi16::<4>(group));
        let mixed = bytes(_mm256_blendv_epi8(drawn, under, _mm256_cmpeq_epi8(_mm256_and_si256(bits, bit), bit)));
        std::array::from_fn(|place| mixed[place])
    });
}
