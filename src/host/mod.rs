//! Everything that touches the outside: files, the clock, windows and devices.

pub mod bundled;
mod cart_folder;
pub mod carts;
pub mod chain;
pub mod check;
pub mod collections;
mod copies;
pub mod darkroom;
pub mod desk;
#[cfg(feature = "desktop")]
pub mod desktop;
pub mod export;
pub mod ffmpeg;
pub mod files;
pub mod headless;
pub mod home;
pub mod imports;
pub mod interrupt;
mod pieces;
pub mod record;
pub mod replays;
pub mod script;
pub mod session;
mod sharing;
pub mod sound_queue;
pub mod terminal;
mod video;
pub mod viewport;

/// For a thread that may compile or run a cart's Lua.
fn with_main_stack() -> std::thread::Builder {
    std::thread::Builder::new().stack_size(crate::lua::STACK_BYTES)
}
