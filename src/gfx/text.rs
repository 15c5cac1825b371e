//! Drawing text. It obeys the camera, the clip and the colour map, but not the fill pattern.

use super::font::lay_out;
use super::geometry::overlap;
use super::{Canvas, Font};

/// A character this large already covers the screen.
const LARGEST_SCALE: i32 = 256;

impl Canvas {
    /// Draws text with its top left corner at `x`, `y`, and gives the `x` at which its last line ends.
    pub fn text(&mut self, font: Font, text: impl AsRef<[u8]>, x: i32, y: i32, colour: u8) -> i32 {
        self.scaled_text(font, text.as_ref(), x, y, colour, 1)
    }

    /// Like [`Canvas::text`], with each pixel of the font `scale` pixels a side.
    pub fn scaled_text(&mut self, font: Font, text: impl AsRef<[u8]>, x: i32, y: i32, colour: u8, scale: i32) -> i32 {
        let scale = i64::from(scale.clamp(1, LARGEST_SCALE));
        let (width, height) = (i64::from(font.width()) * scale, i64::from(font.height()) * scale);
        let ((left, top), colour, glyphs) = (self.place(x, y), self.colours.get(colour), font.glyphs());
        let (columns, rows) = (self.clip().columns(), self.clip().rows());
        let extent = lay_out(text.as_ref(), |character, column, line| {
            let (x, y) = (left + column as i64 * width, top + line as i64 * height);
            if x >= columns.end || x + width <= columns.start || y >= rows.end || y + height <= rows.start {
                return;
            }
            let glyph = &glyphs.get(character)[..font.height() as usize];
            self.work.steps += glyph.len() as u64;
            if scale == 1 && x >= columns.start && x + 8 <= columns.end && y >= rows.start && y + height <= rows.end {
                self.whole_glyph(glyph, x as usize, y as usize, colour);
            } else {
                self.glyph_by_pixels(glyph, x, y, colour, scale);
            }
        });
        (i64::from(x) + extent.last as i64 * width).min(i32::MAX.into()) as i32
    }

    /// Draws each row as one word.
    #[inline]
    fn whole_glyph(&mut self, glyph: &[u64], x: usize, y: usize, colour: u8) {
        let (stride, ink) = (self.image.width, u64::from_le_bytes([colour; 8]));
        let pixels = &mut self.image.pixels[y * stride + x..];
        for (row, mask) in glyph.iter().enumerate() {
            if let Some(under) = pixels[row * stride..].first_chunk_mut() {
                *under = (u64::from_le_bytes(*under) & !mask | ink & mask).to_le_bytes();
            }
        }
    }

    fn glyph_by_pixels(&mut self, glyph: &[u64], x: i64, y: i64, colour: u8, scale: i64) {
        for (row, mask) in (0..).zip(glyph) {
            let rows = overlap(y + row * scale..y + (row + 1) * scale, self.clip().rows());
            for column in (0..8).filter(|column| mask >> (8 * column) & 1 != 0) {
                let columns = overlap(x + column * scale..x + (column + 1) * scale, self.clip().columns());
                if !columns.is_empty() && !rows.is_empty() {
                    self.solid_block(columns, rows.clone(), colour);
                }
            }
        }
    }
}
