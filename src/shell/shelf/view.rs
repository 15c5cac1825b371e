//! Draws the shelf.

use super::catalogue::Train;
use super::tracks::{COLUMNS, FIRST_WAGON, RAIL_Y, ROWS, WAGON_HEIGHT};
use super::{BACK_HINT, Back, EDIT_HINT, LABEL, MORE_HINT, NEW_HINT, Overlay, PLAY_HINT, Shelf, TOOLS, Tool, Wagon};
use crate::cart::{About, Origin};
use crate::editor::kit::Paint;
use crate::gfx::brief_size;
use crate::gfx::{Canvas, ColourMap, FillPattern, Font, Rect};
use crate::share::collection::Query;
use crate::shell::devices::Ui;
use crate::shell::labels::Size;
use crate::shell::railway::{self, ENGINE_WIDTH};
use crate::shell::style::*;

const DETAILS: Rect = Rect::new(180, LABEL.y - 1, WIDTH - 180 - 5, LABEL.height + 4);
const HEART: u8 = ted(5, 0xb);
const SKY: u8 = ted(6, 0x3);

impl Shelf {
    /// A page goes on `layer`, and says by giving true that what is under it should be dimmed.
    pub fn draw(&self, canvas: &mut Canvas, layer: &mut Canvas, ui: &Ui) -> bool {
        let is_typing = matches!(self.overlay, Some(Overlay::Search(_) | Overlay::Address(_)));
        if self.tracks.is_yard() {
            self.draw_yard(canvas);
        } else {
            self.draw_landscape(canvas);
            self.draw_train(canvas);
        }
        match self.chosen() {
            None => self.draw_advice(canvas),
            Some(wagon) if !self.tracks.is_yard() && !is_typing => self.draw_chosen(canvas, wagon),
            Some(_) => {}
        }
        self.draw_bar(canvas, ui);
        canvas.fill_rect(HINT_BAR, SHADOW);
        match &self.overlay {
            Some(Overlay::Search(keyboard) | Overlay::Address(keyboard)) => keyboard.draw(canvas, ui, self.frame),
            Some(Overlay::Page(page, cursor)) => {
                self.sheet(page).draw(layer, *cursor);
                hint(layer, PLAY_HINT.x + 4, if ui.on_gamepad { "A" } else { "Enter" }, "Choose");
                hint(layer, BACK_HINT.x + 2, if ui.on_gamepad { "B" } else { "Esc" }, "Back");
            }
            None => self.draw_hints(canvas, ui),
        }
        matches!(self.overlay, Some(Overlay::Page(..)))
    }

    fn draw_bar(&self, canvas: &mut Canvas, ui: &Ui) {
        canvas.fill_rect(Rect::new(0, 0, WIDTH, 14), SHADOW);
        rainbow_rule(canvas, Rect::new(0, 14, WIDTH, 1));
        railway::wordmark(canvas, LABEL.x - 2, 3);
        let words = &self.query.words;
        for (at, (tool, area)) in TOOLS.into_iter().enumerate() {
            let is_on = match tool {
                Tool::Trains => self.train != Train::All,
                Tool::Search => !words.is_empty(),
                Tool::Filters => self.query != Query { words: words.clone(), ..Query::default() },
                Tool::Yard => self.tracks.is_yard(),
            };
            let (paper, ink) = match self.tool == Some(at) {
                true => (ACCENT, NIGHT),
                false => (if ui.is_over(area) { EDGE } else { PANEL }, if is_on { ACCENT } else { SOFT_TEXT }),
            };
            fill_rounded(canvas, area, paper);
            let (icon, name) = match tool {
                Tool::Trains => ("dropdown", self.catalogue.name_of(&self.train)),
                Tool::Search => ("search", if is_on { words } else { "Search" }),
                Tool::Filters => ("shelf_filter", ""),
                Tool::Yard => ("shelf_yard", ""),
            };
            canvas.icon(Rect { width: 15, ..area }, icon, ink);
            canvas.text(Font::Narrow, shortened(name, columns(Font::Narrow, area.width - 15)), area.x + 14, 3, ink);
            if tool == Tool::Trains && self.catalogue.in_train(&Train::Updates).next().is_some() {
                canvas.fill_circle(area.x + area.width - 2, area.y + 1, 2, GOOD);
            }
        }
        let (number, count) = ((self.tracks.selected() + 1).min(self.shown.len()), self.shown.len());
        let place = if count < 1000 { format!("{number} of {count}") } else { format!("{number}/{count}") };
        canvas.text(Font::Narrow, &place, WIDTH - 4 - Font::Narrow.measure(&place).0, 3, FAINT_TEXT);
    }

    fn draw_hints(&self, canvas: &mut Canvas, ui: &Ui) {
        let named = |key, pad| if ui.on_gamepad { pad } else { key };
        let back = match self.back() {
            Back::LeaveBar | Back::LeaveYard => "Back",
            Back::Stop(_) => "Stop",
            Back::ClearSearch => "Clear",
            Back::Menu => "Menu",
        };
        hint(canvas, BACK_HINT.x + 2, named("Esc", "B"), back);
        let pointed = TOOLS.iter().position(|(_, area)| ui.is_over(*area) && !ui.on_gamepad);
        let left = PLAY_HINT.x + 4;
        if let Some(at) = self.tool.or(pointed) {
            let (key, does) = match TOOLS[at].0 {
                Tool::Trains => (named("C", "A"), "Favourites and collections"),
                Tool::Search => (named("/", "Y"), "Search titles, authors and tags"),
                Tool::Filters => (named("T", "A"), "Sort, and filter by controls and players"),
                Tool::Yard if self.tracks.is_yard() => (named("G", "Select"), "See one cart at a time"),
                Tool::Yard => (named("G", "Select"), "See many carts at once"),
            };
            hint(canvas, left, key, does);
            return;
        }
        if let Some(wagon) = self.chosen().filter(|_| self.tracks.is_yard()) {
            let x = canvas.text(Font::Narrow, shortened(&wagon.title, 32), left, HINT_BAR.y + 2, TEXT) + 6;
            let author = wagon.about().map(|about| byline(&about, &wagon.origin)).unwrap_or_default();
            canvas.text(
                Font::Narrow,
                shortened(&author, columns(Font::Narrow, BACK_HINT.x - x)),
                x,
                HINT_BAR.y + 2,
                FAINT_TEXT,
            );
            return;
        }
        if self.chosen().is_some() {
            hint(canvas, left, named("Enter", "A"), "Play");
            hint(canvas, MORE_HINT.x, "↓", "More");
        }
        if ui.on_gamepad {
            let x = hint(canvas, EDIT_HINT.x, "Y", "Search");
            hint(canvas, x, "↑", "Browse");
        } else {
            self.chosen().into_iter().for_each(|_| _ = hint(canvas, EDIT_HINT.x, "E", "Edit"));
            hint(canvas, NEW_HINT.x, "N", "New cart");
        }
    }

    fn draw_advice(&self, canvas: &mut Canvas) {
        let (heading, advice) = match &self.train {
            train if self.catalogue.in_train(train).next().is_some() => {
                ("Nothing matches", "Try other words, or clear the filters.")
            }
            Train::Favourites => ("No favourites yet", "Choose a cart and press F, or look under More."),
            Train::Updates => ("No updates", "Every cart that you have downloaded is the newest."),
            Train::Collection(_) | Train::Downloaded => ("No carts here", "Choose other carts in the bar above."),
            Train::All | Train::Own | Train::Samples => ("No carts yet", "Drop a cart on this window to play it."),
        };
        centred_text(canvas, Font::Wide, heading, Rect::new(0, 50, WIDTH, 8), TEXT);
        centred_text(canvas, Font::Narrow, advice, Rect::new(0, 66, WIDTH, LINE), SOFT_TEXT);
    }

    fn draw_landscape(&self, canvas: &mut Canvas) {
        canvas.clear(NIGHT);
        for (top, shade) in [118, 134, 147, 157].into_iter().zip(DUSK) {
            sky_band(canvas, top, 3, shade);
        }
        for (slowness, base, shade) in [(4, 163.0, DUSK[1]), (2, 173.0, DUSK[0])] {
            for x in 0..WIDTH {
                let along = f64::from(x + self.tracks.scroll / slowness + 90 * slowness);
                let top = base + 4.0 * libm::sin(along / 23.0) + 2.0 * libm::sin(along / 9.5);
                canvas.fill_rect(Rect::new(x, top as i32, 1, HEIGHT), shade);
            }
        }
        canvas.fill_rect(Rect::new(0, RAIL_Y, WIDTH, HEIGHT), NIGHT);
    }

    fn draw_train(&self, canvas: &mut Canvas) {
        railway::track(canvas, RAIL_Y);
        let front = FIRST_WAGON - 8 - ENGINE_WIDTH - self.tracks.scroll;
        if front > -WIDTH {
            for puff in 0..3 {
                let age = (self.frame / 8 % 6) as i32 + 6 * puff;
                canvas.pattern = if puff == 2 { FillPattern::CHECKS } else { FillPattern::SOLID };
                canvas.fill_circle(
                    front + 8 + age * age / 14,
                    RAIL_Y - 36 - age,
                    1 + age / 5,
                    ted(6 - puff as u8, 0xe),
                );
            }
            canvas.pattern = FillPattern::SOLID;
            railway::engine(canvas, front, RAIL_Y);
        }
        self.tracks.in_sight().for_each(|index| self.draw_wagon(canvas, index));
    }

    fn draw_yard(&self, canvas: &mut Canvas) {
        canvas.clear(NIGHT);
        for index in (self.tracks.in_sight().start..).step_by(COLUMNS).take(ROWS + 1) {
            let rail = self.tracks.thumbnail(index).y + WAGON_HEIGHT;
            canvas.fill_rect(Rect::new(0, rail - 16, WIDTH, 16), DUSK[0]);
            railway::track(canvas, rail);
        }
        self.tracks.in_sight().for_each(|index| self.draw_wagon(canvas, index));
    }

    fn draw_wagon(&self, canvas: &mut Canvas, index: usize) {
        let (wagon, area) = (self.catalogue.wagon(self.shown[index]), self.tracks.thumbnail(index));
        let (is_chosen, rail) = (index == self.tracks.selected() && self.tool.is_none(), area.y + WAGON_HEIGHT);
        railway::coupling(canvas, area.x - 8, rail, 4);
        railway::flat_wagon(canvas, area.x - 4, rail, area.width + 8);
        fill_rounded(canvas, grown(area, 2), if is_chosen { ACCENT } else { EDGE });
        canvas.fill_rect(grown(area, 1), if is_chosen { ACCENT } else { SHADOW });
        for index in (0x20..0x80).filter(|_| !is_chosen) {
            canvas.colours.set(index, index - 0x10);
        }
        canvas.draw_image(&self.catalogue.label(wagon, Size::Small), area.x, area.y);
        canvas.colours = ColourMap::default();
        let (right, bottom) = (area.x + area.width, area.y + area.height);
        if wagon.is_won() {
            draw_rosette(canvas, right - 3, area.y + 2);
        }
        if self.catalogue.is_favourite(wagon) {
            draw_badge(canvas, area.x + 2, area.y + 2, "shelf_heart", HEART);
        }
        match self.catalogue.progress(&wagon.origin) {
            Some(done) => draw_progress(canvas, Rect::new(area.x + 3, bottom - 9, area.width - 6, 7), done),
            None if wagon.has_update() => draw_badge(canvas, right - 4, bottom - 5, "shelf_update", GOOD),
            None if !wagon.is_here() => draw_badge(canvas, right - 4, bottom - 5, "shelf_fetch", SKY),
            None => {}
        }
    }

    fn draw_chosen(&self, canvas: &mut Canvas, wagon: &Wagon) {
        fill_rounded(canvas, grown(LABEL, 2), SOFT_TEXT);
        canvas.fill_rect(grown(LABEL, 1), SHADOW);
        canvas.draw_image(&self.catalogue.label(wagon, Size::Large), LABEL.x, LABEL.y);
        let (x, narrow) = (DETAILS.x, columns(Font::Narrow, DETAILS.width));
        let mut top = DETAILS.y;
        for line in wrapped(&wagon.title, columns(Font::Wide, DETAILS.width), 2) {
            canvas.text(Font::Wide, line, x, top, TEXT);
            top += 10;
        }
        let mut bottom = self.draw_state(canvas, wagon);
        let lines_between = |top: i32, bottom: i32| ((bottom - top) / LINE).max(0) as usize;
        let about = match wagon.about() {
            Ok(about) => about,
            Err(error) => {
                let text = format!("This cart cannot be read: {}.", error.cause);
                paragraph(canvas, &wrapped(&text, narrow, lines_between(top + 3, bottom)), x, top + 3, BAD);
                return;
            }
        };
        top = paragraph(canvas, &wrapped(&byline(&about, &wagon.origin), narrow, 1), x, top, FAINT_TEXT) + 3;
        let players = if about.players > 1 { format!("{} players. ", about.players) } else { String::new() };
        let controls = wrapped(&(players + &about.controls), narrow, 3);
        bottom -= controls.len() as i32 * LINE;
        paragraph(canvas, &controls, x, bottom, ted(6, 0x9));
        paragraph(canvas, &wrapped(&about.description, narrow, lines_between(top, bottom - 2)), x, top, SOFT_TEXT);
    }

    /// One line at the foot of the details, if there is something to say. Gives the `y` above it.
    fn draw_state(&self, canvas: &mut Canvas, wagon: &Wagon) -> i32 {
        let (x, y) = (DETAILS.x, DETAILS.y + DETAILS.height - LINE - 2);
        let mut say = |icon, text: &str, ink| {
            draw_badge(canvas, x + 5, y + 6, icon, ink);
            canvas.text(Font::Narrow, text, x + 14, y + 2, ink);
        };
        match (self.catalogue.progress(&wagon.origin), &wagon.offer) {
            (Some(done), _) => {
                let end = canvas.text(Font::Narrow, "Downloading", x, y + 2, SKY) + 4;
                draw_progress(canvas, Rect::new(end, y + 3, x + DETAILS.width - end - 2, 7), done);
            }
            _ if wagon.has_update() => say("shelf_update", "New version under More", GOOD),
            (None, Some(offer)) if !wagon.is_here() => {
                say("shelf_fetch", &format!("{} to download", brief_size(offer.size)), SKY)
            }
            _ if wagon.is_won() => {
                draw_rosette(canvas, x + 5, y + 5);
                canvas.text(Font::Narrow, "Completed", x + 14, y + 2, GOOD);
            }
            _ => return DETAILS.y + DETAILS.height,
        }
        y - 1
    }
}

fn draw_badge(canvas: &mut Canvas, x: i32, y: i32, icon: &str, ink: u8) {
    fill_rounded(canvas, Rect::new(x - 5, y - 5, 11, 11), SHADOW);
    canvas.icon(Rect::new(x - 3, y - 3, 7, 7), icon, ink);
}

fn draw_progress(canvas: &mut Canvas, area: Rect, done: f32) {
    fill_rounded(canvas, area, SHADOW);
    let bar = grown(area, -2);
    canvas.fill_rect(bar, EDGE);
    canvas.fill_rect(Rect { width: (bar.width as f32 * done).ceil() as i32, ..bar }, SKY);
}

fn draw_rosette(canvas: &mut Canvas, x: i32, y: i32) {
    canvas.fill_circle(x, y, 6, SHADOW);
    canvas.fill_circle(x, y, 5, GOOD);
    for thickness in 0..2 {
        canvas.line(x - 3, y - thickness, x - 1, y + 2 - thickness, NIGHT);
        canvas.line(x - 1, y + 2 - thickness, x + 3, y - 2 - thickness, NIGHT);
    }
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
