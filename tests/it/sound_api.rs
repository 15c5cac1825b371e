//! Sound as carts use it, from Lua and from events.

use railcart::cart::{Cart, folder};
use railcart::console::Machine;

use crate::running::{boot, failure, log, run_frames};
use crate::sound_signal::{cents_off, hertz, left, peak};

/// Song 0 is two patterns, each half a second of one note.
fn cart_with(files: &[(&str, &str)]) -> Cart {
    let sound = [
        ("sound/effects.txt", "effect 0 hum\nwave sine\npitch A4\nendless on\n"),
        ("sound/patterns.txt", "pattern 0 rows 4\n0 | A4 @0\n"),
        ("sound/songs.txt", "song 0 theme\norder 0 0+12\nloop off\n"),
    ];
    let files = sound.iter().chain(files).map(|(name, text)| ((*name).to_owned(), text.as_bytes().to_vec()));
    folder::read(&files.collect(), &mut Vec::new()).unwrap()
}

fn playing(source: &str) -> Machine {
    boot(cart_with(&[("main.lua", source)]))
}

pub fn hear(machine: &mut Machine, frames: usize) -> Vec<[i16; 2]> {
    let frame = |_| {
        run_frames(machine, 1);
        *machine.samples()
    };
    (0..frames).flat_map(frame).collect()
}

#[track_caller]
fn assert_plays(machine: &mut Machine, frames: usize, note: f64) {
    let cents = cents_off(&left(&hear(machine, frames)), hertz(note));
    assert!(cents.abs() < 2.0, "{cents} cents from {note}");
}

#[test]
fn effects_and_notes_have_the_pitch_volume_and_place_asked_for() {
    assert_plays(&mut playing("sfx(0)"), 10, 69.0);
    assert_plays(&mut playing("sfx('HUM', { transpose = -3.5 })"), 10, 65.5);
    assert_plays(&mut playing("note('F#5', 1, 'hum')"), 10, 78.0);
    assert_plays(&mut playing("sfx('hum') sfx_set('hum', { transpose = 7 })"), 10, 76.0);
    let loudness = |source| peak(&left(&hear(&mut playing(source), 10)));
    assert!((loudness("sfx(0, { volume = 0.5 })") / loudness("sfx(0)") - 0.5).abs() < 0.01);
    assert_eq!(loudness("sfx(0, { pan = 1 })"), 0.0);
    assert_eq!(loudness("for _ = 1, 50 do sfx(0) end"), loudness("sfx(0)"));
    assert_eq!(loudness("sfx(0, 2) sfx(-1, 2)"), 0.0);
}

#[test]
fn a_song_plays_its_order_at_its_tempo_and_ends() {
    let mut machine = playing(
        "music('theme', { tempo = 2 })
         function _update()
           if music_beat() then trace(frame(), music_position()) end
           if frame() == 31 then trace(music_playing()) end
         end",
    );
    assert_plays(&mut machine, 15, 69.0);
    assert_plays(&mut machine, 15, 81.0);
    assert_eq!(peak(&left(&hear(&mut machine, 30)[20_000..])), 0.0);
    assert_eq!(log(&mut machine), ["1 0 0 1", "16 1 0 2", "false"]);
}

#[test]
fn fades_take_the_time_given_even_if_asked_for_on_every_frame() {
    let mut machine =
        playing("sfx(0, { fade = 0.5 }) function _update() if frame() >= 40 then sfx_stop('hum', 0.5) end end");
    let peaks: Vec<f64> = left(&hear(&mut machine, 80)).chunks(800).map(peak).collect();
    assert!([14, 55].iter().all(|frame| (peaks[*frame] / peaks[35] - 0.5).abs() < 0.05), "{peaks:?}");
    assert!(peaks[72] < 0.001);
}

#[test]
fn a_snapshot_sounds_as_the_original_goes_on_to() {
    let mut machine =
        playing("music(0, { loop = true }) function _update() if rnd() < 0.2 then sfx('explosion') end end");
    run_frames(&mut machine, 37);
    let (from_snapshot, original) = (hear(&mut machine.clone(), 60), hear(&mut machine, 60));
    assert!(from_snapshot == original && peak(&left(&original)) > 0.1);
}

#[test]
fn mistakes_are_named_and_wild_numbers_are_harmless() {
    for (source, words) in [
        ("sfx('jmup')", "main.lua:1: sfx: there is no sound called \"jmup\". Did you mean \"jump\"?"),
        ("music('them')", "Did you mean \"theme\"?"),
        ("sfx(128)", "effect 128 is outside the cart's effects (0-127)"),
        ("sfx(0, { volmue = 1 })", "the options are volume, pan"),
        ("note('H2')", "\"H2\" is not a note"),
    ] {
        let message = failure(cart_with(&[("main.lua", source)])).to_string();
        assert!(message.contains(words), "{message}");
    }
    let mut machine = playing(
        "sfx(9) sfx(9)
         local wild = { 0/0, 1/0, -1/0, 1e300, 0, -1 }
         function _update()
           local o = {}
           for key in all(split('volume,pan,transpose,tempo,fade,from,voice')) do o[key] = rnd(wild) end
           note(rnd(wild), rnd(wild), rnd({ 'acid', 'bell', 'buzz', 'flute' }), o)
           sfx('laser', o, rnd(wild), rnd(wild)) sfx_set(nil, o) music(0, o) music_set(o)
           if frame() >= 200 then _update = nil; music(-1) sfx_stop() sfx(0) end
         end",
    );
    assert!(peak(&left(&hear(&mut machine, 230))) < 0.91);
    assert_plays(&mut machine, 10, 69.0);
    assert_eq!(log(&mut machine), ["! the cart has no effect 9, so that is silent"]);
}

#[test]
fn scenes_and_events_play_sound() {
    let events = "when the music beats\nthen trace \"beat\"\n\
                  when song theme is heard\nthen play song theme\n\
                  when the scene starts\nthen wait 70 frames\nand play sound hum transposed by 5\n\
                  when sound hum is heard\nand not any music is heard\nand only once\nthen trace \"hum\"\n";
    let mut machine = boot(cart_with(&[("main.lua", ""), ("scenes/a.scene", "song theme"), ("cart.events", events)]));
    assert_plays(&mut machine, 30, 69.0);
    assert_plays(&mut machine, 30, 81.0);
    run_frames(&mut machine, 15);
    assert_plays(&mut machine, 10, 74.0);
    assert_eq!(log(&mut machine), ["beat", "beat", "hum"]);
}
