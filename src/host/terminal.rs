//! Lines for standard output and standard error, with no escape that a cart's text could have put there.
//!
//! A closed pipe is no reason to stop a game or a save half way, so write errors are dropped.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::cart::text::{printable, printable_json};

pub fn out(line: impl Display) {
    writeln!(io::stdout(), "{}", printable(&line.to_string())).ok();
}

pub fn err(line: impl Display) {
    writeln!(io::stderr(), "{}", printable(&line.to_string())).ok();
}

pub fn warn(notes: &[String]) {
    notes.iter().for_each(|note| err(format_args!("warning: {note}")));
}

pub fn json(value: &serde_json::Value) {
    out(printable_json(value));
}

/// It shows only on a terminal, and goes when it is dropped. `counts` is the template for what follows the bar.
pub fn progress_bar(counts: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(&format!("[{{bar:30}}] {counts}")).expect("the template is fixed");
    ProgressBar::no_length().with_style(style.progress_chars("#.")).with_finish(ProgressFinish::AndClear)
}

/// A bar for a long job on one file.
pub struct Progress(ProgressBar);

impl Progress {
    pub fn new(file: &Path) -> Progress {
        let bar = progress_bar("{percent}% {wide_msg}");
        bar.set_length(1000);
        Progress(bar.with_message(printable(&file.display().to_string()).replace('\n', " ")))
    }

    /// From 0 to 1. Says whether to go on.
    pub fn show(&self, done: f32) -> bool {
        self.0.set_position((done * 1000.0) as u64);
        !super::interrupt::has_come()
    }
}
