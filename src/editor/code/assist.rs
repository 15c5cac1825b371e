//! Help while typing: completion, signatures, F1, and the ways to go to a line, a function or a mistake.

use std::ops::Range;

use super::changes::Change;
use super::checking::blamed_line;
use super::page::{BUILT_IN, Page};
use super::source::Source;
use super::{CodeEditor, names};
use crate::editor::Document;
use crate::editor::kit::*;

const MOST_ROWS: usize = 5;
/// Completion offers itself once a word has this many letters.
const LETTERS_FIRST: usize = 2;

const COMPLETE: Command = command("", "Complete the word", "ctrl+space", "");
const GO_TO_LINE: Command = command("", "Go to a line", "ctrl+g", "");
const NEXT_MISTAKE: Command = command("warning", "Go to the mistake", "f8", "");
pub const DEFINITION: Command = command("", "Go to the definition", "f12", "Ctrl and a click on a name does this too.");
pub const FUNCTIONS: Command =
    command("functions", "Go to a function", "ctrl+p", "Lists the functions of every file. Type to narrow the list.");

pub struct Completion {
    /// The part of the word that has been typed, and the text that it is in.
    word: Range<usize>,
    source: std::rc::Rc<Source>,
    names: Vec<String>,
    lit: usize,
    /// Until the maker steps through the list, Enter still starts a new line.
    was_asked_for: bool,
    list: List,
}

impl Completion {
    fn area(&self, editor: &CodeEditor, page: &Page) -> Rect {
        let cell = page.cell(&editor.view, &self.source, self.word.start);
        let widest = self.names.iter().map(|name| text_width(name)).max().unwrap_or(0).min(200);
        let width = widest + 7 + if self.names.len() > MOST_ROWS { SCROLL_BAR } else { 0 };
        let height = self.names.len().min(MOST_ROWS) as i32 * (LINE + 1) + 2;
        let y = if cell.bottom() + 1 + height <= BODY.bottom() { cell.bottom() + 1 } else { cell.y - height };
        Rect::new((cell.x - 4).min(SCREEN.width - width).max(0), y, width, height)
    }

    fn built_in(&self, index: usize) -> Option<&'static names::BuiltIn> {
        let path = self.source.path_to(self.word.clone());
        names::built_in(&[&path[..path.len() - self.word.len()], &self.names[index]].concat())
    }
}

impl CodeEditor {
    pub(super) fn offer_completions(&mut self, was_asked_for: bool) {
        let (source, caret) = (self.source(), self.view.selection.caret);
        let word = source.word_around(caret).start..caret;
        let (path, typed) = (source.path_to(word.clone()), &source.text[word.clone()]);
        let is_due = path.len() >= LETTERS_FIRST && !path.starts_with(|first: char| first.is_ascii_digit());
        self.completion = None;
        if was_asked_for || (is_due && source.is_code(caret - 1)) {
            let names = names::completions(&source, word.clone(), &self.sources().1);
            // A word that is already whole needs no list in its way.
            if names.first().is_some_and(|first| was_asked_for || first != typed) {
                self.completion =
                    Some(Completion { word, source, names, lit: 0, was_asked_for, list: List::default() });
            }
        }
    }

    fn drop_stale_completion(&mut self) {
        let (source, selection, is_finding) = (self.source(), self.view.selection, self.is_finding());
        self.completion.take_if(|completion| {
            !std::rc::Rc::ptr_eq(&completion.source, &source)
                || selection != Selection::at(completion.word.end)
                || is_finding
        });
    }

    pub(super) fn use_completion(&mut self, ui: &mut Ui, document: &mut Document, page: &Page) {
        if ui.command(COMPLETE) {
            self.view.selection = Selection::at(self.view.selection.caret);
            self.offer_completions(true);
        }
        self.drop_stale_completion();
        let Some(mut completion) = self.completion.take().filter(|_| !ui.key("escape")) else { return };
        let area = completion.area(self, page).inset(1, 1);
        if let Some(row) = ui.list_keys(completion.lit, completion.names.len()) {
            (completion.lit, completion.was_asked_for) = (row, true);
        }
        completion.lit = completion.lit.saturating_add_signed(-ui.wheel(area) as isize).min(completion.names.len() - 1);
        let clicked = ui.clicked(area).then(|| completion.list.first + ((ui.mouse().1 - area.y) / (LINE + 1)) as usize);
        let is_taken = ui.key("tab") || (completion.was_asked_for && ui.key("enter"));
        match clicked.or(is_taken.then_some(completion.lit)).and_then(|row| completion.names.get(row)) {
            Some(name) => self.apply(document, "typing", Change::replace(completion.word, name)),
            None => self.completion = Some(completion),
        }
    }

    /// Fills the hint line and F1 with whatever helps most, and shows the completions.
    pub(super) fn explain(&mut self, ui: &mut Ui, page: &Page) {
        let (source, caret) = (self.source(), self.view.selection.caret);
        let call = names::call_around(&source, caret).map(|(path, index)| (path, index, names::built_in(path)));
        let mistake = self.mistake_in(&self.view.file);
        let signature = call.and_then(|(path, index, built_in)| {
            let own =
                || names::definition_of(path, &self.sources().1).map(|(_, own)| [own.name, own.parameters].concat());
            Some((built_in.map(|built_in| built_in.signature.to_owned()).or_else(own)?, index))
        });
        match (signature, mistake) {
            (Some((signature, index)), _) => ui.status_stressing(&signature, names::parameter(&signature, index)),
            (None, Some(mistake)) => ui.status(format!("Line {}: {}", mistake.line, mistake.message), BAD),
            _ => {
                ui.status(format!("Line {}, column {}", source.line_of(caret) + 1, source.column_of(caret) + 1), FAINT)
            }
        }

        let at =
            |offset| names::built_in(source.path_to(source.word_around(offset))).filter(|_| source.is_code(offset));
        let mut topic = at(caret).or(call.and_then(|(.., built_in)| built_in));
        if self.is_typing {
            ui.ignore_resting_mouse();
        }
        let pointed = page.offset_at(&self.view, &source, ui.mouse());
        if let Some(built_in) = at(pointed) {
            let word = source.word_around(pointed);
            let area =
                Rect { width: word.len() as i32 * page.font.width(), ..page.cell(&self.view, &source, word.start) };
            ui.hint(area.intersection(page.text), command("", built_in.signature, "f1", &article(built_in)));
        }

        self.drop_stale_completion();
        if let Some(mut completion) = self.completion.take() {
            topic = completion.built_in(completion.lit);
            ui.status(topic.map_or("Tab completes the word", |built_in| built_in.signature), SOFT);
            show_completion(ui, completion.area(self, page), &mut completion);
            self.completion = Some(completion);
        }
        if let Some(built_in) = topic {
            ui.topic(command("", built_in.signature, "", &article(built_in)));
        }
    }

    /// The commands that go somewhere. `button` is where the list of functions opens from.
    pub(super) fn navigate(&mut self, ui: &mut Ui, button: Rect) {
        if ui.tool(button, FUNCTIONS, false) {
            let (files, sources) = self.sources();
            let (mut items, mut places) = (Vec::new(), Vec::new());
            for (file, source) in files.iter().zip(sources) {
                for found in names::definitions(source) {
                    items.push(Item::new(found.name).detail(format!("{file}:{}", source.line_of(found.offset) + 1)));
                    places.push((file.clone(), found.offset));
                }
            }
            self.listed = places;
            ui.open("functions", Menu::new(button, items));
        }
        if let Some((file, offset)) = ui.chosen("functions").and_then(|index| self.listed.get(index).cloned()) {
            self.jump_to(&file, Selection::at(offset));
        }

        if ui.command(GO_TO_LINE) {
            ui.prompt("line", &format!("Go to a line, from 1 to {}", self.source().line_count()), "");
        }
        match ui.entered("line").map(|text| text.parse()) {
            Some(Ok(line)) => _ = self.go_to_line(&self.view.file.clone(), line),
            Some(Err(_)) => ui.warn("A line is a whole number"),
            None => {}
        }

        if self.is_asked(ui, DEFINITION) {
            let (source, (files, sources)) = (self.source(), self.sources());
            let path = source.path_to(source.word_around(self.view.selection.caret));
            match names::definition_of(path, &sources).map(|(file, found)| (file, found.offset)) {
                Some((file, offset)) => self.jump_to(&files[file], Selection::at(offset)),
                None => ui.warn("The cart defines no function of this name"),
            }
        }

        if ui.command(NEXT_MISTAKE) {
            let line = |file: &String| self.files[file].checker.mistake.as_ref().map(blamed_line);
            match self.sources().0.into_iter().find_map(|file| Some((line(&file)?, file))) {
                Some((line, file)) => _ = self.go_to_line(&file, line),
                None => ui.notify("There are no syntax errors"),
            }
        }
    }
}

fn article(built_in: &names::BuiltIn) -> String {
    let example = if built_in.example.is_empty() { "" } else { "\n\nExample:\n" };
    [&built_in.help.replace('`', ""), example, built_in.example].concat()
}

fn show_completion(ui: &mut Ui, area: Rect, completion: &mut Completion) {
    ui.paint(|canvas| {
        canvas.rounded(area.moved(1, 1), SHADOW);
        canvas.rounded(area, EDGE);
    });
    let (mut list, count) = (std::mem::take(&mut completion.list), completion.names.len());
    ui.list(area.inset(1, 1), &mut list, (count, LINE + 1), Some(completion.lit), |ui, index, row| {
        ui.cursor(row, Cursor::Hand);
        ui.paint(|canvas| {
            let ink = if completion.built_in(index).is_some() { BUILT_IN } else { TEXT };
            canvas.label(Rect { x: row.x + 3, width: row.width - 3, ..row }, &completion.names[index], ink);
        });
    });
    completion.list = list;
}
