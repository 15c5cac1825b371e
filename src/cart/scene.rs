//! Scenes and their tile layers.

use std::sync::Arc;

use super::events::Sheet;
use super::property::choices;
use super::settings::{Settings, Variables};
use crate::gfx::Rect;
use crate::limits::CHARACTER_SIDE;

const BLANK_SCENE_SIDE: usize = 128;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scene {
    pub name: String,
    /// From back to front.
    pub layers: Vec<Arc<TileLayer>>,
    pub setup: Arc<Setup>,
    /// Oldest first.
    pub objects: Arc<Vec<Placed>>,
    pub events: Arc<Sheet>,
}

/// How a scene is shown, and where it is in the world.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Setup {
    /// Its column and row in the world grid.
    pub room: Option<(u8, u8)>,
    /// Without one it is black, or shows the scene that it was opened over.
    pub background: Option<u8>,
    /// In pixels. Without one it is as large as its layers, or as the viewport if it has none.
    pub size: Option<(i32, i32)>,
    /// Where on the screen it is shown. Without one, all that the panel leaves.
    pub viewport: Option<Rect>,
    /// A scene that is shown at the foot of the screen.
    pub panel: Option<String>,
    /// The kind that the camera follows. Without one, it follows the player.
    pub follow: Option<String>,
    /// How many pixels the camera gets ahead of what it follows, across and down.
    pub look_ahead: (i32, i32),
    /// The music that starts here. An empty name is silence, and without one the music carries on.
    pub song: Option<String>,
    pub split: Split,
    /// From back to front.
    pub backdrops: Vec<Backdrop>,
}

impl Setup {
    /// A view leads by no more than a third of its size, so more than this would never show.
    pub const FARTHEST_AHEAD: i32 = 100;
}

choices! {
    #[derive(Default)]
    Split { #[default] None "none" SideBySide "side_by_side" Stacked "stacked" Four "four" }
}

/// How a layer or a backdrop lies in its scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Plane {
    /// Where its corner is, in pixels.
    pub at: (i32, i32),
    /// How far it moves with the camera, as percentages.
    pub parallax: (i32, i32),
    /// How fast it slides by itself, as speeds.
    pub drift: (i32, i32),
    pub wraps: (bool, bool),
    /// In front of the objects.
    pub in_front: bool,
}

impl Default for Plane {
    fn default() -> Plane {
        Plane { at: (0, 0), parallax: (100, 100), drift: (0, 0), wraps: (false, false), in_front: false }
    }
}

impl Plane {
    /// Only a layer that lies exactly on the scene has tiles that objects touch. The rest are scenery.
    pub fn is_ground(&self) -> bool {
        Plane { in_front: false, ..*self } == Plane::default()
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Backdrop {
    pub picture: String,
    pub plane: Plane,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Placed {
    pub kind: String,
    /// Where its hot spot is.
    pub x: i32,
    pub y: i32,
    /// These two override its kind's.
    pub settings: Settings,
    pub variables: Variables,
}

impl Scene {
    /// From the text of a `.scene` file.
    pub fn read(name: &str, text: &str) -> super::Result<Scene> {
        super::scene_text::read(name, text)
    }

    /// All but its name and events.
    pub fn write(&self) -> String {
        super::scene_text::write(self)
    }

    /// One empty layer of 128 by 128 characters.
    pub fn blank(name: &str) -> Scene {
        let layer = TileLayer::new(BLANK_SCENE_SIDE, BLANK_SCENE_SIDE);
        Scene { name: name.to_owned(), layers: vec![Arc::new(layer)], ..Scene::default() }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct TileLayer {
    /// The sprite bank that the tiles are cut from, counting across and then down.
    pub bank: usize,
    pub tile_width: usize,
    pub tile_height: usize,
    pub columns: usize,
    pub rows: usize,
    /// `columns * rows` of them, row by row.
    pub tiles: Vec<Tile>,
    pub plane: Plane,
}

impl TileLayer {
    /// An empty layer of 8x8 tiles from bank 0.
    pub fn new(columns: usize, rows: usize) -> TileLayer {
        let tiles = vec![Tile::EMPTY; columns * rows];
        let (side, plane) = (CHARACTER_SIDE, Plane::default());
        TileLayer { bank: 0, tile_width: side, tile_height: side, columns, rows, tiles, plane }
    }

    /// The tile at a cell, or `None` outside the layer.
    pub fn get(&self, column: i64, row: i64) -> Option<Tile> {
        self.index(column, row).map(|index| self.tiles[index])
    }

    /// Changes a cell. Outside the layer it does nothing.
    pub fn set(&mut self, column: i64, row: i64, tile: Tile) {
        if let Some(index) = self.index(column, row) {
            self.tiles[index] = tile;
        }
    }

    fn index(&self, column: i64, row: i64) -> Option<usize> {
        let (column, row) = (usize::try_from(column).ok()?, usize::try_from(row).ok()?);
        (column < self.columns && row < self.rows).then(|| row * self.columns + column)
    }
}

/// A cell of a layer: the tile's number in bits 0-11, then the three flips. Number 0 is not drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tile(pub u16);

impl Tile {
    pub const EMPTY: Tile = Tile(0);
    pub const MAX_NUMBER: u16 = 0x0fff;
    pub const FLIP_X: u16 = 0x1000;
    pub const FLIP_Y: u16 = 0x2000;
    /// Swaps x and y before the other two flips, which makes the quarter turns.
    pub const FLIP_DIAGONAL: u16 = 0x4000;

    pub fn number(self) -> usize {
        usize::from(self.0 & Tile::MAX_NUMBER)
    }

    pub fn has(self, flip: u16) -> bool {
        self.0 & flip != 0
    }
}
