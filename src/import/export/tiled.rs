//! A scene as a map in Tiled's JSON, with its banks and pictures beside it. What Tiled has no word for goes in properties.

use std::collections::BTreeSet;

use image::{Rgba, RgbaImage};
use serde_json::{Value, json};

use super::images::{png, size_of};
use crate::cart::property::Property;
use crate::cart::{Bank, Cart, CartError, Image, Placed, Plane, Result, Scene, Setting, Tile, TileLayer, hex, refuse};
use crate::import::Report;
use crate::import::art::{palette, tiles_in_bank};
use crate::import::tiled::{EXPORTED, FLIPS, ID_BITS, SETUP_LINES, image_print, plain_name};
use crate::limits::{BANK_SIDE, CHARACTER_SIDE, FRAMES_PER_SECOND, IMPORTED_TILES};

/// A bank, and the size that it is cut to.
type Cut = (usize, (usize, usize));

struct Writer<'a> {
    cart: &'a Cart,
    stem: &'a str,
    files: &'a mut Vec<(String, Vec<u8>)>,
    report: &'a mut Report,
    /// Tiled has one grid for all of a map's layers, so it is one that all their tile sizes are multiples of.
    grid: (usize, usize),
    size: (usize, usize),
    cuts: BTreeSet<Cut>,
}

fn cut_of(layer: &TileLayer) -> Cut {
    (layer.bank, (layer.tile_width, layer.tile_height))
}

fn common_factor(a: usize, b: usize) -> usize {
    if b == 0 { a } else { common_factor(b, a % b) }
}

fn property(name: &str, value: impl Into<Value>) -> Value {
    let value = value.into();
    let sort = match &value {
        Value::Bool(_) => "bool",
        Value::Number(number) if number.is_f64() => "float",
        Value::Number(_) => "int",
        _ => "string",
    };
    json!({ "name": name, "type": sort, "value": value })
}

pub fn write(
    cart: &Cart,
    scene: &Scene,
    stem: &str,
    files: &mut Vec<(String, Vec<u8>)>,
    report: &mut Report,
) -> Result<Vec<u8>> {
    let cuts: BTreeSet<Cut> = scene.layers.iter().map(|layer| cut_of(layer)).collect();
    let grid = cuts.iter().map(|(_, size)| *size).reduce(|a, b| (common_factor(a.0, b.0), common_factor(a.1, b.1)));
    let grid = grid.unwrap_or((CHARACTER_SIDE, CHARACTER_SIDE));
    let extents = scene.layers.iter().map(|layer| (layer.columns * layer.tile_width, layer.rows * layer.tile_height));
    let (width, height) = extents.fold(size_of(scene), |a, b| (a.0.max(b.0), a.1.max(b.1)));
    let size = (width.div_ceil(grid.0), height.div_ceil(grid.1));
    if size.0 * size.1 * scene.layers.len().max(1) > IMPORTED_TILES {
        refuse!(
            "on the one grid that Tiled has, its layers would be {} by {} tiles each, which is too many",
            size.0,
            size.1
        );
    }
    let mut writer = Writer { cart, stem, files, report, grid, size, cuts };

    let (mut layers, backdrops) = (Vec::new(), &scene.setup.backdrops);
    // Tiled lists them as they are drawn, so any other order has to be written down.
    let order = |index: usize, is_sorted: bool| (!is_sorted).then(|| property("order", index));
    let are_sorted = (
        backdrops.is_sorted_by_key(|backdrop| backdrop.plane.in_front),
        scene.layers.is_sorted_by_key(|layer| layer.plane.in_front),
    );
    for in_front in [false, true] {
        for (index, backdrop) in
            backdrops.iter().enumerate().filter(|(_, backdrop)| backdrop.plane.in_front == in_front)
        {
            let Some(image) = cart.picture(&backdrop.picture) else {
                writer.report.note_of("backdrops whose pictures are missing were left out", &backdrop.picture);
                continue;
            };
            let (file, print) = writer.image(&backdrop.picture, image)?;
            let Plane { wraps, .. } = backdrop.plane;
            let layer = json!({ "type": "imagelayer", "name": backdrop.picture, "image": file, "repeatx": wraps.0, "repeaty": wraps.1 });
            let properties =
                [property("picture", &*backdrop.picture), print].into_iter().chain(order(index, are_sorted.0));
            layers.push(on_plane(layer, &Plane { wraps: (false, false), ..backdrop.plane }, properties.collect()));
        }
        for (index, layer) in scene.layers.iter().enumerate().filter(|(_, layer)| layer.plane.in_front == in_front) {
            layers.push(writer.layer(layer, index, order(index, are_sorted.1)));
        }
        if !in_front {
            let objects: Vec<Value> = (1..).zip(scene.objects.iter()).map(object).collect();
            let layer = json!({ "type": "objectgroup", "name": "Objects", "draworder": "index", "objects": objects });
            layers.push(on_plane(layer, &Plane::default(), Vec::new()));
        }
    }
    (1..).zip(&mut layers).for_each(|(id, layer): (usize, _)| layer["id"] = id.into());
    let tilesets: Vec<Value> = writer.cuts.clone().into_iter().map(|cut| writer.tileset(cut)).collect::<Result<_>>()?;
    if scene.events.events().next().is_some() {
        writer.report.note("its events stay in the cart, and are still there when the map is imported over the scene");
    }
    let mut map = json!({
        "type": "map", "version": "1.8", "orientation": "orthogonal", "renderorder": "right-down", "infinite": false,
        "width": size.0, "height": size.1, "tilewidth": grid.0, "tileheight": grid.1,
        "nextlayerid": layers.len() + 1, "nextobjectid": scene.objects.len() + 1,
        "layers": layers, "tilesets": tilesets, "properties": setup(scene),
    });
    if let Some(index) = scene.setup.background {
        map["backgroundcolor"] = format!("#{}", hex(palette(cart)[index])).into();
    }
    serde_json::to_vec(&map).map_err(CartError::new)
}

fn setup(scene: &Scene) -> Vec<Value> {
    let mut properties = vec![property(EXPORTED, 1)];
    properties.extend(scene.setup.background.map(|index| property("background", index)));
    let names = [&scene.setup.panel, &scene.setup.follow, &scene.setup.song];
    let text = Scene { setup: scene.setup.clone(), ..Scene::default() }.write();
    for (index, key) in SETUP_LINES.into_iter().enumerate() {
        let line = || text.lines().find_map(|line| line.strip_prefix(key)?.strip_prefix(' '));
        properties.extend(names.get(index).map_or_else(line, |name| name.as_deref()).map(|value| property(key, value)));
    }
    properties
}

fn on_plane(mut layer: Value, plane: &Plane, mut properties: Vec<Value>) -> Value {
    let switches = [("front", plane.in_front), ("wrap_x", plane.wraps.0), ("wrap_y", plane.wraps.1)];
    properties.extend(switches.into_iter().filter(|(_, is_on)| *is_on).map(|(name, is_on)| property(name, is_on)));
    let drifts = [("drift_x", plane.drift.0), ("drift_y", plane.drift.1)];
    properties.extend(drifts.into_iter().filter(|(_, speed)| *speed != 0).map(|(name, speed)| property(name, speed)));
    let common = json!({
        "x": 0, "y": 0, "visible": true, "opacity": 1, "offsetx": plane.at.0, "offsety": plane.at.1, "properties": properties,
        "parallaxx": f64::from(plane.parallax.0) / 100.0, "parallaxy": f64::from(plane.parallax.1) / 100.0,
    });
    common.as_object().into_iter().flatten().for_each(|(key, value)| layer[key] = value.clone());
    layer
}

/// A point at its hot spot.
fn object((id, placed): (usize, &Placed)) -> Value {
    let setting = |(own, setting): (&Property, &Setting)| match setting {
        Setting::Text(text) => property(own.name(), &**text),
        _ => property(own.name(), own.range().write(setting)),
    };
    let variable = |sort: &str, name: &str, value: Value| {
        let is_plain = Property::from_name(plain_name(name)).is_none() && !name.contains(' ');
        property(&if is_plain { name.to_owned() } else { format!("{sort} {name}") }, value)
    };
    let values = placed.variables.values.iter().map(|(name, value)| variable("value", name, (*value).into()));
    let flags = placed.variables.flags.iter().map(|(name, is_on)| variable("flag", name, (*is_on).into()));
    let properties: Vec<Value> = placed.settings.iter().map(setting).chain(values).chain(flags).collect();
    json!({
        "id": id, "name": placed.kind, "type": placed.kind, "point": true, "x": placed.x, "y": placed.y,
        "width": 0, "height": 0, "rotation": 0, "visible": true, "properties": properties,
    })
}

impl Writer<'_> {
    fn first_id(&self, cut: Cut) -> usize {
        1 + self.cuts.range(..cut).map(|(_, size)| tiles_in_bank(*size)).sum::<usize>()
    }

    /// Gives the file's name, and the property by which an import knows that it has not been drawn on.
    fn image(&mut self, name: &str, image: &Image) -> Result<(String, Value)> {
        let (file, shown) = (format!("{}-{name}.png", self.stem), palette(self.cart));
        if !self.files.iter().any(|(other, _)| *other == file) {
            self.files.push((file.clone(), png(self.cart, image)?));
        }
        let pixels = RgbaImage::from_fn(image.width as u32, image.height as u32, |x, y| {
            let index = image.row(y as usize)[x as usize];
            let [red, green, blue] = shown[index];
            Rgba([red, green, blue, if index == 0 { 0 } else { u8::MAX }])
        });
        Ok((file, property(EXPORTED, image_print(&pixels))))
    }

    fn tileset(&mut self, cut @ (number, (width, height)): Cut) -> Result<Value> {
        let (bank, count) = (&self.cart.banks[number], tiles_in_bank((width, height)));
        let (file, print) = self.image(&format!("bank.{number}"), &bank.image)?;
        let tile = |id: usize| {
            let flags = Bank::FLAG_NAMES.iter().enumerate().filter(|(flag, _)| bank.flags[id] >> flag & 1 == 1);
            let mut tile =
                json!({ "id": id, "properties": flags.map(|(_, name)| property(name, true)).collect::<Value>() });
            if let Some(frames) = bank.animations.get(&(id as u16)) {
                let milliseconds = |hold: u16| (f64::from(hold) * 1000.0 / FRAMES_PER_SECOND as f64).round() as u32;
                tile["animation"] = frames
                    .iter()
                    .map(|(shown, hold)| json!({ "tileid": shown, "duration": milliseconds(*hold) }))
                    .collect();
            }
            tile
        };
        let tiles: Vec<Value> = (0..count)
            .filter(|id| bank.flags[*id] != 0 || bank.animations.contains_key(&(*id as u16)))
            .map(tile)
            .collect();
        Ok(json!({
            "firstgid": self.first_id(cut), "name": format!("bank {number} at {width}x{height}"), "image": file,
            "imagewidth": BANK_SIDE, "imageheight": BANK_SIDE, "tilewidth": width, "tileheight": height, "margin": 0, "spacing": 0,
            "columns": BANK_SIDE / width, "tilecount": count, "tiles": tiles, "properties": [property("bank", number), print],
        }))
    }

    fn layer(&mut self, layer: &TileLayer, index: usize, order: Option<Value>) -> Value {
        let (cut @ (_, size), mut data) = (cut_of(layer), vec![0; self.size.0 * self.size.1]);
        let (first, across, down) = (self.first_id(cut), size.0 / self.grid.0, size.1 / self.grid.1);
        for (cell, tile) in layer.tiles.iter().enumerate().filter(|(_, tile)| tile.number() != 0) {
            // The console turns only square tiles.
            let flips =
                FLIPS.iter().filter(|(_, ours)| tile.has(*ours) && (*ours != Tile::FLIP_DIAGONAL || size.0 == size.1));
            let flips: u32 = flips.map(|(theirs, _)| u32::from(*theirs) << ID_BITS).sum();
            if tile.number() < tiles_in_bank(size) {
                // A tile that is larger than the grid stands on its bottom left cell.
                let (column, row) = (cell % layer.columns * across, (cell / layer.columns + 1) * down - 1);
                data[row * self.size.0 + column] = flips | (first + tile.number()) as u32;
            } else {
                self.report
                    .note_of("tiles whose numbers are beyond their bank were left out", &tile.number().to_string());
            }
        }
        let mut properties = Vec::from_iter([property("bank", layer.bank)].into_iter().chain(order));
        if size != self.grid {
            properties.extend([property("tile_width", size.0), property("tile_height", size.1)]);
        }
        if (layer.columns * across, layer.rows * down) != self.size {
            properties.extend([property("columns", layer.columns), property("rows", layer.rows)]);
        }
        let own = json!({ "type": "tilelayer", "name": format!("Layer {}", index + 1), "width": self.size.0, "height": self.size.1, "data": data });
        on_plane(own, &layer.plane, properties)
    }
}
