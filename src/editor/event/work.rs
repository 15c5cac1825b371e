//! The selection, and the edits that are made to it.

use std::ops::Range;
use std::rc::Rc;

use super::browser::ALWAYS;
use super::builder::{Builder, Purpose};
use super::choices::{declare_function, declare_globals};
use super::layout::Plan;
use super::outline::{self, Row, SheetId, Side, Spot};
use super::{EventEditor, recipes};
use crate::cart::events::{Clause, Event, Group, Sheet, text};
use crate::cart::{Cart, Mention};
use crate::editor::Document;
use crate::editor::kit::Ui;
use crate::editor::object::kinds::{counted, unused_name};
use crate::limits::described;

/// The editor at work, for one pass.
pub struct Work<'a> {
    pub ui: &'a mut Ui,
    pub document: &'a mut Document,
    pub state: &'a mut EventEditor,
}

impl Work<'_> {
    pub fn id(&self) -> SheetId {
        let last = self.document.cart().scenes.len().checked_sub(1).filter(|_| self.state.view.is_scene);
        SheetId(last.map(|last| self.document.focus.scene.min(last)))
    }

    /// The rows as they now are. The selection is brought within them.
    pub fn plan(&mut self) -> Rc<Plan> {
        let (cart, id, EventEditor { plan, view, .. }) = (self.document.cart(), self.id(), &mut *self.state);
        if !plan.is_for(id.of(&cart), &view.folded) {
            *plan = Rc::new(Plan::new(id.of(&cart), &view.folded, plan));
        }
        let last = plan.lines.len().saturating_sub(1);
        (view.anchor, view.caret) = (view.anchor.min(last), view.caret.min(last));
        let event = plan.event(view.caret);
        view.clause =
            view.clause.and_then(|(side, index)| Some((side, index.min(side.of(event?).len().checked_sub(1)?))));
        plan.clone()
    }

    pub fn span(&mut self) -> Range<usize> {
        self.plan().span(self.state.view.anchor, self.state.view.caret)
    }

    /// The selected clause, if the selection is one and not whole rows.
    pub fn spot(&mut self) -> Option<Spot> {
        self.plan();
        self.state.view.clause.map(|(side, index)| Spot { row: self.state.view.caret, side, index })
    }

    pub fn clause(&mut self, spot: Spot) -> Option<Clause> {
        spot.side.of(self.plan().event(spot.row)?).get(spot.index).cloned()
    }

    pub fn select_rows(&mut self, anchor: usize, caret: usize) {
        let view = &mut self.state.view;
        (view.anchor, view.caret, view.clause, self.state.must_reveal) = (anchor, caret, None, true);
    }

    pub fn select_clause(&mut self, spot: Spot) {
        self.select_rows(spot.row, spot.row);
        self.state.view.clause = Some((spot.side, spot.index));
    }

    pub fn change(&mut self, name: &str, change: impl FnOnce(&mut Vec<Row>)) -> bool {
        let id = self.id();
        self.document.edit(name, |cart| id.change(cart, change))
    }

    pub fn open(&mut self, purpose: Purpose, topic: &str) {
        let (plan, revision) = (self.plan(), self.document.revision());
        let event = match purpose {
            Purpose::Add(spot) | Purpose::Alternative(spot) | Purpose::Replace(spot) => plan.event(spot.row),
            Purpose::NewEvent(_) => None,
        };
        self.state.builder = Some(Builder::new(purpose, revision, event, topic));
    }

    pub fn edit_argument(&mut self, spot: Spot, index: usize) {
        let revision = self.document.revision();
        self.state.builder = self.clause(spot).and_then(|clause| Builder::for_argument(spot, revision, &clause, index));
    }

    /// Puts in what the builder has made. A new event goes straight on to its first action.
    pub fn accept(&mut self, purpose: Purpose, clause: Clause) {
        match purpose {
            Purpose::NewEvent(row) if clause.phrase.menu == recipes::TOPIC => match recipes::events(&clause) {
                Ok(events) => {
                    let (row, new) =
                        (recipes::row_for(&clause, &self.plan().sheet, row), events.into_iter().map(Row::Event));
                    self.insert_rows_with("add a ready-made rule", row, new.collect(), |cart| {
                        recipes::prepare(&clause, cart)
                    });
                }
                Err(error) => self.ui.warn(error.cause),
            },
            Purpose::NewEvent(row) => {
                let row = self.past_locked(row);
                let conditions = Vec::from_iter((*clause.phrase != ALWAYS).then(|| clause.clone()));
                let new = vec![Row::Event(Event { conditions, ..Event::default() })];
                if self.insert_rows_with("add an event", row, new, |cart| declare_function(cart, &clause)) {
                    self.open(Purpose::Add(Spot { row, side: Side::Then, index: 0 }), "");
                }
            }
            Purpose::Add(spot) => self.add_clause("add", spot, clause),
            Purpose::Alternative(spot) => self.add_clause("add", spot, Clause { is_alternative: true, ..clause }),
            Purpose::Replace(spot) => self.put_clause("change", spot, clause, outline::replace_clause),
        }
    }

    pub fn add_clause(&mut self, verb: &str, spot: Spot, clause: Clause) {
        self.put_clause(verb, spot, clause, outline::insert_clause);
    }

    /// Adds any globals or function that it brings too.
    fn put_clause(&mut self, verb: &str, spot: Spot, clause: Clause, put: fn(&mut [Row], Spot, Clause)) {
        let (id, article) = (self.id(), if spot.side == Side::When { "a" } else { "an" });
        let is_done = self.document.edit(&format!("{verb} {article} {}", spot.side.noun()), |cart| {
            declare_globals(cart, &clause);
            declare_function(cart, &clause);
            id.change(cart, |rows| put(rows, spot, clause));
        });
        if is_done {
            self.select_clause(spot);
        }
    }

    /// The first place from `row` on where an event may go: a template's locked events stay first.
    fn past_locked(&mut self, row: usize) -> usize {
        let plan = self.plan();
        let last = (0..plan.lines.len()).rfind(|&row| plan.event(row).is_some_and(|event| event.is_locked));
        last.map_or(row, |last| row.max(last + 1))
    }

    /// Groups among the new rows get names that are free, and go where they take no events that were there.
    pub fn insert_rows(&mut self, name: &str, row: usize, new: Vec<Row>) -> bool {
        self.insert_rows_with(name, row, new, |_| {})
    }

    fn insert_rows_with(&mut self, name: &str, row: usize, mut new: Vec<Row>, also: impl FnOnce(&mut Cart)) -> bool {
        let (id, plan, count, row) = (self.id(), self.plan(), new.len(), self.past_locked(row));
        let row = if new.iter().any(|row| matches!(row, Row::Heading(_))) { plan.boundary_from(row) } else { row };
        let is_done = self.document.edit(name, |cart| {
            let mut names: Vec<String> = plan.sheet.groups.iter().map(|group| group.name.clone()).collect();
            for row in &mut new {
                match row {
                    Row::Event(event) => {
                        event.is_locked = false;
                        event.conditions.iter().chain(&event.actions).for_each(|clause| declare_globals(cart, clause))
                    }
                    Row::Heading(group) => {
                        group.name = unused_name(&group.name, |name| names.iter().any(|other| other == name));
                        names.push(group.name.clone());
                    }
                }
            }
            id.change(cart, |rows| _ = rows.splice(row..row, new));
            also(cart);
        });
        if is_done {
            self.select_rows(row, row + count.saturating_sub(1));
        }
        is_done
    }

    pub fn move_rows(&mut self, span: Range<usize>, to: usize) {
        let start = if to < span.start { to } else { to.max(span.end) - span.len() };
        let (anchor, caret) = (self.state.view.anchor, self.state.view.caret);
        if self.change("move events", |rows| outline::move_rows(rows, span.clone(), to)) {
            self.select_rows(anchor + start - span.start, caret + start - span.start);
        }
    }

    pub fn move_clause(&mut self, from: Spot, to: Spot) {
        if self.change(&format!("move the {}", from.side.noun()), |rows| outline::move_clause(rows, from, to)) {
            self.select_clause(outline::landing(from, to));
        }
    }

    pub fn shift(&mut self, is_down: bool) {
        let (plan, span) = (self.plan(), self.span());
        if let Some(spot) = self.spot() {
            let count = plan.event(spot.row).map_or(0, |event| spot.side.of(event).len());
            let index = if is_down { (spot.index + 2).min(count) } else { spot.index.saturating_sub(1) };
            return self.move_clause(spot, Spot { index, ..spot });
        }
        let to = if is_down { (span.end + 1).min(plan.lines.len()) } else { span.start.saturating_sub(1) };
        self.move_rows(span.clone(), plan.destination(&span, to));
    }

    /// The heading of an open group goes alone, and leaves its events.
    pub fn delete(&mut self, takes_events: bool) {
        let (plan, span) = (self.plan(), self.span());
        let is_open_heading =
            plan.heading(span.start).is_some_and(|group| !self.state.view.folded.contains(&group.name));
        if let Some(spot) = self.spot() {
            let name = format!("delete the {}", spot.side.noun());
            self.change(&name, |rows| _ = outline::remove_clause(rows, spot));
        } else if is_open_heading && !takes_events && self.state.view.anchor == self.state.view.caret {
            self.change("ungroup events", |rows| _ = rows.remove(span.start));
        } else {
            self.change("delete events", |rows| _ = rows.drain(span.clone()));
            self.select_rows(span.start, span.start);
        }
    }

    pub fn selected_rows(&mut self) -> Vec<Row> {
        let plan = self.plan();
        let heading =
            |group: &Group| Row::Heading(Group { name: group.name.clone(), is_off: group.is_off, events: Vec::new() });
        self.span()
            .filter_map(|row| plan.heading(row).map(heading).or(plan.event(row).cloned().map(Row::Event)))
            .collect()
    }

    /// Events are copied in their text form, which can be read, and pasted into any cart.
    pub fn copy(&mut self) {
        if let Some((spot, clause)) = self.spot().and_then(|spot| Some((spot, self.clause(spot)?))) {
            self.ui.copy_text(clause.to_string());
            return self.ui.notify(format!("Copied the {}", spot.side.noun()));
        }
        let sheet = outline::sheet_of(self.selected_rows());
        self.ui.copy_text(text::write(&sheet));
        self.ui.notify(format!("Copied {}", counted(sheet.events().count(), "event")));
    }

    pub fn paste(&mut self) {
        let (pasted, plan, caret) = (self.ui.paste_text(), self.plan(), self.state.view.caret);
        let pasted = pasted.trim_start_matches('\u{feff}');
        let read = |source: &str| text::read(source, described::CART_EVENTS);
        let lone = |side: Side| {
            let start = if side == Side::When { "when" } else { "when always\nthen" };
            let sheet = read(&format!("{start} {pasted}")).ok().filter(|_| pasted.trim().lines().count() == 1)?;
            Some((side, side.of(sheet.ungrouped.first()?).first()?.clone()))
        };
        match (read(pasted), Side::BOTH.into_iter().find_map(lone), plan.event(caret)) {
            (Ok(sheet), ..) if sheet.is_empty() => self.ui.warn("The clipboard holds no events"),
            (Ok(sheet), ..) => {
                let row = self.span().end;
                self.insert_rows("paste events", row, outline::rows_of(sheet));
            }
            (_, Some((side, clause)), Some(event)) => {
                let after =
                    self.spot().filter(|spot| spot.side == side).map_or(side.of(event).len(), |spot| spot.index + 1);
                self.add_clause("paste", Spot { row: caret, side, index: after }, clause);
            }
            (_, Some((side, _)), None) => self.ui.warn(format!("Select an event to paste the {} into", side.noun())),
            (Err(error), ..) => self.ui.warn(format!("The clipboard holds no events: {error}")),
        }
    }

    /// The selected events go off together, or on if they all are off. A group's heading sets how the group starts.
    pub fn switch(&mut self) {
        let (plan, span, view) = (self.plan(), self.span(), &self.state.view);
        let is_group = view.anchor == view.caret && plan.heading(span.start).is_some();
        let is_off = span.clone().filter_map(|row| plan.event(row)).any(|event| !event.is_off);
        self.change("switch events on or off", |rows| {
            for row in &mut rows[span] {
                match row {
                    Row::Heading(group) if is_group => group.is_off ^= true,
                    Row::Event(event) if !is_group => event.is_off = is_off,
                    _ => {}
                }
            }
        });
    }

    pub fn start_group(&mut self, name: &str) {
        let (plan, row) = (self.plan(), self.span().start);
        let name = unused_name(name, |name| plan.sheet.groups.iter().any(|group| group.name == name));
        if self.change("start a group", |rows| rows.insert(row, Row::Heading(Group { name, ..Group::default() }))) {
            self.select_rows(row, row);
        }
    }

    /// Sets the note of the event at the caret, or renames the group there.
    pub fn set_title(&mut self, title: &str) {
        let (id, plan, row) = (self.id(), self.plan(), self.state.view.caret);
        let old = plan.heading(row).map(|group| &*group.name);
        if old.is_some_and(|old| {
            title.is_empty() || (old != title && plan.sheet.groups.iter().any(|group| group.name == title))
        }) {
            return self.ui.warn("A group needs a name of its own");
        }
        self.document.edit(if old.is_some() { "rename a group" } else { "write a note" }, |cart: &mut Cart| {
            id.change(cart, |rows| match rows.get_mut(row) {
                Some(Row::Heading(group)) => title.clone_into(&mut group.name),
                Some(Row::Event(event)) => event.note = title.replace("\\n", "\n"),
                None => {}
            });
            // Other sheets can switch this group too, unless they have one of that name themselves.
            let is_own = |sheet: &Sheet| sheet.groups.iter().any(|group| Some(&*group.name) == old);
            match old {
                Some(old) if cart.event_sheets().any(|sheet| is_own(sheet)) => cart.change_sheets(|sheet| {
                    if !is_own(sheet) {
                        Sheet::follow(sheet, Mention::Group(old), title);
                    }
                }),
                Some(old) => cart.rename(Mention::Group(old), title),
                None => {}
            }
        });
    }
}
