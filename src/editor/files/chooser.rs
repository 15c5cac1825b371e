//! The dialog for choosing a cart, a file or a folder, and the question before one is replaced.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::desk::{Disk, Entry};
use crate::cart::Cart;
use crate::cart::text::fold;
use crate::editor::Document;
use crate::editor::kit::*;

const FORMS: [Command; 2] = [
    command("", "File", "", "One .cart file, which is easy to share."),
    command("", "Folder", "", "Text and PNG files, for git and outside editors."),
];
const SHELF: Command = command("cart", "Go to the shelf's folder", "alt+home", "Every cart in it is on the shelf.");
const HOME: Command = command("home", "Go to your home folder", "alt+h", "A path that starts with ~ starts there.");

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    OpenCart,
    /// As a file or a folder.
    SaveCart,
    ReadFile,
    WriteFile,
    /// The one that it is in, or a new one.
    Folder,
}

impl Purpose {
    /// Whether it is for a file of any kind, so that a cart's folder is only a folder.
    fn is_for_files(self) -> bool {
        matches!(self, Purpose::ReadFile | Purpose::WriteFile)
    }
}

/// Its answer is a path.
pub struct Chooser {
    disk: Arc<dyn Disk>,
    purpose: Purpose,
    title: &'static str,
    folder: PathBuf,
    listed: Vec<Entry>,
    /// Those of them that what is typed leaves.
    entries: Vec<Entry>,
    trouble: Option<String>,
    selected: Option<usize>,
    list: List,
    name: LineEdit,
    /// Which of [`FORMS`] a cart is saved in.
    form: usize,
}

/// Its first button replaces the file.
pub fn ask_to_replace(ui: &mut Ui, id: &'static str, path: &str) {
    ui.ask(id, "Replace it?", &format!("{} is already there.", tail(path, 90)), &["Replace", "Cancel"]);
}

impl Chooser {
    pub fn new(document: &Document, purpose: Purpose, title: &'static str) -> Chooser {
        let start = match purpose {
            Purpose::OpenCart | Purpose::SaveCart => document.carts_folder(),
            Purpose::ReadFile => document.files_folder(document.habits.import_folder.as_deref()),
            Purpose::WriteFile | Purpose::Folder => document.files_folder(document.export_folder.as_deref()),
        };
        let (disk, (folder, listed, entries, trouble, selected, list, name, form)) =
            (document.desk.disk(), Default::default());
        Chooser { disk, purpose, title, folder, listed, entries, trouble, selected, list, name, form }
            .starting_in(start)
    }

    pub fn starting_in(mut self, folder: PathBuf) -> Chooser {
        self.look_in(folder);
        self
    }

    /// With a name to suggest.
    pub fn named(self, name: &str) -> Chooser {
        Chooser { name: LineEdit::new(name), ..self }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    fn look_in(&mut self, folder: PathBuf) {
        let listed = self.disk.list(&folder, self.purpose.is_for_files());
        self.trouble = listed.as_ref().err().map(|error| error.cause.clone());
        let up = folder.parent().map(|_| Entry { name: "..".to_owned(), is_cart: false });
        self.listed = up.into_iter().chain(listed.unwrap_or_default()).collect();
        self.entries.clone_from(&self.listed);
        (self.folder, self.selected, self.list) = (folder, None, List::default());
    }

    /// In a search for something to read, leaves the entries whose names hold what is typed. The first is lit, unless
    /// that is a whole name.
    fn narrow(&mut self) {
        let typed = self.name.text.trim();
        let is_search = matches!(self.purpose, Purpose::OpenCart | Purpose::ReadFile)
            && !typed.is_empty()
            && !typed.starts_with(['.', '~'])
            && !typed.contains(std::path::is_separator);
        let wanted = fold(typed);
        self.entries =
            self.listed.iter().filter(|entry| !is_search || fold(&entry.name).contains(&wanted)).cloned().collect();
        let whole = [typed.to_owned(), format!("{typed}.cart")];
        let is_whole = self.entries.iter().any(|entry| whole.contains(&entry.name));
        (self.selected, self.list) =
            ((is_search && !is_whole && !self.entries.is_empty()).then_some(0), List::default());
    }

    /// Where a name leads from here, with each `..` worked out.
    fn path_of(&self, name: &str) -> PathBuf {
        let from_home = Path::new(name).strip_prefix("~").map(|rest| (self.disk.user_folder(), rest));
        let (start, rest) = from_home.unwrap_or((self.folder.clone(), Path::new(name)));
        rest.iter().fold(start, |mut path, part| {
            if part == ".." {
                _ = path.pop()
            } else if part != "." {
                path.push(part)
            }
            path
        })
    }

    /// Whether a name leads to a folder to look in.
    fn leads_on(&self, name: &str) -> bool {
        let path = self.path_of(name);
        !name.is_empty() && self.disk.is_folder(&path) && (self.purpose.is_for_files() || !self.disk.is_cart(&path))
    }

    /// That of the lit entry, or else what is typed.
    fn name(&self) -> String {
        self.selected.map_or(self.name.text.trim(), |index| &self.entries[index].name).to_owned()
    }

    /// Looks in a folder, or gives the path that a name stands for.
    fn take(&mut self, name: &str) -> Option<PathBuf> {
        let path = self.path_of(name);
        if self.leads_on(name) {
            self.look_in(path);
            // A name for a new file is kept on the way to its folder.
            if !matches!(self.purpose, Purpose::SaveCart | Purpose::WriteFile) || self.name.text.trim() == name {
                self.name = LineEdit::default();
            }
            return None;
        }
        let has_ending = [".cart", ".lua"].iter().any(|ending| name.to_lowercase().ends_with(ending));
        let is_meant = match self.purpose {
            Purpose::OpenCart => has_ending || self.disk.stamp(&path).is_some(),
            Purpose::SaveCart => has_ending || self.form == 1,
            Purpose::ReadFile | Purpose::WriteFile | Purpose::Folder => true,
        };
        Some(if is_meant { path } else { self.path_of(&format!("{name}.cart")) })
    }

    fn show_inside(&mut self, ui: &mut Ui, mut area: Rect) -> Outcome {
        let mut corner = { area }.cut_bottom(BUTTON);
        let verb = match self.purpose {
            _ if self.leads_on(&self.name()) => "Look in it",
            Purpose::OpenCart | Purpose::ReadFile => "Open",
            Purpose::SaveCart | Purpose::WriteFile => "Save",
            Purpose::Folder if self.name().is_empty() => "Use this folder",
            Purpose::Folder => "Use it",
        };
        let pressed = ui.dialog_buttons(&mut area, &[verb, "Cancel"], 0);
        if self.purpose == Purpose::SaveCart {
            self.form = ui.tabs(corner.cut_left(76), &FORMS, self.form).unwrap_or(self.form);
            self.form ^= usize::from(ui.key("tab"));
        }
        let mut top = area.cut_top(BUTTON).moved(0, -GAP);
        if ui.tool(top.cut_right(BUTTON), SHELF, false) {
            self.look_in(self.disk.carts_folder());
        }
        if ui.tool(top.cut_right(BUTTON), HOME, false) {
            self.look_in(self.disk.user_folder());
        }
        self.name.placeholder = "A name or a path";
        ui.label(top, &tail(&self.folder.display().to_string(), columns(FONT, top.width)));
        if ui.line_edit(area.cut_bottom(ROW), &mut self.name, true) {
            self.narrow();
        }
        area.cut_bottom(2 * GAP);

        let (count, icon) = (self.entries.len(), if self.purpose.is_for_files() { "new" } else { "cart" });
        let keyed = ui.list_keys(self.selected.unwrap_or(count.saturating_sub(1)), count);
        let clicked = ui.list(area, &mut self.list, (count, ROW), self.selected, |ui, index, mut row| {
            let Entry { name, is_cart } = &self.entries[index];
            ui.paint(|canvas| {
                canvas.icon(row.cut_left(BUTTON + GAP), if *is_cart { icon } else { "folder" }, FAINT);
                canvas.label(row, name, if *is_cart { TEXT } else { SOFT });
            });
        });
        self.trouble.iter().for_each(|trouble| ui.status(trouble, BAD));
        let may_be_chosen = |index: &usize| self.purpose != Purpose::Folder || !self.entries[*index].is_cart;
        self.selected = clicked.or(keyed).or(self.selected).filter(may_be_chosen);
        if let Some(Entry { name, is_cart: true }) = clicked.or(keyed).and(self.selected).map(|at| &self.entries[at]) {
            (self.name, self.form) = (LineEdit::new(name), usize::from(!name.contains('.')));
        }
        let (name, answer) = (self.name(), |path: PathBuf| Outcome::Answered(Answer::Text(path.display().to_string())));
        match pressed.or((clicked.is_some() && ui.double_clicked(area)).then_some(0)) {
            Some(0) if !name.is_empty() => self.take(&name).map_or(Outcome::Open, answer),
            Some(0) if self.purpose == Purpose::Folder && pressed.is_some() => answer(self.folder.clone()),
            Some(1) => Outcome::Cancelled,
            _ => Outcome::Open,
        }
    }
}

impl Popup for Chooser {
    fn show(&mut self, ui: &mut Ui, _: &Cart) -> Outcome {
        ui.dialog(self.title, (250, 134), |ui, area| self.show_inside(ui, area)).unwrap_or(Outcome::Cancelled)
    }
}
