//! Resizing a scene by its edges. On a layer of scenery, it is that layer that is resized.

use super::canvas::{Gesture, Grip, Touch, fitted};
use super::lens::{Lens, Point, corner, minus, rect, rounded};
use super::scenes::{self, cells_for, common_step, ground};
use super::tiles::{Cells, reshaped};
use super::{Here, MapEditor};
use crate::cart::{Cart, Plane, TileLayer};
use crate::editor::Document;
use crate::editor::kit::*;

/// How near an edge the mouse must be to take it, from inside.
const GRAB: i32 = 6;
const MARGIN: i32 = 12;

fn scenery(here: &Here) -> Option<&TileLayer> {
    here.layer.as_deref().filter(|layer| !layer.plane.is_ground())
}

/// What the tool resizes, in the scene's pixels.
pub fn subject(here: &Here) -> Rect {
    scenery(here).map_or(here.extent, |layer| rect(here.origin(), layer.pixel_size()))
}

fn step(here: &Here) -> Point {
    scenery(here).map_or_else(|| common_step(ground(&here.scene)), Cells::tile_size)
}

/// Shows all the edges, with room to pull them out.
pub fn with_margin(here: &Here) -> Lens {
    fitted(subject(here), here.canvas.inset(MARGIN, MARGIN), 0)
}

pub fn sides_at(here: &Here, (x, y): Point) -> Point {
    let (whole, grab) = (subject(here), here.reach(GRAB));
    let side = |at: i32, start: i32, length: i32| {
        let grab = grab.min(length / 3);
        i32::from(at >= start + length - grab) - i32::from(at < start + grab)
    };
    (side(x, whole.x, whole.width), side(y, whole.y, whole.height))
}

/// What the subject becomes if the drag ends at a place.
pub fn pulled(here: &Here, gesture: Option<Gesture>, at: Point) -> Rect {
    let (whole, step) = (subject(here), step(here));
    let Some(Gesture { from, grip: Grip::Sides(sides), .. }) = gesture else { return whole };
    let by = rounded(minus(at, from), step);
    let axis = |side: i32, by: i32, start: i32, length: i32, step: i32| {
        let growth = (side * by).max(-(length - 1) / step * step);
        (if side < 0 { start - growth } else { start }, length + growth)
    };
    let (x, width) = axis(sides.0, by.0, whole.x, whole.width, step.0);
    let (y, height) = axis(sides.1, by.1, whole.y, whole.height, step.1);
    Rect::new(x, y, width, height)
}

impl MapEditor {
    pub(super) fn use_resize_tool(&mut self, document: &mut Document, here: &Here, touch: Touch) -> Grip {
        if touch.drag.began {
            return Some(sides_at(here, touch.at)).filter(|sides| *sides != (0, 0)).map_or(Grip::View, Grip::Sides);
        }
        let area = pulled(here, Some(touch.gesture), touch.at);
        match scenery(here) {
            _ if !touch.drag.ended || area == subject(here) => {}
            Some(_) => resize_layer(document, here, area.moved(-here.origin().0, -here.origin().1)),
            None => self.resize(document, here, area),
        }
        touch.gesture.grip
    }

    /// Makes an area the whole scene. What was on the canvas stays where it was.
    pub(super) fn resize(&mut self, document: &mut Document, here: &Here, area: Rect) {
        let resize = |cart: &mut Cart| {
            here.try_in_scene(|scene| {
                if corner(area) != (0, 0) {
                    scenes::shift_objects(&here.cart, scene, (-area.x, -area.y));
                }
                scenes::resize(scene, area)
            })(cart)
        };
        if document.try_edit("resize the scene", resize) {
            (self.view.lens, self.view.selection, self.last_cell) = (Some(here.lens.at(corner(area))), None, None);
        }
    }
}

/// `area` is in pixels from the layer's own corner.
pub fn resize_layer(document: &mut Document, here: &Here, area: Rect) {
    let resize = here.try_in_scene(|scene| {
        if let Some(layer) = scene.layers.get_mut(here.layer_index) {
            let plane = Plane { at: super::lens::plus(layer.plane.at, corner(area)), ..layer.plane };
            *layer = reshaped(layer, cells_for(layer, area)?, plane).into();
        }
        Ok(())
    });
    document.try_edit("resize the layer", resize);
}

pub fn paint_handles(canvas: &mut Canvas, here: &Here, area: Rect) {
    let shown = here.lens.rect(area).inset(-1, -1);
    canvas.rect(shown, ACCENT);
    for (column, row) in super::lens::cells(Rect::new(0, 0, 3, 3)).filter(|cell| *cell != (1, 1)) {
        let handle =
            Rect::new(shown.x + column * (shown.width - 1) / 2 - 2, shown.y + row * (shown.height - 1) / 2 - 2, 5, 5);
        canvas.rounded(handle.inset(-1, -1), SHADOW);
        canvas.fill_rect(handle, ACCENT);
    }
}
