//! The panel of settings beside the map, with a page each for the scene, its view, the layer, the object and block maps.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::block_panel::Blocks;
use super::lens::{Point, rect, size};
use super::scenes::{self, FIRST_ROOM};
use super::tiles::Cells;
use super::{Here, MapEditor, resize_tool};
use crate::cart::property::{FARTHEST, Movement};
use crate::cart::{Backdrop, Plane, Setup, Split, TileLayer};
use crate::editor::Document;
use crate::editor::kit::*;
use crate::editor::object::PlacedPanel;
use crate::editor::object::families::{kind_and_family_items, kind_items};
use crate::editor::object::form::{Form, Scroll};
use crate::gfx::colour;
use crate::limits::{BANKS, LAYER_TILES, MAX_SPEED, MAX_TILE_SIDE, MIN_TILE_SIDE};

pub const WIDTH: i32 = 142;
const LABEL_WIDTH: i32 = 50;
const NONE: &str = "none";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Page {
    #[default]
    Scene,
    View,
    Layer,
    Object,
    Blocks,
}

const PAGES: [(Page, Command); 5] = [
    (Page::Scene, command("", "Scene", "shift+s", "Its name, size, song and backdrops.")),
    (Page::View, command("", "View", "shift+v", "The camera, and where on the screen the scene is shown.")),
    (Page::Layer, command("", "Layer", "shift+l", "The current layer's tiles, order and parallax.")),
    (Page::Object, command("", "Object", "i", "The chosen object's own settings.")),
    (Page::Blocks, command("map_blocks", "Block maps", "shift+b", "Joins blocks of tiles into a random map.")),
];

#[derive(Default)]
pub struct Panels {
    pub is_open: bool,
    pub page: Page,
    pub blocks: Blocks,
    scrolls: [Scroll; PAGES.len()],
    placed: PlacedPanel,
}

impl Panels {
    pub fn shows(&self, page: Page) -> bool {
        self.is_open && self.page == page
    }
}

/// Shows a labelled row of a form, unless it is scrolled out of sight.
pub fn row<T>(form: &mut Form, label: &str, show: impl FnOnce(&mut Ui, Rect) -> Option<T>) -> Option<T> {
    let mut row = form.row(ROW)?;
    form.ui.label(row.cut_left(LABEL_WIDTH), label);
    show(form.ui, row)
}

/// Two numbers side by side.
pub fn pair(form: &mut Form, (label, hint): (&str, &str), (x, y): Point, range: RangeInclusive<i32>) -> Option<Point> {
    row(form, label, |ui, mut area| {
        let half = (area.width - GAP) / 2;
        let across = ui.number_field(area.cut_left(half), hint, x, range.clone());
        let down = ui.number_field(area.cut_right(half), hint, y, range);
        across.or(down).map(|_| (across.unwrap_or(x), down.unwrap_or(y)))
    })
}

/// Gives whether it was pressed.
fn switch(form: &mut Form, (label, hint): (&str, &str), is_on: bool) -> bool {
    form.row(ROW).is_some_and(|area| {
        let is_pressed = form.ui.toggle(area, label, is_on);
        form.ui.hint(area, hint);
        is_pressed
    })
}

/// One of some names, or none of them.
fn optional_name(
    ui: &mut Ui,
    area: Rect,
    hint: &str,
    current: Option<&str>,
    items: Vec<Item>,
) -> Option<Option<String>> {
    let listed = || [Item::new(NONE)].into_iter().chain(items.clone());
    let index = ui.dropdown(area, hint, current.unwrap_or(NONE), listed)?;
    Some(index.checked_sub(1).and_then(|index| items.get(index)).map(|item| item.name.clone()))
}

fn plane_rows(form: &mut Form, mut plane: Plane) -> Plane {
    const SPEED: i32 = MAX_SPEED as i32;
    plane.in_front ^= switch(form, ("In front of objects", "Drawn over the objects"), plane.in_front);
    let parallax = ("Parallax", "How far it moves with the camera, in percent");
    plane.parallax = pair(form, parallax, plane.parallax, -800..=800).unwrap_or(plane.parallax);
    plane.at =
        pair(form, ("Corner", "Where its corner is, in pixels"), plane.at, -FARTHEST..=FARTHEST).unwrap_or(plane.at);
    plane.drift =
        pair(form, ("Drift", "How fast it slides by itself"), plane.drift, -SPEED..=SPEED).unwrap_or(plane.drift);
    row(form, "Repeats", |ui, mut area| {
        plane.wraps.0 ^= ui.toggle(area.cut_left(45), "across", plane.wraps.0);
        plane.wraps.1 ^= ui.toggle(area, "down", plane.wraps.1);
        Some(())
    });
    plane
}

impl MapEditor {
    /// Opens the panel, and slides the chosen object out from under it.
    pub(super) fn open_panel(&mut self, page: Page, here: &Here) {
        (self.panels.is_open, self.panels.page) = (true, page);
        if page == Page::Blocks {
            self.view.lens = None;
        }
        if let Some(figure) = here.figure(self.view.object).filter(|_| page == Page::Object) {
            let beyond = here.lens.rect(figure.bounds).right() + 2 * BUTTON - (BODY.right() - WIDTH);
            self.view.lens = Some(here.lens.panned((-beyond.max(0), 0)));
        }
    }

    /// The pages' keys open the panel too.
    pub(super) fn take_page_keys(&mut self, ui: &mut Ui, here: &Here) {
        for (page, command) in PAGES {
            if !self.panels.is_open && ui.command(command) {
                self.open_panel(page, here);
            }
        }
    }

    pub(super) fn show_panels(&mut self, ui: &mut Ui, document: &mut Document, here: &Here, area: Rect) {
        let mut area = area.inset(GAP, 1);
        if let Some(index) = ui.tabs(area.cut_top(ROW), &PAGES.map(|(_, command)| command), self.panels.page as usize) {
            self.open_panel(PAGES[index].0, here);
        }
        area.cut_top(GAP + 1);
        area.width += GAP;
        let (page, mut scroll) = (self.panels.page, self.panels.scrolls[self.panels.page as usize]);
        match page {
            Page::Object if self.view.object.is_some() => self.show_object(ui, document, here, area),
            _ => scroll.show(ui, area, |form| match (page, &here.layer) {
                (Page::Scene, _) => self.scene_rows(form, document, here),
                (Page::View, _) => view_rows(form, document, here),
                (Page::Layer, Some(layer)) => self.layer_rows(form, document, here, layer),
                (Page::Layer, None) => form.remark("This scene has no tile layer. The + in the toolbar adds one."),
                (Page::Object, _) => {
                    form.remark("Click an object with the object tool (O) to give it settings of its own.")
                }
                (Page::Blocks, _) => self.panels.blocks.rows(form, document, here),
            }),
        }
        self.panels.scrolls[page as usize] = scroll;
        if self.view.selection.is_none() && ui.key("escape") {
            self.panels.is_open = false;
        }
    }

    fn scene_rows(&mut self, form: &mut Form, document: &mut Document, here: &Here) {
        let (cart, mut setup) = (&here.cart, Setup::clone(&here.scene.setup));
        let hint = "Events, panels and Lua that name it follow";
        if let Some(name) = row(form, "Name", |ui, area| ui.text_field(area, hint, &here.scene.name))
            && document.try_edit("rename the scene", |cart| scenes::rename(cart, here.index, name.trim()))
        {
            self.view.scene = name.trim().to_owned();
        }
        let (width, height) = scenes::common_step(scenes::ground(&here.scene));
        let tiles = (here.extent.width / width, here.extent.height / height);
        if let Some((columns, rows)) =
            pair(form, ("Size", "In tiles. The resize tool goes any way"), tiles, 1..=LAYER_TILES as i32)
        {
            self.resize(document, here, Rect::new(0, 0, columns * width, rows * height));
        }
        let background = setup.background.unwrap_or(colour::BLACK);
        if let Some(colour) = row(form, "Colour", |ui, area| ui.colour_field(area, "Behind everything", background)) {
            setup.background = Some(colour).filter(|colour| *colour != 0);
        }
        if switch(form, ("Room of the world", "The player walks from room to room"), setup.room.is_some()) {
            let near = cart.scenes.iter().find_map(|scene| scene.setup.room).unwrap_or(FIRST_ROOM);
            setup.room = scenes::free_room(cart, near).filter(|_| setup.room.is_none());
        }
        song_row(form, here, &mut setup.song);
        backdrop_rows(form, here, &mut setup.backdrops);
        store(document, here, setup);
    }

    fn layer_rows(&mut self, form: &mut Form, document: &mut Document, here: &Here, layer: &TileLayer) {
        let (index, count) = (here.layer_index, here.scene.layers.len());
        if let Some(mut area) = form.row(BUTTON) {
            let ui = &mut *form.ui;
            if ui.tool(area.cut_right(BUTTON), command("delete", "Delete this layer", "", ""), false) {
                let extent = size(here.extent);
                let delete = here.in_scene(|scene| {
                    scene.layers.remove(index);
                    if scenes::ground(scene).next().is_none() {
                        Arc::make_mut(&mut scene.setup).size = Some(extent);
                    }
                });
                document.edit("delete the layer", delete);
                self.hidden = Default::default();
                return;
            }
            let moves =
                [("right", "Move it forwards", index + 1), ("left", "Move it backwards", index.wrapping_sub(1))];
            for (icon, name, to) in moves {
                let button = area.cut_right(BUTTON);
                if ui.enabled(to < count, |ui| ui.tool(button, command(icon, name, "", ""), false)) {
                    document.edit("reorder the layers", here.in_scene(|scene| scene.layers.swap(index, to)));
                    self.hidden.swap(index, to);
                    self.view.layer = to;
                    return;
                }
            }
            let (icon, name) =
                if self.hidden[index] { ("hidden", "Show it") } else { ("eye", "Hide it while editing") };
            self.hidden[index] ^= ui.tool(area.cut_right(BUTTON), command(icon, name, "", ""), false);
            ui.paint(|canvas| _ = canvas.label(area, &format!("Layer {index}"), TEXT));
        }
        let hint = "The sprite bank that its tiles come from";
        let bank = row(form, "Bank", |ui, area| ui.slider(area, hint, layer.bank as i32, 0..=BANKS as i32 - 1));
        let sides = MIN_TILE_SIDE as i32..=MAX_TILE_SIDE as i32;
        let tile = pair(form, ("Tile", "The width and height of a tile, in pixels"), layer.tile_size(), sides);
        if let Some(cells) = pair(form, ("Size", "Its columns and rows"), size(layer.bounds()), 1..=LAYER_TILES as i32)
        {
            resize_tool::resize_layer(document, here, layer.pixels_of(rect((0, 0), cells)));
        }
        let plane = plane_rows(form, layer.plane);
        form.remark(match plane.is_ground() {
            true => "Ground: objects touch its tiles. With parallax it is only scenery.",
            false => "Scenery: it does not lie exactly on the scene, so objects pass through it.",
        });
        if bank.is_some() || tile.is_some() || plane != layer.plane {
            let (bank, (width, height)) =
                (bank.map_or(layer.bank, |bank| bank as usize), tile.unwrap_or(layer.tile_size()));
            let change = |own: &mut TileLayer| {
                (own.bank, own.tile_width, own.tile_height, own.plane) = (bank, width as usize, height as usize, plane);
            };
            document.edit("change the layer's settings", here.in_layer(change));
        }
    }

    fn show_object(&mut self, ui: &mut Ui, document: &mut Document, here: &Here, mut area: Rect) {
        let (Some(index), Some(figure)) = (self.view.object, here.figure(self.view.object)) else { return };
        let (mut placed, kinds) = (figure.placed.clone(), &here.cart.kinds);
        let node = self
            .view
            .node
            .filter(|_| figure.movement == Movement::Path)
            .and_then(|node| Some((node, *figure.nodes().get(node)?)));
        let head = area.cut_top((ROW + GAP) * if node.is_some() { 4 } else { 2 });
        let changed_node = Scroll::default().show(ui, head, |form| {
            let items = || kind_items(&here.cart);
            let kind = row(form, "Kind", |ui, area| ui.dropdown(area, "Make it another kind", &placed.kind, items));
            if let Some(kind) = kind.and_then(|kind| kinds.get(kind)).filter(|kind| kind.name != placed.kind) {
                (placed.kind, placed.variables) = (kind.name.clone(), Default::default());
            }
            let at = (placed.x, placed.y);
            (placed.x, placed.y) =
                pair(form, ("Place", "Its hot spot, in pixels"), at, -FARTHEST..=FARTHEST).unwrap_or(at);
            let (index, [x, y, speed, pause]) = node?;
            let hint = "Its speed on the way to this node. 0 is its own";
            let new_speed = row(form, &format!("To node {}", index + 1), |ui, area| {
                ui.slider(area, hint, speed, 0..=MAX_SPEED as i32)
            });
            let new_pause =
                row(form, "Pause", |ui, area| ui.number_field(area, "Frames that it waits there", pause, 0..=36_000));
            new_speed.or(new_pause).map(|_| (index, [x, y, new_speed.unwrap_or(speed), new_pause.unwrap_or(pause)]))
        });
        ui.fill(area.cut_top(GAP).moved(-GAP, -1).cut_top(1), RAISED);
        let placed = self.panels.placed.show(ui, area, &here.cart, figure.placed).unwrap_or(placed);
        if let Some((index, node)) = changed_node {
            self.edit_nodes(document, here, "change a node", |nodes| nodes[index] = node);
        } else if placed != *figure.placed {
            document.edit("change the object's settings", here.in_object(index, |object| *object = placed));
        }
    }
}

fn song_row(form: &mut Form, here: &Here, song: &mut Option<String>) {
    fn label(song: Option<&str>) -> &str {
        song.map_or("no change", |name| if name.is_empty() { "silence" } else { name })
    }
    let choices = || [None, Some("")].into_iter().chain(here.cart.sounds.song_names().into_iter().map(Some));
    let chosen = row(form, "Song", |ui, area| {
        ui.dropdown(area, "What starts to play here", label(song.as_deref()), || choices().map(label).map(Item::new))
    });
    if let Some(choice) = chosen.and_then(|index| choices().nth(index)) {
        *song = choice.map(str::to_owned);
    }
}

fn store(document: &mut Document, here: &Here, setup: Setup) {
    if setup != *here.scene.setup {
        document.edit("change the scene's settings", here.in_scene(|scene| scene.setup = Arc::new(setup)));
    }
}

fn view_rows(form: &mut Form, document: &mut Document, here: &Here) {
    let (cart, mut setup) = (&here.cart, Setup::clone(&here.scene.setup));
    form.heading("Camera");
    let follow = row(form, "Follows", |ui, area| {
        let items = || [Item::new("the player")].into_iter().chain(kind_and_family_items(cart));
        ui.dropdown(area, "What the camera keeps in view", setup.follow.as_deref().unwrap_or("the player"), items)
    });
    if let Some(index) = follow {
        setup.follow =
            index.checked_sub(1).and_then(|index| kind_and_family_items(cart).nth(index)).map(|item| item.name);
    }
    for (label, hint, ahead) in [
        ("Ahead ←→", "How many pixels it looks ahead, across", &mut setup.look_ahead.0),
        ("Ahead ↑↓", "How many pixels it looks ahead, up or down", &mut setup.look_ahead.1),
    ] {
        *ahead =
            row(form, label, |ui, area| ui.slider(area, hint, *ahead, 0..=Setup::FARTHEST_AHEAD)).unwrap_or(*ahead);
    }
    form.heading("Screen");
    let names = ["one view", "side by side", "stacked", "four views"];
    let split = row(form, "Split", |ui, area| {
        ui.dropdown(area, "A view for each player", names[setup.split as usize], || names)
    });
    setup.split = split.map_or(setup.split, |index| Split::ALL[index]);
    let panel = row(form, "Panel", |ui, area| {
        let others =
            cart.scenes.iter().filter(|scene| scene.name != here.scene.name).map(|scene| Item::new(&scene.name));
        optional_name(ui, area, "A scene to show at the foot of the screen", setup.panel.as_deref(), others.collect())
    });
    setup.panel = panel.unwrap_or(setup.panel.take());
    if switch(form, ("Own viewport", "Shows the scene on part of the screen"), setup.viewport.is_some()) {
        setup.viewport = Some(scenes::viewport(cart, &here.scene)).filter(|_| setup.viewport.is_none());
    } else if let Some(area) = &mut setup.viewport {
        let (at, sides) = ((area.x, area.y), size(*area));
        let (x, y) = pair(form, ("Corner", "On the screen, in pixels"), at, 0..=SCREEN.width - 1).unwrap_or(at);
        let sides = pair(form, ("Size", "On the screen, in pixels"), sides, 1..=SCREEN.width).unwrap_or(sides);
        if ((x, y), sides) != (at, size(*area)) {
            *area = rect((x, y.min(SCREEN.height - 1)), sides).intersection(SCREEN);
        }
    }
    if switch(form, ("Own bounds", "The scene ends elsewhere than its layers do"), setup.size.is_some()) {
        setup.size = Some(size(here.extent)).filter(|_| setup.size.is_none());
    } else if let Some(sides) = &mut setup.size {
        *sides = pair(form, ("Pixels", "Its width and height"), *sides, 1..=FARTHEST).unwrap_or(*sides);
    }
    store(document, here, setup);
}

fn backdrop_rows(form: &mut Form, here: &Here, backdrops: &mut Vec<Backdrop>) {
    let pictures = || here.cart.pictures.keys();
    let add = command("", "Add a picture behind the layers", "", "Pictures are drawn in the Sprite editor.");
    if let Some(button) = form.heading_with("Backdrops", add) {
        match pictures().next() {
            Some(_) => form.ui.open("backdrop", Menu::new(button, pictures().map(Item::new))),
            None => form.ui.warn("The cart has no picture yet. The Sprite editor makes them"),
        }
    }
    let chosen = form.ui.chosen("backdrop").and_then(|index| pictures().nth(index));
    let (mut removed, mut raised) = (None, None);
    for (index, backdrop) in backdrops.iter_mut().enumerate() {
        if let Some(mut area) = form.row(ROW) {
            if form.ui.tool(area.cut_right(ROW), command("delete", "Remove this backdrop", "", ""), false) {
                removed = Some(index);
            }
            let (button, back) = (area.cut_right(ROW + GAP).inset(1, 0), command("up", "Move it further back", "", ""));
            if form.ui.enabled(index > 0, |ui| ui.tool(button, back, false)) {
                raised = Some(index);
            }
            let picture = form.ui.dropdown(area, "Its picture", &backdrop.picture, || pictures().map(Item::new));
            picture.and_then(|index| pictures().nth(index)).inspect(|name| backdrop.picture.clone_from(name));
        }
        backdrop.plane = plane_rows(form, backdrop.plane);
    }
    raised.inspect(|index| backdrops.swap(*index, index - 1));
    removed.inspect(|index| _ = backdrops.remove(*index));
    let distant = Plane { parallax: (50, 0), wraps: (true, false), ..Plane::default() };
    backdrops.extend(chosen.map(|picture| Backdrop { picture: picture.clone(), plane: distant }));
}
