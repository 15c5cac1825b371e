//! One visit to a scene: which objects are in it, and what its events remember until it is left.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::camera::{Shake, View};
use super::families::Family;
use super::object::{Life, Object, Slot};
use super::ranks::{Rank, Ranks};
use super::space::{BOTTOM, Bounds, LEFT, Pixel, RIGHT, Sides, TOP, pair};
use super::story::Record;
use super::{Refusal, SCREEN, Stage};
use crate::cart::property::{Movement, Obstacle};
use crate::cart::text::fold;
use crate::cart::{Cart, Scene};
use crate::limits::{Limit, described};
use crate::lua::Root;

/// Whose code is running. Each has its own keys for `once` and the like, so that events can use their numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sheet {
    #[default]
    Code,
    Cart,
    Scene,
}

#[derive(Clone, Debug)]
pub struct Wait {
    pub due: u64,
    pub function: Root,
    /// It began after a change of scene was asked for, so it belongs to the new one.
    pub goes_along: bool,
}

#[derive(Clone, Debug)]
pub struct Room {
    /// Its place in the storyboard.
    pub index: usize,
    /// Shares the cart's until a tile is changed.
    pub scene: Arc<Scene>,
    pub size: Pixel,
    /// For a room of the world, the sides that have a neighbour.
    pub(super) exits: Option<Sides>,
    /// The panel's place in the storyboard, and on the screen.
    pub(super) panel: Option<(usize, Bounds)>,
    pub(super) viewport: Bounds,
    pub(super) views: Vec<View>,
    pub(super) shake: Shake,
    pub(super) look_ahead: Pixel,
    /// Frames played in it.
    pub frame: u64,

    /// By rank.
    pub(super) live: Vec<Slot>,
    pub(super) asleep: Vec<Slot>,
    pub(super) everyone: Ranks,
    /// These leave out the destroyed. The families come after the kinds.
    pub(super) by_kind: Vec<Ranks>,
    pub(super) obstacles: Ranks,
    pub(super) followers: Ranks,
    pub(super) steered: Ranks,
    /// Includes all that a wall has stopped in this frame.
    pub(super) struck: Ranks,
    /// To be destroyed at the end of the frame.
    pub(super) doomed: Ranks,
    /// Those that came from another scene, as they came in.
    pub(super) arrivals: Vec<Record>,

    pub sheet: Sheet,
    /// The frame in which each key was last reached.
    pub(super) latches: BTreeMap<(Sheet, bool, u64), u64>,
    groups: BTreeMap<Vec<u8>, bool>,
    pub(super) waits: Vec<Wait>,
}

/// Letter case does not matter, since a scene is named by its file.
pub fn find_scene(cart: &Cart, name: &str) -> Option<usize> {
    let loosely = || {
        let folded = fold(name);
        cart.scenes.iter().position(|scene| fold(&scene.name) == folded)
    };
    cart.scenes.iter().position(|scene| scene.name == name).or_else(loosely)
}

/// A cart with no scene has a blank one.
pub fn scene_at(cart: &Cart, index: usize) -> Arc<Scene> {
    cart.scenes.get(index).cloned().unwrap_or_else(|| cart.first_scene())
}

/// The room of the world on one side of a scene.
pub fn neighbour(cart: &Cart, scene: &Scene, side: Sides) -> Option<usize> {
    let (column, row) = scene.setup.room?;
    let step = |back: Sides, on: Sides| i8::from(side == on) - i8::from(side == back);
    let cell = (column.checked_add_signed(step(LEFT, RIGHT))?, row.checked_add_signed(step(TOP, BOTTOM))?);
    cart.scenes.iter().position(|other| other.setup.room == Some(cell))
}

/// `None` for a scene that is as large as wherever it is shown.
pub fn size_of(scene: &Scene) -> Option<Pixel> {
    let ground = scene.layers.iter().filter(|layer| layer.plane.is_ground());
    let sizes = ground
        .map(|layer| pair(layer.columns * layer.tile_width, layer.rows * layer.tile_height).map(|side| side as i32));
    scene.setup.size.map(|(width, height)| pair(width, height)).or_else(|| sizes.reduce(|a, b| a.with(b, i32::max)))
}

impl Room {
    /// With no objects yet. A cart with no scene has a blank one, in which objects keep to the screen.
    pub(super) fn new(cart: &Cart, index: usize) -> Room {
        const STANDARD_PANEL: Pixel = pair(SCREEN.high.x, 40);
        let scene = scene_at(cart, index);
        let panel = scene.setup.panel.as_ref().and_then(|name| find_scene(cart, name)).map(|panel| {
            let size = size_of(&cart.scenes[panel]).unwrap_or(STANDARD_PANEL).with(SCREEN.high, i32::min);
            (panel, Bounds::new(pair((SCREEN.high.x - size.x) / 2, SCREEN.high.y - size.y), size))
        });
        let above_panel =
            Bounds::new(pair(0, 0), pair(SCREEN.high.x, panel.map_or(SCREEN.high.y, |(_, area)| area.low.y)));
        let viewport = scene.setup.viewport.map_or(above_panel, Bounds::from);
        let has_neighbour = |side: &Sides| neighbour(cart, &scene, *side).is_some();
        let mut room = Room {
            index,
            size: size_of(&scene).filter(|_| !cart.scenes.is_empty()).unwrap_or(viewport.size()),
            exits: scene.setup.room.map(|_| [LEFT, RIGHT, TOP, BOTTOM].into_iter().filter(has_neighbour).sum()),
            panel,
            viewport,
            views: Vec::new(),
            shake: Shake::default(),
            look_ahead: pair(scene.setup.look_ahead.0, scene.setup.look_ahead.1),
            frame: 0,
            live: Vec::new(),
            asleep: Vec::new(),
            everyone: Ranks::NONE,
            by_kind: Vec::new(),
            obstacles: Ranks::NONE,
            followers: Ranks::NONE,
            steered: Ranks::NONE,
            struck: Ranks::NONE,
            doomed: Ranks::NONE,
            arrivals: Vec::new(),
            sheet: Sheet::Code,
            latches: BTreeMap::new(),
            groups: BTreeMap::new(),
            waits: Vec::new(),
            scene,
        };
        room.split(room.scene.setup.split);
        room
    }

    #[inline(always)]
    pub(super) fn object<'a>(&self, objects: &'a [Object], rank: Rank) -> &'a Object {
        &objects[usize::from(self.live[usize::from(rank)])]
    }

    /// Awake or not, in no particular order.
    pub(super) fn slots(&self) -> impl Iterator<Item = Slot> {
        self.live.iter().chain(&self.asleep).copied()
    }

    /// Puts a live object in the sets that it belongs to, and takes it out of the rest.
    pub(super) fn classify(&mut self, object: &Object, families: &[Family]) {
        let (rank, config, is_awake) = (object.rank, &object.config, object.life == Life::Awake);
        self.everyone.insert(rank);
        self.by_kind[usize::from(object.kind)].set(rank, is_awake);
        for (set, family) in self.by_kind.iter_mut().rev().zip(families.iter().rev()) {
            set.set(rank, is_awake && family.has(object.kind));
        }
        self.obstacles.set(rank, is_awake && config.obstacle() != Obstacle::None);
        self.struck.set(rank, object.hit != 0);
        self.followers.set(rank, is_awake && matches!(config.movement, Movement::Echo | Movement::Link));
        self.steered.set(rank, is_awake && config.is_steered() && !config.is_fixed);
    }

    /// Notes that a key has been reached, and gives the frame in which it last was.
    fn latch(&mut self, is_once: bool, key: u64) -> Result<Option<u64>, Refusal> {
        let before = self.latches.insert((self.sheet, is_once, key), self.frame);
        within(self.latches.len(), described::LATCHES).map(|()| before).inspect_err(|_| {
            self.latches.remove(&(self.sheet, is_once, key));
        })
    }

    pub fn once(&mut self, key: u64) -> Result<bool, Refusal> {
        Ok(self.latch(true, key)?.is_none())
    }

    /// Whether a key was reached neither in the frame before nor earlier in this one.
    pub fn newly(&mut self, key: u64) -> Result<bool, Refusal> {
        Ok(self.latch(false, key)?.is_none_or(|frame| frame + 1 < self.frame))
    }

    pub fn group(&self, name: &[u8]) -> Option<bool> {
        self.groups.get(name).copied()
    }

    pub fn switch_group(&mut self, name: &str, is_on: bool) -> Result<(), Refusal> {
        within(self.groups.len() + usize::from(!self.groups.contains_key(name.as_bytes())), described::LATCHES)?;
        self.groups.insert(name.into(), is_on);
        Ok(())
    }
}

pub(super) fn within(count: usize, limit: Limit) -> Result<(), Refusal> {
    if count > limit.max { Err(format!("one too many: {limit}")) } else { Ok(()) }
}

impl Stage {
    pub fn wait(&mut self, frames: u64, function: Root) -> Result<(), Refusal> {
        within(self.room.waits.len() + 1, described::WAITS)?;
        self.room.waits.push(Wait { due: self.room.frame + frames, function, goes_along: self.change.is_some() });
        Ok(())
    }

    /// The functions of the waits that end now, in the order that they began.
    pub fn take_due(&mut self) -> Vec<Root> {
        let frame = self.room.frame;
        self.work += self.room.waits.len() as u64;
        self.room.waits.extract_if(.., |wait| wait.due <= frame).map(|wait| wait.function).collect()
    }
}
