//! The Share page: everything that the command line can share, without one.

use std::sync::Arc;

use railcart::cart::{About, Cart};

use crate::editing::Editing;
use crate::server::curated;

fn sharing() -> Editing {
    let about = About { title: "Café Run".to_owned(), author: "Zed".to_owned(), ..About::default() };
    Editing::new(&Cart { about: Arc::new(about), ..Cart::from_code("main.lua", "trace('hello')") }, "ctrl+k")
}

#[test]
fn each_export_is_written_beside_the_cart() {
    let mut editing = sharing();
    editing.looks_like("share").keys("w enter z enter p enter f").text("copy\n");
    let workspace = &editing.workspace;
    assert!(workspace.text("cafe-run.html").contains("<title>Café Run</title>"));
    assert!(workspace.read("cafe-run.zip").starts_with(b"PK"));
    assert_eq!(
        [workspace.cart("cafe-run.png"), workspace.cart("copy.cart")].map(|cart| cart.hash()),
        [editing.cart().hash(); 2]
    );
}

#[test]
fn nothing_is_replaced_without_asking_and_the_open_cart_never_is() {
    let mut editing = sharing();
    editing.workspace.write("cafe-run.html", "mine");
    editing.keys("w enter escape");
    assert_eq!(editing.workspace.read("cafe-run.html"), b"mine");
    editing.keys("w enter enter");
    assert_ne!(editing.workspace.read("cafe-run.html"), b"mine");
    assert!(editing.keys("f").text("game\n").notice().contains("the cart that is open"));
}

#[test]
fn cars_are_started_and_joined() {
    let mut editing = sharing();
    assert_eq!(editing.keys("c enter").wait(2).workbench().name(), "my car.cart");
    editing.keys("ctrl+k c").text("your car\n").wait(2).keys("ctrl+k j enter enter o").wait(2);
    assert_eq!((editing.workbench().name(), editing.cart().parts.len()), ("our chainwreck.cart".to_owned(), 2));
}

#[test]
fn a_collection_is_started_built_and_put_on_the_shelf() {
    let workspace = curated();
    workspace.write("game.lua", "");
    workspace.write("carts/bad.lua", "x = = 1");
    let mut editing = Editing::open(workspace, "game.lua");
    editing.keys("ctrl+k s").text("fresh\n");
    assert!(editing.workspace.path("fresh/collection.toml").is_file());
    editing.keys("b").text("../carts\n").keys("enter a");
    assert!(editing.workspace.succeed(&["collection", "list"]).out.contains("Branch Line (4 carts)"));
}

#[test]
fn editing_and_saving_go_on_while_an_export_is_made() {
    let mut editing = sharing();
    let (cart, desk) = (editing.cart(), editing.slow_down());
    editing.keys("ctrl+k f enter").looks_like("share-busy").keys("ctrl+1").text("--").keys("ctrl+s");
    assert_ne!(editing.workspace.cart("game.cart").hash(), cart.hash());

    desk.run_jobs();
    assert_eq!(editing.workspace.cart("cafe-run.cart").hash(), cart.hash());
    assert!(editing.keys("ctrl+k w").workbench().has_overlay());
}

#[test]
fn the_name_that_is_suggested_is_never_the_carts_own() {
    let workspace = crate::live_reload::folder_of(&[("main.lua", "trace('hello')")]);
    workspace.write("other/railcart", b"Railcart starts carts of format \xff\xff");
    let mut editing = Editing::open(workspace, "game");
    editing.keys("ctrl+k g down enter").text("other/railcart\n").keys("enter").wait(2);
    assert!(editing.workspace.read("game-export").ends_with(b"RAILGAME"));

    editing.keys("ctrl+c ctrl+1 ctrl+a ctrl+v");
    assert!(editing.cart().code["main.lua"].ends_with("game-export"), "its path can be copied");
}

#[test]
fn an_organisers_template_is_checked_as_it_is_chosen_and_starts_cars() {
    let mut editing = sharing();
    editing.workspace.succeed(&["chain", "new", "jam"]);
    editing.workspace.write("jam/main.lua", "-- the organiser's");
    editing.keys("t down enter").text("jam\n").keys("t down enter").text("game\n").looks_like("share-no-template");
    editing.keys("c enter").wait(2);
    assert_eq!(&*editing.cart().code["main.lua"], "-- the organiser's");
}
