//! Measurements of what the chip puts out.

use std::f64::consts::TAU;
use std::sync::Arc;

use railcart::sound::{
    Cell, Chip, Command, Cue, Effect, Generator, Knob, Note, Part, Pattern, Play, SAMPLE_RATE, Song, Sounds, TedNoise,
    Wave, starters,
};

const RATE: f64 = SAMPLE_RATE as f64;

pub fn left(samples: &[[i16; 2]]) -> Vec<f64> {
    samples.iter().map(|pair| f64::from(pair[0]) / 32768.0).collect()
}

fn listen(chip: &mut Chip, frames: usize) -> Vec<f64> {
    (0..frames).flat_map(|_| left(chip.render())).collect()
}

pub fn hertz(note: f64) -> f64 {
    440.0 * ((note - 69.0) / 12.0).exp2()
}

pub fn peak(signal: &[f64]) -> f64 {
    signal.iter().fold(0.0, |peak, sample| sample.abs().max(peak))
}

pub fn largest_step(signal: &[f64]) -> f64 {
    signal.windows(2).fold(0.0, |largest, pair| (pair[1] - pair[0]).abs().max(largest))
}

/// The height of one frequency in a signal, seen through a Hann window by Goertzel's method.
pub fn strength(signal: &[f64], hertz: f64) -> f64 {
    let (length, turn) = (signal.len() as f64, 2.0 * (TAU * hertz / RATE).cos());
    let window = |index: usize| 1.0 - (TAU * index as f64 / length).cos();
    let (a, b) = signal.iter().enumerate().fold((0.0, 0.0), |(a, b), (index, x)| (x * window(index) + turn * a - b, a));
    (a * a + b * b - turn * a * b).abs().sqrt() * 2.0 / length
}

/// How many cents from a frequency the peak nearest to it is.
pub fn cents_off(signal: &[f64], hertz: f64) -> f64 {
    let at = |cents: f64| strength(signal, hertz * (cents / 1200.0).exp2());
    let reach = (1200.0 * (1.0 + 1.5 * RATE / signal.len() as f64 / hertz).log2()).min(100.0);
    let narrow = |(low, high): (f64, f64), _| {
        let third = (high - low) / 3.0;
        if at(low + third) < at(high - third) { (low + third, high) } else { (low, high - third) }
    };
    let cents = (0..15).fold((-reach, reach), narrow).0;
    assert!(at(cents) > 0.2 * peak(signal), "there is next to nothing at {hertz} Hz");
    cents
}

fn held(wave: Wave, knobs: &[(Knob, i32)]) -> Arc<Effect> {
    Arc::new(Effect::with("", &[&[(Knob::Wave, wave as i32), (Knob::Endless, 1)], knobs].concat()))
}

/// What follows the start.
fn steady(effect: &Arc<Effect>, note: f64, frames: usize) -> Vec<f64> {
    let mut chip = Chip::default();
    chip.play(effect, Play { note: Some(note as f32), ..Play::default() });
    listen(&mut chip, 6);
    listen(&mut chip, frames)
}

/// The rows go in the last track.
fn with_song(song: Song, effect: Arc<Effect>, cells: &[Cell]) -> Chip {
    let mut pattern = Pattern::empty(cells.len());
    pattern.rows.iter_mut().zip(cells).for_each(|(row, cell)| row[5] = *cell);
    let (patterns, song) = ([(0, pattern.into())].into(), Song { order: vec![Part::default()], ..song });
    let sounds =
        Sounds { effects: [(0, effect)].into(), patterns, songs: [(0, song.into())].into(), ..Sounds::default() };
    let mut chip = Chip::new(sounds.into());
    chip.play_song(Cue::default());
    chip
}

fn cell(note: u8, command: Option<(Command, u8)>) -> Cell {
    Cell { note: Some(Note::On(note)), instrument: Some(0), volume: None, command }
}

#[test]
fn pitch_is_within_two_cents_over_seven_octaves() {
    for wave in [Wave::Pulse, Wave::Triangle, Wave::Saw, Wave::Sine, Wave::Drawn] {
        for note in (24..=108).step_by(7).map(f64::from) {
            let signal = steady(&held(wave, &[]), note, if note < 60.0 { 20 } else { 3 });
            let cents = cents_off(&signal, hertz(note));
            assert!(cents.abs() < 2.0, "{wave:?} is {cents} cents out at note {note}");
        }
    }
}

#[test]
fn aliases_are_fifty_decibels_down() {
    // At exactly 2 kHz every alias would hide under a harmonic.
    for (wave, fundamental) in
        [(Wave::Saw, 2011.0), (Wave::Saw, 1987.0), (Wave::Pulse, 2011.0), (Wave::Triangle, 2011.0)]
    {
        let note = 69.0 + 12.0 * f64::log2(fundamental / 440.0);
        let signal = steady(&held(wave, &[(Knob::Width, 30)]), note, 15);
        let folded = (13..100).map(|harmonic| f64::from(harmonic) * fundamental % RATE).map(|at| at.min(RATE - at));
        let together = folded.map(|at| strength(&signal, at).powi(2)).sum::<f64>().sqrt();
        let decibels = 20.0 * (together / strength(&signal, fundamental)).log10();
        println!("{wave:?}: {decibels:.1} dB");
        assert!(decibels < -50.0, "{wave:?}: {decibels} dB");
    }
}

#[test]
fn no_wave_has_an_offset() {
    for wave in Wave::ALL {
        let mut effect = Effect::clone(&held(wave, &[(Knob::Width, 5), (Knob::Volume, 100)]));
        effect.drawn = std::array::from_fn(|point| if point < 29 { 15 } else { 0 });
        let signal = steady(&Arc::new(effect), 69.0, 60);
        assert!(peak(&signal) > 0.1 && strength(&signal, 0.0) / 2.0 < 2e-4, "{wave:?}: {}", strength(&signal, 0.0));
    }
}

#[test]
fn the_tempo_is_exact_after_ten_minutes() {
    let tick = held(Wave::Pulse, &[(Knob::Sustain, 0), (Knob::Decay, 5)]);
    let song = Song { tempo: 137, rows_per_beat: 6, swing: 17, ..Song::default() };
    let mut chip = with_song(song, tick, &[&[cell(96, None)][..], &[Cell::default(); 5]].concat());
    let (mut onsets, mut last_loud) = (Vec::new(), None);
    for frame in 0..10 * 3600 + 2 {
        for (index, _) in chip.render().iter().enumerate().filter(|(_, pair)| pair[0].abs() > 500) {
            let now = frame * 800 + index;
            onsets.extend(last_loud.replace(now).is_none_or(|last| now - last > 5000).then_some(now));
        }
    }
    assert_eq!(onsets.len(), 1371);
    for (beat, onset) in onsets.iter().enumerate() {
        let late = (onset - onsets[0]) as f64 - beat as f64 * 60.0 * RATE / 137.0;
        assert!(late.abs() < RATE / 1000.0, "beat {beat} is {late} samples late");
    }
}

#[test]
fn the_teds_noise_repeats_after_255_steps() {
    let states: Vec<u8> = std::iter::successors(Some(TedNoise::SEED), |noise| Some(noise.next()))
        .take(256)
        .map(|noise| noise.0)
        .collect();
    assert_eq!(states[..5], [0xff, 0xfe, 0xfc, 0xf9, 0xf3]);
    assert_eq!(states.iter().rposition(|state| *state == 0xff), Some(255));
    assert!(!states[1..255].contains(&0xff));
    // So its spectrum is lines, an eighth of the note apart.
    let signal = steady(&held(Wave::Ted, &[]), 69.0, 30);
    assert!(strength(&signal, 550.0) > 30.0 * strength(&signal, 577.5));
}

#[test]
fn the_loudest_chord_is_turned_down_and_not_clipped() {
    let mut chip = Chip::default();
    for voice in 0..6 {
        let mut play = Play { note: Some(69.0), voice: Some(voice), ..Play::default() };
        play.mix.volume = 4.0;
        chip.play(&held(Wave::Sine, &[(Knob::Volume, 100)]), play);
    }
    let signal = listen(&mut chip, 30);
    assert!((0.85..0.91).contains(&peak(&signal)), "{}", peak(&signal));
    assert!(strength(&signal[4000..], 1320.0) < 0.02 * strength(&signal[4000..], 440.0));
}

#[test]
fn an_effect_borrows_a_voice_and_gives_it_back_without_a_click() {
    let sine = held(Wave::Sine, &[]);
    let mut chip = with_song(Song { tempo: 20, rows_per_beat: 1, ..Song::default() }, sine.clone(), &[cell(45, None)]);
    assert_ne!(chip.clone().play(&sine, Play::default()), 5, "a free voice is taken first");
    let before = listen(&mut chip, 19);
    chip.play(&sine, Play { note: Some(57.0), voice: Some(5), ..Play::default() });
    let during = listen(&mut chip, 19);
    chip.stop(5, 0.0);
    let after = listen(&mut chip, 19);
    let heard = |signal: &[f64]| [110.0, 220.0].map(|hertz| strength(signal, hertz) > 0.05);
    assert_eq!([heard(&before), heard(&during), heard(&after)], [[true, false], [false, true], [true, false]]);
    assert!(largest_step(&[before, during, after].concat()) < 0.01);
}

#[test]
fn the_filter_passes_cuts_and_rings() {
    let through = |mode: i32, resonance: i32| {
        // A cutoff of 56 is 987 Hz, which is the ninth harmonic.
        let knobs = [(Knob::Filter, mode), (Knob::Cutoff, 56), (Knob::Resonance, resonance)];
        let signal = steady(&held(Wave::Saw, &knobs), 45.0, 10);
        [110.0, 990.0, 7920.0].map(|hertz| strength(&signal, hertz))
    };
    let plain = through(0, 0);
    let gains =
        |mode, resonance| -> Vec<f64> { through(mode, resonance).iter().zip(plain).map(|(a, b)| a / b).collect() };
    let [low, band, high, notch] = [1, 2, 3, 4].map(|mode| gains(mode, 0));
    assert!(low[0] > 0.9 && low[2] < 0.03 && high[0] < 0.03 && high[2] > 0.9, "{low:?} {high:?}");
    assert!(band[1] > 3.0 * band[0].max(band[2]) && notch[1] < 0.05, "{band:?} {notch:?}");
    assert!(gains(1, 100)[1] > 4.0);
}

#[test]
fn commands_move_the_pitch() {
    // A row lasts half a second.
    let (song, rest) = (Song { rows_per_beat: 1, transpose: 2, ..Song::default() }, Cell::default());
    let rows = [
        cell(60, Some((Command::Up, 0x30))),
        Cell { command: Some((Command::Up, 0)), ..rest },
        cell(70, Some((Command::Glide, 16))),
        rest,
    ];
    let mut chip = with_song(song, held(Wave::Sine, &[]), &rows);
    let rows: Vec<_> = (0..4).map(|_| listen(&mut chip, 30)).collect();
    assert!(cents_off(&rows[1], hertz(65.0)).abs() < 2.0 && cents_off(&rows[3], hertz(72.0)).abs() < 2.0);
    assert!(cents_off(&rows[2][11_500..12_500], hertz(68.5)).abs() < 15.0);
}

#[test]
fn every_starter_and_generated_effect_is_heard_and_ends_in_silence() {
    let made = Generator::ALL.into_iter().flat_map(|generator| (0..12).map(move |seed| generator.make(seed)));
    let made = made.flat_map(|effect| [effect.mutated(1), effect]).map(Arc::new);
    for effect in made.chain(starters::all().iter().filter(|effect| effect.duration().is_finite()).cloned()) {
        let mut chip = Chip::default();
        chip.play(&effect, Play::default());
        let signal = listen(&mut chip, 120);
        assert!(peak(&signal) > 0.05 && chip.is_idle(), "{} {effect:?}", peak(&signal));
    }
    assert_eq!(Generator::Jump.make(1), Generator::Jump.make(1));
    assert_ne!(Generator::Jump.make(1), Generator::Jump.make(1).mutated(1));
}
