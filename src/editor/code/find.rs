//! Find and replace.

use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use memchr::memmem;

use super::CodeEditor;
use super::changes::Change;
use super::source::{Source, is_word};
use crate::editor::Document;
use crate::editor::kit::*;

pub const FIND: Command = command("search", "Find", "ctrl+f", "Enter goes to the next match, and Esc closes the bar.");
const OPEN_REPLACE: Command = command("", "Find and replace", "ctrl+h", "");
const NEXT: Command = command("down", "Next match", "f3", "");
const PREVIOUS: Command = command("up", "Previous match", "shift+f3", "");
const REPLACE: Command = command("", "Replace this match", "", "Enter in the lower field does this too.");
const REPLACE_ALL: Command = command("", "Replace every match", "ctrl+enter", "It is one step to undo.");
const OPTIONS: [(&str, Command); 3] = [
    ("Aa", command("", "Match letter case", "alt+c", "")),
    ("Word", command("", "Match whole words only", "alt+w", "")),
    ("Files", command("", "Look in every file", "alt+a", "")),
];

#[derive(Clone, Default, PartialEq)]
struct Query {
    text: String,
    /// One for each of [`OPTIONS`].
    options: [bool; 3],
}

impl Query {
    /// Where each match starts. All have the length of the query.
    fn matches(&self, text: &str) -> Vec<usize> {
        let [minds_case, whole_words, _] = self.options;
        let fold = |text: &str| if minds_case { text.to_owned() } else { small_letters(text, &self.text) };
        let (folded, wanted) = (fold(text), fold(&self.text));
        let is_whole = |&at: &usize| !text[..at].ends_with(is_word) && !text[at + wanted.len()..].starts_with(is_word);
        let found = memmem::find_iter(folded.as_bytes(), &wanted).take_while(|_| !wanted.is_empty());
        found.filter(|at| !whole_words || is_whole(at)).collect()
    }

    fn replace_all(&self, text: &str, with: &str) -> (String, usize) {
        let (matches, mut replaced, mut done) = (self.matches(text), String::new(), 0);
        for &at in &matches {
            replaced.extend([&text[done..at], with]);
            done = at + self.text.len();
        }
        (replaced + &text[done..], matches.len())
    }
}

/// Lower case for ASCII and for the other letters of `wanted`, in which every character keeps its offset.
fn small_letters(text: &str, wanted: &str) -> String {
    let mut folded = text.to_ascii_lowercase();
    for letter in wanted.chars().filter(|letter| !letter.is_ascii()) {
        let (capital, small) = (letter.to_uppercase().to_string(), letter.to_lowercase().to_string());
        if capital != small && capital.len() == small.len() && !capital.is_ascii() {
            folded = folded.replace(&capital, &small);
        }
    }
    folded
}

#[derive(Default)]
pub struct Find {
    is_open: bool,
    is_replacing: bool,
    /// The search and its replacement, and which of them has the keyboard.
    fields: [LineEdit; 2],
    focus: Option<usize>,
    options: [bool; 3],
    /// The matches of a query in the file in front.
    found: (Query, Rc<Source>, Vec<usize>),
}

impl Find {
    fn query(&self) -> Query {
        Query { text: self.fields[0].text.clone(), options: self.options }
    }
}

impl CodeEditor {
    pub(super) fn is_finding(&self) -> bool {
        self.find.focus.is_some()
    }

    pub(super) fn leave_find(&mut self) {
        self.find.focus = None;
    }

    /// The matches to mark in a stretch of the file in front.
    pub(super) fn matches_in(&self, stretch: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let (query, source, starts) = &self.find.found;
        let starts = if self.find.is_open && Rc::ptr_eq(source, &self.source()) { &starts[..] } else { &[] };
        let first = starts.partition_point(|start| start + query.text.len() <= stretch.start);
        starts[first..]
            .iter()
            .take_while(move |&&start| start < stretch.end)
            .map(|&start| start..start + query.text.len())
    }

    pub(super) fn show_find_button(&mut self, ui: &mut Ui, area: Rect) {
        let is_replacing = ui.command(OPEN_REPLACE);
        if self.find.is_open && ui.clicked(area) {
            (self.find.is_open, self.find.focus) = (false, None);
        } else if ui.tool(area, FIND, self.find.is_open) || is_replacing {
            let source = self.source();
            let selected =
                Some(&source.text[self.view.selection.range()]).filter(|text| (1..200).contains(&text.len()));
            let text =
                selected.filter(|text| !text.contains('\n') && !self.is_finding()).unwrap_or(&self.find.fields[0].text);
            self.find.fields[0] = LineEdit::new(text).with_placeholder("Find");
            self.find.fields[1].placeholder = "Replace with";
            (self.find.is_open, self.find.is_replacing, self.find.focus) = (true, is_replacing, Some(0));
        }
    }

    pub(super) fn show_find(&mut self, ui: &mut Ui, document: &mut Document, area: &mut Rect) {
        if self.find.is_open && self.completion.is_none() && ui.key("escape") {
            (self.find.is_open, self.find.focus) = (false, None);
        }
        if !self.find.is_open {
            for (command, forwards) in [(NEXT, true), (PREVIOUS, false)] {
                if ui.command(command) {
                    self.step_to_match(ui, forwards);
                }
            }
            return;
        }
        let mut bar = area.cut_bottom(BUTTON * (1 + i32::from(self.find.is_replacing)) + 1).inset(GAP, 0).moved(0, 1);
        self.show_search_row(ui, bar.cut_top(BUTTON).inset(0, 1));
        if self.find.is_replacing {
            self.show_replace_row(ui, document, bar.cut_top(BUTTON).inset(0, 1));
        }
        if self.is_finding() && ui.motion_key("tab") {
            (self.find.is_replacing, self.find.focus) = (true, self.find.focus.map(|field| 1 - field));
        }
    }

    fn show_field(&mut self, ui: &mut Ui, area: Rect, field: usize) {
        if ui.clicked(area) {
            self.find.focus = Some(field);
        }
        ui.line_edit(area, &mut self.find.fields[field], self.find.focus == Some(field));
    }

    fn show_search_row(&mut self, ui: &mut Ui, mut row: Rect) {
        let before = self.find.query();
        self.show_field(ui, row.cut_left(130), 0);
        if ui.tool(row.cut_right(ROW), command("close", "Close", "", ""), false) {
            (self.find.is_open, self.find.focus) = (false, None);
        }
        for ((face, command), is_on) in OPTIONS.into_iter().zip(&mut self.find.options).rev() {
            *is_on ^= ui.button_with(row.cut_right(text_width(face) + 7).inset(1, 0), face, command, *is_on);
        }
        if self.find.query() != before {
            self.view.selection = Selection::at(self.view.selection.range().start);
            self.select_match(true);
        }
        let is_entered = self.find.focus == Some(0) && ui.motion_key("enter");
        let is_back = ui.tool(row.cut_left(ROW).moved(1, 0), PREVIOUS, false) || (is_entered && ui.is_down(Key::Shift));
        if ui.tool(row.cut_left(ROW).moved(1, 0), NEXT, false) || is_entered || is_back {
            self.step_to_match(ui, !is_back);
        }

        let (query, source) = (self.find.query(), self.source());
        if query != self.find.found.0 || !Rc::ptr_eq(&source, &self.find.found.1) {
            let starts = query.matches(&source.text);
            self.find.found = (query, source, starts);
        }
        let (query, _, starts) = &self.find.found;
        let (count, ink) = match starts.binary_search(&self.view.selection.range().start) {
            _ if query.text.is_empty() => (String::new(), FAINT),
            _ if starts.is_empty() => ("None".to_owned(), BAD),
            Ok(index) => (format!("{}/{}", index + 1, starts.len()), SOFT),
            Err(_) => (starts.len().to_string(), SOFT),
        };
        ui.paint(|canvas| _ = canvas.label(row.inset(3, 0), &count, ink));
    }

    fn show_replace_row(&mut self, ui: &mut Ui, document: &mut Document, mut row: Rect) {
        self.show_field(ui, row.cut_left(130), 1);
        let (query, with) = (self.find.query(), self.find.fields[1].text.clone());
        row.cut_left(GAP);
        if ui.button_with(row.cut_left(44), "Replace", REPLACE, false)
            || (self.find.focus == Some(1) && ui.key("enter"))
        {
            let range = self.view.selection.range();
            if range.len() == query.text.len() && query.matches(&self.source().text).contains(&range.start) {
                self.apply_alone(document, "replacing", Change::replace(range, &with));
            }
            self.select_match(true);
        }
        row.cut_left(GAP);
        if ui.button_with(row.cut_left(64), "Replace all", REPLACE_ALL, false) {
            self.replace_all(ui, document, &query, &with);
        }
    }

    fn replace_all(&mut self, ui: &mut Ui, document: &mut Document, query: &Query, with: &str) {
        let (mut code, mut total) = ((*document.cart().code).clone(), 0);
        let searched = code.iter_mut().filter(|(name, _)| query.options[2] || **name == self.view.file);
        for (_, text) in searched {
            // A long replacement for a common letter would make more than any cart can hold.
            if query.matches(text).len() * with.len() > crate::limits::UNPACKED_CART_BYTES / 4 {
                return ui.warn(format!("Not done: {}", crate::limits::described::UNPACKED_CART_BYTES));
            }
            if let (replaced, count @ 1..) = query.replace_all(text, with) {
                (*text, total) = (replaced.into(), total + count);
            }
        }
        if document.edit("replacing all", |cart| cart.code = Arc::new(code)) {
            self.catch_up(&document.cart());
            ui.notify(format!("Replaced {total}"));
        }
    }

    fn step_to_match(&mut self, ui: &mut Ui, forwards: bool) {
        if !self.select_match(forwards) {
            ui.warn("There is no match");
        }
    }

    /// Selects the match after or before the selection, going round the end.
    fn select_match(&mut self, forwards: bool) -> bool {
        let (query, selected, (files, sources)) = (self.find.query(), self.view.selection.range(), self.sources());
        let count = if query.options[2] { files.len() } else { 1 };
        let found = (0..=count).find_map(|steps| {
            let file = if forwards { steps % count } else { (count - steps) % count };
            let mut starts = query.matches(&sources[file].text).into_iter();
            let is_beyond = |&at: &usize| steps > 0 || if forwards { at >= selected.end } else { at < selected.start };
            Some((file, if forwards { starts.find(is_beyond) } else { starts.rfind(is_beyond) }?))
        });
        found.inspect(|&(file, at)| self.jump_to(&files[file], Selection::of(at..at + query.text.len()))).is_some()
    }
}
