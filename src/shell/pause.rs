//! The menu that opens over a cart or over the shelf, and the pages it leads to.

use super::controls_page::ControlsPage;
use super::devices::{Command, Pad, Ui};
use super::menu::Menu;
use super::settings::{Bindings, Settings, Turn};
use super::style;
use crate::gfx::{Canvas, Font, Rect};

/// What the menu asks of the shell.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Close,
    Restart,
    QuickSaves,
    Capture,
    Edit,
    FullScreen,
    Volume(Turn),
    Mute,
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
const VOLUME: (&str, Item) = ("", Item::Does(Action::Volume(Turn::Round)));
const MUTE: (&str, Item) = ("Mute", Item::Does(Action::Mute));
const QUIT: (&str, Item) = ("Quit", Item::Does(Action::Quit));
const IN_EVERY_GAME: [(&str, Item); 6] = [
    ("Resume", Item::Does(Action::Close)),
    ("Restart", Item::Does(Action::Restart)),
    CONTROLS,
    FULL_SCREEN,
    VOLUME,
    MUTE,
];

pub struct Pause {
    menu: Menu<Item>,
    controls: Option<ControlsPage>,
}

impl Pause {
    pub fn over_cart(may_rewind: bool, stands_alone: bool) -> Pause {
        let (edit, shelf) = (("Edit", Item::Does(Action::Edit)), ("Back to shelf", Item::Does(Action::Shelf)));
        let mut items = IN_EVERY_GAME.to_vec();
        items.extend(may_rewind.then_some(("Quick saves", Item::Does(Action::QuickSaves))));
        items.push(("Capture", Item::Does(Action::Capture)));
        items.extend(if stands_alone { vec![QUIT] } else { vec![edit, shelf] });
        Pause { menu: Menu::new("Paused", items), controls: None }
    }

    #[cfg(target_family = "wasm")]
    pub fn in_page() -> Pause {
        Pause { menu: Menu::new("Paused", IN_EVERY_GAME.to_vec()), controls: None }
    }

    pub fn over_shelf() -> Pause {
        let items = vec![("Back", Item::Does(Action::Close)), CONTROLS, FULL_SCREEN, VOLUME, MUTE, QUIT];
        Pause { menu: Menu::new("Railcart", items), controls: None }
    }

    pub fn step(&mut self, ui: &Ui, bindings: &mut Bindings) -> Option<Action> {
        if self.controls.is_some() {
            self.controls.take_if(|page| !page.step(ui, bindings));
            return None;
        }
        let chosen = self.menu.step(ui);
        if let Some((row, true)) = self.menu.find(VOLUME.1) {
            let pointed = (0..=Settings::LOUDEST).find(|&level| ui.clicked() && ui.is_over(notch(row, level)));
            match (ui.command(), pointed) {
                (_, Some(level)) => return Some(Action::Volume(Turn::To(level))),
                (Some(Command::Left), _) => return Some(Action::Volume(Turn::Down)),
                (Some(Command::Right), _) => return Some(Action::Volume(Turn::Up)),
                _ => {}
            }
        }
        match chosen {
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
            None => {
                let ticked = [(FULL_SCREEN.1, settings.full_screen), (MUTE.1, settings.muted)];
                self.menu.draw(canvas, |item| ticked.contains(&(item, true)));
                self.draw_volume(canvas, settings.volume);
            }
        }
    }

    fn draw_volume(&self, canvas: &mut Canvas, volume: u8) {
        let Some((row, is_selected)) = self.menu.find(VOLUME.1) else { return };
        let ink = if is_selected { style::NIGHT } else { style::SOFT_TEXT };
        style::centred_text(canvas, Font::Wide, "Volume", Rect { x: row.x + 14, width: 56, ..row }, ink);
        for level in 1..=Settings::LOUDEST {
            let (place, height) = (notch(row, level), if level <= volume { 3 + 2 * i32::from(level) / 3 } else { 1 });
            canvas.fill_rect(Rect::new(place.x + 1, row.y + 11 - height, place.width - 2, height), ink);
        }
    }
}

/// Where a level of the volume is, in its row.
fn notch(row: Rect, level: u8) -> Rect {
    Rect { x: row.x + 72 + 6 * i32::from(level), width: 6, ..row }
}
