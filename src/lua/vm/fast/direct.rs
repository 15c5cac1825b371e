//! Calls of hot built-in functions, done in place. `y` is the function that the site was seen to call, so a program
//! that replaces `math.floor` gets its own. `x` is the size of the arguments.

use super::call::CallNative;
use super::{Cursor, Flow, NEXT, guard, operation};
use crate::lua::bytecode::OPEN;
use crate::lua::heap::{Ptr, meta};
use crate::lua::value::{SLOT, Table, Tag, Value};

impl Cursor {
    /// The first argument, if the call is still the one that was seen.
    #[inline(always)]
    fn direct_argument(self) -> Option<Ptr<Value>> {
        let (code, function) = (self.pc, self.register(self.pc.a));
        let first = function.shift(NEXT as isize);
        guard(function.holds(Tag::Native) && function.at() == code.y)?;
        guard(code.b != OPEN || self.arena.core().top == self.arena.offset_of(first) + code.x as u32)?;
        Some(first)
    }

    #[inline(always)]
    fn direct_arguments(self) -> Option<(Ptr<Value>, Ptr<Value>)> {
        self.direct_argument().map(|first| (first, first.shift(NEXT as isize)))
    }

    #[inline(always)]
    fn give(self, value: impl Into<Value>) -> Option<Flow> {
        let result = self.register(self.pc.a);
        result.set(value.into());
        self.arena.core().top = self.arena.offset_of(result) + SLOT;
        Some(Flow::Next)
    }
}

operation! {
    Round<UP: bool> or CallNative = |cursor, _| {
        let argument = cursor.direct_argument()?;
        let Some(float) = argument.float() else { return cursor.give(argument.integer()?) };
        guard(float.abs() < (1u64 << 52) as f64)?;
        // SAFETY: the guard leaves only finite numbers in range.
        let whole: i64 = unsafe { float.to_int_unchecked() };
        cursor.give(if UP { whole + i64::from((whole as f64) < float) } else { whole - i64::from(float < whole as f64) })
    }

    Abs or CallNative = |cursor, _| {
        let argument = cursor.direct_argument()?;
        match argument.float() {
            Some(float) => cursor.give(float.abs()),
            None => cursor.give(argument.integer()?.wrapping_abs()),
        }
    }

    Sqrt or CallNative = |cursor, _| { cursor.give(cursor.direct_argument()?.as_number()?.sqrt()) }

    Extreme<GREATEST: bool> or CallNative = |cursor, _| {
        let (first, second) = cursor.direct_arguments()?;
        let (low, high) = if GREATEST { (first, second) } else { (second, first) };
        let second_wins = match (low.integer(), high.integer()) {
            (Some(low), Some(high)) => low < high,
            _ => super::branch::comparable(low)? < super::branch::comparable(high)?,
        };
        cursor.give(std::hint::select_unpredictable(second_wins, second, first).get())
    }

    Type or CallNative = |cursor, _| {
        let index = cursor.direct_argument()?.type_index();
        cursor.give(Value::object(Tag::ShortString, *cursor.arena.core().type_names.get(index)?))
    }

    SetMetatable or CallNative = |cursor, _| {
        let (object, metatable) = cursor.direct_arguments()?;
        let (mut table, flags) = (cursor.table_in(object)?, cursor.table_in(metatable)?.metamethods);
        guard(table.metatable == 0 && !table.is_watched && flags & meta::GC == 0)?;
        table.metatable = metatable.at();
        cursor.give(Table(object.at()))
    }

    /// With a position or without.
    Byte or CallNative = |cursor, code| {
        let (string, position) = cursor.direct_arguments()?;
        let position = if code.x as u32 == SLOT { 1 } else { position.integer()? };
        let bytes = cursor.arena.bytes(string.as_string()?.at);
        let index = if position < 0 { bytes.len() as i64 + position } else { position - 1 };
        cursor.give(i64::from(*bytes.get(usize::try_from(index).ok()?)?))
    }

    /// `table.insert` at the end, while the array has room.
    Append or CallNative = |cursor, code| {
        let (list, value) = cursor.direct_arguments()?;
        let table = cursor.table_in(list).filter(|table| table.metatable == 0)?;
        cursor.arena.item_in_array(table, i64::from(cursor.arena.nearby_length(table)?) + 1)?.set(value.get());
        cursor.register(code.a).set(Value::NIL);
        cursor.arena.core().top = cursor.arena.offset_of(cursor.register(code.a));
        Some(Flow::Next)
    }
}
