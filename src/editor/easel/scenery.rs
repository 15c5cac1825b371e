//! Painting the canvas: the image, with what lies behind it and over it.

use super::{Easel, OnionSkin, Pose, Subject, pixels};
use crate::editor::colours;
use crate::editor::grid::Cell;
use crate::editor::kit::*;
use crate::gfx::{FillPattern, Flip, colour};

/// From this scale up, each pixel has a square of the background and of the grid to itself.
const LARGE_PIXELS: i32 = 4;
const DASHES: FillPattern = FillPattern { bits: 0x36c9, second_colour: Some(SHADOW) };

impl Easel {
    pub(super) fn paint_scenery(&self, canvas: &mut Canvas, pose: &Pose, subject: &Subject) {
        let place = self.placement;
        let halved = (place.scale() == 0).then(|| pixels::halved(subject.image));
        let image = halved.as_ref().unwrap_or(subject.image);
        let reach = i32::from(self.pen.wraps);
        canvas.fill_rect(place.area, WELL);
        canvas.rect(place.image.inset(-1, -1), SHADOW);
        let copies = place.image.inset(-reach * place.image.width, -reach * place.image.height);
        let square = if place.scale() >= LARGE_PIXELS { place.scale() } else { 4 * place.scale().max(1) };
        canvas.checkers(copies, square);
        canvas.set_clip(place.area.intersection(place.image));
        for skin in subject.onion_skins {
            self.paint_onion_skin(canvas, skin, subject);
            // The background again, on every other dot, makes it look see-through.
            canvas.pattern = FillPattern::CHECKS;
            canvas.checkers(copies, square);
            canvas.pattern = FillPattern::SOLID;
        }
        canvas.set_clip(place.area);
        canvas.art(|canvas| {
            for (across, down) in (-reach..=reach).flat_map(|down| (-reach..=reach).map(move |across| (across, down))) {
                let target = place.image.moved(across * place.image.width, down * place.image.height);
                canvas.blit_scaled(image, image.bounds(), target, Flip::NONE);
            }
        });
        if self.shows_grid {
            self.paint_grid(canvas, (1, 1), LARGE_PIXELS, WELL);
            self.paint_grid(canvas, subject.grid, 3 * LARGE_PIXELS, SOFT);
        }
        self.paint_guides(canvas);
        if let Some(selection) = &pose.selection {
            canvas.pattern = DASHES;
            canvas.rect(place.on_screen(selection.area).inset(-1, -1), TEXT);
            canvas.pattern = FillPattern::SOLID;
        }
    }

    /// In four shades of one hue, so that its details show but cannot be taken for the image's own.
    fn paint_onion_skin(&self, canvas: &mut Canvas, skin: &OnionSkin, subject: &Subject) {
        let hue = if skin.is_later { colour::DARK_BLUE } else { colour::DARK_RED };
        let usual = canvas.colours.clone();
        for index in 1..=u8::MAX {
            canvas.colours.set(index, colours::rgb(subject.colours, index)[1] / 64 * 16 + 0x20 + hue);
        }
        let (bounds, (x, y)) = (skin.image.bounds(), skin.offset);
        canvas.blit_scaled(&skin.image, bounds, self.placement.on_screen(bounds.moved(x, y)), Flip::NONE);
        canvas.colours = usual;
    }

    /// Dotted lines, unless they would be closer than `closest` on the screen.
    fn paint_grid(&self, canvas: &mut Canvas, (width, height): Cell, closest: i32, colour: u8) {
        let (cell, image) = (self.placement.on_screen(Rect::new(0, 0, width, height)), self.placement.image);
        if cell.width.min(cell.height) < closest {
            return;
        }
        canvas.pattern = FillPattern::CHECKS;
        for x in (image.x..image.right()).step_by(cell.width as usize).skip(1) {
            canvas.fill_rect(Rect { x, width: 1, ..image }, colour);
        }
        for y in (image.y..image.bottom()).step_by(cell.height as usize).skip(1) {
            canvas.fill_rect(Rect { y, height: 1, ..image }, colour);
        }
        canvas.pattern = FillPattern::SOLID;
    }

    /// The mirrors' axes, and the corners of the middle copy when it is tiled.
    fn paint_guides(&self, canvas: &mut Canvas) {
        let image = self.placement.image;
        canvas.pattern = FillPattern::CHECKS;
        if self.pen.mirrors_across {
            canvas.fill_rect(image.middle(1, image.height + 4), colour::CYAN);
        }
        if self.pen.mirrors_down {
            canvas.fill_rect(image.middle(image.width + 4, 1), colour::CYAN);
        }
        canvas.pattern = FillPattern::SOLID;
        if self.pen.wraps {
            for (x, y) in [image.x, image.right()].into_iter().flat_map(|x| [(x, image.y), (x, image.bottom())]) {
                canvas.fill_rect(Rect::new(x - 2, y - 2, 4, 4), SHADOW);
                canvas.fill_rect(Rect::new(x - 1, y - 1, 2, 2), TEXT);
            }
        }
    }
}
