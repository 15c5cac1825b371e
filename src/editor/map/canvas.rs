//! The map itself: zoom and pan, and handing the mouse to the tools.

use super::figures::{player_place, within_reach};
use super::lens::{Lens, Point, middle, minus, rect, size};
use super::place_bars::PlaceBar;
use super::scenes::extent;
use super::{Here, MapEditor, Tool};
use crate::cart::{Cart, Scene};
use crate::editor::grid::ARROWS;
use crate::editor::kit::*;
use crate::editor::{Document, Start};
use crate::limits::described;

/// Zooms are powers of two. The least shows the largest map whole.
const ZOOMS: std::ops::RangeInclusive<i32> = -7..=3;
/// How much of the scene always stays on the canvas.
const KEPT_IN_VIEW: i32 = 16;
const KEY_PAN: i32 = 16;
const EDGE_PAN: i32 = 4;
/// How far the mouse goes before a click on something becomes a drag.
const DRAG_START: i32 = 2;

pub const ZOOM_IN: Command = command("", "Zoom in", "= shift+=", "The wheel zooms too.");
pub const ZOOM_OUT: Command = command("", "Zoom out", "-", "");
pub const FIT: Command = command("", "Zoom to fit", "f", "Pressed again, it goes back to the game's own size.");

/// A press on the canvas, for as long as it lasts.
#[derive(Clone, Copy)]
pub struct Gesture {
    /// Where in the scene it began, and was a frame ago.
    pub from: Point,
    pub before: Point,
    /// It has gone far enough to be a drag.
    pub has_moved: bool,
    pub grip: Grip,
}

/// What a press took hold of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Grip {
    /// The tool's usual work.
    Tool,
    Nothing,
    View,
    /// The right button, picking up tiles.
    Tiles,
    /// The eraser, on objects.
    Objects,
    /// The selection, an object or a node, with where that was.
    Thing(Point),
    /// The sides of the scene that move: -1 for the left or top, 1 for the right or bottom.
    Sides(Point),
}

/// One frame of a gesture.
#[derive(Clone, Copy)]
pub struct Touch {
    pub gesture: Gesture,
    pub at: Point,
    pub drag: Drag,
    pub shift: bool,
    pub ctrl: bool,
}

fn scale(zoom: i32) -> (i32, i32) {
    (1 << zoom.max(0), 1 << (-zoom).max(0))
}

fn zoom_of(lens: Lens) -> i32 {
    lens.scale.0.ilog2() as i32 - lens.scale.1.ilog2() as i32
}

/// The largest zoom up to `most` that shows all of a part, with that in the middle.
pub fn fitted(part: Rect, area: Rect, most: i32) -> Lens {
    let lens = |zoom| Lens { scale: scale(zoom), ..Lens::PLAIN };
    let fits = |zoom: &i32| lens(*zoom).rect(part).width <= area.width && lens(*zoom).rect(part).height <= area.height;
    lens((*ZOOMS.start()..=most).rev().find(fits).unwrap_or(*ZOOMS.start())).centred(part, area)
}

/// At the game's own size, on the player if the scene is larger than the canvas.
pub fn first_look(cart: &Cart, scene: &Scene, canvas: Rect) -> Lens {
    let whole = extent(cart, scene);

    let (x, y) =
        player_place(cart, scene).unwrap_or((0, if whole.width > 2 * whole.height { whole.height } else { 0 }));
    let start = |at: i32, whole: i32, shown: i32| match whole <= shown {
        true => (shown - whole) / 2,
        false => (shown / 2 - at).clamp(shown - whole - 1, 1),
    };
    Lens::PLAIN
        .panned((canvas.x + start(x, whole.width, canvas.width), canvas.y + start(y, whole.height, canvas.height)))
}

pub fn kept_in_view(lens: Lens, whole: Rect, canvas: Rect) -> Lens {
    let (shown, inner) = (lens.rect(whole), canvas.inset(KEPT_IN_VIEW, KEPT_IN_VIEW));
    let back = |start: i32, end: i32, first: i32, last: i32| (first - end).max(0) + (last - start).min(0);
    lens.panned((
        back(shown.x, shown.right(), inner.x, inner.right()),
        back(shown.y, shown.bottom(), inner.y, inner.bottom()),
    ))
}

impl MapEditor {
    pub(super) fn show_canvas(&mut self, ui: &mut Ui, document: &mut Document, here: &Here, area: Rect) {
        let is_panning = ui.is_down(Key::Space) || self.gesture.is_some_and(|gesture| gesture.grip == Grip::View);
        ui.cursor(area, if is_panning { Cursor::Move } else { self.cursor(here, here.lens.to_scene(ui.mouse())) });
        ui.clipped(area, |ui| {
            let bars = PlaceBar::both(here.lens.rect(here.extent), area);
            let is_on_bar = bars.iter().flatten().any(|bar| bar.is_lit(ui));
            self.paint_map(ui, here, is_panning || is_on_bar);
            bars.iter().flatten().for_each(|bar| bar.paint(ui));
            if self.tool != Tool::Resize {
                self.show_room_tabs(ui, document, here);
            }
            if let Some(by) = bars.iter().flatten().find_map(|bar| bar.pan(ui)) {
                self.view.lens = Some(here.lens.panned(by));
            }
            self.show_first_steps(ui, document, here);
            self.answer_object_menu(ui, document, here);
            self.answer_new_kind(ui, document, here);
        });
        match ui.drag(area).filter(|_| document.focus.scene == here.index) {
            Some(drag) => self.follow(ui, document, here, drag),
            None if ui.held(area).is_none() => self.gesture = None,
            None => {}
        }
        self.move_view(ui, here);
        match &here.layer {
            _ if self.tool.is_for_objects() => ui.meter(described::PLACED_OBJECTS, here.scene.objects.len()),
            Some(layer) if self.tool == Tool::Resize => ui.meter(described::LAYER_TILES, layer.tiles.len()),
            _ => ui.meter(described::TILE_LAYERS, here.scene.layers.len()),
        }
    }

    fn cursor(&self, here: &Here, at: Point) -> Cursor {
        match self.tool {
            Tool::Select if self.view.selection.as_ref().is_some_and(|own| own.area.contains(at.0, at.1)) => {
                Cursor::Move
            }
            Tool::Resize => match super::resize_tool::sides_at(here, at) {
                (0, 0) => Cursor::Arrow,
                (_, 0) => Cursor::ResizeAcross,
                (0, _) => Cursor::ResizeDown,
                _ => Cursor::Move,
            },
            Tool::Fill => Cursor::Icon("fill", 8, 8),
            Tool::Eraser => Cursor::Icon("eraser", 1, 7),
            Tool::Pencil => Cursor::Icon("pencil", 0, 8),
            Tool::Play => Cursor::Icon("map_play", 1, 8),
            Tool::Object => Cursor::Arrow,
            Tool::Rectangle | Tool::Select | Tool::Path | Tool::Patrol => Cursor::Cross,
        }
    }

    fn follow(&mut self, ui: &mut Ui, document: &mut Document, here: &Here, drag: Drag) {
        let at = within_reach(here.lens.to_scene(drag.at));
        if drag.began {
            let is_pan = drag.button == MouseButton::Middle || ui.is_down(Key::Space);
            let grip = if is_pan { Grip::View } else { Grip::Tool };
            self.gesture = Some(Gesture { from: at, before: at, has_moved: false, grip });
        }
        let Some(mut gesture) = self.gesture else { return };
        let (across, down) = minus(drag.at, drag.from);
        gesture.has_moved |= across.abs().max(down.abs()) > DRAG_START;
        let touch = Touch { gesture, at, drag, shift: ui.is_down(Key::Shift), ctrl: ui.is_down(Key::Ctrl) };
        let grip = match self.tool {
            _ if gesture.grip == Grip::View => {
                self.view.lens = Some(here.lens.panned(minus(drag.at, drag.before)));
                Grip::View
            }
            _ if gesture.grip == Grip::Nothing => Grip::Nothing,
            Tool::Pencil | Tool::Eraser | Tool::Fill | Tool::Rectangle => self.use_tile_tool(ui, document, here, touch),
            Tool::Select => self.use_select_tool(ui, document, here, touch),
            Tool::Object | Tool::Path | Tool::Patrol => self.use_object_tool(ui, document, here, touch),
            Tool::Resize => self.use_resize_tool(document, here, touch),
            Tool::Play => {
                self.play(document, here, Some(at));
                Grip::Nothing
            }
        };
        let is_freehand = matches!(self.tool, Tool::Pencil | Tool::Eraser | Tool::Fill) && grip != Grip::Tiles;
        if !is_freehand && !drag.ended && !matches!(grip, Grip::View | Grip::Nothing) {
            self.pan_at_edges(here, drag.at, matches!(grip, Grip::Sides(_)));
        }
        self.gesture = self.gesture.filter(|_| !drag.ended).map(|_| Gesture { before: at, grip, ..gesture });
    }

    /// A drag that leaves the canvas brings more of the scene into view.
    fn pan_at_edges(&mut self, here: &Here, (x, y): Point, is_endless: bool) {
        let (canvas, whole) = (here.canvas, here.lens.rect(here.extent));
        let step = |is_before: bool, is_after: bool, hidden_before: i32, hidden_after: i32| {
            let most = |hidden: i32| if is_endless { EDGE_PAN } else { hidden.clamp(0, EDGE_PAN) };
            i32::from(is_before) * most(hidden_before) - i32::from(is_after) * most(hidden_after)
        };
        self.view.lens = Some(here.lens.panned((
            step(x <= canvas.x, x >= canvas.right(), canvas.x - whole.x, whole.right() - canvas.right()),
            step(y <= canvas.y, y >= canvas.bottom(), canvas.y - whole.y, whole.bottom() - canvas.bottom()),
        )));
    }

    fn move_view(&mut self, ui: &mut Ui, here: &Here) {
        let fixed = if ui.hover(here.canvas) { ui.mouse() } else { middle(here.canvas) };
        let notches = ui.wheel(here.canvas);
        if ui.is_down(Key::Shift) && notches != 0 {
            self.view.lens = Some(here.lens.panned((2 * KEY_PAN * notches, 0)));
        } else {
            let steps = notches.signum() + i32::from(ui.command(ZOOM_IN)) - i32::from(ui.command(ZOOM_OUT));
            self.zoom(here, steps, fixed);
        }
        if ui.command(FIT) {
            self.fit(here, fixed);
        }
        if let Some((x, y)) = arrows(ui) {
            let step = if ui.is_down(Key::Shift) { 4 * KEY_PAN } else { KEY_PAN };
            self.view.lens = Some(here.lens.panned((-x * step, -y * step)));
        }
    }

    pub(super) fn zoom(&mut self, here: &Here, steps: i32, fixed: Point) {
        // There is nothing to see beyond the zoom that shows the scene with its neighbours.
        let least = (zoom_of(fitted(here.extent, here.canvas, 0)) - 2).max(*ZOOMS.start());
        if steps != 0 {
            let zoom = (zoom_of(here.lens) + steps).clamp(least, *ZOOMS.end());
            self.view.lens = Some(here.lens.zoomed(scale(zoom), on_scene(here, fixed)));
        }
    }

    pub(super) fn fit(&mut self, here: &Here, fixed: Point) {
        let whole = fitted(here.extent, here.canvas, *ZOOMS.end());
        self.view.lens = Some(if whole == here.lens { whole.zoomed((1, 1), on_scene(here, fixed)) } else { whole });
    }

    pub(super) fn play(&mut self, document: &mut Document, here: &Here, at: Option<Point>) {
        if self.tool == Tool::Play {
            self.choose_tool(self.last_tool);
        }
        let last = minus(size(here.extent), (1, 1));
        let at = at.map(|(x, y)| (x.clamp(0, last.0), y.clamp(0, last.1)));
        document.play(Some(Start { scene: here.index, at }));
    }

    /// What to do about a scene that cannot be painted yet.
    fn show_first_steps(&mut self, ui: &mut Ui, document: &mut Document, here: &Here) {
        const ADD: Command = command("plus", "Add a layer", "", "");
        const DRAW: Command = command("sprite", "Draw a tile", "", "Opens the Sprite editor on this layer's bank.");
        if !self.tool.paints() || self.panels.is_open || (here.layer.is_some() && self.stamp.is_some()) {
            return;
        }
        let card = here.canvas.middle(196, 36);
        let (mut buttons, has_layer) = (card.inset(5, 4), here.layer.is_some());
        let text = buttons.cut_top(BUTTON + 2).moved(0, -1);
        let card = Rect { height: card.height + ROW, ..card };
        ui.paint(|canvas| {
            canvas.rounded(card.inset(-1, -1), EDGE);
            canvas.rounded(card, PANEL);
            let words = if has_layer { "There are no tiles to paint with yet" } else { "This scene has no tile layer" };
            canvas.centred_label(text, words, TEXT);
            canvas.centred_label({ card }.cut_bottom(ROW + 3), "Or press O to place objects", SOFT);
        });
        if let Some(layer) = &here.layer {
            if ui.button(buttons.cut_left(80), DRAW) {
                super::shelf::draw_tile(document, layer, 1);
            }
            self.show_starter_button(ui, document, here, buttons.cut_right(102));
        } else if ui.button(buttons.middle(80, BUTTON), ADD) {
            self.add_layer(document, here);
        }
        ui.clicked(card);
    }
}

/// The nearest place on the screen that shows the scene, so that zooming in never loses it.
fn on_scene(here: &Here, (x, y): Point) -> Point {
    let shown = here.lens.rect(here.extent);
    (x.clamp(shown.x, shown.right()), y.clamp(shown.y, shown.bottom()))
}

/// Takes a press of an arrow, with or without Shift.
pub fn arrows(ui: &mut Ui) -> Option<Point> {
    ARROWS.into_iter().find(|(key, ..)| ui.motion_key(key)).map(|(_, x, y)| (x, y))
}

/// A small square of the screen around a place in the scene.
pub fn handle(lens: Lens, place: Point, radius: i32) -> Rect {
    rect(minus(lens.to_screen(place), (radius, radius)), (2 * radius + 1, 2 * radius + 1))
}
