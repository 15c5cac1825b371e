//! What events are made of in Lua: picking, timers and latches.

use super::handles::{field_at, kind_at, list_of, no_such_field, reply_list};
use super::methods::name_at;
use super::settle;
use super::words::meaning;
use crate::cart::Bank;
use crate::cart::property::choices;
use crate::console::api::call::{Call, Result};
use crate::console::api::{Code, Function, Group, native};
use crate::console::hardware::Hardware;
use crate::limits::{EVENT_CLAUSES, TEXT_BYTES};
use crate::lua::{NativeResult, Reply, Table, Vm};
use crate::stage::space::{ALL_SIDES, Bounds, Sides, fixed, pair};
use crate::stage::{Comparison, Field, KindId, Reading, Test, TileTest, Touch};

pub const GROUP: Group = Group {
    name: "Events",
    help: "[Events](events.md) compile to these, and your own Lua can use them in the same way. A `key` is a whole \
           number or a string. The cart's events, the scene's, and other code each have their own keys.",
    functions: &[
        Function {
            signature: "events([scene], action)",
            help: "Has a function called in every frame where events run: in one scene, or without `scene` in all of them.",
            example: "events(function()\n  if every(60) then globals.score += 1 end\nend)",
            code: Code::Lua,
        },
        Function {
            signature: "pick([kind], [test], ...)",
            help: "Starts with every awake object picked, keeps those of a kind that pass a test, and says whether any \
                   did. A test is a field, a comparison and a value; a field alone; or one of `\"collides\"`, \
                   `\"overlaps\"`, `\"lands\"` or `\"nearest\"` with another kind, `\"within\"` with a distance and another \
                   kind, `\"hits\"` or `\"reaches\"` with a side if wanted, `\"touches\"` with a tile or a flag's name, \
                   `\"inside\"` with x, y, width and height, `\"highest\"` or `\"lowest\"` with a field, and `\"random\"`. \
                   Put `not ` in front to keep the others. With no arguments, it only starts afresh.",
            example: "kind(\"bat\", { values = { health = 3 } })\nif pick(\"bat\", \"health\", \"<=\", 0) then\n  for bat in picked(\"bat\") do bat:destroy() end\nend",
            code: native!(pick, 8, "about 1 for each object and 8 for each pair tested"),
        },
        Function {
            signature: "also(kind, [test], ...)",
            help: "Like `pick`, but narrows what is picked already.",
            example: "kind(\"hero\") kind(\"lava\")\nlocal is_burnt = pick(\"hero\", \"overlaps\", \"lava\") and also(\"hero\", \"not flag0\")",
            code: native!(also, 8, "the same"),
        },
        Function {
            signature: "also_if(test, kind, ...)",
            help: "Narrows what is picked by a function, which is given an object of each kind. With several kinds it keeps the pairs.",
            example: "kind(\"bat\")\nlocal any = pick(\"bat\") and also_if(function(bat) return bat.x > bat.y end, \"bat\")",
            code: Code::Lua,
        },
        Function {
            signature: "either(test, ...)",
            help: "Calls each function, which may narrow with `also`, on what is picked now, and says whether any gave true. \
                   What any of those kept [stays picked](events.md#or).",
            example: "kind(\"bat\")\nlocal is_done_for = pick() and either(\n  function() return also(\"bat\", \"outside\") end,\n  function() return also(\"bat\", \"touches\", \"hazard\") end)",
            code: Code::Lua,
        },
        Function {
            signature: "picked(kind, ...)",
            help: "Loops over the picked objects of a kind, oldest first, or over the pairs of several kinds.",
            example: "kind(\"shot\") kind(\"bat\")\nif pick(\"shot\", \"collides\", \"bat\") then\n  for shot, bat in picked(\"shot\", \"bat\") do bat:destroy() end\nend",
            code: native!(picked, 10, "about 3 for each object"),
        },
        Function {
            signature: "all_picked(kind)",
            help: "Gives the picked objects of a kind as a list.",
            example: "kind(\"door\")\nlocal doors = pick(\"door\", \"in_view\") and all_picked(\"door\")",
            code: native!(all_picked, 10, "1 for each object"),
        },
        Function {
            signature: "scene_frame()",
            help: "Gives how many frames have been played in this scene. It stops while play is held.",
            example: "if scene_frame() == 0 then trace(\"a new scene\") end",
            code: native!(scene_frame, 2),
        },
        Function {
            signature: "every(frames)",
            help: "Is true when so many frames have been played in this scene, and twice as many, and so on.",
            example: "if every(30) then trace(\"tick\") end",
            code: native!(every, 3),
        },
        Function {
            signature: "after(frames, action)",
            help: "Calls a function before the events of a later frame, unless the scene is left first. With 0, that is \
                   as soon as play goes on.",
            example: "after(60, function() trace(\"a second later\") end)",
            code: native!(after, 10),
        },
        Function {
            signature: "once(key)",
            help: "Is true the first time that it is reached in this visit to the scene.",
            example: "if once(\"greeting\") then trace(\"hello\") end",
            code: native!(once, 10),
        },
        Function {
            signature: "once_ever(key)",
            help: "Is true the first time that it is reached in the game. Saved games remember it.",
            example: "if once_ever(\"intro\") then trace(\"long ago\") end",
            code: native!(once_ever, 30),
        },
        Function {
            signature: "newly(key)",
            help: "Is true unless it was also reached in the frame before.",
            example: "if globals.score > 100 and newly(\"rich\") then trace(\"well done\") end",
            code: native!(newly, 10),
        },
        Function {
            signature: "group_is_on(name, [at_first])",
            help: "Says whether a group of events is on. Until it is switched, it is on unless `at_first` is false.",
            example: "if group_is_on(\"boss\", false) then trace(\"fight\") end",
            code: native!(group_is_on, 6),
        },
        Function {
            signature: "switch_group(name, is_on)",
            help: "Switches a group of events until the scene is left.",
            example: "switch_group(\"boss\", true)",
            code: native!(switch_group, 20),
        },
        Function {
            signature: "clicked()",
            help: "Says whether the left mouse button went down in this frame.",
            example: "if clicked() then trace(pointer()) end",
            code: native!(clicked, 2),
        },
    ],
};

choices! {
    Word {
        Collides "collides" Overlaps "overlaps" Lands "lands" Within "within" Hits "hits" Reaches "reaches"
        Touches "touches" Inside "inside" Random "random" Nearest "nearest" Highest "highest" Lowest "lowest"
    }
}

/// An argument as something that a field could equal.
#[inline]
pub fn reading(call: &Call, index: usize) -> Reading<'static> {
    let value = call.arg(index);
    let text = || value.as_string().map(|text| call.bytes(text)).filter(|text| text.len() <= TEXT_BYTES);
    (value.as_number().map(Reading::Number))
        .or_else(|| value.as_bool().map(Reading::Switch))
        .or_else(|| text().map(|text| Reading::Text(String::from_utf8_lossy(text).into_owned().into())))
        .unwrap_or(Reading::Nothing)
}

pub fn tile_test(hardware: &mut Hardware, call: &mut Call, index: usize) -> Result<TileTest> {
    let value = call.arg(index);
    match meaning(hardware, call, value).tile_flag {
        Some(flag) => Ok(TileTest::Flags(flag)),
        None if value.as_string().is_some() => {
            Err(call.error(format_args!("the flags are {}", Bank::FLAG_NAMES.join(", "))))
        }
        None => call.one_of(index, Bank::TILES, "tile", "the bank").map(TileTest::Number),
    }
}

fn side_at(hardware: &mut Hardware, call: &mut Call, index: usize) -> Result<Option<Sides>> {
    let value = call.arg(index);
    match meaning(hardware, call, value).side {
        None if !value.is_nil() => Err(call.error("the sides are \"left\", \"right\", \"top\" and \"bottom\"")),
        side => Ok(side),
    }
}

#[inline(always)]
fn test_named(hardware: &mut Hardware, call: &mut Call, kind: KindId, word: Word) -> Result<Test<'static>> {
    Ok(match word {
        Word::Collides => Test::Touch(Touch::Collides, kind_at(hardware, call, 2)?),
        Word::Overlaps => Test::Touch(Touch::Overlaps, kind_at(hardware, call, 2)?),
        Word::Lands => Test::Touch(Touch::Lands, kind_at(hardware, call, 2)?),
        Word::Within => Test::Within(fixed(call.number(2)?.max(0.0)), kind_at(hardware, call, 3)?),
        Word::Hits => Test::Hits(side_at(hardware, call, 2)?),
        Word::Reaches => Test::Reaches(side_at(hardware, call, 2)?.unwrap_or(ALL_SIDES)),
        Word::Touches => Test::Touches(tile_test(hardware, call, 2)?),
        Word::Inside => {
            let [corner, size] =
                [call.point(2)?, call.point(4)?].map(|(x, y)| pair(x, y).map(|part| part.clamp(-1 << 28, 1 << 28)));
            Test::Inside(Bounds::new(corner, size))
        }
        Word::Random => Test::Random(call.random()),
        Word::Nearest => Test::Nearest(kind_at(hardware, call, 2)?),
        Word::Highest => Test::Highest(field_at(hardware, call, kind, 2)?),
        Word::Lowest => Test::Lowest(field_at(hardware, call, kind, 2)?),
    })
}

/// The test that the arguments after the kind spell, and whether it is negated.
#[inline(always)]
fn test_at(hardware: &mut Hardware, call: &mut Call, kind: KindId) -> Result<(Test<'static>, bool)> {
    let (name, symbol) = (call.arg(1), call.arg(2));
    let comparison = if call.arg_count() == 4 { meaning(hardware, call, symbol).comparison } else { None };
    let word = meaning(hardware, call, name);
    let (test, field, is_negated) = match word.field(kind) {
        Some(field) => (word.test, Some(field), false),
        None => (word.test, word.tested_field, word.is_negated),
    };
    Ok(match (comparison, test, field) {
        (Some(comparison), _, Some(field)) => match reading(call, 3) {
            Reading::Switch(is_on) if matches!(field, Field::Flag(_)) && comparison == Comparison::EQUAL => {
                (Test::Is(field), is_on == is_negated)
            }
            value => (Test::Compare(field, comparison, value), is_negated),
        },
        (None, Some(word), _) => (test_named(hardware, call, kind, word)?, is_negated),
        (None, None, Some(field)) if call.arg_count() == 2 => (Test::Is(field), is_negated),
        (None, None, Some(_)) => return Err(call.error("after a field come one of == ~= < <= > >= and a value")),
        _ if name.is_nil() => (Test::All, false),
        _ => return Err(no_such_field(hardware, call, kind, 1)),
    })
}

fn pick(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    hardware.stage.pick_afresh();
    if call.arg_count() == 0 { call.reply(true) } else { also(hardware, call) }
}

fn also(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let kind = kind_at(hardware, call, 0)?;
    let (test, is_negated) = test_at(hardware, call, kind)?;
    let outcome = hardware.stage.narrow(kind, &test, is_negated, &hardware.banks);
    call.charge(hardware.stage.take_work());
    let is_any_left = outcome.map_err(|cause| call.error(cause))?;
    call.reply(is_any_left)
}

pub fn begin_alternatives(hardware: &mut Hardware, vm: &mut Vm) -> NativeResult {
    hardware.stage.begin_alternatives();
    settle(hardware, vm).map(|()| Reply::NONE)
}

pub fn note_alternative(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    hardware.stage.note_alternative(call.flag(0)).map_err(|cause| call.error(cause))?;
    settle(hardware, call).map(|()| Reply::NONE)
}

pub fn end_alternatives(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let has_any_held = hardware.stage.end_alternatives().map_err(|cause| call.error(cause))?;
    call.reply(has_any_held)
}

fn read_kinds(hardware: &mut Hardware, call: &mut Call, first: usize) -> Result<()> {
    hardware.bridge.kinds.clear();
    for index in first..call.arg_count().clamp(first + 1, first + EVENT_CLAUSES) {
        let kind = kind_at(hardware, call, index)?;
        hardware.bridge.kinds.push(kind);
    }
    Ok(())
}

/// The picked rows one after another, and their width.
fn picked_rows(hardware: &mut Hardware, call: &mut Call) -> Result<(Table, i64)> {
    read_kinds(hardware, call, 0)?;
    let mut slots = std::mem::take(&mut hardware.bridge.slots);
    hardware.stage.picked_rows(&hardware.bridge.kinds, &mut slots).map_err(|cause| call.error(cause))?;
    let list = list_of(hardware, call, &slots)?;
    slots.clear();
    hardware.bridge.slots = slots;
    Ok((list, hardware.bridge.kinds.len() as i64))
}

pub fn rows(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let (list, width) = picked_rows(hardware, call)?;
    call.reply_all(&[list.into(), width.into()])
}

/// The loop's state is the list, whose tag holds the rows' width in its low bits and above them how many items are done.
const ROWS: u32 = 1 << 30;
const WIDTH_BITS: u32 = 6;

fn picked(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let (list, width) = picked_rows(hardware, call)?;
    call.set_host_tag(list, ROWS | width as u32);
    call.reply_all(&[hardware.bridge.roots().next_row, list.into()])
}

pub fn next_row(_: &mut Hardware, vm: &mut Vm) -> NativeResult {
    let list = vm.table_arg(0)?;
    let tag = vm.host_tag(list);
    let (width, done) = (tag % (1 << WIDTH_BITS), i64::from((tag % ROWS) >> WIDTH_BITS));
    if tag / ROWS != 1 || vm.item(list, done + 1).is_nil() {
        return Ok(Reply::NONE);
    }
    vm.set_host_tag(list, tag + (width << WIDTH_BITS));
    vm.charge((2 * width).into());
    match width {
        1 => vm.reply(vm.item(list, done + 1)),
        2 => vm.reply_all(&[vm.item(list, done + 1), vm.item(list, done + 2)]),
        _ => vm.reply_all(&(1..=width.into()).map(|index: i64| vm.item(list, done + index)).collect::<Vec<_>>()),
    }
}

pub fn keep_rows(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let kept = call.table_at(0)?;
    read_kinds(hardware, call, 1)?;
    let outcome = hardware.stage.keep_rows(
        &hardware.bridge.kinds,
        |row| call.item(kept, row as i64 + 1).is_truthy(),
        &hardware.banks,
    );
    let is_any_left = outcome.map_err(|cause| call.error(cause))?;
    settle(hardware, call)?;
    call.reply(is_any_left)
}

fn all_picked(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let kind = kind_at(hardware, call, 0)?;
    let slots: Vec<_> = hardware.stage.picked(kind).collect();
    reply_list(hardware, call, &slots)
}

fn scene_frame(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    call.reply(hardware.stage.room.frame as i64)
}

/// To the nearest frame, so that a time in seconds need not be exact.
fn frames_at(call: &mut Call, index: usize) -> Result<u64> {
    Ok(u64::from((call.number(index)? + 0.5) as u32))
}

fn every(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let (frame, period) = (hardware.stage.room.frame, frames_at(call, 0)?.max(1));
    call.reply(frame > 0 && frame % period == 0)
}

fn after(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let (frames, function) = (frames_at(call, 0)?, call.arg(1));
    if !function.is_function() {
        return Err(call.wrong_type(1, "a function"));
    }
    let root = call.root(function);
    hardware.bridge.is_in_use = true;
    hardware.stage.wait(frames, root).map(|()| Reply::NONE).map_err(|cause| {
        call.release(root);
        call.error(cause)
    })
}

/// Saved games keep these, so the way that a string becomes a number must not change.
fn key_at(call: &mut Call) -> Result<u64> {
    const FNV_OFFSET: u64 = 0xcbf2_9ce4_8422_2325;
    const FNV_PRIME: u64 = 0x100_0000_01b3;
    let hash =
        |name: String| name.bytes().fold(FNV_OFFSET, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(FNV_PRIME));
    call.arg(0).as_integer().map_or_else(|| call.name(0).map(hash), |number| Ok(number as u64))
}

fn once(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let is_first = hardware.stage.room.once(key_at(call)?).map_err(|cause| call.error(cause))?;
    call.reply(is_first)
}

fn once_ever(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let is_first = hardware.stage.once_ever(key_at(call)?).map_err(|cause| call.error(cause))?;
    call.reply(is_first)
}

fn newly(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let is_new = hardware.stage.room.newly(key_at(call)?).map_err(|cause| call.error(cause))?;
    call.reply(is_new)
}

fn group_is_on(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let name = call.string_at(0)?;
    let switched = hardware.stage.room.group(call.bytes(name));
    let is_on = switched.unwrap_or(call.arg(1).as_bool() != Some(false));
    call.reply(is_on)
}

fn switch_group(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    hardware.stage.room.switch_group(&name_at(call, 0)?, call.flag(1)).map_err(|cause| call.error(cause))?;
    Ok(Reply::NONE)
}

fn clicked(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    call.reply(hardware.controls.mouse_button(crate::console::input::MouseButton::Left).is_new())
}
