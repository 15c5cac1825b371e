//! What the player hears: the cart, the editors' previews or the shell's own sounds, joined without clicks.

use std::sync::Arc;

use crate::console::Machine;
use crate::sound::{Chip, Effect, Mix, Play, SILENCE, Samples, starters};

/// How many samples it takes to close the gap between two sources.
const JOIN_SAMPLES: i32 = 240;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Source {
    Shell,
    Editors,
    /// With the number of frames it has completed, so that a jump in time is a change of source.
    Cart(u64),
    StandIn,
    Past,
    /// Whatever comes next is joined on.
    Nothing,
}

pub struct Audio {
    /// For the boot jingle and the menus.
    chip: Chip,
    /// A copy of the cart's chip, which is heard while the cart is slow.
    stand_in: Option<Chip>,
    /// The source that would carry on smoothly from the last step.
    expected: Source,
    samples: Samples,
}

impl Default for Audio {
    fn default() -> Audio {
        Audio { chip: Chip::default(), stand_in: None, expected: Source::Shell, samples: SILENCE }
    }
}

impl Audio {
    pub fn samples(&self) -> &Samples {
        &self.samples
    }

    /// Plays a note on one of the starters.
    pub fn strike(&mut self, instrument: &str, note: u8, seconds: f32, volume: f32, pan: f32) {
        let is_it = |starter: &&Arc<Effect>| starter.name == instrument;
        let (note, mix) = (Some(note.into()), Mix { volume, pan, ..Mix::default() });
        if let Some(effect) = starters::all().iter().find(is_it) {
            self.chip.play(effect, Play { note, length: Some(seconds), mix, ..Play::default() });
        }
    }

    /// For the player to judge a change of volume by.
    pub fn strike_test_note(&mut self) {
        self.strike("lead", 76, 0.06, 1.0, 0.0);
    }

    pub fn hear_shell(&mut self) {
        let samples = *self.chip.render();
        self.join(Source::Shell, samples);
    }

    pub fn hear_editors(&mut self, samples: &Samples) {
        self.join(Source::Editors, *samples);
    }

    /// Sound from a rewind or the clip editor, where any step may jump.
    pub fn hear_past(&mut self, samples: &Samples) {
        self.join(Source::Past, *samples);
        self.expected = Source::Nothing;
    }

    /// After a step of the machine, whether or not that completed a frame.
    pub fn hear_cart(&mut self, machine: &Machine) {
        let samples = match (machine.is_mid_frame(), machine.chip_before_slow_frame(), &mut self.stand_in) {
            (true, _, stand_in) => *stand_in.get_or_insert_with(|| machine.chip().clone()).linger(),
            (false, Some(original), Some(stand_in)) => {
                stand_in.catch_up(original);
                *stand_in.render()
            }
            (false, ..) => {
                self.join(Source::Cart(machine.frames() - 1), *machine.samples());
                self.expected = Source::Cart(machine.frames());
                return;
            }
        };
        if self.expected == Source::Cart(machine.frames()) {
            self.expected = Source::StandIn;
        }
        self.join(Source::StandIn, samples);
    }

    fn join(&mut self, source: Source, mut samples: Samples) {
        if source != self.expected {
            let (last, first) = (self.samples[samples.len() - 1], samples[0]);
            for (pair, left) in samples.iter_mut().zip((1..=JOIN_SAMPLES).rev()) {
                for (side, sample) in pair.iter_mut().enumerate() {
                    let gap = i32::from(last[side]) - i32::from(first[side]);
                    *sample = (i32::from(*sample) + gap * left / JOIN_SAMPLES).clamp(-32767, 32767) as i16;
                }
            }
            if self.expected == Source::Shell {
                self.chip = Chip::default();
            }
        }
        self.stand_in.take_if(|_| source != Source::StandIn);
        (self.expected, self.samples) = (source, samples);
    }
}
