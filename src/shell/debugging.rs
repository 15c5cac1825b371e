//! Opening the debugger over a game, and running the game under it.

use super::play::Play;
use super::{Happened, Screen, Shell};
use crate::console::{Input, Key, Machine};
use crate::editor::debugger::{Debugger, Ran, Request, Subject};

impl Play {
    pub(super) fn subject(&mut self) -> Subject<'_> {
        Subject { timeline: &mut self.timeline, probe: &mut self.probe }
    }
}

impl Shell {
    /// The debugger, while it is on the screen.
    pub fn debugger(&self) -> Option<&Debugger> {
        self.debugger.as_deref().filter(|_| matches!(self.screen, Screen::Play(_)))
    }

    /// Puts the game in front, with the editors open behind it since they keep the breakpoints. False if there is no game.
    fn bring_game_forward(&mut self) -> bool {
        if let Screen::Error(error) = &mut self.screen
            && let Some(play) = error.play.take()
        {
            self.screen = Screen::Play(play);
        }
        if self.workbench.is_none() {
            self.show_editors(None);
        }
        if let Screen::Editors(left) = &mut self.screen
            && let Some(play) = left.take()
        {
            self.go_to(Screen::Play(play));
        }
        matches!(self.screen, Screen::Play(_))
    }

    /// `start` says what the debugger is to do with the game, which is in front.
    fn open_debugger(&mut self, start: impl FnOnce(&mut Debugger, &mut Subject)) {
        let (Screen::Play(play), Some(workbench)) = (&mut self.screen, &mut self.workbench) else { return };
        let debugger = self.debugger.get_or_insert_with(|| Box::new(workbench.new_debugger()));
        debugger.ignore_held(self.ui.labelled_input());
        play.ignore_held(self.ui.input());
        while !play.timeline.land() {}
        start(debugger, &mut play.subject());
        debugger.paint(&mut play.subject(), workbench);
    }

    /// Stops the game that is being played or has just failed, or else starts one.
    pub(super) fn debug(&mut self) {
        if self.bring_game_forward() {
            self.follow_edits();
            self.open_debugger(Debugger::take_over);
        } else {
            self.test_run(None);
            self.open_debugger(|debugger, _| debugger.start_again());
        }
    }

    /// Starts the cart as it is in the editors, and takes it through the input so far.
    pub(super) fn run_input_again(&mut self) {
        if !self.bring_game_forward() {
            return self.test_run(None);
        }
        self.stop_saving();
        let (Screen::Play(play), Some(workbench)) = (&mut self.screen, &mut self.workbench) else { return };
        let cart = workbench.cart().clone();
        play.edition = cart.clone();
        // The input would be lost with a run that cannot start.
        if let Err(error) = Machine::check_edits(play.machine().cart(), &cart) {
            self.open_debugger(Debugger::take_over);
            return self.tell(format!("Mend this first. {}", error.message), false);
        }
        workbench.run_mut().clear();
        self.open_debugger(|debugger, subject| debugger.run_input_again(subject, cart));
    }

    /// A game that its maker has changed must not reach the player's saved data.
    pub(super) fn stop_saving(&mut self) {
        self.save();
        if let Screen::Play(play) = &mut self.screen {
            play.become_test();
        }
    }

    /// Gives what happened, if the step was the debugger's.
    pub(super) fn step_debugger(&mut self, input: &Input) -> Option<Happened> {
        let play = self.game().filter(|_| self.pause.is_none())?;
        // In a game that fires with Ctrl, D may well mean right.
        let is_ctrl_taken =
            play.machine().claims(Key::Ctrl) || self.settings.bindings.keys.as_flattened().contains(&Key::Ctrl);
        let is_asked = self.ui.chord(Key::Ctrl, Key::D) && (!is_ctrl_taken || self.ui.is_down(Key::Shift));
        let has_stopped = play.probe.has_stopped();
        if self.debugger().is_none() {
            if self.ui.chord(Key::Ctrl, Key::R) && self.ui.is_down(Key::Shift) {
                self.run_input_again();
            } else if is_asked || has_stopped {
                self.debug();
            } else {
                return None;
            }
            return Some(Happened::Nothing);
        }
        let (Screen::Play(play), Some(workbench), Some(debugger)) =
            (&mut self.screen, &mut self.workbench, &mut self.debugger)
        else {
            return None;
        };
        let (request, mut happened) =
            (debugger.step(self.ui.labelled_input(), &mut play.subject(), workbench), Happened::Nothing);
        if let Some(input) = debugger.input_for_game(input).filter(|_| request.is_none()) {
            let ran = debugger.run(&mut play.subject(), &input);
            match ran {
                Ran::NotYet => play.gather(&input),
                Ran::Needed => {
                    let outcome = play.step(&input);
                    debugger.stepped(outcome, &mut play.subject());
                }
                Ran::Again => {}
            }
            happened = match (debugger.failure(), ran) {
                (_, Ran::NotYet) => happened,
                (Some(error), _) => Happened::Stopped(Box::new(error.clone())),
                _ if !debugger.is_at_full_speed() => happened,
                (_, Ran::Needed) => Happened::Played,
                (_, Ran::Again) => Happened::Repeated,
            };
        }
        let lines = debugger.take_log();
        workbench.run_mut().add_log(&lines);
        self.log.extend(lines);
        self.is_still = !debugger.paint(&mut play.subject(), workbench) && request.is_none() && self.notice.1 == 0;
        match request {
            Some(Request::Close) => {
                play.probe.let_go();
                play.ignore_held(input);
                self.debugger = None;
                self.close_editors_if_unused();
            }
            Some(Request::Edit(target)) => {
                let error = debugger.failure().cloned();
                self.show_editors(error);
                self.workbench.iter_mut().zip(target).for_each(|(workbench, target)| workbench.reveal(&target));
            }
            Some(Request::Restart) => self.origin().cloned().into_iter().for_each(|origin| self.launch(origin)),
            Some(Request::RunInputAgain) => self.run_input_again(),
            Some(Request::Altered) => self.stop_saving(),
            None => {}
        }
        Some(happened)
    }
}
