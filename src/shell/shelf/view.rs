//! Draws the shelf.

use super::{EDIT_HINT, FIRST_WAGON, LABEL, MENU_HINT, NEW_HINT, RAIL_Y, Shelf, Wagon};
use crate::cart::{About, Origin};
use crate::gfx::{Canvas, ColourMap, FillPattern, Font, Rect};
use crate::shell::devices::Ui;
use crate::shell::railway::{self, ENGINE_WIDTH};
use crate::shell::style::*;

const DETAILS: Rect = Rect::new(180, LABEL.y - 1, WIDTH - 180 - 5, LABEL.height + 4);

impl Shelf {
    pub fn draw(&self, canvas: &mut Canvas, ui: &Ui) {
        self.draw_landscape(canvas);
        self.draw_train(canvas);
        canvas.fill_rect(Rect::new(0, 0, WIDTH, 14), SHADOW);
        rainbow_rule(canvas, Rect::new(0, 14, WIDTH, 1));
        railway::wordmark(canvas, LABEL.x - 2, 3);
        canvas.fill_rect(HINT_BAR, SHADOW);
        hint(canvas, MENU_HINT.x, if ui.on_gamepad { "B" } else { "Esc" }, "Menu");
        hint(canvas, NEW_HINT.x, "N", "New cart");

        let Some(wagon) = self.wagons.get(self.selected) else {
            centred_text(canvas, Font::Wide, "No carts yet", Rect::new(0, 50, WIDTH, 8), TEXT);
            let advice = "Drop a cart on this window to play it.";
            return centred_text(canvas, Font::Narrow, advice, Rect::new(0, 66, WIDTH, LINE), SOFT_TEXT);
        };
        let place = format!("{} of {}", self.selected + 1, self.wagons.len());
        canvas.text(Font::Narrow, &place, WIDTH - 6 - Font::Narrow.measure(&place).0, 3, FAINT_TEXT);
        let x = hint(canvas, LABEL.x - 2, "← →", "Choose");
        hint(canvas, x, if ui.on_gamepad { "A" } else { "Enter" }, "Play");
        hint(canvas, EDIT_HINT.x, "E", "Edit");
        fill_rounded(canvas, grown(LABEL, 2), SOFT_TEXT);
        canvas.fill_rect(grown(LABEL, 1), SHADOW);
        canvas.draw_image(wagon.picture(&wagon.label, LABEL), LABEL.x, LABEL.y);
        draw_details(canvas, wagon);
    }

    fn draw_landscape(&self, canvas: &mut Canvas) {
        canvas.clear(NIGHT);
        for (top, shade) in [118, 134, 147, 157].into_iter().zip(DUSK) {
            sky_band(canvas, top, 3, shade);
        }
        for (slowness, base, shade) in [(4, 163.0, DUSK[1]), (2, 173.0, DUSK[0])] {
            for x in 0..WIDTH {
                let along = f64::from(x + self.scroll / slowness + 90 * slowness);
                let top = base + 4.0 * libm::sin(along / 23.0) + 2.0 * libm::sin(along / 9.5);
                canvas.fill_rect(Rect::new(x, top as i32, 1, HEIGHT), shade);
            }
        }
        canvas.fill_rect(Rect::new(0, RAIL_Y, WIDTH, HEIGHT), NIGHT);
    }

    fn draw_train(&self, canvas: &mut Canvas) {
        railway::track(canvas, RAIL_Y);
        let front = FIRST_WAGON - 8 - ENGINE_WIDTH - self.scroll;
        for puff in 0..3 {
            let age = (self.frame / 8 % 6) as i32 + 6 * puff;
            canvas.pattern = if puff == 2 { FillPattern::CHECKS } else { FillPattern::SOLID };
            canvas.fill_circle(front + 8 + age * age / 14, RAIL_Y - 36 - age, 1 + age / 5, ted(6 - puff as u8, 0xe));
        }
        canvas.pattern = FillPattern::SOLID;
        railway::engine(canvas, front, RAIL_Y);
        for index in self.in_sight() {
            let (wagon, area, chosen) = (&self.wagons[index], self.thumbnail(index), index == self.selected);
            railway::coupling(canvas, area.x - 8, RAIL_Y, 4);
            railway::flat_wagon(canvas, area.x - 4, RAIL_Y, area.width + 8);
            fill_rounded(canvas, grown(area, 2), if chosen { ACCENT } else { EDGE });
            canvas.fill_rect(grown(area, 1), if chosen { ACCENT } else { SHADOW });
            for index in (0x20..0x80).filter(|_| !chosen) {
                canvas.colours.set(index, index - 0x10);
            }
            canvas.draw_image(wagon.picture(&wagon.thumbnail, area), area.x, area.y);
            canvas.colours = ColourMap::default();
            if wagon.listing.won {
                draw_rosette(canvas, area.x + area.width - 3, area.y + 2);
            }
        }
    }
}

fn draw_rosette(canvas: &mut Canvas, x: i32, y: i32) {
    canvas.fill_circle(x, y, 6, SHADOW);
    canvas.fill_circle(x, y, 5, GOOD);
    for thickness in 0..2 {
        canvas.line(x - 3, y - thickness, x - 1, y + 2 - thickness, NIGHT);
        canvas.line(x - 1, y + 2 - thickness, x + 3, y - 2 - thickness, NIGHT);
    }
}

fn draw_details(canvas: &mut Canvas, wagon: &Wagon) {
    let (x, narrow) = (DETAILS.x, columns(Font::Narrow, DETAILS.width));
    let mut top = DETAILS.y;
    for line in wrapped(&wagon.title, columns(Font::Wide, DETAILS.width), 2) {
        canvas.text(Font::Wide, line, x, top, TEXT);
        top += 10;
    }
    let mut bottom = DETAILS.y + DETAILS.height;
    let lines_between = |top: i32, bottom: i32| ((bottom - top) / LINE).max(0) as usize;
    let about = match &wagon.listing.header {
        Ok(header) => &header.about,
        Err(error) => {
            let text = format!("This cart cannot be read: {}.", error.cause);
            paragraph(canvas, &wrapped(&text, narrow, lines_between(top + 3, bottom)), x, top + 3, BAD);
            return;
        }
    };
    top = paragraph(canvas, &wrapped(&byline(about, &wagon.listing.origin), narrow, 1), x, top, FAINT_TEXT) + 3;
    if wagon.listing.won {
        bottom -= LINE + 2;
        draw_rosette(canvas, x + 5, bottom + 5);
        canvas.text(Font::Narrow, "Completed", x + 14, bottom + 2, GOOD);
    }
    let players = if about.players > 1 { format!("{} players. ", about.players) } else { String::new() };
    let controls = wrapped(&(players + &about.controls), narrow, 3);
    bottom -= controls.len() as i32 * LINE;
    paragraph(canvas, &controls, x, bottom, ted(6, 0x9));
    paragraph(canvas, &wrapped(&about.description, narrow, lines_between(top, bottom - 2)), x, top, SOFT_TEXT);
}

/// Without an author, the file's name tells one cart from another of the same title.
fn byline(about: &About, origin: &Origin) -> String {
    match origin {
        Origin::Local(path) if about.author.is_empty() && !path.ends_with(&about.title) => {
            path.file_name().unwrap_or_default().display().to_string()
        }
        _ => about.author.clone(),
    }
}
