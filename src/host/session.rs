//! A sitting at the console, for any host that has a screen: the shell, and what the command line asked of it.

use std::time::{Duration, Instant};

use super::darkroom::Darkroom;
use super::headless::{self, Outcome, Stats};
use super::record::Recorders;
use crate::console::{Frame, Playback, RunError, Script};
use crate::gfx::{Canvas, Palette, Rgb};
use crate::shell::{Devices, Happened, Shell};

pub struct Session {
    pub shell: Shell,
    /// Gets each of the cart's frames, or for `edit`, whatever is seen and heard.
    pub recorders: Recorders,
    /// Without one, what the player captures is not written.
    darkroom: Option<Darkroom>,
    /// The run ends after this many frames, or at the cart's first error.
    frame_limit: Option<u64>,
    stats: Stats,
    /// The time that the frame in progress has taken so far.
    frame_time: Duration,
    /// The cart's last complete frame.
    last_played: Frame,
    /// What was showing at the end, if that was not a game.
    last_screen: Option<Frame>,
    /// The error that ended a run with a limit.
    error: Option<RunError>,
    /// For `edit` and a scripted shelf, where a frame is any step, and a script stands in for every device.
    editing: Option<Editing>,
}

struct Editing {
    playback: Option<Playback>,
    steps_left: Option<u64>,
}

impl Session {
    pub fn new(shell: Shell, frame_limit: Option<u64>) -> Session {
        let (stats, frame_time) = Default::default();
        let last_played = Frame { image: Canvas::screen().into_image(), palette: Palette::ted() };
        Session {
            shell,
            recorders: Recorders::default(),
            darkroom: None,
            frame_limit,
            stats,
            frame_time,
            last_played,
            last_screen: None,
            error: None,
            editing: None,
        }
    }

    pub fn editing(shell: Shell, steps: Option<u64>, script: Option<Script>) -> Session {
        let editing = Editing { playback: script.map(Playback::new), steps_left: steps };
        Session { editing: Some(editing), ..Session::new(shell, None) }
    }

    pub fn with_darkroom(self, darkroom: Darkroom) -> Session {
        Session { darkroom: Some(darkroom), ..self }
    }

    /// One sixtieth of a second. False when the session is over.
    pub fn step(&mut self, devices: &Devices) -> bool {
        if self.frame_limit.is_some_and(|limit| self.stats.frames >= limit) || super::interrupt::has_come() {
            return false;
        }
        let mut scripted = None;
        if let Some(Editing { playback, steps_left }) = &mut self.editing {
            if *steps_left == Some(0) {
                return false;
            }
            *steps_left = steps_left.map(|steps| steps - 1);
            scripted = playback.as_mut().map(Devices::scripted);
        }
        let started = Instant::now();
        let happened = self.shell.step(scripted.as_ref().unwrap_or(devices));
        let spent = started.elapsed();
        self.darkroom.iter_mut().for_each(|darkroom| darkroom.tend(&mut self.shell));
        self.print_log();
        self.record(&happened);
        match (happened, self.shell.machine()) {
            (Happened::Played, Some(machine)) => {
                self.frame_time += spent;
                if !machine.is_mid_frame() {
                    // The player may leave the cart at any time, so its last state is noted on every frame.
                    self.stats.add_frame(machine, std::mem::take(&mut self.frame_time));
                    self.stats.won = machine.won();
                    self.last_played.clone_from(machine.frame());
                }
            }
            (Happened::Stopped(error), _) if self.frame_limit.is_some() => self.error = Some(*error),
            (Happened::Stopped(error), _) => super::terminal::err(error),
            (Happened::Quit, _) => return false,
            _ => {}
        }
        self.error.is_none()
    }

    fn record(&mut self, happened: &Happened) {
        match (happened, self.shell.machine()) {
            _ if self.recorders.all.is_empty() => {}
            _ if self.editing.is_some() => {
                self.recorders.add(self.shell.frame().as_ref().unwrap_or(&self.last_played), self.shell.samples());
            }
            (Happened::Played, Some(machine)) if !machine.is_mid_frame() => {
                self.recorders.add(machine.frame(), machine.samples());
            }
            _ => {}
        }
    }

    /// Writes what is still unsaved. Changes in the editors are left to be recovered, unless a script made them.
    pub fn close(&mut self) {
        self.shell.save();
        self.darkroom.iter_mut().for_each(|darkroom| darkroom.finish(&mut self.shell));
        if let Some(frame) = self.shell.frame().filter(|_| self.shell.is_editing() || self.shell.debugger().is_some()) {
            self.last_screen = Some(frame);
        } else if self.editing.is_some() && self.shell.shelf_titles().is_some() {
            self.last_screen = Some(indexed(&self.shell.picture()));
        }
        self.shell.close_editors(self.editing.as_ref().is_some_and(|editing| editing.playback.is_some()));
    }

    pub fn finish(mut self) -> Outcome {
        self.close();
        self.print_log();
        let stats = if self.stats.frames > 0 { self.stats.finish(&self.last_played) } else { self.stats };
        let (replay, parting) = (self.shell.replay(), self.shell.parting().map(str::to_owned));
        Outcome { frame: self.last_screen.unwrap_or(self.last_played), stats, error: self.error, replay, parting }
    }

    fn print_log(&mut self) {
        headless::print_lines(&self.shell.take_log());
    }
}

/// The shell's own screens have one palette, so their colours always fit.
fn indexed(picture: &[Rgb]) -> Frame {
    let (mut frame, mut used) = (Frame { image: Canvas::screen().into_image(), palette: Palette::ted() }, 0);
    for (pixel, colour) in frame.image.pixels.iter_mut().zip(picture) {
        let at = frame.palette.0[..used].iter().position(|known| known == colour).unwrap_or(used.min(255));
        (frame.palette.0[at], used, *pixel) = (*colour, used.max(at + 1), at as u8);
    }
    frame
}
