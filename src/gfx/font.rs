//! The built-in fonts. Both have a fixed width and cover Latin-1 and a few symbols.
//!
//! A font's file is a series of bands: a line of characters, then their rows of `#` and `.`, side by side.

use std::sync::LazyLock;

const TALLEST: usize = 9;
const TAB_COLUMNS: usize = 4;

/// A byte for each pixel of a row, leftmost lowest, which is 0xff where there is ink.
pub(super) type Glyph = [u64; TALLEST];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Font {
    /// 8x8: 40 columns and 25 lines.
    #[default]
    Wide,
    /// 5x9: 64 columns and 22 lines.
    Narrow,
}

impl Font {
    /// The width of a character, with the gap after it.
    pub const fn width(self) -> i32 {
        match self {
            Font::Wide => 8,
            Font::Narrow => 5,
        }
    }

    /// The distance from one line to the next.
    pub const fn height(self) -> i32 {
        match self {
            Font::Wide => 8,
            Font::Narrow => TALLEST as i32,
        }
    }

    /// The width and height of a text, in pixels.
    pub fn measure(self, text: impl AsRef<[u8]>) -> (i32, i32) {
        let extent = lay_out(text.as_ref(), |_, _, _| {});
        let pixels = |count: usize, side: i32| i32::try_from(count).unwrap_or(i32::MAX).saturating_mul(side);
        (pixels(extent.widest, self.width()), pixels(extent.lines, self.height()))
    }

    /// The scale that text is really drawn at. A character at the largest already covers the screen.
    pub fn usable_scale(scale: i32) -> i32 {
        scale.clamp(1, 256)
    }

    pub fn has(self, character: char) -> bool {
        self.glyphs().find(character).is_some()
    }

    pub(super) fn glyphs(self) -> &'static Glyphs {
        static WIDE: LazyLock<Glyphs> = LazyLock::new(|| Glyphs::read(include_str!("../../bios/font-wide.txt")));
        static NARROW: LazyLock<Glyphs> = LazyLock::new(|| Glyphs::read(include_str!("../../bios/font-narrow.txt")));
        match self {
            Font::Wide => &WIDE,
            Font::Narrow => &NARROW,
        }
    }
}

pub(super) struct Glyphs {
    latin: Vec<Option<Glyph>>,
    others: Vec<(char, Glyph)>,
}

impl Glyphs {
    fn read(sheet: &str) -> Glyphs {
        let mut glyphs = Glyphs { latin: vec![None; 256], others: Vec::new() };
        let mut lines = sheet.lines();
        while let Some(heading) = lines.next() {
            let rows: Vec<Vec<&str>> =
                lines.by_ref().take_while(|line| !line.is_empty()).map(|line| line.split(' ').collect()).collect();
            for (column, character) in heading.chars().filter(|character| *character != ' ').enumerate() {
                let ink =
                    |row: &str| row.bytes().rev().fold(0, |mask, pixel| mask << 8 | (u64::from(pixel == b'#') * 0xff));
                let glyph = std::array::from_fn(|y| rows.get(y).map_or(0, |row| ink(row[column])));
                match glyphs.latin.get_mut(character as usize) {
                    Some(entry) => *entry = Some(glyph),
                    None => glyphs.others.push((character, glyph)),
                }
            }
        }
        for space in [' ', '\u{a0}'] {
            glyphs.latin[space as usize] = Some([0; TALLEST]);
        }
        glyphs.latin[0xad] = glyphs.latin[usize::from(b'-')];
        glyphs
    }

    #[inline]
    fn find(&self, character: char) -> Option<&Glyph> {
        match self.latin.get(character as usize) {
            Some(entry) => entry.as_ref(),
            None => self.others.iter().find(|(other, _)| *other == character).map(|(_, glyph)| glyph),
        }
    }

    /// A character that the font lacks shows as an empty box.
    #[inline]
    pub fn get(&self, character: char) -> &Glyph {
        self.find(character).or_else(|| self.find('□')).unwrap_or(&[0; TALLEST])
    }
}

/// The size of a text, in characters.
pub(super) struct Extent {
    pub widest: usize,
    pub last: usize,
    pub lines: usize,
}

/// Visits each character with its column and line. Text is UTF-8, and a byte that is not is taken as Latin-1.
#[inline]
pub(super) fn lay_out(text: &[u8], mut visit: impl FnMut(char, usize, usize)) -> Extent {
    let (mut column, mut line, mut widest) = (0, 0, 0);
    for chunk in text.utf8_chunks() {
        for character in chunk.valid().chars().chain(chunk.invalid().iter().copied().map(char::from)) {
            match character {
                '\n' => (widest, column, line) = (widest.max(column), 0, line + 1),
                '\r' => {}
                ' ' => column += 1,
                '\t' => column = (column / TAB_COLUMNS + 1) * TAB_COLUMNS,
                _ => {
                    visit(character, column, line);
                    column += 1;
                }
            }
        }
    }
    Extent { widest: widest.max(column), last: column, lines: line + 1 }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::HashMap;

    #[test]
    fn every_latin_1_character_has_a_shape_of_its_own() {
        for font in [Font::Wide, Font::Narrow] {
            let mut seen = HashMap::new();
            for character in (' '..='~').chain('¡'..='ÿ').filter(|character| *character != '\u{ad}') {
                assert!(font.has(character), "{font:?} lacks {character}");
                let twin = seen.insert(font.glyphs().get(character), character);
                assert_eq!(twin, None, "{font:?} draws {character} the same");
            }
        }
    }

    #[test]
    fn both_fonts_have_the_same_symbols() {
        let symbols = |font: Font| font.glyphs().others.iter().map(|(symbol, _)| *symbol).collect::<String>();
        assert_eq!(symbols(Font::Wide), symbols(Font::Narrow));
    }
}
