//! A cart's saved values, by name.
//!
//! The bytes are a version, then a postcard map from each name to its value. A value is itself a run of postcard
//! [`Item`]s, a table's contents following the table, so that reading one needs no trust in its depth.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::limits::{SAVED_DATA_BYTES, described};
use crate::lua::{Table, Value, Vm};

const VERSION: u8 = 1;
const DEEPEST: usize = 32;
const DAMAGED: &str = "the cart's saved data is damaged";

/// Stored by position, so new kinds go at the end.
#[derive(Serialize, Deserialize)]
enum Item<'a> {
    False,
    True,
    Integer(i64),
    Float(f64),
    Text(&'a [u8]),
    /// Followed by `listed` values for keys 1, 2, 3..., then by `keyed` keys, each with its value.
    Table {
        listed: u32,
        keyed: u32,
    },
}

type Values<'a> = BTreeMap<&'a [u8], &'a [u8]>;

#[derive(Clone, Debug, Default)]
pub(super) struct SavedData {
    /// Empty when nothing is saved.
    bytes: Vec<u8>,
}

impl SavedData {
    /// On failure the bytes are still kept, so that a host that writes them back loses nothing.
    pub fn read(bytes: Vec<u8>) -> Result<SavedData, (SavedData, String)> {
        let saved = SavedData { bytes };
        match read_values(&saved.bytes) {
            Ok(_) => Ok(saved),
            Err(cause) => Err((saved, cause)),
        }
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Nil removes the name. Nothing changes on failure.
    pub fn save(&mut self, vm: &mut Vm, name: &[u8], value: Value) -> Result<(), String> {
        let mut encoded = Vec::new();
        let mut values = read_values(&self.bytes)?;
        if value.is_nil() {
            values.remove(name);
        } else {
            let outcome = write_value(vm, value, 0, &mut encoded);
            vm.charge(encoded.len() as u64 * 4);
            outcome?;
            values.insert(name, &encoded);
        }
        self.bytes = write_values(&values)?;
        Ok(())
    }

    pub fn load(&self, vm: &mut Vm, name: &[u8]) -> Result<Option<Value>, String> {
        let Some(mut encoded) = read_values(&self.bytes)?.get(name).copied() else { return Ok(None) };
        vm.charge(encoded.len() as u64 * 4);
        read_value(vm, &mut encoded, 0).map(Some)
    }
}

fn read_values(bytes: &[u8]) -> Result<Values<'_>, String> {
    match bytes.split_first() {
        None => Ok(Values::new()),
        Some((&VERSION, values)) => postcard::from_bytes(values).map_err(|_| DAMAGED.to_owned()),
        Some(_) => Err("the cart's saved data was written by a newer Railcart. Update Railcart to play on".to_owned()),
    }
}

fn write_values(values: &Values) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    if !values.is_empty() {
        bytes.push(VERSION);
        append(values, &mut bytes)?;
    }
    Ok(bytes)
}

/// What a host should keep once live play has changed a machine's saved data from `before` to `after`.
///
/// After a rewind, `kept` may have values that the machine no longer knows of, such as a record. Only the names that
/// have changed are replaced in it, unless the two would not fit together.
pub fn saved_over(kept: &[u8], before: &[u8], after: &[u8]) -> Vec<u8> {
    let merged = || {
        let (mut kept, before, after) = (read_values(kept)?, read_values(before)?, read_values(after)?);
        kept.retain(|name, _| after.contains_key(name) || !before.contains_key(name));
        kept.extend(after.into_iter().filter(|(name, value)| before.get(name) != Some(value)));
        write_values(&kept)
    };
    (kept != before).then(merged).and_then(Result::ok).unwrap_or_else(|| after.to_vec())
}

fn too_much() -> String {
    format!("that is too much: {}", described::SAVED_DATA_BYTES)
}

fn append(item: &impl Serialize, bytes: &mut Vec<u8>) -> Result<(), String> {
    *bytes = postcard::to_extend(item, std::mem::take(bytes)).map_err(|error| error.to_string())?;
    if bytes.len() > SAVED_DATA_BYTES { Err(too_much()) } else { Ok(()) }
}

fn write_value(vm: &mut Vm, value: Value, depth: usize, bytes: &mut Vec<u8>) -> Result<(), String> {
    if let Some(table) = value.as_table() {
        return write_table(vm, table, depth, bytes);
    }
    let item = (value.as_bool().map(|truth| if truth { Item::True } else { Item::False }))
        .or(value.as_integer().map(Item::Integer))
        .or(value.as_number().map(Item::Float))
        .or(value.as_string().map(|text| Item::Text(vm.bytes(text))));
    match item {
        Some(Item::Text(text)) if text.len() > SAVED_DATA_BYTES => Err(too_much()),
        Some(item) => append(&item, bytes),
        None => Err(format!("a {} cannot be saved, only numbers, strings, booleans and tables", value.type_name())),
    }
}

fn write_table(vm: &mut Vm, table: Table, depth: usize, bytes: &mut Vec<u8>) -> Result<(), String> {
    if depth == DEEPEST {
        return Err(format!("a table contains itself, or tables are nested more than {DEEPEST} deep"));
    }
    let (mut listed, mut keyed, mut key) = (Vec::new(), Vec::new(), Value::NIL);
    while let Some((next, value)) = vm.next(table, key).map_err(|error| error.to_string())? {
        vm.charge(2);
        key = next;
        match key.as_integer() == Some(listed.len() as i64 + 1) {
            true => listed.push(value),
            false => keyed.extend([key, value]),
        }
        if listed.len() + keyed.len() > SAVED_DATA_BYTES {
            return Err(too_much());
        }
    }
    append(&Item::Table { listed: listed.len() as u32, keyed: keyed.len() as u32 / 2 }, bytes)?;
    listed.into_iter().chain(keyed).try_for_each(|value| write_value(vm, value, depth + 1, bytes))
}

fn read_value(vm: &mut Vm, bytes: &mut &[u8], depth: usize) -> Result<Value, String> {
    let item;
    (item, *bytes) = postcard::take_from_bytes(bytes).map_err(|_| DAMAGED)?;
    Ok(match item {
        Item::False => false.into(),
        Item::True => true.into(),
        Item::Integer(integer) => integer.into(),
        Item::Float(float) => float.into(),
        Item::Text(text) => vm.string(text).map_err(|error| error.to_string())?.into(),
        Item::Table { .. } if depth == DEEPEST => return Err(DAMAGED.to_owned()),
        Item::Table { listed, keyed } => {
            let table = vm.table().map_err(|error| error.to_string())?;
            for position in 1..=i64::from(listed) + i64::from(keyed) {
                let key = if position <= listed.into() { position.into() } else { read_value(vm, bytes, depth + 1)? };
                let value = read_value(vm, bytes, depth + 1)?;
                vm.set(table, key, value).map_err(|error| error.to_string())?;
            }
            table.into()
        }
    })
}
