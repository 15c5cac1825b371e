//! Bringing edits to the game that is running, from the editors or from the cart's files.

use std::sync::Arc;

use super::play::Play;
use super::{Screen, Shell};
use crate::cart::{Cart, Origin};
use crate::console::NotReloaded;
use crate::editor::Seen;
use crate::lua::Shortfall;

/// Whether a game could tell them apart.
pub(super) fn plays_alike(a: &Cart, b: &Cart) -> bool {
    let Cart { about, label, imports, stamps, .. } = a.clone();
    a.is_same(&Cart { about, label, imports, stamps, ..b.clone() })
}

impl Shell {
    /// The game that is being played, or whose error is on the screen.
    pub(super) fn game_mut(&mut self) -> Option<&mut Play> {
        match &mut self.screen {
            Screen::Play(play) => Some(play),
            Screen::Error(error) => error.play.as_deref_mut(),
            _ => None,
        }
    }

    /// Call before each step of a game.
    pub(super) fn follow_edits(&mut self) {
        let (desk, edited) = (self.desk.clone(), self.workbench().map(|workbench| workbench.cart().clone()));
        let Some(play) = self.game_mut() else { return };
        let found = match &play.origin {
            _ if edited.is_some() => edited.map(Ok),
            Origin::Local(path) if !play.is_scripted() => match play.lookout.tend(&*desk, path, None) {
                Some(Seen::Changed(read)) => Some(read),
                Some(Seen::Gone) | None => None,
            },
            _ => None,
        };
        match found {
            Some(Ok(cart)) if !Arc::ptr_eq(&cart, &play.edition) => {
                let is_new = !plays_alike(&play.edition, &cart) && !plays_alike(play.machine().cart(), &cart);
                play.edition = cart.clone();
                if is_new {
                    self.reload(cart);
                }
            }
            Some(Err(error)) => {
                self.notify(format!("Changed, but cannot be read, so the game goes on as it was. {error}"))
            }
            _ => {}
        }
        if let (Screen::Play(play), Some(workbench)) = (&mut self.screen, &mut self.workbench) {
            let places = workbench.breakpoints().places_for(play.machine());
            play.probe.set_breakpoints(places);
        }
    }

    fn reload(&mut self, cart: Arc<Cart>) {
        let has_editors = self.workbench.is_some();
        if has_editors {
            self.stop_saving();
        }
        let Some(play) = self.game_mut() else { return };
        let (running, origin) = (play.machine().cart().clone(), play.origin.clone());
        // Another game has been put in the file's place, and must not have this one's state or saved data.
        if !has_editors && cart.about.id != running.about.id {
            return self.launch(origin);
        }
        let (was_in_a_frame, has_failed) = (play.machine().is_mid_frame(), play.machine().error().is_some());
        match play.probe.reload(&mut play.timeline, &cart) {
            Ok(shortfall) => self.carry_on(shortfall, was_in_a_frame),
            // There is no old code to go on with, so the game waits for the next try.
            Err(NotReloaded::Broken(error)) if has_failed && has_editors => self.show_editors(Some(*error)),
            Err(NotReloaded::Broken(error)) if has_failed => {
                self.tell(format!("Not reloaded. {}", error.message), false)
            }
            Err(NotReloaded::Broken(error)) => {
                let rest = Arc::new(Cart { code: running.code.clone(), ..Cart::clone(&cart) });
                if !plays_alike(&running, &rest)
                    && let Ok(shortfall) = play.probe.reload(&mut play.timeline, &rest)
                {
                    self.carry_on(shortfall, was_in_a_frame);
                }
                self.tell(format!("The old code is still running. {}", error.message), false);
            }
            Err(NotReloaded::NeedsRestart(cause)) => {
                self.launch(origin);
                cause.into_iter().for_each(|cause| self.tell(format!("The game has started again: {cause}"), false));
            }
        }
    }

    /// After a reload, even from the error screen.
    fn carry_on(&mut self, shortfall: Shortfall, was_in_a_frame: bool) {
        if let Screen::Error(error) = &mut self.screen
            && let Some(mut play) = error.play.take()
        {
            play.ignore_held(self.ui.input());
            self.go_to(Screen::Play(play));
        }
        self.notice.1 = 0;
        self.debugger.iter_mut().for_each(|debugger| debugger.take_up_reload(was_in_a_frame));
        match shortfall == Shortfall::default() {
            true => self.tell("Reloaded".to_owned(), true),
            false => self.tell("Reloaded, but some of the change needs a fresh start: Ctrl+R".to_owned(), false),
        }
    }

    /// On whichever screen is in front.
    pub(super) fn tell(&mut self, message: String, is_good: bool) {
        if !is_good {
            self.log_notice(&message);
        }
        match (&mut self.debugger, &mut self.screen) {
            (Some(debugger), Screen::Play(_)) => debugger.notify(&message, is_good),
            (None, Screen::Play(play)) if is_good => play.travel.toast(message),
            _ => self.show_notice(message),
        }
    }
}
