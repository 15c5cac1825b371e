//! Gamepads, which may come and go. Each takes the first free player and keeps it until it is unplugged.

use gilrs::{Axis, Button, GamepadId, Gilrs};

use super::events::{Event, Events, Switch};
use crate::limits::PLAYERS;
use crate::shell::Pad;

/// How far the stick leans before it is a direction. It gives eight directions of about equal width.
const LEAN: f32 = 0.4;

pub struct Gamepads {
    gilrs: Gilrs,
    players: [Option<GamepadId>; PLAYERS],
}

impl Gamepads {
    pub fn new() -> Result<Gamepads, String> {
        let gilrs = Gilrs::new().map_err(|error| error.to_string())?;
        Ok(Gamepads { gilrs, players: [None; PLAYERS] })
    }

    /// Gamepads reach every program at once, so without the focus they are meant for some other.
    pub fn poll(&mut self, events: &mut Events, focused: bool) {
        // Reporting after every event, and not once after all of them, keeps the shortest tap.
        loop {
            self.report(events, focused);
            if self.gilrs.next_event().is_none() {
                break;
            }
        }
    }

    fn report(&mut self, events: &mut Events, focused: bool) {
        seat(&mut self.players, &self.gilrs.gamepads().map(|(id, _)| id).collect::<Vec<_>>());
        for (player, id) in self.players.into_iter().enumerate() {
            let gamepad = id.map(|id| self.gilrs.gamepad(id));
            for &pad in Pad::ALL {
                let down = focused && gamepad.is_some_and(|gamepad| is_down(gamepad, pad));
                events.push(Event::Switch(Switch::Pad { player, pad }, down));
            }
        }
    }
}

fn seat<T: Copy + PartialEq>(players: &mut [Option<T>], connected: &[T]) {
    for player in players.iter_mut() {
        player.take_if(|id| !connected.contains(id));
    }
    for &id in connected {
        if let Some(free) = players.iter().position(Option::is_none).filter(|_| !players.contains(&Some(id))) {
            players[free] = Some(id);
        }
    }
}

fn is_down(gamepad: gilrs::Gamepad, pad: Pad) -> bool {
    let (x, y) = (gamepad.value(Axis::LeftStickX), gamepad.value(Axis::LeftStickY));
    let (button, lean) = match pad {
        Pad::Left => (Button::DPadLeft, -x),
        Pad::Right => (Button::DPadRight, x),
        Pad::Up => (Button::DPadUp, y),
        Pad::Down => (Button::DPadDown, -y),
        Pad::South => (Button::South, 0.0),
        Pad::East => (Button::East, 0.0),
        Pad::West => (Button::West, 0.0),
        Pad::North => (Button::North, 0.0),
        Pad::L1 => (Button::LeftTrigger, 0.0),
        Pad::R1 => (Button::RightTrigger, 0.0),
        Pad::L2 => (Button::LeftTrigger2, 0.0),
        Pad::R2 => (Button::RightTrigger2, 0.0),
        Pad::Select => (Button::Select, 0.0),
        Pad::Start => (Button::Start, 0.0),
    };
    gamepad.is_pressed(button) || lean > LEAN
}

#[cfg(test)]
mod tests {
    use super::seat;

    #[test]
    fn unplugging_one_gamepad_does_not_move_the_others() {
        let mut players = [None; 3];
        seat(&mut players, &['a', 'b']);
        seat(&mut players, &['b']);
        assert_eq!(players, [None, Some('b'), None]);
        seat(&mut players, &['b', 'c', 'd', 'e']);
        assert_eq!(players, [Some('c'), Some('b'), Some('d')]);
        seat(&mut players, &['b', 'd', 'e']);
        assert_eq!(players, [Some('e'), Some('b'), Some('d')]);
    }
}
