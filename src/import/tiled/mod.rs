//! Tiled's maps, tilesets and templates, in XML or JSON.

mod backdrops;
mod cells;
mod document;
mod layers;
mod objects;
mod pages;
mod tileset;
mod update;

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::sync::Arc;

use image::RgbaImage;
use serde_json::{Value, json};

use self::backdrops::Backdrops;
pub use self::backdrops::copies;
use self::cells::Part;
pub use self::document::{Node, parse, plain_name};
use self::document::{colour, settings_of};
use self::layers::{Source, Stratum};
use self::objects::{Caster, Object};
use self::pages::Seating;
use self::tileset::{FLIP_DIAGONAL, FLIP_X, FLIP_Y, Library, Listed, Tileset, folder_of};
pub use self::tileset::{FLIPS, ID_BITS, image_print};
use self::update::{Imported, Version};
use super::art::{Art, Job, nearest_colour, palette, tiles_in_bank};
use super::merge::Merge;
use super::report::{counted, listed};
use super::{Import, Made, UNKNOWN, unused_name};
use crate::cart::property::FARTHEST;
use crate::cart::text::{fold, quoted};
use crate::cart::{Plane, Result, Scene, Setup, Tile, TileLayer, refuse, words};
use crate::gfx::{Rect, Rgb};
use crate::limits::{BANKS, IMPORTED_TILES, LAYER_TILES, MAX_TILE_SIDE, MIN_TILE_SIDE, described};

/// The property that marks what Railcart exported.
pub const EXPORTED: &str = "railcart";
/// A map's properties that are lines of a scene's setup. The first three are names.
pub const SETUP_LINES: [&str; 7] = ["panel", "follow", "song", "room", "size", "viewport", "split"];

pub fn import(import: &mut Import, document: &Value) -> Result<()> {
    match document.text("type") {
        "map" => import_map(import, document),
        "tileset" => import_tileset(import, document),
        "template" => import_template(import, document),
        "world" => refuse!("this is a world of maps. Import the maps themselves"),
        "" if document["layers"].is_array() && document.is("tilewidth") => import_map(import, document),
        _ => refuse!("{UNKNOWN}"),
    }
}

/// An export may have layers of several sizes on one fine grid, so its layers are measured one by one.
fn check_size(map: &Value) -> Result<()> {
    let (width, height) = (map.whole("width").max(0) as usize, map.whole("height").max(0) as usize);
    if !map.is("infinite") && width * height > if settings_of(map).is(EXPORTED) { IMPORTED_TILES } else { LAYER_TILES }
    {
        refuse!("a map cannot be {width} by {height} tiles: {}", described::LAYER_TILES);
    }
    Ok(())
}

fn note_unused(import: &mut Import, what: &str, settings: &Value, known: &[&str]) {
    for name in
        settings.as_object().into_iter().flat_map(|settings| settings.keys()).filter(|name| !known.contains(&&***name))
    {
        import.report.note_of(&format!("properties of {what} that the console has no use for were left out"), name);
    }
}

/// What a tileset or an image goes by in the record: the name that it had at this map's last import, or else the first
/// of `name`, `name*2` and so on that is not another's. `is_same` gives `None` for a name that nothing has.
fn identity<'a>(
    name: &str,
    mut known: impl Iterator<Item = &'a String>,
    is_same: impl Fn(&str) -> Option<bool>,
) -> String {
    let mut fresh = std::iter::once(name.to_owned()).chain((2..).map(|number| format!("{name}*{number}")));
    let known = known.find(|known| known.split('*').next() == Some(name)).cloned();
    known.or_else(|| fresh.find(|name| is_same(name) != Some(false))).expect("the numbers never run out")
}

/// A map with everything that it names read in.
struct Map<'a> {
    node: &'a Value,
    settings: Value,
    grid: (i32, i32),
    /// In tiles.
    extent: Rect,
    library: Library,
    layers: Vec<(Source<'a>, Content)>,
    objects: Vec<Object>,
}

enum Content {
    /// In the order that they are drawn, from the scene's corner.
    Tiles(Vec<Part>),
    /// With its place among the tilesets.
    Image(Rc<RgbaImage>, usize),
    Objects,
}

fn import_map(import: &mut Import, node: &Value) -> Result<()> {
    if !matches!(node.text("orientation"), "" | "orthogonal") {
        refuse!(
            "this map is {}, and the console's tiles lie on a square grid. Only orthogonal maps can be imported",
            quoted(node.text("orientation"))
        );
    }
    check_size(node)?;
    let before = Version::of(import.recall()?);
    let art = Art::recall(import)?;
    let map =
        Map::read(import, &art, node, before.as_ref().map(|before| before.record.art.clone()).unwrap_or_default())?;
    let start = (import.cart.clone(), import.report.clone());
    // Blending and images among the layers make extra tiles. If there is no room for those, the map does without.
    map.make(import, art.clone(), before.as_ref(), true).or_else(|_| {
        (import.cart, import.report) = start;
        map.make(import, art, before.as_ref(), false)
    })
}

impl<'a> Map<'a> {
    fn read(import: &mut Import, art: &Art, node: &'a Value, known_names: Vec<String>) -> Result<Map<'a>> {
        let sources = Source::all(node, import)?;
        let (grid, extent) = ((node.whole("tilewidth"), node.whole("tileheight")), layers::extent(node, &sources));
        let [x, y, width, height] =
            [(extent.x, grid.0), (extent.y, grid.1), (extent.width, grid.0), (extent.height, grid.1)]
                .map(|(count, side)| i64::from(count) * i64::from(side));
        if grid.0.min(grid.1) < 1
            || width.min(height) < 1
            || [x.abs(), y.abs(), width, height].iter().any(|side| *side > FARTHEST.into())
        {
            refuse!(
                "a map cannot be {} by {} tiles of {}x{}: {}",
                extent.width,
                extent.height,
                grid.0,
                grid.1,
                described::LAYER_TILES
            );
        }
        if (x, y) != (0, 0) {
            import
                .report
                .note(format!("the scene's corner is at {x},{y} in the infinite map, so everything was moved to suit"));
        }
        let (library, listed) = (Library::new(known_names), &mut Listed::new(node.list("tilesets"), import.path));
        let mut map =
            Map { node, settings: settings_of(node), grid, extent, library, layers: Vec::new(), objects: Vec::new() };
        map.objects = objects::read(import, art, &mut map.library, listed, &sources, (x as i32, y as i32))?;
        for mut source in sources {
            let content = match source.sort() {
                "tilelayer" => map.read_tiles(import, art, listed, &mut source)?,
                "imagelayer" if source.is_visible => map.read_image(import, &source)?,
                "objectgroup" => Some(Content::Objects),
                _ => None,
            };
            match content {
                Some(content) => map.layers.push((source, content)),
                None => import.report.note_of("layers that are hidden or have no image were left out", source.name()),
            }
        }
        listed
            .unused()
            .for_each(|name| import.report.note_of("tilesets that the map does not use were left out", name));
        note_unused(import, "the map", &map.settings, &[&SETUP_LINES[..], &[EXPORTED, "background"]].concat());
        if node.is("parallaxoriginx") || node.is("parallaxoriginy") {
            import
                .report
                .note("the parallax origin was left out: layers line up when the camera is at the scene's top left");
        }
        Ok(map)
    }

    /// Of a hidden layer, only the tiles that have flags are kept, as invisible ones.
    fn read_tiles(
        &mut self,
        import: &mut Import,
        art: &Art,
        listed: &mut Listed,
        source: &mut Source,
    ) -> Result<Option<Content>> {
        let order = self.node.text("renderorder");
        let (across, down) =
            (if order.starts_with("left") { -1 } else { 1 }, if order.ends_with("up") { -1 } else { 1 });
        let (mut cells, mut parts) = (std::mem::take(&mut source.cells), Vec::new());
        cells.sort_by_key(|(column, row, _)| (row * down, column * across));
        for (column, row, global) in cells.into_iter().filter(|(column, row, _)| self.extent.contains(*column, *row)) {
            let Some((set, id)) = self.library.find(import, art, listed, global)? else { continue };
            let (tileset, flips) =
                (&self.library.sets[set], (global >> ID_BITS) as u8 & (FLIP_X | FLIP_Y | FLIP_DIAGONAL));
            if !source.is_visible && tileset.tiles.get(&id).is_none_or(|details| details.flags == 0) {
                continue;
            }
            let own = tileset.art(id).map_or((1, 1), |(_, art)| (art.width, art.height));
            let own = if flips & FLIP_DIAGONAL != 0 { (own.1, own.0) } else { own };
            let scale = (f64::from(self.grid.0) / f64::from(own.0)).min(f64::from(self.grid.1) / f64::from(own.1));
            let (size, inset) = match tileset.fits_grid {
                None => (own, (0, 0)),
                Some(false) => (self.grid, (0, 0)),
                Some(true) => {
                    let [width, height] = [own.0, own.1].map(|side| (f64::from(side) * scale).round().max(1.0) as i32);
                    ((width, height), ((self.grid.0 - width) / 2, (self.grid.1 - height) / 2))
                }
            };
            // A tile stands on the bottom left corner of its cell.
            let corner = ((column - self.extent.x) * self.grid.0, (row + 1 - self.extent.y) * self.grid.1 - size.1);
            let at = (corner.0 + tileset.offset.0 + inset.0, corner.1 + tileset.offset.1 - inset.1);
            parts.push(Part { set, id, flips, at, size, tint: if source.is_visible { source.tint } else { [0; 4] } });
        }
        if !source.is_visible && !parts.is_empty() {
            import.report.note_of(
                "of these hidden layers, only the tiles that have flags were kept, and they are invisible",
                source.name(),
            );
        }
        Ok((source.is_visible || !parts.is_empty()).then_some(Content::Tiles(parts)))
    }

    fn read_image(&mut self, import: &mut Import, source: &Source) -> Result<Option<Content>> {
        let Some(image) = self.library.image(import, source.node, &folder_of(import.path))? else { return Ok(None) };
        self.library.sets.push(Tileset::of_image(format!("{}/{}", fold(&import.name), source.id), image.clone()));
        Ok(Some(Content::Image(image, self.library.sets.len() - 1)))
    }

    fn origin(&self) -> (i32, i32) {
        (self.extent.x * self.grid.0, self.extent.y * self.grid.1)
    }

    fn size(&self) -> (i32, i32) {
        (self.extent.width * self.grid.0, self.extent.height * self.grid.1)
    }

    /// The console draws backdrops, layers, objects, and then backdrops and layers again. An image that comes
    /// anywhere else becomes tiles if `is_thorough`, and otherwise goes in front.
    fn stack(&self, import: &mut Import, art: &mut Art, is_thorough: bool) -> Result<(Vec<Stratum>, Backdrops)> {
        let (mut strata, mut backdrops) = (Vec::<Stratum>::new(), Backdrops::default());
        let (mut room, mut is_past_objects, mut has_tiles) = (IMPORTED_TILES, false, [false; 2]);
        for (index, (source, content)) in self.layers.iter().enumerate() {
            let mut plane = Plane { in_front: source.plane.in_front || is_past_objects, ..source.plane };
            match content {
                Content::Objects => {}
                Content::Tiles(parts) => {
                    let mut stratum = Stratum::new(source, plane, self.grid, self.extent)?;
                    for part in parts {
                        if !stratum.lay(*part, &mut room)? {
                            import.report.note_of("large tiles were cut off at the edge of the map in", source.name());
                        }
                    }
                    has_tiles[usize::from(plane.in_front)] |= !parts.is_empty();
                    strata.push(stratum);
                }
                Content::Image(image, set) => {
                    plane.at = (plane.at.0 - self.origin().0, plane.at.1 - self.origin().1);
                    let is_over_tiles = has_tiles[1] || (has_tiles[0] && !plane.in_front);
                    let is_under_more =
                        self.layers[index..].iter().any(|(_, content)| !matches!(content, Content::Image(..)));
                    let is_see_through =
                        source.tint[3] != u8::MAX || image.pixels().any(|pixel| !matches!(pixel[3], 0 | u8::MAX));
                    if is_thorough
                        && (has_tiles[1] || (is_over_tiles && is_under_more) || (has_tiles[0] && is_see_through))
                    {
                        strata.push(self.image_as_tiles(source, plane, *set, &mut room)?);
                        has_tiles[usize::from(plane.in_front)] = true;
                        import.report.note_of(
                            "images that lie among tile layers were cut into tiles, as far as the map's edge",
                            source.name(),
                        );
                        continue;
                    }
                    if is_over_tiles {
                        (plane.in_front, is_past_objects) = (true, true);
                        let place = if has_tiles[1] {
                            "under every layer that is in front of the objects"
                        } else {
                            "in front of the objects, as is all that lies over them"
                        };
                        import.report.note_of(&format!("these images are drawn {place}"), source.name());
                    }
                    backdrops.add(import, art, (source, plane), image, self.size(), &self.library.known_names)?;
                }
            }
        }
        layers::join(&mut strata, &mut import.report)?;
        if is_thorough {
            layers::blend(&mut strata, &self.library.sets, &mut import.report);
        }
        strata.sort_by_key(|stratum| stratum.settings.whole("order"));
        backdrops.placed.sort_by_key(|(_, order)| *order);
        Ok((strata, backdrops))
    }

    fn image_as_tiles(&self, source: &Source, plane: Plane, set: usize, room: &mut usize) -> Result<Stratum> {
        let mut stratum =
            Stratum::new(source, Plane { at: (0, 0), wraps: (false, false), ..plane }, self.grid, self.extent)?;
        let size = self.library.sets[set].art(0).map_or((1, 1), |(_, art)| (art.width, art.height));
        for y in backdrops::copies(plane.at.1, size.1, plane.wraps.1, self.size().1) {
            for x in backdrops::copies(plane.at.0, size.0, plane.wraps.0, self.size().0) {
                stratum.lay(Part { set, id: 0, flips: 0, at: (x, y), size, tint: source.tint }, room)?;
            }
        }
        Ok(stratum)
    }

    fn make(&self, import: &mut Import, mut art: Art, before: Option<&Version>, is_thorough: bool) -> Result<()> {
        let found = before.and_then(|before| Some((before.find(&import.cart)?, before)));
        import.report.is_update = found.is_some();
        let first_line = import.report.lines.len();
        let (strata, backdrops) = self.stack(import, &mut art, is_thorough)?;
        let replaced = found.map(|(index, before)| (&*import.cart.scenes[index], &before.scene));
        let mut seating = Seating::new(&import.cart, &art, &self.library.sets, replaced);
        let grids = layers::grids(strata, &mut seating.tiles, &self.library.sets, &mut import.report)?;

        let mut record = Imported {
            origin: self.origin(),
            objects: self.objects.iter().map(Object::id).collect(),
            ..Imported::default()
        };
        let mut scene = Scene::default();
        for layers::Grid { stratum, cells, tiles } in &grids {
            let old_bank = before.and_then(|before| before.layer(&stratum.id)).map(|layer| layer.bank);
            let ((tile_width, tile_height), (columns, rows), plane) = (stratum.tile_size, stratum.size, stratum.plane);
            let own_bank = stratum.settings.number("bank").map(|bank| bank as usize).filter(|bank| *bank < BANKS);
            let bank = old_bank.or(own_bank).or(scene.layers.last().map(|layer| layer.bank)).unwrap_or(0);
            let mut layer = TileLayer { bank, tile_width, tile_height, plane, ..TileLayer::new(columns, rows) };
            if !tiles.is_empty() {
                let page = seating.seat(import, &mut art, (&stratum.names, stratum.tile_size), tiles, old_bank)?;
                let mut numbers = vec![0; seating.tiles.all.len()];
                tiles.iter().for_each(|tile| numbers[*tile] = art.pages[page].slots[&seating.tiles.all[*tile].key].0);
                layer.bank = art.pages[page].bank;
                layer.tiles = cells
                    .iter()
                    .map(|cell| cell.map_or(Tile::EMPTY, |(tile, flips)| Tile(numbers[tile] | flips)))
                    .collect();
                if !plane.is_ground()
                    && tiles.iter().any(|tile| seating.tiles.all[*tile].flags != 0)
                    && !self.settings.is(EXPORTED)
                {
                    import.report.note(format!(
                        "objects do not touch the tiles of {}, since it has an offset or parallax",
                        stratum.names
                    ));
                }
            }
            record.layers.push(stratum.id.clone());
            scene.layers.push(layer.into());
        }
        let by_key = seating.settle(import, &mut art)?;

        let old_kinds = import.cart.kinds.len();
        let mut caster = Caster { import, art: &mut art, library: &self.library, images: BTreeMap::new() };
        scene.objects = Arc::new(self.objects.iter().map(|object| caster.place(object)).collect::<Result<_>>()?);
        let sprites = caster.images;

        let mut jobs = seating.jobs(&mut art.pages, &by_key);
        jobs.extend(sprite_jobs(&mut art.pieces, &sprites));
        for (key, picture) in &mut art.pictures {
            let image = backdrops.images.iter().find(|image| image.0 == *key);
            jobs.extend(image.map(|(_, image, is_there)| Job { is_there: *is_there, ..picture.job(image) }));
        }
        let background = colour(self.node.text("backgroundcolor")).map(|[red, green, blue, _]| [red, green, blue]);
        import.paint(jobs, background.as_slice(), &mut art.colours);

        let mut setup = self.setup(import, background, &scene);
        setup.backdrops = backdrops.placed.into_iter().map(|(backdrop, _)| backdrop).collect();
        scene.setup = setup.into();
        record.art = self
            .library
            .sets
            .iter()
            .map(|set| set.name.clone())
            .chain(backdrops.images.into_iter().map(|image| image.0))
            .collect();
        record.scene = scene.write();
        let mut file = Version { record, scene };
        let (verb, index) = self.put(import, &file, found);
        let scene = import.cart.scenes[index].clone();

        // A kind that was renamed in the console is not wanted under its old name.
        let mut new_kinds = import.cart.kinds.split_off(old_kinds);
        new_kinds.retain(|kind| scene.objects.iter().any(|object| object.kind == kind.name));
        if !new_kinds.is_empty() {
            let names: Vec<String> = new_kinds.iter().map(|kind| quoted(&kind.name)).collect();
            import.report.say(format!("{}: {}", counted(names.len(), "new kind"), listed(&names)));
        }
        import.cart.kinds.extend(new_kinds);
        let (layers, objects) = (counted(scene.layers.len(), "layer"), counted(scene.objects.len(), "object"));
        let (name, (width, height)) = (quoted(&scene.name), self.size());
        import.report.lines.insert(
            first_line,
            format!("{verb} the scene {name}, of {width}x{height} pixels, with {layers} and {objects}"),
        );
        import.report.made = Some(Made::Scene(index));
        file.record.name.clone_from(&scene.name);
        import.remember(&file.record)?;
        import.remember(&art)
    }

    fn setup(&self, import: &mut Import, background: Option<Rgb>, scene: &Scene) -> Setup {
        let mut text = String::new();
        for (index, key) in SETUP_LINES.into_iter().enumerate().filter(|(_, key)| !self.settings[key].is_null()) {
            let value = self.settings.text(key);
            let line =
                format!("{key} {}\n", if index < 3 { words::in_quotes(value, '"') } else { value.replace('\n', " ") });
            match Scene::read("", &line) {
                Ok(_) => text += &line,
                Err(error) => {
                    import.report.note(format!("the map's property {} was left out: {}", quoted(key), error.cause))
                }
            }
        }
        let mut setup = Scene::read("", &text).map(|scene| Setup::clone(&scene.setup)).unwrap_or_default();
        // Several entries may have one colour, so an export says which it was.
        let exported = self
            .settings
            .number("background")
            .map(|index| index as u8)
            .filter(|index| Some(palette(&import.cart)[*index]) == background);
        setup.background = exported.or(background.map(|colour| nearest_colour(&import.cart, colour)));
        if !self.settings.is(EXPORTED) && !scene.layers.iter().any(|layer| layer.plane.is_ground()) {
            setup.size = setup.size.or(Some(self.size()));
        }
        setup
    }

    /// Only a scene that is blank, or that the map was exported from, gives way to a map of its name.
    fn put(&self, import: &mut Import, file: &Version, found: Option<(usize, &Version)>) -> (&'static str, usize) {
        let scenes = &mut import.cart.scenes;
        if let Some((index, before)) = found {
            update::update(Arc::make_mut(&mut scenes[index]), before, file, &mut import.report);
            return ("updated", index);
        }
        let named = |name: &str| scenes.iter().position(|scene| fold(&scene.name) == fold(name));
        let is_blank = |scene: &Scene| {
            scene.objects.is_empty()
                && scene.layers.iter().flat_map(|layer| &layer.tiles).all(|tile| *tile == Tile::EMPTY)
        };
        let is_exported = self.settings.is(EXPORTED);
        if let Some(index) = named(&import.name).filter(|index| is_exported || is_blank(&scenes[*index])) {
            let scene = Arc::make_mut(&mut scenes[index]);
            let before = if is_exported { Setup::clone(&scene.setup) } else { Setup::default() };
            update::update_setup(Arc::make_mut(&mut scene.setup), &before, &file.scene.setup, &mut Merge::default());
            (scene.layers, scene.objects) = (file.scene.layers.clone(), file.scene.objects.clone());
            return ("replaced", index);
        }
        let name = unused_name(&import.name, |name| named(name).is_some());
        if name != import.name {
            import
                .report
                .note(format!("the cart has a scene of its own called {}, which was left alone", quoted(&import.name)));
        }
        let mut scene = Scene { name, ..file.scene.clone() };
        if scenes.iter().any(|other| other.setup.room.is_some() && other.setup.room == scene.setup.room) {
            Arc::make_mut(&mut scene.setup).room = None;
            import.report.note("another scene has its room in the world, so it has none");
        }
        scenes.push(scene.into());
        ("added", scenes.len() - 1)
    }
}

fn sprite_jobs<'a>(
    pieces: &'a mut BTreeMap<String, Vec<super::art::Piece>>,
    images: &'a BTreeMap<String, Vec<RgbaImage>>,
) -> impl Iterator<Item = Job<'a>> {
    let pairs = pieces.iter_mut().filter_map(|(key, pieces)| Some(pieces.iter_mut().zip(images.get(key)?)));
    pairs.flatten().map(|(piece, image)| piece.job(image))
}

/// With no map to say which tiles are used, all of them are.
fn import_tileset(import: &mut Import, node: &Value) -> Result<()> {
    let (mut art, mut record) = (Art::recall(import)?, import.recall::<LoneTileset>()?);
    let mut library = Library::new(record.art.clone());
    library.add(import, &art, node, &folder_of(import.path))?;
    let set = &library.sets[0];
    let size @ (width, height) = (set.tile_size.0 as usize, set.tile_size.1 as usize);
    if width.min(height) < MIN_TILE_SIDE || width.max(height) > MAX_TILE_SIDE {
        refuse!("its tiles are {width}x{height}, and a tile's side is from {MIN_TILE_SIDE} to {MAX_TILE_SIDE} pixels");
    }
    if set.tiles.keys().any(|id| set.art(*id).is_some_and(|(_, art)| (art.width, art.height) != set.tile_size)) {
        import.report.note(format!("tiles that are not {width}x{height} were left out until a map uses them"));
    }
    import.report.is_update =
        art.pages.iter().flat_map(|page| page.slots.keys()).any(|key| Tileset::id_in(&set.name, key).is_some());
    let mut seating = Seating::new(&import.cart, &art, &library.sets, None);
    let mut tiles = seating.whole_set(import, 0, size)?;
    if tiles.is_empty() {
        refuse!("this tileset has no tiles of {width}x{height}");
    }
    if set.count as usize <= tiles_in_bank(size) {
        // The rest of a tileset that keeps its numbering comes along with any one tile.
        tiles.drain(..tiles.len() - 1);
    } else if tiles.len() > BANKS * (tiles_in_bank(size) - 1) {
        refuse!(
            "it has {} tiles, and {BANKS} banks hold {}. Import a map, which brings only those that it uses",
            tiles.len(),
            BANKS * (tiles_in_bank(size) - 1)
        );
    }
    let mut bank = 0;
    for share in tiles.chunks(tiles_in_bank(size) - 1) {
        let page = seating.seat(
            import,
            &mut art,
            (&quoted(&set.title), size),
            &BTreeSet::from_iter(share.iter().copied()),
            None,
        )?;
        bank = art.pages[page].bank;
    }
    import.report.say(format!("{} the tileset {}", import.report.verb(), quoted(&set.title)));
    let by_key = seating.settle(import, &mut art)?;
    import.paint(seating.jobs(&mut art.pages, &by_key), &[], &mut art.colours);
    import.report.made = Some(Made::Sprite { bank, sprite: 0 });
    record.art = vec![set.name.clone()];
    import.remember(&record)?;
    import.remember(&art)
}

#[derive(Default, serde::Serialize, serde::Deserialize)]
#[serde(default)]
struct LoneTileset {
    art: Vec<String>,
}

impl super::record::Record for LoneTileset {
    const SORT: &str = "tileset";
}

/// A template on its own becomes a kind, with the settings of its object.
fn import_template(import: &mut Import, node: &Value) -> Result<()> {
    let (mut object, mut listed) = objects::template_of(node, import.path);
    if !object.is_object() {
        refuse!("this template has no object");
    }
    if object.class().is_empty() {
        object["class"] = import.name.clone().into();
    }
    let (mut art, mut library) = (Art::recall(import)?, Library::new(Vec::new()));
    let map = json!({ "layers": [{ "type": "objectgroup", "objects": [object] }] });
    let layers = Source::all(&map, import)?;
    let objects = objects::read(import, &art, &mut library, &mut listed, &layers, (0, 0))?;
    let old_kinds = import.cart.kinds.len();
    let mut caster = Caster { import, art: &mut art, library: &library, images: BTreeMap::new() };
    let (placed, sprites) = (caster.place(&objects[0])?, caster.images);
    import.paint(sprite_jobs(&mut art.pieces, &sprites).collect(), &[], &mut art.colours);
    let index = import.cart.kinds.iter().position(|kind| kind.name == placed.kind).expect("it was found or made");
    import.report.is_update = index < old_kinds;
    let kind = Arc::make_mut(&mut import.cart.kinds[index]);
    kind.settings.extend(placed.settings);
    Merge::default().list(&[], &mut kind.variables.values, &placed.variables.values, |value| value.0.clone());
    Merge::default().list(&[], &mut kind.variables.flags, &placed.variables.flags, |flag| flag.0.clone());
    import.report.lines.insert(0, format!("{} the kind {}", import.report.verb(), quoted(&placed.kind)));
    import.report.made = Some(Made::Kind(index));
    import.remember(&art)
}
