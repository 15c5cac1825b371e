//! Carts inside a cart. Each part is kept as its own cart file, and is unpacked only while it is played.
//!
//! So a part has all of a cart's limits to itself, and sixty-four of them cost no more memory than one.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::error::{CartError, Result, refuse};
use super::names::Names;
use super::text::quoted;
use super::{Cart, CartHash, Header, Usage, file};
use crate::limits::{CART_PARTS, described};
use crate::media::{Blob, BlobHash, Store};

const FOLDER: &str = "parts/";
const ENDING: &str = ".part";
/// Room for every part's line in a cart file's list of them.
pub(super) const LIST_BYTES: usize = CART_PARTS * 256;

#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    pub name: String,
    pub header: Header,
    hash: CartHash,
    file: Blob,
}

/// A line of a cart file's `parts` section.
#[derive(Serialize, Deserialize)]
struct Listed {
    name: String,
    hash: [u8; 32],
    file_hash: BlobHash,
    file_bytes: u32,
}

impl Part {
    pub fn new(name: &str, cart: &Cart) -> Result<Part> {
        Part::from_file(name, cart, file::write(cart)?)
    }

    /// `file` is what [`file::write`] gives for `cart`.
    pub fn from_file(name: &str, cart: &Cart, file: Vec<u8>) -> Result<Part> {
        refuse_nested(cart)?;
        let header = Header { about: cart.about.clone(), label: cart.label.clone() };
        Ok(Part { name: name.to_owned(), header, hash: cart.hash(), file: Blob::new(file) })
    }

    /// Whether every disk could have a folder for a part of this name.
    pub fn may_be_called(name: &str) -> bool {
        !name.is_empty() && !name.contains('/') && Names::default().admit(&path_of(name)).is_ok()
    }

    /// Its folder in a cart folder, which is also how messages name it.
    pub fn path(&self) -> String {
        path_of(&self.name)
    }

    pub fn open(&self) -> Result<Cart> {
        let cart = file::open(Arc::new(self.file.clone())).and_then(|cart| refuse_nested(&cart).map(|()| cart));
        cart.map_err(|error| error.within(self.path()))
    }

    /// It is known without opening it.
    pub fn unpacked_bytes(&self) -> u64 {
        file::unpacked_bytes(&self.file)
    }

    /// Opens it, and reads all that opening takes on trust.
    pub fn open_checked(&self) -> Result<Cart> {
        let cart = self.open()?;
        self.read_file()?;
        if cart.hash() != self.hash {
            return Err(CartError::new("damaged: it is not the part that is listed").within(self.path()));
        }
        file::check_media(&cart).map_err(|error| error.within(self.path()))?;
        Ok(cart)
    }

    pub fn file(&self) -> &dyn Store {
        &self.file
    }

    pub(super) fn read_file(&self) -> Result<Vec<u8>> {
        self.file.read_all().map_err(|error| CartError::new(error).within(self.path()))
    }
}

fn refuse_nested(cart: &Cart) -> Result<()> {
    if !cart.parts.is_empty() {
        refuse!("a part cannot have parts of its own");
    }
    Ok(())
}

pub(super) fn path_of(name: &str) -> String {
    format!("{FOLDER}{name}{ENDING}")
}

/// If a path in a cart folder is in a part, that part's name and the path within it.
pub fn split_path(path: &str) -> Option<(&str, &str)> {
    let (top, rest) = path.split_at_checked(FOLDER.len())?;
    let (folder, inside) = rest.split_once('/')?;
    let (name, ending) = folder.split_at_checked(folder.len().checked_sub(ENDING.len())?)?;
    (top.eq_ignore_ascii_case(FOLDER) && ending.eq_ignore_ascii_case(ENDING)).then_some((name, inside))
}

/// Puts parts in the order of their names, and refuses those that a cart could not hold.
pub fn arrange(mut parts: Vec<Part>) -> Result<Arc<[Part]>> {
    if let Some(over) = usage(&parts).into_iter().find(Usage::is_over) {
        refuse!("{over}");
    }
    let mut names = Names::default();
    for part in &parts {
        if !Part::may_be_called(&part.name) {
            refuse!("{} cannot be the name of a part", quoted(&part.name));
        }
        names.admit(&part.path())?;
    }
    parts.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(parts.into())
}

/// A cart with no parts has no meters for them.
pub(super) fn usage(parts: &[Part]) -> Vec<Usage> {
    let bytes = parts.iter().fold(0, |bytes: usize, part| bytes.saturating_add(part.file.size()));
    let all = [("parts", described::CART_PARTS, parts.len()), ("part_bytes", described::PART_BYTES, bytes)];
    all.into_iter().filter(|_| !parts.is_empty()).map(|(key, limit, used)| Usage { key, limit, used }).collect()
}

pub(super) fn write_list(parts: &[Part]) -> Vec<u8> {
    let list = |part: &Part| Listed {
        name: part.name.clone(),
        hash: part.hash.0,
        file_hash: part.file.hash(),
        file_bytes: part.file.size() as u32,
    };
    postcard::to_stdvec(&parts.iter().map(list).collect::<Vec<_>>()).expect("names and numbers always serialise")
}

/// The parts' files follow one another in `store` from `end`, which is moved past them.
pub(super) fn read_list(list: &[u8], store: &Arc<dyn Store>, end: &mut u64) -> Result<Arc<[Part]>> {
    let Ok(list) = postcard::from_bytes::<Vec<Listed>>(list) else { refuse!("damaged: its parts are garbled") };
    if list.len() > CART_PARTS {
        refuse!("too many parts: {}", described::CART_PARTS);
    }
    let read = |Listed { name, hash, file_hash, file_bytes }| {
        if u64::from(file_bytes) > store.size() - *end {
            refuse!("damaged: the file is cut short");
        }
        let file = Blob::stored(file_hash, file_bytes as usize, store.clone(), *end);
        *end += u64::from(file_bytes);
        let header = file::open_header(&file).map_err(|error| error.within(path_of(&name)))?;
        Ok(Part { name, header, hash: CartHash(hash), file })
    };
    arrange(list.into_iter().map(read).collect::<Result<_>>()?)
}

/// What parts add to a cart's hash. Their headers count, because the cart can show them.
pub(super) fn hashed(parts: &[Part]) -> Vec<u8> {
    parts.iter().fold(Vec::new(), |bytes, part| {
        let (about, label) = (&part.header.about, part.header.label.as_deref());
        let shown = (&about.title, &about.author, &about.controls, label.map(|label| (label.width, &label.pixels)));
        postcard::to_extend(&(part.path(), part.hash.0, shown), bytes).expect("names and numbers always serialise")
    })
}
