//! Live reload: a running machine takes up an edited cart, and keeps its state.

use std::sync::Arc;

use super::{Boot, Machine, Phase};
use crate::cart::{Bank, Cart, Kind};
use crate::console::api::{self, stage::settle};
use crate::console::error::RunError;
use crate::gfx::Palette;
use crate::limits::{CYCLES_PER_FRAME, ENDLESS_FRAME_BUDGETS};
use crate::lua::{Revision, Shortfall, Status, Value, check_syntax};
use crate::stage::{event_places, scene_places};

/// New code may take this many frames' cycles to start, or four times what the old took. The window waits meanwhile.
const STARTING_BUDGETS: u64 = 60;

/// Why an edit cannot reach a running game.
#[derive(Clone, Debug)]
pub enum NotReloaded {
    /// The new code does not compile, or fails as it starts.
    Broken(Box<RunError>),
    /// With the reason, unless the game had no state to lose.
    NeedsRestart(Option<String>),
}

/// The edited bank, with whatever the game has drawn where the edit has not.
fn merged_bank(old: &Arc<Bank>, new: &Arc<Bank>, live: &Arc<Bank>) -> Arc<Bank> {
    if old == live {
        return new.clone();
    }
    let mut merged = Bank::clone(new);
    keep_unedited(&mut merged.image.pixels, &old.image.pixels, &live.image.pixels);
    keep_unedited(&mut merged.flags, &old.flags, &live.flags);
    Arc::new(merged)
}

fn keep_unedited<T: Copy + PartialEq>(new: &mut [T], old: &[T], live: &[T]) {
    for ((new, old), live) in new.iter_mut().zip(old).zip(live) {
        *new = if new == old { *live } else { *new };
    }
}

impl Machine {
    /// Refuses a cart if a file that has changed does not compile.
    pub fn check_edits(old: &Cart, cart: &Cart) -> Result<(), Box<RunError>> {
        let mut changed = cart.code.iter().filter(|(name, source)| old.code.get(*name) != Some(source));
        let checked = changed.try_for_each(|(name, source)| check_syntax(source.as_bytes(), name));
        checked.map_err(|error| Box::new(RunError::new(cart, &error.to_string())))
    }

    /// This machine, which must be between frames, running an edited cart.
    pub fn reloaded(&self, cart: &Arc<Cart>) -> Result<(Machine, Shortfall), NotReloaded> {
        let old = self.cart();
        Machine::check_edits(old, cart).map_err(NotReloaded::Broken)?;
        if self.part().is_some() {
            return Err(NotReloaded::NeedsRestart(Some("one of its parts was being played".to_owned())));
        }
        // A sketch that does everything at its top level has nothing to go on with.
        let is_missing = |name: &&str| self.lua.global(name).is_nil();
        if ["_update", "_update60", "_draw"].iter().all(is_missing) && !self.hardware.bridge.is_in_use {
            return Err(NotReloaded::NeedsRestart(None));
        }
        let (mut machine, mut shortfall) = (self.clone(), Shortfall::default());
        machine.forget_sheets().map_err(|error| NotReloaded::NeedsRestart(Some(error.message)))?;
        machine.take_up_data(cart);
        let restart = |cause: &dyn ToString| NotReloaded::NeedsRestart(Some(cause.to_string()));
        if (&old.code, &old.globals, &old.kinds) == (&cart.code, &cart.globals, &cart.kinds) {
            machine.hardware.stage.reload(cart, &[], &[], &machine.hardware.banks).map_err(|cause| restart(&cause))?;
        } else {
            // The old code has started once already, so whatever it does now will serve.
            let (before, _) = self.started(old, (ENDLESS_FRAME_BUDGETS * CYCLES_PER_FRAME) as u64);
            let (after, outcome) =
                self.started(cart, (4 * before.lua.cycles_used()).max(STARTING_BUDGETS * CYCLES_PER_FRAME as u64));
            outcome.map_err(|error| NotReloaded::Broken(Box::new(error)))?;
            shortfall = machine.take_up_code(&before, &after).map_err(|cause| restart(&cause))?;
            let has_same_data =
                old.is_same(&Cart { code: old.code.clone(), about: old.about.clone(), ..Cart::clone(cart) });
            shortfall.values += usize::from(has_same_data && before.deeds() != after.deeds());
        }
        machine.hardware.bridge.is_in_use |= api::stage::has_stage(cart);
        settle(&mut machine.hardware, &mut machine.lua).map_err(|error| restart(&error))?;
        Ok((machine, shortfall))
    }

    /// A machine that has run a cart's top level and `_init`, and has required each file that this one has.
    fn started(&self, cart: &Arc<Cart>, cycles: u64) -> (Machine, Result<(), RunError>) {
        let mut machine = Machine::new(cart.clone(), Boot { seed: 0, saved_data: self.saved_data().to_vec() });
        let require = machine.lua.global("require");
        let require = machine.lua.root(require);
        let mut start = || {
            for phase in [Phase::TopLevel, Phase::Init] {
                machine.enter(phase)?.map(|function| machine.call(function, &[], cycles)).transpose()?;
            }
            let main = cart.main_file().map(|(name, _)| name);
            for file in self.lua.loaded_files().filter(|file| cart.code.contains_key(*file) && Some(*file) != main) {
                // One that cannot be run out of its turn still has its functions replaced.
                if let Ok(name) = machine.lua.string(file.as_bytes()) {
                    machine.call(machine.lua.rooted(require), &[name.into()], cycles).ok();
                }
            }
            Ok(())
        };
        let outcome = start();
        (machine, outcome)
    }

    /// What starting has done outside Lua, which a reload does not do again.
    fn deeds(&self) -> impl PartialEq {
        let stage = self.stage();
        let objects: Vec<_> = stage.present().into_iter().map(|slot| stage.object(slot).position).collect();
        (objects, &stage.room.scene.layers, &self.hardware.banks, self.hardware.frame())
    }

    /// `cycles` counts from the start of the machine.
    fn call(&mut self, function: Value, arguments: &[Value], cycles: u64) -> Result<(), RunError> {
        self.lua.start(function, arguments);
        let left = cycles.saturating_sub(self.lua.cycles_used());
        let failure = match self.lua.run(&mut self.hardware, left) {
            Status::Finished => return Ok(()),
            Status::Failed(failure) => failure,
            Status::OutOfCycles => {
                self.lua.interrupt("the cart takes too long to start: look for a loop that never ends")
            }
        };
        Err(RunError::from_failure(&self.hardware.cart, failure))
    }

    /// Has events compiled again when they are next needed.
    fn forget_sheets(&mut self) -> Result<(), RunError> {
        let function = self.hardware.bridge.forget_sheets(&self.lua);
        self.call(function, &[], self.lua.cycles_used() + CYCLES_PER_FRAME as u64)
    }

    fn take_up_data(&mut self, cart: &Arc<Cart>) {
        let hardware = &mut self.hardware;
        let old = std::mem::replace(&mut hardware.cart, cart.clone());
        hardware.banks =
            std::array::from_fn(|bank| merged_bank(&old.banks[bank], &cart.banks[bank], &hardware.banks[bank]));
        let [before, mut palette] = [&old, cart].map(|cart| Palette::with_cart_colours(&cart.colours.rgb()));
        keep_unedited(&mut palette.0, &before.0, &hardware.video.palette.0);
        hardware.video.palette = palette;
        hardware.chip.set_sounds(&cart.sounds);

        let mut fired = vec![Vec::new(); 1 + cart.scenes.len()];
        let sheet = |cart: &Cart, index: usize| {
            index.checked_sub(1).map_or(Some(cart.events.clone()), |scene| Some(cart.scenes.get(scene)?.events.clone()))
        };
        let places = [Some(0)].into_iter().chain(scene_places(&old, cart).into_iter().map(|place| Some(place? + 1)));
        for (index, (counts, place)) in hardware.kept.fired.iter().zip(places).enumerate() {
            let Some((place, (before, after))) =
                place.and_then(|place| Some((place, sheet(&old, index).zip(sheet(cart, place))?)))
            else {
                continue;
            };
            fired[place] = vec![0; after.events().count()];
            for (count, event) in counts.iter().zip(event_places(&before, &after)) {
                event.into_iter().for_each(|event| fired[place][event] = *count);
            }
        }
        hardware.kept.fired = fired;
    }

    /// Code can define kinds, so those come from the two starts too.
    fn take_up_code(&mut self, before: &Machine, after: &Machine) -> Result<Shortfall, String> {
        let kinds =
            |machine: &Machine| machine.stage().kinds().iter().map(|config| config.kind.clone()).collect::<Vec<_>>();
        let (old, new, cart) = (kinds(before), kinds(after), after.cart());
        let edited: Vec<Arc<Kind>> = new.iter().filter(|kind| !old.contains(kind)).cloned().collect();
        let dropped = old.iter().map(|kind| &*kind.name).filter(|name| after.stage().find_kind(name).is_none());
        self.hardware.stage.reload(cart, &edited, &dropped.collect::<Vec<_>>(), &self.hardware.banks)?;

        let names = kinds(self);
        let definitions = |kind: &Arc<Kind>| {
            [before, after, self].map(|machine| machine.hardware.definition(&machine.lua, &kind.name))
        };
        let roots: Vec<[Value; 3]> = names.iter().map(definitions).collect();
        let source = |name: &str, is_builtin: bool| {
            if is_builtin { api::module_source(name) } else { cart.code.get(name).map(|source| source.as_bytes()) }
        };
        let revision = Revision { before: &before.lua, after: &after.lua, roots: &roots, source: &source };
        let (definitions, shortfall) = self.lua.reload(&revision).map_err(|error| error.to_string())?;
        self.hardware.bridge.take_up(&mut self.lua, &definitions, &after.hardware.bridge);
        if before.hardware.half_rate != after.hardware.half_rate {
            self.hardware.half_rate = after.hardware.half_rate;
        }
        Ok(shortfall)
    }
}
