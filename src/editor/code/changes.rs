//! What each editing key does to a text, as a change still to be made.

use std::ops::{Range, RangeInclusive};

use super::source::{Source, TAB_COLUMNS, Token};
use crate::editor::kit::Selection;

const INDENT: &str = "  ";
const CLOSERS: [&str; 6] = ["end", "else", "elseif", "until", "}", ")"];
const OPENERS: [&str; 7] = ["function", "do", "then", "else", "repeat", "{", "("];

pub struct Change {
    pub range: Range<usize>,
    pub text: String,
    /// In the text as it will be.
    pub selection: Selection,
}

impl Change {
    /// Leaves the caret after the new text.
    pub fn replace(range: Range<usize>, text: impl Into<String>) -> Change {
        let text = text.into();
        Change { selection: Selection::at(range.start + text.len()), range, text }
    }

    pub fn applied_to(&self, text: &str) -> String {
        [&text[..self.range.start], &self.text, &text[self.range.end..]].concat()
    }
}

fn starts_with_closer(line: &str) -> bool {
    let line = line.trim_start();
    let word = line.len() - line.trim_start_matches(super::source::is_word).len();
    line.get(..word.max(1)).is_some_and(|first| CLOSERS.contains(&first))
}

fn one_level(indent: &str) -> &'static str {
    if indent.ends_with('\t') { "\t" } else { INDENT }
}

fn one_level_less(indent: &str) -> &str {
    indent.strip_suffix(one_level(indent)).unwrap_or(indent.trim_end_matches(' '))
}

/// The indent for what follows the start of a line: one level more if that leaves a block open.
fn indent_after(source: &Source, end: usize) -> String {
    let (line, mut open) = (source.line_of(end), 0_usize);
    for (range, token) in source.tokens(source.line(line).start..end) {
        let text = if matches!(token, Token::Word | Token::Mark) { &source.text[range] } else { "" };
        open = open.saturating_sub(CLOSERS.contains(&text).into()) + usize::from(OPENERS.contains(&text));
    }
    let indent = source.indent(line);
    let indent = &indent[..indent.len().min(end - source.line(line).start)];
    [indent, if open > 0 { one_level(indent) } else { "" }].concat()
}

pub fn new_line(source: &Source, selection: Selection) -> Change {
    let Range { start, end } = selection.range();
    let (indent, line) = (indent_after(source, start), source.line_around(start));
    let rest = source.text[end..source.line_around(end).end].trim_start();
    let end = source.line_around(end).end - rest.len();
    // A line that is left blank keeps no indent.
    let start = if source.text[line.start..start].trim().is_empty() { line.start } else { start };
    let indent = if starts_with_closer(rest) && start > line.start { one_level_less(&indent) } else { &indent };
    Change::replace(start..end, format!("\n{indent}"))
}

/// A line that comes to start with `end` or the like moves out a level, and moves back if it grows into `ending`.
pub fn typed(source: &Source, selection: Selection, text: &str) -> Change {
    let range = selection.range();
    let line = source.line_of(range.start);
    let (first, indent) = (source.first_character(line), source.indent(line));
    if range.start >= first && source.is_code(first) && !text.starts_with(' ') {
        let (before, now) = (&source.text[first..range.start], [&source.text[first..range.start], text].concat());
        if starts_with_closer(before) != starts_with_closer(&now)
            && let Some(above) = (0..line).rev().find(|&above| source.first_character(above) < source.line(above).end)
        {
            let inner = indent_after(source, source.line(above).end);
            let outer = one_level_less(&inner);
            let (expected, wanted) = if starts_with_closer(&now) { (&*inner, outer) } else { (outer, &*inner) };
            if indent == expected {
                return Change::replace(source.line(line).start..range.end, [wanted, &now].concat());
            }
        }
    }
    Change::replace(range, text)
}

/// In a line's indent, Backspace takes a whole level.
pub fn erase(source: &Source, selection: Selection, range: Range<usize>) -> Change {
    let line = source.line_of(selection.caret);
    let start = source.line(line).start;
    let is_in_indent = selection.is_empty() && range.end == selection.caret && range.start >= start;
    match is_in_indent && range.end <= source.first_character(line) && range.len() == 1 {
        true => Change::replace(start + one_level_less(&source.text[start..range.end]).len()..range.end, ""),
        false => Change::replace(range, ""),
    }
}

/// The lines that a selection touches. One that ends at the start of a line leaves that line out.
fn lines_of(source: &Source, selection: Selection) -> RangeInclusive<usize> {
    let Range { start, end } = selection.range();
    source.line_of(start)..=source.line_of(end.saturating_sub(1).max(start))
}

/// Whole lines without the last newline.
fn span_of(source: &Source, lines: &RangeInclusive<usize>) -> Range<usize> {
    source.line(*lines.start()).start..source.line(*lines.end()).end
}

/// Whole lines, as they are cut and copied when nothing is selected.
pub fn whole_lines(source: &Source, selection: Selection) -> Range<usize> {
    let span = span_of(source, &lines_of(source, selection));
    span.start..(span.end + 1).min(source.text.len())
}

/// Rewrites the start of each line. `rewrite` gives where in a line to cut, how much, and what to put there.
fn each_line(source: &Source, selection: Selection, rewrite: impl Fn(&str) -> (usize, usize, &'static str)) -> Change {
    let lines = lines_of(source, selection);
    let (range, mut text, mut ends) = (span_of(source, &lines), String::new(), [selection.anchor, selection.caret]);
    for line in lines.map(|line| source.line(line)) {
        let old = &source.text[line.clone()];
        let (at, removed, added) = rewrite(old);
        for (end, was) in ends.iter_mut().zip([selection.anchor, selection.caret]) {
            if was > line.start + at || (was == line.start + at && selection.is_empty()) {
                *end = *end + added.len() - removed.min(was - line.start - at);
            }
        }
        text.extend([&old[..at], added, &old[at + removed..], "\n"]);
    }
    text.pop();
    Change { range, text, selection: Selection { anchor: ends[0], caret: ends[1] } }
}

pub fn indent(source: &Source, selection: Selection) -> Change {
    if selection.is_empty() {
        let spaces = TAB_COLUMNS - source.column_of(selection.caret) % TAB_COLUMNS;
        return Change::replace(selection.range(), " ".repeat(spaces));
    }
    each_line(source, selection, |line| (0, 0, if line.is_empty() { "" } else { INDENT }))
}

pub fn outdent(source: &Source, selection: Selection) -> Change {
    let level = |line: &str| [INDENT, " ", "\t"].into_iter().find(|level| line.starts_with(level)).map_or(0, str::len);
    each_line(source, selection, |line| (0, level(line), ""))
}

/// Comments lines out, unless they all are already.
pub fn toggle_comment(source: &Source, selection: Selection) -> Change {
    let depth = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let span = &source.text[span_of(source, &lines_of(source, selection))];
    let written = || span.lines().filter(|line| depth(line) < line.len());
    let (least, are_comments) =
        (written().map(depth).min(), written().all(|line| line[depth(line)..].starts_with("--")));
    each_line(source, selection, |line| match least {
        None => (line.len(), 0, "-- "),
        Some(_) if depth(line) == line.len() => (0, 0, ""),
        Some(_) if are_comments => (depth(line), 2 + usize::from(line[depth(line)..].starts_with("-- ")), ""),
        Some(least) => (least, 0, "-- "),
    })
}

fn shifted(selection: Selection, by: isize) -> Selection {
    Selection { anchor: selection.anchor.saturating_add_signed(by), caret: selection.caret.saturating_add_signed(by) }
}

pub fn duplicate(source: &Source, selection: Selection) -> Change {
    let span = span_of(source, &lines_of(source, selection));
    let text = format!("\n{}", &source.text[span.clone()]);
    Change { range: span.end..span.end, selection: shifted(selection, text.len() as isize), text }
}

/// Swaps the selected lines with the one above or below.
pub fn move_lines(source: &Source, selection: Selection, up: bool) -> Option<Change> {
    let lines = lines_of(source, selection);
    let other = if up { lines.start().checked_sub(1)? } else { lines.end() + 1 };
    let (own, other) = (span_of(source, &lines), Some(source.line(other)).filter(|_| other < source.line_count())?);
    let distance = other.len() as isize + 1;
    let (upper, lower, by) = if up { (other, own, -distance) } else { (own, other, distance) };
    let text = [&source.text[lower.clone()], "\n", &source.text[upper.clone()]].concat();
    Some(Change { range: upper.start..lower.end, text, selection: shifted(selection, by) })
}
