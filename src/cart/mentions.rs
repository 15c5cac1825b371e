//! The names of a cart's things, and where its events use them.

use std::sync::Arc;

use super::Cart;
use super::events::{Argument, Clause, Event, Expression, Named, Sheet, Takes};
use super::text::fold;

/// A name, with what it is the name of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mention<'a> {
    /// Or a family.
    Kind(&'a str),
    Global(&'a str),
    Field {
        kind: &'a str,
        name: &'a str,
    },
    Animation {
        kind: &'a str,
        name: &'a str,
    },
    Item(&'a str),
    Scene(&'a str),
    Group(&'a str),
    Recording(&'a str),
    Sound(&'a str),
    Song(&'a str),
    Film(&'a str),
    Marker {
        film: &'a str,
        name: &'a str,
    },
}

impl<'a> Mention<'a> {
    /// What a slot's name mentions. `kind` is the clause's own, whose fields and animations are meant.
    pub fn of_slot(named: Named, kind: &'a str, name: &'a str) -> Option<Mention<'a>> {
        Some(match named {
            Named::Object | Named::Other | Named::Kind | Named::New => Mention::Kind(name),
            Named::Field => Mention::Field { kind, name },
            Named::Animation => Mention::Animation { kind, name },
            Named::Global => Mention::Global(name),
            Named::Scene => Mention::Scene(name),
            Named::Item => Mention::Item(name),
            Named::Recording => Mention::Recording(name),
            Named::Group => Mention::Group(name),
            Named::Sound => Mention::Sound(name),
            Named::Song => Mention::Song(name),
            Named::Film => Mention::Film(name),
            Named::Marker => Mention::Marker { film: kind, name },
            Named::Function | Named::Key => return None,
        })
    }

    pub fn name(self) -> &'a str {
        use Mention::*;
        match self {
            Kind(name) | Global(name) | Item(name) | Scene(name) | Group(name) | Recording(name) => name,
            Film(name) | Marker { name, .. } => name,
            Sound(name) | Song(name) | Field { name, .. } | Animation { name, .. } => name,
        }
    }

    /// The kind or family whose field or animation it is.
    pub(super) fn owner(self) -> Option<&'a str> {
        if let Mention::Field { kind, .. } | Mention::Animation { kind, .. } = self { Some(kind) } else { None }
    }

    /// The same field or animation of another owner.
    pub(super) fn of(self, kind: &'a str) -> Mention<'a> {
        match self {
            Mention::Field { name, .. } => Mention::Field { kind, name },
            Mention::Animation { name, .. } => Mention::Animation { kind, name },
            _ => self,
        }
    }

    /// Whether a game takes a name of this sort of thing to be its name.
    pub fn is_called(self, name: &str) -> bool {
        let own = self.name();
        match self {
            Mention::Sound(_) | Mention::Song(_) | Mention::Marker { .. } => own.eq_ignore_ascii_case(name),
            Mention::Scene(_) | Mention::Film(_) => own == name || fold(own) == fold(name),
            _ => own == name,
        }
    }

    /// Whether both mean one thing.
    pub(super) fn is(self, other: Mention) -> bool {
        use Mention::*;
        match (self, other) {
            (Sound(_), Sound(name)) | (Song(_), Song(name)) => self.is_called(name),
            (Scene(_), Scene(name)) | (Film(_), Film(name)) => self.is_called(name),
            (Marker { film: own, .. }, Marker { film, name }) => self.is_called(name) && Film(own).is_called(film),
            _ => self == other,
        }
    }
}

/// Hears of each name as [`Mention::of_slot`] takes it. Gives its new name, or `None` to leave it.
type Renamer<'r, 'a> = &'r mut dyn FnMut(Named, &'a str, &'a str) -> Option<String>;

/// A copy of a list with some items replaced, or `None` if none is.
pub(super) fn patched<'a, T: Clone>(items: &'a [T], mut replace: impl FnMut(&'a T) -> Option<T>) -> Option<Vec<T>> {
    let mut copy = None;
    for (index, item) in items.iter().enumerate() {
        if let Some(new) = replace(item) {
            copy.get_or_insert_with(|| items.to_vec())[index] = new;
        }
    }
    copy
}

/// Two parts of which either may have been replaced, or `None` if neither has.
fn either<T: Clone>(old: [&T; 2], new: [Option<T>; 2]) -> Option<[T; 2]> {
    let [first, second] = new;
    (first.is_some() || second.is_some())
        .then(|| [first.unwrap_or_else(|| old[0].clone()), second.unwrap_or_else(|| old[1].clone())])
}

impl Expression {
    pub fn mentions<'a>(&'a self, visit: &mut dyn FnMut(Mention<'a>)) {
        self.renamed(&mut looking(visit));
    }

    fn renamed<'a>(&'a self, rename: Renamer<'_, 'a>) -> Option<Expression> {
        Some(match self {
            Expression::Number(_) | Expression::Text(_) | Expression::Switch(_) => return None,
            Expression::Global(name) => Expression::Global(rename(Named::Global, "", name)?),
            Expression::Field { kind, field } => {
                let new = [rename(Named::Object, "", kind), rename(Named::Field, kind, field)];
                let [kind, field] = either([kind, field], new)?;
                Expression::Field { kind, field }
            }
            Expression::Negative(inner) => Expression::Negative(inner.renamed(rename)?.into()),
            Expression::Binary(left, operator, right) => {
                let [left, right] = either([&**left, &**right], [left.renamed(rename), right.renamed(rename)])?;
                Expression::Binary(left.into(), *operator, right.into())
            }
            Expression::Call(formula, arguments) => {
                let mut parameters = formula.parameters.iter();
                let arguments = patched(arguments, |argument| match (*parameters.next()?, argument) {
                    ("item", Expression::Global(name)) => rename(Named::Item, "", name).map(Expression::Global),
                    ("kind", Expression::Global(name)) => rename(Named::Kind, "", name).map(Expression::Global),
                    ("object", Expression::Global(name)) => rename(Named::Object, "", name).map(Expression::Global),
                    _ => argument.renamed(rename),
                });
                Expression::Call(formula, arguments?)
            }
        })
    }
}

fn looking<'a>(visit: &mut dyn FnMut(Mention<'a>)) -> impl FnMut(Named, &'a str, &'a str) -> Option<String> {
    move |named, owner, name| {
        visit(Mention::of_slot(named, owner, name)?);
        None
    }
}

impl Clause {
    pub fn mentions<'a>(&'a self, visit: &mut dyn FnMut(Mention<'a>)) {
        self.renamed(&mut looking(visit));
    }

    /// Every name in it, those in its sums too.
    pub fn names(&self) -> impl Iterator<Item = (Named, &str)> {
        let mut names = Vec::new();
        self.renamed(&mut |named, _, name| {
            names.push((named, name));
            None
        });
        names.into_iter()
    }

    /// The kind whose fields and animations its slots name.
    pub fn subject(&self) -> &str {
        match self.arguments.first() {
            Some(Argument::Name(name)) => name,
            _ => "",
        }
    }

    fn renamed<'a>(&'a self, rename: Renamer<'_, 'a>) -> Option<Clause> {
        let mut slots = self.filled_slots().map(|(slot, _)| slot);
        let arguments = patched(&self.arguments, |argument| match (slots.next().map(|slot| slot.takes), argument) {
            (Some(Takes::Name(named)), Argument::Name(name)) => rename(named, self.subject(), name).map(Argument::Name),
            (_, Argument::Expression(expression)) => expression.renamed(rename).map(Argument::Expression),
            _ => None,
        });
        Some(Clause { arguments: arguments?, ..*self })
    }
}

impl Event {
    pub fn mentions<'a>(&'a self, visit: &mut dyn FnMut(Mention<'a>)) {
        self.renamed(&mut looking(visit));
    }

    pub fn has_mention(&self, wanted: Mention) -> bool {
        let mut is_found = false;
        self.mentions(&mut |mention| is_found |= wanted.is(mention));
        is_found
    }

    fn renamed<'a>(&'a self, rename: Renamer<'_, 'a>) -> Option<Event> {
        let old = [&self.conditions, &self.actions];
        let [conditions, actions] = either(old, old.map(|clauses| patched(clauses, |clause| clause.renamed(rename))))?;
        Some(Event { note: self.note.clone(), conditions, actions, ..*self })
    }
}

impl Sheet {
    pub fn events_mut(&mut self) -> impl Iterator<Item = &mut Event> {
        self.ungrouped.iter_mut().chain(self.groups.iter_mut().flat_map(|group| &mut group.events))
    }

    /// Follows a renaming into its events. A sheet that does not use the name stays shared.
    pub fn follow(sheet: &mut Arc<Sheet>, old: Mention, new: &str) {
        let rename = |event: &Event| {
            event.renamed(&mut |named, owner, name| {
                old.is(Mention::of_slot(named, owner, name)?).then(|| new.to_owned())
            })
        };
        let renamed: Vec<Option<Event>> = sheet.events().map(rename).collect();
        if renamed.iter().any(Option::is_some) {
            let pairs = Arc::make_mut(sheet).events_mut().zip(renamed);
            pairs.filter_map(|(event, renamed)| Some((event, renamed?))).for_each(|(event, renamed)| *event = renamed);
        }
    }
}

impl Cart {
    /// The cart's own sheet, then each scene's.
    pub fn event_sheets(&self) -> impl Iterator<Item = &Arc<Sheet>> {
        [&self.events].into_iter().chain(self.scenes.iter().map(|scene| &scene.events))
    }

    /// Changes the sheets one by one, and leaves shared each scene whose sheet stays the same.
    pub fn change_sheets(&mut self, mut change: impl FnMut(&mut Arc<Sheet>)) {
        change(&mut self.events);
        for scene in &mut self.scenes {
            let mut sheet = scene.events.clone();
            change(&mut sheet);
            if !Arc::ptr_eq(&sheet, &scene.events) {
                Arc::make_mut(scene).events = sheet;
            }
        }
    }
}
