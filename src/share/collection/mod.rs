//! Collections: folders of static files that list carts. `docs/collections.md` describes them.
//!
//! This is the part that needs no disk or network: the formats, searching, and the pages of the site.

mod address;
mod index;
mod inputs;
mod library;
mod manifest;
mod search;
pub mod site;

pub use address::Address;
pub use index::{Entry, FileHash, INDEX_FILE, Index, Name, Suggestion};
pub use inputs::Inputs;
pub use library::Library;
pub use manifest::{MANIFEST_FILE, Manifest};
pub use search::{Card, Controls, Query, Sort};
