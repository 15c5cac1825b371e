//! A heap put away in blocks, each shared with the copy before it unless the program has changed it.

use std::sync::Arc;

use super::{Books, Heap};

const BLOCK: usize = 4096;
type Block = Arc<[u8; BLOCK]>;

#[derive(Clone)]
pub(in crate::lua) struct FrozenHeap {
    blocks: Vec<Block>,
    books: Books,
}

/// Memory for the next frozen heap. The system is slow to supply megabytes at once, so it is asked a little at a time.
#[derive(Default)]
pub struct Reserve(Vec<Block>);

impl Reserve {
    /// Moves towards holding `bytes`, by at most half a megabyte.
    pub fn top_up(&mut self, bytes: usize) {
        let wanted = (bytes / BLOCK).min(self.0.len() + 128);
        // Not zeros, which the system may supply without yet finding room for them.
        self.0.resize_with(wanted, || Arc::new([1; BLOCK]));
    }

    pub fn bytes(&self) -> usize {
        self.0.len() * BLOCK
    }

    fn copy_of(&mut self, bytes: &[u8; BLOCK]) -> Block {
        let Some(mut block) = self.0.pop() else { return Arc::new(*bytes) };
        Arc::make_mut(&mut block).copy_from_slice(bytes);
        block
    }
}

impl Heap {
    /// Garbage and spare room included.
    pub fn arena_bytes(&self) -> usize {
        self.books.pages.bytes_in_use()
    }

    pub fn freeze(&self, like: Option<&FrozenHeap>, reserve: &mut Reserve) -> FrozenHeap {
        let mut earlier = like.into_iter().flat_map(|like| &like.blocks);
        let keep = |bytes: &[u8; BLOCK]| match earlier.next() {
            Some(block) if **block == *bytes => block.clone(),
            _ => reserve.copy_of(bytes),
        };
        let (blocks, _) = self.slice(0, self.arena_bytes()).as_chunks::<BLOCK>();
        FrozenHeap { blocks: blocks.iter().map(keep).collect(), books: self.books.clone() }
    }
}

impl FrozenHeap {
    /// Takes over the arena of `used` if there is one, since a new one is slow to touch.
    pub fn thaw(&self, used: Option<Heap>) -> Heap {
        let storage = used.filter(|heap| heap.books.limit == self.books.limit).map(|heap| heap.storage);
        let storage = storage.unwrap_or_else(|| super::arena::Storage::new(self.books.limit));
        assert!(self.blocks.len() * BLOCK <= storage.capacity);
        for (index, block) in self.blocks.iter().enumerate() {
            storage.arena.write((index * BLOCK) as u32, &**block);
        }
        Heap { storage, books: self.books.clone() }
    }

    /// About how much memory it holds that `other` does not.
    pub fn bytes_beyond(&self, other: Option<&FrozenHeap>) -> usize {
        let pairs = self.blocks.iter().zip(other.into_iter().flat_map(|other| &other.blocks));
        let own = self.blocks.len() - pairs.filter(|(ours, theirs)| Arc::ptr_eq(ours, theirs)).count();
        let marks_and_list = self.blocks.len() * (BLOCK / 64 + size_of::<Block>());
        own * (BLOCK + 32) + marks_and_list + 32 * (self.books.strings.count + self.books.finalizable.len())
    }
}
