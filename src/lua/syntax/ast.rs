//! The syntax tree. Expressions live in one list, children before parents, so that a chain of any length can be
//! walked and dropped without recursion.

use std::borrow::Cow;
use std::collections::HashMap;

use crate::lua::number::{Comparison, Number, Operator};

/// An index into `Texts`: a name or the contents of a string literal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Text(pub u32);

#[derive(Default)]
pub(crate) struct Texts {
    list: Vec<Box<[u8]>>,
    index: HashMap<Box<[u8]>, Text>,
}

impl Texts {
    pub fn intern(&mut self, bytes: &[u8]) -> Text {
        self.find(bytes).unwrap_or_else(|| {
            let text = Text(self.list.len() as u32);
            self.list.push(bytes.into());
            self.index.insert(bytes.into(), text);
            text
        })
    }

    pub fn find(&self, bytes: &[u8]) -> Option<Text> {
        self.index.get(bytes).copied()
    }

    pub fn bytes(&self, text: Text) -> &[u8] {
        &self.list[text.0 as usize]
    }

    pub fn show(&self, text: Text) -> Cow<'_, str> {
        String::from_utf8_lossy(self.bytes(text))
    }

    pub fn into_list(self) -> Vec<Box<[u8]>> {
        self.list
    }
}

pub(crate) type ExprId = usize;
pub(crate) type VariableId = usize;
pub(crate) type LabelId = usize;
pub(crate) type GotoId = usize;

/// The `_ENV` that every chunk is born with.
pub(crate) const CHUNK_ENVIRONMENT: VariableId = 0;

pub(crate) struct Tree {
    pub texts: Texts,
    pub expressions: Vec<Expr>,
    pub variables: Vec<Variable>,
    /// For each label, how many locals are in scope at it.
    pub label_levels: Vec<usize>,
    pub goto_targets: Vec<LabelId>,
    pub main: Function,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Literal {
    Nil,
    Boolean(bool),
    Number(Number),
    String(Text),
}

impl Literal {
    pub fn is_truthy(self) -> bool {
        !matches!(self, Literal::Nil | Literal::Boolean(false))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Attribute {
    None,
    Const,
    Close,
}

pub(crate) struct Variable {
    pub name: Text,
    pub attribute: Attribute,
    /// How many functions enclose the declaration.
    pub depth: usize,
    pub initial: Option<ExprId>,
    pub assigned: bool,
    pub captured: bool,
    /// For one that its file makes only once, at the top level and outside any loop: how many such before it have its name.
    pub namesakes: Option<u32>,
}

pub(crate) struct Expr {
    pub kind: ExprKind,
    pub line: u32,
    /// The expression's value, where the compiler can know it.
    pub constant: Option<Literal>,
}

pub(crate) enum ExprKind {
    Literal(Literal),
    Varargs,
    Variable(VariableId),
    Index { table: ExprId, key: ExprId },
    Call { function: ExprId, arguments: Vec<ExprId> },
    MethodCall { object: ExprId, name: Text, arguments: Vec<ExprId> },
    Function(Box<Function>),
    Table(Vec<TableItem>),
    Arithmetic(Operator, ExprId, ExprId),
    Unary(Operator, ExprId),
    Compare(Comparison, ExprId, ExprId),
    Concat(Vec<ExprId>),
    And(Vec<ExprId>),
    Or(Vec<ExprId>),
    Not(ExprId),
    Length(ExprId),
    Parenthesized(ExprId),
}

impl ExprKind {
    pub fn has_many_values(&self) -> bool {
        matches!(self, ExprKind::Varargs | ExprKind::Call { .. } | ExprKind::MethodCall { .. })
    }

    /// The operand evaluated first, for the kinds that chain to the left without limit.
    pub fn chained_operand(&self) -> Option<ExprId> {
        match *self {
            ExprKind::Index { table: first, .. }
            | ExprKind::Call { function: first, .. }
            | ExprKind::MethodCall { object: first, .. }
            | ExprKind::Arithmetic(_, first, _)
            | ExprKind::Compare(_, first, _) => Some(first),
            _ => None,
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct TableItem {
    pub key: Option<ExprId>,
    pub value: ExprId,
}

pub(crate) struct Function {
    pub parameters: Vec<VariableId>,
    pub is_variadic: bool,
    pub body: Block,
    /// 0 for a chunk's main function.
    pub line: u32,
    /// Empty if the source gives it none.
    pub name: String,
}

pub(crate) struct Block {
    pub statements: Vec<Statement>,
    pub end_line: u32,
}

pub(crate) struct Statement {
    pub kind: StatementKind,
    pub line: u32,
}

pub(crate) enum StatementKind {
    Local(Vec<VariableId>, Vec<ExprId>),
    LocalFunction(VariableId, ExprId),
    Assign(Vec<ExprId>, Vec<ExprId>),
    /// `target += operand` and its family. `result` is the whole `target + operand`, which shares the target's node.
    Update {
        target: ExprId,
        result: ExprId,
    },
    Call(ExprId),
    Do(Block),
    While(ExprId, Block),
    Repeat(Block, ExprId),
    If(Vec<(ExprId, Block)>, Option<Block>),
    /// The variables start with the loop's three hidden ones.
    NumericFor {
        variables: Vec<VariableId>,
        range: Vec<ExprId>,
        body: Block,
    },
    /// The variables start with the loop's four hidden ones.
    GenericFor {
        variables: Vec<VariableId>,
        values: Vec<ExprId>,
        body: Block,
    },
    Return(Vec<ExprId>),
    Break,
    Goto(GotoId),
    Label(LabelId),
}
