//! What became of each event when the cart was last run.

use crate::cart::Scene;
use crate::cart::events::{Event, Sheet};
use crate::editor::Run;
use crate::stage::compile;

#[derive(Default)]
pub struct LastRun<'a> {
    /// As it was then.
    sheet: Option<&'a Sheet>,
    counts: Vec<u32>,
    /// The number of the event that stopped the run, and why it did.
    error: Option<(usize, &'a str)>,
}

impl<'a> LastRun<'a> {
    /// For a scene's sheet, or else the cart's.
    pub fn new(run: &'a Run, scene: Option<&Scene>) -> LastRun<'a> {
        let Some(machine) = &run.machine else { return LastRun::default() };
        let cart = machine.cart();
        let name = scene.map(|scene| &*scene.name);
        let own = |name| cart.scenes.iter().find(|scene| scene.name == name).map(|scene| &*scene.events);
        let file = compile::chunk_name(scene);
        let error = run.error.as_ref().and_then(|error| {
            let place = error.place.as_ref().filter(|place| place.chunk == file)?;
            Some((place.line as usize, &*error.message))
        });
        LastRun { sheet: name.map_or(Some(&*cart.events), own), counts: machine.fired(name), error }
    }

    /// How often an event fired, or its error. It may have been moved since, but one that was changed has no outcome.
    pub fn outcome(&self, event: &Event, number: usize) -> Option<Result<u32, &'a str>> {
        let is_same =
            |old: &Event| (&old.conditions, &old.actions) == (&event.conditions, &event.actions) && !old.is_off;
        let same = self.sheet?.events().enumerate().filter(|(_, old)| is_same(old));
        let (index, _) = same.min_by_key(|(index, _)| (index + 1).abs_diff(number))?;
        Some(match self.error {
            Some((number, message)) if number == index + 1 => Err(message),
            _ => Ok(self.counts.get(index).copied().unwrap_or(0)),
        })
    }
}
