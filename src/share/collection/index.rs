//! `index.json`, which lists a collection's carts.
//!
//! It comes from a stranger, so it holds no paths: a file is named by its hash, and a cart by a [`Name`]. Keys that a
//! later release adds are passed over, and `format` rises only if that would be wrong.

use std::collections::HashSet;
use std::fmt;

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use super::search::plain;
use super::{Address, Inputs};
use crate::cart::text::{self, quoted, steers_terminal};
use crate::cart::{About, CartError, Credit, Result, is_windows_device, refuse};
use crate::limits::{COLLECTION_CARTS, DOWNLOAD_BYTES, INDEX_BYTES, PLAYERS, described};

pub const INDEX_FILE: &str = "index.json";
const FORMAT_VERSION: u16 = 1;

const NAME_LENGTH: usize = 64;
const LINE_LENGTH: usize = 100;
const PARAGRAPH_LENGTH: usize = 1000;
const TAG_LENGTH: usize = 24;
/// Of tags, credits and suggestions.
const LIST_LENGTH: usize = 16;

/// The BLAKE3 hash of a file's bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct FileHash(blake3::Hash);

impl FileHash {
    pub fn of(bytes: &[u8]) -> FileHash {
        FileHash(blake3::hash(bytes))
    }

    pub fn cart_path(self) -> String {
        format!("carts/{self}.cart")
    }

    pub fn label_path(self) -> String {
        format!("labels/{self}.png")
    }
}

impl fmt::Display for FileHash {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl From<FileHash> for String {
    fn from(hash: FileHash) -> String {
        hash.to_string()
    }
}

impl TryFrom<String> for FileHash {
    type Error = String;

    fn try_from(text: String) -> std::result::Result<FileHash, String> {
        text.parse().map(FileHash).map_err(|_| format!("{} is not a hash of 64 hexadecimal digits", quoted(&text)))
    }
}

/// What a cart is called in its collection, in every version. It is safe in a path, a URL and a terminal.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Name(String);

impl Name {
    /// From a file's name without its ending: "Café Siding" gives `cafe-siding`.
    pub fn from_stem(stem: &str) -> Name {
        let plain = plain(stem);
        let words: Vec<&str> =
            plain.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
        let name = words.join("-");
        let has_lost_letters = plain.chars().any(|c| c.is_alphanumeric() && !c.is_ascii());
        if has_lost_letters || name.is_empty() || name.len() > NAME_LENGTH || is_windows_device(&name) {
            let start = if name.is_empty() { "cart" } else { &name };
            return Name(format!("{start:.48}-{:.8}", blake3::hash(plain.as_bytes()).to_hex()));
        }
        Name(name)
    }

    pub fn page_path(&self) -> String {
        format!("play/{self}.html")
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl From<Name> for String {
    fn from(name: Name) -> String {
        name.0
    }
}

impl TryFrom<String> for Name {
    type Error = String;

    fn try_from(text: String) -> std::result::Result<Name, String> {
        let is_plain = text.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'));
        if is_plain && (1..=NAME_LENGTH).contains(&text.len()) {
            return Ok(Name(text));
        }
        Err(format!("{} is not a cart's name, which is 1 to {NAME_LENGTH} of a-z, 0-9 and -", quoted(&text)))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub name: Name,
    pub hash: FileHash,
    pub size: usize,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub label: Option<FileHash>,
    #[serde(default)]
    pub title: String,
    #[serde(default)]
    pub author: String,
    #[serde(default)]
    pub description: String,
    #[serde(default)]
    pub licence: String,
    #[serde(default)]
    pub tags: Vec<String>,
    #[serde(default)]
    pub controls: String,
    #[serde(default)]
    pub players: u8,
    #[serde(default)]
    pub inputs: Inputs,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub remix_of: Vec<Credit>,
    /// When this version was first built, in seconds since 1970.
    #[serde(default)]
    pub updated: u64,
}

impl Entry {
    /// For a cart that packs to `file`.
    pub fn new(name: Name, file: &[u8], about: &About, inputs: Inputs) -> Entry {
        let About { title, author, description, licence, tags, controls, players, remix_of, .. } = about.clone();
        let (hash, size, label, updated) = (FileHash::of(file), file.len(), None, 0);
        let mut entry = Entry {
            name,
            hash,
            size,
            label,
            title,
            author,
            description,
            licence,
            tags,
            controls,
            players,
            inputs,
            remix_of,
            updated,
        };
        entry.tidy();
        entry
    }

    pub fn about(&self) -> About {
        let Entry { title, author, description, licence, tags, controls, players, remix_of, .. } = self.clone();
        About { title, author, description, licence, tags, controls, players, remix_of, ..About::default() }
    }

    fn tidy(&mut self) {
        self.remix_of.truncate(LIST_LENGTH);
        let credits =
            self.remix_of.iter_mut().flat_map(|c| [&mut c.title, &mut c.author, &mut c.licence, &mut c.source]);
        for line in [&mut self.title, &mut self.author, &mut self.licence].into_iter().chain(credits) {
            tidy(line, LINE_LENGTH);
        }
        tidy(&mut self.description, PARAGRAPH_LENGTH);
        tidy(&mut self.controls, PARAGRAPH_LENGTH);
        if self.title.is_empty() {
            self.title = self.name.to_string();
        }
        self.players = self.players.clamp(1, PLAYERS as u8);
        for mut tag in std::mem::take(&mut self.tags).into_iter().take(LIST_LENGTH) {
            tidy(&mut tag, TAG_LENGTH);
            let tag = tag.trim_start_matches('#').to_lowercase().replace(' ', "-");
            if !tag.is_empty() && !self.tags.contains(&tag) {
                self.tags.push(tag);
            }
        }
    }
}

/// Makes text one line of at most `length` characters, with nothing in it that steers a terminal.
fn tidy(text: &mut String, length: usize) {
    let is_gap = |character: char| character.is_whitespace() || steers_terminal(character);
    let is_plain = text.bytes().all(|byte| matches!(byte, b' '..=b'~')) && text.trim() == text;
    if text.len() > length || !is_plain {
        let words = text.split(is_gap).filter(|word| !word.is_empty()).flat_map(|word| " ".chars().chain(word.chars()));
        let mut kept: Vec<char> = words.skip(1).nfc().take(length + 1).collect();
        if kept.len() > length {
            kept.splice(length - 1.., ['…']);
        }
        *text = kept.into_iter().collect();
    }
}

/// Another collection that a curator likes. Nothing is fetched from it unless the user adds it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Suggestion {
    #[serde(default)]
    pub title: String,
    pub address: Address,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Index {
    #[serde(default)]
    pub title: String,
    #[serde(default)]
    pub description: String,
    #[serde(default)]
    pub suggests: Vec<Suggestion>,
    #[serde(skip_serializing)]
    pub carts: Vec<Entry>,
}

impl Index {
    pub fn read(bytes: &[u8]) -> Result<Index> {
        #[derive(Deserialize)]
        struct Versioned {
            format: u16,
        }
        let text = text::decode(bytes)?;
        if !text.trim_start().starts_with('{') {
            refuse!("this is not a collection's index, which is JSON and starts with {{");
        }
        let Versioned { format } = serde_json::from_str(&text).map_err(broken)?;
        if format > FORMAT_VERSION {
            return Err(CartError::newer(format, FORMAT_VERSION));
        }
        serde_json::from_str::<Index>(&text).map_err(broken)?.checked()
    }

    /// Refuses what is unsafe or past a limit, and cuts long text short.
    pub fn checked(mut self) -> Result<Index> {
        if self.carts.len() > COLLECTION_CARTS {
            refuse!("it has {} carts, and {}", self.carts.len(), described::COLLECTION_CARTS);
        }
        tidy(&mut self.title, LINE_LENGTH);
        tidy(&mut self.description, PARAGRAPH_LENGTH);
        self.suggests.truncate(LIST_LENGTH);
        for Suggestion { title, address } in &mut self.suggests {
            tidy(title, LINE_LENGTH);
            if let Address::Folder(_) = address {
                refuse!("it suggests {}, but only a web address can be suggested", quoted(&address.to_string()));
            }
        }
        self.carts.iter_mut().for_each(Entry::tidy);
        let mut names = HashSet::new();
        for Entry { name, size, .. } in &self.carts {
            if !names.insert(name) {
                refuse!("two carts are called {name}");
            }
            if *size > DOWNLOAD_BYTES {
                refuse!("{name} is too large: {}", described::DOWNLOAD_BYTES);
            }
        }
        Ok(self)
    }

    /// A line for each cart, so that a change to one cart is a change to one line.
    pub fn write(&self) -> Result<String> {
        let head = serde_json::to_string(self).map_err(CartError::new)?;
        let carts: std::result::Result<Vec<String>, _> = self.carts.iter().map(serde_json::to_string).collect();
        let (head, carts) = (&head[1..head.len() - 1], carts.map_err(CartError::new)?.join(",\n"));
        let text = format!("{{\"format\":{FORMAT_VERSION},{head},\"carts\":[\n{carts}\n]}}\n");
        if text.len() > INDEX_BYTES {
            refuse!("too large: {}", described::INDEX_BYTES);
        }
        Ok(text)
    }

    pub fn find(&self, name: &Name) -> Option<&Entry> {
        self.carts.iter().find(|entry| entry.name == *name)
    }
}

fn broken(error: serde_json::Error) -> CartError {
    let mut cause = error.to_string();
    cause.truncate(cause.rfind(" at line ").unwrap_or(cause.len()));
    // The message may quote any amount of the file.
    tidy(&mut cause, 2 * LINE_LENGTH);
    CartError::new(if error.is_eof() { "the index is cut short" } else { &cause }).at_line(error.line())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn names_come_from_file_names() {
        let name = |stem| Name::from_stem(stem).to_string();
        assert_eq!([name("Café  Siding!"), name("Cafe\u{301}_siding")], ["cafe-siding"; 2]);
        assert!(name("猫") != name("犬") && name("con") != "con");
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 64, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn any_cart_makes_an_entry_that_reads_back_the_same(stem in ".{0,80}", title in "(?s).{0,120}", tag in "(?s).{0,30}") {
            let about = About { title, tags: vec![tag], ..About::default() };
            let index = Index { carts: vec![Entry::new(Name::from_stem(&stem), b"", &about, Inputs::default())], ..Index::default() };
            let read = Index::read(index.write().unwrap().as_bytes()).unwrap();
            prop_assert_eq!((&read.carts[0].name, &read.carts[0].title), (&index.carts[0].name, &index.carts[0].title));
            prop_assert!(!read.carts[0].title.contains(steers_terminal));
        }
    }
}
