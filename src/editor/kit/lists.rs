//! Scroll bars and scrolling lists.

use super::layout::Layout;
use super::paint::Paint;
use super::theme::*;
use super::ui::Ui;
use crate::gfx::Rect;

const SHORTEST_THUMB: i32 = 8;
const ROWS_A_NOTCH: i32 = 2;

/// How far a list is scrolled.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct List {
    pub first: usize,
    /// The list scrolls to the selected row only when that changes.
    revealed: Option<usize>,
}

impl Ui {
    /// Keeps `offset` where `visible` of `total` units can be seen. It lies along the longer side of its area.
    pub fn scroll_bar(&mut self, area: Rect, offset: &mut i32, visible: i32, total: i32) {
        let (is_upright, most) = (area.height > area.width, (total - visible).max(0));
        *offset = (*offset).clamp(0, most);
        if most == 0 {
            return;
        }
        let scaled =
            |amount: i32, to: i32, from: i32| (i64::from(amount) * i64::from(to) / i64::from(from.max(1))) as i32;
        let length = area.width.max(area.height);
        let thumb = scaled(visible, length, total).max(SHORTEST_THUMB).min(length);
        let along = |(x, y): (i32, i32)| if is_upright { y - area.y } else { x - area.x };
        if let Some(drag) = self.drag(area) {
            if drag.began {
                let grip = along(drag.at) - scaled(*offset, length - thumb, most);
                self.pointer.grip = if (0..thumb).contains(&grip) { grip } else { thumb / 2 };
            }
            if drag.at != drag.before || self.pointer.grip == thumb / 2 {
                *offset = scaled((along(drag.at) - self.pointer.grip).clamp(0, length - thumb), most, length - thumb);
            }
        }
        let start = scaled(*offset, length - thumb, most);
        let colour = if self.hover(area) || self.held(area).is_some() { SOFT } else { EDGE };
        self.paint(|canvas| match is_upright {
            true => canvas.fill_rect(Rect { y: area.y + start, height: thumb, ..area }.inset(1, 1), colour),
            false => canvas.fill_rect(Rect { x: area.x + start, width: thumb, ..area }.inset(1, 1), colour),
        });
    }

    /// Rows of one height, each shown by `row` with its index and area. Gives the row that was clicked, unless a
    /// widget in it took the click.
    pub fn list(
        &mut self,
        mut area: Rect,
        list: &mut List,
        (count, row_height): (usize, i32),
        selected: Option<usize>,
        mut row: impl FnMut(&mut Ui, usize, Rect),
    ) -> Option<usize> {
        let visible = (area.height / row_height).max(1) as usize;
        if let Some(index) = selected.filter(|_| list.revealed != selected) {
            list.first = list.first.clamp((index + 1).saturating_sub(visible), index);
        }
        list.revealed = selected;
        self.fill(area, WELL);
        let mut first = list.first as i32 - self.wheel(area) * ROWS_A_NOTCH;
        let bar = area.cut_right(if count > visible { SCROLL_BAR } else { 0 });
        self.scroll_bar(bar, &mut first, visible as i32, count as i32);
        list.first = first as usize;
        let mut clicked = None;
        self.clipped(area, |ui| {
            for (index, y) in (list.first..count).zip((area.y..area.bottom()).step_by(row_height as usize)) {
                let line = Rect { y, height: row_height, ..area };
                if selected == Some(index) || ui.hover(line) {
                    ui.fill(line, if selected == Some(index) { SELECTED } else { PANEL });
                }
                row(ui, index, line);
                clicked = clicked.or(ui.clicked(line).then_some(index));
            }
        });
        clicked
    }

    /// A list of names.
    pub fn text_list(
        &mut self,
        area: Rect,
        list: &mut List,
        names: &[impl AsRef<str>],
        selected: Option<usize>,
    ) -> Option<usize> {
        self.list(area, list, (names.len(), ROW), selected, |ui, index, row| {
            let ink = if selected == Some(index) { TEXT } else { SOFT };
            ui.paint(|canvas| _ = canvas.label(row.inset(3, 0), names[index].as_ref(), ink));
        })
    }

    /// Takes Up, Down, Page Up and Page Down, and gives the row that they lead to.
    pub fn list_keys(&mut self, selected: usize, count: usize) -> Option<usize> {
        let last = count.checked_sub(1)?;
        let moves = [
            ("up", selected.checked_sub(1).unwrap_or(last)),
            ("down", if selected < last { selected + 1 } else { 0 }),
            ("pageup", selected.saturating_sub(10)),
            ("pagedown", selected + 10),
        ];
        moves.into_iter().find(|(key, _)| self.repeating_key(key)).map(|(_, row)| row.min(last))
    }
}
