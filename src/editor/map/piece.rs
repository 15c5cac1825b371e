//! A rectangle taken out of a scene, through its layers and with its objects.

use std::sync::Arc;

use super::figures::{Figure, NODE, within_reach};
use super::lens::{Point, cells, corner, minus, plus, rect, size};
use super::render::Showing;
use super::scenes::common_step;
use super::tiles::{Cells, Turn};
use crate::cart::property::{Movement, Property};
use crate::cart::{Cart, Placed, Scene, Setting, Tile, TileLayer};
use crate::editor::kit::{Layout, Rect};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Piece {
    /// In pixels.
    pub size: Point,
    /// Each with the layer that it belongs on. Its plane says where it is from the piece's corner.
    pub patches: Vec<(usize, TileLayer)>,
    /// From the piece's corner.
    pub objects: Vec<Placed>,
}

/// A piece that has been moved or pasted. What it covers comes back if it moves on.
#[derive(Clone)]
pub struct Floating {
    pub under: Scene,
    pub piece: Arc<Piece>,
    /// How the layers lay when it was lifted.
    pub showing: Showing<'static>,
}

impl Floating {
    /// Takes up the tiles whose middles are in an area and the objects that stand in it, or only one layer's tiles.
    pub fn lift(cart: &Cart, scene: &Scene, area: Rect, only: Option<usize>, showing: Showing<'static>) -> Floating {
        let (mut under, mut piece) = (scene.clone(), Piece { size: size(area), ..Piece::default() });
        for (index, layer) in under.layers.iter_mut().enumerate() {
            let own = minus(corner(area), showing.origin(&layer.plane));
            let [first, end] = [own, plus(own, size(area))].map(|pixel| nearest_cell(layer, pixel));
            let taken = rect(first, minus(end, first)).intersection(layer.bounds());
            if !taken.is_empty() && only.map_or(!showing.hidden[index], |only| only == index) {
                let mut patch = layer.part(taken);
                patch.plane.at = minus(corner(layer.pixels_of(taken)), own);
                piece.patches.push((index, patch));
                let layer = Arc::make_mut(layer);
                cells(taken).for_each(|cell| layer.put(cell, Tile::EMPTY));
            }
        }
        if only.is_none() {
            let mut left = Vec::new();
            for figure in Figure::all(cart, scene) {
                let Placed { x, y, .. } = *figure.placed;
                match is_inside(&figure, area) {
                    true => piece.objects.push(Placed { x: x - area.x, y: y - area.y, ..figure.placed.clone() }),
                    false => left.push(figure.placed.clone()),
                }
            }
            under.objects = Arc::new(left);
        }
        Floating { under, piece: Arc::new(piece), showing }
    }

    /// The scene with the piece's corner at a place.
    pub fn put_down(&self, at: Point) -> Scene {
        let mut scene = self.under.clone();
        for (index, patch) in &self.piece.patches {
            if let Some(layer) = scene.layers.get_mut(*index) {
                let cell = nearest_cell(layer, minus(plus(at, patch.plane.at), self.showing.origin(&layer.plane)));
                Arc::make_mut(layer).overlay(patch, cell);
            }
        }
        if !self.piece.objects.is_empty() {
            Arc::make_mut(&mut scene.objects).extend(self.piece.objects.iter().map(|object| {
                let (x, y) = within_reach(plus((object.x, object.y), at));
                Placed { x, y, ..object.clone() }
            }));
        }
        scene
    }
}

/// Whether a selection of an area takes an object along.
pub fn is_inside(figure: &Figure, area: Rect) -> bool {
    let (x, y) = super::lens::middle(figure.bounds);
    area.contains(x, y) && !figure.is_fixed()
}

/// The cell whose corner is nearest to a pixel.
fn nearest_cell(layer: &TileLayer, pixel: Point) -> Point {
    let (width, height) = layer.tile_size();
    layer.cell_at(plus(pixel, ((width - 1) / 2, (height - 1) / 2)))
}

impl Piece {
    /// How far it moves at a time, so that its layers stay in line.
    pub fn step(&self) -> Point {
        let patches = || self.patches.iter().map(|(_, patch)| patch);
        let mut drawn = patches().filter(|patch| patch.tiles.iter().any(|tile| *tile != Tile::EMPTY)).peekable();
        if drawn.peek().is_some() { common_step(drawn) } else { common_step(patches()) }
    }

    /// `None` if it has tiles that cannot turn.
    pub fn turned(&self, turn: Turn, cart: &Cart) -> Option<Piece> {
        let patch = |(index, patch): &(usize, TileLayer)| {
            let mut turned = patch.can_turn(turn).then(|| patch.turned(turn))?;
            turned.plane.at = corner(turn.part(rect(patch.plane.at, patch.pixel_size()), self.size));
            Some((*index, turned))
        };
        let scene = Scene { objects: Arc::new(self.objects.clone()), ..Scene::default() };
        let object = |figure: &Figure| {
            let mut object = figure.placed.clone();
            let place = turn.part(figure.bounds, self.size).middle(figure.bounds.width, figure.bounds.height);
            (object.x, object.y) = plus(figure.at, minus(corner(place), corner(figure.bounds)));
            turn_route(&mut object, figure, turn);
            object
        };
        Some(Piece {
            size: turn.size(self.size),
            patches: self.patches.iter().map(patch).collect::<Option<_>>()?,
            objects: Figure::all(cart, &scene).iter().map(object).collect(),
        })
    }
}

pub fn turn_route(object: &mut Placed, figure: &Figure, turn: Turn) {
    if figure.movement == Movement::Patrol {
        let direction = turn.direction(figure.number(Property::Direction));
        object.settings.insert(Property::Direction, Setting::Number(direction));
    } else if figure.movement == Movement::Path {
        let node = |&[x, y, speed, pause]: &[i32; NODE]| [turn.vector((x, y)).0, turn.vector((x, y)).1, speed, pause];
        object.settings.insert(Property::Path, Setting::Numbers(figure.nodes().iter().flat_map(node).collect()));
    }
}
