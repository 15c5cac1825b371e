//! Edits that remake a film. A long one runs away from the frames, behind a progress bar.

use std::sync::Arc;
use std::task::Poll;

use super::cutting::{self, GoesOn, Piece};
use super::{FilmEditor, Open};
use crate::cart::film::{Marker, Script};
use crate::cart::{CartError, Film, Mention, Result};
use crate::editor::Document;
use crate::editor::kit::*;
use crate::editor::progress::Aside;

/// So many frames, with their sound, are cut before a delay would be felt.
const QUICK_FRAMES: usize = 160;

pub struct Work {
    name: &'static str,
    open: Open,
    /// Where the playhead goes afterwards.
    frame: usize,
    job: Aside<Result<Film>>,
}

impl FilmEditor {
    /// Makes the open film out of pieces.
    pub(super) fn splice(
        &mut self,
        document: &mut Document,
        open: &Open,
        name: &'static str,
        pieces: Vec<Piece>,
        frame: usize,
    ) {
        self.splice_like(document, open, name, (open.film.script.clone(), pieces), frame);
    }

    /// The same, with the rate and colours of another script.
    pub(super) fn splice_like(
        &mut self,
        document: &mut Document,
        open: &Open,
        name: &'static str,
        (like, pieces): (Script, Vec<Piece>),
        frame: usize,
    ) {
        let splicer = self.splicer.clone();
        let is_quick = pieces.iter().map(|piece| piece.length.max(piece.frames.len())).sum::<usize>() <= QUICK_FRAMES;
        let job = move |goes_on: GoesOn| cutting::splice(&like, pieces, &splicer, goes_on);
        if is_quick {
            self.store(document, open, name, job(&|_| true), frame)
        } else {
            self.begin(document, open, name, frame, job)
        }
    }

    pub(super) fn begin(
        &mut self,
        document: &mut Document,
        open: &Open,
        name: &'static str,
        frame: usize,
        job: impl FnOnce(GoesOn) -> Result<Film> + Send + 'static,
    ) {
        let job = Aside::start(&*document.desk, move |progress| {
            // Packing it here saves the frames from doing so when they show its size.
            job(&|done| progress.goes_on(done)).and_then(|film| film.reel.pack_blocks().map(|()| film))
        });
        (self.work, self.playing) = (Some(Work { name, open: open.clone(), frame, job }), None);
    }

    pub(super) fn store(&mut self, document: &mut Document, open: &Open, name: &str, film: Result<Film>, frame: usize) {
        let mut lost = None;
        let is_done = document.try_edit(name, |cart| {
            let film = film?;
            for Marker { name, .. } in open.film.script.markers.iter().filter(|old| film.marker(&old.name).is_none()) {
                let count = cart.forget(Mention::Marker { film: &open.name, name });
                if count > 0 {
                    lost = Some((lost.take().map_or(0, |(before, _)| before) + count, name.clone()));
                }
            }
            let slot = Arc::make_mut(&mut cart.films).get_mut(&open.name).filter(|now| Arc::ptr_eq(now, &open.film));
            *slot.ok_or_else(|| CartError::new("the film was changed meanwhile"))? = Arc::new(film);
            Ok(())
        });
        if is_done {
            (self.view.frame, self.playing, self.lost_marker) = (frame, None, lost);
        }
    }

    /// Show it last, since it lies over everything else.
    pub(super) fn show_work(&mut self, ui: &mut Ui, document: &mut Document) {
        let Some(work) = self.work.take() else { return };
        ui.wake_in(1);
        // The history is only told where the maker is by the passes that come before painting.
        match if ui.is_new_frame() { work.job.poll() } else { Poll::Pending } {
            Poll::Ready(Some(film)) => return self.store(document, &work.open, work.name, film, work.frame),
            Poll::Ready(None) => return ui.warn(format!("Not done: could not {}", work.name)),
            Poll::Pending => {}
        }
        let percent = work.job.progress.percent();
        if ui.progress_dialog("Working", &format!("To {}", work.name), percent) {
            self.work = Some(work);
        } else {
            ui.warn("Stopped. The film is as it was");
        }
    }
}
