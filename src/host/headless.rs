//! Running a cart with no window, as fast as it will go.

use std::io::{self, Write};
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::Serialize;

use crate::cart::Cart;
use crate::console::{Frame, Journal, LogLine, Machine, Playback, Replay, RunError, Script, Step};
use crate::gfx::PngColours;
use crate::limits::FRAMES_PER_SECOND;

/// How long a run lasts when nothing says.
const DEFAULT_FRAMES: u64 = 10 * FRAMES_PER_SECOND as u64;

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Without it, the run ends when the script does.
    pub frames: Option<u64>,
    pub script: Option<Script>,
    /// Without it, a replay's seed or else 0.
    pub seed: Option<u64>,
    /// Whether the outcome is to have a replay.
    pub wants_replay: bool,
}

pub struct Outcome {
    /// The last complete one.
    pub frame: Frame,
    pub stats: Stats,
    pub error: Option<RunError>,
    /// The run's own replay, or why there is none.
    pub replay: Result<Replay, &'static str>,
    /// Where the replay that was played stopped matching its recording.
    pub parting: Option<String>,
}

/// What `--stats` prints.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Stats {
    /// How many were run, those that a rewind undid included.
    pub frames: u64,
    pub frame_hash: String,
    pub won: bool,
    pub peak_cycles: u64,
    pub peak_objects: usize,
    pub peak_sprites: usize,
    pub peak_memory: usize,
    pub micros_per_frame: f64,
    pub start_cycles: u64,
    #[serde(skip)]
    spent: Duration,
}

impl Stats {
    /// Counts the frame that the machine has just completed, which took `spent`.
    pub fn add_frame(&mut self, machine: &Machine, spent: Duration) {
        let meters = machine.meters();
        self.frames += 1;
        self.spent += spent;
        self.peak_cycles = self.peak_cycles.max(meters.cycles);
        self.start_cycles = self.start_cycles.max(meters.start_cycles);
        self.peak_objects = self.peak_objects.max(meters.objects);
        self.peak_sprites = self.peak_sprites.max(meters.sprites);
        self.peak_memory = self.peak_memory.max(meters.memory);
        self.micros_per_frame = (self.spent.as_secs_f64() * 1e7 / self.frames as f64).round() / 10.0;
    }

    /// Adds the last complete frame.
    pub fn finish(self, frame: &Frame) -> Stats {
        Stats { frame_hash: frame.hash(), ..self }
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("numbers and a string are always JSON")
    }
}

/// Runs a cart with no saved data but a replay's, printing its log as it goes.
pub fn run(cart: Arc<Cart>, options: Options) -> Outcome {
    run_watched(cart, options, |_| {})
}

/// The same, showing `watch` the machine after each frame.
pub fn run_watched(cart: Arc<Cart>, options: Options, mut watch: impl FnMut(&Machine)) -> Outcome {
    let frames = options.frames.or(options.script.as_ref().map(Script::frames)).unwrap_or(DEFAULT_FRAMES);
    let mut opening = options.script.as_ref().and_then(Script::opening).cloned().unwrap_or_default();
    opening.boot.seed = options.seed.unwrap_or(opening.boot.seed);
    let mut machine = opening.start(cart);
    let mut playback = Playback::new(options.script.unwrap_or_default());
    let (mut stats, mut journal, mut parting) = (Stats::default(), options.wants_replay.then(Journal::default), None);
    let outcome = (0..frames).take_while(|_| !super::interrupt::has_come()).try_for_each(|_| {
        let input = playback.next_frame(&mut machine);
        let (frame, mut spent) = (machine.frames(), Duration::ZERO);
        let outcome = loop {
            let start = Instant::now();
            let step = machine.step_or_give_up(&input);
            spent += start.elapsed();
            print_log(&mut machine);
            if !matches!(step, Ok(Step::Unfinished)) {
                break step;
            }
        };
        journal.iter_mut().for_each(|journal| journal.note(frame, &input, &machine));
        outcome?;
        parting = parting.take().or(playback.check(&machine));
        stats.add_frame(&machine, spent);
        watch(&machine);
        Ok(())
    });
    let replay = journal.map(|journal| Replay { cart: machine.cart().clone(), opening, journal });
    let replay = replay.ok_or("none was asked for");
    Outcome {
        frame: machine.frame().clone(),
        stats: Stats { won: machine.won(), ..stats }.finish(machine.frame()),
        error: outcome.err(),
        replay,
        parting,
    }
}

pub fn print_log(machine: &mut Machine) {
    print_lines(&machine.take_log());
}

/// Sends traces to standard output and notices to standard error.
pub fn print_lines(lines: &[LogLine]) {
    if lines.is_empty() {
        return;
    }
    let mut out = io::BufWriter::new(io::stdout().lock());
    // A closed pipe is no reason to stop a game.
    let _ = lines.iter().try_for_each(|line| match line {
        LogLine::Trace(text) => writeln!(out, "{text}"),
        LogLine::Notice(text) => out.flush().and(writeln!(io::stderr(), "{text}")),
    });
}

/// A frame as an indexed PNG.
pub fn screenshot(frame: &Frame) -> Vec<u8> {
    let (colours, image) = (PngColours::Indexed { palette: &frame.palette.0, has_clear: false }, &frame.image);
    colours.encode((image.width, image.height), &image.pixels).expect("a whole frame always encodes")
}
