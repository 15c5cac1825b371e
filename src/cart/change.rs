//! The difference between two revisions of a cart. Parts that they share are never looked into, so each question
//! takes time in proportion to what changed.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use super::entries::{self, Entry};
use super::error::{Result, refuse};
use super::names::{Names, Role};
use super::text::quoted;
use super::{
    Bank, Cart, MAIN_FILE, Placed, Scene, Tile, TileLayer, art_text, events, globals, kind, scene_text, sound_text,
};
use crate::limits::{Limit, UNPACKED_CART_BYTES, described};

/// A generous guess at what an object, an event or a picture of an animation takes in memory.
const ITEM_BYTES: usize = 512;
/// The most that a tile takes in a scene's text.
const TILE_TEXT_BYTES: usize = 8;

fn same<T: PartialEq + ?Sized>(a: &Arc<T>, b: &Arc<T>) -> bool {
    Arc::ptr_eq(a, b) || a == b
}

fn all_same<T>(a: &[Arc<T>], b: &[Arc<T>], same: fn(&Arc<T>, &Arc<T>) -> bool) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same(a, b))
}

fn same_named<T: PartialEq + ?Sized>(a: &BTreeMap<String, Arc<T>>, b: &BTreeMap<String, Arc<T>>) -> bool {
    a.keys().eq(b.keys()) && a.values().zip(b.values()).all(|(a, b)| same(a, b))
}

fn same_scene(a: &Arc<Scene>, b: &Arc<Scene>) -> bool {
    let Scene { name, layers, setup, objects, events } = &**a;
    *name == b.name
        && all_same(layers, &b.layers, same)
        && same(setup, &b.setup)
        && same(objects, &b.objects)
        && same(events, &b.events)
}

/// Those of `new` that are not among `old`.
fn fresh<'a, T: ?Sized + 'a>(
    old: impl IntoIterator<Item = &'a Arc<T>>,
    new: impl IntoIterator<Item = &'a Arc<T>>,
) -> impl Iterator<Item = &'a T> {
    let old: HashSet<*const T> = old.into_iter().map(Arc::as_ptr).collect();
    new.into_iter().filter(move |part| !old.contains(&Arc::as_ptr(part))).map(|part| &**part)
}

impl Cart {
    /// The same answer as `==`, but quick for two revisions of one cart.
    pub fn is_same(&self, other: &Cart) -> bool {
        let Cart {
            about,
            label,
            code,
            colours,
            banks,
            pictures,
            scenes,
            stamps,
            kinds,
            globals,
            events,
            sounds,
            films,
            imports,
            parts,
        } = self;
        same(about, &other.about)
            && *label == other.label
            && same_named(code, &other.code)
            && same(colours, &other.colours)
            && all_same(banks, &other.banks, same)
            && same_named(pictures, &other.pictures)
            && all_same(scenes, &other.scenes, same_scene)
            && same(stamps, &other.stamps)
            && all_same(kinds, &other.kinds, same)
            && same(globals, &other.globals)
            && same(events, &other.events)
            && same(sounds, &other.sounds)
            && same(parts, &other.parts)
            && same_named(films, &other.films)
            && same_named(imports, &other.imports)
    }

    fn layers(&self) -> impl Iterator<Item = &Arc<TileLayer>> {
        self.scenes.iter().flat_map(|scene| &scene.layers)
    }

    fn texts(&self) -> impl Iterator<Item = &Arc<str>> {
        self.code.values().chain(self.imports.values())
    }

    fn sheets(&self) -> impl Iterator<Item = &Arc<events::Sheet>> {
        self.scenes.iter().map(|scene| &scene.events).chain([&self.events])
    }

    /// Roughly how much memory this revision takes that `other` does not share.
    pub(crate) fn bytes_beyond(&self, other: &Cart) -> usize {
        let code = fresh(other.texts(), self.texts()).map(str::len);
        let banks = fresh(&other.banks, &self.banks).map(|bank| bank.image.pixels.len() + size_of::<Bank>());
        let images = fresh(other.pictures.values().chain(&other.label), self.pictures.values().chain(&self.label));
        let layers = fresh(other.layers(), self.layers()).map(|layer| size_of_val(&*layer.tiles));
        let objects = fresh(other.scenes.iter().map(|old| &old.objects), self.scenes.iter().map(|new| &new.objects));
        let events = fresh(other.sheets(), self.sheets()).flat_map(events::Sheet::events);
        let animations = fresh(&other.kinds, &self.kinds).flat_map(|kind| &kind.animations);
        let items = (objects.map(Vec::len))
            .chain(events.map(|event| event.conditions.len() + event.actions.len()))
            .chain(animations.map(|animation| animation.frames.len()));
        let lists = size_of_val(&*self.scenes) + size_of_val(&*self.kinds) + 8 * ITEM_BYTES;
        let plain: usize = code.chain(banks).chain(images.map(|image| image.pixels.len())).chain(layers).sum();
        let patterns = fresh(other.sounds.patterns.values(), self.sounds.patterns.values());
        lists
            + patterns.map(|pattern| size_of_val(&*pattern.rows)).sum::<usize>()
            + plain
            + self.film_bytes_beyond(other)
            + items.sum::<usize>() * ITEM_BYTES
    }

    /// In all its scenes.
    pub fn tiles(&self) -> usize {
        self.layers().map(|layer| layer.tiles.len()).sum()
    }

    fn film_bytes_beyond(&self, other: &Cart) -> usize {
        if Arc::ptr_eq(&self.films, &other.films) {
            return 0;
        }
        let [old, new] = [other, self].map(|cart| cart.films.values());
        let [old_blocks, blocks] =
            [&old, &new].map(|films| films.clone().flat_map(|film| film.reel.blocks()).map(|at| &at.1));
        let [old_sounds, sounds] = [old, new].map(|films| films.flat_map(|film| &film.sound));
        let sounds = fresh(old_sounds, sounds).map(|sound| sound.blob().size());
        fresh(old_blocks, blocks).map(|block| 2 * block.size()).chain(sounds).sum()
    }

    /// Refuses a revision that passes an asset limit, or that could not be saved and opened again. The readers of
    /// the text forms know the rules, so what changed is written and read back.
    pub(crate) fn check_edit_of(&self, old: &Cart) -> Result<()> {
        within(described::SCENES, self.scenes.len())?;
        within(described::PICTURES, self.pictures.len())?;
        within(described::STAMPS, self.stamps.len())?;
        self.stamps.iter().try_for_each(|stamp| within(described::STAMP_TILES, stamp.tiles.tiles.len()))?;
        within(described::OBJECT_KINDS, self.kinds.len())?;
        if self.code.len() > old.code.len() {
            within(described::CODE_FILES, self.code.len())?;
        }
        if !self.names().eq(old.names()) {
            self.check_names()?;
        }
        if !same(&self.about, &old.about) {
            self.about.to_toml(self.format_version())?;
        }
        for label in fresh(&old.label, &self.label) {
            Entry::from(label).into_image(&Role::Label)?;
        }
        for picture in fresh(old.pictures.values(), self.pictures.values()) {
            entries::check_image_size(&Role::Picture(String::new()), picture.width, picture.height)?;
        }
        for (bank, _) in self.banks.iter().zip(&old.banks).filter(|(new, old)| new.animations != old.animations) {
            art_text::read_animations(&art_text::write_animations(&bank.animations))?;
        }
        if !same(&self.globals, &old.globals) {
            globals::read(&globals::write(&self.globals))?;
        }
        for kind in fresh(&old.kinds, &self.kinds) {
            kind::read(&kind::write(&[Arc::new(kind.clone())]))?;
            if self.kinds.iter().filter(|other| other.name == kind.name).count() > 1 {
                refuse!("there is already a kind called {}", quoted(&kind.name));
            }
        }
        super::families::check(&self.kinds)?;
        for sheet in fresh(old.sheets(), self.sheets()) {
            let is_carts = std::ptr::eq(sheet, &*self.events);
            let limit = if is_carts { described::CART_EVENTS } else { described::SCENE_EVENTS };
            let scene = self.scenes.iter().find(|scene| std::ptr::eq(sheet, &*scene.events)).filter(|_| !is_carts);
            let old_scene = scene.and_then(|scene| old.scenes.iter().find(|other| other.name == scene.name));
            check_sheet(sheet, old_scene.map_or(&old.events, |scene| &scene.events), limit)?;
        }
        check_locked(&self.events, &old.events)?;
        sound_text::check_edit(&self.sounds, &old.sounds)?;
        self.check_film_edit(old)?;
        for scene in fresh(&old.scenes, &self.scenes) {
            check_scene(scene, old.scenes.iter().find(|old| old.name == scene.name).map_or(&[], |old| &old.objects))?;
        }
        self.check_unpacked_size(old)
    }

    fn names(&self) -> impl Iterator<Item = &String> {
        self.code
            .keys()
            .chain(self.pictures.keys())
            .chain(self.sounds.recordings.keys())
            .chain(self.imports.keys())
            .chain(self.films.keys())
            .chain(self.scenes.iter().map(|scene| &scene.name))
    }

    fn check_names(&self) -> Result<()> {
        if self.code.len() > 1 && !self.code.contains_key(MAIN_FILE) {
            refuse!("a cart needs its {MAIN_FILE}, which is where it starts");
        }
        let mut names = Names::default();
        let mut roles = (self.code.keys().cloned().map(Role::Code))
            .chain(self.pictures.keys().cloned().map(Role::Picture))
            .chain(self.sounds.recordings.keys().cloned().map(Role::Recording))
            .chain(self.imports.keys().cloned().map(Role::Import))
            .chain(self.films.keys().cloned().map(Role::FilmScript))
            .chain(self.scenes.iter().map(|scene| Role::Scene(scene.name.clone())));
        roles.try_for_each(|role| names.admit_role(&role))
    }

    /// Only tiles can come near the limit, and measuring is slow, so it is done when a cart full of them gains more.
    fn check_unpacked_size(&self, old: &Cart) -> Result<()> {
        let imports: usize = self.imports.values().map(|record| record.len()).sum();
        if self.tiles() > old.tiles() && self.tiles() * TILE_TEXT_BYTES + imports > UNPACKED_CART_BYTES {
            within(described::UNPACKED_CART_BYTES, entries::serialise(&entries::split(self)).len())?;
        }
        Ok(())
    }
}

fn within(limit: Limit, used: usize) -> Result<()> {
    if used > limit.max {
        refuse!("{limit}");
    }
    Ok(())
}

fn check_locked(sheet: &Arc<events::Sheet>, old: &Arc<events::Sheet>) -> Result<()> {
    let is_locked = |event: &&events::Event| event.is_locked;
    let is_kept = || {
        sheet.events().take_while(is_locked).eq(old.events().take_while(is_locked))
            && sheet.events().filter(is_locked).eq(old.events().filter(is_locked))
    };
    if !Arc::ptr_eq(sheet, old) && !is_kept() {
        refuse!("the locked events are the template's. They stay first, and as they are");
    }
    Ok(())
}

/// An event that `old` has in or next to the same place, counted from either end, is known to be good.
fn check_sheet(sheet: &events::Sheet, old: &events::Sheet, limit: Limit) -> Result<()> {
    let [new, old] = [sheet, old].map(|sheet| Vec::from_iter(sheet.events()));
    within(limit, new.len())?;
    let is_changed = |&(index, event): &(usize, &&events::Event)| {
        let places = [Some(index), (index + old.len()).checked_sub(new.len()), Some(index + 1), index.checked_sub(1)];
        !places.into_iter().flatten().any(|place| old.get(place) == Some(event))
    };
    let ungrouped = new.iter().enumerate().filter(is_changed).map(|(_, event)| (*event).clone()).collect();
    let groups = sheet.groups.iter().map(|group| events::Group { name: group.name.clone(), ..Default::default() });
    events::text::read(&events::text::write(&events::Sheet { ungrouped, groups: groups.collect() }), limit).map(drop)
}

fn check_scene(scene: &Scene, old_objects: &[Placed]) -> Result<()> {
    within(described::TILE_LAYERS, scene.layers.len())?;
    within(described::PLACED_OBJECTS, scene.objects.len())?;
    let changed = scene.objects.iter().enumerate().filter(|(index, object)| old_objects.get(*index) != Some(object));
    let objects = Arc::new(changed.map(|(_, object)| object.clone()).collect());
    let mut outline = Scene { layers: Vec::new(), objects, ..scene.clone() };
    for layer in &scene.layers {
        within(described::LAYER_TILES, layer.tiles.len())?;
        if layer.tiles.is_empty() || layer.tiles.len() != layer.columns * layer.rows {
            refuse!("a layer cannot be {} by {} tiles", layer.columns, layer.rows);
        }
        outline.layers.push(Arc::new(TileLayer { columns: 1, rows: 1, tiles: vec![Tile::EMPTY], ..**layer }));
    }
    scene_text::read(&scene.name, &scene_text::write(&outline)).map(drop)
}
