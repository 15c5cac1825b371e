//! Say and ask: pages of text that hold play until the player has read them.

use std::collections::VecDeque;

use super::draw::{Lettering, wrap};
use super::movement::button;
use super::room::within;
use super::space::{Bounds, Pixel, pair};
use super::{Banks, Outside, Refusal, SCREEN, Stage};
use crate::cart::property::Property;
use crate::gfx::{Canvas, Rect, colour};
use crate::limits::described;

/// A kind with this name gives its font, colour and background to all dialogue.
const STYLE_KIND: &str = "dialogue";
const LINES_TO_A_PAGE: usize = 4;
const LETTERS_A_FRAME: usize = 2;
const MARGIN: i32 = 8;
const PADDING: i32 = 8;
const LINE_HEIGHT: i32 = 11;
const TEXT_WIDTH: i32 = SCREEN.high.x - 2 * (MARGIN + PADDING);

#[derive(Clone, Debug)]
struct Page {
    lines: Vec<String>,
    /// On the last page of a question: the whole of it, and its answers.
    question: String,
    answers: Vec<String>,
    /// It goes at the top if it would hide the player at the bottom.
    is_high: bool,
    /// The foot of the screen, or the top of the panel.
    floor: i32,
}

impl Page {
    fn letters(&self) -> usize {
        self.lines.iter().map(|line| line.chars().count()).sum()
    }

    fn area(&self) -> Bounds {
        let rows = (self.lines.len() + self.answers.len()).max(2) as i32;
        let size = pair(
            SCREEN.high.x - 2 * MARGIN,
            rows * LINE_HEIGHT + 2 * PADDING + if self.answers.is_empty() { -2 } else { 2 },
        );
        Bounds::new(pair(MARGIN, if self.is_high { MARGIN } else { (self.floor - MARGIN - size.y).max(MARGIN) }), size)
    }

    /// Where a line starts. The answers follow the lines.
    fn row(&self, index: usize) -> Pixel {
        self.area().low
            + pair(PADDING, PADDING + index as i32 * LINE_HEIGHT + if index < self.lines.len() { 0 } else { 4 })
    }
}

#[derive(Clone, Debug)]
pub struct Answer {
    pub question: String,
    pub text: String,
    /// From 1.
    pub number: usize,
}

#[derive(Clone, Debug, Default)]
pub struct Dialogue {
    pages: VecDeque<Page>,
    /// Frames for which the first page has been shown.
    age: usize,
    is_hurried: bool,
    choice: usize,
    last_pointer: Option<Pixel>,
    answers: Vec<Answer>,
}

impl Dialogue {
    pub fn is_open(&self) -> bool {
        !self.pages.is_empty()
    }

    /// Those given since play was last held. They last for one frame of play.
    pub fn answers(&self) -> &[Answer] {
        &self.answers
    }

    pub(super) fn forget_answers(&mut self) {
        self.answers.clear();
    }

    fn letters_shown(&self) -> usize {
        if self.is_hurried { usize::MAX } else { (self.age + 1) * LETTERS_A_FRAME }
    }

    /// Any player can answer, and so can the mouse.
    pub(super) fn step(&mut self, outside: &Outside) {
        let Some(page) = self.pages.front() else { return };
        let pressed = outside.pads.iter().fold(0, |all, pad| all | pad.pressed);
        let (is_complete, count) = (self.letters_shown() >= page.letters(), page.answers.len());
        let row_area =
            |index| Bounds::new(page.row(page.lines.len() + index) - pair(0, 1), pair(TEXT_WIDTH, LINE_HEIGHT));
        let hovered = (0..count).find(|index| row_area(*index).contains(outside.pointer));
        let has_moved = self.last_pointer.replace(outside.pointer).is_some_and(|last| last != outside.pointer);
        self.age += 1;
        if is_complete && count > 0 {
            let step = usize::from(pressed & button::DOWN != 0) + usize::from(pressed & button::UP != 0) * (count - 1);
            self.choice = hovered.filter(|_| has_moved || outside.is_clicked).unwrap_or((self.choice + step) % count);
        }
        let is_clicked = outside.is_clicked && (count == 0 || hovered.is_some() || !is_complete);
        if pressed & (button::A | button::B) == 0 && !is_clicked {
            return;
        }
        self.is_hurried = !is_complete;
        if let Some(page) = self.pages.pop_front_if(|_| is_complete) {
            let (question, number) = (page.question, self.choice + 1);
            self.answers.extend(page.answers.into_iter().nth(self.choice).map(|text| Answer {
                question,
                text,
                number,
            }));
            (self.age, self.choice) = (0, 0);
        }
    }
}

impl Stage {
    /// The lettering, and the colour behind it.
    fn dialogue_style(&self) -> (Lettering, u8) {
        let style = self.find_kind(STYLE_KIND).map(|kind| &self.kinds[usize::from(kind)]);
        let background = style.map(|config| config.get(Property::Background) as u8).filter(|colour| *colour != 0);
        let lettering = style.map_or(Lettering::PLAIN, |config| Lettering { scale: 1, ..Lettering::of(config) });
        (lettering, background.unwrap_or(colour::DARK_BLUE))
    }

    /// With no answers, it is only said.
    pub fn ask(&mut self, text: &str, answers: &[String]) -> Result<(), Refusal> {
        let columns = (TEXT_WIDTH / self.dialogue_style().0.letter().x) as usize;
        let lines = wrap(text, columns);
        let pages = lines.chunks(LINES_TO_A_PAGE);
        within(self.dialogue.pages.len() + pages.len(), described::DIALOGUE_PAGES)?;
        within(answers.len(), described::ANSWERS)?;
        self.work += 100 + 4 * text.len() as u64;
        let player = self.followed(0).map(|player| player.outline().shifted(-self.room.view(0).0));
        let (last, floor) = (pages.len() - 1, self.room.panel.map_or(SCREEN.high.y, |(_, area)| area.low.y));
        for (index, lines) in pages.enumerate() {
            let (question, answers) =
                if index == last { (text.to_owned(), answers.to_vec()) } else { Default::default() };
            let mut page = Page {
                lines: lines.iter().map(|line| (*line).to_owned()).collect(),
                question,
                answers,
                is_high: false,
                floor,
            };
            page.is_high = player.is_some_and(|player| player.high.y > page.area().low.y);
            self.dialogue.pages.push_back(page);
        }
        Ok(())
    }

    /// Whatever the canvas's camera and clip.
    pub fn draw_dialogue(&self, canvas: &mut Canvas, banks: &Banks) {
        let (dialogue, Some(page)) = (&self.dialogue, self.dialogue.pages.front()) else { return };
        let (lettering, background) = self.dialogue_style();
        super::draw::borrowing(canvas, |canvas| {
            let area = page.area();
            canvas.fill_rect(Rect::from(area.grown(1)), colour::BLACK);
            canvas.fill_rect(Rect::from(area), background);
            canvas.rect(Rect::from(area.grown(-1)), lettering.colour);
            canvas.set_clip(Rect::from(area.grown(-2)));
            let mut left = dialogue.letters_shown();
            for (index, line) in page.lines.iter().enumerate() {
                let shown = &line[..line.char_indices().nth(left).map_or(line.len(), |(end, _)| end)];
                lettering.draw(canvas, banks, shown, page.row(index));
                left = left.saturating_sub(line.chars().count());
            }
            if dialogue.letters_shown() < page.letters() {
                return;
            }
            let marks = Lettering { colour: lettering.colour, ..Lettering::PLAIN };
            for (index, answer) in page.answers.iter().enumerate() {
                let row = page.row(page.lines.len() + index);
                marks.draw(canvas, banks, if index == dialogue.choice { "▶" } else { "" }, row + pair(2, 0));
                lettering.draw(canvas, banks, answer.lines().next().unwrap_or_default(), row + pair(14, 0));
            }
            if page.answers.is_empty() && dialogue.age % 40 < 28 {
                marks.draw(canvas, banks, "▼", area.high - pair(12, 10));
            }
        });
    }
}
