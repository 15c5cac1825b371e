//! The pencil, eraser, fill and rectangle, and picking tiles up from the map.

use std::sync::Arc;

use super::brush::{Brush, Terrain};
use super::canvas::{Grip, Touch};
use super::figures::figure_at;
use super::lens::{Point, between, cells, corner, minus, plus, rect};
use super::tiles::Cells;
use super::{Here, MapEditor, Tool, render, stamps};
use crate::cart::stamps::{Mode, Stamp};
use crate::cart::{Cart, TileLayer};
use crate::editor::Document;
use crate::editor::grid::{flood, line};
use crate::editor::kit::*;

impl MapEditor {
    pub(super) fn use_tile_tool(&mut self, ui: &mut Ui, document: &mut Document, here: &Here, touch: Touch) -> Grip {
        let Touch { gesture, drag, .. } = touch;
        let erases = self.tool == Tool::Eraser;
        if erases && drag.button == MouseButton::Left && (drag.began || gesture.grip == Grip::Objects) {
            let hit = figure_at(&here.figures(), touch.at, 0);
            if let Some(index) = hit.filter(|_| drag.began || touch.at != gesture.before) {
                self.view.object = None;
                document
                    .edit("erase objects", here.in_scene(|scene| _ = Arc::make_mut(&mut scene.objects).remove(index)));
            }
            if hit.is_some() || !drag.began {
                return Grip::Objects;
            }
        }
        let Some(layer) = &here.layer else { return Grip::Nothing };
        let [from, before, at] =
            [gesture.from, gesture.before, touch.at].map(|place| cell_in(here, layer, place, gesture.from));
        if drag.button == MouseButton::Right {
            if drag.ended {
                self.pick_up(&here.cart, layer, between(from, at));
            }
            return Grip::Tiles;
        }
        if self.hidden[here.layer_index] {
            ui.warn(format!("Layer {} is hidden. Click its number to show it", here.layer_index));
            return Grip::Nothing;
        }
        let stamp = self.stamp.clone().unwrap_or_else(|| Stamp::of_tile(layer, crate::cart::Tile::EMPTY));
        let brush = Brush { stamp: &stamp.tiles, mode: stamp.mode, erases, anchor: anchor(&stamp, from) };
        let paint = |anchor: Point, places: &mut dyn Iterator<Item = Point>, cart: &mut Cart| {
            here.in_layer(|layer| Brush { anchor, ..brush }.paint(layer, places))(cart);
            if !erases {
                stamps::note_use(cart, &stamp);
            }
        };
        match self.tool {
            Tool::Fill => {
                let places = region(layer, at, touch.shift, &stamp);
                document.edit("fill", |cart| paint(at, &mut places.into_iter(), cart));
                return Grip::Nothing;
            }
            Tool::Rectangle => {
                let area = between(from, at);
                let hollow = if touch.shift { area.inset(1, 1) } else { Rect::default() };
                let mut places =
                    cells(area.intersection(layer.bounds())).filter(|cell| !hollow.contains(cell.0, cell.1));
                document.edit_afresh("paint a rectangle", |cart| paint(corner(area), &mut places, cart));
            }
            _ if drag.began || before != at => {
                let start = self.last_cell.filter(|_| drag.began && touch.shift).unwrap_or(before);
                let mut dabs: Vec<Rect> = line(start, at).map(|cell| brush.dab(cell)).collect();
                dabs.dedup();
                let mut places = dabs.into_iter().flat_map(|dab| cells(dab.intersection(layer.bounds())));
                document.edit(if erases { "erase" } else { "paint" }, |cart| paint(brush.anchor, &mut places, cart));
                self.last_cell = Some(at);
            }
            _ => {}
        }
        Grip::Tool
    }

    fn pick_up(&mut self, cart: &Cart, layer: &TileLayer, area: Rect) {
        let area = area.intersection(layer.bounds());
        if !area.is_empty() {
            let stamp = Stamp::picked_up(layer.part(area));
            self.choose_stamp(stamps::terrain_with(cart, &stamp).unwrap_or(stamp));
        }
    }

    /// Shows what a click would paint, or what a right drag is picking up.
    pub(super) fn paint_tile_cursor(&self, canvas: &mut Canvas, here: &Here, at: Point) {
        let (Some(layer), cell) = (&here.layer, here.cell_at(at)) else { return };
        let (column, row) = cell_in(here, layer, at, at);
        let area = match (self.gesture, &self.stamp) {
            (Some(gesture), _) if gesture.grip == Grip::Tiles || self.tool == Tool::Rectangle => {
                between(here.cell_at(gesture.from), cell)
            }
            (None, Some(stamp)) if self.tool != Tool::Eraser && layer.bounds().contains(column, row) => {
                let is_whole = stamp.mode == Mode::Pattern && self.tool == Tool::Pencil;
                let (tiles, start) = match is_whole {
                    true => (stamp.tiles.clone(), anchor(stamp, cell)),
                    false => (Arc::new(stamp.sample()), cell),
                };
                let area = rect(start, (tiles.columns as i32, tiles.rows as i32));
                let (origin, bank) = (corner(here.pixels_of(area)), &here.cart.banks[layer.bank]);
                canvas.art(|canvas| render::layer(canvas, here.lens, origin, &tiles, bank, 0));
                area
            }
            _ => rect(cell, (1, 1)),
        };
        canvas.rect(
            here.lens.rect(here.pixels_of(area)).inset(-1, -1),
            if self.tool == Tool::Eraser { BAD } else { TEXT },
        );
    }
}

/// A stamp is held by its middle.
fn anchor(stamp: &Stamp, cell: Point) -> Point {
    minus(cell, ((stamp.tiles.columns as i32 - 1) / 2, (stamp.tiles.rows as i32 - 1) / 2))
}

/// The cell at a place. Of a layer that repeats, the copy at `home` is the one painted.
fn cell_in(here: &Here, layer: &TileLayer, place: Point, home: Point) -> Point {
    let ((column, row), (wraps_across, wraps_down)) = (here.cell_at(home), layer.plane.wraps);
    let back = |at: i32, count: usize, wraps: bool| if wraps { at.rem_euclid(count as i32) - at } else { 0 };
    plus(here.cell_at(place), (back(column, layer.columns, wraps_across), back(row, layer.rows, wraps_down)))
}

fn region(layer: &TileLayer, start: Point, is_everywhere: bool, stamp: &Stamp) -> Vec<Point> {
    let (first, terrain) = (layer.tile(start), Terrain::of(&stamp.tiles).filter(|_| stamp.mode == Mode::Terrain));
    let matches = |x, y| {
        let tile = layer.tile((x, y));
        tile.number() == first.number() || terrain.as_ref().is_some_and(|terrain| terrain.is_all_one(first, tile))
    };
    match is_everywhere && layer.bounds().contains(start.0, start.1) {
        true => cells(layer.bounds()).filter(|&(x, y)| matches(x, y)).collect(),
        false => flood(layer.bounds(), start, matches).into_iter().flat_map(cells).collect(),
    }
}
