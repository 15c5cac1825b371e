//! Damaged programs are refused with a line number, or else compile and run without harm.

use std::panic::{AssertUnwindSafe, catch_unwind};

use railcart::lua::{Dispatcher, Lua, Options, Status, Tuning};

use super::dice::{Dice, seeds};
use super::generator::Program;
use super::language::scripts;
use super::transcript::PRELUDE;

const CYCLES: u64 = 100_000;
const MUTANTS_PER_SEED: usize = 20;
/// Checks do nothing here, so that a damaged language script goes on past its first wrong answer.
const LENIENT: &str = "
    local function ignore() return ignore end
    function note() end
    function require()
      return { expect = ignore, fails = function(_, ...) pcall(...) end, error_of = load,
        diary = function() return ignore, ignore end }
    end";

/// Any of a group can stand where another does, so that many mutants still compile.
const GROUPS: &[&str] = &[
    "+ - * / // % ^ & | ~ << >> .. < <= > >= == ~= != and or",
    "= += -= ..= //= ^= <<= |=",
    "nil true false ... _ENV {} 0 -1 255 256 0x7fffffffffffffff 1e309 0x1p-1074 '' 'x' (function(...)return(...)end)",
    "; break return goto ::a:: do end repeat until if then else elseif while for in local function not #",
    "( ) [ ] { } , . : <const> <close> [[ ]] [=[ --[[ -- ' \" \\ \\u{ \\x \\z 0x 1e \0 \r",
];

/// Words, numbers, runs of operators, and single other bytes.
fn pieces(text: &[u8]) -> Vec<&[u8]> {
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    let is_operator = |byte: &u8| b"=<>~./".contains(byte);
    text.chunk_by(|a, b| is_word(a) && is_word(b) || is_operator(a) && is_operator(b)).collect()
}

fn mutant(dice: &mut Dice, original: &[&[u8]]) -> Vec<u8> {
    let groups: Vec<Vec<&[u8]>> = GROUPS.iter().map(|group| group.split(' ').map(str::as_bytes).collect()).collect();
    let is_name =
        |piece: &[u8]| piece[0].is_ascii_alphanumeric() && !groups.iter().flatten().any(|word| *word == piece);
    let (mut parts, stray) = (original.to_vec(), [dice.below(256) as u8]);
    for _ in 0..=dice.below(3) {
        let at = dice.below(parts.len());
        let span = at..parts.len().min(at + 1 + dice.below(12));
        match dice.below(16) {
            0 => drop(parts.splice(span, [&b" "[..]])),
            1 => drop(parts.splice(at..at, parts[span].repeat(*dice.pick(&[1, 60, 300])))),
            2 => parts[at] = &stray,
            3 => parts.truncate(at + 1),
            4 | 5 => {
                let group = dice.pick(&groups);
                parts.splice(at..at, [b" ", *dice.pick(group), b" "]);
            }
            6..=9 => {
                let peers = |piece: &[u8]| groups[..3].iter().find(|group| group.contains(&piece));
                if let Some((index, group)) = (at..parts.len()).find_map(|index| Some((index, peers(parts[index])?))) {
                    parts[index] = *dice.pick(group);
                }
            }
            _ => {
                let names: Vec<usize> = (at..parts.len()).filter(|&index| is_name(parts[index])).take(30).collect();
                if let Some(&first) = names.first() {
                    parts[first] = if dice.one_in(3) { *dice.pick(&groups[2]) } else { parts[*dice.pick(&names)] };
                }
            }
        }
    }
    parts.concat()
}

fn prepared(tuning: Tuning) -> Lua<()> {
    let mut lua = Lua::new(Options { memory_limit: Some(1 << 20), tuning, ..Options::default() });
    let setup = lua.load([LENIENT, PRELUDE].join("\n").as_bytes(), "setup").unwrap();
    lua.start(setup, &[]);
    assert_eq!(lua.run(&mut (), CYCLES), Status::Finished);
    lua
}

/// How the run ended and what it cost, or nothing if the text does not compile.
fn attempt(lua: &mut Lua<()>, text: &[u8]) -> Option<(Status, u64, usize)> {
    match lua.load(text, "mutant") {
        Ok(main) => lua.start(main, &[]),
        Err(error) => {
            let lines = 1 + text.iter().filter(|byte| b"\r\n".contains(byte)).count();
            assert!((1..=lines).contains(&(error.line as usize)) && !error.message.is_empty(), "{error}");
            return None;
        }
    }
    Some((lua.run(&mut (), CYCLES), lua.cycles_used(), lua.memory_used()))
}

/// Tells whether the text compiled. `copies` are scratch space.
fn compare(starts: &[Lua<()>; 3], copies: &mut [Lua<()>; 3], text: &[u8]) -> bool {
    let mut outcome = |index: usize| {
        copies[index].clone_from(&starts[index]);
        attempt(&mut copies[index], text)
    };
    let Some(usual) = outcome(0) else { return false };
    assert_eq!(Some(&usual), outcome(1).as_ref());
    // Plain instructions look at the budget more often, so they may be paused a little sooner.
    let plain = outcome(2).unwrap();
    if plain.0 != Status::OutOfCycles {
        assert_eq!(usual, plain);
    }
    true
}

#[test]
fn damaged_programs_are_refused_or_run_alike_however_the_vm_is_tuned() {
    let written: Vec<_> = scripts().iter().map(|script| std::fs::read(script).unwrap()).collect();
    let (usual, dispatcher) = (Tuning::default(), Dispatcher::ALL[0]);
    let plain = Tuning { fusion: false, specialisation: false, inline_caches: false, ..usual };
    let starts = [usual, Tuning { dispatcher, ..usual }, plain].map(prepared);
    let (mut copies, mut compiled, mut refused) = (starts.clone(), 0, 0);
    for seed in seeds(150) {
        let mut dice = Dice::new(seed);
        let original = if dice.one_in(3) { Program::new(seed).text.into_bytes() } else { dice.pick(&written).clone() };
        let original = pieces(&original);
        for _ in 0..MUTANTS_PER_SEED {
            let text = mutant(&mut dice, &original);
            match catch_unwind(AssertUnwindSafe(|| compare(&starts, &mut copies, &text))) {
                Ok(true) => compiled += 1,
                Ok(false) => refused += 1,
                Err(_) => panic!("seed {seed}:\n{}", String::from_utf8_lossy(&text)),
            }
        }
    }
    println!("{compiled} mutants ran and {refused} were refused");
    assert!(compiled > 0 && refused > 0);
}
