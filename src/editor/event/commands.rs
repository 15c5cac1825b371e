//! Everything that can be done to a sheet, from the toolbar, the menu or the keys.

use super::builder::Purpose;
use super::outline::{self, Side, Spot};
use super::recipes;
use super::sentence::Sentence;
use super::work::Work;
use crate::editor::debugger::BREAKPOINT;
use crate::editor::kit::*;
use crate::stage::compile::chunk_name;

pub const NEW: Command =
    command("plus", "New event", "n insert", "Choose a condition, then an action. It goes below the selected event.");
pub const READY: Command = command(
    "rule_ready",
    "Add a ready-made rule",
    "r",
    "Collecting, winning, being hurt and more, as events that you can change.",
);
pub const CONDITION: Command = command("plus", "Add a condition", "w", "All must hold, unless they are joined by or.");
pub const ACTION: Command = command("plus", "Add an action", "t", "Actions run from top to bottom.");

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Deed {
    New,
    Ready,
    Condition,
    Action,
    Change,
    Negate,
    Or,
    Switch,
    Note,
    Group,
    Fold,
    Raise,
    Lower,
    Duplicate,
    Cut,
    Copy,
    Paste,
    Delete,
    Find,
    SelectAll,
    Breakpoint,
}

const DEEDS: [(Deed, Command); 21] = [
    (Deed::New, NEW),
    (Deed::Ready, READY),
    (Deed::Condition, CONDITION),
    (Deed::Action, ACTION),
    (Deed::Change, command("pencil", "Change", "enter", "Opens the selected condition or action.")),
    (Deed::Negate, command("rule_negate", "Negate the condition", "i", "It then holds just when it would not have.")),
    (
        Deed::Or,
        command(
            "rule_or",
            "Either condition will do",
            "a",
            "Joins the selected condition to the one above by or, or by and again. Anywhere else in an \
             event, it adds an alternative.",
        ),
    ),
    (
        Deed::Switch,
        command(
            "rule_switch",
            "Switch off or on",
            "o",
            "An event that is off is kept but never runs. A group that starts off can be switched on by an event.",
        ),
    ),
    (
        Deed::Note,
        command("rule_note", "Write a note, or rename the group", "m f2", "A note says why an event is there."),
    ),
    (
        Deed::Group,
        command(
            "folder",
            "Start a group here",
            "g",
            "A group runs to the next one. It can be folded, moved and switched.",
        ),
    ),
    (Deed::Fold, command("", "Fold or unfold the group", "space", "")),
    (Deed::Raise, command("up", "Move up", "alt+up", "Events run from top to bottom. They can be dragged too.")),
    (Deed::Lower, command("down", "Move down", "alt+down", "Events run from top to bottom. They can be dragged too.")),
    (Deed::Duplicate, command("copy", "Duplicate", "ctrl+d", "")),
    (Deed::Cut, command("cut", "Cut", "ctrl+x", "")),
    (Deed::Copy, command("copy", "Copy", "ctrl+c", "Copies it as text, for another sheet, another cart or a message.")),
    (Deed::Paste, command("paste", "Paste", "ctrl+v", "Values and flags that the cart lacks are added.")),
    (
        Deed::Delete,
        command("delete", "Delete", "delete backspace", "Deleting an open group's heading leaves its events."),
    ),
    (Deed::Find, command("search", "Find an event", "ctrl+f", "Searches the words, names and notes of this sheet.")),
    (Deed::SelectAll, command("", "Select all", "ctrl+a", "Shift with a click or an arrow selects some.")),
    (Deed::Breakpoint, Command { help: "Stops the game in the debugger whenever this event fires.", ..BREAKPOINT }),
];
const TOOLBAR: [&[Deed]; 4] = [
    &[Deed::New, Deed::Ready],
    &[Deed::Negate, Deed::Or, Deed::Switch, Deed::Note, Deed::Group],
    &[Deed::Raise, Deed::Lower, Deed::Duplicate, Deed::Delete],
    &[Deed::Find],
];

/// What the menu of a right click offers.
fn offered(work: &mut Work) -> Vec<(Deed, Command<'static>)> {
    let is_wanted = |deed| {
        use Deed::*;
        !matches!(deed, New | Ready | Find | SelectAll | Group | Fold | Raise | Lower)
    };
    DEEDS.into_iter().filter(|(deed, _)| is_wanted(*deed) && work.can(*deed)).collect()
}

pub fn open_menu(work: &mut Work, anchor: Rect) {
    let menu = Menu::new(anchor, offered(work).into_iter().map(|(_, about)| about));
    work.ui.open("deed", menu);
}

impl Work<'_> {
    pub fn show_toolbar(&mut self, mut bar: Rect) {
        for deeds in TOOLBAR {
            for &deed in deeds {
                let (about, can) = (DEEDS[deed as usize].1, self.can(deed));
                if self.ui.enabled(can, |ui| ui.tool(bar.cut_left(BUTTON), about, false)) {
                    self.perform(deed);
                }
            }
            bar.cut_left(3);
        }
        for (deed, about) in DEEDS.into_iter().filter(|(deed, _)| !TOOLBAR.iter().any(|deeds| deeds.contains(deed))) {
            if self.ui.command(about) && self.can(deed) {
                self.perform(deed);
            }
        }
        self.take_answers();
        self.move_selection();
    }

    fn take_answers(&mut self) {
        if let Some((deed, _)) = self.ui.chosen("deed").and_then(|index| offered(self).get(index).copied()) {
            self.perform(deed);
        }
        if let Some(title) = self.ui.entered("title") {
            self.set_title(&title);
        }
        if let Some(name) = self.ui.entered("group").filter(|name| !name.is_empty()) {
            self.start_group(&name);
        }
        if let Some(row) = self.ui.chosen("find") {
            self.select_rows(row, row);
        }
    }

    /// The condition that negating is about: the selected one, or else the first of the selected event.
    fn condition(&mut self) -> Option<Spot> {
        let first = Spot { row: self.state.view.caret, side: Side::When, index: 0 };
        let has_one = self.plan().event(first.row).is_some_and(|event| !event.conditions.is_empty());
        self.spot().or(has_one.then_some(first)).filter(|spot| spot.side == Side::When)
    }

    fn can(&mut self, deed: Deed) -> bool {
        let (plan, caret) = (self.plan(), self.state.view.caret);
        match deed {
            Deed::New | Deed::Ready | Deed::Paste | Deed::Group => true,
            Deed::Condition | Deed::Action | Deed::Breakpoint => plan.event(caret).is_some(),
            Deed::Change => self.spot().is_some(),
            Deed::Negate => self.condition().is_some(),
            Deed::Or => plan.event(caret).is_some_and(|event| !event.conditions.is_empty()),
            Deed::Fold => plan.group_of(caret).is_some(),
            _ => !plan.lines.is_empty(),
        }
    }

    pub fn perform(&mut self, deed: Deed) {
        // What the mouse is holding may be about to go.
        self.state.grip = None;
        let (plan, span, spot, caret) = (self.plan(), self.span(), self.spot(), self.state.view.caret);
        match deed {
            Deed::New => self.open(Purpose::NewEvent(span.end), ""),
            Deed::Ready => self.open(Purpose::NewEvent(span.end), recipes::TOPIC),
            Deed::Condition | Deed::Action => {
                let side = if deed == Deed::Condition { Side::When } else { Side::Then };
                let index = plan.event(caret).map_or(0, |event| side.of(event).len());
                self.open(Purpose::Add(Spot { row: caret, side, index }), "");
            }
            Deed::Change => {
                let Some(spot) = spot else { return };
                self.edit_argument(spot, 0);
                match &mut self.state.builder {
                    Some(builder) => builder.ask_for_all(),
                    None => self.open(Purpose::Replace(spot), ""),
                }
            }
            Deed::Negate => {
                let Some(spot) = self.condition() else { return };
                self.change("negate a condition", |rows| {
                    _ = outline::clauses(rows, spot).map(|all| all[spot.index].is_negated ^= true)
                });
            }
            Deed::Or => match spot.filter(|spot| spot.side == Side::When) {
                Some(spot @ Spot { index: 1.., .. }) => {
                    self.change("change and to or, or back", |rows| {
                        _ = outline::clauses(rows, spot).map(|all| all[spot.index].is_alternative ^= true)
                    });
                }
                first => {
                    let index = plan.event(caret).filter(|_| first.is_none()).map_or(1, |event| event.conditions.len());
                    self.open(Purpose::Alternative(Spot { row: caret, side: Side::When, index }), "");
                }
            },
            Deed::Switch => self.switch(),
            Deed::Breakpoint => {
                let file = chunk_name(self.id().scene(&self.document.cart()));
                plan.number(caret).into_iter().for_each(|number| self.document.breakpoints().toggle(&file, number));
            }
            Deed::Note => match (plan.heading(caret), plan.event(caret)) {
                (Some(group), _) => self.ui.prompt("title", "The group's name", &group.name),
                (_, Some(event)) => self.ui.prompt("title", "A note above the event", &event.note.replace('\n', "\\n")),
                _ => {}
            },
            Deed::Group => self.ui.prompt("group", "The new group's name", "Rules"),
            Deed::Fold => {
                let (Some(group), folded) = (plan.group_of(caret), &mut self.state.view.folded) else { return };
                match folded.iter().position(|name| *name == group.name) {
                    Some(index) => _ = folded.remove(index),
                    None => folded.push(group.name.clone()),
                }
                let heading = (0..=caret).rfind(|&row| plan.heading(row).is_some()).unwrap_or(0);
                self.select_rows(heading, heading);
            }
            Deed::Raise | Deed::Lower => self.shift(deed == Deed::Lower),
            Deed::Duplicate => match spot.and_then(|spot| Some((spot, self.clause(spot)?))) {
                Some((spot, clause)) => self.add_clause("duplicate", Spot { index: spot.index + 1, ..spot }, clause),
                None => {
                    let rows = self.selected_rows();
                    self.insert_rows("duplicate events", span.end, rows);
                }
            },
            Deed::Cut => {
                self.copy();
                self.delete(true);
            }
            Deed::Copy => self.copy(),
            Deed::Paste => self.paste(),
            Deed::Delete => self.delete(false),
            Deed::Find => self.open_finder(),
            Deed::SelectAll => {
                (self.state.view.anchor, self.state.view.caret, self.state.view.clause) = (0, usize::MAX, None)
            }
        }
    }

    fn open_finder(&mut self) {
        let plan = self.plan();
        let item = |row| match (plan.event(row), plan.number(row)) {
            (Some(event), Some(number)) => {
                let [when, then] = Side::BOTH.map(|side| {
                    let texts = side.of(event).iter().map(|clause| Sentence::new(clause, usize::MAX, SCREEN).text());
                    texts.collect::<Vec<_>>().join(", ")
                });
                Item::new(format!("{number} {when} → {then}  {}", event.note))
            }
            _ => Item::new(plan.heading(row).map_or("", |group| &group.name)).detail("group"),
        };
        let menu = Menu::new(Rect::new(10, BODY.y + BUTTON, SCREEN.width - 20, 0), (0..plan.lines.len()).map(item));
        self.ui.open("find", menu);
    }

    /// Up and Down go from row to row. Right goes into an event's clauses, and Left comes out of them.
    fn move_selection(&mut self) {
        let (plan, spot, (anchor, caret)) = (self.plan(), self.spot(), (self.state.view.anchor, self.state.view.caret));
        let count = |side: Side| plan.event(caret).map_or(0, |event| side.of(event).len());
        let first = |side| (count(side) > 0).then_some(Spot { row: caret, side, index: 0 });
        let keys = ["up", "down", "pageup", "pagedown", "home", "end", "left", "right"];
        let Some(key) = keys.into_iter().find(|key| self.ui.motion_key(key)) else { return };
        let clause = match (key, spot) {
            ("right", None) => first(Side::When).or(first(Side::Then)),
            ("right", Some(_)) => first(Side::Then).or(spot),
            ("left", Some(Spot { side: Side::Then, .. })) => first(Side::When),
            ("up", Some(spot)) if spot.index > 0 => Some(Spot { index: spot.index - 1, ..spot }),
            ("down", Some(spot)) if spot.index + 1 < count(spot.side) => Some(Spot { index: spot.index + 1, ..spot }),
            _ => None,
        };
        let (top, end) = (plan.top(caret), plan.top(plan.lines.len()));
        let y = match key {
            "up" => top - 1,
            "down" => plan.top(caret + 1),
            "pageup" => top - BODY.height * 2 / 3,
            "pagedown" => top + BODY.height * 2 / 3,
            "home" => 0,
            "end" => end,
            _ => top,
        };
        let row = plan.row_at(y.min(end - 1).max(0));
        match clause {
            Some(spot) => self.select_clause(spot),
            None => self.select_rows(if self.ui.is_down(Key::Shift) { anchor } else { row }, row),
        }
    }
}
