//! A row for any setting, chosen by its range in the settings table. Kinds and placed objects share these.

use std::f64::consts::TAU;

use super::families::kind_and_family_items;
use super::form::Form;
use super::pictures::{MOVEMENT_ICONS, TYPE_ICONS};
use crate::cart::property::{COMPASS, FARTHEST, Movement, ObjectType, Property, Range};
use crate::cart::{Cart, Kind, Setting, Settings, globals};
use crate::editor::kit::*;
use crate::limits::{DIRECTIONS, MAX_SPEED, PLAYERS};
use crate::stage::Config;

const LABEL_WIDTH: i32 = 68;
/// A slider over more than this could not be set finely, so it stops here and larger numbers are typed.
const LONGEST_SLIDE: i32 = 200;
const DIAL: i32 = 25;
const NODE_PARTS: [(&str, i32, i32); 4] = [
    ("x, from where it starts", -FARTHEST, FARTHEST),
    ("y, from where it starts", -FARTHEST, FARTHEST),
    ("Speed on the way there. 0 is its own", 0, MAX_SPEED as i32),
    ("Frames that it pauses there", 0, 36_000),
];
const ADD_NODE: Command =
    command("plus", "Add a node", "", "A path goes from node to node. Draw longer ones on the map.");

/// The settings being edited, over those that they override.
pub struct Panel<'a> {
    cart: &'a Cart,
    /// What the object has in the end, defaults included.
    config: Config,
    pub own: Settings,
}

/// A name from the tables as words.
pub fn spoken(name: &str) -> String {
    name.replace('_', " ")
}

fn capitalised(name: &str) -> String {
    name[..1].to_uppercase() + &spoken(&name[1..])
}

impl<'a> Panel<'a> {
    pub fn new(cart: &'a Cart, kind: &Kind, own: &Settings) -> Panel<'a> {
        // Only the first picture of each animation bears on a default.
        let mut outline = Kind { settings: kind.settings.clone(), ..Kind::default() };
        outline.settings.extend(own.clone());
        outline.animations.extend(super::pictures::resting(kind).map(|animation| crate::cart::Animation {
            name: animation.name.clone(),
            settings: animation.settings.clone(),
            frames: animation.frames[..1].to_vec(),
            ..*animation
        }));
        Panel { cart, config: Config::new(outline.into(), &cart.banks), own: own.clone() }
    }

    pub fn movement(&self) -> Movement {
        self.config.movement
    }

    pub fn sort(&self) -> ObjectType {
        self.config.sort()
    }

    /// The numbers of a setting that has several, given or not.
    pub fn numbers(&self, property: Property) -> Vec<i32> {
        let (picture, body) = (&self.config.art.pictures[0], self.config.body);
        match (self.config.list(property), property) {
            (given @ [_, ..], _) | (given, Property::Path) => given.to_vec(),
            (_, Property::Size) => vec![picture.size.x, picture.size.y],
            (_, Property::Hotspot) => vec![picture.hotspot.x, picture.hotspot.y],
            (_, Property::ActionPoint) => vec![picture.action_point.x, picture.action_point.y],
            (_, Property::Box) => {
                let area = Rect::from(body.shifted(picture.hotspot));
                vec![area.x, area.y, area.width, area.height]
            }
            (_, Property::Area) => vec![0, 0, SCREEN.width, SCREEN.height],
            _ => vec![0; if let Range::Numbers(count, ..) = property.range() { count } else { 0 }],
        }
    }

    /// Drops what only the old movement used, which would otherwise act unseen.
    pub fn set_movement(&mut self, movement: Movement) {
        let old = self.movement().properties();
        self.own.retain(|property, _| !old.contains(property) || movement.properties().contains(property));
        self.own.insert(Property::Movement, Setting::Number(movement as i32));
        if movement == Movement::Path && self.numbers(Property::Path).is_empty() {
            self.own.insert(Property::Path, Setting::Numbers(vec![32, 0, 0, 0, 32, -24, 0, 0, 0, 0, 0, 0]));
        }
    }

    pub fn rows(&mut self, form: &mut Form, properties: impl IntoIterator<Item = Property>) {
        properties.into_iter().for_each(|property| self.row(form, property));
    }

    fn row(&mut self, form: &mut Form, property: Property) {
        let height = match property.range() {
            Range::Path => return self.path_rows(form),
            Range::Direction | Range::Set(_) => DIAL,
            Range::Numbers(count, ..) => (count as i32 + 1) / 2 * (ROW + 1) - 1,
            _ => ROW,
        };
        let Some(mut row) = form.row(height) else { return };
        form.explain(row, property.help());
        let (ui, name) = (&mut *form.ui, capitalised(property.name()));
        let label = Rect { height: ROW, ..row.cut_left(LABEL_WIDTH.min(row.width * 55 / 100)) };
        let is_own = self.own.contains_key(&property);
        let ink = if is_own { ACCENT } else { SOFT };
        ui.paint(|canvas| _ = canvas.label(label, &name, ink));
        let about = command("", &name, "", property.help());
        if !is_own {
            ui.hint(label, about);
        } else if ui.pressable(label, Command { name: &format!("{name}: click to put it back as usual"), ..about }) {
            self.own.remove(&property);
        }
        match self.control(ui, row, about, property) {
            Some(Setting::Text(text)) if text.is_empty() => _ = self.own.remove(&property),
            Some(Setting::Number(index)) if property == Property::Movement => {
                self.set_movement(Movement::ALL[index as usize]);
            }
            Some(setting) => _ = self.own.insert(property, setting),
            None => {}
        }
    }

    fn control(&self, ui: &mut Ui, mut area: Rect, about: Command, property: Property) -> Option<Setting> {
        let number = self.config.get(property);
        let changed = match property.range() {
            Range::Number(low, high) => number_control(ui, area, about, number, (low, high)),
            Range::Switch => {
                let is_on = number != 0;
                let pressed = ui.toggle(area, ["off", "on"][usize::from(is_on)], is_on);
                ui.hint(area, about);
                pressed.then_some(i32::from(!is_on))
            }
            Range::Choice(names) => {
                let items = || names.iter().enumerate().map(|(index, name)| choice_item(property, index, name));
                ui.dropdown(area, about, &spoken(names[number as usize]), items).map(|index| index as i32)
            }
            Range::Player => {
                let names: [&str; PLAYERS] = ["1", "2", "3", "4"];
                let chosen = ui.tabs(area, &names, number as usize);
                ui.hint(area, about);
                chosen.map(|index| index as i32)
            }
            Range::Colour => ui.colour_field(area, about, number as u8).map(i32::from),
            Range::Direction => direction_dial(ui, area, about, number),
            Range::Set(_) => directions_pad(ui, area.cut_left(DIAL), about, number),
            Range::Numbers(_, low, high) => {
                return numbers_control(ui, area, about, self.numbers(property), (low, high)).map(Setting::Numbers);
            }
            Range::Name | Range::Text | Range::Path => {
                return self.name_control(ui, area, about, property).map(Setting::Text);
            }
        };
        changed.filter(|changed| *changed != number).map(Setting::Number)
    }

    fn name_control(&self, ui: &mut Ui, area: Rect, about: Command, property: Property) -> Option<String> {
        let current = self.config.text(property).unwrap_or_default();
        let items = || {
            let mut items = vec![Item::new("none")];
            if property == Property::Target {
                items.extend(kind_and_family_items(self.cart));
            } else if property == Property::FilmName {
                items.extend(self.cart.films.keys().map(Item::new));
            } else {
                items.extend(globals::values(&self.cart.globals).map(|(name, _)| Item::new(name)));
            }
            items
        };
        match property {
            Property::Target | Property::Shows | Property::FilmName => {
                let index = ui.dropdown(area, about, if current.is_empty() { "none" } else { current }, items)?;
                Some(if index == 0 { String::new() } else { items().into_iter().nth(index)?.name })
            }
            _ => ui.text_field(area, about, current),
        }
    }

    fn path_rows(&mut self, form: &mut Form) {
        let old = self.numbers(Property::Path);
        let mut nodes: Vec<Vec<i32>> = old.chunks_exact(NODE_PARTS.len()).map(<[i32]>::to_vec).collect();
        if form.heading_with("Nodes", ADD_NODE).is_some() {
            nodes
                .push(nodes.last().map_or(vec![16, 0, 0, 0], |last| vec![(last[0] + 16).min(FARTHEST), last[1], 0, 0]));
        }
        if let Some(mut row) = form.row(LINE - GAP) {
            let width = (row.width - ROW) / 4;
            for title in ["x", "y", "speed", "pause"] {
                let cell = row.cut_left(width);
                form.ui.paint(|canvas| canvas.centred_label(cell, title, FAINT));
            }
        }
        nodes.retain_mut(|node| {
            let Some(mut row) = form.row(ROW) else { return true };
            let is_removed = form.ui.tool(row.cut_right(ROW), command("close", "Remove the node", "", ""), false);
            let width = row.width / 4;
            for (number, (name, low, high)) in node.iter_mut().zip(NODE_PARTS) {
                let cell = Rect { width: width - 1, ..row.cut_left(width) };
                *number = form.ui.number_field(cell, name, *number, low..=high).unwrap_or(*number);
            }
            !is_removed
        });
        if nodes.concat() != old {
            self.own.insert(Property::Path, Setting::Numbers(nodes.concat()));
        }
    }
}

pub fn choice_item(property: Property, index: usize, name: &str) -> Item {
    let item = Item::new(spoken(name));
    match property {
        Property::Movement => item.picture(Picture::Icon(MOVEMENT_ICONS[index])).help(Movement::ALL[index].help()),
        Property::Type => item.picture(Picture::Icon(TYPE_ICONS[index])).help(ObjectType::ALL[index].help()),
        _ => item.help(property.help()),
    }
}

fn number_control(ui: &mut Ui, mut area: Rect, about: Command, number: i32, (low, high): (i32, i32)) -> Option<i32> {
    if high - low <= LONGEST_SLIDE {
        return ui.slider(area, about, number, low..=high);
    }
    if low < 0 || number > LONGEST_SLIDE {
        return ui.number_field(area, about, number, low..=high);
    }
    let more = area.cut_right(LINE);
    if ui.button_with(more, "…", &format!("Type a number up to {high}"), false) {
        ui.prompt(more, &format!("{}, from {low} to {high}", about.name), &number.to_string());
    }
    let typed = ui.entered(more).map(|text| text.parse().ok().filter(|typed| (low..=high).contains(typed)));
    if typed == Some(None) {
        ui.warn(format!("This is a whole number from {low} to {high}"));
    }
    ui.slider(Rect { width: area.width - 1, ..area }, about, number, low..=LONGEST_SLIDE).or(typed.flatten())
}

fn numbers_control(
    ui: &mut Ui,
    area: Rect,
    about: Command,
    mut numbers: Vec<i32>,
    range: (i32, i32),
) -> Option<Vec<i32>> {
    let parts = if about.name == "Size" { &["width", "height"][..] } else { &["x", "y", "width", "height"] };
    let (width, mut is_changed) = ((area.width + 1) / 2, false);
    for ((index, number), part) in (0..).zip(&mut numbers).zip(parts) {
        let cell = Rect::new(area.x + index % 2 * width, area.y + index / 2 * (ROW + 1), width - 1, ROW);
        let about = Command { name: &format!("{}: {part}", about.name), ..about };
        if let Some(new) = ui.number_field(cell, about, *number, range.0..=range.1) {
            (*number, is_changed) = (new, true);
        }
    }
    is_changed.then_some(numbers)
}

/// The place at some distance from the middle of a dial, in one of the 32 directions.
fn on_dial(dial: Rect, direction: i32, distance: f64) -> (i32, i32) {
    let (sine, cosine) = libm::sincos(f64::from(direction) * TAU / DIRECTIONS as f64);
    let middle = dial.middle(1, 1);
    (middle.x + (cosine * distance).round() as i32, middle.y - (sine * distance).round() as i32)
}

/// The nearest of `count` directions to a place, seen from the middle of a dial.
fn towards(dial: Rect, (x, y): (i32, i32), count: i32) -> i32 {
    let middle = dial.middle(1, 1);
    let turns = libm::atan2(f64::from(middle.y - y), f64::from(x - middle.x)) / TAU;
    ((turns * f64::from(count)).round() as i32).rem_euclid(count)
}

fn direction_dial(ui: &mut Ui, mut area: Rect, about: Command, direction: i32) -> Option<i32> {
    let (dial, all) = (area.cut_left(DIAL), DIRECTIONS as i32);
    let is_lit = ui.hint(dial, Command { name: "Direction: drag it round. Hold Shift for all 32", ..about });
    ui.cursor(dial, Cursor::Hand);
    let name = if direction % 4 == 0 { spoken(COMPASS[direction as usize / 4]) } else { direction.to_string() };
    ui.paint(|canvas| {
        canvas.rounded(dial, WELL);
        for (x, y) in (0..all).step_by(4).map(|direction| on_dial(dial, direction, 10.0)) {
            canvas.set_pixel(x, y, FAINT);
        }
        let ink = if is_lit { ACCENT } else { TEXT };
        for (x, y) in (0..16).map(|step| on_dial(dial, direction, f64::from(step) / 2.0)) {
            canvas.set_pixel(x, y, ink);
        }
        let (x, y) = on_dial(dial, direction, 9.0);
        canvas.fill_rect(Rect::new(x - 1, y - 1, 3, 3), ink);
        canvas.paragraph(Rect::new(area.x + 3, area.y + 1, area.width - 3, 2 * LINE), &name, FAINT);
    });
    let count = if ui.is_down(Key::Shift) { all } else { 8 };
    ui.drag(dial).map(|drag| towards(dial, drag.at, count) * all / count)
}

fn directions_pad(ui: &mut Ui, pad: Rect, about: Command, set: i32) -> Option<i32> {
    let pointed = towards(pad, ui.mouse(), 8);
    let name = format!("Directions: {}", spoken(COMPASS[pointed as usize]));
    let is_over = ui.hover(pad);
    ui.paint(|canvas| {
        canvas.rounded(pad, WELL);
        for bit in 0..8 {
            let (x, y) = on_dial(pad, bit * 4, if bit % 2 == 0 { 8.0 } else { 11.0 });
            let inks = if is_over && bit == pointed { [FAINT, TEXT] } else { [RAISED, ACCENT] };
            canvas.rounded(Rect::new(x - 2, y - 2, 5, 5), inks[(set >> bit & 1) as usize]);
        }
    });
    ui.pressable(pad, Command { name: &name, ..about }).then_some(set ^ 1 << pointed)
}
