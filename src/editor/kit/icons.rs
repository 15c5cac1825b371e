//! Icons, from the text files in `bios/icons`.
//!
//! A file is a series of bands with blank lines between them: a line of names, then the icons' rows side by side.
//! `#` is the ink that an icon is drawn in, `+` a dimmer one, `.` nothing, and the letters of [`LETTERS`] are colours.

use std::collections::HashMap;
use std::sync::LazyLock;

use include_dir::{Dir, include_dir};

use super::theme::{ACCENT, BAD, FAINT, GOOD, SHADOW, TEXT, WARNING};
use crate::gfx::colour;

const LETTERS: [(u8, u8); 7] = [
    (b'k', SHADOW),
    (b'w', TEXT),
    (b'r', BAD),
    (b'o', WARNING),
    (b'y', ACCENT),
    (b'g', GOOD),
    (b'b', colour::LIGHT_BLUE),
];

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/bios/icons");
static ICONS: LazyLock<HashMap<&str, Icon>> = LazyLock::new(|| all().collect());

pub struct Icon(Vec<&'static str>);

fn all() -> impl Iterator<Item = (&'static str, Icon)> {
    FILES.files().flat_map(|file| {
        let (mut lines, mut icons) = (file.contents_utf8().unwrap_or_default().lines(), Vec::new());
        while let Some(names) = lines.find(|line| !line.trim().is_empty()) {
            let band: Vec<&str> = lines.by_ref().take_while(|line| !line.trim().is_empty()).collect();
            let rows = |column| band.iter().filter_map(|line| line.split_whitespace().nth(column)).collect();
            icons.extend(names.split_whitespace().enumerate().map(|(column, name)| (name, Icon(rows(column)))));
        }
        icons
    })
}

impl Icon {
    pub fn named(name: &str) -> &'static Icon {
        debug_assert!(ICONS.contains_key(name), "there is no icon {name:?} in bios/icons");
        ICONS.get(name).unwrap_or(&ICONS["help"])
    }

    pub fn size(&self) -> (i32, i32) {
        (self.0.first().map_or(0, |row| row.len() as i32), self.0.len() as i32)
    }

    /// Each pixel's place and colour. On the accent colour, or when it cannot be used, an icon is all in its ink.
    pub fn pixels(&self, ink: u8, is_plain: bool) -> impl Iterator<Item = (i32, i32, u8)> {
        let colour = move |letter| match letter {
            b'#' => Some(ink),
            b'+' => Some(if ink == FAINT { super::theme::EDGE } else { FAINT }),
            _ => LETTERS.iter().find(|(other, _)| *other == letter).map(|&(_, own)| if is_plain { ink } else { own }),
        };
        let rows = (0..).zip(&self.0);
        rows.flat_map(move |(y, row)| (0..).zip(row.bytes()).filter_map(move |(x, at)| Some((x, y, colour(at)?))))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_icon_is_a_rectangle_with_a_name_of_its_own() {
        let mut seen = std::collections::HashSet::new();
        for (name, icon) in all() {
            assert!(seen.insert(name), "there are two icons called {name}");
            assert!(!icon.0.is_empty() && icon.0.iter().all(|row| row.len() == icon.0[0].len()), "{name} is ragged");
        }
    }
}
