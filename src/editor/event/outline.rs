//! A sheet as one list of rows, in which a group is a heading above its events. Reordering is then only moving rows.

use std::ops::Range;
use std::sync::Arc;

use crate::cart::events::{Clause, Event, Group, Sheet};
use crate::cart::{Cart, Scene};

#[derive(Clone, Debug)]
pub enum Row {
    /// Its events are the rows after it.
    Heading(Group),
    Event(Event),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    When,
    Then,
}

/// Where a condition or an action is, or is to go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spot {
    pub row: usize,
    pub side: Side,
    pub index: usize,
}

/// A scene's sheet by the scene's index, or else the cart's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SheetId(pub Option<usize>);

impl Side {
    pub const BOTH: [Side; 2] = [Side::When, Side::Then];

    pub fn of(self, event: &Event) -> &Vec<Clause> {
        if self == Side::When { &event.conditions } else { &event.actions }
    }

    pub fn of_mut(self, event: &mut Event) -> &mut Vec<Clause> {
        if self == Side::When { &mut event.conditions } else { &mut event.actions }
    }

    pub fn noun(self) -> &'static str {
        if self == Side::When { "condition" } else { "action" }
    }
}

impl SheetId {
    pub fn scene(self, cart: &Cart) -> Option<&Scene> {
        self.0.map(|index| &*cart.scenes[index])
    }

    pub fn of(self, cart: &Cart) -> &Arc<Sheet> {
        self.scene(cart).map_or(&cart.events, |scene| &scene.events)
    }

    pub fn of_mut(self, cart: &mut Cart) -> &mut Arc<Sheet> {
        match self.0 {
            Some(index) => &mut Arc::make_mut(&mut cart.scenes[index]).events,
            None => &mut cart.events,
        }
    }

    pub fn change(self, cart: &mut Cart, change: impl FnOnce(&mut Vec<Row>)) {
        let sheet = Arc::make_mut(self.of_mut(cart));
        let mut rows = rows_of(std::mem::take(sheet));
        change(&mut rows);
        *sheet = sheet_of(rows);
    }
}

pub fn rows_of(sheet: Sheet) -> Vec<Row> {
    let mut rows: Vec<Row> = sheet.ungrouped.into_iter().map(Row::Event).collect();
    for mut group in sheet.groups {
        let events = std::mem::take(&mut group.events);
        rows.push(Row::Heading(group));
        rows.extend(events.into_iter().map(Row::Event));
    }
    rows
}

pub fn sheet_of(rows: Vec<Row>) -> Sheet {
    let mut sheet = Sheet::default();
    for row in rows {
        match row {
            Row::Heading(group) => sheet.groups.push(group),
            Row::Event(event) => {
                sheet.groups.last_mut().map_or(&mut sheet.ungrouped, |group| &mut group.events).push(event)
            }
        }
    }
    sheet
}

pub fn clauses(rows: &mut [Row], Spot { row, side, .. }: Spot) -> Option<&mut Vec<Clause>> {
    match rows.get_mut(row)? {
        Row::Event(event) => Some(side.of_mut(event)),
        Row::Heading(_) => None,
    }
}

/// Moves some rows to just before the row `to`, which is counted with them still in place.
pub fn move_rows<T>(rows: &mut [T], span: Range<usize>, to: usize) {
    if to < span.start {
        rows[to..span.end].rotate_right(span.len());
    } else if to > span.end {
        rows[span.start..to].rotate_left(span.len());
    }
}

/// Where a clause ends up if it is moved to just before `to`.
pub fn landing(from: Spot, to: Spot) -> Spot {
    Spot { index: to.index - usize::from(from.row == to.row && from.index < to.index), ..to }
}

/// One that lands among alternatives becomes another.
pub fn insert_clause(rows: &mut [Row], spot: Spot, mut clause: Clause) {
    if let Some(clauses) = clauses(rows, spot) {
        let is_among = clauses.get(spot.index).is_some_and(|next| next.is_alternative);
        clause.is_alternative = spot.index > 0 && (clause.is_alternative || is_among);
        clauses.insert(spot.index, clause);
    }
}

/// Its alternatives stay apart from what is above them.
pub fn remove_clause(rows: &mut [Row], spot: Spot) -> Option<Clause> {
    let clauses = clauses(rows, spot)?;
    let removed = clauses.remove(spot.index);
    clauses.get_mut(spot.index).into_iter().for_each(|next| next.is_alternative &= removed.is_alternative);
    Some(Clause { is_alternative: false, ..removed })
}

pub fn replace_clause(rows: &mut [Row], spot: Spot, clause: Clause) {
    if let Some(old) = clauses(rows, spot).map(|clauses| &mut clauses[spot.index]) {
        *old = Clause { is_alternative: old.is_alternative, ..clause };
    }
}

/// Within one event, each `or` stays where it is and the conditions change places round it.
pub fn move_clause(rows: &mut [Row], from: Spot, to: Spot) {
    if from.row != to.row {
        remove_clause(rows, from).into_iter().for_each(|clause| insert_clause(rows, to, clause));
    } else if let Some(clauses) = clauses(rows, from) {
        let joints: Vec<bool> = clauses.iter().map(|clause| clause.is_alternative).collect();
        move_rows(clauses, from.index..from.index + 1, to.index);
        clauses.iter_mut().zip(joints).for_each(|(clause, joint)| clause.is_alternative = joint);
    }
}
