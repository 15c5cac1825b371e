//! What the mouse does on the canvas.

use super::selection::Selection;
use super::stroke::{self, Stroke, Tool};
use super::{Change, Easel, Gesture, Pose, Subject, pixels, toolbar};
use crate::editor::grid::Cell;
use crate::editor::kit::*;
use crate::gfx::Image;

impl Easel {
    /// Show this before anything that could change the subject, so that a stroke ends on the image it began on.
    pub fn show_canvas(&mut self, ui: &mut Ui, area: Rect, pose: &mut Pose, subject: &Subject) -> Option<Change> {
        ui.drop_keys_in_drag();
        let (size, copies) = (pixels::size(subject.image), 1 + i32::from(self.pen.wraps));
        self.placement = pose.viewport.place(area, size, copies);
        let notches = ui.wheel(area);
        if notches != 0 {
            pose.viewport = self.placement.zoomed(notches.signum(), ui.mouse());
            self.placement = pose.viewport.place(area, size, copies);
        }
        let change = ui.drag(area).and_then(|drag| self.follow(ui, drag, pose, subject.image));
        if ui.held(area).is_none() {
            self.gesture = None;
        }
        let pointed = self.placement.pixel_at(ui.mouse());
        self.describe(ui, pose, subject.image, pointed);
        let idle_at = (ui.hover(area) && self.gesture.is_none() && !ui.is_down(Key::Space)).then_some(pointed);
        let start = self.line_start(ui);
        ui.clipped(area, |ui| {
            ui.paint(|canvas| {
                let preview = idle_at.and_then(|at| self.preview(pose, subject.image, start.unwrap_or(at), at));
                self.paint_scenery(
                    canvas,
                    pose,
                    &Subject { image: preview.as_ref().unwrap_or(subject.image), ..*subject },
                );
                if let (Some(at), Tool::Eraser) = (idle_at, self.pen.tool) {
                    canvas.rect(self.placement.on_screen(self.pen.footprint(at)), TEXT);
                }
            })
        });
        change
    }

    fn line_start(&self, ui: &Ui) -> Option<Cell> {
        self.last_pixel.filter(|_| ui.is_down(Key::Shift) && matches!(self.pen.tool, Tool::Pencil | Tool::Eraser))
    }

    fn begin_stroke(&self, pose: &Pose, image: &Image, from: Cell) -> Stroke {
        let allowed = pose.selection.as_ref().map_or(image.bounds(), |selection| selection.area);
        Stroke::begin(self.pen, image, allowed, from)
    }

    /// The image as a click would leave it, for the tools that have a brush.
    fn preview(&self, pose: &Pose, image: &Image, from: Cell, at: Cell) -> Option<Image> {
        matches!(self.pen.tool, Tool::Pencil | Tool::Line | Tool::Rectangle | Tool::Ellipse).then(|| {
            let mut stroke = self.begin_stroke(pose, image, from);
            stroke.go_to(at, false);
            stroke.result()
        })
    }

    fn begin(&self, ui: &Ui, drag: Drag, pose: &mut Pose, image: &Image) -> Option<Gesture> {
        let at @ (x, y) = self.placement.pixel_at(drag.at);
        let tool = match drag.button {
            MouseButton::Left if ui.is_down(Key::Space) => Tool::Pan,
            MouseButton::Left if ui.is_down(Key::Alt) => Tool::Picker,
            MouseButton::Left => self.pen.tool,
            MouseButton::Right => Tool::Picker,
            MouseButton::Middle => Tool::Pan,
        };
        Some(match (tool, &mut pose.selection) {
            (Tool::Lent, _) => return None,
            (Tool::Pan, _) => Gesture::Pan,
            (Tool::Picker, _) => Gesture::Pick,
            (Tool::Select, Some(selection)) if selection.area.contains(x, y) => {
                if ui.is_down(Key::Ctrl) {
                    selection.duplicate(image);
                }
                Gesture::Move((x - selection.area.x, y - selection.area.y))
            }
            (Tool::Select, _) => Gesture::Select(at),
            _ => Gesture::Stroke(Box::new(self.begin_stroke(pose, image, self.line_start(ui).unwrap_or(at)))),
        })
    }

    fn follow(&mut self, ui: &Ui, drag: Drag, pose: &mut Pose, image: &Image) -> Option<Change> {
        if drag.began {
            self.gesture = self.begin(ui, drag, pose, image);
        }
        let at @ (x, y) = self.placement.pixel_at(drag.at);
        match self.gesture.as_mut()? {
            Gesture::Stroke(stroke) => {
                stroke.go_to(at, ui.is_down(Key::Shift));
                self.last_pixel = Some(at);
                let result = Some(stroke.result()).filter(|result| result.bounds() == image.bounds());
                return Some(Change::new(toolbar::command_of(stroke.tool()).name, result?));
            }
            Gesture::Move(grip) => {
                return Some(Change::new("move", pose.selection.as_mut()?.move_to(image, (x - grip.0, y - grip.1))?));
            }
            Gesture::Select(from) => {
                let area = Rect::from_corners(from.0, from.1, x, y).intersection(image.bounds());
                pose.selection = (drag.at != drag.from && !area.is_empty()).then(|| Selection::new(area));
            }
            Gesture::Pick => {
                let (x, y) = if self.pen.wraps { stroke::wrapped(at, image) } else { at };
                self.choose_colour(image.get(x, y)?);
            }
            Gesture::Pan => {
                pose.viewport = self.placement.panned((drag.at.0 - drag.before.0, drag.at.1 - drag.before.1))
            }
        }
        None
    }

    /// Sets the hint line and the cursor.
    fn describe(&self, ui: &mut Ui, pose: &Pose, image: &Image, (x, y): Cell) {
        let selected = pose.selection.as_ref().map(|selection| selection.area);
        let is_on_selection = selected.is_some_and(|area| area.contains(x, y));
        let tool = if ui.is_down(Key::Space) { Tool::Pan } else { self.pen.tool };
        let (cursor, advice) = match tool {
            Tool::Pencil => (Cursor::Icon("pencil", 0, 8), "Right click picks a colour"),
            Tool::Eraser => (Cursor::Icon("eraser", 1, 7), "Drag to erase"),
            Tool::Fill => (Cursor::Icon("fill", 8, 7), "Click to fill"),
            Tool::Replace => (Cursor::Cross, "Click a colour to replace it"),
            Tool::Line => (Cursor::Cross, "Shift keeps the slope clean"),
            Tool::Rectangle => (Cursor::Cross, "Shift makes a square"),
            Tool::Ellipse => (Cursor::Cross, "Shift makes a circle"),
            Tool::Picker => (Cursor::Icon("picker", 0, 8), "Click to take a colour"),
            Tool::Select if is_on_selection => (Cursor::Move, "Drag to move, with Ctrl to copy"),
            Tool::Select => (Cursor::Cross, "Drag to select"),
            Tool::Pan => (Cursor::Move, "Drag to pan. The wheel zooms"),
            Tool::Lent => (Cursor::Cross, "Click to put it here"),
        };
        let measured = match &self.gesture {
            Some(Gesture::Stroke(stroke)) if cursor == Cursor::Cross && tool != Tool::Replace => Some(stroke.extent()),
            Some(Gesture::Select(_)) => selected,
            _ => None,
        };
        let is_barred = selected.is_some() && !is_on_selection && tool == self.painting_tool;
        let hint = match measured {
            Some(area) => format!("{x},{y}  {} by {}", area.width, area.height),
            None if is_barred => "This is outside the selection. Esc lets go of it".to_owned(),
            None if image.get(x, y).is_some() => format!("{x},{y}  {advice}"),
            None => advice.to_owned(),
        };
        ui.hint(self.placement.area, &hint);
        ui.cursor(self.placement.area, cursor);
    }
}
