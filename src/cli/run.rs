//! `run`, `edit`, and booting to the shelf.

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use clap::Args;

use super::{Failed, Force, open};
use crate::cart::{CartError, text};
use crate::console::{Machine, Script};
use crate::host::carts::Opened;
use crate::host::desk::HomeDesk;
use crate::host::files::{self, Existing};
use crate::host::headless::{self, Options, Outcome};
use crate::host::home::Home;
use crate::host::record::Recorder;
use crate::host::session::Session;
use crate::host::terminal;
use crate::limits::described;
use crate::shell::{Devices, Shell};

#[derive(Args)]
#[group(requires = "cart", multiple = true)]
pub struct RunFlags {
    /// No window, full speed, seed 0, and no saved data read or written
    #[arg(long)]
    headless: bool,
    /// Stop after N frames
    #[arg(long, value_name = "N")]
    frames: Option<u64>,
    /// Play an input script or a replay, and without --frames stop when it ends
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    /// The random seed
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Write the last frame as a 320x200 PNG
    #[arg(long, value_name = "F.png")]
    screenshot: Option<PathBuf>,
    /// Write the sound as a .wav file, or the input as a .replay
    #[arg(long, value_name = "F", value_parser = record_path)]
    record: Option<PathBuf>,
    /// End with a line of JSON about the run
    #[arg(long)]
    stats: bool,
    /// Replace the screenshot or the recording if it exists
    #[arg(long)]
    force: bool,
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

fn record_path(path: &str) -> Result<PathBuf, &'static str> {
    let is_known = ["wav", "replay"].iter().any(|wanted| has_extension(path.as_ref(), wanted));
    if is_known { Ok(path.into()) } else { Err("the name must end in .wav or .replay") }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Play,
    Edit,
}

pub fn run(name: Option<&Path>, mode: Mode, flags: RunFlags) -> Result<(), Failed> {
    let opened = name.map(open).transpose()?;
    let script = flags.input.as_deref().map(read_script).transpose()?;
    let existing = Existing::from(Force { force: flags.force });
    // Refused now, and not at the end of a long game.
    if let Some(path) =
        flags.screenshot.iter().chain(&flags.record).find(|path| existing == Existing::Keep && path.exists())
    {
        return Err(files::already_exists(path).into());
    }
    if let (Some(script), Some(opened), Some(path)) = (&script, &opened, &flags.input) {
        terminal::warn(script.warning_for(&opened.cart).map(|text| format!("{}: {text}", path.display())).as_slice());
    }
    let replay_path = flags.record.as_ref().filter(|path| has_extension(path, "replay"));
    let mut recorder = flags
        .record
        .as_ref()
        .filter(|_| replay_path.is_none())
        .map(|path| Recorder::create(path, existing))
        .transpose()?;
    let (outcome, left_on_error) = match opened {
        _ if flags.headless && mode == Mode::Edit => {
            let mut session = session(opened, mode, script, &flags, HomeDesk::headless(Home::find()?))?;
            session.recorder = recorder.take();
            while session.step(&Devices::default()) {}
            recorder = session.recorder.take();
            (session.finish(), false)
        }
        Some(Opened { cart, .. }) if flags.headless => {
            let options =
                Options { frames: flags.frames, script, seed: flags.seed, wants_replay: replay_path.is_some() };
            let record = |machine: &Machine| recorder.iter_mut().for_each(|recorder| recorder.add(machine.samples()));
            (headless::run_watched(Arc::new(cart), options, record), false)
        }
        _ => in_window(&mut recorder, |desk| session(opened, mode, script, &flags, desk))?,
    };
    if let Some((path, parting)) = flags.input.as_ref().zip(outcome.parting.as_ref()) {
        terminal::err(CartError::new(parting).within(path.display()));
    }
    outcome.error.iter().for_each(terminal::err);
    if flags.stats {
        terminal::out(outcome.stats.to_json());
    }
    if let Some(path) = &flags.screenshot {
        files::write(path, &headless::screenshot(&outcome.frame), existing)?;
    }
    recorder.map(Recorder::finish).transpose()?;
    if let Some((path, replay)) = replay_path.zip(outcome.replay) {
        files::write(path, replay.as_bytes(), existing)?;
    }
    // Recording a replay afresh is how one that has parted is mended.
    let has_parted = outcome.parting.is_some() && replay_path.is_none();
    if left_on_error || has_parted || outcome.error.is_some() { Err(Failed) } else { Ok(()) }
}

fn read_script(path: &Path) -> Result<Script, CartError> {
    let bytes = files::read(path, described::INPUT_SCRIPT_BYTES.max, described::INPUT_SCRIPT_BYTES)?;
    text::decode(&bytes).and_then(|text| Script::parse(&text)).map_err(|error| error.within(path.display()))
}

fn session(
    opened: Option<Opened>,
    mode: Mode,
    script: Option<Script>,
    flags: &RunFlags,
    desk: HomeDesk,
) -> Result<Session, CartError> {
    let fixed_seed = flags.seed.or(flags.headless.then_some(0));
    let seeds = move || fixed_seed.or_else(|| getrandom::u64().ok()).unwrap_or(0);
    let mut shell = Shell::new(Box::new(Home::find()?), Rc::new(desk), Box::new(seeds));
    let frame_limit = flags.frames.or(script.as_ref().map(Script::frames)).or(flags.headless.then_some(1));
    match (opened, script) {
        (Some(Opened { cart, origin, .. }), script) if mode == Mode::Edit => {
            shell.edit(Arc::new(cart), Some(origin));
            return Ok(Session::editing(shell, frame_limit, script));
        }
        (Some(Opened { cart, origin, .. }), Some(script)) => shell.play_script(Arc::new(cart), origin, script),
        (Some(Opened { cart, origin, .. }), None) => shell.play(Arc::new(cart), origin),
        (None, _) => {}
    }
    Ok(Session::new(shell, frame_limit))
}

/// Also says whether the window was closed on the error screen.
#[cfg(feature = "desktop")]
fn in_window(
    recorder: &mut Option<Recorder>,
    start: impl FnOnce(HomeDesk) -> Result<Session, CartError>,
) -> Result<(Outcome, bool), CartError> {
    use crate::host::desktop::{self, Desktop};

    let desktop = Desktop::connect()?;
    // Made now so that people can find it. If that fails, the first save will say why.
    std::fs::create_dir_all(Home::find()?.carts_folder()).ok();
    let mut session = start(HomeDesk::in_window(Home::find()?, desktop::clipboard()))?;
    session.recorder = recorder.take();
    let shown = desktop.run(&mut session);
    *recorder = session.recorder.take();
    let left_on_error = session.shell.is_showing_error();
    let outcome = session.finish();
    shown.map(|()| (outcome, left_on_error))
}

#[cfg(not(feature = "desktop"))]
fn in_window(
    _: &mut Option<Recorder>,
    _: impl FnOnce(HomeDesk) -> Result<Session, CartError>,
) -> Result<(Outcome, bool), CartError> {
    Err(CartError::new("this build cannot open a window. Use: railcart run CART --headless"))
}
