//! What a debugger sees of a machine, and Lua typed at its prompt.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Machine, State};
use crate::cart::Cart;
use crate::console::api::is_given;
use crate::console::api::stage::slot_of;
use crate::console::journey::Crossing;
use crate::console::video::Frame;
use crate::limits::CYCLES_PER_FRAME;
use crate::lua::{Evaluation, Value, Vm};
use crate::stage::{Banks, Slot};

const PROMPT_BUDGETS: u64 = 30;

impl Machine {
    pub fn vm(&self) -> &Vm {
        &self.lua
    }

    /// The cart whose code is running: a part's, while one is being played.
    pub fn running_cart(&self) -> &Arc<Cart> {
        &self.hardware.cart
    }

    /// The name of the part that the next step will run, if any, and the cart whose code that is.
    pub fn about_to_run(&self) -> (Option<&str>, &Arc<Cart>) {
        match self.hardware.kept.journey.crossing.as_ref().filter(|_| !self.is_mid_frame()) {
            Some(Crossing::Into(part, cart)) => (Some(&part.name), cart),
            Some(Crossing::Out) => (None, self.cart()),
            None => (self.part().map(|part| &*part.name), self.running_cart()),
        }
    }

    pub fn banks(&self) -> &Banks {
        &self.hardware.banks
    }

    /// The cycles that the frame in progress, or else the last one, has taken.
    pub fn clock(&self) -> u64 {
        self.meters.cycles + self.meters.start_cycles
    }

    /// The screen as far as it has been drawn.
    pub fn frame_so_far(&self) -> Frame {
        if matches!(self.state, State::BetweenFrames) { self.shown.clone() } else { self.hardware.frame() }
    }

    /// The object that a value stands for.
    pub fn object_of(&self, value: Value) -> Option<Slot> {
        slot_of(&self.lua, value)
    }

    /// The globals that the cart has made or replaced, by name.
    pub fn own_globals(&self) -> BTreeMap<String, Value> {
        let entries = self.lua.entries(self.lua.globals());
        let named =
            entries.filter_map(|(key, value)| Some((String::from_utf8_lossy(self.lua.bytes(key.as_string()?)), value)));
        let is_own = |name: &str, value: Value| self.lua.start_of(value).is_some() || !is_given(name);
        named.filter(|(name, value)| is_own(name, *value)).map(|(name, value)| (name.into_owned(), value)).collect()
    }

    /// Runs Lua that sees the locals of the call at a level of the stack, and the variables of every file. Those of the
    /// call's own file come first. After an error the machine is in no state to go on.
    pub fn evaluate(&mut self, text: &str, level: usize) -> Result<Evaluation, String> {
        let here = self.lua.activations().get(level).map(|call| call.place.chunk.clone());
        let here = here.or_else(|| Some(self.running_cart().main_file()?.0.to_owned())).unwrap_or_default();
        let (mut files, globals) = (self.lua.file_variables(), self.own_globals());
        files.sort_by_key(|(file, _)| *file == here);
        for (_, variables) in files.iter_mut().filter(|(file, _)| *file != here) {
            variables.retain(|variable| !globals.contains_key(&variable.name) && !is_given(&variable.name));
        }
        let variables = files.into_iter().flat_map(|(_, variables)| variables).chain(self.lua.local_variables(level));
        let variables = variables.collect();
        self.lua.evaluate(&mut self.hardware, text, variables, PROMPT_BUDGETS * CYCLES_PER_FRAME as u64)
    }
}
