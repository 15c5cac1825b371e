//! Drawing a scene at any zoom. Each pixel of the screen is looked up in the layers, so the time taken depends on the
//! area drawn and never on the size of the map.

use super::figures::{Figure, Look, by_depth};
use super::lens::{Lens, Point, plus};
use super::scenes::extent;
use super::tiles::{Cells, is_blank};
use crate::cart::property::Property;
use crate::cart::{Bank, Cart, Plane, Scene, Tile, TileLayer};
use crate::editor::kit::{BAD, Canvas, Layout, Paint, Rect};
use crate::gfx::{FillPattern, Flip, Font, Palette, colour, seen_distance};
use crate::limits::{BANK_SIDE, PALETTE_ENTRIES, TILE_LAYERS};

/// For each colour, a darker one.
pub type Shades = [u8; PALETTE_ENTRIES];

#[derive(Clone, Copy, Default)]
pub struct Showing<'a> {
    /// Where the game's camera would be, for parallax.
    pub camera: Point,
    /// For animated tiles and drift.
    pub frame: u64,
    pub hidden: [bool; TILE_LAYERS],
    /// Everything is drawn in these, but for the layer that is `lit`.
    pub shades: Option<&'a Shades>,
    pub lit: Option<usize>,
}

impl Showing<'_> {
    /// Where in the scene the corner of a layer or a backdrop is seen.
    pub fn origin(&self, plane: &Plane) -> Point {
        const DRIFT_FRAMES: u64 = 1 << 20;
        let axis = |camera: i32, parallax: i32, drift: i32| {
            let drifted = (self.frame % DRIFT_FRAMES) as i64 * i64::from(drift) / 16;
            (i64::from(camera) - (i64::from(camera) * i64::from(parallax)).div_euclid(100) + drifted) as i32
        };
        let Plane { parallax, drift, .. } = *plane;
        plus(plane.at, (axis(self.camera.0, parallax.0, drift.0), axis(self.camera.1, parallax.1, drift.1)))
    }
}

pub fn shades(cart: &Cart) -> Shades {
    let palette = Palette::with_cart_colours(&cart.colours.rgb());
    std::array::from_fn(|index| {
        let wanted = palette.0[index].map(|part| part / 8 * 5);
        // The other blacks hold the editors' theme.
        let choices = (1..128).filter(|choice| choice % 16 != 0 || *choice == colour::BLACK);
        choices.min_by_key(|choice| seen_distance(palette[*choice], wanted)).unwrap_or(colour::BLACK)
    })
}

pub fn scene(canvas: &mut Canvas, lens: Lens, cart: &Cart, scene: &Scene, figures: &[Figure], showing: &Showing) {
    let (outer, whole) = (canvas.clip(), lens.rect(extent(cart, scene)));
    let in_colours = |canvas: &mut Canvas, is_lit: bool, clip: Rect, draw: &dyn Fn(&mut Canvas)| {
        canvas.set_clip(clip.intersection(outer));
        canvas.art(|canvas| {
            for (colour, shade) in (0..=u8::MAX).zip(showing.shades.filter(|_| !is_lit).into_iter().flatten()) {
                canvas.colours.set(colour, *shade);
            }
            draw(canvas);
        });
    };
    let background = scene.setup.background.filter(|colour| *colour != 0).unwrap_or(colour::BLACK);
    in_colours(canvas, false, whole, &|canvas| canvas.fill_rect(whole, background));
    for in_front in [false, true] {
        for backdrop in scene.setup.backdrops.iter().filter(|backdrop| backdrop.plane.in_front == in_front) {
            let Some(image) = cart.picture(&backdrop.picture) else { continue };
            // One that keeps pace with the camera, such as a sky, is seen all along the scene.
            let wraps = (backdrop.plane.wraps.0 || backdrop.plane.parallax.0 == 0, backdrop.plane.wraps.1);
            let grid = Grid { cell: (image.width as i32, image.height as i32), count: (1, 1), wraps };
            let pixel = |(_, x): Step, (_, y): Step| image.pixels[y * image.width + x];
            in_colours(canvas, false, whole, &|canvas| grid.draw(canvas, lens, showing.origin(&backdrop.plane), pixel));
        }
        for (index, own) in scene.layers.iter().enumerate() {
            if own.plane.in_front == in_front && !showing.hidden[index] {
                let clip = if own.plane.wraps == (false, false) { outer } else { whole };
                let (bank, origin) = (&cart.banks[own.bank], showing.origin(&own.plane));
                let draw = |canvas: &mut Canvas| layer(canvas, lens, origin, own, bank, showing.frame);
                in_colours(canvas, showing.lit == Some(index), clip, &draw);
            }
        }
        if !in_front {
            let draw = |canvas: &mut Canvas| {
                by_depth(figures).into_iter().for_each(|index| figure(canvas, lens, cart, &figures[index]));
            };
            in_colours(canvas, false, outer, &draw);
        }
    }
    canvas.set_clip(outer);
}

/// A cell along one axis, and the pixel within it.
type Step = (usize, usize);

struct Grid {
    cell: Point,
    count: Point,
    wraps: (bool, bool),
}

impl Grid {
    fn draw(&self, canvas: &mut Canvas, lens: Lens, origin: Point, pixel: impl Fn(Step, Step) -> u8) {
        let step = |at: i32, side: i32, count: i32, wraps: bool| {
            let at = if wraps { at.rem_euclid(side * count) } else { at };
            (0..side * count).contains(&at).then(|| ((at / side) as usize, (at % side) as usize))
        };
        let across = |x| step(lens.to_scene((x, 0)).0 - origin.0, self.cell.0, self.count.0, self.wraps.0);
        let down = |y| step(lens.to_scene((0, y)).1 - origin.1, self.cell.1, self.count.1, self.wraps.1);
        let (clip, stride, colours) = (canvas.clip(), canvas.image().width, canvas.colours.clone());
        let columns: Vec<_> = (clip.x..clip.right()).filter_map(|x| Some((x as usize, across(x)?))).collect();
        for (y, row) in (clip.y..clip.bottom()).filter_map(|y| Some((y as usize, down(y)?))) {
            let line = &mut canvas.pixels_mut()[y * stride..][..stride];
            for &(x, column) in &columns {
                match pixel(column, row) {
                    0 => {}
                    colour => line[x] = colours.get(colour),
                }
            }
        }
    }
}

/// Draws a layer with its corner at `origin` in the scene. It is for inside [`Paint::art`].
pub fn layer(canvas: &mut Canvas, lens: Lens, origin: Point, layer: &TileLayer, bank: &Bank, frame: u64) {
    let (across, down) = layer.sheet_size();
    let start = |number: usize| {
        let art = layer.art_of(number);
        (number != 0 && art.y < down * art.height).then(|| art.y as usize * BANK_SIDE + art.x as usize)
    };
    let mut starts: Vec<Option<usize>> = (0..(across * down) as usize).map(start).collect();
    for (&number, frames) in &bank.animations {
        let mut left = frame % frames.iter().map(|(_, hold)| u64::from(*hold)).sum::<u64>().max(1);
        let is_now = |(_, hold): &&(u16, u16)| left.checked_sub((*hold).into()).map(|later| left = later).is_none();
        if let Some((shown, own)) = frames.iter().find(is_now).zip(starts.get_mut(usize::from(number))) {
            *own = start(shown.0.into()).filter(|_| number != 0);
        }
    }
    let (width, height) = (layer.tile_width, layer.tile_height);
    let grid =
        Grid { cell: layer.tile_size(), count: (layer.columns as i32, layer.rows as i32), wraps: layer.plane.wraps };
    grid.draw(canvas, lens, origin, |(column, x), (row, y)| {
        let tile = layer.tiles[row * layer.columns + column];
        let Some(&Some(start)) = starts.get(tile.number()) else { return 0 };
        let x = if tile.has(Tile::FLIP_X) { width - 1 - x } else { x };
        let y = if tile.has(Tile::FLIP_Y) { height - 1 - y } else { y };
        let (x, y) = if tile.has(Tile::FLIP_DIAGONAL) && width == height { (y, x) } else { (x, y) };
        bank.image.pixels[start + y * BANK_SIDE + x]
    });
}

/// Tints every other pixel of the tiles that have a flag, in the colour of the last flag that each has.
pub fn flags(canvas: &mut Canvas, lens: Lens, layer: &TileLayer, bank: &Bank, colours: [u8; 4]) {
    let grid =
        Grid { cell: layer.tile_size(), count: (layer.columns as i32, layer.rows as i32), wraps: (false, false) };
    grid.draw(canvas, lens, (0, 0), |(column, x), (row, y)| {
        let number = layer.tiles[row * layer.columns + column].number();
        let flag = (bank.flags[number] & 0xf).checked_ilog2().filter(|_| number != 0 && (x + y) % 4 < 2);
        flag.map_or(0, |flag| colours[flag as usize])
    });
}

/// It is for inside [`Paint::art`].
pub fn figure(canvas: &mut Canvas, lens: Lens, cart: &Cart, figure: &Figure) {
    let area = lens.rect(figure.bounds);
    if area.intersection(canvas.clip()).is_empty() {
        return;
    }
    let ink = figure.number(Property::Colour) as u8;
    match &figure.look {
        &Look::Art { bank, part, .. } if is_blank(&cart.banks[bank].image, part) => canvas.rect(area, ink),
        &Look::Art { bank, part, is_mirrored } => {
            canvas.blit_scaled(&cart.banks[bank].image, part, area, Flip { x: is_mirrored, y: false });
        }
        Look::Box if figure.number(Property::Visible) == 0 => canvas.rect(area, ink),
        Look::Box => canvas.fill_rect(area, ink),
        Look::Film(name) => {
            canvas.rect(area, ink);
            canvas.text(Font::Narrow, name, area.x + 2, area.y + 2, ink);
        }
        Look::Text(text) if figure.number(Property::Scale) * lens.scale.0 >= lens.scale.1 => {
            let background = figure.number(Property::Background) as u8;
            if background != 0 {
                canvas.fill_rect(lens.rect(figure.bounds.inset(-2, -2)), background);
            }
            let mut lettering = figure.lettering();
            lettering.scale = lettering.scale * lens.scale.0 / lens.scale.1;
            lettering.draw_lines(canvas, &cart.banks, &lettering.lines(text, 0), figure.align(), area);
        }
        Look::Text(..) => {
            canvas.pattern = FillPattern::CHECKS;
            canvas.fill_rect(area, ink);
            canvas.pattern = FillPattern::SOLID;
        }
        Look::Missing => {
            canvas.rect(area, BAD);
            canvas.line(area.x, area.y, area.right() - 1, area.bottom() - 1, BAD);
        }
    }
}

/// A part of a scene, shrunk into an area.
pub fn thumbnail(canvas: &mut Canvas, area: Rect, cart: &Cart, shown: &Scene, part: Rect) {
    let (outer, lens) = (canvas.clip(), Lens::fitting((part.width, part.height), area).centred(part, area));
    canvas.set_clip(outer.intersection(lens.rect(part)));
    scene(
        canvas,
        lens,
        cart,
        shown,
        &Figure::all(cart, shown),
        &Showing { camera: (part.x, part.y), ..Showing::default() },
    );
    canvas.set_clip(outer);
}
