//! Plain Lua outside a cart: the VM with no limits, and the little of `io`, `os` and `package` that scripts lean on.

use std::io;

use super::{Failure, Libraries, Lua, LuaError, NativeResult, Options, Reply, Status, Tuning, Value, Vm};

/// The world as a script sees it.
pub trait System {
    fn write_output(&mut self, bytes: &[u8]) -> io::Result<()>;
    fn flush(&mut self) -> io::Result<()>;
    fn write_error(&mut self, bytes: &[u8]) -> io::Result<()>;
    /// The next line of standard input with its line break, or nothing at the end.
    fn read_line(&mut self) -> io::Result<Vec<u8>>;
    /// A relative path starts from the script's folder.
    fn read_file(&mut self, path: &str) -> io::Result<Vec<u8>>;
    /// Seconds since the script began.
    fn clock(&mut self) -> f64;
    /// Seconds since 1970.
    fn time(&mut self) -> i64;
}

struct Script<'system> {
    system: &'system mut dyn System,
    exit_code: Option<i64>,
}

/// Runs a script to its end, and gives the code it passed to `os.exit`, or 0.
pub fn run_script(
    system: &mut dyn System,
    source: &[u8],
    name: &str,
    arguments: &[&[u8]],
    tuning: Tuning,
) -> Result<i64, Box<Failure>> {
    let seed = system.time() as u64;
    let mut lua = Lua::new(Options { memory_limit: None, libraries: Libraries::Inspecting, seed, tuning });
    let mut script = Script { system, exit_code: None };
    start(&mut lua, source, name, arguments)
        .map_err(|error| Failure { message: error.to_string(), ..Failure::default() })?;
    let outcome = finish(&mut lua, &mut script);
    if script.exit_code.is_none() {
        lua.start_last_finalizers();
        finish(&mut lua, &mut script)?;
    }
    outcome.map(|()| script.exit_code.unwrap_or(0))
}

fn finish<'system>(lua: &mut Lua<Script<'system>>, script: &mut Script<'system>) -> Result<(), Box<Failure>> {
    while script.exit_code.is_none() {
        match lua.run(script, 1 << 32) {
            Status::Finished => break,
            Status::OutOfCycles => {}
            Status::Failed(failure) => return Err(failure.into()),
        }
    }
    Ok(())
}

fn start(lua: &mut Lua<Script>, source: &[u8], name: &str, arguments: &[&[u8]]) -> Result<(), LuaError> {
    lua.register("print", print)?;
    let metatable = lua.table()?;
    let parts = [
        lua.native("write", write),
        lua.native("flush", |script, vm| {
            let outcome = script.system.flush();
            after_writing(script, vm, outcome)
        }),
        lua.native("read", read_line),
        lua.native("loadfile", read_file),
        lua.native("os.clock", |script, vm| vm.reply(script.system.clock())),
        lua.native("os.time", |script, vm| vm.reply(script.system.time())),
        lua.native("os.exit", exit),
        metatable.into(),
        lua.userdata(metatable)?,
        lua.userdata(metatable)?,
        lua.userdata(metatable)?,
    ];
    let setup = lua.load_builtin(include_bytes!("script.lua"), "script")?;
    lua.run_setup(setup, &parts)?;

    let (table, mut values) = (lua.table()?, Vec::new());
    for (index, argument) in (0..).zip([name.as_bytes()].iter().chain(arguments)) {
        values.push(lua.string(argument)?.into());
        lua.set_item(table, index, values[index as usize])?;
    }
    lua.set_global("arg", table)?;
    let main = lua.load(source, name)?;
    lua.start(main, &values[1..]);
    Ok(())
}

fn send(script: &mut Script, vm: &mut Vm, is_error: bool, bytes: &[u8]) -> NativeResult {
    let outcome = if is_error { script.system.write_error(bytes) } else { script.system.write_output(bytes) };
    after_writing(script, vm, outcome)
}

fn after_writing(script: &mut Script, vm: &mut Vm, outcome: io::Result<()>) -> NativeResult {
    match outcome {
        Ok(()) => Ok(Reply::NONE),
        // Whoever was reading has all they want.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => stop(script, vm, 0),
        Err(error) => Err(LuaError::new(format!("cannot write: {error}"))),
    }
}

fn print(script: &mut Script, vm: &mut Vm) -> NativeResult {
    let mut line = Vec::new();
    for index in 0..vm.arg_count() {
        if let Some(pending) = vm.apply_tostring(index)? {
            return Ok(pending);
        }
        line.extend((index > 0).then_some(b'\t'));
        vm.write_value(&mut line, vm.arg(index));
    }
    line.push(b'\n');
    send(script, vm, false, &line)
}

/// The first argument says whether the rest go to standard error.
fn write(script: &mut Script, vm: &mut Vm) -> NativeResult {
    for index in 1..vm.arg_count() {
        let text = vm.text_arg(index).map_err(|_| {
            LuaError::new(format!(
                "bad argument #{index} to 'write' (string expected, got {})",
                vm.arg(index).type_name()
            ))
        })?;
        send(script, vm, vm.arg(0).is_truthy(), text)?;
    }
    Ok(Reply::NONE)
}

fn read_line(script: &mut Script, vm: &mut Vm) -> NativeResult {
    let line = script.system.read_line().map_err(|error| LuaError::new(format!("cannot read: {error}")))?;
    if line.is_empty() { vm.reply(Value::NIL) } else { vm.reply_bytes(&line) }
}

/// The second argument says whether the file is code.
fn read_file(script: &mut Script, vm: &mut Vm) -> NativeResult {
    let path = String::from_utf8_lossy(vm.text_arg(0)?);
    match script.system.read_file(&path) {
        Ok(text) => vm.reply_bytes(if vm.arg(1).is_truthy() { super::without_file_preamble(&text) } else { &text }),
        Err(error) => {
            let message = vm.string(format!("cannot open {path}: {error}").as_bytes())?;
            vm.reply_all(&[Value::NIL, message.into()])
        }
    }
}

fn exit(script: &mut Script, vm: &mut Vm) -> NativeResult {
    let code = vm.arg(0).as_bool().map_or_else(|| vm.integer_arg_or(0, 0), |succeeded| Ok((!succeeded).into()))?;
    stop(script, vm, code)
}

/// Spending every cycle ends the run in a way that `pcall` cannot catch.
fn stop(script: &mut Script, vm: &mut Vm, code: i64) -> NativeResult {
    script.exit_code = Some(code);
    vm.charge(u64::MAX);
    Ok(Reply::NONE)
}
