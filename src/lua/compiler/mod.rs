//! The syntax tree to plain instructions.
//!
//! A function's nth local in scope lives in its nth register, with temporaries above. A captured variable that is never
//! assigned is copied into the closure; one that is assigned lives in a cell from the start, so there are no open upvalues.

mod assignment;
mod condition;
mod expression;
mod statement;
mod table;

use std::collections::HashMap;

use super::bytecode::{Capture, Captured, FunctionListing, Instruction, LocalSpan, Origin, Plain, Program, Site};
use super::number::Number;
use super::syntax::ast::{Attribute, CHUNK_ENVIRONMENT, ExprId, Function, LabelId, Literal, Text, Tree, VariableId};
use super::syntax::{self, Parsed, Rejection};

const MAX_REGISTERS: u16 = 255;
const MAX_UPVALUES: usize = 255;
/// One `break` can close 200 variables, and one name can be captured by 200 functions. This bounds what a short text
/// can make the compiler write.
const MAX_IMPLIED: usize = 1 << 20;
/// The distance from one register to the next.
const STEP: u16 = super::value::SLOT as u16;

type Register = u16;
/// The places of jump instructions that wait for their target.
type Jumps = Vec<usize>;

pub(crate) fn compile(source: &[u8]) -> Parsed<Program> {
    let mut tree = syntax::parse(source)?;
    let mut compiler = Compiler {
        unnamed_key: tree.texts.intern(b"?"),
        integer_key: tree.texts.intern(b"integer index"),
        tree: &tree,
        program: Program::default(),
        constant_index: HashMap::new(),
        function: FunctionState::default(),
        enclosing: Vec::new(),
        registers: vec![0; tree.variables.len()],
        evaluated: vec![None; tree.expressions.len()],
        labels: HashMap::new(),
        line: 1,
        implied: 0,
    };
    compiler.function(&tree.main)?;
    compiler.program.environment_is_cell = compiler.is_cell(CHUNK_ENVIRONMENT);
    let mut program = compiler.program;
    program.listing.texts = tree.texts.into_list();
    Ok(program)
}

struct Compiler<'tree> {
    tree: &'tree Tree,
    unnamed_key: Text,
    integer_key: Text,
    program: Program,
    constant_index: HashMap<(u8, u64), u32>,
    function: FunctionState,
    enclosing: Vec<FunctionState>,
    /// For each variable, its register in the function that declares it.
    registers: Vec<Register>,
    /// For each expression, the register that holds its value if that has been computed ahead of its use.
    evaluated: Vec<Option<Register>>,
    labels: HashMap<LabelId, usize>,
    line: u32,
    /// How many closings and captures have been written.
    implied: usize,
}

#[derive(Default)]
struct FunctionState {
    line: u32,
    code: Vec<Instruction>,
    sites: Vec<Site>,
    origins: Vec<Option<Origin>>,
    /// The variables in scope, each with its place in `locals`.
    active: Vec<(VariableId, usize)>,
    locals: Vec<LocalSpan>,
    captures: Vec<VariableId>,
    free: Register,
    frame_bytes: u16,
    /// For each enclosing loop, how many variables outlive it, and its `break`s.
    loops: Vec<(usize, Jumps)>,
    gotos: Vec<(usize, LabelId)>,
    /// The line that the next instruction begins, or 0, and the last line begun.
    next_step: u32,
    last_step: u32,
    inner: Vec<usize>,
}

impl Compiler<'_> {
    fn emit(&mut self, instruction: Instruction) -> usize {
        let live = self.live_before(instruction);
        let function = &mut self.function;
        let step = std::mem::take(&mut function.next_step);
        function.last_step = if step == 0 { function.last_step } else { step };
        function.sites.push(Site {
            line: self.line,
            step,
            live,
            is_target: function.code.is_empty(),
            origins: function.origins.len() as u32,
        });
        function.code.push(instruction);
        function.code.len() - 1
    }

    /// Has a debugger stop at the next instruction, unless it is already on that line.
    fn begin_step(&mut self, line: u32) {
        self.function.next_step = if line == self.function.last_step { 0 } else { line };
    }

    /// A temporary that is reserved but not yet written holds something stale, which must not be kept alive.
    fn live_before(&self, Instruction { plain, a, b, .. }: Instruction) -> Register {
        use Plain::*;
        match plain {
            Method => a.max(b + STEP),
            Load | GetUpvalue | GetUpvalueCell | GetCell | GetGlobal | NewTable | Closure | Varargs
                if a + STEP == self.function.free && !self.holds_local(a) =>
            {
                a
            }
            _ => self.function.free,
        }
    }

    /// For an instruction that can fail: notes its line and how its operands were spelt.
    fn emit_about(&mut self, instruction: Instruction, line: u32, operands: &[ExprId]) -> usize {
        self.line = line;
        let place = self.emit(instruction);
        for &operand in operands {
            let origin = self.origin(operand);
            self.function.origins.push(origin);
        }
        place
    }

    fn here(&self) -> usize {
        self.function.code.len()
    }

    fn jump(&mut self) -> usize {
        self.emit(Plain::Jump.with(0, 0, 0))
    }

    fn patch(&mut self, jumps: &[usize], target: usize) {
        for &jump in jumps {
            self.function.code[jump].x = target as i32 - jump as i32 - 1;
        }
    }

    fn land(&mut self, jumps: &[usize]) {
        self.patch(jumps, self.here());
    }

    fn reserve(&mut self, count: usize) -> Parsed<Register> {
        let first = self.function.free;
        if usize::from(first / STEP) + count >= usize::from(MAX_REGISTERS) {
            return Err(Rejection::new(self.line, "function or expression needs too many registers".to_owned()));
        }
        self.function.free += count as u16 * STEP;
        self.function.frame_bytes = self.function.frame_bytes.max(self.function.free);
        Ok(first)
    }

    fn constant(&mut self, literal: Literal) -> u32 {
        let identity = match literal {
            Literal::Nil => (0, 0),
            Literal::Boolean(truth) => (1, u64::from(truth)),
            Literal::Number(Number::Integer(integer)) => (2, integer as u64),
            Literal::Number(Number::Float(float)) => (3, float.to_bits()),
            Literal::String(text) => (4, u64::from(text.0)),
        };
        *self.constant_index.entry(identity).or_insert_with(|| {
            self.program.constants.push(literal);
            self.program.constants.len() as u32 - 1
        })
    }

    fn load(&mut self, target: Register, literal: Literal) {
        let constant = self.constant(literal);
        self.emit(Plain::Load.with(target, 0, 0).y(constant));
    }

    fn copy(&mut self, target: Register, source: Register) {
        if target != source {
            self.emit(Plain::Move.with(target, source, 0));
        }
    }

    fn is_cell(&self, variable: VariableId) -> bool {
        self.tree.variables[variable].captured && self.tree.variables[variable].assigned
    }

    fn is_local(&self, variable: VariableId) -> bool {
        self.tree.variables[variable].depth == self.enclosing.len()
    }

    fn upvalue(&mut self, variable: VariableId) -> Parsed<u16> {
        let captures = &mut self.function.captures;
        let index = captures.iter().position(|&captured| captured == variable).unwrap_or_else(|| {
            captures.push(variable);
            captures.len() - 1
        });
        if index >= MAX_UPVALUES {
            return Err(Rejection::new(self.line, Rejection::too_many("upvalues", MAX_UPVALUES, self.function.line)));
        }
        Ok(index as u16 * STEP)
    }

    /// Brings a variable into scope. Its value is already in the next local's register.
    fn declare(&mut self, variable: VariableId) -> Register {
        let register = self.function.active.len() as u16 * STEP;
        self.registers[variable] = register;
        if self.is_cell(variable) {
            self.emit(Plain::NewCell.with(register, 0, 0));
        }
        let start = self.here() as u32;
        self.function.active.push((variable, self.function.locals.len()));
        let declared = &self.tree.variables[variable];
        let (name, folded) =
            (declared.name, declared.initial.filter(|_| !declared.assigned).and_then(|id| self.known(id)));
        self.function.locals.push(LocalSpan { name, register, is_folded: folded.is_some(), scope: start..start });
        self.program.listing.folded.extend(declared.namesakes.and(folded).map(|literal| (name, literal)));
        register
    }

    /// The registers of to-be-closed variables past the first `level`, last first.
    fn closing(&self, level: usize) -> Vec<Register> {
        let leaving = self.function.active.iter().skip(level).rev().map(|&(variable, _)| variable);
        leaving
            .filter(|&id| self.tree.variables[id].attribute == Attribute::Close)
            .map(|id| self.registers[id])
            .collect()
    }

    fn close(&mut self, level: usize, kept_values: u16) -> Parsed<()> {
        for register in self.closing(level) {
            self.count_implied()?;
            self.emit(Plain::Close.with(register, kept_values, 0));
        }
        Ok(())
    }

    fn count_implied(&mut self) -> Parsed<()> {
        self.implied += 1;
        if self.implied > MAX_IMPLIED {
            let problem = format!("too many upvalues and closings of variables (limit is {MAX_IMPLIED}) in one chunk");
            return Err(Rejection::new(self.line, problem));
        }
        Ok(())
    }

    fn end_scope(&mut self, level: usize) {
        let end = self.here() as u32;
        for (_, local) in self.function.active.drain(level..) {
            self.function.locals[local].scope.end = end;
        }
        self.function.free = level as u16 * STEP;
    }

    /// Compiles a function and gives its number.
    fn function(&mut self, function: &Function) -> Parsed<u32> {
        let is_main = self.enclosing.is_empty();
        let state = FunctionState { line: function.line, ..FunctionState::default() };
        self.enclosing.push(std::mem::replace(&mut self.function, state));
        if is_main {
            self.upvalue(CHUNK_ENVIRONMENT)?;
        }
        self.line = function.line.max(1);
        self.reserve(function.parameters.len())?;
        if function.is_variadic {
            self.emit(Plain::EnterVariadic.with(0, self.function.free, 0));
        }
        for &parameter in &function.parameters {
            self.declare(parameter);
        }
        self.statements(&function.body)?;
        // The last stop in a function still sees its locals.
        self.begin_step(if is_main { 0 } else { function.body.end_line });
        self.finish_block(function.parameters.len(), &function.body)?;
        self.emit(Plain::Return.with(0, 0, 0));
        self.end_scope(0);
        for (jump, label) in std::mem::take(&mut self.function.gotos) {
            self.patch(&[jump], self.labels[&label]);
        }
        shorten_jumps(&mut self.function.code);
        for (place, jump) in self.function.code.iter().enumerate().filter(|(_, instruction)| instruction.plain.jumps())
        {
            self.function.sites[place.wrapping_add_signed(jump.x as isize + 1)].is_target = true;
        }
        let enclosing = self.enclosing.pop().expect("pushed above");
        let finished = std::mem::replace(&mut self.function, enclosing);
        self.add_to_program(function, finished)
    }

    fn add_to_program(&mut self, function: &Function, finished: FunctionState) -> Parsed<u32> {
        let mut captures = Vec::new();
        for variable in finished.captures {
            self.count_implied()?;
            let source = match self.is_local(variable) {
                true => Capture::Register(self.registers[variable]),
                false => Capture::Upvalue(self.upvalue(variable)?),
            };
            let (declared, is_cell) = (&self.tree.variables[variable], self.is_cell(variable));
            captures.push(Captured { name: declared.name, source, is_cell, namesakes: declared.namesakes });
        }
        let listing = &mut self.program.listing;
        self.function.inner.push(listing.functions.len());
        listing.functions.push(FunctionListing {
            name: function.name.clone(),
            inner: finished.inner,
            start: self.program.code.len() as u32,
            first_line: function.line,
            last_line: if function.line == 0 { 0 } else { function.body.end_line },
            parameters: function.parameters.len() as u8,
            is_variadic: function.is_variadic,
            frame_bytes: finished.frame_bytes,
            captures,
            locals: finished.locals,
        });
        let origins = listing.origins.len() as u32;
        listing.sites.extend(finished.sites.iter().map(|&site| Site { origins: origins + site.origins, ..site }));
        listing.origins.extend(finished.origins);
        self.program.code.extend(finished.code);
        Ok(listing.functions.len() as u32 - 1)
    }
}

/// Sends a jump to a jump straight on, and turns a jump to a return into that return.
fn shorten_jumps(code: &mut [Instruction]) {
    for place in (0..code.len()).rev() {
        if !matches!(
            code[place].plain,
            Plain::Jump | Plain::JumpFalse | Plain::JumpNil | Plain::JumpCompare | Plain::JumpCompareConstant
        ) {
            continue;
        }
        let target = code[place.wrapping_add_signed(code[place].x as isize + 1)];
        match target.plain {
            Plain::Jump => code[place].x += target.x + 1,
            Plain::Return if code[place].plain == Plain::Jump => code[place] = target,
            _ => {}
        }
    }
}
