//! Calls of hot built-in functions, done in place. `y` is the function that the site was seen to call, so a program
//! that replaces `math.floor` gets its own. `x` is the size of the arguments.

use super::call::CallNative;
use super::{Cursor, Flow, NEXT, Operand, guard, input, operation};
use crate::lua::bytecode::OPEN;
use crate::lua::heap::meta;
use crate::lua::value::{SLOT, Table, Tag, Value};

impl Cursor {
    /// The last of `count` arguments, if the call is still the one that was seen.
    #[inline(always)]
    fn last_argument(self, count: u16) -> Option<Operand> {
        let (code, function) = (self.pc, self.register(self.pc.a));
        guard(function.holds(Tag::Native) && function.at() == code.y)?;
        if code.b == OPEN {
            std::hint::cold_path();
            guard(self.arena.core().top == self.arena.offset_of(function) + SLOT + u32::from(count * NEXT))?;
        }
        Some(self.operand(input::LAST, function.shift((count * NEXT) as isize)))
    }

    #[inline(always)]
    fn two_arguments(self) -> Option<(Operand, Operand)> {
        Some((self.register(self.pc.a).shift::<Value>(NEXT as isize).into(), self.last_argument(2)?))
    }

    /// A result that is handed on unstored is never one of an open list.
    #[inline(always)]
    fn mark_result(self) {
        if self.mode.stores {
            self.arena.core().top = self.arena.offset_of(self.register(self.pc.a)) + SLOT;
        }
    }

    #[inline(always)]
    fn give(&mut self, value: impl Into<Value>) -> Option<Flow> {
        self.mark_result();
        self.finish(value)
    }

    #[inline(always)]
    fn give_whole(&mut self, value: impl Into<Value>) -> Option<Flow> {
        self.mark_result();
        self.finish_whole(value)
    }
}

operation! {
    Round<UP: bool>(LAST) -> A or CallNative = |cursor, _| {
        let argument = cursor.last_argument(1)?;
        let Some(float) = argument.float() else { return cursor.give_whole(argument.integer()?) };
        guard(float.abs() < (1u64 << 52) as f64)?;
        // SAFETY: the guard leaves only finite numbers in range.
        let whole: i64 = unsafe { float.to_int_unchecked() };
        // Truncation is the answer for the usual sign, and a branch keeps the correction out of the chain of latencies.
        if (float >= 0.0) != UP {
            return cursor.give_whole(whole);
        }
        cursor.give_whole(if UP { whole + i64::from((whole as f64) < float) } else { whole - i64::from(float < whole as f64) })
    }

    Abs(LAST) -> A or CallNative = |cursor, _| {
        let argument = cursor.last_argument(1)?;
        if argument.tag() == Tag::Float { cursor.give(argument.float()?.abs()) } else { cursor.give_whole(argument.integer()?.wrapping_abs()) }
    }

    Sqrt(LAST) -> A or CallNative = |cursor, _| { cursor.give(cursor.last_argument(1)?.number()?.to_float().sqrt()) }

    Extreme<GREATEST: bool>(LAST) -> A or CallNative = |cursor, _| {
        let (first, second) = cursor.two_arguments()?;
        let (low, high) = if GREATEST { (first, second) } else { (second, first) };
        let second_wins = match (low.tag(), high.tag()) {
            (Tag::Integer, Tag::Integer) => (low.bits() as i64) < high.bits() as i64,
            _ => low.comparable()? < high.comparable()?,
        };
        let pick = std::hint::select_unpredictable;
        cursor.give(Value { bits: pick(second_wins, second.bits(), first.bits()), tag: if second_wins { second.tag() } else { first.tag() } })
    }

    Type(LAST) -> A or CallNative = |cursor, _| {
        let index = cursor.last_argument(1)?.get().type_index();
        cursor.give_whole(Value::object(Tag::ShortString, *cursor.arena.core().type_names.get(index)?))
    }

    SetMetatable(LAST) -> A or CallNative = |cursor, _| {
        let (object, metatable) = cursor.two_arguments()?;
        let (mut table, flags) = (cursor.table(object)?, cursor.table(metatable)?.metamethods);
        guard(table.metatable == 0 && table.watches == 0 && flags & meta::GC == 0)?;
        table.metatable = metatable.bits() as u32;
        cursor.give_whole(Table(object.bits() as u32))
    }

    Byte<POSITIONED: bool>(LAST) -> A or CallNative = |cursor, _| {
        let (string, position) = match POSITIONED {
            true => cursor.two_arguments().and_then(|(string, position)| Some((string, position.integer()?)))?,
            false => (cursor.last_argument(1)?, 1),
        };
        let bytes = cursor.arena.bytes(string.get().as_string()?.at);
        let index = if position < 0 { bytes.len() as i64 + position } else { position - 1 };
        cursor.give_whole(i64::from(*bytes.get(usize::try_from(index).ok()?)?))
    }

    /// `select('#', ...)`, and `select(n, ...)` where one result is wanted.
    Select() or CallNative = |cursor, code| {
        let (function, selector) = (cursor.register(code.a), cursor.register(code.a + NEXT));
        guard(function.holds(Tag::Native) && function.at() == code.y && code.b == OPEN)?;
        let count = (cursor.arena.core().top - cursor.arena.offset_of(selector)) / SLOT;
        if count > 0 && selector.is(cursor.arena.letter(b'#')) {
            return cursor.give_whole(i64::from(count - 1));
        }
        let position = selector.integer().filter(|&position| code.c == NEXT && (1..count.into()).contains(&position))?;
        cursor.give(selector.shift::<Value>(position as isize * SLOT as isize).get())
    }

    /// `table.insert` at the end, while the array has room.
    Append(LAST) or CallNative = |cursor, code| {
        let (list, value) = cursor.two_arguments()?;
        let table = cursor.table(list).filter(|table| table.metatable == 0)?;
        cursor.arena.item_in_array(table, i64::from(cursor.arena.nearby_length(table)?) + 1)?.set(value.get());
        cursor.arena.core().top = cursor.arena.offset_of(cursor.register(code.a));
        cursor.finish_whole(Value::NIL)
    }
}
