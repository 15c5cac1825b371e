//! Modern video and its sound, through the user's ffmpeg, which also turns it upright, scales it and sets its rate.

use std::io::{self, ErrorKind, Read};
use std::ops::Range;
use std::path::Path;
use std::process::{Command, Stdio};
use std::rc::Rc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::thread;
use std::time::Duration;

use image::RgbaImage;

use super::ffmpeg::{self, Ffmpeg};
use crate::cart::{CartError, Result, refuse};
use crate::flic::Rate;
use crate::import::film::{FilmOptions, Fit, Footage, SCREEN, Still, USUAL_RATE};
use crate::sound::{Encoder, Recording};

/// How long ffmpeg may go without giving anything.
const PATIENCE: Duration = Duration::from_secs(30);
/// How often, meanwhile, the maker is asked whether to go on.
const GLANCE: Duration = Duration::from_millis(50);
const SAMPLE_RATE: u32 = 32_000;

/// False once the maker has given up.
pub type IsWanted<'a> = Rc<dyn Fn() -> bool + 'a>;

/// What ffmpeg writes, in pieces of one size.
struct Output<'a> {
    ffmpeg: Option<Ffmpeg>,
    pieces: Receiver<io::Result<Vec<u8>>>,
    is_wanted: IsWanted<'a>,
}

impl<'a> Output<'a> {
    /// It may open nothing but files on this machine, whatever the video refers to.
    fn start(
        path: &Path,
        from: f64,
        piece_bytes: usize,
        is_wanted: IsWanted<'a>,
        arguments: impl FnOnce(&mut Command) -> &mut Command,
    ) -> Result<Output<'a>> {
        let ffmpeg = Ffmpeg::start(|command| {
            command.args(["-protocol_whitelist", "file"]).stdin(Stdio::null()).stdout(Stdio::piped());
            if from > 0.0 {
                command.args(["-ss", &format!("{from:.3}")]);
            }
            arguments(command.arg("-i").arg(ffmpeg::file(path)))
        });
        let mut ffmpeg = ffmpeg.map_err(CartError::new)?;
        let (mut stdout, (send, pieces)) = (ffmpeg.child.stdout.take().expect("it is piped"), sync_channel(2));
        // Only a thread can wait on a pipe for a limited time on every system. It ends when ffmpeg does.
        thread::spawn(move || {
            loop {
                let mut piece = Vec::with_capacity(piece_bytes);
                let read = stdout.by_ref().take(piece_bytes as u64).read_to_end(&mut piece);
                let is_last = piece.len() < piece_bytes;
                if (read.is_ok() && piece.is_empty()) || send.send(read.map(|_| piece)).is_err() || is_last {
                    break;
                }
            }
        });
        Ok(Output { ffmpeg: Some(ffmpeg), pieces, is_wanted })
    }

    /// `None` once ffmpeg has closed its output.
    fn wait(&self) -> io::Result<Option<Vec<u8>>> {
        for _ in 0..PATIENCE.as_millis() / GLANCE.as_millis() {
            match self.pieces.recv_timeout(GLANCE) {
                Ok(piece) => return piece.map(Some),
                Err(RecvTimeoutError::Disconnected) => return Ok(None),
                Err(RecvTimeoutError::Timeout) if (self.is_wanted)() => {}
                Err(RecvTimeoutError::Timeout) => return Err(io::Error::other("it was stopped")),
            }
        }
        let cause = format!("ffmpeg gave nothing for {} seconds, so it was stopped", PATIENCE.as_secs());
        Err(io::Error::new(ErrorKind::TimedOut, cause))
    }
}

impl Iterator for Output<'_> {
    type Item = Result<Vec<u8>>;

    fn next(&mut self) -> Option<Result<Vec<u8>>> {
        self.ffmpeg.as_ref()?;
        let outcome = match self.wait() {
            Ok(None) => self.ffmpeg.take()?.finish().map(|()| None),
            other => other,
        };
        outcome.map_err(CartError::new).transpose()
    }
}

/// What ffmpeg says of a file when it is given nothing to do with it.
struct Probe {
    seconds: Option<f64>,
    /// Only if it is steady.
    rate: Option<Rate>,
    channels: usize,
}

fn probe(path: &Path, is_wanted: IsWanted) -> Result<Probe> {
    let mut output =
        Output::start(path, 0.0, 1, is_wanted, |command| command.args(["-hide_banner", "-loglevel", "info"]))?;
    output.wait().map_err(CartError::new)?;
    let said = output.ffmpeg.take().expect("it has not been read to its end").said().map_err(CartError::new)?;
    let lines = || said.lines().map(str::trim);
    if !lines().any(|line| line.starts_with("Input #0")) {
        let cause = lines().next_back().map_or("", |line| line.rsplit_once(": ").map_or(line, |(_, cause)| cause));
        refuse!("ffmpeg cannot read it as a video ({cause})");
    }
    let stream = |sort: &str| {
        lines().find(|line| line.starts_with("Stream #") && line.contains(sort) && !line.contains("(attached pic)"))
    };
    let Some(video) = stream(": Video: ") else { refuse!("there are no moving pictures in it") };
    let figure = |unit: &str| video.split(", ").find_map(|part| part.strip_suffix(unit)?.parse().ok());
    let clock = lines().find_map(|line| line.strip_prefix("Duration: ")?.split(',').next());
    Ok(Probe {
        seconds: clock
            .and_then(|clock| clock.split(':').try_fold(0.0, |sum, part| Some(sum * 60.0 + part.parse::<f64>().ok()?))),
        rate: figure(" fps").filter(|rate| figure(" tbr") == Some(*rate)),
        channels: stream(": Audio: ").map_or(0, |audio| if audio.contains(", mono") { 1 } else { 2 }),
    })
}

/// `sar` is the shape of the source's pixels, and `dar` that of its picture.
fn filters((width, height): (usize, usize), rate: Rate, options: &FilmOptions) -> String {
    let fit = match options.fit.unwrap_or(Fit::Letterbox) {
        Fit::Stretch => format!("scale={width}:{height}"),
        Fit::Crop => format!(
            "crop='max(2,min(iw,ih*{width}/{height}/sar))':'max(2,min(ih,iw*sar*{height}/{width}))',scale={width}:{height}"
        ),
        Fit::Letterbox => format!("scale='clip(round({height}*dar),1,{width})':'clip(round({width}/dar),1,{height})'"),
    };
    let bars = if options.key.is_some() { "black@0" } else { "black" };
    let Rate { frames, seconds } = rate;
    format!("fps={frames}/{seconds}:start_time=0,{fit},format=rgba,pad={width}:{height}:(ow-iw)/2:(oh-ih)/2:{bars}")
}

pub fn open<'a>(path: &Path, options: &FilmOptions, is_wanted: IsWanted<'a>) -> Result<Footage<'a>> {
    let Probe { seconds, rate, channels } = probe(path, is_wanted.clone())?;
    let rate = options.rate.or(rate.filter(|rate| rate.per_second() < USUAL_RATE.per_second())).unwrap_or(USUAL_RATE);
    let (size @ (width, height), part) = (options.size.unwrap_or(SCREEN), options.seconds());
    let output = Output::start(path, part.start, 4 * width * height, is_wanted, |command| {
        command.args(
            part.end.is_finite().then(|| ["-t".to_owned(), format!("{:.3}", part.end - part.start)]).iter().flatten(),
        );
        command.args(["-map", "0:V:0", "-vf", &filters(size, rate, options), "-f", "rawvideo", "-pix_fmt", "rgba", "-"])
    })?;
    let still = move |levels| match RgbaImage::from_raw(width as u32, height as u32, levels) {
        Some(image) => Ok(Still::Colour(image)),
        None => refuse!("ffmpeg stopped in the middle of a frame"),
    };
    let frames = seconds.map(|seconds| ((seconds.min(part.end) - part.start) * rate.per_second()) as usize);
    let stills = Box::new(output.map(move |piece| piece.and_then(still)));
    Ok(Footage { size, rate, frames, is_drawn: false, channels, stills })
}

/// Gaps and a late start are filled with silence, so that it keeps in step with the pictures.
pub fn sound(path: &Path, seconds: Range<f64>, is_stereo: bool, is_wanted: IsWanted) -> Result<Option<Recording>> {
    let output = Output::start(path, seconds.start, 1 << 16, is_wanted.clone(), |command| {
        command.args(["-t", &format!("{:.3}", seconds.end - seconds.start), "-map", "0:a:0"]);
        command.args(["-af", &format!("aresample={SAMPLE_RATE}:async=1:min_hard_comp=0.02:first_pts=0")]);
        command.args(["-ac", if is_stereo { "2" } else { "1" }, "-f", "s16le", "-"])
    })?;
    let mut encoder = Encoder::new(SAMPLE_RATE, is_stereo);
    for piece in output {
        for moment in piece?.chunks_exact(if is_stereo { 4 } else { 2 }) {
            encoder.push([0, moment.len() - 2].map(|at| i16::from_le_bytes([moment[at], moment[at + 1]])));
        }
        if !is_wanted() {
            refuse!("it was stopped");
        }
    }
    Ok(encoder.finish())
}
