//! The Film editor.

use std::sync::Arc;

use railcart::cart::film::{ReelBuilder, Script, Viewer};
use railcart::cart::{Cart, Film, file};
use railcart::gfx::{Image, Palette, colour};
use railcart::sound::{BLOCK_SAMPLES, Encoder};

use crate::editing::{Editing, survives_random_input};
use crate::film_sources::with_footage;
use crate::games::one_scene;
use crate::pictures::read_png;
use crate::running::cart;
use crate::workspace::Workspace;

const TAB: &str = "ctrl+9";
/// Ten frames a second, so a frame of sound is 400 samples.
const SAMPLE_RATE: u32 = 4000;

/// Frame n is of entry n + 1, and its sound is a steady level of 1000 (n + 1).
pub fn numbered(frames: u8, script: &str) -> Film {
    let (mut builder, mut sound) = (ReelBuilder::new(16, 10).unwrap(), Encoder::new(SAMPLE_RATE, false));
    for number in 1..=frames {
        builder
            .push(&Image { width: 16, height: 10, pixels: vec![number; 160] }, &Palette::ted(), number % 4 == 0)
            .unwrap();
        (0..SAMPLE_RATE / 10).for_each(|_| sound.push([1000 * i16::from(number); 2]));
    }
    let script = Script::read(&format!("rate 10\ncolours none\n{script}")).unwrap();
    Film { reel: Arc::new(builder.finish().unwrap()), sound: sound.finish().map(Arc::new), script }
}

pub fn with_clip(cart: Cart, film: Film) -> Cart {
    crate::films::with(cart, "clip", film)
}

fn editing(script: &str) -> Editing {
    Editing::new(&with_clip(cart(""), numbered(8, script)), TAB)
}

fn film(editing: &Editing) -> Arc<Film> {
    editing.cart().films.values().next().unwrap().clone()
}

fn image(film: &Film, frame: usize) -> Image {
    Viewer::default().picture(&film.reel, frame).unwrap().image.clone()
}

/// The frames' numbers, with a bar at each cut. The sound must say the same.
#[track_caller]
fn order(editing: &Editing) -> String {
    let film = film(editing);
    let sound = film.sound.as_ref().unwrap();
    let name = |frame: usize| {
        let (number, middle) = (image(&film, frame).pixels[0], frame * 400 + 200);
        let heard = f64::from(sound.block(middle / BLOCK_SAMPLES)[middle % BLOCK_SAMPLES][0]) / 1000.0;
        assert!((heard - f64::from(number)).abs() <= 1.05, "frame {frame} shows {number} and sounds like {heard}");
        format!("{}{number}", if film.script.cuts.contains(&frame) { "|" } else { "" })
    };
    (0..film.frames()).map(name).collect()
}

#[test]
fn clips_are_split_trimmed_moved_copied_reversed_retimed_and_joined_with_their_sound() {
    let mut editing = editing("marker 4 door\ncaption 3 5 \"Hello\"");
    let steps = [
        ("right right right s", "123|45678"),
        ("right i", "123|5678"),
        ("right right o", "123|567"),
        ("[", "567|123"),
        ("d", "567|567|123"),
        ("r", "567|765|123"),
        ("end t down enter", "567|765|112233"),
        ("home delete", "765|112233"),
        ("j", "765112233"),
    ];
    for (number, (keys, expected)) in steps.into_iter().enumerate() {
        assert_eq!(order(editing.keys(keys)), expected, "{keys}");
        if number == 5 {
            assert!(
                film(&editing)
                    .script
                    .write()
                    .ends_with("marker 0 door\ncaption 0 1 \"Hello\"\ncaption 4 5 \"Hello\"\n")
            );
        }
    }
    for (_, expected) in steps.into_iter().rev().skip(1) {
        assert_eq!(order(editing.keys("ctrl+z")), expected);
    }
    assert!(!editing.keys("ctrl+z").workbench().is_dirty());
}

#[test]
fn the_mouse_scrubs_trims_and_moves_clips() {
    // Each frame is 33 pixels wide.
    let mut editing = editing("cut 3\ncut 6");
    assert_eq!(order(editing.drag(&[(50, 163), (150, 163), (260, 163)])), "456|78|123");
    assert_eq!(order(editing.drag(&[(1, 163), (40, 163)])), "56|78|123");
    assert_eq!(order(editing.drag(&[(230, 163), (170, 163)])), "56|78|12");
    assert_eq!(order(editing.drag(&[(10, 148), (40, 148)]).keys("s")), "5|6|78|12");
}

#[test]
fn cutting_again_and_again_does_not_wear_the_sound_out() {
    let mut editing = editing("cut 3");
    let original = film(&editing).sound.clone();
    editing.keys("r ] r [ r ] r [");
    assert_eq!((order(&editing), &film(&editing).sound), ("123|45678".to_owned(), &original));
}

#[test]
fn it_plays_at_the_films_rate_with_its_sound_and_stops_at_the_end() {
    let mut editing = editing("");
    editing.keys("space").wait(20);
    assert!(editing.workbench().samples().iter().any(|pair| pair[0].abs() > 20));
    assert_eq!(order(editing.keys("space s")), "123|45678");
    assert_eq!(order(editing.keys("space").wait(100).keys("s")), "123|4567|8");
}

#[test]
fn a_script_edits_a_clip_and_an_event_plays_it() {
    let events = "when the scene starts\nthen show film clip from start to old and wait\nand win";
    let game = with_clip(one_scene("", "", events, ""), numbered(8, "marker 7 start\nmarker 3 old"));
    let workspace = Workspace::new();
    workspace.write("game.cart", file::write(&game).unwrap());
    workspace.write(
        "edit.txt",
        "0 key ctrl+9
         2 key right\n4 key right\n6 key i\n8 key r                 # trim two frames, and reverse the rest
         10 key f4\n12 key pagedown\n14 key m\n16 type new\n18 key enter   # rename a marker
         20 key ctrl+s\n22 key ctrl+r\n80 wait",
    );
    let ran = workspace.succeed(&[
        "edit",
        "game.cart",
        "--headless",
        "--input",
        "edit.txt",
        "--stats",
        "--screenshot",
        "a.png",
    ]);
    assert!(ran.out.contains("\"won\":true"), "{ran:?}");
    assert_eq!(read_png(&workspace.read("a.png")).2[..3], Palette::ted()[5]);
    let saved = workspace.cart("game.cart");
    assert_eq!(saved.films["clip"].script.write(), "rate 10\ncolours none\nmarker 0 start\nmarker 4 new\n");
    assert!(saved.scenes[0].events.ungrouped[0].to_string().contains("from start to new"));
}

#[test]
fn captions_are_written_timed_and_removed() {
    let mut editing = editing("");
    let captions =
        |editing: &Editing| film(editing).script.captions.iter().map(|it| it.frames.clone()).collect::<Vec<_>>();
    editing.keys("f4 end left c").text("Two\n").keys("home right c").text("One\n");
    assert_eq!(captions(&editing), [1..6, 6..8]);
    assert_eq!(captions(editing.keys("right o right right i")), [1..3, 4..8]);
    assert_eq!(film(editing.keys("c backspace enter")).script.write(), "rate 10\ncolours none\ncaption 1 2 \"One\"\n");
}

#[test]
fn a_film_is_drawn_from_nothing() {
    let mut editing = Editing::new(&cart(""), TAB);
    editing.looks_like("film-empty").keys("n down down enter");
    editing.keys("o").drag(&[(150, 55), (170, 75)]).keys("n").drag(&[(165, 70), (185, 90)]).keys("n");
    editing.drag(&[(180, 85), (200, 105)]).keys(",").looks_like("film-paint");
    let drawn = film(&editing);
    let inked = |frame| image(&drawn, frame).pixels.iter().position(|pixel| *pixel == colour::WHITE).unwrap();
    assert_eq!((drawn.frames(), inked(1) - inked(0), drawn.reel.blocks().len()), (3, 15 * 64 + 15, 1));
    assert_eq!(film(editing.keys("shift+n shift+n shift+delete")).frames(), 4);
    assert_eq!(editing.keys("ctrl+z ctrl+z ctrl+z").workbench().last_step(), Some("ellipse"));
}

fn dropped() -> Editing {
    let workspace = with_footage("clip", (96, 60));
    workspace.write("game/main.lua", "film(\"clip\")");
    let mut editing = Editing::open(workspace, "game");
    assert!(editing.sitting.shell.drop_on_editors(&editing.workspace.path("clip")));
    editing.wait(2).keys("enter");
    editing
}

#[test]
fn a_dropped_folder_opens_as_a_film_whose_quality_can_be_lowered() {
    let mut editing = dropped();
    assert_eq!(editing.workbench().tab_name(), "Film");
    editing.keys("right right right right right right s f4 m").text("river\n").keys("c").text("Blue at last\n");
    editing.looks_like("film-text").keys("f2").looks_like("film-cut");
    let before = film(&editing);
    editing.keys("f6").click(225, 32).click(235, 58).looks_like("film-quality").keys("enter").wait(2);
    let after = film(&editing);
    assert!(
        after.bytes() < before.bytes() * 3 / 4 && after.entries().len() < 50,
        "{} {:?}",
        after.bytes(),
        after.entries()
    );
    assert_eq!((&after.script.markers, after.frames()), (&before.script.markers, 12));
}

#[test]
fn a_colour_is_keyed_out_of_one_clip() {
    let mut editing = dropped();
    editing
        .keys("right right right right right right s f5")
        .click(82, 78)
        .click(230, 76)
        .looks_like("film-key")
        .keys("enter")
        .wait(2);
    let holes = |frame| image(&film(&editing), frame).pixels.iter().filter(|pixel| **pixel == 0).count();
    assert!(holes(5) == 0 && (100..96 * 60).contains(&holes(6)), "{}", holes(6));
    assert_eq!(film(&editing).script.transparent, Some(0));
}

#[test]
fn films_are_renamed_joined_and_exported() {
    let mut editing = dropped();
    editing.keys("ctrl+m enter").text("river\n");
    assert_eq!(&*editing.cart().code["main.lua"], "film(\"river\")");
    editing.click(130, 19).keys("down down enter f2 ctrl+m").text("river\n").wait(2);
    let joined = &editing.cart().films["film1"];
    assert_eq!((joined.frames(), joined.reel.width, &joined.script.cuts[..]), (11, 64, &[1][..]));
    for (format, name) in [("FLC", "film1.flc"), ("GIF", "film1.gif")] {
        editing.keys("ctrl+m").text(&format!("as {format}\n")).keys("enter").wait(2);
        assert!(editing.workspace.path(name).exists(), "{}", editing.notice());
        editing.keys("ctrl+9");
    }
}

#[test]
fn random_input_does_no_harm() {
    survives_random_input(&with_clip(cart(""), numbered(8, "cut 3\nmarker 1 door\ncaption 2 4 \"Hi\"")), TAB);
}

#[test]
fn the_key_that_opens_a_field_is_not_typed_into_it() {
    let mut editing = editing("");
    editing.keys("f4").script("0 key m\n0 type m").text("top\n").script("0 key c\n0 type c").text("Hi\n");
    let script = &film(&editing).script;
    assert_eq!((&*script.markers[0].name, &*script.captions[0].text), ("top", "Hi"));
}
