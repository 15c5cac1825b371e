//! The dialog for choosing a cart to open or a file to import, or a place to write either.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::desk::{Disk, Entry};
use crate::cart::Cart;
use crate::editor::kit::*;

const FORMS: [Command; 2] = [
    command("", "File", "", "One .cart file, which is easy to share."),
    command("", "Folder", "", "Text and PNG files, for git and outside editors."),
];

/// Its answer is a path.
pub struct Chooser {
    disk: Arc<dyn Disk>,
    title: &'static str,
    folder: PathBuf,
    entries: Vec<Entry>,
    trouble: Option<String>,
    selected: Option<usize>,
    list: List,
    name: LineEdit,
    /// Which of [`FORMS`] to save in. `None` when opening.
    form: Option<usize>,
    /// It is for a file of any kind, and not for a cart.
    is_for_files: bool,
    /// It is for a folder: the one that it is in, or a new one.
    is_for_folder: bool,
}

impl Chooser {
    fn new(disk: Arc<dyn Disk>, folder: PathBuf, title: &'static str, is_for_files: bool) -> Chooser {
        let name = LineEdit::default().with_placeholder("A name or a path");
        let (entries, list, trouble, selected, form, is_for_folder) = Default::default();
        let mut chooser =
            Chooser { disk, title, folder, entries, trouble, selected, list, name, form, is_for_files, is_for_folder };
        chooser.look_in(chooser.folder.clone());
        chooser
    }

    pub fn to_open(disk: Arc<dyn Disk>, folder: PathBuf) -> Chooser {
        Chooser::new(disk, folder, "Open", false)
    }

    pub fn to_import(disk: Arc<dyn Disk>, folder: PathBuf) -> Chooser {
        Chooser::new(disk, folder, "Import", true)
    }

    pub fn to_export(disk: Arc<dyn Disk>, folder: PathBuf, name: &str) -> Chooser {
        Chooser { name: LineEdit::new(name), ..Chooser::new(disk, folder, "Export", true) }
    }

    pub fn to_save(disk: Arc<dyn Disk>, folder: PathBuf, title: &'static str, name: &str) -> Chooser {
        Chooser { title, name: LineEdit::new(name), form: Some(0), ..Chooser::to_open(disk, folder) }
    }

    pub fn to_pick_folder(disk: Arc<dyn Disk>, folder: PathBuf, title: &'static str) -> Chooser {
        Chooser { is_for_folder: true, ..Chooser::new(disk, folder, title, false) }
    }

    fn look_in(&mut self, folder: PathBuf) {
        let listed = self.disk.list(&folder, self.is_for_files);
        self.trouble = listed.as_ref().err().map(|error| error.cause.clone());
        let up = folder.parent().map(|_| Entry { name: "..".to_owned(), is_cart: false });
        self.entries = up.into_iter().chain(listed.unwrap_or_default()).collect();
        (self.folder, self.selected, self.list) = (folder, None, List::default());
    }

    /// Where a name leads from here, with each `..` worked out.
    fn path_of(&self, name: &str) -> PathBuf {
        Path::new(name).iter().fold(self.folder.clone(), |mut path, part| {
            if part == ".." {
                _ = path.pop()
            } else if part != "." {
                path.push(part)
            }
            path
        })
    }

    /// Looks in a folder, or gives the cart that a name stands for.
    fn take(&mut self, name: &str) -> Option<PathBuf> {
        let path = self.path_of(name);
        if self.disk.is_plain_folder(&path) || (self.is_for_files && self.disk.list(&path, true).is_ok()) {
            self.look_in(path);
            if (self.form.is_none() && self.title != "Export") || self.name.text.trim() == name {
                self.name = LineEdit::default().with_placeholder("A name or a path");
            }
            return None;
        }
        let has_ending = [".cart", ".lua"].iter().any(|ending| name.to_lowercase().ends_with(ending));
        let is_meant = self.is_for_files
            || self.is_for_folder
            || has_ending
            || self.form == Some(1)
            || (self.form.is_none() && self.disk.stamp(&path).is_some());
        Some(if is_meant { path } else { self.path_of(&format!("{name}.cart")) })
    }

    fn show_inside(&mut self, ui: &mut Ui, mut area: Rect) -> Outcome {
        let mut corner = { area }.cut_bottom(BUTTON);
        let verb = match self.selected {
            _ if self.form.is_some() => "Save",
            _ if !self.is_for_folder => self.title,
            None if self.name.text.is_empty() => "Use this folder",
            _ => "Go to it",
        };
        let pressed = ui.dialog_buttons(&mut area, &[verb, "Cancel"], 0);
        if let Some(form) = &mut self.form {
            *form = ui.tabs(corner.cut_left(76), &FORMS, *form).unwrap_or(*form);
            *form ^= usize::from(ui.key("tab"));
        }
        let mut top = area.cut_top(BUTTON).moved(0, -GAP);
        if ui.tool(top.cut_right(BUTTON), command("cart", "Go to the shelf's folder", "alt+home", ""), false) {
            self.look_in(self.disk.carts_folder());
        }
        ui.label(top, &tail(&self.folder.display().to_string(), columns(FONT, top.width)));
        if ui.line_edit(area.cut_bottom(ROW), &mut self.name, true) {
            self.selected = None;
        }
        area.cut_bottom(2 * GAP);

        let (count, icon) = (self.entries.len(), if self.is_for_files { "new" } else { "cart" });
        let keyed = ui.list_keys(self.selected.unwrap_or(count.saturating_sub(1)), count);
        let clicked = ui.list(area, &mut self.list, (count, ROW), self.selected, |ui, index, mut row| {
            let Entry { name, is_cart } = &self.entries[index];
            ui.paint(|canvas| {
                canvas.icon(row.cut_left(BUTTON + GAP), if *is_cart { icon } else { "folder" }, FAINT);
                canvas.label(row, name, if *is_cart { TEXT } else { SOFT });
            });
        });
        self.trouble.iter().for_each(|trouble| ui.status(trouble, BAD));
        let may_be_chosen = |index: &usize| !self.is_for_folder || !self.entries[*index].is_cart;
        self.selected = clicked.or(keyed).or(self.selected).filter(may_be_chosen);
        let entry = self.selected.map(|index| self.entries[index].clone());
        if let (Some(Entry { name, is_cart: true }), Some(_)) = (&entry, clicked.or(keyed)) {
            self.name = LineEdit::new(name);
            self.form = self.form.map(|_| usize::from(!name.contains('.')));
        }
        let name = entry.map_or_else(|| self.name.text.trim().to_owned(), |entry| entry.name);
        match pressed.or((clicked.is_some() && ui.double_clicked(area)).then_some(0)) {
            Some(0) if !name.is_empty() => self
                .take(&name)
                .map_or(Outcome::Open, |path| Outcome::Answered(Answer::Text(path.display().to_string()))),
            Some(0) if self.is_for_folder && pressed.is_some() => {
                Outcome::Answered(Answer::Text(self.folder.display().to_string()))
            }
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
