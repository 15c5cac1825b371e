//! The Key and Quality pages. Each shows what it would do to the picture before anything is changed.

use std::ops::Range;
use std::sync::Arc;

use super::cutting::{self, GoesOn};
use super::display::Shown;
use super::{FilmEditor, Open};
use crate::cart::film::{Script, Viewer};
use crate::cart::{Cart, Film, Result, hex};
use crate::editor::Document;
use crate::editor::kit::*;
use crate::flic::{Matcher, Picture, Rate};
use crate::gfx::brief_size;
use crate::import::film::{self, Colouring, FilmOptions, Fit, Footage, Key};
use crate::limits::CART_COLOURS;

const LABEL: i32 = 42;
const REACH: Command = command("", "Reach", "", "How far from the chosen colour a pixel may be and still go.");
const KEY_CLIP: Command =
    command("", "This clip", "enter", "Makes those pixels transparent in the clip at the playhead.");
const KEY_FILM: Command = command("", "Whole film", "shift+enter", "Makes those pixels transparent in every frame.");
const SEE_THROUGH: Command = command(
    "",
    "See-through",
    "t",
    "Without this its transparent parts are filled in, as is the screen round the film.",
);
const QUALITY: Command = command("", "Quality", "", "Lower takes fewer bytes. For a better picture, import it again.");
const COLOURS: Command = command("", "Colours", "", "How many of the cart's entries it may own. Art cannot use those.");
const SCALE: Command =
    command("", "Size, as a percentage", "", "On the whole screen, a film of half the size is shown doubled.");
const DITHER: Command =
    command("", "Dither", "d", "Smooths gradients with a pattern that keeps still. It takes more bytes.");
const RATE: Command = command("", "Frames a second", "", "Plays the same frames, and their sound, faster or slower.");
const APPLY: Command = command("", "Apply", "enter", "Encodes the whole film again.");

/// The size is judged from so many frames in a row, at so many places.
const SAMPLE: (usize, usize) = (4, 4);

#[derive(Clone, Copy, PartialEq)]
struct Recipe {
    quality: u8,
    colours: usize,
    percent: usize,
    dithers: bool,
}

#[derive(Default)]
pub struct Looks {
    key: Option<Key>,
    /// For the film that it was chosen for.
    recipe: Option<(Arc<Film>, Recipe)>,
    /// What the recipe gives: one frame, and the film's size.
    preview: Option<(usize, Shown)>,
    bytes: Option<usize>,
}

impl Recipe {
    /// It changes nothing.
    fn of(film: &Film) -> Recipe {
        let colours = film.script.colours.as_ref().map_or(CART_COLOURS + 1, |entries| entries.len());
        Recipe { quality: 100, colours, percent: 100, dithers: false }
    }

    /// `cart` is without the film. The result has only pictures, colours and a rate.
    fn cook(self, cart: &Cart, film: &Film, frames: Vec<usize>, goes_on: GoesOn) -> Result<Film> {
        let size = [film.reel.width, film.reel.height].map(|side| (side * self.percent / 100).max(1));
        let footage = Footage::of_film(cart, film, frames.into_iter()).fitted(size.into(), Fit::Stretch, false);
        let colouring = if self.colours > CART_COLOURS { Colouring::All } else { Colouring::Some(self.colours) };
        let options = FilmOptions { quality: Some(self.quality), dithers: self.dithers, ..FilmOptions::default() };
        let footage = Footage { is_drawn: self.quality == 100, ..footage };
        film::make(cart, footage, &options, film::choose_entries(cart, Some(colouring)), goes_on)
    }

    /// A sample is heavy with key frames, so what counts is how it compares with the same frames left as they are.
    fn estimate(self, cart: &Cart, film: &Film) -> Result<usize> {
        let starts =
            (0..SAMPLE.1).map(|place| (2 * place + 1) * film.frames().saturating_sub(SAMPLE.0) / (2 * SAMPLE.1));
        let mut frames: Vec<usize> = starts.flat_map(|start| start..film.frames().min(start + SAMPLE.0)).collect();
        frames.sort_unstable();
        frames.dedup();
        let pieces = frames
            .iter()
            .map(|&frame| cutting::Piece::of(&Arc::new(Film { sound: None, ..film.clone() }), frame..frame + 1));
        let before = cutting::splice(&film.script, pieces.collect(), &Default::default(), &|_| true)?;
        let after = self.cook(cart, film, frames, &|_| true)?;
        [&before, &after, film].into_iter().try_for_each(|film| film.reel.pack_blocks())?;
        let pictures = film.reel.bytes() as u64 * after.reel.bytes() as u64 / before.reel.bytes() as u64;
        Ok(film.bytes() - film.reel.bytes() + pictures as usize)
    }
}

/// So that a film's own entries count as spare when it is encoded again.
pub fn without(cart: &Cart, name: &str) -> Cart {
    let mut cart = cart.clone();
    Arc::make_mut(&mut cart.films).remove(name);
    cart
}

impl Looks {
    pub fn keyed(&self, mut shown: Shown) -> Shown {
        let is_kept: [bool; 256] =
            std::array::from_fn(|entry| self.key.is_none_or(|key| !key.covers(shown.rgb(entry as u8))));
        shown.image.pixels.iter_mut().for_each(|pixel| *pixel *= u8::from(is_kept[usize::from(*pixel)]));
        shown
    }

    pub fn pick_key(&mut self, shown: &Shown, (x, y): (i32, i32)) {
        if let Some(entry) = shown.image.get(x, y).filter(|entry| *entry != 0) {
            self.key =
                Some(Key { colour: shown.rgb(entry), reach: self.key.map_or(Key::USUAL_REACH, |key| key.reach) });
        }
    }

    fn recipe(&mut self, film: &Arc<Film>) -> Recipe {
        if self.recipe.take_if(|(other, _)| !Arc::ptr_eq(other, film)).is_some() {
            (self.preview, self.bytes) = (None, None);
        }
        self.recipe.get_or_insert_with(|| (film.clone(), Recipe::of(film))).1
    }

    /// The playhead's frame as the recipe would leave it, if that is otherwise than it is.
    pub fn cooked(&mut self, cart: &Cart, open: &Open) -> Option<Shown> {
        let recipe = Some(self.recipe(&open.film)).filter(|recipe| *recipe != Recipe::of(&open.film))?;
        if self.preview.as_ref().is_none_or(|(frame, _)| *frame != open.frame) {
            // The encoder takes a few frames to find its level.
            let (cart, frames) = (without(cart, &open.name), open.frame.saturating_sub(SAMPLE.0 - 1)..open.frame + 1);
            let film = recipe.cook(&cart, &open.film, frames.collect(), &|_| true).ok()?;
            self.preview = Some((open.frame, Shown::frame(&mut Viewer::default(), &cart, &film, film.frames() - 1)));
        }
        self.preview.as_ref().map(|(_, shown)| shown.clone())
    }
}

impl FilmEditor {
    pub(super) fn show_key_page(&mut self, ui: &mut Ui, document: &mut Document, mut area: Rect, open: &Open) {
        let (key, script) = (self.looks.key, &open.film.script);
        let intro = area.cut_top(3 * LINE + GAP);
        let text = "Click a colour in the picture, such as a green backcloth, to make it transparent.";
        ui.paint(|canvas| _ = canvas.paragraph(intro, text, SOFT));
        let row = ui.form_row(&mut area, LABEL, "Colour");
        ui.label(row, &key.map_or("none yet".to_owned(), |key| hex(key.colour)));
        ui.enabled(key.is_some(), |ui| {
            let row = ui.form_row(&mut area, LABEL, "Reach");
            let reach = ui.slider(row, REACH, key.map_or(Key::USUAL_REACH, |key| key.reach).into(), 0..=100);
            self.looks.key = key.map(|key| Key { reach: reach.map_or(key.reach, |reach| reach as u8), ..key });
            let mut row = area.cut_top(BUTTON + GAP).inset(0, 1);
            let [left, right] = [row.cut_left(row.width / 2 - 1), row.cut_right(row.width - GAP)];
            for (cell, command, frames) in [(left, KEY_CLIP, open.clip()), (right, KEY_FILM, 0..open.film.frames())] {
                if let (true, Some(key)) = (ui.button(cell, command), key) {
                    let (cart, film) = (document.cart(), open.film.clone());
                    self.looks.key = None;
                    self.begin(document, open, "key out a colour", open.frame, move |goes_on| {
                        keyed(&cart, &film, frames, key, goes_on)
                    });
                }
            }
        });
        if ui.toggle(area.cut_bottom(ROW), SEE_THROUGH, script.transparent.is_some()) {
            open.edit_script(document, "change transparency", |script| {
                script.transparent = script.transparent.xor(Some(0))
            });
        }
    }

    pub(super) fn show_quality_page(&mut self, ui: &mut Ui, document: &mut Document, mut area: Rect, open: &Open) {
        let (old, cart) = (self.looks.recipe(&open.film), document.cart());
        let mut recipe = old;
        let mut slider = |label, command, value: usize, range| {
            let row = ui.form_row(&mut area, LABEL, label);
            ui.slider(row, command, value as i32, range).map_or(value, |value| value as usize)
        };
        recipe.quality = slider("Quality", QUALITY, old.quality.into(), 0..=100) as u8;
        recipe.percent = slider("Size %", SCALE, old.percent, 10..=100);
        let mut row = ui.form_row(&mut area, LABEL, "Colours");
        let has_all = old.colours > CART_COLOURS;
        if ui.button_with(
            row.cut_right(22),
            "All",
            command("", "A whole palette", "", "It then recolours whatever is drawn over it."),
            has_all,
        ) {
            recipe.colours = if has_all { film::USUAL_COLOURS } else { CART_COLOURS + 1 };
        }
        row.cut_right(GAP);
        let count = ui.enabled(!has_all, |ui| {
            ui.slider(row, COLOURS, old.colours.min(CART_COLOURS) as i32, 0..=CART_COLOURS as i32)
        });
        recipe.colours = count.map_or(recipe.colours, |count| count as usize);
        let mut row = ui.form_row(&mut area, LABEL, "Rate");
        self.show_rate(ui, document, row.cut_left(52), open);
        recipe.dithers ^= ui.toggle(row.moved(2 * GAP, 0), DITHER, old.dithers);
        recipe.quality = (i32::from(recipe.quality) + 10 * (i32::from(ui.key("up")) - i32::from(ui.key("down"))))
            .clamp(0, 100) as u8;
        if recipe != old {
            self.looks = Looks { recipe: Some((open.film.clone(), recipe)), key: self.looks.key, ..Looks::default() };
        }

        let is_changed = recipe != Recipe::of(&open.film);
        let (looks, [now, then]) = (&mut self.looks, [area.cut_top(ROW), area.cut_top(ROW)]);
        ui.paint(|canvas| {
            open.film.reel.pack_blocks().ok();
            let per_second = |bytes: usize| brief_size((bytes as f64 / open.film.seconds()) as usize);
            let bytes = open.film.bytes();
            canvas.label(now, &format!("Now {}, {}/s", brief_size(bytes), per_second(bytes)), SOFT);
            if is_changed {
                let estimate = || recipe.estimate(&without(&cart, &open.name), &open.film).unwrap_or(bytes);
                let after = *looks.bytes.get_or_insert_with(estimate);
                canvas.label(
                    then,
                    &format!("Then about {}", brief_size(after)),
                    if after <= bytes { GOOD } else { WARNING },
                );
            }
        });
        if ui.enabled(is_changed, |ui| ui.button_with(area.cut_bottom(BUTTON), APPLY.name, APPLY, is_changed)) {
            let (cart, old) = (without(&cart, &open.name), open.film.clone());
            self.begin(document, open, "change the quality", open.frame, move |goes_on| {
                let Film { reel, script: Script { colours, transparent, .. }, .. } =
                    recipe.cook(&cart, &old, (0..old.frames()).collect(), goes_on)?;
                Ok(Film {
                    reel,
                    sound: old.sound.clone(),
                    script: Script { colours, transparent, ..old.script.clone() },
                })
            });
        }
    }

    fn show_rate(&mut self, ui: &mut Ui, document: &mut Document, area: Rect, open: &Open) {
        match ui.text_field(area, RATE, &open.film.rate().to_string()).map(|typed| typed.trim().parse::<Rate>()) {
            Some(Ok(rate)) if rate != open.film.rate() => {
                let like = Script { rate: Some(rate), ..open.film.script.clone() };
                self.splice_like(document, open, "change the rate", (like, cutting::pieces(&open.film)), open.frame);
            }
            Some(Err(cause)) => ui.warn(format!("Not done: {cause}")),
            _ => {}
        }
    }
}

fn keyed(cart: &Cart, film: &Film, frames: Range<usize>, key: Key, goes_on: GoesOn) -> Result<Film> {
    let clear = film.script.transparent.unwrap_or(0);
    // An opaque film may be painted with the entry that is about to mean nothing, in any frame.
    let touched = if film.script.transparent.is_some() { frames.clone() } else { 0..film.frames() };
    let mut film = cutting::retouched(film, touched, goes_on, |frame, picture: &mut Picture| {
        let palette = film.palette_in(cart, &picture.palette);
        let mut becomes: [u8; 256] = std::array::from_fn(|entry| entry as u8);
        if film.script.transparent.is_none() {
            becomes[0] = Matcher::new((0..=u8::MAX).zip(palette.0).skip(1)).nearest(palette[0]);
        }
        let covered = (0..=u8::MAX).filter(|entry| frames.contains(&frame) && key.covers(palette[*entry]));
        covered.for_each(|entry| becomes[usize::from(entry)] = clear);
        picture.image.pixels.iter_mut().for_each(|pixel| *pixel = becomes[usize::from(*pixel)]);
    })?;
    film.script.transparent = Some(clear);
    Ok(film)
}
