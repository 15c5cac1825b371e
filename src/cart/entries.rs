//! A cart's content as a list of named texts and images.
//!
//! The file form, the folder form and the hash are all made from this list, so each kind of content has one writer
//! and one reader. A part that is empty has no entry, which keeps old hashes good when new kinds are added.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::error::{CartError, Result, refuse};
use super::film::{Film, Reel, Script};
use super::names::{Names, Role};
use super::text::{fold, plain_newlines, quoted};
use super::{Cart, Colours, Header, Image, MAIN_FILE, art_text, events, globals, kind, scene_text, sound_text, stamps};
use crate::limits::{BANK_SIDE, PICTURE_HEIGHT, PICTURE_WIDTH, described};
use crate::media::{Blob, BlobHash};
use crate::sound::Recording;

/// Stored in cart files by variant number: add new ones at the end.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Entry {
    Text(String),
    Image {
        width: usize,
        height: usize,
        #[serde(with = "serde_bytes")]
        pixels: Vec<u8>,
    },
    /// Stands for a blob, which is kept apart.
    Media {
        hash: BlobHash,
        size: usize,
    },
    /// Stands for a film's pictures, which are kept apart.
    Reel {
        hash: BlobHash,
    },
}

impl From<&Image> for Entry {
    fn from(image: &Image) -> Entry {
        Entry::Image { width: image.width, height: image.height, pixels: image.pixels.clone() }
    }
}

impl From<&Blob> for Entry {
    fn from(blob: &Blob) -> Entry {
        Entry::Media { hash: blob.hash(), size: blob.size() }
    }
}

/// What an entry stands for, when that is kept apart.
#[derive(Clone, Copy)]
pub enum Media<'a> {
    Sound(&'a Recording),
    Pictures(&'a Film),
}

impl From<Media<'_>> for Entry {
    fn from(media: Media) -> Entry {
        match media {
            Media::Sound(sound) => sound.blob().into(),
            Media::Pictures(film) => Entry::Reel { hash: film.reel.hash() },
        }
    }
}

/// In the order of their entries.
pub fn media<'a>(cart: &'a Cart) -> impl Iterator<Item = (Role, Media<'a>)> {
    let recordings = cart.sounds.recordings.iter().map(|(name, sound)| (Role::Recording(name.clone()), sound));
    let reels = cart.films.iter().map(|(name, film)| (Role::Reel(name.clone()), Media::Pictures(film)));
    let tracks =
        cart.films.iter().flat_map(|(name, film)| Some((Role::Soundtrack(name.clone()), film.sound.as_ref()?)));
    let as_media = |(role, sound): (Role, &'a Arc<Recording>)| (role, Media::Sound(sound));
    recordings.map(as_media).chain(reels).chain(tracks.map(as_media))
}

pub fn read_sound(sound: &Recording) -> Result<Vec<u8>> {
    sound.blob().read_all().map_err(CartError::new)
}

impl Entry {
    pub fn into_image(self, role: &Role) -> Result<Image> {
        let Entry::Image { width, height, pixels } = self else { refuse!("damaged: text where an image should be") };
        check_image_size(role, width, height)?;
        if pixels.len() != width * height {
            refuse!("damaged: {} pixels in an image of {width}x{height}", pixels.len());
        }
        if matches!(role, Role::Bank(_)) && (width, height) != (BANK_SIDE, BANK_SIDE) {
            refuse!("damaged: a sprite bank of {width}x{height}");
        }
        if *role == Role::Label && pixels.iter().any(|&index| usize::from(index) >= Colours::FIRST) {
            refuse!("a label may use only colours 0-127");
        }
        Ok(Image { width, height, pixels })
    }

    fn into_text(self) -> Result<String> {
        let Entry::Text(text) = self else { refuse!("damaged: an image where text should be") };
        Ok(if text.contains('\r') { plain_newlines(&text) } else { text })
    }
}

pub fn check_image_size(role: &Role, width: usize, height: usize) -> Result<()> {
    let (what, max_width, max_height) = match role {
        Role::Bank(_) => ("a sprite bank", BANK_SIDE, BANK_SIDE),
        Role::Label => ("a label", PICTURE_WIDTH, PICTURE_HEIGHT),
        _ => ("a picture", PICTURE_WIDTH, PICTURE_HEIGHT),
    };
    if !(1..=max_width).contains(&width) || !(1..=max_height).contains(&height) {
        refuse!("this image is {width}x{height}, but {what} is from 1x1 to {max_width}x{max_height}");
    }
    Ok(())
}

/// Everything but the header, in the order of [`Role`].
pub fn split(cart: &Cart) -> Vec<(Role, Entry)> {
    let mut entries = Vec::new();
    let mut add_text = |role, text: String| entries.extend((!text.is_empty()).then_some((role, Entry::Text(text))));
    add_text(Role::Colours, art_text::write_colours(&cart.colours));
    for (number, bank) in cart.banks.iter().enumerate() {
        add_text(Role::TileFlags(number), art_text::write_flags(&bank.flags));
        add_text(Role::TileAnimations(number), art_text::write_animations(&bank.animations));
    }
    add_text(Role::Kinds, kind::write(&cart.kinds));
    add_text(Role::Globals, globals::write(&cart.globals));
    add_text(Role::Stamps, stamps::write(&cart.stamps));
    add_text(Role::CartEvents, events::text::write(&cart.events));
    add_text(Role::Effects, sound_text::write_effects(&cart.sounds.effects));
    add_text(Role::Patterns, sound_text::write_patterns(&cart.sounds.patterns));
    add_text(Role::Songs, sound_text::write_songs(&cart.sounds.songs));
    for (name, film) in cart.films.iter() {
        add_text(Role::FilmScript(name.clone()), Script { rate: Some(film.rate()), ..film.script.clone() }.write());
    }
    for (name, record) in cart.imports.iter() {
        add_text(Role::Import(name.clone()), record.to_string());
    }
    for scene in &cart.scenes {
        add_text(Role::SceneEvents(scene.name.clone()), events::text::write(&scene.events));
    }
    if !cart.scenes.is_sorted_by_key(|scene| &scene.name) {
        add_text(Role::Storyboard, cart.scenes.iter().map(|scene| format!("{}\n", scene.name)).collect());
    }
    for (name, source) in cart.code.iter() {
        let name = if cart.code.len() == 1 { MAIN_FILE } else { name };
        entries.push((Role::Code(name.to_owned()), Entry::Text(source.to_string())));
    }
    for (number, bank) in cart.banks.iter().enumerate() {
        if !bank.image.is_blank() {
            entries.push((Role::Bank(number), Entry::from(&bank.image)));
        }
    }
    for (name, picture) in cart.pictures.iter() {
        entries.push((Role::Picture(name.clone()), Entry::from(&**picture)));
    }
    for scene in &cart.scenes {
        entries.push((Role::Scene(scene.name.clone()), Entry::Text(scene_text::write(scene))));
    }
    entries.extend(media(cart).map(|(role, media)| (role, Entry::from(media))));
    entries.sort_by(|a, b| a.0.cmp(&b.0));
    entries
}

/// [`split`] for writing: a name that could not be read back is refused now, while the work is still in memory.
pub fn split_checked(cart: &Cart) -> Result<Vec<(Role, Entry)>> {
    let entries = split(cart);
    let mut names = content_names()?;
    entries.iter().try_for_each(|(role, _)| names.admit_role(role))?;
    Ok(entries)
}

fn content_names() -> Result<Names> {
    let mut names = Names::default();
    names.admit(&Role::About.path())?;
    names.admit(&Role::Label.path())?;
    Ok(names)
}

/// A text as we would write it, without the comments and spacing that a maker gave it.
#[cfg(not(target_family = "wasm"))]
pub fn tidy(role: &Role, text: String, cart: &Cart) -> Result<String> {
    Ok(match role {
        Role::FilmScript(_) => Script::read(&text)?.write(),
        Role::Colours => art_text::write_colours(&art_text::read_colours(&text)?),
        Role::TileFlags(_) => art_text::write_flags(&art_text::read_flags(&text)?),
        Role::Scene(name) => scene_text::write(&scene_text::read(name, &text)?),
        Role::TileAnimations(_) => art_text::write_animations(&art_text::read_animations(&text)?),
        Role::Kinds => kind::write(&kind::read(&text)?),
        Role::Globals => globals::write(&globals::read(&text)?),
        Role::Stamps => stamps::write(&stamps::read(&text)?),
        Role::CartEvents => events::text::write(&events::text::read(&text, described::CART_EVENTS)?),
        Role::SceneEvents(_) => events::text::write(&events::text::read(&text, described::SCENE_EVENTS)?),
        Role::Effects => sound_text::write_effects(&sound_text::read_effects(&text)?),
        Role::Patterns => sound_text::write_patterns(&sound_text::read_patterns(&text, &cart.sounds.effects)?),
        Role::Songs => sound_text::write_songs(&sound_text::read_songs(&text)?),
        _ => text,
    })
}

/// Puts a cart together from entries, checking each.
pub struct Assembly {
    pub cart: Cart,
    names: Names,
    storyboard: String,
    /// With the names of their scenes, which may not have been read yet.
    sheets: Vec<(String, events::Sheet)>,
}

impl Assembly {
    pub fn new(Header { about, label }: Header) -> Result<Assembly> {
        let cart = Cart { about, label, ..Cart::default() };
        Ok(Assembly { cart, names: content_names()?, storyboard: String::new(), sheets: Vec::new() })
    }

    /// `path` is the name to blame, which in a folder may differ in letter case from the role's own.
    pub fn add(&mut self, path: &str, role: Role, entry: Entry) -> Result<()> {
        self.names.admit(&role.path())?;
        self.place(role, entry).map_err(|error| error.within(path))
    }

    pub fn add_media(&mut self, path: &str, role: Role, blob: Blob) -> Result<()> {
        self.names.admit(&role.path())?;
        let placed = match (role, Recording::from_blob(blob).map(Arc::new)) {
            (Role::Recording(name), Some(recording)) => {
                let sounds = Arc::make_mut(&mut self.cart.sounds);
                sounds.recordings.insert(name, recording);
                sound_text::check_recordings(sounds)
            }
            (Role::Soundtrack(name), sound @ Some(_)) => self.film(&name).map(|film| film.sound = sound),
            _ => Err(CartError::new("damaged: this is not a recording")),
        };
        placed.map_err(|error| error.within(path))
    }

    /// It must come before its script and its soundtrack.
    pub fn add_reel(&mut self, path: &str, role: Role, reel: Reel) -> Result<()> {
        self.names.admit(&role.path())?;
        let Role::Reel(name) = role else { return Err(CartError::new("damaged: this is not a film").within(path)) };
        let film = Film { reel: Arc::new(reel), sound: None, script: Script::default() };
        Arc::make_mut(&mut self.cart.films).insert(name, film.into());
        self.cart.check_room_for_films().map_err(|error| error.within(path))
    }

    fn film(&mut self, name: &str) -> Result<&mut Film> {
        let folded = fold(name);
        let found = Arc::make_mut(&mut self.cart.films).iter_mut().find(|(other, _)| fold(other) == folded);
        let Some((_, film)) = found else {
            refuse!("this has no film: {} is missing", Role::Reel(name.to_owned()).path())
        };
        Ok(Arc::make_mut(film))
    }

    fn place(&mut self, role: Role, entry: Entry) -> Result<()> {
        let cart = &mut self.cart;
        match &role {
            Role::About | Role::Label => refuse!("damaged: this belongs in the header"),
            Role::Recording(_) | Role::Soundtrack(_) => refuse!("damaged: this is not a recording"),
            Role::Reel(_) => refuse!("damaged: this is not a film"),
            Role::FilmScript(name) => self.film(name)?.script = Script::read(&entry.into_text()?)?,
            Role::Colours => cart.colours = Arc::new(art_text::read_colours(&entry.into_text()?)?),
            Role::Code(name) => drop(Arc::make_mut(&mut cart.code).insert(name.clone(), entry.into_text()?.into())),
            Role::Import(name) => {
                Arc::make_mut(&mut cart.imports).insert(name.clone(), entry.into_text()?.into());
            }
            Role::Bank(number) => {
                Arc::make_mut(&mut cart.banks[*number]).image = entry.into_image(&role)?;
            }
            Role::TileFlags(number) => {
                Arc::make_mut(&mut cart.banks[*number]).flags = art_text::read_flags(&entry.into_text()?)?;
            }
            Role::Picture(_) if cart.pictures.len() == described::PICTURES.max => {
                refuse!("one picture too many: {}", described::PICTURES)
            }
            Role::Picture(name) => {
                Arc::make_mut(&mut cart.pictures).insert(name.clone(), Arc::new(entry.into_image(&role)?));
            }
            Role::Scene(_) if cart.scenes.len() == described::SCENES.max => {
                refuse!("one scene too many: {}", described::SCENES)
            }
            Role::Scene(name) => cart.scenes.push(Arc::new(scene_text::read(name, &entry.into_text()?)?)),
            Role::Storyboard => self.storyboard = entry.into_text()?,
            Role::TileAnimations(number) => {
                Arc::make_mut(&mut cart.banks[*number]).animations = art_text::read_animations(&entry.into_text()?)?;
            }
            Role::Effects => Arc::make_mut(&mut cart.sounds).effects = sound_text::read_effects(&entry.into_text()?)?,
            Role::Patterns => {
                // Entries come in the order of their roles, so the effects have been read.
                let sounds = Arc::make_mut(&mut cart.sounds);
                sounds.patterns = sound_text::read_patterns(&entry.into_text()?, &sounds.effects)?;
            }
            Role::Songs => Arc::make_mut(&mut cart.sounds).songs = sound_text::read_songs(&entry.into_text()?)?,
            Role::Kinds => cart.kinds = kind::read(&entry.into_text()?)?,
            Role::Globals => cart.globals = globals::read(&entry.into_text()?)?.into(),
            Role::Stamps => cart.stamps = stamps::read(&entry.into_text()?)?.into(),
            Role::CartEvents => cart.events = events::text::read(&entry.into_text()?, described::CART_EVENTS)?.into(),
            Role::SceneEvents(name) => {
                self.sheets.push((name.clone(), events::text::read(&entry.into_text()?, described::SCENE_EVENTS)?));
            }
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<Cart> {
        if let Some(name) = self.cart.code.keys().next().filter(|_| !self.cart.code.contains_key(MAIN_FILE)) {
            refuse!("it has {} but no {MAIN_FILE}, which is where a cart starts", quoted(name));
        }
        self.order_scenes().map_err(|error| error.within(Role::Storyboard.path()))?;
        let scenes: Vec<String> = self.cart.scenes.iter().map(|scene| fold(&scene.name)).collect();
        for (name, sheet) in self.sheets {
            let folded = fold(&name);
            let Some(index) = scenes.iter().position(|scene| *scene == folded) else {
                let cause = format!("these events have no scene: {} is missing", Role::Scene(name.clone()).path());
                return Err(CartError::new(cause).within(Role::SceneEvents(name).path()));
            };
            Arc::make_mut(&mut self.cart.scenes[index]).events = sheet.into();
        }
        Ok(self.cart)
    }

    /// The scenes that the storyboard lists come first, then the others by name.
    fn order_scenes(&mut self) -> Result<()> {
        let mut unlisted = std::mem::take(&mut self.cart.scenes);
        unlisted.sort_by(|a, b| a.name.cmp(&b.name));
        for (index, name) in self.storyboard.lines().map(str::trim).enumerate().filter(|(_, name)| !name.is_empty()) {
            let folded = fold(name);
            let Some(found) = unlisted.iter().position(|scene| fold(&scene.name) == folded) else {
                let cause = format!("there is no scene {}, or it is listed twice", quoted(name));
                return Err(CartError::new(cause).at_line(index + 1));
            };
            self.cart.scenes.push(unlisted.remove(found));
        }
        self.cart.scenes.append(&mut unlisted);
        Ok(())
    }
}

/// The entries one after another, each with its path: what a cart file compresses, and what the hash covers.
pub fn serialise(entries: &[(Role, Entry)]) -> Vec<u8> {
    entries.iter().fold(Vec::new(), |bytes, (role, entry)| {
        postcard::to_extend(&(role.path(), entry), bytes).expect("texts and images always serialise")
    })
}

/// Identifies what a cart plays like, whichever form it came from. The header and the stamps are left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CartHash(pub [u8; 32]);

impl fmt::Display for CartHash {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&blake3::Hash::from(self.0).to_hex())
    }
}

impl Cart {
    pub fn hash(&self) -> CartHash {
        let played = split(&Cart { stamps: Arc::default(), ..self.clone() });
        CartHash(blake3::hash(&[serialise(&played), super::parts::hashed(&self.parts)].concat()).into())
    }
}
