//! Kinds, and the life of an object: made, put to sleep, woken, destroyed and removed.

use std::sync::Arc;

use super::config::Config;
use super::object::{KindId, Life, Object, Reference, Slot};
use super::ranks::{Rank, Ranks};
use super::space::{Bounds, Pixel, Vector, pair, pixels};
use super::{Banks, Refusal, Stage};
use crate::cart::property::Property;
use crate::cart::{Kind, Placed, Setting};
use crate::limits::{LIVE_OBJECTS, described};

/// A placed object wakes this near a view, and sleeps beyond the second distance.
const WAKING_DISTANCE: i32 = 160;
const SLEEPING_DISTANCE: i32 = 192;
const CYCLES_TO_CREATE: u64 = 60;
const TOO_MANY: super::Curb = super::Curb("an object was not made", described::LIVE_OBJECTS);

impl Stage {
    pub fn kinds(&self) -> &[Arc<Config>] {
        &self.kinds
    }

    pub fn find_kind(&self, name: &str) -> Option<KindId> {
        self.kinds.iter().position(|config| config.kind.name == name).map(|index| index as KindId)
    }

    /// Adds a kind, and makes those of it that the scene places. One of the same name is replaced for objects made from now on.
    pub fn define(&mut self, kind: Kind, banks: &Banks) -> Result<KindId, Refusal> {
        let (known, kind) = (self.find_kind(&kind.name), Arc::new(kind));
        self.check_with(&kind)?;
        let config = Arc::new(Config::new(kind, banks));
        self.work += 500 + config.art.cost();
        if let Some(id) = known {
            Arc::make_mut(&mut self.kinds)[usize::from(id)] = config;
            return Ok(id);
        }
        let id = self.kinds.len() as KindId;
        Arc::make_mut(&mut self.kinds).push(config);
        self.room.by_kind.push(Ranks::NONE);
        if !self.families.is_empty() {
            self.regroup();
        }
        self.place_late(id, banks);
        Ok(id)
    }

    #[inline(always)]
    pub fn object(&self, slot: Slot) -> &Object {
        &self.objects[usize::from(slot)]
    }

    #[inline(always)]
    pub fn object_mut(&mut self, slot: Slot) -> &mut Object {
        &mut self.objects[usize::from(slot)]
    }

    pub(super) fn reference(&self, slot: Slot) -> Reference {
        Reference { slot, id: self.object(slot).id }
    }

    /// Gives an object a slot and a number, but no place in the room.
    pub(super) fn admit(&mut self, object: Object) -> Slot {
        self.last_id += 1;
        self.work += CYCLES_TO_CREATE;
        let object = Object { id: self.last_id, born: self.clock, ..object };
        match self.free_slots.pop() {
            Some(slot) => {
                *self.object_mut(slot) = object;
                slot
            }
            None => {
                self.objects.push(object);
                self.objects.len() as Slot - 1
            }
        }
    }

    /// At the limit this changes nothing at all, so that the rest of the game goes on as it would have.
    pub fn spawn(&mut self, kind: KindId, position: Vector) -> Option<Slot> {
        if self.room.live.len() == LIVE_OBJECTS {
            self.curb = Some(TOO_MANY);
            return None;
        }
        let (config, rank) = (self.kinds[usize::from(kind)].clone(), self.room.live.len() as Rank);
        let slot = self.admit(Object { rank, life: Life::Awake, ..Object::new(kind, config, position) });
        self.room.live.push(slot);
        self.room.classify(&self.objects[usize::from(slot)], &self.families);
        Some(slot)
    }

    /// An object as a scene places it, or `None` if its kind is not defined.
    pub(super) fn make_placed(&mut self, placed: &Placed, panel: Option<Pixel>, banks: &Banks) -> Option<Object> {
        let kind = self.find_kind(&placed.kind)?;
        self.work += u64::from(kind);
        let (mut config, mut settings) = (self.kinds[usize::from(kind)].clone(), placed.settings.clone());
        settings.extend(panel.map(|_| (Property::Fixed, Setting::Number(1))));
        if !settings.is_empty() {
            config = self.changed_config(&config, settings, banks);
        }
        let position = (pair(placed.x, placed.y) + panel.unwrap_or_default()).map(pixels);
        let mut object = Object { is_on_panel: panel.is_some(), ..Object::new(kind, config, position) };
        object.take_variables(&placed.variables);
        Some(object)
    }

    pub fn destroy(&mut self, slot: Slot) {
        let object = &mut self.objects[usize::from(slot)];
        let was_awake = object.life == Life::Awake;
        if object.is_alive() {
            (object.life, self.has_destroyed) = (Life::Destroyed, true);
            if was_awake {
                self.room.classify(object, &self.families);
            }
            self.remember_gone(slot);
        }
    }

    /// An object has been moved or reshaped since contacts were found.
    pub(super) fn note_change(&mut self, slot: Slot) {
        let object = self.object(slot);
        if object.life == Life::Awake {
            self.contacts.note_change(object.rank);
        }
    }

    /// Ends an object that is in no list.
    pub(super) fn free(&mut self, slot: Slot) {
        let object = &mut self.objects[usize::from(slot)];
        object.life = Life::Gone;
        if object.handle.is_some() {
            self.departed.push(object.clone());
        }
        self.free_slots.push(slot);
    }

    pub(super) fn remove_destroyed(&mut self) {
        for rank in std::mem::take(&mut self.room.doomed).iter() {
            self.destroy(self.room.live[usize::from(rank)]);
        }
        if !std::mem::take(&mut self.has_destroyed) {
            return;
        }
        let (mut gone, objects) = (Vec::new(), &mut self.objects);
        let mut is_any_vanishing = false;
        gone.extend(self.room.live.extract_if(.., |slot| {
            let object = &mut objects[usize::from(*slot)];
            if object.life == Life::Destroyed
                && let Some(reel) = object.config.art.reel("vanish").filter(|_| object.config.is_animated)
            {
                (object.life, object.animator.ended) = (Life::Vanishing, None);
                object.play(Some(reel));
            }
            let is_over =
                object.life == Life::Destroyed || (object.life == Life::Vanishing && object.animator.ended.is_some());
            is_any_vanishing |= object.life == Life::Vanishing && !is_over;
            is_over
        }));
        let others = self.under.iter_mut().flat_map(|(room, _)| [&mut room.live, &mut room.asleep]);
        for list in others.chain([&mut self.room.asleep]) {
            self.work += list.len() as u64;
            gone.extend(list.extract_if(.., |slot| objects[usize::from(*slot)].life == Life::Destroyed));
        }
        self.has_destroyed = is_any_vanishing;
        if !gone.is_empty() {
            gone.into_iter().for_each(|slot| self.free(slot));
            self.rank_afresh();
        }
    }

    /// Numbers the live objects after the list of them has changed.
    pub(super) fn rank_afresh(&mut self) {
        let room = &mut self.room;
        room.by_kind.clear();
        room.by_kind.resize(self.kinds.len() + self.families.len(), Ranks::NONE);
        (room.everyone, room.obstacles, room.followers, room.steered, room.doomed) = Default::default();
        for rank in 0..room.live.len() {
            let object = &mut self.objects[usize::from(room.live[rank])];
            object.rank = rank as Rank;
            room.classify(object, &self.families);
        }
        self.work += ((4 + self.families.len() / 2) * room.live.len()) as u64;
        self.contacts.forget();
        self.picks.clear();
        self.alternatives = None;
    }

    /// Only what a scene placed can sleep, and never what a player steers or the camera follows.
    fn may_sleep(&self, object: &Object) -> bool {
        let config = &object.config;
        let is_followed = || {
            let named = self.room.scene.setup.follow.as_ref();
            named.is_some_and(|name| object.answers_to(name, &self.families)) || self.room.is_following(object)
        };
        let stays_awake =
            config.is_fixed || config.is_steered() || object.has_travelled || !config.is_on(Property::Sleeps);
        object.is_placed && !stays_awake && !is_followed()
    }

    /// Wakes those of the sleepers that `wants`, oldest first, as far as there is room.
    pub(super) fn wake(&mut self, wants: impl Fn(&Stage, &Object) -> bool) {
        self.work += 2 * self.room.asleep.len() as u64;
        let is_wanted = |slot: &Slot| self.object(*slot).life == Life::Asleep && wants(self, self.object(*slot));
        let mut waking: Vec<Slot> = self.room.asleep.iter().copied().filter(is_wanted).collect();
        waking.sort_by_key(|slot| self.object(*slot).id);
        let room_left = LIVE_OBJECTS - self.room.live.len();
        self.curb = self.curb.or((waking.len() > room_left).then_some(TOO_MANY));
        waking.truncate(room_left);
        if !waking.is_empty() {
            waking.iter().for_each(|slot| self.object_mut(*slot).life = Life::Awake);
            self.room.asleep.retain(|slot| self.objects[usize::from(*slot)].life != Life::Awake);
            self.room.live.append(&mut waking);
            self.room.live.sort_by_key(|slot| self.objects[usize::from(*slot)].id);
            self.rank_afresh();
        }
    }

    pub(super) fn wake_those_that_never_sleep(&mut self) {
        self.wake(|stage, object| !stage.may_sleep(object));
    }

    pub(super) fn wake_and_sleep(&mut self) {
        let is_near = |room: &super::Room, area: Bounds, distance| {
            room.views.iter().any(|view| view.seen().grown(distance).overlaps(area))
        };
        let whole_scene = Bounds::new(pair(0, 0), self.room.size);
        // In a scene that is never far from view, nothing sleeps.
        let is_small = self
            .room
            .views
            .iter()
            .any(|view| view.seen().grown(WAKING_DISTANCE).intersection(whole_scene) == whole_scene);
        if !is_small {
            self.work += 2 * self.room.live.len() as u64;
            let is_drowsy = |slot: &Slot| {
                let object = self.object(*slot);
                object.life == Life::Awake
                    && !is_near(&self.room, object.body(), SLEEPING_DISTANCE)
                    && self.may_sleep(object)
            };
            let drowsy: Vec<Slot> = self.room.live.iter().copied().filter(is_drowsy).collect();
            for &slot in &drowsy {
                self.object_mut(slot).life = Life::Asleep;
                self.contacts.hold_pose(&mut self.objects[usize::from(slot)]);
            }
            if !drowsy.is_empty() {
                self.room.live.retain(|slot| self.objects[usize::from(*slot)].life != Life::Asleep);
                self.room.asleep.extend(drowsy);
                self.rank_afresh();
            }
        }
        if !self.room.asleep.is_empty() {
            self.wake(|stage, object| {
                is_small || is_near(&stage.room, object.body(), WAKING_DISTANCE) || stage.room.is_following(object)
            });
        }
    }

    /// Those of a kind that are awake, oldest first.
    pub fn awake(&self, kind: KindId) -> impl Iterator<Item = Slot> {
        self.room.by_kind[usize::from(kind)].iter().map(|rank| self.room.live[usize::from(rank)])
    }

    fn sleeping(&self, kind: KindId) -> impl Iterator<Item = Slot> {
        let members = self.members(kind);
        let is_of_kind =
            move |slot: &Slot| members >> self.object(*slot).kind & 1 == 1 && self.object(*slot).is_alive();
        self.room.asleep.iter().copied().filter(is_of_kind)
    }

    /// Sleepers too, oldest first.
    pub fn all_of(&mut self, kind: KindId) -> Vec<Slot> {
        let mut all: Vec<Slot> = self.awake(kind).chain(self.sleeping(kind)).collect();
        all.sort_by_key(|slot| self.object(*slot).id);
        self.work += (self.room.asleep.len() + 2 * all.len()) as u64;
        all
    }

    #[inline]
    pub fn count_of(&mut self, kind: KindId) -> usize {
        self.work += self.room.asleep.len() as u64;
        self.room.by_kind[usize::from(kind)].len() + self.sleeping(kind).count()
    }

    /// The oldest that is awake, or else the oldest asleep.
    pub fn first_of(&mut self, kind: KindId) -> Option<Slot> {
        let awake = self.awake(kind).next();
        awake.or_else(|| self.all_of(kind).first().copied())
    }
}
