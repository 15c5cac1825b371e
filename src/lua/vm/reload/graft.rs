//! Putting new code into a running VM: copies of the objects that it makes, and new closures in place of the old.

use std::collections::{BTreeMap, HashMap};

use super::pairing::Pairing;
use super::versions::Version;
use super::{Revision, Shortfall};
use crate::lua::LuaError;
use crate::lua::heap::ClosureHeader;
use crate::lua::value::{Table, Tag, Value};
use crate::lua::vm::chunk::Chunk;
use crate::lua::vm::survey::FileVariable;
use crate::lua::vm::{ThreadState, Vm};

type Done<T> = Result<T, LuaError>;

pub struct Graft<'a, 'text> {
    pub live: &'a mut Vm,
    revision: &'a Revision<'a, 'text>,
    to_live: &'a Pairing<'a>,
    to_after: &'a Pairing<'a>,
    /// What the variables of files are to hold, and the cells of those that have one.
    pub values: BTreeMap<FileVariable, Value>,
    pub cells: BTreeMap<FileVariable, Value>,
    /// By whether it is built in and its full name, the templates of a file's functions, if there is such a file.
    files: HashMap<(bool, Vec<u8>), Option<Vec<u32>>>,
    copies: HashMap<u32, Value>,
    /// Originals, with copies that are still empty.
    unfilled: Vec<(Value, Value)>,
    pub shortfall: Shortfall,
}

impl<'a, 'text> Graft<'a, 'text> {
    pub fn new(
        live: &'a mut Vm,
        revision: &'a Revision<'a, 'text>,
        to_live: &'a Pairing,
        to_after: &'a Pairing,
    ) -> Self {
        let (values, cells, files, copies, unfilled, shortfall) = Default::default();
        Graft { live, revision, to_live, to_after, values, cells, files, copies, unfilled, shortfall }
    }

    /// Compiles a file's new text into the running VM the first time that it is asked for.
    fn templates(&mut self, like: &Chunk) -> Done<Option<&[u32]>> {
        let key = (like.source.is_builtin, like.source.full_name.clone());
        if !self.files.contains_key(&key) {
            let name = String::from_utf8_lossy(key.1.get(1..).unwrap_or_default());
            let is_it =
                |chunk: &&std::sync::Arc<Chunk>| key.0 && chunk.source.is_builtin && chunk.source.full_name == key.1;
            let templates = match (self.live.state.chunks.values().find(is_it), (self.revision.source)(&name, key.0)) {
                (Some(chunk), _) => Some(chunk.templates()),
                (None, Some(text)) => {
                    let main = self.live.load_file(text, &name, key.0)?;
                    Some(self.live.chunk_of(main.at()).templates())
                }
                (None, None) => None,
            };
            self.files.insert(key.clone(), templates);
        }
        Ok(self.files[&key].as_deref())
    }

    fn empty_closure(&mut self, template: u32) -> Done<Value> {
        let header = *self.live.heap.closure(template);
        let closure = Value::object(Tag::Closure, self.live.heap.new_closure(header)?);
        self.live.slots_of(closure).for_each(|slot| slot.set(Value::NIL));
        Ok(closure)
    }

    /// Code trusts that a capture is a cell just when it says so, which is why every capture is set here.
    fn fill_closure(&mut self, closure: Value, inner: &HashMap<String, Value>) -> Done<()> {
        let chunk = self.live.chunk_of(closure.at()).clone();
        let function = chunk.listing.function_at(chunk.index_of(self.live.heap.closure(closure.at()).entry));
        for ((index, captured), slot) in
            chunk.listing.functions[function].captures.iter().enumerate().zip(self.live.slots_of(closure))
        {
            let variable = chunk.file_variable(function, index);
            let held = match &variable {
                Some(variable) => {
                    let usual = if variable.is_environment() { self.live.globals().into() } else { Value::NIL };
                    let cell = self.cells.get(variable).filter(|_| captured.is_cell);
                    cell.or(self.values.get(variable)).copied().unwrap_or(usual)
                }
                None => inner.get(&chunk.listing.text(captured.name)).copied().into(),
            };
            slot.set(match (captured.is_cell, held.tag == Tag::Cell) {
                (true, false) => self.live.heap.new_cell(held)?,
                (true, true) => held,
                (false, _) => self.live.content(held),
            });
            self.cells.extend(variable.filter(|_| captured.is_cell).map(|variable| (variable, slot.get())));
        }
        Ok(())
    }

    /// What stands in the running VM for a value of the new start's. A new object is empty until `fill_copies`.
    pub fn copy(&mut self, value: Value) -> Done<Option<Value>> {
        let (after, at) = (self.revision.after, value.at());
        if !value.is_collected() {
            return Ok(Some(value));
        } else if value.tag <= Tag::LongString {
            return Ok(Some(self.live.heap.string(after.heap.bytes(at))?.into()));
        }
        let known = self.to_after.origin(value).and_then(|before| self.to_live.partner(before));
        if let Some(known) = known.or(self.copies.get(&at).copied()) {
            return Ok(Some(known));
        }
        let copy = match (value.tag, after.prototype_of(value)) {
            (_, Some((chunk, function))) => {
                let template = self.templates(chunk)?.and_then(|templates| templates.get(function).copied());
                template.map(|template| self.empty_closure(template)).transpose()?
            }
            // A tagged table stands for something of the host's, which the running host lacks.
            (Tag::Table, _) if after.host_tag(Table(at)) == 0 => Some(self.live.table()?.into()),
            (Tag::Cell, _) => Some(self.live.heap.new_cell(Value::NIL)?),
            (Tag::Thread, _) if after.thread_state(value) == ThreadState::Fresh => {
                Some(self.live.new_coroutine(Value::NIL)?)
            }
            _ => None,
        };
        self.shortfall.values += usize::from(copy.is_none());
        self.copies.extend(copy.map(|copy| (at, copy)));
        self.unfilled.extend(copy.map(|copy| (value, copy)));
        Ok(copy)
    }

    /// The variables of files must have their values by now.
    pub fn fill_copies(&mut self) -> Done<()> {
        let after = self.revision.after;
        while let Some((original, copy)) = self.unfilled.pop() {
            match original.tag {
                Tag::Table => {
                    for (key, value) in after.heap.pairs(Table(original.at())) {
                        if let (Some(key), Some(value)) = (self.copy(key)?, self.copy(value)?) {
                            self.live.set(Table(copy.at()), key, value)?;
                        }
                    }
                }
                Tag::Closure => {
                    let mut inner = HashMap::new();
                    for (name, held) in after.inner_captures(original) {
                        inner.insert(name, self.copy(held)?.into());
                    }
                    self.fill_closure(copy, &inner)?;
                }
                // All that a cell or a coroutine that has not started holds is in its last slot.
                _ => {
                    if let Some((from, to)) = after.slots_of(original).last().zip(self.live.slots_of(copy).last()) {
                        to.set(self.copy(from.get())?.into());
                    }
                }
            }
            if let Some(metatable) = original.as_table().and_then(|table| after.metatable(table)) {
                let metatable = self.copy(metatable.into())?.and_then(Value::as_table);
                self.live.set_metatable(Table(copy.at()), metatable);
            }
        }
        Ok(())
    }

    /// Gives every closure of a file that the revision has the new code of its function. `roots` are reached too.
    pub fn renew_closures(&mut self, roots: &[Value], newest_old_chunk: u64) -> Done<()> {
        let mut reached: Vec<Value> = roots.iter().chain(self.values.values()).copied().collect();
        let (mut counterparts, mut renewed) = (HashMap::new(), HashMap::new());
        for old in self.live.survey(&reached, usize::MAX).objects {
            let Some((_, function)) = self.live.prototype_of(old) else { continue };
            let chunk = self.live.chunk_of(old.at()).clone();
            if chunk.source.is_builtin || chunk.serial > newest_old_chunk {
                continue;
            }
            let Some(&[first, ..]) = self.templates(&chunk)? else { continue };
            let new_chunk = self.live.chunk_of(first).clone();
            let [version, new_version] = [&chunk, &new_chunk].map(|chunk| Version(self.live, chunk));
            let counterpart =
                counterparts.entry(chunk.serial).or_insert_with(|| version.counterparts(new_version))[function];
            let inner: HashMap<String, Value> = self.live.inner_captures(old).into_iter().collect();
            let can_capture = |&counterpart: &usize| {
                let mut captures = new_chunk.listing.functions[counterpart].captures.iter().enumerate();
                captures.all(|(index, captured)| match new_chunk.file_variable(counterpart, index) {
                    Some(variable) => variable.is_environment() || self.values.contains_key(&variable),
                    None => inner.contains_key(&new_chunk.listing.text(captured.name)),
                })
            };
            self.shortfall.functions += usize::from(counterpart.is_some_and(|counterpart| !can_capture(&counterpart)));
            if let Some(counterpart) = counterpart.filter(can_capture) {
                let template = self.templates(&chunk)?.expect("it was there above")[counterpart];
                let new = self.empty_closure(template)?;
                self.fill_closure(new, &inner)?;
                let (id, mut header) = (self.live.heap.closure(old.at()).id, self.live.heap.closure(new.at()));
                *header = ClosureHeader { id, ..*header };
                renewed.insert(old.at(), new);
                reached.push(new);
            }
            self.update_copied_variables(old, &chunk, function);
        }
        self.replace_closures(&reached, &renewed)
    }

    /// An old closure may go on running in a coroutine.
    fn update_copied_variables(&mut self, closure: Value, chunk: &Chunk, function: usize) {
        for (index, slot) in self.live.slots_of(closure).enumerate().filter(|(_, slot)| !slot.holds(Tag::Cell)) {
            let variable = chunk.file_variable(function, index).filter(|variable| !variable.is_environment());
            slot.set(variable.and_then(|variable| self.values.get(&variable).copied()).unwrap_or(slot.get()));
        }
    }

    fn replace_closures(&mut self, roots: &[Value], renewed: &HashMap<u32, Value>) -> Done<()> {
        let renewal = |value: Value| renewed.get(&value.at()).copied().filter(|_| value.tag == Tag::Closure);
        for object in self.live.survey(roots, usize::MAX).objects {
            for slot in self.live.slots_of(object) {
                renewal(slot.get()).into_iter().for_each(|new| slot.set(new));
            }
            let Some(table) = object.as_table() else { continue };
            let is_affected = |&(key, value): &(Value, Value)| renewal(key).or(renewal(value)).is_some();
            for (key, value) in self.live.heap.pairs(table).filter(is_affected).collect::<Vec<_>>() {
                if renewal(key).is_some() {
                    self.live.set(table, key, Value::NIL)?;
                }
                self.live.set(table, renewal(key).unwrap_or(key), renewal(value).unwrap_or(value))?;
            }
        }
        self.live.state.roots.values.iter_mut().for_each(|root| *root = renewal(*root).unwrap_or(*root));
        Ok(())
    }
}
