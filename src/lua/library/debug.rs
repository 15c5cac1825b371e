//! `debug`, without hooks. A cart gets only `traceback`.

use super::{Functions, add_library, fill};
use crate::lua::value::{Table, Tag, Value};
use crate::lua::vm::Frame;
use crate::lua::{Libraries, LuaError, NativeResult, Reply, Vm};

const INSPECTORS: &Functions = &[
    ("debug.getinfo", get_info),
    ("debug.getlocal", get_local),
    ("debug.getmetatable", |vm| vm.reply(vm.metatable_of(vm.any_arg(0)?))),
    ("debug.getupvalue", |vm| match vm.capture(vm.function_arg(0)?, vm.integer_arg(1)?) {
        Some((name, value)) => reply_named(vm, &name, value),
        None => Ok(Reply::NONE),
    }),
    ("debug.setlocal", set_local),
    ("debug.setmetatable", |vm| {
        vm.set_metatable_of(vm.arg(0), vm.metatable_arg(1)?);
        vm.reply(vm.arg(0))
    }),
    ("debug.setupvalue", |vm| match vm.set_capture(vm.function_arg(0)?, vm.integer_arg(1)?, vm.any_arg(2)?) {
        Some(name) => vm.reply_bytes(name.as_bytes()),
        None => Ok(Reply::NONE),
    }),
    ("debug.upvalueid", |vm| vm.reply(vm.capture_identity(vm.function_arg(0)?, vm.integer_arg(1)?))),
    ("debug.upvaluejoin", join_upvalues),
];

pub(super) fn open(vm: &mut Vm, libraries: Libraries) -> Result<(), LuaError> {
    let library = add_library(vm, "debug", &[("debug.traceback", traceback)])?;
    if libraries == Libraries::Inspecting {
        fill(vm, library, INSPECTORS)?;
    }
    Ok(())
}

/// The thread that an optional first argument names, and the number of the argument after it.
fn thread_and_first(vm: &Vm) -> (Value, usize) {
    if vm.arg(0).tag == Tag::Thread { (vm.arg(0), 1) } else { (vm.running_thread(), 0) }
}

fn frame_arg(vm: &Vm, thread: Value, index: usize) -> Result<Option<Frame>, LuaError> {
    Ok(usize::try_from(vm.integer_arg(index)?).ok().and_then(|level| vm.frames(thread.at()).nth(level)))
}

fn reply_named(vm: &mut Vm, name: &str, value: Value) -> NativeResult {
    let name = vm.string(name.as_bytes())?;
    vm.reply_all(&[name.into(), value])
}

fn traceback(vm: &mut Vm) -> NativeResult {
    let (thread, first) = thread_and_first(vm);
    let message = vm.arg(first);
    if !message.is_nil() && message.as_string().is_none() && message.number().is_none() {
        return vm.reply(message);
    }
    let level = vm.integer_arg_or(first + 1, thread.is(vm.running_thread()).into())?;
    let lines = vm.traceback(vm.frames(thread.at()).skip(usize::try_from(level).unwrap_or(usize::MAX)), "[C]");
    super::reply_built(vm, |vm, text| {
        if !message.is_nil() {
            vm.write_value(text, message);
            text.push(b'\n');
        }
        text.extend_from_slice(b"stack traceback:");
        lines.iter().for_each(|line| text.extend(b"\n\t".iter().chain(line.as_bytes())));
        Ok(())
    })
}

fn set_text(vm: &mut Vm, table: Table, name: &str, text: &[u8]) -> Result<(), LuaError> {
    let string = vm.string(text)?;
    vm.set_field(table, name, string)
}

fn get_info(vm: &mut Vm) -> NativeResult {
    let (thread, first) = thread_and_first(vm);
    let options = vm.text_arg_or(first + 1, b"flnStu")?;
    let frame = match vm.arg(first).is_function() {
        true => None,
        false => match frame_arg(vm, thread, first)? {
            None => return vm.reply(Value::NIL),
            frame => frame,
        },
    };
    let (function, info) = (frame.map_or(vm.arg(first), |frame| frame.function), vm.table()?);
    for option in options {
        match option {
            b'f' => vm.set_field(info, "func", function)?,
            b'l' => {
                let line = frame.and_then(|frame| vm.place_of(frame)).map_or(-1, |place| i64::from(place.line));
                vm.set_field(info, "currentline", line)?;
            }
            b'n' => {
                let called_as = frame.and_then(|frame| vm.called_as(frame));
                set_text(vm, info, "namewhat", called_as.as_ref().map_or("", |(kind, _)| kind).as_bytes())?;
                called_as.into_iter().try_for_each(|(_, name)| set_text(vm, info, "name", name.as_bytes()))?;
            }
            b'S' => describe_source(vm, info, function)?,
            b't' => vm.set_field(info, "istailcall", frame.is_some_and(|frame| vm.is_tail_call(frame)))?,
            b'u' => {
                let listing = vm.source_of(function).map(|(_, listing)| (listing.parameters, listing.is_variadic));
                let (parameters, is_variadic) = listing.unwrap_or((0, true));
                vm.set_field(info, "nups", i64::from(vm.capture_count(function)))?;
                vm.set_field(info, "nparams", i64::from(parameters))?;
                vm.set_field(info, "isvararg", is_variadic)?;
            }
            _ => return Err(vm.arg_error(first + 1, "invalid option")),
        }
    }
    vm.reply(info)
}

fn describe_source(vm: &mut Vm, info: Table, function: Value) -> Result<(), LuaError> {
    let (full_name, name, lines) = match vm.source_of(function) {
        Some((chunk, listing)) => {
            let lines = [listing.first_line, listing.last_line].map(i64::from);
            (chunk.source.full_name.clone(), chunk.source.name.clone(), lines)
        }
        None => (b"=[C]".to_vec(), "[C]".to_owned(), [-1, -1]),
    };
    let what = match lines[0] {
        -1 => "C",
        0 => "main",
        _ => "Lua",
    };
    set_text(vm, info, "source", &full_name)?;
    set_text(vm, info, "short_src", name.as_bytes())?;
    set_text(vm, info, "what", what.as_bytes())?;
    vm.set_field(info, "linedefined", lines[0])?;
    vm.set_field(info, "lastlinedefined", lines[1])
}

fn level_arg(vm: &Vm, thread: Value, index: usize) -> Result<Frame, LuaError> {
    frame_arg(vm, thread, index)?.ok_or_else(|| vm.arg_error(index, "level out of range"))
}

fn get_local(vm: &mut Vm) -> NativeResult {
    let (thread, first) = thread_and_first(vm);
    let number = vm.integer_arg(first + 1)?;
    if vm.arg(first).is_function() {
        let parameter =
            vm.source_of(vm.arg(first)).filter(|(_, listing)| (1..=listing.parameters.into()).contains(&number));
        return match parameter.map(|(chunk, listing)| chunk.listing.text(listing.locals[number as usize - 1].name)) {
            Some(name) => vm.reply_bytes(name.as_bytes()),
            None => vm.reply(Value::NIL),
        };
    }
    match vm.local(level_arg(vm, thread, first)?, number) {
        Some((name, value)) => reply_named(vm, &name, value),
        None => vm.reply(Value::NIL),
    }
}

fn set_local(vm: &mut Vm) -> NativeResult {
    let (thread, first) = thread_and_first(vm);
    match vm.set_local(level_arg(vm, thread, first)?, vm.integer_arg(first + 1)?, vm.any_arg(first + 2)?) {
        Some(name) => vm.reply_bytes(name.as_bytes()),
        None => vm.reply(Value::NIL),
    }
}

fn join_upvalues(vm: &mut Vm) -> NativeResult {
    for index in [0, 2] {
        if vm.capture(vm.function_arg(index)?, vm.integer_arg(index + 1)?).is_none() {
            return Err(vm.arg_error(index + 1, "invalid upvalue index"));
        }
        if vm.arg(index).tag != Tag::Closure {
            return Err(vm.arg_error(index, "Lua function expected"));
        }
    }
    vm.join_captures(vm.arg(0), vm.integer_arg(1)?, vm.arg(2), vm.integer_arg(3)?);
    Ok(Reply::NONE)
}
