//! A film in a cart: its pictures, its soundtrack, and what is written on it. `docs/films.md` describes them.

mod reel;
mod script;
mod viewer;

use std::ops::Range;
use std::sync::Arc;

pub use reel::{Block, Reel, ReelBuilder};
pub use script::{Caption, Marker, Script};
pub use viewer::Viewer;

use super::error::{Result, refuse};
use super::names::Role;
use super::{Cart, Colours, find_named};
use crate::flic::Rate;
use crate::gfx::Palette;
use crate::limits::{CART_COLOURS, MEDIA_BYTES, PALETTE_ENTRIES, described};
use crate::sound::Recording;

pub const USUAL_RATE: Rate = Rate { frames: 15, seconds: 1 };

#[derive(Clone, Debug, PartialEq)]
pub struct Film {
    pub reel: Arc<Reel>,
    /// It starts with the first frame.
    pub sound: Option<Arc<Recording>>,
    pub script: Script,
}

impl Film {
    pub fn frames(&self) -> usize {
        self.reel.frames()
    }

    pub fn rate(&self) -> Rate {
        self.script.rate.unwrap_or(self.reel.rate)
    }

    pub fn seconds(&self) -> f64 {
        self.rate().seconds_of(self.frames())
    }

    /// The palette entries that it sets while it is on the screen.
    pub fn entries(&self) -> Range<usize> {
        self.script.colours.clone().unwrap_or(0..PALETTE_ENTRIES)
    }

    /// How one of its frames' palettes looks in a cart. Only the entries that it owns are taken from the frame.
    pub fn palette_in(&self, cart: &Cart, frame: &Palette) -> Palette {
        let mut palette = Palette::with_cart_colours(&cart.colours.rgb());
        palette.0[self.entries()].copy_from_slice(&frame.0[self.entries()]);
        palette
    }

    /// Letter case does not matter.
    pub fn marker(&self, name: &str) -> Option<&Marker> {
        self.script.markers.iter().find(|marker| marker.name.eq_ignore_ascii_case(name))
    }

    pub fn caption_at(&self, frame: usize) -> Option<&Caption> {
        self.script.captions.iter().rfind(|caption| caption.frames.contains(&frame))
    }

    /// What it takes in a packed cart, or more if it has not been packed yet.
    pub fn bytes(&self) -> usize {
        self.reel.bytes() + self.sound.as_ref().map_or(0, |sound| sound.blob().size())
    }
}

impl Cart {
    /// With its name as the cart spells it.
    pub fn film(&self, name: &str) -> Option<(&str, &Arc<Film>)> {
        find_named(&self.films, name)
    }

    /// Whether a palette entry belongs to a film, so that new art must keep off it.
    pub fn is_film_colour(&self, index: usize) -> bool {
        let is_owned =
            self.films.values().any(|film| film.script.colours.as_ref().is_some_and(|own| own.contains(&index)));
        is_owned && self.colours.0[index - Colours::FIRST].is_none()
    }

    /// For each of the cart's own entries, whether it belongs to a film.
    pub fn film_colours(&self) -> [bool; CART_COLOURS] {
        std::array::from_fn(|slot| self.is_film_colour(Colours::FIRST + slot))
    }

    /// Exact once the films have been packed, and until then too high.
    pub fn media_bytes(&self) -> usize {
        self.sounds.media_bytes() + self.films.values().map(|film| film.bytes()).sum::<usize>()
    }

    /// Refuses a film that was damaged when it was read from a folder. What is left of it still plays.
    pub fn check_films(&self) -> Result<()> {
        let damage = |(name, film): (&String, &Arc<Film>)| {
            Some(film.reel.damage()?.clone().within(Role::Reel(name.clone()).path()))
        };
        self.films.iter().find_map(damage).map_or(Ok(()), Err)
    }

    pub(super) fn check_room_for_films(&self) -> Result<()> {
        let bytes = self.films.values().fold(0usize, |total, film| total.saturating_add(film.reel.flc_bytes()));
        for (limit, used) in [(described::FILMS, self.films.len()), (described::FILM_BYTES, bytes)] {
            if used > limit.max {
                refuse!("there is no room for this film: {limit}");
            }
        }
        Ok(())
    }

    pub(super) fn check_film_edit(&self, old: &Cart) -> Result<()> {
        if Arc::ptr_eq(&self.films, &old.films) && self.sounds.recordings == old.sounds.recordings {
            return Ok(());
        }
        self.check_room_for_films()?;
        for (_, film) in self.films.iter().filter(|(name, film)| old.films.get(*name) != Some(film)) {
            Script::read(&film.script.write())?;
        }
        if self.media_bytes() > MEDIA_BYTES {
            self.films.values().chain(old.films.values()).try_for_each(|film| film.reel.pack_blocks())?;
            if self.media_bytes() > MEDIA_BYTES.max(old.media_bytes()) {
                refuse!("there is no room for it: {}", described::MEDIA_BYTES);
            }
        }
        Ok(())
    }
}
