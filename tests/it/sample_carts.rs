//! What every folder in `carts/` must pass. `carts/README.md` says how to add a cart's `win.replay` and refresh it.
//!
//! `RAILCART_CART=NAME` picks one cart, and `RAILCART_RANDOM_SECONDS=600` lengthens the random play.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{env, fs, thread};

use railcart::cart::Cart;
use railcart::console::{Boot, Input, Journal, LogLine, Machine, Opening, Playback, Replay, Script, Step, Timeline};
use railcart::host::carts;
use railcart::limits::FRAMES_PER_SECOND;

use crate::monkey::Monkey;
use crate::pictures::{assert_looks_like, blessing};
use crate::workspace::{fixture, repository};

struct Sample {
    name: String,
    folder: PathBuf,
    cart: Arc<Cart>,
}

/// Each cart is tried in a thread of its name, so that one failure hides no other.
fn for_each_cart(folders: &[&str], test: impl Fn(Sample) + Sync) {
    let entries = folders.iter().flat_map(|folder| fs::read_dir(repository().join(folder)).unwrap());
    let is_wanted =
        |path: &PathBuf| path.is_dir() && env::var("RAILCART_CART").ok().is_none_or(|name| path.ends_with(name));
    let folders: Vec<PathBuf> = entries.map(|entry| entry.unwrap().path()).filter(is_wanted).collect();
    assert!(!folders.is_empty(), "there is no such cart");
    thread::scope(|scope| {
        for folder in folders {
            let (name, test) = (folder.file_name().unwrap().to_str().unwrap().to_owned(), &test);
            let builder = thread::Builder::new().name(name.clone());
            let open = |folder: &Path| Arc::new(carts::open(folder).unwrap_or_else(|error| panic!("{error}")).cart);
            builder.spawn_scoped(scope, move || test(Sample { name, cart: open(&folder), folder })).unwrap();
        }
    });
}

#[track_caller]
fn assert_no_limit_was_reached(machine: &mut Machine) {
    let frame = machine.frames() - 1;
    let notice = machine.take_log().into_iter().find(|line| matches!(line, LogLine::Notice(_)));
    assert_eq!(notice, None, "in frame {frame}");
    for usage in machine.meters().usage() {
        assert!(usage.used <= usage.limit.max, "frame {frame} used {}, and {}", usage.used, usage.limit);
    }
}

/// Those that the script marks with `# picture NAME`, or else four spread over the run.
fn key_frames(script: &str, frames: u64) -> Vec<(u64, String)> {
    let marked = script.lines().filter_map(|line| line.split_once("# picture "));
    let frame_of = |line: &str| line.split_whitespace().next().unwrap().parse().unwrap();
    let marked: Vec<_> = marked.map(|(line, name)| (frame_of(line), name.trim().to_owned())).collect();
    let spread = (1..=4).map(|quarter| (frames * quarter / 4 - 1, format!("quarter-{quarter}")));
    if marked.is_empty() { spread.collect() } else { marked }
}

#[test]
fn each_win_replay_wins_within_every_limit() {
    const REFRESH: &str = "If the cart was meant to change, run this test with RAILCART_BLESS=1";
    for_each_cart(&["carts"], |Sample { name, folder, cart }| {
        for usage in cart.usage(&railcart::cart::file::write_sections(&cart).unwrap()).unwrap() {
            assert!(usage.used <= usage.limit.max, "the cart uses {}, and {}", usage.used, usage.limit);
        }
        let (path, source) = (folder.join("win.replay"), fs::read_to_string(fixture(&format!("{name}/win.txt"))).ok());
        let text = source.clone().filter(|_| blessing()).or_else(|| fs::read_to_string(&path).ok());
        let script = Script::parse(&text.expect("the cart has no win.replay")).unwrap();
        let opening = script.opening().cloned().unwrap_or_default();
        assert_eq!(opening, Opening::from(Boot { seed: opening.boot.seed, ..Boot::default() }), "it must start afresh");
        assert!(blessing() || script.opening().is_some() && script.warning_for(&cart).is_none(), "{REFRESH}");

        let (frames, mut machine, mut journal) = (script.frames(), opening.start(cart.clone()), Journal::default());
        let (mut pictures, mut playback) = (key_frames(&source.unwrap_or_default(), frames), Playback::new(script));
        for frame in 0..frames {
            let input = playback.next_frame(&mut machine);
            machine.run_frame(&input).unwrap_or_else(|error| panic!("in frame {frame}: {error}"));
            assert!(!machine.cues().rewound, "a win takes ordinary input");
            assert_no_limit_was_reached(&mut machine);
            if blessing() {
                journal.note(frame, &input, &machine);
            } else if let Some(parting) = playback.check(&machine) {
                panic!("{parting}. {REFRESH}");
            }
            for (_, picture) in pictures.extract_if(.., |(at, _)| *at == frame) {
                assert_looks_like(&format!("win-{name}-{picture}"), &machine.frame().image, &machine.frame().palette);
            }
        }
        assert!(machine.won(), "the cart was not won in {frames} frames");
        assert!(pictures.is_empty(), "the run never came to {pictures:?}");
        if blessing() {
            fs::write(path, Replay { cart, opening, journal }.to_string()).unwrap();
        }
    });
}

/// People open these carts to learn from them.
#[test]
fn no_line_of_lua_is_wider_than_the_code_editor() {
    const COLUMNS: usize = 59;
    for_each_cart(&["carts", "bios/templates"], |Sample { cart, .. }| {
        let parts: Vec<_> = cart.parts.iter().map(|part| part.open().unwrap().code.clone()).collect();
        for (file, source) in parts.iter().chain([&cart.code]).flat_map(|code| code.iter()) {
            assert_eq!(source.lines().find(|line| line.chars().count() > COLUMNS), None, "in {file}");
        }
    });
}

fn random_frames(usual_seconds: u64) -> u64 {
    let seconds = env::var("RAILCART_RANDOM_SECONDS").map_or(usual_seconds, |seconds| seconds.parse().unwrap());
    seconds * FRAMES_PER_SECOND as u64
}

#[test]
fn random_input_breaks_no_cart() {
    for_each_cart(&["carts", "bios/templates"], |Sample { name, cart, .. }| {
        let (opening, mut monkey, mut journal) = (Opening::default(), Monkey::new(1), Journal::default());
        let mut machine = opening.start(cart.clone());
        for frame in 0..random_frames(10) {
            let input = monkey.input();
            let outcome = machine.run_frame(&input);
            journal.note(frame, &input, &machine);
            if let Err(error) = outcome {
                let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}.replay"));
                fs::write(&path, Replay { cart, opening, journal }.to_string()).unwrap();
                panic!("{error}\nThis replay shows it: {}", path.display());
            }
            assert_no_limit_was_reached(&mut machine);
        }
        // Wherever that left the player, something must still answer to the controls.
        let mut idle = machine.clone();
        let answers = (0..20 * FRAMES_PER_SECOND).any(|_| {
            machine.run_frame(&monkey.input()).and(idle.run_frame(&Default::default())).unwrap();
            machine.frame() != idle.frame()
        });
        assert!(answers, "the cart no longer answers to any control");
    });
}

/// Plays one frame, and gives what was seen and heard.
fn play_frame(timeline: &mut Timeline, input: &Input) -> (String, Vec<[i16; 2]>) {
    while timeline.step(input).unwrap_or_else(|error| panic!("{error}")) == Step::Unfinished {}
    (timeline.frame().hash(), timeline.machine().samples().to_vec())
}

#[test]
fn going_back_and_giving_the_same_input_gives_the_same_pixels_and_samples() {
    for_each_cart(&["carts", "bios/templates"], |Sample { cart, .. }| {
        let (mut timeline, mut monkey) = (Timeline::new(cart, Opening::default()), Monkey::new(2));
        let inputs: Vec<Input> = (0..random_frames(5)).map(|_| monkey.input()).collect();
        let first: Vec<_> = inputs.iter().map(|input| play_frame(&mut timeline, input)).collect();
        assert!(first.iter().any(|frame| frame.0 != first[0].0), "the cart should have got going");
        for round in 0..4 {
            let back = 1 + monkey.below((timeline.latest() - timeline.earliest()).min(120));
            // Half the time as the debugger does, and half as a player does.
            if round % 2 == 0 {
                timeline.seek(timeline.latest() - back);
            } else {
                for _ in 0..back {
                    timeline.rewind();
                    let (moment, _) = timeline.rewinding().unwrap();
                    assert_eq!(timeline.frame().hash(), first[moment as usize - 1].0, "rewinding to frame {moment}");
                }
                while !timeline.land() {}
            }
            // `was_rewound` is the one thing that may tell the two runs apart.
            let unaware = |machine: &mut Machine, input: &Input| {
                machine.cue(Default::default());
                machine.step(input)
            };
            for frame in timeline.machine().frames() as usize..inputs.len() {
                while timeline.step_with(&inputs[frame], unaware).unwrap() == Step::Unfinished {}
                let again = (timeline.frame().hash(), timeline.machine().samples().to_vec());
                assert!(again == first[frame], "frame {frame} differs in round {round}");
            }
        }
    });
}
