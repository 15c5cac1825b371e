//! The text form of a scene. Each line starts with a keyword or is a row of tiles, so one edit is one changed line.
//!
//! ```text
//! layer 4 2       # columns and rows
//! bank 0
//! tile 16 16
//!   .   .  12 12x
//!   1   1   1   1
//! ```

use std::fmt::Write;
use std::str::SplitWhitespace;
use std::sync::Arc;

use super::error::{Result, refuse};
use super::text::{end_of_line, number, quoted, read_lines};
use super::{Scene, Tile, TileLayer};
use crate::limits::{BANKS, LAYER_TILES, MAX_TILE_SIDE, MIN_TILE_SIDE, TILE_LAYERS, described};

const FLIP_LETTERS: [(char, u16); 3] = [('x', Tile::FLIP_X), ('y', Tile::FLIP_Y), ('d', Tile::FLIP_DIAGONAL)];

pub fn write(scene: &Scene) -> String {
    let layers: Vec<String> = scene.layers.iter().map(|layer| write_layer(layer)).collect();
    layers.join("\n")
}

fn write_layer(layer: &TileLayer) -> String {
    let TileLayer { bank, tile_width, tile_height, columns, rows, tiles } = layer;
    let mut text = format!("layer {columns} {rows}\nbank {bank}\ntile {tile_width} {tile_height}\n");
    let mut word = String::new();
    for (index, &tile) in tiles.iter().enumerate() {
        word.clear();
        if tile == Tile::EMPTY {
            word.push('.');
        } else {
            word.push_str(itoa::Buffer::new().format(tile.number()));
            word.extend(FLIP_LETTERS.iter().filter(|(_, flip)| tile.has(*flip)).map(|(letter, _)| letter));
        }
        // A fixed width, so that a longer number does not realign every row.
        let separator = if (index + 1) % columns == 0 { '\n' } else { ' ' };
        write!(text, "{word:>3}{separator}").expect("a String takes any text");
    }
    text
}

pub fn read(name: &str, text: &str) -> Result<Scene> {
    let mut layers: Vec<TileLayer> = Vec::new();
    read_lines(text, |first, mut words| {
        let keyword = first.to_ascii_lowercase();
        match (&*keyword, layers.last_mut()) {
            ("layer", previous) => {
                previous.map_or(Ok(()), |layer| check_complete(layer))?;
                if layers.len() == TILE_LAYERS {
                    refuse!("one layer too many: {}", described::TILE_LAYERS);
                }
                layers.push(read_layer_size(&mut words)?);
            }
            (_, None) => refuse!("{} comes before the first \"layer COLUMNS ROWS\" line", quoted(first)),
            ("bank", Some(layer)) => layer.bank = number(words.next(), "a bank", 0..=BANKS - 1)?,
            ("tile", Some(layer)) => {
                layer.tile_width = number(words.next(), "a tile's width", MIN_TILE_SIDE..=MAX_TILE_SIDE)?;
                layer.tile_height = number(words.next(), "a tile's height", MIN_TILE_SIDE..=MAX_TILE_SIDE)?;
            }
            (_, Some(_)) if first.starts_with(char::is_alphabetic) => {
                refuse!("{} is not a keyword of a scene: layer, bank or tile", quoted(first))
            }
            (_, Some(layer)) => return read_row(layer, [first].into_iter().chain(words)),
        }
        end_of_line(words)
    })?;
    layers.last().map_or(Ok(()), check_complete).map_err(|error| error.at_line(text.lines().count()))?;
    Ok(Scene { name: name.to_owned(), layers: layers.into_iter().map(Arc::new).collect() })
}

/// A layer that still waits for its rows.
fn read_layer_size(words: &mut SplitWhitespace) -> Result<TileLayer> {
    let columns = number(words.next(), "a layer's width", 1..=LAYER_TILES)?;
    let rows = number(words.next(), "a layer's height", 1..=LAYER_TILES)?;
    if columns.saturating_mul(rows) > LAYER_TILES {
        refuse!("{columns} by {rows} is too large: {}", described::LAYER_TILES);
    }
    Ok(TileLayer { columns, rows, ..TileLayer::new(0, 0) })
}

fn read_row<'a>(layer: &mut TileLayer, mut words: impl Iterator<Item = &'a str>) -> Result<()> {
    let start = layer.tiles.len();
    if start == layer.columns * layer.rows {
        refuse!("one row too many: the layer has {}", layer.rows);
    }
    for word in words.by_ref().take(layer.columns) {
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
    let digits = word.trim_end_matches(['x', 'y', 'd', 'X', 'Y', 'D']);
    let mut tile = number(Some(digits), "a tile", 0..=Tile::MAX_NUMBER.into())? as u16;
    for (letter, flip) in FLIP_LETTERS {
        if word[digits.len()..].contains([letter, letter.to_ascii_uppercase()]) {
            tile |= flip;
        }
    }
    Ok(Tile(tile))
}

fn check_complete(layer: &TileLayer) -> Result<()> {
    match layer.tiles.len() / layer.columns {
        rows if rows == layer.rows => Ok(()),
        rows => refuse!("the layer ends after {rows} of its {} rows", layer.rows),
    }
}
