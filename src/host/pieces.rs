//! The editors' copies of a cart, which share its films and recordings if those are large.
//!
//! A small cart's copy is an ordinary cart file. A large one's is `NAME.pieces`, a line `format 1` and then the names of
//! files in `pieces/` beside it. Each is named by its hash, and end to end they are the cart file.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::files::{self, Existing, failed};
use super::home::children;
use crate::cart::{Cart, CartError, Result, file};
use crate::limits::PACKED_CART_BYTES;

const PIECES: &str = "pieces";
const FORMAT: &str = "format 1";

/// The endings that a copy's name may have.
pub const ENDINGS: [&str; 2] = ["cart", PIECES];

pub struct Copy {
    /// The cart file, or the list.
    pub bytes: Vec<u8>,
    pieces: Vec<(String, Vec<u8>)>,
}

impl Copy {
    pub fn of(cart: &Cart) -> Result<Copy> {
        let pieces = file::write_pieces(cart)?;
        if pieces.iter().map(Vec::len).sum::<usize>() <= PACKED_CART_BYTES {
            return Ok(Copy { bytes: pieces.concat(), pieces: Vec::new() });
        }
        let pieces: Vec<_> = pieces.into_iter().map(|piece| (blake3::hash(&piece).to_string(), piece)).collect();
        let list = pieces.iter().fold(format!("{FORMAT}\n"), |list, (name, _)| list + name + "\n");
        Ok(Copy { bytes: list.into_bytes(), pieces })
    }

    /// It takes the place of a copy with the same stem and either ending.
    pub fn write(&self, folder: &Path, stem: &str) -> Result<()> {
        for (name, piece) in &self.pieces {
            let path = folder.join(PIECES).join(name);
            if !path.metadata().is_ok_and(|there| there.len() == piece.len() as u64) {
                files::write(&path, piece, Existing::Replace)?;
            }
        }
        let mut paths = ENDINGS.map(|ending| folder.join(stem).with_extension(ending));
        paths.rotate_left(usize::from(!self.pieces.is_empty()));
        files::write(&paths[0], &self.bytes, Existing::Replace)?;
        fs::remove_file(&paths[1]).ok();
        Ok(())
    }
}

pub fn is_list(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending == PIECES) && path.is_file()
}

fn listed(list: &Path) -> Result<Vec<PathBuf>> {
    let text = fs::read_to_string(list).map_err(failed(list))?;
    let mut lines = text.lines();
    if lines.next() != Some(FORMAT) || lines.clone().any(|name| blake3::Hash::from_hex(name).is_err()) {
        return Err(CartError::new("this is not a list of pieces that this Railcart can read").within(list.display()));
    }
    Ok(lines.map(|name| files::folder_of(list).join(PIECES).join(name)).collect())
}

/// The cart is held in memory, since its pieces may be swept away while it is open.
pub fn read(list: &Path) -> Result<Cart> {
    let mut bytes = Vec::new();
    for piece in listed(list)? {
        bytes.extend(fs::read(&piece).map_err(failed(&piece))?);
    }
    file::open(Arc::new(bytes)).map_err(|error| error.within(list.display()))
}

/// Removes the pieces that no copy in a folder needs. If a list cannot be read, they all stay.
pub fn sweep(folder: &Path) {
    let lists: Result<Vec<_>> = children(folder).iter().filter(|path| is_list(path)).map(|list| listed(list)).collect();
    let Ok(needed) = lists.map(|lists| lists.into_iter().flatten().collect::<HashSet<_>>()) else { return };
    for piece in children(&folder.join(PIECES)).into_iter().filter(|piece| !needed.contains(piece)) {
        fs::remove_file(piece).ok();
    }
}
