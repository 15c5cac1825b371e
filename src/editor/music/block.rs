//! The cursor and the selection, and what can be done to the cells in it.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::{MusicEditor, Score, notes, tracker};
use crate::cart::sound_text::{read_effects, read_patterns, write_effects, write_patterns};
use crate::console::Key;
use crate::editor::Document;
use crate::editor::kit::*;
use crate::editor::sfx::shelf;
use crate::limits::VOICES;
use crate::sound::{Cell, Note, Pattern, Row, Sounds};

const SELECT_ALL: Command = command("", "Select the track, then every track", "ctrl+a", "");
const COPY: Command = command("", "Copy", "ctrl+c", "");
const CUT: Command = command("", "Cut", "ctrl+x", "");
const PASTE: Command = command("", "Paste at the cursor", "ctrl+v", "");
const ERASE: Command = command("", "Erase", "delete", "");
const PUSH_DOWN: Command = command("", "Push the track's later rows on", "insert", "");
const PULL_UP: Command = command("", "Pull the track's later rows back", "backspace", "");
const TRANSPOSITIONS: [(Command, i32); 4] = [
    (command("", "Up a step of the scale", "ctrl+up", ""), 1),
    (command("", "Down a step of the scale", "ctrl+down", ""), -1),
    (command("", "Up an octave", "ctrl+shift+up", ""), 12),
    (command("", "Down an octave", "ctrl+shift+down", ""), -12),
];
const CLIPBOARD: &str = "notes";

pub struct Block {
    pub tracks: RangeInclusive<usize>,
    pub rows: RangeInclusive<usize>,
}

impl Block {
    fn cells<'a>(&self, pattern: &'a mut Pattern) -> impl Iterator<Item = &'a mut Cell> {
        let tracks = self.tracks.clone();
        pattern.rows[self.rows.clone()].iter_mut().flat_map(move |row| &mut row[tracks.clone()])
    }
}

/// A block's width, its cells as a pattern, and the cart's own effects that they play, the last two in their text forms.
type Copied = (usize, String, String);

fn copy(block: &Block, score: &Score) -> Copied {
    let mut piece = Pattern::empty(block.rows.clone().count());
    for (row, original) in piece.rows.iter_mut().zip(&score.pattern.rows[block.rows.clone()]) {
        row[..block.tracks.clone().count()].copy_from_slice(&original[block.tracks.clone()]);
    }
    let numbers = piece.rows.as_flattened().iter().filter_map(|cell| cell.instrument).map(usize::from);
    let effects = numbers.filter_map(|number| Some((number, score.sounds.effects.get(&number)?.clone()))).collect();
    (block.tracks.clone().count(), write_patterns(&[(0, piece.into())].into()), write_effects(&effects))
}

/// Adds the effects that this cart lacks, and gives the copied rows with this cart's numbers for them.
fn adopt(sounds: &mut Sounds, (_, pattern, effects): &Copied) -> Option<Vec<Row>> {
    let effects = read_effects(effects).ok()?;
    let (mut rows, mut numbers) = (read_patterns(pattern, &effects).ok()?.get(&0)?.rows.clone(), BTreeMap::new());
    for (foreign, mut effect) in effects {
        let same = sounds.effects.iter().find(|(_, own)| **own == effect).map(|(&number, _)| number);
        let number = same.unwrap_or_else(|| {
            let number = shelf::free_number(&sounds.effects);
            Arc::make_mut(&mut effect).name = shelf::free_effect_name(sounds, &effect.name);
            sounds.effects.insert(number, effect);
            number
        });
        numbers.insert(foreign as u8, number as u8);
    }
    let instruments = rows.as_flattened_mut().iter_mut().filter_map(|cell| cell.instrument.as_mut());
    instruments.for_each(|instrument| *instrument = numbers.get(instrument).copied().unwrap_or(*instrument));
    Some(rows)
}

impl MusicEditor {
    pub(super) fn selection(&self) -> Option<Block> {
        let ((track, row), view) = (self.view.anchor?, &self.view);
        Some(Block {
            tracks: track.min(view.track)..=track.max(view.track),
            rows: row.min(view.row)..=row.max(view.row),
        })
    }

    /// With nothing selected, the tracker acts on the cursor's cell and the piano roll on the whole track.
    fn block(&self, score: &Score) -> Block {
        let rows = if self.view.is_tracker { self.view.row..=self.view.row } else { 0..=score.pattern.rows.len() - 1 };
        self.selection().unwrap_or(Block { tracks: self.view.track..=self.view.track, rows })
    }

    /// Moves the cursor, and selects as it goes while Shift is down.
    pub(super) fn move_cursor(&mut self, ui: &Ui, track: usize, row: usize) {
        let view = &mut self.view;
        view.anchor = view.anchor.or(Some((view.track, view.row))).filter(|_| ui.is_down(Key::Shift));
        (view.track, view.row) = (track, row);
    }

    fn take_motion_keys(&mut self, ui: &mut Ui, score: &Score) {
        let (last, row) = (score.pattern.rows.len() - 1, self.view.row);
        let bar = (score.song.rows_per_beat * score.song.beats_per_bar) as usize;
        let [back, on] = if self.view.is_tracker { ["up", "down"] } else { ["left", "right"] };
        let targets = [
            (back, row.saturating_sub(1)),
            (on, row + 1),
            ("pageup", row.saturating_sub(bar)),
            ("pagedown", row + bar),
            ("home", 0),
            ("end", last),
        ];
        if let Some((_, row)) = targets.into_iter().find(|(key, _)| ui.motion_key(key)) {
            self.move_cursor(ui, self.view.track, row.min(last));
        }
        for (key, step) in [("tab", 1), ("shift+tab", VOICES - 1)] {
            if ui.repeating_key(key) {
                (self.view.track, self.view.column, self.view.anchor) =
                    ((self.view.track + step) % VOICES, tracker::NOTE, None);
            }
        }
        if ui.command(SELECT_ALL) {
            let has_track = self.selection().is_some_and(|block| block.rows == (0..=last));
            let (first_track, last_track) =
                if has_track { (0, VOICES - 1) } else { (self.view.track, self.view.track) };
            (self.view.anchor, self.view.track, self.view.row) = (Some((last_track, last)), first_track, 0);
        }
        if self.view.anchor.is_some() && ui.key("escape") {
            self.view.anchor = None;
        }
    }

    pub(super) fn take_block_keys(&mut self, ui: &mut Ui, document: &mut Document, score: &Score) {
        self.take_motion_keys(ui, score);
        let (block, track, row) = (self.block(score), self.view.track, self.view.row);
        let is_cut = ui.command(CUT);
        if is_cut || ui.command(COPY) {
            ui.copy_data(CLIPBOARD, &copy(&block, score));
            ui.notify("Copied the notes");
        }
        if is_cut || self.view.anchor.is_some() && ui.command(ERASE) {
            document.edit(
                "erase the notes",
                score.changing(|pattern| block.cells(pattern).for_each(|cell| *cell = Cell::default())),
            );
        }
        if ui.command(PASTE)
            && let Some(copied) = ui.paste_data::<Copied>(CLIPBOARD)
        {
            let (track, row) =
                self.selection().map_or((track, row), |block| (*block.tracks.start(), *block.rows.start()));
            document.edit("paste the notes", |cart| {
                let rows = adopt(Arc::make_mut(&mut cart.sounds), &copied).unwrap_or_default();
                let width = copied.0.min(VOICES - track);
                score.changing(|pattern| {
                    pattern.rows[row..]
                        .iter_mut()
                        .zip(rows)
                        .for_each(|(to, from)| to[track..track + width].copy_from_slice(&from[..width]));
                })(cart);
            });
        }
        if let Some((_, semitones)) = TRANSPOSITIONS.into_iter().find(|(control, _)| ui.command(control)) {
            let mut moved = Pattern::clone(&score.pattern);
            let pitched = block
                .cells(&mut moved)
                .filter(|cell| !cell.instrument.is_some_and(|instrument| score.is_drum(instrument)));
            let fits = pitched.filter_map(|cell| cell.note.as_mut()).all(|note| match note {
                Note::On(note) => {
                    notes::transposed(*note, semitones, score.song.scale).map(|new| *note = new).is_some()
                }
                Note::Off => true,
            });
            match fits {
                true => _ = document.edit("transpose the notes", score.changing(|pattern| *pattern = moved)),
                false => ui.warn("A note would go out of range"),
            }
        }
        let is_pushed = ui.command(PUSH_DOWN);
        if is_pushed || ui.command(PULL_UP) {
            let slide = |pattern: &mut Pattern| {
                let later: Vec<Cell> = pattern.rows[row..].iter().map(|cells| cells[track]).collect();
                let blank = is_pushed.then(Cell::default).into_iter();
                let moved = blank.chain(later.into_iter().skip(usize::from(!is_pushed))).chain([Cell::default()]);
                pattern.rows[row..].iter_mut().zip(moved).for_each(|(cells, cell)| cells[track] = cell);
            };
            document.edit("slide the notes", score.changing(slide));
        }
    }
}
