//! Replays: an input script under a header that says how the cart was started. `docs/replays.md` describes them.

use std::fmt::{self, Write};
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;

use super::input::{Button, Input, Key, MouseButton};
use super::journal::{Journal, Turn};
use super::machine::{Boot, Machine};
use super::script::{Switch, Words};
use crate::cart::text::{printable_json, quoted};
use crate::cart::{Cart, CartError, CartHash, Result, refuse};
use crate::limits::{FRAMES_PER_SECOND, PLAYERS, SAVED_DATA_BYTES, described};

/// Raise it when replays gain a line that an older release would not understand.
const VERSION: i64 = 1;

/// How a cart was started.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Opening {
    pub boot: Boot,
    /// For a test run, the scene that it began in.
    pub scene: Option<String>,
    /// Where the player was put in that scene.
    pub at: Option<(i32, i32)>,
}

impl From<Boot> for Opening {
    fn from(boot: Boot) -> Opening {
        Opening { boot, ..Opening::default() }
    }
}

impl Opening {
    pub fn start(&self, cart: Arc<Cart>) -> Machine {
        let mut machine = Machine::new(cart, self.boot.clone());
        if let Some(scene) = &self.scene {
            machine.start_in(scene, self.at);
        }
        machine
    }
}

/// What makes a script a replay.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Header {
    pub cart: Option<CartHash>,
    pub opening: Opening,
}

impl Header {
    /// Reads what follows the word `replay`.
    pub fn begin(words: &mut Words) -> Result<Header> {
        match words.number("the replay's format", 1..=i64::from(u32::MAX))? {
            version if version > VERSION => Err(CartError::newer(version, VERSION)),
            _ => Ok(Header::default()),
        }
    }

    pub fn read(&mut self, key: &str, words: &mut Words) -> Result<()> {
        match key.to_ascii_lowercase().as_str() {
            "cart" => match words.next().map(blake3::Hash::from_hex) {
                Some(Ok(hash)) => self.cart = Some(CartHash(hash.into())),
                _ => refuse!("a cart's hash is 64 hexadecimal digits"),
            },
            "seed" => match words.next().map(str::parse) {
                Some(Ok(seed)) => self.opening.boot.seed = seed,
                _ => refuse!("the seed is a whole number from 0 to {}", u64::MAX),
            },
            "saved" => match words.next().map(|text| BASE64.decode(text)) {
                Some(Ok(data)) if data.len() > SAVED_DATA_BYTES => refuse!("too long: {}", described::SAVED_DATA_BYTES),
                Some(Ok(data)) => self.opening.boot.saved_data = data,
                _ => refuse!("the saved data is not in base 64"),
            },
            "scene" => self.opening.scene = Some(words.text()?),
            "at" => {
                let mut coordinate = |name| words.number(name, i32::MIN.into()..=i32::MAX.into()).map(|n| n as i32);
                self.opening.at = Some((coordinate("x")?, coordinate("y")?));
            }
            _ => refuse!("{} is not a frame, nor one of cart, seed, saved, scene and at", quoted(key)),
        }
        Ok(())
    }
}

/// A run from its start. Its `Display` is the text of a `.replay` file.
#[derive(Clone)]
pub struct Replay {
    pub cart: Arc<Cart>,
    pub opening: Opening,
    pub journal: Journal,
}

impl fmt::Display for Replay {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Opening { boot, scene, at } = &self.opening;
        writeln!(out, "replay {VERSION}\ncart {}\nseed {}", self.cart.hash(), boot.seed)?;
        if !boot.saved_data.is_empty() {
            writeln!(out, "saved {}", BASE64.encode(&boot.saved_data))?;
        }
        scene.iter().try_for_each(|scene| writeln!(out, "scene {}", in_quotes(scene)))?;
        at.iter().try_for_each(|(x, y)| writeln!(out, "at {x} {y}"))?;
        writeln!(out)?;

        let (changes, mut held) = (self.journal.changes(), Input::default());
        for (index, (frame, turn)) in changes.iter().enumerate() {
            let next = changes.get(index + 1).filter(|(next, _)| *next == frame + 1).map(|(_, turn)| &turn.input);
            write_switches(out, *frame, &turn.input, next, &mut held)?;
            write_events(out, *frame, turn, &mut held)?;
        }
        self.journal.end().checked_sub(1).into_iter().try_for_each(|last| writeln!(out, "{last} wait\n"))?;

        for (second, digests) in self.journal.digests().chunks(FRAMES_PER_SECOND).enumerate() {
            write!(out, "{} check ", second * FRAMES_PER_SECOND)?;
            digests.iter().try_for_each(|digest| out.write_char(digest.mark().into()))?;
            writeln!(out)?;
        }
        Ok(())
    }
}

/// `next` is the input of the very next frame, if that differs.
fn write_switches(
    out: &mut fmt::Formatter,
    frame: u64,
    input: &Input,
    next: Option<&Input>,
    held: &mut Input,
) -> fmt::Result {
    let buttons = (0..PLAYERS).flat_map(|player| Button::ALL.iter().map(move |&button| Switch::Button(button, player)));
    let keys = Key::ALL.iter().copied().map(Switch::Key);
    for switch in buttons.chain(keys).chain(MouseButton::ALL.iter().copied().map(Switch::Mouse)) {
        let is_down = switch.is_down(input);
        if is_down == switch.is_down(held) {
            continue;
        }
        let is_tap = is_down && next.is_some_and(|next| !switch.is_down(next));
        switch.set(held, is_down && !is_tap);
        let verb = |verbs: [&'static str; 3]| verbs[usize::from(is_down) + usize::from(is_tap)];
        match switch {
            Switch::Button(button, 0) => writeln!(out, "{frame} {} {}", verb(BUTTON_VERBS), button.name()),
            Switch::Button(button, player) => {
                writeln!(out, "{frame} {} {} {}", verb(BUTTON_VERBS), button.name(), player + 1)
            }
            Switch::Key(key) => writeln!(out, "{frame} {} {}", verb(["release key", "hold key", "key"]), key.name()),
            Switch::Mouse(button) => writeln!(out, "{frame} {} {}", verb(["up", "down", "click"]), button.name()),
        }?;
    }
    Ok(())
}

const BUTTON_VERBS: [&str; 3] = ["release", "hold", "press"];

fn write_events(out: &mut fmt::Formatter, frame: u64, Turn { input, cues }: &Turn, held: &mut Input) -> fmt::Result {
    if (input.mouse.x, input.mouse.y) != (held.mouse.x, held.mouse.y) {
        (held.mouse.x, held.mouse.y) = (input.mouse.x, input.mouse.y);
        writeln!(out, "{frame} mouse {} {}", input.mouse.x, input.mouse.y)?;
    }
    if input.mouse.wheel != 0 {
        writeln!(out, "{frame} wheel {}", input.mouse.wheel)?;
    }
    if !input.typed.is_empty() {
        writeln!(out, "{frame} type {}", in_quotes(&input.typed))?;
    }
    if cues.rewound {
        writeln!(out, "{frame} rewound")?;
    }
    cues.cycles.iter().try_for_each(|cycles| writeln!(out, "{frame} cycles {cycles}"))
}

fn in_quotes(text: &str) -> String {
    printable_json(&text.into())
}
