//! Writing a cart for people who may not have the console.

use std::path::{Path, PathBuf};

use super::files::{self, Existing};
use crate::cart::{Cart, CartError, Result};
use crate::limits::described::IMPORTED_FILE_BYTES;
use crate::share::{picture, program, web};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    /// One HTML file.
    Page,
    /// That page, zipped for a game portal.
    Zip,
    Picture,
    /// A stand-alone game, made from this Railcart or from the one named.
    Program(Option<PathBuf>),
}

impl Target {
    /// What a file's name asks for.
    pub fn named(path: &Path) -> Option<Target> {
        match &*path.extension()?.to_str()?.to_ascii_lowercase() {
            "html" | "htm" => Some(Target::Page),
            "zip" => Some(Target::Zip),
            "png" => Some(Target::Picture),
            _ => None,
        }
    }
}

/// Refuses a cart that is over a limit or has a mistake.
pub fn write(cart: &Cart, path: &Path, target: &Target, existing: Existing) -> Result<()> {
    write_packed(cart, &super::check::fit_to_send(cart)?, path, target, existing)
}

/// `file` is the cart's. Nothing is refused, as a picture or a game that was opened in the editors must be saved.
pub(super) fn write_packed(cart: &Cart, file: &[u8], path: &Path, target: &Target, existing: Existing) -> Result<()> {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let bytes = match target {
        Target::Page => web::page(cart, file, &stem).into_bytes(),
        Target::Zip => web::zip(cart, file, &stem)?,
        Target::Picture => picture::write(cart, file)?,
        Target::Program(from) => {
            let from = from.clone().map_or_else(std::env::current_exe, Ok).map_err(CartError::new)?;
            let bare = files::read(&from, IMPORTED_FILE_BYTES.max, IMPORTED_FILE_BYTES)?;
            program::write(bare, file, cart.format_version()).map_err(|error| error.within(from.display()))?
        }
    };
    files::write(path, &bytes, existing)?;
    #[cfg(unix)]
    if matches!(target, Target::Program(_)) {
        make_runnable(path).map_err(files::failed(path))?;
    }
    Ok(())
}

/// By whoever may read it.
#[cfg(unix)]
fn make_runnable(path: &Path) -> std::io::Result<()> {
    use std::os::unix::fs::PermissionsExt;

    let mode = path.metadata()?.permissions().mode();
    std::fs::set_permissions(path, PermissionsExt::from_mode(mode | (mode & 0o444) >> 2))
}
