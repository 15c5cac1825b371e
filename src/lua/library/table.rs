//! `table`. Lists that involve metamethods go to `helpers.lua`.

use super::{Functions, Helper, add_library};
use crate::lua::value::{Table, Tag, Value};
use crate::lua::vm::{Name, Then};
use crate::lua::{LuaError, NativeResult, Reply, Vm};

const FUNCTIONS: &Functions = &[
    ("table.concat", concat),
    ("table.insert", insert),
    ("table.move", move_items),
    ("table.pack", pack),
    ("table.remove", remove),
    ("table.sort", sort),
    ("table.unpack", unpack),
];

pub(super) fn open(vm: &mut Vm) -> Result<(), LuaError> {
    add_library(vm, "table", FUNCTIONS).map(drop)
}

/// A table, or anything with the metamethods to stand in for one.
#[inline]
fn list_arg(vm: &Vm, index: usize, needs: &[Name]) -> Result<Value, LuaError> {
    let list = vm.arg(index);
    let is_list = list.tag == Tag::Table || needs.iter().all(|&name| !vm.metamethod(list, name).is_nil());
    if is_list { Ok(list) } else { Err(vm.type_error(index, "table")) }
}

const READ_WRITE_MEASURE: &[Name] = &[Name::Index, Name::NewIndex, Name::Length];

#[inline]
fn optional_integer(vm: &Vm, index: usize) -> Result<Option<i64>, LuaError> {
    (!vm.arg(index).is_nil()).then(|| vm.integer_arg(index)).transpose()
}

fn hand_over(vm: &mut Vm, helper: Helper, arguments: &[Value]) -> NativeResult {
    vm.delegate(Then::Barrier, vm.helper(helper), arguments)
}

fn insert(vm: &mut Vm) -> NativeResult {
    let list = list_arg(vm, 0, READ_WRITE_MEASURE)?;
    let (position, value) = match vm.arg_count() {
        2 => (None, vm.arg(1)),
        3 => (Some(vm.integer_arg(1)?), vm.arg(2)),
        _ => return Err(LuaError::new("wrong number of arguments to 'insert'")),
    };
    let Some(table) = vm.as_plain_list(list) else {
        return hand_over(vm, Helper::Insert, &[list, value, position.into()]);
    };
    let free = vm.length(table).wrapping_add(1);
    match position {
        None => vm.set_item(table, free, value)?,
        Some(position) if (position.wrapping_sub(1) as u64) < free as u64 => vm.insert(table, position, value)?,
        Some(_) => return Err(vm.arg_error(1, "position out of bounds")),
    }
    Ok(Reply::NONE)
}

fn remove(vm: &mut Vm) -> NativeResult {
    let (list, position) = (list_arg(vm, 0, READ_WRITE_MEASURE)?, optional_integer(vm, 1)?);
    let Some(table) = vm.as_plain_list(list) else { return hand_over(vm, Helper::Remove, &[list, position.into()]) };
    let length = vm.length(table);
    let position = position.unwrap_or(length);
    if position != length && position.wrapping_sub(1) as u64 > length as u64 {
        return Err(vm.arg_error(1, "position out of bounds"));
    }
    if !(1..=length).contains(&position) && vm.as_plain_table(list).is_none() {
        return hand_over(vm, Helper::Remove, &[list, position.into()]);
    }
    let removed = vm.remove(table, position)?;
    vm.reply(removed)
}

fn move_items(vm: &mut Vm) -> NativeResult {
    let (first, last, start) = (vm.integer_arg(1)?, vm.integer_arg(2)?, vm.integer_arg(3)?);
    let source = list_arg(vm, 0, &[Name::Index])?;
    let target = list_arg(vm, if vm.arg(4).is_nil() { 0 } else { 4 }, &[Name::NewIndex])?;
    if last < first {
        return vm.reply(target);
    }
    let count = last.checked_sub(first).and_then(|span| span.checked_add(1));
    let count = count.ok_or_else(|| vm.arg_error(2, "too many elements to move"))?;
    start.checked_add(count - 1).ok_or_else(|| vm.arg_error(3, "destination wrap around"))?;
    // The helper can be paused, so it also takes the ranges that could go on for ever.
    match (vm.as_plain_table(source), vm.as_plain_table(target)) {
        (Some(from), Some(to)) if count <= 1 << 20 => vm.move_items(from, first, count, to, start)?,
        _ => return hand_over(vm, Helper::Move, &[source, first.into(), last.into(), start.into(), target]),
    }
    vm.reply(target)
}

fn concat(vm: &mut Vm) -> NativeResult {
    let (list, separator) = (list_arg(vm, 0, &[Name::Index, Name::Length])?, vm.text_arg_or(1, b"")?);
    let (first, last) = (vm.integer_arg_or(2, 1)?, optional_integer(vm, 3)?);
    let Some(table) = vm.as_plain_table(list) else {
        return hand_over(vm, Helper::Concat, &[list, vm.arg(1), first.into(), last.into()]);
    };
    super::reply_built(vm, |vm, text| {
        for position in first..=last.unwrap_or_else(|| vm.length(table)) {
            if position > first && !separator.is_empty() {
                text.extend_from_slice(separator);
            }
            let item = vm.item(table, position);
            vm.charge(if item.tag == Tag::Float { 20 } else { 1 });
            match item.as_string().map(|string| vm.bytes(string)) {
                Some(&[byte]) => text.push(byte),
                Some(bytes) => text.extend_from_slice(bytes),
                None if item.number().is_some() => vm.write_value(text, item),
                None => {
                    let kind = item.type_name();
                    return Err(LuaError::new(format!(
                        "invalid value ({kind}) at index {position} in table for 'concat'"
                    )));
                }
            }
            vm.check_room(text.len())?;
        }
        Ok(())
    })
}

fn pack(vm: &mut Vm) -> NativeResult {
    let count = vm.arg_count();
    let table = vm.list(count as u32)?;
    vm.charge(2 + count as u64 / 4);
    (0..count).try_for_each(|index| vm.set_item(table, index as i64 + 1, vm.arg(index)))?;
    vm.set(table, vm.name(Name::Count), (count as i64).into())?;
    vm.reply(table)
}

fn unpack(vm: &mut Vm) -> NativeResult {
    let (list, first, last) = (vm.arg(0), vm.integer_arg_or(1, 1)?, optional_integer(vm, 2)?);
    let Some(table) = vm.as_plain_table(list) else {
        return hand_over(vm, Helper::Unpack, &[list, first.into(), last.into()]);
    };
    let last = last.unwrap_or_else(|| vm.length(table));
    if last < first {
        return Ok(Reply::NONE);
    }
    if !vm.has_room_for(last.abs_diff(first)) {
        return Err(LuaError::new("too many results to unpack"));
    }
    let count = last.abs_diff(first) + 1;
    vm.charge(count / 2);
    (0..count).try_for_each(|step| vm.push(vm.item(table, first + step as i64)))?;
    Ok(Reply::pushed(count as usize))
}

fn sort(vm: &mut Vm) -> NativeResult {
    let list = list_arg(vm, 0, READ_WRITE_MEASURE)?;
    if !vm.arg(1).is_nil() {
        vm.function_arg(1)?;
    } else if let Some(table) = vm.as_plain_list(list)
        && sort_one_kind(vm, table)?.is_some()
    {
        return Ok(Reply::NONE);
    }
    hand_over(vm, Helper::Sort, &[list, vm.arg(1)])
}

/// Sorts a list of only integers, only floats or only short strings, where no two ties can be told apart.
fn sort_one_kind(vm: &mut Vm, table: Table) -> Result<Option<()>, LuaError> {
    let (length, tag) = (vm.length(table), vm.item(table, 1).tag);
    let is_orderly = |item: &Value| match tag {
        Tag::Float => item.tag == tag && !f64::from_bits(item.bits).is_nan() && item.bits != (-0.0f64).to_bits(),
        _ => item.tag == tag && matches!(tag, Tag::Integer | Tag::ShortString),
    };
    let mut items: Vec<u64> =
        (1..=length).map(|index| vm.item(table, index)).take_while(is_orderly).map(|item| item.bits).collect();
    vm.charge(items.len() as u64);
    if items.len() as i64 != length {
        return Ok(None);
    }
    match tag {
        Tag::Integer => items.sort_unstable_by_key(|&bits| bits as i64),
        Tag::Float => items.sort_unstable_by(|&a, &b| f64::from_bits(a).total_cmp(&f64::from_bits(b))),
        _ => items.sort_unstable_by_key(|&bits| Value { bits, tag }.as_string().map(|string| vm.bytes(string))),
    }
    vm.charge(items.len() as u64 * u64::from(items.len().max(1).ilog2()) * if tag == Tag::ShortString { 4 } else { 1 });
    (1..).zip(items).try_for_each(|(index, bits)| vm.set_item(table, index, Value { bits, tag })).map(Some)
}
