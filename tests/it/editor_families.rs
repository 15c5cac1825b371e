//! Families of kinds and `or` between conditions, as the Object, Event and Map editors work them.

use railcart::cart::Cart;
use railcart::stage::check;

use crate::editing::Editing;
use crate::editor_events::sheet;
use crate::editor_objects::game as drawn_game;
use crate::games::{game, play};

const KINDS: &str = "kind hero
    kind bat\nfamily foes\nvalue health 1\nvalue wings 2\nanimation hurt\nframes 2
    kind rat\nfamily foes\nvalue health 5\nanimation hurt\nframes 4
    kind ogre";

fn with_foes(events: &str) -> Cart {
    let scene = "follow foes\nobject hero 0 0\nobject bat 0 0\nobject rat 0 0 value health 2\nobject ogre 0 0";
    game(&[("kinds.txt", KINDS), ("cart.events", events), ("scenes/a.scene", scene), ("main.lua", "all_of('foes')")])
}

fn members(editing: &Editing, family: &str) -> Vec<String> {
    editing.cart().kinds_called(family).map(|kind| kind.name.clone()).collect()
}

#[test]
fn a_family_is_made_and_one_rule_reaches_all_of_it() {
    let mut editing = Editing::new(&Cart { events: Default::default(), ..drawn_game() }, "ctrl+5 4 pagedown f");
    editing.text("things\n").keys("pagedown f").looks_like("object-family-menu").keys("enter");
    assert_eq!(members(editing.illustrates("object-family"), "things"), ["gem", "slime"]);
    editing.keys("ctrl+6 n enter enter").looks_like("event-which-family").text("things\ndestroy\n\n");
    assert_eq!(sheet(&editing), "when hero collides with things then destroy things");
    assert_eq!(check::faults(&editing.cart()), []);
    assert_eq!(members(editing.keys("ctrl+z ctrl+z ctrl+z"), "things"), ["gem"]);
}

#[test]
fn a_kind_that_joins_gains_what_events_expect_of_the_family() {
    let events = "when hero overlaps foes\nthen trace foes.health\nand foes plays hurt";
    let mut editing = Editing::new(&with_foes(events), "ctrl+5 4 pageup f enter");
    assert_eq!(editing.cart().kinds[3].write(), "kind ogre\n  family foes\n  value health 1\n");
    assert_eq!(editing.notice(), "Events need ogre to have the animation hurt");
    assert!(editing.keys("f").text("hero\n").notice().contains("both a kind and a family"), "{}", editing.notice());
    assert!(editing.keys("f2").text("foes\n").notice().contains("already a family called"), "{}", editing.notice());
}

#[test]
fn a_family_and_what_its_kinds_share_are_renamed_together() {
    let events = "when hero overlaps foes\nthen trace foes.health\nand trace bat.wings";
    let mut editing = Editing::new(&with_foes(events), "ctrl+5 4 pagedown");
    editing.click(100, 74).text("pests\n").keys("3").click(100, 74).text("life\n");
    let cart = editing.cart();
    assert_eq!(sheet(&editing), "when hero overlaps pests then trace pests.life and trace bat.wings");
    assert_eq!((cart.scenes[0].setup.follow.as_deref(), &*cart.code["main.lua"]), (Some("pests"), "all_of('pests')"));
    assert_eq!(play(Cart::clone(&cart), "", 1), ["1", "2", "2", "2"]);
}

#[test]
fn events_are_switched_off_when_a_family_loses_a_value_or_its_last_kind() {
    let cart = with_foes("when foes.health < 1\nthen win\nwhen hero overlaps foes\nthen win");
    let off = |editing: &Editing| -> Vec<bool> { editing.cart().events.events().map(|event| event.is_off).collect() };
    let mut editing = Editing::new(&cart, "ctrl+5 3 pagedown");
    assert_eq!(off(editing.click(203, 74)), [true, false]);
    assert_eq!(off(editing.keys("ctrl+z 4").click(203, 74)), [false, false]);
    assert_eq!(editing.keys("pagedown").click(203, 74).notice(), "Switched off 2 events that used foes");
    assert_eq!(off(editing.keys("ctrl+z delete enter")), [true, true]);
    assert_eq!((editing.cart().scenes[0].setup.follow.as_ref(), check::faults(&editing.cart())), (None, vec![]));
}

#[test]
fn menus_offer_a_family_where_it_will_do_with_what_its_kinds_share() {
    let mut editing = Editing::new(&with_foes("when always"), "ctrl+6 t");
    editing.text("create\nfoes\n");
    assert!(editing.workbench().has_overlay() && sheet(&editing) == "when always");
    editing.keys("escape t").text("trace\nfoes.wings\n");
    assert_eq!(editing.notice(), "Not every kind in foes has wings");
    editing.keys("ctrl+a").text("foe\nhea\n\n").keys("t").text("plays\nfoes\n\n");
    assert_eq!(sheet(&editing), "when always then trace foes.health and foes plays hurt");
}

#[test]
fn the_camera_is_given_a_family_to_follow_and_a_way_to_look_ahead() {
    let mut editing = Editing::new(&with_foes(""), "ctrl+3 shift+v");
    editing.click(270, 58).text("hero\n").click(270, 58).text("foes\n").click(272, 71).looks_like("map-view-panel");
    let setup = editing.cart().scenes[0].setup.clone();
    assert_eq!((setup.follow.as_deref(), setup.look_ahead.0 / 10, setup.look_ahead.1), (Some("foes"), 5, 0));
    assert_eq!(editing.keys("ctrl+z").cart().scenes[0].setup.look_ahead, (0, 0));
}

#[test]
fn an_alternative_is_added_and_either_condition_runs_the_event() {
    let events = "when hero collides with slime\nand hero.flashing = 0\nthen subtract 1 from lives\nand flash hero for 60 frames";
    let cart = Cart { events: with_foes(events).events, ..drawn_game() };
    let mut editing = Editing::new(&cart, "ctrl+6 right a");
    editing.text("touches a\n\n\n").keys("left").point(100, 150).illustrates("event-or");
    assert!(sheet(&editing).starts_with("when hero collides with slime or hero touches a hazard tile and hero.fl"));

    let mut editing = Editing::new(&with_foes("when a is pressed\nthen trace 1"), "ctrl+6 right right a");
    editing.text("is pressed\nb\n");
    assert_eq!(play(Cart::clone(&editing.cart()), "1 press a\n3 press b\n5 press x", 7), ["1", "1"]);
    assert_eq!(sheet(editing.click(26, 59)), "when a is pressed and b is pressed then trace 1");
    assert_eq!(sheet(editing.click(20, 59)), "when a is pressed or b is pressed then trace 1");
}

#[test]
fn alternatives_stay_together_as_conditions_come_and_go() {
    let cart = with_foes("when has a\nand has b\nor has c\nwhen has d");
    for (keys, expected) in [
        ("down delete", "a and c when d"),
        ("delete", "b or c when d"),
        ("down down delete", "a and b when d"),
        ("down alt+down", "a and c or b when d"),
        ("down down alt+up alt+up", "c and a or b when d"),
        ("down ctrl+d", "a and b or b or c when d"),
        ("ctrl+c down ctrl+v", "a and b or a or c when d"),
        ("down down ctrl+x down down ctrl+v", "a and b when d and c"),
        ("down down enter up enter", "a and b or b when d"),
        ("down down a", "a and b and c when d"),
        ("down a", "a or b or c when d"),
    ] {
        let mut editing = Editing::new(&cart, &format!("ctrl+6 right {keys}"));
        assert_eq!(sheet(&editing).replace("has ", ""), format!("when {expected}"), "{keys}");
        editing.keys("ctrl+z ctrl+z");
        assert_eq!(*editing.cart(), cart, "{keys}");
    }
    let mut editing = Editing::new(&cart, "ctrl+6");
    assert_eq!(sheet(editing.drag(&[(42, 70), (42, 79)])).replace("has ", ""), "when a and b when c and d");
}
