//! Small games written as a maker would write them in a cart folder, and played by script.

use railcart::cart::{Cart, CartError, folder};
use railcart::console::{Machine, Playback, Script};

use crate::running::{boot, log};

pub fn try_game(files: &[(&str, &str)]) -> Result<Cart, CartError> {
    let usual = [("cart.toml", "format = 1"), ("banks/0.flags", "1 solid\n2 oneway\n3 ladder\n4 hazard")];
    let files = usual.iter().chain(files).map(|(name, text)| (name.to_string(), text.as_bytes().to_vec()));
    folder::read(&files.collect(), &mut Vec::new())
}

#[track_caller]
pub fn game(files: &[(&str, &str)]) -> Cart {
    try_game(files).unwrap_or_else(|error| panic!("{error}"))
}

/// A layer of square tiles from rows parted by spaces: `#` is solid, `-` one-way, `H` a ladder and `^` a hazard.
pub fn layer(side: usize, sketch: &str) -> String {
    let tile = |symbol| ".#-H^".find(symbol).unwrap().to_string() + " ";
    let rows: Vec<String> = sketch.split_whitespace().map(|row| row.chars().map(tile).collect()).collect();
    format!("layer {} {}\ntile {side} {side}\n{}\n", rows[0].len() / 2, rows.len(), rows.join("\n"))
}

/// A game of one scene.
#[track_caller]
pub fn one_scene(kinds: &str, scene: &str, events: &str, code: &str) -> Cart {
    game(&[("kinds.txt", kinds), ("scenes/main.scene", scene), ("scenes/main.events", events), ("main.lua", code)])
}

/// Plays so many frames of a script, and gives the log.
#[track_caller]
pub fn play_on(machine: &mut Machine, script: &str, frames: usize) -> Vec<String> {
    let (mut playback, mut lines) = (Playback::new(Script::parse(script).unwrap()), Vec::new());
    for _ in 0..frames {
        let input = playback.next_frame(machine);
        machine.run_frame(&input).unwrap_or_else(|error| panic!("{error}\nafter {lines:?}"));
        lines.extend(log(machine));
    }
    lines
}

#[track_caller]
pub fn play(cart: Cart, script: &str, frames: usize) -> Vec<String> {
    play_on(&mut boot(cart), script, frames)
}

pub fn numbers(line: &str) -> Vec<f64> {
    line.split(' ').map(|word| word.parse().unwrap_or_else(|_| panic!("{line:?} is not numbers"))).collect()
}

/// Where the first `hero` is at the end of each frame.
#[track_caller]
pub fn track(kinds: &str, scene: &str, script: &str, frames: usize) -> Vec<(f64, f64)> {
    let cart =
        one_scene(kinds, scene, "", "function _update() local hero = first_of('hero') trace(hero.x, hero.y) end");
    play(cart, script, frames).iter().map(|line| numbers(line)).map(|pair| (pair[0], pair[1])).collect()
}

#[track_caller]
pub fn assert_near(found: f64, expected: f64) {
    assert!((found - expected).abs() < 0.02, "found {found}, expected {expected}");
}
