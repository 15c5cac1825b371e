//! Arithmetic. The operator is a parameter, so each form is compiled for it alone.

use super::{Cursor, Plain, guard, operation};
use crate::lua::bytecode;
use crate::lua::number::{Number, Operator};
use crate::lua::value::{Tag, Value};
use crate::lua::vm::frame::Returns;

#[inline(always)]
const fn operator(number: u8) -> Operator {
    Operator::ALL[number as usize]
}

impl Cursor {
    #[inline(always)]
    fn arithmetic_operands(self) -> (Value, Value) {
        let constant = || self.arena.slot(self.pc.y).get();
        match self.pc.plain {
            bytecode::Plain::Arithmetic => (self.b().get(), self.c().get()),
            bytecode::Plain::ArithmeticConstant => (self.b().get(), constant()),
            _ => (constant(), self.b().get()),
        }
    }

    #[inline(always)]
    fn operator(self) -> Option<Operator> {
        Operator::ALL.get(self.pc.x as usize).copied()
    }
}

operation! {
    Integers<OPERATOR: u8>(B, C) -> A or Any = |cursor, _| {
        let (left, right) = (cursor.b().integer()?, cursor.c().integer()?);
        guard(right > 0 || !matches!(operator(OPERATOR), Operator::Mod | Operator::FloorDiv))?;
        cursor.finish_whole(operator(OPERATOR).on_integers(left, right).ok()?)
    }

    /// Any two numbers, though it is quickest for floats.
    Floats<OPERATOR: u8>(B, C) -> A or Any = |cursor, _| {
        let (left, right) = (cursor.b(), cursor.c());
        let (left, right) = match left.float() {
            Some(left) => match right.float() {
                Some(right) => (left, right),
                None => (left, right.integer()? as f64),
            },
            None => match (left.integer()?, right.number()?) {
                (left, Number::Integer(right)) if operator(OPERATOR) != Operator::Div => {
                    return cursor.finish_whole(operator(OPERATOR).on_integers(left, right).ok()?);
                }
                (left, right) => (left as f64, right.to_float()),
            },
        };
        cursor.finish_float(operator(OPERATOR).on_floats(left, right))
    }

    /// `k` is the right operand, from 0 to 63 for a shift. A right shift by 64 more than
    /// that keeps the sign, which is a floor division by a power of two.
    ByInteger<OPERATOR: u8>(B) -> A or Any = |cursor, code| {
        let (left, right) = (cursor.b().integer()?, code.k as i64);
        cursor.finish_whole(match operator(OPERATOR) {
            Operator::ShiftLeft => left.wrapping_shl(right as u32),
            Operator::ShiftRight if right < 64 => (left as u64).wrapping_shr(right as u32) as i64,
            Operator::ShiftRight => left.wrapping_shr(right as u32),
            operator => operator.on_integers(left, right).ok()?,
        })
    }

    /// `%`, or `//` if `QUOTIENT`, by a constant above 1. `k` is 2^64 divided by it.
    Divide<QUOTIENT: bool>(B) -> A or Any = |cursor, code| {
        let (dividend, divisor) = (cursor.b().integer()?, cursor.arena.slot(code.y).bits);
        // Flooring mirrors a negative dividend about -1/2, which is a complement on the way in and on the way out.
        let (mirror, mut magnitude) = (dividend >> 63, dividend as u64);
        magnitude ^= mirror as u64;
        let estimate = match cfg!(target_family = "wasm") {
            // There a wide product is a call.
            true => magnitude.checked_div(divisor)?,
            false => ((u128::from(magnitude) * u128::from(code.k)) >> 64) as u64,
        };
        let mut parts = (estimate, magnitude - estimate * divisor);
        if parts.1 >= divisor {
            parts = (estimate + 1, parts.1 - divisor);
        }
        cursor.finish_whole(match QUOTIENT {
            true => parts.0 as i64 ^ mirror,
            false => (parts.1 as i64 ^ mirror) + (divisor as i64 & mirror),
        })
    }

    /// `k - R[b]`
    FromInteger(B) -> A or Any = |cursor, code| { cursor.finish_whole((code.k as i64).wrapping_sub(cursor.b().integer()?)) }

    /// `k` is a float, on the left if `FLIPPED`. `c` says whether the result is a float even for an integer operand.
    ByFloat<OPERATOR: u8, FLIPPED: bool>(B) -> A or Any = |cursor, code| {
        let constant = f64::from_bits(code.k);
        let operand = match cursor.b().float() {
            Some(float) => float,
            None if code.c != 0 => cursor.b().integer()? as f64,
            None => {
                guard(matches!(operator(OPERATOR), Operator::Add | Operator::Mul) && constant.abs() < 1e15)?;
                // SAFETY: the guard leaves only finite numbers in range.
                let constant = unsafe { constant.to_int_unchecked() };
                return cursor.finish_whole(operator(OPERATOR).on_integers(cursor.b().integer()?, constant).ok()?);
            }
        };
        let (left, right) = if FLIPPED { (constant, operand) } else { (operand, constant) };
        cursor.finish_float(operator(OPERATOR).on_floats(left, right))
    }

    Negate() -> A or Metamethod = |cursor, _| {
        match cursor.b().number()? {
            Number::Integer(integer) => cursor.finish_whole(integer.wrapping_neg()),
            Number::Float(float) => cursor.finish_float(-float),
        }
    }

    Any() or Metamethod = |cursor, _| {
        let (left, right) = cursor.arithmetic_operands();
        cursor.finish(cursor.operator()?.apply(left.number()?, right.number()?).ok()?)
    }

    /// Calls the metamethod of a table, the other operand being a table too or else a value without a metatable.
    Metamethod() or Plain = |cursor, _| {
        let (left, right) = cursor.arithmetic_operands();
        let object = if left.tag == Tag::Table { left } else { right };
        guard(left.tag == Tag::Table || cursor.vm().metatable_of(left).is_none())?;
        let metatable = cursor.arena.table(object.as_table()?).metatable;
        cursor.call_metamethod(metatable, cursor.operator()?.into(), [left, right], Returns::Store)
    }
}
