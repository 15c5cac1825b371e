//! `import`.

use std::path::{Path, PathBuf};

use super::{Failed, open};
use crate::cart::{CartError, Origin};
use crate::host::carts::{self, Form};
use crate::host::files::{self, Existing};
use crate::host::terminal;
use crate::limits::{IMPORTED_FILE_BYTES, described};

/// The cart is written only if every file comes in.
pub fn import(name: &Path, paths: &[PathBuf]) -> Result<(), Failed> {
    let mut opened = open(name)?;
    let refuse = |cause: &str| Err(CartError::new(cause).within(name.display()).into());
    let path = match opened.origin {
        Origin::Local(path) if path.is_dir() || Form::named(&path) != Form::Lua => path,
        Origin::Local(_) => {
            return refuse("a lone Lua file holds only code. Make a cart of it with \"railcart unpack\"");
        }
        _ => return refuse("a bundled cart cannot be changed. Make a copy of it with \"railcart unpack\""),
    };
    let mut reports = Vec::new();
    for file in paths {
        let (bytes, mut notes) = (files::read(file, IMPORTED_FILE_BYTES, described::IMPORTED_FILE_BYTES)?, Vec::new());
        let stem = file.file_stem().unwrap_or_default().to_string_lossy();
        let report = crate::import::import(&mut opened.cart, &stem, bytes, &mut notes);
        reports.push(format!("{}: {}", file.display(), report.map_err(|error| error.within(file.display()))?));
        terminal::warn(&notes.iter().map(|note| format!("{}: {note}", file.display())).collect::<Vec<_>>());
    }
    let write = if path.is_dir() { carts::write_folder } else { carts::write_file };
    write(&path, &opened.cart, Existing::Replace)?;
    reports.iter().for_each(terminal::out);
    Ok(())
}
