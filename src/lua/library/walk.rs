//! An iterator over a list's items that keeps its place while the loop removes or inserts some.

use crate::lua::value::{Table, Value};
use crate::lua::{LuaError, NativeResult, Vm};

/// What a walker captures, in order. `vm::fast::iterate::Walk` takes the steps on which the list has not changed.
pub(crate) mod walker {
    pub const LIST: u16 = 0;
    pub const INDEX: u16 = 1;
    pub const LENGTH: u16 = 2;
    pub const CURRENT: u16 = 3;
    pub const FOLLOWING: u16 = 4;
}

/// How far back a lost place is looked for, beyond what the list has shrunk by.
const SEARCH_SLACK: i64 = 8;
/// Gaps are skipped, but a table with a few far-flung keys is not a list.
const LONGEST_GAP: i64 = 1 << 20;

impl Vm {
    /// A function that gives the list's next item each time it is called, and nil at the end. It ignores metatables.
    pub fn list_walker(&mut self, list: Table) -> Result<Value, LuaError> {
        let native = self.library().next_in_walk;
        self.native_closure(native, &[list.into(), 0.into(), self.length(list).into(), self.item(list, 0), Value::NIL])
    }
}

pub(super) fn next_in_walk(vm: &mut Vm) -> NativeResult {
    let (list, length_before) = (Table(vm.captured(walker::LIST).at()), vm.captured(walker::LENGTH).bits as i64);
    let (mut index, length) = (vm.captured(walker::INDEX).bits as i64, vm.length(list));
    if length != length_before || !vm.item(list, index).is(vm.captured(walker::CURRENT)) {
        index = find_place(vm, list, index, length_before.saturating_sub(length));
    }
    let first = index.saturating_add(1);
    let last = length.clamp(first, first.saturating_add(LONGEST_GAP));
    index = (first..last).find(|&index| !vm.item(list, index).is_nil()).unwrap_or(last);
    vm.charge(index.abs_diff(first));
    vm.set_captured(walker::INDEX, index.into());
    vm.set_captured(walker::LENGTH, length.into());
    vm.set_captured(walker::CURRENT, vm.item(list, index));
    vm.set_captured(walker::FOLLOWING, vm.item(list, index.saturating_add(1)));
    vm.reply(vm.item(list, index))
}

/// The index to go on after, now that the list has changed and is `shrunk` shorter.
fn find_place(vm: &mut Vm, list: Table, index: i64, shrunk: i64) -> i64 {
    let (current, following) = (vm.captured(walker::CURRENT), vm.captured(walker::FOLLOWING));
    let holds = |vm: &Vm, index: i64, item: Value| vm.item(list, index).is(item);
    vm.charge(8);
    if holds(vm, index, current) {
        // An equal neighbour may have moved into the place of a removed item.
        return index - i64::from(shrunk > 0 && current.is(following));
    }
    if shrunk < 0 && holds(vm, index.saturating_sub(shrunk), current) {
        return index.saturating_sub(shrunk);
    }
    if shrunk <= 0 && !following.is_nil() && holds(vm, index.saturating_add(1), following) {
        return index;
    }
    let reach = shrunk.clamp(0, LONGEST_GAP) + SEARCH_SLACK;
    vm.charge(reach as u64);
    let place = |at: i64| match !following.is_nil() && holds(vm, at, following) {
        true => Some(at - 1),
        false => holds(vm, at, current).then_some(at),
    };
    ((index - reach).max(1)..=index).rev().find_map(place).unwrap_or(index - 1).max(0)
}
