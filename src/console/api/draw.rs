//! Pixels, shapes and text.

use std::borrow::Cow;

use super::call::{Call, Result};
use super::{Function, Group, native};
use crate::console::hardware::Hardware;
use crate::gfx::{Canvas, FillPattern, Font, Rect};
use crate::limits::{SCREEN_HEIGHT, SCREEN_WIDTH};
use crate::lua::{NativeResult, Reply, Vm};

pub(super) const GROUP: Group = Group {
    name: "Draw",
    help: "The screen is 320 by 200, with 0, 0 at the top left. Coordinates are floored, NaN counts as 0, and whatever \
           falls outside is clipped. A call that gives a colour also makes it the pen's; one without uses the pen, \
           which starts white.",
    functions: &[
        Function {
            signature: "cls([colour])",
            help: "Fills the screen with a colour, black by default. It also resets the clip and the text cursor.",
            example: "cls(DARK_BLUE)",
            code: native!(cls, 4, drawing),
        },
        Function {
            signature: "pset(x, y, [colour])",
            help: "Draws one pixel.",
            example: "pset(160, 100, YELLOW)",
            code: native!(pset, 2),
        },
        Function {
            signature: "pget(x, y)",
            help: "Gives the colour of a pixel, or 0 outside the screen. It obeys the camera.",
            example: "if pget(160, 100) == RED then trace(\"hit\") end",
            code: native!(pget, 2),
        },
        Function {
            signature: "line(x0, y0, [x1, y1], [colour])",
            help: "Draws a line, both ends included. With one point, it goes on from the end of the last line; \
                   `line()` makes the next such call start afresh.",
            example: "line(10, 10, 100, 40, GREEN)\nline(100, 90)",
            code: native!(line, 8, drawing),
        },
        Function {
            signature: "rect(x0, y0, x1, y1, [colour])",
            help: "Draws the outline of a rectangle, both corners included.",
            example: "rect(0, 0, 319, 199, GREY)",
            code: native!(rect, 8, drawing),
        },
        Function {
            signature: "rectfill(x0, y0, x1, y1, [colour])",
            help: "Fills a rectangle, both corners included.",
            example: "rectfill(0, 180, 319, 199, BROWN)",
            code: native!(rectfill, 4, drawing),
        },
        Function {
            signature: "circ(x, y, [radius], [colour])",
            help: "Draws the outline of a circle. The radius is 4 by default.",
            example: "circ(160, 100, 30, CYAN)",
            code: native!(circ, 12, drawing),
        },
        Function {
            signature: "circfill(x, y, [radius], [colour])",
            help: "Fills a circle.",
            example: "circfill(280, 30, 12, YELLOW)",
            code: native!(circfill, 12, drawing),
        },
        Function {
            signature: "oval(x0, y0, x1, y1, [colour])",
            help: "Draws the outline of the oval that fits a rectangle.",
            example: "oval(100, 80, 220, 120, PINK)",
            code: native!(oval, 12, drawing),
        },
        Function {
            signature: "ovalfill(x0, y0, x1, y1, [colour])",
            help: "Fills the oval that fits a rectangle.",
            example: "ovalfill(150, 150, 170, 156, DARK_GREY)",
            code: native!(ovalfill, 12, drawing),
        },
        Function {
            signature: "tri(x0, y0, x1, y1, x2, y2, [colour])",
            help: "Draws the outline of a triangle.",
            example: "tri(160, 40, 120, 110, 200, 110, WHITE)",
            code: native!(tri, 20, drawing),
        },
        Function {
            signature: "trifill(x0, y0, x1, y1, x2, y2, [colour])",
            help: "Fills a triangle, its outline included.",
            example: "trifill(160, 40, 120, 110, 200, 110, GREEN)",
            code: native!(trifill, 20, drawing),
        },
        Function {
            signature: "fillp([pattern], [colour])",
            help: "Sets a 4x4 pattern for pixels, lines and shapes: 16 bits, with the highest at the top left. Set bits \
                   are drawn in `colour`, or left as they were without one. `fillp()` goes back to solid.",
            example: "fillp(0x5a5a, BLUE)\nrectfill(0, 0, 319, 40, LIGHT_BLUE)\nfillp()",
            code: native!(fillp, 4),
        },
        Function {
            signature: "print(text, [x, y], [colour], [scale])",
            help: "Draws text, or any other value, and gives the x at which it ends. `\\n` starts a new line. Without a \
                   position it goes below the last text, and scrolls the screen when that is full.",
            example: "local x = print(\"Score \", 4, 4, GREY)\nprint(1200, x, 4, WHITE)\nprint(\"Game over\", 88, 90, RED, 2)",
            code: native!(print, 8, drawing),
        },
        Function {
            signature: "textwidth(text, [scale])",
            help: "Gives the width in pixels of the text's longest line.",
            example: "local text = \"Très bien!\"\nprint(text, 160 - textwidth(text) / 2, 96)",
            code: native!(textwidth, 4, "1 for each byte"),
        },
        Function {
            signature: "font([name])",
            help: "Chooses `\"wide\"` (8x8, the default) or `\"narrow\"` (5x9), and gives the name of the font before. \
                   Both have all of Latin-1 and `Œœ–—‘’“”•…€←↑→↓█□▲▶▼◀●★♥♪✓`.",
            example: "font(\"narrow\")\nprint(\"64 columns of this fit\", 0, 0)\nfont()",
            code: native!(font, 8),
        },
        Function {
            signature: "camera([x, y])",
            help: "Subtracts `x`, `y` from every position drawn at from now on, and gives the offset before. \
                   `camera()` goes back to 0, 0.",
            example: "camera(500 - 160, 0)\ncircfill(500, 100, 8)\ncamera()",
            code: native!(camera, 4),
        },
        Function {
            signature: "clip([x, y, width, height], [within])",
            help: "Limits drawing to a rectangle of the screen, and gives the one before. If `within` is true, it is \
                   also limited to the one before. `clip()` goes back to the whole screen.",
            example: "clip(0, 0, 320, 160)\ncircfill(160, 160, 50, ORANGE)\nclip()",
            code: native!(clip, 4),
        },
    ],
};

const FONTS: [(&str, Font); 2] = [("wide", Font::Wide), ("narrow", Font::Narrow)];

/// The colour at `index`, which becomes the pen's, or else the pen's.
#[inline(always)]
fn pen(hardware: &mut Hardware, call: &mut Call, index: usize) -> Result<u8> {
    if call.has(index) {
        hardware.video.pen = call.colour(index)?;
    }
    Ok(hardware.video.pen)
}

fn cls(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let video = &mut hardware.video;
    video.canvas.clear(call.whole_or(0, 0)? as u8);
    video.canvas.reset_clip();
    video.cursor = (0, 0);
    Ok(Reply::NONE)
}

#[inline]
fn pset(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let ((x, y), colour) = (call.point(0)?, pen(hardware, call, 2)?);
    hardware.video.canvas.set_pixel(x, y, colour);
    Ok(Reply::NONE)
}

#[inline]
fn pget(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let (x, y) = call.point(0)?;
    call.reply(i64::from(hardware.video.canvas.pixel(x, y).unwrap_or(0)))
}

fn line(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let (from, to, colour_index) = match call.arg_count() {
        0 | 1 => (None, None, 0),
        2 | 3 => (hardware.video.line_end, Some(call.point(0)?), 2),
        _ => (Some(call.point(0)?), Some(call.point(2)?), 4),
    };
    let colour = pen(hardware, call, colour_index)?;
    if let (Some(from), Some(to)) = (from, to) {
        hardware.video.canvas.line(from.0, from.1, to.0, to.1, colour);
    }
    hardware.video.line_end = to;
    Ok(Reply::NONE)
}

#[inline]
fn in_box(hardware: &mut Hardware, call: &mut Call, draw: impl Fn(&mut Canvas, Rect, u8)) -> NativeResult {
    let ((x0, y0), (x1, y1), colour) = (call.point(0)?, call.point(2)?, pen(hardware, call, 4)?);
    draw(&mut hardware.video.canvas, Rect::from_corners(x0, y0, x1, y1), colour);
    Ok(Reply::NONE)
}

fn rect(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    in_box(hardware, call, Canvas::rect)
}

fn rectfill(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    in_box(hardware, call, Canvas::fill_rect)
}

fn oval(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    in_box(hardware, call, Canvas::oval)
}

fn ovalfill(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    in_box(hardware, call, Canvas::fill_oval)
}

#[inline]
fn round(hardware: &mut Hardware, call: &mut Call, draw: impl Fn(&mut Canvas, i32, i32, i32, u8)) -> NativeResult {
    let ((x, y), radius, colour) = (call.point(0)?, call.whole_or(2, 4)?, pen(hardware, call, 3)?);
    draw(&mut hardware.video.canvas, x, y, radius, colour);
    Ok(Reply::NONE)
}

fn circ(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    round(hardware, call, Canvas::circle)
}

fn circfill(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    round(hardware, call, Canvas::fill_circle)
}

#[inline]
fn cornered(hardware: &mut Hardware, call: &mut Call, draw: impl Fn(&mut Canvas, [(i32, i32); 3], u8)) -> NativeResult {
    let (corners, colour) = ([call.point(0)?, call.point(2)?, call.point(4)?], pen(hardware, call, 6)?);
    draw(&mut hardware.video.canvas, corners, colour);
    Ok(Reply::NONE)
}

fn tri(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    cornered(hardware, call, Canvas::triangle)
}

fn trifill(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    cornered(hardware, call, Canvas::fill_triangle)
}

fn fillp(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let second_colour = call.has(1).then(|| call.colour(1)).transpose()?;
    hardware.video.canvas.pattern = FillPattern { bits: call.whole_or(0, 0)? as u16, second_colour };
    Ok(Reply::NONE)
}

/// The first argument as text, paid for by the byte.
fn text(vm: &mut Vm) -> Cow<'_, [u8]> {
    let value = vm.arg(0);
    match value.as_string() {
        Some(string) => {
            vm.charge(vm.bytes(string).len() as u64);
            Cow::Borrowed(vm.bytes(string))
        }
        None if vm.arg_count() == 0 => Cow::Borrowed(b""),
        None => {
            let shown = vm.display(value);
            vm.charge(shown.len() as u64);
            Cow::Owned(shown)
        }
    }
}

fn print(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    if let Some(reply) = call.apply_tostring(0)? {
        return Ok(reply);
    }
    let placed = call.arg_count() > 2;
    let (x, mut y) = if placed { call.point(1)? } else { hardware.video.cursor };
    let colour = pen(hardware, call, if placed { 3 } else { 1 })?;
    let scale = call.whole_or(4, 1)?;
    let (video, text) = (&mut hardware.video, text(call));
    if !placed {
        let bottom = i64::from(y) + i64::from(video.font.measure(&text).1) - i64::from(video.canvas.camera.1);
        let overflow = (bottom - SCREEN_HEIGHT as i64).clamp(0, i32::MAX.into());
        video.canvas.scroll_up(overflow as usize);
        y = y.saturating_sub(overflow as i32);
    }
    let (right, bottom) = video.canvas.text_block(video.font, &text, x, y, colour, scale);
    video.cursor = (x, bottom);
    call.reply(i64::from(right))
}

fn textwidth(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    if let Some(reply) = call.apply_tostring(0)? {
        return Ok(reply);
    }
    let scale = Font::usable_scale(call.whole_or(1, 1)?);
    let (width, _) = hardware.video.font.measure(text(call));
    call.reply(i64::from(width) * i64::from(scale))
}

fn font(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let name = if call.has(0) { call.name(0)? } else { FONTS[0].0.to_owned() };
    let Some((_, font)) = FONTS.into_iter().find(|(other, _)| other.eq_ignore_ascii_case(&name)) else {
        return Err(call.error(format_args!("the fonts are \"wide\" and \"narrow\", not {name:?}")));
    };
    let before = std::mem::replace(&mut hardware.video.font, font);
    call.reply_text(FONTS[before as usize].0)
}

fn camera(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let (x, y) = std::mem::replace(&mut hardware.video.canvas.camera, call.point_or_origin(0)?);
    call.reply_numbers([x, y])
}

fn clip(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let before = hardware.video.canvas.clip();
    let area = match call.arg_count() {
        0 => Rect::new(0, 0, SCREEN_WIDTH as i32, SCREEN_HEIGHT as i32),
        _ => Rect::new(call.whole(0)?, call.whole(1)?, call.whole(2)?, call.whole(3)?),
    };
    hardware.video.canvas.set_clip(if call.flag(4) { area.intersection(before) } else { area });
    call.reply_numbers([before.x, before.y, before.width, before.height])
}
