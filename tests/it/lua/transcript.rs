//! Runs a program on the VM and records all that can be seen of it.

use std::collections::HashMap;
use std::io::Write;

use railcart::lua::{Lua, NativeResult, Options, Place, Reply, Status, Tally, Tuning, Until, Vm, Watch};

use super::dice::Dice;

pub const PRELUDE: &str = include_str!("../../fixtures/generator/prelude.lua");
/// Far more than any generated program needs.
const MOST_CYCLES: u64 = 1 << 32;

pub struct Transcript {
    /// What the program noted, and then its error if it had one.
    pub output: Vec<u8>,
    pub cycles: u64,
    pub memory: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pace {
    AtOnce,
    /// A few cycles at a time, and now and then going on from a snapshot. The number seeds the choices.
    InSlices(u64),
    /// The same, with the host collecting garbage between slices, which changes cycles and memory.
    Collecting(u64),
    /// Under a debugger that sets breakpoints, steps, counts cycles and looks at variables.
    Watched(u64),
}

/// Writes values as `note` in the prelude does.
fn note(output: &mut Vec<u8>, vm: &mut Vm) -> NativeResult {
    for value in (0..vm.arg_count()).map(|index| vm.arg(index)) {
        match (value.type_name(), value.as_number().filter(|_| value.as_integer().is_none())) {
            (_, Some(float)) if float.is_nan() => output.extend(b"float nan"),
            (_, Some(float)) => write!(output, "float {}", float.to_bits() as i64).unwrap(),
            ("number" | "string" | "boolean", _) => output.extend(vm.display(value)),
            (kind, _) => output.extend(kind.as_bytes()),
        }
        output.push(b'\t');
    }
    output.push(b'\n');
    Ok(Reply::NONE)
}

fn after_prelude(tuning: Tuning) -> Lua<Vec<u8>> {
    let mut lua = Lua::new(Options { memory_limit: Some(16 << 20), tuning, ..Options::default() });
    lua.register("note", note).unwrap();
    lua.register("all", |_, vm| vm.list_walker(vm.table_arg(0)?).and_then(|walker| vm.reply(walker))).unwrap();
    let prelude = lua.load(PRELUDE.as_bytes(), "prelude").unwrap();
    lua.start(prelude, &[]);
    assert_eq!(lua.run(&mut Vec::new(), MOST_CYCLES), Status::Finished);
    lua
}

/// Keeps its VMs from one program to the next, because making one takes as long as running a program.
pub struct Recorder {
    /// By the tuning's description.
    starts: HashMap<String, Lua<Vec<u8>>>,
    lua: Lua<Vec<u8>>,
    spare: Lua<Vec<u8>>,
}

impl Recorder {
    pub fn new() -> Recorder {
        let lua = after_prelude(Tuning::default());
        Recorder { starts: HashMap::new(), spare: lua.clone(), lua }
    }

    pub fn record(&mut self, program: &str, tuning: Tuning, pace: Pace) -> Transcript {
        self.lua.clone_from(self.starts.entry(format!("{tuning:?}")).or_insert_with(|| after_prelude(tuning)));
        let main = self.lua.load(program.as_bytes(), "program").unwrap_or_else(|error| panic!("{error} in\n{program}"));
        self.lua.start(main, &[]);
        let mut output = Vec::new();
        let status = match pace {
            Pace::AtOnce => self.lua.run(&mut output, MOST_CYCLES),
            Pace::InSlices(seed) => self.run_in_slices(&mut output, Dice::new(seed), false),
            Pace::Collecting(seed) => self.run_in_slices(&mut output, Dice::new(seed), true),
            Pace::Watched(seed) => self.run_watched(&mut output, Dice::new(seed), program.lines().count()),
        };
        match status {
            Status::Finished => {}
            Status::OutOfCycles => output.extend(b"the program did not end"),
            Status::Failed(failure) => output.extend(failure.message.as_bytes()),
        }
        Transcript { output, cycles: self.lua.cycles_used(), memory: self.lua.memory_used() }
    }

    fn run_watched(&mut self, output: &mut Vec<u8>, mut dice: Dice, lines: usize) -> Status {
        let (lua, mut watch) = (&mut self.lua, Watch::default());
        loop {
            if watch.breakpoints.is_empty() || dice.one_in(20) {
                let place = |_| Place { chunk: "program".to_owned(), line: 1 + dice.below(lines) as u32 };
                watch.breakpoints = (0..4).map(place).collect();
                watch.tally = dice.one_in(20).then(Tally::default);
            }
            let steps = [Until::Line, Until::LineOver(lua.depth()), Until::LineOutside(lua.depth()), Until::Clock(0)];
            watch.until = if dice.one_in(4) { *dice.pick(&steps) } else { Until::End };
            let status = lua.run_watched(output, 1 + dice.below(20_000) as u64, &mut watch);
            if status != Status::OutOfCycles || lua.cycles_used() > MOST_CYCLES {
                return status;
            }
            if watch.has_stopped && dice.one_in(10) {
                assert!(!lua.activations().is_empty());
                lua.local_variables(0).iter().for_each(|variable| _ = lua.display(variable.value));
            }
        }
    }

    fn run_in_slices(&mut self, output: &mut Vec<u8>, mut dice: Dice, collects: bool) -> Status {
        let (Recorder { lua, spare, .. }, longest) = (self, *dice.pick(&[3, 30, 300]));
        loop {
            let status = lua.run(output, 1 + dice.below(longest) as u64);
            if status != Status::OutOfCycles || lua.cycles_used() > MOST_CYCLES {
                return status;
            }
            if collects && dice.one_in(3000 / longest) {
                lua.collect_garbage();
            }
            if dice.one_in(60_000 / longest) {
                if dice.one_in(5) {
                    *spare = lua.clone()
                } else {
                    spare.clone_from(lua)
                }
                // The original runs on unheard, which would show if the two shared anything.
                lua.run(&mut Vec::new(), 500);
                std::mem::swap(lua, spare);
            }
        }
    }
}

/// The first line on which two outputs differ.
pub fn first_difference(expected: &[u8], found: &[u8]) -> Option<String> {
    if expected == found {
        return None;
    }
    let [expected, found] = [expected, found].map(String::from_utf8_lossy);
    let pairs = expected.split('\n').chain(["(the end)"]).zip(found.split('\n').chain(["(the end)"]));
    let (index, (expected, found)) = pairs.enumerate().find(|(_, (a, b))| a != b).unwrap_or_default();
    Some(format!("line {} of the output should be\n  {expected}\nbut is\n  {found}", index + 1))
}
