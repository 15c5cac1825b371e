//! The debugger: a screen in the editors' look, over a game that it can stop, step and take back.

mod bar;
mod breakpoints;
mod code_view;
mod game_view;
mod profile_view;
mod prompt_view;
mod screen;
mod tree;
mod values;

use std::sync::Arc;

pub(super) use bar::{BREAKPOINT, DEBUG, RUN_AGAIN};
pub use breakpoints::Breakpoints;

use super::kit::*;
use super::{Document, Target, Workbench, bars, help};
use crate::cart::Cart;
use crate::console::{Frame, Input, LogLine, Machine, Probe, RunError, Step, Stride, Timeline};
use crate::limits::{CYCLES_PER_FRAME, FRAMES_PER_SECOND};

/// How many sixtieths of a second a frame lasts at each speed.
const SPEEDS: [(u64, &str); 5] = [(1, "1x"), (2, "1/2"), (4, "1/4"), (8, "1/8"), (30, "1/30")];
/// Running the input again takes about this many sixtieths of a second, unless its frames are heavy.
const RERUN_STEPS: u64 = 90;
/// How far before an error to start watching.
const RUN_UP: u64 = 2 * FRAMES_PER_SECOND as u64;

/// The game that is being debugged.
pub struct Subject<'a> {
    pub timeline: &'a mut Timeline,
    pub probe: &'a mut Probe,
}

impl Subject<'_> {
    fn machine(&self) -> &Machine {
        self.timeline.machine()
    }
}

/// Where the maker wants to go, or what the shell should know.
#[derive(Clone, Debug, PartialEq)]
pub enum Request {
    Close,
    Edit(Option<Target>),
    Restart,
    RunInputAgain,
    /// Lua from the prompt has changed the game.
    Altered,
}

/// What came of a step's turn to run the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ran {
    /// Slow motion is waiting.
    NotYet,
    /// It ran on recorded input.
    Again,
    /// There is no such input, so the shell is to step it live and call [`Debugger::stepped`].
    Needed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Pace {
    Paused,
    Playing,
    /// Until the probe stops, or the frame ends.
    Stepping,
    /// Quickly, until so many frames are complete.
    Hurrying(u64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum View {
    Game,
    Code,
    Values,
    Profile,
    Prompt,
}

pub struct Debugger {
    ui: Ui,
    view: View,
    pace: Pace,
    /// Its place in `SPEEDS`.
    speed: usize,
    /// The error that the machine is about to have.
    failure: Option<RunError>,
    /// Goes up whenever the machine changes, for caches.
    moment: u64,
    /// Which call's variables are shown, from the innermost.
    level: usize,
    /// The frame that the input was last run again to, until the game has got there or been played otherwise.
    unreached: Option<u64>,
    request: Option<Request>,
    is_stale: bool,
    /// What the game has logged, until the shell takes it.
    log: Vec<LogLine>,
    screen: screen::Screen,
    game: game_view::GameView,
    code: code_view::CodeView,
    values: tree::Tree,
    profile: profile_view::ProfileView,
    prompt: prompt_view::PromptView,
}

impl Workbench {
    /// A debugger for this cart's runs, with the log so far.
    pub fn new_debugger(&self) -> Debugger {
        let (screen, game, code, values, profile, prompt) = Default::default();
        let mut debugger = Debugger {
            ui: Ui::new(self.document.desk.clipboard()),
            view: View::Game,
            pace: Pace::Paused,
            speed: 0,
            failure: None,
            moment: 1,
            level: 0,
            unreached: None,
            request: None,
            is_stale: true,
            log: Vec::new(),
            screen,
            game,
            code,
            values,
            profile,
            prompt,
        };
        debugger.prompt.add_log(&Vec::from(self.document.run.log.clone()));
        debugger
    }

    /// As the cart now is.
    pub fn breakpoints(&mut self) -> &mut Breakpoints {
        self.document.breakpoints()
    }
}

impl Debugger {
    pub fn ignore_held(&mut self, input: &Input) {
        self.ui.ignore_held(input);
    }

    pub fn take_log(&mut self) -> Vec<LogLine> {
        std::mem::take(&mut self.log)
    }

    pub fn notify(&mut self, message: &str, is_good: bool) {
        if is_good { self.ui.notify(message) } else { self.ui.warn(message) }
    }

    /// Shows a notice of the shell's in the hint line. False if that is taken for now.
    pub fn relay(&mut self, message: &str) -> bool {
        self.ui.relay(message)
    }

    /// The error that the game is stopped at.
    pub fn failure(&self) -> Option<&RunError> {
        self.failure.as_ref()
    }

    pub fn is_paused(&self) -> bool {
        self.pace == Pace::Paused
    }

    /// Whether frames come at their own rate, so that their sound is worth hearing.
    pub fn is_at_full_speed(&self) -> bool {
        self.pace == Pace::Playing && self.speed == 0
    }

    /// Stops the game wherever it is, and at the cause if it has failed.
    pub fn take_over(&mut self, subject: &mut Subject) {
        match subject.machine().error().cloned() {
            Some(error) => self.stepped(Err(error), subject),
            None if self.failure.is_some() => {}
            None if subject.probe.has_stopped() => self.stepped(Ok(Step::Unfinished), subject),
            None => self.pause(subject),
        }
    }

    /// The game has been started afresh.
    pub fn start_again(&mut self) {
        self.pace = Pace::Playing;
        self.moved();
    }

    /// A game that was stopped inside a frame is now at its start, and runs it again as far as a breakpoint. One
    /// that had failed plays on.
    pub fn take_up_reload(&mut self, was_in_a_frame: bool) {
        if self.failure.is_some() {
            (self.pace, self.view) = (Pace::Playing, View::Game);
        } else if was_in_a_frame && self.pace == Pace::Paused {
            self.pace = Pace::Stepping;
        }
        self.moved();
    }

    /// Puts a run of `cart` in place of the game, and takes it through the same input to the same frame.
    pub fn run_input_again(&mut self, subject: &mut Subject, cart: Arc<Cart>) {
        let machine = subject.machine();
        let frames = machine.frames() + u64::from(machine.is_mid_frame() || machine.error().is_some());
        let frames = *self.unreached.get_or_insert(frames.max(1));
        (*subject.timeline, *subject.probe) = (subject.timeline.rerun(cart), Probe::default());
        (self.pace, self.view) = (Pace::Hurrying(frames), View::Game);
        self.moved();
    }

    /// Takes the maker's input for one sixtieth of a second.
    pub fn step(&mut self, input: &Input, subject: &mut Subject, workbench: &mut Workbench) -> Option<Request> {
        if self.ui.advance(input) {
            self.is_stale = true;
            let had_overlay = self.ui.has_overlay();
            if self.pass(Pass::Input, subject, &mut workbench.document) || had_overlay || self.ui.has_overlay() {
                self.pass(Pass::Quiet, subject, &mut workbench.document);
            }
        }
        self.request.take()
    }

    /// The part of the player's input that is the game's, if it is running.
    pub fn input_for_game(&self, input: &Input) -> Option<Input> {
        let mut input =
            if self.view == View::Prompt || self.ui.has_overlay() { Input::default() } else { input.clone() };
        if self.view != View::Game || !BODY.contains(input.mouse.x, input.mouse.y) {
            (input.mouse.buttons, input.mouse.wheel) = (0, 0);
        }
        input.mouse.y -= self.game.shift;
        Some(input).filter(|_| self.pace != Pace::Paused)
    }

    /// Runs the game for one sixtieth of a second. Where it has a recorded future it follows that, until the player presses
    /// a button.
    pub fn run(&mut self, subject: &mut Subject, input: &Input) -> Ran {
        if let Pace::Hurrying(frames) = self.pace {
            self.hurry(subject, frames);
            return Ran::Again;
        }
        self.unreached = None;
        let (machine, is_playing) = (subject.machine(), self.pace == Pace::Playing);
        let is_begun = machine.is_mid_frame();
        if is_playing && !is_begun && !self.ui.frame().is_multiple_of(SPEEDS[self.speed].0) {
            return Ran::NotYet;
        }
        let takes_over = !is_begun && input.buttons.iter().any(|buttons| *buttons != 0);
        let Subject { timeline, probe } = subject;
        let redone = if takes_over { None } else { timeline.redo_with(|machine, input| probe.step(machine, input)) };
        let Some(outcome) = redone else { return Ran::Needed };
        self.stepped(outcome, subject);
        Ran::Again
    }

    fn hurry(&mut self, Subject { timeline, probe }: &mut Subject, frames: u64) {
        let (mut cycles, mut outcome) = (0, Some(Ok(Step::Frame)));
        probe.set_breakpoints(Vec::new());
        for _ in 0..frames.div_ceil(RERUN_STEPS).clamp(4, 100) {
            if matches!(outcome, Some(Ok(_)))
                && timeline.machine().frames() < frames
                && cycles < CYCLES_PER_FRAME as u64
            {
                outcome = timeline.redo_with(|machine, input| probe.step(machine, input));
                cycles += timeline.machine().clock();
            }
        }
        let is_there = outcome.is_none() || timeline.machine().frames() >= frames;
        self.stepped(outcome.unwrap_or(Ok(Step::Frame)), &mut Subject { timeline, probe });
        if is_there && self.failure.is_none() {
            (self.pace, self.unreached) = (Pace::Paused, None);
            self.ui.notify(format!("Your input has been run again, to frame {}", timeline.machine().frames()));
        }
    }

    /// Takes in what a step of the game did.
    pub fn stepped(&mut self, outcome: Result<Step, RunError>, subject: &mut Subject) {
        self.moved();
        let lines = subject.timeline.machine_mut().take_log();
        self.prompt.add_log(&lines);
        self.log.extend(lines);
        match outcome {
            Err(error) => {
                self.prompt.add(&error.message, BAD);
                subject.probe.go_to_failure(subject.timeline);
                (self.failure, self.pace, self.view) = (Some(error), Pace::Paused, View::Code);
            }
            Ok(_) if subject.probe.has_stopped() => {
                self.pace = Pace::Paused;
                self.show_line();
            }
            Ok(Step::Frame) if self.pace == Pace::Stepping => self.pace = Pace::Paused,
            Ok(_) => {}
        }
    }

    /// Values and the prompt are as much use at a line as the code is.
    fn show_line(&mut self) {
        if matches!(self.view, View::Game | View::Profile) {
            self.view = View::Code;
        }
    }

    fn moved(&mut self) {
        (self.moment, self.level, self.failure, self.is_stale) = (self.moment + 1, 0, None, true);
    }

    /// A slow frame is stopped at its next instruction.
    fn pause(&mut self, subject: &mut Subject) {
        self.pace = Pace::Paused;
        if subject.machine().is_mid_frame() && !subject.probe.has_stopped() {
            self.stride(subject, Stride::Instruction);
        }
    }

    fn stride(&mut self, subject: &mut Subject, stride: Stride) {
        subject.probe.aim(subject.timeline.machine(), stride);
        self.pace = Pace::Stepping;
    }

    /// `go` says whether it could.
    fn go_back(&mut self, subject: &mut Subject, go: impl FnOnce(&mut Probe, &mut Timeline) -> bool) {
        self.pace = Pace::Paused;
        match go(subject.probe, subject.timeline) {
            true => self.moved(),
            false => self.ui.warn("The past goes no further: it starts at the last change, or a minute ago"),
        }
    }

    fn seek(&mut self, subject: &mut Subject, frames: u64) {
        self.go_back(subject, |probe, timeline| probe.seek(timeline, frames));
    }

    /// Goes back a little, and plays slowly up to the error.
    fn watch_failure(&mut self, subject: &mut Subject) {
        self.seek(subject, subject.machine().frames().saturating_sub(RUN_UP));
        (self.pace, self.speed, self.view) = (Pace::Playing, self.speed.max(1), View::Game);
    }

    /// Brings the picture up to date, and says whether there was anything to do.
    pub fn paint(&mut self, subject: &mut Subject, workbench: &mut Workbench) -> bool {
        let is_stale = std::mem::take(&mut self.is_stale);
        if is_stale {
            self.pass(Pass::Paint, subject, &mut workbench.document);
        }
        is_stale
    }

    /// As it was last painted.
    pub fn picture(&self) -> Frame {
        Frame { image: self.ui.canvas.image().clone(), palette: self.screen.palette() }
    }

    /// Says whether a pop-up has closed.
    fn pass(&mut self, pass: Pass, subject: &mut Subject, document: &mut Document) -> bool {
        self.ui.begin_pass(pass);
        self.ui.fill(BODY, PANEL);
        if pass == Pass::Paint {
            let mut frame = subject.machine().frame_so_far();
            // Thin lines are lost on bright art.
            if self.view == View::Game && self.game.has_overlay() {
                frame.palette = frame.palette.faded([0; 3], 0.45);
            }
            self.screen.take(frame);
        }
        self.show_status(subject);
        match self.view {
            View::Game => self.show_game(subject),
            View::Code => self.show_code(subject, document),
            View::Values => self.show_values(subject, BODY.inset(0, 1)),
            View::Profile => self.show_profile(subject, &*document.desk),
            View::Prompt => self.show_prompt(subject),
        }
        if let Some(text) = self.ui.entered(tree::CHANGE) {
            self.evaluate(subject, &text, true);
        }
        self.show_bar(subject, document);
        let has_closed = self.ui.show_popups(subject.machine().cart());
        help::open_if_asked(&mut self.ui, bar::VIEWS[self.view as usize].1);
        bars::show_hint_line(&mut self.ui);
        self.ui.end_pass();
        has_closed
    }

    fn show_status(&mut self, subject: &Subject) {
        let (machine, latest) = (subject.machine(), subject.timeline.latest());
        let (text, ink) = match (self.pace, &self.failure) {
            (_, Some(error)) if self.view != View::Code => (error.message.clone(), BAD),
            (_, Some(_)) => ("Esc edits this line. Shift+F10 goes back a line".to_owned(), SOFT),
            (Pace::Hurrying(frames), _) => (format!("Running your input again, to frame {frames}"), GOOD),
            (Pace::Playing, _) if machine.frames() < latest => {
                ("Playing it back. Press a button to take over".to_owned(), GOOD)
            }
            (Pace::Playing, _) => ("Playing. F5 pauses".to_owned(), SOFT),
            _ if machine.is_mid_frame() => ("Stopped. F10 runs this line, and F5 plays on".to_owned(), SOFT),
            _ if self.view == View::Game && machine.stage().live_objects() > 0 => {
                ("Paused. Click an object, or F5 plays on".to_owned(), SOFT)
            }
            _ => ("Paused. F5 plays on, and F6 and F7 step a frame".to_owned(), SOFT),
        };
        self.ui.status(text, ink);
    }

    /// The variables that are in reach, in an area.
    fn show_values(&mut self, subject: &Subject, area: Rect) {
        let (machine, level) = (subject.machine(), self.level);
        self.values.show(&mut self.ui, area, machine, (self.moment, level), || values::everything(machine, level));
    }
}
