//! Which objects touch.
//!
//! After movement each object's [`Pose`] is kept, with the one before. Contact is a function of two poses, so
//! "first frame of contact" needs no list of pairs, and only the pairs that a cart asks about are ever tested.
//!
//! The broad phase cuts each axis into bands and keeps, for each band, the set of objects that start in or before it and
//! the set that end in or after it. An object's candidates are then four sets ANDed together, whatever its size.

use super::Stage;
use super::art::{Art, Look};
use super::movement::Bump;
use super::object::{KindId, Object};
use super::ranks::{Rank, Ranks};
use super::space::{Axis, Bounds, Pixel, pair};
use crate::cart::property::Collision;

const MOST_BANDS: usize = 64;
/// A longer move than this is not swept.
const LONGEST_SWEEP: i32 = 512;

#[derive(Clone, Copy, Debug, Default)]
pub struct Pose {
    /// Empty if it touches nothing.
    bounds: Bounds,
    /// How it got there in that frame.
    motion: (i16, i16),
    look: Look,
}

impl Pose {
    #[inline(always)]
    fn still(object: &Object) -> Pose {
        let bounds = match object.config.collision {
            Collision::Box => object.body(),
            Collision::Mask => {
                object.config.art.picture(object.look).bounds(object.look.mirrored).shifted(object.pixel())
            }
            Collision::None => Bounds::new(object.pixel(), pair(0, 0)),
        };
        Pose { bounds, motion: (0, 0), look: object.look }
    }

    #[inline(always)]
    fn motion(&self) -> Pixel {
        pair(self.motion.0.into(), self.motion.1.into())
    }

    #[inline(always)]
    fn swept(&self) -> Bounds {
        self.bounds.union(self.bounds.shifted(-self.motion()))
    }
}

#[derive(Clone, Debug, Default)]
pub struct Contacts {
    /// Which of each object's two poses is the newer.
    newer: usize,
    /// The ranks that had a pose taken in this frame, and those of them that have been moved since.
    posed: Ranks,
    changed: Ranks,
    /// Objects stopped by obstacles, in this frame and the one before. Each is sorted, with the older object first.
    bumps: Vec<Bump>,
    old_bumps: Vec<Bump>,
    /// Made by `move` after this frame's poses were taken. They count in the next.
    late_bumps: Vec<Bump>,
    /// The area that each rank swept.
    swept: Vec<Bounds>,
    /// For each rank, and for each kind, the ranks that it may touch. Empty until the first question of a frame.
    candidates: Vec<Ranks>,
    by_kind: Vec<Ranks>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Touch {
    Collides,
    Overlaps,
    Lands,
}

impl Contacts {
    pub fn add_late_bumps(&mut self, bumps: Vec<Bump>) {
        // A cart may move an object any number of times in a frame, but can only bump it into so many things.
        for bump in bumps {
            if self.late_bumps.len() < 1024 && self.late_bumps.last() != Some(&bump) {
                self.late_bumps.push(bump);
            }
        }
    }

    pub fn note_change(&mut self, rank: Rank) {
        self.changed.insert(rank);
    }

    /// So that an object does not seem to collide anew when it wakes.
    pub fn hold_pose(&self, object: &mut Object) {
        object.poses = [object.poses[self.newer]; 2];
    }

    /// Ranks have changed.
    pub fn forget(&mut self) {
        self.posed = Ranks::NONE;
        self.swept.clear();
        self.candidates.clear();
    }
}

fn were_bumped(bumps: &[Bump], a: &Object, b: &Object) -> bool {
    !bumps.is_empty() && bumps.binary_search(&[a.id.min(b.id), a.id.max(b.id)]).is_ok()
}

impl Stage {
    pub(super) fn take_poses(&mut self, mut bumps: Vec<Bump>) {
        let (room, contacts) = (&self.room, &mut self.contacts);
        bumps.append(&mut contacts.late_bumps);
        bumps.iter_mut().for_each(|bump| bump.sort_unstable());
        bumps.sort_unstable();
        contacts.old_bumps = std::mem::replace(&mut contacts.bumps, bumps);
        contacts.forget();
        contacts.newer ^= 1;
        (contacts.posed, contacts.changed) = (room.everyone, Ranks::NONE);
        let newer = contacts.newer & 1;
        contacts.swept.extend(room.live.iter().map(|&slot| {
            let object = &mut self.objects[usize::from(slot)];
            let motion = object.pixel() - object.anchor;
            let is_swept = !object.has_jumped & (motion.x.abs().max(motion.y.abs()) <= LONGEST_SWEEP);
            let pose = Pose {
                motion: if is_swept { (motion.x as i16, motion.y as i16) } else { (0, 0) },
                ..Pose::still(object)
            };
            (object.poses[newer], object.anchor, object.has_jumped) = (pose, object.pixel(), false);
            pose.swept()
        }));
        self.work += 3 * room.live.len() as u64;
    }

    #[inline(never)]
    fn find_candidates(&mut self) {
        let (room, contacts) = (&self.room, &mut self.contacts);
        let bands = contacts.swept.len().next_power_of_two().clamp(2, MOST_BANDS);
        // The bands cover the part of the scene that has objects in it. What is outside goes in the first or the last.
        let occupied = contacts.swept.iter().copied().reduce(Bounds::union).unwrap_or_default();
        let Bounds { low, high } = occupied.intersection(Bounds::new(pair(0, 0), room.size));
        // Bands to a pixel, with 16 bits of fraction more than the widest scene needs.
        let scale = (high - low).map(|side| ((bands as i64) << 40) / i64::from(side.max(1)));
        let band = |axis: Axis, pixel: i32| {
            let inside = (pixel - low[axis]).min(high[axis] - low[axis] - 1).max(0);
            ((i64::from(inside) * scale[axis]) >> 40) as usize % MOST_BANDS
        };
        let mut sets = [[Ranks::NONE; MOST_BANDS]; 4];
        let [left, right, top, bottom] = &mut sets;
        let mut spans = [[0u8; 4]; Rank::MAX as usize + 1];
        for (rank, (swept, span)) in contacts.swept.iter().zip(&mut spans).enumerate() {
            let (x0, x1) = (band(Axis::X, swept.low.x), band(Axis::X, swept.high.x - 1));
            let (y0, y1) = (band(Axis::Y, swept.low.y), band(Axis::Y, swept.high.y - 1));
            *span = [x0, x1, y0, y1].map(|band| band as u8);
            for set in [&mut left[x0], &mut right[x1], &mut top[y0], &mut bottom[y1]] {
                set.insert(rank as Rank);
            }
        }
        let mut so_far = [Ranks::NONE; 4];
        for (band, back) in (0..bands).zip((0..bands).rev()) {
            for (set, all) in
                [&mut left[band], &mut right[back], &mut top[band], &mut bottom[back]].into_iter().zip(&mut so_far)
            {
                *all |= *set;
                *set = *all;
            }
        }
        contacts.candidates.extend(spans[..contacts.swept.len()].iter().map(|span| {
            let [x0, x1, y0, y1] = span.map(|band| usize::from(band) % MOST_BANDS);
            left[x1] & right[x0] & top[y1] & bottom[y0]
        }));
        for bump in &contacts.bumps {
            let rank_of = |id| room.live.binary_search_by_key(&id, |&slot| self.objects[usize::from(slot)].id).ok();
            if let [Some(a), Some(b)] = bump.map(|id| rank_of(id).filter(|rank| *rank < contacts.swept.len())) {
                contacts.candidates[a].insert(b as Rank);
                contacts.candidates[b].insert(a as Rank);
            }
        }
        contacts.by_kind.clear();
        contacts.by_kind.extend(room.by_kind.iter().map(|members| {
            let mut reach = Ranks::NONE;
            (*members & contacts.posed).for_each(|rank| reach |= contacts.candidates[usize::from(rank)]);
            reach
        }));
        self.work += 6 * (contacts.swept.len() + bands + contacts.bumps.len()) as u64;
    }

    /// Adds to `found`, oldest first, each pair from `first` and `second` that touches. All of `second` are of one kind.
    #[inline]
    pub(super) fn touching(
        &mut self,
        touch: Touch,
        first: Ranks,
        (kind, second): (KindId, Ranks),
        found: &mut Vec<[Rank; 2]>,
    ) {
        if self.contacts.candidates.len() != self.contacts.swept.len() {
            self.find_candidates();
        }
        let contacts = &self.contacts;
        let reach = contacts.by_kind.get(usize::from(kind)).copied().unwrap_or_default();
        // A collision is seen once, in the poses. An overlap also takes in what has been moved or made since.
        let unposed =
            if touch == Touch::Overlaps { (first | second) - (contacts.posed - contacts.changed) } else { Ranks::NONE };
        let worth_asking =
            if (second & unposed).is_empty() { first & (reach & contacts.posed | unposed) } else { first };
        let mut work = 0;
        worth_asking.for_each(|rank| {
            let a = self.room.object(&self.objects, rank);
            let near = contacts.candidates.get(usize::from(rank)).copied().unwrap_or_default();
            let mut partners = if unposed.contains(rank) { second } else { second & (near | unposed) };
            partners.set(rank, false);
            partners.for_each(|other| {
                let b = self.room.object(&self.objects, other);
                let is_unposed = unposed.contains(rank) | unposed.contains(other);
                if if is_unposed { overlap_now(a, b, &mut work) } else { contacts.touch(touch, a, b, &mut work) } {
                    found.push([rank, other]);
                }
            });
        });
        self.work += work;
    }

    /// Whether two objects overlap as they are now, or one stopped the other in this frame.
    pub fn overlap(&mut self, a: super::Slot, b: super::Slot) -> bool {
        let (a, b) = (&self.objects[usize::from(a)], &self.objects[usize::from(b)]);
        a.id != b.id && (were_bumped(&self.contacts.bumps, a, b) || overlap_now(a, b, &mut self.work))
    }

    /// Where an object's box was before it last moved.
    pub(super) fn body_before(&self, object: &Object) -> Bounds {
        object.body().shifted(if object.has_jumped { pair(0, 0) } else { -object.poses[self.contacts.newer].motion() })
    }
}

impl Contacts {
    #[inline]
    fn touch(&self, touch: Touch, a: &Object, b: &Object, work: &mut u64) -> bool {
        let (newer, older) = (self.newer & 1, !self.newer & 1);
        let touched = |which: usize, bumps: &[Bump], work: &mut u64| {
            meet(a, &a.poses[which], b, &b.poses[which], work) || were_bumped(bumps, a, b)
        };
        let is_from_above = || {
            let (a, b) = (&a.poses[newer], &b.poses[newer]);
            a.bounds.high.y - a.motion().y <= b.bounds.middle().y - b.motion().y && a.motion().y > b.motion().y
        };
        touched(newer, &self.bumps, work)
            && (touch == Touch::Overlaps || !touched(older, &self.old_bumps, work))
            && (touch != Touch::Lands || is_from_above())
    }
}

fn overlap_now(a: &Object, b: &Object, work: &mut u64) -> bool {
    meet(a, &Pose::still(a), b, &Pose::still(b), work)
}

/// Whether they overlap at the end of their moves, or passed through each other on the way.
#[inline(always)]
fn meet(a: &Object, a_pose: &Pose, b: &Object, b_pose: &Pose, work: &mut u64) -> bool {
    *work += 4;
    let back = b_pose.motion() - a_pose.motion();
    if !a_pose.bounds.union(a_pose.bounds.shifted(back)).overlaps(b_pose.bounds)
        || a.config.is_fixed != b.config.is_fixed
    {
        return false;
    }
    let are_boxes = (a.config.collision == Collision::Box) & (b.config.collision == Collision::Box);
    (are_boxes && a_pose.bounds.overlaps(b_pose.bounds)) || meet_on_the_way(a, a_pose, b, b_pose, back, work)
}

#[inline(never)]
fn meet_on_the_way(a: &Object, a_pose: &Pose, b: &Object, b_pose: &Pose, back: Pixel, work: &mut u64) -> bool {
    let mut overlap_at = |shift: Pixel| {
        let a_bounds = a_pose.bounds.shifted(shift);
        let shared = a_bounds.intersection(b_pose.bounds);
        *work += 2;
        a_bounds.overlaps(b_pose.bounds)
            && match (mask_of(a), mask_of(b)) {
                (None, None) => true,
                (a_art, b_art) => (shared.low.y..shared.high.y).any(|y| {
                    *work += 2;
                    let row = |art: Option<&Art>, look: Look, corner: Pixel| {
                        art.map_or(u64::MAX, |art| {
                            art.picture(look).mask_from(pair(shared.low.x, y) - corner, look.mirrored)
                        })
                    };
                    let wanted = u64::MAX >> (64 - shared.size().x.min(64));
                    row(a_art, a_pose.look, a_bounds.low) & row(b_art, b_pose.look, b_pose.bounds.low) & wanted != 0
                }),
            }
    };
    // Those that overlapped at the start and do not now have parted, not passed through.
    let steps = back.x.abs().max(back.y.abs());
    overlap_at(pair(0, 0))
        || (steps > 1 && !overlap_at(back) && (1..steps).any(|step| overlap_at(back.map(|part| part * step / steps))))
}

fn mask_of(object: &Object) -> Option<&Art> {
    (object.config.collision == Collision::Mask).then_some(&*object.config.art)
}
