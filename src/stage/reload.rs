//! Taking up an edited cart in the middle of play. What the edit changed is changed, and the rest is left as the game has it.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::config::Config;
use super::object::{KindId, Life, Object, Slot};
use super::room::{Room, Sheet, scene_at};
use super::space::{pair, pixels};
use super::travel::Change;
use super::{Banks, Refusal, Stage};
use crate::cart::property::Property;
use crate::cart::{Cart, Kind, Placed, Scene, Settings, TileLayer, events, families};

type Likeness<'a, T> = &'a dyn Fn(&T, &T) -> bool;

/// For each of `old`, its place in `new`. Each test in turn pairs off, in order, what the earlier ones left.
fn counterparts<T>(old: &[T], new: &[T], tests: &[Likeness<T>]) -> Vec<Option<usize>> {
    let (mut places, mut free) = (vec![None; old.len()], (0..new.len()).collect::<Vec<_>>());
    for test in tests {
        for (item, place) in old.iter().zip(&mut places).filter(|(_, place)| place.is_none()) {
            *place = free.iter().position(|&index| test(item, &new[index])).map(|found| free.remove(found));
        }
    }
    places
}

/// For each event of a sheet, its place in an edited one. It is known by its conditions, or else by its actions.
pub fn event_places(old: &events::Sheet, new: &events::Sheet) -> Vec<Option<usize>> {
    let [old, new]: [Vec<_>; 2] = [old, new].map(|sheet| sheet.events().collect());
    counterparts(&old, &new, &[&|a, b| a == b, &|a, b| a.conditions == b.conditions, &|a, b| a.actions == b.actions])
}

/// For each scene, its place in an edited cart. A cart with none plays in a blank one.
pub fn scene_places(old: &Cart, new: &Cart) -> Vec<Option<usize>> {
    let is_renamed = |a: &Arc<Scene>, b: &Arc<Scene>| a.layers == b.layers && a.objects == b.objects;
    match old.scenes.is_empty() {
        true => vec![Some(0)],
        false => counterparts(&old.scenes, &new.scenes, &[&|a, b| a.name == b.name, &is_renamed]),
    }
}

fn placed_places(old: &[Placed], new: &[Placed]) -> Vec<Option<usize>> {
    let is_in_place = |a: &Placed, b: &Placed| (&a.kind, a.x, a.y) == (&b.kind, b.x, b.y);
    counterparts(old, new, &[&|a, b| a == b, &is_in_place, &|a, b| a.kind == b.kind])
}

/// The edited layer, with the tiles that the game has changed and the edit has not.
fn merged_layer(old: &TileLayer, new: &Arc<TileLayer>, live: &Arc<TileLayer>) -> Arc<TileLayer> {
    // One of another size was generated, and is not the maker's.
    if old == &**new || (live.columns, live.rows) != (old.columns, old.rows) {
        return live.clone();
    }
    let mut merged = new.clone();
    for (cell, (was, now)) in old.tiles.iter().zip(&live.tiles).enumerate().filter(|(_, (was, now))| was != now) {
        let (column, row) = ((cell % old.columns) as i64, (cell / old.columns) as i64);
        if new.get(column, row) == Some(*was) {
            Arc::make_mut(&mut merged).set(column, row, *now);
        }
    }
    merged
}

/// A key is an event's number.
fn renumbered(key: u64, places: &[Option<usize>]) -> Option<u64> {
    let place = usize::try_from(key).ok().and_then(|number| places.get(number.checked_sub(1)?));
    place.map_or(Some(key), |place| place.map(|index| index as u64 + 1))
}

impl Object {
    /// Takes new settings, and whatever it has of the old ones' starting values that it has not changed.
    fn reconfigure(&mut self, config: Arc<Config>) {
        let old = std::mem::replace(&mut self.config, config.clone());
        let (before, after) = (&old.kind.variables, &config.kind.variables);
        let (values, flags) = (self.values, self.flags);
        for (index, (name, start)) in after.values.iter().enumerate() {
            let known = before.values.iter().position(|(other, _)| other == name);
            let known = known.or(Some(index).filter(|_| before.values.len() == after.values.len()));
            self.values[index] = known.filter(|&at| values[at] != before.values[at].1).map_or(*start, |at| values[at]);
        }
        for (index, (name, start)) in after.flags.iter().enumerate() {
            let known = before.flags.iter().position(|(other, _)| other == name);
            let known = known.or(Some(index).filter(|_| before.flags.len() == after.flags.len()));
            let is_on = known.filter(|&at| (flags >> at & 1 == 1) != before.flags[at].1).map(|at| flags >> at & 1 == 1);
            self.set_flag(index as u8, is_on.unwrap_or(*start));
        }
        if self.is_visible == old.is_on(Property::Visible) {
            self.is_visible = config.is_on(Property::Visible);
        }
        let forced = self.animator.forced.and_then(|reel| config.art.reel(&old.art.reels[usize::from(reel)].name));
        let shape = |config: &Config| (config.art.pictures.len(), config.art.by_gait);
        let names = |config: &Config| config.art.reels.iter().map(|reel| reel.name.clone()).collect::<Vec<_>>();
        if shape(&old) != shape(&config) || names(&old) != names(&config) {
            self.animator.ended = None;
            self.play(forced);
        }
        self.face(self.direction);
        if old.speed(Property::Speed) != config.speed(Property::Speed) && self.speed == old.speed(Property::Speed) {
            self.speed = config.speed(Property::Speed);
            self.aim(self.direction);
        }
        let course = [Property::Movement, Property::Path, Property::Length, Property::Direction];
        if course.iter().any(|property| old.given().get(property) != config.given().get(property)) {
            self.place(self.position - self.course_offset());
            self.face(super::space::Direction::new(config.get(Property::Direction)));
            self.restart_movement();
        }
    }
}

impl Stage {
    /// `kinds` are those that the edit changed or added, and `dropped` those that it deleted. After a refusal the stage
    /// is in no state to play.
    pub fn reload(
        &mut self,
        cart: &Arc<Cart>,
        kinds: &[Arc<Kind>],
        dropped: &[&str],
        banks: &Banks,
    ) -> Result<(), Refusal> {
        let old = std::mem::replace(&mut self.cart, cart.clone());
        let scenes = scene_places(&old, cart);
        self.reload_kinds(kinds, dropped, banks)?;
        let placed: Vec<Vec<Option<usize>>> = (scenes.iter().enumerate())
            .map(|(index, place)| {
                let objects = place.map(|place| scene_at(cart, place).objects.clone()).unwrap_or_default();
                placed_places(&scene_at(&old, index).objects, &objects)
            })
            .collect();
        self.reload_story(&old, &scenes, &placed);
        let dropped: Vec<KindId> = dropped.iter().filter_map(|name| self.find_kind(name)).collect();
        let mut rooms = std::mem::take(&mut self.under);
        for (room, _) in &mut rooms {
            std::mem::swap(room, &mut self.room);
            self.reload_room(&old, &scenes, &placed, &dropped, banks)?;
            std::mem::swap(room, &mut self.room);
        }
        self.under = rooms;
        self.reload_room(&old, &scenes, &placed, &dropped, banks)?;
        self.change = self.change.take().and_then(|change| match change {
            Change::Go(index, at) => Some(Change::Go(scenes[index]?, at)),
            Change::Open(index) => Some(Change::Open(scenes[index]?)),
            Change::Load(index, game) => Some(Change::Load(scenes[index]?, game)),
            Change::Restart | Change::Close => Some(change),
        });
        self.raise_curtain();
        self.work = 0;
        Ok(())
    }

    fn reload_kinds(&mut self, edited: &[Arc<Kind>], dropped: &[&str], banks: &Banks) -> Result<(), Refusal> {
        let mut kinds: Vec<Arc<Kind>> = self.kinds.iter().map(|config| config.kind.clone()).collect();
        for kind in edited {
            match self.find_kind(&kind.name) {
                Some(id) => kinds[usize::from(id)] = kind.clone(),
                None => kinds.push(kind.clone()),
            }
        }
        // A kind that is dropped keeps its number, but must not hold its families to the fields that it had.
        for kind in kinds.iter_mut().filter(|kind| dropped.contains(&&*kind.name)) {
            Arc::make_mut(kind).families.clear();
        }
        families::check(&kinds).map_err(|error| error.cause)?;
        let configs = kinds.into_iter().map(|kind| Arc::new(Config::new(kind, banks))).collect();
        let old = std::mem::replace(&mut self.kinds, Arc::new(configs));
        for object in self.objects.iter_mut().filter(|object| object.life != Life::Gone) {
            let (usual, config) = (old[usize::from(object.kind)].given(), &self.kinds[usize::from(object.kind)]);
            let own = object.config.given().iter().filter(|(property, setting)| usual.get(property) != Some(setting));
            let own: Settings = own.map(|(property, setting)| (*property, setting.clone())).collect();
            object.reconfigure(if own.is_empty() { config.clone() } else { Arc::new(config.with(own, banks)) });
        }
        self.regroup();
        Ok(())
    }

    /// What is remembered goes by names and numbers that the edit may have changed.
    fn reload_story(&mut self, old: &Cart, scenes: &[Option<usize>], placed: &[Vec<Option<usize>>]) {
        let (cart, story) = (&self.cart, Arc::make_mut(&mut self.story));
        let (mut rooms, mut sheets) = (std::mem::take(&mut story.rooms), BTreeMap::new());
        sheets.insert("", ("", event_places(&old.events, &cart.events)));
        for ((scene, place), objects) in old.scenes.iter().zip(scenes).zip(placed) {
            let Some(edited) = place.map(|place| &cart.scenes[place]) else { continue };
            sheets.insert(&scene.name, (&edited.name, event_places(&scene.events, &edited.events)));
            if story.has_visited(&scene.name) {
                story.visit(&edited.name);
            }
            if let Some(mut memory) = rooms.remove(&scene.name) {
                let moved = |(number, record): (u16, _)| Some(((*objects.get(usize::from(number))?)? as u16, record));
                let memory_now = Arc::make_mut(&mut memory);
                memory_now.placed = std::mem::take(&mut memory_now.placed).into_iter().filter_map(moved).collect();
                story.rooms.insert(edited.name.clone(), memory);
            }
        }
        let moved = |(sheet, key): (String, u64)| match sheets.get(&*sheet) {
            Some((name, places)) => Some(((*name).to_owned(), renumbered(key, places)?)),
            None => Some((sheet, key)),
        };
        story.done = std::mem::take(&mut story.done).into_iter().filter_map(moved).collect();
    }

    fn reload_room(
        &mut self,
        old: &Cart,
        scenes: &[Option<usize>],
        placed: &[Vec<Option<usize>>],
        dropped: &[KindId],
        banks: &Banks,
    ) -> Result<(), Refusal> {
        let (cart, old_index) = (self.cart.clone(), self.room.index);
        let index = scenes[old_index].ok_or("the scene in play has been deleted")?;
        let (before, after) = (Room::new(old, old_index), Room::new(&cart, index));
        self.room.take_up(&before, &after, [&old.events, &cart.events]);

        let panel_objects =
            |cart: &Cart, room: &Room| room.panel.map(|(panel, area)| (cart.scenes[panel].objects.clone(), area));
        let is_panel_new = panel_objects(old, &before) != panel_objects(&cart, &after);
        let mut gone = Vec::new();
        for slot in self.room.slots().collect::<Vec<Slot>>() {
            let object = self.object(slot);
            let (home, is_local) = (object.home, !object.has_travelled);
            let moved = |(scene, number): (u8, u16)| {
                Some((
                    scenes[usize::from(scene)]? as u8,
                    (*placed[usize::from(scene)].get(usize::from(number))?)? as u16,
                ))
            };
            let new_home = home.and_then(moved);
            let is_deleted = is_local && home.is_some() && new_home.is_none();
            if is_deleted || dropped.contains(&object.kind) || (object.is_on_panel && is_panel_new) {
                gone.push(slot);
            } else if let Some(((from, was), (to, now))) = home.zip(new_home).filter(|_| is_local) {
                let (from, to) = (scene_at(old, from.into()), scene_at(&cart, to.into()));
                self.place_anew(slot, &from.objects[usize::from(was)], &to.objects[usize::from(now)], banks);
            }
            self.object_mut(slot).home = new_home;
        }
        self.room.live.retain(|slot| !gone.contains(slot));
        self.room.asleep.retain(|slot| !gone.contains(slot));
        gone.into_iter().for_each(|slot| self.free(slot));
        let is_new = |(number, _): &(u16, &Placed)| !placed[old_index].contains(&Some(usize::from(*number)));
        for (number, placed) in (0..).zip(after.scene.objects.iter()).filter(is_new) {
            self.place(number, placed, &Default::default(), banks);
        }
        if is_panel_new {
            self.place_panel(|_| true, banks);
        }
        Ok(())
    }

    /// An object moves as far as its place was moved, unless a player is steering it.
    fn place_anew(&mut self, slot: Slot, old: &Placed, new: &Placed, banks: &Banks) {
        let (usual, object) = (self.kinds[usize::from(self.object(slot).kind)].clone(), self.object_mut(slot));
        if (old.x, old.y) != (new.x, new.y) && !object.config.is_steered() {
            object.place(object.position + pair(new.x - old.x, new.y - old.y).map(pixels));
        }
        if old.settings != new.settings {
            let mut own = object.config.given().clone();
            own.retain(|property, _| !old.settings.contains_key(property));
            own.extend(new.settings.clone());
            object.reconfigure(Arc::new(usual.with(own, banks)));
        }
        if old.variables != new.variables {
            object.take_variables(&usual.kind.variables);
            object.take_variables(&new.variables);
        }
    }
}

impl Room {
    /// `before` and `after` are this room as the two versions of the cart start it.
    fn take_up(&mut self, before: &Room, after: &Room, [old_events, events]: [&events::Sheet; 2]) {
        let (old, new) = (&before.scene, &after.scene);
        let sources = counterparts(&new.layers, &old.layers, &[&|a, b| a == b, &|_, _| true]);
        let layer = |(layer, source): (&Arc<TileLayer>, Option<usize>)| {
            let known = source.and_then(|source| Some((&old.layers[source], self.scene.layers.get(source)?)));
            known.map_or_else(|| layer.clone(), |(old, live)| merged_layer(old, layer, live))
        };
        let layers = if old.layers == new.layers {
            self.scene.layers.clone()
        } else {
            new.layers.iter().zip(sources).map(layer).collect()
        };
        let setup = if old.setup == new.setup { self.scene.setup.clone() } else { new.setup.clone() };
        self.scene = Arc::new(Scene { layers, setup, ..Scene::clone(new) });
        (self.index, self.exits, self.panel) = (after.index, after.exits, after.panel);
        if (before.viewport, old.setup.split) != (after.viewport, new.setup.split) {
            self.viewport = after.viewport;
            self.split(new.setup.split);
        }
        if before.look_ahead != after.look_ahead {
            self.look_ahead = after.look_ahead;
        }
        if before.size != after.size {
            self.resize(after.size);
        }
        let (in_cart, in_scene) = (event_places(old_events, events), event_places(&old.events, &new.events));
        let moved = |((sheet, is_once, key), frame)| {
            let key = match sheet {
                Sheet::Code => key,
                Sheet::Cart => renumbered(key, &in_cart)?,
                Sheet::Scene => renumbered(key, &in_scene)?,
            };
            Some(((sheet, is_once, key), frame))
        };
        self.latches = std::mem::take(&mut self.latches).into_iter().filter_map(moved).collect();
    }
}
