//! A sheet as the Lua that it runs as, and turning it into that for good.

use std::ops::Range;

use super::outline::SheetId;
use crate::editor::code::page::ink;
use crate::editor::code::source::Source;
use crate::editor::kit::*;
use crate::editor::{Document, Target};
use crate::stage::compile;

const COPY: Command = command("copy", "Copy the Lua", "ctrl+c", "");
const FOR_GOOD: Command = command(
    "code",
    "Turn the sheet into Lua for good",
    "u",
    "The Lua moves to a code file, where you can change it, and the sheet is emptied. Only undo brings the events back.",
);

#[derive(Default)]
pub struct LuaPage {
    made_for: Option<(SheetId, u64)>,
    source: Source,
    /// Pieces of lines, each with its first column and the number of its event.
    lines: Vec<(Range<usize>, usize, Option<usize>)>,
    list: List,
}

impl LuaPage {
    /// Gives the number of the event whose Lua was clicked.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        document: &mut Document,
        [mut bar, area]: [Rect; 2],
        id: SheetId,
        selected: Option<usize>,
    ) -> Option<usize> {
        let cart = document.cart();
        if self.made_for.replace((id, document.revision())) != self.made_for {
            let compiled = compile::sheet(&cart, id.scene(&cart));
            let (source, room) =
                (Source::new(compiled.source.as_str().into()), columns(FONT, area.width - SCROLL_BAR - 4));
            let lines = (0..source.line_count()).flat_map(|index| {
                let line = source.line(index);
                let event = source.text[line.clone()].starts_with(' ').then(|| compiled.event_at(index + 1));
                broken(&source.text, line, room).into_iter().map(move |(piece, column)| (piece, column, event))
            });
            self.lines = lines.collect();
            self.source = source;
        }
        if ui.tool(bar.cut_left(BUTTON), COPY, false) {
            ui.copy_text(&*self.source.text);
            ui.notify("Copied the Lua");
        }
        bar.cut_left(GAP);
        if ui.enabled(!id.of(&cart).is_empty(), |ui| {
            ui.button_with(bar.cut_left(120), "Make it Lua for good", FOR_GOOD, false)
        }) {
            let (scene, mut file) = (id.scene(&cart).map(|scene| &scene.name), String::new());
            let convert = |cart: &mut _| {
                compile::for_good(cart, |other| other.map(|other| &other.name) == scene).map(|name| file = name)
            };
            if document.try_edit("turn events into Lua", convert) {
                ui.notify(format!("The events are now in {file}. Undo brings them back"));
                document.reveal(Target::Code { file, line: 1 });
            }
        }
        let page = (area.height / LINE) as usize;
        for (key, step) in [("up", -1), ("down", 1), ("pageup", -(page as isize)), ("pagedown", page as isize)] {
            self.list.first = self.list.first.saturating_add_signed(step * isize::from(ui.repeating_key(key)));
        }
        let lines = &self.lines;
        let clicked = ui.list(area, &mut self.list, (lines.len(), LINE), None, |ui, index, row| {
            let (piece, column, event) = &lines[index];
            event.inspect(|number| _ = ui.hint(row, &format!("From event {number}. Click to go to it")));
            ui.paint(|canvas| {
                if event.is_some() && *event == selected {
                    canvas.fill_rect(Rect { width: 1, ..row }, ACCENT);
                }
                for (part, token) in self.source.tokens(piece.clone()) {
                    let column = column + self.source.text[piece.start..part.start].chars().count();
                    let ink = ink(&self.source, part.clone(), token);
                    canvas.text(FONT, &self.source.text[part], row.x + 3 + column as i32 * FONT.width(), row.y, ink);
                }
            });
        });
        lines[clicked?].2
    }

    /// Scrolls to an event's Lua.
    pub fn turn_to(&mut self, number: Option<usize>) {
        self.list.first =
            self.lines.iter().position(|(.., event)| *event == number).filter(|_| number > Some(1)).unwrap_or(0);
    }
}

/// A line in pieces that fit, each with the column that it starts in. Pieces end at spaces where they can.
fn broken(text: &str, line: Range<usize>, room: usize) -> Vec<(Range<usize>, usize)> {
    let indent = (line.len() - text[line.clone()].trim_start().len() + 4).min(room / 2);
    let (mut pieces, mut start, mut column) = (Vec::new(), line.start, 0);
    while let Some((full, _)) = text[start..line.end].char_indices().nth(room - column) {
        let length =
            text[start..start + full].rfind(' ').filter(|space| *space > indent).map_or(full, |space| space + 1);
        pieces.push((start..start + length, column));
        (start, column) = (start + length, indent);
    }
    pieces.push((start..line.end, column));
    pieces
}
