//! The player's input on its way to a machine whose frames may take more than one step.

use super::input::Input;

#[derive(Default)]
pub struct Gatherer {
    /// Everything pressed since the last frame began, so that a slowdown loses no tap.
    gathered: Input,
    /// What was already down when play began or resumed. The cart does not see it until it is pressed again.
    ignored: Input,
}

impl Gatherer {
    /// Keeps the press that worked a menu out of the game.
    pub fn ignore_held(&mut self, input: &Input) {
        self.ignored.clone_from(input);
        self.gathered = Input::default();
    }

    /// Call it once a step. It gives all that is waiting for the next frame.
    pub fn gather(&mut self, input: &Input) -> &Input {
        let (gathered, ignored) = (&mut self.gathered, &mut self.ignored);
        let merge = |gathered: &mut u8, ignored: &mut u8, down: u8| {
            *ignored &= down;
            *gathered |= down & !*ignored;
        };
        for (player, &down) in input.buttons.iter().enumerate() {
            merge(&mut gathered.buttons[player], &mut ignored.buttons[player], down);
        }
        merge(&mut gathered.mouse.buttons, &mut ignored.mouse.buttons, input.mouse.buttons);
        ignored.keys.iter().for_each(|key| ignored.keys.set(key, input.keys.contains(key)));
        input.keys.iter().filter(|&key| !ignored.keys.contains(key)).for_each(|key| gathered.keys.set(key, true));
        gathered.typed.push_str(&input.typed);
        // Within what a replay can hold.
        let narrow = |number: i32| number.clamp(i16::MIN.into(), i16::MAX.into());
        gathered.mouse.wheel = narrow(gathered.mouse.wheel.saturating_add(input.mouse.wheel));
        (gathered.mouse.x, gathered.mouse.y) = (narrow(input.mouse.x), narrow(input.mouse.y));
        gathered
    }

    /// The input for a frame that is about to begin.
    pub fn take(&mut self) -> Input {
        std::mem::take(&mut self.gathered)
    }
}
