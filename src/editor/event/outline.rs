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
pub fn move_rows(rows: &mut [Row], span: Range<usize>, to: usize) {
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

pub fn move_clause(rows: &mut [Row], from: Spot, to: Spot) {
    let to = landing(from, to);
    if let Some(clause) = clauses(rows, from).map(|clauses| clauses.remove(from.index)) {
        clauses(rows, to).into_iter().for_each(|clauses| clauses.insert(to.index, clause.clone()));
    }
}
