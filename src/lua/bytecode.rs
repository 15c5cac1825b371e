//! Plain instructions: what the compiler writes, and what a cycle is counted on. Each costs one cycle.
//!
//! Registers, upvalue numbers and counts of values are all held as byte offsets, sixteen to a slot. `R[a]` is a register,
//! `U[b]` an upvalue, `K[y]` a constant, and a jump goes `x` instructions on from the next one.

use super::syntax::ast::{Literal, Text};

/// In place of a count: as many values as there are.
pub(crate) const OPEN: u16 = u16::MAX;
/// Longer strings are not interned, and so cannot be the keys of a shape.
pub(crate) const MAX_SHORT_STRING: usize = 40;
/// A table with more string keys than this becomes a dictionary.
pub(crate) const MAX_FIELDS: usize = 64;
/// Storing one of these keys updates the table's header, so that a metatable need not be searched for it.
pub(crate) const TRACKED_KEYS: [&str; 6] = ["__index", "__newindex", "__gc", "__mode", "__eq", "__len"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub(crate) enum Plain {
    /// `R[a] = R[b]`
    Move,
    /// `R[a] = K[y]`
    Load,
    /// `R[a] = U[b]`, for a variable that is never assigned and so was captured by value.
    GetUpvalue,
    /// `R[a] = *U[b]`
    GetUpvalueCell,
    /// `*U[b] = R[a]`
    SetUpvalueCell,
    /// `R[a] = new cell holding R[a]`
    NewCell,
    /// `R[a] = *R[b]`
    GetCell,
    /// `*R[b] = R[a]`
    SetCell,
    /// `R[a] = U[b][K[y]]`, where `U[b]` is the environment the chunk was loaded with.
    GetGlobal,
    /// `U[b][K[y]] = R[a]`
    SetGlobal,
    /// `R[a] = R[b][K[y]]`, for a short string.
    GetField,
    /// `R[b][K[y]] = R[a]`
    SetField,
    /// `R[a + 1] = R[b]; R[a] = R[b][K[y]]`
    Method,
    /// `R[a] = R[b][R[c]]`
    GetIndex,
    /// `R[b][R[c]] = R[a]`
    SetIndex,
    /// `R[a] = R[b][y]`
    GetItem,
    /// `R[b][y] = R[a]`
    SetItem,
    /// `R[a]` = a table with `x` items and `c` fields, whose keys are the constants from `K[y]` on.
    NewTable,
    /// Field number `y` of the new table `R[b]` is `R[a]`.
    InitField,
    /// Item `y` of the new table `R[b]` is `R[a]`.
    InitItem,
    /// The items of the new table `R[b]` from `y` on are the open values from `R[a]` on.
    InitRest,
    /// `R[a] = R[b] operator(x) R[c]`
    Arithmetic,
    /// `R[a] = R[b] operator(x) K[y]`
    ArithmeticConstant,
    /// `R[a] = K[y] operator(x) R[b]`
    ConstantArithmetic,
    /// `R[a] = not R[b]`
    Not,
    /// `R[a] = #R[b]`
    Length,
    /// `R[a] = R[b] .. (and so on, c values)`
    Concat,
    /// `R[a] = R[b] comparison(x) R[c]`, never greater or greater-or-equal.
    Compare,
    Jump,
    /// Jumps if `(R[b] is false or nil) == a`. `y` is 1 if the value is wanted where it jumps to.
    JumpFalse,
    /// Jumps if `(R[b] == nil) == a`.
    JumpNil,
    /// Jumps if `(R[b] comparison(y) R[c]) == a`, for less, less-or-equal and equal.
    JumpCompare,
    /// Jumps if `(R[b] comparison(c) K[y]) == a`, for any but not-equal.
    JumpCompareConstant,
    /// Calls `R[a]` with `b` arguments, and leaves `c` results from `R[a]` on.
    Call,
    /// Like `Call`. A Lua function takes over the frame; a native one returns to the `Return` that follows.
    TailCall,
    /// Returns `b` values from `R[a]` on.
    Return,
    /// Moves the frame above its extra arguments. There are `b` parameters.
    EnterVariadic,
    /// `c` values of `...` from `R[a]` on.
    Varargs,
    /// `R[a]` = a closure of function number `y`.
    Closure,
    /// `R[a]` is a to-be-closed variable.
    MarkClose,
    /// Closes `R[a]`, keeping the open values if `b` is `OPEN`.
    Close,
    /// Readies a loop from `R[a]` to `R[a + 1]` by `R[a + 2]` that counts in `R[b]`, and jumps if it is empty.
    ForStart,
    /// Steps `R[b]`, and jumps back unless the loop is over.
    ForLoop,
    /// Readies a loop over `R[a]`, `R[a + 1]`, `R[a + 2]` that closes `R[a + 3]`, and jumps to its `IterateCall`.
    IterateStart,
    /// `c` results from `R[a + 4]` on `= R[a](R[a + 1], R[a + 2])`
    IterateCall,
    /// Unless `R[a + 4]` is nil, copies it to `R[a + 2]` and jumps back.
    IterateLoop,
    /// Never compiled: runs the native function whose frame is current.
    RunNative,
    /// Never compiled: hands a call's results to the native frame that made it.
    Continue,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Instruction {
    pub plain: Plain,
    pub a: u16,
    pub b: u16,
    pub c: u16,
    pub x: i32,
    pub y: u32,
}

impl Plain {
    pub fn with(self, a: u16, b: u16, c: u16) -> Instruction {
        Instruction { plain: self, a, b, c, x: 0, y: 0 }
    }

    pub fn jumps(self) -> bool {
        use Plain::*;
        matches!(
            self,
            Jump | JumpFalse
                | JumpNil
                | JumpCompare
                | JumpCompareConstant
                | ForStart
                | ForLoop
                | IterateStart
                | IterateLoop
        )
    }
}

impl Instruction {
    pub fn x(self, x: i32) -> Instruction {
        Instruction { x, ..self }
    }

    pub fn y(self, y: u32) -> Instruction {
        Instruction { y, ..self }
    }
}

/// How the source spelt an operand, for error messages.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Origin {
    pub kind: OriginKind,
    pub name: Text,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum OriginKind {
    Local,
    Upvalue,
    Global,
    Field,
    Method,
    Constant,
}

impl OriginKind {
    pub fn word(self) -> &'static str {
        match self {
            OriginKind::Local => "local",
            OriginKind::Upvalue => "upvalue",
            OriginKind::Global => "global",
            OriginKind::Field => "field",
            OriginKind::Method => "method",
            OriginKind::Constant => "constant",
        }
    }
}

/// What is known about one instruction, apart from what it does.
#[derive(Clone, Copy)]
pub(crate) struct Site {
    pub line: u32,
    /// The line that it begins, as a debugger steps through them, or 0.
    pub step: u32,
    /// The registers in use before it runs, in bytes. The collector ignores the rest.
    pub live: u16,
    /// Whether it can be reached other than from the instruction before.
    pub is_target: bool,
    /// Where its operands start in `Listing::origins`. They end where the next site's start.
    pub origins: u32,
}

#[derive(Clone, Copy)]
pub(crate) enum Capture {
    Register(u16),
    Upvalue(u16),
}

pub(crate) struct Captured {
    pub name: Text,
    pub source: Capture,
    pub is_cell: bool,
    /// As in `Variable`: it is there only for a variable of the file.
    pub namesakes: Option<u32>,
}

pub(crate) struct LocalSpan {
    pub name: Text,
    pub register: u16,
    /// Its value is written into the instructions that use it.
    pub is_folded: bool,
    /// Instructions, counted from the function's start.
    pub scope: std::ops::Range<u32>,
}

pub(crate) struct FunctionListing {
    pub name: String,
    /// The numbers of the functions written directly inside it.
    pub inner: Vec<usize>,
    pub start: u32,
    pub first_line: u32,
    pub last_line: u32,
    pub parameters: u8,
    pub is_variadic: bool,
    pub frame_bytes: u16,
    pub captures: Vec<Captured>,
    pub locals: Vec<LocalSpan>,
}

/// Ties a chunk's instructions to its source. Functions are in the order of their code, and the main one is last.
#[derive(Default)]
pub(crate) struct Listing {
    pub texts: Vec<Box<[u8]>>,
    pub sites: Vec<Site>,
    pub origins: Vec<Option<Origin>>,
    pub functions: Vec<FunctionListing>,
    /// The variables of the file that are folded, and so are in no closure.
    pub folded: Vec<(Text, Literal)>,
}

impl Listing {
    pub fn origin(&self, instruction: usize, operand: usize) -> Option<Origin> {
        let end = self.sites.get(instruction + 1).map_or(self.origins.len(), |next| next.origins as usize);
        *self.origins[self.sites[instruction].origins as usize..end].get(operand)?
    }

    /// The number of the function that an instruction is in.
    pub fn function_at(&self, instruction: usize) -> usize {
        self.functions.partition_point(|function| function.start as usize <= instruction) - 1
    }

    pub fn sites_of(&self, function: usize) -> std::ops::Range<usize> {
        let end = self.functions.get(function + 1).map_or(self.sites.len(), |next| next.start as usize);
        self.functions[function].start as usize..end
    }

    pub fn text(&self, text: Text) -> String {
        String::from_utf8_lossy(&self.texts[text.0 as usize]).into_owned()
    }
}

/// A compiled chunk, not yet in any VM.
#[derive(Default)]
pub(crate) struct Program {
    pub code: Vec<Instruction>,
    pub constants: Vec<Literal>,
    pub listing: Listing,
    pub environment_is_cell: bool,
}
