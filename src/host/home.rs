//! The data folder, where the player's carts, saved data and settings are kept.
//!
//! ```text
//! captures/                screenshots, clips and replays
//! carts/                   shown on the shelf
//! collections.toml         the collections that have been added, and favourites
//! collections/             their cache
//! earlier/, recovery/      copies that the editors keep
//! editors.toml             what the editors remember
//! saves/ID/ORIGIN.save     ORIGIN is a hash of where the cart came from
//! settings.toml
//! ```

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{BufReader, ErrorKind};
use std::path::{Path, PathBuf};

use super::carts::Opened;
use super::collections::Collections;
use super::files::{self, Existing, failed};
use super::{bundled, carts};
use crate::cart::{Cart, CartError, CartId, Header, Origin, Result, Saved, text};
use crate::shell::{Found, Listing, Settings, Storage};

pub struct Home(pub PathBuf);

impl Home {
    /// `RAILCART_HOME`, or else the platform's folder for a program's data.
    pub fn find() -> Result<Home> {
        let chosen = std::env::var_os("RAILCART_HOME").filter(|path| !path.is_empty()).map(PathBuf::from);
        let usual = || Some(directories::ProjectDirs::from("", "", "Railcart")?.data_dir().to_owned());
        chosen.or_else(usual).map(Home).ok_or_else(|| CartError::new("there is no home folder: set RAILCART_HOME"))
    }

    pub fn carts_folder(&self) -> PathBuf {
        self.0.join("carts")
    }

    pub fn captures_folder(&self) -> PathBuf {
        self.0.join("captures")
    }

    pub(super) fn listing(&self, origin: Origin, header: Result<Header>) -> Listing {
        let saved =
            header.as_ref().ok().and_then(|header| read_saved(&self.save_path(header.about.id, &origin)).ok()?);
        Listing { origin, header, won: saved.is_some_and(|saved| saved.won) }
    }

    /// A download that has been damaged leaves the cache, so that playing it again fetches it again.
    pub(super) fn open(&self, origin: &Origin) -> Result<Opened> {
        let Origin::Collection { name, .. } = origin else { return carts::open_origin(origin) };
        let path = Collections::new(&self.0).file_of(origin)?;
        match carts::open(&path) {
            Ok(opened) => Ok(Opened { origin: origin.clone(), root: name.into(), ..opened }),
            Err(error) if error.is_damage() && fs::remove_file(&path).is_ok() => {
                Err(CartError::new(format!("{}. Play it from the shelf to download it again", error.cause))
                    .within(name))
            }
            Err(error) => Err(error),
        }
    }

    /// A file that is not there gives the defaults.
    pub(super) fn read_toml<T: Default>(&self, name: &str, parse: fn(&str) -> Result<T>) -> Result<T> {
        let path = self.0.join(name);
        match fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(T::default()),
            bytes => {
                let parsed = text::decode(&bytes.map_err(failed(&path))?).and_then(|text| parse(&text));
                parsed.map_err(|error| error.within(path.display()))
            }
        }
    }

    fn saves_folder(&self, id: Option<CartId>) -> PathBuf {
        self.0.join("saves").join(id.map_or("no-id".to_owned(), String::from))
    }

    fn save_path(&self, id: Option<CartId>, origin: &Origin) -> PathBuf {
        self.saves_folder(id).join(hashed_name(origin.to_string().as_bytes()) + ".save")
    }

    /// The most recent progress that any copy of a cart has made. Any cart in a collection can claim the id, so its
    /// progress is offered only if there is no other.
    fn newest_saved(&self, id: CartId) -> Option<Saved> {
        let mut paths = children(&self.saves_folder(Some(id)));
        paths.retain(|path| path.extension().is_some_and(|extension| extension == "save"));
        paths.sort_by_cached_key(|path| path.metadata().and_then(|metadata| metadata.modified()).ok());
        let all = paths.iter().filter_map(|path| read_saved(path).ok()?);
        all.filter(|saved| saved.won || !saved.data.is_empty())
            .max_by_key(|saved| !saved.origin.starts_with("collection:"))
    }
}

impl Storage for Home {
    fn list_carts(&self, recent: &[PathBuf]) -> Vec<Listing> {
        let mut own = children(&self.carts_folder());
        own.retain(|path| !files::is_hidden(path));
        own.sort_by_cached_key(|path| text::fold(&path.to_string_lossy()));
        let mut seen = HashSet::new();
        let paths = own.iter().chain(recent).filter(|path| carts::is_cart(path));
        let local = paths.filter_map(|path| path.canonicalize().ok()).filter(|path| seen.insert(path.clone()));
        let bundled = bundled::CARTS.names().map(|name| Origin::Bundled(name.to_owned()));
        let listing = |origin: Origin| self.listing(origin.clone(), carts::read_header(&origin));
        bundled.chain(local.map(Origin::Local)).map(listing).collect()
    }

    fn read_cart(&self, origin: &Origin, notes: &mut Vec<String>) -> Result<Cart> {
        let opened = self.open(origin)?;
        notes.extend(opened.notes);
        Ok(opened.cart)
    }

    fn read_saved(&self, id: Option<CartId>, origin: &Origin) -> Result<Found> {
        let path = self.save_path(id, origin);
        match read_saved(&path) {
            Ok(Some(saved)) => Ok(Found::Own(saved)),
            Ok(None) => {
                let offered = id.filter(|_| matches!(origin, Origin::Local(_))).and_then(|id| self.newest_saved(id));
                Ok(offered.map_or(Found::Nothing, Found::Elsewhere))
            }
            Err(error) if error.is_damage() => {
                let aside = path.with_extension("damaged");
                fs::rename(&path, &aside).map_err(failed(&path))?;
                Ok(Found::Damaged(aside.display().to_string()))
            }
            Err(error) => Err(error),
        }
    }

    fn write_saved(&self, id: Option<CartId>, origin: &Origin, saved: &Saved) -> Result<()> {
        files::write(&self.save_path(id, origin), &saved.write()?, Existing::Replace)
    }

    fn read_settings(&self) -> Result<Settings> {
        self.read_toml("settings.toml", Settings::from_toml)
    }

    fn write_settings(&self, settings: &Settings) -> Result<()> {
        files::write(&self.0.join("settings.toml"), settings.to_toml()?.as_bytes(), Existing::Replace)
    }
}

fn read_saved(path: &Path) -> Result<Option<Saved>> {
    match File::open(path) {
        Ok(file) => Saved::read(BufReader::new(file)).map(Some).map_err(|error| error.within(path.display())),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(failed(path)(error)),
    }
}

/// What a path or an address is filed under in the data folder.
pub(super) fn hashed_name(place: &[u8]) -> String {
    format!("{:.32}", blake3::hash(place).to_hex())
}

/// A folder that is not there has nothing in it.
pub fn children(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect()
}
