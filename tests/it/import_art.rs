//! Importing images, Aseprite files and palettes, and exporting art.

use std::io::Cursor;

use image::{ImageFormat, Rgba, RgbaImage};
use railcart::cart::{Cart, Image};
use railcart::gfx::{Palette, Rect};

use crate::workspace::Workspace;

pub const RED: [u8; 4] = [200, 10, 20, 255];
pub const GREEN: [u8; 4] = [10, 200, 20, 255];
pub const CLEAR: [u8; 4] = [0; 4];

/// It has an empty cart called `game`.
pub fn workshop() -> Workspace {
    let workspace = Workspace::new();
    workspace.write("game/cart.toml", "");
    workspace
}

/// Gives all that the command said.
#[track_caller]
pub fn import(workspace: &Workspace, arguments: &[&str]) -> String {
    let ran = workspace.succeed(&[&["import", "game"], arguments].concat());
    ran.out + &ran.err
}

#[track_caller]
pub fn assert_says(said: &str, words: &[&str]) {
    words.iter().for_each(|words| assert!(said.contains(words), "expected {words:?} in {said}"));
}

#[track_caller]
pub fn assert_refused(workspace: &Workspace, name: &str, bytes: impl AsRef<[u8]>, words: &str) {
    let before = workspace.cart("game");
    workspace.write(name, bytes);
    assert!(workspace.fail(&["import", "game", name], words).err.starts_with(name));
    assert_eq!(workspace.cart("game"), before);
}

/// Work done in the console.
pub fn edit(workspace: &Workspace, change: impl FnOnce(&mut Cart)) {
    let mut cart = workspace.cart("game");
    change(&mut cart);
    railcart::host::carts::write_folder(&workspace.path("game"), &cart, railcart::host::files::Existing::Replace)
        .unwrap();
}

pub fn drawn(width: u32, height: u32, pixel: impl Fn(u32, u32) -> [u8; 4]) -> RgbaImage {
    RgbaImage::from_fn(width, height, |x, y| Rgba(pixel(x, y)))
}

fn encoded(image: &RgbaImage, format: ImageFormat) -> Vec<u8> {
    let (mut bytes, image) = (Cursor::new(Vec::new()), image::DynamicImage::from(image.clone()));
    if format == ImageFormat::Jpeg { image.to_rgb8().into() } else { image }.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

pub fn png(image: &RgbaImage) -> Vec<u8> {
    encoded(image, ImageFormat::Png)
}

pub fn seen(cart: &Cart, image: &Image, part: Rect) -> RgbaImage {
    let palette = Palette::with_cart_colours(&cart.colours.rgb());
    drawn(part.width as u32, part.height as u32, |x, y| {
        match image.get(part.x + x as i32, part.y + y as i32).unwrap() {
            0 => CLEAR,
            index => [palette[index][0], palette[index][1], palette[index][2], 255],
        }
    })
}

fn sprite(cart: &Cart, number: i32, side: i32) -> RgbaImage {
    seen(cart, &cart.banks[0].image, Rect::new(number % 32 * 8, number / 32 * 8, side, side))
}

fn picture(cart: &Cart, name: &str) -> RgbaImage {
    seen(cart, &cart.pictures[name], cart.pictures[name].bounds())
}

pub fn exported(workspace: &Workspace, what: &[&str]) -> RgbaImage {
    workspace.succeed(&[&["export", "game", "-o", "out.png", "--force"], what].concat());
    let image = image::load_from_memory(&workspace.read("out.png")).unwrap().into_rgba8();
    drawn(image.width(), image.height(), |x, y| if image[(x, y)][3] == 0 { CLEAR } else { image[(x, y)].0 })
}

fn distance(a: &RgbaImage, b: &RgbaImage) -> f64 {
    a.iter().zip(b.iter()).map(|(a, b)| f64::from(a.abs_diff(*b))).sum::<f64>() / a.len() as f64
}

fn pcx(width: u8, bits: u8, palette: &[u8], row: &[u8]) -> Vec<u8> {
    let mut bytes = vec![0; 128];
    bytes[..9].copy_from_slice(&[10, 5, 1, bits, 0, 0, 0, 0, width - 1]);
    bytes[16..][..palette.len()].copy_from_slice(palette);
    (bytes[65], bytes[66]) = (1, row.len() as u8);
    bytes.into_iter().chain(row.iter().flat_map(|byte| [0xc1, *byte])).collect()
}

#[test]
fn each_image_format_is_known_by_its_content() {
    let image = drawn(16, 16, |x, y| [RED, GREEN, CLEAR][(x + y / 4) as usize % 3]);
    for format in [ImageFormat::Png, ImageFormat::Gif, ImageFormat::Tga] {
        let workspace = workshop();
        workspace.write("Héros 1.DAT", encoded(&image, format));
        assert_says(&import(&workspace, &["Héros 1.DAT"]), &["added 1 sprite of 16x16 in bank 0, at 2", "128-129"]);
        assert_eq!(sprite(&workspace.cart("game"), 2, 16), image);
    }
    let (workspace, photo) = (workshop(), drawn(90, 30, |x, _| [2 * x as u8, 90, 40, 255]));
    workspace.write("photo", encoded(&photo, ImageFormat::Jpeg));
    workspace.write("paint", pcx(2, 4, &[0, 0, 0, 200, 10, 20, 10, 200, 20], &[0x21, 0]));
    workspace.write("cga", pcx(4, 2, &[0x10, 0, 0, 0x60], &[0b0001_1011, 0]));
    let tga =
        |depth: u8, flags: u8, pixel: &[u8]| [&[0, 0, 2][..], &[0; 9], &[1, 0, 1, 0, depth, flags], pixel].concat();
    workspace.write("padded", tga(32, 0, &[20, 10, 200, 0]));
    workspace.write("boastful", tga(16, 8, &[0x1f, 0]));
    import(&workspace, &["paint", "cga", "padded", "boastful", "photo", "--as", "picture"]);
    let cart = workspace.cart("game");
    assert_eq!(["padded", "boastful"].map(|name| picture(&cart, name)[(0, 0)].0), [RED, [0, 0, 255, 255]]);
    assert!(distance(&picture(&cart, "photo"), &photo) < 2.0);
    assert_eq!(picture(&cart, "paint").as_raw()[..], [GREEN, RED].concat());
    assert_eq!(
        picture(&cart, "cga").as_raw()[..],
        [[0, 0, 170, 255], [85, 255, 255, 255], [255, 85, 255, 255], [255; 4]].concat()
    );
}

#[test]
fn an_image_goes_where_its_size_suggests_and_comes_out_again() {
    let workspace = workshop();
    let stripes = |width, height| drawn(width, height, |x, y| [RED, GREEN, CLEAR][(x / 3 + y) as usize % 3]);
    workspace.write("faint.png", png(&drawn(2, 1, |x, _| [200, 10, 20, 127 + x as u8])));
    workspace.write("sheet.png", png(&stripes(128, 16)));
    workspace.write("sky.png", png(&stripes(320, 9)));
    let said = import(&workspace, &["faint.png", "sheet.png", "sky.png"]);
    assert_says(&said, &["partly see-through", "sheet of 128x16 in bank 1, from sprite 0", "the picture \"sky\""]);
    assert_eq!(sprite(&workspace.cart("game"), 1, 2).as_raw()[..8], [CLEAR, RED].concat());
    assert_eq!(exported(&workspace, &["--picture", "SKY"]), stripes(320, 9));
    assert_eq!(
        image::imageops::crop_imm(&exported(&workspace, &["--bank", "1"]), 0, 0, 128, 16).to_image(),
        stripes(128, 16)
    );
    workspace.fail(&["export", "game", "--bank", "1", "-o", "out.png"], "already exists");
    workspace.fail(&["export", "game", "--picture", "skye", "-o", "x.png"], "Did you mean \"sky\"");
    assert_eq!(workspace.run(&["export", "game", "--bank", "1", "-o", "out.wav"]).status, Some(2));

    workspace.write("long.png", png(&stripes(640, 8)));
    assert_says(&import(&workspace, &["long.png"]), &["cut into 3 parts", "128x8 in bank 2, from sprite 64"]);
    assert_refused(&workspace, "wide.png", png(&stripes(1280, 8)), "1280x8 is too large: a picture is up to 320x200");
    assert_says(&import(&workspace, &["wide.png", "--as", "bank"]), &["cut into 5 parts"]);
    assert_says(&import(&workspace, &["wide.png", "--as", "picture"]), &["shrunk from 1280x8", "of 320x2"]);
    assert_says(&import(&workspace, &["wide.png"]), &["updated the picture"]);
    assert_says(&import(&workspace, &["sheet.png", "--bank", "0"]), &["took the place of the art"]);
}

#[test]
fn a_huge_or_damaged_image_is_refused() {
    let workspace = workshop();
    // Only a header, so nothing can have been decoded.
    let huge = [0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0x60, 0xea, 0x60, 0xea, 32, 8];
    assert_refused(&workspace, "huge.tga", huge, "60000x60000 is too large: the limit on the images of one import");
    assert_refused(&workspace, "cut.png", &png(&drawn(9, 9, |x, _| [x as u8; 4]))[..50], "damaged");
    let mut huge = aseprite(32, &[], &[]);
    huge[6..12].copy_from_slice(&[200, 0, 0, 4, 0, 4]);
    assert_refused(&workspace, "huge.ase", huge, "200 frames of 1024x1024 are too much");
    let mut bomb = cel(0, &[]);
    bomb[22..26].fill(255);
    assert_refused(
        &workspace,
        "bomb.ase",
        aseprite(32, &[layer("a", true, 255)], &[(100, vec![bomb])]),
        "too much together",
    );
}

#[test]
fn colours_are_exact_until_the_palette_is_full_and_old_art_never_changes() {
    let workspace = workshop();
    let first = drawn(10, 10, |x, y| [25 * x as u8 + 1, 25 * y as u8, 7, 255]);
    let second = drawn(32, 32, |x, y| [30, 8 * x as u8, 8 * y as u8, 255]);
    workspace.write("first.png", png(&first));
    workspace.write("second.png", png(&second));
    // An entry with no colour is black, and this pixel has to stay so.
    edit(&workspace, |cart| std::sync::Arc::make_mut(&mut cart.banks[0]).image.set(0, 0, 128));
    assert!(!import(&workspace, &["first.png"]).contains("nearest"));
    assert_says(&import(&workspace, &["second.png"]), &["of its 1024 colours became the nearest", "room for 27"]);
    let cart = workspace.cart("game");
    assert_eq!((sprite(&cart, 2, 10), cart.colours.0[0]), (first, None));
    assert!(distance(&sprite(&cart, 4, 32), &second) < 7.0, "{}", distance(&sprite(&cart, 4, 32), &second));
}

#[test]
fn greys_that_are_a_level_apart_use_every_free_entry() {
    let (workspace, grey) = (workshop(), |level| [level, level, level, 255]);
    workspace.write("ramp.png", png(&drawn(256, 8, |x, y| grey(if y == 0 { x } else { x / 15 * 15 } as u8))));
    assert_says(&import(&workspace, &["ramp.png"]), &["128 new colours"]);
}

#[test]
fn importing_an_image_again_keeps_its_place_and_what_was_drawn_on_it() {
    let workspace = workshop();
    let version =
        |shade: u8| drawn(16, 16, move |x, y| if x < 8 || y < 8 { RED } else { [shade, x as u8, y as u8, 255] });
    workspace.write("hero.png", png(&version(0)));
    import(&workspace, &["hero.png"]);
    edit(&workspace, |cart| std::sync::Arc::make_mut(&mut cart.banks[0]).image.set(17, 1, 0));
    // Each has 64 new colours, so the old ones have to be given back.
    for shade in 1..4 {
        workspace.write("hero.png", png(&version(shade)));
        let said = import(&workspace, &["hero.png"]);
        assert!(said.contains("updated 1 sprite of 16x16 in bank 0, at 2") && !said.contains("warning"), "{said}");
    }
    let mut expected = version(3);
    expected[(1, 1)] = Rgba(CLEAR);
    assert_eq!(sprite(&workspace.cart("game"), 2, 16), expected);
    workspace.write("hero.png", png(&drawn(16, 16, |_, _| GREEN)));
    assert_says(&import(&workspace, &["hero.png"]), &["1 8x8 block changed both in the console and in the file"]);
}

fn chunk(sort: u16, parts: &[&[u8]]) -> Vec<u8> {
    let body = parts.concat();
    [&(body.len() as u32 + 6).to_le_bytes()[..], &sort.to_le_bytes(), &body].concat()
}

fn layer(name: &str, is_visible: bool, opacity: u8) -> Vec<u8> {
    chunk(0x2004, &[&[is_visible.into()], &[0; 11], &[opacity, 0, 0, 0, name.len() as u8, 0], name.as_bytes()])
}

/// Two pixels in a row.
fn cel(layer: u8, pixels: &[u8]) -> Vec<u8> {
    chunk(0x2005, &[&[layer, 0, 0, 0, 0, 0, 255], &[0; 9], &[2, 0, 1, 0], pixels])
}

/// Each is a name, its first and last frames, its direction and how often it plays.
fn tags(tags: &[(&str, u8, u8, u8, u8)]) -> Vec<u8> {
    let tag = |&(name, from, to, way, times): &(&str, u8, u8, u8, u8)| {
        [&[from, 0, to, 0, way, times][..], &[0; 11], &[name.len() as u8, 0], name.as_bytes()].concat()
    };
    chunk(0x2018, &[&[tags.len() as u8], &[0; 9], &tags.iter().flat_map(tag).collect::<Vec<u8>>()])
}

/// A sprite of 2x2. `first` goes at the start of its first frame.
fn aseprite(depth: u8, first: &[Vec<u8>], frames: &[(u8, Vec<Vec<u8>>)]) -> Vec<u8> {
    let mut bytes = vec![0; 128];
    bytes[4..15].copy_from_slice(&[0xe0, 0xa5, frames.len() as u8, 0, 2, 0, 2, 0, depth, 0, 1]);
    for (index, (milliseconds, own)) in frames.iter().enumerate() {
        let chunks = [if index == 0 { first } else { &[] }, own].concat();
        bytes.extend((chunks.concat().len() as u32 + 16).to_le_bytes());
        bytes.extend([0xfa, 0xf1, chunks.len() as u8, 0, *milliseconds, 0, 0, 0, 0, 0, 0, 0]);
        bytes.extend(chunks.concat());
    }
    bytes
}

#[test]
fn aseprite_layers_are_flattened_in_each_colour_mode() {
    let workspace = workshop();
    let layers = [layer("base", true, 255), layer("shade", true, 128), layer("sketch", false, 255)];
    let cels = vec![cel(0, &[RED, GREEN].concat()), cel(1, &[[0, 0, 0, 255], CLEAR].concat()), cel(2, &[255; 8])];
    let palette = chunk(0x2019, &[&[2, 0, 0, 0, 0, 0, 0, 0, 1], &[0; 11], &[0, 0, 9, 9, 9, 255, 0, 0], &GREEN]);
    workspace.write("rgba.aseprite", aseprite(32, &layers, &[(100, cels)]));
    workspace.write("grey.ase", aseprite(16, &layers[..1], &[(100, vec![cel(0, &[77, 255, 77, 0])])]));
    workspace.write("indexed.ase", aseprite(8, &[palette, layers[0].clone()], &[(100, vec![cel(0, &[0, 1])])]));
    assert_says(
        &import(&workspace, &["rgba.aseprite", "grey.ase", "indexed.ase"]),
        &["hidden layers were left out: \"sketch\""],
    );
    let cart = workspace.cart("game");
    let expected = [[[100, 5, 10, 255], GREEN], [[77, 77, 77, 255], CLEAR], [CLEAR, GREEN]];
    (1..).zip(expected).for_each(|(number, row)| assert_eq!(sprite(&cart, number, 2).as_raw()[..8], row.concat()));
}

fn packed(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    std::io::Write::write_all(&mut encoder, bytes).unwrap();
    encoder.finish().unwrap()
}

/// A tileset of one square tile, and a layer for it.
fn tile_layer(side: u8, pixels: &[u8]) -> [Vec<u8>; 2] {
    let tileset = chunk(0x2023, &[&[0, 0, 0, 0, 2, 0, 0, 0, 1, 0, 0, 0, side, 0, side], &[0; 23], &packed(pixels)]);
    [tileset, chunk(0x2004, &[&[1, 0, 2], &[0; 9], &[255], &[0; 9]])]
}

/// A square of that tile. The bits of `flips` are across, down and diagonal, from the top.
fn tile_cel(side: u8, flips: u8) -> Vec<u8> {
    let masks = [255, 255, 255, 0x1f, 0, 0, 0, 0x80, 0, 0, 0, 0x40, 0, 0, 0, 0x20];
    let tiles = packed(&[0, 0, 0, flips].repeat(usize::from(side).pow(2)));
    chunk(0x2005, &[&[0, 0, 0, 0, 0, 0, 255, 3], &[0; 8], &[side, 0, side, 0, 32, 0], &masks, &[0; 10], &tiles])
}

#[test]
fn aseprite_tiles_are_flipped_linked_and_counted_by_their_pixels() {
    let (workspace, white) = (workshop(), [255; 4]);
    let link = chunk(0x2005, &[&[0, 0, 0, 0, 0, 0, 255, 1], &[0; 8], &[1, 0]]);
    let cels = [0, 0x80, 0x40, 0x20, 0xa0].map(|flips| tile_cel(1, flips)).into_iter().chain([link]);
    let frames: Vec<_> = cels.map(|cel| (100, vec![cel])).collect();
    let tile = [RED, GREEN, CLEAR, white];
    workspace.write("tiles.ase", aseprite(32, &tile_layer(2, &tile.concat()), &frames));
    import(&workspace, &["tiles.ase"]);
    let cart = workspace.cart("game");
    for (number, order) in
        (1..).zip([[0, 1, 2, 3], [1, 0, 3, 2], [2, 3, 0, 1], [0, 2, 1, 3], [2, 0, 3, 1], [1, 0, 3, 2]])
    {
        assert_eq!(sprite(&cart, number, 2).into_raw(), order.map(|place| tile[place]).concat(), "{number}");
    }
    let vast = aseprite(32, &tile_layer(255, &[0; 4 * 255 * 255]), &[(100, vec![tile_cel(255, 0)])]);
    assert_refused(&workspace, "vast.ase", vast, "too much together");
}

#[test]
fn a_shrunken_picture_has_no_fringe() {
    let workspace = workshop();
    workspace.write("logo.png", png(&drawn(1280, 4, |x, _| if x < 643 { RED } else { [0, 255, 0, 0] })));
    import(&workspace, &["logo.png", "--as", "picture"]);
    let logo = picture(&workspace.cart("game"), "logo");
    assert!(logo[(160, 0)].0.iter().zip(RED).all(|(a, b)| a.abs_diff(b) <= 1), "{:?}", logo[(160, 0)]);
    assert_eq!([logo[(159, 0)].0, logo[(161, 0)].0], [RED, CLEAR]);
}

#[test]
fn a_newer_list_of_imported_files_is_left_alone() {
    let workspace = workshop();
    workspace.write("a.hex", "010203");
    import(&workspace, &["a.hex"]);
    let (list, newer) =
        (format!("home/imports/{}", workspace.files("home/imports")[0]), r#"{"format": 2, "files": {}}"#);
    workspace.write(&list, newer);
    assert_says(&import(&workspace, &["a.hex"]), &["will not watch", "newer Railcart"]);
    assert_eq!(workspace.read(&list), newer.as_bytes());
}

#[test]
fn aseprite_tags_are_animations_and_the_kind_keeps_its_settings() {
    let workspace = workshop();
    let file = |times: &[u8], last: u8| {
        let tags =
            tags(&[("Walk_Left", 0, last, 0, 0), ("swing", 0, 2, 2, 0), ("back", 0, 2, 3, 2), ("hurt", 1, 2, 1, 1)]);
        let frames: Vec<_> =
            times.iter().map(|time| (*time, vec![cel(0, &[RED, [*time, 0, 0, 255]].concat())])).collect();
        aseprite(32, &[layer("a", true, 255), tags], &frames)
    };
    workspace.write("hero.ase", file(&[100, 100, 250], 1));
    import(&workspace, &["hero.ase"]);
    let kinds = || workspace.text("game/kinds.txt").split_whitespace().collect::<Vec<_>>().join(" ");
    let animations = [
        "animation walk left hold 6 frames 1 2 animation",
        "swing right hold 6 frames 1 2 frame 3 hold 15 frames 2 animation",
        "back right once hold 15 frames 3 frame 2 hold 6 frame 1 hold 6 frame 2 hold 6 frames 3 animation",
        "hurt right once hold 15 frames 3 frame 2 hold 6",
    ];
    assert_says(&kinds(), &animations);

    let text = workspace.text("game/kinds.txt");
    let text =
        text.replace("kind hero", "kind player\nmovement platform").replace("walk left", "walk left hotspot 0,1");
    workspace.write("game/kinds.txt", text + "animation wave\nframes 9\n");
    workspace.write("hero.png", png(&drawn(128, 8, |_, _| GREEN)));
    assert_says(&import(&workspace, &["hero.png"]), &["added a sheet"]);
    workspace.write("hero.ase", file(&[100, 100, 250, 100], 3));
    assert_says(&import(&workspace, &["hero.ase"]), &["at 1, 2, 3, 4", "updated the kind \"player\""]);
    assert_says(
        &kinds(),
        &["movement platform", "hotspot 0,1 frames 1 2 frame 3 hold 15 frames 4", "wave right frames 9"],
    );
}

#[test]
fn palettes_come_in_however_they_were_saved() {
    let texts = [
        "GIMP Palette\nName: Dusk: two\nColumns: 2\n#\n200  10  20\tRed\n 10 200  20 Green\n",
        "JASC-PAL\n0100\n3\n0 0 0 0\n200 10 20 255\n10 200 20 255\n",
        "c80a14\n#0AC814\n\nc80a14\n",
    ];
    let animator = [&[14, 0, 0, 0, 0x23, 0xb1, 0, 0], &RED[..3], &GREEN[..3]].concat();
    let as_windows = texts.map(|text| format!("\u{feff}{}", text.replace('\n', "  \r\n")).into_bytes());
    for bytes in texts.map(Vec::from).into_iter().chain(as_windows).chain([animator]) {
        let workspace = workshop();
        workspace.write("Été 1/Crépuscule 2.PAL", bytes);
        assert_says(&import(&workspace, &["Été 1/Crépuscule 2.PAL"]), &["2 colours, 2 of them new at 128-129"]);
        assert_eq!(workspace.read("game/colours.txt"), b"128 c80a14\n129 0ac814\n");
    }
    let workspace = workshop();
    assert_refused(&workspace, "a.gpl", "GIMP Palette\n1 2 3\n1 2 300\n", "a.gpl:3: a colour is three numbers");
    assert_refused(&workspace, "a.hex", "ffffff\nfffgff\n", "a.hex:2: a colour is six");
    assert_refused(&workspace, "a.pal", "JASC-PAL\n0100\n2\n1 2 3\n", "2 colours, but it has 1");
    workspace.write("many.hex", (0..200).map(|level| format!("{level:02x}0102\n")).collect::<String>());
    assert_says(&import(&workspace, &["many.hex"]), &["200 colours that the cart lacks, and there was room for 128"]);
}

#[test]
fn a_changed_palette_recolours_and_an_image_gives_its_own() {
    let workspace = workshop();
    for (text, expected) in [
        ("010101\n020202\n", "128 010101\n129 020202\n"),
        ("010101\n030303\n", "128 010101\n129 030303\n"),
        ("040404\n010101\n030303\n", "128 010101\n129 030303\n130 040404\n"),
    ] {
        workspace.write("tones.hex", text);
        import(&workspace, &["tones.hex"]);
        assert_eq!(workspace.read("game/colours.txt"), expected.as_bytes());
    }
    workspace.write("own.pcx", pcx(2, 2, &[9, 9, 1, 9, 9, 2, 9, 9, 3, 9, 9, 4], &[0, 0]));
    workspace.write("seen.png", png(&drawn(400, 1, |x, _| [GREEN, CLEAR, RED][x as usize % 3])));
    assert_says(
        &import(&workspace, &["own.pcx", "seen.png", "--as", "palette"]),
        &["new at 131-134", "new at 135-136"],
    );
}

#[test]
fn the_first_records_are_still_understood() {
    let workspace = Workspace::new();
    workspace.copy_in("imports-1", ".");
    let before = workspace.cart("game");
    let said = import(&workspace, &["yard.tmx", "tiles.png", "tones.hex", "zap.bfxrsound", "tune.mid"]);
    assert_eq!(said.matches(": updated ").count(), 5, "{said}");
    assert_eq!(workspace.cart("game").scenes, before.scenes);
    assert_eq!(workspace.cart("game").banks, before.banks);
    workspace.write("game/imports/art.imported", "format = 99");
    workspace.fail(&["import", "game", "yard.tmx"], "made by a newer Railcart");
}
