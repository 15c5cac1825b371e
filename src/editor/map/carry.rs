//! Copying a piece of a map, and pasting it into any cart together with the art and the kinds that it needs.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::{Deserialize, Serialize};

use super::lens::{cells, size};
use super::piece::Piece;
use super::scenes::{cells_for, extent};
use super::tiles::{Cells, is_unused, rows_of};
use crate::cart::text::quoted;
use crate::cart::{About, Bank, Cart, Kind, Result, Scene, Setup, Tile, TileLayer, file, refuse};
use crate::editor::kit::Rect;
use crate::editor::object::{kinds, transfer};
use crate::limits::{LAYER_TILES, TILE_LAYERS, described};

/// What goes on the clipboard.
#[derive(Serialize, Deserialize)]
pub struct Parcel {
    /// A packed cart whose one scene has the objects, and a layer of one cell for each patch.
    cart: String,
    /// The layer, the columns and the cells of each patch. Packing these too would take many frames.
    patches: Vec<(usize, usize, String)>,
}

impl Parcel {
    pub fn pack(cart: &Cart, piece: &Piece) -> Result<Parcel> {
        let outline =
            |(_, patch): &(usize, TileLayer)| Arc::new(TileLayer { plane: patch.plane, ..patch.blank((1, 1)) });
        let scene = Scene {
            name: "piece".to_owned(),
            layers: piece.patches.iter().map(outline).collect(),
            setup: Arc::new(Setup { size: Some(piece.size), ..Setup::default() }),
            objects: Arc::new(piece.objects.clone()),
            ..Scene::default()
        };
        let used: BTreeSet<&str> = piece.objects.iter().map(|object| &*object.kind).collect();
        let mut small = Cart {
            about: Arc::new(About { id: cart.about.id, ..About::default() }),
            colours: cart.colours.clone(),
            kinds: cart.kinds.iter().filter(|kind| used.contains(&*kind.name)).cloned().collect(),
            scenes: vec![Arc::new(scene)],
            ..Cart::default()
        };
        let of_kinds = small.kinds.iter().flat_map(|kind| transfer::cuts(kind)).map(|cut| cut.bank);
        for bank in of_kinds.chain(piece.patches.iter().map(|(_, patch)| patch.bank)) {
            small.banks[bank] = cart.banks[bank].clone();
        }
        let patch = |(layer, patch): &(usize, TileLayer)| {
            let bytes: Vec<[u8; 2]> = patch.tiles.iter().map(|tile| tile.0.to_le_bytes()).collect();
            (*layer, patch.columns, STANDARD.encode(bytes.as_flattened()))
        };
        Ok(Parcel { cart: STANDARD.encode(file::write(&small)?), patches: piece.patches.iter().map(patch).collect() })
    }

    /// The piece, and the cart that its art and kinds are in.
    pub fn unpack(&self) -> Result<(Piece, Cart)> {
        let cart = file::read(&STANDARD.decode(&self.cart).unwrap_or_default()[..])?;
        let scene = cart.first_scene();
        let patch = |((layer, columns, text), outline): (&(usize, usize, String), &Arc<TileLayer>)| {
            let bytes = STANDARD.decode(text).ok()?;
            let tiles: Vec<Tile> =
                bytes.as_chunks().0.iter().map(|pair| Tile(u16::from_le_bytes(*pair) << 1 >> 1)).collect();
            let is_whole = (1..=LAYER_TILES).contains(&tiles.len()) && tiles.len().is_multiple_of(*columns);
            is_whole.then(|| (*layer, TileLayer { columns: *columns, rows: tiles.len() / columns, tiles, ..**outline }))
        };
        let patches = self.patches.iter().zip(&scene.layers).map(patch).collect();
        let (Some(patches), Some(size)) = (patches, scene.setup.size) else { refuse!("the copied tiles are damaged") };
        Ok((Piece { size, patches, objects: scene.objects.to_vec() }, cart))
    }
}

/// Makes a piece from `origin` ready to be put down in a scene: finds or adds a layer for each patch, and brings the
/// art and the kinds that the cart lacks. A piece of one layer goes on `layer`.
pub fn settle(piece: &mut Piece, origin: &Cart, cart: &mut Cart, scene: &mut Scene, layer: usize) -> Result<()> {
    let (is_home, whole) = (cart.about.id.is_some() && cart.about.id == origin.about.id, extent(cart, scene));
    let (is_lone, had) = (piece.patches.len() == 1, scene.layers.len());
    for (index, patch) in &mut piece.patches {
        let fits = |index: &usize| *index < had && scene.layers[*index].tile_size() == patch.tile_size();
        let wanted = if is_lone { layer } else { *index };
        *index = match Some(wanted).filter(fits).or_else(|| (0..TILE_LAYERS).find(fits).filter(|_| is_lone)) {
            Some(index) => index,
            None if patch.tiles.iter().all(|tile| *tile == Tile::EMPTY) => continue,
            None if scene.layers.len() == TILE_LAYERS => {
                refuse!("tiles of {}x{} need a layer: {}", patch.tile_width, patch.tile_height, described::TILE_LAYERS)
            }
            None => {
                scene.layers.push(Arc::new(patch.blank(size(cells_for(patch, whole)?))));
                scene.layers.len() - 1
            }
        };
        let bank = scene.layers[*index].bank;
        if !is_home || bank != patch.bank {
            bring_tiles(patch, origin, cart, bank)?;
        }
    }
    origin.kinds.iter().try_for_each(|kind| bring_kind(kind, origin, cart))
}

fn pixels(bank: &Bank, part: Rect) -> Vec<u8> {
    rows_of(&bank.image, part).collect::<Vec<_>>().concat()
}

fn draw(bank: &mut Bank, part: Rect, pixels: &[u8]) {
    cells(part).zip(pixels).for_each(|((x, y), pixel)| bank.image.set(x, y, *pixel));
}

/// Renumbers a patch for one of the cart's banks. A tile that is not there yet takes its old place if that is free.
pub fn bring_tiles(patch: &mut TileLayer, origin: &Cart, cart: &mut Cart, into: usize) -> Result<()> {
    let (from, count) = (&origin.banks[patch.bank], (patch.sheet_size().0 * patch.sheet_size().1) as usize);
    let mut is_needed = vec![false; Bank::TILES];
    patch.tiles.iter().for_each(|tile| is_needed[tile.number()] = true);
    for (tile, frames) in &from.animations {
        frames.iter().for_each(|(shown, _)| is_needed[usize::from(*shown)] |= is_needed[usize::from(*tile)]);
    }
    let mut bank = Bank::clone(&cart.banks[into]);
    let traits = |bank: &Bank, number: usize| (bank.flags[number], bank.animations.contains_key(&(number as u16)));
    let look = |number: usize| (pixels(&bank, patch.art_of(number)), traits(&bank, number));
    let known: HashMap<_, usize> = (1..count).rev().map(|number| (look(number), number)).collect();
    let spoken_for = transfer::spoken_for(cart, into);
    let is_free = |number: &usize| {
        is_unused(&bank, patch, *number)
            && spoken_for.iter().all(|part| part.intersection(patch.art_of(*number)).is_empty())
    };
    let mut free: BTreeSet<usize> = (1..count).filter(is_free).collect();
    let (mut numbers, mut missing) = (vec![0; Bank::TILES], Vec::new());
    for number in (1..count).filter(|number| is_needed[*number]) {
        let wanted = (transfer::adopted(cart, origin, patch.bank, patch.art_of(number)), traits(from, number));
        match (look(number) == wanted).then_some(number).or_else(|| known.get(&wanted).copied()) {
            Some(found) => numbers[number] = found as u16,
            None => missing.push((number, free.take(&number), wanted.0)),
        }
    }
    for (number, own_place, art) in &missing {
        let Some(place) = own_place.or_else(|| free.pop_first()) else {
            refuse!("bank {into} has no room for the art of these tiles");
        };
        draw(&mut bank, patch.art_of(place), art);
        (numbers[*number], bank.flags[place]) = (place as u16, from.flags[*number]);
    }
    for (number, ..) in missing {
        if let Some(frames) = from.animations.get(&(number as u16)) {
            let frames = frames.iter().map(|&(shown, hold)| (numbers[usize::from(shown)], hold));
            bank.animations.insert(numbers[number], frames.collect());
        }
    }
    for tile in &mut patch.tiles {
        *tile = match numbers[tile.number()] {
            0 => Tile::EMPTY,
            number => Tile(tile.0 & !Tile::MAX_NUMBER | number),
        };
    }
    (cart.banks[into], patch.bank) = (Arc::new(bank), into);
    Ok(())
}

/// A kind of the same name is taken to be the same kind.
pub fn bring_kind(kind: &Kind, origin: &Cart, cart: &mut Cart) -> Result<()> {
    if cart.families().contains(&&*kind.name) {
        refuse!("{} is the name of a family here", quoted(&kind.name));
    }
    if !kinds::exists(cart, &kind.name) {
        let kind = transfer::adopt(cart, origin, kind)?;
        kinds::insert(cart, cart.kinds.len(), kind);
    }
    Ok(())
}
