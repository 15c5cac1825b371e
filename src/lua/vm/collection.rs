//! When the collector runs: at the end of the instruction that takes the program past its allowance.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::chunk::{Chunk, Code, INSTRUCTION, RUN_NATIVE};
use super::frame::Returns;
use super::{Then, Vm};
use crate::lua::LuaError;
use crate::lua::bytecode::{OPEN, Plain};
use crate::lua::error::Cause;
use crate::lua::heap::Arena;
use crate::lua::library::Helper;
use crate::lua::value::{SLOT, Tag, Value};

#[derive(Clone, Default)]
pub(crate) struct Collector {
    pub is_stopped: bool,
    pub is_generational: bool,
    pub is_finalizing: bool,
    /// The program asked for a collection, which overrides a stop.
    is_requested: bool,
    /// What `collectgarbage("step")` has put towards the next collection.
    stepped_bytes: usize,
}

impl Vm {
    pub(crate) fn collector(&mut self) -> &mut Collector {
        &mut self.state.collector
    }

    /// A collection follows the current instruction.
    pub(crate) fn request_collection(&mut self) {
        self.state.collector.is_requested = true;
        self.heap.schedule_collection(-1);
    }

    /// Steps add up until they come to the memory in use, which is what a collection costs. Tells whether one follows.
    pub(crate) fn step_collector(&mut self, kilobytes: i64) -> bool {
        self.state.collector.stepped_bytes += kilobytes.clamp(8, 1 << 20) as usize * 1024;
        let is_due = self.state.collector.stepped_bytes >= self.memory_used();
        if is_due {
            self.state.collector.stepped_bytes = 0;
            self.request_collection();
        }
        is_due
    }

    pub(crate) fn restart_collector(&mut self) {
        self.state.collector.is_stopped = false;
        self.heap.schedule_collection(0);
    }

    /// A native function that is about to run, or is paused, finishes first.
    #[cold]
    pub(super) fn settle(&mut self) {
        if self.core().debt > 0
            && self.state.outcome.is_none()
            && self.core().pc != RUN_NATIVE
            && let Err(error) = self.collect_when_due()
        {
            self.throw(error);
        }
        self.drop_stale_caches();
    }

    fn collect_when_due(&mut self) -> Result<(), LuaError> {
        let limit = self.heap.limit().unwrap_or(usize::MAX);
        if !std::mem::take(&mut self.state.collector.is_requested)
            && self.state.collector.is_stopped
            && self.memory_used() < limit
        {
            self.heap.schedule_collection((limit - self.memory_used()).min(1 << 30) as i64);
            return Ok(());
        }
        self.collect_garbage();
        self.charge_bytes(self.memory_used());
        if self.memory_used() > limit {
            return Err(Cause::Memory.into());
        }
        if self.heap.has_dying() && !self.state.collector.is_finalizing && self.check_nesting().is_ok() {
            let top = self.core().top;
            let frame = [Value::from(i64::from(top.wrapping_sub(self.core().base))), self.helper(Helper::Finalize)];
            self.interrupt_with(self.live_top(), Then::AfterFinalizers, &frame, 1)?;
            self.state.collector.is_finalizing = true;
        }
        Ok(())
    }

    /// The end of the values that the rest of the program can read.
    pub(super) fn live_top(&self) -> u32 {
        let (core, link) = (self.core(), self.link());
        if link.callee != Tag::Closure {
            return core.top;
        }
        let (code, chunk) = (self.code(core.pc), self.chunk_of(link.function));
        let registers_end = core.base + u32::from(chunk.listing.sites[chunk.index_of(core.pc)].live);
        match code.plain {
            Plain::Call | Plain::TailCall | Plain::Return | Plain::Close if code.b == OPEN => core.top,
            Plain::InitRest | Plain::EnterVariadic => core.top,
            _ => registers_end,
        }
    }

    /// The end of the values that matter once the current instruction has failed.
    pub(super) fn top_at_failure(&self) -> u32 {
        let site = self.site_of(self.current_frame());
        site.map_or(self.core().top, |(chunk, site)| self.core().base + u32::from(chunk.listing.sites[site].live))
    }

    /// Collects now. Finalizers run when the program next does.
    pub fn collect_garbage(&mut self) {
        let (mut thread, top) = (self.heap.thread(self.core().thread), self.core().top.wrapping_sub(self.core().base));
        self.save_thread();
        thread.top = self.live_top();
        let state = &self.state;
        let threads = [state.main_thread, self.core().thread].map(|at| Value::object(Tag::Thread, at));
        let tables = state.metatables.iter().flatten().chain([&state.globals]).map(|&table| Value::from(table));
        let arena = *self.heap;
        let roots = state.roots.values.iter().copied().chain(threads).chain(tables);
        self.heap.collect(roots, &|thread| clear_dead_registers(arena, &state.chunks, thread));
        self.resume_with_top(self.core().thread, top);
        self.forget_dead_chunks();
        if self.state.tuning.collect_always {
            self.heap.schedule_collection(0);
        }
    }

    /// Runs a thread again after a collection. `top` is from its base.
    pub(super) fn resume_with_top(&mut self, at: u32, top: u32) {
        let mut thread = self.heap.thread(at);
        // A top that was stale may lie beyond a stack that has shrunk.
        thread.top = thread.base + if top <= thread.stack + thread.stack_bytes - thread.base { top } else { 0 };
        self.load_thread(at);
    }

    fn forget_dead_chunks(&mut self) {
        let (heap, state) = (&self.heap, &mut self.state);
        let before = state.chunks.len();
        state.chunks.retain(|&at, _| heap.survived(at));
        if state.chunks.len() < before {
            let chunks = &state.chunks;
            let is_alive = |&pc: &u32| {
                let nearest = chunks.range(..pc).next_back();
                nearest.is_some_and(|(_, chunk)| pc < chunk.code + chunk.listing.sites.len() as u32 * INSTRUCTION)
            };
            state.watching_sites.iter_mut().for_each(|sites| sites.retain(is_alive));
            state.traps.covered.retain(|pc, _| is_alive(pc));
            state.has_lost_chunks = true;
        }
    }

    /// The next object owed a call of its `__gc`.
    pub(crate) fn next_dying(&mut self) -> Option<Value> {
        self.heap.next_dying()
    }

    /// Begins the call that runs every finalizer still owed, as the end of a program does.
    pub(crate) fn start_last_finalizers(&mut self) {
        self.heap.condemn_all();
        self.start(self.helper(Helper::Finalize), &[]);
        self.state.collector.is_finalizing = true;
    }
}

/// A metamethod is called above its caller's whole frame. What lies in the unused part of that frame depends on which
/// stores were skipped, so it must not decide what survives.
fn clear_dead_registers(arena: Arena, chunks: &BTreeMap<u32, Arc<Chunk>>, thread: u32) {
    let mut base = arena.thread(thread).base;
    while arena.link(base).then != Then::EndThread {
        let link = arena.link(base);
        let caller = base - link.below;
        if let Returns::Store | Returns::Discard | Returns::Finish | Returns::FinishNegated = link.returns {
            let (pc, chunk) =
                (link.return_to - INSTRUCTION, &chunks[&arena.closure(arena.link(caller).function).chunk]);
            let code = arena.place::<Code>(pc);
            let unused = caller + u32::from(chunk.listing.sites[chunk.index_of(pc)].live);
            match code.plain {
                Plain::Close if code.b == OPEN => {}
                // The object has been put in place as the first argument already.
                Plain::Method => {
                    let object = caller + u32::from(code.a) + SLOT;
                    arena.fill_nil(unused, object);
                    arena.fill_nil(object + SLOT, base - SLOT);
                }
                _ => arena.fill_nil(unused, base - SLOT),
            }
        }
        base = caller;
    }
}
