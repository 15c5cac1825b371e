//! Reading with a size limit, and writing so that a crash or a full disk leaves the old file whole.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::Path;

use tempfile::NamedTempFile;

use crate::cart::{CartError, Result};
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
    check_replaceable(path)?;
    let stage = || {
        fs::create_dir_all(folder_of(path))?;
        let temporary = temporary_in(folder_of(path))?;
        fill(temporary.as_file(), bytes, path)?;
        Ok(temporary.into_temp_path())
    };
    let temporary = stage().map_err(failed(path))?;
    let renamed = match existing {
        Existing::Keep => temporary.persist_noclobber(path),
        Existing::Replace => temporary.persist(path),
    };
    renamed.map_err(|failure| match failure.error.kind() {
        ErrorKind::AlreadyExists => already_exists(path),
        _ => failed(path)(failure.error),
    })?;
    sync_folder(folder_of(path));
    Ok(())
}

/// Makes a new file, safely on the disk, that is to take the place of `old`.
pub fn create_like(path: &Path, bytes: &[u8], old: &Path) -> io::Result<()> {
    fs::create_dir_all(folder_of(path))?;
    fill(&File::create_new(path)?, bytes, old)?;
    sync_folder(folder_of(path));
    Ok(())
}

fn fill(mut file: &File, bytes: &[u8], old: &Path) -> io::Result<()> {
    file.write_all(bytes)?;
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
