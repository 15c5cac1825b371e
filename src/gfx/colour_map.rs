//! Which colour is drawn in place of which, and which colours blits skip.

use crate::limits::PALETTE_ENTRIES;

/// Colours that differ only in their low four bits, which a vector instruction can look up at once.
pub(super) const GROUP: usize = 16;
pub(super) const GROUPS: usize = PALETTE_ENTRIES / GROUP;

#[derive(Clone, Debug)]
pub struct ColourMap {
    drawn_as: [u8; PALETTE_ENTRIES],
    /// 0xff for a transparent colour and 0 for the rest, so that it serves as a mask.
    skipped: [u8; PALETTE_ENTRIES],
    /// The same as bits: for each half of the palette and each place in a group, a bit for each of the eight groups.
    skipped_bits: [[u8; GROUP]; 2],
    /// For each group of colours, how many are drawn as another.
    remapped_counts: [u8; GROUPS],
    skipped_count: u16,
    /// The exclusive or of all transparent colours: the colour itself, when there is only one.
    skipped_xor: u8,
}

/// The quickest way to apply a colour map to a row.
#[derive(Clone, Copy)]
pub(super) enum Transfer {
    Copy,
    SkipOne(u8),
    MapSkippingOne(u8),
    LookUp,
}

const IDENTITY: [u8; PALETTE_ENTRIES] = {
    let mut table = [0; PALETTE_ENTRIES];
    let mut index = 0;
    while index < PALETTE_ENTRIES {
        table[index] = index as u8;
        index += 1;
    }
    table
};

/// Every colour is itself, and only 0 is transparent.
impl Default for ColourMap {
    fn default() -> ColourMap {
        let mut map = ColourMap::opaque();
        map.set_transparent(0, true);
        map
    }
}

impl ColourMap {
    /// Every colour is itself, and none is transparent.
    pub fn opaque() -> ColourMap {
        let skipped = [0; PALETTE_ENTRIES];
        ColourMap {
            drawn_as: IDENTITY,
            skipped,
            skipped_bits: [[0; GROUP]; 2],
            remapped_counts: [0; GROUPS],
            skipped_count: 0,
            skipped_xor: 0,
        }
    }

    /// Every colour is transparent.
    pub fn invisible() -> ColourMap {
        ColourMap {
            skipped: [0xff; PALETTE_ENTRIES],
            skipped_bits: [[0xff; GROUP]; 2],
            skipped_count: PALETTE_ENTRIES as u16,
            ..ColourMap::opaque()
        }
    }

    #[inline]
    pub fn get(&self, colour: u8) -> u8 {
        self.drawn_as[usize::from(colour)]
    }

    pub fn set(&mut self, colour: u8, drawn_as: u8) {
        let was_remapped = self.get(colour) != colour;
        let count = &mut self.remapped_counts[usize::from(colour) / GROUP];
        *count = *count + u8::from(drawn_as != colour) - u8::from(was_remapped);
        self.drawn_as[usize::from(colour)] = drawn_as;
    }

    #[inline]
    pub fn is_transparent(&self, colour: u8) -> bool {
        self.skipped[usize::from(colour)] != 0
    }

    pub fn set_transparent(&mut self, colour: u8, transparent: bool) {
        if transparent != self.is_transparent(colour) {
            self.skipped[usize::from(colour)] ^= 0xff;
            self.skipped_bits[usize::from(colour >> 7)][usize::from(colour) % GROUP] ^= 1 << (colour >> 4 & 7);
            self.skipped_xor ^= colour;
            self.skipped_count = if transparent { self.skipped_count + 1 } else { self.skipped_count - 1 };
        }
    }

    /// Makes every colour itself, and leaves transparency alone.
    pub fn reset_mapping(&mut self) {
        (self.drawn_as, self.remapped_counts) = (IDENTITY, [0; GROUPS]);
    }

    /// Makes 0 the only transparent colour, and leaves the mapping alone.
    pub fn reset_transparency(&mut self) {
        *self = ColourMap { drawn_as: self.drawn_as, remapped_counts: self.remapped_counts, ..ColourMap::default() };
    }

    /// What a blit leaves where it draws `colour` over `under`.
    #[inline]
    pub(super) fn over(&self, colour: u8, under: u8) -> u8 {
        let skip = self.skipped[usize::from(colour)];
        under & skip | self.get(colour) & !skip
    }

    /// The first colour of each group in which any is drawn as another, and what that group's are drawn as.
    #[cfg(any(target_arch = "x86_64", target_feature = "simd128"))]
    #[inline(always)]
    pub(super) fn remapped_groups(&self) -> impl Iterator<Item = (u8, [u8; GROUP])> {
        let groups = (0..GROUPS).filter(|group| self.remapped_counts[*group] != 0);
        groups.map(|group| ((group * GROUP) as u8, self.drawn_as.as_chunks().0[group]))
    }

    #[cfg(any(target_arch = "x86_64", target_feature = "simd128"))]
    #[inline(always)]
    pub(super) fn skipped_bits(&self) -> [[u8; GROUP]; 2] {
        self.skipped_bits
    }

    #[inline]
    pub(super) fn transfer(&self) -> Transfer {
        match (self.remapped_counts == [0; GROUPS], self.skipped_count) {
            (true, 0) => Transfer::Copy,
            (true, 1) => Transfer::SkipOne(self.skipped_xor),
            (false, 1) => Transfer::MapSkippingOne(self.skipped_xor),
            _ => Transfer::LookUp,
        }
    }
}
