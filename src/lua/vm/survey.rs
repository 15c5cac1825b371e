//! A walk over what a program can reach, which finds the variables at the top level of its files.
//!
//! Once a file has run, those variables are only in the closures that captured them.

use std::collections::{BTreeMap, HashSet};

use foldhash::fast::FixedState;

use super::Vm;
use super::chunk::Chunk;
use crate::lua::heap::Ptr;
use crate::lua::value::{SLOT, Table, Tag, Value};

/// A local at the top level of a file, outside any loop.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct FileVariable {
    pub is_builtin: bool,
    pub file: String,
    pub name: String,
    /// How many earlier ones in the file have its name.
    pub namesakes: u32,
}

impl FileVariable {
    /// The `_ENV` that the file was loaded with.
    pub fn is_environment(&self) -> bool {
        self.name == "_ENV" && self.namesakes == 0
    }
}

#[derive(Default)]
pub(super) struct Survey {
    /// Tables, closures, cells and coroutines, nearest to the globals first.
    pub objects: Vec<Value>,
    /// Each is a value, or the cell that holds it.
    pub variables: BTreeMap<FileVariable, Value>,
}

impl Chunk {
    /// What a function's capture is, if it is a variable of the file.
    pub(super) fn file_variable(&self, function: usize, capture: usize) -> Option<FileVariable> {
        let captured = &self.listing.functions[function].captures[capture];
        let (is_builtin, file, name) =
            (self.source.is_builtin, self.source.name.clone(), self.listing.text(captured.name));
        Some(FileVariable { is_builtin, file, name, namesakes: captured.namesakes? })
    }
}

impl Vm {
    /// The slots of a closure, a cell or a coroutine that is not running. Those of a stack may hold links.
    pub(super) fn slots_of(&self, object: Value) -> impl Iterator<Item = Ptr<Value>> + use<> {
        let (arena, at) = (*self.heap, object.at());
        let span = match object.tag {
            Tag::Closure | Tag::NativeClosure => at + SLOT..at + SLOT * (1 + u32::from(arena.closure(at).captures)),
            Tag::Cell => at..at + SLOT,
            Tag::Thread if at != self.core().thread => arena.thread(at).stack..arena.thread(at).top,
            _ => 0..0,
        };
        span.step_by(SLOT as usize).map(move |slot| arena.slot(slot))
    }

    /// Looks no further once it has met `most` values. `extra` are reached too.
    pub(super) fn survey(&self, extra: &[Value], most: usize) -> Survey {
        let (mut survey, mut seen) = (Survey::default(), HashSet::<u32, FixedState>::default());
        let mut meet = |objects: &mut Vec<Value>, value: Value| {
            if value.tag > Tag::LongString && seen.insert(value.at()) {
                objects.push(value);
            }
        };
        let roots = [self.globals().into()].into_iter().chain(self.state.roots.values.iter().chain(extra).copied());
        roots.for_each(|root| meet(&mut survey.objects, root));
        let (mut next, mut left) = (0, most);
        while let Some(&object) = survey.objects.get(next) {
            next += 1;
            if let Tag::Table | Tag::Userdata = object.tag {
                // One huge table must not use up a limited search.
                for (key, value) in self.heap.pairs(Table(object.at())).take(left.div_ceil(16)) {
                    left -= 1;
                    [key, value].into_iter().for_each(|value| meet(&mut survey.objects, value));
                }
                meet(&mut survey.objects, self.metatable_of(object).into());
            }
            for slot in self.slots_of(object) {
                let link = || self.heap.link(self.heap.offset_of(slot) + SLOT).function();
                meet(&mut survey.objects, if slot.tag >= Tag::Link { link() } else { slot.get() });
            }
        }
        // After a reload, a file may have left closures of several versions. The newest is right.
        let mut closures: Vec<_> =
            survey.objects.iter().filter_map(|&object| Some((object, self.prototype_of(object)?))).collect();
        closures.sort_by_key(|(_, (chunk, function))| (chunk.serial, *function));
        closures.dedup_by_key(|(_, (chunk, function))| (chunk.serial, *function));
        for (closure, (chunk, function)) in closures {
            for (capture, slot) in self.slots_of(closure).enumerate() {
                survey.variables.extend(chunk.file_variable(function, capture).map(|variable| (variable, slot.get())));
            }
        }
        survey
    }

    /// Looks through a cell.
    pub(super) fn content(&self, value: Value) -> Value {
        if value.tag == Tag::Cell { self.heap.slot(value.at()).get() } else { value }
    }
}
