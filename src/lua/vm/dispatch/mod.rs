//! Three dispatchers, generated from one list of operations: a `match` loop, call threading, and tail calls.

mod arms;
mod list;
mod match_loop;
#[cfg(tail_calls)]
mod tail;

use super::Vm;
use super::fast::{self, Cursor, Flow, Mode, Operation, arithmetic, branch, call, direct, iterate, table, variable};
use list::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dispatcher {
    MatchLoop,
    CallThreading,
    /// Rust does not promise to compile a tail call as a jump, so this exists only in builds known to do so.
    #[cfg(tail_calls)]
    TailCalls,
}

/// An operation, and how it takes its operand and leaves its result.
type Form = (Op, Mode);

/// What runs an instruction. Which field it holds goes by the VM's dispatcher, which never changes.
#[derive(Clone, Copy)]
pub(super) union Handler {
    entry: match_loop::Entry,
    #[cfg(tail_calls)]
    function: tail::Function,
}

impl Dispatcher {
    /// Slowest first.
    pub const ALL: &[Dispatcher] = &[
        Dispatcher::CallThreading,
        Dispatcher::MatchLoop,
        #[cfg(tail_calls)]
        Dispatcher::TailCalls,
    ];

    /// Fused forms are slow to compile, so only optimised builds have them.
    pub(super) fn can_fuse(self) -> bool {
        cfg!(fusion) && self != Dispatcher::CallThreading
    }

    /// It runs `second` too, if the dispatcher has that pair.
    pub(super) fn handler(self, first: Form, second: Option<Form>) -> Handler {
        match self {
            #[cfg(tail_calls)]
            Dispatcher::TailCalls => Handler { function: tail::function(first, second) },
            _ => Handler { entry: match_loop::Entry::new(first, second) },
        }
    }
}

impl Default for Dispatcher {
    fn default() -> Dispatcher {
        Dispatcher::ALL[Dispatcher::ALL.len() - 1]
    }
}

/// Runs until the slice of cycles is spent or the main thread stops.
pub(super) fn run(vm: &mut Vm) {
    let (dispatcher, arena) = (vm.state.tuning.dispatcher, *vm.heap);
    arena.core().vm = std::ptr::from_mut(vm).expose_provenance() as u64;
    let mut cursor = Cursor::load(arena);
    match dispatcher {
        Dispatcher::MatchLoop => match_loop::run(&mut cursor),
        Dispatcher::CallThreading => while THREADED[cursor.pc.op as usize](&mut cursor) {},
        #[cfg(tail_calls)]
        Dispatcher::TailCalls => tail::start_afresh(cursor),
    }
}

/// Runs one operation from its registers alone, and tells whether to go on.
fn threaded<A: Operation>(cursor: &mut Cursor) -> bool {
    let mut running = cursor.in_mode(Mode::PLAIN);
    let Some(flow) = A::run(&mut running) else { return missed::<A::Fallback>(cursor) };
    match flow {
        Flow::Next => running.advance(),
        Flow::Jumped | Flow::Reloaded => {}
        Flow::Pause => running.save(),
    }
    (cursor.pc, cursor.base, cursor.deadline) = (running.pc, running.base, running.deadline);
    flow != Flow::Pause
}

/// The same for the operation that stands in for one whose guards failed.
#[inline(never)]
fn missed<Fallback: Operation>(cursor: &mut Cursor) -> bool {
    let instead = if cursor.should_observe() { threaded::<fast::Observe> } else { threaded::<Fallback> };
    instead(cursor)
}

/// Has the type of the operation at a place in the list.
trait Numbered<const PLACE: usize> {
    type Operation: Operation;
}

macro_rules! generate {
    ($($name:ident = $type:ty,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[repr(u8)]
        pub(super) enum Op { $($name,)* }

        $(impl Numbered<{ Op::$name as usize }> for Op { type Operation = $type; })*

        const COUNT: usize = [$(Op::$name,)*].len();
        static THREADED: [fn(&mut Cursor) -> bool; COUNT] = [$(threaded::<$type>,)*];
        static MISSED: [fn(&mut Cursor) -> bool; COUNT] = [$(missed::<<$type as Operation>::Fallback>,)*];

        impl Op {
            const ALL: [Op; COUNT] = [$(Op::$name,)*];

            pub(super) const fn inputs(self) -> u8 {
                match self { $(Op::$name => <$type>::INPUTS,)* }
            }

            pub(super) const fn hands_on(self) -> bool {
                match self { $(Op::$name => <$type>::HANDS_ON,)* }
            }
        }
    };
}

for_every_operation!(generate);

impl Op {
    const fn has_mode(self, mode: Mode) -> bool {
        self.inputs() & mode.input == mode.input && (mode.stores || self.hands_on())
    }
}
