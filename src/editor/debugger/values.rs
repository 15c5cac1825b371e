//! A machine's variables, tables and objects as named things that open into more. Nothing here runs the cart's code.

use crate::cart::property::Property;
use crate::cart::text::printable;
use crate::console::Machine;
use crate::editor::code::source::{KEYWORDS, is_word};
use crate::lua::{Value, Variable};
use crate::stage::{Field, Reading, Slot};

/// In characters. No line has room for more.
const LONGEST: usize = 200;
/// No more of a table is searched for a name.
const MOST_PARTS: usize = 1000;
const GAME_VALUES: &str = "Game values";
const OBJECTS: &str = "Objects";
/// What an object shows after its position and its own values.
const MOTION: [Field; 4] = [Field::Vx, Field::Vy, Field::Setting(Property::Speed), Field::Setting(Property::Direction)];

#[derive(Clone)]
pub enum Content {
    /// A heading, and whether it starts open.
    Group(Vec<Item>, bool),
    Lua(Value),
    Object(Slot),
    /// All of an object's fields.
    Fields(Slot),
    /// Already written as Lua would.
    Text(String),
}

#[derive(Clone)]
pub struct Item {
    pub name: String,
    /// The Lua that reaches it, if any does.
    pub path: Option<String>,
    pub content: Content,
}

fn named(name: &str, value: Value) -> Item {
    Item {
        name: printable(name).into_owned(),
        path: is_name(name).then(|| name.to_owned()),
        content: Content::Lua(value),
    }
}

fn is_name(text: &str) -> bool {
    text.starts_with(|first: char| !first.is_ascii_digit()) && text.chars().all(is_word) && !KEYWORDS.contains(&text)
}

fn group(name: &str, items: Vec<Item>, is_open: bool) -> Option<Item> {
    (!items.is_empty()).then(|| Item { name: name.to_owned(), path: None, content: Content::Group(items, is_open) })
}

/// The values and flags of the event sheets. Those of players 2 to 4 are left out until they change.
fn game_values(machine: &Machine) -> Vec<Item> {
    let is_idle = |item: &Item| {
        let Content::Lua(value) = item.content else { return false };
        let is_usual = |(name, start): (&str, f64)| name == item.name && value.as_number() == Some(start);
        item.name.ends_with(['2', '3', '4']) && crate::cart::globals::built_in().any(is_usual)
    };
    let all = named("globals", machine.vm().global("globals")).parts(machine, MOST_PARTS);
    all.into_iter().filter(|item| !machine.stage().kinds().is_empty() && !is_idle(item)).collect()
}

/// The locals of the call at a level of the stack, the variables of its file, the globals, the objects, and other files.
pub fn everything(machine: &Machine, level: usize) -> Vec<Item> {
    let vm = machine.vm();
    // A function under its own name is code, and not news.
    let item = |name: &str, value: Value| (vm.function_name(value) != name).then(|| named(name, value));
    let items =
        |variables: &[Variable]| variables.iter().filter_map(|variable| item(&variable.name, variable.value)).collect();
    let call = vm.activations().into_iter().nth(level);
    let here = call.map(|call| call.place.chunk).or_else(|| Some(machine.running_cart().main_file()?.0.to_owned()));
    let files = vm.file_variables().into_iter().filter(|(file, _)| machine.running_cart().code.contains_key(file));
    let (near, far): (Vec<_>, Vec<_>) = files.partition(|(file, _)| Some(file) == here.as_ref());
    let globals = machine.own_globals().iter().filter_map(|(name, value)| item(name, *value)).collect();
    let mut groups = vec![group("Locals", items(&vm.local_variables(level)), true)];
    groups.extend(near.iter().map(|(file, variables)| group(file, items(variables), true)));
    groups.extend([
        group("Globals", globals, true),
        group(GAME_VALUES, game_values(machine), true),
        group(OBJECTS, objects(machine), true),
    ]);
    groups.extend(far.iter().map(|(file, variables)| group(file, items(variables), false)));
    groups.into_iter().flatten().collect()
}

/// Those of the scene in play, oldest first.
fn objects(machine: &Machine) -> Vec<Item> {
    let (stage, mut counts) = (machine.stage(), vec![0; machine.stage().kinds().len()]);
    let item = |slot: Slot| {
        let (kind, count) = (&stage.object(slot).config.kind.name, &mut counts[usize::from(stage.object(slot).kind)]);
        *count += 1;
        let path = format!("all_of({})[{count}]", quoted(kind.as_bytes()));
        Item { name: printable(kind).into_owned(), path: Some(path), content: Content::Object(slot) }
    };
    stage.present().into_iter().map(item).collect()
}

pub fn object(machine: &Machine, slot: Slot) -> Option<Item> {
    objects(machine).into_iter().find(|item| matches!(item.content, Content::Object(other) if other == slot))
}

/// As Lua would read it.
fn quoted(bytes: &[u8]) -> String {
    let text = String::from_utf8_lossy(&bytes[..bytes.len().min(4 * LONGEST)]);
    let escaped = text.chars().take(LONGEST).map(|character| match character {
        '\n' => "\\n".to_owned(),
        '"' | '\\' => format!("\\{character}"),
        _ if character.is_control() => format!("\\u{{{:x}}}", u32::from(character)),
        _ => character.to_string(),
    });
    format!("\"{}\"", escaped.collect::<String>())
}

/// Four decimals are as many as a game has use for.
fn number(number: f64) -> String {
    match number.abs() {
        size if size == 0.0 || (0.001..1e12).contains(&size) => {
            format!("{number:.4}").trim_end_matches('0').trim_end_matches('.').to_owned()
        }
        _ => format!("{number:.3e}"),
    }
}

fn reading(machine: &Machine, slot: Slot, field: Field) -> String {
    match machine.stage().read(machine.stage().object(slot), field) {
        Reading::Nothing => "nil".to_owned(),
        Reading::Number(value) => number(value),
        Reading::Switch(is_on) => is_on.to_string(),
        Reading::Text(text) => quoted(text.as_bytes()),
        Reading::Numbers(numbers) => format!("{numbers:?}").replace('[', "{").replace(']', "}"),
    }
}

/// On one line. A table shows its first entries if there is `depth` left.
pub fn brief(machine: &Machine, value: Value, depth: u8) -> String {
    let vm = machine.vm();
    match (value.as_string(), value.as_table(), machine.object_of(value)) {
        (.., Some(slot)) => {
            let [x, y] = [Field::X, Field::Y].map(|field| reading(machine, slot, field));
            format!("{} at {x}, {y}", printable(&machine.stage().object(slot).config.kind.name))
        }
        (Some(string), ..) => quoted(vm.bytes(string)),
        (_, Some(table), _) if vm.entries(table).next().is_none() => "{}".to_owned(),
        (_, Some(_), _) if depth == 0 => "{..}".to_owned(),
        (_, Some(table), _) if vm.item(table, 1).as_table().is_some() => {
            format!("list of {}", vm.length(table))
        }
        (_, Some(table), _) => {
            let entry = |(index, (key, value)): (i64, (Value, Value))| match key.as_integer() == Some(index) {
                true => brief(machine, value, depth - 1),
                false => format!("{}={}", key_name(machine, key), brief(machine, value, depth - 1)),
            };
            let mut entries: Vec<_> = (1..=24).zip(vm.entries(table)).collect();
            entries.sort_by_key(|(_, (_, value))| value.is_function());
            let entries: Vec<String> = entries.into_iter().map(entry).collect();
            format!("{{{}{}}}", entries.join(", "), if vm.entries(table).nth(24).is_some() { ", .." } else { "" })
        }
        _ if value.is_function() => vm
            .start_of(value)
            .filter(|_| depth > 0)
            .map_or("function".to_owned(), |place| format!("function at {place}")),
        _ if value.type_name() == "thread" => "coroutine".to_owned(),
        _ => match value.as_number().filter(|number| number.is_finite() && number.fract() != 0.0) {
            Some(float) => number(float),
            None => String::from_utf8_lossy(&vm.display(value)).into_owned(),
        },
    }
}

fn key_name(machine: &Machine, key: Value) -> String {
    let text = key.as_string().map(|string| machine.vm().bytes(string)).filter(|bytes| bytes.len() < LONGEST);
    let name = text.and_then(|bytes| str::from_utf8(bytes).ok()).filter(|text| is_name(text));
    name.map_or_else(|| format!("[{}]", brief(machine, key, 0)), str::to_owned)
}

impl Item {
    /// What follows its name.
    pub fn text(&self, machine: &Machine) -> String {
        match &self.content {
            Content::Group(..) | Content::Fields(_) => String::new(),
            Content::Lua(value) => brief(machine, *value, 1),
            Content::Object(slot) => {
                format!("at {}, {}", reading(machine, *slot, Field::X), reading(machine, *slot, Field::Y))
            }
            Content::Text(text) => text.clone(),
        }
    }

    pub fn can_open(&self, machine: &Machine) -> bool {
        !self.parts(machine, 1).is_empty()
    }

    /// What it opens into. Of a table's entries, only the first `most`.
    pub fn parts(&self, machine: &Machine, most: usize) -> Vec<Item> {
        let part = |name: String, is_plain: bool, content| {
            let dot = if name.starts_with('[') { "" } else { "." };
            Item {
                path: self.path.as_ref().filter(|_| is_plain).map(|path| format!("{path}{dot}{name}")),
                name,
                content,
            }
        };
        let field = |slot, name: &str, field| {
            part(printable(name).into_owned(), is_name(name), Content::Text(reading(machine, slot, field)))
        };
        let entries = |value: Value| {
            let entries = value.as_table().into_iter().flat_map(|table| machine.vm().entries(table)).take(most);
            let is_plain = |key: Value| key.as_integer().is_some() || key.as_string().is_some();
            entries
                .map(|(key, value)| part(key_name(machine, key), is_plain(key), Content::Lua(value)))
                .collect::<Vec<_>>()
        };
        let slot = match &self.content {
            Content::Group(items, _) => return items.iter().take(most).cloned().collect(),
            Content::Text(_) => return Vec::new(),
            Content::Fields(slot) => return Field::all().map(|(name, which)| field(*slot, &name, which)).collect(),
            Content::Object(slot) => *slot,
            Content::Lua(value) => {
                match (machine.object_of(*value), value.as_table().and_then(|table| machine.vm().metatable(table))) {
                    (Some(slot), _) => slot,
                    (_, metatable) => {
                        let metatable =
                            metatable.map(|table| part("(metatable)".to_owned(), false, Content::Lua(table.into())));
                        return entries(*value).into_iter().chain(metatable).collect();
                    }
                }
            }
        };
        let object = machine.stage().object(slot);
        let usual = |wanted: Field| {
            Field::all().find(|(_, field)| *field == wanted).map(|(name, which)| field(slot, &name, which))
        };
        let mut parts: Vec<Item> = [Field::X, Field::Y].into_iter().filter_map(usual).collect();
        parts.extend(object.config.own_fields().map(|(name, which)| field(slot, name, which)));
        parts.extend(object.handle.map(|root| entries(machine.vm().rooted(root))).unwrap_or_default());
        parts.extend(MOTION.into_iter().chain([Field::Animation, Field::Grounded]).filter_map(usual));
        parts.push(Item { name: "(all fields)".to_owned(), path: self.path.clone(), content: Content::Fields(slot) });
        parts
    }
}

/// What a path such as `hero.x` means among `everything`.
pub fn find(machine: &Machine, groups: &[Item], path: &str) -> Option<Item> {
    let mut names = path.split(['.', ':']);
    let first = names.next()?;
    let is_in_reach = |group: &&Item| {
        matches!(group.content, Content::Group(_, true)) && ![GAME_VALUES, OBJECTS].contains(&&*group.name)
    };
    let mut variables = groups.iter().filter(is_in_reach).flat_map(|group| group.parts(machine, usize::MAX));
    let global = || Some(machine.vm().global(first)).filter(|value| !value.is_nil() && !value.is_function());
    let start = variables.find(|item| item.name == first).or_else(|| Some(named(first, global()?)))?;
    names.try_fold(start, |item, name| {
        let mut parts = item.parts(machine, MOST_PARTS);
        let fields = parts.pop_if(|last| matches!(last.content, Content::Fields(_))).map(|all| all.parts(machine, 0));
        parts.into_iter().chain(fields.unwrap_or_default()).find(|part| part.name == name)
    })
}
