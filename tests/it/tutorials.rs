//! Follows each tutorial with an input script, which also makes its pictures.

use std::fs;

use railcart::console::{Playback, Script};
use railcart::editor::kit::BODY;

use crate::pictures::{blessing, read_png, write_png};
use crate::sitting::Sitting;
use crate::workspace::{Workspace, fixture, repository};

const SCALE: usize = 2;

pub fn check_picture(sitting: &Sitting, name: &str) {
    let (path, picture) = (repository().join("docs/images").join(name), sitting.shell.picture());
    let pixels = (0..200 * SCALE).flat_map(|y| (0..320 * SCALE).map(move |x| y / SCALE * 320 + x / SCALE));
    let rgb: Vec<u8> = pixels.flat_map(|index| picture[index]).collect();
    if blessing() {
        write_png(&path, 320 * SCALE, &rgb);
    }
    // A new tab in the bar is no reason to fail.
    let body = BODY.y as usize * SCALE * 320 * SCALE * 3;
    assert!(read_png(&fs::read(&path).unwrap()).2[body..] == rgb[body..], "{name} is out of date");
}

/// The script must win the game that it makes, and take as many pictures as the page shows.
fn follow(script: &str, page: &str) -> Workspace {
    let (workspace, text) = (Workspace::new(), fs::read_to_string(fixture(script)).unwrap());
    let pictures: Vec<_> = text.lines().filter_map(|line| line.split_once(" wait # picture ")).collect();
    let script = Script::parse(&text).unwrap();
    let (frames, mut playback, mut sitting) = (script.frames(), Playback::new(script), Sitting::at_shelf(&workspace));
    let mut has_won = false;
    for frame in 0..frames {
        sitting.step(&playback.next_input().into());
        has_won |= sitting.shell.machine().is_some_and(|machine| machine.won());
        pictures.iter().filter(|(at, _)| at.parse() == Ok(frame)).for_each(|(_, name)| check_picture(&sitting, name));
    }
    assert!(has_won && pictures.len() == page.matches("](images/").count());
    workspace
}

#[test]
fn the_first_tutorial_makes_a_game_of_two_rooms_without_code() {
    let cart = follow("tutorial.txt", include_str!("../../docs/tutorial.md")).cart("home/carts/Gem hunt.cart");
    assert!(cart.code.values().all(|text| text.trim().is_empty()));
    assert_eq!((cart.scenes.len(), cart.kinds.len()), (2, 2));
}

#[test]
fn the_lua_tutorial_makes_the_game_that_it_lists() {
    let page = include_str!("../../docs/tutorial-lua.md");
    let workspace = follow("tutorial-lua.txt", page);
    let cart = workspace.cart("home/carts/Star catcher.cart");
    let code = cart.code.values().map(|text| text.replace("circfill", "circfil")).collect::<Vec<_>>().join("\n");
    let listings = page.split("```lua\n").skip(1).map(|rest| rest.split("```").next().unwrap());
    for line in listings.flat_map(str::lines) {
        assert!(code.lines().any(|typed| typed == line), "the cart lacks {line:?}");
    }
}
