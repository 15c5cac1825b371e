//! Races `railcart lua` against `lua5.4` and LuaJIT. `cargo bench --bench race -- json` picks programs by name.
//!
//! The runners take turns, and the least processor time of each counts, start-up included. Memory is the peak resident
//! size, less what the same runner needs for an empty script. It fails if any two outputs differ.

mod programs;

use std::io::{ErrorKind, Read};
use std::path::Path;
use std::process::{Command, ExitCode, Stdio};

use programs::{FOLDERS, Ratios, cells};
use wait4::Wait4;

/// Ours, then the peers. LuaJIT lacks some of Lua 5.4, so only the first peer must run every program.
const RUNNERS: [&[&str]; 4] =
    [&[env!("CARGO_BIN_EXE_railcart"), "lua"], &["lua5.4"], &["luajit", "-joff"], &["luajit"]];

struct Run {
    output: Vec<u8>,
    seconds: f64,
    peak_kib: u64,
}

/// Gives nothing if the runner is not installed or the script fails.
fn run(runner: &[&str], script: &Path) -> Option<Run> {
    let mut command = Command::new(runner[0]);
    let mut child = match command.args(&runner[1..]).arg(script).stdout(Stdio::piped()).stderr(Stdio::null()).spawn() {
        Err(error) if error.kind() == ErrorKind::NotFound => return None,
        child => child.unwrap(),
    };
    let mut output = Vec::new();
    child.stdout.take().unwrap().read_to_end(&mut output).unwrap();
    let ended = child.wait4().unwrap();
    let seconds = (ended.rusage.utime + ended.rusage.stime).as_secs_f64();
    ended.status.success().then_some(Run { output, seconds, peak_kib: ended.rusage.maxrss / 1024 })
}

fn best_runs(script: &Path) -> [Option<Run>; RUNNERS.len()] {
    let mut best = RUNNERS.map(|runner| run(runner, script));
    for _ in 1..programs::rounds() {
        for (best, runner) in best.iter_mut().zip(RUNNERS).filter_map(|(best, runner)| Some((best.as_mut()?, runner))) {
            let again = run(runner, script).expect("a script that ran once runs again");
            (best.seconds, best.peak_kib) = (best.seconds.min(again.seconds), best.peak_kib.min(again.peak_kib));
        }
    }
    best
}

fn main() -> ExitCode {
    let empty_script = tempfile::NamedTempFile::new().unwrap();
    let [Some(our_start), Some(their_start), ..] = best_runs(empty_script.path()) else {
        eprintln!("This needs `lua5.4` on the path, and `luajit` for the other two columns.");
        return ExitCode::FAILURE;
    };
    println!("An empty script takes {} KiB here and {} KiB in lua5.4.\n", our_start.peak_kib, their_start.peak_kib);
    let peers: String = RUNNERS[1..].iter().map(|runner| format!("{:>14}", runner.join(" "))).collect();
    println!("{:20}{:>8}{peers}{:>10}{:>12}", "speed against", "our ms", "our KiB", "lua5.4 KiB");

    let (mut all, mut outcome) = (Ratios::default(), ExitCode::SUCCESS);
    for folder in FOLDERS {
        let mut ratios = Ratios::default();
        for (name, script) in programs::chosen_in(folder) {
            let runs = best_runs(&script);
            let agree = |ours: &Run| runs.iter().flatten().all(|run| run.output == ours.output);
            let (Some(ours), Some(theirs)) = (runs[0].as_ref().filter(|ours| agree(ours)), &runs[1]) else {
                println!("{name:20}failed, or its outputs differ");
                outcome = ExitCode::FAILURE;
                continue;
            };
            let row: Vec<_> = runs[1..].iter().map(|peer| Some(peer.as_ref()?.seconds / ours.seconds)).collect();
            let our_kib = ours.peak_kib.saturating_sub(our_start.peak_kib);
            let their_kib = theirs.peak_kib.saturating_sub(their_start.peak_kib);
            println!("{name:20}{:8.0}{}{our_kib:10}{their_kib:12}", ours.seconds * 1e3, cells(&row));
            ratios.0.push(row);
        }
        println!("{:28}{}\n", format!("geometric mean of {folder}"), ratios.means());
        all.0.extend(ratios.0);
    }
    println!("{:28}{}", "geometric mean of all", all.means());
    outcome
}
