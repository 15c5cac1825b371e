//! A film's frames in colours that the editors can show.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use crate::cart::film::{Block, Viewer};
use crate::cart::{Cart, Colours, Film};
use crate::editor::colours;
use crate::flic::{Histogram, Matcher, Picture};
use crate::gfx::{Image, Rgb, TED, colour};
use crate::limits::CART_COLOURS;

const KEPT_THUMBNAILS: usize = 500;

/// One frame. Index 0 is transparent, as in a sprite.
#[derive(Clone)]
pub struct Shown {
    pub image: Image,
    /// The cart's own, with the film's among them.
    pub colours: Colours,
}

impl Shown {
    /// A frame that cannot be read is blank.
    pub fn frame(viewer: &mut Viewer, cart: &Cart, film: &Film, frame: usize) -> Shown {
        let blank = |_| Arc::new(Picture::indexed(film.reel.width, film.reel.height));
        let picture = viewer.picture(&film.reel, frame).unwrap_or_else(blank);
        let (wanted, mut own) = (film.palette_in(cart, &picture.palette), Colours::clone(&cart.colours));
        match &film.script.colours {
            Some(entries) => {
                entries.clone().for_each(|entry| _ = own.0[entry - Colours::FIRST].get_or_insert(wanted.0[entry]))
            }
            // The editors need the TED's colours for themselves, so a whole palette has to be squeezed in beside them.
            None => {
                let fitted = Histogram::from_iter(wanted.0).fit(&*TED, CART_COLOURS);
                own = Colours(std::array::from_fn(|slot| fitted.get(slot).copied()));
            }
        }
        let matcher = Matcher::new((1..=u8::MAX).map(|entry| (entry, colours::rgb(&own, entry))));
        let shown_as: [u8; 256] = std::array::from_fn(|entry| match entry as u8 {
            entry if Some(entry) == film.script.transparent => 0,
            0 if film.script.colours.is_some() => colour::BLACK,
            entry if entry > 0 && colours::rgb(&own, entry) == wanted[entry] => entry,
            entry => matcher.nearest(wanted[entry]),
        });
        let pixels = picture.image.pixels.iter().map(|&entry| shown_as[usize::from(entry)]).collect();
        Shown { image: Image { pixels, ..picture.image }, colours: own }
    }

    pub fn rgb(&self, entry: u8) -> Rgb {
        colours::rgb(&self.colours, entry)
    }
}

/// Small pictures for the timeline. Each shot has a palette of its own, so they keep to the TED's colours.
#[derive(Default)]
pub struct Thumbnails {
    viewer: Viewer,
    /// By block and frame in it. The weak reference keeps another block from taking the same address.
    kept: HashMap<(*const Block, usize), (Weak<Block>, Image)>,
    /// What they were made with, other than their frames.
    colours: (Arc<Colours>, Option<u8>),
}

impl Thumbnails {
    pub fn get(&mut self, cart: &Cart, film: &Film, frame: usize, size: (usize, usize)) -> &Image {
        let colours = (cart.colours.clone(), film.script.transparent);
        if self.kept.len() > KEPT_THUMBNAILS || std::mem::replace(&mut self.colours, colours) != self.colours {
            self.kept.clear();
        }
        let (first, block) = film.reel.block_at(frame);
        let make = || (Arc::downgrade(block), shrunk(&Shown::frame(&mut self.viewer, cart, film, frame), size));
        &self.kept.entry((Arc::as_ptr(block), frame - first)).or_insert_with(make).1
    }
}

/// Each pixel is the mean of those that it stands for, with the error passed along the row.
fn shrunk(shown: &Shown, (width, height): (usize, usize)) -> Image {
    let (source, matcher) = (&shown.image, Matcher::new((0..).zip(*TED).skip(1)));
    let colours: [Rgb; 256] = std::array::from_fn(|entry| shown.rgb(entry as u8));
    let part = |at: usize, of: usize, side: usize| at * side / of..((at + 1) * side / of).max(at * side / of + 1);
    let mut small = Image::new(width, height);
    for y in 0..height {
        let mut owed = [0; 3];
        for x in 0..width {
            let (mut sums, mut opaque, mut all) = ([0; 3], 0, 0);
            for &entry in part(y, height, source.height).flat_map(|row| &source.row(row)[part(x, width, source.width)])
            {
                all += 1;
                if entry != 0 {
                    opaque += 1;
                    (0..3).for_each(|at| sums[at] += i32::from(colours[usize::from(entry)][at]));
                }
            }
            // A thin line on nothing must still show.
            if opaque * 16 >= all {
                let wanted: [i32; 3] = std::array::from_fn(|at| sums[at] / opaque + owed[at]);
                let entry = matcher.nearest(wanted.map(|level| level.clamp(0, 255) as u8));
                owed = std::array::from_fn(|at| (wanted[at] - i32::from(TED[usize::from(entry)][at])) / 3);
                small.row_mut(y)[x] = entry;
            }
        }
    }
    small
}
