//! `railcart flc`, and importing films from everything but video, which `.ci/film-test` covers.

use image::codecs::gif::GifEncoder;
use image::{Delay, Frame, ImageFormat, Rgba, RgbaImage};
use railcart::cart::film::Viewer;
use railcart::flic::{Rate, Reader};
use railcart::gfx::Rgb;

use crate::workspace::{PROGRAM, Workspace, stored};

/// Smooth, grainy and drifting, as footage is, with a cut at frame 6.
pub fn footage(frame: u32, (width, height): (u32, u32)) -> RgbaImage {
    RgbaImage::from_fn(width, height, |x, y| {
        let wave = |scale: f32| libm::sinf((x + frame) as f32 / scale) * libm::cosf(y as f32 / 17.0);
        let grain = ((x * 7 + y * 13 + frame * 29).wrapping_mul(0x9e37_79b9) >> 30) as f32;
        let [near, far] =
            [100.0 + 70.0 * wave(19.0) + grain, 90.0 + 40.0 * wave(31.0) + grain].map(|level| level as u8);
        Rgba(if frame < 6 { [near, far, 40, 255] } else { [30, far, near + 60, 255] })
    })
}

fn save(workspace: &Workspace, name: &str, image: &RgbaImage, format: ImageFormat) {
    let mut bytes = std::io::Cursor::new(Vec::new());
    image::DynamicImage::from(image.clone()).into_rgb8().write_to(&mut bytes, format).unwrap();
    workspace.write(name, bytes.into_inner());
}

pub fn with_footage(folder: &str, size: (u32, u32)) -> Workspace {
    let workspace = Workspace::new();
    (0..12)
        .for_each(|frame| save(&workspace, &format!("{folder}/{frame}.png"), &footage(frame, size), ImageFormat::Png));
    workspace
}

fn flat(colour: Rgb, (width, height): (u32, u32)) -> RgbaImage {
    RgbaImage::from_pixel(width, height, Rgba([colour[0], colour[1], colour[2], 255]))
}

fn gif(frames: impl IntoIterator<Item = (RgbaImage, u32)>) -> Vec<u8> {
    let mut bytes = Vec::new();
    let timed = |(image, delay)| Frame::from_parts(image, 0, 0, Delay::from_numer_denom_ms(delay, 1));
    GifEncoder::new(&mut bytes).encode_frames(frames.into_iter().map(timed)).unwrap();
    bytes
}

pub fn frames_of(bytes: &[u8]) -> Vec<Vec<Rgb>> {
    let mut reader = Reader::new(bytes).unwrap();
    std::iter::from_fn(|| Some(reader.next_picture().unwrap()?.colours())).collect()
}

fn decibels(frames: &[Vec<Rgb>], size: (u32, u32)) -> f64 {
    let error = |(frame, colours): (u32, &Vec<Rgb>)| -> f64 {
        let levels = footage(frame, size).pixels().flat_map(|pixel| pixel.0.into_iter().take(3)).collect::<Vec<u8>>();
        levels.iter().zip(colours.as_flattened()).map(|(a, b)| f64::from(a.abs_diff(*b)).powi(2)).sum()
    };
    let mean = (0..).zip(frames).map(error).sum::<f64>() / (3 * frames.len() * frames[0].len()) as f64;
    10.0 * (255.0 * 255.0 / mean).log10()
}

#[test]
fn quality_trades_bytes_for_error_and_the_usual_one_keeps_35_decibels() {
    let workspace = with_footage("clip", (96, 60));
    let [low, usual, best] = ["10", "50", "100"].map(|quality| {
        workspace.succeed(&["flc", "encode", "clip", "-o", "out.flc", "--quality", quality, "--force"]);
        (workspace.read("out.flc").len(), decibels(&frames_of(&workspace.read("out.flc")), (96, 60)))
    });
    assert!(low.0 < usual.0 && 2 * usual.0 < best.0, "{low:?} {usual:?} {best:?}");
    assert!(low.1 < usual.1 && usual.1 >= 35.0 && usual.1 < best.1, "{low:?} {usual:?} {best:?}");
}

#[test]
fn dither_keeps_still_where_the_picture_does() {
    let workspace = Workspace::new();
    (0..4).for_each(|frame| save(&workspace, &format!("clip/{frame}.png"), &footage(0, (96, 60)), ImageFormat::Png));
    let [plain, dithered] = [&[][..], &["--dither"]].map(|flag| {
        workspace.succeed(&[&["flc", "encode", "clip", "-o", "out.flc", "--force"], flag].concat());
        frames_of(&workspace.read("out.flc"))
    });
    assert!(plain[3] != dithered[3] && dithered[2] == dithered[3]);
}

#[test]
fn frames_go_by_their_numbers_whatever_their_format_and_decode_gives_them_back() {
    let workspace = Workspace::new();
    let colours = [[250, 1, 2], [3, 250, 4], [128, 128, 128], [5, 6, 250]];
    let names =
        [("Shot 2.PNG", ImageFormat::Png), ("shot 09.tga", ImageFormat::Tga), ("shot 10.jpg", ImageFormat::Jpeg)];
    for ((name, format), colour) in names.into_iter().zip(colours) {
        save(&workspace, &format!("my frames/{name}"), &flat(colour, (7, 5)), format);
    }
    let mut pcx = Vec::new();
    let mut writer = pcx::WriterRgb::new(&mut pcx, (7, 5), (72, 72)).unwrap();
    (0..5).for_each(|_| writer.write_row([colours[3]; 7].as_flattened()).unwrap());
    writer.finish().unwrap();
    workspace.write("my frames/shot 100.pcx", pcx);
    ["._shot 2.PNG", "Thumbs.db", "poster.png"]
        .iter()
        .for_each(|name| workspace.write(&format!("my frames/{name}"), "junk"));

    let ran = workspace.succeed(&["flc", "encode", "my frames", "-o", "out.flc", "--fps", "12.5"]);
    assert!(ran.err.contains("poster.png has no number"), "{ran:?}");
    assert_eq!(frames_of(&workspace.read("out.flc")), colours.map(|colour| vec![colour; 35]));
    assert!(
        workspace.succeed(&["flc", "info", "out.flc"]).out.contains("7x5\nframes  4\nrate    12.50 a second, 80 ms")
    );
    workspace.succeed(&["flc", "decode", "out.flc", "-o", "back"]);
    assert_eq!(workspace.files("back"), ["0001.png", "0002.png", "0003.png", "0004.png"]);
    assert_eq!(crate::pictures::read_png(&workspace.read("back/0002.png")).2, [colours[1]; 35].concat());
    workspace.fail(&["flc", "decode", "out.flc", "-o", "back"], "0001.png: it already exists");
    workspace.fail(&["flc", "encode", "back", "-o", "out.flc"], "out.flc: it already exists");
}

#[test]
fn another_shape_is_letterboxed_cropped_or_stretched() {
    let workspace = Workspace::new();
    let stripes = RgbaImage::from_fn(4, 2, |x, _| Rgba([50 * (x as u8 + 1), 0, 0, 255]));
    save(&workspace, "clip/1.png", &stripes, ImageFormat::Png);
    for (fit, top, middle) in [
        ("letterbox", [0; 4], [50, 100, 150, 200]),
        ("crop", [100, 100, 150, 150], [100, 100, 150, 150]),
        ("stretch", [50, 100, 150, 200], [50, 100, 150, 200]),
    ] {
        workspace.succeed(&["flc", "encode", "clip", "-o", "out.flc", "--size", "4x4", "--fit", fit, "--force"]);
        let reds: Vec<u8> = frames_of(&workspace.read("out.flc"))[0].iter().map(|colour| colour[0]).collect();
        assert_eq!(reds[..8], [top, middle].concat(), "{fit}");
    }
}

#[test]
fn a_gif_keeps_its_timing_and_its_colours() {
    let (workspace, colours) = (Workspace::new(), [[200, 10, 10], [10, 200, 10], [10, 10, 200]]);
    workspace.write("a.gif", gif(colours.map(|colour| flat(colour, (70, 9))).into_iter().zip([100, 300, 200])));
    let seen = |flags: &[&str]| {
        workspace.succeed(&[&["flc", "encode", "a.gif", "-o", "out.flc", "--force"], flags].concat());
        let place = |frame: &Vec<Rgb>| colours.iter().position(|colour| *colour == frame[0]).unwrap();
        frames_of(&workspace.read("out.flc")).iter().map(place).collect::<Vec<_>>()
    };
    assert_eq!(seen(&[]), [0, 1, 1, 1, 2, 2]);
    assert_eq!(seen(&["--fps", "20", "--from", "0.3", "--to", "0.5"]), [1, 1, 2, 2]);

    workspace.succeed(&["new", "game"]);
    assert!(
        workspace
            .succeed(&["import", "game", "a.gif"])
            .out
            .contains("0.6 s, 6 frames of 70x9, silent, colours 253-255")
    );
    workspace.write("b.gif", gif([[9, 9, 99], [99, 9, 9]].map(|colour| (flat(colour, (70, 9)), 70))));
    assert!(workspace.succeed(&["import", "game", "b.gif"]).out.contains("colours 251-252"));
    workspace.succeed(&["export", "game", "--film", "a", "-o", "again.gif"]);
    workspace.succeed(&["flc", "encode", "again.gif", "-o", "again.flc"]);
    workspace.succeed(&["export", "game", "--film", "a", "-o", "exported.flc"]);
    assert_eq!(frames_of(&workspace.read("again.flc")), frames_of(&workspace.read("exported.flc")));
}

#[test]
fn an_imported_film_keeps_off_the_arts_colours_and_later_art_keeps_off_the_films() {
    let workspace = with_footage("clip", (48, 30));
    workspace.write("game/main.lua", "");
    workspace.write("game/colours.txt", "128 123456\n200 654321\n");
    workspace.succeed(&["import", "game", "clip"]);
    let cart = workspace.cart("game");
    let (film, mut viewer) = (&cart.films["clip"], Viewer::default());
    assert_eq!((film.entries(), film.rate()), (129..200, Rate::new(15, 1)));
    let shown = |frame| {
        let picture = viewer.picture(&film.reel, frame).unwrap();
        picture.image.pixels.iter().map(|entry| film.palette_in(&cart, &picture.palette)[*entry]).collect()
    };
    assert!(decibels(&(0..12).map(shown).collect::<Vec<_>>(), (48, 30)) >= 35.0);

    save(&workspace, "game/pictures/sky.png", &flat([1, 2, 3], (4, 4)), ImageFormat::Png);
    assert_eq!(workspace.cart("game").pictures["sky"].pixels[0], 201);
}

#[test]
fn a_foreign_flc_can_keep_its_own_palette_and_importing_again_keeps_the_markers() {
    let workspace = with_footage("clip", (48, 30));
    workspace.succeed(&["flc", "encode", "clip", "-o", "old.cel"]);
    workspace.write("game/main.lua", "");
    workspace.succeed(&["import", "game", "old.cel", "--colours", "all"]);
    assert_eq!(frames_of(&workspace.read("game/films/old.flc")), frames_of(&workspace.read("old.cel")));
    assert_eq!(workspace.read("game/films/old.film"), b"rate 1000/67\ncolours all\n");

    workspace.write("game/films/old.film", "rate 10\nmarker 4 door");
    workspace.succeed(&["import", "game", "old.cel", "--colours", "16", "--fps", "20", "--key", "1e5aa0:20"]);
    assert_eq!(workspace.read("game/films/old.film"), b"rate 20\ncolours 240 255\ntransparent 0\nmarker 8 door\n");
}

#[test]
fn what_cannot_be_a_film_is_refused_by_name() {
    let workspace = with_footage("clip", (8, 8));
    workspace.write("notes.txt", "ffconcat version 1.0\n");
    workspace.write("empty/readme.txt", "");
    workspace.write("clip/7.png", &workspace.read("clip/7.png")[..60]);
    let encode = |input, words| _ = workspace.fail(&["flc", "encode", input, "-o", "out.flc"], words);
    encode("notes.txt", "notes.txt: this is not a film, a GIF or a video");
    encode("empty", "empty: this folder has no numbered PNG");
    encode("clip", "7.png: this image is damaged");
    encode("missing.mp4", "missing.mp4: No such file");
    assert!(!workspace.path("out.flc").exists());
    workspace.fail(&["flc", "info", "notes.txt"], "notes.txt: it is not an FLI or FLC film");
    for flags in [["--size", "0x5"], ["--fps", "0"], ["--quality", "101"], ["--to", "0"]] {
        assert_eq!(workspace.run(&[&["flc", "encode", "clip", "-o", "out.flc"][..], &flags].concat()).status, Some(2));
    }
}

#[test]
fn without_ffmpeg_a_video_gets_advice() {
    let workspace = Workspace::new();
    workspace.write("clip.mp4", b"\0\0\0\x18ftypisom");
    let mut command = workspace.command(PROGRAM);
    command.args(["flc", "encode", "clip.mp4", "-o", "out.flc"]).env("PATH", "nowhere");
    let said = String::from_utf8(command.output().unwrap().stderr).unwrap();
    assert!(
        said.starts_with("clip.mp4: this needs the program ffmpeg") && said.contains("apt install ffmpeg"),
        "{said}"
    );
}

#[test]
fn silent_footage_imported_again_keeps_the_films_soundtrack() {
    let workspace = Workspace::new();
    workspace.write("clip.flc", stored("version-2/folder/films/Clip.flc"));
    workspace.write("clip.ogg", stored("tone.ogg"));
    workspace.succeed(&["new", "game"]);
    workspace.succeed(&["import", "game", "clip.flc", "clip.ogg", "--as", "film"]);
    let again = workspace.succeed(&["import", "game", "clip.flc"]);
    assert!((again.out + &again.err).contains("keeps the soundtrack"));
    assert!(workspace.cart("game").films["clip"].sound.is_some());
}

#[test]
fn decoding_over_a_longer_film_leaves_none_of_its_frames() {
    let workspace = with_footage("clip", (8, 8));
    workspace.succeed(&["flc", "encode", "clip", "-o", "long.flc"]);
    workspace.succeed(&["flc", "encode", "clip", "-o", "short.flc", "--to", "0.2"]);
    workspace.succeed(&["flc", "decode", "long.flc", "-o", "back"]);
    workspace.write("back/2024.png", "no frame");
    let short = workspace.read("short.flc");
    workspace.write("hollow.flc", &short[..130]);
    workspace.fail(&["flc", "decode", "hollow.flc", "-o", "back", "--force"], "no frames");
    assert_eq!(workspace.files("back").len(), 13);
    workspace.succeed(&["flc", "decode", "short.flc", "-o", "back", "--force"]);
    assert_eq!(workspace.files("back"), ["0001.png", "0002.png", "0003.png", "2024.png"]);
    workspace.write("cut.flc", &short[..u32::from_le_bytes(short[84..88].try_into().unwrap()) as usize]);
    workspace.fail(&["flc", "decode", "cut.flc", "-o", "back", "--force"], "frame 2 is cut short");
    assert_eq!(workspace.files("back"), ["0001.png", "2024.png"]);
}

#[test]
fn an_animated_png_keeps_its_size_its_timing_and_its_colours() {
    let (workspace, colours) = (Workspace::new(), [[200, 10, 10], [10, 200, 10], [10, 10, 200]]);
    for has_poster in [false, true] {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, 70, 9);
        encoder.set_color(png::ColorType::Rgb);
        encoder.add_text_chunk("Comment".to_owned(), "long ".repeat(1000)).unwrap();
        encoder.set_animated(3, 0).and_then(|()| encoder.set_sep_def_img(has_poster)).unwrap();
        let mut writer = encoder.write_header().unwrap();
        for (colour, tenths) in
            [([0; 3], 9)].into_iter().filter(|_| has_poster).chain(colours.into_iter().zip([1, 3, 2]))
        {
            writer.set_frame_delay(tenths, 10).and_then(|()| writer.write_image_data(&colour.repeat(630))).unwrap();
        }
        writer.finish().unwrap();
        workspace.write("a.png", bytes);
        workspace.succeed(&["flc", "encode", "a.png", "-o", "out.flc", "--force"]);
        assert!(frames_of(&workspace.read("out.flc")) == [0, 1, 1, 1, 2, 2].map(|place| vec![colours[place]; 630]));
    }
}

#[test]
fn a_soundtrack_finds_a_film_whose_name_was_shortened() {
    let workspace = Workspace::new();
    let [film, sound] = ["flc", "ogg"].map(|ending| format!("{}.{ending}", "holiday ".repeat(12).trim()));
    workspace.write(&film, stored("version-2/folder/films/Clip.flc"));
    workspace.write(&sound, stored("tone.ogg"));
    workspace.write("game/main.lua", "");
    assert!(workspace.succeed(&["import", "game", &film, &sound, "--as", "film"]).err.contains("it goes by"));
    assert!(workspace.cart("game").films.values().next().unwrap().sound.is_some());
}

#[test]
fn a_film_keeps_off_a_scenes_background() {
    let workspace = with_footage("clip", (48, 30));
    workspace.write("game/main.lua", "");
    workspace.write("game/scenes/night.scene", "background 250");
    workspace.succeed(&["import", "game", "clip"]);
    assert_eq!(workspace.cart("game").films["clip"].entries().end, 250);
}
