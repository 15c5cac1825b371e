//! F1: what is under the mouse, what the editor is for, and every key that works just now.

use super::kit::*;
use crate::cart::Cart;

const SIZE: (i32, i32) = (290, 150);
const KEY_WIDTH: i32 = 75;

enum Row {
    Title(String, String),
    Words(String),
    Heading(&'static str),
    Shortcut(Hint),
}

struct Help {
    rows: Vec<Row>,
    list: List,
}

pub fn open_if_asked(ui: &mut Ui, editor: Command) {
    if !ui.key("f1") {
        return;
    }
    let pointed = ui.shown.hint.take().filter(|hint| !hint.help.is_empty() && hint.name != editor.name);
    let mut rows = Vec::new();
    for topic in pointed.or(ui.shown.topic.take()).into_iter().chain([editor.into()]) {
        let lines = wrapped(&topic.help, columns(FONT, SIZE.0 - 12), 40);
        rows.push(Row::Title(topic.name, topic.key));
        rows.extend(lines.into_iter().chain([String::new()]).map(Row::Words));
    }
    rows.push(Row::Heading("Keys"));
    rows.extend(ui.shown.shortcuts.take().into_iter().flatten().map(Row::Shortcut));
    ui.open("help", Help { rows, list: List::default() });
}

impl Popup for Help {
    fn show(&mut self, ui: &mut Ui, _: &Cart) -> Outcome {
        let shown = ui.dialog("Help", SIZE, |ui, area| {
            let moves = [("up", -1), ("down", 1), ("pageup", -14), ("pagedown", 14)];
            let rows = moves.into_iter().find(|(key, _)| ui.repeating_key(key)).map_or(0, |(_, rows)| rows);
            self.list.first = self.list.first.saturating_add_signed(rows);
            ui.list(area, &mut self.list, (self.rows.len(), LINE + 1), None, |ui, index, row| {
                ui.fill(row, WELL);
                show_row(ui, row.inset(3, 0), &self.rows[index]);
            });
            ui.key("f1 enter")
        });
        if shown == Some(false) { Outcome::Open } else { Outcome::Cancelled }
    }
}

fn show_row(ui: &mut Ui, mut area: Rect, row: &Row) {
    match row {
        Row::Heading(text) => ui.heading(area, text),
        Row::Words(text) => ui.label(area, text),
        Row::Title(name, key) => ui.paint(|canvas| {
            let x = canvas.label(area, name, ACCENT);
            canvas.key_cap(x + 4, area.y, key);
        }),
        Row::Shortcut(hint) => {
            ui.paint(|canvas| {
                canvas.key_cap(area.cut_left(KEY_WIDTH).x, area.y, &hint.key);
                if let (place, false) = (area.cut_left(BUTTON), hint.icon.is_empty()) {
                    canvas.icon(place, &hint.icon, SOFT);
                }
                canvas.label(area.moved(GAP, 0), &hint.name, SOFT);
            });
        }
    }
}
