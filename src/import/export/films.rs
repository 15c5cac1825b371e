//! Films as FLC files and GIFs, in the colours that they have in the cart.

use std::io::Cursor;

use crate::cart::film::Viewer;
use crate::cart::{Cart, CartError, Film, Result};
use crate::flic::Writer;
use crate::gfx::{Canvas, GifWriter, Image, Palette};
use crate::import::Report;
use crate::stage::draw_caption;

/// Viewers slow down a frame that lasts fewer hundredths of a second than this.
const SHORTEST_DELAY: u64 = 2;

/// Neither format has a place for captions, so they are drawn in.
fn frames<'a>(cart: &'a Cart, film: &'a Film) -> impl Iterator<Item = Result<(Image, Palette)>> + 'a {
    let mut viewer = Viewer::default();
    (0..film.frames()).map(move |frame| {
        let picture = viewer.picture(&film.reel, frame)?;
        let palette = film.palette_in(cart, &picture.palette);
        let mut canvas = Canvas::new(film.reel.width, film.reel.height);
        canvas.pixels_mut().copy_from_slice(&picture.image.pixels);
        if let Some(caption) = film.caption_at(frame) {
            draw_caption(&mut canvas, &caption.text, picture.image.bounds(), &palette);
        }
        Ok((canvas.into_image(), palette))
    })
}

pub fn flc(cart: &Cart, film: &Film) -> Result<Vec<u8>> {
    let writer = Writer::new(Cursor::new(Vec::new()), film.reel.width, film.reel.height, film.rate().delay());
    let mut writer = writer.map_err(CartError::new)?;
    for (number, frame) in frames(cart, film).enumerate() {
        let ((image, palette), is_key) = (frame?, film.reel.block_at(number).0 == number);
        if is_key { writer.push_key(&image, &palette) } else { writer.push(&image, &palette) }
            .map_err(CartError::new)?;
    }
    Ok(writer.finish().map_err(CartError::new)?.into_inner())
}

pub fn gif(cart: &Cart, film: &Film, report: &mut Report) -> Result<Vec<u8>> {
    let (mut writer, mut written) = (None, 0);
    for (count, frame) in (1..).zip(frames(cart, film)) {
        let ((image, palette), ends) = (frame?, (film.rate().seconds_of(count) * 100.0).round() as u64);
        if ends < written + SHORTEST_DELAY && count > 1 {
            report.note("some frames are left out, since a GIF shows at most 50 a second");
            continue;
        }
        let writer = match &mut writer {
            Some(writer) => writer,
            none => none.insert(GifWriter::new(Vec::new(), &image, &palette, 1).map_err(CartError::new)?),
        };
        let delay = ends.saturating_sub(written).max(SHORTEST_DELAY);
        writer.push(&image, &palette, delay as u16).map_err(CartError::new)?;
        written += delay;
    }
    film.script.transparent.into_iter().for_each(|_| report.note("its transparent pixels are filled in"));
    writer.expect("a film has a frame").finish().map_err(CartError::new)
}
