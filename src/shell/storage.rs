//! What the shell needs from a host's files.

use std::path::PathBuf;

use super::Settings;
use crate::cart::{Cart, CartId, Header, Origin, Result, Saved};

pub trait Storage {
    /// The bundled carts, the user's own, and those of `recent` that are still there.
    fn list_carts(&self, recent: &[PathBuf]) -> Vec<Listing>;

    /// Whatever had to be altered on the way in is added to `notes`.
    fn read_cart(&self, origin: &Origin, notes: &mut Vec<String>) -> Result<Cart>;

    /// An error means that there is something here which must not be overwritten.
    fn read_saved(&self, id: Option<CartId>, origin: &Origin) -> Result<Found>;

    fn write_saved(&self, id: Option<CartId>, origin: &Origin, saved: &Saved) -> Result<()>;

    fn read_settings(&self) -> Result<Settings>;

    fn write_settings(&self, settings: &Settings) -> Result<()>;
}

/// A cart on the shelf.
pub struct Listing {
    pub origin: Origin,
    /// A cart that cannot be read stays on the shelf, and says why.
    pub header: Result<Header>,
    pub won: bool,
}

/// The saved data that a cart can start with.
#[derive(Debug, PartialEq, Eq)]
pub enum Found {
    Nothing,
    Own(Saved),
    /// From a cart with the same id in another place. It is used only if the player says so.
    Elsewhere(Saved),
    /// Its own was damaged, and has been moved aside to the named file.
    Damaged(String),
}
