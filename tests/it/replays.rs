//! Recording play as input, and playing it again.

use std::fs;
use std::sync::Arc;

use railcart::console::{Boot, Machine, Opening, Playback, Script, Timeline};
use railcart::host::carts;
use railcart::lua::{Dispatcher, Tuning};
use railcart::shell::Content;

use crate::monkey::Monkey;
use crate::running::{cart, log};
use crate::sitting::Sitting;
use crate::workspace::{Workspace, fixture, stored};

/// With a cart in `game` that shows every kind of input.
pub fn with_game() -> Workspace {
    let workspace = Workspace::new();
    workspace.write("game/main.lua", stored("version-1/replayed/main.lua"));
    workspace
}

fn last_hash(workspace: &Workspace, arguments: &[&str]) -> String {
    let ran = workspace.succeed(&[&["run", "game", "--headless", "--stats"], arguments].concat());
    assert_eq!(ran.err, "");
    serde_json::from_str::<serde_json::Value>(&ran.out).unwrap()["frame_hash"].to_string()
}

/// Gives the machine at its end, having checked every frame.
fn play(mut machine: Machine, script: Script) -> Machine {
    let (frames, mut playback) = (script.frames(), Playback::new(script));
    for _ in 0..frames {
        let input = playback.next_frame(&mut machine);
        machine.run_frame(&input).unwrap();
        assert_eq!(playback.check(&machine), None);
    }
    machine
}

#[test]
fn a_recorded_script_plays_again_with_its_seed_and_without_what_was_rewound() {
    let workspace = with_game();
    workspace.write("in.txt", "2 hold right\n20 press up 2\n30 rewind 15\n33 type a # b\n35 mouse 9 8\n36 click\n45");
    let first = last_hash(&workspace, &["--input", "in.txt", "--seed", "77", "--record", "Run.REPLAY"]);
    assert_eq!(last_hash(&workspace, &["--input", "Run.REPLAY", "--record", "again.replay"]), first);
    assert_eq!(workspace.read("again.replay"), workspace.read("Run.REPLAY"));
    let text = workspace.text("again.replay");
    assert!(text.contains("\nseed 77\n") && text.contains("\n15 rewound\n") && !text.contains("up 2"), "{text}");
    workspace.fail(&["run", "game", "--headless", "--input", "again.replay", "--seed", "1"], "parted");
}

#[test]
fn any_input_comes_back_from_the_text_exactly() {
    for seed in 0..4 {
        let (mut monkey, mut timeline) = (Monkey::new(seed), Timeline::new(Arc::new(cart("")), Opening::default()));
        let mut inputs: Vec<_> = (0..150).map(|_| monkey.input()).collect();
        inputs[70].typed = "\u{202e}\u{1b}\\ ".to_owned();
        inputs[71] = inputs[70].clone();
        inputs.iter().for_each(|input| _ = timeline.step(input).unwrap());
        let text = timeline.replay().unwrap().to_string();
        assert!(!text.contains(['\u{202e}', '\u{1b}']));
        let script = Script::parse(&text).unwrap();
        let (frames, mut playback) = (script.frames(), Playback::new(script));
        assert_eq!((0..frames).map(|_| playback.next_input()).collect::<Vec<_>>(), inputs);
    }
}

/// The file is never written again, so debug and release builds and every later release are held to the same frames.
#[test]
fn a_version_1_replay_gives_its_frames_on_every_dispatcher() {
    let cart = Arc::new(carts::open(&fixture("version-1/replayed")).unwrap().cart);
    let script = Script::parse(&fs::read_to_string(fixture("version-1/replayed/run.replay")).unwrap()).unwrap();
    assert_eq!(script.warning_for(&cart), None);
    for &dispatcher in Dispatcher::ALL {
        for is_tuned in [true, false] {
            let tuning = Tuning { dispatcher, fusion: is_tuned, specialisation: is_tuned, ..Tuning::default() };
            let machine = Machine::tuned(cart.clone(), script.opening().unwrap().boot.clone(), tuning);
            assert_eq!(play(machine, script.clone()).frame().hash(), "c8dd3d46dd51b14e");
        }
    }
}

#[test]
fn stat_gives_the_cycles_that_were_recorded() {
    let cart = Arc::new(cart("function _update() if frame() > 0 then trace(stat('cycles'), stat(7)) end end"));
    let script = Script::parse("replay 1\n1 cycles 9000000\n2 cycles 5").unwrap();
    assert_eq!(log(&mut play(Machine::new(cart, Boot::default()), script)), ["9000000 20", "5 60"]);
}

#[test]
fn a_replay_of_another_version_says_so_and_names_the_frame_where_it_parts() {
    let workspace = with_game();
    last_hash(&workspace, &["--frames", "80", "--record", "run.replay"]);
    let (source, arguments) = (workspace.read("game/main.lua"), ["run", "game", "--headless", "--input", "run.replay"]);
    let change = |more: &str| workspace.write("game/main.lua", [&source, more.as_bytes()].concat());
    change("-- A comment");
    let warning = "warning: run.replay: this replay was recorded on another version of the cart, and may go astray\n";
    assert_eq!(workspace.succeed(&arguments).err, warning);
    for (frame, what) in [(67, "pset(319, 199, RED)"), (31, "note(90)")] {
        change(&format!("local draw = _draw function _draw() draw() if frame() == {frame} then {what} end end"));
        workspace.fail(&arguments, &format!("run.replay: the replay parted from its recording at frame {frame}\n"));
    }
    workspace.succeed(&[&arguments[..], &["--record", "run.replay", "--force"]].concat());
    assert_eq!(workspace.succeed(&arguments).err, "");
}

#[test]
fn a_bad_replay_is_refused_with_its_line_and_cause() {
    for (text, words) in [
        ("replay 2\nsomething new", "line 1: made by a newer Railcart (format 2"),
        ("replay", "line 1: the replay's format is missing"),
        ("replay 1\ncart 12", "line 2: a cart's hash is 64 hexadecimal digits"),
        ("replay 1\nseed -1", "line 2: the seed is a whole number"),
        ("replay 1\nsaved !", "line 2: the saved data is not in base 64"),
        (&format!("replay 1\nsaved {}", "A".repeat(90_000)), "line 2: too long: the limit on saved data"),
        ("replay 1\nspeed 3", "line 2: \"speed\" is not a frame, nor one of"),
        ("replay 1\n0 check ABC\n4000000000 check A", "line 3: the checks must follow one another"),
        ("replay 1\n0 check é", "line 2: a check is a letter"),
        ("0 wait\nreplay 1", "line 2: the frame that starts a line"),
    ] {
        let error = Script::parse(text).unwrap_err().to_string();
        assert!(error.starts_with(words), "{error}");
    }
    let workspace = with_game();
    workspace.write("empty.replay", "");
    workspace.fail(&["run", "game", "--headless", "--input", "empty.replay"], "empty.replay: this is not a replay");
}

#[test]
fn an_error_offers_the_replay_that_reproduces_it_saved_data_and_all() {
    let workspace = Workspace::new();
    workspace.write(
        "game/main.lua",
        "local keys = load_data('keys', 0)
         function _update()
           if btnp(4) then save_data('keys', keys + 3) end
           if btnp(5) and keys > 0 then error('jammed with ' .. keys .. ' at ' .. frame()) end
         end",
    );
    Sitting::playing(&workspace, "game").keys("z");
    let mut sitting = Sitting::playing(&workspace, "game");
    sitting.wait(9).keys("x").wait(31).keys("right right right enter").save_captures(&workspace);
    assert!(sitting.shell.is_showing_error());
    let saves = workspace.files("home/saves");
    workspace.fail(&["run", "game", "--headless", "--input", "home/captures/game-001.replay"], "jammed with 3 at 9");
    assert_eq!(workspace.files("home/saves"), saves);
}

#[test]
fn an_error_in_a_test_run_has_its_replay_in_the_editors() {
    let workspace = Workspace::new();
    workspace.write("game/main.lua", "function _update() if btn(4) then error('ouch') end end");
    workspace.write("in.txt", "2 key ctrl+r\n9 key z\n50 key shift+f9\n52");
    workspace.succeed(&["edit", "game", "--headless", "--input", "in.txt"]);
    workspace.fail(&["run", "game", "--headless", "--input", "home/captures/game-001.replay"], "main.lua:1: ouch");
}

#[test]
fn a_replay_on_screen_can_be_rewound_and_then_hands_over_the_controls() {
    let workspace = Workspace::new();
    workspace.write("game/main.lua", "function _update() cls(frame()) if btnp(4) then trace(frame()) end end");
    let mut sitting = Sitting::playing(&workspace, "game");
    sitting.script("10 key z\n30 key z\n39 key shift+f9");
    let Content::Replay(replay) = sitting.shell.take_captures().remove(0).content else { panic!("not a replay") };
    assert_eq!(sitting.log(), ["10", "30"]);

    sitting.shell.play_on_this_cart(Script::parse(&replay.to_string()).unwrap());
    sitting.script("5 key z\n20 hold key backspace\n35 release key backspace\n80 key z");
    assert_eq!(sitting.log(), ["10", "10", "30", "50"]);
    assert_eq!(sitting.shell.parting(), None);
}
