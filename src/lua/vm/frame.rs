//! Call frames. A call overwrites the function's stack slot with a link back to the caller, and the callee's registers
//! follow it:
//!
//! ```text
//! caller's registers ... | link | register 0 | register 1 | ...
//!                               ^ base
//! ```
//!
//! Results are copied down to start where the link was, and `top` marks their end.

use super::chunk::{CONTINUE, INSTRUCTION, RUN_NATIVE};
use super::{Name, Vm};
use crate::lua::LuaError;
use crate::lua::bytecode::OPEN;
use crate::lua::error::Cause;
use crate::lua::heap::{Arena, Ptr, VARIADIC};
use crate::lua::value::{SLOT, Tag, Value};

const MAX_STACK: u32 = 1_000_000 * SLOT;
/// Room beyond the limit in which to handle the overflow.
const SPARE_STACK: u32 = 2_000 * SLOT;
/// How deep resumes and calls from built-in functions may nest.
pub(super) const MAX_NESTING: u16 = 198;
const MAX_CALL_CHAIN: u32 = 20_000;

#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Link {
    /// The callee's payload.
    pub function: u32,
    pub return_to: u32,
    /// `Link` if `returns` is `Results`, else `SpecialLink`.
    pub tag: Tag,
    /// Nil for a frame that the VM made for itself.
    pub callee: Tag,
    pub returns: Returns,
    pub then: Then,
    /// From the caller's base to this frame's.
    pub below: u32,
}

const _: () = assert!(size_of::<Link>() == SLOT as usize && std::mem::offset_of!(Link, callee) == 9);

/// What becomes of a frame's results.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub(super) enum Returns {
    Results,
    /// Padded with nils to the number that the calling instruction wants.
    Padded,
    /// The frame moved above its extra arguments, whose size is in `return_to`. The true link is `below`.
    Variadic,
    /// A metamethod whose result goes in the instruction's register `a`.
    Store,
    /// A metamethod whose result is not wanted.
    Discard,
    /// A metamethod whose instruction has more to do.
    Finish,
    /// An `__lt` that stands in for a missing `__le`.
    FinishNegated,
    /// The frame came between two instructions, and leaves no results.
    Interruption,
}

/// What a native frame does when the call it made returns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub(crate) enum Then {
    Nothing,
    /// Marks a Lua frame that replaced its caller's.
    TailCalled,
    /// `pcall`. Holds the callee.
    Protected,
    /// `xpcall`. Holds the handler, then the callee.
    Handled,
    /// Returns the callee's results.
    Return,
    /// The same, and the callee may not yield.
    Barrier,
    /// Runs the native function again, with the results above what it had on the stack.
    Recall,
    /// Marks a native frame that is being run again.
    Recalled,
    /// Puts a `__tostring`'s result in place of an argument, and runs the native function afresh.
    Replace,
    Resume,
    Wrap,
    CloseThread,
    /// The bottom of a thread. Holds its error, then its function.
    EndThread,
    /// Holds a message handler.
    AfterHandler,
    /// Holds an error, whether there is one, and a `__close`.
    AfterClose,
    /// Holds the interrupted frame's top, and the function that runs finalizers.
    AfterFinalizers,
}

impl Then {
    pub(super) fn nests(self) -> bool {
        self.forbids_yield() || matches!(self, Then::Protected | Then::Handled)
    }

    pub(super) fn forbids_yield(self) -> bool {
        matches!(self, Then::Barrier | Then::Recall | Then::Replace | Then::AfterHandler | Then::AfterFinalizers)
    }
}

impl Link {
    #[inline(always)]
    pub fn new(returns: Returns, return_to: u32, below: u32) -> Link {
        let tag = if returns == Returns::Results { Tag::Link } else { Tag::SpecialLink };
        Link { function: 0, return_to, tag, callee: Tag::Nil, returns, then: Then::Nothing, below }
    }

    /// The parts of the link that are the same every time an instruction calls a Lua function.
    pub fn for_call(register: u16, results: u16) -> Link {
        let link = Link::new(Returns::wanting(results), 0, u32::from(register) + SLOT);
        Link { callee: Tag::Closure, ..link }
    }

    pub fn upper_half(self) -> u64 {
        let [a, b, c, d] = self.below.to_ne_bytes();
        u64::from_ne_bytes([self.tag as u8, self.callee as u8, self.returns as u8, self.then as u8, a, b, c, d])
    }

    pub fn function(self) -> Value {
        Value::object(self.callee, self.function)
    }
}

impl Returns {
    /// A return always writes one value, so only a call that wants two or more needs padding.
    #[inline(always)]
    pub fn wanting(results: u16) -> Returns {
        if results == OPEN || u32::from(results) <= SLOT { Returns::Results } else { Returns::Padded }
    }
}

impl Arena {
    #[inline(always)]
    pub(super) fn link(self, base: u32) -> Ptr<Link> {
        self.place(base - SLOT)
    }

    /// The base that a frame was called with.
    #[inline(always)]
    pub(super) fn original_base(self, base: u32) -> u32 {
        if self.link(base).returns == Returns::Variadic { base - self.link(base).below } else { base }
    }

    /// Ascending, so `to` may overlap the source from below.
    #[inline(always)]
    pub(super) fn copy_values(self, from: u32, to: u32, bytes: u32) {
        let mut done = 0;
        while done < bytes {
            self.slot(to + done).set(self.slot(from + done).get());
            done += SLOT;
        }
    }

    #[inline(always)]
    pub(super) fn fill_nil(self, mut from: u32, end: u32) {
        while from < end {
            self.slot(from).tag = Tag::Nil;
            from += SLOT;
        }
    }

    /// Leaves values as the results of the frame at `base`, whose link says `Results` or `Padded`.
    #[inline(always)]
    pub(super) fn place_results(self, base: u32, link: Link, from: u32, bytes: u32) {
        let to = base - SLOT;
        self.copy_values(from, to, bytes);
        let wanted = match link.returns {
            Returns::Padded => u32::from(self.place::<super::chunk::Code>(link.return_to - INSTRUCTION).c),
            _ => SLOT,
        };
        self.fill_nil(to + bytes, to + wanted);
        self.core().top = to + bytes;
    }
}

impl Vm {
    #[inline(always)]
    pub(super) fn link(&self) -> Ptr<Link> {
        self.heap.link(self.core().base)
    }

    /// Makes sure of `bytes` of stack from `at`, and gives where `at` is afterwards, since the stack may move.
    #[inline(always)]
    pub(super) fn make_room(&mut self, at: u32, bytes: u32) -> Result<u32, LuaError> {
        if u64::from(at) + u64::from(bytes) <= u64::from(self.core().stack_end) {
            Ok(at)
        } else {
            self.grow_stack(at, bytes)
        }
    }

    /// Under a memory limit the stack gets a share of it, so that endless recursion is named as such.
    pub(super) fn stack_limit(&self) -> u32 {
        self.heap.limit().map_or(MAX_STACK, |limit| MAX_STACK.min((limit / 4) as u32 / SLOT * SLOT))
    }

    #[cold]
    fn grow_stack(&mut self, at: u32, bytes: u32) -> Result<u32, LuaError> {
        let mut thread = self.heap.thread(self.core().thread);
        let (offset, limit) = (at - thread.stack, self.stack_limit());
        let needed = offset.saturating_add(bytes);
        if needed > limit && !thread.has_overflowed {
            thread.has_overflowed = true;
            self.save_thread();
            self.load_thread(self.core().thread);
            return Err(LuaError::new("stack overflow"));
        }
        if needed > limit + SPARE_STACK {
            return Err(Cause::Fatal("error in error handling: stack overflow").into());
        }
        let size = if needed > limit { limit + SPARE_STACK } else { (thread.stack_bytes * 2).clamp(needed, limit) };
        self.save_thread();
        self.heap.resize_stack(self.core().thread, size)?;
        self.load_thread(self.core().thread);
        Ok(thread.stack + offset)
    }

    /// The first slot above the registers of the current Lua frame.
    pub(super) fn frame_end(&self) -> u32 {
        self.core().base + u32::from(self.heap.closure(self.link().function).frame_bytes)
    }

    /// Calls the value at `at` with the arguments up to `top`. A native function is left for the caller to run.
    #[inline(always)]
    pub(super) fn enter(&mut self, at: u32, returns: Returns, return_to: u32) -> Result<(), LuaError> {
        let at = if self.heap.slot(at).is_function() { at } else { self.resolve_callable(at)? };
        let link = Link::new(returns, return_to, at + SLOT - self.core().base);
        let function = self.heap.slot(at).get();
        let at = self.room_for_frame(at, function)?;
        self.begin_frame(at + SLOT, function, link);
        Ok(())
    }

    #[inline(always)]
    fn room_for_frame(&mut self, at: u32, function: Value) -> Result<u32, LuaError> {
        match function.tag {
            Tag::Closure => self.make_room(at, SLOT + u32::from(self.heap.closure(function.at()).frame_bytes)),
            _ => Ok(at),
        }
    }

    #[inline(always)]
    fn begin_frame(&mut self, base: u32, function: Value, link: Link) {
        let mut core = self.core();
        *self.heap.link(base) = Link { function: function.at(), callee: function.tag, ..link };
        core.base = base;
        core.pc = RUN_NATIVE;
        if function.tag == Tag::Closure {
            let closure = self.heap.closure(function.at());
            core.pc = closure.entry;
            if closure.parameters != VARIADIC {
                self.heap.fill_nil(core.top, base + u32::from(closure.parameters) * SLOT);
            }
        }
    }

    /// Puts each `__call` of a chain in front of the arguments.
    #[cold]
    fn resolve_callable(&mut self, at: u32) -> Result<u32, LuaError> {
        let mut chain = Vec::new();
        let mut callee = self.heap.slot(at).get();
        while !callee.is_function() {
            let handler = self.metamethod(callee, Name::Call);
            if handler.is_nil() {
                return Err(self.call_error(callee));
            }
            if chain.len() as u32 == MAX_CALL_CHAIN {
                return Err(LuaError::new("'__call' chain too long; possible loop"));
            }
            self.charge(4);
            chain.push(handler);
            callee = handler;
        }
        let (present, added) = (self.core().top - at, chain.len() as u32 * SLOT);
        let at = self.make_room(at, present + added)?;
        self.heap.copy(at, at + added, present);
        for (index, &handler) in chain.iter().rev().enumerate() {
            self.heap.slot(at + index as u32 * SLOT).set(handler);
        }
        self.core().top += added;
        Ok(at)
    }

    /// Replaces the current frame with a call of the value at `at`. Gives false, and does not, if that is native.
    pub(super) fn enter_in_place(&mut self, at: u32) -> Result<bool, LuaError> {
        let at = if self.heap.slot(at).is_function() { at } else { self.resolve_callable(at)? };
        let function = self.heap.slot(at).get();
        if function.tag != Tag::Closure {
            return Ok(false);
        }
        let at = self.room_for_frame(at, function)?;
        let (base, bytes) = (self.heap.original_base(self.core().base), self.core().top - at - SLOT);
        self.heap.copy_values(at + SLOT, base, bytes);
        self.core().top = base + bytes;
        self.begin_frame(base, function, Link { then: Then::TailCalled, ..*self.heap.link(base) });
        Ok(true)
    }

    /// Returns from the current frame. The values may be on another thread's stack, if there is room for them here.
    #[inline(always)]
    pub(super) fn leave(&mut self, from: u32, bytes: u32) -> Result<(), LuaError> {
        let mut core = self.core();
        let base = self.heap.original_base(core.base);
        let link = *self.heap.link(base);
        core.base = base - link.below;
        core.pc = link.return_to;
        if let Returns::Results | Returns::Padded = link.returns {
            self.heap.place_results(base, link, from, bytes);
            return Ok(());
        }
        let result = if bytes == 0 { Value::NIL } else { self.heap.slot(from).get() };
        core.top = base - SLOT;
        self.finish_instruction(link.returns, result)
    }

    /// From a native frame, calls the value `offset` bytes above its base with the values above that.
    pub(super) fn call_from_native(&mut self, offset: u32) -> Result<(), LuaError> {
        self.enter(self.core().base + offset, Returns::Results, CONTINUE)
    }

    /// Sets what the current native frame does next, and counts it.
    pub(super) fn set_continuation(&mut self, then: Then) -> Result<(), LuaError> {
        if then.nests() {
            if then != Then::AfterHandler {
                self.check_nesting()?;
            }
            let mut thread = self.heap.thread(self.core().thread);
            thread.nesting += 1;
            thread.barriers += u16::from(then.forbids_yield());
        }
        self.link().then = then;
        Ok(())
    }

    pub(crate) fn nesting(&self) -> u16 {
        let thread = self.heap.thread(self.core().thread);
        thread.outer_nesting + thread.nesting
    }

    pub(super) fn check_nesting(&self) -> Result<(), LuaError> {
        if self.nesting() >= MAX_NESTING { Err(LuaError::new("C stack overflow")) } else { Ok(()) }
    }

    /// Starts a frame of the VM's own at `at`, holding `values`, and calls the one numbered `callee`.
    pub(super) fn interrupt_with(
        &mut self,
        at: u32,
        then: Then,
        values: &[Value],
        callee: u32,
    ) -> Result<(), LuaError> {
        let base = self.make_room(at, (1 + values.len() as u32) * SLOT)? + SLOT;
        let mut core = self.core();
        *self.heap.link(base) = Link::new(Returns::Interruption, core.pc, base - core.base);
        (core.base, core.top, core.pc) = (base, base, CONTINUE);
        values.iter().try_for_each(|&value| self.push(value))?;
        self.set_continuation(then)?;
        self.call_from_native(callee * SLOT)
    }

    /// Moves a variadic function's link and parameters above its extra arguments.
    pub(super) fn enter_variadic(&mut self, parameter_bytes: u32) -> Result<(), LuaError> {
        let frame_bytes = u32::from(self.heap.closure(self.link().function).frame_bytes);
        self.make_room(self.core().top, parameter_bytes + SLOT + frame_bytes)?;
        self.core().base = super::fast::lift_frame(*self.heap, self.core().base, parameter_bytes);
        Ok(())
    }
}
