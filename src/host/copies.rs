//! The copies of carts that the editors keep in the data folder. Each is an ordinary cart file, or for a large
//! cart a list of [pieces](super::pieces).
//!
//! ```text
//! earlier/PLACE/NUMBER.cart     PLACE is a hash of the cart's path, and NUMBER counts its saves
//! recovery/RANDOM/work.cart     changes that were not saved
//! recovery/RANDOM/origin.toml   which cart they are changes to
//! recovery/RANDOM/lock          locked for as long as the program that wrote them runs
//! recovery/reserve              room that is given up when the disk is full
//! ```

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use serde::{Deserialize, Serialize};

use super::carts;
use super::files::{self, Existing, failed};
use super::home::{children, hashed_name};
use super::pieces::{self, Copy, ENDINGS};
use crate::cart::{Cart, CartError, Origin, Result};
use crate::editor::Kept;
use crate::limits::{KEPT_SAVES, PACKED_CART_BYTES};

const WORK: &str = "work";
const NOTE: &str = "origin.toml";
const LOCK: &str = "lock";

/// A new copy is written before the old one goes.
const RESERVE_BYTES: usize = 2 * PACKED_CART_BYTES;

/// Keys that a later release adds are passed over.
#[derive(Default, Serialize, Deserialize)]
struct Note {
    format: u16,
    path: Option<String>,
    bundled: Option<String>,
    /// Its address, and the cart's name there.
    collection: Option<(String, String)>,
}

pub struct Copies {
    earlier: PathBuf,
    recovery: PathBuf,
    /// This program's folder in `recovery`, and its lock.
    own: Mutex<Option<(PathBuf, Lock)>>,
}

/// Closing a file is not enough to unlock it while a program that is being started has a copy of it.
struct Lock(File);

impl Drop for Lock {
    fn drop(&mut self) {
        self.0.unlock().ok();
    }
}

fn kept(file: PathBuf, origin: Option<Origin>) -> Option<Kept> {
    let age = file.metadata().ok()?.modified().ok()?.elapsed().unwrap_or_default();
    Some(Kept { file, origin, age })
}

impl Copies {
    pub fn new(home: &Path) -> Copies {
        Copies { earlier: home.join("earlier"), recovery: home.join("recovery"), own: Mutex::default() }
    }

    /// The folder for a cart's saves, and those in it with their numbers, newest first.
    fn saves_of(&self, cart: &Path) -> (PathBuf, Vec<(u64, PathBuf)>) {
        let cart = cart.canonicalize().unwrap_or_else(|_| cart.to_owned());
        let folder = self.earlier.join(hashed_name(cart.to_string_lossy().as_bytes()));
        let numbered = |path: PathBuf| {
            let (number, _) = path.file_name()?.to_str()?.split_once('.').filter(|name| ENDINGS.contains(&name.1))?;
            Some((number.parse().ok()?, path))
        };
        let mut saves: Vec<_> = children(&folder).into_iter().filter_map(numbered).collect();
        saves.sort_by(|a, b| b.cmp(a));
        (folder, saves)
    }

    pub fn keep_save(&self, path: &Path, cart: &Cart) -> Result<()> {
        let (copy, (folder, saves)) = (Copy::of(cart)?, self.saves_of(path));
        if saves.first().is_some_and(|(_, last)| fs::read(last).is_ok_and(|last| last == copy.bytes)) {
            return Ok(());
        }
        let number = saves.first().map_or(1, |(last, _)| last.saturating_add(1));
        copy.write(&folder, &number.to_string())?;
        saves.iter().skip(KEPT_SAVES).try_for_each(|(_, old)| fs::remove_file(old).map_err(failed(old)))?;
        pieces::sweep(&folder);
        Ok(())
    }

    pub fn earlier_saves(&self, path: &Path) -> Vec<Kept> {
        let origin = Origin::Local(path.to_owned());
        self.saves_of(path).1.into_iter().filter_map(|(_, file)| kept(file, Some(origin.clone()))).collect()
    }

    /// If there is no room to reserve, the first recovery copy will say so.
    pub fn reserve_room(&self) {
        let reserve = self.recovery.join("reserve");
        if !reserve.metadata().is_ok_and(|metadata| metadata.len() == RESERVE_BYTES as u64) {
            // Zeroes would take no room on a disk that compresses.
            let mut noise = vec![0; RESERVE_BYTES];
            blake3::Hasher::new().finalize_xof().fill(&mut noise);
            if fs::create_dir_all(&self.recovery).and_then(|()| fs::write(&reserve, noise)).is_err() {
                fs::remove_file(reserve).ok();
            }
        }
    }

    pub fn keep_recovery(&self, origin: Option<&Origin>, cart: &Cart) -> Result<()> {
        let mut note = Note { format: 1, ..Note::default() };
        match origin {
            Some(Origin::Local(path)) => note.path = path.to_str().map(str::to_owned),
            Some(Origin::Bundled(name)) => note.bundled = Some(name.clone()),
            Some(Origin::Collection { address, name }) => note.collection = Some((address.clone(), name.clone())),
            None => {}
        }
        let (note, work) = (toml::to_string(&note).map_err(CartError::new)?, Copy::of(cart)?);
        let write = || {
            let folder = self.own_folder()?;
            if !fs::read_to_string(folder.join(NOTE)).is_ok_and(|old| old == note) {
                files::write(&folder.join(NOTE), note.as_bytes(), Existing::Replace)?;
            }
            work.write(&folder, WORK).inspect(|()| pieces::sweep(&folder))
        };
        write()
            .or_else(|error| fs::remove_file(self.recovery.join("reserve")).map_err(|_| error).and_then(|()| write()))
    }

    fn own_folder(&self) -> Result<PathBuf> {
        let mut own = self.own.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((folder, _)) = &*own {
            return Ok(folder.clone());
        }
        let folder = self.recovery.join(carts::new_id()?.to_string());
        let lock =
            fs::create_dir_all(&folder).and_then(|()| File::create(folder.join(LOCK))).map_err(failed(&folder))?;
        // Some network disks have no locks. The copy is then offered to other windows too, which loses nothing.
        lock.lock().ok();
        Ok(own.insert((folder, Lock(lock))).0.clone())
    }

    pub fn drop_recovery(&self) {
        if let Some((folder, lock)) = self.own.lock().unwrap_or_else(PoisonError::into_inner).take() {
            drop(lock);
            remove(&folder);
        }
    }

    pub fn recoveries(&self) -> Vec<Kept> {
        let is_in_use = |folder: &PathBuf| {
            File::open(folder.join(LOCK))
                .is_ok_and(|lock| matches!(Lock(lock).0.try_lock(), Err(fs::TryLockError::WouldBlock)))
        };
        let left = children(&self.recovery).into_iter().filter(|folder| !is_in_use(folder)).filter_map(|folder| {
            let note = fs::read_to_string(folder.join(NOTE)).ok().and_then(|text| toml::from_str(&text).ok());
            let Note { path, bundled, collection, .. } = note.unwrap_or_default();
            let shared = collection.map(|(address, name)| Origin::Collection { address, name });
            let origin = path.map(|path| Origin::Local(path.into())).or(bundled.map(Origin::Bundled)).or(shared);
            let work =
                works(&folder).into_iter().max_by_key(|work| work.metadata().and_then(|it| it.modified()).ok())?;
            kept(work, origin)
        });
        let mut left: Vec<Kept> = left.collect();
        left.sort_by_key(|kept| kept.age);
        left
    }

    pub fn forget(&self, recovery: &Kept) {
        remove(files::folder_of(&recovery.file));
    }
}

/// Where a recovery copy may be. A crash can leave both.
fn works(folder: &Path) -> [PathBuf; 2] {
    ENDINGS.map(|ending| folder.join(WORK).with_extension(ending))
}

/// The work goes first, so that it is never found without its note. What cannot be removed is only offered again.
fn remove(folder: &Path) {
    works(folder).iter().for_each(|work| _ = fs::remove_file(work));
    fs::remove_dir_all(folder).ok();
}
