//! What outlasts a scene: items, the rooms visited and what they remember. With the scene in play, that is a saved game.
//!
//! Saves are postcard, which stores fields by position: a change to these types is a new `VERSION`, read beside the old.
//! Scenes, kinds and settings go by name, so a save still loads after its cart has been updated.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::object::{Object, Slot};
use super::room::{Room, Sheet, scene_at, within};
use super::space::{Direction, Fixed, pair};
use super::travel::Change;
use super::{Banks, Curb, Refusal, Stage};
use crate::cart::property::{Property, Remember};
use crate::cart::{Setting, Settings, Tile};
use crate::limits::{OBJECT_VALUES, REMEMBERED_BYTES, SAVED_DATA_BYTES, described};

const VERSION: u8 = 1;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Story {
    /// In the order that they were first given. None has a count of 0.
    items: Vec<(String, u32)>,
    visited: BTreeSet<String>,
    /// The keys of `once_ever`, each with its scene's name, or nothing for the cart's.
    pub(super) done: BTreeSet<(String, u64)>,
    pub(super) rooms: BTreeMap<String, Arc<Memory>>,
}

/// How a scene differs from the cart's.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Memory {
    /// A layer, a cell of it, and the tile now there.
    tiles: Vec<(u8, u16, u16)>,
    /// By which of the scene's objects it is. `None` is gone.
    pub placed: BTreeMap<u16, Option<Record>>,
    pub created: Vec<Record>,
    /// Its size when its scene was left, counted alike on every host.
    #[serde(skip)]
    pub bytes: usize,
}

/// An object, as far as it is worth keeping.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    pub kind: String,
    pub position: (Fixed, Fixed),
    /// The scene that placed it, if that is not the one it is in.
    home: Option<(String, u16)>,
    direction: u8,
    speed: Fixed,
    is_visible: bool,
    is_stopped: bool,
    /// Without the zeroes at the end.
    values: Vec<f64>,
    flags: u32,
    animation: Option<String>,
    /// Those that differ from its kind's, in their text form.
    settings: Vec<(String, String)>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SavedGame {
    pub scene: String,
    pub story: Arc<Story>,
    /// The scene in play, with all that has changed in it.
    pub present: Arc<Memory>,
    pub travellers: Vec<Record>,
}

impl Story {
    pub fn items(&self) -> &[(String, u32)] {
        &self.items
    }

    pub fn item_count(&self, name: &[u8]) -> u32 {
        self.items.iter().find(|(item, _)| item.as_bytes() == name).map_or(0, |(_, count)| *count)
    }

    /// A count below zero takes them away.
    pub fn give(&mut self, name: &str, count: i32) -> Result<(), Refusal> {
        let total = self.item_count(name.as_bytes()).saturating_add_signed(count);
        match self.items.iter().position(|(item, _)| item == name) {
            Some(index) if total == 0 => drop(self.items.remove(index)),
            Some(index) => self.items[index].1 = total,
            None if total == 0 => {}
            None => {
                within(self.items.len() + 1, described::ITEMS)?;
                self.items.push((name.to_owned(), total));
            }
        }
        Ok(())
    }

    pub fn has_visited(&self, scene: &str) -> bool {
        self.visited.contains(scene)
    }

    pub(super) fn visit(&mut self, scene: &str) {
        self.visited.insert(scene.to_owned());
    }
}

impl Memory {
    fn measure(&self) -> usize {
        let records = self.placed.values().flatten().chain(&self.created);
        size_of_val(&*self.tiles) + records.map(Record::bytes).sum::<usize>()
    }

    pub fn is_empty(&self) -> bool {
        self.tiles.is_empty() && self.placed.is_empty() && self.created.is_empty()
    }

    pub fn restore_tiles(&self, room: &mut Room) {
        for &(layer, cell, tile) in &self.tiles {
            let layer = Arc::make_mut(&mut room.scene).layers.get_mut(usize::from(layer));
            if let Some(place) = layer.and_then(|layer| Arc::make_mut(layer).tiles.get_mut(usize::from(cell))) {
                *place = Tile(tile);
            }
        }
    }
}

impl Record {
    fn bytes(&self) -> usize {
        256 + self.settings.iter().map(|(_, words)| 64 + words.len()).sum::<usize>()
    }
}

impl Stage {
    /// Keeps what the room that is being left is to have when it is next entered, if there is room for that.
    pub(super) fn remember_room(&mut self, staying: &[Slot]) {
        let (mut memory, name) = (self.memory_of(&self.room, staying, false), &self.room.scene.name);
        if memory.is_empty() && !self.story.rooms.contains_key(name) {
            return;
        }
        memory.bytes = memory.measure();
        self.work += (memory.bytes + 20 * self.story.rooms.len() + 20 * self.story.done.len()) as u64;
        let others = self.story.rooms.iter().filter(|(other, _)| *other != name).map(|(_, memory)| memory.bytes);
        if others.sum::<usize>() + memory.bytes > REMEMBERED_BYTES {
            self.curb = Some(Curb("what changed in a scene was forgotten", described::REMEMBERED_BYTES));
        } else {
            Arc::make_mut(&mut self.story).rooms.insert(name.clone(), Arc::new(memory));
        }
    }

    pub fn once_ever(&mut self, key: u64) -> Result<bool, Refusal> {
        let entry = (if self.room.sheet == Sheet::Scene { self.room.scene.name.clone() } else { String::new() }, key);
        if self.story.done.contains(&entry) {
            return Ok(false);
        }
        within(self.story.done.len() + 1, described::LATCHES)?;
        Ok(Arc::make_mut(&mut self.story).done.insert(entry))
    }

    pub(super) fn record_of(&self, object: &Object) -> Record {
        let usual = self.kinds[usize::from(object.kind)].given();
        let changed = object.config.given().iter().filter(|(property, setting)| usual.get(property) != Some(setting));
        // A path or a patrol starts again from its beginning.
        let position = object.position - object.course_offset();
        let is_on_route = object.course_offset() != pair(0, 0) && !object.config.is_steered();
        let direction = if is_on_route { object.config.get(Property::Direction) } else { object.direction.number() };
        let home = object.home.filter(|_| object.has_travelled);
        Record {
            kind: object.config.kind.name.clone(),
            position: (position.x, position.y),
            home: home.map(|(scene, index)| (self.cart.scenes[usize::from(scene)].name.clone(), index)),
            direction: direction as u8,
            speed: object.speed,
            is_visible: object.is_visible,
            is_stopped: object.is_stopped,
            values: object.values[..object.values.iter().rposition(|value| *value != 0.0).map_or(0, |last| last + 1)]
                .to_vec(),
            flags: object.flags,
            animation: object.animator.forced.map(|reel| object.config.art.reels[usize::from(reel)].name.clone()),
            settings: changed
                .map(|(property, setting)| (property.name().to_owned(), property.range().write(setting)))
                .collect(),
        }
    }

    /// `None` if the cart no longer has its kind.
    pub(super) fn make_recorded(&mut self, record: &Record, banks: &Banks) -> Option<Object> {
        let kind = self.find_kind(&record.kind)?;
        self.work += record.bytes() as u64;
        let read = |(name, words): &(String, String)| {
            let property = Property::from_name(name)?;
            Some((property, Setting::read(property, words).ok()?))
        };
        let settings: Settings = record.settings.iter().filter_map(read).collect();
        let config = self.kinds[usize::from(kind)].clone();
        let config = if settings.is_empty() { config } else { self.changed_config(&config, settings, banks) };
        let mut object = Object::new(kind, config, pair(0, 0));
        object.place(pair(record.position.0, record.position.1));
        object.values =
            std::array::from_fn::<_, OBJECT_VALUES, _>(|index| record.values.get(index).copied().unwrap_or(0.0));
        (object.flags, object.is_visible, object.is_stopped) = (record.flags, record.is_visible, record.is_stopped);
        object.speed = record.speed.clamp(0, 2 * super::object::FASTEST);
        object.aim(Direction::new(record.direction.into()));
        object.play(record.animation.as_ref().and_then(|name| object.config.art.reel(name)));
        let home = record.home.as_ref().and_then(|(scene, index)| Some((self.look_for_scene(scene)? as u8, *index)));
        // The game may have been saved by a version of the cart that placed more objects.
        object.home =
            home.filter(|&(scene, index)| usize::from(index) < self.cart.scenes[usize::from(scene)].objects.len());
        Some(object)
    }

    pub(super) fn remember_gone(&mut self, slot: Slot) {
        let object = self.object(slot);
        if let Some((scene, index)) = object.home.filter(|_| object.config.remember() != Remember::Nothing) {
            let name = self.cart.scenes[usize::from(scene)].name.clone();
            Arc::make_mut(Arc::make_mut(&mut self.story).rooms.entry(name).or_default()).placed.insert(index, None);
        }
    }

    /// What a room should remember of `objects`, which are those that stay in it. A saved game wants `everything`.
    pub(super) fn memory_of(&self, room: &Room, objects: &[Slot], everything: bool) -> Memory {
        let mut memory = self.story.rooms.get(&room.scene.name).map(|memory| Memory::clone(memory)).unwrap_or_default();
        (memory.tiles, memory.created) = Default::default();
        if everything || room.exits.is_some() {
            let original = scene_at(&self.cart, room.index);
            for (number, (now, before)) in (0..).zip(room.scene.layers.iter().zip(&original.layers)) {
                let cells =
                    (0..=u16::MAX).zip(now.tiles.iter().zip(&before.tiles)).take_while(|_| !Arc::ptr_eq(now, before));
                memory.tiles.extend(
                    cells.filter(|(_, (now, before))| now != before).map(|(cell, (now, _))| (number, cell, now.0)),
                );
            }
        }
        let is_from_here = |object: &Object| {
            object.home.filter(|(scene, _)| usize::from(*scene) == room.index && !object.has_travelled)
        };
        let mut is_present = vec![false; room.scene.objects.len()];
        for object in
            objects.iter().map(|slot| self.object(*slot)).filter(|object| object.is_alive() && !object.is_on_panel)
        {
            let is_kept = object.config.remember() == Remember::All;
            match is_from_here(object) {
                Some((_, index)) => {
                    is_present[usize::from(index)] = true;
                    if is_kept || (everything && !object.is_as_placed(&room.scene.objects[usize::from(index)], self)) {
                        memory.placed.insert(index, Some(self.record_of(object)));
                    }
                }
                None if is_kept => memory.created.push(self.record_of(object)),
                None => {}
            }
        }
        if everything {
            memory
                .placed
                .extend((0..).zip(is_present).filter(|(_, is_present)| !is_present).map(|(index, _)| (index, None)));
        }
        memory
    }

    /// Of the scene at the bottom, if others are open over it.
    pub fn save_game(&mut self) -> Vec<u8> {
        let room = self.under.first().map_or(&self.room, |(room, _)| room);
        let mut slots: Vec<Slot> = room.slots().collect();
        slots.sort_by_key(|slot| self.object(*slot).id);
        let travels =
            |slot: &Slot| self.object(*slot).has_travelled || self.object(*slot).config.is_on(Property::Travels);
        let (travellers, others): (Vec<Slot>, Vec<Slot>) = slots.into_iter().partition(travels);
        let travellers =
            travellers.iter().map(|slot| self.object(*slot)).filter(|object| object.is_alive() && !object.is_on_panel);
        let game = SavedGame {
            scene: room.scene.name.clone(),
            story: self.story.clone(),
            present: Arc::new(self.memory_of(room, &others, true)),
            travellers: travellers.map(|object| self.record_of(object)).collect(),
        };
        let bytes = postcard::to_stdvec(&(VERSION, game)).expect("numbers and names always serialise");
        self.work += room.cost_of_leaving() + 8 * bytes.len() as u64;
        bytes
    }

    /// The game changes at the start of the next frame, whatever other change of scene is asked for.
    pub fn load_game(&mut self, bytes: &[u8]) -> Result<(), Refusal> {
        // A cart can hand over any bytes at all.
        self.work += 8 * bytes.len() as u64;
        let game: SavedGame = match bytes.split_first() {
            _ if bytes.len() > SAVED_DATA_BYTES => return Err("the saved game is damaged".to_owned()),
            Some((&VERSION, rest)) => postcard::from_bytes(rest).map_err(|_| "the saved game is damaged")?,
            _ => return Err("the game was saved by a newer Railcart. Update Railcart to play on".to_owned()),
        };
        let index = self.look_for_scene(&game.scene).or(self.cart.scenes.is_empty().then_some(0));
        let index = index
            .ok_or_else(|| format!("the game was saved in a scene that the cart no longer has: {:?}", game.scene))?;
        self.change = Some(Change::Load(index, Arc::new(game)));
        Ok(())
    }
}

impl Object {
    /// Whether nothing has happened to it that a saved game should keep. Most of a large scene is like that.
    fn is_as_placed(&self, placed: &crate::cart::Placed, stage: &Stage) -> bool {
        let usual = &stage.kinds[usize::from(self.kind)];
        let mut settings = usual.given().clone();
        settings.extend(placed.settings.clone());
        let mut fresh = Object::new(self.kind, self.config.clone(), pair(placed.x, placed.y).map(super::space::pixels));
        fresh.take_variables(&placed.variables);
        fresh.play(None);
        settings == *self.config.given() && stage.record_of(&fresh) == stage.record_of(self)
    }
}
