//! `for` loops. Those over `ipairs`, `next` and a list walker step the table themselves, and run the `IterateLoop` that follows them too.

use super::{Flow, NEXT, Plain, guard, operation};
use crate::lua::heap::{DICTIONARY, Heap, Ptr};
use crate::lua::library::walker;
use crate::lua::value::{SLOT, Tag, Value};

/// In the spare bytes of a loop's control variable: its position in the table has not been worked out.
pub(in crate::lua::vm) const UNKNOWN_POSITION: u32 = u32::MAX;

#[inline(always)]
fn after(slot: Ptr<Value>, count: u16) -> Ptr<Value> {
    slot.shift((count * NEXT) as isize)
}

operation! {
    CountStart() or Plain = |cursor, code| {
        let start = cursor.register(code.a);
        let (first, bound, step) = (start.integer()?, after(start, 1).integer()?, after(start, 2).integer()?);
        guard(step != 0)?;
        if if step > 0 { first > bound } else { first < bound } {
            return cursor.jump();
        }
        after(start, 1).bits = last_count(first, bound, step) as u64;
        cursor.register(code.b).set(first.into());
        Some(Flow::Next)
    }

    CountLoop() or FloatLoop = |cursor, code| {
        let (state, mut counter) = (cursor.register(code.a), cursor.register(code.b));
        let count = counter.integer()?;
        if count == after(state, 1).bits as i64 {
            std::hint::cold_path();
            return Some(Flow::Next);
        }
        counter.bits = (count as u64).wrapping_add(after(state, 2).bits);
        cursor.jump()
    }

    FloatLoop() or Plain = |cursor, code| {
        let (state, counter) = (cursor.register(code.a), cursor.register(code.b));
        counter.float()?;
        let Some(next) = next_float_count(counter, after(state, 1), after(state, 2)) else { return Some(Flow::Next) };
        counter.set(next.into());
        cursor.jump()
    }

    Start() or Plain = |cursor, code| {
        let state = cursor.register(code.a);
        guard(!after(state, 3).is_truthy())?;
        *after(state, 2).spare() = UNKNOWN_POSITION;
        cursor.jump()
    }

    /// `y` is the iterator of `ipairs`. There are two loop variables at the most.
    Items() or Call = |cursor, code| {
        let state = cursor.register(code.a);
        guard(state.holds(Tag::Native) && state.at() == code.y)?;
        let (table, index) = (cursor.table(after(state, 1))?, after(state, 2).integer()?.wrapping_add(1));
        let item = cursor.arena.item_in_array(table, index).and_then(Ptr::filled);
        let Some(item) = item else {
            guard(table.metatable == 0 && table.shape != DICTIONARY)?;
            cursor.advance();
            return Some(Flow::Next);
        };
        after(state, 2).bits = index as u64;
        after(state, 4).set(index.into());
        after(state, 5).set(item);
        cursor.advance();
        cursor.jump()
    }

    /// `y` is the function of a list walker.
    Walk() or Call = |cursor, code| {
        let (arena, state) = (cursor.arena, cursor.register(code.a));
        guard(state.holds(Tag::NativeClosure) && arena.closure(state.at()).entry == code.y)?;
        let captured = |number: u16| arena.captured(state.at(), number * NEXT);
        let (list, index) = (cursor.table(captured(walker::LIST))?, captured(walker::INDEX).bits as i64);
        guard(u64::from(arena.nearby_length(list)?) == captured(walker::LENGTH).bits)?;
        guard(arena.item_in_array(list, index)?.is(captured(walker::CURRENT).get()))?;
        let (item, following) = (arena.item_in_array(list, index + 1)?.filled()?, arena.item_in_array(list, index + 2)?);
        captured(walker::INDEX).bits = index as u64 + 1;
        captured(walker::CURRENT).set(item);
        captured(walker::FOLLOWING).set(following.get());
        after(state, 2).set(item);
        after(state, 4).set(item);
        cursor.advance();
        cursor.jump()
    }

    /// `y` is `next`.
    Table() or Call = |cursor, code| {
        let state = cursor.register(code.a);
        guard(state.holds(Tag::Native) && state.at() == code.y)?;
        let (goes_on, cost) = traverse(&cursor.vm().heap, state, code.c)?;
        cursor.charge(cost);
        cursor.advance();
        cursor.jump_if(goes_on)
    }

    Call() or Plain = |cursor, code| {
        let (state, copy) = (cursor.register(code.a), after(cursor.register(code.a), 4));
        // `next` keeps a position, which a call would not.
        guard(!state.holds(Tag::Native) || state.at() != cursor.vm().state.library.next.at())?;
        for index in 0..3 {
            after(copy, index).set(after(state, index).get());
        }
        if state.holds(Tag::Closure) { cursor.call_lua(copy, 2 * SLOT) } else { cursor.call_native(copy, 2 * SLOT) }
    }

    Loop() or Plain = |cursor, code| {
        let Some(control) = after(cursor.register(code.a), 4).filled() else { return Some(Flow::Next) };
        after(cursor.register(code.a), 2).set(control);
        cursor.jump()
    }

    /// It goes by the thread's list and not by the value, which a debugger may have changed.
    CloseNothing() or Plain = |cursor, code| {
        let (thread, variable) = (cursor.arena.thread(cursor.arena.core().thread), cursor.register(code.a));
        guard(thread.stack + thread.closing != cursor.arena.offset_of(variable)).map(|()| Flow::Next)
    }
}

/// The last value of a loop that runs at least once.
#[inline(always)]
pub(in crate::lua::vm) fn last_count(first: i64, bound: i64, step: i64) -> i64 {
    match step.unsigned_abs() {
        0 | 1 => bound,
        stride => first.wrapping_add(((bound.abs_diff(first) / stride) as i64).wrapping_mul(step)),
    }
}

#[inline(always)]
pub(in crate::lua::vm) fn next_float_count(counter: Ptr<Value>, limit: Ptr<Value>, step: Ptr<Value>) -> Option<f64> {
    let (limit, step) = (limit.float()?, step.float()?);
    Some(counter.float()? + step).filter(|&next| if step > 0.0 { next <= limit } else { limit <= next })
}

/// One turn of a loop over `next`: whether it found a key, and its extra cycles. `None` if `next` would raise an error.
#[inline(always)]
pub(in crate::lua::vm) fn traverse(heap: &Heap, state: Ptr<Value>, results: u16) -> Option<(bool, u64)> {
    let (table, control, first) = (after(state, 1).as_table()?, after(state, 2), after(state, 4));
    let position = match *control.spare() {
        UNKNOWN_POSITION if control.is_nil() => 0,
        UNKNOWN_POSITION => heap.position_after(table, control.get())?,
        position => position,
    };
    let found = heap.next_from(table, position);
    let (key, value, next) = found.unwrap_or((Value::NIL, Value::NIL, position));
    *control.spare() = next;
    control.set(key);
    first.set(key);
    after(first, 1).set(value);
    heap.fill_nil(heap.offset_of(after(first, 2)), heap.offset_of(first) + u32::from(results));
    Some((found.is_some(), heap.traversal_cost(table, position, found)))
}
