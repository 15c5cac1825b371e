//! Moving pictures from anywhere, one frame at a time, at the size and rate that a film is to have.

use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};

use image::codecs::gif::GifDecoder;
use image::codecs::png::PngDecoder;
use image::imageops::{self, FilterType};
use image::{AnimationDecoder, Frames, ImageFormat, Rgba, RgbaImage};

use super::{FilmOptions, Fit, SCREEN, USUAL_RATE, is_video};
use crate::cart::film::Viewer;
use crate::cart::text::fold;
use crate::cart::{Cart, CartError, Film, Result, refuse};
use crate::flic::{Depth, Header, Picture, Rate, Reader};
use crate::import::bitmap::{self, Format, damaged};
use crate::import::{Files, Stream};
use crate::limits::{IMPORTED_FILE_BYTES, described};

const FRAME_ENDINGS: [&str; 6] = ["png", "jpg", "jpeg", "tga", "pcx", "gif"];

#[derive(Clone, PartialEq)]
pub enum Still {
    Colour(RgbaImage),
    /// It keeps its indices for as long as nothing has to be done to it.
    Indexed(Box<Picture>),
}

impl Still {
    pub fn into_colour(self) -> RgbaImage {
        match self {
            Still::Colour(image) => image,
            Still::Indexed(picture) => in_colour(&picture),
        }
    }
}

fn in_colour(picture: &Picture) -> RgbaImage {
    let (width, height) = (picture.image.width / picture.depth.bytes(), picture.image.height);
    let levels = picture.colours().into_iter().flat_map(|[red, green, blue]| [red, green, blue, u8::MAX]);
    RgbaImage::from_raw(width as u32, height as u32, levels.collect()).expect("there is a colour for each pixel")
}

pub type Stills<'a> = Box<dyn Iterator<Item = Result<Still>> + 'a>;

pub struct Footage<'a> {
    pub size: (usize, usize),
    pub rate: Rate,
    /// Near enough for a progress bar.
    pub frames: Option<usize>,
    /// It may be art, whose every pixel was meant.
    pub is_drawn: bool,
    pub has_sound: bool,
    pub stills: Stills<'a>,
}

/// A source as it comes: each picture with the second at which it ends.
struct Timed<'a> {
    size: (usize, usize),
    rate: Rate,
    seconds: f64,
    stills: Box<dyn Iterator<Item = Result<(Still, f64)>> + 'a>,
}

impl<'a> Footage<'a> {
    /// `notes` hears of what is left out.
    pub fn open(
        path: &Path,
        files: &'a dyn Files,
        options: &FilmOptions,
        notes: &mut Vec<String>,
    ) -> Result<Footage<'a>> {
        let start = files.start(path)?;
        let timed = match (files.list(path)?, Format::of(&start).filter(|_| !is_video(&start))) {
            (Some(paths), _) => frames(numbered(paths, notes)?, files, options.rate.unwrap_or(USUAL_RATE))?,
            _ if Header::recognises(&start) => flic(path, files)?,
            (_, Some(Format::Common(ImageFormat::Gif))) => gif(path, files)?,
            (_, Some(Format::Common(ImageFormat::Png))) if let Some(outline) = animated_png(path, files)? => {
                // Only ffmpeg can put together frames of 16 bits.
                if outline.info().bit_depth == png::BitDepth::Sixteen {
                    return files.video(path, options);
                }
                apng(outline, path, files)?
            }
            (_, Some(_)) => frames(vec![path.to_owned()], files, USUAL_RATE)?,
            _ if !is_video(&start) && !start.contains(&0) => refuse!("this is not a film, a GIF or a video"),
            _ => return files.video(path, options),
        };
        let fits = timed.size.0 <= SCREEN.0 && timed.size.1 <= SCREEN.1 && options.fit.is_none();
        let size = options.size.unwrap_or(if fits { timed.size } else { SCREEN });
        Ok(timed.at_rate(options).fitted(size, options.fit.unwrap_or(Fit::Letterbox), options.key.is_some()))
    }

    /// Some frames of a film in a cart, as they look there.
    pub fn of_film(cart: &'a Cart, film: &'a Film, frames: impl ExactSizeIterator<Item = usize> + 'a) -> Footage<'a> {
        let (mut viewer, count) = (Viewer::default(), frames.len());
        let still = move |frame| {
            let picture = viewer.picture(&film.reel, frame)?;
            let palette = film.palette_in(cart, &picture.palette);
            let mut colours = palette.0.map(|[red, green, blue]| [red, green, blue, u8::MAX]);
            film.script.transparent.into_iter().for_each(|entry| colours[usize::from(entry)] = [0; 4]);
            let mut image = RgbaImage::new(film.reel.width as u32, film.reel.height as u32);
            image
                .pixels_mut()
                .zip(&picture.image.pixels)
                .for_each(|(pixel, &entry)| pixel.0 = colours[usize::from(entry)]);
            Ok(Still::Colour(image))
        };
        let (size, stills) = ((film.reel.width, film.reel.height), Box::new(frames.map(still)));
        Footage { size, rate: film.rate(), frames: Some(count), is_drawn: true, has_sound: false, stills }
    }

    /// Bars are black, unless they `are_clear` or the picture has transparent parts itself.
    pub fn fitted(self, size: (usize, usize), fit: Fit, are_clear: bool) -> Footage<'a> {
        let wanted = (size.0 as u32, size.1 as u32);
        // A picture that is held for many frames is scaled once.
        let mut last: Option<(Still, RgbaImage)> = None;
        let mut fit_one = move |still: Still| match still {
            Still::Indexed(picture) if (picture.image.width, picture.image.height) == size => Still::Indexed(picture),
            Still::Colour(image) if image.dimensions() == wanted => Still::Colour(image),
            other => {
                last.take_if(|(source, _)| *source != other);
                let fit = || (other.clone(), fit_image(&other.into_colour(), wanted, fit, are_clear));
                Still::Colour(last.get_or_insert_with(fit).1.clone())
            }
        };
        Footage { size, stills: Box::new(self.stills.map(move |still| still.map(&mut fit_one))), ..self }
    }
}

fn fit_image(image: &RgbaImage, (width, height): (u32, u32), fit: Fit, are_clear: bool) -> RgbaImage {
    let (old_width, old_height) = image.dimensions();
    let is_wider = u64::from(old_width) * u64::from(height) > u64::from(old_height) * u64::from(width);
    let scaled =
        |side: u32, by: u32, over: u32| (f64::from(side) * f64::from(by) / f64::from(over)).round().max(1.0) as u32;
    let (part, shown) = match (fit, is_wider) {
        (Fit::Stretch, _) => ((old_width, old_height), (width, height)),
        (Fit::Crop, true) => ((scaled(old_height, width, height), old_height), (width, height)),
        (Fit::Crop, false) => ((old_width, scaled(old_width, height, width)), (width, height)),
        (Fit::Letterbox, true) => ((old_width, old_height), (width, scaled(width, old_height, old_width))),
        (Fit::Letterbox, false) => ((old_width, old_height), (scaled(height, old_width, old_height), height)),
    };
    let kept = imageops::crop_imm(image, (old_width - part.0) / 2, (old_height - part.1) / 2, part.0, part.1);
    // Blending would smear pixel art that is enlarged evenly, and the colour of transparent pixels into their neighbours.
    let has_holes = image.pixels().any(|pixel| pixel[3] < 128);
    let is_even = shown.0.is_multiple_of(part.0) && shown.1.is_multiple_of(part.1);
    let filter = if is_even || has_holes { FilterType::Nearest } else { FilterType::CatmullRom };
    let mut fitted =
        RgbaImage::from_pixel(width, height, Rgba([0, 0, 0, if are_clear || has_holes { 0 } else { 255 }]));
    let (x, y) = ((width - shown.0) / 2, (height - shown.1) / 2);
    imageops::replace(&mut fitted, &imageops::resize(&*kept, shown.0, shown.1, filter), x.into(), y.into());
    fitted
}

impl<'a> Timed<'a> {
    /// Each frame takes the picture that is showing half way through it.
    fn at_rate(self, options: &FilmOptions) -> Footage<'a> {
        let Timed { size, rate, seconds, mut stills } = self;
        let rate = options.rate.unwrap_or(rate.playable());
        let Range { start, end } = options.seconds();
        let (mut showing, mut made): (Option<(Still, f64)>, usize) = (None, 0);
        let next = move || {
            let time = start + (rate.seconds_of(made) + rate.seconds_of(made + 1)) / 2.0;
            while showing.as_ref().is_none_or(|(_, ends)| *ends <= time.min(end)) {
                match stills.next() {
                    Some(Ok(later)) => showing = Some(later),
                    Some(Err(error)) => return Some(Err(error)),
                    // Even a source shorter than half a frame gives one.
                    None if made == 0 && showing.as_ref().is_some_and(|(_, ends)| *ends > start) => break,
                    None => return None,
                }
            }
            made += 1;
            showing.as_ref().filter(|_| time < end || made == 1).map(|(still, _)| Ok(still.clone()))
        };
        let frames = Some(((seconds.min(end) - start) * rate.per_second()).round() as usize);
        Footage { size, rate, frames, is_drawn: true, has_sound: false, stills: Box::new(std::iter::from_fn(next)) }
    }
}

fn flic<'a>(path: &Path, files: &dyn Files) -> Result<Timed<'a>> {
    let mut reader = Reader::new(files.stream(path)?).map_err(CartError::new)?;
    let Header { width, height, rate, frames, .. } = *reader.header();
    let still = |picture: &Picture| match picture.depth {
        Depth::Indexed => Still::Indexed(picture.clone().into()),
        _ => Still::Colour(in_colour(picture)),
    };
    let stills = (1..).map_while(move |count| {
        let picture = reader.next_picture().map_err(CartError::new).transpose()?;
        Some(picture.map(|picture| (still(picture), rate.seconds_of(count))))
    });
    Ok(Timed { size: (width, height), rate, seconds: rate.seconds_of(frames), stills: Box::new(stills) })
}

fn gif<'a>(path: &Path, files: &dyn Files) -> Result<Timed<'a>> {
    let mut options = gif::DecodeOptions::new();
    options.skip_frame_decoding(true);
    let (mut outline, mut delays) = (options.read_info(files.stream(path)?).map_err(damaged)?, Vec::new());
    let size = (outline.width().into(), outline.height().into());
    bitmap::check_size(size, 1)?;
    while let Some(frame) = outline.read_next_frame().map_err(damaged)? {
        delays.push(bitmap::shown_delay(10 * u32::from(frame.delay)));
    }
    animation(size, delays, GifDecoder::new(files.stream(path)?).map_err(damaged)?.into_frames())
}

type PngReader = png::Reader<Box<dyn Stream>>;

/// `None` for a still.
fn animated_png(path: &Path, files: &dyn Files) -> Result<Option<PngReader>> {
    let outline = png::Decoder::new(files.stream(path)?).read_info().map_err(damaged)?;
    Ok(outline.info().animation_control.is_some().then_some(outline))
}

fn apng<'a>(mut outline: PngReader, path: &Path, files: &dyn Files) -> Result<Timed<'a>> {
    let (size, count) = (outline.info().size(), outline.info().animation_control.map_or(0, |it| it.num_frames));
    bitmap::check_size(size, 1)?;
    let delay = |frame: &png::FrameControl| {
        let per_second = if frame.delay_den == 0 { 100.0 } else { f64::from(frame.delay_den) };
        bitmap::shown_delay((1000.0 * f64::from(frame.delay_num) / per_second).round() as u32)
    };
    // The picture that programs without animation show may or may not be the first frame.
    let mut delays = Vec::from_iter(outline.info().frame_control.as_ref().map(delay));
    while delays.len() < count as usize {
        delays.push(delay(outline.next_frame_info().map_err(damaged)?));
    }
    let decoder = PngDecoder::new(files.stream(path)?).and_then(PngDecoder::apng).map_err(damaged)?;
    animation(size, delays, decoder.into_frames())
}

/// `delays` are in milliseconds.
fn animation<'a>(size: (u32, u32), delays: Vec<u32>, frames: Frames<'a>) -> Result<Timed<'a>> {
    let (Some(&shortest), Some(&longest)) = (delays.iter().min(), delays.iter().max()) else {
        refuse!("it has no frames")
    };
    let total: u64 = delays.iter().map(|delay| u64::from(*delay)).sum();
    // Delays that differ by a hundredth stand for a steady rate that hundredths cannot spell.
    let is_steady = longest - shortest <= 10;
    let beat = (2..=shortest / 10).rfind(|beat| delays.iter().all(|delay| delay % (10 * beat) == 0)).unwrap_or(2);
    let rate = match is_steady {
        true if shortest < longest && total < 10 * delays.len() as u64 * 50 => {
            Rate::new((delays.len() as f64 * 1000.0 / total as f64).round() as u32, 1)
        }
        true => Rate::of_delay(shortest),
        false => Rate::of_delay(10 * beat),
    };
    let mut elapsed = 0.0;
    let stills = frames.zip(delays).map(move |(frame, delay)| {
        elapsed += if is_steady { rate.seconds_of(1) } else { f64::from(delay) / 1000.0 };
        Ok((Still::Colour(frame.map_err(damaged)?.into_buffer()), elapsed))
    });
    Ok(Timed {
        size: (size.0 as usize, size.1 as usize),
        rate,
        seconds: total as f64 / 1000.0,
        stills: Box::new(stills),
    })
}

/// The pictures that have a number in their names, in its order, so that 10 comes after 9.
fn numbered(paths: Vec<PathBuf>, notes: &mut Vec<String>) -> Result<Vec<PathBuf>> {
    let mut frames = Vec::new();
    for path in paths {
        let name = fold(&path.file_name().unwrap_or_default().to_string_lossy());
        let Some((stem, ending)) = name.rsplit_once('.') else { continue };
        if name.starts_with('.') || !FRAME_ENDINGS.contains(&ending) {
            continue;
        }
        // Zeroes in front make the order of the texts that of the numbers in them.
        let runs = stem.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
        let padded = |run: &[u8]| {
            [&b"00000000000000000000"[if run[0].is_ascii_digit() { run.len().min(20) } else { 20 }..], run].concat()
        };
        match stem.contains(|character: char| character.is_ascii_digit()) {
            true => frames.push((runs.flat_map(padded).collect::<Vec<u8>>(), path)),
            false => notes.push(format!("{name} has no number, so it is left out")),
        }
    }
    if frames.is_empty() {
        refuse!("this folder has no numbered PNG, JPEG, TGA or PCX frames, such as 0001.png");
    }
    frames.sort();
    Ok(frames.into_iter().map(|(_, path)| path).collect())
}

fn frames(paths: Vec<PathBuf>, files: &dyn Files, rate: Rate) -> Result<Timed<'_>> {
    let decode = move |path: &Path| {
        let mut bytes = Vec::new();
        files.stream(path)?.take(IMPORTED_FILE_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(CartError::new)?;
        match Format::of(&bytes) {
            _ if bytes.len() > IMPORTED_FILE_BYTES => refuse!("too large: {}", described::IMPORTED_FILE_BYTES),
            Some(format) => format.decode(&bytes),
            None => refuse!("this is not a PNG, JPEG, TGA or PCX picture"),
        }
    };
    let read = move |path: &PathBuf| decode(path).map_err(|error| error.or_within(path.display()));
    let (width, height) = read(&paths[0])?.dimensions();
    let seconds = rate.seconds_of(paths.len());
    let stills = (1..).zip(paths).map(move |(count, path)| Ok((Still::Colour(read(&path)?), rate.seconds_of(count))));
    Ok(Timed { size: (width as usize, height as usize), rate, seconds, stills: Box::new(stills) })
}
