//! Moving between the editors and the game.

use std::path::Path;
use std::sync::Arc;

use super::error_screen::DEAF_FRAMES;
use super::menu::Menu;
use super::play::Play;
use super::reloading::plays_alike;
use super::{Happened, Screen, Shell};
use crate::cart::text::printable;
use crate::cart::{Cart, Origin};
use crate::console::{Input, LogLine, RunError};
use crate::editor::{Exit, Kept, Start, Workbench, name_of};

impl Shell {
    /// Opens the editors. A cart with no origin has never been saved.
    pub fn edit(&mut self, cart: Arc<Cart>, origin: Option<Origin>) {
        self.open_editors(cart, origin, None, None);
    }

    fn open_editors(
        &mut self,
        cart: Arc<Cart>,
        origin: Option<Origin>,
        recovery: Option<Kept>,
        error: Option<RunError>,
    ) {
        self.close_editors(true);
        self.workbench = Some(Box::new(Workbench::new(cart, origin, recovery, self.desk.clone())));
        self.go_to(Screen::Editors(None));
        self.show_editors(error);
    }

    /// Changes that are not saved are dropped, or else left to be recovered. A host calls this before it exits.
    pub fn close_editors(&mut self, drops_changes: bool) {
        self.debugger = None;
        if let Some(mut workbench) = self.workbench.take() {
            workbench.close(drops_changes);
        }
    }

    /// A player who only looked in goes on as a player, with saved data after a restart too.
    pub(super) fn close_editors_if_unused(&mut self) {
        let is_unused = |workbench: &mut Box<Workbench>| workbench.is_untouched() && workbench.breakpoints().is_empty();
        if self.game().is_some_and(Play::is_live)
            && self.debugger.is_none()
            && self.workbench.as_mut().is_some_and(is_unused)
        {
            self.close_editors(true);
        }
    }

    /// Says whether the program may end at once. If there are changes to save, the maker is asked first.
    pub fn may_quit(&mut self) -> bool {
        self.workbench.iter_mut().for_each(|workbench| workbench.settle());
        let is_dirty = self.workbench().is_some_and(Workbench::is_dirty);
        if is_dirty {
            self.leave_editors(Exit::Quit);
        }
        !is_dirty
    }

    /// Gives the editors a file that was dropped on the window. False if they are not open.
    pub fn drop_on_editors(&mut self, path: &Path) -> bool {
        if self.workbench.is_some() {
            self.show_editors(None);
        }
        let Some(workbench) = &mut self.workbench else { return false };
        workbench.settle();
        workbench.drop_file(path);
        true
    }

    /// Goes to the shelf, by way of a question if work was left unsaved.
    pub(super) fn finish_booting(&mut self) {
        let Some(kept) = self.desk.disk().recoveries().into_iter().next() else { return self.show_shelf() };
        let (name, when) = (name_of(kept.origin.as_ref()), kept.when());
        let text = format!("Railcart stopped before the changes to \"{name}\" were saved. A copy was kept {when}.");
        let question = Menu::new("Recover your work?", vec![("Recover", true), ("Later", false)]).with_text(&text);
        self.go_to(Screen::Recovery(question, kept));
    }

    /// If the cart that the work belongs to cannot be read, the work becomes a new cart.
    pub(super) fn recover(&mut self, kept: Kept) {
        let read = |origin: Origin| Some((self.storage.read_cart(&origin, &mut Vec::new()).ok()?, Some(origin)));
        let (cart, origin) = kept.origin.clone().and_then(read).unwrap_or_default();
        self.open_editors(Arc::new(cart), origin, Some(kept), None);
    }

    /// A cart that has been saved from the editors goes on the shelf, wherever it is.
    fn shelve(&mut self) {
        if let Some(Origin::Local(path)) = self.origin().cloned() {
            self.change_settings(|settings| settings.add_recent(&path));
        }
    }

    /// The editors that are open, in front or behind a test run.
    pub fn workbench(&self) -> Option<&Workbench> {
        self.workbench.as_deref()
    }

    pub fn is_editing(&self) -> bool {
        matches!(self.screen, Screen::Editors(_))
    }

    /// Reads a cart and opens the editors on it, at its error if it has had one.
    pub(super) fn edit_origin(&mut self, origin: Origin, error: Option<RunError>) {
        if let Some(cart) = self.read(&origin) {
            self.open_editors(cart, Some(origin), None, error);
        }
    }

    /// Leaves a game, which waits to be resumed. After an error, that takes an edit.
    pub(super) fn show_editors(&mut self, error: Option<RunError>) {
        if self.stands_alone {
            return;
        }
        self.leave_screen();
        let play = match std::mem::replace(&mut self.screen, Screen::Editors(None)) {
            Screen::Play(play) | Screen::Editors(Some(play)) => Some(play),
            _ => None,
        };
        if let (None, Some(play)) = (&self.workbench, &play) {
            let (cart, origin) = (play.edition.clone(), Some(play.origin.clone()));
            self.workbench = Some(Box::new(Workbench::new(cart, origin, None, self.desk.clone())));
        }
        let (machine, has_stopped) = (play.as_ref().map(|play| play.machine().clone()), error.is_some());
        let was_cut_off = has_stopped && play.as_ref().is_some_and(|play| play.is_being_played());
        self.deaf_frames = if was_cut_off { DEAF_FRAMES } else { 0 };
        self.go_to(Screen::Editors(play));
        if let Some(workbench) = &mut self.workbench {
            workbench.return_from(machine, error, self.ui.labelled_input());
            workbench.paint();
        }
    }

    /// The editors ask first if there are changes to lose.
    pub(super) fn leave_editors(&mut self, exit: Exit) {
        self.show_editors(None);
        if let Some(workbench) = &mut self.workbench {
            workbench.leave(exit);
        }
    }

    pub(super) fn step_editors(&mut self, input: &Input) -> Happened {
        let (Some(workbench), Screen::Editors(left)) = (&mut self.workbench, &mut self.screen) else {
            return Happened::Nothing;
        };
        workbench.set_keys_by_place(self.ui.input().keys);
        let deafened = (self.deaf_frames > 0).then(|| Input { typed: String::new(), ..input.clone() });
        if deafened.is_some() {
            self.deaf_frames -= 1;
            workbench.ignore_held(input);
        }
        let exit = workbench.step(deafened.as_ref().unwrap_or(input));
        let troubles = workbench.take_troubles();
        self.log.extend(troubles.iter().map(|trouble| LogLine::Notice(printable(trouble).into_owned())));
        self.is_still = !workbench.paint() && exit.is_none();
        match exit {
            Some(Exit::Resume) => match left.take().filter(|play| {
                play.machine().error().is_none() || !plays_alike(play.machine().cart(), workbench.cart())
            }) {
                Some(mut play) => {
                    play.ignore_held(self.ui.input());
                    self.debugger.iter_mut().for_each(|debugger| debugger.ignore_held(input));
                    self.go_to(Screen::Play(play));
                    self.close_editors_if_unused();
                    self.follow_edits();
                }
                None => self.test_run(None),
            },
            Some(Exit::Debug) => self.debug(),
            Some(Exit::RunInputAgain) => self.run_input_again(),
            Some(Exit::Play(start)) => {
                self.debugger = None;
                self.test_run(start);
            }
            Some(Exit::Shelf) => {
                self.shelve();
                self.show_shelf();
                self.close_editors(true);
            }
            Some(Exit::Edit(cart, origin)) => {
                self.shelve();
                self.edit(cart, origin);
            }
            Some(Exit::Recover(kept)) => self.recover(kept),
            Some(Exit::Quit) => {
                self.shelve();
                self.close_editors(true);
                return Happened::Quit;
            }
            None => {}
        }
        Happened::Nothing
    }

    /// Plays the cart as it is in the editors, with saved data that starts empty and is never written.
    pub(super) fn test_run(&mut self, start: Option<Start>) {
        let Some(workbench) = &mut self.workbench else { return };
        workbench.run_mut().clear();
        let origin = workbench.origin().cloned().unwrap_or_else(|| Origin::Bundled("Untitled".to_owned()));
        let mut play = Play::test(workbench.cart().clone(), origin, (self.seeds)(), start);
        play.ignore_held(self.ui.input());
        self.debugger.iter_mut().for_each(|debugger| debugger.start_again());
        self.go_to(Screen::Play(Box::new(play)));
    }
}
