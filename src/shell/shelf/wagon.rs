//! One cart on the shelf, which may be on this machine, in a collection, or both.

use std::borrow::Cow;
use std::cell::OnceCell;

use crate::cart::{About, CartError, Image, Origin};
use crate::share::collection::{Address, Card, Entry, FileHash};
use crate::shell::depot::Held;
use crate::shell::storage::Listing;
use crate::shell::title_of;

pub struct Wagon {
    pub origin: Origin,
    /// The origin's text, which is what favourites go by.
    pub key: String,
    pub title: String,
    pub card: Card,
    /// What its collection's index says of it.
    pub offer: Option<Entry>,
    /// The copy that can be played now.
    pub listing: Option<Box<Listing>>,
    /// Which version that copy is, if it was downloaded.
    pub version: Option<FileHash>,
    /// The copy's label, small and large. Made when first seen, so that a long train costs no more than a short one.
    pub fitted: [OnceCell<Box<Image>>; 2],
}

impl Wagon {
    pub fn listed(listing: Listing, version: Option<FileHash>) -> Wagon {
        let (about, origin) = (listing.header.as_ref().ok().map(|header| &*header.about), listing.origin.clone());
        let title = title_of(about, &origin);
        let card = Card::new(&title, about.unwrap_or(&About::default()));
        let (key, listing) = (origin.to_string(), Some(Box::new(listing)));
        Wagon { origin, key, title, card, offer: None, listing, version, fitted: Default::default() }
    }

    pub fn offered(address: &Address, entry: Entry, held: Option<Held>) -> Wagon {
        let (origin, title, card) = (address.origin(&entry.name), entry.title.clone(), Card::of_entry(&entry));
        let (key, offer) = (origin.to_string(), Some(entry));
        let mut wagon =
            Wagon { origin, key, title, card, offer, listing: None, version: None, fitted: Default::default() };
        wagon.hold(held);
        wagon
    }

    /// A damaged download counts as none, so that playing fetches it again.
    pub fn hold(&mut self, held: Option<Held>) {
        let held = held.filter(|held| held.listing.header.is_ok());
        (self.listing, self.version) = held.map(|held| (Box::new(held.listing), held.hash)).unzip();
        self.fitted = Default::default();
    }

    pub fn about(&self) -> Result<Cow<'_, About>, &CartError> {
        match (&self.offer, &self.listing) {
            (Some(entry), _) => Ok(Cow::Owned(entry.about())),
            (None, Some(listing)) => listing.header.as_ref().map(|header| Cow::Borrowed(&*header.about)),
            (None, None) => Ok(Cow::Owned(About::default())),
        }
    }

    pub fn own_label(&self) -> Option<&Image> {
        self.listing.as_ref()?.header.as_ref().ok()?.label.as_deref()
    }

    pub fn is_here(&self) -> bool {
        self.listing.is_some()
    }

    pub fn is_won(&self) -> bool {
        self.listing.as_ref().is_some_and(|listing| listing.won)
    }

    pub fn has_update(&self) -> bool {
        self.offer.as_ref().zip(self.version).is_some_and(|(offer, version)| offer.hash != version)
    }
}
