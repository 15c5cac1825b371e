//! What a debugger sees of a stopped program: its calls and variables, and Lua typed at a prompt. Looking costs the
//! program no cycles.

use std::collections::HashSet;

use super::chunk::INSTRUCTION;
use super::{Frame, Status, Vm};
use crate::lua::syntax::ast::Literal;
use crate::lua::value::{SLOT, Table, Tag, Value};
use crate::lua::{Lua, Place};

/// How many values are looked through for the variables of files.
const LONGEST_SEARCH: usize = 50_000;
const MOST_CALLS: usize = 200;

/// A call of one of the program's own functions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Activation {
    pub name: String,
    pub place: Place,
}

/// Good until the VM next runs.
#[derive(Clone, Debug)]
pub struct Variable {
    pub name: String,
    pub value: Value,
    home: Home,
}

#[derive(Clone, Copy, Debug)]
enum Home {
    /// Nothing assigns it, so the code has copies of it.
    Fixed,
    Cell(u32),
    /// From the start of the stack, which may move.
    Stack {
        thread: u32,
        offset: u32,
    },
}

/// What Lua typed at a prompt gave.
pub struct Evaluation {
    pub values: Vec<Value>,
    /// It was a statement or a call, and so may have been meant to change something.
    pub is_action: bool,
}

impl Vm {
    pub(super) fn is_lua(&self, function: Value) -> bool {
        function.tag == Tag::Closure
    }

    /// Going through frames is charged to a program that does it, but not to one that is being looked at.
    pub(super) fn free_of_charge<T>(&self, look: impl FnOnce() -> T) -> T {
        let fuel = self.core().fuel;
        let seen = look();
        self.core().fuel = fuel;
        seen
    }

    /// After where the source puts it. Empty for a built-in function that has no name.
    pub fn function_name(&self, function: Value) -> String {
        match self.source_of(function) {
            Some((chunk, listing)) if chunk.source.is_builtin || !listing.name.is_empty() => listing.name.clone(),
            Some((chunk, listing)) if listing.first_line == 0 => chunk.source.name.clone(),
            Some(_) => "function".to_owned(),
            None => self.native_of(function).map_or("", |native| native.name).to_owned(),
        }
    }

    /// Where a function of the program's own is written.
    pub fn start_of(&self, function: Value) -> Option<Place> {
        let (chunk, listing) = self.source_of(function).filter(|(chunk, _)| !chunk.source.is_builtin)?;
        Some(Place { chunk: chunk.source.name.clone(), line: listing.first_line.max(1) })
    }

    /// Each with its thread. The running one counts as being at the instruction that it is about to run.
    fn own_frames(&self) -> Vec<(u32, Frame)> {
        let core = self.core();
        let frames = self.active_threads().flat_map(|thread| self.frames(thread).map(move |frame| (thread, frame)));
        let advanced = |(thread, frame): (u32, Frame)| {
            (thread, Frame { pc: frame.pc + if frame.base == core.base { INSTRUCTION } else { 0 }, ..frame })
        };
        let own = frames.filter(|(_, frame)| self.is_lua(frame.function));
        self.free_of_charge(|| own.take(MOST_CALLS).map(advanced).collect())
    }

    /// Innermost first.
    pub fn activations(&self) -> Vec<Activation> {
        let describe = |(_, frame): (u32, Frame)| {
            let (chunk, site) = self.site_of(frame)?;
            let site = chunk.listing.sites[site];
            let line = if site.step == 0 { site.line } else { site.step };
            Some(Activation {
                name: self.function_name(frame.function),
                place: Place { chunk: chunk.source.name.clone(), line },
            })
        };
        self.own_frames().into_iter().filter_map(describe).collect()
    }

    /// `held` is the value, or the cell that holds it.
    fn variable(&self, name: String, held: Value, otherwise: Home) -> Variable {
        let home = if held.tag == Tag::Cell { Home::Cell(held.at()) } else { otherwise };
        Variable { name, value: self.content(held), home }
    }

    /// What one of the `activations` has declared, and what it has captured from functions round it.
    pub fn local_variables(&self, level: usize) -> Vec<Variable> {
        let Some(&(thread, frame)) = self.own_frames().get(level) else { return Vec::new() };
        let Some((chunk, function)) = self.source_of(frame.function) else { return Vec::new() };
        let captures = function.captures.iter().zip(self.slots_of(frame.function));
        let captures = captures.filter(|(captured, _)| captured.namesakes.is_none());
        let mut variables: Vec<Variable> = captures
            .map(|(captured, slot)| self.variable(chunk.listing.text(captured.name), slot.get(), Home::Fixed))
            .collect();
        for (name, local) in self.locals(frame) {
            let at = frame.base + u32::from(local.register);
            let on_stack = Home::Stack { thread, offset: at - self.heap.thread(thread).stack };
            let home = if local.is_folded { Home::Fixed } else { on_stack };
            variables.push(self.variable(name, self.heap.slot(at).get(), home));
        }
        without_hidden(variables)
    }

    /// The locals at the top level of each of the program's files, as far as any function uses them.
    pub fn file_variables(&self) -> Vec<(String, Vec<Variable>)> {
        let running: Vec<Value> = self.own_frames().iter().map(|(_, frame)| frame.function).collect();
        let survey = self.survey(&running, LONGEST_SEARCH);
        let mut chunks: Vec<_> = self.state.chunks.iter().filter(|(_, chunk)| !chunk.source.is_builtin).collect();
        chunks.sort_by_key(|(_, chunk)| (&chunk.source.name, std::cmp::Reverse(chunk.serial)));
        chunks.dedup_by_key(|(_, chunk)| &chunk.source.name);
        let of_file = |(&at, chunk): (&u32, &std::sync::Arc<super::Chunk>)| {
            let constant = |&(name, literal): &(_, Literal)| {
                let value = match literal {
                    Literal::Nil => Value::NIL,
                    Literal::Boolean(truth) => truth.into(),
                    Literal::Number(number) => number.into(),
                    Literal::String(text) => self.constant_string(at, &chunk.listing.texts[text.0 as usize])?,
                };
                Some(self.variable(chunk.listing.text(name), value, Home::Fixed))
            };
            let captured = survey.variables.iter().filter(|(key, _)| !key.is_builtin && key.file == chunk.source.name);
            let captured = captured.map(|(key, &held)| self.variable(key.name.clone(), held, Home::Fixed));
            let variables = captured.chain(chunk.listing.folded.iter().filter_map(constant)).collect();
            (chunk.source.name.clone(), without_hidden(variables))
        };
        chunks.into_iter().map(of_file).filter(|(_, variables)| !variables.is_empty()).collect()
    }

    fn constant_string(&self, chunk: u32, bytes: &[u8]) -> Option<Value> {
        let count = self.heap.place::<crate::lua::heap::ChunkHeader>(chunk).constants;
        let mut constants = (1..=count).map(|index| self.heap.slot(chunk + index * SLOT).get());
        constants.find(|constant| constant.as_string().is_some_and(|string| self.bytes(string) == bytes))
    }

    /// In the order of `pairs`.
    pub fn entries(&self, table: Table) -> impl Iterator<Item = (Value, Value)> {
        self.heap.pairs(table)
    }

    fn assign_variable(&mut self, variable: &Variable, value: Value) {
        match variable.home {
            Home::Fixed => {}
            Home::Cell(at) => self.heap.slot(at).set(value),
            Home::Stack { thread, offset } => self.heap.slot(self.heap.thread(thread).stack + offset).set(value),
        }
    }
}

/// Drops the compiler's own variables, and any that a later one of the same name hides.
fn without_hidden(mut variables: Vec<Variable>) -> Vec<Variable> {
    let mut seen = HashSet::from(["_ENV".to_owned(), "(for state)".to_owned()]);
    variables.reverse();
    variables.retain(|variable| seen.insert(variable.name.clone()));
    variables.reverse();
    variables
}

impl<Host> Lua<Host> {
    /// Runs an expression or some statements that can see and assign `variables`, of which later ones hide earlier. A
    /// call that is paused can go on afterwards.
    pub fn evaluate(
        &mut self,
        host: &mut Host,
        text: &str,
        variables: Vec<Variable>,
        cycles: u64,
    ) -> Result<Evaluation, String> {
        const NAME: &str = "prompt";
        let words: HashSet<&str> = text.split(|next: char| !next.is_ascii_alphanumeric() && next != '_').collect();
        let mut variables = without_hidden(variables);
        variables.retain(|variable| words.contains(&*variable.name));
        let declare = |(index, variable): (usize, &Variable)| {
            let attribute = if matches!(variable.home, Home::Fixed) { "<const>" } else { "" };
            format!("local {}{attribute} = (...)[{}] ", variable.name, index + 1)
        };
        let declarations: String = variables.iter().enumerate().map(declare).collect();
        let names = variables.iter().map(|variable| format!("{}, ", variable.name)).collect::<String>();
        // The first result is a function that gives the variables as they were left.
        let wrapped =
            |body: &str| format!("{declarations}return function() return {names}nil end, (function() {body}\nend)()");
        let is_valid = |text: &str| crate::lua::check_syntax(text.as_bytes(), NAME);
        let expression = format!("return {text}");
        let is_action = is_valid(text).is_ok();
        let body = if is_action && is_valid(&expression).is_err() { text } else { &expression };
        // What does not even begin as a statement was meant as an expression.
        let mistake = is_valid(text).err().filter(|error| !error.message.starts_with("syntax error"));
        is_valid(body).map_err(|error| mistake.unwrap_or(error).message)?;
        let function = self.load(wrapped(body).as_bytes(), NAME).map_err(|error| {
            match error.message.split_once("const variable ") {
                Some((_, name)) => format!("{name} can be changed only by editing the code"),
                None => error.message,
            }
        })?;
        // What is typed may let go of the last closure that has a variable.
        let cell = |variable: &Variable| {
            if let Home::Cell(at) = variable.home { Some(Value::object(Tag::Cell, at)) } else { None }
        };
        let cells: Vec<_> = variables.iter().filter_map(cell).map(|cell| self.root(cell)).collect();
        let outcome = self.aside(|lua| {
            let given = lua.list(variables.len() as u32).map_err(|error| error.to_string())?;
            for (index, variable) in (1..).zip(&variables) {
                lua.set_item(given, index, variable.value).map_err(|error| error.to_string())?;
            }
            let mut call = |lua: &mut Lua<Host>, function: Value, arguments: &[Value]| {
                lua.start(function, arguments);
                match lua.run(host, cycles) {
                    Status::Finished => Ok(lua.results()),
                    Status::OutOfCycles => Err("this took too long, and was stopped".to_owned()),
                    Status::Failed(failure) => {
                        Err(failure.hint.into_iter().fold(failure.message, |text, hint| text + ". " + &hint))
                    }
                }
            };
            let values = call(lua, function, &[given.into()])?;
            let roots: Vec<_> = values.iter().copied().chain([given.into()]).map(|value| lua.root(value)).collect();
            let left = call(lua, values[0], &[]);
            roots.into_iter().for_each(|root| lua.release(root));
            let changed: Vec<_> =
                variables.iter().zip(left?).filter(|(variable, value)| !variable.value.is(*value)).collect();
            Ok((values[1..].to_vec(), changed))
        });
        cells.into_iter().for_each(|root| self.release(root));
        let (values, changed) = outcome.map_err(|text: String| text.replace(&format!("{NAME}:1: "), ""))?;
        changed.into_iter().for_each(|(variable, value)| self.assign_variable(variable, value));
        Ok(Evaluation { values, is_action })
    }

    /// Lends `work` a main thread of its own, while whatever is paused waits as a suspended coroutine would.
    fn aside<T>(&mut self, work: impl FnOnce(&mut Lua<Host>) -> Result<T, String>) -> Result<T, String> {
        let vm = &mut self.vm;
        let spare = vm.new_coroutine(Value::NIL).map_err(|error| error.to_string())?.at();
        let (paused, main, top) = (vm.core().thread, vm.state.main_thread, vm.core().top.wrapping_sub(vm.core().base));
        let (outcome, failure, budget) = (vm.state.outcome.clone(), vm.state.failure.take(), vm.state.budget);
        let (searches, is_finalizing) = (vm.state.library.take_work(), vm.state.collector.is_finalizing);
        vm.save_thread();
        vm.heap.thread(paused).top = vm.live_top();
        let root = vm.root(Value::object(Tag::Thread, paused));
        vm.state.main_thread = spare;
        vm.load_thread(spare);

        let result = work(self);

        let vm = &mut self.vm;
        vm.reset_main_thread();
        vm.release(root);
        vm.state.main_thread = main;
        vm.resume_with_top(paused, top);
        (vm.state.outcome, vm.state.failure, vm.state.budget) = (outcome, failure, budget);
        vm.state.library.put_back_work(searches);
        vm.state.collector.is_finalizing = is_finalizing;
        result
    }
}
