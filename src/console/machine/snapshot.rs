//! A machine put away. It is as complete as a clone, but shares whatever has not changed with an earlier one.

use std::sync::Arc;

use super::Machine;
use crate::console::hardware::Hardware;
use crate::console::reel::Still;
use crate::console::video::Frame;
use crate::limits::{BANK_SIDE, SCREEN_HEIGHT, SCREEN_WIDTH};
use crate::lua::{Frozen, Reserve};

#[derive(Clone)]
pub struct Snapshot(Arc<Machine<Frozen<Hardware>>>);

impl<L> Machine<L> {
    fn with_lua<Other>(&self, lua: Other) -> Machine<Other> {
        Machine {
            lua,
            hardware: self.hardware.clone(),
            state: self.state.clone(),
            shown: self.shown.clone(),
            frames: self.frames,
            unfinished_steps: self.unfinished_steps,
            meters: self.meters,
            claimed_keys: self.claimed_keys,
            missed_input: self.missed_input.clone(),
            chip_before_slow_frame: self.chip_before_slow_frame.clone(),
            next_cues: self.next_cues,
            effort: self.effort,
        }
    }

    pub(in crate::console) fn still(&self) -> Still {
        Still { frame: self.shown.clone(), samples: *self.hardware.chip.samples() }
    }

    /// A stand-in for the host's time, which needs no clock: every cycle so far, and some for each frame's own chores.
    pub fn effort(&self) -> u64 {
        const CHORES: u64 = 150_000;
        self.effort + CHORES * self.frames
    }
}

impl Machine {
    pub(in crate::console) fn freeze(&self, like: Option<&Snapshot>, reserve: &mut Reserve) -> Snapshot {
        Snapshot(Arc::new(self.with_lua(self.lua.freeze(like.map(|like| &like.0.lua), reserve))))
    }

    /// How much a snapshot has to look through.
    pub fn heap_bytes(&self) -> usize {
        self.lua.arena_bytes()
    }
}

impl Snapshot {
    /// The memory of a `used` machine is quicker to fill than new memory.
    pub fn thaw(&self, used: Option<Machine>) -> Machine {
        let mut machine = self.0.with_lua(self.0.lua.thaw(used.map(|used| used.lua)));
        machine.take_log();
        machine
    }

    pub fn frames(&self) -> u64 {
        self.0.frames
    }

    pub fn frame(&self) -> &Frame {
        &self.0.shown
    }

    pub fn still(&self) -> Still {
        self.0.still()
    }

    pub fn effort(&self) -> u64 {
        self.0.effort()
    }

    /// About how much memory it holds that `other` does not.
    pub fn bytes_beyond(&self, other: Option<&Snapshot>) -> usize {
        let hardware = &self.0.hardware;
        let shared_banks = other.map_or(&hardware.cart.banks, |other| &other.0.hardware.banks);
        let own_banks = hardware.banks.iter().zip(shared_banks).filter(|(ours, theirs)| !Arc::ptr_eq(ours, theirs));
        const SCREENS_AND_SUNDRIES: usize = 2 * SCREEN_WIDTH * SCREEN_HEIGHT + (32 << 10);
        self.0.lua.bytes_beyond(other.map(|other| &other.0.lua))
            + own_banks.count() * BANK_SIDE * BANK_SIDE
            + hardware.stage.bytes_beyond(other.map(|other| &other.0.hardware.stage))
            + hardware.kept.journey.bytes_beyond(other.map(|other| &other.0.hardware.kept.journey), &hardware.cart)
            + hardware.kept.saved_data.bytes().len()
            + SCREENS_AND_SUNDRIES
    }
}
