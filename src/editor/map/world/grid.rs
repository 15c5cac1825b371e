//! The world's 16 by 16 cells, with a picture of the room in each and a mark on each way between two.

use super::WorldEditor;
use crate::cart::{Cart, Scene};
use crate::editor::Document;
use crate::editor::kit::*;
use crate::editor::map::canvas::{ZOOM_IN, ZOOM_OUT, arrows};
use crate::editor::map::lens::{Point, cells, corner, middle, minus, plus, rect};
use crate::editor::map::scene_menu::add_room;
use crate::editor::map::scenes::{self, FIRST_ROOM, Room};
use crate::editor::map::tiles::Cells;
use crate::limits::WORLD_SIDE;

const SIDE: i32 = WORLD_SIDE as i32;
/// The sizes of a room's picture. A standard room has 1, 2, 3, 4 or 8 pixels for a tile.
const PICTURES: [Point; 5] = [(18, 10), (36, 20), (54, 30), (72, 40), (144, 80)];
const BETWEEN: i32 = 3;
/// How many places along a shared edge are tried for a way through.
const PROBES: i32 = 80;
const SOLID: u8 = 1;

#[derive(Clone)]
pub struct View {
    zoom: usize,
    /// The place in the grid that is at the corner of its area, or `None` until the rooms have been framed.
    scroll: Option<Point>,
    /// A room to bring into view.
    wanted: Option<Room>,
}

impl Default for View {
    fn default() -> View {
        View { zoom: 2, scroll: None, wanted: None }
    }
}

impl View {
    fn pitch(&self) -> Point {
        plus(PICTURES[self.zoom], (BETWEEN, BETWEEN))
    }

    fn picture(&self, area: Rect, (column, row): Point) -> Rect {
        let (width, height) = self.pitch();
        rect(
            plus(corner(area), minus((column * width, row * height), self.scroll.unwrap_or_default())),
            PICTURES[self.zoom],
        )
    }

    pub fn room_at(&self, area: Rect, at: Point) -> Option<Room> {
        let ((x, y), (width, height)) = (plus(minus(at, corner(area)), self.scroll?), self.pitch());
        scenes::room_beside((0, 0), ((x + 1).div_euclid(width), (y + 1).div_euclid(height)))
            .filter(|_| area.contains(at.0, at.1))
    }

    pub fn reveal(&mut self, room: Option<Room>) {
        self.wanted = room;
    }

    pub fn show_zoom(&mut self, ui: &mut Ui, bar: &mut Rect, area: Rect) {
        let is_closer = ui.tool(bar.cut_right(BUTTON), Command { icon: "plus", ..ZOOM_IN }, false);
        let is_further = ui.tool(bar.cut_right(BUTTON), Command { icon: "minus", ..ZOOM_OUT }, false);
        let steps = i32::from(is_closer) - i32::from(is_further) + ui.wheel(area).signum();
        let (before, fixed) =
            (self.pitch(), minus(if ui.hover(area) { ui.mouse() } else { middle(area) }, corner(area)));
        self.zoom = self.zoom.saturating_add_signed(steps as isize).min(PICTURES.len() - 1);
        let (after, place) = (self.pitch(), self.scroll.map(|scroll| plus(scroll, fixed)));
        self.scroll = place.map(|(x, y)| minus((x * after.0 / before.0, y * after.1 / before.1), fixed));
    }

    /// Starts on the middle of the rooms, shows the wanted one, and never leaves the grid.
    fn settle(&mut self, cart: &Cart, area: Rect) {
        let (width, height) = self.pitch();
        let (x, y) = self.scroll.unwrap_or_else(|| {
            let centre = |along: fn(Room) -> u8| {
                let places = || cart.scenes.iter().filter_map(|scene| scene.setup.room).map(along);
                places().min().zip(places().max()).map_or(2 * along(FIRST_ROOM), |(low, high)| low + high) as i32 + 1
            };
            ((centre(|room| room.0) * width - area.width) / 2, (centre(|room| room.1) * height - area.height) / 2)
        });
        let wanted = self.wanted.take();
        let settled = |at: i32, wanted: Option<u8>, pitch: i32, shown: i32| {
            let start = wanted.map(|cell| i32::from(cell) * pitch);
            let at = start.map_or(at, |start| at.max(start + pitch - shown).min(start - BETWEEN));
            at.min(SIDE * pitch - shown).max(-BETWEEN)
        };
        let across = settled(x, wanted.map(|room| room.0), width, area.width);
        self.scroll = Some((across, settled(y, wanted.map(|room| room.1), height, area.height)));
    }
}

impl WorldEditor {
    pub(super) fn show_grid(&mut self, ui: &mut Ui, document: &mut Document, cart: &Cart, area: Rect) {
        self.view.grid.settle(cart, area);
        let (room, current) = (self.view.grid.room_at(area, ui.mouse()), document.focus.scene);
        let scene = room.and_then(|room| scenes::in_room(cart, room));
        let is_pointed = ui.hover(area) && ui.held(area).is_none();
        match (room, scene) {
            _ if !is_pointed => ui.status("Rooms that touch lead into each other", FAINT),
            (Some((x, y)), Some(index)) => {
                _ = ui.hint(
                    area,
                    &format!("{} at {x},{y}. Double click to edit", shortened(&cart.scenes[index].name, 14)),
                )
            }
            (Some((x, y)), None) => _ = ui.hint(area, &format!("Click to make a room at {x},{y}")),
            (None, _) => {}
        }
        let lit = room.filter(|_| is_pointed || self.dragged().is_some());
        ui.paint(|canvas| self.paint_grid(canvas, cart, area, current, lit));

        if let Some(drag) = ui.drag(area) {
            let is_pan = drag.button == MouseButton::Middle || ui.is_down(Key::Space);
            match (scene.filter(|_| drag.began && !is_pan), self.view.grid.scroll.as_mut()) {
                (Some(scene), _) => self.press(ui, document, scene, drag, true),
                (None, Some(scroll)) if self.carried.is_none() => {
                    *scroll = minus(*scroll, minus(drag.at, drag.before));
                    let (across, down) = minus(drag.at, drag.from);
                    let is_click = drag.ended
                        && drag.button == MouseButton::Left
                        && !is_pan
                        && drag.clicks == 1
                        && across.abs().max(down.abs()) <= 1;
                    if let Some(room) = room.filter(|_| is_click && scene.is_none()) {
                        add_room(document, room, None);
                    }
                }
                _ => {}
            }
        }
        self.take_arrows(ui, document, cart);
    }

    /// Arrows go to the next room that way, and with Shift take the room along.
    fn take_arrows(&mut self, ui: &mut Ui, document: &mut Document, cart: &Cart) {
        let index = document.focus.scene;
        let (Some(step), Some(own)) = (arrows(ui), cart.scenes.get(index).and_then(|scene| scene.setup.room)) else {
            return;
        };
        let mut ahead = std::iter::successors(scenes::room_beside(own, step), |room| scenes::room_beside(*room, step));
        if !ui.is_down(Key::Shift) {
            document.focus.scene = ahead.find_map(|room| scenes::in_room(cart, room)).unwrap_or(index);
        } else if let room @ Some(_) = ahead.next() {
            document.edit("move the room", |cart| scenes::move_room(cart, index, room));
        }
    }

    fn paint_grid(&mut self, canvas: &mut Canvas, cart: &Cart, area: Rect, current: usize, lit: Option<Room>) {
        let view = self.view.grid.clone();
        let mut rooms = [[None; WORLD_SIDE]; WORLD_SIDE];
        for (index, scene) in cart.scenes.iter().enumerate().rev() {
            scene.setup.room.inspect(|(x, y)| rooms[usize::from(*y)][usize::from(*x)] = Some(index));
        }
        let index_at = |(x, y): Point| *rooms.get(y as usize)?.get(x as usize)?;
        let seen = || {
            cells(Rect::new(0, 0, SIDE, SIDE))
                .filter(|cell| !view.picture(area, *cell).inset(-3, -3).intersection(area).is_empty())
        };
        canvas.fill_rect(area, SHADOW);
        for cell in seen() {
            let picture = view.picture(area, cell);
            canvas.fill_rect(picture, WELL);
            let is_offered = |step: &Point| index_at(plus(cell, *step)).is_some();
            let is_first =
                cell == (FIRST_ROOM.0.into(), FIRST_ROOM.1.into()) && rooms.as_flattened().iter().all(Option::is_none);
            match index_at(cell) {
                Some(index) => self.thumbnails.paint(canvas, picture, cart, &cart.scenes[index]),
                None if is_first || [(1, 0), (-1, 0), (0, 1), (0, -1)].iter().any(is_offered) => {
                    canvas.icon(picture, "plus", RAISED)
                }
                None => {}
            }
            if index_at(cell) == Some(0) {
                canvas.outlined_icon(picture.x + 2, picture.y + 1, "map_first", GOOD);
            }
        }
        if let Some((x, y)) = cart.scenes.get(current).and_then(|scene| scene.setup.room) {
            canvas.rect(view.picture(area, (x.into(), y.into())).inset(-1, -1), ACCENT);
        }
        for (cell, step) in seen().flat_map(|cell| [(cell, (1, 0)), (cell, (0, 1))]) {
            if let Some((near, far)) = index_at(cell).zip(index_at(plus(cell, step))) {
                paint_ways(canvas, view.picture(area, cell), step, cart, [&cart.scenes[near], &cart.scenes[far]]);
            }
        }
        if let Some(cell) = lit.map(|(x, y)| (x.into(), y.into())) {
            canvas.rect(view.picture(area, cell).inset(-1, -1), TEXT);
            if index_at(cell).is_none() && self.carried.is_none() {
                canvas.icon(view.picture(area, cell), "plus", TEXT);
            }
        }
    }
}

/// Fills the gap between two rooms: green where both sides are open, and red where one leads into a wall.
fn paint_ways(canvas: &mut Canvas, picture: Rect, step: Point, cart: &Cart, [near, far]: [&Scene; 2]) {
    let is_open = |scene: &Scene, place: Point| {
        scenes::ground(scene).all(|layer| {
            let number = layer.tile(layer.cell_at(place)).number();
            number == 0 || cart.banks[layer.bank].flags[number] & SOLID == 0
        })
    };
    let (whole, is_across) = (scenes::extent(cart, near), step == (1, 0));
    let (length, edge) = if is_across { (picture.height, whole.height) } else { (picture.width, whole.width) };
    let probes = length.min(PROBES);
    for probe in 0..probes {
        let (along, from, to) =
            ((2 * probe + 1) * edge / (2 * probes), probe * length / probes, (probe + 1) * length / probes);
        let (inside, beyond, mark) = match is_across {
            true => {
                ((whole.width - 1, along), (0, along), Rect::new(picture.right() + 1, picture.y + from, 1, to - from))
            }
            false => {
                ((along, whole.height - 1), (along, 0), Rect::new(picture.x + from, picture.bottom() + 1, to - from, 1))
            }
        };
        match (is_open(near, inside), is_open(far, beyond)) {
            (true, true) => canvas.fill_rect(mark, GOOD),
            (false, false) => {}
            _ => canvas.fill_rect(mark, BAD),
        }
    }
}
