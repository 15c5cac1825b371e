//! The railway that runs through the boot screen and the shelf. Everything stands on a rail at `y`.

use super::style::{RAINBOW, SHADOW, WIDTH, fill_rounded, ted};
use crate::gfx::{Canvas, Font, Image, Rect, colour};

pub const TUB_WIDTH: i32 = 26;
pub const ENGINE_WIDTH: i32 = 44;
const IRON: u8 = 0x21;
const STEEL: u8 = 0x51;

/// Rail and sleepers, right across the screen.
pub fn track(canvas: &mut Canvas, y: i32) {
    for x in (0..WIDTH).step_by(12) {
        canvas.fill_rect(Rect::new(x, y + 2, 7, 2), ted(2, 9));
        canvas.fill_rect(Rect::new(x, y + 2, 7, 1), ted(3, 9));
    }
    canvas.fill_rect(Rect::new(0, y, WIDTH, 1), STEEL);
    canvas.fill_rect(Rect::new(0, y + 1, WIDTH, 1), IRON);
}

/// A wheel turns by where it is, so it never slips.
pub fn wheel(canvas: &mut Canvas, x: i32, y: i32, radius: i32) {
    let middle = y - radius - 1;
    canvas.fill_circle(x, middle, radius, SHADOW);
    canvas.circle(x, middle, radius, colour::GREY);
    let (sin, cos) = libm::sincos(f64::from(x) / f64::from(radius));
    let [across, down] = [cos, sin].map(|part| (part * f64::from(radius - 1)).round() as i32);
    canvas.line(x - across, middle - down, x + across, middle + down, IRON);
    canvas.line(x + down, middle - across, x - down, middle + across, IRON);
    canvas.set_pixel(x, middle, colour::LIGHT_GREY);
}

/// A little mine cart in one of the rainbow's colours.
pub fn tub(canvas: &mut Canvas, x: i32, y: i32, hue: u8) {
    for row in 0..11 {
        let (inset, luma) = (1 + row / 4, if row < 8 { 5 } else { 4 });
        canvas.fill_rect(Rect::new(x + inset, y - 16 + row, TUB_WIDTH - 2 * inset, 1), ted(luma, hue));
    }
    fill_rounded(canvas, Rect::new(x, y - 19, TUB_WIDTH, 3), ted(6, hue));
    canvas.fill_rect(Rect::new(x + 1, y - 16, TUB_WIDTH - 2, 1), ted(3, hue));
    for rivet in [4, 10, 15, 21] {
        canvas.set_pixel(x + rivet, y - 13, ted(7, hue));
    }
    wheel(canvas, x + 7, y, 3);
    wheel(canvas, x + TUB_WIDTH - 8, y, 3);
}

/// A flat wagon whose deck is 9 pixels above the rail.
pub fn flat_wagon(canvas: &mut Canvas, x: i32, y: i32, width: i32) {
    canvas.fill_rect(Rect::new(x, y - 9, width, 3), ted(2, 2));
    canvas.fill_rect(Rect::new(x, y - 9, width, 1), ted(4, 2));
    for offset in [8, 17, width - 18, width - 9] {
        wheel(canvas, x + offset, y, 3);
    }
}

pub fn coupling(canvas: &mut Canvas, x: i32, y: i32, length: i32) {
    canvas.fill_rect(Rect::new(x, y - 8, length, 1), colour::GREY);
}

/// A tank engine that faces left.
pub fn engine(canvas: &mut Canvas, x: i32, y: i32) {
    let (green, brass) = (0x5, 0x7);
    let parts = [
        (6, 31, 5, 10, IRON),
        (4, 33, 9, 3, ted(5, brass)),
        (17, 26, 6, 4, ted(5, brass)),
        (18, 27, 4, 1, ted(7, brass)),
        (4, 22, 25, 13, ted(3, green)),
        (4, 21, 25, 2, ted(5, green)),
        (4, 12, 25, 3, ted(2, green)),
        (2, 21, 3, 11, IRON),
        (13, 22, 1, 13, ted(5, brass)),
        (24, 22, 1, 13, ted(5, brass)),
        (0, 18, 2, 4, colour::YELLOW),
        (28, 31, 15, 22, ted(3, 2)),
        (31, 28, 9, 8, ted(7, 9)),
        (35, 28, 1, 8, ted(3, 2)),
        (31, 16, 9, 1, ted(5, brass)),
        (26, 33, 18, 2, STEEL),
        (1, 9, ENGINE_WIDTH - 1, 3, ted(2, 2)),
    ];
    for (left, top, width, height, colour) in parts {
        canvas.fill_rect(Rect::new(x + left, y - top, width, height), colour);
    }
    canvas.fill_triangle([(x + 3, y - 8), (x + 3, y - 2), (x - 3, y - 2)], ted(3, 2));
    wheel(canvas, x + 9, y, 3);
    wheel(canvas, x + 21, y, 5);
    wheel(canvas, x + 35, y, 5);
}

/// The console's name in its colours. Gives the `x` after it.
pub fn wordmark(canvas: &mut Canvas, x: i32, y: i32) -> i32 {
    let letters = b"RAILCART".iter().zip(RAINBOW);
    letters.fold(x, |x, (&letter, hue)| canvas.text(Font::Wide, [letter], x, y, ted(6, hue)))
}

/// A loaded cart, 32 pixels a side, for the window's icon.
pub fn icon() -> Image {
    let mut canvas = Canvas::new(32, 32);
    tub(&mut canvas, 3, 31, RAINBOW[0]);
    // Outlined, since a desktop may be light or dark.
    for (x, y) in (8..=10).flat_map(|x| (1..=3).map(move |y| (x, y))) {
        canvas.scaled_text(Font::Wide, "R", x, y, colour::BLACK, 2);
    }
    canvas.scaled_text(Font::Wide, "R", 9, 2, colour::YELLOW, 2);
    canvas.into_image()
}
