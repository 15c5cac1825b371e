//! Giving tiles their numbers. A tile keeps the number that it has, and a tileset that fits a bank keeps its own.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use super::cells::{Cell, Made, Part, Size, Tiles, too_many};
use super::tileset::Tileset;
use crate::cart::text::quoted;
use crate::cart::{Cart, Result, Scene, TileLayer, refuse};
use crate::import::Import;
use crate::import::art::{Art, Job, Page, Place, Room, Slot, cut, is_opaque, looks_like, tile_area, tiles_in_bank};
use crate::import::merge::Merge;
use crate::import::report::counted;
use crate::limits::BANKS;

/// Follows the key of a tileset's first tile, for the copy of it that is sprite 0.
const AS_SPRITE: &str = " as a sprite";

pub struct Seating<'a> {
    pub sets: &'a [Tileset],
    pub tiles: Tiles,
    room: Room,
    /// The banks that were empty before the import.
    were_empty: [bool; BANKS],
    /// The banks and numbers of the tiles that some map shows, which cannot be given to others.
    in_use: HashSet<(usize, u16)>,
    /// The pages that this import uses.
    seated: BTreeSet<usize>,
    /// Pages that took over a bank which already has their art.
    adopted: BTreeSet<usize>,
}

impl<'a> Seating<'a> {
    /// `replaced` is the scene as it is now and as it was imported. What the two share is about to go.
    pub fn new(cart: &Cart, art: &Art, sets: &'a [Tileset], replaced: Option<(&Scene, &Scene)>) -> Seating<'a> {
        let mut in_use = HashSet::new();
        for (scene, layer) in cart.scenes.iter().flat_map(|scene| scene.layers.iter().map(move |layer| (scene, layer)))
        {
            let shape = |layer: &TileLayer| (layer.bank, layer.columns, layer.rows);
            let before =
                replaced.filter(|(now, _)| now.name == scene.name).into_iter().flat_map(|(_, before)| &before.layers);
            let before: Vec<_> = before.filter(|before| shape(before) == shape(layer)).collect();
            let own = layer
                .tiles
                .iter()
                .enumerate()
                .filter(|(index, tile)| !before.iter().any(|before| before.tiles[*index] == **tile));
            for number in own.map(|(_, tile)| tile.number() as u16).collect::<HashSet<_, foldhash::fast::FixedState>>()
            {
                let frames =
                    cart.banks[layer.bank].animations.get(&number).into_iter().flatten().map(|(frame, _)| *frame);
                in_use.extend(frames.chain([number]).map(|number| (layer.bank, number)));
            }
        }
        let (tiles, seated, adopted) = Default::default();
        let room = Room::new(cart, art);
        let were_empty = std::array::from_fn(|bank| room.is_empty(bank));
        Seating { sets, tiles, room, were_empty, in_use, seated, adopted }
    }

    /// The tiles of a tileset that are of a size and worth a place.
    pub fn whole_set(&mut self, import: &mut Import, set: usize, size: Size) -> Result<Vec<usize>> {
        let tileset = &self.sets[set];
        // A blank frame of an animation needs its number too.
        let frames: HashSet<u32> = tileset.tiles.values().flat_map(|tile| &tile.animation).map(|(id, _)| *id).collect();
        let has_details = |id| tileset.tiles.get(id).is_some_and(|tile| tile.flags != 0 || !tile.animation.is_empty());
        let ids = tileset.ids((size.0 as i32, size.1 as i32));
        let ids =
            Vec::from_iter(ids.iter().filter(|id| tileset.is_drawn(**id) || has_details(*id) || frames.contains(id)));
        let most = BANKS * (tiles_in_bank(size) - 1);
        if ids.len() > most {
            let count = ids.len();
            refuse!(
                "it has {count} tiles, and {BANKS} banks hold {most}. Import a map, which brings only those that it uses"
            );
        }
        let cells = ids.into_iter().map(|id| Cell::of(Part::whole(set, *id, size)));
        cells.map(|cell| Ok(self.tiles.for_cell(cell, size, self.sets, &mut import.report)?.0)).collect()
    }

    /// Finds one page for all of `needed`, and gives its place in the record. It is in `bank` if that will do.
    pub fn seat(
        &mut self,
        import: &mut Import,
        art: &mut Art,
        (name, size): (&str, Size),
        needed: &BTreeSet<usize>,
        bank: Option<usize>,
    ) -> Result<usize> {
        let mut counts = BTreeMap::<usize, usize>::new();
        needed
            .iter()
            .filter_map(|index| self.tiles.all[*index].plain)
            .for_each(|(set, _)| *counts.entry(set).or_default() += 1);
        let main = counts.iter().rev().max_by_key(|(_, count)| **count).map(|(set, _)| *set);
        let home = main.filter(|set| self.sets[*set].count as usize <= tiles_in_bank(size));
        let home_name = home.map(|set| self.sets[set].name.clone());
        let names: BTreeSet<String> = needed
            .iter()
            .flat_map(|index| self.tiles.all[*index].sets())
            .map(|set| format!("{}:", self.sets[set].name))
            .collect();

        let lacking =
            |page: &Page| needed.iter().filter(|index| !page.slots.contains_key(&self.tiles.all[**index].key)).count();
        let mut old: Vec<usize> = (0..art.pages.len()).filter(|page| art.pages[*page].tile_size == size).collect();
        old.sort_by_cached_key(|page| lacking(&art.pages[*page]));
        let among = |is_wanted: &dyn Fn(&Page) -> bool| -> Vec<(Option<usize>, Page)> {
            old.iter()
                .filter(|page| is_wanted(&art.pages[**page]))
                .map(|page| (Some(*page), art.pages[*page].clone()))
                .collect()
        };
        let fresh = |banks: &mut dyn Iterator<Item = usize>, home: &Option<String>| -> Vec<(Option<usize>, Page)> {
            banks
                .map(|bank| (None, Page { bank, tile_size: size, home: home.clone(), slots: BTreeMap::new() }))
                .collect()
        };
        let empty = || (0..BANKS).filter(|bank| self.room.is_empty(*bank)).take(1);
        let is_home = |page: &Page| home.is_some() && page.home == home_name;
        let is_related = |page: &Page| page.slots.keys().any(|key| names.iter().any(|name| key.starts_with(name)));
        let asked = import.options.bank;
        let adopted =
            home.and_then(|set| self.adoptable(&import.cart, set, size)).filter(|_| among(&is_home).is_empty());
        let choices = [
            among(&|page| Some(page.bank) == asked.or(bank) && (asked.is_some() || is_related(page))),
            fresh(&mut asked.into_iter(), &home_name),
            among(&is_home),
            fresh(&mut adopted.into_iter(), &home_name),
            fresh(&mut empty().filter(|_| home.is_some()), &home_name),
            among(&is_related),
            fresh(&mut empty(), &None),
            among(&|_| true),
            fresh(&mut (0..BANKS), &None),
        ];
        for (index, mut page) in choices.into_iter().flatten() {
            let own = self
                .sets
                .iter()
                .position(|set| Some(&set.name) == page.home.as_ref() && set.count as usize <= tiles_in_bank(size));
            let optional = own.map_or(Ok(Vec::new()), |set| self.whole_set(import, set, size))?;
            let takes_over = index.is_none() && page.home.is_some() && Some(page.bank) == adopted;
            if !self.fill(&import.cart, &mut page, needed, &optional, takes_over) {
                continue;
            }
            let index = index.unwrap_or(art.pages.len());
            if takes_over
                && !self.were_empty[page.bank]
                && home.is_some_and(|set| self.sets[set].exported == Some((page.bank, true)))
            {
                self.adopted.insert(index);
            }
            page.slots.values().for_each(|slot| self.room.take(page.bank, tile_area(slot.0.into(), size)));
            self.in_use.extend(needed.iter().map(|tile| (page.bank, page.slots[&self.tiles.all[*tile].key].0)));
            art.pages.splice(index..art.pages.len().min(index + 1), [page]);
            self.seated.insert(index);
            return Ok(index);
        }
        too_many(Some((name, needed.len())), size)
    }

    /// The bank that a tileset was exported from, if that is empty or still has most of the same art.
    fn adoptable(&self, cart: &Cart, set: usize, size: Size) -> Option<usize> {
        let (set, (bank, _)) = (&self.sets[set], self.sets[set].exported?);
        let tiles = set.ids((size.0 as i32, size.1 as i32)).into_iter().filter_map(|id| Some((id, set.art(id)?)));
        let drawn =
            tiles.map(|(id, (image, part))| (id, cut(image, part))).filter(|(_, image)| image.pixels().any(is_opaque));
        let votes =
            drawn.map(|(id, image)| if looks_like(cart, bank, tile_area(id as usize, size), &image) { 1 } else { -1 });
        (self.were_empty[bank] || votes.sum::<i32>() >= 0).then_some(bank)
    }

    /// False if there is no room for all of `needed`.
    fn fill(
        &self,
        cart: &Cart,
        page: &mut Page,
        needed: &BTreeSet<usize>,
        optional: &[usize],
        takes_over: bool,
    ) -> bool {
        let (bank, size, home) = (&cart.banks[page.bank], page.tile_size, page.home.clone());
        let is_free = |number: &u16| self.room.is_free(page.bank, tile_area((*number).into(), size));
        let mut free: BTreeSet<u16> = (0..tiles_in_bank(size) as u16).filter(is_free).collect();
        // Whatever flags and animation were left at a number make way for the file's.
        let slot = |number: u16| {
            Slot(
                number,
                Default::default(),
                bank.flags[usize::from(number)],
                bank.animations.get(&number).cloned().unwrap_or_default(),
            )
        };
        let own_id = |key: &str| Tileset::id_in(home.as_ref()?, key).filter(|id| (*id as usize) < tiles_in_bank(size));
        let mut waiting = Vec::new();
        for index in needed.iter().chain(optional.iter().filter(|index| !needed.contains(index))) {
            let key = &self.tiles.all[*index].key;
            match own_id(key).map(|id| id as u16) {
                _ if page.slots.contains_key(key) => {}
                Some(0) => {
                    if free.remove(&0) {
                        page.slots.insert(format!("{key}{AS_SPRITE}"), slot(0));
                    }
                    waiting.extend((needed.contains(index) || !takes_over).then_some(*index));
                }
                Some(id) if free.remove(&id) || takes_over => _ = page.slots.insert(key.clone(), slot(id)),
                _ => waiting.push(*index),
            }
        }
        free.remove(&0);
        let wanted: HashSet<&str> = needed.iter().map(|index| &*self.tiles.all[*index].key).collect();
        let is_spare = |(key, slot): &(&String, &Slot)| {
            slot.0 != 0 && !wanted.contains(&***key) && !self.in_use.contains(&(page.bank, slot.0))
        };
        let mut spare: Vec<(bool, u16, String)> = page
            .slots
            .iter()
            .filter(is_spare)
            .map(|(key, slot)| (own_id(key).is_none(), slot.0, key.clone()))
            .collect();
        spare.sort();
        for index in waiting {
            let key = &self.tiles.all[index].key;
            // A tileset grows at its end, so what is not its own starts from the far end of the bank.
            let mut number = if home.is_some() { free.pop_last() } else { free.pop_first() };
            if number.is_none() && needed.contains(&index) {
                let Some((_, taken, other)) = spare.pop_if(|(is_guest, ..)| *is_guest || own_id(key).is_some()) else {
                    return false;
                };
                page.slots.remove(&other);
                number = Some(taken);
            }
            page.slots.extend(number.map(|number| (key.clone(), slot(number))));
        }
        true
    }

    /// Brings the flags and animations of every page that has tiles of these tilesets up to date, and says what went
    /// where. Gives the tiles by size and key, for [`Seating::jobs`].
    pub fn settle(&mut self, import: &mut Import, art: &mut Art) -> Result<HashMap<(Size, String), usize>> {
        for page in &art.pages {
            for (index, set) in self.sets.iter().enumerate() {
                let size = (page.tile_size.0 as i32, page.tile_size.1 as i32);
                let ids =
                    page.slots.keys().filter_map(|key| Tileset::id_in(&set.name, key.trim_end_matches(AS_SPRITE)));
                for id in ids.filter(|id| set.art(*id).is_some_and(|(_, art)| (art.width, art.height) == size)) {
                    self.tiles.for_cell(
                        Cell::of(Part::whole(index, id, page.tile_size)),
                        page.tile_size,
                        self.sets,
                        &mut import.report,
                    )?;
                }
            }
        }
        let by_key: HashMap<_, _> =
            self.tiles.all.iter().enumerate().map(|(index, tile)| ((tile.size(), tile.key.clone()), index)).collect();
        let mut merge = Merge::default();
        for page in &mut art.pages {
            let numbers: HashMap<String, u16> = page.slots.iter().map(|(key, slot)| (key.clone(), slot.0)).collect();
            for (key, Slot(number, _, flags, animation)) in &mut page.slots {
                let key = (page.tile_size, key.trim_end_matches(AS_SPRITE).to_owned());
                // Sprite 0 stands for every empty cell, so it has no flags but those that it was exported with.
                let is_exported = |tile: &&Made| tile.plain.is_some_and(|(set, _)| self.sets[set].exported.is_some());
                let Some(tile) = by_key
                    .get(&key)
                    .map(|index| &self.tiles.all[*index])
                    .filter(|tile| *number != 0 || is_exported(tile))
                else {
                    continue;
                };
                let bank = Arc::make_mut(&mut import.cart.banks[page.bank]);
                let own = &mut bank.flags[usize::from(*number)];
                let changed = std::mem::replace(flags, tile.flags) ^ tile.flags;
                *own = *own & !changed | tile.flags & changed;
                let Some(frames) = &tile.animation else { continue };
                let shown = |frame: usize| numbers.get(&self.tiles.all[frame].key).copied().unwrap_or(0);
                let frames: Vec<(u16, u16)> = frames.iter().map(|(frame, hold)| (shown(*frame), *hold)).collect();
                let own = bank.animations.remove(number).unwrap_or_default();
                let picked = merge.pick(&std::mem::replace(animation, frames.clone()), own, frames);
                bank.animations.extend((!picked.is_empty()).then_some((*number, picked)));
            }
        }
        merge.tell("tile animation", &mut import.report);
        self.seated.iter().for_each(|page| self.tell(import, &art.pages[*page]));
        Ok(by_key)
    }

    fn tell(&self, import: &mut Import, page: &Page) {
        let (bank, mut names) = (page.bank, HashSet::new());
        for set in self.sets.iter().filter(|set| names.insert(&set.name)) {
            let own =
                page.slots.iter().filter_map(|(key, slot)| Some((Tileset::id_in(&set.name, key)?, u32::from(slot.0))));
            let (count, moved) =
                (own.clone().count(), own.filter(|(id, number)| id != number).collect::<BTreeMap<_, _>>());
            let (title, tiles) = (quoted(&set.title), counted(count, "tile"));
            if page.home.as_ref() != Some(&set.name) {
                if count > 0 {
                    import.report.say(format!("packed {tiles} of {title} in bank {bank}"));
                }
                continue;
            }
            import.report.say(format!("{tiles} of {title} in bank {bank}, numbered as in Tiled"));
            for (id, number) in moved {
                match id {
                    0 => import
                        .report
                        .note(format!("the console never draws tile 0, so tile 0 of {title} is number {number}")),
                    _ => import.report.note_of(
                        &format!("their numbers in bank {bank} were taken, so these tiles of {title} have others"),
                        &format!("{id} is {number}"),
                    ),
                }
            }
            let size = (page.tile_size.0 as i32, page.tile_size.1 as i32);
            for id in set
                .ids(size)
                .into_iter()
                .filter(|id| *id != 0 && !page.slots.contains_key(&format!("{}:{id}", set.name)))
                .filter(|id| set.is_drawn(*id))
            {
                import.report.note_of(
                    &format!("bank {bank} has no room for these tiles of {title}, which the map does not use"),
                    &id.to_string(),
                );
            }
        }
        let is_mixed =
            |tile: &&Made| tile.plain.is_none() && tile.size() == page.tile_size && page.slots.contains_key(&tile.key);
        if let mixed @ 1.. = self.tiles.all.iter().filter(is_mixed).count() {
            import.report.say(format!(
                "{} in bank {bank} made from art that is cut up, tinted or overlaid",
                counted(mixed, "tile")
            ));
        }
    }

    pub fn jobs<'b>(&'b self, pages: &'b mut [Page], by_key: &HashMap<(Size, String), usize>) -> Vec<Job<'b>> {
        let mut jobs = Vec::new();
        for (index, Page { bank, tile_size, slots, home }) in pages.iter_mut().enumerate() {
            for (key, Slot(number, prints, ..)) in slots {
                let key = key.trim_end_matches(AS_SPRITE);
                let Some(tile) = by_key.get(&(*tile_size, key.to_owned())) else { continue };
                let is_there = self.adopted.contains(&index)
                    && home.as_ref().and_then(|home| Tileset::id_in(home, key)) == Some((*number).into());
                let place = Place::Bank(*bank, tile_area((*number).into(), *tile_size));
                jobs.push(Job { place, image: &self.tiles.all[*tile].image, prints, is_there });
            }
        }
        jobs
    }
}
