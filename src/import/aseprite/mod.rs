//! Aseprite files: the visible layers flattened, and tags as animations.

mod survey;

use asefile::{AnimationDirection, AsepriteFile};
use image::RgbaImage;

use super::bitmap::{check_size, damaged};
use super::sprites::{self, Drawing, Tag};
use super::{Form, Import, palette};
use crate::cart::{Result, guarded, refuse};
use crate::gfx::Rect;
use crate::limits::{KIND_FRAMES, described};

const HEADER_BYTES: usize = 128;
/// Slices with these names give the kind its box.
const BOX_NAMES: [&str; 4] = ["box", "hitbox", "collision", "body"];

pub fn is_aseprite(bytes: &[u8]) -> bool {
    bytes.len() >= HEADER_BYTES && bytes[4..6] == [0xe0, 0xa5]
}

pub fn import(import: &mut Import, bytes: &[u8]) -> Result<()> {
    let (frames, size) = (number(bytes, 6, 2)?, (number(bytes, 8, 2)? as u32, number(bytes, 10, 2)? as u32));
    check_size(size, frames)?;
    import.family = "aseprite-";
    // An animation on a large canvas may still fit once its border is cut off.
    let form = if frames > 1 { sprites::asked_form(import)? } else { sprites::chosen_form(import, size)? };
    let (bytes, turned_tags) = survey::survey(bytes, &mut import.report)?;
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
