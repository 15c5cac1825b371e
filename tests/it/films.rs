//! Films in carts: their forms, and playing them from Lua, events and objects.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use railcart::cart::film::{Reel, ReelBuilder, Script, Viewer};
use railcart::cart::{Cart, Film, file};
use railcart::console::{Input, Machine};
use railcart::editor::Desk;
use railcart::flic::Rate;
use railcart::gfx::{Image, Palette, Rgb, TED, colour};
use railcart::host::carts;
use railcart::host::files::Existing;
use railcart::media::Store;
use railcart::sound::{Encoder, Recording};

use crate::editing::desk_in;
use crate::games::{one_scene, play, play_on};
use crate::running::{boot, cart, failure, run_frames};
use crate::workspace::{Workspace, fixture};

const OWN: u8 = 200;

/// Frame n is all of entry 200, in the colour that spells n, but for 0 at the top left and 128 beside that.
fn reel(frames: usize, (width, height): (usize, usize)) -> Reel {
    let (mut builder, mut palette) = (ReelBuilder::new(width, height).unwrap(), Palette::ted());
    let mut image = Image { width, height, pixels: vec![OWN; width * height] };
    image.pixels[..2].copy_from_slice(&[0, 128]);
    palette[128] = [1, 2, 3];
    for frame in 0..frames {
        palette[OWN] = spelling(frame);
        builder.push(&image, &palette, frame % 100 == 7).unwrap();
    }
    builder.finish().unwrap()
}

fn spelling(frame: usize) -> Rgb {
    [frame as u8, (frame >> 8) as u8, 99]
}

fn film(frames: usize, script: &str) -> Film {
    Film { reel: Arc::new(reel(frames, (16, 10))), sound: None, script: Script::read(script).unwrap() }
}

pub fn with(mut cart: Cart, name: &str, film: Film) -> Cart {
    Arc::make_mut(&mut cart.films).insert(name.to_owned(), Arc::new(film));
    cart
}

/// Ten frames of four sixtieths each.
pub fn with_intro(cart: Cart) -> Cart {
    with(cart, "intro", film(10, "rate 15\ncolours 192 255\nmarker 2 title\nmarker 5 door"))
}

fn colour_at(machine: &Machine, x: i32, y: i32) -> Rgb {
    machine.frame().palette[machine.frame().image.get(x, y).unwrap()]
}

/// The frames of film seen in the middle of the screen, each with for how long.
fn watch(machine: &mut Machine, frames: usize) -> Vec<(Option<u8>, usize)> {
    let look = |_| {
        run_frames(machine, 1);
        Some(colour_at(machine, 160, 100)).filter(|colour| colour[2] == 99).map(|colour| colour[0])
    };
    let seen: Vec<Option<u8>> = (0..frames).map(look).collect();
    seen.chunk_by(PartialEq::eq).map(|run| (run[0], run.len())).collect()
}

#[test]
fn a_film_plays_at_its_own_rate_and_then_gives_the_screen_and_its_colours_back() {
    let mut machine = boot(with(cart("film('Clip')"), "clip", film(5, "rate 24\ncolours 192 255")));
    let expected = [(Some(0), 3), (Some(1), 2), (Some(2), 3), (Some(3), 2), (Some(4), 3), (None, 7)];
    assert_eq!(watch(&mut machine, 20), expected);
    assert_eq!((colour_at(&machine, 160, 100), machine.frame().palette[OWN]), (TED[0], [0; 3]));
}

#[test]
fn part_of_a_film_loops_or_stays() {
    let mut machine = boot(with_intro(cart("film('intro', { from = 'title', to = 4, loop = true })")));
    assert_eq!(watch(&mut machine, 16), [(Some(2), 4), (Some(3), 4), (Some(2), 4), (Some(3), 4)]);
    let mut machine = boot(with_intro(cart("film('intro', { from = 4, to = 'door', stay = true })")));
    assert_eq!(watch(&mut machine, 30), [(Some(4), 30)]);
}

#[test]
fn lua_hears_of_markers_and_the_end_once_each_and_can_pause_and_seek() {
    let code = "film('intro')
        function _update()
          if frame() == 10 then film_pause() end
          if frame() == 30 then trace(film_frame()) film_seek('door') film_pause('intro', false) end
          if film_reached('title') then trace('title', frame()) end
          if film_reached('door', 'intro') then trace('door', frame()) end
          if film_ended() then trace('ended', frame(), film_playing(), film_frame()) end
        end";
    let expected = ["title 8", "2 0.16666666666667 intro", "door 31", "ended 50 false nil"];
    assert_eq!(play(with_intro(cart(code)), "", 60), expected);
}

#[test]
fn mistakes_name_what_was_meant() {
    for (code, message) in [
        ("film('intor')", "film: there is no film called \"intor\". Did you mean \"intro\"?"),
        ("film('intro', { to = 'dor' })", "film: there is no marker called \"dor\". Did you mean \"door\"?"),
        ("film('intro', { looping = true })", "film: the options are from, to, loop,"),
        ("film_seek({})", "film_seek: a place is a frame or a marker, not a table"),
    ] {
        let error = failure(with_intro(cart(code))).to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn art_and_text_over_a_film_keep_their_colours_even_in_its_range() {
    let code = "film('intro') function _draw() film_draw() pset(5, 5, 200) pset(6, 5, 128) pset(7, 5, RED) end";
    let mut cart = with_intro(cart(code));
    let colours = Arc::make_mut(&mut cart.colours);
    (colours.0[0], colours.0[usize::from(OWN) - 128], colours.0[1]) =
        (Some([9, 8, 7]), Some([250, 0, 0]), Some([0, 0, 97]));
    let mut machine = boot(cart);
    run_frames(&mut machine, 1);
    let seen = [(5, 5), (6, 5), (7, 5), (30, 10), (160, 100)].map(|(x, y)| colour_at(&machine, x, y));
    assert_eq!(seen, [[250, 0, 0], [9, 8, 7], TED[usize::from(colour::RED)], [9, 8, 7], [0, 0, 97]]);
}

#[test]
fn a_film_with_all_its_own_colours_has_them_only_while_it_plays() {
    let mut machine = boot(with(cart("setrgb(128, 7, 7, 7) film('old')"), "old", film(1, "rate 60\ncolours all")));
    for expected in [[1, 2, 3], [7, 7, 7]] {
        run_frames(&mut machine, 1);
        assert_eq!(machine.frame().palette[128], expected);
    }
}

#[test]
fn film_objects_keep_their_own_places_and_show_what_is_behind_them() {
    let kinds = "kind tv\ntype film\nfilm_name clip\nending stop\nscale 2";
    let events = "when tv finishes its film\nthen trace tv.x\nand destroy tv";
    let code = "function _update() if frame() == 8 then spawn('tv', 100, 0).film_frame = 1 end
                  if frame() == 9 then for tv in all_of('tv') do trace(tv.film_frame) end end end";
    let game = one_scene(kinds, "background 0x32\nobject tv 10 20", events, code);
    let mut machine = boot(with(game, "clip", film(4, "rate 15\ncolours 192 255\ntransparent 0")));
    run_frames(&mut machine, 5);
    let seen = [(11, 21), (41, 39), (42, 39)].map(|(x, y)| colour_at(&machine, x, y));
    assert_eq!(seen, [TED[0x32], spelling(1), TED[0x32]]);
    assert_eq!(play_on(&mut machine, "", 30), ["2", "1", "10", "100"]);
}

#[test]
fn film_objects_past_the_limit_are_named_once_and_not_shown() {
    let code = "kind('tv', { type = 'film', film_name = 'intro' }) for n = 1, 9 do spawn('tv', n * 20, 0) end";
    let mut machine = boot(with_intro(cart(code)));
    let log = play_on(&mut machine, "", 3);
    assert!(log.len() == 1 && log[0].contains("the limit on films playing at once is 8"), "{log:?}");
    assert_eq!([7, 8].map(|number| colour_at(&machine, number * 20 + 5, 5) == spelling(0)), [true, false]);
}

#[test]
fn a_cutscene_holds_play_and_the_actions_after_it_and_can_be_skipped() {
    let events = "when the scene starts\nthen show film intro and wait\nand show film intro from title to door and wait
                  and call report\nand stop the film";
    let code = "function report() trace(frame(), scene_frame(), (film_frame())) end";
    let game = || with_intro(one_scene("", "", events, code));
    assert_eq!(play(game(), "", 60), ["52 2 4"]);
    assert_eq!(play(game(), "5 press a\n25 press a", 60), ["38 2 4"]);
}

#[test]
fn a_snapshot_plays_on_as_the_original_does() {
    let mut machine = boot(with(cart("film('clip')"), "clip", film(300, "rate 60\ncolours 192 255")));
    run_frames(&mut machine, 3);
    let mut snapshot = machine.clone();
    let ahead = watch(&mut machine, 120);
    assert_eq!((watch(&mut snapshot, 120), ahead[119]), (ahead, (Some(122), 1)));
}

/// A beep at each whole second.
fn beeps(seconds: usize) -> Recording {
    let mut encoder = Encoder::new(2000, false);
    (0..seconds * 2000).for_each(|at| encoder.push([if at % 2000 < 100 { [9000, -9000][at / 2 % 2] } else { 0 }; 2]));
    encoder.finish().unwrap()
}

#[test]
fn picture_and_sound_are_together_after_a_seek_a_pause_and_a_loop() {
    let clip = Film { sound: Some(Arc::new(beeps(300))), ..film(4500, "rate 15\ncolours 192 255") };
    let code = "film('clip', { loop = true })
        function _update()
          if frame() == 20 then film_seek(4468) end
          if frame() >= 40 then film_pause(nil, frame() < 57) end
        end";
    let (mut machine, mut was) = (boot(with(cart(code), "clip", clip)), (false, false));
    let (mut flashes, mut sounds) = (Vec::new(), Vec::new());
    for frame in 0..180 {
        machine.run_frame(&Input::default()).unwrap();
        let [low, high, _] = colour_at(&machine, 160, 100);
        let is_loud = machine.samples().iter().any(|pair| pair[0].abs() > 3000);
        let now = (u16::from_le_bytes([low, high]) % 15 == 0, is_loud);
        flashes.extend((now.0 && !was.0).then_some(frame));
        sounds.extend((now.1 && !was.1).then_some(frame));
        was = now;
    }
    assert_eq!((&flashes[..], sounds), (&[0, 28, 105, 165][..], flashes.clone()));
}

fn sample_cart() -> Cart {
    let script = "rate 30000/1001\ncolours 192 255\ntransparent 0\ncut 4\nmarker 3 'café door'\ncaption 1 2 \"Hello, \\\"you\\\"\"";
    let clip = Film { sound: Some(Arc::new(beeps(1))), ..film(12, script) };
    with(with(cart("film('Clip')"), "Clip", clip), "old", film(1, "rate 14\ncolours all"))
}

#[test]
fn films_survive_both_forms_with_one_hash_and_saving_again_changes_nothing() {
    let (workspace, cart) = (Workspace::new(), sample_cart());
    carts::write_folder(&workspace.path("a"), &cart, Existing::Keep).unwrap();
    workspace.succeed(&["pack", "a", "-o", "b.cart"]);
    workspace.succeed(&["unpack", "b.cart", "-o", "c"]);
    assert_eq!(workspace.files("c/films"), ["Clip.film", "Clip.flc", "Clip.wav", "old.film", "old.flc"]);
    for name in ["a", "b.cart", "c"] {
        assert_eq!((workspace.cart(name).hash(), &workspace.cart(name).films), (cart.hash(), &cart.films));
    }
    assert_eq!(workspace.read("b.cart"), file::write(&cart).unwrap());
    workspace.write("c/films/old.film", "\u{feff}# mine\r\nRATE 14\r\nColours ALL\r\n");
    carts::write_folder(&workspace.path("c"), &cart, Existing::Replace).unwrap();
    assert!(workspace.read("c/films/old.film").starts_with("\u{feff}# mine".as_bytes()));
}

#[test]
fn version_2_carts_still_open() {
    for name in ["version-2/packed.cart", "version-2/folder"] {
        let cart = carts::open(&fixture(name)).unwrap().cart;
        assert_eq!(cart.hash().to_string(), "914dd0508f81e7616396a23465e436a9f671e1d09e16a51cb4b54f1d323da83e");
        let clip = &cart.films["Clip"];
        assert_eq!((&clip.script, &clip.sound), (&sample_cart().films["Clip"].script, &Some(Arc::new(beeps(1)))));
        assert_eq!(Viewer::default().picture(&clip.reel, 9).unwrap().palette[OWN], spelling(9));
        assert_eq!(cart.films["old"].entries(), 0..256);
    }
}

#[test]
fn only_a_cart_that_needs_format_2_is_written_in_it() {
    let workspace = Workspace::new();
    for (cart, version) in [(cart(""), 1), (with_intro(cart("")), 2)] {
        assert_eq!(file::write(&cart).unwrap()[8], version);
        carts::write_folder(&workspace.path("game"), &cart, Existing::Replace).unwrap();
        assert!(workspace.read("game/cart.toml").starts_with(format!("format = {version}\n").as_bytes()));
    }
}

#[test]
fn an_flc_put_in_the_folder_plays_with_its_own_colours_and_damage_is_reported() {
    let workspace = Workspace::new();
    let flc = reel(12, (16, 10)).to_flc(Rate::of_delay(50)).unwrap();
    workspace.write("game/main.lua", "film('found') trace(film_info('found').frames, film_info('found').rate)");
    workspace.write("game/Films/found.FLC", &flc);
    assert_eq!(workspace.succeed(&["run", "game", "--headless", "--frames", "2"]).out, "12\t20.0\n");
    workspace.write("game/Films/found.FLC", &flc[..flc.len() - 60]);
    assert_eq!(workspace.succeed(&["run", "game", "--headless", "--frames", "2"]).out, "11\t20.0\n");
    workspace.fail(&["check", "game"], "films/found.flc: frame 12 is cut short");
    workspace.fail(&["pack", "game", "-o", "game.cart"], "frame 12 is cut short");
    workspace.write("game/Films/found.film", "rate 15\nmarker x door");
    workspace.fail(&["check", "game"], "found.film:2: a frame is a number from 0 to 65534, not \"x\"");
    workspace.write("game/Films/found.FLC", "not a film");
    workspace.fail(&["check", "game"], "found.FLC: it is not an FLI or FLC film");
}

#[test]
fn every_damaged_byte_of_a_packed_film_is_found_or_harmless() {
    let cart = with_intro(cart("film('intro')"));
    let (whole, front) = (file::write(&cart).unwrap(), file::write(&Cart::default()).unwrap().len());
    for at in (front..whole.len()).step_by(7) {
        let mut damaged = whole.clone();
        damaged[at] ^= 0x41;
        if let Ok(opened) = file::read(&damaged[..]) {
            let is_whole = |film: &Arc<Film>| film.reel.to_flc(film.rate()).unwrap();
            assert!(
                file::check_media(&opened).is_err()
                    || opened.films.values().map(is_whole).eq(cart.films.values().map(is_whole))
            );
        }
    }
}

#[test]
fn the_editors_copies_share_a_large_film() {
    let (workspace, mut builder) = (Workspace::new(), ReelBuilder::new(320, 200).unwrap());
    let (mut noise, mut image) = (blake3::Hasher::new().finalize_xof(), Image::new(320, 200));
    for _ in 0..36 {
        noise.fill(&mut image.pixels);
        builder.push(&image, &Palette::ted(), true).unwrap();
    }
    let large = Film { reel: Arc::new(builder.finish().unwrap()), ..film(1, "rate 15") };
    let (disk, path) = (desk_in(&workspace).disk(), workspace.path("game.cart"));
    let versions = ["-- 1", "-- 2", "-- 3"].map(|code| with(cart(code), "large", large.clone()));
    for version in &versions {
        disk.keep_save(&path, version).and(disk.keep_recovery(None, version)).unwrap();
    }
    let size = |name: &String| workspace.path("home").join(name).metadata().unwrap().len() as usize;
    assert_eq!(workspace.files("home").iter().map(size).sum::<usize>() / large.bytes(), 2);
    assert_eq!(disk.read(&disk.earlier_saves(&path)[2].file).unwrap(), versions[0]);

    disk.keep_recovery(None, &cart("")).unwrap();
    assert_eq!(workspace.files("home").iter().map(size).sum::<usize>() / large.bytes(), 1);
    disk.keep_recovery(None, &versions[1]).unwrap();
    drop(disk);
    let disk = desk_in(&workspace).disk();
    assert_eq!(disk.read(&disk.recoveries()[0].file).unwrap(), versions[1]);
}

struct Counted(Vec<u8>, AtomicUsize);

impl Store for Counted {
    fn size(&self) -> u64 {
        self.0.size()
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> std::io::Result<()> {
        self.1.fetch_add(buffer.len(), Ordering::Relaxed);
        self.0.read_at(offset, buffer)
    }
}

#[test]
fn only_the_part_of_a_film_that_is_played_is_read() {
    let game = with(cart("film('long', { from = 3000 })"), "long", film(6000, "rate 60\ncolours 192 255"));
    let store = Arc::new(Counted(file::write(&game).unwrap(), AtomicUsize::new(0)));
    let mut machine = boot(file::open(store.clone()).unwrap());
    assert_eq!(watch(&mut machine, 1), [(Some(spelling(3000)[0]), 1)]);
    assert!(store.1.load(Ordering::Relaxed) < store.0.len() / 8, "{:?} of {}", store.1, store.0.len());
}
