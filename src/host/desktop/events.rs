//! Turns input events, which come at any time, into one state for each update.
//!
//! An update takes events in order and stops before one that would undo a change it has just made. So a tap shorter
//! than a frame is seen, a double tap is two presses, and a click keeps its place.

use std::collections::VecDeque;

use crate::console::{Key, MouseButton};
use crate::shell::{Devices, Pad};

/// Anything that is either down or up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Switch {
    Key(Key),
    /// A key by what the layout prints on it. It follows the `Key` for its place.
    Labelled(Key),
    Mouse(MouseButton),
    Pad {
        player: usize,
        pad: Pad,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    Switch(Switch, bool),
    Typed(String),
    MouseAt(i32, i32),
    /// In notches. A touchpad sends fractions of one.
    Wheel(f64),
}

#[derive(Default)]
pub struct Events {
    waiting: VecDeque<Event>,
    /// What will be down once the waiting events are taken.
    down: Vec<Switch>,
    devices: Devices,
    wheel: f64,
    /// Each update has one press at most, so that the editors take them in the order they were made.
    pub keeps_order: bool,
}

impl Events {
    pub fn push(&mut self, event: Event) {
        match event {
            Event::Switch(switch, down) if down == self.down.contains(&switch) => return,
            Event::Switch(switch, true) => self.down.push(switch),
            Event::Switch(switch, false) => self.down.retain(|&other| other != switch),
            _ => {}
        }
        self.waiting.push_back(event);
    }

    /// Lets go of everything, since a window without the focus never hears of a release.
    pub fn lose_focus(&mut self) {
        for switch in self.down.clone() {
            self.push(Event::Switch(switch, false));
        }
    }

    pub fn next_update(&mut self) -> &Devices {
        self.devices.input.typed.clear();
        let (mut changed, mut has_pressed) = (Vec::new(), false);
        let is_press = |event: &Event| matches!(event, Event::Switch(Switch::Key(_) | Switch::Mouse(_), true));
        while let Some(event) =
            self.waiting.pop_front_if(|event| !(must_wait(event, &changed) || has_pressed && is_press(event)))
        {
            has_pressed |= self.keeps_order && is_press(&event);
            let input = &mut self.devices.input;
            match event {
                Event::Switch(switch, down) => {
                    changed.push(switch);
                    match switch {
                        Switch::Key(key) => input.keys.set(key, down),
                        Switch::Labelled(key) => self.devices.labelled.get_or_insert_default().set(key, down),
                        Switch::Mouse(button) => input.mouse.set_button(button, down),
                        Switch::Pad { player, pad } => self.devices.gamepads[player].set(pad, down),
                    }
                }
                Event::Typed(text) => input.typed.push_str(&text),
                Event::MouseAt(x, y) => (input.mouse.x, input.mouse.y) = (x, y),
                Event::Wheel(notches) => self.wheel += notches,
            }
        }
        self.devices.input.mouse.wheel = self.wheel as i32;
        self.wheel = self.wheel.fract();
        &self.devices
    }
}

fn must_wait(event: &Event, changed: &[Switch]) -> bool {
    match event {
        // A shortcut's modifier stays down for the update that sees its key.
        Event::Switch(Switch::Key(Key::Ctrl | Key::Alt | Key::Shift), false) => !changed.is_empty(),
        Event::Switch(Switch::Labelled(Key::Ctrl | Key::Alt | Key::Shift), false) => changed.len() > 1,
        Event::Switch(switch, _) => changed.contains(switch),
        Event::MouseAt(..) => changed.iter().any(|switch| matches!(switch, Switch::Mouse(_))),
        Event::Typed(_) | Event::Wheel(_) => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn keys_seen(events: &mut Events, presses: &[(Key, bool)], updates: usize) -> Vec<Vec<Key>> {
        presses.iter().for_each(|&(key, down)| events.push(Event::Switch(Switch::Key(key), down)));
        (0..updates).map(|_| events.next_update().input.keys.iter().collect()).collect()
    }

    #[test]
    fn taps_shorter_than_a_frame_are_each_seen() {
        let taps = [(Key::Z, true), (Key::Z, false), (Key::Z, true), (Key::Z, false)];
        assert_eq!(keys_seen(&mut Events::default(), &taps, 5), [vec![Key::Z], vec![], vec![Key::Z], vec![], vec![]]);
    }

    #[test]
    fn the_editors_get_presses_one_at_a_time() {
        let mut events = Events { keeps_order: true, ..Events::default() };
        let presses = [(Key::Left, true), (Key::Ctrl, true), (Key::A, true)];
        assert_eq!(
            keys_seen(&mut events, &presses, 3),
            [vec![Key::Left], vec![Key::Left, Key::Ctrl], vec![Key::A, Key::Left, Key::Ctrl]]
        );
    }

    #[test]
    fn key_repeat_is_one_press() {
        let held = [(Key::Z, true), (Key::Z, true), (Key::Z, true), (Key::Z, false)];
        assert_eq!(keys_seen(&mut Events::default(), &held, 2), [vec![Key::Z], vec![]]);
    }

    #[test]
    fn a_hasty_shortcut_keeps_its_modifier() {
        let mut events = Events::default();
        keys_seen(&mut events, &[(Key::Alt, true)], 1);
        let rest = [(Key::Enter, true), (Key::Alt, false), (Key::Enter, false)];
        assert_eq!(keys_seen(&mut events, &rest, 2), [vec![Key::Enter, Key::Alt], vec![]]);
    }

    #[test]
    fn losing_the_focus_releases_everything() {
        let mut events = Events::default();
        events.push(Event::Switch(Switch::Pad { player: 1, pad: Pad::South }, true));
        assert_eq!(keys_seen(&mut events, &[(Key::Right, true)], 2), [[Key::Right], [Key::Right]]);
        events.lose_focus();
        assert_eq!(events.next_update(), &Devices::default());
    }

    #[test]
    fn a_click_stays_where_it_was_made() {
        let mut events = Events::default();
        let left = Switch::Mouse(MouseButton::Left);
        [Event::MouseAt(5, 6), Event::Switch(left, true), Event::MouseAt(90, 90)]
            .into_iter()
            .for_each(|e| events.push(e));
        let mouse = events.next_update().input.mouse;
        assert_eq!((mouse.x, mouse.y, mouse.button(MouseButton::Left)), (5, 6, true));
        assert_eq!(events.next_update().input.mouse.x, 90);
    }

    #[test]
    fn fractions_of_a_notch_add_up() {
        let mut events = Events::default();
        let mut turn = || {
            events.push(Event::Wheel(-0.4));
            events.next_update().input.mouse.wheel
        };
        assert_eq!([turn(), turn(), turn(), turn()], [0, 0, -1, 0]);
    }
}
