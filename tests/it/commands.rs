//! The command line: what each command makes, prints and exits with.

use railcart::host::bundled;
use serde_json::{Value, json};

use crate::workspace::Workspace;

#[test]
fn new_makes_a_file_or_a_folder_each_with_its_own_id() {
    let workspace = Workspace::new();
    workspace.succeed(&["new", "games/Sky Hop.CART"]);
    workspace.succeed(&["new", "hop", "--template", "Lua"]);
    let (file, folder) = (workspace.cart("games/Sky Hop.CART"), workspace.cart("hop"));
    assert!(workspace.path("games/Sky Hop.CART").is_file() && workspace.path("hop/main.lua").is_file());
    assert_eq!((&*file.about.title, &*folder.about.title), ("Sky Hop", "hop"));
    assert_ne!(file.about.id.unwrap(), folder.about.id.unwrap());
    assert_eq!(file.hash(), folder.hash());
}

#[test]
fn packing_and_unpacking_lose_nothing() {
    let workspace = Workspace::new();
    workspace.succeed(&["new", "game"]);
    workspace.succeed(&["pack", "game", "-o", "first.cart"]);
    workspace.succeed(&["unpack", "first.cart", "-o", "again"]);
    workspace.succeed(&["pack", "again/main.lua", "-o", "second.bin"]);
    assert_eq!(workspace.read("first.cart"), workspace.read("second.bin"));
    assert_eq!(workspace.cart("second.bin"), workspace.cart("game"));
}

#[test]
fn nothing_is_replaced_without_force() {
    let workspace = Workspace::new();
    workspace.write("a.lua", "-- new");
    for name in ["old.cart", "game/cart.toml", "game/main.lua", "game/extra.lua", "game/notes.txt"] {
        workspace.write(name, "-- old");
    }
    let commands = [
        &["new", "old.cart"][..],
        &["pack", "a.lua", "-o", "old.cart"],
        &["new", "game"],
        &["unpack", "a.lua", "-o", "game"],
    ];
    for command in commands {
        workspace.fail(command, "--force");
    }
    assert_eq!(
        workspace.files(""),
        ["a.lua", "game/cart.toml", "game/extra.lua", "game/main.lua", "game/notes.txt", "old.cart"]
    );
    assert_eq!([workspace.read("old.cart"), workspace.read("game/main.lua")], [b"-- old"; 2]);

    for command in commands {
        workspace.succeed(&[command, &["--force"]].concat());
    }
    assert_eq!(workspace.files("game"), ["cart.toml", "main.lua", "notes.txt"]);
    assert_eq!(workspace.cart("old.cart"), workspace.cart("game"));
}

#[test]
fn a_folder_that_was_no_cart_keeps_everything_in_it() {
    let workspace = Workspace::new();
    workspace.write("project/tool.lua", "");
    workspace.write("project/banks/0.png", "precious");
    workspace.fail(&["new", "project"], "0.png: it already exists");
    assert_eq!(workspace.files("project"), ["banks/0.png", "tool.lua"]);
    workspace.write("project/main.lua", "");
    workspace.succeed(&["new", "project", "--force"]);
    assert!(workspace.path("project/tool.lua").exists());
}

#[test]
fn check_shows_each_limit_for_people_and_for_programs() {
    let workspace = Workspace::new();
    workspace.write("a.lua", "-- 12 bytes\n");
    assert!(workspace.succeed(&["check", "a.lua"]).out.contains("[#...................]  12 bytes of 512 KiB"));
    let report: Value = serde_json::from_str(&workspace.succeed(&["check", "a.lua", "--json"]).out).unwrap();
    assert_eq!(report["ok"], true);
    assert_eq!(report["limits"]["code_bytes"], json!({ "used": 12, "max": 524_288 }));
    assert_eq!(report["hash"], workspace.cart("a.lua").hash().to_string());

    workspace.write("game/cart.toml", "\ntitle = 5");
    let report: Value = serde_json::from_str(&workspace.fail(&["check", "game", "--json"], "").out).unwrap();
    assert_eq!(report["ok"], false);
    assert_eq!((&report["errors"][0]["file"], &report["errors"][0]["line"]), (&json!("game/cart.toml"), &json!(2)));
}

#[test]
fn too_much_code_stops_check_and_pack_but_loses_no_work() {
    let workspace = Workspace::new();
    workspace.write("full.lua", "\n".repeat(512 * 1024));
    workspace.write("over.lua", "\n".repeat(512 * 1024 + 1));
    workspace.succeed(&["pack", "full.lua", "-o", "full.cart"]);
    workspace.fail(&["check", "over.lua"], "over.lua: 524,289 bytes is too much: the limit on code is 512 KiB");
    workspace.fail(&["pack", "over.lua", "-o", "over.cart"], "the limit on code is 512 KiB");
    assert!(!workspace.path("over.cart").exists());
    workspace.succeed(&["unpack", "over.lua", "-o", "folder"]);
}

#[test]
fn a_bad_file_exits_with_1_and_a_bad_command_line_with_2() {
    let workspace = Workspace::new();
    workspace.write("photos/cat.jpg", "not a cart at all");
    workspace.fail(&["check", "missing"], "missing: there is no such file, folder or bundled cart");
    workspace.fail(&["check", "photos"], "photos: this folder is not a cart");
    workspace.fail(&["check", "photos/cat.jpg"], "photos/cat.jpg: this is not a Railcart cart");
    workspace.fail(&["new", "photos/cat.jpg", "--force"], "this is a file");
    for arguments in [&["pack", "a"][..], &["new", "a", "--template", "none"], &["check", "a", "--what"]] {
        assert_eq!(workspace.run(arguments).status, Some(2), "{arguments:?}");
    }
}

#[test]
fn every_bundled_cart_opens_by_name_and_passes_check_without_a_warning() {
    let workspace = Workspace::new();
    for name in bundled::CARTS.names() {
        assert_eq!(workspace.succeed(&["check", name]).err, "");
    }
    for name in bundled::TEMPLATES.names() {
        workspace.succeed(&["new", name, "--template", name]);
        assert_eq!(workspace.succeed(&["check", name]).err, "");
    }
}

#[test]
fn check_compiles_every_file_and_names_each_mistake() {
    let workspace = Workspace::new();
    workspace.write("game/main.lua", "x = 1\nif x then");
    workspace.write("game/lib/unused.lua", "\n\nreturn )");
    let ran = workspace.fail(&["check", "game"], "game/lib/unused.lua:3: ");
    assert!(ran.err.contains("game/main.lua:2: "), "{ran:?}");
    workspace.write("sketches/a.lua", "x = = 1");
    assert!(workspace.fail(&["check", "sketches/a.lua"], "").err.starts_with("sketches/a.lua:1: "));
}

#[test]
fn with_no_display_the_message_names_headless() {
    let workspace = Workspace::new();
    workspace.write("a.lua", "");
    // Other systems always have a display, and would open a window.
    if cfg!(target_os = "linux") {
        for arguments in [&[][..], &["a.lua"], &["run", "a.lua"]] {
            workspace.fail(arguments, "--headless");
        }
    }
    assert_eq!(workspace.run(&["--headless"]).status, Some(2));
}

#[test]
fn run_takes_every_form_and_replaces_a_screenshot_only_with_force() {
    let workspace = Workspace::new();
    workspace.succeed(&["new", "game"]);
    workspace.succeed(&["pack", "game", "-o", "game.cart"]);
    let run = ["run", "game", "--headless", "--frames", "9", "--screenshot", "shots/a.png"];
    workspace.succeed(&run);
    let first = workspace.read("shots/a.png");
    workspace.write("shots/a.png", "precious");
    workspace.fail(&run, "shots/a.png: it already exists");
    assert_eq!(workspace.read("shots/a.png"), b"precious");
    workspace.succeed(&[&["game.cart"], &run[2..], &["--force"]].concat());
    assert_eq!(workspace.read("shots/a.png"), first);
}

#[test]
fn a_cart_with_a_mistake_is_not_exported_and_packs_with_a_warning() {
    let workspace = Workspace::new();
    workspace.write("game/main.lua", "x = 1\nx = = 1");
    workspace.fail(&["export", "game", "-o", "game.html"], "main.lua:2");
    assert!(!workspace.path("game.html").exists());
    assert!(workspace.succeed(&["pack", "game", "-o", "game.cart"]).err.contains("main.lua:2"));
}
