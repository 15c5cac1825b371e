//! The strip above the map: the scene, the tools, the stamp's turns, the layers and play.

use std::sync::Arc;

use super::brush::Terrain;
use super::lens::size;
use super::panels::Page;
use super::scenes::{Sort, cells_for};
use super::tiles::{Cells, Turn};
use super::{Here, MapEditor, Tool, stamps};
use crate::cart::stamps::{Mode, Stamp};
use crate::editor::Document;
use crate::editor::kit::*;
use crate::limits::TILE_LAYERS;

const TOOLS: [(Tool, Command); 9] = [
    (Tool::Pencil, command("pencil", "Pencil", "b", "Paints tiles. Shift and a click paints a line from the last.")),
    (Tool::Eraser, command("eraser", "Eraser", "e", "Clears tiles, or objects if the drag starts on one.")),
    (Tool::Fill, command("fill", "Fill", "g", "Paints a patch of one tile. With Shift, that tile everywhere.")),
    (Tool::Rectangle, command("rectangle", "Rectangle", "r", "Drag from corner to corner. Shift leaves it hollow.")),
    (Tool::Select, command("select", "Select and move", "m", "Drag a box, then drag it: all layers and objects go.")),
    (Tool::Object, command("object", "Place objects", "o", "Click to place, drag to move. Ctrl lets go of the grid.")),
    (Tool::Path, command("map_path", "Draw a path", "p", "Click an object, then each place that it goes to.")),
    (Tool::Patrol, command("map_patrol", "Draw a patrol", "u", "Drag from an object to where it turns back.")),
    (Tool::Resize, command("map_resize", "Resize the scene", "c", "Drag any edge or corner, outwards or in.")),
];
const TURNS: [(Turn, Command); 3] = [
    (Turn::FlipAcross, command("flip_x", "Flip left to right", "h", "Flips the selection, the object or the stamp.")),
    (Turn::FlipDown, command("flip_y", "Flip upside down", "v", "Flips the selection, or else the stamp.")),
    (Turn::Clockwise, command("rotate", "Rotate", "t", "A quarter turn for the selection, or else the stamp.")),
];
const AUTOTILE: Command = command(
    "map_terrain",
    "Autotile: edges follow the shape",
    "a",
    "Paints with a block of tiles as a terrain. Drag over the block in the tile sheet: 3x3 for corners, edges and \
     middle, 3x1 for a ledge, 1x2 for grass on earth. A fourth row and column are for parts one tile thick.",
);
const ALL_LAYERS: Command =
    command("map_layers", "Select all layers and objects", "a", "Switched off, a selection takes only this layer.");
const SETTINGS: Command =
    command("settings", "Scene, layer and object settings", "s", "Opens the panel, which has the block-map tool too.");
const PLAY: Command = command(
    "map_play",
    "Play from here",
    "f5",
    "Plays this scene with the player at the mouse. The button asks for a click on the place.",
);
const LAYER_KEYS: [&str; TILE_LAYERS] = ["0", "1", "2", "3"];
const LAYER_WIDTH: i32 = 9;
const SCENE_WIDTH: i32 = 61;

impl MapEditor {
    pub(super) fn show_toolbar(&mut self, ui: &mut Ui, document: &mut Document, here: &Here, mut bar: Rect) {
        self.show_scene_menu(ui, document, here, bar.cut_left(SCENE_WIDTH).inset(1, 1));
        bar.cut_left(1);
        for (tool, command) in TOOLS {
            if ui.tool(bar.cut_left(BUTTON), command, self.tool == tool) {
                self.choose_tool(tool);
                if tool == Tool::Resize {
                    self.view.lens = Some(super::resize_tool::with_margin(here));
                }
            }
        }
        divider(ui, &mut bar);
        self.show_mode(ui, document, bar.cut_left(BUTTON));
        for (turn, command) in TURNS {
            if ui.tool(bar.cut_left(BUTTON), command, false) {
                self.turn(ui, document, here, turn);
            }
        }
        divider(ui, &mut bar);
        self.show_layers(ui, document, here, bar.cut_left(LAYER_WIDTH * TILE_LAYERS as i32));
        let play = bar.cut_right(BUTTON + 2);
        if ui.tool(play, PLAY, self.tool == Tool::Play) {
            match ui.hover(play) {
                true => self.choose_tool(if self.tool == Tool::Play { self.last_tool } else { Tool::Play }),
                false => self.play(document, here, ui.hover(here.canvas).then(|| here.lens.to_scene(ui.mouse()))),
            }
        }
        if ui.tool(bar.cut_right(BUTTON), SETTINGS, self.panels.is_open) {
            let has_object = self.tool.is_for_objects() && self.view.object.is_some();
            self.panels.is_open ^= true;
            if has_object && self.panels.is_open {
                self.open_panel(Page::Object, here);
            }
        }
        self.take_page_keys(ui, here);
        self.show_view_menu(ui, here, bar.cut_right(BUTTON));
    }

    fn show_mode(&mut self, ui: &mut Ui, document: &mut Document, area: Rect) {
        if self.tool == Tool::Select {
            if ui.tool(area, ALL_LAYERS, !self.selects_one_layer) {
                self.selects_one_layer ^= true;
                self.view.selection.iter_mut().for_each(|selection| selection.floating = None);
            }
        } else if ui.tool(area, AUTOTILE, self.stamp.as_ref().is_some_and(|stamp| stamp.mode == Mode::Terrain)) {
            self.switch_mode(ui, document, Mode::Terrain);
        }
    }

    /// Turns a mode of the stamp on or off.
    pub(super) fn switch_mode(&mut self, ui: &mut Ui, document: &mut Document, mode: Mode) {
        let is_usable = |stamp: &&mut Stamp| match mode {
            Mode::Terrain => Terrain::of(&stamp.tiles).is_some(),
            _ => stamp.tiles.tiles.len() > 1,
        };
        if let Some(stamp) = self.stamp.as_mut().filter(is_usable) {
            *stamp = stamp.clone().lasting(if stamp.mode == mode { Mode::Pattern } else { mode });
            document.edit("change a stamp", |cart| stamps::keep(cart, stamp));
        } else {
            (self.sheet.is_open, self.panels.is_open) = (true, false);
            self.choose_tool(Tool::Pencil);
            ui.warn("First drag over a block of tiles in the sheet, such as 3x3");
        }
    }

    fn turn(&mut self, ui: &mut Ui, document: &mut Document, here: &Here, turn: Turn) {
        let could_turn = match &mut self.stamp {
            _ if self.view.selection.is_some() => self.turn_selection(document, here, turn),
            _ if self.tool.is_for_objects() => {
                self.turn_object(document, here, turn);
                true
            }
            Some(Stamp { mode: Mode::Terrain, .. }) => {
                return ui.warn("A terrain chooses its own tiles, so it cannot be turned");
            }
            Some(stamp) if stamp.tiles.can_turn(turn) => {
                (stamp.tiles, stamp.is_passing) = (Arc::new(stamp.tiles.turned(turn)), stamp.mode == Mode::Pattern);
                true
            }
            stamp => stamp.is_none(),
        };
        if !could_turn {
            ui.warn("Only square tiles can be rotated");
        }
    }

    fn show_layers(&mut self, ui: &mut Ui, document: &mut Document, here: &Here, mut area: Rect) {
        for (index, (layer, key)) in here.scene.layers.iter().zip(LAYER_KEYS).enumerate() {
            let (button, is_current) = (area.cut_left(LAYER_WIDTH).inset(0, 1), index == here.layer_index);
            let sort = match () {
                () if self.hidden[index] => "hidden",
                () if !layer.plane.is_ground() => "scenery",
                () if layer.plane.in_front => "in front",
                () => "ground",
            };
            let name = format!("Layer {index}, {sort}. Right click hides or shows");
            let help = "Layers go from back to front. A double click opens a layer's settings.";
            if ui.button_with(button, key, command("", &name, key, help), is_current) {
                (self.view.layer, self.hidden[index]) = (index, false);
            }
            self.hidden[index] ^= ui.right_clicked(button);
            if ui.double_clicked(button) {
                self.open_panel(Page::Layer, here);
            }
            if self.hidden[index] {
                ui.paint(|canvas| canvas.line(button.x, button.bottom() - 1, button.right() - 1, button.y, BAD));
            }
        }
        let add = command("map_add", "Add a layer", "l", "An empty one, in front of the other layers.");
        if area.width > 0 && ui.tool(area.cut_left(LAYER_WIDTH).inset(0, 1), add, false) {
            self.add_layer(document, here);
        }
    }

    pub(super) fn add_layer(&mut self, document: &mut Document, here: &Here) {
        let first =
            || Sort::Room.scene(&here.cart, document.focus.bank.min(here.cart.banks.len() - 1)).layers[0].clone();
        let like = here.layer.clone().unwrap_or_else(first);
        let add = here.try_in_scene(|scene| {
            scene.layers.push(Arc::new(like.blank(size(cells_for(&like, here.extent)?))));
            Ok(())
        });
        if document.try_edit("add a layer", add) {
            self.view.layer = here.scene.layers.len();
            self.hidden[self.view.layer] = false;
        }
    }
}

pub fn divider(ui: &mut Ui, bar: &mut Rect) {
    ui.fill(bar.cut_left(3).inset(1, 2), RAISED);
}
