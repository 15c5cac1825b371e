//! Says why a cart stopped, or could not start: the cause, the source around it, a hint and the traceback.

use super::devices::{Command, Ui};
use super::play::Play;
use super::style::*;
use crate::cart::{CartError, Origin};
use crate::console::{Key, RunError};
use crate::gfx::{Canvas, Font, Rect, colour};

const TEXT_AREA: Rect = Rect::new(6, 24, WIDTH - 14, 17 * LINE);
const VISIBLE_LINES: usize = (TEXT_AREA.height / LINE) as usize;
const BUTTONS: [(&str, Choice); 5] = [
    ("Run again", Choice::RunAgain),
    ("Edit", Choice::Edit),
    ("Debug", Choice::Debug),
    ("Save replay", Choice::SaveReplay),
    ("Shelf", Choice::Shelf),
];
const GUTTER_COLUMNS: usize = 7;

/// A player still working the game's buttons must not dismiss the error unread, or type in the code.
pub const DEAF_FRAMES: u32 = 30;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Choice {
    RunAgain,
    Edit,
    Debug,
    SaveReplay,
    Shelf,
}

struct Line {
    text: String,
    ink: u8,
    paper: u8,
}

pub struct ErrorScreen {
    /// The cart to run again, unless there was none to be found.
    pub origin: Option<Origin>,
    /// What stopped the cart, if it ran.
    pub error: Option<Box<RunError>>,
    /// The game that it stopped, with the past that led there.
    pub play: Option<Box<Play>>,
    /// There are no editors to go to, and in place of the shelf the program ends.
    pub stands_alone: bool,
    heading: &'static str,
    lines: Vec<Line>,
    first_line: usize,
    selected: usize,
    age: u32,
}

impl ErrorScreen {
    fn new(heading: &'static str, origin: Option<Origin>) -> ErrorScreen {
        ErrorScreen {
            origin,
            error: None,
            play: None,
            stands_alone: false,
            heading,
            lines: Vec::new(),
            first_line: 0,
            selected: 0,
            age: 0,
        }
    }

    fn buttons(&self) -> Vec<(&'static str, Choice)> {
        let has_editors = !self.stands_alone;
        let is_offered = [
            self.origin.is_some(),
            self.error.is_some() && has_editors,
            self.play.is_some() && has_editors,
            self.play.is_some(),
            true,
        ];
        let named = |(name, choice)| (if choice == Choice::Shelf && self.stands_alone { "Quit" } else { name }, choice);
        BUTTONS
            .into_iter()
            .map(named)
            .zip(is_offered)
            .filter_map(|(button, is_offered)| is_offered.then_some(button))
            .collect()
    }

    pub fn unreadable(error: &CartError, origin: Option<Origin>) -> ErrorScreen {
        let mut screen = ErrorScreen::new("This cart cannot be opened", origin);
        let line = error.line.map(|line| format!(", line {line}")).unwrap_or_default();
        screen.add(&format!("{}{line}", error.file.as_deref().unwrap_or_default()), ACCENT, 6);
        screen.add(&error.cause, TEXT, 20);
        screen
    }

    pub fn stopped(error: &RunError, play: Box<Play>) -> ErrorScreen {
        let mut screen = ErrorScreen::new("The cart has stopped", Some(play.origin.clone()));
        (screen.error, screen.play) = (Some(Box::new(error.clone())), Some(play));
        let mut cause = &*error.message;
        if let Some(place) = &error.place {
            screen.add(&format!("{}, line {}", place.chunk, place.line), ACCENT, 3);
            cause = cause.strip_prefix(&format!("{}:{}: ", place.chunk, place.line)).unwrap_or(cause);
        }
        screen.add(cause, TEXT, 20);
        screen.add_source(error);
        if let Some(hint) = &error.hint {
            screen.add_gap();
            screen.add(hint, GOOD, 6);
        }
        if !error.traceback.is_empty() {
            screen.add_gap();
            screen.add("Traceback, latest call first:", FAINT_TEXT, 1);
            error.traceback.iter().for_each(|call| screen.add(call, SOFT_TEXT, 3));
        }
        screen
    }

    fn add(&mut self, text: &str, ink: u8, max_lines: usize) {
        let lines = wrapped(text, columns(Font::Narrow, TEXT_AREA.width), max_lines);
        self.lines.extend(lines.into_iter().map(|text| Line { text, ink, paper: NIGHT }));
    }

    fn add_gap(&mut self) {
        self.lines.push(Line { text: String::new(), ink: TEXT, paper: NIGHT });
    }

    /// The line at fault is shown whole, and its neighbours as far as they fit.
    fn add_source(&mut self, error: &RunError) {
        if !error.source.is_empty() {
            self.add_gap();
        }
        let room = columns(Font::Narrow, TEXT_AREA.width) - GUTTER_COLUMNS;
        let lines: Vec<String> = error.source.iter().map(|(_, text)| text.replace('\t', "  ")).collect();
        let indents = lines.iter().filter_map(|text| text.find(|character| character != ' '));
        let indent = indents.min().unwrap_or(0);
        for ((number, _), text) in error.source.iter().zip(&lines) {
            let text = text.get(indent..).unwrap_or_default();
            if error.place.as_ref().is_none_or(|place| place.line != *number) {
                let text = format!("{number:>5}  {}", shortened(text, room));
                self.lines.push(Line { text, ink: SOFT_TEXT, paper: SHADOW });
                continue;
            }
            let characters: Vec<char> = shortened(&format!("{text} "), 4 * room).chars().collect();
            for (row, part) in characters.chunks(room).enumerate() {
                let gutter = if row == 0 { format!("{number:>5}▶") } else { String::new() };
                let text = format!("{gutter:GUTTER_COLUMNS$}{}", String::from_iter(part));
                self.lines.push(Line { text, ink: TEXT, paper: colour::DARK_RED });
            }
        }
    }

    pub fn step(&mut self, ui: &Ui) -> Option<Choice> {
        self.age = self.age.saturating_add(1);
        if self.age <= DEAF_FRAMES {
            return None;
        }
        let buttons = self.buttons();
        let pointed = ui.pointed((0..buttons.len()).map(|index| button(index, &buttons)));
        self.selected = pointed.unwrap_or(self.selected);
        let mut scroll = -3 * ui.wheel() as isize;
        match ui.command().or((ui.clicked() && pointed.is_some()).then_some(Command::Confirm)) {
            Some(Command::Confirm) => return Some(buttons[self.selected].1),
            Some(Command::Back) if ui.plain(Key::Escape) && self.error.is_some() && !self.stands_alone => {
                return Some(Choice::Edit);
            }
            Some(Command::Back) => return Some(Choice::Shelf),
            Some(Command::Left) => self.selected = self.selected.saturating_sub(1),
            Some(Command::Right) => self.selected = (self.selected + 1).min(buttons.len() - 1),
            Some(Command::Up) => scroll = -3,
            Some(Command::Down) => scroll = 3,
            None => {}
        }
        let last_page = self.lines.len().saturating_sub(VISIBLE_LINES);
        self.first_line = self.first_line.saturating_add_signed(scroll).min(last_page);
        None
    }

    pub fn draw(&self, canvas: &mut Canvas) {
        canvas.clear(NIGHT);
        canvas.fill_rect(Rect::new(0, 0, WIDTH, 16), colour::DARK_RED);
        canvas.text(Font::Wide, self.heading, TEXT_AREA.x, 4, TEXT);
        if self.play.as_ref().is_some_and(|play| play.may_rewind() && play.timeline.latest() > 1) {
            let hint = "Hold Backspace to rewind";
            canvas.text(Font::Narrow, hint, WIDTH - 6 - Font::Narrow.measure(hint).0, 4, TEXT);
        }
        // A level crossing's barrier.
        for (x, stripe) in (0..WIDTH).step_by(16).zip([ted(4, 2), TEXT].into_iter().cycle()) {
            canvas.fill_rect(Rect::new(x, 16, 16, 2), stripe);
        }
        for (row, line) in (0..).zip(self.lines.iter().skip(self.first_line).take(VISIBLE_LINES)) {
            let y = TEXT_AREA.y + row * LINE;
            canvas.fill_rect(Rect { y, height: LINE, ..TEXT_AREA }, line.paper);
            canvas.text(Font::Narrow, &line.text, TEXT_AREA.x, y, line.ink);
        }
        if self.lines.len() > VISIBLE_LINES {
            let trough = Rect { x: WIDTH - 5, width: 3, ..TEXT_AREA };
            let along = |lines: usize| (lines * trough.height as usize / self.lines.len()) as i32;
            canvas.fill_rect(trough, PANEL);
            let thumb = Rect { y: trough.y + along(self.first_line), height: along(VISIBLE_LINES) + 1, ..trough };
            canvas.fill_rect(thumb, SOFT_TEXT);
        }
        canvas.fill_rect(Rect::new(0, HEIGHT - 20, WIDTH, 20), SHADOW);
        let buttons = self.buttons();
        for (index, (name, _)) in buttons.iter().enumerate() {
            choice(canvas, button(index, &buttons), font_for(&buttons), name, index == self.selected);
        }
    }
}

/// Five wide names would run together.
fn font_for(buttons: &[(&str, Choice)]) -> Font {
    if buttons.len() > 4 { Font::Narrow } else { Font::Wide }
}

/// The buttons share out the room that their names leave.
fn button(index: usize, buttons: &[(&str, Choice)]) -> Rect {
    let font = font_for(buttons);
    let names = |buttons: &[(&str, Choice)]| buttons.iter().map(|(name, _)| font.measure(name).0).sum::<i32>();
    let padding = ((WIDTH - 8 - names(buttons)) / buttons.len() as i32).min(40);
    let left = (WIDTH - names(buttons) - padding * buttons.len() as i32) / 2;
    let x = left + names(&buttons[..index]) + padding * index as i32;
    Rect::new(x, HEIGHT - 17, names(&buttons[index..=index]) + padding, 14)
}
