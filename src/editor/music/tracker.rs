//! A pattern as a tracker shows it: rows going down, and in each track a note, an instrument, a volume and a command.

use super::{MusicEditor, Score, TRACK_COLOURS};
use crate::console::{Key, MouseButton};
use crate::editor::Document;
use crate::editor::kit::*;
use crate::editor::sfx::shelf;
use crate::gfx::Canvas;
use crate::limits::VOICES;
use crate::sound::starters::Family;
use crate::sound::{self, Cell, Note, Pattern, pitch};

pub const MARGIN: i32 = 16;
pub const TRACK_WIDTH: i32 = 50;

pub const NOTE: usize = 0;
const INSTRUMENT: usize = 1;
const VOLUME: usize = 2;
const COMMAND: usize = 3;
const AMOUNT: usize = 4;
/// Where each column starts within a track, and its width.
const COLUMNS: [(i32, i32); 5] = [(1, 15), (17, 10), (28, 5), (34, 5), (39, 10)];
const GUIDES: [&str; 5] = [
    "Letter keys play notes, and 1 ends one",
    "Instrument: type it, or Enter",
    "Volume: type 0 to F",
    "Command: type a letter, or Enter",
    "Type two digits, 0 to F",
];
const CHOOSE: Command = command("", "Choose an instrument or a command", "enter", "");
const CLEAR: Command = command("", "Clear what is at the cursor", "delete", "");

fn texts(cell: Cell) -> [Option<String>; 5] {
    let note = |note| match note {
        Note::Off => "off".to_owned(),
        Note::On(note) => format!("{:-<2}{}", pitch::NAMES[usize::from(note % 12)], note / 12 - 1),
    };
    [
        cell.note.map(note),
        cell.instrument.map(|instrument| format!("{instrument:02X}")),
        cell.volume.map(|volume| format!("{volume:X}")),
        cell.command.map(|(command, _)| command.letter().to_string()),
        cell.command.map(|(_, amount)| format!("{amount:02X}")),
    ]
}

/// Digits come in from the right, so typing two sets a byte. Gives false for a character that means nothing there.
fn type_into(cell: &mut Cell, column: usize, character: char) -> bool {
    let digit = character.to_digit(16).map(|digit| digit as u8);
    match (column, digit, sound::Command::from_letter(character), &mut cell.command) {
        (INSTRUMENT, Some(digit), ..) => cell.instrument = Some(cell.instrument.unwrap_or(0) << 4 | digit),
        (VOLUME, Some(digit), ..) => cell.volume = Some(digit),
        (COMMAND, _, Some(command), old) => *old = Some((command, old.map_or(0, |(_, amount)| amount))),
        (AMOUNT, Some(digit), _, Some((_, amount))) => *amount = *amount << 4 | digit,
        _ => return false,
    }
    true
}

fn clear(cell: &mut Cell, column: usize) {
    match column {
        NOTE => *cell = Cell::default(),
        INSTRUMENT => cell.instrument = None,
        VOLUME => cell.volume = None,
        _ => cell.command = None,
    }
}

impl MusicEditor {
    pub(super) fn show_tracker(&mut self, ui: &mut Ui, document: &mut Document, score: &Score, area: Rect) {
        let (visible, count) = (area.height / LINE, score.pattern.rows.len() as i32);
        let wheeled = self.view.row as i32 - 2 * ui.wheel(area);
        self.view.row = wheeled.clamp(0, count - 1) as usize;
        self.point(ui, area, count);
        self.step_across(ui);
        self.type_at_cursor(ui, document, score, area);
        // The rows hold still under a drag, and otherwise keep the cursor away from the edges.
        let margin = if ui.any_drag().is_some() { 0 } else { 3 };
        let row = self.view.row as i32;
        self.view.first_row =
            self.view.first_row.clamp(row + margin + 1 - visible, row - margin).min(count - visible).max(0);

        let cell = score.pattern.rows[self.view.row][self.view.track];
        let status = match (self.view.column, cell.instrument, cell.command) {
            (INSTRUMENT, Some(instrument), _) => shelf::effect_label(&score.sounds, instrument.into()),
            (COMMAND | AMOUNT, _, Some((command, _))) => {
                ui.topic(crate::editor::kit::command("", command.name(), "", command.help()));
                format!("{}: F1 tells more", command.name())
            }
            (column, ..) => GUIDES[column].to_owned(),
        };
        ui.status(status, SOFT);
        ui.clipped(area, |ui| ui.paint(|canvas| self.paint_rows(canvas, score, area)));
    }

    fn point(&mut self, ui: &mut Ui, area: Rect, count: i32) {
        let Some(drag) = ui.drag(area).filter(|drag| drag.button == MouseButton::Left) else { return };
        let across = (drag.at.0 - area.x - MARGIN).clamp(0, VOICES as i32 * TRACK_WIDTH - 1);
        let row = (self.view.first_row + (drag.at.1 - area.y).div_euclid(LINE)).clamp(0, count - 1);
        let (before, at) = ((self.view.track, self.view.row), ((across / TRACK_WIDTH) as usize, row as usize));
        if drag.began {
            self.move_cursor(ui, at.0, at.1);
            self.view.column = COLUMNS.iter().rposition(|&(x, _)| x <= across % TRACK_WIDTH).unwrap_or(NOTE);
        } else if at != before && drag.at != drag.before {
            self.view.anchor = self.view.anchor.or(Some(before));
            (self.view.track, self.view.row) = at;
        }
    }

    /// Left and Right go column by column, and with Shift select whole tracks.
    fn step_across(&mut self, ui: &mut Ui) {
        let step = isize::from(ui.motion_key("right")) - isize::from(ui.motion_key("left"));
        if step != 0 {
            let stride = if ui.is_down(Key::Shift) { COLUMNS.len() as isize } else { 1 };
            let place = (self.view.track * COLUMNS.len() + self.view.column).saturating_add_signed(step * stride);
            let place = place.min(VOICES * COLUMNS.len() - 1);
            self.move_cursor(ui, place / COLUMNS.len(), self.view.row);
            self.view.column = place % COLUMNS.len();
        }
    }

    fn type_at_cursor(&mut self, ui: &mut Ui, document: &mut Document, score: &Score, area: Rect) {
        let (track, row, column) = (self.view.track, self.view.row, self.view.column);
        let mut cell = score.pattern.rows[row][track];
        let is_shortcut = ui.is_down(Key::Shift) && column == COMMAND;
        for character in ui.typed().chars().filter(|_| !is_shortcut) {
            if type_into(&mut cell, column, character) && column == COMMAND {
                self.view.column = AMOUNT;
            }
        }
        if self.view.anchor.is_none() && ui.command(CLEAR) {
            clear(&mut cell, column);
        }
        let instruments = || shelf::instrument_menu(&score.sounds, &[Family::Instrument, Family::Drum, Family::Effect]);
        if ui.command(CHOOSE) || ui.double_clicked(area) {
            let (anchor, commands) = (self.field(area, track, row, column), sound::Command::ALL.iter());
            match column {
                COMMAND | AMOUNT => {
                    let item = |command: &sound::Command| {
                        Item::new(command.name()).detail(command.letter()).help(command.help())
                    };
                    ui.open("command", Menu::new(anchor, commands.map(item)));
                }
                _ => ui.open("instrument", Menu::new(anchor, instruments().into_iter().map(|(item, _)| item))),
            }
        }
        if let Some(index) = ui.chosen("command") {
            type_into(&mut cell, COMMAND, sound::Command::ALL[index].letter());
            self.view.column = AMOUNT;
        }
        if let Some(number) = ui.chosen("instrument").and_then(|index| instruments().get(index)?.1) {
            (cell.instrument, self.view.instruments[track]) = (Some(number as u8), number as u8);
        }
        if cell != score.pattern.rows[row][track] {
            document.edit("change the cell", score.changing(|pattern: &mut Pattern| pattern.rows[row][track] = cell));
        }
    }

    fn field(&self, area: Rect, track: usize, row: usize, column: usize) -> Rect {
        let (x, width) = COLUMNS[column];
        Rect::new(
            area.x + MARGIN + track as i32 * TRACK_WIDTH + x,
            area.y + (row as i32 - self.view.first_row) * LINE,
            width,
            LINE,
        )
    }

    fn paint_rows(&self, canvas: &mut Canvas, score: &Score, area: Rect) {
        canvas.fill_rect(area, WELL);
        let (rows, selection) = (score.pattern.rows.iter().enumerate(), self.selection());
        for (row, cells) in rows.skip(self.view.first_row as usize).take((area.height / LINE) as usize) {
            let line = Rect { x: area.x, width: area.width, ..self.field(area, 0, row, NOTE) };
            let beat = score.accent(row).map(|accent| if accent == EDGE { RAISED } else { PANEL });
            canvas.fill_rect(line, if score.playing == Some(row) { EDGE } else { beat.unwrap_or(WELL) });
            let ink = if row == self.view.row { TEXT } else { FAINT };
            canvas.right_label(Rect { width: MARGIN - 1, ..line }, &row.to_string(), ink);
            for (track, &cell) in cells.iter().enumerate() {
                let whole = Rect { x: line.x + MARGIN + track as i32 * TRACK_WIDTH, width: TRACK_WIDTH, ..line };
                if selection.as_ref().is_some_and(|block| block.tracks.contains(&track) && block.rows.contains(&row)) {
                    canvas.fill_rect(whole, SELECTED);
                }
                canvas.fill_rect(Rect { x: whole.x - 1, width: 1, ..whole }, SHADOW);
                let inks = [TRACK_COLOURS[track], FAINT, GOOD, WARNING, WARNING];
                for (column, text) in texts(cell).into_iter().enumerate() {
                    let field = self.field(area, track, row, column);
                    let is_cursor = (track, row, column) == (self.view.track, self.view.row, self.view.column);
                    if is_cursor {
                        canvas.fill_rect(Rect { x: field.x - 1, width: field.width + 1, ..field }, ACCENT);
                    }
                    match text {
                        Some(text) => {
                            _ = canvas.text(FONT, text, field.x, field.y, if is_cursor { WELL } else { inks[column] })
                        }
                        None if column < AMOUNT => canvas.set_pixel(field.x + field.width / 2 - 1, field.y + 4, EDGE),
                        None => {}
                    }
                }
            }
        }
    }
}
