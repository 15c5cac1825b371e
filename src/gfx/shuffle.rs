//! Recoloured blits on x86-64, where one shuffle looks up sixteen pixels in a group of sixteen colours.

use std::arch::x86_64::*;
use std::mem::transmute;

use super::ColourMap;
use super::colour_map::GROUP;
use super::rows::Block;

/// With more groups than this to look in, it is quicker to look up each pixel.
const MOST_GROUPS: usize = 8;

#[inline]
pub(super) fn suits(colours: &ColourMap) -> bool {
    is_x86_feature_detected!("ssse3") && colours.remapped_groups().count() <= MOST_GROUPS
}

/// The block must be a group wide. `key` is the transparent colour.
#[target_feature(enable = "ssse3")]
pub(super) fn draw<const MIRRORED: bool>(block: Block, colours: &ColourMap, key: u8) {
    // SAFETY: any sixteen bytes are a vector, and the reverse.
    let vector = |bytes| unsafe { transmute::<[u8; GROUP], __m128i>(bytes) };
    let bytes = |vector| unsafe { transmute::<__m128i, [u8; GROUP]>(vector) };
    // Each group's first colour, and the bits that change in each of its colours.
    let (mut groups, mut count) = ([[_mm_setzero_si128(); 2]; MOST_GROUPS], 0);
    for (group, (first, drawn_as)) in groups.iter_mut().zip(colours.remapped_groups()) {
        let own = vector(std::array::from_fn(|index| first + index as u8));
        (*group, count) = ([vector([first; GROUP]), _mm_xor_si128(own, vector(drawn_as))], count + 1);
    }
    let (groups, key) = (&groups[..count], vector([key; GROUP]));
    block.chunked::<GROUP, MIRRORED>(|source, under| {
        let (source, under) = (vector(source), vector(under));
        let mut drawn = source;
        for &[first, changes] in groups {
            // The sum has its top bit set for the colours of other groups, and a shuffle gives 0 for those.
            let index = _mm_adds_epu8(_mm_xor_si128(source, first), _mm_set1_epi8(0x70));
            drawn = _mm_xor_si128(drawn, _mm_shuffle_epi8(changes, index));
        }
        let skipped = _mm_cmpeq_epi8(source, key);
        bytes(_mm_or_si128(_mm_and_si128(skipped, under), _mm_andnot_si128(skipped, drawn)))
    });
}
