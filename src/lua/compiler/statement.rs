//! Statements and loops.

use super::{Compiler, Jumps, STEP};
use crate::lua::bytecode::{OPEN, Plain};
use crate::lua::number::Number;
use crate::lua::syntax::Parsed;
use crate::lua::syntax::ast::{Attribute, Block, ExprId, ExprKind, Literal, Statement, StatementKind, VariableId};

impl Compiler<'_> {
    pub(super) fn statements(&mut self, block: &Block) -> Parsed<()> {
        for statement in &block.statements {
            self.line = statement.line;
            self.begin_step(statement.line);
            self.statement(statement)?;
            self.function.free = self.level() as u16 * STEP;
        }
        Ok(())
    }

    fn level(&self) -> usize {
        self.function.active.len()
    }

    pub(super) fn block(&mut self, block: &Block) -> Parsed<()> {
        self.block_from(self.level(), block)
    }

    /// A block whose scope began with the variable at `level`.
    fn block_from(&mut self, level: usize, block: &Block) -> Parsed<()> {
        let inner = self.level();
        self.statements(block)?;
        self.finish_block(inner, block)?;
        self.end_scope(level);
        Ok(())
    }

    /// Closes the variables past the first `inner`.
    pub(super) fn finish_block(&mut self, inner: usize, block: &Block) -> Parsed<()> {
        // Labels that end the block are outside the scope of its locals, so those are closed first.
        let is_label = |statement: &&Statement| matches!(statement.kind, StatementKind::Label(_));
        self.line = block.end_line;
        self.close(inner, 0)?;
        for statement in block.statements.iter().rev().take_while(is_label) {
            self.statement(statement)?;
        }
        Ok(())
    }

    fn statement(&mut self, statement: &Statement) -> Parsed<()> {
        match &statement.kind {
            StatementKind::Local(variables, values) => self.local(variables, values)?,
            StatementKind::LocalFunction(variable, function) => self.local_function(*variable, *function)?,
            StatementKind::Assign(targets, values) => self.assign(targets, values)?,
            StatementKind::Update { target, result } => self.update(*target, *result)?,
            StatementKind::Call(call) => _ = self.call(*call, Plain::Call, 0)?,
            StatementKind::Do(block) => self.block(block)?,
            StatementKind::While(condition, body) => {
                self.breakable(|this| this.while_loop(*condition, body, statement.line))?
            }
            StatementKind::Repeat(body, condition) => self.breakable(|this| this.repeat_loop(body, *condition))?,
            StatementKind::If(branches, otherwise) => self.if_chain(branches, otherwise.as_ref())?,
            StatementKind::NumericFor { variables, range, body } => {
                self.breakable(|this| this.numeric_for(variables, range, body, statement.line))?;
            }
            StatementKind::GenericFor { variables, values, body } => {
                self.breakable(|this| this.generic_for(variables, values, body))?;
            }
            StatementKind::Return(values) => self.return_values(values)?,
            StatementKind::Break => {
                self.close(self.innermost_loop_level(), 0)?;
                let jump = self.jump();
                self.add_breaks(vec![jump]);
            }
            StatementKind::Goto(goto) => {
                let label = self.tree.goto_targets[*goto];
                self.close(self.tree.label_levels[label], 0)?;
                let jump = self.jump();
                self.function.gotos.push((jump, label));
            }
            StatementKind::Label(label) => _ = self.labels.insert(*label, self.here()),
        }
        Ok(())
    }

    fn local(&mut self, variables: &[VariableId], values: &[ExprId]) -> Parsed<()> {
        self.push_exactly(values, variables.len())?;
        for &variable in variables {
            let register = self.declare(variable);
            if self.tree.variables[variable].attribute == Attribute::Close {
                self.emit(Plain::MarkClose.with(register, 0, 0));
            }
        }
        Ok(())
    }

    fn local_function(&mut self, variable: VariableId, function: ExprId) -> Parsed<()> {
        let register = self.reserve(1)?;
        if self.is_cell(variable) {
            self.load(register, Literal::Nil);
            self.declare(variable);
            let closure = self.push(function)?;
            self.emit(Plain::SetCell.with(closure, register, 0));
        } else {
            // `Closure` writes its register before it captures, so the function can capture itself by value.
            self.registers[variable] = register;
            self.evaluate(function, register)?;
            self.declare(variable);
        }
        Ok(())
    }

    fn if_chain(&mut self, branches: &[(ExprId, Block)], otherwise: Option<&Block>) -> Parsed<()> {
        let mut done = Jumps::new();
        for (index, (condition, body)) in branches.iter().enumerate() {
            let mut skip = Jumps::new();
            if index > 0 {
                self.begin_step(self.line_of(*condition));
            }
            if let [Statement { kind: StatementKind::Break, .. }] = body.statements[..]
                && self.closing(self.innermost_loop_level()).is_empty()
            {
                self.branch(*condition, true, &mut skip)?;
                self.add_breaks(skip);
                continue;
            }
            self.branch(*condition, false, &mut skip)?;
            self.block(body)?;
            if index + 1 < branches.len() || otherwise.is_some() {
                done.push(self.jump());
            }
            self.land(&skip);
        }
        if let Some(otherwise) = otherwise {
            self.block(otherwise)?;
        }
        self.land(&done);
        Ok(())
    }

    fn innermost_loop_level(&self) -> usize {
        self.function.loops.last().expect("the parser checks `break`").0
    }

    fn add_breaks(&mut self, jumps: Jumps) {
        self.function.loops.last_mut().expect("the parser checks `break`").1.extend(jumps);
    }

    fn breakable(&mut self, compile: impl FnOnce(&mut Self) -> Parsed<()>) -> Parsed<()> {
        self.function.loops.push((self.level(), Jumps::new()));
        compile(self)?;
        let (_, breaks) = self.function.loops.pop().expect("pushed above");
        self.land(&breaks);
        Ok(())
    }

    /// The test goes after the body, so that a turn of the loop takes one jump.
    fn while_loop(&mut self, condition: ExprId, body: &Block, line: u32) -> Parsed<()> {
        self.begin_step(0);
        let entry = self.jump();
        self.block(body)?;
        self.land(&[entry]);
        self.begin_step(line);
        let mut again = Jumps::new();
        self.branch(condition, true, &mut again)?;
        self.patch(&again, entry + 1);
        Ok(())
    }

    fn repeat_loop(&mut self, body: &Block, condition: ExprId) -> Parsed<()> {
        let (level, start) = (self.level(), self.here());
        self.statements(body)?;
        self.begin_step(body.end_line);
        let mut again = Jumps::new();
        self.branch(condition, false, &mut again)?;
        if !self.closing(level).is_empty() {
            self.close(level, 0)?;
            let exit = self.jump();
            self.add_breaks(vec![exit]);
            self.land(&again);
            self.close(level, 0)?;
            again = vec![self.jump()];
        }
        self.patch(&again, start);
        self.end_scope(level);
        Ok(())
    }

    fn numeric_for(&mut self, variables: &[VariableId], range: &[ExprId], body: &Block, line: u32) -> Parsed<()> {
        let (level, base) = (self.level(), self.function.free);
        for &value in range {
            self.push(value)?;
        }
        if range.len() == 2 {
            let step = self.reserve(1)?;
            self.load(step, Literal::Number(Number::Integer(1)));
        }
        for &hidden in &variables[..3] {
            self.declare(hidden);
        }
        // Unless the body assigns to it, the visible variable is the counter.
        let visible = self.reserve(1)?;
        let counter = if self.tree.variables[variables[3]].assigned { base } else { visible };
        self.function.free = visible;
        let start = self.emit_about(Plain::ForStart.with(base, counter, 0), line, &[]);
        self.copy(visible, counter);
        self.reserve(1)?;
        self.declare(variables[3]);
        self.block(body)?;
        let again = self.emit_about(Plain::ForLoop.with(base, counter, 0), line, &[]);
        self.patch(&[again], start + 1);
        self.land(&[start]);
        self.end_scope(level);
        Ok(())
    }

    fn generic_for(&mut self, variables: &[VariableId], values: &[ExprId], body: &Block) -> Parsed<()> {
        let (level, line) = (self.level(), self.line_of(values[0]));
        let (hidden, visible) = variables.split_at(4);
        let base = self.push_exactly(values, 4)?;
        for &variable in hidden {
            self.declare(variable);
        }
        let start = self.emit_about(Plain::IterateStart.with(base, 0, 0), line, &[]);
        // The iterator and its two arguments are copied here for each call, and a native one pushes two results more.
        self.function.free = self.reserve(5)?;
        self.reserve(visible.len())?;
        for &variable in visible {
            self.declare(variable);
        }
        self.block_from(level + 4, body)?;
        self.land(&[start]);
        let results = visible.len() as u16 * STEP;
        self.emit_about(Plain::IterateCall.with(base, 0, results), line, &[]);
        self.reserve(visible.len())?;
        let again = self.emit(Plain::IterateLoop.with(base, 0, 0));
        self.patch(&[again], start + 1);
        self.function.free -= results;
        self.line = body.end_line;
        self.close(level, 0)?;
        self.end_scope(level);
        Ok(())
    }

    fn return_values(&mut self, values: &[ExprId]) -> Parsed<()> {
        let mut first = self.function.free;
        let count = match *values {
            [call]
                if matches!(self.kind(call), ExprKind::Call { .. } | ExprKind::MethodCall { .. })
                    && self.closing(0).is_empty() =>
            {
                self.call(call, Plain::TailCall, OPEN)?;
                OPEN
            }
            [value] if !self.kind(value).has_many_values() => {
                first = self.in_register(value)?;
                STEP
            }
            _ if self.push_all(values)? => OPEN,
            _ => self.function.free - first,
        };
        self.close(0, count)?;
        self.emit(Plain::Return.with(first, count, 0));
        Ok(())
    }
}
