//! The tail-call dispatcher. Each instruction names a handler, which ends by jumping to the next instruction's.
//!
//! There is a handler for each operation in each of its modes, and for many pairs of them. Pairing is invisible to the
//! rest of the VM: the second instruction keeps a handler of its own, so a jump, a miss or a pause can land on it.

use std::mem::MaybeUninit;

use super::list::*;
use super::{COUNT, Op};
use crate::lua::heap::{Arena, Ptr};
use crate::lua::value::Value;
use crate::lua::vm::chunk::Code;
use crate::lua::vm::fast::{
    self, Cursor, Flow, Held, Mode, Operation, arithmetic, branch, call, direct, input, iterate, table, variable,
};

/// Defines functions that take a cursor field by field, under a convention that has a register for each.
macro_rules! handlers {
    ($abi:literal; $($(#[$note:meta])* fn $name:ident [$($generics:tt)*] ($cursor:ident) $body:block)*) => {
        pub(in crate::lua::vm) type Handler =
            extern $abi fn(Ptr<Code>, Ptr<Value>, Arena, i64, MaybeUninit<u64>, MaybeUninit<u32>, MaybeUninit<f64>);
        $(
            $(#[$note])*
            #[inline(never)]
            extern $abi fn $name<$($generics)*>(
                pc: Ptr<Code>,
                base: Ptr<Value>,
                arena: Arena,
                deadline: i64,
                bits: MaybeUninit<u64>,
                tag: MaybeUninit<u32>,
                float: MaybeUninit<f64>,
            ) {
                let $cursor = Cursor::new(pc, base, arena, deadline, Held { bits, tag, float });
                $body
            }
        )*
    };
    ($($functions:tt)*) => {
        #[cfg(target_arch = "x86_64")]
        handlers!("sysv64-unwind"; $($functions)*);
        #[cfg(not(target_arch = "x86_64"))]
        handlers!("C-unwind"; $($functions)*);
    };
}

#[inline(always)]
fn go(handler: Handler, Cursor { pc, base, arena, deadline, held, .. }: Cursor) {
    handler(pc, base, arena, deadline, held.bits, held.tag, held.float)
}

/// Runs the instruction from its registers alone, as when nothing is held for it.
#[inline(always)]
pub(super) fn start_afresh(cursor: Cursor) {
    go(AFRESH[cursor.pc.op as usize], cursor)
}

/// Runs one operation. Gives the cursor back if it goes on to the next instruction, and otherwise does the jump.
macro_rules! step {
    ($operation:ty, $mode:expr, $cursor:expr) => {{
        let before = $cursor.in_mode(const { MODES[$mode] });
        let mut cursor = before;
        match <$operation>::run(&mut cursor) {
            Some(Flow::Next) => cursor.advance(),
            Some(Flow::Jumped) => return go(cursor.pc.handler, cursor),
            Some(Flow::Reloaded) => return start_afresh(cursor),
            Some(Flow::Pause) => return go(pause, cursor.in_mode(Mode::PLAIN)),
            None => {
                std::hint::cold_path();
                before.spill();
                return go(missed::<<$operation>::Fallback>, before);
            }
        }
        cursor
    }};
}

handlers! {
    fn single[A: Operation, const MODE: usize](cursor) {
        let cursor = step!(A, MODE, cursor);
        go(cursor.pc.handler, cursor)
    }

    fn pair[A: Operation, const A_MODE: usize, B: Operation, const B_MODE: usize](cursor) {
        let cursor = step!(A, A_MODE, cursor);
        let cursor = step!(B, B_MODE, cursor);
        go(cursor.pc.handler, cursor)
    }

    fn missed[Fallback: Operation](cursor) {
        go(if cursor.should_observe() { single::<fast::Observe, 0> } else { single::<Fallback, 0> }, cursor)
    }

    fn pause[](cursor) {
        cursor.save()
    }
}

pub(in crate::lua::vm) const PLAIN_HANDLER: Handler = single::<fast::Plain, 0>;

const MODES: [Mode; 10] = {
    let inputs = [input::NONE, input::A, input::B, input::C, input::LAST];
    let mut modes = [Mode::PLAIN; 10];
    let mut index = 0;
    while index < modes.len() {
        modes[index] = Mode { input: inputs[index / 2], stores: index % 2 == 0 };
        index += 1;
    }
    modes
};

type ByMode = [Option<Handler>; MODES.len()];

const fn has_mode<A: Operation>(mode: usize) -> bool {
    A::INPUTS & MODES[mode].input == MODES[mode].input && (MODES[mode].stores || A::HANDS_ON)
}

/// Only the handlers that end up in a table are compiled.
macro_rules! by_mode {
    (|$mode:ident| $is_wanted:expr, $function:ident::<$($parameter:tt),*>) => {
        by_mode!(@each [0 1 2 3 4 5 6 7 8 9] $mode, $is_wanted, $function, [$($parameter,)*])
    };
    (@each [$($number:literal)*] $mode:ident, $is_wanted:expr, $function:ident, $parameters:tt) => {
        [$(by_mode!(@one $number, $mode, $is_wanted, $function, $parameters),)*]
    };
    (@one $number:literal, $mode:ident, $is_wanted:expr, $function:ident, [$($parameter:tt,)*]) => {{
        let $mode = $number;
        if $is_wanted { Some($function::<$($parameter,)* $number> as Handler) } else { None }
    }};
}

/// The common operations that call no function, which would make the whole pair save registers.
const fn can_follow(op: Op) -> bool {
    use Op::*;
    matches!(op, Move | Load | GetUpvalue | GetUpvalueCell | SetUpvalueCell | GetGlobal | SetGlobal)
        || matches!(op, GetOwnField | GetCachedField | SetOwnField | InheritedMethod | CachedMethod | InitField)
        || matches!(op, GetArrayIndex | GetArrayItem | SetArrayIndex)
        || matches!(op, AddIntegers | SubIntegers | MulIntegers | AddInteger | MulInteger | ModInteger | AndInteger)
        || matches!(op, AddFloats | SubFloats | MulFloats | DivFloats | AddFloat | MulFloat | Floor)
        || matches!(op, JumpTagBelow | JumpLessIntegers | JumpLessEqualIntegers | JumpEqualIntegers | JumpLessFloats)
        || matches!(op, JumpLessInteger | JumpFloatSide | JumpEqualInteger | JumpEqualConstant)
        || matches!(
            op,
            Jump | CountLoop | IterateItems | CallKnown | CallLua | TailCallKnown | ReturnOne | ReturnNothing
        )
}

const fn singles<A: Operation>() -> ByMode {
    by_mode!(|mode| has_mode::<A>(mode), single::<A>)
}

const fn pairs<A: Operation, const A_MODE: usize, B: Operation + super::Listed>() -> ByMode {
    // The second can take only what the first holds, and must take what it does not store.
    let (may_take, must_take) = (A::HANDS_ON, !MODES[A_MODE].stores);
    by_mode!(
        |mode| can_follow(B::OP)
            && has_mode::<B>(mode)
            && if MODES[mode].input == input::NONE { !must_take } else { may_take },
        pair::<A, A_MODE, B>
    )
}

macro_rules! generate {
    ($($name:ident = $type:ty,)*) => {
        static AFRESH: [Handler; COUNT] = [$(single::<$type, 0>,)*];
        static SINGLES: [ByMode; COUNT] = [$(singles::<$type>(),)*];

        const fn led_by<A: Operation + super::Listed, const MODE: usize>() -> Row {
            Row { first: (A::OP, MODES[MODE]), seconds: [$(pairs::<A, MODE, $type>(),)*] }
        }
    };
}

for_every_operation!(generate);

/// The pairs that start with one operation in one mode.
struct Row {
    first: (Op, Mode),
    seconds: [ByMode; COUNT],
}

const fn mode_number(input: u8, stores: bool) -> usize {
    (u8::BITS - input.leading_zeros()) as usize * 2 + !stores as usize
}

/// `Type: INPUT stores|hands_on, ...;`
macro_rules! leaders {
    ($($type:ty: $($input:ident $output:ident),*;)*) => {
        &[$($(led_by::<$type, { mode_number(input::$input, leaders!(@$output)) }>(),)*)*]
    };
    (@stores) => { true };
    (@hands_on) => { false };
}

/// Each row is about 80 handlers, so only the ways that expressions and statements usually begin and end are here.
static PAIRS: &[Row] = leaders! {
    variable::Move: NONE stores, NONE hands_on;
    variable::Load: NONE stores, NONE hands_on;
    variable::GetUpvalue: NONE stores, NONE hands_on;
    variable::GetUpvalueCell: NONE stores, NONE hands_on;
    variable::GetGlobal: NONE stores, NONE hands_on;
    table::GetOwnField: NONE stores, NONE hands_on, B stores, B hands_on;
    table::GetCachedField<false>: NONE stores, NONE hands_on;
    table::GetArray<false>: NONE stores, NONE hands_on, B stores, B hands_on, C stores, C hands_on;
    table::SetOwnField: A stores;
    table::SetArray<false>: NONE stores, A stores;
    table::InitField: NONE stores, A stores;
    arithmetic::ByInteger<ADD>: NONE stores, NONE hands_on, B stores, B hands_on;
    arithmetic::Integers<ADD>: NONE hands_on, B hands_on, C stores;
    arithmetic::Floats<ADD>: B hands_on, C stores, C hands_on;
    arithmetic::Floats<SUB>: C stores;
    arithmetic::Floats<MUL>: NONE stores, NONE hands_on, C hands_on;
    arithmetic::ByFloat<MUL, false>: B hands_on;
    branch::TagBelow: NONE stores, B stores;
    branch::LessInteger: NONE stores;
};

pub(in crate::lua::vm) fn handler(first: (Op, Mode), second: Option<(Op, Mode)>) -> Handler {
    let pick =
        |table: &[ByMode; COUNT], (op, mode): (Op, Mode)| table[op as usize][mode_number(mode.input, mode.stores)];
    let paired = || pick(&PAIRS.iter().find(|row| row.first == first)?.seconds, second?);
    paired().or_else(|| pick(&SINGLES, first)).expect("an operation is given only the modes it has")
}
