//! Going through a file's chunks before the reader does. This refuses more pixels than the limit before any are kept,
//! and rewrites what the reader would refuse or get wrong.

use std::collections::HashMap;
use std::io::Read;

use super::{HEADER_BYTES, number};
use crate::cart::{Result, refuse};
use crate::import::Report;
use crate::import::bitmap::damaged;
use crate::limits::{IMPORTED_PIXELS, described};

const FRAME_HEADER_BYTES: usize = 16;
const CHUNK_HEADER_BYTES: usize = 6;
const LAYER: usize = 0x2004;
const CEL: usize = 0x2005;
const COLOUR_PROFILE: usize = 0x2007;
const TAGS: usize = 0x2018;
const USER_DATA: usize = 0x2020;
const TILESET: usize = 0x2023;

const GROUP_LAYER: usize = 1;
const TILE_LAYER: usize = 2;
const PLAIN_CEL: u8 = 0;
const LINKED_CEL: usize = 1;
const PACKED_CEL: usize = 2;
const TILE_CEL: usize = 3;

/// Gives the file for the reader and, for each tag, whether it is a ping-pong that starts at its end.
pub fn survey(bytes: &[u8], report: &mut Report) -> Result<(Vec<u8>, Vec<bool>)> {
    if bytes[34] != bytes[35] && bytes[34].min(bytes[35]) != 0 {
        report.note(format!("its pixels are {}:{} in Aseprite, and square here", bytes[34], bytes[35]));
    }
    let mut file = bytes[..HEADER_BYTES].to_vec();
    file[34..36].fill(1);
    let clear = match number(bytes, 12, 2)? {
        8 => vec![bytes[28]],
        bits @ (16 | 32) => vec![0; bits / 8],
        bits => return Err(damaged(format!("its pixels are {bits} bits deep"))),
    };
    let (frames, groups_blend) = (number(bytes, 6, 2)?, bytes[14] & 2 != 0);
    let (pixels, cel_pixels, layers, tilesets, turned_tags) = Default::default();
    let mut survey = Survey { report, frames, clear, groups_blend, pixels, cel_pixels, layers, tilesets, turned_tags };
    let mut at = HEADER_BYTES;
    for frame in 0..frames {
        let chunks = Some(number(bytes, at + 12, 4)?).filter(|count| *count != 0).unwrap_or(number(bytes, at + 6, 2)?);
        let start = file.len();
        file.extend(&bytes[at..at + FRAME_HEADER_BYTES]);
        at += FRAME_HEADER_BYTES;
        for _ in 0..chunks {
            let (size, sort) = (number(bytes, at, 4)?, number(bytes, at + 4, 2)?);
            let chunk = bytes.get(at + CHUNK_HEADER_BYTES..at + size).ok_or_else(|| damaged("it ends too soon"))?;
            let mut chunk = chunk.to_vec();
            survey.chunk(sort, &mut chunk, frame)?;
            file.extend(((CHUNK_HEADER_BYTES + chunk.len()) as u32).to_le_bytes());
            file.extend((sort as u16).to_le_bytes());
            file.append(&mut chunk);
            at += size;
        }
        let size = (file.len() - start) as u32;
        file[start..start + 4].copy_from_slice(&size.to_le_bytes());
    }
    Ok((file, survey.turned_tags))
}

struct Survey<'a> {
    report: &'a mut Report,
    frames: usize,
    /// The bytes of a transparent pixel.
    clear: Vec<u8>,
    groups_blend: bool,
    /// How many will have to be kept or drawn.
    pixels: usize,
    /// By frame and layer, for the cels that are links to others.
    cel_pixels: HashMap<(usize, usize), usize>,
    /// Each with its tileset, if it is a tile map.
    layers: Vec<Option<usize>>,
    tilesets: HashMap<usize, Tileset>,
    turned_tags: Vec<bool>,
}

struct Tileset {
    tile_size: (usize, usize),
    /// Its tiles, one under another.
    bytes: Vec<u8>,
}

impl Survey<'_> {
    fn chunk(&mut self, sort: usize, chunk: &mut Vec<u8>, frame: usize) -> Result<()> {
        match sort {
            LAYER => self.layer(chunk)?,
            USER_DATA if number(chunk, 0, 4)? & 1 != 0 => self.report.note("the texts in its user data were left out"),
            CEL => self.cel(chunk, frame)?,
            COLOUR_PROFILE if number(chunk, 0, 4)? > 1 => {
                self.report.note("its colour profile was left out, so its colours are taken as they are written");
                chunk[..4].fill(0);
            }
            TAGS => {
                let mut at = 10;
                for _ in 0..number(chunk, 0, 2)? {
                    let direction = number(chunk, at + 4, 1)?;
                    self.turned_tags.push(direction == 3);
                    chunk[at + 4] = direction.min(2) as u8;
                    at += 19 + number(chunk, at + 17, 2)?;
                }
            }
            TILESET if number(chunk, 4, 4)? & 2 != 0 => {
                let tile_size = (number(chunk, 12, 2)?, number(chunk, 14, 2)?);
                let pixels = number(chunk, 8, 4)?.saturating_mul(tile_size.0 * tile_size.1);
                self.count(pixels)?;
                let link_bytes = 8 * (number(chunk, 4, 4)? & 1);
                let packed = chunk.get(38 + number(chunk, 32, 2)? + link_bytes..).unwrap_or_default();
                let bytes = unpack(packed, pixels * self.clear.len())?;
                self.tilesets.insert(number(chunk, 0, 4)?, Tileset { tile_size, bytes });
            }
            _ => {}
        }
        Ok(())
    }

    fn layer(&mut self, chunk: &mut [u8]) -> Result<()> {
        // The reader looks at each layer in each frame, and at those before it for its group.
        self.count(self.frames + self.layers.len())?;
        let (is_reference, sort) = (number(chunk, 0, 2)? & 64 != 0, number(chunk, 2, 2)?);
        chunk[0] &= !u8::from(is_reference);
        if self.groups_blend && sort == GROUP_LAYER && (number(chunk, 10, 2)?, number(chunk, 12, 1)?) != (0, 255) {
            self.report.note("the opacity and blending of whole groups were left out");
        }
        self.layers.push((sort == TILE_LAYER).then(|| number(chunk, 18 + number(chunk, 16, 2)?, 4)).transpose()?);
        Ok(())
    }

    fn cel(&mut self, chunk: &mut Vec<u8>, frame: usize) -> Result<()> {
        let (layer, sort) = (number(chunk, 0, 2)?, number(chunk, 7, 2)?);
        let Some(&tileset) = self.layers.get(layer) else {
            return Err(damaged("a cel is on a layer that does not exist"));
        };
        if number(chunk, 9, 2)? != 0 {
            self.report.note("cels with a z-index were drawn in the order of their layers");
        }
        let tileset = tileset.filter(|id| self.tilesets.contains_key(id));
        let pixels = match (sort, tileset) {
            (LINKED_CEL, _) => self.cel_pixels.get(&(number(chunk, 16, 2)?, layer)).copied().unwrap_or(0),
            (TILE_CEL, None) => return Err(damaged("a tile map's tiles are not in this file")),
            (TILE_CEL, Some(id)) => self.tilesets[&id].size_of(chunk).map(|(width, height)| width * height)?,
            _ => number(chunk, 16, 2)? * number(chunk, 18, 2)?,
        };
        self.cel_pixels.insert((frame, layer), pixels);
        // The reader keeps a list for each frame that is as long as the number of its last layer.
        self.count(pixels + layer)?;
        match (sort, tileset) {
            (PACKED_CEL, _) => _ = unpack(&chunk[20..], pixels * self.clear.len())?,
            (TILE_CEL, Some(id)) => *chunk = self.tilesets[&id].plain_cel(chunk, &self.clear)?,
            _ => {}
        }
        Ok(())
    }

    fn count(&mut self, pixels: usize) -> Result<()> {
        self.pixels = self.pixels.saturating_add(pixels);
        if self.pixels > IMPORTED_PIXELS {
            refuse!("its layers and frames are too much together: {}", described::IMPORTED_PIXELS);
        }
        Ok(())
    }
}

impl Tileset {
    /// Of a cel of its tiles, in pixels.
    fn size_of(&self, cel: &[u8]) -> Result<(usize, usize)> {
        let (width, height) = (number(cel, 16, 2)? * self.tile_size.0, number(cel, 18, 2)? * self.tile_size.1);
        if width.max(height) > u16::MAX.into() || self.tile_size.0.min(self.tile_size.1) == 0 {
            return Err(damaged(format!("a tile map is {width}x{height}")));
        }
        Ok((width, height))
    }

    /// The reader neither flips tiles nor follows a link to a cel of them, so it is given their pixels.
    fn plain_cel(&self, cel: &[u8], clear: &[u8]) -> Result<Vec<u8>> {
        let ((width, height), (across, down)) = (self.size_of(cel)?, self.tile_size);
        let (columns, tile_bytes) = (width / across, number(cel, 20, 2)?.min(32) / 8);
        let tiles = unpack(cel.get(48..).unwrap_or_default(), columns * (height / down) * tile_bytes)?;
        let [id, flip_x, flip_y, diagonal] =
            [number(cel, 22, 4)?, number(cel, 26, 4)?, number(cel, 30, 4)?, number(cel, 34, 4)?];
        let mut plain = [&cel[..16], &(width as u16).to_le_bytes(), &(height as u16).to_le_bytes()].concat();
        plain[7] = PLAIN_CEL;
        for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
            let tile = number(&tiles, (y / down * columns + x / across) * tile_bytes, tile_bytes)?;
            let along = |at: usize, side: usize, flip| if tile & flip != 0 { side - 1 - at % side } else { at % side };
            let (u, v) = (along(x, across, flip_x), along(y, down, flip_y));
            let (u, v) = if tile & diagonal != 0 { (v, u) } else { (u, v) };
            let at = (((tile & id) * down + v) * across + u).saturating_mul(clear.len());
            let pixel = self.bytes.get(at..).and_then(|rest| rest.get(..clear.len()));
            plain.extend(pixel.filter(|_| u < across && v < down).unwrap_or(clear));
        }
        Ok(plain)
    }
}

fn unpack(packed: &[u8], length: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    flate2::bufread::ZlibDecoder::new(packed).take(length as u64 + 1).read_to_end(&mut bytes).map_err(damaged)?;
    if bytes.len() == length { Ok(bytes) } else { Err(damaged("a cel is not the size that it says")) }
}
