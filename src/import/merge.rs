//! Three-way merging: what the file gave last time, what the cart has now, and what the file gives now.

use std::collections::BTreeMap;

use super::Report;
use super::report::counted;

/// Takes the file's changes and keeps the console's, and counts the places where both changed.
#[derive(Default)]
pub struct Merge {
    pub clashes: usize,
}

impl Merge {
    pub fn pick<T: PartialEq>(&mut self, before: &T, console: T, file: T) -> T {
        if file == *before {
            return console;
        }
        self.clashes += usize::from(console != *before && console != file);
        file
    }

    /// Key by key, so that a key can be added or removed on either side.
    pub fn map<K: Ord + Clone, V: PartialEq + Clone>(
        &mut self,
        before: &BTreeMap<K, V>,
        console: &mut BTreeMap<K, V>,
        file: &BTreeMap<K, V>,
    ) {
        for key in file.keys().chain(before.keys().filter(|key| !file.contains_key(key))) {
            match self.pick(&before.get(key), console.get(key), file.get(key)).cloned() {
                Some(value) => console.insert(key.clone(), value),
                None => console.remove(key),
            };
        }
    }

    /// The same for a short list whose order matters. What is new goes at the end.
    pub fn list<T: PartialEq + Clone, K: PartialEq>(
        &mut self,
        before: &[T],
        console: &mut Vec<T>,
        file: &[T],
        key: impl Fn(&T) -> K,
    ) {
        let find = |list: &[T], item: &T| list.iter().position(|other| key(other) == key(item));
        for item in file.iter().chain(before.iter().filter(|item| find(file, item).is_none())) {
            let get = |list: &[T]| find(list, item).map(|index| list[index].clone());
            match (self.pick(&get(before), get(console), get(file)), find(console, item)) {
                (Some(picked), Some(index)) => console[index] = picked,
                (Some(picked), None) => console.push(picked),
                (None, Some(index)) => _ = console.remove(index),
                (None, None) => {}
            }
        }
    }

    /// `what` is the thing that was counted, such as "tile".
    pub fn tell(self, what: &str, report: &mut Report) {
        if self.clashes > 0 {
            report.has_clashes = true;
            let clashes = counted(self.clashes, what);
            report.note(format!("{clashes} changed both in the console and in the file, and the file's won"));
        }
    }
}
