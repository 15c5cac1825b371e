//! Writing Lua: indented lines, literals, and names that are safe to use.

use std::collections::HashSet;
use std::sync::LazyLock;

use crate::cart::events::{ACTIONS, CONDITIONS, FORMULAS};
use crate::cart::words::in_quotes;
pub use crate::lua::literals::is_identifier;

/// What the compiler's own lines use.
const OWN_WORDS: &str =
    "_ _ENV _G after all_of all_picked also also_if count_of either fired globals index ipairs pick picked value_of";

/// Every global that generated Lua may need, which no local may hide.
static NEEDED: LazyLock<HashSet<&str>> = LazyLock::new(|| {
    let templates = CONDITIONS
        .iter()
        .chain(ACTIONS)
        .map(|phrase| phrase.code.template())
        .chain(FORMULAS.iter().map(|formula| formula.lua));
    let words = templates
        .flat_map(|lua| lua.split(|character: char| !character.is_ascii_alphanumeric() && !"_.:$".contains(character)));
    words.filter_map(|word| word.split(['.', ':']).next()).chain(OWN_WORDS.split(' ')).collect()
});

#[derive(Default)]
pub struct Code {
    text: String,
    lines: usize,
    depth: usize,
    /// The last line opened a block.
    is_at_start: bool,
}

impl Code {
    /// It may be broken into several.
    pub fn line(&mut self, line: impl AsRef<str>) {
        for line in line.as_ref().split('\n') {
            self.text.extend(["  ".repeat(self.depth).as_str(), line.trim_end(), "\n"]);
            (self.lines, self.is_at_start) = (self.lines + 1, false);
        }
    }

    pub fn open(&mut self, line: impl AsRef<str>) {
        self.line(line);
        (self.depth, self.is_at_start) = (self.depth + 1, true);
    }

    pub fn close(&mut self, line: &str) {
        self.depth -= 1;
        self.line(line);
    }

    /// An empty line, unless a block has only just begun.
    pub fn gap(&mut self) {
        if !self.is_at_start {
            self.text.push('\n');
            self.lines += 1;
        }
    }

    pub fn append(&mut self, other: Code) {
        other.text.lines().for_each(|line| self.line(line));
    }

    pub fn lines(&self) -> usize {
        self.lines
    }

    pub fn finish(self) -> String {
        self.text
    }
}

pub fn text(text: &str) -> String {
    in_quotes(text, '"')
}

pub fn field(table: &str, name: &str) -> String {
    if is_identifier(name) { format!("{table}.{name}") } else { format!("{table}[{}]", text(name)) }
}

/// A name for a local that is as like `wanted` as it can be.
pub fn local_name(wanted: &str, taken: &[String]) -> String {
    let words: Vec<&str> =
        wanted.split(|character: char| !character.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let mut stem = if words.is_empty() { "object".to_owned() } else { words.join("_") };
    if !is_identifier(&stem) || NEEDED.contains(&*stem) {
        stem = format!("the_{stem}");
    }
    let names = (1..).map(|count| if count == 1 { stem.clone() } else { format!("{stem}{count}") });
    names.into_iter().find(|name| !taken.contains(name)).unwrap_or_default()
}

/// Fills in a template in one pass, so that a `$` in an argument stays as it is. `argument` is given the
/// index from 0, and whether an operator follows that binds tightly.
pub fn fill(template: &str, key: &str, mut argument: impl FnMut(usize, bool) -> String) -> String {
    let mut pieces = template.split('$');
    let mut filled = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (mark, rest) = piece.split_at(1);
        match mark.parse::<usize>() {
            Ok(number) => filled += &argument(number - 1, rest.starts_with(" *") || rest.starts_with(" /")),
            Err(_) => filled += key,
        }
        filled += rest;
    }
    filled
}
