//! What a cart is played with, worked out from what it reads. Its maker's own words for that cannot be filtered on.

use serde::{Deserialize, Serialize};

use crate::cart::property::{Movement, Property};
use crate::cart::{Cart, Part};
use crate::stage::compile;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Inputs {
    /// The console's buttons, which are on a gamepad and on the keyboard.
    pub buttons: bool,
    pub keys: bool,
    pub mouse: bool,
}

impl Inputs {
    pub fn of(cart: &Cart) -> Inputs {
        let mut inputs = Inputs::default();
        inputs.add_cart(cart);
        cart.parts.iter().flat_map(Part::open).for_each(|part| inputs.add_cart(&part));
        inputs
    }

    fn add_cart(&mut self, cart: &Cart) {
        cart.code.values().for_each(|source| self.add_code(source));
        for (scene, _) in compile::sheets(cart) {
            self.add_code(&compile::sheet(cart, scene).source);
        }
        let placed = cart.scenes.iter().flat_map(|scene| scene.objects.iter()).map(|object| &object.settings);
        for settings in cart.kinds.iter().map(|kind| &kind.settings).chain(placed) {
            if let Some(setting) = settings.get(&Property::Movement) {
                self.add_movement(&Property::Movement.range().write(setting));
            }
        }
    }

    fn add_movement(&mut self, name: &str) {
        let is = |movement: Movement| movement.name() == name;
        self.mouse |= is(Movement::Mouse);
        self.buttons |= [Movement::Eight, Movement::Car, Movement::Platform, Movement::Grid].into_iter().any(is);
    }

    fn add_code(&mut self, source: &str) {
        for line in source.lines().map(|line| line.split("--").next().unwrap_or(line)) {
            let calls = |names: &[&str]| names.iter().any(|name| is_called(line, name));
            self.buttons |= calls(&["btn", "btnp"]);
            self.keys |= calls(&["key", "keyp", "typed"]);
            self.mouse |= calls(&["mouse", "pointer", "clicked"]) || line.contains("hovered");
            let movement = line.split_once("movement").and_then(|(_, rest)| rest.split(['"', '\'']).nth(1));
            movement.into_iter().for_each(|name| self.add_movement(name));
        }
    }
}

/// Whether a line calls the global function of some name.
fn is_called(line: &str, name: &str) -> bool {
    line.match_indices(name).any(|(at, _)| {
        let (before, after) = (&line[..at], &line[at + name.len()..]);
        let is_part =
            before.ends_with(|c: char| c.is_alphanumeric() || "_.:\"'".contains(c)) && !before.ends_with("..");
        !is_part && !before.ends_with("function ") && after.trim_start().starts_with(['(', '"', '\''])
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn calls_count_and_other_uses_of_the_words_do_not() {
        let of = |source| Inputs::of(&Cart::from_code("main.lua", source));
        assert_eq!(of("if btnp 'a' then x = mouse() end"), Inputs { buttons: true, mouse: true, keys: false });
        assert_eq!(
            of("kind('hero', { movement = 'car' }) s = s..typed()"),
            Inputs { buttons: true, keys: true, mouse: false }
        );
        assert_eq!(of("for key in monkey() do door:key(1) end -- btn(1)\nspawn('mouse')"), Inputs::default());
    }
}
