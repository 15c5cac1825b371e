//! The machine: it runs a cart one frame at a time, and touches no window, clock or file.

pub mod api;
mod error;
mod foreign_names;
mod gather;
mod hardware;
mod input;
mod journal;
mod journey;
mod log;
mod machine;
pub mod manual;
mod playback;
mod probe;
mod profile;
mod reel;
mod replay;
mod ring;
mod saved_data;
mod script;
mod timeline;
mod video;

pub use error::RunError;
pub use gather::Gatherer;
pub use input::{Button, Controls, Gamepad, Held, Input, Key, Keys, Mouse, MouseButton, Pad};
pub use journal::{Cues, Journal, Turn};
pub use log::LogLine;
pub use machine::{Boot, Machine, Meters, NotReloaded, Step};
pub use playback::Playback;
pub use probe::{Probe, Stride};
pub use profile::{PastFrame, Profile};
pub use reel::Still;
pub use replay::{Opening, Replay};
pub use saved_data::saved_over;
pub use script::Script;
pub use timeline::{Bookmark, Clip, Timeline};
pub use video::Frame;
