//! The operations that a metatable can take over. Each either finishes at once, or calls its metamethod and finishes
//! when that returns.

use super::chunk::{Code, INSTRUCTION};
use super::frame::Returns;
use super::{Name, Vm};
use crate::lua::bytecode::{MAX_SHORT_STRING, Plain};
use crate::lua::heap::{KeySource, Ptr, meta};
use crate::lua::number::{ArithmeticFault, Comparison, Operator};
use crate::lua::value::{SLOT, STRING_TYPE, Tag, Value};
use crate::lua::{LuaError, numeral};

const LONGEST_CHAIN: usize = 2000;
/// Chains are free this far, which is as far as the caches follow them.
const FREE_CHAIN: usize = 100;

fn is_text(value: Value) -> bool {
    matches!(value.tag, Tag::ShortString | Tag::LongString | Tag::Integer | Tag::Float)
}

impl Vm {
    pub(super) fn call_handler(
        &mut self,
        at: u32,
        handler: Value,
        arguments: &[Value],
        returns: Returns,
    ) -> Result<(), LuaError> {
        let at = self.make_room(at, (1 + arguments.len() as u32) * SLOT)?;
        self.heap.slot(at).set(handler);
        for (index, &argument) in arguments.iter().enumerate() {
            self.heap.slot(at + SLOT + index as u32 * SLOT).set(argument);
        }
        self.core().top = at + SLOT + arguments.len() as u32 * SLOT;
        self.enter(at, returns, self.core().pc)
    }

    fn call_metamethod(&mut self, handler: Value, arguments: &[Value], returns: Returns) -> Result<(), LuaError> {
        self.call_handler(self.frame_end(), handler, arguments, returns)
    }

    /// Completes the instruction before `pc`. `top` is where the metamethod was called.
    pub(super) fn finish_instruction(&mut self, returns: Returns, result: Value) -> Result<(), LuaError> {
        let code = self.code(self.core().pc - INSTRUCTION);
        match code.plain {
            _ if returns == Returns::Store => self.register(code.a).set(result),
            Plain::Compare | Plain::JumpCompare | Plain::JumpCompareConstant => {
                let negated = returns == Returns::FinishNegated
                    || code.plain == Plain::Compare && code.x == Comparison::NotEqual as i32;
                self.decide(code, result.is_truthy() != negated);
            }
            Plain::Concat => {
                let left = self.core().top - 2 * SLOT;
                self.heap.slot(left).set(result);
                return self.concatenate(code, (left + SLOT - self.core().base) as u16 - code.b);
            }
            _ => {}
        }
        Ok(())
    }

    fn either_metamethod(&self, left: Value, right: Value, name: Name) -> Option<Value> {
        [left, right].into_iter().map(|operand| self.metamethod(operand, name)).find(|handler| !handler.is_nil())
    }

    /// `R[target] = object[key]`
    pub(super) fn index(&mut self, mut object: Value, key: Value, target: u16) -> Result<(), LuaError> {
        for depth in 0..LONGEST_CHAIN {
            self.charge(u64::from(depth > FREE_CHAIN) * 4);
            self.charge_key(key);
            if let Some(table) = object.as_table() {
                let value = self.heap.get(table, key);
                if !value.is_nil() || self.heap.prototype(self.heap.table(table)) == 0 {
                    self.register(target).set(value);
                    return Ok(());
                }
            }
            let handler = self.metamethod(object, Name::Index);
            if handler.is_nil() {
                return Err(self.operand_error("index", object, (depth == 0).then_some(0)));
            }
            if handler.is_function() {
                return self.call_metamethod(handler, &[object, key], Returns::Store);
            }
            object = handler;
        }
        Err(LuaError::fault("'__index' chain too long; possible loop"))
    }

    /// `object[key] = value`
    pub(super) fn assign(
        &mut self,
        mut object: Value,
        key: Value,
        value: Value,
        source: KeySource,
    ) -> Result<(), LuaError> {
        for depth in 0..LONGEST_CHAIN {
            self.charge(u64::from(depth > 0) * 4);
            self.charge_key(key);
            if let Some(table) = object.as_table() {
                let slot = self.heap.key_slot(table, key);
                if !self.heap.slot(slot).is_nil()
                    || self.heap.metamethods_of(self.heap.table(table)) & meta::NEW_INDEX == 0
                {
                    self.check_key(key)?;
                    return Ok(self.heap.set_at(table, slot, key, value, source)?);
                }
            }
            let handler = self.metamethod(object, Name::NewIndex);
            if handler.is_nil() {
                return Err(self.operand_error("index", object, (depth == 0).then_some(0)));
            }
            if handler.is_function() {
                return self.call_metamethod(handler, &[object, key, value], Returns::Discard);
            }
            object = handler;
        }
        Err(LuaError::fault("'__newindex' chain too long; possible loop"))
    }

    pub(super) fn arithmetic(
        &mut self,
        operator: Operator,
        left: Value,
        right: Value,
        target: u16,
    ) -> Result<(), LuaError> {
        let outcome = left.number().zip(right.number()).map(|(left, right)| operator.apply(left, right));
        match outcome {
            Some(Ok(number)) => {
                self.register(target).set(number.into());
                return Ok(());
            }
            Some(Err(fault @ (ArithmeticFault::DivisionByZero | ArithmeticFault::ModuloByZero))) => {
                return Err(fault.into());
            }
            _ => {}
        }
        if let Some(handler) = self.either_metamethod(left, right, operator.into()) {
            return self.call_metamethod(handler, &[left, right], Returns::Store);
        }
        if outcome.is_some() {
            let culprit = usize::from(left.number().is_some_and(|number| number.to_integer().is_some()));
            return Err(LuaError::fault(format!("number{} has no integer representation", self.operand_note(culprit))));
        }
        let culprit = usize::from(left.number().is_some());
        let action = if operator.is_bitwise() { "perform bitwise operation on" } else { "perform arithmetic on" };
        Err(self.operand_error(action, [left, right][culprit], Some(culprit)))
    }

    pub(super) fn measure(&mut self, object: Value, target: u16) -> Result<(), LuaError> {
        let length = match (object.as_string(), self.metamethod(object, Name::Length), object.as_table()) {
            (Some(string), ..) => self.bytes(string).len() as i64,
            (_, handler, _) if !handler.is_nil() => {
                return self.call_metamethod(handler, &[object, object], Returns::Store);
            }
            (.., Some(table)) => self.length(table),
            _ => return Err(self.operand_error("get length of", object, Some(0))),
        };
        self.register(target).set(length.into());
        Ok(())
    }

    /// Stores the truth or jumps on it, as the comparing instruction asks.
    fn decide(&mut self, code: Ptr<Code>, truth: bool) {
        match code.plain {
            Plain::Compare => self.register(code.a).set(truth.into()),
            _ => self.jump_if(code, truth),
        }
    }

    pub(super) fn compare(
        &mut self,
        code: Ptr<Code>,
        comparison: Comparison,
        left: Value,
        right: Value,
    ) -> Result<(), LuaError> {
        let name = match comparison {
            Comparison::Greater | Comparison::GreaterEqual => {
                return self.compare(code, comparison.mirrored(), right, left);
            }
            Comparison::Less => Name::Less,
            Comparison::LessEqual => Name::LessEqual,
            Comparison::Equal | Comparison::NotEqual => Name::Equal,
        };
        let truth = if name == Name::Equal {
            let is_equal = self.raw_equal(left, right);
            let may_ask = !is_equal && left.tag == right.tag && matches!(left.tag, Tag::Table | Tag::Userdata);
            if may_ask && let Some(handler) = self.either_metamethod(left, right, name) {
                return self.call_metamethod(handler, &[left, right], Returns::Finish);
            }
            is_equal == (comparison == Comparison::Equal)
        } else if let Some(order) = self.order(left, right) {
            comparison.holds(order)
        } else if let Some(handler) = self.either_metamethod(left, right, name) {
            return self.call_metamethod(handler, &[left, right], Returns::Finish);
        } else if let Some(handler) = self.either_metamethod(right, left, Name::Less) {
            return self.call_metamethod(handler, &[right, left], Returns::FinishNegated);
        } else {
            return Err(self.comparison_error(left, right));
        };
        self.decide(code, truth);
        Ok(())
    }

    /// The order of two numbers or two strings.
    #[inline]
    pub(crate) fn order(&mut self, left: Value, right: Value) -> Option<Option<std::cmp::Ordering>> {
        if let (Some(left), Some(right)) = (left.number(), right.number()) {
            return Some(left.compare(right));
        }
        let (a, b) = (left.as_string()?, right.as_string()?);
        self.charge_key(left);
        Some(Some(self.bytes(a).cmp(self.bytes(b))))
    }

    #[cold]
    pub(crate) fn comparison_error(&self, left: Value, right: Value) -> LuaError {
        LuaError::fault(match (self.described_type(left), self.described_type(right)) {
            (left, right) if left == right => format!("attempt to compare two {left} values"),
            (left, right) => format!("attempt to compare {left} with {right}"),
        })
    }

    /// Joins the first `bytes` of the instruction's operands, from the right.
    pub(super) fn concatenate(&mut self, code: Ptr<Code>, bytes: u16) -> Result<(), LuaError> {
        let (arena, first) = (*self.heap, self.core().base + u32::from(code.b));
        let mut last = first + u32::from(bytes) - SLOT;
        while last > first {
            let (left, right) = (arena.slot(last - SLOT).get(), arena.slot(last).get());
            if !is_text(left) || !is_text(right) {
                if let Some(handler) = self.either_metamethod(left, right, Name::Concat) {
                    return self.call_handler(last + SLOT, handler, &[left, right], Returns::Finish);
                }
                let culprit = if is_text(left) { last } else { last - SLOT };
                let operand = ((culprit - first) / SLOT) as usize;
                return Err(self.operand_error("concatenate", arena.slot(culprit).get(), Some(operand)));
            }
            let mut start = last - SLOT;
            while start > first && is_text(arena.slot(start - SLOT).get()) {
                start -= SLOT;
            }
            let joined = self.join(start, last)?;
            arena.slot(start).set(joined);
            last = start;
        }
        self.register(code.a).set(arena.slot(first).get());
        Ok(())
    }

    /// Joins the strings and numbers in a run of slots.
    fn join(&mut self, first: u32, last: u32) -> Result<Value, LuaError> {
        let arena = *self.heap;
        let values = (first..=last).step_by(SLOT as usize).map(|at| arena.slot(at).get());
        if let Some(joined) = self.join_short(values.clone()) {
            return joined;
        }
        let mut numerals = self.library().take_buffer();
        let mut length = 0;
        for value in values.clone() {
            match value.as_string() {
                Some(string) => length += self.bytes(string).len(),
                None => {
                    self.write_value(&mut numerals, value);
                    numerals.push(b' ');
                    self.charge(value.as_number().map_or(0, |number| numeral::cost(number, 14)));
                }
            }
        }
        length += numerals.iter().filter(|&&byte| byte != b' ').count();
        let mut spelt = numerals.split(|&byte| byte == b' ');
        let pieces = values.map(|value| match value.as_string() {
            Some(string) => arena.bytes(string.at),
            None => spelt.next().unwrap_or_default(),
        });
        let joined = self.joined_string(length, pieces)?;
        self.library().return_buffer(numerals);
        Ok(joined.into())
    }

    /// Most joins are of a few short strings and integers, and are quickest with copies of one fixed size.
    #[inline(always)]
    fn join_short(&mut self, values: impl Iterator<Item = Value>) -> Option<Result<Value, LuaError>> {
        let (mut text, mut length) = ([0; 4 * MAX_SHORT_STRING], 0);
        for value in values {
            let room = text.get_mut(length..length + MAX_SHORT_STRING)?;
            if value.tag == Tag::ShortString {
                room.copy_from_slice(self.heap.padded_bytes(value.at()));
                length += self.heap.bytes(value.at()).len();
            } else {
                let mut buffer = itoa::Buffer::new();
                let digits = buffer.format(value.as_integer()?).as_bytes();
                room[..digits.len()].copy_from_slice(digits);
                length += digits.len();
            }
        }
        Some(self.string(&text[..length]).map(Value::from))
    }

    /// The slot that a string's methods are read from, if the string metatable's `__index` is a table.
    pub(super) fn string_method_slot(&mut self, key: u32) -> Option<u32> {
        let metatable = self.state.metatables[STRING_TYPE]?;
        let methods = self.metamethod(self.name(Name::Empty), Name::Index).as_table()?;
        self.heap.watch(metatable);
        self.heap.watch(methods);
        Some(self.heap.field_slot(methods, key))
    }
}

impl From<ArithmeticFault> for LuaError {
    fn from(fault: ArithmeticFault) -> LuaError {
        LuaError::fault(match fault {
            ArithmeticFault::DivisionByZero => "attempt to divide by zero",
            ArithmeticFault::ModuloByZero => "attempt to perform 'n%0'",
            ArithmeticFault::NotAnInteger => "number has no integer representation",
        })
    }
}
