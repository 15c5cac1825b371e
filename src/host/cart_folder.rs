//! Cart folders on a disk. No link is followed out of the folder, for reading or for writing.
//!
//! A save may change many files, and must happen whole or not at all. So the new files are written to [`STAGING`],
//! which is then renamed to [`PENDING`]: from that moment the save has happened. Its files are then moved into
//! place. If that is cut short, reading lays what is left over the folder, and the next save finishes the move.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::{DirEntry, WalkDir};

use super::files::{self, Existing, failed};
use crate::cart::folder::{self, Changes, Files, Held};
use crate::cart::{Cart, CartError, Header, Result, parts};
use crate::limits::{FILMS, IMPORTED_FILE_BYTES, RECORDINGS, UNPACKED_CART_BYTES, described};
use crate::media::{Blob, Store};

const STAGING: &str = ".railcart-staging";
const PENDING: &str = ".railcart-pending";
/// In those folders, it lists the files that the save removes.
const REMOVED: &str = ".removed";

pub fn read(root: &Path, notes: &mut Vec<String>) -> Result<Cart> {
    // Looking at the top first saves searching the whole of some other folder for Lua files.
    let (mut found, mut held) = (Vec::new(), Held::new());
    let files = if is_cart(root) { gather_saved(root, Some(&mut held), &mut found)? } else { Files::new() };
    let cart = folder::read_held(&files, &held, &mut found).map_err(|error| error.within(root.display()))?;
    notes.extend(found.iter().map(|note| root.join(note).display().to_string()));
    Ok(cart)
}

pub fn read_header(root: &Path) -> Result<Header> {
    let files = gather(root, 1, folder::is_in_header, None, &mut Vec::new())?;
    folder::read_header(&files).map_err(|error| error.within(root.display()))
}

pub fn is_cart(root: &Path) -> bool {
    has_file(root, folder::marks_a_cart) || pending(root).is_some()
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
    finish_pending(root)?;
    let old = if root.exists() { gather_saved(root, None, &mut Vec::new())? } else { Files::new() };
    let mut changes = folder::changes(cart, &old).map_err(|error| error.within(root.display()))?;
    // Without a cart.toml this may be some other program's project, whose Lua files are not ours to remove.
    if !old.keys().any(|name| folder::is_about(name)) {
        changes.remove.clear();
    }
    for name in changes.write.keys() {
        if existing == Existing::Keep && old.contains_key(name) {
            return Err(files::already_exists(&root.join(name)));
        }
        files::check_replaceable(&root.join(name))?;
        refuse_linked_folders(root, name)?;
    }
    if changes != Changes::default() {
        let staging = root.join(STAGING);
        let staged = stage(root, &staging, &changes);
        let renamed = staged.and_then(|()| fs::rename(&staging, root.join(PENDING)).map_err(failed(root)));
        renamed.inspect_err(|_| _ = fs::remove_dir_all(&staging))?;
        files::sync_folder(root);
    }
    finish_pending(root)
}

/// Makes all that takes room on the disk, so that a full disk stops a save before it has changed anything.
fn stage(root: &Path, staging: &Path, changes: &Changes) -> Result<()> {
    fs::remove_dir_all(staging).ok();
    fs::create_dir_all(root).and_then(|()| fs::create_dir(staging)).map_err(failed(root))?;
    for (name, bytes) in &changes.write {
        let place = root.join(name);
        let staged = fs::create_dir_all(files::folder_of(&place))
            .and_then(|()| files::create_like(&staging.join(name), bytes, &place));
        staged.map_err(failed(&place))?;
    }
    let list = staging.join(REMOVED);
    files::create_like(&list, changes.remove.join("\n").as_bytes(), &list).map_err(failed(root))
}

fn pending(root: &Path) -> Option<PathBuf> {
    Some(root.join(PENDING)).filter(|pending| pending.symlink_metadata().is_ok_and(|metadata| metadata.is_dir()))
}

/// The files of a pending save that have not been moved yet, and the names that it removes.
fn gather_pending(pending: &Path) -> Result<(Files, Vec<String>)> {
    let wanted = |name: &str| name == REMOVED || folder::owns(name);
    let mut files = gather(pending, folder::MAX_DEPTH, wanted, None, &mut Vec::new())?;
    let list = files.remove(REMOVED).unwrap_or_default();
    Ok((files, String::from_utf8_lossy(&list).lines().map(str::to_owned).collect()))
}

/// The cart's files as of the last save, finished or not.
fn gather_saved(root: &Path, mut held: Option<&mut Held>, notes: &mut Vec<String>) -> Result<Files> {
    let mut files = gather(root, folder::MAX_DEPTH, folder::owns, held.as_deref_mut(), notes)?;
    if let Some(pending) = pending(root) {
        let (waiting, removed) = gather_pending(&pending)?;
        removed.iter().for_each(|name| _ = files.remove(name));
        held.into_iter().for_each(|held| held.retain(|name, _| !removed.contains(name) && !waiting.contains_key(name)));
        files.extend(waiting);
    }
    Ok(files)
}

fn finish_pending(root: &Path) -> Result<()> {
    let Some(pending) = pending(root) else { return Ok(()) };
    let (waiting, removed) = gather_pending(&pending)?;
    for name in waiting.keys() {
        let place = root.join(name);
        refuse_linked_folders(root, name)?;
        fs::create_dir_all(files::folder_of(&place))
            .and_then(|()| fs::rename(pending.join(name), &place))
            .map_err(failed(&place))?;
        files::sync_folder(files::folder_of(&place));
    }
    // The list may have come with a stranger's folder, so it can pick only among the cart's own files.
    let removed: HashSet<PathBuf> = removed.iter().map(|name| root.join(name)).collect();
    for path in own_files(root).iter().filter(|path| removed.contains(*path)) {
        fs::remove_file(path).map_err(failed(path))?;
    }
    fs::remove_dir_all(&pending).map_err(failed(&pending))
}

fn walk(root: &Path, depth: usize) -> impl Iterator<Item = walkdir::Result<DirEntry>> {
    let is_hidden = |entry: &DirEntry| files::is_hidden(entry.path()) && entry.file_name() != REMOVED;
    WalkDir::new(root)
        .min_depth(1)
        .max_depth(depth)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(move |entry| !is_hidden(entry))
}

/// A file's name in its cart.
fn name_in(root: &Path, path: &Path) -> String {
    path.strip_prefix(root).unwrap_or(path).iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}

/// Where the cart's files are, without reading them.
pub fn own_files(root: &Path) -> Vec<PathBuf> {
    let paths = walk(root, folder::MAX_DEPTH).flatten().map(DirEntry::into_path);
    paths.filter(|path| folder::owns(&name_in(root, path))).collect()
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
/// Media are only opened, if there is somewhere for them to be `held`.
fn gather(
    root: &Path,
    depth: usize,
    wanted: fn(&str) -> bool,
    mut held: Option<&mut Held>,
    notes: &mut Vec<String>,
) -> Result<Files> {
    let real_root = root.canonicalize().map_err(failed(root))?;
    // Media may be files that shrink when they are converted.
    let (mut found, mut media_room) = (Files::new(), IMPORTED_FILE_BYTES);
    // The files counted and the room left, for the cart and for each of its parts.
    let mut budgets = HashMap::from([(None, (0, UNPACKED_CART_BYTES))]);
    for entry in walk(root, depth) {
        let entry = entry.map_err(|error| {
            let path = error.path().unwrap_or(root).to_owned();
            failed(&path)(error.into_io_error().unwrap_or(std::io::ErrorKind::Other.into()))
        })?;
        let path = entry.path();
        let inside = path.strip_prefix(root).unwrap_or(path);
        let name = name_in(root, path);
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
        } else if let Some(held) =
            held.as_mut().filter(|_| folder::is_media(&name) && parts::split_path(&name).is_none())
        {
            let file = files::HeldOpen::new(path)?;
            if file.size() > media_room as u64 {
                return refuse(&format!("too large: {}", described::MEDIA_BYTES));
            }
            // Each holds a file open, and a system allows only so many.
            if held.len() == RECORDINGS + 2 * FILMS {
                return refuse(&format!("one too many: {}, and {}", described::RECORDINGS, described::FILMS));
            }
            let size = file.size() as usize;
            media_room -= size;
            held.insert(name, Blob::unhashed(Arc::new(file), 0, size));
        } else {
            let part = parts::split_path(&name).map(|(part, _)| part.to_owned());
            if budgets.len() > described::CART_PARTS.max && !budgets.contains_key(&part) {
                return refuse(&format!("one part too many: {}", described::CART_PARTS));
            }
            let (count, room) = budgets.entry(part).or_insert((0, UNPACKED_CART_BYTES));
            if *count == described::CART_FILES.max {
                return refuse(&format!("one file too many: {}", described::CART_FILES));
            }
            *count += 1;
            let (room, limit) = match folder::is_media(&name) {
                true => (&mut media_room, described::MEDIA_BYTES),
                false => (room, described::UNPACKED_CART_BYTES),
            };
            let bytes = files::read(path, *room, limit)?;
            *room -= bytes.len();
            found.insert(name, bytes);
        }
    }
    Ok(found)
}
