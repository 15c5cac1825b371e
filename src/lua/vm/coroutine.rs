//! Coroutines: each has a stack of its own, and a switch swaps the few registers in `Core`.

use super::chunk::CONTINUE;
use super::frame::{Link, Returns};
use super::{NativeResult, Reply, Status, Then, ThreadState, Vm};
use crate::lua::LuaError;
use crate::lua::value::{SLOT, Tag, Value};

const FIRST_STACK: u32 = 16 * SLOT;

impl Vm {
    #[inline(always)]
    pub(super) fn save_thread(&mut self) {
        let (core, mut thread) = (self.core(), self.heap.thread(self.core().thread));
        (thread.pc, thread.base, thread.top) = (core.pc, core.base, core.top);
    }

    #[inline(always)]
    pub(super) fn load_thread(&mut self, at: u32) {
        let (mut core, thread) = (self.core(), self.heap.thread(at));
        (core.thread, core.pc, core.base, core.top) = (at, thread.pc, thread.base, thread.top);
        let usable =
            if thread.has_overflowed { thread.stack_bytes } else { thread.stack_bytes.min(self.stack_limit()) };
        core.stack_end = thread.stack + usable;
    }

    /// Leaves a thread with only its bottom frame, which holds a slot for its error.
    fn empty_thread(&mut self, at: u32) {
        let mut thread = self.heap.thread(at);
        let base = thread.stack + SLOT;
        *self.heap.link(base) = Link { then: Then::EndThread, ..Link::new(Returns::Interruption, CONTINUE, 0) };
        self.heap.slot(base).set(Value::NIL);
        (thread.pc, thread.base, thread.top) = (CONTINUE, base, base + SLOT);
        (thread.closing, thread.resumer, thread.has_overflowed) = (0, 0, false);
        (thread.barriers, thread.nesting) = (0, 0);
    }

    /// Abandons whatever was running. Coroutines that were in the middle of it die.
    pub(super) fn reset_main_thread(&mut self) {
        let mut at = self.core().thread;
        while at != 0 && at != self.state.main_thread {
            let resumer = self.heap.thread(at).resumer;
            self.empty_thread(at);
            self.heap.thread(at).state = ThreadState::Dead;
            at = resumer;
        }
        self.empty_thread(self.state.main_thread);
        self.heap.thread(self.state.main_thread).state = ThreadState::Active;
        self.load_thread(self.state.main_thread);
        self.state.collector.is_finalizing = false;
        self.state.library.abandon_work();
        self.state.outcome = Some(Status::Finished);
    }

    pub(crate) fn new_coroutine(&mut self, function: Value) -> Result<Value, LuaError> {
        let at = self.heap.new_thread(FIRST_STACK)?;
        self.empty_thread(at);
        let mut thread = self.heap.thread(at);
        self.heap.slot(thread.top).set(function);
        thread.top += SLOT;
        Ok(Value::object(Tag::Thread, at))
    }

    pub(crate) fn running_thread(&self) -> Value {
        Value::object(Tag::Thread, self.core().thread)
    }

    pub(crate) fn is_main_thread(&self, thread: Value) -> bool {
        thread.at() == self.state.main_thread
    }

    pub(crate) fn thread_state(&self, thread: Value) -> ThreadState {
        self.heap.thread(thread.at()).state
    }

    pub(crate) fn can_yield(&self, thread: Value) -> bool {
        !self.is_main_thread(thread) && self.heap.thread(thread.at()).barriers == 0
    }

    /// Why the thread cannot be resumed, if it cannot.
    pub(crate) fn obstacle_to_resuming(&self, thread: Value) -> Option<&'static str> {
        match self.thread_state(thread) {
            ThreadState::Dead | ThreadState::Failed => Some("cannot resume dead coroutine"),
            ThreadState::Active => Some("cannot resume non-suspended coroutine"),
            _ if self.check_nesting().is_err() => Some("C stack overflow"),
            _ => None,
        }
    }

    /// Leaves the current native frame waiting, as `then` says, for the thread to yield or end.
    #[inline(always)]
    fn switch_into(&mut self, at: u32, then: Then) {
        let mut thread = self.heap.thread(at);
        self.link().then = then;
        self.core().top = self.core().base;
        (thread.resumer, thread.outer_nesting, thread.state) =
            (self.core().thread, self.nesting() + 1, ThreadState::Active);
        self.save_thread();
        self.load_thread(at);
    }

    #[inline(always)]
    fn switch_out(&mut self, state: ThreadState) {
        let mut thread = self.heap.thread(self.core().thread);
        thread.state = state;
        self.save_thread();
        self.load_thread(std::mem::take(&mut thread.resumer));
    }

    /// Passes the arguments from `first` on to a thread that has no obstacle to resuming.
    pub(crate) fn resume(&mut self, thread: Value, first: u32, then: Then) -> NativeResult {
        let from = self.core().base + first * SLOT;
        let (bytes, is_fresh) = (self.core().top - from, self.thread_state(thread) == ThreadState::Fresh);
        self.switch_into(thread.at(), then);
        let top = self.make_room(self.core().top, bytes)?;
        if is_fresh {
            self.heap.copy_values(from, top, bytes);
            self.core().top = top + bytes;
            self.call_from_native(SLOT)?;
        } else {
            self.leave(from, bytes)?;
        }
        Ok(Reply::TRANSFERRED)
    }

    pub(crate) fn yield_arguments(&mut self) -> NativeResult {
        if !self.can_yield(self.running_thread()) {
            return Err(LuaError::fault(match self.is_main_thread(self.running_thread()) {
                true => "attempt to yield from outside a coroutine",
                false => "attempt to yield across a C-call boundary",
            }));
        }
        let (base, top) = (self.core().base, self.core().top);
        self.core().top = base;
        self.return_to_resumer(ThreadState::Suspended, base, top - base)?;
        Ok(Reply::TRANSFERRED)
    }

    /// Hands values to the `resume` or the wrapping function that waits for this thread.
    #[inline(always)]
    pub(super) fn return_to_resumer(&mut self, state: ThreadState, from: u32, bytes: u32) -> Result<(), LuaError> {
        if state == ThreadState::Dead {
            self.core().top = from;
        }
        self.switch_out(state);
        let base = self.make_room(self.core().base, bytes + SLOT)?;
        if self.link().then == Then::Wrap {
            return self.leave(from, bytes);
        }
        self.heap.slot(base).set(true.into());
        self.heap.copy_values(from, base + SLOT, bytes);
        self.leave(base, bytes + SLOT)
    }

    pub(super) fn resumer_waits_in(&self, then: Then) -> bool {
        let resumer = self.heap.thread(self.heap.thread(self.core().thread).resumer);
        self.heap.link(resumer.base).then == then
    }

    /// Ends a resumed coroutine where it stands, so that its traceback can still be taken.
    pub(super) fn fail_coroutine(&mut self, error: Value) -> Result<(), LuaError> {
        self.heap.slot(self.heap.thread(self.core().thread).stack + SLOT).set(error);
        self.core().top = self.top_at_failure();
        self.switch_out(ThreadState::Failed);
        let reply = self.reply_all(&[false.into(), error])?;
        self.deliver(reply)
    }

    /// `coroutine.close`, for a thread that is not active.
    pub(crate) fn close_coroutine(&mut self, thread: Value) -> NativeResult {
        self.check_nesting()?;
        let bottom = self.heap.thread(thread.at()).stack + SLOT;
        let error = (self.thread_state(thread) == ThreadState::Failed).then(|| self.heap.slot(bottom).get());
        self.switch_into(thread.at(), Then::CloseThread);
        self.unwind_to(bottom, error)?;
        Ok(Reply::TRANSFERRED)
    }

    /// The thread's variables are all closed, for `coroutine.close` or after an error in a wrapped coroutine.
    pub(super) fn end_closed_coroutine(&mut self, error: Option<Value>) -> Result<(), LuaError> {
        let closed = self.core().thread;
        self.switch_out(ThreadState::Dead);
        self.empty_thread(closed);
        let reply = match error {
            Some(error) if self.link().then == Then::Wrap => return Err(self.error_at_level(error, 1)),
            Some(error) => self.reply_all(&[false.into(), error])?,
            None => self.reply(true)?,
        };
        self.deliver(reply)
    }
}
