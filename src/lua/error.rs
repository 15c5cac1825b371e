//! Errors on their way through the VM, and the report of one that nothing caught.

use std::fmt;

use super::bytecode::OriginKind;
use super::heap::OutOfMemory;
use super::syntax::SyntaxError;
use super::value::Value;

/// What a native function fails with. Boxed, so that a native's result fits in two registers.
#[derive(Debug)]
pub struct LuaError(pub(super) Box<Cause>);

#[derive(Debug)]
pub(super) enum Cause {
    /// Gets the position of the running Lua function, or of the caller of a native one.
    Message(String),
    /// A rule of the language was broken, in code that is placed only if it is the program's own.
    Fault(String, Option<Suspect>),
    Value(Value),
    /// Thrown as it is, past any message handler.
    Fatal(&'static str),
    Memory,
}

/// The name through which an operation got a nil. It may be misspelt.
#[derive(Debug)]
pub(super) struct Suspect {
    pub kind: OriginKind,
    pub name: String,
}

impl LuaError {
    /// The VM puts `file:line: ` in front.
    #[cold]
    pub fn new(message: impl Into<String>) -> LuaError {
        Cause::Message(message.into()).into()
    }

    #[cold]
    pub(super) fn fault(message: impl Into<String>) -> LuaError {
        Cause::Fault(message.into(), None).into()
    }

    #[cold]
    pub fn from_value(value: Value) -> LuaError {
        Cause::Value(value).into()
    }
}

impl From<Cause> for LuaError {
    #[cold]
    fn from(cause: Cause) -> LuaError {
        LuaError(Box::new(cause))
    }
}

impl From<OutOfMemory> for LuaError {
    #[cold]
    fn from(_: OutOfMemory) -> LuaError {
        Cause::Memory.into()
    }
}

impl From<SyntaxError> for LuaError {
    fn from(error: SyntaxError) -> LuaError {
        LuaError::new(error.to_string())
    }
}

impl fmt::Display for LuaError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match &*self.0 {
            Cause::Message(message) | Cause::Fault(message, _) => message,
            Cause::Fatal(message) => message,
            Cause::Value(_) => "an error was thrown",
            Cause::Memory => "not enough memory",
        })
    }
}

impl std::error::Error for LuaError {}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    pub chunk: String,
    pub line: u32,
}

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}:{}", self.chunk, self.line)
    }
}

/// An error that ended a call.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Failure {
    /// `file:line: cause`, as far as the program left it so.
    pub message: String,
    pub place: Option<Place>,
    /// The calls in progress, innermost first.
    pub traceback: Vec<String>,
    /// For a misspelt name, the nearest one that exists.
    pub hint: Option<String>,
    /// The global that was used as if it had a value.
    pub missing_global: Option<String>,
}

impl fmt::Display for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.message)?;
        self.hint.iter().try_for_each(|hint| write!(formatter, "\n{hint}"))?;
        if !self.traceback.is_empty() {
            formatter.write_str("\nstack traceback:")?;
        }
        self.traceback.iter().try_for_each(|line| write!(formatter, "\n\t{line}"))
    }
}
