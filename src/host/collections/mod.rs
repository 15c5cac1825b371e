//! The collections that the user has added, and the cache that lets them work offline.
//!
//! ```text
//! collections.toml                              addresses and favourites
//! collections/1/PLACE/index.json                as last fetched. 1 is the layout's version, PLACE a hash of the address
//! collections/1/PLACE/labels/HASH.png
//! collections/1/PLACE/carts/HASH-NAME.cart
//! ```
//!
//! Nothing enters the cache until all of it has come and has been checked, and then by a rename.

pub mod build;
mod fetch;
mod trial;
mod workers;

use std::collections::{BTreeMap, HashSet};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::Duration;

pub use fetch::{Progress, locate};
pub use workers::Workers;

use self::fetch::Fetcher;
use super::files::{self, Existing, failed};
use super::home::{children, hashed_name};
use crate::cart::{CartError, Image, Origin, Result, file, folder, text};
use crate::limits::{INDEX_BYTES, LABEL_FILE_BYTES, described};
use crate::share::collection::{Address, Entry, FileHash, INDEX_FILE, Index, Library, Name};

const PATIENCE: Duration = Duration::from_secs(15);

#[derive(Clone)]
pub struct Collections {
    home: PathBuf,
    fetcher: Fetcher,
}

/// A cart in the cache.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Download {
    pub hash: FileHash,
    pub path: PathBuf,
}

impl Collections {
    /// `home` is the data folder.
    pub fn new(home: &Path) -> Collections {
        Collections::with_patience(home, PATIENCE)
    }

    /// `patience` is how long a server may stay silent.
    pub fn with_patience(home: &Path, patience: Duration) -> Collections {
        Collections { home: home.to_owned(), fetcher: Fetcher::new(patience) }
    }

    pub fn library(&self) -> Result<Library> {
        let path = self.home.join("collections.toml");
        if !path.exists() {
            return Ok(Library::default());
        }
        let bytes = files::read(&path, INDEX_BYTES, described::INDEX_BYTES)?;
        text::decode(&bytes).and_then(|text| Library::from_toml(&text)).map_err(|error| error.within(path.display()))
    }

    /// Changes the list as it is on the disk now, so that a window and a terminal do not undo each other's changes.
    pub fn change_library(&self, change: impl FnOnce(&mut Library)) -> Result<()> {
        let folder = self.home.join("collections");
        let lock =
            fs::create_dir_all(&folder).and_then(|()| File::create(folder.join("lock"))).map_err(failed(&folder))?;
        // Some network disks have no locks.
        lock.lock().ok();
        let mut library = self.library()?;
        change(&mut library);
        files::write(&self.home.join("collections.toml"), library.to_toml()?.as_bytes(), Existing::Replace)
    }

    fn cache(&self, address: &Address) -> PathBuf {
        self.home.join("collections").join("1").join(hashed_name(address.to_string().as_bytes()))
    }

    /// A collection that cannot be read is not added.
    pub fn add(&self, address: &Address) -> Result<Index> {
        self.library()?;
        let index = self.update(address)?;
        self.change_library(|library| {
            if !library.collections.contains(address) {
                library.collections.push(address.clone());
            }
        })?;
        Ok(index)
    }

    /// Its downloads go too. Saved data and favourites stay, in case it is added again.
    pub fn remove(&self, address: &Address) -> Result<()> {
        self.change_library(|library| library.collections.retain(|known| known != address))?;
        let cache = self.cache(address);
        if cache.exists() { fs::remove_dir_all(&cache).map_err(failed(&cache)) } else { Ok(()) }
    }

    /// The index as it was last fetched.
    pub fn index(&self, address: &Address) -> Result<Index> {
        let path = self.cache(address).join(INDEX_FILE);
        Index::read(&files::read(&path, INDEX_BYTES, described::INDEX_BYTES)?)
            .map_err(|error| error.within(path.display()))
    }

    /// Fetches the index. If it is broken, the one before stays.
    pub fn update(&self, address: &Address) -> Result<Index> {
        let too_large = format!("too large: {}", described::INDEX_BYTES);
        let bytes = self.fetcher.get(address, INDEX_FILE, INDEX_BYTES, &too_large, &mut |_| true)?;
        let index = Index::read(&bytes).map_err(|error| error.within(INDEX_FILE).within(address))?;
        let cache = self.cache(address);
        if !fs::read(cache.join(INDEX_FILE)).is_ok_and(|old| old == bytes) {
            files::write(&cache.join(INDEX_FILE), &bytes, Existing::Replace)?;
            let labels = index.carts.iter().filter_map(|entry| entry.label);
            let used: HashSet<PathBuf> = labels.map(|label| cache.join(label.label_path())).collect();
            children(&cache.join("labels")).iter().filter(|path| !used.contains(*path)).for_each(discard);
        }
        Ok(index)
    }

    pub fn label(&self, address: &Address, hash: FileHash) -> Result<Image> {
        let path = self.cache(address).join(hash.label_path());
        if let Some(bytes) = fs::read(&path).ok().filter(|bytes| FileHash::of(bytes) == hash) {
            return folder::read_label(&bytes);
        }
        let bytes = self.get_exactly(address, &hash.label_path(), hash, LABEL_FILE_BYTES, &mut |_| true)?;
        let label = folder::read_label(&bytes)?;
        // A full disk is no reason not to show it.
        files::write(&path, &bytes, Existing::Replace).ok();
        Ok(label)
    }

    fn get_exactly(
        &self,
        address: &Address,
        file: &str,
        hash: FileHash,
        room: usize,
        progress: Progress,
    ) -> Result<Vec<u8>> {
        const WRONG: &str = "this is not the file that the index lists";
        let bytes = self.fetcher.get(address, file, room, &format!("{WRONG}: it is too long"), progress)?;
        let cause = match FileHash::of(&bytes) == hash {
            true => return Ok(bytes),
            false if bytes.len() < room && file.ends_with(".cart") => "the download was cut short".to_owned(),
            false => format!("{WRONG}: it has the wrong hash"),
        };
        Err(CartError::new(cause).within(file).within(address))
    }

    /// The carts in the cache, those that the collection has since dropped included.
    pub fn downloads(&self, address: &Address) -> BTreeMap<Name, Download> {
        let mut all = stored(&self.cache(address));
        // A crash in an update may have left two versions.
        all.sort_by_cached_key(|(_, download)| download.path.metadata().and_then(|metadata| metadata.modified()).ok());
        all.into_iter().collect()
    }

    /// Fetches a cart unless it is here already. The version before stays until this one is known to open.
    pub fn download(&self, address: &Address, entry: &Entry, progress: Progress) -> Result<Download> {
        let (cache, Entry { name, hash, size, .. }) = (self.cache(address), entry);
        let path = cache.join("carts").join(format!("{hash}-{name}.cart"));
        if !fs::read(&path).is_ok_and(|bytes| FileHash::of(&bytes) == *hash) {
            let bytes = self.get_exactly(address, &hash.cart_path(), *hash, *size, progress)?;
            file::read(&bytes[..]).map_err(|error| error.within(hash.cart_path()).within(address))?;
            files::write(&path, &bytes, Existing::Replace)?;
        }
        stored(&cache)
            .iter()
            .filter(|(other, old)| other == name && old.hash != *hash)
            .for_each(|(_, old)| discard(&old.path));
        Ok(Download { hash: *hash, path })
    }

    /// Takes a cart out of the cache. Its saved data stays.
    pub fn discard(&self, address: &Address, name: &Name) {
        stored(&self.cache(address)).iter().filter(|(other, _)| other == name).for_each(|(_, old)| discard(&old.path));
    }

    /// Where a cart from a collection is kept.
    pub fn file_of(&self, origin: &Origin) -> Result<PathBuf> {
        let download = Address::of_origin(origin).and_then(|(address, name)| self.downloads(&address).remove(&name));
        download
            .map(|download| download.path)
            .ok_or_else(|| CartError::new("it has not been downloaded").within(origin))
    }
}

fn stored(cache: &Path) -> Vec<(Name, Download)> {
    let read = |path: PathBuf| {
        let (hash, name) = path.file_name()?.to_str()?.strip_suffix(".cart")?.split_once('-')?;
        let (name, hash) = (name.to_owned().try_into().ok()?, hash.to_owned().try_into().ok()?);
        Some((name, Download { hash, path }))
    };
    children(&cache.join("carts")).into_iter().filter_map(read).collect()
}

/// What cannot be removed only takes up room.
fn discard(path: &PathBuf) {
    fs::remove_file(path).ok();
}
