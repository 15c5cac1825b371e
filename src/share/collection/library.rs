//! `collections.toml`: the collections that the user has added, and their favourite carts.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::Address;
use crate::cart::{CartError, Result, text};

const FORMAT_VERSION: u16 = 1;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Library {
    pub collections: Vec<Address>,
    /// Each is the text of an [`Origin`](crate::cart::Origin).
    pub favourites: BTreeSet<String>,
    /// What a later release has added, which is written back as it was.
    #[serde(flatten)]
    others: toml::Table,
}

impl Library {
    pub fn from_toml(text: &str) -> Result<Library> {
        text::check_toml_format(text, FORMAT_VERSION)?;
        let mut library: Library = toml::from_str(text).map_err(|error| CartError::from_toml(&error, text))?;
        library.others.remove("format");
        Ok(library)
    }

    pub fn to_toml(&self) -> Result<String> {
        Ok(format!("format = {FORMAT_VERSION}\n{}", toml::to_string_pretty(self).map_err(CartError::new)?))
    }
}
