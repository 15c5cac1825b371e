//! The longest collection pause of a cart that keeps 8 MiB alive and makes garbage. It fails over a quarter of a frame.
//!
//! A pause is the longest frame less the usual one. The machine is deterministic, so each cart is played several times
//! and a frame's least time counts, which leaves out whatever else the computer was doing.

mod choice;

use std::process::ExitCode;
use std::sync::Arc;
use std::time::{Duration, Instant};

use railcart::cart::Cart;
use railcart::console::{Boot, Input, Machine};
use railcart::limits::FRAMES_PER_SECOND;

const LIVE_KIB: usize = 8 << 10;
const FRAMES: usize = 240;
const PLAYS: usize = 5;

/// A name, the `i`th item to keep in the list `live`, and what is then done with the list.
const CASES: &[(&str, &str, &str)] = &[
    ("records", "{ x = i, y = i, speed = 1.5, kind = 'bat' }", ""),
    ("empty tables", "{}", ""),
    ("pairs, shuffled", "{ i, i }", "shuffle(live)"),
    ("one linked list", "{ next = false }", "link(live)"),
    ("one linked list, shuffled", "{ next = false }", "shuffle(live) link(live)"),
    ("short strings", "'name ' .. i", ""),
    ("short strings, shuffled", "'name ' .. i", "shuffle(live)"),
    ("long strings", "('text '):rep(12) .. i", ""),
    ("closures", "function() i = i + 1 return i end", ""),
    ("closures, shuffled", "function() i = i + 1 return i end", "shuffle(live)"),
    ("rows of numbers", "{ ('x'):rep(100):byte(1, -1) }", ""),
    ("dictionaries", "{ [-i] = i, ['key ' .. i] = true }", ""),
    ("coroutines", "coroutine.create(print)", ""),
    ("weak keys", "remember({})", ""),
    ("finalizers", "setmetatable({}, finalized)", ""),
];

fn source(item: &str, arrange: &str) -> String {
    format!(
        "local function shuffle(list)
           for i = #list, 2, -1 do local j = math.random(i) list[i], list[j] = list[j], list[i] end
         end
         local function link(list)
           for i = #list, 2, -1 do list[i - 1].next, list[i] = list[i], nil end
         end
         notes, finalized = setmetatable({{}}, {{ __mode = 'k' }}), {{ __gc = function() end }}
         local function remember(key) notes[key] = {{}} return key end
         live = {{}}
         repeat
           while collectgarbage('count') < {LIVE_KIB} + 16 do
             local i = #live + 1
             table.insert(live, {item})
           end
           collectgarbage()
         until collectgarbage('count') >= {LIVE_KIB}
         {arrange}
         function _update()
           for i = 1, 1000 do litter = {{ at = {{ i, i }}, label = 'spark ' .. frame() * 1000 + i }} end
         end"
    )
}

fn main() -> ExitCode {
    let filter = choice::word().unwrap_or_default();
    let (allowed, mut outcome) = (Duration::from_secs(1) / FRAMES_PER_SECOND as u32 / 4, ExitCode::SUCCESS);
    println!("{:28}{:>10}{:>13}{:>10}{:>10}", "live data", "live KiB", "collections", "frame ms", "pause ms");
    for (name, item, arrange) in CASES.iter().filter(|(name, ..)| name.contains(&filter)) {
        let cart = Arc::new(Cart::from_code("main.lua", &source(item, arrange)));
        let (mut times, mut memory) = ([Duration::MAX; FRAMES], [0; FRAMES]);
        for _ in 0..PLAYS {
            let mut machine = Machine::new(cart.clone(), Boot::default());
            let mut play = || {
                let start = Instant::now();
                machine.run_frame(&Input::default()).unwrap_or_else(|error| panic!("{error}"));
                (start.elapsed(), machine.meters().memory)
            };
            // The first frame builds the live data.
            play();
            for (time, memory) in times.iter_mut().zip(&mut memory) {
                let played = play();
                (*time, *memory) = (played.0.min(*time), played.1);
            }
        }
        times.sort();
        let (usual, pause) = (times[FRAMES / 2], times[FRAMES - 1] - times[FRAMES / 2]);
        let collections = memory.windows(2).filter(|pair| pair[1] < pair[0]).count();
        assert!(collections > 0 && memory.iter().all(|bytes| bytes >> 10 >= LIVE_KIB), "{name}: {memory:?}");
        let [usual_ms, pause_ms] = [usual, pause].map(|time| time.as_secs_f64() * 1e3);
        let (live, verdict) = (memory.iter().min().unwrap() >> 10, if pause > allowed { "  too long" } else { "" });
        println!("{name:28}{live:10}{collections:13}{usual_ms:10.2}{pause_ms:10.2}{verdict}");
        if pause > allowed {
            outcome = ExitCode::FAILURE;
        }
    }
    println!("A quarter of a frame is {:.2} ms.", allowed.as_secs_f64() * 1e3);
    outcome
}
