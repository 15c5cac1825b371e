//! Watching files for changes that other programs make.

use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};

use super::desk::{Desk, Disk};
use super::errands::holds;
use crate::cart::{Cart, Result};
use crate::limits::FRAMES_PER_SECOND;

const FRAMES_BETWEEN_LOOKS: usize = FRAMES_PER_SECOND / 2;

/// Has the host look at the disk twice a second, one look at a time.
pub struct Lookout<T> {
    /// Frames until the next look is due.
    rest: usize,
    report: Option<Receiver<T>>,
}

impl<T> Default for Lookout<T> {
    fn default() -> Lookout<T> {
        Lookout { rest: 0, report: None }
    }
}

impl<T: Send + 'static> Lookout<T> {
    /// Call once a frame. When a look is due, `prepare` makes it. Gives what one has found.
    pub fn tend<Look>(&mut self, desk: &dyn Desk, prepare: impl FnOnce() -> Look) -> Option<T>
    where
        Look: FnOnce(&dyn Disk) -> T + Send + 'static,
    {
        if self.rest == 0 && self.report.is_none() {
            let ((tell, report), disk, look) = (channel(), desk.disk(), prepare());
            (self.rest, self.report) = (FRAMES_BETWEEN_LOOKS, Some(report));
            desk.run(Box::new(move || _ = tell.send(look(&*disk))));
        }
        self.rest = self.rest.saturating_sub(1);
        self.report.as_ref()?.try_recv().ok().inspect(|_| self.report = None)
    }

    /// For when what is being looked at is about to be out of date.
    pub fn drop_look(&mut self) {
        self.report = None;
    }
}

/// What has become of a cart's file or folder.
pub enum Seen {
    Gone,
    Changed(Result<Arc<Cart>>),
}

#[derive(Default)]
pub struct CartLookout {
    /// As it was last seen.
    stamp: Option<u64>,
    lookout: Lookout<Option<(Option<u64>, Seen)>>,
}

impl CartLookout {
    /// One that leaves a game that is starting in peace.
    pub fn resting() -> CartLookout {
        CartLookout { stamp: None, lookout: Lookout { rest: FRAMES_BETWEEN_LOOKS, report: None } }
    }

    /// Call once a frame. If what is read is like `saved`, that comes back in its place, and is quick to compare.
    pub fn tend(&mut self, desk: &dyn Desk, path: &Path, saved: Option<&Arc<Cart>>) -> Option<Seen> {
        let known = self.stamp;
        let prepare = || {
            let (path, saved) = (path.to_owned(), saved.cloned());
            move |disk: &dyn Disk| {
                let stamp = Some(disk.stamp(&path)).filter(|stamp| *stamp != known)?;
                let shared =
                    |cart| saved.filter(|saved| holds(disk, &path, &cart, saved)).unwrap_or_else(|| Arc::new(cart));
                Some((stamp, stamp.map_or(Seen::Gone, |_| Seen::Changed(disk.read(&path).map(shared)))))
            }
        };
        let (stamp, seen) = self.lookout.tend(desk, prepare)??;
        self.stamp = stamp;
        Some(seen)
    }

    /// The cart has just been saved, so a look from before that has only old news.
    pub(super) fn saved_with(&mut self, stamp: Option<u64>) {
        self.stamp = stamp;
        self.lookout.drop_look();
    }
}
