//! Buttons, switches and sliders.

use std::ops::RangeInclusive;

use super::command::Command;
use super::layout::{Layout, text_width};
use super::paint::Paint;
use super::theme::*;
use super::ui::{Cursor, Ui};
use crate::gfx::Rect;

impl Ui {
    /// What every button does: it gives its hint, and says whether it was clicked or its key pressed.
    pub fn pressable<'a>(&mut self, area: Rect, command: impl Into<Command<'a>>) -> bool {
        let command = command.into();
        self.hint(area, command);
        self.cursor(area, Cursor::Hand);
        self.clicked(area) | self.command(command)
    }

    /// The paper and ink of something that can be pressed.
    pub(super) fn look(&self, area: Rect, is_on: bool, paper: Option<u8>) -> (Option<u8>, u8) {
        match () {
            () if !self.is_enabled => (paper.map(|_| PANEL), EDGE),
            () if is_on => (Some(ACCENT), WELL),
            () if self.hover(area) => (Some(EDGE), TEXT),
            () => (paper, SOFT),
        }
    }

    /// An icon with no face of its own, for toolbars. It is lit if `is_on`.
    pub fn tool<'a>(&mut self, area: Rect, command: impl Into<Command<'a>>, is_on: bool) -> bool {
        let command = command.into();
        let (paper, ink) = self.look(area, is_on, None);
        self.paint(|canvas| {
            paper.into_iter().for_each(|paper| canvas.rounded(area, paper));
            canvas.icon(area, command.icon, ink);
        });
        self.pressable(area, command)
    }

    /// A button that shows its command's name, after its icon if it has one.
    pub fn button<'a>(&mut self, area: Rect, command: impl Into<Command<'a>>) -> bool {
        let command = command.into();
        self.button_with(area, command.name, command, false)
    }

    /// A button whose face differs from its hint, or that is lit.
    pub fn button_with<'a>(&mut self, area: Rect, face: &str, command: impl Into<Command<'a>>, is_on: bool) -> bool {
        let command = command.into();
        let (paper, ink) = self.look(area, is_on, Some(RAISED));
        self.paint(|canvas| {
            canvas.rounded(area, paper.unwrap_or(RAISED));
            let icon_width = if command.icon.is_empty() { 0 } else { ROW };
            let mut inside = area.middle((text_width(face) - 1 + icon_width).min(area.width - 2), area.height);
            if icon_width > 0 {
                canvas.icon(inside.cut_left(icon_width).moved(-1, 0), command.icon, ink);
            }
            canvas.label(inside, face, ink);
        });
        self.pressable(area, command)
    }

    /// A box to tick, with its command's name beside it. Gives whether it was pressed.
    pub fn toggle<'a>(&mut self, area: Rect, command: impl Into<Command<'a>>, is_on: bool) -> bool {
        let command = command.into();
        let (paper, ink) = self.look(area, is_on, Some(WELL));
        let text_ink = self.look(area, false, None).1;
        self.paint(|canvas| {
            let mut rest = area;
            let square = rest.cut_left(9).middle(9, 9);
            canvas.rounded(square, if is_on { paper.unwrap_or(ACCENT) } else { EDGE });
            if is_on {
                canvas.icon(square, "tick", ink);
            } else {
                canvas.fill_rect(square.inset(1, 1), WELL);
            }
            rest.cut_left(3);
            canvas.label(rest, command.name, text_ink);
        });
        self.pressable(area, command)
    }

    /// A row of choices that share an area, one of them lit. Each shows its icon, or else its name.
    pub fn tabs<'a, C>(&mut self, area: Rect, choices: &[C], chosen: usize) -> Option<usize>
    where
        C: Into<Command<'a>> + Copy,
    {
        let length = |choice: &C| match (*choice).into() {
            Command { icon: "", name, .. } => text_width(name) + 6,
            _ => BUTTON,
        };
        let (total, mut so_far, mut pressed) = (choices.iter().map(length).sum::<i32>().max(1), 0, None);
        self.paint(|canvas| canvas.rounded(area, RAISED));
        for (index, choice) in choices.iter().enumerate() {
            let left = area.width * so_far / total;
            so_far += length(choice);
            let cell = Rect { x: area.x + left, width: area.width * so_far / total - left, ..area };
            let is_pressed = match (*choice).into() {
                command @ Command { icon: "", .. } => self.button_with(cell, command.name, command, index == chosen),
                command => self.tool(cell, command, index == chosen),
            };
            pressed = pressed.or(is_pressed.then_some(index));
        }
        pressed
    }

    /// A bar to drag, with its number on it. The wheel steps it, and a right click lets the number be typed.
    pub fn slider<'a>(
        &mut self,
        area: Rect,
        command: impl Into<Command<'a>>,
        value: i32,
        range: RangeInclusive<i32>,
    ) -> Option<i32> {
        self.warped_slider(area, command.into(), value, range, [|value| value, |place| place])
    }

    /// A slider that gives most of its length to the values near zero.
    pub fn curved_slider(
        &mut self,
        area: Rect,
        command: Command,
        value: i32,
        range: RangeInclusive<i32>,
    ) -> Option<i32> {
        let place_of = |value: i64| value.signum() * (value.abs() << 16).isqrt();
        self.warped_slider(
            area,
            command,
            value,
            range,
            [place_of, |place| place.signum() * ((place * place + (1 << 15)) >> 16)],
        )
    }

    fn warped_slider(
        &mut self,
        area: Rect,
        command: Command,
        value: i32,
        range: RangeInclusive<i32>,
        [place_of, value_at]: [fn(i64) -> i64; 2],
    ) -> Option<i32> {
        if self.focus.is_on(area) || self.right_clicked(area) {
            return self.number_field(area, command, value, range);
        }
        let low = place_of((*range.start()).into());
        let span = (place_of((*range.end()).into()) - low).max(1);
        let travel = i64::from(area.width - 3).max(1);
        let is_lit = self.hint(area, command) || self.held(area).is_some();
        self.cursor(area, Cursor::ResizeAcross);
        let (knob, ink) = if !self.is_enabled { (EDGE, FAINT) } else { (if is_lit { ACCENT } else { SOFT }, TEXT) };
        self.paint(|canvas| {
            let filled = ((place_of(value.into()) - low).clamp(0, span) * travel / span) as i32;
            canvas.rounded(area, WELL);
            canvas.rounded(Rect { width: filled + 3, ..area }, SELECTED);
            canvas.rounded(Rect { x: area.x + filled, width: 3, ..area }, knob);
            // The number keeps to the side that the knob is not on.
            match filled < area.width / 2 {
                true => canvas.right_label(area.inset(2, 0), &value.to_string(), ink),
                false => _ = canvas.label(area.inset(3, 0), &value.to_string(), ink),
            }
        });
        let wanted = match self.drag(area) {
            Some(drag) => value_at(low + (i64::from(drag.at.0 - area.x - 1) * span + travel / 2) / travel),
            None => i64::from(value) + i64::from(Some(self.wheel(area)).filter(|notches| *notches != 0)?),
        };
        Some(wanted.min((*range.end()).into()).max((*range.start()).into()) as i32).filter(|wanted| *wanted != value)
    }

    pub fn label(&mut self, area: Rect, text: &str) {
        let ink = if self.is_enabled { SOFT } else { FAINT };
        self.paint(|canvas| _ = canvas.label(area, text, ink));
    }

    /// Names a group of settings, with a rule after it.
    pub fn heading(&mut self, area: Rect, text: &str) {
        self.paint(|canvas| {
            let x = canvas.label(area, text, FAINT) + GAP;
            canvas.fill_rect(Rect::new(x, area.y + area.height / 2, area.right() - x, 1), RAISED);
        });
    }

    /// Takes a row off the top of a form, labels it, and gives the rest of the row for a widget.
    pub fn form_row(&mut self, form: &mut Rect, label_width: i32, label: &str) -> Rect {
        let mut row = form.cut_top(ROW);
        form.cut_top(GAP);
        self.label(row.cut_left(label_width), label);
        row
    }
}
