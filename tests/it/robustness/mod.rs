//! Seeded hostile input, under caps on time and memory. `docs/robustness.md` says how to lengthen it.
//!
//! Each test runs its cases in a process of its own, so that a stack overflow, a failed allocation or an endless loop
//! is reported with its seed as a panic is.

mod calls;
mod carts;
mod crowded;
mod files;
mod mutate;
mod soak;

use std::process::{Command, Output};
use std::sync::Mutex;
use std::time::Duration;
use std::{env, thread};

use cpu_time::ProcessTime;
use railcart::lua::STACK_BYTES;

use crate::lua::dice::{Dice, seeds};

const MOST_MEMORY: usize = 1 << 30;
/// Of processor time, so that a busy machine fails no case.
const LONGEST_CASE: Duration = Duration::from_secs(20);
const MOST_FAULTS: usize = 10;
/// Set in the process that runs the cases.
const ALONE: &str = "RAILCART_TEST_ALONE";

/// What became of a case's input.
#[derive(PartialEq)]
pub enum Verdict {
    Refused,
    Taken,
}

pub fn resident_bytes() -> usize {
    memory_stats::memory_stats().expect("this system tells a process its size").physical_mem
}

fn is_alone() -> bool {
    env::var_os(ALONE).is_some()
}

/// Runs the calling test again in a new process.
fn run_alone(variables: &[(&str, String)]) -> Output {
    let mut command = Command::new(env::current_exe().unwrap());
    command.args(["--exact", thread::current().name().unwrap(), "--nocapture"]);
    command.env(ALONE, "1").envs(variables.iter().cloned()).output().unwrap()
}

/// When one seed is tried alone, its input is written out for looking at.
pub fn keep(name: &str, bytes: &[u8]) {
    if seeds(0).count() == 1 {
        let path =
            std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("case-{}", seeds(0).start)).join(name);
        std::fs::create_dir_all(path.parent().unwrap()).and_then(|()| std::fs::write(&path, bytes)).unwrap();
    }
}

/// Tries `quick` cases, or those that the environment asks for, and goes on past a fault to find others.
pub fn campaign<Case: FnMut(&mut Dice) -> Verdict>(quick: u64, prepare: impl FnOnce() -> Case + Send + 'static) {
    if is_alone() {
        let outcome = thread::Builder::new().stack_size(STACK_BYTES).spawn(|| try_cases(prepare())).unwrap().join();
        std::process::exit(outcome.is_err().into());
    }
    let mut seconds = env::var("RAILCART_FUZZ_SECONDS").ok().map(|seconds| seconds.parse::<f64>().unwrap());
    let mut left = seeds(if seconds.is_some() { u64::MAX } else { quick });
    let (mut faults, mut ended) = (Vec::new(), Vec::new());
    while !left.is_empty() && faults.len() < MOST_FAULTS {
        let output = run_alone(&[
            ("RAILCART_SEEDS", format!("{}..{}", left.start, left.end)),
            ("RAILCART_FUZZ_SECONDS", seconds.unwrap_or(f64::INFINITY).to_string()),
        ]);
        let (out, err) = (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
        for (taken, time) in out.lines().filter_map(|line| line.split_once("case ended ")?.1.split_once(' ')) {
            let time: f64 = time.parse().unwrap();
            ended.push((left.next().unwrap(), taken == "true", time));
            seconds = seconds.map(|seconds| seconds - time);
        }
        if output.status.success() {
            break;
        }
        assert!(out.contains("cases begin"), "{err}");
        // Panics that were caught come first.
        let last = err.rfind("thread '").map_or(&*err, |at| &err[at..]);
        faults.push(format!("seed {}: {:.1500}", left.next().unwrap_or(left.end), last.trim()));
    }
    let (count, taken) = (ended.len() + faults.len(), ended.iter().filter(|(_, is_taken, _)| *is_taken).count());
    ended.sort_by(|a, b| b.2.total_cmp(&a.2));
    let slowest: Vec<_> = ended.iter().take(5).map(|(seed, _, time)| format!("seed {seed} ({time:.2} s)")).collect();
    println!("{}: {count} cases, {taken} taken. Slowest: {}", thread::current().name().unwrap(), slowest.join(", "));
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
    assert!(taken > 0 || (count as u64) < quick, "every case was refused at the door");
}

fn try_cases(mut case: impl FnMut(&mut Dice) -> Verdict) {
    static BEGAN: Mutex<Option<ProcessTime>> = Mutex::new(None);
    thread::spawn(|| {
        loop {
            thread::sleep(Duration::from_millis(50));
            let (time, bytes) =
                (BEGAN.lock().unwrap().map(|began| began.elapsed()).unwrap_or_default(), resident_bytes());
            if time > LONGEST_CASE || bytes > MOST_MEMORY {
                eprintln!("thread 'cases' was stopped after {time:.1?}, with {} MiB in use", bytes >> 20);
                std::process::exit(1);
            }
        }
    });
    let (start, seconds) = (ProcessTime::now(), env::var("RAILCART_FUZZ_SECONDS").unwrap().parse::<f64>().unwrap());
    println!("cases begin");
    for seed in seeds(0).take_while(|_| start.elapsed().as_secs_f64() < seconds) {
        let began = *BEGAN.lock().unwrap().insert(ProcessTime::now());
        let is_taken = case(&mut Dice::new(seed)) == Verdict::Taken;
        println!("case ended {is_taken} {}", began.elapsed().as_secs_f64());
    }
}
