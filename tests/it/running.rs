//! Running small carts in the test's own process, and reading their screens and logs.

use std::sync::Arc;

use railcart::cart::Cart;
use railcart::console::{Boot, Input, LogLine, Machine, Playback, RunError, Script};
use railcart::gfx::Image;

pub fn cart(source: &str) -> Cart {
    Cart::from_code("main.lua", source)
}

pub fn with_file(mut cart: Cart, name: &str, source: &str) -> Cart {
    Arc::make_mut(&mut cart.code).insert(name.to_owned(), source.into());
    cart
}

pub fn with_picture(mut cart: Cart, name: &str, image: Image) -> Cart {
    Arc::make_mut(&mut cart.pictures).insert(name.to_owned(), Arc::new(image));
    cart
}

pub fn boot(cart: Cart) -> Machine {
    Machine::new(Arc::new(cart), Boot::default())
}

#[track_caller]
pub fn run_frames(machine: &mut Machine, frames: usize) {
    for _ in 0..frames {
        if let Err(error) = machine.run_frame(&Input::default()) {
            panic!("{error}");
        }
    }
}

/// The machine after its first frame.
#[track_caller]
pub fn run_cart(cart: Cart) -> Machine {
    let mut machine = boot(cart);
    run_frames(&mut machine, 1);
    machine
}

#[track_caller]
pub fn run(source: &str) -> Machine {
    run_cart(cart(source))
}

/// The error that the first frame ends in.
#[track_caller]
pub fn failure(cart: Cart) -> RunError {
    boot(cart).run_frame(&Input::default()).expect_err("the cart should fail")
}

/// The log, with spaces for tabs and a `!` before each notice.
pub fn log(machine: &mut Machine) -> Vec<String> {
    let text = |line| match line {
        LogLine::Trace(text) => text.replace('\t', " "),
        LogLine::Notice(text) => format!("! {text}"),
    };
    machine.take_log().into_iter().map(text).collect()
}

#[track_caller]
pub fn traces(source: &str) -> Vec<String> {
    log(&mut run(source))
}

/// The log of a cart that is played to the end of a script.
#[track_caller]
pub fn play(source: &str, script: &str) -> Vec<String> {
    play_through(&mut boot(cart(source)), script, |_| {})
}

/// Gives the log.
#[track_caller]
pub fn play_through(machine: &mut Machine, script: &str, mut after_frame: impl FnMut(&Machine)) -> Vec<String> {
    let (mut playback, mut lines) = (Playback::new(Script::parse(script).unwrap()), Vec::new());
    while !playback.is_finished() {
        let input = playback.next_frame(machine);
        machine.run_frame(&input).unwrap_or_else(|error| panic!("{error}"));
        lines.extend(log(machine));
        after_frame(machine);
    }
    lines
}

/// Checks the whole screen against a sketch of its top left corner: rows parted by spaces, with `.` for
/// colour 0, `#` for white and a hex digit for colours 1-15. Everything outside the sketch must be 0.
#[track_caller]
pub fn assert_screen(machine: &Machine, sketch: &str) {
    let symbol = |colour: &u8| match *colour {
        0 => '.',
        0x71 => '#',
        colour => char::from_digit(colour.into(), 16).unwrap_or('?'),
    };
    let trimmed = |rows: Vec<String>| {
        let rows: Vec<&str> = rows.iter().map(|row| row.trim_end_matches('.')).collect();
        rows.join("\n").trim_end().to_owned()
    };
    let image = &machine.frame().image;
    let drawn = trimmed(image.pixels.chunks(image.width).map(|row| row.iter().map(symbol).collect()).collect());
    let expected = trimmed(sketch.split_whitespace().map(str::to_owned).collect());
    assert!(drawn == expected, "drawn:\n{drawn}\nexpected:\n{expected}");
}

#[track_caller]
pub fn assert_draws(source: &str, sketch: &str) {
    assert_screen(&run(source), sketch);
}
