//! Registers, upvalues, cells, globals, closures and `...`.

use super::table::GetAnyGlobal;
use super::{Flow, Plain, guard, operation};
use crate::lua::bytecode::OPEN;
use crate::lua::heap::{Arena, ClosureHeader, Ptr, size};
use crate::lua::value::{SLOT, Tag, Value};
use crate::lua::vm::chunk::{Code, FROM_UPVALUE};
use crate::lua::vm::frame::Link;

operation! {
    Move(B) -> A or Plain = |cursor, _| { cursor.finish(cursor.b().get()) }

    /// `k` is the constant's payload and `c` its tag.
    Load() -> A or Plain = |cursor, code| { cursor.finish(Value { bits: code.k, tag: code.constant_tag() }) }

    GetUpvalue() -> A or Plain = |cursor, code| { cursor.finish(cursor.upvalue(code.b).get()) }

    GetUpvalueCell() -> A or Plain = |cursor, code| { cursor.finish(cursor.arena.slot(cursor.upvalue(code.b).at()).get()) }

    SetUpvalueCell(A) or Plain = |cursor, code| {
        cursor.arena.slot(cursor.upvalue(code.b).at()).set(cursor.a().get());
        Some(Flow::Next)
    }

    NewCell() or Plain = |cursor, _| {
        let cell = cursor.arena.bump_counted(SLOT, size::CELL)?;
        cursor.arena.slot(cell).set(cursor.a().get());
        cursor.finish(Value::object(Tag::Cell, cell))
    }

    GetCell() -> A or Plain = |cursor, _| { cursor.finish(cursor.arena.slot(cursor.b().get().at()).get()) }

    SetCell(A) or Plain = |cursor, _| {
        cursor.arena.slot(cursor.b().get().at()).set(cursor.a().get());
        Some(Flow::Next)
    }

    /// `x` is the global's slot.
    GetGlobal() -> A or GetAnyGlobal = |cursor, code| { cursor.finish(cursor.arena.slot(code.x as u32).filled()?) }

    SetGlobal(A) or Plain = |cursor, code| {
        let slot = cursor.arena.slot(code.x as u32);
        slot.filled()?;
        slot.set(cursor.a().get());
        Some(Flow::Next)
    }

    Closure() or Plain = |cursor, code| {
        let template = *cursor.arena.closure(code.y);
        let captures = u32::from(template.captures);
        let closure = cursor.arena.bump_counted(SLOT + SLOT * captures, size::CLOSURE + size::VALUE * captures)?;
        *cursor.arena.closure(closure) = ClosureHeader { id: cursor.arena.next_id(), ..template };
        fill_closure(cursor.arena, cursor.base, code, closure);
        Some(Flow::Next)
    }

    Not(B) -> A or Plain = |cursor, _| { cursor.finish(!cursor.b().get().is_truthy()) }

    Varargs() or Plain = |cursor, code| {
        let (base, bytes) = (cursor.arena.offset_of(cursor.base), cursor.link().return_to);
        guard(u64::from(base) + u64::from(code.a) + u64::from(bytes) <= u64::from(cursor.arena.core().stack_end))?;
        cursor.charge(u64::from(bytes / 64));
        copy_varargs(cursor.arena, base, code.a, code.c);
        Some(Flow::Next)
    }

    /// Saves only the plain dispatch.
    Concat() or Plain = |cursor, code| {
        cursor.advance();
        cursor.save();
        let outcome = cursor.vm().concatenate(code, code.c);
        cursor.vm().conclude(outcome);
        cursor.reload()
    }
}

impl Ptr<Code> {
    /// The tag that `specialise` left in the low byte of `c`.
    #[inline(always)]
    pub(super) fn constant_tag(self) -> Tag {
        *self.shift(std::mem::offset_of!(Code, c) as isize + cfg!(target_endian = "big") as isize)
    }
}

/// Puts a new closure in its register, then captures what its template lists.
#[inline(always)]
pub(in crate::lua::vm) fn fill_closure(arena: Arena, base: Ptr<Value>, code: Ptr<Code>, closure: u32) {
    base.shift::<Value>(code.a as isize).set(Value::object(Tag::Closure, closure));
    let enclosing = base.shift::<Link>(-(SLOT as isize)).function;
    for index in 0..u16::from(arena.closure(closure).captures) {
        let source = match *arena.place::<u16>(code.y + SLOT + 2 * u32::from(index)) {
            upvalue if upvalue & FROM_UPVALUE != 0 => arena.captured(enclosing, upvalue & !FROM_UPVALUE),
            register => base.shift(register as isize),
        };
        arena.captured(closure, index * SLOT as u16).set(source.get());
    }
}

/// The stack must have room for all of them.
#[inline(always)]
pub(in crate::lua::vm) fn copy_varargs(arena: Arena, base: u32, register: u16, wanted: u16) {
    let (present, to) = (arena.link(base).return_to, base + u32::from(register));
    let wanted = if wanted == OPEN { present } else { wanted.into() };
    arena.copy_values(base - SLOT - present, to, present.min(wanted));
    arena.fill_nil(to + present, to + wanted);
    arena.core().top = to + wanted;
}
