//! Where a field is, for a given shape and `__index` chain: one cache for every site, behind the inline caches.
//!
//! An answer that names a slot in another table, or relies on a key being absent from it, puts that table under watch.
//! Any change to a watched table that could falsify such an answer forgets them all. Overwriting a value is not such a
//! change, because caches hold places, never values.

use super::allocator::Marks;
use super::string::INHERITED;
use super::{Arena, Core, DICTIONARY, EMPTY_SHAPE, Heap, Ptr, TableHeader};
use crate::lua::value::{SLOT, Table};

/// A power of two of homes, and one more line for the last to spill into.
pub(super) const LOOKUPS: usize = 1024 + 1;
/// The key is nowhere. As a slot, it reads as nil.
pub(in crate::lua) const ABSENT: u32 = 0;
/// The chain ends in an `__index` that is not a table. As a slot, it reads as nil.
const UNCACHEABLE: u32 = 16;
/// In `TableHeader::index`: there is an `__index`, and it is not a table. As a table, it is never read.
pub(in crate::lua) const FUNCTION_INDEX: u32 = 1;
/// Marks a place as an offset into the table's own fields.
const OWN: u32 = 1;
const LONGEST_CHAIN: usize = 100;

/// Why a table is watched, and so which sites a change to it makes stale.
pub(in crate::lua) mod watch {
    pub const CHAIN: u8 = 1;
    /// It is some chunk's `_ENV`. That matters only when its slots move.
    pub const GLOBALS: u8 = 2;
}

#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Lookup {
    shape: u32,
    prototype: u32,
    key: u32,
    place: u32,
}

#[derive(Clone, Default)]
pub(super) struct Watches {
    tables: Vec<Table>,
    keys: Vec<u32>,
    /// The homes of lookups through a chain, until there are as many as there are lines.
    lines: Vec<u32>,
}

impl Arena {
    #[inline(always)]
    fn lookup_line(self, shape: u32, prototype: u32, key: u32) -> Ptr<Lookup> {
        let mixed = (shape.rotate_left(19) ^ prototype.rotate_left(9) ^ key).wrapping_mul(0x9e37_79b1);
        self.place(std::mem::offset_of!(Core, lookups) as u32 + (mixed >> (32 - LOOKUPS.ilog2())) * SLOT)
    }

    /// The slot that a shaped table, backed by `prototype` or by nothing if that is 0, reads `key` from, if it is cached.
    #[inline(always)]
    pub fn cached_slot(self, shape: u32, fields: u32, prototype: u32, key: u32) -> Option<u32> {
        let line = self.lookup_line(shape, prototype, key);
        let is_wanted = |line: Ptr<Lookup>| line.key == key && line.shape == shape && line.prototype == prototype;
        if is_wanted(line) {
            return Some(resolve(line.place, fields));
        }
        std::hint::cold_path();
        let neighbour = line.shift::<Lookup>(SLOT as isize);
        is_wanted(neighbour).then(|| resolve(neighbour.place, fields))
    }

    /// What was in the line moves to the next, so that two hot keys with one home do not keep evicting each other.
    fn remember(self, lookup: Lookup) {
        let mut line = self.lookup_line(lookup.shape, lookup.prototype, lookup.key);
        // Only a line's own entry moves on, so that none strays further than the next line.
        if line.key != 0 && self.lookup_line(line.shape, line.prototype, line.key).address() == line.address() {
            *line.shift(SLOT as isize) = *line;
        }
        *line = lookup;
    }

    /// The table that a missing key is looked for in: 0 for none, or `FUNCTION_INDEX`.
    #[inline(always)]
    pub fn prototype(self, table: Ptr<TableHeader>) -> u32 {
        self.table(Table(table.metatable)).index
    }
}

/// Without a branch, since one site often sees both own and inherited fields.
#[inline(always)]
fn resolve(place: u32, fields: u32) -> u32 {
    place.wrapping_add(fields.wrapping_sub(OWN) & (place & OWN).wrapping_neg())
}

impl Heap {
    #[inline(always)]
    pub fn slot_through(&mut self, shape: u32, fields: u32, prototype: u32, key: u32) -> u32 {
        match self.cached_slot(shape, fields, prototype, key) {
            Some(slot) => slot,
            None => resolve(self.refill(shape, prototype, key), fields),
        }
    }

    #[inline(never)]
    fn refill(&mut self, shape: u32, prototype: u32, key: u32) -> u32 {
        let place = match self.shape_keys(shape).iter().position(|&own| own == key) {
            Some(index) => index as u32 * SLOT + OWN,
            None => self.search_chain(prototype, key),
        };
        if prototype > FUNCTION_INDEX && self.books.watches.lines.len() < LOOKUPS {
            let home = self.offset_of(self.lookup_line(shape, prototype, key));
            self.books.watches.lines.push(home);
        }
        self.remember(Lookup { shape, prototype, key, place });
        place
    }

    fn search_chain(&mut self, mut prototype: u32, key: u32) -> u32 {
        if prototype > FUNCTION_INDEX && self.string_header(key).hash & INHERITED == 0 {
            self.string_header(key).hash |= INHERITED;
            self.books.watches.keys.push(key);
        }
        for _ in 0..LONGEST_CHAIN {
            match prototype {
                0 => return ABSENT,
                FUNCTION_INDEX => break,
                _ => self.watch(Table(prototype)),
            }
            let (slot, table) = (self.field_slot(Table(prototype), key), self.table(Table(prototype)));
            if !self.slot(slot).is_nil() {
                return slot;
            }
            if table.metatable != 0 {
                self.watch(Table(table.metatable));
            }
            prototype = self.prototype(table);
        }
        UNCACHEABLE
    }

    /// Where the table keeps a short-string key, or `ABSENT`.
    #[inline(always)]
    pub fn field_slot(&self, table: Table, key: u32) -> u32 {
        let header = self.table(table);
        if header.shape == DICTIONARY {
            return self.find_short_string(header.fields, key);
        }
        self.cached_slot(header.shape, header.fields, 0, key).unwrap_or_else(|| self.search_shape(header, key))
    }

    #[inline(never)]
    fn search_shape(&self, table: Ptr<TableHeader>, key: u32) -> u32 {
        let index = self.shape_keys(table.shape).iter().position(|&own| own == key);
        let place = index.map_or(ABSENT, |index| index as u32 * SLOT + OWN);
        self.remember(Lookup { shape: table.shape, prototype: 0, key, place });
        resolve(place, table.fields)
    }

    /// The slot that `table[key]` reads through `__index` tables. Only `ABSENT` means nil: on any other nil slot the
    /// caller must walk the chain itself.
    #[inline(always)]
    pub fn inherited_slot(&mut self, table: Table, key: u32) -> u32 {
        let header = self.table(table);
        let prototype = self.prototype(header);
        let slot = match header.shape {
            DICTIONARY => self.find_short_string(header.fields, key),
            shape => self.slot_through(shape, header.fields, prototype, key),
        };
        match prototype {
            _ if !self.slot(slot).is_nil() => slot,
            0 => ABSENT,
            FUNCTION_INDEX => UNCACHEABLE,
            _ => self.slot_through(EMPTY_SHAPE, 0, prototype, key),
        }
    }

    /// Watches a table on an `__index` chain.
    pub fn watch(&mut self, table: Table) {
        if self.table(table).watches & watch::CHAIN == 0 {
            self.table(table).watches |= watch::CHAIN;
            self.books.watches.tables.push(table);
        }
    }

    /// Call before a table's slots move.
    #[inline(always)]
    pub(super) fn disturb_slots(&mut self, table: Table) {
        self.core().stale_sites |= self.table(table).watches & watch::GLOBALS;
        self.disturb_chain(table);
    }

    /// Call when a table's chain or its set of inherited keys changes.
    #[inline(always)]
    pub(super) fn disturb_chain(&mut self, table: Table) {
        if self.table(table).watches & watch::CHAIN != 0 {
            self.forget_lookups();
        }
    }

    /// Takes as long as it took to learn them, so a program that keeps changing its classes stays in proportion.
    #[cold]
    pub fn forget_lookups(&mut self) {
        let arena = **self;
        let watches = &mut self.books.watches;
        watches.tables.drain(..).for_each(|table| arena.table(table).watches &= !watch::CHAIN);
        watches.keys.drain(..).for_each(|key| arena.string_header(key).hash &= !INHERITED);
        if watches.lines.len() < LOOKUPS {
            // An entry is in its home or has moved on to the next line.
            watches.lines.iter().for_each(|&line| arena.clear(line, 2 * SLOT));
        } else {
            arena.clear(std::mem::offset_of!(Core, lookups) as u32, LOOKUPS as u32 * SLOT);
        }
        watches.lines.clear();
        arena.core().stale_sites |= watch::CHAIN;
    }

    /// A dead object's offset may be reused, and a cache must not take the newcomer for it.
    pub(super) fn forget_lookups_of_dead(&mut self, marks: &Marks) {
        let watches = &self.books.watches;
        if !watches.tables.iter().map(|table| table.0).chain(watches.keys.iter().copied()).all(|at| marks.has(at)) {
            self.forget_lookups();
        }
    }
}
