//! The code editor.

use std::sync::Arc;

use railcart::cart::Cart;

use crate::editing::{Editing, survives_random_input};

const MAIN: &str = r#"-- Catch the falling stars.
local stars = require("stars")
local score, x = 0, 160

function _update()
  if btn(0) then x -= 2.5 end
  if btn(1) then x += 2.5 end
  score += stars.catch(x, 0x10)
end

--[[ Everything is drawn
     afresh in every frame. ]]
function _draw()
  cls(DARK_BLUE)
	rectfill(x - 8, 190, x + 8, 194, ORANGE)
  print(("Score: %d é"):format(math.floor(score)), 4, 4)
end
"#;

const STARS: &str = "local stars = {}\n\nfunction stars.catch(x, reach)\n  return 0\nend\n\nreturn stars\n";

fn game() -> Cart {
    let mut cart = Cart::from_code("main.lua", MAIN);
    Arc::make_mut(&mut cart.code).insert("stars.lua".to_owned(), STARS.into());
    cart
}

fn on(text: &str) -> Editing {
    Editing::new(&Cart::from_code("main.lua", text), "ctrl+1")
}

/// The text of `main.lua`, with a bar typed over the selection to show where that is.
fn marked(editing: &mut Editing) -> String {
    let text = editing.wait(100).text("|").cart().code["main.lua"].to_string();
    editing.keys("ctrl+z");
    text
}

#[test]
fn code_is_coloured_in_either_font() {
    let mut editing = Editing::new(&game(), "ctrl+1");
    editing.click(130, 158).looks_like("code").keys("ctrl+m").looks_like("code-wide");
    editing.keys("ctrl+m").point(40, 158).keys("f1").looks_like("code-help");
    Editing::new(&Cart::default(), "ctrl+1").looks_like("code-empty");
}

#[test]
fn typing_indents_blocks_by_itself() {
    let mut editing = Editing::new(&Cart::default(), "ctrl+1");
    editing.text("function f()\nif a then\nending = {\n1,\n}\nelseif b then c() end\n\nx = 'do'\nend");
    let expected =
        "function f()\n  if a then\n    ending = {\n      1,\n    }\n  elseif b then c() end\n\n  x = 'do'\nend";
    assert_eq!(&*editing.cart().code["main.lua"], expected);
}

#[test]
fn keys_move_select_and_change_lines() {
    for (text, keys, expected) in [
        ("long line\nab\nlong line", "end down down", "long line\nab\nlong line|"),
        ("é𝄞x\n\tb", "right right down", "é𝄞x\n\t|b"),
        ("  one.two three", "ctrl+right ctrl+right ctrl+shift+right", "  one.| three"),
        ("  one", "end home", "  |one"),
        ("  one", "end home home", "|  one"),
        ("one two", "end ctrl+backspace", "one |"),
        ("    a", "home backspace", "  |a"),
        ("a\nb", "end delete", "a|b"),
        ("a\n\nb\nc", "shift+down shift+down shift+down tab right", "  a\n\n  b\n|c"),
        ("   a\n\tb", "ctrl+a shift+tab left", "| a\nb"),
        ("  a\n    b\n", "ctrl+a ctrl+/ right", "  -- a\n  --   b\n|"),
        ("  -- a\n--b", "ctrl+a ctrl+b right", "  a\nb|"),
        ("a\nb\nc", "right alt+down alt+down alt+down", "b\nc\na|"),
        ("a\nb", "ctrl+d", "a\n|a\nb"),
        ("one\ntwo", "ctrl+x right ctrl+v ctrl+v", "one\none\nt|wo"),
        ("one two", "ctrl+shift+right ctrl+c end ctrl+v", "one twoone|"),
    ] {
        assert_eq!(marked(on(text).keys(keys)), expected, "{keys} on {text:?}");
    }
}

#[test]
fn the_mouse_selects_characters_words_and_lines() {
    let mut editing = on("one two three\nfour five\nsix");
    assert_eq!(marked(editing.drag(&[(36, 32), (40, 36), (36, 41)])), "one | five\nsix");
    assert_eq!(marked(editing.double_click(42, 32)), "one | three\nfour five\nsix");
    assert_eq!(marked(editing.click(5, 41)), "one two three\n|six");
    assert_eq!(marked(editing.click(21, 32).point(200, 150).script("30 hold key shift\n31 click")), "o|");
    editing.double_click(42, 32).right_click(42, 32).text("cut\n").wait(1);
    assert_eq!(marked(&mut editing), "one | three\nfour five\nsix");
}

#[test]
fn undo_takes_back_a_run_of_typing_and_returns_to_its_place() {
    let mut editing = Editing::new(&game(), "ctrl+1");
    editing.keys("ctrl+tab ctrl+end").text("-- one\n-- two").keys("ctrl+tab ctrl+0 ctrl+z");
    assert_eq!(editing.workbench().tab_name(), "Code");
    assert_eq!(*editing.text("!").cart().code["stars.lua"], format!("{STARS}-- one\n!"));
    assert!(editing.workbench().is_dirty());
    assert!(!editing.keys("ctrl+z ctrl+z").workbench().is_dirty());
    assert_eq!(*editing.keys("ctrl+home ctrl+y").text("?").cart().code["stars.lua"], format!("{STARS}-- one\n?"));
}

#[test]
fn find_and_replace() {
    let mut editing = Editing::new(&game(), "ctrl+1");
    editing.keys("ctrl+h").text("STARS\n").keys("tab").text("moons").looks_like("code-find");
    assert_eq!(editing.text("\n").cart().code["main.lua"].matches("moons").count(), 1);
    assert_eq!(editing.keys("alt+a ctrl+enter").notice(), "Replaced 6");
    assert_eq!(*editing.keys("ctrl+z ctrl+z").cart(), game());

    let mut editing = on("Été x été xx x");
    assert_eq!(marked(editing.keys("ctrl+f").text("ÉTÉ\n").keys("escape")), "Été x | xx x");
    assert_eq!(marked(editing.keys("ctrl+f alt+w").text("x").keys("escape")), "Été x été xx |");
    assert_eq!(marked(editing.keys("f3")), "Été | été xx x");
    assert_eq!(editing.keys("ctrl+f alt+c").text("X\n").notice(), "There is no match");
}

#[test]
fn completion_and_signatures_know_the_api_and_the_cart() {
    let mut editing = Editing::new(&game(), "ctrl+1");
    editing.keys("ctrl+g").text("14\n").keys("end").text("\nre").looks_like("code-completion");
    editing.text("ctf").keys("tab").text("(1, f(2, 3), ").looks_like("code-signature");
    editing
        .text("math.fl")
        .keys("tab")
        .text(", stars.ca")
        .keys("down enter")
        .text("(1, ")
        .looks_like("code-own-signature");
    assert!(
        editing.text("dark_g").keys("tab").cart().code["main.lua"]
            .contains("rectfill(1, f(2, 3), math.floor, stars.catch(1, DARK_GREY\n")
    );
    assert_eq!(marked(on("").text("hero:add_n").keys("tab")), "hero:add_node|");
    // Enter is never taken for a choice that the maker has not made.
    assert_eq!(marked(on("").text("x = ci\n")), "x = ci\n|");
}

#[test]
fn a_mouse_left_on_a_button_does_not_hide_the_signature() {
    let hint_line = |(x, y)| on("").point(x, y).text("circ(1, ").sitting.shell.picture()[320 * 189..].to_vec();
    assert!(hint_line((24, 6)) == hint_line((200, 100)));
}

#[test]
fn it_goes_to_lines_functions_and_mistakes() {
    let mut editing = Editing::new(&game(), "ctrl+1");
    editing.keys("ctrl+p").looks_like("code-functions").text("cat\n").text("=").wait(30).looks_like("code-mistake");
    assert!(editing.cart().code["stars.lua"].contains("function =stars.catch"));
    editing.keys("ctrl+tab f8 ctrl+right ctrl+right backspace ctrl+tab ctrl+g").text("8\n");
    assert!(marked(&mut editing).contains("  |score += stars"));
    assert_eq!(
        *editing.click(118, 95).keys("f12").text("_").cart().code["stars.lua"],
        STARS.replace("n stars.", "n _stars.")
    );
}

#[test]
fn an_error_in_a_run_leads_to_its_line_and_the_log() {
    let mut editing = Editing::new(&game(), "ctrl+1");
    editing
        .keys("ctrl+tab down down down end shift+home")
        .text("trace(x) return flor(x)")
        .keys("ctrl+tab ctrl+0 ctrl+r");
    editing.wait(2).looks_like("code-error").text("!");
    assert!(editing.cart().code["stars.lua"].contains("  !trace(x)"));
    assert!(marked(editing.click(60, 184)).contains("  |score += stars"));
}

#[test]
fn keys_meant_for_a_game_that_has_just_stopped_do_not_type() {
    let mut editing = on("function _update() if btn(4) then error('hit') end end");
    let mashing = "0 key z\n4 key x\n4 type x\n8 key enter\n20 hold key z\n60 type z\n61 release key z";
    editing.keys("ctrl+r").wait(2).script(mashing);
    assert!(editing.sitting.shell.is_editing() && !editing.workbench().is_dirty());
    assert!(editing.text("z").workbench().is_dirty());
}

#[test]
fn files_are_added_renamed_and_deleted() {
    let mut editing = on("print(1)");
    let names = |editing: &mut Editing| editing.cart().code.keys().cloned().collect::<Vec<_>>();
    assert_eq!(names(editing.keys("ctrl+t").text("foes/bat\n").text("x")), ["foes/bat.lua", "main.lua"]);
    assert_eq!(&*editing.keys("f2").text("owl.lua\n").cart().code["owl.lua"], "x");
    assert!(editing.keys("ctrl+t").text("OWL\n").notice().contains("already a file"));
    assert!(editing.keys("ctrl+t").text("../out\n").notice().contains("leads out of the cart's folder"));
    assert_eq!(names(editing.right_click(40, 20).text("delete\n")), ["main.lua"]);
    for number in 0..64 {
        editing.keys("ctrl+t").text(&format!("part{number}\n"));
    }
    assert_eq!(editing.notice(), "Not done: the limit on code files is 64");
    editing.looks_like("code-many-files");
}

#[test]
fn too_much_code_stops_neither_an_edit_nor_a_save() {
    let mut editing = on(&"x = 1 -- one\n".repeat(30_000));
    editing.keys("ctrl+a ctrl+c ctrl+v ctrl+v ctrl+s").looks_like("code-over-the-limit");
    assert_eq!(editing.workspace.cart("game.cart").code["main.lua"].len(), 780_000);
    let desk = editing.slow_down();
    editing.keys("ctrl+end").text("oops(").keys("home").wait(30);
    assert_eq!(editing.keys("f8").notice(), "There are no syntax errors", "the host checks a file this large");
    for _ in 0..2 {
        desk.run_jobs();
        editing.wait(2);
    }
    editing.keys("f8");
    assert!(marked(&mut editing).ends_with("one\n|oops("));
}

#[test]
fn random_input_is_harmless() {
    survives_random_input(&game(), "ctrl+1");
}
