//! The dialog that says what an import or an export did, however much that is.

use crate::cart::Cart;
use crate::editor::kit::*;

const WIDTH: i32 = 296;
const MOST_LINES: i32 = 13;
const MOST_LONG_BUTTONS: usize = 5;
const INDENT: i32 = 8;

/// Its answer is the index of a button.
#[derive(Clone)]
pub struct Summary {
    title: &'static str,
    /// Each with its indent, its colour and whether it starts an item.
    lines: Vec<(String, i32, u8, bool)>,
    buttons: Vec<&'static str>,
    lit: usize,
    first: i32,
}

impl Summary {
    pub fn new(title: &'static str) -> Summary {
        Summary { title, lines: Vec::new(), buttons: vec!["OK"], lit: 0, first: 0 }
    }

    /// They go before OK.
    pub fn with_buttons(mut self, buttons: impl IntoIterator<Item = &'static str>) -> Summary {
        self.buttons.splice(..0, buttons);
        if self.buttons.len() > MOST_LONG_BUTTONS {
            self.buttons.iter_mut().for_each(|name| *name = name.trim_start_matches("As "));
        }
        Summary { lit: self.buttons.len() - 1, ..self }
    }

    pub fn add(&mut self, heading: &str, colour: u8) {
        self.lines.push((heading.to_owned(), 0, colour, false));
    }

    pub fn add_item(&mut self, text: &str, colour: u8) {
        let lines = wrapped(text, columns(FONT, WIDTH - INDENT - SCROLL_BAR - 2 * GAP), MOST_LINES as usize);
        self.lines.extend(lines.into_iter().enumerate().map(|(index, line)| (line, INDENT, colour, index == 0)));
    }
}

impl Popup for Summary {
    fn show(&mut self, ui: &mut Ui, _: &Cart) -> Outcome {
        let (count, row) = (self.lines.len() as i32, LINE);
        let shown = count.min(MOST_LINES);
        Outcome::of_number(ui.dialog(self.title, (WIDTH, shown * row + 5 + BUTTON), |ui, mut area| {
            let pressed = ui.choice_of_buttons(&mut area, &self.buttons, &mut self.lit);
            self.first += i32::from(ui.repeating_key("down")) - i32::from(ui.repeating_key("up")) - 2 * ui.wheel(area);
            let bar = area.cut_right(SCROLL_BAR);
            ui.scroll_bar(bar, &mut self.first, shown, count);
            ui.paint(|canvas| {
                for (text, indent, colour, is_first) in self.lines.iter().skip(self.first as usize).take(shown as usize)
                {
                    let mut line = area.cut_top(row);
                    let margin = line.cut_left(*indent);
                    canvas.fill_rect(margin.middle(2 * i32::from(*is_first), 2), *colour);
                    canvas.label(line, text, *colour);
                }
            });
            pressed
        }))
    }
}
