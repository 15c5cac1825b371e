//! The lines and events at which a run stops. They move with the text as it is edited.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::cart::{Cart, Scene};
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
            let index = match old.code.get(&file) {
                Some(text) => moved_line(text, cart.code.get(&file)?, number - 1),
                None => *event_places(&*sheet(&old, &file)?, &*sheet(cart, &file)?).get(number - 1)?,
            };
            Some((file, index? + 1))
        };
        self.marks = std::mem::take(&mut self.marks).into_iter().filter_map(moved).collect();
        self
    }

    pub fn is_empty(&self) -> bool {
        self.marks.is_empty()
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
        (self.marks, self.known) = Default::default();
    }

    /// As a machine that runs some revision knows them. An event stops once its conditions have held.
    pub fn places(&mut self, running: &Arc<Cart>) -> Vec<Place> {
        let place = |(file, number): &(String, usize)| {
            let line = match sheet_called(running, file) {
                Some(scene) => compile::for_running(running, scene).actions_line(*number)?,
                None => *number,
            };
            Some(Place { chunk: file.clone(), line: line as u32 })
        };
        let known = self.known.take().filter(|(cart, _)| Arc::ptr_eq(cart, running)).map(|(_, places)| places);
        let places = known.unwrap_or_else(|| self.clone().follow(running).marks.iter().filter_map(place).collect());
        self.known = Some((running.clone(), places.clone()));
        places
    }
}
