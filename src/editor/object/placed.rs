//! The settings of one placed object, for the map editor.

use super::form::{Form, Scroll};
use super::panel::Panel;
use super::variables::starting_number;
use crate::cart::property::Property;
use crate::cart::{Cart, Kind, Placed, Variables};
use crate::editor::kit::*;

/// Shows what an object has from its kind, and lets any of it be changed for this one alone.
#[derive(Default)]
pub struct PlacedPanel {
    scroll: Scroll,
}

impl PlacedPanel {
    /// Gives the object as it should now be, if it was changed. The area should be 120 to 145 pixels wide.
    pub fn show(&mut self, ui: &mut Ui, area: Rect, cart: &Cart, placed: &Placed) -> Option<Placed> {
        self.scroll.show(ui, area, |form| {
            let Some(kind) = cart.kinds.iter().find(|kind| kind.name == placed.kind) else {
                form.remark(&format!("There is no kind called {}.", placed.kind));
                return None;
            };
            let mut panel = Panel::new(cart, kind, &placed.settings);
            let mut variables = placed.variables.clone();
            let moving: Vec<Property> = [Property::Movement]
                .iter()
                .chain(panel.movement().properties())
                .chain(&[Property::Direction])
                .copied()
                .collect();
            let looking = panel.sort().properties();
            panel.rows(form, moving.iter().copied());
            show_variables(form, kind, &mut variables);
            form.heading("Look");
            panel.rows(form, looking.iter().copied().filter(|property| !moving.contains(property)));
            form.heading("More");
            let is_left = |property: &Property| {
                let matters = Property::COMMON.contains(property) || placed.settings.contains_key(property);
                matters && *property != Property::Type && !moving.contains(property) && !looking.contains(property)
            };
            panel.rows(form, Property::ALL.iter().copied().filter(is_left));
            Some(Placed { settings: panel.own, variables, ..placed.clone() }).filter(|new| new != placed)
        })
    }
}

fn show_variables(form: &mut Form, kind: &Kind, own: &mut Variables) {
    if kind.variables.names().next().is_some() {
        form.heading("Values");
    }
    override_each(form, &kind.variables.values, &mut own.values, starting_number);
    override_each(form, &kind.variables.flags, &mut own.flags, |ui, area, is_on| {
        ui.toggle(area, ["off", "on"][usize::from(is_on)], is_on).then_some(!is_on)
    });
}

fn override_each<T: Copy + PartialEq>(
    form: &mut Form,
    usual: &[(String, T)],
    own: &mut Vec<(String, T)>,
    control: impl Fn(&mut Ui, Rect, T) -> Option<T>,
) {
    for (name, usual) in usual {
        let Some(mut row) = form.row(ROW) else { continue };
        let given = own.iter().find(|(other, _)| other == name).map(|(_, given)| *given);
        let label = row.cut_left(row.width * 55 / 100);
        form.ui.paint(|canvas| _ = canvas.label(label, name, if given.is_some() { ACCENT } else { SOFT }));
        if let Some(new) = control(form.ui, row, given.unwrap_or(*usual)) {
            own.retain(|(other, _)| other != name);
            own.extend((new != *usual).then(|| (name.clone(), new)));
        }
    }
}
