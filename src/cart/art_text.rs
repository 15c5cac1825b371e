//! The text forms of a cart's colours and tile flags: a line for each entry in use.

use std::str::SplitWhitespace;

use super::error::{Result, refuse};
use super::text::quoted;
use super::words::{check_room, no_more, number};
use super::{Bank, Colours, TileAnimations};
use crate::limits::{PALETTE_ENTRIES, TILE_FLAGS, described};

/// Calls `read` with the words of each line that has any, leaving out `# comments`. Its errors gain the line number.
fn read_lines<'a>(text: &'a str, mut read: impl FnMut(&'a str, SplitWhitespace<'a>) -> Result<()>) -> Result<()> {
    for (index, line) in text.lines().enumerate() {
        let mut words = without_comment(line).split_whitespace();
        if let Some(first) = words.next() {
            read(first, words).map_err(|error| error.at_line(index + 1))?;
        }
    }
    Ok(())
}

/// A `#` starts a comment at the start of a line or before a space, which leaves `#ff8800` a colour.
fn without_comment(line: &str) -> &str {
    if line.trim_start().starts_with('#') { "" } else { line.split_once("# ").map_or(line, |(before, _)| before) }
}

/// Lines such as `128 ff8800`.
pub fn write_colours(colours: &Colours) -> String {
    let in_use = (Colours::FIRST..).zip(colours.0).filter_map(|(index, colour)| Some((index, colour?)));
    in_use.map(|(index, colour)| format!("{index} {}\n", hex(colour))).collect()
}

pub fn hex([red, green, blue]: [u8; 3]) -> String {
    format!("{red:02x}{green:02x}{blue:02x}")
}

pub fn read_hex(word: &str) -> Result<[u8; 3]> {
    let digits = word.strip_prefix('#').unwrap_or(word);
    let is_colour = digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
    match u32::from_str_radix(digits, 16).ok().filter(|_| is_colour).map(u32::to_be_bytes) {
        Some([_, colour @ ..]) => Ok(colour),
        None => refuse!("a colour is six hexadecimal digits such as ff8800, not {}", quoted(word)),
    }
}

pub fn read_colours(text: &str) -> Result<Colours> {
    let mut colours = Colours::default();
    read_lines(text, |first, mut words| {
        let index = number(Some(first), "a cart's palette entry", Colours::FIRST..=PALETTE_ENTRIES - 1)?;
        let colour = read_hex(words.next().unwrap_or_default())?;
        if colours.0[index - Colours::FIRST].replace(colour).is_some() {
            refuse!("entry {index} is given twice");
        }
        no_more(words)
    })?;
    Ok(colours)
}

/// Lines such as `17 0 3`: tile 17 has flags 0 and 3.
pub fn write_flags(flags: &[u8; Bank::TILES]) -> String {
    let line = |(tile, &flags): (usize, &u8)| {
        let set: String =
            (0..TILE_FLAGS).filter(|flag| flags >> flag & 1 == 1).map(|flag| format!(" {flag}")).collect();
        format!("{tile}{set}\n")
    };
    flags.iter().enumerate().filter(|(_, flags)| **flags != 0).map(line).collect()
}

pub fn read_flags(text: &str) -> Result<[u8; Bank::TILES]> {
    let mut flags = [0; Bank::TILES];
    read_lines(text, |first, words| {
        let tile = number(Some(first), "a tile", 0..=Bank::TILES - 1)?;
        for word in words {
            let named = Bank::FLAG_NAMES.iter().position(|name| name.eq_ignore_ascii_case(word));
            flags[tile] |= 1 << named.map_or_else(|| number(Some(word), "a flag", 0..=TILE_FLAGS - 1), Ok)?;
        }
        Ok(())
    })?;
    Ok(flags)
}

/// Lines such as `20 20*8 21*8`: tile 20 shows tiles 20 and 21 in turn, each for 8 frames.
pub fn write_animations(animations: &TileAnimations) -> String {
    let line = |(tile, frames): (&u16, &Vec<(u16, u16)>)| {
        let frames: String = frames.iter().map(|(shown, hold)| format!(" {shown}*{hold}")).collect();
        format!("{tile}{frames}\n")
    };
    animations.iter().map(line).collect()
}

pub fn read_animations(text: &str) -> Result<TileAnimations> {
    let tile = |word| number(Some(word), "a tile", 0..=Bank::TILES - 1).map(|tile| tile as u16);
    let mut animations = TileAnimations::new();
    read_lines(text, |first, words| {
        let mut frames = Vec::new();
        for word in words {
            check_room(frames.len(), described::TILE_FRAMES)?;
            let (shown, hold) = word.split_once('*').unwrap_or((word, "8"));
            frames.push((tile(shown)?, number(Some(hold), "the time a tile is held", 1..=3600)? as u16));
        }
        if frames.is_empty() {
            refuse!("the tiles to show in place of {} are missing", quoted(first));
        }
        animations.insert(tile(first)?, frames);
        Ok(())
    })?;
    Ok(animations)
}
