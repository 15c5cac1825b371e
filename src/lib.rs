//! Railcart, a software-rendered fantasy console. `docs/architecture.md` maps the modules.

pub mod cart;
#[cfg(not(target_family = "wasm"))]
pub mod cli;
pub mod console;
#[cfg(not(target_family = "wasm"))]
pub mod editor;
pub mod flic;
pub mod gfx;
#[cfg(not(target_family = "wasm"))]
pub mod host;
#[cfg(not(target_family = "wasm"))]
pub mod import;
pub mod limits;
pub mod lua;
pub mod media;
#[cfg(not(target_family = "wasm"))]
pub mod share;
#[cfg(not(target_family = "wasm"))]
pub mod shell;
pub mod sound;
pub mod stage;

// All that the web player takes from the modules that it otherwise does without.

#[cfg(target_family = "wasm")]
pub mod shell {
    pub mod audio;
    mod controls_page;
    pub mod devices;
    pub mod menu;
    pub mod pause;
    pub mod rewinding;
    pub mod settings;
    pub mod style;

    pub use devices::{Devices, Pad};
    pub use settings::Settings;
}

#[cfg(target_family = "wasm")]
pub mod host {
    pub mod desktop {
        pub mod events;
    }
    mod web;
}
