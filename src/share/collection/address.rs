//! Where a collection is.

use std::fmt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use url::Url;

use super::{INDEX_FILE, Name};
use crate::cart::text::quoted;
use crate::cart::{CartError, Origin, Result, refuse};

const LONGEST: usize = 500;

/// Each place has one spelling, because saved data is filed under it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Address {
    /// It ends in a slash.
    Web(Url),
    /// An absolute path with no links in it.
    Folder(PathBuf),
}

impl Address {
    /// Reads an `http` or `https` address of a collection, of its index or of its front page.
    pub fn web(text: &str) -> Result<Address> {
        let refusal = |cause: &str| CartError::new(format!("{} is not a collection's address: {cause}", quoted(text)));
        let mut url = Url::parse(text).map_err(|error| refusal(&error.to_string()))?;
        if !matches!(url.scheme(), "http" | "https") {
            return Err(refusal("it must start with https:// or http://"));
        }
        // In https://trusted.example@other.example, the first name is only a user's.
        if !url.username().is_empty() || url.password().is_some() {
            return Err(refusal("it has a user name or a password in it"));
        }
        let is_page = |last: &&str| ["", INDEX_FILE, "index.html"].contains(last);
        let folder = url.path().rsplit_once('/').filter(|(_, last)| is_page(last)).map_or(url.path(), |split| split.0);
        url.set_path(&format!("{folder}/"));
        url.set_query(None);
        url.set_fragment(None);
        if url.as_str().len() > LONGEST {
            return Err(refusal("it is too long"));
        }
        Ok(Address::Web(url))
    }

    /// Where one of its carts is said to come from.
    pub fn origin(&self, name: &Name) -> Origin {
        Origin::Collection { address: self.to_string(), name: name.to_string() }
    }

    /// The collection and the name of a cart that came from one.
    pub fn of_origin(origin: &Origin) -> Option<(Address, Name)> {
        let Origin::Collection { address, name } = origin else { return None };
        Some((address.clone().try_into().ok()?, name.clone().try_into().ok()?))
    }

    /// Whether a redirect stays on the server that the user added. It may turn `http` into `https`, but not back.
    pub fn may_redirect(from: &Url, to: &Url) -> bool {
        let is_upgrade = (from.scheme(), to.scheme(), from.port(), to.port()) == ("http", "https", None, None);
        from.origin() == to.origin() || (is_upgrade && from.host() == to.host())
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Address::Web(url) => url.fmt(f),
            Address::Folder(path) => path.display().fmt(f),
        }
    }
}

impl From<Address> for String {
    fn from(address: Address) -> String {
        address.to_string()
    }
}

impl TryFrom<String> for Address {
    type Error = CartError;

    fn try_from(text: String) -> Result<Address> {
        // `has_root` lets a data folder that was written on one system be read on another.
        match text {
            _ if text.contains("://") => Address::web(&text),
            _ if Path::new(&text).has_root() => Ok(Address::Folder(text.into())),
            _ => refuse!("{} is neither a web address nor a whole path", quoted(&text)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_an_address_is_one_address() {
        for text in
            ["https://Carts.example/a", "HTTPS://carts.example:443/a/", "https://carts.example/b/../a/index.json?x#y"]
        {
            assert_eq!(Address::web(text).unwrap().to_string(), "https://carts.example/a/");
        }
        for text in ["ftp://carts.example", "file:///etc", "https://carts.example@other.example", "https://"] {
            assert!(Address::web(text).is_err(), "{text}");
        }
    }

    #[test]
    fn a_redirect_may_not_change_the_server_or_drop_encryption() {
        let may = |from, to| Address::may_redirect(&Url::parse(from).unwrap(), &Url::parse(to).unwrap());
        assert!(may("http://a.example/x", "http://a.example/y") && may("http://a.example/", "https://a.example/"));
        for to in
            ["http://a.example/", "https://b.example/", "https://www.a.example/", "https://a.example:8/", "file:///"]
        {
            assert!(!may("https://a.example/", to), "{to}");
        }
    }
}
