//! Sums in events, such as `(hero.x + random(8))`. They are kept as trees, so nothing a maker types becomes code.

use std::fmt;

use crate::cart::error::{Result, refuse};
use crate::cart::text::quoted;
use crate::cart::words::{self, is_name_character};
use crate::limits::described;

#[derive(Clone, Debug, PartialEq)]
pub enum Expression {
    /// Finite, and not below zero.
    Number(f64),
    Text(String),
    Switch(bool),
    Global(String),
    Field {
        kind: String,
        field: String,
    },
    Negative(Box<Expression>),
    Binary(Box<Expression>, Operator, Box<Expression>),
    Call(&'static Formula, Vec<Expression>),
}

/// Written as in Lua.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Operator {
    pub symbol: &'static str,
    /// Higher binds tighter.
    pub precedence: u8,
}

const OPERATORS: [(&str, u8); 7] = [("..", 1), ("+", 2), ("-", 2), ("*", 3), ("//", 3), ("/", 3), ("%", 3)];

#[derive(Debug, PartialEq, Eq)]
pub struct Formula {
    pub name: &'static str,
    /// One called `kind`, `object` or `item` is a name.
    pub parameters: &'static [&'static str],
    pub lua: &'static str,
    pub help: &'static str,
    /// The first version of the cart formats that had it.
    pub since: u16,
}

const fn formula(
    name: &'static str,
    parameters: &'static [&'static str],
    lua: &'static str,
    help: &'static str,
) -> Formula {
    Formula { name, parameters, lua, help, since: 1 }
}

pub static FORMULAS: &[Formula] = &[
    formula("random", &["n"], "flr(rnd($1))", "A whole number from 0 to n - 1."),
    formula("abs", &["n"], "abs($1)", "The number without its sign."),
    formula("floor", &["n"], "flr($1)", "Rounds down."),
    formula("min", &["a", "b"], "min($1, $2)", "The lower of the two."),
    formula("max", &["a", "b"], "max($1, $2)", "The higher of the two."),
    formula("sin", &["degrees"], "math.sin(math.rad($1))", "The sine."),
    formula("cos", &["degrees"], "math.cos(math.rad($1))", "The cosine."),
    formula("count", &["kind"], "count_of($1)", "How many objects of the kind there are."),
    formula("items", &["item"], "item_count($1)", "How many of the item are held."),
    formula(
        "distance",
        &["object", "object"],
        "distance($1, $2)",
        "In pixels, from the first to the nearest of the second.",
    ),
    formula("timer", &[], "(scene_frame() / 60)", "Seconds since the scene started."),
    formula("frames", &[], "scene_frame()", "Frames since the scene started."),
    formula("mouse_x", &[], "(pointer())", "Where the pointer is in the scene."),
    formula("mouse_y", &[], "(select(2, pointer()))", "Where the pointer is in the scene."),
    Formula { since: 3, ..formula("scene", &[], "scene()", "The name of this scene, to keep for coming back to it.") },
];

impl Formula {
    pub fn takes_name(parameter: &str) -> bool {
        matches!(parameter, "kind" | "object" | "item")
    }
}

impl Expression {
    pub fn read(text: &str) -> Result<Expression> {
        let mut parser = Parser { rest: text, terms: 0, open_brackets: 0 };
        let expression = parser.sum(0)?;
        match parser.rest.trim() {
            "" => Ok(expression),
            rest => refuse!("{} is not expected in {}", quoted(rest), quoted(text)),
        }
    }

    /// Visits this and everything in it, but not the names that formulas take.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Expression)) {
        visit(self);
        match self {
            Expression::Negative(inner) => inner.walk(visit),
            Expression::Binary(left, _, right) => [left, right].into_iter().for_each(|side| side.walk(visit)),
            Expression::Call(formula, arguments) => {
                let values = formula.parameters.iter().zip(arguments).filter(|(name, _)| !Formula::takes_name(name));
                values.for_each(|(_, argument)| argument.walk(visit));
            }
            _ => {}
        }
    }

    /// Writes it with brackets where an operator of precedence `around` needs them. `leaf` writes all but the operators.
    pub fn write(&self, around: u8, leaf: &mut dyn FnMut(&Expression) -> String) -> String {
        match self {
            Expression::Negative(inner) if matches!(**inner, Expression::Negative(_)) => {
                format!("-({})", inner.write(0, leaf))
            }
            Expression::Negative(inner) => format!("-{}", inner.write(u8::MAX, leaf)),
            Expression::Binary(left, Operator { symbol, precedence }, right) => {
                let text = format!("{} {symbol} {}", left.write(*precedence, leaf), right.write(precedence + 1, leaf));
                if *precedence < around { format!("({text})") } else { text }
            }
            _ => leaf(self),
        }
    }

    fn write_leaf(&self) -> String {
        match self {
            Expression::Number(number) => number.to_string(),
            Expression::Text(text) => words::in_quotes(text, '"'),
            Expression::Switch(is_on) => words::switch(*is_on).to_owned(),
            Expression::Global(name) if words::read_switch(name).is_ok() => words::in_quotes(name, '\''),
            Expression::Global(name) => words::name(name),
            Expression::Field { kind, field } => format!("{}.{}", words::name(kind), words::name(field)),
            Expression::Call(formula, arguments) => {
                let arguments: Vec<String> =
                    arguments.iter().map(|argument| argument.write(0, &mut Self::write_leaf)).collect();
                format!("{}({})", formula.name, arguments.join(", "))
            }
            Expression::Negative(_) | Expression::Binary(..) => self.to_string(),
        }
    }
}

/// As one word of the text form.
impl fmt::Display for Expression {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.write(u8::MAX, &mut Expression::write_leaf))
    }
}

struct Parser<'a> {
    rest: &'a str,
    /// These two bound the depth of the tree, and of the parser's calls.
    terms: usize,
    open_brackets: usize,
}

impl Parser<'_> {
    fn accept(&mut self, symbol: &str) -> bool {
        self.rest.trim_start().strip_prefix(symbol).map(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, symbol: &str) -> Result<()> {
        if !self.accept(symbol) {
            refuse!("{} is missing before {}", quoted(symbol), quoted(self.rest));
        }
        Ok(())
    }

    fn sum(&mut self, lowest: u8) -> Result<Expression> {
        let mut left = self.term()?;
        while let Some(&(symbol, precedence)) =
            OPERATORS.iter().find(|(symbol, precedence)| *precedence >= lowest && self.accept(symbol))
        {
            let right = self.sum(precedence + 1)?;
            left = Expression::Binary(left.into(), Operator { symbol, precedence }, right.into());
        }
        Ok(left)
    }

    fn term(&mut self) -> Result<Expression> {
        words::check_room(self.terms.max(self.open_brackets), described::EXPRESSION_TERMS)?;
        if self.accept("(") {
            self.open_brackets += 1;
            let inner = self.sum(0)?;
            self.open_brackets -= 1;
            return self.expect(")").map(|()| inner);
        }
        self.terms += 1;
        if self.accept("-") {
            return Ok(Expression::Negative(self.term()?.into()));
        }
        self.rest = self.rest.trim_start();
        if self.rest.starts_with('"') {
            return words::within(self.quoted()?, described::TEXT_BYTES).map(Expression::Text);
        }
        if self.rest.starts_with(|first: char| first.is_ascii_digit()) {
            return self.number();
        }
        let is_bare = !self.rest.starts_with('\'');
        let name = self.name()?;
        if !self.rest.starts_with("..") && self.rest.starts_with('.') && self.accept(".") {
            return Ok(Expression::Field { kind: name, field: self.name()? });
        }
        match words::read_switch(&name) {
            _ if is_bare && self.accept("(") => self.call(&name),
            Ok(is_on) if is_bare => Ok(Expression::Switch(is_on)),
            _ => Ok(Expression::Global(name)),
        }
    }

    fn quoted(&mut self) -> Result<String> {
        let text;
        (text, self.rest) = words::read_quoted(self.rest)?;
        Ok(text)
    }

    fn number(&mut self) -> Result<Expression> {
        let run = self.rest.split(|character| !is_name_character(character) && character != '.').next().unwrap_or("");
        let digits = run.split("..").next().unwrap_or(run);
        self.rest = &self.rest[digits.len()..];
        words::read_number(digits).map(Expression::Number)
    }

    fn name(&mut self) -> Result<String> {
        self.rest = self.rest.trim_start();
        let name = if self.rest.starts_with(['\'', '"']) {
            self.quoted()?
        } else {
            let name = self.rest.split(|character| !is_name_character(character)).next().unwrap_or("");
            if name.is_empty() {
                refuse!("a number, a text or a name is missing before {}", quoted(self.rest));
            }
            self.rest = &self.rest[name.len()..];
            name.to_owned()
        };
        words::within(name, described::NAME_BYTES)
    }

    fn call(&mut self, name: &str) -> Result<Expression> {
        let Some(formula) = FORMULAS.iter().find(|formula| formula.name.eq_ignore_ascii_case(name)) else {
            let suggestion = words::suggestion(name, FORMULAS.iter().map(|formula| formula.name));
            refuse!("there is no formula called {}{suggestion}", quoted(name));
        };
        let mut arguments = Vec::new();
        for parameter in formula.parameters {
            if !arguments.is_empty() {
                self.expect(",")?;
            }
            arguments.push(if Formula::takes_name(parameter) {
                Expression::Global(self.name()?)
            } else {
                self.sum(0)?
            });
        }
        self.expect(")").map(|()| Expression::Call(formula, arguments))
    }
}
