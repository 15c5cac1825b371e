//! The mouse. A press belongs to the first area that asks for it, until the button is let go.

use super::ui::{Pass, Ui};
use crate::console::{Mouse, MouseButton};
use crate::gfx::Rect;

const DOUBLE_CLICK_FRAMES: u64 = 24;
const DOUBLE_CLICK_DISTANCE: i32 = 2;
/// A mouse dragged out of the window is kept this near, so that sums with its position stay small.
const FARTHEST: i32 = 2000;
const MOST_NOTCHES: i32 = 100;

/// A button held down, from its press to its release. Places are on the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Drag {
    pub button: MouseButton,
    pub from: (i32, i32),
    /// Where the mouse was a frame ago.
    pub before: (i32, i32),
    pub at: (i32, i32),
    pub began: bool,
    pub ended: bool,
    /// 2 for a double click, 3 for a triple.
    pub clicks: u32,
}

#[derive(Default)]
pub(super) struct Pointer {
    mouse: Mouse,
    has_moved: bool,
    /// Until it moves, nothing is known of the mouse.
    is_present: bool,
    pub drag: Option<Drag>,
    owner: Option<Rect>,
    /// How far along its thumb a scroll bar is held.
    pub grip: i32,
    /// How many pop-ups were open at the press.
    depth: usize,
    /// The last press and its frame.
    last: Option<(Drag, u64)>,
}

impl Pointer {
    /// Says whether anything is happening.
    pub fn advance(&mut self, mouse: Mouse, frame: u64, depth: usize) -> bool {
        let at @ (x, y) = (mouse.x.clamp(-FARTHEST, FARTHEST), mouse.y.clamp(-FARTHEST, FARTHEST));
        let wheel = mouse.wheel.clamp(-MOST_NOTCHES, MOST_NOTCHES);
        let old = std::mem::replace(&mut self.mouse, Mouse { x, y, wheel, ..mouse });
        let was_dragging = self.drag.is_some();
        self.has_moved = (old.x, old.y) != at;
        self.is_present |= self.has_moved || mouse.buttons != 0;
        let going_on =
            |drag: Drag| Drag { before: drag.at, at, began: false, ended: !mouse.button(drag.button), ..drag };
        self.drag = self.drag.filter(|drag| !drag.ended).map(going_on);
        let pressed = MouseButton::ALL.iter().find(|&&button| mouse.button(button) && !old.button(button));
        if let (None, Some(&button)) = (self.drag, pressed) {
            let earlier = self.last.filter(|(last, when)| {
                let distance = (last.from.0 - x).abs().max((last.from.1 - y).abs());
                last.button == button && distance <= DOUBLE_CLICK_DISTANCE && frame - when <= DOUBLE_CLICK_FRAMES
            });
            let clicks = earlier.map_or(1, |(last, _)| last.clicks % 3 + 1);
            let drag = Drag { button, from: at, before: at, at, began: true, ended: false, clicks };
            (self.drag, self.last, self.owner, self.depth) = (Some(drag), Some((drag, frame)), None, depth);
        }
        self.has_moved || wheel != 0 || was_dragging || self.drag.is_some()
    }

    pub fn ignore_held(&mut self, mouse: Mouse) {
        (self.mouse.buttons, self.drag) = (mouse.buttons, None);
    }

    pub fn is_new(&self) -> bool {
        self.drag.is_some_and(|drag| drag.began)
    }
}

impl Ui {
    pub fn mouse(&self) -> (i32, i32) {
        (self.pointer.mouse.x, self.pointer.mouse.y)
    }

    pub fn mouse_moved(&self) -> bool {
        self.pass == Pass::Input && self.pointer.has_moved
    }

    pub(in crate::editor) fn has_mouse(&self) -> bool {
        self.pointer.is_present
    }

    /// The press that is going on anywhere, up to and with the frame of its release.
    pub(in crate::editor) fn any_drag(&self) -> Option<Drag> {
        self.pointer.drag
    }

    pub(super) fn is_under_mouse(&self, area: Rect) -> bool {
        let ((x, y), pointer) = (self.mouse(), &self.pointer);
        let is_busy = pointer.drag.is_some_and(|drag| !drag.ended && !area.contains(drag.from.0, drag.from.1));
        pointer.is_present && !is_busy && self.popups.is_on_top() && area.contains(x, y) && self.clip.contains(x, y)
    }

    /// Whether the mouse is over an area, and not dragging from somewhere else.
    pub fn hover(&self, area: Rect) -> bool {
        self.is_enabled && self.is_under_mouse(area)
    }

    /// A drag that began in an area, in every frame from its press to its release. Act on this.
    pub fn drag(&mut self, area: Rect) -> Option<Drag> {
        let drag = self.pointer.drag.filter(|_| self.pass == Pass::Input && self.is_active())?;
        if drag.began && self.pointer.owner.is_none() && self.hover(area) {
            self.pointer.owner = Some(area);
        }
        self.owns_press(area).then_some(drag)
    }

    /// The drag that [`Ui::drag`] has been giving for an area, while its button is down. Paint from this.
    pub fn held(&self, area: Rect) -> Option<Drag> {
        self.pointer.drag.filter(|drag| !drag.ended && self.is_active() && self.owns_press(area))
    }

    fn owns_press(&self, area: Rect) -> bool {
        self.pointer.owner == Some(area) && self.pointer.depth == self.popups.top
    }

    fn pressed(&mut self, area: Rect, wanted: impl Fn(Drag) -> bool) -> bool {
        self.pointer.drag.is_some_and(|drag| drag.began && wanted(drag)) && self.drag(area).is_some()
    }

    /// The left button has just gone down.
    pub fn clicked(&mut self, area: Rect) -> bool {
        self.pressed(area, |drag| drag.button == MouseButton::Left)
    }

    pub fn right_clicked(&mut self, area: Rect) -> bool {
        self.pressed(area, |drag| drag.button == MouseButton::Right)
    }

    /// Whoever owns the press, as a list's row does.
    pub fn double_clicked(&self, area: Rect) -> bool {
        let is_double = |drag: Drag| drag.began && drag.button == MouseButton::Left && drag.clicks == 2;
        self.pass == Pass::Input && self.pointer.drag.is_some_and(is_double) && self.hover(area)
    }

    /// Takes the notches turned over an area. Away from the user is positive.
    pub fn wheel(&mut self, area: Rect) -> i32 {
        if self.pass == Pass::Input && self.hover(area) { std::mem::take(&mut self.pointer.mouse.wheel) } else { 0 }
    }
}
