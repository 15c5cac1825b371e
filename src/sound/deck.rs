//! Playing a recording on one of the two channels for them.

use std::sync::Arc;

use super::mix::{Fader, Gains};
use super::recording::{BLOCK_SAMPLES, Recording};
use super::{Block, Play, SAMPLE_RATE, pitch};

/// A recording at full scale is about as loud as a busy song.
const FULL_VOLUME: f32 = 0.8;
const ONE: u64 = 1 << 32;

#[derive(Clone, Debug)]
pub struct Deck {
    pub recording: Arc<Recording>,
    pub fader: Fader,
    pub looping: bool,
    /// Effects leave this channel alone.
    pub is_music: bool,
    /// Counts the sounds started before it.
    pub serial: u32,
    /// The next sample to be read.
    next: usize,
    /// The last four that were, and how far it is from the second to the third, out of [`ONE`].
    recent: [[f32; 2]; 4],
    between: u64,
    /// The block that was decoded last, with its number. Snapshots share it.
    decoded: Option<(usize, Arc<[[i16; 2]; BLOCK_SAMPLES]>)>,
    gains: Gains,
}

impl Deck {
    pub fn new(recording: Arc<Recording>, play: Play, is_music: bool, serial: u32) -> Deck {
        let shape = recording.shape();
        let next = ((f64::from(play.from) * f64::from(shape.rate)) as usize).min(shape.length);
        let (fader, looping, (recent, gains)) = (Fader::new(play.mix, play.fade_in), play.looping, Default::default());
        Deck { recording, fader, looping, is_music, serial, next, recent, between: 0, decoded: None, gains }
    }

    pub fn seconds(&self) -> f64 {
        self.next as f64 / f64::from(self.recording.shape().rate)
    }

    pub fn has_ended(&self) -> bool {
        self.fader.is_spent() || (!self.looping && self.next >= self.recording.shape().length)
    }

    pub fn is_silent(&self) -> bool {
        self.gains.is_silent()
    }

    pub fn carry_on_from(&mut self, heard: &Deck) {
        *self = Deck { fader: self.fader, looping: self.looping, ..heard.clone() };
    }

    /// Past the end it stays at the last sample, from which it is faded.
    fn read(&mut self) -> [f32; 2] {
        if self.next >= self.recording.shape().length {
            if !self.looping {
                return self.recent[3];
            }
            self.next = 0;
        }
        let (number, index) = (self.next / BLOCK_SAMPLES, self.next % BLOCK_SAMPLES);
        self.decoded.take_if(|(decoded, _)| *decoded != number);
        let (_, block) = self.decoded.get_or_insert_with(|| (number, Arc::new(self.recording.block(number))));
        self.next += 1;
        block[index].map(|sample| f32::from(sample) / 32768.0)
    }

    pub fn render(&mut self, output: &mut Block) {
        let mix = self.fader.advance();
        let volume = if self.has_ended() { 0.0 } else { mix.volume * FULL_VOLUME };
        let speed = f64::from((pitch::ratio(mix.transpose) * mix.tempo).min(8.0));
        let stride = (speed * f64::from(self.recording.shape().rate) / SAMPLE_RATE as f64 * ONE as f64) as u64;
        let mut block = Block::default();
        for index in 0..block[0].len() {
            self.between += stride;
            while self.between >= ONE {
                self.between -= ONE;
                self.recent = [self.recent[1], self.recent[2], self.recent[3], self.read()];
            }
            let t = self.between as f32 / ONE as f32;
            for (side, samples) in block.iter_mut().enumerate() {
                // A Catmull-Rom spline.
                let [a, b, c, d] = self.recent.map(|pair| pair[side]);
                samples[index] =
                    b + 0.5 * t * (c - a + t * (2.0 * a - 5.0 * b + 4.0 * c - d + t * (3.0 * (b - c) + d - a)));
            }
        }
        self.gains.add([&block[0], &block[1]], volume, mix.pan, output);
    }
}
