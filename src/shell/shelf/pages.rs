//! The panels that open over the shelf: trains, filters, collections, and what can be done with a cart.

use super::catalogue::{Collection, Train};
use super::keyboard::Keyboard;
use super::sheet::{Cursor, Picked, Sheet};
use super::{Choice, Overlay, Shelf, Wagon};
use crate::cart::Origin;
use crate::cart::text::counted;
use crate::gfx::brief_size;
use crate::limits::PLAYERS;
use crate::share::collection::{Address, Controls, Query, Sort, Suggestion};
use crate::shell::depot::{Request, Stock};
use crate::shell::devices::Ui;
use crate::shell::style::{BAD, FAINT_TEXT, SOFT_TEXT, TEXT, tail};

#[derive(Clone)]
pub enum Page {
    Trains,
    Filters,
    /// Of the chosen cart, whose key this is.
    Cart(String),
    Collections,
    Collection(Address),
    Removal(Address),
    Suggestion(Suggestion),
}

pub enum Action {
    Open(Page),
    Close,
    Show(Train),
    Filter(Filter),
    ClearFilters,
    Take(fn(Origin) -> Choice),
    Favourite,
    Download,
    StopDownload(Origin),
    Discard(Origin),
    DownloadUpdates,
    TypeAddress,
    Add(Address),
    Update(Vec<Address>),
    Remove(Address),
}

#[derive(Clone, Copy)]
pub enum Filter {
    Sort,
    Controls,
    Players,
}

fn turned<T: Copy + PartialEq>(all: &[T], now: T, step: isize) -> T {
    let at = all.iter().position(|other| *other == now).unwrap_or(0);
    all[(at as isize + step).rem_euclid(all.len() as isize) as usize]
}

impl Shelf {
    /// A page whose subject has gone has no rows, and so closes.
    pub(super) fn sheet(&self, page: &Page) -> Sheet<Action> {
        let collection = |address| self.catalogue.collection(address);
        let sheet = match page {
            Page::Trains => Some(self.trains_sheet()),
            Page::Filters => Some(self.filters_sheet()),
            Page::Cart(key) => self.chosen().filter(|wagon| wagon.key == *key).map(|wagon| self.cart_sheet(wagon)),
            Page::Collections => Some(self.collections_sheet()),
            Page::Collection(address) => collection(address).map(collection_sheet),
            Page::Removal(address) => collection(address).map(|collection| removal_sheet(&collection.stock)),
            Page::Suggestion(suggestion) => Some(suggestion_sheet(suggestion)),
        };
        sheet.unwrap_or_else(|| Sheet::new(""))
    }

    fn trains_sheet(&self) -> Sheet<Action> {
        let mut sheet = Sheet::new("Show");
        for train in self.catalogue.trains() {
            let count = self.catalogue.in_train(&train).count();
            sheet.row(self.catalogue.name_of(&train), count, Action::Show(train));
        }
        sheet.row("Add a collection…", "", Action::TypeAddress);
        if !self.catalogue.collections.is_empty() {
            sheet.row("Collections…", "update, remove, suggestions", Action::Open(Page::Collections));
        }
        sheet
    }

    fn filters_sheet(&self) -> Sheet<Action> {
        let Query { sort, controls, players, .. } = &self.query;
        let order = match sort {
            Sort::Listed => "as listed",
            Sort::Title => "by title",
            Sort::Author => "by author",
            Sort::Newest => "newest first",
        };
        let players = if *players == 1 { "any".to_owned() } else { format!("{players} can play") };
        let mut sheet = Sheet::new("Sort and filter");
        for (name, value, filter) in [
            ("Order", order, Filter::Sort),
            ("Controls", controls.name(), Filter::Controls),
            ("Players", &players, Filter::Players),
        ] {
            sheet.row(name, format!("◀ {value:^12} ▶"), Action::Filter(filter));
        }
        sheet.row("Clear these", "", Action::ClearFilters);
        sheet.row("Done", format!("{} found", self.shown.len()), Action::Close);
        sheet
    }

    fn cart_sheet(&self, wagon: &Wagon) -> Sheet<Action> {
        let (mut sheet, origin) = (Sheet::new(&wagon.title), wagon.origin.clone());
        if let Ok(about) = wagon.about() {
            sheet.say(&about.description, 4, TEXT);
            sheet.say(&about.tags.iter().take(16).map(|tag| format!("#{tag} ")).collect::<String>(), 1, FAINT_TEXT);
            sheet.say(
                &format!("Licence: {}", if about.licence.is_empty() { "none given" } else { &about.licence }),
                1,
                SOFT_TEXT,
            );
            about.remix_of.iter().take(1).for_each(|credit| sheet.say(&format!("A remix of {credit}"), 1, SOFT_TEXT));
        }
        sheet.row("Play", "", Action::Take(Choice::Play));
        let is_favourite = self.catalogue.is_favourite(wagon);
        sheet.row(if is_favourite { "Take out of favourites" } else { "Add to favourites" }, "♥", Action::Favourite);
        sheet.row("Remix", "a new cart, with credit", Action::Take(Choice::Remix));
        sheet.row("Open in the editors", "", Action::Take(Choice::Edit));
        let bytes = wagon.offer.as_ref().map(|offer| brief_size(offer.size)).unwrap_or_default();
        match self.catalogue.progress(&origin) {
            Some(done) => sheet.row("Stop the download", format!("{:.0}%", 100.0 * done), Action::StopDownload(origin)),
            None if wagon.has_update() => sheet.row("Update to the new version", bytes, Action::Download),
            None if !wagon.is_here() => sheet.row("Download for later", bytes, Action::Download),
            None if wagon.version.is_some() => {
                sheet.row("Remove the download", "saved data stays", Action::Discard(origin))
            }
            None => {}
        }
        sheet
    }

    fn collections_sheet(&self) -> Sheet<Action> {
        let (mut sheet, collections) = (Sheet::new("Collections"), &self.catalogue.collections);
        sheet.row(
            "Check for updates",
            "",
            Action::Update(collections.iter().map(|one| one.stock.address.clone()).collect()),
        );
        for collection @ Collection { stock, .. } in collections {
            sheet.row(&stock.title, state(collection), Action::Open(Page::Collection(stock.address.clone())));
        }
        for suggestion in self.catalogue.suggestions() {
            let title = if suggestion.title.is_empty() { &suggestion.address.to_string() } else { &suggestion.title };
            sheet.row(&format!("+ {title}"), "suggested", Action::Open(Page::Suggestion(suggestion.clone())));
        }
        sheet.row("Add a collection…", "", Action::TypeAddress);
        let updates = self.catalogue.in_train(&Train::Updates).count();
        if updates > 0 {
            sheet.row("Download all new versions", updates, Action::DownloadUpdates);
        }
        sheet
    }

    pub(super) fn step_page(&mut self, page: Page, mut cursor: Cursor, ui: &Ui) -> Option<Choice> {
        let picked = self.sheet(&page).step(&mut cursor, ui);
        let parent = matches!(page, Page::Collection(_) | Page::Removal(_) | Page::Suggestion(_));
        self.overlay = Some(Overlay::Page(page, cursor));
        match picked {
            Picked::Row(action) => return self.act(action),
            Picked::Turn(Action::Filter(filter), step) => self.turn(filter, step),
            Picked::Back => self.overlay = parent.then(|| Overlay::Page(Page::Collections, Cursor::default())),
            Picked::Turn(..) | Picked::Nothing => {}
        }
        None
    }

    fn turn(&mut self, filter: Filter, step: isize) {
        let query = &mut self.query;
        match filter {
            Filter::Sort => query.sort = turned(Sort::ALL, query.sort, step),
            Filter::Controls => query.controls = turned(Controls::ALL, query.controls, step),
            Filter::Players => query.players = turned(&Vec::from_iter(1..=PLAYERS as u8), query.players, step),
        }
        self.start_over();
    }

    fn act(&mut self, action: Action) -> Option<Choice> {
        if !matches!(action, Action::Filter(_) | Action::ClearFilters | Action::Update(_)) {
            self.overlay = None;
        }
        match action {
            Action::Open(page) => self.overlay = Some(Overlay::Page(page, Cursor::default())),
            Action::Close => {}
            Action::Show(train) => self.show_train(train),
            Action::Filter(filter) => self.turn(filter, 1),
            Action::ClearFilters => {
                self.query = Query { words: std::mem::take(&mut self.query.words), ..Query::default() };
                self.start_over();
            }
            Action::Take(choose) => return self.take_chosen(choose),
            Action::Favourite => self.toggle_favourite(),
            Action::Download => self.catalogue.download(self.chosen_place()?),
            Action::StopDownload(origin) => self.catalogue.stop_download(&origin),
            Action::Discard(origin) => {
                let (address, name) = Address::of_origin(&origin)?;
                self.catalogue.ask(Request::Discard(address, name));
            }
            Action::DownloadUpdates => {
                let places = self.catalogue.select(&Train::Updates, &Query::default());
                places.into_iter().for_each(|place| self.catalogue.download(place));
            }
            Action::TypeAddress => {
                self.overlay =
                    Some(Overlay::Address(Keyboard::new("A collection's web address, or its folder", &self.address)));
            }
            Action::Add(address) => self.add_collection(&address.to_string()),
            Action::Update(addresses) => addresses.iter().for_each(|address| self.catalogue.update(address, true)),
            Action::Remove(address) => self.catalogue.remove(address),
        }
        None
    }
}

fn state(collection: &Collection) -> String {
    match (collection.updating, &collection.trouble, collection.stock.wagons.len()) {
        (Some(_), ..) => "checking…".to_owned(),
        (None, Some(_), _) => "not updated".to_owned(),
        (None, None, count) => counted(count, "cart"),
    }
}

fn collection_sheet(collection: &Collection) -> Sheet<Action> {
    let Stock { address, title, description, .. } = &collection.stock;
    let mut sheet = Sheet::new(title);
    sheet.say(description, 4, TEXT);
    sheet.say(&address.to_string(), 2, SOFT_TEXT);
    collection.trouble.iter().for_each(|error| sheet.say(&format!("Not updated: {}.", error.cause), 4, BAD));
    sheet.row("Show its carts", "", Action::Show(Train::Collection(address.clone())));
    sheet.row("Check for updates", state(collection), Action::Update(vec![address.clone()]));
    sheet.row("Remove…", "", Action::Open(Page::Removal(address.clone())));
    sheet
}

fn removal_sheet(Stock { address, title, .. }: &Stock) -> Sheet<Action> {
    let mut sheet = Sheet::new("Remove it?");
    sheet.say(title, 2, TEXT);
    sheet.say("Its downloads leave the shelf. Your saved data stays, in case you add it again.", 2, SOFT_TEXT);
    sheet.row("Keep it", "", Action::Open(Page::Collection(address.clone())));
    sheet.row("Remove it", "", Action::Remove(address.clone()));
    sheet
}

/// The title is a stranger's, so the server's name is shown apart from it, with its end in sight.
fn suggestion_sheet(Suggestion { title, address }: &Suggestion) -> Sheet<Action> {
    let mut sheet = Sheet::new("Add it?");
    sheet.say(title, 2, TEXT);
    sheet.say(&address.to_string(), 3, SOFT_TEXT);
    if let Address::Web(url) = address {
        sheet.say("If you add it, Railcart will contact", 1, SOFT_TEXT);
        sheet.say(&tail(url.host_str().unwrap_or_default(), 44), 1, TEXT);
    }
    sheet.row("Not now", "", Action::Open(Page::Collections));
    sheet.row("Add it", "", Action::Add(address.clone()));
    sheet
}
