//! What surrounds a cart: the boot screen, the shelf, the pause menu and the error screen.
//!
//! The shell has no window, clock or files. A host steps it 60 times a second and shows its picture. It draws on a
//! layer of its own with its own palette, so a cart can neither fade a menu nor find one with `pget`.

mod audio;
mod boot;
mod capture;
mod clip_editor;
mod controls_page;
mod debugging;
mod depot;
mod devices;
mod editing;
mod error_screen;
mod labels;
mod launch;
mod menu;
mod pause;
mod picture;
mod play;
mod quick_saves;
mod railway;
mod reloading;
mod rewinding;
mod settings;
mod shelf;
mod storage;
mod style;
mod time_travel;

pub use capture::{Capture, Content, Format};
pub use depot::{Depot, Held, News, Request, Stock};
pub use devices::{Devices, Gamepad, Pad};
pub use labels::Labels;
pub use railway::icon;
pub use settings::{Bindings, Settings};
pub use storage::{Found, Listing, Storage};

use std::rc::Rc;

use self::audio::Audio;
use self::boot::Boot;
use self::capture::LastRun;
use self::devices::{Command, Ui};
use self::error_screen::ErrorScreen;
use self::launch::Adoption;
use self::menu::Menu;
use self::pause::{Action, Pause};
use self::play::Play;
use self::shelf::Shelf;
use crate::cart::{About, Origin, text};
use crate::console::{Input, Key, LogLine, Machine, RunError};
use crate::editor::debugger::Debugger;
use crate::editor::{Desk, Exit, Kept, Workbench};
use crate::limits::FRAMES_PER_SECOND;
use crate::sound::Samples;

const NOTICE_FRAMES: usize = 6 * FRAMES_PER_SECOND;

enum Screen {
    Boot(Boot),
    Shelf,
    Adoption(Box<Adoption>),
    Recovery(Menu<bool>, Kept),
    Play(Box<Play>),
    Error(ErrorScreen),
    /// With the game that Esc goes back to.
    Editors(Option<Box<Play>>),
}

/// What a step did that its host may act on.
pub enum Happened {
    Nothing,
    /// The cart has run. It may be part way through a slow frame.
    Played,
    /// The cart has run again over a part of a script that was rewound.
    Repeated,
    /// The cart has stopped, and the error screen is up.
    Stopped(Box<RunError>),
    /// The player asked to leave.
    Quit,
}

pub struct Shell {
    storage: Box<dyn Storage>,
    desk: Rc<dyn Desk>,
    /// It keeps its place and its downloads while a cart is played.
    shelf: Shelf,
    /// While the editors are open, whatever is played is their cart.
    workbench: Option<Box<Workbench>>,
    /// Over whatever is played, until it is closed. It needs the editors open behind it.
    debugger: Option<Box<Debugger>>,
    /// The last step left the picture as it was.
    is_still: bool,
    /// How much longer the editors ignore the keys, after an error has cut a game off.
    deaf_frames: u32,
    /// Gives each cart that starts its random seed.
    seeds: Box<dyn FnMut() -> u64>,
    settings: Settings,
    /// False if the file could not be read, since writing it would then lose what is there.
    may_write_settings: bool,
    /// False under a script, which neither sees nor changes the player's saved data.
    uses_saves: bool,
    /// The program is one game, with no shelf or editors behind it.
    stands_alone: bool,
    screen: Screen,
    /// The menu that is open over the screen, which waits meanwhile.
    pause: Option<Pause>,
    /// The last message for the player, and the frames left to show it.
    notice: (String, usize),
    ui: Ui,
    audio: Audio,
    log: Vec<LogLine>,
    /// Until the host takes them.
    captures: Vec<Capture>,
    capture_scale: usize,
    capture_progress: Option<u64>,
    last_run: Option<LastRun>,
    parting: Option<String>,
}

impl Shell {
    /// Starts on the boot screen.
    pub fn new(storage: Box<dyn Storage>, desk: Rc<dyn Desk>, seeds: Box<dyn FnMut() -> u64>) -> Shell {
        let settings = storage.read_settings();
        let mut shell = Shell {
            storage,
            shelf: Shelf::new(desk.clipboard()),
            desk,
            workbench: None,
            debugger: None,
            is_still: false,
            deaf_frames: 0,
            seeds,
            settings: settings.clone().unwrap_or_default(),
            may_write_settings: settings.is_ok(),
            uses_saves: true,
            stands_alone: false,
            screen: Screen::Boot(Boot::default()),
            pause: None,
            notice: (String::new(), 0),
            ui: Ui::default(),
            audio: Audio::default(),
            log: Vec::new(),
            captures: Vec::new(),
            capture_scale: capture::FIRST_SCALE,
            capture_progress: None,
            last_run: None,
            parting: None,
        };
        if let Err(error) = settings {
            shell.notify(format!("Settings will not be kept until this is mended. {error}"));
        }
        shell
    }

    /// For a stand-alone game: whatever would lead to the shelf quits, and nothing leads to the editors.
    pub fn stand_alone(&mut self) {
        self.stands_alone = true;
    }

    /// One sixtieth of a second.
    pub fn step(&mut self, devices: &Devices) -> Happened {
        let happened = self.step_screen(devices);
        self.relay_notice();
        match &mut self.screen {
            Screen::Shelf if self.stands_alone => return Happened::Quit,
            Screen::Error(error) => error.stands_alone = self.stands_alone,
            _ => {}
        }
        match (&self.screen, &self.workbench, &happened) {
            (Screen::Play(play), ..) if let Some(samples) = play.echo() => self.audio.hear_past(samples),
            (Screen::Play(play), _, Happened::Played | Happened::Repeated) if !play.is_stuck() => {
                self.audio.hear_cart(play.machine())
            }
            (Screen::Editors(_), Some(workbench), _) => self.audio.hear_editors(workbench.samples()),
            _ => self.audio.hear_shell(),
        }
        happened
    }

    /// What the last step sounded like, before the player's volume.
    pub fn samples(&self) -> &Samples {
        self.audio.samples()
    }

    fn step_screen(&mut self, devices: &Devices) -> Happened {
        let input = self.settings.bindings.apply(devices);
        self.ui.advance(&input, devices);
        let had_notice = self.notice.1 > 0;
        self.is_still = false;
        self.notice.1 = self.notice.1.saturating_sub(1);
        if self.ui.chord(Key::Alt, Key::Enter) {
            self.set_full_screen(!self.settings.full_screen);
            self.keep_from_cart(&input);
        }
        if self.debugger().is_none() {
            self.step_capture_keys();
        }
        if self.is_editing() {
            let happened = self.step_editors(&self.ui.labelled_input().clone());
            self.is_still &= !had_notice;
            return happened;
        }
        self.workbench.iter_mut().for_each(|workbench| workbench.tend());
        self.follow_edits();
        if !self.stands_alone
            && let Some(happened) = self.step_debugger(&input)
        {
            return happened;
        }
        if let Some(origin) = self.origin().filter(|_| self.ui.chord(Key::Ctrl, Key::R)) {
            self.launch(origin.clone());
            return Happened::Nothing;
        }
        if self.pause.is_some() {
            self.keep_from_cart(&input);
            return self.step_pause();
        }
        if self.rewind_from_error() || self.step_time_travel(&input) {
            return Happened::Nothing;
        }
        match &mut self.screen {
            Screen::Boot(boot) => {
                boot.play_jingle(&mut self.audio);
                if !boot.step() || self.ui.anything_pressed() {
                    self.finish_booting();
                }
            }
            Screen::Shelf => self.step_shelf(),
            Screen::Adoption(adoption) => match adoption.question.step(&self.ui) {
                Some(adopt) => self.answer_adoption(adopt),
                None if self.ui.command() == Some(Command::Back) => self.show_shelf(),
                None => {}
            },
            Screen::Recovery(question, kept) => match (question.step(&self.ui), kept.clone()) {
                (Some(true), kept) => self.recover(kept),
                (None, _) if self.ui.command() != Some(Command::Back) => {}
                _ => self.show_shelf(),
            },
            Screen::Error(error) => match (error.step(&self.ui), error.origin.clone()) {
                (Some(error_screen::Choice::RunAgain), Some(origin)) => self.launch(origin),
                (Some(error_screen::Choice::Edit), Some(origin)) => {
                    let (error, play) = (error.error.take(), error.play.take());
                    self.edit_origin(origin, error.map(|error| *error));
                    if let Screen::Editors(left) = &mut self.screen {
                        *left = play;
                    }
                }
                (Some(error_screen::Choice::Debug), _) => self.debug(),
                (Some(error_screen::Choice::SaveReplay), _) => self.capture_replay(),
                (Some(_), _) => self.show_shelf(),
                (None, _) => {}
            },
            Screen::Play(_) => return self.step_play(&input),
            Screen::Editors(_) => {}
        }
        Happened::Nothing
    }

    fn step_play(&mut self, input: &Input) -> Happened {
        let Screen::Play(play) = &mut self.screen else { return Happened::Nothing };
        let escape = self.ui.plain(Key::Escape);
        let enter = self.ui.plain(Key::Enter) && !play.machine().claims(Key::Enter);
        let outcome = if escape && play.is_stuck() {
            Err(play.timeline.machine_mut().interrupt("stopped with Esc: this frame did not end"))
        } else if escape && !self.stands_alone {
            self.show_editors(None);
            return Happened::Nothing;
        } else if escape || enter || self.ui.chord(Key::Ctrl, Key::P) || self.ui.pad(Pad::Start) {
            self.pause = Some(Pause::over_cart(play.may_rewind(), self.stands_alone));
            self.save();
            return Happened::Nothing;
        } else {
            play.step(input)
        };
        let lines = play.timeline.machine_mut().take_log();
        self.workbench.iter_mut().for_each(|workbench| workbench.run_mut().add_log(&lines));
        self.log.extend(lines);
        let (parting, is_repeating) = (play.parting.take(), play.is_repeating);
        match outcome {
            Ok(_) if play.may_save_again() => self.save(),
            Ok(_) => {}
            Err(error) if let Some(workbench) = &mut self.workbench => {
                if play.machine().frames() > 0 && play.timeline.replay().is_ok() {
                    workbench.run_mut().add_log(&[LogLine::Notice("Shift+F9 saves a replay of this run.".to_owned())]);
                }
                self.show_editors(Some(error.clone()));
                return Happened::Stopped(Box::new(error));
            }
            Err(error) => {
                self.leave_screen();
                if let Screen::Play(play) = std::mem::replace(&mut self.screen, Screen::Editors(None)) {
                    self.go_to(Screen::Error(ErrorScreen::stopped(&error, play)));
                }
                return Happened::Stopped(Box::new(error));
            }
        }
        if let Some(parting) = parting {
            self.show_notice(format!("Note: {parting}."));
            self.parting = Some(parting);
        }
        if is_repeating { Happened::Repeated } else { Happened::Played }
    }

    /// Where a replay that was played stopped matching its recording.
    pub fn parting(&self) -> Option<&str> {
        self.parting.as_deref()
    }

    fn step_pause(&mut self) -> Happened {
        let Some(pause) = &mut self.pause else { return Happened::Nothing };
        let mut bindings = self.settings.bindings.clone();
        let action = pause.step(&self.ui, &mut bindings);
        self.change_settings(|settings| settings.bindings = bindings);
        match action {
            Some(Action::Close) => self.pause = None,
            Some(Action::Restart) => self.origin().cloned().into_iter().for_each(|origin| self.launch(origin)),
            Some(Action::FullScreen) => self.set_full_screen(!self.settings.full_screen),
            Some(Action::Volume(turn)) => self.change_sound(|settings| settings.turn_volume(turn)),
            Some(Action::Mute) => self.change_sound(|settings| settings.muted = !settings.muted),
            Some(Action::QuickSaves) => self.open_quick_saves(),
            Some(Action::Capture) => self.open_clip_editor(),
            Some(Action::Edit) => self.show_editors(None),
            Some(Action::Shelf) if self.workbench.is_some() => self.leave_editors(Exit::Shelf),
            Some(Action::Shelf) => self.show_shelf(),
            Some(Action::Quit) => return Happened::Quit,
            None => {}
        }
        Happened::Nothing
    }

    fn keep_from_cart(&mut self, input: &Input) {
        if let Screen::Play(play) = &mut self.screen {
            play.ignore_held(input);
        }
    }

    /// Every change of screen comes through here, so no cart is left with data unwritten.
    fn go_to(&mut self, screen: Screen) {
        self.leave_screen();
        self.screen = screen;
        self.pause = None;
    }

    fn leave_screen(&mut self) {
        self.save();
        if let Screen::Play(play) = &self.screen {
            self.last_run = Some(LastRun::of(play));
        }
    }

    /// Tells the player, on the screen and in the log. A trouble that goes on is logged once.
    pub fn notify(&mut self, message: String) {
        if message != self.notice.0 {
            self.log_notice(&message);
        }
        self.show_notice(message);
    }

    fn show_notice(&mut self, message: String) {
        self.notice = (message, NOTICE_FRAMES);
    }

    /// A banner would cover the controls of the editors and the debugger, so their hint line takes the notice.
    fn relay_notice(&mut self) {
        let is_taken = match (&self.screen, &mut self.workbench, &mut self.debugger) {
            _ if self.notice.1 == 0 => false,
            (Screen::Editors(_), Some(workbench), _) => workbench.relay(&self.notice.0),
            (Screen::Play(_), _, Some(debugger)) => debugger.relay(&self.notice.0),
            _ => false,
        };
        if is_taken {
            (self.notice.1, self.is_still) = (0, false);
        }
    }

    fn log_notice(&mut self, message: &str) {
        self.log.push(LogLine::Notice(text::printable(message).into_owned()));
    }

    fn change_settings(&mut self, change: impl FnOnce(&mut Settings)) {
        let before = self.settings.clone();
        change(&mut self.settings);
        if self.settings != before
            && self.may_write_settings
            && let Err(error) = self.storage.write_settings(&self.settings)
        {
            self.notify(format!("The settings could not be saved. {error}"));
        }
    }

    fn change_sound(&mut self, change: impl FnOnce(&mut Settings)) {
        self.change_settings(change);
        self.audio.strike_test_note();
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    pub fn set_full_screen(&mut self, full_screen: bool) {
        self.change_settings(|settings| settings.full_screen = full_screen);
    }

    /// The machine of the cart being played, paused or not.
    pub fn machine(&self) -> Option<&Machine> {
        if let Screen::Play(play) = &self.screen { Some(play.machine()) } else { None }
    }

    /// The title of the cart being played, or the name of the one being edited.
    pub fn title(&self) -> Option<String> {
        if let Some(workbench) = &self.workbench {
            return Some(style::shortened(&workbench.name(), 80) + if workbench.is_dirty() { " *" } else { "" });
        }
        let title = title_of(Some(&self.machine()?.cart().about), self.origin()?);
        Some(style::shortened(&title, 80))
    }

    /// Whether the last step is known to have left the picture as it was.
    pub fn is_still(&self) -> bool {
        self.is_still
    }

    pub fn is_showing_error(&self) -> bool {
        matches!(self.screen, Screen::Error(_))
    }

    /// What carts and the shell have had to say since the last call. It is safe for a terminal.
    pub fn take_log(&mut self) -> Vec<LogLine> {
        std::mem::take(&mut self.log)
    }
}

/// A cart with no title goes by the name of its file.
fn title_of(about: Option<&About>, origin: &Origin) -> String {
    match (about.filter(|about| !about.title.trim().is_empty()), origin) {
        (Some(about), _) => about.title.clone(),
        (None, Origin::Bundled(name) | Origin::Collection { name, .. }) => name.clone(),
        (None, Origin::Local(path)) => path.file_stem().unwrap_or_default().display().to_string(),
    }
}
