//! WAV, Ogg Vorbis and FLAC files as recordings.

use std::sync::Arc;

use crate::cart::text::{fold, quoted};
use crate::cart::{Result, refuse, sound_file};
use crate::import::Import;
use crate::limits::described;

pub fn import(import: &mut Import, bytes: Vec<u8>) -> Result<()> {
    let recording = Arc::new(sound_file::read(bytes, &mut import.report.notes)?);
    let sounds = Arc::make_mut(&mut import.cart.sounds);
    let earlier = sounds.recordings.keys().find(|other| fold(other) == fold(&import.name)).cloned();
    import.report.is_update = earlier.is_some();
    let (verb, name) = earlier.map_or(("added", import.name.clone()), |name| ("replaced", name));
    if sounds.effect_named(&name).is_some_and(|number| sounds.effects.contains_key(&number))
        || sounds.song_named(&name).is_some()
    {
        refuse!("the cart has an effect or a song called {}. Give the file another name", quoted(&name));
    }
    sounds.recordings.insert(name.clone(), recording.clone());
    let (seconds, size) = (recording.seconds(), described::MEDIA_BYTES.amount(recording.blob().size()));
    let function = if seconds < 10.0 { "sfx" } else { "music" };
    import
        .report
        .say(format!("{verb} a recording of {seconds:.1} s in {size}. Play it with {function}({})", quoted(&name)));
    Ok(())
}

/// An effect or a song may not hide a recording.
pub fn check_name_is_free(import: &Import, name: &str) -> Result<()> {
    if import.cart.sounds.recording_named(name).is_some() {
        refuse!("the cart has a recording called {}. Give the file another name", quoted(name));
    }
    Ok(())
}
