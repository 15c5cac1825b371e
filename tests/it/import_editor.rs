//! Dropping files on the editors, their menu's import and export, and watching what was imported.

use std::sync::Arc;

use railcart::cart::{Cart, Tile};
use railcart::console::{Input, Playback, Script};
use railcart::editor::Workbench;

use crate::editing::{Editing, SlowDesk};
use crate::import_art::{GREEN, RED, drawn, import, png, workshop};
use crate::import_tiled::{TILESET, layer, map, sheet};
use crate::workspace::Workspace;

/// Long enough for the editors to have looked at the files.
const A_WHILE: usize = 40;

fn write_map(workspace: &Workspace, ids: &str) {
    workspace.write("secret plans/yard.tmx", map(2, 1, &(TILESET.to_owned() + &layer(1, "", ids))));
}

fn with_map() -> Workspace {
    let workspace = workshop();
    workspace.write("secret plans/tiles.png", png(&sheet(4, 2)));
    write_map(&workspace, "1,2");
    workspace
}

fn drop_files(editing: &mut Editing, names: &[&str]) {
    names.iter().for_each(|name| assert!(editing.sitting.shell.drop_on_editors(&editing.workspace.path(name))));
    editing.wait(2);
}

fn second_tile(editing: &Editing) -> Tile {
    editing.cart().scenes[0].layers[0].tiles[1]
}

#[test]
fn a_drop_is_one_step_and_says_what_went_where() {
    let mut editing = Editing::open(with_map(), "game");
    editing.workspace.write("hero.png", png(&drawn(16, 16, |_, _| RED)));
    editing.workspace.write("tilted.tmx", map(1, 1, "").replace("orthogonal", "isometric"));
    drop_files(&mut editing, &["hero.png", "tilted.tmx", "secret plans/yard.tmx"]);
    assert_eq!((editing.workbench().last_step(), editing.workbench().tab_name()), (Some("import 3 files"), "Map"));
    editing.looks_like("imported").keys("enter ctrl+z");
    assert!(editing.cart().is_same(&Cart::default()));
    // What was undone does not come back by itself.
    write_map(&editing.workspace, "1, 3");
    assert!(editing.wait(A_WHILE).cart().scenes.is_empty());
}

#[test]
fn a_dropped_image_can_be_taken_another_way() {
    let mut editing = Editing::open(workshop(), "game");
    editing.workspace.write("moon.png", png(&drawn(16, 16, |_, _| RED)));
    editing.workspace.write("wide.png", png(&drawn(1280, 4, |_, _| RED)));
    drop_files(&mut editing, &["moon.png"]);
    editing.keys("right right enter").wait(2).keys("enter");
    assert!(editing.cart().pictures.contains_key("moon") && editing.cart().banks == Cart::default().banks);
    drop_files(&mut editing, &["wide.png"]);
    assert_eq!(editing.cart().pictures.len(), 1);
    editing.keys("right right right enter").wait(2);
    assert_eq!(editing.cart().pictures["wide"].width, 320);
}

#[test]
fn a_file_that_changes_is_imported_again() {
    let mut editing = Editing::open(with_map(), "game");
    editing.keys("ctrl+i").text("secret plans/yard.tmx").keys("enter").wait(2).keys("enter ctrl+s");
    write_map(&editing.workspace, "1, 3");
    assert_eq!(second_tile(editing.wait(A_WHILE)), Tile(2));
    assert!(editing.notice().starts_with("Imported yard.tmx again"));
    editing.workspace.write("secret plans/tiles.png", png(&drawn(32, 16, |_, _| GREEN)));
    assert!(editing.wait(A_WHILE).cart().colours.0.contains(&Some([10, 200, 20])));
    write_map(&editing.workspace, "1, x ");
    assert!(editing.wait(A_WHILE).notice().contains("\"x\" is not a tile"));

    // Those changes were never saved, so they are made again the next time.
    write_map(&editing.workspace, "1, 3");
    editing.sitting.shell.close_editors(true);
    assert_eq!(second_tile(Editing::open(editing.workspace, "game").wait(A_WHILE)), Tile(2));
}

#[test]
fn only_this_users_choices_for_this_cart_are_watched() {
    let workspace = with_map();
    import(&workspace, &["secret plans/yard.tmx"]);
    for file in workspace.files("game") {
        assert!(!String::from_utf8_lossy(&workspace.read(&format!("game/{file}"))).contains("secret"), "{file}");
    }
    workspace.succeed(&["pack", "game", "-o", "secret plans/shared.cart"]);
    write_map(&workspace, "1, 3");
    let mut editing = Editing::open(workspace, "secret plans/shared.cart");
    assert_eq!(second_tile(editing.wait(A_WHILE)), Tile(1));
    let mut editing = Editing::open(editing.workspace, "game");
    assert_eq!(second_tile(editing.wait(A_WHILE)), Tile(2));
    editing.sitting.shell.close_editors(true);
    editing.workspace.write("game/cart.toml", format!("id = \"{}\"", "7".repeat(32)));
    assert_eq!(second_tile(Editing::open(editing.workspace, "game").wait(A_WHILE)), Tile(1));
}

#[test]
fn the_menu_exports_and_asks_before_it_replaces() {
    let workspace = with_map();
    import(&workspace, &["secret plans/yard.tmx"]);
    workspace.write("yard-bank.0.png", "mine");
    let mut editing = Editing::open(workspace, "game");
    editing.keys("ctrl+3 ctrl+shift+e").looks_like("export-menu").keys("enter enter");
    assert!(editing.workspace.read("yard-bank.0.png") == b"mine" && !editing.workspace.path("yard.tmj").exists());
    editing.keys("enter enter ctrl+2 ctrl+shift+e enter enter");
    assert_eq!(editing.workspace.read("bank 0.png"), editing.workspace.read("yard-bank.0.png"));
    assert!(editing.workspace.read("yard.tmj").starts_with(b"{"));
}

#[test]
fn a_slow_import_shows_its_progress_and_can_be_cancelled() {
    let workspace = with_map();
    for (script, scenes) in [("0 key escape", 0), ("", 1)] {
        let desk = SlowDesk::new(&workspace);
        let mut workbench = Workbench::new(Arc::default(), None, None, desk.clone());
        workbench.drop_file(&workspace.path("secret plans/yard.tmx"));
        (0..20).for_each(|_| _ = workbench.step(&Input::default()));
        assert!(workbench.has_overlay() && workbench.cart().scenes.is_empty());
        workbench.step(&Playback::new(Script::parse(script).unwrap()).next_input());
        desk.run_jobs();
        (0..5).for_each(|_| _ = workbench.step(&Input::default()));
        assert_eq!((workbench.cart().scenes.len(), workbench.has_overlay()), (scenes, scenes == 1));
    }
}
