//! The sound effect and music editors, driven as a maker drives them.

use railcart::cart::{Cart, Mention};

use railcart::console::Key;
use railcart::shell::Devices;
use railcart::sound::{Command, Knob, Note, Wave};

use crate::editing::{Editing, survives_random_input};
use crate::games::game;

const SOUND: &str = "ctrl+7";
const MUSIC: &str = "ctrl+8";

/// The middle of a place in a new pattern's piano roll. Lanes count down from 1 at the top.
fn roll(row: i32, lane: i32) -> (i32, i32) {
    (24 + row * 9 + 4, 53 + (lane - 1) * 8 + 4)
}

fn new_song() -> Editing {
    let mut editing = Editing::new(&Cart::default(), MUSIC);
    editing.keys("enter");
    editing
}

fn put(editing: &mut Editing, row: i32, lane: i32) -> &mut Editing {
    let (x, y) = roll(row, lane);
    editing.click(x, y)
}

/// A track of a pattern, as `row:note` with `-` for an `Off`.
fn track(editing: &Editing, pattern: usize, track: usize) -> String {
    let spelt = |(row, cells): (usize, &railcart::sound::Row)| match cells[track].note? {
        Note::On(note) => Some(format!("{row}:{}", railcart::sound::pitch::name(note))),
        Note::Off => Some(format!("{row}:-")),
    };
    editing.cart().sounds.patterns[&pattern].rows.iter().enumerate().filter_map(spelt).collect::<Vec<_>>().join(" ")
}

/// Presses a key, and gives the samples of the frames that follow.
fn hear(editing: &mut Editing, key: Key, frames: usize) -> Vec<[i16; 2]> {
    let mut samples = Vec::new();
    for frame in 0..frames {
        let mut devices = Devices::default();
        devices.input.keys.set(key, frame == 0);
        editing.sitting.shell.step(&devices);
        samples.extend(editing.workbench().samples());
    }
    samples
}

fn loudest(samples: &[[i16; 2]]) -> u16 {
    samples.as_flattened().iter().map(|sample| sample.unsigned_abs()).max().unwrap()
}

#[test]
fn one_click_makes_a_jump_and_another_replaces_it_until_it_has_been_tuned() {
    let mut editing = Editing::new(&Cart::default(), SOUND);
    editing.looks_like("sfx-empty").click(198, 21);
    let first = editing.cart().sounds.effects[&0].clone();
    assert_eq!(first.name, "jump");
    assert!(loudest(editing.workbench().samples()) > 1000, "it plays by itself");
    editing.wait(120).looks_like("sfx-jump").keys("shift+j");
    assert_eq!(editing.cart().sounds.effects.len(), 1);
    assert_ne!(editing.cart().sounds.effects[&0], first);

    editing.drag(&[(100, 180), (120, 180)]).keys("shift+j shift+m");
    let names: Vec<_> = editing.cart().sounds.effects.values().map(|effect| effect.name.clone()).collect();
    assert_eq!(names, ["jump", "jump2"]);
    editing.keys("delete ctrl+c ctrl+v");
    assert_eq!(editing.cart().sounds.effects[&1].get(Knob::Slide), editing.cart().sounds.effects[&0].get(Knob::Slide));
}

fn with_named_sounds(tab: &str) -> Editing {
    let files = [
        ("main.lua", "sfx('hop') music('theme') trace('hop')"),
        ("cart.events", "when always\nthen play sound hop\nand play song theme"),
        ("scenes/a.scene", "song theme\nlayer 20 12"),
        ("sound/effects.txt", "effect 0 hop\neffect 1 zap"),
        ("sound/patterns.txt", "pattern 0"),
        ("sound/songs.txt", "song 0 theme\norder 0\nsong 1 boss\norder 0"),
    ];
    Editing::new(&game(&files), tab)
}

#[test]
fn events_scenes_and_code_follow_a_renamed_effect_or_song_which_cannot_take_anothers_name() {
    let mut editing = with_named_sounds(SOUND);
    editing.click(130, 37).text("zap\n").keys(MUSIC).keys("shift+g").click(200, 48).text("boss\n");
    let cart = editing.cart();
    assert_eq!(&*cart.code["main.lua"], "sfx('zap2') music('boss2') trace('hop')");
    assert_eq!(cart.events, game(&[("cart.events", "when always\nthen play sound zap2\nand play song boss2")]).events);
    assert_eq!(cart.scenes[0].setup.song.as_deref(), Some("boss2"));
    assert_eq!((&*cart.sounds.effects[&0].name, &*cart.sounds.songs[&0].name), ("zap2", "boss2"));
}

#[test]
fn a_game_still_runs_after_a_sound_that_it_plays_is_deleted() {
    let mut editing = with_named_sounds("ctrl+1");
    editing.keys("ctrl+a delete").keys(SOUND).keys("delete");
    assert_eq!(editing.notice(), "Switched off 1 event that used hop");
    editing.keys(MUSIC).keys("shift+n").text("delete\n");
    assert_eq!(editing.notice(), "Took theme out of 1 scene");
    assert!(!editing.keys("ctrl+r").wait(3).sitting.shell.is_editing());
}

#[test]
fn notes_put_in_a_song_with_no_order_stay_in_it() {
    let mut editing = Editing::new(&game(&[("sound/songs.txt", "song 0 theme")]), MUSIC);
    editing.keys("z x");
    assert_eq!((track(&editing, 0, 0), editing.cart().sounds.songs[&0].order.len()), ("0:C4 2:D4 4:-".to_owned(), 1));
}

#[test]
fn the_last_rows_of_a_long_pattern_take_notes_and_open_again() {
    let files = [("sound/patterns.txt", "pattern 0 rows 128\n100| G4"), ("sound/songs.txt", "song 0 theme\norder 0")];
    let mut editing = Editing::new(&game(&files), MUSIC);
    editing.keys("f3 end z ctrl+s");
    assert_eq!(track(&Editing::open(editing.workspace, "game.cart"), 0, 0), "100:G4 127:C4");
}

#[test]
fn a_rename_finds_every_spelling_that_the_game_takes() {
    let with = |[sound, song, scene, kind]: [&str; 4], own: [&str; 2]| {
        let code = format!(
            "sfx('{sound}') music(\"{song}\") scene('{scene}') first_of('{kind}') spawn('Gem') trace('Hop') sfx('hopper')"
        );
        let events = format!("when always\nthen play sound {sound}\nand play song {song}\nand open {scene}");
        let (setup, scene_file, kinds) =
            (format!("song {song}\npanel {scene}"), format!("scenes/{}.scene", own[0]), format!("kind {}", own[1]));
        game(&[
            ("main.lua", &code),
            ("cart.events", &events),
            ("scenes/a.scene", &setup),
            (&scene_file, ""),
            ("kinds.txt", &kinds),
        ])
    };
    let mut cart = with(["Hop", "THEME", "ÉTÉ", "gem"], ["été", "gem"]);
    cart.follow_sound(Mention::Sound("hop"), "leap");
    cart.follow_sound(Mention::Song("theme"), "tune");
    cart.rename(Mention::Scene("été"), "summer");
    cart.rename(Mention::Kind("gem"), "ruby");
    assert_eq!(cart, with(["leap", "tune", "summer", "ruby"], ["summer", "ruby"]));
}

#[test]
fn a_scene_is_given_a_song_or_silence_in_the_map_editor() {
    let mut editing = with_named_sounds("ctrl+3");
    editing.keys("shift+s");
    for (typed, song) in [("boss\n", Some("boss")), ("silence\n", Some("")), ("no change\n", None)] {
        editing.click(270, 98).text(typed);
        assert_eq!(editing.cart().scenes[0].setup.song.as_deref(), song);
    }
}

#[test]
fn pitch_volume_and_wave_are_drawn_with_the_mouse() {
    let mut editing = Editing::new(&Cart::default(), SOUND);
    editing.keys("shift+n enter f3").drag(&[(78, 120), (172, 44)]).wait(120).looks_like("sfx-pitch");
    let pitches: Vec<i8> = editing.cart().sounds.effects[&0].steps.iter().map(|step| step.pitch).collect();
    assert_eq!((pitches.len(), pitches[0], pitches[15]), (16, -22, 24));
    assert!(pitches.is_sorted());

    editing.keys("f4").click(78, 120).right_click(128, 80).keys("f5 shift+2").drag(&[(77, 44), (270, 120)]);
    let effect = editing.cart().sounds.effects[&0].clone();
    assert_eq!((effect.steps.len(), effect.steps[0].volume, effect.steps[1].volume), (8, 0, 15));
    assert_eq!((effect.wave(), effect.drawn[0], effect.drawn[31]), (Wave::Drawn, 15, 0));
    editing.wait(120).looks_like("sfx-shape").keys("ctrl+z");
    assert_eq!(editing.cart().sounds.effects[&0].wave(), Wave::Pulse, "a stroke is one step");
}

#[test]
fn notes_are_placed_stretched_moved_and_erased_in_the_piano_roll() {
    let mut editing = new_song();
    put(&mut editing, 0, 9).drag(&[roll(4, 7), roll(7, 7)]);
    assert_eq!(track(&editing, 0, 0), "0:A4 2:- 4:C5 8:-");
    editing.drag(&[roll(5, 7), roll(2, 6)]);
    assert_eq!(track(&editing, 0, 0), "0:A4 1:D5 5:-", "it cuts short the note before");
    let (x, y) = roll(2, 6);
    editing.right_click(x, y);
    assert_eq!(track(&editing, 0, 0), "0:A4 1:-");
    editing.keys("ctrl+z ctrl+z ctrl+up");
    assert_eq!(track(&editing, 0, 0), "0:B4 2:- 4:D5 8:-", "by a step of the scale");

    put(&mut editing, 30, 9);
    let last = editing.cart().sounds.patterns[&0].rows[30][0];
    assert_eq!(last.command, Some((Command::Short, 32)), "it does not hang on into the next pattern");
}

#[test]
fn the_tracker_takes_notes_by_place_and_the_rest_as_typed() {
    let mut editing = new_song();
    editing.keys("f3 z s q 1 home right right").text("a").keys("right").text("v64");
    assert_eq!(track(&editing, 0, 0), "0:C4 2:C4 4:C5 6:-", "C sharp is not in the scale");
    let cell = editing.cart().sounds.patterns[&0].rows[0][0];
    assert_eq!((cell.volume, cell.command), (Some(10), Some((Command::Vibrato, 0x64))));

    editing.keys("shift+down shift+down ctrl+c tab ctrl+v ctrl+a ctrl+shift+down");
    assert_eq!(track(&editing, 0, 1), "2:C3 4:C3");
    editing.keys("escape insert").wait(60).looks_like("music-tracker");
    assert_eq!(track(&editing, 0, 1), "3:C3 5:C3");
}

#[test]
fn a_waltz_gets_bars_of_three_and_mute_and_solo_silence_tracks() {
    let mut editing = new_song();
    editing.keys("shift+g").point(200, 74).wheel(-1).looks_like("music-settings").keys("enter");
    assert_eq!(editing.cart().sounds.songs[&0].beats_per_bar, 3);
    assert_eq!(editing.cart().sounds.patterns[&0].rows.len(), 24);

    editing.keys("z").wait(120);
    for (keys, is_heard) in [("", true), ("shift+m", false), ("shift+s", true), ("tab shift+s", false)] {
        editing.keys(keys);
        assert_eq!(loudest(&hear(&mut editing, Key::Space, 10)) > 1000, is_heard, "{keys}");
        editing.keys("space").wait(60);
    }
}

/// An effect, and a song of two patterns that uses it as an instrument.
fn compose() -> Editing {
    let mut editing = Editing::new(&Cart::default(), SOUND);
    editing.keys("shift+b").keys(MUSIC).looks_like("music-empty").keys("enter");
    for (row, lane) in [(0, 14), (2, 12), (4, 10), (8, 9), (10, 10), (12, 12), (16, 11), (20, 13), (24, 14)] {
        put(&mut editing, row, lane);
    }
    editing.keys("shift+2 shift+i").text("blip\n").keys("home q e t").keys("shift+5");
    for (x, y) in [(57, 58), (89, 76), (121, 58), (153, 76), (185, 58), (217, 76)] {
        editing.click(x, y);
    }
    editing.wait(60).looks_like("music-drums").keys("shift+1 ctrl+d ctrl+up shift+l").wait(60);
    editing
}

#[test]
fn an_effect_and_a_song_sound_the_same_after_saving_and_reloading() {
    let mut editing = compose();
    editing.looks_like("music-roll");
    let sounds = editing.cart().sounds.clone();
    let order: Vec<_> = sounds.songs[&0].order.iter().map(|part| part.pattern).collect();
    assert_eq!((order, sounds.songs[&0].loop_to), (vec![0, 1], Some(1)));
    assert_eq!(sounds.patterns[&1].rows[0][1].instrument, Some(0));
    assert_ne!(track(&editing, 0, 0), track(&editing, 1, 0));

    let perform = |editing: &mut Editing| {
        editing.keys(SOUND).wait(120);
        let effect = hear(editing, Key::Space, 60);
        editing.keys(MUSIC).keys("ctrl+left").wait(120);
        (effect, hear(editing, Key::Space, 8 * 60))
    };
    let (effect, song) = perform(editing.keys("ctrl+s"));
    assert!(loudest(&effect) > 1000 && song.chunks(48_000).all(|second| loudest(second) > 1000));
    let mut reopened = Editing::open(editing.workspace, "game.cart");
    assert_eq!(reopened.cart().sounds, sounds);
    assert!(perform(&mut reopened) == (effect, song));
}

#[test]
fn notes_pasted_into_another_cart_bring_their_instrument() {
    let mut editing = compose();
    editing.keys("shift+2 ctrl+c").keys(SOUND).keys("delete shift+h").keys(MUSIC).keys("shift+3 home ctrl+v");
    let sounds = editing.cart().sounds.clone();
    let instrument = sounds.patterns[&1].rows[0][2].instrument.unwrap();
    assert_eq!((instrument, &*sounds.effects[&1].name), (1, "blip"));
}

#[test]
fn the_sound_editor_survives_random_input() {
    survives_random_input(&Cart::default(), SOUND);
}

#[test]
fn the_music_editor_survives_random_input() {
    survives_random_input(&compose().cart(), MUSIC);
}
