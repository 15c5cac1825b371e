//! The tools, their options, and the keys for all of them.

use super::actions::Action;
use super::pixels::Turn;
use super::stroke::{Dither, LARGEST_BRUSH, Tool};
use super::viewport::Viewport;
use super::{Change, Easel, Pose, Subject};
use crate::editor::grid::ARROWS;
use crate::editor::kit::*;

pub const WIDTH: i32 = 2 * BUTTON + 2;

#[rustfmt::skip]
const TOOLS: [(Tool, Command); 10] = [
    (Tool::Pencil, command("pencil", "Pencil", "b", "Draws. Shift and a click draws a line from the last pixel.")),
    (Tool::Eraser, command("eraser", "Eraser", "e", "Makes pixels transparent.")),
    (Tool::Fill, command("fill", "Fill", "g", "Paints a patch of one colour.")),
    (Tool::Replace, command("paint_replace", "Replace a colour", "shift+g", "Paints every pixel of the colour that you click.")),
    (Tool::Rectangle, command("rectangle", "Rectangle", "r", "Drag from corner to corner. Shift makes a square.")),
    (Tool::Ellipse, command("ellipse", "Ellipse", "o", "Drag across its box. Shift makes a circle.")),
    (Tool::Line, command("line", "Line", "l", "Drag from end to end. Shift keeps to slopes that look clean.")),
    (Tool::Picker, command("picker", "Pick a colour", "i", "Takes a colour from the canvas, as a right click always does.")),
    (Tool::Select, command("select", "Select and move", "m", "Drag a box, then drag it or press the arrows. Painting keeps inside it.")),
    (Tool::Pan, command("move", "Pan", "p", "Slides the view, as the middle button or Space and a drag always do.")),
];

#[rustfmt::skip]
const TURNS: [(Turn, Command); 3] = [
    (Turn::FlipAcross, command("flip_x", "Flip left to right", "h", "Flips the selection, or everything.")),
    (Turn::FlipDown, command("flip_y", "Flip upside down", "v", "Flips the selection, or everything.")),
    (Turn::Clockwise, command("rotate", "Rotate", "t", "Gives the selection, or everything, a quarter turn clockwise.")),
];

#[rustfmt::skip]
const EDITS: [(Action, Command); 6] = [
    (Action::Copy, command("copy", "Copy", "ctrl+c", "Copies the selection, or everything. Colours and tile flags go along.")),
    (Action::Cut, command("cut", "Cut", "ctrl+x", "Copies and then clears.")),
    (Action::Paste, command("paste", "Paste", "ctrl+v", "Pixels from another cart bring their colours along.")),
    (Action::Clear, command("delete", "Clear", "delete backspace", "Erases the selection, or everything.")),
    (Action::SelectAll, command("select", "Select all", "ctrl+a", "")),
    (Action::Deselect, command("close", "Select nothing", "ctrl+d", "Esc does the same.")),
];

const EDIT_MENU: Command = command("copy", "Copy, cut, paste and clear", "shift+m", "");
const FILLED: Command = command("paint_filled", "Fill shapes", "shift+r", "Rectangles and ellipses are solid.");
const DITHER: Command = command("", "Dither", "d", "Paints only a half, a quarter or three quarters of the pixels.");
const MIRROR_ACROSS: Command = command("paint_mirror_x", "Mirror left and right", "x", "Draws on both sides at once.");
const MIRROR_DOWN: Command = command("paint_mirror_y", "Mirror top and bottom", "y", "Draws in both halves at once.");
const TILED: Command =
    command("paint_tiled", "Tiled preview", "shift+t", "Repeats the image, and strokes go on round its edges.");
const GRID: Command = command("grid", "Grid", "ctrl+g", "Lines between pixels and between tiles.");
const LARGER: Command = command("", "Larger brush", "]", "Click or turn the wheel. A right click makes it smaller.");
const SMALLER: Command = command("", "Smaller brush", "[", "");
const ZOOM_IN: Command = command("paint_zoom_in", "Zoom in", "= shift+=", "The wheel zooms too.");
const ZOOM_OUT: Command = command("paint_zoom_out", "Zoom out", "-", "The wheel zooms too, and F makes the image fit.");
const FIT: Command = command("", "Zoom to fit", "f", "");
const WIDE: Command = command("paint_wide", "Large canvas", "tab", "Hides the panels, or brings them back.");
const ROLL: Command = command("", "Roll pixels (any arrow)", "shift+right", "");

pub fn command_of(tool: Tool) -> Command<'static> {
    TOOLS.iter().find(|(other, _)| *other == tool).map_or(Command::default(), |(_, command)| *command)
}

/// Takes rows of two buttons off the top of the bar, with a rule under them, and gives each button's place.
fn group<const N: usize>(ui: &mut Ui, bar: &mut Rect) -> [Rect; N] {
    let rows = bar.cut_top(N as i32 / 2 * BUTTON);
    let gap = bar.cut_top(5);
    if !bar.is_empty() {
        ui.fill(gap.middle(gap.width - 4, 1), RAISED);
    }
    std::array::from_fn(|index| {
        Rect::new(rows.x + index as i32 % 2 * BUTTON, rows.y + index as i32 / 2 * BUTTON, BUTTON, BUTTON)
    })
}

fn switch(ui: &mut Ui, area: Rect, command: Command, is_on: &mut bool) {
    *is_on ^= ui.tool(area, command, *is_on);
}

impl Easel {
    /// It needs all the height of the [`BODY`].
    pub fn show_toolbar(&mut self, ui: &mut Ui, area: Rect, pose: &mut Pose, subject: &Subject) -> Option<Change> {
        let mut bar = area.inset(1, 2);
        for (area, (tool, command)) in group::<10>(ui, &mut bar).into_iter().zip(TOOLS) {
            if ui.tool(area, command, self.pen.tool == tool) {
                self.take_up(tool);
            }
        }
        let [brush, filled, dither, tiled, across, down] = group(ui, &mut bar);
        self.show_brush(ui, brush);
        switch(ui, filled, FILLED, &mut self.pen.fills_shapes);
        self.show_dither(ui, dither);
        switch(ui, tiled, TILED, &mut self.pen.wraps);
        switch(ui, across, MIRROR_ACROSS, &mut self.pen.mirrors_across);
        switch(ui, down, MIRROR_DOWN, &mut self.pen.mirrors_down);

        let [turns @ .., edits] = group::<4>(ui, &mut bar);
        let mut action = edit_menu(ui, edits).or(action_keys(ui, pose));
        for (area, (turn, command)) in turns.into_iter().zip(TURNS) {
            action = action.or(ui.tool(area, command, false).then_some(Action::Turn(turn)));
        }

        let [zoom_out, zoom_in, grid, wide] = group(ui, &mut bar);
        let steps = i32::from(ui.tool(zoom_in, ZOOM_IN, false)) - i32::from(ui.tool(zoom_out, ZOOM_OUT, false));
        if steps != 0 {
            let (canvas, middle) = (self.placement.area, self.placement.area.middle(0, 0));
            let anchor = if ui.hover(canvas) { ui.mouse() } else { (middle.x, middle.y) };
            pose.viewport = self.placement.zoomed(steps, anchor);
        }
        switch(ui, grid, GRID, &mut self.shows_grid);
        switch(ui, wide, WIDE, &mut self.is_wide);
        if ui.command(FIT) {
            pose.viewport = Viewport::default();
        }
        self.act(ui, action?, pose, subject)
    }

    fn show_brush(&mut self, ui: &mut Ui, area: Rect) {
        let size = self.pen.size;
        let is_lit = ui.hint(area, Command { name: &format!("Brush size {size}"), ..LARGER });
        ui.cursor(area, Cursor::Hand);
        ui.paint(|canvas| {
            canvas.rounded(area.inset(1, 1), if is_lit { EDGE } else { WELL });
            canvas.fill_oval(area.middle(size, size), TEXT);
        });
        let smaller = ui.command(SMALLER) | ui.right_clicked(area);
        let stepped = size + ui.wheel(area) + i32::from(ui.command(LARGER)) - i32::from(smaller);
        self.pen.size = if ui.clicked(area) { size % LARGEST_BRUSH + 1 } else { stepped.clamp(1, LARGEST_BRUSH) };
    }

    fn show_dither(&mut self, ui: &mut Ui, area: Rect) {
        let (icon, name) = match self.pen.dither {
            Dither::Off => ("paint_half", "Dither"),
            Dither::Half => ("paint_half", "Dither: half"),
            Dither::Quarter => ("paint_quarter", "Dither: a quarter"),
            Dither::ThreeQuarters => ("paint_most", "Dither: three quarters"),
        };
        if ui.tool(area, Command { icon, name, ..DITHER }, self.pen.dither != Dither::Off) {
            self.pen.dither = self.pen.dither.next();
        }
    }
}

fn edit_menu(ui: &mut Ui, area: Rect) -> Option<Action> {
    if ui.tool(area, EDIT_MENU, false) {
        ui.open(area, Menu::new(area, EDITS.map(|(_, command)| command)));
    }
    ui.chosen(area).map(|index| EDITS[index].0)
}

fn action_keys(ui: &mut Ui, pose: &Pose) -> Option<Action> {
    let mut action = EDITS.into_iter().fold(None, |found, (action, key)| found.or(ui.command(key).then_some(action)));
    if pose.has_selection() && ui.key("escape") {
        action = Some(Action::Deselect);
    }
    for (key, x, y) in ARROWS {
        let is_shifted = ui.is_down(Key::Shift);
        if (is_shifted || pose.has_selection()) && ui.motion_key(key) {
            action = Some(if is_shifted { Action::Turn(Turn::Roll(x, y)) } else { Action::Nudge(x, y) });
        }
    }
    // Its presses have been taken. This lists it in the help.
    ui.command(ROLL);
    action
}
