//! The machine: it runs a cart one frame at a time, and touches no window, clock or file.

pub mod api;
mod error;
mod foreign_names;
mod hardware;
mod input;
mod journal;
mod log;
mod machine;
pub mod manual;
mod playback;
mod replay;
mod saved_data;
mod script;
mod video;

pub use error::RunError;
pub(crate) use input::named;
pub use input::{Button, Controls, Held, Input, Key, Keys, Mouse, MouseButton};
pub use journal::{Cues, Journal, Turn};
pub use log::LogLine;
pub use machine::{Boot, Machine, Meters, Step};
pub use playback::Playback;
pub use replay::{Opening, Replay};
pub use script::Script;
pub use video::Frame;
