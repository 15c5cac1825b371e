//! The samples on their way from the console to a sound device, whose clock is never quite the console's.
//!
//! The queue is kept just long enough by playing it slightly fast or slow. It goes by the shortest that it has lately
//! been, so it suits itself to a device that takes large gulps and to frames that come unevenly.

use std::collections::VecDeque;
use std::f64::consts::PI;

use crate::sound::{SAMPLE_RATE, Samples};

/// How many samples should still be waiting when a frame arrives at the worst moment.
const MARGIN: usize = 760;
/// The speed is set once in this many frames.
const FRAMES_WATCHED: usize = 30;
const CORRECTION_PER_SAMPLE: f64 = 0.001 / 200.0;
const MOST_CORRECTION: f64 = 0.005;
/// A surplus beyond this, left by a stall, would take too long to play off, so it is cut out.
const MOST_SURPLUS: usize = 1200;
/// For a device that has stopped taking anything.
const LONGEST: usize = SAMPLE_RATE / 2;

const TAPS: usize = 16;
const PHASES: usize = 512;
/// The share of a change of volume, or of a gap, that is closed with each sample.
const EASING: f32 = 0.005;

pub struct SoundQueue {
    waiting: VecDeque<[f32; 2]>,
    /// The console's samples for each of the device's, by their stated rates.
    ratio: f64,
    corrects_drift: bool,
    correction: f64,
    /// How far the output has got between two samples.
    between: f64,
    kernel: Vec<[f32; TAPS]>,
    shortest: usize,
    frames_watched: usize,
    is_dry: bool,
    gaps: usize,
    volume: f32,
    gain: f32,
    last: [f32; 2],
    /// Added to the output and dying away, so that a break in the samples is no click.
    offset: [f32; 2],
    was_cut: bool,
}

impl SoundQueue {
    /// Without drift correction, a device at the console's rate gets the very samples that were pushed.
    pub fn new(device_rate: u32, corrects_drift: bool) -> SoundQueue {
        let ratio = SAMPLE_RATE as f64 / f64::from(device_rate);
        SoundQueue {
            waiting: VecDeque::with_capacity(LONGEST),
            ratio,
            corrects_drift,
            correction: 0.0,
            between: 0.0,
            kernel: (0..PHASES).map(|phase| sinc(phase as f64 / PHASES as f64, 0.92 / ratio.max(1.0))).collect(),
            shortest: usize::MAX,
            frames_watched: 0,
            is_dry: true,
            gaps: 0,
            volume: 1.0,
            gain: 1.0,
            last: [0.0; 2],
            offset: [0.0; 2],
            was_cut: false,
        }
    }

    /// How many times the device has found nothing to play.
    pub fn gaps(&self) -> usize {
        self.gaps
    }

    pub fn push(&mut self, samples: &Samples, volume: f32) {
        if std::mem::take(&mut self.is_dry) {
            // Silence in front gives the next frame time to arrive, and a little more allows for uneven ones.
            self.waiting.resize(MARGIN + MARGIN / 2, [0.0; 2]);
            (self.shortest, self.frames_watched, self.gain) = (usize::MAX, 0, volume);
        }
        self.volume = volume;
        self.shortest = self.shortest.min(self.waiting.len());
        self.frames_watched += 1;
        if self.frames_watched == FRAMES_WATCHED {
            self.regulate();
        }
        if self.waiting.len() > LONGEST {
            self.cut(self.waiting.len() - MARGIN);
        }
        self.waiting.extend(samples.iter().map(|pair| pair.map(|sample| f32::from(sample) / 32768.0)));
    }

    fn regulate(&mut self) {
        let mut surplus = self.shortest as f64 - MARGIN as f64;
        if self.corrects_drift {
            if surplus > MOST_SURPLUS as f64 {
                self.cut(surplus as usize);
                surplus = 0.0;
            }
            self.correction = (surplus * CORRECTION_PER_SAMPLE).clamp(-MOST_CORRECTION, MOST_CORRECTION);
        }
        (self.shortest, self.frames_watched) = (usize::MAX, 0);
    }

    fn cut(&mut self, count: usize) {
        self.waiting.drain(..count.min(self.waiting.len()));
        (self.was_cut, self.shortest) = (true, self.waiting.len());
    }

    /// The device's next left and right.
    pub fn pull(&mut self) -> [f32; 2] {
        let is_exact = !self.corrects_drift && self.ratio == 1.0;
        let next = if is_exact { self.waiting.pop_front() } else { self.resample() };
        if next.is_none() && !self.is_dry {
            self.waiting.clear();
            (self.is_dry, self.was_cut, self.gaps) = (true, true, self.gaps + 1);
        }
        self.gain = self.volume.clamp(self.gain - EASING, self.gain + EASING);
        let next = next.unwrap_or_default().map(|sample| sample * self.gain);
        if std::mem::take(&mut self.was_cut) && !is_exact {
            self.offset = [0, 1].map(|side| self.last[side] - next[side]);
        }
        self.offset = self.offset.map(|offset| if offset.abs() < 1e-6 { 0.0 } else { offset * (1.0 - EASING) });
        self.last = [0, 1].map(|side| (next[side] + self.offset[side]).clamp(-1.0, 1.0));
        self.last
    }

    fn resample(&mut self) -> Option<[f32; 2]> {
        self.waiting.get(TAPS)?;
        let weighted = self.waiting.iter().zip(&self.kernel[(self.between * PHASES as f64) as usize]);
        let pair = weighted
            .fold([0.0; 2], |[left, right], (pair, weight)| [left + pair[0] * weight, right + pair[1] * weight]);
        self.between += self.ratio * (1.0 + self.correction);
        while self.between >= 1.0 {
            self.between -= 1.0;
            self.waiting.pop_front();
        }
        Some(pair)
    }
}

/// The weights for a point that is `between` the two middle taps. `cutoff` is a share of half the sample rate.
fn sinc(between: f64, cutoff: f64) -> [f32; TAPS] {
    let weights: [f64; TAPS] = std::array::from_fn(|tap| {
        let distance = tap as f64 - (TAPS / 2 - 1) as f64 - between;
        let (angle, turn) = (PI * cutoff * distance, PI * distance / (TAPS / 2) as f64);
        (0.42 + 0.5 * turn.cos() + 0.08 * (2.0 * turn).cos()) * if distance == 0.0 { 1.0 } else { angle.sin() / angle }
    });
    let total: f64 = weights.iter().sum();
    weights.map(|weight| (weight / total) as f32)
}
