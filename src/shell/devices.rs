//! The keyboard, mouse and gamepads as the host reports them, and what they mean in a menu.

use crate::console::{Button, Controls, Held, Input, Key, Keys, MouseButton, Playback};
pub use crate::console::{Gamepad, Pad};
use crate::gfx::Rect;
use crate::limits::PLAYERS;

/// One sixtieth of a second of input. The shell adds the buttons that the player's bindings give.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Devices {
    pub input: Input,
    /// The keys that are down, going by what the layout prints on them and not by their places. Shortcuts use these.
    pub labelled: Option<Keys>,
    /// One for each player.
    pub gamepads: [Gamepad; PLAYERS],
}

impl From<Input> for Devices {
    fn from(input: Input) -> Devices {
        Devices { input, ..Devices::default() }
    }
}

impl Devices {
    /// The next frame of a script that stands in for all of them.
    pub fn scripted(playback: &mut Playback) -> Devices {
        let (input, gamepads) = playback.next_with_gamepads();
        Devices { input, gamepads, labelled: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    Left,
    Right,
    Up,
    Down,
    Confirm,
    Back,
}

/// These work in menus whatever the bindings, so that no remapping can lock a player out.
const FIXED_DIRECTIONS: [(Command, Button, Key, Pad); 4] = [
    (Command::Left, Button::Left, Key::Left, Pad::Left),
    (Command::Right, Button::Right, Key::Right, Pad::Right),
    (Command::Up, Button::Up, Key::Up, Pad::Up),
    (Command::Down, Button::Down, Key::Down, Pad::Down),
];

/// What the shell's screens read their input from.
#[derive(Default)]
pub struct Ui {
    controls: Controls,
    /// The same, with each key going by what is printed on it.
    labelled: Controls,
    /// The direction pads as player 0's buttons, to give them a key's repeat.
    directions: Controls,
    /// Every gamepad as one.
    gamepad: Gamepad,
    gamepad_before: Gamepad,
    /// For how many frames its buttons have been as they are.
    gamepad_held: Held,
    pub mouse_moved: bool,
    /// The last thing pressed was on a gamepad, so hints should name its buttons.
    pub on_gamepad: bool,
}

impl Ui {
    pub fn advance(&mut self, input: &Input, devices: &Devices) {
        self.labelled.advance(&Input { keys: devices.labelled.unwrap_or(input.keys), ..input.clone() });
        let before = self.controls.input().mouse;
        self.mouse_moved = (before.x, before.y) != (input.mouse.x, input.mouse.y);
        self.controls.advance(input);
        let together = Gamepad::together(&devices.gamepads);
        self.gamepad_before = std::mem::replace(&mut self.gamepad, together);
        self.gamepad_held.0 = if together == self.gamepad_before { self.gamepad_held.0.saturating_add(1) } else { 1 };
        let mut directions = Input::default();
        for (_, button, _, pad) in FIXED_DIRECTIONS {
            directions.set_button(button, 0, together.contains(pad));
        }
        self.directions.advance(&directions);
        self.on_gamepad = (self.on_gamepad || self.new_pad().is_some()) && self.new_key().is_none() && !self.clicked();
    }

    pub fn input(&self) -> &Input {
        self.controls.input()
    }

    pub fn labelled_input(&self) -> &Input {
        self.labelled.input()
    }

    pub fn command(&self) -> Option<Command> {
        let fixed = FIXED_DIRECTIONS.into_iter().find(|&(_, button, key, _)| {
            self.controls.key(key).repeats() || self.directions.button(button, 0).repeats()
        });
        let held = |button| (0..PLAYERS).map(move |player| self.controls.button(button, player));
        let bound = FIXED_DIRECTIONS.into_iter().find(|&(_, button, ..)| held(button).any(|held| held.repeats()));
        if self.plain(Key::Enter) || self.plain(Key::Space) || self.pad(Pad::South) {
            Some(Command::Confirm)
        } else if self.plain(Key::Escape)
            || self.pad(Pad::East)
            || self.controls.mouse_button(MouseButton::Right).is_new()
        {
            Some(Command::Back)
        } else if let Some((direction, ..)) = fixed.or(bound) {
            Some(direction)
        } else if held(Button::A).any(|held| held.is_new()) {
            Some(Command::Confirm)
        } else {
            held(Button::B).any(|held| held.is_new()).then_some(Command::Back)
        }
    }

    /// A key has just gone down, and is not part of a shortcut.
    pub fn plain(&self, key: Key) -> bool {
        self.labelled.key(key).is_new() && !self.chord(Key::Alt, key) && !self.chord(Key::Ctrl, key)
    }

    pub fn chord(&self, modifier: Key, key: Key) -> bool {
        self.labelled.key(modifier).is_down() && self.labelled.key(key).is_new()
    }

    pub fn is_down(&self, key: Key) -> bool {
        self.labelled.key(key).is_down()
    }

    pub fn is_pad_down(&self, pad: Pad) -> bool {
        self.gamepad.contains(pad)
    }

    pub fn pad(&self, pad: Pad) -> bool {
        self.gamepad.contains(pad) && !self.gamepad_before.contains(pad)
    }

    /// Like [`Ui::pad`], and again and again while the button is held.
    pub fn pad_repeats(&self, pad: Pad) -> bool {
        self.pad(pad) || (self.gamepad.contains(pad) && self.gamepad_held.repeats() && !self.gamepad_held.is_new())
    }

    /// A key has just gone down, or has been held long enough to count again.
    pub fn repeats(&self, key: Key) -> bool {
        self.labelled.key(key).repeats()
    }

    /// Any player has just pressed one of the console's buttons.
    pub fn button(&self, button: Button) -> bool {
        (0..PLAYERS).any(|player| self.controls.button(button, player).is_new())
    }

    pub fn new_key(&self) -> Option<Key> {
        self.controls.input().keys.iter().find(|&key| self.controls.key(key).is_new())
    }

    pub fn new_pad(&self) -> Option<Pad> {
        Pad::ALL.iter().copied().find(|&pad| self.pad(pad))
    }

    pub fn anything_pressed(&self) -> bool {
        self.command().is_some() || self.new_key().is_some() || self.new_pad().is_some() || self.clicked()
    }

    pub fn clicked(&self) -> bool {
        self.controls.mouse_button(MouseButton::Left).is_new()
    }

    pub fn wheel(&self) -> i32 {
        self.controls.input().mouse.wheel
    }

    pub fn is_over(&self, area: Rect) -> bool {
        let mouse = self.controls.input().mouse;
        area.contains(mouse.x, mouse.y)
    }

    /// Which area the mouse has just moved in or clicked. A mouse at rest does not fight the keyboard.
    pub fn pointed(&self, areas: impl IntoIterator<Item = Rect>) -> Option<usize> {
        areas.into_iter().position(|area| (self.mouse_moved || self.clicked()) && self.is_over(area))
    }
}
