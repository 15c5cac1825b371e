//! Sprites, banks and pictures.

use std::sync::Arc;

use super::call::{Call, Result};
use super::{Function, Group, native};
use crate::cart::Cart;
use crate::cart::text::{cycles_to_fold, quoted};
use crate::console::hardware::Hardware;
use crate::console::log::Log;
use crate::gfx::{self, Canvas, ColourMap, Flip, Image, Rect, Rotation};
use crate::limits::{BANK_CHARACTERS, BANKS, CHARACTER_SIDE, SPRITE_SIDE, SPRITES_PER_FRAME, described};
use crate::lua::{NativeResult, Reply};

pub(super) const GROUP: Group = Group {
    name: "Art",
    help: "A bank is 256 pixels square. Its 1,024 sprites of 8x8 are numbered across, 32 to a row. Colour 0 is \
           transparent. A frame shows up to 512 sprites of up to 64x64 before scaling: later ones are not drawn and \
           larger ones are cropped. Those wholly outside the clip do not count.",
    functions: &[
        Function {
            signature: "spr(sprite, [x, y], [across, down], [flip_x], [flip_y])",
            help: "Draws a sprite with its top left corner at `x`, `y`. `across` and `down` take in its neighbours: \
                   2, 2 is 16x16 pixels.",
            example: "spr(1, 100, 80)\nspr(2, 120, 80, 2, 2, true)",
            code: native!(spr, 8, drawing),
        },
        Function {
            signature: "sspr(sx, sy, sw, sh, x, y, [width, height], [flip_x], [flip_y])",
            help: "Draws a rectangle of the bank's pixels, stretched to `width` by `height`. A negative size flips it \
                   to the other side of `x` or `y`.",
            example: "sspr(8, 0, 8, 8, 100, 60, 32, 32)",
            code: native!(sspr, 16, drawing),
        },
        Function {
            signature: "rspr(sprite, x, y, angle, [across, down], [scale], [flip_x], [flip_y])",
            help: "Draws a sprite with its middle at `x`, `y`, turned clockwise by `angle` radians. \
                   `math.atan(dy, dx)` points a sprite that faces right along `dx`, `dy`.",
            example: "rspr(2, 160, 100, time(), 2, 2, 1.5)",
            code: native!(rspr, 32, drawing),
        },
        Function {
            signature: "bank([number])",
            help: "Chooses the bank, from 0 to 7, that sprites, `sget`, `sset`, `fget` and `fset` use, and gives the \
                   one before. `bank()` goes back to 0.",
            example: "bank(1)\nspr(0, 10, 10)\nbank()",
            code: native!(bank, 2),
        },
        Function {
            signature: "sget(x, y)",
            help: "Gives the colour of a pixel of the bank, or 0 outside it.",
            example: "pset(10, 10, sget(8, 0))",
            code: native!(sget, 2),
        },
        Function {
            signature: "sset(x, y, [colour])",
            help: "Changes a pixel of the bank until the cart stops. The cart's file stays as it was.",
            example: "sset(8, 0, RED)\nspr(1, 10, 10)",
            code: native!(sset, 2),
        },
        Function {
            signature: "picture(name, [x, y], [sx, sy, sw, sh])",
            help: "Draws one of the cart's pictures, or a rectangle of it, and gives the picture's width and height. \
                   Pictures do not count as sprites.",
            example: "picture(\"title\", 0, 0)",
            code: native!(picture, 32, drawing),
        },
    ],
};

const SIDE: i32 = SPRITE_SIDE as i32;

pub(super) fn notice_sprites_left_out(log: &mut Log, frame: u64) {
    let limit = described::SPRITES_PER_FRAME;
    log.notice(limit.name, || format!("frame {frame}: some sprites were not drawn: {limit}"));
}

/// Draws a sprite if the frame has room for one. `draw` says whether it was visible.
#[inline]
fn counted(hardware: &mut Hardware, draw: impl FnOnce(&mut Canvas, &Image) -> bool) -> NativeResult {
    let (video, sheet, log) = (&mut hardware.video, &hardware.banks[hardware.bank].image, &mut hardware.kept.log);
    let limit = described::SPRITES_PER_FRAME;
    if video.sprites < SPRITES_PER_FRAME {
        video.sprites += usize::from(draw(&mut video.canvas, sheet));
    } else if !log.has_noticed(limit.name) {
        // Drawing in invisible ink finds out whether the player is missing anything.
        let colours = std::mem::replace(&mut video.canvas.colours, ColourMap::invisible());
        if draw(&mut video.canvas, sheet) {
            notice_sprites_left_out(log, hardware.frame);
        }
        video.canvas.colours = colours;
    }
    Ok(Reply::NONE)
}

#[inline]
fn cropped(hardware: &mut Hardware, part: Rect) -> Rect {
    if part.width > SIDE || part.height > SIDE {
        let limit = described::SPRITE_SIDE;
        let text = || format!("frame {}: a sprite was cropped: {limit}. A picture can be larger", hardware.frame);
        hardware.kept.log.notice(limit.name, text);
    }
    Rect { width: part.width.min(SIDE), height: part.height.min(SIDE), ..part }
}

/// The part of the bank named by a sprite's number, which comes first, and the size at `size_index`.
#[inline]
fn sprite_part(hardware: &mut Hardware, call: &mut Call, size_index: usize) -> Result<Rect> {
    let number = call.one_of(0, BANK_CHARACTERS, "sprite", "the bank")?;
    let mut pixels = |index| call.number_or(index, 1.0).map(|sprites| gfx::floor(sprites * CHARACTER_SIDE as f64));
    Ok(cropped(hardware, gfx::sprite_part(number, (pixels(size_index)?, pixels(size_index + 1)?))))
}

fn rectangle(call: &mut Call, index: usize) -> Result<Rect> {
    let ((x, y), (width, height)) = (call.point(index)?, call.point(index + 2)?);
    Ok(Rect { x, y, width, height })
}

fn spr(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let (part, (x, y), flip) = (sprite_part(hardware, call, 3)?, call.point_or_origin(1)?, call.flip(5));
    counted(hardware, |canvas, sheet| canvas.blit(sheet, part, x, y, flip))
}

fn sspr(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let (asked, (x, y), flip) = (rectangle(call, 0)?, call.point(4)?, call.flip(8));
    let (width, height) = (call.whole_or(6, asked.width)?, call.whole_or(7, asked.height)?);
    let part = cropped(hardware, asked);
    // A cropped sprite keeps the scale that was asked for.
    let axis = |start: i32, size: i32, asked: i32| {
        let size = if asked > SIDE { (i64::from(size) * i64::from(SIDE) / i64::from(asked)) as i32 } else { size };
        (start.saturating_add(size.min(0)), size.saturating_abs())
    };
    let flip = Flip { x: flip.x != (width < 0), y: flip.y != (height < 0) };
    let ((x, width), (y, height)) = (axis(x, width, asked.width), axis(y, height, asked.height));
    counted(hardware, |canvas, sheet| canvas.blit_scaled(sheet, part, Rect { x, y, width, height }, flip))
}

fn rspr(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let (part, flip) = (sprite_part(hardware, call, 4)?, call.flip(7));
    let rotation = Rotation { centre: call.point(1)?, angle: call.number(3)?, scale: call.number_or(6, 1.0)? };
    counted(hardware, |canvas, sheet| canvas.blit_rotated(sheet, part, rotation, flip))
}

fn bank(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let chosen = if call.has(0) { call.one_of(0, BANKS, "bank", "the cart")? } else { 0 };
    call.reply(std::mem::replace(&mut hardware.bank, chosen) as i64)
}

fn sget(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let (x, y) = call.point(0)?;
    call.reply(i64::from(hardware.banks[hardware.bank].image.get(x, y).unwrap_or(0)))
}

fn sset(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let ((x, y), colour) = (call.point(0)?, call.whole_or(2, hardware.video.pen.into())? as u8);
    Arc::make_mut(&mut hardware.banks[hardware.bank]).image.set(x, y, colour);
    Ok(Reply::NONE)
}

fn picture(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let (name, (x, y)) = (call.string_at(0)?, call.point_or_origin(1)?);
    let exact = str::from_utf8(call.bytes(name)).ok().and_then(|name| hardware.cart.pictures.get(name));
    let image = exact.map_or_else(|| loosely_named_picture(&hardware.cart, call), Ok)?;
    let part = if call.has(3) { rectangle(call, 3)? } else { image.bounds() };
    hardware.video.canvas.blit(image, part, x, y, Flip::NONE);
    call.reply_numbers([image.width as i64, image.height as i64])
}

#[cold]
fn loosely_named_picture<'a>(cart: &'a Cart, call: &mut Call) -> Result<&'a Arc<Image>> {
    let (given, name) = (call.string_at(0)?, call.name(0)?);
    let cycles =
        200 * cart.pictures.len() as u64 + cycles_to_fold(cart.pictures.keys()) + call.bytes(given).len() as u64;
    call.charge(cycles);
    cart.picture(&name).ok_or_else(|| {
        let names: Vec<String> = cart.pictures.keys().map(|name| quoted(name)).collect();
        let others = if names.is_empty() { "none".to_owned() } else { names.join(", ") };
        call.error(format_args!("there is no picture called {}. The cart has {others}", quoted(&name)))
    })
}
