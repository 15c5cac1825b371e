//! Seeing the past again. No pictures are kept during play: a second machine plays them anew from a snapshot, a little
//! in each step so that a window never stalls.
//!
//! A *moment* is the state between frames, and is numbered by how many are complete.

use std::collections::BTreeMap;

use super::journal::Journal;
use super::machine::{Machine, Snapshot};
use super::ring::Ring;
use super::video::Frame;
use crate::limits::CYCLES_PER_FRAME;
use crate::lua::Reserve;
use crate::sound::Samples;

/// What one step may spend on the past, in the units of [`Machine::effort`].
const EFFORT_PER_STEP: u64 = CYCLES_PER_FRAME as u64;

/// Moments further than this from a snapshot would keep a rewinding player waiting.
const REACH: u64 = 90 * EFFORT_PER_STEP;

/// How many stills are made ready beyond the one on show.
const LOOKAHEAD: u64 = 32;

/// Snapshots are taken on the way, so that play can go on at once from the middle of a long gap in the ring.
const WAYPOINT_EFFORT: u64 = 4 * EFFORT_PER_STEP;
/// Besides the first, most of which the ring has too.
const WAYPOINT_BYTES: usize = 6 << 20;
const LARGEST_WAYPOINT: usize = 12 << 20;

/// What a timeline keeps, from which any of its moments can be made again.
#[derive(Default)]
pub(super) struct Past {
    pub journal: Journal,
    pub ring: Ring,
    /// The machine's effort at the end of the journal.
    pub effort: u64,
}

impl Past {
    /// The latest moment at or before this one that is quick to make.
    pub fn within_reach(&self, moment: u64) -> u64 {
        let [Some(before), after] = self.ring.around(moment) else { return moment };
        let (end, effort) =
            after.map_or((self.journal.completed(), self.effort), |after| (after.frames(), after.effort()));
        let each = effort.saturating_sub(before.effort()) / (end - before.frames()).max(1);
        if each * (moment - before.frames()) > REACH { before.frames() } else { moment }
    }
}

/// One step with the input that the journal has for it. False if there is none, or the cart stopped.
pub(super) fn step_again(machine: &mut Machine, journal: &Journal) -> bool {
    let Some(turn) = journal.turn(machine.frames()) else { return false };
    let input = turn.cue(machine);
    let outcome = machine.step(input);
    // It has all been said once.
    machine.take_log();
    outcome.is_ok()
}

/// What was seen and heard at one moment.
pub struct Still {
    pub frame: Frame,
    pub samples: Samples,
}

#[derive(Default)]
pub(super) struct Reel {
    scout: Option<Machine>,
    /// Otherwise it is kept only for its memory.
    is_scout_placed: bool,
    waypoints: Ring,
    stills: BTreeMap<u64, Box<Still>>,
}

impl Reel {
    /// For when the past has changed, or is no longer being looked at.
    pub fn clear(&mut self) {
        *self = Reel { scout: self.scout.take(), ..Reel::default() };
    }

    /// For when nothing after a moment will be wanted.
    pub fn forget_after(&mut self, moment: u64) {
        self.waypoints.forget_from(moment + 1);
    }

    pub fn still(&self, moment: u64) -> Option<&Still> {
        self.stills.get(&moment).map(|still| &**still)
    }

    /// Spends one step's effort on the stills of the `wanted` moments, in their order. They lie near `centre`.
    pub fn prepare(&mut self, past: &Past, centre: u64, wanted: impl Iterator<Item = u64>) {
        let kept = centre.saturating_sub(2 * LOOKAHEAD)..=centre + LOOKAHEAD;
        self.stills.retain(|moment, _| kept.contains(moment));
        let mut effort = EFFORT_PER_STEP;
        for moment in wanted.take(LOOKAHEAD as usize).take_while(|moment| kept.contains(moment)) {
            match past.ring.around(moment) {
                _ if self.stills.contains_key(&moment) => {}
                [Some(snapshot), _] if snapshot.frames() == moment => self.keep(snapshot.frames(), snapshot.still()),
                _ if self.approach(past, moment, *kept.start(), &mut effort) => {}
                _ => return,
            }
        }
    }

    /// Spends one step's effort on making a moment, and once it is made, swaps it with `machine`.
    pub fn fetch(&mut self, past: &Past, moment: u64, machine: &mut Machine) -> bool {
        let mut effort = EFFORT_PER_STEP;
        let has_arrived = self.approach(past, moment, u64::MAX, &mut effort);
        if let Some(scout) = self.scout.as_mut().filter(|_| has_arrived && self.is_scout_placed) {
            std::mem::swap(scout, machine);
            self.clear();
        }
        has_arrived
    }

    /// Says whether the scout has got to `goal`. It leaves stills of the moments from `first_still` on.
    fn approach(&mut self, past: &Past, goal: u64, first_still: u64, effort: &mut u64) -> bool {
        let starts = [&past.ring, &self.waypoints].map(|ring| ring.around(goal)[0]);
        let Some(start) = starts.into_iter().flatten().max_by_key(|start| start.frames()).cloned() else { return true };
        let is_on_the_way = |scout: &Machine| {
            scout.frames() >= start.frames() && scout.frames() + u64::from(scout.is_mid_frame()) <= goal
        };
        let mut scout = match self.scout.take() {
            Some(scout) if self.is_scout_placed && is_on_the_way(&scout) => scout,
            used => {
                let scout = start.thaw(used);
                *effort = effort.saturating_sub(copying(&scout));
                scout
            }
        };
        let mut is_stuck = false;
        loop {
            if scout.frames() >= first_still && !scout.is_mid_frame() {
                self.keep(scout.frames(), scout.still());
            }
            if scout.frames() >= goal || *effort == 0 || is_stuck {
                break;
            }
            let before = scout.effort();
            is_stuck = !step_again(&mut scout, &past.journal);
            let copying = if self.leave_waypoint(&scout, &start, goal + LOOKAHEAD / 2) { copying(&scout) } else { 0 };
            *effort = effort.saturating_sub(scout.effort() - before + copying);
        }
        let has_arrived = scout.frames() >= goal || is_stuck;
        (self.scout, self.is_scout_placed) = (Some(scout), true);
        has_arrived
    }

    fn keep(&mut self, moment: u64, still: Still) {
        self.stills.entry(moment).or_insert_with(|| Box::new(still));
    }

    /// Says whether one was due.
    fn leave_waypoint(&mut self, scout: &Machine, start: &Snapshot, centre: u64) -> bool {
        let last = self.waypoints.around(scout.frames())[0].filter(|last| last.frames() > start.frames());
        let last = last.unwrap_or(start);
        let is_due = !scout.is_mid_frame() && scout.effort() >= last.effort() + WAYPOINT_EFFORT;
        if !is_due || scout.error().is_some() || scout.heap_bytes() > LARGEST_WAYPOINT {
            return false;
        }
        self.waypoints.insert(scout.freeze(Some(last), &mut Reserve::default()));
        self.waypoints.keep_near(centre, scout.heap_bytes() + WAYPOINT_BYTES);
        true
    }
}

/// The effort of freezing or thawing a machine.
fn copying(machine: &Machine) -> u64 {
    machine.heap_bytes() as u64 / 4
}
