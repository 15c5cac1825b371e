//! The Text page: the marker and the caption at the playhead.

use std::sync::Arc;

use super::{FilmEditor, Open, clock, next_row};
use crate::cart::film::{Caption, Marker};
use crate::cart::{Film, Mention, words};
use crate::editor::Document;
use crate::editor::kit::*;
use crate::editor::object::kinds::remove_thing;
use crate::limits::described;

const MARKER: Command = command(
    "film_marker",
    "The marker at this frame",
    "m",
    "Type a name for events and code to use. With none it goes.",
);
const CAPTION: Command = command(
    "film_caption",
    "The caption at this frame",
    "c",
    "It is shown at the foot of the film. With no text it goes.",
);
const STARTS: Command = command("", "Starts", "i", "Has the caption at the playhead, or else the next, start here.");
const ENDS: Command = command("", "Ends", "o", "Has the caption at the playhead, or else the last, end here.");

/// A new caption stays for so many seconds, and so many more for each letter.
const READING_TIME: (f64, f64) = (1.0, 0.06);

fn field(ui: &mut Ui, mut row: Rect, command: Command, text: &str, placeholder: &str) -> Option<String> {
    let icon = row.cut_left(BUTTON);
    ui.paint(|canvas| canvas.icon(icon, command.icon, SOFT));
    let typed = ui.text_field(row, command, text);
    if text.is_empty() && !ui.is_typing_in(row) {
        ui.paint(|canvas| _ = canvas.label(row.inset(3, 0), placeholder, FAINT));
    }
    typed.map(|typed| typed.trim().to_owned()).filter(|typed| typed != text)
}

impl FilmEditor {
    pub(super) fn show_text_page(&mut self, ui: &mut Ui, document: &mut Document, mut area: Rect, open: &Open) {
        let (script, frame) = (&open.film.script, open.frame);
        let marker = script.markers.iter().position(|marker| marker.frame == frame);
        let name = marker.map_or("", |index| &script.markers[index].name);
        if let Some(new) = field(ui, next_row(&mut area), MARKER, name, "Name a marker here") {
            match marker.filter(|_| new.is_empty()) {
                Some(index) => remove_marker(ui, document, open, index),
                None => name_marker(document, open, marker, new),
            }
        }

        let caption = script.captions.iter().rposition(|caption| caption.frames.contains(&frame));
        let next = script.captions.iter().position(|caption| caption.frames.start > frame);
        let text = caption.map_or("", |index| &script.captions[index].text);
        if let Some(text) = field(ui, next_row(&mut area), CAPTION, text, "Write a caption here") {
            let seconds = READING_TIME.0 + READING_TIME.1 * text.chars().count() as f64;
            let room = next.map_or(open.film.frames(), |index| script.captions[index].frames.start);
            let frames = frame..room.min(frame + (seconds * open.film.rate().per_second()).ceil() as usize);
            open.edit_script(document, "write a caption", |script| match caption {
                Some(index) if text.is_empty() => _ = script.captions.remove(index),
                Some(index) => script.captions[index].text = text,
                None => script.captions.push(Caption { frames, text }),
            });
        }
        let mut row = next_row(&mut area);
        row.cut_left(BUTTON);
        let last = script.captions.iter().rposition(|caption| caption.frames.start <= frame);
        let [left, right] = [row.cut_left(row.width / 2 - 1), row.cut_right(row.width - GAP)];
        for (cell, face, command, index) in
            [(left, "Starts here", STARTS, caption.or(next)), (right, "Ends here", ENDS, caption.or(last))]
        {
            if let (true, Some(index)) =
                (ui.enabled(index.is_some(), |ui| ui.button_with(cell, face, command, false)), index)
            {
                open.edit_script(document, "time a caption", |script| {
                    let frames = &mut script.captions[index].frames;
                    if command == STARTS { frames.start = frame } else { frames.end = frame + 1 }
                });
            }
        }

        let markers = script.markers.iter().map(|marker| (marker.frame, &marker.name, WARNING));
        let mut places: Vec<_> =
            markers.chain(script.captions.iter().map(|it| (it.frames.start, &it.text, TEXT))).collect();
        places.sort_by_key(|place| place.0);
        let (current, rate) = (places.iter().rposition(|place| place.0 <= frame), open.film.rate());
        let clicked = ui.list(area, &mut self.places, (places.len(), LINE + 1), current, |ui, index, mut row| {
            let (frame, text, ink) = places[index];
            ui.paint(|canvas| {
                canvas.right_label(row.cut_left(38), &clock(rate.seconds_of(frame)), SOFT);
                canvas.label(row.inset(4, 0), text, ink);
            });
        });
        if let Some(index) = clicked {
            (self.view.frame, self.playing) = (places[index].0, None);
        }
    }
}

fn remove_marker(ui: &mut Ui, document: &mut Document, open: &Open, index: usize) {
    let mut film = Film::clone(&open.film);
    let name = &film.script.markers.remove(index).name;
    remove_thing(ui, document, "remove a marker", name, |cart| {
        Arc::make_mut(&mut cart.films).insert(open.name.clone(), film.into());
        cart.forget(Mention::Marker { film: &open.name, name })
    });
}

/// Events and Lua follow a marker to its new name.
fn name_marker(document: &mut Document, open: &Open, marker: Option<usize>, name: String) {
    document.try_edit("name a marker", |cart| {
        let (name, mut film) = (words::within(name, described::NAME_BYTES)?, Arc::unwrap_or_clone(open.film.clone()));
        match marker {
            Some(index) => {
                cart.rename(Mention::Marker { film: &open.name, name: &film.script.markers[index].name }, &name);
                film.script.markers[index].name = name;
            }
            None => film.script.markers.push(Marker { frame: open.frame, name }),
        }
        film.script.put_in_order();
        Arc::make_mut(&mut cart.films).insert(open.name.clone(), film.into());
        Ok(())
    });
}
