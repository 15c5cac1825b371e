//! Bars along the foot and the right of the canvas, which show and change what part of the scene is in view.

use super::lens::Point;
use crate::editor::kit::*;

/// A bar is thin until the mouse comes within its reach.
const THIN: i32 = 2;
const REACH: i32 = 4;
const SHORTEST_THUMB: i32 = 4;

pub struct PlaceBar {
    is_upright: bool,
    view: Rect,
    /// In the screen's pixels: how far into the scene the view starts, and the lengths of the scene and the view.
    start: i32,
    whole: i32,
    shown: i32,
}

fn scaled(amount: i32, to: i32, from: i32) -> i32 {
    (i64::from(amount) * i64::from(to) / i64::from(from)) as i32
}

impl PlaceBar {
    /// There is none along an axis on which all of the scene is in view.
    pub fn both(scene: Rect, view: Rect) -> [Option<PlaceBar>; 2] {
        [(false, view.x - scene.x, scene.width, view.width), (true, view.y - scene.y, scene.height, view.height)].map(
            |(is_upright, start, whole, shown)| {
                (start > 0 || start + shown < whole).then_some(PlaceBar { is_upright, view, start, whole, shown })
            },
        )
    }

    fn track(&self, thickness: i32) -> Rect {
        if self.is_upright { { self.view }.cut_right(thickness) } else { { self.view }.cut_bottom(thickness) }
    }

    fn thumb(&self, track: Rect) -> Rect {
        let along = |at: i32| scaled(at.clamp(0, self.whole), self.shown, self.whole);
        let length = (along(self.start + self.shown) - along(self.start)).max(SHORTEST_THUMB);
        let start = along(self.start).min(self.shown - length);
        match self.is_upright {
            true => Rect { y: track.y + start, height: length, ..track },
            false => Rect { x: track.x + start, width: length, ..track },
        }
    }

    pub fn is_lit(&self, ui: &Ui) -> bool {
        ui.hover(self.track(REACH)) || ui.held(self.track(REACH)).is_some()
    }

    pub fn paint(&self, ui: &mut Ui) {
        let reach = self.track(REACH);
        let is_lit = self.is_lit(ui);
        ui.hint(reach, "Drag to move along the scene");
        let track = if is_lit { reach } else { self.track(THIN) };
        ui.cursor(reach, Cursor::Hand);
        ui.fill(track, RAISED);
        ui.fill(self.thumb(track), if is_lit { ACCENT } else { SOFT });
    }

    /// How far a drag on it moves the scene, so that the place under the mouse is in the middle of the view.
    pub fn pan(&self, ui: &mut Ui) -> Option<Point> {
        let (x, y) = ui.drag(self.track(REACH))?.at;
        let along = if self.is_upright { y - self.view.y } else { x - self.view.x };
        let middle = scaled(along.clamp(0, self.shown), self.whole, self.shown);
        let by = self.start - (middle - self.shown / 2).min(self.whole - self.shown).max(0);
        Some(if self.is_upright { (0, by) } else { (by, 0) })
    }
}
