//! The machine, and the order of things in a frame.

mod looking;
mod reload;
mod snapshot;

use std::sync::Arc;

pub use reload::NotReloaded;
pub(super) use snapshot::Snapshot;

use super::api;
use super::api::stage::{Part, has_stage};
use super::error::RunError;
use super::hardware::{Hardware, Kept};
use super::input::{Input, Key, Keys};
use super::journal::Cues;
use super::journey::{self, Journey};
use super::log::LogLine;
use super::saved_data::SavedData;
use super::video::Frame;
use crate::cart::{Cart, MAIN_FILE, Usage};
use crate::limits::{CYCLES_PER_FRAME, ENDLESS_FRAME_BUDGETS, LUA_MEMORY_BYTES, described};
use crate::lua::{Libraries, Lua, Options, Status, Tuning, Value, Watch};
use crate::sound::{Chip, Samples};

/// What, with the cart and its input, decides everything that happens.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Boot {
    pub seed: u64,
    /// From [`Machine::saved_data`] in an earlier run, or empty.
    pub saved_data: Vec<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// A frame is complete.
    Frame,
    /// The cycles ran out first. The next step goes on with the same frame.
    Unfinished,
}

/// How much of each limit a frame used.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Meters {
    /// Not counting `start_cycles`.
    pub cycles: u64,
    /// What the cart's top level and `_init` took, in the frame that ran them.
    pub start_cycles: u64,
    pub sprites: usize,
    pub objects: usize,
    /// Bytes of Lua memory in use at its end.
    pub memory: usize,
}

impl Meters {
    pub fn usage(self) -> [Usage; 4] {
        let usage = |key, limit, used| Usage { key, limit, used };
        [
            usage("cycles", described::CYCLES_PER_FRAME, self.cycles as usize),
            usage("sprites", described::SPRITES_PER_FRAME, self.sprites),
            usage("objects", described::LIVE_OBJECTS, self.objects),
            usage("memory", described::LUA_MEMORY_BYTES, self.memory),
        ]
    }
}

/// The parts of a frame, in order. Only a cart's first frame has those before `Play`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Phase {
    TopLevel,
    Init,
    /// Movements and events.
    Play,
    Update,
    /// Removing the destroyed, and drawing the scene.
    Show,
    Draw,
    Dialogue,
}

impl Phase {
    fn next(self) -> Option<Phase> {
        match self {
            Phase::TopLevel => Some(Phase::Init),
            Phase::Init => Some(Phase::Play),
            Phase::Play => Some(Phase::Update),
            Phase::Update => Some(Phase::Show),
            Phase::Show => Some(Phase::Draw),
            Phase::Draw => Some(Phase::Dialogue),
            Phase::Dialogue => None,
        }
    }
}

#[derive(Clone, Debug)]
enum State {
    BetweenFrames,
    /// The phase's Lua call is paused.
    MidFrame(Phase),
    Failed(RunError),
}

/// A running cart. A clone is a complete snapshot, even in the middle of a frame.
#[derive(Clone)]
pub struct Machine<L = Lua<Hardware>> {
    lua: L,
    hardware: Hardware,
    state: State,
    shown: Frame,
    frames: u64,
    unfinished_steps: u32,
    /// Of the frame in progress.
    meters: Meters,
    claimed_keys: Keys,
    /// The input of a frame that a half-rate cart sat out.
    missed_input: Option<Input>,
    chip_before_slow_frame: Option<Box<Chip>>,
    next_cues: Cues,
    /// Every cycle ever spent.
    effort: u64,
}

impl Machine {
    /// Runs none of the cart: whatever is wrong with it comes from the first step.
    pub fn new(cart: Arc<Cart>, boot: Boot) -> Machine {
        Machine::tuned(cart, boot, Tuning::default())
    }

    /// With other ways for the VM to do the same work.
    pub fn tuned(cart: Arc<Cart>, boot: Boot, tuning: Tuning) -> Machine {
        let (saved_data, state) = match SavedData::read(boot.saved_data) {
            Ok(saved_data) => (saved_data, State::BetweenFrames),
            Err((saved_data, cause)) => (saved_data, State::Failed(RunError::new(&cart, &cause))),
        };
        let kept = Kept { saved_data, tuning, journey: Journey::new(boot.seed), ..Kept::default() };
        let mut hardware = Hardware::new(cart, kept);
        Machine {
            lua: new_lua(boot.seed, &mut hardware),
            shown: hardware.frame(),
            hardware,
            state,
            frames: 0,
            unfinished_steps: 0,
            meters: Meters::default(),
            claimed_keys: Keys::default(),
            missed_input: None,
            chip_before_slow_frame: None,
            next_cues: Cues::default(),
            effort: 0,
        }
    }

    /// Runs until a frame is complete or a sixtieth of a second's cycles are spent. The input is read only
    /// at the start of a frame. After an error, every step gives that error.
    pub fn step(&mut self, input: &Input) -> Result<Step, RunError> {
        self.step_under(input, None)
    }

    /// A step that a debugger's watch may stop early, leaving the frame unfinished.
    pub fn step_watched(&mut self, input: &Input, watch: &mut Watch) -> Result<Step, RunError> {
        if !self.is_mid_frame() {
            (watch.stopped_at, watch.last_line, watch.last_instruction) = (None, None, None);
        }
        self.step_under(input, Some(watch))
    }

    fn step_under(&mut self, input: &Input, watch: Option<&mut Watch>) -> Result<Step, RunError> {
        let outcome = match self.state {
            State::Failed(ref error) => return Err(error.clone()),
            State::MidFrame(phase) => self.run_from(Some(phase), watch),
            State::BetweenFrames => self.begin_frame(input).and_then(|phase| self.run_from(phase, watch)),
        };
        outcome.map_err(|error| self.fail(error))
    }

    /// Steps to the end of a frame, or gives up on one that seems never to end.
    pub fn run_frame(&mut self, input: &Input) -> Result<(), RunError> {
        while self.step_or_give_up(input)? == Step::Unfinished {}
        Ok(())
    }

    /// A step for hosts where nobody can press Esc.
    pub fn step_or_give_up(&mut self, input: &Input) -> Result<Step, RunError> {
        let step = self.step(input)?;
        if self.unfinished_steps as usize >= ENDLESS_FRAME_BUDGETS {
            let cause = format!("this frame did not end within {ENDLESS_FRAME_BUDGETS} frames' worth of cycles");
            let hint = Some("Look for a loop that never ends. _update and _draw must return once a frame.".to_owned());
            let error = RunError { hint, ..self.interrupt(&cause) };
            return Err(self.fail(error));
        }
        Ok(step)
    }

    /// Stops the cart for good, with an error that shows where it was.
    pub fn interrupt(&mut self, cause: &str) -> RunError {
        let error = match &self.state {
            State::Failed(error) => error.clone(),
            State::MidFrame(_) => RunError::from_failure(&self.hardware.cart, self.lua.interrupt(cause)),
            State::BetweenFrames => RunError::new(&self.hardware.cart, cause),
        };
        self.fail(error)
    }

    pub fn is_mid_frame(&self) -> bool {
        matches!(self.state, State::MidFrame(_))
    }

    /// What stopped the cart, if anything has.
    pub fn error(&self) -> Option<&RunError> {
        if let State::Failed(error) = &self.state { Some(error) } else { None }
    }

    /// How many steps the frame in progress has taken so far.
    pub fn unfinished_steps(&self) -> u32 {
        self.unfinished_steps
    }

    /// The last complete frame.
    pub fn frame(&self) -> &Frame {
        &self.shown
    }

    /// The sound of the last complete frame.
    pub fn samples(&self) -> &Samples {
        self.hardware.chip.samples()
    }

    pub fn chip(&self) -> &Chip {
        &self.hardware.chip
    }

    /// If the last frame took more than one step, the chip as it was about to render that frame's sound.
    pub fn chip_before_slow_frame(&self) -> Option<&Chip> {
        self.chip_before_slow_frame.as_deref()
    }

    /// How many frames are complete. Unlike the cart's own count, `reset()` does not restart it.
    pub fn frames(&self) -> u64 {
        self.frames
    }

    /// Of the last complete frame.
    pub fn meters(&self) -> Meters {
        self.hardware.meters
    }

    /// The whole cart, even while one of its parts is being played.
    pub fn cart(&self) -> &Arc<Cart> {
        self.hardware.kept.journey.outer_cart().unwrap_or(&self.hardware.cart)
    }

    /// The part of the cart that is being played, if one is.
    pub fn part(&self) -> Option<&crate::cart::Part> {
        self.hardware.kept.journey.part()
    }

    pub fn stage(&self) -> &crate::stage::Stage {
        &self.hardware.stage
    }

    pub fn won(&self) -> bool {
        self.hardware.kept.won
    }

    /// What the host should keep for the next [`Boot`].
    pub fn saved_data(&self) -> &[u8] {
        self.hardware.kept.saved_data.bytes()
    }

    /// Whether the cart asked about a key in its last frame, so that the shell should leave that key to it.
    pub fn claims(&self, key: Key) -> bool {
        self.claimed_keys.contains(key)
    }

    /// Starts in another scene than the first, with the player `at` some point if given. Call it before the first step.
    pub fn start_in(&mut self, scene: &str, at: Option<(i32, i32)>) {
        let at = at.map(|(x, y)| crate::stage::space::pair(x, y));
        if let Err(cause) = self.hardware.stage.start_in(scene, at, &self.hardware.banks) {
            self.fail(RunError::new(&self.hardware.cart, &cause));
        }
    }

    /// Tells the cart that this snapshot has been gone back to.
    pub fn mark_rewound(&mut self) {
        self.next_cues.rewound = true;
    }

    /// Has the next frame told what it was told in an earlier run.
    pub fn cue(&mut self, cues: Cues) {
        if !self.is_mid_frame() {
            self.next_cues = cues;
        }
    }

    /// What the frame in progress, or else the last one, has been told.
    pub fn cues(&self) -> Cues {
        self.hardware.cues
    }

    /// How often each event of a scene's sheet, or of the cart's, has run. Events past the end of the list never have.
    pub fn fired(&self, scene: Option<&str>) -> Vec<u32> {
        let place = |name| self.hardware.cart.scenes.iter().position(|scene| scene.name == name).map(|index| index + 1);
        scene.map_or(Some(0), place).and_then(|sheet| self.hardware.kept.fired.get(sheet)).cloned().unwrap_or_default()
    }

    /// What has been logged since the last call.
    pub fn take_log(&mut self) -> Vec<LogLine> {
        self.hardware.kept.log.take()
    }

    fn fail(&mut self, error: RunError) -> RunError {
        let is_new = !matches!(self.state, State::Failed(_));
        let error = if is_new { self.hardware.kept.journey.blame(error) } else { error };
        self.state = State::Failed(error.clone());
        error
    }

    /// Gives the phase whose Lua call it started, if the frame has any.
    fn begin_frame(&mut self, input: &Input) -> Result<Option<Phase>, RunError> {
        let cues = std::mem::take(&mut self.next_cues);
        self.hardware.bridge.was_rewound |= cues.rewound;
        journey::cross(&mut self.lua, &mut self.hardware);
        if self.hardware.restart_wanted {
            self.restart();
        }
        (self.hardware.cues, self.hardware.recorded_cycles) = (Cues { cycles: None, ..cues }, cues.cycles);
        self.meters = Meters::default();
        let hardware = &mut self.hardware;
        hardware.video.sprites = 0;
        if hardware.half_rate && hardware.frame % 2 == 1 && self.lua.global("_update60").is_nil() {
            self.missed_input = Some(input.clone());
            hardware.controls.sit_out();
            return Ok(None);
        }
        hardware.stage.films.begin_picture();
        hardware.keys_read = Keys::default();
        match self.missed_input.take() {
            Some(missed) => hardware.controls.advance(&missed.then(input)),
            None => hardware.controls.advance(input),
        }
        let first = if hardware.frame == 0 { Phase::TopLevel } else { Phase::Play };
        self.start(Some(first))
    }

    /// A held button stays held, so the press that restarts a game does not also start the new one.
    fn restart(&mut self) {
        let kept = std::mem::take(&mut self.hardware.kept);
        let (controls, mut chip) = (self.hardware.controls.clone(), std::mem::take(&mut self.hardware.chip));
        chip.stop_all();
        // The cart that waits for a part has not started again.
        let was_rewound = self.hardware.bridge.was_rewound && kept.journey.part().is_some();
        self.hardware = Hardware { controls, chip, ..Hardware::new(self.hardware.cart.clone(), kept) };
        self.hardware.bridge.was_rewound = was_rewound;
        self.lua = new_lua(self.lua.random(), &mut self.hardware);
        journey::equip(&mut self.lua, &self.hardware);
    }

    /// Starts the first Lua call that there is from `phase` on, and says whose it is.
    fn start(&mut self, mut phase: Option<Phase>) -> Result<Option<Phase>, RunError> {
        while let Some(current) = phase {
            if let Some(function) = self.enter(current)? {
                self.lua.start(function, &[]);
                break;
            }
            phase = current.next();
        }
        Ok(phase)
    }

    /// Does what a phase does outside Lua, and gives the function that it calls.
    fn enter(&mut self, phase: Phase) -> Result<Option<Value>, RunError> {
        match phase {
            Phase::TopLevel if self.hardware.cart.code.is_empty() && has_stage(&self.hardware.cart) => Ok(None),
            Phase::TopLevel => self.compile().map(Some),
            Phase::Init => {
                self.notice_foreign_callbacks();
                self.callback("_init")
            }
            Phase::Play => Ok(self.hardware.stage_part(&self.lua, Part::Play)),
            Phase::Show => {
                self.hardware.stage.clear_after_film(&mut self.hardware.video.canvas);
                Ok(self.hardware.stage_part(&self.lua, Part::Show))
            }
            Phase::Dialogue => {
                self.hardware.stage.finish_film(&mut self.hardware.video.canvas);
                Ok(self.hardware.stage_part(&self.lua, Part::Dialogue))
            }
            Phase::Update if self.hardware.is_held() => Ok(None),
            Phase::Update => {
                self.hardware.stage.films.is_heard = true;
                self.callback("_update60")?.map_or_else(|| self.callback("_update"), |found| Ok(Some(found)))
            }
            Phase::Draw => self.callback("_draw"),
        }
    }

    fn compile(&mut self) -> Result<Value, RunError> {
        let cart = &self.hardware.cart;
        let (name, source) =
            cart.main_file().ok_or_else(|| RunError::new(cart, &format!("the cart has no {MAIN_FILE}")))?;
        self.lua.load(source.as_bytes(), name).map_err(|error| RunError::new(cart, &error.to_string()))
    }

    fn callback(&self, name: &str) -> Result<Option<Value>, RunError> {
        let value = self.lua.global(name);
        if value.is_truthy() && !value.is_function() {
            let cause = format!("{name} is a {}, but it must be a function", value.type_name());
            return Err(RunError::new(&self.hardware.cart, &cause));
        }
        Ok(value.is_function().then_some(value))
    }

    /// A cart whose callbacks have another console's names would show a black screen and no reason.
    fn notice_foreign_callbacks(&mut self) {
        let defined = |name: &&str| self.lua.global(name).is_function();
        if !["_init", "_update", "_update60", "_draw"].iter().any(defined)
            && let Some(name) = ["TIC", "update", "draw"].into_iter().find(defined)
        {
            let text = || format!("nothing calls {name}(): Railcart calls _init(), _update() and _draw()");
            self.hardware.kept.log.notice("callbacks", text);
        }
    }

    fn run_from(&mut self, mut phase: Option<Phase>, mut watch: Option<&mut Watch>) -> Result<Step, RunError> {
        let mut budget = CYCLES_PER_FRAME as u64;
        while let Some(current) = phase {
            let before = self.lua.cycles_used();
            let status = match &mut watch {
                Some(watch) => {
                    watch.clock = self.clock();
                    self.lua.run_watched(&mut self.hardware, budget, watch)
                }
                None => self.lua.run(&mut self.hardware, budget),
            };
            let spent = self.lua.cycles_used() - before;
            budget = budget.saturating_sub(spent);
            self.effort += spent;
            *if current < Phase::Play { &mut self.meters.start_cycles } else { &mut self.meters.cycles } += spent;
            match status {
                Status::Finished => phase = self.start(current.next())?,
                Status::Failed(failure) => return Err(RunError::from_failure(&self.hardware.cart, failure)),
                Status::OutOfCycles => {
                    self.state = State::MidFrame(current);
                    let is_slow = watch.is_none_or(|watch| !watch.has_stopped);
                    self.unfinished_steps = self.unfinished_steps.saturating_add(is_slow.into());
                    return Ok(Step::Unfinished);
                }
            }
        }
        self.end_frame();
        Ok(Step::Frame)
    }

    fn end_frame(&mut self) {
        let hardware = &mut self.hardware;
        hardware.meters = Meters {
            objects: hardware.stage.live_objects(),
            sprites: hardware.video.sprites,
            memory: self.lua.memory_used(),
            ..self.meters
        };
        hardware.frame += 1;
        api::sound::follow_scene(hardware);
        hardware.move_films_on();
        self.chip_before_slow_frame = (self.unfinished_steps > 0).then(|| hardware.chip.clone().into());
        hardware.chip.render();
        self.shown = hardware.frame();
        self.claimed_keys = hardware.keys_read;
        self.frames += 1;
        self.unfinished_steps = 0;
        self.state = State::BetweenFrames;
    }
}

pub(super) fn new_lua(seed: u64, hardware: &mut Hardware) -> Lua<Hardware> {
    let tuning = hardware.kept.tuning;
    let options = Options { memory_limit: Some(LUA_MEMORY_BYTES), libraries: Libraries::Sandbox, seed, tuning };
    let mut lua = Lua::new(options);
    api::install(&mut lua, hardware).expect("the API fits in an empty machine");
    lua
}
