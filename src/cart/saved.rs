//! What a cart keeps between plays, and the file it is kept in.

use std::fmt;
use std::io::Read;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::error::{CartError, Result};
use super::sections::Format;
use super::text;
use crate::limits::{ABOUT_BYTES, SAVED_DATA_BYTES};

const FORMAT: Format = Format { magic: b"RAILSAVE", version: 1, wrong_magic: "damaged: this is not saved data" };

/// Where a cart came from. The host assigns it, so unlike an id it cannot be copied from another cart.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    Bundled(String),
    /// An absolute path with no links in it.
    Local(PathBuf),
    /// A collection that the player has added, and the cart's name there, which has no `#` in it.
    Collection {
        address: String,
        name: String,
    },
}

/// Saved data is filed under this text, so it must never change.
impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Origin::Bundled(name) => write!(f, "bundled:{name}"),
            Origin::Local(path) => write!(f, "{}", path.display()),
            Origin::Collection { address, name } => write!(f, "collection:{address}#{name}"),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Saved {
    /// The [`Origin`] it was saved from, to show when another copy of the cart asks for it.
    pub origin: String,
    /// The cart has called `win()`.
    pub won: bool,
    #[serde(skip)]
    pub data: Vec<u8>,
}

impl Saved {
    pub fn write(&self) -> Result<Vec<u8>> {
        let record = toml::to_string(self).map_err(CartError::new)?;
        FORMAT.write(&[("record", record.as_bytes()), ("data", &self.data)])
    }

    pub fn read(source: impl Read) -> Result<Saved> {
        let mut sections = FORMAT.open(source)?;
        let record = text::decode(&sections.required("record", ABOUT_BYTES)?)?;
        let saved = toml::from_str(&record).map_err(|error| CartError::from_toml(&error, &record))?;
        let data = sections.required("data", SAVED_DATA_BYTES)?;
        sections.finish()?;
        Ok(Saved { data, ..saved })
    }
}
