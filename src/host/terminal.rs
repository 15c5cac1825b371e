//! Lines for standard output and standard error, with no escape that a cart's text could have put there.
//!
//! A closed pipe is no reason to stop a game or a save half way, so write errors are dropped.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::cart::text::{printable, steers_terminal};

pub fn out(line: impl Display) {
    writeln!(io::stdout(), "{}", printable(&line.to_string())).ok();
}

pub fn err(line: impl Display) {
    writeln!(io::stderr(), "{}", printable(&line.to_string())).ok();
}

pub fn warn(notes: &[String]) {
    notes.iter().for_each(|note| err(format_args!("warning: {note}")));
}

/// One line of JSON. It uses JSON's own escapes, so a program still reads the text exactly.
pub fn json(value: &serde_json::Value) {
    let escape = |c: char| if steers_terminal(c) { format!("\\u{:04x}", u32::from(c)) } else { c.to_string() };
    out(value.to_string().chars().map(escape).collect::<String>());
}

/// A bar for a long job. It shows only on a terminal, and goes when it is dropped.
pub struct Progress(ProgressBar);

impl Progress {
    pub fn new(file: &Path) -> Progress {
        let style = ProgressStyle::with_template("[{bar:30}] {percent}% {wide_msg}").expect("the template is fixed");
        let bar = ProgressBar::new(1000).with_style(style.progress_chars("#.")).with_finish(ProgressFinish::AndClear);
        Progress(bar.with_message(printable(&file.display().to_string()).replace('\n', " ")))
    }

    /// From 0 to 1. It always says to go on, since Ctrl+C is the way to stop a command.
    pub fn show(&self, done: f32) -> bool {
        self.0.set_position((done * 1000.0) as u64);
        true
    }
}
