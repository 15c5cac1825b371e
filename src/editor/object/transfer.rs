//! Carrying a kind to another cart, with its art.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::pictures::{CELL, Cut, SIDE, drawn_part, stride};
use crate::cart::property::Property;
use crate::cart::{Bank, Cart, Colours, Image, Kind, Result, Setting, refuse};
use crate::editor::colours;
use crate::editor::kit::{Layout, Rect};
use crate::limits::{BANK_SIDE, BANKS};

/// Every picture of a kind, each once.
pub fn cuts(kind: &Kind) -> Vec<Cut> {
    let mut cuts = Vec::from_iter(Cut::of_still(kind));
    for animation in &kind.animations {
        for cut in animation.frames.iter().map(|frame| Cut::of_frame(kind, animation, frame)) {
            if !cuts.contains(&cut) {
                cuts.push(cut);
            }
        }
    }
    cuts
}

fn places(part: Rect) -> impl Iterator<Item = (i32, i32)> {
    (part.y..part.bottom()).flat_map(move |y| (part.x..part.right()).map(move |x| (x, y)))
}

/// A cart with nothing in it but one kind and what that shows.
pub fn alone(cart: &Cart, kind: &Arc<Kind>) -> Cart {
    let mut small =
        Cart { kinds: vec![kind.clone()], colours: cart.colours.clone(), ..Cart::from_code("main.lua", "") };
    for Cut { bank, part } in cuts(kind) {
        let image = &mut Arc::make_mut(&mut small.banks[bank]).image;
        places(part).for_each(|(x, y)| image.set(x, y, cart.banks[bank].image.get(x, y).unwrap_or(0)));
    }
    small
}

/// The parts of a bank that are in use although they may be blank: kinds' pictures, and the tiles that layers have.
pub fn spoken_for(cart: &Cart, bank: usize) -> Vec<Rect> {
    let of_kinds = cart.kinds.iter().flat_map(|kind| cuts(kind)).filter(|cut| cut.bank == bank).map(|cut| cut.part);
    let mut tiles = BTreeMap::new();
    for layer in cart.scenes.iter().flat_map(|scene| &scene.layers).filter(|layer| layer.bank == bank) {
        let is_used = tiles.entry((layer.tile_width, layer.tile_height)).or_insert([false; Bank::TILES]);
        layer.tiles.iter().for_each(|tile| is_used[tile.number()] = true);
    }
    let of_layers = tiles.iter().flat_map(|(&(width, height), is_used)| {
        let (across, numbers) = (BANK_SIDE / width, (1..Bank::TILES).filter(|number| is_used[*number]));
        numbers.map(move |number| {
            Rect::new((number % across * width) as i32, (number / across * height) as i32, width as i32, height as i32)
        })
    });
    of_kinds.chain(of_layers).collect()
}

/// Where a picture of some size could go in a bank, without changing anything that the cart shows.
pub fn free_places<'a>(image: &'a Image, spoken_for: &'a [Rect], like: Rect) -> impl Iterator<Item = Rect> + 'a {
    let (across, down) = stride((like.width, like.height));
    // Sprite 0 is passed over, because as a tile it stands for an empty cell.
    let corners = places(Rect::new(0, 0, SIDE / across, SIDE / down)).skip(1);
    let others = corners.map(move |(x, y)| Rect { x: x * across + like.x % CELL, y: y * down + like.y % CELL, ..like });
    [like].into_iter().chain(others).filter(move |area| {
        area.intersection(image.bounds()) == *area
            && drawn_part(image, *area).is_none()
            && spoken_for.iter().all(|part| part.intersection(*area).is_empty())
    })
}

/// Part of a foreign bank, in the cart's own colours.
pub fn adopted(cart: &mut Cart, source: &Cart, bank: usize, part: Rect) -> Vec<u8> {
    let mut pixels: Vec<u8> = places(part).map(|(x, y)| source.banks[bank].image.get(x, y).unwrap_or(0)).collect();
    if cart.colours != source.colours && pixels.iter().any(|pixel| usize::from(*pixel) >= Colours::FIRST) {
        let reserved = cart.film_colours();
        let entries = colours::adopt(Arc::make_mut(&mut cart.colours), &reserved, &source.colours, &pixels).entries;
        pixels.iter_mut().for_each(|pixel| *pixel = entries[usize::from(*pixel)]);
    }
    pixels
}

/// Brings a kind's art from `source`, and gives the kind as it must be to show it. Art that the cart already has in
/// the same place is shared, and the rest goes where nothing is drawn.
pub fn adopt(cart: &mut Cart, source: &Cart, old: &Kind) -> Result<Kind> {
    let (mut moves, mut spoken_for) = (Vec::new(), std::array::from_fn::<_, BANKS, _>(|bank| spoken_for(cart, bank)));
    for cut @ Cut { bank, part } in cuts(old) {
        let pixels = adopted(cart, source, bank, part);
        let image = &cart.banks[bank].image;
        if places(part).map(|(x, y)| image.get(x, y).unwrap_or(0)).eq(pixels.iter().copied()) {
            continue;
        }
        let Some(free) = free_places(image, &spoken_for[bank], part).next() else {
            refuse!("bank {bank} has no empty room for the pictures of {}", old.name)
        };
        let image = &mut Arc::make_mut(&mut cart.banks[bank]).image;
        places(free).zip(pixels).for_each(|((x, y), colour)| image.set(x, y, colour));
        spoken_for[bank].push(free);
        moves.push((cut, Cut { bank, part: free }));
    }
    let moved = |cut: Cut| moves.iter().find(|(from, _)| *from == cut).map_or(cut, |(_, to)| *to).sprite();
    let mut kind = old.clone();
    kind.settings.extend(Cut::of_still(old).map(|cut| (Property::Sprite, Setting::Number(moved(cut).into()))));
    for (animation, before) in kind.animations.iter_mut().zip(&old.animations) {
        for frame in &mut animation.frames {
            frame.sprite = moved(Cut::of_frame(old, before, frame));
        }
    }
    Ok(kind)
}
