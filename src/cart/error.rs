//! What is wrong with a cart or one of its files, and where.

use std::fmt;

/// Reads as `game/cart.toml:3: cause`. The place is filled in on the way out, by whoever knows it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct CartError {
    pub file: Option<String>,
    pub line: Option<usize>,
    pub cause: String,
}

pub type Result<T> = std::result::Result<T, CartError>;

impl CartError {
    pub fn new(cause: impl fmt::Display) -> CartError {
        CartError { file: None, line: None, cause: cause.to_string() }
    }

    pub fn at_line(self, line: usize) -> CartError {
        CartError { line: Some(line), ..self }
    }

    /// Names the file, or the folder or cart around the file already named.
    pub fn within(self, outer: impl fmt::Display) -> CartError {
        let outer = outer.to_string();
        let file = match self.file {
            Some(inner) => format!("{}/{inner}", outer.trim_end_matches('/')),
            None => outer,
        };
        CartError { file: Some(file), ..self }
    }

    /// Names the file, unless one is named already.
    pub fn or_within(self, file: impl fmt::Display) -> CartError {
        if self.file.is_some() { self } else { self.within(file) }
    }

    /// Whether a file was not written for being there already.
    pub fn is_in_the_way(&self) -> bool {
        self.cause.starts_with("it already exists")
    }

    /// Whether a stored file has been harmed, as against being unreachable, too large or too new.
    pub fn is_damage(&self) -> bool {
        self.cause.starts_with("damaged: ")
    }

    pub(crate) fn newer(version: impl fmt::Display, known: impl fmt::Display) -> CartError {
        CartError::new(format!(
            "made by a newer Railcart (format {version}; this one reads up to {known}). Update Railcart to open it"
        ))
    }

    /// Turns a TOML error's byte range into a line.
    pub fn from_toml(error: &toml::de::Error, text: &str) -> CartError {
        let line = error.span().map(|span| super::text::line_at(text, span.start));
        CartError { line, ..CartError::new(error.message().trim()) }
    }
}

impl fmt::Display for CartError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => write!(f, "{file}:{line}: {}", self.cause),
            (Some(file), None) => write!(f, "{file}: {}", self.cause),
            (None, Some(line)) => write!(f, "line {line}: {}", self.cause),
            (None, None) => f.write_str(&self.cause),
        }
    }
}

/// For other crates' readers, which trust some of a file's numbers and panic if they are wrong.
#[cfg(not(target_family = "wasm"))]
pub(crate) fn guarded<T>(what: &str, read: impl FnOnce() -> Result<T>) -> Result<T> {
    let damaged = |_| Err(CartError::new(format!("{what} is damaged (its parts do not agree)")));
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(read)).unwrap_or_else(damaged)
}

/// Returns a [`CartError`] with a formatted cause.
macro_rules! refuse {
    ($($cause:tt)*) => {
        return Err($crate::cart::CartError::new(format_args!($($cause)*)))
    };
}
pub(crate) use refuse;
