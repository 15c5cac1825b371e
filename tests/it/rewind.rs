//! Going back in time, as a player does and as the console's own tools do.

use std::sync::Arc;

use railcart::console::{Input, Opening, Script, Step, Timeline};
use railcart::limits::{FRAMES_PER_SECOND, REWIND_BYTES, REWIND_SECONDS};
use railcart::shell::{Content, Devices, Pad};

use crate::monkey::Monkey;
use crate::replays::with_game;
use crate::running::{cart, log};
use crate::sitting::Sitting;
use crate::workspace::Workspace;

const COUNTER: &str = "
local count = load_data('count', 0)
function _update()
  if btnp(4) then count += 1 save_data('count', count) end
  if btnp(5) then trace(frame(), count, tostring(was_rewound())) end
  if btnp(6) then error('crash') end
end
function _draw() cls(BLUE) circfill(40 + frame(), 100, 20 + 10 * count, YELLOW) end";

fn playing(source: &str) -> (Workspace, Sitting) {
    let workspace = Workspace::new();
    workspace.write("game/main.lua", source);
    let sitting = Sitting::playing(&workspace, "game");
    (workspace, sitting)
}

impl Sitting {
    fn rewind(&mut self, steps: u32) -> &mut Sitting {
        self.script(&format!("0 hold key backspace\n{steps} release key backspace"))
    }

    fn frames(&self) -> u64 {
        self.shell.machine().unwrap().frames()
    }

    /// The frame, the count, and whether there has been a rewind.
    fn ask(&mut self) -> String {
        self.keys("x").log().join("|").replace('\t', " ")
    }
}

fn timeline(source: &str, frames: usize) -> Timeline {
    let mut timeline = Timeline::new(Arc::new(cart(source)), Opening::default());
    (0..frames).for_each(|_| while timeline.step(&Input::default()).unwrap() == Step::Unfinished {});
    timeline
}

#[test]
fn backspace_runs_the_game_backwards_a_frame_a_step_and_play_goes_on_from_there() {
    let (_workspace, mut sitting) = playing(COUNTER);
    sitting.script("20 key z\n70 key z\n98");
    assert_eq!(sitting.ask(), "100 2 false");
    sitting.script("0 hold key backspace\n40").looks_like("rewinding");
    assert_eq!(sitting.ask(), "60 1 true");
    sitting.rewind(100);
    assert_eq!(sitting.ask(), "3 0 true");
}

#[test]
fn a_shoulder_button_rewinds_and_the_sound_runs_backwards() {
    let workspace = with_game();
    let mut sitting = Sitting::playing(&workspace, "game");
    let heard = *sitting.wait(19).shell.samples();
    let mut devices = Devices::default();
    devices.gamepads[1].set(Pad::L1, true);
    sitting.wait(1).step(&devices);
    assert!(heard[100] != [0, 0] && sitting.shell.samples()[699] == heard[100].map(|sample| sample / 2));
    (0..9).for_each(|_| sitting.step(&devices));
    assert_eq!(sitting.wait(1).frames(), 11);
}

#[test]
fn going_back_takes_nothing_from_the_saved_data_on_disk() {
    let (workspace, mut sitting) = playing(COUNTER);
    let on_disk = || Sitting::playing(&workspace, "game").ask();
    // The second save is too soon after the first to have been written yet.
    sitting.keys("shift+f1").script("5 key z\n10 key z").rewind(12).wait(70).keys("enter enter");
    assert!(sitting.ask().ends_with(" 0 true"));
    assert_eq!(on_disk(), "0 2 false");
    sitting.keys("f1 enter enter");
    assert_eq!(on_disk(), "0 2 false");
    sitting.keys("z enter");
    assert_eq!(on_disk(), "0 1 false");
}

#[test]
fn a_record_from_the_time_undone_outlasts_a_save_of_something_else() {
    let (workspace, mut sitting) = playing(
        "if not load_data('best') then save_data('tip', 1) end
        function _update()
          if btnp('a') and not was_rewound() then save_data('best', 150) end
          if btnp('b') then save_data('volume', 3) save_data('tip', nil) end
          if frame() == 0 then trace(load_data('best'), load_data('volume'), load_data('tip')) end
        end",
    );
    sitting.wait(20).keys("z").rewind(12).wait(2).keys("x enter");
    assert_eq!(Sitting::playing(&workspace, "game").wait(1).log(), ["150\t3\tnil"]);
}

#[test]
fn a_cart_may_switch_it_off_for_players_but_not_for_its_maker() {
    let (workspace, _) = playing(COUNTER);
    workspace.write("game/cart.toml", "rewind = false");
    workspace.succeed(&["pack", "game", "-o", "game.cart"]);
    assert_eq!(workspace.cart("game.cart").format_version(), 2);
    let mut sitting = Sitting::playing(&workspace, "game.cart");
    sitting.keys("shift+f1").wait(20).rewind(10).keys("f1").looks_like("rewind-off");
    assert_eq!(sitting.ask(), "36 0 false");
    sitting.keys("escape ctrl+r").wait(20).rewind(10);
    assert_eq!(sitting.ask(), "13 0 true");
}

#[test]
fn a_cart_that_reads_a_key_keeps_it() {
    let (_workspace, mut sitting) =
        playing("function _update() if keyp('backspace') or keyp('f6') then trace(1) end end");
    sitting.wait(20).keys("backspace f6");
    assert_eq!((sitting.frames(), sitting.log().len(), sitting.shell.take_captures().len()), (24, 2, 0));
    assert_eq!(sitting.script("0 hold key ctrl+backspace\n10 release key backspace").frames(), 16);
}

#[test]
fn quick_saves_go_both_ways_in_time_and_the_replay_follows_them() {
    let (workspace, mut sitting) = playing(COUNTER);
    sitting.wait(40).keys("shift+f1 z z").wait(40).keys("shift+f2 z f1");
    assert_eq!(sitting.ask(), "42 0 true");
    assert_eq!(sitting.keys("z f2").ask(), "88 2 true");
    assert_eq!(sitting.keys("f3").ask(), "92 2 true");

    sitting.keys("enter up up up up enter right right z").wait(5).keys("enter up up up up enter down");
    assert_eq!(sitting.looks_like("quick-saves").keys("enter").ask(), "41 0 true");
    sitting.keys("f3 shift+f9").save_captures(&workspace);
    let ran = workspace.succeed(&["run", "game", "--headless", "--input", "home/captures/game-001.replay"]);
    assert_eq!((&*ran.out, &*ran.err), ("88\t2\ttrue\n92\t2\ttrue\n", ""));
}

#[test]
fn a_quick_save_waits_for_a_slow_frame_to_end() {
    let (_workspace, mut sitting) = playing("function _update() for _ = 1, 15 do local _ = ('x'):rep(1 << 23) end end");
    assert!(sitting.wait(1).shell.machine().unwrap().is_mid_frame());
    assert!(sitting.keys("shift+f1").wait(12).frames() > 2);
    sitting.step(&Devices::from(railcart::console::Playback::new(Script::parse("0 key f1").unwrap()).next_input()));
    assert_eq!(sitting.frames(), 1);
}

#[test]
fn backspace_leads_back_out_of_an_error() {
    let (_workspace, mut sitting) = playing(COUNTER);
    assert!(sitting.wait(50).keys("a").shell.is_showing_error());
    assert_eq!(sitting.rewind(21).ask(), "32 0 true");
    sitting.keys("shift+f9");
    assert!(matches!(sitting.shell.take_captures()[0].content, Content::Replay(_)));
}

#[test]
fn seeking_anywhere_and_redoing_gives_the_same_frames_and_the_same_error() {
    let workspace = with_game();
    let source = workspace.text("game/main.lua")
        + "local draw = _draw function _draw() draw() if frame() == 70 then reset() end assert(not key('f12')) end";
    let (mut timeline, mut monkey) = (timeline(&source, 0), Monkey::new(5));
    let seen = |timeline: &Timeline| (timeline.frame().hash(), *timeline.machine().samples());
    let mut first = vec![seen(&timeline)];
    for _ in 0..130 {
        timeline.step(&Input { keys: Default::default(), ..monkey.input() }).unwrap();
        first.push(seen(&timeline));
    }
    let fatal = railcart::console::Playback::new(Script::parse("0 key f12").unwrap()).next_input();
    let error = timeline.step(&fatal).unwrap_err();
    for moment in [0, 130, 1, 71, 31, 30, 99] {
        timeline.seek(moment);
        assert!(seen(&timeline) == first[moment as usize], "at {moment}");
    }
    for expected in &first[100..] {
        assert!(timeline.redo().unwrap().is_ok() && seen(&timeline) == *expected);
    }
    assert_eq!(timeline.redo().unwrap().unwrap_err().message, error.message);
}

#[test]
fn a_new_stretch_ends_the_past_but_its_input_can_be_run_on_another_cart() {
    let mut timeline = timeline("", 40);
    let (bookmark, mut pressed) = (timeline.bookmark().unwrap(), Input::default());
    timeline.new_stretch();
    pressed.buttons[0] = 1;
    timeline.step(&pressed).unwrap();
    timeline.seek(0);
    assert!(timeline.machine().frames() == 40 && timeline.replay().is_err() && !timeline.go_to(&bookmark));

    let mut again = timeline.rerun(Arc::new(cart("function _update() if btn(0) then trace(frame()) end end")));
    while again.redo().is_some() {}
    assert_eq!(log(again.machine_mut()), ["40"]);
    assert!(again.latest() == 41 && again.replay().is_ok());
}

#[test]
fn it_goes_back_a_minute_and_keeps_no_more() {
    let minute = REWIND_SECONDS * FRAMES_PER_SECOND;
    let mut timeline = timeline("", minute + 30);
    let bytes = timeline.bytes();
    (0..300).for_each(|_| _ = timeline.step(&Input::default()));
    assert!(timeline.bytes() <= bytes + bytes / 50 && bytes < 32 << 20, "{bytes} became {}", timeline.bytes());
    timeline.seek(0);
    assert_eq!(timeline.machine().frames(), 330);
}

#[test]
fn a_cart_that_churns_all_its_memory_gets_coarse_steps_within_the_limit() {
    // Every 14 frames replace all that is held. Looking up so long a name spends the cycles in little time.
    let source = "local held = {}
        function _update()
          held[frame() % 14] = string.char(frame() % 251):rep(1 << 10):rep(1 << 10)
          for _ = 1, 2 do load_data(held[0]) end
        end";
    let mut timeline = timeline(source, 0);
    for _ in 0..900 {
        timeline.step(&Input::default()).unwrap();
        assert!(timeline.bytes() <= REWIND_BYTES, "{} bytes", timeline.bytes());
    }
    let mut moments = vec![timeline.latest()];
    for _ in 0..400 {
        timeline.rewind();
        moments.push(timeline.rewinding().unwrap().0);
    }
    moments.dedup();
    assert!(moments.windows(2).any(|pair| pair[0] - pair[1] > 60), "{moments:?}");
    while !timeline.land() {}
    assert_eq!(Some(&timeline.machine().frames()), moments.last());
}
