//! Source text to a tree in which every name is resolved.

pub(crate) mod ast;
mod expression;
mod fold;
mod lexer;
pub mod literals;
mod naming;
mod parser;
mod scope;
mod search;
mod token;

pub(crate) use parser::parse;
pub use search::assigned_fields;

/// Source that does not compile.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{chunk}:{line}: {message}")]
pub struct SyntaxError {
    pub chunk: String,
    pub line: u32,
    pub message: String,
}

/// A syntax error before the chunk's name is known. Boxed to keep the recursive parser's frames small.
#[derive(Debug)]
pub(crate) struct Rejection(Box<(u32, String)>);

pub(crate) type Parsed<T> = Result<T, Rejection>;

impl Rejection {
    pub fn new(line: u32, message: String) -> Rejection {
        Rejection(Box::new((line, message)))
    }

    pub fn too_many(what: &str, limit: usize, function_line: u32) -> String {
        match function_line {
            0 => format!("too many {what} (limit is {limit}) in main function"),
            line => format!("too many {what} (limit is {limit}) in function at line {line}"),
        }
    }

    pub fn in_chunk(self, chunk: &str) -> SyntaxError {
        let (line, message) = *self.0;
        SyntaxError { chunk: chunk.to_owned(), line, message }
    }
}
