//! Running under a debugger. It has a loop of its own, so a run that is not watched pays nothing for it.
//!
//! A breakpoint is an operation put in place of an instruction's own for the length of one run, so the dispatchers keep
//! their speed and no snapshot holds one. Stepping and counting run plain instructions one at a time. Like any other
//! tuning, neither changes a program's results, cycles or memory.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::chunk::{Chunk, INSTRUCTION};
use super::dispatch::{self, Op};
use super::tally::Tally;
use super::{SLICE, Status, ThreadState, Vm};
use crate::lua::bytecode::Listing;
use crate::lua::{Lua, Place};

/// How far down the stack a call is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Depth {
    /// The thread's number, since it may be collected meanwhile.
    thread: u32,
    offset: u32,
}

/// Where a run stops, besides at breakpoints.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Until {
    #[default]
    End,
    Line,
    /// The next line that is not inside a call made from this depth.
    LineOver(Depth),
    LineOutside(Depth),
    /// The first instruction at which the clock has reached this.
    Clock(u64),
}

/// What a debugger wants of a run, and what it learns.
#[derive(Clone, Debug, Default)]
pub struct Watch {
    pub breakpoints: Vec<Place>,
    pub until: Until,
    /// Counts where the cycles go, if it is there.
    pub tally: Option<Tally>,
    /// Cycles, from whatever start the host likes. No two instructions begin at the same time, so it names a moment.
    pub clock: u64,
    /// The run does not stop at this moment, so that it can go on from a stop.
    pub stopped_at: Option<u64>,
    pub has_stopped: bool,
    /// With `Until::Clock`, the last moments before the stop or an error at which the program's own code began a line
    /// and an instruction.
    pub last_line: Option<u64>,
    pub last_instruction: Option<u64>,
}

/// In force only during a watched run.
#[derive(Clone, Default)]
pub(super) struct Traps {
    breakpoints: Vec<Place>,
    /// By address, the operations that they stand in for.
    pub covered: BTreeMap<u32, Op>,
}

impl Listing {
    /// The instructions at which a breakpoint on a line stops: those that begin it, or else the next line of its function.
    fn stops_for(&self, line: u32) -> Vec<usize> {
        let is_around = |&index: &usize| {
            let function = &self.functions[index];
            function.first_line == 0 || (function.first_line..=function.last_line).contains(&line)
        };
        let Some(innermost) = (0..self.functions.len()).find(is_around) else { return Vec::new() };
        let sites = self.sites_of(innermost);
        let next = sites.clone().map(|site| self.sites[site].step).filter(|&step| step >= line.max(1)).min();
        sites.filter(|&site| Some(self.sites[site].step) == next).collect()
    }
}

impl Vm {
    pub(super) fn set_traps(&mut self, chunk: &Chunk) {
        let places = self.state.traps.breakpoints.iter();
        let here = places.filter(|place| place.chunk == chunk.source.name && !chunk.source.is_builtin);
        let sites: Vec<usize> = here.flat_map(|place| chunk.listing.stops_for(place.line)).collect();
        for pc in sites.into_iter().map(|site| chunk.code + site as u32 * INSTRUCTION) {
            let op = self.code(pc).op;
            if op != Op::Trap {
                self.rewrite(pc, Op::Trap);
                self.state.traps.covered.insert(pc, op);
            }
        }
    }

    fn depth_in(&self, thread: u32, base: u32) -> Depth {
        let thread = self.heap.thread(thread);
        Depth { thread: thread.id, offset: self.heap.original_base(base) - thread.stack }
    }

    /// Of the call that is running.
    pub fn depth(&self) -> Depth {
        self.depth_in(self.core().thread, self.core().base)
    }

    /// Whether what runs now was called from a depth, or with `inclusive`, is at it.
    fn is_inside(&self, outer: Depth, inclusive: bool) -> bool {
        let now = self.depth();
        if now.thread == outer.thread {
            return now.offset + u32::from(inclusive) > outer.offset;
        }
        let is_waiting = |thread: u32| self.heap.thread(thread).state == ThreadState::Active;
        self.active_threads().any(|thread| self.heap.thread(thread).id == outer.thread && is_waiting(thread))
    }

    /// Looks at the instruction that is about to run. `chunk` holds it, unless a native function is running.
    fn should_stop(&self, watch: &mut Watch, chunk: Option<&Chunk>, now: u64) -> bool {
        let pc = self.core().pc;
        let Some(chunk) = chunk.filter(|chunk| !chunk.source.is_builtin && watch.stopped_at != Some(now)) else {
            return false;
        };
        let begins_line = chunk.listing.sites[chunk.index_of(pc)].step != 0;
        self.code(pc).op == Op::Trap
            || match watch.until {
                Until::End => false,
                Until::Line => begins_line,
                Until::LineOver(depth) => begins_line && !self.is_inside(depth, false),
                Until::LineOutside(depth) => begins_line && !self.is_inside(depth, true),
                Until::Clock(moment) => {
                    if now < moment && self.state.failure.is_none() {
                        watch.last_instruction = Some(now);
                        watch.last_line = if begins_line { Some(now) } else { watch.last_line };
                    }
                    now >= moment
                }
            }
    }

    fn run_watched(&mut self, watch: &mut Watch) -> Status {
        let (start, is_stepping) = (self.cycles_used(), watch.until != Until::End || watch.tally.is_some());
        let mut chunk: Option<(u32, Arc<Chunk>)> = None;
        let status = loop {
            self.conclude(Ok(()));
            if let Some(outcome) = &self.state.outcome {
                break outcome.clone();
            }
            if self.cycles_left() <= 0 {
                break Status::OutOfCycles;
            }
            let function = self.link().function();
            let at = self.is_lua(function).then(|| self.heap.closure(function.at()).chunk);
            if at.is_some() && at != chunk.as_ref().map(|(at, _)| *at) {
                chunk = at.map(|at| (at, self.state.chunks[&at].clone()));
            }
            let current = at.and(chunk.as_ref()).map(|(_, chunk)| &**chunk);
            let now = watch.clock + (self.cycles_used() - start);
            if self.should_stop(watch, current, now) {
                (watch.has_stopped, watch.stopped_at) = (true, Some(now));
                break Status::OutOfCycles;
            }
            if let Some(tally) = &mut watch.tally {
                tally.step(self, current);
            } else if is_stepping || self.code(self.core().pc).op == Op::Trap {
                self.step();
            } else {
                self.grant(self.cycles_left().min(SLICE) - self.core().fuel / i64::from(INSTRUCTION));
                dispatch::run(self);
            }
            if std::mem::take(&mut self.state.has_lost_chunks) {
                chunk = None;
            }
        };
        self.grant(-self.core().fuel / i64::from(INSTRUCTION));
        watch.clock += self.cycles_used() - start;
        status
    }
}

impl<Host> Lua<Host> {
    /// Like `run`. If the watch stops it, `has_stopped` is set and the status is `OutOfCycles`.
    pub fn run_watched(&mut self, host: &mut Host, cycles: u64, watch: &mut Watch) -> Status {
        let vm = &mut self.vm;
        vm.begin_run(std::ptr::from_mut(host).expose_provenance(), cycles);
        vm.state.traps.breakpoints.clone_from(&watch.breakpoints);
        let chunks: Vec<Arc<Chunk>> = vm.state.chunks.values().cloned().collect();
        chunks.iter().for_each(|chunk| vm.set_traps(chunk));
        watch.has_stopped = false;
        let status = vm.run_watched(watch);
        watch.tally.iter_mut().for_each(Tally::leave_calls);
        // The host's next call has nothing to do with this one's depth.
        if status == Status::Finished && matches!(watch.until, Until::LineOver(_) | Until::LineOutside(_)) {
            watch.until = Until::Line;
        }
        for (pc, op) in std::mem::take(&mut vm.state.traps).covered {
            vm.rewrite(pc, op);
        }
        status
    }
}
