//! Three dispatchers, generated from one list of operations: a `match` loop, call threading, and tail calls.
//!
//! The tail-call dispatcher also has a handler for every pair of common operations. Pairing is invisible to the rest of
//! the VM: each instruction keeps its own handler, so a jump, a miss or a pause can land between the two.

use super::Vm;
use super::chunk::Code;
use super::fast::{self, Cursor, Flow, Operation, arithmetic, branch, call, direct, iterate, table, variable};
use crate::lua::heap::{Arena, Ptr};
use crate::lua::number::Operator;
use crate::lua::value::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dispatcher {
    MatchLoop,
    CallThreading,
    /// Rust does not promise to compile a tail call as a jump, so this exists only in builds known to do so.
    #[cfg(tail_calls)]
    TailCalls,
}

impl Dispatcher {
    /// Slowest first.
    pub const ALL: &[Dispatcher] = &[
        Dispatcher::CallThreading,
        Dispatcher::MatchLoop,
        #[cfg(tail_calls)]
        Dispatcher::TailCalls,
    ];
}

impl Default for Dispatcher {
    fn default() -> Dispatcher {
        Dispatcher::ALL[Dispatcher::ALL.len() - 1]
    }
}

/// A cursor's fields, passed singly so that they stay in registers.
pub(super) type Handler = fn(Ptr<Code>, Ptr<Value>, Arena, i64);

/// Runs until the slice of cycles is spent or the main thread stops.
pub(super) fn run(vm: &mut Vm) {
    let (dispatcher, arena) = (vm.state.tuning.dispatcher, *vm.heap);
    arena.core().vm = std::ptr::from_mut(vm).expose_provenance() as u64;
    let mut cursor = Cursor::load(arena);
    match dispatcher {
        Dispatcher::MatchLoop => match_loop(cursor),
        Dispatcher::CallThreading => while THREADED[cursor.pc.op as usize](&mut cursor) {},
        #[cfg(tail_calls)]
        Dispatcher::TailCalls => tail::next(cursor),
    }
}

/// Acts on anything but a miss, and tells whether to go on.
#[inline(always)]
fn follow(cursor: &mut Cursor, flow: Flow) -> bool {
    match flow {
        Flow::Next => cursor.advance(),
        Flow::Jumped => {}
        Flow::Pause => cursor.save(),
    }
    flow != Flow::Pause
}

fn threaded<A: Operation>(cursor: &mut Cursor) -> bool {
    match A::run(cursor) {
        Some(flow) => follow(cursor, flow),
        None if cursor.should_observe() => threaded::<fast::Observe>(cursor),
        None => threaded::<A::Fallback>(cursor),
    }
}

#[cfg(tail_calls)]
mod tail {
    use super::*;

    #[inline(always)]
    pub fn next(Cursor { pc, base, arena, deadline }: Cursor) {
        (pc.handler)(pc, base, arena, deadline)
    }

    #[inline(always)]
    fn step<A: Operation>(mut cursor: Cursor, then: impl FnOnce(Cursor)) {
        let before = cursor;
        match A::run(&mut cursor) {
            Some(Flow::Next) => {
                cursor.advance();
                then(cursor)
            }
            Some(Flow::Jumped) => next(cursor),
            Some(Flow::Pause) => pause(cursor.pc, cursor.base, cursor.arena, cursor.deadline),
            None => {
                std::hint::cold_path();
                missed::<A::Fallback>(before.pc, before.base, before.arena, before.deadline)
            }
        }
    }

    #[inline(never)]
    pub fn single<A: Operation>(pc: Ptr<Code>, base: Ptr<Value>, arena: Arena, deadline: i64) {
        step::<A>(Cursor { pc, base, arena, deadline }, next)
    }

    pub fn pair<A: Operation, B: Operation>(pc: Ptr<Code>, base: Ptr<Value>, arena: Arena, deadline: i64) {
        step::<A>(Cursor { pc, base, arena, deadline }, last::<B>)
    }

    #[inline(always)]
    fn last<B: Operation>(cursor: Cursor) {
        step::<B>(cursor, next)
    }

    #[inline(never)]
    fn missed<Fallback: Operation>(pc: Ptr<Code>, base: Ptr<Value>, arena: Arena, deadline: i64) {
        match (Cursor { pc, base, arena, deadline }).should_observe() {
            true => single::<fast::Observe>(pc, base, arena, deadline),
            false => single::<Fallback>(pc, base, arena, deadline),
        }
    }

    #[inline(never)]
    fn pause(pc: Ptr<Code>, base: Ptr<Value>, arena: Arena, deadline: i64) {
        Cursor { pc, base, arena, deadline }.save()
    }
}

/// An operation's place in the list below.
trait Listed {
    const OP: Op;
}

macro_rules! operations {
    (
        leading: [$($lead:ident = $lead_type:ty,)*]
        following: [$($follow:ident = $follow_type:ty,)*]
        alone: [$($alone:ident = $alone_type:ty,)*]
    ) => {
        operations!(@all $($lead = $lead_type,)* $($follow = $follow_type,)* $($alone = $alone_type,)*);
        const LEADING: usize = [$(Op::$lead,)*].len();
        #[cfg(tail_calls)]
        static PAIRS: [[Handler; LEADING + [$(Op::$follow,)*].len()]; LEADING] =
            operations!(@rows [$($lead_type,)*] [$($lead_type,)* $($follow_type,)*]);
    };
    (@rows [$($first:ty,)*] $seconds:tt) => { [$(operations!(@row $first, $seconds),)*] };
    (@row $first:ty, [$($second:ty,)*]) => { [$(tail::pair::<$first, $second>,)*] };
    (@all $($name:ident = $type:ty,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[repr(u8)]
        pub(super) enum Op { $($name,)* }

        $(impl Listed for $type { const OP: Op = Op::$name; })*

        const COUNT: usize = [$(Op::$name,)*].len();
        static THREADED: [fn(&mut Cursor) -> bool; COUNT] = [$(threaded::<$type>,)*];
        #[cfg(tail_calls)]
        static SINGLES: [Handler; COUNT] = [$(tail::single::<$type>,)*];

        fn match_loop(mut cursor: Cursor) {
            let mut op = cursor.pc.op;
            loop {
                op = match op {
                    $(Op::$name => match <$type>::run(&mut cursor) {
                        Some(flow) if follow(&mut cursor, flow) => cursor.pc.op,
                        Some(_) => return,
                        None => {
                            std::hint::cold_path();
                            if cursor.should_observe() { Op::Observe } else { <<$type as Operation>::Fallback as Listed>::OP }
                        }
                    },)*
                }
            }
        }
    };
}

const ADD: u8 = Operator::Add as u8;
const SUB: u8 = Operator::Sub as u8;
const MUL: u8 = Operator::Mul as u8;
const DIV: u8 = Operator::Div as u8;
const MOD: u8 = Operator::Mod as u8;
const POW: u8 = Operator::Pow as u8;
const FLOOR_DIV: u8 = Operator::FloorDiv as u8;
const AND: u8 = Operator::And as u8;
const OR: u8 = Operator::Or as u8;
const XOR: u8 = Operator::Xor as u8;
const SHIFT_LEFT: u8 = Operator::ShiftLeft as u8;
const SHIFT_RIGHT: u8 = Operator::ShiftRight as u8;

// Any leading operation pairs with any leading or following one. Neither kind may call a function, which would make
// every handler that holds it save registers.
operations! {
    leading: [
        Move = variable::Move,
        Load = variable::Load,
        GetUpvalue = variable::GetUpvalue,
        GetUpvalueCell = variable::GetUpvalueCell,
        SetUpvalueCell = variable::SetUpvalueCell,
        GetGlobal = variable::GetGlobal,
        SetGlobal = variable::SetGlobal,
        GetOwnField = table::GetOwnField,
        GetCachedField = table::GetCachedField<false>,
        SetOwnField = table::SetOwnField,
        InheritedMethod = table::GetInheritedField<true>,
        CachedMethod = table::GetCachedField<true>,
        GetArrayIndex = table::GetArray<false>,
        GetArrayItem = table::GetArray<true>,
        SetArrayIndex = table::SetArray<false>,
        InitField = table::InitField,
        AddIntegers = arithmetic::Integers<ADD>,
        SubIntegers = arithmetic::Integers<SUB>,
        MulIntegers = arithmetic::Integers<MUL>,
        AddFloats = arithmetic::Floats<ADD>,
        SubFloats = arithmetic::Floats<SUB>,
        MulFloats = arithmetic::Floats<MUL>,
        DivFloats = arithmetic::Floats<DIV>,
        AddInteger = arithmetic::ByInteger<ADD>,
        MulInteger = arithmetic::ByInteger<MUL>,
        ModInteger = arithmetic::ByInteger<MOD>,
        AndInteger = arithmetic::ByInteger<AND>,
        AddFloat = arithmetic::ByFloat<ADD, false>,
        MulFloat = arithmetic::ByFloat<MUL, false>,
        DivFloat = arithmetic::ByFloat<DIV, false>,
        JumpTagBelow = branch::TagBelow,
        JumpLessIntegers = branch::LessIntegers,
        JumpLessFloats = branch::Floats<false>,
        JumpEqual = branch::Equal,
        JumpLessInteger = branch::LessInteger,
        JumpFloatSide = branch::FloatSide,
        JumpEqualConstant = branch::EqualConstant,
        Floor = direct::Round<false>,
    ]
    following: [
        Jump = branch::Jump,
        CountLoop = iterate::CountLoop,
        IterateItems = iterate::Items,
        CallLua = call::CallLua,
        TailCallLua = call::TailCallLua,
        ReturnOne = call::ReturnOne<false>,
        ReturnOpenOne = call::ReturnOne<true>,
        ReturnNothing = call::ReturnNothing,
        ModIntegers = arithmetic::Integers<MOD>,
        JumpLessEqualFloats = branch::Floats<true>,
        Length = table::Length,
        NewTable = table::NewTable,
        GetCell = variable::GetCell,
        SetCell = variable::SetCell,
        StringMethod = table::StringMethod,
    ]
    alone: [
        Plain = fast::Plain,
        Observe = fast::Observe,
        NewCell = variable::NewCell,
        Closure = variable::Closure,
        Not = variable::Not,
        Varargs = variable::Varargs,
        Concat = variable::Concat,
        GetInheritedField = table::GetInheritedField<false>,
        GetAnyField = table::GetAnyField<false>,
        AnyMethod = table::GetAnyField<true>,
        GetAnyGlobal = table::GetAnyGlobal,
        AddField = table::AddField,
        SetAnyField = table::SetAnyField,
        GetAnyIndex = table::GetAny<false>,
        GetAnyItem = table::GetAny<true>,
        SetArrayItem = table::SetArray<true>,
        SetAnyIndex = table::SetAny<false>,
        SetAnyItem = table::SetAny<true>,
        InitItem = table::InitItem,
        FloorDivIntegers = arithmetic::Integers<FLOOR_DIV>,
        AndIntegers = arithmetic::Integers<AND>,
        OrIntegers = arithmetic::Integers<OR>,
        XorIntegers = arithmetic::Integers<XOR>,
        ShiftLeftIntegers = arithmetic::Integers<SHIFT_LEFT>,
        ShiftRightIntegers = arithmetic::Integers<SHIFT_RIGHT>,
        FloorDivInteger = arithmetic::ByInteger<FLOOR_DIV>,
        OrInteger = arithmetic::ByInteger<OR>,
        XorInteger = arithmetic::ByInteger<XOR>,
        ShiftLeftInteger = arithmetic::ByInteger<SHIFT_LEFT>,
        ShiftRightInteger = arithmetic::ByInteger<SHIFT_RIGHT>,
        IntegerSub = arithmetic::FromInteger,
        FloatSub = arithmetic::ByFloat<SUB, true>,
        FloatDiv = arithmetic::ByFloat<DIV, true>,
        ModFloat = arithmetic::ByFloat<MOD, false>,
        PowFloat = arithmetic::ByFloat<POW, false>,
        FloorDivFloat = arithmetic::ByFloat<FLOOR_DIV, false>,
        Negate = arithmetic::Negate,
        AnyArithmetic = arithmetic::Any,
        ArithmeticMetamethod = arithmetic::Metamethod,
        JumpAnyNumbers = branch::AnyNumbers,
        CompareValue = branch::CompareValue,
        CountStart = iterate::CountStart,
        FloatLoop = iterate::FloatLoop,
        IterateStart = iterate::Start,
        IterateTable = iterate::Table,
        IterateCall = iterate::Call,
        IterateLoop = iterate::Loop,
        CloseNothing = iterate::CloseNothing,
        CallAnyLua = call::CallAnyLua,
        CallNative = call::CallNative,
        ReturnAny = call::ReturnAny,
        EnterVariadic = call::EnterVariadic,
        Ceil = direct::Round<true>,
        Abs = direct::Abs,
        Sqrt = direct::Sqrt,
        Min = direct::Extreme<false>,
        Max = direct::Extreme<true>,
        Type = direct::Type,
        SetMetatable = direct::SetMetatable,
        Byte = direct::Byte,
        Append = direct::Append,
    ]
}

impl Op {
    pub(super) fn can_lead(self) -> bool {
        (self as usize) < LEADING
    }

    pub(super) fn handler(self) -> Handler {
        #[cfg(tail_calls)]
        return SINGLES[self as usize];
        #[cfg(not(tail_calls))]
        return |_, _, _, _| {};
    }

    pub(super) fn fused_with(self, second: Op) -> Option<Handler> {
        #[cfg(tail_calls)]
        return PAIRS.get(self as usize)?.get(second as usize).copied();
        #[cfg(not(tail_calls))]
        return Some(second).and(None);
    }
}
