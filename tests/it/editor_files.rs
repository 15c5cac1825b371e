//! New, open and save, and that work is never lost.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use railcart::cart::{Cart, Origin};
use railcart::editor::kit::MemoryClipboard;
use railcart::editor::{Desk, Habits};
use railcart::host::desk::HomeDesk;
use railcart::host::home::Home;
use railcart::shell::Shell;

use crate::editing::{Editing, desk_in};
use crate::sitting::Sitting;
use crate::workspace::{PROGRAM, Workspace, fixture, stored};

/// A cart folder called `game`, with `cart.toml` and `main.lua`.
fn folder_with(code: &str) -> Workspace {
    let workspace = Workspace::new();
    workspace.write("game/cart.toml", "title = 'Game'");
    workspace.write("game/main.lua", code);
    workspace
}

fn on_folder(code: &str) -> Editing {
    let mut editing = Editing::open(folder_with(code), "game");
    editing.keys("ctrl+end");
    editing
}

fn main_of(cart: &Cart) -> &str {
    cart.main_file().unwrap().1
}

fn recovered(workspace: &Workspace) -> Vec<Cart> {
    let disk = desk_in(workspace).disk();
    disk.recoveries().iter().map(|kept| disk.read(&kept.file).unwrap()).collect()
}

/// Ends the program with no chance to tidy up.
fn crash(editing: Editing) -> Workspace {
    editing.workspace
}

#[test]
fn esc_goes_between_the_game_and_the_editors_and_test_runs_leave_saved_data_alone() {
    let code = "save_data('runs', load_data('runs', 0) + 1) trace(load_data('runs'))";
    let workspace = folder_with(code);
    let mut sitting = Sitting::playing(&workspace, "game");
    assert!(sitting.wait(1).keys("escape").shell.is_editing());
    assert!(sitting.keys("escape").shell.machine().is_some_and(|machine| machine.frames() > 1));
    assert_eq!(sitting.keys("escape ctrl+r ctrl+r").log(), ["1", "1", "1"]);
    assert_eq!(sitting.keys("escape ctrl+end").script("0 type \" trace('new')\"").keys("escape").log(), ["1", "new"]);
    assert_eq!(Sitting::playing(&workspace, "game").wait(1).keys("escape escape ctrl+r").log(), ["2", "3"]);
}

#[test]
fn a_test_run_shows_the_limits_that_it_reaches() {
    on_folder("function _draw() for i = 1, 600 do spr(1, 9, 9) end end")
        .keys("ctrl+r")
        .wait(2)
        .looks_like("run-at-a-limit");
}

#[test]
fn the_error_screen_leads_to_the_line() {
    let workspace = folder_with("x = 1\ny = nil + 1");
    let mut sitting = Sitting::playing(&workspace, "game");
    sitting.wait(40).keys("escape").script("0 type --").keys("ctrl+s");
    assert_eq!(workspace.read("game/main.lua"), b"x = 1\n--y = nil + 1");
}

#[test]
fn a_new_cart_from_the_shelf_is_saved_onto_it_and_opens_again() {
    let workspace = Workspace::new();
    let mut sitting = Sitting::at_shelf(&workspace);
    sitting.keys("n").script("0 type trace(7)").keys("ctrl+s").script("0 type Café").keys("enter f10 up up enter");
    assert!(sitting.shell.workbench().is_none() && workspace.cart("home/carts/Café.cart").about.id.is_some());
    assert_eq!(sitting.keys("e ctrl+r").log(), ["7"]);
}

#[test]
fn save_as_makes_another_cart_and_asks_before_replacing_one() {
    let mut editing = on_folder("a = 1");
    editing.text(" b = 2").keys("ctrl+shift+s").text("copy\n").keys("ctrl+shift+s tab").text("more/unpacked\n");
    let [copy, unpacked] = ["copy.cart", "more/unpacked"].map(|name| editing.workspace.cart(name));
    assert_eq!([main_of(&copy), main_of(&unpacked)], ["a = 1 b = 2"; 2]);
    assert_eq!(editing.workspace.read("game/main.lua"), b"a = 1");
    assert!(copy.about.id != unpacked.about.id && !editing.workbench().is_dirty());
    assert_eq!(editing.keys("ctrl+z").cart().about.id, unpacked.about.id);

    editing.keys("ctrl+shift+s").text("../copy\n").keys("escape");
    assert_eq!(editing.workspace.cart("copy.cart"), copy);
    editing.keys("ctrl+shift+s").text("../copy\n").keys("enter");
    assert_eq!(main_of(&editing.workspace.cart("copy.cart")), "a = 1");
}

#[test]
fn a_bundled_cart_or_a_sketch_with_more_than_code_is_saved_as_another() {
    let workspace = Workspace::new();
    workspace.write("save.txt", "0 key ctrl+s\n2 key enter\n4 wait");
    workspace.succeed(&["edit", "updraft", "--headless", "--input", "save.txt", "--screenshot", "shot.png"]);
    assert_eq!(workspace.cart("home/carts/updraft.cart").about.title, "Updraft");
    assert_eq!(crate::pictures::read_png(&workspace.read("shot.png")).0, 320);

    workspace.write("sketch.lua", "a = 1");
    let mut editing = Editing::open(workspace, "sketch.lua");
    editing.text("b = 2 ").keys("ctrl+s ctrl+t").text("more\n").keys("ctrl+s enter");
    assert_eq!(editing.workspace.read("sketch.lua"), b"b = 2 a = 1");
    assert_eq!(editing.workspace.cart("sketch.cart").code.len(), 2);

    let mut editing = on_folder("a = 1");
    editing.keys("ctrl+shift+s").text("lone.lua\n0").keys("ctrl+s");
    assert_eq!(editing.workspace.read("lone.lua"), b"a = 10");
}

#[test]
fn what_is_copied_in_one_cart_is_pasted_in_another() {
    let mut editing = on_folder("a = 1");
    editing.workspace.write("other/deep.lua", "");
    editing.workspace.write("broken.cart", "not a cart");
    editing.keys("ctrl+a ctrl+c ctrl+o").text("broken\n").keys("enter");
    assert_eq!(editing.workbench().name(), "game");
    editing.keys("ctrl+o").text("other\n").keys("down down enter ctrl+v ctrl+s");
    assert_eq!(editing.workspace.read("other/deep.lua"), b"a = 1");
    assert!(main_of(&editing.keys("ctrl+n").text("lua\n").cart()).contains("_draw"));
    assert_eq!(editing.workbench().origin(), None);
}

#[test]
fn changes_are_not_dropped_without_a_question() {
    let mut editing = on_folder("a = 1");
    assert!(editing.sitting.shell.may_quit());
    assert!(!editing.text("0").keys("ctrl+r").sitting.shell.may_quit());
    assert!(!editing.wait(1).looks_like("leave").keys("escape").sitting.has_quit);
    assert!(editing.keys("ctrl+q enter").sitting.has_quit);
    assert_eq!(editing.workspace.read("game/main.lua"), b"a = 10");

    let mut editing = on_folder("a = 1");
    editing.text("0").wait(200).keys("f10").looks_like("menu").keys("escape ctrl+r enter up enter right enter");
    assert!(editing.sitting.shell.workbench().is_none());
    assert_eq!((editing.workspace.read("game/main.lua"), recovered(&editing.workspace)), (b"a = 1".to_vec(), vec![]));

    let mut editing = on_folder("");
    assert!(!editing.keys("ctrl+0").click(80, 22).text("half typed").sitting.shell.may_quit());
}

#[test]
fn unsaved_work_is_offered_at_the_next_start_until_it_is_saved() {
    let mut editing = on_folder("a = 1");
    editing.text("0").keys("ctrl+r").wait(5 * 60);
    assert_eq!(recovered(&editing.workspace), [], "a copy in use is offered to nobody");
    let mut editing = Editing::open(crash(editing), "game");
    editing.wait(1).looks_like("recover").keys("escape");

    let workspace = crash(editing);
    let mut sitting = Sitting::at_shelf(&workspace);
    let workbench = sitting.looks_like("recover").keys("enter").shell.workbench().unwrap();
    assert_eq!((main_of(workbench.cart()), workbench.is_dirty()), ("a = 10", true));
    assert_eq!(workbench.origin(), Some(&Origin::Local(workspace.path("game"))));
    drop(sitting);

    let mut editing = Editing::open(workspace, "game");
    editing.keys("enter ctrl+s").wait(1);
    let workspace = crash(editing);
    assert_eq!((workspace.read("game/main.lua"), recovered(&workspace)), (b"a = 10".to_vec(), vec![]));
}

/// Between its start and loading its program, a child holds every file that its parent has open, and their locks.
#[test]
fn a_recovery_copy_is_let_go_even_while_other_programs_are_being_started() {
    let (workspace, cart) = (Workspace::new(), Cart::from_code("main.lua", ""));
    std::thread::scope(|scope| {
        let starter = scope.spawn(|| (0..60).for_each(|_| drop(workspace.succeed(&["--version"]))));
        while !starter.is_finished() {
            desk_in(&workspace).disk().keep_recovery(None, &cart).unwrap();
            let disk = desk_in(&workspace).disk();
            assert_eq!([(); 3].map(|()| disk.recoveries().len()), [1; 3]);
            disk.forget(&disk.recoveries()[0]);
        }
    });
}

#[test]
fn typing_without_a_pause_is_copied_too() {
    let mut editing = on_folder("");
    editing.text(&"x".repeat(300));
    assert!(main_of(&recovered(&crash(editing))[0]).len() > 200);
}

#[test]
fn a_version_1_recovery_copy_is_still_found() {
    let workspace = Workspace::new();
    workspace.write("home/recovery/old/work.cart", stored("version-1/packed.cart"));
    workspace.write("home/recovery/old/origin.toml", stored("version-1/origin.toml"));
    let mut editing = Editing::open(folder_with(""), "game");
    editing.sitting = Sitting::at_shelf(&workspace);
    assert_eq!(editing.keys("enter").cart().about.title, "Café Siding");
    assert_eq!(editing.workbench().name(), "updraft");
}

#[test]
fn the_last_twenty_saves_can_be_gone_back_to() {
    let mut editing = on_folder("--");
    for _ in 0..25 {
        editing.text("x").keys("ctrl+s ctrl+s");
    }
    assert_eq!(editing.workspace.files("home/earlier").len(), 21);
    editing.keys("f10").text("earlier\n").looks_like("earlier-saves").keys("up enter");
    assert_eq!(main_of(&editing.cart()), "--xxxxx");
    assert!(editing.workbench().is_dirty() && !editing.keys("ctrl+z").workbench().is_dirty());
}

#[test]
fn an_outside_change_is_loaded_or_asked_about() {
    let mut editing = on_folder("a = 1");
    editing.wait(40).workspace.write("game/main.lua", "a = 'theirs'");
    assert_eq!(main_of(&editing.wait(40).cart()), "a = 'theirs'");
    assert!(!editing.workbench().is_dirty());

    editing.keys("ctrl+a").text("mine = 1").workspace.write("game/main.lua", "again = 2");
    assert_eq!(main_of(&editing.wait(40).looks_like("changed-outside").keys("right enter").cart()), "again = 2");
    assert_eq!(main_of(&editing.keys("ctrl+z").cart()), "mine = 1");

    editing.workspace.write("game/main.lua", "third = 333");
    editing.wait(40).keys("enter ctrl+s");
    assert_eq!(editing.workspace.read("game/main.lua"), b"mine = 1");
    assert_eq!(main_of(&editing.keys("f10").text("earlier\n").keys("down enter").cart()), "third = 333");
}

#[test]
fn work_can_be_saved_after_another_file_is_copied_over_its_media() {
    for (name, overwritten) in [("game.cart", "game.cart"), ("game", "game/films/Clip.flc")] {
        let workspace = Workspace::new();
        let source = fixture("version-2/folder").display().to_string();
        workspace.succeed(&[if name == "game" { "unpack" } else { "pack" }, &source, "-o", name]);
        let mut editing = Editing::open(workspace, name);
        editing.keys("ctrl+a").text("mine = 1");
        fs::File::options().write(true).open(editing.workspace.path(overwritten)).unwrap().set_len(9).unwrap();
        editing.wait(80);
        assert!(editing.workspace.files("home/recovery").iter().any(|file| file.ends_with("work.cart")));
        let saved = editing.keys("ctrl+s right enter").workspace.cart(name);
        assert!(main_of(&saved) == "mine = 1" && saved.films == editing.workspace.cart(&source).films);
    }
}

#[test]
fn a_save_does_not_replace_what_it_has_not_seen() {
    let mut editing = on_folder("a = 1");
    editing.text("0").workspace.write("game/cart.toml", "title = 'half writ");
    assert!(editing.wait(40).notice().contains("cart.toml:1"));
    assert_eq!(editing.keys("ctrl+s escape").workspace.read("game/main.lua"), b"a = 1");
    assert_eq!(editing.keys("ctrl+s right enter").workspace.read("game/main.lua"), b"a = 10");

    fs::remove_dir_all(editing.workspace.path("game")).unwrap();
    assert!(editing.wait(40).workbench().is_dirty());
    assert_eq!(editing.keys("ctrl+s").workspace.cart("game").about.title, "Game");
}

#[test]
fn a_folder_whose_save_was_cut_short_opens_as_saved() {
    let workspace = folder_with("old = 1");
    workspace.write("game/gone.lua", "");
    workspace.write("outside.lua", "");
    workspace.write("game/.railcart-pending/main.lua", "new = 1");
    workspace.write("game/.railcart-pending/.removed", "gone.lua\n../outside.lua");
    workspace.write("game/.railcart-staging/main.lua", "never finished");
    let mut editing = Editing::open(workspace, "game");
    assert_eq!((main_of(&editing.cart()), editing.cart().code.len()), ("new = 1", 1));
    editing.text("re").keys("ctrl+s");
    assert_eq!(editing.workspace.files("game"), ["cart.toml", "main.lua"]);
    assert!(editing.workspace.path("outside.lua").exists());
}

#[test]
fn an_idle_editor_draws_nothing() {
    let mut editing = on_folder("a = 1");
    editing.text("0").keys("ctrl+s").wait(300);
    assert!((0..600).all(|_| editing.sitting.wait(1).shell.is_still()));
}

/// A limit on the size of files stops a write part way, as a full disk does. `.ci/full-disk-test` fills a real one.
#[cfg(unix)]
#[test]
fn a_save_that_runs_out_of_room_leaves_the_old_cart_whole() {
    let noise: String = (0..3000_u32).map(|line| format!("-- {}\n", blake3::hash(&line.to_le_bytes()))).collect();
    let workspace = folder_with(&noise);
    workspace.succeed(&["pack", "game", "-o", "game.cart"]);
    workspace.write("edit.txt", "0 type x\n2 key ctrl+t\n4 type a\n6 key enter\n8 key ctrl+s\n10 wait");
    for name in ["game", "game.cart"] {
        let (before, files) = (workspace.cart(name), workspace.files("."));
        let mut command = workspace.command("sh");
        command.args(["-c", "trap '' XFSZ; ulimit -f 64; exec \"$@\"", "sh", PROGRAM]);
        command.args(["edit", name, "--headless", "--input", "edit.txt"]);
        let ran = command.output().unwrap();
        assert!(String::from_utf8_lossy(&ran.stderr).contains("Not saved"), "{ran:?}");
        assert_eq!((workspace.cart(name), workspace.files(".")), (before, files));
    }
}

/// Each round adds a mark to two files and swaps a third for another, waits five seconds, and runs, which prints the
/// number of the round. Every third round is saved.
fn endless_work() -> String {
    let round = |number: usize| {
        let rename = format!("type n{number}");
        let mut actions = vec!["key ctrl+end", "type .", "key ctrl+tab", "type .", "key ctrl+tab", "key f2", &rename];
        actions
            .extend(["key enter", "key ctrl+tab"].into_iter().chain(number.is_multiple_of(3).then_some("key ctrl+s")));
        let edits =
            actions.into_iter().enumerate().map(|(step, action)| format!("{} {action}\n", number * 330 + 2 * step));
        edits.collect::<String>() + &format!("{} key ctrl+r\n{} key escape\n", number * 330 + 320, number * 330 + 325)
    };
    (0..2000).map(round).collect()
}

#[test]
fn being_killed_at_any_moment_harms_no_cart_and_loses_no_work() {
    let marks = |cart: &Cart| {
        let [main, other] = ["main.lua", "more.lua"].map(|name| cart.code[name].matches('.').count());
        (main, other, cart.code.len())
    };
    let script = endless_work();
    for trial in 0..40_u64 {
        let workspace = folder_with("trace('round') --");
        workspace.write("game/more.lua", "");
        workspace.write("game/n.lua", "");
        workspace.write("work.txt", &script);
        workspace.succeed(&["pack", "game", "-o", "game.cart"]);
        let name = ["game", "game", "game.cart"][trial as usize % 3];
        let mut command = workspace.command(PROGRAM);
        command.args(["edit", name, "--headless", "--input", "work.txt"]);
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let mut rounds = BufReader::new(child.stdout.take().unwrap()).lines();
        rounds.next().expect("the first round ends").unwrap();
        std::thread::sleep(Duration::from_micros(trial * 2713));
        child.kill().unwrap();
        child.wait().unwrap();

        let (finished, (main, other, files)) = (1 + rounds.count(), marks(&workspace.cart(name)));
        assert!(main == other && main % 3 == 1 && files == 3, "trial {trial}: {main}, {other} and {files} are no save");
        let kept = recovered(&workspace).iter().map(|cart| marks(cart).0).fold(main, usize::max);
        assert!(kept >= finished, "trial {trial}: {finished} rounds were done, and {kept} kept");
    }
}

fn window_desk(workspace: &Workspace) -> Rc<HomeDesk> {
    Rc::new(HomeDesk::in_window(Home(workspace.path("home")), Rc::<MemoryClipboard>::default()))
}

/// The editors on a new cart, with the desk that a window has.
fn in_window(workspace: Workspace) -> Editing {
    let mut shell = Shell::new(Box::new(Home(workspace.path("home"))), window_desk(&workspace), Box::new(|| 0));
    shell.edit(Arc::new(Cart::from_code("main.lua", "wide = true")), None);
    Editing::in_sitting(workspace, Sitting { shell, has_quit: false })
}

#[test]
fn the_font_and_the_folder_of_the_last_import_are_remembered() {
    let workspace = Workspace::new();
    workspace.write("art/warm.hex", "ff8800\n");
    let mut editing = in_window(workspace);
    let wide = editing.keys("ctrl+m").sitting.shell.picture();
    editing.sitting.shell.drop_on_editors(&editing.workspace.path("art/warm.hex"));
    editing.wait(1).sitting.shell.close_editors(true);

    let mut editing = in_window(editing.workspace);
    assert!(editing.wait(1).sitting.shell.picture() == wide);
    editing.keys("ctrl+i").text("warm.hex\n");
    editing.sitting.until(|sitting| sitting.shell.workbench().unwrap().last_step().is_some());
    assert!(editing.cart().colours.0.contains(&Some([0xff, 0x88, 0])));
}

#[test]
fn habits_of_format_1_open_and_neither_a_script_nor_an_older_release_changes_them() {
    let (workspace, stored) = (folder_with(""), fs::read_to_string(fixture("editors-1.toml")).unwrap());
    let habits = Habits { wide_font: true, import_folder: Some("/home/zoë/Pixel art".into()) };
    for text in [stored.clone(), format!("\u{feff}{}", stored.replace('\n', "\r\n"))] {
        workspace.write("home/editors.toml", text);
        assert_eq!(window_desk(&workspace).disk().habits(), Ok(habits.clone()));
    }
    let mut editing = Editing::open(workspace, "game");
    editing.keys("ctrl+m ctrl+m").sitting.shell.close_editors(true);
    assert_eq!(window_desk(&editing.workspace).disk().habits(), Ok(habits));

    editing.workspace.write("home/editors.toml", "format = 2");
    let mut editing = in_window(editing.workspace);
    editing.keys("ctrl+m").sitting.shell.close_editors(true);
    assert_eq!(editing.workspace.read("home/editors.toml"), b"format = 2");
}

#[test]
fn typing_narrows_the_files_to_open_and_a_whole_name_is_meant_as_it_is() {
    let mut editing = on_folder("");
    for name in ["Élan.lua", "a map.lua", "map.lua"] {
        editing.workspace.write(name, "");
    }
    assert_eq!(editing.keys("ctrl+o").text("éla\n").workbench().name(), "Élan.lua");
    assert_eq!(editing.keys("ctrl+o").text("map.lua\n").workbench().name(), "map.lua");
}
