//! Drawing text. It obeys the camera, the clip and the colour map, but not the fill pattern.

use super::font::{Glyph, Piece, TALLEST, WINDOW, lay_out};
use super::geometry::{length, overlap};
use super::{Canvas, Font};
use std::ops::Range;

impl Canvas {
    /// Draws text with its top left corner at `x`, `y`, and gives the `x` at which its last line ends.
    pub fn text(&mut self, font: Font, text: impl AsRef<[u8]>, x: i32, y: i32, colour: u8) -> i32 {
        self.scaled_text(font, text.as_ref(), x, y, colour, 1)
    }

    /// Like [`Canvas::text`], with each pixel of the font `scale` pixels a side.
    pub fn scaled_text(&mut self, font: Font, text: impl AsRef<[u8]>, x: i32, y: i32, colour: u8, scale: i32) -> i32 {
        self.text_block(font, text.as_ref(), x, y, colour, scale).0
    }

    /// Like [`Canvas::scaled_text`], but also gives the `y` just below the last line.
    pub fn text_block(&mut self, font: Font, text: &[u8], x: i32, y: i32, colour: u8, scale: i32) -> (i32, i32) {
        let scale = i64::from(Font::usable_scale(scale));
        let (width, height) = (i64::from(font.width()) * scale, i64::from(font.height()) * scale);
        let (left, top) = self.place(x, y);
        let extent = lay_out(text, |piece, column, line| {
            let corner = (left + column as i64 * width, top + line as i64 * height);
            match (piece, font) {
                (Piece::Plain(text), Font::Wide) => self.characters::<2>(Font::Wide, text, corner, colour, scale),
                (Piece::Plain(text), Font::Narrow) => self.characters::<3>(Font::Narrow, text, corner, colour, scale),
                (Piece::Other(character), _) => self.characters::<1>(font, &[character], corner, colour, scale),
            }
        });
        let end =
            |start: i32, count: usize, side: i64| (i64::from(start) + count as i64 * side).min(i32::MAX.into()) as i32;
        (end(x, extent.last, width), end(y, extent.lines, height))
    }

    /// Draws characters side by side, `N` at a time.
    #[inline(always)]
    fn characters<const N: usize>(
        &mut self,
        font: Font,
        text: &[impl Copy + Into<char>],
        (left, top): (i64, i64),
        colour: u8,
        scale: i64,
    ) {
        let (width, height, glyphs) = (i64::from(font.width()), i64::from(font.height()), font.glyphs());
        let (columns, rows) = (self.clip().columns(), overlap(top..top + height * scale, self.clip().rows()));
        let hidden = if left < columns.start { (columns.start - left) / (width * scale) } else { 0 };
        let (mut x, mut rest) = (left + hidden * width * scale, text.get(hidden as usize..).unwrap_or_default());
        while x < columns.end && !rest.is_empty() && !rows.is_empty() {
            let mut group = [&Glyph::BLANK; N];
            for (glyph, &character) in group.iter_mut().zip(rest) {
                *glyph = glyphs.get(character.into());
                self.work.steps += if character.into() == ' ' { 0 } else { height as u64 };
            }
            if scale > 1 || !self.window(group, width as usize, (x, top), rows.clone(), colour) {
                (0..N).for_each(|n| self.glyph_by_runs(group[n], x + n as i64 * width * scale, top, colour, scale));
            }
            (x, rest) = (x + N as i64 * width * scale, rest.get(N..).unwrap_or_default());
        }
    }

    /// Draws glyphs that are `width` apart and fit in one window, on those of its `rows` that are inside the clip. Says whether it could.
    #[inline(always)]
    fn window<const N: usize>(
        &mut self,
        glyphs: [&Glyph; N],
        width: usize,
        (x, y): (i64, i64),
        rows: Range<i64>,
        colour: u8,
    ) -> bool {
        /// A window into the middle of this masks the pixels before some column, or those from it on.
        const EDGES: [u8; 3 * WINDOW] = {
            let mut edges = [0; 3 * WINDOW];
            edges.split_at_mut(WINDOW).1.split_at_mut(WINDOW).0.copy_from_slice(&[0xff; WINDOW]);
            edges
        };
        let (stride, ink, clip) = (self.image.width, self.colours.get(colour), self.clip().columns());
        // A window may run over the side of the image into another row, which is harmless, but not off its ends.
        let (first, count) = (rows.start * stride as i64 + x, length(&rows));
        let span = usize::try_from(first).ok().map(|first| first..first + (count - 1) * stride + WINDOW);
        let Some(pixels) = span.and_then(|span| self.image.pixels.get_mut(span)) else { return false };
        let edge = |column: i64| (column - x).clamp(0, WINDOW as i64) as usize;
        let (from, until) =
            (&EDGES[WINDOW - edge(clip.start)..][..WINDOW], &EDGES[2 * WINDOW - edge(clip.end)..][..WINDOW]);
        let mut inside = [0; WINDOW];
        (0..WINDOW).for_each(|n| inside[n] = from[n] & until[n]);
        let skipped = (rows.start - y) as usize;
        for (index, row) in (skipped..(skipped + count).min(TALLEST)).enumerate() {
            let Some(under) = pixels[index * stride..].first_chunk_mut::<WINDOW>() else { break };
            let mut mask = [0; WINDOW];
            for (place, glyph) in glyphs.iter().enumerate() {
                let row = glyph.row(row, place * width);
                (0..WINDOW).for_each(|n| mask[n] |= row[n]);
            }
            let mut mixed = *under;
            (0..WINDOW).for_each(|n| mixed[n] ^= (mixed[n] ^ ink) & mask[n] & inside[n]);
            *under = mixed;
        }
        true
    }

    #[inline(never)]
    fn glyph_by_runs(&mut self, glyph: &Glyph, x: i64, y: i64, colour: u8, scale: i64) {
        let clip = self.clip().rows();
        let mut brush = self.solid_brush(colour);
        for row in 0..TALLEST as i64 {
            let rows = overlap(y + row * scale..y + (row + 1) * scale, clip.clone());
            // No glyph is wider than a word.
            let mut mask = u128::from_le_bytes(*glyph.row(row as usize, 0)) as u64;
            while mask != 0 {
                let start = mask.trailing_zeros();
                let end = start + (mask >> start).trailing_ones();
                brush.block(x + i64::from(start / 8) * scale..x + i64::from(end / 8) * scale, rows.clone());
                mask &= u64::MAX.unbounded_shl(end);
            }
        }
    }
}
