//! What conditions and actions are made of. Their tables drive the text form, the compiler, the menus and the manual.
//!
//! Carts store a phrase as its words, and the first phrase that fits a line is taken. So words must never change,
//! and new phrases go at the end of their table, whichever menu they belong to, with the version that they need.

use super::{Argument, Expression};
use crate::cart::error::{Result, refuse};
use crate::cart::property::COMPASS;
use crate::cart::text::quoted;
use crate::cart::{Setup, words};

#[derive(Debug)]
pub struct Phrase {
    pub menu: &'static str,
    /// Such as `{object} collides with {other}`, where each name in braces is one of [`SLOTS`].
    pub words: &'static str,
    pub code: Code,
    pub help: &'static str,
    /// The first version of the cart formats that had it.
    pub since: u16,
}

impl PartialEq for Phrase {
    fn eq(&self, other: &Phrase) -> bool {
        self.words == other.words
    }
}

/// The Lua that a phrase becomes. `$1` stands for its first argument, and `$#` for the event's number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Code {
    /// A condition that picks nothing.
    Test(&'static str),
    /// A test that remembers having been reached, so it is made after all the others.
    Latch(&'static str),
    /// Narrows the kind in the first slot: the test's word, and further arguments to `pick`.
    Pick(&'static str, &'static str),
    /// The same, keeping pairs with the kind in the `other` slot.
    Pair(&'static str, &'static str),
    /// Picks all of a kind.
    Exists,
    /// Two values and how they compare. It picks the kinds that they name.
    Compare,
    /// Whether a flag is on, or off.
    Flag(bool),
    /// A statement, run for each object in its `object` slot or its variable. With a `new` slot, it gives the new object.
    Do(&'static str),
    /// The same, but done to both of its objects alike, so that a kind paired with itself needs it only once.
    Between(&'static str),
    /// A statement that holds play. Later actions of other sorts wait until play goes on.
    Talk(&'static str),
    /// Plays a film that holds play. It waits for talk before it, and all later actions wait for it.
    Screen(&'static str),
    /// Later actions wait for so many frames.
    Wait(&'static str),
    Spread,
    /// Calls a Lua function with the event's objects. As a condition, with none.
    Call,
}

impl Code {
    /// Empty if the compiler writes all of it.
    pub fn template(self) -> &'static str {
        match self {
            Code::Test(lua)
            | Code::Latch(lua)
            | Code::Do(lua)
            | Code::Between(lua)
            | Code::Talk(lua)
            | Code::Screen(lua)
            | Code::Wait(lua) => lua,
            Code::Pick(..)
            | Code::Pair(..)
            | Code::Exists
            | Code::Compare
            | Code::Flag(_)
            | Code::Spread
            | Code::Call => "",
        }
    }
}

#[derive(Debug)]
pub struct Slot {
    pub name: &'static str,
    pub takes: Takes,
    /// In the text form.
    pub example: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Takes {
    Name(Named),
    /// Each word, with its Lua.
    Choice(&'static [(&'static str, &'static str)]),
    /// An expression. The bounds are for an editor's slider.
    Number(i32, i32),
    /// An expression, or a word of the compass.
    Direction,
    /// An expression of any type.
    Value,
    /// A global, or an object's field.
    Variable,
    /// One value or more.
    Answers,
}

/// What a name is the name of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Named {
    /// A kind whose picked objects are tested or acted on.
    Object,
    /// A kind whose nearest picked object is meant.
    Other,
    /// A kind as a whole.
    Kind,
    /// A kind to make an object of.
    New,
    /// Of the kind named just before it, as is an animation.
    Field,
    Global,
    Animation,
    Scene,
    Item,
    Recording,
    Group,
    Function,
    Key,
    /// An effect, a starter or a recording.
    Sound,
    /// A song or a recording.
    Song,
    Film,
    /// Of the film that is the clause's first argument.
    Marker,
}

macro_rules! quoted_choices {
    ($($word:literal)*) => { Takes::Choice(&[$(($word, concat!("\"", $word, "\""))),*]) };
}

const fn slot(name: &'static str, takes: Takes, example: &'static str) -> Slot {
    Slot { name, takes, example }
}

const COMPARISONS: &[(&str, &str)] = &[("=", "=="), ("!=", "~="), ("<", "<"), ("<=", "<="), (">", ">"), (">=", ">=")];
const TILE_FLAGS: &[(&str, &str)] = &[
    ("solid", "\"solid\""),
    ("oneway", "\"oneway\""),
    ("ladder", "\"ladder\""),
    ("hazard", "\"hazard\""),
    ("flag4", "\"flag4\""),
    ("flag5", "\"flag5\""),
    ("flag6", "\"flag6\""),
    ("flag7", "\"flag7\""),
];

pub static SLOTS: &[Slot] = &[
    slot("object", Takes::Name(Named::Object), "hero"),
    slot("other", Takes::Name(Named::Other), "gem"),
    slot("kind", Takes::Name(Named::Kind), "gem"),
    slot("new", Takes::Name(Named::New), "gem"),
    slot("field", Takes::Name(Named::Field), "a"),
    slot("animation", Takes::Name(Named::Animation), "idle"),
    slot("scene", Takes::Name(Named::Scene), "main"),
    slot("item", Takes::Name(Named::Item), "gem"),
    slot("recording", Takes::Name(Named::Recording), "run"),
    slot("group", Takes::Name(Named::Group), "rules"),
    slot("function", Takes::Name(Named::Function), "my_function"),
    slot("key", Takes::Name(Named::Key), "space"),
    slot("sound", Takes::Name(Named::Sound), "pickup"),
    slot("instrument", Takes::Name(Named::Sound), "piano"),
    slot("song", Takes::Name(Named::Song), "theme"),
    slot("film", Takes::Name(Named::Film), "intro"),
    slot("marker", Takes::Name(Named::Marker), "title"),
    slot("frame", Takes::Number(0, 1000), "0"),
    slot("pitch", Takes::Number(12, 127), "60"),
    slot("semitones", Takes::Number(-24, 24), "0"),
    slot("pan", Takes::Number(-100, 100), "0"),
    slot("tempo", Takes::Number(25, 400), "100"),
    slot("button", quoted_choices!("a" "b" "x" "y" "left" "right" "up" "down"), "a"),
    slot("side", quoted_choices!("left" "right" "top" "bottom"), "left"),
    slot("flag", Takes::Choice(TILE_FLAGS), "hazard"),
    slot(
        "movement",
        quoted_choices!("static" "mouse" "eight" "car" "platform" "ball" "straight" "bullet" "path" "patrol" "grid" "echo" "link"),
        "eight",
    ),
    slot("player", Takes::Choice(&[("1", "0"), ("2", "1"), ("3", "2"), ("4", "3")]), "2"),
    slot("view", Takes::Choice(&[("1", "0"), ("2", "1"), ("3", "2"), ("4", "3")]), "1"),
    slot("views", Takes::Choice(&[("1", "1"), ("2", "2"), ("4", "4")]), "2"),
    slot("switch", Takes::Choice(&[("on", "true"), ("off", "false")]), "on"),
    slot("comparison", Takes::Choice(COMPARISONS), "="),
    slot("number", Takes::Number(0, 100), "1"),
    slot("x", Takes::Number(0, 320), "160"),
    slot("y", Takes::Number(0, 200), "100"),
    slot("dx", Takes::Number(-64, 64), "8"),
    slot("dy", Takes::Number(-64, 64), "0"),
    slot("across", Takes::Number(0, Setup::FARTHEST_AHEAD), "48"),
    slot("down", Takes::Number(0, Setup::FARTHEST_AHEAD), "0"),
    slot("width", Takes::Number(1, 320), "32"),
    slot("height", Takes::Number(1, 200), "32"),
    slot("distance", Takes::Number(0, 320), "32"),
    slot("speed", Takes::Number(0, 100), "48"),
    slot("steps", Takes::Number(-16, 16), "1"),
    slot("frames", Takes::Number(0, 600), "30"),
    slot("seconds", Takes::Number(0, 60), "1"),
    slot("percent", Takes::Number(0, 100), "50"),
    slot("tile", Takes::Number(0, 1023), "1"),
    slot("tiles", Takes::Number(4, 16), "4"),
    slot("column", Takes::Number(0, 255), "0"),
    slot("row", Takes::Number(0, 255), "0"),
    slot("layer", Takes::Number(0, 3), "0"),
    slot("direction", Takes::Direction, "right"),
    slot("value", Takes::Value, "0"),
    slot("name", Takes::Value, "\"main\""),
    slot("text", Takes::Value, "\"Hello\""),
    slot("variable", Takes::Variable, "score"),
    slot("answers", Takes::Answers, "\"Yes\""),
];

#[derive(Clone, Copy, Debug)]
pub enum Part {
    Word(&'static str),
    Slot(&'static Slot),
}

pub(super) const fn phrase(menu: &'static str, words: &'static str, code: Code, help: &'static str) -> Phrase {
    Phrase { menu, words, code, help, since: 1 }
}

impl Phrase {
    pub(super) const fn since(self, version: u16) -> Phrase {
        Phrase { since: version, ..self }
    }

    pub fn parts(&self) -> impl Iterator<Item = Part> + Clone + use<> {
        self.words.split(' ').map(|word| {
            let name = word.strip_prefix('{').and_then(|word| word.strip_suffix('}'));
            name.and_then(|name| SLOTS.iter().find(|slot| slot.name == name)).map_or(Part::Word(word), Part::Slot)
        })
    }

    pub fn slots(&self) -> impl Iterator<Item = &'static Slot> + Clone + use<> {
        self.parts().filter_map(|part| if let Part::Slot(slot) = part { Some(slot) } else { None })
    }
}

impl Slot {
    /// Reads what a maker typed for this slot.
    pub fn read(&self, word: &str) -> Result<Argument> {
        let compass = COMPASS.iter().find(|name| name.eq_ignore_ascii_case(word));
        Ok(match (self.takes, compass) {
            (Takes::Name(_), _) if !word.starts_with(['"', '\'']) && !words::is_plain(word) => {
                refuse!("{} is not a name. A name with spaces or signs in it goes in quotes", quoted(word))
            }
            // A scene is named by its file, which may be longer than other names.
            (Takes::Name(Named::Scene), _) => Argument::Name(words::read_text(word)?),
            (Takes::Name(_), _) => Argument::Name(words::read_name(word)?),
            (Takes::Choice(choices), _) => match choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(word)) {
                Some((name, _)) => Argument::Choice(name),
                None => {
                    let names: Vec<&str> = choices.iter().map(|(name, _)| *name).collect();
                    refuse!("the {} is one of {}, not {}", self.name, names.join(" "), quoted(word))
                }
            },
            (Takes::Direction, Some(name)) => Argument::Choice(name),
            (Takes::Variable, _) => match Expression::read(word)? {
                variable @ (Expression::Global(_) | Expression::Field { .. }) => Argument::Expression(variable),
                _ => refuse!("{} is not a global such as score, or a field such as hero.x", quoted(word)),
            },
            _ => Argument::Expression(Expression::read(word)?),
        })
    }
}
