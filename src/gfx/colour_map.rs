//! Which colour is drawn in place of which, and which colours blits skip.

use crate::limits::PALETTE_ENTRIES;

#[derive(Clone, Debug)]
pub struct ColourMap {
    drawn_as: [u8; PALETTE_ENTRIES],
    /// 0xff for a transparent colour and 0 for the rest, so that it serves as a mask.
    skipped: [u8; PALETTE_ENTRIES],
    remapped_count: u16,
    skipped_count: u16,
    /// The exclusive or of all transparent colours: the colour itself, when there is only one.
    skipped_xor: u8,
}

/// The quickest way to apply a colour map to a row.
#[derive(Clone, Copy)]
pub(super) enum Transfer {
    Copy,
    SkipOne(u8),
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
        ColourMap { drawn_as: IDENTITY, skipped, remapped_count: 0, skipped_count: 0, skipped_xor: 0 }
    }

    /// Every colour is transparent.
    pub fn invisible() -> ColourMap {
        ColourMap { skipped: [0xff; PALETTE_ENTRIES], skipped_count: PALETTE_ENTRIES as u16, ..ColourMap::opaque() }
    }

    #[inline]
    pub fn get(&self, colour: u8) -> u8 {
        self.drawn_as[usize::from(colour)]
    }

    pub fn set(&mut self, colour: u8, drawn_as: u8) {
        self.remapped_count -= u16::from(self.get(colour) != colour);
        self.remapped_count += u16::from(drawn_as != colour);
        self.drawn_as[usize::from(colour)] = drawn_as;
    }

    #[inline]
    pub fn is_transparent(&self, colour: u8) -> bool {
        self.skipped[usize::from(colour)] != 0
    }

    pub fn set_transparent(&mut self, colour: u8, transparent: bool) {
        if transparent != self.is_transparent(colour) {
            self.skipped[usize::from(colour)] ^= 0xff;
            self.skipped_xor ^= colour;
            self.skipped_count = if transparent { self.skipped_count + 1 } else { self.skipped_count - 1 };
        }
    }

    /// Makes every colour itself, and leaves transparency alone.
    pub fn reset_mapping(&mut self) {
        (self.drawn_as, self.remapped_count) = (IDENTITY, 0);
    }

    /// Makes 0 the only transparent colour, and leaves the mapping alone.
    pub fn reset_transparency(&mut self) {
        *self = ColourMap { drawn_as: self.drawn_as, remapped_count: self.remapped_count, ..ColourMap::default() };
    }

    /// What a blit leaves where it draws `colour` over `under`.
    #[inline]
    pub(super) fn over(&self, colour: u8, under: u8) -> u8 {
        let skip = self.skipped[usize::from(colour)];
        under & skip | self.get(colour) & !skip
    }

    #[inline]
    pub(super) fn transfer(&self) -> Transfer {
        match (self.remapped_count, self.skipped_count) {
            (0, 0) => Transfer::Copy,
            (0, 1) => Transfer::SkipOne(self.skipped_xor),
            _ => Transfer::LookUp,
        }
    }
}
