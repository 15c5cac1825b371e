//! Reading with a size limit, and writing so that a crash or a full disk leaves the old file whole.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::cart::{CartError, Result, refuse};
use crate::limits::Limit;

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

/// Reads a file that may hold `room` bytes, which is all of `limit` or what other files have left of it.
pub fn read(path: &Path, room: usize, limit: Limit) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path).and_then(|file| file.take(room as u64 + 1).read_to_end(&mut bytes)).map_err(failed(path))?;
    if bytes.len() > room {
        return Err(CartError::new(format!("too large: {limit}")).within(path.display()));
    }
    Ok(bytes)
}

pub fn write(path: &Path, bytes: &[u8], existing: Existing) -> Result<()> {
    Staged::new(path, bytes, existing)?.commit()
}

/// A file's new contents, safely on the disk beside it. Dropping this leaves no trace but the folders made for it.
pub struct Staged {
    temporary: tempfile::TempPath,
    path: PathBuf,
    existing: Existing,
}

impl Staged {
    pub fn new(path: &Path, bytes: &[u8], existing: Existing) -> Result<Staged> {
        let old = fs::metadata(path).ok();
        check_replaceable(old.as_ref()).map_err(|error| error.within(path.display()))?;
        let stage = || {
            fs::create_dir_all(folder_of(path))?;
            let mut temporary = temporary_in(folder_of(path))?;
            temporary.as_file_mut().write_all(bytes)?;
            if let Some(old) = old {
                temporary.as_file().set_permissions(old.permissions())?;
            }
            temporary.as_file().sync_all()?;
            Ok(temporary.into_temp_path())
        };
        Ok(Staged { temporary: stage().map_err(failed(path))?, path: path.to_owned(), existing })
    }

    pub fn commit(self) -> Result<()> {
        let Staged { temporary, path, existing } = self;
        let renamed = match existing {
            Existing::Keep => temporary.persist_noclobber(&path),
            Existing::Replace => temporary.persist(&path),
        };
        renamed.map_err(|failure| match failure.error.kind() {
            ErrorKind::AlreadyExists => already_exists(&path),
            _ => failed(&path)(failure.error),
        })?;
        // The rename is durable once the folder is synced. Windows and some network disks cannot do that, and the
        // file is whole either way.
        File::open(folder_of(&path)).and_then(|folder| folder.sync_all()).ok();
        Ok(())
    }
}

/// Renaming over a device or a pipe would replace it with a plain file.
fn check_replaceable(old: Option<&fs::Metadata>) -> Result<()> {
    match old {
        Some(old) if old.is_dir() => refuse!("this is a folder, so a file cannot be written here"),
        Some(old) if !old.is_file() => refuse!("this is not an ordinary file"),
        _ => Ok(()),
    }
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn temporary_in(folder: &Path) -> io::Result<NamedTempFile> {
    // Opened by hand to get a new file's usual permissions, where a temporary file's would be private.
    tempfile::Builder::new().prefix(".railcart-").make_in(folder, |path| File::create_new(path))
}
