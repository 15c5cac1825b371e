//! Zoom and pan: where an image lies on the screen.

use crate::editor::grid::Cell;
use crate::editor::kit::{Layout, Rect};

/// In halves of a screen pixel for each pixel, so that a whole bank or picture can be seen.
const ZOOMS: [i32; 12] = [1, 2, 4, 6, 8, 10, 12, 16, 24, 32, 48, 64];
/// How far an edge of the image can be panned past the edge of the view.
const OVERSHOOT: i32 = 24;

/// By default the image is as large as fits, in the middle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Viewport {
    zoom: Option<usize>,
    pan: Cell,
}

/// A viewport worked out for one image in one area of the screen.
#[derive(Clone, Copy, Debug, Default)]
pub struct Placement {
    pub area: Rect,
    /// Where all of the image is, whether it can be seen or not.
    pub image: Rect,
    size: Cell,
    zoom: usize,
}

impl Viewport {
    /// `copies` is how many of the image should fit side by side.
    pub fn place(self, area: Rect, size @ (width, height): Cell, copies: i32) -> Placement {
        let fits =
            |halves: &i32| copies * width * halves <= 2 * area.width && copies * height * halves <= 2 * area.height;
        let zoom = self.zoom.or(ZOOMS.iter().rposition(fits)).unwrap_or(0);
        let image = area.middle((width * ZOOMS[zoom] + 1) / 2, (height * ZOOMS[zoom] + 1) / 2);
        let within = |pan: i32, area: i32, image: i32| {
            let reach = (area - image).abs() / 2 + OVERSHOOT.min(image / 2);
            pan.clamp(-reach, reach)
        };
        let (x, y) = (within(self.pan.0, area.width, image.width), within(self.pan.1, area.height, image.height));
        Placement { area, image: image.moved(x, y), size, zoom }
    }
}

impl Placement {
    /// Screen pixels for each pixel, which is 0 when it is shrunk.
    pub fn scale(self) -> i32 {
        ZOOMS[self.zoom] / 2
    }

    pub fn pixel_at(self, (x, y): Cell) -> Cell {
        let pixel = |offset: i32| (2 * offset).div_euclid(ZOOMS[self.zoom]);
        (pixel(x - self.image.x), pixel(y - self.image.y))
    }

    pub fn on_screen(self, part: Rect) -> Rect {
        let scaled = |pixels: i32| (pixels * ZOOMS[self.zoom]).div_euclid(2);
        let (x, y) = (self.image.x + scaled(part.x), self.image.y + scaled(part.y));
        Rect::new(x, y, scaled(part.width).max(1), scaled(part.height).max(1))
    }

    pub fn panned(self, (x, y): Cell) -> Viewport {
        let centred = self.area.middle(self.image.width, self.image.height);
        Viewport { zoom: Some(self.zoom), pan: (self.image.x + x - centred.x, self.image.y + y - centred.y) }
    }

    /// Keeps what is at `anchor` on the screen where it is, until the whole image fits.
    pub fn zoomed(self, steps: i32, anchor: Cell) -> Viewport {
        let zoom = self.zoom.saturating_add_signed(steps as isize).min(ZOOMS.len() - 1);
        let viewport = Viewport { zoom: Some(zoom), pan: (0, 0) };
        let centred = viewport.place(self.area, self.size, 1).image;
        if centred.intersection(self.area) == centred {
            return viewport;
        }
        let corner = |anchor: i32, old: i32| anchor - (anchor - old) * ZOOMS[zoom] / ZOOMS[self.zoom];
        let pan = (corner(anchor.0, self.image.x) - centred.x, corner(anchor.1, self.image.y) - centred.y);
        Viewport { pan, ..viewport }
    }
}
