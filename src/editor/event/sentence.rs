//! A condition or an action as coloured words, set in lines.

use super::choices::is_missing;
use crate::cart::events::{Argument, Clause, Expression, Named, Part, Phrase, Slot, Takes};
use crate::cart::{Cart, Mention};
use crate::editor::kit::*;
use crate::editor::object::families;
use crate::gfx::colour;

pub const LEADING: i32 = ROW;
pub const OR: &str = "or";
pub const SPACE: i32 = 4;
const ICON: i32 = ROW + 1;
/// A longer text is shown in part.
const MOST_CHARACTERS: usize = 100;

const NAME_INK: u8 = WARNING;
const NUMBER_INK: u8 = colour::LIGHT_BLUE;
const WORDS_INK: u8 = GOOD;
const VARIABLE_INK: u8 = colour::PINK;
const CHOICE_INK: u8 = colour::CYAN;

pub struct Word<'a> {
    pub area: Rect,
    pub text: String,
    /// The argument that it is, or is part of.
    pub argument: Option<usize>,
    ink: u8,
    /// The kind whose picture goes before it.
    kind: Option<&'a str>,
}

pub struct Sentence<'a> {
    pub clause: &'a Clause,
    pub words: Vec<Word<'a>>,
    pub area: Rect,
    /// Only so many arguments have been chosen. The others show what their slots are for.
    filled: usize,
}

/// An expression without the brackets that the text form puts round it.
pub fn plain(expression: &Expression) -> String {
    let text = expression.to_string();
    if matches!(expression, Expression::Binary(..)) { text[1..text.len() - 1].to_owned() } else { text }
}

pub fn slot_ink(slot: &Slot) -> u8 {
    match slot.takes {
        Takes::Name(_) => NAME_INK,
        Takes::Choice(_) | Takes::Direction => CHOICE_INK,
        Takes::Variable => VARIABLE_INK,
        _ if super::choices::takes_words(slot) => WORDS_INK,
        _ => NUMBER_INK,
    }
}

fn look<'a>(slot: &Slot, argument: &'a Argument) -> (String, u8, Option<&'a str>) {
    match argument {
        Argument::Name(name) => {
            let is_kind = matches!(slot.takes, Takes::Name(Named::Object | Named::Other | Named::Kind | Named::New));
            (name.clone(), NAME_INK, is_kind.then_some(name))
        }
        Argument::Choice(word) if slot.name == "button" => (word.to_uppercase(), CHOICE_INK, None),
        Argument::Choice(word) => (word.replace('_', "-"), CHOICE_INK, None),
        Argument::Expression(expression) => match expression {
            Expression::Field { kind, .. } => (plain(expression), VARIABLE_INK, Some(kind)),
            Expression::Global(_) => (plain(expression), VARIABLE_INK, None),
            Expression::Text(_) => (plain(expression), WORDS_INK, None),
            _ => (plain(expression), NUMBER_INK, None),
        },
    }
}

impl<'a> Sentence<'a> {
    /// Sets a clause from the top left of an area, in as many lines as it takes.
    pub fn new(clause: &'a Clause, filled: usize, area: Rect) -> Sentence<'a> {
        let mut sentence = Sentence { clause, words: Vec::new(), area: Rect { height: LEADING, ..area }, filled };
        if clause.is_alternative {
            sentence.add(OR, ACCENT, None, None);
        }
        if clause.is_negated {
            sentence.add("not", BAD, None, None);
        }
        let (mut arguments, mut last_slot) = (clause.arguments.iter().enumerate(), None);
        for part in clause.phrase.parts() {
            match part {
                Part::Word(word) => sentence.add(word, SOFT, None, None),
                Part::Slot(slot) => {
                    last_slot = Some(slot);
                    arguments.next().into_iter().for_each(|argument| sentence.add_argument(slot, argument));
                }
            }
        }
        for (argument, slot) in arguments.zip(last_slot.into_iter().cycle()) {
            sentence.add_argument(slot, argument);
        }
        sentence
    }

    fn add_argument(&mut self, slot: &Slot, (index, argument): (usize, &'a Argument)) {
        if index >= self.filled {
            return self.add(slot_title(self.clause.phrase, slot), slot_ink(slot), Some(index), None);
        }
        let (text, ink, mut kind) = look(slot, argument);
        let text = if text.len() > MOST_CHARACTERS { shortened(&text, MOST_CHARACTERS) } else { text };
        text.split(' ').for_each(|word| self.add(word, ink, Some(index), kind.take()));
    }

    fn add(&mut self, text: &str, ink: u8, argument: Option<usize>, kind: Option<&'a str>) {
        let width = (text_width(text) + ICON * i32::from(kind.is_some())).min(self.area.width);
        let mut x = self.words.last().map_or(self.area.x, |last| last.area.right() + SPACE);
        if x + width > self.area.right() {
            (x, self.area.height) = (self.area.x, self.area.height + LEADING);
        }
        let area = Rect::new(x, self.area.bottom() - LEADING, width, LEADING);
        self.words.push(Word { area, text: text.to_owned(), argument, ink, kind });
    }

    pub fn text(&self) -> String {
        self.words.iter().map(|word| &*word.text).collect::<Vec<_>>().join(" ")
    }

    pub fn argument_at(&self, (x, y): (i32, i32)) -> Option<usize> {
        self.words.iter().find(|word| word.argument.is_some() && word.area.inset(-2, 0).contains(x, y))?.argument
    }

    /// `lit` is an argument to put on a paper of its own.
    pub fn paint(&self, canvas: &mut Canvas, cart: &Cart, lit: Option<(usize, u8)>, is_off: bool) {
        for Word { area, text, argument, ink, kind } in &self.words {
            let (mut area, is_blank) = (*area, argument.is_some_and(|index| index >= self.filled));
            let paper = lit.filter(|(index, _)| *argument == Some(*index)).map(|(_, paper)| paper);
            if let Some(paper) = paper.or(is_blank.then_some(RAISED)) {
                canvas.rounded(Rect { width: area.width + 3, ..area.moved(-2, 0) }, paper);
            }
            if let Some(name) = kind {
                let picture = families::picture(cart, name).unwrap_or(Picture::Icon("warning"));
                canvas.picture(Rect { width: ROW, ..area.cut_left(ICON) }, &picture, SOFT);
            }
            let is_wrong = !is_blank && argument.is_some_and(|index| unknown_name(cart, self.clause, index).is_some());
            let ink = match () {
                () if paper == Some(ACCENT) => WELL,
                () if is_off => FAINT,
                () if is_wrong => BAD,
                () => *ink,
            };
            canvas.label(area, text, ink);
            if is_wrong && !is_off {
                (area.x..area.right()).step_by(2).for_each(|x| canvas.set_pixel(x, area.bottom() - 1, BAD));
            }
        }
    }
}

/// What a slot is called where it has nothing in it yet.
pub fn slot_title(phrase: &Phrase, slot: &Slot) -> &'static str {
    match slot.name {
        "kind" | "new" => "object",
        "comparison" => "<=>",
        "switch" => "on/off",
        "variable" if super::choices::is_about_flag(phrase) => "flag",
        "variable" => "value",
        "flag" => "flagged",
        "frames" | "seconds" | "percent" | "tile" | "speed" | "player" | "view" | "views" | "layer" | "steps" => "n",
        "key" | "scene" | "group" | "recording" | "movement" => "name",
        "direction" => "way",
        "answers" => "answer",
        // "play sound sound" would read as a slip.
        name if matches!(slot.takes, Takes::Name(_)) && phrase.words.contains(&format!("{name} {{{name}}}")) => "name",
        name => name,
    }
}

/// The first name in an argument that the cart does not have, or that is a family's where none will do.
pub fn unknown_name<'a>(cart: &Cart, clause: &'a Clause, index: usize) -> Option<Mention<'a>> {
    let mut unknown = None;
    let mut check = |mention| unknown = unknown.or(Some(mention).filter(|mention| is_missing(cart, *mention)));
    match clause.filled_slots().nth(index)? {
        (Slot { takes: Takes::Name(named), .. }, Argument::Name(name)) => {
            match Mention::of_slot(*named, clause.subject(), name)? {
                Mention::Kind(name) if !clause.takes_family(*named) && cart.families().contains(&name) => {
                    return Some(Mention::Kind(name));
                }
                mention => check(mention),
            }
        }
        (_, Argument::Expression(expression)) => expression.mentions(&mut check),
        _ => {}
    }
    unknown
}
