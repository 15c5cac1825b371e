//! What is done to the selection as a whole, or to the whole image when nothing is selected.

use super::clip::Clip;
use super::pixels::{self, Turn};
use super::selection::Selection;
use super::{Change, Easel, Pose, Subject, Tool};
use crate::editor::colours;
use crate::editor::kit::*;
use crate::gfx::Image;

const CLIP: &str = "pixels";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Copy,
    Cut,
    Paste,
    Clear,
    SelectAll,
    Deselect,
    Nudge(i32, i32),
    Turn(Turn),
}

impl Easel {
    pub(super) fn act(&mut self, ui: &mut Ui, action: Action, pose: &mut Pose, subject: &Subject) -> Option<Change> {
        let image = subject.image;
        let mut whole = Selection::new(image.bounds());
        let has_selection = pose.has_selection();
        let selection = pose.selection.as_mut().unwrap_or(&mut whole);
        let flags = if selection.area == image.bounds() { subject.flags } else { &[] };
        if matches!(action, Action::Copy | Action::Cut) {
            let pixels = selection.pixels(image);
            let clip = Clip::new(&pixels, subject.colours, flags);
            let more = if clip.flags.is_empty() { "" } else { ", with their tile flags" };
            ui.copy_data(CLIP, &clip);
            ui.notify(format!("Copied {} by {} pixels{more}", pixels.width, pixels.height));
        }
        match action {
            Action::Copy => {}
            Action::Cut => {
                let flags = (!flags.is_empty()).then(|| vec![0; flags.len()]);
                return Some(Change { flags, ..Change::new("cut", selection.removed(image)) });
            }
            Action::Clear => return Some(Change::new("clear", selection.removed(image))),
            Action::Paste => return self.paste(ui, pose, subject),
            Action::SelectAll => {
                pose.selection = Some(Selection::new(image.bounds()));
                self.take_up(Tool::Select);
            }
            Action::Deselect => pose.deselect(),
            Action::Nudge(x, y) => {
                let to = (selection.area.x + x, selection.area.y + y);
                return Some(Change::new("move", selection.move_to(image, to)?));
            }
            Action::Turn(turn) => {
                let change = Change::new(turn_name(turn), selection.turn(image, turn)?);
                if !has_selection && whole.area != image.bounds() {
                    // What now sticks out is kept for as long as it floats, so turning again loses nothing.
                    pose.selection = Some(whole);
                }
                return Some(change);
            }
        }
        None
    }

    /// Pixels of the image's own size take its place. Any others float over it.
    fn paste(&mut self, ui: &mut Ui, pose: &mut Pose, subject: &Subject) -> Option<Change> {
        let mut clip = ui.paste_data::<Clip>(CLIP)?;
        let flags = Some(std::mem::take(&mut clip.flags)).filter(|flags| flags.len() == subject.flags.len());
        let Some((mut pasted, foreign)) = clip.open() else {
            ui.warn("The pixels on the clipboard are damaged");
            return None;
        };
        let mut own = subject.colours.clone();
        let adoption = colours::adopt(&mut own, subject.reserved, &foreign, &pasted.pixels);
        pasted.pixels.iter_mut().for_each(|pixel| *pixel = adoption.entries[usize::from(*pixel)]);
        let bounds = subject.image.bounds();
        if adoption.approximated > 0 {
            ui.warn(format!("The cart's colours are full, so {} became the nearest it has", adoption.approximated));
        } else if pasted.bounds().intersection(bounds) != pasted.bounds() {
            ui.notify(format!("Pasted {} by {} pixels. Drag them to choose what fits", pasted.width, pasted.height));
        }
        let flags = flags.filter(|flags| !flags.is_empty() && pasted.bounds() == bounds);
        let image = if pasted.bounds() == bounds && !pose.has_selection() {
            pasted
        } else {
            let at = self.paste_corner(pose, &pasted, bounds);
            self.take_up(Tool::Select);
            pose.selection.insert(Selection::floating(pasted, subject.image.clone(), at)).laid_down()?
        };
        Some(Change { name: "paste", image, colours: Some(own), flags })
    }

    /// On the selection, or else in the middle of what can be seen.
    fn paste_corner(&self, pose: &Pose, pasted: &Image, bounds: Rect) -> (i32, i32) {
        let (seen, (width, height)) = (self.placement.area.middle(0, 0), pixels::size(pasted));
        let (x, y) = self.placement.pixel_at((seen.x, seen.y));
        let (x, y) = pose.selection.as_ref().map_or((x - width / 2, y - height / 2), |old| (old.area.x, old.area.y));
        (x.min(bounds.width - width).max(0), y.min(bounds.height - height).max(0))
    }
}

fn turn_name(turn: Turn) -> &'static str {
    match turn {
        Turn::FlipAcross | Turn::FlipDown => "flip",
        Turn::Clockwise => "rotate",
        Turn::Roll(..) => "roll",
    }
}
