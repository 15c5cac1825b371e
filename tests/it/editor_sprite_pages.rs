//! The Sprite editor's pictures and its animation timeline.

use std::sync::Arc;

use railcart::cart::events::{ACTIONS, Argument, Clause, Event};
use railcart::cart::property::Property;
use railcart::cart::{Backdrop, Cart, Image, Kind, Scene, Setting};
use railcart::gfx::colour::*;

use crate::editing::Editing;
use crate::editor_sprite::{Painting, TAB, empty};

/// A hero made in the editor, whose idle animation has sprites 2 and 4.
pub fn walker() -> Cart {
    Cart::clone(&empty().draw_hero().keys("shift+3 n enter n").cart())
}

fn timeline(cart: &Cart) -> Editing {
    let mut editing = Editing::new(cart, TAB);
    editing.keys("shift+3 enter");
    editing
}

/// Each animation's name and sprites.
fn animations(editing: &Editing) -> Vec<String> {
    let cart = editing.cart();
    let sprites =
        |animation: &railcart::cart::Animation| animation.frames.iter().map(|it| it.sprite).collect::<Vec<_>>();
    cart.kinds[0].animations.iter().map(|animation| format!("{} {:?}", animation.name, sprites(animation))).collect()
}

fn with_backdrop() -> Cart {
    let (mut cart, mut scene) = (Cart::from_code("main.lua", ""), Scene::blank("main"));
    Arc::make_mut(&mut scene.setup).backdrops.push(Backdrop { picture: "hills".to_owned(), ..Backdrop::default() });
    cart.scenes.push(Arc::new(scene));
    cart.pictures = Arc::new(["hills", "sky"].map(|name| (name.to_owned(), Arc::new(Image::new(8, 8)))).into());
    cart
}

#[test]
fn a_picture_is_added_painted_and_resized() {
    let mut editing = empty();
    editing.keys("shift+2").looks_like("sprite-no-pictures").click(108, 105);
    editing.keys("g").colour(LIGHT_BLUE).click(100, 60).keys("o shift+r").colour(YELLOW).drag(&[(140, 36), (164, 60)]);
    editing.colour(GREEN).drag(&[(30, 95), (130, 142)]).colour(DARK_GREEN).drag(&[(185, 100), (90, 160)]);
    editing.looks_like("sprite-picture").keys("tab =").looks_like("sprite-wide").keys("tab");
    editing.click(230, 122).text("100\n");
    let picture = editing.cart().pictures["picture1"].clone();
    assert_eq!((picture.width, picture.height, picture.get(99, 0)), (100, 200, Some(LIGHT_BLUE)));
}

#[test]
fn backdrops_follow_a_picture_that_is_renamed_or_deleted() {
    let mut editing = Editing::new(&with_backdrop(), TAB);
    editing.keys("shift+2 f2").text("Alpes été\n");
    assert_eq!(editing.cart().scenes[0].setup.backdrops[0].picture, "Alpes été");
    editing.keys("shift+delete");
    assert_eq!(editing.cart().pictures.keys().collect::<Vec<_>>(), ["sky"]);
    assert_eq!(editing.cart().scenes[0].setup.backdrops, []);
}

#[test]
fn a_name_that_is_taken_or_unsafe_is_refused() {
    let mut editing = Editing::new(&with_backdrop(), TAB);
    editing.keys("shift+2");
    for name in ["sky", "SKY", "../up", "a/b", "con", " "] {
        editing.keys("f2").text(name).keys("enter");
        assert!(editing.notice().starts_with("Not done"), "{name}: {}", editing.notice());
        assert!(!editing.workbench().is_dirty());
    }
}

#[test]
fn the_limit_on_pictures_refuses_the_next_one() {
    let mut editing = Editing::new(&with_backdrop(), TAB);
    editing.keys("shift+2").keys(&"shift+n ".repeat(31));
    assert_eq!((editing.cart().pictures.len(), editing.notice()), (32, "Not done: the limit on pictures is 32"));
}

#[test]
fn a_new_frame_is_a_copy_that_overwrites_nothing() {
    let mut editing = empty();
    editing.draw_hero().keys("right").stroke(&[(0, 0)]).keys("left shift+3 n enter enter n");
    assert_eq!(animations(&editing), ["idle [2, 6]"]);
    assert_eq!(editing.corner(3, (16, 16)), editing.corner(1, (16, 16)));
    editing.keys("k ctrl+a right right down escape j").looks_like("sprite-timeline");
    assert_ne!(editing.corner(3, (16, 16)), editing.corner(1, (16, 16)));
    editing.keys("delete n");
    assert_eq!(animations(&editing), ["idle [2, 6, 8]"], "a blank frame's place is taken too");
}

#[test]
fn a_full_bank_refuses_a_new_frame() {
    let mut cart = walker();
    Arc::make_mut(&mut cart.banks[0]).image.pixels.fill(RED);
    let mut editing = timeline(&cart);
    assert!(editing.keys("n").notice().contains("no empty place"), "{}", editing.notice());
    assert!(!editing.workbench().is_dirty());
}

#[test]
fn frames_are_reordered_reused_and_removed() {
    let mut editing = timeline(&walker());
    editing.keys(". n").drag(&[(108, 170), (76, 170), (44, 170)]);
    assert_eq!(animations(&editing), ["idle [6, 2, 4]"]);
    editing.keys("shift+. , shift+delete");
    assert_eq!(animations(&editing), ["idle [6, 4]"]);
    editing.keys("shift+n").click(52, 40);
    assert_eq!(animations(&editing), ["idle [6, 2, 4]"]);
}

#[test]
fn animations_are_added_turned_renamed_and_deleted() {
    let mut editing = timeline(&walker());
    editing.keys("shift+a").looks_like("sprite-animations").text("walk\n").keys("shift+a").text("direction\n");
    assert_eq!(animations(&editing), ["idle [2, 4]", "walk [6]", "walk [8]"]);
    assert_eq!(editing.cart().kinds[0].animations[2].direction, 8);
    editing.keys("shift+a").text("rename\nrun\n").keys("shift+a").text("delete\n");
    assert_eq!(animations(&editing), ["idle [2, 4]", "run [6]"]);
}

#[test]
fn a_still_sprite_becomes_the_first_frame() {
    let mut cart = Cart::from_code("main.lua", "");
    let settings = [(Property::Sprite, Setting::Number(5))].into();
    cart.kinds.push(Arc::new(Kind { name: "gem".to_owned(), settings, ..Kind::default() }));
    let mut editing = timeline(&cart);
    assert_eq!(animations(editing.keys("n")), ["idle [5]"]);
    assert!(editing.cart().kinds[0].settings.is_empty());
}

#[test]
fn spots_and_holds_are_set_for_all_frames_or_for_one() {
    let mut editing = timeline(&walker());
    editing.keys("j").stroke(&[(3, 3), (8, 15)]).click(300, 110).text("5\n");
    editing.click(195, 122).keys(". shift+j").stroke(&[(13, 9)]).click(300, 110).text("20\n");
    let kind = editing.cart().kinds[0].clone();
    let (idle, pair) = (&kind.animations[0], |x, y| Setting::Numbers(vec![x, y]));
    assert_eq!(
        (&kind.settings[&Property::Hotspot], &idle.settings[&Property::Hold]),
        (&pair(8, 15), &Setting::Number(5))
    );
    assert!(idle.frames[0].settings.is_empty());
    assert_eq!(
        idle.frames[1].settings,
        [(Property::Hold, Setting::Number(20)), (Property::ActionPoint, pair(13, 9))].into()
    );
    assert_eq!(editing.corner(1, (16, 16)), editing.corner(2, (16, 16)), "placing a spot paints nothing");
}

#[test]
fn the_preview_plays_each_frame_for_its_hold() {
    let mut editing = timeline(&walker());
    editing.keys(". delete enter");
    let shows_hero =
        |editing: &mut Editing| editing.wait(0).sitting.shell.picture()[172 * 320 + 302] != [0x16, 0x15, 0x2b];
    // Each look takes two frames, and the hold is eight.
    let seen: Vec<bool> = (0..64).map(|_| shows_hero(&mut editing)).collect();
    let runs: Vec<usize> = seen.chunk_by(|a, b| a == b).map(<[bool]>::len).collect();
    assert!(runs.len() > 4 && runs[1..runs.len() - 1].iter().all(|run| *run == 4), "{runs:?}");
}

#[test]
fn events_follow_an_animation_that_is_renamed_or_deleted() {
    let mut cart = walker();
    let plays = ACTIONS.iter().find(|phrase| phrase.words == "{object} plays {animation}").unwrap();
    let arguments = |animation: &str| ["hero", animation].map(|name| Argument::Name(name.to_owned())).to_vec();
    let actions = vec![Clause { arguments: arguments("idle"), ..Clause::example(plays) }];
    Arc::make_mut(&mut cart.events).ungrouped.push(Event { actions, ..Event::default() });
    let mut editing = timeline(&cart);
    editing.keys("shift+a").text("rename\nwave\n");
    assert_eq!(editing.cart().events.ungrouped[0].actions[0].arguments, arguments("wave"));
    editing.keys("shift+a").text("delete\n");
    assert!(editing.cart().events.ungrouped[0].is_off);
}
