//! Placing and moving objects, and drawing their paths and patrols.

use std::sync::Arc;

use super::canvas::{Grip, Touch};
use super::figures::{Figure, NODE, direction_of, figure_at, within_reach};
use super::lens::{Point, minus, plus, rounded};
use super::panels::Page;
use super::tiles::Turn;
use super::{Here, MapEditor, Tool};
use crate::cart::property::{Movement, Property};
use crate::cart::{Cart, Placed, Setting};
use crate::editor::kit::*;
use crate::editor::{Document, Target};
use crate::limits::{PATH_NODES, described};

/// How near a node or a leg the mouse must be, on the screen.
const GRAB: i32 = 3;
const SETTINGS: Command =
    command("settings", "Settings of this one", "enter", "What differs from the rest of its kind.");
const MENU: [Command; 7] = [
    SETTINGS,
    command("object", "Edit its kind", "", ""),
    command("picker", "Place more of its kind", "", ""),
    command("plus", "Duplicate", "ctrl+d", ""),
    command("up", "Bring to the front", "", ""),
    command("down", "Send to the back", "", ""),
    command("delete", "Delete", "delete", ""),
];

/// A new object of the current kind, where a click at a place would put it.
pub fn placed_at(here: &Here, kind: usize, at: Point, is_free: bool) -> Option<Placed> {
    let kind = here.cart.kinds.get(kind)?;
    let placed = Placed { kind: kind.name.clone(), ..Placed::default() };
    let figure = Figure::new(&here.cart, &placed, Some(kind), here.screen());
    let (x, y) = within_reach(minus(if is_free { at } else { figure.snapped(at, here.grid()) }, figure.at));
    Some(Placed { x, y, ..placed })
}

impl Here {
    pub(super) fn in_object<F: FnOnce(&mut Placed)>(&self, index: usize, change: F) -> impl FnOnce(&mut Cart) + use<F> {
        self.in_scene(move |scene| _ = Arc::make_mut(&mut scene.objects).get_mut(index).map(change))
    }

    pub(super) fn figure(&self, index: Option<usize>) -> Option<Figure<'_>> {
        let placed = self.scene.objects.get(index?)?;
        let kind = self.cart.kinds.iter().find(|kind| kind.name == placed.kind);
        Some(Figure::new(&self.cart, placed, kind.map(|kind| &**kind), self.screen()))
    }

    /// Objects move by half cells, so that they can stand on a line as well as between two.
    fn snap(&self, distance: Point, is_free: bool) -> Point {
        if is_free { distance } else { rounded(distance, (self.grid().0 / 2, self.grid().1 / 2)) }
    }
}

/// Gives an object a setting of its own, unless it is what its kind has.
fn set(object: &mut Placed, figure: &Figure, property: Property, setting: Setting) {
    match figure.kind.and_then(|kind| kind.settings.get(&property)) == Some(&setting) {
        true => object.settings.remove(&property),
        false => object.settings.insert(property, setting),
    };
}

impl MapEditor {
    pub(super) fn use_object_tool(&mut self, ui: &mut Ui, document: &mut Document, here: &Here, touch: Touch) -> Grip {
        if touch.drag.began {
            return self.press_on_objects(ui, document, here, touch);
        }
        let Touch { gesture, at, .. } = touch;
        let (Some(index), Some(figure), Grip::Thing(start)) =
            (self.view.object, here.figure(self.view.object), gesture.grip)
        else {
            return Grip::Nothing;
        };
        let to = within_reach(plus(start, here.snap(minus(at, gesture.from), touch.ctrl)));
        match (self.tool, self.view.node) {
            _ if !gesture.has_moved || at == gesture.before => {}
            (Tool::Patrol, _) => {
                let change = |object: &mut Placed| set_patrol(object, &figure, here, minus(at, figure.at), touch.ctrl);
                document.edit("draw a patrol", here.in_object(index, change));
            }
            (Tool::Path, Some(node)) => self.edit_nodes(document, here, "draw a path", |nodes| {
                nodes.get_mut(node).into_iter().for_each(|node| (node[0], node[1]) = to);
            }),
            _ => _ = document.edit("place an object", here.in_object(index, |object| (object.x, object.y) = to)),
        }
        gesture.grip
    }

    fn press_on_objects(&mut self, ui: &mut Ui, document: &mut Document, here: &Here, touch: Touch) -> Grip {
        let (figures, at) = (here.figures(), touch.at);
        let hit = figure_at(&figures, at, here.reach(1)).filter(|_| !touch.shift);
        let chosen = self.view.object.map(|index| &figures[index]);
        let is_near = |place: &Point| (place.0 - at.0).abs().max((place.1 - at.1).abs()) <= here.reach(GRAB).max(1);
        let node = chosen.and_then(|figure| figure.route().iter().rposition(is_near));
        let is_right = touch.drag.button == MouseButton::Right;
        self.view.node = None;
        match (self.tool, chosen, node, hit) {
            (Tool::Path, Some(figure), Some(node), _) if figure.movement == Movement::Path => {
                self.view.node = Some(node);
                if !is_right {
                    return Grip::Thing((figure.nodes()[node][0], figure.nodes()[node][1]));
                }
                self.delete_node(document, here);
            }
            (_, _, _, Some(index)) if is_right => {
                self.view.object = Some(index);
                ui.open("object", Menu::new(ui.at_mouse(), MENU));
            }
            _ if is_right => self.view.object = None,
            (Tool::Patrol, Some(figure), Some(_), _) if figure.movement == Movement::Patrol => return Grip::Thing(at),
            (_, _, _, Some(index)) => {
                self.view.object = Some(index);
                if touch.drag.clicks == 2 && chosen.is_some() {
                    self.open_panel(Page::Object, here);
                    return Grip::Nothing;
                }
                return Grip::Thing((figures[index].placed.x, figures[index].placed.y));
            }
            (Tool::Path, Some(figure), ..) => return self.add_node(ui, document, here, figure, touch),
            (Tool::Object, ..) if here.extent.inset(-here.grid().0, -here.grid().1).contains(at.0, at.1) => {
                let Some(placed) = placed_at(here, document.focus.kind, at, touch.ctrl) else {
                    super::kind_shelf::ask_for_kind(ui, ui.at_mouse());
                    return Grip::Nothing;
                };
                let start = (placed.x, placed.y);
                // A small object may be snapped out from under the mouse, and a second click would hide a twin there.
                let is_twin = |other: &Placed| other.kind == placed.kind && (other.x, other.y) == start;
                if let twin @ Some(_) = here.scene.objects.iter().rposition(is_twin).filter(|_| !touch.shift) {
                    self.view.object = twin;
                    return Grip::Thing(start);
                }
                if self.add_object(document, here, "place an object", placed) {
                    return Grip::Thing(start);
                }
            }
            _ => self.view.object = None,
        }
        Grip::Nothing
    }

    fn add_object(&mut self, document: &mut Document, here: &Here, name: &str, placed: Placed) -> bool {
        let is_added = document.edit(name, here.in_scene(|scene| Arc::make_mut(&mut scene.objects).push(placed)));
        if is_added {
            (self.view.object, self.view.node) = (Some(here.scene.objects.len()), None);
        }
        is_added
    }

    /// At the end of the path, or in the leg that was clicked.
    fn add_node(&mut self, ui: &mut Ui, document: &mut Document, here: &Here, figure: &Figure, touch: Touch) -> Grip {
        let route = if figure.movement == Movement::Path { figure.route() } else { Vec::new() };
        if route.len() >= PATH_NODES {
            ui.warn(format!("Not done: {}", described::PATH_NODES));
            return Grip::Nothing;
        }
        let starts = [figure.at].into_iter().chain(route.iter().copied());
        let leg = starts.zip(&route).position(|(from, to)| is_on_leg(touch.at, from, *to, here.reach(GRAB).max(1)));
        let (index, (x, y)) =
            (leg.unwrap_or(route.len()), within_reach(here.snap(minus(touch.at, figure.at), touch.ctrl)));
        self.edit_nodes(document, here, "draw a path", |nodes| nodes.insert(index, [x, y, 0, 0]));
        self.view.node = Some(index);
        Grip::Thing((x, y))
    }

    /// Changes the chosen object's path, and makes it move by that.
    pub(super) fn edit_nodes(
        &self,
        document: &mut Document,
        here: &Here,
        name: &str,
        change: impl FnOnce(&mut Vec<[i32; NODE]>),
    ) {
        let (Some(index), Some(figure)) = (self.view.object, here.figure(self.view.object)) else { return };
        let mut nodes = if figure.movement == Movement::Path { figure.nodes().to_vec() } else { Vec::new() };
        change(&mut nodes);
        let change = |object: &mut Placed| {
            set(object, &figure, Property::Movement, Setting::Number(Movement::Path as i32));
            set(object, &figure, Property::Path, Setting::Numbers(nodes.into_flattened()));
        };
        document.edit(name, here.in_object(index, change));
    }

    pub(super) fn delete_node(&mut self, document: &mut Document, here: &Here) {
        let count = here
            .figure(self.view.object)
            .filter(|figure| figure.movement == Movement::Path)
            .map(|figure| figure.nodes().len());
        if let Some(node) = self.view.node.take().filter(|node| Some(*node) < count) {
            self.edit_nodes(document, here, "delete a node", |nodes| _ = nodes.remove(node));
            self.view.node = node.checked_sub(1);
        }
    }

    pub(super) fn delete_object(&mut self, document: &mut Document, here: &Here) {
        if let Some(index) = self.view.object.take() {
            document
                .edit("delete an object", here.in_scene(|scene| _ = Arc::make_mut(&mut scene.objects).remove(index)));
        }
    }

    pub(super) fn duplicate_object(&mut self, document: &mut Document, here: &Here) {
        if let Some(Figure { placed, .. }) = here.figure(self.view.object.filter(|_| self.tool.is_for_objects())) {
            let (x, y) = within_reach((placed.x + here.grid().0, placed.y));
            self.add_object(document, here, "duplicate an object", Placed { x, y, ..placed.clone() });
        }
    }

    pub(super) fn nudge_object(&mut self, document: &mut Document, here: &Here, by: Point) {
        let nudge = |object: &mut Placed| (object.x, object.y) = within_reach(plus((object.x, object.y), by));
        match (self.view.object, self.view.node) {
            (Some(_), Some(node)) => self.edit_nodes(document, here, "move a node", |nodes| {
                nodes.get_mut(node).into_iter().for_each(|node| (node[0], node[1]) = plus((node[0], node[1]), by));
            }),
            (Some(index), None) => _ = document.edit_run("move an object", here.in_object(index, nudge)),
            (None, _) => {}
        }
    }

    pub(super) fn turn_object(&mut self, document: &mut Document, here: &Here, turn: Turn) {
        if let Some((index, figure)) = self.view.object.zip(here.figure(self.view.object)) {
            let change = |object: &mut Placed| {
                super::piece::turn_route(object, &figure, turn);
                let direction = turn.direction(figure.number(Property::Direction));
                set(object, &figure, Property::Direction, Setting::Number(direction));
            };
            document.edit("turn an object", here.in_object(index, change));
        }
    }

    pub(super) fn answer_object_menu(&mut self, ui: &mut Ui, document: &mut Document, here: &Here) {
        let keyed = (self.tool.is_for_objects() && ui.command(SETTINGS)).then_some(0);
        let (Some(choice), Some(index)) = (ui.chosen("object").or(keyed), self.view.object) else { return };
        let Some(name) = here.scene.objects.get(index).map(|object| &object.kind) else { return };
        match (choice, here.cart.kinds.iter().position(|kind| kind.name == *name)) {
            (0, _) => self.open_panel(Page::Object, here),
            (1 | 2, None) => ui.warn(format!("There is no kind called {name}")),
            (1, Some(kind)) => document.reveal(Target::Kind(kind)),
            (2, Some(kind)) => (document.focus.kind, self.tool) = (kind, Tool::Object),
            (3, _) => self.duplicate_object(document, here),
            (4 | 5, _) => {
                let to = if choice == 4 { here.scene.objects.len() - 1 } else { 0 };
                let reorder = here.in_scene(|scene| {
                    let objects = Arc::make_mut(&mut scene.objects);
                    let object = objects.remove(index);
                    objects.insert(to, object);
                });
                document.edit("reorder objects", reorder);
                self.view.object = Some(to);
            }
            _ => self.delete_object(document, here),
        }
    }
}

/// It goes one of eight ways by half cells, or any way and any distance if `is_free`.
fn set_patrol(object: &mut Placed, figure: &Figure, here: &Here, leg: Point, is_free: bool) {
    let direction = direction_of(leg, if is_free { 1 } else { 4 });
    let (across, down) = here.snap(leg, is_free);
    let length = match direction % 16 {
        0 => across.abs(),
        8 => down.abs(),
        _ => libm::hypot(across.into(), down.into()).round() as i32,
    };
    let mut length = Setting::Number(length.max(1));
    Property::Length.range().clamp(&mut length);
    object.settings.remove(&Property::Path);
    set(object, figure, Property::Movement, Setting::Number(Movement::Patrol as i32));
    set(object, figure, Property::Direction, Setting::Number(direction));
    set(object, figure, Property::Length, length);
}

fn is_on_leg(place: Point, from: Point, to: Point, slack: i32) -> bool {
    let [(x, y), (across, down)] = [minus(place, from), minus(to, from)].map(|(x, y)| (f64::from(x), f64::from(y)));
    let length = libm::hypot(across, down).max(1.0);
    (0.0..length).contains(&((x * across + y * down) / length))
        && (x * down - y * across).abs() / length <= slack.into()
}
