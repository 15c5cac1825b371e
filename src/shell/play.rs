//! A cart being played: its machine, the input that reaches it, and its saved data.

use std::sync::Arc;

use super::storage::Storage;
use crate::cart::{Cart, Origin, Result, Saved};
use crate::console::{Boot, Input, Machine, Playback, RunError, Script, Step};
use crate::editor::Start;
use crate::limits::FRAMES_PER_SECOND;

/// A cart may save on every frame, and a disk should not have to keep up.
const STEPS_BETWEEN_SAVES: u32 = FRAMES_PER_SECOND as u32;

/// A frame this slow is no mere slowdown: the player is told, and Esc stops it.
const STEPS_UNTIL_STUCK: u32 = FRAMES_PER_SECOND as u32 / 2;

pub struct Play {
    pub machine: Machine,
    pub origin: Origin,
    /// Where a test run began.
    pub start: Option<Start>,
    /// Plays in place of the player.
    playback: Option<Playback>,
    /// Everything pressed since the last frame began, so that a slowdown loses no tap.
    gathered: Input,
    /// What was already down when play began or resumed. The cart does not see it until it is pressed again.
    ignored: Input,
    /// What the disk holds, or `None` if this play must not write there.
    on_disk: Option<Saved>,
    steps_since_save: u32,
    steps_since_key: u32,
}

impl Play {
    pub fn new(cart: Arc<Cart>, origin: Origin, seed: u64, on_disk: Option<Saved>, script: Option<Script>) -> Play {
        let saved_data = on_disk.as_ref().map(|saved| saved.data.clone()).unwrap_or_default();
        Play {
            start: None,
            machine: Machine::new(cart, Boot { seed, saved_data }),
            origin,
            playback: script.map(Playback::new),
            gathered: Input::default(),
            ignored: Input::default(),
            on_disk,
            steps_since_save: STEPS_BETWEEN_SAVES,
            steps_since_key: u32::MAX,
        }
    }

    /// A run from the editors, which has no saved data.
    pub fn test(cart: Arc<Cart>, origin: Origin, seed: u64, start: Option<Start>) -> Play {
        let mut play = Play { start, ..Play::new(cart.clone(), origin, seed, None, None) };
        if let Some((scene, at)) = start.and_then(|start| Some((cart.scenes.get(start.scene)?, start.at))) {
            play.machine.start_in(&scene.name, at);
        }
        play
    }

    /// Keeps the press that worked a menu out of the game.
    pub fn ignore_held(&mut self, input: &Input) {
        self.ignored.clone_from(input);
        self.gathered = Input::default();
    }

    pub fn step(&mut self, input: &Input) -> std::result::Result<Step, RunError> {
        self.steps_since_save = self.steps_since_save.saturating_add(1);
        self.gather(input);
        self.steps_since_key = if self.gathered.keys.is_empty() { self.steps_since_key.saturating_add(1) } else { 0 };
        let input = match &mut self.playback {
            _ if self.machine.is_mid_frame() => Input::default(),
            Some(playback) => playback.next_frame(&mut self.machine),
            None => std::mem::take(&mut self.gathered),
        };
        self.machine.step(&input)
    }

    fn gather(&mut self, input: &Input) {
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
        gathered.mouse.wheel = gathered.mouse.wheel.saturating_add(input.mouse.wheel);
        (gathered.mouse.x, gathered.mouse.y) = (input.mouse.x, input.mouse.y);
    }

    /// Whether the player has been at the keys in the last half second.
    pub fn is_being_played(&self) -> bool {
        self.steps_since_key < FRAMES_PER_SECOND as u32 / 2
    }

    pub fn is_live(&self) -> bool {
        self.on_disk.is_some()
    }

    pub fn is_stuck(&self) -> bool {
        self.machine.unfinished_steps() >= STEPS_UNTIL_STUCK
    }

    pub fn may_save_again(&self) -> bool {
        self.steps_since_save >= STEPS_BETWEEN_SAVES
    }

    /// Writes the saved data and the completed mark if they have changed. A failed write is tried again next time.
    pub fn save(&mut self, storage: &dyn Storage) -> Result<()> {
        let Some(on_disk) = &mut self.on_disk else { return Ok(()) };
        let (won, data) = (on_disk.won || self.machine.won(), self.machine.saved_data());
        if (won, data) != (on_disk.won, &on_disk.data) {
            self.steps_since_save = 0;
            let saved = Saved { origin: self.origin.to_string(), won, data: data.to_vec() };
            storage.write_saved(self.machine.cart().about.id, &self.origin, &saved)?;
            *on_disk = saved;
        }
        Ok(())
    }
}
