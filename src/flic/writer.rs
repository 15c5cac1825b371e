//! Writing indexed frames as an FLC, exactly and as they come. Only the first and the latest stay in memory.

use super::{FlicError, Header, MAX_FRAMES, Rate, Speller};
use crate::gfx::{Image, Palette};
use std::io::{self, Seek, Write};

pub struct Writer<W> {
    out: W,
    header: Header,
    speller: Speller,
    /// With where it ends in the file.
    first: Option<(Image, Palette, u32)>,
    size: u32,
}

impl<W: Write + Seek> Writer<W> {
    /// `out` must be empty. `delay` is the milliseconds that a frame lasts.
    pub fn new(mut out: W, width: usize, height: usize, delay: u32) -> Result<Writer<W>, FlicError> {
        let header = Header::new(width, height, Rate::of_delay(delay))?;
        out.write_all(&[0; Header::SIZE])?;
        Ok(Writer { out, header, speller: Speller::default(), first: None, size: Header::SIZE as u32 })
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
        let ((image, palette, second_frame), latest) = self.first.zip(self.speller.latest()).ok_or(FlicError::Empty)?;
        let size = append(&mut self.out, self.size, &Speller::ring(latest, (&image, &palette)))?;
        self.out.rewind()?;
        self.out.write_all(&self.header.to_bytes(size, second_frame))?;
        self.out.flush()?;
        Ok(self.out)
    }

    fn add(&mut self, image: &Image, palette: &Palette, is_key: bool) -> Result<(), FlicError> {
        assert_eq!((image.width, image.height), (self.header.width, self.header.height), "a frame of another size");
        if self.header.frames == MAX_FRAMES {
            return Err(FlicError::TooLong);
        }
        if is_key {
            self.speller.restart();
        }
        self.size = append(&mut self.out, self.size, self.speller.spell(image, palette))?;
        self.header.frames += 1;
        self.first.get_or_insert_with(|| (image.clone(), palette.clone(), self.size));
        Ok(())
    }
}

/// Gives the file's new size.
fn append(out: &mut impl Write, size: u32, frame: &[u8]) -> io::Result<u32> {
    let size = size.checked_add(frame.len() as u32).ok_or(io::ErrorKind::FileTooLarge)?;
    out.write_all(frame).map(|()| size)
}
