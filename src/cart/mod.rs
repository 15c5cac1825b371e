//! A cart as plain data, and the three forms it is stored in. `docs/cart-formats.md` describes them.
//!
//! Every large part sits behind an `Arc`, so a clone is cheap and `Arc::make_mut` copies only what changes.

mod about;
mod art;
mod art_text;
mod change;
mod compression;
mod entries;
mod error;
pub mod events;
pub mod families;
pub mod file;
pub mod film;
#[cfg(not(target_family = "wasm"))]
pub mod folder;
pub mod globals;
mod history;
mod kind;
mod mentions;
mod names;
pub mod parts;
#[cfg(not(target_family = "wasm"))]
pub(crate) mod png_art;
pub mod property;
mod renaming;
mod saved;
mod scene;
mod scene_text;
mod sections;
mod settings;
#[cfg(not(target_family = "wasm"))]
pub mod sound_file;
pub(crate) mod sound_text;
pub mod stamps;
pub mod text;
mod usage;
pub mod words;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use about::{About, CartId, Credit};
pub use art::{Bank, Colours, TileAnimations};
pub use art_text::{hex, read_hex};
pub use entries::CartHash;
#[cfg(not(target_family = "wasm"))]
pub(crate) use error::guarded;
pub(crate) use error::refuse;
pub use error::{CartError, Result};
pub use film::Film;
pub use history::{History, Join, Step};
pub use kind::{Animation, AnimationFrame, Kind};
pub use mentions::Mention;
pub use names::is_windows_device;
pub use parts::Part;
pub use saved::{Origin, Saved};
pub use scene::{Backdrop, Placed, Plane, Scene, Setup, Split, Tile, TileLayer};
pub use settings::{Setting, Settings, Variables};
pub use usage::Usage;

pub use crate::gfx::Image;
use crate::limits;
use crate::sound::Sounds;

/// The newest version of the file and folder forms. Raise it when they gain anything an older release would drop,
/// and see [`Cart::format_version`].
pub const FORMAT_VERSION: u16 = 3;

/// The code file that a cart starts with.
pub const MAIN_FILE: &str = "main.lua";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cart {
    pub about: Arc<About>,
    /// Up to 320x200, in colours 0-127.
    pub label: Option<Arc<Image>>,
    /// Lua source by file name, such as `main.lua` or `enemies/bat.lua`.
    pub code: Arc<BTreeMap<String, Arc<str>>>,
    pub colours: Arc<Colours>,
    pub banks: [Arc<Bank>; limits::BANKS],
    pub pictures: Arc<BTreeMap<String, Arc<Image>>>,
    /// In storyboard order.
    pub scenes: Vec<Arc<Scene>>,
    /// The Map editor's, the newest first.
    pub stamps: Arc<Vec<stamps::Stamp>>,
    pub kinds: Vec<Arc<Kind>>,
    pub globals: Arc<Variables>,
    /// These run in every scene, before its own.
    pub events: Arc<events::Sheet>,
    pub sounds: Arc<Sounds>,
    pub films: Arc<BTreeMap<String, Arc<Film>>>,
    /// What earlier imports made, by name, as texts that only the importer reads. They hold no paths.
    pub imports: Arc<BTreeMap<String, Arc<str>>>,
    /// Other carts that it can play, in the order of their names.
    pub parts: Arc<[Part]>,
}

/// What a shelf shows of a cart. Each form gives it without the rest being read.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Header {
    pub about: Arc<About>,
    pub label: Option<Arc<Image>>,
}

impl Cart {
    /// A cart that is one Lua file and nothing else.
    pub fn from_code(file_name: &str, source: &str) -> Cart {
        Cart { code: Arc::new(BTreeMap::from([(file_name.to_owned(), source.into())])), ..Cart::default() }
    }

    /// The oldest version that has a place for all of it. It is written in that, so older releases open what they can.
    pub fn format_version(&self) -> u16 {
        let needs_2 = [
            !self.films.is_empty(),
            !self.imports.is_empty(),
            !self.parts.is_empty(),
            !self.about.remix_of.is_empty(),
            !self.about.rewind,
            self.events.events().any(|event| event.is_locked),
        ];
        let needs_3 = [
            !self.stamps.is_empty(),
            self.scenes.iter().any(|scene| scene.setup.look_ahead != (0, 0)),
            self.kinds.iter().any(|kind| !kind.families.is_empty()),
            self.event_sheets().flat_map(|sheet| sheet.events()).any(events::Event::needs_format_3),
        ];
        if needs_3.contains(&true) { 3 } else { 1 + u16::from(needs_2.contains(&true)) }
    }

    /// The name and source of the file that runs first: `main.lua`, or a lone file under its own name.
    pub fn main_file(&self) -> Option<(&str, &str)> {
        let lone = self.code.first_key_value().filter(|_| self.code.len() == 1);
        self.code.get_key_value(MAIN_FILE).or(lone).map(|(name, source)| (name.as_str(), &**source))
    }

    /// Finds a code file as `require` should: letter case does not matter, since it does not on every disk.
    pub fn code_file(&self, name: &str) -> Option<(&str, &str)> {
        find_named(&self.code, name).map(|(name, source)| (name, &**source))
    }

    pub fn picture(&self, name: &str) -> Option<&Arc<Image>> {
        find_named(&self.pictures, name).map(|(_, image)| image)
    }

    /// The scene a cart starts in, which is a blank one if it has none.
    pub fn first_scene(&self) -> Arc<Scene> {
        self.scenes.first().cloned().unwrap_or_else(|| Arc::new(Scene::blank("main")))
    }
}

fn find_named<'a, T>(items: &'a BTreeMap<String, T>, name: &str) -> Option<(&'a str, &'a T)> {
    let loosely = || {
        let folded = text::fold(name);
        items.iter().find(|(other, _)| text::fold(other) == folded)
    };
    items.get_key_value(name).or_else(loosely).map(|(name, item)| (name.as_str(), item))
}
