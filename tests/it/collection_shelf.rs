//! Collections on the shelf, by keys, mouse and gamepad.

use std::time::Duration;

use railcart::cart::Credit;
use railcart::console::Key;
use railcart::host::collections::{Collections, Workers};
use railcart::shell::{Depot, Devices, News, Pad, Request};

use crate::server::{COUNTER, Fault, ID, Server, curated, served};
use crate::sitting::Sitting;
use crate::workspace::Workspace;

fn at_shelf(workspace: &Workspace, depot: impl Depot + 'static) -> Sitting {
    let mut sitting = Sitting::boot(workspace);
    sitting.shell.connect(Box::new(depot));
    sitting.keys("space");
    sitting
}

fn connected(workspace: &Workspace) -> Sitting {
    at_shelf(workspace, Workers::headless(Collections::new(&workspace.path("home"))))
}

impl Sitting {
    /// With the chosen one in brackets.
    fn titles(&self) -> String {
        let (titles, chosen) = self.shell.shelf_titles().expect("the shelf is showing");
        let title = |(at, title): (usize, &&str)| if at == chosen { format!("[{title}]") } else { title.to_string() };
        titles.iter().enumerate().map(title).collect::<Vec<_>>().join(", ")
    }

    /// Taps places on a gamepad through an input script, such as "down south".
    fn gamepad(&mut self, pads: &str) -> &mut Sitting {
        pads.split(' ').fold(self, |sitting, pad| sitting.script(&format!("0 press pad {pad}")))
    }

    fn typing(&mut self, text: &str) -> &mut Sitting {
        self.script(&format!("0 type {text}"))
    }

    /// From a game that has begun, and gives what it traced.
    fn leave_game(&mut self) -> Vec<String> {
        self.wait(3).keys("enter up enter").log()
    }
}

#[test]
fn with_a_gamepad_alone_a_player_searches_downloads_plays_rewinds_and_returns() {
    let (workspace, server) = served();
    let mut sitting = connected(&workspace);
    assert_eq!(sitting.gamepad("right r1 left").titles(), "Apple Run, Café Siding, [Mole Hunt], Zebra Duel");
    // From Q: down to A, then up and round the left edge to P.
    sitting.gamepad("north down south up left left south south south west").looks_like("search-keyboard");
    assert_eq!(sitting.gamepad("start").titles(), "[Apple Run], Zebra Duel");
    assert!(!server.requests().iter().any(|path| path.starts_with("carts/")));

    assert_eq!(sitting.gamepad("south").wait(60).log(), ["play 1"]);
    let frames = |sitting: &Sitting| sitting.shell.machine().unwrap().frames();
    let before = frames(&sitting);
    assert!(frames(sitting.script("0 hold pad l1\n20 release pad l1")) < before - 10);
    assert_eq!(sitting.gamepad("start up south").titles(), "[Apple Run], Zebra Duel");
    assert_eq!(sitting.gamepad("east").titles(), "[Apple Run], Café Siding, Mole Hunt, Zebra Duel");
}

#[test]
fn a_script_on_the_command_line_works_the_shelf_and_leaves_saves_alone() {
    let (workspace, _server) = served();
    workspace.write("go.txt", "0 key /\n2 type #fruit\n4 press pad start\n6 press pad south\n12 wait");
    assert_eq!(workspace.succeed(&["--headless", "--input", "go.txt"]).out, "play 1\n");
    assert!(!workspace.path("home/saves").exists());
    assert_eq!(workspace.run(&["--headless"]).status, Some(2));
}

#[test]
fn a_collection_is_added_by_keys_and_a_suggestion_only_when_agreed_to() {
    let workspace = curated();
    let [server, other] = [(); 2].map(|()| Server::start(workspace.path("site")));
    let manifest =
        format!("title = 'Branch Line'\ntest_frames = 1\n[[suggests]]\ntitle = 'Main Line'\naddress = '{}'", other.url);
    workspace.write("carts/collection.toml", manifest);
    workspace.publish();
    let mut sitting = connected(&workspace);
    sitting.keys("c up enter").typing(&format!("{}x", server.url)).keys("enter");
    assert!(sitting.log()[1].starts_with("Not added: the server answered 404"));
    sitting.keys("c up enter backspace enter");
    assert_eq!(sitting.titles(), "[Apple Run], Café Siding, Mole Hunt, Zebra Duel");

    sitting
        .keys("c")
        .looks_like("trains")
        .keys("down down enter")
        .looks_like("collections")
        .keys("down down enter enter");
    assert_eq!(other.requests(), [""; 0]);
    sitting.keys("down down enter down enter");
    assert_eq!(other.requests()[0], "index.json");

    sitting.keys("c down down enter down enter up enter down enter");
    assert!(workspace.succeed(&["collection", "list"]).out.ends_with(&format!("(4 carts) at {}\n", other.url)));
    assert_eq!(sitting.keys("tab tab tab tab tab").shell.shelf_titles().unwrap().0.len(), 4);
}

#[test]
fn the_mouse_sorts_filters_and_types() {
    let (workspace, _server) = served();
    workspace.write("home/carts/Paint.lua", "function _draw() pset(mouse()) end");
    let mut sitting = connected(&workspace);
    sitting.click(233, 6).click(160, 82).click(160, 82);
    assert_eq!(sitting.titles(), "[Mole Hunt], Zebra Duel, Café Siding, Apple Run, Paint");
    sitting.click(160, 95).click(160, 95).click(160, 95).looks_like("filters");
    assert_eq!(sitting.titles(), "[Mole Hunt], Paint");
    assert_eq!(sitting.click(160, 121).click(160, 108).titles(), "[Café Siding], Zebra Duel");
    assert_eq!(sitting.click(160, 134).click(190, 6).click(50, 96).click(260, 112).titles(), "[Zebra Duel]");
}

#[test]
fn favourites_and_downloads_last_and_play_offline() {
    let (workspace, server) = served();
    let mut sitting = connected(&workspace);
    sitting.keys("f right").looks_like("shelf-to-download").keys("down").looks_like("cart-options").keys("down enter");
    sitting.keys("left down up enter g").looks_like("yard");

    server.break_at("", Fault::Status(503));
    let mut again = connected(&workspace);
    assert_eq!(again.keys("tab").titles(), "[Apple Run], Café Siding");
    assert_eq!(again.keys("enter").leave_game(), ["play 1"]);
    assert!(
        again.keys("right enter").log()[0].starts_with("Café Siding could not be downloaded: the server answered 503")
    );
    assert_eq!(again.keys("f").titles(), "[Apple Run]");
}

#[test]
fn an_update_is_offered_and_keeps_the_saved_data_and_a_withdrawn_cart_stays() {
    let (workspace, _server) = served();
    assert_eq!(connected(&workspace).keys("enter").leave_game(), ["play 1"]);
    workspace.write("carts/apple/main.lua", format!("{COUNTER} trace('version 2')"));
    workspace.publish();
    let mut sitting = connected(&workspace);
    assert_eq!(sitting.wait(1).looks_like("shelf-update").keys("enter").leave_game(), ["play 2"]);
    assert_eq!(sitting.keys("down up enter enter").leave_game(), ["play 3", "version 2"]);

    std::fs::remove_dir_all(workspace.path("carts/apple")).unwrap();
    workspace.publish();
    let mut sitting = connected(&workspace);
    assert_eq!(sitting.keys("end enter").leave_game(), ["play 4", "version 2"]);
    assert_eq!(sitting.keys("down up enter").titles(), "Café Siding, Mole Hunt, [Zebra Duel]");
}

#[test]
fn a_damaged_download_is_fetched_again() {
    let (workspace, _server) = served();
    workspace.succeed(&["collection", "get", "apple"]);
    let name = format!("home/{}", workspace.files("home").into_iter().find(|name| name.ends_with(".cart")).unwrap());
    let bytes = workspace.read(&name);
    workspace.write(&name, &bytes[..bytes.len() - 1]);
    let mut sitting = connected(&workspace);
    assert!(sitting.keys("enter").log()[0].ends_with("Play it from the shelf to download it again"));
    sitting.shell.show_shelf();
    assert_eq!(sitting.keys("enter").leave_game(), ["play 1"]);
}

#[test]
fn copying_an_id_reaches_no_other_carts_saved_data() {
    let workspace = curated();
    let thief = "trace('found ' .. tostring(load_data())) save_data(666)";
    workspace.write("carts/zebra/main.lua", thief);
    workspace.write("rogue/apple/main.lua", thief);
    workspace.write("rogue/apple/cart.toml", format!("{ID}\ntitle = 'Apple Run'"));
    workspace.write("rogue/collection.toml", "test_frames = 1");
    workspace.write("home/carts/mine/cart.toml", ID);
    workspace.write("home/carts/mine/main.lua", COUNTER);
    workspace.publish();
    workspace.succeed(&["collection", "build", "rogue", "-o", "site/rogue"]);
    let server = Server::start(workspace.path("site"));
    workspace.succeed(&["collection", "add", &server.url]);
    workspace.succeed(&["collection", "add", &format!("{}rogue", server.url)]);

    let mut sitting = connected(&workspace);
    let mut play = |keys: &str| sitting.keys(keys).keys("enter").leave_game().concat();
    assert_eq!([play("home"), play("right")], ["play 1", "play 1"]);
    // The same name in another collection, and then another name in the same one.
    assert_eq!([play("end"), play("left")], ["found nil", "found nil"]);
    assert_eq!([play("home"), play("right"), play("end")], ["play 2", "play 2", "found 666"]);
}

#[test]
fn a_remix_keeps_the_licence_and_credits_the_original() {
    let (workspace, server) = served();
    let (title, author, licence) = ("Apple Run".to_owned(), "Zed".to_owned(), "CC-BY-4.0".to_owned());
    let credit = Credit { title, author, licence, source: server.url.clone() };
    connected(&workspace).keys("r ctrl+s enter").wait(2);
    let remix = workspace.cart("home/carts/Apple Run remix.cart").about;
    assert_eq!((&*remix.licence, &*remix.author, &remix.remix_of[..]), ("CC-BY-4.0", "", &[credit.clone()][..]));
    assert!(remix.id.is_some() && remix.id != workspace.cart("carts/apple").about.id);

    // Saving from the editors is remixing too, and a remix of a remix credits both.
    let mut sitting = connected(&workspace);
    sitting.keys("right e ctrl+s enter").wait(2);
    assert!(!sitting.shell.workbench().unwrap().is_dirty());
    assert_eq!(workspace.cart("home/carts/apple.cart").about.remix_of, remix.remix_of);
    let about = connected(&workspace).keys("r").shell.workbench().unwrap().cart().about.clone();
    assert_eq!((about.remix_of.len(), &*about.remix_of[0].source, &about.remix_of[1]), (2, "", &credit));
}

#[test]
fn a_stalled_server_holds_up_nothing_and_its_download_can_be_stopped() {
    let (workspace, server) = served();
    workspace.write("home/carts/own.lua", "trace('own')");
    server.break_at("", Fault::Stall);
    // If the shelf ever waited for this server, the test would not end.
    let patient = Collections::with_patience(&workspace.path("home"), Duration::from_secs(100_000));
    let mut sitting = at_shelf(&workspace, Workers::in_background(patient));
    sitting.until(|sitting| sitting.titles().contains("Zebra")).keys("right enter");
    sitting.until(|_| server.requests().iter().any(|path| path.starts_with("carts/")));
    assert_eq!(sitting.keys("left enter").leave_game(), ["own"]);

    server.mend();
    sitting.keys("right escape enter").until(|sitting| sitting.shell.machine().is_some());
    assert_eq!(sitting.wait(2).log(), ["play 1"]);
}

/// Random keys could spell any address, so it refuses to add one.
struct Fenced(Workers);

impl Depot for Fenced {
    fn ask(&mut self, request: Request) {
        if !matches!(request, Request::Add(_)) {
            self.0.ask(request);
        }
    }

    fn news(&mut self) -> Option<News> {
        self.0.news()
    }
}

#[test]
fn random_input_on_a_shelf_with_a_collection_breaks_nothing() {
    let (workspace, _server) = served();
    let mut sitting = at_shelf(&workspace, Fenced(Workers::headless(Collections::new(&workspace.path("home")))));
    let mut random = blake3::Hasher::new().finalize_xof();
    let keys =
        [Key::Up, Key::Down, Key::Enter, Key::Escape, Key::F, Key::C, Key::G, Key::T, Key::Tab, Key::Delete, Key::End];
    let mut departures = 0;
    for step in 0..3000 {
        let (mut bytes, mut devices) = ([0; 4], Devices::default());
        random.fill(&mut bytes);
        let ([kind, which, x, y], mouse) = (bytes.map(usize::from), &mut devices.input.mouse);
        match kind % 8 {
            0..3 => devices.input.keys.set(keys[which % keys.len()], true),
            3..6 => devices.gamepads[0].set(Pad::ALL[which % Pad::ALL.len()], true),
            6 => (mouse.x, mouse.y, mouse.buttons) = (x as i32 * 5 / 4, y as i32 * 25 / 32, 1),
            _ => mouse.wheel = [-1, 1, i32::MIN, i32::MAX][which % 4],
        }
        sitting.step(&devices);
        if sitting.shell.shelf_titles().is_none() {
            departures += 1;
            sitting.shell.close_editors(true);
            sitting.shell.show_shelf();
        } else if step % 16 == 0 {
            assert_eq!(sitting.shell.picture().len(), 320 * 200);
        }
    }
    assert!(departures > 0, "the input never got far");
}
