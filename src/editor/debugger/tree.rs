//! A list of values that open into more, and that shows which have just changed.

use std::collections::{HashMap, HashSet};

use super::values::{Content, Item};
use crate::console::Machine;
use crate::editor::code::page::{NUMBER, STRING};
use crate::editor::kit::*;

/// The pop-up whose answer is Lua that changes a value.
pub const CHANGE: &str = "change a value";

/// A long table opens this many entries at a time.
const PAGE: usize = 100;
const INDENT: i32 = 5;

struct Row {
    /// The names that lead to it.
    key: String,
    depth: i32,
    name: String,
    text: String,
    path: Option<String>,
    /// None if it has no parts.
    is_open: Option<bool>,
    is_heading: bool,
    has_changed: bool,
}

#[derive(Default)]
pub struct Tree {
    /// The rows that are not as they start, open or shut.
    turned: HashSet<String>,
    rows: Vec<Row>,
    /// The moment and the subject that the rows are of, unless one has been turned since.
    made_for: Option<(u64, usize)>,
    moment: u64,
    /// What the rows said at the moment before.
    earlier: HashMap<String, String>,
    list: List,
}

impl Tree {
    fn add(&mut self, machine: &Machine, item: &Item, parent: &str, depth: i32) {
        let (key, is_heading) = (format!("{parent}\n{}", item.name), matches!(item.content, Content::Group(..)));
        let starts_open = matches!(item.content, Content::Group(_, true));
        let is_open = item.can_open(machine).then(|| self.turned.contains(&key) != starts_open);
        let text = item.text(machine);
        let has_changed = self.earlier.get(&key).is_some_and(|earlier| *earlier != text);
        let (name, path) = (item.name.clone(), item.path.clone());
        self.rows.push(Row { key: key.clone(), depth, name, text, path, is_open, is_heading, has_changed });
        if is_open == Some(true) {
            let more = |page: usize| format!("{key}\n\n{page}");
            let pages = (1..).find(|&page| !self.turned.contains(&more(page))).unwrap_or(1);
            let mut parts = item.parts(machine, pages * PAGE + 1);
            let has_more = parts.len() > pages * PAGE && !matches!(item.content, Content::Fields(_));
            parts.truncate(if has_more { pages * PAGE } else { usize::MAX });
            let depth = depth + i32::from(!is_heading);
            self.add_all(machine, &parts, &key, depth);
            let (name, text) = ("(more)".to_owned(), String::new());
            let row = Row {
                key: more(pages),
                depth,
                name,
                text,
                path: None,
                is_open: Some(false),
                is_heading: false,
                has_changed: false,
            };
            self.rows.extend(has_more.then_some(row));
        }
    }

    /// Objects of one kind have one name, so those are told apart by their order.
    fn add_all(&mut self, machine: &Machine, items: &[Item], parent: &str, depth: i32) {
        for item in items {
            let own = if matches!(item.content, Content::Object(_)) { item.path.as_deref() } else { None };
            self.add(machine, item, &format!("{parent}{}", own.unwrap_or_default()), depth);
        }
    }

    /// `items` is asked for only when the moment or the subject has changed.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        area: Rect,
        machine: &Machine,
        of: (u64, usize),
        items: impl FnOnce() -> Vec<Item>,
    ) {
        if self.made_for != Some(of) {
            let rows = std::mem::take(&mut self.rows);
            if self.made_for.is_some() {
                let is_next = std::mem::replace(&mut self.moment, of.0) != of.0
                    && self.made_for.is_some_and(|last| last.1 == of.1);
                self.earlier = rows.into_iter().filter(|_| is_next).map(|row| (row.key, row.text)).collect();
            }
            self.add_all(machine, &items(), "", 0);
            self.made_for = Some(of);
        }
        let (rows, mut changed) = (&self.rows, None);
        let clicked = ui.list(area, &mut self.list, (rows.len(), LINE), None, |ui, index, line| {
            let row = &rows[index];
            ui.paint(|canvas| row.paint(canvas, line));
            let can_change = row.is_open.is_none() && row.path.is_some() && !row.text.starts_with("function");
            if !row.text.is_empty() {
                let help = if can_change { "Double-click to change it." } else { "" };
                ui.hint(line, command("", &format!("{} = {}", row.name, row.text), "", help));
            }
            if row.is_open.is_some() {
                ui.cursor(line, Cursor::Hand);
            }
            changed = changed.or((can_change && ui.double_clicked(line)).then_some(index));
        });
        if rows.is_empty() {
            ui.paint(|canvas| _ = canvas.paragraph(area.inset(4, 3), "The cart's variables will show here.", FAINT));
        }
        if let Some(Row { path: Some(path), text, .. }) = changed.map(|index| &rows[index]) {
            ui.prompt(CHANGE, "Change a value", &format!("{path} = {text}"));
        }
        if let Some(row) = clicked.map(|index| &rows[index]).filter(|row| row.is_open.is_some()) {
            if !self.turned.remove(&row.key) {
                self.turned.insert(row.key.clone());
            }
            self.made_for = None;
        }
    }
}

impl Row {
    fn paint(&self, canvas: &mut Canvas, mut area: Rect) {
        if self.is_heading {
            canvas.fill_rect(area, RAISED);
        }
        area.cut_left(1 + (self.depth * INDENT).min(area.width / 2));
        let arrow = area.cut_left(7);
        if let Some(is_open) = self.is_open {
            canvas.icon(
                arrow,
                if is_open { "debug_open" } else { "debug_shut" },
                if self.is_heading { SOFT } else { FAINT },
            );
        }
        let name_ink = if self.is_heading {
            TEXT
        } else if self.name.starts_with('(') {
            FAINT
        } else {
            SOFT
        };
        let room = if self.text.is_empty() { area.width } else { area.width * 2 / 3 };
        let end = canvas.label(Rect { width: room, ..area }, &self.name, name_ink);
        area.cut_left(end - area.x + FONT.width());
        let ink = match self.text.as_bytes() {
            _ if self.has_changed => ACCENT,
            [b'"', ..] => STRING,
            [b'0'..=b'9' | b'-', ..] | b"true" | b"false" | b"nil" => NUMBER,
            _ => FAINT,
        };
        canvas.label(area, &self.text, ink);
    }
}
