//! Autodesk Animator's FLI and FLC films: reading them, writing them, and fitting true colour into their palettes.
//!
//! A file is a [`Header`] and then frames. A frame is a list of chunks that change the palette or the pixels, and a
//! last *ring* frame leads back to the first. Every number is little-endian.

mod decode;
#[cfg(not(target_family = "wasm"))]
mod encode;
mod header;
mod packets;
mod quantise;
mod reader;
#[cfg(not(target_family = "wasm"))]
mod trellis;
mod writer;

pub use decode::Picture;
#[cfg(not(target_family = "wasm"))]
pub use encode::{Encoded, Encoder, Settings};
pub use header::{Depth, Header, Rate};
pub use packets::Speller;
pub use quantise::{Histogram, Matcher};
pub use reader::Reader;
pub use writer::Writer;

/// A pixel that is less than half opaque is transparent.
pub type Rgba = [u8; 4];

/// No side is longer, and no picture larger, so that a few bytes of header cannot ask for much memory.
pub const MAX_SIDE: usize = 4096;
pub const MAX_PIXELS: usize = 2048 * 2048;
/// The header counts frames in 16 bits.
pub const MAX_FRAMES: usize = u16::MAX as usize;
/// Other programs do not recognise a file whose frames last more milliseconds than this.
pub const MAX_DELAY: u32 = 2000;

/// Every chunk, frames included, starts with its size in four bytes and its type in two.
const CHUNK_HEAD: usize = 6;
const FRAME_HEAD: usize = 16;

mod chunk {
    pub const FRAME: u16 = 0xf1fa;
    pub const COLOUR_256: u16 = 4;
    pub const SS2: u16 = 7;
    pub const COLOUR_64: u16 = 11;
    pub const LC: u16 = 12;
    pub const BLACK: u16 = 13;
    pub const BRUN: u16 = 15;
    pub const COPY: u16 = 16;
    pub const DTA_BRUN: u16 = 25;
    pub const DTA_COPY: u16 = 26;
    pub const DTA_LC: u16 = 27;
}

#[derive(Debug, thiserror::Error)]
pub enum FlicError {
    #[error("it is not an FLI or FLC film")]
    NotFlic,
    #[error("its pixels are {0} bits deep, and a film's are 8, 15, 16 or 24")]
    Depth(u16),
    #[error("its picture is {0}x{1}, and a film's is from 1 to {MAX_SIDE} a side and {MAX_PIXELS} pixels in all")]
    Size(usize, usize),
    #[error("it has no frames")]
    Empty,
    #[error("it has more than {MAX_FRAMES} frames")]
    TooLong,
    /// `frame` counts from 1.
    #[error("frame {frame} {fault}")]
    Frame { frame: usize, fault: Fault },
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

/// What is wrong with one frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    #[error("is cut short")]
    CutShort,
    #[error("is damaged: a chunk has an impossible size")]
    ChunkSize,
    #[error("is damaged: it is wiped twice")]
    WipedTwice,
}

fn word_at(bytes: &[u8], at: usize) -> u16 {
    u16::from_le_bytes([bytes[at], bytes[at + 1]])
}

fn long_at(bytes: &[u8], at: usize) -> u32 {
    u32::from_le_bytes([bytes[at], bytes[at + 1], bytes[at + 2], bytes[at + 3]])
}

/// The size of the frame that `bytes` start with, if that is what they start with.
pub fn frame_size(bytes: &[u8]) -> Option<usize> {
    chunk_head(bytes).filter(|&(size, kind)| kind == chunk::FRAME && size >= FRAME_HEAD).map(|(size, _)| size)
}

/// The size and type at the start of `bytes`.
fn chunk_head(bytes: &[u8]) -> Option<(usize, u16)> {
    (bytes.len() >= CHUNK_HEAD).then(|| (long_at(bytes, 0) as usize, word_at(bytes, 4)))
}
