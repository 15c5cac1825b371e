//! Work that runs away from the frames, and how far it has got.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::sync::mpsc::{Receiver, TryRecvError, channel};
use std::task::Poll;

use super::Desk;

/// A job that the host is running. Dropping it tells the job that it is no longer wanted.
pub struct Aside<T> {
    pub progress: Arc<Progress>,
    outcome: Receiver<T>,
}

impl<T: Send + 'static> Aside<T> {
    pub fn start(desk: &dyn Desk, work: impl FnOnce(&Progress) -> T + Send + 'static) -> Aside<T> {
        let ((tell, outcome), progress) = (channel(), Arc::<Progress>::default());
        let shared = progress.clone();
        desk.run_aside(Box::new(move || _ = tell.send(work(&shared))));
        Aside { progress, outcome }
    }

    /// Once it is over, what it made. That is `None` if it died.
    pub fn poll(&self) -> Poll<Option<T>> {
        match self.outcome.try_recv() {
            Err(TryRecvError::Empty) => Poll::Pending,
            outcome => Poll::Ready(outcome.ok()),
        }
    }
}

impl<T> Drop for Aside<T> {
    fn drop(&mut self) {
        self.progress.end();
    }
}

/// The job and its editor each hold it, and either may end it.
#[derive(Default)]
pub struct Progress {
    percent: AtomicU32,
    is_over: AtomicBool,
}

impl Progress {
    /// For the job: takes how much is done, from 0 to 1, and says whether the rest is still wanted.
    pub fn goes_on(&self, done: f32) -> bool {
        self.percent.store((done * 100.0) as u32, Ordering::Relaxed);
        !self.is_over()
    }

    pub fn percent(&self) -> u32 {
        self.percent.load(Ordering::Relaxed)
    }

    pub fn end(&self) {
        self.is_over.store(true, Ordering::Relaxed);
    }

    pub fn is_over(&self) -> bool {
        self.is_over.load(Ordering::Relaxed)
    }
}
