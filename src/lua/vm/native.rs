//! Native functions: how they are registered, and how they take arguments and give results. They never call Lua
//! themselves; one that must hands the call to the VM and is done.

use super::chunk::RUN_NATIVE;
use super::{Name, Then, Vm};
use crate::lua::bytecode::OriginKind;
use crate::lua::heap::{ClosureHeader, Ptr};
use crate::lua::library::Helper;
use crate::lua::number::Number;
use crate::lua::value::{SLOT, Str, Table, Tag, Value};
use crate::lua::{Lua, LuaError, numeral};

/// How a native function ended. Made by `Vm::reply` and its kin.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reply(usize);

impl Reply {
    pub const NONE: Reply = Reply(0);
    pub(super) const ONE: Reply = Reply(usize::MAX);
    /// Another frame is now current.
    pub(super) const TRANSFERRED: Reply = Reply(usize::MAX - 1);
    /// The cycles ran out. The function has saved its progress, and is to be run again.
    pub(crate) const PAUSED: Reply = Reply(usize::MAX - 2);

    /// The top `count` values of the stack.
    pub(crate) fn pushed(count: usize) -> Reply {
        Reply(count)
    }
}

pub type NativeResult = Result<Reply, LuaError>;
pub(crate) type LibraryFunction = fn(&mut Vm) -> NativeResult;

/// The built-in functions that instructions can stand in for. None of them charges cycles of its own on that path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Direct {
    Floor,
    Ceil,
    Abs,
    Sqrt,
    Min,
    Max,
    Type,
    SetMetatable,
    Byte,
    Insert,
    Select,
    Next,
    NextItem,
    Walk,
}

#[derive(Clone, Copy)]
enum Body {
    Library(LibraryFunction),
    /// A `fn(&mut Host, &mut Vm)`, with the type of its host erased.
    Host(fn(*mut (), &mut Vm) -> NativeResult),
}

#[derive(Clone, Copy)]
pub(super) struct Native {
    body: Body,
    pub name: &'static str,
    pub direct: Option<Direct>,
}

impl<Host> Lua<Host> {
    pub fn native(&mut self, name: &'static str, function: fn(&mut Host, &mut Vm) -> NativeResult) -> Value {
        type Typed<Host> = fn(&mut Host, &mut Vm) -> NativeResult;
        // SAFETY: a reference and a pointer are passed alike, and only `Lua<Host>::run` supplies the pointer.
        let erased = unsafe { std::mem::transmute::<Typed<Host>, fn(*mut (), &mut Vm) -> NativeResult>(function) };
        self.vm.add_native(Native { body: Body::Host(erased), name, direct: None })
    }

    /// Makes a native function a global.
    pub fn register(
        &mut self,
        name: &'static str,
        function: fn(&mut Host, &mut Vm) -> NativeResult,
    ) -> Result<(), LuaError> {
        let native = self.native(name, function);
        self.set_global(name, native)
    }
}

impl Vm {
    fn add_native(&mut self, native: Native) -> Value {
        self.state.natives.push(native);
        Value::object(Tag::Native, self.state.natives.len() as u32 - 1)
    }

    pub(crate) fn library_function(
        &mut self,
        name: &'static str,
        body: LibraryFunction,
        direct: Option<Direct>,
    ) -> Value {
        self.add_native(Native { body: Body::Library(body), name, direct })
    }

    /// A native function with values of its own, which it reaches through `captured`.
    pub(crate) fn native_closure(&mut self, native: Value, values: &[Value]) -> Result<Value, LuaError> {
        let captures = values.len() as u8;
        let header = ClosureHeader { entry: native.at(), chunk: 0, id: 0, frame_bytes: 0, parameters: 0, captures };
        let closure = self.heap.new_closure(header)?;
        for (index, &value) in values.iter().enumerate() {
            self.heap.captured(closure, index as u16 * SLOT as u16).set(value);
        }
        Ok(Value::object(Tag::NativeClosure, closure))
    }

    #[inline(always)]
    fn captured_slot(&self, index: u16) -> Ptr<Value> {
        debug_assert!(self.link().callee == Tag::NativeClosure);
        self.heap.captured(self.link().function, index * SLOT as u16)
    }

    #[inline(always)]
    pub(crate) fn captured(&self, index: u16) -> Value {
        self.captured_slot(index).get()
    }

    #[inline(always)]
    pub(crate) fn set_captured(&mut self, index: u16, value: Value) {
        self.captured_slot(index).set(value);
    }

    #[inline(always)]
    pub(super) fn native_number(&self, function: Value) -> Option<u32> {
        match function.tag {
            Tag::Native => Some(function.at()),
            Tag::NativeClosure => Some(self.heap.closure(function.at()).entry),
            _ => None,
        }
    }

    #[inline(always)]
    pub(super) fn native_of(&self, function: Value) -> Option<&Native> {
        self.state.natives.get(self.native_number(function)? as usize)
    }

    /// Runs a native function whose frame is current.
    #[inline(always)]
    pub(super) fn invoke(&mut self, function: Value) -> NativeResult {
        match self.native_of(function).map(|native| native.body) {
            Some(Body::Library(function)) => function(self),
            Some(Body::Host(function)) => function(std::ptr::with_exposed_provenance_mut(self.state.host), self),
            None => Ok(Reply::NONE),
        }
    }

    #[inline(always)]
    pub(super) fn deliver(&mut self, reply: Reply) -> Result<(), LuaError> {
        match reply {
            Reply::TRANSFERRED => Ok(()),
            Reply::PAUSED => {
                self.core().pc = RUN_NATIVE;
                Ok(())
            }
            Reply::ONE => self.leave(self.heap.offset_of(self.heap.result()), SLOT),
            Reply(count) => self.leave(self.core().top - count as u32 * SLOT, count as u32 * SLOT),
        }
    }

    #[inline(never)]
    pub(super) fn conclude_native(&mut self, outcome: NativeResult) {
        let outcome = outcome.and_then(|reply| self.deliver(reply));
        self.conclude(outcome);
    }

    #[inline(always)]
    pub fn reply(&mut self, value: impl Into<Value>) -> NativeResult {
        self.heap.result().set(value.into());
        Ok(Reply::ONE)
    }

    #[inline]
    pub fn reply_all(&mut self, values: &[Value]) -> NativeResult {
        values.iter().try_for_each(|&value| self.push(value))?;
        Ok(Reply(values.len()))
    }

    #[inline]
    pub(crate) fn reply_bytes(&mut self, bytes: &[u8]) -> NativeResult {
        let string = self.string(bytes)?;
        self.reply(string)
    }

    /// Adds a value above the arguments. It counts as one more of them.
    #[inline(always)]
    pub(crate) fn push(&mut self, value: Value) -> Result<(), LuaError> {
        let top = self.make_room(self.core().top, SLOT)?;
        self.heap.slot(top).set(value);
        self.core().top = top + SLOT;
        Ok(())
    }

    /// Whether the stack can take this many more values.
    pub(crate) fn has_room_for(&self, count: u64) -> bool {
        let used = self.core().top - self.heap.thread(self.core().thread).stack;
        count < u64::from(self.stack_limit().saturating_sub(used) / SLOT)
    }

    /// Calls argument `callee` with the arguments after it, and goes on as `then` says.
    pub(crate) fn call_argument(&mut self, callee: u32, then: Then) -> NativeResult {
        self.set_continuation(then)?;
        self.call_from_native(callee * SLOT)?;
        Ok(Reply::TRANSFERRED)
    }

    /// Lets another function finish this one's work. `then` is `Return` or `Barrier`.
    pub(crate) fn delegate(&mut self, then: Then, function: Value, arguments: &[Value]) -> NativeResult {
        self.core().top = self.core().base;
        self.push(function)?;
        arguments.iter().try_for_each(|&argument| self.push(argument))?;
        self.call_argument(0, then)
    }

    /// If the argument has a `__tostring`, gives a reply that the native function must return at once. The function then
    /// runs again from its start, with the text in the argument's place.
    pub fn apply_tostring(&mut self, index: usize) -> Result<Option<Reply>, LuaError> {
        let (value, callee) = (self.arg(index), self.arg_count() as u32 + 1);
        let handler = if value.as_string().is_some() { Value::NIL } else { self.metamethod(value, Name::ToString) };
        if handler.is_nil() {
            return Ok(None);
        }
        let call = [Value::from(index as i64), self.helper(Helper::ToString), handler, value];
        call.into_iter().try_for_each(|value| self.push(value))?;
        self.call_argument(callee, Then::Replace).map(Some)
    }

    /// Drops all but the first arguments, and has `is_recalled` hold when the function is run again.
    pub(crate) fn keep_for_recall(&mut self, arguments: u32) {
        self.core().top = self.core().top.min(self.core().base + arguments * SLOT);
        self.link().then = Then::Recalled;
    }

    pub(crate) fn is_recalled(&self) -> bool {
        self.link().then == Then::Recalled
    }

    #[inline(always)]
    pub fn arg_count(&self) -> usize {
        ((self.core().top - self.core().base) / SLOT) as usize
    }

    /// Arguments count from 0, and a missing one is nil.
    #[inline(always)]
    pub fn arg(&self, index: usize) -> Value {
        if index < self.arg_count() { self.heap.slot(self.core().base + index as u32 * SLOT).get() } else { Value::NIL }
    }

    pub(crate) fn set_arg(&mut self, index: usize, value: Value) {
        assert!(index < self.arg_count());
        self.heap.slot(self.core().base + index as u32 * SLOT).set(value);
    }

    pub(crate) fn args_from(&self, first: usize) -> Vec<Value> {
        (first..self.arg_count()).map(|index| self.arg(index)).collect()
    }

    /// Any value, nil included, so long as it was given.
    #[inline]
    pub(crate) fn any_arg(&self, index: usize) -> Result<Value, LuaError> {
        if index < self.arg_count() { Ok(self.arg(index)) } else { Err(self.arg_error(index, "value expected")) }
    }

    /// A number, or a string that spells one.
    #[inline]
    pub(crate) fn to_number(&self, value: Value) -> Option<Number> {
        value.number().or_else(|| self.parse_number(value))
    }

    #[cold]
    fn parse_number(&self, value: Value) -> Option<Number> {
        let text = self.bytes(value.as_string()?);
        self.core().fuel -= text.len() as i64 * i64::from(super::INSTRUCTION);
        numeral::parse(text)
    }

    #[inline(always)]
    pub(crate) fn numeric_arg(&self, index: usize) -> Result<Number, LuaError> {
        self.to_number(self.arg(index)).ok_or_else(|| self.type_error(index, "number"))
    }

    #[inline(always)]
    pub fn number_arg(&self, index: usize) -> Result<f64, LuaError> {
        self.numeric_arg(index).map(Number::to_float)
    }

    #[inline(always)]
    pub fn integer_arg(&self, index: usize) -> Result<i64, LuaError> {
        self.arg(index).as_integer().map_or_else(|| self.converted_integer_arg(index), Ok)
    }

    #[inline(never)]
    fn converted_integer_arg(&self, index: usize) -> Result<i64, LuaError> {
        self.numeric_arg(index)?
            .to_integer()
            .ok_or_else(|| self.arg_error(index, "number has no integer representation"))
    }

    #[inline(always)]
    pub(crate) fn integer_arg_or(&self, index: usize, default: i64) -> Result<i64, LuaError> {
        if self.arg(index).is_nil() { Ok(default) } else { self.integer_arg(index) }
    }

    /// A string, or a number as one.
    #[inline(always)]
    pub fn string_arg(&mut self, index: usize) -> Result<Str, LuaError> {
        self.arg(index).as_string().map_or_else(|| self.converted_string_arg(index), Ok)
    }

    #[cold]
    fn converted_string_arg(&mut self, index: usize) -> Result<Str, LuaError> {
        self.arg(index).number().ok_or_else(|| self.type_error(index, "string"))?;
        let string = self.string(&self.display(self.arg(index)))?;
        self.set_arg(index, string.into());
        Ok(string)
    }

    /// The bytes of a string argument, which stay put until the function returns.
    #[inline(always)]
    pub(crate) fn text_arg<'call>(&mut self, index: usize) -> Result<&'call [u8], LuaError> {
        self.string_arg(index).map(|string| self.text(string))
    }

    #[inline(always)]
    pub(crate) fn text_arg_or<'call>(&mut self, index: usize, default: &'call [u8]) -> Result<&'call [u8], LuaError> {
        if self.arg(index).is_nil() { Ok(default) } else { self.text_arg(index) }
    }

    #[inline(always)]
    pub fn table_arg(&self, index: usize) -> Result<Table, LuaError> {
        self.arg(index).as_table().ok_or_else(|| self.type_error(index, "table"))
    }

    /// A table or an explicit nil.
    pub(crate) fn metatable_arg(&self, index: usize) -> Result<Option<Table>, LuaError> {
        let is_valid = index < self.arg_count() && matches!(self.arg(index).tag, Tag::Nil | Tag::Table);
        if is_valid { Ok(self.arg(index).as_table()) } else { Err(self.type_error(index, "nil or table")) }
    }

    pub(crate) fn function_arg(&self, index: usize) -> Result<Value, LuaError> {
        Some(self.arg(index)).filter(|value| value.is_function()).ok_or_else(|| self.type_error(index, "function"))
    }

    #[cold]
    pub fn type_error(&self, index: usize, expected: &str) -> LuaError {
        let found = match self.arg(index) {
            _ if index >= self.arg_count() => "no value".to_owned(),
            Value { tag: Tag::Light, .. } => "light userdata".to_owned(),
            value => self.described_type(value),
        };
        self.arg_error(index, &format!("{expected} expected, got {found}"))
    }

    /// `bad argument #2 to 'insert' (problem)`
    #[cold]
    pub fn arg_error(&self, index: usize, problem: &str) -> LuaError {
        let frame = self.frames(self.core().thread).next();
        let own_name = || self.native_of(self.link().function()).map_or("?", |native| native.name).to_owned();
        let (kind, name) = frame.and_then(|frame| self.called_as(frame)).unwrap_or_else(|| ("", own_name()));
        LuaError::new(match index + usize::from(kind != OriginKind::Method.word()) {
            0 => format!("calling '{name}' on bad self ({problem})"),
            number => format!("bad argument #{number} to '{name}' ({problem})"),
        })
    }

    /// A type's name, or the `__name` of a table's metatable.
    pub(crate) fn described_type(&self, value: Value) -> String {
        match self.metamethod(value, Name::TypeLabel).as_string() {
            Some(name) if matches!(value.tag, Tag::Table | Tag::Userdata) => self.excerpt(name),
            _ => value.type_name().to_owned(),
        }
    }
}
