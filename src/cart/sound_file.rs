//! Turning a WAV, Ogg or FLAC file into a recording.

use std::io::{Cursor, ErrorKind};

use symphonia::core::errors::Error;
use symphonia::core::formats::TrackType;
use symphonia::core::formats::probe::Hint;
use symphonia::core::io::MediaSourceStream;

use super::error::{CartError, Result, refuse};
use crate::limits::{MEDIA_BYTES, described};
use crate::media::Blob;
use crate::sound::{Encoder, Recording, Shape};

/// Whether a file starts as one of the kinds that [`read`] takes.
pub fn is_sound(bytes: &[u8]) -> bool {
    let is_wav = bytes.starts_with(b"RIFF") && bytes.get(8..12) == Some(b"WAVE");
    is_wav || bytes.starts_with(b"OggS") || bytes.starts_with(b"fLaC")
}

/// A file that Railcart wrote is taken as it is. `notes` hears of anything that had to be altered.
pub fn read(bytes: Vec<u8>, notes: &mut Vec<String>) -> Result<Recording> {
    if !is_sound(&bytes) {
        refuse!("this is not a WAV, Ogg or FLAC file");
    }
    let recording = match Shape::of_file(&bytes, bytes.len()) {
        Some(_) => Recording::from_blob(Blob::new(bytes)),
        None => super::guarded("its sound", || convert(bytes, notes))?,
    };
    recording.ok_or_else(|| CartError::new("there is no sound in it"))
}

fn unreadable(error: Error) -> CartError {
    match error {
        Error::Unsupported(what) => {
            CartError::new(format!("its sound cannot be read ({what}). Save it as 16-bit WAV or as Ogg Vorbis"))
        }
        error => CartError::new(format!("its sound is damaged ({error})")),
    }
}

fn convert(bytes: Vec<u8>, notes: &mut Vec<String>) -> Result<Option<Recording>> {
    let stream = MediaSourceStream::new(Box::new(Cursor::new(bytes)), Default::default());
    let probed = symphonia::default::get_probe().probe(&Hint::new(), stream, Default::default(), Default::default());
    let mut file = probed.map_err(unreadable)?;
    let Some(track) = file.default_track(TrackType::Audio) else { return Ok(None) };
    let Some(codec) = track.codec_params.as_ref().and_then(|codec| codec.audio()) else { return Ok(None) };
    let decoder = symphonia::default::get_codecs().make_audio_decoder(codec, &Default::default());
    let (mut decoder, id) = (decoder.map_err(unreadable)?, track.id);
    let channels = codec.channels.as_ref().map_or(0, |channels| channels.count());
    let mut fitting = Fitting::new(codec.sample_rate.unwrap_or(0), channels, notes)?;

    let mut samples = Vec::<f32>::new();
    loop {
        let packet = match file.next_packet() {
            Ok(Some(packet)) if packet.track_id == id => packet,
            Ok(Some(_)) => continue,
            Ok(None) => break,
            Err(Error::IoError(error)) if error.kind() == ErrorKind::UnexpectedEof => {
                notes.push("it ends sooner than it says, so what there is was taken".to_owned());
                break;
            }
            Err(Error::ResetRequired) => refuse!("it is several recordings joined end to end. Save it again as one"),
            Err(error) => return Err(unreadable(error)),
        };
        let decoded = decoder.decode(&packet).map_err(unreadable)?;
        samples.resize(decoded.samples_interleaved(), 0.0);
        decoded.copy_to_slice_interleaved(&mut samples);
        samples.chunks_exact(channels).for_each(|moment| fitting.push(moment));
        if fitting.encoder.size() > MEDIA_BYTES {
            refuse!("too long: {}", described::MEDIA_BYTES);
        }
    }
    Ok(fitting.encoder.finish())
}

/// Brings sound down to two channels, and to a rate that a recording can have.
struct Fitting {
    encoder: Encoder,
    /// How many samples are averaged into one.
    merged: u32,
    sum: [f32; 2],
    summed: u32,
}

impl Fitting {
    fn new(rate: u32, channels: usize, notes: &mut Vec<String>) -> Result<Fitting> {
        if rate < *Shape::RATES.start() || channels == 0 {
            refuse!("its sound has {channels} channels at {rate} Hz, and the least is 1 at {}", Shape::RATES.start());
        }
        let merged = rate.div_ceil(*Shape::RATES.end());
        notes.extend((merged > 1).then(|| format!("its rate was lowered from {rate} Hz to {}", rate / merged)));
        notes.extend((channels > 2).then(|| format!("its {channels} channels were mixed into two")));
        Ok(Fitting { encoder: Encoder::new(rate / merged, channels > 1), merged, sum: [0.0; 2], summed: 0 })
    }

    fn push(&mut self, moment: &[f32]) {
        // Channels after the first two go to both sides, at half strength.
        let others = moment.get(2..).unwrap_or_default();
        let (shared, weight) = (others.iter().sum::<f32>() / 2.0, 1.0 + others.len() as f32 / 2.0);
        for (side, sum) in self.sum.iter_mut().enumerate() {
            *sum += (moment[side.min(moment.len() - 1)] + shared) / weight;
        }
        self.summed += 1;
        if self.summed == self.merged {
            self.encoder.push(self.sum.map(|sum| (sum / self.merged as f32 * 32768.0) as i16));
            (self.sum, self.summed) = ([0.0; 2], 0);
        }
    }
}
