//! Event sheets to Lua that is written to be read, and uses only what every cart has.
//!
//! Whatever a maker typed reaches the Lua as a string, as a comment, or as a name that has been checked to be one.

mod event;
mod lua;

use std::sync::Arc;

use crate::cart::events::{Event, Sheet};
use crate::cart::text::printable;
use crate::cart::{Cart, CartError, MAIN_FILE, Scene};
use crate::limits::described;
use lua::{Code, text};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Form<'a> {
    /// As a maker sees it.
    Shown,
    /// As the console runs it: a chunk that is given `fired` and returns the sheet's function.
    Running,
    /// For the file with this stem, with keys that events added later cannot have.
    ForGood(&'a str),
}

pub struct Compiled {
    pub source: String,
    /// The line that each event starts on.
    starts: Vec<usize>,
    /// The line of each event's first action, unless it is switched off.
    actions: Vec<Option<usize>>,
}

impl Compiled {
    /// The number of the event that a line belongs to.
    pub fn event_at(&self, line: usize) -> usize {
        self.starts.partition_point(|start| *start <= line).max(1)
    }

    /// The line of an event's first action.
    pub fn actions_line(&self, number: usize) -> Option<usize> {
        *self.actions.get(number.checked_sub(1)?)?
    }
}

/// What errors call a scene's sheet, or the cart's. It is the sheet's file in a folder.
pub fn chunk_name(scene: Option<&Scene>) -> String {
    scene.map_or("cart.events".to_owned(), |scene| format!("scenes/{}.events", scene.name))
}

/// The cart's sheet, then each scene's, if they have anything in them.
pub fn sheets(cart: &Cart) -> impl Iterator<Item = (Option<&Scene>, &Sheet)> {
    let of_scenes = cart.scenes.iter().map(|scene| (Some(&**scene), &*scene.events));
    [(None, &*cart.events)].into_iter().chain(of_scenes).filter(|(_, sheet)| !sheet.is_empty())
}

/// A scene's sheet, or the cart's, as a maker should see it.
pub fn sheet(cart: &Cart, scene: Option<&Scene>) -> Compiled {
    compile(cart, scene, Form::Shown)
}

/// The same as the console runs it, counting the events that fire. It matches `sheet` line for line.
pub fn for_running(cart: &Cart, scene: Option<&Scene>) -> Compiled {
    compile(cart, scene, Form::Running)
}

fn compile(cart: &Cart, scene: Option<&Scene>, form: Form) -> Compiled {
    let (sheet, mut code, mut starts) =
        (scene.map_or(&cart.events, |scene| &scene.events), Code::default(), Vec::new());
    code.open(match (form, scene) {
        (Form::Running, _) => "local fired = ... return function()".to_owned(),
        (_, Some(scene)) => format!("events({}, function()", text(&scene.name)),
        (_, None) => "events(function()".to_owned(),
    });
    let mut actions = Vec::new();
    let mut write = |code: &mut Code, events: &[Event]| {
        for event in events {
            code.gap();
            starts.push(code.lines() + 1);
            actions.push(write_event(code, event, starts.len(), form));
        }
    };
    write(&mut code, &sheet.ungrouped);
    for group in &sheet.groups {
        code.gap();
        code.open(format!("if group_is_on({}{}) then", text(&group.name), if group.is_off { ", false" } else { "" }));
        write(&mut code, &group.events);
        code.close("end");
    }
    code.close(if form == Form::Running { "end" } else { "end)" });
    Compiled { source: code.finish(), starts, actions }
}

/// Gives the line of its first action, unless it is switched off.
fn write_event(code: &mut Code, event: &Event, number: usize, form: Form) -> Option<usize> {
    let heading = format!("Event {number}{}", if event.is_off { ", switched off" } else { "" });
    let note = if event.note.is_empty() { heading } else { format!("{heading}: {}", event.note) };
    for line in printable(&note).lines() {
        code.line(format!("-- {line}"));
    }
    let key = if let Form::ForGood(stem) = form { text(&format!("{stem} {number}")) } else { number.to_string() };
    let (body, lines_before) = event::compile(event, &key, (form == Form::Running).then_some(number));
    let first_action = code.lines() + lines_before + 1;
    for line in body.finish().lines() {
        code.line(format!("{}{line}", if event.is_off { "-- " } else { "" }));
    }
    (!event.is_off).then_some(first_action)
}

/// Moves the sheets that are `chosen` into a new code file that `main.lua` requires, and gives the file's name.
pub fn for_good(cart: &mut Cart, chosen: impl Fn(Option<&Scene>) -> bool) -> Result<String, CartError> {
    let stems = (1..).map(|count| if count == 1 { "events".to_owned() } else { format!("events{count}") });
    let stem = stems.into_iter().find(|stem| cart.code_file(&format!("{stem}.lua")).is_none()).unwrap_or_default();
    let compiled = sheets(cart)
        .filter(|(scene, _)| chosen(*scene))
        .map(|(scene, _)| compile(cart, scene, Form::ForGood(&stem)).source);
    let source = compiled.collect::<Vec<_>>().join("\n");
    if source.is_empty() {
        return Err(CartError::new("there are no events to turn into Lua"));
    }
    let main = cart.main_file().map_or("", |(_, source)| source);
    // A first line that starts with # is skipped by Lua, but only while it is first.
    let (preamble, rest) =
        if main.starts_with('#') { main.split_at(main.find('\n').map_or(0, |end| end + 1)) } else { ("", main) };
    let main = format!("{preamble}require {}\n{rest}", text(&stem));
    let mut code = if cart.code.len() == 1 { Default::default() } else { (*cart.code).clone() };
    let file = format!("{stem}.lua");
    code.extend([(MAIN_FILE.to_owned(), main.into()), (file.clone(), source.into())]);
    let bytes: usize = code.values().map(|source| source.len()).sum();
    if let Some((_, limit)) = [(code.len(), described::CODE_FILES), (bytes, described::CODE_BYTES)]
        .iter()
        .find(|(used, limit)| *used > limit.max)
    {
        return Err(CartError::new(format!("the Lua would not fit: {limit}")));
    }
    cart.code = Arc::new(code);
    if chosen(None) {
        cart.events = Arc::default();
    }
    for scene in cart.scenes.iter_mut().filter(|scene| !scene.events.is_empty() && chosen(Some(scene))) {
        Arc::make_mut(scene).events = Arc::default();
    }
    Ok(file)
}
