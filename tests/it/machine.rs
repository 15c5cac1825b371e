//! The frame, its budget, snapshots, and errors.

use railcart::console::{Input, Machine, Step};

use crate::pictures::{assert_looks_like, read_png};
use crate::running::{boot, cart, failure, log, play, run, run_frames, traces, with_file};
use crate::workspace::{Workspace, fixture};

#[test]
fn a_frame_is_update_then_draw_and_the_first_starts_the_cart() {
    let source = "
        trace('top')
        function _init() trace('init') end
        function _update() trace('update', frame(), time() * 60) end
        function _draw() trace('draw') _update60 = function() trace('sixty') end end";
    assert_eq!(play(source, "1"), ["top", "init", "update 0 0.0", "draw", "sixty", "draw"]);
}

#[test]
fn reset_starts_again_with_only_saved_data_and_the_win() {
    let source = "
        trace(left_over, pget(0, 0), load_data('runs'), btnp(4))
        function _update()
          if btnp(4) then left_over = 1 pset(0, 0) save_data('runs', 1) reset() end
          trace(frame())
        end";
    assert_eq!(play(source, "1 hold a\n3"), ["nil 0 nil false", "0", "1", "nil 0 1 false", "0", "1"]);
    let mut machine = run("if not load_data() then save_data(true) win() reset() end");
    run_frames(&mut machine, 1);
    assert!(machine.won() && machine.frames() == 2);
}

#[test]
fn a_heavy_frame_takes_several_steps_and_is_shown_only_when_whole() {
    let source =
        "function _draw() for i = 1, 1300 do cls(frame() + 1) end trace(stat('cycles') // 1000000, stat(7)) end";
    let mut machine = boot(cart(source));
    let steps = [(); 6].map(|()| (machine.step(&Input::default()).unwrap(), machine.frame().image.pixels[0]));
    let (waiting, done) = (Step::Unfinished, Step::Frame);
    assert_eq!(steps, [(waiting, 0), (waiting, 0), (done, 1), (waiting, 1), (waiting, 1), (done, 2)]);
    assert_eq!(log(&mut machine), ["0 60", "10 20"]);
}

#[test]
fn the_budget_is_enough_to_compute_every_pixel() {
    let source =
        "function _draw() for y = 0, 199 do for x = 0, 319 do pset(x, y, (x * x + y * y) // 64 % 128) end end end";
    assert_eq!(boot(cart(source)).step(&Input::default()).unwrap(), Step::Frame);
}

const BUSY: &str = "
    local sparks, walker = {}, coroutine.wrap(function() for x = 0, math.huge do coroutine.yield(x % 320) end end)
    function _update()
      add(sparks, { x = walker(), y = rnd(200), name = 'spark ' .. frame() })
      if #sparks > 20 then deli(sparks, 1) end
      sset(8 + rnd(8), rnd(8), rnd(128)) mset(rnd(40), rnd(25), 1) setrgb(rnd(128), rnd(255), 0, 0)
      save_data('n', load_data('n', 0) + 1)
    end
    function _draw()
      for i = 1, frame() % 7 == 0 and 700 or 1 do cls() end
      map() print(load_data('n') .. tostring(sparks[1]), 0, 0)
      for spark in all(sparks) do print(spark.name, spark.x, spark.y) end
    end";

#[test]
fn a_snapshot_runs_on_as_the_machine_did_even_from_mid_frame() {
    let run_on =
        |machine: &mut Machine| [(); 30].map(|()| (machine.step(&Input::default()).unwrap(), machine.frame().hash()));
    for mid_frame in [false, true] {
        let mut machine = boot(cart(BUSY));
        run_frames(&mut machine, 21);
        if mid_frame {
            assert_eq!(machine.step(&Input::default()).unwrap(), Step::Unfinished);
        }
        let snapshot = machine.clone();
        let first = run_on(&mut machine);
        assert_ne!(first[5], first[6]);
        machine.clone_from(&snapshot);
        assert_eq!(run_on(&mut machine), first);
    }
}

#[test]
fn an_error_shows_the_file_the_line_its_text_and_the_calls() {
    let main = "local player = require 'player'\nfunction _draw()\n  player.draw()\nend";
    let player = "local player = {}\nfunction player.draw()\n  spr(1400, 0, 0)\nend\nreturn player";
    let mut machine = boot(with_file(cart(main), "player.lua", player));
    let error = machine.step(&Input::default()).unwrap_err();
    let report = error.to_string();
    let (head, traceback) = report.split_once("\ntraceback:\n").unwrap();
    assert_eq!(
        head,
        "player.lua:3: spr: sprite 1400 is outside the bank (0-1023)
     1 | local player = {}
     2 | function player.draw()
>    3 |   spr(1400, 0, 0)
     4 | end
     5 | return player"
    );
    assert!(traceback.find("player.lua:3").unwrap() < traceback.find("main.lua:3").unwrap(), "{traceback}");
    assert_eq!(machine.step(&Input::default()).unwrap_err().to_string(), report);
}

#[test]
fn a_syntax_error_points_into_the_file_that_has_it() {
    for (cart, file) in
        [(cart("\nx = = 1"), "main.lua"), (with_file(cart("require 'a'"), "a.lua", "\nx = = 1"), "a.lua")]
    {
        let error = failure(cart);
        assert_eq!(error.message, format!("{file}:2: unexpected symbol near '='"));
        assert_eq!(error.place.unwrap().to_string(), format!("{file}:2"));
        assert_eq!(error.source[1], (2, "x = = 1".to_owned()));
    }
}

#[test]
fn a_wrong_argument_is_named_and_blamed_on_the_carts_line() {
    for (source, message) in [
        ("circ(1, nil)", "circ: argument 2 (y) must be a number, but it is nil"),
        ("rectfill(0, 0, 1, 1, 'red')", "rectfill: argument 5 (colour) must be a number, but it is a string"),
        ("add(enemies, 1)", "add: argument 1 (list) must be a table, but it is nil"),
        ("all(3)", "all: argument 1 (list) must be a table, but it is a number"),
        ("sub('a')", "sub: argument 2 (first) must be a number, but it is nil"),
        ("bank(8)", "bank: bank 8 is outside the cart (0-7)"),
        ("mset(0, 0, -1)", "mset: tile -1 is outside the bank (0-1023)"),
        ("btn('jump')", "btn: the buttons are left, right, up, down, a, b, x and y, not \"jump\""),
    ] {
        assert_eq!(failure(cart(&format!("\n{source}"))).message, format!("main.lua:2: {message}"));
    }
    assert_eq!(failure(cart("_draw = {}")).message, "_draw is a table, but it must be a function");
}

#[test]
fn another_consoles_name_gets_our_equivalent() {
    assert_eq!(failure(cart("printh('x')")).hint.unwrap(), "printh is from PICO-8. Use trace(text).");
    assert!(failure(cart("function _draw() pix(1, 2, 3) end")).hint.unwrap().contains("TIC-80. Use pset"));
    assert!(traces("function TIC() end")[0].starts_with("! nothing calls TIC()"));
}

#[test]
fn a_headless_run_gives_a_screenshot_and_stats() {
    let workspace = Workspace::new();
    let source =
        "function _draw() cls(YELLOW) spr(1) spr(2) if btn(4) then win() fade(1, BLUE) end end trace('hello', 2)";
    workspace.write("game.lua", source);
    workspace.write("keys.txt", "4 press a");
    let ran = workspace.succeed(&[
        "run",
        "game.lua",
        "--headless",
        "--input",
        "keys.txt",
        "--screenshot",
        "a.png",
        "--stats",
    ]);
    let (traced, stats) = ran.out.split_once('\n').unwrap();
    let stats: serde_json::Value = serde_json::from_str(stats).unwrap();
    assert_eq!(traced, "hello\t2");
    assert_eq!((&stats["frames"], &stats["won"], &stats["peak_sprites"]), (&5.into(), &true.into(), &2.into()));
    assert!((8000..9000).contains(&stats["peak_cycles"].as_u64().unwrap()), "{stats}");
    assert!(stats["peak_memory"].as_u64().unwrap() > 0 && stats["frame_hash"].is_string(), "{stats}");
    assert!(read_png(&workspace.read("a.png")) == (320, 200, [0x6d, 0x6e, 0xda].repeat(320 * 200)));
}

#[test]
fn the_showcase_and_the_palette_look_as_they_should() {
    for name in ["showcase", "palette"] {
        let machine = run(&std::fs::read_to_string(fixture(&format!("{name}.lua"))).unwrap());
        assert_looks_like(name, &machine.frame().image, &machine.frame().palette);
    }
}

/// A cart can print these numbers, so a table or a function more in `bios/` would part stored replays from their recordings.
#[test]
fn creation_numbers_start_where_they_always_have() {
    let mut machine = boot(cart("trace(tostring({}))"));
    run_frames(&mut machine, 1);
    assert_eq!(log(&mut machine), ["table: 0x00000045"]);
}

#[test]
fn lua_that_names_a_global_as_events_do_is_told_where_it_is() {
    let hint = |name: &str, events: &str| {
        let code = format!("function _init() {name} += 1 end");
        let files = [("main.lua", &*code), ("globals.txt", "value coins 0"), ("cart.events", events)];
        failure(crate::games::game(&files)).hint
    };
    assert_eq!(hint("lives", "when always\nthen win").as_deref(), Some("Did you mean 'globals.lives'?"));
    assert_eq!(hint("coins", "").as_deref(), Some("Did you mean 'globals.coins'?"));
    assert_eq!(hint("lives", ""), None);
}
