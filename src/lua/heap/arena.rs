//! The block of memory itself, and typed access to places in it.
//!
//! These accessors are the unchecked core of the VM. They are visible only inside `lua`, and every offset given to them
//! comes from the allocator, from a live `Value`, or from an instruction whose operands the compiler bounded.

use std::alloc::{Layout, dealloc, handle_alloc_error};
use std::ops::{Deref, DerefMut};

use super::allocator::{CLASSES, Run};
use super::lookup::{LOOKUPS, Lookup};
use super::string::Name;
use crate::lua::value::{Tag, Value};

const CACHE_LINE: usize = 64;

/// What the fast instructions need, at offset 0 so that one register reaches both it and the heap.
#[repr(C)]
pub(in crate::lua) struct Core {
    /// Offset 0 stands for "none", and reads as a nil slot or as a metatable with nothing in it.
    nothing: [u64; 5],
    /// The address of the `Vm` that is running. Set on entry to every run.
    pub vm: u64,
    /// Cycles left in this slice, times the size of an instruction.
    pub fuel: i64,
    /// Bytes allocated beyond the point where a collection is due; negative until then.
    pub debt: i64,
    /// A native function's only result.
    result: Value,
    pub pc: u32,
    pub base: u32,
    /// The end of an open list of values, or of a native function's arguments.
    pub top: u32,
    pub stack_end: u32,
    pub thread: u32,
    /// Objects are numbered as they are made, and are shown by that number.
    pub objects_made: u32,
    /// Counts guard failures, so that every so often the failing instruction is specialised again.
    pub misses: u8,
    /// The inline caches that rely on these kinds of `watch` must be emptied before the next instruction runs.
    pub stale_sites: u8,
    pub hash_seed: u64,
    pub(super) runs: [Run; CLASSES],
    pub type_names: [u32; 8],
    pub(super) names: [u32; Name::ALL.len()],
    pub(super) letters: [u32; 256],
    /// Room for the instructions that belong to no function.
    pub stubs: [u64; 8],
    pub(super) lookups: [Lookup; LOOKUPS],
}

pub(super) struct Storage {
    pub arena: Arena,
    pub capacity: usize,
    block: *mut u8,
}

// SAFETY: a `Storage` owns its block, and nothing else points into it between calls.
unsafe impl Send for Storage {}

impl Storage {
    /// Reserves all the address space the heap may ever need. The system commits pages as they are touched.
    pub fn new(limit: Option<usize>) -> Storage {
        const SMALLEST: usize = 16 << 20;
        let largest = (u32::MAX as usize - 0xffff).min(isize::MAX as usize / 2);
        let mut capacity = limit.map_or(largest, |limit| limit.saturating_mul(8).clamp(SMALLEST, largest));
        loop {
            let block = Storage::allocate(Storage::layout(capacity));
            if !block.is_null() {
                let arena = Arena(block.wrapping_add(block.align_offset(CACHE_LINE)));
                // Tables keep their order whatever the hashes, so the seed may vary, and keys cannot be picked to collide.
                arena.core().hash_seed = (block.addr() as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(31);
                return Storage { arena, capacity, block };
            }
            if limit.is_some() || capacity <= SMALLEST {
                handle_alloc_error(Storage::layout(capacity));
            }
            capacity /= 2;
        }
    }

    #[cfg(not(target_family = "wasm"))]
    fn allocate(layout: Layout) -> *mut u8 {
        // SAFETY: the layout's size is not zero.
        unsafe { std::alloc::alloc_zeroed(layout) }
    }

    /// Here zeroing would touch every page, and so commit it. Only the [`Core`] relies on zeroes: the rest is used
    /// again after a collection, and holds whatever it held.
    #[cfg(target_family = "wasm")]
    fn allocate(layout: Layout) -> *mut u8 {
        // SAFETY: the layout is larger than a `Core`. Wasm has no uninitialised memory, and the black box keeps the
        // compiler from supposing that it has.
        unsafe {
            let block = std::hint::black_box(std::alloc::alloc(layout));
            if !block.is_null() {
                block.write_bytes(0, size_of::<Core>() + CACHE_LINE);
            }
            block
        }
    }

    fn layout(capacity: usize) -> Layout {
        // One line for alignment, and one for reading past the end of the last short string.
        Layout::from_size_align(capacity + 2 * CACHE_LINE, 8).expect("the capacity is below isize::MAX")
    }

    pub fn copy_from(&mut self, source: &Storage, bytes: usize) {
        assert!(bytes <= self.capacity && bytes <= source.capacity);
        // SAFETY: both blocks hold `bytes`, and `&mut self` keeps them distinct.
        unsafe { self.arena.0.copy_from_nonoverlapping(source.arena.0, bytes) }
    }
}

impl Drop for Storage {
    fn drop(&mut self) {
        // SAFETY: allocated in `new` with this layout.
        unsafe { dealloc(self.block, Storage::layout(self.capacity)) }
    }
}

/// A typed place in the arena. References made through it last for one access, so places may overlap.
#[repr(transparent)]
pub(in crate::lua) struct Ptr<T>(*mut T);

impl<T> Clone for Ptr<T> {
    fn clone(&self) -> Ptr<T> {
        *self
    }
}

impl<T> Copy for Ptr<T> {}

impl<T> Deref for Ptr<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        // SAFETY: see the module's note.
        unsafe { &*self.0 }
    }
}

impl<T> DerefMut for Ptr<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        // SAFETY: see the module's note.
        unsafe { &mut *self.0 }
    }
}

impl<T> Ptr<T> {
    /// The place `bytes` further on.
    #[inline(always)]
    pub fn shift<U>(self, bytes: isize) -> Ptr<U> {
        Ptr(self.0.wrapping_byte_offset(bytes).cast())
    }

    #[inline(always)]
    pub fn address(self) -> i64 {
        self.0.addr() as i64
    }
}

impl Ptr<Value> {
    /// Field by field: the rest of a slot belongs to its container, and a whole-slot load would stall on the narrow
    /// store of a tag.
    #[inline(always)]
    pub fn get(self) -> Value {
        Value { bits: self.bits, tag: self.tag }
    }

    #[inline(always)]
    pub fn set(mut self, value: Value) {
        self.bits = value.bits;
        self.tag = value.tag;
    }

    /// The last four bytes of a stack slot, which values leave alone.
    #[inline(always)]
    pub fn spare(self) -> Ptr<u32> {
        self.shift(12)
    }

    #[inline(always)]
    pub fn holds(self, tag: Tag) -> bool {
        self.tag == tag
    }
}

#[derive(Clone, Copy)]
#[repr(transparent)]
pub(in crate::lua) struct Arena(*mut u8);

impl Arena {
    #[inline(always)]
    pub fn place<T>(self, at: u32) -> Ptr<T> {
        Ptr(self.0.wrapping_add(at as usize).cast())
    }

    #[inline(always)]
    pub fn offset_of<T>(self, place: Ptr<T>) -> u32 {
        place.0.addr().wrapping_sub(self.0.addr()) as u32
    }

    #[inline(always)]
    pub fn core(self) -> Ptr<Core> {
        self.place(0)
    }

    #[inline(always)]
    pub fn slot(self, at: u32) -> Ptr<Value> {
        self.place(at)
    }

    /// Whether the VM has housekeeping to do before the next instruction.
    #[inline(always)]
    pub fn needs_settling(self) -> bool {
        self.core().debt > 0 || self.core().stale_sites != 0
    }

    #[inline(always)]
    pub fn result(self) -> Ptr<Value> {
        self.slot(std::mem::offset_of!(Core, result) as u32)
    }

    /// The arena never moves, so the bytes stay as they are until the next collection, whatever else is allocated.
    #[inline(always)]
    pub(super) fn slice<'a>(self, at: u32, length: usize) -> &'a [u8] {
        // SAFETY: see the module's note.
        unsafe { std::slice::from_raw_parts(self.place::<u8>(at).0, length) }
    }

    #[inline(always)]
    pub(super) fn write(self, at: u32, bytes: &[u8]) {
        // SAFETY: callers write into an object they have just allocated.
        unsafe { self.place::<u8>(at).0.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) }
    }

    /// The two ranges may overlap.
    #[inline(always)]
    pub fn copy(self, from: u32, to: u32, bytes: u32) {
        // SAFETY: see the module's note.
        unsafe { self.place::<u8>(to).0.copy_from(self.place::<u8>(from).0, bytes as usize) }
    }

    /// Zero bytes are nil values.
    #[inline(always)]
    pub fn clear(self, at: u32, bytes: u32) {
        // SAFETY: see the module's note.
        unsafe { self.place::<u8>(at).0.write_bytes(0, bytes as usize) }
    }

    #[inline(always)]
    pub fn next_id(self) -> u32 {
        let mut core = self.core();
        core.objects_made = core.objects_made.wrapping_add(1);
        core.objects_made
    }
}
