//! The names of the files in a cart: what each one holds, and which are safe on every disk.

use std::collections::HashMap;

use unicode_normalization::UnicodeNormalization;

use super::MAIN_FILE;
use super::error::{Result, refuse};
use super::text::{fold, quoted, steers_terminal};
use crate::limits::{BANKS, described};

const MAX_PATH_BYTES: usize = 160;
pub const MAX_DEPTH: usize = 8;

/// What a file is to its cart. A new kind of content is a new role, with its place in `entries`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    About,
    Label,
    Colours,
    /// The whole path, as `require` and errors know it.
    Code(String),
    Bank(usize),
    TileFlags(usize),
    Picture(String),
    Scene(String),
    Storyboard,
    TileAnimations(usize),
    Kinds,
    Globals,
    CartEvents,
    SceneEvents(String),
    Effects,
    Patterns,
    Songs,
    Recording(String),
    Import(String),
    Reel(String),
    FilmScript(String),
    Soundtrack(String),
    Stamps,
}

impl Role {
    /// `None` for a file that is no part of the cart. The fixed parts of a name may be in any letter case.
    pub fn of(path: &str) -> Option<Role> {
        let path: String = path.nfc().collect();
        let (stem, extension) = path.rsplit_once('.')?;
        let (folder, name) = stem.rsplit_once('/').unwrap_or(("", stem));
        let bank = (0..BANKS).find(|number| number.to_string() == name);
        let [folder, fixed_name, extension] = [folder, name, extension].map(str::to_ascii_lowercase);
        Some(match (&*folder, &*fixed_name, &*extension) {
            ("", "cart", "toml") => Role::About,
            ("", "label", "png") => Role::Label,
            ("", "colours", "txt") => Role::Colours,
            ("", "main", "lua") => Role::Code(MAIN_FILE.to_owned()),
            (_, _, "lua") => Role::Code(format!("{stem}.lua")),
            ("banks", _, "png") => Role::Bank(bank?),
            ("banks", _, "flags") => Role::TileFlags(bank?),
            ("pictures", _, "png") => Role::Picture(name.to_owned()),
            ("scenes", _, "scene") => Role::Scene(name.to_owned()),
            ("scenes", "order", "txt") => Role::Storyboard,
            ("banks", _, "animations") => Role::TileAnimations(bank?),
            ("", "kinds", "txt") => Role::Kinds,
            ("", "globals", "txt") => Role::Globals,
            ("", "stamps", "txt") => Role::Stamps,
            ("", "cart", "events") => Role::CartEvents,
            ("scenes", _, "events") => Role::SceneEvents(name.to_owned()),
            ("sound", "effects", "txt") => Role::Effects,
            ("sound", "patterns", "txt") => Role::Patterns,
            ("sound", "songs", "txt") => Role::Songs,
            ("recordings", _, "wav") => Role::Recording(name.to_owned()),
            ("imports", _, "imported") => Role::Import(name.to_owned()),
            ("films", _, "flc") => Role::Reel(name.to_owned()),
            ("films", _, "film") => Role::FilmScript(name.to_owned()),
            ("films", _, "wav") => Role::Soundtrack(name.to_owned()),
            _ => return None,
        })
    }

    pub fn path(&self) -> String {
        match self {
            Role::About => "cart.toml".to_owned(),
            Role::Label => "label.png".to_owned(),
            Role::Colours => "colours.txt".to_owned(),
            Role::Code(path) => path.clone(),
            Role::Bank(number) => format!("banks/{number}.png"),
            Role::TileFlags(number) => format!("banks/{number}.flags"),
            Role::Picture(name) => format!("pictures/{name}.png"),
            Role::Scene(name) => format!("scenes/{name}.scene"),
            Role::Storyboard => "scenes/order.txt".to_owned(),
            Role::TileAnimations(number) => format!("banks/{number}.animations"),
            Role::Kinds => "kinds.txt".to_owned(),
            Role::Globals => "globals.txt".to_owned(),
            Role::Stamps => "stamps.txt".to_owned(),
            Role::CartEvents => "cart.events".to_owned(),
            Role::SceneEvents(name) => format!("scenes/{name}.events"),
            Role::Effects => "sound/effects.txt".to_owned(),
            Role::Patterns => "sound/patterns.txt".to_owned(),
            Role::Songs => "sound/songs.txt".to_owned(),
            Role::Recording(name) => format!("recordings/{name}.wav"),
            Role::Import(name) => format!("imports/{name}.imported"),
            Role::Reel(name) => format!("films/{name}.flc"),
            Role::FilmScript(name) => format!("films/{name}.film"),
            Role::Soundtrack(name) => format!("films/{name}.wav"),
        }
    }
}

/// The names used so far in one cart. It admits only those that can sit together in a folder on any system.
#[derive(Default)]
pub struct Names {
    /// Each file, and each folder with a slash after it, by its fold without the slash.
    seen: HashMap<String, String>,
    files: usize,
}

impl Names {
    /// Also refuses a name that would be read back as something else.
    pub fn admit_role(&mut self, role: &Role) -> Result<()> {
        let path = role.path();
        self.admit(&path)?;
        if Role::of(&path).as_ref() != Some(role) {
            refuse!("{} cannot be the name of a file in a cart", quoted(&path));
        }
        Ok(())
    }

    pub fn admit(&mut self, path: &str) -> Result<()> {
        if let Some(fault) = fault(path) {
            refuse!("the file name {} {fault}", quoted(path));
        }
        self.files += 1;
        if self.files > described::CART_FILES.max {
            refuse!("too many files: {}", described::CART_FILES);
        }
        let folders = path.match_indices('/').map(|(slash, _)| &path[..=slash]);
        for name in folders.chain([path]) {
            match self.seen.insert(fold(name.trim_end_matches('/')), name.to_owned()) {
                Some(other) if other != name => {
                    refuse!("{} and {} would be the same name on Windows and macOS", quoted(&other), quoted(name))
                }
                Some(_) if name == path => refuse!("there are two files named {}", quoted(path)),
                _ => {}
            }
        }
        Ok(())
    }
}

fn fault(path: &str) -> Option<&'static str> {
    if path.len() > MAX_PATH_BYTES || path.split('/').count() > MAX_DEPTH {
        return Some("is too long");
    }
    path.split('/').find_map(|part| {
        let stem = part.rsplit_once('.').map_or(part, |(stem, _)| stem);
        if part.is_empty() || part == ".." || part.contains('\\') {
            Some("leads out of the cart's folder")
        } else if part.contains(|c| steers_terminal(c) || "\n\t<>:\"|?*".contains(c)) {
            Some("has a control character or one of < > : \" | ? *")
        } else if part.starts_with('.') || part.ends_with('.') {
            Some("starts or ends with a dot")
        } else if part.trim() != part || stem.trim() != stem {
            Some("starts or ends with a space")
        } else {
            is_windows_device(part).then_some("is reserved on Windows")
        }
    })
}

/// Windows opens a device for these, whatever follows the first dot.
pub fn is_windows_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or(name).trim_end().to_ascii_uppercase();
    let port = stem.strip_prefix("COM").or(stem.strip_prefix("LPT"));
    matches!(&*stem, "CON" | "PRN" | "AUX" | "NUL" | "CONIN$" | "CONOUT$")
        || port.is_some_and(|digit| digit.chars().count() == 1 && "0123456789¹²³".contains(digit))
}
