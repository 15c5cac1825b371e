//! What a cart says about itself. None of it changes how the cart plays.

use std::fmt;

use serde::{Deserialize, Serialize};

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

    fn try_from(text: String) -> Result<CartId, Self::Error> {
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
