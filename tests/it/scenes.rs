//! Scenes, the world, the camera, dialogue and saved games, and the limits on objects.

use std::sync::Arc;

use railcart::cart::{Cart, file};
use railcart::console::{Boot, Input, Machine, Playback, Script};

use crate::games::{game, layer, one_scene, play, play_on, track};
use crate::pictures::{assert_looks_like, blessing};
use crate::running::{assert_screen, boot, cart, log, run_frames, traces, with_file};
use crate::workspace::fixture;

/// Through the crate and the key, out of the door, to the old man, who is told no. Then the map, a save and a load.
const WALK: &str = "0 hold right\n200 release right\n210 press a\n240 press down\n250 press a
    270 press x\n280 press x\n290 press y\n291 hold left\n370 press b";
const WALK_FRAMES: usize = 380;

fn two_rooms() -> Cart {
    railcart::host::carts::open(&fixture("version-1/stage")).unwrap().cart
}

fn inputs() -> Vec<Input> {
    let mut playback = Playback::new(Script::parse(WALK).unwrap());
    (0..WALK_FRAMES).map(|_| playback.next_input()).collect()
}

fn hashes_from(machine: &mut Machine, inputs: &[Input]) -> Vec<String> {
    let hash =
        |input| machine.run_frame(input).map(|()| machine.frame().hash()).unwrap_or_else(|error| panic!("{error}"));
    inputs.iter().map(hash).collect()
}

pub fn hashes(cart: Cart) -> Vec<String> {
    hashes_from(&mut boot(cart), &inputs())
}

#[test]
fn a_game_with_no_code_looks_right() {
    assert_eq!(file::read(&file::write(&two_rooms()).unwrap()[..]).unwrap(), two_rooms());
    let (mut machine, mut sheet) = (boot(two_rooms()), railcart::gfx::Canvas::new(640, 400));
    for (frame, input) in inputs().iter().enumerate() {
        machine.run_frame(input).unwrap();
        if let Some(place) = [10, 215, 245, 275].iter().position(|shown| *shown == frame) {
            sheet.draw_image(&machine.frame().image, place as i32 % 2 * 320, place as i32 / 2 * 200);
        }
    }
    assert_looks_like("two-rooms", sheet.image(), &machine.frame().palette);
}

#[test]
fn snapshots_cover_the_stage() {
    let (inputs, expected, mut machine) = (inputs(), hashes(two_rooms()), boot(two_rooms()));
    for start in (0..WALK_FRAMES).step_by(20) {
        let mut snapshot = machine.clone();
        // The original goes on first, so anything that the two wrongly shared would show.
        hashes_from(&mut machine, &inputs[start..start + 20]);
        let end = WALK_FRAMES.min(start + 90);
        assert_eq!(hashes_from(&mut snapshot, &inputs[start..end]), expected[start..end], "from frame {start}");
    }
    assert_eq!(play(cart("function _update() trace(was_rewound()) end"), "2 rewind 1", 3), ["false", "false", "true"]);
}

const REPORT: &str = "function _update()
      if not btnp('a', 1) then return end
      local hero, crate = first_of('hero'), first_of('crate')
      trace(scene(), hero.x, item_count('key'), count_of('key'), mget(17, 4), crate and crate.y, globals.lives, globals.met)
    end";

#[test]
fn rooms_remember_and_version_1_saved_games_load() {
    let reporting = || Arc::new(with_file(two_rooms(), "main.lua", REPORT));
    let mut machine = Machine::new(reporting(), Boot::default());
    let lines = play_on(&mut machine, &WALK.replace("370 press b", "360 press a 2"), 361);
    // The old man's side is at 95 and the hero reaches 7 from its middle. 70 frames at 2 pixels take it back past 0.
    assert_eq!(lines, ["west 236 1 0 0 60 2 true"]);

    let path = fixture("version-1/stage.data");
    if blessing() && !path.exists() {
        std::fs::write(&path, machine.saved_data()).unwrap();
    }
    for saved_data in [machine.saved_data().to_vec(), std::fs::read(path).unwrap()] {
        let mut machine = Machine::new(reporting(), Boot { saved_data, ..Boot::default() });
        let lines = play_on(&mut machine, "0 press a 2\n1 press b\n3 press a 2\n4 hold left\n73 press a 2", 74);
        assert_eq!(lines, ["west 40 0 1 2 80 3 false", "east 88 1 0 1 nil 2 true", "west 236 1 0 0 60 2 true"]);
    }
}

#[test]
fn an_empty_cell_of_the_world_is_a_wall_and_a_restart_returns_to_the_way_in() {
    let cart = game(&[
        ("kinds.txt", "kind hero\nmovement eight\nspeed 32\nacceleration 100\ndeceleration 100"),
        ("scenes/a.scene", "room 0 0\nsize 100,100\nobject hero 50 50"),
        ("scenes/b.scene", "room 0 1\nsize 100,60"),
        (
            "cart.events",
            "when a is pressed\nthen destroy hero\nand restart the scene\nwhen b is pressed\nthen trace (hero.x .. \" \" .. hero.y)",
        ),
    ]);
    let script =
        "0 hold down\n80 release down\n80 press b\n81 press a\n83 press b\n84 hold up\n90 release up\n90 press b";
    assert_eq!(play(cart, script, 91), ["50 56", "50 0", "50 88"]);
}

#[test]
fn scenes_follow_the_storyboard_and_travellers_take_their_places() {
    let cart = game(&[
        ("kinds.txt", "kind pet\ntravels on\nvalue fed"),
        ("scenes/one.scene", "object pet 10 10"),
        ("scenes/two.scene", "object pet 70 10"),
        ("scenes/three.scene", ""),
        ("scenes/order.txt", "one\ntwo\nthree"),
        ("cart.events", "when the scene starts\nthen add 1 to pet.fed\nand go to the next scene"),
        ("main.lua", "function _update() trace(scene(), count_of('pet'), first_of('pet').x, first_of('pet').fed) end"),
    ]);
    assert_eq!(play(cart, "", 4), ["one 1 10 1", "two 1 70 2", "three 1 70 3", "one 1 10 4"]);
}

#[test]
fn dialogue_holds_play_and_uses_up_the_press() {
    let events =
        "when a is pressed\nthen say \"Hi\"\nand trace (\"read \" .. hero.x)\nwhen a is held\nthen trace \"leaked\"";
    let cart = one_scene("kind hero\nmovement straight", "object hero 10 10", events, "");
    assert_eq!(play(cart, "2 press a\n20 hold a", 60), ["read 14"]);
}

#[test]
fn the_camera_follows_within_the_scene_and_splits() {
    let (kinds, code) =
        ("kind hero\nmovement eight\nspeed 64\nacceleration 100", "function _draw() trace(view(last or 0)) end");
    let lines = play(one_scene(kinds, "size 1000,200\nobject hero 100 100", "", code), "0 hold right", 300);
    // It lets the hero get 12 pixels past the middle.
    assert_eq!([&lines[0], &lines[99], &lines[299]], ["0 0 0 0 320 200", "328 0 0 0 320 200", "680 0 0 0 320 200"]);
    let scene = "size 1000,1000\nsplit side_by_side\nobject hero 900 500 player 2\nobject hero 200 500";
    assert_eq!(
        play(one_scene(kinds, scene, "", &format!("last = 1 {code}")), "", 1),
        [format!("{} 400 161 0 159 200", 900 - 79 - 161)]
    );
}

#[test]
fn layers_have_parallax_flags_and_places_before_and_behind() {
    let code = "for y = 0, 3 do for x = 4, 11 do sset(x, y, x // 4) end end
        kind('dot', { size = {12, 1}, hotspot = {0, 0}, colour = 3 }) spawn('dot', 8, 1) look(168, 0)";
    let scene =
        "size 400,200\nbackground 0\nlayer 2 1 parallax 50,0\ntile 4 4\n. 1\nlayer 5 1 front\ntile 4 4\n. . . . 2";
    let mut machine = boot(one_scene("", scene, "", code));
    run_frames(&mut machine, 1);
    assert_screen(&machine, "1111....2222 333333332222 1111....2222 1111....2222");
}

#[test]
fn masks_touch_only_where_their_pixels_do() {
    // Two diagonal lines, one the mirror image of the other.
    let code = "for i = 0, 7 do sset(8 + i, i, 7) end
        kind('line', { sprite = 1, collision = 'mask' })
        local a, b = spawn('line', 50, 50), spawn('line', 50, 50)
        for _, way in ipairs({0, 16}) do
          local found = ''
          b.direction = way
          for x = 48, 52 do b.x = x found = found .. (a:overlaps(b) and '#' or '.') end
          trace(found)
        end
        a.collision, b.collision = 'box', 'box'
        trace(a:overlaps(b) == b)";
    assert_eq!(traces(code), ["..#..", ".#.#.", "true"]);
}

#[test]
fn animations_follow_the_gait_and_tell_when_they_end() {
    let kinds = "kind hero\nmovement platform\nhold 2\nanimation idle\nframes 1\nanimation jump\nframes 2\nanimation wave once\nframes 3 4 5";
    let events = "when b is pressed\nthen hero plays wave\nwhen hero finishes animation wave\nthen trace frames()
        when hero is playing jump\nand only when this becomes true\nthen trace (\"jump \" .. frames())";
    let cart = one_scene(kinds, &format!("object hero 8 12\n{}", layer(16, ". #")), events, "");
    assert_eq!(play(cart, "2 press b\n20 press a", 30), ["9", "jump 20"]);
}

#[test]
fn hazards_are_touched_even_at_full_speed() {
    let scene = format!("object hero 1 2\n{}", layer(4, "........^........."));
    let cart = one_scene(
        "kind hero\nmovement straight\nspeed 100\nsize 1,1",
        &scene,
        "when hero touches a hazard tile\nand only once\nthen trace hero.x",
        "",
    );
    assert_eq!(play(cart, "", 12), ["32.25"]);
    assert_eq!(
        track("kind hero\ngravity 25", &format!("object hero 8 0\n{}", layer(16, ". . -")), "", 40)[39],
        (8.0, 28.0)
    );
}

#[test]
fn far_objects_sleep_and_do_not_count() {
    let coins: String = (1..2048).map(|count| format!("object coin {} 100\n", count * 10)).collect();
    let kinds = "kind hero\nmovement eight\nspeed 100\nacceleration 100\nkind coin";
    let events = "when hero collides with coin\nthen destroy coin\nwhen count of coin = 1800\nand only once\nthen trace frames()";
    let mut machine = boot(one_scene(kinds, &format!("size 21000,200\nobject hero 0 100\n{coins}"), events, ""));
    // The 247th coin's side is at 2,466, which the hero's, 4 ahead of it at 6.25 a frame, passes in its 395th frame.
    assert_eq!(play_on(&mut machine, "0 hold right", 400), ["394"]);
    assert!(machine.meters().objects < 70);
}

#[test]
fn the_257th_object_and_the_513th_sprite_are_refused() {
    let mut machine = boot(cart(
        "kind('dot', {}) sset(0, 0, 7)
        for i = 1, 256 do assert(spawn('dot', i, 100)) end
        trace(spawn('dot', 0, 0), count_of('dot'))
        function _draw() for i = 0, 256 do spr(0, i, 0) end trace(pget(255, 0), pget(256, 0) == 7) end",
    ));
    run_frames(&mut machine, 1);
    let expected = [
        "! frame 0: an object was not made: the limit on live objects is 256",
        "nil 256",
        "! frame 0: some sprites were not drawn: the limit on sprites drawn in a frame is 512",
        "7 false",
    ];
    assert_eq!(log(&mut machine), expected);
    assert_eq!((machine.meters().objects, machine.meters().sprites), (256, 512));
}

/// One cart keeps asking for more than there is room for. The other never asks for too many.
#[test]
fn objects_behave_the_same_at_the_limit_for_100_000_frames() {
    let run = |is_greedy: bool| {
        let code = format!(
            "kind('ball', {{ movement = 'ball', randomness = 50 }}) kind('post', {{}}) draw_scene()
            local sum, refused = 0, 0
            function _update()
              local made = 0
              while count_of('ball') + count_of('post') < 256 do
                assert(spawn(made % 8 == 0 and frame() % 16 == 0 and 'ball' or 'post', rnd(300) + 10, rnd(180) + 10))
                made += 1
              end
              if {is_greedy} and not spawn('ball', 5, 5) then refused += 1 end
              if pick('post', 'random') then all_picked('post')[1]:destroy() end
              if frame() % 16 == 1 then
                for ball, post in collisions('ball', 'post') do sum = (sum * 31 + ball.id + post.id) % 1000003 ball:destroy() end
              end
              if frame() % 10000 == 9999 then
                for _, ball in ipairs(all_of('ball')) do sum = (sum * 31 + flr(ball.x * 65536) + ball.id) % 1000003 end
                trace(sum, all_of('post')[1].id)
              end
              if frame() == 99999 then trace(refused) end
            end"
        );
        let mut machine = boot(cart(&code));
        run_frames(&mut machine, 100_000);
        log(&mut machine).into_iter().filter(|line| !line.starts_with('!')).collect::<Vec<_>>()
    };
    let (greedy, modest) = std::thread::scope(|scope| {
        let greedy = scope.spawn(|| run(true));
        let modest = run(false);
        (greedy.join().unwrap(), modest)
    });
    assert_eq!(greedy[..10], modest[..10]);
    assert_eq!([&greedy[10], &modest[10]], ["100000", "0"]);
}

#[test]
fn objects_from_lua_have_fields_and_outlive_their_slots_harmlessly() {
    let code = "kind('dot', { values = { health = 3 }, update = function(dot) dot.x += 1 end })
        dot = spawn('dot', 10, 20)
        dot.mine, dot.health = 'kept', dot.health - 1
        trace(pcall(function() dot.grounded = true end))
        trace(pcall(function() dot.movement = 'fly' end))
        function _update()
          if frame() == 0 then dot:destroy() end
          if frame() == 1 then
            local other = spawn('dot', 0, 0)
            dot:place(99, 99)
            for a in all_of('dot') do for b in all_of('dot') do assert(a == other and b == other) end end
            trace(dot.alive, dot.x, dot.health, dot.mine, other.x, other.mine)
          end
        end";
    let lines = play(cart(code), "", 2);
    assert_eq!(lines[0], "false main.lua:4: dot.grounded: this can be read but not set");
    assert!(lines[1].contains("dot.movement: movement is one of static, mouse"), "{lines:?}");
    assert_eq!(lines[2], "false 11 2 kept 0 nil");
}

#[test]
fn no_argument_breaks_the_stage() {
    let names = |is_method| {
        let groups = railcart::console::api::GROUPS
            .iter()
            .filter(|group| ["Objects", "Methods", "Scenes", "Events", "Adventure"].contains(&group.name));
        assert_eq!(groups.clone().count(), 5, "a group has been renamed");
        let functions = groups.flat_map(|group| group.functions).filter(|function| function.is_method() == is_method);
        let functions =
            functions.filter(|function| !["say", "ask", "restart_game", "events", "after"].contains(&function.name()));
        functions.map(|function| format!("'{}',", function.name())).collect::<String>()
    };
    let fields: String = railcart::stage::Field::all()
        .filter(|(name, _)| !name.starts_with("flag"))
        .map(|(name, _)| format!("'{name}',"))
        .collect();
    let code = format!(
        "local functions, methods, fields = {{{}}}, {{{}}}, {{{fields}}}
        local movements = split('static,mouse,eight,car,platform,ball,straight,bullet,path,patrol,grid,echo,link')
        local wild = {{ 0, 1, 2, -1, 30, 0.5, 1e300, -1e300, 0/0, math.maxinteger, math.mininteger, true, false, '', 'hero', 'bat', 'crate',
          'west', 'map', 'collides', 'not overlaps', 'inside', 'nearest', '<', 'x', 'solid', 'mask', 'wrap', 'text', 'counter', 'bar',
          {{}}, {{ 1e9, -1e9 }}, {{ 1, 2, 3, 4 }}, {{ {{ 0, 0 }}, {{ 1e9, 5, 100, 2 }} }}, print }}
        local objects = {{}}
        local function any() return rnd(4) < 1 and objects[flr(rnd(12))] or wild[flr(rnd(#wild + 4))] end
        function _update()
          local object = spawn(rnd({{ 'hero', 'bat', 'crate' }}), rnd(300), rnd(150)) or first_of('bat')
          objects[frame() % 12] = object
          for _ = 1, 12 do
            local victim = objects[flr(rnd(12))]
            pcall(function() victim[rnd(fields)] = any() return victim[rnd(fields)] end)
            pcall(function() victim[rnd(methods)](victim, any(), any(), any(), any()) end)
          end
          if object then object.movement = rnd(movements) end
          pcall(_G[rnd(functions)], any(), any(), any(), any())
          pcall(pick, 'bat', any(), any(), any(), any(), any())
        end",
        names(false),
        names(true)
    );
    let mut quiet = Cart { events: Arc::default(), ..with_file(two_rooms(), "main.lua", &code) };
    quiet.scenes.iter_mut().for_each(|scene| Arc::make_mut(scene).events = Arc::default());
    let mut machine = boot(quiet);
    play_on(&mut machine, "0 hold up\n0 hold a", 2500);
    assert_eq!(machine.frames(), 2500);
}

#[test]
fn a_miniature_map_shows_the_flagged_tiles_of_visited_rooms() {
    let kinds = "kind chart\ntype map\nsize 4,2\nminiature on\ncolour white\nfixed on";
    let room = format!("room 0 0\nbackground 2\nobject chart 5 2\n{}", layer(8, "#... .#-#"));
    let code = "for tile = 1, 5 do sset(tile * 8 + 4, 3, tile + 8) end mset(2, 0, 5)";
    let files = [("kinds.txt", kinds), ("scenes/a.scene", &room), ("scenes/b.scene", "room 1 0"), ("main.lua", code)];
    let mut machine = boot(game(&files));
    run_frames(&mut machine, 1);
    let row = |y| machine.frame().image.row(y)[..7].to_vec();
    assert_eq!([row(1), row(2)], [[0x71, 9, 2, 2, 2, 0x71, 0x10], [0x71, 2, 9, 10, 9, 0x71, 0x10]]);
}

#[test]
fn trying_a_room_brings_a_player_that_can_move() {
    let mut machine = boot(game(&[
        ("kinds.txt", "kind hero\nmovement eight"),
        ("scenes/a.scene", "object hero 8 8 locked on"),
        ("scenes/b.scene", "room 0 0\nobject hero 8 8"),
        ("scenes/c.scene", "room 1 0"),
        ("main.lua", "function _update() trace(scene(), first_of('hero').locked) end"),
    ]));
    machine.start_in("c", Some((40, 40)));
    assert_eq!(play_on(&mut machine, "", 1), ["c false"]);
}

#[test]
fn a_scene_can_be_named_by_a_sum() {
    let events = "when the scene starts\nthen trace scene()
        when hero collides with door\nthen set back to scene()\nand go to the scene called door.text
        when scene is cave\nthen go to the scene called (\"level\" .. (score + 2)) at 50 60
        when scene is level2\nand only once\nthen open the scene called back";
    let cart = game(&[
        ("kinds.txt", "kind hero\nmovement eight\nkind door"),
        ("globals.txt", "value back"),
        ("cart.events", events),
        ("scenes/a.scene", "object hero 9 9\nobject door 90 9 text level2\nobject door 9 9 text cave"),
        ("scenes/a.events", "when always\nthen trace count(door)"),
        ("scenes/cave.scene", "object hero 9 9"),
        ("scenes/level2.scene", ""),
        ("scenes/level2.events", "when always\nthen trace hero.y"),
    ]);
    assert_eq!(play(cart, "", 4), ["a", "2", "cave", "level2", "60", "2"]);
}

#[test]
fn the_camera_looks_ahead_of_a_moving_player_and_is_still_when_it_is() {
    // How far right of the hero the middle of the view is, in each frame.
    let leads = |setup: &str, events: &str| -> Vec<i32> {
        let code = "function _draw() trace(view() + 160 - first_of('hero').x) end";
        let kinds = "kind hero\nmovement eight\nspeed 32\nacceleration 100\ndeceleration 100";
        let cart = one_scene(kinds, &format!("size 2000,200\n{setup}\nobject hero 900 100"), events, code);
        let script = "0 hold right\n50 release right\n60 hold left\n130 press a";
        play(cart, script, 131).iter().map(|line| line.parse().unwrap()).collect()
    };
    let (plain, ahead) = (leads("", ""), leads("look_ahead 48,0", "when a is pressed\nthen put hero at 400 100"));
    assert_eq!([plain[49], plain[129]], [-12, 12]);
    assert_eq!([ahead[49], ahead[59], ahead[129], ahead[130]], [48, 48, -48, 12]);
    assert!(ahead[..130].windows(2).all(|pair| pair[0].abs_diff(pair[1]) <= 2), "{ahead:?}");
    assert_eq!(leads("", "when always\nthen look ahead by 48 0")[..130], ahead[..130]);
}
