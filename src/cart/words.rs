//! The words of the text forms that can hold names and texts: kinds, globals, scenes and events.
//!
//! A word runs to the next space that is outside quotes and round brackets. A word that starts with `#` starts a comment.

use std::fmt::Write;
use std::ops::RangeInclusive;

use super::error::{Result, refuse};
use super::text::{quoted, steers_terminal};
use crate::limits::{Limit, described};

/// What is left of a line.
#[derive(Clone)]
pub struct Words<'a>(&'a str);

impl<'a> Iterator for Words<'a> {
    type Item = &'a str;

    #[inline]
    fn next(&mut self) -> Option<&'a str> {
        // Nearly every word of a large cart is a tile's number.
        let line = self.0.trim_ascii_start();
        let plain = line.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'.').count();
        if plain > 0 && matches!(line.as_bytes().get(plain), Some(b' ') | None) {
            self.0 = &line[plain..];
            return Some(&line[..plain]);
        }
        let line = line.trim_start();
        if line.is_empty() || line.starts_with('#') {
            return None;
        }
        let (mut quote, mut depth, mut escaped) = (None, 0usize, false);
        let end = line.find(|character: char| {
            match (quote, character) {
                _ if escaped => escaped = false,
                (Some(_), '\\') => escaped = true,
                (Some(open), _) => quote = Some(open).filter(|open| *open != character),
                (None, '"' | '\'') => quote = Some(character),
                (None, '(') => depth += 1,
                (None, ')') => depth = depth.saturating_sub(1),
                (None, _) => return depth == 0 && character.is_whitespace(),
            }
            false
        });
        let (word, rest) = line.split_at(end.unwrap_or(line.len()));
        self.0 = rest;
        Some(word)
    }
}

impl<'a> Words<'a> {
    pub fn new(line: &'a str) -> Words<'a> {
        Words(line)
    }

    pub fn required(&mut self, what: &str) -> Result<&'a str> {
        let Some(word) = self.next() else { refuse!("{what} is missing") };
        Ok(word)
    }

    pub fn name(&mut self, what: &str) -> Result<String> {
        read_name(self.required(what)?)
    }

    pub fn text(&mut self, what: &str) -> Result<String> {
        read_text(self.required(what)?)
    }

    pub fn integer(&mut self, what: &str, range: RangeInclusive<i32>) -> Result<i32> {
        read_integer(self.required(what)?, what, range)
    }

    /// Takes the next word if it is `keyword`.
    pub fn accept(&mut self, keyword: &str) -> bool {
        let mut ahead = self.clone();
        let found = ahead.next().is_some_and(|word| word.eq_ignore_ascii_case(keyword));
        if found {
            *self = ahead;
        }
        found
    }

    pub fn end(&mut self) -> Result<()> {
        no_more(self)
    }
}

pub(super) fn no_more<'a>(mut words: impl Iterator<Item = &'a str>) -> Result<()> {
    match words.next() {
        Some(word) => refuse!("{} is one word too many", quoted(word)),
        None => Ok(()),
    }
}

/// Calls `read` with the first word of each line, in lower case, and the rest. Its errors gain the line number.
pub fn read_keyword_lines<'a>(text: &'a str, mut read: impl FnMut(&str, &mut Words<'a>) -> Result<()>) -> Result<()> {
    for (index, line) in text.lines().enumerate() {
        let mut words = Words(line);
        if let Some(first) = words.next() {
            let outcome = read(&first.to_ascii_lowercase(), &mut words).and_then(|()| words.end());
            outcome.map_err(|error| error.at_line(index + 1))?;
        }
    }
    Ok(())
}

#[inline]
pub fn read_integer(word: &str, what: &str, range: RangeInclusive<i32>) -> Result<i32> {
    let hexadecimal = word.strip_prefix("0x").or(word.strip_prefix("0X"));
    match hexadecimal.map_or_else(|| word.parse(), |digits| i32::from_str_radix(digits, 16)) {
        Ok(number) if range.contains(&number) => Ok(number),
        _ => refuse!("{what} is a number from {} to {}, not {}", range.start(), range.end(), quoted(word)),
    }
}

/// The same for a count or an index, which may be missing.
#[inline]
pub(super) fn number(word: Option<&str>, what: &str, range: RangeInclusive<usize>) -> Result<usize> {
    let (first, last) = (*range.start(), *range.end());
    let Some(word) = word else { refuse!("{what} is missing: a number from {first} to {last}") };
    read_integer(word, what, first as i32..=last as i32).map(|number| number as usize)
}

pub fn read_number(word: &str) -> Result<f64> {
    match word.parse::<f64>() {
        Ok(number) if number.is_finite() => Ok(number),
        _ => refuse!("{} is not a number", quoted(word)),
    }
}

pub fn read_switch(word: &str) -> Result<bool> {
    match &*word.to_ascii_lowercase() {
        "on" => Ok(true),
        "off" => Ok(false),
        _ => refuse!("{} should be on or off", quoted(word)),
    }
}

pub fn switch(is_on: bool) -> &'static str {
    if is_on { "on" } else { "off" }
}

/// A bare word, or one in either kind of quotes.
pub fn read_text(word: &str) -> Result<String> {
    let (text, rest) = if word.starts_with(['"', '\'']) { read_quoted(word)? } else { (word.to_owned(), "") };
    if !rest.is_empty() {
        refuse!("{} follows a closing quote", quoted(rest));
    }
    within(text, described::TEXT_BYTES)
}

pub fn read_name(word: &str) -> Result<String> {
    within(read_text(word)?, described::NAME_BYTES)
}

pub fn within(text: String, limit: Limit) -> Result<String> {
    if text.len() > limit.max {
        refuse!("{} is too long: {limit}", quoted(&text));
    }
    Ok(text)
}

/// Refuses to go past a limit. `count` is how many there are so far.
pub fn check_room(count: usize, limit: Limit) -> Result<()> {
    if count >= limit.max {
        refuse!("one too many: {limit}");
    }
    Ok(())
}

/// Reads from the opening quote that `source` starts with, and gives what follows the closing one too.
pub fn read_quoted(source: &str) -> Result<(String, &str)> {
    let (mut characters, mut text) = (source.chars(), String::new());
    let quote = characters.next();
    while let Some(character) = characters.next() {
        text.push(match character {
            _ if Some(character) == quote => return Ok((text, characters.as_str())),
            '\\' => read_escape(&mut characters)?,
            _ => character,
        });
    }
    refuse!("a quote is not closed in {}", quoted(source))
}

fn read_escape(characters: &mut std::str::Chars) -> Result<char> {
    let escaped = match characters.next() {
        Some('n') => Some('\n'),
        Some('u') => {
            characters.as_str().strip_prefix('{').and_then(|rest| rest.split_once('}')).and_then(|(code, rest)| {
                *characters = rest.chars();
                char::from_u32(u32::from_str_radix(code, 16).ok()?)
            })
        }
        other => other.filter(|character| matches!(character, '\\' | '"' | '\'')),
    };
    let Some(character) = escaped else {
        refuse!(r#"after a backslash comes n, u{{...}}, a quote or another backslash"#)
    };
    Ok(character)
}

/// Lua reads the same escapes, so this also makes its string literals.
pub fn in_quotes(text: &str, quote: char) -> String {
    let mut written = String::from(quote);
    for character in text.chars() {
        match character {
            '\n' => written.push_str("\\n"),
            _ if character == quote || character == '\\' => written.extend(['\\', character]),
            _ if steers_terminal(character) || matches!(character, '\t' | '\u{feff}' | '\u{2028}' | '\u{2029}') => {
                write!(written, "{}", character.escape_unicode()).expect("a String takes any text");
            }
            _ => written.push(character),
        }
    }
    written.push(quote);
    written
}

pub fn is_name_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

pub fn is_plain(name: &str) -> bool {
    name.starts_with(|first: char| !first.is_numeric()) && name.chars().all(is_name_character)
}

/// A name as one word, in quotes only if it needs them.
pub fn name(name: &str) -> String {
    if is_plain(name) { name.to_owned() } else { in_quotes(name, '\'') }
}

/// What a running cart is charged for each name that is weighed for a [`suggestion`].
pub const CYCLES_TO_COMPARE: u64 = 2000;

/// The candidate most like a mistyped word, as the end of an error message.
pub fn suggestion<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    let word: String = word.to_lowercase().chars().take(64).collect();
    let scored = candidates.into_iter().map(|name| (strsim::jaro_winkler(&word, &name.to_lowercase()), name));
    let best = scored.filter(|(score, _)| *score > 0.8).max_by(|a, b| a.0.total_cmp(&b.0));
    best.map_or(String::new(), |(_, name)| format!(". Did you mean {}?", quoted(name)))
}
