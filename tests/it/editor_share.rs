//! The Share page: everything that the command line can share, without one.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use railcart::cart::{About, Cart};
use railcart::host::home::Home;
use railcart::shell::Shell;

use crate::editing::{Editing, desk_in};
use crate::import_editor::SlowDesk;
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
    assert!(String::from_utf8(workspace.read("cafe-run.html")).unwrap().contains("<title>Café Run</title>"));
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
    editing.keys("b").text("carts\n").keys("enter a");
    assert!(editing.workspace.succeed(&["collection", "list"]).out.contains("Branch Line (4 carts)"));
}

#[test]
fn editing_and_saving_go_on_while_an_export_is_made() {
    let mut editing = sharing();
    let (cart, origin) = (editing.cart(), editing.workbench().origin().cloned());
    let desk = Rc::new(SlowDesk(desk_in(&editing.workspace), RefCell::default()));
    editing.sitting.shell = Shell::new(Box::new(Home(editing.workspace.path("home"))), desk.clone(), Box::new(|| 0));
    editing.sitting.shell.edit(cart.clone(), origin);
    editing.keys("ctrl+k f enter").looks_like("share-busy").keys("ctrl+1").text("--").keys("ctrl+s");
    assert_ne!(editing.workspace.cart("game.cart").hash(), cart.hash());

    desk.1.take().into_iter().for_each(|job| job());
    assert_eq!(editing.workspace.cart("cafe-run.cart").hash(), cart.hash());
    assert!(editing.keys("ctrl+k w").workbench().has_overlay());
}
