//! What the debugger costs: unused, with a breakpoint that is never reached, and while counting cycles. Then how long a
//! reload takes. `cargo bench --bench debugger -- json` picks programs by name.
//!
//! Each column is a time against `Machine::step`'s. The ways take turns, and the least time of each counts.

mod choice;
mod programs;

use std::sync::Arc;
use std::time::Instant;

use programs::{FOLDERS, Ratios, cells};
use railcart::cart::Cart;
use railcart::console::{Input, Machine, Probe, Profile, Step};
use railcart::lua::Place;

const WAYS: [&str; 3] = ["unused", "a breakpoint", "profiling"];
/// Of a program's first frame, which runs all of it.
const MOST_STEPS: usize = 8;

/// Seconds, and the cycles that ran in them.
fn run(cart: &Arc<Cart>, way: Option<&str>) -> (f64, u64) {
    let (mut machine, mut probe, input) =
        (Machine::new(cart.clone(), Default::default()), Probe::default(), Input::default());
    probe.set_breakpoints(
        way.filter(|way| *way == WAYS[1])
            .map(|_| Place { chunk: "main.lua".to_owned(), line: 2 })
            .into_iter()
            .collect(),
    );
    let (start, mut steps) = (Instant::now(), 0..MOST_STEPS);
    if way == Some(WAYS[2]) {
        Profile::of_next_frame(&mut machine, &input, || steps.next().is_some());
    } else {
        let mut step = || if way.is_some() { probe.step(&mut machine, &input) } else { machine.step(&input) };
        steps.find(|_| step().unwrap() == Step::Frame);
    }
    (start.elapsed().as_secs_f64(), machine.clock())
}

fn compare_ways() {
    println!("{:20}{:>8}{}", "program", "ms/frame", WAYS.map(|name| format!("{name:>14}")).concat());
    let mut ratios = Ratios::default();
    for (name, path) in FOLDERS.into_iter().take(1).flat_map(programs::chosen_in) {
        let source = format!("function never_called()\n  return 1\nend\n{}", std::fs::read_to_string(path).unwrap());
        let (cart, mut best) = (Arc::new(Cart::from_code("main.lua", &source)), [f64::INFINITY; 1 + WAYS.len()]);
        for round in 0..programs::rounds() {
            // Profiling is slow, and so is the same from round to round.
            let ways = [None].into_iter().chain(WAYS.map(Some)).take(best.len() - usize::from(round > 0));
            for (best, way) in best.iter_mut().zip(ways) {
                let (seconds, cycles) = run(&cart, way);
                *best = best.min(seconds / cycles as f64);
            }
        }
        let row: Vec<_> = best[1..].iter().map(|time| Some(time / best[0])).collect();
        println!("{name:20}{:8.1}{}", best[0] * railcart::limits::CYCLES_PER_FRAME as f64 * 1e3, cells(&row));
        ratios.0.push(row);
    }
    println!("{:28}{}", "geometric mean", ratios.means());
}

fn time_reloads() {
    println!("\n{:28}{:>14}", "reloading code in", "ms");
    for name in ["bios/templates/lua", "bios/templates/platformer", "carts/updraft"] {
        let cart = Arc::new(railcart::host::carts::open(name.as_ref()).unwrap().cart);
        let mut edited = Cart::clone(&cart);
        let main = format!("-- new\n{}", cart.main_file().map_or("", |(_, source)| source));
        Arc::make_mut(&mut edited.code).insert("main.lua".to_owned(), main.into());
        let (mut machine, edited) = (Machine::new(cart, Default::default()), Arc::new(edited));
        (0..60).for_each(|_| machine.run_frame(&Input::default()).unwrap());
        let time = |_| {
            let start = Instant::now();
            machine.reloaded(&edited).unwrap();
            start.elapsed().as_secs_f64()
        };
        println!("{name:28}{:14.1}", 1e3 * (0..programs::rounds()).map(time).fold(f64::INFINITY, f64::min));
    }
}

fn main() {
    compare_ways();
    time_reloads();
}
