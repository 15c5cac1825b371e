//! Image layers as pictures behind or in front of a scene.

use std::path::Path;

use image::RgbaImage;

use super::cells::{UNTINTED, tinted};
use super::document::Node;
use super::identity;
use super::layers::Source;
use super::tileset::is_as_exported;
use crate::cart::text::{fold, quoted};
use crate::cart::{Backdrop, Plane, Result, refuse};
use crate::import::art::{Art, bounds, cut, is_opaque, parts};
use crate::import::{Import, fit_name};
use crate::limits::{BACKDROPS, PICTURE_HEIGHT, PICTURE_WIDTH, described};

const PICTURE: (usize, usize) = (PICTURE_WIDTH, PICTURE_HEIGHT);

#[derive(Default)]
pub struct Backdrops {
    /// Each with its place among them, if it was exported with one.
    pub placed: Vec<(Backdrop, i32)>,
    /// What is to be painted: its key in the record, its pixels, and whether the cart has it already.
    pub images: Vec<(String, RgbaImage, bool)>,
}

pub fn image_name(source: &Source) -> String {
    let file = source.node.text("image").replace('\\', "/");
    let stem =
        Path::new(&file).file_stem().filter(|_| !file.starts_with("data:")).map(|stem| stem.display().to_string());
    fit_name(source.settings["picture"].as_str().or(stem.as_deref()).unwrap_or(source.name()))
}

/// Where the copies of a repeating image start, to cover from 0 to `reach`.
pub fn copies(at: i32, side: i32, repeats: bool, reach: i32) -> std::iter::StepBy<std::ops::Range<i32>> {
    if repeats { -(-at).rem_euclid(side)..reach } else { at..at + 1 }.step_by(side as usize)
}

impl Backdrops {
    /// An image that is larger than a picture is cut up. `size` is the scene's, and `known` the keys of its last import.
    pub fn add(
        &mut self,
        import: &mut Import,
        art: &mut Art,
        (source, plane): (&Source, Plane),
        image: &RgbaImage,
        size: (i32, i32),
        known: &[String],
    ) -> Result<()> {
        // Only a whole picture can wrap, so the parts of a larger image are laid out as far as the camera can see.
        let (width, height) = (image.width() as i32, image.height() as i32);
        let wraps = (plane.wraps.0 && width <= PICTURE.0 as i32, plane.wraps.1 && height <= PICTURE.1 as i32);
        let reach = |scene: i32, screen: usize, parallax: i32| {
            (screen as i64 + (i64::from(scene) - screen as i64).max(0) * i64::from(parallax.max(0)) / 100).min(1 << 23)
                as i32
        };
        let (right, bottom) = (reach(size.0, PICTURE.0, plane.parallax.0), reach(size.1, PICTURE.1, plane.parallax.1));
        let laid_out = (plane.wraps.0 && !wraps.0, plane.wraps.1 && !wraps.1);
        let (name, is_whole) = (image_name(source), parts(bounds(image), PICTURE).count() == 1);
        if !is_whole {
            import.report.note_of(
                &format!("images over {PICTURE_WIDTH}x{PICTURE_HEIGHT} were cut into several backdrops"),
                &name,
            );
        }
        for (number, part) in (1..).zip(parts(bounds(image), PICTURE)) {
            let across = copies(plane.at.0, width, laid_out.0, right)
                .map(|x| x + part.x)
                .filter(|x| !laid_out.0 || (*x < right && x + part.width > 0));
            let down = copies(plane.at.1, height, laid_out.1, bottom)
                .map(|y| y + part.y)
                .filter(|y| !laid_out.1 || (*y < bottom && y + part.height > 0));
            let places: Vec<(i32, i32)> =
                down.flat_map(|y| across.clone().map(move |x| (x, y))).take(BACKDROPS + 1).collect();
            let mut pixels = cut(image, part);
            pixels
                .pixels_mut()
                .filter(|_| source.tint != UNTINTED)
                .for_each(|pixel| pixel.0 = tinted(pixel.0, source.tint));
            if places.is_empty() || !(is_whole || pixels.pixels().any(is_opaque)) {
                continue;
            }
            if self.placed.len() + places.len() > BACKDROPS {
                refuse!(
                    "the image layer {} is too much, at {width}x{height}: {}, each of {PICTURE_WIDTH}x{PICTURE_HEIGHT}",
                    quoted(source.name()),
                    described::BACKDROPS
                );
            }
            let name = if is_whole { name.clone() } else { fit_name(&format!("{name} {number}")) };
            let is_same = |key: &str| match self.images.iter().find(|other| other.0 == key) {
                Some((_, other, _)) => Some(*other == pixels),
                None => art.pictures.get(key).map(|picture| picture.prints.share_art_with(&pixels)),
            };
            let unclaimed = known.iter().filter(|key| !self.images.iter().any(|other| other.0 == **key));
            let key = identity(&format!("/image {}", fold(&name)), unclaimed, is_same);
            let is_exported = source.settings[super::EXPORTED].is_string();
            let is_there = !art.pictures.contains_key(&key)
                && import.cart.picture(&name).is_some()
                && is_as_exported(&source.settings, &pixels);
            let picture = art.place_picture(import, &key, &name, is_exported);
            if !self.images.iter().any(|other| other.0 == key) {
                import.report.say(format!("the picture {}, as a backdrop", quoted(&picture)));
                self.images.push((key, pixels, is_there));
            }
            let backdrop = |at| {
                (
                    Backdrop { picture: picture.clone(), plane: Plane { at, wraps, ..plane } },
                    source.settings.whole("order"),
                )
            };
            self.placed.extend(places.into_iter().map(backdrop));
        }
        Ok(())
    }
}
