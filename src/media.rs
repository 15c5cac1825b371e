//! Films and recordings: bytes that never change, named by their hash and read only as they are needed.
//!
//! Revisions, backups and snapshots all share a blob, so its size costs them nothing.

use std::fmt;
use std::io::{self, Read};
use std::ops::Deref;
use std::sync::{Arc, OnceLock};

/// Where a host keeps bytes: in memory, or in a file that it holds open.
pub trait Store: Send + Sync {
    fn size(&self) -> u64;

    /// Fills all of `buffer`.
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()>;

    /// Takes it into memory, where another program cannot write over it.
    fn keep(&self) {}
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

    fn keep(&self) {
        self.0.keep();
    }
}

pub type BlobHash = [u8; 32];

/// Blobs with the same bytes are equal.
#[derive(Clone)]
pub struct Blob {
    /// Unless it is given, it is worked out when the whole is first read.
    hash: Arc<OnceLock<BlobHash>>,
    size: usize,
    store: Arc<dyn Store>,
    start: u64,
}

impl Blob {
    pub fn new(bytes: Vec<u8>) -> Blob {
        let size = bytes.len();
        Blob::unhashed(Arc::new(bytes), 0, size)
    }

    /// Takes the hash on trust until the whole is read.
    pub fn stored(hash: BlobHash, size: usize, store: Arc<dyn Store>, start: u64) -> Blob {
        Blob { hash: Arc::new(hash.into()), size, store, start }
    }

    pub fn unhashed(store: Arc<dyn Store>, start: u64, size: usize) -> Blob {
        Blob { hash: Arc::default(), size, store, start }
    }

    /// It must lie inside this one.
    pub fn part(&self, offset: usize, size: usize) -> Blob {
        Blob::unhashed(self.store.clone(), self.start + offset as u64, size)
    }

    /// All zeroes if it cannot be read, which whoever reads it to save it will hear of.
    pub fn hash(&self) -> BlobHash {
        self.hash.get().or_else(|| self.read_all().ok().and_then(|_| self.hash.get())).copied().unwrap_or_default()
    }

    /// Reads from its start, without checking its hash.
    pub fn reader(&self) -> impl Read + use<> {
        StoreReader::new(Box::new(self.clone()))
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
        let hash = blake3::hash(&bytes).into();
        if *self.hash.get_or_init(|| hash) != hash {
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

    fn keep(&self) {
        self.store.keep();
    }
}

/// Reads a store from its start.
pub struct StoreReader<S> {
    store: S,
    pub position: u64,
}

impl<S> StoreReader<S> {
    pub fn new(store: S) -> StoreReader<S> {
        StoreReader { store, position: 0 }
    }
}

impl<S: Deref<Target: Store>> Read for StoreReader<S> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = (self.store.size() - self.position).min(buffer.len() as u64);
        self.store.read_at(self.position, &mut buffer[..count as usize])?;
        self.position += count;
        Ok(count as usize)
    }
}

impl PartialEq for Blob {
    fn eq(&self, other: &Blob) -> bool {
        Arc::ptr_eq(&self.hash, &other.hash) || (self.size == other.size && self.hash() == other.hash())
    }
}

impl fmt::Debug for Blob {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Blob({}, {} bytes)", blake3::Hash::from(self.hash()), self.size)
    }
}
