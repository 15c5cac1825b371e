//! Families of kinds, in events, in Lua and in a cart's files.

use std::sync::Arc;

use railcart::cart::Cart;
use railcart::stage::check;

use crate::games::{game, one_scene, play, play_on, try_game};
use crate::lua::dice::Dice;
use crate::running::{boot, failure};

/// The bat and the rat keep `health` and `angry` in different places.
const KINDS: &str = "kind hero\nvalue n
    kind bat\nfamily enemy\nfamily flier\nvalue n\nvalue health 1\nflag angry\nanimation hurt\nframes 1
    kind rat\nfamily enemy\nvalue n\nvalue teeth\nvalue health 3\nflag wet\nflag angry on\nanimation hurt\nframes 1
    kind gem\nvalue n";
/// The hero touches enemies 1 and 2, which touch each other.
const SCENE: &str = "object hero 20 20\nobject bat 22 20 value n 1\nobject rat 24 20 value n 2
    object bat 100 20 value n 3 value health 5\nobject rat 200 20 value n 4 value health 0\nobject gem 20 22";

#[track_caller]
fn first_frame(events: &str, code: &str) -> String {
    play(one_scene(KINDS, SCENE, events, code), "", 1).join(" ")
}

#[test]
fn a_family_is_picked_paired_and_counted_as_a_kind_is() {
    let traced = |conditions: &str| first_frame(&format!("when {conditions}\nthen trace enemy.n"), "");
    assert_eq!(traced("enemy exists"), "1 2 3 4");
    assert_eq!(traced("hero collides with enemy"), "1 2");
    assert_eq!(traced("enemy overlaps enemy"), "1");
    assert_eq!(traced("not enemy overlaps hero"), "3 4");
    assert_eq!(traced("enemy.health <= 1"), "1 4");
    assert_eq!(traced("enemy.angry is on"), "2 4");
    assert_eq!(traced("enemy.n > 1\nand enemy.kind = \"bat\""), "3");
    assert_eq!(traced("pick enemy with the highest health"), "3");
    assert_eq!(traced("enemy.health > enemy.n\nor enemy.x > 150"), "2 3 4");
    assert_eq!(traced("count of enemy with health at 3 = 1\nand count of flier = 2"), "1");
    let hit = "when hero collides with enemy\nthen subtract 1 from enemy.health\nand enemy plays hurt
        when enemy.health <= 0\nthen destroy enemy\nwhen always\nthen trace (count(enemy) .. count(bat) .. count(rat))";
    assert_eq!(first_frame(hit, ""), "211");
    assert_eq!(first_frame("when enemy.n = 1\nthen destroy rat\nand trace count(enemy)", ""), "2");
}

#[test]
fn asking_about_a_kind_and_its_families_gives_each_pair_once() {
    let events =
        ["bat", "enemy", "flier", "rat"].map(|name| format!("when hero overlaps {name}\nthen trace {name}.n\n"));
    assert_eq!(play(one_scene(KINDS, SCENE, &events.concat(), ""), "", 2).join(""), "1121211212");
}

#[test]
fn lua_makes_families_and_kinds_while_the_game_runs() {
    let code = "trace(table.concat(family('enemy'), ','), #family('none'))
        function _update()
          for _, enemy in collisions('hero', 'enemy') do trace(enemy.kind) end
          kind('imp')
          family('thing', 'gem', 'imp')
          spawn('imp', 90, 90)
          for _, thing in collisions('hero', 'thing') do trace(thing.kind) end
          trace(count_of('thing'), #all_of('enemy'), first_of('flier').n, distance('hero', 'enemy'))
        end";
    assert_eq!(first_frame("", code), "bat,rat 0 bat rat gem 2 4 1 2");
    for (code, cause) in [
        ("spawn('enemy')", "spawn: \"enemy\" is a family, but one kind is needed here"),
        ("family('all', 'enemy')", "family: \"enemy\" is a family, but one kind is needed here"),
        ("kind('enemy')", "kind: \"enemy\" cannot be the name of both a kind and a family"),
        ("family('gem', 'bat')", "family: \"gem\" cannot be the name of both a kind and a family"),
        ("pick('enemy', 'teeth', '>', 0)", "pick: \"bat\" has no field called \"teeth\""),
        ("for n = 1, 123 do family('f' .. n, 'gem') end", "is 128, and each family counts as one"),
    ] {
        let error = failure(one_scene(KINDS, SCENE, "", code));
        assert!(error.message.contains(cause), "{error}");
    }
}

#[test]
fn sleepers_count_and_a_camera_or_a_link_can_go_by_family() {
    let kinds = format!("{KINDS}\nkind tail\nmovement link\ntarget enemy\ngravity 0\nlength 10");
    let scene = "size 3000,200\nfollow flier\nobject rat 10 10\nobject bat 2000 100\nobject tail 1960 100";
    let code = "function _draw() trace(count_of('enemy'), first_of('rat').asleep, first_of('tail').x, (view())) end";
    assert_eq!(play(one_scene(&kinds, scene, "", code), "", 1), ["2 true 1990 1840"]);
}

#[test]
fn check_knows_what_a_family_has() {
    let events =
        "when enemy.teeth > enemy.health\nthen create enemy at flier\nand enemy plays hurt\nand say the text of flier
        and destroy enmy";
    let cart = Cart { code: Arc::default(), ..one_scene(KINDS, "follow enemy", events, "") };
    let causes: Vec<String> = check::faults(&cart).into_iter().map(|fault| fault.cause).collect();
    let expected = [
        "there is no field of \"bat\" called \"teeth\"",
        "\"enemy\" is a family, but one kind is needed here",
        "\"flier\" is a family, but one kind is needed here",
        "there is no kind called \"enmy\". Did you mean \"enemy\"?",
    ];
    assert!(
        causes.len() == 4 && causes.iter().zip(expected).all(|(cause, start)| cause.starts_with(start)),
        "{causes:?}"
    );
    for (kinds, message) in [
        ("kind a\nfamily b\nkind b", "kinds.txt: \"b\" cannot be the name of both a kind and a family"),
        ("kind a\nfamily b\nFAMILY b", "kinds.txt:3: \"b\" is given twice"),
    ] {
        assert_eq!(try_game(&[("kinds.txt", kinds)]).unwrap_err().to_string(), message);
    }
}

#[test]
fn a_live_reload_changes_who_is_in_a_family() {
    let cart = |kinds: &str| {
        let events = "when always\nthen trace count(enemy)\nwhen hero overlaps enemy\nthen trace enemy.kind";
        game(&[("kinds.txt", kinds), ("scenes/main.scene", SCENE), ("cart.events", events)])
    };
    let mut machine = boot(cart(KINDS));
    assert_eq!(play_on(&mut machine, "", 1), ["4", "bat", "rat"]);
    let edited = KINDS.replace("family enemy\nfamily flier\n", "") + "\nfamily enemy";
    let (mut machine, _) = machine.reloaded(&Arc::new(cart(&edited))).unwrap();
    assert_eq!(play_on(&mut machine, "", 1), ["3", "rat", "gem"]);
}

/// Each sort of condition, about kinds and about families that share objects with them.
const CONDITIONS: &str = "hero overlaps enemy,enemy overlaps enemy,bat collides with enemy,gem is within 9 of flier,\
    hero overlaps gem,enemy.health > 2,enemy.angry is on,bat.n = 3,enemy.x > hero.x,rat.n < enemy.n,gem exists,score = 0,\
    pick enemy with the lowest health,count of flier = 9";

#[test]
fn the_order_of_alternatives_and_repeating_one_change_nothing() {
    let (conditions, mut dice) = (Vec::from_iter(CONDITIONS.split(',')), Dice::new(3));
    let mut sheets = [String::new(), String::new()];
    for number in 0..100 {
        let mut condition = |_| format!("{}{}", ["not ", "", ""][dice.below(3)], dice.pick(&conditions));
        let [a, b, c, d, e] = std::array::from_fn(&mut condition);
        let then = format!("then trace (\"{number}:\" .. hero.n .. enemy.n .. bat.n .. rat.n .. flier.n .. gem.x)\n");
        // The kinds that the actions run for go by the order of naming, so one is named first.
        sheets[0] += &format!("when hero exists\nand {a}\nand {b}\nor {c}\nand {d}\nor {e}\n{then}");
        sheets[1] += &format!("when hero exists\nand {a}\nand {c}\nor {b}\nor {c}\nand {e}\nor {d}\n{then}");
    }
    let [one, other] = sheets.map(|events| play(one_scene(KINDS, SCENE, &events, ""), "", 1));
    assert!(one.len() > 30, "{one:?}");
    assert_eq!(one, other);
}
