//! Making, measuring, resizing and renaming scenes, and placing them in the world.

use std::sync::Arc;

use super::lens::{Point, minus, plus, rect};
use super::tiles::{Cells, reshaped};
use crate::cart::Mention;
use crate::cart::property::Property;
use crate::cart::text::fold;
use crate::cart::{Cart, Plane, Result, Scene, Setting, Setup, TileLayer, refuse};
use crate::editor::kit::{Rect, SCREEN};
use crate::editor::object::kinds::numbered_name;
use crate::limits::{LAYER_TILES, WORLD_SIDE, described};
use crate::stage::find_scene;

/// A column and row of the world.
pub type Room = (u8, u8);

/// The first room goes here, which leaves the world space to grow every way.
pub const FIRST_ROOM: Room = (7, 7);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    Room,
    Level,
    Screen,
    Characters,
    Panel,
    Blocks,
}

impl Sort {
    /// What it is named after, its columns and rows, and the side of its tiles.
    fn shape(self) -> (&'static str, (usize, usize), usize) {
        match self {
            Sort::Room => ("room", (18, 10), 16),
            Sort::Level => ("level", (80, 13), 16),
            Sort::Screen => ("screen", (40, 25), 8),
            Sort::Characters => ("map", (128, 128), 8),
            Sort::Panel => ("panel", (40, 5), 8),
            Sort::Blocks => ("blocks", (16, 16), 16),
        }
    }

    pub fn scene(self, cart: &Cart, bank: usize) -> Scene {
        let (stem, (columns, rows), side) = self.shape();
        let layer = TileLayer { bank, tile_width: side, tile_height: side, ..TileLayer::new(columns, rows) };
        let layers = std::iter::repeat_n(Arc::new(layer), if self == Sort::Blocks { 2 } else { 1 }).collect();
        Scene { name: free_name(cart, stem), layers, ..Scene::default() }
    }
}

/// `stem` with the first number after it that no scene has.
pub fn free_name(cart: &Cart, stem: &str) -> String {
    let taken: std::collections::HashSet<_> = cart.scenes.iter().map(|scene| fold(&scene.name)).collect();
    numbered_name(stem, |name| taken.contains(&fold(name)))
}

pub fn ground(scene: &Scene) -> impl Iterator<Item = &TileLayer> {
    scene.layers.iter().map(|layer| &**layer).filter(|layer| layer.plane.is_ground())
}

fn own_size(scene: &Scene) -> Option<Point> {
    scene.setup.size.or_else(|| ground(scene).map(Cells::pixel_size).reduce(|a, b| (a.0.max(b.0), a.1.max(b.1))))
}

/// As the game finds it, in any letter case.
pub fn panel_of<'a>(cart: &'a Cart, scene: &Scene) -> Option<&'a Scene> {
    Some(&cart.scenes[find_scene(cart, scene.setup.panel.as_ref()?)?])
}

/// Where on the screen a scene is shown in play.
pub fn viewport(cart: &Cart, scene: &Scene) -> Rect {
    scene.setup.viewport.unwrap_or_else(|| {
        let panel = panel_of(cart, scene);
        let taken = panel.and_then(own_size).map_or(0, |size| size.1);
        Rect { height: (SCREEN.height - taken).max(1), ..SCREEN }
    })
}

/// All of a scene, in its own pixels.
pub fn extent(cart: &Cart, scene: &Scene) -> Rect {
    rect((0, 0), own_size(scene).unwrap_or_else(|| super::lens::size(viewport(cart, scene))))
}

/// The part of a scene that the game's camera shows when it is on a place.
pub fn seen_from(cart: &Cart, scene: &Scene, (x, y): Point) -> Rect {
    let (view, whole) = (viewport(cart, scene), extent(cart, scene));
    let start = |middle: i32, view: i32, whole: i32| (middle - view / 2).min(whole - view).max(0);
    rect((start(x, view.width, whole.width), start(y, view.height, whole.height)), (view.width, view.height))
        .intersection(whole)
}

/// The shortest distance that is a whole number of tiles in all of some layers, if that is of any use.
pub fn common_step<'a>(layers: impl Iterator<Item = &'a TileLayer>) -> Point {
    const LONGEST: i32 = 128;
    let multiple = |a: i32, b: i32| (a..=LONGEST).step_by(a as usize).find(|step| step % b == 0).unwrap_or(a.max(b));
    layers.map(Cells::tile_size).reduce(|a, b| (multiple(a.0, b.0), multiple(a.1, b.1))).unwrap_or((8, 8))
}

/// The cells of a layer that make up an area in pixels, unless they are more than a layer can have.
pub fn cells_for(layer: &TileLayer, area: Rect) -> Result<Rect> {
    let size = layer.cell_at(plus((area.width, area.height), minus(layer.tile_size(), (1, 1))));
    if i64::from(size.0) * i64::from(size.1) > LAYER_TILES as i64 {
        refuse!("{} by {} tiles is too many: {}", size.0, size.1, described::LAYER_TILES);
    }
    Ok(rect(layer.cell_at((area.x, area.y)), (size.0.max(1), size.1.max(1))))
}

/// Makes `area`, which may reach past any edge, the whole scene. What is in it stays together.
pub fn resize(scene: &mut Scene, area: Rect) -> Result<()> {
    let shifted = |plane: Plane| {
        let by = |distance: i32, parallax: i32| (i64::from(distance) * i64::from(parallax) / 100) as i32;
        let at = minus(plane.at, (by(area.x, plane.parallax.0), by(area.y, plane.parallax.1)));
        // What was against the scene's edge, such as a sky, stays against it.
        let kept = |old: i32, new: i32, parallax: i32| if old == 0 && parallax != 100 { 0 } else { new };
        Plane { at: (kept(plane.at.0, at.0, plane.parallax.0), kept(plane.at.1, at.1, plane.parallax.1)), ..plane }
    };
    if scene.setup.size.is_some() || ground(scene).next().is_none() {
        Arc::make_mut(&mut scene.setup).size = Some((area.width, area.height));
    }
    for layer in &mut scene.layers {
        *layer = Arc::new(match layer.plane.is_ground() {
            true => reshaped(layer, cells_for(layer, area)?, layer.plane),
            false => TileLayer { plane: shifted(layer.plane), ..TileLayer::clone(layer) },
        });
    }
    for backdrop in &mut Arc::make_mut(&mut scene.setup).backdrops {
        backdrop.plane = shifted(backdrop.plane);
    }
    Ok(())
}

/// Moves the objects that stand in a scene, and the areas that they keep to.
pub fn shift_objects(cart: &Cart, scene: &mut Scene, by: Point) {
    let figures = super::figures::Figure::all(cart, scene);
    let is_fixed: Vec<bool> = figures.iter().map(|figure| figure.is_fixed()).collect();
    for (object, _) in Arc::make_mut(&mut scene.objects).iter_mut().zip(is_fixed).filter(|(_, fixed)| !fixed) {
        (object.x, object.y) = plus((object.x, object.y), by);
        if let Some(Setting::Numbers(area)) = object.settings.get_mut(&Property::Area) {
            (area[0], area[1]) = plus((area[0], area[1]), by);
        }
    }
}

pub fn in_room(cart: &Cart, room: Room) -> Option<usize> {
    cart.scenes.iter().position(|scene| scene.setup.room == Some(room))
}

/// `None` past the world's edge.
pub fn room_beside((column, row): Room, step: Point) -> Option<Room> {
    let inside = |at: i32| (0..WORLD_SIDE as i32).contains(&at).then_some(at as u8);
    inside(i32::from(column) + step.0).zip(inside(i32::from(row) + step.1))
}

/// The empty cell nearest to a room, across for choice.
pub fn free_room(cart: &Cart, near: Room) -> Option<Room> {
    let mut rooms: Vec<Room> = (0..=u8::MAX).map(|cell| (cell % WORLD_SIDE as u8, cell / WORLD_SIDE as u8)).collect();
    rooms.sort_by_key(|room| (room.0.abs_diff(near.0) + room.1.abs_diff(near.1), room.1 != near.1, room.0 < near.0));
    rooms.into_iter().find(|room| in_room(cart, *room).is_none())
}

/// An empty room with the layers and the look of the nearest there is, so that its tiles meet its neighbours'.
pub fn new_room(cart: &Cart, room: Room, like: Option<usize>, bank: usize) -> Scene {
    let distance = |scene: &&Arc<Scene>| scene.setup.room.map(|(x, y)| x.abs_diff(room.0) + y.abs_diff(room.1));
    let rooms = || cart.scenes.iter().filter(|scene| scene.setup.room.is_some());
    let mut scene = Sort::Room.scene(cart, bank);
    if let Some(model) = like.and_then(|index| cart.scenes.get(index)).or_else(|| rooms().min_by_key(distance)) {
        let emptied = |layer: &Arc<TileLayer>| match layer.plane.is_ground() {
            true => Arc::new(TileLayer { plane: layer.plane, ..layer.blank(super::lens::size(layer.bounds())) }),
            false => layer.clone(),
        };
        (scene.layers, scene.setup) = (model.layers.iter().map(emptied).collect(), model.setup.clone());
    }
    Scene { setup: Arc::new(Setup { room: Some(room), ..Setup::clone(&scene.setup) }), ..scene }
}

/// Puts a scene in a cell of the world, or takes it out. A room that is there takes its old place.
pub fn move_room(cart: &mut Cart, index: usize, room: Option<Room>) {
    let Some(old) = cart.scenes.get(index).map(|scene| scene.setup.room) else { return };
    let ousted = room.and_then(|room| in_room(cart, room));
    for (index, room) in ousted.map(|ousted| (ousted, old)).into_iter().chain([(index, room)]) {
        Arc::make_mut(&mut Arc::make_mut(&mut cart.scenes[index]).setup).room = room;
    }
}

/// Events and panels that name the scene follow it.
pub fn rename(cart: &mut Cart, index: usize, name: &str) -> Result<()> {
    if name.is_empty() || name.contains('/') {
        refuse!("a scene's name cannot be empty or have a / in it");
    } else if cart.scenes.iter().enumerate().any(|(other, scene)| other != index && fold(&scene.name) == fold(name)) {
        refuse!("there is already a scene called {name}");
    }
    crate::cart::words::within(name.to_owned(), described::NAME_BYTES)?;
    if let Some(old) = cart.scenes.get(index).map(|scene| scene.name.clone()) {
        cart.rename(Mention::Scene(&old), name);
    }
    Ok(())
}
