//! Carrying a kind to another cart, with its art.

use std::sync::Arc;

use super::pictures::{CELL, Cut, SIDE, drawn_part};
use crate::cart::property::Property;
use crate::cart::{Cart, Colours, Kind, Result, Setting, refuse};
use crate::editor::kit::{Layout, Rect};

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

/// Brings a kind's art from `source`, and gives the kind as it must be to show it. Art that the cart already has in
/// the same place is shared, and the rest goes where nothing is drawn.
pub fn adopt(cart: &mut Cart, source: &Cart, old: &Kind) -> Result<Kind> {
    let (cuts, mut moves, mut colours) = (cuts(old), Vec::new(), [None; 256]);
    for cut @ Cut { bank, part } in cuts {
        let mut pixels = Vec::new();
        for colour in places(part).map(|(x, y)| source.banks[bank].image.get(x, y).unwrap_or(0)) {
            let known = colours[usize::from(colour)].map_or_else(|| adopt_colour(cart, source, colour), Ok)?;
            pixels.push(*colours[usize::from(colour)].insert(known));
        }
        let image = &cart.banks[bank].image;
        if places(part).map(|(x, y)| image.get(x, y).unwrap_or(0)).eq(pixels.iter().copied()) {
            continue;
        }
        // Sprite 0 is passed over, because as a tile it stands for an empty cell.
        let (across, down) = ((part.width + CELL - 1) / CELL * CELL, (part.height + CELL - 1) / CELL * CELL);
        let corners = places(Rect::new(0, 0, SIDE / across, SIDE / down)).skip(1);
        let others = corners.map(|(x, y)| Rect { x: x * across + part.x % CELL, y: y * down + part.y % CELL, ..part });
        let is_free = |area: &Rect| {
            let is_claimed = |(_, to): &(Cut, Cut)| to.bank == bank && !to.part.intersection(*area).is_empty();
            area.intersection(image.bounds()) == *area
                && drawn_part(image, *area).is_none()
                && !moves.iter().any(is_claimed)
        };
        let Some(free) = [part].into_iter().chain(others).find(is_free) else {
            refuse!("bank {bank} has no empty room for the pictures of {}", old.name)
        };
        let image = &mut Arc::make_mut(&mut cart.banks[bank]).image;
        places(free).zip(pixels).for_each(|((x, y), colour)| image.set(x, y, colour));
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

/// The index in `cart` of one of `source`'s colours, which takes a free entry if it is new.
fn adopt_colour(cart: &mut Cart, source: &Cart, colour: u8) -> Result<u8> {
    let Some(own) = usize::from(colour).checked_sub(Colours::FIRST) else { return Ok(colour) };
    let (wanted, entries) = (source.colours.0[own], &cart.colours.0);
    let reserved = cart.film_colours();
    let find =
        |entry| [own].into_iter().chain(0..entries.len()).find(|&index| entries[index] == entry && !reserved[index]);
    let Some(index) = find(wanted).or_else(|| find(None)) else {
        refuse!("its pictures need colours, and all 128 of the cart's own are taken")
    };
    Arc::make_mut(&mut cart.colours).0[index] = wanted;
    Ok((Colours::FIRST + index) as u8)
}
