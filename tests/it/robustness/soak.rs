//! Long sittings through the shell, after which the process must be no larger than it was early on.

use std::sync::Arc;
use std::{env, thread};

use railcart::console::{Input, Key, Turn};
use railcart::editor::Workbench;
use railcart::limits::{FRAMES_PER_SECOND, REWIND_SECONDS};
use railcart::shell::Devices;

use super::{is_alone, resident_bytes, run_alone};
use crate::editing;
use crate::monkey::Monkey;
use crate::sitting::Sitting;
use crate::workspace::Workspace;

const MINUTE: usize = 60 * FRAMES_PER_SECOND;
const MIB: f64 = (1 << 20) as f64;
const SPARE_MIB: f64 = 4.0;

/// Calls `step` with the number of each step. It gives the bytes that the step has added to the run's replay, which
/// are not counted. The last quarter is compared with the second, by when the snapshots for rewinding have built up.
fn assert_is_flat(quick_minutes: usize, mut step: impl FnMut(usize) -> usize) {
    let minutes = env::var("RAILCART_SOAK_MINUTES").map_or(quick_minutes, |minutes| minutes.parse().unwrap());
    let mut replay = 0;
    let mut twelfth = |number: usize| {
        let steps = number * minutes * MINUTE / 12..(number + 1) * minutes * MINUTE / 12;
        replay += steps.map(&mut step).sum::<usize>();
        (resident_bytes() - replay) as f64 / MIB
    };
    let sizes: Vec<f64> = (0..12).map(&mut twelfth).collect();
    let (test, replay) = (thread::current(), replay as f64 / MIB);
    println!("{}: MiB over {minutes} minutes: {sizes:.1?}, and {replay:.1} of replay", test.name().unwrap());
    let [early, late] = [3..6, 9..12].map(|quarter| sizes[quarter].iter().copied().fold(0.0, f64::max));
    assert!(late <= early + SPARE_MIB, "it grew from {early:.1} MiB to {late:.1}");
}

/// Other tests' memory would hide this one's.
fn has_passed_alone() -> bool {
    if !is_alone() {
        let output = run_alone(&[]);
        let out = String::from_utf8_lossy(&output.stdout);
        out.lines().filter(|line| line.contains("MiB over")).for_each(|line| println!("{line}"));
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    }
    !is_alone()
}

fn template(name: &str) -> Workspace {
    let workspace = Workspace::new();
    workspace.succeed(&["new", "game.cart", "--template", name]);
    workspace
}

#[test]
fn playing_with_rewinds() {
    if has_passed_alone() {
        return;
    }
    let workspace = template("flipscreen");
    let (mut sitting, mut player) = (Sitting::playing(&workspace, "game.cart"), Monkey::new(1));
    let mut last = Input::default();
    assert_is_flat(3 * REWIND_SECONDS / 60, |step| {
        let mut input = player.input();
        input.keys = Default::default();
        input.keys.set(Key::Backspace, step % (MINUTE / 3) > MINUTE / 3 - 60);
        let has_changed = std::mem::replace(&mut last, input.clone()) != input;
        sitting.step(&Devices::from(input));
        sitting.log();
        assert!(sitting.shell.machine().is_some(), "the game has stopped");
        if step % 60 == 0 {
            sitting.shell.picture();
        }
        size_of::<u32>() + usize::from(has_changed) * size_of::<(u64, Turn)>()
    });
}

fn undo_everything(sitting: &mut Sitting) {
    let workbench = |sitting: &Sitting, test: fn(&Workbench) -> bool| sitting.shell.workbench().is_some_and(test);
    // A field that is being typed in may keep the keys to itself, until a later round.
    for _ in 0..500 {
        if workbench(sitting, |workbench| workbench.last_step().is_none()) {
            return;
        }
        let is_covered = workbench(sitting, Workbench::has_overlay) || !sitting.shell.is_editing();
        sitting.keys(if is_covered { "escape" } else { "ctrl+z" });
    }
}

/// A maker who never rests, going round the editors and trying the game twice a minute. Everything is undone every
/// other minute, since the history and the cart would otherwise grow, as they should.
#[test]
fn editing_with_test_runs() {
    if has_passed_alone() {
        return;
    }
    let workspace = template("platformer");
    let (mut sitting, mut maker) = (Sitting::boot(&workspace), editing::Monkey::new(1));
    let opened = railcart::host::carts::open(&workspace.path("game.cart")).unwrap();
    sitting.shell.edit(Arc::new(opened.cart), Some(opened.origin));
    assert_is_flat(1, |step| {
        match (step % (MINUTE / 2), step / (MINUTE / 20) % 10) {
            (0, _) => drop(sitting.keys("escape ctrl+s ctrl+r")),
            (1..120, _) => sitting.step(&Devices::default()),
            _ if !sitting.shell.is_editing() => drop(sitting.keys("escape")),
            _ if step % (2 * MINUTE) == MINUTE - 1 => undo_everything(&mut sitting),
            (_, tab) if step % (MINUTE / 20) == 0 => drop(sitting.keys(&format!("ctrl+{tab}"))),
            // Ten actions a second.
            _ if step % 6 == 0 => sitting.step(&Devices::from(maker.next().clone())),
            _ => sitting.step(&Devices::from(maker.resting())),
        }
        sitting.log();
        assert!(sitting.shell.workbench().is_some(), "the editors were closed at step {step}");
        0
    });
}
