//! A picture cart: an ordinary PNG with a cart file in a private chunk.

use std::ops::Range;

use png::chunk::{ChunkType, IEND};

use super::label;
use crate::cart::{Cart, CartError, Result, refuse};
use crate::media::Store;

const SIGNATURE: &[u8; 8] = b"\x89PNG\r\n\x1a\n";
/// The letters' cases tell other programs that it is optional, private, and safe to copy into an edited picture.
const CHUNK: ChunkType = ChunkType(*b"caRt");
/// A chunk's length and name come before its data, and its checksum after.
const HEAD_BYTES: u64 = 8;
const CHECKSUM_BYTES: u64 = 4;
/// Encoders write chunks of 8 KiB or more, so no picture that a cart could be in has this many.
const MOST_CHUNKS: usize = 4096;

/// `file` is the cart's.
pub fn write(cart: &Cart, file: &[u8]) -> Result<Vec<u8>> {
    label::wagon(cart).to_png(Some((CHUNK, file))).map_err(CartError::new)
}

/// Where the cart is, or `None` if this is no PNG.
pub fn locate(store: &dyn Store) -> Result<Option<Range<u64>>> {
    let mut signature = [0; 8];
    if store.read_at(0, &mut signature).is_err() || signature != *SIGNATURE {
        return Ok(None);
    }
    let mut at = signature.len() as u64;
    for _ in 0..MOST_CHUNKS {
        let mut head = [[0; 4]; 2];
        let was_read = store.read_at(at, head.as_flattened_mut()).is_ok();
        let data = at + HEAD_BYTES..at + HEAD_BYTES + u64::from(u32::from_be_bytes(head[0]));
        match ChunkType(head[1]) {
            _ if !was_read || data.end > store.size() => refuse!("damaged: the file is cut short"),
            CHUNK => return Ok(Some(data)),
            IEND => break,
            _ => at = data.end + CHECKSUM_BYTES,
        }
    }
    refuse!(
        "this picture holds no cart. If it once did, a site or an editor has saved it anew: \
         ask for the original, sent as a file"
    )
}
