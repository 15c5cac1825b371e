//! Making, renaming and deleting kinds.

use std::sync::Arc;

use crate::cart::text::quoted;
use crate::cart::{Cart, Kind, Mention, Result, refuse};
use crate::editor::Document;
use crate::editor::kit::{Command, Ui, command};
pub use crate::import::counted;
use crate::limits::NAME_BYTES;

/// What a new kind can start as, each with its text form.
pub const PRESETS: &[(Command<'static>, &str)] = &[
    (command("type_active", "Plain object", "", "It stands still until you give it a movement."), "kind object"),
    (
        command("movement_platform", "Hero who jumps", "", "Runs with the arrows and jumps with Z."),
        "kind hero\nmovement platform\ndepth 1",
    ),
    (
        command("movement_eight", "Hero seen from above", "", "Walks in eight directions."),
        "kind hero\nmovement eight\ndepth 1",
    ),
    (
        command("type_items", "Thing to collect", "", "Once taken, it stays gone when the room is visited again."),
        "kind gem\nremember gone",
    ),
    (
        command("movement_patrol", "Walking enemy", "", "Turns round at walls and ledges."),
        "kind walker\nmovement patrol\nlength 0\ngravity 25",
    ),
    (command("movement_ball", "Bouncing ball", "", "Bounces off walls and edges."), "kind ball\nmovement ball"),
    (command("movement_bullet", "Bullet", "", "For other objects to shoot."), "kind bullet\nmovement bullet"),
    (
        command("movement_path", "Moving platform", "", "Goes to and fro, and carries whatever stands on it."),
        "kind lift\nmovement patrol\nobstacle platform",
    ),
    (
        command("type_score", "Score", "", "Shows the score, fixed to the screen."),
        "kind points\ntype score\nfixed on\ndigits 4",
    ),
    (
        command("type_lives", "Lives", "", "Shows the lives left, fixed to the screen."),
        "kind hearts\ntype lives\nfixed on",
    ),
    (
        command("type_counter", "Counter", "", "Shows any value, as digits or a bar."),
        "kind counter\ntype counter\nfixed on",
    ),
    (
        command("type_text", "Text", "", "Words on the screen, or for an event to say."),
        "kind sign\ntype text\nline Hello",
    ),
];

/// The sprite editor starts makers off at this size.
const USUAL_SIZE: &str = "size 16,16";

pub fn from_preset(index: usize) -> Kind {
    let text = PRESETS[index].1;
    let size = if text.contains("type") { "" } else { USUAL_SIZE };
    Kind::read(&format!("{text}\n{size}")).expect("a preset is a kind")
}

/// `wanted` if it is free, and otherwise the same with the lowest number after it that is.
pub fn unused_name(wanted: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let stem = stem(wanted);
    let mut names = [wanted.to_owned()].into_iter().chain((2..).map(|number| format!("{stem}{number}")));
    names.find(|name| !is_taken(name)).unwrap_or_default()
}

/// A name with the lowest number after it, in place of its own, that makes it free.
pub fn numbered_name(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    unused_name(&format!("{}1", stem(name)), is_taken)
}

/// Without its number, and with room for another.
fn stem(name: &str) -> &str {
    let stem = name.trim_end_matches(|last: char| last.is_ascii_digit());
    &stem[..stem.floor_char_boundary(NAME_BYTES - 3)]
}

/// Whether a kind or a family has a name.
pub fn exists(cart: &Cart, name: &str) -> bool {
    cart.kinds_called(name).next().is_some()
}

/// Puts a kind in the list under a name that is free, and outside any family whose name is a kind's here.
pub fn insert(cart: &mut Cart, index: usize, mut kind: Kind) {
    kind.families.retain(|family| cart.kinds.iter().all(|other| other.name != *family));
    let name = unused_name(&kind.name, |name| exists(cart, name) || kind.is_in(name));
    cart.kinds.insert(index, Arc::new(Kind { name, ..kind }));
}

/// For a family too.
pub fn rename(cart: &mut Cart, old: &str, new: &str) -> Result<()> {
    if new.is_empty() {
        refuse!("it needs a name");
    }
    if new != old && exists(cart, new) {
        let what = if cart.families().contains(&new) { "family" } else { "kind" };
        refuse!("there is already a {what} called {}", quoted(new));
    }
    cart.rename(Mention::Kind(old), new);
    Ok(())
}

pub fn placed_count(cart: &Cart, name: &str) -> usize {
    let kinds: Vec<&str> = cart.kinds_called(name).map(|kind| &*kind.name).collect();
    cart.scenes.iter().flat_map(|scene| scene.objects.iter()).filter(|placed| kinds.contains(&&*placed.kind)).count()
}

/// How many events that are switched on use a name.
pub fn user_count(cart: &Cart, mention: Mention) -> usize {
    cart.event_sheets()
        .flat_map(|sheet| sheet.events())
        .filter(|event| !event.is_off && event.has_mention(mention))
        .count()
}

/// Makes a step that removes something, and tells the maker of the events that `remove` says it has switched off.
pub fn remove_thing(
    ui: &mut Ui,
    document: &mut Document,
    step: &str,
    name: &str,
    remove: impl FnOnce(&mut Cart) -> usize,
) {
    let mut count = 0;
    if document.edit(step, |cart| count = remove(cart)) {
        tell_of_events(ui, count, name);
    }
}

pub fn tell_of_events(ui: &mut Ui, switched_off: usize, name: &str) {
    if switched_off > 0 {
        ui.warn(format!("Switched off {} that used {name}", counted(switched_off, "event")));
    }
}
