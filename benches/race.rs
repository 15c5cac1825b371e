//! Races `railcart lua` against `lua5.4` and LuaJIT. `cargo bench --bench race -- json` picks programs by name.
//!
//! The runners take turns, and the least processor time of each counts, start-up included. Memory, on Linux, is the peak
//! resident size without the runner's own code, less the same for an empty script. It fails if any two outputs differ.

mod choice;
mod programs;

use std::io::{ErrorKind, Read};
use std::path::Path;
use std::process::{Command, ExitCode, Stdio};

use programs::{FOLDERS, Ratios, cells};
use wait4::Wait4;

/// Ours, then the peers. LuaJIT lacks some of Lua 5.4, so only the first peer must run every program.
const RUNNERS: [&[&str]; 4] =
    [&[env!("CARGO_BIN_EXE_railcart"), "lua"], &["lua5.4"], &["luajit", "-joff"], &["luajit"]];

/// Runs a script, and then reports on the process where the system can.
const WRAPPER: &str = r#"
    dofile(arg[1])
    pcall(function() for line in io.lines("/proc/self/status") do io.stderr:write(line, "\n") end end)"#;

struct Run {
    output: Vec<u8>,
    seconds: f64,
    peak_kib: Option<u64>,
}

/// Gives nothing if the runner is not installed or the script fails.
fn run(runner: &[&str], wrapper: &Path, script: &Path) -> Option<Run> {
    let mut command = Command::new(runner[0]);
    command.args(&runner[1..]).args([wrapper, script]).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = match command.spawn() {
        Err(error) if error.kind() == ErrorKind::NotFound => return None,
        child => child.unwrap(),
    };
    let (mut output, mut report) = (Vec::new(), String::new());
    child.stdout.take().unwrap().read_to_end(&mut output).unwrap();
    child.stderr.take().unwrap().read_to_string(&mut report).unwrap();
    let ended = child.wait4().unwrap();
    let kib = |name: &str| report.split_once(name)?.1.split_whitespace().next()?.parse::<u64>().ok();
    let peak_kib = kib("VmHWM:").zip(kib("RssFile:")).map(|(peak, code)| peak.saturating_sub(code));
    let seconds = (ended.rusage.utime + ended.rusage.stime).as_secs_f64();
    ended.status.success().then_some(Run { output, seconds, peak_kib })
}

fn best_runs(wrapper: &Path, script: &Path) -> [Option<Run>; RUNNERS.len()] {
    let mut best = RUNNERS.map(|runner| run(runner, wrapper, script));
    for _ in 1..programs::rounds() {
        for (best, runner) in best.iter_mut().zip(RUNNERS).filter_map(|(best, runner)| Some((best.as_mut()?, runner))) {
            let again = run(runner, wrapper, script).expect("a script that ran once runs again");
            // The peak is the kernel's estimate, which errs low.
            (best.seconds, best.peak_kib) = (best.seconds.min(again.seconds), best.peak_kib.max(again.peak_kib));
        }
    }
    best
}

fn memory_cell(kib: Option<u64>) -> String {
    format!("{:>12}", kib.map_or_else(|| "-".to_owned(), |kib| kib.to_string()))
}

fn main() -> ExitCode {
    let [wrapper, empty_script] = [(); 2].map(|()| tempfile::NamedTempFile::new().unwrap());
    std::fs::write(&wrapper, WRAPPER).unwrap();
    let [Some(our_start), Some(their_start), ..] = best_runs(wrapper.path(), empty_script.path()) else {
        eprintln!("This needs `lua5.4` on the path, and `luajit` for the other two columns.");
        return ExitCode::FAILURE;
    };
    let peers: String = RUNNERS[1..].iter().map(|runner| format!("{:>14}", runner.join(" "))).collect();
    println!("{:20}{:>8}{peers}{:>12}{:>12}", "speed against", "our ms", "our KiB", "lua5.4 KiB");
    let start_memory = [&our_start, &their_start].map(|start| memory_cell(start.peak_kib)).concat();
    println!("{:20}{:8.0}{}{start_memory}\n", "an empty script", our_start.seconds * 1e3, cells(&[None; 3]));

    let (mut all, mut outcome) = (Ratios::default(), ExitCode::SUCCESS);
    for folder in FOLDERS {
        let mut ratios = Ratios::default();
        for (name, script) in programs::chosen_in(folder) {
            let runs = best_runs(wrapper.path(), &script);
            let agree = |ours: &Run| runs.iter().flatten().all(|run| run.output == ours.output);
            let (Some(ours), Some(theirs)) = (runs[0].as_ref().filter(|ours| agree(ours)), &runs[1]) else {
                println!("{name:20}failed, or its outputs differ");
                outcome = ExitCode::FAILURE;
                continue;
            };
            let row: Vec<_> = runs[1..].iter().map(|peer| Some(peer.as_ref()?.seconds / ours.seconds)).collect();
            let growth = |run: &Run, start: &Run| Some(run.peak_kib?.saturating_sub(start.peak_kib?));
            let memory = [growth(ours, &our_start), growth(theirs, &their_start)].map(memory_cell).concat();
            println!("{name:20}{:8.0}{}{memory}", ours.seconds * 1e3, cells(&row));
            ratios.0.push(row);
        }
        println!("{:28}{}\n", format!("geometric mean of {folder}"), ratios.means());
        all.0.extend(ratios.0);
    }
    println!("{:28}{}", "geometric mean of all", all.means());
    outcome
}
