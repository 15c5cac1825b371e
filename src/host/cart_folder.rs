//! Cart folders on a disk. No link is followed out of the folder, for reading or for writing.

use std::fs;
use std::path::Path;

use walkdir::{DirEntry, WalkDir};

use super::files::{self, Existing, Staged, failed};
use crate::cart::folder::{self, Files};
use crate::cart::{Cart, CartError, Header, Result};
use crate::limits::{UNPACKED_CART_BYTES, described};

pub fn read(root: &Path, notes: &mut Vec<String>) -> Result<Cart> {
    // Looking at the top first saves searching the whole of some other folder for Lua files.
    let mut found = Vec::new();
    let files = if is_cart(root) { gather(root, folder::MAX_DEPTH, folder::owns, &mut found)? } else { Files::new() };
    let cart = folder::read(&files, &mut found).map_err(|error| error.within(root.display()))?;
    notes.extend(found.iter().map(|note| root.join(note).display().to_string()));
    Ok(cart)
}

pub fn read_header(root: &Path) -> Result<Header> {
    let files = gather(root, 1, folder::is_in_header, &mut Vec::new())?;
    folder::read_header(&files).map_err(|error| error.within(root.display()))
}

pub fn is_cart(root: &Path) -> bool {
    has_file(root, folder::marks_a_cart)
}

/// Whether the top of a folder has a file whose name passes a test.
pub fn has_file(root: &Path, wanted: impl Fn(&str) -> bool) -> bool {
    fs::read_dir(root).into_iter().flatten().flatten().any(|entry| wanted(&entry.file_name().to_string_lossy()))
}

pub fn write(root: &Path, cart: &Cart, existing: Existing) -> Result<()> {
    if root.exists() && !root.is_dir() {
        return Err(CartError::new("this is a file, so a cart folder cannot be made here").within(root.display()));
    }
    if is_cart(root) && existing == Existing::Keep {
        return Err(CartError::new("it already holds a cart. Add --force to replace that").within(root.display()));
    }
    let old =
        if root.exists() { gather(root, folder::MAX_DEPTH, folder::owns, &mut Vec::new())? } else { Files::new() };
    let changes = folder::changes(cart, &old).map_err(|error| error.within(root.display()))?;

    // Every file is staged before any is renamed, so a full disk changes nothing.
    let mut staged = Vec::new();
    for (name, bytes) in &changes.write {
        if existing == Existing::Keep && old.contains_key(name) {
            return Err(files::already_exists(&root.join(name)));
        }
        refuse_linked_folders(root, name)?;
        staged.push(Staged::new(&root.join(name), bytes, existing)?);
    }
    staged.into_iter().try_for_each(Staged::commit)?;
    // Without a cart.toml this may be some other program's project, whose Lua files are not ours to remove.
    let was_ours = old.keys().any(|name| folder::is_about(name));
    for path in changes.remove.iter().filter(|_| was_ours).map(|name| root.join(name)) {
        fs::remove_file(&path).map_err(failed(&path))?;
    }
    Ok(())
}

fn refuse_linked_folders(root: &Path, name: &str) -> Result<()> {
    match name.match_indices('/').map(|(slash, _)| root.join(&name[..slash])).find(|folder| folder.is_symlink()) {
        Some(link) => {
            Err(CartError::new("this is a link, and a cart is never written through one").within(link.display()))
        }
        None => Ok(()),
    }
}

/// Reads the files that `wanted` picks. `notes` hears of those that a maker might expect to count but do not.
fn gather(root: &Path, depth: usize, wanted: fn(&str) -> bool, notes: &mut Vec<String>) -> Result<Files> {
    let real_root = root.canonicalize().map_err(failed(root))?;
    let hidden = |entry: &DirEntry| entry.file_name().as_encoded_bytes().starts_with(b".");
    let walk = WalkDir::new(root).min_depth(1).max_depth(depth).sort_by_file_name();
    let (mut found, mut room) = (Files::new(), UNPACKED_CART_BYTES);
    for entry in walk.into_iter().filter_entry(|entry| !hidden(entry)) {
        let entry = entry.map_err(|error| {
            let path = error.path().unwrap_or(root).to_owned();
            failed(&path)(error.into_io_error().unwrap_or(std::io::ErrorKind::Other.into()))
        })?;
        let path = entry.path();
        let inside = path.strip_prefix(root).unwrap_or(path);
        let name = inside.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/");
        let refuse = |cause: &str| Err(CartError::new(cause).within(path.display()));
        if path.is_dir() {
            notes.extend(entry.path_is_symlink().then(|| format!("{name}: not used: it is a link to a folder")));
        } else if !wanted(&name) {
            notes.extend(folder::near_miss(&name).map(|reason| format!("{name}: {reason}")));
        } else if !path.canonicalize().map_err(failed(path))?.starts_with(&real_root) {
            return refuse("this is a link to a file outside the cart's folder. Copy the file in instead");
        } else if !path.is_file() {
            return refuse("this is not an ordinary file");
        } else if inside.to_str().is_none() {
            return refuse("its name is not UTF-8");
        } else if found.len() == described::CART_FILES.max {
            return refuse(&format!("one file too many: {}", described::CART_FILES));
        } else {
            let bytes = files::read(path, room, described::UNPACKED_CART_BYTES)?;
            room -= bytes.len();
            found.insert(name, bytes);
        }
    }
    Ok(found)
}
