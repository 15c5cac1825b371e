//! Which object in one VM is which in another, going by the names that lead to them.
//!
//! Names can disagree: `screen` may lead to the title in one and to the game in the other. So the tables that are most
//! alike are paired first, and each only once.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};

use super::versions::Version;
use crate::lua::value::{Table, Tag, Value};
use crate::lua::vm::Vm;

/// How many of a table's entries are looked at to judge what it is like.
const SAMPLE: usize = 24;

/// By the serial numbers of two chunks, what `Version::counterparts` gives.
type Counterparts = HashMap<(u64, u64), Vec<Option<usize>>>;

pub struct Pairing<'a> {
    from: &'a Vm,
    to: &'a Vm,
    /// In the order that they were made.
    pub tables: Vec<(Table, Table)>,
    forwards: HashMap<u32, Value>,
    backwards: HashMap<u32, Value>,
    counterparts: RefCell<Counterparts>,
    offers: Vec<(Value, Value)>,
    /// How alike each offer is, and its place.
    queue: BinaryHeap<(usize, Reverse<usize>)>,
}

impl Vm {
    /// What a Lua function captures from the functions round it, by name. Each is a value or its cell.
    pub(super) fn inner_captures(&self, function: Value) -> Vec<(String, Value)> {
        let Some((chunk, listing)) = self.source_of(function) else { return Vec::new() };
        let captures = listing.captures.iter().zip(self.slots_of(function));
        let inner = captures.filter(|(captured, _)| captured.namesakes.is_none());
        inner.map(|(captured, slot)| (chunk.listing.text(captured.name), slot.get())).collect()
    }

    /// Stands for a value's contents in any VM.
    fn summary(&self, value: Value, depth: u8) -> u64 {
        let mut hasher = DefaultHasher::new();
        match value.as_table() {
            Some(table) if depth > 0 => self.heap.pairs(table).take(SAMPLE).for_each(|(key, value)| {
                (self.summary(key, 0), self.summary(value, depth - 1)).hash(&mut hasher);
            }),
            _ if value.tag <= Tag::LongString => self.display(value).hash(&mut hasher),
            _ => self.function_name(value).hash(&mut hasher),
        }
        hasher.finish()
    }

    /// A key of another VM's as this one has it, if it is one that means the same in both.
    pub(super) fn plain_key(&self, other: &Vm, key: Value) -> Option<Value> {
        match key.tag {
            Tag::ShortString => self.heap.find_interned(other.heap.bytes(key.at())),
            _ => (!key.is_collected()).then_some(key),
        }
    }
}

impl<'a> Pairing<'a> {
    pub fn new(from: &'a Vm, to: &'a Vm, roots: impl Iterator<Item = (Value, Value)>) -> Pairing<'a> {
        let (tables, forwards, backwards, counterparts, offers, queue) = Default::default();
        let mut pairing = Pairing { from, to, tables, forwards, backwards, counterparts, offers, queue };
        pairing.accept(from.globals().into(), to.globals().into());
        roots.for_each(|(own, other)| pairing.offer(from.content(own), to.content(other)));
        while let Some((_, Reverse(place))) = pairing.queue.pop() {
            let (own, other) = pairing.offers[place];
            if pairing.is_open(own, other) {
                pairing.accept(own, other);
            }
        }
        pairing
    }

    pub fn partner(&self, own: Value) -> Option<Value> {
        self.forwards.get(&own.at()).copied().filter(|_| own.tag > Tag::LongString)
    }

    pub fn origin(&self, other: Value) -> Option<Value> {
        self.backwards.get(&other.at()).copied().filter(|_| other.tag > Tag::LongString)
    }

    /// A function is the same as a later version of itself.
    pub fn is_same(&self, own: Value, other: Value) -> bool {
        match own.tag {
            _ if own.tag != other.tag => false,
            Tag::Closure => self.is_same_function(own, other) && self.has_same_captures(own, other),
            tag if tag > Tag::LongString => self.partner(own).is_some_and(|partner| partner.is(other)),
            _ => self.is_like(own, other),
        }
    }

    /// Any two tables will do.
    fn is_like(&self, own: Value, other: Value) -> bool {
        match own.tag {
            _ if own.tag != other.tag => false,
            Tag::ShortString | Tag::LongString => self.from.heap.bytes(own.at()) == self.to.heap.bytes(other.at()),
            Tag::Closure => self.is_same_function(own, other),
            _ => own.is_collected() || own.is(other),
        }
    }

    fn is_same_function(&self, own: Value, other: Value) -> bool {
        let Some(((chunk, function), (other_chunk, other))) =
            self.from.prototype_of(own).zip(self.to.prototype_of(other))
        else {
            return false;
        };
        let find = || Version(self.from, chunk).counterparts(Version(self.to, other_chunk));
        chunk.source.full_name == other_chunk.source.full_name
            && self.counterparts.borrow_mut().entry((chunk.serial, other_chunk.serial)).or_insert_with(find)[function]
                == Some(other)
    }

    /// What is in a cell is state, and does not count.
    fn has_same_captures(&self, own: Value, other: Value) -> bool {
        let (own, others) = (self.from.inner_captures(own), self.to.inner_captures(other));
        let is_among = |(name, held): &(String, Value)| {
            own.iter().any(|(own_name, own)| own_name == name && (own.tag == Tag::Cell || self.is_like(*own, *held)))
        };
        others.iter().all(is_among)
    }

    fn is_open(&self, own: Value, other: Value) -> bool {
        !self.forwards.contains_key(&own.at()) && !self.backwards.contains_key(&other.at())
    }

    fn under_key(&self, table: Table, own_key: Value) -> Value {
        self.to.plain_key(self.from, own_key).map_or(Value::NIL, |key| self.to.get(table, key))
    }

    fn offer(&mut self, own: Value, other: Value) {
        if own.tag <= Tag::LongString || !self.is_like(own, other) || !self.is_open(own, other) {
            return;
        }
        let likeness = own.as_table().zip(other.as_table()).map_or(SAMPLE, |(own, other)| {
            let sample = self.from.heap.pairs(own).take(SAMPLE);
            SAMPLE - sample.filter(|&(key, value)| !self.is_like(value, self.under_key(other, key))).count()
        });
        let is_as_old = self.from.address(own) == self.to.address(other);
        self.queue.push((2 * likeness + usize::from(is_as_old), Reverse(self.offers.len())));
        self.offers.push((own, other));
    }

    fn accept(&mut self, own: Value, other: Value) {
        let (from, to) = (self.from, self.to);
        if own.tag != Tag::Closure || self.has_same_captures(own, other) {
            self.forwards.insert(own.at(), other);
            self.backwards.insert(other.at(), own);
        }
        match own.tag {
            Tag::Table => self.accept_tables(Table(own.at()), Table(other.at())),
            Tag::Cell => self.offer(from.content(own), to.content(other)),
            Tag::Closure => {
                let others: HashMap<_, _> = to.inner_captures(other).into_iter().collect();
                for (name, held) in from.inner_captures(own) {
                    // A function that is not paired could come round again by way of itself.
                    if let Some(&other) = others.get(&name).filter(|_| held.tag != Tag::Closure) {
                        self.offer(held, other);
                    }
                }
            }
            _ => {}
        }
    }

    /// In lists of different lengths, the items that end both alike are paired from the end.
    fn accept_tables(&mut self, own: Table, other: Table) {
        let (from, to) = (self.from, self.to);
        self.tables.push((own, other));
        self.offer(from.metatable(own).into(), to.metatable(other).into());
        let (length, other_length) = (from.length(own), to.length(other));
        let ends_alike = |back: &i64| {
            let (item, other_item) = (from.item(own, length - back), to.item(other, other_length - back));
            length != other_length && !item.is_nil() && from.summary(item, 2) == to.summary(other_item, 2)
        };
        let tail = (0..length.min(other_length)).take_while(ends_alike).count() as i64;
        for (key, value) in from.heap.pairs(own).filter(|(_, value)| value.tag > Tag::LongString) {
            match key.as_integer().filter(|index| (1..=length).contains(index)) {
                Some(index) if index > length - tail => {
                    self.offer(value, to.item(other, other_length - (length - index)))
                }
                Some(index) if index > other_length - tail => {}
                _ => self.offer(value, self.under_key(other, key)),
            }
        }
    }
}
