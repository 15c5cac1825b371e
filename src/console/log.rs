//! What a cart has to say to its maker, kept until the host takes it.

use std::collections::VecDeque;

use crate::cart::text::printable;

/// More than a cart can trace in one step, so a host that takes the log after each loses nothing.
const KEPT_BYTES: usize = 1 << 20;
const LINE_BYTES: usize = 64 << 10;

/// The text is safe to show on a terminal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LogLine {
    /// From the cart's `trace`.
    Trace(String),
    /// From the machine, such as a limit that was reached.
    Notice(String),
}

impl LogLine {
    fn size(&self) -> usize {
        let (LogLine::Trace(text) | LogLine::Notice(text)) = self;
        size_of::<LogLine>() + text.len()
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Log {
    lines: VecDeque<LogLine>,
    bytes: usize,
    noticed: Vec<&'static str>,
}

impl Log {
    pub fn trace(&mut self, text: &[u8]) {
        self.push(LogLine::Trace(shown(text, LINE_BYTES)));
    }

    /// Says something about a `topic` the first time only.
    pub fn notice(&mut self, topic: &'static str, text: impl FnOnce() -> String) {
        if !self.has_noticed(topic) {
            self.noticed.push(topic);
            self.push(LogLine::Notice(shown(text().as_bytes(), LINE_BYTES)));
        }
    }

    pub fn has_noticed(&self, topic: &str) -> bool {
        self.noticed.contains(&topic)
    }

    pub fn take(&mut self) -> Vec<LogLine> {
        self.bytes = 0;
        std::mem::take(&mut self.lines).into()
    }

    fn push(&mut self, line: LogLine) {
        self.bytes += line.size();
        self.lines.push_back(line);
        while self.bytes > KEPT_BYTES
            && let Some(oldest) = self.lines.pop_front()
        {
            self.bytes -= oldest.size();
        }
    }
}

/// A cart's text, cut to about `longest` bytes and made safe for a terminal.
pub(super) fn shown(text: &[u8], longest: usize) -> String {
    let kept = String::from_utf8_lossy(&text[..text.len().min(longest)]);
    match text.len() > longest {
        true => format!("{}...", printable(kept.trim_end_matches(char::REPLACEMENT_CHARACTER))),
        false => printable(&kept).into_owned(),
    }
}
