//! Movements. Obstacles move first, so that others can ride on them, and followers last, so that they keep up.

mod follow;
mod free;
mod grid;
mod platform;
mod route;
mod surroundings;

use super::art::Gait;
use super::object::{FASTEST, Life, Object};
use super::space::{Direction, Fixed, Vector, pair, pixels};
use super::{Banks, Outside, Slot, Stage};
use crate::cart::property::{FARTHEST, Movement, Property};
pub use surroundings::{Bump, Surroundings};

/// The bits of a player's buttons, as `btn` numbers them.
pub mod button {
    pub const LEFT: u8 = 1;
    pub const RIGHT: u8 = 2;
    pub const UP: u8 = 4;
    pub const DOWN: u8 = 8;
    pub const A: u8 = 16;
    pub const B: u8 = 32;
}

const CYCLES_EACH: u64 = 12;
/// For those that read input or follow a course, beyond that.
const CYCLES_FOR_STEERING: u64 = 30;

/// One player's buttons.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pad {
    pub held: u8,
    /// Those that went down in this frame.
    pub pressed: u8,
}

impl Pad {
    fn holds(self, button: u8) -> bool {
        self.held & button != 0
    }

    /// -1, 0 or 1 along each axis.
    fn way(self) -> Vector {
        let along = |back, on| Fixed::from(self.holds(on)) - Fixed::from(self.holds(back));
        pair(along(button::LEFT, button::RIGHT), along(button::UP, button::DOWN))
    }
}

/// What a movement keeps from frame to frame.
#[derive(Clone, Debug)]
pub enum Motion {
    Free,
    Car(free::Car),
    Platform(platform::Platform),
    Path(route::Path),
    Patrol(route::Patrol),
    Grid(grid::Grid),
    Echo(Box<follow::Echo>),
    Link(follow::Link),
}

impl Object {
    /// Starts its movement afresh from where it is.
    pub fn restart_movement(&mut self) {
        self.motion = match self.config.movement {
            Movement::Car => Motion::Car(free::Car::default()),
            Movement::Platform => Motion::Platform(platform::Platform::default()),
            Movement::Path => Motion::Path(route::Path::default()),
            Movement::Patrol => Motion::Patrol(route::Patrol::new(self.direction)),
            Movement::Grid => Motion::Grid(grid::Grid::default()),
            Movement::Echo => Motion::Echo(Box::default()),
            Movement::Link => Motion::Link(follow::Link::default()),
            _ => Motion::Free,
        };
        self.aim(self.direction);
    }

    /// Turns it, and its motion too if that follows its direction.
    pub fn aim(&mut self, direction: Direction) {
        if self.is_flying() {
            self.velocity = direction.times(self.speed);
        } else if let Motion::Patrol(patrol) = &mut self.motion
            && direction != self.direction
        {
            *patrol = route::Patrol::new(direction);
        }
        self.face(direction);
    }

    /// Whether its velocity is all that moves it, so that a push can simply change that.
    fn is_loose(&self) -> bool {
        matches!(self.motion, Motion::Free | Motion::Platform(_) | Motion::Link(_))
    }

    /// How it is really going, pushes and all.
    pub fn total_velocity(&self) -> Vector {
        self.drift + if self.is_stopped { Vector::ZERO } else { self.velocity }
    }

    pub fn set_total_velocity(&mut self, velocity: Vector) {
        let velocity = velocity.map(|part| part.clamp(-FASTEST, FASTEST));
        let change = velocity - self.total_velocity();
        if let Motion::Grid(grid) = &mut self.motion {
            grid.pushed = Direction::of(change).map(Direction::squared_off);
        } else if !self.is_loose() || self.is_stopped {
            self.drift += change;
        } else {
            (self.velocity, self.drift) = (velocity, Vector::ZERO);
            if self.is_flying() {
                self.follow_velocity();
            } else if let (Motion::Platform(platform), true) = (&mut self.motion, change.y != 0) {
                platform.let_go();
            }
        }
    }

    fn follow_velocity(&mut self) {
        self.speed = self.velocity.length();
        self.face(Direction::of(self.velocity).unwrap_or(self.direction));
    }

    /// Sends it back the way it came.
    pub fn reverse(&mut self) {
        self.velocity = -self.velocity;
        match &mut self.motion {
            Motion::Path(path) => path.reverse(self.config.list(Property::Path)),
            Motion::Patrol(patrol) => patrol.reverse(self.config.get(Property::Length)),
            Motion::Grid(grid) => grid.reverse(self.config.get(Property::Steps)),
            Motion::Car(car) => return car.reverse(),
            Motion::Echo(echo) => return echo.reverse(),
            _ => {}
        }
        self.face(self.direction.turned(16));
    }

    /// How far its course has taken it from where it began.
    pub fn course_offset(&self) -> Vector {
        match &self.motion {
            Motion::Path(path) => path.offset,
            Motion::Patrol(patrol) => patrol.offset,
            Motion::Grid(grid) => grid.done,
            _ => Vector::ZERO,
        }
    }

    #[inline(always)]
    fn begin_frame(&mut self) {
        (self.hit, self.hit_edges, self.path_ended) = (0, 0, false);
        self.was_grounded = std::mem::take(&mut self.is_grounded);
        self.flashing = self.flashing.saturating_sub(1);
    }

    #[inline(always)]
    fn walk_or_idle(&mut self) {
        self.gait = if self.velocity == Vector::ZERO { Gait::Idle } else { Gait::Walk };
    }
}

impl Stage {
    pub(super) fn move_objects(&mut self, outside: &mut Outside) -> Vec<Bump> {
        self.weigh_down_links();
        let room = &self.room;
        let mut around = Surroundings::new(room, &self.objects, outside.banks);
        let first = room.obstacles - room.followers;
        let rest = room.everyone - first - room.followers;
        let (live, objects) = (&room.live[..], &mut self.objects[..]);
        for group in [first, rest] {
            group.for_each(|rank| {
                advance(&mut objects[usize::from(live[usize::from(rank)])], &mut None, &mut around, outside)
            });
        }
        for rank in room.followers.iter() {
            let slot = live[usize::from(rank)];
            let mut lead = follow::lead(room, objects, &self.families, &self.recordings, slot, &mut around.work);
            advance(&mut objects[usize::from(slot)], &mut lead, &mut around, outside);
        }
        let Surroundings { work, bumps, doomed, struck, .. } = around;
        self.work += work + CYCLES_EACH * room.live.len() as u64;
        self.room.doomed |= doomed;
        self.room.struck = struck;
        bumps
    }

    /// Moves an object as far as walls allow, and gives how far that was.
    pub fn slide(&mut self, slot: Slot, distance: Vector, banks: &Banks) -> Vector {
        let mut around = Surroundings::new(&self.room, &self.objects, banks);
        let object = &mut self.objects[usize::from(slot)];
        let moved = around.slide(object, distance);
        object.position = object.position.map(|part| part.clamp(-pixels(FARTHEST), pixels(FARTHEST)));
        let Surroundings { work, bumps, doomed, struck, .. } = around;
        self.work += work;
        if object.life == Life::Awake {
            self.room.doomed |= doomed;
            self.room.struck |= struck;
            self.contacts.add_late_bumps(bumps);
        }
        self.note_change(slot);
        moved
    }
}

#[inline(always)]
fn advance(object: &mut Object, lead: &mut Option<follow::Lead>, around: &mut Surroundings, outside: &mut Outside) {
    object.begin_frame();
    if object.life == Life::Awake {
        step(object, lead, around, outside);
    }
    if object.config.is_animated {
        object.animate();
    }
}

#[inline(always)]
fn step(object: &mut Object, lead: &mut Option<follow::Lead>, around: &mut Surroundings, outside: &mut Outside) {
    if around.has_obstacles() {
        around.ride(object);
    }
    match object.config.movement {
        _ if object.is_stopped => (object.gait, object.is_grounded) = (Gait::Idle, object.was_grounded),
        Movement::Ball => free::bounce_along(object, around, outside.random),
        Movement::Straight | Movement::Bullet => free::fly(object, around),
        Movement::Static => free::settle(object, around),
        _ => steer(object, lead.take(), around, outside),
    }
    if object.drift != Vector::ZERO {
        free::drift(object, around);
    }
    around.finish(object);
}

#[inline(never)]
fn steer(object: &mut Object, lead: Option<follow::Lead>, around: &mut Surroundings, outside: &Outside) {
    around.work += CYCLES_FOR_STEERING;
    let is_locked = object.config.is_on(Property::Locked);
    let pad = if is_locked { Pad::default() } else { outside.pads[object.config.get(Property::Player) as usize] };
    let mut motion = std::mem::replace(&mut object.motion, Motion::Free);
    match &mut motion {
        Motion::Free if object.config.movement == Movement::Eight => free::steer_eight(object, pad, around),
        Motion::Free if is_locked => free::settle(object, around),
        Motion::Free => free::follow_mouse(object, outside.pointer, around),
        Motion::Car(car) => car.step(object, pad, around),
        Motion::Platform(platform) => platform.step(object, pad, around),
        Motion::Path(path) => path.step(object, around),
        Motion::Patrol(patrol) => patrol.step(object, around),
        Motion::Grid(grid) => grid.step(object, pad, around),
        Motion::Echo(echo) => echo.step(object, lead),
        Motion::Link(link) => link.step(object, lead, around),
    }
    object.motion = motion;
}
