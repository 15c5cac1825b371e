//! The keys of a table that has no shape: a header, a bucket for each place, then the entries in the order they were added.
//! A removed key keeps its entry, with a nil value, until the dictionary is rebuilt.

use super::{ABSENT, Allocated, Arena, Heap, OutOfMemory, Ptr, size};
use crate::lua::value::{Tag, Value};

#[repr(C)]
pub(in crate::lua) struct Dictionary {
    /// Takes a hash's top bits as its bucket.
    shift: u32,
    pub capacity: u32,
    pub used: u32,
    /// Integer keys ever added.
    pub integers: u32,
}

/// Starts like a `Value`, so that an entry is also its value's slot.
#[repr(C)]
pub(in crate::lua) struct Entry {
    value_bits: u64,
    value_tag: Tag,
    pub key_tag: Tag,
    /// The arena is read as bytes, so nothing in it may have padding.
    unused: u16,
    next: u32,
    key_bits: u64,
}

const HEADER: u32 = size_of::<Dictionary>() as u32;
const ENTRY: u32 = size_of::<Entry>() as u32;
const BUCKET: u32 = 4;
const MAX_CAPACITY: u32 = 1 << 26;

impl Entry {
    #[inline(always)]
    pub fn key(&self) -> Value {
        Value { bits: self.key_bits, tag: self.key_tag }
    }
}

impl Arena {
    #[inline(always)]
    pub fn dictionary(self, at: u32) -> Ptr<Dictionary> {
        self.place(at)
    }

    #[inline(always)]
    pub fn entry_offset(self, dictionary: u32, index: u32) -> u32 {
        dictionary + HEADER + self.dictionary(dictionary).capacity * BUCKET + index * ENTRY
    }

    pub(super) fn entry_index(self, dictionary: u32, entry: u32) -> u32 {
        (entry - self.entry_offset(dictionary, 0)) / ENTRY
    }

    #[inline(always)]
    pub fn entry(self, at: u32) -> Ptr<Entry> {
        self.place(at)
    }

    #[inline(always)]
    fn bucket(self, dictionary: u32, hash: u32) -> Ptr<u32> {
        self.place(dictionary + HEADER + (hash >> self.dictionary(dictionary).shift) * BUCKET)
    }

    /// Fibonacci hashing spreads runs of integers, and of offsets, almost without collisions.
    #[inline(always)]
    fn hash_bits(self, bits: u64) -> u32 {
        ((bits ^ self.core().hash_seed).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32
    }

    #[inline(always)]
    fn hash(self, key: Value) -> u32 {
        match key.tag {
            Tag::ShortString => self.string_header(key.at()).hash,
            Tag::LongString => self.long_hash(key.at()),
            _ => self.hash_bits(key.bits),
        }
    }

    #[inline(always)]
    fn search(self, dictionary: u32, hash: u32, is_key: impl Fn(Value) -> bool) -> u32 {
        let mut at = *self.bucket(dictionary, hash);
        while at != ABSENT && !is_key(self.entry(at).key()) {
            at = self.entry(at).next;
        }
        at
    }

    #[inline(always)]
    pub fn find_short_string(self, dictionary: u32, key: u32) -> u32 {
        let wanted = Value::object(Tag::ShortString, key);
        self.search(dictionary, self.string_header(key).hash, |found| {
            found.bits == wanted.bits && found.tag == wanted.tag
        })
    }

    /// For a key that is neither a string nor a float with an integer's value.
    #[inline(always)]
    pub fn find_by_bits(self, dictionary: u32, key: Value) -> u32 {
        self.search(dictionary, self.hash_bits(key.bits), |found| found.bits == key.bits && found.tag == key.tag)
    }

    pub(super) fn find_long_string(self, dictionary: u32, key: Value) -> u32 {
        let hash = self.long_hash(key.at());
        self.search(dictionary, hash, |found| {
            found.tag == Tag::LongString && self.long_hash(found.at()) == hash && self.raw_equal(found, key)
        })
    }

    /// The key must be new, and there must be room.
    #[inline(always)]
    pub(super) fn add_entry(self, dictionary: u32, key: Value, value: Value) {
        let mut header = self.dictionary(dictionary);
        let (at, mut bucket) = (self.entry_offset(dictionary, header.used), self.bucket(dictionary, self.hash(key)));
        let next = std::mem::replace(&mut *bucket, at);
        *self.entry(at) = Entry {
            value_bits: value.bits,
            value_tag: value.tag,
            key_tag: key.tag,
            unused: 0,
            next,
            key_bits: key.bits,
        };
        header.used += 1;
        header.integers += u32::from(key.tag == Tag::Integer);
    }
}

impl Heap {
    pub(super) fn new_dictionary(&mut self, entries: u32) -> Allocated<u32> {
        if entries > MAX_CAPACITY {
            return Err(OutOfMemory);
        }
        let capacity = entries.next_power_of_two().max(2);
        let at = self.allocate((HEADER + capacity * (BUCKET + ENTRY)) as usize, (capacity * size::ENTRY) as usize)?;
        *self.dictionary(at) = Dictionary { shift: 32 - capacity.ilog2(), capacity, used: 0, integers: 0 };
        self.clear(at + HEADER, capacity * BUCKET);
        Ok(at)
    }
}
