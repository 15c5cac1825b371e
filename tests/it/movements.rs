//! Each movement, against figures worked out from the manual: speed 16 is a pixel a frame, and acceleration and
//! gravity are hundredths of a pixel a frame in each frame. A plain object is 8 pixels square about its position.

use crate::games::{assert_near, game, layer, numbers, one_scene, play, track};

const FLOOR: &str = "#..........# #..........# #..........# #..........# #..........# #..........# ############";

/// The floor's top is at 96, so a hero stands at 92. The walls' faces are at 16 and 176.
fn platformer(settings: &str, scene: &str, script: &str, frames: usize) -> Vec<(f64, f64)> {
    track(
        &format!("kind hero\nmovement platform\n{settings}"),
        &format!("{scene}\n{}", layer(16, FLOOR)),
        script,
        frames,
    )
}

fn highest(path: &[(f64, f64)]) -> f64 {
    path.iter().map(|at| at.1).fold(f64::MAX, f64::min)
}

#[test]
fn static_stays_and_mouse_keeps_to_its_area() {
    assert_eq!(track("kind hero", "object hero 50 60", "0 hold right", 9)[8], (50.0, 60.0));
    let path =
        track("kind hero\nmovement mouse\narea 20,30,100,50", "object hero 0 0", "0 mouse 60 40\n1 mouse 300 0", 2);
    assert_eq!(path, [(60.0, 40.0), (119.0, 30.0)]);
}

#[test]
fn eight_directions_gains_and_loses_speed_and_is_no_faster_on_diagonals() {
    let kind = "kind hero\nmovement eight\nspeed 32\nacceleration 50\ndeceleration 25";
    let path = track(kind, "object hero 100 100", "0 hold right\n6 release right", 20);
    assert_eq!(path[5], (100.0 + 0.5 + 1.0 + 1.5 + 2.0 * 3.0, 100.0));
    assert_eq!(path[19].0, path[5].0 + 1.75 + 1.5 + 1.25 + 1.0 + 0.75 + 0.5 + 0.25);

    let kind = "kind hero\nmovement eight\nspeed 32\nacceleration 100";
    let (x, y) = track(kind, "object hero 100 100", "0 hold left\n0 hold up", 10)[9];
    assert_near(x, 100.0 - 20.0 / 2f64.sqrt());
    assert_near(y, x);
    let rail = track(kind, "object hero 100 100 directions left,right", "0 hold left\n0 hold up", 10);
    assert_eq!(rail[9], (80.0, 100.0));
}

#[test]
fn eight_directions_slips_into_a_gap_as_wide_as_itself() {
    let scene = format!("object hero 8 27\n{}", layer(16, "..#.. ..... ..#.."));
    let path = track("kind hero\nmovement eight\nsize 16,16", &scene, "0 hold right", 70);
    assert_eq!(path[69], (72.0, 24.0));
}

#[test]
fn a_car_speeds_up_turns_and_reverses() {
    let kind = "kind hero\nmovement car\nspeed 32\nacceleration 50\nturning 100\nreverse_speed 8";
    assert_eq!(track(kind, "object hero 100 100", "0 hold up", 5)[4], (107.0, 100.0));
    assert_eq!(track(kind, "object hero 100 100", "0 hold down", 4)[3], (98.0, 100.0));
    // Eight frames of turning left are a quarter turn, so it then drives up the screen.
    assert_eq!(track(kind, "object hero 100 100", "0 hold left\n8 release left\n8 hold up", 13)[12], (100.0, 93.0));
}

#[test]
fn a_jump_is_as_high_as_its_sum_and_shorter_if_let_go() {
    // 5.25 less 0.25 in each frame: 5 + 4.75 + ... + 0.25.
    assert_eq!(highest(&platformer("", "object hero 50 92", "2 hold a", 60)), 92.0 - 52.5);
    // Two frames at full strength, then half of 4.75.
    let rest: f64 = (1..=9).map(|frame| 2.375 - 0.25 * f64::from(frame)).sum();
    assert_eq!(highest(&platformer("", "object hero 50 92", "2 hold a\n4 release a", 60)), 92.0 - 5.0 - 4.75 - rest);
    assert_eq!(highest(&platformer("short_hops off", "object hero 50 92", "2 press a", 60)), 92.0 - 52.5);
}

#[test]
fn coyote_time_and_the_jump_buffer_last_as_many_frames_as_they_say() {
    let scene = format!("object hero 12 12\n{}", layer(16, &format!("........ #....... {}", "........ ".repeat(10))));
    let kind = "kind hero\nmovement platform\nspeed 16\nacceleration 100\nshort_hops off\ncoyote 4";
    // Its left side leaves the ledge at x = 20, in frame 7, so frames 8 to 11 are the four.
    let jumps = |frame: usize| {
        let path = track(kind, &scene, &format!("0 hold right\n{frame} press a"), frame + 1);
        path[frame].1 < path[frame - 1].1
    };
    assert_eq!([10, 11, 12].map(jumps), [true, true, false]);

    // From 30 up it has fallen 0.25 x 15 x 16 / 2 = 30 after frame 14, is stopped in frame 15, and can jump in 16.
    let jumps = |frame| platformer("jump_buffer 3", "object hero 50 62", &format!("{frame} hold a"), 17)[16].1 < 92.0;
    assert_eq!([12, 13, 16].map(jumps), [false, true, true]);
}

#[test]
fn landing_keeps_momentum_turning_does_not_mirror_it_and_walls_give_no_jump() {
    let path = platformer("speed 16\nacceleration 100", "object hero 30 40", "0 hold right", 60);
    assert!(path.iter().zip(31..).all(|(at, x)| at.0 == f64::from(x)) && path[59].1 == 92.0);

    let path = platformer(
        "speed 32\nacceleration 25",
        "object hero 30 92",
        "0 hold right\n20 release right\n20 hold left",
        23,
    );
    assert_eq!([path[20].0 - path[19].0, path[21].0 - path[20].0], [1.5, 1.0]);

    let presses: String = (1..12).map(|frame| format!("{} press a\n", frame * 2)).collect();
    let path = platformer("jump_buffer 0", "object hero 172 4", &format!("0 hold right\n{presses}"), 24);
    assert!(path.windows(2).all(|pair| pair[1].1 > pair[0].1 && pair[1].0 == 172.0));
}

#[test]
fn frames_of_uneven_height_do_not_snag_in_a_low_passage() {
    let kind = "kind hero\nmovement platform\nsize 16,16\nspeed 16\nacceleration 100\nanimation walk hold 1\nframes 0\nframe 0 size 20,30";
    let scene = format!("object hero 8 24\n{}", layer(16, "######## ........ ########"));
    assert_eq!(track(kind, &scene, "0 hold right", 80)[79], (88.0, 24.0));
}

#[test]
fn one_way_platforms_and_ladders() {
    let kind = "kind hero\nmovement platform";
    let scene = format!("object hero 24 60\n{}", layer(16, "... ... --- ... ###"));
    let path = track(kind, &scene, "2 hold a\n50 release a\n60 hold down\n61 press a", 100);
    assert_eq!([path[58].1, path[99].1], [28.0, 60.0]);

    let scene = format!("object hero 20 60\n{}", layer(16, "... #H# .H. .H. ###"));
    let path = track(kind, &scene, "2 hold up\n12 release up\n20 hold up\n80 release up\n90 hold down", 150);
    assert_near(path[11].1, 60.0 - 10.0 * 1.75 * 2.0 / 3.0);
    assert_eq!([path[19], path[89], path[149]], [path[11], (24.0, 12.0), (24.0, 60.0)]);
}

#[test]
fn moving_platforms_carry_their_riders() {
    for (direction, end) in [("right", (80.0, 52.0)), ("up", (50.0, 22.0)), ("down", (50.0, 82.0))] {
        let kinds =
            format!("kind lift\nsize 32,8\nobstacle platform\nmovement patrol\nspeed 16\ndirection {direction}");
        let path = platformer(&kinds, "object hero 50 52\nobject lift 50 60", "", 30);
        // The hero lands in the first frame, or the next few if the lift sinks away, and is carried from then on.
        assert!((path[29].0 - end.0).abs() <= 1.0 && path[29].1 == end.1, "{direction}: {:?}", path[29]);
    }
}

#[test]
fn a_locked_hero_ignores_input_but_falls_and_is_pushed() {
    let wall = "locked on\nkind wall\nsize 8,32\nobstacle solid\nmovement patrol\nspeed 16\nlength 100";
    let path = platformer(wall, "object hero 80 40\nobject wall 30 80", "0 hold left\n30 press a", 60);
    assert_eq!([path[35], path[59]], [(80.0, 92.0), (98.0, 92.0)]);
}

/// Between two walls, a ball's place is its distance travelled, folded.
fn folded(start: f64, distance: f64, low: f64, high: f64) -> f64 {
    let unfolded = (start - low + distance).rem_euclid(2.0 * (high - low));
    high - (unfolded - (high - low)).abs()
}

#[test]
fn balls_neither_tunnel_nor_stick_at_any_speed_or_direction() {
    // Walls 4 pixels thick, with room outside them to escape into, and a ball of one pixel.
    let rows = ["............", ".##########.", &".#........#. ".repeat(6), ".##########.", "............"].join(" ");
    let code = "speed = 0
        function _update()
          if frame() % 60 > 0 then return end
          for _, ball in ipairs(all_of('ball')) do trace(ball.a, ball.b, ball.x, ball.y) ball:destroy() end
          for _ = 1, 4 do
            speed += 1
            for direction = 0, 31 do
              local ball = spawn('ball', 19, 17)
              ball.speed, ball.direction, ball.a, ball.b = speed, direction, speed, direction
            end
          end
        end";
    let lines = play(one_scene("kind ball\nmovement ball\nsize 1,1", &layer(4, &rows), "", code), "", 25 * 60 + 1);
    assert_eq!(lines.len(), 100 * 32);
    for line in lines {
        let &[speed, direction, x, y] = &numbers(&line)[..] else { panic!() };
        let (distance, angle) = (speed / 16.0 * 60.0, direction * std::f64::consts::TAU / 32.0);
        assert_near(x, folded(19.0, distance * angle.cos(), 8.0, 39.0));
        assert_near(y, folded(17.0, -distance * angle.sin(), 8.0, 31.0));
    }
}

#[test]
fn the_fastest_smallest_objects_never_pass_through_each_other() {
    let code = "for gap = 20, 60 do
          local a, b = spawn('a', 10, gap * 3), spawn('b', 10 + gap, gap * 3)
          b.direction = 16
        end";
    let kinds = ["a", "b"].map(|name| format!("kind {name}\nmovement straight\nspeed 100\nsize 1,1\n")).concat();
    let mut hits = play(one_scene(&kinds, "", "when a collides with b\nthen trace (a.y // 3)", code), "", 10);
    hits.sort();
    assert_eq!(hits, (20..=60).map(|gap| gap.to_string()).collect::<Vec<_>>());
}

#[test]
fn balls_slow_down_and_stray_without_leaving_or_stopping() {
    let kind = "kind hero\nmovement ball\nspeed 32\ndirection right\ndeceleration 25";
    assert_eq!(track(kind, "object hero 100 100", "", 20)[19], (107.0, 100.0));
    let path = track(
        "kind hero\nmovement ball\nspeed 80\ndirection right\nrandomness 100",
        "size 60,60\nobject hero 30 30",
        "",
        600,
    );
    assert!(path.iter().all(|(x, y)| (4.0..=56.0).contains(x) && (4.0..=56.0).contains(y)));
    assert!(path.iter().any(|at| at.1 < 10.0) && path.iter().any(|at| at.1 > 50.0));
}

#[test]
fn bullets_leave_the_action_point_and_vanish_at_walls() {
    let events = "when the scene starts\nthen gun shoots shot at speed 32\nwhen shot hits a wall\nthen trace (frames() .. \" \" .. shot.x)";
    let scene = format!("object gun 100 40 direction left\n{}", layer(16, FLOOR));
    let cart = one_scene(
        "kind gun\naction_point 8,2\nkind shot",
        &scene,
        events,
        "function _update() if frame() == 40 then trace(count_of('shot')) end end",
    );
    // Mirrored, the muzzle is at 96. The shot's box meets the wall at 20, after 38 frames, and is stopped in the next.
    assert_eq!(play(cart, "", 41), ["39 20", "0"]);
}

#[test]
fn paths_keep_their_speeds_and_pauses_and_loop_or_reverse() {
    let kind = "kind hero\nmovement path\npath 30,0 30,40,32,5";
    let path = track(kind, "object hero 100 100", "", 110);
    let expected = [(110.0, 100.0), (130.0, 120.0), (130.0, 140.0), (130.0, 140.0), (100.0, 100.0), (105.0, 100.0)];
    assert_eq!([9, 39, 49, 54, 104, 109].map(|frame| path[frame]), expected);
    let path = track(kind, "object hero 100 100 ending reverse", "", 110);
    assert_eq!([path[64], path[84]], [(130.0, 120.0), (120.0, 100.0)]);
    assert_eq!(track(kind, "object hero 100 100 ending stop", "", 110)[109], (130.0, 140.0));
}

#[test]
fn a_path_can_grow_while_it_is_followed() {
    let events = "when frames() = 4\nthen add 110 120 to the path of hero\nwhen hero finishes its path\nthen trace (frames() .. \" \" .. hero.y)";
    assert_eq!(
        play(one_scene("kind hero\nmovement path\npath 10,0\nending stop", "object hero 100 100", events, ""), "", 60),
        ["29 120"]
    );
}

#[test]
fn a_patrol_never_drifts_and_one_without_a_length_turns_at_ledges() {
    let path = track("kind hero\nmovement patrol\nspeed 7\nlength 21\ndirection 3", "object hero 100 100", "", 96 * 20);
    let angle = 3.0 * std::f64::consts::TAU / 32.0;
    for (frame, at) in (1..).zip(&path) {
        let out = folded(0.0, f64::from(frame) * 7.0 / 16.0, 0.0, 21.0);
        assert_near(at.0, 100.0 + out * angle.cos());
        assert_near(at.1, 100.0 - out * angle.sin());
    }
    assert_eq!(path[96 * 20 - 1], (100.0, 100.0));

    let scene = format!("object hero 40 12\n{}", layer(16, "#..... ####.. ......"));
    let path = track("kind hero\nmovement patrol\nlength 0\ngravity 25\nspeed 16", &scene, "", 200);
    let across = || path.iter().map(|at| at.0);
    assert_eq!((across().fold(999.0, f64::min), across().fold(0.0, f64::max), path[199].1), (20.0, 60.0, 12.0));
}

#[test]
fn a_grid_walker_finishes_its_steps_and_turns_right_without_losing_a_frame() {
    let maze = layer(16, "##### #...# #.#.# #...# #####");
    let path = track(
        "kind hero\nmovement grid\nsteps 4",
        &format!("object hero 24 24\n{maze}"),
        "0 press right\n10 hold down",
        20,
    );
    assert_eq!([path[0], path[3], path[19]], [(28.0, 24.0), (40.0, 24.0), (40.0, 24.0)]);

    let kind = "kind hero\nmovement grid\nsteps 4\nautomatic on";
    let path = track(kind, &format!("object hero 24 24\n{maze}"), "", 32);
    assert_eq!(
        [7, 8, 15, 23, 31].map(|frame| path[frame]),
        [(56.0, 24.0), (56.0, 28.0), (56.0, 56.0), (24.0, 56.0), (24.0, 24.0)]
    );
    let dead_end = track(kind, &format!("object hero 24 8\n{}", layer(16, "..#")), "", 1);
    assert_eq!(dead_end, [(20.0, 8.0)]);
    let walled_in = track(kind, &format!("object hero 24 24\n{}", layer(16, "### #.# ###")), "", 30);
    assert!(walled_in.iter().all(|at| *at == (24.0, 24.0)));
}

const WANDERING: &str = "0 hold right\n9 press a\n25 hold a\n40 release right\n45 hold left\n70 release a\n80 hold a";

#[test]
fn echoes_match_their_source_exactly() {
    let kinds = "kind hero\nmovement platform\nkind ghost\nmovement echo\ntarget hero";
    let scene =
        format!("object hero 50 92\nobject ghost 0 0 delay 7\nobject ghost 0 0 delay 200\n{}", layer(16, FLOOR));
    let code = "function _update() local h, g = first_of('hero'), all_of('ghost') trace(h.x, h.y, g[1].x, g[1].y, g[2].x, g[2].y) end";
    let rows: Vec<_> =
        play(one_scene(kinds, &scene, "", code), WANDERING, 400).iter().map(|line| numbers(line)).collect();
    assert!(rows[15][1] < 92.0);
    assert!((7..400).all(|frame| rows[frame][2..4] == rows[frame - 7][..2]));
    assert!((200..400).all(|frame| rows[frame][4..] == rows[frame - 200][..2]));
}

#[test]
fn saved_recordings_play_looped_reversed_and_at_other_speeds() {
    let kinds = "kind hero\nmovement platform\nkind ghost\nmovement echo\nrecording best\ndelay 0";
    let ghosts =
        ["ending loop", "backwards on", "rate 200", "rate 50"].map(|how| format!("object ghost 0 0 {how}\n")).concat();
    let events = "when the scene starts\nthen record hero as run\nwhen frames() = 100\nthen stop recording run\nand save recording run";
    let code = "function _update()
          local hero, ghosts = first_of('hero'), all_of('ghost')
          if frame() < 100 then trace(flr(hero.x), flr(hero.y)) end
          if frame() == 100 then hero:record('run') end
          if frame() == 109 then load_recording('run') copy_recording('run', 'best') end
          if frame() >= 110 then for _, ghost in ipairs(ghosts) do trace(ghost.x, ghost.y) end end
        end";
    let lines = play(
        one_scene(kinds, &format!("object hero 50 92\n{ghosts}{}", layer(16, FLOOR)), events, code),
        WANDERING,
        260,
    );
    let (run, echoes) = lines.split_at(100);
    for (frame, echo) in echoes.chunks(4).enumerate() {
        let expected =
            [frame % 100, 99 - frame.min(99), (frame * 2).min(99), frame / 2].map(|index| run[index].clone());
        assert_eq!(echo, expected, "frame {frame}");
    }
}

#[test]
fn a_chain_keeps_its_lengths_and_swings() {
    let links: String = (1..=4).map(|count| format!("object link {} 20\n", 160 + count * 12)).collect();
    let code = "function _update() for _, link in ipairs(all_of('link')) do trace(link.x, link.y) end end";
    let cart = one_scene(
        "kind hook\nkind link\nmovement link\ntarget hook\nchain on",
        &format!("object hook 160 20\n{links}"),
        "",
        code,
    );
    let points: Vec<_> = play(cart, "", 900).iter().map(|line| numbers(line)).collect();
    for chain in points.chunks(4) {
        let holders = [&vec![160.0, 20.0], &chain[0], &chain[1], &chain[2]];
        assert!(
            chain.iter().zip(holders).all(|(link, holder)| (link[0] - holder[0]).hypot(link[1] - holder[1]) < 12.01)
        );
    }
    assert!(points.iter().any(|link| link[0] < 150.0), "it swings past the hook");
    let end = points.last().unwrap();
    assert!((end[0] - 160.0).abs() < 2.0 && end[1] > 67.0, "it comes to hang straight down, not at {end:?}");
}

#[test]
fn a_long_chain_hangs_from_a_moving_hook_without_thrashing() {
    let links: String = (1..=18).map(|count| format!("object link 120 {}\n", 20 + count * 6)).collect();
    let cart = one_scene(
        "kind hook\nmovement path\npath 80,0\nkind link\nmovement link\ntarget hook\nchain on\nlength 6",
        &format!("object hook 120 20\n{links}"),
        "",
        "function _update() local last = all_of('link')[18] trace(last.x, last.y) end",
    );
    let ends: Vec<_> = play(cart, "", 400).iter().map(|line| numbers(line)).collect();
    assert!(ends.iter().all(|end| end[1] > 100.0), "its end stays near the 128 at which it hangs straight");
    assert!(ends.iter().any(|end| end[0] > 205.0), "it swings on when the hook turns back");
}

#[test]
fn each_of_a_swarm_turns_the_short_way_to_its_own_target() {
    // One bee of each direction beside each flower. The left flower is above its bees and the right one is below.
    let bees: String =
        (0..32).map(|way| format!("object bee 40 100 direction {way}\nobject bee 280 100 direction {way}\n")).collect();
    let scene = format!("object flower 40 60\nobject flower 280 140\n{bees}");
    let events = "when always\nthen bee turns towards flower by 3\nwhen bee exists\nthen trace bee.direction";
    let lines = play(one_scene("kind bee\nkind flower", &scene, events, ""), "", 6);
    for (index, line) in lines.iter().enumerate() {
        let (turned, start, wanted) = (3 * (index / 64 + 1), index % 64 / 2, if index % 2 == 0 { 8 } else { 24 });
        let anticlockwise = (wanted + 32 - start) % 32;
        let expected = if anticlockwise <= 16 {
            start + turned.min(anticlockwise)
        } else {
            start + 32 - turned.min(32 - anticlockwise)
        };
        assert_eq!(*line, (expected % 32).to_string(), "bee {index}");
    }
    assert_eq!(lines.len(), 6 * 64);
}

#[test]
fn a_shove_conserves_momentum_and_energy() {
    let code = "function _update() local a, b = first_of('a'), first_of('b') trace(a.vx, a.vy, b.vx, b.vy) end";
    for (a_mass, b_mass) in [(10.0, 10.0), (30.0, 10.0), (7.0, 90.0)] {
        let scene = format!(
            "object a 100 100 mass {a_mass} direction 0 speed 32\nobject b 130 97 mass {b_mass} direction 18 speed 16"
        );
        let lines = play(
            one_scene(
                "kind a\nmovement ball\nkind b\nmovement ball",
                &scene,
                "when a overlaps b\nthen a shoves b",
                code,
            ),
            "",
            20,
        );
        let (before, after) = (numbers(&lines[0]), numbers(&lines[19]));
        let energy = |v: &[f64]| (a_mass * (v[0] * v[0] + v[1] * v[1]) + b_mass * (v[2] * v[2] + v[3] * v[3])) / 100.0;
        assert!(after[0] < before[0] - 1.0);
        for axis in 0..2 {
            assert_near(
                a_mass * after[axis] + b_mass * after[axis + 2],
                a_mass * before[axis] + b_mass * before[axis + 2],
            );
        }
        assert_near(energy(&after), energy(&before));
    }
}

#[test]
fn swapping_bouncing_stopping_and_wrapping() {
    let kinds = "kind hero\nmovement straight\nkind post";
    let x_after = |events: &str, settings: &str| {
        let cart = one_scene(
            kinds,
            &format!("object hero 100 100 {settings}\nobject post 120 100"),
            events,
            "function _update() trace(first_of('hero').x) end",
        );
        play(cart, "", 30).pop().unwrap()
    };
    assert_eq!(x_after("when frames() = 4\nthen swap hero with post", ""), "145");
    assert_eq!(x_after("when hero overlaps post\nthen bounce hero off post", ""), "96");
    assert_eq!(x_after("when frames() = 4\nthen stop hero\nand wait 10 frames\nand start hero", ""), "120");
    assert_eq!(x_after("when frames() = 4\nthen reverse hero", ""), "80");
    // It is wholly out at 324, and comes back in at -3.
    assert_eq!(x_after("when the scene starts\nthen put hero at 310 100", "edges wrap"), "12");
}

#[test]
fn wrapping_round_a_scene_that_its_panel_leaves_no_room_for() {
    let cart = game(&[
        ("kinds.txt", "kind dot\nsize 1,1\nedges wrap"),
        ("scenes/a.scene", "panel p\nobject dot 5 5"),
        ("scenes/a.events", "when always\nthen trace dot.y"),
        ("scenes/p.scene", "size 320,200"),
    ]);
    assert_eq!(play(cart, "", 2), ["0", "0"]);
}
