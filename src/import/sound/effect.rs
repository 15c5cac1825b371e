//! sfxr's settings as one of the chip's effects. What the chip has a knob for goes on the knob, where it is easy to
//! change. The envelope, and any pitch that the knobs cannot follow, are drawn as steps.

use std::collections::BTreeMap;
use std::f64::consts::{PI, TAU};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::free_number;
use super::patch::{Patch, Shape, note_of, semitones};
use super::recording::check_name_is_free;
use crate::cart::sound_text::{read_effects, write_effects};
use crate::cart::text::quoted;
use crate::cart::{Result, refuse};
use crate::import::merge::Merge;
use crate::import::record::Record;
use crate::import::{Import, Report, fit_name};
use crate::limits::{EFFECT_STEPS, WAVE_POINTS, described};
use crate::sound::{Effect, FilterMode, Knob, Step, Wave, pitch};

/// How loud the chip plays what has sfxr's usual volume. A punch needs the rest.
const USUAL_VOLUME: f64 = 50.0;
/// sfxr's oscillator goes no faster than this period.
const SHORTEST_PERIOD: f64 = 8.0;
/// A bit of noise lasts a whole period, where the chip's noise has 32 steps in one.
const BIT_NOISE_DROP: f64 = 60.0;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Imported {
    /// As the file gave them, under their numbers in the cart.
    effects: Vec<String>,
}

impl Record for Imported {
    const SORT: &str = "effect";
}

pub fn import(import: &mut Import, patches: &[Patch]) -> Result<()> {
    if patches.is_empty() {
        refuse!("there is no sound in it");
    }
    if patches.len() > 1 {
        let starts: Vec<String> = patches.iter().map(|patch| format!("{:.2}", patch.delay)).collect();
        import.report.note(format!(
            "it is a mix, and an effect is one voice, so each track is an effect. Start them at {} s",
            starts.join(", ")
        ));
    }
    let (before, mut record, mut merge) = (import.recall::<Imported>()?, Imported::default(), Merge::default());
    for (index, patch) in patches.iter().enumerate() {
        let name = if index == 0 { import.name.clone() } else { fit_name(&format!("{} {}", import.name, index + 1)) };
        check_name_is_free(import, &name)?;
        let mut file = fit(patch, &mut import.report);
        file.name = name;
        let old = before.effects.get(index).and_then(|text| read_effects(text).ok()?.pop_first());
        let effects = &mut Arc::make_mut(&mut import.cart.sounds).effects;
        let named =
            effects.iter().find(|(_, effect)| effect.name.eq_ignore_ascii_case(&file.name)).map(|(number, _)| *number);
        let renamed =
            old.as_ref().filter(|(number, old)| effects.get(number).is_some_and(|own| own.steps == old.steps));
        let found = named.or(renamed.map(|(number, _)| *number));
        let number = found.map_or_else(|| free_number(effects, described::SOUND_EFFECTS), Ok)?;
        let (verb, effect) = match (found, old) {
            (Some(_), Some((_, old))) => ("updated", update(&effects[&number], &old, &file, &mut merge)),
            _ => (if found.is_some() { "replaced" } else { "added" }, file.clone()),
        };
        import.report.is_update |= verb == "updated";
        import.report.say(format!(
            "{verb} effect {number}, of {:.2} s. Play it with sfx({})",
            effect.duration(),
            quoted(&effect.name)
        ));
        effects.insert(number, effect.into());
        record.effects.push(write_effects(&BTreeMap::from([(number, Arc::new(file))])));
    }
    merge.tell("setting", &mut import.report);
    import.remember(&record)
}

fn update(own: &Effect, before: &Effect, file: &Effect, merge: &mut Merge) -> Effect {
    let mut effect = own.clone();
    Knob::ALL.iter().for_each(|&knob| effect.set(knob, merge.pick(&before.get(knob), own.get(knob), file.get(knob))));
    effect.drawn = merge.pick(&before.drawn, own.drawn, file.drawn);
    effect.steps = merge.pick(&before.steps, own.steps.clone(), file.steps.clone());
    effect
}

/// Says whether the knob goes that far.
fn turn(effect: &mut Effect, knob: Knob, to: f64) -> bool {
    effect.set(knob, to.round() as i32);
    effect.get(knob) == to.round() as i32
}

fn fit(patch: &Patch, report: &mut Report) -> Effect {
    let mut effect = Effect::default();
    let whole = (patch.attack + patch.sustain + patch.decay).max(0.005);
    let mut moments = (0..1000).map(|moment| whole * f64::from(moment) / 1000.0);
    let length =
        moments.find(|time| patch.stops_at_lowest && patch.note(*time) < patch.lowest).unwrap_or(whole).max(0.005);
    let milliseconds = (length * 1000.0 / (EFFECT_STEPS - 1) as f64).ceil().max(Knob::StepTime.bounds().0.into());
    let times: Vec<f64> = (0..=(length * 1000.0 / milliseconds).ceil() as u32)
        .map(|step| f64::from(step) * milliseconds / 1000.0)
        .collect();
    turn(&mut effect, Knob::StepTime, milliseconds);
    effect.set(Knob::StepGlide, 1);
    effect.set(Knob::Release, 0);

    // A flanger adds the sound to itself.
    let height = fit_wave(patch, &mut effect, length, report) * if patch.has_flanger { 1.5 } else { 1.0 };
    let (notes, pitches) = fit_pitch(patch, &mut effect, &times, report);
    let left_out = fit_filter(patch, &mut effect, length, report);
    let level =
        |(time, note): (&f64, &f64)| if *time < length { patch.level(*time) * left_out(*time, *note) } else { 0.0 };
    let levels: Vec<f64> = times.iter().zip(&notes).map(level).collect();
    let peak = levels.iter().copied().fold(1e-9, f64::max);
    turn(
        &mut effect,
        Knob::Volume,
        (USUAL_VOLUME * libm::pow(patch.volume * height, patch.compression) * peak).max(5.0),
    );
    let step =
        |(level, pitch): (&f64, i8)| Step { pitch, volume: (level / peak * f64::from(Step::LOUDEST)).round() as u8 };
    effect.steps = levels.iter().zip(pitches).map(step).take(EFFECT_STEPS).collect();
    if patch.has_flanger {
        report.note("the chip has no flanger, so that was left out");
    }
    if patch.has_bit_crush {
        report.note("the chip has no bit crush, so that was left out");
    }
    effect
}

/// Gives how high sfxr's wave is, for the chip's 1.
fn fit_wave(patch: &Patch, effect: &mut Effect, length: f64, report: &mut Report) -> f64 {
    let (wave, height) = match patch.shape {
        Shape::Noise | Shape::PinkNoise | Shape::BitNoise => (Wave::Noise, 1.5),
        _ if patch.overtones.0 > 0 => (Wave::Drawn, 2.0),
        Shape::Square => (Wave::Pulse, 1.0),
        Shape::Saw => (Wave::Saw, 2.0),
        Shape::Sine => (Wave::Sine, 2.0),
        Shape::Triangle => (Wave::Triangle, 1.5),
        _ => (Wave::Drawn, 1.5),
    };
    effect.set(Knob::Wave, wave as i32);
    if matches!(patch.shape, Shape::PinkNoise | Shape::BitNoise | Shape::Whistle | Shape::Recorded) {
        report.note("the chip lacks its wave, so it has the nearest");
    }
    if wave == Wave::Pulse {
        // sfxr's sweep stops at its ends, where the chip's turns back.
        let (start, sweep) = patch.width;
        let end = (start + sweep * length.min(patch.repeat)).clamp(0.06, 0.5);
        turn(effect, Knob::Width, 100.0 * start);
        turn(effect, Knob::WidthSweep, if sweep == 0.0 { 0.0 } else { 100.0 * (end - start) / length });
    } else if wave == Wave::Drawn {
        const SAMPLES: usize = 8;
        let height_at = |phase: f64| {
            let overtones = (0..=patch.overtones.0).map(|overtone| overtone as f64);
            overtones
                .map(|overtone| {
                    libm::pow(patch.overtones.1, overtone) * wave_at(patch, (phase * (overtone + 1.0)).fract())
                })
                .sum::<f64>()
        };
        let points: [f64; WAVE_POINTS] = std::array::from_fn(|point| {
            (0..SAMPLES)
                .map(|sample| {
                    height_at(((point * SAMPLES + sample) as f64 + 0.5) / (WAVE_POINTS * SAMPLES) as f64)
                        .clamp(-1.0, 1.0)
                })
                .sum()
        });
        let (low, high) =
            points.iter().fold((f64::MAX, f64::MIN), |(low, high), point| (low.min(*point), high.max(*point)));
        effect.drawn =
            points.map(|point| ((point - low) / (high - low).max(1e-9) * f64::from(Effect::WAVE_TOP)).round() as u8);
    }
    height
}

fn wave_at(patch: &Patch, phase: f64) -> f64 {
    match patch.shape {
        Shape::Square => f64::from(phase < patch.width.0) - 0.5,
        Shape::Saw => 1.0 - 2.0 * phase,
        Shape::Triangle => (1.0 - 2.0 * phase).abs() - 1.0,
        Shape::Tangent => libm::tan(PI * phase),
        Shape::Breaker => (1.0 - 2.0 * phase * phase).abs() - 1.0,
        // Its whistle is the twentieth harmonic, and 32 points reach only to the fifteenth.
        Shape::Whistle => 0.75 * libm::sin(TAU * phase) + 0.25 * libm::sin(15.0 * TAU * phase),
        Shape::Recorded => libm::sin(TAU * phase + 1.5 * libm::sin(TAU * phase)),
        _ => libm::sin(TAU * phase),
    }
}

/// Gives sfxr's note at each of the `times`, and the pitch of the step there.
fn fit_pitch(patch: &Patch, effect: &mut Effect, times: &[f64], report: &mut Report) -> (Vec<f64>, Vec<i8>) {
    let (length, highest) = (times[times.len() - 1], note_of(SHORTEST_PERIOD));
    // A slow and deep vibrato is more like a tune, whose first turn is down.
    let (depth, hertz) = patch.vibrato;
    let is_drawn = hertz * length < 3.0 && depth > 0.1;
    if !is_drawn && depth > 0.0 && hertz * length > 0.25 {
        turn(effect, Knob::Vibrato, 50.0 * semitones((1.0 + depth) / (1.0 - depth)));
        turn(effect, Knob::VibratoRate, hertz);
    }
    let wobble = |time: f64| if is_drawn { -semitones(1.0 + depth * libm::sin(TAU * hertz * time)) } else { 0.0 };
    let notes: Vec<f64> =
        times.iter().map(|time| (patch.note(*time).max(patch.lowest) + wobble(*time)).min(highest)).collect();
    let drop = if patch.shape == Shape::BitNoise { BIT_NOISE_DROP } else { 0.0 };
    let set_pitch = |effect: &mut Effect, note: f64| {
        let is_in_range = turn(effect, Knob::Pitch, note - drop);
        turn(effect, Knob::Detune, 100.0 * (note - drop - f64::from(effect.get(Knob::Pitch))));
        is_in_range
    };

    let mut knobs = effect.clone();
    let stays_in_range = times
        .iter()
        .zip(&notes)
        .all(|(time, note)| (patch.note(*time) - note).abs() < 0.5 || patch.level(*time) < 0.05 || *time == length);
    // Steps cannot follow a quick repeat, so that gets a straight slide to where it would have been.
    let step = times.get(1).copied().unwrap_or(0.0);
    let is_flutter = patch.repeat < 4.0 * step && patch.jumps.is_empty();
    let mut fits = set_pitch(&mut knobs, patch.start) && stays_in_range;
    fits &= turn(&mut knobs, Knob::Slide, patch.slide) && turn(&mut knobs, Knob::Curve, patch.curve);
    if is_flutter && !fits {
        let late = 0.75 * patch.repeat;
        turn(
            &mut knobs,
            Knob::Slide,
            (patch.note(late).clamp(patch.lowest.min(highest), highest) - patch.start) / late,
        );
        fits = turn(&mut knobs, Knob::Curve, 0.0);
    }
    fits &= patch.repeat >= length || turn(&mut knobs, Knob::Repeat, 1000.0 * patch.repeat);
    let jumps_come_round = patch.jumps_repeat < length.min(patch.repeat) - 0.01;
    fits &= match patch.jumps[..] {
        [] => true,
        [(at, jump)] if !jumps_come_round => {
            turn(&mut knobs, Knob::Second, jump) && turn(&mut knobs, Knob::ArpeggioTime, 1000.0 * at)
        }
        _ => false,
    };
    if fits {
        *effect = knobs;
        return (notes, vec![0; times.len()]);
    }
    // Steps reach four octaves each way from the middle of what is heard. If that is too little, the lowest notes give way.
    let heard = || times.iter().zip(&notes).filter(|(time, _)| patch.level(**time) > 0.05).map(|(_, note)| note - drop);
    let (low, high) = heard().fold((f64::MAX, f64::MIN), |(low, high), note| (low.min(note), high.max(note)));
    let reach = f64::from(Step::REACH);
    let start = notes[0] - drop;
    let centre = start + ((low.max(high - 2.0 * reach) + high) / 2.0 - start).round();
    let centre = centre.clamp(pitch::LOWEST.into(), pitch::HIGHEST.into());
    set_pitch(effect, centre + drop);
    if patch.repeat.min(if patch.jumps.is_empty() { f64::INFINITY } else { patch.jumps_repeat }) < 4.0 * step {
        report.note("its pitch changes faster than the chip's steps, so that is rougher here");
    }
    let pitches = notes.iter().map(|note| (note - drop - centre).round().clamp(-reach, reach) as i8).collect();
    (notes, pitches)
}

/// The chip has one filter to sfxr's two. Gives how much quieter the other makes a note at a time.
fn fit_filter(
    patch: &Patch,
    effect: &mut Effect,
    length: f64,
    report: &mut Report,
) -> impl Fn(f64, f64) -> f64 + use<> {
    let hertz =
        |(start, octaves): (f64, f64), time: f64, most: f64| (start * libm::exp2(octaves * time)).clamp(0.5, most);
    let (low_at, high_at) =
        (move |filter, time| hertz(filter, time, 17_000.0), move |filter, time| hertz(filter, time, 5_600.0));
    let frequency = |note: f64| f64::from(pitch::hertz(note as f32));
    let (early, late) = (0.1 * length, 0.6 * length);
    let low = patch.low_pass.filter(|filter| low_at(*filter, 0.0).min(low_at(*filter, late)) < 12_000.0);
    let high = patch.high_pass.filter(|filter| {
        [0.0, late]
            .iter()
            .any(|time| high_at(*filter, *time) > 0.4 * frequency(patch.note(*time).max(patch.lowest)).max(100.0))
    });
    let (mode, from, to) = match (low, high) {
        (Some(filter), _) => (FilterMode::Low, low_at(filter, early), low_at(filter, late)),
        // The chip's filter is twice as steep, so it starts lower down.
        (None, Some(filter)) => (FilterMode::High, 0.5 * high_at(filter, early), 0.5 * high_at(filter, late)),
        (None, None) => (FilterMode::Off, 0.0, 0.0),
    };
    if mode != FilterMode::Off {
        let [from, to] = [from, to].map(|hertz| 100.0 * libm::log2(hertz / 30.0) / 9.0);
        let sweep = (to - from) / (late - early);
        effect.set(Knob::Filter, mode as i32);
        turn(effect, Knob::Cutoff, from - sweep * early);
        turn(effect, Knob::CutoffSweep, sweep);
        turn(
            effect,
            Knob::Resonance,
            if mode == FilterMode::Low { 100.0 * (1.5 - 1.0 / patch.quality.max(0.1)) / 1.38 } else { 0.0 },
        );
    }
    let left_out = high.filter(|_| low.is_some());
    if left_out.is_some() {
        report.note("the chip has one filter, so the high-pass only makes it quieter");
    }
    let is_noise = effect.wave() == Wave::Noise;
    move |time, note| {
        let ratio =
            left_out.map_or(0.0, |filter| high_at(filter, time) / (frequency(note) * if is_noise { 8.0 } else { 1.0 }));
        1.0 / (1.0 + ratio * ratio).sqrt()
    }
}
