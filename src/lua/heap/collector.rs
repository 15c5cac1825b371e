//! The collector: one pass that marks what is reachable, and counts it in the defined sizes.
//!
//! It stops the program, so stores need no barrier, and its pause grows with what lives and not with what died.

use std::collections::HashMap;

use foldhash::fast::FixedState;

use super::allocator::Marks;
use super::{Arena, ChunkHeader, DICTIONARY, Heap, Ptr, TableHeader, meta, size};
use crate::lua::value::{SLOT, Table, Tag, Value};

/// However little lives, this much may be allocated between collections.
const SMALLEST_STEP: usize = 128 << 10;
/// In a link, the byte that holds its function's tag.
const LINK_CALLEE: isize = 9;

struct Tracer<'heap> {
    heap: &'heap Heap,
    prepare_thread: &'heap dyn Fn(u32),
    arena: Arena,
    marks: Marks,
    /// Marked, but not yet looked into.
    gray: Vec<(u32, Tag)>,
    live: usize,
    short_strings: usize,
    /// Tables with weak keys or weak values, or with removed keys that may be about to die.
    to_clear: Vec<Table>,
    /// Values under weak keys, by the unmarked key that each waits for.
    waiting: HashMap<u32, Vec<Value>, FixedState>,
    oversized_stacks: Vec<u32>,
}

impl Heap {
    /// Every thread's `top` must be in its header. `prepare_thread` sees each thread before its stack is marked.
    pub fn collect(&mut self, roots: impl Iterator<Item = Value>, prepare_thread: &dyn Fn(u32)) {
        let marks = self.books.pages.take_cleared_marks();
        let mut tracer = Tracer {
            heap: self,
            prepare_thread,
            arena: **self,
            marks,
            gray: Vec::with_capacity(256),
            live: 0,
            short_strings: 0,
            to_clear: Vec::new(),
            waiting: HashMap::default(),
            oversized_stacks: Vec::new(),
        };
        let core = self.core();
        for string in
            core.letters.iter().chain(&core.names).chain(&core.type_names).copied().chain(self.keys_of_shapes())
        {
            tracer.mark(Value::object(Tag::ShortString, string));
        }
        roots.chain(self.books.dying.iter().copied()).for_each(|root| tracer.mark(root));
        tracer.drain();

        // As in the reference, an object leaves weak values before it is finalized, and weak keys only after.
        let mut cleared_fields = tracer.clear_weak_values(0);
        let cleared_tables = tracer.to_clear.len();
        let (kept, dying): (Vec<Value>, Vec<Value>) =
            self.books.finalizable.iter().partition(|object| tracer.marks.has(object.at()));
        let reachable = tracer.live;
        dying.iter().for_each(|&object| tracer.mark(object));
        tracer.drain();
        cleared_fields.extend(tracer.clear_weak_values(cleared_tables));
        tracer.keep_string_keys();
        tracer.clear_dead_keys();

        let Tracer { marks, live, short_strings, oversized_stacks, .. } = tracer;
        self.books.finalizable = kept;
        self.books.dying.extend(dying.into_iter().rev());
        cleared_fields.into_iter().for_each(|(table, key)| self.track(table, key, Value::NIL));
        self.forget_lookups_of_dead(&marks);
        if short_strings < self.books.strings.count {
            self.books.strings.drop_unmarked(&marks);
        }
        let arena = **self;
        self.books.pages.release_unmarked(marks, arena);
        // What is only awaiting its finalizer does not earn the program a longer wait for the next collection.
        self.set_threshold(reachable);
        self.books.threshold += (live - reachable) as i64;
        for thread in oversized_stacks {
            // If there is no room for the smaller stack, the larger one serves.
            _ = self.resize_stack(thread, self.thread(thread).stack_bytes / 2);
        }
    }

    /// Whether the last collection found an object reachable. Good only straight after it.
    pub fn survived(&self, at: u32) -> bool {
        self.books.pages.marks.has(at)
    }

    /// Near the limit collections come sooner, but never so often that they are all the program does.
    /// Past it, every allocation is judged.
    pub(super) fn set_threshold(&mut self, live: usize) {
        let mut step = live.max(SMALLEST_STEP);
        if let Some(limit) = self.books.limit {
            step = limit.checked_sub(live).map_or(0, |room| step.min(room.max(limit / 64)));
        }
        self.books.threshold = (live + step) as i64;
        self.core().debt = -(step as i64);
    }

    /// Makes the next collection due once `bytes` more are allocated, or at once if that is negative.
    pub fn schedule_collection(&mut self, bytes: i64) {
        self.books.threshold += self.core().debt + bytes;
        self.core().debt = -bytes;
    }
}

impl Tracer<'_> {
    #[inline(always)]
    fn mark(&mut self, value: Value) {
        if value.is_collected() && self.marks.set(value.at()) {
            self.gray.push((value.at(), value.tag));
        }
    }

    #[inline(always)]
    fn mark_slots(&mut self, first: u32, count: u32) {
        for index in 0..count {
            self.mark(self.arena.slot(first + index * SLOT).get());
        }
    }

    /// Strings are values, so a weak table never loses one.
    fn is_dead(&self, value: Value) -> bool {
        value.tag > Tag::LongString && !self.marks.has(value.at())
    }

    fn drain(&mut self) {
        while let Some((at, tag)) = self.gray.pop() {
            let counted = match tag {
                Tag::Table | Tag::Userdata => self.trace_table(Table(at)),
                Tag::ShortString | Tag::LongString => {
                    self.short_strings += usize::from(tag == Tag::ShortString);
                    size::STRING + self.arena.string_header(at).length
                }
                Tag::Closure | Tag::NativeClosure => self.trace_closure(at),
                Tag::Thread => self.trace_thread(at),
                _ => {
                    self.mark_slots(at, 1);
                    size::CELL
                }
            };
            self.live += counted as usize;
            if !self.waiting.is_empty() {
                self.waiting.remove(&at).into_iter().flatten().for_each(|value| self.mark(value));
            }
        }
    }

    fn trace_closure(&mut self, at: u32) -> u32 {
        let closure = self.arena.closure(at);
        self.mark_slots(at + SLOT, closure.captures.into());
        if closure.chunk != 0 && self.marks.set(closure.chunk) {
            let chunk = self.arena.place::<ChunkHeader>(closure.chunk);
            self.mark_slots(closure.chunk + SLOT, chunk.constants);
            self.live += chunk.counted as usize;
        }
        size::CLOSURE + size::VALUE * u32::from(closure.captures)
    }

    /// Clears the slots above the top too, so that a stale register never outlives the object it names.
    fn trace_thread(&mut self, at: u32) -> u32 {
        const LARGEST_FRAME: u32 = 260 * SLOT;
        let thread = self.arena.thread(at);
        (self.prepare_thread)(at);
        self.marks.set(thread.stack);
        if thread.resumer != 0 {
            self.mark(Value::object(Tag::Thread, thread.resumer));
        }
        for slot in (thread.stack..thread.top).step_by(SLOT as usize) {
            let slot = self.arena.slot(slot);
            let tag = if slot.tag >= Tag::Link { *slot.shift::<Tag>(LINK_CALLEE) } else { slot.tag };
            self.mark(Value::object(tag, slot.at()));
        }
        self.arena.clear(thread.top, thread.stack + thread.stack_bytes - thread.top);
        if thread.stack_bytes / 4 > thread.top - thread.stack + LARGEST_FRAME
            && thread.stack_bytes.is_multiple_of(2 * SLOT)
        {
            self.oversized_stacks.push(at);
        }
        size::THREAD + thread.stack_bytes
    }

    #[inline(always)]
    fn trace_table(&mut self, table: Table) -> u32 {
        let header = self.arena.table(table);
        // Where these lie inside the table's own cell, the extra marks do no harm.
        self.marks.set(header.fields);
        self.marks.set(header.array);
        let mut weakness = 0;
        if header.metatable != 0 {
            self.mark(Table(header.metatable).into());
            weakness = self.arena.metamethods_of(header) & (meta::WEAK_KEYS | meta::WEAK_VALUES);
        }
        if weakness != 0 {
            self.trace_weak_table(table, weakness);
        } else {
            self.mark_slots(header.array, header.array_size);
            if header.shape == DICTIONARY {
                self.trace_dictionary(table, header);
            } else {
                self.mark_slots(header.fields, self.heap.entry_count(&header));
            }
        }
        size::TABLE + header.array_size * size::VALUE + self.heap.counted_entries(&header)
    }

    fn trace_dictionary(&mut self, table: Table, header: Ptr<TableHeader>) {
        let mut has_removed_objects = false;
        for index in 0..self.heap.entry_count(&header) {
            let (key, slot) = self.heap.entry_at(&header, index);
            if slot.is_nil() {
                has_removed_objects |= key.is_collected();
            } else {
                self.mark(key);
                self.mark(slot.get());
            }
        }
        if has_removed_objects {
            self.to_clear.push(table);
        }
    }

    fn trace_weak_table(&mut self, table: Table, weakness: u8) {
        self.to_clear.push(table);
        for (key, value) in self.heap.pairs(table) {
            if weakness & meta::WEAK_KEYS == 0 {
                self.mark(key);
            }
            if weakness & meta::WEAK_VALUES != 0 && value.tag > Tag::LongString {
                continue;
            }
            if self.is_dead(key) && self.is_dead(value) {
                self.waiting.entry(key.at()).or_default().push(value);
            } else {
                self.mark(value);
            }
        }
    }

    /// Gives the tracked keys that lost their values.
    fn clear_weak_values(&self, first: usize) -> Vec<(Table, Value)> {
        let mut tracked = Vec::new();
        for &table in &self.to_clear[first..] {
            if self.arena.metamethods_of(self.arena.table(table)) & meta::WEAK_VALUES == 0 {
                continue;
            }
            for (key, value) in self.heap.pairs(table) {
                if self.is_dead(value) {
                    self.arena.slot(self.heap.key_slot(table, key)).set(Value::NIL);
                    if key.tag == Tag::ShortString && self.arena.is_tracked(key.at()) {
                        tracked.push((table, key));
                    }
                }
            }
        }
        tracked
    }

    /// Only now, so that a string does not outlive the weak value it was the key of.
    fn keep_string_keys(&mut self) {
        for index in 0..self.to_clear.len() {
            let table = self.to_clear[index];
            if self.arena.metamethods_of(self.arena.table(table)) & meta::WEAK_KEYS != 0 {
                self.heap.pairs(table).filter(|(key, _)| key.as_string().is_some()).for_each(|(key, _)| self.mark(key));
            }
        }
        self.drain();
    }

    fn clear_dead_keys(&self) {
        for header in self.to_clear.iter().map(|&table| self.arena.table(table)) {
            if header.shape != DICTIONARY {
                continue;
            }
            for index in 0..self.heap.entry_count(&header) {
                let (key, slot) = self.heap.entry_at(&header, index);
                if key.is_collected() && !self.marks.has(key.at()) {
                    slot.set(Value::NIL);
                    slot.shift::<super::dictionary::Entry>(0).key_tag = Tag::DeadKey;
                }
            }
        }
    }
}
