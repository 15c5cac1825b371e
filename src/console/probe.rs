//! The debugger's work on a timeline: stopping, stepping both ways, and taking up edits.
//!
//! A moment inside a frame is the number of cycles since the frame began. Going back to one is running the frame again.

use std::collections::VecDeque;
use std::sync::Arc;

use super::error::RunError;
use super::input::Input;
use super::machine::{Machine, NotReloaded, Step};
use super::ring::WINDOW;
use super::timeline::Timeline;
use crate::cart::Cart;
use crate::limits::CYCLES_PER_FRAME;
use crate::lua::{Evaluation, Place, Shortfall, Until, Watch};

/// How far a step goes, unless a breakpoint or the end of the frame comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stride {
    Frame,
    Into,
    Over,
    Out,
    /// To wherever the cart's own code next runs.
    Instruction,
}

#[derive(Default)]
pub struct Probe {
    watch: Watch,
    /// The cycles of recent frames, and the number of the first of them.
    costs: VecDeque<u64>,
    first_cost: u64,
}

impl Probe {
    pub fn set_breakpoints(&mut self, breakpoints: Vec<Place>) {
        self.watch.breakpoints = breakpoints;
    }

    /// Says where the coming steps are to stop.
    pub fn aim(&mut self, machine: &Machine, stride: Stride) {
        let depth = machine.is_mid_frame().then(|| machine.vm().depth());
        self.watch.until = match stride {
            Stride::Frame => Until::End,
            Stride::Into => Until::Line,
            Stride::Over => depth.map_or(Until::Line, Until::LineOver),
            Stride::Out => depth.map_or(Until::Line, Until::LineOutside),
            Stride::Instruction => Until::Clock(0),
        };
    }

    /// Whether the last step ended at a breakpoint, or where it was aimed.
    pub fn has_stopped(&self) -> bool {
        self.watch.has_stopped
    }

    /// Lets a game that was stopped play on.
    pub fn let_go(&mut self) {
        (self.watch.has_stopped, self.watch.until) = (false, Until::End);
    }

    /// `Machine::step`, which is all that it is while nothing is asked of the probe.
    pub fn step(&mut self, machine: &mut Machine, input: &Input) -> Result<Step, RunError> {
        let watch = &mut self.watch;
        watch.has_stopped = false;
        let is_idle = watch.breakpoints.is_empty() && watch.until == Until::End;
        let step = if is_idle { machine.step(input) } else { machine.step_watched(input, watch) };
        if watch.has_stopped || !matches!(step, Ok(Step::Unfinished)) {
            watch.until = Until::End;
        }
        if let Ok(Step::Frame) = step {
            self.note_cost(machine.frames(), machine.meters().cycles);
        }
        step
    }

    fn note_cost(&mut self, frame: u64, cycles: u64) {
        match frame.checked_sub(self.first_cost).map(|index| index as usize) {
            Some(index) if index < self.costs.len() => self.costs[index] = cycles,
            Some(index) if index == self.costs.len() => self.costs.push_back(cycles),
            _ => (self.costs, self.first_cost) = (VecDeque::from([cycles]), frame),
        }
        if self.costs.len() as u64 > WINDOW {
            self.costs.pop_front();
            self.first_cost += 1;
        }
    }

    /// Of a recent frame, counted from 1, without what starting the cart took.
    pub fn cost(&self, frame: u64) -> Option<u64> {
        self.costs.get(usize::try_from(frame.checked_sub(self.first_cost)?).ok()?).copied()
    }

    /// Goes to where so many frames were complete. False if the machine was changed in this frame, and so has no past.
    pub fn seek(&mut self, timeline: &mut Timeline, frames: u64) -> bool {
        let has_past = timeline.bytes() > 0;
        if has_past {
            timeline.seek(frames);
            timeline.machine_mut().take_log();
            self.watch = Watch { breakpoints: std::mem::take(&mut self.watch.breakpoints), ..Watch::default() };
        }
        has_past
    }

    /// Runs a frame again, as far as a moment. The watch that it gives knows what came just before.
    fn run_to(&mut self, timeline: &mut Timeline, frames: u64, moment: u64) -> Option<Watch> {
        if frames < timeline.earliest() || !self.seek(timeline, frames) {
            return None;
        }
        let mut watch = Watch::default();
        let mut step = |machine: &mut Machine, input: &Input| {
            // A very long frame goes at full speed until it is near.
            let clock = if machine.is_mid_frame() { machine.clock() } else { 0 };
            let is_near = moment.saturating_sub(clock) < 3 * CYCLES_PER_FRAME as u64;
            watch.until = if is_near { Until::Clock(moment) } else { Until::End };
            let step = machine.step_watched(input, &mut watch);
            step.map(|step| if watch.has_stopped || machine.clock() >= moment { Step::Frame } else { step })
        };
        while let Some(Ok(Step::Unfinished)) = timeline.redo_with(&mut step) {}
        timeline.machine_mut().take_log();
        self.watch.stopped_at = watch.stopped_at;
        Some(watch)
    }

    /// Goes back to the start of the line that ran last, or else of the frame. False if there is no past.
    pub fn step_back(&mut self, timeline: &mut Timeline) -> bool {
        let machine = timeline.machine();
        let (frames, moment) = (machine.frames().checked_sub(u64::from(!machine.is_mid_frame())), machine.clock());
        let Some((frames, watch)) = frames.and_then(|frames| Some((frames, self.run_to(timeline, frames, moment)?)))
        else {
            return false;
        };
        match watch.last_line {
            Some(line) => self.run_to(timeline, frames, line).is_some(),
            None => self.seek(timeline, frames),
        }
    }

    /// Takes a machine that has failed back to the instruction that failed, where its variables can still be seen.
    pub fn go_to_failure(&mut self, timeline: &mut Timeline) {
        let (frames, moment) = (timeline.machine().frames(), timeline.machine().clock());
        if let Some(moment) = self.run_to(timeline, frames, moment).and_then(|watch| watch.last_instruction) {
            self.run_to(timeline, frames, moment);
        }
    }

    /// Runs Lua on a copy of the machine, which `show` sees. The copy takes its place if that was a statement or a call.
    pub fn evaluate<T>(
        &mut self,
        timeline: &mut Timeline,
        (text, level): (&str, usize),
        show: impl FnOnce(&mut Machine, &Evaluation) -> T,
    ) -> Result<T, String> {
        let mut machine = timeline.machine().clone();
        let evaluation = machine.evaluate(text, level)?;
        let shown = show(&mut machine, &evaluation);
        if evaluation.is_action {
            *timeline.machine_mut() = machine;
            timeline.new_stretch();
        }
        Ok(shown)
    }

    /// Takes up an edited cart from the start of the frame in progress, even one that failed. If that cannot be done,
    /// the machine stays as it was.
    pub fn reload(&mut self, timeline: &mut Timeline, cart: &Arc<Cart>) -> Result<Shortfall, NotReloaded> {
        let (machine, stopped_at) = (timeline.machine().clone(), self.watch.stopped_at);
        let is_begun = machine.is_mid_frame() || machine.error().is_some();
        if machine.frames() == 0 || (is_begun && !self.seek(timeline, machine.frames())) {
            Machine::check_edits(machine.cart(), cart).map_err(NotReloaded::Broken)?;
            return Err(NotReloaded::NeedsRestart(
                (machine.frames() > 0).then(|| "the prompt had changed this frame".to_owned()),
            ));
        }
        match timeline.machine().reloaded(cart) {
            Ok((reloaded, shortfall)) => {
                *timeline.machine_mut() = reloaded;
                timeline.new_stretch();
                Ok(shortfall)
            }
            Err(refusal) => {
                (*timeline.machine_mut(), self.watch.stopped_at) = (machine, stopped_at);
                Err(refusal)
            }
        }
    }
}
