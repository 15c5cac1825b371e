//! The snapshots that rewinding starts from: as many of the last minute's as fit, and closest together near the present.

use super::machine::{Machine, Snapshot};
use crate::limits::{FRAMES_PER_SECOND, REWIND_BYTES, REWIND_SECONDS};
use crate::lua::Reserve;

pub(super) const WINDOW: u64 = (REWIND_SECONDS * FRAMES_PER_SECOND) as u64;

/// What a cart of ordinary size may keep. A large one gets more, up to the limit.
const USUAL_BYTES: usize = 32 << 20;
const FEWEST_WANTED: usize = 4;

/// A heap below this is quick to copy without memory being made ready.
const SMALL_HEAP: usize = 4 << 20;

/// A large heap is copied less often, so that the cost for each frame stays the same.
fn interval(machine: &Machine) -> u64 {
    (machine.heap_bytes() as u64 / (192 << 10)).max(30)
}

#[derive(Default)]
pub(super) struct Ring {
    /// Oldest first, each with the memory that it does not share with the one before.
    kept: Vec<(Snapshot, usize)>,
    reserve: Reserve,
}

impl Ring {
    /// Call it between frames. It takes a snapshot if one is due.
    pub fn tend(&mut self, machine: &Machine) {
        // The first frame often builds a whole world, which is not worth doing again.
        let next = |last: u64| if last == 0 { 1 } else { last + interval(machine) };
        if self.kept.last().is_none_or(|(last, _)| machine.frames() >= next(last.frames())) {
            let snapshot = machine.freeze(self.kept.last().map(|(last, _)| last), &mut self.reserve);
            self.insert(snapshot);
            let most = REWIND_BYTES.saturating_sub(machine.heap_bytes());
            self.thin(machine.frames(), (FEWEST_WANTED * machine.heap_bytes()).max(USUAL_BYTES).min(most));
        } else {
            self.reserve.top_up(machine.heap_bytes().saturating_sub(SMALL_HEAP));
        }
    }

    pub fn insert(&mut self, snapshot: Snapshot) {
        let index = self.kept.partition_point(|(other, _)| other.frames() < snapshot.frames());
        self.kept.insert(index, (snapshot, 0));
        (index..=index + 1).for_each(|index| self.weigh(index));
    }

    /// Drops those furthest from a frame until the rest fit.
    pub fn keep_near(&mut self, frame: u64, room: usize) {
        while self.kept_bytes() > room {
            let distance = |index: &usize| self.kept[*index].0.frames().abs_diff(frame);
            self.remove((0..self.kept.len()).max_by_key(distance).unwrap_or(0));
        }
    }

    fn thin(&mut self, now: u64, room: usize) {
        while self.kept.get(1).is_some_and(|(second, _)| second.frames() + WINDOW <= now) {
            self.remove(0);
        }
        while self.kept.len() > 1 && self.kept_bytes() > room {
            let frame = |index: usize| self.kept[index].0.frames();
            // Gaps end up growing with the square root of their age.
            let loss = |&index: &usize| (frame(index + 1) - frame(index - 1)).pow(2) * 1024 / (now - frame(index) + 60);
            let between_others = (1..self.kept.len() - 1).filter(|_| frame(1) > 1);
            self.remove(between_others.min_by_key(loss).unwrap_or(0));
        }
    }

    fn remove(&mut self, index: usize) {
        self.kept.remove(index);
        self.weigh(index);
    }

    fn weigh(&mut self, index: usize) {
        let before = index.checked_sub(1).map(|before| &self.kept[before].0);
        if let Some(bytes) = self.kept.get(index).map(|(snapshot, _)| snapshot.bytes_beyond(before)) {
            self.kept[index].1 = bytes;
        }
    }

    pub fn forget_from(&mut self, frame: u64) {
        self.kept.truncate(self.kept.partition_point(|(snapshot, _)| snapshot.frames() < frame));
    }

    pub fn first(&self) -> Option<&Snapshot> {
        self.kept.first().map(|(snapshot, _)| snapshot)
    }

    /// The last at or before a frame, and the first after it.
    pub fn around(&self, frame: u64) -> [Option<&Snapshot>; 2] {
        let later = self.kept.partition_point(|(snapshot, _)| snapshot.frames() <= frame);
        [self.kept[..later].last(), self.kept.get(later)].map(|kept| kept.map(|(snapshot, _)| snapshot))
    }

    fn kept_bytes(&self) -> usize {
        self.kept.iter().map(|(_, bytes)| bytes).sum()
    }

    pub fn bytes(&self) -> usize {
        self.kept_bytes() + self.reserve.bytes()
    }
}
