//! Recorded sound. Its blob is a WAV file in IMA ADPCM, which any audio editor opens, with a fixed layout:
//!
//! ```text
//! header (60 bytes), then blocks of 512 bytes a channel
//! block: for each channel its first sample (i16), step index (u8) and a zero; then 8 samples of each in turn, 4 bits each
//! ```
//!
//! Blocks stand alone, so playing can start anywhere and reads only what it plays.

use std::ops::RangeInclusive;

use crate::media::Blob;

const HEADER_BYTES: usize = 60;
const CHANNEL_BLOCK_BYTES: usize = 512;
pub const BLOCK_SAMPLES: usize = 1 + (CHANNEL_BLOCK_BYTES - 4) * 2;

/// IMA's table.
const STEPS: [i32; 89] = [
    7, 8, 9, 10, 11, 12, 13, 14, 16, 17, 19, 21, 23, 25, 28, 31, 34, 37, 41, 45, 50, 55, 60, 66, 73, 80, 88, 97, 107,
    118, 130, 143, 157, 173, 190, 209, 230, 253, 279, 307, 337, 371, 408, 449, 494, 544, 598, 658, 724, 796, 876, 963,
    1060, 1166, 1282, 1411, 1552, 1707, 1878, 2066, 2272, 2499, 2749, 3024, 3327, 3660, 4026, 4428, 4871, 5358, 5894,
    6484, 7132, 7845, 8630, 9493, 10442, 11487, 12635, 13899, 15289, 16818, 18500, 20350, 22385, 24623, 27086, 29794,
    32767,
];

#[derive(Clone, Copy)]
struct Predictor {
    sample: i32,
    index: usize,
}

impl Predictor {
    fn decode(&mut self, code: u8) -> i16 {
        let step = STEPS[self.index];
        let part = |bit: u8, shift: u8| if code & bit == 0 { 0 } else { step >> shift };
        let change = (step >> 3) + part(4, 0) + part(2, 1) + part(1, 2);
        self.sample = (self.sample + if code & 8 == 0 { change } else { -change }).clamp(-32768, 32767);
        let growth = [-1, -1, -1, -1, 2, 4, 6, 8][usize::from(code & 7)];
        self.index = self.index.saturating_add_signed(growth).min(STEPS.len() - 1);
        self.sample as i16
    }

    fn encode(&mut self, sample: i16) -> u8 {
        let change = i32::from(sample) - self.sample;
        let code = (change.abs() * 4 / STEPS[self.index]).min(7) as u8 | u8::from(change < 0) << 3;
        self.decode(code);
        code
    }
}

/// Where a channel's sample, counted from the one after the block's first, is: the byte, and the shift within it.
fn place(sample: usize, channel: usize, channels: usize) -> (usize, usize) {
    (4 * ((1 + sample / 8) * channels + channel) + sample % 8 / 2, sample % 2 * 4)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// Samples a second.
    pub rate: u32,
    /// 1 or 2.
    pub channels: usize,
    /// Samples in each channel.
    pub length: usize,
}

impl Shape {
    pub const RATES: RangeInclusive<u32> = 1000..=48_000;

    fn block_bytes(self) -> usize {
        CHANNEL_BLOCK_BYTES * self.channels
    }

    fn file_bytes(self) -> u64 {
        HEADER_BYTES as u64 + self.length.div_ceil(BLOCK_SAMPLES) as u64 * self.block_bytes() as u64
    }

    fn header(self) -> Vec<u8> {
        let (short, long) =
            (|number: usize| (number as u16).to_le_bytes(), |number: usize| (number as u32).to_le_bytes());
        let (size, rate, block) = (self.file_bytes() as usize, self.rate as usize, self.block_bytes());
        let format = [&short(0x11)[..], &short(self.channels), &long(rate), &long(rate * block / BLOCK_SAMPLES)];
        let coding = [short(block), short(4), short(2), short(BLOCK_SAMPLES)];
        let fact = [*b"fact", long(4), long(self.length), *b"data", long(size - HEADER_BYTES)];
        let front = [*b"RIFF", long(size - 8), *b"WAVE", *b"fmt ", long(20)];
        [front.concat(), format.concat(), coding.concat(), fact.concat()].concat()
    }

    /// `None` unless `front` starts a file of `size` bytes just as [`Encoder`] writes them.
    pub fn of_file(front: &[u8], size: usize) -> Option<Shape> {
        let long = |at: usize| Some(u32::from_le_bytes(*front.get(at..)?.first_chunk()?));
        let shape = Shape { rate: long(24)?, channels: usize::from(*front.get(22)?), length: long(48)? as usize };
        let is_sane = Shape::RATES.contains(&shape.rate) && (1..=2).contains(&shape.channels) && shape.length > 0;
        (is_sane && shape.file_bytes() == size as u64 && front.starts_with(&shape.header())).then_some(shape)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Recording {
    shape: Shape,
    blob: Blob,
}

impl Recording {
    /// Reads only the header.
    pub fn from_blob(blob: Blob) -> Option<Recording> {
        let mut header = [0; HEADER_BYTES];
        blob.read_at(0, &mut header).ok()?;
        Some(Recording { shape: Shape::of_file(&header, blob.size())?, blob })
    }

    pub fn blob(&self) -> &Blob {
        &self.blob
    }

    pub fn shape(&self) -> Shape {
        self.shape
    }

    pub fn seconds(&self) -> f64 {
        self.shape.length as f64 / f64::from(self.shape.rate)
    }

    /// Left and right. A block that cannot be read is silent.
    pub fn block(&self, number: usize) -> [[i16; 2]; BLOCK_SAMPLES] {
        let (channels, mut samples) = (self.shape.channels, [[0; 2]; BLOCK_SAMPLES]);
        let bytes = &mut [0; 2 * CHANNEL_BLOCK_BYTES][..self.shape.block_bytes()];
        if self.blob.read_at(HEADER_BYTES + number * bytes.len(), bytes).is_err() {
            return samples;
        }
        for channel in 0..channels {
            let first = i16::from_le_bytes([bytes[4 * channel], bytes[4 * channel + 1]]);
            let index = usize::from(bytes[4 * channel + 2]).min(STEPS.len() - 1);
            let mut predictor = Predictor { sample: first.into(), index };
            samples[0][channel..].fill(first);
            for (sample, pair) in samples[1..].iter_mut().enumerate() {
                let (byte, shift) = place(sample, channel, channels);
                pair[channel..].fill(predictor.decode(bytes[byte] >> shift & 15));
            }
        }
        samples
    }
}

/// Makes a recording from samples as they come.
pub struct Encoder {
    shape: Shape,
    bytes: Vec<u8>,
    waiting: Vec<[i16; 2]>,
}

impl Encoder {
    pub fn new(rate: u32, is_stereo: bool) -> Encoder {
        let shape = Shape { rate, channels: 1 + usize::from(is_stereo), length: 0 };
        Encoder { shape, bytes: vec![0; HEADER_BYTES], waiting: Vec::new() }
    }

    /// In mono only the left counts.
    pub fn push(&mut self, pair: [i16; 2]) {
        self.shape.length += 1;
        self.waiting.push(pair);
        if self.waiting.len() == BLOCK_SAMPLES {
            self.write_block();
        }
    }

    pub fn size(&self) -> usize {
        self.bytes.len()
    }

    fn write_block(&mut self) {
        self.waiting.resize(BLOCK_SAMPLES, [0; 2]);
        let (start, channels) = (self.bytes.len(), self.shape.channels);
        self.bytes.resize(start + self.shape.block_bytes(), 0);
        let bytes = &mut self.bytes[start..];
        for channel in 0..channels {
            let (first, rest) = (self.waiting[0][channel], self.waiting[1..].iter().map(|pair| pair[channel]));
            // The step to start with is the one that best follows the first few samples, which keeps attacks sharp.
            let error = |start: &Predictor| {
                let mut trial = *start;
                let miss = |sample: i16| {
                    trial.encode(sample);
                    i64::from(trial.sample - i32::from(sample)).pow(2)
                };
                rest.clone().take(12).map(miss).sum::<i64>()
            };
            let starts = (0..STEPS.len()).step_by(4).map(|index| Predictor { sample: first.into(), index });
            let mut predictor = starts.min_by_key(error).expect("there are steps");
            bytes[4 * channel..][..2].copy_from_slice(&first.to_le_bytes());
            bytes[4 * channel + 2] = predictor.index as u8;
            for (number, sample) in rest.enumerate() {
                let (byte, shift) = place(number, channel, channels);
                bytes[byte] |= predictor.encode(sample) << shift;
            }
        }
        self.waiting.clear();
    }

    /// `None` if there were no samples, or the rate is not among [`Shape::RATES`].
    pub fn finish(mut self) -> Option<Recording> {
        if !self.waiting.is_empty() {
            self.write_block();
        }
        self.bytes[..HEADER_BYTES].copy_from_slice(&self.shape.header());
        Recording::from_blob(Blob::new(self.bytes))
    }
}
