//! Selecting a rectangle of the scene, and moving, turning, copying and pasting it.

use std::rc::Rc;
use std::sync::Arc;

use super::canvas::{Grip, Touch, arrows};
use super::carry::{Parcel, settle};
use super::figures::{Figure, within_reach};
use super::lens::{Point, between, corner, middle, minus, plus, rect, rounded};
use super::piece::{Floating, Piece};
use super::tiles::{Cells, Turn};
use super::{Here, MapEditor, Tool, stamps};
use crate::cart::stamps::{Mode, Stamp};
use crate::cart::{Cart, Placed, Scene};
use crate::editor::Document;
use crate::editor::kit::*;

const CLIPBOARD_NAME: &str = "map";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Action {
    Copy,
    Cut,
    Paste,
    Duplicate,
    Delete,
    SelectAll,
    MakeStamp,
    Crop,
}

const ACTIONS: [(Action, Command); 8] = [
    (Action::Copy, command("copy", "Copy", "ctrl+c", "Copies the selection or the object, for any scene or cart.")),
    (Action::Cut, command("cut", "Cut", "ctrl+x", "")),
    (Action::Paste, command("paste", "Paste", "ctrl+v", "What comes from another cart brings its art and its kinds.")),
    (Action::Duplicate, command("plus", "Duplicate", "ctrl+d", "Dragging with Shift held leaves a copy too.")),
    (Action::Delete, command("delete", "Delete", "delete backspace", "The selection, the object or the path's node.")),
    (Action::SelectAll, command("select", "Select all", "ctrl+a", "")),
    (Action::MakeStamp, command("pencil", "Paint with the selection", "ctrl+b", "Makes a stamp of this layer's part.")),
    (Action::Crop, command("map_resize", "Crop the scene to the selection", "shift+c", "")),
];

#[derive(Clone)]
pub struct Selection {
    /// In the scene's pixels.
    pub area: Rect,
    /// What has been lifted, and the scene that putting it down made. Any other change to the scene settles it.
    pub floating: Option<(Rc<Floating>, Arc<Scene>)>,
}

impl MapEditor {
    pub(super) fn use_select_tool(&mut self, ui: &mut Ui, document: &mut Document, here: &Here, touch: Touch) -> Grip {
        let Touch { gesture, drag, at, .. } = touch;
        let held =
            self.view.selection.as_ref().map(|selection| selection.area).filter(|area| area.contains(at.0, at.1));
        match gesture.grip {
            _ if drag.button == MouseButton::Right => {
                let is_usable =
                    |action| self.view.selection.is_some() || matches!(action, Action::Paste | Action::SelectAll);
                let items = ACTIONS.map(|(action, command)| Item::from(command).enabled(is_usable(action)));
                ui.open("selection", Menu::new(ui.at_mouse(), items));
                Grip::Nothing
            }
            _ if drag.began
                && let Some(area) = held =>
            {
                if touch.shift {
                    self.leave_copy(here);
                }
                Grip::Thing(corner(area))
            }
            Grip::Thing(start) => {
                if let Some(floating) = self.floating(here).filter(|_| gesture.has_moved) {
                    let to = plus(start, rounded(minus(at, gesture.from), floating.piece.step()));
                    self.put_down(document, here, "move the selection", floating, to);
                }
                gesture.grip
            }
            _ => {
                let area = here.pixels_of(between(here.cell_at(gesture.from), here.cell_at(at)));
                let is_made = gesture.has_moved || (drag.clicks > 1 && self.view.selection.is_none());
                if is_made || drag.began {
                    self.view.selection = is_made.then_some(Selection { area, floating: None });
                }
                Grip::Tool
            }
        }
    }

    /// The selection as something that can move, lifted now unless it still floats.
    fn floating(&self, here: &Here) -> Option<Rc<Floating>> {
        let selection = self.view.selection.as_ref()?;
        Some(match &selection.floating {
            Some((floating, made)) if Arc::ptr_eq(made, &here.scene) => floating.clone(),
            _ => {
                let only = self.selects_one_layer.then_some(here.layer_index);
                Rc::new(Floating::lift(&here.cart, &here.scene, selection.area, only, here.showing))
            }
        })
    }

    /// Leaves what is selected where it is, and floats a copy over it.
    fn leave_copy(&mut self, here: &Here) {
        if let Some((floating, selection)) = self.floating(here).zip(self.view.selection.as_mut()) {
            let copy = Floating { under: Scene::clone(&here.scene), ..Floating::clone(&floating) };
            selection.floating = Some((Rc::new(copy), here.scene.clone()));
        }
    }

    fn put_down(&mut self, document: &mut Document, here: &Here, name: &str, floating: Rc<Floating>, at: Point) {
        let area = rect(within_reach(at), floating.piece.size);
        let is_there = |own: &Selection| own.floating.as_ref().is_some_and(|(old, _)| Rc::ptr_eq(old, &floating));
        if !self.view.selection.as_ref().is_some_and(|own| own.area == area && is_there(own))
            && document.edit_run(name, here.in_scene(|scene| *scene = floating.put_down(corner(area))))
        {
            self.select(document, here, area, floating);
        }
    }

    fn select(&mut self, document: &Document, here: &Here, area: Rect, floating: Rc<Floating>) {
        let floating = document.cart().scenes.get(here.index).map(|made| (floating, made.clone()));
        (self.tool, self.view.selection, self.view.object) = (Tool::Select, Some(Selection { area, floating }), None);
    }

    /// False if it has tiles that cannot turn.
    pub(super) fn turn_selection(&mut self, document: &mut Document, here: &Here, turn: Turn) -> bool {
        let (Some(floating), Some(selection)) = (self.floating(here), &self.view.selection) else { return true };
        let Some(piece) = floating.piece.turned(turn, &here.cart) else { return false };
        let (area, step) = (selection.area, piece.step());
        let shift = minus(corner(area.middle(piece.size.0, piece.size.1)), corner(area));
        let at = plus(corner(area), (shift.0 / step.0 * step.0, shift.1 / step.1 * step.1));
        let floating = Rc::new(Floating { piece: Arc::new(piece), ..Floating::clone(&floating) });
        document.end_run();
        self.put_down(document, here, "turn the selection", floating, at);
        true
    }

    /// The keys that act on the selection, or on the chosen object.
    pub(super) fn take_edit_keys(&mut self, ui: &mut Ui, document: &mut Document, here: &Here, _: Rect) {
        let has_object = self.tool.is_for_objects() && self.view.object.is_some();
        let keyed =
            ACTIONS.iter().fold(None, |found, (action, command)| found.or(ui.command(command).then_some(*action)));
        if let Some(action) = ui.chosen("selection").map(|index| ACTIONS[index].0).or(keyed) {
            document.end_run();
            self.act(ui, document, here, action);
            return document.end_run();
        }
        if (self.view.selection.is_some() || has_object)
            && let Some((x, y)) = arrows(ui)
        {
            if let Some((floating, area)) = self.floating(here).zip(self.view.selection.as_ref().map(|own| own.area)) {
                let step = floating.piece.step();
                self.put_down(
                    document,
                    here,
                    "move the selection",
                    floating,
                    plus(corner(area), (x * step.0, y * step.1)),
                );
            } else {
                let step = if ui.is_down(Key::Shift) { here.grid() } else { (1, 1) };
                self.nudge_object(document, here, (x * step.0, y * step.1));
            }
        }
        if self.tool == Tool::Play && ui.key("escape") {
            self.choose_tool(self.last_tool);
        } else if (self.view.selection.is_some() || has_object) && ui.key("escape") {
            (self.view.selection, self.view.object) = (None, None);
        }
    }

    fn act(&mut self, ui: &mut Ui, document: &mut Document, here: &Here, action: Action) {
        let area = self.view.selection.as_ref().map(|selection| selection.area);
        match (action, area) {
            (Action::SelectAll, _) => {
                self.choose_tool(Tool::Select);
                self.view.selection = Some(Selection { area: here.extent, floating: None });
            }
            (Action::Paste, _) => self.paste(ui, document, here),
            (Action::Copy | Action::Cut, _) => {
                let Some(piece) = self.piece(here) else { return ui.warn("Nothing is selected") };
                match Parcel::pack(&here.cart, &piece) {
                    Ok(parcel) => ui.copy_data(CLIPBOARD_NAME, &parcel),
                    Err(error) => return ui.warn(format!("This cannot be copied: {error}")),
                }
                match action {
                    Action::Cut => self.delete(document, here, "cut"),
                    _ => ui.notify("Copied"),
                }
            }
            (Action::Delete, _) if self.view.node.is_some() => self.delete_node(document, here),
            (Action::Delete, _) => self.delete(document, here, "delete"),
            (Action::Duplicate, None) => self.duplicate_object(document, here),
            (Action::Duplicate, Some(area)) => {
                self.leave_copy(here);
                if let Some(floating) = self.floating(here) {
                    self.put_down(document, here, "duplicate", floating, (area.right(), area.y));
                }
            }
            (Action::MakeStamp, Some(area)) => {
                let lifted = Floating::lift(&here.cart, &here.scene, area, Some(here.layer_index), here.showing);
                if let Some((_, patch)) = lifted.piece.patches.first() {
                    let stamp = Stamp::picked_up(patch.part(patch.bounds())).lasting(Mode::Pattern);
                    document.edit("make a stamp", |cart| stamps::note_use(cart, &stamp));
                    self.choose_stamp(stamp);
                }
            }
            (Action::Crop, Some(area)) => self.resize(document, here, area),
            (Action::MakeStamp | Action::Crop, None) => ui.warn("Nothing is selected"),
        }
    }

    /// What there is to copy.
    fn piece(&self, here: &Here) -> Option<Arc<Piece>> {
        self.floating(here).map(|floating| floating.piece.clone()).or_else(|| {
            let index = self.view.object.filter(|_| self.tool.is_for_objects())?;
            let (figures, (width, height)) = (Figure::all(&here.cart, &here.scene), here.grid());
            let (placed, centre) = (figures[index].placed, middle(figures[index].bounds));
            let (x, y) =
                minus((placed.x, placed.y), (centre.0.div_euclid(width) * width, centre.1.div_euclid(height) * height));
            Some(Arc::new(Piece {
                size: (width, height),
                patches: Vec::new(),
                objects: vec![Placed { x, y, ..placed.clone() }],
            }))
        })
    }

    fn delete(&mut self, document: &mut Document, here: &Here, name: &str) {
        if let Some(floating) = self.floating(here) {
            document.edit(name, here.in_scene(|scene| scene.clone_from(&floating.under)));
            self.view.selection = None;
        } else if self.tool.is_for_objects() {
            self.delete_object(document, here);
        }
    }

    /// It lands at the mouse, or else in the middle of the canvas, and within the scene if it fits.
    fn paste(&mut self, ui: &mut Ui, document: &mut Document, here: &Here) {
        let (mut piece, origin) = match ui.paste_data::<Parcel>(CLIPBOARD_NAME).map(|parcel| parcel.unpack()) {
            Some(Ok(unpacked)) => unpacked,
            Some(Err(error)) => return ui.warn(format!("This cannot be pasted: {error}")),
            None => return,
        };
        let centre = here.lens.to_scene(if ui.hover(here.canvas) { ui.mouse() } else { middle(here.canvas) });
        let (x, y) = minus(centre, (piece.size.0 / 2, piece.size.1 / 2));
        let at = (x.min(here.extent.width - piece.size.0).max(0), y.min(here.extent.height - piece.size.1).max(0));
        let step = if piece.patches.is_empty() { here.grid() } else { piece.step() };
        let (area, mut pasted) = (rect(rounded(at, step), piece.size), None);
        let paste = |cart: &mut Cart| {
            let mut under = Scene::clone(&here.scene);
            settle(&mut piece, &origin, cart, &mut under, here.layer_index)?;
            let floating = pasted.insert(Floating { under, piece: Arc::new(piece), showing: here.showing });
            here.in_scene(|scene| *scene = floating.put_down(corner(area)))(cart);
            Ok(())
        };
        if let (true, Some(floating)) = (document.try_edit("paste", paste), pasted) {
            self.select(document, here, area, Rc::new(floating));
        }
    }
}
