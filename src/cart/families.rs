//! Families: names that stand for several kinds at once. One exists for as long as some kind says that it is in it.

use std::collections::HashSet;
use std::sync::Arc;

use super::error::{Result, refuse};
use super::text::quoted;
use super::{Cart, Kind};
use crate::limits::{OBJECT_KINDS, described};

/// Each once, in the order that the kinds first name them.
pub fn names<'a>(kinds: impl IntoIterator<Item = &'a Kind>) -> Vec<&'a str> {
    let mut seen = HashSet::new();
    kinds.into_iter().flat_map(|kind| &kind.families).map(String::as_str).filter(|name| seen.insert(*name)).collect()
}

/// A family goes wherever a kind does, so the two share their names and their limit.
pub fn check(kinds: &[Arc<Kind>]) -> Result<()> {
    let families = names(kinds.iter().map(|kind| &**kind));
    if kinds.len() + families.len() > OBJECT_KINDS {
        let note = if families.is_empty() { "" } else { ", and each family counts as one" };
        refuse!("one too many: {}{note}", described::OBJECT_KINDS);
    }
    match kinds.iter().find(|kind| families.contains(&&*kind.name)) {
        Some(kind) => refuse!("{} cannot be the name of both a kind and a family", quoted(&kind.name)),
        None => Ok(()),
    }
}

impl Kind {
    pub fn is_in(&self, family: &str) -> bool {
        self.families.iter().any(|own| own == family)
    }
}

impl Cart {
    pub fn families(&self) -> Vec<&str> {
        names(self.kinds.iter().map(|kind| &**kind))
    }

    /// The kind of this name, or the kinds in the family.
    pub fn kinds_called<'a>(&'a self, name: &str) -> impl Iterator<Item = &'a Kind> {
        self.kinds.iter().map(|kind| &**kind).filter(move |kind| kind.name == name || kind.is_in(name))
    }
}
