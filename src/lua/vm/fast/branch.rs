//! Jumps and comparisons. The high byte of `a` is the truth on which a specialised comparison jumps.

use super::{Cursor, Flow, Plain, guard, operation};
use crate::lua::bytecode;
use crate::lua::heap::meta;
use crate::lua::number::Comparison;
use crate::lua::value::{Table, Tag, Value};

impl Cursor {
    #[inline(always)]
    fn decide(&mut self, truth: bool) -> Option<Flow> {
        self.jump_if(u8::from(truth) == (self.pc.a >> 8) as u8)
    }

    /// Equality, where no metamethod or long string has a say in it.
    #[inline(always)]
    fn simple_equality(self, left: Value, right: Value) -> Option<bool> {
        if left.tag != right.tag {
            const NUMBERS: u32 = 1 << Tag::Integer as u32 | 1 << Tag::Float as u32;
            if 1 << left.tag as u32 | 1 << right.tag as u32 == NUMBERS {
                return Some(left.number()?.compare(right.number()?).is_some_and(|order| order.is_eq()));
            }
            return guard(left.tag != Tag::LongString).map(|()| false);
        }
        if left.tag == Tag::Float {
            return Some(f64::from_bits(left.bits) == f64::from_bits(right.bits));
        }
        let flags = |value: Value| self.arena.metamethods_of(self.arena.table(Table(value.at())));
        guard(left.tag != Tag::LongString && left.tag != Tag::Userdata)?;
        guard(left.tag != Tag::Table || (flags(left) | flags(right)) & meta::EQUAL == 0)?;
        Some(left.is(right))
    }
}

operation! {
    Jump() or Plain = |cursor, _| { cursor.jump() }

    /// Tests for nil, or for nil and false, by `c`: the first tag that does not count.
    TagBelow(B) or Plain = |cursor, code| { cursor.decide(cursor.b().tag() < code.constant_tag()) }

    Integers<OR_EQUAL: bool>(B, C) or AnyNumbers = |cursor, _| {
        let (left, right) = (cursor.b().integer()?, cursor.c().integer()?);
        cursor.decide(if OR_EQUAL { left <= right } else { left < right })
    }

    Floats<OR_EQUAL: bool>(B, C) or AnyNumbers = |cursor, _| {
        let (left, right) = (cursor.b().comparable()?, cursor.c().comparable()?);
        cursor.decide(if OR_EQUAL { left <= right } else { left < right })
    }

    EqualIntegers(B, C) or Equal = |cursor, _| { cursor.decide(cursor.b().integer()? == cursor.c().integer()?) }

    Equal(B, C) or AnyNumbers = |cursor, _| { cursor.decide(cursor.simple_equality(cursor.b().get(), cursor.c().get())?) }

    LessInteger(B) or AnyNumbers = |cursor, code| { cursor.decide(cursor.b().integer()? < code.k as i64) }

    /// Less than the float `k`, or not. NaN is on neither side.
    FloatSide(B) or AnyNumbers = |cursor, code| {
        let (operand, bound) = (cursor.b().comparable()?, f64::from_bits(code.k));
        guard(!operand.is_nan())?;
        cursor.decide(operand < bound)
    }

    EqualInteger(B) or EqualConstant = |cursor, code| { cursor.decide(cursor.b().integer()? == code.k as i64) }

    /// For an integer, a boolean or a short string, whose payload is `k`.
    EqualConstant(B) or AnyNumbers = |cursor, code| {
        let (operand, tag) = (cursor.b(), cursor.arena.slot(code.y).tag);
        guard(operand.tag() != Tag::Float && operand.tag() != Tag::LongString)?;
        cursor.decide((operand.tag() == tag) & (operand.bits() == code.k))
    }

    AnyNumbers() or Plain = |cursor, code| {
        let (comparison, right) = match code.plain {
            bytecode::Plain::JumpCompare => (code.y as usize, cursor.c().get()),
            _ => (usize::from(code.c), cursor.arena.slot(code.y).get()),
        };
        let order = cursor.b().number()?.compare(right.number()?);
        cursor.jump_if(Comparison::ALL.get(comparison)?.holds(order) == (code.a as u8 != 0))
    }

    /// `<` or `<=` as a value.
    OrderValue<OR_EQUAL: bool>(B, C) -> A or CompareValue = |cursor, _| {
        let (left, right) = (cursor.b(), cursor.c());
        if left.tag() == Tag::Integer && right.tag() == Tag::Integer {
            let (left, right) = (left.bits() as i64, right.bits() as i64);
            return cursor.finish_whole(if OR_EQUAL { left <= right } else { left < right });
        }
        let (left, right) = (left.comparable()?, right.comparable()?);
        cursor.finish_whole(if OR_EQUAL { left <= right } else { left < right })
    }

    CompareValue() or Plain = |cursor, code| {
        let (left, right) = (cursor.b().get(), cursor.c().get());
        let comparison = *Comparison::ALL.get(code.x as usize)?;
        if let (Some(left), Some(right)) = (left.number(), right.number()) {
            return cursor.finish_whole(comparison.holds(left.compare(right)));
        }
        guard(matches!(comparison, Comparison::Equal | Comparison::NotEqual))?;
        cursor.finish_whole(cursor.simple_equality(left, right)? == (comparison == Comparison::Equal))
    }
}
