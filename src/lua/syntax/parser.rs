//! Statements, by recursive descent. Error wording follows the reference Lua.

use std::collections::HashMap;

use foldhash::fast::FixedState;

use super::ast::{
    Attribute, Block, Expr, ExprId, ExprKind, Function, LabelId, Literal, Statement, StatementKind, Text, Tree,
    Variable, VariableId,
};
use super::lexer::{Lexeme, Lexer};
use super::scope::FunctionScope;
use super::token::{Symbol, Token};
use super::{Parsed, Rejection, fold, naming};

const MAX_NESTING: usize = 200;

pub(super) struct Parser<'source> {
    pub lexer: Lexer<'source>,
    pub current: Lexeme,
    ahead: Option<Lexeme>,
    /// The line of the last token taken.
    pub last_line: u32,
    nesting: usize,
    pub environment_name: Text,
    pub functions: Vec<FunctionScope>,
    /// For each name, the variables in scope that have it, innermost last.
    pub meanings: HashMap<Text, Vec<VariableId>, FixedState>,
    /// How many variables at the top level have had each name.
    pub file_variables: HashMap<Text, u32, FixedState>,
    /// Each target with its value.
    assignments: Vec<(ExprId, ExprId)>,
    pub expressions: Vec<Expr>,
    pub variables: Vec<Variable>,
    pub label_levels: Vec<usize>,
    pub goto_targets: Vec<LabelId>,
}

pub(crate) fn parse(source: &[u8]) -> Parsed<Tree> {
    let mut lexer = Lexer::new(source);
    let mut parser = Parser {
        environment_name: lexer.texts.intern(b"_ENV"),
        current: lexer.next()?,
        lexer,
        ahead: None,
        last_line: 1,
        nesting: 0,
        functions: vec![FunctionScope::default()],
        meanings: HashMap::default(),
        file_variables: HashMap::default(),
        assignments: Vec::new(),
        expressions: Vec::new(),
        variables: Vec::new(),
        label_levels: Vec::new(),
        goto_targets: Vec::new(),
    };
    let environment = parser.declare(parser.environment_name, 0)?;
    parser.activate(&[environment]);
    parser.functions.push(FunctionScope::new(0, true));
    let mut body = parser.statements()?;
    body.end_line = parser.last_line;
    if !matches!(parser.current.token, Token::End) {
        return parser.reject("<eof> expected");
    }
    parser.leave_function()?;
    let Parser { lexer, expressions, variables, label_levels, goto_targets, assignments, .. } = parser;
    let main = Function { parameters: Vec::new(), is_variadic: true, body, line: 0, name: String::new() };
    let mut tree = Tree { texts: lexer.texts, expressions, variables, label_levels, goto_targets, main };
    fold::find_constants(&mut tree);
    naming::name_functions(&mut tree, &assignments);
    Ok(tree)
}

impl Parser<'_> {
    pub(super) fn reject<T>(&self, problem: &str) -> Parsed<T> {
        self.reject_meaning(format!("{problem} near {}", self.lexer.quote(self.current)))
    }

    /// For errors that are not about the current token.
    pub(super) fn reject_meaning<T>(&self, message: String) -> Parsed<T> {
        Err(Rejection::new(self.current.line, message))
    }

    pub(super) fn advance(&mut self) -> Parsed<()> {
        self.last_line = self.current.line;
        self.current = match self.ahead.take() {
            Some(lexeme) => lexeme,
            None => self.lexer.next()?,
        };
        Ok(())
    }

    pub(super) fn look_ahead(&mut self) -> Parsed<Token> {
        let lexeme = self.lexer.next()?;
        Ok(self.ahead.insert(lexeme).token)
    }

    pub(super) fn at(&self, symbol: Symbol) -> bool {
        matches!(self.current.token, Token::Symbol(current) if current == symbol)
    }

    pub(super) fn take(&mut self, symbol: Symbol) -> Parsed<bool> {
        let found = self.at(symbol);
        if found {
            self.advance()?;
        }
        Ok(found)
    }

    pub(super) fn expect(&mut self, symbol: Symbol) -> Parsed<()> {
        if self.take(symbol)? { Ok(()) } else { self.reject(&format!("'{}' expected", symbol.spelling())) }
    }

    pub(super) fn expect_closing(&mut self, closing: Symbol, opening: Symbol, line: u32) -> Parsed<()> {
        if self.at(closing) || line == self.current.line {
            return self.expect(closing);
        }
        self.reject(&format!("'{}' expected (to close '{}' at line {line})", closing.spelling(), opening.spelling()))
    }

    pub(super) fn name(&mut self) -> Parsed<Text> {
        let Token::Name(name) = self.current.token else { return self.reject("<name> expected") };
        self.advance()?;
        Ok(name)
    }

    pub(super) fn node(&mut self, kind: ExprKind) -> ExprId {
        self.node_at(kind, self.last_line)
    }

    pub(super) fn node_at(&mut self, kind: ExprKind, line: u32) -> ExprId {
        self.expressions.push(Expr { kind, line, constant: None });
        self.expressions.len() - 1
    }

    pub(super) fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.nesting == MAX_NESTING {
            return self.reject(&format!("syntax overflow: more than {MAX_NESTING} levels of nesting"));
        }
        self.nesting += 1;
        let parsed = parse(self);
        self.nesting -= 1;
        parsed
    }

    fn at_block_end(&self) -> bool {
        use Symbol::{Else, Elseif, End, Until};
        matches!(self.current.token, Token::End | Token::Symbol(Else | Elseif | End | Until))
    }

    fn statements(&mut self) -> Parsed<Block> {
        let mut statements = Vec::new();
        while !self.at_block_end() {
            let (line, is_last) = (self.current.line, self.at(Symbol::Return));
            if self.at(Symbol::DoubleColon) {
                self.labels(&mut statements)?;
            } else if !self.take(Symbol::Semicolon)? {
                statements.push(Statement { kind: self.nested(Self::statement)?, line });
            }
            if is_last {
                break;
            }
        }
        Ok(Block { statements, end_line: self.current.line })
    }

    fn block(&mut self) -> Parsed<Block> {
        let enclosing = self.enter_block();
        let block = self.statements()?;
        self.leave_block(enclosing);
        Ok(block)
    }

    /// A run of labels and empty statements, which all end the block or all do not.
    fn labels(&mut self, statements: &mut Vec<Statement>) -> Parsed<()> {
        let mut names = Vec::new();
        while self.take(Symbol::DoubleColon)? {
            names.push((self.name()?, self.last_line));
            self.expect(Symbol::DoubleColon)?;
            while self.take(Symbol::Semicolon)? {}
        }
        let ends_block = self.at_block_end() && !self.at(Symbol::Until);
        for (name, line) in names {
            statements.push(Statement { kind: StatementKind::Label(self.add_label(name, line, ends_block)?), line });
        }
        Ok(())
    }

    fn statement(&mut self) -> Parsed<StatementKind> {
        use Symbol::{Break, Do, For, Function, Goto, If, Local, Repeat, Return, While};
        let line = self.current.line;
        let Token::Symbol(keyword @ (If | While | Do | For | Repeat | Function | Local | Return | Break | Goto)) =
            self.current.token
        else {
            return self.expression_statement();
        };
        self.advance()?;
        match keyword {
            If => self.if_statement(line),
            While => Ok(StatementKind::While(self.expression()?, self.loop_body(&[], While, line)?)),
            Do => {
                let block = self.block()?;
                self.expect_closing(Symbol::End, Do, line)?;
                Ok(StatementKind::Do(block))
            }
            For => self.for_statement(line),
            Repeat => self.repeat_statement(line),
            Function => self.function_statement(line),
            Local => self.local_statement(line),
            Return => {
                let is_bare = self.at_block_end() || self.at(Symbol::Semicolon);
                let values = if is_bare { Vec::new() } else { self.expression_list()? };
                self.take(Symbol::Semicolon)?;
                Ok(StatementKind::Return(values))
            }
            Break if self.scope().loops == 0 => self.reject_meaning(format!("break outside loop at line {line}")),
            Break => Ok(StatementKind::Break),
            _ => {
                let label = self.name()?;
                Ok(StatementKind::Goto(self.add_goto(label, line)?))
            }
        }
    }

    fn if_statement(&mut self, line: u32) -> Parsed<StatementKind> {
        let mut branches = Vec::new();
        while branches.is_empty() || self.take(Symbol::Elseif)? {
            let condition = self.expression()?;
            self.expect(Symbol::Then)?;
            branches.push((condition, self.block()?));
        }
        let otherwise = if self.take(Symbol::Else)? { Some(self.block()?) } else { None };
        self.expect_closing(Symbol::End, Symbol::If, line)?;
        Ok(StatementKind::If(branches, otherwise))
    }

    fn loop_body(&mut self, variables: &[VariableId], keyword: Symbol, line: u32) -> Parsed<Block> {
        self.expect(Symbol::Do)?;
        let enclosing = self.enter_block();
        self.scope().loops += 1;
        self.activate(variables);
        let body = self.block()?;
        self.scope().loops -= 1;
        self.leave_block(enclosing);
        self.expect_closing(Symbol::End, keyword, line)?;
        Ok(body)
    }

    fn repeat_statement(&mut self, line: u32) -> Parsed<StatementKind> {
        let enclosing = self.enter_block();
        self.scope().loops += 1;
        let body = self.statements()?;
        self.scope().loops -= 1;
        self.expect_closing(Symbol::Until, Symbol::Repeat, line)?;
        let condition = self.expression()?;
        self.leave_block(enclosing);
        Ok(StatementKind::Repeat(body, condition))
    }

    fn for_statement(&mut self, line: u32) -> Parsed<StatementKind> {
        let first = self.name()?;
        let is_numeric = self.at(Symbol::Assign);
        if !is_numeric && !self.at(Symbol::Comma) && !self.at(Symbol::In) {
            return self.reject("'=' or 'in' expected");
        }
        let hidden = self.lexer.texts.intern(b"(for state)");
        let mut variables = Vec::new();
        for name in std::iter::repeat_n(hidden, if is_numeric { 3 } else { 4 }).chain([first]) {
            variables.push(self.declare(name, variables.len())?);
        }
        if self.take(Symbol::Assign)? {
            let mut range = vec![self.expression()?];
            self.expect(Symbol::Comma)?;
            range.push(self.expression()?);
            if self.take(Symbol::Comma)? {
                range.push(self.expression()?);
            }
            let body = self.loop_body(&variables, Symbol::For, line)?;
            return Ok(StatementKind::NumericFor { variables, range, body });
        }
        while self.take(Symbol::Comma)? {
            let name = self.name()?;
            variables.push(self.declare(name, variables.len())?);
        }
        self.expect(Symbol::In)?;
        self.variables[variables[3]].attribute = Attribute::Close;
        let values = self.expression_list()?;
        let body = self.loop_body(&variables, Symbol::For, line)?;
        Ok(StatementKind::GenericFor { variables, values, body })
    }

    fn function_statement(&mut self, line: u32) -> Parsed<StatementKind> {
        let name = self.name()?;
        let mut target = self.resolve(name);
        let mut is_method = false;
        while !is_method && (self.at(Symbol::Dot) || self.at(Symbol::Colon)) {
            is_method = self.at(Symbol::Colon);
            self.advance()?;
            target = self.field_of(target)?;
        }
        let function = self.function_body(is_method, line)?;
        self.mark_assigned(target)?;
        self.assignments.push((target, function));
        Ok(StatementKind::Assign(vec![target], vec![function]))
    }

    pub(super) fn field_of(&mut self, table: ExprId) -> Parsed<ExprId> {
        let name = self.name()?;
        let key = self.node(ExprKind::Literal(Literal::String(name)));
        Ok(self.node(ExprKind::Index { table, key }))
    }

    pub(super) fn function_body(&mut self, is_method: bool, line: u32) -> Parsed<ExprId> {
        self.functions.push(FunctionScope::new(line, false));
        let mut parameters = Vec::new();
        if is_method {
            let name = self.lexer.texts.intern(b"self");
            parameters.push(self.declare(name, 0)?);
        }
        self.expect(Symbol::OpenParen)?;
        let (mut is_variadic, mut has_more) = (false, !self.at(Symbol::CloseParen));
        while has_more {
            match self.current.token {
                Token::Name(name) => parameters.push(self.declare(name, parameters.len())?),
                Token::Symbol(Symbol::Ellipsis) => is_variadic = true,
                _ => return self.reject("<name> or '...' expected"),
            }
            self.advance()?;
            has_more = !is_variadic && self.take(Symbol::Comma)?;
        }
        self.expect(Symbol::CloseParen)?;
        self.scope().is_variadic = is_variadic;
        self.activate(&parameters);
        let body = self.block()?;
        self.expect_closing(Symbol::End, Symbol::Function, line)?;
        self.leave_function()?;
        let function = Function { parameters, is_variadic, body, line, name: String::new() };
        Ok(self.node(ExprKind::Function(Box::new(function))))
    }

    fn local_statement(&mut self, line: u32) -> Parsed<StatementKind> {
        if self.take(Symbol::Function)? {
            let name = self.name()?;
            let variable = self.declare(name, 0)?;
            self.activate(&[variable]);
            let function = self.function_body(false, line)?;
            self.variables[variable].initial = Some(function);
            return Ok(StatementKind::LocalFunction(variable, function));
        }
        let mut variables: Vec<VariableId> = Vec::new();
        while variables.is_empty() || self.take(Symbol::Comma)? {
            let name = self.name()?;
            let variable = self.declare(name, variables.len())?;
            self.variables[variable].attribute = self.attribute()?;
            variables.push(variable);
        }
        if variables.iter().filter(|&&id| self.variables[id].attribute == Attribute::Close).count() > 1 {
            return self.reject_meaning("multiple to-be-closed variables in local list".to_owned());
        }
        let values = if self.take(Symbol::Assign)? { self.expression_list()? } else { Vec::new() };
        for (&variable, &value) in variables.iter().zip(&values) {
            self.variables[variable].initial = Some(value);
        }
        self.activate(&variables);
        Ok(StatementKind::Local(variables, values))
    }

    fn attribute(&mut self) -> Parsed<Attribute> {
        if !self.take(Symbol::Less)? {
            return Ok(Attribute::None);
        }
        let name = self.name()?;
        self.expect(Symbol::Greater)?;
        match &*self.lexer.texts.show(name) {
            "const" => Ok(Attribute::Const),
            "close" => Ok(Attribute::Close),
            other => self.reject_meaning(format!("unknown attribute '{other}'")),
        }
    }

    fn expression_statement(&mut self) -> Parsed<StatementKind> {
        let first = self.suffixed_expression()?;
        if let Token::Update(symbol) = self.current.token {
            self.mark_assigned(first)?;
            self.advance()?;
            let line = self.last_line;
            let operand = self.expression()?;
            return Ok(StatementKind::Update { target: first, result: self.combine(symbol, first, operand, line) });
        }
        if !self.at(Symbol::Assign) && !self.at(Symbol::Comma) {
            return match self.expressions[first].kind {
                ExprKind::Call { .. } | ExprKind::MethodCall { .. } => Ok(StatementKind::Call(first)),
                _ => self.reject("syntax error"),
            };
        }
        self.mark_assigned(first)?;
        let mut targets = vec![first];
        while self.take(Symbol::Comma)? {
            let target = self.suffixed_expression()?;
            self.mark_assigned(target)?;
            targets.push(target);
            if targets.len() > MAX_NESTING {
                return self.reject(&format!("too many variables in one assignment (limit is {MAX_NESTING})"));
            }
        }
        self.expect(Symbol::Assign)?;
        let values = self.expression_list()?;
        self.assignments.extend(targets.iter().copied().zip(values.iter().copied()));
        Ok(StatementKind::Assign(targets, values))
    }
}
