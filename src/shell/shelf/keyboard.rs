//! A line of text, typed on real keys or picked from keys on the screen with a gamepad or the mouse.

use crate::console::{Button, Key};
use crate::editor::kit::Clipboard;
use crate::gfx::{Canvas, Font, Rect};
use crate::shell::devices::{Command, Pad, Ui};
use crate::shell::style::*;

const PANEL_AREA: Rect = Rect::new(34, 19, 252, 105);
const FIELD: Rect = Rect::new(PANEL_AREA.x + 6, PANEL_AREA.y + 5, PANEL_AREA.width - 12, 15);
const KEY_PITCH: (i32, i32) = (22, 16);
const LONGEST: usize = 500;

const COLUMNS: usize = 11;
const LETTERS: [[&[u8; COLUMNS]; 4]; 2] = [
    [b"1234567890-", b"qwertyuiop/", b"asdfghjkl:_", b"zxcvbnm.~#'"],
    [b"!?%&=+@(),\\", b"QWERTYUIOP/", b"ASDFGHJKL:_", b"ZXCVBNM.~#'"],
];
const LAST_ROW: [Cap; COLUMNS] = {
    use Cap::*;
    [Shift, Shift, Letter(' '), Letter(' '), Letter(' '), Delete, Delete, Clear, Clear, Done, Done]
};
const ROWS: usize = LETTERS[0].len() + 1;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Cap {
    Letter(char),
    Shift,
    Delete,
    Clear,
    Done,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Typing {
    Going,
    Done,
    Left,
}

pub struct Keyboard {
    pub text: String,
    placeholder: &'static str,
    /// The column and row of the key that is lit.
    lit: (usize, usize),
    is_shifted: bool,
}

impl Keyboard {
    pub fn new(placeholder: &'static str, text: &str) -> Keyboard {
        Keyboard { text: text.to_owned(), placeholder, lit: (0, 1), is_shifted: false }
    }

    fn cap(&self, (column, row): (usize, usize)) -> Cap {
        let letters = LETTERS[usize::from(self.is_shifted)].get(row);
        letters.map_or(LAST_ROW[column], |letters| Cap::Letter(letters[column].into()))
    }

    /// A wide key is several cells with one cap.
    fn area(&self, (column, row): (usize, usize)) -> Rect {
        let same = || (0..COLUMNS).filter(|&other| self.cap((other, row)) == self.cap((column, row)));
        let (x, y) = (FIELD.x + same().next().unwrap_or(column) as i32 * KEY_PITCH.0, FIELD.y + FIELD.height + 3);
        Rect::new(x, y + row as i32 * KEY_PITCH.1, same().count() as i32 * KEY_PITCH.0 - 2, KEY_PITCH.1 - 2)
    }

    fn cells() -> impl Iterator<Item = (usize, usize)> {
        (0..ROWS * COLUMNS).map(|cell| (cell % COLUMNS, cell / COLUMNS))
    }

    pub fn step(&mut self, ui: &Ui, clipboard: &dyn Clipboard) -> Typing {
        if ui.plain(Key::Enter) || ui.pad(Pad::Start) {
            return Typing::Done;
        } else if ui.plain(Key::Escape) || (ui.clicked() && !ui.is_over(PANEL_AREA)) {
            return Typing::Left;
        }
        self.add(&ui.input().typed);
        if ui.chord(Key::Ctrl, Key::V) {
            self.add(clipboard.get().trim());
        } else if ui.chord(Key::Ctrl, Key::Backspace) || ui.plain(Key::Delete) {
            self.text.clear();
        } else if ui.repeats(Key::Backspace) {
            self.text.pop();
        }
        // Z, X and the other keys that stand for buttons are letters here.
        let is_arrow = |key| matches!(key, Key::Left | Key::Right | Key::Up | Key::Down);
        if !ui.input().keys.iter().all(is_arrow) {
            return Typing::Going;
        }
        let pointed = ui.pointed(Keyboard::cells().map(|cell| self.area(cell)));
        self.lit = pointed.and_then(|at| Keyboard::cells().nth(at)).unwrap_or(self.lit);
        match ui.command() {
            Some(Command::Back) => return Typing::Left,
            Some(Command::Confirm) => return self.press(self.cap(self.lit)),
            Some(direction) => self.go(direction),
            None if ui.clicked() && pointed.is_some() => return self.press(self.cap(self.lit)),
            None if ui.button(Button::X) => _ = self.text.pop(),
            None if ui.button(Button::Y) => self.add(" "),
            None => {}
        }
        Typing::Going
    }

    fn go(&mut self, direction: Command) {
        let (from, area) = (self.lit, self.area(self.lit));
        let (across, down) = match direction {
            Command::Left => (COLUMNS - 1, 0),
            Command::Right => (1, 0),
            Command::Up => (0, ROWS - 1),
            _ => (0, 1),
        };
        let mut onwards =
            (1..COLUMNS).map(|steps| ((from.0 + steps * across) % COLUMNS, (from.1 + steps * down) % ROWS));
        self.lit = onwards.find(|&cell| self.area(cell) != area).unwrap_or(from);
    }

    fn press(&mut self, cap: Cap) -> Typing {
        match cap {
            Cap::Letter(letter) => self.add(&letter.to_string()),
            Cap::Shift => self.is_shifted = !self.is_shifted,
            Cap::Delete => _ = self.text.pop(),
            Cap::Clear => self.text.clear(),
            Cap::Done => return Typing::Done,
        }
        Typing::Going
    }

    fn add(&mut self, text: &str) {
        let room = LONGEST.saturating_sub(self.text.chars().count());
        self.text.extend(text.chars().filter(|character| !character.is_control()).take(room));
    }

    pub fn draw(&self, canvas: &mut Canvas, ui: &Ui, frame: u32) {
        window(canvas, PANEL_AREA);
        fill_rounded(canvas, FIELD, SHADOW);
        let text = tail(&self.text, columns(Font::Narrow, FIELD.width - 10));
        let x = canvas.text(Font::Narrow, &text, FIELD.x + 4, FIELD.y + 3, TEXT);
        if text.is_empty() {
            canvas.text(Font::Narrow, self.placeholder, x + 3, FIELD.y + 3, FAINT_TEXT);
        }
        if frame % 60 < 40 {
            canvas.fill_rect(Rect::new(x, FIELD.y + 3, 1, LINE), ACCENT);
        }
        for cell in Keyboard::cells() {
            let (area, cap) = (self.area(cell), self.cap(cell));
            let (font, name) = match cap {
                Cap::Letter(' ') => (Font::Narrow, "Space".to_owned()),
                Cap::Letter(letter) => (Font::Wide, letter.to_string()),
                Cap::Shift => (Font::Narrow, if self.is_shifted { "abc 123" } else { "ABC ?%" }.to_owned()),
                Cap::Delete => (Font::Narrow, "Delete".to_owned()),
                Cap::Clear => (Font::Narrow, "Clear".to_owned()),
                Cap::Done => (Font::Narrow, "Done".to_owned()),
            };
            fill_rounded(canvas, area, if cell.1 == ROWS - 1 { EDGE } else { NIGHT });
            choice(canvas, area, font, &name, area == self.area(self.lit));
        }
        let hints: &[_] = match ui.on_gamepad {
            true => &[("A", "Type"), ("X", "Delete"), ("Y", "Space"), ("Start", "Done"), ("B", "Close")],
            false => &[("Enter", "Done"), ("Ctrl+V", "Paste"), ("Del", "Clear"), ("Esc", "Close")],
        };
        hints.iter().fold(8, |x, (key, action)| hint(canvas, x, key, action));
    }
}
