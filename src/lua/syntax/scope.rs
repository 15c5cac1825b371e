//! Which variable a name means, and which label a `goto` means.

use super::ast::{Attribute, ExprId, ExprKind, GotoId, LabelId, Literal, Text, Variable, VariableId};
use super::parser::Parser;
use super::{Parsed, Rejection};

const MAX_LOCALS: usize = 200;
/// Labels are searched one by one, so their number bounds the time a chunk takes to compile.
const MAX_LABELS: usize = 10_000;

#[derive(Default)]
pub(super) struct FunctionScope {
    pub line: u32,
    pub is_variadic: bool,
    pub loops: usize,
    active: Vec<VariableId>,
    labels: Vec<Jump<LabelId>>,
    /// Forward jumps whose label has not been seen yet.
    gotos: Vec<Jump<GotoId>>,
    block: BlockStart,
}

impl FunctionScope {
    pub fn new(line: u32, is_variadic: bool) -> FunctionScope {
        FunctionScope { line, is_variadic, ..FunctionScope::default() }
    }
}

/// One end of a jump.
struct Jump<Id> {
    id: Id,
    name: Text,
    line: u32,
    level: usize,
}

#[derive(Clone, Copy, Default)]
pub(super) struct BlockStart {
    locals: usize,
    labels: usize,
    gotos: usize,
}

impl Parser<'_> {
    pub(super) fn scope(&mut self) -> &mut FunctionScope {
        self.functions.last_mut().expect("the chunk's own scope stays to the end")
    }

    /// Makes a variable that is not in scope until `activate`. `pending` others are waiting with it.
    pub(super) fn declare(&mut self, name: Text, pending: usize) -> Parsed<VariableId> {
        if self.scope().active.len() + pending >= MAX_LOCALS {
            let problem = Rejection::too_many("local variables", MAX_LOCALS, self.scope().line);
            return self.reject(&problem);
        }
        let (attribute, depth) = (Attribute::None, self.functions.len() - 1);
        let (initial, namesakes) = (None, None);
        self.variables.push(Variable { name, attribute, depth, initial, assigned: false, captured: false, namesakes });
        Ok(self.variables.len() - 1)
    }

    pub(super) fn activate(&mut self, variables: &[VariableId]) {
        self.scope().active.extend_from_slice(variables);
        variables.iter().for_each(|&id| self.meanings.entry(self.variables[id].name).or_default().push(id));
        if self.functions.len() <= 2 && self.scope().loops == 0 {
            for &id in variables {
                let count = self.file_variables.entry(self.variables[id].name).or_default();
                self.variables[id].namesakes = Some(std::mem::replace(count, *count + 1));
            }
        }
    }

    /// Ends the scope of the current function's variables past the first `level`.
    fn deactivate(&mut self, level: usize) {
        for id in self.scope().active.split_off(level) {
            self.meanings.get_mut(&self.variables[id].name).and_then(Vec::pop);
        }
    }

    /// Gives the enclosing block, for `leave_block`.
    pub(super) fn enter_block(&mut self) -> BlockStart {
        let scope = self.scope();
        let start = BlockStart { locals: scope.active.len(), labels: scope.labels.len(), gotos: scope.gotos.len() };
        std::mem::replace(&mut scope.block, start)
    }

    pub(super) fn leave_block(&mut self, enclosing: BlockStart) {
        let scope = self.scope();
        let start = std::mem::replace(&mut scope.block, enclosing);
        scope.labels.truncate(start.labels);
        for goto in &mut scope.gotos[start.gotos..] {
            goto.level = start.locals;
        }
        self.deactivate(start.locals);
    }

    pub(super) fn leave_function(&mut self) -> Parsed<()> {
        self.deactivate(0);
        match self.functions.pop().and_then(|scope| scope.gotos.into_iter().next()) {
            Some(Jump { name, line, .. }) => {
                let name = self.lexer.texts.show(name);
                self.reject_meaning(format!("no visible label '{name}' for <goto> at line {line}"))
            }
            None => Ok(()),
        }
    }

    fn find_variable(&mut self, name: Text) -> Option<VariableId> {
        let id = *self.meanings.get(&name)?.last()?;
        self.variables[id].captured |= self.variables[id].depth != self.functions.len() - 1;
        Some(id)
    }

    /// A variable, or else a field of `_ENV`.
    pub(super) fn resolve(&mut self, name: Text) -> ExprId {
        if let Some(variable) = self.find_variable(name) {
            return self.node(ExprKind::Variable(variable));
        }
        let table = self.resolve(self.environment_name);
        let key = self.node(ExprKind::Literal(Literal::String(name)));
        self.node(ExprKind::Index { table, key })
    }

    pub(super) fn mark_assigned(&mut self, target: ExprId) -> Parsed<()> {
        match self.expressions[target].kind {
            ExprKind::Index { .. } => Ok(()),
            ExprKind::Variable(id) if self.variables[id].attribute == Attribute::None => {
                self.variables[id].assigned = true;
                Ok(())
            }
            ExprKind::Variable(id) => {
                let name = self.lexer.texts.show(self.variables[id].name);
                self.reject_meaning(format!("attempt to assign to const variable '{name}'"))
            }
            _ => self.reject("syntax error"),
        }
    }

    fn check_label_count(&mut self) -> Parsed<()> {
        let scope = self.scope();
        if scope.labels.len() + scope.gotos.len() >= MAX_LABELS {
            let problem = Rejection::too_many("labels/gotos", MAX_LABELS, scope.line);
            return self.reject(&problem);
        }
        Ok(())
    }

    pub(super) fn add_goto(&mut self, name: Text, line: u32) -> Parsed<GotoId> {
        self.check_label_count()?;
        let id = self.goto_targets.len();
        let scope = self.scope();
        let behind = scope.labels.iter().find(|label| label.name == name).map(|label| label.id);
        if behind.is_none() {
            scope.gotos.push(Jump { id, name, line, level: scope.active.len() });
        }
        self.goto_targets.push(behind.unwrap_or_default());
        Ok(id)
    }

    /// A label that `ends_block` is outside the scope of the block's locals.
    pub(super) fn add_label(&mut self, name: Text, line: u32, ends_block: bool) -> Parsed<LabelId> {
        self.check_label_count()?;
        let id = self.label_levels.len();
        let scope = self.scope();
        if let Some(line) = scope.labels.iter().find(|label| label.name == name).map(|label| label.line) {
            let name = self.lexer.texts.show(name);
            return self.reject_meaning(format!("label '{name}' already defined on line {line}"));
        }
        let level = if ends_block { scope.block.locals } else { scope.active.len() };
        scope.labels.push(Jump { id, name, line, level });
        let arriving: Vec<_> = scope.gotos.extract_if(scope.block.gotos.., |goto| goto.name == name).collect();
        self.label_levels.push(level);
        for goto in arriving {
            if goto.level < level {
                let skipped = self.scope().active[goto.level];
                let (label, local) = (self.lexer.texts.show(name), self.lexer.texts.show(self.variables[skipped].name));
                let line = goto.line;
                return self
                    .reject_meaning(format!("<goto {label}> at line {line} jumps into the scope of local '{local}'"));
            }
            self.goto_targets[goto.id] = id;
        }
        Ok(id)
    }
}
