//! The text form of a scene. Each line starts with a keyword or is a row of tiles, so one edit is one changed line.
//!
//! ```text
//! background blue
//! object hero 24 8 direction left
//!
//! layer 4 2       # columns and rows
//! bank 0
//! tile 16 16
//!   .   .  12 12x
//!   1   1   1   1
//! ```

use std::sync::Arc;

use super::error::{Result, refuse};
use super::property::{FARTHEST, Property, Range};
use super::settings::{self, Setting, read_numbers, with_commas};
use super::text::quoted;
use super::words::{self, Words, check_room, number, read_keyword_lines};
use super::{Backdrop, Placed, Plane, Scene, Setup, Split, Tile, TileLayer};
use crate::gfx::Rect;
use crate::limits::{
    BANKS, Limit, MAX_SPEED, MAX_TILE_SIDE, MIN_TILE_SIDE, SCREEN_HEIGHT, SCREEN_WIDTH, TILE_LAYERS, WORLD_SIDE,
    described,
};

const FLIP_LETTERS: [(char, u16); 3] = [('x', Tile::FLIP_X), ('y', Tile::FLIP_Y), ('d', Tile::FLIP_DIAGONAL)];
const KEYWORDS: &str =
    "room, background, size, viewport, panel, follow, look_ahead, song, split, backdrop, object, layer, bank or tile";

pub fn write(scene: &Scene) -> String {
    let mut blocks = vec![write_setup(&scene.setup), scene.objects.iter().map(write_object).collect()];
    blocks.retain(|block| !block.is_empty());
    blocks.extend(scene.layers.iter().map(|layer| write_layer("layer", layer)));
    blocks.join("\n")
}

fn write_setup(setup: &Setup) -> String {
    let Setup { room, background, size, viewport, panel, follow, look_ahead, song, split, backdrops } = setup;
    let lines = [
        room.map(|(column, row)| format!("room {column} {row}")),
        background.map(|colour| format!("background {colour}")),
        size.map(|(width, height)| format!("size {width},{height}")),
        viewport.map(|area| format!("viewport {}", with_commas(&[area.x, area.y, area.width, area.height]))),
        panel.as_ref().map(|scene| format!("panel {}", words::name(scene))),
        follow.as_ref().map(|kind| format!("follow {}", words::name(kind))),
        (*look_ahead != (0, 0)).then(|| format!("look_ahead {},{}", look_ahead.0, look_ahead.1)),
        song.as_ref().map(|song| format!("song {}", words::name(song))),
        (*split != Split::None).then(|| format!("split {}", split.name())),
    ];
    let backdrop =
        |Backdrop { picture, plane }: &Backdrop| format!("backdrop {}{}", words::name(picture), write_plane(plane));
    lines.into_iter().flatten().chain(backdrops.iter().map(backdrop)).map(|line| line + "\n").collect()
}

fn write_plane(plane: &Plane) -> String {
    let usual = Plane::default();
    let pairs =
        [("at", plane.at, usual.at), ("parallax", plane.parallax, usual.parallax), ("drift", plane.drift, usual.drift)];
    let pairs =
        pairs.iter().filter(|(_, pair, usual)| pair != usual).map(|(name, (x, y), _)| format!(" {name} {x},{y}"));
    let switches = [("wrap_x", plane.wraps.0), ("wrap_y", plane.wraps.1), ("front", plane.in_front)];
    pairs.chain(switches.iter().filter(|(_, is_on)| *is_on).map(|(name, _)| format!(" {name}"))).collect()
}

fn write_object(Placed { kind, x, y, settings, variables }: &Placed) -> String {
    let own: String = settings::write(settings).chain(variables.write()).map(|setting| format!(" {setting}")).collect();
    format!("object {} {x} {y}{own}\n", words::name(kind))
}

pub(super) fn write_layer(keyword: &str, layer: &TileLayer) -> String {
    let TileLayer { bank, tile_width, tile_height, columns, rows, tiles, plane } = layer;
    let mut text =
        format!("{keyword} {columns} {rows}{}\nbank {bank}\ntile {tile_width} {tile_height}\n", write_plane(plane));
    text.reserve(4 * tiles.len());
    let mut digits = itoa::Buffer::new();
    for row in tiles.chunks(*columns) {
        for &tile in row {
            let number = if tile == Tile::EMPTY { "." } else { digits.format(tile.number()) };
            let flips = FLIP_LETTERS.iter().filter(|(_, flip)| tile.has(*flip));
            // A fixed width, so that a longer number does not realign every row.
            for _ in number.len() + flips.clone().count()..3 {
                text.push(' ');
            }
            text.push_str(number);
            flips.for_each(|(letter, _)| text.push(*letter));
            text.push(' ');
        }
        text.pop();
        text.push('\n');
    }
    text
}

pub fn read(name: &str, text: &str) -> Result<Scene> {
    let (mut setup, mut objects, mut layers) = (Setup::default(), Vec::new(), Vec::<TileLayer>::new());
    read_keyword_lines(text, |keyword, words| {
        match (keyword, layers.last_mut()) {
            ("room", _) => {
                let mut place = |what| words.integer(what, 0..=WORLD_SIDE as i32 - 1).map(|place| place as u8);
                setup.room = Some((place("a room's column")?, place("a room's row")?));
            }
            ("background", _) => setup.background = Some(read_one(Range::Colour, words, "the background")? as u8),
            ("size", _) => setup.size = Some(read_pair(words, "the size", 1, FARTHEST)?),
            ("viewport", _) => {
                let (across, down) = (SCREEN_WIDTH as i32, SCREEN_HEIGHT as i32);
                let ranges = [(0, across), (0, down), (1, across), (1, down)];
                let parts = read_numbers(words.required("x,y,width,height")?, "the viewport", 4, &ranges)?;
                setup.viewport = Some(Rect::new(parts[0], parts[1], parts[2], parts[3]));
            }
            ("panel", _) => setup.panel = Some(words.text("the panel's scene")?),
            ("song", _) => setup.song = Some(words.text("the song")?),
            ("follow", _) => setup.follow = Some(words.name("the kind to follow")?),
            ("look_ahead", _) => setup.look_ahead = read_pair(words, "the look-ahead", 0, Setup::FARTHEST_AHEAD)?,
            ("split", _) => {
                setup.split = Split::ALL[read_one(Range::Choice(Split::NAMES), words, "the split")? as usize]
            }
            ("backdrop", _) => {
                check_room(setup.backdrops.len(), described::BACKDROPS)?;
                setup
                    .backdrops
                    .push(Backdrop { picture: words.text("the backdrop's picture")?, plane: read_plane(words)? });
            }
            ("object", _) => {
                check_room(objects.len(), described::PLACED_OBJECTS)?;
                objects.push(read_object(words)?);
            }
            ("layer", previous) => {
                previous.map_or(Ok(()), complete)?;
                if layers.len() == TILE_LAYERS {
                    refuse!("one layer too many: {}", described::TILE_LAYERS);
                }
                let layer = read_layer_size(words, described::LAYER_TILES)?;
                layers.push(TileLayer { plane: read_plane(words)?, ..layer });
            }
            _ if keyword.starts_with(char::is_alphabetic) && !matches!(keyword, "bank" | "tile") => {
                refuse!("{} is not a keyword of a scene: {KEYWORDS}", quoted(keyword))
            }
            (_, None) => refuse!("{} comes before the first \"layer COLUMNS ROWS\" line", quoted(keyword)),
            (_, Some(layer)) => read_layer_part(layer, keyword, words)?,
        }
        Ok(())
    })?;
    layers.last_mut().map_or(Ok(()), complete).map_err(|error| error.at_line(text.lines().count()))?;
    let layers = layers.into_iter().map(Arc::new).collect();
    Ok(Scene { name: name.to_owned(), layers, setup: setup.into(), objects: objects.into(), ..Scene::default() })
}

fn read_one(range: Range, words: &mut Words, what: &str) -> Result<i32> {
    match range.read(words.required(what)?, what)? {
        Setting::Number(number) => Ok(number),
        _ => refuse!("{what} is one word"),
    }
}

fn read_pair(words: &mut Words, what: &str, low: i32, high: i32) -> Result<(i32, i32)> {
    read_numbers(words.required(what)?, what, 2, &[(low, high); 2]).map(|pair| (pair[0], pair[1]))
}

fn read_plane(words: &mut Words) -> Result<Plane> {
    let mut plane = Plane::default();
    while let Some(word) = words.next() {
        match &*word.to_ascii_lowercase() {
            "at" => plane.at = read_pair(words, "the corner", -FARTHEST, FARTHEST)?,
            "parallax" => plane.parallax = read_pair(words, "the parallax", -800, 800)?,
            "drift" => plane.drift = read_pair(words, "the drift", -(MAX_SPEED as i32), MAX_SPEED as i32)?,
            "wrap_x" => plane.wraps.0 = true,
            "wrap_y" => plane.wraps.1 = true,
            "front" => plane.in_front = true,
            _ => refuse!("{} is not one of at, parallax, drift, wrap_x, wrap_y and front", quoted(word)),
        }
    }
    Ok(plane)
}

fn read_object(words: &mut Words) -> Result<Placed> {
    let kind = words.name("the object's kind")?;
    let (x, y) = (words.integer("x", -FARTHEST..=FARTHEST)?, words.integer("y", -FARTHEST..=FARTHEST)?);
    let mut placed = Placed { kind, x, y, ..Placed::default() };
    while let Some(keyword) = words.next() {
        match &*keyword.to_ascii_lowercase() {
            keyword @ ("value" | "flag") => placed.variables.read_for_object(keyword, words)?,
            keyword => settings::read(keyword, words, Property::ALL, &mut placed.settings)?,
        }
    }
    Ok(placed)
}

/// A layer that still waits for its rows.
pub(super) fn read_layer_size(words: &mut Words, limit: Limit) -> Result<TileLayer> {
    let columns = number(words.next(), "a layer's width", 1..=limit.max)?;
    let rows = number(words.next(), "a layer's height", 1..=limit.max)?;
    if columns.saturating_mul(rows) > limit.max {
        refuse!("{columns} by {rows} is too large: {limit}");
    }
    Ok(TileLayer { columns, rows, ..TileLayer::new(0, 0) })
}

/// One of the lines after a layer's first.
pub(super) fn read_layer_part(layer: &mut TileLayer, keyword: &str, words: &mut Words) -> Result<()> {
    match keyword {
        "bank" => layer.bank = number(words.next(), "a bank", 0..=BANKS - 1)?,
        "tile" => {
            layer.tile_width = number(words.next(), "a tile's width", MIN_TILE_SIDE..=MAX_TILE_SIDE)?;
            layer.tile_height = number(words.next(), "a tile's height", MIN_TILE_SIDE..=MAX_TILE_SIDE)?;
        }
        _ => read_row(layer, keyword, words)?,
    }
    Ok(())
}

fn read_row(layer: &mut TileLayer, first: &str, words: &mut Words) -> Result<()> {
    let start = layer.tiles.len();
    if start == layer.columns * layer.rows {
        refuse!("one row too many: the layer has {}", layer.rows);
    }
    layer.tiles.push(read_tile(first)?);
    for word in words.take(layer.columns - 1) {
        layer.tiles.push(read_tile(word)?);
    }
    match layer.tiles.len() - start + words.count() {
        count if count == layer.columns => Ok(()),
        count => refuse!("this row has {count} tiles, but the layer is {} wide", layer.columns),
    }
}

fn read_tile(word: &str) -> Result<Tile> {
    if word == "." {
        return Ok(Tile::EMPTY);
    }
    let flips = word.bytes().rev().take_while(|letter| matches!(letter.to_ascii_lowercase(), b'x' | b'y' | b'd'));
    let (digits, flips) = word.split_at(word.len() - flips.count());
    let mut tile = number(Some(digits), "a tile", 0..=Tile::MAX_NUMBER.into())? as u16;
    for (letter, flip) in FLIP_LETTERS {
        if flips.bytes().any(|other| char::from(other.to_ascii_lowercase()) == letter) {
            tile |= flip;
        }
    }
    Ok(Tile(tile))
}

/// A layer with no rows at all is empty.
pub(super) fn complete(layer: &mut TileLayer) -> Result<()> {
    if layer.tiles.is_empty() {
        layer.tiles = vec![Tile::EMPTY; layer.columns * layer.rows];
    }
    match layer.tiles.len() / layer.columns {
        rows if rows == layer.rows => Ok(()),
        rows => refuse!("the layer ends after {rows} of its {} rows", layer.rows),
    }
}
