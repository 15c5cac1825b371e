//! Sound in a cart's files, and importing recordings.

use std::sync::Arc;

use proptest::prelude::*;
use railcart::cart::{Cart, file, folder};
use railcart::sound::{Cell, Command, Generator, Note, Part, Pattern, Song, Step, starters};

use crate::running::{boot, cart, run_frames};
use crate::seeded::seeded;
use crate::sound_api::hear;
use crate::sound_signal::{cents_off, left, peak, strength};
use crate::workspace::{Workspace, fixture, stored};

/// A second of 440 Hz on the left, and 660 Hz on any other channel.
fn wav(rate: u32, channels: u16, bits: u16) -> Vec<u8> {
    let spec =
        hound::WavSpec { channels, sample_rate: rate, bits_per_sample: bits, sample_format: hound::SampleFormat::Int };
    let mut bytes = std::io::Cursor::new(Vec::new());
    let mut writer = hound::WavWriter::new(&mut bytes, spec).unwrap();
    for (index, channel) in (0..rate).flat_map(|index| (0..channels).map(move |channel| (index, channel))) {
        let turns = f64::from(index) / f64::from(rate) * if channel == 0 { 440.0 } else { 660.0 };
        writer.write_sample(((turns * std::f64::consts::TAU).sin() * f64::from(1 << (bits - 2))) as i32).unwrap();
    }
    writer.finalize().unwrap();
    bytes.into_inner()
}

#[test]
fn sound_files_import_and_play_in_tune() {
    let ogg = stored("tone.ogg");
    for bytes in [wav(8000, 1, 8), wav(44_100, 2, 16), wav(96_000, 2, 24), ogg] {
        let workspace = Workspace::new();
        workspace.write("game/main.lua", "sfx('café tone')");
        workspace.write("Café Tone.SND", bytes);
        assert!(workspace.succeed(&["import", "game", "Café Tone.SND"]).out.contains("added a recording of 1.0 s"));
        let signal = left(&hear(&mut boot(workspace.cart("game")), 80));
        assert!(cents_off(&signal[..24_000], 440.0).abs() < 1.0 && strength(&signal[..24_000], 660.0) < 0.004);
        assert!((strength(&signal[..24_000], 440.0) - 0.4).abs() < 0.02 && peak(&signal[50_000..]) < 0.005);
    }
}

#[test]
fn a_recording_streams_as_music_from_a_packed_cart_and_survives_every_form() {
    let workspace = Workspace::new();
    workspace.write(
        "game/main.lua",
        "music('tone', { from = 0.5 }) sfx('tone', { volume = 0 }) sfx('tone', { volume = 0 })",
    );
    workspace.write("game/recordings/tone.wav", wav(22_050, 2, 16));
    workspace.succeed(&["pack", "game", "-o", "game.cart"]);
    workspace.succeed(&["unpack", "game.cart", "-o", "again"]);
    assert!(workspace.cart("again") == workspace.cart("game") && workspace.cart("game.cart") == workspace.cart("game"));

    let mut machine = boot(workspace.cart("game.cart"));
    // The machine goes on reading the file that it opened.
    assert!(workspace.succeed(&["import", "game.cart", "game/recordings/tone.wav"]).out.contains("replaced"));
    run_frames(&mut machine, 100);
    let signal = left(&hear(&mut machine.clone(), 10));
    assert!(strength(&signal, 440.0) > 0.35 && signal == left(&hear(&mut machine, 10)));

    let mut bytes = workspace.read("game.cart");
    *bytes.last_mut().unwrap() ^= 1;
    workspace.write("harmed.cart", &bytes);
    workspace.write("short.cart", &bytes[..bytes.len() - 1]);
    workspace.fail(&["check", "harmed.cart"], "recordings/tone.wav: damaged: it fails its checksum");
    workspace.fail(&["check", "short.cart"], "cut short");
}

#[test]
fn a_refused_import_changes_nothing() {
    let workspace = Workspace::new();
    workspace.write("game/main.lua", "");
    let good = wav(8000, 1, 16);
    for (name, bytes, words) in [
        ("notes.wav", &b"hello"[..], "notes.wav: this kind of file cannot be imported"),
        ("cut.wav", &good[..30], "cut.wav: its sound"),
        ("aux.wav", &good, "is reserved on Windows"),
    ] {
        workspace.write("good.wav", &good);
        workspace.write(name, bytes);
        workspace.fail(&["import", "game", "good.wav", name], words);
    }
    let names: Vec<String> = (0..65).map(|number| format!("{number}.wav")).collect();
    names.iter().for_each(|name| workspace.write(name, &good));
    let arguments: Vec<&str> = ["import", "game"].into_iter().chain(names.iter().map(String::as_str)).collect();
    workspace.fail(&arguments, "64.wav: there is no room for this recording: the limit on recordings is 64");
    workspace.fail(&["import", "updraft", "good.wav"], "a bundled cart cannot be changed");
    assert_eq!(workspace.files("game"), ["main.lua"]);
}

#[test]
fn mistakes_in_sound_files_name_their_line() {
    for (name, text, words) in [
        (
            "effects",
            "effect 0\nvolme 3",
            "effects.txt:2: \"volme\" is not a setting of an effect. Did you mean \"volume\"?",
        ),
        ("effects", "effect 0 a\neffect 1 A", "effects.txt:2: the name \"A\" is already taken"),
        ("effects", "effect 128", "effects.txt:1: the effect's number is a number from 0 to 127"),
        ("patterns", "pattern 0 rows 4\n4 | C4", "patterns.txt:2: a row of this pattern is a number from 0 to 3"),
        ("patterns", "pattern 0\n0 | C4 E4", "patterns.txt:2: \"E4\" is the second of its kind"),
        ("patterns", "pattern 0\n0 | | | | | | | C4", "patterns.txt:2: one track too many"),
        ("songs", "tempo 100", "songs.txt:1: \"tempo\" must come after a line such as \"song 0\""),
    ] {
        let files = [("main.lua".to_owned(), Vec::new()), (format!("sound/{name}.txt"), text.into())];
        let error = folder::read(&files.into(), &mut Vec::new()).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}

#[test]
fn a_pattern_names_the_carts_own_effects_and_follows_one_that_is_renamed() {
    let files = |cells: &str| {
        let texts = [
            ("cart.toml", "format = 1".to_owned()),
            ("sound/effects.txt", "effect 3 twang\neffect 4 flute".to_owned()),
            ("sound/patterns.txt", format!("pattern 0\n0 | {cells}")),
        ];
        folder::Files::from(texts.map(|(name, text)| (name.to_owned(), text.into_bytes())))
    };
    let read = |cells| folder::read(&files(cells), &mut Vec::new());
    let mut cart = read("C4 @Twang | C4 @flute").unwrap();
    let instruments = [0, 1].map(|track| cart.sounds.patterns[&0].rows[0][track].instrument.map(usize::from));
    assert_eq!(instruments, [Some(3), starters::number("flute")]);
    assert!(read("@twong").unwrap_err().to_string().ends_with("Did you mean \"twang\"?"));

    let written = |cart: &Cart| {
        folder::changes(cart, &files("C4 @Twang | C4 @flute")).unwrap().write.remove("sound/patterns.txt")
    };
    assert_eq!(written(&cart), None);
    Arc::make_mut(Arc::make_mut(&mut cart.sounds).effects.get_mut(&3).unwrap()).name = "pluck2".to_owned();
    assert!(String::from_utf8(written(&cart).unwrap()).unwrap().contains("C4 @3"));
}

/// The hash also shows that every host computes the same samples, and that no starter has changed.
#[test]
fn version_1_sound_still_opens_and_sounds_the_same() {
    let open = |name| railcart::host::carts::open(&fixture(name)).unwrap().cart;
    assert_eq!(open("version-1/sound.cart"), open("version-1/sound"));
    let samples = hear(&mut boot(open("version-1/sound.cart")), 300);
    let bytes: Vec<u8> = samples.as_flattened().iter().flat_map(|sample| sample.to_le_bytes()).collect();
    assert_eq!(blake3::hash(&bytes).to_hex()[..16], *"58df9e4205d25f45");
}

fn any_cell() -> impl Strategy<Value = Cell> {
    use proptest::option::of;
    let note = prop_oneof![(12..=127u8).prop_map(Note::On), Just(Note::Off)];
    let instrument = 0..(starters::FIRST + starters::all().len()) as u8;
    (of(note), of(instrument), of(0..=15u8), of((proptest::sample::select(Command::ALL), any::<u8>())))
        .prop_map(|(note, instrument, volume, command)| Cell { note, instrument, volume, command })
}

proptest! {
    #![proptest_config(seeded(24, 6))]

    #[test]
    fn any_sound_is_read_back_as_written_and_plays(
        seed: u64,
        name in "\\PC{0,8}",
        steps in prop::collection::vec((-48..=48i8, 0..=15u8), 0..64),
        rows in prop::collection::vec(prop::array::uniform6(any_cell()), 1..12),
        order in prop::collection::vec((0..3usize, -48..=48), 0..20),
        (tempo, rows_per_beat, swing, loop_to) in (20..=400, 1..=16, 0..=60, prop::option::of(0..30usize)),
    ) {
        let (mut made, mut effect): (Cart, _) = (cart("music(0) sfx(5)"), Generator::Random.make(seed));
        effect.name.clone_from(&name);
        effect.steps = steps.into_iter().map(|(pitch, volume)| Step { pitch, volume }).collect();
        let order = order.into_iter().map(|(pattern, transpose)| Part { pattern, transpose }).collect();
        let sounds = Arc::make_mut(&mut made.sounds);
        sounds.effects.insert(5, effect.into());
        sounds.patterns.extend([0, 1].map(|number| (number, Pattern { rows: rows.clone() }.into())));
        sounds.songs.insert(0, Song { name, tempo, rows_per_beat, swing, order, loop_to, ..Song::default() }.into());
        prop_assert_eq!(&file::read(&file::write(&made).unwrap()[..]).unwrap(), &made);
        prop_assert!(peak(&left(&hear(&mut boot(made), 60))) < 0.91);
    }
}

#[test]
fn the_last_rows_of_a_long_pattern_outlive_packing() {
    let workspace = crate::workspace::Workspace::new();
    workspace.write("game/main.lua", "");
    workspace.write("game/sound/patterns.txt", "pattern 0 rows 128\n99 | C4\n100 | | D4\n127 | E4");
    workspace.succeed(&["pack", "game", "-o", "game.cart"]);
    let rows = workspace.cart("game.cart").sounds.patterns[&0].rows.clone();
    assert_eq!([rows[99][0].note, rows[100][1].note, rows[127][0].note], [60, 62, 64].map(|key| Some(Note::On(key))));
}

#[test]
fn the_manual_has_every_knob_command_and_starter() {
    let (files, sound) = (include_str!("../../docs/sound-files.md"), include_str!("../../docs/sound.md"));
    let knobs = railcart::sound::Knob::ALL.iter().map(|knob| knob.help());
    for help in knobs.chain(Command::ALL.iter().map(|command| command.help())) {
        assert!(files.contains(help), "{help}");
    }
    starters::all().iter().for_each(|starter| assert!(sound.contains(&format!("`{}`", starter.name))));
    let examples = files.split("```text").skip(1).map(|rest| rest.split("```").next().unwrap().as_bytes().to_vec());
    let names = ["effects", "patterns", "songs"].map(|name| format!("sound/{name}.txt"));
    let files = names.into_iter().zip(examples).chain([("main.lua".to_owned(), b"music('theme')".to_vec())]);
    let example = folder::read(&files.collect(), &mut Vec::new()).unwrap();
    assert!(peak(&left(&hear(&mut boot(example), 10))) > 0.1);
}
