//! Aseprite files: the visible layers flattened, and tags as animations.

use std::io::Read;

use asefile::{AnimationDirection, AsepriteFile};
use image::RgbaImage;

use super::bitmap::{check_size, damaged};
use super::sprites::{self, Drawing, Tag};
use super::{Form, Import, Report, palette};
use crate::cart::{Result, guarded, refuse};
use crate::gfx::Rect;
use crate::limits::{IMPORTED_PIXELS, KIND_FRAMES, described};

const HEADER_BYTES: usize = 128;
const FRAME_HEADER_BYTES: usize = 16;
const CHUNK_HEADER_BYTES: usize = 6;
const LAYER: usize = 0x2004;
const CEL: usize = 0x2005;
const COLOUR_PROFILE: usize = 0x2007;
const TAGS: usize = 0x2018;
const USER_DATA: usize = 0x2020;
const TILESET: usize = 0x2023;
/// Slices with these names give the kind its box.
const BOX_NAMES: [&str; 4] = ["box", "hitbox", "collision", "body"];

pub fn is_aseprite(bytes: &[u8]) -> bool {
    bytes.len() >= HEADER_BYTES && bytes[4..6] == [0xe0, 0xa5]
}

pub fn import(import: &mut Import, mut bytes: Vec<u8>) -> Result<()> {
    let (frames, size) = (number(&bytes, 6, 2)?, (number(&bytes, 8, 2)? as u32, number(&bytes, 10, 2)? as u32));
    check_size(size, frames)?;
    import.family = "aseprite-";
    // An animation on a large canvas may still fit once its border is cut off.
    let form = if frames > 1 { sprites::asked_form(import)? } else { sprites::chosen_form(import, size)? };
    let turned_tags = survey(&mut bytes, &mut import.report)?;
    let file = guarded("this image", || AsepriteFile::read(&bytes[..]).map_err(damaged))?;
    if let (Some(Form::Palette), Some(own)) = (form, file.palette()) {
        let clear = file.transparent_color_index().map(u32::from);
        let entries = (0..own.num_colors()).filter(|index| Some(*index) != clear).filter_map(|index| own.color(index));
        let solid = entries.filter(|entry| entry.alpha() >= 128);
        return palette::import_own(import, solid.map(|entry| [entry.red(), entry.green(), entry.blue()]).collect());
    }
    let mut drawing = guarded("this image", || flatten(&file, &turned_tags))?;
    for layer in file.layers().filter(|layer| !layer.is_visible()) {
        import.report.note_of("hidden layers were left out", layer.name());
    }
    for slice in file.slices() {
        let Some(key) = slice.keys.first() else { continue };
        let is_box = drawing.hit_box.is_none() && BOX_NAMES.contains(&&*slice.name.to_lowercase());
        let pivot = key.pivot.filter(|_| drawing.hotspot.is_none());
        let [x, y, width, height] =
            [key.origin.0, key.origin.1, key.size.0 as i32, key.size.1 as i32].map(|n| i32::from(n as i16));
        drawing.hit_box = drawing.hit_box.or(is_box.then_some(Rect::new(x, y, width, height)));
        drawing.hotspot = drawing.hotspot.or(pivot.map(|pivot| (x.saturating_add(pivot.0), y.saturating_add(pivot.1))));
        if !is_box && pivot.is_none() {
            import.report.note_of("slices that give neither a box nor a hot spot were left out", &slice.name);
        } else if slice.keys.len() > 1 {
            import.report.note_of("slices that move were taken as they are at first", &slice.name);
        }
    }
    sprites::import(import, drawing, form)
}

fn flatten(file: &AsepriteFile, turned_tags: &[bool]) -> Result<Drawing> {
    let mut drawing = Drawing { is_kind: true, ..Drawing::default() };
    for frame in (0..file.num_frames()).map(|index| file.frame(index)) {
        let image = frame.image();
        drawing.frames.extend(RgbaImage::from_raw(image.width(), image.height(), image.into_raw()));
        drawing.milliseconds.push(frame.duration());
    }
    for (index, tag) in (0..file.num_tags()).map(|index| file.tag(index)).enumerate() {
        let last = tag.to_frame().min(file.num_frames() - 1) as usize;
        let mut pass: Vec<usize> = ((tag.from_frame() as usize).min(last)..=last).collect();
        if tag.animation_direction() == AnimationDirection::Reverse || turned_tags.get(index) == Some(&true) {
            pass.reverse();
        }
        // Each way counts as one pass, and does not show again the frame that it turns on.
        let turns = tag.animation_direction() == AnimationDirection::PingPong && pass.len() > 1;
        let passes = tag.repeat().map_or(1 + u32::from(turns), u32::from);
        let mut frames = pass.clone();
        for _ in 1..passes {
            if turns {
                pass.reverse();
            }
            frames.extend(&pass[usize::from(turns)..]);
            if frames.len() > KIND_FRAMES {
                refuse!("a tag has too many frames: {}", described::KIND_FRAMES);
            }
        }
        if turns && tag.repeat().is_none() {
            frames.pop();
        }
        drawing.tags.push(Tag { name: tag.name().to_owned(), frames, once: tag.repeat().is_some() });
    }
    Ok(drawing)
}

fn number(bytes: &[u8], at: usize, length: usize) -> Result<usize> {
    let digits = bytes.get(at..at + length).ok_or_else(|| damaged("it ends too soon"))?;
    Ok(digits.iter().rev().fold(0, |number, byte| number << 8 | usize::from(*byte)))
}

/// Goes through the chunks before the reader does. It refuses more pixels than the limit before any are kept, and
/// takes out what the reader would refuse or get wrong. Gives, for each tag, whether it is a ping-pong that starts at its end.
fn survey(bytes: &mut [u8], report: &mut Report) -> Result<Vec<bool>> {
    if bytes[34] != bytes[35] && bytes[34].min(bytes[35]) != 0 {
        report.note(format!("its pixels are {}:{} in Aseprite, and square here", bytes[34], bytes[35]));
    }
    bytes[34..36].fill(1);
    let mut survey = Survey {
        report,
        pixel_bytes: number(bytes, 12, 2)? / 8,
        groups_blend: bytes[14] & 2 != 0,
        pixels: 0,
        cel_pixels: Default::default(),
        layers: 0,
        turned_tags: Vec::new(),
    };
    let mut at = HEADER_BYTES;
    for frame in 0..number(bytes, 6, 2)? {
        let chunks = Some(number(bytes, at + 12, 4)?).filter(|count| *count != 0).unwrap_or(number(bytes, at + 6, 2)?);
        at += FRAME_HEADER_BYTES;
        for _ in 0..chunks {
            let (size, sort) = (number(bytes, at, 4)?, number(bytes, at + 4, 2)?);
            let chunk = bytes.get_mut(at + CHUNK_HEADER_BYTES..at + size).ok_or_else(|| damaged("it ends too soon"))?;
            survey.chunk(sort, chunk, frame)?;
            at += size;
        }
    }
    Ok(survey.turned_tags)
}

struct Survey<'a> {
    report: &'a mut Report,
    pixel_bytes: usize,
    groups_blend: bool,
    /// How many will have to be kept or drawn.
    pixels: usize,
    /// By frame and layer, for the cels that are links to others.
    cel_pixels: std::collections::HashMap<(usize, usize), usize>,
    layers: usize,
    turned_tags: Vec<bool>,
}

impl Survey<'_> {
    fn chunk(&mut self, sort: usize, chunk: &mut [u8], frame: usize) -> Result<()> {
        match sort {
            LAYER => {
                self.layers += 1;
                let is_reference = number(chunk, 0, 2)? & 64 != 0;
                chunk[0] &= !u8::from(is_reference);
                if self.groups_blend
                    && number(chunk, 2, 2)? == 1
                    && (number(chunk, 10, 2)?, number(chunk, 12, 1)?) != (0, 255)
                {
                    self.report.note("the opacity and blending of whole groups were left out");
                }
            }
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
                let pixels = number(chunk, 8, 4)?.saturating_mul(number(chunk, 12, 2)? * number(chunk, 14, 2)?);
                self.count(pixels)?;
                let start = 38 + number(chunk, 32, 2)?;
                unpack(chunk.get(start..).unwrap_or_default(), pixels * self.pixel_bytes)?;
            }
            _ => {}
        }
        Ok(())
    }

    fn cel(&mut self, chunk: &[u8], frame: usize) -> Result<()> {
        let (layer, sort) = (number(chunk, 0, 2)?, number(chunk, 7, 2)?);
        if layer >= self.layers {
            return Err(damaged("a cel is on a layer that does not exist"));
        }
        if number(chunk, 9, 2)? != 0 {
            self.report.note("cels with a z-index were drawn in the order of their layers");
        }
        let pixels = match sort {
            1 => self.cel_pixels.get(&(number(chunk, 16, 2)?, layer)).copied().unwrap_or(0),
            _ => number(chunk, 16, 2)? * number(chunk, 18, 2)?,
        };
        self.cel_pixels.insert((frame, layer), pixels);
        // The reader keeps a list for each frame that is as long as the number of its last layer.
        self.count(pixels + layer)?;
        match sort {
            2 => _ = unpack(&chunk[20..], pixels * self.pixel_bytes)?,
            3 => {
                let tiles = unpack(chunk.get(48..).unwrap_or_default(), pixels * 4)?;
                let flips = !number(chunk, 22, 4)? as u32;
                if tiles.as_chunks().0.iter().any(|tile| u32::from_le_bytes(*tile) & flips != 0) {
                    self.report.note(
                        "flipped tiles in its tile maps were drawn unflipped. Convert those layers to plain ones",
                    );
                }
            }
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

fn unpack(packed: &[u8], length: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    flate2::bufread::ZlibDecoder::new(packed).take(length as u64 + 1).read_to_end(&mut bytes).map_err(damaged)?;
    if bytes.len() == length { Ok(bytes) } else { Err(damaged("a cel is not the size that it says")) }
}
