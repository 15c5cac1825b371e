//! The keys that move the caret and change the text.

use super::changes::{self, Change};
use super::page::Page;
use super::source::Source;
use super::{CodeEditor, Follow};
use crate::editor::Document;
use crate::editor::kit::*;

const CUT: Command = command("cut", "Cut", "ctrl+x shift+delete", "With nothing selected, it cuts the line.");
const COPY: Command = command("copy", "Copy", "ctrl+c ctrl+insert", "With nothing selected, it copies the line.");
const PASTE: Command = command("paste", "Paste", "ctrl+v shift+insert", "");
const COMMENT: Command = command("", "Comment out, or back in", "ctrl+/ ctrl+b", "");
const DUPLICATE: Command = command("", "Duplicate the lines", "ctrl+d", "");
const INDENT: Command = command("", "Indent", "tab", "");
const OUTDENT: Command = command("", "Indent less", "shift+tab", "");
const MOVE_UP: Command = command("up", "Move the lines up", "alt+up", "");
const MOVE_DOWN: Command = command("down", "Move the lines down", "alt+down", "");

/// What a right click on the text offers.
pub const MENU: [Command; 5] = [CUT, COPY, PASTE, COMMENT, DUPLICATE];

impl CodeEditor {
    pub(super) fn take_keys(&mut self, ui: &mut Ui, document: &mut Document, page: &Page) {
        let before = (self.view.selection, document.revision());
        let typed = ui.typed_lines();
        if !typed.is_empty() {
            self.typed_at = Some(ui.frame());
            self.apply(document, "typing", changes::typed(&self.source(), self.view.selection, &typed));
        }
        if ui.motion_key("enter") {
            self.apply(document, "typing", changes::new_line(&self.source(), self.view.selection));
            // Each line typed is a step to undo.
            document.end_run();
        }
        let erased = ui.erased(&self.source().text, self.view.selection);
        if let Some(range) = erased.clone() {
            self.apply(document, "deleting", changes::erase(&self.source(), self.view.selection, range));
        }
        if typed.ends_with(|last| super::source::is_word(last) || last == '.')
            || (erased.is_some() && self.completion.is_some())
        {
            self.offer_completions(false);
        }
        self.change_lines(ui, document);
        self.use_clipboard(ui, document);
        if self.move_caret(ui, &self.source(), page) {
            self.follow = Follow::Least;
            document.end_run();
        }
        self.is_typing |= before != (self.view.selection, document.revision());
    }

    fn change_lines(&mut self, ui: &mut Ui, document: &mut Document) {
        type Make = fn(&Source, Selection) -> Option<Change>;
        let commands: [(Command, &str, Make); 6] = [
            (INDENT, "indenting", |source, selection| Some(changes::indent(source, selection))),
            (OUTDENT, "indenting less", |source, selection| Some(changes::outdent(source, selection))),
            (COMMENT, "commenting", |source, selection| Some(changes::toggle_comment(source, selection))),
            (DUPLICATE, "duplicating", |source, selection| Some(changes::duplicate(source, selection))),
            (MOVE_UP, "moving lines", |source, selection| changes::move_lines(source, selection, true)),
            (MOVE_DOWN, "moving lines", |source, selection| changes::move_lines(source, selection, false)),
        ];
        for (command, name, make) in commands {
            if (self.is_asked(ui, command) || (command != COMMENT && ui.repeating_key(command.key)))
                && let Some(change) = make(&self.source(), self.view.selection)
            {
                self.apply_alone(document, name, change);
            }
        }
    }

    fn use_clipboard(&mut self, ui: &mut Ui, document: &mut Document) {
        let (source, selection) = (self.source(), self.view.selection);
        let is_cut = self.is_asked(ui, CUT);
        if self.is_asked(ui, COPY) || is_cut {
            let range = if selection.is_empty() { changes::whole_lines(&source, selection) } else { selection.range() };
            let mut text = source.text[range.clone()].to_owned();
            self.copied_lines.clear();
            if selection.is_empty() {
                text.extend((!text.ends_with('\n')).then_some('\n'));
                self.copied_lines.clone_from(&text);
            }
            ui.copy_text(text);
            if is_cut {
                self.apply_alone(document, "cutting", Change::replace(range, ""));
            }
        } else if self.is_asked(ui, PASTE) {
            let text = ui.paste_text();
            let change = if selection.is_empty() && text == self.copied_lines {
                let start = source.line_around(selection.caret).start;
                Change { range: start..start, selection: Selection::at(selection.caret + text.len()), text }
            } else {
                Change::replace(selection.range(), text)
            };
            if !change.text.is_empty() {
                self.apply_alone(document, "pasting", change);
            }
        }
    }

    /// Whether a command was given by its key, or from the menu.
    pub(super) fn is_asked(&mut self, ui: &mut Ui, command: Command<'static>) -> bool {
        self.asked.take_if(|asked| *asked == command).is_some() || ui.command(command)
    }

    fn move_caret(&mut self, ui: &mut Ui, source: &Source, page: &Page) -> bool {
        let (extend, view) = (ui.is_down(Key::Shift), &mut self.view);
        if ui.move_caret(&source.text, &mut view.selection) {
            return true;
        }
        let (caret, rows) = (view.selection.caret, page.rows as isize - 1);
        let line = source.line_of(caret);
        let steps = [("up", -1), ("down", 1), ("pageup", -rows), ("pagedown", rows)];
        let offset = if let Some((_, lines)) = steps.into_iter().find(|(key, _)| ui.motion_key(key)) {
            let wanted = self.wanted_column.filter(|(left_at, _)| *left_at == caret);
            let column = wanted.map_or_else(|| source.column_of(caret), |(_, column)| column);
            let offset = match line.checked_add_signed(lines) {
                None => 0,
                Some(line) if line >= source.line_count() => source.text.len(),
                Some(line) => source.offset_at(line, column),
            };
            view.top_line = view.top_line.saturating_add_signed(if lines.abs() > 1 { lines } else { 0 });
            self.wanted_column = Some((offset, column));
            offset
        } else if ui.motion_key("home") {
            Some(source.first_character(line)).filter(|first| *first != caret).unwrap_or(source.line(line).start)
        } else if ui.motion_key("end") {
            source.line(line).end
        } else if ui.motion_key("ctrl+home") {
            0
        } else if ui.motion_key("ctrl+end") {
            source.text.len()
        } else {
            return false;
        };
        view.selection.move_to(offset, extend);
        true
    }
}
