//! The specialised operations. Each is written once, and every dispatcher is built from them.
//!
//! An operation gives `None`, having changed nothing, when its guards fail. Its `Fallback` then runs in its place.

pub(super) mod arithmetic;
pub(super) mod branch;
pub(super) mod call;
pub(super) mod direct;
pub(super) mod iterate;
mod operand;
pub(super) mod table;
pub(super) mod variable;

pub(super) use call::lift_frame;
pub(super) use iterate::{UNKNOWN_POSITION, last_count, next_float_count, traverse};
use operand::Operand;
pub(super) use operand::{Held, Mode, input};
pub(super) use variable::{copy_varargs, fill_closure};

use super::Vm;
use super::chunk::{Code, INSTRUCTION};
use crate::lua::heap::{Arena, Ptr};
use crate::lua::value::{SLOT, Value};

/// The distance from one register to the next.
const NEXT: u16 = SLOT as u16;

/// The state of the running function, held in the processor's registers.
#[derive(Clone, Copy)]
pub(super) struct Cursor {
    pub pc: Ptr<Code>,
    pub base: Ptr<Value>,
    pub arena: Arena,
    /// The address that `pc` would have when the cycles ran out, were there no jumps. A jump moves both alike, so
    /// straight-line code is counted exactly and for nothing.
    pub deadline: i64,
    /// The result of the operation that last ran.
    pub held: Held,
    /// While an operation runs, the result of the one before.
    taken: Held,
    mode: Mode,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Flow {
    Next,
    /// `pc` is at the instruction to run next.
    Jumped,
    /// The same, and nothing is held for it.
    Reloaded,
    /// The same, but the dispatcher is to return.
    Pause,
}

pub(super) trait Operation {
    type Fallback: Operation;
    /// The operands that it can take held.
    const INPUTS: u8;
    /// Whether it can leave its result held and unstored.
    const HANDS_ON: bool;

    fn run(cursor: &mut Cursor) -> Option<Flow>;
}

/// `Name<PARAMETERS>(INPUTS) -> A or Fallback = |cursor, code| { body }`, with the `-> A` if it `HANDS_ON`.
macro_rules! operation {
    ($(
        $(#[$note:meta])*
        $name:ident $(<$($parameter:ident: $kind:ty),*>)? ($($input:ident),*) $(-> $output:ident)?
            or $fallback:ty = |$cursor:ident, $code:pat_param| $body:block
    )*) => {$(
        $(#[$note])*
        pub(in crate::lua::vm) struct $name $(<$(const $parameter: $kind),*>)?;

        impl $(<$(const $parameter: $kind),*>)? $crate::lua::vm::fast::Operation for $name $(<$($parameter),*>)? {
            type Fallback = $fallback;
            const INPUTS: u8 = 0 $(| $crate::lua::vm::fast::input::$input)*;
            const HANDS_ON: bool = 0 $(| $crate::lua::vm::fast::input::$output)? != 0;

            #[inline(always)]
            fn run($cursor: &mut $crate::lua::vm::fast::Cursor) -> Option<$crate::lua::vm::fast::Flow> {
                let $code = $cursor.pc;
                $body
            }
        }
    )*};
}
use operation;

#[inline(always)]
fn guard(condition: bool) -> Option<()> {
    if !condition {
        std::hint::cold_path();
        return None;
    }
    Some(())
}

operation! {
    /// The plain instruction, whatever it is.
    Plain() or Plain = |cursor, _| {
        cursor.save();
        cursor.vm().step();
        cursor.reload()
    }

    /// Specialises the instruction to its operands, then runs it plainly.
    Observe() or Plain = |cursor, _| {
        cursor.save();
        cursor.vm().specialise();
        cursor.vm().step();
        cursor.reload()
    }

    /// A breakpoint. It takes nothing held, so the instruction before stores its result.
    Trap() or Plain = |_cursor, _| { Some(Flow::Pause) }
}

impl Cursor {
    #[inline(always)]
    pub fn load(arena: Arena) -> Cursor {
        let core = arena.core();
        let pc = arena.place(core.pc);
        Cursor::new(pc, arena.slot(core.base), arena, pc.address() + core.fuel, Held::NOTHING)
    }

    #[inline(always)]
    pub fn new(pc: Ptr<Code>, base: Ptr<Value>, arena: Arena, deadline: i64, held: Held) -> Cursor {
        Cursor { pc, base, arena, deadline, held, taken: Held::NOTHING, mode: Mode::PLAIN }
    }

    #[inline(always)]
    pub fn save(self) {
        let mut core = self.arena.core();
        core.pc = self.arena.offset_of(self.pc);
        core.base = self.arena.offset_of(self.base);
        core.fuel = self.deadline - self.pc.address();
    }

    /// Takes up from wherever the VM's own code has left things.
    #[inline(always)]
    fn reload(&mut self) -> Option<Flow> {
        *self = Cursor::load(self.arena);
        let is_over = self.vm().state.outcome.is_some() || self.deadline < self.pc.address();
        Some(if is_over { Flow::Pause } else { Flow::Reloaded })
    }

    #[inline(always)]
    fn vm<'step>(self) -> &'step mut Vm {
        // SAFETY: `dispatch::run` stored this from a `&mut Vm` that it does not use again, and an operation holds one
        // such reference at a time.
        unsafe { &mut *std::ptr::with_exposed_provenance_mut(self.arena.core().vm as usize) }
    }

    /// One miss in 251 specialises its instruction afresh, so that a site follows a lasting change of types. The number
    /// is prime so that it does not keep falling on the same site of a loop.
    #[inline(always)]
    pub fn should_observe(self) -> bool {
        let mut core = self.arena.core();
        core.misses = core.misses.checked_sub(1).unwrap_or(250);
        core.misses == 0
    }

    #[inline(always)]
    pub fn advance(&mut self) {
        self.pc = self.next_pc();
    }

    #[inline(always)]
    fn next_pc(self) -> Ptr<Code> {
        self.pc.shift(INSTRUCTION as isize)
    }

    #[inline(always)]
    fn check_deadline(self) -> Option<Flow> {
        if self.deadline < self.pc.address() {
            std::hint::cold_path();
            return Some(Flow::Pause);
        }
        Some(Flow::Jumped)
    }

    #[inline(always)]
    fn jump(&mut self) -> Option<Flow> {
        let distance = self.pc.x;
        self.pc = self.next_pc().shift(distance as isize);
        self.deadline += i64::from(distance);
        self.check_deadline()
    }

    #[inline(always)]
    fn jump_if(&mut self, condition: bool) -> Option<Flow> {
        if condition { self.jump() } else { Some(Flow::Next) }
    }

    /// Ends this instruction by going to another function's code.
    #[inline(always)]
    fn transfer(&mut self, pc: u32) {
        let pc = self.arena.place::<Code>(pc);
        self.deadline += pc.address() - self.next_pc().address();
        self.pc = pc;
    }

    #[inline(always)]
    fn charge(&mut self, cycles: u64) {
        self.deadline -= cycles as i64 * i64::from(INSTRUCTION);
    }

    #[inline(always)]
    fn register(self, register: u16) -> Ptr<Value> {
        self.base.shift(register as isize)
    }

    #[inline(always)]
    fn link(self) -> Ptr<super::frame::Link> {
        self.base.shift(-(SLOT as isize))
    }

    #[inline(always)]
    fn upvalue(self, upvalue: u16) -> Ptr<Value> {
        self.arena.captured(self.link().function, upvalue)
    }

    /// Ends an instruction that called into the heap, and may have made a collection due or a cache stale.
    #[inline(always)]
    fn settle(&mut self, outcome: Result<(), crate::lua::LuaError>) -> Option<Flow> {
        if outcome.is_ok() && !self.arena.needs_settling() {
            return Some(Flow::Next);
        }
        self.advance();
        self.save();
        self.vm().conclude(outcome);
        self.reload()
    }
}

impl Ptr<Value> {
    #[inline(always)]
    fn integer(self) -> Option<i64> {
        Operand::from(self).integer()
    }

    #[inline(always)]
    fn float(self) -> Option<f64> {
        Operand::from(self).float()
    }

    /// The value, unless it is nil.
    #[inline(always)]
    fn filled(self) -> Option<Value> {
        guard(!self.is_nil())?;
        Some(self.get())
    }
}
