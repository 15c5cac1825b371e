//! Lua 5.4 on a stackless, cycle-counted, deterministic VM. It knows nothing of the console. See `docs/vm.md`.

mod bytecode;
mod compiler;
mod error;
mod heap;
mod library;
mod number;
mod numeral;
mod script;
mod syntax;
mod value;
mod vm;

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

pub use error::{Failure, LuaError, Place};
pub use heap::Reserve;
pub use script::{System, run_script};
pub use syntax::{SyntaxError, assigned_fields, literals};
pub use value::{Str, Table, Value};
pub use vm::{Activation, Cost, Depth, Evaluation, Revision, Shortfall, Tally, Until, Variable, Watch};
pub use vm::{Dispatcher, Frozen, NativeResult, Reply, Root, Status, Tuning, Vm};

/// What a thread that compiles or runs Lua should have. The limits on nesting allow for a program's first thread.
pub const STACK_BYTES: usize = 8 << 20;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Libraries {
    /// What a cart may use. The host supplies `print` and `require`.
    #[default]
    Sandbox,
    /// With the parts of `debug` that reach into other functions.
    Inspecting,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// In bytes of the defined sizes.
    pub memory_limit: Option<usize>,
    pub libraries: Libraries,
    /// Starts the stream behind `math.random`.
    pub seed: u64,
    pub tuning: Tuning,
}

/// A VM whose native functions are lent a `Host` while it runs. A clone is a complete snapshot.
pub struct Lua<Host> {
    vm: Vm,
    host: PhantomData<fn(&mut Host)>,
}

impl<Host> Lua<Host> {
    pub fn new(options: Options) -> Lua<Host> {
        let mut vm = Vm::new(options).expect("the smallest arena holds an empty VM");
        library::open(&mut vm, options.libraries).expect("the smallest arena holds the libraries");
        Lua { vm, host: PhantomData }
    }
}

impl<Host> Clone for Lua<Host> {
    fn clone(&self) -> Lua<Host> {
        Lua { vm: self.vm.snapshot(), host: PhantomData }
    }

    fn clone_from(&mut self, source: &Lua<Host>) {
        self.vm.restore(&source.vm);
    }
}

impl<Host> Deref for Lua<Host> {
    type Target = Vm;

    fn deref(&self) -> &Vm {
        &self.vm
    }
}

impl<Host> DerefMut for Lua<Host> {
    fn deref_mut(&mut self) -> &mut Vm {
        &mut self.vm
    }
}

/// Compiles a file without running it.
pub fn check_syntax(source: &[u8], chunk: &str) -> Result<(), SyntaxError> {
    compiler::compile(without_file_preamble(source)).map(drop).map_err(|rejection| rejection.in_chunk(chunk))
}

/// Drops a byte order mark and a `#!` line, and keeps the line numbers.
fn without_file_preamble(source: &[u8]) -> &[u8] {
    let source = source.strip_prefix("\u{feff}".as_bytes()).unwrap_or(source);
    if source.starts_with(b"#") { &source[memchr::memchr(b'\n', source).unwrap_or(source.len())..] } else { source }
}
