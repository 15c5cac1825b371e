//! What strings mean to the stage. Events name kinds and fields thousands of times a frame, so each string's meaning
//! is worked out once and then found by where the string is in Lua's heap. The string is rooted, so that stays true.

use std::collections::HashMap;
use std::sync::Arc;

use super::picking::Word as TestWord;
use super::rooted_table;
use crate::cart::Bank;
use crate::console::hardware::Hardware;
use crate::limits::NAME_BYTES;
use crate::lua::{Root, Str, Value, Vm};
use crate::stage::space::{SIDE_NAMES, Sides};
use crate::stage::{Comparison, Field, KindId};

/// When this many strings are known, they are all forgotten.
const MOST_WORDS: usize = 8192;
const SLOTS: usize = 1024;
const CYCLES_TO_LEARN: u64 = 300;

#[derive(Clone, Debug, Default)]
pub struct Meaning {
    pub kind: Option<KindId>,
    field: Option<Field>,
    /// By kind or family, the value or flag that has this name. Empty if no kind has one.
    own_fields: Vec<Option<Field>>,
    /// It starts with "not ", which the two below leave out.
    pub is_negated: bool,
    pub test: Option<TestWord>,
    pub tested_field: Option<Field>,
    pub comparison: Option<Comparison>,
    pub side: Option<Sides>,
    pub tile_flag: Option<u8>,
    /// A native function, which needs no root.
    pub method: Option<Value>,
    root: Option<Root>,
}

impl Meaning {
    /// A kind's own names come first, so that a field added to a later Railcart cannot break a cart.
    #[inline(always)]
    pub fn field(&self, kind: KindId) -> Option<Field> {
        self.own_fields.get(usize::from(kind)).copied().flatten().or(self.field)
    }
}

#[derive(Clone, Debug)]
pub struct Words {
    places: Arc<HashMap<u32, u16>>,
    /// The last entry of `places` to be used in each slot. No string is at `u32::MAX`.
    recent: Box<[(u32, u16); SLOTS]>,
    /// The first is what a string that is too long to be a name means, and anything that is not a string.
    meanings: Arc<Vec<Meaning>>,
}

impl Default for Words {
    fn default() -> Words {
        Words {
            places: Arc::default(),
            recent: Box::new([(u32::MAX, 0); SLOTS]),
            meanings: Arc::new(vec![Meaning::default()]),
        }
    }
}

impl Words {
    /// A kind or a family has been defined, which changes what some of them mean.
    pub fn forget(&mut self, vm: &mut Vm) {
        std::mem::take(self).meanings.iter().filter_map(|meaning| meaning.root).for_each(|root| vm.release(root));
    }
}

#[inline(always)]
pub fn meaning<'a>(hardware: &'a mut Hardware, vm: &mut Vm, value: Value) -> &'a Meaning {
    let index = value.as_string().map_or(0, |string| match hardware.bridge.words.recent[slot_of(string)] {
        (place, index) if place == string.at => index,
        _ => recall(hardware, vm, string),
    });
    &hardware.bridge.words.meanings[usize::from(index)]
}

#[inline(always)]
fn slot_of(string: Str) -> usize {
    string.at as usize / 16 % SLOTS
}

#[inline(never)]
fn recall(hardware: &mut Hardware, vm: &mut Vm, string: Str) -> u16 {
    let index = hardware.bridge.words.places.get(&string.at).copied().unwrap_or_else(|| learn(hardware, vm, string));
    // A string that means nothing is not rooted, so another may take its place.
    if index != 0 {
        hardware.bridge.words.recent[slot_of(string)] = (string.at, index);
    }
    index
}

#[cold]
#[inline(never)]
fn learn(hardware: &mut Hardware, vm: &mut Vm, string: Str) -> u16 {
    let Some(name) =
        Some(vm.bytes(string)).filter(|bytes| bytes.len() <= NAME_BYTES).and_then(|bytes| str::from_utf8(bytes).ok())
    else {
        return 0;
    };
    let (stage, positive) = (&hardware.stage, name.strip_prefix("not ").unwrap_or(name));
    let own_fields = stage.own_fields_called(name);
    let cycles = CYCLES_TO_LEARN + 10 * own_fields.len() as u64;
    let mut meaning = Meaning {
        kind: stage.find_kind_or_family(name),
        field: Field::from_name(name),
        own_fields: if own_fields.iter().any(Option::is_some) { own_fields } else { Vec::new() },
        is_negated: positive != name,
        // In another letter case it may be the name of a value or a flag.
        test: TestWord::from_name(positive).filter(|word| word.name() == positive),
        tested_field: Field::from_name(positive),
        comparison: Comparison::ALL.iter().find(|(symbol, _)| *symbol == name).map(|(_, comparison)| *comparison),
        side: SIDE_NAMES.iter().position(|side| *side == name).map(|bit| 1 << bit),
        tile_flag: Bank::FLAG_NAMES.iter().position(|flag| *flag == name).map(|bit| 1 << bit),
        method: Some(vm.get(rooted_table(vm, hardware.bridge.roots().methods), string.into()))
            .filter(|method| !method.is_nil()),
        root: None,
    };
    vm.charge(cycles);
    let words = &mut hardware.bridge.words;
    if words.meanings.len() > MOST_WORDS {
        words.forget(vm);
    }
    meaning.root = Some(vm.root(string));
    let index = words.meanings.len() as u16;
    Arc::make_mut(&mut words.meanings).push(meaning);
    Arc::make_mut(&mut words.places).insert(string.at, index);
    index
}
