//! The 128 bytes that a film starts with.
//!
//! | At | Holds | At | Holds |
//! |---|---|---|---|
//! | 0 | the file's size | 12 | bits a pixel |
//! | 4 | the magic number | 14 | flags |
//! | 6 | frames, without the ring frame | 16 | the delay |
//! | 8, 10 | width, height | 80, 84 | where frames 1 and 2 start |

use super::{FlicError, MAX_PIXELS, MAX_SIDE, long_at, word_at};

const FLI: u16 = 0xaf11;
const FLC: u16 = 0xaf12;
const DTA: u16 = 0xaf44;
/// The ring frame is there, and the header was brought up to date.
const FINISHED: u16 = 3;
/// Animator's own default, of five ticks, for a file that gives none.
const DEFAULT_DELAY: u32 = 71;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depth {
    Indexed,
    Rgb555,
    Rgb565,
    Bgr888,
}

impl Depth {
    pub fn bits(self) -> usize {
        match self {
            Depth::Indexed => 8,
            Depth::Rgb555 => 15,
            Depth::Rgb565 => 16,
            Depth::Bgr888 => 24,
        }
    }

    pub fn bytes(self) -> usize {
        self.bits().div_ceil(8)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Header {
    /// Whether this is the older FLI.
    pub is_fli: bool,
    pub width: usize,
    pub height: usize,
    pub depth: Depth,
    /// As the file claims. It may hold more.
    pub frames: usize,
    /// Milliseconds from frame to frame, never 0.
    pub delay: u32,
}

impl Header {
    pub const SIZE: usize = 128;

    /// Whether a file that starts with `bytes` has a film's magic number.
    pub fn recognises(bytes: &[u8]) -> bool {
        bytes.len() >= 6 && matches!(word_at(bytes, 4), FLI | FLC | DTA)
    }

    /// For an FLC with a palette.
    pub fn new(width: usize, height: usize, delay: u32) -> Result<Header, FlicError> {
        if !(1..=MAX_SIDE).contains(&width) || !(1..=MAX_SIDE).contains(&height) || width * height > MAX_PIXELS {
            return Err(FlicError::Size(width, height));
        }
        let delay = if delay == 0 { DEFAULT_DELAY } else { delay };
        Ok(Header { is_fli: false, width, height, depth: Depth::Indexed, frames: 0, delay })
    }

    pub fn parse(bytes: &[u8]) -> Result<Header, FlicError> {
        if bytes.len() < Header::SIZE || !Header::recognises(bytes) {
            return Err(FlicError::NotFlic);
        }
        let magic = word_at(bytes, 4);
        let depth = match (word_at(bytes, 12), magic) {
            (0 | 8, _) => Depth::Indexed,
            (15, _) | (16, FLC) => Depth::Rgb555,
            (16, _) => Depth::Rgb565,
            (24, _) => Depth::Bgr888,
            (bits, _) => return Err(FlicError::Depth(bits)),
        };
        let delay = match magic {
            FLI => (u32::from(word_at(bytes, 16)) * 1000 + 35) / 70,
            _ => long_at(bytes, 16),
        };
        let sized = Header::new(word_at(bytes, 8).into(), word_at(bytes, 10).into(), delay)?;
        Ok(Header { is_fli: magic == FLI, depth, frames: word_at(bytes, 6).into(), ..sized })
    }

    /// As an FLC of `file_size` bytes whose second frame starts at `second_frame`.
    pub(super) fn to_bytes(self, file_size: u32, second_frame: u32) -> [u8; Header::SIZE] {
        let mut bytes = [0; Header::SIZE];
        for (at, long) in [(0, file_size), (16, self.delay), (80, Header::SIZE as u32), (84, second_frame)] {
            bytes[at..at + 4].copy_from_slice(&long.to_le_bytes());
        }
        let words = [FLC, self.frames as u16, self.width as u16, self.height as u16, 8, FINISHED];
        // Pixels are square.
        for (at, word) in (4..).step_by(2).zip(words).chain([(38, 1), (40, 1)]) {
            bytes[at..at + 2].copy_from_slice(&word.to_le_bytes());
        }
        bytes
    }
}
