//! The files and the clipboard that the editors work with.

use std::path::Path;

use super::carts::{self, Form};
use super::files::{self, Existing};
use crate::cart::{Cart, Result};
use crate::editor::Desk;
use crate::editor::kit::{Clipboard, MemoryClipboard};

pub struct HomeDesk {
    pub clipboard: fn() -> Box<dyn Clipboard>,
}

impl HomeDesk {
    /// With a clipboard of its own.
    pub fn new() -> HomeDesk {
        HomeDesk { clipboard: || Box::<MemoryClipboard>::default() }
    }
}

impl Default for HomeDesk {
    fn default() -> HomeDesk {
        HomeDesk::new()
    }
}

impl Desk for HomeDesk {
    fn clipboard(&self) -> Box<dyn Clipboard> {
        (self.clipboard)()
    }

    fn write(&self, path: &Path, cart: &Cart) -> Result<()> {
        match Form::found(path) {
            Form::File => carts::write_file(path, cart, Existing::Replace),
            Form::Folder => carts::write_folder(path, cart, Existing::Replace),
            Form::Lua => files::write(path, cart.main_file().unwrap_or_default().1.as_bytes(), Existing::Replace),
        }
    }
}
