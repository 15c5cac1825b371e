//! Making a map's scene, and putting it in the cart.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::backdrops::{self, Backdrops};
use super::cells::Part;
use super::document::{Node, colour};
use super::layers::{self, Source, Stratum};
use super::map::{Content, Map};
use super::objects::{Caster, Object};
use super::pages::Seating;
use super::update::{self, Imported, Version};
use super::{EXPORTED, SETUP_LINES, sprite_jobs};
use crate::cart::text::{fold, quoted};
use crate::cart::{Plane, Result, Scene, Setup, Tile, TileLayer, words};
use crate::gfx::Rgb;
use crate::import::art::{Art, Job, nearest_colour, palette};
use crate::import::merge::Merge;
use crate::import::report::{counted, listed};
use crate::import::{Import, Made, unused_name};
use crate::limits::{BANKS, IMPORTED_TILES};

impl Map<'_> {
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

    pub fn make(&self, import: &mut Import, mut art: Art, before: Option<&Version>, is_thorough: bool) -> Result<()> {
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
