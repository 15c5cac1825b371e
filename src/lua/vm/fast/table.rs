//! Tables. A field's inline cache is a shape in the low half of `k` and a place in `x`.
//!
//! `METHOD` also passes the table on as the first argument. `ITEM` takes the key from `y` rather than from a register.

use super::{Cursor, Flow, NEXT, Plain, guard, operation};
use crate::lua::bytecode;
use crate::lua::heap::{ABSENT, DICTIONARY, KeySource, Name, Ptr, TableHeader, extends, meta, size};
use crate::lua::value::{SLOT, Table, Tag, Value};
use crate::lua::vm::frame::Returns;

impl Cursor {
    #[inline(always)]
    fn finish_field<const METHOD: bool>(&mut self, value: Value) -> Option<Flow> {
        if !METHOD {
            return self.finish(value);
        }
        let (target, object) = (self.register(self.pc.a), self.b().get());
        target.shift::<Value>(NEXT as isize).set(object);
        target.set(value);
        Some(Flow::Next)
    }

    #[inline(always)]
    fn table_of_cached_shape(self) -> Option<Ptr<TableHeader>> {
        let table = self.table(self.b())?;
        guard(table.shape == self.pc.k as u32).map(|()| table)
    }

    #[inline(always)]
    fn own_field(self) -> Option<Ptr<Value>> {
        let table = self.table(self.b())?;
        guard(extends(table.shape, self.pc.k as u32))?;
        Some(self.arena.slot(table.fields.wrapping_add(self.pc.x as u32)))
    }

    /// What a lookup found, unless the chain has to be walked after all.
    #[inline(always)]
    fn found(self, slot: u32) -> Option<Value> {
        let value = self.arena.slot(slot).get();
        guard(!value.is_nil() || slot == ABSENT)?;
        Some(value)
    }

    #[inline(always)]
    fn any_field(self, table: Value, key: u32) -> Option<Value> {
        self.found(self.vm().heap.inherited_slot(table.as_table()?, key))
    }

    #[inline(always)]
    fn key<const ITEM: bool>(self) -> Value {
        if ITEM { i64::from(self.pc.y).into() } else { self.c().get() }
    }

    #[inline(always)]
    fn array_slot<const ITEM: bool>(self, table: Ptr<TableHeader>) -> Option<Ptr<Value>> {
        let slot = self.arena.item_in_array(table, if ITEM { self.pc.y.into() } else { self.c().integer()? });
        guard(slot.is_some()).and(slot)
    }

    #[inline(always)]
    fn allows_new_keys(self, table: Ptr<TableHeader>) -> bool {
        self.arena.metamethods_of(table) & meta::NEW_INDEX == 0
    }

    /// The table and the key of any indexing instruction, if the table has no value there.
    #[inline(always)]
    fn missing_key(self) -> Option<(Table, Value)> {
        let key = match self.pc.plain {
            bytecode::Plain::GetIndex | bytecode::Plain::SetIndex => self.key::<false>(),
            bytecode::Plain::GetItem | bytecode::Plain::SetItem => self.key::<true>(),
            _ => Value::object(Tag::ShortString, self.pc.y),
        };
        let table = self.b().get().as_table().filter(|_| key.tag != Tag::LongString)?;
        self.vm().heap.get(table, key).is_nil().then_some((table, key))
    }

    /// Any store that needs no metamethod.
    #[inline(always)]
    fn store(&mut self, key: Value, source: KeySource) -> Option<Flow> {
        let (table, value, heap) = (self.b().get().as_table()?, self.a().get(), &mut self.vm().heap);
        let slot = heap.key_slot(table, key);
        let is_tracked = key.tag == Tag::ShortString && self.arena.is_tracked(key.at());
        if !self.arena.slot(slot).is_nil() && !is_tracked {
            self.arena.slot(slot).set(value);
            return Some(Flow::Next);
        }
        guard(self.allows_new_keys(self.arena.table(table)))?;
        let outcome = heap.set_at(table, slot, key, value, source);
        self.settle(outcome.map_err(Into::into))
    }
}

operation! {
    GetOwnField(B) -> A or GetAnyField<false> = |cursor, _| {
        cursor.finish(cursor.own_field()?.filled()?)
    }

    /// The high half of `k` is the prototype, and `x` is the slot that its chain leads to.
    GetInheritedField<METHOD: bool>(B) -> A or GetAnyField<METHOD> = |cursor, code| {
        let table = cursor.table_of_cached_shape()?;
        guard(cursor.arena.prototype(table) == (code.k >> 32) as u32)?;
        cursor.finish_field::<METHOD>(cursor.arena.slot(code.x as u32).filled()?)
    }

    /// For a site that sees many shapes: asks the shared cache.
    GetCachedField<METHOD: bool>(B) -> A or GetAnyField<METHOD> = |cursor, code| {
        let table = cursor.table(cursor.b())?;
        let slot = cursor.arena.cached_slot(table.shape, table.fields, cursor.arena.prototype(table), code.y)?;
        cursor.finish_field::<METHOD>(cursor.found(slot)?)
    }

    GetAnyField<METHOD: bool>() or IndexFunction = |cursor, code| {
        cursor.finish_field::<METHOD>(cursor.any_field(cursor.b().get(), code.y)?)
    }

    GetAnyGlobal() or Plain = |cursor, code| { cursor.finish(cursor.any_field(cursor.upvalue(code.b).get(), code.y)?) }

    /// `x` is the method's slot in the `string` table.
    StringMethod(B) or GetAnyField<true> = |cursor, code| {
        cursor.b().get().as_string()?;
        cursor.finish_field::<true>(cursor.arena.slot(code.x as u32).filled()?)
    }

    SetOwnField(A, B) or SetAnyField = |cursor, _| {
        let slot = cursor.own_field()?;
        slot.filled()?;
        slot.set(cursor.a().get());
        Some(Flow::Next)
    }

    /// The high half of `k` is the shape with the new field, and `x` is the field's number.
    AddField(A) or SetAnyField = |cursor, code| {
        let (mut table, value) = (cursor.table_of_cached_shape()?, cursor.a().get());
        guard(!value.is_nil() && cursor.allows_new_keys(table) && table.watches == 0)?;
        let (shape, index, debt) = ((code.k >> 32) as u32, code.x as u32, cursor.arena.core().debt + i64::from(size::VALUE));
        if index < u32::from(table.field_capacity) && debt <= 0 {
            cursor.arena.slot(table.fields + index * SLOT).set(value);
            (table.shape, cursor.arena.core().debt) = (shape, debt);
            return Some(Flow::Next);
        }
        let outcome = cursor.vm().heap.add_field(Table(cursor.arena.offset_of(table)), shape, index, value);
        cursor.settle(outcome.map_err(Into::into))
    }

    /// For a site that sees many shapes. Its key is not a tracked one.
    SetCachedField(A) or SetAnyField = |cursor, code| {
        let table = cursor.table(cursor.b())?;
        let slot = cursor.arena.slot(cursor.arena.cached_slot(table.shape, table.fields, 0, code.y)?);
        slot.filled()?;
        slot.set(cursor.a().get());
        Some(Flow::Next)
    }

    SetAnyField() or NewIndexFunction = |cursor, code| { cursor.store(Value::object(Tag::ShortString, code.y), KeySource::Constant) }

    GetArray<ITEM: bool>(B, C) -> A or GetAny<ITEM> = |cursor, _| {
        let table = cursor.table(cursor.b())?;
        let value = cursor.array_slot::<ITEM>(table)?.get();
        guard(table.metatable == 0 || !value.is_nil())?;
        cursor.finish(value)
    }

    GetAny<ITEM: bool>(B, C) -> A or IndexFunction = |cursor, _| {
        let (object, key) = (cursor.b().get(), cursor.key::<ITEM>());
        if key.tag == Tag::ShortString {
            return cursor.finish(cursor.any_field(object, key.at())?);
        }
        let table = object.as_table().filter(|_| key.tag != Tag::LongString)?;
        let value = cursor.arena.slot(cursor.vm().heap.key_slot(table, key)).get();
        guard(cursor.arena.prototype(cursor.arena.table(table)) == 0 || !value.is_nil())?;
        cursor.finish(value)
    }

    SetArray<ITEM: bool>(A, B, C) or SetAny<ITEM> = |cursor, _| {
        let table = cursor.table(cursor.b())?;
        let slot = cursor.array_slot::<ITEM>(table)?;
        guard(table.metatable == 0 || !slot.is_nil())?;
        slot.set(cursor.a().get());
        Some(Flow::Next)
    }

    SetAny<ITEM: bool>() or NewIndexFunction = |cursor, _| {
        let key = cursor.key::<ITEM>();
        guard(!key.is_nil() && key.tag != Tag::LongString && !(key.tag == Tag::Float && f64::from_bits(key.bits).is_nan()))?;
        cursor.store(key, KeySource::Computed)
    }

    /// Any read of a key that the table lacks, where its own metatable's `__index` is a function.
    IndexFunction() or Plain = |cursor, code| {
        let (table, key) = cursor.missing_key()?;
        if code.plain == bytecode::Plain::Method {
            // Harmless if the call misses, since the plain instruction starts by doing the same.
            cursor.register(code.a + NEXT).set(table.into());
        }
        cursor.call_metamethod(cursor.arena.table(table).metatable, Name::Index, [table.into(), key], Returns::Store)
    }

    NewIndexFunction() or Plain = |cursor, _| {
        let (table, key) = cursor.missing_key()?;
        let arguments = [table.into(), key, cursor.a().get()];
        cursor.call_metamethod(cursor.arena.table(table).metatable, Name::NewIndex, arguments, Returns::Discard)
    }

    /// The low half of `k` is the shape.
    NewTable() or Plain = |cursor, code| {
        let (field_count, items) = (u32::from(code.c), code.x as u32);
        let (bytes, counted) = TableHeader::sizes(field_count + TableHeader::slots_for(items));
        let at = cursor.arena.bump_counted(bytes, counted)?;
        cursor.finish_whole(cursor.arena.init_table(at, code.k as u32, field_count, items))
    }

    InitField(A) or Plain = |cursor, code| {
        let table = cursor.arena.table(Table(cursor.b().get().at()));
        guard(table.shape != DICTIONARY)?;
        cursor.arena.slot(table.fields + code.y * SLOT).set(cursor.a().get());
        Some(Flow::Next)
    }

    InitItem(A) or Plain = |cursor, code| {
        cursor.arena.item(cursor.arena.table(Table(cursor.b().get().at())), code.y).set(cursor.a().get());
        Some(Flow::Next)
    }

    Length(B) -> A or Plain = |cursor, _| {
        if let Some(string) = cursor.b().get().as_string() {
            return cursor.finish_whole(i64::from(cursor.arena.string_header(string.at).length));
        }
        let table = cursor.table(cursor.b())?;
        guard(cursor.arena.metamethods_of(table) & meta::LENGTH == 0)?;
        cursor.finish_whole(i64::from(cursor.arena.nearby_length(table)?))
    }
}
