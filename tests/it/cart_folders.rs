//! Cart folders as text editors, paint programs and git leave them.

use std::sync::Arc;

use png::{BitDepth, ColorType};
use railcart::cart::{Cart, Tile};
use railcart::gfx::{Palette, colour};
use railcart::host::carts;
use railcart::host::files::Existing;

use crate::cart_forms::version_1_cart;
use crate::workspace::Workspace;

fn unpacked() -> (Workspace, Cart) {
    let (workspace, cart) = (Workspace::new(), version_1_cart());
    carts::write_folder(&workspace.path("game"), &cart, Existing::Keep).unwrap();
    (workspace, cart)
}

fn png(width: u32, kind: (ColorType, BitDepth), palette: &[[u8; 3]], alphas: &[u8], rows: &[&[u8]]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, rows.len() as u32);
    encoder.set_color(kind.0);
    encoder.set_depth(kind.1);
    if !palette.is_empty() {
        encoder.set_palette(palette.as_flattened());
    }
    if !alphas.is_empty() {
        encoder.set_trns(alphas);
    }
    encoder.write_header().unwrap().write_image_data(&rows.concat()).unwrap();
    bytes
}

const INDEXED: (ColorType, BitDepth) = (ColorType::Indexed, BitDepth::Eight);
const RGB: (ColorType, BitDepth) = (ColorType::Rgb, BitDepth::Eight);

#[test]
fn text_files_mean_the_same_however_an_editor_saved_them() {
    let savers: [fn(&str) -> Vec<u8>; 3] = [
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into_bytes(),
        |text| text.replace('\n', "\r").into_bytes(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    for save in savers {
        let (workspace, cart) = unpacked();
        for name in workspace.files("game") {
            let bytes = workspace.read(&format!("game/{name}"));
            let (stem, extension) = name.rsplit_once('.').unwrap();
            let name = format!("Mön jeu/{}.{}", stem.replace("banks", "Banks"), extension.to_uppercase());
            workspace.write(&name, if extension == "png" { bytes } else { save(str::from_utf8(&bytes).unwrap()) });
        }
        assert_eq!(workspace.cart("Mön jeu"), cart);
    }
}

#[test]
fn a_picture_is_the_same_however_a_paint_program_saved_it() {
    let (workspace, cart) = unpacked();
    let palette = Palette::with_cart_colours(&cart.colours.rgb());
    let [sky, orange, white] = [0x6d, 128, 0x71].map(|index| palette[index]);
    let rgba = [&sky[..], &[255], &orange, &[200], &[9, 9, 9, 100], &white, &[255]].concat();
    let deep: Vec<u8> = rgba.iter().flat_map(|&level| [level, level]).collect();
    let mut magenta_for_clear = palette.0;
    magenta_for_clear[0] = [255, 0, 255];
    let files = [
        png(2, (ColorType::Rgba, BitDepth::Eight), &[], &[], &[&rgba[..8], &rgba[8..]]),
        png(2, (ColorType::Rgba, BitDepth::Sixteen), &[], &[], &[&deep[..16], &deep[16..]]),
        png(2, RGB, &[], &[0, 1, 0, 2, 0, 3], &[&[sky, orange].concat(), &[[1, 2, 3], white].concat()]),
        png(2, (ColorType::Indexed, BitDepth::Two), &[white, orange, [0; 3], sky], &[255, 255, 0], &[&[0xd0], &[0x80]]),
        png(2, INDEXED, &magenta_for_clear[..129], &[], &[&[0x6d, 128], &[0, 0x71]]),
    ];
    for (number, file) in files.iter().enumerate() {
        workspace.write("game/pictures/sky.png", file);
        assert_eq!(workspace.cart("game"), cart, "file {number}");
    }
}

#[test]
fn opaque_black_stays_opaque_and_a_small_sheet_is_the_corner_of_its_bank() {
    let (workspace, _) = unpacked();
    let grey = (ColorType::Grayscale, BitDepth::Eight);
    for file in [png(1, grey, &[], &[], &[&[8], &[0xf4]]), png(1, INDEXED, &[[8; 3], [0xf4; 3]], &[], &[&[0], &[1]])] {
        workspace.write("game/banks/0.png", file);
        let bank = &workspace.cart("game").banks[0].image;
        assert_eq!([&bank.row(0)[..2], &bank.row(1)[..2]], [[colour::BLACK, 0], [colour::WHITE, 0]]);
    }
}

#[test]
fn new_colours_take_free_entries_and_then_the_nearest_with_a_warning() {
    let (workspace, _) = unpacked();
    let reds: Vec<u8> = (0..200).flat_map(|level| [level, 1, 2]).collect();
    workspace.write("game/pictures/reds.png", png(200, RGB, &[], &[], &[&reds]));
    let cart = workspace.cart("game");
    let palette = Palette::with_cart_colours(&cart.colours.rgb());
    let shown: Vec<u8> = cart.pictures["reds"].pixels.iter().flat_map(|&index| palette[index]).collect();
    assert_eq!(shown[..126 * 3], reds[..126 * 3]);
    assert_eq!(shown[126 * 3..][..3], [125, 1, 2]);
    assert_eq!(palette[128], [0xff, 0x88, 0x00]);
    assert!(workspace.succeed(&["check", "game"]).err.contains("reds.png: the cart's 128 colours are used up"));
}

#[test]
fn editing_colours_txt_recolours_the_art_and_says_so() {
    let (workspace, cart) = unpacked();
    workspace.write("game/colours.txt", "# mine\n128 #00FF00  # green\n130\t123456 \n");
    assert_eq!(workspace.cart("game").pictures, cart.pictures);
    assert!(workspace.succeed(&["check", "game"]).err.contains("entry 128 is ff8800 here, but the cart uses 00ff00"));
}

#[test]
fn one_changed_tile_is_one_changed_line_and_nothing_else_is_touched() {
    let (workspace, mut cart) = unpacked();
    let about = [b"# A comment.\r\n", &workspace.read("game/cart.toml")[..]].concat();
    for (name, bytes) in [("cart.toml", &about[..]), ("README.md", b"mine"), (".git/a.lua", b"?"), ("art/a.png", b"")] {
        workspace.write(&format!("game/{name}"), bytes);
    }
    let contents =
        || -> Vec<_> { workspace.files("game").iter().map(|name| workspace.read(&format!("game/{name}"))).collect() };
    let before = contents();
    Arc::make_mut(&mut Arc::make_mut(&mut cart.scenes[0]).layers[0]).set(0, 0, Tile(1000));
    carts::write_folder(&workspace.path("game"), &cart, Existing::Replace).unwrap();

    let lines = |files: &[Vec<u8>]| files.concat().split(|&byte| byte == b'\n').map(<[u8]>::to_vec).collect::<Vec<_>>();
    let changed: Vec<_> = lines(&before).into_iter().zip(lines(&contents())).filter(|(old, new)| old != new).collect();
    assert_eq!(changed, [(b"  .   1  1x".to_vec(), b"1000   1  1x".to_vec())]);
}

#[test]
fn a_fault_is_named_with_its_file_line_and_cause() {
    let too_wide = png(321, INDEXED, &[[0; 3]], &[], &[&[0; 321]]);
    let cases: [(&str, &[u8], &str); 14] = [
        ("cart.toml", b"\ntitel = 'a'", "cart.toml:2: unknown field `titel`"),
        ("cart.toml", b"\n\nid = 'abc'", "cart.toml:3: an id is 32 hexadecimal digits"),
        ("cart.toml", b"players = 9", "cart.toml: players is a number from 1 to 4, not 9"),
        ("main.lua", b"\n\n-- caf\xe9", "main.lua:3: this is not UTF-8 text"),
        ("colours.txt", b"5 ffffff", "colours.txt:1: a cart's palette entry is a number from 128 to 255, not \"5\""),
        ("colours.txt", b"128 fff", "colours.txt:1: a colour is six hexadecimal digits"),
        ("banks/2.flags", b"1 0\n2 8", "banks/2.flags:2: a flag is a number from 0 to 7"),
        ("scenes/a.scene", b"layer 2 2\n1 1\n1 1 1", "scenes/a.scene:3: this row has 3 tiles, but the layer is 2 wide"),
        ("scenes/a.scene", b"layer 1 2\n1", "scenes/a.scene:2: the layer ends after 1 of its 2 rows"),
        ("scenes/a.scene", b"layer 1 1\n4096", "scenes/a.scene:2: a tile is a number from 0 to 4095"),
        ("scenes/a.scene", b"layer 1 1\ntiel 8 8", "scenes/a.scene:2: \"tiel\" is not a keyword"),
        ("scenes/order.txt", b"yard\nmoon", "scenes/order.txt:2: there is no scene \"moon\""),
        ("label.png", b"GIF89a", "label.png: this is not a readable PNG"),
        ("pictures/a.png", &too_wide, "pictures/a.png: this image is 321x1, but a picture is from 1x1 to 320x200"),
    ];
    for (name, bytes, words) in cases {
        let (workspace, _) = unpacked();
        workspace.write(&format!("game/{name}"), bytes);
        workspace.fail(&["check", "game"], &format!("game/{words}"));
    }
}
