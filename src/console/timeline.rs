//! A machine with a past: all its input, and snapshots of its last minute. From those, any moment can be made again.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::error::RunError;
use super::input::Input;
use super::journal::Journal;
use super::machine::{Machine, Snapshot, Step};
use super::profile::PastFrame;
use super::reel::{Past, Reel, Still, step_again};
use super::replay::{Opening, Replay};
use super::ring::WINDOW;
use super::video::Frame;
use crate::cart::Cart;
use crate::limits::{FRAMES_PER_SECOND, REPLAY_CHANGES, REPLAY_HOURS};
use crate::lua::Reserve;
use crate::sound::{SILENCE, Samples};

/// How many steps a coarse rewind rests on each moment, so that the player can stop there.
const DWELL: u32 = 15;

type Stepped = Result<Step, RunError>;

pub struct Timeline {
    machine: Machine,
    opening: Opening,
    past: Past,
    /// Counts the changes that input does not explain. Only a run with none has a replay.
    stretch: u32,
    /// Of the frame in progress.
    input: Input,
    /// Input from a run of another version of the cart, for `redo` to go on with.
    inherited: Journal,
    reel: Reel,
    rewinding: Option<Rewinding>,
}

/// Until the player lets go, only the picture goes back.
struct Rewinding {
    moment: u64,
    steps: u32,
    rest: u32,
    samples: Samples,
}

/// A moment to come back to, with the input that led there.
pub struct Bookmark {
    snapshot: Snapshot,
    journal: Journal,
    stretch: u32,
}

impl Bookmark {
    pub fn frames(&self) -> u64 {
        self.snapshot.frames()
    }
}

/// A stretch of play that can be run again, apart from the game and on any thread.
pub struct Clip {
    snapshot: Snapshot,
    journal: Journal,
    moments: RangeInclusive<u64>,
}

impl Clip {
    pub fn frames(&self) -> u64 {
        self.moments.end() + 1 - self.moments.start()
    }

    /// Shows `watch` the machine after each of the clip's frames.
    pub fn play(&self, mut watch: impl FnMut(&Machine)) {
        let mut machine = self.snapshot.thaw(None);
        loop {
            if self.moments.contains(&machine.frames()) && !machine.is_mid_frame() {
                watch(&machine);
            }
            if machine.frames() >= *self.moments.end() || !step_again(&mut machine, &self.journal) {
                return;
            }
        }
    }
}

impl Timeline {
    pub fn new(cart: Arc<Cart>, opening: Opening) -> Timeline {
        let (past, input, inherited, reel) = Default::default();
        let machine = opening.start(cart);
        let mut timeline = Timeline { machine, opening, past, stretch: 0, input, inherited, reel, rewinding: None };
        timeline.tend();
        timeline
    }

    pub fn machine(&self) -> &Machine {
        &self.machine
    }

    /// After a change that the cart could notice, call [`Timeline::new_stretch`].
    pub fn machine_mut(&mut self) -> &mut Machine {
        &mut self.machine
    }

    /// The furthest back that it can go.
    pub fn earliest(&self) -> u64 {
        let first = self.past.ring.first().map_or(self.latest(), Snapshot::frames);
        first.max(self.latest().saturating_sub(WINDOW))
    }

    /// How many frames are complete, those that have been gone back over included.
    pub fn latest(&self) -> u64 {
        self.past.journal.completed()
    }

    /// About how much memory the snapshots take.
    pub fn bytes(&self) -> usize {
        self.past.ring.bytes()
    }

    /// One step of live play. Whatever had been gone back over is forgotten.
    pub fn step(&mut self, input: &Input) -> Stepped {
        self.step_with(input, Machine::step)
    }

    /// The same, with the caller's own way of stepping the machine.
    pub fn step_with(&mut self, input: &Input, step: impl FnOnce(&mut Machine, &Input) -> Stepped) -> Stepped {
        while !self.land() {}
        self.inherited = Journal::default();
        if self.is_between_frames() {
            self.input.clone_from(input);
            if self.machine.frames() < self.past.journal.end() {
                self.machine.mark_rewound();
            }
        }
        self.record(step)
    }

    /// One step with the input that was recorded for it, if there is any.
    pub fn redo(&mut self) -> Option<Stepped> {
        self.redo_with(Machine::step)
    }

    pub fn redo_with(&mut self, step: impl FnOnce(&mut Machine, &Input) -> Stepped) -> Option<Stepped> {
        let frame = self.machine.frames();
        let turn = self.past.journal.turn(frame).or(self.inherited.turn(frame))?;
        self.input.clone_from(turn.cue(&mut self.machine));
        if frame >= self.latest() {
            return Some(self.record(step));
        }
        let outcome = step(&mut self.machine, &self.input);
        if self.is_between_frames() {
            self.past.ring.tend(&self.machine);
        }
        Some(outcome)
    }

    fn record(&mut self, step: impl FnOnce(&mut Machine, &Input) -> Stepped) -> Stepped {
        self.machine.error().cloned().map_or(Ok(()), Err)?;
        let frame = self.machine.frames();
        self.past.ring.forget_from(frame + 1);
        self.reel.clear();
        if frame < self.past.journal.first() {
            self.past.journal = Journal::starting_at(frame);
        }
        let outcome = step(&mut self.machine, &self.input);
        self.past.journal.note(frame, &self.input, &self.machine);
        self.tend();
        outcome
    }

    fn is_between_frames(&self) -> bool {
        !self.machine.is_mid_frame() && self.machine.error().is_none()
    }

    fn tend(&mut self) {
        if self.is_between_frames() {
            self.past.effort = self.machine.effort();
            self.past.ring.tend(&self.machine);
        }
        let journal = &mut self.past.journal;
        let is_too_long = journal.end() - journal.first() > (REPLAY_HOURS * 3600 * FRAMES_PER_SECOND) as u64;
        if is_too_long || journal.changes().len() > REPLAY_CHANGES {
            *journal = journal.since(self.past.ring.first().map_or(u64::MAX, Snapshot::frames));
        }
    }

    /// Puts the machine exactly as it was when so many frames were complete, or as near as it can go, however long that
    /// takes. Later frames can be redone until the next live step.
    pub fn seek(&mut self, frames: u64) {
        self.rewinding = None;
        let moment = frames.clamp(self.earliest(), self.latest());
        while !self.reel.fetch(&self.past, moment, &mut self.machine) {}
    }

    /// Says that the machine has been changed by something other than input, so the past no longer leads to it.
    /// Input that had been gone back over can still be redone.
    pub fn new_stretch(&mut self) {
        (self.stretch, self.rewinding) = (self.stretch + 1, None);
        if self.past.journal.end() > self.inherited.end().max(self.machine.frames()) {
            self.inherited = self.past.journal.clone();
        }
        let is_begun = !self.is_between_frames() && self.past.journal.end() > self.machine.frames();
        match is_begun {
            true => self.past.journal.note(self.machine.frames(), &self.input, &self.machine),
            false => self.past.journal.forget_from(self.machine.frames()),
        }
        self.past.ring.forget_from(0);
        self.reel.clear();
        self.tend();
    }

    /// A run of another version of the cart, not yet begun, which `redo` takes through all of this one's input.
    pub fn rerun(&self, cart: Arc<Cart>) -> Timeline {
        let longer = if self.inherited.end() > self.past.journal.end() { &self.inherited } else { &self.past.journal };
        Timeline { inherited: longer.clone(), ..Timeline::new(cart, self.opening.clone()) }
    }

    /// The whole run, or why it cannot be had.
    pub fn replay(&self) -> Result<Replay, &'static str> {
        match (self.stretch, self.past.journal.first()) {
            (0, 0) => Ok(Replay {
                cart: self.machine.cart().clone(),
                opening: self.opening.clone(),
                journal: self.past.journal.clone(),
            }),
            (0, _) => Err("this run has gone on too long to be kept"),
            _ => Err("the cart changed during this run. Ctrl+Shift+R runs your input again and makes one"),
        }
    }

    /// One step with the rewind key held. It goes faster the longer it is held.
    pub fn rewind(&mut self) {
        // Before its first frame a cart has nothing to show.
        let floor = self.earliest().max(1);
        let moment = self.machine.frames();
        let now = self.rewinding.get_or_insert(Rewinding { moment, steps: 0, rest: 0, samples: SILENCE });
        // The memory of what has been passed goes to what is coming.
        self.past.ring.forget_from(now.moment + 1);
        self.reel.forget_after(now.moment);
        let (past, reel) = (&self.past, &mut self.reel);
        let before = |moment: &u64| {
            let moment = moment.checked_sub(1).filter(|moment| *moment >= floor)?;
            Some(past.within_reach(moment)).filter(|moment| *moment > 0)
        };
        let (speed, from) = (1 + (now.steps / 90).min(3), now.moment);
        (now.steps, now.rest, now.samples) = (now.steps + 1, now.rest.saturating_sub(1), SILENCE);
        if now.rest > 0 {
            return;
        }
        if let Some(distant) = before(&from).filter(|moment| moment + 1 < from) {
            reel.prepare(past, distant, [distant].into_iter());
            (now.moment, now.rest) = (distant, DWELL);
            return;
        }
        reel.prepare(past, from, std::iter::successors(before(&from), before));
        for _ in 0..speed {
            let Some(still) =
                before(&now.moment).filter(|next| next + 1 == now.moment).and_then(|next| reel.still(next))
            else {
                break;
            };
            now.moment -= 1;
            now.samples = still.samples.map(|pair| pair.map(|sample| sample / 2));
            now.samples.reverse();
        }
    }

    /// One step after the key is let go. True once the machine is at the moment on show, and can be played.
    pub fn land(&mut self) -> bool {
        let Some(now) = &mut self.rewinding else { return true };
        now.samples = SILENCE;
        let has_landed =
            now.moment == self.machine.frames() || self.reel.fetch(&self.past, now.moment, &mut self.machine);
        self.rewinding.take_if(|_| has_landed).is_some()
    }

    /// While rewinding, the moment on show, and the step's sound.
    pub fn rewinding(&self) -> Option<(u64, &Samples)> {
        self.rewinding.as_ref().map(|now| (now.moment, &now.samples))
    }

    /// What the player should see.
    pub fn frame(&self) -> &Frame {
        let still = self.rewinding.as_ref().and_then(|now| self.reel.still(now.moment));
        still.map_or(self.machine.frame(), |still| &still.frame)
    }

    /// Spends one step on making a moment ready to see, and then those that follow it or lead to it.
    pub fn prepare(&mut self, moment: u64, is_going_forward: bool) {
        let (earliest, latest) = (self.earliest(), self.latest());
        match is_going_forward {
            true => self.reel.prepare(&self.past, moment, moment..=latest),
            false => self.reel.prepare(&self.past, moment, (earliest..=moment).rev()),
        }
    }

    /// A moment that has been prepared.
    pub fn still(&self, moment: u64) -> Option<&Still> {
        self.reel.still(moment)
    }

    /// The picture of a moment if it is ready, and otherwise one from shortly before.
    pub fn glimpse(&self, moment: u64) -> &Frame {
        let rough = || self.past.ring.around(moment)[0].map(Snapshot::frame);
        self.still(moment).map(|still| &still.frame).or_else(rough).unwrap_or(self.machine.frame())
    }

    /// The frames that end at these moments, as far as they are still to be had.
    pub fn clip(&self, moments: RangeInclusive<u64>) -> Option<Clip> {
        let moments = self.earliest().max(*moments.start()).max(1)..=self.latest().min(*moments.end());
        let snapshot = self.past.ring.around(*moments.start())[0].filter(|_| !moments.is_empty())?.clone();
        Some(Clip { journal: self.past.journal.since(snapshot.frames()), snapshot, moments })
    }

    /// The last frame that the machine completed, unless it has been changed since that began.
    pub fn last_frame(&self) -> Option<PastFrame> {
        let frames = self.machine.frames().checked_sub(1)?;
        let snapshot = self.past.ring.around(frames)[0]?.clone();
        Some(PastFrame { journal: self.past.journal.since(snapshot.frames()), snapshot, frames })
    }

    /// None in the middle of a frame, or after an error.
    pub fn bookmark(&self) -> Option<Bookmark> {
        self.is_between_frames().then(|| {
            let (frames, mut journal) = (self.machine.frames(), self.past.journal.clone());
            journal.forget_from(frames);
            let snapshot = self.machine.freeze(self.past.ring.around(frames)[0], &mut Reserve::default());
            Bookmark { snapshot, journal, stretch: self.stretch }
        })
    }

    /// Goes to one of its own bookmarks. False if the cart has been changed since that was made.
    pub fn go_to(&mut self, bookmark: &Bookmark) -> bool {
        if bookmark.stretch != self.stretch {
            return false;
        }
        let is_in_the_past = self.past.journal.begins_with(&bookmark.journal);
        self.past.ring.forget_from(if is_in_the_past { bookmark.frames() } else { 0 });
        self.past.ring.insert(bookmark.snapshot.clone());
        (self.past.journal, self.rewinding) = (bookmark.journal.clone(), None);
        self.reel.clear();
        self.seek(bookmark.frames());
        self.machine.mark_rewound();
        self.past.effort = self.machine.effort();
        true
    }
}
