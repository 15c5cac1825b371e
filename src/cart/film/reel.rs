//! A film's pictures, as blocks of FLC frames. Each block starts with a key frame, so it is read and decoded alone.
//!
//! In a folder the blocks lie end to end in an FLC file. In a cart file each is compressed, behind a table:
//!
//! ```text
//! table length (u32)  table (postcard: width, height, and each block's frames, size, packed size and hash)  blocks
//! ```
//!
//! Opening a reel reads only its header or its table.

use std::io::{self, BufReader};
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

use super::{USUAL_RATE, Viewer};
use crate::cart::compression::{compress_quickly, decompress, most_stored};
use crate::cart::error::{CartError, Result, refuse};
use crate::flic::{Depth, FlicError, Header, MAX_FRAMES, Rate, Reader, Speller, frame_size};
use crate::gfx::{Image, Palette};
use crate::limits::{FILM_FRAMES, SCREEN_HEIGHT, SCREEN_WIDTH, described};
use crate::media::{Blob, BlobHash, Store};

/// More than a [`Speller`] ever puts between two key frames.
const BLOCK_BYTES: usize = 2 << 20;
const TABLE_BYTES: usize = 64 * MAX_FRAMES;

#[derive(Debug)]
pub struct Block {
    pub frames: usize,
    plain: Blob,
    packed: OnceLock<Blob>,
}

impl Block {
    fn new(frames: usize, plain: Blob) -> Arc<Block> {
        Arc::new(Block { frames, plain, packed: OnceLock::new() })
    }

    fn unpacking(frames: usize, packed: Blob, size: usize, hash: BlobHash) -> Arc<Block> {
        let plain = Blob::stored(hash, size, Arc::new(Unpacked { packed: packed.clone(), size }), 0);
        Arc::new(Block { frames, plain, packed: packed.into() })
    }

    pub fn size(&self) -> usize {
        self.plain.size()
    }

    pub(super) fn read(&self) -> Result<Vec<u8>> {
        self.plain.read_all().map_err(CartError::new)
    }

    fn packed(&self) -> Result<&Blob> {
        if let Some(packed) = self.packed.get() {
            return Ok(packed);
        }
        let packed = compress_quickly(&self.read()?).map_err(CartError::new)?;
        Ok(self.packed.get_or_init(|| Blob::new(packed)))
    }
}

/// Compressed bytes, seen as they were before.
struct Unpacked {
    packed: Blob,
    size: usize,
}

impl Store for Unpacked {
    fn size(&self) -> u64 {
        self.size as u64
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        let mut packed = vec![0; self.packed.size()];
        self.packed.read_at(0, &mut packed)?;
        let plain = decompress(&packed, self.size).and_then(|plain| plain.read_at(offset, buffer));
        plain.map_err(|_| io::Error::other("damaged: some of its frames do not unpack"))
    }
}

#[derive(Serialize, Deserialize)]
struct Table {
    width: usize,
    height: usize,
    blocks: Vec<Row>,
}

#[derive(Serialize, Deserialize)]
struct Row {
    frames: usize,
    size: usize,
    packed_size: usize,
    hash: BlobHash,
}

#[derive(Debug, Default)]
struct Index {
    /// Each with the number of its first frame.
    blocks: Vec<(usize, Arc<Block>)>,
    frames: usize,
    damage: Option<CartError>,
}

impl Index {
    fn add(&mut self, block: Arc<Block>) {
        let first = self.frames;
        self.frames += block.frames;
        self.blocks.push((first, block));
    }
}

/// It has at least one frame, and is no larger than the screen.
#[derive(Debug)]
pub struct Reel {
    pub width: usize,
    pub height: usize,
    /// As its FLC file had it. A film's script overrules this.
    pub(super) rate: Rate,
    /// The FLC file that the index is made from, when it is first needed.
    file: Option<Blob>,
    index: OnceLock<Index>,
}

impl PartialEq for Reel {
    fn eq(&self, other: &Reel) -> bool {
        let blocks_match =
            || self.blocks().iter().zip(other.blocks()).all(|(a, b)| a.0 == b.0 && a.1.plain == b.1.plain);
        let outline = |reel: &Reel| (reel.width, reel.height, reel.frames(), reel.blocks().len());
        std::ptr::eq(self, other) || (outline(self) == outline(other) && blocks_match())
    }
}

fn check_size(width: usize, height: usize) -> Result<()> {
    if !(1..=SCREEN_WIDTH).contains(&width) || !(1..=SCREEN_HEIGHT).contains(&height) {
        refuse!("it is {width}x{height}, but a film in a cart is from 1x1 to {SCREEN_WIDTH}x{SCREEN_HEIGHT}");
    }
    Ok(())
}

impl Reel {
    fn new(width: usize, height: usize, index: Index) -> Reel {
        Reel { width, height, rate: USUAL_RATE, file: None, index: index.into() }
    }

    pub fn from_flc(file: Blob) -> Result<Reel> {
        let Header { width, height, depth, rate, .. } = *Reader::new(file.reader()).map_err(CartError::new)?.header();
        if depth != Depth::Indexed {
            refuse!("it is in true colour. Bring it in with \"railcart import\"");
        }
        check_size(width, height)?;
        Ok(Reel { width, height, rate: rate.playable(), file: Some(file), index: OnceLock::new() })
    }

    fn index(&self) -> &Index {
        self.index.get_or_init(|| {
            let file = self.file.as_ref().expect("a reel is made with an index or a file");
            index_in_place(file).unwrap_or_else(|| self.respelt(file))
        })
    }

    /// For a file with too few key frames, or damage. It keeps the frames that can be read.
    fn respelt(&self, file: &Blob) -> Index {
        let mut builder = ReelBuilder::sized(self.width, self.height);
        let mut copy = || {
            let mut reader = Reader::new(BufReader::new(file.reader())).map_err(CartError::new)?;
            while let Some(picture) = reader.next_picture().map_err(CartError::new)? {
                builder.push(&picture.image, &picture.palette, false)?;
            }
            Result::Ok(())
        };
        let damage = copy().err();
        Index { damage, ..builder.into_index() }
    }

    pub fn frames(&self) -> usize {
        self.index().frames
    }

    /// Each with the number of its first frame.
    pub fn blocks(&self) -> &[(usize, Arc<Block>)] {
        &self.index().blocks
    }

    /// The last, for a frame past the end.
    pub fn block_at(&self, frame: usize) -> &(usize, Arc<Block>) {
        &self.blocks()[self.blocks().partition_point(|block| block.0 <= frame) - 1]
    }

    pub(super) fn damage(&self) -> Option<&CartError> {
        self.index().damage.as_ref()
    }

    /// The same in a folder and in a cart file.
    pub fn hash(&self) -> BlobHash {
        let mut hasher = blake3::Hasher::new();
        let number = |hasher: &mut blake3::Hasher, number: usize| _ = hasher.update(&(number as u32).to_le_bytes());
        [self.width, self.height].into_iter().for_each(|side| number(&mut hasher, side));
        for (_, block) in self.blocks() {
            number(&mut hasher, block.frames);
            hasher.update(&block.plain.hash());
        }
        hasher.finalize().into()
    }

    /// A block that has not been packed counts at its full size.
    pub fn bytes(&self) -> usize {
        self.total(|block| block.packed.get().unwrap_or(&block.plain).size())
    }

    /// Near enough its size as an FLC file.
    pub fn flc_bytes(&self) -> usize {
        self.total(Block::size)
    }

    fn total(&self, of_block: fn(&Block) -> usize) -> usize {
        match (self.index.get(), &self.file) {
            (None, Some(file)) => file.size(),
            _ => self.blocks().iter().fold(0, |total, (_, block)| total.saturating_add(of_block(block))),
        }
    }

    /// Makes [`Reel::bytes`] exact.
    pub fn pack_blocks(&self) -> Result<()> {
        self.blocks().iter().try_for_each(|(_, block)| block.packed().map(drop))
    }

    pub(in crate::cart) fn keep(&self) {
        match &self.file {
            Some(file) => file.keep(),
            None => self.blocks().iter().flat_map(|(_, block)| block.packed.get()).for_each(Store::keep),
        }
    }

    /// Reads every block, to see that none is damaged.
    pub fn check(&self) -> Result<()> {
        self.blocks().iter().try_for_each(|(_, block)| block.read().map(drop))
    }

    pub fn to_flc(&self, rate: Rate) -> Result<Vec<u8>> {
        let mut file = vec![0; Header::SIZE];
        for (_, block) in self.blocks() {
            file.extend(block.read()?);
        }
        let mut viewer = Viewer::default();
        let [first, last] = [viewer.picture(self, 0)?, viewer.picture(self, self.frames() - 1)?];
        file.extend(Speller::ring((&last.image, &last.palette), (&first.image, &first.palette)));
        let second_frame = Header::SIZE + frame_size(&file[Header::SIZE..]).unwrap_or(0);
        let header = Header::new(self.width, self.height, rate).map_err(CartError::new)?;
        let header = Header { frames: self.frames(), ..header }.to_bytes(file.len() as u32, second_frame as u32);
        file[..Header::SIZE].copy_from_slice(&header);
        Ok(file)
    }

    /// The form that a cart file holds.
    pub(in crate::cart) fn to_packed(&self) -> Result<Vec<u8>> {
        self.check()?;
        let row = |(_, block): &(usize, Arc<Block>)| {
            let Block { frames, plain, .. } = &**block;
            Ok(Row { frames: *frames, size: plain.size(), packed_size: block.packed()?.size(), hash: plain.hash() })
        };
        let blocks = self.blocks().iter().map(row).collect::<Result<_>>()?;
        let table = postcard::to_stdvec(&Table { width: self.width, height: self.height, blocks });
        let table = table.map_err(CartError::new)?;
        let mut packed = [&(table.len() as u32).to_le_bytes()[..], &table].concat();
        packed.reserve_exact(self.bytes());
        for (_, block) in self.blocks() {
            io::copy(&mut block.packed()?.reader(), &mut packed).map_err(CartError::new)?;
        }
        Ok(packed)
    }

    /// Reads the table at `position`, and moves that past the blocks.
    pub(in crate::cart) fn open_packed(store: &Arc<dyn Store>, position: &mut u64) -> Result<Reel> {
        let mut take = |size: usize| {
            let start = std::mem::replace(position, position.saturating_add(size as u64));
            if *position > store.size() {
                refuse!("damaged: the file is cut short");
            }
            Ok(Blob::unhashed(store.clone(), start, size))
        };
        let mut length = [0; 4];
        take(length.len())?.read_at(0, &mut length).map_err(CartError::new)?;
        let table = take((u32::from_le_bytes(length) as usize).min(TABLE_BYTES))?.read_all().map_err(CartError::new)?;
        let is_sound = |row: &Row| {
            (1..=Speller::MOST_FRAMES).contains(&row.frames)
                && row.size <= BLOCK_BYTES
                && row.packed_size <= most_stored(row.size)
        };
        let table = postcard::from_bytes::<Table>(&table).ok().filter(|table| table.blocks.iter().all(is_sound));
        let Some(Table { width, height, blocks }) = table else { refuse!("damaged: its table of frames is garbled") };
        check_size(width, height)?;
        let mut index = Index::default();
        for Row { frames, size, packed_size, hash } in blocks {
            index.add(Block::unpacking(frames, take(packed_size)?, size, hash));
        }
        if !(1..=FILM_FRAMES).contains(&index.frames) {
            refuse!("damaged: it has {} frames", index.frames);
        }
        Ok(Reel::new(width, height, index))
    }
}

/// Finds the blocks of a file that is laid out as we write them, reading only the front of each frame.
fn index_in_place(file: &Blob) -> Option<Index> {
    let promised = Reader::new(file.reader()).ok()?.header().frames;
    let (mut index, mut front) = (Index::default(), [0; Speller::KEY_FRONT]);
    let (mut start, mut end, mut frames) = (Header::SIZE, Header::SIZE, 0);
    for number in 0..=promised {
        let front = &mut front[..file.size().checked_sub(end)?.min(Speller::KEY_FRONT)];
        file.read_at(end, front).ok()?;
        let (size, is_key, is_ring) = (frame_size(front)?, Speller::is_key(front), number == promised);
        if (is_key || is_ring) && frames > 0 {
            index.add(Block::new(std::mem::take(&mut frames), file.part(start, end - start)));
            start = end;
        }
        (end, frames) = (end.checked_add(size)?, frames + 1);
        if (number == 0 && !is_key) || frames > Speller::MOST_FRAMES || end - start > BLOCK_BYTES {
            return None;
        }
    }
    (end == file.size() && index.frames > 0).then_some(index)
}

/// Makes a reel out of pictures, and out of the blocks of other reels.
pub struct ReelBuilder {
    width: usize,
    height: usize,
    index: Index,
    speller: Speller,
    /// The block in the making, and how many frames it has.
    open: (Vec<u8>, usize),
    bytes: usize,
    /// How many blocks have been packed, and into how many bytes.
    packed: (usize, usize),
}

impl ReelBuilder {
    pub fn new(width: usize, height: usize) -> Result<ReelBuilder> {
        check_size(width, height).map(|()| ReelBuilder::sized(width, height))
    }

    fn sized(width: usize, height: usize) -> ReelBuilder {
        let (index, speller, open, bytes, packed) = Default::default();
        ReelBuilder { width, height, index, speller, open, bytes, packed }
    }

    pub fn frames(&self) -> usize {
        self.index.frames + self.open.1
    }

    /// The image must be of the reel's size.
    pub fn push(&mut self, image: &Image, palette: &Palette, is_key: bool) -> Result<()> {
        self.make_room(1)?;
        if is_key {
            self.speller.restart();
        }
        let frame = self.speller.spell(image, palette);
        if Speller::is_key(frame) {
            close(&mut self.open, &mut self.index);
        }
        self.bytes += frame.len();
        self.open.0.extend(frame);
        self.open.1 += 1;
        Ok(())
    }

    /// Takes a block, of a reel of the same size, without copying it.
    pub fn share(&mut self, block: &Arc<Block>) -> Result<()> {
        self.bytes += block.size();
        self.make_room(block.frames)?;
        close(&mut self.open, &mut self.index);
        self.speller.restart();
        self.index.add(block.clone());
        Ok(())
    }

    fn make_room(&self, frames: usize) -> Result<()> {
        if self.frames() + frames > FILM_FRAMES {
            refuse!("too long: {}", described::FILM_FRAMES);
        }
        if self.bytes + BLOCK_BYTES > described::FILM_BYTES.max {
            refuse!("too long: {}", described::FILM_BYTES);
        }
        Ok(())
    }

    /// Packs the blocks that are complete, so that they take no more memory than in a cart file. Gives their size.
    pub fn pack(&mut self) -> Result<usize> {
        for (_, block) in &mut self.index.blocks[self.packed.0..] {
            *block = Block::unpacking(block.frames, block.packed()?.clone(), block.size(), block.plain.hash());
            self.packed = (self.packed.0 + 1, self.packed.1 + block.packed()?.size());
        }
        Ok(self.packed.1)
    }

    pub fn finish(self) -> Result<Reel> {
        if self.frames() == 0 {
            refuse!("{}", FlicError::Empty);
        }
        Ok(Reel::new(self.width, self.height, self.into_index()))
    }

    /// With no frames it has a blank one.
    fn into_index(mut self) -> Index {
        if self.frames() == 0 {
            self.open = (self.speller.spell(&Image::new(self.width, self.height), &Palette::ted()).to_vec(), 1);
        }
        close(&mut self.open, &mut self.index);
        self.index
    }
}

fn close(open: &mut (Vec<u8>, usize), index: &mut Index) {
    let (mut bytes, frames) = std::mem::take(open);
    if frames > 0 {
        bytes.shrink_to_fit();
        index.add(Block::new(frames, Blob::new(bytes)));
    }
}
