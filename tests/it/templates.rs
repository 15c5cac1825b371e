//! Each template is started with `railcart new` and played. A line of its script that ends in `# picture NAME` says
//! which reference picture that frame must match.

use std::fs;
use std::sync::Arc;

use railcart::cart::Cart;
use railcart::console::{Boot, Machine};

use crate::pictures::assert_looks_like;
use crate::running::{boot, play_through, with_file};
use crate::workspace::{Workspace, fixture};

fn new_cart(template: &str) -> Cart {
    let workspace = Workspace::new();
    workspace.succeed(&["new", "game", "--template", template]);
    workspace.cart("game")
}

fn winning_script(template: &str) -> String {
    fs::read_to_string(fixture(&format!("templates/{template}.txt"))).unwrap()
}

fn assert_wins(template: &str) {
    let (cart, script) = (new_cart(template), winning_script(template));
    assert!(cart.label.is_some() && cart.code.is_empty() == (template != "lua"));
    let mut pictures: Vec<(&str, &str)> =
        script.lines().filter_map(|line| line.split_once(" wait # picture ")).collect();
    let mut machine = boot(cart);
    let notices = play_through(&mut machine, &script, |machine| {
        for (_, name) in pictures.extract_if(.., |(frame, _)| frame.parse() == Ok(machine.frames() - 1)) {
            assert_looks_like(&format!("{template}-{name}"), &machine.frame().image, &machine.frame().palette);
        }
    });
    assert!(machine.won() && notices.is_empty() && pictures.is_empty(), "{notices:?} {pictures:?}");
}

#[test]
fn the_platformer_is_won() {
    assert_wins("platformer");
}

#[test]
fn the_topdown_game_is_won() {
    assert_wins("topdown");
}

#[test]
fn the_flipscreen_game_is_won() {
    assert_wins("flipscreen");
}

#[test]
fn the_lua_game_is_won() {
    assert_wins("lua");
}

/// The template with a `main.lua` that logs some values whenever they change.
fn watched(template: &str, values: &str) -> Cart {
    let source = format!(
        "function _draw() local now = table.concat({{ {values} }}, ' ') if now ~= before then trace(now) end before = now end"
    );
    with_file(new_cart(template), "main.lua", &source)
}

#[test]
fn careless_play_loses_each_life_and_then_starts_again() {
    for (template, level, script) in [
        ("platformer", "meadow", "5 press a\n9 hold right\n".to_owned() + &hops(40, 2400)),
        ("topdown", "woods", "5 press a\n9 hold right\n200 release right\n1500 press a\n1510".to_owned()),
        ("flipscreen", "shore", "5 press a\n9 hold left\n900 press a\n910".to_owned()),
    ] {
        let mut machine = boot(watched(template, "scene(), globals.lives"));
        let log = play_through(&mut machine, &script, |_| {});
        let losses: Vec<String> = (0..=5).rev().map(|lives| format!("{level} {lives}")).collect();
        assert!(log[1..].starts_with(&losses) && log[7..].contains(&"title 5".to_owned()), "{log:?}");
        assert!(!machine.won());
    }
}

/// Small enough to climb a step, and too small to cross water.
fn hops(every: usize, until: usize) -> String {
    (every..until).step_by(every).map(|frame| format!("{frame} hold a\n{} release a\n", frame + 2)).collect()
}

#[test]
fn the_flipscreen_game_carries_on_from_its_save() {
    let cart = Arc::new(watched("flipscreen", "scene(), globals.pearls, item_count('key'), tostring(globals.helping)"));
    let mut first = Machine::new(cart.clone(), Boot::default());
    play_through(&mut first, &winning_script("flipscreen"), |_| {});
    let mut second = Machine::new(cart, Boot { saved_data: first.saved_data().to_vec(), ..Boot::default() });
    assert_eq!(play_through(&mut second, "5 press a\n60 press a\n70", |_| {}), ["title 0 0 false", "cliff 1 1 true"]);
}

#[test]
fn one_fall_into_the_sea_costs_one_life() {
    let mut machine = boot(watched("flipscreen", "globals.lives"));
    assert_eq!(play_through(&mut machine, "5 press a\n9 hold left\n45 release left\n300", |_| {}), ["5", "4"]);
}
