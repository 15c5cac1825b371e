//! The song's order: which pattern follows which, and where it goes back to.

use std::sync::Arc;

use super::{MusicEditor, Score};
use crate::editor::Document;
use crate::editor::kit::*;
use crate::limits::PATTERN_ROWS;
use crate::sound::{Cue, Part, Pattern, Song, Sounds};

const PART_WIDTH: i32 = 22;
const ADD: Command = command("plus", "Add a pattern, or arrange this one", "shift+a", "");
const PREVIOUS: Command = command("", "Previous pattern", "ctrl+left", "");
const NEXT: Command = command("", "Next pattern", "ctrl+right", "");
const TRANSPOSE: Command =
    command("", "Transpose this place in the song", "", "In semitones. The pattern stays as it is.");

#[derive(Clone, Copy, PartialEq, Eq)]
enum Action {
    AddEmpty,
    AddCopy,
    Earlier,
    Later,
    LoopHere,
    NoLoop,
    Remove,
    /// Plays a pattern that exists, after this place.
    Repeat(usize),
}

const ACTIONS: [(Command, Action); 7] = [
    (command("", "Add an empty pattern", "shift+e", ""), Action::AddEmpty),
    (command("", "Add a copy to vary", "ctrl+d", ""), Action::AddCopy),
    (command("", "Move earlier", "ctrl+shift+left", ""), Action::Earlier),
    (command("", "Move later", "ctrl+shift+right", ""), Action::Later),
    (command("", "Loop back to here", "shift+l", ""), Action::LoopHere),
    (command("", "End without looping", "", ""), Action::NoLoop),
    (command("", "Take out of the song", "shift+delete", ""), Action::Remove),
];

/// A number that has no pattern and that no song is waiting on.
pub fn free_pattern(sounds: &Sounds) -> usize {
    let is_ordered =
        |number: usize| sounds.songs.values().flat_map(|song| &song.order).any(|part| part.pattern == number);
    (0..).find(|&number| !sounds.patterns.contains_key(&number) && !is_ordered(number)).unwrap_or_default()
}

/// Two bars, or one if they are long.
pub fn usual_rows(song: &Song) -> usize {
    let bar = (song.rows_per_beat * song.beats_per_bar) as usize;
    if bar <= Pattern::USUAL_ROWS { 2 * bar } else { bar.min(PATTERN_ROWS) }
}

/// Does something at a place in a song's order, and gives the place to turn to. The loop stays with its part.
fn arrange(sounds: &mut Sounds, song: usize, place: usize, action: Action) -> usize {
    let free = free_pattern(sounds);
    let Some(song) = sounds.songs.get_mut(&song).map(Arc::make_mut) else { return place };
    let (last, after) = (song.order.len().saturating_sub(1), (place + 1).min(song.order.len()));
    let pattern = match action {
        Action::Repeat(pattern) => pattern,
        Action::AddEmpty | Action::AddCopy => {
            let original = song.order.get(place).and_then(|part| sounds.patterns.get(&part.pattern));
            let copy = original.filter(|_| action == Action::AddCopy).cloned();
            sounds.patterns.insert(free, copy.unwrap_or_else(|| Pattern::empty(usual_rows(song)).into()));
            free
        }
        Action::Earlier | Action::Later => {
            let other = if action == Action::Earlier { place.saturating_sub(1) } else { last.min(place + 1) };
            if other != place {
                song.order.swap(place, other);
            }
            return other;
        }
        Action::LoopHere | Action::NoLoop => {
            song.loop_to = (action == Action::LoopHere).then_some(place);
            return place;
        }
        Action::Remove => {
            if last > 0 {
                song.order.remove(place);
                song.loop_to = song.loop_to.map(|to| (to - usize::from(to > place)).min(last - 1));
            }
            return place;
        }
    };
    song.loop_to = song.loop_to.map(|to| to + usize::from(to > place));
    song.order.insert(after, Part { pattern, transpose: 0 });
    after
}

fn menu(sounds: &Sounds) -> Vec<(Item, Option<Action>)> {
    let actions = ACTIONS.into_iter().map(|(control, action)| (control.into(), Some(action)));
    let repeats =
        sounds.patterns.keys().map(|&number| (Item::new(format!("Pattern {number}")), Some(Action::Repeat(number))));
    let heading = (!sounds.patterns.is_empty()).then(|| (Item::heading("Play again after this"), None));
    actions.chain(heading).chain(repeats).collect()
}

impl MusicEditor {
    pub(super) fn show_order(&mut self, ui: &mut Ui, document: &mut Document, score: &Score, mut area: Rect) {
        let (song, place) = (&score.song, self.view.part);
        if let Some(part) = song.order.get(place) {
            if let Some(transpose) = ui.number_field(area.cut_right(22), TRANSPOSE, part.transpose, Song::TRANSPOSE) {
                self.edit_song(document, "transpose the part", |song| song.order[place].transpose = transpose);
            }
            ui.label(area.cut_right(30).moved(3, 0), "Shift");
        }
        ui.label(area.cut_left(29).moved(1, 0), "Order");
        let shown = ((area.width - BUTTON) / PART_WIDTH) as usize;
        let first = place.saturating_sub(shown / 2).min(song.order.len().saturating_sub(shown));
        let (playing, mut turn_to, mut opens_menu) =
            (document.chip.position().map(|position| position.part), None, false);
        let steps = ui.wheel(area) + i32::from(ui.command(PREVIOUS)) - i32::from(ui.command(NEXT));
        for (index, part) in song.order.iter().enumerate().skip(first).take(shown) {
            let mut button = area.cut_left(PART_WIDTH);
            button.cut_right(1);
            let hint = format!("Pattern {}. Right click to arrange", part.pattern);
            let is_right_clicked = ui.right_clicked(button);
            if ui.button_with(button, &part.pattern.to_string(), hint.as_str(), index == place) || is_right_clicked {
                (turn_to, opens_menu) = (Some(index), is_right_clicked);
            }
            ui.paint(|canvas| {
                // A repeat sign, as on a stave.
                if song.loop_to == Some(index) {
                    let ink = if index == place { WELL } else { GOOD };
                    canvas.fill_rect(Rect::new(button.x + 1, button.y + 1, 1, ROW - 2), ink);
                    [3, 7].into_iter().for_each(|down| canvas.set_pixel(button.x + 3, button.y + down, ink));
                }
                if playing == Some(index) {
                    canvas.fill_rect(Rect::new(button.x, button.bottom(), button.width, 1), GOOD);
                }
            });
        }
        let stepped = (steps != 0).then(|| place.saturating_add_signed(-steps as isize));
        if let Some(index) = turn_to.or(stepped) {
            self.turn_to(document, score, index.min(song.order.len().saturating_sub(1)));
        }

        let add = area.cut_left(BUTTON);
        if ui.tool(add, ADD, false) || opens_menu {
            ui.open(
                "arrange",
                Menu::new(
                    if opens_menu { ui.at_mouse() } else { add },
                    menu(&score.sounds).into_iter().map(|(item, _)| item),
                ),
            );
        }
        let chosen = ui.chosen("arrange").and_then(|index| menu(&score.sounds).get(index)?.1);
        if let Some(action) =
            chosen.or_else(|| ACTIONS.into_iter().find(|(control, _)| ui.command(control)).map(|(_, action)| action))
        {
            let mut next = self.view.part;
            if document.edit("arrange the song", |cart| {
                next = arrange(Arc::make_mut(&mut cart.sounds), self.view.song, next, action)
            }) {
                self.turn_to(document, score, next);
            }
        }
    }

    /// A song that is being followed comes along, or it would drag the view straight back.
    fn turn_to(&mut self, document: &mut Document, score: &Score, part: usize) {
        if part != self.view.part && score.playing.is_some() && self.view.follows {
            document.chip.play_song(Cue { song: self.view.song, part, ..Default::default() });
        }
        (self.view.part, self.view.anchor) = (part, None);
    }
}
