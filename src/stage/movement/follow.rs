//! Echoes and links: movements that are led by another object or by a recording.

use super::{Motion, Surroundings, free};
use crate::cart::property::{Ending, Property};
use crate::stage::Stage;
use crate::stage::families::Family;
use crate::stage::object::{FASTEST, Object, Reference, Slot};
use crate::stage::ranks::Ranks;
use crate::stage::recording::{Recording, Recordings, Sample};
use crate::stage::room::Room;
use crate::stage::space::{Direction, Vector, pixels};

/// What a follower needs to know of the rest of the stage in this frame.
pub enum Lead {
    /// The object that it follows, and how that is now.
    Object(Reference, Sample),
    Recording(Recording),
}

#[derive(Clone, Debug, Default)]
pub struct Echo {
    pub source: Option<Reference>,
    /// What it plays: its source's motion since it began to follow, or a named recording.
    pub tape: Option<Recording>,
    /// Frames since it began.
    age: u64,
    /// Hundredths of a frame played.
    played: u64,
    is_reversed: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Link {
    pub source: Option<Reference>,
    /// How far its source hauled it in its last step.
    hauled: Vector,
}

/// The percentage of a haul that the hauling link feels. All of it would make a chain stiff and sluggish.
const RECOIL: i64 = 90;

pub fn lead(
    room: &Room,
    objects: &[Object],
    families: &[Family],
    recordings: &Recordings,
    slot: Slot,
    work: &mut u64,
) -> Option<Lead> {
    let object = &objects[usize::from(slot)];
    let config = &object.config;
    let source = match (&object.motion, config.text(Property::Recording).filter(|name| !name.is_empty())) {
        (Motion::Echo(echo), Some(name)) if echo.tape.is_none() => {
            return recordings.get(name).cloned().map(Lead::Recording);
        }
        (Motion::Echo(_), Some(_)) => return None,
        (Motion::Echo(echo), None) => echo.source,
        (Motion::Link(link), _) => link.source,
        _ => None,
    };
    // One whose source has gone does not take another: a cut chain falls.
    let source = source.or_else(|| {
        *work += 2 * room.live.len() as u64;
        let others =
            || room.live.iter().map(|&slot| (slot, &objects[usize::from(slot)])).filter(|(_, other)| other.is_alive());
        let older = others().rfind(|(_, other)| other.kind == object.kind && other.id < object.id);
        let nearest = || {
            let named = config.text(Property::Target)?;
            let targets = others().filter(|(_, other)| other.answers_to(named, families) && other.id != object.id);
            targets.min_by_key(|(_, other)| (other.position - object.position).length())
        };
        older
            .filter(|_| config.is_on(Property::Chain))
            .or_else(nearest)
            .map(|(slot, other)| Reference { slot, id: other.id })
    })?;
    let leader = &objects[usize::from(source.slot)];
    (leader.id == source.id && leader.is_alive()).then(|| Lead::Object(source, Sample::of(leader)))
}

impl Echo {
    pub fn step(&mut self, object: &mut Object, lead: Option<Lead>) {
        match lead {
            Some(Lead::Object(source, _)) => self.source = Some(source),
            Some(Lead::Recording(recording)) => self.tape = Some(recording),
            None => {}
        }
        if self.source.is_none() && self.tape.is_none() {
            return;
        }
        let delay = object.config.get(Property::Delay) as u64;
        let sample = match self.source {
            // Until it has heard enough of its source, it waits where it is.
            Some(_) => self.age.checked_sub(delay.max(1)).and_then(|frame| self.tape.as_ref()?.get(frame as usize)),
            None if self.age < delay => self.sample_at(0, object),
            None => self.play(object),
        };
        self.age += 1;
        if let Some(sample) = sample {
            object.velocity = sample.position - object.position;
            if object.velocity.length() > FASTEST {
                (object.velocity, object.has_jumped) = (Vector::ZERO, true);
            }
            (object.position, object.gait) = (sample.position, sample.gait);
            object.face(sample.direction);
        } else {
            object.velocity = Vector::ZERO;
            object.walk_or_idle();
        }
    }

    /// Keeps its source's place at the end of a frame, where the player saw it.
    pub fn hear(&mut self, sample: Sample, delay: usize) {
        let tape = self.tape.get_or_insert_default();
        // It hears nothing while it is stopped or asleep, so its age stays its place on the tape.
        if (tape.len() as u64) < self.age {
            tape.push(sample);
            tape.forget_before(tape.len().saturating_sub(delay + 1));
        }
    }

    fn play(&mut self, object: &mut Object) -> Option<Sample> {
        let (rate, length) = (object.config.get(Property::Rate) as u64, self.tape.as_ref()?.len() as u64);
        let lap =
            if object.config.ending() == Ending::Reverse { (length.max(2) - 1) * 100 } else { length.max(1) * 100 };
        let (before, after) = (self.played, self.played + rate);
        object.path_ended = before / lap != after / lap && (before < lap || object.config.ending() != Ending::Stop);
        self.played = after;
        self.sample_at(before / 100, object)
    }

    fn sample_at(&self, frame: u64, object: &Object) -> Option<Sample> {
        let tape = self.tape.as_ref()?;
        let last = (tape.len() as u64).checked_sub(1)?;
        let index = match object.config.ending() {
            Ending::Stop => frame.min(last),
            Ending::Loop => frame % (last + 1),
            Ending::Reverse => last - last.abs_diff(frame % (2 * last).max(1)),
        };
        tape.get(
            if object.config.is_on(Property::Backwards) != self.is_reversed { last - index } else { index } as usize
        )
    }

    /// Goes on from the same place, the other way.
    pub fn reverse(&mut self) {
        let lap = self.tape.as_ref().map_or(0, |tape| tape.len() as u64) * 100;
        self.played = lap - self.played.checked_rem(lap).unwrap_or(0);
        self.is_reversed = !self.is_reversed;
    }
}

impl Link {
    pub fn step(&mut self, object: &mut Object, lead: Option<Lead>, around: &mut Surroundings) {
        let start = object.position;
        let drag = object.config.get(Property::Deceleration).into();
        object.velocity = object.velocity - object.velocity.scaled(drag, 100);
        free::fall(object);
        let mut wanted = object.velocity;
        if let Some(Lead::Object(source, leader)) = lead {
            self.source = Some(source);
            let (away, length) = (start + wanted - leader.position, pixels(object.config.get(Property::Length)));
            if away.length() > length {
                self.hauled = away.scaled(length, away.length()) - away;
                wanted += self.hauled;
            }
        }
        object.velocity = around.slide(object, wanted).map(|part| part.clamp(-FASTEST, FASTEST));
        if object.velocity.x != 0 && object.config.is_animated {
            object.face(if object.velocity.x < 0 { Direction::LEFT } else { Direction::RIGHT });
        }
        object.walk_or_idle();
    }
}

impl Stage {
    /// Has each link that hauled another feel its weight. Otherwise hauling is free, and a long chain gains energy
    /// until it thrashes about. Each feels only its oldest follower, since several together could overshoot.
    pub(super) fn weigh_down_links(&mut self) {
        let mut weighed = Ranks::NONE;
        for rank in self.room.followers.iter() {
            let slot = usize::from(self.room.live[usize::from(rank)]);
            let Motion::Link(Link { source: Some(source), hauled }) = &mut self.objects[slot].motion else { continue };
            let (source, recoil) = (*source, std::mem::take(hauled).scaled(RECOIL, 100));
            let holder = &mut self.objects[usize::from(source.slot)];
            let is_swinging = holder.id == source.id && matches!(holder.motion, Motion::Link(_)) && !holder.is_stopped;
            if is_swinging && !weighed.contains(holder.rank) {
                weighed.insert(holder.rank);
                holder.velocity = (holder.velocity - recoil).map(|part| part.clamp(-FASTEST, FASTEST));
            }
        }
    }
}
