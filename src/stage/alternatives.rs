//! Conditions joined by `or`. Each is tried on what was picked before them, and what any of them leaves stays picked.

use super::object::{Kinds, each_of};
use super::picking::Picks;
use super::ranks::Ranks;
use super::{Refusal, Stage};

#[derive(Clone, Debug)]
pub struct Alternatives {
    before: Picks,
    /// The kinds that any of those tried has named, that all have, and that all which held have.
    named_by_any: Kinds,
    named_by_all: Kinds,
    named_by_all_held: Kinds,
    has_any_held: bool,
    /// One that is about no object has held, and so has held for every object.
    holds_for_all: bool,
    /// What those that held have left of the kinds that they name, and of the rows.
    sets: Vec<Ranks>,
    rows: Vec<bool>,
}

impl Alternatives {
    fn take_in(&mut self, left: &Picks) {
        self.named_by_all_held &= left.named;
        self.has_any_held = true;
        self.holds_for_all |= left.named == 0;
        self.sets.resize(self.sets.len().max(left.sets.len()), Ranks::NONE);
        each_of(left.named).map(usize::from).for_each(|kind| self.sets[kind] |= left.sets[kind]);
        // A condition keeps the order of the rows, and adds its columns at their ends.
        let mut longer = left.each_row().peekable();
        for (row, is_kept) in self.before.each_row().zip(&mut self.rows) {
            while longer.next_if(|longer| longer.starts_with(row)).is_some() {
                *is_kept = true;
            }
        }
    }
}

const INTERRUPTED: &str = "its tests cannot use either themselves, change the scene, or wait for a later frame";

impl Stage {
    pub fn begin_alternatives(&mut self) {
        self.work += self.picks.cost_of_copying();
        self.alternatives = Some(Alternatives {
            before: self.picks.clone(),
            named_by_any: 0,
            named_by_all: Kinds::MAX,
            named_by_all_held: Kinds::MAX,
            has_any_held: false,
            holds_for_all: false,
            sets: Vec::new(),
            rows: vec![false; self.picks.each_row().len()],
        });
        self.picks.named = 0;
    }

    /// Notes what one of them has left picked, and goes back to what was before it.
    pub fn note_alternative(&mut self, has_held: bool) -> Result<(), Refusal> {
        let tried = self.alternatives.as_mut().ok_or(INTERRUPTED)?;
        self.work += self.picks.cost_of_copying() + tried.before.cost_of_copying();
        tried.named_by_any |= self.picks.named;
        tried.named_by_all &= self.picks.named;
        if has_held {
            tried.take_in(&self.picks);
        }
        self.picks = tried.before.clone();
        self.picks.named = 0;
        Ok(())
    }

    /// Says whether any of them held.
    pub fn end_alternatives(&mut self) -> Result<bool, Refusal> {
        let tried = self.alternatives.take().ok_or(INTERRUPTED)?;
        // A kind that the event needs anyway is not ruled out by an alternative that says nothing of it.
        let needed = tried.before.named;
        let whole = if tried.holds_for_all { Kinds::MAX } else { needed & !tried.named_by_all_held };
        self.picks = tried.before;
        for kind in each_of(tried.named_by_any & !whole) {
            self.picks.put(kind, tried.sets.get(usize::from(kind)).copied().unwrap_or_default());
        }
        self.picks.keep_rows(|index, _| tried.rows[index]);
        self.picks.named = needed | (tried.named_by_all & tried.named_by_any);
        Ok(tried.has_any_held)
    }
}
