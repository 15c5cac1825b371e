//! The music editor: a song's order along the top, and one of its patterns as a piano roll or as a tracker.

mod bar;
mod block;
mod notes;
mod order;
mod roll;
mod tracker;

use std::sync::Arc;

use super::kit::*;
use super::piano::{PREVIEW_VOICE, Piano, Struck};
use super::sfx::shelf;
use super::{Document, Editor};
use crate::cart::Cart;
use crate::gfx::colour;
use crate::limits::{VOICES, described};
use crate::sound::{Cell, Knob, Note, Part, Pattern, Play, Scale, Song, Sounds, starters};

const TRACK_COLOURS: [u8; VOICES] =
    [colour::PINK, colour::CYAN, colour::ORANGE, colour::LIGHT_GREEN, colour::LIGHT_BLUE, colour::LIGHT_RED];
/// A small band, so that a first tune needs no choosing.
const FIRST_INSTRUMENTS: [&str; VOICES] = ["lead", "piano", "bass", "organ", "kick", "hat"];
const START: Command = command("plus", "Start a song", "enter", "");

#[derive(Clone)]
pub struct View {
    song: usize,
    part: usize,
    track: usize,
    row: usize,
    /// Which part of a cell the tracker's cursor is on.
    column: usize,
    /// The other corner of the selection, as a track and a row.
    anchor: Option<(usize, usize)>,
    is_tracker: bool,
    follows: bool,
    octave: i32,
    /// How many rows a new note lasts, and how far the cursor moves on after one.
    length: usize,
    instruments: [u8; VOICES],
    first_row: i32,
    /// For each track, the note in the middle of the piano roll, once that has been scrolled.
    middle_notes: [Option<u8>; VOICES],
}

impl Default for View {
    fn default() -> View {
        View {
            song: 0,
            part: 0,
            track: 0,
            row: 0,
            column: 0,
            anchor: None,
            is_tracker: false,
            follows: true,
            octave: 4,
            length: 2,
            instruments: FIRST_INSTRUMENTS.map(|name| starters::number(name).unwrap_or(starters::FIRST) as u8),
            first_row: 0,
            middle_notes: [None; VOICES],
        }
    }
}

#[derive(Default)]
pub struct MusicEditor {
    view: View,
    piano: Piano,
    grip: Option<roll::Grip>,
    shows_settings: bool,
    first_drum: i32,
    /// Where the cursor was when the piano roll was last laid out.
    shown_row: usize,
    /// The pattern that `view.instruments` was last matched to.
    voiced: Option<usize>,
}

/// What is being edited, as it was at the start of a pass.
struct Score {
    sounds: Arc<Sounds>,
    song: Arc<Song>,
    song_number: usize,
    /// The pattern's.
    number: usize,
    pattern: Arc<Pattern>,
    /// The row that is sounding, if this pattern is.
    playing: Option<usize>,
}

impl Score {
    fn is_drum(&self, instrument: u8) -> bool {
        self.sounds.effect(instrument.into()).is_some_and(|effect| effect.is_on(Knob::Drum))
    }

    /// The background of a row, which shows the beats and the bars.
    fn accent(&self, row: usize) -> Option<u8> {
        let beat = self.song.rows_per_beat as usize;
        let is_bar = row.is_multiple_of(beat * self.song.beats_per_bar as usize);
        row.is_multiple_of(beat).then_some(if is_bar { EDGE } else { RAISED })
    }

    /// For an edit of the pattern, which need not exist yet. A song with nothing in its order gains it.
    fn changing(&self, change: impl FnOnce(&mut Pattern)) -> impl FnOnce(&mut Cart) {
        let (number, song) = (self.number, self.song_number);
        move |cart| {
            let mut pattern =
                cart.sounds.patterns.get(&number).map_or_else(Pattern::default, |old| Pattern::clone(old));
            let before = pattern.clone();
            change(&mut pattern);
            if pattern != before {
                let sounds = Arc::make_mut(&mut cart.sounds);
                sounds.patterns.insert(number, pattern.into());
                if let Some(song) = sounds.songs.get_mut(&song).filter(|song| song.order.is_empty()) {
                    Arc::make_mut(song).order.push(Part { pattern: number, transpose: 0 });
                }
            }
        }
    }
}

impl Editor for MusicEditor {
    const TAB: Command<'static> = command(
        "music",
        "Music",
        "ctrl+8",
        "A song is patterns in order, and a pattern is six tracks of notes. Click notes in, or play the letter keys like \
         a piano. Space plays the song.",
    );

    type View = View;

    fn view(&mut self) -> &mut View {
        &mut self.view
    }

    fn show(&mut self, ui: &mut Ui, document: &mut Document) {
        let mut page = BODY.inset(GAP, GAP);
        let Some(score) = self.read(document) else {
            ui.fill(page, WELL);
            let mut middle = page.middle(200, 40);
            ui.paint(|canvas| {
                canvas.centred_label(Rect { height: LINE, ..middle }, "This cart has no music yet.", FAINT)
            });
            if ui.button(middle.cut_bottom(BUTTON).middle(84, BUTTON), START) {
                self.start_song(document);
            }
            return;
        };
        ui.meter(described::PATTERNS, score.sounds.patterns.len());
        self.show_toolbar(ui, document, &score, page.cut_top(ROW));
        page.cut_top(GAP);
        self.show_order(ui, document, &score, page.cut_top(ROW));
        page.cut_top(GAP);
        let headers = page.cut_top(ROW);
        page.cut_top(1);
        // The bars above may have changed what there is to show.
        let Some(score) = self.read(document) else { return };
        self.show_tracks(ui, document, &score, headers);
        match self.view.is_tracker {
            true => self.show_tracker(ui, document, &score, page),
            false => self.show_roll(ui, document, &score, page),
        }
        self.take_block_keys(ui, document, &score);
        self.take_piano_keys(ui, document, &score);
        self.show_settings(ui, document, &score);
    }
}

impl MusicEditor {
    /// Brings the view within the cart as it now is, and after the song if that is playing.
    fn read(&mut self, document: &Document) -> Option<Score> {
        let (sounds, view) = (document.cart().sounds.clone(), &mut self.view);
        view.song = shelf::nearest(&sounds.songs, view.song);
        let song = sounds.songs.get(&view.song)?.clone();
        let position = document.chip.position().filter(|position| position.song == view.song);
        if let Some(position) = position.filter(|_| view.follows && self.grip.is_none()) {
            (view.part, view.row) = (position.part, position.row);
        }
        view.part = view.part.min(song.order.len().saturating_sub(1));
        let number = song.order.get(view.part).map_or_else(|| order::free_pattern(&sounds), |part| part.pattern);
        let pattern = sounds.patterns.get(&number).cloned().unwrap_or_default();
        view.row = view.row.min(pattern.rows.len() - 1);
        view.anchor.take_if(|(_, row)| *row >= pattern.rows.len());
        if self.voiced.replace(number) != Some(number) {
            for (track, instrument) in view.instruments.iter_mut().enumerate() {
                *instrument = pattern.rows.iter().find_map(|row| row[track].instrument).unwrap_or(*instrument);
            }
        }
        let playing = position.filter(|position| position.pattern == number).map(|position| position.row);
        Some(Score { sounds, song, song_number: view.song, number, pattern, playing })
    }

    /// A new song is locked to C major, where few notes clash.
    fn start_song(&mut self, document: &mut Document) {
        let sounds = document.cart().sounds.clone();
        let (number, pattern) = (shelf::free_number(&sounds.songs), order::free_pattern(&sounds));
        let name = shelf::free_name("song", |name| sounds.song_named(name).is_some());
        let song = Song {
            name,
            scale: Scale { key: 0, mode: 1 },
            order: vec![Part { pattern, transpose: 0 }],
            ..Song::default()
        };
        if document.edit("start a song", |cart| _ = Arc::make_mut(&mut cart.sounds).songs.insert(number, song.into())) {
            (self.view.song, self.view.part, self.view.row) = (number, 0, 0);
        }
    }

    fn edit_song(&self, document: &mut Document, name: &str, change: impl FnOnce(&mut Song)) -> bool {
        let number = self.view.song;
        document.edit(name, |cart| {
            if let Some(song) = Arc::make_mut(&mut cart.sounds).songs.get_mut(&number) {
                change(Arc::make_mut(song));
            }
        })
    }

    fn instrument(&self) -> u8 {
        self.view.instruments[self.view.track]
    }

    fn preview(document: &mut Document, score: &Score, instrument: u8, note: u8) {
        let play = Play { note: Some(note.into()), length: Some(0.2), voice: Some(PREVIEW_VOICE), ..Play::default() };
        if let Some(effect) = score.sounds.effect(instrument.into()) {
            document.chip.play(effect, play);
        }
    }

    /// Writes what is played at the cursor. While the song plays and is followed, that records it.
    fn take_piano_keys(&mut self, ui: &mut Ui, document: &mut Document, score: &Score) {
        let struck = self.piano.listen(ui, &mut document.chip, self.view.octave);
        let Some(struck) = struck.filter(|_| !self.view.is_tracker || self.view.column == tracker::NOTE) else {
            return;
        };
        let (View { track, row, length, is_tracker, .. }, instrument) = (self.view.clone(), self.instrument());
        let mut cell = Cell { note: Some(Note::Off), instrument: None, ..score.pattern.rows[row][track] };
        if let Struck::Note(note) = struck {
            let note = if score.is_drum(instrument) { note } else { notes::into_scale(note, score.song.scale) };
            (cell.note, cell.instrument) = (Some(Note::On(note)), Some(instrument));
            // The piano roll shows at least this far each way, and follows a note that is further.
            let reach = if score.song.scale.mode == 0 { 7 } else { 12 };
            let middle = &mut self.view.middle_notes[track];
            *middle = middle.map(|middle| middle.clamp(note.saturating_sub(reach), note + reach));
            if let Some(effect) = score.sounds.effect(instrument.into()) {
                self.piano.hold(&mut document.chip, effect, note);
            }
        }
        let write = |pattern: &mut Pattern| match is_tracker || struck == Struck::Off {
            true => pattern.rows[row][track] = cell,
            false => notes::put(pattern, track, row, length, cell),
        };
        document.edit("play a note in", score.changing(write));
        (self.view.row, self.view.anchor) = ((row + length) % score.pattern.rows.len(), None);
    }
}
