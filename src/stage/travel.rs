//! Going from scene to scene: by name, by the storyboard, over an edge of the world, and over another scene.

use std::sync::Arc;

use super::object::{KindId, Life, Object, Slot};
use super::room::{Room, Wait, find_scene, neighbour, within};
use super::space::{Axis, Pixel, Vector, leading, pair, pixels};
use super::story::{Memory, Record, SavedGame};
use super::{Banks, Curb, Refusal, Stage};
use crate::cart::property::Property;
use crate::cart::text::{cycles_to_fold, quoted};
use crate::cart::{Placed, words};
use crate::limits::{TRAVELLERS, described};

/// Scenes go by their place in the storyboard.
#[derive(Clone, Debug)]
pub enum Change {
    Go(usize, Option<Vector>),
    Restart,
    Open(usize),
    Close,
    Load(usize, Arc<SavedGame>),
}

/// Where those that come along are put.
#[derive(Clone, Copy, PartialEq)]
enum Arrival {
    /// Where the new scene places one of their kind, or else where they were.
    AsPlaced,
    At(Vector),
    /// Where they now are.
    Ready,
}

impl Room {
    pub(super) fn cost_of_leaving(&self) -> u64 {
        let tiles: usize = self.scene.layers.iter().map(|layer| layer.tiles.len()).sum();
        (2000 + tiles / 4 + 100 * (self.live.len() + self.asleep.len())) as u64
    }
}

impl Stage {
    /// Any spelling but the cart's own is slow to match.
    pub(super) fn look_for_scene(&mut self, name: &str) -> Option<usize> {
        let (found, scenes) = (find_scene(&self.cart, name), &self.cart.scenes);
        self.work += match found {
            Some(index) if scenes[index].name == name => 10 * scenes.len() as u64,
            Some(_) => cycles_to_fold(scenes.iter().map(|scene| &scene.name)),
            None => 2 * words::CYCLES_TO_COMPARE * scenes.len() as u64,
        };
        found
    }

    fn scene_called(&mut self, name: &str) -> Result<usize, Refusal> {
        self.look_for_scene(name).ok_or_else(|| {
            let suggestion = words::suggestion(name, self.cart.scenes.iter().map(|scene| &*scene.name));
            format!("there is no scene called {}{suggestion}", quoted(name))
        })
    }

    /// The name that the cart has for a scene, in its own letter case.
    pub fn scene_name(&mut self, name: &str) -> Result<String, Refusal> {
        if name == self.room.scene.name {
            return Ok(name.to_owned());
        }
        self.scene_called(name).map(|index| self.cart.scenes[index].name.clone())
    }

    fn ask_for(&mut self, change: Change) {
        if !self.is_loading() {
            self.change = Some(change);
        }
    }

    pub fn is_loading(&self) -> bool {
        matches!(self.change, Some(Change::Load(..)))
    }

    pub fn go_to(&mut self, name: &str, at: Option<Vector>) -> Result<(), Refusal> {
        self.scene_called(name).map(|index| self.ask_for(Change::Go(index, at)))
    }

    /// Panels are passed over.
    pub fn go_on(&mut self, steps: i32) {
        let (cart, here) = (self.cart.clone(), self.under.first().map_or(&self.room, |(room, _)| room).index);
        let mut panels: Vec<&String> = cart.scenes.iter().filter_map(|scene| scene.setup.panel.as_ref()).collect();
        panels.sort_unstable();
        panels.dedup();
        let panels: Vec<usize> = panels.into_iter().filter_map(|name| self.look_for_scene(name)).collect();
        let order: Vec<usize> =
            (0..cart.scenes.len().max(1)).filter(|index| *index == here || !panels.contains(index)).collect();
        let place = order.iter().position(|index| *index == here).unwrap_or(0) as i64;
        self.work += 10 * cart.scenes.len() as u64;
        self.ask_for(Change::Go(order[(place + i64::from(steps)).rem_euclid(order.len() as i64) as usize], None));
    }

    pub fn restart(&mut self) {
        self.ask_for(Change::Restart);
    }

    pub fn open(&mut self, name: &str) -> Result<(), Refusal> {
        within(self.under.len() + 1, described::OPEN_SCENES)?;
        self.scene_called(name).map(|index| self.ask_for(Change::Open(index)))
    }

    pub fn close(&mut self) {
        if self.is_over_another() {
            self.ask_for(Change::Close);
        }
    }

    pub fn is_over_another(&self) -> bool {
        !self.under.is_empty()
    }

    /// Until the first frame's movements, a change of scene need not wait.
    pub fn change_now_if_starting(&mut self, banks: &Banks) {
        if self.clock == 0 && !self.is_playing && !self.is_loading() {
            self.make_change(banks);
        }
    }

    pub(super) fn make_change(&mut self, banks: &Banks) {
        let Some(change) = self.change.take() else { return };
        let left_at = self.room.frame;
        let waits: Vec<Wait> = self.room.waits.extract_if(.., |wait| wait.goes_along).collect();
        self.remove_destroyed();
        if !matches!(change, Change::Open(_) | Change::Close) {
            while self.is_over_another() {
                self.uncover();
            }
        }
        match change {
            Change::Go(index, at) => {
                let is_room = self.cart.scenes.get(index).is_some_and(|scene| scene.setup.room.is_some());
                let takes_players = at.is_some() || (is_room && self.room.exits.is_some());
                let travellers = self.leave(
                    |object| object.config.is_on(Property::Travels) || (takes_players && object.config.is_steered()),
                    true,
                );
                self.enter(index, travellers, at.map_or(Arrival::AsPlaced, Arrival::At), None, banks);
            }
            Change::Restart => self.start_again(banks),
            Change::Open(index) => self.cover(index, banks),
            Change::Close => self.uncover(),
            Change::Load(index, game) => {
                self.leave(|_| false, false);
                self.story = game.story.clone();
                let travellers = self.admit_records(&game.travellers, banks);
                self.enter(index, travellers, Arrival::Ready, Some(game.present.clone()), banks);
            }
        }
        let now = self.room.frame;
        self.room.waits.extend(waits.into_iter().map(|wait| Wait {
            due: now + wait.due.saturating_sub(left_at),
            goes_along: false,
            ..wait
        }));
    }

    pub(super) fn fill_first_room(&mut self, banks: &Banks) {
        self.enter(0, Vec::new(), Arrival::AsPlaced, None, banks);
    }

    /// Changes room at once if a player's middle has gone over an edge that has a neighbour.
    pub(super) fn cross_to_neighbour(&mut self, banks: &Banks) {
        let (room, Some(exits), false) = (&self.room, self.room.exits, self.is_over_another()) else { return };
        let crossing = room.steered.iter().find_map(|rank| {
            let object = room.object(&self.objects, rank);
            let middle = object.body().middle();
            let axis = [Axis::X, Axis::Y].into_iter().find(|axis| {
                !(0..room.size[*axis]).contains(&middle[*axis]) && exits & leading(*axis, middle[*axis].into()) != 0
            })?;
            Some((room.live[usize::from(rank)], axis, middle[axis] > 0))
        });
        let Some((leader, axis, is_onwards)) = crossing else { return };
        let Some(index) = neighbour(&self.cart, &room.scene, leading(axis, is_onwards.into())) else { return };
        let mut position = self.object(leader).position;
        position[axis] += pixels(if is_onwards { -room.size[axis] } else { Room::new(&self.cart, index).size[axis] });
        let travellers =
            self.leave(|object| object.config.is_on(Property::Travels) || object.config.is_steered(), true);
        self.enter(index, travellers, Arrival::At(position), None, banks);
    }

    /// Ends a visit. Gives the objects that `come_along`, and the panel's if `keeps_panel`.
    fn leave(&mut self, comes_along: impl Fn(&Object) -> bool, keeps_panel: bool) -> Vec<Slot> {
        self.work += self.room.cost_of_leaving();
        let mut slots: Vec<Slot> = self.room.slots().collect();
        slots.sort_by_key(|slot| self.object(*slot).id);
        let goes =
            |object: &Object| object.is_alive() && if object.is_on_panel { keeps_panel } else { comes_along(object) };
        let (mut travellers, mut staying): (Vec<Slot>, Vec<Slot>) =
            slots.into_iter().partition(|slot| goes(self.object(*slot)));
        if travellers.len() > TRAVELLERS {
            self.curb = Some(Curb("some objects were left behind", described::TRAVELLERS));
            staying.extend(travellers.drain(TRAVELLERS..));
        }
        self.remember_room(&staying);
        staying.into_iter().for_each(|slot| self.free(slot));
        self.abandoned.extend(self.room.waits.drain(..).map(|wait| wait.function));
        travellers
    }

    fn start_again(&mut self, banks: &Banks) {
        let (index, arrivals) = (self.room.index, std::mem::take(&mut self.room.arrivals));
        let kept = self.leave(|object| object.has_travelled, true);
        let (mut travellers, mut survivors): (Vec<Slot>, Vec<Slot>) =
            kept.into_iter().partition(|slot| self.object(*slot).is_on_panel);
        // One that is still alive keeps its values. One that is not comes back as it came in.
        for record in &arrivals {
            match survivors.iter().position(|slot| self.object(*slot).config.kind.name == record.kind) {
                Some(found) => {
                    let slot = survivors.remove(found);
                    self.object_mut(slot).put_down(pair(record.position.0, record.position.1));
                    travellers.push(slot);
                }
                None => travellers.extend(self.admit_records(std::slice::from_ref(record), banks)),
            }
        }
        travellers.append(&mut survivors);
        self.enter(index, travellers, Arrival::Ready, None, banks);
    }

    fn admit_records(&mut self, records: &[Record], banks: &Banks) -> Vec<Slot> {
        let mut admit = |record| self.make_recorded(record, banks).map(|object| self.admit(object));
        records.iter().take(crate::limits::PLACED_OBJECTS).filter_map(&mut admit).collect()
    }

    /// `memory` is used instead of what the scene remembers.
    fn enter(
        &mut self,
        index: usize,
        travellers: Vec<Slot>,
        arrival: Arrival,
        memory: Option<Arc<Memory>>,
        banks: &Banks,
    ) {
        let old_panel = std::mem::replace(&mut self.room, Room::new(&self.cart, index)).panel;
        let scene = self.room.scene.clone();
        if !self.story.has_visited(&scene.name) {
            Arc::make_mut(&mut self.story).visit(&scene.name);
        }
        let memory = memory.or_else(|| self.story.rooms.get(&scene.name).cloned()).unwrap_or_default();
        memory.restore_tiles(&mut self.room);

        let (on_panel, travellers): (Vec<Slot>, Vec<Slot>) =
            travellers.into_iter().partition(|slot| self.object(*slot).is_on_panel);
        let mut unmatched = travellers.clone();
        self.work += (2 * travellers.len() * scene.objects.len() + memory.bytes / 4) as u64;
        for (number, placed) in (0..).zip(scene.objects.iter()) {
            // A traveller stands in for the first of its kind here. One that began here stands in for itself.
            let is_itself = |slot: &Slot| self.object(*slot).home == Some((index as u8, number));
            let is_alike = |slot: &Slot| self.object(*slot).config.kind.name == placed.kind;
            match unmatched.iter().position(is_itself).or_else(|| unmatched.iter().position(is_alike)) {
                Some(found) if arrival == Arrival::AsPlaced => {
                    self.object_mut(unmatched.remove(found)).put_down(pair(placed.x, placed.y).map(pixels));
                }
                Some(found) => drop(unmatched.remove(found)),
                None => self.place(number, placed, &memory, banks),
            }
        }
        let created = self.admit_records(&memory.created, banks);
        self.room.asleep.extend(created);
        for slot in travellers {
            let object = self.object_mut(slot);
            if let (Arrival::At(position), false) = (arrival, object.config.is_fixed) {
                object.place(position);
            }
            (object.life, object.has_travelled) = (Life::Asleep, true);
            self.room.arrivals.push(self.record_of(self.object(slot)));
            self.room.asleep.push(slot);
        }

        if self.room.panel == old_panel && !on_panel.is_empty() {
            on_panel.iter().for_each(|slot| self.object_mut(*slot).life = Life::Asleep);
            self.room.asleep.extend(on_panel);
        } else {
            on_panel.into_iter().for_each(|slot| self.free(slot));
            self.place_panel(|_| true, banks);
        }
        self.raise_curtain();
    }

    pub(super) fn place(&mut self, number: u16, placed: &Placed, memory: &Memory, banks: &Banks) {
        let object = match memory.placed.get(&number) {
            Some(None) => None,
            Some(Some(record)) if record.kind == placed.kind => self.make_recorded(record, banks),
            _ => self.make_placed(placed, None, banks),
        };
        if let Some(object) = object {
            let slot = self.admit(Object { home: Some((self.room.index as u8, number)), is_placed: true, ..object });
            self.room.asleep.push(slot);
        }
    }

    pub(super) fn place_panel(&mut self, wants: impl Fn(&Placed) -> bool, banks: &Banks) {
        let Some((panel, area)) = self.room.panel else { return };
        for placed in self.cart.scenes[panel].objects.clone().iter().filter(|placed| wants(placed)) {
            let slot = self.make_placed(placed, Some(area.low), banks).map(|object| self.admit(object));
            self.room.asleep.extend(slot);
        }
    }

    /// Makes the objects that the scene places of a kind that Lua has only now defined.
    pub(super) fn place_late(&mut self, kind: KindId, banks: &Banks) {
        let (name, scene) = (self.kinds[usize::from(kind)].kind.name.clone(), self.room.scene.clone());
        let (memory, before) = (self.story.rooms.get(&scene.name).cloned().unwrap_or_default(), self.room.asleep.len());
        for (number, placed) in (0..).zip(scene.objects.iter()).filter(|(_, placed)| placed.kind == name) {
            self.place(number, placed, &memory, banks);
        }
        self.place_panel(|placed| placed.kind == name, banks);
        if self.room.asleep.len() > before {
            self.raise_curtain();
        }
    }

    /// Adds objects as if the scene had placed them, so that those far from view sleep. Unknown kinds are passed over.
    pub fn place_more(&mut self, objects: &[Placed], banks: &Banks) -> Result<(), Refusal> {
        within(self.room.asleep.len() + objects.len(), described::PLACED_OBJECTS)?;
        for placed in objects {
            let slot =
                self.make_placed(placed, None, banks).map(|object| self.admit(Object { is_placed: true, ..object }));
            self.room.asleep.extend(slot);
        }
        self.raise_curtain();
        Ok(())
    }

    /// Starts the game in some scene, for trying it out. If that has no player, the first that any scene places comes along,
    /// passing over those that are locked, as on a title screen.
    pub fn start_in(&mut self, name: &str, at: Option<Pixel>, banks: &Banks) -> Result<(), Refusal> {
        let (index, cart) = (self.scene_called(name)?, self.cart.clone());
        self.leave(|_| false, false);
        self.story = Arc::default();
        let everywhere =
            cart.scenes[index].objects.iter().chain(cart.scenes.iter().flat_map(|scene| scene.objects.iter()));
        let mut players = everywhere
            .filter_map(|placed| self.make_placed(placed, None, banks))
            .filter(|object| object.config.is_steered() && !object.config.is_on(Property::Locked));
        let player = players.next().filter(|_| at.is_some() || cart.scenes[index].setup.room.is_some());
        let travellers = player.map(|player| self.admit(player)).into_iter().collect();
        self.enter(index, travellers, at.map_or(Arrival::AsPlaced, |at| Arrival::At(at.map(pixels))), None, banks);
        self.work = 0;
        Ok(())
    }

    /// The camera needs the player awake, and the rest need the camera.
    pub(super) fn raise_curtain(&mut self) {
        self.rank_afresh();
        self.wake_those_that_never_sleep();
        self.aim_views();
        self.wake_and_sleep();
    }

    fn cover(&mut self, index: usize, banks: &Banks) {
        self.set_lives(Life::Awake, Life::Asleep);
        let covered = std::mem::replace(&mut self.room, Room::new(&self.cart, index));
        self.under.push((covered, std::mem::take(&mut self.contacts)));
        self.enter(index, Vec::new(), Arrival::AsPlaced, None, banks);
    }

    fn uncover(&mut self) {
        self.leave(|_| false, false);
        if let Some((room, contacts)) = self.under.pop() {
            (self.room, self.contacts, self.has_destroyed) = (room, contacts, true);
            self.set_lives(Life::Asleep, Life::Awake);
            self.rank_afresh();
        }
    }

    fn set_lives(&mut self, from: Life, to: Life) {
        for slot in &self.room.live {
            let life = &mut self.objects[usize::from(*slot)].life;
            *life = if *life == from { to } else { *life };
        }
    }
}

impl Object {
    /// Puts it somewhere, at rest.
    fn put_down(&mut self, position: Vector) {
        self.place(position);
        (self.velocity, self.drift, self.is_grounded) = Default::default();
        self.restart_movement();
    }
}
