//! `new`, `pack` and `unpack`.

use std::path::Path;
use std::sync::Arc;

use super::{Failed, open};
use crate::cart::About;
use crate::host::files::Existing;
use crate::host::{bundled, carts, check, terminal};

pub fn new(path: &Path, template: &str, existing: Existing) -> Result<(), Failed> {
    let mut cart = bundled::TEMPLATES.read(&template.to_lowercase(), &mut Vec::new())?;
    let (title, controls) = (carts::title_for(path), cart.about.controls.clone());
    cart.about = Arc::new(About { id: Some(carts::new_id()?), title, controls, ..About::default() });
    carts::write_as_named(path, &cart, existing)?;
    terminal::out(format_args!("Made {}. Play it with \"railcart run\".", path.display()));
    Ok(())
}

pub fn pack(name: &Path, output: &Path, existing: Existing) -> Result<(), Failed> {
    let carts::Opened { cart, root, .. } = open(name)?;
    let report = check::examine(&cart, &root);
    terminal::warn(&report.mistakes.iter().map(ToString::to_string).collect::<Vec<_>>());
    let file = report.into_file().map_err(|error| error.within(name.display()))?;
    carts::write_packed(output, &cart, &file, existing)?;
    terminal::out(format_args!("Packed {} into {}.", name.display(), output.display()));
    Ok(())
}

pub fn unpack(name: &Path, output: &Path, existing: Existing) -> Result<(), Failed> {
    carts::write_folder(output, &open(name)?.cart, existing)?;
    terminal::out(format_args!("Unpacked {} into {}.", name.display(), output.display()));
    Ok(())
}
