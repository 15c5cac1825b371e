//! What the shelf asks a host to do about collections, and what it hears back. It never waits for an answer.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use super::labels::Labels;
use super::shelf::Wagon;
use super::storage::Listing;
use crate::cart::{CartError, Origin, Result};
use crate::share::collection::{Address, Entry, FileHash, Index, Inputs, Library, Name, Suggestion};

pub trait Depot {
    fn ask(&mut self, request: Request);

    fn news(&mut self) -> Option<News>;
}

pub enum Request {
    /// Reads the list of collections and their caches. It contacts nobody.
    Open,
    /// As the player typed it.
    Add(String),
    Update(Address),
    Remove(Address),
    Download(Address, Box<Entry>, Arc<Transfer>),
    Discard(Address, Name),
    Favourite(Origin, bool),
    Label(Address, FileHash),
    /// Reads a cart on this machine, to learn what it is played with.
    Inputs(Origin),
}

pub enum News {
    Library(Library),
    Stock(Box<Stock>),
    Added(Result<Address>),
    Updated(Address, Result<()>),
    /// What the cache now holds of a cart.
    Held(Origin, Option<Box<Held>>),
    Downloaded(Origin, Result<()>),
    Label(FileHash, Option<Labels>),
    Inputs(Origin, Inputs),
    Trouble(CartError),
}

/// A download in progress, which both sides watch.
#[derive(Default)]
pub struct Transfer {
    pub bytes: AtomicUsize,
    pub is_stopped: AtomicBool,
}

/// A cart that has been downloaded.
pub struct Held {
    pub listing: Listing,
    pub hash: FileHash,
}

/// A collection, ready to be shown and searched. Making one takes a while, so the host does it in the background.
pub struct Stock {
    pub(super) address: Address,
    pub(super) title: String,
    pub(super) description: String,
    pub(super) suggests: Vec<Suggestion>,
    pub(super) wagons: Vec<Wagon>,
}

impl Stock {
    /// Downloads that the index no longer lists come last.
    pub fn new(address: Address, index: Index, mut downloads: BTreeMap<Name, Held>) -> Stock {
        let Index { title, description, suggests, carts } = index;
        let offered = |entry: Entry| {
            let held = downloads.remove(&entry.name);
            Wagon::offered(&address, entry, held)
        };
        let mut wagons: Vec<Wagon> = carts.into_iter().map(offered).collect();
        wagons.extend(downloads.into_values().map(|Held { listing, hash }| Wagon::listed(listing, Some(hash))));
        let title = if title.is_empty() { address.to_string() } else { title };
        Stock { address, title, description, suggests, wagons }
    }
}
