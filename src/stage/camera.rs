//! Views: where on the screen the scene is shown, and which part of it.

use super::Stage;
use super::object::{Object, Reference, Slot};
use super::room::Room;
use super::space::{Axis, Bounds, Pixel, pair};
use crate::cart::property::Property;
use crate::cart::{Setup, Split};

/// How far from the middle of a view the followed object goes before the camera moves.
const SLACK: Pixel = pair(12, 24);
/// An object that has gone further than this in a frame was put there, so it is not on its way anywhere.
const LONGEST_STEP: i32 = 16;
/// Between the views of a split screen.
const GAP: i32 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Follow {
    /// The scene's `follow` kind, or else the view's player.
    Usual,
    Object(Reference),
    Nothing,
}

#[derive(Clone, Copy, Debug)]
pub struct View {
    /// Its share of the screen. A smaller scene is shown in the middle of that.
    share: Bounds,
    pub area: Bounds,
    /// The point of the scene at the corner of `area`.
    pub corner: Pixel,
    follow: Follow,
    /// Where what it follows last was. Once it has found that, it allows slack.
    last_seen: Option<Pixel>,
    /// How far ahead of that it aims.
    lead: Pixel,
}

impl View {
    /// The part of the scene that it shows.
    pub fn seen(&self) -> Bounds {
        Bounds::new(self.corner, self.area.size())
    }

    /// The lead grows by as much as the object moves, so the picture never drifts while that stands still.
    fn keep_up(&mut self, point: Pixel, look_ahead: Pixel, scene: Pixel) {
        let Some(last) = self.last_seen.replace(point) else { return self.centre_on(point, pair(0, 0), scene) };
        for axis in [Axis::X, Axis::Y] {
            let (size, moved) = (self.area.size()[axis], point[axis] - last[axis]);
            // The camera trails its aim by the slack.
            let most = if look_ahead[axis] == 0 { 0 } else { (look_ahead[axis] + SLACK[axis]).min(size / 3) };
            let lead = if moved.abs() > LONGEST_STEP { 0 } else { self.lead[axis] + moved };
            self.lead[axis] = lead.clamp(-most, most);
        }
        self.centre_on(point + self.lead, SLACK, scene);
    }

    fn centre_on(&mut self, point: Pixel, slack: Pixel, scene: Pixel) {
        let size = self.share.size().with(scene, i32::min);
        self.area = Bounds::new(self.share.low + (self.share.size() - size).map(|spare| spare / 2), size);
        for axis in [Axis::X, Axis::Y] {
            let (exact, slack) = (point[axis] - size[axis] / 2, slack[axis].min(size[axis] / 8));
            self.corner[axis] =
                self.corner[axis].clamp(exact - slack, exact + slack).clamp(0, scene[axis] - size[axis]);
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Shake {
    pixels: i32,
    frames: i32,
    frames_left: i32,
}

impl Shake {
    pub fn offset(&self) -> Pixel {
        const WAYS: [Pixel; 6] = [pair(1, 0), pair(-1, 1), pair(0, -1), pair(1, 1), pair(-1, 0), pair(1, -1)];
        let reach = (self.pixels * self.frames_left + self.frames.max(1) - 1) / self.frames.max(1);
        WAYS[self.frames_left as usize % WAYS.len()].map(|way| way * reach)
    }
}

impl Room {
    pub fn split(&mut self, split: Split) {
        let counts = match split {
            Split::None => pair(1, 1),
            Split::SideBySide => pair(2, 1),
            Split::Stacked => pair(1, 2),
            Split::Four => pair(2, 2),
        };
        let size = self.viewport.size().with(counts, |side, count| ((side - GAP * (count - 1)) / count).max(1));
        let old = std::mem::take(&mut self.views);
        for index in 0..counts.x * counts.y {
            let low = self.viewport.low
                + pair(index % counts.x, index / counts.x).with(size, |place, side| place * (side + GAP));
            let (share, before) = (Bounds::new(low, size), old.get(index as usize));
            let follow = before.map_or(Follow::Usual, |view| view.follow);
            let mut view = View { share, area: share, corner: pair(0, 0), follow, last_seen: None, lead: pair(0, 0) };
            view.centre_on(before.map_or(pair(0, 0), |view| view.seen().middle()), pair(0, 0), self.size);
            self.views.push(view);
        }
    }

    pub fn resize(&mut self, size: Pixel) {
        self.size = size;
        self.views.iter_mut().for_each(|view| view.centre_on(view.seen().middle(), pair(0, 0), size));
    }

    pub fn view_count(&self) -> usize {
        self.views.len()
    }

    /// What to give `camera` to draw in the scene, and the view's place on the screen.
    pub fn view(&self, index: usize) -> (Pixel, Bounds) {
        let view = &self.views[index];
        (view.corner + self.shake.offset() - view.area.low, view.area)
    }

    pub fn look(&mut self, view: usize, point: Pixel) {
        self.views[view].follow = Follow::Nothing;
        self.views[view].centre_on(point, pair(0, 0), self.size);
    }

    pub fn look_ahead(&mut self, pixels: Pixel) {
        self.look_ahead = pixels.map(|part| part.clamp(0, Setup::FARTHEST_AHEAD));
    }

    pub fn shake(&mut self, pixels: i32, frames: i32) {
        let frames = frames.clamp(0, 3600) + 1;
        self.shake = Shake { pixels: pixels.clamp(0, 64), frames, frames_left: frames };
    }

    /// The point of the scene that a point of the screen shows.
    pub fn scene_point(&self, point: Pixel) -> Pixel {
        let view = self.views.iter().find(|view| view.share.contains(point)).unwrap_or(&self.views[0]);
        point - view.area.low + view.corner
    }

    pub(super) fn is_following(&self, object: &Object) -> bool {
        self.views.iter().any(|view| matches!(view.follow, Follow::Object(followed) if followed.id == object.id))
    }
}

impl Stage {
    /// With `None`, the view stays where it is.
    pub fn follow(&mut self, view: usize, slot: Option<Slot>) {
        self.room.views[view].follow = slot.map_or(Follow::Nothing, |slot| Follow::Object(self.reference(slot)));
    }

    pub(super) fn followed(&self, view: usize) -> Option<&Object> {
        let room = &self.room;
        let steered = || room.steered.iter().map(|rank| room.object(&self.objects, rank));
        match (room.views[view].follow, &room.scene.setup.follow) {
            (Follow::Nothing, _) => None,
            (Follow::Object(followed), _) => Some(self.object(followed.slot)).filter(|object| object.id == followed.id),
            (Follow::Usual, Some(kind)) => {
                self.awake(self.find_kind_or_family(kind)?).nth(view).map(|slot| self.object(slot))
            }
            (Follow::Usual, None) => steered()
                .find(|object| object.config.get(Property::Player) == view as i32)
                .or_else(|| steered().nth(view)),
        }
    }

    pub(super) fn aim_views(&mut self) {
        self.room.shake.frames_left = (self.room.shake.frames_left - 1).max(0);
        for index in 0..self.room.views.len() {
            if let Some(point) = self.followed(index).map(Object::pixel) {
                self.room.views[index].keep_up(point, self.room.look_ahead, self.room.size);
            }
        }
    }
}
