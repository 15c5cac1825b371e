//! Grid walk: from tile to tile in a fixed number of frames.

use super::{Pad, Surroundings};
use crate::cart::property::Property;
use crate::stage::object::Object;
use crate::stage::space::{Axis, Direction, Vector, pair, pixels};

#[derive(Clone, Debug, Default)]
pub struct Grid {
    /// The whole step that it is taking, and how much of that is done.
    stride: Vector,
    pub done: Vector,
    frames_left: i32,
    /// A step that it must take next, wherever it is steered.
    pub pushed: Option<Direction>,
    /// A tap during a step, which is kept for the next.
    tapped: u8,
}

impl Grid {
    pub fn remaining(&self) -> Vector {
        self.stride - self.done
    }

    pub fn step(&mut self, object: &mut Object, pad: Pad, around: &mut Surroundings) {
        if pad.pressed & 0b1111 != 0 {
            self.tapped = pad.pressed;
        }
        if self.frames_left == 0 {
            self.choose(object, pad, around);
        }
        object.velocity = Vector::ZERO;
        if self.frames_left > 0 {
            object.velocity = self.remaining().scaled(1, self.frames_left.into());
            object.position += object.velocity;
            self.done += object.velocity;
            self.frames_left -= 1;
            if self.frames_left == 0 {
                (self.stride, self.done, object.path_ended) = (Vector::ZERO, Vector::ZERO, true);
            }
        }
        object.walk_or_idle();
    }

    fn choose(&mut self, object: &mut Object, pad: Pad, around: &mut Surroundings) {
        let (facing, tapped) =
            (object.direction.squared_off(), Pad { held: std::mem::take(&mut self.tapped), pressed: 0 });
        if let Some(direction) = self.pushed.take() {
            self.set_off(object, direction, around);
        } else if object.config.is_on(Property::Automatic) {
            let open = (0..4).map(|turns| facing.turned(-8 * turns)).find(|way| self.set_off(object, *way, around));
            object.face(open.unwrap_or(facing));
        } else {
            // With two buttons down it turns where it can, which takes it round the corners of a maze.
            let way = if tapped.way() == Vector::ZERO { pad.way() } else { tapped.way() };
            let (across, down) = (pair(way.x, 0), pair(0, way.y));
            let ways = if facing.is_leftward().is_some() { [down, across] } else { [across, down] };
            for direction in ways.into_iter().filter_map(Direction::of) {
                object.face(direction);
                if self.set_off(object, direction, around) {
                    break;
                }
            }
        }
    }

    /// Starts a step if nothing is in the way. Otherwise it bumps into what is, without moving.
    fn set_off(&mut self, object: &mut Object, direction: Direction, around: &mut Surroundings) -> bool {
        let axis = if direction.is_leftward().is_some() { Axis::X } else { Axis::Y };
        let (stride, start) = (direction.times(pixels(around.terrain.tile_size()[axis])), object.position);
        let is_open = around.step(object, axis, stride[axis]) == stride[axis];
        object.position = start;
        if is_open {
            (self.stride, self.frames_left) = (stride, object.config.get(Property::Steps));
        }
        is_open
    }

    pub fn reverse(&mut self, steps: i32) {
        if self.frames_left > 0 {
            (self.stride, self.done, self.frames_left) =
                (-self.stride, -self.remaining(), (steps - self.frames_left).max(1));
        }
    }
}
