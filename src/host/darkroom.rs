//! Turning the player's captures into files, each on a thread of its own so that the game goes on.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread::JoinHandle;

use super::files::{self, Existing};
use super::headless::screenshot;
use super::home::children;
use super::record::Recorder;
use crate::cart::{CartError, Result, text};
use crate::console::Frame;
use crate::shell::{Capture, Content, Shell};

/// Each holds a machine, and competes with the game for the processor.
const MOST_CLIPS_AT_ONCE: usize = 3;

pub struct Darkroom {
    folder: PathBuf,
    jobs: Vec<Job>,
}

struct Job {
    path: PathBuf,
    /// Of a clip, or else none.
    frames: u64,
    done: Arc<AtomicU64>,
    thread: JoinHandle<Result<()>>,
}

impl Darkroom {
    pub fn new(folder: PathBuf) -> Darkroom {
        Darkroom { folder, jobs: Vec::new() }
    }

    /// Call it once a step. It starts on what the shell has captured, and tells it what is done.
    pub fn tend(&mut self, shell: &mut Shell) {
        self.start_all(shell);
        self.jobs.extract_if(.., |job| job.thread.is_finished()).for_each(|job| job.report(shell));
        let clip = self.jobs.iter().find(|job| job.frames > 0);
        shell.show_capture_progress(clip.map(|job| 100 * job.done.load(Ordering::Relaxed) / job.frames));
    }

    /// Waits until every capture is written.
    pub fn finish(&mut self, shell: &mut Shell) {
        self.start_all(shell);
        self.jobs.drain(..).for_each(|job| job.report(shell));
    }

    fn start_all(&mut self, shell: &mut Shell) {
        for Capture { title, content } in shell.take_captures() {
            let frames = if let Content::Clip { clip, .. } = &content { clip.frames() } else { 0 };
            if frames > 0 && self.jobs.iter().filter(|job| job.frames > 0).count() == MOST_CLIPS_AT_ONCE {
                shell.notify(format!("That clip was not saved: {MOST_CLIPS_AT_ONCE} others are still being written."));
                continue;
            }
            let (path, done) = (self.next_path(&title, content.extension()), Arc::new(AtomicU64::new(0)));
            let (its_path, its_count) = (path.clone(), done.clone());
            let thread = super::with_main_stack()
                .spawn(move || develop(content, &its_path, &its_count))
                .expect("a thread starts");
            self.jobs.push(Job { path, frames, done, thread });
        }
    }

    /// Such as `space-race-007.gif`. A cart's captures are numbered together, so they sort in the order they were made.
    fn next_path(&self, title: &str, extension: &str) -> PathBuf {
        let words = text::hyphenated(&title.to_lowercase().chars().take(40).collect::<String>());
        let stem = format!("{}-", if words.is_empty() { "cart" } else { &words });
        let number_of = |path: &PathBuf| path.file_stem()?.to_str()?.strip_prefix(&stem)?.parse::<u32>().ok();
        let last =
            children(&self.folder).iter().chain(self.jobs.iter().map(|job| &job.path)).filter_map(number_of).max();
        self.folder.join(format!("{stem}{:03}.{extension}", u64::from(last.unwrap_or(0)) + 1))
    }
}

impl Job {
    fn report(self, shell: &mut Shell) {
        match self.thread.join().unwrap_or_else(|_| Err(CartError::new("Railcart failed while writing it"))) {
            Ok(()) => shell.notify(format!("Saved {}", self.path.display())),
            Err(error) => shell.notify(format!("The capture could not be saved. {error}")),
        }
    }
}

fn develop(content: Content, path: &Path, done: &AtomicU64) -> Result<()> {
    match content {
        Content::Replay(replay) => files::write(path, replay.to_string().as_bytes(), Existing::Keep),
        Content::Picture { frame, scale } => {
            files::write(path, &screenshot(&Frame { image: frame.image.enlarged(scale), ..*frame }), Existing::Keep)
        }
        Content::Clip { clip, format, scale } => {
            let mut recorder = Recorder::create(path, format, scale, Existing::Keep)?;
            clip.play(|machine| {
                recorder.add(machine.frame(), machine.samples());
                done.fetch_add(1, Ordering::Relaxed);
            });
            // A minute fits in every format.
            recorder.finish().map(drop)
        }
    }
}
