//! Ready-made rules. Each is filled in like any phrase, and then becomes a few ordinary events.

use crate::cart::events::{Argument, Clause, Code, Event, Phrase, text};
use crate::cart::{Result, words};
use crate::limits::described;

pub const TOPIC: &str = "Ready-made";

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
        "{object} is hurt by {other}",
        "A touch costs a life, and the scene starts again.",
        "when $1 collides with $2\nthen subtract 1 from lives\nand restart the scene",
    ),
    recipe(
        "{object} is hurt by hazard tiles",
        "Give spikes and lava the hazard flag in the sprite editor.",
        "when $1 touches a hazard tile\nand only once\nthen subtract 1 from lives\nand restart the scene",
    ),
    recipe(
        "{object} is hurt by falling out",
        "Leaving the scene costs a life.",
        "when $1 is outside the scene\nand only once\nthen subtract 1 from lives\nand restart the scene",
    ),
    recipe(
        "the game is over with no lives left",
        "Says so, and starts again.",
        "when lives <= 0\nand only once\nthen say \"Game over\"\nand restart the game",
    ),
    recipe(
        "{object} stamps on {other}",
        "Landing on it destroys it. Put this above the rule for being hurt by it.",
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
        "{object} opens {other} with {kind}",
        "The last is picked up, and used up by the door. Make the door a solid obstacle.",
        "when $1 collides with $3\nthen destroy $3\nand give $3
         when $1 overlaps $2\nand has $3\nthen destroy $2\nand take $3",
    ),
    recipe(
        "{object} meets {other} who says {text}",
        "For signs and people. Play waits until it has been read.",
        "when $1 collides with $2\nthen say $3",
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_recipe_becomes_events() {
        for phrase in RECIPES {
            let events = events(&Clause::example(phrase)).unwrap_or_else(|error| panic!("{}: {error}", phrase.words));
            assert!(!events.is_empty() && events.iter().all(|event| !event.actions.is_empty()), "{}", phrase.words);
        }
    }
}
