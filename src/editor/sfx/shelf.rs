//! Finding room and names among a cart's numbered effects, patterns and songs.

use std::collections::BTreeMap;

use crate::editor::kit::Item;
use crate::editor::object::kinds::unused_name;
use crate::sound::Sounds;
use crate::sound::starters::{self, Family};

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
