//! Putting a compiled program into the heap: its header, its constants, its code, then a template for each closure.

use std::sync::Arc;

use super::Vm;
use super::dispatch::{Handler, Op};
use super::fast::Mode;
use super::frame::Link;
use crate::lua::bytecode::{Capture, Instruction, Listing, Plain, Program};
use crate::lua::heap::{Allocated, ChunkHeader, ClosureHeader, Core, Ptr, VARIADIC, size};
use crate::lua::syntax::ast::Literal;
use crate::lua::value::{SLOT, Tag, Value};
use crate::lua::{SyntaxError, compiler, without_file_preamble};

/// An instruction as it runs. The plain instruction's fields never change; the rest is rewritten as it specialises.
#[derive(Clone, Copy)]
#[repr(C, align(8))]
pub(super) struct Code {
    /// A constant, a cache, or the upper half of a call's link.
    pub k: u64,
    /// A jump in bytes, or else as in `Instruction`, or a cache where that is unused.
    pub x: i32,
    /// For a constant, its place in the arena; for a key, the string itself.
    pub y: u32,
    pub a: u16,
    pub b: u16,
    pub c: u16,
    pub op: Op,
    pub plain: Plain,
    /// Runs `op`, and often the next instruction as well. Call threading does not use it.
    pub handler: Handler,
}

pub(super) const INSTRUCTION: u32 = 32;
const _: () = assert!(size_of::<Code>() == INSTRUCTION as usize);

pub(super) const RUN_NATIVE: u32 = std::mem::offset_of!(Core, stubs) as u32;
pub(super) const CONTINUE: u32 = RUN_NATIVE + INSTRUCTION;
/// In a closure template, marks a capture as one of the enclosing function's upvalues rather than a register.
pub(super) const FROM_UPVALUE: u16 = 1;

/// Where a chunk's text came from.
pub(crate) struct Source {
    /// As messages give it.
    pub name: String,
    /// As `debug.getinfo` gives it.
    pub full_name: Vec<u8>,
    /// Part of the machine: left out of tracebacks, with errors blamed on its caller.
    pub is_builtin: bool,
}

pub(crate) struct Chunk {
    pub source: Source,
    pub listing: Listing,
    pub(super) code: u32,
    /// Later chunks have higher ones.
    pub(super) serial: u64,
}

impl Chunk {
    pub(super) fn index_of(&self, pc: u32) -> usize {
        ((pc - self.code) / INSTRUCTION) as usize
    }

    /// Where the template of each function's closures is.
    pub(super) fn templates(&self) -> Vec<u32> {
        let first = self.code + self.listing.sites.len() as u32 * INSTRUCTION;
        let sizes = self.listing.functions.iter().map(|function| template_bytes(function.captures.len()) as u32);
        sizes.scan(first, |next, bytes| Some(std::mem::replace(next, *next + bytes))).collect()
    }
}

fn template_bytes(captures: usize) -> usize {
    (SLOT as usize + 2 * captures).next_multiple_of(8)
}

/// The parts of a listing that need not be in proportion to the code: its names and its captures.
fn listing_bytes(listing: &Listing, constants: &[Literal]) -> usize {
    let mut lengths: Vec<usize> = listing.texts.iter().map(|text| text.len()).collect();
    for constant in constants {
        if let Literal::String(text) = constant {
            lengths[text.0 as usize] = 0;
        }
    }
    let captures = listing.functions.iter().map(|function| function.captures.len() * size::VALUE as usize);
    lengths.into_iter().chain(captures).sum()
}

impl Vm {
    #[inline(always)]
    pub(super) fn code(&self, pc: u32) -> Ptr<Code> {
        self.heap.place(pc)
    }

    pub(super) fn chunk_of(&self, closure: u32) -> &Arc<Chunk> {
        &self.state.chunks[&self.heap.closure(closure).chunk]
    }

    /// Compiles a file into a function.
    pub fn load(&mut self, source: &[u8], name: &str) -> Result<Value, SyntaxError> {
        self.load_file(source, name, false)
    }

    /// Like `load`, for code that is part of the machine.
    pub fn load_builtin(&mut self, source: &[u8], name: &str) -> Result<Value, SyntaxError> {
        self.load_file(source, name, true)
    }

    pub(super) fn load_file(&mut self, text: &[u8], name: &str, is_builtin: bool) -> Result<Value, SyntaxError> {
        let source = Source { name: name.to_owned(), full_name: format!("@{name}").into_bytes(), is_builtin };
        self.load_text(without_file_preamble(text), source, self.globals().into())
    }

    pub(crate) fn load_text(&mut self, text: &[u8], source: Source, environment: Value) -> Result<Value, SyntaxError> {
        let no_memory = SyntaxError { chunk: source.name.clone(), line: 1, message: "not enough memory".to_owned() };
        // The compiler's own memory is many times the text's, and is not otherwise on the account.
        if self.heap.limit().is_some_and(|limit| text.len() > limit / 16) {
            return Err(no_memory);
        }
        let program = compiler::compile(text).map_err(|rejection| rejection.in_chunk(&source.name))?;
        self.install(program, source, environment).map_err(|_| no_memory)
    }

    fn install(&mut self, program: Program, source: Source, mut environment: Value) -> Allocated<Value> {
        let Program { code, constants, listing, environment_is_cell } = program;
        let code_offset = (1 + constants.len()) * SLOT as usize;
        let templates_offset = code_offset + code.len() * INSTRUCTION as usize;
        let bytes =
            templates_offset + listing.functions.iter().map(|f| template_bytes(f.captures.len())).sum::<usize>();
        let counted = size::CHUNK as usize
            + code.len() * size::INSTRUCTION as usize
            + constants.len() * size::VALUE as usize
            + source.full_name.len();
        // Only code made for the purpose has a listing so far beyond its instructions.
        let counted = counted.max(listing_bytes(&listing, &constants) / 8);
        let chunk = self.heap.allocate(bytes, counted)?;
        // Field by field, since writing it whole would leave its padding undefined.
        let mut header = self.heap.place::<ChunkHeader>(chunk);
        (header.constants, header.counted, header.environment_varies) = (constants.len() as u32, counted as u32, false);

        for (index, literal) in constants.into_iter().enumerate() {
            let value = match literal {
                Literal::Nil => Value::NIL,
                Literal::Boolean(truth) => truth.into(),
                Literal::Number(number) => number.into(),
                Literal::String(text) => self.heap.string(&listing.texts[text.0 as usize])?.into(),
            };
            self.heap.slot(chunk + SLOT + index as u32 * SLOT).set(value);
        }

        let first = chunk + code_offset as u32;
        let (mut templates, mut next) = (Vec::new(), chunk + templates_offset as u32);
        for function in &listing.functions {
            *self.heap.closure(next) = ClosureHeader {
                entry: first + function.start * INSTRUCTION,
                chunk,
                id: 0,
                frame_bytes: function.frame_bytes,
                parameters: if function.is_variadic { VARIADIC } else { function.parameters },
                captures: function.captures.len() as u8,
            };
            for (index, captured) in function.captures.iter().enumerate() {
                *self.heap.place(next + SLOT + 2 * index as u32) = match captured.source {
                    Capture::Register(register) => register,
                    Capture::Upvalue(upvalue) => upvalue | FROM_UPVALUE,
                };
            }
            templates.push(next);
            next += template_bytes(function.captures.len()) as u32;
        }

        for (index, &instruction) in code.iter().enumerate() {
            let linked = self.link_operands(instruction, chunk, &templates);
            self.write_code(first + index as u32 * INSTRUCTION, linked);
        }
        self.state.chunks_loaded += 1;
        let installed = Arc::new(Chunk { source, listing, code: first, serial: self.state.chunks_loaded });
        (0..code.len()).for_each(|index| self.choose_handler(&installed, index));

        if environment_is_cell {
            environment = self.heap.new_cell(environment)?;
        }
        let main = self.heap.new_closure(*self.heap.closure(templates[templates.len() - 1]))?;
        self.heap.captured(main, 0).set(environment);
        self.state.chunks.insert(chunk, installed.clone());
        self.set_traps(&installed);
        Ok(Value::object(Tag::Closure, main))
    }

    /// Turns the numbers of constants and functions into their places.
    fn link_operands(&self, instruction: Instruction, chunk: u32, templates: &[u32]) -> Instruction {
        use Plain::*;
        let constant = || chunk + SLOT + instruction.y * SLOT;
        let y = match instruction.plain {
            Load | ArithmeticConstant | ConstantArithmetic | JumpCompareConstant | NewTable => constant(),
            GetGlobal | SetGlobal | GetField | SetField | Method => self.heap.slot(constant()).at(),
            Closure => templates[instruction.y as usize],
            _ => instruction.y,
        };
        let x = if instruction.plain.jumps() { instruction.x * INSTRUCTION as i32 } else { instruction.x };
        Instruction { x, y, ..instruction }
    }

    fn write_code(&mut self, pc: u32, Instruction { plain, a, b, c, x, y }: Instruction) {
        let k = match plain {
            Plain::Call | Plain::TailCall => Link::for_call(a, c).upper_half(),
            Plain::IterateCall => Link::for_call(a + 4 * SLOT as u16, c).upper_half(),
            _ => 0,
        };
        let handler = self.state.tuning.dispatcher.handler((Op::Plain, Mode::PLAIN), None);
        *self.code(pc) = Code { k, x, y, a, b, c, op: Op::Plain, plain, handler };
        self.code(pc).op = self.initial_op(self.code(pc));
    }

    pub(super) fn write_stubs(&mut self) {
        self.write_code(CONTINUE, Plain::Continue.with(0, 0, 0));
        self.write_code(RUN_NATIVE, Plain::RunNative.with(0, 0, 0));
    }

    pub(super) fn make_closure(&mut self, code: Ptr<Code>) -> Allocated<()> {
        let closure = self.heap.new_closure(*self.heap.closure(code.y))?;
        super::fast::fill_closure(*self.heap, self.heap.slot(self.core().base), code, closure);
        Ok(())
    }
}
