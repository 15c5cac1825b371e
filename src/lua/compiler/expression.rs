//! Expressions to registers.

use super::{Compiler, Register, STEP};
use crate::lua::bytecode::{Instruction, MAX_SHORT_STRING, OPEN, Origin, OriginKind, Plain};
use crate::lua::number::{Number, Operator};
use crate::lua::syntax::Parsed;
use crate::lua::syntax::ast::{CHUNK_ENVIRONMENT, ExprId, ExprKind, Literal, Text, VariableId};

/// An operand whose side effects have happened. As in the reference Lua, a local is read only when its instruction runs.
#[derive(Clone, Copy)]
pub(super) enum Operand {
    Register(Register),
    Late(VariableId),
}

#[derive(Clone, Copy)]
pub(super) enum Key {
    Field(u32),
    Item(u32),
    Index(Operand),
}

impl<'tree> Compiler<'tree> {
    pub(super) fn kind(&self, id: ExprId) -> &'tree ExprKind {
        &self.tree.expressions[id].kind
    }

    pub(super) fn known(&self, id: ExprId) -> Option<Literal> {
        self.tree.expressions[id].constant
    }

    pub(super) fn line_of(&self, id: ExprId) -> u32 {
        self.tree.expressions[id].line
    }

    pub(super) fn without_parentheses(&self, mut id: ExprId) -> ExprId {
        while let ExprKind::Parenthesized(inner) = *self.kind(id) {
            id = inner;
        }
        id
    }

    pub(super) fn variable_of(&self, id: ExprId) -> Option<VariableId> {
        match *self.kind(self.without_parentheses(id)) {
            ExprKind::Variable(variable) if self.evaluated[id].is_none() => Some(variable),
            _ => None,
        }
    }

    pub(super) fn origin(&self, id: ExprId) -> Option<Origin> {
        let variables = &self.tree.variables;
        let (kind, name) = match *self.kind(self.without_parentheses(id)) {
            ExprKind::Variable(variable) if self.is_local(variable) => (OriginKind::Local, variables[variable].name),
            ExprKind::Variable(variable) => (OriginKind::Upvalue, variables[variable].name),
            ExprKind::Literal(Literal::String(text)) => (OriginKind::Constant, text),
            ExprKind::Index { table, key } => {
                let environment = variables[CHUNK_ENVIRONMENT].name;
                let is_global =
                    matches!(*self.kind(table), ExprKind::Variable(id) if variables[id].name == environment);
                let kind = if is_global { OriginKind::Global } else { OriginKind::Field };
                match *self.kind(key) {
                    ExprKind::Literal(Literal::String(name)) => (kind, name),
                    ExprKind::Literal(Literal::Number(Number::Integer(0..256))) => {
                        (OriginKind::Field, self.integer_key)
                    }
                    _ => (kind, self.unnamed_key),
                }
            }
            _ => return None,
        };
        Some(Origin { kind, name })
    }

    /// Evaluates into a new temporary.
    pub(super) fn push(&mut self, id: ExprId) -> Parsed<Register> {
        let target = self.reserve(1)?;
        self.evaluate(id, target)?;
        Ok(target)
    }

    /// Gives `target` back for reuse if it is the newest temporary, so that its operands may be built in it.
    pub(super) fn lend(&mut self, target: Register) {
        if target + STEP == self.function.free && !self.holds_local(target) {
            self.function.free = target;
        }
    }

    pub(super) fn holds_local(&self, register: Register) -> bool {
        usize::from(register / STEP) < self.function.active.len()
    }

    pub(super) fn operand(&mut self, id: ExprId) -> Parsed<Operand> {
        if let Some(register) = self.evaluated[id] {
            self.function.free = self.function.free.max(register + STEP);
            return Ok(Operand::Register(register));
        }
        match self.variable_of(id) {
            Some(variable) if self.is_local(variable) => Ok(Operand::Late(variable)),
            _ => self.push(id).map(Operand::Register),
        }
    }

    /// A table that is an upvalue is also read late.
    pub(super) fn table_operand(&mut self, id: ExprId) -> Parsed<Operand> {
        match *self.kind(id) {
            ExprKind::Variable(variable) if self.known(id).is_none() => Ok(Operand::Late(variable)),
            _ => self.operand(id),
        }
    }

    pub(super) fn read(&mut self, operand: Operand) -> Parsed<Register> {
        match operand {
            Operand::Register(register) => Ok(register),
            Operand::Late(variable) if self.is_local(variable) && !self.is_cell(variable) => {
                Ok(self.registers[variable])
            }
            Operand::Late(variable) => {
                let target = self.reserve(1)?;
                self.read_variable(variable, target)?;
                Ok(target)
            }
        }
    }

    pub(super) fn in_register(&mut self, id: ExprId) -> Parsed<Register> {
        let operand = self.operand(id)?;
        self.read(operand)
    }

    pub(super) fn in_registers(&mut self, left: ExprId, right: ExprId) -> Parsed<(Register, Register)> {
        let (left, right) = (self.operand(left)?, self.operand(right)?);
        Ok((self.read(left)?, self.read(right)?))
    }

    pub(super) fn read_variable(&mut self, variable: VariableId, target: Register) -> Parsed<()> {
        let (plain, source) = match (self.is_local(variable), self.is_cell(variable)) {
            (true, false) => (Plain::Move, self.registers[variable]),
            (true, true) => (Plain::GetCell, self.registers[variable]),
            (false, false) => (Plain::GetUpvalue, self.upvalue(variable)?),
            (false, true) => (Plain::GetUpvalueCell, self.upvalue(variable)?),
        };
        self.emit(plain.with(target, source, 0));
        Ok(())
    }

    pub(super) fn field_name(&self, id: ExprId) -> Option<Text> {
        match self.known(id)? {
            Literal::String(text) if self.tree.texts.bytes(text).len() <= MAX_SHORT_STRING => Some(text),
            _ => None,
        }
    }

    pub(super) fn key(&mut self, id: ExprId) -> Parsed<Key> {
        Ok(match (self.field_name(id), self.known(id)) {
            (Some(name), _) => Key::Field(self.constant(Literal::String(name))),
            (_, Some(Literal::Number(Number::Integer(item @ 0..0x100_0000)))) => Key::Item(item as u32),
            _ => Key::Index(self.operand(id)?),
        })
    }

    /// The instruction that moves `table[key]` to `value`, or the other way if it `stores`.
    pub(super) fn access(&mut self, table: Operand, key: Key, value: Register, stores: bool) -> Parsed<Instruction> {
        let pick = |get: Plain, set: Plain| if stores { set } else { get };
        if let (Operand::Late(CHUNK_ENVIRONMENT), Key::Field(name)) = (table, key)
            && !self.is_cell(CHUNK_ENVIRONMENT)
        {
            return Ok(pick(Plain::GetGlobal, Plain::SetGlobal)
                .with(value, self.upvalue(CHUNK_ENVIRONMENT)?, 0)
                .y(name));
        }
        let table = self.read(table)?;
        Ok(match key {
            Key::Field(name) => pick(Plain::GetField, Plain::SetField).with(value, table, 0).y(name),
            Key::Item(item) => pick(Plain::GetItem, Plain::SetItem).with(value, table, 0).y(item),
            Key::Index(key) => pick(Plain::GetIndex, Plain::SetIndex).with(value, table, self.read(key)?),
        })
    }

    /// Leaves the expression's first value in `target`. If that is a local, only the last instruction writes it.
    pub(super) fn evaluate(&mut self, id: ExprId, target: Register) -> Parsed<()> {
        let free = self.function.free;
        self.line = self.line_of(id);
        if let Some(register) = self.evaluated[id] {
            self.copy(target, register);
        } else if let Some(literal) = self.known(id) {
            self.lend(target);
            self.load(target, literal);
        } else if let ExprKind::Parenthesized(inner) = *self.kind(id) {
            self.evaluate(inner, target)?;
        } else {
            self.lend(target);
            self.evaluate_chain(id)?;
            self.evaluate_node(id, target)?;
        }
        self.function.free = free;
        Ok(())
    }

    /// Evaluates the links of `a.b.c` or `a + b + c` that come before `id` in a loop, since a chain has no limit.
    pub(super) fn evaluate_chain(&mut self, id: ExprId) -> Parsed<()> {
        let is_link = |&link: &ExprId| {
            self.kind(link).chained_operand().is_some() && self.known(link).is_none() && self.evaluated[link].is_none()
        };
        let earlier = |&link: &ExprId| self.kind(link).chained_operand().filter(is_link);
        let links: Vec<ExprId> = std::iter::successors(earlier(&id), earlier).collect();
        for &link in links.iter().rev() {
            let register = self.reserve(1)?;
            self.function.free = register;
            self.evaluate_node(link, register)?;
            self.function.free = register;
            self.evaluated[link] = Some(register);
        }
        Ok(())
    }

    /// `target` is either in use already or the first free register.
    fn evaluate_node(&mut self, id: ExprId, target: Register) -> Parsed<()> {
        let line = self.line_of(id);
        match *self.kind(id) {
            ExprKind::Variable(variable) => self.read_variable(variable, target)?,
            ExprKind::Varargs => _ = self.emit(Plain::Varargs.with(target, 0, STEP)),
            ExprKind::Index { table, key } => {
                let (holder, key) = (self.table_operand(table)?, self.key(key)?);
                let instruction = self.access(holder, key, target, false)?;
                self.emit_about(instruction, line, &[table]);
            }
            ExprKind::Arithmetic(operator, left, right) => self.arithmetic(operator, left, right, target, line)?,
            ExprKind::Unary(operator, operand) => {
                let source = self.in_register(operand)?;
                let instruction = Plain::Arithmetic.with(target, source, source).x(operator as i32);
                self.emit_about(instruction, line, &[operand, operand]);
            }
            ExprKind::Not(operand) | ExprKind::Length(operand) => {
                let plain = if matches!(self.kind(id), ExprKind::Not(_)) { Plain::Not } else { Plain::Length };
                let source = self.in_register(operand)?;
                self.emit_about(plain.with(target, source, 0), line, &[operand]);
            }
            ExprKind::Compare(comparison, left, right) => {
                self.comparison_value(comparison, left, right, target, line)?
            }
            ExprKind::Concat(ref parts) => {
                let first = self.function.free;
                for &part in parts {
                    self.push(part)?;
                }
                self.emit_about(Plain::Concat.with(target, first, parts.len() as u16 * STEP), line, parts);
            }
            _ => {
                let built = self.build(id)?;
                self.copy(target, built);
            }
        }
        Ok(())
    }

    /// For the kinds that write their result before they are done reading, and so need a temporary of their own.
    fn build(&mut self, id: ExprId) -> Parsed<Register> {
        if self.kind(id).has_many_values() {
            return self.call(id, Plain::Call, STEP);
        }
        let target = self.reserve(1)?;
        match self.kind(id) {
            ExprKind::Function(function) => {
                let number = self.function(function)?;
                self.emit(Plain::Closure.with(target, 0, 0).y(number));
            }
            ExprKind::Table(items) => self.table(items, target)?,
            ExprKind::And(operands) => self.logical_value(operands, false, target)?,
            ExprKind::Or(operands) => self.logical_value(operands, true, target)?,
            _ => unreachable!("every other kind is evaluated in place"),
        }
        Ok(target)
    }

    fn arithmetic(
        &mut self,
        operator: Operator,
        left: ExprId,
        right: ExprId,
        target: Register,
        line: u32,
    ) -> Parsed<()> {
        let instruction = match (self.known(left), self.known(right)) {
            (_, Some(number @ Literal::Number(_))) => {
                Plain::ArithmeticConstant.with(target, self.in_register(left)?, 0).y(self.constant(number))
            }
            (Some(number @ Literal::Number(_)), _) => {
                Plain::ConstantArithmetic.with(target, self.in_register(right)?, 0).y(self.constant(number))
            }
            _ => {
                let (left, right) = self.in_registers(left, right)?;
                Plain::Arithmetic.with(target, left, right)
            }
        };
        self.emit_about(instruction.x(operator as i32), line, &[left, right]);
        Ok(())
    }

    /// Calls in the first free register, and leaves `results` bytes of registers from there in use.
    pub(super) fn call(&mut self, id: ExprId, plain: Plain, results: u16) -> Parsed<Register> {
        self.evaluate_chain(id)?;
        let (base, line) = (self.function.free, self.line_of(id));
        let (arguments, callee) = match *self.kind(id) {
            ExprKind::Call { function, ref arguments } => {
                self.push(function)?;
                (arguments, self.origin(function))
            }
            ExprKind::MethodCall { object, name, ref arguments } => {
                self.method(object, name, line)?;
                (arguments, Some(Origin { kind: OriginKind::Method, name }))
            }
            _ => unreachable!("only calls are called"),
        };
        let count = if self.push_all(arguments)? { OPEN } else { self.function.free - base - STEP };
        self.emit_about(plain.with(base, count, results), line, &[]);
        self.function.origins.push(callee);
        self.function.free = base;
        self.reserve(if results == OPEN { 0 } else { usize::from(results / STEP) })
    }

    fn method(&mut self, object: ExprId, name: Text, line: u32) -> Parsed<()> {
        let base = self.function.free;
        let source = self.in_register(object)?;
        self.function.free = base;
        self.reserve(2)?;
        let instruction = if self.tree.texts.bytes(name).len() <= MAX_SHORT_STRING {
            Plain::Method.with(base, source, 0).y(self.constant(Literal::String(name)))
        } else {
            self.copy(base + STEP, source);
            self.load(base, Literal::String(name));
            Plain::GetIndex.with(base, base + STEP, base)
        };
        self.emit_about(instruction, line, &[object]);
        Ok(())
    }

    /// Pushes `results` bytes of values, or all there are, from a call or `...`.
    pub(super) fn push_many(&mut self, id: ExprId, results: u16) -> Parsed<()> {
        if let ExprKind::Varargs = self.kind(id) {
            self.emit(Plain::Varargs.with(self.function.free, 0, results));
            self.reserve(if results == OPEN { 0 } else { usize::from(results / STEP) })?;
        } else {
            self.call(id, Plain::Call, results)?;
        }
        Ok(())
    }

    /// Pushes every value of a list, and tells whether their number is left open.
    pub(super) fn push_all(&mut self, list: &[ExprId]) -> Parsed<bool> {
        for (index, &id) in list.iter().enumerate() {
            if index + 1 == list.len() && self.kind(id).has_many_values() {
                self.push_many(id, OPEN)?;
                return Ok(true);
            }
            self.push(id)?;
        }
        Ok(false)
    }

    /// Pushes a list cut or padded to `wanted` values.
    pub(super) fn push_exactly(&mut self, list: &[ExprId], wanted: usize) -> Parsed<Register> {
        let first = self.reserve(wanted)?;
        let end = std::mem::replace(&mut self.function.free, first);
        for (index, &id) in list.iter().enumerate() {
            if index + 1 == list.len() && self.kind(id).has_many_values() {
                self.push_many(id, end.saturating_sub(self.function.free))?;
            } else {
                self.push(id)?;
            }
        }
        while self.function.free < end {
            let register = self.reserve(1)?;
            self.load(register, Literal::Nil);
        }
        self.function.free = end;
        Ok(first)
    }
}
