//! Finds the expressions whose value is known before the program runs, through locals that are never assigned.

use super::ast::{Attribute, ExprKind, Literal, Tree};
use crate::lua::number::Operator;

/// A chunk that names one of these can see or change variables behind the compiler's back.
const VARIABLE_INSPECTORS: [&str; 6] = ["getupvalue", "setupvalue", "upvalueid", "upvaluejoin", "getlocal", "setlocal"];

pub(super) fn find_constants(tree: &mut Tree) {
    if VARIABLE_INSPECTORS.iter().any(|name| tree.texts.find(name.as_bytes()).is_some()) {
        for variable in &mut tree.variables {
            variable.assigned |= variable.attribute == Attribute::None;
        }
    }
    for id in 0..tree.expressions.len() {
        tree.expressions[id].constant = evaluate(tree, &tree.expressions[id].kind);
    }
}

fn evaluate(tree: &Tree, kind: &ExprKind) -> Option<Literal> {
    let known = |id: usize| tree.expressions[id].constant;
    let calculate = |operator: Operator, left, right| match (known(left)?, known(right)?) {
        (Literal::Number(left), Literal::Number(right)) => operator.apply(left, right).ok().map(Literal::Number),
        _ => None,
    };
    match *kind {
        ExprKind::Literal(literal) => Some(literal),
        ExprKind::Parenthesized(inner) => known(inner),
        ExprKind::Variable(id) if !tree.variables[id].assigned => known(tree.variables[id].initial?),
        ExprKind::Not(operand) => Some(Literal::Boolean(!known(operand)?.is_truthy())),
        ExprKind::Unary(operator, operand) => calculate(operator, operand, operand),
        ExprKind::Arithmetic(operator, left, right) => calculate(operator, left, right),
        _ => None,
    }
}
