//! Screenshots, labels and clips, from the keys, the clip editor and the command line. `.ci/capture-test` gives the
//! files to ffmpeg.

use std::sync::Arc;

use railcart::cart::{Cart, Image};
use railcart::console::{Boot, Frame, Input, Machine};
use railcart::gfx::{Palette, Rgb, TED};
use railcart::shell::Pad;

use crate::editing::Editing;
use crate::film_sources::frames_of;
use crate::pictures::read_png;
use crate::replays::with_game;
use crate::sitting::Sitting;
use crate::workspace::Workspace;

/// What the game shows and plays, frame by frame, if it is left alone.
fn truth(workspace: &Workspace, frames: usize, scale: usize) -> (Vec<Vec<Rgb>>, Vec<i16>) {
    let (mut machine, mut sound) = (Machine::new(Arc::new(workspace.cart("game")), Boot::default()), Vec::new());
    let play = |_| {
        machine.run_frame(&Input::default()).unwrap();
        sound.extend(machine.samples().as_flattened());
        let (frame, width) = (machine.frame(), 320 * scale);
        let pixel = |at: usize| frame.palette[frame.image.pixels[at / width / scale * 320 + at % width / scale]];
        (0..width * 200 * scale).map(pixel).collect()
    };
    ((0..frames).map(play).collect(), sound)
}

/// Each picture as a viewer shows it, and its delay.
fn read_gif(bytes: &[u8]) -> (Vec<Vec<Rgb>>, Vec<u16>) {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let mut decoder = options.read_info(bytes).unwrap();
    let width = usize::from(decoder.width());
    let (mut screen, mut shown) = (vec![[1, 2, 3]; width * usize::from(decoder.height())], (Vec::new(), Vec::new()));
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        let [left, top, across] = [frame.left, frame.top, frame.width].map(usize::from);
        for (at, &[red, green, blue, alpha]) in frame.buffer.as_chunks().0.iter().enumerate() {
            if alpha > 0 {
                screen[(top + at / across) * width + left + at % across] = [red, green, blue];
            }
        }
        shown.0.push(screen.clone());
        shown.1.push(frame.delay);
    }
    shown
}

fn read_wav(bytes: &[u8]) -> Vec<i16> {
    hound::WavReader::new(bytes).unwrap().into_samples().map(Result::unwrap).collect()
}

#[test]
fn record_writes_the_frames_and_sound_that_were_played() {
    let workspace = with_game();
    let outputs = ["--record", "a.gif", "--record", "a.FLC", "--record", "a.wav", "--record-from", "5", "--scale", "2"];
    workspace.succeed(&[&["run", "game", "--headless", "--frames", "23"], &outputs[..]].concat());
    let ((pictures, sound), (gif, delays)) = (truth(&workspace, 23, 2), read_gif(&workspace.read("a.gif")));
    assert_eq!(delays, [3, 3, 4].repeat(3));
    assert!(gif.iter().eq(pictures[5..].iter().step_by(2)));
    assert!(frames_of(&workspace.read("a.FLC")) == pictures[5..]);
    assert!(read_wav(&workspace.read("a.wav")) == sound[5 * 1600..]);
}

#[test]
fn a_gif_is_exact_when_all_256_colours_change_in_a_few_places() {
    let workspace = Workspace::new();
    let source =
        "function _draw() for i = 0, 255 do setrgb(i, i, 0, 0) pset(i, i // 2, (i + frame() // 4) % 256) end end";
    workspace.write("game/main.lua", source);
    workspace.succeed(&["run", "game", "--headless", "--frames", "10", "--record", "a.gif"]);
    assert!(read_gif(&workspace.read("a.gif")).0.iter().eq(truth(&workspace, 10, 1).0.iter().step_by(2)));
}

#[test]
fn a_recording_that_cannot_be_made_says_why_and_leaves_nothing() {
    let workspace = with_game();
    let run = ["run", "game", "--headless", "--record"];
    workspace.fail(&[&run[..], &["a.flc", "--scale", "9"]].concat(), "a.flc: its picture is 2880x1800");
    workspace.fail(&[&run[..], &["a.gif", "--frames", "0"]].concat(), "a.gif: there was no frame to record");
    assert_eq!(workspace.run(&[&run[..], &["a.avi"]].concat()).status, Some(2));
    assert_eq!(workspace.files(""), ["game/main.lua"]);
}

#[test]
fn one_key_saves_a_screenshot_and_one_the_last_eight_seconds() {
    let workspace = Workspace::new();
    workspace.write("game/cart.toml", "title = '../Größe: the Game'");
    workspace.write("game/main.lua", "function _draw() pset(0, 0, frame() % 128) end");
    let mut sitting = Sitting::playing(&workspace, "game");
    sitting.wait(3).keys("f6").wait(500).keys("f9");
    let mut captures = sitting.shell.take_captures();
    let railcart::shell::Content::Clip { clip, .. } = captures.remove(1).content else { panic!("not a clip") };
    let mut frames = Vec::new();
    clip.play(|machine| frames.push(machine.frames()));
    assert_eq!(frames, Vec::from_iter(26..=505));

    let mut sitting = Sitting::playing(&workspace, "game");
    sitting.wait(3).keys("f6 f9").save_captures(&workspace).keys("f6").save_captures(&workspace);
    let names = ["größe-the-game-001.png", "größe-the-game-002.gif", "größe-the-game-003.png"];
    assert_eq!(workspace.files("home/captures"), names);
    let (pictures, _) = truth(&workspace, 3, 2);
    assert!(read_png(&workspace.read(&format!("home/captures/{}", names[0]))).2 == pictures[2].as_flattened());
    assert!(sitting.log()[0].ends_with(names[0]));
}

#[test]
fn the_clip_editor_saves_the_marked_stretch_and_leaves_the_game_as_it_was() {
    let workspace = with_game();
    // The game starts at step 1 and has played 70 frames by step 71. Down is a second, and each tap a frame.
    let script = "0 key ctrl+r\n71 key f8\n73 key down\n75 key left\n77 key i\n79 key right\n81 key right\n83 key right
        85 key o\n87 key enter\n89 key f\n91 key f\n93 key s\n95 key enter\n97 key f\n99 key enter\n101 key f
        103 key enter\n105 key escape\n107";
    workspace.write("in.txt", script);
    workspace.succeed(&["edit", "game", "--headless", "--input", "in.txt", "--record", "all.replay"]);
    let read = |name: &str| workspace.read(&format!("home/captures/game-{name}"));
    let ((twice, sound), (thrice, _)) = (truth(&workspace, 12, 2), truth(&workspace, 12, 3));
    assert!(read_gif(&read("001.gif")).0.iter().eq([&twice[8], &twice[10]]));
    assert!(frames_of(&read("002.flc")) == thrice[8..]);
    assert!(read_wav(&read("003.wav")) == sound[8 * 1600..]);
    assert!(read_png(&read("004.png")).2 == thrice[11].as_flattened());
    let replay = workspace.text("all.replay");
    assert!(replay.contains("\n71 wait\n") && !replay.contains("rewound"), "{replay}");
}

#[test]
fn the_clip_editor_works_by_mouse_and_gamepad_and_plays_the_clip_with_its_sound() {
    let workspace = with_game();
    let mut sitting = Sitting::playing(&workspace, "game");
    sitting.script("0 hold right\n198").pads(0, &[Pad::Start, Pad::Up, Pad::Up, Pad::Up, Pad::South]);
    sitting.click(100, 167).click(100, 180).click(200, 167).click(180, 180).click(150, 167).looks_like("clip-editor");
    sitting.click(100, 167).pads(0, &[Pad::South]).wait(3);
    let mut replayed = Sitting::playing(&workspace, "game");
    replayed.script("0 hold right\n64");
    assert!(sitting.shell.frame() == replayed.shell.frame());
    assert!(sitting.shell.samples()[300..] == replayed.shell.samples()[300..]);
    assert_eq!(sitting.pads(0, &[Pad::East]).shell.machine().unwrap().frames(), 201);
}

#[test]
fn one_key_makes_the_label() {
    let workspace = Workspace::new();
    workspace.write("game/main.lua", "function _draw() cls(frame()) end");
    Sitting::playing(&workspace, "game").wait(0x35).keys("f7 ctrl+s").wait(2);
    assert!(workspace.cart("game").label.unwrap().pixels.iter().all(|&pixel| pixel == 0x34));
}

#[test]
fn a_label_keeps_the_hue_of_dark_colours_and_says_that_they_changed() {
    let workspace = Workspace::new();
    workspace.write("game/main.lua", "function _draw() cls(128) pset(1, 0, 129) pset(2, 0, 130) end");
    let mut cart = workspace.cart("game");
    Arc::make_mut(&mut cart.colours).0[..3].copy_from_slice(&[[16, 16, 48], [60, 24, 72], [60, 60, 64]].map(Some));
    let mut editing = Editing::new(&cart, "ctrl+r");
    assert!(editing.wait(3).keys("f7").notice().contains("own colours change"));
    let label = editing.cart().label.clone().unwrap();
    let [navy, purple, grey] = [0, 1, 2].map(|x| TED[usize::from(label.pixels[x])]);
    assert!(navy[2] > 2 * navy[0] && purple[0].min(purple[2]) > 2 * purple[1], "{navy:?} {purple:?}");
    assert_eq!(grey, [grey[0]; 3]);
}

#[test]
fn every_ted_colour_is_its_own_in_a_label() {
    let image = Image { width: 128, height: 1, pixels: (0..128).collect() };
    let label = railcart::editor::label_of(&Frame { image, palette: Palette::ted() });
    assert!(label.pixels.iter().map(|&index| TED[usize::from(index)]).eq(*TED));
}

#[test]
fn the_editors_show_the_shells_notices_in_the_hint_line() {
    let mut editing = Editing::new(&Cart::from_code("main.lua", "function _draw() end"), "ctrl+r");
    editing.wait(3).keys("escape ctrl+end").text(" x = 1").keys("escape").wait(3).keys("escape").wait(2);
    let bars = editing.sitting.shell.picture()[..320 * 24].to_vec();
    assert!(editing.keys("shift+f9").notice().starts_with("No replay: the cart changed"), "{}", editing.notice());
    assert!(editing.looks_like("shell-notice").sitting.shell.picture().starts_with(&bars));
}

#[test]
fn a_replay_is_offered_only_of_a_run_that_began() {
    Editing::new(&Cart::from_code("main.lua", "x = = 1"), "ctrl+r").wait(3).looks_like("code-never-ran");
}
