//! Scenes, their tiles as objects meet them, and the camera.

use super::handles::{point_at, slot_of, target_at};
use super::settle;
use crate::cart::property::FARTHEST;
use crate::cart::{Bank, Split, Tile};
use crate::console::api::call::{Call, Result};
use crate::console::api::{Function, Group, native};
use crate::console::hardware::Hardware;
use crate::lua::{NativeResult, Reply};
use crate::stage::Refusal;
use crate::stage::space::{pair, whole};

pub const GROUP: Group = Group {
    name: "Scenes",
    help: "A change of [scene](scenes.md) happens when the frame has ended, or at once in `_init` and before. Views count from 0.",
    functions: &[
        Function {
            signature: "scene([name], [x, y])",
            help: "Goes to a scene, or without a name gives the name of this one. With `x` and `y`, the players' objects \
                   come along and arrive there.",
            example: "if scene() == \"title\" and btnp(\"a\") then scene(\"level1\") end",
            code: native!(scene, 10),
        },
        Function {
            signature: "next_scene([steps])",
            help: "Goes on through the storyboard, or with -1 back. After the last scene comes the first. Panels are passed over.",
            example: "if btnp(\"a\") then next_scene() end",
            code: native!(next_scene, 10),
        },
        Function {
            signature: "restart_scene()",
            help: "Starts the scene again. What came from another scene is put back where it came in.",
            example: "if btnp(\"y\") then restart_scene() end",
            code: native!(restart_scene, 4),
        },
        Function {
            signature: "open_scene(name)",
            help: "Shows a scene over this one, which waits as it is.",
            example: "if btnp(\"x\") then open_scene(\"map\") end",
            code: native!(open_scene, 10),
        },
        Function {
            signature: "close_scene()",
            help: "Returns to the scene underneath, if there is one.",
            example: "if btnp(\"b\") then close_scene() end",
            code: native!(close_scene, 4),
        },
        Function {
            signature: "visited(name)",
            help: "Says whether a scene has been entered in this game.",
            example: "assert(visited(scene()))",
            code: native!(visited, 10),
        },
        Function {
            signature: "scene_size([width, height])",
            help: "Gives the scene's size in pixels, after changing it if asked. Without scenes, a cart's is that of the screen.",
            example: "scene_size(1024, 200)",
            code: native!(scene_size, 4),
        },
        Function {
            signature: "tile_size([layer])",
            help: "Gives the width and height of a layer's tiles, and its columns and rows.",
            example: "local width, height, columns, rows = tile_size()",
            code: native!(tile_size, 4),
        },
        Function {
            signature: "solid_at(x, y)",
            help: "Says whether a pixel of the scene is in a solid tile.",
            example: "if solid_at(40, 100) then trace(\"a wall\") end",
            code: native!(solid_at, 10),
        },
        Function {
            signature: "replace_tiles(tile, with, [object])",
            help: "Changes one tile to another in every layer, or only where an object touches it, and gives how many it changed.",
            example: "replace_tiles(7, 0)",
            code: native!(replace_tiles, 20, "1 for every 2 cells, and 8 for each change"),
        },
        Function {
            signature: "follow([target], [view])",
            help: "Has the camera keep an object in view, or without one stay where it is. Until told otherwise, it follows the player.",
            example: "kind(\"ship\")\nfollow(spawn(\"ship\", 500, 100))",
            code: native!(follow, 8),
        },
        Function {
            signature: "look(x, y, [view])",
            help: "Centres the camera on a point, as far as the scene's edges allow, and stops it following.",
            example: "look(400, 100)",
            code: native!(look, 8),
        },
        Function {
            signature: "look_ahead([across], [down])",
            help: "Has the camera get so many pixels [ahead](scenes.md#the-camera) of what it follows, until the scene is left.",
            example: "look_ahead(48)",
            code: native!(look_ahead, 4),
        },
        Function {
            signature: "shake([pixels], [frames])",
            help: "Shakes the camera, dying away. Without arguments, by 4 pixels for 20 frames.",
            example: "shake(6, 30)",
            code: native!(shake, 4),
        },
        Function {
            signature: "split_screen(views, [stacked])",
            help: "Shows 1, 2 or 4 views, each following its own player. Two are side by side unless `stacked`.",
            example: "split_screen(2)",
            code: native!(split_screen, 20),
        },
        Function {
            signature: "view([view])",
            help: "Gives the x and y to pass to `camera` to draw in the scene, then the view's x, y, width and height on the screen.",
            example: "camera(view())\ncirc(400, 100, 12, RED)",
            code: native!(view, 4),
        },
        Function {
            signature: "pointer()",
            help: "Gives where the mouse is in the scene.",
            example: "local x, y = pointer()",
            code: native!(pointer, 4),
        },
        Function {
            signature: "draw_scene()",
            help: "Draws the scene and its objects. The console does that before `_draw`, until the cart first does it itself. \
                   Only a scene with a `background` clears the screen when drawn this way.",
            example: "function _draw()\n  cls(DARK_BLUE)\n  draw_scene()\nend",
            code: native!(draw_scene, 20, "drawing, and 4 for each object"),
        },
    ],
};

fn change(hardware: &mut Hardware, call: &mut Call, outcome: std::result::Result<(), Refusal>) -> NativeResult {
    outcome.map_err(|cause| call.error(cause))?;
    hardware.bridge.is_in_use = true;
    hardware.stage.change_now_if_starting(&hardware.banks);
    settle(hardware, call).map(|()| Reply::NONE)
}

fn scene(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    if !call.has(0) {
        return call.reply_text(&hardware.stage.room.scene.name);
    }
    let outcome = hardware.stage.go_to(&call.name(0)?, call.has(1).then(|| point_at(call, 1)).transpose()?);
    change(hardware, call, outcome)
}

fn next_scene(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    hardware.stage.go_on(call.whole_or(0, 1)?);
    change(hardware, call, Ok(()))
}

fn restart_scene(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    hardware.stage.restart();
    change(hardware, call, Ok(()))
}

fn open_scene(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let outcome = hardware.stage.open(&call.name(0)?);
    change(hardware, call, outcome)
}

fn close_scene(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    hardware.stage.close();
    change(hardware, call, Ok(()))
}

fn name_of_scene(hardware: &mut Hardware, call: &mut Call) -> Result<String> {
    let name = hardware.stage.scene_name(&call.name(0)?);
    settle(hardware, call)?;
    name.map_err(|cause| call.error(cause))
}

pub fn scene_name(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let name = name_of_scene(hardware, call)?;
    call.reply_text(&name)
}

fn visited(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let name = name_of_scene(hardware, call)?;
    call.reply(hardware.stage.story.has_visited(&name))
}

fn scene_size(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    if call.has(0) {
        let (width, height) = call.point(0)?;
        hardware.stage.room.resize(pair(width, height).map(|side| side.clamp(1, FARTHEST)));
    }
    call.reply_numbers([hardware.stage.room.size.x, hardware.stage.room.size.y])
}

fn tile_size(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let layer = &hardware.stage.room.scene.layers[super::super::tiles::layer_number(hardware, call, 0)?];
    call.reply_numbers([layer.tile_width, layer.tile_height, layer.columns, layer.rows].map(|number| number as i64))
}

fn solid_at(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let point = point_at(call, 0)?.map(whole);
    call.reply(hardware.stage.is_solid_at(point, &hardware.banks))
}

fn replace_tiles(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let [from, to] =
        [call.one_of(0, Bank::TILES, "tile", "the bank")?, call.one_of(1, Bank::TILES, "tile", "the bank")?];
    let touching = slot_of(call, call.arg(2));
    if call.has(2) && touching.is_none() {
        return if call.arg(2).as_table().is_some() { call.reply(0) } else { Err(call.wrong_type(2, "an object")) };
    }
    let count = hardware.stage.replace_tiles(from, Tile(to as u16), touching, &hardware.banks);
    settle(hardware, call)?;
    call.reply(count as i64)
}

fn view_at(hardware: &Hardware, call: &mut Call, index: usize) -> Result<usize> {
    if call.has(index) {
        call.one_of(index, hardware.stage.room.view_count(), "view", "the screen's views")
    } else {
        Ok(0)
    }
}

fn follow(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let (view, slot) = (view_at(hardware, call, 1)?, target_at(hardware, call, 0, None)?);
    hardware.stage.follow(view, slot);
    Ok(Reply::NONE)
}

fn look(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let view = view_at(hardware, call, 2)?;
    hardware.stage.room.look(view, point_at(call, 0)?.map(whole));
    Ok(Reply::NONE)
}

fn look_ahead(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let (across, down) = call.point_or_origin(0)?;
    hardware.stage.room.look_ahead(pair(across, down));
    Ok(Reply::NONE)
}

fn shake(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    hardware.stage.room.shake(call.whole_or(0, 4)?, call.whole_or(1, 20)?);
    hardware.bridge.is_in_use = true;
    Ok(Reply::NONE)
}

fn split_screen(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    hardware.stage.room.split(match (call.whole(0)?, call.flag(1)) {
        (1, _) => Split::None,
        (2, false) => Split::SideBySide,
        (2, true) => Split::Stacked,
        (4, _) => Split::Four,
        (other, _) => return Err(call.error(format_args!("there can be 1, 2 or 4 views, not {other}"))),
    });
    Ok(Reply::NONE)
}

fn view(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let (offset, area) = hardware.stage.room.view(view_at(hardware, call, 0)?);
    call.reply_numbers([offset.x, offset.y, area.low.x, area.low.y, area.size().x, area.size().y])
}

fn pointer(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let point = hardware.stage.room.scene_point(super::pointer(hardware));
    call.reply_numbers([point.x, point.y])
}

fn draw_scene(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    // What the console drew in this frame is about to be covered, so its sprites no longer count.
    if !std::mem::replace(&mut hardware.bridge.draws_itself, true) {
        hardware.video.sprites = 0;
    }
    super::draw(hardware, call);
    settle(hardware, call).map(|()| Reply::NONE)
}
