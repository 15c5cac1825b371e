//! Loudness and placing: what a caller can adjust, fades, and the output stage that keeps the sum in range.

use super::{BLOCK, BLOCK_SECONDS, Block};

/// How an effect, a song or a recording is played. It can be changed while that plays.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mix {
    /// In semitones.
    pub transpose: f32,
    /// 1 is as written.
    pub volume: f32,
    /// From -1 for left to 1 for right.
    pub pan: f32,
    /// 2 is twice as fast.
    pub tempo: f32,
}

impl Default for Mix {
    fn default() -> Mix {
        Mix { transpose: 0.0, volume: 1.0, pan: 0.0, tempo: 1.0 }
    }
}

/// The mix of something that is playing, with its fades.
#[derive(Clone, Copy, Debug)]
pub struct Fader {
    mix: Mix,
    volume: Ramp,
    /// In at the start, and out at the end.
    fade: Ramp,
}

impl Fader {
    pub(super) fn new(mix: Mix, fade_in: f32) -> Fader {
        Fader { mix, volume: Ramp::at(mix.volume), fade: Ramp::between(0.0, 1.0, fade_in) }
    }

    pub fn mix(&self) -> Mix {
        self.mix
    }

    /// A new volume takes `seconds` to arrive. The rest changes at once.
    pub fn set(&mut self, mix: Mix, seconds: f32) {
        if mix.volume != self.mix.volume {
            self.volume.send(mix.volume, seconds);
        }
        self.mix = mix;
    }

    /// Asking again can hasten the end but not put it off, so a cart may ask on every frame.
    pub(super) fn stop(&mut self, seconds: f32) {
        let fade = Ramp::between(self.fade.level, 0.0, seconds);
        if self.fade.target > 0.0 || fade.level == 0.0 || fade.step > self.fade.step {
            self.fade = fade;
        }
    }

    pub fn is_stopping(&self) -> bool {
        self.fade.target == 0.0
    }

    pub(super) fn is_spent(&self) -> bool {
        self.fade.level == 0.0 && self.fade.target == 0.0
    }

    /// The mix for the next block.
    pub(super) fn advance(&mut self) -> Mix {
        Mix { volume: self.volume.advance() * self.fade.advance(), ..self.mix }
    }
}

/// A level that moves in a straight line to where it was sent.
#[derive(Clone, Copy, Debug)]
pub struct Ramp {
    pub level: f32,
    target: f32,
    step: f32,
}

impl Ramp {
    pub fn at(level: f32) -> Ramp {
        Ramp { level, target: level, step: 0.0 }
    }

    pub fn between(level: f32, target: f32, seconds: f32) -> Ramp {
        if seconds <= BLOCK_SECONDS {
            return Ramp::at(target);
        }
        Ramp { level, target, step: (target - level).abs() * BLOCK_SECONDS / seconds }
    }

    pub fn send(&mut self, target: f32, seconds: f32) {
        *self = Ramp::between(self.level, target, seconds);
    }

    pub fn advance(&mut self) -> f32 {
        self.level = self.target.clamp(self.level - self.step, self.level + self.step);
        self.level
    }
}

/// The gain of each channel. It takes a few milliseconds over any change, which is why nothing clicks.
#[derive(Clone, Copy, Debug, Default)]
pub struct Gains([f32; 2]);

impl Gains {
    /// Less than a 16-bit sample's step.
    const INAUDIBLE: f32 = 2e-5;

    pub fn is_silent(&self) -> bool {
        self.0 == [0.0; 2]
    }

    pub fn loudest(&self) -> f32 {
        self.0[0].max(self.0[1])
    }

    pub fn add(&mut self, input: [&[f32; BLOCK]; 2], gain: f32, pan: f32, output: &mut Block) {
        let pan = pan.clamp(-1.0, 1.0);
        for (side, share) in [1.0 - pan, 1.0 + pan].into_iter().enumerate() {
            let from = self.0[side];
            let to = from + (gain * share.sqrt() - from) * 0.4;
            self.0[side] = if to < Gains::INAUDIBLE { 0.0 } else { to };
            let slope = (self.0[side] - from) / BLOCK as f32;
            for ((sum, sample), steps) in output[side].iter_mut().zip(input[side]).zip(&COUNTING) {
                *sum += sample * (from + slope * steps);
            }
        }
    }
}

const COUNTING: [f32; BLOCK] = {
    let (mut numbers, mut index) = ([0.0; BLOCK], 0);
    while index < BLOCK {
        numbers[index] = (index + 1) as f32;
        index += 1;
    }
    numbers
};

/// Takes out any offset, and turns the sound down just before it would clip. To see that coming it is one block late.
#[derive(Clone, Debug)]
pub struct Output {
    offsets: [f32; 2],
    waiting: Block,
    /// The highest gain that `waiting` can take.
    allowed: f32,
    gain: f32,
}

impl Default for Output {
    fn default() -> Output {
        Output { offsets: [0.0; 2], waiting: Block::default(), allowed: 1.0, gain: 1.0 }
    }
}

impl Output {
    /// Leaves room for the peaks between samples, which resampling brings out.
    const CEILING: f32 = 0.9;
    /// The share of the offset that is learnt from a block: a high-pass filter at about 5 Hz.
    const OFFSET_RATE: f32 = 0.02;
    const RECOVERY: f32 = 0.003;

    pub fn is_silent(&self) -> bool {
        self.offsets == [0.0; 2] && self.waiting == Block::default()
    }

    pub fn finish(&mut self, mut block: Block, output: &mut [[i16; 2]]) {
        let mut peak = Output::CEILING;
        for (samples, offset) in block.iter_mut().zip(&mut self.offsets) {
            let slope = (samples.iter().sum::<f32>() / BLOCK as f32 - *offset) * (Output::OFFSET_RATE / BLOCK as f32);
            for (sample, steps) in samples.iter_mut().zip(&COUNTING) {
                *sample -= *offset + slope * steps;
                peak = peak.max(sample.abs());
            }
            *offset += slope * BLOCK as f32;
            if offset.abs() < 1e-6 {
                *offset = 0.0;
            }
        }
        let allowed = Output::CEILING / peak;
        let gain = (self.gain + Output::RECOVERY).min(self.allowed).min(allowed);
        let slope = (gain - self.gain) / BLOCK as f32;
        for (index, pair) in output.iter_mut().enumerate() {
            let scale = (self.gain + slope * COUNTING[index]) * f32::from(i16::MAX);
            *pair = [0, 1].map(|side| (self.waiting[side][index] * scale) as i16);
        }
        (self.waiting, self.allowed, self.gain) = (block, allowed, gain);
    }
}
