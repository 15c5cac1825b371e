//! The searches behind the `paths` module.

use super::call::{Call, Result};
use crate::cart::{Bank, TileLayer};
use crate::console::hardware::Hardware;
use crate::limits::LAYER_TILES;
use crate::lua::{NativeResult, Table, Value, Vm};
use crate::stage::routes::{Cell, STRAIGHT, Terrain, UNREACHED};
use crate::stage::{HAZARD, SOLID};

const OPTIONS: [&str; 7] = ["diagonal", "walls", "costs", "layer", "grid", "nearest", "reach"];
const CYCLES_PER_VISIT: usize = 40;

/// What a search goes over.
pub(super) struct Ground<'a> {
    pub size: (usize, usize),
    pub tile_size: (usize, usize),
    cells: Cells<'a>,
    options: Option<Table>,
}

enum Cells<'a> {
    /// A list of costs, made by `paths.grid`.
    Grid(Table),
    Tiles {
        layers: Vec<(&'a TileLayer, &'a Bank)>,
        walls: u8,
        costs: Option<Table>,
    },
}

impl<'a> Ground<'a> {
    /// Without a `layer` among the options, every layer that objects touch counts, if it is shaped like the first.
    pub fn read(hardware: &'a Hardware, call: &mut Call, options: Option<Table>) -> Result<Ground<'a>> {
        call.options(options, &OPTIONS)?;
        let [walls, costs, layer, grid] = ["walls", "costs", "layer", "grid"].map(|name| option(call, options, name));
        if grid.is_truthy() {
            let side = |name| {
                Some(usize::try_from(call.field(grid.as_table()?, name).as_integer()?).ok()?).filter(|side| *side > 0)
            };
            let size = side("columns").zip(side("rows")).filter(|size| size.0.saturating_mul(size.1) <= LAYER_TILES);
            let (size, grid) = size.zip(grid.as_table()).ok_or_else(|| call.error("grid must come from paths.grid"))?;
            return Ok(Ground { size, tile_size: (1, 1), cells: Cells::Grid(grid), options });
        }
        let all = hardware.stage.room.scene.layers.iter().enumerate();
        let is_chosen = |(number, tiles): &(usize, &std::sync::Arc<TileLayer>)| match layer.is_nil() {
            true => tiles.plane.is_ground(),
            false => layer.as_number() == Some(*number as f64),
        };
        let mut layers: Vec<_> =
            all.filter(is_chosen).map(|(_, layer)| (&**layer, &*hardware.banks[layer.bank])).collect();
        let shape = |layer: &TileLayer| ((layer.columns, layer.rows), (layer.tile_width, layer.tile_height));
        let Some((size, tile_size)) = layers.first().map(|(layer, _)| shape(layer)) else {
            return Err(call.error("the scene has no such tile layer"));
        };
        layers.retain(|(layer, _)| shape(layer) == (size, tile_size));
        if !costs.is_nil() && costs.as_table().is_none() {
            return Err(call.error("costs must be a table, such as { [12] = 5 }"));
        }
        let cells = Cells::Tiles { layers, walls: wall_flags(call, walls)?, costs: costs.as_table() };
        Ok(Ground { size, tile_size, cells, options })
    }

    /// The scene's tiles, with hazards counted as walls.
    pub fn safe(hardware: &'a Hardware, call: &mut Call) -> Result<Ground<'a>> {
        let mut ground = Ground::read(hardware, call, None)?;
        if let Cells::Tiles { walls, .. } = &mut ground.cells {
            *walls |= HAZARD;
        }
        Ok(ground)
    }

    pub fn terrain(&self, vm: &Vm) -> Terrain<impl Fn(usize) -> u8> {
        // `false` is a wall, and a number is kept from 1 to 255.
        let cost = |value: Value| value.as_number().map_or(u8::from(value.is_truthy()), |cost| (cost as u8).max(1));
        let cost = move |index: usize| match &self.cells {
            Cells::Grid(grid) => cost(vm.item(*grid, index as i64 + 1)),
            Cells::Tiles { layers, walls, costs } => {
                let of_layer = |dearest: u8, (layer, bank): &(&TileLayer, &Bank)| {
                    let tile = layer.tiles[index].number();
                    let given = costs.map(|costs| vm.item(costs, tile as i64)).filter(|cost| !cost.is_nil());
                    let own = given.map_or(u8::from(tile == 0 || bank.flags[tile] & walls == 0), cost);
                    (own > 0).then_some(own.max(dearest))
                };
                layers.iter().try_fold(1, of_layer).unwrap_or(0)
            }
        };
        let diagonal = option(vm, self.options, "diagonal").is_truthy();
        Terrain { columns: self.size.0, rows: self.size.1, diagonal, cost }
    }

    /// The pixel in the middle of a cell.
    pub fn middle(&self, (column, row): Cell) -> [i32; 2] {
        let (width, height) = (self.tile_size.0 as i32, self.tile_size.1 as i32);
        [column * width + width / 2, row * height + height / 2]
    }

    pub fn charge(&self, call: &mut Call, visits: usize) {
        call.charge((100 + self.size.0 * self.size.1 / 16 + visits * CYCLES_PER_VISIT) as u64);
    }
}

fn option(vm: &Vm, options: Option<Table>, name: &str) -> Value {
    options.map_or(Value::NIL, |options| vm.field(options, name))
}

/// From a flag's name or number, or a list of them.
fn wall_flags(call: &mut Call, walls: Value) -> Result<u8> {
    let flags: Vec<Value> = match walls.as_table() {
        Some(list) => (1..=call.length(list).min(64)).map(|index| call.item(list, index)).collect(),
        None if walls.is_nil() => return Ok(SOLID),
        None => vec![walls],
    };
    let bit = |flag: Value| {
        let named = |name| Bank::FLAG_NAMES.iter().position(|known| known.as_bytes() == call.bytes(name));
        let numbered = || (0..Bank::FLAG_NAMES.len()).find(|bit| flag.as_number() == Some(*bit as f64));
        flag.as_string().map_or_else(numbered, named)
    };
    let bits = flags.into_iter().try_fold(0, |bits, flag| Some(bits | 1 << bit(flag)?));
    bits.ok_or_else(|| {
        call.error(
            "walls must be \"solid\", \"oneway\", \"ladder\", \"hazard\", a flag from 0 to 7, or a list of those",
        )
    })
}

fn options_at(call: &mut Call, index: usize) -> Result<Option<Table>> {
    let options = call.arg(index);
    if !options.is_nil() && options.as_table().is_none() {
        return Err(call.error(format_args!("the options must be a table, not a {}", options.type_name())));
    }
    Ok(options.as_table())
}

fn record(call: &mut Call, fields: [(&str, i64); 4]) -> Result<Table> {
    let table = call.table()?;
    fields.into_iter().try_for_each(|(name, number)| call.set_field(table, name, number))?;
    Ok(table)
}

pub(super) fn find_route(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let (from, to, options) = (call.point(0)?, call.point(2)?, options_at(call, 4)?);
    let (ground, or_nearest) = (Ground::read(hardware, call, options)?, option(call, options, "nearest").is_truthy());
    let (route, visits) = ground.terrain(call).route(from, to, or_nearest);
    ground.charge(call, visits + route.as_ref().map_or(0, |route| route.len() * 2));
    let Some(route) = route else { return call.reply(Value::NIL) };
    let list = call.list(route.len() as u32)?;
    for (index, cell) in (1..).zip(route) {
        let [x, y] = ground.middle(cell);
        let step =
            record(call, [("column", cell.0), ("row", cell.1), ("x", x), ("y", y)].map(|(name, n)| (name, n.into())))?;
        call.set_item(list, index, step.into())?;
    }
    call.reply(list)
}

/// Gives the ground's measures, and `cells`: for each one, four bytes of distance and one for the way to go.
pub(super) fn find_distances(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let (list, options) = (call.table_at(0)?, options_at(call, 1)?);
    let ground = Ground::read(hardware, call, options)?;
    let goal = |index| {
        let goal = call.item(list, index).as_table()?;
        let part = |name, place| call.field(goal, name).as_number().or(call.item(goal, place).as_number());
        Some((crate::gfx::floor(part("column", 1)?), crate::gfx::floor(part("row", 2)?)))
    };
    let goals: Option<Vec<Cell>> = (1..=call.length(list).min(LAYER_TILES as i64)).map(goal).collect();
    let goals = goals.ok_or_else(|| call.error("each goal must be a column and a row"))?;
    let reach =
        option(call, options, "reach").as_number().map_or(UNREACHED, |reach| (reach * f64::from(STRAIGHT)) as u32);
    let field = ground.terrain(call).distances(&goals, reach);
    ground.charge(call, field.visits + goals.len() + field.ways.len() / 64);

    let mut bytes = vec![0; field.ways.len() * 5];
    for ((cell, distance), way) in bytes.as_chunks_mut::<5>().0.iter_mut().zip(field.distances).zip(field.ways) {
        let [a, b, c, d] = distance.to_le_bytes();
        *cell = [a, b, c, d, way];
    }
    let ((columns, rows), (width, height)) = (ground.size, ground.tile_size);
    let measures = [("columns", columns), ("rows", rows), ("tile_width", width), ("tile_height", height)];
    let (table, cells) = (record(call, measures.map(|(name, n)| (name, n as i64)))?, call.string(&bytes)?);
    call.set_field(table, "cells", cells)?;
    call.reply(table)
}
