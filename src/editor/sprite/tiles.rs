//! What a part of a bank is to a scene: its tile numbers, their flags, and their animation.

use std::sync::Arc;

use crate::cart::{Bank, Cart, Tile, TileLayer};
use crate::editor::Document;
use crate::editor::grid::Cell;
use crate::editor::kit::*;
use crate::gfx::colour;
use crate::limits::{BANK_SIDE, TILE_FRAMES};

const USUAL_HOLD: u16 = 8;

const FLAGS: [Command; 8] = [
    command("", "Solid", "1", "Objects cannot pass through this tile: a wall or a floor."),
    command("", "One-way", "2", "Objects jump up through this tile, and stand on it."),
    command("", "Ladder", "3", "Objects with the platform movement can climb this tile."),
    command("", "Hazard", "4", "Events can ask whether an object touches a hazard."),
    command("", "Flag 4", "5", "It means whatever your events or code make of it."),
    command("", "Flag 5", "6", "It means whatever your events or code make of it."),
    command("", "Flag 6", "7", "It means whatever your events or code make of it."),
    command("", "Flag 7", "8", "It means whatever your events or code make of it."),
];
const FLAG_COLOURS: [u8; 4] = [TEXT, colour::LIGHT_BLUE, GOOD, BAD];
const LENGTH: Command = command(
    "",
    "Tiles shown in turn, from this one on",
    "",
    "With 3, a scene shows this tile and the next two in turn.",
);
const HOLD: Command = command("", "Frames that each tile is held for", "", "There are 60 in a second.");

/// The size of the tiles that scenes cut from a bank, asking one scene before the rest. An empty layer, such as a
/// title screen's, has no say against one with tiles, and of empty ones the coarsest counts.
pub fn size_in_scenes(cart: &Cart, bank: usize, scene: usize) -> Option<Cell> {
    let scenes = cart.scenes.get(scene).into_iter().chain(&cart.scenes);
    let layers = scenes.flat_map(|scene| &scene.layers).filter(|layer| layer.bank == bank);
    let size = |layer: &Arc<TileLayer>| (layer.tile_width as i32, layer.tile_height as i32);
    let coarsest = layers.clone().map(size).max()?;
    if layers.clone().all(|layer| size(layer) == coarsest) {
        return Some(coarsest);
    }
    Some(layers.clone().find(|layer| layer.tiles.iter().any(|tile| *tile != Tile::EMPTY)).map_or(coarsest, size))
}

/// The tiles that a part touches, row by row.
fn touched(part: Rect, (width, height): Cell) -> impl Iterator<Item = usize> {
    let (across, down) = (BANK_SIDE as i32 / width, BANK_SIDE as i32 / height);
    let rows = part.y / height..=((part.bottom() - 1) / height).min(down - 1);
    let columns = part.x / width..=((part.right() - 1) / width).min(across - 1);
    rows.flat_map(move |row| columns.clone().map(move |column| (row * across + column) as usize))
}

/// The same but for tile 0, which no scene shows.
fn numbers(part: Rect, size: Cell) -> impl Iterator<Item = usize> {
    touched(part, size).filter(|&tile| tile > 0)
}

/// The tiles that a part is made of, or none if it cuts through one.
pub fn whole(part: Rect, size @ (width, height): Cell) -> Vec<usize> {
    let is_whole = [part.x % width, part.width % width, part.y % height, part.height % height] == [0; 4];
    touched(part, size).filter(|_| is_whole).collect()
}

/// Such as "tile 3: Solid, Hazard".
pub fn describe(bank: &Bank, part: Rect, size: Cell) -> String {
    let Some(tile) = numbers(Rect { width: 1, height: 1, ..part }, size).next() else { return "not a tile".to_owned() };
    let set: Vec<&str> = (0..8).filter(|flag| bank.flags[tile] >> flag & 1 == 1).map(|flag| FLAGS[flag].name).collect();
    format!("tile {tile}{}{}", if set.is_empty() { "" } else { ": " }, set.join(", "))
}

/// A dot on each tile for each named flag, on a canvas whose origin is the bank's.
pub fn paint_marks(canvas: &mut Canvas, bank: &Bank, (width, height): Cell) {
    let across = BANK_SIDE as i32 / width;
    for (tile, flags) in (0..).zip(bank.flags).filter(|(_, flags)| flags & 0xf != 0 && width >= 8) {
        let set = (0..4).filter(|flag| flags >> flag & 1 == 1);
        for (place, flag) in (0..).zip(set) {
            let dot = Rect::new(tile % across * width + 1 + 3 * place, (tile / across + 1) * height - 3, 2, 2);
            canvas.fill_rect(dot.inset(-1, -1), SHADOW);
            canvas.fill_rect(dot, FLAG_COLOURS[flag]);
        }
    }
}

/// A flag shows as on if every tile of the part has it, and is set on all of them.
pub fn show(ui: &mut Ui, document: &mut Document, mut rows: [Rect; 3], part: Rect, size: Cell) {
    let (number, tiles) = (document.focus.bank, numbers(part, size).collect::<Vec<_>>());
    let bank = &document.cart().banks[number];
    let Some(&first) = tiles.first() else {
        let text = "Good for a sprite, but maps never show this place as a tile.";
        return ui.paint(|canvas| _ = canvas.paragraph(Rect { height: 3 * ROW, ..rows[0] }, text, FAINT));
    };
    let shared = tiles.iter().fold(u8::MAX, |shared, &tile| shared & bank.flags[tile]);
    for (flag, command) in FLAGS.into_iter().enumerate() {
        let (row, is_on) = (&mut rows[flag / 2 % 2], shared >> flag & 1 == 1);
        let is_pressed = match flag {
            0..4 => ui.toggle(row.cut_left([49, 53][flag % 2]), command, is_on),
            _ => ui.button_with(row.cut_left(13).inset(1, 0), &flag.to_string(), command, is_on),
        };
        if is_pressed {
            document.edit("tile flags", |cart| {
                let flags = &mut Arc::make_mut(&mut cart.banks[number]).flags;
                tiles.iter().for_each(|&tile| flags[tile] = flags[tile] & !(1 << flag) | u8::from(!is_on) << flag);
            });
        }
    }
    let [.., mut row] = rows;
    let name = if tiles.len() == 1 { format!("Tile {first}") } else { format!("{} tiles", tiles.len()) };
    let label = row.cut_left(52);
    ui.hint(label, &format!("The flags are for tiles of {}x{}", size.0, size.1));
    ui.label(label, &name);
    let room = (BANK_SIDE / size.0 as usize) * (BANK_SIDE / size.1 as usize) - first;
    ui.enabled(tiles.len() == 1, |ui| show_animation(ui, document, row, first as u16, room.min(TILE_FRAMES)));
}

fn show_animation(ui: &mut Ui, document: &mut Document, mut row: Rect, tile: u16, longest: usize) {
    let number = document.focus.bank;
    let mut frames = document.cart().banks[number].animations.get(&tile).cloned().unwrap_or(vec![(tile, USUAL_HOLD)]);
    let hold = frames[0].1;
    let icon = |ui: &mut Ui, area: Rect, name| ui.paint(|canvas| canvas.icon(area, name, FAINT));
    icon(ui, row.cut_left(ROW + 1), "play");
    let length = ui.number_field(row.cut_left(22), LENGTH, frames.len() as i32, 1..=longest as i32);
    row.cut_left(GAP);
    icon(ui, row.cut_left(ROW + 2), "clock");
    let new_hold = ui.enabled(frames.len() > 1, |ui| ui.number_field(row, HOLD, hold.into(), 1..=3600));
    if let Some(length) = length {
        frames.truncate(length as usize);
        frames.extend((frames.len() as u16..length as u16).map(|index| (tile + index, hold)));
    } else if let Some(hold) = new_hold {
        frames.iter_mut().for_each(|frame| frame.1 = hold as u16);
    } else {
        return;
    }
    document.edit("animate a tile", |cart| {
        let animations = &mut Arc::make_mut(&mut cart.banks[number]).animations;
        _ = if frames.len() > 1 { animations.insert(tile, frames) } else { animations.remove(&tile) };
    });
}
