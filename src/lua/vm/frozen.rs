//! Snapshots that are cheap to keep by the hundred.

use std::marker::PhantomData;

use super::{State, Vm};
use crate::lua::Lua;
use crate::lua::heap::{FrozenHeap, Reserve};

/// A [`Lua`] that cannot run until it is thawed.
pub struct Frozen<Host> {
    heap: FrozenHeap,
    state: State,
    host: PhantomData<fn(&mut Host)>,
}

impl<Host> Lua<Host> {
    /// Memory that is the same as in `like` is shared with it.
    pub fn freeze(&self, like: Option<&Frozen<Host>>, reserve: &mut Reserve) -> Frozen<Host> {
        let heap = self.vm.heap.freeze(like.map(|like| &like.heap), reserve);
        Frozen { heap, state: self.vm.state.clone(), host: PhantomData }
    }

    /// How much memory freezing has to look through.
    pub fn arena_bytes(&self) -> usize {
        self.vm.heap.arena_bytes()
    }
}

impl<Host> Frozen<Host> {
    pub fn thaw(&self, used: Option<Lua<Host>>) -> Lua<Host> {
        let heap = self.heap.thaw(used.map(|used| used.vm.heap));
        Lua { vm: Vm { heap, state: self.state.clone() }, host: PhantomData }
    }

    /// About how much memory it holds that `other` does not.
    pub fn bytes_beyond(&self, other: Option<&Frozen<Host>>) -> usize {
        let lists = self.state.chunks.len() + self.state.roots.values.len() + self.state.natives.len();
        self.heap.bytes_beyond(other.map(|other| &other.heap)) + 32 * lists
    }
}
