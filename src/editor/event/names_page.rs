//! The page that names the cart's values, flags and items.

use std::collections::BTreeSet;

use super::choices::names_in_use;
use crate::cart::events::Named;
use crate::cart::{Mention, globals};
use crate::editor::Document;
use crate::editor::kit::*;
use crate::editor::object::families;
use crate::editor::object::form::{Form, Scroll};
use crate::editor::object::variables::Owner;
use crate::limits::described;

#[derive(Default)]
pub struct NamesPage {
    scrolls: [Scroll; 3],
    /// The items that events name, and the revision that they were found in.
    items: Option<(BTreeSet<String>, u64)>,
}

impl NamesPage {
    pub fn show(&mut self, ui: &mut Ui, document: &mut Document, mut area: Rect) {
        let cart = document.cart();
        let [values, flags, items] = &mut self.scrolls;
        values.show(ui, area.cut_left(116), |form| Owner(None).show_values(form, document));
        flags.show(ui, area.cut_left(116), |form| {
            Owner(None).show_flags(form, document);
            if cart.globals.flags.is_empty() {
                form.remark("A flag remembers that something has happened, such as door_open.");
            }
        });
        let names = self.items.take().filter(|(_, revision)| *revision == document.revision()).unwrap_or_else(|| {
            (names_in_use(&document.cart(), Named::Item).into_iter().map(str::to_owned).collect(), document.revision())
        });
        items.show(ui, area, |form| show_items(form, document, &names.0));
        self.items = Some(names);
        ui.meter(described::GLOBAL_VALUES, globals::own_values(&cart.globals));
        ui.meter(described::GLOBAL_FLAGS, cart.globals.flags.len());
    }
}

fn show_items(form: &mut Form, document: &mut Document, names: &BTreeSet<String>) {
    let cart = document.cart();
    if let Some(row) = form.row(ROW) {
        form.ui.heading(row, "Items");
    }
    for name in names {
        let Some(mut row) = form.row(ROW) else { continue };
        let icon = Rect { width: ROW, ..row.cut_left(BUTTON) };
        let picture = || families::picture(&cart, name).unwrap_or(Picture::Icon("type_items"));
        form.ui.paint(|canvas| canvas.picture(icon, &picture(), FAINT));
        match form.ui.text_field(row, "Its name. Events follow a change", name).as_deref().map(str::trim) {
            Some(new) if new.is_empty() || names.contains(new) => form.ui.warn("An item needs a name of its own"),
            Some(new) => _ = document.edit("rename an item", |cart| cart.rename(Mention::Item(name), new)),
            None => {}
        }
    }
    form.remark("A give action makes an item. It looks like the object of its name.");
}
