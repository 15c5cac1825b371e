//! Drawing in the editors' look.

use super::icons::Icon;
use super::layout::{Layout, text_width};
use super::menu::Picture;
use super::theme::*;
use crate::gfx::{Canvas, FillPattern, Flip, Image, Rect, colour};
use crate::gfx::{columns, shortened};

pub trait Paint {
    /// A filled rectangle without its corner pixels.
    fn rounded(&mut self, area: Rect, colour: u8);
    /// One line of text at the left of an area, cut short to fit. Gives the `x` at which it ends.
    fn label(&mut self, area: Rect, text: &str, colour: u8) -> i32;
    fn centred_label(&mut self, area: Rect, text: &str, colour: u8);
    fn right_label(&mut self, area: Rect, text: &str, colour: u8);
    /// Lines of text broken between words, as many as fit. Gives the `y` below them.
    fn paragraph(&mut self, area: Rect, text: &str, colour: u8) -> i32;
    /// An icon in the middle of an area.
    fn icon(&mut self, area: Rect, name: &str, ink: u8);
    /// An icon that shows over any picture, from its top left corner.
    fn outlined_icon(&mut self, x: i32, y: i32, name: &str, ink: u8);
    /// A key's name on a cap one line high. Gives the `x` at which it ends.
    fn key_cap(&mut self, x: i32, y: i32, key: &str) -> i32;
    fn picture(&mut self, area: Rect, picture: &Picture, ink: u8);
    /// Whatever is in a cart's colours must be drawn inside this. The theme's own colours come out black here.
    fn art(&mut self, draw: impl FnOnce(&mut Canvas));
    /// Part of a cart's image in the middle of an area, enlarged by a whole number or shrunk to fit.
    fn thumbnail(&mut self, area: Rect, image: &Image, part: Rect);
    /// One of a cart's colours. Colour 0 is shown as transparent.
    fn swatch(&mut self, area: Rect, colour: u8);
    /// What transparent pixels are seen against, in squares of `side` pixels.
    fn checkers(&mut self, area: Rect, side: i32);
    /// An outline that shows on any colour, just outside an area.
    fn highlight(&mut self, area: Rect, colour: u8);
    /// Darkens every other pixel.
    fn dim(&mut self, area: Rect);
}

impl Paint for Canvas {
    fn rounded(&mut self, area: Rect, colour: u8) {
        self.fill_rect(area.inset(1, 0), colour);
        self.fill_rect(area.inset(0, 1), colour);
    }

    fn label(&mut self, area: Rect, text: &str, colour: u8) -> i32 {
        let text = shortened(text, columns(FONT, area.width + 1));
        self.text(FONT, text, area.x, area.y + (area.height - LINE) / 2, colour)
    }

    fn centred_label(&mut self, area: Rect, text: &str, colour: u8) {
        let margin = ((area.width + 1 - text_width(text)) / 2).max(0);
        self.label(Rect { x: area.x + margin, width: area.width - margin, ..area }, text, colour);
    }

    fn right_label(&mut self, mut area: Rect, text: &str, colour: u8) {
        self.label(area.cut_right(text_width(text)), text, colour);
    }

    fn paragraph(&mut self, mut area: Rect, text: &str, colour: u8) -> i32 {
        for line in crate::gfx::wrapped(text, columns(FONT, area.width + 1), (area.height / LINE).max(0) as usize) {
            self.label(area.cut_top(LINE), &line, colour);
        }
        area.y
    }

    fn icon(&mut self, area: Rect, name: &str, ink: u8) {
        let icon = Icon::named(name);
        let place = area.middle(icon.size().0, icon.size().1);
        for (x, y, colour) in icon.pixels(ink, [WELL, EDGE, FAINT].contains(&ink)) {
            self.set_pixel(place.x + x, place.y + y, colour);
        }
    }

    fn outlined_icon(&mut self, left: i32, top: i32, name: &str, ink: u8) {
        let pixels = || Icon::named(name).pixels(ink, false).map(|(x, y, colour)| (left + x, top + y, colour));
        pixels().for_each(|(x, y, _)| self.rounded(Rect::new(x - 1, y - 1, 3, 3), SHADOW));
        pixels().for_each(|(x, y, colour)| self.set_pixel(x, y, colour));
    }

    fn key_cap(&mut self, x: i32, y: i32, key: &str) -> i32 {
        if key.is_empty() {
            return x;
        }
        self.rounded(Rect::new(x, y, text_width(key) + 3, LINE), RAISED);
        self.text(FONT, key, x + 2, y, SOFT) + 1
    }

    fn picture(&mut self, area: Rect, picture: &Picture, ink: u8) {
        match picture {
            Picture::None => {}
            Picture::Icon(name) => self.icon(area, name, ink),
            Picture::Sprite(bank, part) => self.thumbnail(area, &bank.image, *part),
            Picture::Colour(colour) => self.swatch(area.inset(2, 2), *colour),
        }
    }

    fn art(&mut self, draw: impl FnOnce(&mut Canvas)) {
        let before = self.colours.clone();
        OWN_COLOURS
            .iter()
            .filter(|(index, _)| *index != 0)
            .for_each(|(index, _)| self.colours.set(*index, colour::BLACK));
        draw(self);
        self.colours = before;
    }

    fn thumbnail(&mut self, area: Rect, image: &Image, part: Rect) {
        if part.is_empty() || area.is_empty() {
            return;
        }
        let (width, height) = match (area.width / part.width).min(area.height / part.height) {
            0 if part.width * area.height > part.height * area.width => {
                (area.width, (part.height * area.width / part.width).max(1))
            }
            0 => ((part.width * area.height / part.height).max(1), area.height),
            scale => (part.width * scale, part.height * scale),
        };
        self.art(|canvas| _ = canvas.blit_scaled(image, part, area.middle(width, height), Flip::NONE));
    }

    fn swatch(&mut self, area: Rect, colour: u8) {
        match colour {
            0 => self.checkers(area, (area.height / 2).clamp(1, 4)),
            _ => self.art(|canvas| canvas.fill_rect(area, colour)),
        }
    }

    fn checkers(&mut self, area: Rect, side: i32) {
        let (side, seen) = (side.max(1), area.intersection(self.clip().moved(self.camera.0, self.camera.1)));
        self.fill_rect(seen, PANEL);
        let squares = |start: i32, end: i32, origin: i32| (start - origin) / side..=(end - origin) / side;
        for row in squares(seen.y, seen.bottom(), area.y).filter(|_| !seen.is_empty()) {
            for column in squares(seen.x, seen.right(), area.x).filter(|column| (column + row) % 2 == 0) {
                let square = Rect::new(area.x + column * side, area.y + row * side, side, side);
                self.fill_rect(square.intersection(seen), RAISED);
            }
        }
    }

    fn highlight(&mut self, area: Rect, colour: u8) {
        self.rect(area.inset(-2, -2), SHADOW);
        self.rect(area.inset(-1, -1), colour);
    }

    fn dim(&mut self, area: Rect) {
        let before = std::mem::replace(&mut self.pattern, FillPattern::CHECKS);
        self.fill_rect(area, SHADOW);
        self.pattern = before;
    }
}
