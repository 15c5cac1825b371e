//! What is drawn on the canvas: the scene, its neighbours, and the grid, routes and outlines over them.

use std::sync::Arc;

use super::canvas::{FIT, Grip, ZOOM_IN, ZOOM_OUT, handle};
use super::figures::{Crossing, Figure, Look, MOST_CROSSINGS, crossings, figure_at, heading};
use super::lens::{Lens, Point, cells, middle, minus, plus, rect};
use super::panels::Page;
use super::render::{self, Shades, Showing};
use super::shelf::FLAG_COLOURS;
use super::tiles::Cells;
use super::{Here, MapEditor, Tool, object_tools, piece, resize_tool, scenes};
use crate::cart::property::{Ending, Movement, Property};
use crate::cart::{Bank, Cart, Colours};
use crate::editor::kit::*;
use crate::gfx::{FillPattern, colour};

const ROUTE: u8 = colour::CYAN;
/// Cells smaller than this on the screen get no grid.
const FINEST_GRID: i32 = 6;
/// Legs of routes other than the chosen one's stop being drawn after so many.
const MOST_LEGS: usize = 4096;

pub struct Options {
    grid: bool,
    flags: bool,
    routes: bool,
    spotlight: bool,
    pub parallax: bool,
    pub motion: bool,
    shades: Option<(Arc<Colours>, Shades)>,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            grid: true,
            flags: false,
            routes: true,
            spotlight: false,
            parallax: true,
            motion: false,
            shades: None,
        }
    }
}

type Switch = fn(&mut Options) -> &mut bool;

const SWITCHES: [(Switch, Command); 6] = [
    (|options| &mut options.grid, command("", "Grid", "ctrl+g", "Marks the corners of the current layer's cells.")),
    (|options| &mut options.flags, command("", "Tile flags", "k", "Stripes solid tiles, ledges, ladders and hazards.")),
    (|options| &mut options.routes, command("", "Paths and patrols", "j", "")),
    (|options| &mut options.spotlight, command("", "Dim the other layers", "d", "")),
    (|options| &mut options.parallax, command("", "Parallax", "x", "Layers slide as in play while the view moves.")),
    (|options| &mut options.motion, command("", "Animation and drift", "shift+x", "")),
];

/// Where patrols cross, for one revision of one scene.
#[derive(Default)]
pub struct Crossings {
    of: Option<(Arc<Cart>, usize)>,
    found: Vec<Crossing>,
}

impl Crossings {
    fn update(&mut self, here: &Here, figures: &[Figure]) {
        let is_current = self.of.as_ref().is_some_and(|(old, index)| {
            Arc::ptr_eq(&old.scenes[*index].objects, &here.scene.objects)
                && old.kinds.iter().map(Arc::as_ptr).eq(here.cart.kinds.iter().map(Arc::as_ptr))
        });
        if !is_current {
            *self = Crossings { of: Some((here.cart.clone(), here.index)), found: crossings(figures) };
        }
    }
}

impl Options {
    fn shades(&mut self, cart: &Cart) -> Shades {
        self.shades.take_if(|(colours, _)| !Arc::ptr_eq(colours, &cart.colours));
        self.shades.get_or_insert_with(|| (cart.colours.clone(), render::shades(cart))).1
    }
}

impl MapEditor {
    pub(super) fn show_view_menu(&mut self, ui: &mut Ui, here: &Here, area: Rect) {
        if ui.tool(area, command("eye", "What is shown, and zoom", "w", ""), false) {
            let tick = |is_on: bool| if is_on { Picture::Icon("tick") } else { Picture::None };
            let switches =
                SWITCHES.map(|(switch, command)| Item::from(command).picture(tick(*switch(&mut self.options))));
            ui.open("view", Menu::new(area, switches.into_iter().chain([ZOOM_IN, ZOOM_OUT, FIT].map(Item::from))));
        }
        let chosen = ui.chosen("view");
        for (index, (switch, command)) in SWITCHES.iter().enumerate() {
            if ui.command(command) || chosen == Some(index) {
                let is_on = switch(&mut self.options);
                *is_on ^= true;
                ui.notify(format!("{}: {}", command.name, if *is_on { "on" } else { "off" }));
            }
        }
        match chosen.and_then(|index| index.checked_sub(SWITCHES.len())) {
            Some(zoom @ 0..2) => self.zoom(here, [1, -1][zoom], middle(here.canvas)),
            Some(_) => self.fit(here, middle(here.canvas)),
            None => {}
        }
    }

    pub(super) fn paint_map(&mut self, ui: &mut Ui, here: &Here, is_panning: bool) {
        if self.options.motion {
            ui.wake_in(1);
        }
        let is_pointed = ui.hover(here.canvas) || ui.held(here.canvas).is_some();
        let at = (is_pointed && !is_panning).then(|| here.lens.to_scene(ui.mouse()));
        let (is_free, mut status) = (ui.is_down(Key::Ctrl), None);
        ui.paint(|canvas| {
            let figures = here.figures();
            self.crossings.update(here, &figures);
            self.paint_scenes(canvas, here, &figures);
            self.paint_guides(canvas, here);
            self.paint_objects(canvas, here, &figures);
            self.paint_tool(canvas, here, &figures, at, is_free);
            status = Some(self.status(here, &figures, at));
        });
        status.into_iter().for_each(|(text, colour)| ui.status(text, colour));
    }

    fn paint_scenes(&mut self, canvas: &mut Canvas, here: &Here, figures: &[Figure]) {
        let (cart, shades, whole) = (&here.cart, self.options.shades(&here.cart), here.extent);
        canvas.fill_rect(here.canvas, WELL);
        for step in cells(Rect::new(-1, -1, 3, 3)).filter(|step| *step != (0, 0)) {
            let room = here.scene.setup.room.and_then(|room| scenes::room_beside(room, step));
            let Some(neighbour) = room.and_then(|room| scenes::in_room(cart, room)) else { continue };
            let (scene, own) = (&cart.scenes[neighbour], scenes::extent(cart, &cart.scenes[neighbour]));
            let start = |step: i32, own: i32, other: i32| if step < 0 { -own } else { step * other };
            let lens = here.lens.at((start(step.0, own.width, whole.width), start(step.1, own.height, whole.height)));
            canvas.set_clip(lens.rect(own).intersection(here.canvas));
            if !canvas.clip().is_empty() {
                let showing = Showing { shades: Some(&shades), frame: here.showing.frame, ..Showing::default() };
                render::scene(canvas, lens, cart, scene, &Figure::all(cart, scene), &showing);
            }
        }
        canvas.set_clip(here.canvas);
        canvas.rect(here.lens.rect(whole).inset(-1, -1), EDGE);
        let (shades, lit) = (self.options.spotlight.then_some(&shades), Some(here.layer_index));
        render::scene(canvas, here.lens, cart, &here.scene, figures, &Showing { shades, lit, ..here.showing });
    }

    fn paint_guides(&self, canvas: &mut Canvas, here: &Here) {
        if self.options.flags {
            for layer in scenes::ground(&here.scene) {
                render::flags(canvas, here.lens, layer, &here.cart.banks[layer.bank], FLAG_COLOURS);
            }
        }
        let Some(layer) = &here.layer else { return };
        let own = here.lens.rect(here.pixels_of(layer.bounds()));
        if own != here.lens.rect(here.extent) {
            dotted(canvas, SHADOW, |canvas| canvas.rect(own.inset(-1, -1), SOFT));
        }
        let lines = |every: i32| {
            let [first, last] = [(here.canvas.x, here.canvas.y), (here.canvas.right(), here.canvas.bottom())]
                .map(|corner| here.cell_at(here.lens.to_scene(corner)));
            let seen = super::lens::between(first, last).intersection(layer.bounds());
            let place = |cell: Point| here.lens.rect(here.pixels_of(rect(cell, (1, 1))));
            let is_wide = every * here.grid().0.min(here.grid().1) >= here.reach(FINEST_GRID);
            let is_line = |at: &i32| is_wide && *at > 0 && at % every == 0;
            let columns: Vec<i32> = (seen.x..seen.right()).filter(is_line).map(|x| place((x, 0)).x).collect();
            (columns, (seen.y..seen.bottom()).filter(is_line).map(|y| place((0, y)).y).collect::<Vec<i32>>())
        };
        if self.options.grid {
            let (columns, rows) = lines(1);
            rows.iter().for_each(|y| columns.iter().for_each(|x| canvas.set_pixel(*x, *y, FAINT)));
        }
        if self.panels.shows(Page::Blocks) {
            let (columns, rows) = lines(self.panels.blocks.side);
            columns.iter().for_each(|x| canvas.fill_rect(Rect { x: *x, width: 1, ..own }, WARNING));
            rows.iter().for_each(|y| canvas.fill_rect(Rect { y: *y, height: 1, ..own }, WARNING));
        }
    }

    fn paint_objects(&self, canvas: &mut Canvas, here: &Here, figures: &[Figure]) {
        let chosen = self.view.object.filter(|_| self.tool.is_for_objects() || self.panels.shows(Page::Object));
        if self.options.routes || self.tool.is_for_objects() {
            let mut legs = 0;
            for (_, figure) in figures.iter().enumerate().filter(|(index, _)| Some(*index) != chosen) {
                if legs < MOST_LEGS {
                    legs += paint_route(canvas, here.lens, figure, false);
                }
            }
        }
        if let Some(figure) = chosen.map(|index| &figures[index]) {
            paint_screen(canvas, here, figure);
            paint_route(canvas, here.lens, figure, true);
            canvas.highlight(here.lens.rect(figure.bounds), ACCENT);
            let node = self.view.node.and_then(|node| figure.route().get(node).copied());
            node.into_iter().for_each(|node| canvas.highlight(handle(here.lens, node, 1), TEXT));
        }
        for crossing in self.crossings.found.iter().filter(|_| self.options.routes || self.tool.is_for_objects()) {
            let (x, y) = here.lens.to_screen(crossing.at);
            canvas.outlined_icon(x - 4, y - 5, "warning", WARNING);
        }
    }

    fn paint_tool(&self, canvas: &mut Canvas, here: &Here, figures: &[Figure], at: Option<Point>, is_free: bool) {
        if let Some(selection) = &self.view.selection {
            for figure in
                figures.iter().filter(|figure| !self.selects_one_layer && piece::is_inside(figure, selection.area))
            {
                canvas.rect(here.lens.rect(figure.bounds), ACCENT);
            }
            dotted(canvas, SHADOW, |canvas| canvas.rect(here.lens.rect(selection.area).inset(-1, -1), TEXT));
        }
        if self.tool == Tool::Resize {
            resize_tool::paint_handles(canvas, here, resize_tool::pulled(here, self.gesture, at.unwrap_or_default()));
        }
        let Some(at) = at else { return };
        let hit =
            figure_at(figures, at, here.reach(i32::from(self.tool != Tool::Eraser))).filter(|_| self.gesture.is_none());
        match (self.tool, hit) {
            (Tool::Eraser, Some(index)) => canvas.highlight(here.lens.rect(figures[index].bounds), BAD),
            (tool, _) if tool.paints() => self.paint_tile_cursor(canvas, here, at),
            _ if self.gesture.is_some() || !self.tool.is_for_objects() => {}
            (_, Some(index)) if hit != self.view.object => {
                canvas.highlight(here.lens.rect(figures[index].bounds), TEXT)
            }
            (Tool::Object, None) => {
                if let Some(placed) = object_tools::placed_at(here, self.shelf.kind, at, is_free) {
                    let kind = here.cart.kinds.get(self.shelf.kind).map(|kind| &**kind);
                    let ghost = Figure::new(&here.cart, &placed, kind, here.screen());
                    paint_screen(canvas, here, &ghost);
                    canvas.art(|canvas| render::figure(canvas, here.lens, &here.cart, &ghost));
                    dotted(canvas, SHADOW, |canvas| canvas.rect(here.lens.rect(ghost.bounds).inset(-1, -1), SOFT));
                }
            }
            _ => {}
        }
    }

    /// What the hint line says: where the mouse is, and what is there or what to do.
    fn status(&self, here: &Here, figures: &[Figure], at: Option<Point>) -> (String, u8) {
        let hit = at.and_then(|at| figure_at(figures, at, here.reach(1)));
        let mouse = at.map(|at| here.lens.to_screen(at));
        let is_near =
            |crossing: &&Crossing| mouse.is_some_and(|(x, y)| handle(here.lens, crossing.at, 5).contains(x, y));
        let is_own = |crossing: &&Crossing| {
            self.tool == Tool::Patrol && self.view.object.is_some_and(|own| crossing.objects.contains(&own))
        };
        let found = &self.crossings.found;
        if let Some(Crossing { objects, .. }) = found.iter().find(is_near).or_else(|| found.iter().find(is_own)) {
            let [a, b] = objects.map(|index| shortened(&figures[index].placed.kind, 12));
            return (format!("The patrols of {a} and {b} cross"), WARNING);
        }
        let Some(at) = at else { return self.summary(here, figures) };
        let (column, row) = here.cell_at(at);
        let in_cells = |area: Rect| format!("{}x{}", area.width / here.grid().0, area.height / here.grid().1);
        let dragged = self.gesture.filter(|gesture| self.tool == Tool::Rectangle || gesture.grip == Grip::Tiles);
        let subject = self.view.object.filter(|_| self.gesture.is_some()).or(hit).map(|index| &figures[index]);
        let text = match (self.tool, subject) {
            (Tool::Play, _) => "Click where the player starts".to_owned(),
            (Tool::Resize, _) => {
                format!("{} tiles. Drag an edge", in_cells(resize_tool::pulled(here, self.gesture, at)))
            }
            (Tool::Select, _) => match &self.view.selection {
                Some(selection) => format!("{} selected. Right click for more", in_cells(selection.area)),
                None => format!("{column},{row}  Drag a box"),
            },
            (_, Some(figure @ Figure { look: Look::Missing, .. })) => {
                return (format!("There is no kind called {}", figure.placed.kind), BAD);
            }
            (Tool::Patrol, Some(figure)) if self.gesture.is_some() => {
                format!("{} pixels", figure.number(Property::Length))
            }
            (Tool::Patrol, _) => "Drag from an object to where it turns".to_owned(),
            (Tool::Path, None) if self.view.object.is_some() => "Click adds a node. Right click deletes".to_owned(),
            (Tool::Path, None) => "Click the object that is to move".to_owned(),
            (Tool::Object | Tool::Path | Tool::Eraser, Some(Figure { placed, .. })) => {
                format!("{} at {},{}", placed.kind, placed.x, placed.y)
            }
            (Tool::Object, None) => match here.cart.kinds.get(self.shelf.kind) {
                Some(kind) => format!("{},{}  Click to place {}", at.0, at.1, kind.name),
                None => "Click to make a first object".to_owned(),
            },
            _ if let Some(gesture) = dragged => {
                let (across, down) = minus((column, row), here.cell_at(gesture.from));
                format!("{column},{row}  {}x{}", across.abs() + 1, down.abs() + 1)
            }
            _ => {
                let layer = here.layer.as_ref().filter(|layer| layer.tile((column, row)).number() != 0);
                let tile =
                    layer.map(|layer| describe(&here.cart.banks[layer.bank], layer.tile((column, row)).number()));
                format!("{column},{row}  {}", tile.unwrap_or_default())
            }
        };
        (text, SOFT)
    }

    /// The scene's size, or what is wrong with it.
    fn summary(&self, here: &Here, figures: &[Figure]) -> (String, u8) {
        let falls = |figure: &&Figure| figure.movement == Movement::Platform;
        let has_floor = || {
            let holds = |layer: &crate::cart::TileLayer| {
                layer.tiles.iter().any(|tile| here.cart.banks[layer.bank].flags[tile.number()] & 3 != 0)
            };
            scenes::ground(&here.scene).any(holds)
                || figures.iter().any(|figure| figure.number(Property::Obstacle) != 0)
        };
        match (figures.iter().find(falls), self.crossings.found.len()) {
            (Some(figure), _) if !has_floor() => {
                (format!("No tile is solid, so {} will fall", figure.placed.kind), WARNING)
            }
            (_, 1) => ("Two patrols cross".to_owned(), WARNING),
            (_, MOST_CROSSINGS..) => (format!("Patrols cross in {MOST_CROSSINGS} places or more"), WARNING),
            (_, count @ 2..) => (format!("Patrols cross in {count} places"), WARNING),
            _ => {
                let ((width, height), Lens { scale, .. }) = (here.grid(), here.lens);
                let zoom = if scale.1 > 1 { format!("1/{}", scale.1) } else { format!("x{}", scale.0) };
                (
                    format!(
                        "{}x{} tiles  Zoom {zoom}  F1 help",
                        here.extent.width / width,
                        here.extent.height / height
                    ),
                    FAINT,
                )
            }
        }
    }
}

/// A tile's number and the names of its flags.
pub fn describe(bank: &Bank, number: usize) -> String {
    let flags = (0..).zip(Bank::FLAG_NAMES).filter(|(flag, _)| bank.flags[number] >> flag & 1 == 1);
    flags.take(3).fold(format!("Tile {number}"), |text, (_, name)| format!("{text}, {name}"))
}

/// Draws in dashes, with a second colour between them.
fn dotted(canvas: &mut Canvas, between: u8, draw: impl FnOnce(&mut Canvas)) {
    canvas.pattern = FillPattern { bits: 0xc936, second_colour: Some(between) };
    draw(canvas);
    canvas.pattern = FillPattern::SOLID;
}

/// Shows the screen's edges for an object that is fixed to it.
fn paint_screen(canvas: &mut Canvas, here: &Here, figure: &Figure) {
    if figure.is_fixed() {
        let screen = here.lens.rect(SCREEN.moved(here.screen().0, here.screen().1));
        dotted(canvas, SHADOW, |canvas| canvas.rect(screen.inset(-1, -1), ROUTE));
    }
}

/// Gives the number of legs.
fn paint_route(canvas: &mut Canvas, lens: Lens, figure: &Figure, is_chosen: bool) -> usize {
    let (route, ink) = (figure.route(), if is_chosen { ACCENT } else { ROUTE });
    let leg = |canvas: &mut Canvas, from: Point, to: Point| {
        let [(x0, y0), (x1, y1)] = [from, to].map(|place| lens.to_screen(place));
        canvas.line(x0, y0, x1, y1, ink);
    };
    if figure.movement == Movement::Patrol && route.is_empty() {
        // It turns at walls, so only the way that it sets off is known.
        let ahead =
            |length| plus(figure.at, heading(figure.number(Property::Direction), figure.bounds.width / 2 + length));
        dotted(canvas, SHADOW, |canvas| leg(canvas, ahead(1), ahead(9)));
    }
    let Some(&last) = route.last() else { return 0 };
    if figure.movement == Movement::Path && route.len() > 1 && figure.number(Property::Ending) == Ending::Loop as i32 {
        dotted(canvas, SHADOW, |canvas| leg(canvas, last, figure.at));
    }
    if is_chosen && figure.movement == Movement::Patrol {
        let (x, y) = minus(last, figure.at);
        dotted(canvas, SHADOW, |canvas| canvas.rect(lens.rect(figure.bounds.moved(x, y)), ink));
    }
    [figure.at].iter().chain(&route).zip(&route).for_each(|(from, to)| leg(canvas, *from, *to));
    for node in &route {
        canvas.rounded(handle(lens, *node, 2), SHADOW);
        canvas.fill_rect(handle(lens, *node, 1), ink);
    }
    route.len()
}
