//! Finding room in the banks. A blank place is still taken if a kind, a map or an earlier import counts on it.

use std::sync::Arc;

use super::{Art, Placing, WHOLE_BANK, is_blank};
use crate::cart::property::Property;
use crate::cart::{Bank, Cart, Image, Setting};
use crate::gfx::Rect;
use crate::limits::{BANK_SIDE, BANKS, CHARACTER_SIDE};
use crate::stage::art::Frame;

#[derive(Clone)]
pub struct Room {
    /// For each bank, the pixels that are taken.
    taken: [Arc<Image>; BANKS],
    /// Banks of tiles are left for more tiles for as long as there is room elsewhere.
    has_tiles: [bool; BANKS],
}

pub fn tiles_in_bank((width, height): (usize, usize)) -> usize {
    (BANK_SIDE / width) * (BANK_SIDE / height)
}

pub fn tile_area(number: usize, (width, height): (usize, usize)) -> Rect {
    let across = BANK_SIDE / width;
    Rect::new((number % across * width) as i32, (number / across * height) as i32, width as i32, height as i32)
}

impl Room {
    pub fn new(cart: &Cart, art: &Art) -> Room {
        let taken = std::array::from_fn(|bank| Arc::new(cart.banks[bank].image.clone()));
        let mut room = Room { taken, has_tiles: [false; BANKS] };
        for kind in &cart.kinds {
            let still = match kind.settings.get(&Property::Sprite) {
                Some(&Setting::Number(sprite @ 0..)) => Some(Frame::new(sprite as u16, &[&kind.settings])),
                _ => None,
            };
            let frames = kind.animations.iter().flat_map(|animation| {
                let levels = |own| [own, &animation.settings, &kind.settings];
                animation.frames.iter().map(move |frame| Frame::new(frame.sprite, &levels(&frame.settings)))
            });
            frames.chain(still).for_each(|frame| room.take(frame.bank, frame.part));
        }
        for layer in cart.scenes.iter().flat_map(|scene| &scene.layers) {
            let mut is_used = [false; Bank::TILES];
            layer.tiles.iter().for_each(|tile| is_used[tile.number()] = true);
            for number in (1..Bank::TILES).filter(|number| is_used[*number]) {
                room.take(layer.bank, tile_area(number, (layer.tile_width, layer.tile_height)));
            }
        }
        art.pieces.values().flatten().for_each(|piece| room.take(piece.bank, piece.rect()));
        for page in &art.pages {
            room.has_tiles[page.bank] = true;
            page.slots.values().for_each(|slot| room.take(page.bank, tile_area(slot.0.into(), page.tile_size)));
        }
        room
    }

    fn fill(&mut self, bank: usize, area: Rect, mark: u8) {
        let (image, area) = (Arc::make_mut(&mut self.taken[bank]), area.intersection(WHOLE_BANK));
        for y in (area.y..area.y + area.height).filter(|_| !area.is_empty()) {
            image.row_mut(y as usize)[area.x as usize..][..area.width as usize].fill(mark);
        }
    }

    pub fn take(&mut self, bank: usize, area: Rect) {
        self.fill(bank, area, 1);
    }

    pub fn clear(&mut self, bank: usize, area: Rect) {
        self.fill(bank, area, 0);
    }

    pub fn is_free(&self, bank: usize, area: Rect) -> bool {
        area.intersection(WHOLE_BANK) == area && is_blank(&self.taken[bank], area)
    }

    pub fn is_empty(&self, bank: usize) -> bool {
        self.is_free(bank, WHOLE_BANK)
    }

    /// A place for each size: all in one bank if that can be done, and in bank `near` if that will do.
    pub fn find(
        &mut self,
        sizes: &[(i32, i32)],
        only: Option<usize>,
        near: Option<usize>,
        placing: Placing,
    ) -> Option<Vec<(usize, Rect)>> {
        let mut banks: Vec<usize> = (0..BANKS).filter(|bank| only.is_none_or(|only| only == *bank)).collect();
        let is_shared = |bank: usize| placing == Placing::Sheet && !self.is_empty(bank);
        banks.sort_by_cached_key(|&bank| (Some(bank) != near, is_shared(bank), self.has_tiles[bank]));
        banks.chunks(1).chain([&banks[..]]).find_map(|banks| {
            let mut room = self.clone();
            let found = sizes.iter().map(|size| banks.iter().find_map(|bank| room.claim(*bank, *size, placing)));
            found.collect::<Option<Vec<_>>>().inspect(|_| *self = room)
        })
    }

    /// On the grid of its own size if it can be, where it serves as a tile too.
    fn claim(&mut self, bank: usize, (width, height): (i32, i32), placing: Placing) -> Option<(usize, Rect)> {
        let own_grid = [width, height].map(|side| (side as usize).next_multiple_of(CHARACTER_SIDE));
        let places = [own_grid, [CHARACTER_SIDE; 2]].into_iter().flat_map(|[across, down]| {
            let row = move |y| (0..BANK_SIDE as i32).step_by(across).map(move |x| Rect::new(x, y, width, height));
            (0..BANK_SIDE as i32).step_by(down).flat_map(row)
        });
        // Tile 0 is never drawn, so the corner is for sheets, which have nowhere else to go.
        let is_sheet = placing == Placing::Sheet || own_grid.iter().any(|side| *side > BANK_SIDE / 2);
        let area =
            places.filter(|area| is_sheet || (area.x, area.y) != (0, 0)).find(|area| self.is_free(bank, *area))?;
        self.take(bank, area);
        Some((bank, area))
    }
}
