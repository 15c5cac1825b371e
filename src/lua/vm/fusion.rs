//! Chooses each instruction's handler from its neighbours: whether it takes its operand held, whether it stores its
//! result, and whether it runs the next instruction too.

use super::Vm;
use super::chunk::{Chunk, Code, INSTRUCTION};
use super::dispatch::Op;
use super::fast::{Mode, input};
use crate::lua::bytecode::{OPEN, Plain};
use crate::lua::heap::Ptr;
use crate::lua::value::SLOT;

/// Whether every operation for this instruction leaves `R[a]` held, or else has the next one start afresh.
fn holds_result(code: Ptr<Code>) -> bool {
    use Plain::*;
    match code.plain {
        Move | Load | GetUpvalue | GetUpvalueCell | GetCell | GetGlobal | GetField | GetIndex | GetItem => true,
        Arithmetic | ArithmeticConstant | ConstantArithmetic | Not | Length | Compare => true,
        Call | TailCall => code.c == OPEN || u32::from(code.c) == SLOT,
        _ => false,
    }
}

/// Which of the instruction's inputs are a given register, for the kinds that can take one held.
fn uses_of(register: u16, code: Ptr<Code>) -> u8 {
    use Plain::*;
    use input::{A, B, C, LAST};
    let read = match code.plain {
        SetUpvalueCell | SetGlobal | Return => A,
        Move | GetField | Method | GetItem | ArithmeticConstant | ConstantArithmetic | Not | Length => B,
        JumpFalse | JumpNil | JumpCompareConstant => B,
        SetCell | SetField | SetItem | InitField | InitItem => A | B,
        GetIndex | Arithmetic | Compare | JumpCompare => B | C,
        SetIndex => A | B | C,
        Call | TailCall => LAST,
        _ => input::NONE,
    };
    let registers = [(A, code.a), (B, code.b), (C, code.c), (LAST, code.a.wrapping_add(code.x as u16))];
    read & registers.into_iter().filter(|operand| operand.1 == register).map(|(input, _)| input).sum::<u8>()
}

impl Vm {
    fn fuses(&self) -> bool {
        self.state.tuning.fusion && self.state.tuning.dispatcher.can_fuse()
    }

    fn code_in(&self, chunk: &Chunk, index: usize) -> Ptr<Code> {
        self.code(chunk.code + index as u32 * INSTRUCTION)
    }

    /// The operand that the instruction can take from the one before, and whether that is the last use of it.
    fn handover(&self, chunk: &Chunk, index: usize) -> Option<(u8, bool)> {
        let sites = &chunk.listing.sites;
        sites.get(index).filter(|site| !site.is_target && self.fuses())?;
        let (giver, taker) = (self.code_in(chunk, index - 1), self.code_in(chunk, index));
        let uses = uses_of(giver.a, taker);
        let takeable = Some(uses & taker.op.inputs()).filter(|&inputs| inputs != input::NONE && holds_result(giver))?;
        let input = 1 << takeable.trailing_zeros();
        let is_last_use = match taker.plain {
            _ if uses != input || matches!(giver.plain, Plain::Call | Plain::TailCall) && giver.c == OPEN => false,
            Plain::Return | Plain::Call | Plain::TailCall => true,
            plain if plain.jumps() => {
                let target = (index + 1).wrapping_add_signed((taker.x / INSTRUCTION as i32) as isize);
                sites[index + 1].live.max(sites[target].live) <= giver.a && !(plain == Plain::JumpFalse && taker.y == 1)
            }
            plain if (holds_result(taker) || plain == Plain::Method) && taker.a == giver.a => true,
            _ => sites[index + 1].live <= giver.a,
        };
        Some((input, is_last_use))
    }

    fn mode(&self, chunk: &Chunk, index: usize) -> Mode {
        let hands_on =
            self.code_in(chunk, index).op.hands_on() && matches!(self.handover(chunk, index + 1), Some((_, true)));
        Mode { input: self.handover(chunk, index).map_or(input::NONE, |(input, _)| input), stores: !hands_on }
    }

    pub(super) fn choose_handler(&self, chunk: &Chunk, index: usize) {
        let form = |index: usize| (self.code_in(chunk, index).op, self.mode(chunk, index));
        let second = (self.fuses() && index + 1 < chunk.listing.sites.len()).then(|| form(index + 1));
        self.code_in(chunk, index).handler = self.state.tuning.dispatcher.handler(form(index), second);
    }

    /// Changes an instruction's operation, and the handlers that were chosen with it in mind.
    pub(super) fn rewrite(&mut self, pc: u32, op: Op) {
        if let Some(covered) = self.state.traps.covered.get_mut(&pc) {
            *covered = op;
            return;
        }
        self.code(pc).op = op;
        let (_, chunk) = self.state.chunks.range(..pc).next_back().expect("every instruction is in a chunk");
        let index = chunk.index_of(pc);
        (index.saturating_sub(2)..=index).for_each(|index| self.choose_handler(chunk, index));
    }
}
