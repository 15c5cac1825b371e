//! The settings of sfxr and its descendants, from each way that they are saved, in plain units.
//!
//! They all share one synthesiser. It runs at 44,100 samples a second, and its oscillator eight times as fast.

use std::collections::HashMap;

use serde_json::Value;

use crate::cart::text::{decode, quoted};
use crate::cart::{Result, refuse};
use crate::import::tiled::Node;
use crate::limits::SOUND_EFFECTS;

pub const RATE: f64 = 44_100.0;
pub const FAST_RATE: f64 = 8.0 * RATE;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Square,
    Saw,
    Sine,
    Noise,
    Triangle,
    PinkNoise,
    Tangent,
    Whistle,
    Breaker,
    BitNoise,
    /// One of Bfxr's recorded waves.
    Recorded,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Program {
    Sfxr,
    Bfxr,
    Bfxr2,
}

/// Times are in seconds, and pitches are notes.
#[derive(Clone, Debug)]
pub struct Patch {
    pub shape: Shape,
    /// 1 is as loud as a new sound is.
    pub volume: f64,
    pub attack: f64,
    pub sustain: f64,
    pub punch: f64,
    pub decay: f64,
    /// The power that the level is raised to.
    pub compression: f64,
    pub start: f64,
    pub lowest: f64,
    /// It falls silent at its lowest note.
    pub stops_at_lowest: bool,
    pub slide: f64,
    pub curve: f64,
    /// By what share the period wobbles, and how many times a second.
    pub vibrato: (f64, f64),
    /// When the pitch jumps, and by how much.
    pub jumps: Vec<(f64, f64)>,
    pub jumps_repeat: f64,
    pub repeat: f64,
    /// How many there are, and how much of the one before each has.
    pub overtones: (usize, f64),
    /// As a share, and its change in a second.
    pub width: (f64, f64),
    /// In hertz, with the change in octaves a second.
    pub low_pass: Option<(f64, f64)>,
    pub high_pass: Option<(f64, f64)>,
    /// The low-pass filter's Q.
    pub quality: f64,
    pub has_flanger: bool,
    pub has_bit_crush: bool,
    /// In a mix of several.
    pub delay: f64,
}

/// The sliders in the order of Bfxr's list, each under the names of Bfxr, Bfxr 2, sfxr-qt and jsfxr.
const SLIDERS: [&str; 32] = [
    "waveType wave_type",
    "masterVolume volume sound_vol",
    "attackTime p_env_attack",
    "sustainTime p_env_sustain",
    "sustainPunch p_env_punch",
    "decayTime p_env_decay",
    "compressionAmount",
    "startFrequency frequency_start baseFrequency p_base_freq",
    "minFrequency min_frequency_relative_to_starting_frequency p_freq_limit",
    "slide frequency_slide p_freq_ramp",
    "deltaSlide frequency_acceleration p_freq_dramp",
    "vibratoDepth p_vib_strength",
    "vibratoSpeed p_vib_speed",
    "overtones",
    "overtoneFalloff",
    "changeRepeat pitch_jump_repeat_speed",
    "changeAmount pitch_jump_amount p_arp_mod",
    "changeSpeed pitch_jump_onset_percent p_arp_speed",
    "changeAmount2 pitch_jump_2_amount",
    "changeSpeed2 pitch_jump_onset2_percent",
    "squareDuty p_duty",
    "dutySweep p_duty_ramp",
    "repeatSpeed p_repeat_speed",
    "flangerOffset phaserOffset p_pha_offset",
    "flangerSweep phaserSweep p_pha_ramp",
    "lpFilterCutoff p_lpf_freq",
    "lpFilterCutoffSweep p_lpf_ramp",
    "lpFilterResonance p_lpf_resonance",
    "hpFilterCutoff p_hpf_freq",
    "hpFilterCutoffSweep p_hpf_ramp",
    "bitCrush",
    "bitCrushSweep",
];

/// as3sfxr's list has all but Bfxr's additions.
const BFXR_ONLY: [&str; 8] = [
    "compressionAmount",
    "overtones",
    "overtoneFalloff",
    "changeRepeat",
    "changeAmount2",
    "changeSpeed2",
    "bitCrush",
    "bitCrushSweep",
];

/// What follows the wave in sfxr's own file, each with the version that first had it. `_` is unused.
#[rustfmt::skip]
const SAVED: [(&str, u32); 24] = [
    ("masterVolume", 102), ("startFrequency", 100), ("minFrequency", 100), ("slide", 100), ("deltaSlide", 101),
    ("squareDuty", 100), ("dutySweep", 100), ("vibratoDepth", 100), ("vibratoSpeed", 100), ("_", 100),
    ("attackTime", 100), ("sustainTime", 100), ("decayTime", 100), ("sustainPunch", 100),
    ("lpFilterResonance", 100), ("lpFilterCutoff", 100), ("lpFilterCutoffSweep", 100), ("hpFilterCutoff", 100),
    ("hpFilterCutoffSweep", 100), ("flangerOffset", 100), ("flangerSweep", 100), ("repeatSpeed", 100),
    ("changeSpeed", 101), ("changeAmount", 101),
];

type Sliders = HashMap<&'static str, f64>;

fn first_name(names: &'static str) -> &'static str {
    names.split(' ').next().unwrap_or(names)
}

pub fn from_binary(bytes: &[u8]) -> Result<Patch> {
    let Some((&[version, _, _, _, wave, ..], mut rest)) = bytes.split_first_chunk::<8>() else {
        refuse!("this sfxr file ends too soon")
    };
    let mut sliders = Sliders::from([("waveType", wave.into())]);
    for (name, _) in SAVED.into_iter().filter(|(_, since)| u32::from(version) >= *since) {
        // A byte that says whether there is a filter comes before it, and is never used.
        let Some((number, later)) =
            rest.get(usize::from(name == "lpFilterResonance")..).and_then(<[u8]>::split_first_chunk)
        else {
            refuse!("this sfxr file ends too soon")
        };
        sliders.insert(name, f32::from_le_bytes(*number).into());
        rest = later;
    }
    Patch::new(&sliders, Program::Sfxr)
}

pub fn from_json(document: &Value) -> Option<Result<Vec<Patch>>> {
    let (node, program) = match () {
        _ if document["params"].is_object() && document["synth_type"].is_string() => {
            (&document["params"], Program::Bfxr2)
        }
        _ if document["properties"]["baseFrequency"].is_number() => (&document["properties"], Program::Sfxr),
        _ if document["p_base_freq"].is_number() => (document, Program::Sfxr),
        _ => return None,
    };
    let read = || {
        if program == Program::Bfxr2 && document.text("synth_type") != "Bfxr" {
            refuse!(
                "this is from Bfxr's {} synthesiser, which the console has no match for. Export it as WAV",
                quoted(document.text("synth_type"))
            );
        }
        let mut names = SLIDERS.iter().flat_map(|names| names.split(' '));
        // JavaScript saves a slider that it has lost the value of as null.
        if let Some(name) = names.find(|name| !node[name].is_null() && node.number(name).is_none()) {
            refuse!("its {name} is not a number");
        }
        let slider =
            |names: &'static str| Some((first_name(names), names.split(' ').find_map(|name| node.number(name))?));
        let mut sliders: Sliders = SLIDERS.into_iter().filter_map(slider).collect();
        if let Some(name) = node["waveForm"].as_str() {
            let Some(wave) =
                ["Square", "Sawtooth", "Sine", "Noise", "Triangle"].iter().position(|known| *known == name)
            else {
                refuse!("{} is not one of sfxr's waves", quoted(name))
            };
            sliders.insert("waveType", wave as f64);
        }
        Patch::new(&sliders, program).map(|patch| vec![patch])
    };
    Some(read())
}

/// Whether a text is a list of settings with commas, or a mix of such lists.
pub fn is_list(start: &str) -> bool {
    let is_number = |word: &str| word.trim().is_empty() || word.trim().parse::<f64>().is_ok();
    let is_sound = |list: &str| matches!(list.split(',').take_while(|word| is_number(word)).count(), 24 | 32 | 33);
    start.contains("masterVolume") && start.split('|').any(is_sound)
        || (is_sound(start) && !start.trim().contains('\n'))
}

pub fn from_list(bytes: &[u8]) -> Result<Vec<Patch>> {
    // Flash may put a text's length in front of it.
    let counted =
        bytes.split_first_chunk().filter(|(length, rest)| usize::from(u16::from_be_bytes(**length)) == rest.len());
    let text = &decode(counted.map_or(bytes, |(_, rest)| rest))?;
    if !text.contains('|') {
        return list(text).map(|patch| vec![patch]);
    }
    // A mix has an id and a volume, and then each track's id, sound, delay, volume and whether it is reversed.
    let mut patches = Vec::new();
    for track in text.split('>').map(|track| track.split('|').collect::<Vec<_>>()).take(SOUND_EFFECTS) {
        let [_, sound, delay, volume, ..] = track[..] else { continue };
        if !sound.is_empty() {
            let (patch, number) = (list(sound)?, |word: &str, usual: f64| word.parse().unwrap_or(usual));
            patches.push(Patch { delay: number(delay, 0.0), volume: patch.volume * number(volume, 1.0), ..patch });
        }
    }
    Ok(patches)
}

fn list(text: &str) -> Result<Patch> {
    let number = |word: &str| if word.is_empty() { Some(0.0) } else { word.parse::<f64>().ok() };
    let numbers: Vec<f64> = text.split(',').map(str::trim).map_while(number).take(SLIDERS.len()).collect();
    let mut names: Vec<&str> = SLIDERS.into_iter().map(first_name).collect();
    let program = if numbers.len() == SLIDERS.len() { Program::Bfxr } else { Program::Sfxr };
    if program == Program::Sfxr {
        // as3sfxr has the volume last.
        names.retain(|name| !BFXR_ONLY.contains(name));
        names[1..].rotate_left(1);
    }
    if numbers.len() != names.len() {
        refuse!("it has {} settings, where Bfxr has {} and as3sfxr {}", numbers.len(), SLIDERS.len(), names.len());
    }
    Patch::new(&names.into_iter().zip(numbers).collect(), program)
}

/// The note of an oscillator whose period is so many of its fast samples.
pub fn note_of(period: f64) -> f64 {
    69.0 + semitones(FAST_RATE / period / 440.0)
}

pub fn semitones(ratio: f64) -> f64 {
    12.0 * libm::log2(ratio)
}

impl Patch {
    fn new(sliders: &Sliders, program: Program) -> Result<Patch> {
        use Shape::*;
        if let Some((name, _)) = sliders.iter().filter(|(_, value)| !value.is_finite()).min_by_key(|(name, _)| **name) {
            refuse!("its {name} is not a number");
        }
        let usual = |name: &str| if name == "masterVolume" { 0.5 } else { f64::from(name == "lpFilterCutoff") };
        let signed = |name: &str| sliders.get(name).copied().unwrap_or(usual(name)).clamp(-1.0, 1.0);
        let (get, cubed) = (|name: &str| signed(name).abs(), |name: &str| signed(name) * signed(name) * signed(name));
        let squared = |name: &str| get(name) * get(name);
        let wave = sliders.get("waveType").copied().unwrap_or(0.0);
        let shape = match [
            Square, Saw, Sine, Noise, Triangle, PinkNoise, Tangent, Whistle, Breaker, BitNoise, Recorded, Recorded,
        ]
        .get(wave as usize)
        {
            Some(PinkNoise) if program == Program::Bfxr2 => Recorded,
            Some(shape) => *shape,
            None => refuse!("{wave} is not one of sfxr's or Bfxr's waves"),
        };

        let mut stages = [get("attackTime"), get("sustainTime"), get("decayTime")];
        if program != Program::Sfxr {
            stages[1] = stages[1].max(0.01);
            let stretch = (0.18 / stages.iter().sum::<f64>()).max(1.0);
            stages = stages.map(|stage| stage * stretch);
        }
        let [attack, sustain, decay] = stages.map(|stage| stage * stage * 100_000.0 / RATE);
        let length = attack + sustain + decay;

        let limit = if program == Program::Bfxr2 {
            libm::pow(get("minFrequency"), 0.4) * get("startFrequency")
        } else {
            get("minFrequency")
        };
        let (start, limit) = if shape == BitNoise {
            (get("startFrequency") + 0.5, get("minFrequency") + 0.5)
        } else {
            (get("startFrequency"), limit)
        };
        let note = |slider: f64| note_of(100.0 / (slider * slider + 0.001));
        let countdown = |name: &str| ((1.0 - get(name)) * (1.0 - get(name)) * 20_000.0 + 32.0) / RATE;
        let between = |name: &str, fastest: f64| length + (fastest - length) * get(name);
        let squeeze = (1.1 - get("changeRepeat")) / 1.1;
        let (repeat, jumps_repeat) = match program {
            Program::Bfxr2 => (between("repeatSpeed", 0.1), between("changeRepeat", 0.02) + 32.0 / RATE),
            Program::Bfxr => (countdown("repeatSpeed"), (squeeze * 20_000.0 + 32.0) / RATE),
            Program::Sfxr => (countdown("repeatSpeed"), f64::INFINITY),
        };
        let jump = |amount: &str, speed: &str| {
            let period = if signed(amount) > 0.0 { 1.0 - 0.9 * squared(amount) } else { 1.0 + 10.0 * squared(amount) };
            let time = match program {
                Program::Sfxr if get(speed) == 1.0 => f64::INFINITY,
                _ if get(speed) == 1.0 => 0.0,
                Program::Bfxr2 => get(speed) * jumps_repeat + 32.0 / RATE,
                _ => countdown(speed) * squeeze,
            };
            (period != 1.0 && time < length.min(jumps_repeat)).then(|| (time, -semitones(period)))
        };
        let mut jumps: Vec<_> = [jump("changeAmount", "changeSpeed"), jump("changeAmount2", "changeSpeed2")]
            .into_iter()
            .flatten()
            .collect();
        jumps.sort_by(|a, b| a.0.total_cmp(&b.0));

        // The low-pass filter is a mass on a spring, which is no longer springy once it is damped enough.
        let spring = 0.1 * cubed("lpFilterCutoff").abs();
        let damping = (5.0 / (1.0 + 20.0 * squared("lpFilterResonance")) * (0.01 + spring)).min(0.8);
        let (quality, hertz) = (spring.sqrt() / damping, FAST_RATE / std::f64::consts::TAU);
        let octaves = FAST_RATE * libm::log2(1.0 + 1e-4 * signed("lpFilterCutoffSweep"));
        let low_pass =
            (hertz * spring.sqrt() * (2.0 * quality).min(1.0), if quality < 0.5 { octaves } else { octaves / 2.0 });
        let high_pass = (
            hertz * (0.1 * squared("hpFilterCutoff")).max(1e-5),
            RATE * libm::log2(1.0 + 3e-4 * signed("hpFilterCutoffSweep")),
        );
        Ok(Patch {
            shape,
            volume: if program == Program::Sfxr { 2.0 * get("masterVolume") } else { 4.0 * squared("masterVolume") },
            attack,
            sustain,
            punch: get("sustainPunch"),
            decay,
            compression: 1.0 / (1.0 + 4.0 * get("compressionAmount")),
            start: note(start),
            lowest: note(limit),
            stops_at_lowest: get("minFrequency") > 0.0,
            slide: -semitones(1.0 - 0.01 * cubed("slide")) * RATE,
            curve: -semitones(1.0 - 1e-6 * cubed("deltaSlide")) * RATE * RATE,
            vibrato: (0.5 * get("vibratoDepth"), 0.01 * squared("vibratoSpeed") * RATE / std::f64::consts::TAU),
            jumps,
            jumps_repeat,
            repeat: if get("repeatSpeed") == 0.0 { f64::INFINITY } else { repeat },
            overtones: ((10.0 * get("overtones")) as usize, 1.0 - get("overtoneFalloff")),
            width: (0.5 - 0.5 * get("squareDuty"), -5e-5 * RATE * signed("dutySweep")),
            low_pass: (get("lpFilterCutoff") != 1.0).then_some(low_pass),
            high_pass: (get("hpFilterCutoff") != 0.0).then_some(high_pass),
            quality,
            has_flanger: get("flangerOffset") + get("flangerSweep") != 0.0,
            has_bit_crush: get("bitCrush") + get("bitCrushSweep") != 0.0,
            delay: 0.0,
        })
    }

    /// Before any vibrato, and before it is kept above its lowest.
    pub fn note(&self, time: f64) -> f64 {
        let time = time % self.repeat;
        let jumped: f64 =
            self.jumps.iter().filter(|(at, _)| time % self.jumps_repeat >= *at).map(|(_, jump)| jump).sum();
        self.start + (self.slide + 0.5 * self.curve * time) * time + jumped
    }

    /// From 0 to 3.
    pub fn level(&self, time: f64) -> f64 {
        let level = match time - self.attack {
            held if held < 0.0 => time / self.attack,
            held if held < self.sustain => 1.0 + 2.0 * self.punch * (1.0 - held / self.sustain),
            held => (1.0 - (held - self.sustain) / self.decay.max(1e-6)).max(0.0),
        };
        libm::pow(level, self.compression)
    }
}
