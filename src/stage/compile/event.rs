//! One event as Lua: an `if` whose tests narrow what is picked, around a loop over what is left.

use super::lua::{self, Code as Lua, text};
use crate::cart::events::{Argument, Clause, Code, Event, Expression, Formula, Named, Slot, Takes};
use crate::cart::property::COMPASS;

/// How the actions reach the picked objects of a kind. A kind with none of these is reached as a whole.
#[derive(Clone)]
enum Binding {
    One(String),
    /// Just created, so nil if there was no room for it.
    Maybe(String),
    /// The two of a kind that was paired with itself.
    Both(String, String),
    List(String),
}

#[derive(Default)]
struct Compiler<'a> {
    key: &'a str,
    /// The kinds that conditions have named, in order, those of them that the event cannot run without, and those paired.
    named: Vec<&'a str>,
    needed: Vec<&'a str>,
    paired: Vec<&'a str>,
    /// The newest for a kind comes last.
    bindings: Vec<(&'a str, Binding)>,
    locals: Vec<String>,
    /// What is declared before the loop.
    preamble: Vec<String>,
    has_picked: bool,
    is_acting: bool,
}

/// `key` is what the event's latches go by. With `fired`, it reports that it ran, in no more lines than without.
/// Also gives how many lines come before its first action, or before its `end` if it has none.
pub fn compile(event: &Event, key: &str, fired: Option<usize>) -> (Lua, usize) {
    let mut compiler = Compiler { key, ..Compiler::default() };
    let is_latch = |clause: &Clause| matches!(clause.phrase.code, Code::Latch(_));
    let (latches, others): (Vec<_>, Vec<_>) = event.alternatives().partition(|run| run.iter().any(is_latch));
    let tests: Vec<String> = others.into_iter().chain(latches).flat_map(|run| compiler.either(run, event)).collect();
    let (header, variables) = compiler.bind_loop();
    let mut body = Lua::default();
    compiler.actions(&mut body, &event.actions, &variables);

    // With no actions, the report is all that a breakpoint has to stop at.
    let (opened, end) = match fired {
        Some(number) if body.lines() == 0 => (String::new(), format!("fired({number}) end")),
        Some(number) => (format!(" fired({number});"), "end".to_owned()),
        None => (String::new(), "end".to_owned()),
    };
    let mut code = Lua::default();
    match &tests[..] {
        [] => code.open(format!("do{opened}")),
        [first, rest @ .., last] if tests.concat().len() > 64 => {
            code.line(format!("if {first}"));
            rest.iter().for_each(|test| code.line(format!("    and {test}")));
            code.open(format!("    and {last} then{opened}"));
        }
        _ => code.open(format!("if {} then{opened}", tests.join(" and "))),
    }
    compiler.preamble.iter().for_each(|line| code.line(line));
    let header = header.filter(|_| body.lines() > 0);
    header.iter().for_each(|header| code.open(header));
    let lines_before = code.lines();
    code.append(body);
    header.iter().for_each(|_| code.close("end"));
    code.close(&end);
    (code, lines_before)
}

fn name_in(clause: &Clause, wanted: Named) -> Option<&str> {
    clause.filled_slots().find_map(|(slot, argument)| match argument {
        Argument::Name(name) if slot.takes == Takes::Name(wanted) => Some(&**name),
        _ => None,
    })
}

/// The kind that an action is done to.
fn subject_of(clause: &Clause) -> Option<&str> {
    let of_variable = || {
        clause.filled_slots().find_map(|(slot, argument)| match argument {
            Argument::Expression(Expression::Field { kind, .. }) if slot.takes == Takes::Variable => Some(&**kind),
            _ => None,
        })
    };
    name_in(clause, Named::Object).or_else(of_variable)
}

/// The kinds whose fields a sum reads, or that it measures from, in order and each once.
fn kinds_in<'a>(expressions: impl IntoIterator<Item = &'a Expression>) -> Vec<&'a str> {
    let mut kinds = Vec::new();
    for expression in expressions {
        expression.walk(&mut |part| {
            let kind = match part {
                Expression::Field { kind, .. } => kind,
                Expression::Call(Formula { parameters: ["object", ..], .. }, arguments) => match &arguments[0] {
                    Expression::Global(kind) => kind,
                    _ => return,
                },
                _ => return,
            };
            if !kinds.contains(&&**kind) {
                kinds.push(&**kind);
            }
        });
    }
    kinds
}

/// Whether a sum can be worked out once for all the objects that it is compared with.
fn is_steady(expression: &Expression) -> bool {
    let mut is_random = false;
    expression.walk(&mut |part| is_random |= matches!(part, Expression::Call(formula, _) if formula.name == "random"));
    !is_random && kinds_in([expression]).is_empty()
}

/// The kinds that a condition narrows.
fn kinds_named(clause: &Clause) -> Vec<&str> {
    let mut compiler = Compiler::default();
    compiler.condition(clause);
    compiler.named
}

/// The kinds that all of some alternatives narrow.
fn kinds_needed(run: &[Clause]) -> Vec<&str> {
    let shared = run.iter().map(kinds_named).reduce(|mut shared, next| {
        shared.retain(|kind| next.contains(kind));
        shared
    });
    shared.unwrap_or_default()
}

fn quoted_list(kinds: &[&str]) -> String {
    kinds.iter().map(|kind| text(kind)).collect::<Vec<_>>().join(", ")
}

impl<'a> Compiler<'a> {
    fn local(&mut self, wanted: &str) -> String {
        let name = lua::local_name(wanted, &self.locals);
        self.locals.push(name.clone());
        name
    }

    /// Notes that a condition names some kinds, and gives the function that it starts with.
    fn name(&mut self, kinds: &[&'a str]) -> &'static str {
        self.named.extend(kinds);
        self.needed.extend(kinds);
        if std::mem::replace(&mut self.has_picked, true) { "also" } else { "pick" }
    }

    fn pair(&mut self, kinds: &[&'a str]) {
        for (index, kind) in kinds.iter().enumerate() {
            let mentions = |kinds: &[&str]| kinds.iter().filter(|other| *other == kind).count();
            if mentions(&self.paired) < mentions(&kinds[..=index]) {
                self.paired.push(kind);
            }
        }
    }

    /// The tests for a condition and its alternatives, if it has any.
    fn either(&mut self, run: &'a [Clause], event: &'a Event) -> Vec<String> {
        if let [clause] = run {
            return vec![self.condition(clause)];
        }
        let named: Vec<&str> = run.iter().flat_map(kinds_named).collect();
        if named.is_empty() {
            let tests: Vec<String> = run.iter().map(|clause| self.condition(clause)).collect();
            return vec![format!("({})", tests.join(" or "))];
        }
        // `either` treats a kind differently once it is needed, so one that a later condition needs is named first.
        let (shared, mut tests) = (kinds_needed(run), Vec::new());
        let needed: Vec<&str> = event.alternatives().flat_map(kinds_needed).collect();
        for kind in named {
            if needed.contains(&kind) && !shared.contains(&kind) && !self.needed.contains(&kind) {
                tests.push(format!("{}({})", self.name(&[kind]), text(kind)));
            }
        }
        tests.extend((self.name(&shared) == "pick").then(|| "pick()".to_owned()));
        let before = (self.needed.clone(), self.paired.clone());
        let functions = run.iter().map(|clause| format!("\n      function() return {} end", self.condition(clause)));
        tests.push(format!("either({})", functions.collect::<Vec<_>>().join(",")));
        (self.needed, self.paired) = before;
        tests
    }

    fn condition(&mut self, clause: &'a Clause) -> String {
        let (kind, is_negated) = (name_in(clause, Named::Object).unwrap_or_default(), clause.is_negated);
        let negated = |test: String, needs_brackets: bool| match (is_negated, needs_brackets) {
            (false, _) => test,
            (true, false) => format!("not {test}"),
            (true, true) => format!("not ({test})"),
        };
        match (clause.phrase.code, &clause.arguments[..]) {
            (Code::Pick(word, rest) | Code::Pair(word, rest), _) => {
                let rest = if rest.is_empty() { String::new() } else { format!(", {}", self.fill(rest, clause)) };
                let other = name_in(clause, Named::Other)
                    .filter(|_| matches!(clause.phrase.code, Code::Pair(..)) && !is_negated);
                let kinds: Vec<&str> = [kind].into_iter().chain(other).collect();
                if other.is_some() {
                    self.pair(&kinds);
                }
                format!(
                    "{}({}, \"{}{word}\"{rest})",
                    self.name(&kinds),
                    text(kind),
                    if is_negated { "not " } else { "" }
                )
            }
            (Code::Exists, _) if is_negated => format!("count_of({}) == 0", text(kind)),
            (Code::Exists, _) => format!("{}({})", self.name(&[kind]), text(kind)),
            (Code::Flag(is_on), [Argument::Expression(Expression::Field { kind, field })]) => {
                format!("{}({}, {}, \"==\", {})", self.name(&[kind]), text(kind), text(field), is_on != is_negated)
            }
            (Code::Flag(is_on), _) => {
                format!("{}{}", if is_on == is_negated { "not " } else { "" }, self.fill("$1", clause))
            }
            (Code::Compare, [Argument::Expression(left), _, Argument::Expression(right)]) => {
                let symbol = self.fill("$2", clause);
                self.comparison(left, if is_negated { opposite(&symbol) } else { &symbol }, right)
            }
            (Code::Call, _) => negated(format!("{}()", self.function(clause)), false),
            (code, _) => negated(self.fill(code.template(), clause), code.template().contains(") ")),
        }
    }

    fn comparison(&mut self, left: &'a Expression, symbol: &str, right: &'a Expression) -> String {
        match (left, right) {
            (Expression::Field { kind, field }, _) if is_steady(right) => {
                let value = self.expression(right, 0);
                return format!("{}({}, {}, \"{symbol}\", {value})", self.name(&[kind]), text(kind), text(field));
            }
            (_, Expression::Field { .. }) if is_steady(left) => return self.comparison(right, mirrored(symbol), left),
            _ => {}
        }
        let (kinds, bound, locals) = (kinds_in([left, right]), self.bindings.len(), self.locals.len());
        let parameters: Vec<String> = kinds.iter().map(|kind| self.bind_one(kind)).collect();
        let test = format!("{} {symbol} {}", self.expression(left, 0), self.expression(right, 0));
        self.bindings.truncate(bound);
        self.locals.truncate(locals);
        let Some(first) = kinds.first() else { return test };
        if kinds.len() > 1 {
            self.pair(&kinds);
        }
        let start = if self.name(&kinds) == "pick" { format!("pick({}) and ", text(first)) } else { String::new() };
        format!("{start}also_if(function({}) return {test} end, {})", parameters.join(", "), quoted_list(&kinds))
    }

    fn bind_one(&mut self, kind: &'a str) -> String {
        let name = self.local(kind);
        self.bindings.push((kind, Binding::One(name.clone())));
        name
    }

    /// Gives the `for` line that the actions run in, if they need one, and its variables.
    fn bind_loop(&mut self) -> (Option<String>, Vec<String>) {
        self.is_acting = true;
        let kinds =
            if self.paired.is_empty() { self.needed.iter().take(1).copied().collect() } else { self.paired.clone() };
        let mut variables = Vec::new();
        for &kind in &kinds {
            if let Some((_, Binding::One(first))) = self.bindings.iter().find(|(other, _)| *other == kind).cloned() {
                let second = self.local(&format!("other {kind}"));
                self.bindings.push((kind, Binding::Both(first, second.clone())));
                variables.push(second);
            } else {
                variables.push(self.bind_one(kind));
            }
        }
        (
            (!kinds.is_empty()).then(|| format!("for {} in picked({}) do", variables.join(", "), quoted_list(&kinds))),
            variables,
        )
    }

    fn binding(&mut self, kind: &str) -> Option<Binding> {
        if let Some((_, binding)) = self.bindings.iter().rfind(|(other, _)| *other == kind) {
            return Some(binding.clone());
        }
        let kind = *self.named.iter().find(|other| **other == kind)?;
        let mut list = format!("all_picked({})", text(kind));
        // Actions may pick for themselves, or run later, so they keep the list.
        if self.is_acting {
            let name = self.local(&format!("picked {kind}"));
            self.preamble.push(format!("local {name} = {list}"));
            self.bindings.insert(0, (kind, Binding::List(name.clone())));
            list = name;
        }
        Some(Binding::List(list))
    }

    /// An object, a list of them, or a kind's name.
    fn target(&mut self, kind: &str) -> String {
        match self.binding(kind) {
            Some(Binding::One(name) | Binding::Maybe(name) | Binding::Both(name, _) | Binding::List(name)) => name,
            None => text(kind),
        }
    }

    fn expression(&mut self, expression: &Expression, around: u8) -> String {
        expression.write(around, &mut |leaf| match leaf {
            Expression::Text(words) => text(words),
            Expression::Switch(is_on) => is_on.to_string(),
            Expression::Global(name) => lua::field("globals", name),
            Expression::Field { kind, field } => match self.binding(kind) {
                Some(Binding::One(name) | Binding::Both(name, _)) => lua::field(&name, field),
                _ => format!("value_of({}, {})", self.target(kind), text(field)),
            },
            Expression::Call(formula, arguments) => {
                lua::fill(formula.lua, "", |index, _| match (formula.parameters[index], &arguments[index]) {
                    ("object", Expression::Global(kind)) => self.target(kind),
                    (parameter, Expression::Global(name)) if Formula::takes_name(parameter) => text(name),
                    (_, argument) => self.expression(argument, 0),
                })
            }
            number => number.to_string(),
        })
    }

    fn argument(&mut self, slot: &Slot, argument: &Argument, is_tight: bool) -> String {
        match (slot.takes, argument) {
            (Takes::Name(Named::Object | Named::Other), Argument::Name(kind)) if self.is_acting => self.target(kind),
            (_, Argument::Name(name)) => text(name),
            (Takes::Choice(choices), Argument::Choice(word)) => {
                choices.iter().find(|(other, _)| other == word).map_or("nil", |(_, lua)| lua).to_owned()
            }
            (_, Argument::Choice(word)) => (COMPASS.iter().position(|name| name == word).unwrap_or(0) * 4).to_string(),
            (_, Argument::Expression(expression)) => self.expression(expression, if is_tight { u8::MAX } else { 0 }),
        }
    }

    fn fill(&mut self, template: &str, clause: &Clause) -> String {
        self.fill_with_other(template, clause, None)
    }

    fn fill_with_other(&mut self, template: &str, clause: &Clause, other: Option<&str>) -> String {
        lua::fill(template, self.key, |index, is_tight| {
            let is_list = clause.filled_slots().nth(index).is_some_and(|(slot, _)| slot.takes == Takes::Answers);
            let filled = clause.filled_slots().skip(index).take(if is_list { usize::MAX } else { 1 });
            let written =
                filled.map(|(slot, argument)| match other.filter(|_| slot.takes == Takes::Name(Named::Other)) {
                    Some(other) => other.to_owned(),
                    None => self.argument(slot, argument, is_tight),
                });
            written.collect::<Vec<_>>().join(", ")
        })
    }

    fn function(&self, clause: &Clause) -> String {
        let name = name_in(clause, Named::Function).unwrap_or_default();
        let is_hidden = self.locals.iter().any(|local| local == name) || matches!(name, "fired" | "_ENV");
        if lua::is_identifier(name) && !is_hidden { name.to_owned() } else { lua::field("_G", name) }
    }

    fn actions(&mut self, code: &mut Lua, actions: &'a [Clause], variables: &[String]) {
        let (mut waits, mut is_talking) = (0, false);
        for (index, clause) in actions.iter().enumerate() {
            let delay = match clause.phrase.code {
                Code::Wait(template) => Some(self.fill(template, clause)),
                Code::Talk(_) if index == 0 || !matches!(actions[index - 1].phrase.code, Code::Screen(_)) => None,
                _ => is_talking.then(|| "0".to_owned()),
            };
            if let Some(delay) = delay {
                code.open(format!("after({delay}, function()"));
                waits += 1;
            }
            is_talking = matches!(clause.phrase.code, Code::Talk(_) | Code::Screen(_));
            match clause.phrase.code {
                Code::Wait(_) => {}
                Code::Call => code.line(format!("{}({})", self.function(clause), variables.join(", "))),
                Code::Spread => {
                    let count = self.local("spread");
                    self.preamble.push(format!("local {count} = 0"));
                    self.for_subjects(code, clause, &format!("$2, {count} = $1 + {count}, {count} + 1"));
                }
                other => self.action(code, clause, other.template(), &actions[index + 1..]),
            }
        }
        (0..waits).for_each(|_| code.close("end)"));
    }

    /// What an action creates is kept only if a `later` one is about its kind.
    fn action(&mut self, code: &mut Lua, clause: &'a Clause, template: &str, later: &[Clause]) {
        let is_wanted = |kind: &&str| {
            later.iter().any(|clause| {
                clause.names().any(|(named, name)| name == *kind && matches!(named, Named::Object | Named::Other))
            })
        };
        let Some(kind) = name_in(clause, Named::New).filter(is_wanted) else {
            return self.for_subjects(code, clause, template);
        };
        let name = self.local(&format!("new {kind}"));
        if subject_of(clause).is_none_or(|subject| matches!(self.binding(subject), Some(Binding::One(_)))) {
            self.for_subjects(code, clause, &format!("local {name} = {template}"));
            self.bindings.push((kind, Binding::Maybe(name)));
        } else {
            code.line(format!("local {name} = {{}}"));
            self.for_subjects(code, clause, &format!("{name}[#{name} + 1] = {template}"));
            self.bindings.push((kind, Binding::List(name)));
        }
    }

    /// Writes a statement so that it runs for each object that it is done to.
    fn for_subjects(&mut self, code: &mut Lua, clause: &'a Clause, template: &str) {
        let Some(kind) = subject_of(clause) else { return code.line(self.fill(template, clause)) };
        let (binding, is_with_own_kind) = (self.binding(kind), name_in(clause, Named::Other) == Some(kind));
        let statement = |compiler: &mut Compiler<'a>, subject: &str, partner: String| {
            compiler.bindings.push((kind, Binding::One(subject.to_owned())));
            let line = compiler.fill_with_other(template, clause, is_with_own_kind.then_some(&partner));
            compiler.bindings.pop();
            line
        };
        match binding {
            Some(Binding::One(name)) => code.line(statement(self, &name, text(kind))),
            Some(Binding::Maybe(name)) => {
                code.line(format!("if {name} then {} end", statement(self, &name, text(kind))))
            }
            Some(Binding::Both(first, second)) => {
                code.line(statement(self, &first, second.clone()));
                if !(is_with_own_kind && matches!(clause.phrase.code, Code::Between(_))) {
                    code.line(statement(self, &second, first));
                }
            }
            other => {
                let list = if let Some(Binding::List(list)) = other { list } else { format!("all_of({})", text(kind)) };
                let name = self.local(kind);
                let line = statement(self, &name, text(kind));
                self.locals.retain(|local| *local != name);
                code.line(format!("for _, {name} in ipairs({list}) do {line} end"));
            }
        }
    }
}

fn opposite(symbol: &str) -> &'static str {
    let pairs = [("==", "~="), ("~=", "=="), ("<", ">="), (">=", "<"), (">", "<="), ("<=", ">")];
    pairs.into_iter().find(|(one, _)| *one == symbol).map_or("==", |(_, other)| other)
}

/// The comparison that holds with its sides swapped.
fn mirrored(symbol: &str) -> &str {
    let pairs = [("<", ">"), (">", "<"), ("<=", ">="), (">=", "<=")];
    pairs.into_iter().find(|(one, _)| *one == symbol).map_or(symbol, |(_, other)| other)
}
