//! Ready-made rules. Each is filled in like any phrase, and then becomes a few ordinary events.

use std::sync::Arc;

use crate::cart::events::{Argument, Clause, Code, Event, Phrase, Sheet, text};
use crate::cart::property::{Movement, Obstacle, Property};
use crate::cart::{Cart, Result, Setting, words};
use crate::limits::described;

pub const TOPIC: &str = "Ready-made";
const HURT: &str = "{object} is hurt by {other}";
const STAMPS: &str = "{object} stamps on {other}";
const CHASES: &str = "{object} chases {other}";
const OPENS: &str = "{object} opens {other} with {kind}";

/// Its code is not Lua but events in their text form, with `$1` for its first argument.
const fn recipe(words: &'static str, help: &'static str, events: &'static str) -> Phrase {
    Phrase { menu: TOPIC, words, code: Code::Do(events), help, since: 1 }
}

pub static RECIPES: &[Phrase] = &[
    recipe(
        "{object} collects {other} and wins with {number}",
        "Each one taken scores 10, and enough of them win the game, in however many rooms they are.",
        "when $1 collides with $2\nthen destroy $2\nand give $2\nand add 10 to score
         when has $3 of $2\nand only once in the game\nthen win\nand say \"You win!\"",
    ),
    recipe(
        "{object} collects {other} for {number} points",
        "It vanishes, and the score goes up.",
        "when $1 collides with $2\nthen destroy $2\nand add $3 to score",
    ),
    recipe(
        "{object} wins by reaching {other}",
        "For a goal, a flag or a way out.",
        "when $1 collides with $2\nand only once in the game\nthen win\nand say \"You win!\"",
    ),
    recipe(
        "{object} leaves the scene by {other}",
        "Touching it leads to the next scene of the storyboard.",
        "when $1 collides with $2\nthen go to the next scene",
    ),
    recipe(
        HURT,
        "A touch costs a life, and the scene starts again.",
        "note \"Two at once still cost only one life.\"
         when $1 collides with $2\nand pick $2 nearest to $1\nthen subtract 1 from lives\nand restart the scene",
    ),
    recipe(
        "{object} is hurt by hazard tiles",
        "Give spikes and lava the hazard flag in the map editor or the sprite editor.",
        "when $1 touches a hazard tile\nand only once\nthen subtract 1 from lives\nand restart the scene",
    ),
    recipe(
        "{object} is hurt by falling out",
        "A pit costs a life, unless it leads to a room below.",
        "when $1 is outside the scene\nand only once\nthen subtract 1 from lives\nand restart the scene
         note \"A room with none below it ends in a floor.\"
         when $1 reaches the bottom edge\nand $1 is on the ground\nand only once
         then subtract 1 from lives\nand restart the scene",
    ),
    recipe(
        "the game is over with no lives left",
        "Says so, and starts again.",
        "when lives <= 0\nand only once\nthen say \"Game over\"\nand restart the game",
    ),
    recipe(
        STAMPS,
        "Landing on it destroys it, before it can do any harm.",
        "when $1 lands on $2\nthen destroy $2\nand $1 jumps at speed 64\nand add 50 to score",
    ),
    recipe(
        "{object} shoots {new} with {button}",
        "It flies the way that the object faces.",
        "when $3 is pressed\nthen $1 shoots $2 at speed 64",
    ),
    recipe(
        "{object} and {other} destroy each other",
        "For a bullet and its target. It scores 50.",
        "when $1 collides with $2\nthen destroy $1\nand destroy $2\nand add 50 to score",
    ),
    recipe(
        OPENS,
        "The last is picked up, and used up by the door, which is made a solid obstacle.",
        "when $1 collides with $3\nthen destroy $3\nand give $3
         when $1 overlaps $2\nand has $3\nthen destroy $2\nand take $3",
    ),
    recipe(
        "{object} meets {other} who says {text}",
        "For signs and people. Play waits until it has been read.",
        "when $1 collides with $2\nthen say $3",
    ),
    recipe(
        CHASES,
        "For games seen from above. The chaser is made to go straight on, with no gravity.",
        "when always\nthen $1 looks at $2",
    ),
];

/// The events that a filled-in recipe stands for.
pub fn events(recipe: &Clause) -> Result<Vec<Event>> {
    let Code::Do(pattern) = recipe.phrase.code else { return Ok(Vec::new()) };
    let mut pieces = pattern.split('$');
    let mut source = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        source += &match &recipe.arguments[usize::from(piece.as_bytes()[0] - b'1')] {
            Argument::Name(name) => words::in_quotes(name, '\''),
            Argument::Choice(word) => (*word).to_owned(),
            Argument::Expression(expression) => expression.to_string(),
        };
        source += &piece[1..];
    }
    Ok(text::read(&source, described::CART_EVENTS)?.ungrouped)
}

/// Where a recipe goes that was asked for before a row. A landing is a collision too, so stamping must come first.
pub fn row_for(recipe: &Clause, sheet: &Sheet, row: usize) -> usize {
    let starts_with = |event: &Event, test: &str| {
        event.conditions.first().is_some_and(|first| {
            matches!(first.phrase.code, Code::Pair(own, _) if own == test) && first.subject() == recipe.subject()
        })
    };
    let limit = match recipe.phrase.words {
        STAMPS => sheet.events().position(|event| starts_with(event, "collides")),
        HURT => {
            return sheet
                .ungrouped
                .iter()
                .rposition(|event| starts_with(event, "lands"))
                .map_or(row, |last| row.max(last + 1));
        }
        _ => None,
    };
    limit.map_or(row, |first| row.min(first).min(sheet.ungrouped.len()))
}

/// Gives the kinds that a recipe names what it needs of them.
pub fn prepare(recipe: &Clause, cart: &mut Cart) {
    let (name, needs) = match (recipe.phrase.words, &recipe.arguments[..]) {
        (OPENS, [_, Argument::Name(door), _]) => (door, &[(Property::Obstacle, Obstacle::Solid as i32)][..]),
        (CHASES, [Argument::Name(chaser), _]) => {
            (chaser, &[(Property::Movement, Movement::Straight as i32), (Property::Gravity, 0)][..])
        }
        _ => return,
    };
    for kind in cart.kinds.iter_mut().filter(|kind| kind.name == *name || kind.is_in(name)) {
        Arc::make_mut(kind)
            .settings
            .extend(needs.iter().map(|&(property, number)| (property, Setting::Number(number))));
    }
}
