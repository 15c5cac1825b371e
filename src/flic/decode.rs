//! Applying one frame's chunks to the picture before it.
//!
//! Whatever runs past the picture is clipped, and a chunk that ends early has drawn what it held. A frame costs no
//! more than its own length and one wipe.

use super::{CHUNK_HEAD, Depth, FRAME_HEAD, Fault, Header, chunk, chunk_head, word_at};
use crate::gfx::{Image, Palette, Rgb};
use std::hint::select_unpredictable;

/// For [`change_busy_row`]: the packets that make a row busy, the longest packet, and the bytes written at a time.
const BUSY_ROW: u8 = 4;
const LONGEST: usize = 128;
const STRIDE: usize = 32;
const SCRATCH: usize = 1024;

/// The longest run of each entry.
static RUNS: [[u8; LONGEST]; 256] = {
    let (mut runs, mut entry) = ([[0; LONGEST]; 256], 0);
    while entry < runs.len() {
        runs[entry] = [entry as u8; LONGEST];
        entry += 1;
    }
    runs
};

/// What is on show, between one frame and the next.
#[derive(Clone, Debug, PartialEq)]
pub struct Picture {
    pub depth: Depth,
    /// At a depth above 8 bits a row holds its pixels' bytes, and so is two or three times as wide as the film.
    pub image: Image,
    pub palette: Palette,
}

impl Picture {
    pub fn new(header: &Header) -> Picture {
        Picture { depth: header.depth, ..Picture::indexed(header.width * header.depth.bytes(), header.height) }
    }

    pub fn indexed(width: usize, height: usize) -> Picture {
        Picture { depth: Depth::Indexed, image: Image::new(width, height), palette: Palette([[0; 3]; 256]) }
    }

    /// `frame` starts at its own size and type.
    pub fn apply(&mut self, frame: &[u8]) -> Result<(), Fault> {
        let mut rest = frame.get(FRAME_HEAD..).ok_or(Fault::CutShort)?;
        let mut wiped = false;
        for _ in 0..word_at(frame, 6) {
            let Some((mut size, kind)) = chunk_head(rest) else { break };
            // Animator counted only four bytes of this chunk's head.
            if kind == chunk::COPY && size == self.image.pixels.len() + 4 {
                size += 2;
            }
            let (whole, after) = rest.split_at(size.min(rest.len()));
            let body = whole.get(CHUNK_HEAD..).ok_or(Fault::ChunkSize)?;
            if kind == chunk::BLACK && std::mem::replace(&mut wiped, true) {
                return Err(Fault::WipedTwice);
            }
            self.draw(kind, Bytes(body));
            rest = after;
        }
        Ok(())
    }

    fn draw(&mut self, kind: u16, body: Bytes) -> Option<()> {
        let image = &mut self.image;
        match (kind, self.depth.bytes()) {
            (chunk::COLOUR_256, _) => recolour(&mut self.palette, body, |level| level),
            (chunk::COLOUR_64, _) => recolour(&mut self.palette, body, |level| level << 2 | (level & 63) >> 4),
            (chunk::BLACK, _) => {
                image.pixels.fill(0);
                Some(())
            }
            (chunk::BRUN, _) => runs::<1>(image, body),
            (chunk::DTA_BRUN, 2) => runs::<2>(image, body),
            (chunk::DTA_BRUN, 3) => runs::<3>(image, body),
            (chunk::COPY | chunk::DTA_COPY, _) => copy(image, body),
            (chunk::LC, 1) => byte_changes(image, body),
            (chunk::SS2, 1) => word_changes::<2, 1>(image, body),
            (chunk::SS2 | chunk::DTA_LC, 2) => word_changes::<2, 2>(image, body),
            (chunk::SS2 | chunk::DTA_LC, 3) => word_changes::<3, 3>(image, body),
            _ => None,
        }
    }

    /// Row by row.
    pub fn colours(&self) -> Vec<Rgb> {
        let widen = |word: u16, shift: u32, bits: u32| {
            let level = ((word >> shift) << (8 - bits)) as u8;
            level | level >> bits
        };
        let words = self.image.pixels.as_chunks().0.iter().map(|pair| u16::from_le_bytes(*pair));
        match self.depth {
            Depth::Indexed => self.image.pixels.iter().map(|&index| self.palette[index]).collect(),
            Depth::Rgb555 => words.map(|word| [widen(word, 10, 5), widen(word, 5, 5), widen(word, 0, 5)]).collect(),
            Depth::Rgb565 => words.map(|word| [widen(word, 11, 5), widen(word, 5, 6), widen(word, 0, 5)]).collect(),
            Depth::Bgr888 => self.image.pixels.as_chunks().0.iter().map(|&[b, g, r]| [r, g, b]).collect(),
        }
    }
}

/// What is left of a chunk.
struct Bytes<'a>(&'a [u8]);

impl<'a> Bytes<'a> {
    #[inline(always)]
    fn array<const N: usize>(&mut self) -> Option<[u8; N]> {
        let (first, rest) = self.0.split_first_chunk()?;
        self.0 = rest;
        Some(*first)
    }

    fn word(&mut self) -> Option<u16> {
        self.array().map(u16::from_le_bytes)
    }

    /// Fewer, if that is all there are.
    #[inline(always)]
    fn take(&mut self, count: usize) -> &'a [u8] {
        let (taken, rest) = self.0.split_at(count.min(self.0.len()));
        self.0 = rest;
        taken
    }
}

fn recolour(palette: &mut Palette, mut body: Bytes, widen: fn(u8) -> u8) -> Option<()> {
    let mut entry = 0u8;
    for _ in 0..body.word()? {
        let [skip, count] = body.array()?;
        entry = entry.wrapping_add(skip);
        // A count of 0 means 256.
        for _ in 0..=count.wrapping_sub(1) {
            palette[entry] = body.array()?.map(widen);
            entry = entry.wrapping_add(1);
        }
    }
    Some(())
}

#[inline(always)]
fn span(row: &mut [u8], x: usize, length: usize) -> &mut [u8] {
    let end = (x + length).min(row.len());
    &mut row[x.min(end)..end]
}

#[inline(always)]
fn put(row: &mut [u8], x: usize, bytes: &[u8]) {
    let span = span(row, x, bytes.len());
    span.copy_from_slice(&bytes[..span.len()]);
}

#[inline(always)]
fn repeat<const N: usize>(row: &mut [u8], x: usize, length: usize, unit: [u8; N]) {
    let (whole, part) = span(row, x, length).as_chunks_mut();
    whole.fill(unit);
    part.copy_from_slice(&unit[..part.len()]);
}

/// BRUN: every row whole, in units of `N` bytes. A positive count repeats one unit.
fn runs<const N: usize>(image: &mut Image, mut body: Bytes) -> Option<()> {
    for row in image.pixels.chunks_exact_mut(image.width) {
        // A row may have more packets than this byte can count.
        let [_packets] = body.array()?;
        let mut x = 0;
        while x < row.len() {
            let count = i8::from_le_bytes(body.array()?);
            let length = usize::from(count.unsigned_abs()) * N;
            if count > 0 {
                repeat::<N>(row, x, length, body.array()?);
            } else {
                put(row, x, body.take(length));
            }
            x += length;
        }
    }
    Some(())
}

/// Some writers pad each row to a multiple of four bytes, or of two pixels.
fn copy(image: &mut Image, mut body: Bytes) -> Option<()> {
    let stride = body.0.len() / image.height;
    let stride = if (image.width..image.width + 4).contains(&stride) { stride } else { image.width };
    for row in image.pixels.chunks_exact_mut(image.width) {
        put(row, 0, Some(body.take(stride)).filter(|bytes| !bytes.is_empty())?);
    }
    Some(())
}

/// One row of LC or SS2: skips of `SKIP` bytes, and units of `N`. A negative count repeats one unit.
#[inline(always)]
fn change_row<const N: usize, const SKIP: usize>(row: &mut [u8], packets: u16, body: &mut Bytes) -> Option<()> {
    let mut x = 0;
    for _ in 0..packets {
        let [skip, count] = body.array()?;
        x += usize::from(skip) * SKIP;
        let length = usize::from((count as i8).unsigned_abs()) * N;
        if (count as i8) < 0 {
            repeat::<N>(row, x, length, body.array()?);
        } else {
            put(row, x, body.take(length));
        }
        x += length;
    }
    Some(())
}

/// LC: one band of rows.
fn byte_changes(image: &mut Image, mut body: Bytes) -> Option<()> {
    let (first, count) = (body.word()?, body.word()?);
    let mut scratch = [[0; SCRATCH]; 2];
    for row in image.pixels.chunks_exact_mut(image.width).skip(first.into()).take(count.into()) {
        let [packets] = body.array()?;
        if packets < BUSY_ROW || change_busy_row(row, packets, &mut body, &mut scratch).is_none() {
            change_row::<1, 1>(row, packets.into(), &mut body)?;
        }
    }
    Some(())
}

/// Footage has dozens of short packets to a row, in no order that a processor can guess. So this treats runs and
/// literals alike: it writes whole strides, and then puts back the old pixels that the last one went over.
///
/// It gives up, having changed nothing, near the end of the chunk or on a row that is not as it should be.
fn change_busy_row(row: &mut [u8], packets: u8, body: &mut Bytes, [old, new]: &mut [[u8; SCRATCH]; 2]) -> Option<()> {
    old.get_mut(..row.len())?.copy_from_slice(row);
    new[..row.len()].copy_from_slice(row);
    let (mut x, mut read) = (0, 0);
    for _ in 0..packets {
        let packet: &[u8; 2 + LONGEST] = body.0.get(read..)?.first_chunk()?;
        let (is_run, length) = ((packet[1] as i8) < 0, usize::from((packet[1] as i8).unsigned_abs()));
        x += usize::from(packet[0]);
        let pixels: &[u8; LONGEST] = select_unpredictable(is_run, &RUNS[usize::from(packet[2])], packet.last_chunk()?);
        let target: &mut [u8; LONGEST + STRIDE] = new.get_mut(x..)?.first_chunk_mut()?;
        target[..STRIDE].copy_from_slice(&pixels[..STRIDE]);
        if length > STRIDE {
            target[STRIDE..LONGEST].copy_from_slice(&pixels[STRIDE..]);
            target[length..LONGEST].copy_from_slice(&old[x + length..x + LONGEST]);
        } else {
            target[length..length + STRIDE].copy_from_slice(&old[x + length..x + length + STRIDE]);
        }
        x += length;
        read += 2 + select_unpredictable(is_run, 1, length);
    }
    row.copy_from_slice(&new[..row.len()]);
    body.take(read);
    Some(())
}

/// SS2: the top two bits of each word tell a count of packets from rows to skip and from a row's last pixel.
fn word_changes<const N: usize, const SKIP: usize>(image: &mut Image, mut body: Bytes) -> Option<()> {
    let (mut rows_left, mut y) = (body.word()?, 0);
    while rows_left > 0 && y < image.height {
        let word = body.word()?;
        let row = image.row_mut(y);
        match word >> 14 {
            0b11 => y += usize::from(word.wrapping_neg()),
            0b10 => *row.last_mut()? = word as u8,
            0b01 => {}
            _ => {
                change_row::<N, SKIP>(row, word, &mut body)?;
                (rows_left, y) = (rows_left - 1, y + 1);
            }
        }
    }
    Some(())
}
