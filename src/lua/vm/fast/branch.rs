//! Jumps and comparisons. The high byte of `a` is the truth on which a specialised comparison jumps.

use super::{Cursor, Flow, Plain, guard, operation};
use crate::lua::bytecode;
use crate::lua::heap::{Ptr, meta};
use crate::lua::number::Comparison;
use crate::lua::value::{Table, Tag, Value};

impl Cursor {
    #[inline(always)]
    fn decide(&mut self, truth: bool) -> Option<Flow> {
        let sense = *self
            .pc
            .shift::<u8>(std::mem::offset_of!(super::Code, a) as isize + cfg!(target_endian = "little") as isize);
        self.jump_if(u8::from(truth) == sense)
    }

    /// Equality, where no metamethod, long string or mixed pair of numbers has a say in it.
    #[inline(always)]
    fn simple_equality(self, left: Value, right: Value) -> Option<bool> {
        if left.tag != right.tag {
            const NUMBERS: u32 = 1 << Tag::Integer as u32 | 1 << Tag::Float as u32;
            guard(1 << left.tag as u32 | 1 << right.tag as u32 != NUMBERS && left.tag != Tag::LongString)?;
            return Some(false);
        }
        let flags = |value: Value| self.arena.metamethods_of(self.arena.table(Table(value.at())));
        match left.tag {
            Tag::Integer | Tag::ShortString => Some(left.bits == right.bits),
            Tag::Float => Some(f64::from_bits(left.bits) == f64::from_bits(right.bits)),
            Tag::Table => guard((flags(left) | flags(right)) & meta::EQUAL == 0).map(|()| left.bits == right.bits),
            Tag::LongString | Tag::Userdata => None,
            _ => Some(left.is(right)),
        }
    }
}

/// A float, or an integer small enough to be one exactly.
#[inline(always)]
pub(super) fn comparable(slot: Ptr<Value>) -> Option<f64> {
    slot.float().or_else(|| i32::try_from(slot.integer()?).ok().map(f64::from))
}

operation! {
    Jump or Plain = |cursor, _| { cursor.jump() }

    /// Tests for nil, or for nil and false, by `c`: the first tag that does not count.
    TagBelow or Plain = |cursor, code| { cursor.decide(cursor.register(code.b).tag < code.constant_tag()) }

    /// The low and high halves of `k` are the registers, swapped where that turns `<=` into `<`.
    LessIntegers or AnyNumbers = |cursor, code| {
        cursor.decide(cursor.integer(code.k as u16)? < cursor.integer((code.k >> 32) as u16)?)
    }

    Floats<OR_EQUAL: bool> or AnyNumbers = |cursor, code| {
        let (left, right) = (comparable(cursor.register(code.b))?, comparable(cursor.register(code.c))?);
        cursor.decide(if OR_EQUAL { left <= right } else { left < right })
    }

    Equal or AnyNumbers = |cursor, code| {
        let (left, right) = (cursor.register(code.b), cursor.register(code.c));
        match (left.integer(), right.integer()) {
            (Some(left), Some(right)) => cursor.decide(left == right),
            _ => cursor.decide(cursor.simple_equality(left.get(), right.get())?),
        }
    }

    LessInteger or AnyNumbers = |cursor, code| { cursor.decide(cursor.integer(code.b)? < code.k as i64) }

    /// Less than the float `k`, or not. NaN is on neither side.
    FloatSide or AnyNumbers = |cursor, code| {
        let (operand, bound) = (comparable(cursor.register(code.b))?, f64::from_bits(code.k));
        guard(!operand.is_nan())?;
        cursor.decide(operand < bound)
    }

    /// For an integer, a boolean or a short string, whose payload is `k`.
    EqualConstant or AnyNumbers = |cursor, code| {
        let (operand, tag) = (cursor.register(code.b), cursor.arena.slot(code.y).tag);
        if operand.holds(tag) {
            return cursor.decide(operand.bits == code.k);
        }
        guard(!operand.holds(Tag::Float) && !operand.holds(Tag::LongString))?;
        cursor.decide(false)
    }

    AnyNumbers or Plain = |cursor, code| {
        let (comparison, right) = match code.plain {
            bytecode::Plain::JumpCompare => (code.y as usize, cursor.get(code.c)),
            _ => (usize::from(code.c), cursor.arena.slot(code.y).get()),
        };
        let order = cursor.get(code.b).number()?.compare(right.number()?);
        cursor.jump_if(Comparison::ALL.get(comparison)?.holds(order) == (code.a as u8 != 0))
    }

    CompareValue or Plain = |cursor, code| {
        let (left, right) = (cursor.get(code.b), cursor.get(code.c));
        let comparison = *Comparison::ALL.get(code.x as usize)?;
        if let (Some(left), Some(right)) = (left.number(), right.number()) {
            return cursor.finish(comparison.holds(left.compare(right)));
        }
        guard(matches!(comparison, Comparison::Equal | Comparison::NotEqual))?;
        cursor.finish(cursor.simple_equality(left, right)? == (comparison == Comparison::Equal))
    }
}
