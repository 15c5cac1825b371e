//! Platform: running, jumping and climbing. Running and falling are separate, so landing or turning changes only one.

use super::surroundings::Footing;
use super::{Pad, Surroundings, button, free};
use crate::cart::property::Property;
use crate::stage::art::Gait;
use crate::stage::object::Object;
use crate::stage::space::{Axis, Bounds, Direction, Fixed, PIXEL, approach, pair, pixels};
use crate::stage::terrain::LADDER;

#[derive(Clone, Debug, Default)]
pub struct Platform {
    /// For how many more frames it counts as on the ground, and a press counts as new.
    grace: i32,
    buffered: i32,
    /// It is rising from a jump that letting go would cut short.
    is_rising: bool,
    is_climbing: bool,
}

impl Platform {
    /// Something else has thrown it.
    pub fn let_go(&mut self) {
        *self = Platform { grace: -1, ..Platform::default() };
    }

    pub fn step(&mut self, object: &mut Object, pad: Pad, around: &mut Surroundings) {
        let (way, config) = (pad.way(), &object.config);
        let is_supported = (object.was_grounded && self.grace >= 0) || self.is_climbing;
        self.grace = if is_supported { config.get(Property::Coyote) + 1 } else { (self.grace - 1).max(0) };
        let is_pressed = pad.pressed & button::A != 0;
        self.buffered = if is_pressed { config.get(Property::JumpBuffer) + 1 } else { (self.buffered - 1).max(0) };
        if way.x != 0 {
            object.face(if way.x < 0 { Direction::LEFT } else { Direction::RIGHT });
        }

        if self.buffered > 0 && self.grace > 0 {
            let drops =
                way.y > 0 && (self.is_climbing || around.go(object, Axis::Y, PIXEL, Footing::SolidOnly) == PIXEL);
            object.velocity.y = if drops { 0 } else { -object.config.speed(Property::JumpStrength) };
            object.is_grounded = false;
            *self = Platform { is_rising: !drops, ..Platform::default() };
        } else if self.climb(object, way.x, way.y, around) {
            return;
        }

        let config = &object.config;
        self.is_rising &= object.velocity.y < 0;
        if self.is_rising && !pad.holds(button::A) && config.is_on(Property::ShortHops) {
            (object.velocity.y, self.is_rising) = (object.velocity.y / 2, false);
        }
        let is_turning = way.x * object.velocity.x < 0;
        let rate = match way.x {
            0 => config.deceleration,
            _ => config.acceleration() + if is_turning { config.deceleration } else { 0 },
        };
        object.velocity.x = approach(object.velocity.x, way.x * object.speed, rate);
        free::fall(object);
        around.coast(object);
        object.gait = match object.is_grounded {
            true if object.velocity.x == 0 => Gait::Idle,
            true => Gait::Walk,
            false if object.velocity.y < 0 => Gait::Jump,
            false => Gait::Fall,
        };
    }

    /// Takes, climbs or leaves a ladder, and says whether it spent the frame on one.
    fn climb(&mut self, object: &mut Object, across: Fixed, down: Fixed, around: &mut Surroundings) -> bool {
        let is_leaving_a_jump = self.is_rising && object.velocity.y < -object.speed;
        if !object.config.is_on(Property::Ladders) || !(self.is_climbing || down != 0) || is_leaving_a_jump {
            self.is_climbing = false;
            return false;
        }
        let body = object.covered();
        let middle = body.middle().x;
        let ladder_in = |top: i32, bottom: i32| {
            let column = Bounds { low: pair(middle, top), high: pair(middle + 1, bottom) };
            around.terrain.under(column).find(|tile| tile.flags & LADDER != 0).map(|tile| tile.bounds)
        };
        // Standing up, it can go down only if the ladder goes on below its feet.
        let ladder = match down > 0 && object.was_grounded {
            true => ladder_in(body.high.y, body.high.y + 1),
            false => ladder_in(body.low.y, body.high.y),
        };
        self.is_climbing = ladder.is_some();
        let Some(ladder) = ladder else { return false };

        let pace = object.speed * 2 / 3;
        let to_middle = pixels(ladder.middle().x - object.config.body.middle().x) - object.position.x;
        let aside = if across != 0 && down == 0 { across * pace } else { approach(0, to_middle, pace * down.abs()) };
        // Its feet stop level with the top rung. Above the scene, the ladder goes on in the next room.
        let to_top = pixels(ladder.low.y - object.config.body.high.y) - object.position.y;
        let ends_here = ladder.low.y > 0 && ladder_in(ladder.low.y - 1, ladder.low.y).is_none();
        let along = if ends_here { (down * pace).max(to_top) } else { down * pace };
        object.velocity =
            pair(around.step(object, Axis::X, aside), around.go(object, Axis::Y, along, Footing::SolidOnly));
        object.gait = if object.velocity == pair(0, 0) { Gait::Cling } else { Gait::Climb };
        object.is_grounded |= ends_here && down < 0 && object.velocity.y == to_top;
        if object.is_grounded {
            (self.is_climbing, object.velocity) = (false, pair(0, 0));
        }
        self.is_rising = false;
        true
    }
}
