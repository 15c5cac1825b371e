//! Bringing a scene up to date with its map, without losing what was done to it in the console.

use std::collections::HashMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::cart::text::fold;
use crate::cart::{Cart, Placed, Scene, Setup, Tile, TileLayer};
use crate::import::Report;
use crate::import::merge::Merge;
use crate::import::record::Record;

/// A map as it was imported.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Imported {
    /// The scene's name.
    pub name: String,
    /// Where in the map the scene's corner is, in pixels.
    pub origin: (i32, i32),
    /// What the map's tilesets and images go by in the cart.
    pub art: Vec<String>,
    /// Tiled's ids for the scene's layers and objects.
    pub layers: Vec<String>,
    pub objects: Vec<i32>,
    /// The scene as text.
    pub scene: String,
}

impl Record for Imported {
    const SORT: &str = "map";
}

pub struct Version {
    pub record: Imported,
    pub scene: Scene,
}

impl Version {
    pub fn of(record: Imported) -> Option<Version> {
        let scene = Scene::read(&record.name, &record.scene).ok().filter(|_| !record.name.is_empty())?;
        ((scene.layers.len(), scene.objects.len()) == (record.layers.len(), record.objects.len()))
            .then_some(Version { record, scene })
    }

    /// Where its scene is now, even under another name.
    pub fn find(&self, cart: &Cart) -> Option<usize> {
        let is_another_maps =
            |scene: &Scene| cart.imports.contains_key(&format!("{}.{}", fold(&scene.name), Imported::SORT));
        let is_renamed = |scene: &Arc<Scene>| {
            let drawn =
                self.scene.layers.iter().flat_map(|layer| &layer.tiles).filter(|tile| **tile != Tile::EMPTY).count();
            let kept = self
                .scene
                .layers
                .iter()
                .map(|old| scene.layers.iter().map(|new| likeness(old, new)).max().unwrap_or(0));
            !is_another_maps(scene) && drawn > 0 && 4 * kept.sum::<usize>() >= 3 * drawn
        };
        let named = cart.scenes.iter().position(|scene| fold(&scene.name) == fold(&self.record.name));
        named.or_else(|| cart.scenes.iter().position(is_renamed))
    }

    pub fn layer(&self, id: &str) -> Option<&Arc<TileLayer>> {
        self.record.layers.iter().position(|other| other == id).map(|index| &self.scene.layers[index])
    }
}

/// How many tiles two layers share.
fn likeness(a: &TileLayer, b: &TileLayer) -> usize {
    let rows = a.tiles.chunks(a.columns).zip(b.tiles.chunks(b.columns)).filter(|_| cut_from(a) == cut_from(b));
    rows.flat_map(|(a, b)| a.iter().zip(b)).filter(|(a, b)| a == b && **a != Tile::EMPTY).count()
}

fn cut_from(layer: &TileLayer) -> (usize, usize, usize) {
    (layer.bank, layer.tile_width, layer.tile_height)
}

pub fn update(scene: &mut Scene, before: &Version, file: &Version, report: &mut Report) {
    // An infinite map that grows up or to the left moves everything along.
    let moved = |before: i32, now: i32| before.saturating_sub(now).clamp(-1 << 24, 1 << 24);
    let shift =
        (moved(before.record.origin.0, file.record.origin.0), moved(before.record.origin.1, file.record.origin.1));
    update_layers(&mut scene.layers, before, file, shift, report);
    let mut merge = Merge::default();
    update_objects(Arc::make_mut(&mut scene.objects), before, file, shift, &mut merge);
    update_setup(Arc::make_mut(&mut scene.setup), &before.scene.setup, &file.scene.setup, &mut merge);
    merge.tell("setting or object", report);
}

pub fn update_setup(setup: &mut Setup, before: &Setup, file: &Setup, merge: &mut Merge) {
    macro_rules! pick {
        ($($field:ident)*) => { $(setup.$field = merge.pick(&before.$field, setup.$field.clone(), file.$field.clone());)* };
    }
    pick!(room background size viewport panel follow look_ahead song split);
    if setup.backdrops == before.backdrops {
        setup.backdrops.clone_from(&file.backdrops);
    } else {
        merge.list(&before.backdrops, &mut setup.backdrops, &file.backdrops, |backdrop| {
            (backdrop.picture.clone(), backdrop.plane.at)
        });
    }
}

fn update_layers(
    layers: &mut Vec<Arc<TileLayer>>,
    before: &Version,
    file: &Version,
    shift: (i32, i32),
    report: &mut Report,
) {
    // Layers have no names, so each of the last import's is taken to be the one that is most like it.
    let pairs = (0..before.scene.layers.len()).flat_map(|old| (0..layers.len()).map(move |own| (old, own)));
    let mut pairs: Vec<_> =
        pairs.map(|(old, own)| (likeness(&before.scene.layers[old], &layers[own]), old == own, old, own)).collect();
    pairs.sort_by(|a, b| b.cmp(a));
    let mut ids: Vec<Option<&String>> = vec![None; layers.len()];
    for (_, _, old, own) in pairs.into_iter().filter(|(likeness, is_in_place, ..)| *likeness > 0 || *is_in_place) {
        if ids[own].is_none() && !ids.contains(&Some(&before.record.layers[old])) {
            ids[own] = Some(&before.record.layers[old]);
        }
    }
    let (mut merge, mut merged) = (Merge::default(), Vec::new());
    for (id, own) in ids.iter().zip(layers.iter()) {
        let (old, new) = (id.and_then(|id| before.layer(id)), id.and_then(|id| file.layer(id)));
        let layer = match (old, new) {
            (Some(old), Some(new)) => Some(merge_layer(old, own, new, shift, &mut merge)),
            (Some(old), None) => {
                merge.clashes += own.tiles.iter().zip(&old.tiles).filter(|(own, old)| own != old).count();
                None
            }
            _ => Some(merge_layer(own, own, &shifted(own, shift), shift, &mut Merge::default())),
        };
        merged.extend(layer.map(|layer| (*id, Arc::new(layer))));
    }
    let rank = |id: &String| file.record.layers.iter().position(|other| other == id);
    for (id, new) in file.record.layers.iter().zip(&file.scene.layers).filter(|(id, _)| !ids.contains(&Some(id))) {
        // One that was deleted in the console stays so until the file changes it.
        if before.layer(id) != Some(new) {
            let place = merged.iter().rposition(|(other, _)| other.is_some_and(|other| rank(other) < rank(id)));
            merged.insert(place.map_or(0, |place| place + 1), (Some(id), new.clone()));
        }
    }
    if !before.record.layers.iter().filter_map(rank).is_sorted() {
        let mut ordered: Vec<_> = merged.iter().filter(|(id, _)| id.is_some()).cloned().collect();
        ordered.sort_by_key(|(id, _)| id.and_then(rank));
        merged.iter_mut().filter(|(id, _)| id.is_some()).zip(ordered).for_each(|(place, layer)| *place = layer);
    }
    *layers = merged.into_iter().map(|(_, layer)| layer).collect();
    merge.tell("tile", report);
}

fn cells_in(layer: &TileLayer, (x, y): (i32, i32)) -> (i64, i64) {
    (i64::from(x) / layer.tile_width as i64, i64::from(y) / layer.tile_height as i64)
}

/// A layer that was added in the console, grown to move along with the rest.
fn shifted(layer: &TileLayer, shift: (i32, i32)) -> TileLayer {
    let (across, down) = cells_in(layer, shift);
    let (columns, rows) = ((layer.columns as i64 + across).max(1), (layer.rows as i64 + down).max(1));
    if !layer.plane.is_ground() || columns * rows > crate::limits::LAYER_TILES as i64 {
        return layer.clone();
    }
    let tiles =
        (0..columns * rows).map(|cell| layer.get(cell % columns - across, cell / columns - down).unwrap_or_default());
    TileLayer { columns: columns as usize, rows: rows as usize, tiles: tiles.collect(), ..*layer }
}

fn merge_layer(old: &TileLayer, own: &TileLayer, new: &TileLayer, shift: (i32, i32), merge: &mut Merge) -> TileLayer {
    let plane = merge.pick(&old.plane, own.plane, new.plane);
    if cut_from(new) != cut_from(old) {
        // The console's numbers would mean other tiles now.
        merge.clashes += own.tiles.iter().zip(&old.tiles).filter(|(own, old)| own != old).count();
        return TileLayer { plane, ..new.clone() };
    }
    let (columns, rows) = merge.pick(&(old.columns, old.rows), (own.columns, own.rows), (new.columns, new.rows));
    let (across, down) = cells_in(new, shift);
    let tile = |cell: usize| {
        let (column, row) = ((cell % columns) as i64, (cell / columns) as i64);
        let [old, own] = [old, own].map(|layer| layer.get(column - across, row - down).unwrap_or_default());
        merge.pick(&old, own, new.get(column, row).unwrap_or_default())
    };
    TileLayer { columns, rows, plane, tiles: (0..columns * rows).map(tile).collect(), ..*own }
}

/// For each object of the last import, which one it is now, unless it was deleted.
fn follow(old: &[Placed], own: &[Placed]) -> Vec<Option<usize>> {
    let (mut found, mut is_taken) = (vec![None; old.len()], vec![false; own.len()]);
    let mut by_place = HashMap::<(i32, i32), Vec<usize>>::new();
    own.iter().enumerate().for_each(|(index, object)| by_place.entry((object.x, object.y)).or_default().push(index));
    let tests: [fn(&Placed, &Placed) -> bool; 3] = [|a, b| a == b, |a, b| a.kind == b.kind, |_, _| true];
    for is_same in tests {
        for (object, found) in old.iter().zip(&mut found).filter(|(_, found)| found.is_none()) {
            let mut here = by_place.get(&(object.x, object.y)).into_iter().flatten().copied();
            *found = here.find(|index| !is_taken[*index] && is_same(object, &own[*index]));
            found.iter().for_each(|index| is_taken[*index] = true);
        }
    }
    // The console adds objects at the end, so one that was moved is the first of its kind that is left.
    for (object, found) in old.iter().zip(&mut found).filter(|(_, found)| found.is_none()) {
        *found = (0..own.len()).find(|index| !is_taken[*index] && own[*index].kind == object.kind);
        found.iter().for_each(|index| is_taken[*index] = true);
    }
    found
}

fn update_objects(objects: &mut Vec<Placed>, before: &Version, file: &Version, (x, y): (i32, i32), merge: &mut Merge) {
    let found = follow(&before.scene.objects, objects);
    let moved = |object: &Placed| Placed { x: object.x + x, y: object.y + y, ..object.clone() };
    let mut own: Vec<Option<Placed>> = objects.iter().map(|object| Some(moved(object))).collect();
    // Ids should differ, but objects that share one are paired in order.
    let mut by_id = HashMap::<i32, Vec<usize>>::new();
    file.record.objects.iter().enumerate().rev().for_each(|(index, id)| by_id.entry(*id).or_default().push(index));
    let mut added: Vec<Option<&Placed>> = file.scene.objects.iter().map(Some).collect();
    for ((id, old), found) in before.record.objects.iter().zip(before.scene.objects.iter().map(moved)).zip(found) {
        let index = by_id.get_mut(id).and_then(Vec::pop);
        let new = index.and_then(|index| added[index].take());
        match (found.and_then(|found| own[found].as_mut()), new) {
            (Some(object), Some(new)) => {
                object.kind = merge.pick(&old.kind, object.kind.clone(), new.kind.clone());
                (object.x, object.y) = merge.pick(&(old.x, old.y), (object.x, object.y), (new.x, new.y));
                merge.map(&old.settings, &mut object.settings, &new.settings);
                merge.list(&old.variables.values, &mut object.variables.values, &new.variables.values, |value| {
                    value.0.clone()
                });
                merge.list(&old.variables.flags, &mut object.variables.flags, &new.variables.flags, |flag| {
                    flag.0.clone()
                });
            }
            (object, new) => match (merge.pick(&Some(old), object.cloned(), new.cloned()), found) {
                (picked, Some(found)) => own[found] = picked,
                (picked, None) => own.push(picked),
            },
        }
    }
    *objects = own.into_iter().flatten().chain(added.into_iter().flatten().cloned()).collect();
}
