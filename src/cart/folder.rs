//! The folder form, for git and outside editors. The host lists and reads the files; this gives them meaning.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::entries::{self, Assembly, Entry, Media};
use super::error::{CartError, Result, refuse};
use super::film::Reel;
use super::names::{self, Role};
use super::parts::{self, Part};
use super::png_art::{self, Painter};
use super::text::{self, fold};
use super::{About, Cart, Header, Image, MAIN_FILE, sound_file};
use crate::media::Blob;
use crate::sound::Recording;

/// A part's files are two folders deeper than a cart's own.
pub const MAX_DEPTH: usize = names::MAX_DEPTH + 2;

/// Contents by path from the top of the folder, with `/` between the parts.
pub type Files = BTreeMap<String, Vec<u8>>;

/// The same for media that have been opened, but not read.
pub type Held = BTreeMap<String, Blob>;

/// Whether a file is part of the cart. All others are the maker's own, and are never read, changed or packed.
pub fn owns(path: &str) -> bool {
    let path = within_part(path);
    path.split('/').count() <= names::MAX_DEPTH && Role::of(path).is_some()
}

fn within_part(path: &str) -> &str {
    parts::split_path(path).map_or(path, |(_, inside)| inside)
}

/// A cart's own files, and those of each of its parts.
fn by_part(files: &Files) -> (Files, BTreeMap<&str, Files>) {
    let (mut own, mut parts) = (Files::new(), BTreeMap::<_, Files>::new());
    for (path, bytes) in files {
        match parts::split_path(path) {
            Some((name, inside)) => parts.entry(name).or_default().insert(inside.to_owned(), bytes.clone()),
            None => own.insert(path.clone(), bytes.clone()),
        };
    }
    (own, parts)
}

fn has_parts(files: &Files) -> bool {
    files.keys().any(|path| parts::split_path(path).is_some())
}

/// Whether a file makes its folder a cart.
pub fn marks_a_cart(path: &str) -> bool {
    Role::of(path).is_some_and(|role| role == Role::About || role.path() == MAIN_FILE)
}

/// Whether a file counts against the limit on media, and not against that on the rest of the cart.
pub fn is_media(path: &str) -> bool {
    matches!(Role::of(within_part(path)), Some(Role::Recording(_) | Role::Reel(_) | Role::Soundtrack(_)))
}

/// Whether a file is `cart.toml`.
pub fn is_about(path: &str) -> bool {
    Role::of(path) == Some(Role::About)
}

/// Whether [`read_header`] needs a file.
pub fn is_in_header(path: &str) -> bool {
    matches!(Role::of(path), Some(Role::About | Role::Label))
}

/// Says why a file that seems meant for the cart is not part of it.
pub fn near_miss(path: &str) -> Option<&'static str> {
    let path = path.to_ascii_lowercase();
    match path.rsplit_once('/').unwrap_or(("", &path)) {
        _ if owns(&path) => None,
        ("banks", name) if name.ends_with(".png") => Some("not used: sprite banks are named 0.png to 7.png"),
        ("recordings", name) if name.ends_with(".ogg") || name.ends_with(".flac") => {
            Some("not used: bring it in with \"railcart import\"")
        }
        ("films", _) => Some("not used: films are .flc files. Bring it in with \"railcart import\""),
        ("", "colors.txt") => Some("not used: the cart's colours go in colours.txt"),
        _ => None,
    }
}

/// A label as a PNG file.
pub fn write_label(label: &Image) -> Result<Vec<u8>> {
    png_art::write(label, None)
}

pub fn read_label(png: &[u8]) -> Result<Image> {
    Painter::for_label().read(&Role::Label, png)?.into_image(&Role::Label)
}

pub fn read_header(files: &Files) -> Result<Header> {
    header(files, &mut Vec::new())
}

fn header(files: &Files, notes: &mut Vec<String>) -> Result<Header> {
    let mut header = Header::default();
    for (path, bytes) in files {
        let mut read = || {
            match Role::of(path) {
                Some(Role::About) => header.about = Arc::new(About::from_toml(&text::decode(bytes)?)?),
                Some(Role::Label) => {
                    let mut painter = Painter::for_label();
                    let label = painter.read(&Role::Label, bytes)?.into_image(&Role::Label)?;
                    notes.extend(painter.take_notes().map(|note| format!("{path}: {note}")));
                    header.label = Some(Arc::new(label));
                }
                _ => {}
            }
            Result::Ok(())
        };
        read().map_err(|error| error.within(path))?;
    }
    Ok(header)
}

/// Whatever had to be altered to fit the machine is added to `notes`.
pub fn read(files: &Files, notes: &mut Vec<String>) -> Result<Cart> {
    read_held(files, &Held::new(), notes)
}

/// The same, with media that are read only as they are played.
pub fn read_held(files: &Files, held: &Held, notes: &mut Vec<String>) -> Result<Cart> {
    if !has_parts(files) {
        return read_own(files, held, notes);
    }
    let (own, parts) = by_part(files);
    let cart = read_own(&own, held, notes)?;
    let read_part = |(name, files): (&str, Files)| {
        let (path, mut found) = (parts::path_of(name), Vec::new());
        let part = read_own(&files, &Held::new(), &mut found).and_then(|cart| Part::new(name, &cart));
        notes.extend(found.iter().map(|note| format!("{path}/{note}")));
        part.map_err(|error| error.within(path))
    };
    Ok(Cart { parts: parts::arrange(parts.into_iter().map(read_part).collect::<Result<_>>()?)?, ..cart })
}

fn read_own(files: &Files, held: &Held, notes: &mut Vec<String>) -> Result<Cart> {
    if !files.keys().any(|path| marks_a_cart(path)) {
        refuse!("this folder is not a cart: it has no cart.toml or {MAIN_FILE}");
    }
    let mut by_role = BTreeMap::new();
    for (role, path) in files.keys().chain(held.keys()).filter_map(|path| Some((Role::of(path)?, path))) {
        if let Some(other) = by_role.insert(role, path) {
            refuse!("{other:?} and {path:?} would be the same name on Windows and macOS");
        }
    }
    by_role.retain(|_, path| !is_in_header(path));
    let (images, texts): (Vec<_>, Vec<_>) = by_role.into_iter().partition(|(role, _)| is_image(role));

    let mut assembly = Assembly::new(header(files, notes)?)?;
    let (media, texts): (Vec<_>, Vec<_>) = texts.into_iter().partition(|(_, path)| is_media(path));
    for (role, path) in media {
        let blob = held.get(path).cloned().unwrap_or_else(|| Blob::new(files[path].clone()));
        if matches!(role, Role::Reel(_)) {
            assembly.add_reel(path, role, Reel::from_flc(blob).map_err(|error| error.within(path))?)?;
            continue;
        }
        let mut altered = Vec::new();
        let recording = read_sound(blob, &mut altered).map_err(|error| error.within(path))?;
        notes.extend(altered.iter().map(|note| format!("{path}: {note}")));
        assembly.add_media(path, role, recording.blob().clone())?;
    }
    for (role, path) in texts {
        let text = text::decode(&files[path]).map_err(|error| error.within(path))?;
        assembly.add(path, role, Entry::Text(text))?;
    }
    // Images come second: they are matched to the colours just read, and may add to them.
    let mut painter = Painter::for_art(&assembly.cart.colours).keeping_off(assembly.cart.film_colours());
    for (role, path) in images {
        let image = painter.read(&role, &files[path]).map_err(|error| error.within(path))?;
        notes.extend(painter.take_notes().map(|note| format!("{path}: {note}")));
        assembly.add(path, role, image)?;
    }
    assembly.cart.colours = Arc::new(painter.into_colours());
    assembly.finish()
}

/// A file that Railcart wrote is left where it is. Any other has to be converted.
fn read_sound(file: Blob, notes: &mut Vec<String>) -> Result<Recording> {
    let converted = || sound_file::read(file.read_all().map_err(CartError::new)?, notes);
    Recording::from_blob(file.clone()).map_or_else(converted, Ok)
}

fn is_image(role: &Role) -> bool {
    matches!(role, Role::Label | Role::Bank(_) | Role::Picture(_))
}

/// What must happen to a folder for it to hold a cart.
#[derive(Debug, Default, PartialEq)]
pub struct Changes {
    pub write: Files,
    /// Files of the cart that was there before, which this one lacks.
    pub remove: Vec<String>,
}

/// A file that already means the right thing is left as it is, with its comments, line ends and PNG settings.
pub fn changes(cart: &Cart, existing: &Files) -> Result<Changes> {
    if cart.parts.is_empty() && !has_parts(existing) {
        return own_changes(cart, existing);
    }
    let (own, mut old_parts) = by_part(existing);
    let mut changes = own_changes(cart, &own)?;
    for part in cart.parts.iter() {
        let (folder, old) = (part.path(), old_parts.remove(&*part.name).unwrap_or_default());
        let Changes { write, remove } = own_changes(&part.open()?, &old).map_err(|error| error.within(&folder))?;
        changes.write.extend(write.into_iter().map(|(path, bytes)| (format!("{folder}/{path}"), bytes)));
        changes.remove.extend(remove.iter().map(|path| format!("{folder}/{path}")));
    }
    let is_dropped = |path: &&String| parts::split_path(path).is_some_and(|(name, _)| old_parts.contains_key(name));
    changes.remove.extend(existing.keys().filter(is_dropped).filter(|path| owns(path)).cloned());
    Ok(changes)
}

fn own_changes(cart: &Cart, existing: &Files) -> Result<Changes> {
    let mut entries = entries::split_checked(cart)?;
    entries.push((Role::About, Entry::Text(cart.about.to_toml(cart.format_version())?)));
    entries.extend(cart.label.as_deref().map(|label| (Role::Label, Entry::from(label))));

    let mut unclaimed: BTreeMap<String, &String> =
        existing.keys().filter(|path| owns(path)).map(|path| (fold(path), path)).collect();
    let mut write = Files::new();
    for (role, entry) in entries {
        let old_path = unclaimed.remove(&fold(&role.path()));
        if old_path.is_some_and(|path| already_holds(&existing[path], &role, &entry, cart)) {
            continue;
        }
        let path = old_path.cloned().unwrap_or_else(|| role.path());
        let bytes = match entry {
            Entry::Text(text) => text.into_bytes(),
            Entry::Media { .. } | Entry::Reel { .. } => {
                let (_, media) =
                    entries::media(cart).find(|(other, _)| *other == role).expect("the entry came from it");
                let bytes = match media {
                    Media::Sound(sound) => entries::read_sound(sound),
                    Media::Pictures(film) => film.reel.to_flc(film.rate()),
                };
                bytes.map_err(|error| error.within(role.path()))?
            }
            image => png_art::write(&image.into_image(&role)?, (role != Role::Label).then_some(&cart.colours))?,
        };
        write.insert(path, bytes);
    }
    Ok(Changes { write, remove: unclaimed.into_values().cloned().collect() })
}

fn already_holds(bytes: &[u8], role: &Role, entry: &Entry, cart: &Cart) -> bool {
    let colours = &*cart.colours;
    match entry {
        // Its format may be newer than the cart needs, but never older.
        Entry::Text(_) if *role == Role::About => text::decode(bytes).is_ok_and(|old| {
            let version = cart.format_version();
            let is_too_old = version > 1 && text::check_toml_format(&old, version - 1).is_ok();
            !is_too_old && About::from_toml(&old).is_ok_and(|old| old == *cart.about)
        }),
        Entry::Reel { hash } => Reel::from_flc(Blob::new(bytes.to_vec())).is_ok_and(|old| old.hash() == *hash),
        Entry::Text(new) => {
            text::decode(bytes).is_ok_and(|old| entries::tidy(role, old, cart).is_ok_and(|old| old == *new))
        }
        Entry::Media { .. } => {
            sound_file::read(bytes.to_vec(), &mut Vec::new()).is_ok_and(|old| Entry::from(old.blob()) == *entry)
        }
        Entry::Image { .. } => {
            let mut painter = if *role == Role::Label { Painter::for_label() } else { Painter::for_art(colours) };
            let same_pixels = painter.read(role, bytes).is_ok_and(|old| old == *entry);
            let exact = painter.take_notes().next().is_none();
            same_pixels && (*role == Role::Label || (exact && painter.into_colours() == *colours))
        }
    }
}
