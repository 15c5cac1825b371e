//! The objects that show something other than their own art: counters, scores, lives, texts, items and maps.

use super::{Lettering, Painter};
use crate::cart::Scene;
use crate::cart::globals::{LIVES, SCORES};
use crate::cart::property::{Align, ObjectType, Property, Style, Typeface};
use crate::gfx::colour;
use crate::stage::art::Look;
use crate::stage::space::{Bounds, Pixel, pair};
use crate::stage::{Config, Object};

const BAR_LENGTH: i32 = 48;
const BAR_THICKNESS: i32 = 6;
/// More lives than this are shown as one picture and a number.
const MOST_ICONS: i64 = 10;
const MAP_CELL: Pixel = pair(12, 8);

/// Whole numbers have no point, and others have up to two places.
fn digits(number: f64, least: usize) -> String {
    let text = format!("{:0least$.2}", number.clamp(-1e15, 1e15), least = least + 3);
    text.trim_end_matches('0').trim_end_matches('.').to_owned()
}

impl Painter<'_> {
    /// Draws with its top left corner `at`, unless it is aligned otherwise, and gives the area covered.
    pub(super) fn display(&mut self, object: &Object, at: Pixel) -> Bounds {
        let config = &*object.config;
        let player = config.get(Property::Player) as usize;
        self.work += 60;
        match config.sort() {
            ObjectType::Counter => {
                let value = config.text(Property::Shows).map_or(object.values[0], self.globals);
                if config.get(Property::Style) == Style::Digits as i32 {
                    self.number(config, value, at)
                } else {
                    self.bar(config, value, at)
                }
            }
            ObjectType::Score => self.number(config, (self.globals)(SCORES[player]), at),
            ObjectType::Lives => self.lives(object, (self.globals)(LIVES[player]), at),
            ObjectType::Items => self.items(config, at),
            ObjectType::Map => self.map(config, at),
            ObjectType::Film => self.film(object, at),
            ObjectType::Text | ObjectType::Active => self.text(config, config.paragraph(), at),
        }
    }

    fn number(&mut self, config: &Config, value: f64, at: Pixel) -> Bounds {
        let label = config.text(Property::Text).unwrap_or_default();
        self.text(config, &format!("{label}{}", digits(value, config.get(Property::Digits) as usize)), at)
    }

    fn text(&mut self, config: &Config, text: &str, at: Pixel) -> Bounds {
        let (lettering, align) = (Lettering::of(config), Align::ALL[config.get(Property::Align) as usize]);
        let lines = lettering.lines(text, config.get(Property::Width));
        let area = lettering.area(&lines, align, at);
        if config.is_on(Property::Background) && area.size().x > 0 {
            self.canvas.fill_rect(area.grown(2).into(), config.get(Property::Background) as u8);
        }
        self.work += 2 * text.len() as u64;
        lettering.draw_lines(self.canvas, self.banks, &lines, align, area.into());
        area
    }

    fn bar(&mut self, config: &Config, value: f64, at: Pixel) -> Bounds {
        let length = Some(config.get(Property::Width)).filter(|width| *width > 0).unwrap_or(BAR_LENGTH);
        let is_upright = config.get(Property::Style) == Style::Column as i32;
        let thickness = config.list(Property::Size).get(usize::from(!is_upright)).copied().unwrap_or(BAR_THICKNESS);
        let [low, high] = [Property::Minimum, Property::Maximum].map(|bound| f64::from(config.get(bound)));
        // Rounding up shows even the last of a life.
        let filled = (((value - low) * f64::from(length) / (high - low)).ceil() as i32).clamp(0, length);
        let (area, full) = match is_upright {
            true => (
                Bounds::new(at, pair(thickness, length)),
                Bounds::new(at + pair(0, length - filled), pair(thickness, filled)),
            ),
            false => (Bounds::new(at, pair(length, thickness)), Bounds::new(at, pair(filled, thickness))),
        };
        if config.is_on(Property::Background) {
            self.canvas.fill_rect(area.grown(1).into(), config.get(Property::Background) as u8);
        }
        self.canvas.fill_rect(full.into(), config.get(Property::Colour) as u8);
        area
    }

    fn lives(&mut self, object: &Object, lives: f64, at: Pixel) -> Bounds {
        let (config, count) = (&*object.config, (lives as i64).max(0));
        let picture = config.art.picture(object.look);
        if picture.source.is_none() || config.get(Property::Font) == Typeface::Bank as i32 {
            return self.number(config, lives, at);
        }
        let (icons, pitch) = (if count > MOST_ICONS { 1 } else { count as i32 }, picture.size.x + 1);
        let label = if count > MOST_ICONS { count.to_string() } else { String::new() };
        let lettering = Lettering::of(config);
        let width = icons * pitch + lettering.width(&label);
        let corner = at - pair(width * config.get(Property::Align) / 2, 0);
        for index in 0..icons {
            self.sprite(
                &config.art,
                Look { mirrored: false, ..object.look },
                corner + pair(index * pitch, 0) + picture.hotspot,
                0,
            );
        }
        lettering.draw(
            self.canvas,
            self.banks,
            &label,
            corner + pair(pitch + 1, (picture.size.y - lettering.letter().y) / 2),
        );
        Bounds::new(corner, pair(width, picture.size.y))
    }

    fn items(&mut self, config: &Config, at: Pixel) -> Bounds {
        let (stage, lettering, width) = (self.stage, Lettering::of(config), config.get(Property::Width));
        let (mut pen, mut area) = (at, Bounds::new(at, pair(0, 0)));
        for (name, count) in stage.story.items() {
            self.work += 40 + stage.kinds.len() as u64;
            let kind = stage.find_kind(name).map(|kind| &stage.kinds[usize::from(kind)]);
            let icon = kind.map_or(pair(0, 0), |kind| kind.art.pictures[0].size);
            let label = match (kind, count) {
                (Some(_), 1) => String::new(),
                (Some(_), _) => count.to_string(),
                (None, 1) => name.clone(),
                (None, _) => format!("{name} {count}"),
            };
            let size = pair(icon.x + lettering.width(&label), icon.y.max(lettering.letter().y));
            if width > 0 && pen.x > at.x && pen.x + size.x > at.x + width {
                pen = pair(at.x, area.high.y + 2);
            }
            if let Some(kind) = kind {
                self.sprite(
                    &kind.art,
                    Look::default(),
                    pen + kind.art.pictures[0].hotspot,
                    kind.get(Property::Colour) as u8,
                );
            }
            lettering.draw(self.canvas, self.banks, &label, pen + pair(icon.x, size.y - lettering.letter().y));
            area = area.union(Bounds::new(pen, size));
            pen.x += size.x + if kind.is_some() { 4 } else { lettering.letter().x };
        }
        area
    }

    /// The whole world is centred on `at`, so the map does not shift as more of it is found.
    fn map(&mut self, config: &Config, at: Pixel) -> Bounds {
        let stage = self.stage;
        let cell = if let &[width, height] = config.list(Property::Size) { pair(width, height) } else { MAP_CELL };
        let box_of = |(column, row): (u8, u8)| {
            Bounds::new(pair(i32::from(column) * (cell.x + 1), i32::from(row) * (cell.y + 1)), cell)
        };
        let rooms = || stage.cart.scenes.iter().filter_map(|scene| Some((scene, box_of(scene.setup.room?))));
        let world = rooms().map(|(_, area)| area).reduce(Bounds::union).unwrap_or_default();
        let (shift, here) =
            (at - world.middle(), &stage.under.first().map_or(&stage.room, |(room, _)| room).scene.name);
        if config.is_on(Property::Background) {
            self.canvas.fill_rect(world.shifted(shift).grown(2).into(), config.get(Property::Background) as u8);
        }
        self.work += 20 * stage.cart.scenes.len() as u64;
        for (scene, area) in rooms().filter(|(scene, _)| stage.story.has_visited(&scene.name)) {
            let (area, mark) = (area.shifted(shift), (scene.name == *here).then(|| config.get(Property::Colour) as u8));
            if !area.grown(1).overlaps(self.canvas.clip().into()) {
                continue;
            }
            if config.is_on(Property::Miniature) {
                self.miniature(scene, area);
                mark.into_iter().for_each(|colour| self.canvas.rect(area.grown(1).into(), colour));
            } else {
                self.canvas.fill_rect(area.into(), mark.unwrap_or(colour::GREY));
            }
        }
        world.shifted(shift)
    }

    /// Squeezes a room into an `area`. Tiles with no flags are decoration, which would hide the ways through.
    fn miniature(&mut self, scene: &Scene, area: Bounds) {
        let size = area.size();
        self.canvas.fill_rect(area.into(), scene.setup.background.unwrap_or(colour::BLACK));
        for layer in &scene.layers {
            let (bank, width, height) = (&self.banks[layer.bank], layer.tile_width, layer.tile_height);
            let across = bank.image.width / width;
            self.work += (size.x * size.y) as u64;
            for (x, y) in (0..size.y).flat_map(|y| (0..size.x).map(move |x| (x, y))) {
                let cell = |at: i32, of: i32, cells: usize| (2 * at + 1) as usize * cells / (2 * of) as usize;
                let place = cell(y, size.y, layer.rows) * layer.columns + cell(x, size.x, layer.columns);
                let number = layer.tiles.get(place).map_or(0, |tile| tile.number());
                if number == 0 || bank.flags[number] == 0 {
                    continue;
                }
                // A tile goes by the colour just under its top, which is where grass, snow and planks are.
                let (middle, top) = (number % across * width + width / 2, number / across * height);
                let mut column = (height / 8..height).filter_map(|y| bank.image.get(middle as i32, (top + y) as i32));
                if let Some(colour) = column.find(|colour| *colour != 0) {
                    self.canvas.set_pixel(area.low.x + x, area.low.y + y, colour);
                }
            }
        }
    }
}
