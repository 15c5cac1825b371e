//! FLI and FLC files, GIFs, folders of frames and video, as films.

mod footage;

use std::ops::Range;
use std::sync::Arc;

pub use footage::{Footage, Still};

use super::art::used_colours;
use super::report::counted;
use super::{Form, Import, Made};
pub use crate::cart::film::USUAL_RATE;
use crate::cart::film::{ReelBuilder, Script};
use crate::cart::property::choices;
use crate::cart::text::quoted;
use crate::cart::{Cart, Colours, Film, Result, refuse, sound_file};
use crate::flic::{Encoded, Encoder, Rate, Rgba, Settings};
use crate::gfx::{Rgb, TED};
use crate::limits::{MEDIA_BYTES, PALETTE_ENTRIES, SCREEN_HEIGHT, SCREEN_WIDTH, described};

pub const SCREEN: (usize, usize) = (SCREEN_WIDTH, SCREEN_HEIGHT);
/// It leaves a few of the cart's entries for art that comes later.
pub const USUAL_COLOURS: usize = 112;
/// With fewer entries than this, a film also paints with the art's colours, and so changes if they are mixed anew.
const ENOUGH_COLOURS: usize = 64;

choices! {
    /// What is done with a picture of another shape.
    Fit { Letterbox "letterbox" Crop "crop" Stretch "stretch" }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Colouring {
    /// Up to so many of the cart's entries that no art uses.
    Some(usize),
    /// A whole palette of its own.
    All,
}

/// A colour to make transparent, and how near to it counts, from 0 to 100.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Key {
    pub colour: Rgb,
    pub reach: u8,
}

impl Key {
    pub const USUAL_REACH: u8 = 30;

    /// Shadows change a backcloth's brightness but not its hue, so against a strong colour brightness counts little.
    pub fn covers(self, colour: Rgb) -> bool {
        let parts = |[red, green, blue]: Rgb| {
            let luma = (77 * i32::from(red) + 150 * i32::from(green) + 29 * i32::from(blue)) >> 8;
            [luma, (i32::from(blue) - luma) * 9 / 16, (i32::from(red) - luma) * 11 / 16]
        };
        let ([luma, blue, red], other) = (parts(self.colour), parts(colour));
        let luma_share = if blue.pow(2) + red.pow(2) > 30 * 30 { 4 } else { 1 };
        let distance = ((luma - other[0]) / luma_share).pow(2) + (blue - other[1]).pow(2) + (red - other[2]).pow(2);
        colour == self.colour || distance < (i32::from(self.reach) * 3 / 2).pow(2)
    }
}

/// What is not given goes by the source.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FilmOptions {
    pub rate: Option<Rate>,
    pub size: Option<(usize, usize)>,
    pub fit: Option<Fit>,
    pub quality: Option<u8>,
    pub dithers: bool,
    pub key: Option<Key>,
    pub colouring: Option<Colouring>,
    /// The part of the source to take, in milliseconds.
    pub from: Option<u32>,
    pub to: Option<u32>,
    pub is_silent: bool,
}

impl FilmOptions {
    pub fn seconds(&self) -> Range<f64> {
        let seconds = |milliseconds: u32| f64::from(milliseconds) / 1000.0;
        self.from.map_or(0.0, seconds)..self.to.map_or(f64::INFINITY, seconds)
    }
}

/// Whether a file starts as one of the usual containers of video does.
pub fn is_video(start: &[u8]) -> bool {
    const STARTS: [&[u8]; 7] =
        [b"\x1a\x45\xdf\xa3", b"FLV\x01", b"\x30\x26\xb2\x75", b"\0\0\x01\xba", b"\0\0\x01\xb3", b"YUV4MPEG2", b".RMF"];
    let has_at = |at: usize, mark: &[u8]| start.get(at..).is_some_and(|rest| rest.starts_with(mark));
    let has_packets =
        |first: usize, size: usize| (0..5).all(|packet| has_at(first + packet * size, b"G")) && start.contains(&0);
    STARTS.iter().any(|mark| has_at(0, mark))
        || [b"ftyp", b"moov", b"mdat", b"wide"].iter().any(|mark| has_at(4, *mark) && has_at(0, b"\0"))
        || (has_at(0, b"RIFF") && has_at(8, b"AVI "))
        || (has_at(0, b"OggS") && memchr::memmem::find(start, b"\x80theora").is_some())
        || has_packets(0, 188)
        || has_packets(4, 192)
}

/// Encodes footage, and gives each frame to `take`. Gives whether any pixel was transparent, and so became index 0.
///
/// `paints` gives the fixed and the free entries. Without it the film has the whole palette.
pub fn encode(
    footage: Footage,
    options: &FilmOptions,
    paints: Option<Settings>,
    goes_on: &dyn Fn(f32) -> bool,
    take: &mut dyn FnMut(Encoded) -> Result<()>,
) -> Result<bool> {
    let quality = options.quality.unwrap_or(Settings::USUAL_QUALITY);
    let spares_art = footage.is_drawn && options.quality.is_none_or(|quality| quality >= Settings::USUAL_QUALITY);
    let (mut encoder, mut has_holes, mut may_have_holes) = (None, false, paints.is_some() || options.key.is_some());
    let mut is_empty = true;
    for (number, still) in footage.stills.enumerate() {
        is_empty = false;
        if !goes_on(footage.frames.map_or(0.0, |frames| (number as f32 / frames.max(1) as f32).min(0.99))) {
            refuse!("it was stopped");
        }
        let mut pixels: Vec<Rgba> = match still? {
            Still::Indexed(picture) if spares_art && !may_have_holes => {
                take(Encoded { image: picture.image, palette: picture.palette, is_key: false })?;
                continue;
            }
            other => other.into_colour().as_chunks().0.to_vec(),
        };
        if let Some(key) = options.key {
            pixels.iter_mut().filter(|pixel| key.covers([pixel[0], pixel[1], pixel[2]])).for_each(|pixel| pixel[3] = 0);
        }
        let is_holed = pixels.iter().fold(u8::MAX, |least, pixel| least.min(pixel[3])) < 128;
        // With the whole palette, the first frame decides whether an entry is given up to transparency.
        may_have_holes |= is_holed && number == 0;
        has_holes |= is_holed && may_have_holes;
        if is_holed && !may_have_holes {
            pixels.iter_mut().filter(|pixel| pixel[3] < 128).for_each(|pixel| *pixel = [0, 0, 0, u8::MAX]);
        }
        let encoder = encoder.get_or_insert_with(|| {
            let all = Settings { free: usize::from(may_have_holes)..PALETTE_ENTRIES, ..Settings::default() };
            let paints = paints.clone().unwrap_or(all);
            Encoder::new(footage.size.0, Settings { quality, dithers: options.dithers, spares_art, ..paints })
        });
        encoder.push(pixels).into_iter().try_for_each(&mut *take)?;
    }
    if let Some(from) = options.from.filter(|_| is_empty) {
        refuse!("it has no frames from {} seconds on", f64::from(from) / 1000.0);
    }
    encoder.into_iter().flat_map(|mut encoder| encoder.flush()).try_for_each(take)?;
    Ok(has_holes)
}

/// The longest run of entries that no art uses, and that no film owns either unless they `may_be_shared`.
/// Keeping films apart is not worth the entries that are usually left for art.
fn spare_entries(cart: &Cart, may_be_shared: bool) -> Range<usize> {
    let is_used = used_colours(cart);
    let is_spare = |entry: &usize| {
        cart.colours.0[entry - Colours::FIRST].is_none()
            && !is_used[*entry]
            && (may_be_shared || (!cart.is_film_colour(*entry) && *entry >= PALETTE_ENTRIES - USUAL_COLOURS))
    };
    let spare: Vec<usize> = (Colours::FIRST..PALETTE_ENTRIES).filter(is_spare).collect();
    let longest = spare.chunk_by(|a, b| a + 1 == *b).max_by_key(|run| run.len());
    longest.map_or(PALETTE_ENTRIES..PALETTE_ENTRIES, |run| run[0]..run[0] + run.len())
}

/// The entries for a new film, or `None` for all. Art fills the palette from the bottom, so films take the top.
/// Films that keep to different entries can be on the screen together without loss, so that is tried first.
pub fn choose_entries(cart: &Cart, colouring: Option<Colouring>) -> Option<Range<usize>> {
    let Colouring::Some(wanted) = colouring.unwrap_or(Colouring::Some(USUAL_COLOURS)) else { return None };
    let apart = spare_entries(cart, false);
    let spare = if apart.len() >= wanted { apart } else { spare_entries(cart, true) };
    Some(spare.end - wanted.min(spare.len())..spare.end)
}

/// A silent film that keeps to `entries`. It owns only those that it turns out to use.
pub fn make(
    cart: &Cart,
    footage: Footage,
    options: &FilmOptions,
    entries: Option<Range<usize>>,
    goes_on: &dyn Fn(f32) -> bool,
) -> Result<Film> {
    let paints = entries.clone().map(|free| {
        let art = (Colours::FIRST as u8..=u8::MAX).zip(cart.colours.0).filter(|_| free.len() < ENOUGH_COLOURS);
        let art = art
            .filter(|(entry, _)| !free.contains(&usize::from(*entry)))
            .filter_map(|(entry, rgb)| Some((entry, rgb?)));
        Settings { fixed: (0..).zip(*TED).skip(1).chain(art).collect(), free, ..Settings::default() }
    });
    let (mut builder, rate) = (ReelBuilder::new(footage.size.0, footage.size.1)?, footage.rate);
    let (first, mut unused) = (entries.as_ref().map_or(0, |entries| entries.start as u8), u8::MAX);
    let room = MEDIA_BYTES.saturating_sub(cart.media_bytes());
    let has_holes = encode(footage, options, paints, goes_on, &mut |Encoded { image, palette, is_key }| {
        unused = image.pixels.iter().fold(unused, |least, entry| least.min(entry.wrapping_sub(first)));
        builder.push(&image, &palette, is_key)?;
        if builder.pack()? > room {
            let (seconds, limit) = (rate.seconds_of(builder.frames()), described::MEDIA_BYTES);
            refuse!(
                "there is room for only its first {seconds:.0} seconds: {limit}. Take less of it, or lower its quality, size or rate"
            );
        }
        Ok(())
    })?;
    let used = entries.map(|entries| entries.start + usize::from(unused)..entries.end);
    let colours = used.map(|used| if used.is_empty() { PALETTE_ENTRIES..PALETTE_ENTRIES } else { used });
    let script = Script { rate: Some(rate), colours, transparent: has_holes.then_some(0), ..Script::default() };
    Ok(Film { reel: Arc::new(builder.finish()?), sound: None, script })
}

/// It takes the place of a film of the same name, but keeps its markers and captions.
pub(super) fn import(import: &mut Import) -> Result<()> {
    let (Import { path, files, .. }, options) = (&*import, import.options.film);
    let (path, files, mut notes) = (*path, *files, Vec::new());
    let name = import.cart.film(&import.name).map_or(&*import.name, |(name, _)| name).to_owned();
    let earlier = Arc::make_mut(&mut import.cart.films).remove(&name);
    let cart = &import.cart;
    if cart.films.len() >= described::FILMS.max {
        refuse!("there is no room for it: {}", described::FILMS);
    }
    let goes_on = |done| files.goes_on(done);
    let footage = Footage::open(path, files, &options, &mut notes)?;
    let (has_sound, is_drawn) = (footage.has_sound, footage.is_drawn);
    let mut film = make(cart, footage, &options, choose_entries(cart, options.colouring), &goes_on)?;
    if let Some(used) =
        film.script.colours.clone().filter(|used| is_drawn && used.clone().any(|at| cart.is_film_colour(at)))
        && spare_entries(cart, false).len() >= used.len()
    {
        let (footage, apart) =
            (Footage::open(path, files, &options, &mut Vec::new())?, Some(Colouring::Some(used.len())));
        film = make(cart, footage, &options, choose_entries(cart, apart), &goes_on)?;
    }
    if has_sound && !options.is_silent {
        let start = options.seconds().start;
        film.sound = files.soundtrack(path, start..start + film.seconds())?.map(Arc::new);
    }
    if let Some(earlier) = &earlier {
        if film.sound.is_none() && earlier.sound.is_some() && !options.is_silent {
            film.sound = earlier.sound.clone();
            notes.push("it has no sound, so the film keeps the soundtrack that it had".to_owned());
        }
        let retimed = |frame: usize| (earlier.rate().seconds_of(frame) * film.rate().per_second()).round() as usize;
        let mut script = earlier.script.clone();
        script.markers.iter_mut().for_each(|marker| marker.frame = retimed(marker.frame).min(film.frames() - 1));
        script
            .captions
            .iter_mut()
            .for_each(|it| it.frames = retimed(it.frames.start)..retimed(it.frames.end).min(film.frames()));
        script.captions.retain(|caption| !caption.frames.is_empty());
        (film.script.markers, film.script.captions) = (script.markers, script.captions);
    }
    if options.colouring.is_none() && !is_drawn && spare_entries(cart, true).len() < ENOUGH_COLOURS / 2 {
        notes.push("the cart's art leaves it few colours. With --colours all it has a palette of its own".to_owned());
    }
    film.reel.pack_blocks()?;
    import.report.is_update = earlier.is_some();
    let verb = if earlier.is_some() { "replaced" } else { "added" };
    import.report.say(format!("{verb} a film: {}. Play it with film({})", describe(&film), quoted(&name)));
    notes.into_iter().for_each(|note| import.report.note(note));
    (import.report.made, import.report.form) = (Some(Made::Film(name.clone())), Some(Form::Film));
    Arc::make_mut(&mut import.cart.films).insert(name, film.into());
    Ok(())
}

fn describe(film: &Film) -> String {
    let colours = match &film.script.colours {
        None => "a palette of its own".to_owned(),
        Some(entries) if entries.is_empty() => "the cart's colours".to_owned(),
        Some(entries) => format!("colours {}-{}", entries.start, entries.end - 1),
    };
    format!(
        "{:.1} s, {} of {}x{}, {}, {colours}, {} KiB",
        film.seconds(),
        counted(film.frames(), "frame"),
        film.reel.width,
        film.reel.height,
        if film.sound.is_some() { "with sound" } else { "silent" },
        film.bytes().div_ceil(1024)
    )
}

/// Makes a sound file the soundtrack of the film that has its name.
pub(super) fn import_soundtrack(import: &mut Import, bytes: Vec<u8>) -> Result<()> {
    let Some((name, film)) = import.cart.film(&import.name) else {
        refuse!("it would be the soundtrack of a film called {}, but there is none", quoted(&import.name))
    };
    let (name, sound) = (name.to_owned(), Some(Arc::new(sound_file::read(bytes, &mut import.report.notes)?)));
    let film = Film { sound, ..Film::clone(film) };
    import.report.say(format!("made it the soundtrack of the film {}", quoted(&name)));
    (import.report.made, import.report.form) = (Some(Made::Film(name.clone())), Some(Form::Film));
    Arc::make_mut(&mut import.cart.films).insert(name, film.into());
    Ok(())
}
