//! A file of Lua with an index of its lines, strings and comments. The index is quick enough to make afresh after
//! every key, and from it any stretch can be coloured without reading what comes before.

use std::ops::Range;
use std::sync::Arc;

use memchr::{memchr, memchr_iter, memmem};

pub const TAB_COLUMNS: usize = 2;

pub const KEYWORDS: [&str; 22] = [
    "and", "break", "do", "else", "elseif", "end", "false", "for", "function", "goto", "if", "in", "local", "nil",
    "not", "or", "repeat", "return", "then", "true", "until", "while",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token {
    Comment,
    Text,
    Number,
    /// A name or a keyword.
    Word,
    /// Any other one character.
    Mark,
}

#[derive(Default)]
pub struct Source {
    pub text: Arc<str>,
    /// Where each line but the first starts.
    starts: Vec<usize>,
    /// The strings and comments, in order.
    passages: Vec<(Range<usize>, Token)>,
}

pub fn is_word(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

/// The column after a character that starts at `column`.
pub fn advance(column: usize, character: char) -> usize {
    if character == '\t' { (column / TAB_COLUMNS + 1) * TAB_COLUMNS } else { column + 1 }
}

impl Source {
    pub fn new(text: Arc<str>) -> Source {
        let starts = memchr_iter(b'\n', text.as_bytes()).map(|newline| newline + 1).collect();
        Source { starts, passages: passages(text.as_bytes()), text }
    }

    pub fn line_count(&self) -> usize {
        self.starts.len() + 1
    }

    /// Lines count from 0.
    pub fn line_of(&self, offset: usize) -> usize {
        self.starts.partition_point(|&start| start <= offset)
    }

    /// Without its newline. A line past the end is the last.
    pub fn line(&self, line: usize) -> Range<usize> {
        let line = line.min(self.starts.len());
        let start = line.checked_sub(1).map_or(0, |before| self.starts[before]);
        start..self.starts.get(line).map_or(self.text.len(), |next| next - 1)
    }

    pub fn line_around(&self, offset: usize) -> Range<usize> {
        self.line(self.line_of(offset))
    }

    /// The spaces and tabs that a line starts with.
    pub fn indent(&self, line: usize) -> &str {
        let text = &self.text[self.line(line)];
        &text[..text.len() - text.trim_start_matches([' ', '\t']).len()]
    }

    pub fn first_character(&self, line: usize) -> usize {
        self.line(line).start + self.indent(line).len()
    }

    pub fn column_of(&self, offset: usize) -> usize {
        self.text[self.line_around(offset).start..offset].chars().fold(0, advance)
    }

    /// The first offset in a line that is at or past a column, or else its end.
    pub fn offset_at(&self, line: usize, column: usize) -> usize {
        let (line, mut reached) = (self.line(line), 0);
        let is_there = |character| {
            let here = reached;
            reached = advance(here, character);
            here >= column
        };
        self.text[line.clone()].find(is_there).map_or(line.end, |at| line.start + at)
    }

    /// Whether the byte at an offset is outside every string and comment.
    pub fn is_code(&self, offset: usize) -> bool {
        let next = self.passages.partition_point(|(passage, _)| passage.end <= offset);
        self.passages.get(next).is_none_or(|(passage, _)| passage.start > offset)
    }

    /// The tokens in a stretch, without blanks. Strings and comments are cut to fit it.
    pub fn tokens(&self, stretch: Range<usize>) -> impl Iterator<Item = (Range<usize>, Token)> {
        let mut next = self.passages.partition_point(|(passage, _)| passage.end <= stretch.start);
        let mut at = stretch.start;
        std::iter::from_fn(move || {
            let rest = self.text[at..stretch.end].trim_start();
            let (start, first) = (stretch.end - rest.len(), rest.chars().next()?);
            while self.passages.get(next).is_some_and(|(passage, _)| passage.end <= start) {
                next += 1;
            }
            let run = |is_part: fn(char) -> bool| rest.len() - rest.trim_start_matches(is_part).len();
            let (length, token) = match self.passages.get(next).filter(|(passage, _)| passage.start <= start) {
                Some((passage, token)) => (passage.end.min(stretch.end) - start, *token),
                None if first.is_ascii_digit() => (run(|next| is_word(next) || next == '.'), Token::Number),
                None if is_word(first) => (run(is_word), Token::Word),
                None => (first.len_utf8(), Token::Mark),
            };
            at = start + length;
            Some((start..at, token))
        })
    }

    /// The name that an offset is in or at the end of, which may be empty.
    pub fn word_around(&self, offset: usize) -> Range<usize> {
        let (before, after) = self.text.split_at(offset);
        before.trim_end_matches(is_word).len()..self.text.len() - after.trim_start_matches(is_word).len()
    }

    /// A word together with the names that lead to it, such as `math.floor`.
    pub fn path_to(&self, word: Range<usize>) -> &str {
        let start = self.text[..word.start].trim_end_matches(|before| is_word(before) || ".:".contains(before)).len();
        let path = &self.text[start..word.end];
        path.rsplit_once("..").map_or(path, |(_, last)| last)
    }

    /// The bracket beside an offset and its partner, if that is near enough to be in sight.
    pub fn bracket_pair(&self, offset: usize) -> Option<[usize; 2]> {
        const REACH: usize = 4000;
        let bytes = self.text.as_bytes();
        let kind = |at: usize| b"([{)]}".iter().position(|bracket| Some(bracket) == bytes.get(at));
        let kind = |at: usize| kind(at).filter(|_| self.is_code(at));
        let (start, own) = [offset.wrapping_sub(1), offset].into_iter().find_map(|at| Some((at, kind(at)?)))?;
        let mut depth = 0;
        let mut places = (0..REACH).map(|steps| if own < 3 { start + steps } else { start.wrapping_sub(steps) });
        let partner = places.find(|&at| {
            depth += kind(at).filter(|other| other % 3 == own % 3).map_or(0, |other| if other == own { 1 } else { -1 });
            depth == 0
        });
        Some([start, partner?])
    }
}

fn passages(bytes: &[u8]) -> Vec<(Range<usize>, Token)> {
    let (mut found, mut at) = (Vec::new(), 0);
    while let Some(skipped) = bytes[at..].iter().position(|byte| matches!(byte, b'"' | b'\'' | b'-' | b'[')) {
        let (start, rest) = (at + skipped, &bytes[at + skipped..]);
        let passage = match rest {
            [b'-', b'-', comment @ ..] => {
                let line = || memchr(b'\n', comment).unwrap_or(comment.len());
                Some((2 + long_bracket(comment).unwrap_or_else(line), Token::Comment))
            }
            [b'"' | b'\'', ..] => Some((short_string(rest), Token::Text)),
            _ => long_bracket(rest).map(|length| (length, Token::Text)),
        };
        at = start + passage.map_or(1, |(length, _)| length);
        found.extend(passage.map(|(_, token)| (start..at, token)));
    }
    found
}

/// The length of `[==[ ... ]==]`, which runs to the end if it is never closed.
fn long_bracket(bytes: &[u8]) -> Option<usize> {
    let level = bytes.strip_prefix(b"[")?.iter().take_while(|&&byte| byte == b'=').count();
    let inside = bytes[1 + level..].strip_prefix(b"[")?;
    let closer = [b"]", &bytes[1..=level], b"]"].concat();
    Some(memmem::find(inside, &closer).map_or(bytes.len(), |at| at + 2 * closer.len()))
}

/// The length of a string in quotes, which runs to the end of its line if it is never closed.
fn short_string(bytes: &[u8]) -> usize {
    let mut at = 1;
    loop {
        match bytes[at..] {
            [b'\\', b'z', ..] => at += 2 + bytes[at + 2..].iter().take_while(|byte| byte.is_ascii_whitespace()).count(),
            [b'\\', _, ..] => at += 2,
            [] | [b'\n', ..] => return at,
            [byte, ..] if byte == bytes[0] => return at + 1,
            _ => at += 1,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn strings_and_comments_end_where_lua_ends_them() {
        let source = Source::new("a'\\'--'--[=[ ]] \n]=]b[[\"]]c\"\\z \n é\"d-e--f\n'g\nh".into());
        let tokens: Vec<&str> = source.tokens(0..source.text.len()).map(|(range, _)| &source.text[range]).collect();
        let expected =
            ["a", "'\\'--'", "--[=[ ]] \n]=]", "b", "[[\"]]", "c", "\"\\z \n é\"", "d", "-", "e", "--f", "'g", "h"];
        assert_eq!(tokens, expected);
    }
}
