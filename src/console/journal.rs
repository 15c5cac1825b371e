//! Everything that has reached a machine from outside, frame by frame, and a digest of what came of it.

use super::input::Input;
use super::machine::Machine;

/// What a frame learns from outside that is not the player's doing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cues {
    /// What `stat` said that the frame before cost, if the cart asked. Costs may change between releases, and a
    /// replay must not.
    pub cycles: Option<u64>,
    /// Play goes on from here after a rewind.
    pub rewound: bool,
}

/// All that decides one frame.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Turn {
    pub input: Input,
    pub cues: Cues,
}

impl Turn {
    /// Whether it holds something that happens once, and is not a state that lasts.
    fn has_event(&self) -> bool {
        !self.input.typed.is_empty() || self.input.mouse.wheel != 0 || self.cues != Cues::default()
    }

    /// Readies a machine that is between frames, and gives the input to step it with.
    pub fn cue(&self, machine: &mut Machine) -> &Input {
        machine.cue(self.cues);
        &self.input
    }
}

/// Stands for every picture and sound so far, so that runs which have once differed never agree again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Digest(u32);

impl Digest {
    /// Takes in the frame that the machine has just completed.
    pub fn then(self, machine: &Machine) -> Digest {
        let mut sound = [[0; 2]; 2 * crate::limits::SAMPLES_PER_FRAME];
        for (bytes, sample) in sound.iter_mut().zip(machine.samples().as_flattened()) {
            *bytes = sample.to_le_bytes();
        }
        let (frame, mut hasher) = (machine.frame(), blake3::Hasher::new());
        hasher.update(&frame.image.pixels).update(frame.palette.0.as_flattened());
        let hash = hasher.update(sound.as_flattened()).update(&self.0.to_le_bytes()).finalize();
        Digest(u32::from_le_bytes(std::array::from_fn(|index| hash.as_bytes()[index])))
    }

    /// The one character that a replay keeps of it.
    pub fn mark(self) -> u8 {
        Digest::MARKS[self.0 as usize % Digest::MARKS.len()]
    }

    pub(super) const MARKS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
}

#[derive(Clone, Debug, Default)]
pub struct Journal {
    first: u64,
    /// One past the last frame that was begun.
    end: u64,
    /// Each lasts until the next.
    turns: Vec<(u64, Turn)>,
    /// For each complete frame from the first.
    digests: Vec<Digest>,
}

impl Journal {
    pub fn starting_at(frame: u64) -> Journal {
        Journal { first: frame, end: frame, ..Journal::default() }
    }

    /// Notes that `frame` was given `input`, whether the machine has since completed it, failed or only begun.
    /// What was noted of that frame and later ones is forgotten.
    pub fn note(&mut self, frame: u64, input: &Input, machine: &Machine) {
        self.forget_from(frame);
        let turn = Turn { input: input.clone(), cues: machine.cues() };
        if turn.has_event() || self.turns.last().is_none_or(|(_, last)| *last != turn) {
            self.turns.push((frame, turn));
        }
        self.end = frame + 1;
        if machine.frames() > frame {
            self.digests.push(self.digests.last().copied().unwrap_or_default().then(machine));
        }
    }

    pub fn forget_from(&mut self, frame: u64) {
        self.turns.truncate(self.turns.partition_point(|(at, _)| *at < frame));
        self.digests.truncate(frame.saturating_sub(self.first) as usize);
        self.end = self.end.min(frame);
    }

    pub fn first(&self) -> u64 {
        self.first
    }

    /// One past the last frame that was begun, which may have ended in an error.
    pub fn end(&self) -> u64 {
        self.end
    }

    /// One past the last frame that was completed.
    pub fn completed(&self) -> u64 {
        self.first + self.digests.len() as u64
    }

    pub fn turn(&self, frame: u64) -> Option<&Turn> {
        let later = self.turns.partition_point(|(at, _)| *at <= frame);
        self.turns[..later].last().filter(|_| frame < self.end).map(|(_, turn)| turn)
    }

    /// Whether `other` is this journal as it was some time ago.
    pub fn begins_with(&self, other: &Journal) -> bool {
        let before = self.turns.partition_point(|(at, _)| *at < other.end);
        self.first == other.first && self.end >= other.end && self.turns[..before] == other.turns
    }

    /// A copy that starts at `frame`.
    pub fn since(&self, frame: u64) -> Journal {
        let first = frame.clamp(self.first, self.completed());
        let later = self.turns.iter().filter(|(at, _)| *at > first).cloned();
        let turns = self.turn(first).map(|turn| (first, turn.clone())).into_iter().chain(later).collect();
        Journal { first, end: self.end, turns, digests: self.digests[(first - self.first) as usize..].to_vec() }
    }

    /// Each frame whose turn is not simply the last one held.
    pub(super) fn changes(&self) -> &[(u64, Turn)] {
        &self.turns
    }

    pub(super) fn digests(&self) -> &[Digest] {
        &self.digests
    }
}
