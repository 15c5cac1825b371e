//! Reading a film from start to end, with one frame in memory at a time.

use super::{CHUNK_HEAD, Fault, FlicError, Header, Picture, chunk, chunk_head};
use std::io::Read;

/// A file may lack its last byte or two, which are padding or belong to a miscounted chunk.
const FORGIVEN_BYTES: usize = 2;

pub struct Reader<R> {
    source: R,
    header: Header,
    picture: Picture,
    /// How many frames have been shown.
    shown: usize,
    frame: Vec<u8>,
    /// The frame after, if it had to be read to tell whether this one is the ring frame.
    ahead: Option<Vec<u8>>,
}

impl<R: Read> Reader<R> {
    pub fn new(mut source: R) -> Result<Reader<R>, FlicError> {
        let mut bytes = Vec::new();
        source.by_ref().take(Header::SIZE as u64).read_to_end(&mut bytes)?;
        let header = Header::parse(&bytes)?;
        Ok(Reader { source, header, picture: Picture::new(&header), shown: 0, frame: bytes, ahead: None })
    }

    pub fn header(&self) -> &Header {
        &self.header
    }

    /// `None` after the last, which is never the ring frame.
    pub fn next_picture(&mut self) -> Result<Option<&Picture>, FlicError> {
        let mut frame = std::mem::take(&mut self.frame);
        match self.ahead.take() {
            Some(ahead) => frame = ahead,
            None if self.read_frame(&mut frame)? => {}
            None if self.shown == 0 => return Err(FlicError::Empty),
            None if self.shown < self.header.frames => return Err(self.fault(Fault::CutShort)),
            None => return Ok(None),
        }
        // Past the number that the header gives, every frame counts but the last.
        if self.shown >= self.header.frames {
            let mut ahead = Vec::new();
            if self.read_frame(&mut ahead)? {
                self.ahead = Some(ahead);
            } else if self.shown > 0 {
                return Ok(None);
            }
        }
        self.picture.apply(&frame).map_err(|fault| self.fault(fault))?;
        (self.frame, self.shown) = (frame, self.shown + 1);
        Ok(Some(&self.picture))
    }

    /// Passes over other chunks, such as a prefix. False at the end, or where junk follows the promised frames.
    fn read_frame(&mut self, frame: &mut Vec<u8>) -> Result<bool, FlicError> {
        loop {
            frame.clear();
            self.source.by_ref().take(CHUNK_HEAD as u64).read_to_end(frame)?;
            let Some((size, kind)) = chunk_head(frame) else { return Ok(false) };
            // The buffer grows with what is really there, whatever size is claimed.
            self.source.by_ref().take(size.saturating_sub(CHUNK_HEAD) as u64).read_to_end(frame)?;
            let fault = match size {
                ..CHUNK_HEAD => Fault::ChunkSize,
                _ if frame.len() + FORGIVEN_BYTES < size => Fault::CutShort,
                _ if kind == chunk::FRAME => return Ok(true),
                _ => continue,
            };
            return if self.shown < self.header.frames { Err(self.fault(fault)) } else { Ok(false) };
        }
    }

    fn fault(&self, fault: Fault) -> FlicError {
        FlicError::Frame { frame: self.shown + 1, fault }
    }
}
