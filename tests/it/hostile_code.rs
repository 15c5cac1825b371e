//! Carts that loop, recurse, hoard memory, or call the API with nonsense.

use railcart::console::{Input, Step, api};
use railcart::gfx::Image;
use railcart::limits::CYCLES_PER_FRAME;

use crate::games::game;
use crate::running::{assert_draws, boot, cart, failure, log, run_cart, traces, with_picture};
use crate::workspace::Workspace;

#[test]
fn an_endless_frame_keeps_handing_back_control_and_can_be_stopped() {
    for endless in [
        "while true do end",
        "::again:: goto again",
        "while true do pcall(function() while true do end end) end",
        "xpcall(error, function() while true do end end)",
        "coroutine.wrap(function() repeat until false end)()",
        "local function f() return f() end f()",
        "string.find(('a'):rep(40), ('a*'):rep(30) .. 'b')",
        "string.gsub(('a'):rep(100000), '.-b', '')",
        "table.sort({ 1, 2, 3 }, function() while true do end end)",
        "local t = { 1, 2 } while true do for _ in all(t) do end end",
        "local _ <close> = setmetatable({}, { __close = function() while true do end end })",
    ] {
        let mut machine = boot(cart(&format!("function _update()\n{endless} end")));
        for _ in 0..3 {
            assert_eq!(machine.step(&Input::default()).unwrap(), Step::Unfinished, "{endless}");
        }
        let error = machine.interrupt("stopped");
        assert_eq!(error.message, "main.lua:2: stopped", "{endless}");
        assert!(!error.traceback.is_empty() && machine.step(&Input::default()).is_err());
    }
}

#[test]
fn without_a_window_an_endless_frame_is_an_error_that_pcall_cannot_catch() {
    let workspace = Workspace::new();
    workspace.write("loop.lua", "trace('before')\nwhile true do pcall(function() while true do cls() end end) end");
    let ran =
        workspace.fail(&["run", "loop.lua", "--headless"], "loop.lua:2: this frame did not end within 600 frames'");
    assert!(ran.out == "before\n" && ran.err.contains("traceback:"), "{ran:?}");
}

#[test]
fn endless_recursion_is_an_ordinary_error() {
    for endless in [
        "local function f() return 1 + f() end f()",
        "local t = setmetatable({}, { __index = function(t, k) return t[k] + 1 end }) return t.x",
        "local function f() coroutine.wrap(f)() end f()",
        "local function f() foreach({ 1 }, f) end f()",
        "local function f() return (('x'):gsub('.', f)) end f()",
    ] {
        let error = failure(cart(&format!("\n{endless}")));
        assert!(error.message.starts_with("main.lua:2:"), "{endless}: {error}");
        assert!(error.to_string().len() < 10_000, "{endless}");
    }
    assert!(failure(cart("local function f() f() end f()")).message.contains("stack overflow"));
    assert_eq!(traces("local function f() f() end trace((pcall(f)))"), ["false"]);
}

#[test]
fn a_memory_bomb_is_an_ordinary_error() {
    for bomb in [
        "local t = {} while true do t[#t + 1] = {} end",
        "local t = {} while true do add(t, 1) end",
        "local s = 'x' while true do s = s .. s end",
        "local s = ('x'):rep(1 << 30)",
        "split(('x'):rep(4 << 20), '')",
        "save_data(('x'):rep(60000)) local t = {} while true do add(t, load_data()) end",
    ] {
        let message = failure(cart(&format!("\n{bomb}"))).message;
        assert!(message.starts_with("main.lua:2:") && message.contains("memory"), "{bomb}: {message}");
    }
    let source = "
        local t = {}
        trace((pcall(function() while true do add(t, ('x'):rep(1 << 20)) end end)), #t >= 14 and #t <= 16)
        t = nil
        function _draw() trace(#('y'):rep(1 << 20)) end";
    assert_eq!(traces(source), ["false true", "1048576"]);
    let persistent = "t = {} local function f() add(t, ('x'):rep(1 << 20)) end
        pcall(function() for i = 1, 300 do pcall(f) end end) local held = #t t = nil trace(held <= 17)";
    assert_eq!(traces(persistent), ["true"]);
}

#[test]
fn huge_shapes_are_right_where_they_cross_the_screen() {
    assert_draws("clip(0, 0, 3, 3) line(-1e6, -1e6, 1e6, 1e6)", "#.. .#. ..#");
    assert_draws("clip(0, 0, 3, 2) circfill(0, 0, math.huge) circ(0, 0, 1e300, 1)", "### ###");
    assert_draws("clip(0, 0, 3, 3) trifill(-1e6, -1e6, 1e6, 1e6, 1e6, -1e6)", "### .## ..#");
    assert_draws("clip(0, 0, 3, 1) sset(1, 0, 5) sspr(0, 0, 2, 1, -1e6 + 1, 0, 2e6, 1e9)", ".55");
    assert_draws("pset(0/0, 0/0, 1) pset(1 << 32, 0, 2) pset(math.mininteger, 0, 3)", "1");
}

/// Every function, with every mixture of wild values that a seed gives, under wild drawing states.
/// It may fail, but not panic, and not take longer than a screenful.
#[test]
fn wild_arguments_to_every_function_are_harmless() {
    let source = r#"
        local name, pcall, unpack, random = "NAME", pcall, table.unpack, math.random
        local numbers = { 0, 1, -1, 2, 7, 0.5, 64, 199, 320, -300, 1e-9, 65536, 1 << 28, -(1 << 28), 1 << 31, -(1 << 31),
          math.maxinteger, math.mininteger, 1e300, -1e300, math.huge, -math.huge, 0/0 }
        local others = { true, false, "", "title", "a", "narrow", "\xff\0\n\t", ("é\n"):rep(300), {}, { 1, 2, [0/1] = 3 }, print }
        for i = 0, 999 do sset(i % 32, i // 32, i) mset(i % 32, i // 32, i % 4) end
        local function wild(odds)
          if random() < odds then return others[random(#others + 1)] end
          return numbers[random(random(#numbers))]
        end
        function _update()
          for round = 1, 25 do
            local arguments, odds = {}, round % 3 * 0.2
            for i = 1, 11 do arguments[i] = wild(odds) end
            camera() clip() fillp() pal()
            if round % 4 == 0 then camera(wild(0), wild(0)) end
            if round % 5 == 0 then clip(wild(0), wild(0), wild(0), wild(0)) fillp(wild(0)) pal(1, 2) end
            pcall(_G[name], unpack(arguments, 1, round % 2 == 0 and 11 or random(0, 10)))
          end
        end"#;
    // Methods are no globals. `robustness::calls` tries them.
    for function in api::functions().filter(|function| !function.is_method()) {
        let source = source.replace("NAME", function.name());
        // Searching the largest layer 25 times rightly takes more than a frame, whatever the arguments are.
        let cart = match function.name() {
            "free_spot" => game(&[("main.lua", &source), ("scenes/small.scene", "layer 32 32")]),
            _ => cart(&source),
        };
        let mut machine = boot(with_picture(cart, "title", Image::new(30, 20)));
        for _ in 0..40 {
            machine.run_frame(&Input::default()).unwrap_or_else(|error| panic!("{}: {error}", function.name()));
            assert!(machine.meters().cycles < CYCLES_PER_FRAME as u64, "{}", function.name());
        }
    }
}

#[test]
fn a_carts_text_cannot_steer_the_terminal() {
    let workspace = Workspace::new();
    workspace.write("a.lua", "trace('\\27[2J\\r\\x9b\\u{9b}\\a') error('\\27]0;title\\7') -- \x1b[31m");
    let ran = workspace.fail(&["run", "a.lua", "--headless"], "\\u{1b}]0;title");
    assert!(ran.out.starts_with("\\u{1b}[2J"), "{ran:?}");
    assert!((ran.out + &ran.err).chars().all(|character| character == '\n' || !character.is_control()));
}

#[test]
fn the_log_keeps_only_its_newest_lines_when_nobody_takes_them() {
    let lines = log(&mut run_cart(cart("local long = ('x'):rep(200000) for i = 1, 100 do trace(i, long) end")));
    assert!(lines.iter().map(String::len).sum::<usize>() <= 1 << 20);
    assert!(lines.last().unwrap().starts_with("100 xxx"));

    let workspace = Workspace::new();
    workspace.write("a.lua", "for i = 1, 50000 do trace(i) end");
    assert_eq!(workspace.succeed(&["run", "a.lua", "--headless", "--frames", "1"]).out.lines().count(), 50_000);
}
