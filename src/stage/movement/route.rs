//! Paths and patrols. Each works out its offset from the distance travelled rather than adding steps up, so it
//! cannot drift, and moves the object by the change in that, so the route goes along when the object is put elsewhere.

use super::{Surroundings, free};
use crate::cart::property::{Ending, Property};
use crate::stage::object::Object;
use crate::stage::space::{Axis, Direction, Fixed, PIXEL, SPEED_UNIT, Vector, pair, pixels};

fn go_to(object: &mut Object, offset: &mut Vector, new_offset: Vector) {
    object.velocity = new_offset - std::mem::replace(offset, new_offset);
    object.position += object.velocity;
    object.walk_or_idle();
}

/// Point 0 is where the object started, and point n is its nth node.
#[derive(Clone, Debug, Default)]
pub struct Path {
    pub offset: Vector,
    from: usize,
    /// `None` while it rests at `from`.
    to: Option<usize>,
    along: Fixed,
    pause: i32,
    is_backwards: bool,
}

impl Path {
    pub fn step(&mut self, object: &mut Object, around: &mut Surroundings) {
        let (config, own_speed) = (object.config.clone(), object.speed);
        let (nodes, _) = config.list(Property::Path).as_chunks::<4>();
        let node = |point: usize| point.checked_sub(1).and_then(|index| nodes.get(index)).copied().unwrap_or_default();
        let place = |point: usize| pair(node(point)[0], node(point)[1]).map(pixels);
        // The part of this frame that is left, where PIXEL is all of it.
        let mut time = if self.pause > 0 { 0 } else { PIXEL };
        self.pause = (self.pause - 1).max(0);
        // Nodes may all be in one place, so one frame goes round at most once.
        for _ in 0..=nodes.len() {
            let Some(to) = self.to.or_else(|| self.choose_next(nodes.len(), config.ending())).filter(|_| time > 0)
            else {
                break;
            };
            self.to = Some(to);
            around.work += 20;
            let leg = place(to) - place(self.from);
            let given = node(if self.is_backwards { self.from } else { to })[2];
            let speed = if given == 0 { own_speed } else { Fixed::from(given) * SPEED_UNIT };
            object.face(Direction::of(leg).unwrap_or(object.direction));
            self.along += speed * time / PIXEL;
            let beyond = self.along - leg.length();
            if beyond < 0 {
                break;
            }
            (self.from, self.to, self.along, self.pause) = (to, None, 0, node(to)[3]);
            time = if self.pause > 0 { 0 } else { beyond * PIXEL / speed.max(1) };
            object.path_ended |= if config.ending() == Ending::Loop { to == 0 } else { to == 0 || to == nodes.len() };
        }
        let leg = self.to.map_or(Vector::ZERO, |to| place(to) - place(self.from));
        go_to(object, &mut self.offset, place(self.from) + leg.scaled(self.along, leg.length()));
    }

    fn choose_next(&mut self, last: usize, ending: Ending) -> Option<usize> {
        let is_at_end = self.from == if self.is_backwards { 0 } else { last };
        match ending {
            _ if last == 0 => return None,
            Ending::Stop if is_at_end => return None,
            Ending::Reverse if is_at_end => self.is_backwards = !self.is_backwards,
            _ => {}
        }
        Some((self.from + if self.is_backwards { last } else { 1 }) % (last + 1))
    }

    pub fn reverse(&mut self, nodes: &[i32]) {
        self.is_backwards = !self.is_backwards;
        if let Some(to) = self.to {
            let place = |point: usize| {
                point.checked_sub(1).map_or(Vector::ZERO, |n| pair(nodes[n * 4], nodes[n * 4 + 1]).map(pixels))
            };
            self.along = (place(to) - place(self.from)).length() - self.along;
            (self.from, self.to) = (to, Some(self.from));
        }
    }
}

#[derive(Clone, Debug)]
pub struct Patrol {
    pub offset: Vector,
    outwards: Direction,
    /// Since it was last at its start.
    travelled: Fixed,
}

impl Patrol {
    pub fn new(outwards: Direction) -> Patrol {
        Patrol { offset: Vector::ZERO, outwards, travelled: 0 }
    }

    pub fn step(&mut self, object: &mut Object, around: &mut Surroundings) {
        let (length, falling) = (pixels(object.config.get(Property::Length)), object.velocity.y);
        if length == 0 {
            self.roam(object, around);
        } else {
            let travelled = self.travelled + object.speed;
            object.path_ended = travelled / length != self.travelled / length;
            self.travelled = travelled % (2 * length);
            go_to(object, &mut self.offset, self.outwards.times(self.travelled.min(2 * length - self.travelled)));
            object.face(self.outwards.turned(if self.travelled < length { 0 } else { 16 }));
        }
        if object.config.gravity > 0 {
            object.velocity.y = falling;
            free::fall(object);
            if around.step(object, Axis::Y, object.velocity.y) != object.velocity.y {
                object.velocity.y = 0;
            }
        }
    }

    fn roam(&mut self, object: &mut Object, around: &mut Surroundings) {
        let has_gravity = object.config.gravity > 0;
        let wanted = object.direction.times(object.speed);
        let wanted = if has_gravity { pair(wanted.x, 0) } else { wanted };
        let at_ledge = has_gravity && object.was_grounded && {
            // It has a floor if it would still have one with only its leading pixel where its trailing one is.
            let ahead = wanted.x + wanted.x.signum() * pixels(object.config.body.size().x - 1);
            object.position.x += ahead;
            let is_open = around.is_clear(object, Axis::Y, PIXEL);
            object.position.x -= ahead;
            is_open
        };
        object.velocity = if at_ledge { Vector::ZERO } else { around.slide(object, wanted) };
        object.walk_or_idle();
        if object.velocity != wanted {
            object.face(object.direction.turned(16));
            object.path_ended = true;
        }
    }

    pub fn reverse(&mut self, length: i32) {
        self.travelled = (2 * pixels(length) - self.travelled).max(0);
    }
}
