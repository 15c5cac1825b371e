//! How far a job that runs away from the frames has got.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};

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
