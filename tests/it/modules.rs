//! The `tween` and `paths` modules.

use crate::running::{boot, cart, failure, log, run_frames, traces};

/// What `t.x` is after each of so many updates, and any traces among them.
fn tweened(setup: &str, updates: usize) -> String {
    let each = format!("for _ = 1, {updates} do tween.update() trace(('%g'):format(t.x)) end");
    traces(&format!("tween = require 'tween' t = {{ x = 0 }} {setup} {each}")).join(" ")
}

#[test]
fn steps_follow_one_another_with_no_frame_lost() {
    let setup = "tween.to(t, 4, { x = 8 }, 'linear'):call(function() trace('there') end):wait(2):to(t, 2, { x = 0 }, 'in_quad')";
    assert_eq!(tweened(setup, 9), "2 4 6 there 8 8 8 6 0 0");
    assert_eq!(tweened("tween.to(t, 2, { x = 8 })", 2), "6 8");
    assert_eq!(tweened("tween.to(t, 0, { x = 8 }):to(t, 2, { x = 0 }, function(t) return t end)", 2), "4 0");
    assert_eq!(tweened("tween.after(2, function() t.x = 1 end)", 3), "0 1 1");
    assert_eq!(tweened("tween.every(2, function(s) t.x += 1 if t.x == 3 then s:stop() end end)", 8), "0 1 1 2 2 3 3 3");
    assert_eq!(tweened("tween.after(1, function() tween.to(t, 2, { x = 2 }, 'linear') end)", 3), "0 1 2");
}

#[test]
fn loops_go_back_and_can_be_stopped_held_or_finished() {
    let out = "s = tween.to(t, 2, { x = 4 }, 'linear')";
    assert_eq!(tweened(&format!("{out}:back():loop(2)"), 9), "2 4 2 0 2 4 2 0 0");
    assert_eq!(tweened(&format!("{out}:loop()"), 5), "2 4 2 4 2");
    assert_eq!(tweened(&format!("{out} s:pause() tween.after(2, function() s:resume() end)"), 4), "0 0 2 4");
    assert_eq!(tweened(&format!("{out} tween.update() tween.stop(t) trace(tween.busy(t))"), 1), "false 2");
    assert_eq!(tweened(&format!("{out} trace(tween.busy(t), tween.busy({{}}))"), 0), "true false");
    assert_eq!(
        tweened(&format!("{out}:wait(99):call(function() t.x += 1 end):loop() s:finish() trace(s.done)"), 1),
        "true 5"
    );
    assert_eq!(tweened(&format!("{out} for _ = 1, 3 do tween.update() end s:back()"), 2), "2 0");
    assert_eq!(
        tweened("tween.to(t, 9, { x = 9 }, 'linear') tween.wait(2):to(t, 2, { x = -1 }, 'linear')", 6),
        "1 2 1 -1 -1 -1"
    );
}

#[test]
fn every_easing_runs_from_0_to_1_without_a_jump() {
    let source = "local ease, count = require('tween').ease, 0
        for name, curve in pairs(ease) do
          assert(abs(curve(0)) < 1e-9 and abs(curve(1) - 1) < 1e-9, name)
          for step = 1, 2000 do assert(abs(curve(step / 2000) - curve((step - 1) / 2000)) < 0.04, name) end
          count += 1
        end
        trace(count, ease.in_cubic(0.5), ease.in_out_quad(0.25), ease.out_back(0.7) > 1, ease.out_bounce(1.5 / 2.75))";
    assert_eq!(traces(source), ["28 0.125 0.125 true 0.75"]);
}

#[test]
fn a_snapshot_holds_tweens_in_flight() {
    let source = "tween = require 'tween' t = { x = 0 } tween.to(t, 7, { x = 50 }, 'out_elastic'):back():loop()
        function _update() tween.update() trace(t.x) end";
    let mut machine = boot(cart(source));
    run_frames(&mut machine, 10);
    let mut snapshot = machine.clone();
    run_frames(&mut machine, 30);
    run_frames(&mut snapshot, 30);
    assert_eq!(log(&mut machine), log(&mut snapshot));
}

#[test]
fn mistakes_are_named_at_the_carts_own_line() {
    for (call, cause) in [
        ("tween.to({}, 9, { x = 1 })", "tween.to: the target's x must be a number, but it is nil"),
        ("tween.to({ x = 0 }, { x = 1 }, 9)", "tween.to: frames must be a number from 0 up, but it is a table"),
        ("tween.to({ x = 0 }, 9, { x = 1 }, 'wobble')", "tween.to: there is no easing called \"wobble\""),
        ("tween.every(0, print)", "tween.loop: a loop must take at least one frame"),
        ("paths.find(0, 0, 1)", "paths.find: argument 4 must be a number, but it is nil"),
        ("paths.find(0, 0, 1, 1, { diagonals = true })", "paths.find: the options are diagonal, "),
        ("paths.find(0, 0, 1, 1, { walls = 'lava' })", "paths.find: walls must be \"solid\""),
        ("paths.find(0, 0, 1, 1, { layer = 3 })", "paths.find: the scene has no such tile layer"),
        ("paths.field(0, 0, { grid = { columns = 1 << 40, rows = 1 << 40 } })", "paths.field: grid must come from"),
        ("paths.field({ 1, 2 })", "paths.field: each goal must be a column and a row"),
        ("paths.grid(300, 300)", "paths.grid: a grid has from 1 to 65,536 cells"),
        ("paths.grid(2, 2, function() return 0 end)", "paths: a cell costs from 1 to 255"),
    ] {
        let message = failure(cart(&format!("tween, paths = require 'tween', require 'paths'\n{call}"))).message;
        assert!(message.starts_with(&format!("main.lua:2: {cause}")), "{message}");
    }
}

#[test]
fn routes_obey_flags_costs_and_corners() {
    // A solid wall down column 2 with a hazard for its only gap, at row 1.
    let map = "paths = require 'paths' fset(1, 0, true) fset(2, 3, true)
        for row = 0, 127 do mset(2, row, 1) end mset(2, 1, 2)
        function show(route)
          local cells = {}
          for cell in all(route) do add(cells, cell.column .. ',' .. cell.row) end
          trace(route and table.concat(cells, ' '))
        end";
    let shown = |call: &str| traces(&format!("{map} {call}")).join("|");
    assert_eq!(shown("show(paths.find(1, 0, 3, 0))"), "1,1 2,1 3,1 3,0");
    assert_eq!(shown("show(paths.find(0, 0, 4, 0, { diagonal = true }))"), "1,1 2,1 3,1 4,0");
    assert_eq!(shown("show(paths.find(1, 0, 3, 0, { walls = { 'solid', 3 } }))"), "nil");
    assert_eq!(shown("show(paths.find(0, 0, 3, 0, { costs = { [2] = false }, nearest = true }))"), "1,0");
    assert_eq!(shown("show(paths.find(1, 0, 3, 0, { costs = { [1] = 2 } }))"), "2,0 3,0");
    assert_eq!(shown("show(paths.find(1, 0, 3, 0, { costs = { [1] = 4 } }))"), "1,1 2,1 3,1 3,0");
    assert_eq!(
        shown("show(paths.find(1, 1, 1, 1)) show(paths.find(-1, 0, 1, 1)) show(paths.find(0, 0, 2, 0))"),
        "|nil|nil"
    );
    assert_eq!(shown("local cell = paths.find(0, 0, 1, 0)[1] trace(cell.x, cell.y)"), "12 4");
    let field = "local f = paths.field({ { 0, 0 }, { column = 4, row = 1 } }, { reach = 3 }) show(f:route(2, 1))
        trace(f:distance(3, 3), f:distance(3, 4), f:distance(2, 0), f:distance(-1, 0), f:route(3, 1)[1].x, f:step(0, 2))";
    assert_eq!(shown(field), "3,1 4,1|3 nil nil nil 36 0 -1");
}

#[test]
fn routes_and_fields_are_as_cheap_as_relaxing_every_cell_finds() {
    let source = "local paths, reached = require 'paths', 0
        for trial = 1, 60 do
          local diagonal = trial % 2 == 0
          local grid = paths.grid(11, 9, function() return rnd() > 0.25 and math.random(5) end)
          local options, goal_column, goal_row = { grid = grid, diagonal = diagonal }, math.random(0, 10), math.random(0, 8)
          grid:set(goal_column, goal_row, 1)
          local function step_cost(column, row, to_column, to_row)
            local length = abs(column - to_column) + abs(row - to_row)
            if max(abs(column - to_column), abs(row - to_row)) ~= 1 or length == 2 and not diagonal then return end
            return grid:get(column, to_row) and grid:get(to_column, row) and grid:get(to_column, to_row)
              and grid:get(to_column, to_row) * sqrt(length)
          end
          local best = { [goal_row * 11 + goal_column] = 0 }
          repeat
            local changed = false
            for cell = 0, 98 do for dx = -1, 1 do for dy = -1, 1 do
              local column, row = cell % 11, cell // 11
              local cost, rest = grid:get(column, row) and step_cost(column, row, column + dx, row + dy), best[cell + dy * 11 + dx]
              if cost and rest and cost + rest < (best[cell] or 1e9) - 1e-9 then best[cell], changed = cost + rest, true end
            end end end
          until not changed
          local field = paths.field(goal_column, goal_row, options)
          for cell = 0, 98 do
            local column, row = cell % 11, cell // 11
            if grid:get(column, row) then
              local routes = { paths.find(column, row, goal_column, goal_row, options), field:route(column, row) }
              assert(#routes == (best[cell] and 2 or 0) and abs((field:distance(column, row) or -1) - (best[cell] or -1)) < 0.01)
              for route in all(routes) do
                local at, total = { column = column, row = row }, 0
                for to in all(route) do at, total = to, total + step_cost(at.column, at.row, to.column, to.row) end
                assert(at.column == goal_column and at.row == goal_row and abs(total - best[cell]) < 0.01)
                reached += 1
              end
            end
          end
        end
        trace(reached > 5000)";
    assert_eq!(traces(source), ["true"]);
}

#[test]
fn a_search_costs_what_the_manual_says() {
    let cycles = |call: &str| {
        let mut machine = boot(cart(&format!("paths = require 'paths' function _update() {call} end")));
        run_frames(&mut machine, 1);
        machine.meters().cycles
    };
    assert_eq!(cycles("paths.field(0, 0)") * 100 / railcart::limits::CYCLES_PER_FRAME as u64, 15);
    // Across open ground it visits only the cells of the route.
    assert!(cycles("paths.find(0, 0, 127, 127)") < 254 * 200);
}
