//! The scene's tile layers, and tile flags.

use std::sync::Arc;

use super::call::{Call, Result};
use super::{Function, Group, native};
use crate::cart::{Bank, Tile, TileLayer};
use crate::console::hardware::Hardware;
use crate::gfx::{self, Rect, Texture, TileMap};
use crate::limits::{BANK_SIDE, TILE_FLAGS};
use crate::lua::{NativeResult, Reply};
use crate::stage::tile_map;

pub(super) const GROUP: Group = Group {
    name: "Map",
    help: "The map is the scene's tile layers, numbered from 0 at the back; without `layer`, a function uses layer 0. \
           Each layer has its own bank and tile size, and tile 0 is empty. A cart with no scene has one blank layer of \
           128 by 128 tiles, each an 8x8 sprite of bank 0. Tiles do not count as sprites.",
    functions: &[
        Function {
            signature: "map([column, row], [x, y], [columns, rows], [flags], [layer])",
            help: "Draws a layer from the cell at `column`, `row` onwards, with that cell's corner at `x`, `y`. \
                   `flags` is a bit field: only tiles that have all of them are drawn.",
            example: "mset(2, 3, 1)\nmap()",
            code: native!(map, 16, drawing),
        },
        Function {
            signature: "tline(x0, y0, x1, y1, column, row, [d_column, d_row], [flags], [layer], [wrap])",
            help: "Draws a line in colours picked from the map, for floors and walls in perspective. It starts at \
                   `column`, `row`, which may be fractions, and moves on by `d_column`, `d_row` for each pixel: by \
                   default, one pixel to the right. If `wrap` is true, the map repeats beyond its edges.",
            example: "for y = 1, 99 do\n  local depth = 100 / y\n  tline(0, 100 + y, 319, 100 + y, -depth * 2, depth, depth / 80, 0, 0, 0, true)\nend",
            code: native!(tline, 24, drawing),
        },
        Function {
            signature: "mget(column, row, [layer])",
            help: "Gives the number of the tile in a cell, or 0 outside the layer.",
            example: "local x, y = 100, 60\nlocal on_ground = fget(mget(x / 8, y / 8 + 1), 0)",
            code: native!(mget, 2),
        },
        Function {
            signature: "mset(column, row, tile, [layer])",
            help: "Changes a cell until the cart stops. The cart's file stays as it was.",
            example: "mset(10, 5, 0)   -- the gem is taken",
            code: native!(mset, 4),
        },
        Function {
            signature: "fget(tile, [flag])",
            help: "Says whether a tile of the current bank has a flag, from 0 to 7. Without `flag`, gives all eight as \
                   a bit field.",
            example: "if fget(mget(4, 4), 0) then trace(\"solid\") end",
            code: native!(fget, 2),
        },
        Function {
            signature: "fset(tile, flag, [value])",
            help: "Sets one of a tile's flags to true or false. Without `value`, `flag` is a bit field for all eight.",
            example: "fset(1, 0, true)",
            code: native!(fset, 4),
        },
    ],
};

#[inline]
pub(super) fn layer_number(hardware: &Hardware, call: &mut Call, index: usize) -> Result<usize> {
    match hardware.stage.room.scene.layers.len() {
        0 => Err(call.error("the scene has no tile layer")),
        count if call.has(index) => call.one_of(index, count, "layer", "the scene"),
        _ => Ok(0),
    }
}

/// A layer as `gfx` draws it, with only the tiles that have all of `flags`.
fn view<'a>(
    layer: &'a TileLayer,
    bank: &'a Bank,
    flags: u8,
) -> TileMap<'a, impl Fn(usize, usize) -> Option<gfx::Tile>> {
    tile_map(layer, bank, move |number| (bank.flags[number] & flags == flags).then_some(number))
}

fn map(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let ((column, row), (x, y)) = (call.point_or_origin(0)?, call.point_or_origin(2)?);
    let cells = Rect::new(column, row, call.whole_or(4, i32::MAX)?, call.whole_or(5, i32::MAX)?);
    let layer = &hardware.stage.room.scene.layers[layer_number(hardware, call, 7)?];
    let view = view(layer, &hardware.banks[layer.bank], call.whole_or(6, 0)? as u8);
    hardware.video.canvas.tile_map(&view, cells, x, y);
    Ok(Reply::NONE)
}

fn tline(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let (ends, start) = ([call.point(0)?, call.point(2)?], (call.number(4)?, call.number(5)?));
    let layer = &hardware.stage.room.scene.layers[layer_number(hardware, call, 9)?];
    let step = (call.number_or(6, 1.0 / layer.tile_width as f64)?, call.number_or(7, 0.0)?);
    let view = view(layer, &hardware.banks[layer.bank], call.whole_or(8, 0)? as u8);
    hardware.video.canvas.textured_line(&view, ends, Texture { start, step, wraps: call.flag(10) });
    Ok(Reply::NONE)
}

fn mget(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let (column, row) = call.point(0)?;
    let layer = &hardware.stage.room.scene.layers[layer_number(hardware, call, 2)?];
    call.reply(layer.get(column.into(), row.into()).map_or(0, Tile::number) as i64)
}

fn mset(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let ((column, row), number) = (call.point(0)?, layer_number(hardware, call, 3)?);
    let layer = Arc::make_mut(&mut Arc::make_mut(&mut hardware.stage.room.scene).layers[number]);
    let tiles = (BANK_SIDE / layer.tile_width) * (BANK_SIDE / layer.tile_height);
    layer.set(column.into(), row.into(), Tile(call.one_of(2, tiles, "tile", "the bank")? as u16));
    Ok(Reply::NONE)
}

fn flag_bit(call: &mut Call) -> Result<u8> {
    Ok(1 << call.one_of(1, TILE_FLAGS, "flag", "a tile's flags")?)
}

fn fget(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let flags = hardware.banks[hardware.bank].flags[call.one_of(0, Bank::TILES, "tile", "the bank")?];
    if !call.has(1) {
        return call.reply(i64::from(flags));
    }
    let bit = flag_bit(call)?;
    call.reply(flags & bit != 0)
}

fn fset(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let tile = call.one_of(0, Bank::TILES, "tile", "the bank")?;
    let flags = &mut Arc::make_mut(&mut hardware.banks[hardware.bank]).flags[tile];
    *flags = match (call.arg_count() > 2, call.flag(2)) {
        (false, _) => call.whole(1)? as u8,
        (true, true) => *flags | flag_bit(call)?,
        (true, false) => *flags & !flag_bit(call)?,
    };
    Ok(Reply::NONE)
}
