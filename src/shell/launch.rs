//! Starting and leaving carts, and the saved data that goes with them.

use std::sync::Arc;

use super::depot::Depot;
use super::error_screen::ErrorScreen;
use super::menu::Menu;
use super::pause::Pause;
use super::play::Play;
use super::shelf::Choice;
use super::storage::Found;
use super::{Screen, Shell};
use crate::cart::{Cart, CartError, Origin, Saved};
use crate::console::Script;

/// A cart that waits to hear whether it may have the saved data of another copy.
pub struct Adoption {
    pub question: Menu<bool>,
    cart: Arc<Cart>,
    origin: Origin,
    offered: Saved,
}

impl Shell {
    /// Plays a cart live, with the player's saved data.
    pub fn play(&mut self, cart: Arc<Cart>, origin: Origin) {
        if !self.uses_saves {
            return self.start(|seed| Play::live(cart, origin, seed, None));
        }
        if let Origin::Local(path) = &origin
            && !self.stands_alone
        {
            self.change_settings(|settings| settings.add_recent(path));
        }
        // The cart now running may be this very one, with data that it has not yet written.
        self.save();
        let on_disk = match self.storage.read_saved(cart.about.id, &origin) {
            Ok(Found::Nothing) => Some(Saved::default()),
            Ok(Found::Own(saved)) => Some(saved),
            Ok(Found::Elsewhere(offered)) => return self.ask_to_adopt(cart, origin, offered),
            Ok(Found::Damaged(kept_as)) => {
                self.notify(format!("The saved data was damaged, so this game starts afresh. It is kept as {kept_as}"));
                Some(Saved::default())
            }
            Err(error) => {
                self.notify(format!("This game will not be saved. {error}"));
                None
            }
        };
        self.start(|seed| Play::live(cart, origin, seed, on_disk));
    }

    /// Plays a cart from an input script, which neither sees nor changes the player's saved data.
    pub fn play_script(&mut self, cart: Arc<Cart>, origin: Origin, script: Script) {
        script.warning_for(&cart).into_iter().for_each(|warning| self.show_notice(format!("Note: {warning}.")));
        self.start(|seed| Play::scripted(cart, origin, seed, script));
    }

    /// Plays a replay or a script on the cart that is running, has stopped or is being edited.
    pub fn play_on_this_cart(&mut self, script: Script) {
        let running = self.game().map(|play| play.machine().cart().clone());
        let cart = self.workbench.as_ref().map(|workbench| workbench.cart().clone()).or(running);
        match cart {
            Some(cart) => {
                let origin = self.origin().cloned().unwrap_or_else(|| Origin::Bundled("Untitled".to_owned()));
                self.play_script(cart, origin, script);
            }
            None => self.notify("Start the cart first, and then drop its replay on the window.".to_owned()),
        }
    }

    /// Shows why something that the player offered is not a cart.
    pub fn refuse(&mut self, error: CartError) {
        self.show_unreadable(error, None);
    }

    /// Reads the cart afresh, so that changes made in an outside editor take effect.
    pub(super) fn launch(&mut self, origin: Origin) {
        if self.workbench.is_some() {
            let start = if let Screen::Play(play) = &self.screen { play.start } else { None };
            self.test_run(start);
        } else if let Some(cart) = self.read(&origin) {
            self.play(cart, origin);
        }
    }

    /// Shows why, if it cannot.
    pub(super) fn read(&mut self, origin: &Origin) -> Option<Arc<Cart>> {
        let mut notes = Vec::new();
        let cart = self.storage.read_cart(origin, &mut notes);
        notes.iter().for_each(|note| self.log_notice(&format!("warning: {note}")));
        cart.map(Arc::new).map_err(|error| self.show_unreadable(error, Some(origin.clone()))).ok()
    }

    /// Goes to the shelf, with the cart just left chosen.
    pub fn show_shelf(&mut self) {
        self.save();
        let chosen = self.origin().cloned();
        self.shelf.open(self.storage.list_carts(&self.settings.recent), chosen.as_ref());
        self.go_to(Screen::Shelf);
    }

    /// For when a script works the shelf: the carts that it starts have no saved data.
    pub fn leave_saves_alone(&mut self) {
        self.uses_saves = false;
    }

    /// Lets the shelf show collections and keep favourites.
    pub fn connect(&mut self, depot: Box<dyn Depot>) {
        self.shelf.connect(depot);
    }

    /// Goes to the shelf, and adds the collection at an address or in a folder.
    pub fn add_collection(&mut self, source: &str) {
        self.show_shelf();
        self.shelf.add_collection(source);
    }

    /// While the shelf is showing: the titles on it, and which of them is chosen.
    pub fn shelf_titles(&self) -> Option<(Vec<&str>, usize)> {
        matches!(self.screen, Screen::Shelf).then(|| self.shelf.titles())
    }

    pub(super) fn step_shelf(&mut self) {
        // The top bar is under a message, so the next press puts the message away.
        if self.ui.anything_pressed() {
            self.notice.1 = 0;
        }
        let choice = self.shelf.step(&self.ui);
        self.shelf.take_notices().into_iter().for_each(|notice| self.notify(notice));
        match choice {
            Some(Choice::Play(origin)) => self.launch(origin),
            Some(Choice::Edit(origin)) => self.edit_origin(origin, None),
            Some(Choice::Remix(origin)) => self.remix(&origin),
            Some(Choice::New) => self.edit(Default::default(), None),
            Some(Choice::Menu) => self.pause = Some(Pause::over_shelf()),
            None => {}
        }
    }

    fn remix(&mut self, origin: &Origin) {
        let Some(cart) = self.read(origin) else { return };
        let about = Arc::new(cart.about.remixed(origin));
        let terms = match about.licence.as_str() {
            "" => "It gives no licence, so ask its maker before you share this.",
            _ => "It keeps that licence, and the credit goes wherever it does.",
        };
        self.notify(format!("A remix of {}. {terms}", about.remix_of[0]));
        self.edit(Arc::new(Cart { about, ..Cart::clone(&cart) }), None);
    }

    fn start(&mut self, with_seed: impl FnOnce(u64) -> Play) {
        let mut play = with_seed((self.seeds)());
        play.ignore_held(self.ui.input());
        self.debugger.iter_mut().for_each(|debugger| debugger.start_again());
        self.go_to(Screen::Play(Box::new(play)));
    }

    fn show_unreadable(&mut self, error: CartError, origin: Option<Origin>) {
        self.log_notice(&error.to_string());
        self.go_to(Screen::Error(ErrorScreen::unreadable(&error, origin)));
    }

    fn ask_to_adopt(&mut self, cart: Arc<Cart>, origin: Origin, offered: Saved) {
        let text = format!(
            "This cart says that it is the same game as one you have played:\n\n{}\n\n\
             If you trust it, it can carry on from a copy of that game's saved data.",
            super::style::tail(&offered.origin, 96)
        );
        let answers = vec![("Start afresh", false), ("Use the saved data", true)];
        let question = Menu::new("Played this before?", answers).with_text(&text);
        self.go_to(Screen::Adoption(Box::new(Adoption { question, cart, origin, offered })));
    }

    /// Either answer is written down, so that the question is asked once.
    pub(super) fn answer_adoption(&mut self, adopt: bool) {
        let Screen::Adoption(adoption) = &self.screen else { return };
        let (cart, origin) = (adoption.cart.clone(), adoption.origin.clone());
        let taken = if adopt { adoption.offered.clone() } else { Saved::default() };
        let saved = Saved { origin: origin.to_string(), ..taken };
        if let Err(error) = self.storage.write_saved(cart.about.id, &origin, &saved) {
            self.notify(format!("The game could not be saved. {error}"));
        }
        self.start(|seed| Play::live(cart, origin, seed, Some(saved)));
    }

    /// Writes the running cart's saved data, if it has changed. A host calls this before it exits.
    pub fn save(&mut self) {
        if let Screen::Play(play) = &mut self.screen
            && let Err(error) = play.save(&*self.storage)
        {
            self.notify(format!("The game could not be saved. {error}"));
        }
    }

    /// The cart that is being played, asked about or complained of.
    pub(super) fn origin(&self) -> Option<&Origin> {
        match &self.screen {
            Screen::Play(play) => Some(&play.origin),
            Screen::Adoption(adoption) => Some(&adoption.origin),
            Screen::Error(error) => error.origin.as_ref(),
            Screen::Editors(_) => self.workbench.as_ref()?.origin(),
            Screen::Boot(_) | Screen::Shelf | Screen::Recovery(..) => None,
        }
    }
}
