//! Three dispatchers, generated from one list of operations: a `match` loop, call threading, and tail calls.

mod list;
#[cfg(tail_calls)]
mod tail;

#[cfg(tail_calls)]
pub(super) use tail::{Handler, PLAIN_HANDLER, handler};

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

impl Dispatcher {
    /// Slowest first.
    pub const ALL: &[Dispatcher] = &[
        Dispatcher::CallThreading,
        Dispatcher::MatchLoop,
        #[cfg(tail_calls)]
        Dispatcher::TailCalls,
    ];

    pub(super) fn uses_handlers(self) -> bool {
        !matches!(self, Dispatcher::MatchLoop | Dispatcher::CallThreading)
    }
}

impl Default for Dispatcher {
    fn default() -> Dispatcher {
        Dispatcher::ALL[Dispatcher::ALL.len() - 1]
    }
}

#[cfg(not(tail_calls))]
pub(super) type Handler = usize;
#[cfg(not(tail_calls))]
pub(super) const PLAIN_HANDLER: Handler = 0;

#[cfg(not(tail_calls))]
pub(super) fn handler(_: (Op, Mode), _: Option<(Op, Mode)>) -> Handler {
    PLAIN_HANDLER
}

/// Runs until the slice of cycles is spent or the main thread stops.
pub(super) fn run(vm: &mut Vm) {
    let (dispatcher, arena) = (vm.state.tuning.dispatcher, *vm.heap);
    arena.core().vm = std::ptr::from_mut(vm).expose_provenance() as u64;
    let mut cursor = Cursor::load(arena);
    match dispatcher {
        Dispatcher::MatchLoop => match_loop(cursor),
        Dispatcher::CallThreading => while THREADED[cursor.pc.op as usize](&mut cursor) {},
        #[cfg(tail_calls)]
        Dispatcher::TailCalls => tail::start_afresh(cursor),
    }
}

/// Runs one operation, and tells whether to go on. Gives nothing if it missed.
#[inline(always)]
fn attempt<A: Operation>(cursor: &mut Cursor) -> Option<bool> {
    let mut running = cursor.in_mode(Mode::PLAIN);
    let flow = A::run(&mut running)?;
    match flow {
        Flow::Next => running.advance(),
        Flow::Jumped | Flow::Reloaded => {}
        Flow::Pause => running.save(),
    }
    (cursor.pc, cursor.base, cursor.deadline) = (running.pc, running.base, running.deadline);
    Some(flow != Flow::Pause)
}

fn threaded<A: Operation>(cursor: &mut Cursor) -> bool {
    match attempt::<A>(cursor) {
        Some(goes_on) => goes_on,
        None if cursor.should_observe() => threaded::<fast::Observe>(cursor),
        None => threaded::<A::Fallback>(cursor),
    }
}

/// An operation's place in the list.
trait Listed {
    const OP: Op;
}

macro_rules! generate {
    ($($name:ident = $type:ty,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[repr(u8)]
        pub(super) enum Op { $($name,)* }

        $(impl Listed for $type { const OP: Op = Op::$name; })*

        const COUNT: usize = [$(Op::$name,)*].len();
        static THREADED: [fn(&mut Cursor) -> bool; COUNT] = [$(threaded::<$type>,)*];

        impl Op {
            pub(super) fn inputs(self) -> u8 {
                match self { $(Op::$name => <$type>::INPUTS,)* }
            }

            pub(super) fn hands_on(self) -> bool {
                match self { $(Op::$name => <$type>::HANDS_ON,)* }
            }
        }

        fn match_loop(mut cursor: Cursor) {
            let mut op = cursor.pc.op;
            loop {
                op = match op {
                    $(Op::$name => match attempt::<$type>(&mut cursor) {
                        Some(true) => cursor.pc.op,
                        Some(false) => return,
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

for_every_operation!(generate);
