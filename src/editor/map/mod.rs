//! The map editor, which paints a scene and places its objects, and the world editor, which arranges the scenes.

// What is done to a cart, with no screen.
mod brush;
mod carry;
mod figures;
mod lens;
mod piece;
mod scenes;
mod stamps;
mod starter;
mod tiles;

// What the maker sees and works.
mod block_panel;
mod canvas;
mod kind_shelf;
mod marks;
mod object_tools;
mod panels;
mod place_bars;
mod render;
mod resize_tool;
mod scene_menu;
mod select_tool;
mod sheet;
mod shelf;
mod tile_tools;
mod toolbar;
mod world;

use std::collections::HashMap;
use std::sync::Arc;

pub use world::WorldEditor;

use self::lens::{Lens, Point};
use self::render::Showing;
use self::tiles::Cells;
use super::kit::*;
use super::{Document, Editor, Target};
use crate::cart::stamps::{Mode, Stamp};
use crate::cart::{Cart, Result, Scene, Tile, TileLayer};
use crate::limits::TILE_LAYERS;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Tool {
    #[default]
    Pencil,
    Eraser,
    Fill,
    Rectangle,
    Select,
    Object,
    Path,
    Patrol,
    Resize,
    /// Waits for a click on where to play from.
    Play,
}

impl Tool {
    fn paints(self) -> bool {
        matches!(self, Tool::Pencil | Tool::Eraser | Tool::Fill | Tool::Rectangle)
    }

    fn is_for_objects(self) -> bool {
        matches!(self, Tool::Object | Tool::Path | Tool::Patrol)
    }
}

#[derive(Clone, Default)]
pub struct View {
    /// The name of the scene that the rest is about.
    scene: String,
    /// `None` until the scene has been framed.
    lens: Option<Lens>,
    layer: usize,
    selection: Option<select_tool::Selection>,
    object: Option<usize>,
    /// Of the chosen object's path.
    node: Option<usize>,
}

#[derive(Default)]
pub struct MapEditor {
    view: View,
    /// How other scenes were left, by name.
    lenses: HashMap<String, (Option<Lens>, usize)>,
    tool: Tool,
    /// What to go back to when [`Tool::Play`] is done.
    last_tool: Tool,
    /// What the tile tools paint with.
    stamp: Option<Stamp>,
    options: marks::Options,
    hidden: [bool; TILE_LAYERS],
    /// A selection takes the current layer only, and no objects.
    selects_one_layer: bool,
    gesture: Option<canvas::Gesture>,
    /// Where the pencil last was, for Shift to draw a line from.
    last_cell: Option<Point>,
    shelf: shelf::Shelf,
    sheet: sheet::Sheet,
    panels: panels::Panels,
    crossings: marks::Crossings,
}

/// The scene being edited, as it was when the pass began.
struct Here {
    cart: Arc<Cart>,
    index: usize,
    scene: Arc<Scene>,
    layer_index: usize,
    layer: Option<Arc<TileLayer>>,
    /// All of the scene, in its own pixels.
    extent: Rect,
    /// The part of the screen that shows it.
    canvas: Rect,
    lens: Lens,
    showing: Showing<'static>,
}

impl Here {
    /// A change to the scene, as a change to the cart.
    fn in_scene<F: FnOnce(&mut Scene)>(&self, change: F) -> impl FnOnce(&mut Cart) + use<F> {
        let index = self.index;
        move |cart| _ = cart.scenes.get_mut(index).map(|scene| change(Arc::make_mut(scene)))
    }

    fn try_in_scene<F>(&self, change: F) -> impl FnOnce(&mut Cart) -> Result<()> + use<F>
    where
        F: FnOnce(&mut Scene) -> Result<()>,
    {
        let index = self.index;
        move |cart| cart.scenes.get_mut(index).map_or(Ok(()), |scene| change(Arc::make_mut(scene)))
    }

    fn in_layer<F: FnOnce(&mut TileLayer)>(&self, change: F) -> impl FnOnce(&mut Cart) + use<F> {
        let index = self.layer_index;
        self.in_scene(move |scene| _ = scene.layers.get_mut(index).map(|layer| change(Arc::make_mut(layer))))
    }

    /// Where the current layer's corner is in the scene.
    fn origin(&self) -> Point {
        self.layer.as_ref().map_or((0, 0), |layer| self.showing.origin(&layer.plane))
    }

    /// Where in the scene the corner of the screen is, as the game's camera would have it.
    fn screen(&self) -> Point {
        lens::plus(figures::screen_corner(&self.cart, &self.scene), self.showing.camera)
    }

    fn figures(&self) -> Vec<figures::Figure<'_>> {
        figures::Figure::all_seen(&self.cart, &self.scene, self.screen())
    }

    /// The size of the cells that things snap to.
    fn grid(&self) -> Point {
        self.layer.as_ref().map_or((8, 8), |layer| layer.tile_size())
    }

    /// The cell of the current layer that is seen at a place in the scene.
    fn cell_at(&self, place: Point) -> Point {
        let ((x, y), (width, height)) = (lens::minus(place, self.origin()), self.grid());
        (x.div_euclid(width), y.div_euclid(height))
    }

    /// Where in the scene some cells of the current layer are seen.
    fn pixels_of(&self, cells: Rect) -> Rect {
        let ((x, y), (width, height)) = (self.origin(), self.grid());
        Rect::new(x + cells.x * width, y + cells.y * height, cells.width * width, cells.height * height)
    }

    /// So many of the screen's pixels, in the scene's.
    fn reach(&self, pixels: i32) -> i32 {
        pixels * self.lens.scale.1 / self.lens.scale.0
    }
}

impl Editor for MapEditor {
    const TAB: Command<'static> = command(
        "map",
        "Map",
        "ctrl+3",
        "Paints a scene's tiles and places its objects. A right click picks up what is under it, the wheel zooms, and \
         Space or the middle button drags the view.",
    );

    type View = View;

    fn view(&mut self) -> &mut View {
        &mut self.view
    }

    fn show(&mut self, ui: &mut Ui, document: &mut Document) {
        if document.cart().scenes.is_empty() {
            return scene_menu::show_start(ui, document);
        }
        let mut canvas = BODY;
        let toolbar = canvas.cut_top(BUTTON);
        let panel = canvas.cut_right(if self.panels.is_open { panels::WIDTH } else { 0 });
        // Blocks are drawn with their page open, so that leaves the shelf in reach.
        let has_shelf = !self.panels.is_open || self.panels.page == panels::Page::Blocks;
        let shelf = canvas.cut_right(if has_shelf { shelf::WIDTH } else { 0 });
        let has_sheet = self.sheet.is_open && !self.panels.is_open && !self.tool.is_for_objects();
        let sheet = canvas.cut_bottom(if has_sheet { sheet::HEIGHT } else { 0 });

        // Each part may change the cart or the view, so each starts from how things then are.
        let mut part = |editor: &mut MapEditor, show: fn(&mut MapEditor, &mut Ui, &mut Document, &Here, Rect), area| {
            if let Some(here) = editor.here(document, canvas, ui.frame()).filter(|_| !Rect::is_empty(area)) {
                show(editor, ui, document, &here, area);
            }
        };
        part(self, MapEditor::show_toolbar, toolbar);
        part(self, MapEditor::show_panels, panel);
        part(self, MapEditor::show_shelf, shelf);
        part(self, MapEditor::show_sheet, sheet);
        part(self, MapEditor::take_edit_keys, canvas);
        part(self, MapEditor::show_canvas, canvas);
    }

    fn reveal(&mut self, target: &Target, _: &Cart) -> bool {
        matches!(target, Target::Scene(_))
    }
}

impl MapEditor {
    /// Brings what the editor remembers into line with the cart.
    fn here(&mut self, document: &mut Document, canvas: Rect, frame: u64) -> Option<Here> {
        let cart = document.cart();
        let index = document.focus.scene.min(cart.scenes.len().checked_sub(1)?);
        document.focus.scene = index;
        let scene = cart.scenes[index].clone();
        if self.view.scene != scene.name {
            self.turn_to(&cart, &scene);
        }
        let view = &mut self.view;
        view.layer = view.layer.min(scene.layers.len().saturating_sub(1));
        view.object = view.object.filter(|object| *object < scene.objects.len());
        view.node = view.node.filter(|_| view.object.is_some());
        // Undo brings a selection back, whatever the tool has become since.
        if view.selection.is_some() {
            self.tool = Tool::Select;
        }
        let (layer, extent) = (scene.layers.get(view.layer).cloned(), scenes::extent(&cart, &scene));
        let lens = view.lens.unwrap_or_else(|| match self.panels.shows(panels::Page::Blocks) {
            true => canvas::fitted(extent, Rect { width: BODY.width - panels::WIDTH - shelf::WIDTH, ..canvas }, 0),
            false => canvas::first_look(&cart, &scene, canvas),
        });
        let lens = *view.lens.insert(canvas::kept_in_view(lens, extent, canvas));
        let seen = scenes::seen_from(&cart, &scene, lens.to_scene(lens::middle(canvas)));
        let camera = if self.options.parallax { (seen.x, seen.y) } else { (0, 0) };
        let frame = if self.options.motion { frame } else { 0 };
        let showing = Showing { camera, frame, hidden: self.hidden, ..Showing::default() };
        let here = Here { cart, index, scene, layer_index: view.layer, layer, extent, canvas, lens, showing };
        self.check_stamp(&here);
        Some(here)
    }

    fn turn_to(&mut self, cart: &Cart, scene: &Scene) {
        let old = std::mem::take(&mut self.view);
        // The ground that a maker comes to paint is mostly the last layer behind the objects.
        let is_floor = |layer: &Arc<TileLayer>| layer.plane.is_ground() && !layer.plane.in_front;
        let first = (None, scene.layers.iter().rposition(is_floor).unwrap_or(0));
        let (lens, layer) = self.lenses.get(&scene.name).copied().unwrap_or(first);
        self.lenses.insert(old.scene, (old.lens, old.layer));
        self.lenses.retain(|name, _| cart.scenes.iter().any(|scene| scene.name == *name));
        self.view = View { scene: scene.name.clone(), lens, layer, ..View::default() };
        (self.hidden, self.gesture, self.last_cell) = Default::default();
    }

    /// A stamp means nothing in a layer of other tiles, so there the oldest terrain or the first tile takes its place.
    fn check_stamp(&mut self, here: &Here) {
        let Some(layer) = &here.layer else { return };
        if !self.stamp.as_ref().is_some_and(|stamp| stamp.suits(layer)) {
            let terrain = stamps::suiting(&here.cart, layer).filter(|stamp| stamp.mode == Mode::Terrain).last();
            let tile =
                || self.shelf.tiles(&here.cart, layer).first().map(|number| Stamp::of_tile(layer, Tile(*number)));
            self.stamp = terrain.cloned().or_else(tile);
        }
    }

    fn choose_tool(&mut self, tool: Tool) {
        if tool != Tool::Select {
            self.view.selection = None;
        }
        if self.tool != Tool::Play {
            self.last_tool = self.tool;
        }
        (self.tool, self.gesture, self.view.node) = (tool, None, None);
    }

    fn choose_stamp(&mut self, stamp: Stamp) {
        self.stamp = Some(stamp);
        if !self.tool.paints() || self.tool == Tool::Eraser {
            self.choose_tool(Tool::Pencil);
        }
    }
}
