//! One object, and its animation.

use std::sync::Arc;

use super::art::{Gait, Look, Sequence};
use super::config::Config;
use super::movement::Motion;
use super::pose::Pose;
use super::ranks::Rank;
use super::space::{Bounds, Direction, Fixed, PIXEL, Pixel, Sides, Vector, pair, pixels, whole};
use crate::cart::property::{FARTHEST, Movement, ObjectType, Property};
use crate::limits::{OBJECT_KINDS, OBJECT_VALUES};
use crate::lua::Root;

/// Where an object is kept, for as long as it exists.
pub type Slot = u16;
/// The number of a kind, or of a family.
pub type KindId = u8;
/// A bit for each kind.
pub type Kinds = u128;
const _: () = assert!(OBJECT_KINDS <= Kinds::BITS as usize);

pub fn each_of(mut kinds: Kinds) -> impl Iterator<Item = KindId> {
    std::iter::from_fn(move || {
        let lowest = (kinds != 0).then(|| kinds.trailing_zeros() as KindId);
        kinds &= kinds.wrapping_sub(1);
        lowest
    })
}

/// Nothing is pushed faster than this along an axis.
pub const FASTEST: Fixed = 16 * PIXEL;

/// An object that may have gone since.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reference {
    pub slot: Slot,
    pub id: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Life {
    Awake,
    /// Far from view, or in a scene under another.
    Asleep,
    /// To be removed at the end of the frame.
    Destroyed,
    /// Destroyed, and playing its last animation.
    Vanishing,
    Gone,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Animator {
    pub reel: u8,
    step: u16,
    ticks: u16,
    /// A reel that was asked for, which overrides the gait's.
    pub forced: Option<u8>,
    /// The reel that came to its end in this frame.
    pub ended: Option<u8>,
}

/// The fields that every frame touches come first, so that they share cache lines.
#[derive(Clone, Debug)]
#[repr(C)]
pub struct Object {
    pub position: Vector,
    /// Its own motion, in pixels a frame.
    pub velocity: Vector,
    pub config: Arc<Config>,
    /// The pixel that it was on when contacts were last found.
    pub anchor: Pixel,
    pub kind: KindId,
    pub rank: Rank,
    pub life: Life,
    pub gait: Gait,
    /// The sides on which a tile or an obstacle stopped it in this frame.
    pub hit: Sides,
    /// It was put somewhere, so it has not touched what lay between.
    pub has_jumped: bool,
    pub is_stopped: bool,
    pub is_grounded: bool,
    pub was_grounded: bool,
    pub path_ended: bool,
    pub is_visible: bool,
    pub faces_left: bool,
    pub direction: Direction,
    /// The edges that stopped it in this frame.
    pub hit_edges: Sides,
    pub flashing: u16,
    pub values: [f64; OBJECT_VALUES],
    pub flags: u32,
    pub look: Look,
    /// Its Lua table, once Lua has seen it.
    pub handle: Option<Root>,
    /// When contacts were last found, and the time before. They take turns.
    pub poses: [Pose; 2],
    /// In pixels a frame.
    pub speed: Fixed,
    /// What is left of a push, for movements that keep to a course of their own.
    pub drift: Vector,
    pub motion: Motion,
    pub animator: Animator,
    /// Counts up from 1 in order of creation.
    pub id: u64,
    /// The stage's clock when it was made.
    pub born: u64,
    /// The scene that placed it, and which of that scene's objects it is.
    pub home: Option<(u8, u16)>,
    /// It was placed rather than spawned, so it may sleep.
    pub is_placed: bool,
    /// It came along from another scene.
    pub has_travelled: bool,
    pub is_on_panel: bool,
    /// What a text or a counter covered when it was last drawn, from its position.
    pub extent: Bounds,
}

impl Object {
    pub fn new(kind: KindId, config: Arc<Config>, position: Vector) -> Object {
        let variables = &config.kind.variables;
        let mut object = Object {
            position,
            velocity: Vector::ZERO,
            anchor: position.map(whole),
            kind,
            rank: 0,
            life: Life::Asleep,
            gait: Gait::Idle,
            hit: 0,
            has_jumped: false,
            is_stopped: false,
            is_grounded: false,
            was_grounded: false,
            path_ended: false,
            is_visible: config.is_on(Property::Visible),
            faces_left: false,
            direction: Direction::RIGHT,
            hit_edges: 0,
            flashing: 0,
            values: std::array::from_fn(|index| variables.values.get(index).map_or(0.0, |(_, value)| *value)),
            flags: variables.flags.iter().rev().fold(0, |flags, (_, is_on)| flags << 1 | u32::from(*is_on)),
            look: Look::default(),
            poses: [Pose::default(); 2],
            speed: config.speed(Property::Speed),
            drift: Vector::ZERO,
            motion: Motion::Free,
            animator: Animator::default(),
            id: 0,
            born: 0,
            home: None,
            is_placed: false,
            has_travelled: false,
            is_on_panel: false,
            extent: Bounds::default(),
            handle: None,
            config,
        };
        object.play(object.config.art.reel("appear"));
        object.face(Direction::new(object.config.get(Property::Direction)));
        object.restart_movement();
        object
    }

    pub fn is_alive(&self) -> bool {
        matches!(self.life, Life::Awake | Life::Asleep)
    }

    #[inline(always)]
    pub fn pixel(&self) -> Pixel {
        self.position.map(whole)
    }

    /// Its box.
    #[inline(always)]
    pub fn body(&self) -> Bounds {
        self.config.body.shifted(self.pixel())
    }

    /// Every pixel that its box covers any part of.
    #[inline]
    pub fn covered(&self) -> Bounds {
        Bounds { low: self.body().low, high: self.config.body.high + self.position.map(|part| whole(part + PIXEL - 1)) }
    }

    /// What it covers when drawn.
    pub fn outline(&self) -> Bounds {
        let is_active = self.config.sort() == ObjectType::Active;
        let around =
            if is_active { self.config.art.picture(self.look).bounds(self.look.mirrored) } else { self.extent };
        around.shifted(self.pixel())
    }

    pub fn action_point(&self) -> Vector {
        let picture = self.config.art.picture(self.look);
        let offset = picture.action_point - picture.hotspot;
        self.position + pair(if self.look.mirrored { -offset.x } else { offset.x }, offset.y).map(pixels)
    }

    /// Puts it somewhere at once.
    pub fn place(&mut self, position: Vector) {
        self.position = position.map(|part| part.clamp(-pixels(FARTHEST), pixels(FARTHEST)));
        self.has_jumped = true;
    }

    /// Whether its velocity is its speed along its direction.
    pub fn is_flying(&self) -> bool {
        matches!(self.config.movement, Movement::Ball | Movement::Straight | Movement::Bullet)
    }

    /// Changes how it looks, but not how it moves.
    #[inline]
    pub fn face(&mut self, direction: Direction) {
        self.direction = direction;
        self.faces_left = direction.is_leftward().unwrap_or(self.faces_left);
        self.update_look();
    }

    /// Shows a reel from its start, or with `None` whatever the gait calls for.
    pub fn play(&mut self, forced: Option<u8>) {
        let reel = forced.unwrap_or(self.config.art.by_gait[self.gait as usize].0);
        self.animator = Animator { reel, forced, ended: self.animator.ended, ..Animator::default() };
        self.update_look();
    }

    #[inline]
    fn sequence(&self) -> Sequence {
        self.config.art.reels[usize::from(self.animator.reel)].sequence(self.direction, self.faces_left)
    }

    #[inline]
    fn update_look(&mut self) {
        let Sequence { first, length, mirrored, .. } = self.sequence();
        self.look = Look { picture: first + self.animator.step.min(length - 1), mirrored };
    }

    /// Moves its animation on by a frame.
    pub fn animate(&mut self) {
        self.animator.ended = None;
        let (by_gait, stands_still) = self.config.art.by_gait[self.gait as usize];
        if self.animator.forced.is_none() && by_gait != self.animator.reel {
            self.play(None);
        } else if self.animator.forced.is_none() && stands_still {
            // A climber freezes as it is. Anything else goes back to its first picture.
            if self.gait != Gait::Cling {
                self.play(None);
            }
            return;
        }
        let (sequence, hold) = (self.sequence(), self.config.art.picture(self.look).hold);
        let animator = &mut self.animator;
        // A reel that is shown once rests one step past its end.
        if animator.ticks >= hold && !(sequence.once && animator.step >= sequence.length) {
            (animator.step, animator.ticks) = (animator.step + 1, 0);
            if animator.step >= sequence.length {
                animator.ended = Some(animator.reel);
                let is_passing = sequence.once || self.config.art.reels[usize::from(animator.reel)].name == "appear";
                if !sequence.once {
                    animator.step = 0;
                }
                if is_passing && animator.forced.is_some() {
                    self.play(None);
                }
            }
            self.update_look();
        }
        self.animator.ticks = self.animator.ticks.saturating_add(1);
    }
}
