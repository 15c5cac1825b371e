//! The one way that a cart is changed: by edits that can be undone.
//!
//! A step keeps the whole cart from before and after it, which is cheap because revisions share what did not change.

use std::collections::VecDeque;
use std::sync::Arc;

use super::{About, Cart, CartError, Result};
use crate::limits::{UNDO_BYTES, UNDO_STEPS};

/// How an edit stands to the step before it, if that is still open and has the same name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Join {
    /// It is a step of its own.
    Apart,
    /// It carries that step on.
    Extend,
    /// It is made in place of that step, starting from the cart as it was before.
    Replace,
}

/// `View` is where the maker was looking, which undo and redo bring back.
pub struct History<View> {
    cart: Arc<Cart>,
    /// What the disk holds.
    saved: Option<Arc<Cart>>,
    is_dirty: bool,
    done: VecDeque<Step<View>>,
    undone: Vec<Step<View>>,
    /// Whether the last step may be joined.
    is_open: bool,
    revision: u64,
}

pub struct Step<View> {
    pub name: String,
    pub view_before: View,
    pub view_after: View,
    before: Arc<Cart>,
    after: Arc<Cart>,
    bytes: usize,
}

impl<View: Clone> History<View> {
    /// Starts with a cart that counts as saved.
    pub fn new(cart: Arc<Cart>) -> History<View> {
        let (done, undone) = Default::default();
        History { saved: Some(cart.clone()), cart, is_dirty: false, done, undone, is_open: false, revision: 0 }
    }

    pub fn cart(&self) -> &Arc<Cart> {
        &self.cart
    }

    /// Goes up whenever the cart changes, by undo and redo too.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Says whether the cart changed. If `change` fails, or its result is refused, nothing has happened.
    pub fn edit(
        &mut self,
        name: &str,
        join: Join,
        view: &View,
        change: impl FnOnce(&mut Cart) -> Result<()>,
    ) -> Result<bool> {
        let joined = self.done.back().filter(|step| join != Join::Apart && self.is_open && step.name == name);
        let start = joined.filter(|_| join == Join::Replace).map_or(&self.cart, |step| &step.before);
        let mut cart = Cart::clone(start);
        change(&mut cart)?;
        if cart.is_same(&self.cart) {
            return Ok(false);
        }
        cart.check_edit_of(start).map_err(|error| CartError::new(error.cause))?;
        let is_joined = joined.is_some();
        self.record(name, is_joined, view, cart);
        Ok(true)
    }

    /// Makes a step that swaps the cart for one that was read from a file, and so needs no checking.
    pub fn replace(&mut self, name: &str, view: &View, cart: &Cart) {
        if !cart.is_same(&self.cart) {
            self.record(name, false, view, cart.clone());
        }
        self.close_step();
    }

    /// Gives every revision a saved cart's id and credits, so that undo cannot make it the cart it was copied from.
    pub fn set_identity(&mut self, About { id, remix_of, .. }: &About) {
        let steps = self.done.iter_mut().chain(&mut self.undone).flat_map(|step| [&mut step.before, &mut step.after]);
        for cart in steps.chain([&mut self.cart]).filter(|cart| cart.about.id != *id) {
            let about = Arc::make_mut(&mut Arc::make_mut(cart).about);
            (about.id, about.remix_of) = (*id, remix_of.clone());
        }
        self.mark_dirty();
    }

    fn record(&mut self, name: &str, is_joined: bool, view: &View, cart: Cart) {
        let (before, view_before) = match self.done.pop_back_if(|_| is_joined) {
            Some(step) => (step.before, step.view_before),
            None => (self.cart.clone(), view.clone()),
        };
        let after = Arc::new(cart);
        // A drag that has come back to where it began leaves no step.
        self.is_open = !after.is_same(&before);
        if self.is_open {
            let bytes = before.bytes_beyond(&after).max(after.bytes_beyond(&before));
            let (name, view_after) = (name.to_owned(), view.clone());
            self.done.push_back(Step { name, view_before, view_after, before, after: after.clone(), bytes });
            self.forget_oldest();
        }
        self.undone.clear();
        self.move_to(after);
    }

    /// Sets the view that redoing the last edit brings back.
    pub fn set_view_after(&mut self, view: View) {
        if let Some(step) = self.done.back_mut().filter(|step| Arc::ptr_eq(&step.after, &self.cart)) {
            step.view_after = view;
        }
    }

    /// Makes the next edit a step of its own.
    pub fn close_step(&mut self) {
        self.is_open = false;
    }

    pub fn undo(&mut self) -> Option<&Step<View>> {
        let step = self.done.pop_back()?;
        self.move_to(step.before.clone());
        self.is_open = false;
        self.undone.push(step);
        self.undone.last()
    }

    pub fn redo(&mut self) -> Option<&Step<View>> {
        let step = self.undone.pop()?;
        self.move_to(step.after.clone());
        self.is_open = false;
        self.done.push_back(step);
        self.done.back()
    }

    /// The names of the steps that undo and redo would take.
    pub fn next_steps(&self) -> [Option<&str>; 2] {
        [self.done.back(), self.undone.last()].map(|step| step.map(|step| &*step.name))
    }

    /// Whether the cart differs from what the disk holds.
    pub fn is_dirty(&self) -> bool {
        self.is_dirty
    }

    pub fn saved(&self) -> Option<&Arc<Cart>> {
        self.saved.as_ref()
    }

    /// Notes what the disk now holds, if anything.
    pub fn set_saved(&mut self, saved: Option<Arc<Cart>>) {
        self.saved = saved;
        self.is_open = false;
        self.mark_dirty();
    }

    fn move_to(&mut self, cart: Arc<Cart>) {
        self.cart = cart;
        self.revision += 1;
        self.mark_dirty();
    }

    fn mark_dirty(&mut self) {
        self.is_dirty = self.saved.as_ref().is_none_or(|saved| !saved.is_same(&self.cart));
    }

    fn forget_oldest(&mut self) {
        let mut bytes: usize = self.done.iter().map(|step| step.bytes).sum();
        while self.done.len() > UNDO_STEPS || (bytes > UNDO_BYTES && self.done.len() > 1) {
            bytes -= self.done.pop_front().map_or(0, |step| step.bytes);
        }
    }
}
