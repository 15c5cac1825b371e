//! Tables: an array for the keys from 0 up, and for the other keys either fields laid out by a shape or a dictionary.
//!
//! Invariant: an integer key below `array_size` is in the array and nowhere else.
//! Traversal gives 1 upward, then 0, then the other keys in the order they were added. It never depends on a hash.

use super::string::INHERITED;
use super::{
    ABSENT, Allocated, Arena, DICTIONARY, EMPTY_SHAPE, FUNCTION_INDEX, Heap, KeySource, Name, OutOfMemory, Ptr,
    field_count, size,
};
use crate::lua::number::exact_integer;
use crate::lua::value::{SLOT, Table, Tag, Value};

#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(in crate::lua) struct TableHeader {
    pub shape: u32,
    /// The field slots, or the dictionary.
    pub fields: u32,
    pub array: u32,
    /// In slots, counting the one for key 0.
    pub array_size: u32,
    pub metatable: u32,
    /// The last length found, which is where the next search starts.
    pub length_hint: u32,
    /// For this table as a metatable: its `__index` table, 0 or `FUNCTION_INDEX`.
    pub index: u32,
    /// For this table as a metatable: flags from `meta`.
    pub metamethods: u8,
    pub field_capacity: u8,
    /// Flags from `watch`.
    pub watches: u8,
    pub has_finalizer: bool,
    pub id: u32,
    pub host_tag: u32,
}

pub(in crate::lua) mod meta {
    pub const NEW_INDEX: u8 = 1;
    pub const GC: u8 = 2;
    pub const EQUAL: u8 = 4;
    pub const LENGTH: u8 = 8;
    pub const WEAK_KEYS: u8 = 16;
    pub const WEAK_VALUES: u8 = 32;
}

const HEADER: u32 = size_of::<TableHeader>() as u32;
const _: () = assert!(HEADER == 40);
const SMALLEST_ARRAY: u32 = 5;
const MAX_ARRAY_BITS: usize = 26;

impl TableHeader {
    /// The array slots for a constructor's items.
    #[inline(always)]
    pub fn slots_for(items: u32) -> u32 {
        items + u32::from(items > 0)
    }

    /// The bytes of a table made in one piece with this many slots, and what they count for.
    #[inline(always)]
    pub fn sizes(slots: u32) -> (u32, u32) {
        (HEADER + slots * SLOT, size::TABLE + slots * size::VALUE)
    }
}

impl Arena {
    #[inline(always)]
    pub fn table(self, table: Table) -> Ptr<TableHeader> {
        self.place(table.0)
    }

    /// The flags of the table's metatable, or none.
    #[inline(always)]
    pub fn metamethods_of(self, table: Ptr<TableHeader>) -> u8 {
        self.table(Table(table.metatable)).metamethods
    }

    #[inline(always)]
    pub fn item(self, table: Ptr<TableHeader>, index: u32) -> Ptr<Value> {
        self.slot(table.array).shift(index as isize * SLOT as isize)
    }

    #[inline(always)]
    pub fn item_in_array(self, table: Ptr<TableHeader>, index: i64) -> Option<Ptr<Value>> {
        ((index as u64) < u64::from(table.array_size)).then(|| self.item(table, index as u32))
    }

    /// Lays out a table with its fields and its array straight after the header.
    #[inline(always)]
    pub fn init_table(self, at: u32, shape: u32, field_count: u32, items: u32) -> Table {
        let (fields, array_size) = (at + HEADER, TableHeader::slots_for(items));
        *self.table(Table(at)) = TableHeader {
            shape,
            fields: if field_count > 0 { fields } else { 0 },
            array: if items > 0 { fields + field_count * SLOT } else { 0 },
            array_size,
            length_hint: items,
            field_capacity: field_count as u8,
            id: self.next_id(),
            ..TableHeader::default()
        };
        for index in 0..field_count + array_size {
            self.slot(fields + index * SLOT).tag = Tag::Nil;
        }
        Table(at)
    }

    /// The length, when it is within one of the hint.
    #[inline(always)]
    pub fn nearby_length(self, mut table: Ptr<TableHeader>) -> Option<u32> {
        let is_filled = |index: u32| !self.item(table, index).is_nil();
        let (mut length, size) = (table.length_hint, table.array_size);
        if length + 1 < size && is_filled(length + 1) {
            length += 1;
        } else if length > 0 && !is_filled(length) {
            length -= 1;
            if length > 0 && !is_filled(length) {
                return None;
            }
        }
        if if length + 1 < size { is_filled(length + 1) } else { table.shape == DICTIONARY } {
            return None;
        }
        table.length_hint = length;
        Some(length)
    }

    /// A border: 0 or a key with a value, followed by one without.
    #[inline(always)]
    pub fn length(self, table: Table) -> i64 {
        self.nearby_length(self.table(table)).map_or_else(|| self.search_length(self.table(table)), i64::from)
    }

    #[inline(never)]
    fn search_length(self, mut table: Ptr<TableHeader>) -> i64 {
        let is_filled = |index: i64| !self.slot(self.integer_slot(table, index)).is_nil();
        let last = i64::from(table.array_size.saturating_sub(1));
        let (mut filled, mut empty) = (0, last);
        if last == 0 || is_filled(last) {
            (filled, empty) = (last, last + 1);
            while is_filled(empty) {
                if empty == i64::MAX {
                    return empty;
                }
                (filled, empty) = (empty, empty.saturating_mul(2));
            }
        }
        while empty - filled > 1 {
            let middle = filled + (empty - filled) / 2;
            *if is_filled(middle) { &mut filled } else { &mut empty } = middle;
        }
        table.length_hint = filled.min(last) as u32;
        filled
    }

    #[inline(always)]
    pub fn integer_slot(self, table: Ptr<TableHeader>, index: i64) -> u32 {
        match self.item_in_array(table, index) {
            Some(item) => self.offset_of(item),
            None if table.shape == DICTIONARY => self.find_by_bits(table.fields, index.into()),
            None => ABSENT,
        }
    }
}

/// A float with an integer's value is the same key as that integer.
#[inline(always)]
fn normalize(key: Value) -> Value {
    if key.tag == Tag::Float { exact_integer(f64::from_bits(key.bits)).map_or(key, Value::from) } else { key }
}

impl Heap {
    pub fn new_table(&mut self, shape: u32, field_count: u32, items: u32) -> Allocated<Table> {
        // Larger arrays get a buffer of their own, which can be freed when it is outgrown.
        let inline_items = if items <= 64 { items } else { 0 };
        let (bytes, counted) = TableHeader::sizes(field_count + TableHeader::slots_for(inline_items));
        let at = self.allocate(bytes as usize, counted as usize)?;
        let table = self.init_table(at, shape, field_count, inline_items);
        self.reserve_items(table, items)?;
        Ok(table)
    }

    /// Makes the keys up to `items` array keys, and expects that to be the length.
    pub fn reserve_items(&mut self, table: Table, items: u32) -> Allocated<()> {
        if TableHeader::slots_for(items) > self.table(table).array_size {
            self.grow_array(table, items + 1)?;
            self.table(table).length_hint = items;
        }
        Ok(())
    }

    /// Where the table keeps a key, or `ABSENT`.
    #[inline(always)]
    pub fn key_slot(&self, table: Table, key: Value) -> u32 {
        let (header, key) = (self.table(table), normalize(key));
        match key.tag {
            Tag::Integer => self.integer_slot(header, key.bits as i64),
            Tag::ShortString => self.field_slot(table, key.at()),
            _ if header.shape != DICTIONARY => ABSENT,
            Tag::LongString => self.find_long_string(header.fields, key),
            _ => self.find_by_bits(header.fields, key),
        }
    }

    #[inline]
    pub fn get(&self, table: Table, key: Value) -> Value {
        self.slot(self.key_slot(table, key)).get()
    }

    /// The key must be neither nil nor NaN.
    #[inline]
    pub fn set(&mut self, table: Table, key: Value, value: Value, source: KeySource) -> Allocated<()> {
        self.set_at(table, self.key_slot(table, key), key, value, source)
    }

    /// `slot` is what `key_slot` gave.
    #[inline]
    pub fn set_at(&mut self, table: Table, slot: u32, key: Value, value: Value, source: KeySource) -> Allocated<()> {
        let was_nil = self.slot(slot).is_nil();
        if slot != ABSENT {
            self.slot(slot).set(value);
        } else if !value.is_nil() {
            self.insert(table, normalize(key), value, source)?;
        }
        if key.tag == Tag::ShortString {
            if self.is_tracked(key.at()) {
                self.track(table, key, value);
            } else if was_nil && !value.is_nil() && self.string_header(key.at()).hash & INHERITED != 0 {
                self.disturb_chain(table);
            }
        }
        Ok(())
    }

    /// Keeps a metatable's header in step with one of its `TRACKED_KEYS`.
    pub(super) fn track(&mut self, table: Table, key: Value, value: Value) {
        let mut header = self.table(table);
        let is = |name: Name| self.name(name).is(key);
        let (flags, present) = if is(Name::Index) {
            header.index = value.as_table().map_or(if value.is_nil() { 0 } else { FUNCTION_INDEX }, |table| table.0);
            (0, 0)
        } else if is(Name::Mode) {
            let mode = if value.tag == Tag::ShortString { self.bytes(value.at()) } else { &[] };
            let weak = |letter: u8, flag: u8| if mode.contains(&letter) { flag } else { 0 };
            (meta::WEAK_KEYS | meta::WEAK_VALUES, weak(b'k', meta::WEAK_KEYS) | weak(b'v', meta::WEAK_VALUES))
        } else {
            let flag = [(Name::NewIndex, meta::NEW_INDEX), (Name::Gc, meta::GC), (Name::Equal, meta::EQUAL)]
                .into_iter()
                .find_map(|(name, flag)| is(name).then_some(flag))
                .unwrap_or(meta::LENGTH);
            (flag, if value.is_nil() { 0 } else { flag })
        };
        header.metamethods = header.metamethods & !flags | present;
        self.disturb_chain(table);
    }

    /// `object` is a table or a userdata.
    pub fn set_metatable(&mut self, object: Value, metatable: Option<Table>) {
        let mut header = self.table(Table(object.at()));
        header.metatable = metatable.map_or(0, |table| table.0);
        self.disturb_chain(Table(object.at()));
        if self.metamethods_of(header) & meta::GC != 0 && !header.has_finalizer {
            header.has_finalizer = true;
            self.books.finalizable.push(object);
        }
    }

    fn insert(&mut self, table: Table, key: Value, value: Value, source: KeySource) -> Allocated<()> {
        let header = self.table(table);
        if let Some(index) = key.as_integer()
            && let Some(size) = self.size_to_append(header, index)
        {
            self.grow_array(table, size)?;
        } else if header.shape != DICTIONARY {
            if key.tag == Tag::ShortString
                && let Some(shape) = self.extend_shape(header.shape, key.at(), source)
            {
                return self.add_field(table, shape, field_count(header.shape), value);
            }
            self.rebuild(table, key)?;
        } else if self.dictionary(header.fields).used == self.dictionary(header.fields).capacity {
            self.rebuild(table, key)?;
        }
        self.put_new(table, key, value);
        Ok(())
    }

    /// There must be room for the key, in the array or in the dictionary.
    #[inline(always)]
    fn put_new(&mut self, table: Table, key: Value, value: Value) {
        let header = self.table(table);
        match key.as_integer().and_then(|index| self.item_in_array(header, index)) {
            Some(item) => item.set(value),
            None => self.add_entry(header.fields, key, value),
        }
    }

    /// Gives the table `shape`, which adds field number `index` to the shape it has.
    pub fn add_field(&mut self, table: Table, shape: u32, index: u32, value: Value) -> Allocated<()> {
        let mut header = self.table(table);
        if index == u32::from(header.field_capacity) {
            let capacity = (index + index / 2).max(index + 4);
            self.disturb_slots(table);
            let fields = self.allocate((capacity * SLOT) as usize, 0)?;
            self.copy(header.fields, fields, index * SLOT);
            header.fields = fields;
            header.field_capacity = capacity as u8;
        }
        self.core().debt += i64::from(size::VALUE);
        self.slot(header.fields + index * SLOT).set(value);
        header.shape = shape;
        Ok(())
    }

    /// The array's next size, if the key just follows it. A queue whose front has been emptied does not qualify.
    fn size_to_append(&self, table: Ptr<TableHeader>, index: i64) -> Option<u32> {
        let size = table.array_size;
        if size < SMALLEST_ARRAY && (0..i64::from(SMALLEST_ARRAY)).contains(&index) {
            return Some(SMALLEST_ARRAY);
        }
        let is_dense = || (1..size).filter(|&index| !self.item(table, index).is_nil()).count() as u32 * 2 >= size - 1;
        (index == i64::from(size) && is_dense()).then(|| size.next_power_of_two() + 1)
    }

    fn resize_array(&mut self, table: Table, size: u32) -> Allocated<()> {
        if size > (1 << MAX_ARRAY_BITS) + 1 {
            return Err(OutOfMemory);
        }
        let mut header = self.table(table);
        header.array = if size == 0 { 0 } else { self.reallocate_array(header, size)? };
        self.core().debt += (i64::from(size) - i64::from(header.array_size)) * i64::from(size::VALUE);
        header.array_size = size;
        header.length_hint = header.length_hint.min(size.saturating_sub(1));
        Ok(())
    }

    fn reallocate_array(&mut self, table: Ptr<TableHeader>, size: u32) -> Allocated<u32> {
        self.reallocate(table.array, table.array_size * SLOT, (size * SLOT) as usize)
    }

    fn grow_array(&mut self, table: Table, size: u32) -> Allocated<()> {
        let header = self.table(table);
        let old_size = header.array_size;
        self.resize_array(table, size)?;
        if header.shape == DICTIONARY && self.dictionary(header.fields).integers > 0 {
            for index in old_size..size {
                let entry = self.find_by_bits(header.fields, i64::from(index).into());
                if entry != ABSENT {
                    self.item(header, index).set(self.slot(entry).get());
                    self.slot(entry).set(Value::NIL);
                    self.entry(entry).key_tag = Tag::DeadKey;
                }
            }
        }
        Ok(())
    }

    /// How many keys outside the array the table has places for, removed ones included.
    #[inline(always)]
    pub(super) fn entry_count(&self, table: &TableHeader) -> u32 {
        match table.shape {
            DICTIONARY => self.dictionary(table.fields).used,
            shape => field_count(shape),
        }
    }

    /// The key and the slot of one of those places.
    #[inline(always)]
    pub(super) fn entry_at(&self, table: &TableHeader, index: u32) -> (Value, Ptr<Value>) {
        match table.shape {
            DICTIONARY => {
                let at = self.entry_offset(table.fields, index);
                (self.entry(at).key(), self.slot(at))
            }
            shape => {
                let key = Value::object(Tag::ShortString, self.shape_keys(shape)[index as usize]);
                (key, self.slot(table.fields + index * SLOT))
            }
        }
    }

    fn live_keys(&self, table: TableHeader) -> impl Iterator<Item = Value> {
        let entries = (0..self.entry_count(&table)).map(move |index| self.entry_at(&table, index));
        entries.filter(|(_, slot)| !slot.is_nil()).map(|(key, _)| key)
    }

    /// The largest array that would be more than half full, with `new_key` added.
    fn best_array_size(&self, table: Ptr<TableHeader>, new_key: Value) -> u32 {
        let mut by_magnitude = [0u32; MAX_ARRAY_BITS + 1];
        let mut count = |key: i64| {
            if (0..=1 << MAX_ARRAY_BITS).contains(&key) {
                by_magnitude[(key as u32).next_power_of_two().ilog2() as usize] += 1;
            }
        };
        (0..table.array_size).filter(|&index| !self.item(table, index).is_nil()).for_each(|index| count(index.into()));
        self.live_keys(*table).chain([new_key]).filter_map(Value::as_integer).for_each(count);
        let (mut best, mut total) = (0, 0);
        for (magnitude, count) in by_magnitude.into_iter().enumerate() {
            total += count;
            if total * 2 > 1 << magnitude {
                best = SMALLEST_ARRAY.max((1 << magnitude) + 1);
            }
        }
        best
    }

    /// Makes room for a key: shares the integer keys out anew, and moves the rest to a dictionary without the removed ones.
    #[inline(never)]
    fn rebuild(&mut self, table: Table, new_key: Value) -> Allocated<()> {
        let (mut header, old) = (self.table(table), *self.table(table));
        let was_dictionary = old.shape == DICTIONARY;
        let has_integers = new_key.tag == Tag::Integer || was_dictionary && self.dictionary(old.fields).integers > 0;
        let array_size = if has_integers { self.best_array_size(header, new_key) } else { old.array_size };
        let is_outside = |key: Value| key.as_integer().is_none_or(|index| index as u64 >= u64::from(array_size));
        if !was_dictionary && !is_outside(new_key) {
            return self.resize_array(table, array_size);
        }
        let arena = **self;
        let evicted = (array_size..old.array_size).filter(|&index| !arena.item(arena.table(table), index).is_nil());
        let mut entries = evicted.clone().count() as u32 + u32::from(is_outside(new_key));
        let mut live = 0;
        for key in self.live_keys(old) {
            live += 1;
            entries += u32::from(is_outside(key));
        }
        if live < self.entry_count(&old) {
            // Keys come and go, so leave slack in proportion to the cost of the next rebuild.
            entries += 2 + entries / 4 + if has_integers { array_size / 16 } else { 0 };
        }
        let dictionary = self.new_dictionary(entries)?;
        for index in evicted {
            self.add_entry(dictionary, i64::from(index).into(), self.item(header, index).get());
        }
        if array_size != old.array_size {
            self.resize_array(table, array_size)?;
        }
        self.disturb_slots(table);
        (header.shape, header.fields, header.field_capacity) = (DICTIONARY, dictionary, 0);
        for index in 0..self.entry_count(&old) {
            let (key, slot) = self.entry_at(&old, index);
            if !slot.is_nil() {
                self.put_new(table, key, slot.get());
            }
        }
        self.core().debt -= i64::from(self.counted_entries(&old));
        self.discard(old.fields);
        Ok(())
    }

    #[inline(always)]
    pub(super) fn counted_entries(&self, table: &TableHeader) -> u32 {
        match table.shape {
            DICTIONARY => self.dictionary(table.fields).capacity * size::ENTRY,
            _ => self.entry_count(table) * size::VALUE,
        }
    }

    /// An empty table that will hold too many keys for a shape.
    pub fn new_dictionary_table(&mut self, entries: u32) -> Allocated<Table> {
        let (table, dictionary) = (self.new_table(EMPTY_SHAPE, 0, 0)?, self.new_dictionary(entries)?);
        (self.table(table).shape, self.table(table).fields) = (DICTIONARY, dictionary);
        Ok(table)
    }

    /// The first key with a value at or after a place in the order of traversal, with the place after it.
    #[inline(always)]
    pub fn next_from(&self, table: Table, mut position: u32) -> Option<(Value, Value, u32)> {
        let header = self.table(table);
        while position < header.array_size {
            position += 1;
            let index = if position == header.array_size { 0 } else { position };
            if !self.item(header, index).is_nil() {
                return Some((i64::from(index).into(), self.item(header, index).get(), position));
            }
        }
        (position - header.array_size..self.entry_count(&header)).find_map(|index| {
            let (key, slot) = self.entry_at(&header, index);
            (!slot.is_nil()).then(|| (key, slot.get(), header.array_size + index + 1))
        })
    }

    /// The cycles for the empty places that `next_from` passed over.
    #[inline(always)]
    pub fn traversal_cost(&self, table: Table, position: u32, found: Option<(Value, Value, u32)>) -> u64 {
        let end = || self.table(table).array_size + self.entry_count(&self.table(table));
        u64::from(found.map_or_else(end, |(.., next)| next).saturating_sub(position) / 4)
    }

    pub fn pairs(&self, table: Table) -> impl Iterator<Item = (Value, Value)> {
        let entries = std::iter::successors(self.next_from(table, 0), move |&(.., next)| self.next_from(table, next));
        entries.map(|(key, value, _)| (key, value))
    }

    /// The place after a key, or `None` if the table does not have it.
    pub fn position_after(&self, table: Table, key: Value) -> Option<u32> {
        if key.is_nil() {
            return Some(0);
        }
        let header = self.table(table);
        Some(match (normalize(key).as_integer(), self.key_slot(table, key)) {
            (_, ABSENT) => return None,
            (Some(0), _) if header.array_size > 0 => header.array_size,
            (Some(index), _) if (index as u64) < u64::from(header.array_size) => index as u32,
            (_, slot) if header.shape == DICTIONARY => header.array_size + self.entry_index(header.fields, slot) + 1,
            (_, slot) => header.array_size + (slot - header.fields) / SLOT + 1,
        })
    }
}
