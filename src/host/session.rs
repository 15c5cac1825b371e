//! A sitting at the console, for any host that has a screen: the shell, and what the command line asked of it.

use std::time::{Duration, Instant};

use super::headless::{self, Outcome, Stats};
use crate::console::{Frame, RunError};
use crate::gfx::{Canvas, Palette};
use crate::shell::{Devices, Happened, Shell};

pub struct Session {
    pub shell: Shell,
    /// The run ends after this many frames, or at the cart's first error.
    frame_limit: Option<u64>,
    stats: Stats,
    /// The time that the frame in progress has taken so far.
    frame_time: Duration,
    last_frame: Frame,
    /// The error that ended a run with a limit.
    error: Option<RunError>,
}

impl Session {
    pub fn new(shell: Shell, frame_limit: Option<u64>) -> Session {
        let (stats, frame_time) = Default::default();
        let last_frame = Frame { image: Canvas::screen().into_image(), palette: Palette::ted() };
        Session { shell, frame_limit, stats, frame_time, last_frame, error: None }
    }

    /// One sixtieth of a second. False when the session is over.
    pub fn step(&mut self, devices: &Devices) -> bool {
        if self.frame_limit.is_some_and(|limit| self.stats.frames >= limit) {
            return false;
        }
        let started = Instant::now();
        let happened = self.shell.step(devices);
        self.print_log();
        match (happened, self.shell.machine()) {
            (Happened::Played, Some(machine)) => {
                self.frame_time += started.elapsed();
                if !machine.is_mid_frame() {
                    // The player may leave the cart at any time, so its last state is noted on every frame.
                    self.stats.add_frame(machine, std::mem::take(&mut self.frame_time));
                    self.stats = std::mem::take(&mut self.stats).finish(machine);
                    self.last_frame.clone_from(machine.frame());
                }
            }
            (Happened::Stopped(error), _) if self.frame_limit.is_some() => self.error = Some(*error),
            (Happened::Stopped(error), _) => super::terminal::err(error),
            (Happened::Quit, _) => return false,
            _ => {}
        }
        self.error.is_none()
    }

    /// Writes what is still unsaved.
    pub fn finish(mut self) -> Outcome {
        self.shell.save();
        self.print_log();
        Outcome { frame: self.last_frame, stats: self.stats, error: self.error }
    }

    fn print_log(&mut self) {
        headless::print_lines(&self.shell.take_log());
    }
}
