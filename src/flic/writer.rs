//! Writing indexed frames as an FLC, exactly and as they come. Only the first and the latest stay in memory.

use super::packets::write_frame;
use super::{FlicError, Header, MAX_DELAY, MAX_FRAMES};
use crate::gfx::{Image, Palette};
use std::io::{self, Seek, Write};

pub struct Writer<W> {
    out: W,
    header: Header,
    first: Option<(Image, Palette)>,
    latest: Option<(Image, Palette)>,
    size: u32,
    second_frame: u32,
    frame: Vec<u8>,
}

impl<W: Write + Seek> Writer<W> {
    /// `out` must be empty. `delay` is the milliseconds that a frame lasts.
    pub fn new(mut out: W, width: usize, height: usize, delay: u32) -> Result<Writer<W>, FlicError> {
        let header = Header::new(width, height, delay.clamp(1, MAX_DELAY))?;
        out.write_all(&[0; Header::SIZE])?;
        let size = Header::SIZE as u32;
        Ok(Writer { out, header, first: None, latest: None, size, second_frame: 0, frame: Vec::new() })
    }

    /// After [`FlicError::TooLong`] the film can still be finished.
    pub fn push(&mut self, image: &Image, palette: &Palette) -> Result<(), FlicError> {
        self.add(image, palette, false)
    }

    /// Adds a frame that needs none before it, so that a player can start there.
    pub fn push_key(&mut self, image: &Image, palette: &Palette) -> Result<(), FlicError> {
        self.add(image, palette, true)
    }

    pub fn frames(&self) -> usize {
        self.header.frames
    }

    /// Adds the ring frame and fills in the header.
    pub fn finish(mut self) -> Result<W, FlicError> {
        let (image, palette) = self.first.take().ok_or(FlicError::Empty)?;
        self.write(&image, &palette, false)?;
        self.out.rewind()?;
        self.out.write_all(&self.header.to_bytes(self.size, self.second_frame))?;
        self.out.flush()?;
        Ok(self.out)
    }

    fn add(&mut self, image: &Image, palette: &Palette, key: bool) -> Result<(), FlicError> {
        assert_eq!((image.width, image.height), (self.header.width, self.header.height), "a frame of another size");
        if self.header.frames == MAX_FRAMES {
            return Err(FlicError::TooLong);
        }
        self.write(image, palette, key)?;
        self.header.frames += 1;
        self.latest = Some((image.clone(), palette.clone()));
        if self.first.is_none() {
            (self.first, self.second_frame) = (self.latest.clone(), self.size);
        }
        Ok(())
    }

    fn write(&mut self, image: &Image, palette: &Palette, key: bool) -> io::Result<()> {
        let before = self.latest.as_ref().filter(|_| !key).map(|(image, palette)| (image, palette));
        self.frame.clear();
        write_frame(&mut self.frame, before, image, palette);
        self.size = self.size.checked_add(self.frame.len() as u32).ok_or(io::ErrorKind::FileTooLarge)?;
        self.out.write_all(&self.frame)
    }
}
