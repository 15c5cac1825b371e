//! Block maps, and finding room on a map that the cart has not seen.

use std::sync::Arc;

use super::handles::place_at;
use super::settle;
use crate::cart::text::quoted;
use crate::cart::{Scene, TileLayer};
use crate::console::api::call::{Call, Result};
use crate::console::api::paths::Ground;
use crate::console::api::{Function, Group, native};
use crate::console::hardware::Hardware;
use crate::lua::{NativeResult, Reply, Value};
use crate::stage::blocks::{BlockSet, Plan};
use crate::stage::find_scene;
use crate::stage::routes::UNREACHED;
use crate::stage::space::whole;

pub const GROUP: Group = Group {
    name: "Blocks",
    help: "See [Block maps](block-maps.md).",
    functions: &[
        Function {
            signature: "build_map(scene, size, [loops], [seed])",
            help: "Fills this scene's layers with the blocks drawn in another, each `size` tiles square, and adds the \
                   objects that stand in them. `loops` is the percentage of spare exits to open, 20 by default. Without \
                   a seed, one is drawn from `rnd`.",
            example: "build_map(\"blocks\", 4, 25, 1984)",
            code: native!(build_map, 1000, "about 20 for each tile"),
        },
        Function {
            signature: "free_spot([x, y])",
            help: "Gives the middle of a tile that is neither solid nor a hazard, or nil if there is none. It is chosen \
                   at random, or is the longest walk from `x`, `y`, or from an object or a kind given instead.",
            example: "local x, y = free_spot()\nlocal stairs_x, stairs_y = free_spot(x, y)",
            code: native!(free_spot, 100, "2 for each tile, or 40 to find the farthest"),
        },
    ],
};

const USUAL_LOOPS: i32 = 20;

fn tiles_of(scene: &Scene) -> u64 {
    scene.layers.iter().map(|layer| layer.tiles.len() as u64).sum()
}

/// The layers that the blocks' own will fill: those that objects touch, in order.
fn layers_to_fill(scene: &Scene, blocks: &Scene, size: usize, call: &mut Call) -> Result<Vec<usize>> {
    let drawn = &blocks.layers[..blocks.layers.len() - 1];
    let ground = (0..scene.layers.len()).filter(|index| scene.layers[*index].plane.is_ground());
    let chosen: Vec<usize> = ground.take(drawn.len()).collect();
    if chosen.len() < drawn.len() {
        return Err(call.error(format_args!(
            "the blocks fill {} layers, but this scene has {}",
            drawn.len(),
            chosen.len()
        )));
    }
    let art = |layer: &TileLayer| format!("{}x{} tiles of bank {}", layer.tile_width, layer.tile_height, layer.bank);
    let first = &scene.layers[chosen[0]];
    for (index, source) in chosen.iter().zip(drawn) {
        let layer = &scene.layers[*index];
        let (columns, rows) = (layer.columns, layer.rows);
        let cause = if art(layer) != art(source) {
            format!("has {}, but the blocks have {}", art(layer), art(source))
        } else if (columns, rows) != (first.columns, first.rows) {
            format!("is not the size of layer {}", chosen[0])
        } else if columns % size != 0 || rows % size != 0 {
            format!("is {columns}x{rows} tiles, which is not a whole number of {size}x{size} blocks")
        } else {
            continue;
        };
        return Err(call.error(format_args!("this scene's layer {index} {cause}")));
    }
    Ok(chosen)
}

fn build_map(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let (name, size) = (call.name(0)?, call.whole(1)?.max(0) as usize);
    let loops = call.whole_or(2, USUAL_LOOPS)?.max(0) as u32;
    // 7 and 7.0 are one seed.
    let seed = if call.has(3) { (call.number(3)? + 0.0).to_bits() } else { call.random() };
    let Some(source) = find_scene(&hardware.cart, &name).map(|index| hardware.cart.scenes[index].clone()) else {
        return Err(call.no_such("scene", &name, hardware.cart.scenes.iter().map(|scene| &*scene.name)));
    };
    call.charge(200 * hardware.cart.scenes.len() as u64 + 4 * tiles_of(&source) + 32 * source.objects.len() as u64);
    let in_scene = |call: &mut Call, cause| call.error(format_args!("scene {}: {cause}", quoted(&name)));
    let blocks = BlockSet::read(&source, &hardware.banks, size).map_err(|cause| in_scene(call, cause))?;
    let targets = layers_to_fill(&hardware.stage.room.scene, &source, size, call)?;

    let first = &hardware.stage.room.scene.layers[targets[0]];
    let plan = Plan { columns: first.columns / size, rows: first.rows / size, loops, seed };
    let mut steps = 0;
    let map = blocks.join_metered(plan, &mut steps);
    call.charge(steps * 30 + tiles_of(&hardware.stage.room.scene));
    let map = map.map_err(|cause| in_scene(call, cause))?;
    hardware.stage.place_more(&map.objects, &hardware.banks).map_err(|cause| call.error(cause))?;
    settle(hardware, call)?;
    for (index, made) in targets.into_iter().zip(map.layers) {
        Arc::make_mut(&mut Arc::make_mut(&mut hardware.stage.room.scene).layers[index]).tiles = made.tiles;
    }
    Ok(Reply::NONE)
}

fn free_spot(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let from = if call.has(0) { place_at(hardware, call, 0, None)? } else { None };
    let (ground, dice) = (Ground::safe(hardware, call)?, if from.is_none() { call.random() >> 32 } else { 0 });
    let terrain = ground.terrain(call);
    let cells = 0..ground.size.0 * ground.size.1;
    let (index, visits) = match from {
        Some(from) => {
            let (x, y) = (whole(from.x), whole(from.y));
            let start = (x.div_euclid(ground.tile_size.0 as i32), y.div_euclid(ground.tile_size.1 as i32));
            let field = terrain.distances(&[start], UNREACHED);
            let reached = cells.filter(|index| field.distances[*index] != UNREACHED && (terrain.cost)(*index) > 0);
            (reached.max_by_key(|index| field.distances[*index]), field.visits)
        }
        None => {
            let free: Vec<usize> = cells.filter(|index| (terrain.cost)(*index) > 0).collect();
            (free.get(((dice * free.len() as u64) >> 32) as usize).copied(), 0)
        }
    };
    let spot = index.map(|index| ground.middle(terrain.cell(index)));
    drop(terrain);
    ground.charge(call, visits + ground.size.0 * ground.size.1 / 20);
    match spot {
        Some(spot) => call.reply_numbers(spot),
        None => call.reply(Value::NIL),
    }
}
