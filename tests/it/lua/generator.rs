//! Writes a Lua program from a seed, by the rules in `tests/fixtures/generator/grammar.txt`, which explains them.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::LazyLock;

use super::dice::Dice;

const DEEPEST_EXPRESSION: usize = 4;
/// By the depth of the block.
const MOST_STATEMENTS: [usize; 3] = [9, 3, 2];

static GRAMMAR: LazyLock<HashMap<String, Rule>> =
    LazyLock::new(|| parse(include_str!("../../fixtures/generator/grammar.txt")));

struct Rule {
    nests: bool,
    /// Each as many times as its weight.
    alternatives: Vec<String>,
}

fn parse(grammar: &str) -> HashMap<String, Rule> {
    let grammar = grammar.replace("\r\n", "\n").replace("\n    ", "\r");
    let mut rules: Vec<(String, Rule)> = Vec::new();
    for line in grammar.split('\n').filter(|line| !line.is_empty() && !line.starts_with('#')) {
        if let Some(line) = line.strip_prefix("  ") {
            let weighted = line.split_once("* ").and_then(|(weight, rest)| Some((weight.parse().ok()?, rest)));
            let (weight, text) = weighted.unwrap_or((1, line));
            rules.last_mut().unwrap().1.alternatives.extend(vec![text.replace('\r', "\n"); weight]);
        } else {
            let name = line.trim_end_matches(" nests");
            rules.push((name.to_owned(), Rule { nests: name != line, alternatives: Vec::new() }));
        }
    }
    rules.into_iter().collect()
}

#[derive(Clone)]
pub struct Program {
    pub text: String,
    /// The parts that can be left out, inner ones before those around them.
    statements: Vec<Range<usize>>,
}

impl Program {
    pub fn new(seed: u64) -> Program {
        let mut writer = Writer {
            dice: Dice::new(seed),
            program: Program { text: String::new(), statements: Vec::new() },
            variables: Vec::new(),
            parameters: Vec::new(),
            templates: 0,
            context: Context { has_effects: true, ..Context::default() },
        };
        writer.expand("program");
        writer.program
    }

    /// The text without every statement that is not needed for it to stay `interesting`. Line numbers are kept.
    pub fn reduced(mut self, mut interesting: impl FnMut(&str) -> bool) -> String {
        for range in self.statements.iter().rev().cycle().take(2 * self.statements.len()) {
            let blank = self.text[range.clone()].replace(|character| character != '\n', " ");
            let mut shorter = self.text.clone();
            shorter.replace_range(range.clone(), &blank);
            if shorter != self.text && interesting(&shorter) {
                self.text = shorter;
            }
        }
        self.text.lines().flat_map(|line| [line.trim_end(), "\n"]).collect()
    }
}

struct Variable {
    name: String,
    kind: &'static str,
    is_constant: bool,
}

#[derive(Clone, Copy, Default)]
struct Context {
    has_effects: bool,
    is_in_loop: bool,
    has_varargs: bool,
    /// The variables before this one belong to code outside a pure function.
    first_assignable: usize,
    blocks: usize,
    depth: usize,
}

struct Writer {
    dice: Dice,
    program: Program,
    variables: Vec<Variable>,
    /// Declared for the next block.
    parameters: Vec<Variable>,
    templates: usize,
    context: Context,
}

/// Splits the word after a `$` from the rest.
fn directive(text: &str) -> (&str, &str) {
    let word_end = |from: usize| {
        from + text[from..].find(|c: char| !c.is_ascii_lowercase() && c != '_').unwrap_or(text.len() - from)
    };
    match &text[..word_end(0)] {
        "" => text.split_at(usize::from(text.starts_with(|c: char| c.is_ascii_digit()))),
        verb @ ("get" | "set" | "local" | "const" | "param") => text.split_at(word_end(verb.len() + 1)),
        word => text.split_at(word.len()),
    }
}

impl Writer {
    fn write(&mut self, text: &str) {
        self.program.text.push_str(text);
    }

    fn candidates(&self, verb: &str, kind: &str) -> Vec<String> {
        let visible = if verb == "set" { &self.variables[self.context.first_assignable..] } else { &self.variables };
        let suits = |variable: &&Variable| variable.kind == kind && !(verb == "set" && variable.is_constant);
        visible.iter().filter(suits).map(|variable| variable.name.clone()).collect()
    }

    /// The alternative without its condition, if it can be used here.
    fn usable(&self, alternative: &'static str) -> Option<&'static str> {
        let Context { has_effects, is_in_loop, has_varargs, .. } = self.context;
        let conditions = [("[effects] ", has_effects), ("[loop] ", is_in_loop), ("[varargs] ", has_varargs)];
        let marked = conditions.iter().find_map(|&(mark, holds)| Some((alternative.strip_prefix(mark)?, holds)));
        let (text, holds) = marked.unwrap_or((alternative, true));
        let mut uses = text.split('$').skip(1).filter_map(|piece| directive(piece).0.split_once(':'));
        let is_missing = |(verb, kind)| matches!(verb, "get" | "set") && self.candidates(verb, kind).is_empty();
        (holds && !uses.any(is_missing)).then_some(text)
    }

    fn expand(&mut self, name: &str) {
        let rule = GRAMMAR.get(name).unwrap_or_else(|| panic!("the grammar has no rule `{name}`"));
        let (start, depth) = (self.program.text.len(), self.context.depth);
        let is_deep = rule.nests && self.dice.below(DEEPEST_EXPRESSION) + 1 < depth;
        let template = loop {
            let alternative = if is_deep { &rule.alternatives[0] } else { self.dice.pick(&rule.alternatives) };
            if let Some(template) = self.usable(alternative) {
                break template;
            }
        };
        self.context.depth += usize::from(rule.nests);
        let waiting = std::mem::take(&mut self.parameters);
        self.fill(template);
        self.parameters.splice(..0, waiting);
        self.context.depth = depth;
        if matches!(name, "statement" | "timed_change" | "summary") {
            self.write("\n");
            self.program.statements.push(start..self.program.text.len());
        }
    }

    fn fill(&mut self, template: &'static str) {
        self.templates += 1;
        let number = self.templates;
        let (mut locals, mut outside_function) = (Vec::new(), None);
        let mut pieces = template.split('$');
        self.write(pieces.next().unwrap_or_default());
        for (word, rest) in pieces.map(directive) {
            match word.split_once(':').unwrap_or((word, "")) {
                ("", _) => self.write("$"),
                (verb @ ("get" | "set"), kind) => {
                    let candidates = self.candidates(verb, kind);
                    // Recent variables are the likelier.
                    let recent = self.dice.below(candidates.len()).max(self.dice.below(candidates.len()));
                    self.write(&candidates[recent]);
                }
                ("param", kind) => {
                    let parameter = self.declare(kind, false);
                    self.parameters.push(parameter);
                }
                (verb @ ("local" | "const"), kind) => locals.push(self.declare(kind, verb == "const")),
                ("block" | "loop", _) => {
                    let outside = (self.context, self.variables.len());
                    self.context.is_in_loop |= word == "loop";
                    self.variables.append(&mut self.parameters);
                    self.statements();
                    self.leave(outside);
                }
                ("inner" | "pure" | "bare", _) => {
                    outside_function = Some((self.context, self.variables.len()));
                    self.enter_function(word);
                }
                ("end", _) => {
                    self.leave(outside_function.take().expect("`$end` follows the start of a function"));
                    self.write("end");
                }
                _ if word.starts_with(|c: char| c.is_ascii_digit()) => self.write(&format!("v{number}_{word}")),
                _ => self.expand(word),
            }
            self.write(rest);
        }
        self.variables.extend(locals);
    }

    /// Now and then the name hides another variable of the same kind.
    fn declare(&mut self, kind: &'static str, is_constant: bool) -> Variable {
        let hidden = self.candidates("set", kind).pop().filter(|_| !is_constant && self.dice.one_in(8));
        let name = hidden.unwrap_or_else(|| format!("{}{}", &kind[..3], self.program.text.len()));
        self.write(&name);
        Variable { name, kind, is_constant }
    }

    fn enter_function(&mut self, sort: &str) {
        self.context.is_in_loop = false;
        self.context.has_varargs = self.program.text.ends_with("...) ");
        if sort != "inner" {
            (self.context.has_effects, self.context.first_assignable) = (false, self.variables.len());
        }
        self.variables.append(&mut self.parameters);
        self.context.blocks += usize::from(sort == "pure");
        if sort != "bare" {
            self.statements();
        }
    }

    fn leave(&mut self, (context, variables): (Context, usize)) {
        self.context = context;
        self.variables.truncate(variables);
    }

    fn statements(&mut self) {
        self.context.depth = self.context.blocks;
        let most = MOST_STATEMENTS.get(self.context.blocks).unwrap_or(&1);
        self.context.blocks += 1;
        self.write("\n");
        for _ in 0..=self.dice.below(*most) {
            self.write(&"  ".repeat(self.context.blocks));
            self.expand("statement");
        }
    }
}
