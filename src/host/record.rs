//! `--record`: writing a run's sound to a WAV file as it goes.

use std::fs::File;
use std::io::BufWriter;
use std::path::{Path, PathBuf};

use hound::{SampleFormat, WavSpec, WavWriter};
use tempfile::NamedTempFile;

use super::files::{self, Existing, failed};
use crate::cart::{CartError, Result};
use crate::sound::{SAMPLE_RATE, Samples};

/// A WAV file counts its bytes in 32 bits.
const LONGEST_HOURS: usize = 6;

pub struct Recorder {
    writer: WavWriter<BufWriter<File>>,
    temporary: NamedTempFile,
    existing: Existing,
    path: PathBuf,
    /// The first thing to go wrong, which is no reason to stop the game.
    failure: Option<hound::Error>,
    is_full: bool,
}

impl Recorder {
    pub fn create(path: &Path, existing: Existing) -> Result<Recorder> {
        let temporary = files::begin(path)?;
        let spec = WavSpec {
            channels: 2,
            sample_rate: SAMPLE_RATE as u32,
            bits_per_sample: 16,
            sample_format: SampleFormat::Int,
        };
        let writer = WavWriter::new(BufWriter::new(temporary.as_file().try_clone().map_err(failed(path))?), spec);
        let writer = writer.map_err(|error| CartError::new(error).within(path.display()))?;
        Ok(Recorder { writer, temporary, existing, path: path.to_owned(), failure: None, is_full: false })
    }

    pub fn add(&mut self, samples: &Samples) {
        self.is_full = self.writer.duration() as usize >= LONGEST_HOURS * 3600 * SAMPLE_RATE;
        if self.failure.is_none() && !self.is_full {
            let mut writer = self.writer.get_i16_writer(2 * samples.len() as u32);
            samples.as_flattened().iter().for_each(|sample| writer.write_sample(*sample));
            self.failure = writer.flush().err();
        }
    }

    pub fn finish(self) -> Result<()> {
        let written = self.failure.map_or(Ok(()), Err).and_then(|()| self.writer.finalize());
        written.map_err(|error| CartError::new(error).within(self.path.display()))?;
        let note = format!("{}: only the first {LONGEST_HOURS} hours fit in a WAV file", self.path.display());
        super::terminal::warn(self.is_full.then_some(note).as_slice());
        files::commit(self.temporary, &self.path, self.existing)
    }
}
