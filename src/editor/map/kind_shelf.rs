//! The shelf while objects are placed: the cart's kinds, and making a new one from a sprite.

use std::sync::Arc;

use super::figures::{Figure, Look};
use super::stamps::note_use;
use super::tiles::is_blank;
use super::{Here, MapEditor, Tool, starter};
use crate::cart::property::{ObjectType, Property};
use crate::cart::stamps::{Mode, Stamp};
use crate::cart::{Cart, Kind, Placed};
use crate::editor::kit::*;
use crate::editor::object::kinds::{self, PRESETS};
use crate::editor::object::pictures::{self, Cut, TYPE_ICONS};
use crate::editor::{Document, Target};

const NEW_KIND: Command = command("plus", "New kind of object", "shift+o", "From a sprite that you have drawn.");
const STARTER: Command =
    command("map_terrain", "Use starter tiles", "", "Adds ground, bricks, a ladder, a hero, a gem and an enemy.");

pub fn ask_for_kind(ui: &mut Ui, anchor: Rect) {
    let starter = Command { name: "Starter hero, gem and enemy", ..STARTER };
    ui.open("preset", Menu::new(anchor, PRESETS.iter().map(|(about, _)| *about).chain([starter])));
}

impl MapEditor {
    pub(super) fn show_kinds(&mut self, ui: &mut Ui, document: &mut Document, here: &Here, mut area: Rect) {
        let (kinds, button) = (&here.cart.kinds, area.cut_top(BUTTON).inset(1, 0));
        if ui.tool(button, NEW_KIND, false) {
            ask_for_kind(ui, button);
        }
        let chosen = (kinds.len(), Some(document.focus.kind).filter(|kind| *kind < kinds.len()));
        let show = |ui: &mut Ui, index: usize, cell: Rect| {
            ui.hint(cell.inset(-1, -1), &format!("{}. Double click to edit it", shortened(&kinds[index].name, 20)));
            ui.paint(|canvas| paint_kind(canvas, cell, &here.cart, &kinds[index]));
            if ui.double_clicked(cell) {
                document.reveal(Target::Kind(index));
            }
        };
        if let Some(index) = self.shelf.column(ui, (area.inset(0, 1), 1), chosen, show) {
            document.focus.kind = index;
            self.choose_tool(Tool::Object);
        }
    }

    /// A new kind takes two answers: what it is for and, unless it is a text or a number, its sprite.
    pub(super) fn answer_new_kind(&mut self, ui: &mut Ui, document: &mut Document, here: &Here) {
        let (bank, side) = (here.layer.as_ref().map_or(0, |layer| layer.bank), here.grid());
        let mut made = None;
        match ui.chosen("preset") {
            Some(preset) if preset == PRESETS.len() => self.add_starter(ui, document, here),
            Some(preset) if pictures::sort(&kinds::from_preset(preset)) == ObjectType::Active => {
                self.shelf.preset = preset;
                ui.pick_sprite("sprite", bank, side, 0);
            }
            Some(preset) => made = Some((preset, None)),
            None => {}
        }
        let cut = ui.chosen("sprite").map(|sprite| Cut { bank, part: sprite_part(sprite, side) });
        if let Some((preset, cut)) = made.or(cut.map(|cut| (self.shelf.preset, Some(cut)))) {
            let (mut kind, index) = (kinds::from_preset(preset), here.cart.kinds.len());
            let add = |cart: &mut Cart| {
                cut.map_or(Ok(()), |cut| pictures::set_picture(&mut kind, cut))?;
                kinds::insert(cart, index, kind);
                Ok(())
            };
            if document.try_edit("add a kind", add) {
                document.focus.kind = index;
                self.choose_tool(Tool::Object);
            }
        }
        document.focus.kind = document.focus.kind.min(document.cart().kinds.len().saturating_sub(1));
        self.shelf.kind = document.focus.kind;
    }

    pub(super) fn show_starter_button(&mut self, ui: &mut Ui, document: &mut Document, here: &Here, area: Rect) {
        if ui.enabled(here.grid() == starter::TILE_SIZE, |ui| ui.button(area, STARTER)) {
            self.add_starter(ui, document, here);
        }
    }

    fn add_starter(&mut self, ui: &mut Ui, document: &mut Document, here: &Here) {
        let (bank, mut terrain) = (here.layer.as_ref().map_or(0, |layer| layer.bank), None);
        let add = |cart: &mut Cart| {
            let stamp = terrain.insert(Stamp::picked_up(starter::add(cart, bank)?).lasting(Mode::Terrain));
            note_use(cart, stamp);
            here.in_scene(|scene| _ = Arc::make_mut(&mut scene.setup).background.get_or_insert(starter::SKY))(cart);
            Ok(())
        };
        if document.try_edit("add the starter tiles", add) {
            self.stamp = terrain;
            document.focus.kind = document.cart().kinds.iter().position(|kind| kind.name == "hero").unwrap_or(0);
            ui.notify(if self.tool.paints() {
                "Drag to paint ground. Then O places the hero"
            } else {
                "Click to place the hero"
            });
        }
    }
}

fn paint_kind(canvas: &mut Canvas, area: Rect, cart: &Cart, kind: &Kind) {
    let placed = Placed::default();
    let figure = Figure::new(cart, &placed, Some(kind), (0, 0));
    match (&figure.look, figure.sort()) {
        (&Look::Art { bank, part, .. }, _) if !is_blank(&cart.banks[bank].image, part) => {
            canvas.thumbnail(area, &cart.banks[bank].image, part)
        }
        (_, ObjectType::Active) => canvas.swatch(area.inset(3, 3), figure.number(Property::Colour) as u8),
        (_, sort) => canvas.icon(area, TYPE_ICONS[sort as usize], SOFT),
    }
}
