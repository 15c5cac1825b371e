//! Comparisons, `and`, `or` and `not`, as jumps and as values.

use super::{Compiler, Jumps, Register};
use crate::lua::bytecode::{Instruction, Plain};
use crate::lua::number::Comparison;
use crate::lua::syntax::Parsed;
use crate::lua::syntax::ast::{ExprId, ExprKind, Literal};

fn test(register: Register, when: bool) -> Instruction {
    Plain::JumpFalse.with(u16::from(!when), register, 0)
}

impl Compiler<'_> {
    /// Adds to `jumps` the jumps taken when the expression's truth is `when`. Otherwise control falls through.
    pub(super) fn branch(&mut self, id: ExprId, when: bool, jumps: &mut Jumps) -> Parsed<()> {
        let (id, free) = (self.without_parentheses(id), self.function.free);
        match (self.known(id), self.kind(id)) {
            (Some(literal), _) if literal.is_truthy() == when => jumps.push(self.jump()),
            (Some(_), _) => {}
            (_, &ExprKind::Not(operand)) => self.branch(operand, !when, jumps)?,
            (_, ExprKind::And(operands)) => self.logical_branch(operands, false, when, jumps)?,
            (_, ExprKind::Or(operands)) => self.logical_branch(operands, true, when, jumps)?,
            (_, &ExprKind::Compare(comparison, left, right)) => {
                jumps.push(self.comparison_branch(comparison, left, right, when, self.line_of(id))?);
            }
            _ => {
                let register = self.in_register(id)?;
                jumps.push(self.emit(test(register, when)));
            }
        }
        self.function.free = free;
        Ok(())
    }

    /// `decisive` is the truth that ends the run early: true for `or`, false for `and`.
    fn logical_branch(&mut self, operands: &[ExprId], decisive: bool, when: bool, jumps: &mut Jumps) -> Parsed<()> {
        let (&last, earlier) = operands.split_last().expect("a run has two operands or more");
        let mut past = Jumps::new();
        for &operand in earlier {
            self.branch(operand, decisive, if decisive == when { jumps } else { &mut past })?;
        }
        self.branch(last, when, jumps)?;
        self.land(&past);
        Ok(())
    }

    fn comparison_branch(
        &mut self,
        comparison: Comparison,
        left: ExprId,
        right: ExprId,
        when: bool,
        line: u32,
    ) -> Parsed<usize> {
        if comparison == Comparison::NotEqual {
            return self.comparison_branch(Comparison::Equal, left, right, !when, line);
        }
        let sense = u16::from(when);
        let against_constant = match (self.known(left), self.known(right)) {
            (_, Some(constant)) => Some((comparison, left, constant)),
            (Some(constant), _) => Some((comparison.mirrored(), right, constant)),
            _ => None,
        };
        let instruction = match against_constant {
            Some((Comparison::Equal, subject, Literal::Nil)) => {
                Plain::JumpNil.with(sense, self.in_register(subject)?, 0)
            }
            Some((comparison, subject, constant)) => {
                let subject = self.in_register(subject)?;
                Plain::JumpCompareConstant.with(sense, subject, comparison as u16).y(self.constant(constant))
            }
            None => {
                let (comparison, left, right) = self.ordered_operands(comparison, left, right)?;
                Plain::JumpCompare.with(sense, left, right).y(comparison as u32)
            }
        };
        Ok(self.emit_about(instruction, line, &[]))
    }

    /// Evaluates both sides, and swaps them where that turns "greater" into "less".
    fn ordered_operands(
        &mut self,
        comparison: Comparison,
        left: ExprId,
        right: ExprId,
    ) -> Parsed<(Comparison, Register, Register)> {
        let (left, right) = self.in_registers(left, right)?;
        Ok(match comparison {
            Comparison::Greater | Comparison::GreaterEqual => (comparison.mirrored(), right, left),
            _ => (comparison, left, right),
        })
    }

    pub(super) fn comparison_value(
        &mut self,
        comparison: Comparison,
        left: ExprId,
        right: ExprId,
        target: Register,
        line: u32,
    ) -> Parsed<()> {
        let (comparison, left, right) = self.ordered_operands(comparison, left, right)?;
        self.emit_about(Plain::Compare.with(target, left, right).x(comparison as i32), line, &[]);
        Ok(())
    }

    fn is_boolean(&self, id: ExprId) -> bool {
        match self.kind(self.without_parentheses(id)) {
            ExprKind::Compare(..) | ExprKind::Not(_) => true,
            ExprKind::And(operands) | ExprKind::Or(operands) => operands.iter().all(|&id| self.is_boolean(id)),
            _ => false,
        }
    }

    pub(super) fn logical_value(&mut self, operands: &[ExprId], decisive: bool, target: Register) -> Parsed<()> {
        let (&last, earlier) = operands.split_last().expect("a run has two operands or more");
        let mut done = Jumps::new();
        // A boolean operand that ends the run has a known value, which is loaded once ahead of the tests.
        let mut holds_decisive = false;
        for &operand in earlier {
            if self.is_boolean(operand) {
                if !holds_decisive {
                    self.load(target, Literal::Boolean(decisive));
                }
                holds_decisive = true;
                self.branch(operand, decisive, &mut done)?;
                continue;
            }
            holds_decisive = false;
            // In `a and b or c` the value of a false `a` is never used.
            let mut next = Jumps::new();
            let mut value = operand;
            if decisive && let ExprKind::And(inner) = self.kind(self.without_parentheses(operand)) {
                value = inner[inner.len() - 1];
                let free = self.function.free;
                self.lend(target);
                for &condition in &inner[..inner.len() - 1] {
                    self.branch(condition, false, &mut next)?;
                }
                self.function.free = free;
            }
            self.evaluate(value, target)?;
            match self.known(value) {
                Some(literal) if literal.is_truthy() == decisive => done.push(self.jump()),
                Some(_) => {}
                None => done.push(self.emit(test(target, decisive).y(1))),
            }
            self.land(&next);
        }
        self.evaluate(last, target)?;
        self.land(&done);
        Ok(())
    }
}
