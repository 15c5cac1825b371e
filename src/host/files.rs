//! Reading with a size limit, and writing so that a crash or a full disk leaves the old file whole.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::NamedTempFile;

use crate::cart::{CartError, Result};
use crate::limits::Limit;
use crate::media::Store;

/// What to do when the file is already there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Existing {
    Keep,
    Replace,
}

/// Names the file in an error, and drops the "(os error 2)" that means nothing to a player.
pub fn failed(path: &Path) -> impl Fn(io::Error) -> CartError {
    move |error| {
        let text = error.to_string();
        CartError::new(text.split(" (os error").next().unwrap_or(&text)).within(path.display())
    }
}

pub fn already_exists(path: &Path) -> CartError {
    CartError::new("it already exists. Add --force to replace it").within(path.display())
}

/// Refuses at the start of a long job what writing would refuse at its end.
pub fn check_free(paths: impl IntoIterator<Item: AsRef<Path>>, existing: Existing) -> Result<()> {
    let taken = paths.into_iter().find(|path| existing == Existing::Keep && path.as_ref().exists());
    taken.map_or(Ok(()), |path| Err(already_exists(path.as_ref())))
}

pub fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

/// Reads a file that may hold `room` bytes, which is all of `limit` or what other files have left of it.
pub fn read(path: &Path, room: usize, limit: Limit) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path).and_then(|file| file.take(room as u64 + 1).read_to_end(&mut bytes)).map_err(failed(path))?;
    if bytes.len() > room {
        return Err(CartError::new(format!("too large: {limit}")).within(path.display()));
    }
    Ok(bytes)
}

/// Changes whenever a file, or the cart in a folder, may have. `None` if nothing is there.
pub fn stamp(path: &Path) -> Option<u64> {
    let files =
        if path.metadata().ok()?.is_dir() { super::cart_folder::own_files(path) } else { vec![path.to_owned()] };
    let mut hasher = DefaultHasher::new();
    for file in files {
        file.metadata().map(|metadata| (metadata.len(), metadata.modified().ok())).ok().hash(&mut hasher);
        file.hash(&mut hasher);
    }
    Some(hasher.finish())
}

/// A file that media are read from. Saving renames a new file into its place, so this goes on seeing the old one.
pub struct HeldOpen {
    source: Mutex<Source>,
    size: u64,
}

enum Source {
    Open(File),
    Kept(Vec<u8>),
}

impl HeldOpen {
    pub fn new(path: &Path) -> Result<HeldOpen> {
        let file = File::open(path).map_err(failed(path))?;
        Ok(HeldOpen { size: file.metadata().map_err(failed(path))?.len(), source: Source::Open(file).into() })
    }

    fn source(&self) -> MutexGuard<'_, Source> {
        self.source.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Store for HeldOpen {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        match &mut *self.source() {
            Source::Open(file) => file.seek(SeekFrom::Start(offset)).and_then(|_| file.read_exact(buffer)),
            Source::Kept(bytes) => bytes.read_at(offset, buffer),
        }
    }

    /// This closes the file. If it cannot be read now, whoever needs it later will hear why.
    fn keep(&self) {
        if matches!(*self.source(), Source::Open(_)) {
            let mut bytes = vec![0; self.size as usize];
            if self.read_at(0, &mut bytes).is_ok() {
                *self.source() = Source::Kept(bytes);
            }
        }
    }
}

pub fn write(path: &Path, bytes: &[u8], existing: Existing) -> Result<()> {
    let mut temporary = begin(path)?;
    temporary.as_file_mut().write_all(bytes).map_err(failed(path))?;
    commit(temporary, path, existing)
}

/// A file beside `path`, for contents that come a little at a time. Dropping it removes it.
pub fn begin(path: &Path) -> Result<NamedTempFile> {
    check_replaceable(path)?;
    fs::create_dir_all(folder_of(path)).and_then(|()| temporary_in(folder_of(path))).map_err(failed(path))
}

pub fn commit(temporary: NamedTempFile, path: &Path, existing: Existing) -> Result<()> {
    settle(temporary.as_file(), path).map_err(failed(path))?;
    let temporary = temporary.into_temp_path();
    let renamed = match existing {
        Existing::Keep => temporary.persist_noclobber(path).map_err(|failure| failure.error),
        // On Windows only the standard library's rename replaces a file that is held open.
        Existing::Replace => fs::rename(&temporary, path),
    };
    renamed.map_err(|error| match error.kind() {
        ErrorKind::AlreadyExists => already_exists(path),
        _ => failed(path)(error),
    })?;
    sync_folder(folder_of(path));
    Ok(())
}

/// Makes a new file, safely on the disk, that is to take the place of `old`.
pub fn create_like(path: &Path, bytes: &[u8], old: &Path) -> io::Result<()> {
    fs::create_dir_all(folder_of(path))?;
    let mut file = File::create_new(path)?;
    file.write_all(bytes)?;
    settle(&file, old)?;
    sync_folder(folder_of(path));
    Ok(())
}

fn settle(file: &File, old: &Path) -> io::Result<()> {
    if let Ok(old) = fs::metadata(old) {
        file.set_permissions(old.permissions())?;
    }
    file.sync_all()
}

/// A rename is durable once its folder is synced. Windows and some network disks cannot do that, and the file is
/// whole either way.
pub fn sync_folder(folder: &Path) {
    File::open(folder).and_then(|folder| folder.sync_all()).ok();
}

/// Renaming over a device or a pipe would replace it with a plain file.
pub fn check_replaceable(path: &Path) -> Result<()> {
    let cause = match fs::metadata(path) {
        Ok(old) if old.is_dir() => "this is a folder, so a file cannot be written here",
        Ok(old) if !old.is_file() => "this is not an ordinary file",
        _ => return Ok(()),
    };
    Err(CartError::new(cause).within(path.display()))
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn temporary_in(folder: &Path) -> io::Result<NamedTempFile> {
    // Opened by hand to get a new file's usual permissions, where a temporary file's would be private.
    tempfile::Builder::new().prefix(".railcart-").make_in(folder, |path| File::create_new(path))
}
