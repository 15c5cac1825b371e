//! Railcart, a software-rendered fantasy console. `docs/architecture.md` maps the modules.

pub mod cart;
pub mod cli;
pub mod console;
pub mod editor;
pub mod gfx;
pub mod host;
pub mod import;
pub mod limits;
pub mod lua;
pub mod media;
pub mod shell;
pub mod sound;
pub mod stage;
