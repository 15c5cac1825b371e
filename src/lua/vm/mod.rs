//! The interpreter. Calls, `pcall`, metamethods and coroutines all use the VM's own frames, so it can stop between any two
//! instructions.
//!
//! `plain` defines what every instruction does. `fast` holds the specialised forms, each of which either does exactly the
//! same at the same cost in cycles, or changes nothing and misses to a more general form.

mod access;
mod chunk;
mod collection;
mod coroutine;
mod dispatch;
mod fast;
mod frame;
mod frozen;
mod fusion;
mod hint;
mod inspect;
mod metamethod;
mod native;
mod plain;
mod reload;
mod scope;
mod specialise;
mod survey;
mod tally;
mod unwind;
mod watch;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use access::Root;
pub(super) use chunk::Source;
pub use dispatch::Dispatcher;
pub(super) use frame::Then;
pub use frozen::Frozen;
pub(super) use inspect::Frame;
pub(super) use native::{Direct, LibraryFunction};
pub use native::{NativeResult, Reply};
pub use reload::{Revision, Shortfall};
pub use scope::{Activation, Evaluation, Variable};
pub use tally::{Cost, Tally};
pub use watch::{Depth, Until, Watch};

use super::heap::{Core, Heap, Ptr};
pub(super) use super::heap::{Name, ThreadState};
use super::library::{Helper, LibraryState};
use super::value::{SLOT, TYPE_NAMES, Table, Value};
use super::{Failure, Lua, LuaError, Options};
use chunk::{Chunk, INSTRUCTION};
use native::Native;

/// The dispatchers return this often, which bounds the stack even if a tail call was not compiled as a jump.
const SLICE: i64 = 1 << 14;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Status {
    Finished,
    /// Run again to go on.
    OutOfCycles,
    Failed(Failure),
}

/// Ways to run a program that change only its speed on the host.
#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    pub dispatcher: Dispatcher,
    /// Neighbouring instructions share a dispatch, and hand results on in registers. Only in optimised builds, and not with call threading.
    pub fusion: bool,
    /// Instructions adapt to the types and the built-in functions they meet.
    pub specialisation: bool,
    pub inline_caches: bool,
    /// For testing the collector: a collection after every instruction that allocates. It does change what a program sees.
    pub collect_always: bool,
}

impl Default for Tuning {
    fn default() -> Tuning {
        let dispatcher = Dispatcher::default();
        Tuning { dispatcher, fusion: true, specialisation: true, inline_caches: true, collect_always: false }
    }
}

pub struct Vm {
    heap: Heap,
    state: State,
}

/// What the VM keeps outside the heap.
#[derive(Clone)]
struct State {
    tuning: Tuning,
    natives: Vec<Native>,
    /// The address of the host, while it is lent.
    host: usize,
    chunks: BTreeMap<u32, Arc<Chunk>>,
    chunks_loaded: u64,
    /// A collection has freed some, so their addresses may be used again.
    has_lost_chunks: bool,
    traps: watch::Traps,
    /// Instructions whose caches rely on a watched table: those through a chain, then those of globals.
    watching_sites: [Vec<u32>; 2],
    globals: Table,
    main_thread: u32,
    /// By `Value::type_index`, for the types whose values share one.
    metatables: [Option<Table>; TYPE_NAMES.len()],
    roots: access::Roots,
    collector: collection::Collector,
    /// Cycles left to run, apart from the current slice.
    budget: i64,
    /// Every cycle ever handed to a slice, less those handed back.
    granted: i64,
    /// The report of an error that is unwinding the main thread.
    failure: Option<Failure>,
    /// Set when the main thread has nothing to run.
    outcome: Option<Status>,
    library: LibraryState,
}

impl Vm {
    pub(super) fn new(options: Options) -> Result<Vm, LuaError> {
        let mut heap = Heap::new(options.memory_limit)?;
        let state = State {
            tuning: options.tuning,
            natives: Vec::new(),
            host: 0,
            chunks: BTreeMap::new(),
            chunks_loaded: 0,
            has_lost_chunks: false,
            traps: watch::Traps::default(),
            watching_sites: Default::default(),
            globals: heap.new_dictionary_table(64)?,
            main_thread: heap.new_thread(64 * SLOT)?,
            metatables: [None; TYPE_NAMES.len()],
            roots: access::Roots::default(),
            collector: collection::Collector::default(),
            budget: 0,
            granted: 0,
            failure: None,
            outcome: Some(Status::Finished),
            library: LibraryState::new(options.seed),
        };
        let mut vm = Vm { heap, state };
        vm.write_stubs();
        vm.reset_main_thread();
        Ok(vm)
    }

    pub(super) fn snapshot(&self) -> Vm {
        Vm { heap: self.heap.clone(), state: self.state.clone() }
    }

    pub(super) fn restore(&mut self, source: &Vm) {
        self.heap.clone_from(&source.heap);
        self.state.clone_from(&source.state);
    }

    #[inline(always)]
    fn core(&self) -> Ptr<Core> {
        self.heap.core()
    }

    pub(super) fn helper(&self, helper: Helper) -> Value {
        self.state.library.helpers.get(helper as usize).map_or(Value::NIL, |&root| self.rooted(root))
    }

    pub(super) fn library(&mut self) -> &mut LibraryState {
        &mut self.state.library
    }

    /// Begins a call on the main thread, abandoning any that was paused.
    pub fn start(&mut self, function: Value, arguments: &[Value]) {
        self.reset_main_thread();
        self.state.outcome = None;
        let mut begin = || {
            let callee = self.core().top - self.core().base;
            self.push(function)?;
            arguments.iter().try_for_each(|&argument| self.push(argument))?;
            self.call_from_native(callee)
        };
        if let Err(error) = begin() {
            self.throw(error);
        }
    }

    /// What the call that just finished returned.
    pub fn results(&self) -> Vec<Value> {
        (1..self.arg_count()).map(|index| self.arg(index)).collect()
    }

    /// Abandons a paused call, and reports where it was.
    pub fn interrupt(&mut self, message: &str) -> Failure {
        let place = self.frames(self.core().thread).find_map(|frame| self.place_of(frame));
        let message = place.as_ref().map_or_else(|| message.to_owned(), |place| format!("{place}: {message}"));
        let failure = Failure { message, place, traceback: self.failure_traceback(), ..Failure::default() };
        self.reset_main_thread();
        self.state.budget = 0;
        failure
    }

    /// Counts for built-in work, on top of the one cycle of the call.
    #[inline(always)]
    pub fn charge(&mut self, cycles: u64) {
        let cost = cycles.min(1 << 40) as i64 * i64::from(INSTRUCTION);
        self.core().fuel -= cost;
    }

    /// For work that goes through memory at the speed of a copy.
    #[inline(always)]
    pub(super) fn charge_bytes(&mut self, bytes: usize) {
        self.charge(bytes as u64 / 16);
    }

    pub fn cycles_used(&self) -> u64 {
        (self.state.granted - self.core().fuel / i64::from(INSTRUCTION)) as u64
    }

    /// Negative once the budget is spent.
    #[inline(always)]
    pub(super) fn cycles_left(&self) -> i64 {
        self.state.budget + self.core().fuel / i64::from(INSTRUCTION)
    }

    pub fn memory_used(&self) -> usize {
        self.heap.memory_used()
    }

    fn begin_run(&mut self, host: usize, cycles: u64) {
        self.state.host = host;
        self.state.budget = self.state.budget.min(0) + cycles.min(1 << 60) as i64;
    }

    fn run(&mut self, host: usize, cycles: u64) -> Status {
        self.begin_run(host, cycles);
        loop {
            self.conclude(Ok(()));
            if let Some(outcome) = &self.state.outcome {
                return outcome.clone();
            }
            if self.state.budget <= 0 {
                return Status::OutOfCycles;
            }
            self.grant(self.state.budget.min(SLICE));
            dispatch::run(self);
            self.grant(-self.core().fuel / i64::from(INSTRUCTION));
        }
    }

    fn grant(&mut self, cycles: i64) {
        self.state.budget -= cycles;
        self.state.granted += cycles;
        self.core().fuel += cycles * i64::from(INSTRUCTION);
    }

    /// Runs library code that needs no host and cannot fail but for memory.
    pub(super) fn run_setup(&mut self, function: Value, arguments: &[Value]) -> Result<(), LuaError> {
        self.start(function, arguments);
        let status = self.run(0, u64::MAX);
        (self.state.budget, self.state.granted) = (0, 0);
        match status {
            Status::Failed(failure) => Err(LuaError::new(failure.message)),
            _ => Ok(()),
        }
    }
}

impl<Host> Lua<Host> {
    /// Runs the started call for about `cycles`. Overrun is owed by the next run; cycles left over are not kept.
    pub fn run(&mut self, host: &mut Host, cycles: u64) -> Status {
        self.vm.run(std::ptr::from_mut(host).expose_provenance(), cycles)
    }
}
