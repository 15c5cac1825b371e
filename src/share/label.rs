//! A cart's label dressed for the outside world: on the side of a goods wagon, or as a page's icon.

use std::sync::Arc;

use crate::cart::Cart;
use crate::console::{Boot, Frame, Input, Machine, Step};
use crate::gfx::{Canvas, Flip, Font, Palette, PngColours, RAINBOW, Rect, colour, columns, grown, shortened, ted};
use crate::limits::{FRAMES_PER_SECOND, SCREEN_HEIGHT, SCREEN_WIDTH};

const SIZE: (usize, usize) = (392, 332);
const BODY: Rect = Rect::new(16, 10, 360, 278);
const WINDOW: Rect = Rect::new(36, 42, SCREEN_WIDTH as i32, SCREEN_HEIGHT as i32);
const PLATE: Rect = Rect::new(34, 249, 324, 33);
const RAIL: i32 = 324;
const IRON: [u8; 4] = [0x01, 0x11, 0x31, 0x51];
const BRASS: u8 = 0x9;

/// Red, green, blue and alpha, row by row.
pub struct Picture {
    width: usize,
    pixels: Vec<[u8; 4]>,
}

impl Picture {
    /// The extra chunk follows the pixels, so that a browser shows them without waiting for it.
    pub fn to_png(&self, extra: Option<(png::chunk::ChunkType, &[u8])>) -> Result<Vec<u8>, png::EncodingError> {
        let mut bytes = Vec::new();
        let mut writer = PngColours::Rgba.begin(&mut bytes, (self.width, self.pixels.len() / self.width))?;
        writer.write_image_data(self.pixels.as_flattened())?;
        extra.into_iter().try_for_each(|(name, data)| writer.write_chunk(name, data))?;
        writer.finish()?;
        Ok(bytes)
    }
}

/// The label at the screen's size. A cart without one shows its first second of play.
fn face(cart: &Cart) -> Frame {
    let Some(label) = &cart.label else {
        let mut machine = Machine::new(Arc::new(cart.clone()), Boot::default());
        let mut steps = (0..10 * FRAMES_PER_SECOND).map_while(|_| machine.step(&Input::default()).ok());
        steps.by_ref().filter(|&step| step == Step::Frame).take(FRAMES_PER_SECOND).for_each(drop);
        return machine.frame().clone();
    };
    let mut canvas = Canvas::screen();
    let scale = (SCREEN_WIDTH / label.width).min(SCREEN_HEIGHT / label.height);
    let [width, height] = [label.width, label.height].map(|side| (side * scale) as i32);
    let place = Rect::new((WINDOW.width - width) / 2, (WINDOW.height - height) / 2, width, height);
    canvas.blit_scaled(label, label.bounds(), place, Flip::NONE);
    Frame { image: canvas.into_image(), palette: Palette::ted() }
}

fn opaque([red, green, blue]: [u8; 3]) -> [u8; 4] {
    [red, green, blue, u8::MAX]
}

/// The middle of the label, as a small square PNG.
pub fn icon(cart: &Cart) -> Vec<u8> {
    const SIDE: usize = 50;
    let (Frame { image, palette }, stride) = (face(cart), SCREEN_HEIGHT / SIDE);
    let left = (SCREEN_WIDTH - SCREEN_HEIGHT) / 2;
    let pixel = |at: usize| opaque(palette[image.row(at / SIDE * stride)[left + at % SIDE * stride]]);
    Picture { width: SIDE, pixels: (0..SIDE * SIDE).map(pixel).collect() }.to_png(None).expect("a square encodes")
}

/// At twice the console's size, on nothing.
pub fn wagon(cart: &Cart) -> Picture {
    let mut canvas = Canvas::new(SIZE.0, SIZE.1);
    draw_running_gear(&mut canvas);
    draw_body(&mut canvas, paint(&cart.about.title));
    draw_lettering(&mut canvas, cart);
    let (face, palette) = (face(cart), Palette::ted());
    let pixel = |at: usize| {
        let (x, y) = ((at % (2 * SIZE.0) / 2) as i32, (at / (2 * SIZE.0) / 2) as i32);
        let on_wagon = || canvas.pixel(x, y).filter(|&index| index != 0).map(|index| palette[index]);
        let on_label = face.image.get(x - WINDOW.x, y - WINDOW.y).map(|index| face.palette[index]);
        on_label.or_else(on_wagon).map_or([0; 4], opaque)
    };
    Picture { width: 2 * SIZE.0, pixels: (0..4 * SIZE.0 * SIZE.1).map(pixel).collect() }
}

/// The title picks one of the hues that look like a railway's livery.
fn paint(title: &str) -> u8 {
    const HUES: [u8; 6] = [0x2, 0x3, 0x6, 0xb, 0xc, 0xd];
    HUES[usize::from(blake3::hash(title.as_bytes()).as_bytes()[0]) % HUES.len()]
}

/// A slab lit from above, with a black edge.
fn slab(canvas: &mut Canvas, area: Rect, [dark, middle, light]: [u8; 3]) {
    canvas.fill_rect(Rect { x: area.x - 1, width: area.width + 2, ..area }, colour::BLACK);
    canvas.fill_rect(Rect { y: area.y - 1, height: area.height + 2, ..area }, colour::BLACK);
    canvas.fill_rect(area, dark);
    canvas.fill_rect(Rect { width: area.width - 1, height: area.height - 1, ..area }, light);
    canvas.fill_rect(grown(area, -1), middle);
}

fn rivet(canvas: &mut Canvas, x: i32, y: i32, [dark, light]: [u8; 2]) {
    canvas.fill_rect(Rect::new(x, y, 3, 3), dark);
    canvas.fill_rect(Rect::new(x, y, 2, 2), light);
}

fn draw_running_gear(canvas: &mut Canvas) {
    let (width, floor) = (SIZE.0 as i32, BODY.y + BODY.height);
    let iron = [IRON[0], IRON[1], IRON[2]];
    for x in (6..width).step_by(28) {
        slab(canvas, Rect::new(x, RAIL + 3, 16, 4), [1, 2, 3].map(|luma| ted(luma, 0x9)));
    }
    slab(canvas, Rect::new(1, RAIL, width - 2, 3), [IRON[1], IRON[3], 0x61]);
    for middle in [88, width - 88] {
        for x in [middle - 23, middle + 23] {
            let y = RAIL - 16;
            for (radius, ink) in [(15, colour::BLACK), (14, IRON[3]), (12, IRON[1]), (11, IRON[0])] {
                canvas.fill_circle(x, y, radius, ink);
            }
            for (across, down) in [(11, 0), (0, 11), (8, 8), (8, -8)] {
                canvas.line(x - across, y - down, x + across, y + down, ted(3, 0x2));
            }
        }
        slab(canvas, Rect::new(middle - 8, floor + 6, 17, 12), iron);
        slab(canvas, Rect::new(middle - 27, RAIL - 19, 55, 6), iron);
        for x in [middle - 23, middle + 23] {
            slab(canvas, Rect::new(x - 3, RAIL - 19, 7, 7), [3, 5, 6].map(|luma| ted(luma, BRASS)));
        }
    }
    slab(canvas, Rect::new(4, floor + 2, width - 8, 3), [IRON[1], IRON[2], IRON[3]]);
    for x in [1, width - 5] {
        slab(canvas, Rect::new(x, floor - 4, 4, 15), [IRON[1], IRON[2], IRON[3]]);
    }
    slab(canvas, Rect::new(BODY.x - 3, floor, BODY.width + 6, 7), iron);
    (BODY.x + 3..BODY.x + BODY.width).step_by(27).for_each(|x| rivet(canvas, x, floor + 2, [IRON[0], IRON[3]]));
}

fn draw_body(canvas: &mut Canvas, hue: u8) {
    let tones = |first: u8| [first, first + 1, first + 2].map(|luma| ted(luma, hue));
    slab(canvas, BODY, tones(1));
    for y in (BODY.y + 11..BODY.y + BODY.height).step_by(12) {
        canvas.fill_rect(Rect { y, height: 1, ..BODY }, ted(0, hue));
        canvas.fill_rect(Rect { y: y + 1, height: 1, ..BODY }, ted(3, hue));
    }
    for x in [BODY.x, BODY.x + BODY.width - 9] {
        slab(canvas, Rect { x, width: 9, ..BODY }, tones(2));
        (BODY.y + 10..BODY.y + BODY.height)
            .step_by(24)
            .for_each(|y| rivet(canvas, x + 3, y, [1, 6].map(|luma| ted(luma, hue))));
    }
    slab(canvas, Rect::new(BODY.x + 14, 1, BODY.width - 28, 6), [IRON[1], IRON[2], IRON[3]]);
    slab(canvas, Rect::new(BODY.x - 5, 6, BODY.width + 10, 6), [IRON[1], IRON[2], IRON[3]]);
    slab(canvas, grown(WINDOW, 3), [3, 5, 7].map(|luma| ted(luma, BRASS)));
    canvas.rect(grown(WINDOW, 1), colour::BLACK);
    slab(canvas, PLATE, [ted(5, BRASS), ted(7, BRASS), colour::WHITE]);
}

fn draw_lettering(canvas: &mut Canvas, cart: &Cart) {
    let about = &cart.about;
    slab(canvas, Rect::new(PLATE.x, 16, 138, 20), [colour::BLACK, IRON[0], IRON[1]]);
    for ((letter, hue), x) in b"RAILCART".iter().zip(RAINBOW).zip((PLATE.x + 6..).step_by(16)) {
        canvas.scaled_text(Font::Wide, [*letter], x, 19, ted(6, hue), 2);
    }
    let players = if about.players == 1 { "1 player".to_owned() } else { format!("1-{} players", about.players) };
    for (text, y) in [("This picture is the game.", 16), ("Drop it on Railcart to play.", 27)] {
        let x = PLATE.x + PLATE.width - Font::Narrow.measure(text).0;
        canvas.text(Font::Narrow, text, x + 1, y - 1, colour::BLACK);
        canvas.text(Font::Narrow, text, x, y - 2, colour::WHITE);
    }

    let (left, room) = (PLATE.x + 6, PLATE.width - 12);
    let title = if about.title.trim().is_empty() { "Untitled" } else { &about.title };
    let scale = if title.chars().count() <= columns(Font::Wide, room / 2) { 2 } else { 1 };
    let title = shortened(title, columns(Font::Wide, room / scale));
    canvas.scaled_text(Font::Wide, &title, left, PLATE.y + 12 - 4 * scale, colour::BLACK, scale);
    let (players_width, y) = (Font::Narrow.measure(&players).0, PLATE.y + 22);
    canvas.text(Font::Narrow, &players, left + room - players_width, y, ted(2, BRASS));
    if !about.author.trim().is_empty() {
        let author = shortened(&format!("by {}", about.author), columns(Font::Narrow, room - players_width - 8));
        canvas.text(Font::Narrow, author, left, y, ted(2, BRASS));
    }
}
