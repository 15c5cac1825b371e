//! What an import has to say.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;

pub use crate::cart::text::counted;
use crate::cart::text::quoted;

/// How many names a note spells out before it counts the rest.
const NAMES_SHOWN: usize = 12;

/// The main thing that an import made, for an editor to turn to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Made {
    Sprite { bank: usize, sprite: usize },
    Picture(String),
    Kind(usize),
    Scene(usize),
    Film(String),
}

#[derive(Clone, Debug, Default)]
pub struct Report {
    /// What went where.
    pub lines: Vec<String>,
    /// What was altered or left out.
    pub notes: Vec<String>,
    pub made: Option<Made>,
    /// What an image became.
    pub form: Option<super::Form>,
    /// Some work that was done in the console gave way to the file.
    pub has_clashes: bool,
    /// The files that the imported one names, and that were read with it.
    pub(super) named_files: Vec<PathBuf>,
    /// The cart still had what an earlier import of the file made.
    pub is_update: bool,
    said: HashSet<String>,
    /// Notes that end in a list of names.
    lists: BTreeMap<String, Vec<String>>,
}

impl Report {
    pub(super) fn say(&mut self, line: impl Into<String>) {
        self.lines.push(line.into());
    }

    /// Each is said once.
    pub(super) fn note(&mut self, note: impl Into<String>) {
        let note = note.into();
        if self.said.insert(note.clone()) {
            self.notes.push(note);
        }
    }

    /// Adds to the names that follow a note.
    pub(super) fn note_of(&mut self, note: &str, name: &str) {
        if self.said.insert(format!("{note}\n{name}")) {
            self.lists.entry(note.to_owned()).or_default().push(quoted(name));
        }
    }

    pub(super) fn verb(&self) -> &'static str {
        if self.is_update { "updated" } else { "added" }
    }

    pub(super) fn finish(mut self) -> Report {
        let mut seen = HashSet::new();
        let names = self.named_files.iter().map(|path| path.file_name().unwrap_or_default().display().to_string());
        if let names @ [_, ..] = &names.filter(|name| seen.insert(name.clone())).collect::<Vec<_>>()[..] {
            self.lines.push(format!("also read {}", listed(names)));
        }
        for (note, names) in std::mem::take(&mut self.lists) {
            self.notes.push(format!("{note}: {}", listed(&names)));
        }
        self
    }
}

pub fn listed(names: &[String]) -> String {
    match names.split_at_checked(NAMES_SHOWN) {
        Some((shown, rest)) if !rest.is_empty() => format!("{} and {} more", shown.join(", "), rest.len()),
        _ => names.join(", "),
    }
}

/// Numbers in order, such as "3, 7-12".
pub fn runs(numbers: impl IntoIterator<Item = usize>) -> String {
    let mut numbers = Vec::from_iter(numbers);
    numbers.sort_unstable();
    numbers.dedup();
    let run = |run: &[usize]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    listed(&numbers.chunk_by(|a, b| a + 1 == *b).map(run).collect::<Vec<_>>())
}
