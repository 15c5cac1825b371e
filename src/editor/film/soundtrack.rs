//! Cutting a soundtrack as its pictures are cut.
//!
//! A recording loses a little each time it is encoded. So the splicer remembers what each of its recordings was made
//! from, and always goes back to those: a hundred cuts in one sitting cost no more than one.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use crate::media::BlobHash;
use crate::sound::{BLOCK_SAMPLES, Encoder, Recording};

/// Each side of a seam is faded over so many seconds, or it would click.
const SEAM: f64 = 0.003;
/// Times that differ by less are the same.
const MOMENT: f64 = 1e-6;

/// Part of a recording, or silence, played in so many `seconds`. It goes backwards if `to` is before `from`.
#[derive(Clone)]
pub struct Stretch {
    pub sound: Option<Arc<Recording>>,
    pub from: f64,
    pub to: f64,
    pub seconds: f64,
}

impl Stretch {
    fn at(&self, seconds: f64) -> f64 {
        self.from + (self.to - self.from) * seconds / self.seconds
    }

    /// This, as stretches of what its recording was made from.
    fn traced(&self, sources: &[Stretch]) -> Vec<Stretch> {
        let (low, high) = (self.from.min(self.to), self.from.max(self.to));
        let (mut traced, mut start) = (Vec::new(), 0.0);
        let silence = Stretch { sound: None, from: 0.0, to: 0.0, seconds: high };
        for source in sources.iter().chain([&silence]) {
            let (from, to) = ((low - start).max(0.0), (high - start).min(source.seconds));
            if to - from > MOMENT {
                let seconds = (to - from) * self.seconds / (high - low);
                traced.push(Stretch { sound: source.sound.clone(), from: source.at(from), to: source.at(to), seconds });
            }
            start += source.seconds;
        }
        if self.to < self.from {
            traced.reverse();
            traced.iter_mut().for_each(|stretch| (stretch.from, stretch.to) = (stretch.to, stretch.from));
        }
        traced
    }

    fn leads_into(&self, next: &Stretch) -> bool {
        let speed = |stretch: &Stretch| (stretch.to - stretch.from) / stretch.seconds;
        self.sound == next.sound && (self.to - next.from).abs() < MOMENT && (speed(self) - speed(next)).abs() < MOMENT
    }
}

#[derive(Clone, Default)]
pub struct Splicer(Arc<Mutex<HashMap<BlobHash, Vec<Stretch>>>>);

impl Splicer {
    /// `None` if they are all silence.
    pub fn splice(&self, stretches: impl Iterator<Item = Stretch>) -> Option<Arc<Recording>> {
        let made = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let mut joined: Vec<Stretch> = Vec::new();
        for stretch in stretches {
            let sources = stretch.sound.as_ref().and_then(|sound| made().get(&sound.blob().hash()).cloned());
            for next in sources.map_or_else(|| vec![stretch.clone()], |sources| stretch.traced(&sources)) {
                match joined.last_mut().filter(|last| last.leads_into(&next)) {
                    Some(last) => (last.to, last.seconds) = (next.to, last.seconds + next.seconds),
                    None => joined.push(next),
                }
            }
        }
        if let [Stretch { sound: Some(sound), from, to, seconds }] = &joined[..]
            && from.abs() < MOMENT
            && (to - seconds).abs() < MOMENT
            && to + SEAM >= sound.seconds()
        {
            return Some(sound.clone());
        }
        let recording = Arc::new(record(&joined)?);
        made().insert(recording.blob().hash(), joined);
        Some(recording)
    }
}

fn record(stretches: &[Stretch]) -> Option<Recording> {
    let shapes = || stretches.iter().flat_map(|stretch| &stretch.sound).map(|sound| sound.shape());
    let rate = shapes().map(|shape| shape.rate).max()?;
    let mut encoder = Encoder::new(rate, shapes().any(|shape| shape.channels > 1));
    let (rate, mut elapsed, mut written) = (f64::from(rate), 0.0, 0);
    for stretch in stretches {
        elapsed += stretch.seconds;
        let count = ((elapsed * rate).round() as usize).saturating_sub(written);
        let mut tape = stretch.sound.as_deref().map(|sound| Tape { sound, blocks: [None; 2] });
        let source_rate = tape.as_ref().map_or(rate, |tape| tape.sound.shape().rate.into());
        // Starting on a whole sample copies sound of the same rate and speed without blurring it.
        let (first, step) =
            ((stretch.from * source_rate).round(), (stretch.at(1.0 / rate) - stretch.from) * source_rate);
        for index in 0..count {
            let gain = ((index + 1).min(count - index) as f64 / (SEAM * rate)).min(1.0);
            let pair = tape.as_mut().map_or([0.0; 2], |tape| tape.at(first + step * index as f64));
            encoder.push(pair.map(|sample| (sample * gain).round() as i16));
        }
        written += count;
    }
    encoder.finish()
}

type Decoded = (usize, [[i16; 2]; BLOCK_SAMPLES]);

struct Tape<'a> {
    sound: &'a Recording,
    /// The last even block and the last odd one, since a place may lie between two.
    blocks: [Option<Decoded>; 2],
}

impl Tape<'_> {
    fn sample(&mut self, index: usize) -> [i16; 2] {
        if index >= self.sound.shape().length {
            return [0; 2];
        }
        let number = index / BLOCK_SAMPLES;
        let slot = &mut self.blocks[number % 2];
        slot.take_if(|(decoded, _)| *decoded != number);
        slot.get_or_insert_with(|| (number, self.sound.block(number))).1[index % BLOCK_SAMPLES]
    }

    fn at(&mut self, place: f64) -> [f64; 2] {
        let (index, between) = (place as usize, place.max(0.0).fract());
        let (before, after) = (self.sample(index), self.sample(index + 1));
        [0, 1].map(|side| f64::from(before[side]) * (1.0 - between) + f64::from(after[side]) * between)
    }
}
