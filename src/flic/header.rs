//! The 128 bytes that a film starts with.
//!
//! | At | Holds | At | Holds |
//! |---|---|---|---|
//! | 0 | the file's size | 12 | bits a pixel |
//! | 4 | the magic number | 14 | flags |
//! | 6 | frames, without the ring frame | 16 | the delay |
//! | 8, 10 | width, height | 80, 84 | where frames 1 and 2 start |

use super::{FlicError, MAX_DELAY, MAX_PIXELS, MAX_SIDE, long_at, word_at};
use std::fmt;
use std::str::FromStr;

const FLI: u16 = 0xaf11;
const FLC: u16 = 0xaf12;
const DTA: u16 = 0xaf44;
/// The ring frame is there, and the header was brought up to date.
const FINISHED: u16 = 3;
const TICKS_A_SECOND: u32 = 70;
/// Animator's own default, for a file that gives no delay.
const USUAL_TICKS: u32 = 5;

/// So many frames in so many seconds, in lowest terms. It is exact, so that sound cannot drift from the picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rate {
    pub frames: u32,
    pub seconds: u32,
}

impl Rate {
    /// Neither number may be 0.
    pub fn new(frames: u32, seconds: u32) -> Rate {
        let (mut common, mut rest) = (frames, seconds);
        while rest > 0 {
            (common, rest) = (rest, common % rest);
        }
        Rate { frames: frames / common, seconds: seconds / common }
    }

    pub fn of_delay(milliseconds: u32) -> Rate {
        Rate::new(1000, milliseconds.max(1))
    }

    /// No slower than a film may be.
    pub fn playable(self) -> Rate {
        if self.delay() > MAX_DELAY { Rate::of_delay(MAX_DELAY) } else { self }
    }

    /// How long a frame lasts, to the nearest millisecond.
    pub fn delay(self) -> u32 {
        (self.seconds_of(1000) + 0.5) as u32
    }

    pub fn seconds_of(self, frames: usize) -> f64 {
        frames as f64 * f64::from(self.seconds) / f64::from(self.frames)
    }

    pub fn per_second(self) -> f64 {
        f64::from(self.frames) / f64::from(self.seconds)
    }
}

/// Frames a second, as `15`, `12.5` or `30000/1001`.
impl FromStr for Rate {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Rate, &'static str> {
        let thousandths = || Some(((text.parse::<f64>().ok()? * 1000.0).round() as u32, 1000));
        let fraction = |(frames, seconds): (&str, &str)| frames.parse().ok().zip(seconds.parse().ok());
        let terms = text.split_once('/').map_or_else(thousandths, fraction).filter(|terms| terms.0.min(terms.1) > 0);
        let rate = terms.map(|(frames, seconds)| Rate::new(frames, seconds));
        rate.filter(|rate| (0.5..=1000.0).contains(&rate.per_second()))
            .ok_or("frames a second are from 0.5 to 1000, written as 15, 12.5 or 30000/1001")
    }
}

impl fmt::Display for Rate {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if 1000u32.is_multiple_of(self.seconds) {
            self.per_second().fmt(f)
        } else {
            write!(f, "{}/{}", self.frames, self.seconds)
        }
    }
}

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
    pub rate: Rate,
}

impl Header {
    pub const SIZE: usize = 128;

    /// Whether a file that starts with `bytes` has a film's magic number.
    pub fn recognises(bytes: &[u8]) -> bool {
        bytes.len() >= 6 && matches!(word_at(bytes, 4), FLI | FLC | DTA)
    }

    /// For an FLC with a palette.
    pub fn new(width: usize, height: usize, rate: Rate) -> Result<Header, FlicError> {
        if !(1..=MAX_SIDE).contains(&width) || !(1..=MAX_SIDE).contains(&height) || width * height > MAX_PIXELS {
            return Err(FlicError::Size(width, height));
        }
        Ok(Header { is_fli: false, width, height, depth: Depth::Indexed, frames: 0, rate })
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
        let rate = match if magic == FLI { word_at(bytes, 16).into() } else { long_at(bytes, 16) } {
            0 => Rate::new(TICKS_A_SECOND, USUAL_TICKS),
            ticks if magic == FLI => Rate::new(TICKS_A_SECOND, ticks),
            delay => Rate::of_delay(delay),
        };
        let sized = Header::new(word_at(bytes, 8).into(), word_at(bytes, 10).into(), rate)?;
        Ok(Header { is_fli: magic == FLI, depth, frames: word_at(bytes, 6).into(), ..sized })
    }

    /// As an FLC of `file_size` bytes whose second frame starts at `second_frame`.
    pub fn to_bytes(self, file_size: u32, second_frame: u32) -> [u8; Header::SIZE] {
        let mut bytes = [0; Header::SIZE];
        let delay = self.rate.delay().clamp(1, MAX_DELAY);
        for (at, long) in [(0, file_size), (16, delay), (80, Header::SIZE as u32), (84, second_frame)] {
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
