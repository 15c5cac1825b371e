//! Writing frames and their sound to a GIF, FLC, MP4 or WAV file as they come.

use std::fs::File;
use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};
use std::time::Duration;

use hound::WavWriter;
use tempfile::{NamedTempFile, TempDir};

use super::ffmpeg::{self, Ffmpeg, Taker};
use super::files::{self, Existing, failed};
use crate::cart::{CartError, Result};
use crate::console::Frame;
use crate::flic::{self, FlicError};
use crate::gfx::GifWriter;
use crate::import::export::wav;
use crate::limits::{FRAMES_PER_SECOND, SCREEN_HEIGHT, SCREEN_WIDTH};
use crate::shell::Format;
use crate::sound::Samples;

/// A WAV file counts its bytes in 32 bits.
const LONGEST_WAV_FRAMES: u64 = 6 * 3600 * FRAMES_PER_SECOND as u64;

/// Viewers will not show 60 frames a second, so a GIF has every other. Three of them make a tenth of a second.
const GIF_DELAYS: [u16; 3] = [3, 3, 4];

/// The nearest whole number of milliseconds.
const FLC_DELAY: u32 = 17;

type Out = BufWriter<File>;

enum Sink {
    /// The writer is made at the first frame, whose palette most others will share.
    Gif(File, Option<Box<GifWriter<Out>>>),
    Flc(Box<flic::Writer<Out>>),
    Mp4(Mp4),
    Wav(WavWriter<Out>),
}

pub struct Recorder {
    sink: Sink,
    scale: usize,
    frames: u64,
    /// The format can hold no more.
    is_full: bool,
    temporary: NamedTempFile,
    existing: Existing,
    path: PathBuf,
    /// The first thing to go wrong, which is no reason to stop the game.
    failure: Option<io::Error>,
}

impl Recorder {
    pub fn create(path: &Path, format: Format, scale: usize, existing: Existing) -> Result<Recorder> {
        let temporary = files::begin(path)?;
        let sink = temporary.as_file().try_clone().and_then(|file| match format {
            Format::Gif => Ok(Sink::Gif(file, None)),
            Format::Flc => {
                let writer = flic::Writer::new(Out::new(file), scale * SCREEN_WIDTH, scale * SCREEN_HEIGHT, FLC_DELAY);
                Ok(Sink::Flc(writer.map_err(io::Error::other)?.into()))
            }
            Format::Mp4 => Mp4::start(files::folder_of(path), scale).map(Sink::Mp4),
            Format::Wav => wav_writer(file).map(Sink::Wav),
        });
        let (sink, path) = (sink.map_err(failed(path))?, path.to_owned());
        Ok(Recorder { sink, scale, frames: 0, is_full: false, temporary, existing, path, failure: None })
    }

    pub fn add(&mut self, frame: &Frame, samples: &Samples) {
        if self.failure.is_none() && !self.is_full {
            self.failure = self.write(frame, samples).err();
            self.frames += u64::from(!self.is_full);
        }
    }

    fn write(&mut self, frame @ Frame { image, palette }: &Frame, samples: &Samples) -> io::Result<()> {
        match &mut self.sink {
            Sink::Gif(..) if self.frames % 2 == 1 => {}
            Sink::Gif(file, writer) => {
                let writer = match writer {
                    Some(writer) => writer,
                    None => {
                        writer.insert(GifWriter::new(Out::new(file.try_clone()?), image, palette, self.scale)?.into())
                    }
                };
                writer.push(image, palette, GIF_DELAYS[(self.frames / 2 % 3) as usize])?;
            }
            Sink::Flc(writer) => match writer.push(&image.enlarged(self.scale), palette) {
                Err(FlicError::TooLong) => self.is_full = true,
                outcome => outcome.map_err(io::Error::other)?,
            },
            Sink::Mp4(_) | Sink::Wav(_) if self.frames == LONGEST_WAV_FRAMES => self.is_full = true,
            Sink::Mp4(mp4) => mp4.add(frame, samples)?,
            Sink::Wav(writer) => add_samples(writer, samples)?,
        }
        Ok(())
    }

    /// Gives a warning if the format could not hold it all.
    pub fn finish(self) -> Result<Option<String>> {
        self.failure.map_or(Ok(()), Err).map_err(failed(&self.path))?;
        let finished = match self.sink {
            Sink::Wav(writer) => writer.finalize().map_err(io::Error::other),
            Sink::Gif(_, Some(writer)) => writer.finish().map(drop),
            Sink::Flc(writer) if self.frames > 0 => writer.finish().map(drop).map_err(io::Error::other),
            Sink::Mp4(mp4) if self.frames > 0 => mp4.finish(self.temporary.path(), self.frames),
            _ => return Err(CartError::new("there was no frame to record").within(self.path.display())),
        };
        finished.map_err(failed(&self.path))?;
        files::commit(self.temporary, &self.path, self.existing)?;
        let warning = format!("{}: only the first {} frames fit in such a file", self.path.display(), self.frames);
        Ok(self.is_full.then_some(warning))
    }
}

fn wav_writer(file: File) -> io::Result<WavWriter<Out>> {
    WavWriter::new(Out::new(file), wav::SPEC).map_err(io::Error::other)
}

fn add_samples(writer: &mut WavWriter<Out>, samples: &Samples) -> io::Result<()> {
    let mut writer = writer.get_i16_writer(2 * samples.len() as u32);
    samples.as_flattened().iter().for_each(|sample| writer.write_sample(*sample));
    writer.flush().map_err(io::Error::other)
}

/// A program has only one standard input everywhere, so the sound waits in a file and joins the pictures at the end.
struct Mp4 {
    pictures: Taker,
    sound: WavWriter<Out>,
    folder: TempDir,
}

impl Mp4 {
    const PICTURES: &str = "pictures.mp4";
    const SOUND: &str = "sound.wav";

    fn start(beside: &Path, scale: usize) -> io::Result<Mp4> {
        let folder = tempfile::Builder::new().prefix(".railcart-").tempdir_in(beside)?;
        // Players guess at whatever a file does not say of its colours, and do not guess alike. The palette is sRGB.
        let arguments = format!(
            "-f rawvideo -pix_fmt rgb24 -s {SCREEN_WIDTH}x{SCREEN_HEIGHT} -r {FRAMES_PER_SECOND} -i pipe:0 \
             -vf scale=iw*{scale}:ih*{scale}:flags=neighbor+accurate_rnd:out_color_matrix=bt709,format=yuv420p,\
             setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1 -crf 16 -preset veryfast"
        );
        let out = ffmpeg::file(&folder.path().join(Mp4::PICTURES));
        let pictures = Taker::start(|command| command.args(arguments.split(' ')).arg(out))?;
        Ok(Mp4 { pictures, sound: wav_writer(File::create(folder.path().join(Mp4::SOUND))?)?, folder })
    }

    fn add(&mut self, frame: &Frame, samples: &Samples) -> io::Result<()> {
        let colours: Vec<_> = frame.image.pixels.iter().map(|&index| frame.palette[index]).collect();
        self.pictures.give(colours.into_flattened())?;
        add_samples(&mut self.sound, samples)
    }

    /// ffmpeg gives no sign of life meanwhile, so it is allowed as long as the recording lasts.
    fn finish(self, out: &Path, frames: u64) -> io::Result<()> {
        let length = Duration::from_secs(frames / FRAMES_PER_SECOND as u64);
        self.pictures.finish(length)?;
        self.sound.finalize().map_err(io::Error::other)?;
        let inputs =
            [Mp4::PICTURES, Mp4::SOUND].map(|name| ["-i".into(), ffmpeg::file(&self.folder.path().join(name))]);
        let arguments = "-c:v copy -b:a 192k -movflags +faststart -f mp4 -y".split(' ');
        let joining =
            Ffmpeg::start(|command| command.args(inputs.as_flattened()).args(arguments).arg(ffmpeg::file(out)));
        joining?.finish(length).map(drop)
    }
}

/// All that `--record` asked for but a replay.
#[derive(Default)]
pub struct Recorders {
    pub all: Vec<Recorder>,
    /// How many frames are still to be left out.
    pub wait: u64,
}

impl Recorders {
    pub fn add(&mut self, frame: &Frame, samples: &Samples) {
        match self.wait.checked_sub(1) {
            Some(wait) => self.wait = wait,
            None => self.all.iter_mut().for_each(|recorder| recorder.add(frame, samples)),
        }
    }
}
