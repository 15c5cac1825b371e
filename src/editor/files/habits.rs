//! What the editors remember from one sitting to the next, and the text that it is kept as.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::cart::{CartError, Result, text};

const FORMAT_VERSION: u16 = 1;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Habits {
    /// In the Code editor.
    pub wide_font: bool,
    /// Where the last import came from.
    pub import_folder: Option<PathBuf>,
}

impl Habits {
    pub fn from_toml(text: &str) -> Result<Habits> {
        text::check_toml_format(text, FORMAT_VERSION)?;
        toml::from_str(text).map_err(|error| CartError::from_toml(&error, text))
    }

    pub fn to_toml(&self) -> Result<String> {
        // TOML can hold only Unicode.
        let import_folder = self.import_folder.clone().filter(|folder| folder.to_str().is_some());
        let body = toml::to_string(&Habits { import_folder, ..*self }).map_err(CartError::new)?;
        Ok(format!("format = {FORMAT_VERSION}\n{body}"))
    }
}
