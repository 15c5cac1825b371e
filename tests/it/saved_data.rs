//! Saved data on the disk: whose it is, when it is written, and what happens when it cannot be.

use railcart::cart::{CartId, Origin, Saved};
use railcart::host::home::Home;
use railcart::shell::{Found, Storage};

use crate::sitting::Sitting;
use crate::workspace::{Workspace, stored};

const ID: CartId = CartId(7);

/// Traces the count it finds, and saves one more at each press of A.
const COUNTER: &str = "
local count = load_data('count', 0)
trace(count)
function _update()
  if btnp(4) then count += 1 save_data('count', count) end
  if btnp(5) then error('crash') end
end";

fn install(workspace: &Workspace, folder: &str) {
    workspace.write(&format!("{folder}/cart.toml"), format!("id = '{ID}'"));
    workspace.write(&format!("{folder}/main.lua"), COUNTER);
}

/// A cart in `game` that has saved a count of 1.
fn played_once() -> Workspace {
    let workspace = Workspace::new();
    install(&workspace, "game");
    Sitting::playing(&workspace, "game").keys("z");
    workspace
}

fn at_start(workspace: &Workspace, cart: &str) -> Vec<String> {
    Sitting::playing(workspace, cart).wait(1).log()
}

fn save_file(workspace: &Workspace) -> String {
    format!("home/saves/{}", workspace.files("home/saves")[0])
}

#[test]
fn it_survives_an_update_of_the_cart_but_not_a_new_id() {
    let workspace = played_once();
    workspace.write("game/main.lua", format!("-- Version 2\n{COUNTER}"));
    assert_eq!(at_start(&workspace, "game/../game"), ["1"]);
    workspace.write("game/cart.toml", format!("id = '{}'", CartId(8)));
    assert_eq!(at_start(&workspace, "game"), ["0"]);
}

#[test]
fn quick_changes_are_written_within_a_second_or_on_leaving() {
    let workspace = Workspace::new();
    install(&workspace, "game");
    Sitting::playing(&workspace, "game").keys("z z z");
    assert_eq!(at_start(&workspace, "game"), ["1"]);
    Sitting::playing(&workspace, "game").keys("z z").wait(60);
    assert_eq!(at_start(&workspace, "game"), ["3"]);
    for (leaving, count) in [("escape", "5"), ("x", "7"), ("ctrl+r", "9")] {
        Sitting::playing(&workspace, "game").keys("z z").keys(leaving);
        assert_eq!(at_start(&workspace, "game"), [count]);
    }
}

#[test]
fn a_copied_id_gets_the_data_only_if_the_player_agrees_and_is_asked_once() {
    let workspace = played_once();
    install(&workspace, "stranger");
    install(&workspace, "moved");
    assert!(Sitting::playing(&workspace, "stranger").wait(5).shell.machine().is_none());
    assert_eq!(Sitting::playing(&workspace, "stranger").keys("enter").log(), ["0"]);
    assert_eq!(Sitting::playing(&workspace, "moved").keys("down enter z").log(), ["1"]);
    assert_eq!(["game", "stranger", "moved"].map(|cart| at_start(&workspace, cart)), [["1"], ["0"], ["2"]]);
}

#[test]
fn the_question_names_the_other_copy() {
    let workspace = Workspace::new();
    install(&workspace, "game");
    let saved = Saved { origin: "/home/ada/Downloads/siding.cart".to_owned(), won: true, data: Vec::new() };
    Home(workspace.path("home")).write_saved(Some(ID), &Origin::Local(saved.origin.clone().into()), &saved).unwrap();
    Sitting::playing(&workspace, "game").looks_like("adopt");
}

#[test]
fn carts_with_no_id_share_nothing() {
    let workspace = Workspace::new();
    workspace.write("a.lua", COUNTER);
    workspace.write("b.lua", COUNTER);
    Sitting::playing(&workspace, "a.lua").keys("z");
    assert_eq!([at_start(&workspace, "a.lua"), at_start(&workspace, "b.lua")], [["1"], ["0"]]);
}

#[test]
fn a_version_1_save_is_found_where_version_1_put_it() {
    let workspace = Workspace::new();
    let path = "home/saves/00000000000000000000000000000007/97705b1c93aa65ce356f165df3c3510c.save";
    workspace.write(path, stored("version-1/game.save"));
    let found = Home(workspace.path("home")).read_saved(Some(ID), &Origin::Bundled("siding".to_owned()));
    assert!(matches!(found, Ok(Found::Own(Saved { won: true, .. }))), "{found:?}");
}

#[test]
fn a_damaged_save_is_set_aside() {
    let workspace = played_once();
    let (path, cut) = (save_file(&workspace), workspace.read(&save_file(&workspace))[..40].to_vec());
    workspace.write(&path, &cut);
    let log = Sitting::playing(&workspace, "game").keys("z").log();
    assert!(log[0].contains("damaged") && log[1] == "0", "{log:?}");
    assert_eq!(workspace.read(&path.replace(".save", ".damaged")), cut);
    assert_eq!(at_start(&workspace, "game"), ["1"]);
}

#[test]
fn a_save_from_a_newer_release_is_left_alone() {
    let workspace = played_once();
    let front = b"RAILSAVE\x02\x00\x00\x00";
    let newer = [&front[..], &blake3::hash(front).as_bytes()[..16]].concat();
    workspace.write(&save_file(&workspace), &newer);
    assert!(Sitting::playing(&workspace, "game").keys("z escape").log()[0].contains("newer Railcart"));
    assert_eq!(workspace.read(&save_file(&workspace)), newer);
}

#[test]
fn a_failed_write_is_reported_once_and_tried_again() {
    let workspace = Workspace::new();
    install(&workspace, "game");
    let mut sitting = Sitting::playing(&workspace, "game");
    workspace.write("home/saves", "a file where the folder should be");
    let log = sitting.keys("z").wait(200).log();
    assert!(log.len() == 2 && log[1].contains("could not be saved"), "{log:?}");
    std::fs::remove_file(workspace.path("home/saves")).unwrap();
    sitting.wait(60);
    assert_eq!(at_start(&workspace, "game"), ["1"]);
}

#[test]
fn headless_and_scripted_runs_neither_read_nor_write_it() {
    let workspace = played_once();
    workspace.write("presses.txt", "0 press a\n2 press a");
    assert_eq!(workspace.succeed(&["game", "--headless", "--input", "presses.txt"]).out, "0\n");

    let (mut sitting, origin) = (Sitting::boot(&workspace), Origin::Local(workspace.path("game")));
    let script = railcart::console::Script::parse("0 press a\n2 press a").unwrap();
    sitting.shell.play_script(workspace.cart("game").into(), origin, script);
    assert_eq!(sitting.wait(9).keys("escape").log(), ["0"]);
    assert_eq!(at_start(&workspace, "game"), ["1"]);
}
