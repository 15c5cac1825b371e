//! `collection build` and `collection init`, as a curator uses them.

use std::fs;
use std::time::SystemTime;

use railcart::share::collection::{FileHash, Inputs};

use crate::server::curated;
use crate::workspace::Workspace;

const BUILD: [&str; 5] = ["collection", "build", "carts", "-o", "site"];

fn dates(workspace: &Workspace) -> Vec<(String, SystemTime)> {
    let dated =
        |name: String| (name.clone(), workspace.path("site").join(name).metadata().unwrap().modified().unwrap());
    workspace.files("site").into_iter().map(dated).collect()
}

#[test]
fn a_folder_of_carts_becomes_an_index_files_named_by_hash_and_pages() {
    let workspace = curated();
    assert_eq!(workspace.publish(), "Built site with 4 carts: 4 new or changed.\n");
    let index = workspace.index();
    assert_eq!(
        index.carts.iter().map(|entry| entry.name.to_string()).collect::<Vec<_>>(),
        ["apple", "cafe", "mole", "zebra"]
    );
    for entry in &index.carts {
        let file = format!("site/{}", entry.hash.cart_path());
        assert_eq!(
            (FileHash::of(&workspace.read(&file)), &workspace.cart(&file).about.title),
            (entry.hash, &entry.title)
        );
        assert!(workspace.text(&format!("site/play/{}.html", entry.name)).contains(&entry.hash.cart_path()));
        assert!(workspace.text("site/index.html").contains(&entry.name.page_path()));
    }
    // Apple Run has no label of its own, and gets one from its test run. Mole Hunt draws nothing.
    assert_eq!(index.carts.iter().map(|entry| entry.label.is_some()).collect::<Vec<_>>(), [true, true, false, false]);
    assert_eq!(index.carts[2].inputs, Inputs { mouse: true, ..Inputs::default() });
    assert_eq!(workspace.files("site").iter().filter(|name| name.ends_with(".wasmz")).count(), 1);
}

#[test]
fn only_what_has_changed_is_built_and_written_again() {
    let workspace = curated();
    workspace.publish();
    let before = dates(&workspace);
    workspace.write("carts/zebra/main.lua", workspace.read("carts/zebra/main.lua"));
    assert!(workspace.publish().ends_with("4 carts: none changed.\n"));
    assert_eq!(dates(&workspace), before);

    let old = workspace.index();
    workspace.write("carts/zebra/main.lua", "-- Version 2");
    fs::remove_dir_all(workspace.path("carts/apple")).unwrap();
    fs::remove_file(workspace.path("site").join(old.carts[1].hash.cart_path())).unwrap();
    assert!(workspace.publish().ends_with("3 carts: 2 new or changed, 1 removed.\n"));
    let (after, files) = (dates(&workspace), workspace.files("site"));
    let is_untouched = |name: String| before.iter().any(|file| file.0 == name && after.contains(file));
    assert!(is_untouched(old.carts[2].hash.cart_path()) && is_untouched(old.carts[2].name.page_path()));
    assert!(files.contains(&old.carts[1].hash.cart_path()));
    for gone in [old.carts[0].hash.cart_path(), old.carts[0].name.page_path(), old.carts[3].hash.cart_path()] {
        assert!(!files.contains(&gone), "{gone}");
    }
}

#[test]
fn carts_that_fail_are_named_and_the_rest_are_published() {
    let workspace = curated();
    workspace.publish();
    let good = workspace.index().carts[3].clone();
    workspace.write("carts/zebra/main.lua", "\nx = = 1");
    workspace.write("carts/crash.lua", "function _update() if btn('a') then jump() end end");
    workspace.write("carts/torn.cart", "RAILCART");
    workspace.write("carts/long.lua", "-- padding\n".repeat(50_000));
    workspace.write("carts/new.lua", "");
    let ran = workspace.fail(&BUILD, "main.lua:2:");
    for words in [
        "crash.lua: its test run stopped in frame 1: crash.lua:1:",
        "torn.cart: damaged",
        "the limit on code",
        "no licence",
    ] {
        assert!(ran.err.contains(words), "{words} in {ran:?}");
    }
    assert!(ran.out.contains("5 carts: 1 new or changed, 4 refused"), "{ran:?}");
    assert_eq!(workspace.index().find(&good.name), Some(&good));
    workspace.fail(&BUILD, "main.lua:2:");
}

#[test]
fn nothing_of_the_curators_is_overwritten_or_published_by_mistake() {
    let workspace = curated();
    workspace.write("site/index.html", "mine");
    workspace.fail(&BUILD, "add --force");
    workspace.fail(&["collection", "build", "carts", "-o", ".", "--force"], "a folder of its own");
    workspace.fail(&["collection", "build", "carts/apple", "-o", "other"], "a folder that has carts in it");
    assert_eq!(workspace.read("site/index.html"), b"mine");

    for _ in 0..2 {
        assert!(workspace.succeed(&["collection", "build", "carts", "-o", "carts/site"]).out.contains("with 4 carts"));
    }
    #[cfg(unix)]
    {
        workspace.write("secret.lua", "");
        std::os::unix::fs::symlink(workspace.path("secret.lua"), workspace.path("carts/link.lua")).unwrap();
        workspace.fail(&["collection", "build", "carts", "-o", "carts/site"], "link.lua: this is a link");
    }
    workspace.write("carts/Apple.lua", "");
    workspace.fail(&["collection", "build", "carts", "-o", "carts/site"], "would both be called apple");
}

#[test]
fn markup_and_escapes_in_a_cart_stay_text() {
    let (workspace, nasty) = (Workspace::new(), r#""</title><img src=x onerror=alert(1)>\"'\u001b[2J\u202e""#);
    let fields =
        ["title", "author", "description", "licence", "controls"].map(|key| format!("{key} = {nasty}\n")).concat();
    let credit = format!("[[remix_of]]\ntitle = {nasty}\nsource = 'javascript:alert(1)'");
    workspace.write("carts/x/cart.toml", format!("{fields}tags = ['\"><img src=x>']\n{credit}"));
    workspace.write("carts/x/main.lua", "");
    workspace.write("carts/collection.toml", format!("title = {nasty}\ndescription = {nasty}\ntest_frames = 1"));
    workspace.publish();
    for page in ["index.html", "all.html", "play/x.html"].map(|name| workspace.text(&format!("site/{name}"))) {
        assert!(page.contains("&lt;/title&gt;&lt;img src=x onerror=alert(1)&gt;&quot;"), "{page}");
        assert!(!page.contains("<img src=x") && !page.contains("-src=x>") && !page.contains("javascript:"), "{page}");
    }
    // A collection's author need not have used our builder.
    let index = workspace.text("site/index.json").replace("[2J", r"\u001b[2J\u009b\u202e");
    workspace.write("site/index.json", index);
    let commands: [&[&str]; 5] = [&["add", "site"], &["list"], &["search"], &["search", "--json"], &["get", "x"]];
    for command in commands {
        let out = workspace.succeed(&[&["collection"], command].concat()).out;
        assert!(out.contains("<img src=x") && !out.contains(['\u{1b}', '\u{9b}', '\u{202e}']), "{out}");
    }
}

#[test]
fn init_starts_a_repository_that_builds_and_keeps_what_is_there() {
    let workspace = Workspace::new();
    workspace.write("carts/README.md", "mine");
    workspace.succeed(&["collection", "init", "carts"]);
    assert_eq!(workspace.read("carts/README.md"), b"mine");
    assert!(workspace.text("carts/.github/workflows/collection.yml").contains("railcart collection build"));
    workspace.publish();
    assert_eq!(workspace.index().title, "My collection");
    workspace.write("carts/collection.toml", "title = 'x'\n[[suggests]]\naddress = 'ftp://carts.example'");
    workspace.fail(&BUILD, "collection.toml:3:");
}
