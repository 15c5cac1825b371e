//! A scrolling column of rows, which pages of settings are made of.

use crate::editor::kit::*;

const PIXELS_A_NOTCH: i32 = 2 * (ROW + GAP);

#[derive(Clone, Copy, Debug, Default)]
pub struct Scroll {
    offset: i32,
    /// Of the rows, as they were last shown.
    height: i32,
}

pub struct Form<'a> {
    pub ui: &'a mut Ui,
    /// The help of the row under the mouse.
    pub help: Option<&'static str>,
    visible: Rect,
    y: i32,
}

impl Scroll {
    pub fn show<T>(&mut self, ui: &mut Ui, mut area: Rect, rows: impl FnOnce(&mut Form) -> T) -> T {
        // A wheel that is scrolling must not change the sliders that pass under the mouse.
        if self.height > area.height {
            // A field is known by its place, so the rows stay still while one is typed in.
            self.offset -= ui.wheel(area) * PIXELS_A_NOTCH * i32::from(ui.has_keyboard());
        }
        ui.scroll_bar(area.cut_right(SCROLL_BAR), &mut self.offset, area.height, self.height);
        let top = area.y - self.offset;
        let (result, bottom) = ui.clipped(area, |ui| {
            let mut form = Form { ui, help: None, visible: area, y: top };
            (rows(&mut form), form.y)
        });
        if std::mem::replace(&mut self.height, bottom - top - GAP) != self.height {
            ui.wake_in(0);
        }
        result
    }
}

impl Form<'_> {
    /// The next row, unless it is scrolled out of sight.
    pub fn row(&mut self, height: i32) -> Option<Rect> {
        let row = Rect { y: self.y, height, ..self.visible };
        self.y += height + GAP;
        Some(row).filter(|row| !row.intersection(self.visible).is_empty())
    }

    pub fn heading(&mut self, text: &str) {
        if let Some(row) = self.row(LINE) {
            self.ui.heading(row, text);
        }
    }

    /// A heading with a button that adds to what is under it. Gives the button's area if it was pressed.
    pub fn heading_with(&mut self, text: &str, add: Command<'static>) -> Option<Rect> {
        let Some(mut row) = self.row(ROW) else { return self.ui.command(add).then_some(self.visible.middle(0, 0)) };
        let button = row.cut_right(35);
        self.ui.heading(Rect { width: row.width - GAP, ..row }, text);
        self.explain(button, add.help);
        self.ui.button_with(button, "Add", add, false).then_some(button)
    }

    pub fn explain(&mut self, area: Rect, help: &'static str) {
        if self.ui.hover(area) {
            self.help = Some(help);
        }
    }

    /// A few faint words, for where a list is empty.
    pub fn remark(&mut self, text: &str) {
        let lines = wrapped(text, columns(FONT, self.visible.width + 1), 6).len() as i32;
        if let Some(row) = self.row(lines * LINE) {
            self.ui.paint(|canvas| _ = canvas.paragraph(row, text, FAINT));
        }
    }
}
