//! What can be done to objects and tiles, by events and by Lua alike.

use std::sync::Arc;

use super::movement::Motion;
use super::object::{KindId, Life, Object, Slot};
use super::room::within;
use super::space::{Axis, BOTTOM, Bounds, Direction, Fixed, LEFT, Pixel, RIGHT, Sides, TOP, Vector, pair, whole};
use super::terrain::{Found, SOLID, Terrain};
use super::{Banks, Refusal, Stage};
use crate::cart::property::{Movement, Property};
use crate::cart::{Setting, Tile};
use crate::limits::described;

#[derive(Clone, Copy, Debug)]
pub enum TileTest {
    Flags(u8),
    Number(usize),
}

impl TileTest {
    fn passes(self, tile: &Found) -> bool {
        match self {
            TileTest::Flags(flags) => tile.flags & flags != 0,
            TileTest::Number(number) => tile.number == number,
        }
    }
}

impl Object {
    pub fn set_stopped(&mut self, is_stopped: bool) {
        if is_stopped && !self.is_stopped {
            self.drift = Vector::ZERO;
            if !self.is_flying() {
                self.velocity = Vector::ZERO;
            }
        }
        self.is_stopped = is_stopped;
    }

    /// Turns by up to `steps`, the shorter way round.
    pub fn turn_towards(&mut self, point: Vector, steps: i32) {
        if let Some(wanted) = Direction::of(point - self.position) {
            let turn = self.direction.steps_to(wanted);
            self.aim(self.direction.turned(turn.signum() * turn.abs().min(steps)));
        }
    }

    pub fn push(&mut self, direction: Direction, speed: Fixed) {
        self.set_total_velocity(self.total_velocity() + direction.times(speed));
    }

    pub fn jump(&mut self, speed: Fixed) {
        self.set_total_velocity(pair(self.total_velocity().x, -speed));
        self.is_grounded = false;
    }
}

impl Stage {
    pub fn put(&mut self, slot: Slot, position: Vector) {
        self.object_mut(slot).place(position);
        self.note_change(slot);
    }

    pub fn swap(&mut self, a: Slot, b: Slot) {
        let places = [b, a].map(|slot| self.object(slot).position);
        self.put(a, places[0]);
        self.put(b, places[1]);
    }

    /// Of `others`, the one nearest to an object, never itself. Among equals, the first.
    pub fn nearest(&self, slot: Slot, others: impl Iterator<Item = Slot>) -> Option<Slot> {
        let from = self.object(slot).position;
        let distances =
            others.filter(|other| *other != slot).map(|other| (other, (self.object(other).position - from).squared()));
        distances.reduce(|best, next| if next.1 < best.1 { next } else { best }).map(|(other, _)| other)
    }

    /// An elastic collision, so the sum of mass times velocity is kept. Two that are already parting are left alone.
    pub fn shove(&mut self, a: Slot, b: Slot) {
        let [(a_velocity, a_mass), (b_velocity, b_mass)] = [a, b].map(|slot| {
            (self.object(slot).total_velocity(), Fixed::from(self.object(slot).config.get(Property::Mass)))
        });
        let [a_middle, b_middle] = [a, b].map(|slot| self.body_before(self.object(slot)).middle().map(i64::from));
        let (closing, apart) = (a_velocity - b_velocity, b_middle - a_middle);
        if closing.x * apart.x + closing.y * apart.y >= 0 {
            self.object_mut(a).set_total_velocity(a_velocity - closing.scaled(2 * b_mass, a_mass + b_mass));
            self.object_mut(b).set_total_velocity(b_velocity + closing.scaled(2 * a_mass, a_mass + b_mass));
        }
    }

    /// Sends an object away from the side of another that it came at. Doing it twice does not send it back in.
    pub fn bounce(&mut self, slot: Slot, off: Slot) {
        let [mine, theirs] = [slot, off].map(|slot| self.body_before(self.object(slot)));
        let shared = mine.intersection(theirs).size();
        let axis = if shared.x < shared.y { Axis::X } else { Axis::Y };
        let away = Fixed::from((mine.middle() - theirs.middle())[axis]);
        let object = self.object_mut(slot);
        let mut velocity = object.total_velocity();
        if velocity[axis] * away > 0 || velocity[axis] == 0 {
            return;
        }
        velocity[axis] = -velocity[axis];
        match object.motion {
            Motion::Free if object.is_flying() => {
                object.velocity = velocity;
                object.face(object.direction.reflected(axis));
            }
            Motion::Free | Motion::Platform(_) | Motion::Link(_) => object.set_total_velocity(velocity),
            _ => object.reverse(),
        }
    }

    /// `aim` is a direction or a point, or else it goes the way the shooter faces. Sleepers do not shoot.
    pub fn shoot(
        &mut self,
        slot: Slot,
        kind: KindId,
        speed: Option<Fixed>,
        aim: Option<Aim>,
        banks: &Banks,
    ) -> Option<Slot> {
        let shooter = Some(self.object(slot)).filter(|shooter| shooter.life != Life::Asleep)?;
        let (start, facing) = (shooter.action_point(), shooter.direction);
        let shot = self.spawn(kind, start)?;
        if self.object(shot).config.movement == Movement::Static {
            self.set(shot, Property::Movement, Setting::Number(Movement::Bullet as i32), banks);
        }
        let object = self.object_mut(shot);
        object.speed = speed.unwrap_or(object.speed);
        object.aim(if let Some(Aim::Direction(direction)) = aim { direction } else { facing });
        match aim {
            // An aimed shot is not limited to the 32 directions.
            Some(Aim::Point(point)) if point != start => {
                object.turn_towards(point, i32::MAX);
                object.velocity = (point - start).scaled(object.speed, (point - start).length());
            }
            _ => object.velocity = object.direction.times(object.speed),
        }
        Some(shot)
    }

    pub fn link(&mut self, slot: Slot, to: Slot, length: Option<i32>, banks: &Banks) {
        let length = length.unwrap_or(whole((self.object(to).position - self.object(slot).position).length()));
        self.set(slot, Property::Movement, Setting::Number(Movement::Link as i32), banks);
        self.set(slot, Property::Length, Setting::Number(length), banks);
        let source = self.reference(to);
        if let Motion::Link(link) = &mut self.object_mut(slot).motion {
            link.source = Some(source);
        }
    }

    /// Gives an object its kind's movement again. If that is a link, it is cut loose.
    pub fn unlink(&mut self, slot: Slot, banks: &Banks) {
        let usual = self.kinds[usize::from(self.object(slot).kind)].movement;
        let movement = if usual == Movement::Link { Movement::Static } else { usual };
        let gravity = self.object(slot).config.get(Property::Gravity);
        self.set(slot, Property::Movement, Setting::Number(movement as i32), banks);
        if usual == Movement::Link {
            self.set(slot, Property::Gravity, Setting::Number(gravity), banks);
        }
    }

    /// Has an object follow the motion of another, `delay` frames behind.
    pub fn echo_object(&mut self, slot: Slot, of: Slot, delay: Option<i32>, banks: &Banks) {
        self.echo(slot, "", delay, banks);
        let source = self.reference(of);
        if let Motion::Echo(echo) = &mut self.object_mut(slot).motion {
            echo.source = Some(source);
        }
    }

    /// Has an object play a recording as it is now, or as it will be if there is none yet.
    pub fn echo(&mut self, slot: Slot, recording: &str, delay: Option<i32>, banks: &Banks) {
        self.set(slot, Property::Movement, Setting::Number(Movement::Echo as i32), banks);
        self.set(slot, Property::Recording, Setting::Text(recording.to_owned()), banks);
        if let Some(delay) = delay {
            self.set(slot, Property::Delay, Setting::Number(delay), banks);
        }
        let tape = self.recordings.get(recording).filter(|_| !recording.is_empty()).cloned();
        if let Motion::Echo(echo) = &mut self.object_mut(slot).motion {
            echo.tape = tape;
        }
    }

    /// Adds a node at a point of the scene without disturbing the object's progress. One with another movement takes to a path.
    pub fn add_node(
        &mut self,
        slot: Slot,
        point: Vector,
        [speed, pause]: [i32; 2],
        banks: &Banks,
    ) -> Result<(), Refusal> {
        if self.object(slot).config.movement != Movement::Path {
            self.set(slot, Property::Path, Setting::Numbers(Vec::new()), banks);
            self.set(slot, Property::Ending, Setting::Number(crate::cart::property::Ending::Stop as i32), banks);
            self.set(slot, Property::Movement, Setting::Number(Movement::Path as i32), banks);
        }
        let object = self.object(slot);
        let node = (point - object.position + object.course_offset()).map(whole);
        let nodes = [object.config.list(Property::Path), &[node.x, node.y, speed, pause]].concat();
        within(nodes.len() / 4, described::PATH_NODES)?;
        let motion = object.motion.clone();
        self.set(slot, Property::Path, Setting::Numbers(nodes), banks);
        self.object_mut(slot).motion = motion;
        Ok(())
    }

    /// The sides on which a wall stopped it. The floor counts only as it lands.
    #[inline]
    pub fn walls_hit(object: &Object, sides: Option<Sides>) -> bool {
        object.hit & sides.unwrap_or(if object.was_grounded && object.config.gravity > 0 { !BOTTOM } else { !0 }) != 0
    }

    pub fn edges_reached(&self, object: &Object) -> Sides {
        let (Bounds { low, high }, size) = (object.covered(), self.room.size);
        let sides = [(low.x <= 0, LEFT), (high.x >= size.x, RIGHT), (low.y <= 0, TOP), (high.y >= size.y, BOTTOM)];
        sides.into_iter().fold(object.hit_edges, |all, (is_reached, side)| if is_reached { all | side } else { all })
    }

    /// The tiles that an object is over, passed over in this frame, or was stopped by.
    fn touched<'a>(&self, object: &Object, terrain: &'a Terrain) -> impl Iterator<Item = Found> + use<'a> {
        let (now, before) = (object.covered(), self.body_before(object));
        // Tiles that it left behind do not count, unless it was so fast that it could have skipped one.
        let body = if now.overlaps(before) { now } else { now.union(before) };
        let reach = |side: Sides| i32::from(object.hit & side != 0);
        let across = Bounds { low: body.low - pair(reach(LEFT), 0), high: body.high + pair(reach(RIGHT), 0) };
        let down = Bounds { low: body.low - pair(0, reach(TOP)), high: body.high + pair(0, reach(BOTTOM)) };
        let is_touched = move |tile: &Found| {
            tile.bounds.overlaps(body)
                || (tile.flags != 0 && (tile.bounds.overlaps(across) || tile.bounds.overlaps(down)))
        };
        terrain.under(across.union(down)).filter(is_touched)
    }

    pub(super) fn touches_tile(&self, object: &Object, test: TileTest, terrain: &Terrain, work: &mut u64) -> bool {
        *work += 10;
        !object.config.is_fixed && self.touched(object, terrain).inspect(|_| *work += 2).any(|tile| test.passes(&tile))
    }

    pub fn touches(&mut self, slot: Slot, test: TileTest, banks: &Banks) -> bool {
        let mut work = 0;
        let touches = self.touches_tile(self.object(slot), test, &Terrain::new(&self.room.scene, banks), &mut work);
        self.work += work;
        touches
    }

    pub fn is_solid_at(&self, point: Pixel, banks: &Banks) -> bool {
        Terrain::new(&self.room.scene, banks).under(Bounds::new(point, pair(1, 1))).any(|tile| tile.flags & SOLID != 0)
    }

    /// In every layer, or only where an object touches. Gives how many were replaced.
    pub fn replace_tiles(&mut self, from: usize, to: Tile, touching: Option<Slot>, banks: &Banks) -> usize {
        let scene = &self.room.scene;
        let mut looked_at = 0;
        let cells: Vec<(usize, usize)> = match touching {
            Some(slot) => {
                let terrain = Terrain::new(scene, banks);
                let found = self
                    .touched(self.object(slot), &terrain)
                    .inspect(|_| looked_at += 16)
                    .filter(|tile| tile.number == from);
                found
                    .map(|tile| {
                        (tile.layer, tile.cell.y as usize * scene.layers[tile.layer].columns + tile.cell.x as usize)
                    })
                    .collect()
            }
            None => {
                let cells = scene
                    .layers
                    .iter()
                    .enumerate()
                    .flat_map(|(layer, tiles)| (0..).zip(&tiles.tiles).map(move |cell| (layer, cell)));
                cells
                    .inspect(|_| looked_at += 1)
                    .filter(|(_, (_, tile))| tile.number() == from)
                    .map(|(layer, (cell, _))| (layer, cell))
                    .collect()
            }
        };
        self.work += (looked_at / 2 + 8 * cells.len()) as u64;
        for &(layer, cell) in &cells {
            Arc::make_mut(&mut Arc::make_mut(&mut self.room.scene).layers[layer]).tiles[cell] = to;
        }
        cells.len()
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Aim {
    Direction(Direction),
    Point(Vector),
}
