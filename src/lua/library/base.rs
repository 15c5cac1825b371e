//! The functions that are globals of their own.

use super::{Functions, Helper, fill};
use crate::lua::value::{Tag, Value};
use crate::lua::vm::{Direct, Name, Source, Then};
use crate::lua::{LuaError, NativeResult, Reply, Vm, numeral};

const FUNCTIONS: &Functions = &[
    ("assert", assert),
    ("collectgarbage", collect_garbage),
    ("error", error),
    ("getmetatable", get_metatable),
    ("ipairs", |vm| {
        let loop_values = [vm.library().next_item, vm.any_arg(0)?, 0.into()];
        vm.reply_all(&loop_values)
    }),
    ("load", load),
    ("next", next),
    ("pairs", pairs),
    ("pcall", |vm| vm.any_arg(0).and_then(|_| vm.call_argument(0, Then::Protected))),
    ("rawequal", |vm| {
        let is_equal = vm.raw_equal(vm.any_arg(0)?, vm.any_arg(1)?);
        vm.reply(is_equal)
    }),
    ("rawget", |vm| {
        vm.charge_key(vm.arg(1));
        vm.reply(vm.get(vm.table_arg(0)?, vm.any_arg(1)?))
    }),
    ("rawlen", raw_length),
    ("rawset", |vm| {
        vm.charge_key(vm.arg(1));
        vm.set(vm.table_arg(0)?, vm.any_arg(1)?, vm.any_arg(2)?)?;
        vm.reply(vm.arg(0))
    }),
    ("select", select),
    ("setmetatable", set_metatable),
    ("tonumber", to_number),
    ("tostring", to_string),
    ("type", |vm| vm.reply(vm.type_of(vm.any_arg(0)?))),
    // Warnings start switched off, and a cart has nowhere to send them.
    ("warn", |vm| {
        (0..vm.arg_count().max(1)).try_for_each(|index| vm.string_arg(index).map(drop)).map(|()| Reply::NONE)
    }),
    ("xpcall", xpcall),
];

/// For `helpers.lua` alone.
pub(super) const INTERNALS: &Functions = &[
    ("next_dying", |vm| {
        let object = vm.next_dying();
        vm.reply(object)
    }),
    ("metamethod", |vm| vm.reply(vm.metatable_of(vm.arg(0)).map(|metatable| vm.get(metatable, vm.arg(1))))),
    ("bad_argument", |vm| {
        let [number, name, problem] =
            [0, 1, 2].map(|index| String::from_utf8_lossy(&vm.display(vm.arg(index))).into_owned());
        Err(LuaError::new(format!("bad argument #{number} to '{name}' ({problem})")))
    }),
];

pub(super) fn open(vm: &mut Vm) -> Result<(), LuaError> {
    fill(vm, vm.globals(), FUNCTIONS)?;
    vm.set_global("_G", vm.globals())?;
    let version = vm.string(b"Lua 5.4")?;
    vm.set_global("_VERSION", version)?;
    vm.library().next = vm.global("next");
    vm.library().next_item = vm.library_function("for iterator", next_item, Some(Direct::NextItem));
    Ok(())
}

fn assert(vm: &mut Vm) -> NativeResult {
    match vm.any_arg(0)? {
        value if value.is_truthy() && vm.arg_count() == 1 => vm.reply(value),
        value if value.is_truthy() => Ok(Reply::pushed(vm.arg_count())),
        _ if vm.arg_count() == 1 => Err(LuaError::new("assertion failed!")),
        _ => Err(vm.error_at_level(vm.arg(1), 1)),
    }
}

fn error(vm: &mut Vm) -> NativeResult {
    let level = vm.integer_arg_or(1, 1)?.clamp(0, i32::MAX.into()) as usize;
    Err(vm.error_at_level(vm.arg(0), level))
}

fn xpcall(vm: &mut Vm) -> NativeResult {
    let (function, handler) = (vm.arg(0), vm.function_arg(1)?);
    vm.set_arg(0, handler);
    vm.set_arg(1, function);
    vm.call_argument(1, Then::Handled)
}

fn get_metatable(vm: &mut Vm) -> NativeResult {
    let (object, disguise) = (vm.any_arg(0)?, vm.metamethod(vm.arg(0), Name::Metatable));
    vm.reply(if disguise.is_nil() { vm.metatable_of(object).into() } else { disguise })
}

fn set_metatable(vm: &mut Vm) -> NativeResult {
    let (table, metatable) = (vm.table_arg(0)?, vm.metatable_arg(1)?);
    if !vm.metamethod(table.into(), Name::Metatable).is_nil() {
        return Err(LuaError::new("cannot change a protected metatable"));
    }
    vm.set_metatable(table, metatable);
    vm.reply(table)
}

fn raw_length(vm: &mut Vm) -> NativeResult {
    match (vm.arg(0).as_table(), vm.arg(0).as_string()) {
        (Some(table), _) => vm.reply(vm.length(table)),
        (_, Some(string)) => vm.reply(vm.bytes(string).len() as i64),
        _ => Err(vm.type_error(0, "table or string")),
    }
}

fn next(vm: &mut Vm) -> NativeResult {
    match vm.next(vm.table_arg(0)?, vm.arg(1))? {
        Some((key, value)) => vm.reply_all(&[key, value]),
        None => vm.reply(Value::NIL),
    }
}

fn pairs(vm: &mut Vm) -> NativeResult {
    let (object, handler) = (vm.arg(0), vm.metamethod(vm.arg(0), Name::Pairs));
    if !handler.is_nil() {
        return vm.delegate(Then::Return, vm.helper(Helper::Pairs), &[handler, object]);
    }
    let loop_values = [vm.library().next, vm.any_arg(0)?, Value::NIL];
    vm.reply_all(&loop_values)
}

fn next_item(vm: &mut Vm) -> NativeResult {
    let (list, position) = (vm.arg(0), vm.integer_arg(1)?.wrapping_add(1));
    match list.as_table().map(|table| vm.item(table, position)) {
        Some(item) if !item.is_nil() => vm.reply_all(&[position.into(), item]),
        _ if vm.as_plain_table(list).is_some() => vm.reply(Value::NIL),
        _ => vm.delegate(Then::Barrier, vm.helper(Helper::NextItem), &[list, position.into()]),
    }
}

fn select(vm: &mut Vm) -> NativeResult {
    let count = vm.arg_count() as i64 - 1;
    if vm.arg(0).as_string().is_some_and(|selector| vm.bytes(selector).starts_with(b"#")) {
        return vm.reply(count);
    }
    match vm.integer_arg(0)? {
        first @ 1.. => Ok(Reply::pushed((count - (first - 1).min(count)) as usize)),
        last @ ..=-1 if last >= -count => Ok(Reply::pushed(-last as usize)),
        _ => Err(vm.arg_error(0, "index out of range")),
    }
}

fn to_number(vm: &mut Vm) -> NativeResult {
    if vm.arg(1).is_nil() {
        return vm.reply(vm.to_number(vm.any_arg(0)?));
    }
    let base = vm.integer_arg(1)?;
    let text = vm.text(vm.arg(0).as_string().ok_or_else(|| vm.type_error(0, "string"))?);
    if !(2..=36).contains(&base) {
        return Err(vm.arg_error(1, "base out of range"));
    }
    vm.charge(text.len() as u64);
    let (negative, digits) = numeral::split_sign(numeral::trim(text));
    let magnitude = digits.iter().try_fold(0i64, |total, &digit| {
        Some(total.wrapping_mul(base).wrapping_add(char::from(digit).to_digit(base as u32)?.into()))
    });
    vm.reply(
        magnitude.filter(|_| !digits.is_empty()).map(|number| if negative { number.wrapping_neg() } else { number }),
    )
}

fn to_string(vm: &mut Vm) -> NativeResult {
    let value = vm.any_arg(0)?;
    if value.as_string().is_some() {
        return vm.reply(value);
    }
    if let Some(pending) = vm.apply_tostring(0)? {
        return Ok(pending);
    }
    vm.charge(if value.tag == Tag::Integer { 4 } else { 20 });
    super::reply_built(vm, |vm, text| {
        vm.write_value(text, value);
        Ok(())
    })
}

fn collect_garbage(vm: &mut Vm) -> NativeResult {
    let option = vm.text_arg_or(0, b"collect")?;
    if vm.collector().is_finalizing {
        return vm.reply(Value::NIL);
    }
    match option {
        b"collect" => vm.request_collection(),
        b"count" => return vm.reply(vm.memory_used() as f64 / 1024.0),
        b"step" => {
            let has_finished = vm.step_collector(vm.integer_arg_or(1, 0)?);
            return vm.reply(has_finished);
        }
        b"stop" => vm.collector().is_stopped = true,
        b"restart" => vm.restart_collector(),
        b"isrunning" => {
            let is_running = !vm.collector().is_stopped;
            return vm.reply(is_running);
        }
        b"incremental" | b"generational" => {
            let was_generational = std::mem::replace(&mut vm.collector().is_generational, option == b"generational");
            return vm.reply_bytes(if was_generational { b"generational" } else { b"incremental" });
        }
        b"setpause" => return vm.reply(200),
        b"setstepmul" => return vm.reply(100),
        other => return Err(vm.arg_error(0, &format!("invalid option '{}'", String::from_utf8_lossy(other)))),
    }
    vm.reply(0)
}

/// A chunk's name as messages give it, at most 59 bytes long.
fn short_name(full_name: &[u8]) -> String {
    const ROOM: usize = 59;
    const QUOTED_ROOM: usize = ROOM - "[string \"...\"]".len();
    let shown = match full_name {
        [b'=', name @ ..] => name[..name.len().min(ROOM)].to_vec(),
        [b'@', file @ ..] if file.len() <= ROOM => file.to_vec(),
        [b'@', file @ ..] => [b"...", &file[file.len() + 3 - ROOM..]].concat(),
        text if text.len() < QUOTED_ROOM && !text.contains(&b'\n') => [b"[string \"", text, b"\"]"].concat(),
        text => {
            let first_line = memchr::memchr(b'\n', text).unwrap_or(text.len());
            [b"[string \"", &text[..first_line.min(QUOTED_ROOM)], b"...\"]"].concat()
        }
    };
    String::from_utf8_lossy(&shown).into_owned()
}

fn load(vm: &mut Vm) -> NativeResult {
    if vm.arg(0).as_string().is_none() && vm.arg(0).number().is_none() {
        vm.function_arg(0)?;
        return vm.delegate(Then::Barrier, vm.helper(Helper::Load), &vm.args_from(0));
    }
    let text = vm.text_arg(0)?;
    let (full_name, mode) = (vm.text_arg_or(1, text)?, vm.text_arg_or(2, b"t")?);
    let environment = if vm.arg_count() > 3 { vm.arg(3) } else { vm.globals().into() };
    vm.charge(200 + 10 * text.len() as u64 + full_name.len() as u64 / 16);
    let source = Source { name: short_name(full_name), full_name: full_name.to_vec(), is_builtin: false };
    let problem = if text.starts_with(b"\x1b") {
        "attempt to load a binary chunk (mode is 't')".to_owned()
    } else if !mode.contains(&b't') {
        format!("attempt to load a text chunk (mode is '{}')", String::from_utf8_lossy(mode))
    } else {
        match vm.load_text(text, source, environment) {
            Ok(function) => return vm.reply(function),
            Err(error) => error.to_string(),
        }
    };
    let message = vm.string(problem.as_bytes())?;
    vm.reply_all(&[Value::NIL, message.into()])
}
