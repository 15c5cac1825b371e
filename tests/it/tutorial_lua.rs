//! Follows `docs/tutorial-lua.md` with an input script, which also makes its pictures.

use std::fs;
use std::path::Path;

use railcart::console::{Playback, Script};
use railcart::editor::kit::BODY;

use crate::pictures::{blessing, read_png, write_png};
use crate::sitting::Sitting;
use crate::workspace::{Workspace, fixture};

const SCALE: usize = 2;

pub fn check_picture(sitting: &Sitting, name: &str) {
    let (path, picture) =
        (Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/images").join(name), sitting.shell.picture());
    let pixels = (0..200 * SCALE).flat_map(|y| (0..320 * SCALE).map(move |x| y / SCALE * 320 + x / SCALE));
    let rgb: Vec<u8> = pixels.flat_map(|index| picture[index]).collect();
    if blessing() {
        write_png(&path, 320 * SCALE, &rgb);
    }
    // A new tab in the bar is no reason to fail.
    let body = BODY.y as usize * SCALE * 320 * SCALE * 3;
    assert!(read_png(&fs::read(&path).unwrap()).2[body..] == rgb[body..], "{name} is out of date");
}

#[test]
fn following_the_tutorial_makes_a_game_that_can_be_won() {
    let (workspace, page) = (Workspace::new(), include_str!("../../docs/tutorial-lua.md"));
    let text = fs::read_to_string(fixture("tutorial-lua.txt")).unwrap();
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

    let cart = workspace.cart("home/carts/Star catcher.cart");
    let code = cart.code.values().map(|text| text.replace("circfill", "circfil")).collect::<Vec<_>>().join("\n");
    let listings = page.split("```lua\n").skip(1).map(|rest| rest.split("```").next().unwrap());
    for line in listings.flat_map(str::lines) {
        assert!(code.lines().any(|typed| typed == line), "the cart lacks {line:?}");
    }
}
