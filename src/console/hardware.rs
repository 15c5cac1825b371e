//! Everything outside Lua that a running cart can read or change. API functions get it as their first argument.

use std::sync::Arc;

use super::api::stage::Bridge;
use super::input::{Controls, Keys};
use super::journal::Cues;
use super::journey::Journey;
use super::log::Log;
use super::machine::Meters;
use super::saved_data::SavedData;
use super::video::{Frame, Video};
use crate::cart::{Bank, Cart};
use crate::limits::BANKS;
use crate::lua::Tuning;
use crate::sound::Chip;
use crate::stage::Stage;

#[derive(Clone, Debug)]
pub struct Hardware {
    /// Never changes. `banks` and the stage's scene begin by sharing its data, and copy a part when the cart first writes to it.
    pub(super) cart: Arc<Cart>,
    pub(super) banks: [Arc<Bank>; BANKS],
    pub(super) stage: Stage,
    pub(super) bridge: Bridge,
    /// The bank that sprites come from.
    pub(super) bank: usize,
    pub(super) video: Video,
    pub(super) chip: Chip,
    /// The song that the last frame's scene named.
    pub(super) scene_song: Option<String>,
    pub(super) controls: Controls,
    /// The keys that the cart has asked about in this frame.
    pub(super) keys_read: Keys,
    /// Frames completed since the cart started.
    pub(super) frame: u64,
    /// Set by the `pico8` module: `_update` and `_draw` run on every other frame.
    pub(super) half_rate: bool,
    pub(super) restart_wanted: bool,
    /// Of the frame before this one.
    pub(super) meters: Meters,
    /// What this frame has been told so far.
    pub(super) cues: Cues,
    /// From a replay: what `stat` says in place of the cycles measured.
    pub(super) recorded_cycles: Option<u64>,
    pub(super) kept: Kept,
}

/// What outlasts `reset()`.
#[derive(Clone, Debug, Default)]
pub(super) struct Kept {
    pub saved_data: SavedData,
    pub won: bool,
    pub tuning: Tuning,
    pub log: Log,
    pub journey: Journey,
    /// How often each event has run: the cart's sheet first, then each scene's.
    pub fired: Vec<Vec<u32>>,
}

impl Hardware {
    /// The screen as it is now.
    pub(super) fn frame(&self) -> Frame {
        self.video.frame(self.stage.films.lighting.as_deref())
    }

    pub(super) fn new(cart: Arc<Cart>, kept: Kept) -> Hardware {
        Hardware {
            banks: cart.banks.clone(),
            stage: Stage::new(cart.clone()),
            bridge: Bridge::default(),
            bank: 0,
            video: Video::new(&cart),
            chip: Chip::new(cart.sounds.clone()),
            scene_song: None,
            controls: Controls::default(),
            keys_read: Keys::default(),
            frame: 0,
            half_rate: false,
            restart_wanted: false,
            meters: Meters::default(),
            cues: Cues::default(),
            recorded_cycles: None,
            kept,
            cart,
        }
    }
}
