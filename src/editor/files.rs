//! The cart's place on the disk.

use std::path::Path;
use std::rc::Rc;

use super::kit::*;
use super::workbench::{Exit, Workbench};
use crate::cart::{Cart, Origin, Result};

/// What the editors need from a host.
pub trait Desk {
    fn clipboard(&self) -> Box<dyn Clipboard>;

    fn write(&self, path: &Path, cart: &Cart) -> Result<()>;
}

const MENU: Command = command("menu", "Menu", "f10", "New, open, save as, and the way back to the shelf.");
const SAVE: Command = command("save", "Save", "ctrl+s", "Writes the cart. If that fails, the old file stays whole.");

pub(super) struct Files {
    pub origin: Option<Origin>,
    desk: Rc<dyn Desk>,
}

impl Files {
    pub fn new(origin: Option<Origin>, desk: Rc<dyn Desk>) -> Files {
        Files { origin, desk }
    }

    pub fn name(&self) -> String {
        match &self.origin {
            Some(Origin::Local(path)) => path.file_name().unwrap_or_default().display().to_string(),
            Some(Origin::Bundled(name)) => name.clone(),
            None => "new cart".to_owned(),
        }
    }

    pub fn place(&self) -> String {
        match &self.origin {
            Some(Origin::Local(path)) => path.display().to_string(),
            _ => self.name(),
        }
    }
}

impl Workbench {
    pub fn leave(&mut self, exit: Exit) {
        self.exit = Some(exit);
    }

    pub(super) fn show_file_menu(&mut self, area: Rect) {
        if self.ui.tool(area, MENU, false) {
            self.ui.open("file menu", Menu::new(area, ["Back to shelf"]));
        }
    }

    pub(super) fn show_save_button(&mut self, area: Rect) {
        if self.ui.tool(area, SAVE, false)
            && let Some(Origin::Local(path)) = &self.files.origin
        {
            match self.files.desk.write(path, self.cart()) {
                Ok(()) => self.document.history.set_saved(Some(self.cart().clone())),
                Err(error) => self.ui.warn(format!("Not saved: {error}")),
            }
        }
    }

    pub(super) fn answer_file_questions(&mut self) {
        if self.ui.chosen("file menu").is_some() {
            self.exit = Some(Exit::Shelf);
        }
    }
}
