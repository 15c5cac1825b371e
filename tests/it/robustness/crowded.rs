//! A cart that is at most of the limits at once, in which work that is not charged for shows.

use railcart::cart::folder::Files;
use railcart::limits::*;

use super::carts::sampler;

/// As long as a name can be, and slow to compare.
fn long_name(number: usize) -> String {
    format!("{}{number:04}", "É".repeat(NAME_BYTES / 2 - 2))
}

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|number| line(number) + "\n").collect()
}

pub fn crowded() -> Files {
    let mut files = sampler();
    files.retain(|name, _| !name.starts_with("scenes/") && !name.ends_with(".events"));
    let text = format!("\"{}\"", "é ".repeat(TEXT_BYTES / 3));
    let variables = lines(OBJECT_FLAGS, |number| format!("flag {} on", long_name(number)));
    let kinds = [
        format!("kind hero\nmovement eight\ntravels on\nsize 64,64\ncollision mask\n{variables}"),
        format!("animation idle\nframes {}\n", "1 ".repeat(KIND_FRAMES)),
        format!("kind crate\nremember all\nobstacle solid\npath {}\n", "1,1 ".repeat(PATH_NODES)),
        format!("kind sign\ntype text\noutline 1\n{}", lines(PARAGRAPHS, |_| format!("line {text}"))),
        "kind bag\ntype items\nkind chart\ntype map\nminiature on\nkind screen\ntype film\nfilm_name Clip\n".to_owned(),
        lines(OBJECT_KINDS - 7, |number| format!("kind {}\nmovement ball", long_name(number))),
    ];
    let row = "1 2 . ".repeat(85) + "3\n";
    let layers = format!("layer 256 256\ntile 4 4\n{}", row.repeat(256)).repeat(TILE_LAYERS);
    let objects = lines(PLACED_OBJECTS - 1, |number| {
        let kind = if number % 2 == 0 { "crate".to_owned() } else { long_name(120) };
        format!("object {kind} {} {}", number % 64 * 40, number / 64 * 40)
    });
    let mut add = |name: &str, text: String| files.insert(name.to_owned(), text.into());
    add("kinds.txt", kinds.concat());
    add("scenes/east.scene", format!("room 0 0\nobject hero 9 9\n{objects}{layers}"));
    add("scenes/order.txt", "east".to_owned());
    add("globals.txt", lines(GLOBAL_FLAGS, |number| format!("flag {} on", long_name(number))));
    add("films/Clip.film", lines(FILM_MARKERS, |number| format!("marker {} {}", number % 4, long_name(number))));
    add("sound/effects.txt", lines(SOUND_EFFECTS, |number| format!("effect {number} {}", long_name(number))));
    for number in 1..SCENES {
        let setup =
            format!("room {} {}\npanel {}", number % 16, number / 16, long_name(SCENES - number).to_lowercase());
        add(&format!("scenes/{}.scene", long_name(number)), setup);
    }
    for number in 2..CODE_FILES {
        add(&format!("{}.lua", long_name(number)), String::new());
    }
    let part = lines(OBJECT_KINDS, |number| format!("kind k{number}\n{}", lines(16, |_| format!("line {text}"))));
    add("parts/car.part/kinds.txt", part);
    files
}
