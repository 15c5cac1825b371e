//! Calls and returns. In a calling instruction, `k` is the upper half of the link.

use super::{Cursor, Flow, NEXT, Plain, guard, operation};
use crate::lua::bytecode::OPEN;
use crate::lua::heap::{Arena, ClosureHeader, Name, Ptr, VARIADIC};
use crate::lua::value::{SLOT, Table, Tag, Value};
use crate::lua::vm::chunk::{Code, INSTRUCTION};
use crate::lua::vm::frame::{Link, Returns, Then};
use crate::lua::vm::native::Reply;

impl Cursor {
    #[inline(always)]
    pub(super) fn has_room(self, base: Ptr<Value>, bytes: u16) -> bool {
        self.arena.offset_of(base) + u32::from(bytes) <= self.arena.core().stack_end
    }

    #[inline(always)]
    pub(super) fn begin(&mut self, base: Ptr<Value>, entry: u32) -> Option<Flow> {
        self.base = base;
        self.transfer(entry);
        self.check_deadline()
    }

    /// Everything the callee does waits for its address. Taken from the instruction, that is one load away and not four.
    #[inline(always)]
    fn entry<const KNOWN: bool>(self, callee: Ptr<ClosureHeader>) -> Option<u32> {
        // `x` is a copy of `y`: were they one field, the optimiser could use the callee's after the comparison.
        guard(!KNOWN || callee.entry == self.pc.x as u32)?;
        Some(if KNOWN { self.pc.y } else { callee.entry })
    }

    /// The size of the arguments that start at `first`.
    #[inline(always)]
    fn argument_bytes(self, first: Ptr<Value>) -> u32 {
        if self.pc.b == OPEN {
            std::hint::cold_path();
            return self.arena.core().top - self.arena.offset_of(first);
        }
        self.pc.b.into()
    }

    #[inline(always)]
    fn write_link(self, function: Ptr<Value>) -> Ptr<Link> {
        let mut link = function.shift::<Link>(0);
        link.return_to = self.arena.offset_of(self.next_pc());
        *function.shift(8) = self.pc.k;
        link
    }

    #[inline(always)]
    fn lua_function(self, slot: Ptr<Value>) -> Option<Ptr<ClosureHeader>> {
        guard(slot.holds(Tag::Closure))?;
        Some(self.arena.closure(slot.at()))
    }

    /// Calls a Lua function with any number of arguments.
    #[inline(always)]
    pub(super) fn call_lua(&mut self, function: Ptr<Value>, bytes: u32) -> Option<Flow> {
        let (callee, base) = (self.lua_function(function)?, function.shift::<Value>(SLOT as isize));
        guard(self.has_room(base, callee.frame_bytes))?;
        let first = self.arena.offset_of(base);
        match callee.parameters {
            VARIADIC => self.arena.core().top = first + bytes,
            parameters => self.arena.fill_nil(first + bytes, first + u32::from(parameters) * SLOT),
        }
        self.write_link(function);
        self.begin(base, callee.entry)
    }

    #[inline(always)]
    pub(super) fn call_native(&mut self, function: Ptr<Value>, bytes: u32) -> Option<Flow> {
        let callee = function.get();
        guard(matches!(callee.tag, Tag::Native | Tag::NativeClosure))?;
        self.write_link(function).callee = callee.tag;
        let value = match self.run_native(function, callee, bytes, |link| link.tag == Tag::Link) {
            Ok(value) => value,
            Err(flow) => return flow,
        };
        let result = self.arena.slot(self.arena.core().base - SLOT);
        result.set(value.unwrap_or(Value::NIL));
        self.arena.core().top = self.arena.offset_of(result) + if value.is_some() { SLOT } else { 0 };
        self.hold(value.unwrap_or(Value::NIL));
        self.check_deadline()
    }

    /// Runs a native function whose link is written. If it simply returns one value or none, and `is_simple` holds of the
    /// link, gives that with the cursor at the next instruction. Otherwise the VM has dealt with it.
    #[inline(always)]
    fn run_native(
        &mut self,
        link: Ptr<Value>,
        callee: Value,
        bytes: u32,
        is_simple: fn(Ptr<Link>) -> bool,
    ) -> Result<Option<Value>, Option<Flow>> {
        let mut core = self.arena.core();
        core.base = self.arena.offset_of(link) + SLOT;
        core.top = core.base + bytes;
        core.fuel = self.deadline - self.next_pc().address();
        let outcome = self.vm().invoke(callee);
        // The function may have moved the stack.
        let link = self.arena.link(core.base);
        let value = match outcome {
            Ok(Reply::ONE) if is_simple(link) && !self.arena.needs_settling() => Some(self.arena.result().get()),
            Ok(Reply::NONE) if is_simple(link) && !self.arena.needs_settling() => None,
            Ok(Reply::TRANSFERRED) if !self.arena.needs_settling() => return Err(self.reload()),
            _ => {
                self.vm().conclude_native(outcome);
                return Err(self.reload());
            }
        };
        self.base = self.arena.slot(core.base - link.below);
        self.advance();
        self.deadline = self.pc.address() + core.fuel;
        Ok(value)
    }

    /// Calls a metatable's function above the current frame. `returns` is `Store` or `Discard`.
    #[inline(always)]
    pub(super) fn call_metamethod<const N: usize>(
        &mut self,
        metatable: u32,
        name: Name,
        arguments: [Value; N],
        returns: Returns,
    ) -> Option<Flow> {
        let (arena, bytes, code) = (self.arena, N as u16 * NEXT, self.pc);
        let handler = arena.slot(self.vm().heap.field_slot(Table(metatable), arena.name(name).at())).get();
        let below = u32::from(arena.closure(self.link().function).frame_bytes) + SLOT;
        let base = self.base.shift::<Value>(below as isize);
        let callee = (handler.tag == Tag::Closure).then(|| arena.closure(handler.at()));
        guard(callee.map_or(handler.tag == Tag::Native, |callee| usize::from(callee.parameters) <= N))?;
        guard(self.has_room(base, callee.map_or(bytes, |callee| callee.frame_bytes.max(bytes))))?;
        let link = Link::new(returns, arena.offset_of(self.next_pc()), below);
        *base.shift(-(SLOT as isize)) = Link { function: handler.at(), callee: handler.tag, ..link };
        for (index, argument) in arguments.into_iter().enumerate() {
            base.shift::<Value>(index as isize * SLOT as isize).set(argument);
        }
        if let Some(callee) = callee {
            return self.begin(base, callee.entry);
        }
        // The plain instruction leaves a native function to one more.
        self.charge(1);
        match self.run_native(base.shift(-(SLOT as isize)), handler, bytes.into(), |_| true) {
            Ok(value) if returns == Returns::Store => {
                self.register(code.a).set(value.unwrap_or(Value::NIL));
                self.hold(value.unwrap_or(Value::NIL));
            }
            Ok(_) => {}
            Err(flow) => return flow,
        }
        self.check_deadline()
    }

    /// Returns one value, or none with a nil in its place, through a link that wants nothing more.
    #[inline(always)]
    fn return_simply(&mut self, value: Value, count: u32) -> Option<Flow> {
        let link = self.link();
        guard(link.tag == Tag::Link)?;
        let (return_to, below, result) = (link.return_to, link.below, link.shift::<Value>(0));
        result.set(value);
        self.hold(value);
        self.arena.core().top = self.arena.offset_of(result) + count * SLOT;
        self.base = self.base.shift(-(below as isize));
        self.transfer(return_to);
        Some(Flow::Jumped)
    }
}

operation! {
    /// For a function that is given all its parameters. If `KNOWN`, `y` is where the function seen here starts.
    CallLua<KNOWN: bool>() or CallAnyLua = |cursor, code| {
        let (function, base) = (cursor.register(code.a), cursor.register(code.a).shift(NEXT as isize));
        let callee = cursor.lua_function(function)?;
        guard(cursor.argument_bytes(base) >= u32::from(callee.parameters) * SLOT && cursor.has_room(base, callee.frame_bytes))?;
        let entry = cursor.entry::<KNOWN>(callee)?;
        cursor.write_link(function);
        cursor.begin(base, entry)
    }

    /// Never for a tail call.
    CallAnyLua() or CallNative = |cursor, code| {
        cursor.call_lua(cursor.register(code.a), cursor.argument_bytes(cursor.register(code.a + NEXT)))
    }

    CallNative() or Plain = |cursor, code| {
        cursor.call_native(cursor.register(code.a), cursor.argument_bytes(cursor.register(code.a + NEXT)))
    }

    TailCallLua<KNOWN: bool>() or CallNative = |cursor, code| {
        let (function, arguments) = (cursor.register(code.a), cursor.register(code.a).shift(NEXT as isize));
        let (callee, mut link) = (cursor.lua_function(function)?, cursor.link());
        let bytes = u32::from(callee.parameters) * SLOT;
        guard(callee.parameters != VARIADIC && cursor.argument_bytes(arguments) >= bytes)?;
        guard(link.returns != Returns::Variadic && cursor.has_room(arguments, callee.frame_bytes))?;
        let entry = cursor.entry::<KNOWN>(callee)?;
        (link.function, link.then) = (function.at(), Then::TailCalled);
        cursor.arena.copy_values(cursor.arena.offset_of(arguments), cursor.arena.offset_of(cursor.base), bytes);
        cursor.begin(cursor.base, entry)
    }

    /// If `OPEN_LIST`, for an open list that turns out to have one value.
    ReturnOne<OPEN_LIST: bool>(A) or ReturnAny = |cursor, code| {
        guard(!OPEN_LIST || cursor.arena.core().top == cursor.arena.offset_of(cursor.register(code.a)) + SLOT)?;
        cursor.return_simply(cursor.a().get(), 1)
    }

    ReturnNothing() or ReturnAny = |cursor, _| { cursor.return_simply(Value::NIL, 0) }

    ReturnAny() or Plain = |cursor, code| {
        let (arena, first) = (cursor.arena, cursor.register(code.a));
        let (bytes, base) = (cursor.argument_bytes(first), arena.original_base(arena.offset_of(cursor.base)));
        let link = *arena.link(base);
        let caller = arena.slot(base - link.below);
        let value = if bytes > 0 { first.get() } else { Value::NIL };
        match link.returns {
            Returns::Results | Returns::Padded => arena.place_results(base, link, arena.offset_of(first), bytes),
            Returns::Discard => {}
            Returns::Store => {
                caller.shift::<Value>(arena.place::<Code>(link.return_to - INSTRUCTION).a as isize).set(value);
            }
            _ => return None,
        }
        cursor.charge(u64::from(bytes / 64));
        cursor.hold(value);
        cursor.base = caller;
        cursor.transfer(link.return_to);
        cursor.check_deadline()
    }

    EnterVariadic() or Plain = |cursor, code| {
        let frame_bytes = cursor.arena.closure(cursor.link().function).frame_bytes;
        guard(cursor.has_room(cursor.arena.slot(cursor.arena.core().top), code.b + NEXT + frame_bytes))?;
        cursor.base = cursor.arena.slot(lift_frame(cursor.arena, cursor.arena.offset_of(cursor.base), code.b.into()));
        Some(Flow::Next)
    }
}

/// Copies a variadic function's link and parameters above its arguments, and gives the new base.
#[inline(always)]
pub(in crate::lua::vm) fn lift_frame(arena: Arena, base: u32, parameter_bytes: u32) -> u32 {
    let (link, parameters_end) = (*arena.link(base), base + parameter_bytes);
    arena.fill_nil(arena.core().top, parameters_end);
    let lifted = arena.core().top.max(parameters_end) + SLOT;
    let variadic = Link::new(Returns::Variadic, lifted - SLOT - parameters_end, lifted - base);
    *arena.link(lifted) = Link { function: link.function, callee: link.callee, then: link.then, ..variadic };
    arena.copy_values(base, lifted, parameter_bytes);
    // The originals must not keep their values alive.
    arena.fill_nil(base, parameters_end);
    lifted
}
