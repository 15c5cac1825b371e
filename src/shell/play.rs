//! A cart being played: its machine, the input that reaches it, and its saved data.

use std::sync::Arc;

use super::storage::Storage;
use super::time_travel::TimeTravel;
use crate::cart::{Cart, Origin, Result, Saved};
use crate::console::{
    Boot, Gatherer, Input, Machine, Opening, Playback, Probe, RunError, Script, Step, Timeline, saved_over,
};
use crate::editor::{CartLookout, Start};
use crate::limits::FRAMES_PER_SECOND;

/// A cart may save on every frame, and a disk should not have to keep up.
const STEPS_BETWEEN_SAVES: u32 = FRAMES_PER_SECOND as u32;

/// A frame this slow is no mere slowdown: the player is told, and Esc stops it.
const STEPS_UNTIL_STUCK: u32 = FRAMES_PER_SECOND as u32 / 2;

type Stepped = std::result::Result<Step, RunError>;

pub struct Play {
    pub timeline: Timeline,
    pub travel: TimeTravel,
    pub probe: Probe,
    /// The last revision of the cart that it was offered, which it may have refused.
    pub edition: Arc<Cart>,
    /// For while the editors, which watch the cart themselves, are closed.
    pub lookout: CartLookout,
    pub origin: Origin,
    /// Where a test run began.
    pub start: Option<Start>,
    /// Plays in place of the player.
    playback: Option<Playback>,
    /// Whether the player takes over when the script ends.
    hands_over: bool,
    /// Where a replay stopped matching its recording, until the shell takes it.
    pub parting: Option<String>,
    /// The last step went over a part of the script that had been rewound.
    pub is_repeating: bool,
    is_test: bool,
    pub gatherer: Gatherer,
    /// What the disk holds, or `None` if this play must not write there.
    on_disk: Option<Saved>,
    /// What the disk should hold. Only live frames change it, so going back in time takes nothing away.
    earned: Saved,
    steps_since_save: u32,
    steps_since_key: u32,
}

impl Play {
    pub fn new(cart: Arc<Cart>, origin: Origin, opening: Opening) -> Play {
        Play {
            start: None,
            edition: cart.clone(),
            timeline: Timeline::new(cart, opening),
            probe: Probe::default(),
            lookout: CartLookout::resting(),
            origin,
            travel: TimeTravel::default(),
            playback: None,
            hands_over: false,
            parting: None,
            is_repeating: false,
            is_test: false,
            gatherer: Gatherer::default(),
            on_disk: None,
            earned: Saved::default(),
            steps_since_save: STEPS_BETWEEN_SAVES,
            steps_since_key: u32::MAX,
        }
    }

    pub fn live(cart: Arc<Cart>, origin: Origin, seed: u64, on_disk: Option<Saved>) -> Play {
        let earned = on_disk.clone().unwrap_or_default();
        let boot = Boot { seed, saved_data: earned.data.clone() };
        Play { on_disk, earned, ..Play::new(cart, origin, boot.into()) }
    }

    /// A replay brings its own seed and saved data.
    pub fn scripted(cart: Arc<Cart>, origin: Origin, seed: u64, script: Script) -> Play {
        let opening = script.opening().cloned().unwrap_or(Boot { seed, ..Boot::default() }.into());
        Play {
            hands_over: script.opening().is_some(),
            playback: Some(Playback::new(script)),
            ..Play::new(cart, origin, opening)
        }
    }

    /// A run from the editors, which has no saved data.
    pub fn test(cart: Arc<Cart>, origin: Origin, seed: u64, start: Option<Start>) -> Play {
        let scene = start.and_then(|start| cart.scenes.get(start.scene)).map(|scene| scene.name.clone());
        let opening = Opening { boot: Boot { seed, ..Boot::default() }, scene, at: start.and_then(|start| start.at) };
        Play { start, is_test: true, ..Play::new(cart, origin, opening) }
    }

    pub fn machine(&self) -> &Machine {
        self.timeline.machine()
    }

    /// Keeps the press that worked a menu out of the game.
    pub fn ignore_held(&mut self, input: &Input) {
        self.gatherer.ignore_held(input);
    }

    /// Keeps a press for the next frame, in a step that runs none.
    pub fn gather(&mut self, input: &Input) {
        self.gatherer.gather(input);
    }

    /// From now on it writes no saved data.
    pub fn become_test(&mut self) {
        (self.on_disk, self.is_test) = (None, true);
    }

    pub fn step(&mut self, input: &Input) -> Stepped {
        while !self.timeline.land() {}
        self.is_repeating = self.is_scripted() && self.machine().frames() < self.timeline.latest();
        if self.is_repeating
            && let Some(outcome) = self.timeline.redo_with(|machine, input| self.probe.step(machine, input))
        {
            return outcome;
        }
        let input = self.next_input(input);
        let before = self.is_live().then(|| self.machine().saved_data().to_vec());
        let outcome = self.timeline.step_with(&input, |machine, input| self.probe.step(machine, input));
        let machine = self.timeline.machine();
        if let Some(before) = before.filter(|before| before != machine.saved_data()) {
            self.earned.data = saved_over(&self.earned.data, &before, machine.saved_data());
        }
        self.earned.won |= machine.won();
        if let (Ok(Step::Frame), Some(playback)) = (&outcome, &mut self.playback) {
            self.parting = playback.check(machine).or(self.parting.take());
            if self.playback.take_if(|playback| self.hands_over && playback.is_finished()).is_some() {
                self.travel.toast("The replay is over. You have the controls");
            }
        }
        outcome
    }

    /// What the cart is to be given in this step.
    fn next_input(&mut self, input: &Input) -> Input {
        self.steps_since_save = self.steps_since_save.saturating_add(1);
        let is_at_the_keys = !self.gatherer.gather(input).keys.is_empty();
        self.steps_since_key = if is_at_the_keys { 0 } else { self.steps_since_key.saturating_add(1) };
        match &mut self.playback {
            _ if self.timeline.machine().is_mid_frame() => Input::default(),
            Some(playback) => {
                self.gatherer.take();
                playback.next_frame(self.timeline.machine_mut())
            }
            None => self.gatherer.take(),
        }
    }

    /// Whether the player has been at the keys in the last half second.
    pub fn is_being_played(&self) -> bool {
        self.steps_since_key < FRAMES_PER_SECOND as u32 / 2
    }

    pub fn is_live(&self) -> bool {
        self.on_disk.is_some()
    }

    pub fn is_scripted(&self) -> bool {
        self.playback.is_some()
    }

    /// A cart's switch is for those who play it, and not those who make or watch it.
    pub fn may_rewind(&self) -> bool {
        self.machine().cart().about.rewind || self.is_test || self.is_scripted()
    }

    pub fn is_stuck(&self) -> bool {
        self.timeline.machine().unfinished_steps() >= STEPS_UNTIL_STUCK
    }

    pub fn may_save_again(&self) -> bool {
        self.steps_since_save >= STEPS_BETWEEN_SAVES
    }

    /// Writes the saved data and the completed mark if they have changed. A failed write is tried again next time.
    pub fn save(&mut self, storage: &dyn Storage) -> Result<()> {
        let Some(on_disk) = &mut self.on_disk else { return Ok(()) };
        if (self.earned.won, &self.earned.data) != (on_disk.won, &on_disk.data) {
            self.steps_since_save = 0;
            let saved = Saved { origin: self.origin.to_string(), ..self.earned.clone() };
            storage.write_saved(self.timeline.machine().cart().about.id, &self.origin, &saved)?;
            *on_disk = saved;
        }
        Ok(())
    }
}
