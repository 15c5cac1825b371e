//! The bundled flight game, played by input scripts. `sample_carts` plays it from end to end.

use std::fs;
use std::sync::Arc;

use railcart::cart::Cart;
use railcart::console::{Boot, Input, Machine, Playback, Script};
use railcart::host::bundled::CARTS;
use railcart::limits::CYCLES_PER_FRAME;

use crate::pictures::assert_looks_like;
use crate::running::{cart, log, run, run_frames, with_file};
use crate::workspace::{Workspace, fixture};

/// Slow hosts must hold the frame rate too.
const MOST_CYCLES: u64 = CYCLES_PER_FRAME as u64 / 2;
const WIN_FRAMES: u64 = 3400;
const CRASH_FRAMES: u64 = 360;

fn updraft() -> Cart {
    CARTS.read("updraft", &mut Vec::new()).unwrap()
}

/// Drawing is nearly all of the cost and changes nothing in the game, so long flights draw one frame in twenty.
fn seldom_drawn() -> Cart {
    let cart = updraft();
    let main = cart.main_file().unwrap().1;
    let main = format!("{main}\nlocal draw = _draw\nfunction _draw() if frame() % 20 == 19 then draw() end end");
    with_file(cart, "main.lua", &main)
}

struct Flight {
    machine: Machine,
    playback: Playback,
    peak_cycles: u64,
}

impl Flight {
    /// Plays one of the fixtures, with `extra` lines merged in.
    fn new(cart: Cart, boot: Boot, script: &str, extra: &str) -> Flight {
        let text = fs::read_to_string(fixture(&format!("updraft/{script}.txt"))).unwrap();
        let mut lines: Vec<&str> = text.lines().chain(extra.lines()).collect();
        lines.sort_by_key(|line| line.split(' ').next().and_then(|frame| frame.parse::<u64>().ok()));
        let playback = Playback::new(Script::parse(&lines.join("\n")).unwrap());
        Flight { machine: Machine::new(Arc::new(cart), boot), playback, peak_cycles: 0 }
    }

    #[track_caller]
    fn until(&mut self, frames: u64) -> &mut Flight {
        while self.machine.frames() < frames {
            let input = self.playback.next_frame(&mut self.machine);
            self.machine.run_frame(&input).unwrap_or_else(|error| panic!("{error}"));
            self.peak_cycles = self.peak_cycles.max(self.machine.meters().cycles);
        }
        assert_eq!(log(&mut self.machine), [""; 0], "no limit should be reached");
        assert!(self.peak_cycles < MOST_CYCLES, "a frame took {} cycles", self.peak_cycles);
        self
    }

    #[track_caller]
    fn looks_like(&mut self, name: &str) -> &mut Flight {
        let frame = self.machine.frame();
        assert_looks_like(&format!("updraft-{name}"), &frame.image, &frame.palette);
        self
    }

    fn next_boot(&self) -> Boot {
        Boot { saved_data: self.machine.saved_data().to_vec(), ..Boot::default() }
    }

    fn saved(&self, name: &str) -> u32 {
        let mut reader = Machine::new(Arc::new(cart(&format!("trace(load_data('{name}', 0))"))), self.next_boot());
        run_frames(&mut reader, 1);
        log(&mut reader)[0].parse().unwrap()
    }
}

#[test]
fn the_title_is_up_within_a_tenth_of_a_second_of_cycles() {
    let mut flight = Flight::new(updraft(), Boot::default(), "crash", "");
    assert!(flight.until(1).machine.meters().start_cycles < 6 * CYCLES_PER_FRAME as u64);
    flight.looks_like("title");
}

#[test]
fn the_last_ring_opens_the_next_island_and_the_view_from_above_stays_in_budget() {
    let mut flight = Flight::new(seldom_drawn(), Boot::default(), "isle", "");
    flight.until(1980).looks_like("above");
    assert_eq!(flight.until(WIN_FRAMES - 80).saved("flown"), 0);
    assert_eq!(flight.until(WIN_FRAMES).looks_like("won").saved("flown"), 1);
    assert!(!flight.machine.won(), "there are three more islands");
}

#[test]
fn the_same_flight_wins_from_the_cockpit_and_stays_in_budget() {
    let mut flight = Flight::new(seldom_drawn(), Boot::default(), "isle", "10 press b");
    flight.until(760).looks_like("cockpit").until(2500).looks_like("stall");
    assert_eq!(flight.until(WIN_FRAMES).saved("flown"), 1);
}

#[test]
fn the_other_islands_stay_in_budget_from_the_cockpit() {
    let mut flight = Flight::new(seldom_drawn(), Boot::default(), "win", "10 press b");
    flight.until(2900).looks_like("canyon").until(7040);
    assert!(flight.machine.won());
}

#[test]
fn a_save_from_when_there_was_one_island_keeps_its_score_and_opens_the_second() {
    let boot = Boot { saved_data: run("save_data('best', 2695)").saved_data().to_vec(), ..Boot::default() };
    let mut flight = Flight::new(seldom_drawn(), boot, "crash", "60 press a");
    flight.until(CRASH_FRAMES);
    assert_eq!([flight.saved("best"), flight.saved("flown")], [2695, 1]);
    assert!(flight.saved("best_canyon") > 0, "the flight should have been over the canyon");
}

#[test]
fn a_crash_ends_the_run_and_one_press_starts_the_next() {
    let mut flight = Flight::new(updraft(), Boot::default(), "crash", "370 press a");
    let ready = flight.until(10).machine.frame().image.clone();
    assert!(!flight.until(CRASH_FRAMES).looks_like("crashed").machine.won());
    let retry = &flight.until(372).machine.frame().image;
    // Only the ripples and glints have moved on.
    let changed = ready.pixels.iter().zip(&retry.pixels).filter(|(before, after)| before != after).count();
    assert!(changed < ready.pixels.len() / 20, "{changed} pixels differ from the first start");
}

#[test]
fn only_a_better_score_replaces_the_saved_best() {
    let play = |boot, script, frames| {
        let mut flight = Flight::new(seldom_drawn(), boot, script, "");
        flight.until(frames);
        flight
    };
    let crashed = play(Boot::default(), "crash", CRASH_FRAMES);
    let won = play(crashed.next_boot(), "isle", WIN_FRAMES);
    let crashed_again = play(won.next_boot(), "crash", CRASH_FRAMES);
    assert_eq!([&crashed, &won, &crashed_again].map(|flight| flight.saved("best")), [157, 2695, 2695]);
}

#[test]
fn a_snapshot_in_mid_flight_runs_on_to_the_same_frames() {
    // The stretch takes a ring, changes the view, and is long enough for the collector to run.
    let mut flight = Flight::new(updraft(), Boot::default(), "isle", "230 press b");
    let snapshot = flight.until(150).machine.clone();
    let inputs: Vec<Input> = (0..120).map(|_| flight.playback.next_input()).collect();
    let run_on = |machine: &mut Machine| -> Vec<_> {
        let step = |input| {
            machine.run_frame(input).unwrap();
            (machine.frame().hash(), machine.meters())
        };
        inputs.iter().map(step).collect()
    };

    let first = run_on(&mut flight.machine);
    assert!(first.windows(2).all(|pair| pair[0].0 != pair[1].0), "the plane should be moving");
    assert!(first.windows(2).any(|pair| pair[1].1.memory < pair[0].1.memory), "the collector should have run");
    flight.machine.clone_from(&snapshot);
    assert_eq!(run_on(&mut flight.machine), first);
}

#[test]
fn packed_it_plays_the_same_whatever_the_seed() {
    let workspace = Workspace::new();
    workspace.write("flap.txt", "1 press a\n3 press a\n5 hold a\n7 hold left\n20 press b");
    workspace.succeed(&["pack", "updraft", "-o", "packed.cart"]);
    for (cart, seed) in [("updraft", "0"), ("packed.cart", "7")] {
        let picture = format!("{seed}.png");
        workspace.succeed(&[
            "run",
            cart,
            "--headless",
            "--input",
            "flap.txt",
            "--seed",
            seed,
            "--screenshot",
            &picture,
        ]);
    }
    assert_eq!(workspace.read("0.png"), workspace.read("7.png"));
}
