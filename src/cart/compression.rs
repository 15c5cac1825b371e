//! Zstandard. The web player has a pure Rust one, since the reference library needs a C compiler for wasm.

use std::io;

/// No less than the compressor's worst case for `plain_bytes`.
pub fn most_stored(plain_bytes: usize) -> usize {
    plain_bytes + plain_bytes / 256 + 64
}

#[cfg(not(target_family = "wasm"))]
pub fn compress(plain: &[u8]) -> io::Result<Vec<u8>> {
    /// Higher levels take several times as long for a few percent.
    const LEVEL: i32 = 12;
    zstd::bulk::compress(plain, LEVEL)
}

/// For films, which are large, and gain little from more effort.
#[cfg(not(target_family = "wasm"))]
pub fn compress_quickly(plain: &[u8]) -> io::Result<Vec<u8>> {
    zstd::bulk::compress(plain, 3)
}

#[cfg(target_family = "wasm")]
pub use compress as compress_quickly;

/// Fails if there would be more than `plain_bytes`.
#[cfg(not(target_family = "wasm"))]
pub fn decompress(stored: &[u8], plain_bytes: usize) -> io::Result<Vec<u8>> {
    zstd::bulk::decompress(stored, plain_bytes)
}

#[cfg(target_family = "wasm")]
pub fn compress(plain: &[u8]) -> io::Result<Vec<u8>> {
    Ok(ruzstd::encoding::compress_to_vec(plain, ruzstd::encoding::CompressionLevel::Fastest))
}

#[cfg(target_family = "wasm")]
pub fn decompress(stored: &[u8], plain_bytes: usize) -> io::Result<Vec<u8>> {
    let mut plain = Vec::with_capacity(plain_bytes);
    ruzstd::decoding::FrameDecoder::new().decode_all_to_vec(stored, &mut plain).map_err(io::Error::other)?;
    Ok(plain)
}
