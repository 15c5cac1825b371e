//! The debugger and the profiler, driven as a maker drives them.

use std::sync::Arc;

use railcart::cart::{Cart, Part};
use railcart::console::{Machine, Profile};
use railcart::editor::debugger::Debugger;

use crate::editing::Editing;
use crate::live_reload::{Live, folder_of, value_in};
use crate::pictures::assert_rgb_looks_like;
use crate::workspace::Workspace;

const GAME: &str = "\
local GRAVITY = 0.5
local ball = { x = 40, y = 20, dy = 0 }
bounces = 0

local function fall(thing, pull)
  local speed = thing.dy + pull
  thing.dy = speed
  return thing.y + speed
end

function _update()
  ball.y = fall(ball, GRAVITY)
  if ball.y > 60 then
    bounces += 1
    ball.dy = -ball.dy
  end
end

function _draw()
  cls(DARK_BLUE)
  circfill(ball.x, ball.y, 12, YELLOW)
end";

fn editing(files: &[(&str, &str)]) -> Editing {
    Editing::open(folder_of(files), "game")
}

impl Editing {
    fn debugger(&self) -> &Debugger {
        self.sitting.shell.debugger().expect("the debugger is open")
    }

    fn machine(&self) -> &Machine {
        self.sitting.shell.machine().expect("the game is on")
    }

    /// The calls in progress, innermost first, each with its line.
    fn stack(&self) -> String {
        let calls = if self.machine().is_mid_frame() { self.machine().vm().activations() } else { Vec::new() };
        calls.iter().map(|call| format!("{}:{}", call.name, call.place.line)).collect::<Vec<_>>().join(" ")
    }

    /// The stack after each key.
    fn stacks(&mut self, keys: &str) -> Vec<String> {
        keys.split(' ').map(|key| self.keys(key).stack()).collect()
    }

    fn break_at(&mut self, line: usize) -> &mut Editing {
        self.keys("ctrl+home").keys(&"down ".repeat(line - 1)).keys("f9")
    }

    /// The last line that the prompt shows after some Lua.
    fn ask(&mut self, lua: &str) -> String {
        self.keys("ctrl+5").script(&format!("0 type {}", serde_json::json!(lua))).keys("enter");
        self.debugger().transcript().next_back().unwrap().to_owned()
    }

    #[track_caller]
    fn debugger_looks_like(&mut self, name: &str) -> &mut Editing {
        assert_rgb_looks_like(&format!("debugger-{name}"), 320, self.sitting.shell.picture().as_flattened());
        self
    }
}

#[test]
fn a_breakpoint_stops_the_game_and_lines_are_stepped_both_ways() {
    let mut editing = editing(&[("main.lua", GAME)]);
    editing.break_at(12).keys("ctrl+r").wait(3);
    assert_eq!((editing.stack(), editing.machine().frames()), ("_update:12".to_owned(), 0));
    let forwards = [
        "fall:6 _update:12",
        "fall:7 _update:12",
        "_update:13",
        "_update:17",
        "_draw:20",
        "_draw:21",
        "_draw:22",
        "",
        "_update:12",
    ];
    assert_eq!(editing.stacks("f11 f10 shift+f11 f10 f10 f10 f10 f10 f10"), forwards);
    assert_eq!(editing.stacks("f10 shift+f10"), ["_update:13", "fall:8 _update:12"]);
    editing.point(108, 56).debugger_looks_like("code");
    let backwards = ["fall:7 _update:12", "fall:6 _update:12", "_update:12", "", "_draw:22"];
    assert_eq!(editing.stacks("shift+f10 shift+f10 shift+f10 shift+f10 shift+f10"), backwards);
    assert_eq!(value_in(editing.machine(), "ball.y, frame()"), "20.5 0");
}

#[test]
fn a_debugged_game_does_and_costs_what_it_would_have() {
    let source = GAME.replace("cls(DARK_BLUE)", "cls(DARK_BLUE) print(stat('cycles') .. ' ' .. rnd(100), 0, 0)");
    let mut editing = editing(&[("main.lua", &source)]);
    editing.break_at(14).keys("ctrl+r").wait(20).keys("f11 f11 f11 shift+f10 ctrl+3 ctrl+4 f6 f6 f7 ctrl+2");
    assert_eq!(editing.ask("ball.y > 0 and #tostring({})"), "17");
    editing.keys("shift+f9 ctrl+2 shift+f9 f5").wait(10).keys("f5");
    let mut plain = Machine::new(editing.cart(), Default::default());
    (0..editing.machine().frames()).for_each(|_| plain.run_frame(&Default::default()).unwrap());
    assert!(
        plain.frames() > 20
            && (plain.frame(), plain.meters()) == (editing.machine().frame(), editing.machine().meters())
    );
}

#[test]
fn breakpoints_follow_edits_and_an_edit_at_one_runs_the_frame_again() {
    let mut editing = editing(&[("main.lua", GAME)]);
    editing.break_at(15).keys("ctrl+r").wait(20);
    assert_eq!((editing.stack(), value_in(editing.machine(), "bounces")), ("_update:15".to_owned(), "1".to_owned()));
    let frames = editing.machine().frames();
    editing.keys("escape up end").text("0\n").looks_like("code-breakpoint").keys("escape").wait(2);
    assert_eq!((editing.stack(), value_in(editing.machine(), "bounces")), ("_update:16".to_owned(), "10".to_owned()));
    assert_eq!(editing.machine().frames(), frames);
}

#[test]
fn a_frame_that_is_run_again_after_an_edit_has_the_same_input() {
    let mut editing = editing(&[("main.lua", "function _update()\n  if btnp('a') then\n    power = 1\n  end\nend")]);
    editing.break_at(3).keys("ctrl+r").script("3 press a").wait(2).keys("escape end").text("0").keys("escape").wait(2);
    assert_eq!(editing.stack(), "_update:3");
    assert_eq!(value_in(editing.keys("f10").machine(), "power"), "10");
}

#[test]
fn a_game_that_reads_ctrl_keeps_ctrl_d() {
    let mut live = Live::new(&[("main.lua", "function _update() firing = key('ctrl') end")]);
    assert!(live.sitting.keys("ctrl+d").shell.debugger().is_none());
    assert!(live.sitting.keys("ctrl+shift+d").shell.debugger().is_some());
    assert!(live.sitting.keys("ctrl+d").shell.workbench().is_none(), "a player who only looked goes on as a player");
}

#[test]
fn breakpoints_work_at_the_top_level_in_required_files_and_in_coroutines() {
    let main = "local story = require 'story'\nlocal told = coroutine.wrap(story)\nfunction _update()\n  told()\n  done = true\nend";
    let mut editing = editing(&[
        ("main.lua", main),
        ("story.lua", "local page = 1\nreturn function()\n  coroutine.yield()\n  page += 1\nend"),
    ]);
    editing.keys("ctrl+tab").break_at(1).break_at(3).keys("ctrl+r").wait(2);
    assert_eq!(editing.stack(), "story.lua:1 main.lua:1");
    assert_eq!(editing.stacks("f5 f10"), ["function:3 _update:4", "_update:5"]);
}

#[test]
fn frames_step_both_ways_and_slow_motion_slows_them() {
    let mut editing = editing(&[("main.lua", "x = 0 function _update() if btn('right') then x += 1 end end")]);
    editing.keys("ctrl+r").script("0 hold right\n10 release right").keys("ctrl+d");
    let state = |editing: &mut Editing| value_in(editing.machine(), "frame(), x");
    assert_eq!(state(editing.wait(5)), "13 10");
    assert_eq!(state(editing.keys("f6 f6 f6 f6 f6")), "8 7");
    assert_eq!(state(editing.keys("f7 f7")), "10 9", "the input is played back");
    assert_eq!(state(editing.drag(&[(200, 6), (100, 6)])), "0 nil");
    assert_eq!(state(editing.keys("f8 f8 f5").wait(36)), "10 9");
    assert_eq!(state(editing.script("0 hold left\n7 release left").keys("f5")), "13 9", "a button takes over");
    assert!(editing.keys("ctrl+d").sitting.shell.debugger().is_none());
}

#[test]
fn the_prompt_sees_and_changes_variables() {
    let mut editing = editing(&[("main.lua", GAME)]);
    editing.break_at(7).keys("ctrl+r").wait(2);
    assert_eq!(editing.ask("speed, pull, GRAVITY, bounces, thing"), "0.5, 0.5, 0.5, 0, {x=40, y=20, dy=0}");
    assert_eq!(editing.ask("GRAVITY = 2"), "'GRAVITY' can be changed only by editing the code");
    assert_eq!(editing.ask("ball.x.y = 1"), "attempt to index a number value (field 'x')");
    assert_eq!(editing.ask("speed +"), "unexpected symbol near <eof>");
    editing.ask("speed = 30 collectgarbage()");
    editing.debugger_looks_like("prompt").keys("f7");
    assert_eq!(editing.ask("ball.y"), "50");
    editing.keys("ctrl+3").click(40, 27).double_click(60, 36).text("ball.x = 77\n");
    assert_eq!(value_in(editing.machine(), "ball.x"), "77");
}

#[test]
fn an_error_opens_at_its_line_and_can_be_watched_again() {
    let source = GAME.replace("bounces += 1", "local best = scores.best");
    let Live { workspace, mut sitting } = Live::new(&[("main.lua", &source)]);
    assert!(sitting.shell.is_showing_error());
    sitting.wait(20).keys("right right enter");
    let mut editing = Editing::in_sitting(workspace, sitting);
    assert_eq!((editing.stack(), value_in(editing.machine(), "ball.y")), ("_update:14".to_owned(), "65.5".to_owned()));
    editing.debugger_looks_like("error").keys("enter").wait(10);
    assert!(editing.debugger().failure().is_none() && editing.machine().frames() < 10);
    editing.wait(30);
    assert!(editing.debugger().failure().is_some_and(|error| error.message.contains("scores")));
    editing.keys("shift+f10").ask("scores = {}");
    editing.keys("f5").wait(10);
    assert!(editing.debugger().failure().is_none() && editing.machine().frames() > 14);
}

#[test]
fn a_frame_that_never_ends_can_be_stopped_and_looked_at() {
    let mut editing = editing(&[(
        "main.lua",
        "function _update()\n  local turns = 0\n  while frame() == 2 do\n    turns += #('x'):rep(100000)\n  end\nend",
    )]);
    editing.keys("ctrl+r").wait(2).keys("ctrl+d");
    assert!(editing.debugger().is_paused() && editing.stack().starts_with("_update:"));
    assert_eq!(editing.ask("turns > 0"), "true");
}

const STAGE: [(&str, &str); 3] = [
    ("kinds.txt", "kind guard\nsize 16,16\nvalue health 3\nmovement path\npath 60,0 60,40\n\nkind gem\nsize 8,8"),
    ("scenes/yard.scene", "background dark_green\nobject guard 40 80\nobject gem 60 80\nobject gem 200 150"),
    (
        "cart.events",
        "when always\nthen add 1 to lives\n\nwhen guard collides with gem\nthen destroy gem\nand add 10 to score",
    ),
];

#[test]
fn an_event_stops_when_it_fires_and_objects_can_be_clicked() {
    let mut editing = editing(&STAGE);
    editing.keys("ctrl+6 down f9 ctrl+r").wait(30);
    assert!(editing.debugger().is_paused() && editing.machine().frames() > 2);
    assert_eq!(value_in(editing.debugger_looks_like("event").machine(), "globals.score"), "0");
    assert_eq!(value_in(editing.keys("f7").machine(), "globals.score"), "10");
    let [x, y] =
        ["x", "y"].map(|axis| value_in(editing.machine(), &format!("flr(all_of('guard')[1].{axis})")).parse().unwrap());
    editing.keys("f2 f4").click(x, y).debugger_looks_like("object");
}

#[test]
fn the_profile_accounts_for_every_cycle_by_function_and_by_event() {
    let main = "local function busy(turns)\n  for _ = 1, turns do end\nend\nfunction _update()\n  busy(frame() % 8 * 500)\n  busy(1000)\nend";
    let mut editing = editing(&[STAGE[0], STAGE[1], STAGE[2], ("main.lua", main)]);
    editing.keys("ctrl+r").wait(40).keys("ctrl+d ctrl+4").debugger_looks_like("profile");
    editing.click(80, 76).debugger_looks_like("profile-events");

    let mut machine = editing.machine().clone();
    let turns = 1000 + machine.frames() % 8 * 500;
    let tally = Profile::of_next_frame(&mut machine, &Default::default(), || true).unwrap().tally;
    let cost = |name: &str| tally.functions().iter().find(|cost| cost.name == name).unwrap();
    assert_eq!(tally.functions().iter().map(|cost| cost.own).sum::<u64>(), machine.meters().cycles);
    assert!(cost("busy").calls == 2 && (turns..turns + 20).contains(&cost("busy").own));
    assert_eq!(cost("_update").total, cost("_update").own + cost("busy").total + cost("frame").total);
}

#[test]
fn the_profile_counts_a_deep_recursion_once_and_follows_coroutines() {
    let main = "local function deep(n)\n  if n == 0 then coroutine.yield() return 0 end\n  return 1 + deep(n - 1)\nend\n\
                local function outer()\n  local run = coroutine.wrap(deep)\n  run(20)\n  run()\nend\n\
                local function fall(n) return n > 0 and 1 + fall(n - 1) or 0 end\nfunction _update() outer() fall(300) end";
    let mut machine = crate::running::run(main);
    let tally = Profile::of_next_frame(&mut machine, &Default::default(), || true).unwrap().tally;
    let cost = |name: &str| tally.functions().iter().find(|cost| cost.name == name).unwrap();
    assert_eq!((cost("deep").calls, cost("fall").calls, cost("fall").total), (21, 301, cost("fall").own));
    assert!(cost("outer").total > cost("deep").total && cost("deep").total >= cost("deep").own);
    assert_eq!(cost("_update").total, cost("_update").own + cost("outer").total + cost("fall").total);
}

#[test]
fn the_game_plays_on_while_a_frame_is_counted() {
    let mut editing = editing(&[("main.lua", GAME)]);
    let desk = editing.slow_down();
    editing.keys("ctrl+r").wait(5).keys("ctrl+d ctrl+4").debugger_looks_like("profile-counting").keys("f5").wait(60);
    assert!(editing.machine().frames() > 60 && desk.waiting() == 1, "one count is made at a time");

    // The count of a frame that has been left is given up, and the one on show is counted.
    editing.keys("f5");
    for _ in 0..2 {
        desk.run_jobs();
        editing.wait(3);
    }
    assert_eq!(desk.waiting(), 0);
    editing.debugger_looks_like("profile-counted");
}

#[test]
fn a_part_has_breakpoints_of_its_own() {
    let source = "local turns = 0\nfunction _update()\n  turns += 1\n  if turns == 4 then ACT end\nend";
    let [train, car] = ["turns = 0 enter_part('car')", "leave_part()"]
        .map(|act| Cart::from_code("main.lua", &source.replace("ACT", act)));
    let cart = Cart { parts: Arc::new([Part::new("car", &car).unwrap()]), ..train };
    let mut editing = Editing::new(&cart, "ctrl+1");
    let place =
        |editing: &mut Editing| (editing.machine().part().is_some(), editing.stack(), editing.machine().frames());

    // The train's first line runs once, and its breakpoint is not the car's.
    editing.break_at(1).keys("ctrl+r").wait(2).keys("f7 f7 f7 f7 f7");
    assert_eq!(place(&mut editing), (true, String::new(), 5));
    editing.keys("f9 f5").wait(20);
    assert_eq!(place(&mut editing), (true, "main.lua:1".to_owned(), 12), "it stops at the start of the next visit");
    editing.keys("shift+f9 f5").wait(20);
    assert!(!editing.debugger().is_paused());
}

#[test]
fn breakpoints_follow_a_file_to_its_new_name() {
    let mut editing = editing(&[("main.lua", "require 'tale'"), ("story.lua", "x = 1\ny = 2")]);
    editing.keys("ctrl+tab").break_at(2).keys("f2").text("tale\n").keys("ctrl+r").wait(2);
    assert_eq!(editing.stack(), "tale.lua:2 main.lua:1");
}

#[test]
fn a_script_debugs_from_the_command_line() {
    let workspace = Workspace::new();
    workspace.write(
        "game.lua",
        "function _update()\n  local twice = 2 * frame()\n  if twice == 10 then\n    done = true\n  end\nend",
    );
    let script = "0 key down\n2 key down\n4 key down\n6 key f9\n8 key ctrl+r\n30 key ctrl+5\n32 type trace(frame(), twice, done)\n34 key enter\n36 wait";
    workspace.write("input.txt", script);
    assert_eq!(workspace.succeed(&["edit", "game.lua", "--headless", "--input", "input.txt"]).out, "5\t10\tnil\n");
}

#[test]
fn random_input_does_no_harm() {
    const KEYS: [&str; 24] = [
        "f5",
        "f6",
        "f7",
        "f8",
        "f9",
        "f10",
        "f11",
        "shift+f10",
        "shift+f11",
        "f2",
        "f3",
        "f4",
        "ctrl+1",
        "ctrl+2",
        "ctrl+3",
        "ctrl+4",
        "ctrl+5",
        "enter",
        "up",
        "ctrl+shift+r",
        "ctrl+shift+d",
        "escape",
        "ctrl+r",
        "right",
    ];
    let source = GAME.replace("bounces += 1", "bounces += 1 + bounces.x");
    let (mut editing, mut dice) =
        (editing(&[STAGE[0], STAGE[1], STAGE[2], ("main.lua", &source)]), crate::lua::dice::Dice::new(8));
    let mut debugged = 0;
    for _ in 0..400 {
        match dice.below(8) {
            0 => editing.script("0 type ball.x = ball.x + 1"),
            1 | 2 => editing.point(dice.below(320) as i32, dice.below(200) as i32).script("0 click"),
            _ if editing.sitting.shell.debugger().is_none() => editing.keys("ctrl+shift+d"),
            _ => editing.keys(KEYS[dice.below(KEYS.len())]),
        };
        debugged += usize::from(editing.sitting.shell.debugger().is_some());
    }
    assert!(debugged > 200, "{debugged}");
}

#[test]
fn events_of_every_shape_can_be_stopped_at() {
    for actions in ["", "then wait 2 frames\nand win", "then destroy guard", "then create gem at 1 2"] {
        let mut editing = editing(&[STAGE[0], STAGE[1], ("cart.events", &format!("when lives > 0\n{actions}"))]);
        assert!(editing.keys("ctrl+6 f9 ctrl+r").wait(3).sitting.shell.debugger().is_some(), "{actions}");
    }
}
