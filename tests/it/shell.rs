//! The boot screen, the shelf, the pause menu and the error screen, as a player works them.

use railcart::cart::CartError;
use railcart::console::{Button, Key};
use railcart::shell::{Devices, Pad, Settings};

use crate::sitting::Sitting;
use crate::workspace::{Workspace, fixture, stored};

/// Traces each button as it goes down.
const BUTTONS: &str = r#"
function _update()
  for player = 0, 3 do for button = 0, 7 do
    if btnp(button, player) then trace(player .. ":" .. button) end
  end end
end
function _draw() cls(TEAL) circfill(60, 60, 50, YELLOW) end"#;

fn with_cart(source: &str) -> (Workspace, Sitting) {
    let workspace = Workspace::new();
    workspace.write("game.lua", source);
    let sitting = Sitting::playing(&workspace, "game.lua");
    (workspace, sitting)
}

/// In shelf order: Apple Run, broken, Café Siding, one with too much to say, x, y and z.
fn full_shelf() -> Workspace {
    let workspace = Workspace::new();
    workspace.write("home/carts/Apple Run.lua", "win()");
    workspace.write("home/carts/broken.cart", "RAILCART");
    workspace.write("home/carts/cafe.cart", stored("version-1/packed.cart"));
    let words = "far too many words ".repeat(40);
    let about = ["title", "author", "description", "controls"].map(|key| format!("{key} = '{words}'\n")).concat();
    workspace.write("home/carts/long/cart.toml", about);
    for name in ["x.lua", "y.lua", "z.lua", "notes.txt", ".hidden.lua", "photos/a.png"] {
        workspace.write(&format!("home/carts/{name}"), "");
    }
    workspace
}

#[test]
fn the_boot_screen_gives_way_to_the_shelf_within_two_seconds() {
    Sitting::boot(&Workspace::new()).wait(60).looks_like("boot").wait(60).looks_like("empty-shelf");
}

#[test]
fn the_press_that_skips_the_boot_screen_does_nothing_else() {
    let workspace = full_shelf();
    let mut sitting = Sitting::boot(&workspace);
    assert_eq!(sitting.script("3 hold a\n50 release a").shell.title(), None);
    assert_eq!(sitting.keys("enter").shell.title().unwrap(), "Apple Run");
}

#[test]
fn the_shelf_shows_labels_and_marks_what_is_completed() {
    let workspace = full_shelf();
    let mut sitting = Sitting::at_shelf(&workspace);
    sitting.keys("enter enter up enter").looks_like("shelf-completed");
    sitting.keys("right").looks_like("shelf-broken").keys("right").wait(40).looks_like("shelf-label");
    sitting.keys("right").wait(40).looks_like("shelf-wordy");
}

#[test]
fn keyboard_gamepad_and_mouse_each_reach_a_cart() {
    let workspace = full_shelf();
    let at_shelf = || Sitting::at_shelf(&workspace);
    assert_eq!(at_shelf().keys("left end right left z").shell.title().unwrap(), "y");
    assert_eq!(at_shelf().pads(2, &[Pad::R1, Pad::Left, Pad::Left, Pad::South]).shell.title().unwrap(), "Café Siding");
    assert_eq!(at_shelf().click(240, 150).shell.title(), None);
    assert_eq!(at_shelf().click(240, 150).wait(20).click(240, 150).shell.title().unwrap(), "Café Siding");
    assert_eq!(at_shelf().script("0 wheel -4").click(90, 70).shell.title().unwrap(), "x");
    assert!(at_shelf().pads(0, &[Pad::East, Pad::Up, Pad::South]).has_quit);
}

#[test]
fn a_cart_opened_from_elsewhere_stays_on_the_shelf_while_it_exists() {
    let (workspace, _) = with_cart("");
    assert_eq!(Sitting::at_shelf(&workspace).keys("enter").shell.title().unwrap(), "game");
    std::fs::remove_file(workspace.path("game.lua")).unwrap();
    let mut sitting = Sitting::at_shelf(&workspace);
    assert!(sitting.keys("enter").shell.title().is_none() && !sitting.shell.is_showing_error());
}

#[test]
fn pausing_stops_the_cart_and_the_press_that_resumes_stays_out_of_it() {
    let (_workspace, mut sitting) = with_cart(BUTTONS);
    sitting.wait(5).keys("enter").wait(10).looks_like("paused");
    assert_eq!(sitting.shell.machine().unwrap().frames(), 5);
    sitting.script("0 hold a\n9 release a");
    assert_eq!(sitting.shell.machine().unwrap().frames(), 15);
    assert_eq!(sitting.keys("z").log(), ["0:4"]);
}

#[test]
fn a_cart_can_neither_fade_the_menu_nor_see_it() {
    let source = "fade(1) function _update() if pget(160, 100) != 0 then trace('seen') end end";
    let (_workspace, mut sitting) = with_cart(source);
    assert!(sitting.wait(2).keys("enter").shell.picture().contains(&[0xff, 0xff, 0x94]));
    assert!(sitting.keys("escape").wait(2).log().is_empty());
}

#[test]
fn a_cart_that_reads_enter_keeps_it() {
    let (_workspace, mut sitting) = with_cart("function _update() if keyp('enter') then trace('enter') end end");
    assert_eq!(sitting.wait(1).keys("enter alt+enter ctrl+p enter enter").log(), ["enter", "enter"]);
}

#[test]
fn restart_and_ctrl_r_read_the_cart_again() {
    let (workspace, mut sitting) = with_cart("trace('first')");
    workspace.write("game.lua", "trace('second')");
    sitting.wait(1).pads(0, &[Pad::Start, Pad::Down, Pad::South]);
    workspace.write("game.lua", "trace('third')");
    assert_eq!(sitting.keys("ctrl+r").log(), ["first", "second", "third"]);
}

#[test]
fn keys_and_gamepads_reach_their_players() {
    let (_workspace, mut sitting) = with_cart(BUTTONS);
    sitting.keys("left s i m").pads(3, &[Pad::West]).pads(0, &[Pad::Down]);
    assert_eq!(sitting.log(), ["0:0", "0:7", "1:2", "1:5", "3:6", "0:3"]);
}

#[test]
fn remapped_controls_work_and_are_kept() {
    let (workspace, mut sitting) = with_cart(BUTTONS);
    sitting.keys("enter down down enter down down down down enter space up enter").looks_like("controls");
    // Down takes player 2's key for up, so the two swap. Then gamepads get R1 for down.
    sitting.keys("i right right enter").pads(1, &[Pad::R1]).keys("escape escape");

    let mut again = Sitting::playing(&workspace, "game.lua");
    assert_eq!(again.keys("z space i down").pads(0, &[Pad::Down, Pad::R1]).log(), ["0:4", "0:3", "1:2", "0:3"]);
    again.keys("enter").click(160, 73).click(110, 158);
    assert_eq!(Sitting::boot(&workspace).shell.settings().bindings, Default::default());
}

#[test]
fn a_player_with_only_a_gamepad_is_not_left_waiting_for_a_key() {
    let (_workspace, mut sitting) = with_cart(BUTTONS);
    sitting.pads(0, &[Pad::Start, Pad::Down, Pad::Down, Pad::South, Pad::South]).wait(300);
    assert_eq!(sitting.pads(0, &[Pad::East, Pad::East, Pad::Left]).log(), ["0:0"]);
}

#[test]
fn full_screen_is_switched_by_alt_enter_or_the_menu_and_kept() {
    let (workspace, mut sitting) = with_cart(BUTTONS);
    assert_eq!(sitting.keys("alt+enter z").log(), ["0:4"]);
    let mut again = Sitting::at_shelf(&workspace);
    assert!(again.keys("escape down down").looks_like("shelf-menu").shell.settings().full_screen);
    assert!(!again.keys("enter").shell.settings().full_screen);
}

#[test]
fn a_stand_alone_game_leads_to_no_shelf_or_editors() {
    let (_workspace, mut sitting) = with_cart("cls()");
    sitting.shell.stand_alone();
    sitting.wait(1).keys("f5 f6 f7 f10 escape");
    assert!(sitting.shell.workbench().is_none() && !sitting.has_quit);
    sitting.keys("up enter");
    assert!(sitting.has_quit, "Esc pauses, and the menu's last item is Quit");

    let (_workspace, mut sitting) = with_cart("error('oops')");
    sitting.shell.stand_alone();
    sitting.wait(40).keys("escape");
    assert!(sitting.shell.workbench().is_none() && sitting.has_quit);
}

#[test]
fn version_1_settings_still_open() {
    let settings = Settings::from_toml(&std::fs::read_to_string(fixture("version-1/settings.toml")).unwrap()).unwrap();
    let (bindings, a) = (&settings.bindings, Button::A as usize);
    assert_eq!((bindings.keys[0][a], bindings.keys[1][a], bindings.gamepad[a]), (Key::Space, Key::Shift, Pad::R2));
    assert!(settings.full_screen && settings.recent[0].ends_with("café.cart"));
    assert_eq!(Settings::from_toml(&settings.to_toml().unwrap()).unwrap(), settings);
}

#[test]
fn settings_that_cannot_be_read_are_reported_and_not_overwritten() {
    let cases =
        [("[player1]\na = 'spcae'", "settings.toml:2: \"spcae\" is not"), ("format = 2\nnew = 1", "newer Railcart")];
    for (text, words) in cases {
        let workspace = Workspace::new();
        workspace.write("home/settings.toml", text);
        let mut sitting = Sitting::at_shelf(&workspace);
        assert!(sitting.keys("alt+enter").log()[0].contains(words) && sitting.shell.settings().full_screen);
        assert_eq!(workspace.read("home/settings.toml"), text.as_bytes());
    }
}

#[test]
fn an_error_shows_its_place_and_the_mended_cart_runs_again() {
    let source =
        "local function draw_hero(x)\n\tlocal y = 40\n\tcircfil(x, y, 8)\nend\n\nfunction _draw() draw_hero(9) end";
    let (workspace, mut sitting) = with_cart(source);
    assert!(sitting.wait(1).keys("z x z").looks_like("error").shell.is_showing_error());
    workspace.write("game.lua", "trace('mended')");
    assert_eq!(sitting.wait(30).keys("enter").log(), ["mended"]);
}

#[test]
fn a_huge_error_is_cut_short_and_scrolls() {
    let (_workspace, mut sitting) = with_cart(&format!("error(('word '):rep(1e5)) --{}", " and so on".repeat(99)));
    sitting.wait(40).keys("down down down down down down right").looks_like("error-scrolled");
}

#[test]
fn a_file_that_is_no_cart_is_refused_on_screen() {
    let (_workspace, mut sitting) = with_cart("");
    sitting.shell.refuse(CartError::new("an id is 32 hexadecimal digits").at_line(2).within("game/cart.toml"));
    assert!(!sitting.looks_like("unreadable").wait(30).keys("left enter").shell.is_showing_error());
}

#[test]
fn esc_stops_a_frame_that_never_ends_even_inside_pcall() {
    let source =
        "function _draw()\n  cls(TEAL)\n  while btn(4) do\n    pcall(function() while true do end end)\n  end\nend";
    let (_workspace, mut sitting) = with_cart(source);
    sitting.wait(1).keys("z").wait(30).looks_like("stuck").keys("escape").looks_like("stopped");
}

#[test]
fn a_tap_during_a_slow_frame_is_not_lost() {
    let (_workspace, mut sitting) = with_cart("function _update() trace(btn(4)) for _ = 1, 20000000 do end end");
    sitting.wait(1).keys("z");
    assert_eq!(sitting.shell.machine().unwrap().frames(), 0);
    assert_eq!(sitting.wait(20).log()[..3], ["false", "true", "false"]);
}

#[test]
fn random_input_breaks_nothing() {
    let workspace = full_shelf();
    let mut sitting = Sitting::boot(&workspace);
    let mut random = blake3::Hasher::new().finalize_xof();
    let keys = [Key::Left, Key::Right, Key::Up, Key::Down, Key::Enter, Key::Escape, Key::End, Key::Z, Key::Q];
    let (mut played, mut refused) = (0, 0);
    for step in 1..100_000 {
        if step > 10_000 && played > 0 && refused > 0 {
            break;
        }
        // Chance may keep it in one cart or in the editors for ever.
        if step > 10_000 && step % 200 == 0 {
            sitting = Sitting::at_shelf(&workspace);
        }
        let mut bytes = [0; 6];
        random.fill(&mut bytes);
        let [kind, which, x, y, wheel, player] = bytes.map(usize::from);
        let mut devices = Devices::default();
        let mouse = &mut devices.input.mouse;
        match kind % 8 {
            0..4 => devices.input.keys.set(keys[which % keys.len()], true),
            4 | 5 => devices.gamepads[player % 4].set(Pad::ALL[which % Pad::ALL.len()], true),
            6 => (mouse.x, mouse.y, mouse.buttons) = (x as i32 * 5 / 4, y as i32, 1),
            _ => mouse.wheel = [-1, 1, i32::MIN, i32::MAX][wheel % 4],
        }
        sitting.step(&devices);
        played += usize::from(sitting.shell.machine().is_some());
        refused += usize::from(sitting.shell.is_showing_error());
        if step % 16 == 0 {
            assert_eq!(sitting.shell.picture().len(), 320 * 200);
        }
    }
    assert!(played > 0 && refused > 0, "the input never got far: {played}, {refused}");
}
