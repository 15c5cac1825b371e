//! What stops a moving object: tiles, obstacles and edges. Motion is resolved along x and then y.

use crate::cart::property::{Edges, Obstacle, Property, Walls};
use crate::stage::object::{Life, Object};
use crate::stage::ranks::{Rank, Ranks};
use crate::stage::room::Room;
use crate::stage::space::{
    ALL_SIDES, Axis, BOTTOM, Bounds, Fixed, LEFT, PIXEL, Pixel, RIGHT, Sides, Vector, leading, pair, pixels, whole,
};
use crate::stage::terrain::{LADDER, ONE_WAY, SOLID, Terrain};
use crate::stage::{Banks, SCREEN};

/// An obstacle that went further than this in a frame was put there, and leaves its riders behind.
const LONGEST_CARRY: i32 = 16;
/// How far outside the scene an object gets before it vanishes.
const VANISHING_MARGIN: i32 = 32;

#[derive(Clone, Copy)]
struct Block {
    rank: Rank,
    id: u64,
    is_solid: bool,
    is_fixed: bool,
    bounds: Bounds,
    motion: Pixel,
    /// With the cell that a grid walker is on its way to.
    claimed: Bounds,
}

impl Block {
    fn new(object: &Object) -> Block {
        let motion =
            Some(object.pixel() - object.anchor).filter(|motion| motion.x.abs().max(motion.y.abs()) <= LONGEST_CARRY);
        let (config, bounds) = (&object.config, object.body());
        let ahead = if let super::Motion::Grid(grid) = &object.motion { grid.remaining() } else { Vector::ZERO };
        Block {
            rank: object.rank,
            id: object.id,
            is_solid: config.obstacle() == Obstacle::Solid,
            is_fixed: config.is_fixed,
            bounds,
            motion: motion.unwrap_or_default(),
            claimed: bounds.union(config.body.shifted((object.position + ahead).map(whole))),
        }
    }
}

/// What besides solid things holds an object up.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Footing {
    /// One-way platforms, if it has gravity.
    Usual,
    SolidOnly,
}

pub struct Surroundings<'a> {
    pub terrain: Terrain<'a>,
    pub room: &'a Room,
    blocks: Vec<Block>,
    pub bumps: Vec<Bump>,
    /// Those that are to vanish when the events have seen what they hit.
    pub doomed: Ranks,
    pub struck: Ranks,
    pub work: u64,
}

/// The ids of an object and of an obstacle that stopped or pushed it.
pub type Bump = [u64; 2];

impl<'a> Surroundings<'a> {
    pub fn new(room: &'a Room, objects: &[Object], banks: &'a Banks) -> Surroundings<'a> {
        let blocks: Vec<Block> = room.obstacles.iter().map(|rank| Block::new(room.object(objects, rank))).collect();
        let work = 20 + 4 * blocks.len() as u64;
        Surroundings {
            terrain: Terrain::new(&room.scene, banks),
            room,
            blocks,
            bumps: Vec::new(),
            doomed: Ranks::NONE,
            struck: Ranks::NONE,
            work,
        }
    }

    #[inline(always)]
    pub fn has_obstacles(&self) -> bool {
        !self.blocks.is_empty()
    }

    /// The size of the space that an object is in.
    #[inline(always)]
    fn size_for(&self, object: &Object) -> Pixel {
        if object.config.is_fixed { SCREEN.high } else { self.room.size }
    }

    fn closed_edges(&self, object: &Object) -> Sides {
        match (self.room.exits, object.config.edges) {
            (Some(exits), _) if object.config.is_steered() && !object.config.is_fixed => ALL_SIDES & !exits,
            (_, Edges::Stop) => ALL_SIDES,
            (_, Edges::Sides) => LEFT | RIGHT,
            _ => 0,
        }
    }

    /// How much of `distance` an object could go, and the obstacle that would stop it.
    #[inline(always)]
    fn reach(&mut self, object: &Object, axis: Axis, mut distance: Fixed, footing: Footing) -> (Fixed, Option<usize>) {
        let config = &*object.config;
        if config.walls == Walls::Pass {
            return (distance, None);
        }
        let is_landing = axis == Axis::Y && config.gravity > 0 && distance > 0 && footing == Footing::Usual;
        if !config.is_fixed {
            let climbs = is_landing && config.is_steered() && config.is_on(Property::Ladders);
            let stoppers = SOLID | if is_landing { ONE_WAY } else { 0 } | if climbs { LADDER } else { 0 };
            distance = self.terrain.sweep(axis, object.position, config.body, distance, stoppers, &mut self.work);
        }
        if self.has_obstacles() {
            self.reach_among_blocks(object, axis, distance, is_landing)
        } else {
            (distance, None)
        }
    }

    fn reach_among_blocks(
        &mut self,
        object: &Object,
        axis: Axis,
        mut distance: Fixed,
        is_landing: bool,
    ) -> (Fixed, Option<usize>) {
        self.work += self.blocks.len() as u64;
        let (body, covered, across, mut stopper) = (object.config.body, object.covered(), axis.other(), None);
        let is_forwards = distance > 0;
        for (index, block) in self.blocks.iter().enumerate() {
            let bounds = block.claimed;
            let is_beside = covered.low[across] < bounds.high[across] && bounds.low[across] < covered.high[across];
            if is_beside
                && (block.is_solid || is_landing)
                && block.id != object.id
                && block.is_fixed == object.config.is_fixed
            {
                let wall =
                    if is_forwards { bounds.low[axis] - body.high[axis] } else { bounds.high[axis] - body.low[axis] };
                let gap = pixels(wall) - object.position[axis];
                // One that it is already inside is behind its leading side, and lets it out.
                if if is_forwards { (0..distance).contains(&gap) } else { (distance + 1..=0).contains(&gap) } {
                    (distance, stopper) = (gap, Some(index));
                }
            }
        }
        (distance, stopper)
    }

    /// How much of `distance` an object could go before a closed edge.
    #[inline(always)]
    fn within_edges(&self, object: &Object, axis: Axis, distance: Fixed) -> Fixed {
        let body = object.config.body;
        let (lowest, highest) = (pixels(-body.low[axis]), pixels(self.size_for(object)[axis] - body.high[axis]));
        let (position, end) = (object.position[axis], object.position[axis] + distance);
        if (lowest <= end) & (end <= highest) || self.closed_edges(object) & leading(axis, distance) == 0 {
            return distance;
        }
        // One that is outside may come in, but goes no further out.
        distance.clamp((lowest - position).min(0), (highest - position).max(0))
    }

    /// Moves an object by its velocity if plainly nothing is in the way, as for most objects in most frames.
    #[inline(always)]
    pub fn glide(&self, object: &mut Object) -> bool {
        let (body, end) = (object.config.body, object.position + object.velocity);
        let area = Bounds {
            low: object.position.with(end, Fixed::min).map(whole) + body.low,
            high: object.position.with(end, Fixed::max).map(|part| whole(part + PIXEL - 1)) + body.high,
        };
        let size = self.size_for(object);
        let is_inside = (area.low.x | area.low.y >= 0) & (area.high.x <= size.x) & (area.high.y <= size.y);
        let is_open = is_inside & !self.has_obstacles() && self.terrain.is_surely_open(area);
        if is_open {
            object.position = end;
        }
        is_open
    }

    /// Whether an object could go all of `distance`.
    pub fn is_clear(&mut self, object: &Object, axis: Axis, distance: Fixed) -> bool {
        self.work += 8;
        self.reach(object, axis, self.within_edges(object, axis, distance), Footing::Usual).0 == distance
    }

    /// Moves an object as far as it can go, notes what stopped it, and gives how far it went.
    #[inline(always)]
    pub fn go(&mut self, object: &mut Object, axis: Axis, distance: Fixed, footing: Footing) -> Fixed {
        let inside = self.within_edges(object, axis, distance);
        let (moved, stopper) = self.reach(object, axis, inside, footing);
        object.position[axis] += moved;
        if moved != distance {
            self.note_stop(object, leading(axis, distance), moved == inside, stopper);
        }
        moved
    }

    #[inline(never)]
    fn note_stop(&mut self, object: &mut Object, side: Sides, is_at_edge: bool, stopper: Option<usize>) {
        *if is_at_edge { &mut object.hit_edges } else { &mut object.hit } |= side;
        object.is_grounded |= side == BOTTOM;
        if object.life == Life::Awake {
            self.struck.insert(object.rank);
            self.bumps.extend(stopper.map(|index| [object.id, self.blocks[index].id]));
            if !is_at_edge && object.config.walls == Walls::Vanish {
                self.doomed.insert(object.rank);
            }
        }
    }

    /// [`Surroundings::go`] for the movements that are not numerous enough to want their own copy of it.
    #[inline(never)]
    pub fn step(&mut self, object: &mut Object, axis: Axis, distance: Fixed) -> Fixed {
        self.go(object, axis, distance, Footing::Usual)
    }

    pub fn slide(&mut self, object: &mut Object, distance: Vector) -> Vector {
        pair(self.step(object, Axis::X, distance.x), self.step(object, Axis::Y, distance.y))
    }

    /// Moves an object by its velocity, and takes away the part that a wall stops.
    pub fn coast(&mut self, object: &mut Object) {
        let moved = self.slide(object, object.velocity);
        object.velocity = object.velocity.with(moved, |wanted, moved| if wanted == moved { wanted } else { 0 });
    }

    /// Carries an object with the obstacle that it stands on, and pushes it out of the way of those that ran into it.
    #[inline(never)]
    pub fn ride(&mut self, object: &mut Object) {
        if object.config.walls == Walls::Pass || !(object.is_loose() || object.config.gravity > 0) {
            return;
        }
        self.work += self.blocks.len() as u64;
        let mut is_carried = false;
        for index in 0..self.blocks.len() {
            let block = self.blocks[index];
            if block.motion == pair(0, 0) || block.id == object.id || block.is_fixed != object.config.is_fixed {
                continue;
            }
            let (covered, before) = (object.covered(), block.bounds.shifted(-block.motion));
            let has_gravity = object.config.gravity > 0;
            let was_over =
                covered.low.x < before.high.x && before.low.x < covered.high.x && covered.high.y <= before.low.y;
            let body = object.config.body;
            let flush = |axis: Axis, is_before: bool| {
                let wall = if is_before {
                    block.bounds.low[axis] - body.high[axis]
                } else {
                    block.bounds.high[axis] - body.low[axis]
                };
                pixels(wall) - object.position[axis]
            };
            let push =
                if has_gravity && was_over && object.was_grounded && covered.high.y == before.low.y && !is_carried {
                    is_carried = true;
                    block.motion.map(pixels)
                } else if !covered.overlaps(block.bounds) || covered.overlaps(before) {
                    continue;
                } else if was_over && (block.is_solid || has_gravity) {
                    pair(0, flush(Axis::Y, true))
                } else if !block.is_solid {
                    continue;
                } else if covered.high.x <= before.low.x || covered.low.x >= before.high.x {
                    pair(flush(Axis::X, covered.high.x <= before.low.x), 0)
                } else {
                    pair(0, flush(Axis::Y, false))
                };
            // Upwards first, so that a rising platform is not a wall to its own rider.
            self.step(object, Axis::Y, push.y);
            self.step(object, Axis::X, push.x);
            self.bumps.push([object.id, block.id]);
        }
    }

    /// Deals with an object that is past an edge, and tells the others where an obstacle now is.
    #[inline(always)]
    pub fn finish(&mut self, object: &mut Object) {
        if object.config.edges != Edges::Stop {
            self.leave(object);
        }
        if self.room.obstacles.contains(object.rank) {
            self.update_block(object);
        }
    }

    pub fn update_block(&mut self, object: &Object) {
        if let Ok(index) = self.blocks.binary_search_by_key(&object.rank, |block| block.rank) {
            self.blocks[index] = Block::new(object);
        }
    }

    fn leave(&mut self, object: &mut Object) {
        let (size, body) = (self.size_for(object), object.body());
        let scene = Bounds::new(pair(0, 0), size);
        if body.overlaps(scene) {
            return;
        }
        let mut position = object.position;
        match object.config.edges {
            Edges::Vanish if !body.overlaps(scene.grown(VANISHING_MARGIN)) => self.doomed.insert(object.rank),
            Edges::Wrap => {
                for axis in [Axis::X, Axis::Y] {
                    let first = -pixels(object.config.body.high[axis]) + PIXEL;
                    // A panel can leave a scene no height at all.
                    let lap = (size[axis] + body.size()[axis] - 1).max(1);
                    position[axis] = first + (position[axis] - first).rem_euclid(pixels(lap));
                }
            }
            _ => {}
        }
        // This also keeps what falls for ever within the range of positions.
        let has_jumped = object.has_jumped || position != object.position;
        object.place(position);
        object.has_jumped = has_jumped;
    }
}
