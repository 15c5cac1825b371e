//! The piece of a cart that is on the easel.

use std::sync::Arc;

use crate::cart::Cart;
use crate::editor::Document;
use crate::editor::easel::{Change, pixels};
use crate::gfx::{Image, Rect};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Surface {
    /// Part of a bank.
    Bank(usize, Rect),
    Picture(String),
}

impl Surface {
    /// A picture that has gone reads as one transparent pixel.
    pub fn read(&self, cart: &Cart) -> Image {
        match self {
            Surface::Bank(bank, part) => pixels::crop(&cart.banks[*bank].image, *part),
            Surface::Picture(name) => cart.pictures.get(name).map_or_else(|| Image::new(1, 1), |old| Image::clone(old)),
        }
    }

    /// `tiles` are the numbers of those that the change has flags for.
    pub fn store(&self, document: &mut Document, Change { name, image, colours, flags }: Change, tiles: &[usize]) {
        let write = |cart: &mut Cart| {
            cart.colours = colours.map_or(cart.colours.clone(), Arc::new);
            match self {
                Surface::Bank(bank, part) => {
                    let bank = Arc::make_mut(&mut cart.banks[*bank]);
                    pixels::put(&mut bank.image, &image, (part.x, part.y));
                    let flagged = tiles.iter().zip(flags.unwrap_or_default()).filter(|(tile, _)| **tile > 0);
                    flagged.for_each(|(&tile, flags)| bank.flags[tile] = flags);
                }
                Surface::Picture(name) => _ = Arc::make_mut(&mut cart.pictures).insert(name.clone(), Arc::new(image)),
            }
        };
        match name {
            "move" | "roll" => document.edit_run(name, write),
            _ => document.edit(&name.to_lowercase(), write),
        };
    }
}
