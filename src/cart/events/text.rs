//! The text form of an event sheet: a line for each condition and action, in the vocabulary's own words.
//!
//! ```text
//! note "Gems are worth ten."
//! when hero collides with gem
//!   or hero collides with coin
//!  and not has curse
//! then destroy gem
//!  and add 10 to score
//! ```

use std::fmt;

use super::{ACTIONS, Argument, CONDITIONS, Clause, Event, Expression, Group, Part, Phrase, Sheet, Takes};
use crate::cart::error::{CartError, Result, refuse};
use crate::cart::text::quoted;
use crate::cart::words::{self, Words, check_room, read_keyword_lines};
use crate::limits::{ANSWERS, Limit, described};

/// More than any phrase has.
const MOST_WORDS: usize = 32;

pub fn read(text: &str, limit: Limit) -> Result<Sheet> {
    let (mut sheet, mut count) = (Sheet::default(), 0);
    // Holds the note and the switch that come before a `when`.
    let mut coming = Event::default();
    read_keyword_lines(text, |keyword, words| {
        let events = sheet.groups.last_mut().map_or(&mut sheet.ungrouped, |group| &mut group.events);
        match (keyword, events.last_mut()) {
            ("note", _) => {
                let separator = if coming.note.is_empty() { "" } else { "\n" };
                let note = format!("{}{separator}{}", coming.note, words.text("the note")?);
                coming.note = words::within(note, described::TEXT_BYTES)?;
            }
            ("off", _) => coming.is_off = true,
            ("locked", _) => coming.is_locked = true,
            ("when", _) => {
                check_room(count, limit)?;
                count += 1;
                let is_always = words.clone().map(str::to_ascii_lowercase).eq(["always"]) && words.accept("always");
                coming.conditions.extend((!is_always).then(|| read_clause(words, CONDITIONS)).transpose()?);
                events.push(std::mem::take(&mut coming));
            }
            ("group", _) => {
                check_room(sheet.groups.len(), described::EVENT_GROUPS)?;
                sheet.groups.push(Group {
                    name: words.name("the group's name")?,
                    is_off: words.accept("off"),
                    events: Vec::new(),
                });
            }
            ("and" | "or" | "then", Some(event)) if coming == Event::default() => {
                check_room(event.conditions.len() + event.actions.len(), described::EVENT_CLAUSES)?;
                let is_alternative = keyword == "or";
                if is_alternative && (event.conditions.is_empty() || !event.actions.is_empty()) {
                    refuse!("\"or\" goes between two conditions");
                }
                match keyword != "then" && event.actions.is_empty() {
                    true => event.conditions.push(Clause { is_alternative, ..read_clause(words, CONDITIONS)? }),
                    false => event.actions.push(read_clause(words, ACTIONS)?),
                }
            }
            ("and" | "or" | "then", _) => refuse!("an event starts with a \"when\" line"),
            _ => refuse!("a line starts with when, and, or, then, note, off or group, not {}", quoted(keyword)),
        }
        Ok(())
    })?;
    if coming != Event::default() {
        return Err(
            CartError::new("a note or \"off\" comes before its event's \"when\" line").at_line(text.lines().count())
        );
    }
    Ok(sheet)
}

fn read_clause(words: &mut Words, table: &'static [Phrase]) -> Result<Clause> {
    let is_condition = std::ptr::eq(table, CONDITIONS);
    let is_negated = is_condition && words.accept("not");
    let line: Vec<&str> = words.take(MOST_WORDS).collect();
    // Of the phrases whose own words fit, the one with most of them knows best what is wrong.
    let mut fault: Option<(usize, CartError)> = None;
    for phrase in table.iter().filter(|phrase| fits(phrase, &line)) {
        match fill(phrase, &line) {
            Ok(arguments) => return Ok(Clause { phrase, is_negated, is_alternative: false, arguments }),
            Err(error) => {
                let own_words = line.len().saturating_sub(phrase.slots().count());
                fault = fault.filter(|(most, _)| *most >= own_words).or(Some((own_words, error)));
            }
        }
    }
    // A comparison has no words of its own, but its sign shows that one was meant.
    let has_sign = line.get(1).is_some_and(|word| word.starts_with(['=', '<', '>', '!', '~']));
    if let Some((_, error)) = fault.filter(|(own_words, _)| *own_words > 0 || has_sign) {
        return Err(error);
    }
    let typed: Vec<String> = line.iter().map(|word| word.chars().take(20).collect::<String>().to_lowercase()).collect();
    let (line, what) = (line.join(" "), if is_condition { "a condition" } else { "an action" });
    // A phrase gains by each of its own words that is in the line, however mistyped, and loses by each that is not.
    let likeness = |phrase: &Phrase| -> f64 {
        let best = |own| typed.iter().map(|word| strsim::jaro_winkler(word, own)).fold(0.0, f64::max);
        phrase
            .words
            .split(' ')
            .filter(|own| !own.starts_with('{'))
            .map(|own| (best(own) - 0.8) * own.len() as f64)
            .sum()
    };
    let nearest = table.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))).map_or("", |phrase| phrase.words);
    refuse!(
        "{} is not {what}. The nearest is \"{nearest}\". A sum with spaces in it goes in round brackets",
        quoted(&line)
    )
}

fn fits(phrase: &Phrase, line: &[&str]) -> bool {
    let mut line = line.iter();
    let fit = |own: &str| line.next().is_some_and(|word| own.starts_with('{') || own.eq_ignore_ascii_case(word));
    phrase.words.split(' ').all(fit) && (line.next().is_none() || phrase.words.ends_with("{answers}"))
}

fn fill(phrase: &Phrase, line: &[&str]) -> Result<Vec<Argument>> {
    let mut arguments = Vec::new();
    for (index, part) in phrase.parts().enumerate() {
        let Part::Slot(slot) = part else { continue };
        let words = if slot.takes == Takes::Answers { &line[index..] } else { &line[index..=index] };
        if words.len() > ANSWERS {
            refuse!("one too many: {}", described::ANSWERS);
        }
        for word in words {
            arguments.push(slot.read(word)?);
        }
    }
    Ok(arguments)
}

impl Clause {
    fn words(&self, quote_names: bool) -> String {
        let mut arguments = self.arguments.iter().map(|argument| match argument {
            Argument::Name(name) | Argument::Expression(Expression::Global(name)) if quote_names => {
                words::in_quotes(name, '\'')
            }
            Argument::Name(name) => words::name(name),
            Argument::Choice(word) => (*word).to_owned(),
            Argument::Expression(expression) => expression.to_string(),
        });
        let mut line = Vec::from_iter(self.is_negated.then(|| "not".to_owned()));
        for part in self.phrase.parts() {
            line.extend(if let Part::Word(word) = part { Some(word.to_owned()) } else { arguments.next() });
        }
        line.extend(arguments);
        line.join(" ")
    }
}

/// A name is put in quotes if it could be taken for a word of some other phrase.
impl fmt::Display for Clause {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let table = if CONDITIONS.contains(self.phrase) { CONDITIONS } else { ACTIONS };
        let plain = self.words(false);
        let reads_back = read_clause(&mut Words::new(&plain), table)
            .is_ok_and(|clause| Clause { is_alternative: self.is_alternative, ..clause } == *self);
        f.write_str(&if reads_back { plain } else { self.words(true) })
    }
}

impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if !self.note.is_empty() {
            writeln!(f, "note {}", words::in_quotes(&self.note, '"'))?;
        }
        if self.is_locked {
            writeln!(f, "locked")?;
        }
        if self.is_off {
            writeln!(f, "off")?;
        }
        if self.conditions.is_empty() {
            writeln!(f, "when always")?;
        }
        for (index, condition) in self.conditions.iter().enumerate() {
            let joint = if condition.is_alternative { "  or" } else { " and" };
            writeln!(f, "{} {condition}", if index == 0 { "when" } else { joint })?;
        }
        for (index, action) in self.actions.iter().enumerate() {
            writeln!(f, "{} {action}", if index == 0 { "then" } else { " and" })?;
        }
        Ok(())
    }
}

pub fn write(sheet: &Sheet) -> String {
    let mut blocks: Vec<String> = sheet.ungrouped.iter().map(Event::to_string).collect();
    for Group { name, is_off, events } in &sheet.groups {
        blocks.push(format!("group {}{}\n", words::name(name), if *is_off { " off" } else { "" }));
        blocks.extend(events.iter().map(Event::to_string));
    }
    blocks.join("\n")
}
