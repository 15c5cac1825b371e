//! What a user waits for, with a sample cart and with a cart at its limits. `docs/performance.md` has the results.

mod full;

use std::hint::black_box;
use std::path::Path;
use std::process::{Command, Stdio};
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use railcart::cart::{Cart, Origin};
use railcart::console::{Boot, Input, Machine};
use railcart::editor::kit::MemoryClipboard;
use railcart::gfx::Image;
use railcart::host::desk::HomeDesk;
use railcart::host::files::Existing;
use railcart::host::home::Home;
use railcart::host::viewport::Viewport;
use railcart::host::{bundled, carts};
use railcart::limits::{PICTURES, SCREEN_HEIGHT, SCREEN_WIDTH};
use railcart::shell::{Devices, Shell};

const COMMANDS: &[(&str, &str)] = &[
    ("Start to first frame, packed", "run game.cart --headless --frames 1"),
    ("Start to first frame, folder", "run game --headless --frames 1"),
    ("Open the editors", "edit game.cart --headless --frames 1"),
    ("`check`", "check game"),
    ("`pack`", "pack game -o packed.cart --force"),
    ("`export` a page", "export game.cart -o game.html --force"),
    ("`export` a picture", "export game.cart -o game.png --force"),
    ("`export` a program", "export game.cart --native -o program --force"),
];

fn quickest(tries: usize, mut job: impl FnMut()) -> Duration {
    let time = |_| {
        let start = Instant::now();
        job();
        start.elapsed()
    };
    (0..tries).map(time).min().unwrap_or_default()
}

/// With every bank and picture full of grainy art, as much as still packs.
fn largest() -> Cart {
    let (mut cart, mut state) = (full::cart(), 1u32);
    let mut paint = |image: &mut Image| {
        for (at, pixel) in image.pixels.iter_mut().enumerate() {
            state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            *pixel = (at / 600 % 100) as u8 + (state >> 29) as u8;
        }
    };
    cart.banks.iter_mut().for_each(|bank| paint(&mut Arc::make_mut(bank).image));
    for number in 0..PICTURES {
        let mut picture = Image::new(SCREEN_WIDTH, SCREEN_HEIGHT);
        paint(&mut picture);
        Arc::make_mut(&mut cart.pictures).insert(format!("picture{number}"), Arc::new(picture));
    }
    cart
}

fn command(folder: &Path, arguments: &str) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_railcart"));
    command.args(arguments.split(' ')).current_dir(folder).env("RAILCART_HOME", folder.join("home"));
    let output = command.stdout(Stdio::null()).output().unwrap();
    assert!(output.status.success(), "{arguments}: {}", String::from_utf8_lossy(&output.stderr));
}

fn waits(cart: Cart) -> Vec<(&'static str, Duration)> {
    let (scratch, cart) = (tempfile::tempdir().unwrap(), Arc::new(cart));
    let folder = scratch.path();
    let save = |name: &str, cart: &Cart| carts::write_as_named(&folder.join(name), cart, Existing::Replace).unwrap();
    let mut edited = (*cart).clone();
    let mut save_edit = |name: &str| {
        Arc::make_mut(&mut edited.banks[0]).image.pixels[0] ^= 1;
        save(name, &edited);
    };
    let mut waits = vec![
        ("Save, packed", quickest(5, || save_edit("game.cart"))),
        ("Save, folder", quickest(5, || save_edit("game"))),
        ("Ctrl+R to first frame", {
            quickest(5, || Machine::new(cart.clone(), Boot::default()).run_frame(&Input::default()).unwrap())
        }),
    ];
    waits.extend(COMMANDS.iter().map(|(name, arguments)| (*name, quickest(5, || command(folder, arguments)))));
    waits
}

fn showing_a_frame(cart: Cart) {
    let scratch = tempfile::tempdir().unwrap();
    let home = || Home(scratch.path().to_owned());
    let desk = HomeDesk::in_window(home(), Rc::<MemoryClipboard>::default());
    let mut shell = Shell::new(Box::new(home()), Rc::new(desk), Box::new(|| 0));
    shell.play(Arc::new(cart), Origin::Bundled("beanstalk".to_owned()));
    (0..60).for_each(|_| drop(shell.step(&Devices::default())));
    println!("\n| Showing a frame | ms | A plain fill of as many bytes |\n|---|--:|--:|");
    let millis = |time: Duration| time.as_secs_f64() * 1000.0;
    println!("| Palette to colours | {:.3} | |", millis(quickest(300, || drop(black_box(shell.picture())))));
    for (width, height) in [(960, 600), (1920, 1080), (3840, 2160)] {
        let (picture, mut window) = (shell.picture(), vec![0; width * height]);
        let viewport = Viewport::new(width as u32, height as u32);
        let paint = quickest(100, || viewport.paint(&picture, black_box(&mut window), width));
        let fill = quickest(100, || black_box(&mut window).fill(0));
        println!("| Scaling to {width}x{height} in software | {:.3} | {:.3} |", millis(paint), millis(fill));
    }
}

fn main() {
    let sample = || bundled::CARTS.read("beanstalk", &mut Vec::new()).unwrap();
    println!("| Wait | Beanstalk, ms | At the limits, ms |\n|---|--:|--:|");
    for ((name, usual), (_, large)) in waits(sample()).into_iter().zip(waits(largest())) {
        println!("| {name} | {:.1} | {:.1} |", usual.as_secs_f64() * 1000.0, large.as_secs_f64() * 1000.0);
    }
    showing_a_frame(sample());
}
