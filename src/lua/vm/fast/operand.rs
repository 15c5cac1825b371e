//! Handing a result straight to the next instruction, in the processor's registers.
//!
//! Every operation that ends in `finish` leaves its result held. If the next instruction reads that register, and nothing
//! jumps to it, it can take the held value and skip the loads. If nothing else reads the register, the store goes too.

use std::mem::MaybeUninit;

use super::{Cursor, Flow, guard};
use crate::lua::heap::{Ptr, TableHeader};
use crate::lua::number::Number;
use crate::lua::value::{Table, Tag, Value};

/// Which of an instruction's operands is the held value. They are bits, so that a set of them is their sum.
pub(in crate::lua::vm) mod input {
    pub const NONE: u8 = 0;
    pub const A: u8 = 1;
    pub const B: u8 = 2;
    pub const C: u8 = 4;
    /// The last argument of a call.
    pub const LAST: u8 = 8;
}

/// A constant in every handler, so that the choices on it are made when the handler is compiled.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::lua::vm) struct Mode {
    pub input: u8,
    pub stores: bool,
}

impl Mode {
    pub const PLAIN: Mode = Mode { input: input::NONE, stores: true };
    pub const ALL: [Mode; 10] = {
        let inputs = [input::NONE, input::A, input::B, input::C, input::LAST];
        let mut modes = [Mode::PLAIN; 10];
        let mut index = 0;
        while index < modes.len() {
            modes[index] = Mode { input: inputs[index / 2], stores: index % 2 == 0 };
            index += 1;
        }
        modes
    };

    /// Its place in `ALL`.
    pub const fn number(self) -> usize {
        (u8::BITS - self.input.leading_zeros()) as usize * 2 + !self.stores as usize
    }
}

/// Uninitialised when there is nothing to hold, which frees its registers.
#[derive(Clone, Copy)]
pub(in crate::lua::vm) struct Held {
    pub bits: MaybeUninit<u64>,
    /// A `Tag`, at a width that needs no extending.
    pub tag: MaybeUninit<u32>,
    /// A float is also held as one, since moving between the two kinds of register takes longer than a multiplication.
    pub float: MaybeUninit<f64>,
}

impl Held {
    pub const NOTHING: Held =
        Held { bits: MaybeUninit::uninit(), tag: MaybeUninit::uninit(), float: MaybeUninit::uninit() };
}

/// A register, or the held value in its place.
#[derive(Clone, Copy)]
pub(in crate::lua::vm) struct Operand {
    slot: Ptr<Value>,
    held: Option<Held>,
}

impl From<Ptr<Value>> for Operand {
    #[inline(always)]
    fn from(slot: Ptr<Value>) -> Operand {
        Operand { slot, held: None }
    }
}

// SAFETY, for each `assume_init`: a handler is given an input only if the instruction before it holds its result, and
// is the only way to reach it.
impl Operand {
    #[inline(always)]
    pub fn tag(self) -> Tag {
        match self.held {
            Some(held) => unsafe { std::mem::transmute::<u8, Tag>(held.tag.assume_init() as u8) },
            None => self.slot.tag,
        }
    }

    #[inline(always)]
    pub fn bits(self) -> u64 {
        match self.held {
            Some(held) => unsafe { held.bits.assume_init() },
            None => self.slot.bits,
        }
    }

    /// Only for an operand whose tag says it is a float.
    #[inline(always)]
    fn known_float(self) -> f64 {
        match self.held {
            Some(held) => unsafe { held.float.assume_init() },
            None => f64::from_bits(self.slot.bits),
        }
    }

    #[inline(always)]
    pub fn get(self) -> Value {
        Value { bits: self.bits(), tag: self.tag() }
    }

    #[inline(always)]
    pub fn integer(self) -> Option<i64> {
        guard(self.tag() == Tag::Integer)?;
        Some(self.bits() as i64)
    }

    #[inline(always)]
    pub fn float(self) -> Option<f64> {
        guard(self.tag() == Tag::Float)?;
        Some(self.known_float())
    }

    #[inline(always)]
    pub fn number(self) -> Option<Number> {
        if self.tag() == Tag::Float {
            Some(Number::Float(self.known_float()))
        } else {
            self.integer().map(Number::Integer)
        }
    }

    /// A float, or an integer small enough to be one exactly.
    #[inline(always)]
    pub fn comparable(self) -> Option<f64> {
        match self.float() {
            Some(float) => Some(float),
            None => i32::try_from(self.integer()?).ok().map(f64::from),
        }
    }
}

impl Cursor {
    #[inline(always)]
    pub(super) fn operand(self, input: u8, slot: Ptr<Value>) -> Operand {
        Operand { slot, held: (self.mode.input == input).then_some(self.taken) }
    }

    #[inline(always)]
    pub(super) fn a(self) -> Operand {
        self.operand(input::A, self.register(self.pc.a))
    }

    #[inline(always)]
    pub(super) fn b(self) -> Operand {
        self.operand(input::B, self.register(self.pc.b))
    }

    #[inline(always)]
    pub(super) fn c(self) -> Operand {
        self.operand(input::C, self.register(self.pc.c))
    }

    #[inline(always)]
    pub(super) fn table(self, operand: impl Into<Operand>) -> Option<Ptr<TableHeader>> {
        let operand = operand.into();
        guard(operand.tag() == Tag::Table)?;
        Some(self.arena.table(Table(operand.bits() as u32)))
    }

    /// Readies the cursor for one operation. What was held becomes its input.
    #[inline(always)]
    pub fn in_mode(self, mode: Mode) -> Cursor {
        Cursor { mode, taken: self.held, held: Held::NOTHING, ..self }
    }

    /// Where a plain instruction expects the held value.
    #[inline(always)]
    fn result_before(self) -> Ptr<Value> {
        self.register(self.pc.shift::<super::Code>(-(super::INSTRUCTION as isize)).a)
    }

    /// Stores what is held. Only for an instruction that takes it.
    #[inline(always)]
    pub fn spill(self) {
        let slot = self.result_before();
        slot.set(Operand { slot, held: Some(self.held) }.get());
    }

    /// Holds what the instruction before has stored. Only for an instruction that takes it.
    #[inline(always)]
    pub fn unspill(&mut self) {
        self.hold(self.result_before().get());
    }

    #[inline(always)]
    pub(super) fn hold(&mut self, value: Value) {
        let float = MaybeUninit::new(f64::from_bits(value.bits));
        self.held = Held { bits: MaybeUninit::new(value.bits), tag: MaybeUninit::new(value.tag as u32), float };
    }

    /// Ends an instruction with its result.
    #[inline(always)]
    pub(super) fn finish(&mut self, value: impl Into<Value>) -> Option<Flow> {
        let value = value.into();
        if self.mode.stores {
            self.register(self.pc.a).set(value);
        }
        self.hold(value);
        Some(Flow::Next)
    }

    #[inline(always)]
    pub(super) fn finish_float(&mut self, float: f64) -> Option<Flow> {
        self.finish(float);
        self.held.float = MaybeUninit::new(float);
        Some(Flow::Next)
    }

    /// `finish` for a result that is known not to be a float.
    #[inline(always)]
    pub(super) fn finish_whole(&mut self, value: impl Into<Value>) -> Option<Flow> {
        self.finish(value);
        // Were it left undefined, the optimiser would fill it from `bits`, and send real floats the same slow way.
        self.held.float = self.taken.float;
        Some(Flow::Next)
    }
}
