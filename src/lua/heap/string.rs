//! Strings. Short ones are interned, so they compare by offset; long ones are hashed only if used as keys.

use std::hash::{BuildHasher, Hasher};

use super::allocator::Marks;
use super::{Allocated, Arena, Heap, Ptr, size};
use crate::lua::bytecode::{MAX_SHORT_STRING, TRACKED_KEYS};
use crate::lua::number::Operator;
use crate::lua::value::{Str, Tag, Value};

/// Followed by the bytes.
#[repr(C)]
pub(in crate::lua) struct StringHeader {
    pub length: u32,
    /// The low bits are `TRACKED` and `INHERITED`. In a long string, zero means not yet computed.
    pub hash: u32,
}

/// One of `TRACKED_KEYS`.
pub(super) const TRACKED: u32 = 1;
/// Some cache holds where an `__index` chain leads for this key.
pub(super) const INHERITED: u32 = 2;
const HASH_BITS: u32 = !(TRACKED | INHERITED);
const HEADER: u32 = size_of::<StringHeader>() as u32;

macro_rules! names {
    ($($name:ident $text:literal)*) => {
        /// Strings the VM itself needs. The operators come first, in the order of `Operator`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Name { $($name,)* }

        impl Name {
            pub const ALL: [Name; [$($text),*].len()] = [$(Name::$name),*];

            pub fn text(self) -> &'static str {
                match self { $(Name::$name => $text,)* }
            }
        }
    };
}

names! {
    Add "__add" Sub "__sub" Mul "__mul" Mod "__mod" Pow "__pow" Div "__div" FloorDiv "__idiv" And "__band" Or "__bor"
    Xor "__bxor" ShiftLeft "__shl" ShiftRight "__shr" Negate "__unm" Complement "__bnot"
    Index "__index" NewIndex "__newindex" Gc "__gc" Mode "__mode" Length "__len" Equal "__eq" Less "__lt"
    LessEqual "__le" Concat "__concat" Call "__call" Close "__close" ToString "__tostring" TypeLabel "__name"
    Metatable "__metatable" Pairs "__pairs" NoMemory "not enough memory" Empty "" Count "n" Integer "integer"
    Float "float" Suspended "suspended" Running "running" Normal "normal" Dead "dead"
}

impl From<Operator> for Name {
    #[inline(always)]
    fn from(operator: Operator) -> Name {
        Name::ALL[operator as usize]
    }
}

/// An open-addressed set of every short string, as hash and offset. It does not keep them alive.
#[derive(Clone)]
pub(super) struct Interned {
    places: Vec<(u32, u32)>,
    pub count: usize,
}

impl Default for Interned {
    fn default() -> Interned {
        Interned { places: vec![(0, 0); 1024], count: 0 }
    }
}

impl Interned {
    /// Rises with the hash, so that rebuilding walks both tables in order.
    #[inline(always)]
    fn home(&self, hash: u32) -> usize {
        ((u64::from(hash) * self.places.len() as u64) >> 32) as usize
    }

    fn put(&mut self, entry: (u32, u32)) {
        let mut index = self.home(entry.0);
        while self.places[index].1 != 0 {
            index = (index + 1) & (self.places.len() - 1);
        }
        self.places[index] = entry;
    }

    #[cold]
    fn resize(&mut self, capacity: usize) {
        let old = std::mem::replace(&mut self.places, vec![(0, 0); capacity]);
        old.into_iter().filter(|entry| entry.1 != 0).for_each(|entry| self.put(entry));
    }

    pub fn drop_unmarked(&mut self, marks: &Marks) {
        // Gathering the survivors without a branch is several times quicker than testing each place.
        let mut kept = 0;
        for index in 0..self.places.len() {
            let entry = self.places[index];
            self.places[kept] = entry;
            kept += usize::from((entry.1 != 0) & marks.has(entry.1));
        }
        let survivors = self.places[..kept].to_vec();
        // The next cycle is likely to make as many strings as this one did.
        let capacity = (self.count * 2).next_power_of_two().clamp(1024, self.places.len());
        self.places.truncate(capacity);
        self.places.fill((0, 0));
        survivors.into_iter().for_each(|entry| self.put(entry));
        self.count = kept;
    }
}

/// For short strings, two overlapping words beat a call to `memcmp`.
#[inline(always)]
fn are_same(a: &[u8], b: &[u8]) -> bool {
    #[inline(always)]
    fn ends_match<const N: usize>(a: &[u8], b: &[u8]) -> bool {
        a.first_chunk::<N>() == b.first_chunk() && a.last_chunk::<N>() == b.last_chunk()
    }
    a.len() == b.len()
        && match a.len() {
            2..4 => ends_match::<2>(a, b),
            4..8 => ends_match::<4>(a, b),
            8..=16 => ends_match::<8>(a, b),
            _ => a == b,
        }
}

impl Arena {
    #[inline(always)]
    pub fn string_header(self, at: u32) -> Ptr<StringHeader> {
        self.place(at)
    }

    /// Good until the next collection.
    #[inline(always)]
    pub fn bytes<'a>(self, string: u32) -> &'a [u8] {
        self.slice(string + HEADER, self.string_header(string).length as usize)
    }

    /// A short string's bytes and whatever follows them, for a copy of fixed size.
    #[inline(always)]
    pub fn padded_bytes<'a>(self, string: u32) -> &'a [u8] {
        self.slice(string + HEADER, MAX_SHORT_STRING)
    }

    #[inline(always)]
    pub fn name(self, name: Name) -> Value {
        Value::object(Tag::ShortString, self.core().names[name as usize])
    }

    #[inline(always)]
    pub fn letter(self, byte: u8) -> Value {
        Value::object(Tag::ShortString, self.core().letters[usize::from(byte)])
    }

    #[inline(always)]
    pub fn is_tracked(self, key: u32) -> bool {
        self.string_header(key).hash & TRACKED != 0
    }

    #[inline(always)]
    fn hash_bytes(self, bytes: &[u8]) -> u32 {
        let mut hasher = foldhash::fast::FixedState::with_seed(self.core().hash_seed).build_hasher();
        hasher.write(bytes);
        hasher.finish() as u32 & HASH_BITS
    }

    pub(super) fn long_hash(self, string: u32) -> u32 {
        let mut header = self.string_header(string);
        if header.hash == 0 {
            header.hash = self.hash_bytes(self.bytes(string)) | 4;
        }
        header.hash
    }

    /// Equality without metamethods.
    #[inline]
    pub fn raw_equal(self, a: Value, b: Value) -> bool {
        match (a.number(), b.number()) {
            (Some(a), Some(b)) => a.compare(b).is_some_and(|order| order.is_eq()),
            _ if a.is(b) => true,
            _ => a.tag == Tag::LongString && b.tag == Tag::LongString && self.bytes(a.at()) == self.bytes(b.at()),
        }
    }
}

impl Heap {
    pub(super) fn intern_permanent_strings(&mut self) -> Allocated<()> {
        for byte in 0..=u8::MAX {
            self.core().letters[usize::from(byte)] = self.intern(&[byte])?;
        }
        for name in Name::ALL {
            let at = self.intern(name.text().as_bytes())?;
            self.core().names[name as usize] = at;
            if TRACKED_KEYS.contains(&name.text()) {
                self.string_header(at).hash |= TRACKED;
            }
        }
        Ok(())
    }

    #[inline]
    pub fn string(&mut self, bytes: &[u8]) -> Allocated<Str> {
        Ok(match *bytes {
            [byte] => Str { at: self.letter(byte).at(), tag: Tag::ShortString },
            _ if bytes.len() <= MAX_SHORT_STRING => Str { at: self.intern(bytes)?, tag: Tag::ShortString },
            _ => self.long_string(bytes.len(), [bytes])?,
        })
    }

    /// Joins pieces that come to `length` bytes.
    #[inline]
    pub fn joined_string<'a>(&mut self, length: usize, pieces: impl IntoIterator<Item = &'a [u8]>) -> Allocated<Str> {
        if length > MAX_SHORT_STRING {
            return self.long_string(length, pieces);
        }
        let (mut short, mut end) = ([0; MAX_SHORT_STRING], 0);
        for piece in pieces {
            short[end..end + piece.len()].copy_from_slice(piece);
            end += piece.len();
        }
        self.string(&short[..end])
    }

    fn long_string<'a>(&mut self, length: usize, pieces: impl IntoIterator<Item = &'a [u8]>) -> Allocated<Str> {
        let at = self.new_string(length, 0)?;
        let mut written = 0;
        for piece in pieces {
            assert!(piece.len() <= length - written);
            self.write(at + HEADER + written as u32, piece);
            written += piece.len();
        }
        Ok(Str { at, tag: Tag::LongString })
    }

    #[inline(always)]
    fn new_string(&mut self, length: usize, hash: u32) -> Allocated<u32> {
        let at = self.allocate(HEADER as usize + length, size::STRING as usize + length)?;
        *self.string_header(at) = StringHeader { length: length as u32, hash };
        Ok(at)
    }

    /// The string, or else the place where it would go.
    #[inline(always)]
    fn search_interned(&self, bytes: &[u8], hash: u32) -> Result<u32, usize> {
        let mut index = self.books.strings.home(hash);
        loop {
            match self.books.strings.places[index] {
                (_, 0) => return Err(index),
                (found, at) if found == hash && are_same(self.bytes(at), bytes) => return Ok(at),
                _ => index = (index + 1) & (self.books.strings.places.len() - 1),
            }
        }
    }

    /// A short string that does not exist is no table's key.
    pub fn find_interned(&self, bytes: &[u8]) -> Option<Value> {
        self.search_interned(bytes, self.hash_bytes(bytes)).ok().map(|at| Value::object(Tag::ShortString, at))
    }

    fn intern(&mut self, bytes: &[u8]) -> Allocated<u32> {
        let hash = self.hash_bytes(bytes);
        let index = match self.search_interned(bytes, hash) {
            Ok(at) => return Ok(at),
            Err(vacancy) => vacancy,
        };
        let at = self.new_string(bytes.len(), hash)?;
        self.write(at + HEADER, bytes);
        let strings = &mut self.books.strings;
        strings.places[index] = (hash, at);
        strings.count += 1;
        if strings.count * 2 > strings.places.len() {
            strings.resize(strings.places.len() * 2);
        }
        Ok(at)
    }
}
