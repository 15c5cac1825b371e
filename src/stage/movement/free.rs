//! Movements that go wherever their velocity takes them: static, mouse, eight directions, car, ball, straight and bullet.

use super::surroundings::Footing;
use super::{Pad, Surroundings};
use crate::cart::property::Property;
use crate::limits::MAX_SPEED;
use crate::stage::object::Object;
use crate::stage::space::{Axis, Direction, Fixed, PIXEL, Pixel, SPEED_UNIT, Vector, approach, pair, pixels};

pub const FASTEST_FALL: Fixed = MAX_SPEED as Fixed * SPEED_UNIT;
/// How many pixels of a corner a steered object slips round.
const CORNER_SLIP: i64 = 6;

pub fn fall(object: &mut Object) {
    let speed = &mut object.velocity.y;
    *speed = (*speed + object.config.gravity).min(FASTEST_FALL.max(*speed));
}

#[inline]
pub fn settle(object: &mut Object, around: &mut Surroundings) {
    if object.config.gravity > 0 {
        fall(object);
        around.coast(object);
        if object.is_grounded {
            object.velocity.x = approach(object.velocity.x, 0, object.config.deceleration);
        }
    } else if object.velocity != Vector::ZERO {
        around.coast(object);
        object.velocity = object.velocity.shortened(object.config.deceleration);
    }
    object.walk_or_idle();
}

#[inline(never)]
pub fn drift(object: &mut Object, around: &mut Surroundings) {
    let moved = around.slide(object, object.drift);
    let unblocked = object.drift.with(moved, |wanted, moved| if wanted == moved { wanted } else { 0 });
    // Without some friction, a push would take it off its course for ever.
    object.drift = unblocked.shortened(object.config.deceleration.max(PIXEL / 10));
}

pub fn follow_mouse(object: &mut Object, pointer: Pixel, around: &mut Surroundings) {
    let mut target = if object.config.is_fixed { pointer } else { around.room.scene_point(pointer) };
    if let &[x, y, width, height] = object.config.list(Property::Area) {
        target = pair(target.x.min(x + width - 1).max(x), target.y.min(y + height - 1).max(y));
    }
    object.velocity = around.slide(object, target.map(pixels) - object.position);
    object.walk_or_idle();
}

#[inline(always)]
fn feel_forces(object: &mut Object) {
    if object.config.gravity | object.config.deceleration != 0 {
        object.velocity = object.velocity.shortened(object.config.deceleration);
        fall(object);
        object.follow_velocity();
    }
}

#[inline(always)]
pub fn fly(object: &mut Object, around: &mut Surroundings) {
    feel_forces(object);
    if !around.glide(object) {
        around.slide(object, object.velocity);
    }
    if object.is_grounded && object.config.gravity > 0 {
        object.velocity.y = 0;
    }
    object.walk_or_idle();
}

#[inline(always)]
pub fn bounce_along(object: &mut Object, around: &mut Surroundings, random: &mut dyn FnMut() -> u64) {
    feel_forces(object);
    if !around.glide(object) {
        bounce_off_walls(object, around, random);
    }
    object.walk_or_idle();
}

#[inline(never)]
fn bounce_off_walls(object: &mut Object, around: &mut Surroundings, random: &mut dyn FnMut() -> u64) {
    let Vector { x, y } = object.velocity;
    let short = x - around.go(object, Axis::X, x, Footing::Usual);
    if short != 0 {
        rebound(object, Axis::X, short, around);
    }
    let short = y - around.go(object, Axis::Y, y, Footing::Usual);
    if short != 0 {
        rebound(object, Axis::Y, short, around);
    }
    if object.hit | object.hit_edges != 0 && object.config.is_on(Property::Randomness) {
        stray(object, random);
    }
}

/// The rest of the step is mirrored too, so a bounce loses no distance.
#[inline(never)]
fn rebound(object: &mut Object, axis: Axis, short: Fixed, around: &mut Surroundings) {
    around.step(object, axis, -short);
    object.velocity[axis] = -object.velocity[axis];
    object.face(object.direction.reflected(axis));
}

#[cold]
fn stray(object: &mut Object, random: &mut dyn FnMut() -> u64) {
    let roll = random();
    let turned = object.direction.turned([-2, -1, 1, 2][(roll >> 62) as usize]);
    // It must still leave the wall, and must not end up going to and fro along one axis.
    let (before, after) = (object.velocity.map(i64::signum), turned.times(PIXEL).map(i64::signum));
    let keeps_course = [Axis::X, Axis::Y].into_iter().all(|axis| before[axis] == 0 || before[axis] == after[axis]);
    if ((roll as u32 % 100) as i32) < object.config.get(Property::Randomness) && keeps_course {
        object.aim(turned);
    }
}

pub fn steer_eight(object: &mut Object, pad: Pad, around: &mut Surroundings) {
    let (way, allowed) = (pad.way(), object.config.get(Property::Directions));
    // Where diagonals are not allowed, it keeps to the axis that it is already on.
    let (across, down) = (pair(way.x, 0), pair(0, way.y));
    let ways = if object.direction.is_leftward().is_some() { [way, across, down] } else { [way, down, across] };
    let chosen =
        ways.into_iter().filter_map(Direction::of).find(|direction| allowed >> (direction.number() / 4) & 1 == 1);
    let wanted = chosen.map_or(Vector::ZERO, |direction| direction.times(object.speed));
    let (gain, loss) = (object.config.acceleration(), object.config.deceleration);
    object.velocity =
        object.velocity.with(wanted, |now, wanted| approach(now, wanted, if wanted == 0 { loss } else { gain }));
    object.face(chosen.unwrap_or(object.direction));
    object.walk_or_idle();
    around.coast(object);
    for axis in [Axis::X, Axis::Y] {
        if wanted[axis] != 0 && wanted[axis.other()] == 0 && object.velocity[axis] == 0 && object.hit != 0 {
            slip_round_corner(object, axis, wanted[axis], around);
        }
    }
}

fn slip_round_corner(object: &mut Object, axis: Axis, wanted: Fixed, around: &mut Surroundings) {
    let (across, start) = (axis.other(), object.position);
    let nearest_pixel = (start[across] + PIXEL / 2) / PIXEL * PIXEL;
    // Never more than half its own width, so that it does not dodge what it walks straight into.
    let most = CORNER_SLIP.min((i64::from(object.config.body.size()[across]) - 1) / 2);
    for aside in (0..=most).flat_map(|count| [-count, count]).map(|count| nearest_pixel + count * PIXEL - start[across])
    {
        if around.is_clear(object, across, aside) {
            object.position[across] += aside;
            let is_open = around.is_clear(object, axis, wanted.signum() * PIXEL);
            object.position = start;
            if is_open {
                around.step(object, across, approach(0, aside, wanted.abs()));
                return;
            }
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Car {
    /// Forwards, in pixels a frame.
    pace: Fixed,
    /// Hundredths of a direction turned and not yet shown.
    steering: i32,
}

impl Car {
    pub fn step(&mut self, object: &mut Object, pad: Pad, around: &mut Surroundings) {
        let (way, config) = (pad.way(), &object.config);
        let (wanted, rate) = match -way.y {
            0 => (0, config.deceleration),
            pedal if pedal * self.pace < 0 => (0, config.acceleration() + config.deceleration),
            1 => (object.speed, config.acceleration()),
            _ => (-config.speed(Property::ReverseSpeed), config.acceleration()),
        };
        self.pace = approach(self.pace, wanted, rate);
        self.steering = if way.x == 0 { 0 } else { self.steering - way.x as i32 * config.get(Property::Turning) };
        let turn = (self.steering + 50 * self.steering.signum()) / 100;
        self.steering -= turn * 100;
        object.face(object.direction.turned(turn));

        let wanted = object.direction.times(self.pace);
        object.velocity = wanted;
        around.coast(object);
        if object.velocity != wanted {
            // A glancing blow costs little speed, and one head on costs all of it.
            self.pace = self.pace.signum() * object.velocity.length();
        }
        object.walk_or_idle();
    }

    pub fn reverse(&mut self) {
        self.pace = -self.pace;
    }
}
