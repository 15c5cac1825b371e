//! Event sheets as data: rows of *when* and *then*, each a phrase of the vocabulary with its slots filled in.

mod actions;
mod conditions;
mod expression;
pub mod text;
mod vocabulary;

pub use actions::ACTIONS;
pub use conditions::CONDITIONS;
pub use expression::{Expression, FORMULAS, Formula, Operator};
pub use vocabulary::{Code, Named, Part, Phrase, SLOTS, Slot, Takes};

/// Events are numbered from 1, straight through the groups.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sheet {
    /// These run first.
    pub ungrouped: Vec<Event>,
    pub groups: Vec<Group>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Group {
    pub name: String,
    /// How it starts each scene. Events can switch it.
    pub is_off: bool,
    pub events: Vec<Event>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Event {
    pub note: String,
    pub is_off: bool,
    /// It came from a chainwreck's template, so no edit may change it.
    pub is_locked: bool,
    /// With none, the event runs in every frame.
    pub conditions: Vec<Clause>,
    pub actions: Vec<Clause>,
}

/// One condition or action.
#[derive(Clone, Debug, PartialEq)]
pub struct Clause {
    pub phrase: &'static Phrase,
    /// For conditions only.
    pub is_negated: bool,
    /// For conditions only: `or` joins it to the one above. On an event's first, it means nothing.
    pub is_alternative: bool,
    /// One for each slot. A last slot that takes answers has as many as there are.
    pub arguments: Vec<Argument>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Argument {
    Name(String),
    /// One of the slot's words.
    Choice(&'static str),
    Expression(Expression),
}

impl Sheet {
    /// In the order of their numbers.
    pub fn events(&self) -> impl Iterator<Item = &Event> {
        self.ungrouped.iter().chain(self.groups.iter().flat_map(|group| &group.events))
    }

    pub fn is_empty(&self) -> bool {
        self.ungrouped.is_empty() && self.groups.is_empty()
    }
}

impl Event {
    /// The conditions in runs that `or` joins. Every run must have one that holds.
    pub fn alternatives(&self) -> impl Iterator<Item = &[Clause]> {
        self.conditions.chunk_by(|_, next| next.is_alternative)
    }

    pub(super) fn needs_format_3(&self) -> bool {
        let mut is_new = self.alternatives().any(|run| run.len() > 1);
        for clause in self.conditions.iter().chain(&self.actions) {
            is_new |= clause.phrase.since == 3;
            for argument in &clause.arguments {
                if let Argument::Expression(sum) = argument {
                    sum.walk(&mut |part| is_new |= matches!(part, Expression::Call(Formula { since: 3, .. }, _)));
                }
            }
        }
        is_new
    }
}

impl Clause {
    /// The phrase with each slot's example in it, as an editor first adds it.
    pub fn example(phrase: &'static Phrase) -> Clause {
        let argument = |slot: &Slot| slot.read(slot.example).expect("a slot takes its own example");
        Clause { phrase, is_negated: false, is_alternative: false, arguments: phrase.slots().map(argument).collect() }
    }

    /// Whether a family will do for a kind that it names. One cannot be made, and has no text.
    pub fn takes_family(&self, named: Named) -> bool {
        match named {
            Named::Kind => !self.phrase.code.template().contains("paragraphs("),
            _ => matches!(named, Named::Object | Named::Other),
        }
    }

    /// Each argument with its slot.
    pub fn filled_slots(&self) -> impl Iterator<Item = (&'static Slot, &Argument)> {
        self.phrase.slots().chain(self.phrase.slots().last().into_iter().cycle()).zip(&self.arguments)
    }
}
