//! The pen, the colour maps and the palette.

use super::call::Call;
use super::{Function, Group, native};
use crate::console::hardware::Hardware;
use crate::gfx::{self, Palette, colour};
use crate::limits::PALETTE_ENTRIES;
use crate::lua::{NativeResult, Reply, Value};

pub(super) const GROUP: Group = Group {
    name: "Colour",
    help: "A colour is a palette index from 0 to 255, and other numbers wrap round. [The palette](palette.md) lists \
           the names, such as `WHITE` and `RED`.",
    functions: &[
        Function {
            signature: "color([colour])",
            help: "Sets the pen, to white by default, and gives the colour it had.",
            example: "color(LIME)\ncircfill(50, 50, 10)",
            code: native!(color, 2),
        },
        Function {
            signature: "pal([from, to], [screen])",
            help: "Draws `to` in place of `from` from now on. If `screen` is 1, the whole screen shows `from` as `to` \
                   instead, whenever it was drawn. `pal(table, [screen])` does that for each key and its value. `pal(0)` \
                   and `pal(1)` reset one of the two, and `pal()` resets both, and `palt` too.",
            example: "pal(RED, BLUE)\nspr(1, 100, 100)\npal()",
            code: native!(pal, 8, "2 for each entry of a table"),
        },
        Function {
            signature: "palt([colour], [transparent])",
            help: "Makes sprites, pictures and maps skip a colour, or draw it if `transparent` is false. \
                   `palt()` goes back to skipping only 0.",
            example: "palt(PINK, true)\nspr(1, 100, 100)\npalt()",
            code: native!(palt, 8),
        },
        Function {
            signature: "setrgb([colour], [red, green, blue])",
            help: "Changes a palette entry, and so every pixel of that colour. The parts run from 0 to 255. \
                   `setrgb(colour)` restores the entry, and `setrgb()` all of them.",
            example: "setrgb(128, 255, 136, 0)\nrectfill(0, 0, 40, 40, 128)",
            code: native!(setrgb, 8, "256 to restore"),
        },
        Function {
            signature: "getrgb(colour)",
            help: "Gives the red, green and blue of a palette entry.",
            example: "local red, green, blue = getrgb(ORANGE)\nsetrgb(129, red / 2, green / 2, blue / 2)",
            code: native!(getrgb, 4),
        },
        Function {
            signature: "fade([amount], [colour])",
            help: "Shows the whole screen faded towards a colour, black by default: not at all at 0, fully at 1. \
                   It lasts until the next `fade`, and changes no pixel or palette entry.",
            example: "fade(1 - time())   -- fade in over the first second",
            code: native!(fade, 4),
        },
    ],
};

fn color(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let before = std::mem::replace(&mut hardware.video.pen, call.whole_or(0, colour::WHITE.into())? as u8);
    call.reply(i64::from(before))
}

fn pal(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let video = &mut hardware.video;
    let table = call.arg(0).as_table();
    let is_pair = table.is_none() && call.arg_count() > 1;
    let which = if is_pair { 2 } else { usize::from(table.is_some()) };
    let on_screen = call.arg(which).as_bool().map_or_else(|| call.whole_or(which, 0).map(|which| which == 1), Ok)?;
    if !call.has(0) && !is_pair {
        (video.canvas.colours, video.screen_colours) = Default::default();
        return Ok(Reply::NONE);
    }
    let map = if on_screen { &mut video.screen_colours } else { &mut video.canvas.colours };
    if let Some(table) = table {
        let mut key = Value::NIL;
        while let Some((from, to)) = call.next(table, key)? {
            call.charge(2);
            let Some((number, to)) = from.as_number().zip(to.as_number()) else {
                return Err(call.error("the table's keys and values must all be colours"));
            };
            map.set(gfx::floor(number) as u8, gfx::floor(to) as u8);
            key = from;
        }
    } else if is_pair {
        map.set(call.colour(0)?, call.colour(1)?);
    } else {
        map.reset_mapping();
    }
    Ok(Reply::NONE)
}

fn palt(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let map = &mut hardware.video.canvas.colours;
    match call.arg_count() {
        0 => map.reset_transparency(),
        count => map.set_transparent(call.colour(0)?, count == 1 || call.flag(1)),
    }
    Ok(Reply::NONE)
}

fn setrgb(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let palette = &mut hardware.video.palette;
    if call.arg_count() > 1 {
        let colour = call.colour(0)?;
        palette[colour] = [call.whole(1)?, call.whole(2)?, call.whole(3)?].map(|part| part.clamp(0, 255) as u8);
        return Ok(Reply::NONE);
    }
    call.charge(PALETTE_ENTRIES as u64);
    let original = Palette::with_cart_colours(&hardware.cart.colours.rgb());
    match call.has(0).then(|| call.colour(0)).transpose()? {
        Some(colour) => palette[colour] = original[colour],
        None => *palette = original,
    }
    Ok(Reply::NONE)
}

fn getrgb(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let colour = call.colour(0)?;
    call.reply_numbers(hardware.video.palette[colour])
}

fn fade(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    hardware.video.fade_amount = call.number_or(0, 0.0)?;
    hardware.video.fade_colour = call.whole_or(1, colour::BLACK.into())? as u8;
    Ok(Reply::NONE)
}
