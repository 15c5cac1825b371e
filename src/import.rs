//! Other tools' files as edits to a cart. What a file is goes by its content, not its name.

use std::sync::Arc;

use unicode_normalization::UnicodeNormalization;

use crate::cart::text::{fold, quoted};
use crate::cart::{Cart, Result, refuse, sound_file};
use crate::limits::described;

/// Brings a file in under `name`, and says what went where. On an error the cart is as it was.
/// `notes` hears of anything that had to be altered.
pub fn import(cart: &mut Cart, name: &str, bytes: Vec<u8>, notes: &mut Vec<String>) -> Result<String> {
    if !sound_file::is_sound(&bytes) {
        refuse!("this kind of file cannot be imported. WAV, Ogg Vorbis and FLAC sound can");
    }
    import_sound(cart, name.trim().nfc().collect(), bytes, notes)
}

fn import_sound(cart: &mut Cart, name: String, bytes: Vec<u8>, notes: &mut Vec<String>) -> Result<String> {
    let recording = Arc::new(sound_file::read(bytes, notes)?);
    let mut edited = cart.clone();
    let sounds = Arc::make_mut(&mut edited.sounds);
    let earlier = sounds.recordings.keys().find(|other| fold(other) == fold(&name)).cloned();
    let (verb, name) = earlier.map_or(("added", name), |name| ("replaced", name));
    if sounds.effect_named(&name).is_some_and(|number| sounds.effects.contains_key(&number))
        || sounds.song_named(&name).is_some()
    {
        refuse!("the cart has an effect or a song called {}. Give the file another name", quoted(&name));
    }
    sounds.recordings.insert(name.clone(), recording.clone());
    edited.check_edit_of(cart)?;
    *cart = edited;
    let (seconds, size) = (recording.seconds(), described::MEDIA_BYTES.amount(recording.blob().size()));
    let function = if seconds < 10.0 { "sfx" } else { "music" };
    Ok(format!("{verb} a recording of {seconds:.1} s in {size}. Play it with {function}({})", quoted(&name)))
}
