//! The world editor: a grid of rooms above, and the storyboard of all scenes below. Scenes are dragged between them.

mod grid;
mod storyboard;
mod thumbnails;

use std::sync::Arc;

use self::thumbnails::Thumbnails;
use super::lens::{Point, minus, rect};
use super::scene_menu::{SORTS, add_sort, sort_items};
use super::scenes::{self, Room};
use super::toolbar::divider;
use crate::cart::{Cart, Mention, Scene, Setup};
use crate::editor::kit::*;
use crate::editor::object::kinds::remove_thing;
use crate::editor::{Document, Editor, Start, Target};
use crate::limits::described;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Action {
    Open,
    Play,
    Rename,
    Duplicate,
    MakeFirst,
    Delete,
}

const NEW: Command = command("plus", "New scene", "n", "A click on an empty cell of the grid makes a room there.");
const ACTIONS: [(Action, Command); 6] = [
    (Action::Open, command("map", "Edit its map", "enter", "So does a double click.")),
    (Action::Play, command("map_play", "Play from this scene", "f5", "")),
    (Action::Rename, command("pencil", "Rename", "f2", "Events and panels that name the scene follow.")),
    (Action::Duplicate, command("copy", "Duplicate", "ctrl+d", "The copy of a room goes in the nearest empty cell.")),
    (Action::MakeFirst, command("map_first", "Start the game here", "home", "Puts it first in the storyboard.")),
    (
        Action::Delete,
        command("delete", "Delete", "delete backspace", "Events that name it are switched off. Undo brings it back."),
    ),
];
/// How far the mouse goes before a click on a scene becomes a drag.
const DRAG_START: i32 = 3;
const CARRIED: Point = (36, 20);

#[derive(Clone, Default)]
pub struct View {
    grid: grid::View,
    /// How far the storyboard is scrolled, in pixels.
    scroll: i32,
    /// The scene that was last scrolled to, and its room.
    revealed: Option<(usize, Option<Room>)>,
}

#[derive(Default)]
pub struct WorldEditor {
    view: View,
    thumbnails: Thumbnails,
    carried: Option<Carried>,
}

/// A scene that the mouse is down on.
#[derive(Clone, Copy)]
struct Carried {
    scene: usize,
    is_from_grid: bool,
    has_moved: bool,
}

impl Editor for WorldEditor {
    const TAB: Command<'static> = command(
        "world",
        "World",
        "ctrl+4",
        "Arranges the scenes. Rooms that touch in the grid lead into each other. The storyboard below has every scene \
         in order, and the game starts in the first. Drag a scene from either to either.",
    );

    type View = View;

    fn view(&mut self) -> &mut View {
        &mut self.view
    }

    fn show(&mut self, ui: &mut Ui, document: &mut Document) {
        let mut grid = BODY;
        let (toolbar, board) = (grid.cut_top(BUTTON), grid.cut_bottom(storyboard::HEIGHT));
        self.show_toolbar(ui, document, toolbar, grid);
        let cart = document.cart();
        document.focus.scene = document.focus.scene.min(cart.scenes.len().saturating_sub(1));
        self.carried = self.carried.filter(|carried| carried.scene < cart.scenes.len());
        let current = cart.scenes.get(document.focus.scene).map(|scene| (document.focus.scene, scene.setup.room));
        if std::mem::replace(&mut self.view.revealed, current) != current {
            self.view.grid.reveal(current.and_then(|(_, room)| room));
            self.reveal_card(document.focus.scene, board);
        }
        self.thumbnails.begin_pass(&cart);
        ui.clipped(grid, |ui| self.show_grid(ui, document, &cart, grid));
        ui.clipped(board, |ui| self.show_storyboard(ui, document, &cart, board));
        self.carry(ui, document, &cart, grid, board);
        if self.thumbnails.is_behind() {
            ui.wake_in(1);
        }
        ui.meter(described::SCENES, cart.scenes.len());
    }
}

impl WorldEditor {
    fn show_toolbar(&mut self, ui: &mut Ui, document: &mut Document, mut bar: Rect, grid: Rect) {
        let (cart, index) = (document.cart(), document.focus.scene);
        let button = bar.cut_left(70).inset(1, 1);
        if ui.button(button, NEW) {
            ui.open("new", Menu::new(button, sort_items()));
        }
        divider(ui, &mut bar);
        let mut action = ui.chosen("scene").map(|index| ACTIONS[index].0);
        for (own, command) in ACTIONS {
            let button = bar.cut_left(BUTTON);
            action =
                action.or(ui.enabled(index < cart.scenes.len(), |ui| ui.tool(button, command, false)).then_some(own));
        }
        self.view.grid.show_zoom(ui, &mut bar, grid);
        if let Some(sort) = ui.chosen("new") {
            return add_sort(document, SORTS[sort].0);
        }
        let Some(scene) = cart.scenes.get(index) else { return };
        divider(ui, &mut bar);
        ui.paint(|canvas| _ = canvas.label(bar.inset(GAP, 0), &scene.name, TEXT));
        if let Some(name) = ui.entered("name") {
            document.try_edit("rename the scene", |cart| scenes::rename(cart, index, &name));
        }
        match action {
            Some(Action::Open) => document.reveal(Target::Scene(index)),
            Some(Action::Play) => document.play(Some(Start { scene: index, at: None })),
            Some(Action::Rename) => ui.prompt("name", "Rename the scene", &scene.name),
            Some(Action::Duplicate) => {
                let room = scene.setup.room.and_then(|room| scenes::free_room(&cart, room));
                let setup = Arc::new(Setup { room, ..Setup::clone(&scene.setup) });
                let copy = Scene { name: scenes::free_name(&cart, &scene.name), setup, ..Scene::clone(scene) };
                let is_added =
                    document.edit("duplicate the scene", |cart| cart.scenes.insert(index + 1, Arc::new(copy)));
                document.focus.scene += usize::from(is_added);
            }
            Some(Action::MakeFirst) => reorder(document, index, 0),
            Some(Action::Delete) => remove_thing(ui, document, "delete the scene", &scene.name, |cart| {
                cart.forget(Mention::Scene(&scene.name))
            }),
            None => {}
        }
    }

    /// What a press on a scene does, in the grid or the storyboard.
    fn press(&mut self, ui: &mut Ui, document: &mut Document, scene: usize, drag: Drag, is_from_grid: bool) {
        document.focus.scene = scene;
        // The view must not slide from under the mouse.
        self.view.revealed =
            document.cart().scenes.get(scene).map(|own| (scene, own.setup.room)).filter(|_| is_from_grid);
        match drag.button {
            MouseButton::Right => ui.open("scene", Menu::new(ui.at_mouse(), ACTIONS.map(|(_, command)| command))),
            _ if drag.clicks == 2 => document.reveal(Target::Scene(scene)),
            _ => self.carried = Some(Carried { scene, is_from_grid, has_moved: false }),
        }
    }

    /// The scene being dragged, once the mouse has gone far enough.
    fn dragged(&self) -> Option<Carried> {
        self.carried.filter(|carried| carried.has_moved)
    }

    fn carry(&mut self, ui: &mut Ui, document: &mut Document, cart: &Cart, grid: Rect, board: Rect) {
        let Some(carried) = &mut self.carried else { return };
        let source = if carried.is_from_grid { grid } else { storyboard::cards(board) };
        let Some(drag) = ui.drag(source).or(ui.held(source)) else { return self.carried = None };
        let (across, down) = minus(drag.at, drag.from);
        carried.has_moved |= across.abs().max(down.abs()) > DRAG_START;
        let Carried { scene, is_from_grid, has_moved } = *carried;
        let (room, is_on_board) = (self.view.grid.room_at(grid, drag.at), board.contains(drag.at.0, drag.at.1));
        if drag.ended {
            self.carried = None;
            match room {
                _ if !has_moved => {}
                Some(_) => _ = document.edit("move the room", |cart| scenes::move_room(cart, scene, room)),
                None if !is_on_board => {}
                None if is_from_grid => {
                    _ = document.edit("take the room out", |cart| scenes::move_room(cart, scene, None))
                }
                None => {
                    let gap = self.gap_at(cart, board, drag.at);
                    reorder(document, scene, gap - usize::from(gap > scene));
                }
            }
        } else if has_moved {
            let area = rect(minus(drag.at, (CARRIED.0 / 2, CARRIED.1 / 2)), CARRIED);
            ui.paint(|canvas| {
                self.thumbnails.paint(canvas, area, cart, &cart.scenes[scene]);
                canvas.highlight(area, ACCENT);
            });
            let outcome = match room.map(|room| scenes::in_room(cart, room).filter(|other| *other != scene)) {
                Some(Some(other)) => format!("Let go to swap with {}", cart.scenes[other].name),
                Some(None) => "Let go to put the room here".to_owned(),
                None if is_on_board && is_from_grid => "Let go to take it out of the world".to_owned(),
                None if is_on_board => "Let go to put it here in the order".to_owned(),
                None => String::new(),
            };
            ui.status(outcome, SOFT);
        }
    }
}

fn reorder(document: &mut Document, from: usize, to: usize) {
    let reorder = |cart: &mut Cart| {
        if from.max(to) < cart.scenes.len() {
            let scene = cart.scenes.remove(from);
            cart.scenes.insert(to, scene);
        }
    };
    document.edit("reorder the scenes", reorder);
    document.focus.scene = to;
}
