//! The cart's place on the disk: new, open and save, and the questions that keep work from being dropped.

mod chooser;
mod desk;
mod errands;
mod exporting;
mod habits;
mod importing;
mod lookout;
mod safety;
mod summary;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use self::desk::{Desk, Disk, Entry, Job, Kept, name_of};
pub use self::habits::Habits;
pub use self::lookout::{CartLookout, Seen};

pub(super) use self::chooser::{Chooser, Purpose, ask_to_replace};
pub(super) use self::desk::file_name;
use self::errands::Errands;
use super::Document;
use super::kit::*;
use super::workbench::{Exit, Workbench};
use crate::cart::{About, Cart};

const MENU: Command =
    command("menu", "Menu", "f10", "New, open, save as, earlier saves, and the way back to the shelf.");
const NEW: Command = command("new", "New cart", "ctrl+n", "Start from nothing, or from a template");
const OPEN: Command = command("folder", "Open", "ctrl+o", "A .cart file, a cart folder or a .lua file");
const SAVE: Command = command("save", "Save", "ctrl+s", "If a save fails, the old file stays whole");
const SAVE_AS: Command = command("", "Save as", "ctrl+shift+s", "Save a new cart, and leave this one as it was");
const EARLIER: Command = command("clock", "Earlier saves", "", "Go back to the cart as it was saved before");
const RECOVER: Command =
    command("warning", "Recover work", "", "Changes that were not saved when Railcart last stopped");
const IMPORT: Command = command("", "Import", "ctrl+i", "A map, art, a palette or sound. Or drop files on the window");
const LAST_IMPORT: Command = command("", "Last import", "", "What went where, and what had to be altered");
const EXPORT: Command =
    command("", "Export a part", "ctrl+shift+e", "A scene, a bank, a picture or a sound, for other tools");
const SHELF: Command = command("cart", "Back to the shelf", "", "");
const QUIT: Command = command("close", "Quit", "ctrl+q", "");
const COMMANDS: [Command; 11] = [NEW, OPEN, SAVE, SAVE_AS, EARLIER, RECOVER, IMPORT, LAST_IMPORT, EXPORT, SHELF, QUIT];

pub(super) struct Files {
    disk: Arc<dyn Disk>,
    errands: Errands,
    safety: safety::Safety,
    imports: importing::Imports,
    exports: exporting::Exports,
    /// As they were last read or sent to be kept.
    kept_habits: Habits,
    is_saving: bool,
    /// For the terminal, which is all that a run without a window has.
    troubles: Vec<String>,
    /// Where the maker is going once the changes have been saved or dropped.
    leaving: Option<Exit>,
    /// The file that the maker is being asked whether to replace.
    replacing: Option<PathBuf>,
    /// What the open menu offers.
    templates: Vec<Cart>,
}

impl Files {
    pub fn new(document: &Document) -> Files {
        let (disk, errands) = (document.desk.disk(), Errands::new(document.desk.clone()));
        let (safety, imports, exports, troubles, templates) = Default::default();
        Files {
            disk,
            errands,
            safety,
            imports,
            exports,
            kept_habits: document.habits.clone(),
            is_saving: false,
            leaving: None,
            replacing: None,
            troubles,
            templates,
        }
    }
}

/// Whether a lone Lua file can hold all of a cart that was `saved` as it is.
fn is_only_code(cart: &Cart, saved: Option<&Arc<Cart>>) -> bool {
    let about = saved.map(|saved| saved.about.clone()).unwrap_or_default();
    cart.code.len() <= 1 && cart.is_same(&Cart { about, code: cart.code.clone(), ..Cart::default() })
}

impl Workbench {
    pub(super) fn show_file_menu(&mut self, menu: Rect, save: Rect) {
        if self.ui.tool(menu, MENU, false) {
            let (has_path, can_recover) = (self.document.path().is_some(), !self.files.disk.recoveries().is_empty());
            let lacking = [(EARLIER, !has_path), (RECOVER, !can_recover), (LAST_IMPORT, !self.has_imported())];
            let is_enabled = |command| !lacking.contains(&(command, true));
            self.ui.open(
                "file menu",
                Menu::new(menu, COMMANDS.map(|command| Item::from(command).enabled(is_enabled(command)))),
            );
        }
        let chosen = self.ui.chosen("file menu").map(|index| COMMANDS[index]);
        let pressed = self.ui.tool(save, SAVE, false).then_some(SAVE);
        let keyed = [NEW, OPEN, SAVE_AS, IMPORT, EXPORT, QUIT].into_iter().find(|command| self.ui.command(command));
        let Some(command) = chosen.or(pressed).or(keyed) else { return };
        self.files.leaving = None;
        match command {
            NEW => self.offer_templates(menu),
            OPEN => self.ui.open("open", Chooser::new(&self.document, Purpose::OpenCart, "Open")),
            SAVE => self.save(),
            SAVE_AS => self.ask_where_to_save("Save as"),
            EARLIER => self.offer_earlier_saves(menu),
            RECOVER => self.offer_recoveries(menu),
            IMPORT => self.ask_what_to_import(),
            LAST_IMPORT => self.show_last_import(),
            EXPORT => self.offer_exports(menu),
            SHELF => self.leave(Exit::Shelf),
            _ => self.leave(Exit::Quit),
        }
    }

    pub(super) fn answer_file_questions(&mut self) {
        if let Some(index) = self.ui.chosen("template") {
            let cart = self.files.templates.swap_remove(index);
            self.leave(Exit::Edit(Arc::new(cart), None));
        }
        if let Some(path) = self.ui.entered("open") {
            self.open(Path::new(&path));
        }
        if let Some(path) = self.ui.entered("save as").map(PathBuf::from) {
            self.save_as(path, false);
        }
        if let (Some(0), Some(path)) = (self.ui.chosen("replace"), self.files.replacing.clone()) {
            self.save_as(path, true);
        }
        match self.ui.chosen("leave") {
            Some(0) => self.save(),
            Some(1) => self.files.leaving.take().into_iter().for_each(|exit| self.exit = Some(exit)),
            _ => {}
        }
        match self.ui.chosen("conflict") {
            Some(1) => self.write(None),
            Some(0) => self.ask_where_to_save("Save as"),
            _ => {}
        }
        if self.ui.chosen("failed") == Some(1) {
            self.ask_where_to_save("Save as");
        }
        self.answer_safety_questions();
        self.answer_import_questions();
        self.answer_export_questions();
    }

    /// Leaves for another cart, the shelf or the desktop, after asking about any changes that are not saved.
    pub fn leave(&mut self, exit: Exit) {
        self.ui.wake_in(0);
        if self.files.is_saving {
            self.files.leaving = Some(exit);
        } else if self.is_dirty() {
            self.files.leaving = Some(exit);
            let text = format!("\"{}\" has changes that are not saved.", self.name());
            self.ui.ask("leave", "Save the changes?", &text, &["Save", "Drop them", "Cancel"]);
        } else {
            self.exit = Some(exit);
        }
    }

    /// Why saves have failed since the last call.
    pub fn take_troubles(&mut self) -> Vec<String> {
        std::mem::take(&mut self.files.troubles)
    }

    /// Goes on to the cart at a path, unless it cannot be read.
    pub fn open(&mut self, path: &Path) {
        self.ui.wake_in(0);
        match self.files.disk.open(path) {
            Ok((cart, origin)) => self.leave(Exit::Edit(Arc::new(cart), Some(origin))),
            Err(error) => self.ui.ask("not opened", "This cannot be opened", &error.to_string(), &["OK"]),
        }
    }

    fn offer_templates(&mut self, anchor: Rect) {
        let mut templates = self.files.disk.templates();
        templates.retain(|(name, _)| name != "empty");
        let items = templates.iter().map(|(name, cart)| Item::new(name).help(&cart.about.description));
        let items = [Item::heading("New cart"), Item::new("empty")].into_iter().chain(items);
        self.ui.open("template", Menu::new(anchor, items));
        let fresh = |(_, cart): (String, Cart)| Cart {
            about: Arc::new(About { controls: cart.about.controls.clone(), ..About::default() }),
            ..cart
        };
        self.files.templates =
            [Cart::default(), Cart::default()].into_iter().chain(templates.into_iter().map(fresh)).collect();
    }

    fn keep_habits(&mut self) {
        if self.files.kept_habits != self.document.habits {
            let habits = self.document.habits.clone();
            self.files.kept_habits.clone_from(&habits);
            self.files.errands.send(move |disk| match disk.keep_habits(&habits) {
                Ok(()) => errands::Report::Nothing,
                Err(error) => errands::Report::Trouble(format!("This will not be remembered. {error}")),
            });
        }
    }

    fn save(&mut self) {
        let saved = self.document.history.saved().cloned();
        match self.document.path() {
            // Until that one has reported, what the disk should hold is not known.
            _ if self.files.is_saving => self.files.safety.saves_again = true,
            Some(path) if self.files.disk.is_sketch(path) && !is_only_code(self.cart(), saved.as_ref()) => {
                self.ask_where_to_save("A .lua file holds only code. Save as");
            }
            Some(_) => self.write(saved),
            None => self.ask_where_to_save("Save as"),
        }
    }

    fn write(&mut self, expected: Option<Arc<Cart>>) {
        if let Some(path) = self.document.path().map(Path::to_owned) {
            self.send_save(path, self.cart().clone(), expected);
        }
    }

    fn send_save(&mut self, path: PathBuf, cart: Arc<Cart>, expected: Option<Arc<Cart>>) {
        self.files.is_saving = true;
        self.document.end_run();
        self.files.errands.send(move |disk| errands::save(disk, &path, cart, expected));
    }

    fn ask_where_to_save(&mut self, title: &'static str) {
        let name = match (&self.document.origin, self.cart().about.title.trim()) {
            (None, "") => "game".to_owned(),
            (None, title) => title.replace(|character: char| "/\\<>:\"|?*.".contains(character), " "),
            (Some(_), _) => Path::new(&self.name()).file_stem().unwrap_or_default().display().to_string(),
        };
        self.ui.open("save as", Chooser::new(&self.document, Purpose::SaveCart, title).named(&name));
    }

    fn save_as(&mut self, path: PathBuf, may_replace: bool) {
        let disk = self.files.disk.clone();
        if disk.is_sketch(&path) && !is_only_code(self.cart(), self.document.history.saved()) {
            let text = "A .lua file holds one file of code and nothing else. Save this as a .cart file or a folder.";
            return self.ui.ask("not saved", "Not saved", text, &["OK"]);
        }
        if !may_replace && disk.stamp(&path).is_some() {
            ask_to_replace(&mut self.ui, "replace", &path.to_string_lossy());
            self.files.replacing = Some(path);
            return;
        }
        // A copy is another game, with saved data of its own.
        let id = if self.document.path() == Some(&path) { Ok(self.cart().about.id) } else { disk.new_id().map(Some) };
        match id {
            Ok(id) => {
                let mut about = About { id, ..About::clone(&self.cart().about) };
                // A copy of a bundled or downloaded cart is a remix of it.
                if let (None, Some(origin), Some(original)) =
                    (self.document.path(), self.origin(), self.document.history.saved())
                {
                    about.remix_of = original.about.credits_for_remix(origin);
                }
                let about = Arc::new(about);
                self.send_save(path, Arc::new(Cart { about, ..Cart::clone(self.cart()) }), None);
            }
            Err(error) => self.ui.warn(format!("Not saved: {error}")),
        }
    }
}
