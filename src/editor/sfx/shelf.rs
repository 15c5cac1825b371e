//! Room, names and users of a cart's numbered effects, patterns and songs.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::cart::{Cart, Mention, Scene};
use crate::editor::kit::Item;
use crate::editor::object::kinds::{counted, unused_name};
use crate::sound::starters::{self, Family};
use crate::sound::{Song, Sounds};

/// It may be past the limit, in which case the edit that uses it is refused.
pub fn free_number<T>(items: &BTreeMap<usize, T>) -> usize {
    (0..).find(|number| !items.contains_key(number)).unwrap_or_default()
}

/// The number itself if it is in use, or else a neighbour that is.
pub fn nearest<T>(items: &BTreeMap<usize, T>, number: usize) -> usize {
    items.range(..=number).next_back().or(items.first_key_value()).map_or(0, |(&number, _)| number)
}

/// `wanted`, or else `wanted2`, `wanted3` and so on. Any number of sounds may have no name.
pub fn free_name(wanted: &str, is_taken: impl Fn(&str) -> bool) -> String {
    unused_name(wanted, |name| !name.is_empty() && is_taken(name))
}

/// A cart's effect may share a starter's name, and then takes its place.
pub fn free_effect_name(sounds: &Sounds, wanted: &str) -> String {
    free_name(wanted, |name| sounds.effect_named(name).is_some_and(|number| number < starters::FIRST))
}

pub fn effect_label(sounds: &Sounds, number: usize) -> String {
    let name = sounds.effect(number).map(|effect| effect.name.clone()).filter(|name| !name.is_empty());
    name.unwrap_or_else(|| format!("effect {number}"))
}

pub fn song_label(number: usize, song: &Song) -> String {
    if song.name.is_empty() { format!("song {number}") } else { song.name.clone() }
}

/// Some families of starters, then the cart's own effects, each with its number. Headings have none.
pub fn instrument_menu(sounds: &Sounds, families: &[Family]) -> Vec<(Item, Option<usize>)> {
    let heading = |family| match family {
        Family::Instrument => "Instruments",
        Family::Drum => "Drums",
        Family::Effect => "Built-in effects",
    };
    let built_in =
        families.iter().map(|&family| (heading(family), starters::of(family).map(|(number, _)| number).collect()));
    let groups = built_in.chain([("This cart's effects", sounds.effects.keys().copied().collect::<Vec<_>>())]);
    let mut menu = Vec::new();
    for (heading, numbers) in groups.filter(|(_, numbers)| !numbers.is_empty()) {
        menu.push((Item::heading(heading), None));
        menu.extend(numbers.into_iter().map(|number| (Item::new(effect_label(sounds, number)), Some(number))));
    }
    menu
}

/// Call it in the edit that has removed an effect or a song, whose users would now stop the game with an error. Gives
/// what to tell the maker, if there were any.
pub fn release_users(cart: &mut Cart, gone: Mention) -> Option<String> {
    let (sounds, name) = (cart.sounds.clone(), gone.name());
    let is_song = matches!(gone, Mention::Song(_));
    let other = if is_song { sounds.song_named(name) } else { sounds.effect_named(name) };
    if name.is_empty() || other.is_some() || sounds.recording_named(name).is_some() {
        return None;
    }
    let plays_it =
        |scene: &&Arc<Scene>| is_song && scene.setup.song.as_deref().is_some_and(|song| gone.is_called(song));
    let scenes = cart.scenes.iter().filter(plays_it).count();
    match cart.forget(gone) {
        0 => (scenes > 0).then(|| format!("Took {name} out of {}", counted(scenes, "scene"))),
        events => Some(format!("Switched off {} that used {name}", counted(events, "event"))),
    }
}
