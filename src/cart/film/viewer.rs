//! Any frame of any reel, on demand. What is remembered between calls changes only how long they take.

use std::sync::Arc;

use super::{Block, Reel};
use crate::cart::error::{CartError, Result};
use crate::flic::{Fault, FlicError, Picture, frame_size};
use crate::limits::PLAYING_FILMS;

const PLACES: usize = PLAYING_FILMS + 2;

#[derive(Default)]
pub struct Viewer {
    /// The one used longest ago is first.
    places: Vec<Place>,
}

/// How far a block has been decoded.
struct Place {
    block: Arc<Block>,
    /// A block that could not be read is not tried again at every frame.
    bytes: Result<Arc<Vec<u8>>>,
    frames_done: usize,
    bytes_done: usize,
    picture: Arc<Picture>,
}

impl Viewer {
    /// The last, for a frame past the end.
    pub fn picture(&mut self, reel: &Reel, frame: usize) -> Result<Arc<Picture>> {
        let (first, block) = reel.block_at(frame);
        let wanted = (frame - first + 1).min(block.frames);
        let in_block = || self.places.iter().enumerate().filter(|(_, place)| Arc::ptr_eq(&place.block, block));
        let nearest = in_block().filter(|(_, place)| place.frames_done <= wanted).max_by_key(|at| at.1.frames_done);
        let place = match nearest {
            Some((index, _)) => self.places.remove(index),
            None => Place {
                block: block.clone(),
                bytes: in_block().next().map_or_else(|| block.read().map(Arc::new), |(_, place)| place.bytes.clone()),
                frames_done: 0,
                bytes_done: 0,
                picture: Arc::new(Picture::indexed(reel.width, reel.height)),
            },
        };
        self.places.drain(..self.places.len().saturating_sub(PLACES - 1));
        let place = self.places.push_mut(place);
        let bytes = place.bytes.clone()?;
        while place.frames_done < wanted {
            let rest = &bytes[place.bytes_done..];
            let frame = frame_size(rest).and_then(|size| rest.get(..size)).ok_or(Fault::CutShort);
            let size = frame.and_then(|frame| Arc::make_mut(&mut place.picture).apply(frame).map(|()| frame.len()));
            place.bytes_done += size.map_err(|fault| {
                // Whatever was half drawn must not be seen, or a picture would depend on what was asked for before.
                let failed = CartError::new(FlicError::Frame { frame: first + place.frames_done + 1, fault });
                (place.frames_done, place.bytes_done) = (0, 0);
                place.picture = Arc::new(Picture::indexed(reel.width, reel.height));
                failed
            })?;
            place.frames_done += 1;
        }
        Ok(place.picture.clone())
    }
}

impl std::fmt::Debug for Viewer {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("Viewer")
    }
}
