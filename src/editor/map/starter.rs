//! Ready-made tiles and objects, for a maker who wants to build before drawing anything.

use std::sync::Arc;

use super::carry::{bring_kind, bring_tiles};
use super::tiles::Cells;
use crate::cart::property::Property;
use crate::cart::{Cart, Kind, Result, TileLayer, folder};
use crate::editor::kit::Rect;
use crate::editor::object::pictures::Cut;
use crate::editor::object::transfer;

macro_rules! files {
    ($($path:literal),*) => { [$(($path, &include_bytes!(concat!("../../../bios/starter/", $path))[..])),*] };
}

/// In pixels.
pub const TILE_SIZE: (i32, i32) = (16, 16);
/// The background that they were drawn for.
pub const SKY: u8 = 0x2d;
/// Where its bank has tiles, and the part of that which is a terrain.
const TILES: Rect = Rect::new(0, 2, 10, 4);
const TERRAIN: Rect = Rect::new(0, 0, 6, 4);

/// Adds them wherever there is room in a bank, and gives the terrain as a stamp. A kind that has the name of one of
/// them, and is still a plain box, gets its pictures.
pub fn add(cart: &mut Cart, bank: usize) -> Result<TileLayer> {
    let files = files!("cart.toml", "kinds.txt", "banks/0.png", "banks/0.flags");
    let starter = folder::read(&files.map(|(path, bytes)| (path.to_owned(), bytes.to_vec())).into(), &mut Vec::new())?;
    let shape =
        TileLayer { tile_width: TILE_SIZE.0 as usize, tile_height: TILE_SIZE.1 as usize, ..TileLayer::new(0, 0) };
    let mut tiles = shape.stamp_of(&starter.banks[0], TILES);
    bring_tiles(&mut tiles, &starter, cart, bank)?;
    for kind in &starter.kinds {
        let is_bare = |own: &Arc<Kind>| own.name == kind.name && Cut::of_kind(own).is_none();
        match cart.kinds.iter().position(is_bare) {
            Some(index) => {
                let Kind { mut settings, animations, .. } = transfer::adopt(cart, &starter, kind)?;
                settings.retain(|property, _| [Property::Sprite, Property::Size].contains(property));
                let own = Arc::make_mut(&mut cart.kinds[index]);
                own.settings.retain(|property, _| ![Property::Bank, Property::Offset].contains(property));
                own.settings.extend(settings);
                own.animations.retain(|own| animations.iter().all(|new| new.name != own.name));
                own.animations.extend(animations);
            }
            None => bring_kind(kind, &starter, cart)?,
        }
    }
    Ok(tiles.part(TERRAIN))
}
