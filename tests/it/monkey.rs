//! A player who presses things at random, but holds them long enough to get somewhere.

use railcart::console::{Button, Input, Key, MouseButton};

pub struct Monkey {
    state: u64,
    held: Input,
}

impl Monkey {
    pub fn new(seed: u64) -> Monkey {
        Monkey { state: seed, held: Input::default() }
    }

    pub fn below(&mut self, bound: u64) -> u64 {
        self.state = self.state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.state >> 33) % bound
    }

    pub fn input(&mut self) -> Input {
        for player in 0..2 {
            for (index, &button) in Button::ALL.iter().enumerate() {
                let is_down = self.held.button(button, player);
                // Directions last longer than the other buttons, and X and Y often open menus.
                let odds = [[50, 30], [50, 30], [16, 8], [160, 4]][index / 2][usize::from(is_down)];
                let flips = self.below(odds) == 0;
                self.held.set_button(button, player, is_down != flips);
            }
        }
        if self.below(8) == 0 {
            (self.held.mouse.x, self.held.mouse.y) = (self.below(320) as i32, self.below(200) as i32);
            let is_down = self.below(3) == 0;
            self.held.mouse.set_button(MouseButton::Left, is_down);
        }
        let mut input = self.held.clone();
        if self.below(30) == 0 {
            input.keys.set(Key::ALL[self.below(Key::ALL.len() as u64) as usize], true);
            input.typed = ["a", "7", " # ", "é\"\n"][self.below(4) as usize].to_owned();
            input.mouse.wheel = self.below(3) as i32 - 1;
        }
        input
    }
}
