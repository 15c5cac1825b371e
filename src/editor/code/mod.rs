//! The code editor.

mod assist;
mod changes;
mod checking;
mod file_tabs;
mod find;
mod keys;
mod log_pane;
mod names;
pub(super) mod page;
pub(super) mod source;

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use self::changes::Change;
use self::checking::Checker;
use self::source::Source;
use super::kit::*;
use super::{Desk, Document, Editor, Target};
use crate::cart::{Cart, MAIN_FILE};
use crate::limits::described;
use crate::lua::SyntaxError;

/// In frames.
const TYPING_PAUSE: u64 = 30;

/// Where the maker is in a file.
#[derive(Clone, Default)]
pub struct View {
    file: String,
    selection: Selection,
    top_line: usize,
    left_column: usize,
}

/// What is known of a file, kept for as long as its text stays the same.
#[derive(Default)]
struct Known {
    source: Rc<Source>,
    checker: Checker,
    /// As it was when another file was turned to.
    view: View,
}

/// How far the page is to scroll to show the caret.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Follow {
    #[default]
    No,
    Least,
    /// After a jump, the lines around the caret matter too.
    Middle,
}

#[derive(Default)]
pub struct CodeEditor {
    view: View,
    /// Every file of the cart, and an empty `main.lua` if it has none.
    files: BTreeMap<String, Known>,
    follow: Follow,
    /// The caret as Up or Down left it, and the column that it would rather be in.
    wanted_column: Option<(usize, usize)>,
    /// While the maker types, the mouse is hidden and what it rests on is not explained.
    is_typing: bool,
    /// The frame of the last character typed, until there is a pause.
    typed_at: Option<u64>,
    /// What was copied without a selection, which is pasted as whole lines.
    copied_lines: String,
    /// What the mouse selected when it was pressed, which a drag extends.
    grabbed: Range<usize>,
    /// A command from the menu, until it is carried out.
    asked: Option<Command<'static>>,
    /// The file and offset of each function in the open list of them.
    listed: Vec<(String, usize)>,
    completion: Option<assist::Completion>,
    find: find::Find,
    log: log_pane::LogPane,
}

impl Editor for CodeEditor {
    const TAB: Command<'static> = command(
        "code",
        "Code",
        "ctrl+1",
        "The cart's Lua. It starts in main.lua, then calls _init() once, and _update() and _draw() sixty times a \
         second. Press F1 on the name of any built-in function to read about it.",
    );

    type View = View;

    fn view(&mut self) -> &mut View {
        &mut self.view
    }

    fn show(&mut self, ui: &mut Ui, document: &mut Document) {
        self.catch_up(&document.cart());
        let mut area = BODY;
        self.show_strip(ui, document, area.cut_top(BUTTON + 1));
        self.show_log(ui, document, &mut area);
        self.show_find(ui, document, &mut area);
        let page = self.page(area, document);
        self.use_completion(ui, document, &page);
        if !self.is_finding() {
            self.take_keys(ui, document, &page);
        }
        self.take_mouse(ui, document, &page);
        self.check_syntax(ui, &*document.desk);
        self.show_page(ui, document, area);
        self.explain(ui, &self.page(area, document));
        ui.meter(described::CODE_BYTES, self.files.values().map(|known| known.source.text.len()).sum());
    }

    fn reveal(&mut self, target: &Target, cart: &Cart) -> bool {
        let Target::Code { file, line } = target else { return false };
        self.catch_up(cart);
        self.go_to_line(file, *line)
    }
}

impl CodeEditor {
    /// Brings what is known up to date with the cart.
    fn catch_up(&mut self, cart: &Cart) {
        self.files.retain(|name, _| cart.code.contains_key(name));
        for (name, text) in cart.code.iter() {
            if !self.files.get(name).is_some_and(|known| Arc::ptr_eq(&known.source.text, text)) {
                self.files.entry(name.clone()).or_default().source = Rc::new(Source::new(text.clone()));
            }
        }
        if self.files.is_empty() {
            self.files.insert(MAIN_FILE.to_owned(), Known::default());
        }
        if !self.files.contains_key(&self.view.file) {
            let file = self.file_names()[0].clone();
            self.view = View { file: file.clone(), ..self.files[&file].view.clone() };
        }
        self.view.selection = self.view.selection.within(&self.source().text);
    }

    /// In the order of their tabs.
    fn file_names(&self) -> Vec<String> {
        let mut names: Vec<String> = self.files.keys().cloned().collect();
        names.sort_by_key(|name| name != MAIN_FILE);
        names
    }

    fn source(&self) -> Rc<Source> {
        self.files[&self.view.file].source.clone()
    }

    /// The names and sources of all files, from the one in front onwards.
    fn sources(&self) -> (Vec<String>, Vec<&Source>) {
        let mut names = self.file_names();
        let current = names.iter().position(|name| *name == self.view.file).unwrap_or(0);
        names.rotate_left(current);
        let sources = names.iter().map(|name| &*self.files[name].source).collect();
        (names, sources)
    }

    fn turn_to(&mut self, file: &str) -> bool {
        let Some(known) = self.files.get(file) else { return false };
        if file != self.view.file {
            let selection = known.view.selection.within(&known.source.text);
            let view = View { file: file.to_owned(), selection, ..known.view };
            let left = std::mem::replace(&mut self.view, view);
            self.files.entry(left.file.clone()).and_modify(|known| known.view = left);
        }
        true
    }

    fn jump_to(&mut self, file: &str, selection: Selection) {
        if self.turn_to(file) {
            (self.view.selection, self.follow) = (selection.within(&self.source().text), Follow::Middle);
        }
    }

    /// Lines count from 1. False if there is no such file.
    fn go_to_line(&mut self, file: &str, line: usize) -> bool {
        let offset = self.files.get(file).map(|known| known.source.first_character(line.saturating_sub(1)));
        offset.inspect(|&offset| self.jump_to(file, Selection::at(offset))).is_some()
    }

    /// Changes the file in front. Changes of one name run together as one step, until the caret is moved.
    fn apply(&mut self, document: &mut Document, name: &str, change: Change) {
        let (source, file) = (self.source(), self.view.file.clone());
        let is_idle = source.text[change.range.clone()] == change.text;
        let write =
            |cart: &mut Cart| _ = Arc::make_mut(&mut cart.code).insert(file, change.applied_to(&source.text).into());
        if is_idle || document.edit_run(name, write) {
            (self.view.selection, self.follow) = (change.selection, Follow::Least);
            self.catch_up(&document.cart());
        }
    }

    /// Makes a change that is a step of its own.
    fn apply_alone(&mut self, document: &mut Document, name: &str, change: Change) {
        document.end_run();
        self.apply(document, name, change);
        document.end_run();
    }

    /// What is half typed is not called a mistake.
    fn mistake_in(&self, file: &str) -> Option<&SyntaxError> {
        let is_half_typed = file == self.view.file && (self.typed_at.is_some() || self.completion.is_some());
        self.files[file].checker.mistake.as_ref().filter(|_| !is_half_typed)
    }

    /// Checks the file in front, and one other that needs it.
    fn check_syntax(&mut self, ui: &mut Ui, desk: &dyn Desk) {
        self.typed_at.take_if(|frame| ui.frame() >= *frame + TYPING_PAUSE);
        self.typed_at.inspect(|frame| ui.wake_in(frame + TYPING_PAUSE - ui.frame()));
        let mut is_waiting = false;
        for (name, known) in &mut self.files {
            if *name == self.view.file || (!is_waiting && ui.is_new_frame()) {
                is_waiting |= !known.checker.is_settled(&known.source.text);
                known.checker.update(&known.source.text, desk);
            }
        }
        if is_waiting {
            ui.wake_in(1);
        }
    }
}
