//! The layouts of functions, cells and coroutines, and what each kind of object counts for.

use super::{Allocated, Arena, Heap, Ptr};
use crate::lua::value::{SLOT, Tag, Value};

/// The defined sizes. They decide when collections happen and when memory runs out, so they are part of the machine:
/// a change of layout leaves them alone.
pub(in crate::lua) mod size {
    /// Each array item, field, captured variable, constant and stack slot.
    pub const VALUE: u32 = 16;
    pub const STRING: u32 = 24;
    pub const TABLE: u32 = 56;
    /// Each place in a dictionary, used or not.
    pub const ENTRY: u32 = 28;
    pub const CLOSURE: u32 = 32;
    pub const CELL: u32 = 24;
    pub const THREAD: u32 = 64;
    pub const CHUNK: u32 = 256;
    pub const INSTRUCTION: u32 = 16;
}

/// Followed by the captured values.
#[derive(Clone, Copy)]
#[repr(C)]
pub(in crate::lua) struct ClosureHeader {
    /// The first instruction, or for a native closure its function's number.
    pub entry: u32,
    pub chunk: u32,
    pub id: u32,
    pub frame_bytes: u16,
    /// `VARIADIC` for a function that takes `...`, so that no call seems to bring enough arguments for the quick way in.
    pub parameters: u8,
    pub captures: u8,
}

pub(in crate::lua) const VARIADIC: u8 = u8::MAX;
const _: () = assert!(size_of::<ClosureHeader>() == SLOT as usize);

/// The code and constants of everything that one `load` compiled. The constants follow it.
#[repr(C)]
pub(in crate::lua) struct ChunkHeader {
    pub constants: u32,
    pub counted: u32,
    /// Set once a closure of this chunk has had its `_ENV` replaced, after which globals are not cached by address.
    pub environment_varies: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub(crate) enum ThreadState {
    Fresh,
    Suspended,
    /// Running, or waiting for a coroutine that it resumed.
    Active,
    Dead,
    /// Dead, with its stack and its error kept for a traceback and for `coroutine.close`.
    Failed,
}

#[repr(C)]
pub(in crate::lua) struct ThreadHeader {
    pub stack: u32,
    pub stack_bytes: u32,
    /// These three are stale while the thread runs: `Core` has them.
    pub pc: u32,
    pub base: u32,
    pub top: u32,
    pub resumer: u32,
    pub id: u32,
    /// The newest to-be-closed variable, from the start of the stack. Each one's spare bytes lead to the one before.
    pub closing: u32,
    /// How many frames forbid a yield.
    pub barriers: u16,
    /// How many built-in functions wait for Lua code, in this thread.
    pub nesting: u16,
    /// The same, in the threads that wait for this one.
    pub outer_nesting: u16,
    pub state: ThreadState,
    /// A stack overflow is being handled, in the spare room beyond the limit.
    pub has_overflowed: bool,
}

impl Arena {
    #[inline(always)]
    pub fn closure(self, at: u32) -> Ptr<ClosureHeader> {
        self.place(at)
    }

    /// `offset` is sixteen times the captured variable's number.
    #[inline(always)]
    pub fn captured(self, closure: u32, offset: u16) -> Ptr<Value> {
        self.closure(closure).shift(SLOT as isize + offset as isize)
    }

    #[inline(always)]
    pub fn thread(self, at: u32) -> Ptr<ThreadHeader> {
        self.place(at)
    }

    /// Looks through a cell.
    pub fn variable(self, place: Ptr<Value>) -> Ptr<Value> {
        if place.holds(Tag::Cell) { self.slot(place.at()) } else { place }
    }
}

impl Heap {
    pub fn new_cell(&mut self, value: Value) -> Allocated<Value> {
        let at = self.allocate(SLOT as usize, size::CELL as usize)?;
        self.slot(at).set(value);
        Ok(Value::object(Tag::Cell, at))
    }

    /// The caller fills in the captured values before the next collection.
    #[inline(always)]
    pub fn new_closure(&mut self, header: ClosureHeader) -> Allocated<u32> {
        let captures = u32::from(header.captures);
        let at = self.allocate((SLOT + SLOT * captures) as usize, (size::CLOSURE + size::VALUE * captures) as usize)?;
        *self.closure(at) = ClosureHeader { id: self.next_id(), ..header };
        Ok(at)
    }

    pub fn new_thread(&mut self, stack_bytes: u32) -> Allocated<u32> {
        let stack = self.allocate(stack_bytes as usize, stack_bytes as usize)?;
        self.clear(stack, stack_bytes);
        let at = self.allocate(size_of::<ThreadHeader>(), size::THREAD as usize)?;
        *self.thread(at) = ThreadHeader {
            stack,
            stack_bytes,
            pc: 0,
            base: stack,
            top: stack,
            resumer: 0,
            id: self.next_id(),
            closing: 0,
            barriers: 0,
            nesting: 0,
            outer_nesting: 0,
            state: ThreadState::Fresh,
            has_overflowed: false,
        };
        Ok(at)
    }

    /// For a thread whose `base` and `top` are in its header.
    pub fn resize_stack(&mut self, thread: u32, bytes: u32) -> Allocated<()> {
        let mut thread = self.thread(thread);
        let stack = self.reallocate(thread.stack, thread.stack_bytes, bytes as usize)?;
        self.core().debt += i64::from(bytes) - i64::from(thread.stack_bytes);
        thread.base = stack + (thread.base - thread.stack);
        thread.top = stack + (thread.top - thread.stack);
        thread.stack = stack;
        thread.stack_bytes = bytes;
        Ok(())
    }
}
