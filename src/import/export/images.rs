//! Banks, pictures and whole scenes as PNG files in the cart's palette.

use std::io::Write;

use crate::cart::property::{ObjectType, Property};
use crate::cart::{Cart, CartError, Image, Plane, Result, Scene, Setting, png_art, refuse};
use crate::gfx::{Canvas, Flip, PngColours, Rect};
use crate::import::Report;
use crate::import::art::palette;
use crate::limits::{EXPORTED_PIXELS, SCREEN_HEIGHT, SCREEN_WIDTH, described};
use crate::stage::art::{Art, Look};
use crate::stage::space::Direction;
use crate::stage::tile_map;

/// A scene is drawn in bands of about so many pixels, so that it is never all in memory.
const BAND_PIXELS: usize = 1 << 22;

pub fn png(cart: &Cart, image: &Image) -> Result<Vec<u8>> {
    png_art::write(image, Some(&cart.colours))
}

/// In pixels.
pub fn size_of(scene: &Scene) -> (usize, usize) {
    let size = crate::stage::size_of(scene).map(|size| (size.x as usize, size.y as usize));
    size.unwrap_or((SCREEN_WIDTH, SCREEN_HEIGHT))
}

/// An object as it is at the start.
struct Figure {
    source: Option<(usize, Rect)>,
    area: Rect,
    is_mirrored: bool,
    colour: u8,
    depth: i32,
}

fn figures(cart: &Cart, scene: &Scene, report: &mut Report) -> Vec<Figure> {
    let mut figures = Vec::new();
    for placed in scene.objects.iter() {
        let Some(kind) = cart.kinds.iter().find(|kind| kind.name == placed.kind) else { continue };
        let mut settings = kind.settings.clone();
        settings.extend(placed.settings.clone());
        let number = |property: Property| match settings.get(&property) {
            Some(&Setting::Number(number)) => number,
            _ => property.usual_default(),
        };
        if number(Property::Type) != ObjectType::Active as i32 || number(Property::Fixed) != 0 {
            report.note_of("texts, counters and what is fixed to the screen were left out", &kind.name);
        } else if number(Property::Visible) != 0 {
            let art = Art::new(&settings, &kind.animations, &cart.banks);
            let sequence =
                art.reels[usize::from(art.by_gait[0].0)].sequence(Direction::new(number(Property::Direction)), false);
            let picture = art.picture(Look { picture: sequence.first, mirrored: sequence.mirrored });
            let area = Rect::from(picture.bounds(sequence.mirrored));
            let area = Rect { x: area.x + placed.x, y: area.y + placed.y, ..area };
            let (colour, depth) = (number(Property::Colour) as u8, number(Property::Depth));
            figures.push(Figure { source: picture.source, area, is_mirrored: sequence.mirrored, colour, depth });
        }
    }
    figures.sort_by_key(|figure| figure.depth);
    figures
}

/// As it is at the start, with the camera at its top left.
pub fn scene(cart: &Cart, scene: &Scene, is_bare: bool, report: &mut Report) -> Result<Vec<u8>> {
    let (width, height) = size_of(scene);
    if width * height > EXPORTED_PIXELS {
        refuse!("a picture of {width}x{height} is too large: {}", described::EXPORTED_PIXELS);
    }
    let (figures, mut bytes) = (if is_bare { Vec::new() } else { figures(cart, scene, report) }, Vec::new());
    let palette = palette(cart);
    let writer = PngColours::Indexed { palette: &palette.0, has_clear: true }.begin(&mut bytes, (width, height));
    let mut writer = writer.map_err(CartError::new)?;
    let mut rows = writer.stream_writer().map_err(CartError::new)?;
    let band = (BAND_PIXELS / width).max(1);
    for top in (0..height).step_by(band) {
        let mut canvas = Canvas::new(width, band.min(height - top));
        canvas.clear(scene.setup.background.filter(|_| !is_bare).unwrap_or(0));
        canvas.camera = (0, top as i32);
        let seen = Rect { y: top as i32, ..canvas.clip() };
        planes(&mut canvas, cart, scene, seen, false);
        for Figure { source, area, is_mirrored, colour, .. } in &figures {
            match source {
                Some((bank, part)) => {
                    _ = canvas.blit(&cart.banks[*bank].image, *part, area.x, area.y, Flip { x: *is_mirrored, y: false })
                }
                None => canvas.fill_rect(*area, *colour),
            }
        }
        planes(&mut canvas, cart, scene, seen, true);
        rows.write_all(&canvas.image().pixels).map_err(CartError::new)?;
    }
    rows.finish().and_then(|()| writer.finish()).map_err(CartError::new)?;
    Ok(bytes)
}

fn planes(canvas: &mut Canvas, cart: &Cart, scene: &Scene, seen: Rect, in_front: bool) {
    for backdrop in scene.setup.backdrops.iter().filter(|backdrop| backdrop.plane.in_front == in_front) {
        let Some(image) = cart.picture(&backdrop.picture) else { continue };
        copies(&backdrop.plane, (image.width, image.height), seen)
            .for_each(|(x, y)| _ = canvas.draw_image(image, x, y));
    }
    for layer in scene.layers.iter().filter(|layer| layer.plane.in_front == in_front) {
        let bank = &cart.banks[layer.bank];
        let first = |number: usize| {
            bank.animations.get(&(number as u16)).and_then(|frames| frames.first()).map(|frame| frame.0.into())
        };
        let map = tile_map(layer, bank, |number| Some(first(number).unwrap_or(number)).filter(|number| *number != 0));
        for (x, y) in copies(&layer.plane, (layer.columns * layer.tile_width, layer.rows * layer.tile_height), seen) {
            canvas.tile_map(&map, Rect::new(0, 0, i32::MAX, i32::MAX), x, y);
        }
    }
}

fn copies(plane: &Plane, size: (usize, usize), seen: Rect) -> impl Iterator<Item = (i32, i32)> + use<> {
    let along = |at: i32, side: usize, wraps: bool, start: i32, length: i32| {
        crate::import::tiled::copies(at - start, side as i32, wraps, length).map(move |at| at + start)
    };
    let across = along(plane.at.0, size.0, plane.wraps.0, seen.x, seen.width);
    along(plane.at.1, size.1, plane.wraps.1, seen.y, seen.height).flat_map(move |y| across.clone().map(move |x| (x, y)))
}
