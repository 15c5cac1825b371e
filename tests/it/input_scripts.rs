//! Input scripts, and the input functions that they drive.

use railcart::console::{Input, Key, Script};

use crate::running::{boot, cart, play};
use crate::workspace::Workspace;

/// The frames on which a condition holds.
fn frames_when(condition: &str, script: &str) -> String {
    play(&format!("function _update() if {condition} then trace(frame()) end end"), script).join(" ")
}

#[test]
fn buttons_are_held_released_and_pressed() {
    let script = "1 hold right\n3 release right\n4 press a  # jump\n5 press a 2\n7";
    assert_eq!(frames_when("btn(1)", script), "1 2");
    assert_eq!(frames_when("btnp('right')", script), "1");
    assert_eq!(frames_when("btn(4)", script), "4");
    assert_eq!(frames_when("btn('a', 1)", script), "5");
    assert_eq!(frames_when("btn() == 0x1000 or btnp() == 2", script), "1 5");
}

#[test]
fn a_held_button_repeats_unless_the_cart_says_not() {
    assert_eq!(frames_when("btnp(5)", "0 hold b\n50"), "0 30 38 46");
    assert_eq!(frames_when("btnp(5, 0, false)", "0 hold b\n50"), "0");
    assert_eq!(frames_when("keyp('q')", "0 hold key q\n40"), "0 30 38");
    assert_eq!(frames_when("keyp('q', false)", "0 hold key q\n40"), "0");
}

#[test]
fn keys_go_by_name_and_text_is_typed_apart_from_them() {
    let script = "1 key ctrl+s\n2 hold key Shift\n3 key 1\n4 release key shift\n5 key esc\n6 key =\n7 type s";
    assert_eq!(frames_when("key('ctrl') and keyp('S')", script), "1");
    assert_eq!(frames_when("key('shift')", script), "2 3");
    assert_eq!(frames_when("key(1) or key('escape') or key('equals')", script), "3 5 6");
    assert_eq!(frames_when("not key()", script), "0 4 7");
    let script = "0 type héllo  world # a comment\n1 type #1\n1 type \" # \\\"a\\\"\" # another\n2";
    assert_eq!(play("function _update() trace(typed()) end", script), ["héllo  world", "#1 # \"a\"", ""]);
}

#[test]
fn the_mouse_moves_clicks_and_turns() {
    let script = "0 mouse 100 -5\n1 click\n2 down right\n3 wheel -2\n3 wheel -1 right\n4 up right\n4 click middle";
    assert_eq!(
        play("function _update() trace(mouse()) end", script),
        [
            "100 -5 false false false 0",
            "100 -5 true false false 0",
            "100 -5 false true false 0",
            "100 -5 false true false -3",
            "100 -5 false false true 0"
        ]
    );
}

#[test]
fn rewind_takes_the_machine_back_while_the_script_counts_on() {
    let counted = |script| play("n = 0 function _update() n += btn(4) and 10 or 1 trace(n) end", script).join(" ");
    assert_eq!(counted("2 press a\n4 rewind 2\n5"), "1 2 12 13 3 4");
    assert_eq!(counted("3 rewind 1\n5 rewind 3\n6"), "1 2 3 3 4 2 3");
    assert_eq!(counted("2 rewind 99\n3 rewind 1\n4 rewind 0"), "1 2 1 1 2");
    assert_eq!(counted("4 rewind 1\n4 rewind 2\n4 press a"), "1 2 3 4 11");
}

#[test]
fn a_cart_claims_a_key_only_while_it_asks_about_it() {
    let mut machine = boot(cart("function _update() if frame() == 1 then keyp('enter') end key() end"));
    let claims = [(); 3].map(|()| {
        machine.run_frame(&Input::default()).unwrap();
        machine.claims(Key::Enter)
    });
    assert_eq!(claims, [false, true, false]);
}

#[test]
fn a_bad_line_is_refused_with_its_number_and_cause() {
    for (line, cause) in [
        ("hold right", "the frame that starts a line is a whole number"),
        ("-1 hold right", "the frame that starts a line"),
        ("3 jump", "\"jump\" is not one of hold, release"),
        ("3 press z", "expected a button (left, right, up, down, a, b, x, y) or \"key\", but found \"z\""),
        ("3 press a 5", "the player is a whole number from 1 to 4, not \"5\""),
        ("3 key ctrl+", "there is no key called \"\""),
        ("3 mouse 4", "y is missing"),
        ("3 click twice", "expected a mouse button"),
        ("3 rewind 1 2", "\"2\" is one word too many"),
        ("3 type \"open", "the quoted text has no end"),
        ("3 \x1b[2J", "\"\\u{1b}[2J\" is not one of"),
    ] {
        let error = Script::parse(&format!("# first\n\n{line}")).unwrap_err();
        assert!(error.line == Some(3) && error.cause.contains(cause), "{line}: {error}");
    }
}

#[test]
fn a_script_is_read_as_any_editor_saves_it() {
    let workspace = Workspace::new();
    workspace.write("game.lua", "function _update() trace(btn(), typed()) end");
    let scripts = ["0 hold up\n1 type é\n", "\u{feff}0\tHOLD  Up \r\n\r\n1 type é \r\n", "1 type é\r0 hold up"];
    for script in scripts {
        workspace.write("my keys.TXT", script);
        assert_eq!(workspace.succeed(&["run", "game.lua", "--headless", "--input", "my keys.TXT"]).out, "4\t\n4\té\n");
    }
}
