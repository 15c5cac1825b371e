//! The sound chip and its sequencer: numbers in, samples out. `docs/sound.md` describes them.
//!
//! Only IEEE arithmetic and `libm` are used, so every host gives the same samples.

mod chip;
mod deck;
mod effect;
mod generate;
mod mix;
mod oscillator;
pub mod pitch;
mod recording;
mod sequencer;
mod song;
pub mod starters;
mod voice;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use chip::{Chip, Play};
pub use effect::{Effect, FilterMode, Knob, KnobRange, Step, Wave};
pub use generate::Generator;
pub use mix::{Fader, Mix};
pub use oscillator::TedNoise;
pub use recording::{BLOCK_SAMPLES, Encoder, Recording, Shape};
pub use sequencer::{Cue, Position};
pub use song::{Cell, Command, Note, Part, Pattern, Row, Scale, Song};

use crate::limits::{FRAMES_PER_SECOND, SAMPLES_PER_FRAME, SOUND_EFFECTS};

pub const SAMPLE_RATE: usize = SAMPLES_PER_FRAME * FRAMES_PER_SECOND;

/// One frame of sound, as pairs of left and right.
pub type Samples = [[i16; 2]; SAMPLES_PER_FRAME];

pub const SILENCE: Samples = [[0; 2]; SAMPLES_PER_FRAME];

/// Pitch, loudness and the sequencer move once in this many samples, which is 1,500 times a second.
const BLOCK: usize = 32;
const BLOCK_SECONDS: f32 = BLOCK as f32 / SAMPLE_RATE as f32;

/// A block of the left channel, and one of the right.
type Block = [[f32; BLOCK]; 2];

/// All the sound of a cart, by number. A number that is not in use has no entry.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sounds {
    pub effects: BTreeMap<usize, Arc<Effect>>,
    pub patterns: BTreeMap<usize, Arc<Pattern>>,
    pub songs: BTreeMap<usize, Arc<Song>>,
    /// By name.
    pub recordings: BTreeMap<String, Arc<Recording>>,
}

impl Sounds {
    /// The numbers after the cart's own are the [`starters`].
    pub fn effect(&self, number: usize) -> Option<&Arc<Effect>> {
        match number.checked_sub(SOUND_EFFECTS) {
            Some(starter) => starters::all().get(starter),
            None => self.effects.get(&number),
        }
    }

    /// The cart's own effect of that name, or else the starter.
    pub fn effect_named(&self, name: &str) -> Option<usize> {
        let own = self.effects.iter().find(|(_, effect)| is_named(&effect.name, name));
        own.map(|(number, _)| *number).or_else(|| starters::number(name))
    }

    pub fn recording_named(&self, name: &str) -> Option<&Arc<Recording>> {
        self.recordings.iter().find(|(other, _)| is_named(other, name)).map(|(_, recording)| recording)
    }

    /// Every name that can be played as an effect.
    pub fn sound_names(&self) -> Vec<&str> {
        let own = self.effects.values().map(|effect| &effect.name).chain(self.recordings.keys());
        let starters = starters::all().iter().map(|starter| &starter.name);
        let names = own.clone().chain(starters.filter(|starter| !own.clone().any(|name| is_named(name, starter))));
        names.map(String::as_str).filter(|name| !name.is_empty()).collect()
    }

    /// Every name that can be played as music.
    pub fn song_names(&self) -> Vec<&str> {
        let names = self.songs.values().map(|song| &song.name).chain(self.recordings.keys());
        names.map(String::as_str).filter(|name| !name.is_empty()).collect()
    }

    pub fn media_bytes(&self) -> usize {
        self.recordings.values().map(|recording| recording.blob().size()).sum()
    }

    pub fn song_named(&self, name: &str) -> Option<usize> {
        self.songs.iter().find(|(_, song)| is_named(&song.name, name)).map(|(number, _)| *number)
    }
}

fn is_named(name: &str, wanted: &str) -> bool {
    !name.is_empty() && name.eq_ignore_ascii_case(wanted)
}
