//! What goes on by itself so that work is never lost: the recovery copy, earlier saves, and watching for changes made
//! outside.

use std::sync::Arc;

use super::desk::{Kept, name_of};
use super::errands::{Report, are_alike};
use super::lookout::{CartLookout, Seen};
use crate::cart::{Cart, Origin, Result, file};
use crate::editor::Document;
use crate::editor::kit::*;
use crate::editor::workbench::{Exit, Workbench};
use crate::limits::FRAMES_PER_SECOND;

/// From an edit to the start of writing its recovery copy.
const RECOVERY_DELAY: u64 = FRAMES_PER_SECOND as u64;

#[derive(Default)]
pub struct Safety {
    /// Frames, those of test runs included.
    clock: u64,
    /// The cart that the recovery copy holds, if there is one.
    recovered: Option<Arc<Cart>>,
    recovery_due: Option<u64>,
    has_warned: bool,
    lookout: CartLookout,
    /// The cart on the disk, while the maker is asked which to keep.
    theirs: Option<Arc<Cart>>,
    /// What the open menu or question offers.
    offered: Vec<Kept>,
    /// Save was asked for while a save was under way.
    pub saves_again: bool,
}

impl Workbench {
    /// Offers the work that was left unsaved in this cart, if there is any.
    pub(in crate::editor) fn start_safety(&mut self, wanted: Option<Kept>) {
        self.files.errands.send(|disk| {
            disk.reserve_room();
            Report::Nothing
        });
        self.keep_media();
        if let Some(wanted) = wanted {
            return self.recover(wanted);
        }
        let (disk, origin) = (self.files.disk.clone(), self.document.origin.clone());
        for kept in disk.recoveries().into_iter().filter(|kept| kept.origin == origin) {
            if self.read(&kept).is_ok_and(|cart| are_alike(&cart, self.cart())) {
                disk.forget(&kept);
                continue;
            }
            let text = format!(
                "Railcart stopped before the changes to \"{}\" were saved. A copy was kept {}.",
                self.name(),
                kept.when()
            );
            self.files.safety.offered = vec![kept];
            return self.ui.ask("recover", "Recover your work?", &text, &["Recover", "Delete it", "Later"]);
        }
    }

    /// Call once a frame for as long as the editors are open, in front or not.
    pub fn tend(&mut self) {
        self.take_reports();
        self.tend_imports();
        self.keep_habits();
        let (cart, is_dirty) = (self.cart().clone(), self.is_dirty());
        let safety = &mut self.files.safety;
        safety.clock += 1;
        if !is_dirty {
            safety.recovery_due = None;
            if safety.recovered.take().is_some() {
                self.drop_recovery();
            }
        } else if !safety.recovered.as_ref().is_some_and(|recovered| Arc::ptr_eq(recovered, &cart)) {
            let due = *safety.recovery_due.get_or_insert(safety.clock + RECOVERY_DELAY);
            if safety.clock >= due && self.files.errands.are_done() {
                self.keep_recovery(None);
            }
        }
        // A cart is not changed under a drag, a field or a menu, and during a save the disk is ahead of us.
        let Document { desk, history, .. } = &self.document;
        if let Some(path) = self.document.path().filter(|_| !self.ui.is_busy() && !self.files.is_saving)
            && let Some(seen) = self.files.safety.lookout.tend(&**desk, path, history.saved())
        {
            self.notice_outside_change(seen);
        }
    }

    /// `in_place_of` is forgotten once the new copy is safe.
    fn keep_recovery(&mut self, in_place_of: Option<Kept>) {
        let (cart, origin) = (self.cart().clone(), self.document.origin.clone());
        (self.files.safety.recovered, self.files.safety.recovery_due) = (Some(cart.clone()), None);
        self.files.errands.send(move |disk| match disk.keep_recovery(origin.as_ref(), &cart) {
            Ok(()) => {
                in_place_of.iter().for_each(|old| disk.forget(old));
                Report::Nothing
            }
            Err(error) => Report::NoRecovery(error),
        });
    }

    fn keep_media(&mut self) {
        let cart = self.cart().clone();
        self.files.errands.send(move |_| {
            file::keep_media(&cart);
            Report::Nothing
        });
    }

    fn drop_recovery(&mut self) {
        self.files.errands.send(|disk| {
            disk.drop_recovery();
            Report::Nothing
        });
    }

    /// Waits for the disk. Changes that are not saved are dropped if the maker has said so, and else left to recover.
    pub fn close(&mut self, drops_changes: bool) {
        self.settle();
        self.keep_habits();
        self.files.errands.wait();
        self.take_reports();
        if self.is_dirty() && !drops_changes {
            self.keep_recovery(None)
        } else {
            self.drop_recovery()
        }
        self.files.errands.wait();
    }

    pub(in crate::editor) fn take_reports(&mut self) {
        while let Some(report) = self.files.errands.take_report() {
            if matches!(report, Report::Saved { .. } | Report::Conflict | Report::NotSaved(_)) {
                self.files.is_saving = false;
            }
            let saves_again = !self.files.is_saving && std::mem::take(&mut self.files.safety.saves_again);
            match report {
                Report::Nothing => {}
                Report::Saved { path, cart, stamp, not_kept } => {
                    self.document.origin = Some(Origin::Local(path));
                    self.files.safety.lookout.saved_with(stamp);
                    self.document.history.set_identity(&cart.about);
                    self.document.history.set_saved(Some(cart));
                    self.keep_sources();
                    match not_kept {
                        Some(error) => self.ui.warn(format!("Saved, but not added to the earlier saves: {error}")),
                        None => self.ui.notify(format!("Saved {}", self.name())),
                    }
                    if saves_again {
                        self.save();
                    }
                    self.files.leaving.take().into_iter().for_each(|exit| self.leave(exit));
                }
                Report::Conflict => {
                    let text = format!(
                        "\"{}\" has been changed by another program. Saving would replace those changes.",
                        self.name()
                    );
                    self.ui.ask("conflict", "Changed outside", &text, &["Save as", "Replace", "Cancel"]);
                }
                Report::NotSaved(error) => {
                    self.files.leaving = None;
                    self.keep_recovery(None);
                    self.files.troubles.push(format!("Not saved: {error}"));
                    let place = tail(error.file.as_deref().unwrap_or_default(), 48);
                    let text = format!(
                        "{place}\n{}\n\nWhat was on the disk is unharmed, and your changes are still here.",
                        error.cause
                    );
                    self.ui.ask("failed", "Not saved", &text, &["OK", "Save somewhere else"]);
                }
                Report::Exported(outcome) => self.take_export(outcome),
                Report::Trouble(trouble) => self.ui.warn(trouble),
                Report::NoRecovery(error) => {
                    self.files.safety.recovered = None;
                    if !std::mem::replace(&mut self.files.safety.has_warned, true) {
                        self.ui.warn(format!("No recovery copy can be kept, so save soon. {error}"));
                    }
                }
            }
        }
    }

    fn notice_outside_change(&mut self, seen: Seen) {
        let (name, saved) = (self.name(), self.document.history.saved().cloned());
        let Seen::Changed(read) = seen else {
            self.document.history.set_saved(None);
            return self.ui.warn(format!("{name} is gone from the disk. Save to put it back"));
        };
        match read {
            Err(error) => self.ui.warn(format!("Changed outside, and cannot be read: {error}")),
            Ok(theirs) if saved.is_some_and(|saved| saved.is_same(&theirs)) => {}
            Ok(theirs) if !self.is_dirty() || theirs.is_same(self.cart()) => self.load_theirs(theirs),
            Ok(theirs) => {
                self.files.safety.theirs = Some(theirs);
                let text = format!(
                    "\"{name}\" has been changed by another program, and you have changes too. If you load theirs, undo \
                     brings yours back. If you keep yours and save, theirs goes to the earlier saves."
                );
                self.ui.ask("theirs", "Changed outside", &text, &["Keep mine", "Load theirs"]);
            }
        }
    }

    fn load_theirs(&mut self, theirs: Arc<Cart>) {
        self.document.replace("the changes made outside", &theirs);
        self.document.history.set_saved(Some(theirs));
        self.keep_media();
        self.ui.notify(format!("Loaded the changes made to {} outside", self.name()));
    }

    fn read(&self, kept: &Kept) -> Result<Cart> {
        self.files.disk.read(&kept.file)
    }

    /// Says whether it could.
    fn restore(&mut self, kept: &Kept, step: &str) -> bool {
        let cart = self.read(kept).map_err(|error| self.ui.warn(format!("The copy cannot be read: {error}")));
        cart.is_ok_and(|cart| {
            self.document.replace(step, &cart);
            self.ui.notify(format!("This is the cart as it was {}. Undo takes that back", kept.when()));
            true
        })
    }

    fn recover(&mut self, kept: Kept) {
        if self.restore(&kept, "recover the work") {
            self.keep_recovery(Some(kept));
        }
    }

    pub(super) fn offer_earlier_saves(&mut self, anchor: Rect) {
        let saves = self.document.path().map(|path| self.files.disk.earlier_saves(path)).unwrap_or_default();
        let item = |(index, kept): (usize, &Kept)| {
            Item::new(if index == 0 { "The last save".to_owned() } else { format!("{index} before that") })
                .detail(kept.when())
        };
        self.ui.open("earlier", Menu::new(anchor, saves.iter().enumerate().map(item)));
        self.files.safety.offered = saves;
    }

    pub(super) fn offer_recoveries(&mut self, anchor: Rect) {
        let recoveries = self.files.disk.recoveries();
        let items = recoveries.iter().map(|kept| Item::new(name_of(kept.origin.as_ref())).detail(kept.when()));
        self.ui.open("recoveries", Menu::new(anchor, items));
        self.files.safety.offered = recoveries;
    }

    pub(super) fn answer_safety_questions(&mut self) {
        let offered = |workbench: &Workbench, index: usize| workbench.files.safety.offered.get(index).cloned();
        match (self.ui.chosen("recover"), offered(self, 0)) {
            (Some(0), Some(kept)) => self.recover(kept),
            (Some(1), Some(kept)) => self.files.disk.forget(&kept),
            _ => {}
        }
        if let Some(kept) = self.ui.chosen("recoveries").and_then(|index| offered(self, index)) {
            self.leave(Exit::Recover(kept));
        }
        if let Some(kept) = self.ui.chosen("earlier").and_then(|index| offered(self, index)) {
            self.restore(&kept, "go back to an earlier save");
        }
        match self.ui.chosen("theirs").and_then(|choice| Some((choice, self.files.safety.theirs.take()?))) {
            Some((0, theirs)) => self.document.history.set_saved(Some(theirs)),
            Some((_, theirs)) => self.load_theirs(theirs),
            None => {}
        }
    }
}
