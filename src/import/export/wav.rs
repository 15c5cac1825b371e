//! Effects and songs as the chip plays them.

use std::io::Cursor;
use std::sync::Arc;

use hound::{SampleFormat, WavSpec, WavWriter};

use crate::cart::{CartError, Result};
use crate::import::Report;
use crate::limits::FRAMES_PER_SECOND;
use crate::sound::{Chip, Cue, Effect, Play, Recording, SAMPLE_RATE, Sounds};

/// What the chip plays.
pub const SPEC: WavSpec =
    WavSpec { channels: 2, sample_rate: SAMPLE_RATE as u32, bits_per_sample: 16, sample_format: SampleFormat::Int };
/// How long an endless effect is held.
const HELD_SECONDS: f32 = 4.0;
const LONGEST_MINUTES: usize = 30;

pub fn effect(sounds: &Arc<Sounds>, effect: &Arc<Effect>, report: &mut Report) -> Result<Vec<u8>> {
    let (mut chip, is_endless) = (Chip::new(sounds.clone()), effect.duration().is_infinite());
    if is_endless {
        report.note(format!("it is endless, so it was held for {HELD_SECONDS} seconds"));
    }
    chip.play(effect, Play { length: is_endless.then_some(HELD_SECONDS), ..Play::default() });
    write(chip, report)
}

pub fn recording(sounds: &Arc<Sounds>, recording: &Arc<Recording>, report: &mut Report) -> Result<Vec<u8>> {
    let mut chip = Chip::new(sounds.clone());
    chip.play_recording(recording, Play::default());
    write(chip, report)
}

/// Once through.
pub fn song(sounds: &Arc<Sounds>, song: usize, report: &mut Report) -> Result<Vec<u8>> {
    let mut chip = Chip::new(sounds.clone());
    chip.play_song(Cue { song, looping: Some(false), ..Cue::default() });
    write(chip, report)
}

/// Until the chip has nothing left to play.
fn write(mut chip: Chip, report: &mut Report) -> Result<Vec<u8>> {
    let mut bytes = Cursor::new(Vec::new());
    let mut writer = WavWriter::new(&mut bytes, SPEC).map_err(CartError::new)?;
    for frame in 0.. {
        let is_playing = chip.position().is_some()
            || (0..Chip::SLOTS).any(|slot| chip.effect_on(slot).is_some() || chip.recording_on(slot).is_some());
        let samples = chip.render().as_flattened();
        if !is_playing && samples.iter().all(|sample| sample.unsigned_abs() <= 1) {
            break;
        }
        if frame == LONGEST_MINUTES * 60 * FRAMES_PER_SECOND {
            report.note(format!("only its first {LONGEST_MINUTES} minutes were written"));
            break;
        }
        let mut block = writer.get_i16_writer(samples.len() as u32);
        samples.iter().for_each(|sample| block.write_sample(*sample));
        block.flush().map_err(CartError::new)?;
    }
    writer.finalize().map_err(CartError::new)?;
    Ok(bytes.into_inner())
}
