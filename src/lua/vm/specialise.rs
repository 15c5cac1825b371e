//! Picks the operation for an instruction: at load where its operands do not matter, and otherwise when it first runs
//! and after it has missed for a while.

use super::chunk::Code;
use super::dispatch::Op;
use super::plain::SHAPE_KNOWN;
use super::{Direct, Name, Vm};
use crate::lua::bytecode::{OPEN, Plain};
use crate::lua::heap::{
    ABSENT, ChunkHeader, DICTIONARY, KeySource, Ptr, TableHeader, VARIADIC, field_count, meta, shape_up_to, watch,
};
use crate::lua::number::{Comparison, Number, Operator};
use crate::lua::value::{SLOT, Table, Tag, Value};

const NEXT: u16 = SLOT as u16;
/// A site is left to the shared cache once its own has been dropped this often, or has twice held the wrong shape.
const PATIENCE: u16 = 2 * WRONG_GUESS;
const WRONG_GUESS: u16 = 100;

impl Ptr<Code> {
    fn cache_own_field(mut self, table: Ptr<TableHeader>, slot: u32) {
        self.x = (slot - table.fields) as i32;
        self.k = shape_up_to(table.shape, (slot - table.fields) / SLOT).into();
    }

    /// Makes a specialised comparison jump when the plain one would, or when it would not.
    fn set_sense(mut self, is_inverted: bool) {
        let plain = self.a & 0xff;
        self.a = plain | (plain ^ u16::from(is_inverted)) << 8;
    }
}

impl Vm {
    pub(super) fn initial_op(&self, mut code: Ptr<Code>) -> Op {
        match code.plain {
            Plain::Move => Op::Move,
            Plain::Load => {
                let constant = self.heap.slot(code.y).get();
                (code.k, code.c) = (constant.bits, constant.tag as u16);
                Op::Load
            }
            Plain::GetUpvalue => Op::GetUpvalue,
            Plain::GetUpvalueCell => Op::GetUpvalueCell,
            Plain::SetUpvalueCell => Op::SetUpvalueCell,
            Plain::NewCell => Op::NewCell,
            Plain::GetCell => Op::GetCell,
            Plain::SetCell => Op::SetCell,
            Plain::InitField => Op::InitField,
            Plain::InitItem => Op::InitItem,
            Plain::Not => Op::Not,
            Plain::Length => Op::Length,
            Plain::Concat => Op::Concat,
            Plain::Compare => match Comparison::ALL[code.x as usize] {
                Comparison::Less => Op::LessValue,
                Comparison::LessEqual => Op::LessEqualValue,
                _ => Op::CompareValue,
            },
            Plain::Jump => Op::Jump,
            Plain::JumpFalse | Plain::JumpNil => {
                code.c = if code.plain == Plain::JumpNil { Tag::False } else { Tag::True } as u16;
                code.set_sense(false);
                Op::JumpTagBelow
            }
            Plain::Return => match code.b {
                0 => Op::ReturnNothing,
                NEXT => Op::ReturnOne,
                OPEN => Op::ReturnOpenOne,
                _ => Op::ReturnAny,
            },
            Plain::EnterVariadic => Op::EnterVariadic,
            Plain::Varargs => Op::Varargs,
            Plain::Closure => Op::Closure,
            Plain::Close => Op::CloseNothing,
            Plain::ForStart => Op::CountStart,
            Plain::ForLoop => Op::CountLoop,
            Plain::IterateStart => Op::IterateStart,
            Plain::IterateLoop => Op::IterateLoop,
            Plain::InitRest | Plain::MarkClose | Plain::RunNative | Plain::Continue => Op::Plain,
            _ => Op::Observe,
        }
    }

    /// Fits the instruction at `pc` to the operands it is about to get. It changes nothing that a program can see.
    #[inline(never)]
    pub(super) fn specialise(&mut self) {
        let (pc, adapts) = (self.core().pc, self.state.tuning.specialisation);
        let code = self.code(pc);
        let op = match code.plain {
            Plain::GetGlobal | Plain::SetGlobal => self.global_op(code),
            Plain::GetField | Plain::Method => self.field_op(code),
            Plain::SetField => self.field_store_op(code),
            Plain::GetIndex | Plain::SetIndex | Plain::GetItem | Plain::SetItem => self.index_op(code),
            Plain::NewTable if code.k & SHAPE_KNOWN == 0 => Op::Observe,
            Plain::NewTable if code.k as u32 == DICTIONARY || i32::from(code.c) + code.x > 12 => Op::Plain,
            Plain::NewTable => Op::NewTable,
            Plain::Arithmetic if adapts => self.arithmetic_op(code),
            Plain::ArithmeticConstant | Plain::ConstantArithmetic if adapts => self.constant_arithmetic_op(code),
            Plain::Arithmetic | Plain::ArithmeticConstant | Plain::ConstantArithmetic => Op::AnyArithmetic,
            Plain::JumpCompare => self.comparison_op(code),
            Plain::JumpCompareConstant => self.constant_comparison_op(code),
            Plain::Call | Plain::TailCall => self.call_op(code),
            Plain::IterateCall => self.iteration_op(code),
            Plain::ForLoop if self.register(code.b).holds(Tag::Float) => Op::FloatLoop,
            Plain::ForLoop => Op::CountLoop,
            Plain::Return if adapts && self.link().tag == Tag::SpecialLink => Op::ReturnAny,
            _ => code.op,
        };
        if op != code.op {
            self.rewrite(pc, op);
        }
    }

    /// Notes a cache that holds a slot of a watched table.
    fn cache_slot(&mut self, mut code: Ptr<Code>, slot: u32, op: Op) -> Op {
        code.x = slot as i32;
        if code.op != op {
            self.state.watching_sites[usize::from(matches!(op, Op::GetGlobal | Op::SetGlobal))]
                .push(self.heap.offset_of(code));
        }
        op
    }

    pub(super) fn drop_stale_caches(&mut self) {
        let stale = std::mem::take(&mut self.core().stale_sites);
        for (list, kind) in [watch::CHAIN, watch::GLOBALS].into_iter().enumerate() {
            while stale & kind != 0
                && let Some(pc) = self.state.watching_sites[list].pop()
            {
                self.rewrite(pc, Op::Observe);
            }
        }
    }

    /// Every closure of a chunk has the same `_ENV`, so a global is found once and then read by its address.
    fn global_op(&mut self, code: Ptr<Code>) -> Op {
        let (cached, general) = match code.plain {
            Plain::GetGlobal => (Op::GetGlobal, Op::GetAnyGlobal),
            _ => (Op::SetGlobal, Op::Plain),
        };
        let chunk = self.heap.place::<ChunkHeader>(self.heap.closure(self.link().function).chunk);
        // A global that is merely nil for now is no reason to give up.
        let is_patient = code.op == cached || code.op == Op::Observe && self.spend_patience(code);
        let may_cache = is_patient && !chunk.environment_varies && !self.heap.is_tracked(code.y);
        let Some(environment) = self.upvalue(code.b).as_table().filter(|_| may_cache) else { return general };
        self.heap.table(environment).watches |= watch::GLOBALS;
        self.cache_slot(code, self.heap.field_slot(environment, code.y), cached)
    }

    /// Whether the site may have another inline cache. `c` counts what its earlier ones cost.
    fn spend_patience(&self, mut code: Ptr<Code>) -> bool {
        code.c = code.c.saturating_add(if code.op == Op::Observe { 1 } else { WRONG_GUESS });
        self.state.tuning.inline_caches && code.c <= PATIENCE
    }

    fn is_answered_by(&self, object: Value, key: u32, name: Name) -> bool {
        let lacks_key =
            object.as_table().is_some_and(|table| self.heap.slot(self.heap.field_slot(table, key)).is_nil());
        lacks_key && self.metamethod(object, name).is_function() && self.code(self.core().pc).c <= PATIENCE
    }

    fn field_op(&mut self, mut code: Ptr<Code>) -> Op {
        let is_method = code.plain == Plain::Method;
        let pick = |field: Op, method: Op| if is_method { method } else { field };
        let (object, is_patient) = (self.register(code.b).get(), self.spend_patience(code));
        if is_method
            && is_patient
            && object.as_string().is_some()
            && let Some(slot) = self.string_method_slot(code.y)
        {
            return self.cache_slot(code, slot, Op::StringMethod);
        }
        if self.is_answered_by(object, code.y, Name::Index) {
            return Op::IndexFunction;
        }
        let Some(table) = object.as_table().filter(|&table| self.heap.table(table).shape != DICTIONARY) else {
            return pick(Op::GetAnyField, Op::AnyMethod);
        };
        let (header, shared) = (self.heap.table(table), pick(Op::GetCachedField, Op::CachedMethod));
        let (own, found) = (self.heap.field_slot(table, code.y), self.heap.inherited_slot(table, code.y));
        if !is_patient || self.heap.slot(found).is_nil() {
            return shared;
        }
        code.k = u64::from(self.heap.prototype(header)) << 32 | u64::from(header.shape);
        match own {
            ABSENT => self.cache_slot(code, found, pick(Op::GetInheritedField, Op::InheritedMethod)),
            _ if own == found && !is_method => {
                code.cache_own_field(header, own);
                Op::GetOwnField
            }
            _ => shared,
        }
    }

    fn field_store_op(&mut self, mut code: Ptr<Code>) -> Op {
        let (is_patient, table) = (self.spend_patience(code), self.register(code.b).as_table());
        if self.is_answered_by(table.into(), code.y, Name::NewIndex) {
            return Op::NewIndexFunction;
        }
        let is_shaped = |&table: &Table| self.heap.table(table).shape != DICTIONARY;
        let Some(table) = table.filter(is_shaped).filter(|_| !self.heap.is_tracked(code.y)) else {
            return Op::SetAnyField;
        };
        let (header, slot) = (self.heap.table(table), self.heap.field_slot(table, code.y));
        if !is_patient {
            return if slot == ABSENT { Op::SetAnyField } else { Op::SetCachedField };
        }
        if slot != ABSENT {
            code.cache_own_field(header, slot);
            return Op::SetOwnField;
        }
        // The shape is made only where the store is about to make it anyway.
        let will_add = !self.register(code.a).is_nil() && self.heap.metamethods_of(header) & meta::NEW_INDEX == 0;
        match will_add.then(|| self.heap.extend_shape(header.shape, code.y, KeySource::Constant)).flatten() {
            Some(extended) => {
                code.k = u64::from(extended) << 32 | u64::from(header.shape);
                code.x = field_count(header.shape) as i32;
                Op::AddField
            }
            None => Op::SetAnyField,
        }
    }

    fn index_op(&self, code: Ptr<Code>) -> Op {
        let index = || self.register(code.c).as_integer();
        let (index, array, any) = match code.plain {
            Plain::GetIndex => (index(), Op::GetArrayIndex, Op::GetAnyIndex),
            Plain::SetIndex => (index(), Op::SetArrayIndex, Op::SetAnyIndex),
            Plain::GetItem => (Some(code.y.into()), Op::GetArrayItem, Op::GetAnyItem),
            _ => (Some(code.y.into()), Op::SetArrayItem, Op::SetAnyItem),
        };
        // A list that is being built misses as it grows, but only a dictionary does so for good.
        let suits_array = self.register(code.b).as_table().zip(index).is_some_and(|(table, index)| {
            let header = self.heap.table(table);
            header.shape != DICTIONARY || self.heap.item_in_array(header, index).is_some()
        });
        if suits_array && self.state.tuning.specialisation { array } else { any }
    }

    fn arithmetic_op(&self, code: Ptr<Code>) -> Op {
        let operator = Operator::ALL[code.x as usize];
        let are_integers = match (self.register(code.b).number(), self.register(code.c).number()) {
            (Some(Number::Integer(_)), Some(Number::Integer(_))) => true,
            (Some(_), Some(_)) => false,
            _ => return Op::ArithmeticMetamethod,
        };
        match (operator, are_integers) {
            (Operator::Add, true) => Op::AddIntegers,
            (Operator::Sub, true) => Op::SubIntegers,
            (Operator::Mul, true) => Op::MulIntegers,
            (Operator::Mod, true) => Op::ModIntegers,
            (Operator::FloorDiv, true) => Op::FloorDivIntegers,
            (Operator::And, true) => Op::AndIntegers,
            (Operator::Or, true) => Op::OrIntegers,
            (Operator::Xor, true) => Op::XorIntegers,
            (Operator::ShiftLeft, true) => Op::ShiftLeftIntegers,
            (Operator::ShiftRight, true) => Op::ShiftRightIntegers,
            (Operator::Add, false) => Op::AddFloats,
            (Operator::Sub, false) => Op::SubFloats,
            (Operator::Mul, false) => Op::MulFloats,
            (Operator::Div, _) => Op::DivFloats,
            (Operator::Negate, _) => Op::Negate,
            _ => Op::AnyArithmetic,
        }
    }

    fn constant_arithmetic_op(&self, mut code: Ptr<Code>) -> Op {
        let (operator, is_flipped) = (Operator::ALL[code.x as usize], code.plain == Plain::ConstantArithmetic);
        let (Some(operand), Some(constant)) = (self.register(code.b).number(), self.heap.slot(code.y).number()) else {
            return Op::ArithmeticMetamethod;
        };
        let makes_float = matches!(constant, Number::Float(_)) || matches!(operator, Operator::Div | Operator::Pow);
        code.c = makes_float.into();
        let (op, k) = match (operand, constant) {
            (Number::Integer(_), Number::Integer(constant)) if !makes_float => {
                integer_form(operator, constant, is_flipped)
            }
            _ => float_form(operator, constant.to_float(), is_flipped),
        };
        code.k = k;
        op
    }

    fn comparison_op(&self, code: Ptr<Code>) -> Op {
        let comparison = Comparison::ALL[code.y as usize];
        code.set_sense(false);
        let are_integers = self.register(code.b).holds(Tag::Integer) && self.register(code.c).holds(Tag::Integer);
        match (comparison, are_integers, self.state.tuning.specialisation) {
            (Comparison::Equal, true, true) => Op::JumpEqualIntegers,
            (Comparison::Equal, ..) => Op::JumpEqual,
            (.., false) => Op::JumpAnyNumbers,
            (Comparison::Less, true, _) => Op::JumpLessIntegers,
            (Comparison::Less, false, _) => Op::JumpLessFloats,
            (_, true, _) => Op::JumpLessEqualIntegers,
            (_, false, _) => Op::JumpLessEqualFloats,
        }
    }

    /// Every order against a constant becomes "less than some bound", or its opposite.
    fn constant_comparison_op(&self, mut code: Ptr<Code>) -> Op {
        let (comparison, constant) = (Comparison::ALL[usize::from(code.c)], self.heap.slot(code.y).get());
        let operand = self.register(code.b).get();
        code.set_sense(matches!(comparison, Comparison::Greater | Comparison::GreaterEqual));
        if comparison == Comparison::Equal {
            code.k = constant.bits;
            return match (operand.tag, constant.tag) {
                (Tag::Integer, Tag::Integer) if self.state.tuning.specialisation => Op::JumpEqualInteger,
                (Tag::Float, _) | (_, Tag::Float | Tag::LongString) => Op::JumpAnyNumbers,
                _ => Op::JumpEqualConstant,
            };
        }
        let bound = constant.as_number().filter(|bound| bound.abs() < (1u64 << 52) as f64);
        let Some(bound) = bound.filter(|_| self.state.tuning.specialisation) else { return Op::JumpAnyNumbers };
        let bound =
            if matches!(comparison, Comparison::LessEqual | Comparison::Greater) { bound.next_up() } else { bound };
        if operand.tag == Tag::Integer {
            code.k = bound.ceil() as i64 as u64;
            return Op::JumpLessInteger;
        }
        code.k = bound.to_bits();
        Op::JumpFloatSide
    }

    fn direct_of(&self, function: Value) -> Option<Direct> {
        self.native_of(function).filter(|_| self.state.tuning.specialisation)?.direct
    }

    fn call_op(&self, mut code: Ptr<Code>) -> Op {
        let function = self.register(code.a).get();
        let bytes =
            if code.b == OPEN { self.core().top - self.core().base - u32::from(code.a + NEXT) } else { code.b.into() };
        if function.tag == Tag::Closure {
            let (callee, is_first) =
                (self.heap.closure(function.at()), code.op == Op::Observe && self.state.tuning.inline_caches);
            let is_known = is_first || matches!(code.op, Op::CallKnown | Op::TailCallKnown) && code.y == callee.entry;
            (code.x, code.y) = (callee.entry as i32, callee.entry);
            return match code.plain {
                Plain::TailCall if is_known => Op::TailCallKnown,
                Plain::TailCall => Op::TailCallLua,
                _ if callee.parameters == VARIADIC || bytes < u32::from(callee.parameters) * SLOT => Op::CallAnyLua,
                _ if is_known => Op::CallKnown,
                _ => Op::CallLua,
            };
        }
        (code.y, code.x) = (function.at(), bytes as i32);
        match (self.direct_of(function).filter(|_| code.c == OPEN || code.c <= NEXT), bytes / SLOT) {
            (Some(Direct::Floor), 1) => Op::Floor,
            (Some(Direct::Ceil), 1) => Op::Ceil,
            (Some(Direct::Abs), 1) => Op::Abs,
            (Some(Direct::Sqrt), 1) => Op::Sqrt,
            (Some(Direct::Min), 2) => Op::Min,
            (Some(Direct::Max), 2) => Op::Max,
            (Some(Direct::Type), 1) => Op::Type,
            (Some(Direct::SetMetatable), 2) => Op::SetMetatable,
            (Some(Direct::Byte), 1) => Op::FirstByte,
            (Some(Direct::Byte), 2) => Op::Byte,
            (Some(Direct::Select), _) if code.b == OPEN => Op::Select,
            (Some(Direct::Insert), 2) => Op::Append,
            _ => Op::CallNative,
        }
    }

    fn iteration_op(&self, mut code: Ptr<Code>) -> Op {
        let function = self.register(code.a).get();
        code.y = function.at();
        match self.direct_of(function) {
            Some(Direct::NextItem) if code.c <= 2 * NEXT => Op::IterateItems,
            Some(Direct::Walk) if code.c == NEXT => {
                code.y = self.heap.closure(function.at()).entry;
                Op::IterateWalk
            }
            Some(Direct::Next) => Op::IterateTable,
            _ => Op::IterateCall,
        }
    }
}

/// The operation, and its `k`, for an integer and an integer constant.
fn integer_form(operator: Operator, constant: i64, is_flipped: bool) -> (Op, u64) {
    let (k, is_power_of_two) = (constant as u64, constant > 0 && constant.count_ones() == 1);
    match (operator, is_flipped) {
        (Operator::Add, _) => (Op::AddInteger, k),
        (Operator::Mul, _) => (Op::MulInteger, k),
        (Operator::And, _) => (Op::AndInteger, k),
        (Operator::Or, _) => (Op::OrInteger, k),
        (Operator::Xor, _) => (Op::XorInteger, k),
        (Operator::Sub, true) => (Op::IntegerSub, k),
        (Operator::Sub, false) => (Op::AddInteger, k.wrapping_neg()),
        (Operator::Mod, false) if is_power_of_two => (Op::AndInteger, k - 1),
        (Operator::Mod, false) if constant > 0 => (Op::ModInteger, u64::MAX / k),
        (Operator::FloorDiv, false) if is_power_of_two => (Op::ShiftRightInteger, 64 + u64::from(k.ilog2())),
        (Operator::FloorDiv, false) if constant > 0 => (Op::FloorDivInteger, u64::MAX / k),
        (Operator::ShiftLeft, false) if k < 64 => (Op::ShiftLeftInteger, k),
        (Operator::ShiftRight, false) if k < 64 => (Op::ShiftRightInteger, k),
        _ => (Op::AnyArithmetic, k),
    }
}

/// The same for a float result.
fn float_form(operator: Operator, constant: f64, is_flipped: bool) -> (Op, u64) {
    let has_exact_inverse = constant.to_bits() << 12 == 0 && constant.is_normal() && constant.recip().is_normal();
    let (op, k) = match (operator, is_flipped) {
        (Operator::Add, _) => (Op::AddFloat, constant),
        (Operator::Mul, _) => (Op::MulFloat, constant),
        (Operator::Sub, true) => (Op::FloatSub, constant),
        (Operator::Sub, false) => (Op::AddFloat, -constant),
        (Operator::Div, true) => (Op::FloatDiv, constant),
        (Operator::Div, false) if has_exact_inverse => (Op::MulFloat, constant.recip()),
        (Operator::Div, false) => (Op::DivFloat, constant),
        (Operator::Mod, false) => (Op::ModFloat, constant),
        (Operator::Pow, false) => (Op::PowFloat, constant),
        (Operator::FloorDiv, false) => (Op::FloorDivFloat, constant),
        _ => (Op::AnyArithmetic, constant),
    };
    (op, k.to_bits())
}
