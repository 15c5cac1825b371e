//! Edits reach a running game and leave its state alone, from an outside editor and from the console's own.

use std::sync::Arc;

use railcart::cart::Cart;
use railcart::console::{Button, Input, Machine};

use crate::editing::Editing;
use crate::sitting::Sitting;
use crate::workspace::{Workspace, repository};

/// A cart folder being played, while another program changes its files.
pub struct Live {
    pub workspace: Workspace,
    pub sitting: Sitting,
}

pub fn folder_of(files: &[(&str, &str)]) -> Workspace {
    let workspace = Workspace::new();
    workspace.write("game/cart.toml", "format = 1\n");
    files.iter().for_each(|(name, text)| workspace.write(&format!("game/{name}"), text));
    workspace
}

impl Live {
    pub fn new(files: &[(&str, &str)]) -> Live {
        let workspace = folder_of(files);
        let mut sitting = Sitting::playing(&workspace, "game");
        sitting.wait(28);
        Live { workspace, sitting }
    }

    /// Makes replacements in a file, and waits until the console has looked.
    #[track_caller]
    fn edit(&mut self, file: &str, changes: &[(&str, &str)]) -> &mut Live {
        let path = format!("game/{file}");
        let mut text = self.workspace.text(&path);
        for (old, new) in changes {
            assert!(text.contains(old), "{old:?} is not in {text}");
            text = text.replacen(old, new, 1);
        }
        self.workspace.write(&path, text);
        self.sitting.log();
        self.sitting.wait(30);
        self
    }

    fn machine(&self) -> &Machine {
        self.sitting.shell.machine().expect("the game is running")
    }

    /// What a Lua expression comes to.
    #[track_caller]
    fn value(&self, expression: &str) -> String {
        value_in(self.machine(), expression)
    }
}

#[track_caller]
pub fn value_in(machine: &Machine, expression: &str) -> String {
    let mut machine = machine.clone();
    let values = machine.evaluate(expression, 0).unwrap().values;
    values.iter().map(|value| String::from_utf8(machine.vm().display(*value)).unwrap()).collect::<Vec<_>>().join(" ")
}

#[test]
fn functions_are_replaced_and_variables_kept() {
    let source = "
        trace('top level')
        local STEP = 1
        local ticks, doubled = 0, 0
        total = 0
        local function tick() ticks += STEP end
        function _init() trace('init') end
        function _update() tick() total += 1 end";
    let mut live = Live::new(&[("main.lua", source)]);
    live.edit("main.lua", &[("STEP = 1", "STEP = 100"), ("total += 1", "total += 1 doubled = 2 * total")]);
    // The console looks every 30 frames, so the last 28 of these 58 ran the new code.
    assert_eq!(live.value("ticks, total, doubled, frame()"), "2830 58 116 58");
    assert_eq!(live.sitting.log(), [""; 0], "the top level and _init do not run again");
}

#[test]
fn starting_values_follow_the_code_unless_the_game_has_changed_them() {
    let source = "
        gravity, lives = 1, 3
        local colours = { 1, 2, 3 }
        local rules = { old = true }
        function _init() hero = { x = 0, speed = 1 } enemies = { { name = 'bat', age = 0 } } end
        function _update()
          hero.x += 1
          lives = 2
          for enemy in all(enemies) do enemy.age += 1 end
          shown = table.concat(colours) .. tostring(rules.old)
        end";
    let mut live = Live::new(&[("main.lua", source)]);
    let changes = [
        ("1, 3", "5, 9"),
        ("{ 1, 2, 3 }", "{ 7, 8 }"),
        ("old = true", ""),
        ("x = 0, speed = 1", "x = 500, speed = 4, bag = { gems = 6 }"),
        ("{ { name", "{ { name = 'rat', age = 0 }, { name"),
    ];
    live.edit("main.lua", &changes);
    assert_eq!(live.value("gravity, lives, hero.x, hero.speed, hero.bag.gems, shown"), "5 2 58 4 6 78nil");
    assert_eq!(live.value("enemies[1].name, enemies[1].age, enemies[2].name, enemies[2].age"), "rat 28 bat 58");
}

#[test]
fn closures_methods_modules_and_coroutines_get_the_new_code() {
    let main = "
        local bat = require 'bat'
        local title = { name = 'title', update = function() return 'title' end }
        local game = { name = 'game', update = function() return 'game 1' end }
        screen = title
        local function counter(count) return function() count += 1 return count end end
        local function word() return 'old' end
        function _update()
          if frame() == 5 then
            screen, pet, count = game, bat.new(), counter(1000)
            talk = coroutine.wrap(function() while true do coroutine.yield(word()) end end)
            listeners = { [word] = true }
          end
          if pet then seen = table.concat({ screen.update(), pet:cry(), count(), talk(), tostring(listeners[word]) }, ' ') end
        end";
    let bat = "local Bat = {} Bat.__index = Bat
        function Bat.new() return setmetatable({}, Bat) end
        function Bat:cry() return 'eek' end
        return Bat";
    let mut live = Live::new(&[("main.lua", main), ("bat.lua", bat)]);
    live.workspace.write("game/loud.lua", "return string.upper");
    live.workspace.write(
        "game/bat.lua",
        bat.replace(
            "return 'eek' end",
            "return self:shout() end function Bat:shout() return require('loud')('eek') end",
        ),
    );
    let changes = [
        ("game 1", "game 2"),
        ("name = 'title'", "name = 'title', song = 1"),
        ("local title", "local intro = { update = function() return 'intro' end } local title"),
        ("count += 1", "count += 10"),
        ("'old'", "'new'"),
    ];
    live.edit("main.lua", &changes);
    assert_eq!(live.value("seen, screen.song"), "game 2 EEK 1305 new true nil");
}

#[test]
fn broken_code_leaves_the_old_running_and_other_edits_still_arrive() {
    let files = [("main.lua", "count = 0\nfunction _update() count += 1 end"), ("globals.txt", "value price 5")];
    let mut live = Live::new(&files);
    for (old, new, complaint) in [
        ("+= 1", "+= +", "main.lua:2: unexpected symbol"),
        ("+= + end", "+= 2 end\nlaunch()", "main.lua:3: attempt to call"),
    ] {
        let log = live.edit("main.lua", &[(old, new)]).sitting.log();
        assert!(
            log.len() == 1 && log[0].contains("The old code is still running") && log[0].contains(complaint),
            "{log:?}"
        );
    }
    assert_eq!(live.edit("globals.txt", &[("5", "7")]).value("count, globals.price"), "118 7");
    let log = live.edit("globals.txt", &[("value", "valeu")]).sitting.log();
    assert!(log.len() == 1 && log[0].contains("cannot be read") && log[0].contains("globals.txt"), "{log:?}");
    live.workspace.write("game/globals.txt", "value price 7");
    assert_eq!(live.edit("main.lua", &[("launch()", "")]).value("count"), "206");
}

#[test]
fn what_only_a_start_can_do_is_said_and_a_sketch_simply_runs_again() {
    let mut live = Live::new(&[("main.lua", "kind('bat', {}) function _init() end")]);
    let log = live.edit("main.lua", &[("_init()", "_init() spawn('bat', 9, 9)")]).sitting.log();
    assert_eq!(log, ["Reloaded, but some of the change needs a fresh start: Ctrl+R"]);
    let mut sketch = Live::new(&[("main.lua", "trace('one')")]);
    assert_eq!(sketch.edit("main.lua", &[("one", "two")]).sitting.log(), ["two"]);
}

#[test]
fn mending_an_error_plays_on_from_the_frame_that_failed() {
    let mut live =
        Live::new(&[("main.lua", "count = 0 function _update() count += 1 if count == 20 then boom() end end")]);
    assert!(live.sitting.shell.is_showing_error());
    assert!(live.edit("main.lua", &[("boom()", "boom(")]).sitting.log()[0].starts_with("Not reloaded. main.lua:1"));
    live.edit("main.lua", &[("boom(", "trace('mended', count)")]);
    assert_eq!(live.sitting.log(), ["mended\t20"]);
    assert_eq!(live.value("count - frame()"), "0");

    let source = "count = 0 function _update() count += 1 if count == 9 then boom()\nend end";
    let mut editing = Editing::new(&Cart::from_code("main.lua", source), "ctrl+1");
    editing.keys("ctrl+r").wait(50).keys("end backspace escape").wait(40);
    assert!(editing.sitting.shell.is_editing());
    editing.keys("ctrl+home end backspace").script("0 type =count").keys("escape").wait(2);
    assert_eq!(value_in(editing.sitting.shell.machine().unwrap(), "boom, count > 9 and count < 20"), "9 true");
}

const KINDS: &str = "kind ball\nsize 8,8\nmovement straight\nspeed 16\nvalue health 3\nvalue worth 1\n\nkind rock\nsize 8,8\n\nkind bush\nsize 8,8";
const SCENE: &str =
    "object rock 10 10\nobject ball 20 50\nobject rock 30 10\nobject bush 90 90\nlayer 3 1\ntile 64 64\n1 2 3";

#[test]
fn kinds_scenes_and_tiles_change_under_the_objects() {
    let main = "function _init() mset(0, 0, 9) mset(1, 0, 9) end
        function _update() ball = all_of('ball')[1] if frame() == 1 then ball.health, ball.note = 2, 'mine' end end";
    let scene = format!("size 320,200\n{SCENE}");
    let mut live = Live::new(&[("main.lua", main), ("kinds.txt", KINDS), ("scenes/yard.scene", &scene)]);
    live.workspace.write(
        "game/kinds.txt",
        KINDS
            .replace("speed 16", "speed 32")
            .replace("value health 3\nvalue worth 1", "value worth 50\nvalue health 8"),
    );
    let changes = [("object rock 10 10\n", ""), ("bush 90 90", "bush 100 95\nobject bush 5 6"), ("1 2 3", "1 5 6")];
    live.edit("scenes/yard.scene", &changes);
    assert_eq!(live.value("ball.x, ball.health, ball.worth, ball.note, ball.id"), "106 2 50 mine 2");
    assert_eq!(
        live.value("count_of('rock'), all_of('rock')[1].x, all_of('bush')[1].x, all_of('bush')[2].y"),
        "1 30 100 6"
    );
    assert_eq!(live.value("mget(0, 0), mget(1, 0), mget(2, 0)"), "9 5 6");
}

#[test]
fn events_are_replaced_and_remember_that_they_have_run() {
    let events = "when only once\nthen add 100 to score\n\nwhen always\nthen add 1 to lives";
    let main = "calls = 0 events(function() calls += 1 end) kind('spark', { update = function() seen = 'old' end }) spawn('spark', 9, 9)";
    let mut live = Live::new(&[("cart.events", events), ("main.lua", main), ("globals.txt", "value lives 0")]);
    live.workspace.write("game/main.lua", main.replace("'old'", "'new'"));
    live.edit(
        "cart.events",
        &[
            ("when only once", "when score > 0\nand only once\nthen add 5 to score\n\nwhen only once"),
            ("add 1 to lives", "add 2 to lives"),
        ],
    );
    assert_eq!(live.value("globals.score, globals.lives, calls, seen, count_of('spark')"), "105 86 58 new 1");
    assert_eq!(live.machine().fired(None), [1, 1, 58]);
}

#[test]
fn deleting_the_scene_in_play_starts_the_game_again() {
    let mut live = Live::new(&[("kinds.txt", KINDS), ("scenes/a.scene", SCENE), ("scenes/b.scene", "object rock 1 1")]);
    std::fs::remove_file(live.workspace.path("game/scenes/a.scene")).unwrap();
    assert_eq!(live.sitting.wait(10).log(), ["The game has started again: the scene in play has been deleted"]);
    assert_eq!(live.machine().stage().room.scene.name, "b");
}

const COUNTER: &str =
    "function _draw() cls() spr(2, 0, 0) end\ncount = 0 function _update() if btn('right') then count += 1\nend end";

#[test]
fn code_and_art_from_the_editors_reach_the_game_on_escape() {
    let mut editing = Editing::new(&Cart::from_code("main.lua", COUNTER), "ctrl+1");
    editing.keys("ctrl+r").script("0 hold right\n5 release right").keys("escape down end").text("0");
    editing.keys("ctrl+2").drag(&[(48, 18), (80, 50)]).keys("escape").script("0 hold right\n2 release right");
    let machine = editing.sitting.shell.machine().unwrap();
    assert_eq!(value_in(machine, "count"), "25");
    assert!(
        machine.banks()[0] == editing.cart().banks[0]
            && machine.frame().image.pixels.iter().any(|pixel| pixel % 16 != 0)
    );
}

#[test]
fn a_song_that_is_playing_takes_up_an_edit() {
    let workspace = Workspace::new();
    workspace.succeed(&["new", "game", "--template", "lua"]);
    let mut live = Live { sitting: Sitting::playing(&workspace, "game"), workspace };
    live.sitting.wait(5);
    assert!(live.machine().samples().iter().any(|sample| *sample != [0, 0]));
    let before = live.machine().cart().sounds.clone();
    let songs = live.workspace.text("game/sound/songs.txt");
    let mut unedited = live.machine().clone();
    live.workspace.write("game/sound/songs.txt", songs.replacen("tempo 1", "tempo 2", 1));
    live.sitting.wait(50);
    (0..50).for_each(|_| unedited.run_frame(&Default::default()).unwrap());
    assert!(live.machine().cart().sounds != before && live.machine().samples() != unedited.samples());
    assert_eq!(live.machine().frame(), unedited.frame());
}

#[test]
fn the_input_is_run_again_on_the_changed_cart_to_the_same_frame() {
    let workspace = Workspace::new();
    workspace.write(
        "game.lua",
        "count = 0 function _update() if btn('right') then count += 1\nend\nlast = frame() .. ' ' .. count end",
    );
    let script = "0 key ctrl+r\n5 hold right\n12 release right\n40 key escape\n45 key end\n47 type 0\n50 key ctrl+shift+r\n\
                  80 key ctrl+5\n85 type trace(last)\n87 key enter\n90 wait";
    workspace.write("input.txt", script);
    assert_eq!(workspace.succeed(&["edit", "game.lua", "--headless", "--input", "input.txt"]).out, "38 70\n");
}

#[test]
fn a_game_changed_in_the_editors_stops_writing_saved_data() {
    let source =
        "best = 1\nfunction _update() save_data('best', best) end function _init() trace(load_data('best')) end";
    let mut live = Live::new(&[("main.lua", source)]);
    live.sitting.keys("escape end").script("0 type 0").keys("escape").wait(70);
    assert_eq!(live.value("load_data('best')"), "10");
    live.sitting.shell.save();
    assert_eq!(Sitting::playing(&live.workspace, "game").wait(1).log(), ["1"]);
}

#[test]
fn a_stamp_is_no_change_to_the_game() {
    let mut live = Live::new(&[("main.lua", "trace('started')")]);
    live.workspace.write("game/stamps.txt", "stamp 2 1\nbank 0\ntile 16 16\n 1 2\n");
    assert_eq!(live.sitting.wait(30).log(), ["started"]);
    assert_eq!(live.edit("main.lua", &[("started", "again")]).sitting.log(), ["again"]);
}

/// A comment changes nothing, so whatever the game then does differently is the reload's doing.
#[test]
fn every_sample_and_template_plays_on_unchanged_after_a_reload() {
    let entries =
        ["bios/templates", "carts"].into_iter().flat_map(|folder| repository().join(folder).read_dir().unwrap());
    for path in entries.map(|entry| entry.unwrap().path()).filter(|path| path.join("cart.toml").exists()) {
        let name = path.display();
        let cart = Arc::new(railcart::host::carts::open(&path).unwrap().cart);
        let mut edited = Cart::clone(&cart);
        let main = format!("-- new\n{}", cart.main_file().map_or("", |(_, source)| source));
        Arc::make_mut(&mut edited.code).insert("main.lua".to_owned(), main.into());
        let mut input = Input::default();
        let mut play = |machines: &mut [&mut Machine], frames: u64| {
            for frame in 0..frames {
                input.set_button(Button::Right, 0, true);
                input.set_button(Button::A, 0, frame % 4 == 1);
                machines.iter_mut().for_each(|machine| machine.run_frame(&input).unwrap());
            }
        };
        let mut machine = Machine::new(cart, Default::default());
        play(&mut [&mut machine], 8);
        let (mut reloaded, shortfall) =
            machine.reloaded(&edited.into()).unwrap_or_else(|refusal| panic!("{name}: {refusal:?}"));
        play(&mut [&mut machine, &mut reloaded], 8);
        assert_eq!(shortfall, Default::default(), "{name}");
        assert!((machine.frame(), machine.samples()) == (reloaded.frame(), reloaded.samples()), "{name}");
    }
}
