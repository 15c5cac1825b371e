//! One game made twice: with objects and 100 events, and in careful Lua with a spatial grid.
//!
//! Eight kinds of ball bounce round a walled arena. `docs/stage-speed.md` has the results.

use std::fmt::Write;
use std::sync::Arc;
use std::time::Instant;

use railcart::cart::{Cart, folder};
use railcart::console::{Boot, Input, LogLine, Machine};
use railcart::limits::CYCLES_PER_FRAME;

const KINDS: usize = 8;
const FRAMES: u32 = 300;
/// The same frames are run again and again from a snapshot, and the quickest run counts.
const RUNS: usize = 60;

/// Both games start with this, which paints the art and the arena.
const SETUP: &str = "
    for y = 0, 5 do for x = 0, 5 do sset(16 + x, y, WHITE) end end
    for y = 0, 7 do for x = 0, 7 do sset(8 + x, y, BLUE) end end
    for row = 0, 24 do for column = 0, 39 do
      local is_post = row % 8 == 4 and column % 8 == 4
      if is_post or row == 0 or row == 24 or column == 0 or column == 39 then mset(column, row, 1) end
    end end
    function start_of(index) return 16 + index % 18 * 16 + 4, 12 + index // 18 * 12, 12 + index * 7 % 24, index * 11 % 32 end
";

const WITH_OBJECTS: &str = "
    for index = 0, COUNT - 1 do
      local x, y, speed, direction = start_of(index)
      local ball = spawn('ball' .. index % 8, x, y)
      ball.speed, ball.direction = speed, direction
    end
    if not DRAWS then draw_scene() end
    function report() trace(globals.score) end
";

fn events() -> String {
    let mut events = Vec::new();
    for a in 0..KINDS {
        for b in a + 1..KINDS {
            events.push(format!(
                "ball{a} collides with ball{b}\nthen subtract 1 from ball{b}.health\nand add 1 to score"
            ));
        }
        events.extend([
            format!("ball{a}.health <= 0\nthen set ball{a}.health to 20\nand put ball{a} at 150 90\nand add 1 to lost"),
            format!("ball{a}.health > 25\nthen set ball{a}.health to 25"),
            format!("ball{a} is in zone {} 60 8 8\nthen add 1 to ball{a}.health", 20 + a * 36),
            format!("ball{a} hits a wall\nthen add 1 to bumps"),
            format!("every {} frames\nthen add 1 to ticks", 30 + a),
            format!("every {} frames\nthen reverse ball{a}", 200 + a * 10),
            format!("score > {}\nthen add 1 to level", 1_000_000 * (a + 1)),
            format!("lost = {}\nand ticks > 1000000\nthen add 1 to lives", 10 * a),
            format!("{} is pressed\nthen add 1 to level", ["a", "b", "x", "y", "left", "right", "up", "down"][a]),
        ]);
    }
    assert_eq!(events.len(), 100);
    events.iter().map(|event| format!("when {event}\n")).collect()
}

fn cart(code: &str, events: Option<String>, count: usize, draws: bool) -> Cart {
    let main = format!("COUNT, DRAWS = {count}, {draws}\n{SETUP}\n{code}");
    let mut files = vec![("main.lua", main), ("banks/0.flags", "1 solid".to_owned())];
    if let Some(events) = events {
        let mut kinds = String::new();
        for kind in 0..KINDS {
            writeln!(kinds, "kind ball{kind}\nmovement ball\nsprite 2\nsize 6,6\nvalue health 20").unwrap();
        }
        let globals = "value lost\nvalue bumps\nvalue ticks\nvalue level".to_owned();
        files.extend([("kinds.txt", kinds), ("globals.txt", globals), ("cart.events", events)]);
        files.push(("scenes/arena.scene", "layer 40 25".to_owned()));
    }
    let files = files.into_iter().map(|(name, text)| (name.to_owned(), text.into_bytes())).collect();
    folder::read(&files, &mut Vec::new()).unwrap()
}

#[derive(Clone, Copy, Default)]
struct Figures {
    micros: f64,
    peak_cycles: u64,
    collisions: u64,
}

fn measure(cart: Cart) -> Figures {
    let (mut start, input) = (Machine::new(Arc::new(cart), Boot::default()), Input::default());
    let mut figures = Figures { micros: f64::MAX, ..Figures::default() };
    for _ in 0..FRAMES {
        start.run_frame(&input).unwrap_or_else(|error| panic!("{error}"));
    }
    // Other programs interrupt some frames in every run, so each frame's quickest time is taken.
    let mut quickest = vec![f64::MAX; FRAMES as usize];
    for _ in 0..RUNS {
        let mut machine = start.clone();
        for best in &mut quickest {
            let began = Instant::now();
            machine.run_frame(&input).unwrap();
            *best = best.min(began.elapsed().as_secs_f64() * 1e6);
            figures.peak_cycles = figures.peak_cycles.max(machine.meters().cycles);
        }
        if let Some(LogLine::Trace(score)) = machine.take_log().pop() {
            figures.collisions = score.parse().unwrap();
        }
    }
    Figures { micros: quickest.iter().sum::<f64>() / f64::from(FRAMES), ..figures }
}

fn main() {
    let reporting = format!(
        "local draw = _draw function _draw() if draw then draw() end if frame() == {} then report() end end",
        2 * FRAMES - 1
    );
    let (objects, rival) =
        (format!("{WITH_OBJECTS}\n{reporting}"), format!("{}\n{reporting}", include_str!("stage_rival.lua")));
    let empty = measure(Cart::from_code("main.lua", "")).micros;
    println!("An empty frame takes {empty:.1} us, which is taken off every time below.\n");
    println!(
        "| Objects | Drawn | Events, us | Lua, us | Ratio | Events, peak cycles | Lua, peak cycles | Collisions scored |\n|---|---|---|---|---|---|---|---|"
    );
    for (count, draws) in [(26, false), (64, false), (128, false), (256, false), (256, true)] {
        let [ours, lua] = [cart(&objects, Some(events()), count, draws), cart(&rival, None, count, draws)].map(measure);
        let (our_time, lua_time) = (ours.micros - empty, lua.micros - empty);
        println!(
            "| {count} | {} | {our_time:.1} | {lua_time:.1} | {:.1} | {} ({:.2}%) | {} | {} and {} |",
            if draws { "yes" } else { "no" },
            lua_time / our_time,
            ours.peak_cycles,
            ours.peak_cycles as f64 * 100.0 / CYCLES_PER_FRAME as f64,
            lua.peak_cycles,
            ours.collisions,
            lua.collisions,
        );
    }
}
