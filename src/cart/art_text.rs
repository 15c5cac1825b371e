//! The text forms of a cart's colours and tile flags: a line for each entry in use.

use super::error::{Result, refuse};
use super::text::{end_of_line, number, quoted, read_lines};
use super::{Bank, Colours};
use crate::limits::{PALETTE_ENTRIES, TILE_FLAGS};

/// Lines such as `128 ff8800`.
pub fn write_colours(colours: &Colours) -> String {
    let in_use = (Colours::FIRST..).zip(colours.0).filter_map(|(index, colour)| Some((index, colour?)));
    in_use.map(|(index, colour)| format!("{index} {}\n", hex(colour))).collect()
}

pub fn hex([red, green, blue]: [u8; 3]) -> String {
    format!("{red:02x}{green:02x}{blue:02x}")
}

pub fn read_colours(text: &str) -> Result<Colours> {
    let mut colours = Colours::default();
    read_lines(text, |first, mut words| {
        let index = number(Some(first), "a cart's palette entry", Colours::FIRST..=PALETTE_ENTRIES - 1)?;
        let word = words.next().unwrap_or_default();
        let digits = word.strip_prefix('#').unwrap_or(word);
        let is_colour = digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
        let Some([_, colour @ ..]) = u32::from_str_radix(digits, 16).ok().filter(|_| is_colour).map(u32::to_be_bytes)
        else {
            refuse!("a colour is six hexadecimal digits such as ff8800, not {}", quoted(word));
        };
        if colours.0[index - Colours::FIRST].replace(colour).is_some() {
            refuse!("entry {index} is given twice");
        }
        end_of_line(words)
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
            flags[tile] |= 1 << number(Some(word), "a flag", 0..=TILE_FLAGS - 1)?;
        }
        Ok(())
    })?;
    Ok(flags)
}
