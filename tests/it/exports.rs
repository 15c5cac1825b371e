//! Pages, pictures and programs, made with `export`. `.ci/web-test` plays the pages in a browser.

use std::io::{Cursor, Read};
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use railcart::cart::{Cart, file};
use railcart::host::carts;
use railcart::host::files::Existing;

use crate::workspace::{Workspace, fixture};

const HOSTILE: &str = "</title><script>alert(1)</script>\"'{{script}}\\u001b[2J";

fn with_game() -> Workspace {
    let space = Workspace::new();
    space.write("game/main.lua", "trace('all aboard') cls(RED)");
    let quoted = HOSTILE.replace('"', "\\\"");
    space.write(
        "game/cart.toml",
        ["title", "author", "description"].map(|key| format!("{key} = \"{quoted}\"\n")).concat(),
    );
    space
}

#[test]
fn a_page_holds_its_cart_and_keeps_its_words_as_text() {
    let space = with_game();
    space.succeed(&["export", "game", "-o", "Night Mail.HTML"]);
    let page = space.text("Night Mail.HTML");
    let packed = page.split("data-cart=\"data:application/octet-stream;base64,").nth(1).unwrap().split('"').next();
    assert_eq!(file::read(&STANDARD.decode(packed.unwrap()).unwrap()[..]).unwrap(), space.cart("game"));
    assert_eq!([page.matches("<script").count(), page.matches("</title>").count()], [1, 1]);
    assert_eq!(page.matches("{{script}}").count(), 5, "in the title, the author and the description, and two previews");
    assert!(!page.contains('\x1b') && page.contains("data-name=\"Night Mail.cart\""));
}

#[test]
fn a_zip_holds_that_page_as_its_index() {
    let space = with_game();
    for name in ["game.html", "game.zip"] {
        space.succeed(&["export", "game", "-o", name]);
    }
    let archive = rawzip::ZipArchive::from_slice(space.read("game.zip")).unwrap();
    let (mut entries, mut page) = (archive.entries(), Vec::new());
    let index = entries.next_entry().unwrap().unwrap();
    assert_eq!(index.file_path().as_ref(), b"index.html");
    let entry = archive.get_entry(index.wayfinder()).unwrap();
    entry.verifying_reader(flate2::bufread::DeflateDecoder::new(entry.data())).read_to_end(&mut page).unwrap();
    assert!(page == space.read("game.html"));
}

#[test]
fn a_picture_is_a_picture_and_a_cart_and_stays_both_when_saved() {
    let space = with_game();
    space.succeed(&["export", "game", "-o", "game.png"]);
    let middle = || {
        let mut reader = png::Decoder::new(Cursor::new(space.read("game.png"))).read_info().unwrap();
        let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
        let size = reader.next_frame(&mut pixels).unwrap();
        reader.finish().unwrap();
        pixels[size.line_size * 300 + size.line_size / 2..][..3].to_vec()
    };
    assert_eq!(middle(), railcart::gfx::Palette::ted()[railcart::gfx::colour::RED], "with no label, it shows the game");
    assert_eq!(space.succeed(&["run", "game.png", "--headless", "--frames", "1"]).out, "all aboard\n");
    assert!(carts::is_cart(&space.path("game.png")) && space.cart("game.png") == space.cart("game"));

    let changed = Cart { code: Cart::from_code("main.lua", "cls(BLUE)").code, ..space.cart("game") };
    carts::write_file(&space.path("game.png"), &changed, Existing::Replace).unwrap();
    assert_eq!(space.cart("game.png"), changed);
    assert_eq!(middle(), railcart::gfx::Palette::ted()[railcart::gfx::colour::BLUE]);
    let stored = carts::open(&fixture("version-1/picture.png")).unwrap().cart;
    assert_eq!(stored.about.title, "Siding");
}

#[test]
fn a_picture_without_its_cart_says_what_happened() {
    let space = with_game();
    space.succeed(&["run", "game", "--headless", "--frames", "1", "--screenshot", "plain.png"]);
    space.fail(&["run", "plain.png", "--headless"], "plain.png: this picture holds no cart");
    assert!(!carts::is_cart(&space.path("plain.png")));
    space.succeed(&["export", "game", "-o", "game.png"]);
    let whole = space.read("game.png");
    for length in [9, whole.len() / 2, whole.len() - 40] {
        space.write("cut.png", &whole[..length]);
        space.fail(&["check", "cut.png"], "cut.png: damaged: the file is cut short");
    }
}

#[test]
fn a_program_starts_straight_into_its_game() {
    let space = with_game();
    let name = format!("night-mail{}", std::env::consts::EXE_SUFFIX);
    space.succeed(&["export", "game", "-o", &name, "--native"]);
    let mut program = space.command(space.path(&name));
    let ran = program.args(["--headless", "--frames", "1"]).output().unwrap();
    assert_eq!((ran.status.code(), &ran.stdout[..]), (Some(0), &b"all aboard\n"[..]));
    assert_eq!(space.cart(&name), space.cart("game"));
}

#[test]
fn a_program_can_be_made_from_another_platform_s_railcart() {
    let space = with_game();
    let foreign = b"MZ, and somewhere inside: Railcart starts carts of format \x01\x00, and more";
    space.write("railcart.exe", foreign);
    space.succeed(&["export", "game", "-o", "one.exe", "--native", "railcart.exe"]);
    assert!(space.read("one.exe").starts_with(foreign) && space.cart("one.exe") == space.cart("game"));
    space.succeed(&["export", "game", "-o", "two.exe", "--native", "one.exe"]);
    assert!(space.read("two.exe") == space.read("one.exe"), "a game's old cart is replaced");

    let mut changed = space.cart("game");
    Arc::make_mut(&mut changed.about).title = "Changed".to_owned();
    carts::write_file(&space.path("one.exe"), &changed, Existing::Replace).unwrap();
    assert!(space.read("one.exe").starts_with(foreign) && space.cart("one.exe") == changed);

    space.fail(
        &["export", "chainwreck", "-o", "x", "--native", "railcart.exe"],
        "railcart.exe: this Railcart reads carts up",
    );
    space.fail(&["export", "game", "-o", "x", "--native", "game/main.lua"], "main.lua: this is not a Railcart program");
}

#[test]
fn a_game_for_windows_asks_for_no_text_console() {
    let (space, mut program) = (with_game(), vec![0; 0x200]);
    for (at, bytes) in [(0, &b"MZ"[..]), (0x3c, &[0x80]), (0x80, b"PE"), (0xdc, &[3])] {
        program[at..at + bytes.len()].copy_from_slice(bytes);
    }
    program.extend(b"Railcart starts carts of format \x01\x00");
    space.write("railcart.com", &program);
    space.succeed(&["export", "game", "-o", "game.exe", "--native", "railcart.com"]);
    program[0xdc] = 2;
    assert!(space.read("game.exe").starts_with(&program));
}

#[test]
fn export_refuses_what_it_should_not_write() {
    let space = with_game();
    space.write("game.html", "mine");
    space.fail(&["export", "game", "-o", "game.html"], "game.html: it already exists");
    assert_eq!(space.read("game.html"), b"mine");
    space.succeed(&["export", "game", "-o", "game.html", "--force"]);
    for arguments in [&["export", "game", "-o", "game.docx"][..], &["export", "game", "-o", "game.zip", "--native"]] {
        assert_eq!(space.run(arguments).status, Some(2));
    }
    space.write("game/main.lua", "-".repeat(railcart::limits::CODE_BYTES + 1));
    space.fail(&["export", "game", "-o", "large.png"], "the limit on code");
}
