//! Writing PNG files, a byte to a sample.

use std::io::Write;

use png::{ColorType, DeflateCompression, EncodingError, Filter};

use super::Rgb;

/// What a pixel's bytes stand for.
#[derive(Clone, Copy)]
pub enum PngColours<'a> {
    /// Entry 0 is transparent if it `has_clear`.
    Indexed {
        palette: &'a [Rgb],
        has_clear: bool,
    },
    Rgb,
    Rgba,
}

impl PngColours<'_> {
    pub fn encode(self, size: (usize, usize), pixels: &[u8]) -> Result<Vec<u8>, EncodingError> {
        let mut bytes = Vec::new();
        let mut writer = self.begin(&mut bytes, size)?;
        writer.write_image_data(pixels)?;
        writer.finish().map(|()| bytes)
    }

    /// For a picture whose rows come a few at a time, or that has chunks after them.
    pub fn begin<W: Write>(self, out: W, (width, height): (usize, usize)) -> Result<png::Writer<W>, EncodingError> {
        let mut encoder = png::Encoder::new(out, width as u32, height as u32);
        match self {
            PngColours::Indexed { palette, has_clear } => {
                encoder.set_color(ColorType::Indexed);
                encoder.set_palette(palette.as_flattened());
                // Differences between indices mean nothing. Without them a third of the time packs about as well.
                encoder.set_filter(Filter::NoFilter);
                encoder.set_deflate_compression(DeflateCompression::Level(3));
                if has_clear {
                    encoder.set_trns(&[0][..]);
                }
            }
            PngColours::Rgb => encoder.set_color(ColorType::Rgb),
            PngColours::Rgba => encoder.set_color(ColorType::Rgba),
        }
        encoder.write_header()
    }
}
