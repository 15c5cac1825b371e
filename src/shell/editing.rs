//! Moving between the editors and the game.

use std::sync::Arc;

use super::play::Play;
use super::{Happened, Screen, Shell};
use crate::cart::{Cart, Origin};
use crate::console::{Input, RunError};
use crate::editor::{Exit, Start, Workbench};

impl Shell {
    /// Opens the editors. A cart with no origin has never been saved.
    pub fn edit(&mut self, cart: Arc<Cart>, origin: Option<Origin>) {
        self.workbench = Some(Box::new(Workbench::new(cart, origin, self.desk.clone())));
        self.go_to(Screen::Editors(None));
        self.show_editors(None);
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
            self.workbench = Some(Box::new(Workbench::new(cart, Some(origin), self.desk.clone())));
            self.show_editors(error);
        }
    }

    /// Leaves a game, which waits to be resumed unless an error has stopped it.
    pub(super) fn show_editors(&mut self, error: Option<RunError>) {
        self.save();
        let play = match std::mem::replace(&mut self.screen, Screen::Editors(None)) {
            Screen::Play(play) | Screen::Editors(Some(play)) => Some(play),
            _ => None,
        };
        if let (None, Some(play)) = (&self.workbench, &play) {
            let (cart, origin) = (play.machine.cart().clone(), Some(play.origin.clone()));
            self.workbench = Some(Box::new(Workbench::new(cart, origin, self.desk.clone())));
        }
        let (machine, has_stopped) = (play.as_ref().map(|play| play.machine.clone()), error.is_some());
        self.go_to(Screen::Editors(play.filter(|_| !has_stopped)));
        if let Some(workbench) = &mut self.workbench {
            workbench.return_from(machine, error, self.ui.input());
            workbench.paint();
        }
    }

    /// The editors ask first if there are changes to lose.
    pub(super) fn leave_editors(&mut self, exit: Exit) {
        self.show_editors(None);
        self.workbench.iter_mut().for_each(|workbench| workbench.leave(exit));
    }

    pub(super) fn step_editors(&mut self, input: &Input) -> Happened {
        let (Some(workbench), Screen::Editors(left)) = (&mut self.workbench, &mut self.screen) else {
            return Happened::Nothing;
        };
        let exit = workbench.step(input);
        self.is_still = !workbench.paint() && exit.is_none();
        match exit {
            Some(Exit::Resume) => match left.take().filter(|play| Arc::ptr_eq(&play.source, workbench.cart())) {
                Some(mut play) => {
                    play.ignore_held(self.ui.input());
                    self.go_to(Screen::Play(play));
                }
                None => self.test_run(None),
            },
            Some(Exit::Play(start)) => self.test_run(start),
            Some(Exit::Shelf) => {
                self.show_shelf();
                self.workbench = None;
            }
            Some(Exit::Quit) => return Happened::Quit,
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
        self.go_to(Screen::Play(Box::new(play)));
    }
}
