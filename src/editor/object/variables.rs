//! Rows that name values and flags and say what they start as: a kind's, or the cart's globals.

use std::sync::Arc;

use super::form::Form;
use super::kinds::{remove_thing, unused_name};
use crate::cart::text::quoted;
use crate::cart::{Cart, Mention, Result, Variables, globals, refuse, words};
use crate::editor::Document;
use crate::editor::kit::*;
use crate::stage::Field;
use crate::stage::check::is_reserved;

const ADD_VALUE: Command =
    command("plus", "Add a value", "v", "A value is a number that events can test and change, such as health.");
const ADD_FLAG: Command = command("plus", "Add a flag", "f", "A flag is on or off. Events can test it and switch it.");

/// Whose variables they are: a kind's by its index, or else the cart's.
#[derive(Clone, Copy)]
pub struct Owner(pub Option<usize>);

impl Owner {
    fn variables(self, cart: &Cart) -> &Variables {
        self.0.map_or(&*cart.globals, |index| &cart.kinds[index].variables)
    }

    fn variables_mut(self, cart: &mut Cart) -> &mut Variables {
        match self.0 {
            Some(index) => &mut Arc::make_mut(&mut cart.kinds[index]).variables,
            None => Arc::make_mut(&mut cart.globals),
        }
    }

    fn mention<'a>(self, cart: &'a Cart, name: &'a str) -> Mention<'a> {
        self.0.map_or(Mention::Global(name), |index| Mention::Field { kind: &cart.kinds[index].name, name })
    }

    fn is_built_in(self, name: &str) -> bool {
        match self.0 {
            Some(_) => Field::from_name(name).is_some() || is_reserved(name),
            None => globals::built_in().any(|(other, _)| other == name),
        }
    }

    fn is_taken(self, cart: &Cart, name: &str) -> bool {
        self.is_built_in(name) || self.variables(cart).names().any(|other| other == name)
    }

    fn rename(self, cart: &mut Cart, old: &str, new: &str) -> Result<()> {
        if new.is_empty() {
            refuse!("it needs a name");
        }
        if self.is_taken(cart, new) {
            refuse!("the name {} is taken", quoted(new));
        }
        cart.rename(self.mention(&cart.clone(), old), new);
        Ok(())
    }

    pub fn show_values(self, form: &mut Form, document: &mut Document) {
        let cart = document.cart();
        if form.heading_with("Values", ADD_VALUE).is_some() {
            let name = unused_name("value1", |name| self.is_taken(&cart, name));
            document.edit("add a value", |cart| self.variables_mut(cart).values.push((name, 0.0)));
        }
        let values: Vec<(&str, f64)> = match self.0 {
            Some(_) => self.variables(&cart).values.iter().map(|(name, value)| (&**name, *value)).collect(),
            None => globals::values(&cart.globals).collect(),
        };
        for (name, value) in values {
            let Some(area) = self.named_row(form, document, name) else { continue };
            if let Some(new) = starting_number(form.ui, area, value) {
                document.edit("set a starting value", |cart| {
                    let values = &mut self.variables_mut(cart).values;
                    match values.iter_mut().find(|(other, _)| other == name) {
                        Some((_, value)) => *value = new,
                        None => values.push((name.to_owned(), new)),
                    }
                });
            }
        }
    }

    pub fn show_flags(self, form: &mut Form, document: &mut Document) {
        let cart = document.cart();
        if form.heading_with("Flags", ADD_FLAG).is_some() {
            let name = unused_name("flag1", |name| self.is_taken(&cart, name));
            document.edit("add a flag", |cart| self.variables_mut(cart).flags.push((name, false)));
        }
        for (index, (name, is_on)) in self.variables(&cart).flags.iter().enumerate() {
            let Some(area) = self.named_row(form, document, name) else { continue };
            if form.ui.toggle(area, ["off", "on"][usize::from(*is_on)], *is_on) {
                document.edit("set a starting flag", |cart| self.variables_mut(cart).flags[index].1 ^= true);
            }
            form.ui.hint(area, "How it starts");
        }
    }

    /// Shows the name and the button that removes it, and gives the room that is left.
    fn named_row(self, form: &mut Form, document: &mut Document, name: &str) -> Option<Rect> {
        let (mut row, ui) = (form.row(ROW)?, &mut *form.ui);
        let (remove, rest) = (row.cut_right(ROW), row.cut_right(32));
        row.cut_right(GAP);
        if self.0.is_none() && self.is_built_in(name) {
            ui.label(row.inset(3, 0), name);
            ui.hint(row, "Every cart has this one");
            return Some(rest);
        }
        if let Some(new) = ui.text_field(row, "Its name. Events follow a change", name) {
            document.try_edit("rename a value or flag", |cart| self.rename(cart, name, new.trim()));
        }
        if ui.tool(remove, command("close", "Remove it, and switch off the events that use it", "", ""), false) {
            let cart = document.cart();
            remove_thing(ui, document, "remove a value or flag", name, |new| new.forget(self.mention(&cart, name)));
        }
        Some(rest)
    }
}

pub fn starting_number(ui: &mut Ui, area: Rect, value: f64) -> Option<f64> {
    let notches = ui.wheel(area);
    let typed = ui.text_field(area, "What it starts as", &value.to_string());
    let typed = typed.and_then(|text| words::read_number(text.trim()).map_err(|error| ui.warn(error.cause)).ok());
    typed.or((notches != 0).then(|| value + f64::from(notches)))
}
