//! A map's layers, from a tree of any size to a scene's four.

use std::collections::{BTreeSet, HashMap};

use serde_json::Value;

use super::cells::{Cell, Part, Size, Tiles, Tint, UNTINTED, tinted, too_many};
use super::document::{FAR, Node, colour, global_ids, settings_of};
use super::tileset::Tileset;
use crate::cart::property::FARTHEST;
use crate::cart::text::quoted;
use crate::cart::{CartError, Plane, Result, refuse};
use crate::gfx::Rect;
use crate::import::Report;
use crate::import::art::tiles_in_bank;
use crate::limits::{
    IMPORTED_LAYERS, IMPORTED_TILES, LAYER_TILES, MAX_SPEED, MAX_TILE_SIDE, MIN_TILE_SIDE, TILE_LAYERS, described,
};

/// Tiled keeps an infinite map in squares of so many tiles, and takes its size from those in use.
const CHUNK_SIDE: i32 = 16;
const MOST_PARALLAX: f64 = 800.0;
/// The properties that a layer may have.
const SETTINGS: [&str; 13] = [
    "front",
    "wrap_x",
    "wrap_y",
    "drift_x",
    "drift_y",
    "bank",
    "tile_width",
    "tile_height",
    "columns",
    "rows",
    "order",
    "picture",
    super::EXPORTED,
];

/// A layer of the file, with what it takes from its groups.
#[derive(Clone)]
pub struct Source<'a> {
    pub node: &'a Value,
    /// Stays the same while the map is edited.
    pub id: String,
    pub settings: Value,
    pub is_visible: bool,
    pub tint: Tint,
    pub plane: Plane,
    offset: (f64, f64),
    parallax: (f64, f64),
    /// The column, row and global id of each cell that has one.
    pub cells: Vec<(i32, i32, u32)>,
}

impl<'a> Source<'a> {
    pub fn name(&self) -> &'a str {
        self.node.text("name")
    }

    pub fn sort(&self) -> &'a str {
        self.node.text("type")
    }

    /// From back to front, without the groups.
    pub fn all(map: &'a Value, import: &mut crate::import::Import) -> Result<Vec<Source<'a>>> {
        let (id, settings, plane, cells) = Default::default();
        let top = Source {
            node: map,
            id,
            settings,
            is_visible: true,
            tint: UNTINTED,
            plane,
            offset: (0.0, 0.0),
            parallax: (1.0, 1.0),
            cells,
        };
        let (mut all, mut room) = (Vec::new(), IMPORTED_TILES);
        top.add_children(&mut all, import)?;
        let has_objects = |layer: &Source| layer.is_visible && !layer.node.list("objects").is_empty();
        let objects = all.iter().rposition(has_objects);
        for (index, layer) in all.iter_mut().enumerate() {
            let is_over = objects.is_some_and(|objects| index > objects);
            layer.plane.in_front = layer.settings.number("front").map_or(is_over, |front| front != 0.0);
            if layer.sort() == "tilelayer" {
                let named =
                    |error: CartError| CartError::new(format!("the layer {}: {}", quoted(layer.name()), error.cause));
                layer.cells = read_cells(layer.node, map, &mut room).map_err(named)?;
            }
        }
        Ok(all)
    }

    fn add_children(&self, all: &mut Vec<Source<'a>>, import: &mut crate::import::Import) -> Result<()> {
        for node in self.node.list("layers") {
            let mut layer = self.child(node, &mut import.report);
            crate::import::tiled::note_unused(import, "layers", &layer.settings, &SETTINGS);
            if layer.sort() == "group" {
                layer.add_children(all, import)?;
                continue;
            }
            if all.len() == IMPORTED_LAYERS {
                refuse!("it has too many layers: {}", described::IMPORTED_LAYERS);
            }
            if layer.id == "0" || all.iter().any(|other| other.id == layer.id) {
                layer.id = format!("at {}", all.len());
            }
            all.push(layer);
        }
        Ok(())
    }

    fn child(&self, node: &'a Value, report: &mut Report) -> Source<'a> {
        let (name, settings) = (node.text("name"), settings_of(node));
        let mut tint = colour(node.text("tintcolor")).unwrap_or(UNTINTED);
        if tint == UNTINTED && colour(node.text("tintcolor")).is_none() && !node.text("tintcolor").is_empty() {
            report.note_of("as in Tiled, a tint that is not #rrggbb was left out of", name);
        }
        if !matches!(node.text("mode"), "" | "normal") {
            report.note_of("blend modes were left out of", name);
        }
        tint[3] = (f64::from(tint[3]) * node.number("opacity").unwrap_or(1.0)).round() as u8;
        let pair = |x: &str, y: &str, usual: f64| (node.number(x).unwrap_or(usual), node.number(y).unwrap_or(usual));
        let (offset, parallax) = (pair("offsetx", "offsety", 0.0), pair("parallaxx", "parallaxy", 1.0));
        let offset = (self.offset.0 + offset.0, self.offset.1 + offset.1);
        let parallax = (self.parallax.0 * parallax.0, self.parallax.1 * parallax.1);
        let mut whole = |number: f64, most: f64| {
            let whole = number.round().clamp(-most, most);
            if (whole - number).abs() > 1e-6 {
                report.note_of("offsets, parallax or drift became the nearest that the console has in", name);
            }
            whole as i32
        };
        let drift = |key: &str| settings.number(key).unwrap_or(0.0);
        let plane = Plane {
            at: (whole(offset.0, FARTHEST.into()), whole(offset.1, FARTHEST.into())),
            parallax: (whole(parallax.0 * 100.0, MOST_PARALLAX), whole(parallax.1 * 100.0, MOST_PARALLAX)),
            drift: (whole(drift("drift_x"), MAX_SPEED as f64), whole(drift("drift_y"), MAX_SPEED as f64)),
            wraps: (node.is("repeatx") || settings.is("wrap_x"), node.is("repeaty") || settings.is("wrap_y")),
            in_front: false,
        };
        let (id, is_visible) = (node.whole("id").to_string(), self.is_visible && node.is_visible());
        Source {
            node,
            id,
            settings,
            is_visible,
            tint: tinted(tint, self.tint),
            plane,
            offset,
            parallax,
            cells: Vec::new(),
        }
    }
}

/// `room` is how many more tiles the map may have.
fn read_cells(layer: &Value, map: &Value, room: &mut usize) -> Result<Vec<(i32, i32, u32)>> {
    let (mut cells, chunks) = (Vec::new(), layer.list("chunks"));
    for chunk in if chunks.is_empty() { std::slice::from_ref(layer) } else { chunks } {
        let side = |key: &str| if chunk.is(key) { chunk.whole(key) } else { map.whole(key) }.max(0) as usize;
        let (width, height) = (side("width"), side("height"));
        if chunk.text("data").trim().is_empty() && chunk.list("data").is_empty() {
            continue;
        }
        let Some(left) = room.checked_sub(width * height) else {
            refuse!("{width} by {height} more tiles are too many: {}", described::IMPORTED_TILES)
        };
        *room = left;
        let (x, y, ids) = (chunk.whole("x"), chunk.whole("y"), global_ids(&chunk["data"], layer, width * height)?);
        let used = ids.into_iter().enumerate().filter(|(_, id)| *id != 0);
        cells.extend(used.map(|(index, id)| (x + (index % width) as i32, y + (index / width) as i32, id)));
    }
    Ok(cells)
}

/// The cells that the scene covers.
pub fn extent(map: &Value, layers: &[Source]) -> Rect {
    let cells = layers.iter().flat_map(|layer| &layer.cells).map(|&(x, y, _)| [x, y, x, y]);
    let corners = cells.reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])]);
    match corners {
        _ if !map.is("infinite") => Rect::new(0, 0, map.whole("width"), map.whole("height")),
        None => Rect::new(0, 0, CHUNK_SIDE, CHUNK_SIDE),
        Some([left, top, right, bottom]) => {
            let inside = CHUNK_SIDE - 1;
            let chunks = Rect::from_corners(left & !inside, top & !inside, right | inside, bottom | inside);
            if chunks.width as usize * chunks.height as usize <= LAYER_TILES {
                chunks
            } else {
                Rect::from_corners(left, top, right, bottom)
            }
        }
    }
}

pub fn check_tile_size((width, height): Size) -> Result<()> {
    if width.min(height) < MIN_TILE_SIDE || width.max(height) > MAX_TILE_SIDE {
        refuse!("its tiles are {width}x{height}, and a tile's side is from {MIN_TILE_SIDE} to {MAX_TILE_SIDE} pixels");
    }
    Ok(())
}

/// A layer of the scene, before its tiles have numbers.
pub struct Stratum {
    pub id: String,
    /// Of the layers in it, in quotes.
    pub names: String,
    pub settings: Value,
    pub plane: Plane,
    pub tile_size: Size,
    pub size: Size,
    cells: Vec<Cell>,
}

impl Stratum {
    /// `grid` is the map's tile size, and `extent` its size in those tiles.
    pub fn new(source: &Source, plane: Plane, grid: (i32, i32), extent: Rect) -> Result<Stratum> {
        let own = |key: &str, usual: i64| {
            source.settings.number(key).map_or(usual, |own| own.clamp(0.0, FAR) as i64).max(0) as usize
        };
        let tile_size @ (width, height) = (own("tile_width", grid.0.into()), own("tile_height", grid.1.into()));
        check_tile_size(tile_size)?;
        let covering =
            |count: i32, side: i32, own: usize| (i64::from(count) * i64::from(side) + own as i64 - 1) / own as i64;
        let size = (
            own("columns", covering(extent.width, grid.0, width)),
            own("rows", covering(extent.height, grid.1, height)),
        );
        if !(1..=LAYER_TILES).contains(&size.0.saturating_mul(size.1)) {
            refuse!("a map cannot be {} by {} tiles: {}", size.0, size.1, described::LAYER_TILES);
        }
        let (id, names, settings) = (source.id.clone(), quoted(source.name()), source.settings.clone());
        Ok(Stratum { id, names, settings, plane, tile_size, size, cells: vec![Cell::default(); size.0 * size.1] })
    }

    /// Lays a part, whose `at` is from the layer's corner, on each cell that it reaches. Says whether all of it is inside.
    pub fn lay(&mut self, part: Part, room: &mut usize) -> Result<bool> {
        let (width, height) = (self.tile_size.0 as i32, self.tile_size.1 as i32);
        let whole = Rect::new(part.at.0, part.at.1, part.size.0, part.size.1);
        let area = whole.intersection(Rect::new(0, 0, self.size.0 as i32 * width, self.size.1 as i32 * height));
        for row in area.y / height..(area.y + area.height + height - 1) / height {
            for column in area.x / width..(area.x + area.width + width - 1) / width {
                let Some(left) = room.checked_sub(1) else {
                    refuse!("its tiles cover too many cells: {}", described::IMPORTED_TILES)
                };
                *room = left;
                let parts = &mut self.cells[row as usize * self.size.0 + column as usize].parts;
                // Nearly every cell has one part.
                parts.reserve_exact(usize::from(parts.is_empty()));
                parts.push(Part { at: (part.at.0 - column * width, part.at.1 - row * height), ..part });
            }
        }
        Ok(area == whole)
    }

    pub fn is_empty(&self) -> bool {
        self.cells.iter().all(|cell| cell.parts.is_empty())
    }

    fn lies_on(&self, other: &Stratum) -> bool {
        (Plane { in_front: other.plane.in_front, ..self.plane }, self.tile_size, self.size)
            == (other.plane, other.tile_size, other.size)
    }

    /// How many cells would need a new tile if the two were one, if they can be.
    fn overlap(&self, upper: &Stratum) -> Option<usize> {
        let both = self.cells.iter().zip(&upper.cells).filter(|(a, b)| !a.parts.is_empty() && !b.parts.is_empty());
        (self.lies_on(upper) && self.plane.in_front == upper.plane.in_front).then(|| both.count())
    }
}

/// Brings the number of layers down to what a scene has, by joining those that overlap least.
pub fn join(strata: &mut Vec<Stratum>, report: &mut Report) -> Result<()> {
    let count = strata.len();
    while let Some(empty) = strata.iter().rposition(Stratum::is_empty).filter(|_| strata.len() > TILE_LAYERS) {
        report.note(format!("the empty layer {} was left out: {}", strata.remove(empty).names, described::TILE_LAYERS));
    }
    let mut overlaps: Vec<Option<usize>> = strata.windows(2).map(|pair| pair[0].overlap(&pair[1])).collect();
    let mut joined = BTreeSet::new();
    while strata.len() > TILE_LAYERS {
        let Some((_, lower)) =
            overlaps.iter().enumerate().filter_map(|(lower, overlap)| Some(((*overlap)?, lower))).min()
        else {
            refuse!(
                "it has {count} tile layers, and they cannot be joined into fewer than {}, since their offsets or parallax differ: {}",
                strata.len(),
                described::TILE_LAYERS
            );
        };
        let upper = strata.remove(lower + 1);
        strata[lower].cells.iter_mut().zip(upper.cells).for_each(|(cell, upper)| cell.parts.extend(upper.parts));
        strata[lower].names += &format!(" and {}", upper.names);
        joined.insert(strata[lower].id.clone());
        overlaps.remove(lower);
        for pair in lower.saturating_sub(1)..overlaps.len().min(lower + 1) {
            overlaps[pair] = strata[pair].overlap(&strata[pair + 1]);
        }
    }
    for stratum in strata.iter().filter(|stratum| joined.contains(&stratum.id)) {
        report.note(format!("the layers {} were joined into one: {}", stratum.names, described::TILE_LAYERS));
    }
    Ok(())
}

/// The console has no see-through pixels, so a cell that has some is given what is under it to blend with.
pub fn blend(strata: &mut [Stratum], sets: &[Tileset], report: &mut Report) {
    let mut is_see_through = HashMap::<(Size, Part), bool, foldhash::fast::FixedState>::default();
    for top in (1..strata.len()).rev() {
        let ([lower @ .., upper], _) = strata.split_at_mut(top + 1) else { continue };
        let (lower, size) = (Vec::from_iter(lower.iter().filter(|lower| lower.lies_on(upper))), upper.tile_size);
        for (index, cell) in upper.cells.iter_mut().enumerate() {
            let mut below = lower.iter().flat_map(|lower| &lower.cells[index].parts).copied().peekable();
            let mut shows_through = |part: &Part| {
                let look = || Cell::of(*part).image(sets, size).pixels().any(|pixel| !matches!(pixel[3], 0 | u8::MAX));
                *is_see_through.entry((size, *part)).or_insert_with(look)
            };
            if below.peek().is_some() && cell.parts.iter().any(&mut shows_through) {
                let below: Vec<Part> = below.collect();
                *cell = Cell { below: below.len(), parts: [below, std::mem::take(&mut cell.parts)].concat() };
            }
        }
        if upper.cells.iter().any(|cell| cell.below > 0) {
            report.note(format!(
                "see-through tiles of {} were blended with those under them, into tiles of their own",
                upper.names
            ));
        }
    }
}

/// A layer whose tiles all fit in one bank.
pub struct Grid {
    pub stratum: Stratum,
    /// A place in [`Tiles::all`], and the flips.
    pub cells: Vec<Option<(usize, u16)>>,
    /// With the frames of their animations.
    pub tiles: BTreeSet<usize>,
}

/// Makes the tiles. A layer with more than a bank holds is spread over several, while the scene has layers to spare.
pub fn grids(strata: Vec<Stratum>, tiles: &mut Tiles, sets: &[Tileset], report: &mut Report) -> Result<Vec<Grid>> {
    let (mut grids, mut spare) = (Vec::new(), TILE_LAYERS - strata.len());
    for mut stratum in strata {
        let (size, mut matters) = (stratum.tile_size, HashMap::<usize, bool, foldhash::fast::FixedState>::default());
        let made = std::mem::take(&mut stratum.cells).into_iter().map(|cell| {
            let tile = (!cell.parts.is_empty()).then(|| tiles.for_cell(cell, size, sets, report)).transpose()?;
            // A blank tile is still a number that code can look for, unless that would be 0.
            let is_wanted = |made: &super::cells::Made| made.plain.is_some_and(|(_, id)| id != 0) || made.matters();
            Ok(tile.filter(|(index, _)| *matters.entry(*index).or_insert_with(|| is_wanted(&tiles.all[*index]))))
        });
        let cells: Vec<_> = made.collect::<Result<_>>()?;
        let used: BTreeSet<usize> =
            matters.into_iter().filter_map(|(index, matters)| matters.then_some(index)).collect();
        let (mut shares, mut share_of) = (vec![BTreeSet::new()], vec![0; tiles.all.len()]);
        for &index in &used {
            let frames = tiles.all[index].animation.iter().flatten().map(|(frame, _)| *frame);
            let needed: BTreeSet<usize> = frames.chain([index]).collect();
            let last = shares.last().expect("there is one to start with");
            if last.len() + needed.difference(last).count() >= tiles_in_bank(size) {
                if spare == 0 || last.is_empty() {
                    return too_many(Some((&stratum.names, used.len())), size);
                }
                spare -= 1;
                shares.push(BTreeSet::new());
            }
            share_of[index] = shares.len() - 1;
            shares[share_of[index]].extend(needed);
        }
        if shares.len() > 1 {
            let (names, count) = (&stratum.names, used.len());
            report.note(format!(
                "{names} has {count} different tiles, more than a bank holds, so it became {} layers",
                shares.len()
            ));
        }
        for (share, tiles) in shares.into_iter().enumerate() {
            let id = if share == 0 { stratum.id.clone() } else { format!("{} part {}", stratum.id, share + 1) };
            let (names, settings) = (stratum.names.clone(), stratum.settings.clone());
            let cells = cells.iter().map(|cell| cell.filter(|(index, _)| share_of[*index] == share)).collect();
            grids.push(Grid { stratum: Stratum { id, names, settings, cells: Vec::new(), ..stratum }, cells, tiles });
        }
    }
    Ok(grids)
}
