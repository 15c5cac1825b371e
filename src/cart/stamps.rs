//! Blocks of tiles that the Map editor paints with, and their text form. A game never reads them.
//!
//! ```text
//! terrain 3 1
//! bank 0
//! tile 16 16
//!  80  81  82
//! ```

use std::sync::Arc;

use super::TileLayer;
use super::error::{Result, refuse};
use super::scene_text::{complete, read_layer_part, read_layer_size, write_layer};
use super::text::quoted;
use super::words::{check_room, read_keyword_lines};
use crate::limits::described;

/// How a stamp is laid over cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    #[default]
    Pattern,
    /// Any of its tiles, at random.
    Scatter,
    /// The tile that suits the cell's neighbours.
    Terrain,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Stamp {
    pub tiles: Arc<TileLayer>,
    pub mode: Mode,
    /// A pattern that was only picked up, and makes way for later ones.
    pub is_passing: bool,
}

const SORTS: [(&str, (Mode, bool)); 4] = [
    ("stamp", (Mode::Pattern, false)),
    ("scatter", (Mode::Scatter, false)),
    ("terrain", (Mode::Terrain, false)),
    ("recent", (Mode::Pattern, true)),
];

pub(super) fn write(stamps: &[Stamp]) -> String {
    let write = |stamp: &Stamp| {
        let sort = SORTS.iter().rfind(|(_, (mode, is_passing))| *mode == stamp.mode && *is_passing <= stamp.is_passing);
        write_layer(sort.map_or("", |(keyword, _)| keyword), &stamp.tiles)
    };
    stamps.iter().map(write).collect::<Vec<_>>().join("\n")
}

pub(super) fn read(text: &str) -> Result<Vec<Stamp>> {
    let mut stamps: Vec<(TileLayer, (Mode, bool))> = Vec::new();
    read_keyword_lines(text, |keyword, words| {
        match (SORTS.iter().find(|(own, _)| *own == keyword), stamps.last_mut().map(|(tiles, _)| tiles)) {
            (Some((_, sort)), previous) => {
                previous.map_or(Ok(()), complete)?;
                check_room(stamps.len(), described::STAMPS)?;
                stamps.push((read_layer_size(words, described::STAMP_TILES)?, *sort));
                Ok(())
            }
            (None, Some(tiles)) => read_layer_part(tiles, keyword, words),
            (None, None) => {
                refuse!("the first line starts with stamp, scatter, terrain or recent, not {}", quoted(keyword))
            }
        }
    })?;
    stamps
        .last_mut()
        .map_or(Ok(()), |(tiles, _)| complete(tiles))
        .map_err(|error| error.at_line(text.lines().count()))?;
    Ok(stamps
        .into_iter()
        .map(|(tiles, (mode, is_passing))| Stamp { tiles: Arc::new(tiles), mode, is_passing })
        .collect())
}
