//! Turning true colour into the cart's pixels. Art is compared with its last import in blocks of 8x8, and a block is
//! painted only if the file has changed it, which keeps what was drawn in the console.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use image::{Rgba, RgbaImage};
use serde::{Deserialize, Serialize};

use super::{bounds, palette, parts, pixels_of};
use crate::cart::property::Range;
use crate::cart::{Cart, Colours, Image, Setting};
use crate::flic::{Histogram, Matcher};
use crate::gfx::{Rect, Rgb, TED};
use crate::import::Import;
use crate::import::merge::Merge;
use crate::import::record::fingerprint;
use crate::import::report::{counted, runs};
use crate::limits::{CHARACTER_SIDE, PALETTE_ENTRIES};

const BLOCK: (usize, usize) = (CHARACTER_SIDE, CHARACTER_SIDE);
/// A block's print is hexadecimal: so many digits for the file's pixels, and then so many for the cart's.
const FILE_DIGITS: usize = 6;
const CART_DIGITS: usize = 4;

pub fn is_opaque(pixel: &Rgba<u8>) -> bool {
    pixel[3] >= 128
}

fn colour_of(pixel: &Rgba<u8>) -> Option<Rgb> {
    is_opaque(pixel).then(|| [pixel[0], pixel[1], pixel[2]])
}

/// For each row of blocks, their prints.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Prints(Vec<String>);

impl Prints {
    /// `block` is measured from the art's corner.
    fn get(&self, block: Rect) -> Option<(&str, &str)> {
        let [column, row] = [block.x, block.y].map(|at| at as usize / CHARACTER_SIDE);
        let start = column * (FILE_DIGITS + CART_DIGITS);
        self.0.get(row)?.get(start..start + FILE_DIGITS + CART_DIGITS)?.split_at_checked(FILE_DIGITS)
    }

    fn of_file(image: &RgbaImage, block: Rect) -> String {
        let mut bytes = Vec::with_capacity(4 * CHARACTER_SIDE * CHARACTER_SIDE);
        for (x, y) in pixels_of(block) {
            let colour = colour_of(image.get_pixel(x as u32, y as u32));
            bytes.extend(colour.map_or([0; 4], |[red, green, blue]| [red, green, blue, 1]));
        }
        format!("{:0FILE_DIGITS$x}", fingerprint(&bytes) >> (32 - 4 * FILE_DIGITS))
    }

    fn of_cart(image: &Image, area: Rect, block: Rect) -> String {
        let bytes: Vec<u8> = pixels_of(block).map(|(x, y)| image.get(area.x + x, area.y + y).unwrap_or(0)).collect();
        format!("{:0CART_DIGITS$x}", fingerprint(&bytes) >> (32 - 4 * CART_DIGITS))
    }

    fn matches<'a>(&'a self, image: &'a Image, area: Rect) -> impl Iterator<Item = bool> + 'a {
        let blocks = parts(Rect { x: 0, y: 0, ..area }, BLOCK);
        blocks.map(move |block| self.get(block).is_some_and(|(_, old)| old == Prints::of_cart(image, area, block)))
    }

    /// Whether art is still just as it was imported.
    pub fn are_all_of(&self, image: &Image, area: Rect) -> bool {
        self.matches(image, area).all(|is_same| is_same)
    }

    /// Whether most of a picture is.
    pub fn are_of(&self, image: &Image) -> bool {
        self.0.len() == image.height.div_ceil(CHARACTER_SIDE)
            && self.matches(image, image.bounds()).map(|is_same| if is_same { 1 } else { -1 }).sum::<i32>() > 0
    }

    /// Whether any block that has something in it is as the file last gave it.
    pub fn share_art_with(&self, image: &RgbaImage) -> bool {
        let is_drawn = |block| pixels_of(block).any(|(x, y)| is_opaque(image.get_pixel(x as u32, y as u32)));
        let is_same = |block| self.get(block).is_some_and(|(old, _)| old == Prints::of_file(image, block));
        parts(bounds(image), BLOCK).any(|block| is_drawn(block) && is_same(block))
    }
}

pub enum Place {
    Bank(usize, Rect),
    Picture(String),
}

pub struct Job<'a> {
    pub place: Place,
    pub image: &'a RgbaImage,
    pub prints: &'a mut Prints,
    /// The image was exported from this very place, so whatever is there now is newer.
    pub is_there: bool,
}

impl Job<'_> {
    /// A picture is made, or given the image's size, if it has to be.
    fn target<'a>(&self, cart: &'a mut Cart) -> (&'a mut Image, Rect) {
        let name = match &self.place {
            Place::Bank(bank, area) => return (&mut Arc::make_mut(&mut cart.banks[*bank]).image, *area),
            Place::Picture(name) => name,
        };
        let blank = || Image::new(self.image.width() as usize, self.image.height() as usize);
        let picture = Arc::make_mut(&mut cart.pictures).entry(name.clone()).or_insert_with(|| blank().into());
        if picture.bounds() != bounds(self.image) {
            let mut resized = blank();
            pixels_of(resized.bounds()).for_each(|(x, y)| resized.set(x, y, picture.get(x, y).unwrap_or(0)));
            *picture = resized.into();
        }
        (Arc::make_mut(picture), bounds(self.image))
    }
}

impl Import<'_> {
    /// The images share out the free palette entries between them, along with `also`. `taken` is [`super::Art::colours`].
    pub(in crate::import) fn paint(&mut self, mut jobs: Vec<Job>, also: &[Rgb], taken: &mut BTreeSet<u8>) {
        let (shown, mut merge) = (palette(&self.cart), Merge::default());
        let mut wanted: Vec<Rgb> = also.to_vec();
        // For each job, its blocks with their prints and whether they are to be painted.
        let mut plans: Vec<Vec<(Rect, String, bool)>> = Vec::new();
        for job in &jobs {
            if job.image.pixels().any(|pixel| !matches!(pixel[3], 0 | u8::MAX)) {
                self.report.note("pixels that are partly see-through became solid, or clear if under half opaque");
            }
            let (target, area) = job.target(&mut self.cart);
            let plan = |block: Rect| {
                let (print, old) = (Prints::of_file(job.image, block), job.prints.get(block));
                if let Some((_, of_cart)) = old.filter(|(of_file, _)| *of_file == print) {
                    return (block, print + of_cart, false);
                }
                let now = Prints::of_cart(target, area, block);
                let pixels = pixels_of(block)
                    .map(|(x, y)| (area.x + x, area.y + y, colour_of(job.image.get_pixel(x as u32, y as u32))));
                let seen = |x, y| target.get(x, y).filter(|index| *index != 0).map(|index| shown[index]);
                if job.is_there || pixels.clone().all(|(x, y, colour)| seen(x, y) == colour) {
                    return (block, print + &now, false);
                }
                merge.clashes += usize::from(old.is_some_and(|(_, of_cart)| of_cart != now));
                for (x, y, colour) in pixels {
                    target.set(x, y, 0);
                    wanted.extend(colour);
                }
                (block, print, true)
            };
            plans.push(parts(bounds(job.image), BLOCK).map(plan).collect());
        }
        merge.tell("8x8 block", &mut self.report);

        let matcher = self.fit_colours(&wanted, taken);
        for (job, plan) in jobs.iter_mut().zip(plans) {
            let (target, area) = job.target(&mut self.cart);
            let mut rows = vec![String::new(); (area.height as usize).div_ceil(CHARACTER_SIDE)];
            let mut last = (None, 0);
            for (block, mut print, is_painted) in plan {
                if is_painted {
                    for (x, y) in pixels_of(block) {
                        let colour = colour_of(job.image.get_pixel(x as u32, y as u32));
                        if colour != last.0 {
                            last = (colour, colour.map_or(0, |colour| matcher.nearest(colour)));
                        }
                        target.set(area.x + x, area.y + y, last.1);
                    }
                    print += &Prints::of_cart(target, area, block);
                }
                rows[block.y as usize / CHARACTER_SIDE] += &print;
            }
            job.prints.0 = rows;
        }
    }

    /// Gives free entries to the colours that the palette lacks. No entry that anything uses is changed.
    fn fit_colours(&mut self, wanted: &[Rgb], taken: &mut BTreeSet<u8>) -> Matcher {
        let distinct: HashSet<Rgb, foldhash::fast::FixedState> = wanted.iter().copied().collect();
        let lacking = |cart: &Cart| {
            distinct.len()
                - HashSet::<Rgb>::from_iter(
                    entries(cart).map(|entry| entry.1).filter(|colour| distinct.contains(colour)),
                )
                .len()
        };
        if lacking(&self.cart) == 0 {
            return Matcher::new(entries(&self.cart));
        }
        let is_used = used_colours(&self.cart);
        if self.report.is_update || lacking(&self.cart) > free_entries(&self.cart, &is_used).len() {
            for index in cart_entries().filter(|&index| !is_used[usize::from(index)]) {
                if !own(&self.cart, index).is_some_and(|colour| distinct.contains(&colour)) && taken.remove(&index) {
                    Arc::make_mut(&mut self.cart.colours).0[usize::from(index) - Colours::FIRST] = None;
                }
            }
        }
        let (free, fixed) =
            (free_entries(&self.cart, &is_used), Vec::from_iter(entries(&self.cart).map(|entry| entry.1)));
        let added = Histogram::from_iter(wanted.iter().copied()).fit(&fixed, free.len());
        for (&index, &colour) in free.iter().zip(&added) {
            Arc::make_mut(&mut self.cart.colours).0[usize::from(index) - Colours::FIRST] = Some(colour);
            taken.insert(index);
        }
        if !added.is_empty() {
            let indices = runs(free[..added.len()].iter().map(|&index| index.into()));
            self.report.say(format!("{} in the palette at {indices}", counted(added.len(), "new colour")));
        }
        if let changed @ 1.. = lacking(&self.cart) {
            let (all, free) = (distinct.len(), free.len());
            self.report.note(format!(
                "{changed} of its {all} colours became the nearest in the palette, which had room for {free} more"
            ));
        }
        Matcher::new(entries(&self.cart))
    }
}

pub fn looks_like(cart: &Cart, bank: usize, area: Rect, image: &RgbaImage) -> bool {
    let shown = palette(cart);
    let seen = |(x, y)| cart.banks[bank].image.get(x, y).filter(|index| *index != 0).map(|index| shown[index]);
    pixels_of(area).map(seen).eq(image.pixels().map(colour_of))
}

/// The entries that an import may give new colours to. One with no colour is black, which art may be using.
pub fn free_entries(cart: &Cart, is_used: &[bool; PALETTE_ENTRIES]) -> Vec<u8> {
    cart_entries()
        .filter(|&index| {
            own(cart, index).is_none() && !is_used[usize::from(index)] && !cart.is_film_colour(index.into())
        })
        .collect()
}

fn cart_entries() -> impl Iterator<Item = u8> {
    Colours::FIRST as u8..=u8::MAX
}

fn own(cart: &Cart, index: u8) -> Option<Rgb> {
    cart.colours.0[usize::from(index) - Colours::FIRST]
}

/// The entries that art can be painted in.
fn entries(cart: &Cart) -> impl Iterator<Item = (u8, Rgb)> {
    let all = TED.iter().copied().map(Some).chain(cart.colours.0);
    (0..=u8::MAX).zip(all).skip(1).filter_map(|(index, colour)| Some((index, colour?)))
}

pub fn nearest_colour(cart: &Cart, colour: Rgb) -> u8 {
    Matcher::new(entries(cart)).nearest(colour)
}

/// The palette entries that anything in a cart but its code and events is known to use.
pub fn used_colours(cart: &Cart) -> [bool; PALETTE_ENTRIES] {
    let mut is_used = [false; PALETTE_ENTRIES];
    for image in cart.banks.iter().map(|bank| &bank.image).chain(cart.pictures.values().map(|picture| &**picture)) {
        image.pixels.iter().for_each(|&index| is_used[usize::from(index)] = true);
    }
    cart.scenes.iter().filter_map(|scene| scene.setup.background).for_each(|index| is_used[usize::from(index)] = true);
    let placed = cart.scenes.iter().flat_map(|scene| scene.objects.iter()).map(|object| &object.settings);
    for (property, setting) in cart.kinds.iter().map(|kind| &kind.settings).chain(placed).flatten() {
        if let (Range::Colour, &Setting::Number(index)) = (property.range(), setting) {
            is_used[usize::from(index as u8)] = true;
        }
    }
    is_used
}
