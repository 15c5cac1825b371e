//! The editors as one screen: which is in front, undo and redo, and the passes of each frame.

use std::rc::Rc;
use std::sync::Arc;

use super::document::{Document, Request, Run, Start, Target, Whereabouts};
use super::files::{Desk, Files, Kept, name_of};
use super::kit::{self, BODY, PANEL, Pass, Ui};
use super::{Tab, bars, help, tabs};
use crate::cart::{Cart, Origin};
use crate::console::{Frame, Input, Keys, Machine, RunError};
use crate::limits::FRAMES_PER_SECOND;
use crate::sound::Samples;

/// A run of typing ends after a pause this long.
const PAUSE_FRAMES: u64 = 3 * FRAMES_PER_SECOND as u64 / 2;

/// Where the maker wants to go.
#[derive(Clone, Debug, PartialEq)]
pub enum Exit {
    /// Back to the game as it was left, with the edits made since.
    Resume,
    /// The same, in the debugger.
    Debug,
    RunInputAgain,
    Play(Option<Start>),
    /// On to another cart.
    Edit(Arc<Cart>, Option<Origin>),
    Recover(Kept),
    Shelf,
    Quit,
}

pub struct Workbench {
    pub(super) ui: Ui,
    pub(super) document: Document,
    pub(super) tabs: Vec<Box<dyn Tab>>,
    pub(super) current: usize,
    pub(super) files: Files,
    pub(super) exit: Option<Exit>,
    last_edit_frame: u64,
    /// The picture no longer shows how things are.
    pub(super) is_stale: bool,
}

impl Workbench {
    /// A cart with no origin has never been saved. `recovery` is unsaved work to put in its place at once.
    pub fn new(cart: Arc<Cart>, origin: Option<Origin>, recovery: Option<Kept>, desk: Rc<dyn Desk>) -> Workbench {
        let document = Document::new(cart, origin, desk.clone());
        let mut workbench = Workbench {
            ui: Ui::new(desk.clipboard()),
            files: Files::new(&document),
            document,
            tabs: tabs(),
            current: 0,
            exit: None,
            last_edit_frame: 0,
            is_stale: true,
        };
        workbench.document.whereabouts = workbench.whereabouts();
        workbench.start_safety(recovery);
        workbench
    }

    /// For the next step: the keys that are down, going by their places and not by what is printed on them.
    pub fn set_keys_by_place(&mut self, keys: Keys) {
        self.ui.set_keys_by_place(keys);
    }

    /// One sixtieth of a second. With no input it does next to nothing.
    pub fn step(&mut self, input: &Input) -> Option<Exit> {
        self.tend();
        if self.ui.advance(input) {
            self.is_stale = true;
            if self.ui.leave_field(false) {
                self.pass(Pass::Quiet);
            }
            let drag = self.ui.any_drag();
            self.document.is_in_gesture = drag.is_some() || input.mouse.wheel != 0;
            let has_paused = drag.is_none() && self.ui.frame() > self.last_edit_frame + PAUSE_FRAMES;
            if has_paused || drag.is_some_and(|drag| drag.began) {
                self.document.end_run();
            }
            let had_overlay = self.ui.has_overlay();
            if self.pass(Pass::Input) || had_overlay || self.ui.has_overlay() {
                self.document.is_in_gesture = false;
                self.pass(Pass::Quiet);
            }
            if drag.is_some_and(|drag| drag.ended) {
                self.document.end_run();
            }
            self.take_reports();
        }
        self.is_stale |= !self.document.chip.is_idle();
        self.document.chip.set_sounds(&self.document.history.cart().sounds);
        self.document.chip.render();
        if self.exit.is_some() {
            self.document.chip.stop_all();
        }
        self.exit.take()
    }

    /// What the last step sounded like.
    pub fn samples(&self) -> &Samples {
        self.document.chip.samples()
    }

    /// Takes in what is still being typed in a field.
    pub fn settle(&mut self) {
        if self.ui.leave_field(true) {
            self.pass(Pass::Quiet);
        }
    }

    /// Brings the picture up to date, and says whether there was anything to do.
    pub fn paint(&mut self) -> bool {
        let is_stale = std::mem::take(&mut self.is_stale);
        if is_stale {
            self.pass(Pass::Paint);
        }
        is_stale
    }

    /// As it was last painted.
    pub fn picture(&self) -> Frame {
        let colours = self.ui.colours.as_ref().unwrap_or(&self.cart().colours);
        Frame { image: self.ui.canvas.image().clone(), palette: kit::palette(colours) }
    }

    /// Says whether something has closed or changed hands, so that another pass is needed.
    fn pass(&mut self, pass: Pass) -> bool {
        let revision = self.document.revision();
        self.document.whereabouts = self.whereabouts();
        self.ui.begin_pass(pass);
        self.ui.fill(BODY, PANEL);
        self.ui.clipped(BODY, |ui| self.tabs[self.current].show(ui, &mut self.document));
        if self.document.revision() != revision {
            let after = self.whereabouts();
            self.document.history.set_view_after(after);
            self.last_edit_frame = self.ui.frame();
        }
        self.ui.drop_keys_in_drag();
        self.show_tab_bar();
        self.answer_file_questions();
        let has_closed = self.ui.show_popups(self.document.history.cart());
        if let Some(refusal) = self.document.refusal.take() {
            self.ui.warn(refusal);
        }
        help::open_if_asked(&mut self.ui, self.tabs[self.current].command());
        bars::show_hint_line(&mut self.ui);
        self.ui.end_pass();
        match self.document.request.take() {
            Some(Request::Play(start)) => self.exit = Some(Exit::Play(start)),
            Some(Request::Open(path)) => self.open(&path),
            Some(Request::Reveal(target)) => self.reveal(&target),
            Some(Request::Import) => self.ask_what_to_import(),
            Some(Request::Export(part, name)) => self.ask_where_to_export(part, &name),
            None => {}
        }
        has_closed
    }

    pub(super) fn whereabouts(&mut self) -> Whereabouts {
        Whereabouts { tab: self.current, view: self.tabs[self.current].copy_view(), focus: self.document.focus }
    }

    pub(super) fn go_to_tab(&mut self, index: usize) {
        if index != self.current {
            self.document.chip.stop_all();
        }
        self.current = index;
        self.document.end_run();
    }

    pub(super) fn undo(&mut self) {
        let undone = self.document.history.undo();
        if let Some((name, whereabouts)) = undone.map(|step| (step.name.clone(), step.view_before.clone())) {
            self.return_to(whereabouts, format!("Undone: {name}"));
        }
    }

    pub(super) fn redo(&mut self) {
        let redone = self.document.history.redo();
        if let Some((name, whereabouts)) = redone.map(|step| (step.name.clone(), step.view_after.clone())) {
            self.return_to(whereabouts, format!("Redone: {name}"));
        }
    }

    fn return_to(&mut self, Whereabouts { tab, view, focus }: Whereabouts, message: String) {
        (self.current, self.document.focus) = (tab, focus);
        self.tabs[tab].restore_view(&*view);
        self.ui.notify(message);
    }

    pub fn reveal(&mut self, target: &Target) {
        let (cart, focus) = (self.document.cart(), &mut self.document.focus);
        match *target {
            Target::Scene(scene) | Target::Event { scene: Some(scene), .. } => focus.scene = scene,
            Target::Kind(kind) | Target::Animations(kind) => focus.kind = kind,
            Target::Sprite { bank, .. } => focus.bank = bank,
            Target::Code { .. } | Target::Picture(_) | Target::Film(_) | Target::Event { scene: None, .. } => {}
        }
        if let Some(index) = self.tabs.iter_mut().position(|tab| tab.reveal(target, &cart)) {
            self.go_to_tab(index);
        }
        self.is_stale = true;
    }

    /// Keeps whatever is down from counting as a press.
    pub fn ignore_held(&mut self, input: &Input) {
        self.ui.ignore_held(input);
    }

    /// Comes back from a run. If an error stopped it, the editors turn to where that was.
    pub fn return_from(&mut self, machine: Option<Machine>, error: Option<RunError>, input: &Input) {
        self.ignore_held(input);
        self.is_stale = true;
        if let Some(error) = &error {
            // The code editor shows an error in its log.
            match error_target(error, self.cart()).inspect(|target| self.reveal(target)) {
                Some(Target::Code { file, .. }) if self.cart().code.contains_key(&file) => {}
                _ => self.ui.warn(&error.message),
            }
        }
        self.document.run.number += 1;
        (self.document.run.machine, self.document.run.error) = (machine, error);
    }

    pub fn run_mut(&mut self) -> &mut Run {
        &mut self.document.run
    }

    pub fn cart(&self) -> &Arc<Cart> {
        self.document.history.cart()
    }

    pub fn origin(&self) -> Option<&Origin> {
        self.document.origin.as_ref()
    }

    /// The name of the cart's file.
    pub fn name(&self) -> String {
        name_of(self.origin())
    }

    pub fn is_dirty(&self) -> bool {
        self.document.history.is_dirty()
    }

    /// Whether nothing would be lost by closing, not even a step to undo or redo.
    pub fn is_untouched(&self) -> bool {
        !self.is_dirty() && self.document.history.next_steps() == [None; 2]
    }

    /// The name of the editor in front.
    pub fn tab_name(&self) -> &'static str {
        self.tabs[self.current].command().name
    }

    /// The name of the step that undo would take back.
    pub fn last_step(&self) -> Option<&str> {
        self.document.history.next_steps()[0]
    }

    /// Shows a notice of the shell's in the hint line. False if that is taken for now.
    pub fn relay(&mut self, message: &str) -> bool {
        let is_shown = self.ui.relay(message);
        self.is_stale |= is_shown;
        self.paint();
        is_shown
    }

    /// What the hint line is telling the maker.
    pub fn notice(&self) -> Option<&str> {
        self.ui.notice().map(|(message, _)| message)
    }

    pub fn has_overlay(&self) -> bool {
        self.ui.has_overlay()
    }
}

fn error_target(error: &RunError, cart: &Cart) -> Option<Target> {
    let place = error.place.as_ref()?;
    let number = place.line as usize;
    match place.chunk.strip_suffix(".events").map(|stem| stem.strip_prefix("scenes/")) {
        Some(Some(name)) => {
            Some(Target::Event { scene: Some(cart.scenes.iter().position(|scene| scene.name == name)?), number })
        }
        Some(None) => Some(Target::Event { scene: None, number }),
        None => Some(Target::Code { file: place.chunk.clone(), line: number }),
    }
}
