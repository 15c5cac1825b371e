//! Files that are dropped on the editors or chosen from the menu, and importing them again when they change.
//!
//! An import is made on a copy of the cart, away from the frames, and comes back as one edit.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::task::Poll;

use super::chooser::{Chooser, Purpose};
use super::desk::{Disk, file_name};
use super::errands::Report as Errand;
use super::lookout::Lookout;
use super::summary::Summary;
use crate::cart::{Cart, Result};
use crate::editor::Target;
use crate::editor::kit::*;
use crate::editor::progress::{Aside, Progress};
use crate::editor::workbench::Workbench;
use crate::import::{Form, Made, Options, Report, Source};

/// An import that takes fewer frames than this is over before a dialog could be read.
const PATIENCE: u64 = 10;

#[derive(Default)]
pub struct Imports {
    /// A drop of several files comes one at a time, and they are gathered until the next frame.
    dropped: Vec<PathBuf>,
    form: Option<Form>,
    sources: Vec<Source>,
    running: Option<Running>,
    /// Gives the files known for the cart, each with whether it has changed.
    lookout: Lookout<Vec<(Source, bool)>>,
    last: Option<Last>,
}

struct Running {
    paths: Vec<PathBuf>,
    form: Option<Form>,
    is_automatic: bool,
    /// The cart that it is being made on.
    start: Arc<Cart>,
    frames: u64,
    job: Aside<(Cart, Vec<Imported>)>,
}

struct Imported {
    source: Source,
    outcome: Result<Report>,
    forms: &'static [Form],
}

/// The import that the summary is of.
struct Last {
    summary: Summary,
    /// Its one file, the other things that it can become, and the cart before and after it.
    again: Option<(PathBuf, Vec<Form>, [Arc<Cart>; 2])>,
}

struct Waiting(String, Arc<Progress>);

impl Popup for Waiting {
    fn show(&mut self, ui: &mut Ui, _: &Cart) -> Outcome {
        ui.wake_in(1);
        if !ui.progress_dialog("Importing", &self.0, self.1.percent()) {
            self.1.end();
        }
        if self.1.is_over() { Outcome::Cancelled } else { Outcome::Open }
    }
}

fn named(paths: &[PathBuf]) -> String {
    if let [path] = paths { file_name(path) } else { format!("{} files", paths.len()) }
}

/// A file that is refused leaves the cart as it was, and the rest still come in.
fn run(
    disk: &dyn Disk,
    mut cart: Cart,
    paths: &[PathBuf],
    options: Options,
    is_automatic: bool,
    progress: &Progress,
) -> (Cart, Vec<Imported>) {
    let mut all = Vec::new();
    for (index, path) in paths.iter().enumerate() {
        let goes_on = |done: f32| progress.goes_on((index as f32 + done) / paths.len() as f32);
        if !goes_on(0.0) {
            break;
        }
        let mut edited = cart.clone();
        let (outcome, source) = disk.import(&mut edited, path, options, &goes_on);
        // What the maker has deleted or undone does not come back by itself.
        if outcome.as_ref().is_ok_and(|report| report.is_update || !is_automatic) {
            cart = edited;
        }
        all.push(Imported { source, outcome, forms: disk.forms(path) });
    }
    (cart, all)
}

impl Workbench {
    /// Opens a cart, and imports anything else.
    pub fn drop_file(&mut self, path: &Path) {
        if self.files.disk.is_cart(path) { self.open(path) } else { self.files.imports.dropped.push(path.to_owned()) }
    }

    pub(in crate::editor) fn ask_what_to_import(&mut self) {
        self.ui.open("import", Chooser::new(&self.document, Purpose::ReadFile, "Import"));
    }

    pub(super) fn has_imported(&self) -> bool {
        self.files.imports.last.is_some()
    }

    pub(super) fn show_last_import(&mut self) {
        let Some(Last { summary, again }) = &mut self.files.imports.last else { return };
        again.take_if(|(_, _, [_, after])| !Arc::ptr_eq(after, self.document.history.cart()));
        let others = again.iter().flat_map(|(_, forms, _)| forms);
        let button = |form: &Form| ["As sprites", "As bank", "As picture", "As palette", "As film"][*form as usize];
        self.ui.open("imported", summary.clone().with_buttons(others.map(button)));
    }

    pub(super) fn answer_import_questions(&mut self) {
        if let Some(path) = self.ui.entered("import").map(PathBuf::from) {
            self.files.imports.dropped.push(path);
        }
        let Some(button) = self.ui.chosen("imported") else { return };
        let Some((path, forms, [before, after])) = self.files.imports.last.as_ref().and_then(|last| last.again.clone())
        else {
            return;
        };
        let Some(form) = forms.get(button) else { return };
        if Arc::ptr_eq(&after, self.cart()) && !Arc::ptr_eq(&before, &after) {
            self.undo();
        }
        (self.files.imports.dropped, self.files.imports.form) = (vec![path], Some(*form));
    }

    /// Call once a frame.
    pub(super) fn tend_imports(&mut self) {
        let imports = &mut self.files.imports;
        if !imports.dropped.is_empty() {
            imports.running.take_if(|running| running.is_automatic);
        }
        if imports.running.is_none() && !imports.dropped.is_empty() {
            let (paths, form) = (std::mem::take(&mut imports.dropped), imports.form.take());
            self.document.habits.import_folder = paths[0].parent().map(Path::to_owned);
            self.start_import(paths, form, false);
        }
        if self.files.imports.running.is_none() {
            self.look_at_sources();
        }
        self.finish_import();
    }

    fn look_at_sources(&mut self) {
        let (document, id, imports) = (&self.document, self.cart().about.id, &mut self.files.imports);
        let prepare = || {
            let (place, own) = (document.path().map(Path::to_owned), imports.sources.clone());
            move |disk: &dyn Disk| {
                let mut sources = place.map_or(Vec::new(), |place| disk.sources(&place, id));
                own.into_iter().for_each(|source| source.add_to(&mut sources));
                let has_changed = |source: &Source| {
                    disk.stamp(&source.path).is_some()
                        && source.stamps.iter().any(|(path, stamp)| disk.stamp(path) != *stamp)
                };
                sources.iter().map(|source| (source.clone(), has_changed(source))).collect()
            }
        };
        let Some(seen) = imports.lookout.tend(&*document.desk, prepare) else { return };
        let changed: Vec<PathBuf> =
            seen.iter().filter(|(_, has_changed)| *has_changed).map(|(source, _)| source.path.clone()).collect();
        imports.sources = seen.into_iter().map(|(source, _)| source).collect();
        if !changed.is_empty() && !self.ui.is_busy() {
            self.start_import(changed, None, true);
        }
    }

    fn start_import(&mut self, paths: Vec<PathBuf>, form: Option<Form>, is_automatic: bool) {
        let disk = self.files.disk.clone();
        // One picture or GIF dropped on the Film editor is meant as a film.
        let is_film = |path| self.tab_name() == "Film" && !is_automatic && disk.forms(path).contains(&Form::Film);
        let form = form.or(matches!(&paths[..], [path] if is_film(path)).then_some(Form::Film));
        let (start, options) = (self.cart().clone(), Options { form, bank: None, film: self.document.film_options });
        let (cart, files) = (Cart::clone(&start), paths.clone());
        let job = Aside::start(&*self.document.desk, move |job| run(&*disk, cart, &files, options, is_automatic, job));
        self.files.imports.running = Some(Running { paths, form, is_automatic, start, frames: 0, job });
        self.files.imports.lookout.drop_look();
    }

    fn finish_import(&mut self) {
        // A cart is not changed under a drag, a field or a menu.
        let is_busy = self.ui.is_busy();
        let Some(mut running) = self.files.imports.running.take_if(|running| !(running.is_automatic && is_busy)) else {
            return;
        };
        if running.job.progress.is_over() {
            return self.ui.warn("Nothing was imported");
        }
        let Poll::Ready(done) = running.job.poll() else {
            running.frames += 1;
            if running.frames == PATIENCE && !running.is_automatic {
                self.ui.open("importing", Waiting(named(&running.paths), running.job.progress.clone()));
            }
            self.files.imports.running = Some(running);
            return;
        };
        let Some((cart, all)) = done else {
            self.files.imports.sources.retain(|source| !running.paths.contains(&source.path));
            return self.ui.warn(format!("{} could not be imported", named(&running.paths)));
        };
        if !Arc::ptr_eq(&running.start, self.cart()) {
            return self.start_import(running.paths, running.form, running.is_automatic);
        }
        self.take_import(&running, &cart, all);
    }

    fn take_import(&mut self, running: &Running, cart: &Cart, mut all: Vec<Imported>) {
        let (name, has_changed) = (named(&running.paths), !cart.is_same(self.cart()));
        for imported in all.iter().filter(|imported| running.is_automatic || imported.outcome.is_ok()) {
            imported.source.clone().add_to(&mut self.files.imports.sources);
        }
        all.retain(|imported| {
            !running.is_automatic || imported.outcome.as_ref().map_or(true, |report| report.is_update && has_changed)
        });
        if all.is_empty() {
            return;
        }
        self.document.replace(&format!("import {name}"), cart);
        let is_refused = all.iter().all(|imported| imported.outcome.is_err());
        let mut summary = Summary::new(if is_refused { "Not imported" } else { "Imported" });
        for Imported { source, outcome, .. } in &all {
            summary.add(&file_name(&source.path), TEXT);
            match outcome {
                Ok(report) => {
                    report.lines.iter().for_each(|line| summary.add_item(line, SOFT));
                    report.notes.iter().for_each(|note| summary.add_item(note, WARNING));
                }
                Err(error) => {
                    let line = error.line.map_or(String::new(), |line| format!("line {line}: "));
                    summary.add_item(&format!("{line}{}", error.cause), BAD);
                    self.files.troubles.push(format!("Not imported: {error}"));
                }
            }
        }
        let again = if let [Imported { source, outcome, forms }] = &all[..] {
            let others =
                forms.iter().copied().filter(|form| outcome.as_ref().map_or(true, |report| report.form != Some(*form)));
            Some((source.path.clone(), others.collect(), [running.start.clone(), self.cart().clone()]))
        } else {
            None
        };
        self.files.imports.last = Some(Last { summary, again });
        let reports = || all.iter().filter_map(|imported| imported.outcome.as_ref().ok());
        if running.is_automatic {
            return match all.iter().find_map(|imported| imported.outcome.as_ref().err()) {
                Some(error) => self.ui.warn(format!("{name} has changed, but {}", error.cause)),
                None if reports().any(|report| report.has_clashes) => {
                    self.ui.warn(format!("Imported {name} over changes of yours. See Last import"))
                }
                None if reports().any(|report| !report.notes.is_empty()) => {
                    self.ui.notify(format!("Imported {name} again. Last import has notes"))
                }
                None => self.ui.notify(format!("Imported {name} again")),
            };
        }
        match reports().filter_map(|report| report.made.clone()).next_back() {
            Some(Made::Sprite { bank, sprite }) => self.reveal(&Target::Sprite { bank, sprite }),
            Some(Made::Picture(name)) => self.reveal(&Target::Picture(name)),
            Some(Made::Kind(kind)) => self.reveal(&Target::Animations(kind)),
            Some(Made::Scene(scene)) => self.reveal(&Target::Scene(scene)),
            Some(Made::Film(name)) => self.reveal(&Target::Film(name)),
            None => {}
        }
        self.show_last_import();
    }

    /// The stamps are kept only with the cart that has what they stand for, so dropped changes are imported afresh.
    pub(super) fn keep_sources(&mut self) {
        let (sources, id) = (self.files.imports.sources.clone(), self.cart().about.id);
        if let Some(path) = self.document.path().map(Path::to_owned).filter(|_| !sources.is_empty()) {
            self.files.errands.send(move |disk| match disk.keep_sources(&path, id, &sources) {
                Ok(()) => Errand::Nothing,
                Err(error) => Errand::Trouble(format!("Saved, but its imports will not be watched next time: {error}")),
            });
        }
    }
}
