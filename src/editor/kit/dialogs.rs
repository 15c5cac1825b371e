//! Questions, and prompts for a line of text.

use super::fields::LineEdit;
use super::layout::{Layout, text_width};
use super::paint::Paint;
use super::popup::{Answer, Id, Outcome, PADDING, Popup};
use super::theme::*;
use super::ui::Ui;
use crate::cart::Cart;
use crate::gfx::Rect;
use crate::gfx::{columns, wrapped};

const WIDTH: i32 = 240;
const MOST_LINES: usize = 13;

struct Question {
    title: String,
    text: String,
    buttons: Vec<&'static str>,
    lit: usize,
}

struct Prompt {
    title: String,
    edit: LineEdit,
}

impl Ui {
    /// [`Ui::chosen`] gives the index of the button. Enter presses the first, and Esc gives no answer.
    pub fn ask(&mut self, id: impl Into<Id>, title: &str, text: &str, buttons: &[&'static str]) {
        self.open(id, Question { title: title.to_owned(), text: text.to_owned(), buttons: buttons.to_vec(), lit: 0 });
    }

    /// [`Ui::entered`] gives the text, without spaces at its ends.
    pub fn prompt(&mut self, id: impl Into<Id>, title: &str, text: &str) {
        self.open(id, Prompt { title: title.to_owned(), edit: LineEdit::new(text) });
    }

    /// Shows how far a long job has got. False if the maker cancels it.
    pub fn progress_dialog(&mut self, title: &str, text: &str, percent: u32) -> bool {
        let pressed = self.dialog(title, (180, ROW + 10 + BUTTON), |ui, mut area| {
            ui.label(area.cut_top(ROW), text);
            let mut bar = area.cut_top(5);
            ui.fill(bar, WELL);
            ui.fill(bar.cut_left(bar.width * percent as i32 / 100), GOOD);
            ui.dialog_buttons(&mut area, &["Cancel"], 0)
        });
        pressed == Some(None)
    }

    /// Like [`Ui::dialog_buttons`], and Tab and the arrows light another.
    pub fn choice_of_buttons(&mut self, area: &mut Rect, names: &[&str], lit: &mut usize) -> Option<usize> {
        let count = names.len().max(1);
        *lit =
            (*lit + usize::from(self.key("right tab")) + (count - 1) * usize::from(self.key("left shift+tab"))) % count;
        self.dialog_buttons(area, names, *lit)
    }

    /// Buttons at the right of the foot of a dialog. Enter presses the one that is lit.
    pub fn dialog_buttons(&mut self, area: &mut Rect, names: &[&str], lit: usize) -> Option<usize> {
        let (mut row, mut pressed) = (area.cut_bottom(BUTTON), self.key("enter").then_some(lit));
        area.cut_bottom(PADDING);
        for (index, name) in names.iter().enumerate().rev() {
            if self.button_with(row.cut_right((text_width(name) + 11).max(41)), name, "", index == lit) {
                pressed = Some(index);
            }
            row.cut_right(2 * GAP);
        }
        pressed
    }
}

impl Popup for Question {
    fn show(&mut self, ui: &mut Ui, _: &Cart) -> Outcome {
        let lines = wrapped(&self.text, columns(FONT, WIDTH), MOST_LINES).len() as i32;
        let pressed = ui.dialog(&self.title, (WIDTH, lines * LINE + PADDING + BUTTON), |ui, mut area| {
            let pressed = ui.choice_of_buttons(&mut area, &self.buttons, &mut self.lit);
            ui.paint(|canvas| _ = canvas.paragraph(area, &self.text, SOFT));
            pressed
        });
        Outcome::of_number(pressed)
    }
}

impl Popup for Prompt {
    fn show(&mut self, ui: &mut Ui, _: &Cart) -> Outcome {
        let pressed = ui.dialog(&self.title, (180, ROW + PADDING + BUTTON), |ui, mut area| {
            ui.line_edit(area.cut_top(ROW), &mut self.edit, true);
            ui.dialog_buttons(&mut area, &["OK", "Cancel"], 0)
        });
        match pressed {
            Some(None) => Outcome::Open,
            Some(Some(0)) => Outcome::Answered(Answer::Text(self.edit.text.trim().to_owned())),
            _ => Outcome::Cancelled,
        }
    }
}

impl Outcome {
    /// From what an overlay gives, when its contents give the number chosen if there is one.
    pub fn of_number(shown: Option<Option<usize>>) -> Outcome {
        shown.map_or(Outcome::Cancelled, |chosen| chosen.map(Answer::Number).map_or(Outcome::Open, Outcome::Answered))
    }
}
