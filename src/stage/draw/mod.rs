//! Drawing a scene: backdrops, tile layers and objects in each view, then the panel and what is fixed to the screen.

mod displays;
mod films;
mod lettering;

pub use films::draw_caption;
pub use lettering::{Lettering, wrap};

use super::art::{Art, Look};
use super::object::{Life, Object};
use super::room::Room;
use super::space::{Axis, Bounds, Pixel, pair};
use super::{Banks, SCREEN, Stage};
use crate::cart::property::{ObjectType, Property};
use crate::cart::{Bank, Plane, Scene, Tile, TileLayer};
use crate::gfx::{self, Canvas, FillPattern, Flip, Rect, TileMap, colour};

const CYCLES_FOR_AN_OBJECT: u64 = 4;

/// How a drawing stood with the limit on sprites.
#[derive(Clone, Copy, Debug, Default)]
pub struct Drawn {
    /// In the fullest view, with those fixed to the screen.
    pub sprites: usize,
    pub has_left_out: bool,
}

/// A layer as `gfx` draws it. `shown` gives the tile to draw for each number but 0, if any.
pub fn tile_map<'a>(
    layer: &'a TileLayer,
    bank: &'a Bank,
    shown: impl Fn(usize) -> Option<usize>,
) -> TileMap<'a, impl Fn(usize, usize) -> Option<gfx::Tile>> {
    let tile_at = move |column: usize, row: usize| {
        let tile = layer.tiles[row * layer.columns + column];
        Some(tile.number()).filter(|number| *number != 0).and_then(&shown).map(|number| gfx::Tile {
            number: number as u16,
            flip: Flip { x: tile.has(Tile::FLIP_X), y: tile.has(Tile::FLIP_Y) },
            transposed: tile.has(Tile::FLIP_DIAGONAL),
        })
    };
    let tile_size = (layer.tile_width as u8, layer.tile_height as u8);
    TileMap { sheet: &bank.image, tile_size, size: (layer.columns, layer.rows), tile_at }
}

/// Lends out a canvas without the cart's camera, clip and pattern, and then puts them back. Its colour map stays.
pub fn borrowing(canvas: &mut Canvas, draw: impl FnOnce(&mut Canvas)) {
    let (camera, clip, pattern) = (canvas.camera, canvas.clip(), canvas.pattern);
    (canvas.camera, canvas.pattern) = ((0, 0), FillPattern::SOLID);
    canvas.reset_clip();
    draw(canvas);
    (canvas.camera, canvas.pattern) = (camera, pattern);
    canvas.set_clip(clip);
}

struct Painter<'a> {
    stage: &'a Stage,
    canvas: &'a mut Canvas,
    banks: &'a Banks,
    globals: &'a dyn Fn(&str) -> f64,
    /// How many sprites may be drawn, and how that has gone in the present view.
    allowance: usize,
    drawn: Drawn,
    /// The areas that texts and counters turned out to cover, by slot.
    extents: Vec<(usize, Bounds)>,
    work: u64,
}

impl Stage {
    /// Draws up to `allowance` sprites in each view. `globals` gives a global value by name.
    /// Unless it `clears`, a scene with no background is drawn over what is there.
    pub fn draw(
        &mut self,
        canvas: &mut Canvas,
        banks: &Banks,
        globals: &dyn Fn(&str) -> f64,
        allowance: usize,
        clears: bool,
    ) -> Drawn {
        self.light_films();
        let mut outcome = (Drawn::default(), Vec::new(), 0);
        borrowing(canvas, |canvas| {
            let mut painter = Painter {
                stage: self,
                canvas,
                banks,
                globals,
                allowance,
                drawn: Drawn::default(),
                extents: Vec::new(),
                work: 0,
            };
            for (depth, room) in self.under.iter().map(|(room, _)| room).chain([&self.room]).enumerate() {
                painter.room(room, clears && depth == 0);
            }
            outcome = (painter.drawn, painter.extents, painter.work);
        });
        let (drawn, extents, work) = outcome;
        extents.into_iter().for_each(|(slot, extent)| self.objects[slot].extent = extent);
        self.work += work;
        drawn
    }
}

impl Painter<'_> {
    fn room(&mut self, room: &Room, clears: bool) {
        let objects = &self.stage.objects;
        let is_shown = |slot: &usize| {
            objects[*slot].is_visible && objects[*slot].flashing % 8 < 4 && objects[*slot].life != Life::Destroyed
        };
        let mut order: Vec<usize> = room.live.iter().map(|slot| usize::from(*slot)).filter(is_shown).collect();
        order.sort_by_key(|slot| (objects[*slot].config.is_fixed, objects[*slot].config.get(Property::Depth)));
        let (loose, fixed) = order.split_at(order.partition_point(|slot| !objects[*slot].config.is_fixed));

        let background = room.scene.setup.background;
        let fills_screen = room.views[0].area == SCREEN;
        if clears {
            self.canvas.clear(background.filter(|_| fills_screen).unwrap_or(colour::BLACK));
        }
        let (before, mut fullest) = (self.drawn.sprites, 0);
        for view in &room.views {
            self.drawn.sprites = before;
            self.scene(
                &room.scene,
                view.area,
                view.corner + room.shake.offset(),
                background.filter(|_| !(clears && fills_screen)),
                loose,
            );
            fullest = fullest.max(self.drawn.sprites);
        }
        self.drawn.sprites = fullest;
        if let Some((panel, area)) = room.panel {
            let panel = &self.stage.cart.scenes[panel];
            self.scene(panel, area, pair(0, 0), panel.setup.background, &[]);
        }
        self.canvas.reset_clip();
        self.objects(fixed, pair(0, 0));
    }

    /// Shows a scene in an `area` of the screen, with `corner` at the top left.
    fn scene(&mut self, scene: &Scene, area: Bounds, corner: Pixel, background: Option<u8>, objects: &[usize]) {
        self.canvas.set_clip(area.into());
        if let Some(colour) = background {
            self.canvas.fill_rect(area.into(), colour);
        }
        for in_front in [false, true] {
            for backdrop in scene.setup.backdrops.iter().filter(|backdrop| backdrop.plane.in_front == in_front) {
                let Some(image) = self.stage.cart.picture(&backdrop.picture) else { continue };
                for at in self.copies(&backdrop.plane, pair(image.width as i32, image.height as i32), area, corner) {
                    self.canvas.draw_image(image, at.x, at.y);
                }
            }
            for layer in scene.layers.iter().filter(|layer| layer.plane.in_front == in_front) {
                self.layer(layer, area, corner);
            }
            if !in_front {
                self.objects(objects, area.low - corner);
            }
        }
    }

    /// Where on the screen each copy of something `size` large goes. There is one, unless it wraps.
    fn copies(&self, plane: &Plane, size: Pixel, area: Bounds, corner: Pixel) -> impl Iterator<Item = Pixel> + use<> {
        let [at, parallax, drift] = [plane.at, plane.parallax, plane.drift].map(|(x, y)| pair(x, y).map(i64::from));
        let [across, down] = [(Axis::X, plane.wraps.0), (Axis::Y, plane.wraps.1)].map(|(axis, wraps)| {
            let slid = (drift[axis] * self.stage.clock as i64).div_euclid(16);
            let start = at[axis] + slid - (i64::from(corner[axis]) * parallax[axis]).div_euclid(100);
            let first = area.low[axis]
                + if wraps { -(-start).rem_euclid(size[axis].into()) } else { start.clamp(-1 << 30, 1 << 30) } as i32;
            (first..if wraps { area.high[axis] } else { first + 1 }).step_by(size[axis] as usize)
        });
        down.flat_map(move |y| across.clone().map(move |x| pair(x, y)))
    }

    fn layer(&mut self, layer: &TileLayer, area: Bounds, corner: Pixel) {
        let bank = &self.banks[layer.bank];
        let mut shown: Vec<u16> = (0..bank.animations.last_key_value().map_or(0, |(tile, _)| tile + 1)).collect();
        for (tile, frames) in &bank.animations {
            let mut time = self.stage.clock % frames.iter().map(|(_, hold)| u64::from(*hold)).sum::<u64>().max(1);
            let now =
                frames.iter().find(|(_, hold)| time.checked_sub(u64::from(*hold)).map(|rest| time = rest).is_none());
            shown[usize::from(*tile)] = now.map_or(*tile, |(frame, _)| *frame);
            self.work += 2 * frames.len() as u64;
        }
        let map = tile_map(layer, bank, |number| {
            Some(shown.get(number).map_or(number, |frame| usize::from(*frame))).filter(|number| *number != 0)
        });
        let size = pair(layer.columns * layer.tile_width, layer.rows * layer.tile_height).map(|side| side as i32);
        for at in self.copies(&layer.plane, size, area, corner) {
            self.canvas.tile_map(&map, Rect::new(0, 0, i32::MAX, i32::MAX), at.x, at.y);
        }
    }

    fn objects(&mut self, slots: &[usize], shift: Pixel) {
        self.work += CYCLES_FOR_AN_OBJECT * slots.len() as u64;
        for &slot in slots {
            let object: &Object = &self.stage.objects[slot];
            let at = object.pixel() + shift;
            if object.config.sort() == ObjectType::Active {
                self.sprite(&object.config.art, object.look, at, object.config.get(Property::Colour) as u8);
            } else {
                let extent = self.display(object, at).shifted(-at);
                self.extents.extend((extent != object.extent).then_some((slot, extent)));
            }
        }
    }

    /// Draws a picture with its hot spot `at`, if there is room for one more sprite.
    #[inline]
    fn sprite(&mut self, art: &Art, look: Look, at: Pixel, colour: u8) {
        let picture = art.picture(look);
        let area = picture.bounds(look.mirrored).shifted(at);
        if !area.overlaps(self.canvas.clip().into()) {
            return;
        }
        if self.drawn.sprites >= self.allowance {
            self.drawn.has_left_out = true;
            return;
        }
        self.drawn.sprites += 1;
        match picture.source {
            Some((bank, part)) => drop(self.canvas.blit(
                &self.banks[bank].image,
                part,
                area.low.x,
                area.low.y,
                Flip { x: look.mirrored, y: false },
            )),
            None => self.canvas.fill_rect(area.into(), colour),
        }
    }
}
