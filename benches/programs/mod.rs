//! The Lua programs that the VM is measured with, and what the benches that run them share.

use std::path::{Path, PathBuf};

pub const FOLDERS: [&str; 2] = ["game", "more"];

/// The programs in a folder whose paths contain the word on the command line, with their names.
pub fn chosen_in(folder: &str) -> Vec<(String, PathBuf)> {
    let word = crate::choice::word().unwrap_or_default();
    let entries = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/programs").join(folder).read_dir().unwrap();
    let named = |path: PathBuf| (format!("{folder}/{}", path.file_stem().unwrap().display()), path);
    let mut programs: Vec<_> = entries.map(|entry| named(entry.unwrap().path())).collect();
    programs.retain(|(name, _)| name.contains(&word));
    programs.sort();
    programs
}

/// How many times each measurement is made. The best one counts.
pub fn rounds() -> usize {
    std::env::var("ROUNDS").map_or(5, |rounds| rounds.parse().expect("ROUNDS is a number"))
}

/// A table of ratios, in which a column may have gaps.
#[derive(Default)]
pub struct Ratios(pub Vec<Vec<Option<f64>>>);

impl Ratios {
    /// The geometric mean of each column, as `cells` shows them.
    pub fn means(&self) -> String {
        let mean = |column: usize| {
            let logarithms: Vec<f64> = self.0.iter().filter_map(|row| row[column]).map(f64::ln).collect();
            (!logarithms.is_empty()).then(|| (logarithms.iter().sum::<f64>() / logarithms.len() as f64).exp())
        };
        cells(&(0..self.0.first().map_or(0, Vec::len)).map(mean).collect::<Vec<_>>())
    }
}

pub fn cells(ratios: &[Option<f64>]) -> String {
    ratios.iter().map(|ratio| ratio.map_or_else(|| format!("{:>14}", "-"), |ratio| format!("{ratio:13.2}x"))).collect()
}
