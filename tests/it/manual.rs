//! The manual says what the machine does.

use std::fs;
use std::path::PathBuf;

use railcart::cart::Kind;
use railcart::console::{Key, Script, api, manual};
use railcart::gfx::{Image, colour};

use crate::manual_pages::{blocks_in, pages};
use crate::pictures::blessing;
use crate::running::{boot, cart, failure, run_frames, traces, with_file, with_picture};
use crate::workspace::repository;

fn path(page: &str) -> PathBuf {
    repository().join("docs").join(page)
}

fn read(page: &str) -> String {
    fs::read_to_string(path(page)).unwrap_or_default().replace("\r\n", "\n")
}

pub fn code_blocks(page: &str, language: &str) -> Vec<String> {
    let blocks = blocks_in(&path(page), language);
    assert!(!blocks.is_empty(), "{page} has no {language}");
    blocks
}

#[test]
fn the_pages_made_from_tables_are_current() {
    for (page, text) in [
        ("api.md", manual::api_page()),
        ("limits.md", manual::limits_page()),
        ("stage-reference.md", railcart::stage::manual::reference_page()),
    ] {
        if blessing() {
            fs::write(path(page), &text).unwrap();
        }
        assert!(read(page) == text, "docs/{page} is stale: run the tests with RAILCART_BLESS=1");
    }
}

#[test]
fn every_example_runs() {
    // The tutorial's steps are parts of one program, which has a test of its own.
    let whole = pages().into_iter().filter(|page| !page.ends_with("api.md") && !page.ends_with("tutorial-lua.md"));
    let in_pages = whole.flat_map(|page| blocks_in(&page, "lua"));
    for example in api::functions().map(|function| function.example.to_owned()).chain(in_pages) {
        let mut cart = with_file(cart(&example), "enemies.lua", "return {}");
        if example.contains("build_map") {
            cart = crate::block_maps::cart_with(crate::block_maps::ROOM, (16, 16), &example);
        }
        if example.starts_with("\nevents(") {
            cart.kinds = ["kind hero", "kind gem"].map(|kind| Kind::read(kind).unwrap().into()).into();
        }
        run_frames(&mut boot(with_picture(crate::films::with_intro(cart), "title", Image::new(320, 200))), 200);
    }
    for example in code_blocks("input-scripts.md", "text") {
        Script::parse(&example).unwrap();
    }
}

#[test]
fn the_table_lists_exactly_what_the_console_adds_to_lua() {
    const LUA: &str = "assert collectgarbage error getmetatable ipairs load next pairs pcall rawequal rawget rawlen rawset \
                       select setmetatable tonumber tostring type warn xpcall";
    let mut defined = traces("for name, value in pairs(_G) do if type(value) == 'function' then trace(name) end end");
    defined.retain(|name| !LUA.split(' ').any(|standard| standard == name));
    defined.sort();
    let mut listed: Vec<&str> =
        api::functions().filter(|function| !function.is_method()).map(api::Function::name).collect();
    listed.sort_unstable();
    assert_eq!(defined, listed);
    for function in api::functions() {
        assert!(function.example.contains(function.name()), "{} is not in its own example", function.name());
    }
}

#[test]
fn every_foreign_name_in_the_manual_is_missing_and_gets_advice() {
    let page = manual::api_page();
    let rows = page.split_once("## Names from other consoles").unwrap().1.lines();
    for name in rows.filter_map(|row| row.split('`').nth(1)).flat_map(str::split_whitespace) {
        let hint = failure(cart(&format!("{name}()"))).hint.unwrap();
        assert!(hint.starts_with(&format!("{name} is from ")), "{hint}");
    }
}

#[test]
fn every_colour_and_key_is_named_in_the_manual() {
    let (palette, scripts) = (read("palette.md"), read("input-scripts.md"));
    for (name, index) in colour::NAMED {
        assert!(palette.contains(&format!("`{name}` | 0x{index:02x}")), "{name}");
    }
    for name in Key::ALL.iter().map(|key| key.name()).filter(|name| name.len() > 1 && !name.starts_with('f')) {
        assert!(scripts.contains(&format!("`{name}`")), "{name}");
    }
}
