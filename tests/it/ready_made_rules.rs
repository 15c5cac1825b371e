//! Each ready-made rule, added in the Event editor and then played.

use std::sync::Arc;

use railcart::cart::{Cart, Scene};
use railcart::console::Machine;

use crate::editing::Editing;
use crate::games::{game, layer, play_on};
use crate::running::boot;

const KINDS: &str =
    "kind hero\nmovement platform\nkind gem\nremember gone\nkind slime\nkind goal\nkind shot\nkind door";
const REPORT: &str = "function _update()
    local things = ''
    for name in all({ 'gem', 'slime', 'shot', 'door' }) do things = things .. name:rep(count_of(name), ' ') end
    trace(scene(), 'score', globals.score, 'lives', globals.lives, things)
end";
const FLOOR: &str = "########################################";
const RUN: &str = "0 hold right";

/// The hero stands at the left of `floor`, whose top is at 40. Each rule is what is typed for it: a search and its blanks.
fn made(floor: &str, objects: &str, rules: &[&str]) -> Cart {
    let sketch = format!("{} {floor}", vec![".".repeat(floor.len()); 5].join(" "));
    let scene = format!("object hero 12 36\n{}\n{}", objects.replace(", ", "\n"), layer(8, &sketch));
    let files = [("kinds.txt", KINDS), ("scenes/a.scene", &scene), ("scenes/b.scene", ""), ("main.lua", REPORT)];
    let mut editing = Editing::new(&game(&files), "ctrl+6");
    for rule in rules {
        editing.keys("r");
        rule.split(',').for_each(|typed| _ = editing.script(&format!("0 type \"{}\"\n1 key enter", typed.trim())));
        assert_eq!(editing.workbench().last_step(), Some("add a ready-made rule"), "{rule}");
        assert!(!editing.workbench().has_overlay(), "{rule}");
    }
    Arc::unwrap_or_clone(editing.cart())
}

struct Played {
    machine: Machine,
    /// Each different thing that was reported, in order.
    states: Vec<String>,
}

fn played(cart: Cart, script: &str, frames: usize) -> Played {
    let mut played = Played { machine: boot(cart), states: Vec::new() };
    played.on(script, frames);
    played
}

impl Played {
    fn on(&mut self, script: &str, frames: usize) -> &mut Played {
        self.states.extend(play_on(&mut self.machine, script, frames).iter().map(|line| line.trim().to_owned()));
        self.states.dedup();
        self
    }

    fn last(&self) -> &str {
        self.states.last().unwrap()
    }

    /// Whether words hold the game up.
    fn is_talking(&mut self) -> bool {
        play_on(&mut self.machine, "", 2).is_empty()
    }

    fn read_on(&mut self) -> &mut Played {
        assert!(self.is_talking());
        self.on("40 press a", 45)
    }
}

#[test]
fn collecting_enough_wins() {
    let cart = made(FLOOR, "object gem 40 36, object gem 120 36", &["collects and wins, hero, gem,"]);
    let mut game = played(cart, RUN, 30);
    assert_eq!((game.last(), game.machine.won()), ("a score 10 lives 3 gem", false));
    assert!(game.on(RUN, 50).machine.won());
    assert_eq!(game.read_on().last(), "a score 20 lives 3");
    assert!(!game.is_talking());
}

#[test]
fn collecting_scores() {
    let cart = made(FLOOR, "object gem 40 36, object gem 40 36", &["collects for points, hero, gem, 25"]);
    assert_eq!(played(cart, RUN, 30).states, ["a score 0 lives 3 gem gem", "a score 50 lives 3"]);
}

#[test]
fn reaching_the_goal_wins() {
    let mut game = played(made(FLOOR, "object goal 40 36", &["wins by reaching, hero, goal"]), "", 30);
    assert!(!game.machine.won() && game.on(RUN, 30).machine.won());
    assert!(!game.read_on().on(RUN, 20).on("0 hold left", 40).is_talking());
}

#[test]
fn a_way_out_leads_to_the_next_scene() {
    let cart = made(FLOOR, "object door 40 36", &["leaves the scene by, hero, door"]);
    assert_eq!(played(cart, RUN, 30).last(), "b score 0 lives 3");
}

#[test]
fn each_hurt_costs_one_life_and_starts_the_scene_again() {
    let ground = |middle: &str| format!("#####{middle}###############################");
    for (floor, objects, rule) in [
        (FLOOR.to_owned(), "object slime 40 36", "is hurt by, hero, slime"),
        (FLOOR.to_owned(), "object slime 40 36, object slime 40 34", "is hurt by, hero, slime"),
        (ground("^^^^"), "", "hurt hazard, hero"),
        (ground("...."), "", "hurt falling, hero"),
        (ground("...."), "room 7 7", "hurt falling, hero"),
    ] {
        let mut game = played(made(&floor, objects, &[rule]), "0 hold right\n22 release right", 90);
        assert!(game.last().contains("lives 2"), "{rule}, {objects}: {:?}", game.states);
        assert!(game.on("0 hold right\n22 release right", 90).last().contains("lives 1"), "{rule}: {:?}", game.states);
    }
}

#[test]
fn the_game_is_over_with_no_lives_whichever_rule_comes_first() {
    for rules in [["is hurt by, hero, slime", "game is over"], ["game is over", "is hurt by, hero, slime"]] {
        let mut game = played(made(FLOOR, "object slime 40 36", &rules), RUN, 100);
        assert_eq!(game.read_on().last(), "a score 0 lives 3 slime", "{rules:?}");
        assert!(!game.is_talking(), "{rules:?}");
    }
}

#[test]
fn stamping_beats_being_hurt_whichever_rule_is_added_first() {
    for rules in
        [["stamps on, hero, slime", "is hurt by, hero, slime"], ["is hurt by, hero, slime", "stamps on, hero, slime"]]
    {
        let mut cart = made(FLOOR, "object slime 12 36, object slime 60 36", &rules);
        Arc::make_mut(&mut Arc::make_mut(&mut cart.scenes[0]).objects)[0].y = 8;
        let mut game = played(cart, "", 60);
        assert_eq!(game.last(), "a score 50 lives 3 slime", "{rules:?}");
        assert!(game.on(RUN, 40).last().contains("lives 2"), "{rules:?}");
    }
}

#[test]
fn a_shot_and_its_target_destroy_each_other() {
    let cart = made(FLOOR, "object slime 80 36", &["shoots with, hero, shot, b", "destroy each other, shot, slime"]);
    let states = played(cart, "5 press b", 40).states;
    assert_eq!(states, ["a score 0 lives 3 slime", "a score 0 lives 3 slimeshot", "a score 50 lives 3"]);
}

#[test]
fn a_door_stops_the_hero_until_the_key_is_fetched_and_uses_it_up() {
    let objects = "object door 40 36, object door 90 36, object gem 3 36";
    let mut game = played(made(FLOOR, objects, &["opens with, hero, door, gem"]), RUN, 60);
    assert_eq!(game.last(), "a score 0 lives 3 gemdoor door");
    assert_eq!(game.on("0 hold left", 40).last(), "a score 0 lives 3 door door");
    assert_eq!(game.on(RUN, 120).last(), "a score 0 lives 3 door");
    let stage = game.machine.stage();
    assert_eq!(stage.object(stage.awake(stage.find_kind("hero").unwrap()).next().unwrap()).pixel().x, 82);
}

#[test]
fn a_meeting_says_its_words_once_for_each_visit() {
    let mut game = played(made(FLOOR, "object goal 40 36", &["meets who says, hero, goal, Hi"]), RUN, 30);
    assert!(!game.read_on().on(RUN, 30).is_talking());
    assert!(game.on("0 hold left", 60).is_talking());
}

#[test]
fn a_pit_that_leads_to_a_room_does_no_harm() {
    let mut cart = made(&FLOOR.replacen("#########", "#####....", 1), "room 7 7", &["falling, hero"]);
    let below = format!("room 7 8\n{}", layer(8, &format!("{0} {0} {0} {FLOOR}", FLOOR.replace('#', "."))));
    cart.scenes[1] = Arc::new(Scene::read("b", &below).unwrap());
    assert_eq!(played(cart, "0 hold right\n22 release right", 90).last(), "b score 0 lives 3");
}

#[test]
fn a_chaser_comes_to_a_hero_who_stands_still() {
    let (objects, hurt) = ("object slime 70 10", "is hurt by,hero,slime");
    assert!(played(made(FLOOR, objects, &[hurt]), "", 90).last().contains("lives 3"));
    assert!(played(made(FLOOR, objects, &["chases,slime,hero", hurt]), "", 90).last().contains("lives 2"));
}
