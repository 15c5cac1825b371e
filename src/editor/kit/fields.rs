//! Fields for a line of text or a number.

use std::ops::{Range, RangeInclusive};

use super::command::Command;
use super::layout::Layout;
use super::paint::Paint;
use super::selection::Selection;
use super::theme::*;
use super::ui::{Cursor, Pass, Ui};
use crate::console::Key;
use crate::gfx::Rect;
use crate::gfx::columns;

/// Longer than anything that a cart keeps on one line.
const LONGEST: usize = 4096;
const MARGIN: i32 = 3;
const EDITING_KEYS: &str = "ctrl+a ctrl+c ctrl+v ctrl+x ctrl+z ctrl+left ctrl+right ctrl+shift+left \
    ctrl+shift+right ctrl+backspace ctrl+delete";

/// A line being typed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LineEdit {
    pub text: String,
    pub selection: Selection,
    /// Shown while it is empty.
    pub placeholder: &'static str,
    first_column: usize,
}

impl LineEdit {
    /// All of it starts selected.
    pub fn new(text: &str) -> LineEdit {
        LineEdit { text: text.to_owned(), selection: Selection::of(0..text.len()), ..LineEdit::default() }
    }

    pub fn with_placeholder(self, placeholder: &'static str) -> LineEdit {
        LineEdit { placeholder, ..self }
    }

    /// Leaves the caret after the new text.
    pub fn replace(&mut self, range: Range<usize>, new: &str) {
        let new = &new[..new.floor_char_boundary(LONGEST.saturating_sub(self.text.len() - range.len()))];
        self.selection = Selection::at(range.start + new.len());
        self.text.replace_range(range, new);
    }

    fn column(&self, offset: usize) -> usize {
        self.text[..offset].chars().count()
    }
}

/// The field that is being typed in, if one is.
#[derive(Default)]
pub(super) struct Focus {
    field: Option<(Rect, LineEdit)>,
    /// That field is being run, so keys reach it.
    is_inside: bool,
    was_shown: bool,
    is_leaving: bool,
    /// Tab was pressed, so the next field shown takes over.
    is_passing_on: bool,
}

impl Focus {
    pub fn is_on(&self, area: Rect) -> bool {
        self.field.as_ref().is_some_and(|(field, _)| *field == area)
    }

    pub fn is_elsewhere(&self) -> bool {
        self.field.is_some() && !self.is_inside
    }

    pub fn end_pass(&mut self) {
        *self = Focus { field: self.field.take().filter(|_| self.was_shown), ..Focus::default() };
    }
}

impl Ui {
    /// Whether this frame's input leaves a field, which must then have a pass to hand over its text before
    /// anything else changes.
    pub(in crate::editor) fn leave_field(&mut self, whatever_the_input: bool) -> bool {
        let Some((area, _)) = self.focus.field else { return false };
        let clicked_away = self.pointer.drag.is_some_and(|drag| drag.began && !area.contains(drag.at.0, drag.at.1));
        let is_shortcut = |&(chord, _): &(super::command::Chord, bool)| {
            (chord.1[0] || chord.1[2] || chord.0 == Key::F1) && !chord.is_among(EDITING_KEYS)
        };
        self.focus.is_leaving = whatever_the_input || clicked_away || self.keyboard.pressed.iter().any(is_shortcut);
        self.focus.is_leaving
    }

    pub fn is_typing_in(&self, field: Rect) -> bool {
        self.focus.is_on(field)
    }

    /// Starts typing in the field that is next shown at an area.
    pub fn focus_field(&mut self, area: Rect, text: &str) {
        (self.focus.field, self.focus.was_shown) = (Some((area, LineEdit::new(text))), true);
    }

    /// Shows a text that a click lets the maker change. Enter, Tab or leaving gives the new text, and Esc drops it.
    pub fn text_field<'a>(&mut self, area: Rect, command: impl Into<Command<'a>>, text: &str) -> Option<String> {
        let command = command.into();
        let is_lit = self.hint(area, command);
        self.cursor(area, Cursor::Text);
        let is_next = self.is_active() && std::mem::take(&mut self.focus.is_passing_on);
        let was_on = self.focus.is_on(area);
        if !was_on && (is_next || self.drag(area).is_some_and(|drag| drag.began) || self.command(command)) {
            self.focus_field(area, text);
            // The press that chose the field leaves all of it selected.
            self.pointer.drag = None;
        }
        let Some((_, mut edit)) = self.focus.field.take_if(|(field, _)| was_on && *field == area) else {
            let ink = if self.is_enabled { TEXT } else { FAINT };
            self.paint(|canvas| {
                canvas.rounded(area, if is_lit { FAINT } else { RAISED });
                canvas.fill_rect(area.inset(1, 1), WELL);
                canvas.label(area.inset(MARGIN, 0), text, ink);
            });
            return None;
        };
        (self.focus.is_inside, self.focus.was_shown) = (true, true);
        self.line_edit(area, &mut edit, true);
        if self.key("ctrl+z") {
            edit = LineEdit::new(text);
        }
        self.focus.is_passing_on = self.key("tab");
        let is_done = self.focus.is_leaving || self.focus.is_passing_on || self.key("enter");
        let is_dropped = self.key("escape");
        self.focus.is_inside = false;
        if is_done {
            return Some(edit.text).filter(|new| new != text);
        }
        self.focus.field = (!is_dropped).then_some((area, edit));
        None
    }

    /// A text field for a whole number, which the wheel also steps.
    pub fn number_field<'a>(
        &mut self,
        area: Rect,
        command: impl Into<Command<'a>>,
        value: i32,
        range: RangeInclusive<i32>,
    ) -> Option<i32> {
        let (low, high) = range.into_inner();
        let notches = if self.focus.is_on(area) { 0 } else { self.wheel(area) };
        let wanted = match self.text_field(area, command, &value.to_string()).map(|text| text.trim().parse()) {
            Some(Ok(typed)) if (low..=high).contains(&typed) => typed,
            Some(_) => {
                self.warn(format!("This is a whole number from {low} to {high}"));
                return None;
            }
            None if notches == 0 => return None,
            None => value.saturating_add(notches).min(high).max(low),
        };
        Some(wanted).filter(|wanted| *wanted != value)
    }

    /// A line whose state the caller keeps, as for a search. It leaves Enter, Tab, Esc, Up and Down to the caller,
    /// and says whether the text changed.
    pub fn line_edit(&mut self, area: Rect, edit: &mut LineEdit, is_focused: bool) -> bool {
        let inside = area.inset(MARGIN, 0);
        edit.selection = edit.selection.within(&edit.text);
        self.cursor(area, Cursor::Text);
        if let Some(drag) = self.drag(area) {
            let column = (drag.at.0 - inside.x + FONT.width() / 2).div_euclid(FONT.width());
            let column = edit.first_column.saturating_add_signed(column as isize);
            let offset = edit.text.char_indices().nth(column).map_or(edit.text.len(), |(offset, _)| offset);
            match drag.clicks {
                1 => edit.selection.move_to(offset, !drag.began || self.is_down(Key::Shift)),
                2 => edit.selection = Selection::word_at(&edit.text, offset),
                _ => edit.selection = Selection::of(0..edit.text.len()),
            }
        }
        let before = (is_focused && self.pass == Pass::Input).then(|| edit.text.clone());
        if before.is_some() {
            self.type_in(edit);
        }
        let (caret, room) = (edit.column(edit.selection.caret), columns(FONT, inside.width));
        let last_page = edit.text.chars().count().saturating_sub(room);
        edit.first_column = edit.first_column.min(last_page).clamp(caret.saturating_sub(room), caret);
        let is_focused = is_focused && self.is_active();
        self.paint(|canvas| {
            canvas.rounded(area, if is_focused { ACCENT } else { RAISED });
            canvas.fill_rect(area.inset(1, 1), WELL);
            canvas.set_clip(canvas.clip().intersection(area.inset(2, 1)));
            let x = |offset| inside.x + (edit.column(offset) as i32 - edit.first_column as i32) * FONT.width();
            let (Range { start, end }, line) = (edit.selection.range(), area.middle(area.width, LINE));
            if is_focused {
                canvas.fill_rect(Rect { x: x(start) - 1, width: x(end) - x(start) + 1, ..line }, SELECTED);
                canvas.fill_rect(Rect { x: x(edit.selection.caret) - 1, width: 1, ..line }, ACCENT);
            }
            canvas.text(FONT, edit.text.replace(char::is_control, " "), x(0), line.y, TEXT);
            if edit.text.is_empty() {
                canvas.label(inside.moved(1, 0), edit.placeholder, EDGE);
            }
        });
        before.is_some_and(|before| before != edit.text)
    }

    fn type_in(&mut self, edit: &mut LineEdit) {
        let mut new = self.typed();
        if self.key("ctrl+v shift+insert") {
            new += &self.paste_text().trim_matches('\n').replace(['\n', '\t'], " ");
        }
        if !new.is_empty() {
            edit.replace(edit.selection.range(), &new);
        }
        self.move_caret(&edit.text, &mut edit.selection);
        for (key, offset) in [("home", 0), ("end", edit.text.len())] {
            if self.motion_key(key) {
                edit.selection.move_to(offset, self.is_down(Key::Shift));
            }
        }
        let cut = self.key("ctrl+x");
        if (cut || self.key("ctrl+c")) && !edit.selection.is_empty() {
            self.copy_text(&edit.text[edit.selection.range()]);
        }
        if let Some(range) = self.erased(&edit.text, edit.selection).or(cut.then(|| edit.selection.range())) {
            edit.replace(range, "");
        }
    }
}
