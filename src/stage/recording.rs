//! Recorded motion, for echoes.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use super::art::Gait;
use super::movement::Motion;
use super::object::{Object, Reference, Slot};
use super::space::{Direction, Pixel, Vector, pair, pixels, whole};
use super::{Refusal, Stage};
use crate::cart::property::{FARTHEST, Property};
use crate::limits::{RECORDING_FRAMES, described};

/// Snapshots share all but the last chunk of a recording.
const CHUNK: usize = 128;
const VERSION: u8 = 1;

#[derive(Clone, Copy, Debug)]
pub struct Sample {
    pub position: Vector,
    pub direction: Direction,
    pub gait: Gait,
}

impl Sample {
    pub fn of(object: &Object) -> Sample {
        Sample { position: object.position, direction: object.direction, gait: object.gait }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Recording {
    chunks: VecDeque<Arc<Vec<Sample>>>,
    forgotten_chunks: usize,
    length: usize,
}

/// As it is saved: the change in x and y to the pixel, then the gait times 32 plus the direction.
type SavedSample = (i32, i32, u8);

impl Recording {
    pub fn len(&self) -> usize {
        self.length
    }

    pub fn get(&self, index: usize) -> Option<Sample> {
        self.chunks.get((index / CHUNK).checked_sub(self.forgotten_chunks)?)?.get(index % CHUNK).copied()
    }

    pub fn push(&mut self, sample: Sample) {
        match self.chunks.back_mut().filter(|chunk| chunk.len() < CHUNK) {
            Some(chunk) => Arc::make_mut(chunk).push(sample),
            None => self.chunks.push_back(Arc::new(vec![sample])),
        }
        self.length += 1;
    }

    pub fn forget_before(&mut self, index: usize) {
        while self.forgotten_chunks < index / CHUNK {
            self.chunks.pop_front();
            self.forgotten_chunks += 1;
        }
    }

    /// Three bytes a frame at ordinary speeds.
    fn to_bytes(&self) -> Vec<u8> {
        let mut last = Pixel::default();
        let saved = |sample: &Sample| {
            let change = sample.position.map(whole) - std::mem::replace(&mut last, sample.position.map(whole));
            (change.x, change.y, sample.gait as u8 * 32 + sample.direction.number() as u8)
        };
        let samples: Vec<SavedSample> = self.chunks.iter().flat_map(|chunk| chunk.iter()).map(saved).collect();
        postcard::to_stdvec(&(VERSION, samples)).expect("numbers always serialise")
    }

    fn from_bytes(bytes: &[u8]) -> Option<Recording> {
        let (VERSION, samples): (u8, Vec<SavedSample>) = postcard::from_bytes(bytes).ok()? else { return None };
        let (mut recording, mut at) = (Recording::default(), Pixel::default());
        for (x, y, pose) in samples {
            at = at.with(pair(x, y), i32::saturating_add).map(|part| part.clamp(-FARTHEST, FARTHEST));
            let gait = *Gait::ALL.get(usize::from(pose / 32))?;
            recording.push(Sample { position: at.map(pixels), direction: Direction::new(pose.into()), gait });
        }
        Some(recording)
    }
}

/// By name, each with the object that is still being recorded into it.
#[derive(Clone, Debug, Default)]
pub struct Recordings(BTreeMap<String, (Recording, Option<Reference>)>);

impl Recordings {
    pub fn get(&self, name: &str) -> Option<&Recording> {
        self.0.get(name).map(|(recording, _)| recording)
    }

    fn insert(&mut self, name: &str, recording: Recording, source: Option<Reference>) -> Result<(), Refusal> {
        if !self.0.contains_key(name) && self.0.len() == described::MOTION_RECORDINGS.max {
            return Err(format!("one recording too many: {}", described::MOTION_RECORDINGS));
        }
        self.0.insert(name.to_owned(), (recording, source));
        Ok(())
    }

    pub fn stop(&mut self, name: &str) {
        if let Some((_, source)) = self.0.get_mut(name) {
            *source = None;
        }
    }

    /// Does nothing if there is none to copy.
    pub fn copy(&mut self, from: &str, to: &str) -> Result<(), Refusal> {
        self.get(from).cloned().map_or(Ok(()), |recording| self.insert(to, recording, None))
    }

    pub fn save(&self, name: &str) -> Option<Vec<u8>> {
        self.get(name).map(Recording::to_bytes)
    }

    pub fn load(&mut self, name: &str, bytes: &[u8]) -> Result<(), Refusal> {
        self.insert(
            name,
            Recording::from_bytes(bytes).ok_or("the saved recording is damaged, or from a newer Railcart")?,
            None,
        )
    }
}

impl Stage {
    pub fn record(&mut self, slot: Slot, name: &str) -> Result<(), Refusal> {
        self.recordings.insert(name, Recording::default(), Some(self.reference(slot)))
    }

    /// Takes this frame's samples, for named recordings and for the echoes that follow an object.
    pub(super) fn take_samples(&mut self) {
        let sample = |objects: &[Object], source: Option<Reference>| {
            let object = source.map(|source| &objects[usize::from(source.slot)]);
            object
                .filter(|object| source.is_some_and(|source| source.id == object.id) && object.is_alive())
                .map(Sample::of)
        };
        // Objects under an opened scene are not in play.
        for (recording, source) in self.recordings.0.values_mut().filter(|_| self.under.is_empty()) {
            match sample(&self.objects, *source).filter(|_| recording.len() < RECORDING_FRAMES) {
                Some(sample) => recording.push(sample),
                None => *source = None,
            }
        }
        for rank in self.room.followers.iter() {
            let slot = usize::from(self.room.live[usize::from(rank)]);
            let Motion::Echo(echo) = &self.objects[slot].motion else { continue };
            let (heard, object) = (sample(&self.objects, echo.source), &mut self.objects[slot]);
            if let (Motion::Echo(echo), Some(heard)) = (&mut object.motion, heard) {
                echo.hear(heard, object.config.get(Property::Delay) as usize);
            }
        }
    }
}
