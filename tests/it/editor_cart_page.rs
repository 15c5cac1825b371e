//! The cart page, and through it the widgets that every editor has.

use railcart::cart::Cart;

use crate::editing::{Editing, survives_random_input};

fn game() -> Cart {
    Cart::from_code("main.lua", "function _draw() cls(DARK_BLUE) circfill(160, 100, 70, ORANGE) end")
}

#[test]
fn fields_describe_the_cart_and_a_run_gives_its_label() {
    let mut editing = Editing::new(&game(), "ctrl+0");
    editing.looks_like("cart-empty").click(80, 22).text("Gem run").keys("tab").text("Zoë").keys("tab tab tab");
    editing.text("platform, short,\n").click(168, 74).point(180, 98).looks_like("cart-licences").click(180, 98);
    editing.keys("ctrl+r").wait(2).keys("escape l").click(300, 74).point(200, 112).looks_like("cart-filled");
    let about = editing.cart().about.clone();
    assert_eq!((&*about.title, &*about.author, &*about.licence, about.players), ("Gem run", "Zoë", "CC-BY-4.0", 4));
    assert_eq!(about.tags, ["platform", "short"]);
    editing.point(30, 178).keys("f1").looks_like("help");
}

#[test]
fn a_field_has_selection_and_a_clipboard_and_is_not_lost_to_a_save() {
    let mut editing = Editing::new(&game(), "ctrl+0");
    editing.click(80, 22).text("one two").keys("ctrl+shift+left ctrl+x home ctrl+v").text(" ").keys("end backspace");
    editing.keys("ctrl+s");
    assert_eq!(editing.workspace.cart("game.cart").about.title, "two one");
    editing.click(80, 22).text("dropped").keys("escape");
    assert!(editing.sitting.shell.is_editing() && !editing.workbench().is_dirty());
}

#[test]
fn a_field_is_selected_with_the_mouse() {
    let mut editing = Editing::new(&game(), "ctrl+0");
    editing.click(80, 22).text("one two three").double_click(78, 22).text("2").drag(&[(52, 22), (72, 22)]);
    assert_eq!(editing.keys("delete enter").cart().about.title, "2 three");
    assert_eq!(editing.keys("ctrl+z").notice(), "Undone: describe the cart");
    editing.right_click(200, 112).wheel(-9).looks_like("cart-scrolled");
}

#[test]
fn random_input_is_harmless() {
    survives_random_input(&game(), "ctrl+0");
}
