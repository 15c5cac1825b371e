//! Renaming and removing a cart's things in the editors, and what follows in its events and Lua.

use std::sync::Arc;

use railcart::cart::events::{ACTIONS, Argument, CONDITIONS, Clause, Event, Named, Sheet, Takes};
use railcart::cart::{Cart, Mention};
use railcart::stage::{check, compile};

use crate::editing::Editing;
use crate::editor_film::{numbered, with_clip};
use crate::games::game;

fn code(editing: &Editing) -> String {
    editing.cart().code["main.lua"].to_string()
}

#[test]
fn lua_follows_a_kind_however_the_call_is_written_and_nowhere_else() {
    let source = |name: &str| {
        format!(
            "spawn( \"{name}\" , 1, 2) all_of'{name}' collisions('bat',\n '{name}') kind('bat', {{ target = '{name}' }})
            broken = 'gem
            pick('bat', 'not within', max(1, 2), '{name}') bat:shoot('{name}', 9, '{name}')
            bag.take('gem') bag:has('gem') spawn('gem' .. n) pick('bat', 'animation', '==', 'gem') -- spawn('gem')
            print(\"spawn('gem')\") count_of('bat', 'likes', 'gem') spawn(f(function() return 1, 'gem', 2 end))"
        )
    };
    let mut editing = Editing::new(&game(&[("kinds.txt", "kind gem"), ("main.lua", &source("gem"))]), "ctrl+5");
    assert_eq!(code(editing.keys("f2").text("ruby\n")), source("ruby"));
}

#[test]
fn every_phrase_that_has_become_lua_follows_the_names_in_it() {
    let tables = [(CONDITIONS, true), (ACTIONS, false)];
    for (phrase, is_condition) in tables.into_iter().flat_map(|(table, is)| table.iter().map(move |it| (it, is))) {
        for (index, slot) in phrase.slots().enumerate() {
            // Which kind's field or animation Lua means cannot be told, and no editor renames a recording.
            let Takes::Name(named) = slot.takes else { continue };
            if matches!(named, Named::Field | Named::Animation | Named::Recording | Named::Function | Named::Key) {
                continue;
            }
            let mut clause = Clause::example(phrase);
            clause.arguments[index] = Argument::Name("old name".to_owned());
            let mut event = Event { actions: vec![Clause::example(&ACTIONS[0])], ..Event::default() };
            if is_condition { &mut event.conditions } else { &mut event.actions }.push(clause.clone());
            let mut cart = Cart::from_code("main.lua", "");
            cart.events = Arc::new(Sheet { ungrouped: vec![event], ..Sheet::default() });
            let file = compile::for_good(&mut cart, |_| true).unwrap();
            cart.rename(Mention::of_slot(named, clause.subject(), "old name").unwrap(), "new name");
            let lua = &cart.code[&file];
            assert!(lua.contains("\"new name\"") && !lua.contains("\"old name\""), "{}:\n{lua}", phrase.words);
        }
    }
}

#[test]
fn lua_follows_a_marker_of_its_own_film() {
    let source = |name: &str| {
        format!(
            "film('clip', {{ from = '{name}', to = 'end' }}) film_seek('{name}') film_reached('{name}', 'CLIP')
            at = film_info('clip').markers.{name} film_seek('top', 'other') print('top')"
        )
    };
    let cart = with_clip(game(&[("main.lua", &source("top"))]), numbered(4, "marker 0 top"));
    let mut editing = Editing::new(&cart, "ctrl+9");
    assert_eq!(code(editing.keys("f4 m").text("title\n")), source("title"));
}

#[test]
fn lua_follows_a_global_and_a_counter_forgets_one_that_is_removed() {
    let mut editing = Editing::new(
        &game(&[
            ("globals.txt", "value coins 0"),
            ("kinds.txt", "kind purse\ntype counter\nshows coins"),
            ("main.lua", "globals.coins += globals['coins'] + hero.coins"),
        ]),
        "ctrl+6",
    );
    editing.keys("k").click(30, 76).text("gold bars\n");
    assert_eq!(code(&editing), "globals[\"gold bars\"] += globals[\"gold bars\"] + hero.coins");
    assert!(editing.cart().kinds[0].write().contains("shows 'gold bars'"));
    editing.click(108, 76);
    assert_eq!(editing.cart().kinds[0].write(), "kind purse\n  type counter\n");
}

#[test]
fn a_kind_that_takes_the_name_of_another_item_leaves_the_two_apart() {
    let cart = game(&[("kinds.txt", "kind gem"), ("cart.events", "when has gem\nthen give key")]);
    let mut editing = Editing::new(&cart, "ctrl+5");
    assert_eq!(editing.keys("f2").text("key\n").cart().events, cart.events);
}

#[test]
fn a_value_cannot_have_the_name_of_something_that_objects_do() {
    let mut editing = Editing::new(&game(&[("kinds.txt", "kind hero\nvalue power 1")]), "ctrl+5");
    assert!(editing.keys("3").click(100, 74).text("jump\n").notice().contains("is taken"));
}

#[test]
fn removing_a_scene_a_film_or_a_marker_switches_off_the_events_that_would_fail() {
    let events = "when a is pressed\nthen go to CAVE\nwhen film clip reaches top\nthen win\nwhen b is pressed\nthen play film clip";
    let files = [
        ("cart.events", events),
        ("kinds.txt", "kind screen\ntype film\nfilm_name clip"),
        ("scenes/cave.scene", ""),
        ("scenes/hall.scene", "panel cave"),
    ];
    let cart = with_clip(game(&files), numbered(4, "marker 0 top"));
    for (keys, typed, told) in [
        ("ctrl+4 delete", "", "1 event that used cave"),
        ("ctrl+9 ctrl+m", "delete\n", "2 events that used clip"),
        ("ctrl+9 f4 m delete enter", "", "1 event that used top"),
        ("ctrl+9 right i", "", "1 event that used the marker top"),
    ] {
        let mut editing = Editing::new(&cart, keys);
        assert_eq!(editing.text(typed).notice(), format!("Switched off {told}"));
        assert_eq!(check::faults(&editing.cart()), []);
        assert_eq!(*editing.keys("ctrl+z").cart(), cart);
    }
}
