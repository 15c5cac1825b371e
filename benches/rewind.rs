//! What rewind costs each bundled cart over more than a minute of play, and then over going all the way back.
//!
//! Times are the thread's own, which leaves out other programs. Each cart has a process to itself, so that the system can
//! say how much memory it took. Name some carts to measure only those.

use std::process::Command;
use std::sync::Arc;
use std::time::Duration;
use std::{env, fs};

use cpu_time::ThreadTime;
use railcart::cart::Cart;
use railcart::console::{Input, Playback, Script, Step, Timeline};
use railcart::host::bundled::{CARTS, TEMPLATES};
use railcart::limits::{FRAMES_PER_SECOND, REWIND_SECONDS};

const FRAMES: usize = (REWIND_SECONDS + 10) * FRAMES_PER_SECOND;

/// Holds 15 MiB and replaces all of it twice a second, so that no snapshot can share anything with the last.
const CHURNER: &str = "
local held, next = {}, 0
function _update()
  for _ = 1, 128 do
    next = next + 1
    held[next % 3750] = string.pack('i8', next):rep(512)
  end
  for _ = 1, 1500000 do end
end";

fn cart_and_input(name: &str) -> (Cart, Script) {
    let read = |path: String| Script::parse(&fs::read_to_string(path).unwrap()).unwrap();
    match name {
        "churner" => (Cart::from_code("main.lua", CHURNER), Script::default()),
        _ if CARTS.find(name).is_some() => {
            (CARTS.read(name, &mut Vec::new()).unwrap(), read(format!("carts/{name}/win.replay")))
        }
        _ => (TEMPLATES.read(name, &mut Vec::new()).unwrap(), read(format!("tests/fixtures/templates/{name}.txt"))),
    }
}

/// The most memory that the process has had, in MiB. Only Linux says.
fn peak_memory() -> f64 {
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let kib = || status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse().ok();
    kib().unwrap_or(f64::NAN) / 1024.0
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let start = ThreadTime::now();
    (work(), start.elapsed())
}

fn measure(name: &str) {
    let (cart, script) = cart_and_input(name);
    let mut timeline = Timeline::new(Arc::new(cart), script.opening().cloned().unwrap_or_default());
    let (mut playback, mut costs, mut memory_before) = (Playback::new(script), Vec::new(), 0.0);
    for frame in 0..FRAMES {
        let input = playback.next_frame(timeline.machine_mut());
        while step(&mut timeline, &input, &mut costs) == Step::Unfinished {}
        if frame == 0 {
            memory_before = peak_memory();
        }
    }
    let memory_playing = peak_memory() - memory_before;

    // The key is let go and pressed again every two seconds.
    let (mut rewinding, mut longest_wait) = (Vec::new(), 0);
    let floor = timeline.earliest();
    while timeline.machine().frames() > floor {
        rewinding.extend((0..2 * FRAMES_PER_SECOND).map(|_| timed(|| timeline.rewind()).1));
        let landing = std::iter::repeat_with(|| timed(|| timeline.land())).inspect(|(_, time)| rewinding.push(*time));
        longest_wait = longest_wait.max(landing.take_while(|(has_landed, _)| !has_landed).count());
    }

    let millis = |time: Duration| time.as_secs_f64() * 1e3;
    let mean = millis(costs.iter().sum()) / costs.len() as f64;
    let [worst, worst_back] = [costs, rewinding].map(|times| millis(times.into_iter().max().unwrap_or_default()));
    println!(
        "| {name} | {:.2}% | {worst:.1} ms | {memory_playing:.0} MiB | {:.0} MiB | {worst_back:.1} ms | {longest_wait} |",
        mean * FRAMES_PER_SECOND as f64 / 10.0,
        peak_memory() - memory_before,
    );
}

/// Adds to `costs` all the time that was not the cart's own.
fn step(timeline: &mut Timeline, input: &Input, costs: &mut Vec<Duration>) -> Step {
    let mut own = Duration::ZERO;
    let (outcome, all) = timed(|| {
        timeline.step_with(input, |machine, input| {
            let outcome;
            (outcome, own) = timed(|| machine.step(input));
            outcome
        })
    });
    costs.push(all - own);
    timeline.machine_mut().take_log();
    outcome.unwrap()
}

fn main() {
    let mut names: Vec<String> = env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    if let [name] = &names[..] {
        return measure(name);
    }
    if names.is_empty() {
        names = CARTS.names().chain(TEMPLATES.names()).chain(["churner"]).map(str::to_owned).collect();
    }
    println!("| Cart | Of a frame | Worst frame | Memory | After rewinding | Worst step back | Longest wait |");
    println!("|---|---|---|---|---|---|---|");
    for name in names {
        assert!(Command::new(env::current_exe().unwrap()).arg(name).status().unwrap().success());
    }
}
