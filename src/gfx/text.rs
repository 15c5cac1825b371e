//! Drawing text. It obeys the camera, the clip and the colour map, but not the fill pattern.

use super::font::lay_out;
use super::geometry::overlap;
use super::{Canvas, Font};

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
        let ((left, top), glyphs) = (self.place(x, y), font.glyphs());
        let (columns, rows) = (self.clip().columns(), self.clip().rows());
        let extent = lay_out(text, |character, column, line| {
            let (x, y) = (left + column as i64 * width, top + line as i64 * height);
            if x >= columns.end || x + width <= columns.start || y >= rows.end || y + height <= rows.start {
                return;
            }
            let glyph = &glyphs.get(character)[..font.height() as usize];
            self.work.steps += glyph.len() as u64;
            if scale == 1 && x >= columns.start && x + 8 <= columns.end && y >= rows.start && y + height <= rows.end {
                self.whole_glyph(glyph, x as usize, y as usize, colour);
            } else {
                self.glyph_by_runs(glyph, x, y, colour, scale);
            }
        });
        let end =
            |start: i32, count: usize, side: i64| (i64::from(start) + count as i64 * side).min(i32::MAX.into()) as i32;
        (end(x, extent.last, width), end(y, extent.lines, height))
    }

    /// Draws each row as one word.
    #[inline]
    fn whole_glyph(&mut self, glyph: &[u64], x: usize, y: usize, colour: u8) {
        let (stride, ink) = (self.image.width, u64::from_le_bytes([self.colours.get(colour); 8]));
        let pixels = &mut self.image.pixels[y * stride + x..];
        for (row, mask) in glyph.iter().enumerate() {
            if let Some(under) = pixels[row * stride..].first_chunk_mut() {
                *under = (u64::from_le_bytes(*under) & !mask | ink & mask).to_le_bytes();
            }
        }
    }

    fn glyph_by_runs(&mut self, glyph: &[u64], x: i64, y: i64, colour: u8, scale: i64) {
        let clip = self.clip().rows();
        let mut brush = self.solid_brush(colour);
        for (row, &(mut mask)) in (0..).zip(glyph) {
            let rows = overlap(y + row * scale..y + (row + 1) * scale, clip.clone());
            while mask != 0 {
                let start = mask.trailing_zeros();
                let end = start + (mask >> start).trailing_ones();
                brush.block(x + i64::from(start / 8) * scale..x + i64::from(end / 8) * scale, rows.clone());
                mask &= u64::MAX.unbounded_shl(end);
            }
        }
    }
}
