//! Starting cars, joining them, and riding the result.

use std::fs;
use std::sync::Arc;

use railcart::cart::{Cart, History, Join, Part, file, parts};
use railcart::console::{Boot, Button, Input, Machine, Opening, Timeline};
use railcart::host::carts;
use railcart::host::files::Existing;
use railcart::limits::BANKS;

use crate::games::{game, play, play_on};
use crate::running::{boot, failure, log};
use crate::workspace::{Workspace, fixture};

fn append(space: &Workspace, name: &str, text: &str) {
    space.write(name, fs::read_to_string(space.path(name)).unwrap_or_default() + text);
}

fn replace(space: &Workspace, name: &str, old: &str, new: &str) {
    let text = space.text(name);
    assert!(text.contains(old), "{name} has no {old:?}");
    space.write(name, text.replace(old, new));
}

/// Presses A until the train lets the player into a car, and stops before that car's first frame.
fn board(machine: &mut Machine) {
    for frame in 0..400 {
        let (mut ahead, mut input) = (machine.clone(), Input::default());
        input.set_button(Button::A, 0, frame % 25 == 21);
        ahead.run_frame(&input).unwrap();
        if ahead.part().is_some() {
            return;
        }
        *machine = ahead;
    }
    panic!("no car was entered");
}

/// Every pixel of its banks and every colour is its own. It shows them all, plays its own sound, and uses chance.
fn full_car(template: &Cart, number: u8) -> Cart {
    let mut noise = blake3::Hasher::new().update(&[number]).finalize_xof();
    let mut car = template.clone();
    for bank in &mut car.banks {
        let mut row = [0; 251];
        noise.fill(&mut row);
        let pixels = Arc::make_mut(bank).image.pixels.iter_mut().zip(row.iter().cycle());
        pixels.for_each(|(pixel, value)| *pixel = value | 0x80);
    }
    for colour in &mut Arc::make_mut(&mut car.colours).0 {
        noise.fill(colour.insert([0; 3]));
    }
    let code = format!(
        "assert(mine == nil) mine = {number}
        function _update()
          note(40 + mine + frame())
          trace(mine, math.random(1000), first_of('player').x, load_data('visits', 0), stat('memory'))
          if frame() == 2 then save_data('visits', mine) leave_part() end
        end
        function _draw()
          for number = 0, {BANKS} - 1 do bank(number) sspr(0, 0, 64, 64, number % 4 * 80, number // 4 * 64) end
          rectfill(100, 0, 200, 14, 128 + mine)
        end"
    );
    Cart { code: Cart::from_code("main.lua", &code).code, ..car }
}

#[test]
fn thirty_full_cars_each_play_as_they_did_alone() {
    let space = Workspace::new();
    space.succeed(&["chain", "new", "template.cart"]);
    let template = space.cart("template.cart");
    let cars: Vec<Cart> = (0..30).map(|number| full_car(&template, number)).collect();
    for (number, car) in cars.iter().enumerate() {
        let is_full = |key| car.quick_usage().iter().any(|usage| usage.key == key && usage.used == usage.limit.max);
        assert!(is_full("banks") && is_full("colours"));
        carts::write_file(&space.path(&format!("cars/{number}.cart")), car, Existing::Keep).unwrap();
    }
    assert_eq!(space.succeed(&["chain", "join", "cars", "-o", "jam.cart"]).out, "Joined 30 cars into jam.cart.\n");

    // The train's own screens between the cars are played in other tests.
    let tour = "local parts = list_parts() function _update() enter_part(parts[frame() + 1].name) end";
    let wreck = Cart { code: Cart::from_code("main.lua", tour).code, ..space.cart("jam.cart") };
    let seeded = || Boot { seed: 7, ..Boot::default() };
    let (mut joined, mut right, mut seen) = (Machine::new(Arc::new(wreck), seeded()), Input::default(), Vec::new());
    right.set_button(Button::Right, 0, true);
    for _ in 0..30 {
        joined.run_frame(&Input::default()).unwrap();
        let mut alone = None;
        for _ in 0..3 {
            joined.run_frame(&right).unwrap();
            let number: usize = joined.part().unwrap().name.parse().unwrap();
            let alone = alone.get_or_insert_with(|| Machine::new(Arc::new(cars[number].clone()), seeded()));
            alone.run_frame(&right).unwrap();
            assert!(joined.frame() == alone.frame(), "car {number} looks different");
            assert!(joined.samples() == alone.samples(), "car {number} sounds different");
            assert_eq!(log(&mut joined), log(alone));
        }
        assert!(joined.samples().iter().any(|pair| pair[0] != 0));
        seen.push(joined.frame().hash());
    }
    seen.sort();
    seen.dedup();
    assert_eq!(seen.len(), 30);
}

/// Its player starts on the goal, and then jumps to the exit and to the door.
fn hasty_wreck(space: &Workspace, cars: usize) -> Arc<Cart> {
    space.succeed(&["chain", "new", "car"]);
    space.write(
        "car/main.lua",
        "function _update()
          if frame() == 0 then trace(globals.goal_here, globals.goals_left, globals.score) end
          local stop = first_of(({ 'goal', 'exit', 'door' })[frame() // 2 + 1] or 'door')
          if stop then first_of('player'):place(stop) end
          if first_of('player').leaving then leave_part() end
        end
        function _draw() if false then draw_scene() end end",
    );
    let arguments = [&["chain", "join", "-o", "jam.cart"], &vec!["car"; cars][..]].concat();
    space.succeed(&arguments);
    Arc::new(space.cart("jam.cart"))
}

/// The names of the cars as they come, each with what it was told on entry.
fn ride(wreck: &Arc<Cart>, seed: u64) -> Vec<(String, String)> {
    let (mut machine, mut stops) = (Machine::new(wreck.clone(), Boot { seed, ..Boot::default() }), Vec::new());
    while !machine.won() {
        assert!(machine.frames() < 2000, "not won after {stops:?}");
        let mut input = Input::default();
        input.set_button(Button::A, 0, machine.frames() % 2 == 0);
        machine.run_frame(&input).unwrap();
        stops.extend(log(&mut machine).into_iter().map(|line| (machine.part().unwrap().name.clone(), line)));
    }
    assert!(machine.part().is_none(), "a car's own win is not the chainwreck's");
    stops
}

#[test]
fn five_shuffled_cars_hold_goals_and_the_exit_waits_for_them() {
    let space = Workspace::new();
    let wreck = hasty_wreck(&space, 7);
    let [first, second] = [1, 2].map(|seed| ride(&wreck, seed));
    for stops in [&first, &second] {
        let mut left = 5;
        for (_, told) in stops {
            let has_goal = told.starts_with("true");
            assert_eq!(*told, format!("{has_goal} {left} {}", (5 - left) * 500));
            left -= i32::from(has_goal);
        }
        assert_eq!(left, 0);
        assert!(stops.last().unwrap().1.starts_with("true 1"), "the exit opens in the car with the last goal");
    }
    assert_ne!(first, second);
}

#[test]
fn with_fewer_than_five_cars_each_has_a_goal() {
    let told: Vec<String> = ride(&hasty_wreck(&Workspace::new(), 2), 0).into_iter().map(|(_, told)| told).collect();
    assert_eq!(told, ["true 2 0", "true 1 500"]);
}

#[test]
fn a_new_car_can_be_won_alone() {
    let space = Workspace::new();
    hasty_wreck(&space, 1);
    space.succeed(&["check", "car"]);
    assert!(space.succeed(&["run", "car", "--headless", "--frames", "9", "--stats"]).out.contains("\"won\":true"));
}

#[test]
fn cars_that_break_the_rules_are_all_refused_by_name() {
    let space = Workspace::new();
    let names = ["fine", "greedy", "sly", "meddler", "doorless", "typo", "hasty", "forgetful"];
    names.iter().for_each(|name| drop(space.succeed(&["chain", "new", &format!("cars/{name}")])));
    space.write("cars/fine/main.lua", "-- globals.score = 1\nlocal rich = globals.score == 5 or 'globals.lives = 2'");
    space.write("cars/greedy/scenes/car.events", "when always\nthen add 1 to score");
    space.write("cars/sly/main.lua", "\nglobals[\"lives\"]  += 1");
    replace(&space, "cars/meddler/cart.events", "add 500", "add 501");
    replace(&space, "cars/doorless/scenes/car.scene", "object door", "object coin");
    space.write("cars/typo/main.lua", "if then");
    append(&space, "cars/hasty/cart.events", "\nwhen always\nthen win");
    replace(&space, "cars/forgetful/globals.txt", "flag goal_here", "flag goal_there");
    let ran = space.fail(&["chain", "join", "cars", "-o", "jam.cart"], "Nothing was joined: 7 of 8 refused.");
    for fault in [
        "cars/greedy/scenes/car.events: event 1: \"score\" is reserved",
        "cars/sly/main.lua:2: \"lives\" is reserved",
        "cars/meddler/cart.events: event 4 is not the template's",
        "cars/doorless: the door is not placed",
        "cars/typo/main.lua:1: ",
        "cars/hasty/cart.events: event 15: only the template's events may win",
        "cars/forgetful/globals.txt: the template's global \"goal_here\" is missing",
    ] {
        assert!(ran.err.replace('\\', "/").contains(fault), "expected {fault:?} in {}", ran.err);
    }
    assert!(!ran.err.contains("fine") && !space.path("jam.cart").exists());
    space.fail(&[&["chain", "join", "-o", "jam.cart"], &["cars/fine"; 65][..]].concat(), "65 cars are too many");
    space.succeed(&["chain", "join", "cars/fine", "-o", "whole.cart"]);
    space.fail(&["chain", "join", "whole.cart", "-o", "jam.cart"], "a whole chainwreck, and not a car");
}

#[test]
fn an_organiser_s_template_sets_the_rules_and_what_carries_over() {
    let space = Workspace::new();
    space.fail(&["chain", "new", "car", "--from", "updraft"], "updraft: a chainwreck's template needs a kind");
    space.write("rules/cart.toml", "");
    space.write("rules/kinds.txt", "kind player\nkind goal\nkind exit");
    space.write("rules/globals.txt", "value goals_left 1\nvalue fuel 10\nflag goal_here on");
    space.write("rules/scenes/yard.scene", "object player 0 0\nobject goal 50 0\nobject exit 90 0");
    space.write("rules/cart.events", "when always\nthen subtract 1 from fuel\n and go to the next car");
    space.succeed(&["chain", "new", "car", "--from", "rules"]);
    append(&space, "car/globals.txt", "value own 0\n");
    space.write("car/scenes/yard.events", "when always\nthen add 1 to own\n and trace (fuel .. \" \" .. own)");
    space.fail(&["chain", "join", "car", "-o", "jam.cart"], "name that with --from");
    space.succeed(&["chain", "join", "car", "car", "-o", "jam.cart", "--from", "rules"]);
    let mut machine = boot(space.cart("jam.cart"));
    for expected in ["9 1", "8 1"] {
        board(&mut machine);
        assert_eq!(play_on(&mut machine, "", 2), [expected]);
    }
}

#[test]
fn the_editors_cannot_change_a_locked_event() {
    let space = Workspace::new();
    space.succeed(&["chain", "new", "car"]);
    let mut history = History::new(Arc::new(space.cart("car")));
    let mut edit = |change: fn(&mut Vec<railcart::cart::events::Event>)| {
        let edit = |cart: &mut Cart| {
            change(&mut Arc::make_mut(&mut cart.events).ungrouped);
            Ok(())
        };
        history.edit("change the events", Join::Apart, &(), edit).map(drop).map_err(|error| error.cause)
    };
    let refusal = Err("the locked events are the template's. They stay first, and as they are".to_owned());
    assert_eq!(edit(|events| drop(events.remove(2))), refusal);
    assert_eq!(edit(|events| events[0].is_off = true), refusal);
    assert_eq!(edit(|events| events.insert(0, Default::default())), refusal);
    assert_eq!(edit(|events| events.push(Default::default())), Ok(()));
}

fn with_parts(code: &str, parts: &[(&str, &str)]) -> Cart {
    let part = |(name, code): &(&str, &str)| Part::new(name, &game(&[("main.lua", code)])).unwrap();
    Cart { parts: parts::arrange(parts.iter().map(part).collect()).unwrap(), ..game(&[("main.lua", code)]) }
}

#[test]
fn a_part_s_saved_data_restarts_and_errors_stay_its_own() {
    let keeper = "trace(load_data('best'), globals.score) save_data('best', 2) globals.score += 1
        if load_data('again') then leave_part() else save_data('again', true) reset() end";
    let outer = "save_data('best', 1) globals.score = 5
        function _update() trace(load_data('best'), globals.score) enter_part(list_parts()[frame() + 1].name) end";
    let mut machine = boot(with_parts(outer, &[("a", keeper), ("b", "\ntrace(load_data('best')) error('oops')")]));
    assert_eq!(play_on(&mut machine, "", 4), ["1 5", "nil 5", "2 5", "1 6"]);
    let error = machine.run_frame(&Input::default()).unwrap_err();
    assert_eq!((&*error.message, log(&mut machine)), ("parts/b.part/main.lua:2: oops", vec!["nil".to_owned()]));
    assert_eq!(machine.interrupt("again").message, error.message);
    let message = failure(with_parts("enter_part('x')", &[])).message;
    assert_eq!(message, "main.lua:1: enter_part: the cart has no part called \"x\"");
}

#[test]
fn rewinding_goes_back_out_of_a_part_and_into_one() {
    let inner = "function _draw() cls(frame() + 20) if frame() == 39 then leave_part() end end";
    let outer = "function _draw() cls(frame() + 70) if frame() % 10 == 9 then enter_part('a') end end";
    let mut timeline = Timeline::new(Arc::new(with_parts(outer, &[("a", inner)])), Opening::default());
    let shown: Vec<String> =
        (0..90).map(|_| timeline.step(&Input::default()).map(|_| timeline.frame().hash()).unwrap()).collect();
    for frames in [75, 55, 35, 5] {
        timeline.seek(frames);
        assert_eq!(timeline.machine().frame().hash(), shown[frames as usize - 1]);
        assert_eq!(timeline.machine().part().is_some(), [75, 35].contains(&frames));
    }
}

#[test]
fn restarting_a_part_does_not_hide_a_rewind_from_the_cart() {
    let inner = "if load_data('again') then leave_part() else save_data('again', true) reset() end";
    let outer = "function _update() trace(was_rewound()) if frame() == 2 then enter_part('a') end end";
    assert_eq!(play(with_parts(outer, &[("a", inner)]), "2 rewind 1", 7), ["false", "false", "true", "true", "true"]);
}

#[test]
fn parts_survive_every_form_and_damage_is_named() {
    let space = Workspace::new();
    let wreck = hasty_wreck(&space, 2);
    space.succeed(&["chain", "join", "car", "car", "-o", "again/jam.cart"]);
    space.succeed(&["unpack", "jam.cart", "-o", "folder"]);
    space.succeed(&["pack", "folder", "-o", "packed.cart"]);
    assert!(
        space.read("again/jam.cart") == space.read("jam.cart") && space.read("packed.cart") == space.read("jam.cart")
    );

    space.write("folder/parts/car-2.part/main.lua", "if then");
    space.fail(&["check", "folder"], "car-2.part/main.lua:1: ");
    space.fail(&["export", "folder", "-o", "jam.html"], "parts/car-2.part/main.lua:1: ");
    assert!(space.succeed(&["pack", "folder", "-o", "faulty.cart"]).err.contains("car-2.part/main.lua:1: "));
    assert_ne!(space.cart("folder").hash(), wreck.hash());
    let shorter = Cart { parts: wreck.parts[..1].into(), ..Cart::clone(&wreck) };
    carts::write_folder(&space.path("folder"), &shorter, Existing::Replace).unwrap();
    assert_eq!(space.cart("folder"), shorter);

    let mut bytes = space.read("jam.cart");
    assert!(file::read(&bytes[..bytes.len() - 1]).unwrap_err().is_damage());
    *bytes.last_mut().unwrap() ^= 1;
    space.write("hurt.cart", bytes);
    space.fail(&["check", "hurt.cart"], "hurt.cart/parts/car-2.part: damaged: ");
}

#[test]
fn a_stored_cart_with_parts_still_opens() {
    let cart = carts::open(&fixture("version-2/parts.cart")).unwrap().cart;
    assert_eq!(play(cart, "", 3), ["Siding by A. Maker", "inside", "back"]);
}

#[test]
fn the_sample_is_what_joining_its_cars_gives() {
    let space = Workspace::new();
    let sample = carts::open("chainwreck".as_ref()).unwrap().cart;
    for part in sample.parts.iter() {
        let path = space.path(&format!("cars/{}.cart", part.name));
        carts::write_file(&path, &part.open().unwrap(), Existing::Keep).unwrap();
    }
    space.succeed(&["chain", "join", "cars", "-o", "Chainwreck.cart"]);
    assert!(sample.parts.len() >= 6 && space.cart("Chainwreck.cart") == sample, "join carts/chainwreck's parts again");
}
