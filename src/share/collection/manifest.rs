//! `collection.toml`, in which a curator describes a folder of carts.

use serde::Deserialize;

use super::Suggestion;
use crate::cart::{CartError, Result, text};

pub const MANIFEST_FILE: &str = "collection.toml";
const FORMAT_VERSION: u16 = 1;

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Manifest {
    format: u16,
    pub title: String,
    pub description: String,
    /// How long each cart's test run lasts.
    pub test_frames: u16,
    pub suggests: Vec<Suggestion>,
}

impl Default for Manifest {
    fn default() -> Manifest {
        let (title, description, suggests) = Default::default();
        Manifest { format: FORMAT_VERSION, title, description, test_frames: 240, suggests }
    }
}

impl Manifest {
    pub fn from_toml(text: &str) -> Result<Manifest> {
        text::check_toml_format(text, FORMAT_VERSION)?;
        toml::from_str(text).map_err(|error| CartError::from_toml(&error, text))
    }
}
