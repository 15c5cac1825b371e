//! winit's keys as the console's: buttons go by a key's place, and typing by the user's layout.

use winit::event::KeyEvent;
use winit::keyboard::{self, KeyCode, NamedKey, PhysicalKey};

use super::events::{Event, Events, Switch};
use crate::console::Key;

#[derive(Default)]
pub struct Keyboard {
    /// Two real keys may be one of ours, like the two Shifts, which is down while either is.
    down: Vec<KeyCode>,
}

impl Keyboard {
    pub fn handle(&mut self, event: &KeyEvent, events: &mut Events) {
        let pressed = event.state.is_pressed();
        // AltGr makes characters, never shortcuts.
        let is_alt_gr = pressed && event.logical_key == keyboard::Key::Named(NamedKey::AltGraph);
        if let PhysicalKey::Code(code) = event.physical_key
            && let Some(key) = key_at(code).filter(|_| !is_alt_gr)
        {
            self.down.retain(|&other| other != code);
            self.down.extend(pressed.then_some(code));
            events.push(Event::Switch(Switch::Key(key), self.is_down(key)));
        }
        // On macOS the Option key is how many characters are typed.
        let in_shortcut = self.is_down(Key::Ctrl) || (self.is_down(Key::Alt) && !cfg!(target_os = "macos"));
        if let Some(text) = event.text.as_ref().filter(|_| pressed && !in_shortcut) {
            events.push(Event::Typed(text.chars().filter(|character| !character.is_control()).collect()));
        }
    }

    fn is_down(&self, key: Key) -> bool {
        self.down.iter().any(|&code| key_at(code) == Some(key))
    }
}

fn key_at(code: KeyCode) -> Option<Key> {
    macro_rules! keys {
        ($($same:ident)*; $($($code:ident)|+ => $key:ident,)*) => {
            match code {
                $(KeyCode::$same => Some(Key::$same),)*
                $($(KeyCode::$code)|+ => Some(Key::$key),)*
                KeyCode::SuperLeft | KeyCode::SuperRight if cfg!(target_os = "macos") => Some(Key::Ctrl),
                _ => None,
            }
        };
    }
    keys! {
        Space Escape Tab Backspace Insert Delete Home End PageUp PageDown Backslash Semicolon Quote Backquote Comma
        F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12;
        KeyA => A, KeyB => B, KeyC => C, KeyD => D, KeyE => E, KeyF => F, KeyG => G, KeyH => H, KeyI => I,
        KeyJ => J, KeyK => K, KeyL => L, KeyM => M, KeyN => N, KeyO => O, KeyP => P, KeyQ => Q, KeyR => R,
        KeyS => S, KeyT => T, KeyU => U, KeyV => V, KeyW => W, KeyX => X, KeyY => Y, KeyZ => Z,
        Digit0 | Numpad0 => Digit0, Digit1 | Numpad1 => Digit1, Digit2 | Numpad2 => Digit2,
        Digit3 | Numpad3 => Digit3, Digit4 | Numpad4 => Digit4, Digit5 | Numpad5 => Digit5,
        Digit6 | Numpad6 => Digit6, Digit7 | Numpad7 => Digit7, Digit8 | Numpad8 => Digit8,
        Digit9 | Numpad9 => Digit9,
        ArrowLeft => Left, ArrowRight => Right, ArrowUp => Up, ArrowDown => Down, Enter | NumpadEnter => Enter,
        ShiftLeft | ShiftRight => Shift, ControlLeft | ControlRight => Ctrl, AltLeft | AltRight => Alt,
        Minus | NumpadSubtract => Minus, Equal => Equals, BracketLeft => LeftBracket, BracketRight => RightBracket,
        Period | NumpadDecimal => Period, Slash | NumpadDivide => Slash,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_go_by_place() {
        assert_eq!(key_at(KeyCode::KeyZ), Some(Key::Z));
        assert_eq!(key_at(KeyCode::NumpadEnter), Some(Key::Enter));
        assert_eq!(key_at(KeyCode::MediaPlayPause), None);
    }
}
