//! The Cut page: what is done to the clip that the playhead is in.

use super::cutting::{self, Piece};
use super::{FilmEditor, Open};
use crate::editor::Document;
use crate::editor::kit::*;
use crate::limits::FILM_FRAMES;

const SPLIT: Command = command("film_split", "Split", "s", "Starts a new clip at the playhead.");
const JOIN: Command = command("film_join", "Join", "j", "Makes one clip of this and the next.");
const TRIM_START: Command = command("film_in", "Trim start", "i", "Takes away what the clip has before the playhead.");
const TRIM_END: Command = command("film_out", "Trim end", "o", "Takes away what the clip has after the playhead.");
const EARLIER: Command = command("left", "Earlier", "[", "Swaps the clip with the one before. Dragging it works too.");
const LATER: Command = command("right", "Later", "]", "Swaps the clip with the one after. Dragging it works too.");
const DUPLICATE: Command = command("copy", "Duplicate", "d", "Puts a copy of the clip after it.");
const DELETE: Command =
    command("delete", "Delete", "delete backspace", "Takes the clip out, with its sound and markers.");
const REVERSE: Command = command("film_back", "Reverse", "r", "Plays the clip and its sound backwards.");
const RETIME: Command =
    command("film_speed", "Speed", "t", "Repeats or drops frames. The sound follows, as a tape's would.");

/// As percentages.
const SPEEDS: [(&str, usize); 6] = [
    ("A quarter as fast", 25),
    ("Half as fast", 50),
    ("A little slower", 80),
    ("A little faster", 125),
    ("Twice as fast", 200),
    ("Four times as fast", 400),
];

impl FilmEditor {
    pub(super) fn show_cut_page(&mut self, ui: &mut Ui, document: &mut Document, mut area: Rect, open: &Open) {
        let (clip, number, count) = (open.clip(), open.clip_number(), cutting::clips(&open.film).len());
        let seconds = open.film.rate().seconds_of(clip.len());
        ui.heading(area.cut_top(ROW), &format!("Clip {} of {count}, {seconds:.1} s", number + 1));
        area.cut_top(GAP);
        let mut cells = (0..).map(|index| {
            let (width, pitch) = ((area.width - GAP) / 2, BUTTON + GAP + 1);
            Rect::new(area.x + index % 2 * (width + GAP), area.y + index / 2 * pitch, width, BUTTON + 1)
        });
        let mut button = |command: Command, is_enabled: bool| {
            let cell = cells.next().unwrap_or_default();
            ui.enabled(is_enabled, |ui| ui.button(cell, command)).then_some(cell)
        };
        let (is_first, is_last, has_several) = (open.frame == clip.start, open.frame + 1 == clip.end, clip.len() > 1);
        let changed = |change: &dyn Fn(&mut Vec<Piece>)| {
            let mut pieces = cutting::pieces(&open.film);
            change(&mut pieces);
            pieces
        };
        if button(SPLIT, !is_first).is_some() {
            open.edit_script(document, "split a clip", |script| script.cuts.push(open.frame));
        }
        if button(JOIN, number + 1 < count).is_some() {
            open.edit_script(document, "join two clips", |script| script.cuts.retain(|cut| *cut != clip.end));
        }
        for (command, is_start, is_at_it) in [(TRIM_START, true, is_first), (TRIM_END, false, is_last)] {
            if button(command, !is_at_it).is_some() {
                self.trim(document, open, is_start);
            }
        }
        for (command, to) in [(EARLIER, number.wrapping_sub(1)), (LATER, number + 1)] {
            if button(command, to < count).is_some() {
                self.move_clip(document, open, to);
            }
        }
        if button(DUPLICATE, true).is_some() {
            let pieces = changed(&|pieces| pieces.insert(number, pieces[number].clone()));
            self.splice(document, open, "duplicate a clip", pieces, clip.end);
        }
        if button(DELETE, count > 1).is_some() {
            self.splice(document, open, "delete a clip", changed(&|pieces| _ = pieces.remove(number)), clip.start);
        }
        if button(REVERSE, has_several).is_some() {
            let pieces = changed(&|pieces| pieces[number].is_backwards = true);
            self.splice(document, open, "reverse a clip", pieces, open.frame);
        }
        if let Some(cell) = button(RETIME, true) {
            let speeds = SPEEDS.map(|(name, percent)| Item::new(name).detail(format!("{percent}%")));
            ui.open("film speed", Menu::new(cell, speeds.into_iter().chain([Item::new("To a length...")])));
        }
        let mut length = None;
        match ui.chosen("film speed").map(|index| SPEEDS.get(index)) {
            Some(Some((_, percent))) => length = Some((clip.len() * 100 + percent / 2) / percent),
            Some(None) => ui.prompt("clip length", "The clip's length in seconds", &format!("{seconds:.2}")),
            None => {}
        }
        match ui.entered("clip length").map(|typed| typed.replace(',', ".").parse::<f64>()) {
            Some(Ok(seconds)) if seconds > 0.0 => {
                length = Some((seconds * open.film.rate().per_second()).round() as usize)
            }
            Some(_) => ui.warn("Not done: a length is a number of seconds, such as 2.5"),
            None => {}
        }
        if let Some(length) = length.map(|length| length.clamp(1, FILM_FRAMES + 1)) {
            self.splice(document, open, "retime a clip", changed(&|pieces| pieces[number].length = length), clip.start);
        }
    }
}
