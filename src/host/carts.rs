//! Finding, reading and writing carts in any of their forms.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::export::{self, Target};
use super::files::{self, Existing, failed};
use super::{bundled, cart_folder};
use crate::cart::{About, Cart, CartError, CartId, Header, MAIN_FILE, Origin, Result, file, folder, text};
use crate::limits::{UNPACKED_CART_BYTES, described};
use crate::media::{Store, Stretch};
use crate::share::{picture, program};

pub struct Opened {
    pub cart: Cart,
    pub origin: Origin,
    /// What the names of the cart's files follow in a message, as the user spelt it.
    pub root: PathBuf,
    /// What was altered or left out on the way in, each with the name of its file.
    pub notes: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    File,
    Folder,
    Lua,
}

impl Form {
    /// The form that a path's name asks for.
    pub fn named(path: &Path) -> Form {
        match path.extension() {
            Some(extension) if extension.eq_ignore_ascii_case("cart") => Form::File,
            Some(extension) if extension.eq_ignore_ascii_case("lua") => Form::Lua,
            _ => Form::Folder,
        }
    }

    /// The form of what is at a path. A cart file may have any name, since its first bytes say what it is.
    pub fn found(path: &Path) -> Form {
        match Form::named(path) {
            _ if path.is_dir() => Form::Folder,
            Form::Lua => Form::Lua,
            Form::File | Form::Folder => Form::File,
        }
    }
}

/// Opens what a user named: a path, or failing that a bundled cart.
pub fn open(name: &Path) -> Result<Opened> {
    let bundled = name.to_str().and_then(|name| bundled::CARTS.find(name));
    let is_other_folder = name.is_dir() && !cart_folder::is_cart(name);
    match (name.metadata(), bundled) {
        (Ok(_), Some(bundled)) if is_other_folder => open_origin(&Origin::Bundled(bundled.to_owned())),
        (Ok(_), _) => open_path(whole_cart(name)),
        (Err(_), Some(bundled)) => open_origin(&Origin::Bundled(bundled.to_owned())),
        (Err(error), None) if error.kind() == ErrorKind::NotFound => Err(not_found(name)),
        (Err(error), None) => Err(failed(name)(error)),
    }
}

pub fn open_origin(origin: &Origin) -> Result<Opened> {
    match origin {
        Origin::Bundled(name) => {
            let mut notes = Vec::new();
            Ok(Opened {
                cart: bundled::CARTS.read(name, &mut notes)?,
                origin: origin.clone(),
                root: name.into(),
                notes,
            })
        }
        Origin::Local(path) => open_path(path),
        Origin::Collection { .. } => Err(not_a_file(origin)),
    }
}

/// Only the data folder knows where a download is.
fn not_a_file(origin: &Origin) -> CartError {
    CartError::new("this cart is in a collection, and opens from the shelf").within(origin)
}

/// The `cart.toml` or `main.lua` of a cart folder stands for the folder.
fn whole_cart(path: &Path) -> &Path {
    let is_named = |wanted: &str| path.file_name().is_some_and(|name| name.eq_ignore_ascii_case(wanted));
    let has_about = || cart_folder::has_file(files::folder_of(path), folder::is_about);
    if (is_named("cart.toml") || is_named(MAIN_FILE)) && has_about() { files::folder_of(path) } else { path }
}

fn not_found(name: &Path) -> CartError {
    let typed = name.to_string_lossy();
    let similar = bundled::CARTS.names().find(|known| strsim::damerau_levenshtein(known, &typed) <= 2);
    let hint = similar.map(|known| format!(". Did you mean {known}?")).unwrap_or_default();
    CartError::new(format!("there is no such file, folder or bundled cart{hint}")).within(typed)
}

fn open_path(path: &Path) -> Result<Opened> {
    let mut notes = Vec::new();
    let in_file = |error: CartError| error.within(path.display());
    let form = Form::found(path);
    let root = path.parent().filter(|_| form == Form::Lua).unwrap_or(path).to_owned();
    let cart = match form {
        Form::Folder => cart_folder::read(path, &mut notes)?,
        Form::File => file::open(cart_file(path)?).map_err(in_file)?,
        Form::Lua => {
            let bytes = files::read(path, UNPACKED_CART_BYTES, described::UNPACKED_CART_BYTES)?;
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            Cart { about: sketch_about(path), ..Cart::from_code(&name, &text::decode(&bytes).map_err(in_file)?) }
        }
    };
    // Windows cannot replace an open file on every kind of disk, so a cart could not be saved over itself.
    if cfg!(windows) {
        file::keep_media(&cart);
    }
    Ok(Opened { cart, origin: Origin::Local(path.canonicalize().map_err(failed(path))?), root, notes })
}

pub fn read_header(origin: &Origin) -> Result<Header> {
    match origin {
        Origin::Bundled(name) => bundled::CARTS.read_header(name),
        Origin::Collection { .. } => Err(not_a_file(origin)),
        Origin::Local(path) => match Form::found(path) {
            Form::Folder => cart_folder::read_header(path),
            Form::File => file::open_header(&*cart_file(path)?).map_err(|error| error.within(path.display())),
            Form::Lua => Ok(Header { about: sketch_about(path), label: None }),
        },
    }
}

/// Whether a path looks like a cart, without unpacking it.
pub fn is_cart(path: &Path) -> bool {
    let is_picture_cart = || Target::named(path) == Some(Target::Picture) && cart_file(path).is_ok();
    if path.is_dir() {
        cart_folder::is_cart(path)
    } else {
        path.is_file() && (Form::named(path) != Form::Folder || is_picture_cart())
    }
}

/// Whether a file is a stand-alone game.
pub fn is_program(path: &Path) -> bool {
    let has_cart = |file| matches!(program::locate(&file), Ok(Some(_)));
    path.is_file() && files::HeldOpen::new(path).is_ok_and(has_cart)
}

/// A cart file, which may be inside a picture or a stand-alone game.
fn cart_file(path: &Path) -> Result<Arc<dyn Store>> {
    let file = Arc::new(files::HeldOpen::new(path)?);
    let mut magic = [0; 8];
    if file.read_at(0, &mut magic).is_err() || magic == *file::MAGIC {
        return Ok(file);
    }
    let inside = picture::locate(&*file).transpose().or_else(|| program::locate(&*file).transpose());
    match inside.transpose().map_err(|error| error.within(path.display()))? {
        Some(range) => Ok(Arc::new(Stretch(file, range))),
        None => Ok(file),
    }
}

fn sketch_about(path: &Path) -> Arc<About> {
    Arc::new(About { title: path.file_stem().unwrap_or_default().to_string_lossy().into_owned(), ..About::default() })
}

pub fn write_file(path: &Path, cart: &Cart, existing: Existing) -> Result<()> {
    write_packed(path, cart, &file::write(cart).map_err(|error| error.within(path.display()))?, existing)
}

/// `file` is the cart's. A picture cart stays a picture, and a stand-alone game a program.
pub fn write_packed(path: &Path, cart: &Cart, file: &[u8], existing: Existing) -> Result<()> {
    let target = match Target::named(path) {
        Some(Target::Picture) => Target::Picture,
        _ if is_program(path) => Target::Program(Some(path.to_owned())),
        _ => return files::write(path, file, existing),
    };
    export::write_packed(cart, file, path, &target, existing)
}

/// Replaces what is at a path, and keeps its form. Where there is nothing, the name chooses one.
pub fn save(path: &Path, cart: &Cart) -> Result<()> {
    match if path.exists() { Form::found(path) } else { Form::named(path) } {
        Form::File => write_file(path, cart, Existing::Replace),
        Form::Folder => write_folder(path, cart, Existing::Replace),
        Form::Lua => files::write(path, cart.main_file().unwrap_or_default().1.as_bytes(), Existing::Replace),
    }
}

pub use cart_folder::write as write_folder;

/// A file if the name ends in `.cart` or `.png`, and otherwise a folder.
pub fn write_as_named(path: &Path, cart: &Cart, existing: Existing) -> Result<()> {
    if names_a_file(path) { write_file(path, cart, existing) } else { write_folder(path, cart, existing) }
}

fn names_a_file(path: &Path) -> bool {
    Form::named(path) == Form::File || Target::named(path) == Some(Target::Picture)
}

/// What a new cart at a path is called.
pub fn title_for(path: &Path) -> String {
    // The absolute path gives "." a name.
    let whole_path = std::path::absolute(path).unwrap_or_default();
    let name = if names_a_file(path) { whole_path.file_stem() } else { whole_path.file_name() };
    name.unwrap_or_default().display().to_string()
}

pub fn new_id() -> Result<CartId> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(|error| CartError::new(format!("cannot make an id for the cart: {error}")))?;
    Ok(CartId(u128::from_le_bytes(bytes)))
}
