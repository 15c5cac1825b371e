//! Live reload: a merge of three VMs. One is running, one has only started the old code, and one has only started the new.
//!
//! Whatever differs between the two starts is the edit. It is made in the running VM, except where the program has
//! since changed the same variable or field. Then every closure gets the new code of its function, and keeps its
//! variables by name. Top-level code never runs in the running VM, so none of its effects happens twice.

mod graft;
mod pairing;
mod versions;

use super::Vm;
use super::survey::Survey;
use crate::lua::LuaError;
use crate::lua::value::{Table, Tag, Value};
use graft::Graft;
use pairing::Pairing;

/// The VMs must have been given the same native functions, and none may be in the middle of a call.
#[derive(Clone, Copy)]
pub struct Revision<'a, 'text> {
    pub before: &'a Vm,
    pub after: &'a Vm,
    /// What the host keeps, each as it is before, after and in the running VM.
    pub roots: &'a [[Value; 3]],
    /// The new text of a file, from its name and whether it is built in.
    pub source: &'a dyn Fn(&str, bool) -> Option<&'text [u8]>,
}

/// What a reload could not do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Shortfall {
    /// New values that only a start can make, such as the host's objects and coroutines under way.
    pub values: usize,
    /// Closures that keep their old code, because the new uses a variable that they did not capture.
    pub functions: usize,
}

struct Merge<'a, 'text> {
    before: &'a Vm,
    after: &'a Vm,
    to_live: &'a Pairing<'a>,
    to_after: &'a Pairing<'a>,
    graft: Graft<'a, 'text>,
}

impl Vm {
    /// The names of the chunks that are the program's own.
    pub fn loaded_files(&self) -> impl Iterator<Item = &str> {
        self.state.chunks.values().filter(|chunk| !chunk.source.is_builtin).map(|chunk| &*chunk.source.name)
    }

    /// Gives what the host's roots are to be. After an error the VM is in no state to run.
    pub fn reload(&mut self, revision: &Revision) -> Result<(Vec<Value>, Shortfall), LuaError> {
        self.reset_main_thread();
        // Objects never move, so what is found in this copy holds for the VM as it is changed.
        let (running, Revision { before, after, roots, .. }) = (self.snapshot(), *revision);
        let [old, new, live] = [before, after, &running].map(|vm| vm.survey(&[], usize::MAX));
        let starts = |other: &Survey, column: usize| {
            let variables = old.variables.iter().filter_map(|(key, &held)| Some((held, *other.variables.get(key)?)));
            variables.chain(roots.iter().map(|root| (root[0], root[column]))).collect::<Vec<_>>().into_iter()
        };
        let (to_after, to_live) =
            (Pairing::new(before, after, starts(&new, 1)), Pairing::new(before, &running, starts(&live, 2)));
        let graft = Graft::new(self, revision, &to_live, &to_after);
        let mut merge = Merge { before, after, to_live: &to_live, to_after: &to_after, graft };

        merge.variables(&old, &new, &live)?;
        for &(table, edited) in &to_after.tables {
            if let Some(live) = to_live.partner(table.into()).and_then(Value::as_table) {
                merge.table(table, edited, live)?;
            }
        }
        let roots = roots.iter().map(|&[old, new, live]| Ok(merge.value(old, new, live)?.unwrap_or(live)));
        let roots = roots.collect::<Result<Vec<Value>, LuaError>>()?;
        merge.graft.fill_copies()?;
        merge.graft.renew_closures(&roots, running.state.chunks_loaded)?;
        Ok((roots, merge.graft.shortfall))
    }
}

impl Merge<'_, '_> {
    /// What a variable or a field is to become, if it is to change.
    fn value(&mut self, old: Value, new: Value, live: Value) -> Result<Option<Value>, LuaError> {
        if self.to_after.is_same(old, new) || !self.to_live.is_same(old, live) {
            Ok(None)
        } else {
            self.graft.copy(new)
        }
    }

    fn variables(&mut self, old: &Survey, new: &Survey, live: &Survey) -> Result<(), LuaError> {
        for (key, &held) in &live.variables {
            let mut value = self.graft.live.content(held);
            if let Some((&old, &new)) = old.variables.get(key).zip(new.variables.get(key)) {
                value = self.value(self.before.content(old), self.after.content(new), value)?.unwrap_or(value);
            }
            if held.tag == Tag::Cell {
                self.graft.live.heap.slot(held.at()).set(value);
                self.graft.cells.insert(key.clone(), held);
            }
            self.graft.values.insert(key.clone(), value);
        }
        for (key, &held) in new.variables.iter().filter(|(key, _)| !live.variables.contains_key(key)) {
            let value = self.graft.copy(self.after.content(held))?;
            self.graft.values.insert(key.clone(), value.into());
        }
        Ok(())
    }

    fn table(&mut self, old: Table, new: Table, live: Table) -> Result<(), LuaError> {
        let (before, after) = (self.before, self.after);
        // A list that the edit has resized is taken whole or not at all, since its items have moved.
        let (old_length, new_length) = (before.length(old), after.length(new));
        let is_as_it_began = || {
            let live_item = |key| self.graft.live.get(live, key);
            let mut items = before.heap.pairs(old).filter(|(key, _)| key.as_integer().is_some());
            self.graft.live.length(live) == old_length
                && items.all(|(key, item)| self.to_live.is_same(item, live_item(key)))
        };
        let spared = if old_length == new_length || is_as_it_began() { 0 } else { old_length.max(new_length) };
        let gone = before.heap.pairs(old).filter(|&(key, _)| {
            key.tag < Tag::LongString && after.plain_key(before, key).is_none_or(|key| after.get(new, key).is_nil())
        });
        for (key, value) in gone.filter(|(key, _)| key.as_integer().is_none_or(|index| !(1..=spared).contains(&index)))
        {
            if let Some(key) = self.graft.live.plain_key(before, key)
                && self.to_live.is_same(value, self.graft.live.get(live, key))
            {
                self.graft.live.set(live, key, Value::NIL)?;
            }
        }
        for (key, value) in after.heap.pairs(new) {
            let old_key = before.plain_key(after, key).or(self.to_after.origin(key));
            let old_value = old_key.map_or(Value::NIL, |key| before.get(old, key));
            // An object that is only a key has no name by which to tell whether it is new.
            let is_unknown = key.tag > Tag::LongString && self.to_after.origin(key).is_none();
            let is_spared = key.as_integer().is_some_and(|index| (1..=spared).contains(&index));
            if !(is_unknown || is_spared || self.to_after.is_same(old_value, value))
                && let Some(key) = self.graft.copy(key)?
                && let Some(value) = self.value(old_value, value, self.graft.live.get(live, key))?
            {
                self.graft.live.set(live, key, value)?;
            }
        }
        let metatables =
            [before.metatable(old), after.metatable(new), self.graft.live.metatable(live)].map(Value::from);
        if let Some(metatable) = self.value(metatables[0], metatables[1], metatables[2])? {
            self.graft.live.set_metatable(live, metatable.as_table());
        }
        Ok(())
    }
}
