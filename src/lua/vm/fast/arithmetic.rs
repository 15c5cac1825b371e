//! Arithmetic. The operator is a parameter, so each form is compiled for it alone.

use super::{Cursor, Plain, guard, operation};
use crate::lua::bytecode;
use crate::lua::heap::DICTIONARY;
use crate::lua::number::Operator;
use crate::lua::value::{SLOT, Table, Tag, Value};
use crate::lua::vm::frame::{Link, Returns};

#[inline(always)]
const fn operator(number: u8) -> Operator {
    Operator::ALL[number as usize]
}

impl Cursor {
    #[inline(always)]
    fn arithmetic_operands(self) -> (Value, Value) {
        let (code, constant) = (self.pc, || self.arena.slot(self.pc.y).get());
        match code.plain {
            bytecode::Plain::Arithmetic => (self.get(code.b), self.get(code.c)),
            bytecode::Plain::ArithmeticConstant => (self.get(code.b), constant()),
            _ => (constant(), self.get(code.b)),
        }
    }

    #[inline(always)]
    fn operator(self) -> Option<Operator> {
        Operator::ALL.get(self.pc.x as usize).copied()
    }
}

operation! {
    Integers<OPERATOR: u8> or Any = |cursor, code| {
        let (left, right) = (cursor.integer(code.b)?, cursor.integer(code.c)?);
        guard(right > 0 || !matches!(operator(OPERATOR), Operator::Mod | Operator::FloorDiv))?;
        cursor.finish(operator(OPERATOR).on_integers(left, right).ok()?)
    }

    /// Any two numbers whose result is a float.
    Floats<OPERATOR: u8> or Any = |cursor, code| {
        let (left, right) = (cursor.register(code.b), cursor.register(code.c));
        let (left, right) = match (left.float(), right.float()) {
            (Some(left), Some(right)) => (left, right),
            (Some(left), None) => (left, right.integer()? as f64),
            (None, Some(right)) => (left.integer()? as f64, right),
            (None, None) if operator(OPERATOR) == Operator::Div => (left.integer()? as f64, right.integer()? as f64),
            (None, None) => return None,
        };
        cursor.finish(operator(OPERATOR).on_floats(left, right))
    }

    /// `k` is the right operand: positive for a division, and from 0 to 63 for a shift. A right shift by 64 more than
    /// that keeps the sign, which is a floor division by a power of two.
    ByInteger<OPERATOR: u8> or Any = |cursor, code| {
        let (left, right) = (cursor.integer(code.b)?, code.k as i64);
        cursor.finish(match operator(OPERATOR) {
            Operator::ShiftLeft => left.wrapping_shl(right as u32),
            Operator::ShiftRight if right < 64 => (left as u64).wrapping_shr(right as u32) as i64,
            Operator::ShiftRight => left.wrapping_shr(right as u32),
            operator @ (Operator::Mod | Operator::FloorDiv) => {
                guard(right > 0)?;
                operator.on_integers(left, right).ok()?
            }
            operator => operator.on_integers(left, right).ok()?,
        })
    }

    /// `k - R[b]`
    FromInteger or Any = |cursor, code| { cursor.finish((code.k as i64).wrapping_sub(cursor.integer(code.b)?)) }

    /// `k` is a float, on the left if `FLIPPED`. `c` says whether the result is a float even for an integer operand.
    ByFloat<OPERATOR: u8, FLIPPED: bool> or Any = |cursor, code| {
        let operand = match cursor.register(code.b).float() {
            Some(float) => float,
            None => cursor.integer(code.b).filter(|_| code.c != 0)? as f64,
        };
        let constant = f64::from_bits(code.k);
        let (left, right) = if FLIPPED { (constant, operand) } else { (operand, constant) };
        cursor.finish(operator(OPERATOR).on_floats(left, right))
    }

    Negate or Metamethod = |cursor, code| {
        let operand = cursor.get(code.b).number()?;
        cursor.finish(Operator::Negate.apply(operand, operand).ok()?)
    }

    Any or Metamethod = |cursor, _| {
        let (left, right) = cursor.arithmetic_operands();
        cursor.finish(cursor.operator()?.apply(left.number()?, right.number()?).ok()?)
    }

    /// Calls a Lua metamethod of a table, the other operand being a table too or else a number without one.
    Metamethod or Plain = |cursor, _| {
        let (arena, (left, right)) = (cursor.arena, cursor.arithmetic_operands());
        let object = if left.tag == Tag::Table { left } else { right };
        guard(object.tag == Tag::Table && (left.tag == Tag::Table || cursor.vm().metatable_of(left).is_none()))?;
        let metatable = arena.table(Table(arena.table(Table(object.at())).metatable));
        let name = arena.name(cursor.operator()?.into()).at();
        let handler = arena.slot(match metatable.shape {
            DICTIONARY => arena.find_short_string(metatable.fields, name),
            shape => arena.cached_slot(shape, metatable.fields, 0, name)?,
        });
        guard(handler.holds(Tag::Closure))?;
        let (callee, below) = (arena.closure(handler.at()), u32::from(arena.closure(cursor.link().function).frame_bytes) + SLOT);
        let base = cursor.base.shift::<Value>(below as isize);
        guard(callee.parameters <= 2 && cursor.has_room(base, callee.frame_bytes.max(2 * SLOT as u16)))?;
        let link = Link::new(Returns::Store, arena.offset_of(cursor.next_pc()), below);
        *base.shift(-(SLOT as isize)) = Link { function: handler.at(), callee: Tag::Closure, ..link };
        base.set(left);
        base.shift::<Value>(SLOT as isize).set(right);
        cursor.begin(base, callee)
    }
}
