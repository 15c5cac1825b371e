//! Assignments: single, multiple, and `+=` with its family.

use super::expression::{Key, Operand};
use super::{Compiler, Register, STEP};
use crate::lua::bytecode::Plain;
use crate::lua::syntax::Parsed;
use crate::lua::syntax::ast::{ExprId, ExprKind, VariableId};

/// The left side of an assignment, with its side effects done.
#[derive(Clone, Copy)]
enum Destination {
    Variable(VariableId),
    Entry { table: Operand, key: Key, spelt: ExprId },
}

impl Compiler<'_> {
    fn destination(&mut self, target: ExprId) -> Parsed<Destination> {
        match *self.kind(target) {
            ExprKind::Variable(variable) => Ok(Destination::Variable(variable)),
            ExprKind::Index { table: spelt, key } => {
                let (mut table, key) = (self.table_operand(spelt)?, self.key(key)?);
                // The reference Lua reads an upvalue now, unless the key is a name.
                if matches!(table, Operand::Late(variable) if !self.is_local(variable)) && !matches!(key, Key::Field(_))
                {
                    table = Operand::Register(self.read(table)?);
                }
                Ok(Destination::Entry { table, key, spelt })
            }
            _ => unreachable!("the parser checks targets"),
        }
    }

    fn store(&mut self, destination: Destination, value: Register, line: u32) -> Parsed<()> {
        let free = self.function.free;
        match destination {
            Destination::Variable(variable) if !self.is_local(variable) => {
                let upvalue = self.upvalue(variable)?;
                self.emit(Plain::SetUpvalueCell.with(value, upvalue, 0));
            }
            Destination::Variable(variable) if self.is_cell(variable) => {
                self.emit(Plain::SetCell.with(value, self.registers[variable], 0));
            }
            Destination::Variable(variable) => self.copy(self.registers[variable], value),
            Destination::Entry { table, key, spelt } => {
                let instruction = self.access(table, key, value, true)?;
                self.emit_about(instruction, line, &[spelt]);
            }
        }
        self.function.free = free;
        Ok(())
    }

    fn store_expression(&mut self, destination: Destination, value: ExprId, line: u32) -> Parsed<()> {
        match destination {
            Destination::Variable(variable) if !self.is_cell(variable) => {
                self.evaluate(value, self.registers[variable])
            }
            _ => {
                let register = self.in_register(value)?;
                self.store(destination, register, line)
            }
        }
    }

    /// Copies a variable that the same statement assigns, so that `t[i], i = 1, 2` uses the old `i`.
    fn pin(&mut self, operand: &mut Operand, targets: &[ExprId]) -> Parsed<()> {
        if let Operand::Late(variable) = *operand
            && targets.iter().any(|&target| self.variable_of(target) == Some(variable))
        {
            let copy = self.reserve(1)?;
            self.function.free = copy;
            self.read_variable(variable, copy)?;
            self.function.free = copy + STEP;
            *operand = Operand::Register(copy);
        }
        Ok(())
    }

    pub(super) fn assign(&mut self, targets: &[ExprId], values: &[ExprId]) -> Parsed<()> {
        let mut destinations = Vec::new();
        for &target in targets {
            let mut destination = self.destination(target)?;
            if let Destination::Entry { table, key, .. } = &mut destination {
                self.pin(table, targets)?;
                if let Key::Index(key) = key {
                    self.pin(key, targets)?;
                }
            }
            destinations.push((destination, self.line_of(target)));
        }
        let first = self.function.free;
        if values.len() == targets.len() {
            let (&last_value, earlier) = values.split_last().expect("an assignment has a value");
            for &value in earlier {
                self.push(value)?;
            }
            let (last, line) = destinations.pop().expect("an assignment has a target");
            self.store_expression(last, last_value, line)?;
        } else {
            self.push_exactly(values, targets.len())?;
        }
        for (index, (destination, line)) in destinations.into_iter().enumerate().rev() {
            self.store(destination, first + index as u16 * STEP, line)?;
        }
        Ok(())
    }

    /// The target's table and key are evaluated once.
    pub(super) fn update(&mut self, target: ExprId, result: ExprId) -> Parsed<()> {
        let (destination, line) = (self.destination(target)?, self.line_of(target));
        if let Destination::Entry { table, key, spelt } = destination {
            let current = self.reserve(1)?;
            self.function.free = current;
            let instruction = self.access(table, key, current, false)?;
            self.emit_about(instruction, line, &[spelt]);
            self.function.free = current;
            self.evaluated[target] = Some(current);
        }
        self.store_expression(destination, result, line)
    }
}
