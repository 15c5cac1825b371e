//! The bridge's part in a live reload.

use super::Bridge;
use crate::console::hardware::Hardware;
use crate::lua::{Value, Vm};

impl Hardware {
    /// The table that `kind` was given for a kind, or nil.
    pub(in crate::console) fn definition(&self, vm: &Vm, kind: &str) -> Value {
        let root = self.stage.find_kind(kind).and_then(|kind| *self.bridge.definitions.get(usize::from(kind))?);
        root.map_or(Value::NIL, |root| vm.rooted(root))
    }
}

impl Bridge {
    /// The function that drops the compiled events.
    pub(in crate::console) fn forget_sheets(&self, vm: &Vm) -> Value {
        vm.rooted(self.roots().forget_sheets)
    }

    /// `definitions` are by kind, and `after` is the bridge of a machine that has started the new code.
    pub(in crate::console) fn take_up(&mut self, vm: &mut Vm, definitions: &[Value], after: &Bridge) {
        self.definitions.drain(..).flatten().for_each(|root| vm.release(root));
        self.definitions.extend(definitions.iter().map(|definition| Some(vm.root(definition.as_table()?))));
        self.words.forget(vm);
        self.is_in_use |= after.is_in_use;
        // The new code says so again if it does.
        self.draws_itself = false;
    }
}
