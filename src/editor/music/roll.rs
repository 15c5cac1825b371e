//! A pattern as a piano roll: time goes across, and each lane is a note of the scale or a drum.

use super::notes::{self, Span};
use super::{MusicEditor, Score, TRACK_COLOURS};
use crate::console::{Key, MouseButton};
use crate::editor::Document;
use crate::editor::kit::*;
use crate::editor::sfx::shelf;
use crate::gfx::Canvas;
use crate::sound::starters::{self, Family};
use crate::sound::{Cell, Knob, Note, Pattern, pitch};

const KEYS_WIDTH: i32 = 22;
const NOTE_LANE: i32 = 8;
const DRUM_LANE: i32 = 16;
const ERASE: Command = command("", "Erase the note at the cursor", "delete", "");

#[derive(Clone, Copy)]
enum Lane {
    Note(u8),
    Drum(u8),
}

/// What a drag has hold of.
#[derive(Clone, Copy)]
pub enum Grip {
    /// A new note, whose end follows the mouse once that leaves its row.
    New {
        start: usize,
        lane: usize,
    },
    Note {
        span: Span,
        grabbed_row: usize,
    },
    End(Span),
}

/// Where lanes and rows are on the screen.
struct Roll {
    grid: Rect,
    /// From the top.
    lanes: Vec<Lane>,
    first_lane: i32,
    lane_height: i32,
    first_row: i32,
    row_width: i32,
    rows: i32,
}

impl Roll {
    fn row_at(&self, x: i32) -> usize {
        (self.first_row + (x - self.grid.x).div_euclid(self.row_width)).clamp(0, self.rows - 1) as usize
    }

    fn lane_at(&self, y: i32) -> usize {
        (self.first_lane + (y - self.grid.y).div_euclid(self.lane_height)).clamp(0, self.lanes.len() as i32 - 1)
            as usize
    }

    fn x_of(&self, row: usize) -> i32 {
        self.grid.x + (row as i32 - self.first_row) * self.row_width
    }

    fn lane_area(&self, lane: usize) -> Rect {
        let y = self.grid.y + (lane as i32 - self.first_lane) * self.lane_height;
        Rect::new(self.grid.x, y, self.x_of(self.rows as usize) - self.grid.x, self.lane_height)
    }

    /// A note outside the scale shows in the lane below it.
    fn lane_of(&self, span: Span, score: &Score) -> Option<usize> {
        self.lanes.iter().position(|&lane| match lane {
            Lane::Note(note) => note <= span.note && !score.is_drum(span.instrument),
            Lane::Drum(drum) => drum == span.instrument,
        })
    }

    /// A drum is a hit, however long its track waits for the next.
    fn area_of(&self, span: Span, score: &Score) -> Option<Rect> {
        let length = if score.is_drum(span.instrument) { 1 } else { span.length as i32 };
        Some(Rect {
            x: self.x_of(span.start),
            width: length * self.row_width,
            ..self.lane_area(self.lane_of(span, score)?)
        })
    }
}

impl MusicEditor {
    fn lay_out(&mut self, ui: &mut Ui, score: &Score, mut area: Rect) -> Roll {
        let (whole, rows, track) = (area, score.pattern.rows.len() as i32, self.view.track);
        let is_kit = score.is_drum(self.instrument());
        let (lanes, lane_height, keys_width): (Vec<Lane>, _, _) = if is_kit {
            let own = score.sounds.effects.keys().copied().filter(|&number| score.is_drum(number as u8));
            let drums = starters::of(Family::Drum).map(|(number, _)| number).chain(own);
            (drums.map(|number| Lane::Drum(number as u8)).collect(), DRUM_LANE, 2 * KEYS_WIDTH + 7)
        } else {
            let scale = (pitch::LOWEST..=pitch::HIGHEST).rev().filter(|&note| score.song.scale.contains(note));
            (scale.map(Lane::Note).collect(), NOTE_LANE, KEYS_WIDTH)
        };
        let side_bar = area.cut_right(SCROLL_BAR);
        area.cut_left(keys_width);
        let row_width = (area.width / rows).clamp(6, 18);
        let visible_rows = area.width / row_width;
        if rows > visible_rows {
            // The cursor brings the roll along only when it has left it, so that the bar can be dragged away.
            if !(self.view.first_row..self.view.first_row + visible_rows).contains(&(self.view.row as i32))
                && self.shown_row != self.view.row
            {
                self.view.first_row = self.view.row as i32 - 2;
            }
            ui.scroll_bar(area.cut_bottom(SCROLL_BAR), &mut self.view.first_row, visible_rows, rows);
        }
        self.shown_row = self.view.row;
        self.view.first_row = self.view.first_row.min(rows - visible_rows).max(0);

        let visible = area.height / lane_height;
        let middle = self.view.middle_notes[track].unwrap_or_else(|| self.usual_middle(score));
        let lane_of_middle = lanes.iter().position(|lane| matches!(*lane, Lane::Note(note) if note <= middle));
        let start = if is_kit { self.first_drum } else { lane_of_middle.unwrap_or(lanes.len()) as i32 - visible / 2 };
        let last_first = (lanes.len() as i32 - visible).max(0);
        let steps = 2 * ui.wheel(whole) + i32::from(ui.repeating_key("up")) - i32::from(ui.repeating_key("down"));
        let mut first_lane = (start - steps).clamp(0, last_first);
        if last_first > 0 {
            ui.scroll_bar(side_bar, &mut first_lane, visible, lanes.len() as i32);
        }
        match lanes[((first_lane + visible / 2) as usize).min(lanes.len() - 1)] {
            Lane::Note(note) => self.view.middle_notes[track] = Some(note),
            Lane::Drum(_) => self.first_drum = first_lane,
        }
        Roll { grid: area, lanes, first_lane, lane_height, first_row: self.view.first_row, row_width, rows }
    }

    /// Where the track's notes are, or else where its instrument sounds best.
    fn usual_middle(&self, score: &Score) -> u8 {
        let notes: Vec<u32> =
            notes::spans(&score.pattern, self.view.track).iter().map(|span| span.note.into()).collect();
        let own_pitch = score.sounds.effect(self.instrument().into()).map_or(60, |effect| effect.get(Knob::Pitch));
        notes.iter().sum::<u32>().checked_div(notes.len() as u32).unwrap_or(own_pitch as u32 + 9).min(127) as u8
    }

    pub(super) fn show_roll(&mut self, ui: &mut Ui, document: &mut Document, score: &Score, area: Rect) {
        ui.fill(area, WELL);
        let roll = self.lay_out(ui, score, area);
        let keys = Rect { x: area.x, width: roll.grid.x - area.x, ..roll.grid };
        ui.hint(keys, "Click to hear it");
        if let Some(drag) =
            ui.drag(keys).filter(|drag| drag.began || roll.lane_at(drag.at.1) != roll.lane_at(drag.before.1))
        {
            let (instrument, note) = self.sound_of(roll.lanes[roll.lane_at(drag.at.1)]);
            MusicEditor::preview(document, score, instrument, note);
        }
        ui.status("Click adds a note. Right click erases", SOFT);
        match ui.drag(roll.grid) {
            Some(drag) => self.drag_in_roll(ui, document, score, &roll, drag),
            None if ui.any_drag().is_none() => self.grip = None,
            None => {}
        }
        let (track, row) = (self.view.track, self.view.row);
        if self.view.anchor.is_none()
            && ui.command(ERASE)
            && let Some(span) =
                notes::spans(&score.pattern, track).into_iter().find(|span| (span.start..span.end()).contains(&row))
        {
            document.edit("erase the note", score.changing(|pattern| _ = notes::remove(pattern, track, span)));
        }
        let hovered = ui.hover(roll.grid).then(|| roll.lane_at(ui.mouse().1));
        ui.clipped(keys, |ui| ui.paint(|canvas| paint_keys(canvas, score, &roll, keys, hovered)));
        ui.clipped(roll.grid, |ui| ui.paint(|canvas| self.paint_grid(canvas, score, &roll)));
    }

    fn sound_of(&self, lane: Lane) -> (u8, u8) {
        match lane {
            Lane::Note(note) => (self.instrument(), note),
            Lane::Drum(drum) => (drum, pitch::MIDDLE_C),
        }
    }

    fn drag_in_roll(&mut self, ui: &mut Ui, document: &mut Document, score: &Score, roll: &Roll, drag: Drag) {
        let (track, row, lane) = (self.view.track, roll.row_at(drag.at.0), roll.lane_at(drag.at.1));
        let is_under_mouse =
            |&span: &Span| roll.area_of(span, score).is_some_and(|area| area.contains(drag.at.0, drag.at.1));
        let under = notes::spans(&score.pattern, track).into_iter().find(is_under_mouse);
        if drag.button != MouseButton::Left {
            if let Some(span) = under.filter(|_| drag.button == MouseButton::Right) {
                document.edit("erase the note", score.changing(|pattern| _ = notes::remove(pattern, track, span)));
            }
            return;
        }
        if drag.began {
            let is_at_end = |span: Span| !score.is_drum(span.instrument) && drag.at.0 >= roll.x_of(span.end()) - 3;
            self.grip = match under {
                _ if ui.is_down(Key::Shift) => None,
                Some(span) if is_at_end(span) => Some(Grip::End(span)),
                Some(span) => Some(Grip::Note { span, grabbed_row: row }),
                None => Some(Grip::New { start: row, lane }),
            };
            self.view.anchor = self.grip.is_none().then_some((track, row));
        }
        let has_moved = row != roll.row_at(drag.from.0) || lane != roll.lane_at(drag.from.1);
        let (old, start, length, lane) = match self.grip {
            None => return self.view.row = row,
            Some(Grip::New { start, lane }) if row == start => (None, start, self.view.length, Some(lane)),
            Some(Grip::New { start, lane }) => (None, start, row.saturating_sub(start) + 1, Some(lane)),
            Some(Grip::End(span)) => (Some(span), span.start, row.saturating_sub(span.start) + 1, None),
            Some(Grip::Note { span, grabbed_row }) => {
                let start = (span.start + row).saturating_sub(grabbed_row).min(roll.rows as usize - 1);
                (Some(span), start, span.length, (lane != roll.lane_at(drag.from.1)).then_some(lane))
            }
        };
        let sound = lane.and_then(|lane| roll.lanes.get(lane)).map(|&lane| self.sound_of(lane));
        let Some((instrument, note)) = sound.or(old.map(|span| (span.instrument, span.note))) else { return };
        if drag.began || old.is_some() && roll.lane_at(drag.at.1) != roll.lane_at(drag.before.1) {
            MusicEditor::preview(document, score, instrument, note);
        }
        let is_drum = score.is_drum(instrument);
        let place = |pattern: &mut Pattern| {
            // The history gives the pattern as it was before the drag, unless something else changed it meanwhile.
            let old = old.filter(|span| notes::spans(pattern, track).contains(span));
            let kept = old.map_or_else(Cell::default, |span| notes::remove(pattern, track, span));
            let cell = Cell { note: Some(Note::On(note)), instrument: Some(instrument), ..kept };
            match pattern.rows.get_mut(start) {
                Some(cells) if is_drum => cells[track] = cell,
                Some(_) => notes::put(pattern, track, start, length, cell),
                None => {}
            }
        };
        document.edit_afresh(
            "place the note",
            score.changing(|pattern| {
                if has_moved || old.is_none() {
                    place(pattern)
                }
            }),
        );
        self.view.row = start.min(roll.rows as usize - 1);
        if drag.ended && !is_drum {
            self.view.length = length.min(16);
        }
    }

    fn paint_grid(&self, canvas: &mut Canvas, score: &Score, roll: &Roll) {
        let column =
            |row: usize, count: usize| Rect { x: roll.x_of(row), width: count as i32 * roll.row_width, ..roll.grid };
        for (index, lane) in roll.lanes.iter().enumerate() {
            let is_lit = match *lane {
                Lane::Note(note) => note % 12 == score.song.scale.key,
                Lane::Drum(_) => index % 2 == 0,
            };
            let mut area = roll.lane_area(index);
            canvas.fill_rect(area, if is_lit { PANEL } else { WELL });
            canvas.fill_rect(area.cut_bottom(1), SHADOW);
        }
        if let Some(block) = self.selection() {
            canvas.fill_rect(column(*block.rows.start(), block.rows.count()), SELECTED);
        }
        for row in 0..score.pattern.rows.len() {
            canvas.fill_rect(Rect { width: 1, ..column(row, 1) }, score.accent(row).unwrap_or(SHADOW));
        }
        let others = (0..TRACK_COLOURS.len()).filter(|&track| track != self.view.track);
        for track in others.chain([self.view.track]) {
            for span in notes::spans(&score.pattern, track) {
                let Some(area) = roll.area_of(span, score) else { continue };
                let bar = Rect::new(area.x + 1, area.y, area.width - 1, area.height - 1);
                let is_sounding = score.playing.is_some_and(|row| area.contains(roll.x_of(row), area.y));
                if track != self.view.track {
                    canvas.fill_rect(bar.middle(bar.width, 2), TRACK_COLOURS[track] - 0x30);
                    continue;
                }
                canvas.rounded(bar, if is_sounding { TEXT } else { TRACK_COLOURS[track] });
                if !score.is_drum(span.instrument) && !score.song.scale.contains(span.note) {
                    canvas.fill_rect(Rect::new(bar.x + 1, bar.y + 1, 2, 2), WELL);
                }
            }
        }
        canvas.fill_rect(Rect { height: 2, ..column(self.view.row, 1) }, ACCENT);
        if let Some(row) = score.playing {
            canvas.fill_rect(Rect { width: 1, ..column(row, 1) }, TEXT);
        }
    }
}

/// The scale's first note is named, and so is the one under the mouse.
fn paint_keys(canvas: &mut Canvas, score: &Score, roll: &Roll, keys: Rect, hovered: Option<usize>) {
    let key_of = |index: usize| Rect { x: keys.x, width: keys.width - 1, ..roll.lane_area(index) };
    let is_black = |note: u8| pitch::NAMES[usize::from(note % 12)].len() > 1;
    for (index, &lane) in roll.lanes.iter().enumerate() {
        let key = key_of(index);
        let paper = match lane {
            _ if hovered == Some(index) => ACCENT,
            Lane::Note(note) if !is_black(note) => SOFT,
            _ => RAISED,
        };
        canvas.fill_rect(key, FAINT);
        canvas.fill_rect(Rect { height: key.height - 1, ..key }, paper);
    }
    for (index, &lane) in roll.lanes.iter().enumerate() {
        let (key, is_hovered) = (key_of(index), hovered == Some(index));
        match lane {
            Lane::Drum(drum) => {
                canvas.label(
                    key.inset(2, 0),
                    &shelf::effect_label(&score.sounds, drum.into()),
                    if is_hovered { WELL } else { TEXT },
                );
            }
            Lane::Note(note) if is_hovered || note % 12 == score.song.scale.key => {
                canvas.text(
                    FONT,
                    pitch::name(note),
                    key.x + 2,
                    key.y,
                    if is_black(note) && !is_hovered { TEXT } else { WELL },
                );
            }
            Lane::Note(_) => {}
        }
    }
}
