//! Things that open over the screen and keep the input to themselves until they close.

use super::layout::Layout;
use super::paint::Paint;
use super::theme::*;
use super::ui::{Pass, Ui};
use crate::cart::Cart;
use crate::gfx::Rect;

pub(super) const TITLE_HEIGHT: i32 = BUTTON + 1;
pub(super) const PADDING: i32 = 5;

/// Tells whose an answer is: any name, or the area of the widget that asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Id {
    Name(&'static str),
    Area(Rect),
}

impl From<&'static str> for Id {
    fn from(name: &'static str) -> Id {
        Id::Name(name)
    }
}

impl From<Rect> for Id {
    fn from(area: Rect) -> Id {
        Id::Area(area)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    Number(usize),
    Text(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    Open,
    Cancelled,
    Answered(Answer),
}

/// A pop-up that the kit keeps and runs. It shows itself inside [`Ui::overlay`] or [`Ui::dialog`].
pub trait Popup {
    fn show(&mut self, ui: &mut Ui, cart: &Cart) -> Outcome;
}

#[derive(Default)]
pub(super) struct Popups {
    open: Vec<(Id, Box<dyn Popup>)>,
    answer: Option<(Id, Answer)>,
    /// Overlays are numbered from 1 as they are shown. This is the one being shown, or 0.
    current: usize,
    count: usize,
    /// The last overlay of the pass before, which alone has the input.
    pub top: usize,
}

impl Popups {
    pub fn is_on_top(&self) -> bool {
        self.current == self.top && self.count <= self.top
    }

    pub fn end_pass(&mut self) {
        self.top = std::mem::take(&mut self.count);
    }
}

impl Ui {
    /// Its answer comes from [`Ui::chosen`] or [`Ui::entered`], which must be asked in every pass.
    pub fn open(&mut self, id: impl Into<Id>, popup: impl Popup + 'static) {
        let id = id.into();
        self.popups.open.retain(|(other, _)| *other != id);
        self.popups.open.push((id, Box::new(popup)));
        self.wake_in(0);
    }

    /// Takes the number that a pop-up was answered with: the index of an item or a button, a colour, a sprite.
    pub fn chosen(&mut self, id: impl Into<Id>) -> Option<usize> {
        let id = id.into();
        match self.popups.answer.take_if(|(whose, answer)| *whose == id && matches!(answer, Answer::Number(_)))? {
            (_, Answer::Number(number)) => Some(number),
            (_, Answer::Text(_)) => None,
        }
    }

    /// Takes the text that a pop-up was answered with.
    pub fn entered(&mut self, id: impl Into<Id>) -> Option<String> {
        let id = id.into();
        match self.popups.answer.take_if(|(whose, answer)| *whose == id && matches!(answer, Answer::Text(_)))? {
            (_, Answer::Text(text)) => Some(text),
            (_, Answer::Number(_)) => None,
        }
    }

    /// Whether anything is open over the editor.
    pub fn has_overlay(&self) -> bool {
        self.popups.top > 0 || !self.popups.open.is_empty()
    }

    /// Whether the maker is in the middle of something.
    pub(in crate::editor) fn is_busy(&self) -> bool {
        self.has_overlay() || self.pointer.drag.is_some() || self.focus.is_elsewhere()
    }

    /// Runs the pop-ups, and says whether one has closed.
    pub(in crate::editor) fn show_popups(&mut self, cart: &Cart) -> bool {
        let (mut open, mut answer) = (std::mem::take(&mut self.popups.open), None);
        let before = open.len();
        open.retain_mut(|(id, popup)| {
            let outcome = popup.show(self, cart);
            if let Outcome::Answered(given) = &outcome {
                answer = Some((*id, given.clone()));
            }
            outcome == Outcome::Open
        });
        let has_closed = open.len() < before;
        open.append(&mut self.popups.open);
        (self.popups.open, self.popups.answer) = (open, answer);
        has_closed
    }

    /// A bare panel over everything shown so far, which is deaf meanwhile. Gives `None` once Esc or a click outside
    /// dismisses it.
    pub fn overlay<T>(&mut self, area: Rect, show: impl FnOnce(&mut Ui) -> T) -> Option<T> {
        self.popups.count += 1;
        let outer = (self.popups.current, self.clip, self.is_enabled);
        (self.popups.current, self.clip, self.is_enabled) = (self.popups.count, SCREEN, true);
        self.paint(|canvas| {
            canvas.rounded(area.inset(-1, -1), SHADOW);
            canvas.rounded(area.moved(1, 2).inset(-1, -1), SHADOW);
            canvas.rounded(area, EDGE);
            canvas.fill_rect(area.inset(1, 1), PANEL);
        });
        let result = show(self);
        let is_outside = |drag: super::Drag| drag.began && !area.contains(drag.at.0, drag.at.1);
        let clicked_away = self.pass == Pass::Input && self.is_active() && self.pointer.drag.is_some_and(is_outside);
        let is_dismissed = clicked_away || self.key("escape");
        (self.popups.current, self.clip, self.is_enabled) = outer;
        (!is_dismissed).then_some(result)
    }

    /// An overlay in the middle of the screen, with a title. `show` is given an area of the size asked for.
    pub fn dialog<T>(
        &mut self,
        title: &str,
        (width, height): (i32, i32),
        show: impl FnOnce(&mut Ui, Rect) -> T,
    ) -> Option<T> {
        let area = super::layout::centred(width + 2 * PADDING, height + TITLE_HEIGHT + 2 * PADDING);
        self.paint(|canvas| {
            canvas.reset_clip();
            canvas.dim(Rect { height: HINT_BAR.y, ..SCREEN });
        });
        let shown = self.overlay(area, |ui| {
            let mut inside = area;
            let mut bar = inside.cut_top(TITLE_HEIGHT).inset(1, 0).moved(0, 1);
            bar.height -= 1;
            ui.fill(bar, RAISED);
            let is_closed = ui.tool(bar.cut_right(BUTTON), super::command("close", "Close", "", ""), false);
            ui.paint(|canvas| _ = canvas.label(bar.inset(PADDING - 1, 0), title, TEXT));
            let result = show(ui, inside.inset(PADDING, PADDING));
            (!is_closed).then_some(result)
        });
        shown.flatten()
    }
}

/// A place for a pop-up just below `anchor`, or above it if there is no room, and all on the screen.
pub(super) fn beside(anchor: Rect, width: i32, height: i32) -> Rect {
    let below = anchor.bottom() + 1;
    let y = if below + height <= HINT_BAR.y || anchor.y <= height { below } else { anchor.y - 1 - height };
    Rect::new(anchor.x.min(SCREEN.width - width - 1).max(1), y.min(HINT_BAR.y - height).max(0), width, height)
}
