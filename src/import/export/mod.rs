//! Parts of a cart as files for other tools: PNG, WAV, FLC, GIF and Tiled's JSON.

mod films;
mod images;
mod tiled;
pub(crate) mod wav;

use std::collections::BTreeMap;
use std::path::Path;

use super::Report;
use crate::cart::text::{fold, quoted};
use crate::cart::words::suggestion;
use crate::cart::{Cart, CartError, Result, refuse};
use crate::limits::BANKS;
use crate::sound::starters;
use crate::stage::find_scene;

/// Something that can be exported, by name or by number.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Part {
    /// As a map for Tiled.
    Map(String),
    /// As a picture. One that is bare has neither its background colour nor its objects.
    Scene {
        name: String,
        is_bare: bool,
    },
    Bank(usize),
    Picture(String),
    /// Failing one of the cart's own, a recording or a starter, as for `sfx`.
    Effect(String),
    Song(String),
    Recording(String),
    Film {
        name: String,
        is_gif: bool,
    },
}

#[derive(Default)]
pub struct Exported {
    /// By name. The first is the one that was asked for, and the rest go beside it.
    pub files: Vec<(String, Vec<u8>)>,
    /// What the files cannot hold.
    pub notes: Vec<String>,
}

impl Part {
    /// The first is the usual one.
    pub fn endings(&self) -> &'static [&'static str] {
        match self {
            Part::Map(_) => &["tmj", "json"],
            Part::Scene { .. } | Part::Bank(_) | Part::Picture(_) => &["png"],
            Part::Effect(_) | Part::Song(_) | Part::Recording(_) => &["wav"],
            Part::Film { is_gif: false, .. } => &["flc"],
            Part::Film { is_gif: true, .. } => &["gif"],
        }
    }

    pub fn suits(&self, path: &Path) -> bool {
        path.extension().is_some_and(|ending| self.endings().iter().any(|known| ending.eq_ignore_ascii_case(known)))
    }
}

fn missing<'a, T>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Result<T> {
    refuse!("there is no {what} called {}{}", quoted(name), suggestion(name, known))
}

/// The number of one of the cart's own effects or songs: `name` if it is that, or else the one that has it as a name.
fn own<T>(items: &BTreeMap<usize, T>, name: &str, named: Option<usize>) -> Option<usize> {
    name.parse().ok().into_iter().chain(named).find(|number| items.contains_key(number))
}

pub fn export(cart: &Cart, part: &Part, file_name: &str) -> Result<Exported> {
    let (mut files, mut report, sounds) = (Vec::new(), Report::default(), &cart.sounds);
    let scene = |name: &str| match find_scene(cart, name) {
        Some(index) => Ok(&cart.scenes[index]),
        None => missing("scene", name, cart.scenes.iter().map(|scene| &*scene.name)),
    };
    let recording = |name: &str| {
        sounds.recordings.iter().find(|(other, _)| fold(other) == fold(name)).map(|(_, recording)| recording)
    };
    let bytes = match part {
        Part::Map(name) => {
            let stem = Path::new(file_name).file_stem().unwrap_or_default().to_string_lossy();
            tiled::write(cart, scene(name)?, &stem, &mut files, &mut report)?
        }
        Part::Scene { name, is_bare } => images::scene(cart, scene(name)?, *is_bare, &mut report)?,
        Part::Bank(bank) if *bank >= BANKS => refuse!("there is no bank {bank}: they are 0 to {}", BANKS - 1),
        Part::Bank(bank) => images::png(cart, &cart.banks[*bank].image)?,
        Part::Picture(name) => match cart.picture(name) {
            Some(picture) => images::png(cart, picture)?,
            None => return missing("picture", name, cart.pictures.keys().map(String::as_str)),
        },
        Part::Film { name, is_gif } => {
            let Some((_, film)) = cart.film(name) else {
                return missing("film", name, cart.films.keys().map(String::as_str));
            };
            if let Some(sound) = film.sound.as_ref().filter(|_| !is_gif) {
                let beside = Path::new(file_name).with_extension("wav").to_string_lossy().into_owned();
                files.push((beside, sound.blob().read_all().map_err(CartError::new)?));
            }
            if *is_gif { films::gif(cart, film, &mut report)? } else { films::flc(cart, film)? }
        }
        Part::Effect(name) if let Some(number) = own(&sounds.effects, name, sounds.effect_named(name)) => {
            wav::effect(sounds, &sounds.effects[&number], &mut report)?
        }
        Part::Song(name) if let Some(number) = own(&sounds.songs, name, sounds.song_named(name)) => {
            wav::song(sounds, number, &mut report)?
        }
        Part::Effect(name) | Part::Song(name) | Part::Recording(name) if let Some(recording) = recording(name) => {
            wav::recording(sounds, recording, &mut report)?
        }
        Part::Effect(name) => {
            match starters::number(name).or(name.parse().ok()).and_then(|number| sounds.effect(number)) {
                Some(starter) => wav::effect(sounds, starter, &mut report)?,
                None => return missing("effect", name, sounds.sound_names()),
            }
        }
        Part::Song(name) => return missing("song", name, sounds.song_names()),
        Part::Recording(name) => return missing("recording", name, sounds.recordings.keys().map(String::as_str)),
    };
    files.insert(0, (file_name.to_owned(), bytes));
    Ok(Exported { files, notes: report.finish().notes })
}
