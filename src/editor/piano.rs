//! The computer's keyboard as a piano. Notes go by the places of the keys, whatever the layout prints on them.

use std::sync::Arc;

use super::kit::Ui;
use crate::console::{Key, Keys};
use crate::limits::VOICES;
use crate::sound::{Chip, Effect, Play, pitch};

/// Each row starts at a C, and the upper one is an octave above the lower.
const ROWS: [[Key; 17]; 2] = {
    use Key::*;
    [
        [Z, S, X, D, C, V, G, B, H, N, J, M, Comma, L, Period, Semicolon, Slash],
        [Q, Digit2, W, Digit3, E, R, Digit5, T, Digit6, Y, Digit7, U, I, Digit9, O, Digit0, P],
    ]
};
const NOTE_OFF: Key = Key::Digit1;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Struck {
    Note(u8),
    Off,
}

#[derive(Default)]
pub struct Piano {
    down: Keys,
    /// The keys that are holding a voice.
    sounding: Vec<(Key, usize)>,
    latest: Option<Key>,
}

impl Piano {
    /// What has just been struck, with the lower row starting at C in `octave`. It also lets go of finished notes.
    pub fn listen(&mut self, ui: &Ui, chip: &mut Chip, octave: i32) -> Option<Struck> {
        if !ui.is_new_frame() {
            return None;
        }
        let before = std::mem::replace(&mut self.down, ui.keys_by_place());
        self.sounding.extract_if(.., |(key, _)| !self.down.contains(*key)).for_each(|(_, voice)| chip.release(voice));
        let is_shortcut = [Key::Ctrl, Key::Shift, Key::Alt].into_iter().any(|modifier| ui.is_down(modifier));
        self.latest = self.down.iter().find(|&key| !before.contains(key) && !is_shortcut && ui.has_keyboard());
        let key = self.latest?;
        let semitones = (0..).zip(ROWS).find_map(|(row, keys)| Some(12 * row + keys.iter().position(|&k| k == key)?));
        let note = semitones.map(|semitones| (octave + 1) * 12 + semitones as i32);
        let note = note.map(|note| Struck::Note(note.clamp(pitch::LOWEST.into(), pitch::HIGHEST.into()) as u8));
        note.or((key == NOTE_OFF).then_some(Struck::Off))
    }

    /// Plays a note for as long as the key that was just struck stays down.
    pub fn hold(&mut self, chip: &mut Chip, instrument: &Arc<Effect>, note: u8) {
        let voice =
            chip.play(instrument, Play { note: Some(note.into()), length: Some(f32::INFINITY), ..Play::default() });
        self.sounding.retain(|&(_, other)| other != voice);
        self.sounding.extend(self.latest.map(|key| (key, voice)));
    }
}

/// Previews take turns on one voice, so that each cuts off the last.
pub const PREVIEW_VOICE: usize = VOICES - 1;
