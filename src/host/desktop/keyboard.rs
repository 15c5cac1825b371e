//! winit's keys as the console's: buttons go by a key's place, and typing by the user's layout.

use winit::event::KeyEvent;
use winit::keyboard::{self, KeyCode, NamedKey, PhysicalKey};
use winit::platform::modifier_supplement::KeyEventExtModifierSupplement;

use super::events::{Event, Events, Switch};
use crate::console::Key;

#[derive(Default)]
pub struct Keyboard {
    /// Each real key that is down, with what it stands for. Two may stand for the same, like the two Shifts.
    down: Vec<(PhysicalKey, Vec<Switch>)>,
    alt_gr: Option<PhysicalKey>,
}

impl Keyboard {
    pub fn handle(&mut self, event: &KeyEvent, events: &mut Events) {
        let real = event.physical_key;
        if !event.state.is_pressed() {
            self.alt_gr.take_if(|alt_gr| *alt_gr == real);
            let released: Vec<_> =
                self.down.extract_if(.., |(other, _)| *other == real).flat_map(|(_, all)| all).collect();
            let released = released.into_iter().filter(|&switch| !self.is_down(switch));
            return released.for_each(|switch| events.push(Event::Switch(switch, false)));
        }
        if event.logical_key == keyboard::Key::Named(NamedKey::AltGraph) {
            self.alt_gr = Some(real);
            return;
        }
        let text: String =
            event.text.iter().flat_map(|text| text.chars()).filter(|character| !character.is_control()).collect();
        let [ctrl, alt] = [Key::Ctrl, Key::Alt].map(|key| self.is_down(Switch::Labelled(key)));
        // AltGr and dead keys make characters, never shortcuts. Option does on macOS, and Ctrl with Alt on Windows.
        let is_like_alt_gr = alt && if cfg!(target_os = "macos") { !ctrl } else { cfg!(windows) && ctrl };
        let makes_character = matches!(event.logical_key, keyboard::Key::Dead(_))
            || (!text.is_empty() && (self.alt_gr.is_some() || is_like_alt_gr));
        if !self.down.iter().any(|(other, _)| *other == real) {
            let place = if let PhysicalKey::Code(code) = real { key_at(code) } else { None };
            let label = label(place, &event.key_without_modifiers(), &event.logical_key).filter(|_| !makes_character);
            let switches: Vec<Switch> = place.map(Switch::Key).into_iter().chain(label.map(Switch::Labelled)).collect();
            switches.iter().for_each(|&switch| events.push(Event::Switch(switch, true)));
            self.down.push((real, switches));
        }
        if !text.is_empty() && (makes_character || !(ctrl || alt)) {
            events.push(Event::Typed(text));
        }
    }

    fn is_down(&self, switch: Switch) -> bool {
        self.down.iter().any(|(_, switches)| switches.contains(&switch))
    }
}

/// What a key is called on the user's layout, given what it makes by itself and what it makes now. Digits go by
/// place, since a French keyboard needs Shift for them, and so does a key whose letter is not one of ours.
fn label(place: Option<Key>, alone: &keyboard::Key, now: &keyboard::Key) -> Option<Key> {
    let is_digit = place.is_some_and(|key| key.name().starts_with(|first: char| first.is_ascii_digit()));
    let named = match (now, alone) {
        (keyboard::Key::Named(NamedKey::Control), _) => Some(Key::Ctrl),
        (keyboard::Key::Named(name), _) => Key::from_name(format!("{name:?}").trim_start_matches("Arrow")),
        (_, keyboard::Key::Character(text)) if !is_digit => Key::find(text).ok(),
        _ => None,
    };
    named.or(place)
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
    fn shortcuts_go_by_what_is_printed() {
        let printed =
            |place, text: &str| label(Some(place), &keyboard::Key::Character(text.into()), &keyboard::Key::Dead(None));
        assert_eq!(printed(Key::Y, "z"), Some(Key::Z));
        assert_eq!(printed(Key::Digit6, "-"), Some(Key::Digit6));
        assert_eq!(printed(Key::Z, "я"), Some(Key::Z));
    }

    #[test]
    fn keys_go_by_place() {
        assert_eq!(key_at(KeyCode::KeyZ), Some(Key::Z));
        assert_eq!(key_at(KeyCode::NumpadEnter), Some(Key::Enter));
        assert_eq!(key_at(KeyCode::MediaPlayPause), None);
    }
}
