//! Where a scene's pixels are on the screen, at any zoom.

use crate::editor::kit::{Layout, Rect};

pub type Point = (i32, i32);

/// Further than anything in a scene can be, and near enough that sums of places cannot overflow.
const FAR: i64 = 1 << 28;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lens {
    /// Where the scene's corner is on the screen.
    pub corner: Point,
    /// So many of the screen's pixels for so many of the scene's.
    pub scale: (i32, i32),
}

impl Lens {
    pub const PLAIN: Lens = Lens { corner: (0, 0), scale: (1, 1) };

    /// Shows all of a size in the middle of an area, never enlarged.
    pub fn fitting((width, height): Point, area: Rect) -> Lens {
        let is_wide = i64::from(width) * i64::from(area.height) > i64::from(height) * i64::from(area.width);
        let (shown, whole) = if is_wide { (area.width, width) } else { (area.height, height) };
        let scale = (shown.min(whole).max(1), whole.max(1));
        Lens { scale, ..Lens::PLAIN }.centred(Rect::new(0, 0, width, height), area)
    }

    /// Moved so that a part of the scene is in the middle of an area.
    pub fn centred(self, part: Rect, area: Rect) -> Lens {
        let now = self.rect(part);
        let wanted = area.middle(now.width, now.height);
        self.panned((wanted.x - now.x, wanted.y - now.y))
    }

    pub fn panned(self, by: Point) -> Lens {
        Lens { corner: plus(self.corner, by), ..self }
    }

    /// At another scale, with what is at `fixed` on the screen staying there.
    pub fn zoomed(self, scale: (i32, i32), fixed: Point) -> Lens {
        let zoomed = Lens { scale, ..self };
        zoomed.panned(minus(fixed, zoomed.to_screen(self.to_scene(fixed))))
    }

    /// The pixel of the scene in the middle of a pixel of the screen.
    pub fn to_scene(self, screen: Point) -> Point {
        let (shown, whole) = (i64::from(self.scale.0), i64::from(self.scale.1));
        let axis = |at: i32| ((2 * i64::from(at) + 1) * whole).div_euclid(2 * shown).clamp(-FAR, FAR) as i32;
        (axis(screen.0 - self.corner.0), axis(screen.1 - self.corner.1))
    }

    /// The first pixel of the screen that shows this pixel of the scene or a later one.
    pub fn to_screen(self, (x, y): Point) -> Point {
        let (shown, whole) = (i64::from(self.scale.0), i64::from(self.scale.1));
        let axis = |at: i32| (2 * i64::from(at) * shown + whole - 1).div_euclid(2 * whole).clamp(-FAR, FAR) as i32;
        plus(self.corner, (axis(x), axis(y)))
    }

    /// Nothing is shrunk to less than a pixel.
    pub fn rect(self, part: Rect) -> Rect {
        let ((x, y), (right, bottom)) = (self.to_screen(corner(part)), self.to_screen((part.right(), part.bottom())));
        Rect::new(x, y, (right - x).max(1), (bottom - y).max(1))
    }

    /// The same lens, for something whose own corner is at a place in the scene.
    pub fn at(self, place: Point) -> Lens {
        Lens { corner: self.to_screen(place), ..self }
    }
}

pub fn plus(a: Point, b: Point) -> Point {
    (a.0 + b.0, a.1 + b.1)
}

pub fn minus(a: Point, b: Point) -> Point {
    (a.0 - b.0, a.1 - b.1)
}

pub fn corner(area: Rect) -> Point {
    (area.x, area.y)
}

pub fn size(area: Rect) -> Point {
    (area.width, area.height)
}

pub fn middle(area: Rect) -> Point {
    (area.x + area.width / 2, area.y + area.height / 2)
}

pub fn rect((x, y): Point, (width, height): Point) -> Rect {
    Rect::new(x, y, width, height)
}

pub fn between(a: Point, b: Point) -> Rect {
    Rect::from_corners(a.0, a.1, b.0, b.1)
}

/// The nearest multiple of a step, along each axis.
pub fn rounded(point: Point, step: Point) -> Point {
    let axis = |at: i32, step: i32| (at + step / 2).div_euclid(step) * step;
    (axis(point.0, step.0), axis(point.1, step.1))
}

/// The places in an area, row by row.
pub fn cells(area: Rect) -> impl Iterator<Item = Point> {
    (area.y..area.bottom()).flat_map(move |y| (area.x..area.right()).map(move |x| (x, y)))
}
