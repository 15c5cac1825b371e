//! The page where keys and gamepad buttons are remapped.

use super::devices::{Command, Pad, Ui};
use super::settings::Bindings;
use super::style::{self, ACCENT, FAINT_TEXT, LINE, PANEL_TITLE_HEIGHT, TEXT};
use crate::console::{Button, Key};
use crate::gfx::{Canvas, Font, Rect};

const AREA: Rect = Rect::new(22, 10, 276, 178);
const COLUMNS: [&str; 3] = ["Player 1", "Player 2", "Gamepads"];
const GAMEPAD_COLUMN: usize = 2;
const ROW_HEIGHT: i32 = 12;
/// The row under the buttons, which holds Defaults and Done.
const LAST_ROW: usize = Button::ALL.len();
/// So that a player with only a gamepad is not left waiting for a key.
const LISTENING_FRAMES: u32 = 300;

#[derive(Default)]
pub struct ControlsPage {
    row: usize,
    column: usize,
    /// Frames left in which to press the new control.
    listening: u32,
}

impl ControlsPage {
    /// False once the player is done.
    pub fn step(&mut self, ui: &Ui, bindings: &mut Bindings) -> bool {
        if self.listening > 0 {
            self.listening = if self.listen(ui, bindings) { self.listening - 1 } else { 0 };
            return true;
        }
        let pointed = ui.pointed(places().map(cell)).and_then(|index| places().nth(index));
        (self.row, self.column) = pointed.unwrap_or((self.row, self.column));
        match ui.command().or((ui.clicked() && pointed.is_some()).then_some(Command::Confirm)) {
            Some(Command::Up) => self.row = (self.row + LAST_ROW) % (LAST_ROW + 1),
            Some(Command::Down) => self.row = (self.row + 1) % (LAST_ROW + 1),
            Some(Command::Left) => self.column = self.column.saturating_sub(1),
            Some(Command::Right) => self.column += 1,
            Some(Command::Confirm) if self.row < LAST_ROW => self.listening = LISTENING_FRAMES,
            Some(Command::Confirm) if self.column == 0 => *bindings = Bindings::default(),
            Some(Command::Confirm | Command::Back) => return false,
            None => {}
        }
        self.column = self.column.min(columns_in(self.row) - 1);
        true
    }

    /// False once something has been bound, or the player has given up. What pauses a game cannot be bound.
    fn listen(&self, ui: &Ui, bindings: &mut Bindings) -> bool {
        let button = Button::ALL[self.row];
        match (ui.new_key(), ui.new_pad()) {
            (Some(Key::Escape | Key::Enter), _) | (_, Some(Pad::Start)) => {}
            (Some(key), _) if self.column != GAMEPAD_COLUMN => bindings.bind_key(self.column, button, key),
            (_, Some(pad)) if self.column == GAMEPAD_COLUMN => bindings.bind_pad(button, pad),
            _ => return !ui.clicked(),
        }
        false
    }

    pub fn draw(&self, canvas: &mut Canvas, bindings: &Bindings) {
        style::panel(canvas, AREA, "Controls");
        for (column, name) in COLUMNS.iter().enumerate() {
            let heading = Rect { y: AREA.y + PANEL_TITLE_HEIGHT, ..cell((0, column)) };
            style::centred_text(canvas, Font::Narrow, name, heading, FAINT_TEXT);
        }
        for (row, button) in Button::ALL.iter().enumerate() {
            canvas.text(Font::Wide, capitalised(button.name()), AREA.x + 10, cell((row, 0)).y + 3, TEXT);
        }
        for (row, column) in places() {
            let lit = (row, column) == (self.row, self.column);
            let name = match (row, column) {
                _ if lit && self.listening > 0 => "?",
                (LAST_ROW, 0) => "defaults",
                (LAST_ROW, _) => "done",
                (_, GAMEPAD_COLUMN) => bindings.gamepad[row].name(),
                _ => bindings.keys[column][row].name(),
            };
            let font = if row == LAST_ROW { Font::Wide } else { Font::Narrow };
            style::choice(canvas, cell((row, column)), font, &capitalised(name), lit);
        }
        let (advice, colour) = match (self.listening > 0, self.column) {
            (true, GAMEPAD_COLUMN) => ("Press a gamepad button. Start or Esc cancels.", ACCENT),
            (true, _) => ("Press a key. Esc cancels.", ACCENT),
            (false, _) => ("Keys are named by their place on a US keyboard.", FAINT_TEXT),
        };
        let line = Rect { y: AREA.y + AREA.height - LINE - 7, height: LINE, ..AREA };
        style::centred_text(canvas, Font::Narrow, advice, line, colour);
    }
}

fn columns_in(row: usize) -> usize {
    if row == LAST_ROW { 2 } else { COLUMNS.len() }
}

fn places() -> impl Iterator<Item = (usize, usize)> {
    (0..=LAST_ROW).flat_map(|row| (0..columns_in(row)).map(move |column| (row, column)))
}

fn cell((row, column): (usize, usize)) -> Rect {
    let y = AREA.y + PANEL_TITLE_HEIGHT + (row as i32 + 1) * ROW_HEIGHT;
    match row {
        LAST_ROW => Rect::new(AREA.x + 44 + column as i32 * 100, y + 8, 88, 14),
        _ => Rect::new(AREA.x + 58 + column as i32 * 71, y, 68, ROW_HEIGHT),
    }
}

fn capitalised(name: &str) -> String {
    name[..1].to_ascii_uppercase() + &name[1..]
}
