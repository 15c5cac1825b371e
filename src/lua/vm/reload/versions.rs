//! Which function in one version of a file is which in another.

use std::collections::{BTreeMap, VecDeque};
use std::hash::{DefaultHasher, Hash, Hasher};

use crate::lua::bytecode::Plain;
use crate::lua::value::{Tag, Value};
use crate::lua::vm::Vm;
use crate::lua::vm::chunk::{Chunk, INSTRUCTION};

/// A chunk and the VM that it is in.
#[derive(Clone, Copy)]
pub struct Version<'a>(pub &'a Vm, pub &'a Chunk);

impl<'a> Version<'a> {
    /// Stands for what a function does, wherever in the file it is.
    pub fn fingerprint(self, function: usize) -> u64 {
        use Plain::*;
        let (Version(vm, chunk), mut hasher) = (self, DefaultHasher::new());
        for site in chunk.listing.sites_of(function) {
            let code = vm.code(chunk.code + site as u32 * INSTRUCTION);
            let operand = match code.plain {
                Load | ArithmeticConstant | ConstantArithmetic | JumpCompareConstant => vm.heap.slot(code.y).get(),
                GetGlobal | SetGlobal | GetField | SetField | Method => Value::object(Tag::ShortString, code.y),
                Arithmetic | Compare => i64::from(code.x).into(),
                _ => Value::NIL,
            };
            (code.plain as u8, code.b, vm.display(operand)).hash(&mut hasher);
        }
        hasher.finish()
    }

    fn inner_by_name(self, function: usize) -> BTreeMap<&'a str, Vec<usize>> {
        let (functions, mut by_name) = (&self.1.listing.functions, BTreeMap::<_, Vec<_>>::new());
        functions[function]
            .inner
            .iter()
            .for_each(|&inner| by_name.entry(&*functions[inner].name).or_default().push(inner));
        by_name
    }

    /// For each of its functions, the one in `other` that has the same name inside the same function.
    pub fn counterparts(self, other: Version) -> Vec<Option<usize>> {
        let [count, other_count] = [self, other].map(|version| version.1.listing.functions.len());
        let (mut counterparts, mut waiting) = (vec![None; count], vec![(count - 1, other_count - 1)]);
        while let Some((function, counterpart)) = waiting.pop() {
            counterparts[function] = Some(counterpart);
            let others = other.inner_by_name(counterpart);
            for (name, namesakes) in self.inner_by_name(function) {
                waiting.extend(self.pair_namesakes(namesakes, other, others.get(name).map_or(&[], Vec::as_slice)));
            }
        }
        counterparts
    }

    /// Those that are unchanged find each other. The rest go in order, unless some have come or gone, since a wrong
    /// guess would give an object another's behaviour.
    fn pair_namesakes(self, mut own: Vec<usize>, other: Version, others: &[usize]) -> Vec<(usize, usize)> {
        if let ([own], [other]) = (&own[..], others) {
            return vec![(*own, *other)];
        }
        let (mut pairs, mut by_fingerprint) = (Vec::new(), BTreeMap::<_, VecDeque<_>>::new());
        others
            .iter()
            .for_each(|&function| by_fingerprint.entry(other.fingerprint(function)).or_default().push_back(function));
        own.retain(|&function| {
            let twin = by_fingerprint.get_mut(&self.fingerprint(function)).and_then(VecDeque::pop_front);
            pairs.extend(twin.map(|twin| (function, twin)));
            twin.is_none()
        });
        let mut rest: Vec<usize> = by_fingerprint.into_values().flatten().collect();
        rest.sort_unstable();
        if rest.len() == own.len() {
            pairs.extend(own.into_iter().zip(rest));
        }
        pairs
    }
}
