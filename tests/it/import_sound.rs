//! Importing sfxr's and Bfxr's effects and MIDI songs, and exporting WAV.

use std::sync::Arc;

use railcart::sound::{Command, Knob, Note, SAMPLE_RATE, Wave, starters};
use serde_json::json;

use crate::import_art::{assert_refused, assert_says, edit, import, workshop};
use crate::workspace::Workspace;

/// The left channel.
fn heard(workspace: &Workspace, what: &str, name: &str) -> Vec<f64> {
    workspace.succeed(&["export", "game", what, name, "-o", "out.WAV", "--force"]);
    let reader = hound::WavReader::open(workspace.path("out.WAV")).unwrap();
    reader.into_samples::<i16>().step_by(2).map(|sample| sample.unwrap().into()).collect()
}

fn around(samples: &[f64], time: f64) -> &[f64] {
    &samples[((time - 0.02) * SAMPLE_RATE as f64) as usize..][..SAMPLE_RATE / 25]
}

fn hertz(samples: &[f64]) -> f64 {
    let rises: Vec<usize> =
        (1..samples.len()).filter(|index| samples[index - 1] < 0.0 && samples[*index] >= 0.0).collect();
    (rises.len() - 1) as f64 * SAMPLE_RATE as f64 / (rises[rises.len() - 1] - rises[0]) as f64
}

/// A sine that starts at 0.4 and jumps by 0.5 at speed 0.4, is held for 0.3 and dies away over 0.4.
fn bfxr(slide: f64, curve: f64) -> String {
    format!("2,0.5,,0.3,,0.4,,0.4,,{slide},{curve},,,,,,0.5,0.4,,,,,,,,1,,,,,,,masterVolume")
}

#[test]
fn an_effect_has_the_pitch_and_envelope_that_sfxr_gives_it() {
    // The second is beyond the chip's knobs, and has to be drawn.
    for (slide, curve) in [(0.15_f64, 0.0_f64), (0.32, -0.41)] {
        let workspace = workshop();
        workspace.write("zap.bfxrsound", bfxr(slide, curve));
        import(&workspace, &["zap.bfxrsound"]);
        let samples = heard(&workspace, "--effect", "zap");
        for time in [0.05, 0.1, 0.22] {
            let slid: f64 = (0..(time * 44_100.0) as u32)
                .map(|n| 1.0 - 0.01 * slide.powi(3) - 1e-6 * curve.powi(3) * f64::from(n))
                .product();
            let period = 100.0 / 0.161 * slid * if time > 7232.0 / 44_100.0 { 0.775 } else { 1.0 };
            let semitones = 12.0 * (hertz(around(&samples, time)) / (352_800.0 / period)).log2();
            assert!(semitones.abs() < 1.5, "{semitones} out at {time} s of {slide}, {curve}");
        }
        let peak = |time| around(&samples, time).iter().copied().fold(0.0, f64::max);
        // By then the second is too low to have a peak.
        assert!(curve != 0.0 || (peak(0.405) / peak(0.1) - 0.5).abs() < 0.08, "{}", peak(0.405) / peak(0.1));
        assert!((samples.len() as f64 / SAMPLE_RATE as f64 - 0.567).abs() < 0.15);
    }
}

#[test]
fn a_recording_is_not_exported_in_place_of_an_effect_with_its_name_or_number() {
    let workspace = workshop();
    workspace.write("game/sound/effects.txt", "effect 0 zap");
    let zap = heard(&workspace, "--effect", "zap");
    for name in ["zap", "0", "jump"] {
        workspace.succeed(&["export", "game", "--effect", "kick", "-o", &format!("game/recordings/{name}.wav")]);
    }
    assert!(heard(&workspace, "--effect", "zap") == zap && heard(&workspace, "--effect", "0") == zap);
    assert!(heard(&workspace, "--effect", "jump") == heard(&workspace, "--song", "zap"));
}

#[test]
fn each_way_of_saving_an_effect_gives_the_same_one() {
    let workspace = workshop();
    let floats = |floats: &[f32]| floats.iter().flat_map(|float| float.to_le_bytes()).collect::<Vec<u8>>();
    let front = floats(&[0.5, 0.4, 0.0, 0.25, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.3, 0.4, 0.0]);
    workspace.write("a", [&[102, 0, 0, 0, 1, 0, 0, 0], &front[..], &[0], &floats(&[0.0, 1.0]), &[0; 32]].concat());
    let qt =
        json!({ "waveForm": "Sawtooth", "baseFrequency": 0.4, "slide": 0.25, "sustainTime": 0.3, "decayTime": 0.4 });
    workspace.write("b", json!({ "properties": qt }).to_string());
    let two =
        json!({ "waveType": 1, "frequency_start": 0.4, "frequency_slide": 0.25, "sustainTime": 0.3, "decayTime": 0.4 });
    workspace.write("c", json!({ "synth_type": "Bfxr", "params": two }).to_string());
    let list = "1,0.5,,0.3,,0.4,,0.4,,0.25,,,,,,,,,,,,,,,,1,,,,,,,masterVolume";
    workspace.write("d", format!("\u{feff}{list} \r\n"));
    workspace.write("e", "1,,0.3,,0.4,0.4,,0.25,,,,,,,,,,,1,,,,,0.5");
    let mix = format!("-1>1>-1||0|1|false>7|{list}|0|1|false>8|{list}|0.25|1|false");
    workspace.write("f", [&(mix.len() as u16).to_be_bytes(), mix.as_bytes()].concat());
    assert_says(&import(&workspace, &["a", "b", "c", "d", "e", "f"]), &["sfx(\"f 2\")", "Start them at 0.00, 0.25 s"]);
    let effects = workspace.cart("game").sounds.effects.clone();
    assert_eq!((effects.len(), effects[&0].wave(), effects[&0].get(Knob::Slide)), (7, Wave::Saw, 119));
    for effect in effects.values() {
        assert_eq!(
            Knob::ALL.iter().find(|knob| effect.get(**knob) != effects[&0].get(**knob)),
            None,
            "{}",
            effect.name
        );
    }
    assert_refused(&workspace, "g", [102, 0, 0, 0, 1, 0, 0, 0, 9], "ends too soon");
    assert_refused(&workspace, "h", r#"{"synth_type": "Footsteppr", "params": {}}"#, "Export it as WAV");

    edit(&workspace, |cart| {
        Arc::make_mut(Arc::make_mut(&mut cart.sounds).effects.get_mut(&3).unwrap()).set(Knob::Pan, 30)
    });
    workspace.write("d", list.replace("0.25", "0.2"));
    assert_says(&import(&workspace, &["d"]), &["updated effect 3"]);
    assert_eq!([Knob::Pan, Knob::Slide].map(|knob| workspace.cart("game").sounds.effects[&3].get(knob)), [30, 61]);
}

/// Events at their ticks, with 24 to a beat.
fn midi(mut events: Vec<(u32, Vec<u8>)>) -> Vec<u8> {
    events.sort_by_key(|(tick, event)| (*tick, event[0] >> 4 == 9));
    let (mut track, mut now) = (Vec::new(), 0);
    for (tick, event) in events {
        let wait = tick - std::mem::replace(&mut now, tick);
        track.extend([0x80 | (wait >> 14) as u8, 0x80 | (wait >> 7) as u8, wait as u8 & 0x7f].into_iter().chain(event));
    }
    [&b"MThd\0\0\0\x06\0\0\0\x01\0\x18MTrk"[..], &(track.len() as u32).to_be_bytes(), &track].concat()
}

/// Each is a channel, a key, and when it starts and ends.
fn notes(notes: impl IntoIterator<Item = (u8, u8, u32, u32)>) -> Vec<(u32, Vec<u8>)> {
    let both = |(channel, key, start, end): (u8, u8, u32, u32)| {
        [(start, vec![0x90 | channel, key, 100]), (end, vec![0x80 | channel, key, 0])]
    };
    notes.into_iter().flat_map(both).collect()
}

#[test]
fn a_midi_file_plays_its_notes_in_time() {
    let workspace = workshop();
    let tempo = |tick, micros: u32| (tick, [&[0xff, 0x51, 3], &micros.to_be_bytes()[1..]].concat());
    let mut events = notes([(0, 69, 0, 24), (0, 81, 24, 32), (0, 57, 48, 96), (9, 42, 88, 90)]);
    events.extend([tempo(0, 400_000), tempo(48, 250_000), (0, vec![0xc0, 73]), (5, vec![0xe0, 0, 99])]);
    workspace.write("tune.mid", midi(events));
    assert_says(&import(&workspace, &["tune.mid"]), &["added song 0, from 4 notes", "music(\"tune\")", "pitch bends"]);
    let sounds = workspace.cart("game").sounds;
    let (song, rows) = (&sounds.songs[&0], &sounds.patterns[&0].rows);
    assert_eq!((song.tempo, song.rows_per_beat, rows.len(), rows[8][0].note), (150, 6, 24, Some(Note::Off)));
    assert_eq!(
        [rows[0][0], rows[22][5]].map(|cell| cell.instrument.map(usize::from)),
        ["flute", "hat"].map(starters::number)
    );
    assert!(rows[12].iter().any(|cell| cell.command == Some((Command::Tempo, 240))));
    let samples = heard(&workspace, "--song", "tune");
    for (time, expected) in [(0.2, 440.0), (0.48, 880.0), (1.0, 220.0)] {
        assert!((hertz(around(&samples, time)) / expected - 1.0).abs() < 0.02, "at {time} s");
    }
    assert!((1.3..1.6).contains(&(samples.len() as f64 / SAMPLE_RATE as f64)));
}

#[test]
fn a_thick_chord_keeps_its_tune_and_bass_and_a_long_song_is_refused() {
    let workspace = workshop();
    workspace.write("chord.mid", midi(notes((0..8).map(|step| (0, 40 + 5 * step, 0, 48)))));
    assert_says(&import(&workspace, &["chord.mid"]), &["2 notes left out"]);
    let first = workspace.cart("game").sounds.patterns[&0].rows[0];
    assert_eq!([first[0].note, first[1].note], [Some(Note::On(75)), Some(Note::On(40))]);
    assert_refused(&workspace, "long.mid", midi(notes([(0, 60, 0, 2_000_000)])), "the limit on patterns is 128");
    assert_refused(&workspace, "quiet.mid", midi(vec![(0, vec![0xc0, 1])]), "no notes");
}

#[test]
fn importing_a_song_again_keeps_the_patterns_that_did_not_change() {
    let workspace = workshop();
    let version = |last: u8| midi(notes([(0, 60, 0, 24), (0, 60, 384, 408), (0, last, 768, 792)]));
    workspace.write("tune.mid", version(62));
    import(&workspace, &["tune.mid"]);
    edit(&workspace, |cart| {
        let sounds = Arc::make_mut(&mut cart.sounds);
        Arc::make_mut(sounds.patterns.get_mut(&0).unwrap()).rows[9][3].note = Some(Note::On(99));
        Arc::make_mut(sounds.songs.get_mut(&0).unwrap()).volume = 50;
    });
    workspace.write("tune.mid", version(64));
    assert_says(&import(&workspace, &["tune.mid"]), &["updated song 0"]);
    let sounds = workspace.cart("game").sounds;
    assert_eq!(sounds.songs[&0].order.iter().map(|part| part.pattern).collect::<Vec<_>>(), [0, 0, 1]);
    assert_eq!(
        [sounds.patterns[&0].rows[9][3].note, sounds.patterns[&1].rows[0][0].note],
        [99, 64].map(|key| Some(Note::On(key)))
    );
    assert_eq!(sounds.songs[&0].volume, 50);
}

#[test]
fn a_song_that_ends_at_one_side_starts_again_in_the_middle() {
    let (workspace, mut events) = (workshop(), notes([(0, 60, 0, 24), (0, 62, 48, 72)]));
    events.push((30, vec![0xb0, 10, 0]));
    workspace.write("tune.mid", midi(events));
    import(&workspace, &["tune.mid"]);
    workspace.write("game/main.lua", "music('tune')");
    workspace.succeed(&["run", "game", "--headless", "--frames", "140", "--record", "out.wav"]);
    let samples: Vec<i16> = hound::WavReader::open(workspace.path("out.wav")).unwrap().samples().flatten().collect();
    let right = |tenths: usize| samples[tenths * SAMPLE_RATE / 5..][..2000].iter().skip(1).step_by(2).max().copied();
    assert!(right(12) < Some(100) && right(22) > Some(1000), "{:?}", [right(12), right(22)]);
}

#[test]
fn an_empty_file_and_a_slider_that_is_no_number_are_refused_as_such() {
    let workspace = workshop();
    assert_refused(&workspace, "none.json", "", "this file is empty");
    assert_refused(
        &workspace,
        "a.json",
        r#"{"p_base_freq": 0.3, "p_env_decay": "n/a"}"#,
        "p_env_decay is not a number",
    );
}
