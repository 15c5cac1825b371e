//! What earlier releases stored, in the formats that have no such test beside their own.

use std::path::Path;
use std::sync::Arc;

use railcart::console::{Boot, Machine};
use railcart::editor::Desk;
use railcart::host::carts;

use crate::editing::desk_in;
use crate::games::play_on;
use crate::workspace::{Workspace, fixture, stored};

#[test]
fn a_replay_that_starts_in_a_scene_gives_the_same_frames_of_objects_and_events() {
    let [cart, replay] = ["stage", "stage.replay"].map(|name| fixture("version-1").join(name).display().to_string());
    let ran = Workspace::new().succeed(&["run", &cart, "--headless", "--input", &replay, "--stats"]);
    assert!(ran.err.is_empty() && ran.out.contains("\"frame_hash\":\"44e2cd230082e53d\""), "{ran:?}");
}

#[test]
fn a_saved_recording_a_parts_data_and_pico8s_numbers_come_back() {
    let cart = Arc::new(carts::open(&fixture("version-2/saver")).unwrap().cart);
    let mut machine = Machine::new(cart, Boot { saved_data: stored("version-2/saver.data"), ..Boot::default() });
    assert_eq!(play_on(&mut machine, "", 8), ["42 60", "44 60", "46 60", "7.5"]);
}

#[test]
fn an_exported_program_still_gives_its_cart() {
    let open = |name| carts::open(&fixture(name)).unwrap().cart;
    assert_eq!(open("version-1/program.bin"), open("version-1/packed.cart"));
}

#[test]
fn a_collections_manifest_still_builds() {
    let workspace = Workspace::new();
    workspace.write("carts/collection.toml", stored("version-1/collection.toml"));
    workspace.write("carts/late.lua", "function _update() assert(frame() < 2) end");
    workspace.publish();
    let index = workspace.index();
    assert_eq!((&*index.title, &*index.description), ("Branch Line", "Small games."));
    assert_eq!((&*index.suggests[0].title, index.carts.len()), ("Main Line", 1));
}

#[test]
fn earlier_saves_are_found_where_they_were_put_whole_or_in_pieces() {
    let (workspace, path) = (Workspace::new(), "/home/ada/siding.cart");
    let folder = format!("home/earlier/{:.32}", blake3::hash(path.as_bytes()).to_hex());
    let mut list = "format 1\n".to_owned();
    for piece in stored("version-2/packed.cart").chunks(2000) {
        workspace.write(&format!("{folder}/pieces/{}", blake3::hash(piece)), piece);
        list += &format!("{}\n", blake3::hash(piece));
    }
    workspace.write(&format!("{folder}/9.cart"), stored("version-1/packed.cart"));
    workspace.write(&format!("{folder}/10.pieces"), list);

    let disk = desk_in(&workspace).disk();
    let saves: Vec<_> = disk.earlier_saves(Path::new(path)).iter().map(|kept| disk.read(&kept.file).unwrap()).collect();
    let open = |name| carts::open(&fixture(name)).unwrap().cart;
    assert_eq!(saves, ["version-2/packed.cart", "version-1/packed.cart"].map(open));
}
