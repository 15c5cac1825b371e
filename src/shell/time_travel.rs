//! The keys and pages with which a player goes back in time: rewind, quick saves and the clip editor.

use super::clip_editor::{ClipEditor, Request};
use super::devices::Ui;
use super::play::Play;
use super::quick_saves::{self, Errand, QuickSaves, QuickSavesPage};
use super::{Screen, Shell, rewinding, style};
use crate::console::{Frame, Input, Key};
use crate::gfx::Canvas;
use crate::limits::FRAMES_PER_SECOND;
use crate::sound::Samples;

const TOAST_STEPS: usize = 3 * FRAMES_PER_SECOND / 2;
const SWITCHED_OFF: &str = "This cart has no rewind or quick saves";

/// The game waits while one is open.
enum Page {
    Clip(ClipEditor),
    QuickSaves(QuickSavesPage),
}

#[derive(Default)]
pub struct TimeTravel {
    page: Option<Page>,
    saves: QuickSaves,
    /// A quick save waits for a slow frame to end.
    errand: Option<Errand>,
    is_rewinding: bool,
    /// A few words over the game, and the steps left to show them.
    toast: (String, usize),
}

impl TimeTravel {
    pub fn toast(&mut self, text: impl Into<String>) {
        self.toast = (text.into(), TOAST_STEPS);
    }
}

impl Shell {
    /// Says whether the step has been spent, so that the cart must not run in it.
    pub(super) fn step_time_travel(&mut self, input: &Input) -> bool {
        let Screen::Play(play) = &mut self.screen else { return false };
        play.travel.toast.1 = play.travel.toast.1.saturating_sub(1);
        if play.travel.page.is_some() {
            play.ignore_held(input);
            self.step_page();
            return true;
        }
        let (is_pressed, is_down) = rewinding::controls(&self.ui, &self.settings.bindings, play.machine());
        if is_pressed && !play.may_rewind() {
            play.travel.toast(SWITCHED_OFF);
        }
        play.travel.is_rewinding = is_down && (play.travel.is_rewinding || is_pressed && play.may_rewind());
        if play.travel.is_rewinding {
            play.timeline.rewind();
            return true;
        }
        if !play.timeline.land() {
            play.gatherer.gather(input);
            return true;
        }

        let pressed = |key| self.ui.plain(key) && !play.machine().claims(key);
        if pressed(Key::F7) {
            self.capture_label();
            return true;
        } else if pressed(Key::F8) {
            self.open_clip_editor();
            return true;
        } else if let Some(slot) = quick_saves::KEYS.into_iter().position(pressed) {
            play.travel.errand =
                Some(if self.ui.is_down(Key::Shift) { Errand::Save(slot) } else { Errand::Load(slot) });
        }
        play.run_errand();
        false
    }

    /// On the error screen, the rewind key goes back into the game.
    pub(super) fn rewind_from_error(&mut self) -> bool {
        let Screen::Error(error) = &mut self.screen else { return false };
        let is_wanted = |play: &mut Box<Play>| {
            rewinding::controls(&self.ui, &self.settings.bindings, play.machine()).0
                && play.may_rewind()
                && play.timeline.latest() > 1
        };
        let Some(mut play) = error.play.take_if(is_wanted) else { return false };
        play.timeline.seek(play.timeline.latest());
        play.travel.is_rewinding = true;
        self.go_to(Screen::Play(play));
        true
    }

    fn step_page(&mut self) {
        let Screen::Play(play) = &mut self.screen else { return };
        match &mut play.travel.page {
            Some(Page::QuickSaves(page)) => {
                if let Some(errand) = page.step(&self.ui) {
                    (play.travel.page, play.travel.errand) = (None, errand);
                }
            }
            Some(Page::Clip(editor)) => {
                let request = editor.step(&self.ui, &mut play.timeline);
                self.capture_scale = editor.scale;
                match request {
                    Some(Request::Close) => play.travel.page = None,
                    Some(Request::Save(content)) => self.capture(content),
                    Some(Request::SaveReplay) => self.capture_replay(),
                    None => {}
                }
            }
            None => {}
        }
    }

    pub(super) fn open_clip_editor(&mut self) {
        self.open_page(|play, scale| Page::Clip(ClipEditor::new(&play.timeline, scale)));
    }

    pub(super) fn open_quick_saves(&mut self) {
        self.open_page(|_, _| Page::QuickSaves(QuickSavesPage::default()));
    }

    fn open_page(&mut self, page: impl FnOnce(&Play, usize) -> Page) {
        self.save();
        self.pause = None;
        if let Screen::Play(play) = &mut self.screen {
            play.travel.page = Some(page(play, self.capture_scale));
        }
    }

    /// A label is an edit like any other, so it is shown in the editors, to be saved or undone.
    fn capture_label(&mut self) {
        self.show_editors(None);
        if let Some(workbench) = &mut self.workbench {
            workbench.capture_label();
            workbench.paint();
        }
    }
}

impl Play {
    fn run_errand(&mut self) {
        let Some(errand) = self.travel.errand else { return };
        let message = match (self.may_rewind(), self.is_scripted()) {
            (false, _) => Some(SWITCHED_OFF.to_owned()),
            (_, true) => Some("A replay has no quick saves".to_owned()),
            _ => self.travel.saves.run(errand, &mut self.timeline),
        };
        if let Some(message) = message {
            self.travel.errand = None;
            self.travel.toast(message);
        }
    }

    /// The cart's picture, which may be from its past.
    pub fn frame(&self) -> &Frame {
        match &self.travel.page {
            Some(Page::Clip(editor)) => self.timeline.glimpse(editor.cursor),
            _ => self.timeline.frame(),
        }
    }

    /// The sound of the past, in a step that played some.
    pub fn echo(&self) -> Option<&Samples> {
        match &self.travel.page {
            Some(Page::Clip(editor)) => editor.samples(&self.timeline),
            _ => self.timeline.rewinding().map(|(_, samples)| samples),
        }
    }

    pub fn is_in_clip_editor(&self) -> bool {
        matches!(self.travel.page, Some(Page::Clip(_)))
    }

    pub fn is_behind_a_menu(&self) -> bool {
        matches!(self.travel.page, Some(Page::QuickSaves(_)))
    }

    pub fn draw_time_travel(&self, canvas: &mut Canvas, ui: &Ui) {
        let (timeline, (toast, toast_steps)) = (&self.timeline, &self.travel.toast);
        match (&self.travel.page, timeline.rewinding()) {
            (Some(Page::Clip(editor)), _) => editor.draw(canvas, ui, timeline),
            (Some(Page::QuickSaves(page)), _) => page.draw(canvas, &self.travel.saves),
            (None, Some(_)) => rewinding::draw(canvas, timeline),
            (None, None) if *toast_steps > 0 => style::toast(canvas, toast),
            (None, None) => {}
        }
    }
}
