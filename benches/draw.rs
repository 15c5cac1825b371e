//! The time that each drawing call takes from a Lua loop, beside the same from a Python loop in Pyxel.
//!
//! `cargo bench --bench draw -- spr` picks by name. `PYTHON` names a Python that has Pyxel, if `python3` does not.

mod choice;

use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::Arc;
use std::time::{Duration, Instant};

use railcart::cart::Cart;
use railcart::console::{Boot, Input, Machine};
use railcart::limits::{CYCLES_PER_FRAME, SCREEN_HEIGHT, SCREEN_WIDTH};

/// Under the limit on sprites, so that every one is drawn.
const CALLS_PER_FRAME: usize = 500;
const TIME_PER_CASE: Duration = Duration::from_millis(200);

/// What to do before the calls, in Lua and in Python.
type Setup = [&'static str; 2];
const PLAIN: Setup = ["", ""];
const PATTERNED: Setup = ["fillp(0x5a5a)", "dither(0.5)"];
const NARROW: Setup = ["font('narrow')", ""];
const RECOLOURED: Setup = ["pal(1, 2)", "pal(1, 2)"];
const ALL_RECOLOURED: Setup = ["for c = 1, 255 do pal(c, c - 1) end", "for c in range(1, 255): pal(c, c - 1)"];
const HALF_RECOLOURED: Setup = ["for c = 1, 127 do pal(c, c - 1) end", "for c in range(1, 128): pal(c, c - 1)"];
/// Pyxel has only one transparent colour.
const THREE_CLEAR: Setup = ["palt(3, true) palt(200, true)", ""];

/// A name, its set-up, our call and Pyxel's if it has one. `x` and `y` vary from 0 to 127.
#[rustfmt::skip]
const CASES: &[(&str, Setup, &str, &str)] = &[
    ("empty loop", PLAIN, "", "pass"),
    ("cls", PLAIN, "cls(1)", "cls(1)"),
    ("pset", PLAIN, "pset(x, y, 7)", "pset(x, y, 7)"),
    ("pget", PLAIN, "pget(x, y)", "pget(x, y)"),
    ("line 16", PLAIN, "line(x, y, x + 15, y + 6, 7)", "line(x, y, x + 15, y + 6, 7)"),
    ("line 180", PLAIN, "line(x, y, x + 179, y + 60, 7)", "line(x, y, x + 179, y + 60, 7)"),
    ("line 120 steep", PLAIN, "line(x, y / 2, x + 50, y / 2 + 119, 7)", "line(x, y / 2, x + 50, y / 2 + 119, 7)"),
    ("line 180 clipped", PLAIN, "line(x - 150, y, x + 29, y + 60, 7)", "line(x - 150, y, x + 29, y + 60, 7)"),
    ("line upright 60", PLAIN, "line(x, y, x, y + 59, 7)", "line(x, y, x, y + 59, 7)"),
    ("rect 64", PLAIN, "rect(x, y, x + 63, y + 63, 7)", "rectb(x, y, 64, 64, 7)"),
    ("rectfill 4", PLAIN, "rectfill(x, y, x + 3, y + 3, 7)", "rect(x, y, 4, 4, 7)"),
    ("rectfill 64", PLAIN, "rectfill(x, y, x + 63, y + 63, 7)", "rect(x, y, 64, 64, 7)"),
    ("rectfill 64 patterned", PATTERNED, "rectfill(x, y, x + 63, y + 63, 7)", "rect(x, y, 64, 64, 7)"),
    ("circ 4", PLAIN, "circ(x + 4, y + 4, 4, 7)", "circb(x + 4, y + 4, 4, 7)"),
    ("circ 32", PLAIN, "circ(x + 32, y + 32, 32, 7)", "circb(x + 32, y + 32, 32, 7)"),
    ("circ 90 clipped", PLAIN, "circ(x, y, 90, 7)", "circb(x, y, 90, 7)"),
    ("circfill 4", PLAIN, "circfill(x + 4, y + 4, 4, 7)", "circ(x + 4, y + 4, 4, 7)"),
    ("circfill 32", PLAIN, "circfill(x + 32, y + 32, 32, 7)", "circ(x + 32, y + 32, 32, 7)"),
    ("circfill 90 clipped", PLAIN, "circfill(x, y, 90, 7)", "circ(x, y, 90, 7)"),
    ("oval 64", PLAIN, "oval(x, y, x + 63, y + 39, 7)", "ellib(x, y, 64, 40, 7)"),
    ("ovalfill 64", PLAIN, "ovalfill(x, y, x + 63, y + 39, 7)", "elli(x, y, 64, 40, 7)"),
    ("tri 64", PLAIN, "tri(x, y, x + 63, y + 20, x + 20, y + 63, 7)", "trib(x, y, x + 63, y + 20, x + 20, y + 63, 7)"),
    ("trifill 8", PLAIN, "trifill(x, y, x + 7, y + 3, x + 2, y + 7, 7)", "tri(x, y, x + 7, y + 3, x + 2, y + 7, 7)"),
    ("trifill 64", PLAIN, "trifill(x, y, x + 63, y + 20, x + 20, y + 63, 7)", "tri(x, y, x + 63, y + 20, x + 20, y + 63, 7)"),
    ("trifill 200 clipped", PLAIN, "trifill(x - 90, y, x + 110, y - 70, x + 40, y + 130, 7)", "tri(x - 90, y, x + 110, y - 70, x + 40, y + 130, 7)"),
    ("print 3", PLAIN, "print('100', x, y, 7)", "text(x, y, '100', 7)"),
    ("print 20", PLAIN, "print('The quick brown fox.', x, y, 7)", "text(x, y, 'The quick brown fox.', 7)"),
    ("print 20 narrow", NARROW, "print('The quick brown fox.', x, y, 7)", "text(x, y, 'The quick brown fox.', 7)"),
    ("print 20 clipped", PLAIN, "print('The quick brown fox.', x, y % 4 - 4, 7)", "text(x, y % 4 - 4, 'The quick brown fox.', 7)"),
    ("print 5 x3", PLAIN, "print('Score', x, y, 7, 3)", ""),
    ("spr 8", PLAIN, "spr(1, x, y)", "blt(x, y, 0, 8, 0, 8, 8, 0)"),
    ("spr 8 flipped", PLAIN, "spr(1, x, y, 1, 1, true)", "blt(x, y, 0, 8, 0, -8, 8, 0)"),
    ("spr 8 recoloured", RECOLOURED, "spr(1, x, y)", "blt(x, y, 0, 8, 0, 8, 8, 0)"),
    ("spr 16", PLAIN, "spr(1, x, y, 2, 2)", "blt(x, y, 0, 8, 0, 16, 16, 0)"),
    ("spr 16 flipped", PLAIN, "spr(1, x, y, 2, 2, true)", "blt(x, y, 0, 8, 0, -16, 16, 0)"),
    ("spr 16 recoloured", RECOLOURED, "spr(1, x, y, 2, 2)", "blt(x, y, 0, 8, 0, 16, 16, 0)"),
    ("spr 16, 255 recoloured", ALL_RECOLOURED, "spr(1, x, y, 2, 2)", "blt(x, y, 0, 8, 0, 16, 16, 0)"),
    ("spr 64", PLAIN, "spr(1, x, y, 8, 8)", "blt(x, y, 0, 8, 0, 64, 64, 0)"),
    ("spr 64 flipped", PLAIN, "spr(1, x, y, 8, 8, true)", "blt(x, y, 0, 8, 0, -64, 64, 0)"),
    ("spr 64 recoloured", RECOLOURED, "spr(1, x, y, 8, 8)", "blt(x, y, 0, 8, 0, 64, 64, 0)"),
    ("spr 64, 127 recoloured", HALF_RECOLOURED, "spr(1, x, y, 8, 8)", "blt(x, y, 0, 8, 0, 64, 64, 0)"),
    ("spr 64, 255 recoloured", ALL_RECOLOURED, "spr(1, x, y, 8, 8)", "blt(x, y, 0, 8, 0, 64, 64, 0)"),
    ("spr 64, 3 transparent", THREE_CLEAR, "spr(1, x, y, 8, 8)", "blt(x, y, 0, 8, 0, 64, 64, 0)"),
    ("spr 64 clipped", PLAIN, "spr(1, x % 32 - 48, y, 8, 8)", "blt(x % 32 - 48, y, 0, 8, 0, 64, 64, 0)"),
    ("sspr 8 to 12", PLAIN, "sspr(0, 0, 8, 8, x + 2, y + 2, 12, 12)", "blt(x + 4, y + 4, 0, 0, 0, 8, 8, 0, 0, 1.5)"),
    ("sspr 16 to 32", PLAIN, "sspr(0, 0, 16, 16, x, y, 32, 32)", "blt(x + 8, y + 8, 0, 0, 0, 16, 16, 0, 0, 2)"),
    ("sspr 64 to 48", PLAIN, "sspr(0, 0, 64, 64, x, y, 48, 48)", "blt(x - 8, y - 8, 0, 0, 0, 64, 64, 0, 0, 0.75)"),
    ("rspr 8", PLAIN, "rspr(1, x + 16, y + 16, x)", "blt(x + 12, y + 12, 0, 8, 0, 8, 8, 0, x * 57.3)"),
    ("rspr 16", PLAIN, "rspr(1, x + 16, y + 16, x, 2, 2)", "blt(x + 8, y + 8, 0, 8, 0, 16, 16, 0, x * 57.3)"),
    ("rspr 64", PLAIN, "rspr(1, x + 48, y + 32, x, 8, 8)", "blt(x + 16, y, 0, 8, 0, 64, 64, 0, x * 57.3)"),
    ("map 32", PLAIN, "map(0, 0, x, y, 4, 4)", "bltm(x, y, 0, 0, 0, 32, 32, 0)"),
    ("map screen", PLAIN, "map(0, 0, -x, -y)", "bltm(0, 0, 0, x, y, 320, 200, 0)"),
    ("map screen recoloured", RECOLOURED, "map(0, 0, -x, -y)", "bltm(0, 0, 0, x, y, 320, 200, 0)"),
    ("map screen, 3 transparent", THREE_CLEAR, "map(0, 0, -x, -y)", "bltm(0, 0, 0, x, y, 320, 200, 0)"),
    ("tline 320", PLAIN, "tline(0, y, 319, y, x / 8, y / 8, 0.09, 0.03)", ""),
    ("mget", PLAIN, "mget(x, y)", ""),
    ("btn", PLAIN, "btn(4)", ""),
    ("rnd, mid", PLAIN, "mid(0, rnd(200), x)", ""),
    ("add, deli", PLAIN, "add(list, x) deli(list)", ""),
    ("all of 100", PLAIN, "for item in all(list) do end", ""),
];

fn source(setup: &str, call: &str, calls: usize) -> String {
    format!(
        "for y = 0, 255 do for x = 0, 255 do sset(x, y, rnd(4)) mset(x, y, 1 + rnd(255)) end end
         local list = {{}}
         for i = 1, 100 do list[i] = {{}} end
         function _draw()
           if frame() == 0 then {setup} end
           for i = 1, {calls} do
             local x, y = i * 37 & 127, i * 11 & 127
             {call}
           end
         end"
    )
}

/// The nanoseconds and cycles that a call takes in the quickest frame.
fn measure(setup: &str, call: &str, calls: usize) -> (f64, f64) {
    let mut machine = Machine::new(Arc::new(Cart::from_code("main.lua", &source(setup, call, calls))), Boot::default());
    let (start, mut best) = (Instant::now(), Duration::MAX);
    while start.elapsed() < TIME_PER_CASE || machine.frames() < 5 {
        let frame_start = Instant::now();
        machine.run_frame(&Input::default()).unwrap_or_else(|error| panic!("{error}"));
        best = best.min(frame_start.elapsed());
    }
    // A long frame is likely to have been interrupted by another program.
    if best > Duration::from_millis(1) && calls >= 10 {
        return measure(setup, call, calls / 10);
    }
    (best.as_nanos() as f64 / calls as f64, machine.meters().cycles as f64 / calls as f64)
}

struct Pyxel {
    process: Child,
    answers: Lines<BufReader<ChildStdout>>,
}

impl Pyxel {
    fn start() -> Option<Pyxel> {
        let mut python = Command::new(std::env::var_os("PYTHON").unwrap_or("python3".into()));
        python.args(["-c", include_str!("draw_pyxel.py")]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut process = python.stderr(Stdio::null()).spawn().ok()?;
        let mut answers = BufReader::new(process.stdout.take()?).lines();
        println!("{}", answers.by_ref().map_while(Result::ok).find(|line| line.starts_with("Pyxel"))?);
        Some(Pyxel { process, answers })
    }

    fn measure(&mut self, setup: &str, call: &str) -> f64 {
        writeln!(self.process.stdin.as_ref().unwrap(), "{setup}\t{call}").unwrap();
        self.answers.next().expect("Pyxel takes the call").unwrap().parse().unwrap()
    }
}

fn memset_nanos() -> u128 {
    let mut screen = vec![0u8; SCREEN_WIDTH * SCREEN_HEIGHT];
    let mut hundred = || {
        let start = Instant::now();
        (0..100).for_each(|colour| std::hint::black_box(&mut screen).fill(colour));
        start.elapsed().as_nanos() / 100
    };
    (0..1000).map(|_| hundred()).min().unwrap()
}

fn main() {
    let filter = choice::word().unwrap_or_default();
    let mut pyxel = Pyxel::start();
    if pyxel.is_none() {
        println!("Pyxel is not installed, so its columns are empty.");
    }
    println!("A memset of the screen takes {} ns.\n", memset_nanos());
    println!("| Call | ns | Pyxel, ns | Ratio | Cycles | ms a budget |\n|---|--:|--:|--:|--:|--:|");
    for (name, setup, call, peer_call) in CASES.iter().filter(|(name, ..)| name.contains(&filter)) {
        let (nanos, cycles) = measure(setup[0], call, CALLS_PER_FRAME);
        let peer = pyxel.as_mut().filter(|_| !peer_call.is_empty()).map(|pyxel| pyxel.measure(setup[1], peer_call));
        let peer = peer.map_or("|".to_owned(), |peer| format!("{peer:.0} | {:.1}", peer / nanos));
        let budget = nanos / cycles * CYCLES_PER_FRAME as f64 / 1e6;
        println!("| {name} | {nanos:.0} | {peer} | {cycles:.0} | {budget:.1} |");
    }
}
