//! Making and finding objects.

use super::handles::{
    field_at, kind_at, number, one_kind_at, place_at, point_at, reply_list, reply_object, slot_of, target_at, to_lua,
};
use super::methods::name_at;
use super::picking::reading;
use super::settle;
use crate::console::api::call::Call;
use crate::console::api::{Code, Function, Group, native};
use crate::console::hardware::Hardware;
use crate::limits::OBJECT_KINDS;
use crate::lua::NativeResult;
use crate::stage::Comparison;
use crate::stage::space::real;

pub const GROUP: Group = Group {
    name: "Objects",
    help: "[Objects](objects.md) move, collide and are drawn by themselves. Each is a table with the \
           [fields and settings](stage-reference.md#settings) of its kind, and any others that you give it. A `target` is an \
           object, or a kind's name or a list of objects, which mean the nearest of them. A [family](objects.md#families) \
           will do for a kind, except where one is made or its paragraphs are read.",
    functions: &[
        Function {
            signature: "kind(name, [definition])",
            help: "Defines a kind, or adds to one. The table holds settings, and may hold `values`, `flags`, `animations`, \
                   `paragraphs`, and an `update` function that is called for each object in every frame. Whatever else \
                   is in it, every object of the kind shares. It gives the table back.",
            example: "kind(\"bat\", {\n  movement = \"ball\", size = {16, 16},\n  values = { health = 3 },\n  animations = { walk = { 2, 4, hold = 6 } },\n})",
            code: Code::Lua,
        },
        Function {
            signature: "family(name, [kind], ...)",
            help: "Puts kinds in a [family](objects.md#families), and gives the names of all that are in it as a list.",
            example: "kind(\"bat\") kind(\"rat\")\nfamily(\"enemy\", \"bat\", \"rat\")\nspawn(rnd(family(\"enemy\")), 160, 100)\nassert(count_of(\"enemy\") == 1)",
            code: native!(family, 100, "at least 2,000 for each kind that joins"),
        },
        Function {
            signature: "spawn(kind, [x, y])",
            help: "Makes an object, or gives nil if 256 are live.",
            example: "kind(\"dot\", {})\nlocal dot = spawn(\"dot\", 160, 100)\ndot.colour = YELLOW",
            code: native!(spawn, 8, "60 if one is made"),
        },
        Function {
            signature: "all_of(kind)",
            help: "Gives a new list of a kind's objects, oldest first, sleeping ones too. A `for` loop can take it as it is.",
            example: "kind(\"dot\")\nfor dot in all_of(\"dot\") do dot.x += 1 end",
            code: native!(all_of, 10, "3 for each object"),
        },
        Function {
            signature: "first_of(kind)",
            help: "Gives the oldest of a kind that is awake, or else the oldest asleep, or nil.",
            example: "kind(\"hero\")\nlocal hero = first_of(\"hero\")",
            code: native!(first_of, 6),
        },
        Function {
            signature: "count_of(kind, [field, value])",
            help: "Counts a kind's objects, sleeping ones too, or only those whose field has a value. While a scene is \
                   open over another, it sees only the opened one.",
            example: "kind(\"gem\")\nif count_of(\"gem\") == 0 then win() end",
            code: native!(count_of, 4, "1 for each sleeping object"),
        },
        Function {
            signature: "value_of(target, field)",
            help: "Gives a field of an object, or of the first of a kind or a list. If there is none, it gives 0.",
            example: "kind(\"hero\")\ntrace(value_of(\"hero\", \"x\"))",
            code: native!(value_of, 8),
        },
        Function {
            signature: "distance(from, target)",
            help: "Gives the pixels from an object to the nearest target, or `math.huge` if either is missing.",
            example: "kind(\"dot\")\nassert(distance(spawn(\"dot\", 0, 0), spawn(\"dot\", 3, 4)) == 5)",
            code: native!(distance, 10, "1 for each candidate"),
        },
        Function {
            signature: "collisions(kind, other)",
            help: "Loops over the pairs that came into contact in this frame.",
            example: "kind(\"hero\") kind(\"gem\")\nfor hero, gem in collisions(\"hero\", \"gem\") do gem:destroy() end",
            code: Code::Lua,
        },
    ],
};

fn family(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let (name, count) = (name_at(call, 0)?, call.arg_count().min(1 + OBJECT_KINDS));
    for index in 1..count {
        let kind = one_kind_at(hardware, call, index)?;
        if hardware.stage.add_to_family(&name, kind).map_err(|cause| call.error(cause))? {
            hardware.bridge.words.forget(call);
        }
    }
    let (stage, list) = (&hardware.stage, call.table()?);
    for (index, kind) in (1..).zip(stage.find_kind_or_family(&name).into_iter().flat_map(|id| stage.member_kinds(id))) {
        let name = call.new_text(&kind.name)?;
        call.set_item(list, index, name)?;
    }
    call.charge(10 * (count + stage.kinds().len()) as u64);
    settle(hardware, call)?;
    call.reply(list)
}

fn spawn(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let (kind, position) =
        (one_kind_at(hardware, call, 0)?, if call.has(1) { point_at(call, 1)? } else { Default::default() });
    let slot = hardware.stage.spawn(kind, position);
    reply_object(hardware, call, slot)
}

fn all_of(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let kind = kind_at(hardware, call, 0)?;
    let slots = hardware.stage.all_of(kind);
    reply_list(hardware, call, &slots)
}

fn first_of(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let kind = kind_at(hardware, call, 0)?;
    let slot = hardware.stage.first_of(kind);
    reply_object(hardware, call, slot)
}

fn count_of(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let kind = kind_at(hardware, call, 0)?;
    let count = if call.has(1) {
        let (field, all) = (field_at(hardware, call, kind, 1)?, hardware.stage.all_of(kind));
        let (stage, wanted) = (&hardware.stage, reading(call, 2));
        all.into_iter().filter(|slot| Comparison::EQUAL.of(&stage.read(stage.object(*slot), field), &wanted)).count()
    } else {
        hardware.stage.count_of(kind)
    };
    settle(hardware, call)?;
    call.reply(count as i64)
}

fn value_of(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let Some(slot) = target_at(hardware, call, 0, None)? else {
        // What is left of an object that has gone is in its own table.
        let left = call.arg(0).as_table().map(|table| call.get(table, call.arg(1))).filter(|value| !value.is_nil());
        return call.reply(left.unwrap_or(0.into()));
    };
    let (key, object) = (call.arg(1), hardware.stage.object(slot));
    let (kind, own) =
        (object.kind, object.handle.and_then(|root| call.rooted(root).as_table()).map(|table| call.get(table, key)));
    if let Some(own) = own.filter(|own| !own.is_nil()) {
        return call.reply(own);
    }
    let field = field_at(hardware, call, kind, 1)?;
    let value = to_lua(call, hardware.stage.read(hardware.stage.object(slot), field), field)?;
    settle(hardware, call)?;
    call.reply(value)
}

fn distance(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let from = slot_of(call, call.arg(0)).map_or_else(|| target_at(hardware, call, 0, None), |slot| Ok(Some(slot)))?;
    let ends = from.map(|slot| hardware.stage.object(slot).position).zip(place_at(hardware, call, 1, from)?);
    call.reply(number(ends.map_or(f64::INFINITY, |(from, to)| real((to - from).length()))))
}
