//! Which operations and pairs have an arm in the `match` loop. There are far fewer pairs than the tail-call dispatcher
//! has, because Safari does not optimise a function of over 100,000 bytes. `.ci/web-test` checks that.

use super::Op::{self, *};
use super::{COUNT, Form};
use crate::lua::vm::fast::Mode;
use crate::lua::vm::fast::input::{A, B, C, NONE};

/// Those that may call a function, or that are long and rare.
const fn stays_outside(op: Op) -> bool {
    matches!(op, Plain | Observe | Trap | Concat | Varargs | Closure | Select | CompareValue | JumpAnyNumbers)
        || matches!(op, GetAnyField | AnyMethod | GetAnyGlobal | GetAnyIndex | GetAnyItem | IndexFunction)
        || matches!(op, AddField | SetAnyField | SetAnyIndex | SetAnyItem | NewIndexFunction)
        || matches!(op, ModFloat | PowFloat | AnyArithmetic | ArithmeticMetamethod)
        || matches!(op, IterateTable | IterateCall | CallNative | ReturnAny | EnterVariadic)
}

/// The operations that follow a form in a pair, in each mode that they can.
const fn followers((op, mode): Form) -> &'static [Op] {
    match (op, mode.input, mode.stores) {
        // One argument or statement is done, and the next begins.
        (Move | Load | GetUpvalue | GetGlobal | StringMethod, NONE, true)
        | (GetOwnField, NONE | B, true)
        | (SetOwnField, A, true) => &[Move, Load, GetUpvalue, GetGlobal, GetOwnField, CallKnown],
        // A value is fetched and used.
        (GetOwnField, NONE, false) => &[
            GetOwnField,
            GetArrayIndex,
            AddInteger,
            AddIntegers,
            AddFloats,
            SubFloats,
            MulFloats,
            MulFloat,
            JumpTagBelow,
            JumpLessInteger,
            JumpFloatSide,
            JumpEqualInteger,
        ],
        (GetGlobal | GetUpvalue | GetUpvalueCell, NONE, false) => &[GetOwnField, GetArrayIndex, AddInteger],
        (GetArrayIndex, B, false) => &[GetOwnField, GetArrayIndex, AddIntegers],
        (Move, NONE, false) => &[Floor, Byte, Type],
        // A sum goes on, or ends.
        (AddInteger, NONE | B, false) | (AddIntegers, NONE | C, false) => {
            &[AddInteger, GetArrayIndex, SetOwnField, SetUpvalueCell, ReturnOne]
        }
        (AddFloats | MulFloats, C, false) => &[AddFloats, MulFloats, SetOwnField, ReturnOne],
        (AddIntegers, C, true) | (SetArrayIndex, A, true) => &[CountLoop],
        _ => &[],
    }
}

#[derive(Clone, Copy)]
pub(super) struct Arm {
    pub forms: [Form; 2],
    /// How many of the forms it runs.
    pub length: u8,
}

const MODES: usize = Mode::ALL.len();
const FORMS: usize = COUNT * MODES;
/// As many as the loop has places for.
pub(super) const ROOM: usize = if cfg!(fusion) { 640 } else { 128 };

/// The arms in the order of their first forms, each single before its pairs, and where each form's arms start.
const TABLE: ([Arm; ROOM], [u16; FORMS + 1]) = {
    let mut arms = [Arm { forms: [(Trap, Mode::PLAIN); 2], length: 0 }; ROOM];
    let (mut starts, mut count, mut number) = ([0; FORMS + 1], 0, 0);
    while number < FORMS {
        let first @ (op, mode) = (Op::ALL[number / MODES], Mode::ALL[number % MODES]);
        if op.has_mode(mode) && !stays_outside(op) && (cfg!(fusion) || mode.number() == Mode::PLAIN.number()) {
            arms[count] = Arm { forms: [first; 2], length: 1 };
            count += 1;
            let mut index = 0;
            while cfg!(fusion) && index < followers(first).len() * MODES {
                let second = (followers(first)[index / MODES], Mode::ALL[index % MODES]);
                // A result that is both stored and taken is too rare.
                if second.0.has_mode(second.1) && mode.stores == (second.1.input == NONE) {
                    arms[count] = Arm { forms: [first, second], length: 2 };
                    count += 1;
                }
                index += 1;
            }
        }
        number += 1;
        starts[number] = count as u16;
    }
    (arms, starts)
};

pub(super) const ARMS: &[Arm; ROOM] = &TABLE.0;
const STARTS: &[u16; FORMS + 1] = &TABLE.1;

/// The arm of the pair, or else of `first` alone, or else `ROOM`.
pub(super) fn number(first: Form, second: Option<Form>) -> usize {
    let form = first.0 as usize * MODES + first.1.number();
    let mut arms = usize::from(STARTS[form])..usize::from(STARTS[form + 1]);
    let single = arms.next().unwrap_or(ROOM);
    arms.find(|&arm| Some(ARMS[arm].forms[1]) == second).unwrap_or(single)
}
