//! Using collections from the command line, against servers that do and do not behave.

use std::fs;
use std::time::Duration;

use railcart::cart::Origin;
use railcart::host::collections::{Collections, locate};
use railcart::host::home::Home;
use railcart::share::collection::{FileHash, Library};
use railcart::shell::Storage;

use crate::server::{COUNTER, Fault, Server, curated, served};
use crate::workspace::Workspace;

fn names(workspace: &Workspace, words: &[&str]) -> String {
    let out = workspace.succeed(&[&["collection", "search", "--from", "Branch Line"], words].concat()).out;
    out.lines().filter_map(|line| line.split(' ').next()).collect::<Vec<_>>().join(" ")
}

/// Every file of the data folder, with its contents.
fn cache(workspace: &Workspace) -> Vec<(Vec<u8>, String)> {
    workspace.files("home").into_iter().map(|name| (workspace.read(&format!("home/{name}")), name)).collect()
}

#[test]
fn publish_add_search_download_and_play() {
    let (workspace, server) = served();
    assert!(workspace.succeed(&["collection", "list"]).out.contains("\nBranch Line (4 carts) at http://127.0.0.1:"));
    assert_eq!(names(&workspace, &[]), "apple cafe mole zebra");
    assert_eq!(names(&workspace, &["APPLE"]), "apple zebra");
    assert_eq!(names(&workspace, &["siding", "cafe"]), "cafe");
    assert_eq!(names(&workspace, &["#arcade", "--sort", "author"]), "mole apple");
    assert_eq!(names(&workspace, &["#arc"]), "");
    assert_eq!(names(&workspace, &["--controls", "mouse"]), "mole");
    assert_eq!(names(&workspace, &["--players", "3"]), "zebra");
    assert_eq!(server.requests(), ["index.json"]);

    workspace.succeed(&["collection", "get", "apple", "-o", "game.cart"]);
    assert_eq!(workspace.succeed(&["run", "game.cart", "--headless", "--frames", "2"]).out, "play 1\n");
    workspace.fail(&["collection", "get", "apple", "-o", "game.cart"], "--force");
    workspace.fail(&["collection", "get", "pear"], "no collection has a cart called \"pear\"");
    server.break_at("", Fault::Status(503));
    workspace.succeed(&["collection", "get", "Apple Run", "-o", "offline.cart"]);

    workspace.succeed(&["collection", "remove", "branch line"]);
    assert_eq!(workspace.files("home"), ["collections/lock", "collections.toml"]);
    workspace.fail(&["collection", "get", "apple", "--from", &server.url], "not a collection that has been added");
}

#[test]
fn the_sample_carts_are_the_first_collection() {
    let workspace = Workspace::new();
    assert!(workspace.succeed(&["collection", "search", "#voxel"]).out.starts_with("updraft  Updraft"));
    workspace.succeed(&["collection", "get", "updraft", "-o", "game.cart"]);
    assert_eq!(workspace.cart("game.cart").about.title, "Updraft");
}

#[test]
fn a_bad_download_is_explained_and_leaves_the_cache_as_it_was() {
    let (workspace, server) = served();
    workspace.succeed(&["collection", "get", "apple"]);
    workspace.write("carts/apple/main.lua", format!("{COUNTER} trace('version 2')"));
    workspace.publish();
    assert!(workspace.succeed(&["collection", "update"]).out.contains("apple has a new version"));
    let (before, entry) = (cache(&workspace), workspace.index().carts[0].clone());
    let faults = [
        (Fault::Cut, "the download was cut short"),
        (Fault::Status(404), "the server answered 404 Not Found"),
        (Fault::Swap(vec![7; entry.size]), "it has the wrong hash"),
        (Fault::Swap(vec![7; entry.size + 1]), "it is too long"),
        (Fault::Endless, "it is too long"),
    ];
    for (fault, words) in faults {
        server.break_at("carts/", fault);
        let ran = workspace.fail(&["collection", "get", "apple", "-o", "game.cart", "--from", &server.url], words);
        assert!(
            ran.err.starts_with(&format!("{}carts/", server.url)) && !workspace.path("game.cart").exists(),
            "{ran:?}"
        );
    }
    let hasty = Collections::with_patience(&workspace.path("home"), Duration::from_millis(200));
    for fault in [Fault::Stall, Fault::Drip] {
        server.break_at("carts/", fault);
        let error = hasty.download(&locate(&server.url).unwrap(), &entry, &mut |_| true).unwrap_err();
        assert!(error.cause.contains("stalled"), "{error}");
    }
    assert_eq!(cache(&workspace), before);

    server.mend();
    workspace.succeed(&["collection", "update", "--carts"]);
    let carts: Vec<_> = workspace.files("home").into_iter().filter(|name| name.ends_with(".cart")).collect();
    assert!(carts.len() == 1 && carts[0].contains(&entry.hash.to_string()), "{carts:?}");
}

#[test]
fn a_bad_index_is_explained_and_the_one_before_stays() {
    let (workspace, server) = served();
    let (before, good) = (cache(&workspace), workspace.text("site/index.json"));
    let changed = |old: &str, new: &str| Fault::Swap(good.replacen(old, new, 1).into_bytes());
    let hash = workspace.index().carts[0].hash.to_string();
    let faults = [
        (Fault::Status(404), "index.json: the server answered 404"),
        (Fault::Cut, "cut short"),
        (Fault::Swap(good.as_bytes()[..good.len() / 2].to_vec()), "the index is cut short"),
        (Fault::Swap(b"<!doctype html>".to_vec()), "this is not a collection's index"),
        (Fault::Swap(b"{\"format\": 1}".to_vec()), "missing field `carts`"),
        (Fault::Endless, "the limit on a collection's index is 32 MiB"),
        (changed("\"format\":1", "\"format\":2"), "newer Railcart"),
        (changed("\"apple\"", "\"../../apple\""), "index.json:2: \"../../apple\" is not a cart's name"),
        (changed(&hash, "../../../settings.toml"), "is not a hash"),
        (changed("\"mole\"", "\"apple\""), "two carts are called apple"),
        (changed("\"size\":", "\"size\":9999999"), "apple is too large"),
        (changed("\"suggests\":[]", "\"suggests\":[{\"address\":\"/home\"}]"), "only a web address"),
    ];
    for (fault, words) in faults {
        server.break_at("index.json", fault);
        workspace.fail(&["collection", "update"], words);
    }
    workspace.fail(&["collection", "add", &format!("{}nothing", server.url)], "404");
    workspace.fail(&["collection", "add", "carts"], "\"railcart collection build\" makes");
    assert_eq!(cache(&workspace), before);
}

#[test]
fn a_file_that_matches_its_hash_but_is_no_cart_is_not_kept() {
    let workspace = Workspace::new();
    let hash = FileHash::of(b"junk");
    workspace.write(&format!("site/{}", hash.cart_path()), "junk");
    workspace.write("site/index.json", format!(r#"{{"format":1,"carts":[{{"name":"x","hash":"{hash}","size":4}}]}}"#));
    workspace.succeed(&["collection", "add", "site"]);
    workspace.fail(&["collection", "get", "x"], "this is not a Railcart cart");
    assert!(!workspace.files("home").iter().any(|name| name.ends_with(".cart")));
}

#[test]
fn only_servers_that_the_user_added_are_contacted() {
    let workspace = curated();
    let [server, other] = [(); 2].map(|()| Server::start(workspace.path("site")));
    workspace.write(
        "carts/collection.toml",
        format!("test_frames = 1\n[[suggests]]\ntitle = 'Other'\naddress = '{}'", other.url),
    );
    workspace.publish();
    assert!(
        workspace
            .succeed(&["collection", "add", &server.url])
            .out
            .contains("It suggests Other, which has not been added")
    );

    server.break_at("old/", Fault::Redirect("../index.json".to_owned()));
    workspace.succeed(&["collection", "add", &format!("{}old", server.url)]);
    workspace.fail(&["collection", "get", "apple"], "apple --from http://");
    server.break_at("", Fault::Redirect("/again".to_owned()));
    workspace.fail(&["collection", "update"], "redirects more than 5 times");
    server.break_at("", Fault::Redirect(format!("{}index.json", other.url)));
    workspace.fail(&["collection", "update"], &format!("redirects to \"{}\", which you have not added", other.url));
    workspace.fail(&["collection", "get", "apple", "--from", &server.url], "which you have not added");
    assert_eq!(other.requests(), [""; 0]);
}

#[test]
fn a_folder_is_a_collection_too_and_can_be_removed_after_it_has_gone() {
    let workspace = curated();
    workspace.publish();
    for spelling in ["site", "./site/", "site/index.json"] {
        workspace.succeed(&["collection", "add", spelling]);
    }
    workspace.succeed(&["collection", "get", "cafe"]);
    fs::remove_dir_all(workspace.path("site")).unwrap();
    workspace.succeed(&["collection", "get", "cafe", "-o", "cafe.cart"]);
    assert_eq!(workspace.succeed(&["collection", "remove", "site"]).out.lines().count(), 1);
    assert_eq!(workspace.succeed(&["collection", "list"]).out.lines().count(), 1);
}

#[test]
fn a_list_of_collections_that_cannot_be_read_is_not_overwritten() {
    let workspace = curated();
    workspace.publish();
    for (text, words) in [("collections = [\n'nowhere']", "collections.toml:"), ("format = 2", "newer Railcart")] {
        workspace.write("home/collections.toml", text);
        workspace.fail(&["collection", "add", "site"], words);
        assert_eq!(workspace.read("home/collections.toml"), text.as_bytes());
    }
    let later = Library::from_toml("format = 1\nratings = { apple = 5 }").unwrap();
    assert!(later.to_toml().unwrap().contains("apple = 5"));
}

#[test]
fn version_1_of_the_list_the_index_and_the_cache_still_opens() {
    let workspace = Workspace::new();
    workspace.copy_in("collections-1", "home");
    let collections = Collections::new(&workspace.path("home"));
    let library = collections.library().unwrap();
    let origin = Origin::Collection { address: "https://carts.example/branch/".to_owned(), name: "cafe".to_owned() };
    assert!(library.favourites.contains(&origin.to_string()) && library.favourites.contains("bundled:updraft"));
    let index = collections.index(&library.collections[0]).unwrap();
    assert_eq!((&*index.title, &*index.suggests[0].title, index.carts[0].players), ("Branch Line", "Main Line", 2));
    assert_eq!(Home(workspace.path("home")).read_cart(&origin, &mut Vec::new()).unwrap().about.title, "Café Siding");
    assert_eq!(names(&workspace, &["siding"]), "cafe");
}
