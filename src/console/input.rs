//! What the player is doing during one frame. It is plain data, so a window, a script or a replay can supply it.

use crate::cart::property::choices;
use crate::cart::text::quoted;
use crate::limits::PLAYERS;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Input {
    /// For each player, a bit for each [`Button`] that is down.
    pub buttons: [u8; PLAYERS],
    pub keys: Keys,
    /// The text typed since the frame before, following the user's layout.
    pub typed: String,
    pub mouse: Mouse,
}

impl Input {
    /// Players count from 0.
    pub fn button(&self, button: Button, player: usize) -> bool {
        self.buttons[player] & button.bit() != 0
    }

    pub fn set_button(&mut self, button: Button, player: usize, down: bool) {
        self.buttons[player] = self.buttons[player] & !button.bit() | if down { button.bit() } else { 0 };
    }

    /// Two frames' input as one, so that nothing done in the first is missed.
    pub(super) fn then(self, later: &Input) -> Input {
        let (buttons, wheel) =
            (self.mouse.buttons | later.mouse.buttons, self.mouse.wheel.saturating_add(later.mouse.wheel));
        Input {
            buttons: std::array::from_fn(|player| self.buttons[player] | later.buttons[player]),
            keys: Keys(self.keys.0 | later.keys.0),
            typed: self.typed + &later.typed,
            mouse: Mouse { buttons, wheel, ..later.mouse },
        }
    }
}

choices! {
    /// In the order that `btn` numbers them.
    Button { Left "left" Right "right" Up "up" Down "down" A "a" B "b" X "x" Y "y" }
}

impl Button {
    pub fn bit(self) -> u8 {
        1 << self as u8
    }
}

choices! {
    /// A place on a gamepad. The left stick counts as the direction pad.
    Pad {
        Left "left" Right "right" Up "up" Down "down" South "south" East "east" West "west" North "north"
        L1 "l1" R1 "r1" L2 "l2" R2 "r2" Select "select" Start "start"
    }
}

/// The buttons that are down on one gamepad.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Gamepad(u16);

impl Gamepad {
    /// Several as one.
    pub fn together(gamepads: &[Gamepad]) -> Gamepad {
        Gamepad(gamepads.iter().fold(0, |all, gamepad| all | gamepad.0))
    }

    pub fn contains(self, pad: Pad) -> bool {
        self.0 >> pad as u8 & 1 != 0
    }

    pub fn set(&mut self, pad: Pad, down: bool) {
        self.0 = self.0 & !(1 << pad as u8) | u16::from(down) << pad as u8;
    }
}

choices! {
    MouseButton { Left "left" Right "right" Middle "middle" }
}

choices! {
    /// A place on the keyboard, named for what a US layout prints there.
    Key {
        A "a" B "b" C "c" D "d" E "e" F "f" G "g" H "h" I "i" J "j" K "k" L "l" M "m"
        N "n" O "o" P "p" Q "q" R "r" S "s" T "t" U "u" V "v" W "w" X "x" Y "y" Z "z"
        Digit0 "0" Digit1 "1" Digit2 "2" Digit3 "3" Digit4 "4" Digit5 "5" Digit6 "6" Digit7 "7" Digit8 "8" Digit9 "9"
        Left "left" Right "right" Up "up" Down "down"
        Space "space" Enter "enter" Escape "escape" Tab "tab" Backspace "backspace"
        Insert "insert" Delete "delete" Home "home" End "end" PageUp "pageup" PageDown "pagedown"
        Shift "shift" Ctrl "ctrl" Alt "alt"
        Minus "minus" Equals "equals" LeftBracket "leftbracket" RightBracket "rightbracket" Backslash "backslash"
        Semicolon "semicolon" Quote "quote" Backquote "backquote" Comma "comma" Period "period" Slash "slash"
        F1 "f1" F2 "f2" F3 "f3" F4 "f4" F5 "f5" F6 "f6" F7 "f7" F8 "f8" F9 "f9" F10 "f10" F11 "f11" F12 "f12"
    }
}

impl Key {
    /// Like [`Key::from_name`], but it also knows other common names, and explains a failure.
    pub fn find(name: &str) -> Result<Key, String> {
        const OTHER_NAMES: &str = "esc=escape return=enter control=ctrl cmd=ctrl del=delete \
            -=minus ==equals [=leftbracket ]=rightbracket \\=backslash ;=semicolon '=quote `=backquote \
            ,=comma .=period /=slash";
        let by_other_name = || {
            let mut pairs = OTHER_NAMES.split(' ').filter_map(|pair| pair.rsplit_once('='));
            Key::from_name(pairs.find(|(other, _)| other.eq_ignore_ascii_case(name))?.1)
        };
        Key::from_name(name).or_else(by_other_name).ok_or_else(|| {
            format!("there is no key called {}. Names are like a, 7, space, enter, left, shift and f1", quoted(name))
        })
    }
}

/// The keys that are down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Keys(u128);

impl Keys {
    pub fn contains(self, key: Key) -> bool {
        self.0 >> key as u8 & 1 != 0
    }

    pub fn set(&mut self, key: Key, down: bool) {
        self.0 = self.0 & !(1 << key as u8) | u128::from(down) << key as u8;
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn iter(self) -> impl Iterator<Item = Key> {
        Key::ALL.iter().copied().filter(move |key| self.contains(*key))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Mouse {
    /// In screen pixels.
    pub x: i32,
    pub y: i32,
    /// A bit for each [`MouseButton`] that is down.
    pub buttons: u8,
    /// Notches turned since the frame before; away from the user is positive.
    pub wheel: i32,
}

impl Mouse {
    pub fn button(self, button: MouseButton) -> bool {
        self.buttons >> button as u8 & 1 != 0
    }

    pub fn set_button(&mut self, button: MouseButton, down: bool) {
        self.buttons = self.buttons & !(1 << button as u8) | u8::from(down) << button as u8;
    }
}

/// For how many frames something has been down, this one included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Held(pub u32);

impl Held {
    const REPEAT_DELAY: u32 = 30;
    const REPEAT_INTERVAL: u32 = 8;

    /// It counts as up until it has been let go.
    const USED_UP: Held = Held(u32::MAX);

    pub fn is_down(self) -> bool {
        self.0 > 0 && self != Held::USED_UP
    }

    /// True on the first frame only.
    pub fn is_new(self) -> bool {
        self.0 == 1
    }

    /// True on the first frame, and again and again after half a second.
    pub fn repeats(self) -> bool {
        let repeating = self.0.checked_sub(1 + Held::REPEAT_DELAY);
        self.is_new() || self.is_down() && repeating.is_some_and(|frames| frames % Held::REPEAT_INTERVAL == 0)
    }

    fn advance(&mut self, down: bool) {
        self.0 = if down { self.0.saturating_add(1) } else { 0 };
    }
}

/// Input with a memory, which tells a new press from a held one.
#[derive(Clone, Debug)]
pub struct Controls {
    input: Input,
    buttons: [[Held; Button::ALL.len()]; PLAYERS],
    keys: [Held; Key::ALL.len()],
    mouse_buttons: [Held; MouseButton::ALL.len()],
}

impl Default for Controls {
    fn default() -> Controls {
        let keys = [Held(0); Key::ALL.len()];
        Controls { input: Input::default(), buttons: Default::default(), keys, mouse_buttons: Default::default() }
    }
}

impl Controls {
    /// Call once a frame.
    pub fn advance(&mut self, input: &Input) {
        self.input.clone_from(input);
        for (player, buttons) in self.buttons.iter_mut().enumerate() {
            for (held, button) in buttons.iter_mut().zip(Button::ALL) {
                held.advance(input.button(*button, player));
            }
        }
        for (held, key) in self.keys.iter_mut().zip(Key::ALL) {
            held.advance(input.keys.contains(*key));
        }
        for (held, button) in self.mouse_buttons.iter_mut().zip(MouseButton::ALL) {
            held.advance(input.mouse.button(*button));
        }
    }

    /// Counts a frame that the cart sat out, so that held buttons repeat as soon as they otherwise would.
    pub fn sit_out(&mut self) {
        self.buttons.as_flattened_mut().iter_mut().chain(&mut self.keys).for_each(|held| held.advance(held.0 > 0));
    }

    /// Whatever went down in this frame counts as up until it is pressed again.
    pub fn use_up_presses(&mut self) {
        let all = self.buttons.as_flattened_mut().iter_mut().chain(&mut self.keys).chain(&mut self.mouse_buttons);
        all.filter(|held| held.is_new()).for_each(|held| *held = Held::USED_UP);
    }

    pub fn input(&self) -> &Input {
        &self.input
    }

    pub fn button(&self, button: Button, player: usize) -> Held {
        self.buttons[player][button as usize]
    }

    pub fn key(&self, key: Key) -> Held {
        self.keys[key as usize]
    }

    pub fn mouse_button(&self, button: MouseButton) -> Held {
        self.mouse_buttons[button as usize]
    }
}
