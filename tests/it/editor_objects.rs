//! The object editor, worked by mouse and keys.

use std::sync::Arc;

use railcart::cart::property::{Movement, Property};
use railcart::cart::{Cart, Kind, Setting};

use crate::editing::{Editing, survives_random_input};
use crate::workspace::fixture;

const TAB: &str = "ctrl+5";

/// A hero, a gem, a slime and a score, with a scene and a few events.
pub fn game() -> Cart {
    railcart::host::carts::open(&fixture("rules")).unwrap().cart
}

/// The same art, and nothing else.
pub fn only_art() -> Cart {
    Cart { banks: game().banks, ..Cart::from_code("main.lua", "") }
}

impl Editing {
    /// Compares the screen with the manual's `docs/images/NAME.png`.
    pub fn illustrates(&mut self, name: &str) -> &mut Editing {
        crate::tutorials::check_picture(&self.sitting, &format!("{name}.png"));
        self
    }
}

fn kind(editing: &Editing, index: usize) -> Kind {
    Kind::clone(&editing.cart().kinds[index])
}

fn names(editing: &Editing) -> Vec<String> {
    editing.cart().kinds.iter().map(|kind| kind.name.clone()).collect()
}

/// The arena, as it is on the screen.
fn arena(editing: &mut Editing) -> Vec<[u8; 3]> {
    editing.sitting.shell.picture().chunks(320).skip(15).take(104).flat_map(|row| row[214..].to_vec()).collect()
}

#[test]
fn four_clicks_make_a_hero_who_runs_and_jumps() {
    let mut editing = Editing::new(&only_art(), TAB);
    editing.looks_like("object-empty").click(30, 21).illustrates("object-presets");
    editing.click(40, 35).point(55, 57).looks_like("object-picker").click(55, 57).click(159, 62);
    assert_eq!(kind(&editing, 0), Kind::read("kind object\nmovement platform\nsprite 2\nsize 16,16").unwrap());

    let at_rest = arena(editing.wait(30));
    editing.script("0 hold right\n0 hold a\n14 wait").looks_like("object-trying");
    assert_ne!(arena(&mut editing), at_rest);
    assert_eq!(arena(editing.script("0 release right\n0 release a").keys("r").wait(30)), at_rest);
}

#[test]
fn a_slider_changes_a_setting_and_its_name_puts_it_back() {
    let mut editing = Editing::new(&game(), TAB);
    editing.drag(&[(160, 115), (180, 115), (300, 115)]).point(100, 154).illustrates("object-move");
    assert_eq!(kind(&editing, 0).settings[&Property::Speed], Setting::Number(100));
    editing.click(85, 115);
    assert_eq!(*editing.cart(), game());
}

#[test]
fn a_new_movement_drops_the_settings_that_only_the_old_one_had() {
    let mut editing = Editing::new(&game(), TAB);
    editing.click(200, 115).click(200, 154).click(121, 62);
    let settings = kind(&editing, 0).settings;
    assert_eq!(settings[&Property::Movement], Setting::Number(Movement::Eight as i32));
    assert!(settings.contains_key(&Property::Speed) && !settings.contains_key(&Property::Gravity));
}

#[test]
fn the_arena_moves_every_movement_and_then_falls_asleep() {
    let mut editing = Editing::new(&game(), TAB);
    editing.keys("pagedown").point(250, 60);
    for movement in &Movement::ALL[1..] {
        let before = arena(editing.keys("m"));
        editing.script("0 hold up\n0 hold right\n0 mouse 240 50\n40 release up\n40 release right");
        assert_ne!(arena(&mut editing), before, "{movement:?}");
    }
    editing.keys("pagedown").wait(300);
    assert!(!editing.wait(2).sitting.shell.is_still());
    assert!(editing.wait(320).sitting.shell.is_still());
}

#[test]
fn renaming_a_kind_reaches_every_use() {
    let mut cart = game();
    cart.code = Cart::from_code("main.lua", "spawn(\"gem\", count_of('gem'), 0) print(\"gem\") respawn(\"gem\")").code;
    let mut editing = Editing::new(&cart, TAB);
    editing.keys("pagedown f2").text("red ruby\n");
    let cart = editing.cart();
    assert_eq!(cart.scenes[0].objects[1].kind, "red ruby");
    assert_eq!(&*cart.code["main.lua"], "spawn(\"red ruby\", count_of('red ruby'), 0) print(\"gem\") respawn(\"gem\")");
    let events: String = cart.event_sheets().flat_map(|sheet| sheet.events()).map(ToString::to_string).collect();
    assert_eq!((events.matches("'red ruby'").count(), events.matches("gem").count()), (4, 0));

    editing.keys("f2").text("hero\n");
    assert!(editing.notice().contains("already a kind called"), "{}", editing.notice());
    editing.keys("pageup f2").text("Zoé\n");
    assert_eq!(editing.cart().scenes[0].setup.follow.as_deref(), Some("Zoé"));
}

#[test]
fn renaming_and_removing_a_value_reach_events_and_placed_objects() {
    let mut editing = Editing::new(&game(), TAB);
    editing.keys("3").looks_like("object-values").click(100, 74).text("hearts\n");
    let event = |editing: &Editing| editing.cart().events.groups[0].events[0].clone();
    assert!(event(&editing).to_string().contains("from hero.hearts"));
    assert_eq!(editing.cart().scenes[0].objects[0].variables.values, [("hearts".to_owned(), 5.0)]);
    assert!(editing.click(100, 74).text("speed\n").notice().contains("is taken"));
    assert!(editing.keys("v v v").notice().contains("values on an object"));

    editing.click(203, 74);
    assert!(event(&editing).is_off && editing.cart().scenes[0].objects[0].variables.values.is_empty());
}

#[test]
fn deleting_a_kind_leaves_a_cart_that_runs() {
    let mut editing = Editing::new(&game(), TAB);
    editing.keys("pagedown delete").looks_like("object-delete").keys("enter");
    assert_eq!(names(&editing), ["hero", "slime", "points"]);
    assert_eq!(railcart::stage::check::faults(&editing.cart()), []);
    assert_eq!(*editing.keys("ctrl+z").cart(), game());
}

#[test]
fn an_animation_is_dragged_out_of_the_bank() {
    let mut editing = Editing::new(&game(), TAB);
    editing
        .keys("2")
        .illustrates("object-look")
        .keys("pagedown pagedown i")
        .text("walk\n")
        .drag(&[(85, 57), (100, 57)]);
    let wanted = "kind slime\nmovement patrol\nsize 16,16\nanimation idle\nframes 8\nanimation walk\nframes 6 8";
    assert_eq!(kind(&editing, 2), Kind::read(wanted).unwrap());
    editing.keys("pageup p").click(129, 52);
    assert_eq!(kind(&editing, 1), Kind::read("kind gem\nsprite 12\nsize 8,8\nremember gone").unwrap());
}

#[test]
fn a_kind_is_pasted_with_its_pictures_where_nothing_is_drawn() {
    let mut editing = Editing::new(&game(), TAB);
    editing.keys("ctrl+c ctrl+v ctrl+d alt+down");
    assert_eq!(names(&editing), ["hero", "hero2", "gem", "hero3", "slime", "points"]);
    assert_eq!(editing.cart().banks, game().banks);

    let mut other = Cart::from_code("main.lua", "");
    Arc::make_mut(&mut other.banks[0]).image.set(20, 4, 0x32);
    editing.sitting.shell.edit(Arc::new(other), None);
    let cart = editing.keys(TAB).keys("ctrl+v").cart();
    let (old, new) = (&game().banks[0].image, &cart.banks[0].image);
    assert_eq!(new.get(20, 4), Some(0x32));
    for (frame, old_x) in cart.kinds[0].animations[1].frames.iter().zip([16, 32]) {
        let x = i32::from(frame.sprite) * 8;
        assert!((0..256).all(|at| new.get(x + at % 16, at / 16) == old.get(old_x + at % 16, at / 16)));
    }
}

#[test]
fn random_input_does_no_harm() {
    survives_random_input(&with_a_family(), TAB);
}

/// The gem and the slime are a family, which an event with alternatives names.
pub fn with_a_family() -> Cart {
    let mut cart = game();
    cart.kinds[1..3].iter_mut().for_each(|kind| Arc::make_mut(kind).families.push("things".to_owned()));
    let event = "when hero overlaps things\nor things.x < 0\nor has gem\nthen destroy things";
    let more = railcart::cart::events::text::read(event, railcart::limits::described::CART_EVENTS).unwrap();
    Arc::make_mut(&mut cart.events).ungrouped.extend(more.ungrouped);
    cart
}

#[test]
fn a_kind_with_no_picture_is_given_an_empty_place_to_draw_one_in() {
    let mut editing = Editing::new(&Cart::from_code("main.lua", ""), TAB);
    assert_eq!(editing.keys("n down enter").click(84, 26).workbench().tab_name(), "Sprite");
    assert_eq!(editing.keys("ctrl+5 n enter d").workbench().tab_name(), "Sprite");
    let sprites = [0, 1].map(|index| kind(&editing, index).settings[&Property::Sprite].clone());
    assert_eq!(sprites, [Setting::Number(2), Setting::Number(4)]);
}

#[test]
fn the_arena_plays_a_film() {
    let film = crate::editor_film::numbered(4, "");
    let cart = crate::games::game(&[("kinds.txt", "kind screen\ntype film\nfilm_name clip\nscale 4")]);
    let mut editing = Editing::new(&crate::editor_film::with_clip(cart, film), TAB);
    assert!(arena(&mut editing) != arena(editing.wait(8)));
}
