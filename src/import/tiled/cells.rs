//! What is seen in a cell of a layer, and the tiles that are made to show it.
//!
//! Most cells show one tile as it is. The rest show parts of tiles that are larger than the grid, tinted, or laid over
//! one another, and each different one is drawn into a tile of its own.

use std::collections::HashMap;

use image::{Rgba, RgbaImage};

use super::tileset::{FLIP_DIAGONAL, FLIP_X, FLIP_Y, FLIPS, Tileset};
use crate::cart::{Result, refuse};
use crate::gfx::Rect;
use crate::import::Report;
use crate::import::art::{bounds, is_opaque, pixels_of, tiles_in_bank};
use crate::limits::{BANK_SIDE, BANKS, IMPORTED_PIXELS, TILE_FRAMES, described};

pub type Size = (usize, usize);
pub type Tint = [u8; 4];
pub const UNTINTED: Tint = [u8::MAX; 4];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Part {
    pub set: usize,
    pub id: u32,
    pub flips: u8,
    /// Where all of it would be, from the corner of the cell.
    pub at: (i32, i32),
    pub size: (i32, i32),
    pub tint: Tint,
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Cell {
    /// From back to front.
    pub parts: Vec<Part>,
    /// How many of them belong to the layers below, and are seen only through the rest.
    pub below: usize,
}

pub fn tinted(pixel: Tint, tint: Tint) -> Tint {
    std::array::from_fn(|channel| ((u32::from(pixel[channel]) * u32::from(tint[channel]) + 127) / 255) as u8)
}

fn over(top: [u8; 4], under: [u8; 4]) -> [u8; 4] {
    if top[3] == u8::MAX || under[3] == 0 {
        return top;
    }
    let (own, through) = (u32::from(top[3]) * 255, u32::from(under[3]) * (255 - u32::from(top[3])));
    let mixed = |channel: usize| {
        (u32::from(top[channel]) * own + u32::from(under[channel]) * through + (own + through) / 2) / (own + through)
    };
    [mixed(0), mixed(1), mixed(2), (own + through + 127) / 255].map(|level| level as u8)
}

impl Part {
    pub fn whole(set: usize, id: u32, (width, height): Size) -> Part {
        Part { set, id, flips: 0, at: (0, 0), size: (width as i32, height as i32), tint: UNTINTED }
    }

    /// Calls `put` for each of its pixels that is inside `area` and not quite clear.
    fn draw(&self, sets: &[Tileset], area: Rect, mut put: impl FnMut(u32, u32, [u8; 4])) {
        let Some((image, art)) = sets[self.set].art(self.id) else { return };
        let (width, height) = self.size;
        for (x, y) in pixels_of(Rect::new(self.at.0, self.at.1, width, height).intersection(area)) {
            let along = |at: i32, side: i32, flip: u8| (if self.flips & flip != 0 { side - 1 - at } else { at }, side);
            let (u, v) = (along(x - self.at.0, width, FLIP_X), along(y - self.at.1, height, FLIP_Y));
            let (u, v) = if self.flips & FLIP_DIAGONAL != 0 { (v, u) } else { (u, v) };
            let scaled = |(at, side): (i32, i32), own: i32| {
                ((2 * i64::from(at) + 1) * i64::from(own) / (2 * i64::from(side))) as i32
            };
            let pixel =
                image.get_pixel((art.x + scaled(u, art.width)) as u32, (art.y + scaled(v, art.height)) as u32).0;
            let pixel = if self.tint == UNTINTED { pixel } else { tinted(pixel, self.tint) };
            if pixel[3] != 0 {
                put(x as u32, y as u32, pixel);
            }
        }
    }

    /// Whether it is a tile just as its tileset has it.
    fn is_plain(&self, sets: &[Tileset], size: Size) -> bool {
        *self == Part::whole(self.set, self.id, size)
            && sets[self.set].art(self.id).is_some_and(|(_, art)| (art.width, art.height) == self.size)
    }
}

impl Cell {
    pub fn of(part: Part) -> Cell {
        Cell { parts: vec![part], below: 0 }
    }

    pub fn image(&self, sets: &[Tileset], (width, height): Size) -> RgbaImage {
        let (mut image, mut below) = (RgbaImage::new(width as u32, height as u32), None);
        for (index, part) in self.parts.iter().enumerate() {
            if index == self.below && index > 0 {
                below = Some(std::mem::replace(&mut image, RgbaImage::new(width as u32, height as u32)));
            }
            part.draw(sets, bounds(&image), |x, y, pixel| image[(x, y)] = Rgba(over(pixel, image[(x, y)].0)));
        }
        for (pixel, under) in
            image.pixels_mut().zip(below.iter().flat_map(RgbaImage::pixels)).filter(|(pixel, _)| pixel[3] != 0)
        {
            pixel.0 = over(pixel.0, under.0);
        }
        image
    }

    /// Names it in a way that does not change when its tiles are drawn on.
    pub fn key(&self, sets: &[Tileset], size: Size) -> String {
        let named = |part: &Part| {
            let Part { set, id, flips, at: (x, y), size: (width, height), tint } = *part;
            let how = format!(" {flips} {x},{y} {width}x{height} {:08x}", u32::from_be_bytes(tint));
            format!("{}:{id}{}", sets[set].name, if part.is_plain(sets, size) { "" } else { &how })
        };
        let joined = |parts: &[Part]| parts.iter().map(named).collect::<Vec<_>>().join(" + ");
        match self.parts.split_at(self.below) {
            ([], own) => joined(own),
            (below, own) => format!("{} over {}", joined(own), joined(below)),
        }
    }

    /// What it shows in turn and for how long, if any part of it is animated.
    pub fn frames(&self, sets: &[Tileset], report: &mut Report) -> Vec<(Cell, u16)> {
        let animations: Vec<&[(u32, u16)]> = self.parts.iter().map(|part| sets[part.set].animation(part.id)).collect();
        let length = |frames: &[(u32, u16)]| frames.iter().map(|(_, hold)| u32::from(*hold)).sum::<u32>();
        let longest = animations.iter().map(|frames| length(frames)).max().unwrap_or(0);
        let (mut shown, mut time) = (Vec::new(), 0);
        // It goes on until they all start again together.
        while longest > 0 && (time == 0 || animations.iter().any(|frames| time % length(frames).max(1) != 0)) {
            if shown.len() == TILE_FRAMES {
                report.note("animated tiles that lie over one another start again sooner than they would in Tiled");
                break;
            }
            let (mut cell, mut hold) = (self.clone(), u32::MAX);
            for (part, frames) in cell.parts.iter_mut().zip(&animations).filter(|(_, frames)| !frames.is_empty()) {
                let ends = frames.iter().scan(0, |end, (id, hold)| {
                    *end += u32::from(*hold);
                    Some((*id, *end))
                });
                let now = time % length(frames);
                let (id, end) = ends.into_iter().find(|(_, end)| *end > now).expect("the last ends with the animation");
                (part.id, hold) = (id, hold.min(end - now));
            }
            shown.push((cell, hold as u16));
            time += hold;
        }
        shown
    }
}

/// A tile that may need a place in a bank.
pub struct Made {
    pub key: String,
    pub image: RgbaImage,
    pub flags: u8,
    /// Its tileset and id, if it is a tile just as the tileset has it.
    pub plain: Option<(usize, u32)>,
    cell: Cell,
    /// Places in [`Tiles::all`], once it is known to be wanted for more than its picture.
    pub animation: Option<Vec<(usize, u16)>>,
}

impl Made {
    pub fn size(&self) -> Size {
        (self.image.width() as usize, self.image.height() as usize)
    }

    /// Whether a map would be any different without it.
    pub fn matters(&self) -> bool {
        self.flags != 0
            || self.animation.as_ref().is_some_and(|frames| !frames.is_empty())
            || self.image.pixels().any(is_opaque)
    }

    pub fn sets(&self) -> impl Iterator<Item = usize> {
        self.cell.parts.iter().map(|part| part.set)
    }
}

/// Each different tile once.
#[derive(Default)]
pub struct Tiles {
    pub all: Vec<Made>,
    by_cell: HashMap<(Size, Cell), usize, foldhash::fast::FixedState>,
    /// Those that are neither plain nor animated, by their pixels and flags.
    by_look: HashMap<(Size, blake3::Hash, u8), usize>,
    pixels_drawn: usize,
}

impl Tiles {
    /// The tile for a cell, and the flips to show it with.
    pub fn for_cell(
        &mut self,
        mut cell: Cell,
        size: Size,
        sets: &[Tileset],
        report: &mut Report,
    ) -> Result<(usize, u16)> {
        let mut flips = 0;
        if let [part] = &mut cell.parts[..]
            && (part.at, part.size) == ((0, 0), (size.0 as i32, size.1 as i32))
            && (part.flips & FLIP_DIAGONAL == 0 || size.0 == size.1)
        {
            flips = FLIPS.iter().filter(|(theirs, _)| part.flips & theirs != 0).map(|(_, ours)| ours).sum();
            part.flips = 0;
        }
        let index = self.still(cell, size, sets)?;
        if self.all[index].animation.is_none() {
            let frames = self.all[index].cell.frames(sets, report).into_iter();
            let frames = frames.map(|(cell, hold)| Ok((self.still(cell, size, sets)?, hold))).collect::<Result<_>>()?;
            self.all[index].animation = Some(frames);
        }
        Ok((index, flips))
    }

    fn still(&mut self, cell: Cell, size: Size, sets: &[Tileset]) -> Result<usize> {
        let sought = (size, cell);
        if let Some(index) = self.by_cell.get(&sought) {
            return Ok(*index);
        }
        let cell = &sought.1;
        self.pixels_drawn += cell.parts.len() * size.0 * size.1;
        if self.pixels_drawn > IMPORTED_PIXELS {
            return too_many(None, size);
        }
        let image = cell.image(sets, size);
        let plain = cell.parts.first().filter(|part| cell.parts.len() == 1 && part.is_plain(sets, size));
        let has_flags = |part: &&Part| {
            let mut is_seen = part.size == (size.0 as i32, size.1 as i32);
            Part { tint: UNTINTED, ..**part }.draw(
                sets,
                if is_seen { Rect::default() } else { bounds(&image) },
                |_, _, _| is_seen = true,
            );
            is_seen
        };
        let own = cell.parts[cell.below..].iter().filter(has_flags);
        let flags =
            own.filter_map(|part| sets[part.set].tiles.get(&part.id)).fold(0, |flags, details| flags | details.flags);
        let is_animated = cell.parts.iter().any(|part| !sets[part.set].animation(part.id).is_empty());
        let index = match plain.is_some() || is_animated {
            true => self.all.len(),
            false => *self.by_look.entry((size, blake3::hash(&image), flags)).or_insert(self.all.len()),
        };
        if index == self.all.len() {
            let (key, plain) = (cell.key(sets, size), plain.map(|part| (part.set, part.id)));
            self.all.push(Made { key, image, flags, plain, cell: cell.clone(), animation: None });
        }
        self.by_cell.insert(sought, index);
        Ok(index)
    }
}

/// `layer` is its name and how many different tiles it has.
pub fn too_many<T>(layer: Option<(&str, usize)>, size: Size) -> Result<T> {
    let what = layer.map_or("it has too many different tiles".to_owned(), |(name, count)| {
        format!("there is no room for the {count} different tiles of {name}")
    });
    refuse!(
        "{what}: a layer's tiles come from one of the {BANKS} banks of {BANK_SIDE}x{BANK_SIDE}, which holds {} of {}x{}, and {}",
        tiles_in_bank(size) - 1,
        size.0,
        size.1,
        described::TILE_LAYERS
    )
}
