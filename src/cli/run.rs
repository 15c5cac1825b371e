//! `run`, `edit`, and booting to the shelf.

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use clap::{ArgGroup, Args};

use super::{Failed, Force, open};
use crate::cart::CartError;
use crate::console::{Machine, Script};
use crate::host::carts::Opened;
use crate::host::collections::{Collections, Workers};
use crate::host::darkroom::Darkroom;
use crate::host::desk::HomeDesk;
use crate::host::files::{self, Existing};
use crate::host::headless::{self, Options, Outcome};
use crate::host::home::Home;
use crate::host::record::{Recorder, Recorders};
use crate::host::session::Session;
use crate::host::{interrupt, replays, terminal};
use crate::shell::{Devices, Format, Shell};

#[derive(Args)]
#[group(requires = "start", multiple = true)]
#[command(group = ArgGroup::new("start").args(["cart", "input"]).multiple(true))]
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
    /// Write the run as a .gif, .flc, .mp4, .wav or .replay file. Give it again for another
    #[arg(long, value_name = "F", value_parser = record_path)]
    record: Vec<PathBuf>,
    /// Leave the first N frames out of a recorded picture or sound
    #[arg(long, value_name = "N", requires = "record")]
    record_from: Option<u64>,
    /// Enlarge a recorded picture N times
    #[arg(long, value_name = "N", requires = "record", value_parser = clap::value_parser!(u8).range(1..=16))]
    scale: Option<u8>,
    /// End with a line of JSON about the run
    #[arg(long)]
    stats: bool,
    /// Replace the screenshot or the recording if it exists
    #[arg(long)]
    force: bool,
}

fn format_of(path: &Path) -> Option<Format> {
    Format::from_name(path.extension()?.as_encoded_bytes())
}

fn record_path(path: &str) -> Result<PathBuf, &'static str> {
    let is_known = format_of(path.as_ref()).is_some() || replays::is_replay(path.as_ref());
    if is_known { Ok(path.into()) } else { Err("the name must end in .gif, .flc, .mp4, .wav or .replay") }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Play,
    /// The same, by a double click.
    Launched,
    Edit,
    /// The program is the game.
    StandAlone,
}

pub fn run(name: Option<&Path>, mode: Mode, flags: RunFlags) -> Result<(), Failed> {
    let opened = match name.map(open).transpose() {
        Err(error) if mode == Mode::Launched && !flags.headless => return show_refusal(error, &flags),
        opened => opened?,
    };
    let mut script = flags.input.as_deref().map(replays::read).transpose()?;
    script.iter_mut().zip(flags.seed).for_each(|(script, seed)| script.set_seed(seed));
    let existing = Existing::from(Force { force: flags.force });
    // Refused now, and not at the end of a long game.
    files::check_free(flags.screenshot.iter().chain(&flags.record), existing)?;
    if let (Some(script), Some(opened), Some(path)) = (&script, &opened, &flags.input) {
        terminal::warn(script.warning_for(&opened.cart).map(|text| format!("{}: {text}", path.display())).as_slice());
    }
    if !flags.headless || !flags.record.is_empty() {
        interrupt::put_off();
    }
    let mut recorders = Recorders { all: Vec::new(), wait: flags.record_from.unwrap_or(0) };
    for (path, format) in flags.record.iter().filter_map(|path| Some((path, format_of(path)?))) {
        recorders.all.push(Recorder::create(path, format, flags.scale.unwrap_or(1).into(), existing)?);
    }
    let wants_replay = flags.record.iter().any(|path| replays::is_replay(path));
    let (outcome, left_on_error) = match opened {
        _ if flags.headless && (mode == Mode::Edit || name.is_none()) => {
            let mut session = session(opened, mode, script, &flags, HomeDesk::headless(Home::find()?))?;
            std::mem::swap(&mut session.recorders, &mut recorders);
            while session.step(&Devices::default()) {}
            std::mem::swap(&mut session.recorders, &mut recorders);
            (session.finish(), false)
        }
        Some(Opened { cart, .. }) if flags.headless => {
            let options = Options { frames: flags.frames, script, seed: flags.seed, wants_replay };
            let record = |machine: &Machine| recorders.add(machine.frame(), machine.samples());
            (headless::run_watched(Arc::new(cart), options, record), false)
        }
        _ => in_window(&mut recorders, |desk| session(opened, mode, script, &flags, desk))?,
    };
    // Only play by hand cannot be had again. Part of any other run is not what was asked for, and must replace nothing.
    if interrupt::has_come() && (flags.headless || flags.input.is_some()) {
        return Err(Failed);
    }
    if let Some((path, parting)) = flags.input.as_ref().zip(outcome.parting.as_ref()) {
        terminal::err(CartError::new(parting).within(path.display()));
    }
    outcome.error.iter().for_each(terminal::err);
    if flags.stats {
        terminal::out(outcome.stats.to_json());
    }
    let is_all_written = write_outputs(&flags, &outcome, recorders, existing);
    // Recording a replay afresh is how one that has parted is mended.
    let has_parted = outcome.parting.is_some() && !wants_replay;
    if left_on_error || has_parted || outcome.error.is_some() || !is_all_written { Err(Failed) } else { Ok(()) }
}

/// The error screen leads to the shelf, so the player has somewhere to go.
fn show_refusal(error: CartError, flags: &RunFlags) -> Result<(), Failed> {
    let start = |desk| {
        let mut session = session(None, Mode::Launched, None, flags, desk)?;
        session.shell.refuse(error.clone());
        Ok(session)
    };
    in_window(&mut Recorders::default(), start).map_err(|_| error)?;
    Err(Failed)
}

/// One that cannot be written is no reason to lose the others.
fn write_outputs(flags: &RunFlags, outcome: &Outcome, recorders: Recorders, existing: Existing) -> bool {
    let pictures =
        flags.screenshot.iter().map(|path| files::write(path, &headless::screenshot(&outcome.frame), existing));
    let replays = flags.record.iter().filter(|path| replays::is_replay(path)).map(|path| match &outcome.replay {
        Ok(replay) => files::write(path, replay.to_string().as_bytes(), existing),
        Err(cause) => Err(CartError::new(cause).within(path.display())),
    });
    let clips = recorders.all.into_iter().map(|recorder| recorder.finish().map(|note| terminal::warn(note.as_slice())));
    pictures.chain(replays).chain(clips).filter_map(Result::err).map(terminal::err).count() == 0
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
    if mode == Mode::StandAlone {
        shell.stand_alone();
    }
    let workers = if flags.headless { Workers::headless } else { Workers::in_background };
    shell.connect(Box::new(workers(Collections::new(&Home::find()?.0))));
    if flags.headless || script.is_some() {
        shell.leave_saves_alone();
    }
    let frame_limit = flags.frames.or(script.as_ref().map(Script::frames)).or(flags.headless.then_some(1));
    let darkroom = Darkroom::new(Home::find()?.captures_folder());
    match (opened, script) {
        (Some(Opened { cart, origin, .. }), script) if mode == Mode::Edit => {
            shell.edit(Arc::new(cart), Some(origin));
            return Ok(Session::editing(shell, frame_limit, script).with_darkroom(darkroom));
        }
        (Some(Opened { cart, origin, .. }), Some(script)) => shell.play_script(Arc::new(cart), origin, script),
        (Some(Opened { cart, origin, .. }), None) => shell.play(Arc::new(cart), origin),
        (None, script @ Some(_)) => {
            shell.show_shelf();
            return Ok(Session::editing(shell, frame_limit, script).with_darkroom(darkroom));
        }
        (None, None) => {}
    }
    Ok(Session::new(shell, frame_limit).with_darkroom(darkroom))
}

/// Also says whether the window was closed on the error screen.
#[cfg(feature = "desktop")]
fn in_window(
    recorders: &mut Recorders,
    start: impl FnOnce(HomeDesk) -> Result<Session, CartError>,
) -> Result<(Outcome, bool), CartError> {
    use crate::host::desktop::{self, Desktop};

    let desktop = Desktop::connect()?;
    // Made now so that people can find it. If that fails, the first save will say why.
    std::fs::create_dir_all(Home::find()?.carts_folder()).ok();
    let mut session = start(HomeDesk::in_window(Home::find()?, desktop::clipboard()))?;
    std::mem::swap(&mut session.recorders, recorders);
    let shown = desktop.run(&mut session);
    std::mem::swap(&mut session.recorders, recorders);
    let left_on_error = session.shell.is_showing_error();
    let outcome = session.finish();
    shown.map(|()| (outcome, left_on_error))
}

#[cfg(not(feature = "desktop"))]
fn in_window(
    _: &mut Recorders,
    _: impl FnOnce(HomeDesk) -> Result<Session, CartError>,
) -> Result<(Outcome, bool), CartError> {
    Err(CartError::new("this build cannot open a window. Use: railcart run CART --headless"))
}
