//! The instruments, drums and effects that every cart can play without making its own.
//!
//! Carts name these rather than copy them, so none may ever change. New ones go at the end.

use std::sync::{Arc, LazyLock};

use super::effect::Knob::{self, *};
use super::effect::{self, Effect, FilterMode};
use crate::limits::{SOUND_EFFECTS, WAVE_POINTS};

/// The number of the first, which is also what a track plays before it names an instrument.
pub const FIRST: usize = SOUND_EFFECTS;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    Instrument,
    Drum,
    Effect,
}

/// In the order of their numbers, from [`FIRST`].
pub fn all() -> &'static [Arc<Effect>] {
    static ALL: LazyLock<Vec<Arc<Effect>>> = LazyLock::new(|| STARTERS.iter().map(build).collect());
    &ALL
}

pub fn number(name: &str) -> Option<usize> {
    STARTERS.iter().position(|(_, known, _)| known.eq_ignore_ascii_case(name)).map(|index| FIRST + index)
}

/// The numbers and names of a family.
pub fn of(family: Family) -> impl Iterator<Item = (usize, &'static str)> {
    (FIRST..).zip(STARTERS).filter(move |(_, starter)| starter.0 == family).map(|(number, starter)| (number, starter.1))
}

fn build(&(family, name, knobs): &Starter) -> Arc<Effect> {
    let mut effect = Effect::with(name, knobs);
    effect.set(Drum, (family == Family::Drum).into());
    if let Some((_, points)) = WAVES.iter().find(|(owner, _)| *owner == name) {
        effect.drawn = *points;
    }
    Arc::new(effect)
}

type Starter = (Family, &'static str, &'static [(Knob, i32)]);

const TRIANGLE: (Knob, i32) = (Wave, effect::Wave::Triangle as i32);
const SAW: (Knob, i32) = (Wave, effect::Wave::Saw as i32);
const SINE: (Knob, i32) = (Wave, effect::Wave::Sine as i32);
const DRAWN: (Knob, i32) = (Wave, effect::Wave::Drawn as i32);
const NOISE: (Knob, i32) = (Wave, effect::Wave::Noise as i32);
const TED: (Knob, i32) = (Wave, effect::Wave::Ted as i32);
const LOW: (Knob, i32) = (Filter, FilterMode::Low as i32);
const BAND: (Knob, i32) = (Filter, FilterMode::Band as i32);
const HIGH: (Knob, i32) = (Filter, FilterMode::High as i32);
/// Dies away however long it is held.
const STRUCK: (Knob, i32) = (Sustain, 0);

#[rustfmt::skip]
const WAVES: &[(&str, [u8; WAVE_POINTS])] = &[
    ("organ", [8, 13, 15, 14, 13, 13, 13, 11, 9, 9, 9, 8, 6, 5, 6, 7, 8, 9, 10, 10, 9, 7, 6, 6, 6, 4, 2, 2, 2, 1, 0, 2]),
    ("bell", [8, 14, 13, 8, 9, 15, 15, 10, 10, 15, 15, 9, 8, 13, 14, 8, 7, 1, 2, 7, 6, 0, 0, 5, 5, 0, 0, 6, 7, 2, 1, 7]),
];

#[rustfmt::skip]
const STARTERS: &[Starter] = {
    use Family::{Drum as D, Effect as E, Instrument as I};
    &[
        (I, "lead", &[(Width, 25), (Volume, 50), (Decay, 180), (Sustain, 65), (Release, 90), (Vibrato, 22), (VibratoDelay, 450), (Length, 300)]),
        (I, "square", &[(Volume, 40), (Decay, 120), (Sustain, 70), (Release, 50), (Length, 300)]),
        (I, "sweep", &[(Width, 15), (WidthSweep, 70), (Volume, 45), (Attack, 8), (Decay, 300), (Sustain, 70), (Release, 160), (Length, 600)]),
        (I, "flute", &[TRIANGLE, (Volume, 80), (Attack, 35), (Decay, 200), (Sustain, 80), (Release, 120), (Vibrato, 18), (VibratoRate, 5), (VibratoDelay, 400), (Length, 400)]),
        (I, "brass", &[SAW, LOW, (Cutoff, 38), (CutoffEnvelope, 36), (Resonance, 25), (Volume, 75), (Attack, 35), (Decay, 300), (Sustain, 72), (Release, 110), (Bend, -1), (BendTime, 70), (Length, 400)]),
        (I, "strings", &[SAW, LOW, (Cutoff, 68), (Resonance, 0), (Volume, 42), (Attack, 220), (Release, 450), (Vibrato, 12), (VibratoRate, 5), (VibratoDelay, 300), (Length, 700)]),
        (I, "organ", &[DRAWN, (Volume, 60), (Attack, 6), (Release, 60), (Vibrato, 7), (Length, 400)]),
        (I, "piano", &[STRUCK, LOW, (Width, 32), (WidthSweep, 14), (Cutoff, 44), (CutoffEnvelope, 34), (Resonance, 0), (Volume, 60), (Decay, 1500), (Release, 140), (Length, 600)]),
        (I, "pluck", &[SAW, STRUCK, LOW, (Cutoff, 40), (CutoffEnvelope, 48), (Resonance, 35), (Volume, 85), (Decay, 380), (Release, 150), (Length, 380)]),
        (I, "bell", &[DRAWN, STRUCK, LOW, (Cutoff, 62), (CutoffEnvelope, 32), (Resonance, 0), (Volume, 65), (Decay, 1100), (Release, 700), (Length, 1100)]),
        (I, "bass", &[TRIANGLE, (Pitch, 36), (Volume, 100), (Decay, 200), (Sustain, 80), (Release, 40), (Length, 300)]),
        (I, "slap", &[LOW, (Pitch, 36), (Width, 35), (Cutoff, 26), (CutoffEnvelope, 42), (Resonance, 35), (Volume, 80), (Decay, 220), (Sustain, 50), (Release, 40), (Length, 300)]),
        (I, "acid", &[SAW, LOW, (Pitch, 36), (Cutoff, 28), (CutoffEnvelope, 48), (Resonance, 82), (Volume, 95), (Decay, 260), (Sustain, 45), (Release, 40), (Length, 300)]),
        (I, "major", &[(Second, 4), (Third, 7), (ArpeggioTime, 33), (ArpeggioLoop, 1), (Width, 30), (WidthSweep, 40), (Volume, 34), (Decay, 450), (Sustain, 35), (Release, 120), (Length, 400)]),
        (I, "minor", &[(Second, 3), (Third, 7), (ArpeggioTime, 33), (ArpeggioLoop, 1), (Width, 30), (WidthSweep, 40), (Volume, 34), (Decay, 450), (Sustain, 35), (Release, 120), (Length, 400)]),
        (I, "buzz", &[TED, LOW, (Pitch, 72), (Cutoff, 72), (Volume, 55), (Decay, 250), (Sustain, 55), (Length, 300)]),

        (D, "kick", &[SINE, STRUCK, (Pitch, 32), (Bend, 34), (BendTime, 80), (Volume, 100), (Decay, 280), (Length, 280)]),
        (D, "snare", &[NOISE, STRUCK, HIGH, (Pitch, 76), (Bend, -26), (BendTime, 45), (Cutoff, 26), (Resonance, 45), (Volume, 100), (Decay, 210), (Length, 210)]),
        (D, "hat", &[NOISE, STRUCK, HIGH, (Pitch, 96), (Cutoff, 86), (Volume, 60), (Decay, 55), (Length, 55)]),
        (D, "open_hat", &[NOISE, STRUCK, HIGH, (Pitch, 96), (Cutoff, 84), (Volume, 50), (Decay, 330), (Length, 330)]),
        (D, "clap", &[NOISE, STRUCK, BAND, (Pitch, 72), (Cutoff, 61), (Resonance, 60), (Vibrato, 1200), (VibratoRate, 60), (Volume, 100), (Decay, 190), (Length, 190)]),
        (D, "tom", &[TRIANGLE, STRUCK, (Pitch, 47), (Bend, 12), (BendTime, 160), (Slide, -14), (Volume, 100), (Decay, 320), (Length, 320)]),
        (D, "rim", &[STRUCK, BAND, (Pitch, 79), (Bend, 14), (BendTime, 12), (Cutoff, 62), (Resonance, 50), (Volume, 75), (Decay, 45), (Length, 45)]),
        (D, "crash", &[NOISE, STRUCK, HIGH, (Pitch, 92), (Cutoff, 74), (CutoffSweep, 8), (Volume, 55), (Decay, 1400), (Length, 1400)]),

        (E, "pickup", &[(Pitch, 81), (Second, 7), (ArpeggioTime, 55), (Volume, 50), (Decay, 100), (Sustain, 70), (Length, 110), (Release, 220)]),
        (E, "laser", &[SAW, (Pitch, 93), (Slide, -210), (Curve, 500), (Volume, 65), (Length, 60), (Release, 150)]),
        (E, "explosion", &[NOISE, LOW, (Pitch, 52), (Slide, -34), (Cutoff, 85), (CutoffSweep, -55), (Volume, 100), (Decay, 160), (Sustain, 75), (Length, 180), (Release, 700)]),
        (E, "powerup", &[(Pitch, 60), (Width, 30), (Second, 4), (Third, 7), (ArpeggioTime, 35), (ArpeggioLoop, 1), (Slide, 42), (Volume, 48), (Length, 380), (Release, 200)]),
        (E, "hit", &[TED, (Pitch, 62), (Slide, -190), (Volume, 85), (Length, 45), (Release, 150)]),
        (E, "jump", &[(Pitch, 58), (Width, 35), (Slide, 105), (Volume, 48), (Length, 90), (Release, 140)]),
        (E, "blip", &[(Pitch, 79), (Volume, 40), (Length, 35), (Release, 35)]),
        (E, "bounce", &[TRIANGLE, (Pitch, 64), (Bend, -14), (BendTime, 90), (Volume, 100), (Length, 50), (Release, 110)]),
        (E, "step", &[NOISE, STRUCK, LOW, (Pitch, 48), (Cutoff, 55), (Volume, 60), (Decay, 60), (Length, 60)]),
        (E, "door", &[TED, LOW, (Pitch, 36), (Slide, 30), (Cutoff, 58), (Resonance, 55), (Volume, 80), (Attack, 20), (Length, 260), (Release, 110)]),
        (E, "win", &[(Pitch, 72), (Width, 25), (Second, 7), (Third, 12), (ArpeggioTime, 120), (Vibrato, 25), (VibratoDelay, 600), (Volume, 50), (Length, 520), (Release, 450)]),
        (E, "lose", &[(Pitch, 62), (Width, 40), (Second, -3), (Third, -6), (ArpeggioTime, 200), (Curve, -5), (Vibrato, 45), (VibratoDelay, 800), (Volume, 48), (Length, 700), (Release, 400)]),
        (E, "engine", &[TED, LOW, (Pitch, 67), (Cutoff, 46), (Resonance, 30), (Vibrato, 25), (VibratoRate, 13), (Volume, 70), (Attack, 150), (Release, 300), (Endless, 1)]),
    ]
};
