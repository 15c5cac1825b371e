//! The `match` loop, which is what the web player runs.
//!
//! A browser keeps a value in memory throughout a function if it lives across any call there. So the arms call nothing,
//! and an operation that may, or that has missed, is run by call threading from one place outside them.

use super::arms::{self, ARMS, Arm};
use super::{Form, MISSED, Numbered, Op, THREADED};
use crate::lua::vm::fast::{Cursor, Flow, Held, Mode, Operation, input};

/// An instruction's way into the loop.
#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Entry {
    arm: u32,
    /// As wide as it is so that a handler has no padding.
    input: u32,
}

impl Entry {
    pub fn new(first: Form, second: Option<Form>) -> Entry {
        Entry { arm: arms::number(first, second) as u32, input: first.1.input.into() }
    }

    #[inline(always)]
    fn at(cursor: &Cursor) -> Entry {
        // SAFETY: under this dispatcher every handler is an entry.
        unsafe { cursor.pc.handler.entry }
    }

    #[inline(always)]
    fn takes_held(self) -> bool {
        self.input != u32::from(input::NONE)
    }
}

/// Runs one operation. If it misses, the cursor is as it was.
#[inline(always)]
fn attempt<A: Operation>(cursor: &mut Cursor, mode: Mode) -> Option<Flow> {
    let mut running = cursor.in_mode(mode);
    let flow = A::run(&mut running)?;
    if flow == Flow::Next {
        running.advance();
    }
    *cursor = running;
    Some(flow)
}

type OperationAt<const PLACE: usize> = <Op as Numbered<PLACE>>::Operation;

type ArmFunction = fn(&mut Cursor) -> Option<Flow>;

/// Hides a function until the optimiser has been through it. Were the arms inlined before that, the loop would take
/// minutes to compile.
#[inline]
fn late(arm: ArmFunction) -> ArmFunction {
    arm
}

/// A pattern for a number that a macro has worked out.
struct Number<const N: usize>;

impl<const N: usize> Number<N> {
    const ARM: u32 = N as u32;
}

/// Each `_` doubles the number of arms. Those that are empty compile to nothing.
macro_rules! define_run {
    ([$($number:expr),*] _ $($more:tt)*) => { define_run!([$(2 * $number, 2 * $number + 1),*] $($more)*); };
    ([$($number:expr),*]) => {
        const _: () = assert!(arms::ROOM == [$($number),*].len());

        /// `outside` is the cursor as call threading has it.
        #[inline(never)]
        pub(super) fn run(outside: &mut Cursor) {
            let paused = 'run: loop {
                let mut cursor = Cursor::new(outside.pc, outside.base, outside.arena, outside.deadline, Held::NOTHING);
                if Entry::at(&cursor).takes_held() {
                    cursor.unspill();
                }
                let functions = loop {
                    match Entry::at(&cursor).arm {
                        $(Number::<{ $number }>::ARM => {
                            const ARM: Arm = ARMS[$number];
                            if const { ARM.length == 0 } {
                                break &THREADED;
                            }

                            #[inline(always)]
                            fn arm(cursor: &mut Cursor) -> Option<Flow> {
                                let flow = attempt::<OperationAt<{ ARM.forms[0].0 as usize }>>(cursor, ARM.forms[0].1)?;
                                if const { ARM.length == 2 } && flow == Flow::Next {
                                    return attempt::<OperationAt<{ ARM.forms[1].0 as usize }>>(cursor, ARM.forms[1].1);
                                }
                                Some(flow)
                            }

                            match late(arm)(&mut cursor) {
                                Some(Flow::Next | Flow::Jumped) => {}
                                Some(Flow::Reloaded) => unreachable!("only an operation that calls can reload"),
                                Some(Flow::Pause) => break 'run cursor,
                                None => break &MISSED,
                            }
                        })*
                        _ => break &THREADED,
                    }
                };
                if Entry::at(&cursor).takes_held() {
                    cursor.spill();
                }
                (outside.pc, outside.base, outside.deadline) = (cursor.pc, cursor.base, cursor.deadline);
                if !functions[cursor.pc.op as usize](outside) {
                    return;
                }
            };
            paused.save();
        }
    };
}

#[cfg(fusion)]
define_run!([0, 1, 2, 3, 4] _ _ _ _ _ _ _);
#[cfg(not(fusion))]
define_run!([0] _ _ _ _ _ _ _);
