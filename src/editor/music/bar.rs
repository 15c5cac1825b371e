//! The toolbar, the tracks' headers, and the song's settings.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::{MusicEditor, Score, TRACK_COLOURS, tracker};
use crate::cart::Mention;
use crate::editor::Document;
use crate::editor::kit::*;
use crate::editor::sfx::shelf;
use crate::limits::{PATTERN_ROWS, VOICES};
use crate::sound::starters::Family;
use crate::sound::{Cue, Note, Pattern, Scale, Song, pitch};

const PLAY: Command = command("play", "Play from this pattern", "space", "");
const STOP: Command = command("sound_stop", "Stop", "space", "");
const LOOP: Command =
    command("sound_loop", "Play this pattern over and over", "shift+space", "You can edit it as it plays.");
const FOLLOW: Command =
    command("sound_follow", "Follow while playing", "shift+f", "The cursor goes with the music, so the keys record.");
const SETTINGS: Command = command("settings", "Song settings", "shift+g", "Name, tempo, triple time, swing and key.");
const SONG: Command = command("", "Choose a song, or start another", "shift+n", "");
const SCALE: Command =
    command("", "Scale lock", "shift+k", "Only the notes of this scale can be put in. Chromatic has them all.");
const INSTRUMENT: Command = command(
    "",
    "This track's instrument",
    "shift+i",
    "It also changes the track's notes in this pattern. A drum turns the piano roll into a drum kit.",
);
const VIEWS: [Command; 2] = [
    command("sound_roll", "Piano roll", "f2", ""),
    command("sound_rows", "Tracker", "f3", "Shows volumes and commands too."),
];
const OCTAVE: Command = command("", "Octave of the Z key", "", "F4 lowers it and F5 raises it.");
const LENGTH: Command = command("", "Rows for each new note", "", "F6 shortens it and F7 lengthens it.");
const MUTE: Command = command("", "Mute this track", "shift+m", "Only here in the editor.");
const SOLO: Command = command("", "Hear only this track", "shift+s", "Only here in the editor.");
const ALL_TRACKS: u8 = (1 << VOICES) - 1;

type Setting = (Command<'static>, RangeInclusive<i32>, fn(&mut Song) -> &mut i32);
const NUMBERS: [Setting; 6] = [
    (command("", "Tempo", "", "Beats a minute."), Song::TEMPO, |song| &mut song.tempo),
    (command("", "Beats a bar", "", "3 for a waltz."), Song::BEATS_PER_BAR, |song| &mut song.beats_per_bar),
    (command("", "Rows a beat", "", "3 or 6 for triplets."), Song::ROWS_PER_BEAT, |song| &mut song.rows_per_beat),
    (command("", "Swing", "", "Makes every other row late."), Song::SWING, |song| &mut song.swing),
    (command("", "Transpose", "", "In semitones, for the whole song."), Song::TRANSPOSE, |song| &mut song.transpose),
    (command("", "Volume", "", ""), Song::VOLUME, |song| &mut song.volume),
];

fn mode_name(mode: usize) -> String {
    Scale::MODES[mode].0.replace('_', " ")
}

/// A small number that two keys also step.
fn stepper(ui: &mut Ui, area: Rect, control: Command, keys: [&str; 2], value: i32, range: RangeInclusive<i32>) -> i32 {
    let typed = ui.number_field(area, control, value, range.clone()).unwrap_or(value);
    (typed - i32::from(ui.key(keys[0])) + i32::from(ui.key(keys[1]))).clamp(*range.start(), *range.end())
}

impl MusicEditor {
    pub(super) fn show_toolbar(&mut self, ui: &mut Ui, document: &mut Document, score: &Score, mut area: Rect) {
        let is_playing = document.chip.position().is_some();
        let cue = Cue { song: self.view.song, part: self.view.part, ..Cue::default() };
        if ui.tool(area.cut_left(BUTTON), if is_playing { STOP } else { PLAY }, false) {
            if is_playing { document.chip.stop_all() } else { document.chip.play_song(cue) }
        }
        if ui.tool(area.cut_left(BUTTON), LOOP, false) {
            document.chip.play_song(Cue { pattern: Some(score.number), ..cue });
        }
        self.view.follows ^= ui.tool(area.cut_left(BUTTON), FOLLOW, self.view.follows);
        area.cut_left(GAP);
        self.show_song_menu(ui, document, score, area.cut_left(50));
        self.shows_settings |= ui.tool(area.cut_left(BUTTON), SETTINGS, false);

        let view = ui.tabs(area.cut_right(2 * BUTTON), &VIEWS, self.view.is_tracker.into());
        self.view.is_tracker = view.map_or(self.view.is_tracker, |view| view == 1);
        area.cut_right(GAP);
        self.view.length =
            stepper(ui, area.cut_right(17), LENGTH, ["f6", "f7"], self.view.length as i32, 1..=16) as usize;
        ui.label(area.cut_right(19).moved(3, 0), "Len");
        self.view.octave = stepper(ui, area.cut_right(12), OCTAVE, ["f4", "f5"], self.view.octave, 0..=8);
        ui.label(area.cut_right(19).moved(3, 0), "Oct");

        let modes = || (0..Scale::MODES.len()).map(|mode| Item::new(mode_name(mode)));
        if let Some(mode) = ui.dropdown(area.cut_left(57), SCALE, &mode_name(score.song.scale.mode), modes) {
            self.edit_song(document, "change the scale", |song| song.scale.mode = mode);
        }
        area.cut_left(GAP);
        let menu = || shelf::instrument_menu(&score.sounds, &[Family::Instrument, Family::Drum]);
        let name = shelf::effect_label(&score.sounds, self.instrument().into());
        let chosen = ui.dropdown(area, INSTRUMENT, &name, || menu().into_iter().map(|(item, _)| item));
        if let Some(instrument) = chosen.and_then(|index| menu().get(index)?.1) {
            self.change_instrument(document, score, instrument as u8);
        }
    }

    fn show_song_menu(&mut self, ui: &mut Ui, document: &mut Document, score: &Score, area: Rect) {
        let songs = score.sounds.songs.iter().map(|(&number, song)| Item::new(shelf::song_label(number, song)));
        let items = || songs.chain([Item::new("Start another song"), Item::new("Delete this song")]);
        let Some(index) = ui.dropdown(area, SONG, &shelf::song_label(self.view.song, &score.song), items) else {
            return;
        };
        document.chip.stop_all();
        match score.sounds.songs.keys().nth(index) {
            Some(&number) => (self.view.song, self.view.part, self.view.row) = (number, 0, 0),
            None if index == score.sounds.songs.len() => self.start_song(document),
            None => {
                document.edit("delete the song", |cart| {
                    Arc::make_mut(&mut cart.sounds).songs.remove(&self.view.song);
                    shelf::release_users(cart, Mention::Song(&score.song.name))
                        .into_iter()
                        .for_each(|news| ui.warn(news));
                });
            }
        }
    }

    /// In the tracker, and between drums, it is only for the notes to come.
    fn change_instrument(&mut self, document: &mut Document, score: &Score, instrument: u8) {
        let (track, old) =
            (self.view.track, std::mem::replace(&mut self.view.instruments[self.view.track], instrument));
        MusicEditor::preview(document, score, instrument, pitch::MIDDLE_C);
        if !self.view.is_tracker && !score.is_drum(old) && !score.is_drum(instrument) {
            let revoice = |pattern: &mut Pattern| {
                let notes = pattern
                    .rows
                    .iter_mut()
                    .map(|row| &mut row[track])
                    .filter(|cell| matches!(cell.note, Some(Note::On(_))));
                notes.for_each(|cell| cell.instrument = Some(instrument));
            };
            document.edit("change the instrument", score.changing(revoice));
        }
    }

    /// They stand over the tracker's columns.
    pub(super) fn show_tracks(&mut self, ui: &mut Ui, document: &mut Document, score: &Score, mut area: Rect) {
        area.cut_left(tracker::MARGIN);
        let (levels, muted) = (document.chip.levels(), &mut document.chip.muted_tracks);
        for (track, ink) in TRACK_COLOURS.into_iter().enumerate() {
            let (mut header, bit, is_current) =
                (area.cut_left(tracker::TRACK_WIDTH), 1 << track, track == self.view.track);
            header.cut_right(1);
            let own = |control: Command<'static>| if is_current { control } else { Command { key: "", ..control } };
            let is_solo = *muted == ALL_TRACKS & !bit;
            if ui.button_with(header.cut_right(8), "s", own(SOLO), is_solo) {
                *muted = if is_solo { 0 } else { ALL_TRACKS & !bit };
            }
            *muted ^= u8::from(ui.button_with(header.cut_right(8), "m", own(MUTE), *muted & bit != 0)) << track;
            let (instrument, key) = (self.view.instruments[track], format!("shift+{}", track + 1));
            let name = if score.is_drum(instrument) {
                "drums".to_owned()
            } else {
                shelf::effect_label(&score.sounds, instrument.into())
            };
            if ui.pressable(
                header,
                command("", &format!("Track {}: {name}", track + 1), &key, "Tab goes to the next track."),
            ) {
                (self.view.track, self.view.anchor) = (track, None);
            }
            ui.paint(|canvas| {
                canvas.rounded(header, if is_current { ink } else { WELL });
                canvas.label(
                    Rect { x: header.x + 2, width: header.width - 2, ..header },
                    &name,
                    if is_current { WELL } else { ink },
                );
                let width = (levels[track].sqrt().min(1.0) * header.width as f32) as i32;
                canvas.fill_rect(Rect::new(header.x, header.bottom() - 1, width, 1), TEXT);
            });
        }
    }

    pub(super) fn show_settings(&mut self, ui: &mut Ui, document: &mut Document, score: &Score) {
        if !self.shows_settings {
            return;
        }
        let (mut song, mut rows) = (Song::clone(&score.song), score.pattern.rows.len() as i32);
        let is_done = ui.dialog("Song settings", (200, 10 * (ROW + GAP) + GAP), |ui, mut form| {
            let is_done = ui.dialog_buttons(&mut form, &["Done"], 0).is_some();
            let name = command("", "Name", "", "What events and music(\"name\") call it.");
            let area = ui.form_row(&mut form, 72, name.name);
            song.name = ui.text_field(area, name, &song.name).map_or(song.name.clone(), |name| name.trim().to_owned());
            for (control, range, field) in NUMBERS {
                let area = ui.form_row(&mut form, 72, control.name);
                *field(&mut song) = ui.slider(area, control, *field(&mut song), range).unwrap_or(*field(&mut song));
            }
            let (area, keys) = (ui.form_row(&mut form, 72, "Key"), || pitch::NAMES.map(Item::new));
            let key = ui.dropdown(area, "The scale's first note", pitch::NAMES[usize::from(song.scale.key)], keys);
            song.scale.key = key.map_or(song.scale.key, |key| key as u8);
            let area = ui.form_row(&mut form, 72, "Pattern's rows");
            let typed = ui.number_field(area, "How long this pattern is", rows, 1..=PATTERN_ROWS as i32);
            rows = typed.unwrap_or(rows);
            is_done
        });
        self.shows_settings = is_done == Some(false);
        let number = self.view.song;
        if song != *score.song || rows as usize != score.pattern.rows.len() {
            // A pattern that has no notes yet keeps to whole bars.
            let bar_of = |song: &Song| song.rows_per_beat * song.beats_per_bar;
            if bar_of(&song) != bar_of(&score.song)
                && score.pattern.rows.as_flattened().iter().all(|cell| *cell == Default::default())
            {
                rows = super::order::usual_rows(&song) as i32;
            }
            if song.name != score.song.name {
                let is_taken = |name: &str| score.sounds.song_named(name).is_some_and(|other| other != number);
                song.name = shelf::free_name(&song.name, is_taken);
            }
            document.edit("change the song", |cart| {
                cart.follow_sound(Mention::Song(&score.song.name), &song.name);
                Arc::make_mut(&mut cart.sounds).songs.insert(number, song.into());
                score.changing(|pattern| pattern.rows.resize(rows as usize, Default::default()))(cart);
            });
        }
    }
}
