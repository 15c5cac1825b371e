//! Modern video and its sound, through the user's ffmpeg, which also turns it upright, scales it and sets its rate.

mod filters;
mod probe;

use std::io::{self, ErrorKind};
use std::ops::Range;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use image::RgbaImage;

use self::probe::Probe;
use super::ffmpeg::{self, Giver};
use crate::cart::{CartError, Result, refuse};
use crate::import::film::{FilmOptions, Footage, SCREEN, Still, USUAL_RATE};
use crate::sound::{Encoder, Recording};

const SAMPLE_RATE: u32 = 32_000;
/// In seconds: more than there usually are between a stream's key frames.
const RUN_UP: f64 = 10.0;
/// In seconds. A file's length is that of its longest stream, so its pictures may be a little shorter.
const SLACK: f64 = 0.5;

/// ffmpeg's names for formats that are whole in one file. Playlists and the like would have it open other files.
const FORMATS: &str = "mov,matroska,avi,flv,live_flv,asf,mpeg,mpegts,ogg,rm,mxf,gxf,nut,dv,wtv,nsv,nuv,swf,ivf,dhav,cine,\
    yuv4mpegpipe,mpegvideo,m4v,h261,h263,h264,hevc,vvc,vc1,av1,obu,dirac,dnxhd,mjpeg,mpjpeg,\
    apng,gif,webp_anim,jpegxl_anim,flic,anm,iff,cdxl,cdg,ser,\
    bink,smk,roq,idcin,ipmovie,wsvqa,wc3movie,vmd,film_cpk,psxstr,thp,4xm,ea,dxa,smush,xmv,usm,rpl,gdv,mv,moflex,mods,\
    png_pipe,jpeg_pipe,webp_pipe,bmp_pipe,tiff_pipe,jpegxl_pipe,j2k_pipe,psd_pipe,qoi_pipe,exr_pipe,dpx_pipe,dds_pipe,\
    ppm_pipe,pgm_pipe,pbm_pipe,pam_pipe";

/// Whoever is waiting for a video.
pub trait Onlooker {
    /// False once the maker has given up.
    fn is_waiting(&self) -> bool;

    fn warn(&self, note: String);
}

fn input<'a>(command: &'a mut Command, path: &Path) -> &'a mut Command {
    // It takes no keys from there, but the path may be /dev/stdin.
    command.stdin(Stdio::inherit());
    command.args(["-protocol_whitelist", "file", "-format_whitelist", FORMATS, "-i"]).arg(ffmpeg::file(path))
}

fn probe(path: &Path, onlooker: &dyn Onlooker) -> Result<Probe> {
    let said = Giver::start(1, |command| input(command.args(["-loglevel", "info"]), path))
        .and_then(|mut giver| giver.piece(|| onlooker.is_waiting()).and_then(|_| giver.ffmpeg.said()));
    Probe::read(&said.map_err(CartError::new)?)
}

/// How long before `start` ffmpeg has to begin decoding.
fn lead(probe: &Probe, start: f64) -> f64 {
    if probe.lacks_index { start.min(RUN_UP) } else { 0.0 }
}

/// All but the last arguments for taking a part of one stream. Its filters drop what comes before the part: ffmpeg's own
/// trimming would lose a picture that is still showing then.
fn part<'a>(
    command: &'a mut Command,
    path: &Path,
    probe: &Probe,
    seconds: &Range<f64>,
    stream: &str,
) -> &'a mut Command {
    if let seek @ 0.001.. = seconds.start - lead(probe, seconds.start) {
        command.args(["-noaccurate_seek", "-ss", &format!("{seek:.3}")]);
    }
    input(command, path);
    // ffmpeg counts an MPEG stream's time from the first of the streams in use, so both have to be, each time.
    if let Some(sound) = probe.sound.as_ref().filter(|_| probe.lacks_index) {
        let other = if sound.stream == stream { &probe.picture.stream } else { &sound.stream };
        command.args(["-map", other, "-c", "copy", "-t", "0.001", "-f", "null", "-"]);
    }
    if seconds.end.is_finite() {
        command.args(["-t", &format!("{:.3}", seconds.end - seconds.start)]);
    }
    command.args(["-map", stream])
}

pub fn open<'a>(path: &Path, options: &FilmOptions, onlooker: &'a dyn Onlooker) -> Result<Footage<'a>> {
    let probe = probe(path, onlooker)?;
    let own_rate = probe.picture.rate.filter(|rate| rate.per_second() < USUAL_RATE.per_second());
    let (rate, seconds) = (options.rate.or(own_rate).unwrap_or(USUAL_RATE), options.seconds());
    let size @ (width, height) = options.size.unwrap_or(SCREEN);
    let filters = filters::of(&probe, size, rate, lead(&probe, seconds.start), options);
    let giver = Giver::start(4 * width * height, |command| {
        part(command, path, &probe, &seconds, &probe.picture.stream);
        command.args(["-vf", &filters, "-f", "rawvideo", "-pix_fmt", "rgba", "-"])
    });
    let (mut giver, mut count) = (giver.map_err(CartError::new)?, 0);
    let length = probe.seconds.map(|whole| whole.min(seconds.end) - seconds.start);
    let mut next = move || {
        let Some(levels) = giver.piece(|| onlooker.is_waiting())? else {
            let (complaint, taken) = (giver.ffmpeg.finish(Duration::ZERO)?, rate.seconds_of(count));
            if let Some((complaint, length)) = complaint.zip(length.filter(|length| taken + SLACK < *length)) {
                onlooker.warn(format!("ffmpeg could read only {taken:.1} of its {length:.1} seconds ({complaint})"));
            }
            return Ok(None);
        };
        count += 1;
        match RgbaImage::from_raw(width as u32, height as u32, levels) {
            Some(image) => Ok(Some(Still::Colour(image))),
            None => giver
                .ffmpeg
                .finish(Duration::ZERO)
                .and(Err(io::Error::other("ffmpeg stopped in the middle of a frame"))),
        }
    };
    let stills = Box::new(std::iter::from_fn(move || next().map_err(CartError::new).transpose()));
    let frames = length.map(|length| (length * rate.per_second()) as usize);
    Ok(Footage { size, rate, frames, is_drawn: false, has_sound: probe.sound.is_some(), stills })
}

/// Gaps and a late start are filled with silence, so that it keeps in step with the pictures.
pub fn sound(path: &Path, seconds: Range<f64>, onlooker: &dyn Onlooker) -> Result<Option<Recording>> {
    let probe = probe(path, onlooker)?;
    let Some(sound) = &probe.sound else { return Ok(None) };
    let (lead, channels) = (lead(&probe, seconds.start), 1 + usize::from(sound.is_stereo));
    let filters = format!("asetpts=PTS-{lead:.3}/TB,aresample={SAMPLE_RATE}:async=1:min_hard_comp=0.02:first_pts=0");
    let mut encoder = Encoder::new(SAMPLE_RATE, sound.is_stereo);
    let mut read = || {
        let mut giver = Giver::start(1 << 16, |command| {
            part(command, path, &probe, &seconds, &sound.stream);
            command.args(["-af", &filters, "-ac", &channels.to_string(), "-f", "s16le", "-"])
        })?;
        while let Some(piece) = giver.piece(|| onlooker.is_waiting())? {
            for moment in piece.chunks_exact(2 * channels) {
                encoder.push([0, moment.len() - 2].map(|at| i16::from_le_bytes([moment[at], moment[at + 1]])));
            }
        }
        giver.ffmpeg.finish(Duration::ZERO)
    };
    match read() {
        Ok(_) => Ok(encoder.finish()),
        Err(error) if error.kind() == ErrorKind::Interrupted => Err(CartError::new(error)),
        Err(error) => refuse!("its sound cannot be read, and --silent would leave that out. {error}"),
    }
}
