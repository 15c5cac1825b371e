//! Waves without aliasing. Each is drawn naively, and every jump or corner in it is then rounded off by adding the
//! difference between it and its band-limited form. That reaches both ways in time, so the output is `REACH` samples late.

use std::f64::consts::{PI, TAU};
use std::sync::LazyLock;

use super::effect::{Effect, Wave};
use super::{BLOCK, SAMPLE_RATE};
use crate::limits::WAVE_POINTS;

const REACH: usize = 8;
const TAPS: usize = 2 * REACH;
/// How many positions between two samples have a row of corrections.
const PHASES: usize = 64;
/// As a share of the sample rate. With 16 taps, little above half the rate gets through.
const CUTOFF: f64 = 0.37;
const HIGHEST_HERTZ: f32 = 18_000.0;

type Corrections = [[f32; TAPS]; PHASES + 1];

struct Rounding {
    jump: Corrections,
    corner: Corrections,
}

/// A windowed sinc, integrated once for a jump and twice for a corner.
static ROUNDING: LazyLock<Rounding> = LazyLock::new(|| {
    let time = |index: usize| index as f64 / PHASES as f64 - REACH as f64;
    let impulse = (0..=TAPS * PHASES).map(time).map(|t| {
        let (angle, turn) = (TAU * CUTOFF * t, PI * t / REACH as f64);
        let window = 0.42 + 0.5 * libm::cos(turn) + 0.08 * libm::cos(2.0 * turn);
        if t == 0.0 { window } else { window * libm::sin(angle) / angle }
    });
    let mut jump = integrate(&impulse.collect::<Vec<_>>());
    let height = jump[TAPS * PHASES];
    jump.iter_mut().for_each(|value| *value /= height);
    let corner = integrate(&jump);
    let table = |difference: &dyn Fn(usize, bool) -> f64| -> Corrections {
        std::array::from_fn(|phase| std::array::from_fn(|tap| difference(tap * PHASES + phase, tap >= REACH) as f32))
    };
    Rounding {
        jump: table(&|index, is_after| jump[index] - f64::from(is_after)),
        corner: table(&|index, _| corner[index] - time(index).max(0.0)),
    }
});

fn integrate(curve: &[f64]) -> Vec<f64> {
    let areas = curve.windows(2).scan(0.0, |sum, pair| {
        *sum += (pair[0] + pair[1]) / (2 * PHASES) as f64;
        Some(*sum)
    });
    std::iter::once(0.0).chain(areas).collect()
}

/// The TED chip's noise: an 8-bit shift register that repeats after 255 steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TedNoise(pub u8);

impl TedNoise {
    pub const SEED: TedNoise = TedNoise(0xff);
    const TAPS: u8 = 1 << 7 | 1 << 5 | 1 << 4 | 1 << 1;

    pub fn next(self) -> TedNoise {
        TedNoise(self.0 << 1 | ((self.0 & TedNoise::TAPS).count_ones() & 1) as u8)
    }
}

#[derive(Clone, Debug)]
pub struct Oscillator {
    /// From 0 to 1 through a cycle, or for a wave made of flat steps, through one step.
    phase: f64,
    /// The height of the flat stretch that the wave is on.
    level: f32,
    point: usize,
    white: u32,
    ted: TedNoise,
    /// This block, and what has already been added to the next.
    buffer: [f32; BLOCK + TAPS],
}

impl Oscillator {
    pub fn new(noise_seed: u32) -> Oscillator {
        let white = noise_seed.wrapping_mul(0x9e37_79b9) | 1;
        Oscillator { phase: 0.0, level: 1.0, point: 0, white, ted: TedNoise::SEED, buffer: [0.0; BLOCK + TAPS] }
    }

    /// The next block, which averages zero and is about 1 at its peaks.
    pub fn render(&mut self, effect: &Effect, hertz: f32, width: f32) -> [f32; BLOCK] {
        let rate = f64::from(hertz.min(HIGHEST_HERTZ)) / SAMPLE_RATE as f64;
        match effect.wave() {
            Wave::Pulse => self.pulse(rate, width.into()),
            Wave::Triangle => self.triangle(rate),
            Wave::Saw => self.saw(rate),
            Wave::Sine => self.sine(rate),
            Wave::Drawn => self.drawn(rate, &effect.drawn),
            Wave::Noise => self.flat_steps((rate * 32.0).min(1.0), |this| {
                this.white ^= this.white << 13;
                this.white ^= this.white >> 17;
                this.white ^= this.white << 5;
                this.white as i32 as f32 / i32::MAX as f32
            }),
            // At this rate the register's cycle is in tune, three octaves below the note.
            Wave::Ted => self.flat_steps((rate * 255.0 / 8.0).min(1.0), |this| {
                this.ted = this.ted.next();
                f32::from(this.ted.0 & 1) * 1.5 - 1.5 * 128.0 / 255.0
            }),
        }
        let block = std::array::from_fn(|index| self.buffer[index]);
        self.buffer.copy_within(BLOCK.., 0);
        self.buffer[TAPS..].fill(0.0);
        block
    }

    /// Rounds off what happened `ago` samples before the one at `index`.
    fn round(&mut self, corrections: &Corrections, index: usize, ago: f64, size: f32) {
        let position = (ago as f32).min(0.9999) * PHASES as f32;
        let row = position as usize;
        let later = (position - row as f32) * size;
        let (earlier, rows) = (size - later, corrections[row].iter().zip(&corrections[row + 1]));
        for (sample, (a, b)) in self.buffer[index..index + TAPS].iter_mut().zip(rows) {
            *sample += a * earlier + b * later;
        }
    }

    fn jump_to(&mut self, level: f32, index: usize, ago: f64) {
        if level != self.level {
            self.round(&ROUNDING.jump, index, ago, level - self.level);
            self.level = level;
        }
    }

    fn pulse(&mut self, rate: f64, width: f64) {
        let average = (2.0 * width - 1.0) as f32;
        for index in 0..BLOCK {
            self.phase += rate;
            if self.phase >= width {
                self.jump_to(-1.0, index, (self.phase - width) / rate);
            }
            if self.phase >= 1.0 {
                self.phase -= 1.0;
                self.jump_to(1.0, index, self.phase / rate);
                if self.phase >= width {
                    self.jump_to(-1.0, index, (self.phase - width) / rate);
                }
            }
            self.buffer[index + REACH] += self.level - average;
        }
    }

    fn saw(&mut self, rate: f64) {
        for index in 0..BLOCK {
            self.phase += rate;
            if self.phase >= 1.0 {
                self.phase -= 1.0;
                self.round(&ROUNDING.jump, index, self.phase / rate, -2.0);
            }
            self.buffer[index + REACH] += (2.0 * self.phase - 1.0) as f32;
        }
    }

    fn triangle(&mut self, rate: f64) {
        for index in 0..BLOCK {
            let before = self.phase;
            self.phase += rate;
            for (corner, turn) in [(0.25, -8.0), (0.75, 8.0), (1.25, -8.0)] {
                if before < corner && self.phase >= corner {
                    self.round(&ROUNDING.corner, index, (self.phase - corner) / rate, (turn * rate) as f32);
                }
            }
            self.phase -= f64::from(self.phase >= 1.0);
            self.buffer[index + REACH] += triangle(self.phase as f32);
        }
    }

    fn sine(&mut self, rate: f64) {
        for index in 0..BLOCK {
            self.phase += rate;
            self.phase -= f64::from(self.phase >= 1.0);
            self.buffer[index + REACH] += sine(self.phase as f32);
        }
    }

    fn drawn(&mut self, rate: f64, points: &[u8; WAVE_POINTS]) {
        let sum = |points: &[u8]| points.iter().map(|&point| f32::from(point)).sum::<f32>();
        let average = sum(points) / WAVE_POINTS as f32;
        // Points that pass faster than samples do are merged, which bounds the work.
        let merged = ((rate * WAVE_POINTS as f64) as usize + 1).next_power_of_two();
        self.flat_steps(rate * (WAVE_POINTS / merged) as f64, |this| {
            this.point = (this.point / merged + 1) * merged % WAVE_POINTS;
            (sum(&points[this.point..this.point + merged]) / merged as f32 - average) * (2.0 / Effect::WAVE_TOP as f32)
        });
    }

    fn flat_steps(&mut self, rate: f64, mut next_level: impl FnMut(&mut Oscillator) -> f32) {
        for index in 0..BLOCK {
            self.phase += rate;
            if self.phase >= 1.0 {
                self.phase -= 1.0;
                let level = next_level(self);
                self.jump_to(level, index, self.phase / rate);
            }
            self.buffer[index + REACH] += self.level;
        }
    }
}

/// Rises from 0 at phase 0, as a sine does.
fn triangle(phase: f32) -> f32 {
    let from_peak = (phase - 0.25).abs();
    1.0 - 4.0 * from_peak.min(1.0 - from_peak)
}

/// Of a phase from 0 to 1. Taylor's series to the ninth power is out by less than a 16-bit sample's step.
pub fn sine(phase: f32) -> f32 {
    let x = triangle(phase) * std::f32::consts::FRAC_PI_2;
    let square = x * x;
    x * (1.0 + square * (-1.0 / 6.0 + square * (1.0 / 120.0 + square * (-1.0 / 5040.0 + square * (1.0 / 362_880.0)))))
}
