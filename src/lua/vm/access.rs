//! Values as the host and the libraries handle them. Nothing here runs a metamethod.

use super::{Name, Vm};
use crate::lua::heap::{EMPTY_SHAPE, KeySource, meta};
use crate::lua::value::{SLOT, Str, Table, Tag, Value};
use crate::lua::{LuaError, numeral};

/// Keeps a value alive between runs. It means the same value in every clone of the VM.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Root(u32);

#[derive(Clone, Default)]
pub(super) struct Roots {
    pub values: Vec<Value>,
    released: Vec<Root>,
}

impl Vm {
    pub fn root(&mut self, value: impl Into<Value>) -> Root {
        let roots = &mut self.state.roots;
        let root = roots.released.pop().unwrap_or_else(|| {
            roots.values.push(Value::NIL);
            Root(roots.values.len() as u32 - 1)
        });
        roots.values[root.0 as usize] = value.into();
        root
    }

    #[inline]
    pub fn rooted(&self, root: Root) -> Value {
        self.state.roots.values[root.0 as usize]
    }

    pub fn release(&mut self, root: Root) {
        self.state.roots.values[root.0 as usize] = Value::NIL;
        self.state.roots.released.push(root);
    }

    #[inline]
    pub fn string(&mut self, bytes: &[u8]) -> Result<Str, LuaError> {
        self.charge_bytes(bytes.len());
        Ok(self.heap.string(bytes)?)
    }

    /// Joins pieces that come to `length` bytes.
    #[inline]
    pub(crate) fn joined_string<'a>(
        &mut self,
        length: usize,
        pieces: impl Iterator<Item = &'a [u8]>,
    ) -> Result<Str, LuaError> {
        let string = self.heap.joined_string(length, pieces)?;
        self.charge_bytes(length);
        Ok(string)
    }

    /// Refuses at once a string that the heap could never hold, before the work of building it.
    #[inline]
    pub(crate) fn check_room(&self, bytes: usize) -> Result<(), LuaError> {
        Ok(self.heap.check_room(bytes)?)
    }

    #[inline(always)]
    pub fn bytes(&self, string: Str) -> &[u8] {
        self.text(string)
    }

    /// For the libraries, which go on using the VM while they read. Good until the native function returns.
    #[inline(always)]
    pub(crate) fn text<'call>(&self, string: Str) -> &'call [u8] {
        self.heap.bytes(string.at)
    }

    /// The start of a string, for a message.
    pub(crate) fn excerpt(&self, string: Str) -> String {
        let bytes = self.bytes(string);
        String::from_utf8_lossy(&bytes[..bytes.len().min(4096)]).into_owned()
    }

    #[inline(always)]
    pub(crate) fn name(&self, name: Name) -> Value {
        self.heap.name(name)
    }

    #[inline(always)]
    pub(crate) fn type_of(&self, value: Value) -> Value {
        Value::object(Tag::ShortString, self.core().type_names[value.type_index()])
    }

    /// What `tostring` gives, were there no `__tostring`.
    pub fn display(&self, value: Value) -> Vec<u8> {
        let mut text = Vec::new();
        self.write_value(&mut text, value);
        text
    }

    pub(crate) fn write_value(&self, out: &mut Vec<u8>, value: Value) {
        match (value.number(), value.as_string(), value.as_bool()) {
            (Some(number), ..) => numeral::write(out, number),
            (_, Some(string), _) => out.extend_from_slice(self.bytes(string)),
            (.., Some(truth)) => out.extend_from_slice(if truth { b"true" } else { b"false" }),
            _ if value.is_nil() => out.extend_from_slice(b"nil"),
            _ => out.extend(format!("{}: {}", self.described_type(value), self.address(value)).bytes()),
        }
    }

    /// Stands for an address, but depends only on the program's history.
    pub(crate) fn address(&self, value: Value) -> String {
        let number = match value.tag {
            Tag::Table | Tag::Userdata => u64::from(self.heap.table(Table(value.at())).id),
            Tag::Closure | Tag::NativeClosure => u64::from(self.heap.closure(value.at()).id),
            Tag::Thread => u64::from(self.heap.thread(value.at()).id),
            Tag::Native => 0xb000_0000 + value.bits,
            Tag::ShortString | Tag::LongString | Tag::Light => 1 << 32 | value.bits,
            _ => return "(null)".to_owned(),
        };
        format!("{number:#010x}")
    }

    #[inline]
    pub fn raw_equal(&mut self, a: Value, b: Value) -> bool {
        self.charge_key(a);
        self.heap.raw_equal(a, b)
    }

    /// A long string is compared byte by byte.
    #[inline(always)]
    pub(crate) fn charge_key(&mut self, key: Value) {
        if key.tag == Tag::LongString {
            self.charge_bytes(self.heap.bytes(key.at()).len());
        }
    }

    pub fn table(&mut self) -> Result<Table, LuaError> {
        self.list(0)
    }

    /// A table with room for the keys from 1 to `items`.
    pub fn list(&mut self, items: u32) -> Result<Table, LuaError> {
        Ok(self.heap.new_table(EMPTY_SHAPE, 0, items)?)
    }

    /// An opaque object.
    pub(crate) fn userdata(&mut self, metatable: Table) -> Result<Value, LuaError> {
        let userdata = Value::object(Tag::Userdata, self.table()?.0);
        self.heap.set_metatable(userdata, Some(metatable));
        Ok(userdata)
    }

    pub fn globals(&self) -> Table {
        self.state.globals
    }

    pub fn global(&self, name: &str) -> Value {
        self.field(self.globals(), name)
    }

    pub fn set_global(&mut self, name: &str, value: impl Into<Value>) -> Result<(), LuaError> {
        self.set_field(self.globals(), name, value)
    }

    #[inline]
    pub fn get(&self, table: Table, key: Value) -> Value {
        self.heap.get(table, key)
    }

    #[inline]
    pub fn set(&mut self, table: Table, key: Value, value: Value) -> Result<(), LuaError> {
        self.check_key(key)?;
        Ok(self.heap.set(table, key, value, KeySource::Computed)?)
    }

    #[inline(always)]
    pub(super) fn check_key(&self, key: Value) -> Result<(), LuaError> {
        match key.tag {
            Tag::Nil => Err(LuaError::fault("table index is nil")),
            Tag::Float if f64::from_bits(key.bits).is_nan() => Err(LuaError::fault("table index is NaN")),
            _ => Ok(()),
        }
    }

    #[inline(always)]
    pub fn item(&self, table: Table, index: i64) -> Value {
        self.heap.slot(self.heap.integer_slot(self.heap.table(table), index)).get()
    }

    #[inline(always)]
    pub fn set_item(&mut self, table: Table, index: i64, value: Value) -> Result<(), LuaError> {
        match self.heap.item_in_array(self.heap.table(table), index) {
            Some(item) => item.set(value),
            None => self.heap.set(table, index.into(), value, KeySource::Computed)?,
        }
        Ok(())
    }

    /// For names of up to 40 bytes.
    pub fn field(&self, table: Table, name: &str) -> Value {
        self.heap.find_interned(name.as_bytes()).map_or(Value::NIL, |key| self.get(table, key))
    }

    pub fn set_field(&mut self, table: Table, name: &str, value: impl Into<Value>) -> Result<(), LuaError> {
        let key = self.heap.string(name.as_bytes())?.into();
        Ok(self.heap.set(table, key, value.into(), KeySource::Constant)?)
    }

    #[inline]
    pub fn length(&self, table: Table) -> i64 {
        self.heap.length(table)
    }

    /// The key after `key`, with its value. Nil starts the traversal.
    pub fn next(&mut self, table: Table, key: Value) -> Result<Option<(Value, Value)>, LuaError> {
        self.charge_key(key);
        let position = self.heap.position_after(table, key).ok_or_else(|| LuaError::fault("invalid key to 'next'"))?;
        let found = self.heap.next_from(table, position);
        self.charge(self.heap.traversal_cost(table, position, found));
        Ok(found.map(|(key, value, _)| (key, value)))
    }

    /// Copies `count` items as `table.move` does, whatever the overlap.
    pub(crate) fn move_items(
        &mut self,
        from: Table,
        first: i64,
        count: i64,
        to: Table,
        start: i64,
    ) -> Result<(), LuaError> {
        if count <= 0 {
            return Ok(());
        }
        let span = |table: Table, first: i64| {
            let header = self.heap.table(table);
            self.heap.item_in_array(header, first.wrapping_add(count - 1))?;
            Some(self.heap.offset_of(self.heap.item_in_array(header, first)?))
        };
        if let (Some(source), Some(target)) = (span(from, first), span(to, start)) {
            self.heap.copy(source, target, count as u32 * SLOT);
            self.charge(count as u64 / 4);
            return Ok(());
        }
        self.charge(count as u64 * 2);
        let is_descending = from == to && start > first && start.wrapping_sub(first) < count;
        (0..count)
            .map(|step| if is_descending { count - 1 - step } else { step })
            .try_for_each(|step| self.set_item(to, start.wrapping_add(step), self.item(from, first.wrapping_add(step))))
    }

    /// `table.insert`, for a position from 1 to one past the length.
    #[inline]
    pub fn insert(&mut self, table: Table, position: i64, value: Value) -> Result<(), LuaError> {
        let length = self.length(table);
        if (1..=length).contains(&position) {
            self.check_shift(length - position)?;
            // The last item goes first, so that the array has grown before the rest move within it.
            self.set_item(table, length.wrapping_add(1), self.item(table, length))?;
            self.move_items(table, position, length - position, table, position.wrapping_add(1))?;
        }
        self.set_item(table, position, value)
    }

    /// `table.remove`. Outside the list it only takes the value at that position.
    #[inline]
    pub fn remove(&mut self, table: Table, position: i64) -> Result<Value, LuaError> {
        let (length, removed) = (self.length(table), self.item(table, position));
        let mut vacated = position;
        if (1..length).contains(&position) {
            self.check_shift(length - position)?;
            self.move_items(table, position + 1, length - position, table, position)?;
            vacated = length;
        }
        self.set_item(table, vacated, Value::NIL)?;
        Ok(removed)
    }

    /// A few far-flung keys can give a table any length, and no real list is longer than memory.
    fn check_shift(&self, items: i64) -> Result<(), LuaError> {
        self.check_room(usize::try_from(items.saturating_mul(SLOT.into())).unwrap_or(usize::MAX))
    }

    pub fn metatable(&self, table: Table) -> Option<Table> {
        self.metatable_of(table.into())
    }

    pub fn set_metatable(&mut self, table: Table, metatable: Option<Table>) {
        self.set_metatable_of(table.into(), metatable);
    }

    #[inline]
    pub(crate) fn metatable_of(&self, value: Value) -> Option<Table> {
        match value.tag {
            Tag::Table | Tag::Userdata => {
                Some(Table(self.heap.table(Table(value.at())).metatable)).filter(|t| t.0 != 0)
            }
            _ => self.state.metatables[value.type_index()],
        }
    }

    /// For a value that is not a table, this sets the metatable of its whole type.
    pub(crate) fn set_metatable_of(&mut self, value: Value, metatable: Option<Table>) {
        if let Tag::Table | Tag::Userdata = value.tag {
            self.heap.set_metatable(value, metatable);
        } else {
            self.state.metatables[value.type_index()] = metatable;
            self.heap.forget_lookups();
        }
    }

    #[inline]
    pub(crate) fn metamethod(&self, value: Value, name: Name) -> Value {
        let slot =
            self.metatable_of(value).map_or(0, |metatable| self.heap.field_slot(metatable, self.name(name).at()));
        self.heap.slot(slot).get()
    }

    /// The table, if reading, writing and measuring it are all raw.
    #[inline(always)]
    pub(crate) fn as_plain_table(&self, value: Value) -> Option<Table> {
        self.as_plain_list(value).filter(|&table| self.heap.prototype(self.heap.table(table)) == 0)
    }

    /// The table, if writing and measuring it are raw. An `__index` has no say in the items below its length.
    #[inline(always)]
    pub(crate) fn as_plain_list(&self, value: Value) -> Option<Table> {
        let is_plain =
            |&table: &Table| self.heap.metamethods_of(self.heap.table(table)) & (meta::NEW_INDEX | meta::LENGTH) == 0;
        value.as_table().filter(is_plain)
    }

    /// Thirty-two bits on every table that Lua code cannot see or change. They start as 0.
    #[inline]
    pub fn host_tag(&self, table: Table) -> u32 {
        self.heap.table(table).host_tag
    }

    pub fn set_host_tag(&mut self, table: Table, tag: u32) {
        self.heap.table(table).host_tag = tag;
    }
}
