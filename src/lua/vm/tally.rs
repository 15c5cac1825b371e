//! Where the cycles go: an exact count for each function and each line, made one instruction at a time.

use std::collections::HashMap;

use foldhash::fast::FixedState;

use super::Vm;
use super::chunk::{Chunk, RUN_NATIVE};
use crate::lua::Place;
use crate::lua::bytecode::Plain;
use crate::lua::value::Value;

/// Calls further out than this get no share, which bounds the work for each instruction.
const DEEPEST: usize = 100;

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
    lines: HashMap<Line, u64, FixedState>,
    call: Option<CallInProgress>,
}

/// The call that ran the last instruction, and the cycles that have yet to be shared out.
#[derive(Clone, Debug)]
struct CallInProgress {
    /// Its thread, base and function.
    frame: (u32, u32, u32),
    function: usize,
    chunk: Option<usize>,
    /// Each once, however deep a recursion is.
    functions: Vec<usize>,
    outer_lines: Vec<Line>,
    cycles: u64,
}

impl Tally {
    pub fn functions(&self) -> &[Cost] {
        &self.costs
    }

    /// The cycles of each line of a chunk that ran, with those of the calls that it made.
    pub fn lines_of(&self, chunk: &str) -> impl Iterator<Item = (u32, u64)> {
        let wanted = self.chunks.iter().position(|name| name == chunk);
        self.lines.iter().filter(move |(line, _)| Some(line.0) == wanted).map(|(line, cycles)| (line.1, *cycles))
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

    fn enter_call(&mut self, vm: &Vm, frame: (u32, u32, u32), chunk: Option<&Chunk>) -> CallInProgress {
        let (running, mut functions, mut outer_lines) = (vm.link().function(), Vec::new(), Vec::new());
        let function = self.function(vm, running);
        let entry = if vm.is_lua(running) { vm.heap.closure(running.at()).entry } else { RUN_NATIVE };
        self.costs[function].calls += u64::from(vm.core().pc == entry);
        vm.free_of_charge(|| {
            let frames = vm.active_threads().flat_map(|thread| vm.all_frames(thread));
            for (level, frame) in frames.take(DEEPEST).enumerate().filter(|(_, frame)| !frame.function.is_nil()) {
                functions.push(self.function(vm, frame.function));
                if let Some((chunk, site)) = vm.site_of(frame).filter(|_| level > 0) {
                    outer_lines.extend(self.chunk(chunk).map(|number| (number, chunk.listing.sites[site].line)));
                }
            }
        });
        functions.sort_unstable();
        functions.dedup();
        outer_lines.sort_unstable();
        outer_lines.dedup();
        let chunk = chunk.and_then(|chunk| self.chunk(chunk));
        CallInProgress { frame, function, chunk, functions, outer_lines, cycles: 0 }
    }

    pub(super) fn leave_call(&mut self) {
        let Some(call) = self.call.take() else { return };
        call.functions.into_iter().for_each(|function| self.costs[function].total += call.cycles);
        call.outer_lines.into_iter().for_each(|line| *self.lines.entry(line).or_default() += call.cycles);
    }

    /// Runs one instruction, which is in `chunk` unless a native function is running.
    pub(super) fn step(&mut self, vm: &mut Vm, chunk: Option<&Chunk>) {
        let (core, before) = (vm.core(), vm.cycles_used());
        let frame = (core.thread, core.base, vm.link().function);
        if self.call.as_ref().is_none_or(|call| call.frame != frame) {
            self.leave_call();
            self.call = Some(self.enter_call(vm, frame, chunk));
        }
        // A native function runs inside the instruction that calls it.
        let code = vm.code(core.pc);
        let callee = matches!(code.plain, Plain::Call | Plain::TailCall | Plain::IterateCall)
            .then(|| vm.register(code.a).get())
            .filter(|&callee| vm.native_number(callee).is_some())
            .map(|callee| self.function(vm, callee));
        let line = chunk.map(|chunk| chunk.listing.sites[chunk.index_of(core.pc)].line);
        vm.step();
        let (cycles, Some(call)) = (vm.cycles_used() - before, &mut self.call) else { return };
        call.cycles += cycles;
        self.costs[callee.unwrap_or(call.function)].own += cycles;
        if let Some(callee) = callee {
            self.costs[callee].calls += 1;
            self.costs[callee].total += if call.functions.contains(&callee) { 0 } else { cycles };
        }
        if let Some(line) = call.chunk.zip(line).filter(|line| !call.outer_lines.contains(line)) {
            *self.lines.entry(line).or_default() += cycles;
        }
    }
}
