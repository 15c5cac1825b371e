//! Which objects touch.
//!
//! After movement each object's [`Pose`] is kept, with the one before. Contact is a function of two poses, so
//! "first frame of contact" needs no list of pairs, and only the kinds that a cart asks about are ever tested.
//!
//! A cart asks much the same in every frame. So its first question has all of the last frame's answered at once, in
//! loops that hardly branch.

use super::Stage;
use super::bands::Bands;
use super::movement::Bump;
use super::object::{KindId, Kinds, Object, each_of};
use super::pose::{self, Edges, Pose, meet, overlap_now};
use super::ranks::{PairList, Rank, Ranks};
use super::room::Room;
use super::space::{Bounds, pair};

/// What is known in this frame of the pairs whose first object is of one kind.
#[derive(Clone, Debug, Default)]
struct Meetings {
    /// The second kinds that the cart has asked about, that it did in the frame before, and whose pairs are found.
    asked: Kinds,
    expected: Kinds,
    answered: Kinds,
    touching: Vec<[Rank; 2]>,
    /// Those of them that did not touch in the frame before.
    new: Vec<[Rank; 2]>,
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
    swept: Vec<Edges>,
    /// Empty until the first question of a frame.
    bands: Bands,
    /// By kind.
    meetings: Vec<Meetings>,
    candidates: PairList,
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

    /// The numbers of families have changed.
    pub fn forget_answers(&mut self) {
        self.bands.clear();
        self.meetings.clear();
    }

    /// Ranks have changed.
    pub fn forget(&mut self) {
        self.posed = Ranks::NONE;
        self.swept.clear();
        if self.bands.is_filled() {
            self.bands.clear();
            for meetings in &mut self.meetings {
                (meetings.expected, meetings.answered) = (std::mem::take(&mut meetings.asked), 0);
                meetings.touching.clear();
                meetings.new.clear();
            }
        }
    }
}

#[inline(always)]
fn were_bumped(bumps: &[Bump], a: &Object, b: &Object) -> bool {
    !bumps.is_empty() && bumps.binary_search(&[a.id.min(b.id), a.id.max(b.id)]).is_ok()
}

/// Whether two objects touched in the frame of one of their poses.
#[inline(always)]
fn touched(room: &Room, objects: &[Object], [a, b]: [Rank; 2], pose: usize, bumps: &[Bump], work: &mut u64) -> bool {
    let (is_itself, a, b) = (a == b, room.object(objects, a), room.object(objects, b));
    !is_itself && meet(a, &a.poses[pose], b, &b.poses[pose], work) | were_bumped(bumps, a, b)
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
        let (newer, objects) = (contacts.newer & 1, &mut self.objects[..]);
        contacts.swept.resize(room.live.len(), Edges::default());
        for (swept, &slot) in contacts.swept.iter_mut().zip(&room.live) {
            let object = &mut objects[usize::from(slot)];
            let pose = Pose::moving(object);
            (object.poses[newer], object.anchor, object.has_jumped) = (pose, object.pixel(), false);
            *swept = pose.swept();
        }
        self.work += 3 * room.live.len() as u64;
    }

    /// Finds the pairs of two kinds that touch, and the first time in a frame all those that are expected.
    #[inline(never)]
    fn answer(&mut self, [first, second]: [KindId; 2]) {
        let (room, contacts, objects) = (&self.room, &mut self.contacts, &self.objects[..]);
        contacts.meetings.resize_with(room.by_kind.len(), Meetings::default);
        let mut kinds = usize::from(first)..usize::from(first) + 1;
        if !contacts.bands.is_filled() {
            let mut occupied = contacts.swept.first().copied().unwrap_or_default();
            for swept in &contacts.swept {
                occupied = pose::union(occupied, *swept);
            }
            self.work += contacts
                .bands
                .fill(&contacts.swept, pose::bounds(occupied).intersection(Bounds::new(pair(0, 0), room.size)));
            kinds = 0..room.by_kind.len();
        }
        contacts.meetings[usize::from(first)].expected |= 1 << second;

        let bumped = contacts.bumps.iter().filter_map(|bump| {
            let rank_of = |id| room.live.binary_search_by_key(&id, |&slot| objects[usize::from(slot)].id).ok();
            Some([rank_of(bump[0])? as Rank, rank_of(bump[1])? as Rank])
        });
        let mut bumped: Vec<[Rank; 2]> = bumped.flat_map(|[a, b]| [[a, b], [b, a]]).collect();
        bumped.dedup();
        let (newer, older, mut work) = (contacts.newer & 1, !contacts.newer & 1, 4 * bumped.len() as u64);
        for kind in kinds {
            let meetings = &mut contacts.meetings[kind];
            let wanted = meetings.expected & !meetings.answered;
            let all_of = |kinds| each_of(kinds).fold(Ranks::NONE, |all, kind| all | room.by_kind[usize::from(kind)]);
            // An object may have been answered for already, under its kind or another of its families.
            let seconds = all_of(wanted) - all_of(meetings.answered);
            meetings.answered |= wanted;
            let (firsts, seconds) = (room.by_kind[kind] & contacts.posed, seconds & contacts.posed);
            if firsts.is_empty() || seconds.is_empty() {
                continue;
            }
            let pairs = contacts.candidates.fill(firsts, |rank| {
                work += 2;
                contacts.bands.near(rank) & seconds
            });
            if !bumped.is_empty() {
                pairs.extend(bumped.iter().filter(|[a, b]| firsts.contains(*a) && seconds.contains(*b)));
                pairs.sort_unstable();
                pairs.dedup();
                work += (bumped.len() / 4 + pairs.len()) as u64;
            }
            let known = meetings.touching.len();
            add_those(
                &mut meetings.touching,
                pairs,
                #[inline(always)]
                |pair| touched(room, objects, pair, newer, &contacts.bumps, &mut work),
            );
            let touching = &meetings.touching[known..];
            add_those(
                &mut meetings.new,
                touching,
                #[inline(always)]
                |pair| !touched(room, objects, pair, older, &contacts.old_bumps, &mut work),
            );
            work += 4 * (pairs.len() + touching.len()) as u64;
        }
        self.work += work;
    }

    /// Adds to `found`, oldest first, each pair from `first` and `second` that touches. Each set is of one of the `kinds`.
    #[inline]
    pub(super) fn touching(&mut self, touch: Touch, kinds: [KindId; 2], sets: [Ranks; 2], found: &mut Vec<[Rank; 2]>) {
        let (kind, other, [first, second]) = (usize::from(kinds[0]), 1 << kinds[1], sets);
        if self.contacts.meetings.get(kind).is_none_or(|meetings| meetings.answered & other == 0) {
            self.answer(kinds);
        }
        self.contacts.meetings[kind].asked |= other;
        let (contacts, object) = (&self.contacts, |rank| self.room.object(&self.objects, rank));
        let meetings = &contacts.meetings[kind];
        // A collision is seen once, in the poses. An overlap also takes in what has been moved or made since.
        let (known, unposed) = match touch {
            Touch::Overlaps => (&meetings.touching, (first | second) - (contacts.posed - contacts.changed)),
            _ => (&meetings.new, Ranks::NONE),
        };
        if known.is_empty() && unposed.is_empty() {
            return;
        }
        let (mut work, still_first, still_second) = (known.len() as u64, first - unposed, second - unposed);
        add_those(found, known, |[a, b]| still_first.contains(a) & still_second.contains(b));
        if touch == Touch::Lands {
            let pose = |rank| &object(rank).poses[contacts.newer & 1];
            found.retain(|&[a, b]| pose(a).is_coming_down_on(pose(b)));
        }
        if !unposed.is_empty() {
            first.for_each(|a| {
                let partners = if unposed.contains(a) { second } else { second & unposed };
                let partners = partners.filter(|b| a != b && overlap_now(object(a), object(b), &mut work));
                partners.for_each(|b| found.push([a, b]));
            });
        }
        if found.len() > 1 {
            found.sort_unstable_by_key(|pair| u16::from_be_bytes(*pair));
        }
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

/// `extend` with a `filter`, but without a branch on what `keep` says.
#[inline(always)]
fn add_those(list: &mut Vec<[Rank; 2]>, pairs: &[[Rank; 2]], mut keep: impl FnMut([Rank; 2]) -> bool) {
    let mut count = list.len();
    list.extend_from_slice(pairs);
    for &pair in pairs {
        list[count] = pair;
        count += usize::from(keep(pair));
    }
    list.truncate(count);
}
