//! What an import made, kept in the cart as `imports/NAME.SORT.imported`.
//!
//! A record has names and numbers of the cart's own and never a path, so sharing a cart gives nothing away and opening
//! one reads nothing. It may come from a stranger all the same, so every number in it is checked before use.

use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Import;
use crate::cart::text::{check_toml_format, fold};
use crate::cart::{CartError, Result};

const FORMAT: u16 = 1;

pub trait Record: Default + Serialize + DeserializeOwned {
    /// Tells the records of `hero.png` and `hero.gpl` apart.
    const SORT: &str;

    /// There is one for the whole cart, and not one for each file.
    const IS_SHARED: bool = false;
}

impl Import<'_> {
    fn record_name<R: Record>(&self) -> String {
        if R::IS_SHARED { R::SORT.to_owned() } else { format!("{}.{}{}", fold(&self.name), self.family, R::SORT) }
    }

    /// An empty record if this is the first time.
    pub(super) fn recall<R: Record>(&self) -> Result<R> {
        let name = self.record_name::<R>();
        let Some(text) = self.cart.imports.get(&name) else { return Ok(R::default()) };
        let read = || toml::from_str(text).map_err(|error| CartError::from_toml(&error, text));
        check_toml_format(text, FORMAT).and_then(|()| read()).map_err(|error| {
            let error = error.within(format!("imports/{name}.imported"));
            CartError::new(format!(
                "the record of its last import cannot be read: {error}. Delete that to start afresh"
            ))
        })
    }

    pub(super) fn remember<R: Record>(&mut self, record: &R) -> Result<()> {
        let text = format!("format = {FORMAT}\n{}", toml::to_string(record).map_err(CartError::new)?);
        let name = self.record_name::<R>();
        Arc::make_mut(&mut self.cart.imports).insert(name, text.into());
        Ok(())
    }
}

/// A short hash that is the same on every host and in every release.
pub fn fingerprint(bytes: &[u8]) -> u32 {
    u32::from_le_bytes(*blake3::hash(bytes).as_bytes().first_chunk().expect("a hash is 32 bytes"))
}
