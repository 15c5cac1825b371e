//! Films and recordings: bytes that never change, named by their hash and read only as they are needed.
//!
//! Revisions, backups and snapshots all share a blob, so its size costs them nothing.

use std::fmt;
use std::io::{self, Read};
use std::sync::Arc;

/// Where a host keeps bytes: in memory, or in a file that it holds open.
pub trait Store: Send + Sync {
    fn size(&self) -> u64;

    /// Fills all of `buffer`.
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()>;
}

impl Store for Vec<u8> {
    fn size(&self) -> u64 {
        self.len() as u64
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        usize::try_from(offset).ok().and_then(|offset| self.get(offset..)).unwrap_or_default().read_exact(buffer)
    }
}

/// A stretch of a store, as a store.
pub struct Stretch(pub Arc<dyn Store>, pub std::ops::Range<u64>);

impl Store for Stretch {
    fn size(&self) -> u64 {
        self.1.end - self.1.start
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        if offset.saturating_add(buffer.len() as u64) > self.size() {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        self.0.read_at(self.1.start + offset, buffer)
    }
}

pub type BlobHash = [u8; 32];

/// Blobs with the same hash are equal.
#[derive(Clone)]
pub struct Blob {
    hash: BlobHash,
    size: usize,
    store: Arc<dyn Store>,
    start: u64,
}

impl Blob {
    pub fn new(bytes: Vec<u8>) -> Blob {
        Blob { hash: blake3::hash(&bytes).into(), size: bytes.len(), store: Arc::new(bytes), start: 0 }
    }

    /// Takes the hash on trust until the whole is read.
    pub fn stored(hash: BlobHash, size: usize, store: Arc<dyn Store>, start: u64) -> Blob {
        Blob { hash, size, store, start }
    }

    pub fn hash(&self) -> BlobHash {
        self.hash
    }

    pub fn size(&self) -> usize {
        self.size
    }

    pub fn read_at(&self, offset: usize, buffer: &mut [u8]) -> io::Result<()> {
        if offset.saturating_add(buffer.len()) > self.size {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        self.store.read_at(self.start + offset as u64, buffer)
    }

    pub fn read_all(&self) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; self.size];
        self.read_at(0, &mut bytes)?;
        if blake3::hash(&bytes) != self.hash {
            return Err(io::Error::new(io::ErrorKind::InvalidData, "damaged: it fails its checksum"));
        }
        Ok(bytes)
    }
}

impl Store for Blob {
    fn size(&self) -> u64 {
        self.size as u64
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        Blob::read_at(self, usize::try_from(offset).unwrap_or(usize::MAX), buffer)
    }
}

impl PartialEq for Blob {
    fn eq(&self, other: &Blob) -> bool {
        (self.hash, self.size) == (other.hash, other.size)
    }
}

impl fmt::Debug for Blob {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Blob({}, {} bytes)", blake3::Hash::from(self.hash), self.size)
    }
}
