//! Scenes in play: their objects, movements, collisions and camera, and the compiler from events to Lua.
//!
//! A [`Stage`] is plain data, so a clone is a snapshot. It never runs Lua: the console calls it from the API, and
//! charges a cart for the [`Stage::take_work`] that it reports.

mod actions;
mod alternatives;
pub mod art;
mod bands;
pub mod blocks;
mod camera;
mod cast;
pub mod check;
pub mod compile;
pub mod config;
mod contact;
mod dialogue;
mod draw;
mod families;
mod field;
mod films;
pub mod manual;
mod movement;
mod object;
mod overlay;
mod picking;
mod pose;
mod ranks;
mod recording;
mod reload;
mod room;
pub mod routes;
pub mod space;
mod story;
mod terrain;
mod travel;
mod weight;

use std::sync::Arc;

pub use actions::{Aim, TileTest};
pub use config::Config;
pub use contact::Touch;
pub use draw::{Drawn, Lettering, draw_caption, tile_map};
pub use field::{Comparison, Field, Reading};
pub use films::{Lighting, Screening};
pub use movement::Pad;
pub use object::{KindId, Object, Slot};
pub use overlay::{Figure, FlaggedTile};
pub use picking::Test;
pub use reload::{event_places, scene_places};
pub use room::{Room, Sheet, find_scene, size_of};
pub use terrain::{HAZARD, SOLID};

use crate::cart::{Bank, Cart};
use crate::limits::{BANKS, PLAYERS, SCREEN_HEIGHT, SCREEN_WIDTH};
use crate::lua::Root;
use space::{Bounds, Pixel, pair};

pub type Banks = [Arc<Bank>; BANKS];

/// Why the stage will not do what a cart asked.
pub type Refusal = String;

/// What a limit has kept from happening, where that is no error.
#[derive(Clone, Copy, Debug)]
pub struct Curb(pub &'static str, pub crate::limits::Limit);

const SCREEN: Bounds = Bounds { low: pair(0, 0), high: pair(SCREEN_WIDTH as i32, SCREEN_HEIGHT as i32) };

/// What the rest of the console lends the stage for the start of a frame.
pub struct Outside<'a> {
    pub banks: &'a Banks,
    pub pads: [Pad; PLAYERS],
    /// On the screen.
    pub pointer: Pixel,
    /// The left button went down in this frame.
    pub is_clicked: bool,
    pub random: &'a mut dyn FnMut() -> u64,
}

#[derive(Clone, Debug)]
pub struct Stage {
    cart: Arc<Cart>,
    kinds: Arc<Vec<Arc<Config>>>,
    families: Arc<[families::Family]>,
    /// By slot. Those in `free_slots` are gone.
    objects: Vec<Object>,
    free_slots: Vec<Slot>,
    last_id: u64,
    /// The scene in play, and those that it was opened over.
    pub room: Room,
    under: Vec<(Room, contact::Contacts)>,
    contacts: contact::Contacts,
    picks: picking::Picks,
    alternatives: Option<alternatives::Alternatives>,
    change: Option<travel::Change>,
    pub story: Arc<story::Story>,
    pub recordings: recording::Recordings,
    pub dialogue: dialogue::Dialogue,
    pub films: films::Films,
    /// Frames played, in any scene.
    clock: u64,
    is_playing: bool,
    has_destroyed: bool,
    pointer: Pixel,
    pub is_clicked: bool,
    work: u64,
    /// For the console to log.
    pub curb: Option<Curb>,
    /// Objects that Lua has seen, as they were when they went. The console takes these and the next.
    pub departed: Vec<Object>,
    /// The functions of waits that will never end.
    pub abandoned: Vec<Root>,
}

impl Stage {
    /// Enters the cart's first scene.
    pub fn new(cart: Arc<Cart>) -> Stage {
        let kinds: Vec<_> = cart.kinds.iter().map(|kind| Arc::new(Config::new(kind.clone(), &cart.banks))).collect();
        let mut stage = Stage {
            families: families::Family::of(&kinds),
            kinds: Arc::new(kinds),
            objects: Vec::new(),
            free_slots: Vec::new(),
            last_id: 0,
            room: Room::new(&cart, 0),
            under: Vec::new(),
            contacts: Default::default(),
            picks: Default::default(),
            alternatives: None,
            change: None,
            story: Default::default(),
            recordings: Default::default(),
            dialogue: Default::default(),
            films: Default::default(),
            clock: 0,
            is_playing: false,
            has_destroyed: false,
            pointer: pair(0, 0),
            is_clicked: false,
            work: 0,
            curb: None,
            departed: Vec::new(),
            abandoned: Vec::new(),
            cart: cart.clone(),
        };
        stage.fill_first_room(&cart.banks);
        stage.work = 0;
        stage
    }

    /// Changes scene if that was asked for, then moves everything, unless dialogue holds play.
    pub fn begin_frame(&mut self, outside: &mut Outside) {
        self.make_change(outside.banks);
        (self.pointer, self.is_clicked) = (outside.pointer, outside.is_clicked);
        self.is_playing = !self.dialogue.is_open() && !self.films.holds_play();
        if !self.is_playing {
            self.films.skip_if_asked(outside);
            return self.dialogue.step(outside);
        }
        let bumps = self.move_objects(outside);
        self.cross_to_neighbour(outside.banks);
        self.take_poses(bumps);
    }

    /// Whether this frame's movements and events run.
    pub fn is_playing(&self) -> bool {
        self.is_playing
    }

    /// Removes what was destroyed, moves the camera, and wakes what it has come near.
    pub fn end_frame(&mut self) {
        if !std::mem::take(&mut self.is_playing) {
            return;
        }
        self.remove_destroyed();
        self.take_samples();
        self.aim_views();
        self.wake_and_sleep();
        self.contacts.forget();
        self.dialogue.forget_answers();
        self.room.frame += 1;
        self.clock += 1;
    }

    /// The cycles' worth of work done since the last call.
    #[inline]
    pub fn take_work(&mut self) -> u64 {
        std::mem::take(&mut self.work)
    }

    pub fn live_objects(&self) -> usize {
        self.room.live.len()
    }

    /// Where the pointer is in the scene.
    pub fn pointer(&self) -> Pixel {
        self.room.scene_point(self.pointer)
    }
}
