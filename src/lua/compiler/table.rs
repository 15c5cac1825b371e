//! Table constructors.

use super::expression::Operand;
use super::{Compiler, Register};
use crate::lua::bytecode::{MAX_FIELDS, OPEN, Plain, TRACKED_KEYS};
use crate::lua::syntax::Parsed;
use crate::lua::syntax::ast::{Literal, TableItem, Text};

impl Compiler<'_> {
    /// The keys of a constructor whose table can be born with its final shape.
    fn shape_keys(&self, items: &[TableItem]) -> Option<Vec<Text>> {
        let mut names = Vec::new();
        for key in items.iter().filter_map(|item| item.key) {
            let name = self.field_name(key)?;
            let is_tracked = TRACKED_KEYS.iter().any(|key| key.as_bytes() == self.tree.texts.bytes(name));
            if is_tracked || names.len() == MAX_FIELDS || names.contains(&name) {
                return None;
            }
            names.push(name);
        }
        Some(names)
    }

    pub(super) fn table(&mut self, items: &[TableItem], table: Register) -> Parsed<()> {
        let rest = items.last().filter(|item| item.key.is_none() && self.kind(item.value).has_many_values());
        let items = &items[..items.len() - usize::from(rest.is_some())];
        let item_count = items.iter().filter(|item| item.key.is_none()).count();
        let names = self.shape_keys(items);
        let first_key = self.program.constants.len() as u32;
        self.program.constants.extend(names.iter().flatten().map(|&name| Literal::String(name)));
        let field_count = names.as_ref().map_or(0, Vec::len);
        self.emit(Plain::NewTable.with(table, 0, field_count as u16).x(item_count as i32).y(first_key));

        let free = self.function.free;
        let (mut next_field, mut next_item) = (0, 1);
        for item in items {
            match item.key {
                Some(key) if names.is_none() => {
                    let (key, value) = (self.key(key)?, self.in_register(item.value)?);
                    let store = self.access(Operand::Register(table), key, value, true)?;
                    self.emit(store);
                }
                key => {
                    let (plain, next) = match key {
                        Some(_) => (Plain::InitField, &mut next_field),
                        // Storing an arbitrary key may have resized the array part.
                        None if names.is_none() => (Plain::SetItem, &mut next_item),
                        None => (Plain::InitItem, &mut next_item),
                    };
                    let value = self.in_register(item.value)?;
                    self.emit(plain.with(value, table, 0).y(*next));
                    *next += 1;
                }
            }
            self.function.free = free;
        }
        if let Some(rest) = rest {
            self.push_many(rest.value, OPEN)?;
            self.emit(Plain::InitRest.with(free, table, 0).y(next_item));
        }
        Ok(())
    }
}
