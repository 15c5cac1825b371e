//! Filling one slot of a clause: from a list, or as a sum with completion, a slider and a keypad.

use std::ops::Range;

use super::choices::{self, Choice, complaint, completions, is_about_flag, is_known, listed, takes_words};
use super::sentence::plain;
use crate::cart::events::{Argument, Clause, Expression, Named, Slot, Takes};
use crate::cart::{Cart, CartError, Mention, Result, refuse, words};
use crate::editor::kit::*;
use crate::limits::described;

const KEYPAD: [[&str; 4]; 5] =
    [["(", ")", ",", "←"], ["7", "8", "9", "/"], ["4", "5", "6", "*"], ["1", "2", "3", "-"], ["0", ".", "..", "+"]];
const KEY_WIDTH: i32 = 22;
const MODES: [Command; 2] = [
    command("", "Words", "", "Just what you type."),
    command("", "Sum", "", "Words in quotes, joined to values with two dots: \"Score: \" .. score"),
];

pub struct Filler {
    slot: &'static Slot,
    field: LineEdit,
    /// A text is typed as it is, and not as an expression.
    is_words: bool,
    choices: Vec<Choice>,
    /// The text and the word in it that the choices were found for.
    found_for: Option<(String, Range<usize>)>,
    lit: Option<usize>,
    /// The choice to light while nothing is typed.
    likely: String,
    list: List,
    /// The sound that was last played from the list.
    heard: String,
}

impl Filler {
    pub fn new(slot: &'static Slot, argument: &Argument) -> Filler {
        let (text, is_words) = match argument {
            Argument::Expression(Expression::Text(text)) if takes_words(slot) => (text.replace('\n', "\\n"), true),
            Argument::Expression(expression) => (plain(expression), false),
            Argument::Name(name) => (name.clone(), false),
            Argument::Choice(word) => ((*word).to_owned(), false),
        };
        let field = match slot.takes {
            Takes::Name(Named::Item | Named::Recording | Named::Function) | Takes::Variable => {
                LineEdit::default().with_placeholder("Type to search, or to name a new one")
            }
            Takes::Name(_) | Takes::Choice(_) => LineEdit::default().with_placeholder("Type to search"),
            _ => LineEdit::new(&text),
        };
        Filler {
            slot,
            field,
            is_words,
            choices: Vec::new(),
            found_for: None,
            lit: None,
            heard: text.clone(),
            likely: text,
            list: List::default(),
        }
    }

    pub fn take_sound(&mut self) -> Option<String> {
        let lit = &self.choices.get(self.lit?).filter(|_| self.slot.takes == Takes::Name(Named::Sound))?.text;
        (std::mem::replace(&mut self.heard, lit.clone()) != *lit).then(|| lit.clone())
    }

    fn is_list(&self) -> bool {
        matches!(self.slot.takes, Takes::Name(_) | Takes::Choice(_))
    }

    fn is_sum(&self) -> bool {
        !self.is_list() && !self.is_words && self.slot.takes != Takes::Variable
    }

    /// The part of the text that a choice takes the place of.
    fn word(&self) -> Range<usize> {
        let selection = self.field.selection;
        match () {
            () if self.is_list() => 0..self.field.text.len(),
            () if selection.is_empty() => choices::word_before(&self.field.text, selection.caret),
            () => selection.range(),
        }
    }

    fn find_choices(&mut self, cart: &Cart, clause: &Clause) {
        let (text, word) = (&self.field.text, self.word());
        if self.found_for.as_ref().is_some_and(|(old_text, old_word)| (old_text, old_word) == (text, &word)) {
            return;
        }
        let typed = if self.is_list() || self.field.selection.is_empty() { text[word.clone()].trim() } else { "" };
        self.choices = match () {
            () if self.is_list() => listed(cart, clause, self.slot, typed),
            () if self.is_words => Vec::new(),
            () => completions(cart, clause.phrase, self.slot, &text[..word.start], typed),
        };
        let likely =
            self.choices.iter().position(|choice| typed.is_empty() && choice.is_final && choice.text == self.likely);
        let needs_one = !self.is_sum() || !typed.is_empty() || text[..word.start].ends_with('.');
        self.lit = likely.or((needs_one && !self.choices.is_empty()).then_some(0));
        (self.found_for, self.list) = (Some((text.clone(), word)), List::default());
    }

    /// What the text in the field stands for.
    fn read(&self, cart: &Cart) -> Result<Argument> {
        let text = &self.field.text;
        let argument = match self.slot.takes {
            _ if self.is_words => {
                Argument::Expression(Expression::Text(words::within(text.replace("\\n", "\n"), described::TEXT_BYTES)?))
            }
            Takes::Name(_) => self.slot.read(&words::in_quotes(text, '\''))?,
            _ if text.trim().is_empty() => refuse!("Type something, or choose it from the list"),
            _ => self.slot.read(text.trim())?,
        };
        match unknown_names(cart, &argument)
            .into_iter()
            .find(|name| !matches!(name, Mention::Global(_)) && choices::is_missing(cart, *name))
        {
            Some(unknown) => Err(CartError::new(complaint(cart, unknown))),
            None => Ok(argument),
        }
    }

    /// Gives the argument once the maker has settled on one.
    pub fn show(&mut self, ui: &mut Ui, mut area: Rect, cart: &Cart, clause: &Clause) -> Option<Argument> {
        let mut row = area.cut_top(BUTTON);
        area.cut_top(GAP);
        let mut is_done = !self.is_list() && ui.button_with(row.cut_right(2 * KEY_WIDTH - 1), "OK", "Use this", true);
        row.cut_right(GAP * i32::from(!self.is_list()));
        if takes_words(self.slot) {
            self.show_modes(ui, row.cut_right(60), cart);
            row.cut_right(GAP);
        }
        ui.line_edit(row, &mut self.field, true);
        let foot = area.cut_bottom(2 * LINE + GAP).inset(2, 0).moved(0, GAP + 1);
        if self.is_sum() {
            self.show_keypad(ui, area.cut_right(4 * KEY_WIDTH - 1));
            area.cut_right(GAP);
        }
        self.find_choices(cart, clause);
        let is_entered = ui.key("enter");
        let clicked = if self.is_words { self.show_words(ui, area) } else { self.show_choices(ui, area) };
        let taken = clicked.or(self.lit.filter(|_| is_entered || ui.key("tab")));
        match taken.map(|index| &self.choices[index]) {
            Some(choice) => {
                let word = self.word();
                is_done |= choice.is_final || (is_entered && self.field.text[word.clone()] == choice.text);
                self.field.replace(word, &choice.text.clone());
            }
            None => is_done |= is_entered && !self.is_list(),
        }
        let outcome = self.read(cart);
        self.show_foot(ui, foot, cart, clause, &outcome);
        outcome.map_err(|error| is_done.then(|| ui.warn(error.cause))).ok().filter(|_| is_done)
    }

    fn show_modes(&mut self, ui: &mut Ui, area: Rect, cart: &Cart) {
        let Some(is_words) = ui.tabs(area, &MODES, usize::from(!self.is_words)).map(|mode| mode == 0) else { return };
        let text = match self.read(cart) {
            Ok(Argument::Expression(Expression::Text(text))) if is_words => text.replace('\n', "\\n"),
            Ok(Argument::Expression(expression)) => plain(&expression),
            _ => self.field.text.clone(),
        };
        self.field.replace(0..self.field.text.len(), &text);
        (self.is_words, self.found_for) = (is_words, None);
    }

    fn show_words(&self, ui: &mut Ui, area: Rect) -> Option<usize> {
        ui.paint(|canvas| {
            canvas.fill_rect(area, WELL);
            canvas.paragraph(area.inset(4, 3), &self.field.text.replace("\\n", "\n"), TEXT);
        });
        None
    }

    fn show_keypad(&mut self, ui: &mut Ui, mut area: Rect) {
        if let Takes::Number(low, high) = self.slot.takes {
            let (bar, number) = (area.cut_top(ROW), self.field.text.trim().parse().unwrap_or(0));
            area.cut_top(GAP);
            if let Some(number) = ui.slider(bar, "Drag to set a plain number", number, low..=high) {
                self.field = LineEdit::new(&number.to_string());
            }
        }
        let height = (area.height + 1) / KEYPAD.len() as i32;
        for (y, keys) in (0..).zip(KEYPAD) {
            for (x, key) in (0..).zip(keys) {
                let cell = Rect::new(area.x + x * KEY_WIDTH, area.y + y * height, KEY_WIDTH - 1, height - 1);
                let (about, is_operator) = match key {
                    "+" => ("Plus", true),
                    "-" => ("Minus", true),
                    "*" => ("Times", true),
                    "/" => ("Divided by", true),
                    ".." => ("Joins two texts", true),
                    "←" => ("Rub out", false),
                    _ => (key, false),
                };
                if ui.button_with(cell, key, about, false) {
                    self.press(key, is_operator);
                }
            }
        }
    }

    fn press(&mut self, key: &str, is_operator: bool) {
        let (selection, field) = (self.field.selection, &mut self.field);
        let Range { start, end } = selection.range();
        match key {
            "←" if selection.is_empty() => field.replace(selection.before(&field.text, false)..end, ""),
            "←" => field.replace(start..end, ""),
            // An operator goes on from what is there. Only a minus sign can start afresh.
            _ if is_operator && (key != "-" || start > 0) => field.replace(end..end, &format!(" {key} ")),
            _ => field.replace(start..end, key),
        }
    }

    fn show_choices(&mut self, ui: &mut Ui, area: Rect) -> Option<usize> {
        let (choices, mut pointed) = (&self.choices, None);
        self.lit = ui.list_keys(self.lit.unwrap_or(choices.len()), choices.len()).or(self.lit);
        let has_pictures = choices.iter().any(|choice| !matches!(choice.item.picture, Picture::None));
        let clicked = ui.list(area, &mut self.list, (choices.len(), BUTTON), self.lit, |ui, index, row| {
            let (item, mut row) = (&choices[index].item, row.inset(2, 0));
            pointed = pointed.or((ui.hover(row) && ui.mouse_moved()).then_some(index));
            ui.cursor(row, Cursor::Hand);
            ui.paint(|canvas| {
                canvas.picture(
                    row.cut_left(if has_pictures { BUTTON + 2 } else { 2 }).inset(2, 1).moved(-2, 0),
                    &item.picture,
                    SOFT,
                );
                row.cut_left(canvas.label(row, &item.name, TEXT) - row.x + FONT.width());
                canvas.right_label(row, &item.detail, FAINT);
            });
        });
        // In a sum, Enter means OK unless the keys have lit something.
        self.lit = pointed.filter(|_| !self.is_sum()).or(self.lit);
        clicked
    }

    fn show_foot(&self, ui: &mut Ui, area: Rect, cart: &Cart, clause: &Clause, outcome: &Result<Argument>) {
        let help = self.lit.and_then(|lit| self.choices.get(lit)).map(|choice| &*choice.item.help);
        let (text, ink) = match (outcome, help) {
            (_, Some(help)) if !help.is_empty() => (help.to_owned(), FAINT),
            (_, None) if self.is_list() && self.field.text.is_empty() => (lack(self.slot).to_owned(), WARNING),
            (_, None) if self.is_list() => ("Nothing here has that in its name.".to_owned(), WARNING),
            (Err(error), None) => (error.cause.clone(), WARNING),
            (Ok(argument), None) if matches!(unknown_names(cart, argument)[..], [Mention::Global(_), ..]) => {
                let what = if is_about_flag(clause.phrase) { "flag" } else { "value" };
                (format!("This adds a new {what} called {}.", unknown_names(cart, argument)[0].name()), GOOD)
            }
            _ => (clause.phrase.help.to_owned(), FAINT),
        };
        ui.paint(|canvas| _ = canvas.paragraph(area, &plain_help(&text), ink));
    }
}

fn unknown_names<'a>(cart: &Cart, argument: &'a Argument) -> Vec<Mention<'a>> {
    let mut unknown = Vec::new();
    if let Argument::Expression(expression) = argument {
        expression.mentions(&mut |mention| unknown.extend(Some(mention).filter(|mention| !is_known(cart, *mention))));
    }
    unknown
}

/// What to do about a list with nothing in it.
fn lack(slot: &Slot) -> &'static str {
    match slot.takes {
        Takes::Name(Named::Animation) => "It has no animations yet. Add one in the object editor, on the Look page.",
        Takes::Name(Named::Scene) => "There are no scenes yet. Make one in the map editor.",
        Takes::Name(Named::Group) => "There are no groups yet. Press G on an event to start one.",
        Takes::Name(Named::Song) => "There are no songs yet. Make one in the music editor.",
        Takes::Name(Named::Film) => "There are no films yet. Make one in the film editor.",
        Takes::Name(Named::Marker) => "It has no markers yet. Name one in the film editor, on the Text page.",
        _ => "There are no objects yet. Make one in the object editor.",
    }
}
