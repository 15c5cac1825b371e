//! Where an object was in a frame and how it got there, and whether two such poses touch.

use super::art::{Art, Look};
use super::object::Object;
use super::space::{Bounds, Pixel, pair};
use crate::cart::property::Collision;

/// A longer move than this is not swept.
const LONGEST_SWEEP: u32 = 512;

/// Left, top, minus right and minus bottom, so that a test or a move treats all four alike.
pub type Edges = [i32; 4];

#[inline(always)]
fn edges(Bounds { low, high }: Bounds) -> Edges {
    [low.x, low.y, -high.x, -high.y]
}

#[inline(always)]
pub fn bounds([left, top, right, bottom]: Edges) -> Bounds {
    Bounds { low: pair(left, top), high: pair(-right, -bottom) }
}

#[inline(always)]
pub fn union(a: Edges, b: Edges) -> Edges {
    [a[0].min(b[0]), a[1].min(b[1]), a[2].min(b[2]), a[3].min(b[3])]
}

/// From each edge of one box to the opposite edge of another. They overlap if all four are negative.
#[inline(always)]
fn gaps(a: &Edges, b: &Edges) -> [i32; 4] {
    [a[0] + b[2], a[1] + b[3], a[2] + b[0], a[3] + b[1]]
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Pose {
    /// Where that frame's move began and ended.
    start: Edges,
    end: Edges,
    look: Look,
    is_masked: bool,
    /// One bit for the scene and one for the screen, or neither if it touches nothing.
    plane: u8,
}

impl Pose {
    #[inline(always)]
    fn new(object: &Object, motion: Pixel) -> Pose {
        let config = &*object.config;
        let shape = match config.collision {
            Collision::Box => config.body,
            Collision::Mask => config.art.picture(object.look).bounds(object.look.mirrored),
            Collision::None => Bounds::default(),
        };
        let (end, has_area) =
            (shape.shifted(object.pixel()), (shape.low.x < shape.high.x) & (shape.low.y < shape.high.y));
        Pose {
            start: edges(end.shifted(-motion)),
            end: edges(end),
            look: object.look,
            is_masked: config.collision == Collision::Mask,
            plane: u8::from(has_area) << u8::from(config.is_fixed),
        }
    }

    /// With the move that it has made from its anchor.
    #[inline(always)]
    pub fn moving(object: &Object) -> Pose {
        let motion = object.pixel() - object.anchor;
        let is_short = |part: i32| part.wrapping_add_unsigned(LONGEST_SWEEP) as u32 <= 2 * LONGEST_SWEEP;
        let is_swept = !object.has_jumped && is_short(motion.x) && is_short(motion.y);
        Pose::new(object, if is_swept { motion } else { pair(0, 0) })
    }

    pub fn motion(&self) -> Pixel {
        bounds(self.end).low - bounds(self.start).low
    }

    #[inline(always)]
    pub fn swept(&self) -> Edges {
        union(self.start, self.end)
    }

    pub fn is_coming_down_on(&self, other: &Pose) -> bool {
        bounds(self.start).high.y <= bounds(other.start).middle().y && self.motion().y > other.motion().y
    }
}

pub fn overlap_now(a: &Object, b: &Object, work: &mut u64) -> bool {
    *work += 4;
    meet(a, &Pose::new(a, pair(0, 0)), b, &Pose::new(b, pair(0, 0)), work)
}

/// Whether they overlap at the end of their moves, or passed through each other on the way.
#[inline(always)]
pub fn meet(a: &Object, a_pose: &Pose, b: &Object, b_pose: &Pose, work: &mut u64) -> bool {
    // No branch can guess whether a pair touches, so two boxes take one only if they may have passed through.
    // Each of these numbers says yes by being negative.
    let (start, end) = (gaps(&a_pose.start, &b_pose.start), gaps(&a_pose.end, &b_pose.end));
    let all = |[left, top, right, bottom]: [i32; 4]| left & top & right & bottom;
    let same_plane = -i32::from(a_pose.plane & b_pose.plane);
    let near = all([start[0] | end[0], start[1] | end[1], start[2] | end[2], start[3] | end[3]]) & same_plane;
    let unsure = near & (-i32::from(a_pose.is_masked | b_pose.is_masked) | !(all(start) | all(end)));
    if unsure < 0 { meet_on_the_way(a, a_pose, b, b_pose, work) } else { all(end) & same_plane < 0 }
}

#[inline(never)]
fn meet_on_the_way(a: &Object, a_pose: &Pose, b: &Object, b_pose: &Pose, work: &mut u64) -> bool {
    let (back, b_bounds) = (b_pose.motion() - a_pose.motion(), bounds(b_pose.end));
    let (a_art, b_art) = (a_pose.is_masked.then_some(&*a.config.art), b_pose.is_masked.then_some(&*b.config.art));
    let mut overlap_at = |shift: Pixel| {
        let a_bounds = bounds(a_pose.end).shifted(shift);
        let shared = a_bounds.intersection(b_bounds);
        *work += 2;
        a_bounds.overlaps(b_bounds)
            && (a_art.or(b_art).is_none()
                || (shared.low.y..shared.high.y).any(|y| {
                    *work += 2;
                    let row = |art: Option<&Art>, look: Look, corner: Pixel| {
                        art.map_or(u64::MAX, |art| {
                            art.picture(look).mask_from(pair(shared.low.x, y) - corner, look.mirrored)
                        })
                    };
                    let wanted = u64::MAX >> (64 - shared.size().x.min(64));
                    row(a_art, a_pose.look, a_bounds.low) & row(b_art, b_pose.look, b_bounds.low) & wanted != 0
                }))
    };
    // Those that overlapped at the start and do not now have parted, not passed through.
    let steps = back.x.abs().max(back.y.abs());
    overlap_at(pair(0, 0))
        || (steps > 1 && !overlap_at(back) && (1..steps).any(|step| overlap_at(back.map(|part| part * step / steps))))
}
