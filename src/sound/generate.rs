//! Effects made by chance within a recipe, in the manner of sfxr. The same seed gives the same effect.

use rand_xoshiro::Xoshiro256StarStar;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use super::effect::Knob::*;
use super::effect::{self, Effect, FilterMode, Knob, KnobRange};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Generator {
    Pickup,
    Laser,
    Explosion,
    PowerUp,
    Hit,
    Jump,
    Blip,
    /// Anything at all, so long as it can be heard.
    Random,
}

impl Generator {
    pub const ALL: [Generator; 8] =
        [Self::Pickup, Self::Laser, Self::Explosion, Self::PowerUp, Self::Hit, Self::Jump, Self::Blip, Self::Random];

    pub fn name(self) -> &'static str {
        ["pickup", "laser", "explosion", "powerup", "hit", "jump", "blip", "random"][self as usize]
    }

    /// The effect has no name.
    pub fn make(self, seed: u64) -> Effect {
        let mut dice = Dice::new(Effect::default(), seed);
        match self {
            Generator::Pickup => dice.pickup(),
            Generator::Laser => dice.laser(),
            Generator::Explosion => dice.explosion(),
            Generator::PowerUp => dice.power_up(),
            Generator::Hit => dice.hit(),
            Generator::Jump => dice.jump(),
            Generator::Blip => dice.blip(),
            Generator::Random => dice.anything(),
        }
        dice.effect
    }
}

impl Effect {
    /// A near relation. Knobs that are at zero stay there, so it keeps its character.
    pub fn mutated(&self, seed: u64) -> Effect {
        let mut dice = Dice::new(self.clone(), seed);
        let shift = dice.pick(&[-2, -1, 1, 2]);
        dice.effect.set(Pitch, self.get(Pitch) + shift);
        for &knob in Knob::ALL.iter().filter(|knob| !matches!(knob, Volume | Pan | Detune | Second | Third)) {
            if matches!(knob.range(), KnobRange::Number(..)) && self.is_on(knob) && dice.chance(60) {
                let (value, reach) = (self.get(knob), (self.get(knob).abs() / 6).max(1));
                let moved = dice.between(value - reach, value + reach);
                dice.effect.set(knob, if moved == 0 { value } else { moved });
            }
        }
        dice.effect
    }
}

struct Dice {
    effect: Effect,
    random: Xoshiro256StarStar,
}

impl Dice {
    fn new(effect: Effect, seed: u64) -> Dice {
        Dice { effect, random: Xoshiro256StarStar::seed_from_u64(seed) }
    }

    fn between(&mut self, low: i32, high: i32) -> i32 {
        low + (self.random.next_u64() % (high - low + 1) as u64) as i32
    }

    fn chance(&mut self, percent: i32) -> bool {
        self.between(1, 100) <= percent
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.between(1, choices.len() as i32) as usize - 1]
    }

    /// Sets each knob somewhere from its low to its high.
    fn roll(&mut self, ranges: &[(Knob, i32, i32)]) {
        for &(knob, low, high) in ranges {
            let value = self.between(low, high);
            self.effect.set(knob, value);
        }
    }

    fn maybe(&mut self, percent: i32, ranges: &[(Knob, i32, i32)]) {
        if self.chance(percent) {
            self.roll(ranges);
        }
    }

    fn one_of(&mut self, knob: Knob, values: &[i32]) {
        let value = self.pick(values);
        self.effect.set(knob, value);
    }

    /// Also sets the volume at which that wave seems as loud as the others.
    fn wave(&mut self, waves: &[effect::Wave]) {
        let wave = self.pick(waves);
        self.effect.set(Wave, wave as i32);
        self.effect.set(Volume, [50, 90, 65, 90, 75, 90, 80][wave as usize]);
        if wave == effect::Wave::Pulse {
            self.one_of(Width, &[12, 25, 35, 50, 50]);
        }
    }

    fn filter(&mut self, mode: FilterMode, ranges: &[(Knob, i32, i32)]) {
        self.effect.set(Filter, mode as i32);
        self.roll(ranges);
    }

    fn pickup(&mut self) {
        use effect::Wave::*;
        self.wave(&[Pulse, Pulse, Pulse, Triangle, Saw]);
        self.roll(&[(Pitch, 74, 88), (ArpeggioTime, 35, 80), (Decay, 60, 140), (Sustain, 55, 85), (Release, 120, 320)]);
        let (second, third) = self.pick(&[(5, 0), (7, 0), (12, 0), (4, 0), (4, 7), (7, 12), (5, 12)]);
        let length = self.effect.get(ArpeggioTime) * if third == 0 { 2 } else { 3 };
        self.roll(&[(Second, second, second), (Third, third, third), (Length, length, length + 30)]);
    }

    fn laser(&mut self) {
        use effect::Wave::*;
        self.wave(&[Pulse, Pulse, Saw, Saw, Sine]);
        self.roll(&[(Pitch, 82, 104), (Slide, -260, -110), (Length, 40, 110), (Release, 70, 180)]);
        self.maybe(50, &[(Curve, 100, 450)]);
        self.maybe(50, &[(WidthSweep, -300, 300)]);
        self.maybe(25, &[(Vibrato, 100, 400), (VibratoRate, 30, 60)]);
        self.maybe(20, &[(Repeat, 50, 90)]);
    }

    fn explosion(&mut self) {
        use effect::Wave::*;
        self.wave(&[Noise, Noise, Noise, Ted]);
        self.roll(&[(Pitch, 38, 62), (Slide, -45, -8), (Decay, 80, 250), (Sustain, 55, 85), (Volume, 100, 100)]);
        self.roll(&[(Length, 100, 300), (Release, 350, 900)]);
        self.filter(FilterMode::Low, &[(Cutoff, 70, 100), (CutoffSweep, -70, -15), (Resonance, 0, 45)]);
        self.maybe(30, &[(Vibrato, 200, 700), (VibratoRate, 8, 30)]);
        self.maybe(35, &[(Bend, 12, 30), (BendTime, 40, 160)]);
    }

    fn power_up(&mut self) {
        use effect::Wave::*;
        self.wave(&[Pulse, Pulse, Saw, Triangle]);
        self.roll(&[(Pitch, 55, 70), (Slide, 25, 60), (Length, 220, 420), (Release, 120, 280)]);
        match self.between(0, 2) {
            0 => self.roll(&[(Repeat, 70, 140), (Slide, 90, 200)]),
            1 => self.roll(&[(Vibrato, 100, 300), (VibratoRate, 12, 24)]),
            _ => self.roll(&[(Second, 4, 5), (Third, 7, 9), (ArpeggioTime, 25, 55), (ArpeggioLoop, 1, 1)]),
        }
    }

    fn hit(&mut self) {
        use effect::Wave::*;
        self.wave(&[Noise, Noise, Ted, Ted, Saw, Pulse]);
        self.roll(&[(Pitch, 54, 74), (Slide, -280, -120), (Length, 20, 60), (Release, 70, 170)]);
        self.maybe(40, &[(Bend, 6, 20), (BendTime, 15, 40)]);
    }

    fn jump(&mut self) {
        use effect::Wave::*;
        self.wave(&[Pulse, Pulse, Pulse, Triangle]);
        self.roll(&[(Pitch, 52, 67), (Slide, 65, 150), (Length, 60, 130), (Release, 80, 180)]);
        self.maybe(40, &[(Curve, -250, 250)]);
        self.maybe(30, &[(Bend, 3, 8), (BendTime, 20, 45)]);
        if self.chance(35) {
            self.filter(FilterMode::Low, &[(Cutoff, 65, 85), (Resonance, 10, 50)]);
        }
    }

    fn blip(&mut self) {
        use effect::Wave::*;
        self.wave(&[Pulse, Pulse, Saw, Triangle, Sine]);
        self.roll(&[(Pitch, 66, 91), (Length, 25, 70), (Release, 15, 70)]);
    }

    fn anything(&mut self) {
        self.wave(&effect::Wave::ALL);
        self.roll(&[(Pitch, 45, 88), (Decay, 0, 300), (Sustain, 40, 100), (Length, 90, 450), (Release, 40, 500)]);
        self.maybe(25, &[(Attack, 10, 80)]);
        self.maybe(65, &[(Slide, -70, 70)]);
        self.maybe(30, &[(Curve, -120, 120)]);
        self.maybe(35, &[(Bend, -24, 24), (BendTime, 30, 300)]);
        self.maybe(30, &[(Repeat, 50, 250)]);
        self.maybe(40, &[(Vibrato, 30, 700), (VibratoRate, 3, 40)]);
        self.maybe(40, &[(Second, -12, 12), (Third, -12, 19), (ArpeggioTime, 20, 140), (ArpeggioLoop, 0, 1)]);
        self.maybe(40, &[(WidthSweep, -300, 300)]);
        if self.chance(40) {
            self.filter(FilterMode::Low, &[(Cutoff, 62, 90), (Resonance, 20, 90), (CutoffSweep, -50, 50)]);
        }
        if self.effect.wave() == effect::Wave::Drawn {
            self.effect.drawn =
                Effect::PLAIN_WAVE.map(|point| (i32::from(point) + self.between(-5, 5)).clamp(0, 15) as u8);
        }
    }
}
