//! The families that a kind is in, and kinds and families as menus offer them.

use std::sync::Arc;

use super::form::Form;
use super::kinds::{self, counted, remove_thing, unused_name};
use super::pictures::portrait;
use crate::cart::{Cart, Kind, Mention, Result, Variables, refuse};
use crate::editor::Document;
use crate::editor::kit::*;

pub const ICON: &str = "family";
const HELP: &str = "A family is one name for several kinds, so that a rule about them all is written once.";
const JOIN: Command = command("plus", "Put it in a family", "f", HELP);

pub fn kind_items(cart: &Cart) -> impl Iterator<Item = Item> {
    cart.kinds.iter().map(|kind| Item::new(&kind.name).picture(portrait(cart, kind)))
}

fn members(cart: &Cart, family: &str) -> String {
    cart.kinds_called(family).map(|kind| &*kind.name).collect::<Vec<_>>().join(", ")
}

fn family_item(cart: &Cart, family: &str) -> Item {
    Item::new(family)
        .picture(Picture::Icon(ICON))
        .detail("family")
        .help(format!("Its kinds: {}.", members(cart, family)))
}

/// The kinds, and then the families.
pub fn kind_and_family_items(cart: &Cart) -> impl Iterator<Item = Item> {
    kind_items(cart).chain(cart.families().into_iter().map(|family| family_item(cart, family)))
}

/// The picture of a kind or a family.
pub fn picture(cart: &Cart, name: &str) -> Option<Picture> {
    let kind = cart.kinds_called(name).next()?;
    Some(if kind.name == name { portrait(cart, kind) } else { Picture::Icon(ICON) })
}

/// The values and flags of a kind, or those that all of a family have.
pub fn shared_variables(cart: &Cart, name: &str) -> Option<Variables> {
    let mut shared = cart.kinds_called(name).next()?.variables.clone();
    let is_shared = |own: &str| cart.kinds_called(name).all(|kind| kind.variables.names().any(|other| other == own));
    shared.values.retain(|(own, _)| is_shared(own));
    shared.flags.retain(|(own, _)| is_shared(own));
    Some(shared)
}

/// The same for the names of animations.
pub fn shared_animations<'a>(cart: &'a Cart, name: &str) -> Vec<&'a str> {
    let mut shared = cart.kinds_called(name).next().map(Kind::animation_names).unwrap_or_default();
    shared.retain(|own| cart.kinds_called(name).all(|kind| kind.animations.iter().any(|other| other.name == *own)));
    shared
}

pub(super) fn show(form: &mut Form, document: &mut Document, index: usize) {
    let cart = document.cart();
    let kind = &cart.kinds[index];
    let others = || cart.families().into_iter().filter(|family| !kind.is_in(family));
    let ask_for_name = |ui: &mut Ui| {
        ui.prompt("family name", "The family's name", &unused_name("enemies", |name| kinds::exists(&cart, name)))
    };
    match form.heading_with("Families", JOIN) {
        Some(_) if others().next().is_none() => ask_for_name(form.ui),
        Some(button) => {
            let new = Item::new("A new family…").picture(Picture::Icon("plus"));
            form.ui.open("family", Menu::new(button, others().map(|family| family_item(&cart, family)).chain([new])));
        }
        None => {}
    }
    let chosen = form.ui.chosen("family").map(|index| others().nth(index));
    if chosen == Some(None) {
        ask_for_name(form.ui);
    }
    if let Some(family) = chosen.flatten().map(str::to_owned).or(form.ui.entered("family name"))
        && document.try_edit("join a family", |cart| join(cart, index, &family))
    {
        let is_lacking = |name: &&str| !kind.animation_names().contains(name);
        let is_played = |name: &&str| kinds::user_count(&cart, Mention::Animation { kind: &family, name }) > 0;
        if let Some(name) = shared_animations(&cart, &family).into_iter().filter(is_lacking).find(is_played) {
            form.ui.warn(format!("Events need {} to have the animation {name}", kind.name));
        }
    }
    kind.families.iter().for_each(|family| show_family(form, document, index, family));
    form.heading("Settings");
}

fn show_family(form: &mut Form, document: &mut Document, index: usize, family: &str) {
    let (Some(mut row), cart) = (form.row(ROW), document.cart()) else { return };
    form.explain(row, HELP);
    let ui = &mut *form.ui;
    if ui.tool(row.cut_right(ROW), command("close", "Take it out of the family", "", ""), false) {
        remove_thing(ui, document, "leave a family", family, |cart| {
            Arc::make_mut(&mut cart.kinds[index]).families.retain(|own| own != family);
            if kinds::exists(cart, family) { 0 } else { cart.forget(Mention::Kind(family)) }
        });
    }
    let count = row.cut_right(42);
    ui.hint(count, &members(&cart, family));
    ui.paint(|canvas| canvas.centred_label(count, &counted(cart.kinds_called(family).count(), "kind"), FAINT));
    if let Some(new) = ui.text_field(row, "The family's name. Its kinds and events follow", family) {
        document.try_edit("rename a family", |cart| kinds::rename(cart, family, new.trim()));
    }
}

/// The kind gains the values and flags that events expect of the family.
fn join(cart: &mut Cart, index: usize, family: &str) -> Result<()> {
    if family.is_empty() {
        refuse!("a family needs a name");
    }
    let (before, mut needed) = (cart.clone(), shared_variables(cart, family).unwrap_or_default());
    let kind = Arc::make_mut(&mut cart.kinds[index]);
    let is_needed = |name: &str| {
        kinds::user_count(&before, Mention::Field { kind: family, name }) > 0
            && kind.variables.names().all(|own| own != name)
    };
    needed.values.retain(|(name, _)| is_needed(name));
    needed.flags.retain(|(name, _)| is_needed(name));
    kind.variables.values.extend(needed.values);
    kind.variables.flags.extend(needed.flags);
    if !kind.is_in(family) {
        kind.families.push(family.to_owned());
    }
    Ok(())
}
