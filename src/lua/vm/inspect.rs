//! Reading the stack: positions, names for error messages, tracebacks, and the variables that `debug` reaches.

use super::chunk::{Chunk, INSTRUCTION};
use super::frame::Returns;
use super::{Name, Then, Vm};
use crate::lua::bytecode::{FunctionListing, LocalSpan, Origin, OriginKind, Plain};
use crate::lua::error::{Cause, Suspect};
use crate::lua::heap::{ChunkHeader, Ptr, watch};
use crate::lua::number::{Comparison, Operator};
use crate::lua::value::{SLOT, Tag, Value};
use crate::lua::{LuaError, Place};

/// A long traceback shows this many calls from each end.
const TRACEBACK_ENDS: usize = 11;

#[derive(Clone, Copy)]
pub(crate) struct Frame {
    pub function: Value,
    pub(super) base: u32,
    /// The instruction after the one it is at.
    pub(super) pc: u32,
    /// Where the frame above it starts.
    pub(super) end: u32,
}

impl Vm {
    /// The frames of a thread, innermost first, with the VM's own among them.
    pub(super) fn all_frames(&self, thread: u32) -> impl Iterator<Item = Frame> {
        let (core, saved) = (self.core(), self.heap.thread(thread));
        let (base, pc) = if thread == core.thread { (core.base, core.pc) } else { (saved.base, saved.pc) };
        std::iter::successors(Some(self.frame_at(base, pc)), |&frame| self.caller_of(frame))
    }

    fn frame_at(&self, base: u32, pc: u32) -> Frame {
        Frame { function: self.heap.link(base).function(), base, pc, end: u32::MAX }
    }

    fn caller_of(&self, frame: Frame) -> Option<Frame> {
        self.core().fuel -= i64::from(INSTRUCTION);
        let base = self.heap.original_base(frame.base);
        let link = self.heap.link(base);
        let caller = || Frame { end: base - SLOT, ..self.frame_at(base - link.below, link.return_to) };
        (link.then != Then::EndThread).then(caller)
    }

    fn is_visible(&self, frame: Frame) -> bool {
        !frame.function.is_nil() && !self.source_of(frame.function).is_some_and(|(chunk, _)| chunk.source.is_builtin)
    }

    /// The calls in progress that a program knows of, innermost first.
    pub(crate) fn frames(&self, thread: u32) -> impl Iterator<Item = Frame> {
        self.all_frames(thread).filter(|&frame| self.is_visible(frame))
    }

    /// A Lua function's chunk, and its number there.
    pub(super) fn prototype_of(&self, function: Value) -> Option<(&Chunk, usize)> {
        let chunk = (function.tag == Tag::Closure).then(|| self.chunk_of(function.at()))?;
        Some((chunk, chunk.listing.function_at(chunk.index_of(self.heap.closure(function.at()).entry))))
    }

    pub(crate) fn source_of(&self, function: Value) -> Option<(&Chunk, &FunctionListing)> {
        self.prototype_of(function).map(|(chunk, number)| (chunk, &chunk.listing.functions[number]))
    }

    /// The instruction that a Lua frame is at, by its number in the chunk.
    pub(super) fn site_of(&self, frame: Frame) -> Option<(&Chunk, usize)> {
        let (chunk, function) = self.source_of(frame.function)?;
        Some((chunk, chunk.index_of(frame.pc).max(function.start as usize + 1) - 1))
    }

    pub(crate) fn place_of(&self, frame: Frame) -> Option<Place> {
        let (chunk, site) = self.site_of(frame)?;
        Some(Place { chunk: chunk.source.name.clone(), line: chunk.listing.sites[site].line })
    }

    /// `file:line: ` for the function `level` calls out from the running one, or nothing if that is native.
    /// A native function that is waiting on built-in Lua code does not count.
    pub(super) fn position(&self, level: usize) -> String {
        let is_waiting =
            |frame: &Frame| frame.base != self.core().base && self.heap.link(frame.base).then.forbids_yield();
        let frame = self.frames(self.core().thread).filter(|frame| !is_waiting(frame)).nth(level);
        frame.and_then(|frame| self.place_of(frame)).map_or_else(String::new, |place| format!("{place}: "))
    }

    /// What `error(value, level)` throws.
    pub(crate) fn error_at_level(&mut self, value: Value, level: usize) -> LuaError {
        let Some(text) = value.as_string().filter(|_| level > 0) else { return LuaError::from_value(value) };
        let message = [self.position(level).as_bytes(), self.bytes(text)].concat();
        self.string(&message).map_or_else(|error| error, |string| LuaError::from_value(string.into()))
    }

    /// The last of the positions that a message starts with, which is where a rethrown error began.
    pub(super) fn place_named_in(&self, mut message: &str) -> Option<Place> {
        let mut place = None;
        while let Some((found, rest)) = self.state.chunks.values().find_map(|chunk| {
            let (line, rest) = message.strip_prefix(&chunk.source.name)?.strip_prefix(':')?.split_once(": ")?;
            Some((Place { chunk: chunk.source.name.clone(), line: line.parse().ok()? }, rest))
        }) {
            (place, message) = (Some(found), rest);
        }
        place
    }

    pub(super) fn current_frame(&self) -> Frame {
        self.frame_at(self.core().base, self.core().pc)
    }

    /// How the source spelt an operand of the instruction that a frame is at.
    fn origin(&self, frame: Frame, operand: usize) -> Option<(OriginKind, String)> {
        let (chunk, site) = self.site_of(frame).filter(|(chunk, _)| !chunk.source.is_builtin)?;
        let Origin { kind, name } = chunk.listing.origin(site, operand)?;
        Some((kind, chunk.listing.text(name)))
    }

    /// ` (local 'x')`, or nothing.
    pub(super) fn operand_note(&self, operand: usize) -> String {
        self.origin(self.current_frame(), operand)
            .map_or_else(String::new, |(kind, name)| format!(" ({} '{name}')", kind.word()))
    }

    #[cold]
    pub(super) fn operand_error(&self, action: &str, value: Value, operand: Option<usize>) -> LuaError {
        let note = operand.map_or_else(String::new, |operand| self.operand_note(operand));
        let origin = operand.filter(|_| value.is_nil()).and_then(|operand| self.origin(self.current_frame(), operand));
        let message = format!("attempt to {action} a {} value{note}", self.described_type(value));
        Cause::Fault(message, origin.map(|(kind, name)| Suspect { kind, name })).into()
    }

    #[cold]
    pub(super) fn call_error(&self, value: Value) -> LuaError {
        let frame = self.current_frame();
        let name = match self.link().then {
            Then::AfterClose => Some(("metamethod", "close".to_owned())),
            _ => self.callee_name(frame),
        };
        match name {
            Some((kind @ ("metamethod" | "for iterator"), name)) => {
                LuaError::new(format!("attempt to call a {} value ({kind} '{name}')", self.described_type(value)))
            }
            _ => self.operand_error("call", value, Some(0)),
        }
    }

    /// What the instruction that a frame is at calls its callee.
    fn callee_name(&self, frame: Frame) -> Option<(&'static str, String)> {
        self.site_of(frame).filter(|(chunk, _)| !chunk.source.is_builtin)?;
        let code = self.code(frame.pc - INSTRUCTION);
        let comparing = |number: usize| match Comparison::ALL[number] {
            Comparison::Less | Comparison::Greater => Name::Less,
            Comparison::LessEqual | Comparison::GreaterEqual => Name::LessEqual,
            Comparison::Equal | Comparison::NotEqual => Name::Equal,
        };
        let event = match code.plain {
            Plain::Call | Plain::TailCall => return self.origin(frame, 0).map(|(kind, name)| (kind.word(), name)),
            Plain::IterateCall => return Some(("for iterator", "for iterator".to_owned())),
            Plain::GetGlobal | Plain::GetField | Plain::Method | Plain::GetIndex | Plain::GetItem => Name::Index,
            Plain::SetGlobal | Plain::SetField | Plain::SetIndex | Plain::SetItem => Name::NewIndex,
            Plain::Arithmetic | Plain::ArithmeticConstant | Plain::ConstantArithmetic => {
                Operator::ALL[code.x as usize].into()
            }
            Plain::Compare => comparing(code.x as usize),
            Plain::JumpCompare => comparing(code.y as usize),
            Plain::JumpCompareConstant => comparing(code.c.into()),
            Plain::Length => Name::Length,
            Plain::Concat => Name::Concat,
            Plain::Close => Name::Close,
            _ => return None,
        };
        Some(("metamethod", event.text()[2..].to_owned()))
    }

    /// The kind of name by which a frame's function was called, and the name.
    pub(crate) fn called_as(&self, frame: Frame) -> Option<(&'static str, String)> {
        let caller = self.caller_of(frame).filter(|_| !self.is_tail_call(frame))?;
        match self.heap.link(caller.base).then {
            Then::AfterClose => Some(("metamethod", "close".to_owned())),
            _ => self.callee_name(caller),
        }
    }

    pub(crate) fn is_tail_call(&self, frame: Frame) -> bool {
        self.heap.link(frame.base).then == Then::TailCalled
    }

    fn describe_frame(&self, frame: Frame, native_place: &str) -> String {
        let place = self.place_of(frame).map_or_else(|| native_place.to_owned(), |place| place.to_string());
        let what = match (self.native_of(frame.function), self.called_as(frame), self.source_of(frame.function)) {
            (Some(native), ..) => format!("function '{}'", native.name),
            (_, Some(("global", name)), _) => format!("function '{name}'"),
            (_, Some((kind, name)), _) => format!("{kind} '{name}'"),
            (.., Some((chunk, function))) if function.first_line > 0 => match self.global_name_of(frame.function) {
                Some(name) => format!("function '{name}'"),
                None => format!("function <{}:{}>", chunk.source.name, function.first_line),
            },
            _ => "main chunk".to_owned(),
        };
        format!("{place}: in {what}")
    }

    fn global_name_of(&self, function: Value) -> Option<String> {
        let (key, _) = self.heap.pairs(self.globals()).take(4096).find(|(_, value)| value.is(function))?;
        key.as_string().map(|name| self.excerpt(name))
    }

    /// One line a call, with the middle of a deep stack left out.
    pub(crate) fn traceback(&self, frames: impl Iterator<Item = Frame>, native_place: &str) -> Vec<String> {
        let frames: Vec<Frame> = frames.collect();
        let skipped = TRACEBACK_ENDS - 1..frames.len().saturating_sub(TRACEBACK_ENDS);
        let mut lines = Vec::new();
        for (index, &frame) in frames.iter().enumerate() {
            if skipped.len() < 2 || !skipped.contains(&index) {
                lines.push(self.describe_frame(frame, native_place));
                lines.extend(self.is_tail_call(frame).then(|| "(...tail calls...)".to_owned()));
            } else if index == skipped.start {
                lines.push(format!("...\t(skipping {} levels)", skipped.len()));
            }
        }
        self.core().fuel -= lines.len() as i64 * 200 * i64::from(INSTRUCTION);
        lines
    }

    /// The running thread, then each that waits for it.
    pub(super) fn active_threads(&self) -> impl Iterator<Item = u32> {
        let resumer = |&thread: &u32| Some(self.heap.thread(thread).resumer).filter(|&resumer| resumer != 0);
        std::iter::successors(Some(self.core().thread), resumer)
    }

    pub(super) fn failure_traceback(&self) -> Vec<String> {
        self.traceback(self.active_threads().flat_map(|thread| self.frames(thread)), "built-in")
    }

    /// The locals in scope in a frame, with their names, oldest first.
    pub(super) fn locals(&self, frame: Frame) -> Vec<(String, &LocalSpan)> {
        let Some(((chunk, site), (_, function))) = self.site_of(frame).zip(self.source_of(frame.function)) else {
            return Vec::new();
        };
        // A finalizer that runs as a scope ends has its frame where that scope's variables were.
        let is_there = |local: &&LocalSpan| {
            local.scope.contains(&(site as u32 - function.start)) && frame.base + u32::from(local.register) < frame.end
        };
        function.locals.iter().filter(is_there).map(|local| (chunk.listing.text(local.name), local)).collect()
    }

    pub(super) fn name_of_local(&self, register: u16) -> Option<String> {
        self.locals(self.current_frame())
            .into_iter()
            .find(|(_, local)| local.register == register)
            .map(|(name, _)| name)
    }

    /// Local number `number` of a frame, counted from 1. Negative numbers are its extra arguments.
    fn local_slot(&self, frame: Frame, number: i64) -> Option<(String, Ptr<Value>)> {
        let link = self.heap.link(frame.base);
        if number < 0 {
            let extra = if link.returns == Returns::Variadic { link.return_to } else { 0 };
            let offset = u32::try_from(-(number + 1)).ok()?.checked_mul(SLOT).filter(|&offset| offset < extra)?;
            return Some(("(vararg)".to_owned(), self.heap.slot(frame.base - SLOT - extra + offset)));
        }
        let (name, local) = self.locals(frame).into_iter().nth(usize::try_from(number - 1).ok()?)?;
        Some((name, self.heap.variable(self.heap.slot(frame.base + u32::from(local.register)))))
    }

    pub(crate) fn local(&self, frame: Frame, number: i64) -> Option<(String, Value)> {
        self.local_slot(frame, number).map(|(name, slot)| (name, slot.get()))
    }

    /// A loop's hidden state is left alone, since instructions trust it.
    pub(crate) fn set_local(&mut self, frame: Frame, number: i64, value: Value) -> Option<String> {
        let (name, slot) = self.local_slot(frame, number).filter(|(name, _)| name != "(for state)")?;
        slot.set(value);
        Some(name)
    }

    /// Upvalue number `number` of a function, counted from 1: the captured value, or its cell.
    fn capture_slot(&self, function: Value, number: i64) -> Option<(String, Ptr<Value>)> {
        let index = u8::try_from(number.checked_sub(1)?).ok().filter(|&index| index < self.capture_count(function))?;
        let source = self.source_of(function);
        let name = source
            .map_or_else(String::new, |(chunk, listing)| chunk.listing.text(listing.captures[usize::from(index)].name));
        Some((name, self.heap.captured(function.at(), u16::from(index) * SLOT as u16)))
    }

    pub(crate) fn capture_count(&self, function: Value) -> u8 {
        if matches!(function.tag, Tag::Closure | Tag::NativeClosure) {
            self.heap.closure(function.at()).captures
        } else {
            0
        }
    }

    pub(crate) fn capture(&self, function: Value, number: i64) -> Option<(String, Value)> {
        self.capture_slot(function, number).map(|(name, slot)| (name, self.heap.variable(slot).get()))
    }

    pub(crate) fn capture_identity(&self, function: Value, number: i64) -> Option<Value> {
        let (_, slot) = self.capture_slot(function, number)?;
        Some(Value::object(Tag::Light, self.heap.offset_of(self.heap.variable(slot))))
    }

    /// Only for a Lua function, since a native one trusts what it captured.
    pub(crate) fn set_capture(&mut self, function: Value, number: i64, value: Value) -> Option<String> {
        let (name, slot) = self.capture_slot(function, number).filter(|_| function.tag == Tag::Closure)?;
        if !slot.holds(Tag::Cell) {
            self.heap.place::<ChunkHeader>(self.heap.closure(function.at()).chunk).environment_varies = true;
            self.core().stale_sites |= watch::GLOBALS;
        }
        self.heap.variable(slot).set(value);
        Some(name)
    }

    /// Makes two upvalues one variable where both are cells. Otherwise the first gets the value of the second.
    pub(crate) fn join_captures(
        &mut self,
        function: Value,
        number: i64,
        other: Value,
        other_number: i64,
    ) -> Option<()> {
        let ((_, slot), (_, source)) = (self.capture_slot(function, number)?, self.capture_slot(other, other_number)?);
        let value = self.heap.variable(source).get();
        match (slot.holds(Tag::Cell), source.holds(Tag::Cell)) {
            (true, true) => slot.set(source.get()),
            (true, false) => slot.set(self.heap.new_cell(value).ok()?),
            (false, _) => _ = self.set_capture(function, number, value)?,
        }
        Some(())
    }
}
