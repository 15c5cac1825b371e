//! Writing a scene, a bank, a picture or a sound as a file for other tools.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::chooser::{Chooser, Purpose, ask_to_replace};
use super::desk::file_name;
use super::errands::Report;
use super::summary::Summary;
use crate::cart::{Cart, Result};
use crate::editor::kit::*;
use crate::editor::sfx::shelf::{effect_label, song_label};
use crate::editor::workbench::Workbench;
use crate::import::export::Part;
use crate::sound::Song;

#[derive(Default)]
pub struct Exports {
    /// What the open menu offers. A heading has nothing.
    offered: Vec<Option<(Part, String)>>,
    chosen: Option<Part>,
    /// The file that the maker is being asked whether to replace.
    replacing: Option<PathBuf>,
}

/// Under each heading, the parts with their names.
fn parts(cart: &Cart) -> [(&'static str, Vec<(Part, String)>); 8] {
    let scenes = |part: fn(String) -> Part| {
        cart.scenes.iter().map(|scene| (part(scene.name.clone()), scene.name.clone())).collect()
    };
    let banks = cart.banks.iter().enumerate().filter(|(_, bank)| !bank.image.is_blank());
    let effect = |&number: &usize| (Part::Effect(number.to_string()), effect_label(&cart.sounds, number));
    let song = |(&number, song): (&usize, &Arc<Song>)| (Part::Song(number.to_string()), song_label(number, song));
    let (effects, songs) = (cart.sounds.effects.keys().map(effect), cart.sounds.songs.iter().map(song));
    let recordings = cart.sounds.recordings.keys().map(|name| (Part::Recording(name.clone()), name.clone()));
    let films =
        |is_gif| cart.films.keys().map(|name| (Part::Film { name: name.clone(), is_gif }, name.clone())).collect();
    [
        ("Scenes, for Tiled", scenes(Part::Map)),
        ("Scenes, as pictures", scenes(|name| Part::Scene { name, is_bare: false })),
        ("Banks", banks.map(|(number, _)| (Part::Bank(number), format!("bank {number}"))).collect()),
        ("Pictures", cart.pictures.keys().map(|name| (Part::Picture(name.clone()), name.clone())).collect()),
        ("Effects", effects.chain(recordings).collect()),
        ("Songs", songs.collect()),
        ("Films", films(false)),
        ("Films, as GIFs", films(true)),
    ]
}

impl Workbench {
    /// The menu starts on what the editor in front is showing.
    pub(super) fn offer_exports(&mut self, anchor: Rect) {
        let (cart, focus) = (self.cart().clone(), self.document.focus);
        let (mut items, mut offered) = (Vec::new(), Vec::new());
        for (heading, parts) in parts(&cart).into_iter().filter(|(_, parts)| !parts.is_empty()) {
            items.push(Item::heading(heading));
            items.extend(parts.iter().map(|(part, name)| Item::new(name).detail(format!(".{}", part.endings()[0]))));
            offered.extend(std::iter::once(None).chain(parts.into_iter().map(Some)));
        }
        let is_shown = |(part, _): &(Part, String)| match (part, self.tab_name()) {
            (Part::Map(name), "Map" | "World") => cart.scenes.get(focus.scene).is_some_and(|scene| scene.name == *name),
            (Part::Bank(bank), "Sprite") => *bank == focus.bank,
            (Part::Effect(_) | Part::Recording(_), "Sound")
            | (Part::Song(_), "Music")
            | (Part::Film { .. }, "Film") => true,
            _ => false,
        };
        let lit = offered.iter().position(|part| part.as_ref().is_some_and(is_shown));
        if items.is_empty() {
            return self.ui.warn("There is no scene, art or sound to export yet");
        }
        self.ui.open("export", Menu::new(anchor, items).at(lit.unwrap_or(usize::MAX)));
        self.files.exports.offered = offered;
    }

    pub(in crate::editor) fn ask_where_to_export(&mut self, part: Part, name: &str) {
        let name = format!("{}.{}", name.replace(['/', '\\'], " "), part.endings()[0]);
        self.ui.open("export as", Chooser::new(&self.document, Purpose::WriteFile, "Export").named(&name));
        self.files.exports.chosen = Some(part);
    }

    pub(super) fn answer_export_questions(&mut self) {
        if let Some((part, name)) =
            self.ui.chosen("export").and_then(|index| self.files.exports.offered.get(index)?.clone())
        {
            self.ask_where_to_export(part, &name);
        }
        if let Some(path) = self.ui.entered("export as").map(PathBuf::from) {
            self.export(path, false);
        }
        if let (Some(0), Some(path)) = (self.ui.chosen("replace export"), self.files.exports.replacing.clone()) {
            self.export(path, true);
        }
    }

    fn export(&mut self, path: PathBuf, may_replace: bool) {
        let Some(part) = self.files.exports.chosen.clone() else { return };
        let (path, cart) =
            (if part.suits(&path) { path } else { path.with_added_extension(part.endings()[0]) }, self.cart().clone());
        self.document.export_folder = path.parent().map(Path::to_owned);
        self.files.exports.replacing = Some(path.clone());
        self.files.errands.send(move |disk| Report::Exported(disk.export(&cart, &part, &path, may_replace)));
    }

    pub(super) fn take_export(&mut self, outcome: Result<(Vec<PathBuf>, Vec<String>)>) {
        match outcome {
            Ok((paths, notes)) if paths.len() == 1 && notes.is_empty() => {
                self.ui.notify(format!("Wrote {}", tail(&paths[0].display().to_string(), 50)))
            }
            Ok((paths, notes)) => {
                let mut summary = Summary::new("Exported");
                summary.add(&tail(&paths[0].parent().unwrap_or(&paths[0]).display().to_string(), 56), TEXT);
                paths.iter().for_each(|path| summary.add_item(&file_name(path), SOFT));
                notes.iter().for_each(|note| summary.add_item(note, WARNING));
                self.ui.open("exported", summary);
            }
            Err(error) if error.is_in_the_way() => {
                ask_to_replace(&mut self.ui, "replace export", &error.file.unwrap_or_default());
            }
            Err(error) => {
                self.ui.ask("not exported", "Not exported", &error.to_string(), &["OK"]);
                self.files.troubles.push(format!("Not exported: {error}"));
            }
        }
    }
}
