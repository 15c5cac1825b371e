//! The built-in fonts. Both have a fixed width and cover Latin-1 and a few symbols.
//!
//! A font's file is a series of bands: a line of characters, then their rows of `#` and `.`, side by side.

use std::sync::LazyLock;

pub(super) const TALLEST: usize = 9;
const TAB_COLUMNS: usize = 4;

/// How many pixels of a row of text are drawn at once.
pub(super) const WINDOW: usize = 16;

/// A byte for each pixel, which is 0xff where there is ink. Each row is padded to a window, and so is the start,
/// so that reading from before a row moves it to the right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Glyph([u8; WINDOW * (TALLEST + 1)]);

impl Glyph {
    pub const BLANK: Glyph = Glyph([0; _]);

    /// A row as it looks `indent` pixels into a window, which must leave room for it.
    #[inline(always)]
    pub fn row(&self, y: usize, indent: usize) -> &[u8; WINDOW] {
        self.0[WINDOW * (y + 1) - indent..].first_chunk().unwrap_or(&[0; WINDOW])
    }
}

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
                let mut glyph = Glyph::BLANK;
                for (pixels, row) in glyph.0.chunks_mut(WINDOW).skip(1).zip(&rows) {
                    pixels
                        .iter_mut()
                        .zip(row[column].bytes())
                        .for_each(|(ink, mark)| *ink = u8::from(mark == b'#') * 0xff);
                }
                match glyphs.latin.get_mut(character as usize) {
                    Some(entry) => *entry = Some(glyph),
                    None => glyphs.others.push((character, glyph)),
                }
            }
        }
        for space in [' ', '\u{a0}'] {
            glyphs.latin[space as usize] = Some(Glyph::BLANK);
        }
        glyphs.latin[0xad] = glyphs.latin[usize::from(b'-')];
        glyphs
    }

    #[inline(never)]
    fn find(&self, character: char) -> Option<&Glyph> {
        match self.latin.get(character as usize) {
            Some(entry) => entry.as_ref(),
            None => self.others.iter().find(|(other, _)| *other == character).map(|(_, glyph)| glyph),
        }
    }

    /// A character that the font lacks shows as an empty box.
    #[inline(always)]
    pub fn get(&self, character: char) -> &Glyph {
        match self.latin.get(character as usize) {
            Some(Some(glyph)) => glyph,
            _ => self.find(character).or_else(|| self.find('□')).unwrap_or(&Glyph::BLANK),
        }
    }
}

/// The size of a text, in characters.
pub(super) struct Extent {
    pub widest: usize,
    pub last: usize,
    pub lines: usize,
}

/// What [`lay_out`] finds.
pub(super) enum Piece<'a> {
    /// Printable ASCII, which most text is.
    Plain(&'a [u8]),
    Other(char),
}

/// Visits each piece with its column and line. Text is UTF-8, and a byte that is not is taken as Latin-1.
#[inline(always)]
pub(super) fn lay_out(mut text: &[u8], mut visit: impl FnMut(Piece, usize, usize)) -> Extent {
    let (mut column, mut line, mut widest) = (0, 0, 0);
    while let Some(&first) = text.first() {
        let mut bytes = 1;
        match first {
            b'\n' => (widest, column, line) = (widest.max(column), 0, line + 1),
            b'\r' => {}
            b'\t' => column = (column / TAB_COLUMNS + 1) * TAB_COLUMNS,
            b' '..=b'~' => {
                bytes = text.iter().position(|byte| !matches!(byte, b' '..=b'~')).unwrap_or(text.len());
                visit(Piece::Plain(&text[..bytes]), column, line);
                column += bytes;
            }
            _ => {
                let start = text[..text.len().min(char::MAX_LEN_UTF8)].utf8_chunks().next();
                let character = start.and_then(|chunk| chunk.valid().chars().next());
                bytes = character.map_or(1, char::len_utf8);
                visit(Piece::Other(character.unwrap_or(first.into())), column, line);
                column += 1;
            }
        }
        text = &text[bytes..];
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
