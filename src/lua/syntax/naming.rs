//! Names each function after where the source puts it, such as `Enemy.update` or `kind("bat").update`. The debugger
//! shows the name, and a reload finds the function again by it.

use super::ast::{ExprId, ExprKind, Literal, Text, Tree};

/// In bytes. It keeps the work in proportion to the source.
const LONGEST: usize = 80;

/// `assignments` pairs each target with its value.
pub(super) fn name_functions(tree: &mut Tree, assignments: &[(ExprId, ExprId)]) {
    let mut holds_function = vec![false; tree.expressions.len()];
    for (id, expression) in tree.expressions.iter().enumerate() {
        holds_function[id] = matches!(expression.kind, ExprKind::Function(_));
        for_each_part(&expression.kind, |_, part| holds_function[id] |= holds_function[part]);
    }
    let mut names = vec![String::new(); tree.expressions.len()];
    for variable in &tree.variables {
        if let Some(value) = variable.initial.filter(|&value| holds_function[value]) {
            names[value] = word(tree, variable.name);
        }
    }
    for &(target, value) in assignments.iter().filter(|(_, value)| holds_function[*value]) {
        names[value] = spelling(tree, target, 4);
    }
    for id in (0..names.len()).rev().filter(|&id| holds_function[id]) {
        let mut name = std::mem::take(&mut names[id]);
        if name.is_empty() {
            name = call_spelling(tree, &tree.expressions[id].kind);
        }
        name.truncate(name.floor_char_boundary(LONGEST));
        for_each_part(&tree.expressions[id].kind, |key, part| {
            if holds_function[part] {
                names[part] = key.map_or_else(|| name.clone(), |key| with_key(tree, &name, key));
            }
        });
        if let ExprKind::Function(function) = &mut tree.expressions[id].kind {
            function.name = name;
        }
    }
}

/// The parts of an expression that take their name from it, each with its key if it has one.
fn for_each_part(kind: &ExprKind, mut visit: impl FnMut(Option<ExprId>, ExprId)) {
    match kind {
        ExprKind::Table(items) => items.iter().for_each(|item| visit(item.key, item.value)),
        ExprKind::Call { arguments: parts, .. }
        | ExprKind::MethodCall { arguments: parts, .. }
        | ExprKind::And(parts)
        | ExprKind::Or(parts) => parts.iter().for_each(|&part| visit(None, part)),
        ExprKind::Parenthesized(inner) => visit(None, *inner),
        _ => {}
    }
}

fn word(tree: &Tree, text: Text) -> String {
    let bytes = tree.texts.bytes(text);
    String::from_utf8_lossy(&bytes[..bytes.len().min(LONGEST)]).into_owned()
}

fn with_key(tree: &Tree, table: &str, key: ExprId) -> String {
    match tree.expressions[key].kind {
        ExprKind::Literal(Literal::String(key)) if table.is_empty() || table == "_ENV" => word(tree, key),
        ExprKind::Literal(Literal::String(key)) => format!("{table}.{}", word(tree, key)),
        _ => format!("{table}[]"),
    }
}

/// The last `parts` names of a path.
fn spelling(tree: &Tree, id: ExprId, parts: usize) -> String {
    match tree.expressions[id].kind {
        ExprKind::Variable(variable) => word(tree, tree.variables[variable].name),
        ExprKind::Index { table, key } if parts > 0 => with_key(tree, &spelling(tree, table, parts - 1), key),
        _ => String::new(),
    }
}

/// With the first argument if that is a string, since it is usually a name.
fn call_spelling(tree: &Tree, kind: &ExprKind) -> String {
    let (callee, arguments) = match kind {
        ExprKind::Call { function, arguments } => (spelling(tree, *function, 2), arguments),
        ExprKind::MethodCall { name, arguments, .. } => (word(tree, *name), arguments),
        _ => return String::new(),
    };
    match arguments.first().map(|&first| &tree.expressions[first].kind) {
        Some(ExprKind::Literal(Literal::String(text))) => format!("{callee}(\"{}\")", word(tree, *text)),
        _ => format!("{callee}()"),
    }
}
