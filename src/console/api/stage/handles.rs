//! Objects as Lua tables. A table is made when Lua first sees an object, and holds only the maker's own fields.
//! Its host tag is the object's slot plus one, or [`GONE`] plus its kind once the object has been removed.

use super::words::meaning;
use super::{definition, rooted_table, settle};
use crate::cart::property::{Property, Range};
use crate::cart::text::quoted;
use crate::cart::words::{CYCLES_TO_COMPARE, suggestion};
use crate::console::api::call::{CYCLES_FOR_AN_ERROR, Call, Result};
use crate::console::hardware::Hardware;
use crate::lua::{NativeResult, Reply, Table, Value, Vm};
use crate::stage::space::{Vector, fixed, pair};
use crate::stage::{Field, KindId, Reading, Slot};

const GONE: u32 = 1 << 31;
/// The tag of a list of objects is this, plus how far a loop over it has got.
const LIST: u32 = 1 << 30;
const CYCLES_FOR_A_FIELD: u64 = 3;
/// What can still be read of an object that has gone, besides the values and flags that its kind names.
const LAST_WORDS: [(&str, Field); 9] = [
    ("x", Field::X),
    ("y", Field::Y),
    ("direction", Field::Setting(Property::Direction)),
    ("a", Field::Value(0)),
    ("b", Field::Value(1)),
    ("c", Field::Value(2)),
    ("id", Field::Id),
    ("kind", Field::Kind),
    ("alive", Field::Alive),
];

/// Whole numbers are integers, so that they print without a point and can index tables.
#[inline(always)]
pub fn number(number: f64) -> Value {
    let whole = number as i64;
    if whole as f64 == number && whole != i64::MAX { whole.into() } else { number.into() }
}

#[inline(always)]
pub fn handle(hardware: &mut Hardware, vm: &mut Vm, slot: Slot) -> Result<Value> {
    match hardware.stage.object(slot).handle {
        Some(root) => Ok(vm.rooted(root)),
        None => new_handle(hardware, vm, slot),
    }
}

#[inline(never)]
fn new_handle(hardware: &mut Hardware, vm: &mut Vm, slot: Slot) -> Result<Value> {
    let table = vm.table()?;
    vm.set_metatable(table, Some(rooted_table(vm, hardware.bridge.roots().metatable)));
    vm.set_host_tag(table, u32::from(slot) + 1);
    vm.charge(10);
    hardware.stage.object_mut(slot).handle = Some(vm.root(table));
    Ok(table.into())
}

pub fn reply_object(hardware: &mut Hardware, call: &mut Call, slot: Option<Slot>) -> NativeResult {
    let value = slot.map(|slot| handle(hardware, call, slot)).transpose()?;
    settle(hardware, call)?;
    call.reply(value)
}

pub fn list_of(hardware: &mut Hardware, vm: &mut Vm, slots: &[Slot]) -> Result<Table> {
    let list = vm.list(slots.len() as u32)?;
    for (index, slot) in (1..).zip(slots) {
        let object = handle(hardware, vm, *slot)?;
        vm.set_item(list, index, object)?;
    }
    vm.charge(slots.len() as u64);
    settle(hardware, vm).map(|()| list)
}

/// A list that `for object in list do` can also go through.
pub fn reply_list(hardware: &mut Hardware, call: &mut Call, slots: &[Slot]) -> NativeResult {
    let (list, metatable) =
        (list_of(hardware, call, slots)?, rooted_table(call, hardware.bridge.roots().list_metatable));
    call.set_metatable(list, Some(metatable));
    call.reply(list)
}

/// Gives the item after the last argument. Loops inside one another share the list's tag, so it is only a hint.
pub fn next_in_list(_: &mut Hardware, vm: &mut Vm) -> NativeResult {
    let (list, last) = (vm.table_arg(0)?, vm.arg(2));
    let is_last = |vm: &Vm, index: u32| vm.item(list, index.into()).as_table() == last.as_table();
    let mut index = if last.is_nil() { 0 } else { vm.host_tag(list) % LIST };
    if !is_last(vm, index) {
        index = (1..).find(|index| is_last(vm, *index) || vm.item(list, (*index).into()).is_nil()).unwrap_or(0);
        vm.charge(index.into());
    }
    let next = vm.item(list, i64::from(index) + 1);
    if vm.host_tag(list) == 0 || vm.host_tag(list) & (LIST | GONE) == LIST {
        vm.set_host_tag(list, LIST + index + 1);
    }
    vm.charge(2);
    vm.reply(next)
}

pub fn release_departed(hardware: &mut Hardware, vm: &mut Vm) -> Result<()> {
    let departed = std::mem::take(&mut hardware.stage.departed);
    // Every tag goes before anything that could fail, since the slots may be in use again.
    let mut tables = Vec::new();
    for (object, root) in departed.iter().filter_map(|object| Some((object, object.handle?))) {
        let table = rooted_table(vm, root);
        vm.set_host_tag(table, GONE | u32::from(object.kind));
        vm.release(root);
        tables.push((object, table));
    }
    for (object, table) in tables {
        for (name, field) in LAST_WORDS.into_iter().chain(object.config.own_fields()) {
            let value = to_lua(vm, hardware.stage.read(object, field), field)?;
            vm.set_field(table, name, value)?;
        }
        vm.charge(30);
    }
    Ok(())
}

#[inline(always)]
pub fn slot_of(vm: &Vm, value: Value) -> Option<Slot> {
    let tag = vm.host_tag(value.as_table()?);
    (tag != 0 && tag < LIST).then(|| (tag - 1) as Slot)
}

/// The object that a method was called on, or `None` if it has gone.
#[inline(always)]
pub fn this(call: &mut Call) -> Result<Option<Slot>> {
    match slot_of(call, call.arg(0)) {
        None if call.arg(0).as_table().is_none_or(|table| call.host_tag(table) == 0) => {
            Err(call.error("this is done to an object, with a colon: hero:jump(), not hero.jump()"))
        }
        slot => Ok(slot),
    }
}

/// A kind or a family.
#[inline(always)]
pub fn kind_at(hardware: &mut Hardware, call: &mut Call, index: usize) -> Result<KindId> {
    let name = call.arg(index);
    meaning(hardware, call, name).kind.map_or_else(|| Err(no_such_kind(hardware, call, index)), Ok)
}

/// A kind, and not a family.
pub fn one_kind_at(hardware: &mut Hardware, call: &mut Call, index: usize) -> Result<KindId> {
    let kind = kind_at(hardware, call, index)?;
    if usize::from(kind) < hardware.stage.kinds().len() {
        return Ok(kind);
    }
    let name = call.name(index)?;
    Err(call.error(format_args!("{} is a family, but one kind is needed here", quoted(&name))))
}

#[cold]
fn no_such_kind(hardware: &Hardware, call: &mut Call, index: usize) -> crate::lua::LuaError {
    call.name(index).map_or_else(|error| error, |name| call.no_such("kind", &name, hardware.stage.kind_names()))
}

pub fn field_at(hardware: &mut Hardware, call: &mut Call, kind: KindId, index: usize) -> Result<Field> {
    let name = call.arg(index);
    meaning(hardware, call, name).field(kind).map_or_else(|| Err(no_such_field(hardware, call, kind, index)), Ok)
}

#[cold]
pub fn no_such_field(hardware: &Hardware, call: &mut Call, kind: KindId, index: usize) -> crate::lua::LuaError {
    let names: Vec<_> = Field::all().collect();
    call.charge(CYCLES_TO_COMPARE * names.len() as u64);
    let name = match call.name(index) {
        Ok(name) => name,
        Err(error) => return error,
    };
    // Of a family, the first kind that lacks it.
    let lacking = hardware.stage.member_kinds(kind).min_by_key(|kind| kind.variables.names().any(|own| own == name));
    let lacking = lacking.expect("a family has a kind in it");
    let known = lacking.variables.names().chain(names.iter().map(|(name, _)| &**name));
    let (kind, suggestion) = (quoted(&lacking.name), suggestion(&name, known));
    call.error(format_args!("{kind} has no field called {}{suggestion}", quoted(&name)))
}

pub fn point_at(call: &mut Call, index: usize) -> Result<Vector> {
    Ok(pair(fixed(call.number(index)?), fixed(call.number(index + 1)?)))
}

/// The object that an argument means: itself, or of a kind or a list the one nearest to `from`, or else the first.
pub fn target_at(hardware: &mut Hardware, call: &mut Call, index: usize, from: Option<Slot>) -> Result<Option<Slot>> {
    let value = call.arg(index);
    if let Some(slot) = slot_of(call, value) {
        return Ok(Some(slot));
    }
    let mut candidates = Vec::new();
    if let Some(list) = value.as_table() {
        let items = (1..).map(|index| call.item(list, index)).take_while(|item| !item.is_nil());
        candidates.extend(items.map(|item| slot_of(call, item)));
        call.charge(2 * candidates.len() as u64);
    } else if !value.is_nil() {
        let kind = kind_at(hardware, call, index)?;
        let (stage, mut count) = (&hardware.stage, 0);
        let found = match from {
            Some(from) => stage.nearest(from, stage.awake(kind).inspect(|_| count += 1)),
            None => stage.awake(kind).next(),
        };
        call.charge(count);
        if found.is_some() {
            return Ok(found);
        }
        candidates.extend(hardware.stage.all_of(kind).into_iter().map(Some));
        call.charge(hardware.stage.take_work());
    }
    let mut candidates = candidates.into_iter().flatten();
    Ok(if let Some(from) = from { hardware.stage.nearest(from, candidates) } else { candidates.next() })
}

/// Where an argument means: as for [`target_at`], or any table with `x` and `y`, or two numbers.
pub fn place_at(hardware: &mut Hardware, call: &mut Call, index: usize, from: Option<Slot>) -> Result<Option<Vector>> {
    if call.arg(index).as_number().is_some() {
        return point_at(call, index).map(Some);
    }
    let part = |name| {
        call.arg(index)
            .as_table()
            .filter(|_| slot_of(call, call.arg(index)).is_none())
            .and_then(|table| call.field(table, name).as_number())
    };
    if let (Some(x), Some(y)) = (part("x"), part("y")) {
        return Ok(Some(pair(fixed(x), fixed(y))));
    }
    Ok(target_at(hardware, call, index, from)?.map(|slot| hardware.stage.object(slot).position))
}

#[inline]
pub fn to_lua(vm: &mut Vm, reading: Reading, field: Field) -> Result<Value> {
    Ok(match reading {
        Reading::Nothing => Value::NIL,
        Reading::Number(value) => number(value),
        Reading::Switch(is_on) => is_on.into(),
        Reading::Text(text) => vm.string(text.as_bytes())?.into(),
        Reading::Numbers(numbers) if field == Field::Setting(Property::Path) => {
            let nodes = vm.table()?;
            for (index, node) in (1..).zip(numbers.chunks(4)) {
                let node = list_of_numbers(vm, node)?;
                vm.set_item(nodes, index, node)?;
            }
            nodes.into()
        }
        Reading::Numbers(numbers) => list_of_numbers(vm, numbers)?,
    })
}

fn list_of_numbers(vm: &mut Vm, numbers: &[i32]) -> Result<Value> {
    let list = vm.list(numbers.len() as u32)?;
    vm.charge(10);
    (1..).zip(numbers).try_for_each(|(index, number)| vm.set_item(list, index, i64::from(*number).into()))?;
    Ok(list.into())
}

/// Fields come first, then what `kind` was given, then methods.
pub fn index(hardware: &mut Hardware, vm: &mut Vm) -> NativeResult {
    let (tag, key, slot) = (vm.host_tag(vm.table_arg(0)?), vm.arg(1), slot_of(vm, vm.arg(0)));
    vm.charge(CYCLES_FOR_A_FIELD);
    let kind = slot.map_or(tag as KindId, |slot| hardware.stage.object(slot).kind);
    let word = meaning(hardware, vm, key);
    let (field, method) = (word.field(kind), word.method);
    let value = match (field, slot) {
        (Some(Field::Value(index)), Some(slot)) => number(hardware.stage.object(slot).values[usize::from(index)]),
        (Some(field), Some(slot)) => to_lua(vm, hardware.stage.read(hardware.stage.object(slot), field), field)?,
        _ => {
            let definition = hardware.bridge.definitions.get(usize::from(kind)).copied().flatten();
            let shared = definition.map(|root| vm.get(rooted_table(vm, root), key));
            shared.filter(|value| !value.is_nil()).or(method).into()
        }
    };
    vm.reply(value)
}

pub fn new_index(hardware: &mut Hardware, vm: &mut Vm) -> NativeResult {
    let (table, key, value, slot) = (vm.table_arg(0)?, vm.arg(1), vm.arg(2), slot_of(vm, vm.arg(0)));
    vm.charge(CYCLES_FOR_A_FIELD);
    let kind = slot.map(|slot| hardware.stage.object(slot).kind);
    match slot.zip(kind.and_then(|kind| meaning(hardware, vm, key).field(kind))) {
        Some((slot, field)) => write(hardware, vm, slot, field, value).map_err(|cause| {
            vm.charge(CYCLES_FOR_AN_ERROR);
            crate::lua::LuaError::new(format!(
                "{}.{}: {cause}",
                hardware.stage.object(slot).config.kind.name,
                vm.display(key).escape_ascii()
            ))
        })?,
        None => vm.set(table, key, value)?,
    }
    settle(hardware, vm).map(|()| Reply::NONE)
}

#[inline]
fn write(
    hardware: &mut Hardware,
    vm: &mut Vm,
    slot: Slot,
    field: Field,
    value: Value,
) -> std::result::Result<(), String> {
    let (stage, banks) = (&mut hardware.stage, &hardware.banks);
    match (field, value.as_number()) {
        (Field::Value(index), Some(number)) => stage.object_mut(slot).set_value(index, number),
        (Field::Flag(_) | Field::Stopped | Field::FilmPaused, _) => {
            stage.write(slot, field, u8::from(definition::is_on(value)).into(), banks)
        }
        (Field::Setting(property), Some(number))
            if matches!(property.range(), Range::Number(..) | Range::Direction) =>
        {
            stage.write(slot, field, number, banks);
        }
        (Field::Setting(property), _) => stage.set(slot, property, definition::setting(vm, property, value)?, banks),
        _ if !field.can_be_set() => return Err("this can be read but not set".to_owned()),
        (_, Some(number)) => stage.write(slot, field, number, banks),
        (_, None) => return Err(format!("this must be a number, not {}", definition::described(value))),
    }
    Ok(())
}
