//! What a cart says about itself. None of it changes how the cart plays.

use std::fmt;

use serde::{Deserialize, Serialize};
use toml::de::DeTable;

use super::FORMAT_VERSION;
use super::error::{CartError, Result, refuse};
use super::text::check_toml_format;
use crate::limits::{PLAYERS, described};

/// Stays the same through every version of a cart, so that saved data survives an update.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct CartId(pub u128);

impl fmt::Display for CartId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:032x}", self.0)
    }
}

impl From<CartId> for String {
    fn from(id: CartId) -> String {
        id.to_string()
    }
}

impl TryFrom<String> for CartId {
    type Error = &'static str;

    fn try_from(text: String) -> std::result::Result<CartId, Self::Error> {
        let id = u128::from_str_radix(&text, 16).ok().filter(|_| text.len() == 32);
        id.map(CartId).ok_or("an id is 32 hexadecimal digits")
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct About {
    /// A lone `.lua` file has none.
    pub id: Option<CartId>,
    pub title: String,
    pub author: String,
    pub description: String,
    #[serde(alias = "license")]
    pub licence: String,
    pub tags: Vec<String>,
    /// What the cart is played with, in the maker's words.
    pub controls: String,
    pub players: u8,
}

impl Default for About {
    fn default() -> About {
        About {
            id: None,
            title: String::new(),
            author: String::new(),
            description: String::new(),
            licence: String::new(),
            tags: Vec::new(),
            controls: String::new(),
            players: 1,
        }
    }
}

impl About {
    /// The text of `cart.toml`.
    pub(super) fn to_toml(&self) -> Result<String> {
        let text = format!("format = {FORMAT_VERSION}\n{}", toml::to_string(self).map_err(CartError::new)?);
        // What could not be read back must not be written.
        About::from_toml(&text).map(|_| text)
    }

    pub(super) fn from_toml(text: &str) -> Result<About> {
        if text.len() > described::ABOUT_BYTES.max {
            refuse!("too long: {}", described::ABOUT_BYTES);
        }
        check_toml_format(text, FORMAT_VERSION)?;
        let locate = |error| CartError::from_toml(&error, text);
        let mut table = DeTable::parse(text).map_err(locate)?;
        table.get_mut().remove("format");
        let about = About::deserialize(toml::Deserializer::from(table)).map_err(locate)?;
        if !(1..=PLAYERS).contains(&usize::from(about.players)) {
            refuse!("players is a number from 1 to {PLAYERS}, not {}", about.players);
        }
        Ok(about)
    }
}
