//! What a cart says about itself. None of it changes how the cart plays.

use std::fmt;

use serde::{Deserialize, Serialize};
use toml::de::DeTable;

use super::error::{CartError, Result, refuse};
use super::text::check_toml_format;
use super::{FORMAT_VERSION, Origin};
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
    /// Whether players may rewind and use quick saves. Its maker always may.
    #[serde(skip_serializing_if = "Clone::clone")]
    pub rewind: bool,
    /// The carts that this one was made from, the nearest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub remix_of: Vec<Credit>,
}

/// A cart as it described itself when it was remixed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Credit {
    pub title: String,
    pub author: String,
    #[serde(alias = "license")]
    pub licence: String,
    /// The web address of its collection, if it came from one.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub source: String,
}

/// Reads as `Siding by A. Maker (MIT)`.
impl fmt::Display for Credit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(if self.title.is_empty() { "a cart" } else { &self.title })?;
        if !self.author.is_empty() {
            write!(f, " by {}", self.author)?;
        }
        if self.licence.is_empty() { Ok(()) } else { write!(f, " ({})", self.licence) }
    }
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
            rewind: true,
            remix_of: Vec::new(),
        }
    }
}

impl About {
    /// The credits for a cart made from this one. A path on this machine is nobody else's business, and is left out.
    pub fn credits_for_remix(&self, origin: &Origin) -> Vec<Credit> {
        let source = match origin {
            Origin::Collection { address, .. } if address.starts_with("http") => address.clone(),
            _ => String::new(),
        };
        let About { title, author, licence, remix_of, .. } = self.clone();
        [Credit { title, author, licence, source }].into_iter().chain(remix_of).collect()
    }

    /// A new game made from this one, with its licence and a credit to it. It gets its id when it is first saved.
    pub fn remixed(&self, origin: &Origin) -> About {
        let title = format!("{} remix", self.title.trim_end_matches(" remix")).trim().to_owned();
        About { id: None, title, author: String::new(), remix_of: self.credits_for_remix(origin), ..self.clone() }
    }

    /// The text of `cart.toml`.
    pub(super) fn to_toml(&self, version: u16) -> Result<String> {
        let text = format!("format = {version}\n{}", toml::to_string(self).map_err(CartError::new)?);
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
