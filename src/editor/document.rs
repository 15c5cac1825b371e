//! The cart being edited, as an editor sees it, and what else the editors share.

use std::any::Any;
use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use super::debugger::Breakpoints;
use super::{Desk, Habits};
use crate::cart::{Cart, History, Join, Origin, Result};
use crate::console::{LogLine, Machine, RunError};
use crate::import::export::Part;
use crate::import::film::FilmOptions;
use crate::sound::Chip;

const KEPT_LOG_LINES: usize = 1000;

/// What the editors are on, so that going from one to another stays with the same thing. Any may be out of range.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Focus {
    pub scene: usize,
    pub kind: usize,
    pub bank: usize,
}

/// Something that an editor can turn to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    /// Lines count from 1.
    Code {
        file: String,
        line: usize,
    },
    Sprite {
        bank: usize,
        sprite: usize,
    },
    Picture(String),
    /// The animations of a kind.
    Animations(usize),
    Scene(usize),
    Kind(usize),
    Film(String),
    /// Events count from 1. With no scene it is one of the cart's.
    Event {
        scene: Option<usize>,
        number: usize,
    },
}

/// Where a test run begins, when that is not where the cart does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Start {
    pub scene: usize,
    /// Where the player is put, in the scene's pixels.
    pub at: Option<(i32, i32)>,
}

/// What the last run left behind.
#[derive(Default)]
pub struct Run {
    /// How many times the editors have been come back to.
    pub number: u64,
    /// As it was when the maker left it. Its cart is the revision that ran.
    pub machine: Option<Machine>,
    pub error: Option<RunError>,
    /// The latest lines.
    pub log: VecDeque<LogLine>,
}

impl Run {
    pub fn clear(&mut self) {
        *self = Run { number: self.number, ..Run::default() };
    }

    pub fn add_log(&mut self, lines: &[LogLine]) {
        self.log.extend(lines[lines.len().saturating_sub(KEPT_LOG_LINES)..].iter().cloned());
        self.log.drain(..self.log.len().saturating_sub(KEPT_LOG_LINES));
    }
}

/// Where the maker was when an edit was made.
#[derive(Clone)]
pub(super) struct Whereabouts {
    pub tab: usize,
    pub view: Rc<dyn Any>,
    pub focus: Focus,
}

pub(super) enum Request {
    Play(Option<Start>),
    Reveal(Target),
    /// Go on to another cart.
    Open(PathBuf),
    Import,
    /// With the name to suggest for its file.
    Export(Part, String),
}

pub struct Document {
    pub focus: Focus,
    pub run: Run,
    /// For previews. It follows the cart's edits, and falls silent when the maker turns to another editor.
    pub chip: Chip,
    /// For films that are dropped or chosen.
    pub film_options: FilmOptions,
    pub(super) desk: Rc<dyn Desk>,
    pub(super) habits: Habits,
    /// Where the last export went.
    pub(super) export_folder: Option<PathBuf>,
    pub(super) history: History<Whereabouts>,
    /// As it was when the pass began.
    pub(super) whereabouts: Whereabouts,
    /// Where the cart was read from or last saved.
    pub(super) origin: Option<Origin>,
    /// A mouse button is still down, or the wheel is turning.
    pub(super) is_in_gesture: bool,
    pub(super) refusal: Option<String>,
    pub(super) request: Option<Request>,
    breakpoints: Breakpoints,
}

impl Document {
    pub(super) fn new(cart: Arc<Cart>, origin: Option<Origin>, desk: Rc<dyn Desk>) -> Document {
        let (focus, run, breakpoints, film_options) = Default::default();
        let whereabouts = Whereabouts { tab: 0, view: Rc::new(()), focus };
        let (chip, history) = (Chip::new(cart.sounds.clone()), History::new(cart));
        Document {
            focus,
            run,
            chip,
            film_options,
            habits: desk.disk().habits().unwrap_or_default(),
            export_folder: None,
            desk,
            history,
            whereabouts,
            origin,
            is_in_gesture: false,
            refusal: None,
            request: None,
            breakpoints,
        }
    }

    /// The cart as it is now. What this gives does not follow later edits.
    pub fn cart(&self) -> Arc<Cart> {
        self.history.cart().clone()
    }

    /// Where the cart is saved, if that is on this computer.
    pub(super) fn path(&self) -> Option<&Path> {
        if let Some(Origin::Local(path)) = &self.origin { Some(path) } else { None }
    }

    /// Where to start looking for carts: beside this one, or else on the shelf.
    pub(super) fn carts_folder(&self) -> PathBuf {
        self.path().and_then(Path::parent).map_or_else(|| self.desk.disk().carts_folder(), Path::to_owned)
    }

    /// Where to start for other programs' files: the `last` folder used, or else beside the cart. Not on the shelf,
    /// though, whose folder is one that people never see.
    pub(super) fn files_folder(&self, last: Option<&Path>) -> PathBuf {
        let (disk, beside) = (self.desk.disk(), self.carts_folder());
        match last.filter(|last| disk.is_folder(last)) {
            Some(last) => last.to_owned(),
            None if beside == disk.carts_folder() => disk.user_folder(),
            None => beside,
        }
    }

    /// Changes whenever the cart does, for caches.
    pub fn revision(&self) -> u64 {
        self.history.revision()
    }

    /// Makes one step that can be undone. `name` follows "Undo". Edits of one name in one drag are one step.
    ///
    /// False if the edit was refused, in which case the maker has been told why and the cart is as it was.
    pub fn edit(&mut self, name: &str, change: impl FnOnce(&mut Cart)) -> bool {
        self.try_edit(name, infallible(change))
    }

    /// Like [`Document::edit`], for a change that may itself refuse.
    pub fn try_edit(&mut self, name: &str, change: impl FnOnce(&mut Cart) -> Result<()>) -> bool {
        self.apply(name, if self.is_in_gesture { Join::Extend } else { Join::Apart }, change)
    }

    /// For typing and nudging: edits of one name are one step until a click, a pause or [`Document::end_run`].
    pub fn edit_run(&mut self, name: &str, change: impl FnOnce(&mut Cart)) -> bool {
        self.apply(name, Join::Extend, infallible(change))
    }

    /// For a drag that draws a shape or moves something: `change` gets the cart as it was before the drag.
    pub fn edit_afresh(&mut self, name: &str, change: impl FnOnce(&mut Cart)) -> bool {
        self.apply(name, if self.is_in_gesture { Join::Replace } else { Join::Apart }, infallible(change))
    }

    pub(super) fn replace(&mut self, name: &str, cart: &Cart) {
        self.history.replace(name, &self.whereabouts, cart);
    }

    pub fn end_run(&mut self) {
        self.history.close_step();
    }

    fn apply(&mut self, name: &str, join: Join, change: impl FnOnce(&mut Cart) -> Result<()>) -> bool {
        let outcome = self.history.edit(name, join, &self.whereabouts, change);
        self.chip.set_sounds(&self.history.cart().sounds);
        outcome.map_err(|error| self.refusal = Some(format!("Not done: {error}"))).is_ok()
    }

    /// Leaves the editors for a test run.
    pub fn play(&mut self, start: Option<Start>) {
        self.request = Some(Request::Play(start));
    }

    /// As the cart now is.
    pub fn breakpoints(&mut self) -> &mut Breakpoints {
        self.breakpoints.follow(self.history.cart())
    }

    /// Has the maker choose a file to import.
    pub fn ask_for_import(&mut self) {
        self.request = Some(Request::Import);
    }

    /// Has the maker choose where to write a part of the cart.
    pub fn export(&mut self, part: Part, name: &str) {
        self.request = Some(Request::Export(part, name.to_owned()));
    }

    /// Goes to whichever editor shows something.
    pub fn reveal(&mut self, target: Target) {
        self.request = Some(Request::Reveal(target));
    }
}

fn infallible(change: impl FnOnce(&mut Cart)) -> impl FnOnce(&mut Cart) -> Result<()> {
    |cart| {
        change(cart);
        Ok(())
    }
}
