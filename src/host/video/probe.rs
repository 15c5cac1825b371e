//! What is in a video, from what ffmpeg says of it when it is given nothing to do. Not every ffmpeg comes with ffprobe.

use crate::cart::{Result, refuse};
use crate::flic::Rate;

/// How an HDR picture's levels stand for light.
#[derive(Clone, Copy)]
pub enum Transfer {
    Hlg,
    Pq,
}

pub struct Probe {
    pub seconds: Option<f64>,
    /// It is an MPEG stream, in which a seek may land between key frames.
    pub lacks_index: bool,
    pub picture: Picture,
    pub sound: Option<Sound>,
}

pub struct Picture {
    /// Such as `0:1`.
    pub stream: String,
    /// Only if it is steady.
    pub rate: Option<Rate>,
    pub is_interlaced: bool,
    /// It is HD and names no colour matrix. Players take that for BT.709, and ffmpeg for BT.601.
    pub implies_bt709: bool,
    pub transfer: Option<Transfer>,
}

pub struct Sound {
    pub stream: String,
    pub is_stereo: bool,
}

impl Probe {
    pub fn read(said: &str) -> Result<Probe> {
        let lines = || said.lines().map(str::trim);
        let Some(format) = lines().find_map(|line| line.strip_prefix("Input #0, ")?.split(',').next()) else {
            if said.contains("not on whitelist") {
                refuse!("ffmpeg cannot read it as a video (it is a list of other files, or no kind of video)");
            }
            let cause = lines().next_back().map_or("", |line| line.rsplit_once(": ").map_or(line, |(_, cause)| cause));
            refuse!("ffmpeg cannot read it as a video ({cause})");
        };
        // As in a player, it is the first that is marked as the default, or else the first.
        let stream = |sort: &str| {
            let streams = lines().filter_map(|line| line.strip_prefix("Stream #")?.split_once(sort));
            let streams = streams.filter(|(_, words)| !words.contains("(attached pic)"));
            let (name, words) = streams.min_by_key(|(_, words)| !words.contains("(default)"))?;
            Some((name.split(['[', '(']).next()?.to_owned(), words))
        };
        let Some((picture, words)) = stream(": Video: ") else { refuse!("there are no moving pictures in it") };
        let clock = lines().find_map(|line| line.strip_prefix("Duration: ")?.split(',').next());
        let add = |sum: f64, part: &str| Some(sum * 60.0 + part.parse::<f64>().ok()?);
        let is_mono = |words: &str| words.contains(", mono") || words.contains(", 1 channels");
        Ok(Probe {
            seconds: clock.and_then(|clock| clock.split(':').try_fold(0.0, add)),
            lacks_index: matches!(format, "mpeg" | "mpegts"),
            picture: Picture::read(picture, words),
            sound: stream(": Audio: ").map(|(stream, words)| Sound { stream, is_stereo: !is_mono(words) }),
        })
    }
}

impl Picture {
    /// `words` are such as `h264 (High), yuv420p(tv, bt709, top first), 1920x1080 [SAR 1:1 DAR 16:9], 25 fps, 25 tbr`.
    /// If its matrix, primaries and transfer differ in name, all three are given, with slashes between.
    fn read(stream: String, words: &str) -> Picture {
        let figure = |unit: &str| words.split(", ").find_map(|part| part.strip_suffix(unit)?.parse().ok());
        let size = words.split(", ").find_map(|part| {
            let (width, height) = part.split(' ').next()?.split_once('x')?;
            width.parse::<u32>().ok().zip(height.parse::<u32>().ok())
        });
        let is_matrix = |word: &str| ["bt", "smpte", "fcc", "ycgco"].iter().any(|name| word.starts_with(name));
        let names_matrix = words.split([' ', '(']).any(is_matrix);
        let transfers = [("arib-std-b67", Transfer::Hlg), ("smpte2084", Transfer::Pq)];
        Picture {
            stream,
            rate: figure(" fps").filter(|rate| figure(" tbr") == Some(*rate)),
            is_interlaced: words.contains(" first"),
            implies_bt709: !names_matrix && size.is_some_and(|(width, height)| width >= 1280 || height > 576),
            transfer: transfers.into_iter().find(|(name, _)| words.contains(name)).map(|(_, transfer)| transfer),
        }
    }
}
