//! Finding syntax errors while the maker types.

use std::sync::Arc;
use std::task::Poll;

use crate::editor::Desk;
use crate::editor::progress::Aside;
use crate::lua::{SyntaxError, check_syntax};

/// A file up to this size compiles in a small part of a frame. A larger one is left to the host.
const SMALL_BYTES: usize = 48 << 10;

#[derive(Default)]
pub struct Checker {
    /// The text that was last sent to be checked.
    checked: Option<Arc<str>>,
    running: Option<Aside<Option<SyntaxError>>>,
    pub mistake: Option<SyntaxError>,
}

impl Checker {
    /// Whether `mistake` is the verdict on a text.
    pub fn is_settled(&self, text: &Arc<str>) -> bool {
        let is_checked = self.checked.as_ref().is_some_and(|checked| Arc::ptr_eq(checked, text));
        self.running.is_none() && (is_checked || (text.is_empty() && self.mistake.is_none()))
    }

    pub fn update(&mut self, text: &Arc<str>, desk: &dyn Desk) {
        if let Some(Poll::Ready(verdict)) = self.running.as_ref().map(Aside::poll) {
            (self.mistake, self.running) = (verdict.flatten(), None);
        }
        if self.running.is_none() && !self.is_settled(text) {
            let (is_small, text) = (text.len() <= SMALL_BYTES, self.checked.insert(text.clone()).clone());
            let check = move || check_syntax(text.as_bytes(), "").err();
            match is_small {
                true => self.mistake = check(),
                false => self.running = Some(Aside::start(desk, move |_| check())),
            }
        }
    }
}

/// The line to mark: where a bracket or a block was left open, if that is the trouble.
pub fn blamed_line(mistake: &SyntaxError) -> usize {
    let opened = mistake.message.split_once(" at line ").and_then(|(_, rest)| rest.split_once(')')?.0.parse().ok());
    opened.unwrap_or(mistake.line as usize)
}
