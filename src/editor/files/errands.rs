//! The slow work on the disk. Each errand is a job for the host, and sends back a report.

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};

use super::desk::{Desk, Disk};
use crate::cart::{Cart, CartError, Result};

pub enum Report {
    Nothing,
    Saved {
        path: PathBuf,
        cart: Arc<Cart>,
        stamp: Option<u64>,
        not_kept: Option<CartError>,
    },
    /// Nothing was written, since what is on the disk is not what was last read or saved.
    Conflict,
    NotSaved(CartError),
    NoRecovery(CartError),
    Exported(Result<(Vec<PathBuf>, Vec<String>)>),
    Trouble(String),
}

pub struct Errands {
    desk: Rc<dyn Desk>,
    reports: (Sender<Report>, Receiver<Report>),
    waiting: usize,
}

impl Errands {
    pub fn new(desk: Rc<dyn Desk>) -> Errands {
        Errands { desk, reports: channel(), waiting: 0 }
    }

    pub fn send(&mut self, errand: impl FnOnce(&dyn Disk) -> Report + Send + 'static) {
        let (disk, reports) = (self.desk.disk(), self.reports.0.clone());
        self.waiting += 1;
        // The editors may have closed by then.
        self.desk.run(Box::new(move || _ = reports.send(errand(&*disk))));
    }

    pub fn are_done(&self) -> bool {
        self.waiting == 0
    }

    pub fn take_report(&mut self) -> Option<Report> {
        self.reports.1.try_recv().ok().inspect(|_| self.waiting -= 1)
    }

    /// Waits until every errand has been run.
    pub fn wait(&self) {
        let (done, finished) = channel::<()>();
        self.desk.run(Box::new(move || drop(done)));
        finished.recv().ok();
    }
}

/// Whether two carts would be saved alike.
pub fn are_alike(a: &Cart, b: &Cart) -> bool {
    a.is_same(b) || ((&a.about, &a.label, &a.stamps) == (&b.about, &b.label, &b.stamps) && a.hash() == b.hash())
}

/// Whether what was read from a path is a cart as it was saved there. A lone Lua file keeps nothing about itself.
pub fn holds(disk: &dyn Disk, path: &Path, read: &Cart, saved: &Cart) -> bool {
    if disk.is_sketch(path) { read.hash() == saved.hash() } else { are_alike(read, saved) }
}

/// `expected` is what the disk should hold. Without it, whatever is there is replaced.
pub fn save(disk: &dyn Disk, path: &Path, cart: Arc<Cart>, expected: Option<Arc<Cart>>) -> Report {
    let old = disk.stamp(path).map(|_| disk.read(path));
    if let (Some(old), Some(expected)) = (&old, expected)
        && !old.as_ref().is_ok_and(|old| holds(disk, path, old, &expected))
    {
        return Report::Conflict;
    }
    let kept_old = old.and_then(Result::ok).map_or(Ok(()), |old| disk.keep_save(path, &old));
    match disk.write(path, &cart) {
        Ok(path) => {
            let stamp = disk.stamp(&path);
            let not_kept = disk.keep_save(&path, &cart).and(kept_old).err();
            Report::Saved { path, cart, stamp, not_kept }
        }
        Err(error) => Report::NotSaved(error),
    }
}
