//! Everything that touches the outside: files, the clock, windows and devices.

pub mod bundled;
mod cart_folder;
pub mod carts;
pub mod files;
pub mod headless;
pub mod script;
pub mod terminal;
