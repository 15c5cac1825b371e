//! What a widget is called, the key that works it, and its help.

use crate::console::Key;

/// Any of the four may be empty. A plain `&str` serves as a command with only a name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Command<'a> {
    pub icon: &'a str,
    /// For the hint line, and for a text button's face.
    pub name: &'a str,
    /// As an input script spells it: `b`, `shift+f3`, `ctrl+]`. Alternatives go after a space.
    pub key: &'a str,
    /// What F1 says.
    pub help: &'a str,
}

pub const fn command<'a>(icon: &'a str, name: &'a str, key: &'a str, help: &'a str) -> Command<'a> {
    Command { icon, name, key, help }
}

impl<'a> From<&'a str> for Command<'a> {
    fn from(name: &'a str) -> Command<'a> {
        Command { name, ..Command::default() }
    }
}

impl<'a> From<&'a String> for Command<'a> {
    fn from(name: &'a String) -> Command<'a> {
        name.as_str().into()
    }
}

impl<'a> From<&Command<'a>> for Command<'a> {
    fn from(command: &Command<'a>) -> Command<'a> {
        *command
    }
}

/// Help from a table that the manual is made of too, without its backquotes and the addresses of its links.
pub fn plain_help(help: &str) -> String {
    let link = help.split_once("](").and_then(|(start, end)| Some((start.rsplit_once('[')?, end.split_once(')')?.1)));
    link.map_or_else(|| help.replace('`', ""), |((before, words), after)| plain_help(&[before, words, after].concat()))
}

/// The first of some shortcuts as it is shown, such as `Ctrl+Z`.
pub fn key_cap(shortcuts: &str) -> String {
    let name = |word: &str| match word {
        "ctrl" if cfg!(target_os = "macos") => "Cmd".to_owned(),
        "left" => "←".to_owned(),
        "right" => "→".to_owned(),
        "up" => "↑".to_owned(),
        "down" => "↓".to_owned(),
        "escape" => "Esc".to_owned(),
        "delete" => "Del".to_owned(),
        "pageup" => "PgUp".to_owned(),
        "pagedown" => "PgDn".to_owned(),
        _ => word.chars().take(1).flat_map(char::to_uppercase).chain(word.chars().skip(1)).collect(),
    };
    shortcuts.split(' ').next().unwrap_or_default().split('+').map(name).collect::<Vec<_>>().join("+")
}

/// A key, and whether Ctrl, Shift and Alt are down with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Chord(pub Key, pub [bool; 3]);

impl Chord {
    pub fn is_among(self, shortcuts: &str) -> bool {
        shortcuts.split_whitespace().any(|shortcut| {
            let (modifiers, name) = shortcut.rsplit_once('+').unwrap_or(("", shortcut));
            ["ctrl", "shift", "alt"].map(|modifier| modifiers.contains(modifier)) == self.1 && is_named(self.0, name)
        })
    }
}

fn is_named(key: Key, name: &str) -> bool {
    // Looking a name up is slow, and only short forms such as `]` need it.
    key.name() == name || (name.starts_with(|first: char| first.is_ascii_punctuation()) && Key::find(name) == Ok(key))
}

/// The first word of some shortcuts that is not a key's name.
pub(super) fn misspelt(shortcuts: &str) -> Option<&str> {
    shortcuts.split([' ', '+']).find(|name| !name.is_empty() && !Key::find(name).is_ok_and(|key| is_named(key, name)))
}
