//! What a maker has set on a kind, a placed object or a picture, and how it is written: `speed 20`, `size 16,16`.

use std::collections::BTreeMap;

use super::error::{CartError, Result, refuse};
use super::property::{COMPASS, FARTHEST, Property, Range};
use super::text::quoted;
use super::words::{self, Words, read_integer};
use crate::gfx::colour;
use crate::limits::{DIRECTIONS, MAX_SPEED, PLAYERS, described};

/// Which variant a property takes follows from its [`Range`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Setting {
    Number(i32),
    Numbers(Vec<i32>),
    Text(String),
}

pub type Settings = BTreeMap<Property, Setting>;

/// The ranges of a path node's x, y, speed and pause. Speed 0 is the object's own.
const NODE: [(i32, i32); 4] = [(-FARTHEST, FARTHEST), (-FARTHEST, FARTHEST), (0, MAX_SPEED as i32), (0, 36_000)];

impl Setting {
    /// Reads what [`Range::write`] wrote.
    pub fn read(property: Property, text: &str) -> Result<Setting> {
        read_one(property, &mut Words::new(text))
    }
}

impl Range {
    /// The lowest and highest setting, where that is one number.
    pub fn bounds(self) -> Option<(i32, i32)> {
        Some(match self {
            Range::Number(low, high) => (low, high),
            Range::Switch => (0, 1),
            Range::Choice(names) => (0, names.len() as i32 - 1),
            Range::Set(names) => (0, (1 << names.len()) - 1),
            Range::Player => (0, PLAYERS as i32 - 1),
            Range::Colour => (0, 255),
            Range::Direction => (0, DIRECTIONS as i32 - 1),
            Range::Numbers(..) | Range::Path | Range::Name | Range::Text => return None,
        })
    }

    /// Reads a setting from its word. A path's word is one node. `what` names it in the error.
    pub fn read(self, word: &str, what: &str) -> Result<Setting> {
        let choice = |word: &str, names: &[&str]| match names.iter().position(|name| name.eq_ignore_ascii_case(word)) {
            Some(index) => Ok(index as i32),
            None => refuse!("{what} is one of {}, not {}", names.join(", "), quoted(word)),
        };
        let is_name = word.starts_with(char::is_alphabetic);
        Ok(Setting::Number(match self {
            Range::Switch => words::read_switch(word)?.into(),
            Range::Choice(names) => choice(word, names)?,
            Range::Set(_) if word.eq_ignore_ascii_case("none") => 0,
            Range::Set(names) => word.split(',').try_fold(0, |set, word| Ok(set | 1 << choice(word.trim(), names)?))?,
            Range::Player => read_integer(word, what, 1..=PLAYERS as i32)? - 1,
            Range::Direction if is_name => choice(word, &COMPASS)? * 4,
            Range::Colour if is_name => {
                let names: Vec<&str> = colour::NAMED.iter().map(|(name, _)| *name).collect();
                colour::NAMED[choice(word, &names)? as usize].1.into()
            }
            Range::Number(..) | Range::Direction | Range::Colour => {
                let (low, high) = self.bounds().unwrap_or_default();
                read_integer(word, what, low..=high)?
            }
            Range::Numbers(count, low, high) => {
                return read_numbers(word, what, count, &vec![(low, high); count]).map(Setting::Numbers);
            }
            Range::Path => return read_numbers(word, "a node", 2, &NODE).map(Setting::Numbers),
            Range::Name => return words::read_name(word).map(Setting::Text),
            Range::Text => return words::read_text(word).map(Setting::Text),
        }))
    }

    pub fn write(self, setting: &Setting) -> String {
        match (self, setting) {
            (Range::Text, Setting::Text(text)) => words::in_quotes(text, '"'),
            (_, Setting::Text(name)) => words::name(name),
            (Range::Path, Setting::Numbers(numbers)) => {
                let node =
                    |node: &[i32]| with_commas(&node[..node.iter().rposition(|&n| n != 0).unwrap_or(0).max(1) + 1]);
                numbers.chunks_exact(NODE.len()).map(node).collect::<Vec<_>>().join(" ")
            }
            (_, Setting::Numbers(numbers)) => with_commas(numbers),
            (Range::Switch, &Setting::Number(number)) => words::switch(number != 0).to_owned(),
            (Range::Choice(names), &Setting::Number(index)) => names[index as usize].to_owned(),
            (Range::Set(_), Setting::Number(0)) => "none".to_owned(),
            (Range::Set(names), Setting::Number(set)) => {
                let chosen = names.iter().enumerate().filter(|(bit, _)| set >> bit & 1 == 1);
                chosen.map(|(_, name)| *name).collect::<Vec<_>>().join(",")
            }
            (Range::Player, Setting::Number(player)) => (player + 1).to_string(),
            (Range::Direction, &Setting::Number(number)) if number % 4 == 0 => COMPASS[number as usize / 4].to_owned(),
            (_, Setting::Number(number)) => number.to_string(),
        }
    }

    /// Brings numbers that a running cart gave into range.
    pub fn clamp(self, setting: &mut Setting) {
        match (self, setting) {
            (Range::Direction | Range::Colour, Setting::Number(number)) => {
                *number = number.rem_euclid(self.bounds().unwrap_or_default().1 + 1);
            }
            (_, Setting::Number(number)) => {
                let (low, high) = self.bounds().unwrap_or_default();
                *number = (*number).clamp(low, high);
            }
            (Range::Numbers(_, low, high), Setting::Numbers(numbers)) => {
                numbers.iter_mut().for_each(|number| *number = (*number).clamp(low, high));
            }
            (_, Setting::Numbers(numbers)) => {
                for (number, &(low, high)) in numbers.iter_mut().zip(NODE.iter().cycle()) {
                    *number = (*number).clamp(low, high);
                }
            }
            (_, Setting::Text(_)) => {}
        }
    }
}

pub fn with_commas(numbers: &[i32]) -> String {
    numbers.iter().map(i32::to_string).collect::<Vec<_>>().join(",")
}

/// Reads `3,4`. Numbers after the first `least` may be left out, and are then 0.
pub fn read_numbers(word: &str, what: &str, least: usize, ranges: &[(i32, i32)]) -> Result<Vec<i32>> {
    if !(least..=ranges.len()).contains(&word.split(',').count()) {
        refuse!("{what} is {least} numbers with commas and no spaces between them, not {}", quoted(word));
    }
    let numbers = word.split(',').chain(std::iter::repeat("0")).zip(ranges);
    numbers.map(|(word, &(low, high))| read_integer(word, &format!("each part of {what}"), low..=high)).collect()
}

/// Reads the setting of the property called `keyword`, which must be among those `allowed`.
pub fn read(keyword: &str, words: &mut Words, allowed: &[Property], settings: &mut Settings) -> Result<()> {
    let property = Property::from_name(keyword).filter(|property| allowed.contains(property)).ok_or_else(|| {
        let suggestion = words::suggestion(keyword, allowed.iter().map(|property| property.name()));
        CartError::new(format!("{} is not a setting that can go here{suggestion}", quoted(keyword)))
    })?;
    if settings.insert(property, read_one(property, words)?).is_some() {
        refuse!("{} is given twice", property.name());
    }
    Ok(())
}

fn read_one(property: Property, words: &mut Words) -> Result<Setting> {
    let (range, name) = (property.range(), property.name());
    if range != Range::Path {
        return range.read(words.required(&format!("the setting for {name}"))?, name);
    }
    let mut numbers = Vec::new();
    while words.clone().next().is_some_and(|word| !word.starts_with(char::is_alphabetic)) {
        words::check_room(numbers.len() / NODE.len(), described::PATH_NODES)?;
        numbers.extend(read_numbers(words.required("a node")?, "a node", 2, &NODE)?);
    }
    Ok(Setting::Numbers(numbers))
}

/// Each setting as its name and its words.
pub fn write(settings: &Settings) -> impl Iterator<Item = String> {
    settings.iter().map(|(property, setting)| {
        format!("{} {}", property.name(), property.range().write(setting)).trim_end().to_owned()
    })
}

/// Named values and flags with what they start as: a kind's, a placed object's, or the cart's globals.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Variables {
    pub values: Vec<(String, f64)>,
    pub flags: Vec<(String, bool)>,
}

impl Variables {
    pub fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.values.iter().map(|(name, _)| &**name).chain(self.flags.iter().map(|(name, _)| &**name))
    }

    /// Reads `NAME NUMBER` after `value`, or `NAME on` after `flag`.
    pub(super) fn read(&mut self, keyword: &str, words: &mut Words) -> Result<()> {
        let name = words.name(&format!("the {keyword}'s name"))?;
        if self.names().any(|other| other == name) {
            refuse!("{} is given twice", quoted(&name));
        }
        match keyword {
            "value" => self.values.push((name, words.next().map_or(Ok(0.0), words::read_number)?)),
            _ => self.flags.push((name, words.next().map_or(Ok(false), words::read_switch)?)),
        }
        Ok(())
    }

    pub(super) fn write(&self) -> impl Iterator<Item = String> {
        let values = self.values.iter().map(|(name, value)| format!("value {} {value}", words::name(name)));
        values.chain(self.flags.iter().map(|(name, on)| format!("flag {} {}", words::name(name), words::switch(*on))))
    }

    /// As [`Variables::read`], within an object's limits.
    pub(super) fn read_for_object(&mut self, keyword: &str, words: &mut Words) -> Result<()> {
        match keyword {
            "value" => words::check_room(self.values.len(), described::OBJECT_VALUES)?,
            _ => words::check_room(self.flags.len(), described::OBJECT_FLAGS)?,
        }
        self.read(keyword, words)
    }
}
