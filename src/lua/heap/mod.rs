//! Everything a Lua program can change, in one arena addressed by 32-bit offsets, so that a snapshot is a copy.
//!
//! Invariant: a `Value` with a collected tag names a live object of that type. The collector runs only between
//! instructions, when every such value is reachable from a root, and objects never move.

mod allocator;
mod arena;
mod collector;
mod dictionary;
mod frozen;
mod lookup;
mod object;
mod shape;
mod string;
mod table;

pub(super) use arena::{Arena, Core, Ptr};
pub(super) use frozen::FrozenHeap;
pub use frozen::Reserve;
pub(super) use lookup::{ABSENT, FUNCTION_INDEX, watch};
pub(super) use object::*;
pub(super) use shape::{DICTIONARY, EMPTY_SHAPE, KeySource, extends, field_count, shape_up_to};
pub(super) use string::Name;
pub(super) use table::{TableHeader, meta};

use std::collections::VecDeque;
use std::ops::Deref;

use super::value::{TYPE_NAMES, Table, Value};

/// The arena is full, or the request is past the memory limit whatever the collector might free.
#[derive(Clone, Copy, Debug)]
pub(crate) struct OutOfMemory;

pub(super) type Allocated<T> = Result<T, OutOfMemory>;

pub(super) struct Heap {
    storage: arena::Storage,
    books: Books,
}

/// What the heap keeps outside the arena.
#[derive(Clone, Default)]
struct Books {
    pages: allocator::Pages,
    strings: string::Interned,
    shapes: shape::Shapes,
    watches: lookup::Watches,
    limit: Option<usize>,
    /// Memory in use is this plus `Core::debt`.
    threshold: i64,
    /// Objects with a `__gc`, oldest first.
    finalizable: Vec<Value>,
    /// Unreachable objects whose `__gc` has yet to run.
    dying: VecDeque<Value>,
}

impl Deref for Heap {
    type Target = Arena;

    #[inline(always)]
    fn deref(&self) -> &Arena {
        &self.storage.arena
    }
}

impl Clone for Heap {
    fn clone(&self) -> Heap {
        let mut storage = arena::Storage::new(self.books.limit);
        storage.copy_from(&self.storage, self.books.pages.bytes_in_use());
        Heap { storage, books: self.books.clone() }
    }

    fn clone_from(&mut self, source: &Heap) {
        if self.books.limit != source.books.limit {
            self.storage = arena::Storage::new(source.books.limit);
        }
        self.storage.copy_from(&source.storage, source.books.pages.bytes_in_use());
        self.books.clone_from(&source.books);
    }
}

impl Heap {
    pub fn new(limit: Option<usize>) -> Allocated<Heap> {
        let books = Books { limit, pages: allocator::Pages::new(), ..Books::default() };
        let mut heap = Heap { storage: arena::Storage::new(limit), books };
        heap.set_threshold(0);
        heap.intern_permanent_strings()?;
        for (index, name) in TYPE_NAMES.iter().enumerate() {
            heap.core().type_names[index] = heap.string(name.as_bytes())?.at;
        }
        Ok(heap)
    }

    /// In the sizes of `object::size`, which leave caches and spare capacity out.
    pub fn memory_used(&self) -> usize {
        (self.books.threshold + self.core().debt).max(0) as usize
    }

    pub fn limit(&self) -> Option<usize> {
        self.books.limit
    }

    /// Refuses what no collection could make room for. Anything less is let through and judged at the next collection.
    #[inline]
    pub fn check_room(&self, bytes: usize) -> Allocated<()> {
        const LARGEST: usize = 1 << 31;
        match self.books.limit {
            Some(limit) if bytes > limit || self.memory_used() + bytes > 3 * limit => Err(OutOfMemory),
            _ if bytes >= LARGEST => Err(OutOfMemory),
            _ => Ok(()),
        }
    }

    pub fn next_dying(&mut self) -> Option<Value> {
        let object = self.books.dying.pop_front()?;
        self.table(Table(object.at())).has_finalizer = false;
        Some(object)
    }

    pub fn has_dying(&self) -> bool {
        !self.books.dying.is_empty()
    }

    /// For the end of a program, when every finalizer is owed its call.
    pub fn condemn_all(&mut self) {
        self.books.dying.extend(self.books.finalizable.drain(..).rev());
    }
}
