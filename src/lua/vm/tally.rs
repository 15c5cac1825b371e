//! Where the cycles go: an exact count for each function and each line, made one instruction at a time.

use std::collections::HashMap;

use foldhash::fast::FixedState;

use super::Vm;
use super::chunk::{Chunk, RUN_NATIVE};
use crate::lua::Place;
use crate::lua::bytecode::Plain;
use crate::lua::value::Value;

/// When the calls in progress have to be found afresh, those further out than this get no share. It bounds the work.
const DEEPEST: usize = 100;
/// How many of the newest calls are looked at for one that is still in progress.
const NEAREST: usize = 3;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Cost {
    pub name: String,
    /// Where the function starts, unless it is built in.
    pub place: Option<Place>,
    pub calls: u64,
    pub own: u64,
    /// With the functions that it called.
    pub total: u64,
}

/// A chunk's name, by its place in `Tally::chunks`, and a line.
type Line = (usize, u32);

#[derive(Clone, Debug, Default)]
pub struct Tally {
    costs: Vec<Cost>,
    /// By whether the function is native, and its number or its first instruction.
    places: HashMap<(bool, u32), usize, FixedState>,
    chunks: Vec<String>,
    lines: HashMap<Line, Share, FixedState>,
    /// By function, as `costs` is.
    shares: Vec<Share>,
    /// The calls in progress, outermost first.
    calls: Vec<Call>,
    /// The running function's chunk.
    chunk: Option<usize>,
    /// The cycles counted so far.
    clock: u64,
}

/// A thread, a base and a function.
type Identity = (u32, u32, u32);

#[derive(Clone, Copy, Debug)]
struct Call {
    identity: Identity,
    function: usize,
    /// Where it is waiting for the next.
    line: Option<Line>,
}

/// The cycles that pass while something is among the calls in progress, counted once however deep a recursion is.
#[derive(Clone, Copy, Debug, Default)]
struct Share {
    cycles: u64,
    depth: u32,
    since: u64,
}

impl Share {
    fn enter(&mut self, clock: u64) {
        if self.depth == 0 {
            self.since = clock;
        }
        self.depth += 1;
    }

    fn leave(&mut self, clock: u64) {
        self.depth -= 1;
        self.add_unless_entered(clock - self.since);
    }

    fn add_unless_entered(&mut self, cycles: u64) {
        self.cycles += if self.depth == 0 { cycles } else { 0 };
    }
}

impl Tally {
    pub fn functions(&self) -> &[Cost] {
        &self.costs
    }

    /// The cycles of each line of a chunk that ran, with those of the calls that it made.
    pub fn lines_of(&self, chunk: &str) -> impl Iterator<Item = (u32, u64)> {
        let wanted = self.chunks.iter().position(|name| name == chunk);
        self.lines.iter().filter(move |(line, _)| Some(line.0) == wanted).map(|(line, share)| (line.1, share.cycles))
    }

    fn function(&mut self, vm: &Vm, function: Value) -> usize {
        let is_native = !vm.is_lua(function);
        let number = match vm.native_number(function) {
            Some(number) => number,
            None if is_native => u32::MAX,
            None => vm.heap.closure(function.at()).entry,
        };
        *self.places.entry((is_native, number)).or_insert_with(|| {
            self.costs.push(Cost { name: vm.function_name(function), place: vm.start_of(function), ..Cost::default() });
            self.shares.push(Share::default());
            self.costs.len() - 1
        })
    }

    fn chunk(&mut self, chunk: &Chunk) -> Option<usize> {
        let name = Some(&chunk.source.name).filter(|_| !chunk.source.is_builtin)?;
        self.chunks.iter().position(|known| known == name).or_else(|| {
            self.chunks.push(name.clone());
            Some(self.chunks.len() - 1)
        })
    }

    /// Brings `calls` up to date, by going outwards until it meets one that is there already.
    fn follow_calls(&mut self, vm: &Vm, chunk: Option<&Chunk>) {
        let (mut found, mut kept) = (Vec::new(), 0);
        vm.free_of_charge(|| {
            let frames = vm.active_threads().flat_map(|thread| vm.all_frames(thread).map(move |frame| (thread, frame)));
            for (thread, frame) in frames.take(DEEPEST) {
                let identity = (thread, frame.base, vm.heap.link(frame.base).function);
                if !found.is_empty() && frame.function.is_nil() {
                    continue;
                }
                let site = if found.is_empty() { None } else { vm.site_of(frame) };
                let line = site.and_then(|(chunk, site)| Some((self.chunk(chunk)?, chunk.listing.sites[site].line)));
                found.push(Call { identity, function: self.function(vm, frame.function), line });
                if let Some(back) = self.calls.iter().rev().take(NEAREST).position(|call| call.identity == identity) {
                    kept = self.calls.len() - 1 - back;
                    break;
                }
            }
        });
        let running = vm.link().function();
        let entry = if vm.is_lua(running) { vm.heap.closure(running.at()).entry } else { RUN_NATIVE };
        self.costs[found[0].function].calls += u64::from(vm.core().pc == entry);
        self.keep_calls(kept);
        for call in found.into_iter().rev() {
            self.shares[call.function].enter(self.clock);
            call.line.into_iter().for_each(|line| self.lines.entry(line).or_default().enter(self.clock));
            self.calls.push(call);
        }
        self.chunk = chunk.and_then(|chunk| self.chunk(chunk));
    }

    fn keep_calls(&mut self, count: usize) {
        for call in self.calls.drain(count..) {
            self.shares[call.function].leave(self.clock);
            self.costs[call.function].total = self.shares[call.function].cycles;
            call.line.into_iter().for_each(|line| self.lines.entry(line).or_default().leave(self.clock));
        }
    }

    /// Shares out the cycles of the calls in progress.
    pub(super) fn leave_calls(&mut self) {
        self.keep_calls(0);
    }

    /// Runs one instruction, which is in `chunk` unless a native function is running.
    pub(super) fn step(&mut self, vm: &mut Vm, chunk: Option<&Chunk>) {
        let (core, before) = (vm.core(), vm.cycles_used());
        if self.calls.last().is_none_or(|call| call.identity != (core.thread, core.base, vm.link().function)) {
            self.follow_calls(vm, chunk);
        }
        // A native function runs inside the instruction that calls it.
        let code = vm.code(core.pc);
        let callee = matches!(code.plain, Plain::Call | Plain::TailCall | Plain::IterateCall)
            .then(|| vm.register(code.a).get())
            .filter(|&callee| vm.native_number(callee).is_some())
            .map(|callee| self.function(vm, callee));
        let line = chunk.map(|chunk| chunk.listing.sites[chunk.index_of(core.pc)].line);
        vm.step();
        let (cycles, Some(call)) = (vm.cycles_used() - before, self.calls.last()) else { return };
        self.clock += cycles;
        self.costs[callee.unwrap_or(call.function)].own += cycles;
        if let Some(callee) = callee {
            self.shares[callee].add_unless_entered(cycles);
            self.costs[callee].calls += 1;
            self.costs[callee].total = self.shares[callee].cycles;
        }
        if let Some(line) = self.chunk.zip(line) {
            self.lines.entry(line).or_default().add_unless_entered(cycles);
        }
    }
}
