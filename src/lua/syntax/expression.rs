//! Expressions, by precedence climbing.

use super::Parsed;
use super::ast::{ExprId, ExprKind, Literal, TableItem};
use super::parser::Parser;
use super::token::{Symbol, Token};
use crate::lua::number::{Comparison, Operator};

const UNARY_PRECEDENCE: u8 = 12;

enum Binary {
    Arithmetic(Operator),
    Compare(Comparison),
    Concat,
    And,
    Or,
}

/// What a symbol does between two operands, and how tightly it binds to the left and to the right.
fn binary(symbol: Symbol) -> Option<(Binary, u8, u8)> {
    use Binary::{Arithmetic, Compare};
    Some(match symbol {
        Symbol::Or => (Binary::Or, 1, 1),
        Symbol::And => (Binary::And, 2, 2),
        Symbol::Less => (Compare(Comparison::Less), 3, 3),
        Symbol::LessEqual => (Compare(Comparison::LessEqual), 3, 3),
        Symbol::Greater => (Compare(Comparison::Greater), 3, 3),
        Symbol::GreaterEqual => (Compare(Comparison::GreaterEqual), 3, 3),
        Symbol::Equal => (Compare(Comparison::Equal), 3, 3),
        Symbol::NotEqual | Symbol::BangEqual => (Compare(Comparison::NotEqual), 3, 3),
        Symbol::Bar => (Arithmetic(Operator::Or), 4, 4),
        Symbol::Tilde => (Arithmetic(Operator::Xor), 5, 5),
        Symbol::Ampersand => (Arithmetic(Operator::And), 6, 6),
        Symbol::ShiftLeft => (Arithmetic(Operator::ShiftLeft), 7, 7),
        Symbol::ShiftRight => (Arithmetic(Operator::ShiftRight), 7, 7),
        Symbol::Concat => (Binary::Concat, 9, 8),
        Symbol::Plus => (Arithmetic(Operator::Add), 10, 10),
        Symbol::Minus => (Arithmetic(Operator::Sub), 10, 10),
        Symbol::Star => (Arithmetic(Operator::Mul), 11, 11),
        Symbol::Slash => (Arithmetic(Operator::Div), 11, 11),
        Symbol::DoubleSlash => (Arithmetic(Operator::FloorDiv), 11, 11),
        Symbol::Percent => (Arithmetic(Operator::Mod), 11, 11),
        Symbol::Caret => (Arithmetic(Operator::Pow), 14, 13),
        _ => return None,
    })
}

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Parsed<ExprId> {
        self.binding_tighter_than(0)
    }

    pub(super) fn expression_list(&mut self) -> Parsed<Vec<ExprId>> {
        let mut list = vec![self.expression()?];
        while self.take(Symbol::Comma)? {
            list.push(self.expression()?);
        }
        Ok(list)
    }

    fn binding_tighter_than(&mut self, limit: u8) -> Parsed<ExprId> {
        self.nested(|parser| {
            let mut left = parser.unary()?;
            while let Token::Symbol(symbol) = parser.current.token
                && let Some((_, left_binding, right_binding)) = binary(symbol)
                && left_binding > limit
            {
                let line = parser.current.line;
                parser.advance()?;
                let right = parser.binding_tighter_than(right_binding)?;
                left = parser.combine(symbol, left, right, line);
            }
            Ok(left)
        })
    }

    /// Runs of `..`, `and` and `or` become one list each.
    pub(super) fn combine(&mut self, symbol: Symbol, left: ExprId, right: ExprId, line: u32) -> ExprId {
        let (operation, ..) = binary(symbol).expect("callers pass binary operators");
        let run = if symbol == Symbol::Concat { right } else { left };
        let mut list = match (&operation, &mut self.expressions[run].kind) {
            (Binary::Concat, ExprKind::Concat(list)) | (Binary::And, ExprKind::And(list)) => std::mem::take(list),
            (Binary::Or, ExprKind::Or(list)) => std::mem::take(list),
            (Binary::Arithmetic(_) | Binary::Compare(_), _) => Vec::new(),
            _ => vec![run],
        };
        let kind = match operation {
            Binary::Arithmetic(operator) => ExprKind::Arithmetic(operator, left, right),
            Binary::Compare(comparison) => ExprKind::Compare(comparison, left, right),
            Binary::Concat => {
                list.insert(0, left);
                ExprKind::Concat(list)
            }
            Binary::And | Binary::Or => {
                list.push(right);
                if symbol == Symbol::And { ExprKind::And(list) } else { ExprKind::Or(list) }
            }
        };
        self.node_at(kind, line)
    }

    fn unary(&mut self) -> Parsed<ExprId> {
        let build: fn(ExprId) -> ExprKind = match self.current.token {
            Token::Symbol(Symbol::Not) => ExprKind::Not,
            Token::Symbol(Symbol::Hash) => ExprKind::Length,
            Token::Symbol(Symbol::Minus) => |operand| ExprKind::Unary(Operator::Negate, operand),
            Token::Symbol(Symbol::Tilde) => |operand| ExprKind::Unary(Operator::Complement, operand),
            _ => return self.simple_expression(),
        };
        let line = self.current.line;
        self.advance()?;
        let operand = self.binding_tighter_than(UNARY_PRECEDENCE)?;
        Ok(self.node_at(build(operand), line))
    }

    fn simple_expression(&mut self) -> Parsed<ExprId> {
        let is_variadic = self.scope().is_variadic;
        let kind = match self.current.token {
            Token::Number(number) => ExprKind::Literal(Literal::Number(number)),
            Token::String(text) => ExprKind::Literal(Literal::String(text)),
            Token::Symbol(Symbol::Nil) => ExprKind::Literal(Literal::Nil),
            Token::Symbol(Symbol::True) => ExprKind::Literal(Literal::Boolean(true)),
            Token::Symbol(Symbol::False) => ExprKind::Literal(Literal::Boolean(false)),
            Token::Symbol(Symbol::Ellipsis) if is_variadic => ExprKind::Varargs,
            Token::Symbol(Symbol::Ellipsis) => return self.reject("cannot use '...' outside a vararg function"),
            Token::Symbol(Symbol::OpenBrace) => return self.table(),
            Token::Symbol(Symbol::Function) => {
                self.advance()?;
                return self.function_body(false, self.current.line);
            }
            _ => return self.suffixed_expression(),
        };
        self.advance()?;
        Ok(self.node(kind))
    }

    fn primary_expression(&mut self) -> Parsed<ExprId> {
        let line = self.current.line;
        if let Token::Name(name) = self.current.token {
            self.advance()?;
            return Ok(self.resolve(name));
        }
        if !self.take(Symbol::OpenParen)? {
            return self.reject("unexpected symbol");
        }
        let inner = self.expression()?;
        self.expect_closing(Symbol::CloseParen, Symbol::OpenParen, line)?;
        Ok(self.node(ExprKind::Parenthesized(inner)))
    }

    pub(super) fn suffixed_expression(&mut self) -> Parsed<ExprId> {
        let mut subject = self.primary_expression()?;
        loop {
            subject = if self.take(Symbol::Dot)? {
                self.field_of(subject)?
            } else if self.at(Symbol::OpenBracket) {
                let key = self.bracketed()?;
                self.node(ExprKind::Index { table: subject, key })
            } else if self.take(Symbol::Colon)? {
                let (name, line) = (self.name()?, self.current.line);
                let Some(arguments) = self.arguments()? else { return self.reject("function arguments expected") };
                self.node_at(ExprKind::MethodCall { object: subject, name, arguments }, line)
            } else {
                let line = self.current.line;
                let Some(arguments) = self.arguments()? else { return Ok(subject) };
                self.node_at(ExprKind::Call { function: subject, arguments }, line)
            };
        }
    }

    fn bracketed(&mut self) -> Parsed<ExprId> {
        self.advance()?;
        let key = self.expression()?;
        self.expect(Symbol::CloseBracket)?;
        Ok(key)
    }

    fn arguments(&mut self) -> Parsed<Option<Vec<ExprId>>> {
        let line = self.current.line;
        if matches!(self.current.token, Token::String(_) | Token::Symbol(Symbol::OpenBrace)) {
            return Ok(Some(vec![self.simple_expression()?]));
        }
        if !self.take(Symbol::OpenParen)? {
            return Ok(None);
        }
        let arguments = if self.at(Symbol::CloseParen) { Vec::new() } else { self.expression_list()? };
        self.expect_closing(Symbol::CloseParen, Symbol::OpenParen, line)?;
        Ok(Some(arguments))
    }

    fn table(&mut self) -> Parsed<ExprId> {
        let line = self.current.line;
        self.advance()?;
        let mut items = Vec::new();
        while !self.at(Symbol::CloseBrace) {
            let key = self.table_key()?;
            items.push(TableItem { key, value: self.expression()? });
            if !self.take(Symbol::Comma)? && !self.take(Symbol::Semicolon)? {
                break;
            }
        }
        self.expect_closing(Symbol::CloseBrace, Symbol::OpenBrace, line)?;
        Ok(self.node_at(ExprKind::Table(items), line))
    }

    fn table_key(&mut self) -> Parsed<Option<ExprId>> {
        let key = if self.at(Symbol::OpenBracket) {
            self.bracketed()?
        } else if matches!(self.current.token, Token::Name(_))
            && matches!(self.look_ahead()?, Token::Symbol(Symbol::Assign))
        {
            let name = self.name()?;
            self.node(ExprKind::Literal(Literal::String(name)))
        } else {
            return Ok(None);
        };
        self.expect(Symbol::Assign)?;
        Ok(Some(key))
    }
}
