//! The picking rules, and events as Lua.

use std::sync::Arc;

use railcart::cart::events::{ACTIONS, CONDITIONS, Clause, Event, Sheet};
use railcart::cart::{Cart, file};
use railcart::stage::{check, compile};

use crate::games::{game, one_scene, play, play_on, try_game};
use crate::running::{boot, failure, run_frames};
use crate::workspace::Workspace;

const KINDS: &str = "kind hero\nvalue n\nkind gem\nvalue n\nvalue worth\nflag red\nline Which?\nline This\nkind door\nvalue n\nkind spark\nvalue n";
/// Hero 1 is over gems 1 and 2, and hero 2 over gem 3. Hero 3 and gem 4 touch nothing.
const SCENE: &str = "object hero 20 20 value n 1\nobject hero 100 20 value n 2\nobject hero 200 20 value n 3
    object gem 18 20 value n 1 value worth 5\nobject gem 24 20 value n 2 value worth 9 flag red on
    object gem 100 24 value n 3 value worth 7 flag red on\nobject gem 190 90 value n 4 value worth 9
    object door 0 150 value n 1\nobject door 50 150 value n 2";

#[track_caller]
fn frames_of(events: &str, frames: usize) -> String {
    play(one_scene(KINDS, SCENE, events, ""), "", frames).join(" ")
}

#[track_caller]
fn first_frame(events: &str) -> String {
    frames_of(events, 1)
}

#[test]
fn rule_1_every_event_starts_with_everything_picked_oldest_first() {
    assert_eq!(first_frame("when gem.n = 3\nthen trace gem.n\nwhen gem exists\nthen trace gem.n"), "3 1 2 3 4");
}

#[test]
fn rule_2_conditions_narrow_each_instance_and_none_left_stops_the_event() {
    assert_eq!(first_frame("when gem.worth > 5\nand gem.red is on\nthen trace gem.n"), "2 3");
    assert_eq!(first_frame("when not gem.red is on\nand 9 <= gem.worth\nthen trace gem.n"), "4");
    assert_eq!(first_frame("when gem.worth > (gem.n * 3)\nthen trace gem.n"), "1 2");
    assert_eq!(first_frame("when gem.n = 1\nand gem.red is on\nthen trace \"ran\""), "");
    assert_eq!(first_frame("when gem exists\nand door.n > 2\nthen trace \"ran\""), "");
    // All conditions are settled before any action runs.
    assert_eq!(first_frame("when gem exists\nand score = 0\nthen add 1 to score\nand trace score"), "1 2 3 4");
}

#[test]
fn rule_3_pairs_are_kept() {
    const PAIR: &str = "then trace (hero.n .. \"-\" .. gem.n)";
    assert_eq!(frames_of(&format!("when hero collides with gem\n{PAIR}"), 3), "1-1 1-2 2-3");
    assert_eq!(frames_of(&format!("when hero overlaps gem\nand gem.red is on\n{PAIR}"), 2), "1-2 2-3 1-2 2-3");
    assert_eq!(first_frame(&format!("when hero.n = 1\nand hero overlaps gem\n{PAIR}")), "1-1 1-2");
    assert_eq!(first_frame(&format!("when hero overlaps gem\nand hero.x < gem.x\n{PAIR}")), "1-2");
    assert_eq!(first_frame(&format!("when hero.n = gem.n\nand hero is within 10 of gem\n{PAIR}")), "1-1");
    let joined = "when hero overlaps gem\nand gem is within 132 of door\nthen trace (hero.n .. gem.n .. door.n)";
    assert_eq!(first_frame(joined), "111");
    // A kind paired with itself gives each pair once, and actions reach both.
    assert_eq!(
        first_frame("when gem collides with gem\nthen add 10 to gem.n\nwhen gem exists\nthen trace gem.n"),
        "11 12 3 4"
    );
}

#[test]
fn collides_is_true_again_after_parting_and_for_pushing_against_an_obstacle() {
    let events = "when hero collides with gem\nthen trace frames()";
    let patrol = one_scene(
        "kind hero\nmovement patrol\nspeed 16\nlength 20\nkind gem",
        "object hero 0 50\nobject gem 20 50",
        events,
        "",
    );
    assert_eq!(play(patrol, "", 100), ["12", "52", "92"]);
    let pushing = one_scene(
        "kind hero\nmovement eight\nspeed 16\nacceleration 100\nkind gem\nobstacle solid",
        "object hero 10 50\nobject gem 30 50",
        events,
        "",
    );
    assert_eq!(play(pushing, "0 hold right", 60), ["12"]);
}

#[test]
fn rule_4_actions_run_for_each_of_the_first_kind_named() {
    assert_eq!(
        first_frame("when hero.n = 1\nand hero collides with gem\nthen add 10 to score\nwhen always\nthen trace score"),
        "20"
    );
    assert_eq!(first_frame("when score = 0\nthen trace \"once\""), "once");
    const DOORS: &str = "\nwhen door exists\nthen trace door.n";
    assert_eq!(first_frame(&format!("when gem.red is on\nthen add 10 to door.n{DOORS}")), "21 22");
    assert_eq!(first_frame(&format!("when gem.red is on\nand door.n = 2\nthen add 10 to door.n{DOORS}")), "1 22");
    assert_eq!(first_frame("when count of gem > 3\nthen trace \"once\""), "once");
    assert_eq!(
        first_frame("when count of spark = 0\nand count of gem with red at on = 2\nthen trace \"once\""),
        "once"
    );
    assert_eq!(
        first_frame("when not hero overlaps gem\nthen trace hero.n\nand destroy gem\nand trace count(gem)"),
        "3 0"
    );
}

#[test]
fn rule_5_create_picks_the_new_object_and_spread_counts_in_picked_order() {
    const SPARKS: &str = "\nwhen spark exists\nthen trace (spark.x .. \":\" .. spark.n)";
    let events = format!(
        "when always\nthen create spark at 1 1\nwhen gem.red is on\nthen create spark at gem\nand set spark.n to gem.worth{SPARKS}"
    );
    assert_eq!(first_frame(&events), "1:0 24:9 100:7");
    assert_eq!(
        first_frame(&format!("when always\nthen create spark at door\nand spread 7 over spark.n{SPARKS}")),
        "0:7 50:8"
    );
    assert_eq!(
        first_frame("when gem.worth > 5\nthen spread 20 over gem.n\nwhen gem exists\nthen trace gem.n"),
        "1 20 21 22"
    );
}

#[test]
fn rule_6_a_frame_runs_in_order() {
    let code = "gem = first_of('gem')
        function _update() trace('update', gem.asleep) end
        function _draw() trace('draw', gem.asleep, pget(101, 100)) end";
    let cart = game(&[
        ("kinds.txt", "kind hero\nmovement eight\nspeed 16\nacceleration 100\nsize 1,1\ncolour 5\nkind gem"),
        ("scenes/main.scene", "object hero 100 100\nobject gem 9 9"),
        ("cart.events", "when always\nthen trace (\"cart \" .. hero.x)"),
        ("scenes/main.events", "when always\nthen trace \"scene\"\nand destroy gem"),
        ("main.lua", code),
    ]);
    assert_eq!(play(cart, "0 hold right", 1), ["cart 101", "scene", "update false", "draw nil 5"]);
}

#[test]
fn picking_one_by_chance_distance_or_value() {
    assert_eq!(first_frame("when door.n = 2\nand pick gem nearest to door\nthen trace gem.n"), "2");
    assert_eq!(first_frame("when pick gem with the highest worth\nthen trace gem.n"), "2");
    assert_eq!(first_frame("when not pick gem with the lowest worth\nthen trace gem.n"), "2 3 4");
    let picks = frames_of("when gem.n > 1\nand pick gem at random\nthen trace gem.n", 300);
    let counts = ['1', '2', '3', '4'].map(|gem| picks.matches(gem).count());
    assert!(
        counts[0] == 0 && counts.iter().sum::<usize>() == 300 && counts[1..].iter().all(|count| *count > 70),
        "{counts:?}"
    );
}

#[test]
fn or_binds_tighter_than_and_and_runs_once_for_each_object() {
    let traced = |conditions: &str| first_frame(&format!("when {conditions}\nthen trace gem.n"));
    assert_eq!(traced("gem.worth = 9\nor gem.red is on"), "2 3 4");
    assert_eq!(traced("gem.n = 1\nor gem.worth = 9\nand gem.red is off"), "1 4");
    assert_eq!(traced("gem.red is off\nand gem.n = 1\nor gem.worth > (gem.n * 2)\nand gem.n > 1\nor gem.n < 0"), "4");
    assert_eq!(traced("gem.n = 7\nor gem.n = 8"), "");
    assert_eq!(traced("gem.n = 2\nor score = 1"), "2");
    assert_eq!(traced("gem.n > 2\nand gem.n = 3\nor score = 0"), "3 4");
    // The other kind has no say in which gems, whichever comes first.
    assert_eq!(traced("gem.n = 1\nor door.n = 2\nand gem.red is on"), "2 3");
    assert_eq!(traced("gem.red is on\nand gem.n = 1\nor door.n = 2"), "2 3");
    assert_eq!(frames_of("when frames() = 1\nor frames() > 2\nand not frames() = 4\nthen trace frames()", 6), "1 3 5");
    assert_eq!(frames_of("when only once\nor every 4 frames\nand frames() > 0\nthen trace frames()", 9), "1 4 8");
}

#[test]
fn or_picks_only_what_made_it_true() {
    const LEFT: &str = "then destroy gem\nand destroy door\nand trace (count(gem) .. count(door))";
    let left = |conditions: &str| first_frame(&format!("when {conditions}\n{LEFT}"));
    assert_eq!(left("gem.red is on\nor door.n = 9"), "22");
    assert_eq!(left("gem.red is on\nor door.n = 1"), "21");
    assert_eq!(left("hero overlaps door\nor hero overlaps gem"), "12 12");
    assert_eq!(left("gem.n = 1\nor door.n = 9\nor score = 0"), "00");
    assert_eq!(left("gem.n < 3\nor door.n = 1\nand gem.n > 1\nor door.n = 2"), "32");
}

#[test]
fn or_narrows_the_pairs_made_before_it() {
    let pairs = |conditions: &str| {
        first_frame(&format!("when hero overlaps gem\nand {conditions}\nthen trace (hero.n .. \"-\" .. gem.n)"))
    };
    assert_eq!(pairs("gem.n = 1\nor hero.n = 2"), "1-1 2-3");
    assert_eq!(pairs("hero.x < gem.x\nor gem is within 132 of door"), "1-1 1-2");
    assert_eq!(pairs("gem.n = 9\nor door exists"), "1-1 1-2 2-3");
    assert_eq!(pairs("gem.n = 4\nor hero overlaps door"), "");
}

#[test]
fn or_out_of_place_is_refused_and_either_survives_misuse() {
    for events in ["when always\nor score = 1", "when score = 1\nthen win\nor score = 2"] {
        let error = try_game(&[("cart.events", events)]).unwrap_err().to_string();
        assert!(error.ends_with(": \"or\" goes between two conditions"), "{error}");
    }
    let code = "trace(either(), pcall(either, 1))
        trace(pcall(either, function() return either(pick) end))
        trace(pick('hero', 'within', 9, 'gem') and either(function() return pick('door') end))";
    let log = play(one_scene(KINDS, SCENE, "", code), "", 1);
    assert!(log[0].starts_with("false false") && log[1].contains("cannot use either") && log[2] == "true", "{log:?}");
}

#[test]
fn timers_latches_waits_and_groups() {
    assert_eq!(frames_of("when every 0.5 seconds\nthen trace frames()", 70), "30 60");
    assert_eq!(frames_of("when only once\nand frames() > 4\nthen trace frames()", 9), "5");
    assert_eq!(frames_of("when (frames() % 10) > 6\nand only when this becomes true\nthen trace frames()", 20), "7 17");
    assert_eq!(
        frames_of(
            "when the scene starts\nand gem.n < 3\nthen destroy gem\nand wait 5 frames\nand trace (frames() .. gem.n)",
            9
        ),
        "51 52"
    );
    let groups = "when frames() = 2\nthen switch group late on\noff\nwhen always\nthen trace 0\ngroup late off\nwhen always\nthen trace frames()";
    assert_eq!(frames_of(groups, 4), "2 3");
    let mut machine = boot(one_scene(KINDS, SCENE, groups, ""));
    run_frames(&mut machine, 5);
    assert_eq!(machine.fired(Some("main")), [1, 0, 3]);
}

#[test]
fn lua_joins_in() {
    let code = "kind('gem', { shine = function(gem) return gem.note .. gem.worth end })
        function take_gem(hero, gem) gem.note = 'h' .. hero.n trace(gem:shine()) end";
    assert_eq!(
        play(one_scene(KINDS, SCENE, "when hero collides with gem\nthen call take_gem", code), "", 1),
        ["h15", "h19", "h27"]
    );
}

#[test]
fn an_error_names_the_event() {
    let error = failure(one_scene(
        KINDS,
        SCENE,
        "when always\nthen add 1 to score\nwhen gem exists\nthen set gem.n to (1 // 0)",
        "",
    ));
    assert!(error.message.starts_with("scenes/main.events: event 2: attempt to "), "{error}");
    assert_eq!(error.place.unwrap().line, 2);
    let cart = one_scene(KINDS, SCENE, "when hero collides with gme\nthen set hero.nn to coins", "");
    let causes: Vec<String> =
        check::faults(&Cart { code: Arc::default(), ..cart }).into_iter().map(|fault| fault.cause).collect();
    assert!(causes.len() == 3 && causes[0].starts_with("there is no kind called \"gme\""), "{causes:?}");
    let error = try_game(&[("cart.events", "when always\nthen destory gem")]).unwrap_err().to_string();
    assert!(error.starts_with("cart.events:2: ") && error.contains("destroy {object}"), "{error}");
}

#[test]
fn every_phrase_reads_back_and_runs() {
    let conditions = CONDITIONS.iter().flat_map(|phrase| {
        [false, true].map(|is_negated| Event {
            conditions: vec![Clause { is_negated, ..Clause::example(phrase) }],
            ..Event::default()
        })
    });
    // Those for block maps need a scene of blocks.
    let actions = ACTIONS.iter().filter(|phrase| !phrase.words.starts_with("build a map"));
    let actions = actions.map(|phrase| Event { actions: vec![Clause::example(phrase)], ..Event::default() });
    let base = Cart {
        sounds: game(&[("sound/songs.txt", "song 0 theme\norder 0"), ("sound/patterns.txt", "pattern 0")]).sounds,
        ..crate::films::with_intro(one_scene(KINDS, &format!("{SCENE}\nlayer 40 25"), "", "function my_function() end"))
    };
    for event in conditions.chain(actions) {
        let cart =
            Cart { events: Arc::new(Sheet { ungrouped: vec![event.clone()], groups: Vec::new() }), ..base.clone() };
        assert_eq!(game(&[("cart.events", &event.to_string())]).events, cart.events);
        let mut machine = boot(cart);
        for _ in 0..3 {
            machine.run_frame(&Default::default()).unwrap_or_else(|error| panic!("{error}"));
        }
    }
}

const AWKWARD: [&str; 9] = [
    "a\"); win() --",
    "]] win() --[[",
    "line\nwin()",
    "back\\",
    "it's $1 $#",
    "end",
    "spawn",
    "é {x} # \r\u{1b}",
    "_ENV",
];

#[test]
fn names_and_texts_stay_text() {
    for word in AWKWARD {
        let (name, text) = (railcart::cart::words::in_quotes(word, '\''), railcart::cart::words::in_quotes(word, '"'));
        let events = format!(
            "group {name}\nnote {text}\nwhen {name}.{name} = 4\nand {name} is off\nthen create {name} at {name}\nand set {name}.{name} to 5
             and turn {name} on\nand give {name}\nand trace ({text} .. {name}.{name} .. items({name}) .. count({name}))
             off\nnote {text}\nwhen always\nthen say {text}\nand call {name}"
        );
        let (kinds, scene, globals) =
            (format!("kind {name}\nvalue {name} 4"), format!("object {name} 9 9"), format!("flag {name}"));
        let cart = game(&[
            ("kinds.txt", &kinds),
            ("scenes/a.scene", &scene),
            ("globals.txt", &globals),
            ("cart.events", &events),
        ]);
        let mut converted = cart.clone();
        compile::for_good(&mut converted, |_| true).unwrap();
        for cart in [cart, converted] {
            let mut machine = boot(file::read(&file::write(&cart).unwrap()[..]).unwrap());
            assert_eq!(play_on(&mut machine, "", 2), [format!("{}512", railcart::cart::text::printable(word))]);
            assert!(!machine.won());
        }
    }
}

#[test]
fn the_lua_is_written_to_be_read() {
    let events = "note \"Red gems are worth more.\"\nwhen hero collides with gem\nand gem.red is on\nthen destroy gem\nand add (gem.worth * 2) to score\nand hide door";
    let cart = one_scene(KINDS, SCENE, events, "");
    let expected = r#"events("main", function()
  -- Event 1: Red gems are worth more.
  if pick("hero", "collides", "gem") and also("gem", "red", "==", true) then
    for hero, gem in picked("hero", "gem") do
      gem:destroy()
      globals.score += gem.worth * 2
      for _, door in ipairs(all_of("door")) do door.visible = false end
    end
  end
end)
"#;
    assert_eq!(compile::sheet(&cart, Some(&cart.scenes[0])).source, expected);
}

#[test]
fn a_cart_turned_into_lua_for_good_gives_the_same_frames() {
    let workspace = Workspace::new();
    workspace.succeed(&["unpack", crate::workspace::fixture("version-1/stage").to_str().unwrap(), "-o", "game"]);
    let before = workspace.cart("game");
    assert!(workspace.succeed(&["events", "game", "--scene", "West"]).out.starts_with("events(\"west\", function()"));
    workspace.succeed(&["events", "game", "--for-good"]);
    assert!(workspace.files("game").iter().all(|file| !file.ends_with(".events")));
    workspace.fail(&["events", "game", "--for-good"], "there are no events");
    assert_eq!(crate::scenes::hashes(workspace.cart("game")), crate::scenes::hashes(before));
}

#[test]
fn a_press_reaches_every_event_so_steps_go_in_reverse_order() {
    let steps =
        [0, 1].map(|step| format!("when a is pressed\nand score = {step}\nthen add 1 to score\nand trace score\n"));
    let after_one_press = |events: String| play(one_scene(KINDS, SCENE, &events, ""), "1 press a", 4).join(" ");
    assert_eq!(after_one_press(steps.concat()), "1 2");
    assert_eq!(after_one_press(steps.into_iter().rev().collect()), "1");
}

#[test]
fn a_count_sees_only_the_opened_scene() {
    let cart = game(&[
        ("kinds.txt", KINDS),
        ("scenes/main.scene", SCENE),
        ("scenes/main.events", "when always\nthen set score to count(gem)\nand open menu"),
        ("scenes/menu.scene", ""),
        ("scenes/menu.events", "when only once\nthen trace count(gem)\nand trace score"),
    ]);
    assert_eq!(play(cart, "", 3), ["0", "4"]);
}
