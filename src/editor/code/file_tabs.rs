//! The strip above the text: a tab for each file, and the editor's tools.

use std::sync::Arc;

use super::CodeEditor;
use super::log_pane::LOG;
use crate::cart::text::{fold, quoted};
use crate::cart::{Cart, MAIN_FILE, Result, refuse};
use crate::editor::Document;
use crate::editor::kit::*;
use crate::limits::described;

const LONGEST_NAME: usize = 16;

const NEW_FILE: Command = command("plus", "New file", "ctrl+t", "Other files are run with require(\"name\").");
const ALL_FILES: Command = command("dropdown", "Go to a file", "ctrl+e", "");
const NEXT_FILE: Command = command("", "Next file", "ctrl+tab ctrl+pagedown", "");
const PREVIOUS_FILE: Command = command("", "Previous file", "ctrl+shift+tab ctrl+pageup", "");
const RENAME: Command = command("pencil", "Rename the file", "f2", "");
const DELETE: Command = command("delete", "Delete the file", "", "Undo brings it back.");
const FONT_SWITCH: Command = command("font", "Wide letters", "ctrl+m", "Switches between the console's two fonts.");

/// A file's name as the maker typed it, with or without its ending.
fn with_ending(name: &str) -> String {
    format!("{}.lua", name.strip_suffix(".lua").unwrap_or(name))
}

/// Adds a file, which may take the text of another and replace it.
fn add_file(cart: &mut Cart, name: &str, in_place_of: Option<&str>) -> Result<()> {
    let code = Arc::make_mut(&mut cart.code);
    let text = in_place_of.and_then(|old| code.remove(old)).unwrap_or_default();
    // A lone file starts the cart whatever it is called, but one among several must be main.lua.
    if !code.contains_key(MAIN_FILE) && name != MAIN_FILE {
        let lone = code.pop_first().map(|(_, text)| text).unwrap_or_default();
        code.insert(MAIN_FILE.to_owned(), lone);
    }
    if code.keys().any(|other| fold(other) == fold(name)) {
        refuse!("there is already a file called {}", quoted(name));
    }
    code.insert(name.to_owned(), text);
    Ok(())
}

impl CodeEditor {
    pub(super) fn show_strip(&mut self, ui: &mut Ui, document: &mut Document, mut strip: Rect) {
        let mut tool = || strip.cut_right(BUTTON + 1).cut_top(BUTTON).cut_left(BUTTON);
        self.log.is_open ^= ui.tool(tool(), LOG, self.log.is_open);
        document.habits.wide_font ^= ui.tool(tool(), FONT_SWITCH, document.habits.wide_font);
        self.navigate(ui, tool());
        self.show_find_button(ui, tool());
        let (names, list_button) = (self.file_names(), tool());
        if ui.tool(list_button, ALL_FILES, false) {
            let size = |name: &String| described::CODE_BYTES.amount(self.files[name].source.text.len());
            ui.open("files", Menu::new(list_button, names.iter().map(|name| Item::new(name).detail(size(name)))));
        }
        let current = names.iter().position(|name| *name == self.view.file).unwrap_or(0);
        let next = ui.command(NEXT_FILE).then_some((current + 1) % names.len());
        let previous = ui.command(PREVIOUS_FILE).then_some((current + names.len() - 1) % names.len());
        strip.cut_left(GAP);
        let clicked = self.show_tabs(ui, &mut strip, &names, current);
        if let Some(name) = clicked.or(next).or(previous).or(ui.chosen("files")).and_then(|index| names.get(index)) {
            self.turn_to(name);
            document.end_run();
        }
        if ui.tool(strip.cut_left(BUTTON).cut_top(BUTTON), NEW_FILE, false) {
            ui.prompt("new file", "Name the new file", "");
        }
        self.manage_files(ui, document);
    }

    /// As many as fit, with the one in front among them.
    fn show_tabs(&self, ui: &mut Ui, strip: &mut Rect, names: &[String], current: usize) -> Option<usize> {
        let face = |name: &str| tail(name.strip_suffix(".lua").unwrap_or(name), LONGEST_NAME);
        let widths: Vec<i32> = names.iter().map(|name| text_width(&face(name)) + 9).collect();
        let room = strip.width - BUTTON;
        let first = (0..current).find(|&first| widths[first..=current].iter().sum::<i32>() <= room).unwrap_or(current);
        let mut clicked = None;
        for (index, name) in names.iter().enumerate().skip(first) {
            if widths[index] > strip.width - BUTTON {
                break;
            }
            let tab = strip.cut_left(widths[index]).cut_bottom(BUTTON - 1);
            let is_lit = ui.hint(tab, command("", &tail(name, 50), "", "Right-click to rename or delete the file."));
            let ink = match (self.mistake_in(name), index == current || is_lit) {
                (Some(_), _) => BAD,
                (None, is_bright) => [FAINT, TEXT][usize::from(is_bright)],
            };
            ui.paint(|canvas| {
                if index == current {
                    canvas.rounded(Rect { height: tab.height + 1, ..tab }, WELL);
                }
                canvas.centred_label(tab, &face(name), ink);
            });
            ui.cursor(tab, Cursor::Hand);
            if ui.right_clicked(tab) {
                let can_change = name != MAIN_FILE && names.len() > 1;
                ui.open(
                    "file",
                    Menu::new(tab, [RENAME, DELETE].map(|command| Item::from(command).enabled(can_change))),
                );
            }
            clicked = clicked.or(ui.drag(tab).filter(|drag| drag.began).map(|_| index));
        }
        clicked
    }

    fn manage_files(&mut self, ui: &mut Ui, document: &mut Document) {
        let (file, chosen) = (self.view.file.clone(), ui.chosen("file"));
        if ui.command(RENAME) || chosen == Some(0) {
            match file == MAIN_FILE || self.files.len() == 1 {
                true => ui.warn("The cart starts in this file, so it keeps its name"),
                false => ui.prompt("rename file", "Rename the file", file.strip_suffix(".lua").unwrap_or(&file)),
            }
        }
        if chosen == Some(1) && document.edit("delete the file", |cart| _ = Arc::make_mut(&mut cart.code).remove(&file))
        {
            self.catch_up(&document.cart());
        }
        for (id, step, old) in [("new file", "add a file", None), ("rename file", "rename the file", Some(&*file))] {
            if let Some(name) = ui.entered(id).filter(|name| !name.is_empty()).map(|name| with_ending(&name))
                && document.try_edit(step, |cart| add_file(cart, &name, old))
            {
                if old.is_some() {
                    self.view.file.clone_from(&name);
                }
                self.catch_up(&document.cart());
                self.turn_to(&name);
            }
        }
    }
}
