//! The standard library. The parts that call back into Lua again and again are written in Lua, in `helpers.lua`.

mod base;
mod coroutine;
mod debug;
mod format;
mod math;
mod pack;
mod pattern;
mod search;
mod string;
mod table;
mod utf8;
mod walk;

pub(super) use walk::walker;

use super::value::{Table, Value};
use super::vm::{Direct, LibraryFunction};
use super::{Libraries, LuaError, Root, Vm};

/// The functions that `helpers.lua` returns, in order.
#[derive(Clone, Copy)]
pub(super) enum Helper {
    Finalize,
    ToString,
    Index,
    NextItem,
    Pairs,
    Load,
    Sort,
    Concat,
    Insert,
    Remove,
    Move,
    Unpack,
    Extreme,
}

#[derive(Clone)]
pub(super) struct LibraryState {
    pub helpers: Vec<Root>,
    /// Native functions that others hand out.
    pub next: Value,
    next_item: Value,
    next_match: Value,
    next_in_walk: Value,
    next_code: [Value; 2],
    resume_wrapped: Value,
    random: math::Generator,
    searches: search::Searches,
    buffer: Vec<u8>,
}

impl LibraryState {
    pub fn new(seed: u64) -> LibraryState {
        LibraryState {
            helpers: Vec::new(),
            next: Value::NIL,
            next_item: Value::NIL,
            next_match: Value::NIL,
            next_in_walk: Value::NIL,
            next_code: [Value::NIL; 2],
            resume_wrapped: Value::NIL,
            random: math::generator(seed, 0),
            searches: search::Searches::default(),
            buffer: Vec::new(),
        }
    }

    /// An empty buffer in which to build a string.
    #[inline]
    pub fn take_buffer(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.buffer)
    }

    #[inline]
    pub fn return_buffer(&mut self, mut buffer: Vec<u8>) {
        if buffer.capacity() <= 64 << 10 {
            buffer.clear();
            self.buffer = buffer;
        }
    }

    pub fn abandon_work(&mut self) {
        self.searches.abandon();
    }

    /// The searches in progress, which must outlast other code that is run while they wait.
    pub fn take_work(&mut self) -> search::Searches {
        std::mem::take(&mut self.searches)
    }

    pub fn put_back_work(&mut self, searches: search::Searches) {
        self.searches = searches;
    }
}

/// Each function goes by its full name, such as `table.insert`.
type Functions = [(&'static str, LibraryFunction)];

fn direct_path(name: &str) -> Option<Direct> {
    Some(match name {
        "math.floor" => Direct::Floor,
        "math.ceil" => Direct::Ceil,
        "math.abs" => Direct::Abs,
        "math.sqrt" => Direct::Sqrt,
        "math.min" => Direct::Min,
        "math.max" => Direct::Max,
        "type" => Direct::Type,
        "setmetatable" => Direct::SetMetatable,
        "string.byte" => Direct::Byte,
        "table.insert" => Direct::Insert,
        "select" => Direct::Select,
        "next" => Direct::Next,
        _ => return None,
    })
}

fn fill(vm: &mut Vm, table: Table, functions: &Functions) -> Result<Table, LuaError> {
    for &(name, body) in functions {
        let function = vm.library_function(name, body, direct_path(name));
        vm.set_field(table, name.rsplit('.').next().unwrap_or(name), function)?;
    }
    Ok(table)
}

fn add_library(vm: &mut Vm, name: &str, functions: &Functions) -> Result<Table, LuaError> {
    let table = vm.table()?;
    vm.set_global(name, table)?;
    fill(vm, table, functions)
}

/// Replies with the string that `build` writes.
#[inline]
fn reply_built(vm: &mut Vm, build: impl FnOnce(&mut Vm, &mut Vec<u8>) -> Result<(), LuaError>) -> super::NativeResult {
    let mut buffer = vm.library().take_buffer();
    build(vm, &mut buffer).inspect_err(|_| vm.charge_bytes(buffer.len()))?;
    let reply = vm.reply_bytes(&buffer);
    vm.library().return_buffer(buffer);
    reply
}

pub(super) fn open(vm: &mut Vm, libraries: Libraries) -> Result<(), LuaError> {
    base::open(vm)?;
    coroutine::open(vm)?;
    debug::open(vm, libraries)?;
    math::open(vm)?;
    string::open(vm)?;
    table::open(vm)?;
    utf8::open(vm)?;
    vm.library().next_in_walk = vm.library_function("for iterator", walk::next_in_walk, Some(Direct::Walk));

    let internals = vm.table()?;
    fill(vm, internals, base::INTERNALS)?;
    let chunk = vm.load_builtin(include_bytes!("helpers.lua"), "library")?;
    vm.run_setup(chunk, &[internals.into()])?;
    let helpers = vm.results().into_iter().map(|helper| vm.root(helper)).collect();
    vm.library().helpers = helpers;
    Ok(())
}
