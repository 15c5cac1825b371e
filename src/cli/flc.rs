//! `flc`: FLI and FLC files, with no cart.

use std::collections::VecDeque;
use std::fs::{self, File};
use std::io::{BufReader, BufWriter};
use std::path::{Path, PathBuf};
use std::thread::ScopedJoinHandle;

use clap::{Args, Subcommand};

use super::{Failed, Force, misuse, one_of};
use crate::cart::{CartError, Result, read_hex};
use crate::flic::{Depth, Encoded, FlicError, Header, Picture, Rate, Reader, Writer};
use crate::gfx::PngColours;
use crate::host::files::{self, Existing, failed};
use crate::host::home::children;
use crate::host::{imports, interrupt, terminal};
use crate::import::film::{self, Colouring, FilmOptions, Fit, Footage, Key};
use crate::limits::CART_COLOURS;

/// Writing a frame is mostly waiting for the disk.
const FRAMES_AT_ONCE: usize = 8;

#[derive(Subcommand)]
pub enum Command {
    /// Make an FLC from a video, a GIF, an FLI or FLC, or a folder of numbered PNG, JPEG, TGA or PCX frames
    Encode {
        #[arg(value_name = "IN")]
        input: PathBuf,
        /// The file to write
        #[arg(short, long, value_name = "OUT.flc")]
        output: PathBuf,
        #[command(flatten)]
        flags: Flags,
        #[command(flatten)]
        force: Force,
    },
    /// Write each frame of an FLI or FLC as 0001.png, 0002.png and so on
    Decode {
        #[arg(value_name = "IN")]
        input: PathBuf,
        /// The folder to write them in
        #[arg(short, long, value_name = "DIR")]
        output: PathBuf,
        #[command(flatten)]
        force: Force,
    },
    /// Describe an FLI or FLC
    Info {
        #[arg(value_name = "IN")]
        input: PathBuf,
        /// Print one line of JSON
        #[arg(long)]
        json: bool,
    },
}

/// How footage becomes a film.
#[derive(Args)]
#[group(skip)]
#[command(next_help_heading = "Film")]
pub struct Flags {
    /// Frames a second [default: 15 for video and folders, and otherwise the file's own]
    #[arg(long, value_name = "N")]
    fps: Option<Rate>,
    /// The film's size [default: 320x200, or its own for art that is no larger]
    #[arg(long, value_name = "WxH", value_parser = read_size)]
    size: Option<(usize, usize)>,
    /// What is done with a picture of another shape [default: letterbox]
    #[arg(long, ignore_case = true, value_parser = one_of(Fit::ALL, Fit::name))]
    fit: Option<Fit>,
    /// From 0 for the fewest bytes to 100 for the best picture [default: 50]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(0..=100))]
    quality: Option<u8>,
    /// Smooth gradients with a pattern that keeps still. It takes more bytes
    #[arg(long)]
    dither: bool,
    /// Make a colour transparent, such as 00ff00, or 00ff00:45 to reach further from it than the usual 30
    #[arg(long, value_name = "RRGGBB", value_parser = read_key)]
    key: Option<Key>,
    /// Start so many seconds in
    #[arg(long, value_name = "SECONDS", value_parser = read_seconds)]
    from: Option<u32>,
    /// Stop so many seconds in
    #[arg(long, value_name = "SECONDS", value_parser = read_seconds)]
    to: Option<u32>,
}

impl Flags {
    pub fn options(&self) -> FilmOptions {
        let &Flags { fps: rate, size, fit, quality, dither: dithers, key, from, to } = self;
        if to.is_some_and(|to| to <= from.unwrap_or(0)) {
            misuse("--to must be later than --from");
        }
        FilmOptions { rate, size, fit, quality, dithers, key, from, to, ..FilmOptions::default() }
    }
}

type Parsed<T> = std::result::Result<T, String>;

fn read_size(text: &str) -> Parsed<(usize, usize)> {
    let sides = text.split_once(['x', 'X']).and_then(|(width, height)| width.parse().ok().zip(height.parse().ok()));
    let (width, height) = sides.ok_or("a size is written as 320x200")?;
    Header::new(width, height, film::USUAL_RATE).map(|_| (width, height)).map_err(|error| error.to_string())
}

fn read_key(text: &str) -> Parsed<Key> {
    let (colour, reach) =
        text.split_once(':').map_or((text, Ok(Key::USUAL_REACH)), |(colour, reach)| (colour, reach.parse()));
    let reach = reach.ok().filter(|reach| *reach <= 100).ok_or("a key's reach is from 0 to 100")?;
    Ok(Key { colour: read_hex(colour).map_err(|error| error.cause)?, reach })
}

fn read_seconds(text: &str) -> Parsed<u32> {
    let seconds = text.parse::<f64>().ok().filter(|seconds| (0.0..1e6).contains(seconds));
    seconds.map(|seconds| (seconds * 1000.0).round() as u32).ok_or_else(|| "it is a number such as 12.5".to_owned())
}

pub fn read_colouring(text: &str) -> Parsed<Colouring> {
    match text.parse() {
        Ok(count @ 0..=CART_COLOURS) => Ok(Colouring::Some(count)),
        _ if text.eq_ignore_ascii_case("all") => Ok(Colouring::All),
        _ => Err(format!("it is a number from 0 to {CART_COLOURS}, or all")),
    }
}

pub fn flc(command: Command) -> std::result::Result<(), Failed> {
    let (outcome, input) = match &command {
        Command::Encode { input, output, flags, force } => {
            (encode(input, output, &flags.options(), (*force).into()), input)
        }
        Command::Decode { input, output, force } => (decode(input, output, (*force).into()), input),
        Command::Info { input, json } => (info(input, *json), input),
    };
    Ok(outcome.map_err(|error| error.or_within(input.display()))?)
}

fn encode(input: &Path, output: &Path, options: &FilmOptions, existing: Existing) -> Result<()> {
    files::check_free([output], existing)?;
    interrupt::put_off();
    let (progress, mut notes) = (terminal::Progress::new(input), Vec::new());
    let goes_on = |done| progress.show(done);
    let reader = imports::Reader::new(&goes_on);
    let footage = Footage::open(input, &reader, options, &mut notes)?;
    notes.extend(footage.has_sound.then(|| "an FLC has no sound. \"railcart import\" keeps it".to_owned()));
    let ((width, height), rate, mut file) = (footage.size, footage.rate, files::begin(output)?);
    let unwritten =
        |error| if let FlicError::Io(error) = error { failed(output)(error) } else { CartError::new(error) };
    let mut writer = Writer::new(BufWriter::new(file.as_file_mut()), width, height, rate.delay()).map_err(unwritten)?;
    film::encode(footage, options, None, &goes_on, &mut |Encoded { image, palette, is_key }| {
        if is_key { writer.push_key(&image, &palette) } else { writer.push(&image, &palette) }.map_err(unwritten)
    })?;
    let frames = writer.frames();
    writer.finish().map(drop).map_err(unwritten)?;
    let bytes = file.as_file().metadata().map_err(failed(output))?.len();
    files::commit(file, output, existing)?;
    notes.extend(reader.notes.take());
    drop(progress);
    terminal::warn(&notes.iter().map(|note| format!("{}: {note}", input.display())).collect::<Vec<_>>());
    let seconds = rate.seconds_of(frames);
    terminal::out(format_args!(
        "{}: {frames} frames of {width}x{height}, {seconds:.1} s, {bytes} bytes",
        output.display()
    ));
    Ok(())
}

fn open(input: &Path) -> Result<Reader<BufReader<File>>> {
    let file = File::open(input).map_err(failed(input))?;
    Reader::new(BufReader::new(file))
        .map_err(|error| if let FlicError::Io(error) = error { failed(input)(error) } else { CartError::new(error) })
}

/// If the film is damaged, the frames before the damage are kept. The rest of an earlier, longer film is removed.
fn decode(input: &Path, folder: &Path, existing: Existing) -> Result<()> {
    let mut reader = open(input)?;
    let is_frame = |path: &&PathBuf| {
        let number = path.file_name().and_then(|name| name.to_str()?.strip_suffix(".png"));
        number.is_some_and(|number| number.len() >= 4 && number.parse::<u32>().is_ok())
    };
    if let Some(taken) = children(folder).iter().filter(|_| existing == Existing::Keep).filter(is_frame).min() {
        return Err(files::already_exists(taken));
    }
    let (progress, promised, mut count) = (terminal::Progress::new(input), reader.header().frames, 0);
    let frame = |number: usize| folder.join(format!("{number:04}.png"));
    let write =
        |number, picture: Picture| files::write(&frame(number), &png_of(&picture).map_err(CartError::new)?, existing);
    let damage = std::thread::scope(|scope| {
        let mut writers: VecDeque<ScopedJoinHandle<Result<()>>> = VecDeque::new();
        loop {
            let picture = reader.next_picture().map(Option::<&Picture>::cloned).map_err(CartError::new);
            let is_more = matches!(picture, Ok(Some(_)));
            let finished = if is_more { writers.len() / FRAMES_AT_ONCE } else { writers.len() };
            writers.drain(..finished).try_for_each(|writer| writer.join().expect("writing does not panic"))?;
            match picture {
                Ok(Some(picture)) => {
                    count += 1;
                    let number = count;
                    writers.push_back(scope.spawn(move || write(number, picture)));
                }
                Err(error) if count == 0 => return Err(error),
                end => return Ok(end.err()),
            }
            progress.show(count as f32 / promised.max(count) as f32);
        }
    })?;
    for earlier in (count + 1..).map(frame).take_while(|path| path.is_file()) {
        fs::remove_file(&earlier).map_err(failed(&earlier))?;
    }
    damage.map_or(Ok(()), Err)?;
    drop(progress);
    terminal::out(format_args!("{}: {count} frames", folder.display()));
    Ok(())
}

fn png_of(picture: &Picture) -> std::result::Result<Vec<u8>, png::EncodingError> {
    let size = (picture.image.width / picture.depth.bytes(), picture.image.height);
    match picture.depth {
        Depth::Indexed => {
            PngColours::Indexed { palette: &picture.palette.0, has_clear: false }.encode(size, &picture.image.pixels)
        }
        _ => PngColours::Rgb.encode(size, picture.colours().as_flattened()),
    }
}

/// It decodes every frame, so the count is true and damage is found.
fn info(input: &Path, as_json: bool) -> Result<()> {
    let (mut reader, mut frames) = (open(input)?, 0);
    while reader.next_picture().map_err(CartError::new)?.is_some() {
        frames += 1;
    }
    let Header { is_fli, width, height, depth, rate, .. } = *reader.header();
    let (format, bits, bytes) =
        (if is_fli { "FLI" } else { "FLC" }, depth.bits(), input.metadata().map_err(failed(input))?.len());
    let (fps, delay, seconds) = (rate.per_second(), rate.delay(), rate.seconds_of(frames));
    if as_json {
        terminal::json(&serde_json::json!({
            "format": format, "width": width, "height": height, "depth": bits, "frames": frames,
            "delay_ms": delay, "fps": fps, "seconds": seconds, "bytes": bytes,
        }));
    } else {
        terminal::out(format_args!(
            "format  {format}, {bits} bits a pixel\nsize    {width}x{height}\nframes  {frames}\n\
             rate    {fps:.2} a second, {delay} ms each\nlength  {seconds:.2} s\nbytes   {bytes}"
        ));
    }
    Ok(())
}
