//! The cart's named values and flags, and their text form: `value coins 0`, `flag door_open off`.

use super::error::{Result, refuse};
use super::settings::Variables;
use super::text::quoted;
use super::words::{check_room, read_keyword_lines};
use crate::limits::{PLAYERS, described};

/// By player.
pub const SCORES: [&str; PLAYERS] = ["score", "score2", "score3", "score4"];
pub const LIVES: [&str; PLAYERS] = ["lives", "lives2", "lives3", "lives4"];
const STARTING_LIVES: f64 = 3.0;

/// The values that every cart has, with what they start as unless it says otherwise.
pub fn built_in() -> impl Iterator<Item = (&'static str, f64)> {
    SCORES.into_iter().map(|name| (name, 0.0)).chain(LIVES.map(|name| (name, STARTING_LIVES)))
}

/// Every value with what it starts as: score and lives, the cart's own, then the other players'.
pub fn values(globals: &Variables) -> impl Iterator<Item = (&str, f64)> {
    let given = || globals.values.iter().map(|(name, value)| (&**name, *value));
    let built_in_of = move |is_first: bool| {
        let chosen = built_in().filter(move |(name, _)| [SCORES[0], LIVES[0]].contains(name) == is_first);
        chosen.map(move |(name, usual)| given().find(|(other, _)| *other == name).unwrap_or((name, usual)))
    };
    let own = given().filter(|(name, _)| !built_in().any(|(other, _)| other == *name));
    built_in_of(true).chain(own).chain(built_in_of(false))
}

/// How many values count towards the limit.
pub fn own_values(globals: &Variables) -> usize {
    globals.values.iter().filter(|(name, _)| !built_in().any(|(other, _)| other == name)).count()
}

pub(super) fn read(text: &str) -> Result<Variables> {
    let mut globals = Variables::default();
    read_keyword_lines(text, |keyword, words| {
        match keyword {
            "value" => {}
            "flag" => check_room(globals.flags.len(), described::GLOBAL_FLAGS)?,
            _ => refuse!("a line starts with value or flag, not {}", quoted(keyword)),
        }
        globals.read(keyword, words)?;
        check_room(own_values(&globals).saturating_sub(1), described::GLOBAL_VALUES)
    })?;
    Ok(globals)
}

pub(super) fn write(globals: &Variables) -> String {
    globals.write().map(|line| line + "\n").collect()
}
