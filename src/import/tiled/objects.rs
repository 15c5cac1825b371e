//! Tiled's objects as placed objects. A class names a kind, and properties are settings, values and flags.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use image::RgbaImage;
use serde_json::Value;

use super::cells::{Cell, Part};
use super::document::{self, Node, Properties, colour, plain_name};
use super::layers::Source;
use super::tileset::{FLIP_DIAGONAL, FLIP_X, FLIP_Y, ID_BITS, Library, Listed, folder_of, read_named, resolve};
use crate::cart::property::{Align, Ending, FARTHEST, ObjectType, Property, Range};
use crate::cart::text::{fold, quoted};
use crate::cart::{Animation, AnimationFrame, Kind, Placed, Result, Setting, Settings, Variables, refuse, words};
use crate::gfx::Rect;
use crate::import::art::{Art, Piece, Placing, nearest_colour};
use crate::import::{Import, fit_name};
use crate::limits::{DIRECTIONS, IMPORTED_TEXT_BYTES, NAME_BYTES, PATH_NODES, PLACED_OBJECTS, SPRITE_SIDE, described};
use crate::stage::art::Frame;
use crate::stage::check::is_reserved;

/// Starts the key of an object's art. No file's name can.
const ART_KEY: &str = "/tile ";

/// An object with its template filled in and its tile looked up.
pub struct Object {
    node: Value,
    properties: Properties,
    /// Where it is in the scene.
    at: (f64, f64),
    part: Option<Part>,
    is_visible: bool,
}

pub fn read(
    import: &mut Import,
    art: &Art,
    library: &mut Library,
    listed: &mut Listed,
    layers: &[Source],
    origin: (i32, i32),
) -> Result<Vec<Object>> {
    let mut templates = HashMap::<PathBuf, (Value, Listed)>::new();
    let (mut objects, mut inherited) = (Vec::new(), 0);
    for (layer, own) in layers.iter().flat_map(|layer| layer.node.list("objects").iter().map(move |own| (layer, own))) {
        if objects.len() == PLACED_OBJECTS {
            refuse!("it has too many objects: {}", described::PLACED_OBJECTS);
        }
        let (mut node, mut properties, mut listed) = (own.clone(), Properties::new(), &mut *listed);
        if !own.text("template").is_empty() {
            let path = resolve(&folder_of(import.path), own.text("template"))?;
            if !templates.contains_key(&path) {
                let template = read_named(import, &path, described::IMPORTED_TEXT_BYTES, document::parse)?;
                templates.insert(path.clone(), template_of(&template, &path));
            }
            let (template, its_own) = templates.get_mut(&path).expect("it has been read");
            inherited += weight(template);
            (node, properties) =
                (Value::Object(template.as_object().cloned().unwrap_or_default()), template.properties());
            own.as_object().into_iter().flatten().for_each(|(key, value)| node[key] = value.clone());
            if own["gid"].is_null() {
                listed = its_own;
            }
        }
        properties.extend(own.properties());
        let global = node.number("gid").unwrap_or(0.0) as u32;
        let tile = if global == 0 { None } else { library.find(import, art, listed, global)? };
        let part = tile.map(|(set, id)| Part {
            flips: (global >> ID_BITS) as u8,
            tint: layer.tint,
            ..Part::whole(set, id, (0, 0))
        });
        if let Some(details) = tile.and_then(|(set, id)| library.sets[set].tiles.get(&id)) {
            inherited += details.properties.iter().map(|(name, value)| name.len() + weight(value)).sum::<usize>();
            properties.splice(..0, details.properties.iter().cloned());
            if node.class().is_empty() {
                node["class"] = details.class.clone().into();
            }
        }
        if inherited > IMPORTED_TEXT_BYTES {
            refuse!(
                "with what its objects take from templates and tiles it is too large: {}",
                described::IMPORTED_TEXT_BYTES
            );
        }
        if layer.plane.parallax != (100, 100) {
            import.report.note_of("objects have no parallax, so that was left out of", layer.name());
        }
        let at =
            |key: &str, shift: i32, origin: i32| node.number(key).unwrap_or(0.0) + f64::from(shift) - f64::from(origin);
        let at = (at("x", layer.plane.at.0, origin.0), at("y", layer.plane.at.1, origin.1));
        objects.push(Object { is_visible: layer.is_visible && node.is_visible(), node, properties, at, part });
    }
    Ok(objects)
}

/// About its length as text.
fn weight(value: &Value) -> usize {
    8 + match value {
        Value::String(text) => text.len(),
        Value::Array(items) => items.iter().map(weight).sum(),
        Value::Object(members) => members.iter().map(|(name, value)| name.len() + weight(value)).sum(),
        _ => 0,
    }
}

pub fn template_of(template: &Value, path: &Path) -> (Value, Listed) {
    (template["object"].clone(), Listed::new(template.get("tileset").cloned().as_slice(), path))
}

impl Object {
    /// Stays the same while the map is edited.
    pub fn id(&self) -> i32 {
        self.node.whole("id")
    }

    fn points(&self) -> &[Value] {
        if self.node["polygon"].is_array() { self.node.list("polygon") } else { self.node.list("polyline") }
    }

    fn kind_name(&self, library: &Library) -> String {
        let unnamed = match self.part {
            Some(part) => format!("{} {}", library.sets[part.set].title, part.id),
            None if self.node["text"].is_object() => "text".to_owned(),
            None if !self.points().is_empty() => "path".to_owned(),
            None if self.node.is("width") => "area".to_owned(),
            None => "point".to_owned(),
        };
        let name = [self.node.class(), self.node.text("name").trim(), &unnamed]
            .into_iter()
            .find(|name| !name.is_empty())
            .unwrap_or_default();
        if name.len() <= NAME_BYTES { name.to_owned() } else { fit_name(name) }
    }

    /// Where a point of it is in the scene, once it has been turned about its position.
    fn turned(&self, (x, y): (f64, f64)) -> (f64, f64) {
        let (sine, cosine) = libm::sincos(self.node.number("rotation").unwrap_or(0.0).to_radians());
        (self.at.0 + x * cosine - y * sine, self.at.1 + x * sine + y * cosine)
    }
}

/// Turns objects into placed ones, and makes the kinds and art that they need.
pub struct Caster<'a, 'b> {
    pub import: &'a mut Import<'b>,
    pub art: &'a mut Art,
    pub library: &'a Library,
    /// What is to be painted, by its key in the record.
    pub images: BTreeMap<String, Vec<RgbaImage>>,
}

impl Caster<'_, '_> {
    pub fn place(&mut self, object: &Object) -> Result<Placed> {
        let (name, kinds) = (object.kind_name(self.library), &mut self.import.cart.kinds);
        let found = kinds
            .iter()
            .position(|kind| kind.name == name)
            .or_else(|| kinds.iter().position(|kind| fold(&kind.name) == fold(&name)));
        if found.is_none() {
            words::check_room(kinds.len(), described::OBJECT_KINDS)
                .map_err(|error| crate::cart::CartError::new(format!("the kind {} is {error}", quoted(&name))))?;
            kinds.push(Arc::new(Kind { name, ..Kind::default() }));
        }
        let index = found.unwrap_or(kinds.len() - 1);
        let mut kind = Kind::clone(&kinds[index]);
        let mut placed = Placed { kind: kind.name.clone(), ..Placed::default() };
        let (x, y) = if object.node["text"].is_object() {
            self.text(object, &mut kind, &mut placed, found.is_none())?
        } else {
            let is_zone = object.node.whole("width").max(object.node.whole("height")) > SPRITE_SIDE as i32;
            if found.is_none() && object.part.is_none() && (is_zone || object.node.class().is_empty()) {
                kind.settings.insert(Property::Visible, Setting::Number(0));
                self.import.report.note_of(
                    "large shapes and those with no class are markers, so these kinds start with \"visible\" off",
                    &kind.name,
                );
            }
            self.figure(object, &mut kind, &mut placed, found.is_none())?
        };
        [placed.x, placed.y] = [x, y].map(|at| self.whole(at).clamp(-FARTHEST, FARTHEST));
        if !object.is_visible {
            placed.settings.insert(Property::Visible, Setting::Number(0));
        }
        if !object.node.class().is_empty()
            && !matches!(object.node.text("name").trim(), "")
            && object.node.text("name") != object.node.class()
        {
            self.import
                .report
                .note_of("objects go by their kinds, so their own names were left out", object.node.text("name"));
        }
        if object.node.number("opacity").is_some_and(|opacity| opacity < 1.0) {
            self.import.report.note_of("objects have no opacity, so that was left out of", &kind.name);
        }
        for (name, value) in &object.properties {
            if let Err(why) = self.property(name, value, &mut kind, &mut placed) {
                self.import.report.note_of(&format!("properties of objects were left out, since {}", why.cause), name);
            }
        }
        if kind != *self.import.cart.kinds[index] {
            self.import.cart.kinds[index] = kind.into();
        }
        Ok(placed)
    }

    fn whole(&mut self, number: f64) -> i32 {
        if (number - number.round()).abs() > 1e-6 {
            self.import.report.note("the places and sizes of objects were rounded to whole pixels");
        }
        number.round().clamp(-document::FAR, document::FAR) as i32
    }

    fn set(&mut self, settings: &mut Settings, property: Property, mut setting: Setting) {
        let wanted = setting.clone();
        property.range().clamp(&mut setting);
        if setting != wanted {
            self.import
                .report
                .note_of("these settings of objects were brought into the console's range", property.name());
        }
        settings.insert(property, setting);
    }

    fn text(&mut self, object: &Object, kind: &mut Kind, placed: &mut Placed, is_new: bool) -> Result<(f64, f64)> {
        let (text, width) = (&object.node["text"], object.node.number("width").unwrap_or(0.0));
        let sort = Setting::Number(ObjectType::Text as i32);
        if kind.settings.get(&Property::Type) != Some(&sort) {
            if is_new { &mut kind.settings } else { &mut placed.settings }.insert(Property::Type, sort);
        }
        placed
            .settings
            .insert(Property::Text, Setting::Text(words::within(text.text("text").to_owned(), described::TEXT_BYTES)?));
        let [red, green, blue, _] = colour(text.text("color")).unwrap_or_default();
        placed
            .settings
            .insert(Property::Colour, Setting::Number(nearest_colour(&self.import.cart, [red, green, blue]).into()));
        let align = ["left", "center", "right"]
            .iter()
            .position(|word| *word == text.text("halign"))
            .unwrap_or(Align::Left as usize);
        placed.settings.extend((align > 0).then_some((Property::Align, Setting::Number(align as i32))));
        if text.is("wrap") {
            self.set(&mut placed.settings, Property::Width, Setting::Number(width as i32));
        }
        self.import.report.note("texts are upright, in the console's font and in the nearest colour of its palette");
        Ok((object.at.0 + (width * align as f64 / 2.0).round(), object.at.1))
    }

    /// Anything but a text. Gives the place of its hot spot.
    fn figure(&mut self, object: &Object, kind: &mut Kind, placed: &mut Placed, is_new: bool) -> Result<(f64, f64)> {
        let side = |key: &str| object.node.number(key).unwrap_or(0.0).abs();
        let (mut size, mut corner) = ((side("width"), side("height")), (0.0, 0.0));
        if let [first, ..] = object.points() {
            return Ok(self.path(object, first, placed));
        }
        if let Some(part) = object.part {
            let set = &self.library.sets[part.set];
            let art = set.art(part.id).map_or(Rect::default(), |(_, art)| art);
            size = if size.0 * size.1 > 0.0 { size } else { (art.width.into(), art.height.into()) };
            let shift = |side: f64, anchor: i32, offset: i32, own: i32| {
                side * (f64::from(offset) / f64::from(own) - f64::from(anchor) / 2.0)
            };
            corner = (
                shift(size.0, set.anchor.0, set.offset.0, art.width),
                shift(size.1, set.anchor.1, set.offset.1, art.height),
            );
        } else if size.0 * size.1 == 0.0 {
            return Ok(object.at);
        }
        let turn = object.node.number("rotation").unwrap_or(0.0) / 90.0;
        let quarters = turn.round().rem_euclid(4.0) as u8;
        if turn != turn.round() {
            self.import.report.note_of("objects turn only by quarters, so the nearest was taken for", &kind.name);
        }
        if object.node.is("ellipse") || object.node.is("capsule") {
            self.import.report.note_of("round shapes became boxes in", &kind.name);
        }
        let middle = object.turned((corner.0 + size.0 / 2.0, corner.1 + size.1 / 2.0));
        let size = if quarters % 2 == 1 { (size.1, size.0) } else { size };
        let [left, top, width, height] =
            [middle.0 - size.0 / 2.0, middle.1 - size.1 / 2.0, size.0, size.1].map(|number| self.whole(number));
        let area = Rect::new(left, top, width.max(1), height.max(1));
        let fitted = [area.width, area.height].map(|side| side.min(SPRITE_SIDE as i32));
        match object.part {
            Some(part) if first_frame(kind).is_none_or(|frame| self.is_from_a_map(frame)) => {
                if fitted != [area.width, area.height] {
                    self.import.report.note_of(
                        &format!("art was shrunk to {SPRITE_SIDE} pixels a side, which is the most for an object, in"),
                        &kind.name,
                    );
                }
                let turned = |flips: u8, _| FLIP_DIAGONAL & !flips | (flips & FLIP_X) >> 1 | (!flips & FLIP_Y) << 1;
                let part =
                    Part { size: (fitted[0], fitted[1]), flips: (0..quarters).fold(part.flips & !1, turned), ..part };
                self.give_art(part, kind, placed)?;
            }
            Some(part) => placed.settings.extend((part.flips & FLIP_X != 0).then_some((Property::Direction, LEFT))),
            None if is_new => _ = kind.settings.insert(Property::Size, Setting::Numbers(fitted.to_vec())),
            None => {}
        }
        let own = placed.settings.get(&Property::Sprite).map(|_| Frame::new(0, &[&placed.settings, &kind.settings]));
        let frame = own.or(first_frame(kind)).unwrap_or(Frame::new(0, &[&kind.settings]));
        // The art goes in the middle of the shape.
        let inset = ((area.width - frame.part.width) / 2, (area.height - frame.part.height) / 2);
        if first_frame(kind).is_none() && frame.size() != (area.width, area.height) {
            self.set(
                &mut placed.settings,
                Property::Box,
                Setting::Numbers(vec![-inset.0, -inset.1, area.width, area.height]),
            );
        }
        let is_mirrored = placed.settings.get(&Property::Direction) == Some(&LEFT);
        let across = if is_mirrored { frame.part.width - frame.hotspot.0 } else { frame.hotspot.0 };
        Ok(((area.x + inset.0 + across).into(), (area.y + inset.1 + frame.hotspot.1).into()))
    }

    fn path(&mut self, object: &Object, first: &Value, placed: &mut Placed) -> (f64, f64) {
        let at = |point: &Value| object.turned((point.number("x").unwrap_or(0.0), point.number("y").unwrap_or(0.0)));
        let (start, rest) = (at(first), &object.points()[1..]);
        if rest.len() > PATH_NODES {
            self.import.report.note(format!("long paths were cut short: {}", described::PATH_NODES));
        }
        let nodes = rest
            .iter()
            .take(PATH_NODES)
            .map(at)
            .flat_map(|(x, y)| [self.whole(x - start.0), self.whole(y - start.1), 0, 0]);
        let nodes = Setting::Numbers(nodes.collect());
        self.set(&mut placed.settings, Property::Path, nodes);
        let ending = if object.node["polygon"].is_array() { Ending::Loop } else { Ending::Reverse };
        placed.settings.insert(Property::Ending, Setting::Number(ending as i32));
        self.import
            .report
            .note_of("lines and polygons became paths, which the movement \"path\" follows, in", &placed.kind);
        start
    }

    fn is_from_a_map(&self, frame: Frame) -> bool {
        let pieces =
            self.art.pieces.iter().filter(|(key, _)| key.starts_with(ART_KEY)).filter_map(|(_, pieces)| pieces.first());
        pieces.into_iter().any(|piece| (piece.bank, piece.rect()) == (frame.bank, frame.part))
    }

    /// The first object of a kind gives it its art, and one that looks different has art of its own.
    fn give_art(&mut self, mut part: Part, kind: &mut Kind, placed: &mut Placed) -> Result<()> {
        if part.flips == FLIP_X && kind.settings.get(&Property::Mirror) != Some(&Setting::Number(0)) {
            placed.settings.insert(Property::Direction, LEFT);
            part.flips = 0;
        }
        let (sets, size) = (&self.library.sets, (part.size.0 as usize, part.size.1 as usize));
        let (key, frames) = (
            format!("{ART_KEY}{}", Cell::of(part).key(sets, size)),
            Cell::of(part).frames(sets, &mut self.import.report),
        );
        if !self.images.contains_key(&key) {
            let cells = frames.iter().map(|(cell, _)| cell.clone()).chain(frames.is_empty().then(|| Cell::of(part)));
            let images: Vec<RgbaImage> = cells.map(|cell| cell.image(sets, size)).collect();
            self.art.place(self.import, &key, &images, Placing::Anywhere)?;
            self.images.insert(key.clone(), images);
        }
        let pieces = &self.art.pieces[&key];
        let bank = |piece: &Piece| (Property::Bank, Setting::Number(piece.bank as i32));
        let mut look =
            Settings::from([bank(&pieces[0]), (Property::Size, Setting::Numbers(vec![part.size.0, part.size.1]))]);
        let sprite = (Property::Sprite, Setting::Number(pieces[0].sprite() as i32));
        match first_frame(kind) {
            Some(frame) if (frame.bank, frame.part) == (pieces[0].bank, pieces[0].rect()) => {}
            Some(_) => {
                placed.settings.extend(look.into_iter().chain([sprite]));
                if !frames.is_empty() {
                    self.import
                        .report
                        .note_of("objects that look unlike the first of their kind are not animated, in", &kind.name);
                }
            }
            None => {
                let frame = |(piece, (_, hold)): (&Piece, &(Cell, u16))| AnimationFrame {
                    sprite: piece.sprite() as u16,
                    settings: Settings::from([bank(piece), (Property::Hold, Setting::Number((*hold).into()))]),
                };
                match pieces.iter().zip(&frames).map(frame).collect::<Vec<_>>() {
                    frames if frames.is_empty() => look.extend([sprite]),
                    frames => {
                        kind.animations.push(Animation { name: "idle".to_owned(), frames, ..Animation::default() })
                    }
                }
                kind.settings.remove(&Property::Visible);
                kind.settings.extend(look);
                let (name, bank, sprite) = (quoted(&kind.name), pieces[0].bank, pieces[0].sprite());
                self.import.report.say(format!("the art of {name} in bank {bank}, at {sprite}"));
            }
        }
        Ok(())
    }

    /// An error says why the property cannot be kept.
    fn property(&mut self, name: &str, value: &Value, kind: &mut Kind, placed: &mut Placed) -> Result<()> {
        let variable = name.strip_prefix("value ").or(name.strip_prefix("flag "));
        let is_own = variable.is_some() || kind.variables.names().any(|own| own == name);
        if let Some(property) = Property::from_name(plain_name(name)).filter(|_| !is_own) {
            placed.settings.insert(property, self.setting(property, value)?);
            return Ok(());
        }
        let name = variable.unwrap_or(name);
        if name.is_empty() || name.len() > NAME_BYTES || is_reserved(name) {
            refuse!("their names are too long or every object has them already");
        }
        let Variables { values, flags } = &mut kind.variables;
        let (is_value, is_flag) = (values.iter().any(|own| own.0 == name), flags.iter().any(|own| own.0 == name));
        let Some(number) = document::as_number(value) else {
            refuse!("an object holds only numbers, flags and its settings")
        };
        if is_flag || (!is_value && (value.is_boolean() || value == "true" || value == "false")) {
            declare(flags, &mut placed.variables.flags, name, number != 0.0, described::OBJECT_FLAGS)
        } else {
            declare(values, &mut placed.variables.values, name, number, described::OBJECT_VALUES)
        }
    }

    fn setting(&self, property: Property, value: &Value) -> Result<Setting> {
        match (property.range(), value) {
            (Range::Text, Value::String(text)) => words::within(text.clone(), described::TEXT_BYTES).map(Setting::Text),
            (Range::Name, Value::String(name)) => words::within(name.clone(), described::NAME_BYTES).map(Setting::Text),
            (Range::Colour, Value::String(text)) if let Some([red, green, blue, _]) = colour(text) => {
                Ok(Setting::Number(nearest_colour(&self.import.cart, [red, green, blue]).into()))
            }
            (Range::Switch, _) if let Some(number) = document::as_number(value) => {
                Ok(Setting::Number((number != 0.0).into()))
            }
            (_, Value::String(text)) => Setting::read(property, text),
            (_, Value::Number(number)) => Setting::read(property, &number.as_f64().unwrap_or(0.0).to_string()),
            _ => refuse!("the setting of that name takes another type"),
        }
    }
}

const LEFT: Setting = Setting::Number(DIRECTIONS as i32 / 2);

/// Sets an object's value or flag, which its kind has to have.
fn declare<T: Default>(
    kinds: &mut Vec<(String, T)>,
    own: &mut Vec<(String, T)>,
    name: &str,
    value: T,
    limit: crate::limits::Limit,
) -> Result<()> {
    own.retain(|(other, _)| other != name);
    let is_new = !kinds.iter().any(|(other, _)| other == name);
    if own.len() == limit.max || (is_new && kinds.len() == limit.max) {
        refuse!("{limit}");
    }
    kinds.extend(is_new.then(|| (name.to_owned(), T::default())));
    own.push((name.to_owned(), value));
    Ok(())
}

/// `None` for a kind with no art.
fn first_frame(kind: &Kind) -> Option<Frame> {
    if let Some(&Setting::Number(sprite @ 0..)) = kind.settings.get(&Property::Sprite) {
        return Some(Frame::new(sprite as u16, &[&kind.settings]));
    }
    let (animation, frame) =
        kind.animations.iter().find_map(|animation| Some((animation, animation.frames.first()?)))?;
    Some(Frame::new(frame.sprite, &[&frame.settings, &animation.settings, &kind.settings]))
}
