//! The names that code can use: the console's, Lua's own and the cart's. Completion, signature help and F1 use them.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;
use std::sync::LazyLock;

use memchr::memmem;

use super::source::{KEYWORDS, Source, Token, is_word};
use crate::console::api;
use crate::gfx::colour;

/// What the API table puts before the name of an object's method.
const METHODS: &str = "object:";
const MOST_COMPLETIONS: usize = 50;
/// How far back a call's opening bracket is looked for.
const CALL_REACH: usize = 2000;

pub struct BuiltIn {
    pub signature: &'static str,
    pub help: &'static str,
    pub example: &'static str,
}

static BUILT_INS: LazyLock<HashMap<&str, BuiltIn>> = LazyLock::new(|| {
    let library = include_str!("../../../bios/lua-library.txt").lines().filter_map(|line| line.split_once(": "));
    let library = library.map(|(signature, help)| BuiltIn { signature, help, example: "" });
    let console =
        api::functions().map(|api| BuiltIn { signature: api.signature, help: api.help, example: api.example });
    library.chain(console).map(|entry| (entry.signature.split('(').next().unwrap_or_default(), entry)).collect()
});

pub fn built_in(path: &str) -> Option<&'static BuiltIn> {
    match path.rsplit_once(':') {
        Some((_, method)) => BUILT_INS.get(&*[METHODS, method].concat()),
        None => BUILT_INS.get(path),
    }
}

pub fn colour_named(name: &str) -> Option<u8> {
    colour::NAMED.iter().find(|(known, _)| *known == name).map(|(_, index)| *index)
}

pub struct Definition<'a> {
    /// As it is written, such as `Bat:fly`.
    pub name: &'a str,
    /// With their brackets.
    pub parameters: &'a str,
    pub offset: usize,
}

/// Each `function name(...)` and `name = function(...)`.
pub fn definitions(source: &Source) -> impl Iterator<Item = Definition<'_>> {
    const KEYWORD: &str = "function";
    let is_path = |character| is_word(character) || ".:".contains(character);
    memmem::find_iter(source.text.as_bytes(), KEYWORD).filter_map(move |at| {
        let (before, after) = (&source.text[..at], &source.text[at + KEYWORD.len()..]);
        if before.ends_with(is_word) || after.starts_with(is_word) || !source.is_code(at) {
            return None;
        }
        let after = after.trim_start();
        let (mut name, rest) = after.split_at(after.len() - after.trim_start_matches(is_path).len());
        let mut offset = source.text.len() - after.len();
        if name.is_empty() {
            let target = before.trim_end().strip_suffix('=')?.trim_end();
            offset = target.trim_end_matches(is_path).len();
            name = &target[offset..];
        }
        let rest = Some(rest.trim_start()).filter(|rest| rest.starts_with('(') && !name.is_empty())?;
        let inside = rest[1..].trim_start_matches(|next| is_word(next) || ", .\t\n".contains(next));
        let parameters = &rest[..rest.len() - inside.len() + usize::from(inside.starts_with(')'))];
        Some(Definition { name, parameters, offset })
    })
}

fn last_part(path: &str) -> &str {
    path.rsplit(['.', ':']).next().unwrap_or(path)
}

/// The definition that a name most likely means, and which of some files it is in.
pub fn definition_of<'a>(path: &str, files: &[&'a Source]) -> Option<(usize, Definition<'a>)> {
    let all = files.iter().enumerate().flat_map(|(file, source)| definitions(source).map(move |found| (file, found)));
    let wanted = last_part(path);
    all.filter(|(_, found)| found.name.ends_with(wanted) && last_part(found.name) == wanted)
        .min_by_key(|(_, found)| found.name != path)
}

/// The name of the function whose brackets an offset is in, and how many arguments come before it.
pub fn call_around(source: &Source, offset: usize) -> Option<(&str, usize)> {
    let mut open: Vec<(Range<usize>, usize)> = Vec::new();
    let mut word = 0..0;
    for (range, token) in source.tokens(source.text.floor_char_boundary(offset.saturating_sub(CALL_REACH))..offset) {
        match (token, &source.text[range.clone()]) {
            (Token::Mark, "(") => open.push((word.clone(), 0)),
            (Token::Mark, "{" | "[") | (Token::Word, "function" | "do" | "if") => open.push((0..0, 0)),
            (Token::Mark, ")" | "}" | "]") | (Token::Word, "end") => drop(open.pop()),
            (Token::Mark, ",") => open.last_mut().into_iter().for_each(|(_, commas)| *commas += 1),
            _ => {}
        }
        word = if token == Token::Word { range } else { 0..0 };
    }
    open.pop().filter(|(name, _)| !name.is_empty()).map(|(name, commas)| (source.path_to(name), commas))
}

/// Where a signature names one of its parameters.
pub fn parameter(signature: &str, index: usize) -> Range<usize> {
    let mut start = signature.find('(').map_or(signature.len(), |bracket| bracket + 1);
    let mut found = 0..0;
    for (number, part) in signature[start..].split(',').enumerate() {
        let name = part.trim_matches(['[', ']', ' ', ')']);
        if number == index || (number < index && name == "...") {
            let at = start + part.find(name).unwrap_or(0);
            found = at..at + name.len();
        }
        start += part.len() + 1;
    }
    found
}

/// The ways to finish the word that ends at the caret, shortest first. Letter case does not matter in built-in names.
pub fn completions(source: &Source, word: Range<usize>, files: &[&Source]) -> Vec<String> {
    let (path, typed) = (source.path_to(word.clone()), &source.text[word.clone()]);
    let owner = Some(&path[..path.len() - typed.len()]).filter(|owner| !owner.ends_with(':')).unwrap_or(METHODS);
    let starts_well = |name: &&str| name.get(..typed.len()).is_some_and(|start| start.eq_ignore_ascii_case(typed));
    let plain = KEYWORDS.into_iter().chain(colour::NAMED.iter().map(|(name, _)| *name));
    let known = BUILT_INS.keys().copied().chain(plain).filter_map(|name| name.strip_prefix(owner));
    let mut found: BTreeSet<&str> = known.filter_map(|name| name.split('.').next()).filter(starts_well).collect();
    found.retain(|name| !name.contains(':'));
    let is_library = owner.ends_with('.') && !found.is_empty();
    for file in files.iter().filter(|_| !typed.is_empty() && !is_library) {
        let starts = memmem::find_iter(file.text.as_bytes(), typed).filter(|&at| !file.text[..at].ends_with(is_word));
        let elsewhere = starts.filter(|&at| !(std::ptr::eq(*file, source) && at == word.start) && file.is_code(at));
        found.extend(elsewhere.map(|at| &file.text[file.word_around(at)]));
    }
    let mut found: Vec<&str> = found.into_iter().collect();
    found.sort_by_key(|name| (!name.starts_with(typed), name.len()));
    found.into_iter().take(MOST_COMPLETIONS).map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::cart::Cart;
    use crate::console::{Boot, Input, Machine};

    #[test]
    fn every_name_that_is_offered_exists_in_a_cart() {
        let checks: String = BUILT_INS
            .keys()
            .filter(|name| !name.contains(':'))
            .map(|name| format!("assert({name}, '{name}')\n"))
            .collect();
        let mut machine = Machine::new(Arc::new(Cart::from_code("main.lua", &checks)), Boot::default());
        machine.run_frame(&Input::default()).unwrap();
    }
}
