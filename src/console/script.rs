//! Input scripts: what happens before each frame, one line at a time. `docs/input-scripts.md` describes them.

use std::ops::RangeInclusive;

use super::input::{Button, Input, Key, MouseButton, Pad};
use super::journal::Digest;
use super::replay::{Header, Opening};
use crate::cart::text::quoted;
use crate::cart::{Cart, CartError, Result, refuse};
use crate::limits::PLAYERS;

/// Over two years of play.
const LAST_FRAME: i64 = u32::MAX as i64;
const MOUSE_RANGE: RangeInclusive<i64> = i16::MIN as i64..=i16::MAX as i64;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Script {
    /// In order of frame.
    pub(super) lines: Vec<(u64, Action)>,
    /// Only a replay has one.
    header: Option<Header>,
    /// For each frame from the first, the mark of its digest when it was recorded.
    pub(super) marks: Vec<u8>,
}

/// Something that can be down or up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Switch {
    Button(Button, usize),
    Key(Key),
    Mouse(MouseButton),
}

impl Switch {
    pub fn is_down(self, input: &Input) -> bool {
        match self {
            Switch::Button(button, player) => input.button(button, player),
            Switch::Key(key) => input.keys.contains(key),
            Switch::Mouse(button) => input.mouse.button(button),
        }
    }

    pub fn set(self, input: &mut Input, down: bool) {
        match self {
            Switch::Button(button, player) => input.set_button(button, player, down),
            Switch::Key(key) => input.keys.set(key, down),
            Switch::Mouse(button) => input.mouse.set_button(button, down),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Action {
    Hold(Vec<Switch>),
    Release(Vec<Switch>),
    /// Down for one frame.
    Press(Vec<Switch>),
    /// A place on a player's gamepad goes down, comes up, or with `None` is down for one frame.
    Pad(Pad, usize, Option<bool>),
    Mouse(i32, i32),
    Wheel(i32),
    Type(String),
    Rewind(u64),
    Wait,
    Rewound,
    Cycles(u64),
}

impl Script {
    /// Reads a script or a replay.
    pub fn parse(text: &str) -> Result<Script> {
        let mut script = Script::default();
        for (index, line) in text.lines().enumerate() {
            script.read_line(&mut Words(line)).map_err(|error| error.at_line(index + 1))?;
        }
        script.lines.sort_by_key(|(frame, _)| *frame);
        Ok(script)
    }

    fn read_line(&mut self, words: &mut Words) -> Result<()> {
        let Some(first) = words.next() else { return Ok(()) };
        match &mut self.header {
            None if self.lines.is_empty() && first.eq_ignore_ascii_case("replay") => {
                self.header = Some(Header::begin(words)?);
            }
            Some(header) if first.starts_with(char::is_alphabetic) => header.read(first, words)?,
            _ => {
                let frame = number(first, "the frame that starts a line", 0..=LAST_FRAME)? as u64;
                match words.next().unwrap_or("wait") {
                    verb if verb.eq_ignore_ascii_case("check") => self.read_marks(frame, words)?,
                    verb => self.lines.push((frame, read_action(verb, words)?)),
                }
            }
        }
        match words.next() {
            Some(word) => refuse!("{} is one word too many", quoted(word)),
            None => Ok(()),
        }
    }

    fn read_marks(&mut self, frame: u64, words: &mut Words) -> Result<()> {
        if frame != self.marks.len() as u64 {
            refuse!("the checks must follow one another, so this one should be for frame {}", self.marks.len());
        }
        match words.next().filter(|marks| marks.bytes().all(|mark| Digest::MARKS.contains(&mark))) {
            Some(marks) => self.marks.extend(marks.bytes()),
            None => refuse!("a check is a letter, a digit, + or / for each frame"),
        }
        Ok(())
    }

    /// How the cart was started, if this is a replay.
    pub fn opening(&self) -> Option<&Opening> {
        self.header.as_ref().map(|header| &header.opening)
    }

    /// Gives a replay another seed than its own.
    pub fn set_seed(&mut self, seed: u64) {
        self.header.iter_mut().for_each(|header| header.opening.boot.seed = seed);
    }

    /// What to tell the player if this is a replay of some other cart.
    pub fn warning_for(&self, cart: &Cart) -> Option<&'static str> {
        let recorded = self.header.as_ref()?.cart?;
        (recorded != cart.hash())
            .then_some("this replay was recorded on another version of the cart, and may go astray")
    }

    /// How many frames it takes to play: its last line's frame is included.
    pub fn frames(&self) -> u64 {
        self.lines.last().map_or(0, |(frame, _)| frame + 1)
    }
}

/// What is left of a line.
pub(super) struct Words<'a>(&'a str);

impl<'a> Words<'a> {
    /// A word that starts with `#` begins a comment.
    pub fn next(&mut self) -> Option<&'a str> {
        let rest = self.0.trim_start();
        let (word, rest) = rest.split_at(rest.find(char::is_whitespace).unwrap_or(rest.len()));
        let word = Some(word).filter(|word| !word.is_empty() && !word.starts_with('#'));
        self.0 = if word.is_some() { rest } else { "" };
        word
    }

    pub fn number(&mut self, what: &str, range: RangeInclusive<i64>) -> Result<i64> {
        match self.next() {
            Some(word) => number(word, what, range),
            None => refuse!("{what} is missing"),
        }
    }

    /// `left`, `a 2` or `key space`.
    fn switches(&mut self) -> Result<Vec<Switch>> {
        let word = self.next();
        if word.is_some_and(|word| word.eq_ignore_ascii_case("key")) {
            return self.keys();
        }
        let Some(button) = word.and_then(Button::from_name) else {
            let found = word.map_or("nothing".to_owned(), quoted);
            refuse!("expected a button (left, right, up, down, a, b, x, y) or \"key\", but found {found}")
        };
        Ok(vec![Switch::Button(button, self.player()?)])
    }

    fn player(&mut self) -> Result<usize> {
        Ok(self.next().map_or(Ok(1), |word| number(word, "the player", 1..=PLAYERS as i64))? as usize - 1)
    }

    fn is_pad(&self) -> bool {
        Words(self.0).next().is_some_and(|word| word.eq_ignore_ascii_case("pad"))
    }

    /// `pad start` or `pad l1 2`.
    fn pad(&mut self, down: Option<bool>) -> Result<Action> {
        self.next();
        let Some(pad) = self.next().and_then(Pad::from_name) else {
            let names: Vec<_> = Pad::ALL.iter().map(|pad| pad.name()).collect();
            refuse!("after \"pad\" comes one of {}", names.join(", "))
        };
        Ok(Action::Pad(pad, self.player()?, down))
    }

    /// `space` or `ctrl+s`.
    fn keys(&mut self) -> Result<Vec<Switch>> {
        let Some(chord) = self.next() else { refuse!("the key's name is missing") };
        chord.split('+').map(|name| Key::find(name).map(Switch::Key).map_err(CartError::new)).collect()
    }

    fn mouse_button(&mut self) -> Result<Vec<Switch>> {
        let word = self.next().unwrap_or("left");
        match MouseButton::from_name(word) {
            Some(button) => Ok(vec![Switch::Mouse(button)]),
            None => refuse!("expected a mouse button (left, right, middle), but found {}", quoted(word)),
        }
    }

    /// The rest of the line up to a comment, or a JSON string for text that the plain form cannot hold.
    pub fn text(&mut self) -> Result<String> {
        let rest = std::mem::take(&mut self.0).trim();
        if rest.starts_with('"') {
            let mut strings = serde_json::Deserializer::from_str(rest).into_iter();
            let Some(Ok(text)) = strings.next() else { refuse!("the quoted text has no end, or has a bad \\ escape") };
            self.0 = &rest[strings.byte_offset()..];
            return Ok(text);
        }
        let comment = rest.match_indices("# ").map(|(at, _)| at).find(|at| rest[..*at].ends_with([' ', '\t']));
        match rest[..comment.unwrap_or(rest.len())].trim_end() {
            "" => refuse!("the text to type is missing"),
            text => Ok(text.to_owned()),
        }
    }
}

fn number(word: &str, what: &str, range: RangeInclusive<i64>) -> Result<i64> {
    match word.parse() {
        Ok(number) if range.contains(&number) => Ok(number),
        _ => refuse!("{what} is a whole number from {} to {}, not {}", range.start(), range.end(), quoted(word)),
    }
}

fn read_action(verb: &str, words: &mut Words) -> Result<Action> {
    Ok(match verb.to_ascii_lowercase().as_str() {
        "hold" if words.is_pad() => words.pad(Some(true))?,
        "release" if words.is_pad() => words.pad(Some(false))?,
        "press" if words.is_pad() => words.pad(None)?,
        "hold" => Action::Hold(words.switches()?),
        "release" => Action::Release(words.switches()?),
        "press" => Action::Press(words.switches()?),
        "key" => Action::Press(words.keys()?),
        "type" => Action::Type(words.text()?),
        "mouse" => Action::Mouse(words.number("x", MOUSE_RANGE)? as i32, words.number("y", MOUSE_RANGE)? as i32),
        "click" => Action::Press(words.mouse_button()?),
        "down" => Action::Hold(words.mouse_button()?),
        "up" => Action::Release(words.mouse_button()?),
        "wheel" => {
            let notches = words.number("the number of notches", MOUSE_RANGE)?;
            // Any mouse verb may name a button, though the wheel has no use for one.
            words.mouse_button()?;
            Action::Wheel(notches as i32)
        }
        "rewind" => Action::Rewind(words.number("the number of frames", 0..=LAST_FRAME)? as u64),
        "wait" => Action::Wait,
        "rewound" => Action::Rewound,
        "cycles" => Action::Cycles(words.number("the number of cycles", 0..=i64::MAX)? as u64),
        _ => refuse!(
            "{} is not one of hold, release, press, key, type, mouse, click, down, up, wheel, rewind and wait",
            quoted(verb)
        ),
    })
}
