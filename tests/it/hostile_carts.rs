//! Carts come from strangers and over bad connections. These are forged from the format's description.

use railcart::cart::file;
use serde::Serialize;

use crate::workspace::{Workspace, stored};

#[derive(Serialize)]
enum Entry<'a> {
    Text(&'a str),
    Image(u64, u64, &'a [u8]),
}

pub struct Section<'a> {
    name: &'a str,
    stored: Vec<u8>,
    claimed_bytes: u32,
}

pub fn section<'a>(name: &'a str, plain: &[u8]) -> Section<'a> {
    Section { name, stored: zstd::bulk::compress(plain, 1).unwrap(), claimed_bytes: plain.len() as u32 }
}

pub fn forge_sections(magic: &[u8], version: u16, sections: &[Section]) -> Vec<u8> {
    let checksum = |bytes: &[u8]| *blake3::hash(bytes).as_bytes().first_chunk::<16>().unwrap();
    let table: Vec<_> =
        sections.iter().map(|s| (s.name, s.stored.len() as u32, s.claimed_bytes, checksum(&s.stored))).collect();
    let table = postcard::to_stdvec(&table).unwrap();
    let mut bytes = [magic, &version.to_le_bytes(), &(table.len() as u16).to_le_bytes(), &table].concat();
    bytes.extend(checksum(&bytes));
    bytes.extend(sections.iter().flat_map(|section| &section.stored));
    bytes
}

/// A cart with a `main.lua` and these entries.
fn forge(entries: &[(&str, Entry)]) -> Vec<u8> {
    let mut content = postcard::to_stdvec(&("main.lua", Entry::Text(""))).unwrap();
    content.extend(entries.iter().flat_map(|entry| postcard::to_stdvec(entry).unwrap()));
    forge_sections(file::MAGIC, 1, &[section("description", b"format = 1"), section("content", &content)])
}

#[track_caller]
fn assert_refused(bytes: &[u8], words: &str) {
    let workspace = Workspace::new();
    workspace.write("deep/bad.cart", bytes);
    let ran = workspace.fail(&["unpack", "deep/bad.cart", "-o", "deep/out"], words);
    assert!(ran.err.starts_with("deep/bad.cart"), "{ran:?}");
    assert_eq!(workspace.files(""), ["deep/bad.cart"]);
}

#[test]
fn an_honest_forgery_opens() {
    let cart = file::read(&forge(&[("pictures/a.png", Entry::Image(2, 1, &[5, 6]))])[..]).unwrap();
    assert_eq!(cart.pictures["a"].pixels, [5, 6]);
}

#[test]
fn every_truncation_and_every_flipped_bit_is_noticed() {
    let whole = stored("version-1/packed.cart");
    let assert_noticed = |bytes: &[u8]| {
        let cause = file::read(bytes).unwrap_err().cause;
        assert!(cause.starts_with("damaged: ") || cause == "this is not a Railcart cart", "{cause}");
    };
    (0..whole.len()).for_each(|length| assert_noticed(&whole[..length]));
    for bit in 0..whole.len() * 8 {
        let mut flipped = whole.clone();
        flipped[bit / 8] ^= 1 << (bit % 8);
        assert_noticed(&flipped);
    }
    assert_refused(&whole[..whole.len() - 1], "the file is cut short");
    assert_refused(&[&whole[..], b"!"].concat(), "bytes after its end");
}

#[test]
fn a_decompression_bomb_is_refused_whatever_size_it_claims() {
    // zstd frames may follow one another, so this is 16 GiB of zeros.
    let bomb = zstd::bulk::compress(&vec![0; 1 << 24], 1).unwrap().repeat(1024);
    for (claimed_bytes, words) in [(u32::MAX, "too large"), (1000, "does not unpack"), (32 << 20, "does not unpack")] {
        let content = Section { name: "content", stored: bomb.clone(), claimed_bytes };
        assert_refused(&forge_sections(file::MAGIC, 1, &[section("description", b""), content]), words);
    }
    assert_refused(&forge_sections(file::MAGIC, 1, &[section("description", &vec![b' '; 1 << 20])]), "too large");
}

#[test]
fn small_entries_cannot_ask_for_much_memory() {
    assert_refused(&forge(&[("pictures/a.png", Entry::Image(1 << 32, 1 << 32, &[]))]), "from 1x1 to 320x200");
    assert_refused(&forge(&[("pictures/a.png", Entry::Image(9, 9, &[1]))]), "1 pixels in an image of 9x9");
    assert_refused(&forge(&[("banks/0.png", Entry::Image(1, 1, &[1]))]), "a sprite bank of 1x1");
    assert_refused(&forge(&[("scenes/a.scene", Entry::Text("layer 65536 65536"))]), "a.scene:1: 65536 by 65536 is too");
    let (names, empty): (Vec<_>, _) =
        ((0..40).map(|n| format!("scenes/{n}.scene")).collect(), "layer 256 256\n".repeat(4));
    assert_refused(&forge(&names.iter().map(|name| (&**name, Entry::Text(&empty))).collect::<Vec<_>>()), "too large");
    for (pattern, count, words) in [("#.lua", 5000, "too many files"), ("scenes/#.scene", 256, "one scene too many")] {
        let names: Vec<_> = (0..count).map(|number| pattern.replace('#', &number.to_string())).collect();
        assert_refused(&forge(&names.iter().map(|name| (&**name, Entry::Text(""))).collect::<Vec<_>>()), words);
    }
}

#[test]
fn a_name_cannot_leave_the_folder_or_trouble_another_system() {
    let cases = [
        ("../escaped.lua", "leads out"),
        ("a/../../escaped.lua", "leads out"),
        ("//escaped.lua", "leads out"),
        ("..\\escaped.lua", "leads out"),
        ("C:escaped.lua", "one of < > :"),
        ("a\0.lua", "control character"),
        (".git/hooks/a.lua", "starts or ends with a dot"),
        ("a./b.lua", "starts or ends with a dot"),
        ("a /b.lua", "with a space"),
        ("aux.lua", "reserved on Windows"),
        ("Com1.old/a.lua", "reserved on Windows"),
        ("scenes/NUL.scene", "reserved on Windows"),
        ("cart.toml/a.lua", "the same name"),
        ("main.lua/a.lua", "the same name"),
        ("MAIN.LUA", "two files named"),
        (".bashrc", "not a file that a cart can hold"),
        ("scenes/../../a.scene", "not a file that a cart can hold"),
        (&format!("{}.lua", "a".repeat(300)), "too long"),
    ];
    for (name, words) in cases {
        assert_refused(&forge(&[(name, Entry::Text(""))]), words);
    }
}

#[test]
fn names_cannot_differ_only_by_case_or_composition() {
    let pairs = [("a.lua", "A.lua"), ("Lib/a.lua", "lib/b.lua"), ("É.lua", "é.lua"), ("É.lua", "e\u{301}.lua")];
    for (first, second) in pairs {
        assert_refused(&forge(&[(first, Entry::Text("")), (second, Entry::Text(""))]), "the same name");
    }
}

#[test]
fn a_newer_format_is_refused_as_newer() {
    assert_refused(
        &forge_sections(file::MAGIC, 99, &[section("hologram", b"")]),
        "made by a newer Railcart (format 99;",
    );
    let workspace = Workspace::new();
    workspace.write("game/cart.toml", "hologram = true\nformat = 99\n");
    workspace.fail(&["check", "game"], "game/cart.toml: made by a newer Railcart");
}

#[test]
fn no_text_in_a_cart_reaches_the_terminal_as_an_escape() {
    let workspace = Workspace::new();
    workspace.write("title/cart.toml", r#"title = "\u001b]0;owned\u0007 \u009b2J \r \u202e""#);
    workspace.write("key/cart.toml", r#""\u001b[2J" = 1"#);
    workspace.write("scene/main.lua", "");
    workspace.write("scene/scenes/a.scene", "\x1b[2J");
    workspace.write("name.cart", forge(&[("\x1b[2J.lua", Entry::Text(""))]));
    for cart in ["title", "key", "scene", "name.cart"] {
        for arguments in [&["check", cart][..], &["check", cart, "--json"]] {
            let ran = workspace.run(arguments);
            let shown = ran.out + &ran.err;
            assert!(shown.contains("1b") && !shown.contains(['\x1b', '\x07', '\r', '\u{9b}', '\u{202e}']), "{shown:?}");
        }
    }
    let report: serde_json::Value = serde_json::from_str(&workspace.run(&["check", "title", "--json"]).out).unwrap();
    assert_eq!(report["about"]["title"], "\x1b]0;owned\x07 \u{9b}2J \r \u{202e}");
}

#[cfg(unix)]
mod links {
    use std::os::unix::fs::symlink;

    use super::*;

    fn workspace() -> Workspace {
        let workspace = Workspace::new();
        workspace.write("private/secret.lua", "return 'secret'");
        workspace.write("game/main.lua", "");
        workspace
    }

    #[test]
    fn pack_follows_no_link_out_of_the_folder() {
        let workspace = workspace();
        symlink("../private", workspace.path("game/lib")).unwrap();
        symlink(".", workspace.path("game/loop")).unwrap();
        symlink("main.lua", workspace.path("game/twin.lua")).unwrap();
        let ran = workspace.succeed(&["pack", "game", "-o", "a.cart"]);
        assert!(ran.err.contains("game/lib: not used: it is a link to a folder"), "{ran:?}");
        assert_eq!(workspace.cart("a.cart").code.keys().collect::<Vec<_>>(), ["main.lua", "twin.lua"]);

        symlink("../private/secret.lua", workspace.path("game/leak.lua")).unwrap();
        workspace.fail(&["pack", "game", "-o", "b.cart"], "game/leak.lua: this is a link to a file outside");
    }

    #[test]
    fn unpack_writes_through_no_link() {
        let workspace = workspace();
        symlink("../private", workspace.path("game/lib")).unwrap();
        workspace.write("a.cart", forge(&[("lib/secret.lua", Entry::Text("overwritten"))]));
        workspace.fail(&["unpack", "a.cart", "-o", "game", "--force"], "game/lib: this is a link");
        assert_eq!(workspace.read("private/secret.lua"), b"return 'secret'");
        assert_eq!(workspace.files("game"), ["lib", "main.lua"]);
    }
}

#[test]
fn a_file_that_another_crates_reader_panics_on_is_only_damaged() {
    let workspace = Workspace::new();
    workspace.write("game/main.lua", "");
    // A rate of -128 frames a second, and 65,535 channels.
    workspace.write("tune.mid", b"MThd\0\0\0\x06\0\0\0\x01\x80\x18");
    workspace.fail(&["import", "game", "tune.mid"], "this MIDI file is damaged");
    let format = b"fmt \x10\0\0\0\x01\0\xff\xff\x40\x1f\0\0\0\0\0\0\x02\0\x10\0";
    workspace.write("game/recordings/a.wav", [&b"RIFF\x24\0\0\0WAVE"[..], format, b"data\0\0\0\0"].concat());
    workspace.fail(&["check", "game"], "recordings/a.wav: its sound");
}
