//! The container of cart files and saved data: named, compressed, checksummed sections.
//!
//! ```text
//! magic (8 bytes)  version (u16)  table length (u16)  table  checksum of all that (16 bytes)  sections, in order
//! ```
//!
//! Numbers are little-endian, and the table is a postcard list of [`Section`]. This framing is the same in every
//! version, so a damaged file is never mistaken for a newer one.

use std::collections::VecDeque;
use std::io::Read;

use serde::{Deserialize, Serialize};

use super::compression::{compress, decompress, most_stored};
use super::error::{CartError, Result, refuse};
use super::text::quoted;

const CHECKSUM_BYTES: usize = 16;

/// A kind of file that uses the container.
pub struct Format {
    pub magic: &'static [u8; 8],
    pub version: u16,
    /// What to say of a file that starts with anything else.
    pub wrong_magic: &'static str,
}

#[derive(Serialize, Deserialize)]
struct Section {
    name: String,
    stored_bytes: u32,
    plain_bytes: u32,
    /// Of the stored bytes, so that damage is found before anything is decompressed.
    checksum: [u8; CHECKSUM_BYTES],
}

fn checksum(bytes: &[u8]) -> [u8; CHECKSUM_BYTES] {
    let hash = blake3::hash(bytes);
    std::array::from_fn(|index| hash.as_bytes()[index])
}

impl Format {
    pub fn write(&self, sections: &[(&str, &[u8])]) -> Result<Vec<u8>> {
        let length = |bytes: &[u8]| u32::try_from(bytes.len()).map_err(CartError::new);
        let (mut table, mut body) = (Vec::new(), Vec::new());
        for &(name, plain) in sections {
            let stored = compress(plain).map_err(CartError::new)?;
            let (stored_bytes, plain_bytes) = (length(&stored)?, length(plain)?);
            table.push(Section { name: name.to_owned(), stored_bytes, plain_bytes, checksum: checksum(&stored) });
            body.extend(stored);
        }
        let table = postcard::to_stdvec(&table).map_err(CartError::new)?;
        let table_length = u16::try_from(table.len()).map_err(CartError::new)?;
        let front = [self.magic, &self.version.to_le_bytes()[..], &table_length.to_le_bytes(), &table].concat();
        Ok([&front[..], &checksum(&front), &body].concat())
    }

    /// Reads as far as the first section.
    pub fn open<R: Read>(&self, mut source: R) -> Result<Reader<R>> {
        let mut front = take(&mut source, self.magic.len())?;
        if front != self.magic {
            refuse!("{}", self.wrong_magic);
        }
        front.extend(take_exactly(&mut source, 4)?);
        let [version, table_length] = [8, 10].map(|at| u16::from_le_bytes([front[at], front[at + 1]]));
        let table = take_exactly(&mut source, table_length.into())?;
        front.extend(&table);
        if take_exactly(&mut source, CHECKSUM_BYTES)? != checksum(&front) {
            refuse!("damaged: its table of contents fails its checksum");
        }
        if version > self.version {
            return Err(CartError::newer(version, self.version));
        }
        let Ok(sections) = postcard::from_bytes(&table) else { refuse!("damaged: its table of contents is garbled") };
        Ok(Reader { source, sections })
    }
}

/// Hands out the sections in the order they were written, reading no further than it must.
pub struct Reader<R> {
    source: R,
    sections: VecDeque<Section>,
}

impl<R: Read> Reader<R> {
    /// The next section if it has this name. One that claims more than `max_bytes` is refused unread.
    pub fn optional(&mut self, name: &str, max_bytes: usize) -> Result<Option<Vec<u8>>> {
        let Some(section) = self.sections.pop_front_if(|section| section.name == name) else { return Ok(None) };
        let (stored_bytes, plain_bytes) = (section.stored_bytes as usize, section.plain_bytes as usize);
        if plain_bytes > max_bytes || stored_bytes > most_stored(max_bytes) {
            refuse!(
                "too large: its {name} takes {} bytes, and the limit is {max_bytes}",
                plain_bytes.max(stored_bytes)
            );
        }
        let stored = take_exactly(&mut self.source, stored_bytes)?;
        if checksum(&stored) != section.checksum {
            refuse!("damaged: its {name} fails its checksum");
        }
        // The buffer never grows, so a section that lies about its size fails here.
        match decompress(&stored, plain_bytes) {
            Ok(plain) if plain.len() == plain_bytes => Ok(Some(plain)),
            _ => refuse!("damaged: its {name} does not unpack to the {plain_bytes} bytes it claims"),
        }
    }

    pub fn required(&mut self, name: &str, max_bytes: usize) -> Result<Vec<u8>> {
        self.optional(name, max_bytes)?.ok_or_else(|| CartError::new(format!("damaged: its {name} is missing")))
    }

    /// What the sections that are left say that they unpack to.
    pub fn claimed_bytes(&self) -> u64 {
        self.sections.iter().map(|section| u64::from(section.plain_bytes)).sum()
    }

    /// What the sections that are left take in the file.
    pub fn stored_bytes(&self) -> usize {
        self.sections.iter().fold(0, |sum, section| sum.saturating_add(section.stored_bytes as usize))
    }

    pub fn plain_bytes(&self, name: &str) -> usize {
        self.sections.iter().find(|section| section.name == name).map_or(0, |section| section.plain_bytes as usize)
    }

    pub fn refuse_unknown(&self) -> Result<()> {
        match self.sections.front() {
            Some(section) => refuse!("damaged: it has an unknown section, {}", quoted(&section.name)),
            None => Ok(()),
        }
    }

    /// Refuses anything left over, which saving again would drop.
    pub fn finish(mut self) -> Result<()> {
        self.refuse_unknown()?;
        if !take(&mut self.source, 1)?.is_empty() {
            refuse!("damaged: there are bytes after its end");
        }
        Ok(())
    }
}

fn take(source: &mut impl Read, count: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(count as u64).read_to_end(&mut bytes).map_err(CartError::new)?;
    Ok(bytes)
}

fn take_exactly(source: &mut impl Read, count: usize) -> Result<Vec<u8>> {
    let bytes = take(source, count)?;
    if bytes.len() < count {
        refuse!("damaged: the file is cut short");
    }
    Ok(bytes)
}
