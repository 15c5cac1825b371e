//! What each plain instruction does, for any operands. `pc` is already past the instruction when it runs.

use super::chunk::{Code, INSTRUCTION, RUN_NATIVE};
use super::fast::{self, UNKNOWN_POSITION};
use super::frame::Returns;
use super::{Name, Vm};
use crate::lua::LuaError;
use crate::lua::bytecode::{OPEN, Plain};
use crate::lua::heap::{DICTIONARY, EMPTY_SHAPE, KeySource, Ptr};
use crate::lua::number::{Comparison, Number, Operator};
use crate::lua::value::{SLOT, Table, Tag, Value};

const NEXT: u16 = SLOT as u16;
/// In the cache of a `NewTable`: the low half holds its shape.
pub(super) const SHAPE_KNOWN: u64 = 1 << 32;

impl Vm {
    #[inline(always)]
    pub(super) fn register(&self, register: u16) -> Ptr<Value> {
        self.heap.slot(self.core().base + u32::from(register))
    }

    #[inline(always)]
    pub(super) fn upvalue(&self, upvalue: u16) -> Ptr<Value> {
        self.heap.captured(self.link().function, upvalue)
    }

    /// Runs the instruction at `pc`, and whatever it brings on: an error, a collection, stale caches.
    #[inline(never)]
    pub(super) fn step(&mut self) {
        let (mut core, code) = (self.core(), self.code(self.core().pc));
        core.pc += INSTRUCTION;
        core.fuel -= i64::from(INSTRUCTION);
        let outcome = self.execute(code);
        self.conclude(outcome);
    }

    #[inline(always)]
    pub(super) fn conclude(&mut self, outcome: Result<(), LuaError>) {
        if let Err(error) = outcome {
            self.throw(error);
        }
        if self.heap.needs_settling() {
            self.settle();
        }
    }

    pub(super) fn jump(&mut self, code: Ptr<Code>) {
        self.core().pc = self.core().pc.wrapping_add_signed(code.x);
    }

    /// The low byte of `a` is the truth that makes a conditional jump.
    pub(super) fn jump_if(&mut self, code: Ptr<Code>, truth: bool) {
        if truth == (code.a as u8 != 0) {
            self.jump(code);
        }
    }

    #[inline(always)]
    fn execute(&mut self, code: Ptr<Code>) -> Result<(), LuaError> {
        let Code { a, b, c, x, y, .. } = *code;
        let get = |register: u16| self.register(register).get();
        let constant = || self.heap.slot(y).get();
        let (key, item) = (Value::object(Tag::ShortString, y), Value::from(i64::from(y)));
        match code.plain {
            Plain::Move => self.register(a).set(get(b)),
            Plain::Load => self.register(a).set(constant()),
            Plain::GetUpvalue => self.register(a).set(self.upvalue(b).get()),
            Plain::GetUpvalueCell => self.register(a).set(self.heap.slot(self.upvalue(b).at()).get()),
            Plain::SetUpvalueCell => self.heap.slot(self.upvalue(b).at()).set(get(a)),
            Plain::NewCell => {
                let cell = self.heap.new_cell(get(a))?;
                self.register(a).set(cell);
            }
            Plain::GetCell => self.register(a).set(self.heap.slot(get(b).at()).get()),
            Plain::SetCell => self.heap.slot(get(b).at()).set(get(a)),
            Plain::GetGlobal => self.index(self.upvalue(b).get(), key, a)?,
            Plain::SetGlobal => self.assign(self.upvalue(b).get(), key, get(a), KeySource::Constant)?,
            Plain::GetField => self.index(get(b), key, a)?,
            Plain::SetField => self.assign(get(b), key, get(a), KeySource::Constant)?,
            Plain::Method => {
                self.register(a + NEXT).set(get(b));
                self.index(get(b), key, a)?;
            }
            Plain::GetIndex => self.index(get(b), get(c), a)?,
            Plain::SetIndex => self.assign(get(b), get(c), get(a), KeySource::Computed)?,
            Plain::GetItem => self.index(get(b), item, a)?,
            Plain::SetItem => self.assign(get(b), item, get(a), KeySource::Computed)?,
            Plain::NewTable => self.construct(code)?,
            Plain::InitField => self.init_field(Table(get(b).at()), y, get(a)),
            Plain::InitItem => self.heap.item(self.heap.table(Table(get(b).at())), y).set(get(a)),
            Plain::InitRest => self.init_rest(Table(get(b).at()), y, a)?,
            Plain::Arithmetic => self.arithmetic(Operator::ALL[x as usize], get(b), get(c), a)?,
            Plain::ArithmeticConstant => self.arithmetic(Operator::ALL[x as usize], get(b), constant(), a)?,
            Plain::ConstantArithmetic => self.arithmetic(Operator::ALL[x as usize], constant(), get(b), a)?,
            Plain::Not => self.register(a).set((!get(b).is_truthy()).into()),
            Plain::Length => self.measure(get(b), a)?,
            Plain::Concat => self.concatenate(code, c)?,
            Plain::Compare => self.compare(code, Comparison::ALL[x as usize], get(b), get(c))?,
            Plain::Jump => self.jump(code),
            Plain::JumpFalse => self.jump_if(code, !get(b).is_truthy()),
            Plain::JumpNil => self.jump_if(code, get(b).is_nil()),
            Plain::JumpCompare => self.compare(code, Comparison::ALL[y as usize], get(b), get(c))?,
            Plain::JumpCompareConstant => self.compare(code, Comparison::ALL[usize::from(c)], get(b), constant())?,
            Plain::Call => self.call(a, b, c)?,
            Plain::TailCall => {
                let at = self.mark_arguments(a, b);
                if !self.enter_in_place(at)? {
                    self.call(a, OPEN, OPEN)?;
                }
            }
            Plain::Return => {
                let from = self.core().base + u32::from(a);
                let bytes = if b == OPEN { self.core().top - from } else { b.into() };
                self.charge(u64::from(bytes / 64));
                self.leave(from, bytes)?;
            }
            Plain::EnterVariadic => self.enter_variadic(b.into())?,
            Plain::Varargs => {
                self.make_room(self.core().base + u32::from(a), self.link().return_to)?;
                self.charge(u64::from(self.link().return_to / 64));
                fast::copy_varargs(*self.heap, self.core().base, a, c);
            }
            Plain::Closure => self.make_closure(code)?,
            Plain::MarkClose => self.mark_to_close(a)?,
            Plain::Close => self.close_variable(a, b == OPEN)?,
            Plain::ForStart => self.start_count(code)?,
            Plain::ForLoop => self.count_on(code),
            Plain::IterateStart => {
                *self.register(a + 2 * NEXT).spare() = UNKNOWN_POSITION;
                self.mark_to_close(a + 3 * NEXT)?;
                self.jump(code);
            }
            Plain::IterateCall => self.iterate(a, c)?,
            Plain::IterateLoop if get(a + 4 * NEXT).is_nil() => {}
            Plain::IterateLoop => {
                self.register(a + 2 * NEXT).set(get(a + 4 * NEXT));
                self.jump(code);
            }
            Plain::RunNative => self.run_native()?,
            Plain::Continue => self.continue_native()?,
        }
        Ok(())
    }

    /// Sets `top` to the end of a call's arguments, and gives the function's slot.
    fn mark_arguments(&mut self, function: u16, arguments: u16) -> u32 {
        let at = self.core().base + u32::from(function);
        if arguments != OPEN {
            self.core().top = at + SLOT + u32::from(arguments);
        }
        at
    }

    fn call(&mut self, function: u16, arguments: u16, results: u16) -> Result<(), LuaError> {
        let at = self.mark_arguments(function, arguments);
        self.enter(at, Returns::wanting(results), self.core().pc)?;
        if self.core().pc == RUN_NATIVE { self.run_native() } else { Ok(()) }
    }

    pub(super) fn run_native(&mut self) -> Result<(), LuaError> {
        let reply = self.invoke(self.link().function())?;
        self.deliver(reply)
    }

    fn construct(&mut self, mut code: Ptr<Code>) -> Result<(), LuaError> {
        let (field_count, items) = (u32::from(code.c), code.x as u32);
        let (arena, first_key) = (*self.heap, code.y);
        let keys = (0..field_count).map(|index| arena.slot(first_key + index * SLOT).get());
        if code.k & SHAPE_KNOWN == 0 {
            let extend = |shape, key: Value| self.heap.extend_shape(shape, key.at(), KeySource::Constant);
            code.k = SHAPE_KNOWN | u64::from(keys.clone().try_fold(EMPTY_SHAPE, extend).unwrap_or(DICTIONARY));
        }
        let table = match code.k as u32 {
            // The shapes have run out. Each key gets its entry now, for `InitField` to fill.
            DICTIONARY => {
                let table = self.heap.new_dictionary_table(field_count)?;
                self.heap.reserve_items(table, items)?;
                for key in keys {
                    self.heap.set(table, key, false.into(), KeySource::Constant)?;
                }
                table
            }
            shape => self.heap.new_table(shape, field_count, items)?,
        };
        self.register(code.a).set(table.into());
        Ok(())
    }

    fn init_field(&mut self, table: Table, index: u32, value: Value) {
        let header = self.heap.table(table);
        let slot = match header.shape {
            DICTIONARY => self.heap.entry_offset(header.fields, index),
            _ => header.fields + index * SLOT,
        };
        self.heap.slot(slot).set(value);
    }

    fn init_rest(&mut self, table: Table, first_item: u32, register: u16) -> Result<(), LuaError> {
        let from = self.core().base + u32::from(register);
        let bytes = self.core().top - from;
        if bytes > 0 {
            self.heap.reserve_items(table, first_item - 1 + bytes / SLOT)?;
            self.heap.copy_values(from, self.heap.table(table).array + first_item * SLOT, bytes);
        }
        Ok(())
    }

    fn loop_number(&self, register: u16, what: &str) -> Result<Number, LuaError> {
        let value = self.register(register).get();
        self.to_number(value).ok_or_else(|| {
            LuaError::new(format!("bad 'for' {what} (number expected, got {})", self.described_type(value)))
        })
    }

    /// An integer loop keeps its last value in place of its limit, so that it cannot overflow.
    fn start_count(&mut self, code: Ptr<Code>) -> Result<(), LuaError> {
        let (start, limit, step) = (code.a, code.a + NEXT, code.a + 2 * NEXT);
        let zero_step = || Err(LuaError::new("'for' step is zero"));
        if self.register(start).holds(Tag::Integer) && self.register(step).as_integer() == Some(0) {
            return zero_step();
        }
        let bound = self.loop_number(limit, "limit")?;
        let stride = self.loop_number(step, "step")?.to_float();
        let origin = self.loop_number(start, "initial value")?.to_float();
        if stride == 0.0 {
            return zero_step();
        }
        if let (Some(first), Some(by)) = (self.register(start).as_integer(), self.register(step).as_integer()) {
            let is_empty = bound.compare(Number::Integer(first)).is_none_or(|order| order == 0.cmp(&by));
            let bound = match bound {
                Number::Integer(bound) => bound,
                Number::Float(bound) => (if by > 0 { bound.floor() } else { bound.ceil() }) as i64,
            };
            if is_empty {
                self.jump(code);
            } else {
                self.register(limit).set(fast::last_count(first, bound, by).into());
                self.register(code.b).set(first.into());
            }
        } else if if stride > 0.0 { bound.to_float() < origin } else { origin < bound.to_float() } {
            self.jump(code);
        } else {
            self.register(limit).set(bound.to_float().into());
            self.register(step).set(stride.into());
            self.register(code.b).set(origin.into());
        }
        Ok(())
    }

    fn count_on(&mut self, code: Ptr<Code>) {
        let (counter, limit, step) =
            (self.register(code.b), self.register(code.a + NEXT), self.register(code.a + 2 * NEXT));
        let next = match (counter.as_integer(), step.as_integer()) {
            (Some(count), Some(by)) => (counter.bits != limit.bits).then(|| count.wrapping_add(by).into()),
            _ => fast::next_float_count(counter, limit, step).map(Value::from),
        };
        if let Some(next) = next {
            counter.set(next);
            self.jump(code);
        }
    }

    /// A loop over `next` keeps its position in the table, rather than finding its key again each time.
    fn iterate(&mut self, state: u16, results: u16) -> Result<(), LuaError> {
        if self.register(state).is(self.state.library.next)
            && let Some((_, cost)) = fast::traverse(&self.heap, self.register(state), results)
        {
            self.charge(cost);
            return Ok(());
        }
        let from = self.core().base + u32::from(state);
        self.heap.copy_values(from, from + 4 * SLOT, 3 * SLOT);
        self.call(state + 4 * NEXT, 2 * NEXT, results)
    }

    fn mark_to_close(&mut self, register: u16) -> Result<(), LuaError> {
        let (variable, mut thread) = (self.register(register), self.heap.thread(self.core().thread));
        if !variable.is_truthy() {
            return Ok(());
        }
        if self.metamethod(variable.get(), Name::Close).is_nil() {
            let name = self.name_of_local(register).unwrap_or_else(|| "?".to_owned());
            return Err(LuaError::new(format!("variable '{name}' got a non-closable value")));
        }
        *variable.spare() = thread.closing;
        thread.closing = self.heap.offset_of(variable) - thread.stack;
        Ok(())
    }

    fn close_variable(&mut self, register: u16, keeps_top: bool) -> Result<(), LuaError> {
        let (variable, mut thread) = (self.register(register), self.heap.thread(self.core().thread));
        if thread.closing != self.heap.offset_of(variable) - thread.stack {
            return Ok(());
        }
        thread.closing = *variable.spare();
        let at = if keeps_top { self.core().top } else { self.frame_end() };
        let handler = self.metamethod(variable.get(), Name::Close);
        self.call_handler(at, handler, &[variable.get(), Value::NIL], Returns::Finish)
    }
}
