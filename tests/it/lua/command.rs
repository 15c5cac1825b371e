//! `railcart lua`

use crate::workspace::{Ran, Workspace};

fn run(source: impl AsRef<[u8]>) -> Ran {
    let workspace = Workspace::new();
    workspace.write("a.lua", source);
    workspace.run(&["lua", "a.lua"])
}

#[test]
fn a_script_gets_its_arguments_untouched() {
    let workspace = Workspace::new();
    workspace.write("my scripts/écho.lua", "print(arg[0], #arg, arg[1], ...)");
    let ran = workspace.succeed(&["lua", "my scripts/écho.lua", "two words", "--help", "-1", "", "é"]);
    assert_eq!(ran.out, "my scripts/écho.lua\t5\ttwo words\ttwo words\t--help\t-1\t\té\n");
}

#[test]
fn modules_are_found_beside_the_script_and_run_once() {
    let workspace = Workspace::new();
    workspace.write(
        "game/main.lua",
        "print(require 'lib.sums' == require 'lib.sums', (require 'world'), dofile 'data.lua')",
    );
    workspace.write("game/lib/sums.lua", "\u{feff}print('loading', (...))\r\nreturn {}\r\n");
    workspace.write("game/world/init.lua", "return 'a world'");
    workspace.write("game/data.lua", "return 1, 2");
    assert_eq!(workspace.succeed(&["lua", "game/main.lua"]).out, "loading\tlib.sums\ntrue\ta world\t1\t2\n");

    workspace.write("game/data.lua", "\nreturn return");
    workspace.fail(&["lua", "game/main.lua"], "data.lua:2: unexpected symbol near 'return'");
    workspace.write("lost.lua", "\nrequire 'world'");
    workspace.fail(&["lua", "lost.lua"], "lost.lua:2: module 'world' not found");
}

#[test]
fn the_exit_status_is_the_scripts_own() {
    for (source, status) in [
        ("return 7", 0),
        ("os.exit()", 0),
        ("os.exit(true)", 0),
        ("os.exit(false)", 1),
        ("pcall(os.exit, 42) error()", 42),
    ] {
        let ran = run(format!("io.write('unfinished ', 1, ' ', 2.5) {source}"));
        assert_eq!((ran.status, &*ran.out, &*ran.err), (Some(status), "unfinished 1 2.5", ""), "{source}");
    }
    Workspace::new().fail(&["lua", "absent.lua"], "absent.lua: ");
}

#[test]
fn an_error_goes_to_standard_error_with_its_traceback() {
    let ran = run("print('before')\nlocal function derail()\n  error('off the rails')\nend\nderail()");
    assert_eq!((ran.status, &*ran.out), (Some(1), "before\n"));
    assert!(ran.err.starts_with("a.lua:3: off the rails\nstack traceback:\n"), "{ran:?}");
    assert!(ran.err.contains("a.lua:3: in local 'derail'") && ran.err.contains("a.lua:5: in main chunk"), "{ran:?}");

    for (source, words) in [
        ("print('never')\nif then", "a.lua:2: unexpected symbol near 'then'"),
        ("error(setmetatable({}, { __tostring = function() return 'described' end }))", "described"),
        ("error({})", "error object is a table value"),
    ] {
        let ran = run(source);
        assert!(ran.status == Some(1) && ran.out.is_empty() && ran.err.contains(words), "{ran:?}");
    }
}

#[test]
fn finalizers_run_when_the_script_ends() {
    let ran = run("kept = setmetatable({}, { __gc = function() print('last') end }) print('first')");
    assert_eq!(ran.out, "first\nlast\n");
}

#[test]
fn a_file_means_the_same_however_it_was_saved() {
    let body = "\nprint(#[[\na\nb]], 'é') -- remark\nerror('here')\n";
    for first_line in ["", "\u{feff}", "#!/usr/bin/env railcart lua", "\u{feff}#!lua"] {
        for line_break in ["\n", "\r\n"] {
            let ran = run(format!("{first_line}{body}").replace('\n', line_break));
            assert!(
                ran.out == "3\té\n" && ran.err.starts_with("a.lua:5: here"),
                "{first_line:?} {line_break:?} {ran:?}"
            );
        }
    }
}

#[test]
fn a_misspelt_name_gets_the_nearest_real_one() {
    let setting = "
        score = 0
        local enemies = {}
        local Wagon = { couple = function() end }
        Wagon.__index = Wagon
        player = setmetatable({ position = { x = 1 }, speed = 2 }, Wagon)\n";
    for (slip, meant) in [
        ("pritn('x')", Some("print")),
        ("score = scroe + 1", Some("score")),
        ("return Score + 1", Some("score")),
        ("return #enemys", Some("enemies")),
        ("(function() return enemes[1] end)()", Some("enemies")),
        ("math.flor(1)", Some("floor")),
        ("return player.positon.x", Some("position")),
        ("return 2 * player.sped", Some("speed")),
        ("return 'at ' .. player.sped", Some("speed")),
        ("player:cuople()", Some("couple")),
        ("return ('x'):uper()", Some("upper")),
        ("locomotive()", None),
        ("player:whistle()", None),
        ("score()", None),
    ] {
        let ran = run(format!("{setting};{slip}"));
        let hint = ran.err.lines().find(|line| line.starts_with("Did you mean"));
        assert!(ran.err.starts_with("a.lua:7: attempt to"), "{slip}: {ran:?}");
        assert_eq!(hint, meant.map(|name| format!("Did you mean '{name}'?")).as_deref(), "{slip}");
    }
}
