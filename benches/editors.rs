//! The slowest frame of each action in the editors, on a cart at its limits. A frame lasts 16.7 ms.
//! `cargo bench --bench editors -- find` picks by name.

mod choice;
mod full;
mod paced;

use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use railcart::cart::{Cart, Origin};
use railcart::editor::Workbench;
use railcart::editor::kit::MemoryClipboard;
use railcart::host::carts;
use railcart::host::desk::HomeDesk;
use railcart::host::files::Existing;
use railcart::host::home::Home;
use railcart::limits::{PATTERN_ROWS, PATTERNS, SONG_PARTS, SONGS, SOUND_EFFECTS, VOICES};
use railcart::sound::{Cell, Effect, Knob, Note, Part, Pattern, Song, Sounds};

/// The best of these is shown, since other programs can only add to a time.
const TRIES: usize = 5;

/// A name, and the lines of an input script without their frame numbers.
const CASES: &[(&str, &str)] = &[
    ("idle", "wait"),
    ("code: move and scroll", "key ctrl+end; key pageup; key up; mouse 100 100; wheel 5; key ctrl+home"),
    ("code: select by mouse", "mouse 40 40; down; mouse 200 150; mouse 200 199; up"),
    ("code: type", "key pagedown; type 1; key enter; type end; key backspace"),
    ("code: open a long comment", "type --[=["),
    ("code: completion", "type e; type n; type e; key tab; key ctrl+space"),
    ("code: signature", "type enemy_2999(; type 1,"),
    ("code: cut and paste all", "key ctrl+a; key ctrl+x; key ctrl+v"),
    ("code: indent all", "key ctrl+a; key tab; key shift+tab"),
    ("code: comment all", "key ctrl+a; key ctrl+b; key ctrl+b"),
    ("code: undo and redo", "type x; key ctrl+z; key ctrl+y"),
    ("code: find", "key ctrl+f; type e; key enter; type none; key shift+enter"),
    ("code: replace all", "key ctrl+h; type e; key tab; type E; key enter; key ctrl+enter"),
    ("code: go to a function", "key ctrl+p; type e; type n; type 2999; key enter"),
    ("code: go to a line", "key ctrl+g; type 9000; key enter"),
    ("code: help", "key f1; key escape"),
    ("sprite: draw and fill", "key ctrl+2; mouse 60 40; down; mouse 150 120; up; key g; click; key ctrl+z"),
    (
        "sprite: brush a bank",
        "key ctrl+2; key z; type All; key enter; key ]; key ]; key ]; key x; key y; key shift+t; mouse 50 20; down; mouse 170 140; up",
    ),
    (
        "sprite: fill a dither",
        "key ctrl+2; key shift+2; key n; key g; key d; key d; key d; mouse 100 80; click; key d; key w; click; key shift+g; click",
    ),
    (
        "sprite: picture shapes",
        "key ctrl+2; key shift+2; key n; key tab; key ]; key ]; key shift+r; key o; mouse 90 50; down; mouse 300 185; up",
    ),
    (
        "sprite: move and turn",
        "key ctrl+2; key z; type All; key enter; key ctrl+a; mouse 100 80; down; mouse 110 90; up; key t; key h; key shift+up",
    ),
    (
        "sprite: cut and paste",
        "key ctrl+2; key z; type All; key enter; key ctrl+x; key pagedown; key ctrl+v; key ctrl+z; key ctrl+y",
    ),
    ("sprite: mix and free", "key ctrl+2; key shift+c; mouse 260 112; click; mouse 210 168; click"),
    ("sprite: animate", "key ctrl+2; key shift+3; key n; key enter; key k; key n; key shift+a; key escape"),
    ("map: paint and fill", "key ctrl+3; mouse 60 60; down; mouse 150 120; up; key g; click; key ctrl+z"),
    ("map: cut and paste all", "key ctrl+3; mouse 60 60; key m; key ctrl+a; key ctrl+x; key ctrl+v"),
    ("map: zoom out and pan", "key ctrl+3; mouse 60 60; key f; wheel 1; key right; key k; key d; key shift+x"),
    ("map: rectangle over all", "key ctrl+3; key f; key r; mouse 20 30; down; mouse 290 186; mouse 280 186; up"),
    (
        "map: autotile all",
        "key ctrl+3; key tab; mouse 20 125; down; mouse 37 142; up; key tab; key a; key f; key r; mouse 20 30; down; mouse 290 186; up; key g; mouse 150 100; click",
    ),
    ("map: move and turn all", "key ctrl+3; key ctrl+a; mouse 60 60; down; mouse 99 99; up; key t; key h; key right"),
    ("map: resize", "key ctrl+3; key c; mouse 87 44; down; mouse 99 60; up; key ctrl+z"),
    (
        "map: drag a patrol",
        "key ctrl+3; key o; mouse 21 47; down; mouse 90 90; up; key u; down; mouse 200 90; up; key i",
    ),
    (
        "map: largest block map",
        "key ctrl+3; key pageup; key shift+b; mouse 245 59; click; type 64; key enter; mouse 290 59; click; type 64; key enter; key shift+n; key shift+k",
    ),
    ("world: zoom and drag", "key ctrl+4; key -; key -; mouse 60 60; down; mouse 99 99; up; key ="),
    (
        "object: slide and try",
        "key ctrl+5; key pagedown; mouse 160 115; down; mouse 180 115; mouse 200 115; up; press a; key m",
    ),
    ("object: rename", "key ctrl+5; key pagedown; key f2; type hero; key enter; key ctrl+z"),
    ("object: delete", "key ctrl+5; key pagedown; key delete; key enter; key ctrl+z"),
    ("object: copy and paste", "key ctrl+5; key pagedown; key ctrl+c; key delete; key enter; key ctrl+v"),
    ("event: open and scroll", "key ctrl+6; mouse 100 100; wheel -9; key end; key pageup"),
    (
        "event: build",
        "key ctrl+6; key delete; key n; type col; key enter; key enter; key enter; type give; key enter; key enter",
    ),
    (
        "event: complete a sum",
        "key ctrl+6; key t; type add; key enter; type k; key tab; type s; key tab; key enter; key enter",
    ),
    ("event: move and switch", "key ctrl+6; key alt+down; key o; key ctrl+z; key ctrl+a; key o"),
    ("event: cut and paste all", "key ctrl+6; key ctrl+a; key ctrl+x; key ctrl+v"),
    ("event: find", "key ctrl+6; key ctrl+f; type kind7; key enter"),
    ("event: names and Lua", "key ctrl+6; key k; key l; key pagedown"),
    ("sound: make and mutate", "key ctrl+7; key delete; key shift+e; key shift+e; key shift+m; key ctrl+z"),
    ("sound: drag a knob", "key ctrl+7; key shift+2; mouse 100 155; down; mouse 130 155; mouse 150 155; up; key z"),
    ("sound: draw steps", "key ctrl+7; key f3; mouse 80 120; down; mouse 270 44; up; key f2; key down; key space"),
    ("sound: rename", "key ctrl+7; mouse 130 37; click; type boom; key enter; key ctrl+z"),
    ("music: place and drag", "key ctrl+8; mouse 60 90; down; mouse 120 90; up; down; mouse 200 70; up; click right"),
    ("music: play and record", "key ctrl+8; key space; key z; key x; key f3; key q; key space"),
    ("music: cut and paste all", "key ctrl+8; key ctrl+a; key ctrl+a; key ctrl+up; key ctrl+x; key ctrl+v"),
    ("music: arrange", "key ctrl+8; key shift+delete; key shift+a; type pattern 127; key enter; key ctrl+shift+right"),
    ("music: instruments", "key ctrl+8; key shift+i; type effect9; key enter; key shift+g; mouse 200 61; wheel 5"),
    ("every editor", "key ctrl+2; key ctrl+3; key ctrl+4; key ctrl+5; key ctrl+6; key ctrl+7; key ctrl+8; key ctrl+0"),
    ("save", "type x; key ctrl+s"),
];

/// As many effects, patterns and songs as there can be. Each effect is long, and each row has a note in every track.
fn sounds() -> Sounds {
    let effect = |number| Effect::with(&format!("effect{number}"), &[(Knob::Length, Knob::Length.bounds().1)]);
    let cell = |row: usize, track: usize| Cell {
        note: Some(Note::On(48 + ((row * 5 + track * 7) % 36) as u8)),
        instrument: Some(((row * VOICES + track) % SOUND_EFFECTS) as u8),
        ..Cell::default()
    };
    let rows = (0..PATTERN_ROWS).map(|row| std::array::from_fn(|track| cell(row, track))).collect();
    let (pattern, order) =
        (Pattern { rows }, (0..SONG_PARTS).map(|place| Part { pattern: place % PATTERNS, transpose: 0 }));
    let song = |number| Song { name: format!("song{number}"), order: order.clone().collect(), ..Song::default() };
    Sounds {
        effects: (0..SOUND_EFFECTS).map(|number| (number, effect(number).into())).collect(),
        patterns: (0..PATTERNS).map(|number| (number, pattern.clone().into())).collect(),
        songs: (0..SONGS).map(|number| (number, song(number).into())).collect(),
        ..Sounds::default()
    }
}

fn slowest_frame(cart: &Arc<Cart>, actions: &str) -> Duration {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().canonicalize().unwrap().join("full.cart");
    carts::write_file(&path, cart, Existing::Keep).unwrap();
    let desk = HomeDesk::in_window(Home(folder.path().to_owned()), Rc::<MemoryClipboard>::default());
    let mut workbench = Workbench::new(cart.clone(), Some(Origin::Local(path)), None, Rc::new(desk));
    // Opening, and the first check of the code and of the file, are left to finish.
    for _ in 0..30 {
        workbench.step(&Default::default());
        workbench.paint();
        std::thread::sleep(Duration::from_millis(5));
    }
    let slowest = paced::slowest_frame(actions, 2, 1, |playback| {
        workbench.step(&playback.next_input());
        workbench.paint();
    });
    workbench.close(true);
    slowest
}

fn main() {
    let (cart, wanted) = (Arc::new(Cart { sounds: Arc::new(sounds()), ..full::cart() }), choice::word());
    for (name, actions) in CASES.iter().filter(|(name, _)| name.contains(wanted.as_deref().unwrap_or_default())) {
        let best = (0..TRIES).map(|_| slowest_frame(&cart, actions)).min().unwrap_or_default();
        println!("{name:28} {:7.3} ms", best.as_secs_f64() * 1000.0);
    }
}
