//! Where imported art lies in a cart's banks and pictures.

mod paint;
mod room;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use image::RgbaImage;
use serde::{Deserialize, Serialize};

pub use self::paint::{Job, Place, Prints, free_entries, is_opaque, looks_like, nearest_colour, used_colours};
pub use self::room::{Room, tile_area, tiles_in_bank};
use super::record::Record;
use super::{Import, unused_name};
use crate::cart::text::fold;
use crate::cart::{Cart, Image, Result, refuse};
use crate::gfx::Rect;
use crate::limits::{BANK_SIDE, BANKS, CHARACTER_SIDE, MAX_TILE_SIDE, MIN_TILE_SIDE, described};

pub const WHOLE_BANK: Rect = Rect::new(0, 0, BANK_SIDE as i32, BANK_SIDE as i32);

/// The record that all imports of art share, since they share the banks and the palette.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Art {
    /// The palette entries that were taken for art, and may be given back once no art has them.
    pub colours: BTreeSet<u8>,
    /// The sprites of each thing that was imported, in order.
    pub pieces: BTreeMap<String, Vec<Piece>>,
    pub pictures: BTreeMap<String, Picture>,
    pub pages: Vec<Page>,
}

impl Record for Art {
    const SORT: &str = "art";
    const IS_SHARED: bool = true;
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Piece {
    pub bank: usize,
    /// x, y, width and height.
    pub area: [u16; 4],
    pub prints: Prints,
}

impl Piece {
    fn new(bank: usize, area: Rect) -> Piece {
        Piece { bank, area: [area.x, area.y, area.width, area.height].map(|n| n as u16), prints: Prints::default() }
    }

    pub fn rect(&self) -> Rect {
        let [x, y, width, height] = self.area.map(i32::from);
        Rect::new(x, y, width, height)
    }

    /// Its number for `spr`.
    pub fn sprite(&self) -> usize {
        let [column, row] = [self.area[0], self.area[1]].map(|at| usize::from(at) / CHARACTER_SIDE);
        row * (BANK_SIDE / CHARACTER_SIDE) + column
    }

    pub fn job<'a>(&'a mut self, image: &'a RgbaImage) -> Job<'a> {
        Job { place: Place::Bank(self.bank, self.rect()), image, prints: &mut self.prints, is_there: false }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Picture {
    pub name: String,
    pub prints: Prints,
}

impl Picture {
    pub fn job<'a>(&'a mut self, image: &'a RgbaImage) -> Job<'a> {
        Job { place: Place::Picture(self.name.clone()), image, prints: &mut self.prints, is_there: false }
    }
}

/// The tiles of one size that maps have put in a bank.
#[derive(Clone, Serialize, Deserialize)]
pub struct Page {
    pub bank: usize,
    pub tile_size: (usize, usize),
    /// The tileset that has its own numbering here.
    pub home: Option<String>,
    /// By what the tile is made of.
    pub slots: BTreeMap<String, Slot>,
}

/// A tile's number, then its pixels, flags and animation as the file last gave them.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Slot(pub u16, pub Prints, pub u8, pub Vec<(u16, u16)>);

/// How sprites are to be placed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Placing {
    /// Wherever there is room.
    Anywhere,
    /// At the corner of an empty bank if there is one, so that a sheet's sprites are numbered from 0.
    Sheet,
}

impl Art {
    /// Without whatever has since been rubbed out in the console, or could never have been recorded.
    pub fn recall(import: &Import) -> Result<Art> {
        let (mut art, banks) = (import.recall::<Art>()?, &import.cart.banks);
        art.pieces.retain(|_, pieces| {
            let is_valid = |piece: &Piece| piece.bank < BANKS && piece.rect().intersection(WHOLE_BANK) == piece.rect();
            let is_there = |piece: &Piece| {
                let image = &banks[piece.bank].image;
                !is_blank(image, piece.rect()) || piece.prints.are_all_of(image, piece.rect())
            };
            pieces.iter().all(is_valid) && pieces.iter().any(is_there)
        });
        art.pages.retain(|Page { bank, tile_size, slots, .. }| {
            let sides = MIN_TILE_SIDE..=MAX_TILE_SIDE;
            (*bank < BANKS && sides.contains(&tile_size.0) && sides.contains(&tile_size.1))
                && slots.values().all(|slot| usize::from(slot.0) < tiles_in_bank(*tile_size))
                && !is_blank(&banks[*bank].image, WHOLE_BANK)
        });
        let claimed: BTreeSet<String> = art.pictures.values().map(|picture| fold(&picture.name)).collect();
        art.pictures.retain(|_, picture| {
            let mut pictures = import.cart.pictures.iter();
            let named = pictures.clone().find(|(name, _)| fold(name) == fold(&picture.name));
            let renamed =
                || pictures.find(|(name, image)| !claimed.contains(&fold(name)) && picture.prints.are_of(image));
            named.or_else(renamed).map(|(name, _)| picture.name.clone_from(name)).is_some()
        });
        Ok(art)
    }

    /// Finds room for images under one key. Those that had a place keep it if they can.
    pub fn place(&mut self, import: &mut Import, key: &str, images: &[RgbaImage], placing: Placing) -> Result<()> {
        let mut old = self.pieces.remove(key).unwrap_or_default();
        let mut room = Room::new(&import.cart, self);
        old.iter().for_each(|piece| room.clear(piece.bank, piece.rect()));
        let sizes: Vec<(i32, i32)> = images.iter().map(|image| (image.width() as i32, image.height() as i32)).collect();

        let mut kept_room = room.clone();
        let keep = |(piece, &(width, height)): (&Piece, &(i32, i32))| {
            let area = Rect { width, height, ..piece.rect() };
            let stays = import.options.bank.is_none_or(|bank| bank == old[0].bank)
                && (area == piece.rect() || kept_room.is_free(piece.bank, area));
            kept_room.take(piece.bank, area);
            stays.then(|| Piece { prints: piece.prints.clone(), ..Piece::new(piece.bank, area) })
        };
        let mut pieces = match old.iter().zip(&sizes).map(keep).collect::<Option<Vec<_>>>() {
            Some(kept) => {
                room = kept_room;
                kept
            }
            None => {
                import.report.note("it could not stay where it was, so its sprite numbers may have changed");
                Vec::new()
            }
        };
        for (index, piece) in old.iter_mut().enumerate() {
            let kept = pieces.get(index).map(Piece::rect).unwrap_or_default();
            if kept != piece.rect() {
                piece.rub_out_beyond(kept, import);
            }
        }
        let near = pieces.last().map(|piece| piece.bank);
        let Some(found) = room.find(&sizes[pieces.len()..], import.options.bank, near, placing) else {
            let ((width, height), count) = (sizes[0], super::report::counted(sizes.len(), "image"));
            let banks = import.options.bank.map_or("the banks".to_owned(), |bank| format!("bank {bank}"));
            let limit = described::BANKS;
            refuse!("there is no room in {banks} for {count} of {width}x{height}: {limit}, of {BANK_SIDE}x{BANK_SIDE}");
        };
        pieces.extend(found.into_iter().map(|(bank, area)| Piece::new(bank, area)));
        self.pieces.insert(key.to_owned(), pieces);
        Ok(())
    }

    /// Gives images the corners of the banks from `first` on, whatever is there.
    pub fn place_over(&mut self, import: &mut Import, key: &str, images: &[RgbaImage], first: usize) -> Result<()> {
        if first + images.len() > BANKS {
            refuse!("it needs {} banks from bank {first} on: {}", images.len(), described::BANKS);
        }
        let old = self.pieces.remove(key).unwrap_or_default();
        let piece = |(bank, image): (usize, &RgbaImage)| {
            let piece = Piece::new(bank, Rect::new(0, 0, image.width() as i32, image.height() as i32));
            let earlier = old.iter().find(|old| (old.bank, old.sprite()) == (bank, 0));
            if earlier.is_none() && !is_blank(&import.cart.banks[bank].image, piece.rect()) {
                import.report.note(format!("it took the place of the art that was there in bank {bank}"));
            }
            earlier.map_or(piece.clone(), |old| Piece { prints: old.prints.clone(), ..piece })
        };
        self.pieces.insert(key.to_owned(), (first..).zip(images).map(piece).collect());
        Ok(())
    }

    /// Settles which picture an image goes in, and gives its name. It takes over one called `name` if it `may_replace`.
    pub fn place_picture(&mut self, import: &mut Import, key: &str, name: &str, may_replace: bool) -> String {
        let cart = &import.cart;
        let existing = |name: &str| cart.pictures.keys().find(|other| fold(other) == fold(name)).cloned();
        let is_taken = |name: &str| {
            existing(name).is_some() || self.pictures.values().any(|other| fold(&other.name) == fold(name))
        };
        let fresh = existing(name).filter(|_| may_replace).unwrap_or_else(|| unused_name(name, is_taken));
        let picture = Picture { name: fresh, prints: Prints::default() };
        self.pictures.entry(key.to_owned()).or_insert(picture).name.clone()
    }
}

impl Piece {
    fn rub_out_beyond(&self, kept: Rect, import: &mut Import) {
        let (image, area) = (&mut Arc::make_mut(&mut import.cart.banks[self.bank]).image, self.rect());
        if kept.is_empty() && !self.prints.are_all_of(image, area) {
            import.report.note("what was drawn over its old sprites in the console went with them");
        }
        pixels_of(area).filter(|&(x, y)| !kept.contains(x, y)).for_each(|(x, y)| image.set(x, y, 0));
    }
}

pub fn pixels_of(area: Rect) -> impl Iterator<Item = (i32, i32)> + Clone {
    (area.y..area.y + area.height).flat_map(move |y| (area.x..area.x + area.width).map(move |x| (x, y)))
}

pub fn is_blank(image: &Image, area: Rect) -> bool {
    let area = area.intersection(image.bounds());
    let row = |y: i32| &image.row(y as usize)[area.x as usize..][..area.width as usize];
    area.is_empty() || (area.y..area.y + area.height).all(|y| row(y).iter().all(|&index| index == 0))
}

/// A part of an image. What lies outside the image is transparent.
pub fn cut(image: &RgbaImage, area: Rect) -> RgbaImage {
    RgbaImage::from_fn(area.width as u32, area.height as u32, |x, y| {
        let pixel = image.get_pixel_checked(x.wrapping_add_signed(area.x), y.wrapping_add_signed(area.y));
        pixel.copied().unwrap_or(image::Rgba([0; 4]))
    })
}

/// An area in parts of at most a size, across and then down.
pub fn parts(area: Rect, (width, height): (usize, usize)) -> impl Iterator<Item = Rect> {
    let row = move |y| {
        let part = move |x| Rect::new(x, y, width as i32, height as i32).intersection(area);
        (area.x..area.x + area.width).step_by(width).map(part)
    };
    (area.y..area.y + area.height).step_by(height).flat_map(row)
}

pub fn bounds(image: &RgbaImage) -> Rect {
    Rect::new(0, 0, image.width() as i32, image.height() as i32)
}

/// The colours of a cart's pixels.
pub fn palette(cart: &Cart) -> crate::gfx::Palette {
    crate::gfx::Palette::with_cart_colours(&cart.colours.rgb())
}
