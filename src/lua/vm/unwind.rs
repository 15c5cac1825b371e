//! What native frames do when their calls return, and how an error finds the frame that catches it.

use super::chunk::CONTINUE;
use super::frame::MAX_NESTING;
use super::{Name, Status, Then, ThreadState, Vm};
use crate::lua::error::{Cause, Suspect};
use crate::lua::value::{SLOT, Tag, Value};
use crate::lua::{Failure, LuaError};

/// How far past the limit message handlers may nest.
const SPARE_NESTING: u16 = 20;

impl Vm {
    /// The call that the current native frame made has returned, with its results up to `top`.
    pub(super) fn continue_native(&mut self) -> Result<(), LuaError> {
        let (mut core, link) = (self.core(), *self.link());
        let (base, top) = (core.base, core.top);
        self.drop_continuation(base);
        match link.then {
            Then::Protected | Then::Handled => {
                // `true` goes just below the results, where `xpcall` had its handler.
                let from = if link.then == Then::Handled { base } else { self.shift_up(base)? };
                self.heap.slot(from).set(true.into());
                self.leave(from, core.top - from)
            }
            Then::Recall => {
                self.link().then = Then::Recalled;
                self.run_native()
            }
            Then::Replace => {
                let count = self.arg_count();
                self.set_arg(self.arg(count - 2).bits as usize, self.arg(count - 1));
                core.top -= 2 * SLOT;
                self.run_native()
            }
            Then::EndThread if core.thread == self.state.main_thread => {
                self.state.outcome = Some(Status::Finished);
                Ok(())
            }
            Then::EndThread => self.return_to_resumer(ThreadState::Dead, base + SLOT, top - base - SLOT),
            Then::AfterHandler => {
                let (catcher, error) = (self.catcher(), self.arg(0));
                // At the bottom of the main thread, the handler was the error's `__tostring`.
                if self.heap.link(catcher).then == Then::EndThread {
                    self.state.failure = Some(self.report(error, None));
                }
                self.unwind_to(catcher, Some(error))
            }
            Then::AfterClose => self.unwind_to(base - link.below, self.arg(1).is_truthy().then(|| self.arg(0))),
            Then::AfterFinalizers => {
                let kept = self.arg(0).bits as u32;
                (core.base, core.pc) = (base - link.below, link.return_to);
                core.top = core.base + kept;
                Ok(())
            }
            _ => self.leave(base, top - base),
        }
    }

    /// Moves the values from `at` to the top up by one slot.
    fn shift_up(&mut self, at: u32) -> Result<u32, LuaError> {
        let bytes = self.core().top - at;
        let at = self.make_room(at, bytes + SLOT)?;
        for offset in (0..bytes / SLOT).rev().map(|index| index * SLOT) {
            self.heap.slot(at + offset + SLOT).set(self.heap.slot(at + offset).get());
        }
        self.core().top += SLOT;
        Ok(at)
    }

    /// Takes a frame out of the counts it was in. A thread's bottom frame keeps its role.
    fn drop_continuation(&mut self, base: u32) {
        let mut link = self.heap.link(base);
        let mut thread = self.heap.thread(self.core().thread);
        thread.nesting -= u16::from(link.then.nests());
        thread.barriers -= u16::from(link.then.forbids_yield());
        if link.then == Then::AfterFinalizers {
            self.state.collector.is_finalizing = false;
        }
        if link.then != Then::EndThread {
            link.then = Then::Nothing;
        }
    }

    /// The base of the nearest frame that catches errors.
    fn catcher(&self) -> u32 {
        let mut base = self.core().base;
        while !matches!(self.heap.link(base).then, Then::Protected | Then::Handled | Then::EndThread) {
            base -= self.heap.link(base).below;
        }
        base
    }

    #[cold]
    pub(super) fn throw(&mut self, mut error: LuaError) {
        // Raising can itself fail, but each failure gets past a frame or a variable, so this ends.
        while let Err(next) = self.raise(*error.0) {
            error = next;
        }
    }

    fn raise(&mut self, cause: Cause) -> Result<(), LuaError> {
        self.charge(20);
        let skips_handler = matches!(cause, Cause::Fatal(_) | Cause::Memory);
        let (value, suspect) = self.error_value(cause);
        let catcher = self.catcher();
        let handler = match self.heap.link(catcher).then {
            Then::Handled => self.heap.slot(catcher).get(),
            Then::EndThread if self.core().thread == self.state.main_thread => {
                self.state.failure = Some(self.report(value, suspect));
                if value.as_string().is_some() { Value::NIL } else { self.metamethod(value, Name::ToString) }
            }
            Then::EndThread if self.resumer_waits_in(Then::Resume) => return self.fail_coroutine(value),
            _ => Value::NIL,
        };
        if handler.is_nil() || skips_handler {
            return self.unwind_to(catcher, Some(value));
        }
        // A handler that keeps failing is told of the overflow once, and then given up on.
        let value = match self.nesting().checked_sub(MAX_NESTING) {
            Some(0) => self.message_value("C stack overflow"),
            Some(SPARE_NESTING..) => return Err(Cause::Fatal("error in error handling").into()),
            _ => value,
        };
        self.interrupt_with(self.top_at_failure(), Then::AfterHandler, &[handler, value], 0)
    }

    fn error_value(&mut self, cause: Cause) -> (Value, Option<Suspect>) {
        let (position, text, suspect) = match cause {
            Cause::Value(value) => return (value, None),
            Cause::Memory => return (self.name(Name::NoMemory), None),
            Cause::Fatal(text) => (String::new(), text.to_owned(), None),
            Cause::Message(text) => (self.position(usize::from(self.link().callee != Tag::Closure)), text, None),
            Cause::Fault(text, suspect) => {
                let place = self.frames(self.core().thread).next().and_then(|frame| self.place_of(frame));
                (place.map_or_else(String::new, |place| format!("{place}: ")), text, suspect)
            }
        };
        (self.message_value(&(position + &text)), suspect)
    }

    fn message_value(&mut self, text: &str) -> Value {
        self.string(text.as_bytes()).map_or(self.name(Name::NoMemory), Value::from)
    }

    fn report(&mut self, value: Value, suspect: Option<Suspect>) -> Failure {
        let message = match value.as_string() {
            Some(string) => self.excerpt(string),
            None if value.number().is_some() => String::from_utf8_lossy(&self.display(value)).into_owned(),
            None => format!("(error object is a {} value)", value.type_name()),
        };
        let named = self.place_named_in(&message);
        let place = named.clone().or_else(|| self.frames(self.core().thread).find_map(|frame| self.place_of(frame)));
        let message = match &place {
            Some(place) if named.is_none() => format!("{place}: {message}"),
            _ => message,
        };
        let (hint, missing_global) = suspect.map_or((None, None), |suspect| self.advise(suspect));
        Failure { message, place, traceback: self.failure_traceback(), hint, missing_global }
    }

    /// Pops frames down to `catcher`, then closes the next variable above it, or has it catch if there is none.
    /// There is no error when a coroutine is only being closed.
    pub(super) fn unwind_to(&mut self, catcher: u32, error: Option<Value>) -> Result<(), LuaError> {
        let (mut core, mut thread) = (self.core(), self.heap.thread(self.core().thread));
        while core.base != catcher {
            self.drop_continuation(core.base);
            core.base -= self.link().below;
        }
        core.pc = CONTINUE;
        if self.link().then == Then::EndThread {
            // A thread that is ending cannot be suspended by what it closes.
            thread.barriers = 1;
        }
        let variable = thread.stack + thread.closing;
        if variable >= catcher {
            thread.closing = *self.heap.slot(variable).spare();
            core.top = variable + SLOT;
            let (object, value) = (self.heap.slot(variable).get(), Value::from(error));
            let frame = [value, error.is_some().into(), self.metamethod(object, Name::Close), object, value];
            return self.interrupt_with(core.top, Then::AfterClose, &frame, 2);
        }
        core.top = catcher;
        if thread.has_overflowed && catcher - thread.stack < self.stack_limit() {
            thread.has_overflowed = false;
            self.save_thread();
            self.load_thread(core.thread);
        }
        if self.link().then != Then::EndThread {
            self.drop_continuation(catcher);
            let reply = self.reply_all(&[false.into(), error.into()])?;
            self.deliver(reply)
        } else if core.thread != self.state.main_thread {
            self.end_closed_coroutine(error)
        } else {
            self.state.outcome = Some(Status::Failed(self.state.failure.take().unwrap_or_default()));
            Ok(())
        }
    }
}
