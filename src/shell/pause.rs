//! The menu that opens over a cart or over the shelf, and the pages it leads to.

use super::controls_page::ControlsPage;
use super::devices::{Command, Pad, Ui};
use super::menu::Menu;
use super::settings::{Bindings, Settings};
use crate::gfx::Canvas;

/// What the menu asks of the shell.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Close,
    Restart,
    Edit,
    FullScreen,
    Shelf,
    Quit,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Item {
    Does(Action),
    Controls,
}

const CONTROLS: (&str, Item) = ("Controls", Item::Controls);
const FULL_SCREEN: (&str, Item) = ("Full screen", Item::Does(Action::FullScreen));

pub struct Pause {
    menu: Menu<Item>,
    controls: Option<ControlsPage>,
}

impl Pause {
    pub fn over_cart() -> Pause {
        let (resume, restart) = (("Resume", Item::Does(Action::Close)), ("Restart", Item::Does(Action::Restart)));
        let (edit, shelf) = (("Edit", Item::Does(Action::Edit)), ("Back to shelf", Item::Does(Action::Shelf)));
        let items = vec![resume, restart, CONTROLS, FULL_SCREEN, edit, shelf];
        Pause { menu: Menu::new("Paused", items), controls: None }
    }

    pub fn over_shelf() -> Pause {
        let items =
            vec![("Back", Item::Does(Action::Close)), CONTROLS, FULL_SCREEN, ("Quit", Item::Does(Action::Quit))];
        Pause { menu: Menu::new("Railcart", items), controls: None }
    }

    pub fn step(&mut self, ui: &Ui, bindings: &mut Bindings) -> Option<Action> {
        if self.controls.is_some() {
            self.controls.take_if(|page| !page.step(ui, bindings));
            return None;
        }
        match self.menu.step(ui) {
            Some(Item::Does(action)) => return Some(action),
            Some(Item::Controls) => self.controls = Some(ControlsPage::default()),
            None if ui.command() == Some(Command::Back) || ui.pad(Pad::Start) => return Some(Action::Close),
            None => {}
        }
        None
    }

    pub fn draw(&self, canvas: &mut Canvas, settings: &Settings) {
        match &self.controls {
            Some(page) => page.draw(canvas, &settings.bindings),
            None => self.menu.draw(canvas, |item| item == FULL_SCREEN.1 && settings.full_screen),
        }
    }
}
