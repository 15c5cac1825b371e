//! Turning true colour into indexed frames that take few bytes.
//!
//! Frames wait until about a second of one shot is there to fit a palette to. Each is then cut into skips, runs and
//! literals by the [trellis](super::trellis), at a price for bits that is steered to give the error asked for.

use super::Rgba;
use super::quantise::{Histogram, distance};
use super::trellis::{Attempt, Paints, Trellis, opaque};
use crate::gfx::{Image, Palette, Rgb};
use std::collections::BTreeSet;
use std::ops::Range;

const MOST_WAITING: usize = 15;
const MOST_WAITING_PIXELS: usize = 4 << 20;
/// About this many pixels stand for the waiting frames when a palette is fitted, and for a frame when cuts are sought.
const PALETTE_SAMPLE: usize = 20_000;
const SHOT_SAMPLE: usize = 2_000;
/// A frame starts a new shot when this share of its colours have changed.
const CUT: f32 = 0.35;
/// A new palette repaints everything, so it must bring the error down to this share.
const WORTHWHILE: f32 = 0.85;
/// The price of a bit stays between these multiples of the error aimed at.
const PRICES: Range<f32> = 0.02..0.7;
/// Error beyond the aim is made up for over about this many frames.
const REPAYMENT_FRAMES: f32 = 6.0;
const MOST_ATTEMPTS: usize = 3;

const BAYER: [[i8; 4]; 4] = [[-15, 1, -11, 5], [9, -7, 13, -3], [-9, 7, -13, 3], [15, -1, 11, -5]];

#[derive(Clone, Debug)]
pub struct Settings {
    /// From 0 to 100. Each step is a sixth of a decibel, and at 100 every pixel takes its nearest colour.
    pub quality: u8,
    /// An ordered dither, which stays still from frame to frame.
    pub dithers: bool,
    /// Frames whose colours all fit the palette are kept without loss, as drawn art should be.
    pub spares_art: bool,
    /// Entries that may be used but not changed. Unless 0 is among these or `free`, it is for transparent pixels.
    pub fixed: Vec<(u8, Rgb)>,
    pub free: Range<usize>,
}

impl Settings {
    pub const USUAL_QUALITY: u8 = 50;

    /// Peak signal to noise ratio, in decibels.
    pub fn decibels(quality: u8) -> f64 {
        35.4 + (f64::from(quality) - f64::from(Settings::USUAL_QUALITY)) / 6.0
    }
}

/// All 256 entries are free.
impl Default for Settings {
    fn default() -> Settings {
        Settings {
            quality: Settings::USUAL_QUALITY,
            dithers: false,
            spares_art: false,
            fixed: Vec::new(),
            free: 0..256,
        }
    }
}

pub struct Encoded {
    pub image: Image,
    pub palette: Palette,
    /// It has a new palette and owes nothing to the frame before.
    pub is_key: bool,
}

pub struct Encoder {
    settings: Settings,
    width: usize,
    waiting: Vec<Vec<Rgba>>,
    /// Those of the waiting frames' colours that are not fixed, for as long as they all fit.
    exact_colours: Option<BTreeSet<Rgb>>,
    last_tones: Tones,
    /// With the mean error that it had on the frames that it was last judged by.
    paints: Option<(Paints, f32)>,
    before: Option<Attempt>,
    /// Squared error for a pixel: that aimed at, and how far past it the frames so far have gone in all.
    aim: f32,
    owed: f32,
    price: f32,
}

/// How a frame's pixels are shared among 64 coarse colours.
type Tones = [f32; 64];

impl Encoder {
    pub fn new(width: usize, settings: Settings) -> Encoder {
        let aim = (3.0 * 255.0 * 255.0 / libm::pow(10.0, Settings::decibels(settings.quality) / 10.0)) as f32;
        let (waiting, exact_colours, paints, before, owed) = Default::default();
        let (last_tones, price) = ([0.0; 64], aim / 4.0);
        Encoder { settings, width, waiting, exact_colours, last_tones, paints, before, aim, owed, price }
    }

    /// Takes a frame's pixels, row by row, and gives whichever earlier frames are now ready.
    pub fn push(&mut self, frame: Vec<Rgba>) -> Vec<Encoded> {
        let (tones, own) = (tones_of(&frame), self.colours_if_few(&frame));
        let moved: f32 =
            tones.iter().zip(std::mem::replace(&mut self.last_tones, tones)).map(|(a, b)| (a - b).abs()).sum();
        let together = own.as_ref().zip(self.exact_colours.as_ref()).map(|(own, others)| own | others);
        let together = together.filter(|colours| colours.len() <= self.settings.free.len());
        let is_apart =
            if own.is_some() || self.exact_colours.is_some() { together.is_none() } else { moved / 2.0 > CUT };
        let is_full = self.waiting.len() >= MOST_WAITING.min(MOST_WAITING_PIXELS / frame.len());
        let ready = if is_apart || is_full { self.flush() } else { Vec::new() };
        self.exact_colours = if self.waiting.is_empty() { own } else { together };
        self.waiting.push(frame);
        ready
    }

    /// Gives the frames that are still waiting.
    pub fn flush(&mut self) -> Vec<Encoded> {
        let frames = std::mem::take(&mut self.waiting);
        if frames.is_empty() {
            return Vec::new();
        }
        let exact_colours = self.exact_colours.take();
        let kept = self.paints.take();
        let old_palette = kept.as_ref().map(|(paints, _)| paints.palette.clone());
        let (mut paints, error) = match &exact_colours {
            Some(colours) => (self.holding(colours, kept.map(|kept| kept.0)), 0.0),
            None => self.suiting(&frames, kept),
        };
        let mut is_key = old_palette.as_ref() != Some(&paints.palette);
        let is_plain = exact_colours.is_some() || self.settings.quality >= 100;
        self.before.take_if(|_| is_key || is_plain);
        let encode = |mut frame: Vec<Rgba>| {
            if self.settings.dithers {
                dither(&mut frame, self.width, error);
            }
            let image = if is_plain { self.plainly(&frame, &paints) } else { self.thriftily(&frame, &mut paints) };
            Encoded { image, palette: paints.palette.clone(), is_key: std::mem::take(&mut is_key) }
        };
        let encoded = frames.into_iter().map(encode).collect();
        self.paints = Some((paints, error));
        encoded
    }

    fn colours_if_few(&self, frame: &[Rgba]) -> Option<BTreeSet<Rgb>> {
        let Settings { spares_art, fixed, free, .. } = &self.settings;
        let mut colours: BTreeSet<Rgb> = spares_art.then(|| fixed.iter().map(|entry| entry.1).collect())?;
        let most = colours.len() + free.len();
        for colour in frame.chunk_by(PartialEq::eq).filter_map(|run| opaque(run[0])) {
            if colours.insert(colour) && colours.len() > most {
                return None;
            }
        }
        fixed.iter().for_each(|entry| _ = colours.remove(&entry.1));
        Some(colours)
    }

    fn with_free(&self, colours: impl IntoIterator<Item = Rgb>) -> Paints {
        let free = self.settings.free.clone().rev().map(|entry| entry as u8).zip(colours);
        let entries: Vec<(u8, Rgb)> = self.settings.fixed.iter().copied().chain(free).collect();
        let mut palette = Palette([[0; 3]; 256]);
        entries.iter().for_each(|&(entry, colour)| palette[entry] = colour);
        Paints::new(palette, entries.into_iter().map(|entry| entry.0))
    }

    fn holding(&self, colours: &BTreeSet<Rgb>, kept: Option<Paints>) -> Paints {
        let serves = |paints: &Paints| colours.iter().all(|&rgb| paints.palette[paints.exactly_nearest(rgb)] == rgb);
        kept.filter(serves).unwrap_or_else(|| self.with_free(colours.iter().copied()))
    }

    /// The palette in use if it will still do, and otherwise a new one. Gives its mean error too.
    fn suiting(&self, frames: &[Vec<Rgba>], kept: Option<(Paints, f32)>) -> (Paints, f32) {
        let share = PALETTE_SAMPLE / frames.len();
        let sample: Vec<Rgb> = frames.iter().enumerate().flat_map(|(at, frame)| scattered(frame, share, at)).collect();
        let judged = |mut paints: Paints| {
            let mut miss = |&colour: &Rgb| {
                let nearest = paints.nearest(colour);
                u64::from(distance(colour, paints.palette[nearest]))
            };
            let error = sample.iter().map(&mut miss).sum::<u64>() as f32 / sample.len().max(1) as f32;
            (paints, error)
        };
        let kept = match kept.map(|(paints, earlier)| (judged(paints), earlier)) {
            Some(((paints, error), earlier)) if error * WORTHWHILE <= earlier => return (paints, earlier),
            kept => kept.map(|kept| kept.0),
        };
        let fixed: Vec<Rgb> = self.settings.fixed.iter().map(|entry| entry.1).collect();
        let histogram: Histogram = sample.iter().copied().collect();
        let fresh = judged(self.with_free(histogram.fit(&fixed, self.settings.free.len())));
        kept.filter(|kept| kept.1 * WORTHWHILE <= fresh.1).unwrap_or(fresh)
    }

    fn plainly(&self, frame: &[Rgba], paints: &Paints) -> Image {
        let mut pixels = Vec::with_capacity(frame.len());
        for run in frame.chunk_by(PartialEq::eq) {
            pixels.resize(pixels.len() + run.len(), opaque(run[0]).map_or(0, |colour| paints.exactly_nearest(colour)));
        }
        Image { width: self.width, height: frame.len() / self.width, pixels }
    }

    fn thriftily(&mut self, source: &[Rgba], paints: &mut Paints) -> Image {
        let Settings { dithers, fixed, free, .. } = &self.settings;
        let has_clear = !free.contains(&0) && fixed.iter().all(|entry| entry.0 != 0);
        let (width, before) = (self.width, self.before.as_ref());
        let mut trellis = Trellis { paints, source, width, before, allows_runs: !dithers, has_clear };
        let wanted = (self.aim - self.owed / REPAYMENT_FRAMES).max(self.aim * 0.6);
        // Black bars and transparent parts cost nothing, and must not excuse error in the rest.
        let shown = source.iter().filter(|pixel| opaque(**pixel).is_some_and(|colour| colour != [0; 3])).count();
        let mut attempts_left = MOST_ATTEMPTS;
        let (attempt, error) = loop {
            let (price, attempt) = (self.price, trellis.attempt(self.price));
            let error = attempt.error as f32 / shown.max(source.len() / 8).max(1) as f32;
            let change = (wanted / error.max(0.01)).powi(2).clamp(0.2, 1.5);
            self.price = (price * change).clamp(self.aim * PRICES.start, self.aim * PRICES.end);
            attempts_left -= 1;
            if error < self.aim * 1.2 || self.price > price * 0.8 || attempts_left == 0 {
                break (attempt, error);
            }
        };
        self.owed = (self.owed + error - self.aim).clamp(-self.aim / 2.0, self.aim * 60.0);
        self.before.insert(attempt).image.clone()
    }
}

/// About `count` opaque pixels from all over a frame. Each `turn` takes different ones.
fn scattered(frame: &[Rgba], count: usize, turn: usize) -> impl Iterator<Item = Rgb> {
    let step = (frame.len() / count).max(1);
    // A regular stride would fall into step with the rows, or with a pattern.
    let pick = move |(number, pixels): (usize, &[Rgba])| {
        let hash = (number as u32).wrapping_add((turn as u32) << 16).wrapping_mul(0x9e37_79b9) >> 16;
        opaque(pixels[hash as usize % pixels.len()])
    };
    frame.chunks(step).enumerate().filter_map(pick)
}

fn tones_of(frame: &[Rgba]) -> Tones {
    let mut tones = [0.0; 64];
    for colour in scattered(frame, SHOT_SAMPLE, 0) {
        tones[colour.iter().fold(0, |tone, level| tone << 2 | usize::from(level >> 6))] += 1.0;
    }
    let total = tones.iter().sum::<f32>().max(1.0);
    tones.map(|count| count / total)
}

/// The pattern is about as deep as the palette's colours are far apart, which its mean `error` tells.
fn dither(frame: &mut [Rgba], width: usize, error: f32) {
    let pattern = BAYER.map(|row| row.map(|level| (f32::from(level) / 15.0 * error.sqrt()).round() as i8));
    for (row, offsets) in frame.chunks_mut(width).zip(pattern.iter().cycle()) {
        for (pixel, &offset) in row.iter_mut().zip(offsets.iter().cycle()) {
            pixel[..3].iter_mut().for_each(|level| *level = level.saturating_add_signed(offset));
        }
    }
}
