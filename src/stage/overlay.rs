//! What the stage knows and a player never sees, for a debugger: collision shapes, routes, and what is at a point.

use super::object::{Life, Object, Slot};
use super::space::{Bounds, Direction, Pixel, pair, pixels, whole};
use super::terrain::Terrain;
use super::{Banks, SCREEN, Stage};
use crate::cart::property::{Collision, Ending, Movement, Property};

/// Everything in one is on the screen.
pub struct Figure {
    pub slot: Slot,
    /// The view that it is seen in.
    pub clip: Bounds,
    pub outline: Bounds,
    pub hot_spot: Pixel,
    /// What walls stop, and what touches other objects unless it has a mask. None if it collides with nothing.
    pub body: Option<Bounds>,
    /// The pixels at the edge of its mask.
    pub mask_edge: Vec<Pixel>,
    /// The corners of its path or patrol.
    pub route: Vec<Pixel>,
}

pub struct FlaggedTile {
    pub clip: Bounds,
    pub bounds: Bounds,
    pub flags: u8,
}

impl Object {
    /// In the scene.
    fn route(&self) -> Vec<Pixel> {
        let start = (self.position - self.course_offset()).map(whole);
        match self.config.movement {
            Movement::Path => {
                let nodes = self.config.list(Property::Path).chunks(4).map(|node| start + pair(node[0], node[1]));
                let back = (self.config.ending() == Ending::Loop).then_some(start);
                [start].into_iter().chain(nodes).chain(back).collect()
            }
            Movement::Patrol if self.config.get(Property::Length) > 0 => {
                let outwards = Direction::of(self.course_offset()).unwrap_or(self.direction);
                vec![start, start + outwards.times(pixels(self.config.get(Property::Length))).map(whole)]
            }
            _ => Vec::new(),
        }
    }

    fn mask_edge(&self) -> Vec<Pixel> {
        let (picture, outline) = (self.config.art.picture(self.look), self.outline());
        let is_solid = |x: i32, y: i32| x >= 0 && y >= 0 && picture.mask_from(pair(x, y), self.look.mirrored) & 1 == 1;
        let is_edge = |&(x, y): &(i32, i32)| {
            is_solid(x, y) && !(is_solid(x - 1, y) && is_solid(x + 1, y) && is_solid(x, y - 1) && is_solid(x, y + 1))
        };
        let all = (0..picture.size.y).flat_map(|y| (0..picture.size.x).map(move |x| (x, y)));
        all.filter(is_edge).map(|(x, y)| outline.low + pair(x, y)).collect()
    }
}

impl Stage {
    /// The objects of the scene in play, sleepers too, oldest first.
    pub fn present(&self) -> Vec<Slot> {
        let mut slots: Vec<Slot> = self.room.slots().filter(|slot| self.object(*slot).is_alive()).collect();
        slots.sort_by_key(|slot| self.object(*slot).id);
        slots
    }

    /// One for each view of each object that is awake, invisible ones included.
    pub fn figures(&self) -> Vec<Figure> {
        let mut figures = Vec::new();
        for &slot in self.room.live.iter().filter(|slot| self.object(**slot).life == Life::Awake) {
            let (object, config) = (self.object(slot), &self.object(slot).config);
            let views = (0..self.room.view_count()).map(|view| self.room.view(view));
            let views: Vec<_> = if config.is_fixed { vec![(pair(0, 0), SCREEN)] } else { views.collect() };
            figures.extend(views.into_iter().map(|(camera, clip)| {
                let has_mask = config.collision == Collision::Mask && object.outline().shifted(-camera).overlaps(clip);
                let on_screen = |points: Vec<Pixel>| points.into_iter().map(|point| point - camera).collect();
                Figure {
                    slot,
                    clip,
                    outline: object.outline().shifted(-camera),
                    hot_spot: object.pixel() - camera,
                    body: (config.collision != Collision::None).then(|| object.body().shifted(-camera)),
                    mask_edge: if has_mask { on_screen(object.mask_edge()) } else { Vec::new() },
                    route: on_screen(object.route()),
                }
            }));
        }
        figures
    }

    /// The tiles in view that have any flag.
    pub fn flagged_tiles(&self, banks: &Banks) -> Vec<FlaggedTile> {
        let (terrain, mut tiles) = (Terrain::new(&self.room.scene, banks), Vec::new());
        for (camera, clip) in (0..self.room.view_count()).map(|view| self.room.view(view)) {
            let flagged = terrain.under(clip.shifted(camera)).filter(|tile| tile.flags != 0);
            tiles.extend(flagged.map(|tile| FlaggedTile {
                clip,
                bounds: tile.bounds.shifted(-camera),
                flags: tile.flags,
            }));
        }
        tiles
    }
}
