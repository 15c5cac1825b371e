//! How a collection's size affects building it and browsing it. A frame lasts 16.7 ms.
//! `cargo bench --bench collections -- 500 5000` picks the sizes. The shelf is measured with the last.

mod paced;

use std::fs;
use std::path::Path;
use std::rc::Rc;
use std::time::{Duration, Instant};

use railcart::host::collections::{Collections, Workers, build, locate};
use railcart::host::desk::HomeDesk;
use railcart::host::files::Existing;
use railcart::host::home::Home;
use railcart::shell::{Devices, Shell};

/// The best of these is shown, since other programs can only add to a time.
const TRIES: usize = 5;

/// A name, and the lines of an input script without their frame numbers.
const CASES: &[(&str, &str)] = &[
    ("idle", "wait"),
    ("scroll the train", "key right; key pagedown; wheel -30; key end; key left; key home"),
    ("scroll the yard", "key g; key down; key pagedown; key pagedown; wheel -90; key end; key home; key g"),
    (
        "search, a key at a time",
        "key /; type e; type r; type \" \"; type m; type oon; key backspace; key delete; key enter",
    ),
    ("sort each way", "key t; key right; key right; key right; key right; key escape"),
    (
        "search while sorted by author",
        "key t; key left; key left; key escape; key /; type e; key delete; key enter; key t; key left; key left; key escape",
    ),
    ("filter", "key t; key down; key right; key left; key down; key right; key left; key escape"),
    ("favourites and other trains", "key f; key tab; key shift+tab; key f; key c; key escape"),
    ("check for updates", "key c; key up; key enter; key enter; wait; wait; wait; wait; wait; wait; key escape"),
];

const WORDS: [&str; 16] = [
    "river", "moon", "Tower", "goblin", "Café", "rocket", "marble", "winter", "Siding", "dragon", "paper", "lantern",
    "orbit", "Pepper", "mole", "thunder",
];

/// A small game with a label of its own, and as much to say for itself as the sample carts have.
fn write_cart(folder: &Path, number: usize) {
    let dice = *blake3::hash(&number.to_le_bytes()).as_bytes();
    let words =
        |from: usize, count| dice[from..][..count].iter().map(|&die| WORDS[usize::from(die) % 16]).collect::<Vec<_>>();
    let (title, author, description) = (words(0, 3).join(" "), words(3, 2).join(" "), words(5, 20).join(" "));
    let about = format!(
        "title = '{title}'\nauthor = '{author}'\ndescription = '{description}'\nlicence = 'MIT'\ntags = {:?}\nplayers = {}",
        words(25, 3),
        1 + number % 4
    );
    let [x, y, paper, ink, ..] = dice;
    let source = format!(
        "x = {x}\nfunction _update() if btn('right') then x += 1 end end\n\
         function _draw() cls({paper} % 128) circfill(x, {y} % 200, 40, {ink} % 128) print({number}, 8, 8) end"
    );
    fs::create_dir_all(folder).unwrap();
    fs::write(folder.join("cart.toml"), about).unwrap();
    fs::write(folder.join("main.lua"), source).unwrap();
}

fn time_build(root: &Path, count: usize) {
    let (source, site) = (root.join("carts"), root.join("site"));
    (0..count).for_each(|number| write_cart(&source.join(format!("cart-{number}")), number));
    let timed = |expected| {
        let start = Instant::now();
        assert_eq!(build::build(&source, &site, Existing::Keep, &|_, _| {}).unwrap().rebuilt, expected);
        start.elapsed().as_secs_f64()
    };
    let first = timed(count);
    write_cart(&source.join("cart-0"), count);
    let (again, each) = (timed(1), 1e3 * first / count as f64);
    println!("{count:6} carts: built in {first:6.2} s ({each:.2} ms each), and with one changed in {again:.2} s");
}

fn slowest_frame(shell: &mut Shell, actions: &str) -> Duration {
    paced::slowest_frame(actions, 3, 8, |playback| {
        shell.step(&Devices::scripted(playback));
        std::hint::black_box(shell.picture());
    })
}

fn time_shelf(root: &Path, count: usize) {
    let (home, collections) = (|| Home(root.join("home")), Collections::new(&root.join("home")));
    collections.add(&locate(&root.join("site").to_string_lossy()).unwrap()).unwrap();
    let mut shell = Shell::new(Box::new(home()), Rc::new(HomeDesk::headless(home())), Box::new(|| 0));
    shell.connect(Box::new(Workers::in_background(collections)));
    let start = Instant::now();
    shell.show_shelf();
    while shell.shelf_titles().is_some_and(|(titles, _)| titles.len() < count) {
        std::thread::sleep(Duration::from_millis(1));
        shell.step(&Devices::default());
    }
    println!("\nThe shelf had {count} carts after {:.0?}. The slowest frame of each action:", start.elapsed());
    for (name, lines) in CASES {
        let best = (0..TRIES).map(|_| slowest_frame(&mut shell, lines)).min().unwrap();
        println!("{name:32} {:5.2} ms", best.as_secs_f64() * 1e3);
    }
}

fn main() {
    let given: Vec<usize> = std::env::args().filter_map(|argument| argument.parse().ok()).collect();
    let sizes = if given.is_empty() { vec![100, 1000, 10_000] } else { given };
    for (at, &count) in sizes.iter().enumerate() {
        let root = tempfile::tempdir().unwrap();
        time_build(root.path(), count);
        if at + 1 == sizes.len() {
            time_shelf(root.path(), count);
        }
    }
}
