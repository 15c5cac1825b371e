//! Keys and typing. A press goes to the first widget that asks for it.

use super::command::Chord;
use super::ui::{Pass, Ui};
use crate::console::{Input, Key, Keys};
use crate::limits::PLAYERS;

const REPEAT_DELAY: u32 = 20;
const REPEAT_INTERVAL: u32 = 2;
const MODIFIERS: [Key; 3] = [Key::Ctrl, Key::Shift, Key::Alt];

#[derive(Default)]
pub(super) struct Keyboard {
    down: Keys,
    by_place: Keys,
    next_by_place: Option<Keys>,
    /// The key that went down last, and for how many frames it has been held.
    latest: Option<(Key, u32)>,
    /// This frame's presses that nothing has taken, each with whether it is a repeat.
    pub pressed: Vec<(Chord, bool)>,
    typed: String,
    /// Keys that were already down when the editors came to the front.
    left_over: Keys,
    buttons: [u8; PLAYERS],
}

impl Keyboard {
    /// Says whether anything happened.
    pub fn advance(&mut self, input: &Input) -> bool {
        let before = std::mem::replace(&mut self.down, input.keys);
        let modifiers = MODIFIERS.map(|key| input.keys.contains(key));
        self.typed.clone_from(&input.typed);
        self.pressed.clear();
        self.latest = self.latest.filter(|(key, _)| input.keys.contains(*key)).map(|(key, held)| (key, held + 1));
        for key in input.keys.iter().filter(|key| !before.contains(*key) && !MODIFIERS.contains(key)) {
            self.pressed.push((Chord(key, modifiers), false));
            self.latest = Some((key, 0));
        }
        // A key that is held on from a game repeats, and must not type.
        self.left_over.iter().for_each(|key| self.left_over.set(key, input.keys.contains(key)));
        if self.latest.is_none() && !self.left_over.is_empty() {
            self.typed.clear();
        }
        if let Some((key, _)) = self.latest.filter(|(_, held)| *held >= REPEAT_DELAY && held % REPEAT_INTERVAL == 0) {
            self.pressed.push((Chord(key, modifiers), true));
        }
        let buttons = std::mem::replace(&mut self.buttons, input.buttons);
        let places = std::mem::replace(&mut self.by_place, self.next_by_place.take().unwrap_or(input.keys));
        places != self.by_place || before != input.keys || buttons != input.buttons || self.is_new()
    }

    pub fn ignore_held(&mut self, input: &Input) {
        *self = Keyboard { down: input.keys, left_over: input.keys, ..Keyboard::default() };
    }

    pub fn is_new(&self) -> bool {
        !self.pressed.is_empty() || !self.typed.is_empty()
    }

    pub fn is_next(&self, shortcuts: &str) -> bool {
        self.pressed.iter().any(|(chord, _)| chord.is_among(shortcuts))
    }
}

impl Ui {
    /// Whether keys reach what is being shown: it is active, and they are not going to a field elsewhere.
    pub fn has_keyboard(&self) -> bool {
        self.is_active() && !self.focus.is_elsewhere()
    }

    /// Takes a press of one of some shortcuts, spelt as in a [`Command`](super::Command).
    pub fn key(&mut self, shortcuts: &str) -> bool {
        self.take_key(|chord, is_repeat| !is_repeat && chord.is_among(shortcuts))
    }

    /// Like [`Ui::key`], and again and again while the key is held.
    pub fn repeating_key(&mut self, shortcuts: &str) -> bool {
        self.take_key(|chord, _| chord.is_among(shortcuts))
    }

    /// Like [`Ui::repeating_key`] with or without Shift, for keys that move a caret or extend a selection.
    pub fn motion_key(&mut self, shortcuts: &str) -> bool {
        self.take_key(|Chord(key, [ctrl, _, alt]), _| Chord(key, [ctrl, false, alt]).is_among(shortcuts))
    }

    fn take_key(&mut self, wanted: impl Fn(Chord, bool) -> bool) -> bool {
        if self.pass != Pass::Input || !self.has_keyboard() {
            return false;
        }
        let found = self.keyboard.pressed.iter().position(|&(chord, is_repeat)| wanted(chord, is_repeat));
        found.map(|index| self.keyboard.pressed.remove(index)).is_some()
    }

    /// Keeps undo and the other keys of the frame from breaking into an editor's drag.
    pub(in crate::editor) fn drop_keys_in_drag(&mut self) {
        if self.pointer.drag.is_some_and(|drag| !drag.ended) {
            self.keyboard.pressed.clear();
        }
    }

    pub fn is_down(&self, key: Key) -> bool {
        self.keyboard.down.contains(key) && (MODIFIERS.contains(&key) || self.has_keyboard())
    }

    pub(in crate::editor) fn set_keys_by_place(&mut self, keys: Keys) {
        self.keyboard.next_by_place = Some(keys);
    }

    /// The keys that are down, named as on a US keyboard whatever the layout, for playing notes.
    pub fn keys_by_place(&self) -> Keys {
        self.keyboard.by_place
    }

    /// The game's buttons for each player, from the keys and gamepads that stand for them.
    pub fn buttons(&self) -> [u8; PLAYERS] {
        if self.has_keyboard() { self.keyboard.buttons } else { [0; PLAYERS] }
    }

    /// Takes the text typed in this frame, which has no control characters.
    pub fn typed(&mut self) -> String {
        self.typed_lines().replace('\n', "")
    }

    /// Like [`Ui::typed`], with the newlines that an input script may type.
    pub fn typed_lines(&mut self) -> String {
        if self.pass != Pass::Input || !self.has_keyboard() {
            return String::new();
        }
        self.keyboard.typed.drain(..).filter(|&character| !character.is_control() || character == '\n').collect()
    }
}
