//! A stand-alone game: a Railcart program with a cart file after its end, where no system's loader looks.
//!
//! ```text
//! program  cart file  its length (u64, little-endian)  TRAILER
//! ```

use std::ops::Range;

use crate::cart::{CartError, FORMAT_VERSION, Result, refuse};
use crate::media::Store;

const TRAILER: &[u8; 8] = b"RAILGAME";
const TAIL_BYTES: u64 = 16;

/// Is in every program that can start a game, followed by the newest cart format that it reads.
static STAMP: [u8; 34] = {
    let mut stamp = *b"Railcart starts carts of format ..";
    [stamp[32], stamp[33]] = FORMAT_VERSION.to_le_bytes();
    stamp
};

/// Where the cart is, if this is a stand-alone game.
pub fn locate(store: &dyn Store) -> Result<Option<Range<u64>>> {
    let Some(end) = store.size().checked_sub(TAIL_BYTES) else { return Ok(None) };
    let mut tail = [[0; 8]; 2];
    store.read_at(end, tail.as_flattened_mut()).map_err(CartError::new)?;
    match end.checked_sub(u64::from_le_bytes(tail[0])) {
        _ if tail[1] != *TRAILER => Ok(None),
        Some(start) => Ok(Some(start..end)),
        None => refuse!("damaged: the cart in this program is cut short"),
    }
}

/// `program` may be for any platform. If it is a game already, its cart is replaced.
/// `file` is a cart file in format `needed`.
pub fn write(mut program: Vec<u8>, file: &[u8], needed: u16) -> Result<Vec<u8>> {
    if let Some(old) = locate(&program)? {
        program.truncate(old.start as usize);
    }
    // Without the black box the optimiser may keep only the words, or fold them into the search.
    let words = &std::hint::black_box(&STAMP)[..32];
    let version = memchr::memmem::find(&program, words).and_then(|at| program[at + words.len()..].first_chunk());
    match version.copied().map(u16::from_le_bytes) {
        None => refuse!("this is not a Railcart program, or it is too old to start a game. Use an unpacked release"),
        Some(version) if version < needed => {
            refuse!("this Railcart reads carts up to format {version}, and the cart needs {needed}. Use a newer one")
        }
        Some(_) => {
            leave_the_console_closed(&mut program);
            program.extend([file, &(file.len() as u64).to_le_bytes(), TRAILER].concat());
            Ok(program)
        }
    }
}

/// Windows opens a text console beside a program unless its header says that it has windows of its own.
fn leave_the_console_closed(program: &mut [u8]) {
    const HEADER_POINTER: usize = 0x3c;
    const SUBSYSTEM: usize = 0x5c;
    const WINDOWED: u8 = 2;
    let pointer = program.get(HEADER_POINTER..).and_then(<[u8]>::first_chunk).filter(|_| program.starts_with(b"MZ"));
    let header = pointer.map(|at| u32::from_le_bytes(*at) as usize).and_then(|at| program.get_mut(at..));
    if let Some(subsystem) = header.filter(|header| header.starts_with(b"PE\0\0")).and_then(|it| it.get_mut(SUBSYSTEM))
    {
        *subsystem = WINDOWED;
    }
}
