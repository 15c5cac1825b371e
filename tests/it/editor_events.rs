//! The event editor, worked by mouse and keys.

use std::sync::Arc;

use railcart::cart::Cart;
use railcart::cart::events::{ACTIONS, CONDITIONS, text};
use railcart::limits::described;

use crate::editing::{Editing, survives_random_input};
use crate::editor_objects::{game, with_a_family};

const TAB: &str = "ctrl+6";

fn with_events(source: &str) -> Cart {
    Cart { events: Arc::new(text::read(source, described::CART_EVENTS).unwrap()), ..game() }
}

/// The cart's sheet on one line.
pub fn sheet(editing: &Editing) -> String {
    text::write(&editing.cart().events).split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Events that are told apart by a letter, and groups in capitals.
fn lettered(outline: &str) -> Editing {
    let row = |letter: char| match letter.is_uppercase() {
        true => format!("group {letter}\n"),
        false => format!("when has {letter}\n"),
    };
    Editing::new(&with_events(&outline.chars().map(row).collect::<String>()), TAB)
}

fn outline(editing: &Editing) -> String {
    sheet(editing).replace("when has ", "").replace("group ", "").replace(' ', "")
}

#[test]
fn a_ready_made_rule_wins_the_game_and_shows_that_it_fired() {
    let mut editing = Editing::new(&with_events(""), TAB);
    editing.looks_like("event-empty").click(140, 48).illustrates("event-ready-made");
    editing.click(150, 41).looks_like("event-which-object").click(50, 79).click(50, 92).click(290, 64);
    assert!(sheet(&editing).starts_with("when hero collides with gem then destroy gem"), "{}", sheet(&editing));
    assert!(editing.keys("ctrl+r").wait(10).sitting.shell.machine().unwrap().won());
    editing.keys("escape").point(8, 46).illustrates("event-fired");
}

#[test]
fn locked_events_stay_first_and_their_copies_are_free() {
    let mut editing = Editing::new(&with_events("locked\nwhen has a\nlocked\nwhen has b\nwhen has c"), TAB);
    editing.keys("delete ctrl+c ctrl+v");
    assert_eq!(sheet(&editing), "locked when has a locked when has b when has a when has c");
}

#[test]
fn an_event_is_built_by_mouse_alone() {
    let mut editing = Editing::new(&with_events(""), TAB);
    editing.click(50, 48).illustrates("event-conditions").click(150, 41).click(50, 79).click(50, 105);
    // The actions open by themselves: add, the keypad's 7 and *, lives from the list, OK, then score.
    editing.looks_like("event-actions").click(150, 52).click(232, 108).click(298, 123).click(50, 92);
    editing.illustrates("event-sum").click(290, 64).click(50, 79);
    assert_eq!(sheet(&editing), "when hero collides with slime then add (7 * lives) to score");
}

#[test]
fn every_phrase_can_be_found_and_filled_in() {
    let mut cart = crate::films::with_intro(game());
    let song = railcart::sound::Song { name: "theme".to_owned(), ..Default::default() };
    Arc::make_mut(&mut cart.sounds).songs.insert(0, song.into());
    let groups = cart.events.groups.clone();
    cart.events = with_events("when always").events;
    Arc::make_mut(&mut Arc::make_mut(&mut cart.scenes[0]).events).groups = groups;
    let mut editing = Editing::new(&cart, TAB);
    for (key, table) in [("w", CONDITIONS), ("t", ACTIONS)] {
        for phrase in table {
            editing.keys(key).script(&format!("0 type {}", phrase.words));
            for _ in 0..8 {
                if editing.workbench().has_overlay() {
                    editing.keys("enter");
                }
            }
            let cart = editing.cart();
            let added = cart.events.ungrouped[0].conditions.iter().chain(&cart.events.ungrouped[0].actions).next();
            assert_eq!(added.map(|clause| clause.phrase.words), Some(phrase.words));
            let faults = railcart::stage::check::faults(&cart);
            assert!(faults.iter().all(|fault| phrase.menu == "Lua" && fault.event.is_some()), "{faults:?}");
            editing.keys("ctrl+z");
        }
    }
}

#[test]
fn a_sum_is_completed_checked_and_may_name_a_new_value() {
    let mut editing = Editing::new(&with_events("when always\nthen add 1 to score"), TAB);
    editing.click(197, 46).text("he").keys("tab").text("h").looks_like("event-completion").keys("tab");
    editing.text(" + cou\nsl\n * \n");
    assert!(editing.notice().contains("is missing"), "{}", editing.notice());
    editing.text("bonus\n");
    assert_eq!(sheet(&editing), "when always then add (hero.health + count(slime) * bonus) to score");
    assert_eq!(editing.cart().globals.values, [("bonus".to_owned(), 0.0)]);

    editing.keys("t").text("say\nIt's \"$1\"\n").keys("w").text("is off\nseen\n");
    assert!(sheet(&editing).starts_with("when seen is off") && sheet(&editing).ends_with(r#"say "It's \"$1\"""#));
    assert_eq!(editing.cart().globals.flags[1], ("seen".to_owned(), false));
}

#[test]
fn events_and_groups_are_reordered_by_keys() {
    let mut editing = lettered("abGcdHe");
    assert_eq!(outline(editing.keys("alt+down alt+down")), "bGacdHe");
    assert_eq!(outline(editing.keys("shift+down alt+down")), "bGdacHe");
    assert_eq!(outline(editing.keys("home down alt+down")), "bHeGdac");
    assert_eq!(outline(editing.keys("alt+up alt+up")), "bGdacHe");
    assert_eq!(outline(editing.keys("down down g").text("K\n")), "bGdKacHe");
    assert_eq!(outline(editing.keys("ctrl+d")), "bGdKacK2acHe");
    assert_eq!(outline(editing.keys("home down delete")), "bdKacK2acHe");
    assert_eq!(outline(editing.keys("down space delete")), "bdK2acHe");
}

#[test]
fn events_and_clauses_are_dragged() {
    assert_eq!(outline(lettered("abc").drag(&[(8, 46), (8, 60), (8, 79)])), "bca");
    assert_eq!(outline(lettered("GaHb").drag(&[(100, 74), (100, 60), (100, 41)])), "HbGa");
    assert_eq!(outline(lettered("ab").drag(&[(26, 46), (26, 55), (26, 64)])), "whenalwaysbandhasa");
}

#[test]
fn events_are_negated_switched_off_and_noted() {
    let mut editing = lettered("a");
    editing.keys("i o m").text("Why not\n");
    assert_eq!(sheet(&editing), "note \"Why not\" off when not has a");
    Editing::new(&game(), TAB).illustrates("event-sheet").right_click(120, 46).looks_like("event-menu");
}

#[test]
fn events_are_pasted_into_another_cart_with_their_flags() {
    let mut editing = Editing::new(&game(), TAB);
    editing.keys("ctrl+a ctrl+c").sitting.shell.edit(Arc::new(Cart::from_code("main.lua", "")), None);
    let cart = editing.keys(TAB).keys("ctrl+v home").looks_like("event-missing-names").cart();
    assert_eq!((&cart.events, &cart.globals), (&game().events, &game().globals));
    editing.keys("right right ctrl+x down down ctrl+v");
    assert!(sheet(&editing).contains("60 frames and destroy gem"), "{}", sheet(&editing));
}

#[test]
fn a_full_sheet_refuses_one_more() {
    let mut editing = lettered(&"a".repeat(512));
    assert!(editing.keys("end ctrl+d").notice().contains("events for the whole cart"), "{}", editing.notice());
    assert_eq!(editing.cart().events.events().count(), 512);
}

#[test]
fn renaming_a_flag_or_an_item_reaches_the_events() {
    let mut editing = Editing::new(&game(), TAB);
    editing.keys("k").illustrates("event-names").click(140, 49).text("gate\n").click(280, 49).text("jewel\n");
    assert!(sheet(&editing).contains("when not gate is on"));
    assert!(editing.cart().scenes[0].events.ungrouped[0].to_string().contains("give jewel"));
}

#[test]
fn a_sheet_turned_into_lua_plays_the_same() {
    let mut editing = Editing::new(&game(), TAB);
    let play = |editing: &mut Editing| {
        let frame = editing.keys("ctrl+r").wait(20).sitting.shell.machine().unwrap().frame().clone();
        editing.keys("escape");
        frame
    };
    let before = play(&mut editing);
    editing.keys("l").illustrates("event-lua").keys("u");
    assert!(editing.cart().events.is_empty() && editing.workbench().tab_name() == "Code");
    assert!(play(&mut editing) == before);
}

#[test]
fn an_error_leads_to_its_event() {
    let mut cart = game();
    let source = "when always\nthen give gem\n".repeat(30) + "when always\nthen add \"x\" to score";
    Arc::make_mut(&mut cart.scenes[0]).events = with_events(&source).events;
    let mut editing = Editing::new(&cart, "ctrl+5");
    editing.keys("ctrl+r").wait(5).keys("escape").looks_like("event-error").keys("delete");
    assert!(editing.cart().scenes[0].events.events().all(|event| event.actions[0].to_string() == "give gem"));
}

#[test]
fn the_finder_goes_to_an_event() {
    let mut editing = lettered("abGcd");
    editing.keys("down down space home ctrl+f").text("has c\n").keys("delete");
    assert_eq!(outline(&editing), "abGd");
}

#[test]
fn random_input_does_no_harm() {
    survives_random_input(&with_a_family(), TAB);
}

#[test]
fn topics_scroll_when_there_are_too_many() {
    let mut editing = Editing::new(&with_events(""), TAB);
    editing.click(50, 48).text("always\n").keys("shift+tab shift+tab shift+tab shift+tab").looks_like("event-sounds");
    editing.keys("tab tab tab").looks_like("event-last-topic");
}

#[test]
fn a_sound_is_found_by_its_first_words_and_heard_in_the_list() {
    let mut editing = Editing::new(&with_events("when always"), TAB);
    let is_heard = |editing: &Editing| editing.workbench().samples().iter().any(|pair| *pair != [0; 2]);
    assert!(!is_heard(editing.keys("t").text("play s\n")));
    assert!(is_heard(editing.keys("down")));
    assert_eq!(sheet(editing.keys("enter")), "when always then play sound laser");
}

#[test]
fn the_list_of_sounds_starts_at_the_carts_last_effect() {
    let files = [("cart.events", "when always"), ("sound/effects.txt", "effect 0 hop\neffect 1 zap\neffect 2")];
    let mut editing = Editing::new(&crate::games::game(&files), TAB);
    assert_eq!(sheet(editing.keys("t").text("play s\n\n")), "when always then play sound zap");
}

#[test]
fn a_search_for_chasing_finds_a_way_to_do_it() {
    let mut editing = Editing::new(&with_events("when always"), TAB);
    assert!(sheet(editing.keys("t").text("chase\n\n\n")).contains("looks at"));
}

#[test]
fn a_new_function_is_started_in_the_code_and_one_that_exists_is_offered_first() {
    const OWN: &str = "function bonus() end\n";
    let mut editing = Editing::new(&crate::games::game(&[("cart.events", "when always"), ("main.lua", OWN)]), TAB);
    editing.keys("t").text("call\n\n").keys("t").text("call\ncls\n");
    assert_eq!(sheet(&editing), "when always then call bonus and call cls");
    assert_eq!(&*editing.cart().code["main.lua"], OWN);
    editing.keys("t").text("call\ngrow\n").keys("n").text("returns true\nready\n").keys("escape");
    assert_eq!(*editing.cart().code["main.lua"], format!("{OWN}\nfunction grow()\nend\n\nfunction ready()\nend\n"));
    assert!(!editing.keys("ctrl+r").wait(3).sitting.shell.is_editing());
    assert_eq!(&*editing.keys("escape ctrl+z ctrl+z").cart().code["main.lua"], OWN);

    let mut editing =
        Editing::new(&crate::games::game(&[("cart.events", "when always"), ("main.lua", "return {}")]), TAB);
    assert!(!editing.keys("t").text("call\ngrow\n").keys("ctrl+r").wait(3).sitting.shell.is_editing());
}

#[test]
fn help_is_shown_without_the_manuals_marks() {
    Editing::new(&with_events("when always"), TAB).keys("t").text("build a map").looks_like("event-help");
}

#[test]
fn a_scene_is_known_in_any_letter_case() {
    let colours = |name: &str| {
        let mut editing = Editing::new(&with_events(&format!("when scene is {name}")), TAB);
        std::collections::BTreeSet::from_iter(editing.wait(1).sitting.shell.picture())
    };
    let name = &game().scenes[0].name;
    assert!(colours(name) == colours(&name.to_uppercase()) && colours(name) != colours("nowhere"));
}
