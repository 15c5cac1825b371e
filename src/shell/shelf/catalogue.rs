//! Every cart that the shelf knows of, and its dealings with the host over those in collections.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;
use std::sync::atomic::Ordering;

use super::wagon::Wagon;
use crate::cart::{CartError, Image, Origin};
use crate::share::collection::{Address, Entry, FileHash, Index, Library, Query, Suggestion};
use crate::shell::depot::{Depot, News, Request, Stock, Transfer};
use crate::shell::labels::{self, Labels, Size};
use crate::shell::storage::Listing;

/// For each collection, so that one slow server cannot starve the others.
const LABELS_AT_ONCE: usize = 6;
const DOWNLOADS_AT_ONCE: usize = 3;
const LABELS_KEPT: usize = 512;

/// A set of carts to look through.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Train {
    #[default]
    All,
    Favourites,
    Samples,
    Own,
    Downloaded,
    Updates,
    Collection(Address),
}

/// Where a wagon is: its collection, unless it is on this machine alone, and its number there.
pub type Place = (Option<usize>, usize);

pub struct Collection {
    pub stock: Stock,
    /// While its index is being fetched: whether the player asked for that, and should hear how it went.
    pub updating: Option<bool>,
    /// Why the last update failed.
    pub trouble: Option<CartError>,
}

enum Label {
    Asked(Address),
    Here(Labels),
    Missing,
}

struct Download {
    origin: Origin,
    address: Address,
    entry: Entry,
    /// `None` while it waits its turn.
    transfer: Option<Arc<Transfer>>,
}

/// What some news means for the screen.
pub enum Change {
    /// No [`Place`] from before is to be trusted.
    Wagons,
    Added(Address),
    Downloaded(Origin),
}

#[derive(Default)]
pub struct Catalogue {
    depot: Option<Box<dyn Depot>>,
    local: Vec<Wagon>,
    pub collections: Vec<Collection>,
    favourites: BTreeSet<String>,
    labels: HashMap<FileHash, Label>,
    downloads: Vec<Download>,
    inputs_asked: HashSet<String>,
    /// For the player.
    pub notices: Vec<String>,
}

impl Catalogue {
    pub fn connect(&mut self, depot: Box<dyn Depot>) {
        self.depot = Some(depot);
    }

    pub fn ask(&mut self, request: Request) {
        self.depot.iter_mut().zip([request]).for_each(|(depot, request)| depot.ask(request));
    }

    /// Collections are read again too, since a game may have been won or a terminal may have changed them.
    pub fn restock(&mut self, listings: Vec<Listing>) {
        self.local = listings.into_iter().map(|listing| Wagon::listed(listing, None)).collect();
        self.inputs_asked.clear();
        self.ask(Request::Open);
    }

    fn wagons(&self) -> impl Iterator<Item = (Place, &Wagon)> {
        let shared = self.collections.iter().enumerate().map(|(at, collection)| (Some(at), &collection.stock.wagons));
        let all = [(None, &self.local)].into_iter().chain(shared);
        all.flat_map(|(line, wagons)| wagons.iter().enumerate().map(move |(at, wagon)| ((line, at), wagon)))
    }

    pub fn wagon(&self, (line, at): Place) -> &Wagon {
        &line.map_or(&self.local, |line| &self.collections[line].stock.wagons)[at]
    }

    fn find_mut(&mut self, origin: &Origin) -> Option<&mut Wagon> {
        let shared = self.collections.iter_mut().flat_map(|collection| &mut collection.stock.wagons);
        let key = origin.to_string();
        self.local.iter_mut().chain(shared).find(|wagon| wagon.key == key)
    }

    pub fn collection(&self, address: &Address) -> Option<&Collection> {
        self.collections.iter().find(|collection| collection.stock.address == *address)
    }

    fn collection_mut(&mut self, address: &Address) -> Option<&mut Collection> {
        self.collections.iter_mut().find(|collection| collection.stock.address == *address)
    }

    pub fn in_train(&self, train: &Train) -> impl Iterator<Item = (Place, &Wagon)> {
        let is_wanted = |collection: &Collection| *train == Train::Collection(collection.stock.address.clone());
        let wanted = self.collections.iter().position(is_wanted);
        self.wagons().filter(move |((line, _), wagon)| match train {
            Train::All => true,
            Train::Favourites => self.is_favourite(wagon),
            Train::Samples => matches!(wagon.origin, Origin::Bundled(_)),
            Train::Own => matches!(wagon.origin, Origin::Local(_)),
            Train::Downloaded => wagon.version.is_some(),
            Train::Updates => wagon.has_update(),
            Train::Collection(_) => line.is_some() && *line == wanted,
        })
    }

    pub fn select(&self, train: &Train, query: &Query) -> Vec<Place> {
        query.select(self.in_train(train).map(|(place, wagon)| (place, &wagon.card)))
    }

    /// Those that have something to do with the player, in the order that they are offered.
    pub fn trains(&self) -> Vec<Train> {
        let mut trains = vec![Train::All, Train::Favourites, Train::Samples, Train::Own];
        let shared = [Train::Downloaded, Train::Updates];
        trains.extend(shared.into_iter().filter(|train| self.in_train(train).next().is_some()));
        trains.extend(self.collections.iter().map(|collection| Train::Collection(collection.stock.address.clone())));
        trains
    }

    pub fn name_of(&self, train: &Train) -> &str {
        match train {
            Train::All => "All carts",
            Train::Favourites => "Favourites",
            Train::Samples => "Sample carts",
            Train::Own => "My carts",
            Train::Downloaded => "Downloaded",
            Train::Updates => "Updates",
            Train::Collection(address) => self.collection(address).map_or("", |collection| &collection.stock.title),
        }
    }

    /// Each once, and none that has been added.
    pub fn suggestions(&self) -> Vec<&Suggestion> {
        let mut seen: HashSet<&Address> = self.collections.iter().map(|collection| &collection.stock.address).collect();
        let all = self.collections.iter().flat_map(|collection| &collection.stock.suggests);
        all.filter(|suggestion| seen.insert(&suggestion.address)).collect()
    }

    pub fn is_favourite(&self, wagon: &Wagon) -> bool {
        self.favourites.contains(&wagon.key)
    }

    pub fn toggle_favourite(&mut self, origin: Origin) {
        let is_favourite = !self.favourites.remove(&origin.to_string());
        self.favourites.extend(is_favourite.then(|| origin.to_string()));
        self.ask(Request::Favourite(origin, is_favourite));
    }

    pub fn update(&mut self, address: &Address, is_asked_for: bool) {
        let Some(collection) = self.collection_mut(address) else { return };
        let was = collection.updating;
        collection.updating = Some(is_asked_for || was == Some(true));
        if was.is_none() {
            self.ask(Request::Update(address.clone()));
        }
    }

    /// Asks what the carts that no index describes are played with.
    pub fn ask_for_inputs(&mut self) {
        let unknown = self.wagons().map(|(_, wagon)| wagon).filter(|wagon| wagon.card.inputs.is_none());
        for origin in unknown.map(|wagon| wagon.origin.clone()).collect::<Vec<_>>() {
            if self.inputs_asked.insert(origin.to_string()) {
                self.ask(Request::Inputs(origin));
            }
        }
    }

    pub fn ask_for_label(&mut self, place: Place) {
        let wagon = self.wagon(place);
        let hash = wagon.offer.as_ref().and_then(|offer| offer.label).filter(|_| wagon.own_label().is_none());
        let (Some(line), Some(hash)) = (place.0, hash.filter(|hash| !self.labels.contains_key(hash))) else { return };
        let address = self.collections[line].stock.address.clone();
        let asked = self.labels.values().filter(|label| matches!(label, Label::Asked(from) if *from == address));
        if asked.count() < LABELS_AT_ONCE {
            if self.labels.len() >= LABELS_KEPT {
                self.labels.retain(|_, label| matches!(label, Label::Asked(_)));
            }
            self.labels.insert(hash, Label::Asked(address.clone()));
            self.ask(Request::Label(address, hash));
        }
    }

    /// The title stands in for a label that has not come.
    pub fn label<'a>(&'a self, wagon: &'a Wagon, size: Size) -> Cow<'a, Image> {
        let fetched = wagon.offer.as_ref().and_then(|offer| self.labels.get(&offer.label?));
        match (wagon.own_label(), fetched) {
            (Some(own), _) => {
                Cow::Borrowed(wagon.fitted[size as usize].get_or_init(|| labels::fitted(own, size).into()))
            }
            (None, Some(Label::Here(labels))) => Cow::Borrowed(labels.get(size)),
            (None, _) => Cow::Owned(labels::plain(&wagon.title, size)),
        }
    }

    pub fn download(&mut self, place: Place) {
        let wagon = self.wagon(place);
        if let (Some(line), Some(entry), None) = (place.0, wagon.offer.clone(), self.progress(&wagon.origin)) {
            let (origin, address) = (wagon.origin.clone(), self.collections[line].stock.address.clone());
            self.downloads.push(Download { origin, address, entry, transfer: None });
            self.start_downloads();
        }
    }

    fn start_downloads(&mut self) {
        let mut running = HashMap::<Address, usize>::new();
        let mut requests = Vec::new();
        for Download { address, entry, transfer, .. } in &mut self.downloads {
            let count = running.entry(address.clone()).or_default();
            *count += 1;
            if *count <= DOWNLOADS_AT_ONCE && transfer.is_none() {
                let transfer = transfer.insert(Arc::default()).clone();
                requests.push(Request::Download(address.clone(), Box::new(entry.clone()), transfer));
            }
        }
        requests.into_iter().for_each(|request| self.ask(request));
    }

    /// How much of a cart has come, from 0 to 1, if it is being downloaded.
    pub fn progress(&self, origin: &Origin) -> Option<f32> {
        let Download { entry, transfer, .. } = self.downloads.iter().find(|download| download.origin == *origin)?;
        let bytes = transfer.as_ref().map_or(0, |transfer| transfer.bytes.load(Ordering::Relaxed));
        Some((bytes as f32 / entry.size.max(1) as f32).min(1.0))
    }

    pub fn stop_download(&mut self, origin: &Origin) {
        self.stop_downloads(|download| download.origin == *origin);
    }

    fn stop_downloads(&mut self, is_chosen: impl Fn(&Download) -> bool) {
        for transfer in self.downloads.extract_if(.., |download| is_chosen(download)).filter_map(|gone| gone.transfer) {
            transfer.is_stopped.store(true, Ordering::Relaxed);
        }
        self.start_downloads();
    }

    pub fn remove(&mut self, address: Address) {
        self.stop_downloads(|download| download.address == address);
        self.ask(Request::Remove(address));
    }

    pub fn take_news(&mut self) -> Vec<Change> {
        let mut changes = Vec::new();
        while let Some(news) = self.depot.as_mut().and_then(|depot| depot.news()) {
            changes.extend(self.hear(news));
        }
        changes
    }

    fn hear(&mut self, news: News) -> Option<Change> {
        match news {
            News::Library(library) => self.hear_library(library),
            News::Stock(stock) => {
                let collection = self.collection_mut(&stock.address)?;
                collection.stock = *stock;
                self.inputs_asked.clear();
            }
            News::Held(origin, held) => {
                self.find_mut(&origin)?.hold(held.map(|held| *held));
                let wagons = self.collections.iter_mut().map(|collection| &mut collection.stock.wagons);
                wagons.for_each(|wagons| wagons.retain(|wagon| wagon.is_here() || wagon.offer.is_some()));
            }
            News::Inputs(origin, inputs) => self.find_mut(&origin)?.card.inputs = Some(inputs),
            News::Label(hash, labels) => {
                self.labels.insert(hash, labels.map_or(Label::Missing, Label::Here));
                return None;
            }
            News::Added(Ok(address)) => {
                let added = format!("Added {}.", self.collection(&address)?.stock.title);
                let more = if self.suggestions().is_empty() { "" } else { " Others are suggested under Collections." };
                self.notices.push(added + more);
                return Some(Change::Added(address));
            }
            News::Added(Err(error)) => return self.complain(format!("Not added: {}", brief(&error))),
            News::Updated(address, updated) => return self.hear_updated(&address, updated.err()),
            News::Downloaded(origin, downloaded) => {
                let at = self.downloads.iter().position(|download| download.origin == origin)?;
                let Download { address, entry, .. } = self.downloads.remove(at);
                self.start_downloads();
                let Err(error) = downloaded else { return Some(Change::Downloaded(origin)) };
                // The index may be out of date, and name a file that has gone.
                self.update(&address, false);
                return self.complain(format!("{} could not be downloaded: {}.", entry.title, error.cause));
            }
            News::Trouble(error) => return self.complain(error.to_string()),
        }
        Some(Change::Wagons)
    }

    fn complain(&mut self, notice: String) -> Option<Change> {
        self.notices.push(notice);
        None
    }

    /// Each collection is checked for updates when it is first heard of.
    fn hear_library(&mut self, Library { collections, favourites, .. }: Library) {
        self.favourites = favourites;
        self.collections.retain(|known| collections.contains(&known.stock.address));
        for address in collections {
            if self.collection(&address).is_none() {
                let stock = Stock::new(address.clone(), Index::default(), Default::default());
                self.collections.push(Collection { stock, updating: None, trouble: None });
                self.update(&address, false);
            }
        }
    }

    fn hear_updated(&mut self, address: &Address, trouble: Option<CartError>) -> Option<Change> {
        self.labels.retain(|_, label| trouble.is_some() || !matches!(label, Label::Missing));
        let collection = self.collection_mut(address)?;
        let Stock { title, wagons, .. } = &collection.stock;
        let notice = match (&trouble, wagons.iter().filter(|wagon| wagon.has_update()).count()) {
            (Some(error), _) => format!("{title} could not be updated: {}", brief(error)),
            (None, 0) => format!("{title} is up to date."),
            (None, 1) => format!("{title} has a new version of a cart that you have downloaded."),
            (None, count) => format!("{title} has new versions of {count} carts that you have downloaded."),
        };
        collection.trouble = trouble;
        let is_asked_for = collection.updating.take() == Some(true);
        self.notices.extend(is_asked_for.then_some(notice));
        None
    }
}

/// The cause comes first, since an address can fill all the room that there is.
fn brief(error: &CartError) -> String {
    let line = error.line.map(|line| format!(":{line}")).unwrap_or_default();
    error.file.as_ref().map_or_else(|| error.cause.clone(), |file| format!("{} ({file}{line})", error.cause))
}
