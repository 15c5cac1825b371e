//! The sample carts and the templates, built into the program as folders.

use include_dir::{Dir, include_dir};

use crate::cart::folder::{self, Files};
use crate::cart::{Cart, CartError, Header, Result};

pub static CARTS: Bundle = Bundle(include_dir!("$CARGO_MANIFEST_DIR/carts"));
pub static TEMPLATES: Bundle = Bundle(include_dir!("$CARGO_MANIFEST_DIR/bios/templates"));
/// The template for a chainwreck's cars, and the train that they are joined to.
pub static CHAIN: Bundle = Bundle(include_dir!("$CARGO_MANIFEST_DIR/bios/chain"));

/// A folder of cart folders.
pub struct Bundle(Dir<'static>);

impl Bundle {
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.dirs().filter_map(|cart| cart.path().to_str())
    }

    /// The cart's name as it is spelt here, given it in any letter case.
    pub fn find(&self, name: &str) -> Option<&str> {
        self.names().find(|known| known.eq_ignore_ascii_case(name))
    }

    pub fn read(&self, name: &str, notes: &mut Vec<String>) -> Result<Cart> {
        folder::read(&self.files(name, folder::owns)?, notes).map_err(|error| error.within(name))
    }

    pub fn read_header(&self, name: &str) -> Result<Header> {
        folder::read_header(&self.files(name, folder::is_in_header)?).map_err(|error| error.within(name))
    }

    fn files(&self, name: &str, wanted: fn(&str) -> bool) -> Result<Files> {
        let cart = self.0.get_dir(name).ok_or_else(|| CartError::new("there is no such bundled cart").within(name))?;
        let (mut files, mut folders) = (Files::new(), vec![cart]);
        while let Some(folder) = folders.pop() {
            folders.extend(folder.dirs());
            for file in folder.files() {
                let parts: Vec<_> = file.path().iter().skip(1).map(|part| part.to_string_lossy()).collect();
                let path = parts.join("/");
                if wanted(&path) {
                    files.insert(path, file.contents().to_vec());
                }
            }
        }
        Ok(files)
    }
}
