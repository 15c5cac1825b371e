//! Pictures, clips and replays of what has been played. The shell chooses them, and its host writes them.

use super::play::Play;
use super::{Screen, Shell, title_of};
use crate::cart::property::choices;
use crate::console::{Clip, Frame, Key, Replay};
use crate::limits::FRAMES_PER_SECOND;

/// How much one key saves, and the clip editor starts with.
pub(super) const QUICK_CLIP_FRAMES: u64 = 8 * FRAMES_PER_SECOND as u64;

/// Large enough that a viewer which smooths its pictures does not blur the pixels away.
pub(super) const FIRST_SCALE: usize = 2;

choices! {
    /// What a clip can be written as, by its file's extension.
    Format { Gif "gif" Mp4 "mp4" Flc "flc" Wav "wav" }
}

pub struct Capture {
    /// The cart's. It comes from a stranger, and is not fit for a file's name as it is.
    pub title: String,
    pub content: Content,
}

pub enum Content {
    Clip { clip: Clip, format: Format, scale: usize },
    Picture { frame: Box<Frame>, scale: usize },
    Replay(Replay),
}

impl Content {
    pub fn extension(&self) -> &'static str {
        match self {
            Content::Clip { format, .. } => format.name(),
            Content::Picture { .. } => "png",
            Content::Replay(_) => "replay",
        }
    }
}

/// What is kept of a game that has been left.
pub(super) struct LastRun {
    title: String,
    replay: Result<Replay, &'static str>,
}

impl LastRun {
    pub fn of(play: &Play) -> LastRun {
        LastRun { title: title_of(Some(&play.machine().cart().about), &play.origin), replay: play.timeline.replay() }
    }
}

impl Shell {
    /// What the player has captured since the last call.
    pub fn take_captures(&mut self) -> Vec<Capture> {
        std::mem::take(&mut self.captures)
    }

    /// Says what percentage of a clip has been written, while one is.
    pub fn show_capture_progress(&mut self, percent: Option<u64>) {
        self.is_still &= percent == self.capture_progress;
        self.capture_progress = percent;
    }

    /// The game on show, or the one whose error is.
    pub(super) fn game(&self) -> Option<&Play> {
        match &self.screen {
            Screen::Play(play) => Some(play),
            Screen::Error(error) => error.play.as_deref(),
            _ => None,
        }
    }

    /// Of the game on show, or else of the last one played.
    pub fn replay(&self) -> Result<Replay, &'static str> {
        match (self.game(), &self.last_run) {
            (Some(play), _) => play.timeline.replay(),
            (None, Some(run)) => run.replay.clone(),
            (None, None) => Err("nothing has been played"),
        }
    }

    pub(super) fn capture(&mut self, content: Content) {
        let playing = self.game().map(|play| title_of(Some(&play.machine().cart().about), &play.origin));
        let title = playing.or(self.last_run.as_ref().map(|run| run.title.clone())).unwrap_or_default();
        self.captures.push(Capture { title, content });
    }

    pub(super) fn capture_replay(&mut self) {
        match self.replay() {
            Ok(replay) => self.capture(Content::Replay(replay)),
            Err(cause) => self.notify(format!("No replay: {cause}.")),
        }
    }

    /// The keys that capture at once, and leave the game running.
    pub(super) fn step_capture_keys(&mut self) {
        let (game, scale) = (self.game(), self.capture_scale);
        let pressed = |key| self.ui.plain(key) && game.is_none_or(|play| !play.machine().claims(key));
        if pressed(Key::F9) && self.ui.is_down(Key::Shift) {
            return self.capture_replay();
        }
        let Some(play) = game else { return };
        let now = play.timeline.rewinding().map_or(play.machine().frames(), |(moment, _)| moment);
        if pressed(Key::F6) {
            self.capture(Content::Picture { frame: play.timeline.frame().clone().into(), scale });
        } else if pressed(Key::F9)
            && let Some(clip) = play.timeline.clip((now + 1).saturating_sub(QUICK_CLIP_FRAMES)..=now)
        {
            self.capture(Content::Clip { clip, format: Format::Gif, scale });
        }
    }
}
