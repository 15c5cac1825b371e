//! Why a cart stopped, with all that an error screen shows.

use std::fmt;

use super::foreign_names;
use super::log::shown;
use crate::cart::events::Event;
use crate::cart::{Cart, globals};
use crate::lua::{Failure, Place};
use crate::stage::compile;

const MESSAGE_BYTES: usize = 2000;
const LINE_BYTES: usize = 200;
const CONTEXT_LINES: usize = 2;

/// Every text in it is of bounded length and safe to show on a terminal.
#[derive(Clone, Debug)]
pub struct RunError {
    /// Such as `player.lua:41: spr: sprite 1400 is outside the bank (0-1023)`.
    pub message: String,
    pub place: Option<Place>,
    /// The line at `place` and its neighbours, each with its number.
    pub source: Box<[(u32, String)]>,
    pub hint: Option<String>,
    /// The innermost call comes first.
    pub traceback: Vec<String>,
}

impl RunError {
    pub(super) fn new(cart: &Cart, message: &str) -> RunError {
        RunError::at(cart, message, place_named_in(cart, message))
    }

    pub(super) fn from_failure(cart: &Cart, failure: Failure) -> RunError {
        // A syntax error in a required file is raised from the line that requires it, but names its own place.
        let cause = failure.place.as_ref().and_then(|place| failure.message.strip_prefix(&format!("{place}: ")));
        let message = cause.filter(|cause| place_named_in(cart, cause).is_some()).unwrap_or(&failure.message);
        let place = place_named_in(cart, message).or(failure.place);
        let missing = failure.missing_global.as_deref();
        let equivalent = missing.and_then(|name| among_globals(cart, name).or_else(|| foreign_names::equivalent(name)));
        let error = match in_sheet(cart, message) {
            Some((message, place, event)) => {
                let source =
                    event.to_string().lines().map(|line| (place.line, shown(line.as_bytes(), LINE_BYTES))).collect();
                RunError { source, ..RunError::at(cart, &message, Some(place)) }
            }
            None => RunError::at(cart, message, place),
        };
        let call =
            |call: &String| shown(in_sheet(cart, call).as_ref().map_or(call, |found| &found.0).as_bytes(), LINE_BYTES);
        RunError {
            hint: equivalent.or(failure.hint).map(|hint| shown(hint.as_bytes(), MESSAGE_BYTES)),
            traceback: failure.traceback.iter().map(call).collect(),
            ..error
        }
    }

    fn at(cart: &Cart, message: &str, place: Option<Place>) -> RunError {
        let source = place.as_ref().and_then(|place| excerpt(cart, place)).unwrap_or_default();
        let place = place.map(|place| Place { chunk: shown(place.chunk.as_bytes(), LINE_BYTES), ..place });
        RunError { message: shown(message.as_bytes(), MESSAGE_BYTES), place, source, hint: None, traceback: Vec::new() }
    }
}

/// The hint for Lua that names a value or a flag as an event would.
fn among_globals(cart: &Cart, name: &str) -> Option<String> {
    // Every cart has a score, but one without events more likely forgot to set a variable of its own.
    let has_events = cart.event_sheets().any(|sheet| sheet.events().next().is_some());
    let is_built_in = has_events && globals::built_in().any(|(own, _)| own == name);
    (is_built_in || cart.globals.names().any(|own| own == name)).then(|| format!("Did you mean 'globals.{name}'?"))
}

/// If a text starts with a line of a compiled sheet, gives it with the event's number instead. That is the place's line too.
fn in_sheet<'a>(cart: &'a Cart, text: &str) -> Option<(String, Place, &'a Event)> {
    compile::sheets(cart).find_map(|(scene, sheet)| {
        let chunk = compile::chunk_name(scene);
        let (line, rest) = text.strip_prefix(&chunk)?.strip_prefix(':')?.split_once(':')?;
        let number = compile::for_running(cart, scene).event_at(line.parse().ok()?);
        Some((
            format!("{chunk}: event {number}:{rest}"),
            Place { chunk, line: number as u32 },
            sheet.events().nth(number - 1)?,
        ))
    })
}

fn place_named_in(cart: &Cart, message: &str) -> Option<Place> {
    cart.code.keys().find_map(|name| {
        let (line, _) = message.strip_prefix(name)?.strip_prefix(':')?.split_once(':')?;
        Some(Place { chunk: name.clone(), line: line.parse().ok()? })
    })
}

fn excerpt(cart: &Cart, place: &Place) -> Option<Box<[(u32, String)]>> {
    let lines = (1u32..).zip(cart.code.get(&place.chunk)?.lines());
    let near = lines.filter(|(number, _)| number.abs_diff(place.line) as usize <= CONTEXT_LINES);
    Some(near.map(|(number, text)| (number, shown(text.trim_end().as_bytes(), LINE_BYTES))).collect())
}

impl std::error::Error for RunError {}

impl fmt::Display for RunError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message)?;
        for (number, text) in &self.source {
            let marker = if self.place.as_ref().is_some_and(|place| place.line == *number) { '>' } else { ' ' };
            write!(f, "\n{}", format!("{marker} {number:4} | {text}").trim_end())?;
        }
        if let Some(hint) = &self.hint {
            write!(f, "\nhint: {hint}")?;
        }
        if !self.traceback.is_empty() {
            write!(f, "\ntraceback:\n  {}", self.traceback.join("\n  "))?;
        }
        Ok(())
    }
}
