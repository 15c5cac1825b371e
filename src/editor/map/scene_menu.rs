//! Going from scene to scene, and starting new ones.

use std::sync::Arc;

use super::lens::Point;
use super::scenes::{self, FIRST_ROOM, Room, Sort};
use super::{Here, MapEditor};
use crate::cart::Scene;
use crate::editor::Document;
use crate::editor::kit::*;

pub const SORTS: [(Sort, Command); 6] = [
    (Sort::Room, command("map_room", "Room", "1", "One screen of a world. Walk off its edge into the next room.")),
    (Sort::Level, command("map_level", "Level", "2", "A long scene that scrolls to follow the player.")),
    (Sort::Screen, command("map_screen", "Screen", "3", "A title, a menu or a board, in 8x8 tiles.")),
    (Sort::Characters, command("code", "Map for Lua", "4", "128 by 128 tiles of 8x8, for map() and mget().")),
    (Sort::Panel, command("map_panel", "Panel", "", "Score and lives, for the foot of the screen under a room.")),
    (Sort::Blocks, command("map_blocks", "Blocks", "", "Blocks with exits, to be joined into random maps.")),
];
const PREVIOUS: Command = command("", "Previous scene", "pageup", "");
const NEXT: Command = command("", "Next scene", "pagedown", "");

pub fn sort_items() -> impl Iterator<Item = Item> {
    SORTS.iter().map(|(_, sort)| Item::new(sort.name).picture(Picture::Icon(sort.icon)).help(sort.help))
}

/// Adds a scene at the end of the storyboard, and turns to it.
pub fn add(document: &mut Document, name: &str, scene: Scene) -> bool {
    let is_added = document.edit(name, |cart| cart.scenes.push(Arc::new(scene)));
    if is_added {
        document.focus.scene = document.cart().scenes.len() - 1;
    }
    is_added
}

pub fn add_room(document: &mut Document, room: Room, like: Option<usize>) {
    let cart = document.cart();
    add(document, "add a room", scenes::new_room(&cart, room, like, bank(document)));
}

pub fn add_sort(document: &mut Document, sort: Sort) {
    let cart = document.cart();
    let current = cart.scenes.get(document.focus.scene).and_then(|scene| scene.setup.room);
    let near = current.or_else(|| cart.scenes.iter().find_map(|scene| scene.setup.room)).unwrap_or(FIRST_ROOM);
    match scenes::free_room(&cart, near).filter(|_| sort == Sort::Room) {
        Some(room) => add_room(document, room, None),
        None => _ = add(document, "add a scene", sort.scene(&cart, bank(document))),
    }
}

fn bank(document: &Document) -> usize {
    document.focus.bank.min(crate::limits::BANKS - 1)
}

/// What a cart with no scene shows.
pub fn show_start(ui: &mut Ui, document: &mut Document) {
    let mut area = BODY.middle(252, 158);
    let title = area.cut_top(18);
    ui.fill(BODY, WELL);
    ui.paint(|canvas| canvas.centred_label(title, "There is no scene yet. Start with one of these:", SOFT));
    for (sort, command) in &SORTS[..4] {
        let card = area.cut_top(35).inset(0, 2);
        let is_lit = ui.hover(card);
        ui.paint(|canvas| {
            let mut inside = card.inset(4, 2);
            canvas.rounded(card, if is_lit { EDGE } else { PANEL });
            canvas.icon(inside.cut_left(23), command.icon, ACCENT);
            canvas.key_cap(inside.cut_right(11).x, card.y + 11, command.key);
            canvas.label(inside.cut_top(LINE), command.name, TEXT);
            canvas.paragraph(inside, command.help, if is_lit { TEXT } else { FAINT });
        });
        if ui.pressable(card, command) {
            add_sort(document, *sort);
        }
    }
}

impl MapEditor {
    pub(super) fn show_scene_menu(&mut self, ui: &mut Ui, document: &mut Document, here: &Here, area: Rect) {
        let scenes = &here.cart.scenes;
        let items = || {
            let place = |scene: &Scene| scene.setup.room.map_or(String::new(), |(x, y)| format!("room {x},{y}"));
            let named = scenes.iter().map(move |scene| Item::new(&scene.name).detail(place(scene)));
            named.chain([Item::heading("New")]).chain(sort_items())
        };
        let menu = command("", "Go to a scene, or add one", "n", "The World editor shows them all.");
        match ui.dropdown(area, menu, &here.scene.name, items) {
            Some(index) if index < scenes.len() => document.focus.scene = index,
            Some(index) => {
                let sort = (index - scenes.len()).checked_sub(1).and_then(|index| SORTS.get(index));
                sort.inspect(|(sort, _)| add_sort(document, *sort));
                if sort.is_some_and(|(sort, _)| *sort == Sort::Blocks) {
                    self.open_panel(super::panels::Page::Blocks, here);
                }
            }
            None => {}
        }
        let step = i32::from(ui.command(NEXT)) - i32::from(ui.command(PREVIOUS)) - ui.wheel(area);
        if step != 0 {
            document.focus.scene = (here.index as i32 + step).rem_euclid(scenes.len() as i32) as usize;
        }
    }

    /// A tab on each side of a room leads to its neighbour, or makes one.
    pub(super) fn show_room_tabs(&mut self, ui: &mut Ui, document: &mut Document, here: &Here) {
        const SIDES: [(Point, &str, &str, &str); 4] = [
            ((1, 0), "on the right", "ctrl+right", "map_go_right"),
            ((-1, 0), "on the left", "ctrl+left", "map_go_left"),
            ((0, -1), "above", "ctrl+up", "map_go_up"),
            ((0, 1), "below", "ctrl+down", "map_go_down"),
        ];
        let Some(own) = here.scene.setup.room else { return };
        let whole = here.lens.rect(here.extent);
        for (step, side, key, arrow) in SIDES {
            let Some(room) = scenes::room_beside(own, step) else { continue };
            let neighbour = scenes::in_room(&here.cart, room);
            let name = match neighbour {
                Some(index) => format!("Go to {}, {side}", here.cart.scenes[index].name),
                None => format!("Add a room {side}"),
            };
            let tab = tab_beside(whole, step, here.canvas);
            let is_lit = ui.hover(tab);
            ui.paint(|canvas| {
                canvas.rounded(tab, if is_lit { ACCENT } else { EDGE });
                canvas.icon(tab, neighbour.map_or("map_add", |_| arrow), if is_lit { WELL } else { TEXT });
            });
            if ui.pressable(tab, command("", &name, key, "The player walks between rooms that are side by side.")) {
                match neighbour {
                    Some(index) => document.focus.scene = index,
                    None => add_room(document, room, Some(here.index)),
                }
            }
        }
    }
}

/// Just outside the middle of a side, but kept on the canvas if that side is.
fn tab_beside(whole: Rect, step: Point, canvas: Rect) -> Rect {
    const THICK: i32 = 5;
    const LONG: i32 = 15;
    let seen = whole.intersection(canvas);
    let place = |step: i32, low: i32, high: i32, first: i32, end: i32| match if step < 0 { low } else { high } {
        edge if !(first..=end).contains(&edge) => end,
        edge => (if step < 0 { edge - THICK - 1 } else { edge + 1 }).clamp(first, end - THICK),
    };
    match step {
        (0, step) => {
            Rect { y: place(step, whole.y, whole.bottom(), canvas.y, canvas.bottom()), ..seen.middle(LONG, THICK) }
        }
        (step, _) => {
            Rect { x: place(step, whole.x, whole.right(), canvas.x, canvas.right()), ..seen.middle(THICK, LONG) }
        }
    }
}
