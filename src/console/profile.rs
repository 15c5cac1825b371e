//! Counting where a frame's cycles go. It is far slower than playing, so it is done on a copy of the machine.

use std::sync::Arc;

use super::input::Input;
use super::journal::Journal;
use super::machine::{Machine, Snapshot, Step};
use super::reel::step_again;
use crate::cart::Cart;
use crate::lua::{Tally, Watch};

/// Where one frame's cycles went.
pub struct Profile {
    /// Counted from 1.
    pub frame: u64,
    pub cycles: u64,
    pub tally: Tally,
    /// The one whose code ran, which may be a part.
    pub cart: Arc<Cart>,
}

impl Profile {
    /// Runs a frame. `goes_on` is asked before each step of it. `None` if that says no, or the cart fails.
    pub fn of_next_frame(machine: &mut Machine, input: &Input, mut goes_on: impl FnMut() -> bool) -> Option<Profile> {
        let mut watch = Watch { tally: Some(Tally::default()), ..Watch::default() };
        while goes_on() {
            if machine.step_watched(input, &mut watch).ok()? == Step::Frame {
                let cart = machine.running_cart().clone();
                return Some(Profile { frame: machine.frames(), cycles: machine.clock(), tally: watch.tally?, cart });
            }
        }
        None
    }
}

/// A frame that has been played, with all that it takes to run it again on any thread.
pub struct PastFrame {
    pub(super) snapshot: Snapshot,
    pub(super) journal: Journal,
    /// How many were complete before it.
    pub(super) frames: u64,
}

impl PastFrame {
    pub fn profile(&self, goes_on: impl Fn() -> bool) -> Option<Profile> {
        let mut machine = self.snapshot.thaw(None);
        while machine.frames() < self.frames {
            (goes_on() && step_again(&mut machine, &self.journal)).then_some(())?;
        }
        let input = self.journal.turn(self.frames)?.cue(&mut machine);
        Profile::of_next_frame(&mut machine, input, goes_on)
    }
}
