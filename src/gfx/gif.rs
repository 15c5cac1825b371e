//! Writing indexed frames as an animated GIF, exactly and as they come. Each holds only what has changed.

use std::io::{self, Write};

use gif::{DisposalMethod, Encoder, Repeat};

use super::{Image, Palette, Rgb};

pub struct GifWriter<W: Write> {
    encoder: Encoder<W>,
    scale: usize,
    /// Frames with this palette need none of their own.
    global: Palette,
    /// What a viewer has on its screen, before scaling. Empty at first.
    shown: Vec<Rgb>,
}

impl<W: Write> GifWriter<W> {
    /// Every frame is to be the size of `first`, and is enlarged `scale` times. This does not add `first`.
    pub fn new(out: W, first: &Image, palette: &Palette, scale: usize) -> io::Result<GifWriter<W>> {
        let side = |side: usize| u16::try_from(side * scale).map_err(|_| io::Error::other("it is too large for a GIF"));
        let encoder = Encoder::new(out, side(first.width)?, side(first.height)?, palette.0.as_flattened());
        let mut encoder = encoder.map_err(io::Error::other)?;
        encoder.set_repeat(Repeat::Infinite).map_err(io::Error::other)?;
        Ok(GifWriter { encoder, scale, global: palette.clone(), shown: Vec::new() })
    }

    /// Viewers slow down a frame that lasts less than 2 `hundredths` of a second.
    pub fn push(&mut self, image: &Image, palette: &Palette, hundredths: u16) -> io::Result<()> {
        let colours: Vec<Rgb> = image.pixels.iter().map(|&index| palette[index]).collect();
        let is_new = |at: usize| self.shown.get(at) != Some(&colours[at]);
        let (mut left, mut top, mut right, mut bottom) = (usize::MAX, usize::MAX, 0, 0);
        let (mut is_used, mut changed) = ([false; 256], 0);
        for at in (0..colours.len()).filter(|&at| is_new(at)) {
            let (x, y) = (at % image.width, at / image.width);
            (left, top, right, bottom) = (left.min(x), top.min(y), right.max(x), y);
            is_used[usize::from(image.pixels[at])] = true;
            changed += 1;
        }
        // A frame with no change still takes its time, as one pixel.
        let (left, top) = (left.min(right), top.min(bottom));
        let (width, height) = (right + 1 - left, bottom + 1 - top);
        // Where most pixels are new, holes in them would only spoil their runs.
        let transparent =
            (0..=255).find(|&index| !is_used[usize::from(index)]).filter(|_| 4 * changed < width * height);
        let pixel = |at: usize| transparent.filter(|_| !is_new(at)).unwrap_or(image.pixels[at]);
        let places = (top..=bottom).flat_map(|y| (left..=right).map(move |x| y * image.width + x));
        let part = Image { width, height, pixels: places.map(pixel).collect() }.enlarged(self.scale);
        let frame = gif::Frame {
            delay: hundredths,
            dispose: DisposalMethod::Keep,
            transparent,
            left: (left * self.scale) as u16,
            top: (top * self.scale) as u16,
            width: part.width as u16,
            height: part.height as u16,
            palette: (*palette != self.global).then(|| palette.0.as_flattened().to_vec()),
            buffer: part.pixels.into(),
            ..gif::Frame::default()
        };
        self.shown = colours;
        self.encoder.write_frame(&frame).map_err(io::Error::other)
    }

    pub fn finish(self) -> io::Result<W> {
        let mut out = self.encoder.into_inner().map_err(io::Error::other)?;
        out.flush().map(|()| out)
    }
}
