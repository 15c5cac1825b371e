//! Drawing films, and sharing out the palette among them.
//!
//! The first film to be drawn sets its entries for that frame. Where an entry is taken, by art or by another film, a
//! film's pixels take the nearest colour on the screen instead. So no film ever recolours anything else, except one
//! that has been given the whole palette.

use std::sync::Arc;

use super::{Painter, borrowing, wrap};
use crate::cart::property::Property;
use crate::cart::text::quoted;
use crate::cart::{Cart, Colours};
use crate::flic::Matcher;
use crate::gfx::{Canvas, ColourMap, Flip, Font, Palette, Rect, TED, colour};
use crate::stage::films::{Films, Showing};
use crate::stage::space::{Bounds, Pixel, pair};
use crate::stage::{Field, Object, Reading, SCREEN, Stage};

const CYCLES_FOR_A_FILM: u64 = 10_000;
const CAPTION_MARGIN: i32 = 4;

/// Writes at the foot of a film, in the narrow font if that is small.
pub fn draw_caption(canvas: &mut Canvas, text: &str, area: Rect, palette: &Palette) {
    let matcher = Matcher::new((0..=u8::MAX).zip(palette.0));
    let [ink, outline] = [colour::WHITE, colour::BLACK].map(|entry| match TED[usize::from(entry)] {
        usual if palette[entry] == usual => entry,
        usual => matcher.nearest(usual),
    });
    let font = if area.width >= 240 { Font::Wide } else { Font::Narrow };
    let lines = wrap(text, ((area.width - 2 * CAPTION_MARGIN) / font.width()).max(1) as usize);
    let pitch = font.height() + if font == Font::Wide { 2 } else { 0 };
    let bottom = area.y + area.height - CAPTION_MARGIN;
    for (above, line) in (1..=area.height / pitch).zip(lines.into_iter().rev()) {
        let (x, y) = (area.x + (area.width - font.measure(line).0) / 2, bottom - above * pitch);
        (0..9).for_each(|around| _ = canvas.text(font, line, x + around % 3 - 1, y + around / 3 - 1, outline));
        canvas.text(font, line, x, y, ink);
    }
}

impl Films {
    /// Sets those of a film's entries that are still to be had.
    fn light(&mut self, index: usize, cart: &Cart) {
        let showing = &self.showings[index];
        let picture = match self.picture(showing) {
            Ok(picture) => picture,
            Err(error) => return self.trouble = Some(format!("film {}: {error}", quoted(&showing.name))),
        };
        let lighting = Arc::make_mut(self.lighting.get_or_insert_with(|| Arc::new([None; _])));
        let takes_all = showing.film.script.colours.is_none();
        for entry in
            showing.film.entries().filter(|entry| takes_all || cart.colours.0[entry - Colours::FIRST].is_none())
        {
            lighting[entry].get_or_insert(picture.palette.0[entry]);
        }
    }

    fn draw(&self, showing: &Showing, cart: &Cart, canvas: &mut Canvas, area: Rect) {
        let (Ok(picture), Some(lighting)) = (self.picture(showing), &self.lighting) else { return };
        let own = Palette::with_cart_colours(&cart.colours.rgb());
        let shown = Palette(std::array::from_fn(|entry| lighting[entry].unwrap_or(own.0[entry])));
        let wanted = showing.film.palette_in(cart, &picture.palette);
        let mut matcher = None;
        let mut showing_as = |entry: u8, colour| match shown[entry] == colour {
            true => entry,
            false => matcher.get_or_insert_with(|| Matcher::new((0..=u8::MAX).zip(shown.0))).nearest(colour),
        };
        let mut colours = ColourMap::opaque();
        (0..=u8::MAX).for_each(|entry| colours.set(entry, showing_as(entry, wanted[entry])));
        showing.transparent().into_iter().for_each(|entry| colours.set_transparent(entry, true));
        let usual = std::mem::replace(&mut canvas.colours, colours);
        match picture.image.bounds() {
            whole if (whole.width, whole.height) == (area.width, area.height) => {
                canvas.draw_image(&picture.image, area.x, area.y)
            }
            whole => canvas.blit_scaled(&picture.image, whole, area, Flip::NONE),
        };
        canvas.colours = ColourMap::opaque();
        if let Some(caption) = showing.film.caption_at(showing.frame()).filter(|_| showing.screening.has_captions) {
            draw_caption(canvas, &caption.text, area, &shown);
        }
        canvas.colours = usual;
    }
}

impl Stage {
    /// Shares out the palette among the films that can be seen.
    pub(super) fn light_films(&mut self) {
        self.cast_films();
        for index in 0..self.films.showings.len() {
            let is_seen = |id| {
                let object = self.objects.iter().find(|object| object.id == id);
                let is_in_view = |object| self.read(object, Field::InView) == Reading::Switch(true);
                // It has no extent until it has been drawn.
                object.is_some_and(|it| it.is_visible && (it.extent == Bounds::default() || is_in_view(it)))
            };
            if self.films.showings[index].object.is_none_or(is_seen) {
                self.films.light(index, &self.cart);
            }
            self.work += CYCLES_FOR_A_FILM;
        }
    }

    /// Draws the full-screen film over an area, or else in the middle of the screen at the largest whole scale.
    pub fn draw_film(&mut self, canvas: &mut Canvas, area: Option<Rect>) {
        if self.films.full_screen().is_none() {
            return;
        }
        self.films.light(0, &self.cart);
        self.films.is_drawn = true;
        self.work += CYCLES_FOR_A_FILM;
        let (showing, screen) = (&self.films.showings[0], Rect::from(SCREEN));
        if let Some(area) = area {
            return self.films.draw(showing, &self.cart, canvas, area);
        }
        let (width, height) = (showing.film.reel.width as i32, showing.film.reel.height as i32);
        let scale = (screen.width / width).min(screen.height / height);
        let (width, height) = (width * scale, height * scale);
        let area = Rect::new((screen.width - width) / 2, (screen.height - height) / 2, width, height);
        if showing.transparent().is_none() {
            let lit = self.films.lighting.iter().flat_map(|lighting| lighting.iter()).copied();
            let darkest = (0..=u8::MAX).zip(lit).filter_map(|(entry, colour)| Some((entry, colour?)));
            let is_foreign = showing.film.script.colours.is_none();
            canvas.clear(if is_foreign { Matcher::new(darkest).nearest([0; 3]) } else { colour::BLACK });
        }
        borrowing(canvas, |canvas| self.films.draw(showing, &self.cart, canvas, area));
    }

    /// Before anything is drawn in a frame: wipes away a full-screen film that has gone.
    pub fn clear_after_film(&mut self, canvas: &mut Canvas) {
        if std::mem::take(&mut self.films.needs_wipe) {
            canvas.clear(colour::BLACK);
        }
    }

    /// After the cart's `_draw`: shows the full-screen film, unless the cart has.
    pub fn finish_film(&mut self, canvas: &mut Canvas) {
        if !self.films.is_drawn && self.films.full_screen().is_some() {
            self.draw_film(canvas, None);
            // The cart is not charged for this, since a film must play at its own rate whatever the cart does.
            canvas.take_work();
            self.work -= CYCLES_FOR_A_FILM;
        }
    }
}

impl Painter<'_> {
    pub(super) fn film(&mut self, object: &Object, at: Pixel) -> Bounds {
        let Stage { films, cart, .. } = self.stage;
        let Some(showing) = films.of_object(object) else { return Bounds::new(at, pair(0, 0)) };
        let size = pair(showing.film.reel.width, showing.film.reel.height);
        let area = Bounds::new(at, size.map(|side| side as i32 * object.config.get(Property::Scale)));
        if area.overlaps(self.canvas.clip().into()) {
            films.draw(showing, cart, self.canvas, area.into());
        }
        area
    }
}
