//! The lines and events at which a run stops. They move with the text as it is edited.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::cart::{Cart, Scene};
use crate::console::Machine;
use crate::lua::Place;
use crate::stage::{compile, event_places};

#[derive(Clone, Default)]
pub struct Breakpoints {
    /// The revision that the numbers are of.
    cart: Arc<Cart>,
    /// A code file and a line, or a sheet's file and an event. Both count from 1.
    marks: BTreeSet<(String, usize)>,
    /// What `places` last gave, and for which revision.
    known: Option<(Arc<Cart>, Vec<Place>)>,
    /// Those of the cart's parts that have any, by name. A part's files have the same names as the cart's.
    parts: BTreeMap<String, Breakpoints>,
}

/// The scene whose sheet has a file's name, or `None` for the cart's own.
pub fn sheet_called<'a>(cart: &'a Cart, file: &str) -> Option<Option<&'a Scene>> {
    compile::sheets(cart).map(|(scene, _)| scene).find(|scene| compile::chunk_name(*scene) == file)
}

/// Where a line is after an edit, counting from 0. Among the lines that changed, it goes by its text.
fn moved_line(old: &str, new: &str, line: usize) -> Option<usize> {
    let [old, new]: [Vec<&str>; 2] = [old, new].map(|text| text.split('\n').collect());
    let head = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
    let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(|(a, b)| a == b).count();
    let changed = head..new.len() - tail;
    match old.get(line)? {
        _ if line < head => Some(line),
        _ if line >= old.len() - tail => Some(line + new.len() - old.len()),
        text => changed.min_by_key(|&other| (new[other].trim() != text.trim(), other.abs_diff(line))),
    }
}

impl Breakpoints {
    /// Brings the numbers up to date.
    pub fn follow(&mut self, cart: &Arc<Cart>) -> &mut Breakpoints {
        if Arc::ptr_eq(&self.cart, cart) {
            return self;
        }
        let old = std::mem::replace(&mut self.cart, cart.clone());
        self.known = None;
        let sheet = |cart: &Cart, file: &str| {
            Some(sheet_called(cart, file)?.map_or(&cart.events, |scene| &scene.events).clone())
        };
        let moved = |(file, number): (String, usize)| {
            let index = match (old.code.get(&file), cart.code.get(&file)) {
                (Some(text), Some(new)) => moved_line(text, new, number - 1),
                (Some(text), None) => {
                    let renamed = cart.code.iter().find(|(name, new)| *new == text && !old.code.contains_key(*name))?;
                    return Some((renamed.0.clone(), number));
                }
                (None, _) => *event_places(&*sheet(&old, &file)?, &*sheet(cart, &file)?).get(number - 1)?,
            };
            Some((file, index? + 1))
        };
        self.marks = std::mem::take(&mut self.marks).into_iter().filter_map(moved).collect();
        self
    }

    pub fn is_empty(&self) -> bool {
        self.marks.is_empty() && self.parts.is_empty()
    }

    /// A copy of the cart's own, or of those of one of its parts, as they lie in the revision that is running.
    pub fn of(&self, part: Option<&str>, running: &Arc<Cart>) -> Breakpoints {
        let mut copy = part.map_or(Some(self), |name| self.parts.get(name)).cloned().unwrap_or_default();
        copy.follow(running);
        copy
    }

    /// Takes back such a copy.
    pub fn set(&mut self, part: Option<&str>, copy: Breakpoints) {
        match part {
            Some(name) if copy.is_empty() => _ = self.parts.remove(name),
            Some(name) => _ = self.parts.insert(name.to_owned(), copy),
            None => *self = copy,
        }
    }

    pub fn has(&self, file: &str, number: usize) -> bool {
        self.marks.iter().any(|mark| (&*mark.0, mark.1) == (file, number))
    }

    pub fn numbers_in(&self, file: &str) -> Vec<usize> {
        self.marks.iter().filter(|mark| mark.0 == file).map(|mark| mark.1).collect()
    }

    pub fn toggle(&mut self, file: &str, number: usize) {
        let mark = (file.to_owned(), number.max(1));
        self.known = None;
        if !self.marks.remove(&mark) {
            self.marks.insert(mark);
        }
    }

    pub fn clear(&mut self) {
        (self.marks, self.known, self.parts) = Default::default();
    }

    /// Where a machine's next step is to stop.
    pub fn places_for(&mut self, machine: &Machine) -> Vec<Place> {
        match machine.about_to_run() {
            (Some(part), cart) => self.parts.get_mut(part).map(|own| own.places(cart)).unwrap_or_default(),
            (None, cart) => self.places(cart),
        }
    }

    /// As a machine that runs some revision knows them. An event stops once its conditions have held.
    fn places(&mut self, running: &Arc<Cart>) -> Vec<Place> {
        let place = |(file, number): &(String, usize)| {
            let line = match sheet_called(running, file) {
                Some(scene) => compile::for_running(running, scene).actions_line(*number)?,
                None => *number,
            };
            Some(Place { chunk: file.clone(), line: line as u32 })
        };
        let known = self.known.take().filter(|(cart, _)| Arc::ptr_eq(cart, running)).map(|(_, places)| places);
        let places = known.unwrap_or_else(|| self.of(None, running).marks.iter().filter_map(place).collect());
        self.known = Some((running.clone(), places.clone()));
        places
    }
}
