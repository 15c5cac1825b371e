//! Kinds and settings from Lua values.

use super::settle;
use crate::cart::property::{COMPASS, Property, Range};
use crate::cart::words::within;
use crate::cart::{Animation, AnimationFrame, Kind, Setting, Settings};
use crate::console::api::call::Call;
use crate::console::hardware::Hardware;
use crate::gfx::floor;
use crate::limits::{BANK_CHARACTERS, KIND_FRAMES, Limit, PARAGRAPHS, PATH_NODES, described};
use crate::lua::{NativeResult, Reply, Table, Value, Vm};

type Result<T> = std::result::Result<T, String>;

pub fn described(value: Value) -> String {
    format!("{}{}", if value.is_nil() { "" } else { "a " }, value.type_name())
}

/// 0 is off, though Lua takes it for true.
pub fn is_on(value: Value) -> bool {
    value.is_truthy() && value.as_number() != Some(0.0)
}

pub fn text(vm: &Vm, value: Value, limit: Limit) -> Result<String> {
    let bytes = match (value.as_string(), value.as_number()) {
        (Some(string), _) => vm.bytes(string).iter().take(limit.max + 1).copied().collect(),
        (_, Some(_)) => vm.display(value),
        _ => return Err(format!("this must be a string, not {}", described(value))),
    };
    within(String::from_utf8_lossy(&bytes).into_owned(), limit).map_err(|error| error.cause)
}

fn table(value: Value, what: &str) -> Result<Table> {
    value.as_table().ok_or_else(|| format!("{what} must be a table, not {}", described(value)))
}

/// The start of a list. One more than `most` shows that it is too long.
fn items(vm: &Vm, list: Table, most: usize) -> Vec<Value> {
    (1..=most as i64 + 1).map(|index| vm.item(list, index)).take_while(|item| !item.is_nil()).collect()
}

/// The entries with string keys, by name, so that their order does not depend on how the table was built.
fn entries(vm: &mut Vm, from: Table, limit: Limit) -> Result<Vec<(String, Value)>> {
    let (mut found, mut key) = (Vec::new(), Value::NIL);
    while let Some((next, value)) = vm.next(from, key).map_err(|error| error.to_string())? {
        key = next;
        if found.len() == limit.max {
            return Err(format!("one too many: {limit}"));
        }
        found.push((text(vm, key, described::NAME_BYTES)?, value));
    }
    found.sort_by(|a, b| a.0.cmp(&b.0));
    Ok(found)
}

fn numbers(vm: &Vm, value: Value, least: usize, most: usize) -> Result<Vec<i32>> {
    let given =
        value.as_table().map(|list| items(vm, list, most)).filter(|given| (least..=most).contains(&given.len()));
    let numbers: Option<Vec<i32>> =
        given.and_then(|given| given.iter().map(|item| item.as_number().map(floor)).collect());
    let mut numbers = numbers.ok_or_else(|| format!("this must be a list of {least} numbers"))?;
    numbers.resize(most, 0);
    Ok(numbers)
}

/// A setting in range. A string is read as in the text forms.
pub fn setting(vm: &mut Vm, property: Property, value: Value) -> Result<Setting> {
    let range = property.range();
    let mut setting = match (range, value.as_number()) {
        (Range::Switch, _) if value.as_string().is_none() => Setting::Number(is_on(value).into()),
        (Range::Name | Range::Text, _) if value.is_nil() => Setting::Text(String::new()),
        (Range::Name, _) => Setting::Text(text(vm, value, described::NAME_BYTES)?),
        (Range::Text, _) => Setting::Text(text(vm, value, described::TEXT_BYTES)?),
        _ if value.as_string().is_some() => {
            Setting::read(property, &text(vm, value, described::TEXT_BYTES)?).map_err(|error| error.cause)?
        }
        (Range::Numbers(2, ..), Some(both)) => Setting::Numbers(vec![floor(both); 2]),
        (Range::Numbers(count, ..), _) => Setting::Numbers(numbers(vm, value, count, count)?),
        (Range::Path, _) => {
            let nodes = items(vm, table(value, "a path")?, PATH_NODES);
            if nodes.len() > PATH_NODES {
                return Err(format!("one too many: {}", described::PATH_NODES));
            }
            let nodes: Result<Vec<_>> = nodes.into_iter().map(|node| numbers(vm, node, 2, 4)).collect();
            Setting::Numbers(
                nodes.map_err(|_| "each node must be {x, y}, with a speed and a pause if wanted")?.concat(),
            )
        }
        (Range::Choice(names) | Range::Set(names), _) => {
            return Err(format!("this must be one of \"{}\"", names.join("\", \"")));
        }
        (_, Some(number)) => Setting::Number(floor(number)),
        (_, None) => return Err(format!("this must be a number, not {}", described(value))),
    };
    range.clamp(&mut setting);
    vm.charge(20);
    Ok(setting)
}

fn settings(vm: &mut Vm, from: Table, properties: &[Property]) -> Result<Settings> {
    let mut settings = Settings::new();
    for &property in properties {
        let value = vm.field(from, property.name());
        if !value.is_nil() {
            settings.insert(
                property,
                setting(vm, property, value).map_err(|cause| format!("{}: {cause}", property.name()))?,
            );
        }
    }
    Ok(settings)
}

/// Sprites as a list, with settings beside them, or such a list for each of some directions.
fn add_animation(vm: &mut Vm, kind: &mut Kind, name: &str, value: Value) -> Result<()> {
    let whole = table(value, "an animation")?;
    kind.animations.retain(|animation| animation.name != name);
    let ways = (0..).zip(COMPASS).filter_map(|(index, way)| Some((index * 4, vm.field(whole, way).as_table()?)));
    let ways: Vec<(u8, Table)> =
        Some((0, whole)).filter(|_| !vm.item(whole, 1).is_nil()).into_iter().chain(ways).collect();
    for (direction, own) in ways {
        let mut levels = settings(vm, whole, Property::OF_PICTURES)?;
        levels.extend(settings(vm, own, Property::OF_PICTURES)?);
        let once = is_on(vm.field(whole, "once")) || is_on(vm.field(own, "once"));
        let animation = Animation { name: name.to_owned(), direction, once, settings: levels, frames: Vec::new() };
        kind.add_animation(animation).map_err(|error| error.cause)?;
        for sprite in items(vm, own, KIND_FRAMES) {
            let sprite = sprite.as_number().map(floor).filter(|sprite| (0..BANK_CHARACTERS as i32).contains(sprite));
            let sprite = sprite
                .ok_or_else(|| format!("a picture is a sprite's number, from 0 to {}", BANK_CHARACTERS - 1))?
                as u16;
            kind.add_frame(AnimationFrame { sprite, ..AnimationFrame::default() }).map_err(|error| error.cause)?;
        }
    }
    Ok(())
}

/// A name that is there already keeps its place, since objects may have been made with it.
fn merge<T>(list: &mut Vec<(String, T)>, name: String, value: T, limit: Limit) -> Result<()> {
    match list.iter().position(|(other, _)| *other == name) {
        Some(index) => list[index].1 = value,
        None if list.len() == limit.max => {
            return Err(format!("one too many: {limit}. Objects take any other fields from Lua"));
        }
        None => list.push((name, value)),
    }
    Ok(())
}

fn extend(vm: &mut Vm, kind: &mut Kind, definition: Table) -> Result<()> {
    kind.settings.extend(settings(vm, definition, Property::ALL)?);
    let part = |vm: &mut Vm, name: &str, limit: Limit| match vm.field(definition, name) {
        value if value.is_nil() => Ok(Vec::new()),
        value => entries(vm, table(value, name)?, limit),
    };
    for (name, value) in part(vm, "values", described::OBJECT_VALUES)? {
        let number =
            value.as_number().ok_or_else(|| format!("values.{name} must be a number, not {}", described(value)))?;
        merge(&mut kind.variables.values, name, number, described::OBJECT_VALUES)?;
    }
    for (name, value) in part(vm, "flags", described::OBJECT_FLAGS)? {
        merge(&mut kind.variables.flags, name, is_on(value), described::OBJECT_FLAGS)?;
    }
    for (name, value) in part(vm, "animations", described::OBJECT_ANIMATIONS)? {
        add_animation(vm, kind, &name, value).map_err(|cause| format!("animations.{name}: {cause}"))?;
    }
    if let Some(list) = vm.field(definition, "paragraphs").as_table() {
        let paragraphs =
            items(vm, list, PARAGRAPHS - 1).into_iter().map(|paragraph| text(vm, paragraph, described::TEXT_BYTES));
        kind.paragraphs = paragraphs.collect::<Result<_>>()?;
    }
    Ok(())
}

pub fn define(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let name = call.string_at(0)?;
    let name = text(call, name.into(), described::NAME_BYTES).map_err(|cause| call.error(cause))?;
    let definition = if call.has(1) { call.table_at(1)? } else { call.table()? };
    let known =
        hardware.stage.find_kind(&name).map(|kind| Kind::clone(&hardware.stage.kinds()[usize::from(kind)].kind));
    let mut kind = known.unwrap_or(Kind { name, ..Kind::default() });
    call.charge(2000);
    extend(call, &mut kind, definition).map_err(|cause| call.error(cause))?;
    let id = usize::from(hardware.stage.define(kind, &hardware.banks).map_err(|cause| call.error(cause))?);

    let bridge = &mut hardware.bridge;
    bridge.definitions.resize(hardware.stage.kinds().len(), None);
    if let Some(old) = bridge.definitions[id].replace(call.root(definition)) {
        call.release(old);
    }
    bridge.words.forget(call);
    bridge.is_in_use = true;
    settle(hardware, call).map(|()| Reply::NONE)
}
