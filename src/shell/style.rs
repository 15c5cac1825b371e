//! The shell's look: its colours, panels, and text that fits its place.

use crate::cart::Usage;
use crate::gfx::{Canvas, FillPattern, Font, Rect, colour};
pub use crate::gfx::{RAINBOW, columns, grown, shortened, tail, ted, wrapped};
use crate::limits::{FRAMES_PER_SECOND, SCREEN_HEIGHT, SCREEN_WIDTH};

pub const WIDTH: i32 = SCREEN_WIDTH as i32;
pub const HEIGHT: i32 = SCREEN_HEIGHT as i32;

/// Where the layer has this, the game shows through.
pub const CLEAR: u8 = 0;

// The shell's own entries: the TED has nothing dark enough to sit quietly behind a label.
pub const NIGHT: u8 = 128;
pub const PANEL: u8 = 129;
pub const EDGE: u8 = 130;
pub const SHADOW: u8 = 131;
pub const DUSK: [u8; 4] = [132, 133, 134, 135];
pub const OWN_COLOURS: [[u8; 3]; 8] = [
    [0x14, 0x12, 0x2e],
    [0x22, 0x20, 0x4a],
    [0x4c, 0x4a, 0x8c],
    [0x0a, 0x09, 0x18],
    [0x24, 0x1a, 0x44],
    [0x3e, 0x24, 0x58],
    [0x6a, 0x32, 0x64],
    [0xa4, 0x4e, 0x62],
];

pub const TEXT: u8 = colour::WHITE;
pub const SOFT_TEXT: u8 = 0x6e;
pub const FAINT_TEXT: u8 = 0x4e;
pub const ACCENT: u8 = colour::YELLOW;
pub const GOOD: u8 = colour::LIGHT_GREEN;
pub const BAD: u8 = 0x62;

pub const LINE: i32 = Font::Narrow.height();
pub const HINT_BAR: Rect = Rect::new(0, HEIGHT - 13, WIDTH, 13);

pub fn centred(width: i32, height: i32) -> Rect {
    Rect::new((WIDTH - width) / 2, (HEIGHT - height) / 2, width, height)
}

/// A rectangle without its corner pixels.
pub fn fill_rounded(canvas: &mut Canvas, area: Rect, colour: u8) {
    canvas.fill_rect(Rect::new(area.x + 1, area.y, area.width - 2, area.height), colour);
    canvas.fill_rect(Rect::new(area.x, area.y + 1, area.width, area.height - 2), colour);
}

/// Fills everything below `top`, and dithers into the `blend` rows above it.
pub fn sky_band(canvas: &mut Canvas, top: i32, blend: i32, colour: u8) {
    for (pattern, top) in [(FillPattern::CHECKS, top - blend), (FillPattern::SOLID, top)] {
        canvas.pattern = pattern;
        canvas.fill_rect(Rect::new(0, top, WIDTH, HEIGHT), colour);
    }
}

pub const PANEL_TITLE_HEIGHT: i32 = 22;

pub fn window(canvas: &mut Canvas, area: Rect) {
    fill_rounded(canvas, Rect { x: area.x + 2, y: area.y + 3, ..area }, SHADOW);
    fill_rounded(canvas, area, EDGE);
    fill_rounded(canvas, grown(area, -1), PANEL);
}

/// A window with a title over a rainbow rule.
pub fn panel(canvas: &mut Canvas, area: Rect, title: &str) {
    window(canvas, area);
    let title = shortened(title, columns(Font::Wide, area.width - 12));
    centred_text(canvas, Font::Wide, &title, Rect { y: area.y + 6, height: 8, ..area }, TEXT);
    rainbow_rule(canvas, Rect::new(area.x + 6, area.y + 17, area.width - 12, 1));
}

pub fn rainbow_rule(canvas: &mut Canvas, area: Rect) {
    for (index, hue) in (0..).zip(RAINBOW) {
        let [left, right] = [index, index + 1].map(|edge| area.x + area.width * edge / RAINBOW.len() as i32);
        canvas.fill_rect(Rect { x: left, width: right - left, ..area }, ted(5, hue));
    }
}

/// Something to choose, lit when it is the one that would be chosen.
pub fn choice(canvas: &mut Canvas, area: Rect, font: Font, text: &str, lit: bool) {
    if lit {
        fill_rounded(canvas, area, ACCENT);
    }
    centred_text(canvas, font, text, area, if lit { NIGHT } else { SOFT_TEXT });
}

pub fn centred_text(canvas: &mut Canvas, font: Font, text: &str, area: Rect, colour: u8) {
    let (width, height) = font.measure(text);
    canvas.text(font, text, area.x + (area.width - width + 1) / 2, area.y + (area.height - height + 1) / 2, colour);
}

/// A key's name on a cap, then what it does. Gives the place for the next one.
pub fn hint(canvas: &mut Canvas, x: i32, key: &str, action: &str) -> i32 {
    hint_at(canvas, x, HINT_BAR.y + 2, key, action)
}

pub fn hint_at(canvas: &mut Canvas, x: i32, y: i32, key: &str, action: &str) -> i32 {
    let width = Font::Narrow.measure(key).0 + 5;
    fill_rounded(canvas, Rect::new(x, y - 1, width, LINE + 2), EDGE);
    canvas.text(Font::Narrow, key, x + 3, y, TEXT);
    canvas.text(Font::Narrow, action, x + width + 4, y, SOFT_TEXT) + 10
}

/// A few words in the top right corner, which hide little of a game.
pub fn toast(canvas: &mut Canvas, text: &str) {
    let width = Font::Narrow.measure(text).0 + 10;
    let area = Rect::new(WIDTH - 3 - width, 3, width, LINE + 5);
    fill_rounded(canvas, area, EDGE);
    fill_rounded(canvas, grown(area, -1), PANEL);
    centred_text(canvas, Font::Narrow, text, area, TEXT);
}

/// A number of frames as a time, such as `1.25 s`.
pub fn seconds(frames: u64) -> String {
    format!("{:.2} s", frames as f64 / FRAMES_PER_SECOND as f64)
}

/// A message across the top of the screen.
pub fn banner(canvas: &mut Canvas, text: &str) {
    let lines = wrapped(text, columns(Font::Narrow, WIDTH - 12), 4);
    let height = lines.len() as i32 * LINE + 6;
    canvas.fill_rect(Rect::new(0, 0, WIDTH, height), PANEL);
    canvas.fill_rect(Rect::new(0, height, WIDTH, 1), ACCENT);
    paragraph(canvas, &lines, 6, 3, TEXT);
}

/// A bar along the foot of the screen for each limit that is nearly reached.
pub fn meters(canvas: &mut Canvas, usage: &[Usage]) {
    let near = usage.iter().filter(|usage| usage.used >= usage.limit.max / 10 * 9);
    for (y, &Usage { limit, used, .. }) in (1..).map(|row| HEIGHT - row * (LINE + 2)).zip(near) {
        let text = format!("{}: {} of {}", limit.name, limit.amount(used), limit.amount(limit.max));
        canvas.fill_rect(Rect::new(0, y, Font::Narrow.measure(&text).0 + 38, LINE + 2), SHADOW);
        canvas.fill_rect(Rect::new(3, y + 3, 30, 5), EDGE);
        let ink = if used >= limit.max { BAD } else { ACCENT };
        canvas.fill_rect(Rect::new(3, y + 3, (30 * used.min(limit.max) / limit.max) as i32, 5), ink);
        canvas.text(Font::Narrow, text, 36, y + 1, ink);
    }
}

/// Draws lines in the narrow font, and gives the `y` below them.
pub fn paragraph(canvas: &mut Canvas, lines: &[String], x: i32, y: i32, colour: u8) -> i32 {
    lines.iter().fold(y, |y, line| {
        canvas.text(Font::Narrow, line, x, y, colour);
        y + LINE
    })
}
