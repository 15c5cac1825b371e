//! The tail-call dispatcher. Each instruction names a handler, which ends by jumping to the next instruction's.
//!
//! There is a handler for each operation in each of its modes, and for many pairs of them. Pairing is invisible to the
//! rest of the VM: the second instruction keeps a handler of its own, so a jump, a miss or a pause can land on it.

use std::mem::MaybeUninit;

use super::list::*;
use super::{COUNT, Form, Op};
use crate::lua::heap::{Arena, Ptr};
use crate::lua::value::Value;
use crate::lua::vm::chunk::Code;
use crate::lua::vm::fast::{
    self, Cursor, Flow, Held, Mode, Operation, arithmetic, branch, call, direct, input, iterate, table, variable,
};

/// Defines functions that take a cursor field by field, under a convention that has a register for each.
macro_rules! handlers {
    ($abi:literal; $($(#[$note:meta])* fn $name:ident [$($generics:tt)*] ($cursor:ident) $body:block)*) => {
        pub(super) type Function =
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
fn go(handler: Function, Cursor { pc, base, arena, deadline, held, .. }: Cursor) {
    handler(pc, base, arena, deadline, held.bits, held.tag, held.float)
}

#[inline(always)]
fn go_on(cursor: Cursor) {
    // SAFETY: under this dispatcher every handler is a function.
    go(unsafe { cursor.pc.handler.function }, cursor)
}

/// Runs the instruction from its registers alone, as when nothing is held for it.
#[inline(always)]
pub(super) fn start_afresh(cursor: Cursor) {
    go(AFRESH[cursor.pc.op as usize], cursor)
}

/// Runs one operation. Gives the cursor back if it goes on to the next instruction, and otherwise does the jump.
macro_rules! step {
    ($operation:ty, $mode:expr, $cursor:expr) => {{
        let before = $cursor.in_mode(const { Mode::ALL[$mode] });
        let mut cursor = before;
        match <$operation>::run(&mut cursor) {
            Some(Flow::Next) => cursor.advance(),
            Some(Flow::Jumped) => return go_on(cursor),
            Some(Flow::Reloaded) => return start_afresh(cursor),
            Some(Flow::Pause) => return go(pause, cursor.in_mode(Mode::PLAIN)),
            None => {
                std::hint::cold_path();
                if const { Mode::ALL[$mode].input != input::NONE } {
                    $cursor.spill();
                }
                return go(missed::<<$operation>::Fallback>, before);
            }
        }
        cursor
    }};
}

handlers! {
    fn single[A: Operation, const MODE: usize](cursor) {
        let cursor = step!(A, MODE, cursor);
        go_on(cursor)
    }

    fn pair[A: Operation, const A_MODE: usize, B: Operation, const B_MODE: usize](cursor) {
        let cursor = step!(A, A_MODE, cursor);
        let cursor = step!(B, B_MODE, cursor);
        go_on(cursor)
    }

    fn missed[Fallback: Operation](cursor) {
        go(if cursor.should_observe() { single::<fast::Observe, 0> } else { single::<Fallback, 0> }, cursor)
    }

    fn pause[](cursor) {
        cursor.save()
    }
}

type ByMode = [Option<Function>; Mode::ALL.len()];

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
        if $is_wanted { Some($function::<$($parameter,)* $number> as Function) } else { None }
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

const fn singles<A: Operation + Listed>() -> ByMode {
    by_mode!(|mode| A::OP.has_mode(Mode::ALL[mode]), single::<A>)
}

const fn pairs<A: Operation, const A_MODE: usize, B: Operation + Listed>() -> ByMode {
    // The second can take only what the first holds, and must take what it does not store.
    let (may_take, must_take) = (A::HANDS_ON, !Mode::ALL[A_MODE].stores);
    by_mode!(
        |mode| can_follow(B::OP)
            && B::OP.has_mode(Mode::ALL[mode])
            && if Mode::ALL[mode].input == input::NONE { !must_take } else { may_take },
        pair::<A, A_MODE, B>
    )
}

/// An operation's place in the list.
trait Listed {
    const OP: Op;
}

macro_rules! generate {
    ($($name:ident = $type:ty,)*) => {
        $(impl Listed for $type { const OP: Op = Op::$name; })*

        static AFRESH: [Function; COUNT] = [$(single::<$type, 0>,)*];
        static SINGLES: [ByMode; COUNT] = [$(singles::<$type>(),)*];

        const fn led_by<A: Operation + Listed, const MODE: usize>() -> Row {
            Row { first: (A::OP, Mode::ALL[MODE]), seconds: [$(pairs::<A, MODE, $type>(),)*] }
        }
    };
}

for_every_operation!(generate);

/// The pairs that start with one operation in one mode.
struct Row {
    first: Form,
    seconds: [ByMode; COUNT],
}

/// `Type: INPUT stores|hands_on, ...;`
macro_rules! leaders {
    ($($type:ty: $($input:ident $output:ident),*;)*) => {
        &[$($(led_by::<$type, { Mode { input: input::$input, stores: leaders!(@$output) }.number() }>(),)*)*]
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

pub(super) fn function(first: Form, second: Option<Form>) -> Function {
    let pick = |table: &[ByMode; COUNT], (op, mode): Form| table[op as usize][mode.number()];
    let paired = second.and_then(|second| pick(&PAIRS.iter().find(|row| row.first == first)?.seconds, second));
    paired.or_else(|| pick(&SINGLES, first)).expect("an operation is given only the modes it has")
}
