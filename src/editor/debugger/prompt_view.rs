//! The log, and a line to type Lua in.

use std::collections::VecDeque;

use super::{Debugger, Request, Subject, values};
use crate::cart::text::printable;
use crate::console::{LogLine, Machine};
use crate::editor::kit::*;
use crate::lua::Evaluation;

const KEPT_ROWS: usize = 1000;
const MOST_ROWS_A_LINE: usize = 8;

#[derive(Default)]
pub struct PromptView {
    rows: VecDeque<(String, u8)>,
    list: List,
    edit: LineEdit,
    /// What has been entered, oldest first, and how far back through it Up has gone.
    history: Vec<String>,
    back: usize,
}

impl PromptView {
    pub fn add(&mut self, text: &str, ink: u8) {
        let rows = wrapped(&printable(text), columns(FONT, SCREEN.width - SCROLL_BAR - 5), MOST_ROWS_A_LINE);
        self.rows.extend(rows.into_iter().map(|row| (row, ink)));
        self.rows.drain(..self.rows.len().saturating_sub(KEPT_ROWS));
        self.list.first = self.rows.len();
    }

    pub fn add_log(&mut self, lines: &[LogLine]) {
        for line in &lines[lines.len().saturating_sub(KEPT_ROWS)..] {
            match line {
                LogLine::Trace(text) => self.add(text, SOFT),
                LogLine::Notice(text) => self.add(text, WARNING),
            }
        }
    }

    fn recall(&mut self, back: usize) {
        self.back = back.min(self.history.len());
        let text = self.history.get(self.history.len() - self.back).map_or("", String::as_str);
        self.edit = LineEdit::default();
        self.edit.replace(0..0, text);
    }
}

impl Debugger {
    /// What the prompt has said, for those who cannot see the screen.
    pub fn transcript(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.prompt.rows.iter().map(|(text, _)| &**text)
    }

    /// With `is_aside`, the prompt is not on show, so an error goes in the hint line too.
    pub(super) fn evaluate(&mut self, subject: &mut Subject, text: &str, is_aside: bool) {
        self.prompt.add(&format!("> {text}"), TEXT);
        let show = |machine: &mut Machine, evaluation: &Evaluation| {
            let values: Vec<String> = evaluation.values.iter().map(|value| values::brief(machine, *value, 2)).collect();
            (machine.take_log(), values.join(", "), evaluation.is_action)
        };
        match subject.probe.evaluate(subject.timeline, (text, self.level), show) {
            Ok((log, values, is_action)) => {
                self.prompt.add_log(&log);
                self.log.extend(log);
                if !values.is_empty() {
                    self.prompt.add(&values, GOOD);
                }
                if is_action {
                    (self.moment, self.request) = (self.moment + 1, Some(Request::Altered));
                }
            }
            Err(error) => {
                self.prompt.add(&error, BAD);
                if is_aside {
                    self.ui.warn(printable(&error));
                }
            }
        }
    }

    pub(super) fn show_prompt(&mut self, subject: &mut Subject) {
        let (mut area, prompt) = (BODY, &mut self.prompt);
        let mut line = area.cut_bottom(ROW + 4).inset(2, 2);
        area.cut_top(1);
        let (rows, sign) = (&prompt.rows, line.cut_left(8));
        self.ui.list(area, &mut prompt.list, (rows.len(), LINE), None, |ui, index, row| {
            ui.paint(|canvas| {
                _ = canvas.label(Rect { x: row.x + 3, width: row.width - 3, ..row }, &rows[index].0, rows[index].1)
            });
        });
        self.ui.paint(|canvas| {
            canvas.label(sign.moved(1, 0), ">", ACCENT);
            let advice = "Type a name to see its value, or Lua to change the game:\n\n  lives\n  lives = 9\n\n\
                          What the cart writes with trace() shows here too.";
            canvas.text(FONT, if rows.is_empty() { advice } else { "" }, area.x + 6, area.y + 6, EDGE);
        });
        if self.ui.repeating_key("up") {
            prompt.recall(prompt.back + 1);
        } else if self.ui.repeating_key("down") {
            prompt.recall(prompt.back.saturating_sub(1));
        }
        self.ui.line_edit(line, &mut prompt.edit, true);
        if self.ui.key("enter") && !prompt.edit.text.trim().is_empty() {
            let text = prompt.edit.text.trim().to_owned();
            prompt.history.retain(|earlier| *earlier != text);
            prompt.history.push(text.clone());
            prompt.recall(0);
            self.evaluate(subject, &text, false);
        }
    }
}
