//! Reading the files that a maker imports, remembering which they were, and writing exports.
//!
//! The paths are kept in the data folder, under the cart's own path and id, and never in the cart. So only a file that
//! this user chose for this cart is ever read again.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{BufReader, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::files::{self, Existing, failed};
use super::home::{Home, children, hashed_name};
use super::video;
use crate::cart::text::fold;
use crate::cart::{Cart, CartError, CartId, Result};
use crate::import::export::{self, Part};
use crate::import::film::{FilmOptions, Footage};
use crate::import::{self, Options, Report, START_BYTES, Source};
use crate::limits::Limit;
use crate::sound::Recording;

const FORMAT: u16 = 1;

#[derive(Serialize, Deserialize)]
struct Ledger {
    format: u16,
    id: Option<CartId>,
    sources: Vec<Source>,
}

pub struct Reader<'a> {
    stamps: RefCell<BTreeMap<PathBuf, Option<u64>>>,
    /// What was wrong with a video that could be read all the same.
    pub notes: RefCell<Vec<String>>,
    goes_on: &'a dyn Fn(f32) -> bool,
    /// As it was last told.
    done: Cell<f32>,
}

/// A map made on Windows or macOS may spell its files' names in another letter case.
fn as_on_disk(path: &Path) -> PathBuf {
    path.iter().fold(PathBuf::new(), |folder, name| {
        let is_same = |other: &PathBuf| {
            other.file_name().is_some_and(|other| fold(&other.to_string_lossy()) == fold(&name.to_string_lossy()))
        };
        let similar = || children(&Path::new(".").join(&folder)).into_iter().filter(is_same).min();
        let found = if folder.join(name).exists() { None } else { similar() };
        folder.join(found.as_deref().and_then(Path::file_name).unwrap_or(name))
    })
}

impl<'a> Reader<'a> {
    pub fn new(goes_on: &'a dyn Fn(f32) -> bool) -> Reader<'a> {
        Reader { stamps: RefCell::default(), notes: RefCell::default(), goes_on, done: Cell::new(0.0) }
    }

    /// The stamp is taken first, so that a change made while the file is being read is noticed.
    fn find(&self, path: &Path) -> Result<PathBuf> {
        let found = as_on_disk(path);
        let whole = std::path::absolute(&found).map_err(failed(path))?;
        self.stamps.borrow_mut().entry(whole).or_insert_with_key(|whole| files::stamp(whole));
        match found.metadata().map_err(failed(path))? {
            found if !found.is_file() && !found.is_dir() => {
                Err(CartError::new("this is not an ordinary file").within(path.display()))
            }
            _ => Ok(found),
        }
    }
}

impl import::Files for Reader<'_> {
    fn start(&self, path: &Path) -> Result<Vec<u8>> {
        let (found, mut start) = (self.find(path)?, Vec::new());
        if !found.is_dir() {
            File::open(found)
                .and_then(|file| file.take(START_BYTES as u64).read_to_end(&mut start))
                .map_err(failed(path))?;
        }
        Ok(start)
    }

    fn read(&self, path: &Path, limit: Limit) -> Result<Vec<u8>> {
        let found = self.find(path)?;
        let is_too_large = found.metadata().is_ok_and(|found| found.len() > limit.max as u64);
        files::read(&found, if is_too_large { 0 } else { limit.max }, limit)
    }

    fn stream(&self, path: &Path) -> Result<Box<dyn import::Stream>> {
        let found = as_on_disk(path);
        if found.metadata().is_ok_and(|found| !found.is_file()) {
            return Err(CartError::new("this is not an ordinary file").within(path.display()));
        }
        Ok(Box::new(BufReader::new(File::open(found).map_err(failed(path))?)))
    }

    fn list(&self, path: &Path) -> Result<Option<Vec<PathBuf>>> {
        Ok(Some(self.find(path)?).filter(|found| found.is_dir()).map(|folder| children(&folder)))
    }

    fn video(&self, path: &Path, options: &FilmOptions) -> Result<Footage<'_>> {
        video::open(&self.find(path)?, options, self)
    }

    fn soundtrack(&self, path: &Path, seconds: Range<f64>) -> Result<Option<Recording>> {
        video::sound(&self.find(path)?, seconds, self)
    }

    fn goes_on(&self, done: f32) -> bool {
        self.done.set(done);
        (self.goes_on)(done)
    }
}

impl video::Onlooker for Reader<'_> {
    fn is_waiting(&self) -> bool {
        (self.goes_on)(self.done.get())
    }

    fn warn(&self, note: String) {
        self.notes.borrow_mut().push(note);
    }
}

/// Also gives what was read, whether or not it could be imported.
pub fn import(
    cart: &mut Cart,
    path: &Path,
    options: Options,
    goes_on: &dyn Fn(f32) -> bool,
) -> (Result<Report>, Source) {
    let reader = Reader::new(goes_on);
    let mut outcome = import::import(cart, path, options, &reader);
    outcome.iter_mut().for_each(|report| report.notes.extend(reader.notes.take()));
    let mut stamps = Vec::from_iter(reader.stamps.into_inner());
    let path = std::path::absolute(as_on_disk(path)).unwrap_or_else(|_| path.to_owned());
    // A film is not watched: importing it again would undo its cutting, and could take minutes.
    if outcome.as_ref().is_ok_and(|report| report.form == Some(import::Form::Film)) {
        stamps.clear();
    }
    (outcome, Source { path, stamps })
}

/// What the file at a path can become, if there is a choice.
pub fn forms(path: &Path) -> &'static [import::Form] {
    import::Files::start(&Reader::new(&|_| true), path).map_or(&[], |start| import::forms(&start))
}

/// Writes none of the files if one is in the way. Gives their paths, and what they could not hold.
pub fn export(cart: &Cart, part: &Part, path: &Path, existing: Existing) -> Result<(Vec<PathBuf>, Vec<String>)> {
    let exported = export::export(cart, part, &path.file_name().unwrap_or_default().to_string_lossy())?;
    let beside = exported.files[1..].iter().map(|(name, _)| path.with_file_name(name));
    let paths: Vec<PathBuf> = std::iter::once(path.to_owned()).chain(beside).collect();
    files::check_free(&paths, existing)?;
    // A map is written last, so that whatever is watching it finds its images.
    paths.iter().zip(&exported.files).rev().try_for_each(|(path, (_, bytes))| files::write(path, bytes, existing))?;
    Ok((paths, exported.notes))
}

impl Home {
    fn ledger_path(&self, cart: &Path) -> PathBuf {
        self.0.join("imports").join(hashed_name(cart.as_os_str().as_encoded_bytes()) + ".json")
    }

    /// None if the list is damaged or another cart has taken this one's place, and an error if the list is too new.
    fn listed_sources(&self, cart: &Path, id: Option<CartId>) -> Result<Vec<Source>> {
        #[derive(Deserialize)]
        struct Versioned {
            format: u16,
        }
        let path = self.ledger_path(cart);
        let text = fs::read(&path).unwrap_or_default();
        if let Ok(Versioned { format }) = serde_json::from_slice(&text)
            && format > FORMAT
        {
            return Err(CartError::newer(format, FORMAT).within(path.display()));
        }
        let ledger = serde_json::from_slice::<Ledger>(&text).ok().filter(|ledger| ledger.id == id);
        Ok(ledger.map_or(Vec::new(), |ledger| ledger.sources))
    }

    /// The files that were imported into the cart at a path.
    pub fn sources(&self, cart: &Path, id: Option<CartId>) -> Vec<Source> {
        self.listed_sources(cart, id).unwrap_or_default()
    }

    pub fn keep_sources(&self, cart: &Path, id: Option<CartId>, new: &[Source]) -> Result<()> {
        let (path, mut sources) = (self.ledger_path(cart), self.listed_sources(cart, id)?);
        new.iter().cloned().for_each(|source| source.add_to(&mut sources));
        let text = serde_json::to_vec_pretty(&Ledger { format: FORMAT, id, sources });
        files::write(&path, &text.map_err(|error| CartError::new(error).within(path.display()))?, Existing::Replace)
    }
}
