//! The time that each drawing call takes, made from a Lua loop. `cargo bench --bench draw -- spr` picks by name.
//!
//! The last column is how long a whole frame's budget of that call would take. A frame lasts 16.7 ms.

use std::sync::Arc;
use std::time::{Duration, Instant};

use railcart::cart::Cart;
use railcart::console::{Boot, Input, Machine};
use railcart::limits::CYCLES_PER_FRAME;

/// Under the limit on sprites, so that every one is drawn.
const CALLS_PER_FRAME: usize = 500;
const TIME_PER_CASE: Duration = Duration::from_millis(200);

/// A name, what to do once a frame, and the call, in which `x` and `y` vary from 0 to 127.
const CASES: &[(&str, &str, &str)] = &[
    ("empty loop", "", ""),
    ("cls", "", "cls(1)"),
    ("pset", "", "pset(x, y, 7)"),
    ("pget", "", "pget(x, y)"),
    ("line 16", "", "line(x, y, x + 15, y + 6, 7)"),
    ("line 180", "", "line(x, y, x + 179, y + 60, 7)"),
    ("line upright 60", "", "line(x, y, x, y + 59, 7)"),
    ("rect 64", "", "rect(x, y, x + 63, y + 63, 7)"),
    ("rectfill 4", "", "rectfill(x, y, x + 3, y + 3, 7)"),
    ("rectfill 64", "", "rectfill(x, y, x + 63, y + 63, 7)"),
    ("rectfill 64 patterned", "fillp(0x5a5a)", "rectfill(x, y, x + 63, y + 63, 7)"),
    ("circ 32", "", "circ(x + 32, y + 32, 32, 7)"),
    ("circfill 4", "", "circfill(x + 4, y + 4, 4, 7)"),
    ("circfill 32", "", "circfill(x + 32, y + 32, 32, 7)"),
    ("trifill 8", "", "trifill(x, y, x + 7, y + 3, x + 2, y + 7, 7)"),
    ("trifill 64", "", "trifill(x, y, x + 63, y + 20, x + 20, y + 63, 7)"),
    ("print 20", "", "print('The quick brown fox.', x, y, 7)"),
    ("print 20 narrow", "font('narrow')", "print('The quick brown fox.', x, y, 7)"),
    ("print 5 x3", "", "print('Score', x, y, 7, 3)"),
    ("spr 8", "", "spr(1, x, y)"),
    ("spr 16", "", "spr(1, x, y, 2, 2)"),
    ("spr 16 flipped", "", "spr(1, x, y, 2, 2, true)"),
    ("spr 16 recoloured", "pal(1, 2)", "spr(1, x, y, 2, 2)"),
    ("spr 64", "", "spr(1, x, y, 8, 8)"),
    ("spr 64 flipped", "", "spr(1, x, y, 8, 8, true)"),
    ("spr 64 recoloured", "pal(1, 2)", "spr(1, x, y, 8, 8)"),
    ("spr 64 clipped", "", "spr(1, x % 32 - 48, y, 8, 8)"),
    ("sspr 16 to 32", "", "sspr(0, 0, 16, 16, x, y, 32, 32)"),
    ("sspr 64 to 48", "", "sspr(0, 0, 64, 64, x, y, 48, 48)"),
    ("rspr 16", "", "rspr(1, x + 16, y + 16, x, 2, 2)"),
    ("rspr 64", "", "rspr(1, x + 48, y + 32, x, 8, 8)"),
    ("map screen", "", "map(0, 0, -x, -y)"),
    ("tline 320", "", "tline(0, y, 319, y, x / 8, y / 8, 0.09, 0.03)"),
    ("mget", "", "mget(x, y)"),
    ("btn", "", "btn(4)"),
    ("rnd, mid", "", "mid(0, rnd(200), x)"),
    ("add, deli", "", "add(list, x) deli(list)"),
    ("all of 100", "", "for item in all(list) do end"),
];

fn source(setup: &str, call: &str, calls: usize) -> String {
    format!(
        "for y = 0, 255 do for x = 0, 255 do sset(x, y, rnd(4)) mset(x, y, 1 + rnd(255)) end end
         local list = {{}}
         for i = 1, 100 do list[i] = {{}} end
         function _draw()
           {setup}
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

fn main() {
    let filter = std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    println!("{:24}{:>10}{:>10}{:>12}", "call", "ns", "cycles", "ms a budget");
    for (name, setup, call) in CASES.iter().filter(|(name, ..)| name.contains(&filter)) {
        let (nanos, cycles) = measure(setup, call, CALLS_PER_FRAME);
        println!("{name:24}{nanos:10.1}{cycles:10.0}{:12.1}", nanos / cycles * CYCLES_PER_FRAME as f64 / 1e6);
    }
}
