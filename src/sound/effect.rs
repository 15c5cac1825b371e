//! A sound effect, which is also an instrument: a row of knobs, a drawn wave, and drawn steps of pitch and volume.
//!
//! The editor's sliders, the text form and the manual all read the table of knobs. Carts store only what was turned,
//! so a name or a default here must never change.

use super::pitch;
use crate::limits::WAVE_POINTS;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wave {
    Pulse,
    Triangle,
    Saw,
    Sine,
    Drawn,
    Noise,
    Ted,
}

impl Wave {
    pub const ALL: [Wave; 7] =
        [Wave::Pulse, Wave::Triangle, Wave::Saw, Wave::Sine, Wave::Drawn, Wave::Noise, Wave::Ted];
    pub const NAMES: &[&str] = &["pulse", "triangle", "saw", "sine", "drawn", "noise", "ted"];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FilterMode {
    Off,
    Low,
    Band,
    High,
    Notch,
}

impl FilterMode {
    pub const ALL: [FilterMode; 5] = [Self::Off, Self::Low, Self::Band, Self::High, Self::Notch];
    pub const NAMES: &[&str] = &["off", "low", "band", "high", "notch"];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KnobRange {
    /// The lowest, the highest and the unit.
    Number(i32, i32, &'static str),
    /// The index of one of these words.
    Choice(&'static [&'static str]),
    /// Off is 0 and on is 1.
    Switch,
    Note,
}

macro_rules! knobs {
    ($($group:literal { $($variant:ident $name:literal, $range:expr, $default:expr, $help:literal;)* })*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Knob { $($($variant,)*)* }

        impl Knob {
            pub const ALL: &[Knob] = &[$($(Knob::$variant,)*)*];
            pub const GROUPS: &[(&str, &[Knob])] = &[$(($group, &[$(Knob::$variant,)*]),)*];

            pub fn name(self) -> &'static str {
                match self { $($(Knob::$variant => $name,)*)* }
            }

            pub fn range(self) -> KnobRange {
                use KnobRange::*;
                match self { $($(Knob::$variant => $range,)*)* }
            }

            pub fn default(self) -> i32 {
                match self { $($(Knob::$variant => $default,)*)* }
            }

            pub fn help(self) -> &'static str {
                match self { $($(Knob::$variant => $help,)*)* }
            }
        }
    };
}

const PERCENT: KnobRange = KnobRange::Number(0, 100, "%");
const TIME: KnobRange = KnobRange::Number(0, 4000, "ms");
const INTERVAL: KnobRange = KnobRange::Number(-48, 48, "semitones");

knobs! {
    "Tone" {
        Wave "wave", Choice(Wave::NAMES), 0, "The shape of the sound. `ted` is the Plus/4's buzzing noise.";
        Pitch "pitch", Note, 60, "The note that it plays as an effect.";
        Detune "detune", Number(-100, 100, "cents"), 0, "Fine tuning, in hundredths of a semitone.";
        Volume "volume", PERCENT, 60, "How loud it is.";
        Pan "pan", Number(-100, 100, "%"), 0, "From left to right.";
        Width "width", Number(2, 98, "%"), 50, "A pulse is hollow at 50 and thin near either end.";
        WidthSweep "width_sweep", Number(-400, 400, "%/s"), 0, "How fast the width moves. It turns back at the ends.";
        Drum "drum", Switch, 0, "In a song it keeps its length, is never transposed, and C4 plays its own pitch.";
    }
    "Envelope" {
        Attack "attack", TIME, 0, "How long it takes to reach full volume.";
        Decay "decay", TIME, 0, "How long it then takes to fall to the sustain level.";
        Sustain "sustain", PERCENT, 100, "The level that it stays at while held.";
        Length "length", TIME, 150, "How long it is held as an effect, from its start.";
        Release "release", TIME, 50, "How long it takes to die away when let go.";
        Endless "endless", Switch, 0, "As an effect it is held until stopped, like an engine.";
    }
    "Slide" {
        Slide "slide", Number(-600, 600, "semitones/s"), 0, "How fast the pitch rises or falls.";
        Curve "curve", Number(-2000, 2000, "semitones/s/s"), 0, "How fast the slide itself changes.";
        Bend "bend", INTERVAL, 0, "It starts this far from its pitch and swoops to it, like a drum.";
        BendTime "bend_time", Number(1, 2000, "ms"), 80, "How long the swoop takes.";
        Repeat "repeat", Number(0, 2000, "ms"), 0, "The slide, bend and arpeggio start again this often. 0 is never.";
    }
    "Vibrato" {
        Vibrato "vibrato", Number(0, 1200, "cents"), 0, "How far the pitch wobbles.";
        VibratoRate "vibrato_rate", Number(1, 60, "Hz"), 6, "How fast it wobbles.";
        VibratoDelay "vibrato_delay", TIME, 0, "How long the wobble takes to grow.";
    }
    "Arpeggio" {
        Second "second", INTERVAL, 0, "A second note to jump to. 0 is none.";
        Third "third", INTERVAL, 0, "A third note to jump to. 0 is none.";
        ArpeggioTime "arpeggio_time", Number(5, 1000, "ms"), 60, "How long each note lasts.";
        ArpeggioLoop "arpeggio_loop", Switch, 0, "The notes go round and round, which makes a chord.";
    }
    "Filter" {
        Filter "filter", Choice(FilterMode::NAMES), 0, "Which part of the sound gets through.";
        Cutoff "cutoff", PERCENT, 60, "Where the filter acts, from 30 Hz up nine octaves.";
        Resonance "resonance", PERCENT, 20, "How much it rings there.";
        CutoffSweep "cutoff_sweep", Number(-500, 500, "%/s"), 0, "How fast the cutoff moves.";
        CutoffEnvelope "cutoff_envelope", Number(-100, 100, "%"), 0, "How far the envelope moves the cutoff.";
    }
    "Steps" {
        StepTime "step_time", Number(5, 1000, "ms"), 50, "How long each drawn step lasts.";
        StepLoop "step_loop", Switch, 0, "The steps go round and round. Otherwise they set the effect's length.";
        StepGlide "step_glide", Switch, 0, "Pitch and volume move smoothly from step to step.";
    }
}

impl Knob {
    pub fn bounds(self) -> (i32, i32) {
        match self.range() {
            KnobRange::Number(low, high, _) => (low, high),
            KnobRange::Choice(names) => (0, names.len() as i32 - 1),
            KnobRange::Switch => (0, 1),
            KnobRange::Note => (pitch::LOWEST.into(), pitch::HIGHEST.into()),
        }
    }

    /// A value as the text form has it: `saw`, `on`, `C#4` or `-20`.
    pub fn word(self, value: i32) -> String {
        match self.range() {
            KnobRange::Number(..) => value.to_string(),
            KnobRange::Choice(names) => names[value as usize].to_owned(),
            KnobRange::Switch => if value == 0 { "off" } else { "on" }.to_owned(),
            KnobRange::Note => pitch::name(value as u8),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    /// Semitones from the effect's pitch, up to [`Step::REACH`] either way.
    pub pitch: i8,
    /// Up to [`Step::LOUDEST`].
    pub volume: u8,
}

impl Step {
    pub const REACH: i8 = 48;
    pub const LOUDEST: u8 = 15;
    /// Changes nothing.
    pub const PLAIN: Step = Step { pitch: 0, volume: Step::LOUDEST };
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Effect {
    /// May be empty.
    pub name: String,
    knobs: [i16; Knob::ALL.len()],
    /// One cycle of [`Wave::Drawn`], each point up to [`Effect::WAVE_TOP`].
    pub drawn: [u8; WAVE_POINTS],
    pub steps: Vec<Step>,
}

impl Default for Effect {
    fn default() -> Effect {
        let knobs = std::array::from_fn(|index| Knob::ALL[index].default() as i16);
        Effect { name: String::new(), knobs, drawn: Effect::PLAIN_WAVE, steps: Vec::new() }
    }
}

impl Effect {
    pub const WAVE_TOP: u8 = 15;
    pub const PLAIN_WAVE: [u8; WAVE_POINTS] =
        [8, 10, 11, 12, 13, 14, 15, 15, 15, 15, 14, 13, 12, 11, 10, 8, 7, 5, 4, 3, 2, 1, 0, 0, 0, 0, 1, 2, 3, 4, 5, 7];

    pub fn with(name: &str, knobs: &[(Knob, i32)]) -> Effect {
        let mut effect = Effect { name: name.to_owned(), ..Effect::default() };
        knobs.iter().for_each(|&(knob, value)| effect.set(knob, value));
        effect
    }

    pub fn get(&self, knob: Knob) -> i32 {
        self.knobs[knob as usize].into()
    }

    /// A value out of range becomes the nearest in range.
    pub fn set(&mut self, knob: Knob, value: i32) {
        let (low, high) = knob.bounds();
        self.knobs[knob as usize] = value.clamp(low, high) as i16;
    }

    pub fn is_on(&self, knob: Knob) -> bool {
        self.get(knob) != 0
    }

    pub fn wave(&self) -> Wave {
        Wave::ALL[self.get(Knob::Wave) as usize]
    }

    pub fn filter(&self) -> FilterMode {
        FilterMode::ALL[self.get(Knob::Filter) as usize]
    }

    /// For how many seconds it is held when played as an effect.
    pub fn held_seconds(&self) -> f32 {
        if self.is_on(Knob::Endless) {
            f32::INFINITY
        } else if self.steps.is_empty() || self.is_on(Knob::StepLoop) {
            self.seconds(Knob::Length).max(0.005)
        } else {
            self.steps.len() as f32 * self.seconds(Knob::StepTime)
        }
    }

    /// For how many seconds it sounds when played as an effect, which may be for ever.
    pub fn duration(&self) -> f32 {
        (self.held_seconds() + self.seconds(Knob::Release)).min(self.dies_at())
    }

    /// The pitch that it has as an instrument playing a note.
    pub(super) fn pitch_for(&self, note: f32) -> f32 {
        if self.is_on(Knob::Drum) { self.amount(Knob::Pitch) + note - f32::from(pitch::MIDDLE_C) } else { note }
    }

    /// When it falls silent even if it is held.
    pub(super) fn dies_at(&self) -> f32 {
        if self.is_on(Knob::Sustain) { f32::INFINITY } else { self.seconds(Knob::Attack) + self.seconds(Knob::Decay) }
    }

    pub(super) fn amount(&self, knob: Knob) -> f32 {
        self.knobs[knob as usize].into()
    }

    pub(super) fn seconds(&self, knob: Knob) -> f32 {
        self.amount(knob) * 0.001
    }

    /// A percentage, or cents, as a fraction.
    pub(super) fn share(&self, knob: Knob) -> f32 {
        self.amount(knob) * 0.01
    }
}
