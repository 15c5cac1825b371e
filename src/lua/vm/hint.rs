//! "Did you mean": the nearest existing name to one that turned out to be nil.

use super::Vm;
use super::chunk::INSTRUCTION;
use crate::lua::bytecode::{OriginKind, Plain};
use crate::lua::error::Suspect;
use crate::lua::value::{SLOT, Tag, Value};

/// Bounds the search in a table that holds data rather than names.
const MOST_CANDIDATES: usize = 20_000;

impl Vm {
    /// The hint, and the name if it is a global's.
    pub(super) fn advise(&self, Suspect { kind, name }: Suspect) -> (Option<String>, Option<String>) {
        let candidates = match kind {
            OriginKind::Global => {
                let locals = self.locals(self.current_frame()).into_iter().map(|(local, _)| local);
                locals.chain(self.names_in(self.globals().into())).chain(self.enclosing_locals()).collect()
            }
            OriginKind::Field | OriginKind::Method => self.holder_of(&name).map_or_else(Vec::new, |t| self.names_in(t)),
            _ => Vec::new(),
        };
        let hint = nearest(&name, candidates).map(|nearest| format!("Did you mean '{nearest}'?"));
        (hint, (kind == OriginKind::Global).then_some(name))
    }

    /// A misspelt upvalue is not captured, so these come from the functions whose text surrounds the current one.
    fn enclosing_locals(&self) -> Vec<String> {
        let Some((chunk, inner)) = self.source_of(self.current_frame().function) else { return Vec::new() };
        let enclosing = chunk
            .listing
            .functions
            .iter()
            .filter(|outer| outer.start > inner.start && outer.first_line <= inner.first_line);
        enclosing.flat_map(|outer| &outer.locals).map(|local| chunk.listing.text(local.name)).collect()
    }

    /// The string keys that indexing the value can find.
    fn names_in(&self, value: Value) -> Vec<String> {
        let inherited = |&value: &Value| Some(self.metamethod(value, super::Name::Index)).filter(|next| !next.is_nil());
        let tables = std::iter::successors(Some(value), inherited).take(16).filter_map(Value::as_table);
        let keys = tables.flat_map(|table| self.heap.pairs(table)).filter(|(key, _)| key.tag == Tag::ShortString);
        keys.take(MOST_CANDIDATES).filter_map(|(key, _)| key.as_string()).map(|key| self.excerpt(key)).collect()
    }

    /// The instructions that the current function has before `end`, last first.
    fn code_before(&self, end: u32) -> impl Iterator<Item = u32> {
        let entry = self.heap.closure(self.link().function).entry;
        (entry..end).step_by(INSTRUCTION as usize).rev()
    }

    /// What the field was read from.
    fn holder_of(&self, field: &str) -> Option<Value> {
        let read = self.code_before(self.core().pc - INSTRUCTION).find(|&pc| {
            let code = self.code(pc);
            matches!(code.plain, Plain::GetField | Plain::Method) && self.heap.bytes(code.y) == field.as_bytes()
        })?;
        match self.code(read).plain {
            Plain::Method => Some(self.register(self.code(read).a + SLOT as u16).get()),
            _ => self.recall(self.code(read).b, read, 8),
        }
    }

    /// The value that a register had at `pc`, by reading again the variables and fields that it came from.
    fn recall(&self, register: u16, pc: u32, steps: u8) -> Option<Value> {
        if self.name_of_local(register).is_some() {
            return Some(self.heap.variable(self.register(register)).get());
        }
        let pc = self.code_before(pc).next().filter(|&pc| steps > 0 && self.code(pc).a == register)?;
        let code = self.code(pc);
        let table = match code.plain {
            Plain::GetUpvalue | Plain::GetUpvalueCell => return Some(self.heap.variable(self.upvalue(code.b)).get()),
            Plain::GetCell | Plain::Move => return self.recall(code.b, pc, steps - 1),
            Plain::GetGlobal => self.upvalue(code.b).get(),
            Plain::GetField => self.recall(code.b, pc, steps - 1)?,
            _ => return None,
        };
        Some(self.get(table.as_table()?, Value::object(Tag::ShortString, code.y)))
    }
}

/// Letter case is free, and about one slip in three letters is allowed.
fn nearest(name: &str, candidates: Vec<String>) -> Option<String> {
    let lowered = name.to_lowercase();
    let allowed = name.len() / 3;
    let near =
        candidates.into_iter().filter(|candidate| candidate != name && candidate.len().abs_diff(name.len()) <= allowed);
    let scored = near.map(|candidate| (strsim::osa_distance(&lowered, &candidate.to_lowercase()), candidate));
    scored
        .filter(|(distance, _)| *distance <= allowed)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, nearest)| nearest)
}
