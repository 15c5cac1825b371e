//! Kinds of object, and their text form.
//!
//! ```text
//! kind hero
//!   family people
//!   movement platform
//!   size 16,16
//!   value health 3
//!   animation walk right hold 6
//!     frames 2 4 6
//!     frame 8 hold 12
//! ```

use std::fmt::Write;
use std::sync::Arc;

use super::error::{Result, refuse};
use super::property::{Property, Range};
use super::settings::{self, Setting, Settings, Variables};
use super::text::quoted;
use super::words::{self, Words, check_room, read_integer, read_keyword_lines};
use crate::limits::{BANK_CHARACTERS, OBJECT_ANIMATIONS, described};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Kind {
    pub name: String,
    /// The names that it shares with other kinds, each once.
    pub families: Vec<String>,
    pub settings: Settings,
    /// Names for values A, B and C and for the flags, in order.
    pub variables: Variables,
    /// Those with one name are one animation, seen from different directions.
    pub animations: Vec<Animation>,
    pub paragraphs: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Animation {
    pub name: String,
    pub direction: u8,
    /// It stops on its last picture instead of going round.
    pub once: bool,
    /// Overrides the kind's [`Property::OF_PICTURES`].
    pub settings: Settings,
    pub frames: Vec<AnimationFrame>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct AnimationFrame {
    pub sprite: u16,
    /// Overrides the animation's.
    pub settings: Settings,
}

impl Kind {
    /// The first kind in a text of the form that `kinds.txt` has.
    pub fn read(text: &str) -> Result<Kind> {
        let Some(kind) = read(text)?.into_iter().next() else { refuse!("there is no \"kind NAME\" line") };
        Ok(Arc::unwrap_or_clone(kind))
    }

    pub fn write(&self) -> String {
        write_kind(self)
    }

    /// Each once, in order.
    pub fn animation_names(&self) -> Vec<&str> {
        let mut names = Vec::new();
        for animation in &self.animations {
            if !names.contains(&&*animation.name) {
                names.push(&*animation.name);
            }
        }
        names
    }

    /// Refuses one that repeats another or passes a limit.
    pub fn add_animation(&mut self, animation: Animation) -> Result<()> {
        if self.animations.iter().any(|other| (&other.name, other.direction) == (&animation.name, animation.direction))
        {
            refuse!("the animation {} is given twice for one direction", quoted(&animation.name));
        }
        let names = self.animation_names();
        if names.len() == OBJECT_ANIMATIONS && !names.contains(&&*animation.name) {
            refuse!("one too many: {}", described::OBJECT_ANIMATIONS);
        }
        self.animations.push(animation);
        Ok(())
    }

    /// Adds to the last animation.
    pub fn add_frame(&mut self, frame: AnimationFrame) -> Result<()> {
        check_room(self.animations.iter().map(|animation| animation.frames.len()).sum(), described::KIND_FRAMES)?;
        let Some(animation) = self.animations.last_mut() else {
            refuse!("frames come after an \"animation NAME\" line")
        };
        animation.frames.push(frame);
        Ok(())
    }
}

pub(super) fn read(text: &str) -> Result<Vec<Arc<Kind>>> {
    let mut kinds: Vec<Kind> = Vec::new();
    read_keyword_lines(text, |keyword, words| {
        if keyword == "kind" {
            check_room(kinds.len(), described::OBJECT_KINDS)?;
            let name = words.name("the kind's name")?;
            if kinds.iter().any(|kind| kind.name == name) {
                refuse!("there are two kinds called {}", quoted(&name));
            }
            kinds.push(Kind { name, ..Kind::default() });
            return Ok(());
        }
        let Some(kind) = kinds.last_mut() else {
            refuse!("{} comes before the first \"kind NAME\" line", quoted(keyword))
        };
        read_line(kind, keyword, words)
    })?;
    let kinds: Vec<Arc<Kind>> = kinds.into_iter().map(Arc::new).collect();
    super::families::check(&kinds).map(|()| kinds)
}

fn read_line(kind: &mut Kind, keyword: &str, words: &mut Words) -> Result<()> {
    let sprite = |word| read_integer(word, "a sprite", 0..=BANK_CHARACTERS as i32 - 1).map(|sprite| sprite as u16);
    match keyword {
        "value" | "flag" => kind.variables.read_for_object(keyword, words),
        "family" => {
            check_room(kind.families.len(), described::OBJECT_KINDS)?;
            let name = words.name("the family's name")?;
            if kind.is_in(&name) {
                refuse!("{} is given twice", quoted(&name));
            }
            kind.families.push(name);
            Ok(())
        }
        "line" => {
            check_room(kind.paragraphs.len(), described::PARAGRAPHS)?;
            kind.paragraphs.push(words.text("the paragraph")?);
            Ok(())
        }
        "animation" => kind.add_animation(read_animation(words)?),
        "frames" => {
            words.try_for_each(|word| kind.add_frame(AnimationFrame { sprite: sprite(word)?, ..Default::default() }))
        }
        "frame" => {
            let sprite = sprite(words.required("the frame's sprite")?)?;
            kind.add_frame(AnimationFrame { sprite, settings: read_picture_settings(words)? })
        }
        _ => settings::read(keyword, words, Property::ALL, &mut kind.settings),
    }
}

fn read_animation(words: &mut Words) -> Result<Animation> {
    let mut animation = Animation { name: words.name("the animation's name")?, ..Animation::default() };
    if let Some(Ok(Setting::Number(direction))) = words.clone().next().map(|word| Range::Direction.read(word, "")) {
        animation.direction = direction as u8;
        words.next();
    }
    animation.once = words.accept("once");
    Ok(Animation { settings: read_picture_settings(words)?, ..animation })
}

fn read_picture_settings(words: &mut Words) -> Result<Settings> {
    let mut settings = Settings::new();
    while let Some(keyword) = words.next() {
        settings::read(keyword, words, Property::OF_PICTURES, &mut settings)?;
    }
    Ok(settings)
}

pub(super) fn write(kinds: &[Arc<Kind>]) -> String {
    kinds.iter().map(|kind| write_kind(kind)).collect::<Vec<_>>().join("\n")
}

fn write_kind(kind: &Kind) -> String {
    let families = kind.families.iter().map(|family| format!("family {}", words::name(family)));
    let mut lines: Vec<String> =
        families.chain(settings::write(&kind.settings)).chain(kind.variables.write()).collect();
    lines.extend(kind.paragraphs.iter().map(|paragraph| format!("line {}", words::in_quotes(paragraph, '"'))));
    let inline = |settings| settings::write(settings).map(|setting| format!(" {setting}")).collect::<String>();
    for Animation { name, direction, once, settings, frames } in &kind.animations {
        let direction = Range::Direction.write(&Setting::Number((*direction).into()));
        let once = if *once { " once" } else { "" };
        lines.push(format!("animation {} {direction}{once}{}", words::name(name), inline(settings)));
        for run in frames.chunk_by(|a, b| a.settings.is_empty() && b.settings.is_empty()) {
            let sprites: String = run.iter().map(|frame| format!(" {}", frame.sprite)).collect();
            let plural = if run[0].settings.is_empty() { "s" } else { "" };
            lines.push(format!("  frame{plural}{sprites}{}", inline(&run[0].settings)));
        }
    }
    lines.iter().fold(format!("kind {}\n", words::name(&kind.name)), |mut text, line| {
        writeln!(text, "  {line}").expect("a String takes any text");
        text
    })
}
