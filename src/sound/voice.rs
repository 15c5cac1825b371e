//! One sounding note: an effect's knobs turned into pitch, loudness and tone as time goes by.

use std::sync::Arc;

use super::effect::{Effect, FilterMode, Knob, Step};
use super::mix::{Gains, Mix};
use super::oscillator::{Oscillator, sine};
use super::{BLOCK, BLOCK_SECONDS, Block, SAMPLE_RATE, pitch};

/// The height of a wave at full volume. Six usual voices together seldom reach the limiter.
const FULL_VOLUME: f32 = 0.3;

#[derive(Clone, Debug)]
pub struct Voice {
    pub effect: Arc<Effect>,
    pub note: f32,
    /// The age at which it is let go.
    pub held_for: f32,
    /// These stand in for the effect's knobs.
    pub width: Option<f32>,
    pub cutoff: Option<f32>,
    /// In seconds. Double precision keeps an engine's vibrato smooth after hours.
    age: f64,
    oscillator: Oscillator,
    filter: Filter,
    gains: Gains,
    /// As it was last rendered.
    mix: Mix,
}

impl Voice {
    pub fn new(effect: Arc<Effect>, note: f32, held_for: f32, noise_seed: u32) -> Voice {
        let (oscillator, filter, gains) = (Oscillator::new(noise_seed), Filter::default(), Gains::default());
        let mix = Mix { volume: 0.0, ..Mix::default() };
        Voice { effect, note, held_for, width: None, cutoff: None, age: 0.0, oscillator, filter, gains, mix }
    }

    pub fn aged(self, seconds: f32) -> Voice {
        Voice { age: seconds.into(), ..self }
    }

    pub fn age(&self) -> f32 {
        self.age as f32
    }

    pub fn release(&mut self) {
        self.held_for = self.held_for.min(self.age());
    }

    /// Whether its envelope has run out. It may still be audible for a few milliseconds.
    pub fn has_ended(&self) -> bool {
        self.age() >= (self.held_for + self.effect.seconds(Knob::Release)).min(self.effect.dies_at())
    }

    pub fn is_silent(&self) -> bool {
        self.gains.is_silent()
    }

    /// From 0 to about 1.
    pub fn loudness(&self) -> f32 {
        self.gains.loudest() / FULL_VOLUME
    }

    /// Adds a block to `output`. At volume 0 it only grows older, so that it can come back in the right place.
    pub fn render(&mut self, mix: Mix, output: &mut Block) {
        let effect = &*self.effect;
        let (envelope, (step_pitch, step_volume)) = (self.envelope(), self.step());
        let gain = FULL_VOLUME * effect.share(Knob::Volume) * envelope * step_volume * mix.volume;
        if gain > 0.0 || !self.gains.is_silent() {
            let note = self.note + mix.transpose + step_pitch + self.pitch_change();
            let mut block = self.oscillator.render(effect, pitch::hertz(note.clamp(0.0, 135.0)), self.swept_width());
            if effect.filter() != FilterMode::Off {
                let moved =
                    effect.share(Knob::CutoffSweep) * self.age() + effect.share(Knob::CutoffEnvelope) * envelope;
                let cutoff = self.cutoff.unwrap_or(effect.share(Knob::Cutoff)) + moved;
                self.filter.apply(&mut block, effect.filter(), cutoff, effect.share(Knob::Resonance));
            }
            self.gains.add([&block, &block], gain, effect.share(Knob::Pan) + mix.pan, output);
        }
        self.age += f64::from(BLOCK_SECONDS * mix.tempo);
        self.mix = mix;
    }

    /// Adds a block like the last, and grows no older.
    pub fn linger(&mut self, output: &mut Block) {
        self.render(Mix { tempo: 0.0, ..self.mix }, output);
    }

    /// Takes over the wave of whichever of these is a copy of it that has lingered.
    pub fn carry_on_from(&mut self, heard: &[&Voice]) {
        let is_copy = |other: &&&Voice| {
            Arc::ptr_eq(&other.effect, &self.effect)
                && (other.age, other.note, other.mix.pan) == (self.age, self.note, self.mix.pan)
        };
        if let Some(copy) = heard.iter().find(is_copy) {
            (self.oscillator, self.filter, self.gains) = (copy.oscillator.clone(), copy.filter.clone(), copy.gains);
        }
    }

    /// Falls are curved, since a straight one seems to hang and then drop.
    fn envelope(&self) -> f32 {
        let (effect, age) = (&self.effect, self.age());
        let left = |elapsed: f32, length: f32| if elapsed < length { 1.0 - elapsed / length } else { 0.0 };
        let (held, attack, sustain) =
            (age.min(self.held_for), effect.seconds(Knob::Attack), effect.share(Knob::Sustain));
        let level = if held < attack {
            held / attack
        } else {
            let decay = left(if sustain == 0.0 { age } else { held } - attack, effect.seconds(Knob::Decay));
            sustain + (1.0 - sustain) * decay * decay
        };
        let release = if age < self.held_for { 1.0 } else { left(age - self.held_for, effect.seconds(Knob::Release)) };
        level * release * release
    }

    /// The drawn pitch and volume.
    fn step(&self) -> (f32, f32) {
        let effect = &self.effect;
        let Some(last) = effect.steps.len().checked_sub(1) else { return (0.0, 1.0) };
        let position = self.age / f64::from(effect.seconds(Knob::StepTime));
        let index = position as u64;
        let at = |index: u64| {
            let index = if effect.is_on(Knob::StepLoop) { index % (last as u64 + 1) } else { index.min(last as u64) };
            effect.steps[index as usize]
        };
        let (this, next) = (at(index), at(index + 1));
        let along = if effect.is_on(Knob::StepGlide) { (position - index as f64) as f32 } else { 0.0 };
        let blend = |from: f32, to: f32| from + (to - from) * along;
        let volume = blend(this.volume.into(), next.volume.into()) / f32::from(Step::LOUDEST);
        (blend(this.pitch.into(), next.pitch.into()), volume)
    }

    /// In semitones.
    fn pitch_change(&self) -> f32 {
        let effect = &self.effect;
        let repeat = f64::from(effect.seconds(Knob::Repeat));
        let time = if repeat > 0.0 { fraction(self.age / repeat) * repeat as f32 } else { self.age() };
        let slide = (effect.amount(Knob::Slide) + 0.5 * effect.amount(Knob::Curve) * time) * time;
        let bend = (1.0 - time / effect.seconds(Knob::BendTime)).max(0.0);

        let notes = [0.0, effect.amount(Knob::Second), effect.amount(Knob::Third)];
        let count = if effect.is_on(Knob::Third) { 3 } else { 2 };
        let index = (time / effect.seconds(Knob::ArpeggioTime)) as u32;
        let arpeggio =
            notes[if effect.is_on(Knob::ArpeggioLoop) { index % count } else { index.min(count - 1) } as usize];

        let growth = (self.age() / effect.seconds(Knob::VibratoDelay).max(BLOCK_SECONDS)).min(1.0);
        let vibrato = sine(fraction(self.age * f64::from(effect.amount(Knob::VibratoRate)))) * growth;
        effect.share(Knob::Detune)
            + slide
            + effect.amount(Knob::Bend) * bend * bend * bend
            + arpeggio
            + effect.share(Knob::Vibrato) * vibrato
    }

    fn swept_width(&self) -> f32 {
        let start = self.width.unwrap_or(self.effect.share(Knob::Width));
        if !self.effect.is_on(Knob::WidthSweep) {
            return start.clamp(0.02, 0.98);
        }
        let (narrowest, span) = (0.06, 0.88);
        let travelled = f64::from(start - narrowest) + f64::from(self.effect.share(Knob::WidthSweep)) * self.age;
        let there_and_back = fraction(travelled.abs() / f64::from(2.0 * span));
        narrowest + 2.0 * span * there_and_back.min(1.0 - there_and_back)
    }
}

/// Of a number that is not negative.
pub fn fraction(number: f64) -> f32 {
    (number - number as i64 as f64) as f32
}

/// Two poles with every output on tap, like the C64's. It is integrated by trapezoids, so no sweep can upset it.
#[derive(Clone, Debug, Default)]
struct Filter {
    band: f32,
    low: f32,
}

impl Filter {
    fn apply(&mut self, block: &mut [f32; BLOCK], mode: FilterMode, cutoff: f32, resonance: f32) {
        let hertz = 30.0 * libm::exp2f(9.0 * cutoff.clamp(0.0, 1.0));
        let tuning = libm::tanf(hertz * (std::f32::consts::PI / SAMPLE_RATE as f32));
        let damping = 1.5 - 1.38 * resonance;
        let a = 1.0 / (1.0 + tuning * (tuning + damping));
        let (b, c) = (tuning * a, tuning * tuning * a);
        let [of_input, of_band, of_low] = match mode {
            FilterMode::Off => [1.0, 0.0, 0.0],
            FilterMode::Low => [0.0, 0.0, 1.0],
            FilterMode::Band => [0.0, 1.0, 0.0],
            FilterMode::High => [1.0, -damping, -1.0],
            FilterMode::Notch => [1.0, -damping, 0.0],
        }
        // Ringing adds loudness, and this takes some of it back.
        .map(|share| share * (1.0 - 0.4 * resonance));
        for sample in block {
            let input = *sample - self.low;
            let (band, low) = (a * self.band + b * input, self.low + b * self.band + c * input);
            (self.band, self.low) = (2.0 * band - self.band, 2.0 * low - self.low);
            *sample = of_input * *sample + of_band * band + of_low * low;
        }
        // Numbers that have all but vanished are very slow on some processors.
        if self.band.abs() + self.low.abs() < 1e-12 {
            *self = Filter::default();
        }
    }
}

/// Notes that were cut off, in the few milliseconds that they take to fall silent.
#[derive(Clone, Debug, Default)]
pub struct Tails(Vec<Voice>);

impl Tails {
    pub fn add(&mut self, voice: Option<Voice>) {
        self.0.extend(voice.filter(|voice| !voice.is_silent()));
    }

    pub fn carry_on_from(&mut self, heard: &[&Voice]) {
        self.0.iter_mut().for_each(|voice| voice.carry_on_from(heard));
    }

    pub fn append(&mut self, others: Tails) {
        self.0.extend(others.0);
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn render(&mut self, output: &mut Block) {
        self.0.retain_mut(|voice| {
            voice.render(Mix { volume: 0.0, ..voice.mix }, output);
            !voice.is_silent()
        });
    }
}
