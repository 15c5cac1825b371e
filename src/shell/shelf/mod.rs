//! The shelf: every cart rides a wagon. The chosen one is shown large above its train, or the yard shows many at once.

mod catalogue;
mod keyboard;
mod pages;
mod sheet;
mod tracks;
mod view;
mod wagon;

use std::rc::Rc;

pub use self::wagon::Wagon;

use self::catalogue::{Catalogue, Change, Place, Train};
use self::keyboard::{Keyboard, Typing};
use self::pages::Page;
use self::sheet::Cursor;
use self::tracks::Tracks;
use super::depot::{Depot, Request};
use super::devices::{Command, Pad, Ui};
use super::labels::Size;
use super::storage::Listing;
use super::style::{HINT_BAR, WIDTH, grown};
use crate::cart::Origin;
use crate::console::{Button, Key};
use crate::editor::kit::Clipboard;
use crate::gfx::Rect;
use crate::share::collection::{Controls, Query};

const LABEL: Rect = Rect::new(10, 22, Size::Large.width(), Size::Large.height());
const PLAY_HINT: Rect = Rect { x: 4, width: 76, ..HINT_BAR };
const MORE_HINT: Rect = Rect { x: 84, width: 46, ..HINT_BAR };
const EDIT_HINT: Rect = Rect { x: 136, width: 44, ..HINT_BAR };
const NEW_HINT: Rect = Rect { x: 186, width: 62, ..HINT_BAR };
const BACK_HINT: Rect = Rect { x: WIDTH - 58, width: 58, ..HINT_BAR };

/// What the top bar has, from left to right.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Tool {
    Trains,
    Search,
    Filters,
    Yard,
}

const TOOLS: [(Tool, Rect); 4] = [
    (Tool::Trains, Rect::new(77, 1, 86, 12)),
    (Tool::Search, Rect::new(166, 1, 57, 12)),
    (Tool::Filters, Rect::new(226, 1, 15, 12)),
    (Tool::Yard, Rect::new(244, 1, 15, 12)),
];

#[derive(Clone)]
pub enum Choice {
    Play(Origin),
    Edit(Origin),
    Remix(Origin),
    New,
    Menu,
}

enum Overlay {
    Page(Page, Cursor),
    Search(Keyboard),
    Address(Keyboard),
}

pub struct Shelf {
    catalogue: Catalogue,
    clipboard: Rc<dyn Clipboard>,
    train: Train,
    query: Query,
    /// The wagons of the train that the query lets through.
    shown: Vec<Place>,
    tracks: Tracks,
    /// Which of [`TOOLS`] is lit, while the arrows work the top bar.
    tool: Option<usize>,
    overlay: Option<Overlay>,
    /// What is to happen when the chosen cart has been downloaded.
    waiting: Option<Choice>,
    /// The last one typed, so that a slip in it can be mended.
    address: String,
    frame: u32,
}

impl Shelf {
    pub fn new(clipboard: Rc<dyn Clipboard>) -> Shelf {
        let (catalogue, train, query, shown, tracks, tool, overlay, waiting, address, frame) = Default::default();
        Shelf { catalogue, clipboard, train, query, shown, tracks, tool, overlay, waiting, address, frame }
    }

    pub fn connect(&mut self, depot: Box<dyn Depot>) {
        self.catalogue.connect(depot);
    }

    /// Comes back to the train and the search that were left, unless they would hide `chosen`.
    pub fn open(&mut self, listings: Vec<Listing>, chosen: Option<&Origin>) {
        let key = chosen.map(Origin::to_string).or_else(|| self.chosen_key());
        let is_listed = listings.iter().any(|listing| Some(&listing.origin) == chosen);
        (self.tool, self.overlay, self.waiting) = (None, None, None);
        self.catalogue.restock(listings);
        self.catalogue.take_news();
        self.refresh(key.clone());
        if is_listed && self.chosen_key() != key {
            (self.train, self.query) = Default::default();
            self.refresh(key);
        }
        self.tracks.arrive();
    }

    /// `typed` is an address or a folder.
    pub fn add_collection(&mut self, typed: &str) {
        self.catalogue.notices.push("Reading the collection…".to_owned());
        self.catalogue.ask(Request::Add(typed.to_owned()));
    }

    pub fn take_notices(&mut self) -> Vec<String> {
        std::mem::take(&mut self.catalogue.notices)
    }

    /// The titles in the train, and which of them is chosen.
    pub fn titles(&self) -> (Vec<&str>, usize) {
        (self.shown.iter().map(|&place| self.catalogue.wagon(place).title.as_str()).collect(), self.tracks.selected())
    }

    fn chosen_place(&self) -> Option<Place> {
        self.shown.get(self.tracks.selected()).copied()
    }

    fn chosen(&self) -> Option<&Wagon> {
        self.chosen_place().map(|place| self.catalogue.wagon(place))
    }

    fn chosen_key(&self) -> Option<String> {
        self.chosen().map(|wagon| wagon.key.clone())
    }

    /// Searches again, and stays on the wagon with some key, or where that wagon was.
    fn refresh(&mut self, key: Option<String>) {
        if matches!(&self.train, Train::Collection(address) if self.catalogue.collection(address).is_none()) {
            self.train = Train::All;
        }
        if self.query.controls != Controls::Any {
            self.catalogue.ask_for_inputs();
        }
        self.shown = self.catalogue.select(&self.train, &self.query);
        let found = key.and_then(|key| self.shown.iter().position(|&place| self.catalogue.wagon(place).key == key));
        self.tracks.reload(self.shown.len(), found.unwrap_or(self.tracks.selected()));
    }

    /// After the player has asked for other carts.
    fn start_over(&mut self) {
        self.refresh(None);
        self.tracks.select(0);
        self.tracks.arrive();
    }

    fn show_train(&mut self, train: Train) {
        (self.train, self.tool) = (train, None);
        self.start_over();
    }

    pub fn step(&mut self, ui: &Ui) -> Option<Choice> {
        self.frame = self.frame.wrapping_add(1);
        self.tracks.step();
        let key = self.chosen_key();
        let choice = self.hear_news(key.clone()).or_else(|| match self.overlay.take() {
            Some(overlay) => self.step_overlay(overlay, ui),
            None => self.step_carts(ui),
        });
        if self.chosen_key() != key {
            self.waiting = None;
        }
        let wanted = self.chosen_place().into_iter().chain(self.tracks.nearly_in_sight().map(|at| self.shown[at]));
        wanted.for_each(|place| self.catalogue.ask_for_label(place));
        choice
    }

    fn hear_news(&mut self, key: Option<String>) -> Option<Choice> {
        let changes = self.catalogue.take_news();
        if !changes.is_empty() {
            self.refresh(key.clone());
        }
        let mut choice = None;
        for change in changes {
            match change {
                Change::Added(address) if self.overlay.is_none() => {
                    (self.query, self.address) = Default::default();
                    self.show_train(Train::Collection(address));
                }
                Change::Downloaded(origin) if Some(origin.to_string()) == key => {
                    choice = self.waiting.take().filter(|_| self.overlay.is_none());
                }
                _ => {}
            }
        }
        choice
    }

    fn step_overlay(&mut self, mut overlay: Overlay, ui: &Ui) -> Option<Choice> {
        let typing = match &mut overlay {
            Overlay::Page(page, cursor) => return self.step_page(page.clone(), *cursor, ui),
            Overlay::Search(keyboard) | Overlay::Address(keyboard) => keyboard.step(ui, &*self.clipboard),
        };
        match &overlay {
            Overlay::Search(keyboard) if keyboard.text != self.query.words => {
                self.query.words.clone_from(&keyboard.text);
                self.start_over();
            }
            Overlay::Address(keyboard) => {
                self.address.clone_from(&keyboard.text);
                if typing == Typing::Done && !keyboard.text.trim().is_empty() {
                    self.add_collection(&keyboard.text);
                }
            }
            _ => {}
        }
        self.overlay = (typing == Typing::Going).then_some(overlay);
        None
    }

    fn step_carts(&mut self, ui: &Ui) -> Option<Choice> {
        let (command, in_yard) = (ui.command(), self.tracks.is_yard());
        let is_clicked = |area| ui.clicked() && ui.is_over(area);
        let hint_clicked = |area| is_clicked(area) && !in_yard && self.tool.is_none();
        let clicked_wagon = self.tracks.in_sight().find(|&at| is_clicked(grown(self.tracks.thumbnail(at), 3)));
        let is_over_bars = ui.is_over(HINT_BAR) || ui.input().mouse.y < tracks::YARD.y;
        let clicked_wagon = clicked_wagon.filter(|_| !is_over_bars);
        let wants_play =
            clicked_wagon == Some(self.tracks.selected()) || hint_clicked(LABEL) || hint_clicked(PLAY_HINT);

        if let Some(tool) = self.wanted_tool(ui) {
            self.use_tool(tool);
        } else if ui.plain(Key::N) || hint_clicked(NEW_HINT) {
            return Some(Choice::New);
        } else if ui.plain(Key::E) || hint_clicked(EDIT_HINT) {
            return self.take_chosen(Choice::Edit);
        } else if ui.plain(Key::R) {
            return self.take_chosen(Choice::Remix);
        } else if ui.plain(Key::F) {
            self.toggle_favourite();
        } else if command == Some(Command::Back) || is_clicked(BACK_HINT) {
            return self.go_back();
        } else if let (Some(tool), None) = (self.tool, clicked_wagon) {
            self.tool = match command {
                Some(Command::Left) => Some((tool + TOOLS.len() - 1) % TOOLS.len()),
                Some(Command::Right) => Some((tool + 1) % TOOLS.len()),
                _ => Some(tool).filter(|_| command != Some(Command::Down) && !ui.clicked()),
            };
        } else if command == Some(Command::Confirm) || ui.pad(Pad::Start) || wants_play {
            return self.take_chosen(Choice::Play);
        } else if let Some(at) = clicked_wagon {
            self.tool = None;
            self.tracks.select(at);
        } else if command == Some(Command::Up) && self.tracks.is_in_top_row() {
            self.tool = Some(0);
        } else if (command == Some(Command::Down) && !in_yard) || ui.button(Button::X) || hint_clicked(MORE_HINT) {
            self.overlay = self.chosen_key().map(|key| Overlay::Page(Page::Cart(key), Cursor::default()));
        } else if ui.plain(Key::Tab) || ui.pad(Pad::L2) || ui.pad(Pad::R2) {
            let trains = self.catalogue.trains();
            let step = if ui.pad(Pad::L2) || ui.chord(Key::Shift, Key::Tab) { trains.len() - 1 } else { 1 };
            let at = trains.iter().position(|train| *train == self.train).unwrap_or(0);
            self.show_train(trains[(at + step) % trains.len()].clone());
        } else {
            self.tracks.steer(ui);
        }
        None
    }

    fn wanted_tool(&self, ui: &Ui) -> Option<Tool> {
        let is_shortcut = |tool| match tool {
            Tool::Trains => ui.plain(Key::C),
            Tool::Search => ui.plain(Key::Slash) || ui.chord(Key::Ctrl, Key::F) || ui.button(Button::Y),
            Tool::Filters => ui.plain(Key::T),
            Tool::Yard => ui.plain(Key::G) || ui.pad(Pad::Select),
        };
        let lit = self.tool.filter(|_| ui.command() == Some(Command::Confirm)).map(|at| TOOLS[at].0);
        let pressed = TOOLS.iter().find(|&&(tool, area)| is_shortcut(tool) || (ui.clicked() && ui.is_over(area)));
        pressed.map(|(tool, _)| *tool).or(lit)
    }

    fn use_tool(&mut self, tool: Tool) {
        self.tool = None;
        match tool {
            Tool::Trains => {
                let at = self.catalogue.trains().iter().position(|train| *train == self.train);
                self.overlay = Some(Overlay::Page(Page::Trains, Cursor::at(at.unwrap_or(0))));
            }
            Tool::Filters => self.overlay = Some(Overlay::Page(Page::Filters, Cursor::default())),
            Tool::Search => {
                // The train below the keyboard shows what has been found so far.
                self.tracks.set_yard(false);
                self.overlay = Some(Overlay::Search(Keyboard::new("A title, an author or a #tag", &self.query.words)));
            }
            Tool::Yard => self.tracks.set_yard(!self.tracks.is_yard()),
        }
    }

    /// What Esc would do now.
    fn back(&self) -> Back {
        match self.chosen() {
            _ if self.tool.is_some() => Back::LeaveBar,
            Some(wagon) if self.catalogue.progress(&wagon.origin).is_some() => Back::Stop(wagon.origin.clone()),
            _ if self.tracks.is_yard() => Back::LeaveYard,
            _ if !self.query.words.is_empty() => Back::ClearSearch,
            _ => Back::Menu,
        }
    }

    fn go_back(&mut self) -> Option<Choice> {
        self.waiting = None;
        match self.back() {
            Back::LeaveBar => self.tool = None,
            Back::Stop(origin) => self.catalogue.stop_download(&origin),
            Back::LeaveYard => self.tracks.set_yard(false),
            Back::ClearSearch => {
                self.query.words.clear();
                self.refresh(self.chosen_key());
            }
            Back::Menu => return Some(Choice::Menu),
        }
        None
    }

    /// A cart that is not here is downloaded first.
    fn take_chosen(&mut self, choose: fn(Origin) -> Choice) -> Option<Choice> {
        let (place, wagon) = (self.chosen_place()?, self.chosen()?);
        let choice = Some(choose(wagon.origin.clone()));
        if wagon.is_here() {
            return choice;
        }
        self.waiting = choice;
        self.catalogue.download(place);
        None
    }

    fn toggle_favourite(&mut self) {
        if let Some(origin) = self.chosen().map(|wagon| wagon.origin.clone()) {
            self.catalogue.toggle_favourite(origin);
            self.refresh(self.chosen_key());
        }
    }
}

enum Back {
    LeaveBar,
    Stop(Origin),
    LeaveYard,
    ClearSearch,
    Menu,
}
